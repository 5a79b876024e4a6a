"""However a formula is laid out, it comes to the same chains."""

import pytest

from crosscheck.latex.chains import read_chains
from crosscheck.latex.syntax import Unreadable, spelling
from crosscheck.read import read_text


def chains(text):
    return read_chains(read_text(text, "notes.tex"), ())


def links(text):
    return [(spelling(k.left), k.relation, spelling(k.right)) for chain in chains(text) for k in chain.links]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ a = b + c = d \]",
        r"\begin{align} a &= b + c \\ &= d. \end{align}",
        r"\begin{eqnarray} a &=& b + c \nonumber \\ &=& d \end{eqnarray}",
        r"\begin{multline} a = b \\ + c = d \end{multline}",
        r"\[ a = b + c \] and so \[ = d \]",
        r"\begin{align} a &= b + c && \text{by (1)} \\ &\overset{(2)}{=} d \end{align}",
        r"\[ a = \underbrace{b}_{\text{bias}} + \textcolor{red}{c} = d \]",
    ],
)
def test_one_chain_in_each_layout(text):
    assert links(text) == [("a", "=", "b+c"), ("b+c", "=", "d")]


def test_a_row_of_multline_may_open_with_a_minus():
    assert links(r"\begin{multline*} a = b \\ - c = d \end{multline*}") == [("a", "=", "b-c"), ("b-c", "=", "d")]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ a = b, \quad c \le d \]",
        r"\[ a = b \text{ and } c \leq d \]",
        r"\begin{gather} a = b \\ c ≤ d \end{gather}",
    ],
)
def test_separate_claims_are_not_joined(text):
    assert links(text) == [("a", "=", "b"), ("c", "<=", "d")]


def test_a_side_keeps_its_place_in_the_text():
    text = r"\[ a = \frac{b}{c} + d \]"
    assert [side.span.of(text) for side in chains(text)[0].sides] == ["a", r"\frac{b}{c} + d"]


@pytest.mark.parametrize(("depth", "is_read"), [(10, True), (41, False)])
def test_deep_nesting_costs_one_side(depth, is_read):
    [chain] = chains(r"\[ a = " + "(" * depth + "b" + ")" * depth + r" = c \]")
    assert [not isinstance(side, Unreadable) for side in chain.sides] == [True, is_read, True]
