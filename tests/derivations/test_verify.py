import json
from dataclasses import replace
from fractions import Fraction

import pytest

import numeric
from crosscheck.verify.quantities import QUANTITIES
from crosscheck.verify.run import UNDERIVED_CHECKS, Verification
from derivations import CATALOGUE


def test_the_catalogue_passes_and_leaves_nothing_behind(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("verify", "--examples", 5, "--format", "json")
    record = json.loads(result.stdout)
    assert (result.exit_code, record["passed"]) == (0, True)
    assert len(record["results"]) >= 25
    quantities = [quantity for each in record["results"] for quantity in each["quantities"]]
    assert {quantity["name"] for quantity in quantities} == QUANTITIES.keys()
    assert all(quantity["routes"] == ["symbolic", "closed", "matrix"] for quantity in quantities)
    assert {misprint["text"] for misprint in record["misprints"]} == {
        "Análisis de regresión",
        "Regresión lineal simple",
    }
    assert not list(tmp_path.iterdir())


def test_the_table_is_followed_by_the_misprints(run):
    text = run("verify", "t-laws", "--examples", 3).stdout
    assert text.index("closed = matrix") < text.index("Refuted: its law is t(n−2); with n = 3")
    assert text == run("verify", "t-laws", "--examples", 3).stdout


def failure(run, name):
    result = run("verify", name, "--examples", 5)
    assert result.exit_code == 1
    assert "FAILED" in result.stdout.splitlines()[-1]
    return " ".join(result.stdout.split())


def test_a_bug_in_the_symbolic_route_fails(run, monkeypatch):
    quantities = CATALOGUE["slope"].quantities
    monkeypatch.setitem(quantities, "slope", quantities["slope"] + 1)
    assert "slope of slope: the matrix form on rationals gives" in failure(run, "slope")


@pytest.mark.parametrize(("route", "function"), [("closed", "simple"), ("matrix", "ols")])
@pytest.mark.parametrize(
    ("precision", "words", "slip"), [("exact", "on rationals", 10**-30), ("float", "in floats", 1e-7)]
)
def test_a_small_bug_in_a_numeric_route_fails(run, monkeypatch, route, function, precision, words, slip):
    sound = getattr(numeric, function)

    def buggy(*args, **options):
        fit = sound(*args, **options)
        if options.get("precision") == precision:
            fit.sigma2 *= 1 + Fraction(slip)
        return fit

    monkeypatch.setattr(numeric, function, buggy)
    assert f"variance of variance-bias: the {route} form {words} gives" in failure(run, "variance-bias")


def test_a_route_that_raises_fails(run, monkeypatch):
    monkeypatch.setattr(numeric, "simple", lambda *args, **options: 1 / 0)
    assert "the closed form on rationals gives ZeroDivisionError" in failure(run, "slope")


def test_a_step_that_is_false_fails(run, monkeypatch):
    derivation = CATALOGUE["poisson-family"]
    *before, last = derivation._items
    wrong = replace(last, closed=replace(last.closed, right=last.closed.right + 1))
    monkeypatch.setattr(derivation, "_items", [*before, wrong])
    assert "step 3 of poisson-family (invert the log link) is false" in failure(run, "poisson-family")


def test_a_misprint_that_is_true_fails(run, monkeypatch):
    derivation = CATALOGUE["gradient"]
    monkeypatch.setattr(derivation, "misprints", [replace(derivation.misprints[0], closed=derivation.steps[0].closed)])
    assert "NOT REFUTED" in failure(run, "gradient")


def test_a_bug_in_a_result_that_no_derivation_gives_fails(monkeypatch):
    monkeypatch.setattr(numeric.Line, "aic", property(lambda line: 2 * (len(line.coef) - line.log_lik)))
    verification = Verification([], 3, 0, UNDERIVED_CHECKS)
    for task in verification.tasks():
        task()
    assert [check.name for check, seen in verification.agreements.items() if seen.disagreement] == ["aic"]
    assert not verification.passed
