"""Slips in signs, transposes, powers and accents."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from crosscheck.core.source import Edit, Span
from crosscheck.decide.slips.side import Change, Side, inserted, number_at
from crosscheck.latex.syntax import (
    BigOperator,
    Group,
    Listing,
    Name,
    Node,
    Number,
    Product,
    Quotient,
    Root,
    Scripted,
    Signed,
    Terms,
    factors,
    nodes,
    spelling,
    swapped,
    unsigned,
)


def signs(side: Side) -> Iterator[Change]:
    for node in nodes(side.tree):
        parent = side.parents.get(node)
        is_first = not isinstance(parent, Terms) or parent.items[0] is node
        if isinstance(parent, Scripted) and spelling(node) == "-1":
            continue  # nobody writes `^1`
        if isinstance(node, Signed) and node.sign == "-" and is_first:
            yield node, node.body, [Edit(node.sign_span, "")]
        elif isinstance(node, Signed) and node.sign in "+-":
            other = "+" if node.sign == "-" else "-"
            yield node, replace(node, sign=other), [Edit(node.sign_span, other)]
            if node.sign == "+" and any(isinstance(each, Signed) and each.sign == "\\pm" for each in side.every):
                yield node, replace(node, sign="\\pm"), [Edit(node.sign_span, "\\pm ")]
        elif not isinstance(node, (Terms, Signed)) and is_first and (side.is_term(node) or _is_exponent(node, parent)):
            if isinstance(node, Quotient) and isinstance(top := node.top, Signed) and top.sign == "-":
                yield top, top.body, [Edit(top.sign_span, "")]  # and not a second minus before it
            else:
                yield node, Signed(node.span, node, "-", node.span), [inserted(node.span.start, "-")]
    yield from _lost_pluses(side)
    yield from _exchanged_signs(side)


def _exchanged_signs(side: Side) -> Iterator[Change]:
    """Of two terms in a row, as in `a - b + c` for `a + b - c`."""
    for node in (each for each in nodes(side.tree) if isinstance(each, Terms)):
        for one, other in pairwise(node.items[1:]):
            if isinstance(one, Signed) and isinstance(other, Signed) and {one.sign, other.sign} == {"+", "-"}:
                turned: dict[Node, Node] = {one: replace(one, sign=other.sign), other: replace(other, sign=one.sign)}
                edits = [Edit(one.sign_span, other.sign), Edit(other.sign_span, one.sign)]
                yield node, replace(node, items=tuple(turned.get(each, each) for each in node.items)), edits


def _is_exponent(node: Node, parent: Node | None) -> bool:
    return isinstance(parent, Scripted) and parent.script is node and spelling(parent.base) == "e"


def _lost_pluses(side: Side) -> Iterator[Change]:
    """A sum that opens a row, with no sign before it, multiplies the term that ended the row before."""
    terms = side.tree.items if isinstance(side.tree, Terms) else (side.tree,)
    for k, term in enumerate(terms):
        items = factors(product := unsigned(term))
        for at in range(1, len(items)):
            gap = side.text[items[at - 1].span.end : items[at].span.start]
            if isinstance(product, Product) and isinstance(items[at], BigOperator) and "\\\\" in gap:
                first = replace(product, items=items[:at], joints=product.joints[: at - 1]) if at > 1 else items[0]
                rest = replace(product, items=items[at:], joints=product.joints[at:])
                parts = swapped(term, {product: first}), Signed(rest.span, rest, "+", rest.span)
                mended = Terms(side.tree.span, (*terms[:k], *parts, *terms[k + 1 :]))
                yield side.tree, mended, [inserted(items[at].span.start, "+ ")]


def transposes(side: Side) -> Iterator[Change]:
    yield from _precisions(side)
    if not side.in_matrices:
        return
    used = next(
        (node for node in side.every if isinstance(node, Scripted) and side.survey.is_transposition(node)), None
    )
    used = used or side.survey.transposition
    mark = used.script if used else Name(side.tree.span, "\\top")
    latex = side.text[side.script_start(used) : used.span.end] if used else "^\\top "
    latex = latex if latex.startswith(("^", "'")) and latex.count("{") == latex.count("}") else "^\\top "
    latex = re.sub(r"^\^(\\[a-zA-Z]+) ?$", r"^{\1}", latex)
    minus_one = Signed(side.tree.span, number_at(1, side.tree), "-", side.tree.span)
    for node in side.script_bearers():
        if side.is_misshapen or not _may_be_symmetric(side, node):
            yield side.raised(node, mark, latex)
        yield side.raised(node, minus_one, "^{-1}")
    for node in nodes(side.tree):
        if isinstance(node, Scripted) and (side.survey.is_transposition(node) or spelling(node.script) in ("-1", "2")):
            # Without its transpose `X'X` would be the square of a matrix that need not be square.
            if spelling(node.base) not in map(spelling, _neighbours(side, node)):
                yield side.unscripted(node)
            script, written = (minus_one, "^{-1}") if side.survey.is_transposition(node) else (mark, latex)
            yield node, replace(node, script=script), [Edit(Span(side.script_start(node), node.span.end), written)]
        if isinstance(node, Product):
            yield from _turned_round(side, node, mark, latex)


def _neighbours(side: Side, node: Node) -> tuple[Node, ...]:
    items = factors(side.parents.get(node, node))
    return items[max(items.index(node) - 1, 0) : items.index(node) + 2] if node in items else ()


def _turned_round(side: Side, product: Product, mark: Node, latex: str) -> Iterator[Change]:
    """The transpose moves from one factor to its neighbour, or to its twin, as in `A' V A`."""
    items = product.items
    for k, has in enumerate(items):
        if isinstance(has, Scripted) and side.survey.is_transposition(has):
            for m, lacks in enumerate(items):
                if isinstance(lacks, (Name, Group)) and (abs(m - k) == 1 or spelling(lacks) == spelling(has.base)):
                    off, on = side.unscripted(has), side.raised(lacks, mark, latex)
                    yield product, swapped(product, {has: off[1], lacks: on[1]}), off[2] + on[2]


def _precisions(side: Side) -> Iterator[Change]:
    """The last parameter of a density is a variance, and a precision is written there."""
    for node in nodes(side.tree):
        if (
            isinstance(node, Listing)
            and ";" in node.joints
            and len(node.items) > 2
            and isinstance(last := node.items[-1], Name | Product)
        ):
            minus_one = Signed(last.span, number_at(1, last), "-", last.span)
            base, latex = (
                (last, side.source(last))
                if isinstance(last, Name)
                else (Group(last.span, last, "("), f"({side.source(last)})")
            )
            yield last, Scripted(last.span, base, minus_one), [Edit(last.span, latex + "^{-1}")]


def _may_be_symmetric(side: Side, node: Node) -> bool:
    """A matrix that the text never transposes may be one that its author knows to be symmetric."""
    mention = side.survey.mention(node)
    return mention is not None and mention.key.is_capital and mention.key not in side.survey.transposed


def powers(side: Side) -> Iterator[Change]:
    for node in side.script_bearers():
        yield side.raised(node, number_at(2, node), "^2")
        if side.in_matrices and any(isinstance(each, Group) and each.bracket == "|" for each in side.every):
            yield side.raised(node, Name(node.span, "n"), "^n")
    yield from _whole_denominators(side)
    for node in nodes(side.tree):
        if not isinstance(node, Scripted) or node.lower or spelling(node.base).partition("_")[0] == "\\chi":
            continue
        if isinstance(power := unsigned(node.script), Number):
            yield side.unscripted(node)
            for value in {2, 4, int(power.value) + 1, int(power.value) - 1} - {0, int(power.value)}:
                yield side.rewritten(power, number_at(value, power), str(value))


def _whole_denominators(side: Side) -> Iterator[Change]:
    """A denominator that has lost its square or its root."""
    for node in nodes(side.tree):
        if isinstance(node, Quotient) and not isinstance(below := node.bottom, Number) and side.is_on_the_line(node):
            source = side.source(below)
            if isinstance(below, (Terms, Product)):
                squared = Scripted(below.span, Group(below.span, below, "("), number_at(2, below))
                yield below, squared, [Edit(below.span, f"({source})^2")]
            yield side.rewritten(below, Root(below.span, below), f"\\sqrt{{{source}}}")


def accents(side: Side) -> Iterator[Change]:
    for name in side.on_the_line:
        if side.is_function(name) or name.base in side.survey.sizes:
            continue
        if name.accents:
            plain = re.sub(r"\\(?:wide)?(?:hat|bar|tilde|overline)(?![a-zA-Z]) ?", "", side.source(name), count=1)
            yield name, replace(name, accents=name.accents[:-1]), [Edit(name.span, _unbraced(plain))]
        elif len(name.base) == 1 or name.base[0] == "\\":
            stem = Span(
                name.span.start,
                side.text.rfind("_", name.span.start, name.sub.span.start + 1) if name.sub else name.span.end,
            )
            for accent in ("hat", "bar") if stem.end > stem.start else ():
                if (name.base, accent) in side.survey.accented:
                    yield (
                        name,
                        replace(name, accents=(accent,)),
                        [Edit(stem, f"\\{accent}{{{stem.of(side.text)}}}")],
                    )


def _unbraced(latex: str) -> str:
    """`{\\beta}_1`, left over from `\\hat{\\beta}_1`, as `\\beta_1`."""
    found = re.fullmatch(r"\{(\\?\w+)\}([_^].*)", latex)
    return found[1] + found[2] if found else latex
