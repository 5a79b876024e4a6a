"""The values of a chain's sides under one reading, on a few instances."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from crosscheck.probability.inference import constructs as c
from crosscheck.probability.inference.claims import InferenceReading, Slack
from crosscheck.probability.inference.draws import FINE, ROUGH, Draws
from crosscheck.probability.inference.world import InferenceWorld
from crosscheck.probability.rounding import Tolerance
from crosscheck.probability.space import Values, are_close
from crosscheck.probability.terms import LawTerm, UndefinedTerm, letter_of
from derivations.memo import entity
from derivations.names import plain

FEWEST, _WANTED, _MOST_TRIALS = 2, 4, 12
MOVES = (1.1, 1.17)  # of the variables, where the sides may differ by a constant
_NO_VALUE = (UndefinedTerm, ValueError, OverflowError, np.linalg.LinAlgError)


class Match(Enum):
    EXACT = auto()
    LOOSE = auto()  # but for the slack
    UNCLEAR = auto()
    APART = auto()


def agree(matches: Sequence[Match]) -> bool:
    return len(matches) >= FEWEST and set(matches) <= {Match.EXACT, Match.LOOSE}


@entity
class Value:
    """Of a side on one instance: at the values that were drawn, and then with the variables moved."""

    values: Values
    touched: set[str]
    error: float

    def compared(self, slack: Slack) -> Values:
        """What is left of it once the slack is taken out."""
        if slack is Slack.NONE:
            return self.values
        return self.values[1:] - self.values[0] if slack is Slack.TERM else self.values[1:] / self.values[0]

    def shown(self, slack: Slack) -> str:
        return _listed(np.ravel(self.compared(slack)[0]))


@entity
class SidePair:
    draws: Draws
    left: Value
    right: Value

    @property
    def error(self) -> float:
        return max(self.left.error, self.right.error)

    @property
    def data(self) -> tuple[tuple[str, str], ...]:
        groups: dict[str, list[float]] = {}
        for key in sorted(self.left.touched | self.right.touched, reverse=True):
            is_size = key == c.SIZE.name
            is_repeated = is_size and any(each in groups for each in ("n", *self.draws.ranges.sizes))
            if (key[0] != "#" or is_size) and not is_repeated and self.draws.values[key] != np.pi:
                groups.setdefault("n" if is_size else group_of(key), []).insert(0, self.draws.values[key])
        return tuple((plain(name), _listed(values)) for name, values in sorted(groups.items()))


def _listed(values: Sequence[float] | Values) -> str:
    texts = [f"{each:.4g}" for each in values]
    return f"({', '.join(texts)})" if texts[1:] else texts[0]


def group_of(key: str) -> str:
    """The members of a sample count as one letter."""
    is_a_member = key[0] != "\\" and "{}" not in key and key.rstrip("}")[-1].isdigit() and not key.endswith("_{0}")
    return letter_of(key) if is_a_member else key


class InferenceTrial:
    def __init__(self, reading: InferenceReading, tolerance: Tolerance) -> None:
        self.reading, self.tolerance = reading, tolerance
        self._draws = [Draws(reading.reader.ranges, number) for number in range(_MOST_TRIALS)]
        self._known: dict[tuple[int, Draws], Value | None] = {}

    def value(self, term: LawTerm, draws: Draws) -> Value | None:
        draws.touched, draws.error, world = set(), FINE, InferenceWorld(draws)
        with suppress(*_NO_VALUE):
            for variable in self.reading.variables:  # whatever value the text has given it
                world = world.setting(variable, world.value(variable))
            values = [world.value(term)]
            touched, slack = set(draws.touched), self.reading.slack
            values += [self._moved(world, k).value(term) for k in range(len(MOVES)) if slack is not Slack.NONE]
            if np.ndim(values[0]) != 1 and (slack is not Slack.FACTOR or np.all(values)):
                return Value(np.array(values).squeeze(axis=_flat_axes(values[0])), touched, draws.error)
        return None

    def _moved(self, world: InferenceWorld, move: int) -> InferenceWorld:
        moved = world
        for k, variable in enumerate(self.reading.variables):
            now = world.value(variable)
            is_a_count = variable == c.FUTURE and now % 1 == 0
            moved = moved.setting(variable, now + 1 + move if is_a_count else now * MOVES[move] ** (1 + k / 3))
        return moved

    def _side(self, k: int, draws: Draws) -> Value | None:
        if (k, draws) not in self._known:
            term = self.reading.sides[k]
            self._known[k, draws] = self.value(term, draws) if term else None
        return self._known[k, draws]

    def pairs(self, j: int, k: int) -> Iterator[SidePair]:
        found = 0
        for draws in self._draws:
            if (right := self._side(k, draws)) and (left := self._side(j, draws)):
                found += 1
                yield SidePair(draws, left, right)
            if found == _WANTED or (not found and draws.trial == _MOST_TRIALS // 2):
                return

    def match(self, pair: SidePair) -> Match:
        left, right, slack, tolerance = pair.left.values, pair.right.values, self.reading.slack, self.tolerance
        if left.shape != right.shape:
            return Match.UNCLEAR
        is_tiny = self.reading.reader.ranges.is_large or slack is Slack.FACTOR
        share, gap = pair.error, 0 if is_tiny else 0.03 if pair.error == ROUGH else 2e-7
        if are_close(left, right, share, gap + tolerance.unit / 2):
            return Match.EXACT
        if slack is not Slack.NONE:
            left, right = (each.compared(slack) - (slack is Slack.FACTOR) for each in (pair.left, pair.right))
            if are_close(left, 0, 0, 1e-7):
                return Match.UNCLEAR  # it is at a fixed place, where a constant that is left out does not cancel
            if are_close(left, right, share, 1e-7):
                return Match.LOOSE
        is_near = are_close(left, right, max(4 * share + 2e-3, tolerance.share), 60 * gap + tolerance.unit)
        return Match.UNCLEAR if is_near else Match.APART

    def matches(self, j: int, k: int) -> list[Match]:
        """Up to the first that fails. A simulation can count against a claim, and not for it."""
        found: list[Match] = []
        for pair in self.pairs(j, k):
            match = self.match(pair)
            if match is Match.APART:
                return [*found, match]
            found += [match] * (pair.error < ROUGH or match is Match.UNCLEAR)
        return found

    def fits(self, term: LawTerm, pairs: Sequence[SidePair]) -> bool:
        """Whether it would agree in the place of the right side."""
        values = ((pair, self.value(term, pair.draws)) for pair in pairs)
        return all(value and agree([self.match(replace(pair, right=value))] * FEWEST) for pair, value in values)

    def is_centred(self) -> bool:
        """Whether a limit has the mean that is claimed, to a small share of its spread."""
        if not self.reading.centres:
            return True
        pair = next(self.pairs(0, 1))
        left, right = (self.value(each, pair.draws) for each in self.reading.centres)
        return bool(left and right and are_close(left.values, right.values, 1e-4, 0.02 * pair.left.values[0] ** 0.5))

    def depends(self, pair: SidePair, letter: str) -> bool:
        """Whether the first side changes with the letter, by more than the slack."""
        key = min(key for key in pair.left.touched if group_of(key) == letter)
        now, term = pair.draws.values[key], self.reading.sides[self.reading.start]
        for value in (now + 1, now - 1) if now % 1 == 0 else (now * 1.1, now * 0.9):
            draws = Draws(pair.draws.ranges, pair.draws.trial, {**pair.draws.values, key: value})
            if term and (other := self.value(term, draws)):
                return self.match(replace(pair, right=other)) is Match.APART
        return True


def _flat_axes(value: Values) -> tuple[int, ...]:
    """Texts differ on whether a gradient is a row or a column."""
    return tuple(k + 1 for k, size in enumerate(np.shape(value)) if size == 1)
