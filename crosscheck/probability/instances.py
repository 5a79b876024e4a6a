"""Values for the symbols of a claim about variables of known laws, and what its sides then are."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np

from crosscheck.probability.families import PARAMETER, ParameterDomain, Role
from crosscheck.probability.grids import Variable, ancestors
from crosscheck.probability.laws import Reading, StatedLaw
from crosscheck.probability.models import JointModel, WorkLimit
from crosscheck.probability.space import Space, are_close
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, letter_of, make
from derivations.memo import cached_property, entity

CLAIMED = "#claimed"  # a variable with the law that a claim gives its subject
_MOST_DRAWS, _MOST_TRIED = 80, 22
_POOLS: dict[ParameterDomain, Sequence[float]] = {
    ParameterDomain.COUNT: (3, 4, 5, 6, 7, 9, 11, 14),
    ParameterDomain.CHANCE: (0.2, 0.3, 0.4, 0.6, 0.7, 0.75),
    ParameterDomain.POSITIVE: (1.5, 2, 2.5, 3, 4, 5, 6),
    ParameterDomain.REAL: (-2, -0.5, 1.5, 2, 3, 5),
}
_BY_LETTER = {
    **dict.fromkeys(("p", "q", "\\pi"), _POOLS[ParameterDomain.CHANCE]),
    **dict.fromkeys("nmrNMK", _POOLS[ParameterDomain.COUNT]),
    **dict.fromkeys(("\\sigma", "\\tau"), (2, 0.5, 3, 0.4, 0.75, 1.5)),
    "\\lambda": _POOLS[ParameterDomain.POSITIVE],
    "\\mu": _POOLS[ParameterDomain.REAL],
    "\\rho": (-0.6, -0.3, 0.25, 0.4, 0.7),
}
_SMALL = (0.05, 0.1, 0.125, 0.2, 0.25, 0.4)  # where a generating function is likely to exist
_LEVELS = (0.55, 0.2, 0.8, 0.35, 0.93, 0.07, 0.68)  # of the quantiles at which points are taken
_LARGEST_ERROR = 2e-3  # as a share of the value


@entity
class LawInstance:
    model: JointModel
    left: float
    right: float
    error: float

    @property
    def constants(self) -> list[tuple[str, float]]:
        return sorted(each for each in self.model.values.items() if each[1] != math.pi)

    def with_right(self, right: LawTerm) -> LawInstance:
        return replace(self, right=float(self.model.value(right)))

    def with_claimed(self, arguments: Sequence[LawTerm], right: LawTerm) -> LawInstance:
        claimed = next(each for each in self.model.variables if each.name == CLAIMED)
        model = JointModel([replace(claimed, arguments=tuple(arguments))], self.model.values, WorkLimit())
        _check_domains(model.variables[0], model.values)
        return replace(self, right=float(model.value(right)))


@entity
class LawProblem:
    claim: LawTerm
    laws: Mapping[str, StatedLaw]
    conditions: Sequence[LawTerm]  # that the symbols must meet
    indices: Mapping[str, int]  # the whole numbers that it was written out for

    @cached_property
    def parameters(self) -> set[str]:
        stated = (term for name, law in self.laws.items() if name != CLAIMED for term in law.arguments)
        return make(LawOp.GIVEN, *stated).symbols - self.laws.keys()

    @cached_property
    def free(self) -> set[str]:
        whole = make(LawOp.GIVEN, self.claim, *(self.laws[CLAIMED].arguments if CLAIMED in self.laws else ()))
        return whole.symbols - self.parameters - self.laws.keys() - self.indices.keys() - {"\\pi"}

    @cached_property
    def points(self) -> dict[str, LawTerm]:
        """The free symbols that stand for a value of a random quantity, or a step in one, each with that quantity."""
        pairs = [each.args for each in self.claim.find(LawOp.COMPARE)]
        pairs += [
            pair
            for each in self.claim.find(LawOp.DENSITY)
            for pair in zip(each.args[::2], each.args[1::2], strict=False)
        ]
        for corner in (each for each in self.claim.find(LawOp.CALL) if each.name in ("min", "max")):
            parts = [part for each in corner.args for part in (each.args if each.op is LawOp.ADD else (each,))]
            pairs += combinations(parts, 2)
        inner = {name for pair in pairs for each in pair if each.symbols & self.laws.keys() for name in each.symbols}
        found: dict[str, LawTerm] = {}
        for point, quantity in (each for pair in pairs for each in (pair, pair[::-1])):
            is_random = quantity.symbols & self.laws.keys() and not point.symbols & self.laws.keys()
            if is_random and CLAIMED not in quantity.symbols:
                for name in sorted(point.symbols & self.free - inner):
                    found.setdefault(name, quantity)
        return found

    @cached_property
    def levels(self) -> set[str]:
        return {name for each in self.claim.find(LawOp.QUANTILE) for name in each.args[1].symbols}

    @property
    def is_possible(self) -> bool:
        return all(
            Space(None, self.indices).unchecked(each) for each in self.conditions if each.symbols <= self.indices.keys()
        )

    @property
    def is_numeric(self) -> bool:
        is_a_chance = any(term.name == "\\pi" for law in self.laws.values() for term in law.arguments)
        return self.parameters <= {*self.indices, "\\pi"} and not self.free and not is_a_chance

    def needed_by(self, term: LawTerm) -> list[str]:
        return [
            each.name
            for each in ancestors(term.symbols, self.variables([law.readings[0] for law in self.laws.values()]))
        ]

    def variables(self, readings: Sequence[Reading]) -> list[Variable]:
        pairs = zip(self.laws.items(), readings, strict=True)
        return [Variable(name, *reading, law.arguments, law.edges) for (name, law), reading in pairs]

    def instances(self, readings: Sequence[Reading], budget: WorkLimit) -> Iterator[LawInstance]:
        """As many as are found in a few tries."""
        variables, tried = self.variables(readings), 0
        for seed in range(1 if self.is_numeric else _MOST_DRAWS):
            with suppress(UndefinedTerm, OverflowError):
                rng = Random(f"{seed} {self.indices}")
                constants = self._parameters(rng, variables, seed)
                self._draw_free(rng, JointModel(variables, constants, budget), constants, seed)
                tried += 1
                yield self._instance(variables, constants, budget)
            if tried == _MOST_TRIED:
                return

    def _instance(
        self, variables: Sequence[Variable], constants: Mapping[str, float], budget: WorkLimit
    ) -> LawInstance:
        if CLAIMED in self.laws:
            _check_domains(next(each for each in variables if each.name == CLAIMED), constants)
        model = JointModel(variables, constants, budget)
        sides = np.array([float(model.value(side)) for side in self.claim.args])
        is_sure = self.claim.args[0].op is LawOp.PROBABILITY and min(abs(sides[0]), abs(1 - sides[0])) < 1e-9
        is_sure |= (
            self.claim.args[0].op is LawOp.DENSITY
            and not sides[0]
            and self.claim.args[0].args[1].op is not LawOp.SYMBOL
        )
        if is_sure and self.free and not self._has_cases:
            raise UndefinedTerm  # the letters are outside the range that is meant
        error = 0.0
        if share := max(model.errors):
            coarse = JointModel(variables, constants, budget, is_fine=False)
            error = np.abs(sides - [float(coarse.value(side)) for side in self.claim.args]).max()
            error = max(error, share * np.abs(sides).max())
            is_absolute = all(are_close(size, coarse.sizes.get(term, size), 0.03) for term, size in model.sizes.items())
            if not is_absolute or error > max(min(_LARGEST_ERROR, 100 * share) * abs(sides[0]), share / 10):
                raise UndefinedTerm
        return LawInstance(model, sides[0], sides[1], error)

    @property
    def _has_cases(self) -> bool:
        return self.claim.args[1].op is LawOp.CASES

    def _parameters(self, rng: Random, variables: Sequence[Variable], seed: int) -> dict[str, float]:
        constants: dict[str, float] = dict(self.indices)
        stated = [each for each in variables if each.name != CLAIMED]
        pairs = [pair for each in stated for pair in zip(each.arguments, each.form.roles, strict=True)]
        for term, role in sorted(pairs, key=lambda pair: pair[0].op is not LawOp.SYMBOL):
            for name in sorted(term.symbols & self.parameters - constants.keys()):
                pool = pool_of(name, term, role, seed)[: 3 if seed < 3 else None]  # a reader can check these by hand
                constants[name] = rng.choice([each for each in pool if each not in constants.values()] or pool)
        if not any(term.name == "\\pi" and role.domain is ParameterDomain.CHANCE for term, role in pairs):
            constants["\\pi"] = math.pi
        for variable in stated:
            _check_domains(variable, constants)
        self._check_conditions(constants)
        return constants

    def _check_conditions(self, constants: Mapping[str, float]) -> None:
        if not all(Space(None, constants).value(each) for each in self.conditions if each.symbols <= constants.keys()):
            raise UndefinedTerm

    def _draw_free(self, rng: Random, model: JointModel, constants: dict[str, float], seed: int) -> None:
        """Points of different quantities come from one outcome, so that they are possible together."""
        for name in sorted(self.free - self.points.keys()):
            constants[name] = rng.choice(self._pool(name))
        quantities = list(dict.fromkeys(self.points.values()))
        space = model.points(make(LawOp.GIVEN, *quantities), is_rough=True) if quantities else None
        seen: set[LawTerm] = set()
        k = 0
        for name, quantity in self.points.items() if space else ():
            assert space
            values = space.value(quantity)
            if quantity in seen or not seen:
                level = rng.choice(_LEVELS) if seen else _LEVELS[seed % len(_LEVELS)]
                order = np.argsort(values)
                k = order[np.searchsorted(np.cumsum(space.weights[order]), level * space.weights.sum())]
                if quantities[1:] and seed:
                    k = rng.choices(range(len(values)), space.weights)[0]
            seen.add(quantity)
            value = float(values[k])
            if self._has_cases and seed in (1, 3):
                value = float(round(values.min() - 1 if seed == 1 else values.max() + 1))
            elif name == "n":
                value = max(round(value), 1)
            elif model.is_smooth(quantity):
                spread = float(space.weights @ np.minimum(np.abs(values - value), abs(value) + 1e-3))
                value = round(value, 1 - math.floor(math.log10(spread + 1e-12)))
            constants[name] = value
        self._check_conditions(constants)

    def _pool(self, name: str) -> Sequence[float]:
        orders = [each.args[1] for each in self.claim.find(LawOp.POWER) if each.args[0].symbols & self.laws.keys()]
        if name in self.levels:
            return _POOLS[ParameterDomain.CHANCE]
        if name in "kmn" or any(name in each.symbols for each in (*orders, *self.claim.find(LawOp.COMPARE))):
            return 1, 2, 3, 4
        if name[0] == "\\" and name != "\\theta":
            return _BY_LETTER.get(letter_of(name), _POOLS[ParameterDomain.POSITIVE])
        return _POOLS[ParameterDomain.REAL] if name in "abc" else _SMALL


def pool_of(name: str, argument: LawTerm, role: Role, seed: int) -> Sequence[float]:
    """By its role, if it is a whole argument; or else by its letter. That of a formula may be of any kind."""
    if argument.op is LawOp.SYMBOL and role is not PARAMETER:
        return _POOLS[role.domain]
    if role is not PARAMETER:
        return _BY_LETTER.get(letter_of(name), _POOLS[role.domain])
    usual = _BY_LETTER.get(letter_of(name), _POOLS[ParameterDomain.POSITIVE])
    return usual if seed % 3 < 2 or letter_of(name) in _BY_LETTER else _POOLS[ParameterDomain.CHANCE]


def _check_domains(variable: Variable, constants: Mapping[str, float]) -> None:
    for term, role in zip(variable.arguments, variable.form.roles, strict=True):
        if term.symbols <= constants.keys() and not role.domain.has(float(Space(None, constants).value(term))):
            raise UndefinedTerm
    if make(LawOp.GIVEN, *variable.arguments).symbols <= constants.keys():
        member = variable.member(constants)
        low, high = variable.family.support(*member.shapes)
        if not (member.scale > 0 and low < high):
            raise UndefinedTerm
