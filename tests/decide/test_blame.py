"""One mistake gives one diagnostic, and its fix is safe only where it is the one correction."""

import pytest
from stages import LINE, MATRIX, alarms, chain, claims, verdicts, written

from crosscheck import check_text
from crosscheck.core.edits import edited

START, SLIP, END = ("(a + b)^2", "(a + b)(a + b)"), "a (a + b) + b (a - b)", "a^2 + 2ab + b^2"


@pytest.mark.parametrize(
    ("text", "heirs"),
    [
        (chain(*START, SLIP, "a^2 + 2ab - b^2", "2ab + a^2 - b^2"), 2),
        (
            rf"{LINE} Then $$\hat\beta_0 = \bar{{y}} + \hat\beta_1 \bar{{x}}$$ ¶ "
            r"Then $$\hat\beta_0 + \hat\beta_1 \bar{x} = \bar{y} + 2 \hat\beta_1 \bar{x}$$",
            1,
        ),
    ],
)
def test_the_rows_that_carry_a_mistake_on_are_listed_under_it(text, heirs):
    [fault], later = alarms(text), claims(text)[-heirs:]
    assert fault.inherited_by == tuple(claim.span for claim in later)
    assert {(claim.verdict, claim.rule) for claim in later} == {("undecided", "inherited-error")}


def test_a_row_that_returns_to_the_sound_value_holds_and_inherits_nothing():
    text = chain(*START, SLIP, END)
    assert verdicts(text) == ["proved", "refuted", "proved"]
    assert alarms(text)[0].inherited_by == ()


def test_a_malformed_row_has_one_diagnostic():
    found = claims(chain(*START, "a (a + b) + b (a + b", END))
    assert [(claim.verdict, claim.rule) for claim in found[1:]] == [("refuted", "bracket"), ("proved", "algebra")]


def test_a_lost_transpose_that_is_carried_on_has_one_diagnostic():
    rows = chain(r"\hat\beta", "(X^T X)^{-1} X y", r"(X^T X)^{-1} X (X \beta + u)")
    assert len(alarms(f"{MATRIX} ¶ {rows}")) == 1


def test_of_two_rows_that_could_be_mended_the_fix_is_for_the_one_that_has_lost_something():
    slip = "s (n - t w + u) + a b - 2 a c"
    text = chain("G(w)", "H(w, z)", "(n s + a b) - 2 (s t w + a c) + s u", slip, f"0 + {slip}")
    assert list(corrections(text)) == [written(text).replace("- t w", "- 2t w", 1)]
    assert alarms(text)[0].message.endswith("in this row or in the one before")


def corrections(text):
    """Each text that a fix of the one alarm gives, and whether that fix is safe."""
    [alarm] = alarms(text)
    return {edited(written(text), fix.edits): fix.safe for fix in alarm.fixes}


@pytest.mark.parametrize(
    ("text", "wrong", "right", "is_safe"),
    [
        pytest.param(chain(*START, "a (a + b) + b (a @ b)", END), "-", "+", True, id="both neighbours agree with it"),
        pytest.param(chain(*START, "a (a + b) + b (a @ b)"), "-", "+", False, id="it only makes its row true"),
        pytest.param(
            LINE + r" Then $$\frac{\sum_{i=1}^n (y_i - \hat{y}_i)^2}{\sigma^2} \sim \chi^2_{n-@}$$",
            *("1", "2", True),
            id="the degrees of freedom that were derived",
        ),
        pytest.param(
            r"So $13 \times 13 = @$, and a third is $159/3 = 53$.", "159", "169", False, id="it is used later"
        ),
        pytest.param(r"The average is $\frac{3+5+7}{5} = @$.", "5", "3", False, id="the other side may be wrong"),
    ],
)
def test_whether_a_fix_is_safe(text, wrong, right, is_safe):
    assert corrections(text.replace("@", wrong)) == {written(text.replace("@", right)): is_safe}


def test_a_fix_that_holds_only_by_a_stated_law_is_not_safe():
    total = r"\sum_{i=1}^n a_i X_i"
    rows = rf"Var({total}) = Cov({total}, {total}) = Cov(\sum_{{i=1}}^n X_i, \sum_{{j=1}}^n a_j X_j)"
    last = r"\sum_{i=1}^n \sum_{j=1}^n a_i a_j Cov(X_i, X_j)"
    assert set(corrections(rf"Let $X_1, \dots, X_n$ be iid $N(0, \sigma^2)$. Then $${rows} = {last}$$").values()) == {
        False
    }


def test_a_side_that_is_said_again_proves_nothing():
    assert not claims(r"So $$Q = f(x) = 0 = \sum_{i=1}^n (x_i - \mu) = 0$$")[-1].verdict.holds


def test_the_fix_of_a_first_step_can_be_safe():
    assert list(corrections(chain(START[0], SLIP, END)).values()) == [True]


def test_the_fix_of_a_law_is_the_true_law_and_keeps_the_statistic():
    text = r"Let $Z_1, \dots, Z_n$ be independent $N(\theta, \tau^2)$. Their average has the law $$\bar{Z} \sim "
    [mended] = corrections(text + r"N(\theta, \tau^2)$$")
    assert mended.startswith(text)
    assert verdicts(mended)[-1].holds


def test_the_label_of_a_row_of_a_table_continues_no_formula():
    table = r"\begin{tabular}{cc} $4$ & $7/576 = 0.0122$ \\ $\geq 5$ & $1/576 = 0.00174$ \end{tabular}"
    assert "refuted" not in [claim.verdict for claim in check_text(table, "latex").claims]


def test_a_fix_that_puts_in_another_number_is_not_safe():
    row = "(n - 2)(a^2 + 2ab + b^2)"
    assert set(corrections(chain("(n - 1)(a + b)^2", "(n - 1)(a + b)(a + b)", row, "(b + a)^2 (n - 1)")).values()) == {
        False
    }


def test_nor_is_it_safe_in_a_first_step():
    rows = chain("(n - 1)(a + b)^2", "(n - 2)(a^2 + 2ab + b^2)", "(b + a)^2 (n - 1)")
    assert set(corrections(rows).values()) == {False}
