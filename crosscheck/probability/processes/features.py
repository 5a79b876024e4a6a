"""The usual features of a series, each in terms of covariances."""

from __future__ import annotations

from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, Unread, make, number

LATE = 20  # a time at which no lag reaches the start of a series
_LONGEST_PARTIAL = 3


def variable(letter: str, *indices: int) -> LawTerm:
    return make(LawOp.APPLY, *map(number, indices), name=letter)


def covariance(one: LawTerm, other: LawTerm) -> LawTerm:
    return make(LawOp.COVARIANCE, one, other, ALWAYS)


def correlation(one: LawTerm, other: LawTerm) -> LawTerm:
    spread = make(LawOp.MULTIPLY, covariance(one, one), covariance(other, other))
    return make(LawOp.DIVIDE, covariance(one, other), make(LawOp.POWER, spread, number(0.5)))


def weight(series: str, noise: str, lag: int) -> LawTerm:
    """Of the noise that many steps back."""
    shock = variable(noise, LATE)
    return make(LawOp.DIVIDE, covariance(variable(series, LATE + lag), shock), covariance(shock, shock))


def partial_autocorrelation(series: str, lag: int) -> LawTerm:
    """The correlation of two values, once each value between them has been regressed out of both."""
    if not 0 < lag <= _LONGEST_PARTIAL:
        raise Unread
    values = [variable(series, LATE + k) for k in range(lag + 1)]
    while values[2:]:
        between = values.pop(1)
        values = [make(LawOp.ADD, each, make(LawOp.NEGATE, _part_along(between, each))) for each in values]
    return correlation(*values)


def _part_along(regressor: LawTerm, value: LawTerm) -> LawTerm:
    slope = make(LawOp.DIVIDE, covariance(value, regressor), covariance(regressor, regressor))
    return make(LawOp.MULTIPLY, slope, regressor)
