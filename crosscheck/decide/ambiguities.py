"""Notation that we read in one way, and that is also used in another. Each is a clause that can follow "but"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from crosscheck.bind.glossary import FUNCTIONS
from crosscheck.bind.mentions import applications, bracket_of, is_transpose_mark
from crosscheck.bind.survey import Survey
from crosscheck.latex import commands
from crosscheck.latex.derivatives import derivative_in
from crosscheck.latex.differentials import is_implied_derivative
from crosscheck.latex.syntax import (
    BigOperator,
    Group,
    Name,
    Node,
    Number,
    Product,
    Scripted,
    Terms,
    factors,
    is_mark,
    names,
    nodes,
    spelling,
    terms,
    unsigned,
)

_GROUP = 3  # digits
_ANGLE = re.compile(r"(?:arc(?:sin|cos|tan)|(?:sin|cos|tan)\^\{-1\})(?:\(|\\sqrt\{)?\d")  # of a number
_SIZES = re.compile(r"(?:\(\w+\\times ?\w+\)(?:\\cdot|\\times)?)+")


def other_meanings(sides: Sequence[Node], survey: Survey) -> Iterator[str]:
    inside = [node for side in sides for node in nodes(side)]
    numbers = (node for node in inside if isinstance(node, Number))
    if any(len(each.text.partition(",")[2]) == _GROUP for each in numbers):
        yield "a comma may part the thousands of a number"
    if any(_sum_reaches_on(node) for node in inside if isinstance(node, Terms)):
        yield "a sum may reach over the terms after it"
    if any(_is_an_entry_of_a_transpose(node, survey) for node in inside if isinstance(node, Scripted)):
        yield "the indices may be those of the transposed matrix"
    if any(_is_a_product_of_sets(node) for node in inside if isinstance(node, Product)):
        yield "a product may be of sets"
    if any(_argument_reaches_on(node) for node in inside if isinstance(node, Product)):
        yield "the argument of a function may reach over the slash after it"
    if any(_derivative_reaches_on(node) for node in inside if isinstance(node, Product)):
        yield "a derivative may end before the factors after it"
    if any(_product_reaches_on(node) for node in inside if isinstance(node, Product)):
        yield "a product may end before its last factor"
    if any(_ANGLE.search(spelling(side)) for side in sides) and not any("\\pi" in spelling(side) for side in sides):
        yield "an angle may be in degrees"
    plain = {spelling(each.node) for side in sides for each in survey.mentions(side)}
    raised = (node for node in inside if isinstance(node, Scripted) and spelling(node.script) in ("0", "1"))
    if any(survey.mention(node) and spelling(node.base) in plain for node in raised):
        yield "a raised 0 or 1 may be a power"
    calls = [pair for side in sides for pair in applications(side) if _may_be_any_function(pair[0])]
    if any(name.sub and spelling(bracket.body).isdigit() for name, bracket in calls):
        yield "a number in brackets may be an argument, and no factor"
    spelt = {(spelling(name), spelling(bracket.body)) for name, bracket in calls}
    if any((name, f"-{argument}") in spelt for name, argument in spelt):
        yield "a function may be even"
    if any(_is_also_bare(node, sides) for node in inside if isinstance(node, Group) and node.bracket == "|"):
        yield "the sign of a letter may be known"
    if len({sum(each.base in ("min", "max") for each in names(side)) for side in sides}) > 1:
        yield "it may be known which of its values is the larger"
    if any(
        is_mark(node.script, "'") and isinstance(node.base, Number) for node in inside if isinstance(node, Scripted)
    ):
        yield "the prime may name another quantity"
    if any(map(_is_a_squared_covariance, inside)):
        yield "the raised 2 of a covariance may be part of its name"
    if any(map(survey.is_a_rare_prime, inside)):
        yield "a prime may name another matrix, as the text has another mark for a transpose"
    if any(isinstance(node, Group) and node.bracket == "\\{" and _is_a_small_letter(node.body) for node in inside):
        yield "braces round one letter may take its fractional part"
    if all(_SIZES.fullmatch(spelling(side)) for side in sides):
        yield "its products may be the sizes of matrices"
    if _may_have_a_lag_operator(sides):
        yield "`B` or `L` may be a lag operator, which is a factor only of single series"
    if any(map(is_implied_derivative, inside)):
        yield "the limits of an integral may be those of the function under its `d`"
    if all(_ends_in_a_differential(side) for side in sides):
        yield "its sides may be differentials"


def _may_be_any_function(name: Name) -> bool:
    """A distribution function is never even."""
    return name.base not in FUNCTIONS and name.base not in ("F", "\\Phi")


def _may_have_a_lag_operator(sides: Sequence[Node]) -> bool:
    """It leaves a constant as it is, and shifts both factors of a product."""
    if not any(spelling(name) in ("B", "L") for side in sides for name in names(side)):
        return False
    products = (node for side in sides for node in nodes(side) if isinstance(node, Product))
    has_a_product = any(sum(map(_has_a_series, each.items)) > 1 for each in products)
    has_a_constant = not all(_has_a_series(term) for side in sides for term in terms(side))
    return any(map(_has_a_series, sides)) and (has_a_product or has_a_constant)


def _has_a_series(node: Node) -> bool:
    return any(name.sub and spelling(name.sub)[0] == "t" for name in names(node))


def _is_also_bare(bars: Group, sides: Sequence[Node]) -> bool:
    """Whether a side has the letter of `|a|`, and not the bars."""
    spelt = ({*map(spelling, nodes(side))} for side in sides)
    return isinstance(bars.body, Name) and any(
        spelling(bars.body) in each and spelling(bars) not in each for each in spelt
    )


def _sum_reaches_on(total: Terms) -> bool:
    """Whether a term after a sum has the sum's index free, as in `\\sum_i x_i^2 - 2 a x_i`."""
    bound: set[str] = set()
    for term in total.items:
        own = {name.base for node in nodes(term) if isinstance(node, BigOperator) for name in _index_of(node)}
        lowered = (name.base for node in nodes(term) if isinstance(node, Name) and node.sub for name in names(node.sub))
        is_summed = any(isinstance(node, BigOperator) for node in nodes(term))
        if not is_summed and not bound.isdisjoint(lowered):
            return True
        bound |= own if any(isinstance(each, BigOperator) for each in factors(unsigned(term))) else set()
    return False


def _argument_reaches_on(product: Product) -> bool:
    """As in `\\cos \\pi/2`."""
    return any(
        isinstance(name, Name) and f"\\{name.base}" in commands.FUNCTIONS and not bracket_of(argument) and joint == "/"
        for name, argument, joint in zip(product.items, product.items[1:], product.joints[1:], strict=False)
    )


def _index_of(operator: BigOperator) -> list[Name]:
    return list(names(operator.lower))[:1] if operator.lower else []


def _is_an_entry_of_a_transpose(node: Scripted, survey: Survey) -> bool:
    own = survey.mention(node.base) if is_transpose_mark(node.script) else None
    return own is not None and own.key.is_capital and len(own.slots) == 2 and not own.is_block


def _is_a_product_of_sets(product: Product) -> bool:
    """As `\\mathbb{R} \\times A` is."""
    return "\\times" in product.joints and any(
        re.match(r"\\mathbb\{[RNZQC]\}", spelling(item)) for item in product.items
    )


def _derivative_reaches_on(product: Product) -> bool:
    """As in `\\frac{d}{dx} f(x) \\frac{d}{dx} g(x)` and `\\frac{d}{dx} f(x) \\cdot g(x)`."""
    places = [k for k, item in enumerate(product.items) if (found := derivative_in(item)) and not found.operand]
    has_a_dot = bool(places) and "\\cdot" in product.joints[places[0] + 1 :]
    return has_a_dot or any(second > first + 1 for first, second in pairwise(places))


def _product_reaches_on(product: Product) -> bool:
    """As in `\\prod_{i=1}^n x_i \\; e^{-n}`, whose last factor is set apart, and has been taken `n` times already."""
    first, last = product.items[0], {*map(spelling, nodes(product.items[-1]))}
    if not isinstance(first, BigOperator) or first.kind != "\\prod" or not product.joints[-1]:
        return False
    return spelling(first.upper) in last and last.isdisjoint(map(spelling, _index_of(first)))


def _is_a_squared_covariance(node: Node) -> bool:
    """As in `s_{xy}^2 / s_x^2`, for the slope."""
    name = node.base if isinstance(node, Scripted) and spelling(node.script) == "2" else None
    is_a_spread = isinstance(name, Name) and name.base in ("s", "\\sigma") and name.sub is not None
    if not is_a_spread or "|" in spelling(node):
        return False
    return len({each.base for each in nodes(node.children[0]) if isinstance(each, Name)}) > 2


def _is_a_small_letter(node: Node) -> bool:
    return isinstance(node, Name) and len(spelling(node)) == 1 and node.base.islower() and not node.bold


def _ends_in_a_differential(side: Node) -> bool:
    items = factors(side)
    return len(items) > 1 and spelling(items[-2]) == "d" and "int" not in spelling(side)
