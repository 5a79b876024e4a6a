"""How arithmetic that fails as we read it may yet be right as its author meant it.

Each doubt is a clause that can follow "but".
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from crosscheck.latex import syntax
from crosscheck.latex.chains import Link
from crosscheck.latex.syntax import Group, Name, Node, Number, Product, Scripted, spelling
from crosscheck.printed.formulas.context import LinkContext
from crosscheck.printed.formulas.numerals import (
    as_figure,
    entries,
    figures_in,
    function_name,
    is_literal,
    whole_fraction,
)
from crosscheck.printed.intervals import Interval

Pair = tuple[Interval, Interval]

_SCALES = tuple(
    10.0**power for power in range(2, 13)
)  # percent, thousands and so on, which a heading may give once for all
_TIMES_AND_ANGLES = (60, 3600, 1440, 86400, 365, 365.25, 180 / math.pi)
_CONVERSIONS = (7, 8, 12, 16, 24, 52, 1024, 5280, 2.54, 0.3048, 1.609, 2.2046, math.log(2))


def of_layout(context: LinkContext) -> Iterator[str]:
    link = context.link
    if link.loose or context.is_cut:
        yield "a side may have more to it than was read"
    if link.note:
        yield "what is written over the sign may change its meaning"
    if link.relation not in ("=", "≈") and len(context.chain.links) == 1 and not context.chain.formula.display:
        yield "the sentence may deny the inequality, or ask about it"


def of_notation(link: Link, context: LinkContext) -> Iterator[str]:
    nodes = [*syntax.nodes(link.left), *syntax.nodes(link.right)]
    figures = [*figures_in(link.left), *figures_in(link.right)]
    if context.units_may_differ:
        yield "its units may differ"
    if all(figure.whole for figure in figures) and (
        context.has_other_numbers or all(re.fullmatch("[01]+", figure.text) for figure in figures)
    ):
        yield "the arithmetic may be modular or binary"
    if any(isinstance(node, Scripted) and re.fullmatch(r"\(\d+\)", spelling(node.script)) for node in nodes):
        yield "a bracketed exponent may be a label, or make a falling or a rising factorial"
    if any(_is_unclear_product(node, context.text) for node in nodes if isinstance(node, Product)):
        yield "its factors may be grouped in another way"
    terms = [[syntax.unsigned(item) for item in node.items] for node in nodes if isinstance(node, syntax.Terms)]
    if any(isinstance(f, syntax.BigOperator) for sum_ in terms for term in sum_[:-1] for f in syntax.factors(term)):
        yield "the sum may reach over the terms after it"
    if any(len({spelling(term).endswith("%") for term in sum_ if spelling(term) != "1"}) > 1 for sum_ in terms):
        yield "the percentage may be of the number before it"
    if all(re.fullmatch(r"(?:\(?\d+(?:\\times\d+)+\)?|\\times)+", spelling(side)) for side in (link.left, link.right)):
        yield "the numbers may be the sizes of matrices"
    if re.fullmatch(r"\\Gamma\(\d+\)", spelling(link.left)) and not all(figure.whole for figure in figures):
        yield "Γ may be another function, such as an autocovariance"
    pairs = (re.findall(r"binom\((\d{1,9}),(\d{1,9})\)", spelling(side)) for side in (link.left, link.right))
    if any(int(top) < int(bottom) for each in pairs for top, bottom in each):
        yield "a column of two numbers may be a vector"
    if _computes_nothing(link, context.text):
        yield "it works nothing out, and may be a code, a change of unit or the contradiction that ends a proof"


def has_constant_as_symbol(side: Node) -> bool:
    """Whether its π or e may be a proportion or a residual. Under a root or a power of its own it is the constant."""
    sure: set[int] = set()
    for node in syntax.nodes(side):
        if isinstance(node, syntax.Root) and re.search(r"\d\\pi|^\\pi$", spelling(node.body)):
            sure |= set(map(id, syntax.nodes(node)))
        elif isinstance(node, Scripted) and spelling(node.base) == "e" and spelling(node.script) != "2":
            sure.add(id(node.base))
    return any(spelling(name) in ("e", "\\pi") and id(name) not in sure for name in syntax.names(side))


def of_values(link: Link, pairs: Sequence[Pair], context: LinkContext) -> Iterator[str]:
    """`pairs` are the generous values of the two sides, entry by entry."""
    if link.relation in ("=", "≈"):
        if any(all((a * f).meets(b) for a, b in pairs) for f in _factors(pairs[0], context)):
            yield "the sides may be in different units, or on different scales"
        if len(pairs) == 2 and pairs[0][0].meets(pairs[1][1]) and pairs[1][0].meets(pairs[0][1]):
            yield "the two values may be given in the other order"
        if any(_in_base_two(each.text).meets(pairs[0][0]) for each in figures_in(link.right)[:1]):
            yield "its digits may be binary"
    if len(pairs) == 1 and _carries_on(link, pairs[0][0], context.text):
        yield 'the sign may mean "and then", as the right side goes on from the value of the left'


def _in_base_two(digits: str) -> Interval:
    """The value of three or more binary places, the rest of which may be cut off; no value, for any other figure."""
    if not (found := re.fullmatch(r"([01]*)[.,]([01]{3,50})", digits)):
        return Interval.of(math.inf)
    unit = 0.5 ** len(found[2])
    return Interval(0, unit) + int(found[1][-50:] + found[2], 2) * unit


def _factors(pair: Pair, context: LinkContext) -> list[float]:
    factors: list[float] = [*_TIMES_AND_ANGLES]
    if context.has_unit:
        factors += [*_CONVERSIONS, 10, *_SCALES]
    elif max(abs(side).high for side in pair) >= 1 or "%" in context.link.right.span.of(context.text):
        factors += _SCALES
    return [*factors, *(1 / factor for factor in factors)]


def _carries_on(link: Link, left: Interval, text: str) -> bool:
    """As in `3 + 4 = 7 × 2 = 14`, or `= 0.25 = 1 - 0.25`."""
    if link.relation not in ("=", "≈") or is_literal(link.right, text):
        return False
    shown = figures_in(link.right)
    return any(abs(left).meets(figure.within(0.5 * (not figure.whole))) for figure in shown[:1]) or any(
        figure.value == other.value for figure in shown if (other := as_figure(link.left, text))
    )


def _computes_nothing(link: Link, text: str) -> bool:
    if not (is_literal(link.left, text) and is_literal(link.right, text)):
        return False
    figures = [*figures_in(link.left), *figures_in(link.right)]
    if link.relation not in ("=", "≈"):
        return all(figure.whole and figure.value < 10 for figure in figures)
    fractions = [found for entry in entries(link.left) if (found := whole_fraction(syntax.unsigned(entry)))]
    return not fractions or (all(f.whole for f in figures) and all(math.gcd(*each) == 1 for each in fractions))


def _is_unclear_product(node: Product, text: str) -> bool:
    if node.joints.count("/") > 2:
        return True  # `1/6 \div 1/2`
    for k, (before, after) in enumerate(pairwise(node.items)):
        between, is_juxtaposed = text[before.span.end : after.span.start], not node.joints[k].strip()
        if "**" in between:
            return True  # a power, as programs write it
        if is_juxtaposed and re.search(r"&|\\\\|quad|~~|\$", between):
            return True  # two cells or rows
        if isinstance(before, syntax.Root | Scripted) and isinstance(after, Number) and not between:
            return text[before.span.end - 1].isdigit()  # `\sqrt 10` and `2^10`
        if isinstance(before, Name) and function_name(before) in ("log", "ln", "exp"):
            rest = node.items[k + 2 :]
            if isinstance(after, Scripted) and isinstance(after.base, Group):
                return True  # `\log(2)^2`
            if rest and not isinstance(after, Group) and not function_name(rest[0]):
                return True  # `\log 1/2`
    return False
