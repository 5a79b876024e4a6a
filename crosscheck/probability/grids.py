"""Several variables of known laws, as a space of weighted points.

Each variable in turn multiplies the points by its own values, so its arguments may depend on those before it. A
continuous one is integrated in pieces that end where some *gap* is zero: `P(X < Y)` has the gap `X - Y`, which ends a
piece of `Y` at each value of `X`, and a piece of `X` where `X` meets an end of the range of `Y`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import combinations, product
from zlib import crc32

import numpy as np

from crosscheck.probability.families import Family, Form, Member
from crosscheck.probability.quadrature import STEPS, Distribution
from crosscheck.probability.space import Space, Values, are_close
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, make, minus, number, times
from derivations.memo import entity, recent, record

_MOST_POINTS, _MOST_CUTS = 700_000, 8
_LIGHTEST = 1e-18
_LENGTHS = (48, 192, 768)  # of the run of a discrete variable's values
# By the number of continuous variables, for the finer rule: the nodes of an axis, and the fewest of one piece.
_NODES = {1: (160, 60), 2: (96, 30), 3: (44, 12)}
_COARSER, _EDGE = 0.77, 1e-9
Columns = dict[str, Values]


@entity
class Variable:
    name: str
    family: Family
    form: Form
    arguments: tuple[LawTerm, ...]
    edges: tuple[LawTerm, ...] = ()  # the region of a joint density

    def member(self, values: Mapping[str, Values]) -> Member:
        space = Space(None, values)
        return self.form.member(*map(space.unchecked, self.arguments))

    def distribution(self, constants: Mapping[str, float]) -> Distribution:
        space = Space(None, constants)
        try:
            return Distribution(self.family, self.form.member(*(float(space.value(each)) for each in self.arguments)))
        except ZeroDivisionError:  # a rate of zero
            raise UndefinedTerm from None


def gaps_in(term: LawTerm) -> Iterator[LawTerm]:
    """What is zero where the term jumps or has a corner."""
    for each in term.find(LawOp.COMPARE, LawOp.CALL):
        if each.name == "abs":
            yield each.args[0]
        elif each.op is LawOp.COMPARE or each.name in ("min", "max", "order"):
            pairs = combinations(each.args[each.name == "order" :], 2)
            gaps = [part for pair in pairs for part in _fraction(minus(*pair)) if part.symbols]
            # Whole parts are equal along a stretch, which has two ends.
            is_stepped = any(call.name in ("floor", "ceil") for call in each.find(LawOp.CALL))
            yield from (make(LawOp.ADD, gap, number(h)) for gap in gaps for h in (-1e-9, 1e-9)) if is_stepped else gaps


def _fraction(term: LawTerm) -> tuple[LawTerm, LawTerm]:
    """Its top and bottom. A pole next to a zero would hide both."""
    if term.op not in (LawOp.ADD, LawOp.NEGATE, LawOp.MULTIPLY, LawOp.DIVIDE) or not term.find(LawOp.DIVIDE):
        return term, number(1)
    tops, bottoms = zip(*map(_fraction, term.args), strict=True)
    if term.op is LawOp.DIVIDE:
        return times(tops[0], bottoms[1]), times(bottoms[0], tops[1])
    if term.op is LawOp.ADD:
        tops = tuple(times(top, *bottoms[:k], *bottoms[k + 1 :]) for k, top in enumerate(tops))
    return make(term.op, *tops), times(*bottoms)


def grid(
    variables: Sequence[Variable],
    constants: Mapping[str, float],
    gaps: Sequence[LawTerm],
    *,
    is_fine: bool = True,
    is_whole: bool = True,
) -> Space:
    """Raises `UndefinedTerm` if it would be too large. The weights add up to one only as nearly as the rule allows."""
    smooth = sum(not each.family.is_discrete for each in variables)
    gaps = list(dict.fromkeys([*gaps, *(gap for each in variables for edge in each.edges for gap in gaps_in(edge))]))
    gaps = [each for each in gaps if not each.operators]
    if len(variables) == 1:
        (only,), cuts = variables, []
        law = only.distribution(constants)
        if smooth and gaps:
            axis = _Axis.of(only, law.member)
            cuts = _cuts(axis, only.name, (), dict(constants), gaps)[0]
        values, weights = law.points([cut for cut in cuts if np.isfinite(cut)], STEPS[not is_fine], is_whole=is_whole)
        return Space(weights, {**constants, only.name: values})
    if smooth > max(_NODES):
        raise UndefinedTerm
    columns: Columns = dict(constants)
    weights = np.ones(1)
    for k, variable in enumerate(variables):
        tall = {name: each[:, None] if np.ndim(each) else each for name, each in columns.items()}
        member = variable.member(tall)
        if variable.family.is_discrete:
            values, shares = _enumerated(variable.family, member, weights)
        else:
            axis = _Axis.of(variable, member)
            cuts = _cuts(axis, variable.name, variables[k + 1 :], tall, gaps)
            values, shares = axis.nodes(cuts, [n if is_fine else int(n * _COARSER) for n in _NODES[smooth]], weights)
        shares = weights[:, None] * shares
        rows, places = np.nonzero(np.isfinite(shares) & (shares > _LIGHTEST))
        if not rows.size:
            raise UndefinedTerm
        columns = {name: each[rows] if np.ndim(each) else each for name, each in columns.items()}
        columns[variable.name], weights = np.broadcast_to(values, shares.shape)[rows, places], shares[rows, places]
    return Space(weights, columns)


def _enumerated(family: Family, member: Member, weights: Values) -> tuple[Values, Values]:
    low, high = family.support(*member.shapes)
    if not np.max(high - low) >= 0:
        raise UndefinedTerm
    for length in _LENGTHS:
        count = int(min(np.max(high - low) + 1, length))
        if count * len(weights) > 4 * _MOST_POINTS:
            break
        z = low + np.arange(count, dtype=float)[None, :]
        shares = np.where(z <= high, np.exp(family.log_density(z, *member.shapes)), 0)
        last = np.nan_to_num(shares[:, -2:]) * weights[:, None]
        if count < length or (last.sum() < 1e-14 and np.any(last[:, 1] <= last[:, 0]) and np.nansum(shares) > 0.5):
            return member.location + member.scale * z, shares
    raise UndefinedTerm


@record
class _Axis:
    """A map of (0, 1) onto the range of a continuous variable, which spends most of its length on likely values."""

    family: Family
    member: Member
    centre: float
    spread: float
    start: Values  # the angles of the ends
    end: Values
    power: int  # 2 tames a root at the lower end

    @staticmethod
    def of(variable: Variable, member: Member) -> _Axis:
        low, high = variable.family.support(*member.shapes)
        centre, spread = _bulk(variable.family, tuple(float(np.median(each)) for each in member.shapes))
        start, end = (np.arctan((each - centre) / spread) for each in (low, high))
        return _Axis(variable.family, member, centre, spread, start, end, 1 + bool(np.all(np.isfinite(low))))

    def _standard(self, u: Values) -> Values:
        return self.centre + self.spread * np.tan(self.start + (self.end - self.start) * u**self.power)

    def at(self, u: Values) -> Values:
        return self.member.location + self.member.scale * self._standard(u)

    def nodes(self, cuts: Values, counts: Sequence[int], weights: Values) -> tuple[Values, Values]:
        """Gauss's rule on each piece: a row of values and of weights for each point so far."""
        member = self.member
        inner = [(cuts - member.location) / member.scale]
        inner += [np.atleast_2d(each) for each in self.family.corners(*member.shapes)]
        rows = max(len(each) for each in (*inner, np.atleast_2d(self.start), np.atleast_2d(self.end)))
        z = np.hstack([np.broadcast_to(each, (rows, each.shape[1])) for each in inner])
        u = ((np.arctan((z - self.centre) / self.spread) - self.start) / (self.end - self.start)) ** (1 / self.power)
        u = _distinct(np.where((u > 1e-6) & (u < 1 - 1e-7), u, np.nan))
        ends = np.hstack([np.zeros((rows, 1)), np.nan_to_num(u, nan=1), np.ones((rows, 1))])
        pieces = ends.shape[1] - 1
        t, dt = _gauss(max(counts[0] // pieces, counts[1]))
        if len(t) * pieces * len(weights) > _MOST_POINTS:
            raise UndefinedTerm
        lengths = np.diff(ends)[:, :, None]
        u, du = (ends[:, :-1, None] + lengths * t).reshape(rows, -1), (lengths * dt).reshape(rows, -1)
        z = self._standard(u)
        dz = (self.spread + (z - self.centre) ** 2 / self.spread) * (self.end - self.start)
        dz = dz * self.power * u ** (self.power - 1) * du
        return member.location + member.scale * z, np.exp(self.family.log_density(z, *member.shapes)) * dz


@cache
def _gauss(count: int) -> tuple[Values, Values]:
    t, dt = np.polynomial.legendre.leggauss(count)
    return (t + 1) / 2, dt / 2


@recent
def _bulk(family: Family, shapes: tuple[float, ...]) -> tuple[float, float]:
    """The median of the standard member, and its spread."""
    with suppress(UndefinedTerm):
        z, weights = Distribution(family, Member(shapes)).points()
        low, centre, high = np.interp([0.1, 0.5, 0.9], np.cumsum(weights), z)
        return float(centre), float(high - low)
    return 0, 3


def _distinct(table: Values) -> Values:
    """Each row in rising order, with no value twice; NaN fills what is left of it."""
    table = np.sort(table)
    table[:, 1:][np.diff(table) <= 1e-9 * np.abs(table[:, 1:]) + 1e-13] = np.nan
    table = np.sort(table)
    return table[:, : int(np.isfinite(table).sum(axis=1).max())]


def _cuts(axis: _Axis, name: str, later: Sequence[Variable], columns: Columns, gaps: Sequence[LawTerm]) -> Values:
    """For each point so far, the values at which a gap is zero, with the later variables at their corners."""
    rows = max((len(each) for each in columns.values() if np.ndim(each)), default=1)
    u = np.linspace(_EDGE, 1 - _EDGE, min(max(30_000 // rows, 14), 1500))[None, :]
    places = axis.at(u) + np.zeros((rows, 1))
    found = [np.full((rows, 1), np.nan)]
    for gap in gaps:
        used = ancestors(gap.symbols, later)
        if name not in gap.symbols.union(*(term.symbols for each in used for term in each.arguments)):
            continue
        if any(each.family.is_discrete for each in used):
            raise UndefinedTerm
        marks = [_marks(each, gaps, columns) for each in used]
        for corner in product(*marks):
            found.append(_roots(partial(_height, gap, name, list(zip(used, corner, strict=True)), columns), places))
    return _distinct(np.hstack(found))


Mark = Callable[[Member], Values]  # a value of a variable, for the arguments that its law then has


def _marks(variable: Variable, gaps: Sequence[LawTerm], columns: Columns) -> list[Mark]:
    """Its ends and corners, and the zeros of the straight gaps in it alone."""

    def corners(member: Member) -> list[Values]:
        return [*variable.family.support(*member.shapes), *variable.family.corners(*member.shapes)]

    def corner(k: int, member: Member) -> Values:
        far = 1e7 * (1 + crc32(variable.name.encode()) % 89 / 89)  # no two variables have the same
        return member.location + member.scale * np.clip(corners(member)[k], -far, far)

    probe = variable.form.member(*np.sqrt(np.arange(2, 2 + len(variable.arguments))))
    distinct = {float(each): k for k, each in enumerate(corners(probe))}
    fixed = set()
    if np.isinf(corners(probe)[0]) and any(each.find(LawOp.POWER) for each in gaps):
        fixed.add(0.0)  # where a square turns
    constants = {name: each for name, each in columns.items() if not np.ndim(each)}
    for own in (each for each in gaps if each.symbols - constants.keys() == {variable.name}):
        at_0, at_1, at_2 = Space(None, {**constants, variable.name: np.arange(3.0)}).unchecked(own)
        if at_0 != at_1 and are_close(at_2 - at_1, at_1 - at_0):
            fixed.add(at_0 / (at_0 - at_1))
    return [*(partial(corner, k) for k in distinct.values()), *(partial(lambda x, _: x, each) for each in fixed)]


def _height(
    gap: LawTerm, name: str, corner: Sequence[tuple[Variable, Mark]], columns: Columns, x: Values, rows: Values
) -> Values:
    known = {key: each[rows] if np.ndim(each) else each for key, each in columns.items()} | {name: x}
    for variable, mark in corner:
        known[variable.name] = mark(variable.member(known))
    return Space(None, known).unchecked(gap) + 0 * x


def _roots(value: Callable[[Values, Values], Values], places: Values) -> Values:
    """Of each row, between the places where the sign changes. Chords and halving take turns."""
    heights = value(places, np.arange(len(places)))
    is_known = ~np.isnan(heights)
    changes = np.diff(heights > 0) & is_known[:, 1:] & is_known[:, :-1]
    rows, k = np.nonzero(changes)
    ranks = np.cumsum(changes, axis=1)[rows, k] - 1
    if ranks.size and ranks.max() >= _MOST_CUTS:
        raise UndefinedTerm
    a, b, fa, fb = (each[rows, k + step][:, None] for each in (places, heights) for step in (0, 1))
    x = a
    for turn in range(120 if rows.size else 0):
        x = (a + b) / 2 if turn % 2 else np.nan_to_num(a + (b - a) * (fa / (fa - fb)), nan=math.inf).clip(a, b)
        fx = value(x, rows)
        if np.all((np.abs(fx) < 1e-14 * (np.abs(x) + 1e-3)) | (b - a < 1e-14 * np.abs(x) + 1e-18)):
            break
        is_left = (fx > 0) == (fa > 0)
        a, fa, b, fb = (np.where(is_left, *pair) for pair in ((x, a), (fx, fa), (b, x), (fb, fx)))
    table = np.full((len(places), _MOST_CUTS if rows.size else 0), np.nan)
    table[rows, ranks] = x[:, 0]
    return table


def ancestors(names: set[str], variables: Sequence[Variable]) -> list[Variable]:
    """Those of that name, those that their laws rest on, and those that share a joint density with them."""
    names = names.union(*(edge.symbols for each in variables for edge in each.edges if edge.symbols & names))
    for variable in reversed(variables):
        if variable.name in names:
            names = names.union(*(term.symbols for term in variable.arguments))
    return [each for each in variables if each.name in names]
