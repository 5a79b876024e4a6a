"""Random tables of outcomes with whole weights, on which a general law is tested.

Each comparison, such as `X > a`, is taken for an arbitrary event. What holds then holds whatever is compared.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import cache
from itertools import islice
from random import Random

import numpy as np

from crosscheck.probability.moments import give_conditional_moments, give_moments
from crosscheck.probability.premises import Condition, LawPremises
from crosscheck.probability.samples import LARGEST_COUNT
from crosscheck.probability.space import Space, Values, are_close, shown
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, Unread, letter_of, make, number, symbol
from derivations.memo import record
from derivations.names import plain

MOST_POINTS, _MOST_LEVELS = 2200, 4
_LINE = number(-math.inf), number(math.inf)
_TRIALS, _FEWEST = 8, 5
_RANDOM_LETTERS = frozenset({*"xyzuvwe", "\\epsilon", "\\varepsilon"})
_CONSTANT_LETTERS = frozenset({*"abcdknmt", "\\mu", "\\beta", "\\sigma"})
_WEIGHTS = frozenset("abcw")  # with any subscript, beside capitals
_POSITIVE_LETTERS = frozenset({*"nmk", "\\sigma", "\\tau", "\\lambda"})


@record
class Draw:
    """How a table is drawn."""

    levels: int = 3  # of a variable
    weights: tuple[int, ...] = tuple(range(1, 10))
    scale: float = 1  # of the values of a variable that has no bound


class Spaces:
    """Each is made when it is first needed, since most claims that fail do so on the first."""

    def __init__(self, make: Callable[[int], Space | None]) -> None:
        self._make = cache(make)

    def __iter__(self) -> Iterator[Space]:
        return islice(filter(None, map(self._make, range(3 * _TRIALS))), _TRIALS)


class Tables:
    """The spaces for one claim. `fixed` are the letters whose values it was written out for."""

    def __init__(
        self,
        claim: LawTerm,
        premises: LawPremises | None = None,
        fixed: Mapping[str, int] | None = None,
        counts: Set[str] = frozenset(),
        *,
        is_literal: bool = False,
    ) -> None:
        """`counts` are the variables that count terms. If it `is_literal`, comparisons are taken as written."""
        self.premises, self.fixed, self._counts = premises or LawPremises(), fixed or {}, counts
        self._signs: dict[frozenset[LawTerm], tuple[str, LawTerm]] = {}
        self._random = random_symbols(claim) - self.premises.symbols - self.fixed.keys()
        self.claim = claim if is_literal else claim.rewritten(self._as_sign)
        self.events = sorted(each.name for each in self.claim.find(LawOp.EVENT))
        signs = {name: self._random & term.symbols for name, term in self._signs.values()}
        self.variables = sorted(self.claim.symbols & self._random)
        self.constants = sorted((self.claim.symbols | self.premises.symbols) - self._random - signs.keys())
        self._names = [*self.events, *self.variables, *signs]
        self._sources = [frozenset(signs.get(name, {name})) for name in self._names]
        self.subjects = frozenset().union(*self._sources)
        # Comparisons of one variable are not free of each other, so a table for them may be impossible.
        self.is_faithful = sum(map(len, self._sources)) == len(self.subjects)
        levels = 2 if is_literal else 3
        size = 2 ** len(self.events) * levels ** (len(self._names) - len(self.events))
        has_strangers = not {name for _, names in self.premises.moments for name in names} <= set(self.variables)
        if size > MOST_POINTS or not self._names or not all(self._sources) or has_strangers:
            raise Unread

    def _as_sign(self, term: LawTerm) -> LawTerm | None:
        if term.op is not LawOp.COMPARE or term.symbols & self._counts:
            return None
        name, first = self._signs.setdefault(frozenset(term.args), (f"#{len(self._signs)}", term))
        sign = symbol(name) if first.args == term.args else make(LawOp.NEGATE, symbol(name))
        return LawTerm(LawOp.COMPARE, (sign, number(0)), term.name, span=term.span)

    def spaces(self, conditions: Set[Condition] = frozenset(), levels: int = 3) -> Spaces:
        """Under what is stated, and some more conditions."""
        return Spaces(lambda seed: self.space(Random(seed), conditions, Draw(levels)))

    def space(self, rng: Random, more: Set[Condition], draw: Draw) -> Space | None:
        """None if the draw does not meet what is stated."""
        conditions, premises = self.premises.conditions | set(more), self.premises
        alike = set(self._names) if Condition.EXCHANGEABLE in conditions else premises.alike
        values: dict[str, Values] = {name: _constant(name, rng) for name in self.constants} | dict(self.fixed)
        values |= {
            name: rng.randint(1, 9) / 10
            for each in premises.chances.values()
            for name in sorted(each.symbols - self.fixed.keys())
        }
        shared = _levels(rng, draw.levels)
        with suppress(UndefinedTerm):
            axes = [
                self._axis(name, shared if name in alike else _levels(rng, draw.levels), conditions, values, draw.scale)
                for name in self._names
            ]
            places = np.indices([len(each) for each in axes]).reshape(len(axes), -1)
            columns = {
                name: np.array(axis, dtype=float)[at] for name, axis, at in zip(self._names, axes, places, strict=True)
            }
            weights = self._weights(rng, places, conditions, alike, draw, values) * self._is_possible(
                columns, conditions
            )
            values |= {name: each[weights > 0] for name, each in columns.items()}
            if not weights.any():
                return None
            weights = weights[weights > 0] / weights.sum()
            for name in self.variables if conditions & {Condition.CENTRED, Condition.STANDARD} else ():
                values[name] = values[name] - weights @ values[name]
                if Condition.STANDARD in conditions:
                    values[name] /= math.sqrt(weights @ values[name] ** 2)
            if premises.moments:
                bounds = make(LawOp.GIVEN, *(end for ends in premises.ranges.values() for end in ends)).symbols
                give_moments(
                    premises, weights, values, set() if more else set(self.constants) - self.fixed.keys() - bounds
                )
            give_conditional_moments(premises, weights, values)
            if Condition.NONNEGATIVE in conditions and any(np.any(values[name] < 0) for name in self.variables):
                return None
            space = Space(weights, values)
            for name, (low, high) in premises.ranges.items():
                if np.any(values[name] < space.unchecked(low) - 1e-9) or np.any(
                    values[name] > space.unchecked(high) + 1e-9
                ):
                    return None
            return space
        return None

    def _axis(
        self, name: str, levels: Sequence[int], conditions: Set[Condition], values: Mapping[str, Values], scale: float
    ) -> Sequence[float]:
        if name in self.events or (name in self.variables and Condition.BINARY in conditions):
            return 1, 0
        if name not in self.variables:
            return -1, 0, 1
        if name in self._counts:
            return range(LARGEST_COUNT + 1)
        low, high = map(Space(None, values).unchecked, self.premises.ranges.get(name, _LINE))
        low = max(low, 0) if Condition.NONNEGATIVE in conditions else low
        steps = np.array(levels) - levels[0]
        if not low < high:
            raise UndefinedTerm
        if math.isinf(high):
            return list(scale * np.array(levels) if math.isinf(low) else low + scale * (steps + levels[0] % 2))
        return list(high - steps if math.isinf(low) else low + (high - low) * steps / steps[-1])

    def _is_possible(self, columns: Mapping[str, Values], conditions: Set[Condition]) -> Values:
        happen = np.array([columns[name] for name in self.events])
        is_possible = np.logical_not(Space(None, columns).unchecked(make(LawOp.OR, *self.premises.impossible)))
        tests: dict[Condition, Callable[[], Values]] = {
            Condition.DISJOINT: lambda: happen.sum(axis=0) <= 1,
            Condition.PARTITION: lambda: happen.sum(axis=0) == 1,
            Condition.GROWING: lambda: (np.diff(happen, axis=0) >= 0).all(axis=0),
            Condition.SHRINKING: lambda: (np.diff(happen, axis=0) <= 0).all(axis=0),
        }
        for condition in conditions & tests.keys() if self.events else ():
            is_possible = is_possible & tests[condition]()
        return is_possible

    def _weights(
        self,
        rng: Random,
        places: Values,
        conditions: Set[Condition],
        alike: Set[str],
        draw: Draw,
        constants: Mapping[str, Values],
    ) -> Values:
        """A product of one factor for each block of names that is independent of the others."""
        drawn: dict[object, Values] = {}

        def factor(key: object, rows: Values) -> Values:
            cells = np.unique(np.ravel_multi_index(tuple(rows), [_MOST_LEVELS] * len(rows)), return_inverse=True)[1]
            return drawn.setdefault(key, np.array(rng.choices(draw.weights, k=cells.max() + 1), dtype=float))[cells]

        is_alike = Condition.EXCHANGEABLE in conditions
        sources = list(dict.fromkeys(self._sources))
        if Condition.INDEPENDENT not in conditions or sum(map(len, sources)) != len(self.subjects):
            return factor(None, np.sort(places, axis=0) if is_alike else places)
        name, states = self.premises.pivot or ("", frozenset())
        pivot = [self._names.index(name)] if name in self._names else []
        if name and not pivot:
            raise UndefinedTerm
        weights = np.ones(places.shape[1])
        for source in sources:
            block = [k for k, own in enumerate(self._sources) if own == source]
            if chance := self.premises.chances.get(self._names[block[0]]):
                p = Space(None, constants).value(chance)
                if not 0 < p < 1:
                    raise UndefinedTerm
                weights = weights * np.where(places[block[0]], 1 - p, p)
                continue
            is_shared = len(block) == 1 and self._names[block[0]] in alike & set(self.variables)
            weights = weights * factor("alike" if is_shared else source, places[[*block, *pivot]])
        if name in self.events and len(states) == 1:
            return np.where(places[pivot[0]] == (False in states), weights, factor(None, places))
        return weights

    def table(self, space: Space) -> Iterator[tuple[str, str]]:
        """Each column of the space, for a reader."""
        yield "probabilities", _column(space.weights)
        for name in self._names:
            if name in self.events:
                yield f"{plain(name)} happens", _column(space.values[name])
            elif name in self.variables:
                yield plain(name), _column(space.values[name])
            else:
                yield f"sign of comparison {int(name[1:]) + 1}", _column(space.values[name])
        yield from ((plain(name), shown(space.values[name])) for name in self.constants)


def _column(values: Values) -> str:
    return f"({', '.join(map(shown, values))})"


def _constant(name: str, rng: Random) -> float:
    if letter_of(name) in ("p", "q", "\\rho"):
        return rng.randint(1, 7) / 10
    return rng.randint(2, 9) * (1 if letter_of(name) in _POSITIVE_LETTERS else rng.choice((1, -1)))


def _levels(rng: Random, count: int) -> tuple[int, ...]:
    return (rng.randint(-4, -1), *sorted(rng.sample(range(1, 7), count - 1)))


def random_symbols(claim: LawTerm) -> set[str]:
    """A symbol is random unless its letter or its place says that it is not: the more are, the harder the test."""
    alone = {
        each.name
        for operator in claim.operators
        for each in (*operator.args, *operator.args[-1].args)
        if each.op is LawOp.SYMBOL
    } | {each.args[1].name for each in claim.find(LawOp.TOTAL)}
    capitals = {name for name in claim.symbols if name[0].isupper() or "{" in letter_of(name)}
    comparisons = [each for each in claim.find(LawOp.COMPARE) if each.symbols & capitals]
    values = {name for each in comparisons for name in each.symbols} - capitals
    outer = claim.outer_symbols
    constants = {
        name
        for name in claim.symbols - capitals
        if name in values
        or (name in outer and letter_of(name) not in _RANDOM_LETTERS)
        or (letter_of(name) in _WEIGHTS and capitals)
        or (letter_of(name) in _CONSTANT_LETTERS and (name == letter_of(name) or name.startswith("\\")))
    }
    return claim.symbols - (constants - alone)


def difference(claim: LawTerm, spaces: Spaces) -> Space | None:
    """A space on which the sides differ; None if they agree on enough of them to be called equal."""
    agreed = 0
    for space in spaces:
        try:
            left, right = map(space.value, claim.args)
        except UndefinedTerm:
            continue
        if not are_close(left, right):
            return space
        agreed += 1
    if agreed < _FEWEST:
        raise UndefinedTerm
    return None


def holds(claim: LawTerm, spaces: Spaces) -> bool:
    try:
        return difference(claim, spaces) is None
    except UndefinedTerm:
        return False
