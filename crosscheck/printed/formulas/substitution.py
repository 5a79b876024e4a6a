"""Matches a formula with the same formula after numbers have been put in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from crosscheck.latex import syntax
from crosscheck.latex.syntax import Node, Product, Scripted, Signed, spelling
from crosscheck.printed.figures import Figure, parse_figure
from crosscheck.printed.formulas.numerals import as_figure
from crosscheck.printed.formulas.parts import is_same_form


class Put(NamedTuple):
    """A figure in the place of a symbol."""

    symbol: Node
    figure: Figure


class _NoSubstitution(Exception):
    pass


def substitutions(before: Node, after: Node, text: str) -> list[Put] | None:
    """None unless the two differ only where `after` has a number for a symbol."""
    try:
        return list(_matched(before, after, text))
    except _NoSubstitution:
        return None


def _matched(before: Node, after: Node, text: str) -> Iterator[Put]:
    if spelling(before) == spelling(after):
        return
    figure = as_figure(syntax.unbracketed(after), text)
    if figure and any(syntax.names(before)):
        yield Put(before, figure)
    elif isinstance(before, Signed) and isinstance(after, Signed) and before.sign != after.sign:
        yield _with_sign(before, after, text)
    elif isinstance(before, Product) and isinstance(after, Product):
        yield from _factors(before, after, text)
    elif is_same_form(before, after):
        for pair in zip(before.children, after.children, strict=True):
            yield from _matched(*pair, text)
    else:
        raise _NoSubstitution


def _with_sign(before: Signed, after: Signed, text: str) -> Put:
    """`+ b x` may become `- 0.3 x`."""
    if (before.sign, after.sign) != ("+", "-"):
        raise _NoSubstitution
    match list(_matched(before.body, after.body, text)):
        case [Put(symbol, figure)] if figure.span.start == after.body.span.start:
            if signed := parse_figure(text[after.span.start : figure.span.end], after.span.start):
                return Put(symbol, signed)
    raise _NoSubstitution


def _factors(before: Product, after: Product, text: str) -> Iterator[Put]:
    old, new = merged_factors(before), merged_factors(after)
    if [joint == "/" for joint, _ in old] != [joint == "/" for joint, _ in new]:
        raise _NoSubstitution
    for (_, symbol), (_, value) in zip(old, new, strict=True):
        yield from _matched(symbol, value, text)


def merged_factors(node: Node) -> list[tuple[str, Node]]:
    """Each factor with the joint before it. A number and its power of ten are one factor."""
    merged: list[tuple[str, Node]] = []
    joints = ("", *node.joints) if isinstance(node, Product) else ("",)
    for joint, item in zip(joints, syntax.factors(node), strict=True):
        is_power = isinstance(item, Scripted) and spelling(item.base) == "10" and joint != "/"
        if is_power and merged and isinstance(number := merged[-1][1], syntax.Number):
            merged[-1] = (merged[-1][0], Product(number.span.to(item.span), (number, item), (joint,)))
        else:
            merged.append((joint, item))
    return merged
