"""The value of a term on a space of finitely many weighted points.

A table of outcomes is such a space, and so are the nodes of a quadrature. A random quantity is an array with one
entry for each point, and an event is an array of truths.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from copy import copy
from fractions import Fraction
from functools import reduce
from typing import Any
from zlib import crc32

import numpy as np

from crosscheck.probability.terms import BINDERS, EVENTS, LawOp, LawTerm, UndefinedTerm

Values = Any  # a number, or an array of them
_FAR, _NEGLIGIBLE = 1e-13, 1e-7  # the weight of a point far in a tail, and the share of a mean that those may have
_COMPARISONS = {"<": np.less, "<=": np.less_equal, "=": np.equal}
_PLAIN: dict[str, Callable[..., Values]] = {
    "exp": np.exp,
    "log": np.log,
    "ln": np.log,
    "abs": np.abs,
    "min": lambda *parts: reduce(np.minimum, parts),
    "max": lambda *parts: reduce(np.maximum, parts),
    "order": lambda rank, *parts: np.sort(np.broadcast_arrays(*parts), axis=0)[int(rank) - 1],
    "floor": np.floor,
    "ceil": np.ceil,
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh")},
}
_SPECIAL = {"\\Gamma": "gamma", "\\Phi": "ndtr", "binom": "binom", "B": "beta", "probit": "ndtri"}
_MOST_TERMS, _BLOCK = 3000, 20
_MOST_LOOPS = 1500  # values that a space may give to bound letters one at a time
_REACH = 4.2  # of the double-exponential rule, which is then within 1e-22 of an end


class Space:
    def __init__(self, weights: Values, values: Mapping[str, Values]) -> None:
        self.weights, self.values = weights, values
        self._known: dict[LawTerm, Values] = {}
        self._loops = [0]

    def value(self, term: LawTerm) -> Values:
        """It is finite everywhere, or else `UndefinedTerm` is raised."""
        found = self.unchecked(term)
        if not np.all(np.isfinite(found)):
            raise UndefinedTerm
        return found

    def unchecked(self, term: LawTerm) -> Values:
        with np.errstate(all="ignore"):
            return self._of(term)

    def _of(self, term: LawTerm) -> Values:
        match term.op:
            case LawOp.NUMBER:
                return np.float64(term.value)
            case LawOp.SYMBOL | LawOp.EVENT | LawOp.BOUND:
                if term.name not in self.values:
                    raise UndefinedTerm
                found = np.asarray(self.values[term.name], dtype=float)
                return found > 0 if term.op is LawOp.EVENT else found
            case LawOp.SUM | LawOp.PRODUCT:
                return self._series(term)
            case LawOp.INTEGRAL:
                return self._integral(term)
            case LawOp.TOTAL:
                return self._total(term)
            case (
                LawOp.PROBABILITY
                | LawOp.MEAN
                | LawOp.COVARIANCE
                | LawOp.DENSITY
                | LawOp.QUANTILE
                | LawOp.MODE
                | LawOp.MASS
            ):
                if term not in self._known:
                    self._known[term] = self._operator(term)
                return self._known[term]
        return _combined(term, [self._of(each) for each in term.args])

    def _operator(self, term: LawTerm) -> Values:
        *arguments, given = term.args
        if term.op in (LawOp.DENSITY, LawOp.QUANTILE, LawOp.MODE) or self.weights is None:
            raise UndefinedTerm
        weights = math.prod((self._of(each) for each in given.args if each.op in EVENTS), start=self.weights)
        variables = [self._of(each) for each in given.args if each.op not in EVENTS]
        cells = self._cells(variables) if variables else None

        def mean(values: Values) -> Values:
            parts = np.where(weights != 0, weights * values, 0)
            if term.op is not LawOp.PROBABILITY:
                sizes = np.abs(parts)
                if sizes[np.abs(self.weights) < _FAR].sum() > _NEGLIGIBLE * sizes.sum():
                    raise UndefinedTerm  # it may diverge
            if cells is None:
                return parts.sum() / weights.sum()
            return (np.bincount(cells, parts) / np.bincount(cells, weights))[cells]

        values = [self._of(each) for each in arguments]
        if term.op is LawOp.MASS:
            finer = self._cells([*variables, *values])
            whole = weights.sum() if cells is None else np.bincount(cells, weights)[cells]
            return np.bincount(finer, weights)[finer] / whole
        if term.op is not LawOp.COVARIANCE:
            return mean(values[0])
        centred = [each - mean(each) for each in values]
        return mean(centred[0] * centred[-1])

    def _cells(self, columns: list[Values]) -> Values:
        """A number for each point, which is the same where all the columns are."""
        cells = np.zeros(len(self.weights), dtype=int)
        for column in columns:
            levels = np.unique(column + 0.0 * cells, return_inverse=True)[1]
            cells = np.unique(cells * len(levels) + levels, return_inverse=True)[1]
        return cells

    def _total(self, term: LawTerm) -> Values:
        """The points must be every combination of the variables' values."""
        body, variable = term.args
        if self.weights is None or not np.ndim(self._of(variable)):
            raise UndefinedTerm
        cells = self._cells([each for name, each in self.values.items() if name != variable.name and np.ndim(each)])
        return np.bincount(cells, self._of(body) + 0 * self.weights)[cells]

    def _along(self, term: LawTerm, places: Values) -> Values:
        """The body for each value of its bound letter."""
        body, space = term.args[0], copy(self)
        if not body.operators and not body.find(*BINDERS) and not any(map(np.ndim, self.values.values())):
            space.values = {**self.values, term.name: places}
            return space._of(body) + 0 * places
        self._loops[0] += len(places)
        if self._loops[0] > _MOST_LOOPS:
            raise UndefinedTerm
        found = []
        for place in places:
            space.values, space._known = {**self.values, term.name: place}, {}
            found.append(space._of(body))
        return np.array(np.broadcast_arrays(*found))

    def _ends(self, term: LawTerm) -> tuple[float, float]:
        low, high = map(self._of, term.args[1:])
        if np.ndim(low) or np.ndim(high) or np.isnan(low) or np.isnan(high):
            raise UndefinedTerm
        return float(low), float(high)

    def _series(self, term: LawTerm) -> Values:
        first, last = self._ends(term)
        if first % 1 != 0 or last < first - 1:
            raise UndefinedTerm
        if last == first - 1:
            return np.float64(term.op is LawOp.PRODUCT)
        if last - first < _MOST_TERMS and last % 1 == 0:
            parts = self._along(term, np.arange(first, last + 1))
            return parts.sum(axis=0) if term.op is LawOp.SUM else parts.prod(axis=0)
        total = np.float64(0)
        for start in range(0, _MOST_TERMS if last == math.inf and term.op is LawOp.SUM else 0, _BLOCK):
            parts = self._along(term, first + start + np.arange(_BLOCK))
            total = total + parts.sum(axis=0)
            if not np.any(np.abs(parts[-3:]) >= 1e-14 * np.abs(total)):
                return total
        raise UndefinedTerm

    def _integral(self, term: LawTerm) -> Values:
        """It is trusted only where two rules agree on it, and its ends add nothing."""
        low, high = self._ends(term)
        if not low < high:
            raise UndefinedTerm
        pieces = [(low, 0.0), (0.0, high)] if low < 0 < high else [(low, high)]
        found = []
        for step in (1 / 13, 1 / 10):
            places, widths = map(np.concatenate, zip(*(rule(a, b, step) for a, b in pieces), strict=True))
            parts = self._along(term, places)
            if parts.ndim > 1:
                raise UndefinedTerm
            parts = (parts * widths)[np.isfinite(parts)]
            if not parts.size or np.abs(parts[[0, -1]]).max() > _NEGLIGIBLE * np.abs(parts).sum():
                raise UndefinedTerm
            found.append(parts.sum())
        if not are_close(found[0], found[1], 1e-6, 1e-10):
            raise UndefinedTerm
        return found[0]


def rule(a: float, b: float, step: float) -> tuple[Values, Values]:
    """The nodes and widths of the double-exponential rule. One end may be infinite."""
    t = np.arange(-_REACH, _REACH, step)
    u, du = np.exp(np.pi / 2 * np.sinh(t)), step * np.pi / 2 * np.cosh(t)
    if math.isinf(b):
        return a + u, u * du
    if math.isinf(a):
        return (b - u)[::-1], (u * du)[::-1]
    share = u**2 / (1 + u**2)
    return a + (b - a) * share, (b - a) * 2 * du * share / (1 + u**2)


def _combined(term: LawTerm, parts: list[Values]) -> Values:
    match term.op:
        case LawOp.ADD:
            return sum(parts)
        case LawOp.NEGATE:
            return -parts[0]
        case LawOp.MULTIPLY:
            return math.prod(parts)
        case LawOp.DIVIDE:
            return parts[0] / parts[1]
        case LawOp.POWER:
            return parts[0] ** parts[1]
        case LawOp.CASES:
            chosen: Values = np.nan
            for event, value in zip(parts[-2::-2], parts[::-2], strict=True):
                chosen = np.where(event, value, chosen)
            return chosen + np.float64(0)
        case LawOp.NOT:
            return np.logical_not(parts[0])
        case LawOp.AND:
            return reduce(np.logical_and, parts, np.True_)
        case LawOp.OR:
            return reduce(np.logical_or, parts, np.False_)
        case LawOp.COMPARE:
            if any(np.isnan(each).any() for each in parts):
                raise UndefinedTerm
            is_tied = np.abs(parts[0] - parts[1]) < 1e-13 * np.abs(parts[0])  # as 3/10 and 0.1 + 0.2 are
            return _COMPARISONS[term.name](np.where(is_tied, parts[1], parts[0]), parts[1])
        case LawOp.CALL if term.name in _PLAIN:
            return _PLAIN[term.name](*parts)
        case LawOp.CALL:
            from scipy import special

            return getattr(special, _SPECIAL[term.name])(*parts)
        case LawOp.APPLY:
            seed = crc32(term.name.encode()) % 97 / 31
            return 3 * np.sin(seed + sum((seed + k + 1) * each + each**2 for k, each in enumerate(parts))) + 1
    raise UndefinedTerm


def are_close(left: Values, right: Values, share: float = 1e-9, floor: float = 1e-11) -> bool:
    return bool(np.all(np.abs(left - right) <= share * np.maximum(np.abs(left), np.abs(right)) + floor))


def shown(value: Values, error: float = 0) -> str:
    """As a fraction, where it is a simple one."""
    if np.ndim(value):
        return f"({', '.join(map(shown, value[:9]))}{', …' * (len(value) > 9)})"
    is_rough = error > 1e-7 * abs(value)
    simple = Fraction(float(value)).limit_denominator(20 if is_rough else 2000)
    is_simple = are_close(float(simple), value, 1e-11, 1e-14 + (error if is_rough else error / 100))
    return str(simple) if is_simple else f"{float(value):.{3 if is_rough else 5}g}"
