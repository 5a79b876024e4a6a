"""Slips of copying: a factor, an index, a number or a plus that the neighbouring rows have, and this one has lost."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse

from crosscheck.core.source import Edit, Span
from crosscheck.decide.slips.side import Change, Side, inserted, number_at
from crosscheck.latex.syntax import (
    BigOperator,
    Group,
    Node,
    Number,
    Product,
    Quotient,
    Scripted,
    Signed,
    Terms,
    factors,
    nodes,
    spelling,
)

_LARGEST_COUNT = 100  # a larger number may be a rounded one


def lost_factors(side: Side) -> Iterator[Change]:
    """A symbol, or a power of one, before a term or a numerator or a denominator."""
    symbols = [name for name in side.neighbours.values() if not side.is_function(name)]
    powers = [node for node in side.every if isinstance(node, Scripted) and node.base in symbols]
    lost = {spelling(each): each for each in (*symbols, *powers)}.values()
    for node in nodes(side.tree):
        is_whole = isinstance(side.parents.get(node), (Signed, Quotient)) or side.is_term(node)
        if is_whole and not isinstance(node, (Terms, Signed)) and side.is_on_the_line(node):
            yield from (_with_factor(side, node, factor) for factor in lost)
            yield from (_ending_in(side, node, factor) for factor in lost if side.in_matrices)


def _with_factor(side: Side, node: Node, factor: Node) -> Change:
    """It goes after a number or a sum sign that opens the product."""
    if spelling(node) == "1":
        return side.rewritten(node, replace(factor, span=node.span), side.unbraced(factor))
    items, joints = factors(node), node.joints if isinstance(node, Product) else ()
    at = next((k for k, item in enumerate(items) if not isinstance(item, (Number, BigOperator))), len(items))
    mended = Product(node.span, (*items[:at], factor, *items[at:]), (*joints[:at], "", *joints[at:]))
    place = items[at - 1].span.end if at else node.span.start
    return node, mended, [inserted(place, f" {side.unbraced(factor)} " if at else f"{side.unbraced(factor)} ")]


def _ending_in(side: Side, node: Node, factor: Node) -> Change:
    joints = (*node.joints, "") if isinstance(node, Product) else ("",)
    return (
        node,
        Product(node.span, (*factors(node), factor), joints),
        [inserted(node.span.end, f" {side.unbraced(factor)}")],
    )


def numbers(side: Side) -> Iterator[Change]:
    """One small whole number for another: the next one, its double or half, or one that a neighbour has."""
    nearby = {int(node.text) for node in side.every if isinstance(node, Number) and node.text.isdecimal()}
    for node in nodes(side.tree):
        if isinstance(node, Number) and node.text.isdecimal() and (value := int(node.text)) < _LARGEST_COUNT:
            others = {value - 1, value + 1, 2 * value, value // 2, *nearby} - {value, 0, -1}
            yield from (side.rewritten(node, number_at(other, node), str(other)) for other in sorted(others))


def indices(side: Side) -> Iterator[Change]:
    """A symbol has another subscript than it has elsewhere in the step, or none."""
    for name in filterfalse(side.is_an_operator, side.on_the_line):
        for other in side.neighbours.values():
            if (other.base, other.accents) == (name.base, name.accents) and spelling(other) != spelling(name):
                yield side.rewritten(name, replace(other, span=name.span), side.unbraced(other))


def lost_pluses(side: Side) -> Iterator[Change]:
    """Two fractions side by side, which were two terms."""
    for node in nodes(side.tree):
        if isinstance(node, Product) and isinstance(side.parents.get(node), (Group, type(None))):
            first, second, *rest = node.items
            if not rest and not node.joints[0].strip() and all(isinstance(each, Quotient) for each in node.items):
                added = Terms(node.span, (first, Signed(second.span, second, "+", second.span)))
                yield node, added, [Edit(Span(first.span.end, second.span.start), " + ")]
