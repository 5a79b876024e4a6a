"""Tails and quantiles over intervals.

Importing SciPy takes longer than checking a page, so the usual t and F laws are worked out without it.
FLINT is no substitute: in a far tail it loses every digit, or takes seconds.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from itertools import count, product
from statistics import NormalDist

from crosscheck.printed.intervals import Interval
from derivations.memo import recent

LARGE_DF = 1e9  # Student's t is then normal to every digit that anyone prints
NORMAL = Interval.of(LARGE_DF)
_LIBRARY_ERROR = Interval(1 - 2e-8, 1 + 2e-8)
_MOST_USUAL_DF = 2e5  # beyond this, differences of `lgamma` lose digits that matter
_LEAST_USUAL_TAIL, _MOST_USUAL_TAIL = 1e-12, 0.49
_LOG_RANGE, _BISECTIONS = 32.0, 46
_TINY, _CONVERGED = 1e-300, 1e-14


def _special(name: str, *arguments: float) -> float:
    from scipy import special

    return float(getattr(special, name)(*arguments))


def _beta(a: float, b: float, odds: float) -> float:
    """The regularised incomplete beta function at x = odds / (1 + odds), by Lentz's method on its continued fraction.

    It converges quickly where x is below the mean.
    """
    x = odds / (1 + odds)
    log_front = a * math.log(x) - b * math.log1p(odds) + math.lgamma(a + b) - math.lgamma(a + 1) - math.lgamma(b)
    value, above, below = 1.0, 1.0, 0.0
    for m in count():
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        before = value
        for term in (odd, even):
            above, below = 1 + term / above or _TINY, 1 / (1 + term * below or _TINY)
            value *= above * below
        if not abs(value / before - 1) > _CONVERGED:
            break
    return math.exp(log_front) / value


def f_tail(f: float, df1: float, df2: float) -> float:
    if f == 0 or f == math.inf:
        return float(f == 0)
    if not (f > 0 and _are_usual(df1, df2)):
        return _special("fdtrc", df1, df2, f)
    odds = min(max(df1 * f / df2, _TINY), 1 / _TINY)
    if odds < (df1 + 2) / (df2 + 2):
        return 1 - _beta(df1 / 2, df2 / 2, odds)
    return _beta(df2 / 2, df1 / 2, 1 / odds)


def _are_usual(*degrees: float) -> bool:
    return all(1 <= df <= _MOST_USUAL_DF for df in degrees)


def _t_below(t: float, df: float) -> float:
    if df == LARGE_DF:
        return math.erfc(-t / math.sqrt(2)) / 2
    tail = f_tail(t * t, 1, df) / 2
    return tail if t < 0 else 1 - tail


@recent
def _t_quantile(below: float, df: float) -> float:
    tail = min(below, 1 - below)
    if df == LARGE_DF and tail > 0:
        return NormalDist().inv_cdf(below)
    if not (_LEAST_USUAL_TAIL < tail < _MOST_USUAL_TAIL and _are_usual(df)):
        return _special("stdtrit", df, below)
    low, high = -_LOG_RANGE, _LOG_RANGE
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if _t_below(-math.exp(middle), df) > tail else (low, middle)
    return math.copysign(math.exp(low), below - 0.5)


def _at_corners(function: Callable[..., float], *arguments: Interval) -> Interval:
    """The range of a function that is monotone in each argument, or nearly so."""
    corners = product(*({argument.low, argument.high} for argument in arguments))
    return Interval.hull(function(*corner) for corner in corners) * _LIBRARY_ERROR


def _df(df: Interval) -> Interval:
    return df.clipped(1e-3, LARGE_DF)


def t_below(t: Interval, df: Interval) -> Interval:
    return _at_corners(_t_below, t, _df(df))


def t_two_sided(t: Interval, df: Interval) -> Interval:
    return 2 * t_below(-abs(t), df)


def f_above(f: Interval, df1: Interval, df2: Interval) -> Interval:
    return _at_corners(f_tail, f.clipped(0, 1e300), _df(df1), _df(df2))


def chi2_above(x: Interval, df: Interval) -> Interval:
    return _at_corners(partial(_special, "chdtrc"), _df(df), x.clipped(0))


def t_quantile(below: Interval, df: Interval) -> Interval:
    return _at_corners(_t_quantile, below, _df(df))


def f_quantile(below: Interval, df1: Interval, df2: Interval) -> Interval:
    return _at_corners(partial(_special, "fdtri"), _df(df1), _df(df2), below)


def chi2_quantile(below: Interval, df: Interval) -> Interval:
    return _at_corners(partial(_special, "chdtri"), _df(df), 1 - below)
