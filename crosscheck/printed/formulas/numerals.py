"""Which parts of a formula are numbers, before any is evaluated."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from crosscheck.latex import syntax
from crosscheck.latex.syntax import BigOperator, Group, Listing, Matrix, Name, Node, Number, Scripted, spelling
from crosscheck.printed.figures import Figure, parse_figure
from crosscheck.printed.formulas.functions import FUNCTIONS

CONSTANTS = ("e", "\\pi")
_KNOWN_COMMANDS = ("\\lfloor", "\\lceil", "\\$", "\\%")
_ARITHMETIC = (
    *(Number, Group, Listing, Matrix, Scripted, syntax.Terms, syntax.Signed, syntax.Quotient, syntax.Root),
    *(syntax.Mark, syntax.PlainWords, syntax.Opaque),
)
_TRANSPOSES = ("T", "t", "'", "\\top", "\\intercal", "\\prime")


def is_numeric(node: Node) -> bool:
    """Whether it holds numbers, and no symbol but functions, constants and the indices of its own sums."""
    return _is_closed(node, frozenset()) and any(isinstance(inner, Number) for inner in _on_the_line(node))


def _is_closed(node: Node, indices: frozenset[str]) -> bool:
    match node:
        case Name():
            return spelling(node) in indices or spelling(node) in CONSTANTS or bool(function_name(node))
        case Scripted() if is_transpose(node):
            return _is_closed(node.base, indices)
        case syntax.Product(items=items):
            for before, item in zip((None, *items), items, strict=False):
                if isinstance(item, BigOperator) and (found := index_range(item)):
                    if not all(_is_closed(limit, indices) for limit in found[1:]):
                        return False
                    indices |= {spelling(found[0])}
                elif not _is_closed(item, indices) or _is_call_of_words(before, item):
                    return False
            return True
        case syntax.Opaque(command=command) if command not in _KNOWN_COMMANDS:
            return False
    return isinstance(node, _ARITHMETIC) and all(_is_closed(child, indices) for child in node.children)


def _is_call_of_words(before: Node | None, item: Node) -> bool:
    return isinstance(before, syntax.PlainWords) and isinstance(item, Group) and not function_name(before)


def _on_the_line(node: Node) -> Iterator[Node]:
    yield node
    for child in () if isinstance(node, Name) else node.children:
        yield from _on_the_line(child)


def index_range(operator: BigOperator) -> tuple[Name, Node, Node] | None:
    """The index of a sum or product, with its first and last values."""
    match operator:
        case BigOperator(
            kind="\\sum" | "\\prod", lower=syntax.Related(items=(Name() as index, first), joints=("=",)), upper=last
        ) if last:
            return index, first, last
    return None


def function_name(node: Node) -> str:
    name = node.words.strip() if isinstance(node, syntax.PlainWords) else ""
    if isinstance(node, Name) and not node.accents and (not node.sub or node.base == "log"):
        name = node.base.lstrip("\\")
    return name if name in FUNCTIONS or name == "det" else ""


def is_transpose(node: Scripted) -> bool:
    return isinstance(node.base, Matrix | Group) and spelling(node.script) in _TRANSPOSES


def numbers(node: Node) -> Iterator[Number]:
    """Those that stand for values, and not for indices or exponents."""
    if isinstance(node, Number):
        yield node
    elif isinstance(node, Scripted):
        yield from numbers(node.base)
        if not node.lower and not isinstance(syntax.unsigned(node.script), Number):
            yield from numbers(node.script)
    elif not isinstance(node, Name | BigOperator):
        for child in node.children:
            yield from numbers(child)


def figures_in(node: Node) -> list[Figure]:
    return [figure for number in numbers(node) if (figure := parse_figure(number.text, number.span.start))]


def as_figure(node: Node, text: str, mark: str = "") -> Figure | None:
    """The node as one printed number, such as `-4.7\\times 10^{5}`, where it is one."""
    body = syntax.unsigned(node)
    if not grouped_digits(body) and (not isinstance(syntax.factors(body)[0], Number) or syntax.factors(body)[2:]):
        return None
    source, start = node.span.of(text), node.span.start
    if wrapped := re.fullmatch(r"(?:\\[a-z]+)?\{(.*)\}", source):
        source, start = wrapped[1], start + wrapped.start(1)
    return parse_figure(source, start, mark or ("," if "{,}" in source and "." not in source else ""))


def grouped_digits(node: Node) -> str:
    """The digits of `1,775,200` or `13 983 816`, which parse as a list and a product."""
    if not isinstance(node, Listing | syntax.Product) or not all(isinstance(item, Number) for item in node.items):
        return ""
    if is_list := isinstance(node, Listing):
        if set(node.joints) != {","} or any(b.span.start != a.span.end + 1 for a, b in pairwise(node.items)):
            return ""
    elif "".join(node.joints).strip():
        return ""
    groups = ",".join(map(spelling, node.items)).split(",") if is_list else [*map(spelling, node.items)]
    return "".join(groups) if re.fullmatch(r"[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?", " ".join(groups)) else ""


def with_raised_points(product: syntax.Product) -> Node:
    """With each `1 \\cdot 5` among its factors as the number 1.5."""
    items, joints = [product.items[0]], []
    for joint, item in zip(product.joints, product.items[1:], strict=True):
        digits = item.base if isinstance(item, Scripted) else item
        decimal = f"{spelling(items[-1])}.{spelling(digits)}"
        if joint == "\\cdot" and re.fullmatch(r"[0-9]{1,15}\.[0-9]{1,15}", decimal):
            number = Number(items[-1].span.to(digits.span), decimal, Fraction(decimal))
            items[-1] = syntax.swapped(item, {digits: number})
        else:
            items.append(item)
            joints.append(joint)
    return syntax.Product(product.span, tuple(items), tuple(joints)) if joints else items[0]


def whole_fraction(node: Node) -> tuple[int, int] | None:
    """The top and bottom of `\\frac{1}{4}` or `1/4`."""
    is_fraction = isinstance(node, syntax.Quotient) or (isinstance(node, syntax.Product) and node.joints == ("/",))
    if not is_fraction or not all(re.fullmatch(r"[0-9]{1,15}", spelling(part)) for part in node.children):
        return None
    top, bottom = node.children
    return int(spelling(top)), int(spelling(bottom))


def is_unit(node: Node) -> bool:
    """Words such as `\\text{cm}^2`, or a dollar sign."""
    words = node.base if isinstance(node, Scripted) else node
    is_dollar = isinstance(node, syntax.Opaque) and node.command == "\\$"
    return is_dollar or (isinstance(words, syntax.PlainWords) and not function_name(words))


def units(node: Node) -> set[str]:
    return {spelling(inner).strip() for inner in syntax.nodes(node) if is_unit(inner) and not inner.children}


def without_unit(side: Node) -> Node:
    """Without the dollar sign before it and the words after it."""
    if isinstance(side, syntax.Signed) and (body := without_unit(side.body)) is not side.body:
        return syntax.Signed(side.sign_span.to(body.span), body, side.sign, side.sign_span)
    if not isinstance(side, syntax.Product):
        return side
    first, last = int(is_unit(side.items[0]) and isinstance(side.items[0], syntax.Opaque)), len(side.items) - 1
    while last > first and is_unit(side.items[last]):
        last -= 1
    kept = side.items[first : last + 1]
    if len(kept) == len(side.items):
        return side
    return syntax.Product(kept[0].span.to(kept[-1].span), kept, side.joints[first:last]) if kept[1:] else kept[0]


def entries(node: Node) -> tuple[Node, ...]:
    body = syntax.unbracketed(node)
    return body.children if isinstance(body, Matrix) else (body,) if grouped_digits(body) else syntax.listed(body)


def is_literal(node: Node, text: str) -> bool:
    """A number, a plain fraction, or a tuple or matrix of them: nothing in it is left to work out."""
    return all(as_figure(entry, text) or whole_fraction(syntax.unsigned(entry)) for entry in entries(node))
