"""The value of a term about variables of known laws.

Each probability or moment is worked out on a grid of just the variables that it needs. That a continuous quantity
equals a number is taken for its lying in a thin slab around it, which gives densities and conditional laws alike.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from crosscheck.probability.grids import Variable, ancestors, gaps_in, grid
from crosscheck.probability.quadrature import Distribution
from crosscheck.probability.space import Space, Values, are_close
from crosscheck.probability.terms import ALWAYS, EVENTS, LawOp, LawTerm, UndefinedTerm, make, minus, number

_SLABS = (2e-5, 5e-5)  # half the width, as a share of the value, for the finer rule and the coarser one
_MOST_WORK = 8_000_000  # points, for one claim
_COST = 15_000  # of a grid, however small, in points
_ERRORS = (0, 1e-8, 1e-5, 1e-4)  # the least share by which a rule may err, by the number of continuous variables


class WorkLimit:
    spent = 0

    def spend(self, points: int) -> None:
        self.spent += points
        if self.spent > _MOST_WORK:
            raise UndefinedTerm


class JointModel(Space):
    """Variables are independent unless the arguments of one mention another, which comes before it."""

    def __init__(
        self, variables: Sequence[Variable], constants: Mapping[str, float], budget: WorkLimit, *, is_fine: bool = True
    ) -> None:
        super().__init__(None, constants)
        self.variables, self._budget, self._is_fine = variables, budget, is_fine
        self._random = {each.name for each in variables}
        self._smooth = {each.name for each in variables if not each.family.is_discrete}
        self.errors = {0.0}
        self._checked: set[Distribution] = set()
        self.sizes: dict[LawTerm, float] = {}  # the mean size of what each moment is taken of

    def is_smooth(self, term: LawTerm) -> bool:
        if term.op is LawOp.CALL and term.name in ("floor", "ceil"):
            return False
        parts = term.args[1::2] if term.op is LawOp.CASES else term.args
        return (term.op is LawOp.SYMBOL and term.name in self._smooth) or any(map(self.is_smooth, parts))

    def points(self, term: LawTerm, *, is_rough: bool = False) -> Space:
        """A grid on which the term's value is right; or a rough one, to draw values from."""
        variables = ancestors(term.symbols, self.variables)
        if not variables:
            return Space(np.ones(1), self.values)
        # A discrete variable comes as early as it can, so that the pieces of the others can depend on it.
        variables.sort(key=lambda each: any(not own.family.is_discrete for own in ancestors({each.name}, variables)))
        self._budget.spend(_COST)
        space = grid(variables, self.values, [] if is_rough else list(gaps_in(term)), is_fine=self._is_fine)
        self._budget.spend(len(space.weights))
        smooth = sum(not each.family.is_discrete for each in variables)
        if not are_close(space.weights.sum(), 1, 1e-3 if smooth else 1e-7):
            raise UndefinedTerm
        self.errors.add(_ERRORS[smooth + (smooth == 1 < len(variables))])
        return space

    def _operator(self, term: LawTerm) -> Values:
        self._budget.spend(_COST // 10)
        term = replace(term, args=tuple(each.rewritten(self._settled) for each in term.args))
        *arguments, given = term.args
        if term.op is LawOp.MASS or any(each.op not in EVENTS for each in given.args):
            raise UndefinedTerm
        if term.op is LawOp.QUANTILE:
            return self._quantile(arguments[0], float(self.value(arguments[1])), given)
        if term.op is LawOp.MODE:
            return self._mode(arguments[0])
        if term.op is LawOp.DENSITY:
            return self._density(arguments[::2], arguments[1::2], given)
        if term.op is LawOp.PROBABILITY and arguments[0].name == "=" and not self.is_smooth(arguments[0]):
            sides = arguments[0].args
            if not given.args and (found := self._own_density(*sides)) is not None:
                return found
        return self._moment(term)

    def _settled(self, term: LawTerm) -> LawTerm | None:
        """A moment inside another is a number, unless it is conditional on a variable."""
        if term.op is LawOp.BOUND and term.name in self.values:
            return number(float(self.values[term.name]))
        if term.op in (LawOp.PROBABILITY, LawOp.MEAN, LawOp.COVARIANCE) and all(
            each.op in EVENTS for each in term.args[-1].args
        ):
            return number(float(self.value(term)))
        return None

    def _moment(self, term: LawTerm) -> Values:
        *arguments, given = term.args
        conditions = [part for each in given.args for part in (each.args if each.op is LawOp.AND else (each,))]
        events = [self._slab(*each.args)[0] if each.name == "=" else each for each in conditions]
        whole = make(LawOp.GIVEN, *arguments, *events)
        if any(each.name == "=" and self.is_smooth(each) for each in whole.find(LawOp.COMPARE)):
            raise UndefinedTerm  # the text may mean a density
        if events and whole.operators:
            raise UndefinedTerm
        space = self.points(whole)
        arguments = [each.rewritten(lambda inner: self._inner(inner, space)) for each in arguments]
        is_met = np.broadcast_to(space.unchecked(make(LawOp.AND, *events)), space.weights.shape)
        weights = space.weights[is_met]
        if not weights.sum() > 1e-13:
            raise UndefinedTerm
        columns = {name: each[is_met] if np.ndim(each) else each for name, each in space.values.items()}
        space = Space(weights / weights.sum(), columns)
        if term.op is LawOp.MEAN and len(self._smooth & whole.symbols) > 1:
            self.sizes[term] = float(space.weights @ np.abs(space.unchecked(arguments[0]) + 0 * weights))
        return space.unchecked(make(term.op, *arguments, ALWAYS))

    def _inner(self, term: LawTerm, space: Space) -> LawTerm | None:
        """Points that share a continuous value are all that there are of it only if its axis is the first."""
        first = next((name for name in space.values if name in self._random), "")
        if term.op is LawOp.GIVEN and any(self.is_smooth(each) and each.name != first for each in term.args):
            raise UndefinedTerm
        if term.op is not LawOp.MASS or not self.is_smooth(term):
            return None
        variable = next((each for each in self.variables if each.name == first), None)
        if variable is None or term.args[0].name != first or term.args[1:] != (ALWAYS,) or variable.edges:
            raise UndefinedTerm
        space.values = {**space.values, "#": variable.distribution(self.values).densities(space.values[first])}
        return LawTerm(LawOp.SYMBOL, name="#")

    def _slab(self, left: LawTerm, right: LawTerm) -> tuple[LawTerm, float]:
        """With its width."""
        equal = make(LawOp.COMPARE, left, right, name="=")
        if not self.is_smooth(equal):
            return equal, 1
        quantity, point = (right, left) if right.symbols & self._random else (left, right)
        if point.symbols & self._random:
            raise UndefinedTerm
        value = float(self.value(point))
        half = _SLABS[not self._is_fine] * (abs(value) + 0.05)
        low, high = number(value - half), number(value + half)
        self.errors.add(1e-6)
        ends = make(LawOp.COMPARE, low, quantity, name="<"), make(LawOp.COMPARE, quantity, high, name="<")
        return make(LawOp.AND, *ends), 2 * half

    def _own_density(self, quantity: LawTerm, point: LawTerm) -> Values:
        variables = ancestors(quantity.symbols, self.variables)
        if quantity.op is not LawOp.SYMBOL or len(variables) != 1 or point.symbols & self._random:
            return None
        law = variables[0].distribution(self.values)
        if not law.family.spellings and law not in self._checked:
            law.points()  # a formula that does not add up to one has been misread, or is no whole law
            self._checked.add(law)
        return np.float64(law.density(float(self.value(point))))

    def _density(self, quantities: Sequence[LawTerm], points: Sequence[LawTerm], given: LawTerm) -> Values:
        if not quantities[1:] and not given.args and (found := self._own_density(*quantities, *points)) is not None:
            return found
        events, widths = zip(*map(self._slab, quantities, points), strict=True)
        chance = self._moment(make(LawOp.PROBABILITY, make(LawOp.AND, *events), given))
        if chance == 0 and math.prod(widths) != 1:
            raise UndefinedTerm  # the grid may have missed the slab
        return chance / math.prod(widths)

    def _mode(self, quantity: LawTerm) -> Values:
        """Only of a density that has one peak, inside its range."""
        from scipy.optimize import minimize_scalar

        variables = ancestors(quantity.symbols, self.variables)
        if quantity.op is not LawOp.SYMBOL or len(variables) != 1 or not self.is_smooth(quantity):
            raise UndefinedTerm
        law = variables[0].distribution(self.values)
        places, weights = law.points()
        places = places[weights > 1e-6]
        heights = law.densities(places)
        if not heights.max() > 1.001 * max(heights[0], heights[-1]):
            raise UndefinedTerm
        k = heights.argmax()
        self.errors.add(1e-6)
        return minimize_scalar(lambda x: -law.density(x), bounds=places[[k - 1, k + 1]], options={"xatol": 1e-10}).x

    def _quantile(self, quantity: LawTerm, level: float, given: LawTerm) -> Values:
        from scipy.optimize import brentq

        if not 0 < level < 1 or not self.is_smooth(quantity):
            raise UndefinedTerm
        space = self.points(quantity)
        values = space.value(quantity)
        order = np.argsort(values)
        low, high = np.interp([level / 3, 1 - (1 - level) / 3], np.cumsum(space.weights[order]), values[order])

        def excess(x: float) -> float:
            below = make(LawOp.COMPARE, quantity, number(x), name="<=")
            return float(self.value(minus(make(LawOp.PROBABILITY, below, given), number(level))))

        if not excess(low) < 0 < excess(high):
            raise UndefinedTerm
        return np.float64(brentq(excess, low, high, rtol=1e-10))
