"""An expansion such as `\\log(1 + x) = x - x^2/2 + O(x^3)`, whose gap must shrink as fast as its last term says."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Support
from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Space, shown
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, Unread, minus
from derivations.names import plain

_STEPS = (1 / 16, 1 / 32, 1 / 64)  # the letter, or the reciprocal of a size
_HIGHEST = 5  # order that floats can measure
_OTHERS = ((0.7, 1.3, 0.4), (0.3, 0.6, 1.7))  # values for the other letters
_SIZES = frozenset("nNm")


@np.errstate(all="ignore")
def expansion_check(left: Node, right: Node, setting: Setting) -> Check | None:
    *kept, last = s.terms(right)
    head, bracket = s.factors(s.unsigned(last))
    reader = LawNotation(setting)
    function, written, bound = reader.sides(_formula_for(left, setting), s.Terms(right.span, tuple(kept)), bracket)
    gap = minus(function, written)
    if gap.operators or gap.find(LawOp.APPLY) or reader.is_ambiguous or reader.sizes or len(bound.symbols) != 1:
        raise Unread
    (letter,) = bound.symbols
    if letter not in function.symbols or not written.symbols <= function.symbols or setting.expanded(gap)[1]:
        raise Unread
    limits = (link for each in setting.chains_in(setting.sentence) for link in each.links if link.relation == "→")
    if letter not in _SIZES and any((spelling(each.left), spelling(each.right)) == (letter, "∞") for each in limits):
        raise Unread
    (claimed, *_), orders = _orders(bound, letter), list(_orders(gap, letter))
    if not 0.4 < claimed <= _HIGHEST:
        raise Unread
    if min(orders) > claimed + (0.3 if spelling(head) == "o" else -0.12):
        return Check(right.span, Rule.ALGEBRA, Agrees("the difference shrinks as fast as its last term says"))
    if max(orders) > claimed - 0.8 or min(orders) < 0.8:
        return None  # a gap that does not shrink may be that of an expansion about another point
    order = shown(round(2 * max(orders)) / 2 * (-1 if letter in _SIZES else 1))
    message = f"the difference of the two sides is of order {plain(letter)}^{order}, so a term is wrong or missing"
    return Check(right.span, Rule.ALGEBRA, Differs(message, {Support.CLOSED}), Evidence(values=(("order", order),)))


def _formula_for(side: Node, setting: Setting) -> Node:
    """That which an equation just before gives the side, or else the side itself."""
    earlier = [each for each in setting.chains if each.span.start < setting.place][:1]
    is_given = earlier and earlier[0].links and spelling(earlier[0].sides[0]) == spelling(side)
    return earlier[0].sides[1] if is_given and earlier[0].links[0].relation in ("=", ":=") else side


def _orders(term: LawTerm, letter: str) -> Iterator[float]:
    """The power of the step with which the term shrinks, for each set of values of its other letters."""
    others = sorted(term.symbols - {letter, "\\pi"})
    for values in _OTHERS:
        constants = dict(zip(others, values, strict=False)) | {"\\pi": math.pi}
        points = (1 / step if letter in _SIZES else step for step in _STEPS)
        far, middle, near = (abs(float(Space(None, constants | {letter: x}).value(term))) for x in points)
        if not near > 1e-14 or abs(math.log2(far * near / middle**2)) > 0.2:
            raise UndefinedTerm
        yield math.log2(middle / near)
