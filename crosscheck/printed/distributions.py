"""Tails and quantiles over intervals."""

from __future__ import annotations

import math
from itertools import product

from crosscheck.printed.intervals import Interval

LARGE_DF = 1e9  # Student's t is then normal to every digit that anyone prints
NORMAL = Interval.of(LARGE_DF)
_LIBRARY_ERROR = Interval(1 - 2e-8, 1 + 2e-8)


def _at_corners(name: str, *arguments: Interval) -> Interval:
    """The range of a function of `scipy.special` that is monotone in each argument, or nearly so."""
    from scipy import special

    function = getattr(special, name)
    corners = product(*({argument.low, argument.high} for argument in arguments))
    return Interval.hull(float(function(*corner)) for corner in corners) * _LIBRARY_ERROR


def _df(df: Interval) -> Interval:
    return df.clipped(1e-3, LARGE_DF)


def t_below(t: Interval, df: Interval) -> Interval:
    if df == NORMAL:
        return t.through(lambda z: math.erfc(-z / math.sqrt(2)) / 2) * _LIBRARY_ERROR
    return _at_corners("stdtr", _df(df), t)


def t_two_sided(t: Interval, df: Interval) -> Interval:
    return 2 * t_below(-abs(t), df)


def f_above(f: Interval, df1: Interval, df2: Interval) -> Interval:
    return _at_corners("fdtrc", _df(df1), _df(df2), f.clipped(0, 1e300))


def chi2_above(x: Interval, df: Interval) -> Interval:
    return _at_corners("chdtrc", _df(df), x.clipped(0))


def t_quantile(below: Interval, df: Interval) -> Interval:
    return _at_corners("stdtrit", _df(df), below)


def f_quantile(below: Interval, df1: Interval, df2: Interval) -> Interval:
    return _at_corners("fdtri", _df(df1), _df(df2), below)


def chi2_quantile(below: Interval, df: Interval) -> Interval:
    return _at_corners("chdtri", _df(df), 1 - below)
