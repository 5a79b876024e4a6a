"""The Shapiro–Wilk test, by Royston's approximations (algorithm AS R94), as in R."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from numeric.arithmetic import FLOAT, Array, special
from numeric.errors import DataError
from numeric.solve.problem import require_finite

MOST_VALUES = 5000
_OUTER_CORRECTIONS = (
    (0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


class ShapiroWilk(NamedTuple):
    w: float
    p: float


def shapiro(values: Any) -> ShapiroWilk:
    """Test whether a sample, such as a fit's residuals, is normal."""
    sample = FLOAT.array(values)
    require_finite(sample, "values")
    if sample.ndim != 1 or not 3 <= len(sample) <= MOST_VALUES:
        raise DataError(f"the Shapiro–Wilk test needs from 3 to {MOST_VALUES} values, not {sample.size}")
    if not np.ptp(sample):
        raise DataError("the Shapiro–Wilk test needs values that are not all equal")
    ordered = np.sort(sample - sample.mean()) / np.ptp(sample)
    scores = _scores(len(sample))
    off_line = ordered - scores * (scores @ ordered)
    shortfall = float(off_line @ off_line / (ordered @ ordered))
    return ShapiroWilk(1 - shortfall, _p_value(shortfall, len(sample)))


def _series(x: float, coefficients: tuple[float, ...]) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))


def _scores(n: int) -> Array:
    """The unit vector with which the ordered sample is correlated."""
    normal: Array = special().ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    scores: Array = normal / np.linalg.norm(normal)
    if n == 3:
        return scores
    corrections = _OUTER_CORRECTIONS[: 2 if n > 5 else 1]
    for i, correction in enumerate(corrections):
        scores[-1 - i] += _series(n**-0.5, correction)
        scores[i] = -scores[-1 - i]
    outer, inner = scores[: len(corrections)], scores[len(corrections) : -len(corrections)]
    inner *= math.sqrt((1 - 2 * outer @ outer) / (inner @ inner))
    return scores


def _p_value(shortfall: float, n: int) -> float:
    """`shortfall` is 1 − W, which is transformed to a normal variable; for n = 3 its law is known exactly."""
    if n == 3:
        return max(0.0, 6 / math.pi * (math.asin(math.sqrt(1 - shortfall)) - math.pi / 3))
    if not shortfall:
        return 1.0
    if n <= 11:
        transformed = -math.log(_series(n, (-2.273, 0.459)) - math.log(shortfall))
        mean = _series(n, (0.544, -0.39978, 0.025054, -6.714e-4))
        log_sd = _series(n, (1.3822, -0.77857, 0.062767, -0.0020322))
    else:
        transformed = math.log(shortfall)
        mean = _series(math.log(n), (-1.5861, -0.31082, -0.083751, 0.0038915))
        log_sd = _series(math.log(n), (-0.4803, -0.082676, 0.0030302))
    return float(special().ndtr((mean - transformed) / math.exp(log_sd)))
