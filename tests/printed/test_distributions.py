"""Tails and quantiles, held against SciPy's."""

import math

import pytest
from scipy import stats

from crosscheck.printed import distributions
from crosscheck.printed.intervals import Interval

DEGREES = [0.5, 1, 2, 7.3, 28, 504, 1272, 10**6]
POINTS = [0, 1e-300, 0.3, 2.5, 40, 1300, 1e200, math.inf]
PROBABILITIES = [1e-20, 0.025, 0.5, 0.975]


def agree(function, true, *arguments):
    found = function(*map(Interval.of, map(float, arguments)))
    return found.middle == pytest.approx(true, rel=1e-8, abs=1e-150)


@pytest.mark.parametrize("df", DEGREES)
def test_tails(df):
    for x in POINTS:
        assert agree(distributions.t_below, stats.t.cdf(x, df), x, df)
        assert agree(distributions.chi2_above, stats.chi2.sf(x, df), x, df)
        if x < 1e150:
            assert agree(distributions.t_below, stats.t.cdf(-x, df), -x, df)
            assert agree(distributions.f_above, stats.f.sf(x, 3, df), x, 3, df)


@pytest.mark.parametrize("df", DEGREES)
def test_quantiles(df):
    for p in PROBABILITIES[1:]:
        assert agree(distributions.chi2_quantile, stats.chi2.ppf(p, df), p, df)
        assert agree(distributions.f_quantile, stats.f.ppf(p, 3, df), p, 3, df)
    for p in PROBABILITIES:
        assert agree(distributions.t_quantile, stats.t.ppf(p, df), p, df)
        assert agree(distributions.t_quantile, stats.norm.ppf(p), p, distributions.LARGE_DF)
