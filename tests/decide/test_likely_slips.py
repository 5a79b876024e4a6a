"""Steps that are suspect: long ones that one edit mends, and plain algebra in letters that nothing ties together."""

import pytest
from stages import claims


def verdict(left, right, before=""):
    return claims(rf"{before} We have $$\begin{{aligned}} Q &= {left} \\ &= {right} \end{{aligned}}$$")[-1].verdict


@pytest.mark.parametrize(
    ("left", "wrong", "right"),
    [
        (r"E[(aX + b)(cY + k)]", r"E[acXY + akX + bcX + bk]", r"E[acXY + akX + bcY + bk]"),
        (r"E[(aU + V)^2]", r"E[a^2 U^2 + aUV + V^2]", r"E[a^2 U^2 + 2aUV + V^2]"),
        (r"\frac{(N - n) y}{n} + y", r"\frac{(N - n)(1 + y)}{n}", r"\frac{N y}{n}"),
        (r"\frac{a + k}{a + b + n}", r"\frac{a}{a + b} + \frac{k}{n}", r"1 - \frac{b + n - k}{a + b + n}"),
    ],
)
def test_the_slip_is_flagged_and_its_correction_holds(left, wrong, right):
    assert verdict(left, right).holds
    assert verdict(left, wrong) in ("suspect", "refuted")


@pytest.mark.parametrize(
    ("before", "left", "right"),
    [
        ("", r"p^2 q + p q^2 + q", r"p q + 1 - p"),
        ("", r"\frac{N_1}{N} a + \frac{N_2}{N} b", r"a + \frac{N_2}{N} (b - a) + 0 \cdot N_1"),
        (r"Recall that $a b^2 = c$.", r"\frac{a b^3 + c}{c} + a", r"b + 1 + \frac{c}{b^2}"),
        ("", r"E[A (X - \mu)(X - \mu)^T A^T]", r"A E[(X - \mu)(X - \mu)^T] A^T"),
        ("", r"\frac{P(X_1 = 1, T = t) P(Y = y)}{P(T = t)}", r"\frac{P(X_1 = 1, S = t - 1) P(Y = y)}{P(T = t)}"),
    ],
)
def test_what_a_usual_fact_explains_raises_no_alarm(before, left, right):
    assert verdict(left, right, before) not in ("suspect", "refuted")
