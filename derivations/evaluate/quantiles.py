"""Distribution functions and quantiles of the standard laws, as balls."""

from __future__ import annotations

from collections.abc import Callable

from flint import acb, arb, fmpq

from derivations.evaluate.errors import Undefined
from derivations.evaluate.numbers import NOUGHT, ONE_HALF, Scalar, positive
from derivations.memo import recent
from derivations.tree import Op

_BISECTIONS = 14
_SECANT_STEPS = 16
_LOG_RANGE = 64
_LARGE_DF = 100
_SERIES_REACH = 12  # in standard deviations
_MOST_TERMS = 20_000
_CHI_REACH, _COARSE = 8, 1e-8  # a χ variable is further from √df than the first far more rarely than the second
_ACCURACY = 180  # bits


def normal_cdf(x: Scalar) -> Scalar:
    return (-arb(x) / arb(2).sqrt()).erfc() / 2


def chi2_cdf(x: Scalar, df: Scalar) -> Scalar:
    if not x > 0:
        return NOUGHT
    half, shape = arb(x) / 2, arb(df) / 2
    reach = _SERIES_REACH * (shape.sqrt() + _SERIES_REACH)
    if not (df > _LARGE_DF and half < shape + reach and reach < _MOST_TERMS):
        return half.gamma_lower(shape, regularized=1)
    # A series of positive terms: near the mean of a large df, `gamma_lower` takes seconds and loses every digit.
    series = acb(half).hypgeom([1], [shape + 1], n=int(float(3 * reach))).real
    return series * (shape * half.log() - half - (shape + 1).lgamma()).exp()


def f_cdf(x: Scalar, df1: Scalar, df2: Scalar) -> Scalar:
    if not x > 0:
        return NOUGHT
    share = arb(df1 * x / (df1 * x + df2))
    if share > 0.5:
        return 1 - (1 - share).beta_lower(arb(df2) / 2, arb(df1) / 2, regularized=1)
    return share.beta_lower(arb(df1) / 2, arb(df2) / 2, regularized=1)


def t_cdf(x: Scalar, df: Scalar) -> Scalar:
    half = f_cdf(x * x, 1, df) / 2
    return ONE_HALF + half if x > 0 else ONE_HALF - half


def noncentral_t_cdf(x: Scalar, df: Scalar, shift: Scalar) -> Scalar:
    """The mean of Φ(x·s/√df − shift) over a χ variable s, to about eight decimals. `df` is a whole number."""
    root, power = arb(df).sqrt(), int(df) - 1
    slope, offset = -x / root / arb(2).sqrt(), shift / arb(2).sqrt()

    def integrand(s: Scalar, _: bool) -> Scalar:
        return (slope * s + offset).erfc() * (s / root) ** power * ((df - s * s) / 2).exp()

    ends = max(float(root) - _CHI_REACH, 0), float(root) + _CHI_REACH
    area = acb.integral(integrand, *ends, abs_tol=_COARSE, rel_tol=_COARSE).real
    half = arb(df) / 2
    return area * (half * half.log() - half - half.lgamma()).exp() / root + arb(0, _COARSE)


_CDFS: dict[Op, Callable[..., Scalar]] = {
    Op.QUANTILE_NORMAL: normal_cdf,
    Op.QUANTILE_T: t_cdf,
    Op.QUANTILE_CHI2: chi2_cdf,
    Op.QUANTILE_F: f_cdf,
}
QUANTILES = frozenset(_CDFS)


def quantile(op: Op, *arguments: Scalar) -> Scalar:
    """At a probability and the degrees of freedom."""
    return (_exact_quantile if all(type(each) is fmpq for each in arguments) else _quantile)(op, *arguments)


def _quantile(op: Op, probability: Scalar, *degrees: Scalar) -> Scalar:
    if not 0 < probability < 1:
        raise Undefined("it takes a quantile at a probability that is not between 0 and 1")
    for df in degrees:
        positive(df, "as degrees of freedom the value")
    if op in (Op.QUANTILE_NORMAL, Op.QUANTILE_T) and not probability > ONE_HALF:
        if probability == ONE_HALF:
            return NOUGHT
        if probability < ONE_HALF:
            return -quantile(op, 1 - probability, *degrees)
    return _crossing(lambda log_x: _CDFS[op](log_x.exp(), *degrees) - probability).exp()


_exact_quantile = recent(_quantile)


def _crossing(rising: Callable[[Scalar], Scalar]) -> Scalar:
    """A narrow ball around the zero of an increasing function."""
    low, high = arb(-_LOG_RANGE), arb(_LOG_RANGE - 1)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (low, middle) if rising(middle) > 0 else (middle, high)
    margin = arb(2) ** -_ACCURACY
    before, now = rising(low), rising(high)
    for _ in range(_SECANT_STEPS):
        low, high = high, (high - now * (high - low) / (now - before)).mid()
        if not margin < abs(high - low) < _LOG_RANGE:
            break
        before, now = now, rising(high)
    if not (abs(high) < _LOG_RANGE and rising(high - margin) < 0 < rising(high + margin)):
        raise Undefined("a quantile cannot be worked out precisely enough")
    return high + arb(0, margin)
