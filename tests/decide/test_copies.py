"""A sign that is turned in a copied sum, where the steps themselves cannot be followed."""

import pytest

from crosscheck import check_text

USUAL, ODD = r"(x - \mu)^2", r"(x + \mu)^2"


def alarms(*sides, before=""):
    text = before + "It follows that $$\\begin{aligned} Q &= " + " \\\\ &= ".join(sides) + "\\end{aligned}$$"
    return text, [claim for claim in check_text(text).claims if claim.verdict in ("refuted", "suspect")]


def chain(*squares):
    return [rf"\int {square} g_{k}(x) h_{k}(x) dx" for k, square in enumerate(squares, 1)]


@pytest.mark.parametrize("squares", [(USUAL, ODD, USUAL), (USUAL, USUAL, ODD), (ODD, USUAL, USUAL)])
def test_the_row_with_the_odd_sum_is_suspect(squares):
    text, [claim] = alarms(*chain(*squares))
    assert claim.verdict == "suspect"
    assert claim.fault.start == text.index("+")
    assert [(fix.edits[0].replacement, fix.safe) for fix in claim.fixes] == [("-", False)]


def test_a_sum_of_an_earlier_formula_shows_which_is_odd():
    assert not alarms(*chain(USUAL, ODD))[1]
    assert alarms(*chain(USUAL, ODD), before=f"Let $v = E{USUAL}$.\n\n")[1]


@pytest.mark.parametrize(
    "sides",
    [
        chain(USUAL, ODD, ODD, USUAL),
        chain("(x - 1)^2", "(x + 1)^2", "(x - 1)^2"),
        ["g(a - b)", "g(a + b)"],
        [r"(a - b) (a - b) + 2 b (a - b)", r"(a + b) (a - b)"],
        [r"\int e^{-c (t + s)} g(s, u) ds", r"\int e^{-c t} g(t - s, u) ds", r"h(t + s)"],
    ],
)
def test_a_sign_that_may_be_meant_raises_no_alarm(sides):
    assert not alarms(*sides, before="Let $v = a - b$.\n\n")[1]
