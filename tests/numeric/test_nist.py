"""Correct digits on NIST's eleven certified data sets. With `-s`, each count is printed."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import numeric
from crosscheck.cli import main
from crosscheck.data import read_table

SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{i}" for i in range(1, 6))]


@pytest.fixture(params=SETS)
def case(request, shared):
    folder = shared / "numeric" / "nist"
    record = json.loads((folder / "certified.json").read_text())[request.param]
    formula = "y ~ 0 + " + " + ".join(f"I({term})" if "^" in term else term for term in record["terms"])
    return folder / record["data"], formula, record["coefficients"] + record["standard_deviations"]


def digits(found, expected):
    """NIST's log relative error, which is absolute at zero, of the worst value."""
    found, expected = np.array(found, dtype=float), np.array(expected, dtype=float)
    count = -np.log10(max(1e-15, *abs(found - expected) / np.where(expected == 0, 1, abs(expected))))
    print(f"{count:.1f}", end=" ")
    return count


@pytest.mark.parametrize(("options", "least"), [([], 13), (["--exact"], 14)])
def test_the_command(case, options, least):
    path, formula, certified = case
    output = CliRunner().invoke(main, ["fit", str(path), formula, "--format", "json", *options]).stdout
    rows = json.loads(output)["coefficients"]
    assert digits([row[key] for key in ("estimate", "se") for row in rows], certified) >= least


def test_float_arrays(case):
    path, formula, certified = case
    problem = numeric.lm(formula, read_table(path)).problem
    fit, exact = numeric.ols(problem.X, problem.y), numeric.ols(problem.X, problem.y, precision="exact")
    assert digits([*fit.coef, *fit.se], certified) >= min(12, digits([*exact.coef, *exact.se], certified) - 1)
