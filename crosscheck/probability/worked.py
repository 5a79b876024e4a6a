"""Numbers that are worked out from the sentence's own: the ends of `a \\pm b`, and the root of an equation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from math import pi

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Fact, Support
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.grids import Variable
from crosscheck.probability.models import JointModel, WorkLimit
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.posing import posed
from crosscheck.probability.rounding import tolerance_of
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Space, shown
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, Unread, equation, minus
from crosscheck.probability.words import Word

_NEAR = 400  # characters of prose between a value and a claim that it refutes
_WIDTH = 0.1  # the share of an interval's half-width that rounding on the way may cost
_FACTORS = np.geomspace(1 / 30, 30, 24)  # of the written root, between which the true one is looked for


@np.errstate(all="ignore")
def interval_check(left: Node, right: Node, setting: Setting) -> Check | None:
    """Of `\\bar x \\pm 2 s / \\sqrt{n} = (11.4, 13.4)`."""
    *centre, last = s.terms(left)
    ends = s.listed(right.body) if isinstance(right, s.Group) else ()
    if not centre or not isinstance(last, s.Signed) or len(ends) != 2:
        return None
    reader = LawNotation(setting)
    parts, uses = setting.expanded(equation(*reader.sides(s.Terms(left.span, tuple(centre)), last.body)))
    middle, half = (float(Space(None, {}).value(each)) for each in parts.args)
    values, written = (
        (middle - half, middle + half),
        [float(Space(None, {}).value(each)) for each in reader.sides(*ends)],
    )
    units = [tolerance_of(left, each, False).unit or isinstance(s.unsigned(each), s.Number) for each in ends]
    gaps = [abs(value - end) for value, end in zip(values, written, strict=True)]
    if all(gap <= unit / 2 + 1e-12 for gap, unit in zip(gaps, units, strict=True)):
        return Check(right.span, Rule.ARITHMETIC, Agrees("it agrees with the values that are given"), uses=tuple(uses))
    is_off = any(gap > unit + _WIDTH * half for gap, unit in zip(gaps, units, strict=True))
    # With the same middle, the values are the ones that were meant.
    is_centred = abs(sum(written) / 2 - middle) <= max(units)
    if not (is_off and is_centred and uses) or reader.is_ambiguous or not _is_near(uses, setting):
        return None
    found = f"({', '.join(f'{each:.4g}' for each in values)})"
    outcome = Differs(f"by the values that are given, the interval is {found}", {Support.CLOSED})
    return Check(right.span, Rule.ARITHMETIC, outcome, Evidence(values=(("left side", found),)), uses=tuple(uses))


def _is_near(uses: Sequence[Fact], setting: Setting) -> bool:
    since = min(fact.span.start for fact in uses if fact.span)
    return len(setting.outline.prose.between(since, setting.place)) < _NEAR and setting.ends_plainly(setting.chain)


@np.errstate(all="ignore")
def root_check(left: Node, right: Node, setting: Setting, source: Chain, relation: str) -> Check | None:
    """Of `p \\approx 0.139`, right after an equation whose only unknown is `p`."""
    tolerance = tolerance_of(left, right, relation == "≈")
    written = float(Space(None, {}).value(LawNotation(setting).sides(right)[0]))
    uses = [setting.fact(setting.quoted(source.span), source.span.start)]
    roots = [list(_roots(gap, written)) for gap in _gaps(spelling(left), source, setting, uses)]
    if not tolerance.unit or not written:
        return None
    if roots and any(tolerance.agrees(root, written) for root in roots[0]):
        return Check(right.span, Rule.ARITHMETIC, Agrees("it solves the equation before it"), uses=tuple(uses))
    is_wrong = (
        bool(roots) and len(roots[0]) == 1 and all(tolerance.differs(root, written) for each in roots for root in each)
    )
    words = setting.outline.prose.between(source.span.end, setting.place)
    if not is_wrong or not _is_near(uses, setting) or Word.CHANGED.search(words):
        return None
    outcome = Differs(f"the equation before it gives {shown(roots[0][0], 1e-5 * abs(roots[0][0]))}", {Support.CLOSED})
    return Check(right.span, Rule.ARITHMETIC, outcome, uses=tuple(uses))


def _gaps(name: str, source: Chain, setting: Setting, uses: list[Fact]) -> Iterator[Callable[[float], float]]:
    """The difference of its sides, under each meaning that the laws in it may have: the usual one first."""
    reader = LawNotation(setting)
    gap, facts = setting.expanded(minus(*reader.sides(*source.sides)), {name})
    if not gap.operators:
        if (
            gap.symbols - {"\\pi"} != {name}
            or gap.find(LawOp.APPLY)
            or reader.is_ambiguous
            or gap.args[0].op is LawOp.SYMBOL
        ):
            raise Unread
        uses += facts
        yield lambda x: float(Space(None, {"\\pi": pi, name: x}).value(gap))
        return
    found = posed(source.sides[0], source.sides[1], Setting(setting.outline, source), unknown=name)
    problem = found.problems[0]
    if problem.parameters | problem.free != {name} or found.is_ambiguous or len(problem.laws) != 1:
        raise Unread
    uses += found.uses
    (law,) = problem.laws.values()
    for reading in dict.fromkeys([*law.preferred, *law.readings]):
        if not reading[0].is_discrete:
            yield _gap_in(minus(*problem.claim.args), name, problem.variables([reading]))


def _gap_in(gap: LawTerm, name: str, variables: Sequence[Variable]) -> Callable[[float], float]:
    budget = WorkLimit()
    return lambda x: float(JointModel(variables, {"\\pi": pi, name: x}, budget).value(gap))


def _roots(gap: Callable[[float], float], near: float) -> Iterator[float]:
    from scipy.optimize import brentq

    heights = {}
    for x in sorted({min(x, 0.9999) if 0 < near < 1 else x for x in near * _FACTORS}):
        with suppress(UndefinedTerm):
            heights[x] = gap(x)
    for (a, at_a), (b, at_b) in pairwise(heights.items()):
        if at_a * at_b < 0 and abs(gap(root := brentq(gap, a, b, rtol=1e-9))) < 1e-6 * (abs(at_a) + abs(at_b)):
            yield root
