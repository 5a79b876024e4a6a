"""One variable of a known law, as weighted points.

A discrete law is enumerated. A continuous one gets the nodes of a double-exponential rule, on pieces that end where
the claim jumps or has a corner.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from crosscheck.probability.families import Family, Member
from crosscheck.probability.space import Values, are_close, rule
from crosscheck.probability.terms import UndefinedTerm
from derivations.memo import record

STEPS = (1 / 26, 1 / 19)
_MOST_VALUES = 4000
_LIGHTEST = 1e-120


@record
class Distribution:
    family: Family
    member: Member

    def density(self, x: float) -> float:
        z = (x - self.member.location) / self.member.scale
        low, high = self.family.support(*self.member.shapes)
        if not low <= z <= high or (self.family.is_discrete and z % 1):
            return 0.0
        return float(self._standard(np.float64(z))) / self.member.scale

    def densities(self, inside: Values) -> Values:
        """At values of its range."""
        return self._standard((inside - self.member.location) / self.member.scale) / self.member.scale

    def _standard(self, z: Values) -> Values:
        with np.errstate(all="ignore"):
            return np.exp(self.family.log_density(z, *self.member.shapes))

    def points(
        self, cuts: Sequence[float] = (), step: float = STEPS[0], *, is_whole: bool = True
    ) -> tuple[Values, Values]:
        """Values in rising order, and their weights. If it `is_whole`, those must add up to one."""
        member = self.member
        low, high = map(float, self.family.support(*member.shapes))
        if not (low <= high and member.scale > 0) or (self.family.is_discrete and not np.isfinite(low)):
            raise UndefinedTerm
        if self.family.is_discrete:
            z = np.arange(low, min(high, low + _MOST_VALUES) + 1, dtype=float)
            widths = np.ones_like(z)
        else:
            inner = [(cut - member.location) / member.scale for cut in cuts]
            inner += [0.0, *self.family.corners(*member.shapes)]
            ends = sorted({low, high, *(float(cut) for cut in inner if low < cut < high)})
            z, widths = map(np.concatenate, zip(*(rule(a, b, step) for a, b in pairwise(ends)), strict=True))
        with np.errstate(all="ignore"):
            weights = self._standard(z) * widths
        kept = np.isfinite(weights) & (weights > _LIGHTEST) & (self.family.is_discrete | (z < high))
        if is_whole and not are_close(weights[kept].sum(), 1, 1e-7):
            raise UndefinedTerm
        return member.location + member.scale * z[kept], weights[kept]
