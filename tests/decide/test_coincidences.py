"""A fact that happens to make a slip harmless shows nothing."""

import pytest
from stages import claims

INDEPENDENT = "Let $X$ and $Y$ be independent. Then $$Var(aX + bY) = a^2 Var(X) + b^2 Var(Y)"
ELSEWHERE = r"# One ¶ Let $A = \sqrt{2c}$. ¶ # Two ¶ Then $$Q = A I A^T"
IDENTITY = r"Suppose that $V = I_n$. Then $$Q = -2(a - \frac12 \log|V|) = -2a"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (INDEPENDENT + " + 2ab Cov(X, Y)$$", INDEPENDENT + " + 3ab Cov(X, Y)$$"),
        (ELSEWHERE + " = A A^T$$", ELSEWHERE + " = A A$$"),
    ],
)
def test_a_slip_that_a_fact_hides_is_undecided(right, wrong):
    assert claims(right)[-1].verdict.holds
    assert claims(wrong)[-1].verdict == "undecided"
    assert "after one small edit it would hold without that" in claims(wrong)[-1].message


def test_a_slip_that_a_special_case_makes_true_is_not_refuted():
    assert claims(IDENTITY + r" + \log|V|$$")[-1].verdict.holds
    assert claims(IDENTITY + r" - \log|V|$$")[-1].verdict == "undecided"


def test_a_letter_that_only_another_section_makes_zero_shows_nothing():
    before = r"# One ¶ Write $\mu = E[X_1]$. ¶ # Two ¶ Let $X_1 \sim N(0, 1)$ and $S = a^2$. Then "
    claim = claims(before + r"$$Q = (z - \mu)^2/a^2 = (z + \mu)^2 / S$$")[-1]
    assert claim.verdict == "undecided"
    assert "μ is zero" in claim.message


def test_a_step_that_uses_the_fact_holds():
    assert claims(INDEPENDENT + "$$")[-1].verdict.holds


def test_a_letter_that_may_be_random_is_a_constant_once_the_text_says_so():
    claim = claims("Then $$E[x y] = x E[y]$$")[-1]
    assert (claim.verdict, claim.message) == (
        "undecided",
        "it holds if x is not random, which the text does not say here",
    )
    assert claims("Let $x$ be a constant. Then $$E[x y] = x E[y]$$")[-1].verdict.holds


def test_a_list_of_values_is_no_equation_to_rewrite_by():
    before = r"For $x_i = 0, 1, \ldots, n$ we have $X_j = x_j$. Let $T = X_i + X_j$. Then $$M = E[g(T)] = E[g(X_"
    assert claims(before + "i + X_j)]$$")[-1].verdict.holds
    assert not claims(before + "j + X_j)]$$")[-1].verdict.holds


def test_a_value_that_empties_the_sums_shows_nothing():
    text = (
        r"Let $n = 1$. Then $$S = \sum_{i=1}^{n-1} \sum_{j=i+1}^n a_i a_j = \sum_{i=1}^{n-1} a_i^3 \sum_{j=1}^n a_j$$"
    )
    assert not claims(text)[-1].verdict.holds
