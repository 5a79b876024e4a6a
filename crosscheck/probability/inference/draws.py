"""Values for the symbols of a claim: numbers that a reader can work with by hand, and data that the model allows."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from crosscheck.probability.families import ParameterDomain
from crosscheck.probability.inference.constructs import SIZE, WIDTH
from crosscheck.probability.terms import LawTerm, letter_of

_ABOVE_ONE = (1.25, 1.5, 1.75, 2.25, 2.5, 2.75, 3.5, 1.2, 1.6, 2.4, 1.8, 3.2)
_BELOW_ONE = (0.2, 0.3, 0.4, 0.6, 0.7, 0.75, 0.35, 0.45, 0.65, 0.55)
_SIGNED = (-1.5, -0.8, -0.5, -0.3, 0.2, 0.4, 0.7, 1.2)
_POOLS = {
    ParameterDomain.COUNT: (4, 5, 6, 8, 9),
    ParameterDomain.CHANCE: _BELOW_ONE,
    ParameterDomain.POSITIVE: _ABOVE_ONE,
}
_SIZES, _LARGE = (3, 2, 7, 3, 4, 5), 10**6
_LAST_POSITIVE = 5  # a natural parameter may have to be negative
FINE, COARSE, ROUGH = 3e-5, 5e-4, 0.15  # errors: of most values, of a mean over a sample, and of a simulated one
_CHANCES = ("p", "q", "\\pi")


@dataclass
class Ranges:
    """What reading a claim has shown of its letters."""

    sizes: set[str] = field(default_factory=set)  # of the sample
    widths: set[str] = field(default_factory=set)  # that end other sums
    indices: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    domains: dict[str, ParameterDomain] = field(default_factory=dict)
    pools: dict[str, Sequence[float]] = field(default_factory=dict)
    one_hot: set[str] = field(default_factory=set)
    laws: dict[str, LawTerm] = field(default_factory=dict)  # of the data
    held: set[str] = field(default_factory=set)  # the parameters that an estimator takes as known
    work: int = 0  # terms that have been evaluated
    has_matrices: bool = False
    is_large: bool = False  # the claim is about a limit


class Draws:
    """One instance. A value is drawn when it is first asked for, and `touched` has those that were asked for."""

    def __init__(self, ranges: Ranges, trial: int, values: Mapping[str, float] | None = None) -> None:
        self.ranges, self.trial = ranges, trial
        self.values = dict(values or {})
        self.touched: set[str] = set()
        self.error = FINE  # the share by which what was last computed may be off

    def random(self, key: str) -> Random:
        return Random(f"{self.trial} {key}")

    def constant(self, key: str) -> float:
        ranges, letter = self.ranges, letter_of(key)
        if (
            key == SIZE.name
            or key in ranges.sizes
            or (key in "nN" and key not in ranges.domains.keys() | ranges.widths)
        ):
            return _LARGE if ranges.is_large else _SIZES[self.trial % len(_SIZES)]
        if key == WIDTH.name or key in ranges.widths:
            return 2 if ranges.has_matrices else 3
        if key in ranges.indices:
            return 1 + (self.trial + 1 >> sorted(ranges.indices).index(key) % 2) % 2
        if key == "\\pi" and key not in ranges.domains:
            return math.pi
        if letter in ranges.one_hot:
            *row, last = key.partition("{")[2].rstrip("}").split(",")
            return float(last == str(self.random(f"{letter} {row}").choice((1, 2))))
        if letter in ranges.pools:
            return self.random(key).choice(ranges.pools[letter])
        pool = self._pool(key, letter)
        return self.random(key).choice([each for each in pool if each not in self.values.values()] or pool)

    def _pool(self, key: str, letter: str) -> Sequence[float]:
        domain = self.ranges.domains.get(key, self.ranges.domains.get(letter))
        if domain in _POOLS:
            return _POOLS[domain]
        if letter in self.ranges.vectors:
            return _SIGNED
        if letter in _CHANCES or (letter != key and self.trial % 2 == 0 and letter[0] == "\\"):
            return _BELOW_ONE
        if self.trial > _LAST_POSITIVE and letter in ("\\theta", "\\eta") and not self.ranges.laws:
            return _SIGNED[:4]
        # The range that a formula needs is not known, so the trials take turns.
        is_small = self.trial % 3 == 1 or (self.trial % 3 == 2 and self.random(letter).random() < 0.5)
        return _BELOW_ONE if is_small else _ABOVE_ONE
