"""broom's `augment` and car's GVIF, laid out as R does from the figures of statsmodels."""

import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from printed.support import alarms, claims_of, mended, verdicts

DATA = pd.DataFrame(
    {
        "y": [31, 45, 38, 62, 59, 81, 70, 99, 86, 120],
        "x": [1, 2, 4, 5, 7, 8, 10, 11, 12, 15],
        "g": ["a b", "c", "d", "a b", "c", "c", "d", "a b", "d", "c"],
    }
)
VECTORS = ", ".join(f"{name} = c({str(column.tolist())[1:-1]})" for name, column in DATA.items())
KNOWN, UNKNOWN = f"d <- data.frame({VECTORS})", "d <- load_it()"
HEADER = ["y", "x", "g", ".fitted", ".resid", ".hat", ".sigma", ".cooksd", ".std.resid"]


def augmented():
    fit = smf.ols("y ~ x + g", DATA).fit()
    rows = fit.get_influence()
    results = [fit.fittedvalues, fit.resid, rows.hat_matrix_diag, rows.sigma2_not_obsi**0.5, rows.cooks_distance[0]]
    return [*results, rows.resid_studentized_internal]


def cells(results):
    rows = zip(DATA.itertuples(index=False), zip(*results, strict=True), strict=True)
    return [[*map(str, given), *(f"{value:.4g}" for value in found)] for given, found in rows]


def as_output(rows):
    lines = ["  ".join(HEADER), *(f"{k} {' '.join(row)}" for k, row in enumerate(rows, 1))]
    return "```\n" + "".join(f"## {line}\n" for line in lines) + "```\n"


def as_table(rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (HEADER, ["--"] * len(HEADER), *rows))


def page(setup, call, shown):
    return f"```r\n{setup}\nm <- lm(y ~ x + g, data = d)\n{call}\n```\n\n{shown}"


@pytest.mark.parametrize("layout", [as_output, as_table])
@pytest.mark.parametrize("setup", [KNOWN, UNKNOWN])
def test_augment_is_confirmed_and_a_wrong_number_is_blamed(setup, layout):
    rows = cells(augmented())
    text = page(setup, "augment(m)", layout(rows))
    assert set(verdicts(text)) == {"confirmed"}
    assert len(verdicts(text)) >= 65
    for right in (rows[3][HEADER.index(name)] for name in (".resid", ".cooksd", ".std.resid")):
        wrong = text.replace(f" {right}", f" {3 * float(right):.4g}")
        (refuted,) = [claim for claim in claims_of(wrong) if claim.verdict == "refuted"]
        assert refuted.span.of(wrong) == f"{3 * float(right):.4g}"


@pytest.mark.parametrize("setup", [KNOWN, UNKNOWN])
def test_some_rows_in_another_order_raise_no_alarm(setup):
    rows = cells(augmented())
    for shown in (rows[:1], rows[:4], rows[::-2], [rows[0], rows[1], rows[2], rows[3], rows[9]]):
        assert alarms(page(setup, "augment(m) %>% some_rows()", as_output(shown))) == []


def test_a_generalised_linear_model_raises_no_alarm():
    fit = smf.glm("y ~ x + g", DATA, family=sm.families.Poisson()).fit()
    rows = fit.get_influence()
    hat, residuals = rows.hat_matrix_diag, fit.resid_deviance
    results = [fit.predict(which="linear"), residuals, hat, [1] * 10, rows.cooks_distance[0]]
    assert alarms(as_output(cells([*results, residuals / (1 - hat) ** 0.5]))) == []


def test_gvif():
    # With two terms, both have the GVIF 1 / (1 − R²) of the one on the other.
    gvif = 1 / (1 - smf.ols("x ~ g", DATA).fit().rsquared)
    rows = "".join(f"## {term} {gvif:.6f} {df} {gvif ** (0.5 / df):.6f}\n" for term, df in (("x", 1), ("g", 2)))
    shown = f"```\n##   GVIF Df GVIF^(1/(2*Df))\n{rows}```\n"
    text = page(KNOWN, "vif(m)", shown)
    assert ["refit" in claim.message for claim in claims_of(text)] == [True] * 6
    assert set(verdicts(shown)) == {"confirmed"}
    for right in (text, shown):
        assert mended(right.replace(" 2 1.", " 2 4.")) == right
