"""The relations that hold among the figures of a printout."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile

from crosscheck.printed.consistency import OutputRelation, Trust
from crosscheck.printed.diagnostics import inflation, observations
from crosscheck.printed.distributions import LARGE_DF, NORMAL, chi2_above, f_above, t_quantile, t_two_sided
from crosscheck.printed.intervals import Interval
from crosscheck.printed.printout import DEFAULT_LEVEL, Printout
from crosscheck.printed.quantities import INTERCEPT, RESIDUALS, STATSMODELS, TOTAL, Q, QuantityKey

_MOST_STRATA = 30
_ANY_DF = Interval(1, LARGE_DF)
_N, _K, _DF, _F, _R2, _LOGLIK = map(QuantityKey, (Q.N, Q.DF_MODEL, Q.DF_RESID, Q.F, Q.R2, Q.LOGLIK))

Compute = Callable[..., Interval]


def relations(printout: Printout, df_elsewhere: Interval | None) -> Iterator[OutputRelation]:
    """`df_elsewhere` is the residual degrees of freedom, where other output of the same model gives them."""
    for term in printout.terms(Q.ESTIMATE):
        yield from _coefficient(printout, term, df_elsewhere)
    yield from _comparison(printout) if printout.terms(Q.RSS) else _anova(printout)
    yield from _test(printout)
    yield from observations(printout, df_elsewhere)
    yield from inflation(printout)
    for relation in (*whole_fit(), *_slopes(printout)):
        yield relation if printout.least_squares else replace(relation, trust=Trust.POSSIBLE)


def same(value: Interval) -> Interval:
    return value


def one_sided(two_sided: Compute) -> tuple[Compute, ...]:
    return (lambda *inputs: two_sided(*inputs) / 2, lambda *inputs: 1 - two_sided(*inputs) / 2)


def limit(sign: int, level: float, estimate: Interval, se: Interval, df: Interval) -> Interval:
    return estimate + sign * t_quantile(Interval.of((1 + level) / 2), df) * se


def _coefficient(printout: Printout, term: str, df_elsewhere: Interval | None) -> Iterator[OutputRelation]:
    estimate, se, p, lower, upper = (QuantityKey(q, term) for q in (Q.ESTIMATE, Q.SE, Q.P, Q.LOWER, Q.UPPER))
    is_z = QuantityKey(Q.Z, term) in printout.figures
    statistic = QuantityKey(Q.Z if is_z else Q.T, term)
    usual = Trust.SURE if printout.usual_p and not printout.by_hand else Trust.LIKELY
    law = f"{statistic.quantity} = estimate / standard error"
    unsigned = (lambda b, s: abs(b / s),) if printout.by_hand else ()
    yield OutputRelation(
        statistic, (estimate, se), lambda b, s: b / s, law, usual if printout.tests_zero else Trust.POSSIBLE, unsigned
    )

    def with_df(
        target: QuantityKey, inputs: tuple[QuantityKey, ...], compute: Compute, law: str, trust: Trust
    ) -> OutputRelation:
        if QuantityKey(Q.DF, term) in printout.figures:
            return OutputRelation(target, (*inputs, QuantityKey(Q.DF, term)), compute, law, trust)
        if not is_z and _DF in printout.figures:
            return OutputRelation(
                target, (*inputs, _DF), compute, law, trust if printout.least_squares else max(trust, Trust.LIKELY)
            )
        if df_elsewhere and not is_z:
            return OutputRelation(target, inputs, partial(compute, df=df_elsewhere), law, max(trust, Trust.LIKELY))
        return OutputRelation(
            target, inputs, partial(compute, df=NORMAL if is_z else _ANY_DF), law, trust, confirms=is_z
        )

    law = f"the two-sided p-value of the {statistic.quantity}"
    if statistic in printout.figures:
        relation = with_df(p, (statistic,), t_two_sided, law, usual)
    else:
        relation = with_df(p, (estimate, se), lambda b, s, df: t_two_sided(b / s, df), law, Trust.LIKELY)
    yield relation if usual == Trust.SURE else replace(relation, rivals=one_sided(relation.compute))
    # The limits of a generalised linear model may come from its profile likelihood.
    stated = Trust.SURE if printout.level and usual == Trust.SURE else Trust.POSSIBLE if is_z else Trust.LIKELY
    for sign, key in ((-1, lower), (1, upper)):
        compute = partial(limit, sign, printout.level or printout.likely_level)
        relation = with_df(key, (estimate, se), compute, "limit = estimate ± quantile × standard error", stated)
        if relation.confirms:
            yield relation
    if se not in printout.figures and (df_elsewhere or is_z):
        yield with_df(p, (estimate, lower, upper), _p_of_limits, "the p-value matches the interval", Trust.POSSIBLE)
    midway = stated if stated == Trust.SURE else Trust.POSSIBLE
    yield OutputRelation(
        upper, (estimate, lower), lambda b, low: 2 * b - low, "the estimate is midway in its interval", midway
    )


def _p_of_limits(estimate: Interval, lower: Interval, upper: Interval, df: Interval) -> Interval:
    return t_two_sided(2 * estimate * t_quantile(Interval.of((1 + DEFAULT_LEVEL) / 2), df) / (upper - lower), df)


def whole_fit() -> Iterator[OutputRelation]:
    """Each holds with or without an intercept."""
    yield OutputRelation(QuantityKey(Q.DF_DENOMINATOR), (_DF,), same, "the F test has the residual degrees of freedom")
    yield OutputRelation(
        _F, (_R2, _K, _DF), lambda r2, k, df: (1 / (1 - r2).clipped(0) - 1) * df / k, "F follows from R²"
    )
    yield OutputRelation(
        QuantityKey(Q.ADJ_R2),
        (_R2, _K, _DF),
        lambda r2, k, df: 1 - (1 - r2) * (1 + k / df),
        "adjusted R² follows from R²",
    )
    yield OutputRelation(QuantityKey(Q.F_P), (_F, _K, _DF), f_above, "the upper tail of F")
    yield OutputRelation(
        QuantityKey(Q.RSS), (QuantityKey(Q.SIGMA), _DF), lambda s, df: s**2 * df, "residual sum of squares = σ̂² × df"
    )
    for term, extra in (("", 1), (STATSMODELS, 0)):
        for quantity, penalty in ((Q.AIC, lambda n: Interval.of(2)), (Q.BIC, Interval.log)):
            law = f"{quantity} follows from the log-likelihood"
            yield OutputRelation(
                QuantityKey(quantity, term), (_LOGLIK, _N, _DF), partial(_criterion, penalty, extra), law
            )
    yield OutputRelation(
        _LOGLIK,
        (QuantityKey(Q.RSS), _N),
        lambda rss, n: -n / 2 * ((2 * math.pi * rss / n).log() + 1),
        "the log-likelihood follows from the residual sum of squares",
        Trust.POSSIBLE,  # not with weights
    )
    yield OutputRelation(
        QuantityKey(Q.JARQUE_BERA),
        (_N, QuantityKey(Q.SKEW), QuantityKey(Q.KURTOSIS)),
        lambda n, skew, kurtosis: n / 6 * (skew**2 + (kurtosis - 3) ** 2 / 4),
        "Jarque–Bera follows from skewness and kurtosis",
    )
    for statistic, p in ((Q.JARQUE_BERA, Q.JARQUE_BERA_P), (Q.OMNIBUS, Q.OMNIBUS_P)):
        yield OutputRelation(
            QuantityKey(p), (QuantityKey(statistic),), lambda x: (-x / 2).exp(), f"the {statistic} is χ²(2)"
        )


def _criterion(penalty: Compute, extra: int, loglik: Interval, n: Interval, df: Interval) -> Interval:
    return -2 * loglik + (n - df + extra) * penalty(n)


def _slopes(printout: Printout) -> Iterator[OutputRelation]:
    """Rows may have been left out, so their number proves nothing wrong."""
    terms = printout.terms(Q.T)
    slopes = [term for term in terms if term != INTERCEPT]
    if terms:
        yield OutputRelation(_K, (), lambda: Interval.of(len(slopes)), "one for each slope", Trust.POSSIBLE)
    if len(slopes) == 1 and _K in printout.figures and printout.figures[_K].value == 1:
        yield OutputRelation(_F, (QuantityKey(Q.T, slopes[0]),), lambda t: t**2, "F = t² with one predictor")
    intercepts = Interval.of(1) if INTERCEPT in terms else Interval(0, 1)
    yield OutputRelation(_N, (_K, _DF), lambda k, df: k + df + intercepts, "observations = coefficients + residual df")


def _anova(printout: Printout) -> Iterator[OutputRelation]:
    terms = printout.terms(Q.SS, Q.MS)
    # Rows below the residuals, such as lack of fit, are parts of them or belong to another stratum.
    effects = [term for term in takewhile(RESIDUALS.__ne__, terms) if term != TOTAL]

    def mean_square(term: str) -> tuple[tuple[QuantityKey, ...], Compute]:
        if QuantityKey(Q.MS, term) in printout.figures:
            return (QuantityKey(Q.MS, term),), same
        return (QuantityKey(Q.SS, term), QuantityKey(Q.DF, term)), lambda ss, df: ss / df

    for term in terms:
        law = "mean square = sum of squares / degrees of freedom"
        yield OutputRelation(
            QuantityKey(Q.MS, term), (QuantityKey(Q.SS, term), QuantityKey(Q.DF, term)), lambda ss, df: ss / df, law
        )
    # With random effects, a row may be tested against one that is not the residuals.
    plain = len(effects) == 1 or (printout.usual_p and not printout.by_hand)
    below_keys, below = mean_square(RESIDUALS)
    for term in effects:
        above_keys, above = mean_square(term)
        ratio = partial(_ratio, above, below, len(above_keys))
        others = [
            printout.figures.get(QuantityKey(Q.MS, other))
            for other in effects[:_MOST_STRATA]
            if other != term and not plain
        ]
        rivals = tuple(partial(_ratio, above, lambda *_, ms=ms: ms.interval, len(above_keys)) for ms in others if ms)
        law = "F = mean square / residual mean square"
        tested = OutputRelation(
            QuantityKey(Q.F, term), above_keys + below_keys, ratio, law, Trust.SURE if plain else Trust.LIKELY, rivals
        )
        yield tested
        values = {key: printout.figures[key].interval for key in tested.keys if key in printout.figures}
        if plain or (len(values) == len(tested.keys) and tested.holds(values)):
            inputs = (QuantityKey(Q.F, term), QuantityKey(Q.DF, term), QuantityKey(Q.DF, RESIDUALS))
            yield OutputRelation(QuantityKey(Q.F_P, term), inputs, f_above, "the upper tail of F", tested.trust)
    if effects and RESIDUALS in terms:
        # Sums of squares of types II and III do not add up, nor do rows that are parts of other rows.
        for quantity, trust in ((Q.DF, Trust.LIKELY), (Q.SS, Trust.LIKELY if len(effects) == 1 else Trust.POSSIBLE)):
            parts = tuple(QuantityKey(quantity, term) for term in (*effects, RESIDUALS))
            law = "the total is the sum of the rows"
            yield OutputRelation(
                QuantityKey(quantity, TOTAL), parts, lambda *rows: sum(rows, Interval.of(0)), law, trust
            )


def _ratio(above: Compute, below: Compute, split: int, *inputs: Interval) -> Interval:
    return above(*inputs[:split]) / below(*inputs[split:])


def _comparison(printout: Printout) -> Iterator[OutputRelation]:
    """R's `anova` of several models, each tested against the largest."""
    models = printout.terms(Q.RSS)
    largest = min(models, key=lambda model: printout.figures[QuantityKey(Q.DF_RESID, model)].value)
    rss, df = QuantityKey(Q.RSS, largest), QuantityKey(Q.DF_RESID, largest)
    for before, model in pairwise(models):
        for gain, level in ((Q.DF, Q.DF_RESID), (Q.SS, Q.RSS)):
            law = f"the fall in the {level}"
            yield OutputRelation(
                QuantityKey(gain, model),
                (QuantityKey(level, before), QuantityKey(level, model)),
                lambda a, b: a - b,
                law,
            )
        f, added = QuantityKey(Q.F, model), QuantityKey(Q.DF, model)
        law = "F = mean square / residual mean square"
        yield OutputRelation(
            f, (QuantityKey(Q.SS, model), added, rss, df), lambda ss, k, rss, df: ss / k / (rss / df), law
        )
        yield OutputRelation(
            QuantityKey(Q.F_P, model), (f, added, df), lambda f, k, df: f_above(f, abs(k), df), "the upper tail of F"
        )


def _test(printout: Printout) -> Iterator[OutputRelation]:
    p, df = QuantityKey(Q.P), QuantityKey(Q.DF)
    yield OutputRelation(p, (QuantityKey(Q.CHI2), df), chi2_above, "the upper tail of χ²")
    if printout.usual_p:
        yield OutputRelation(
            p, (QuantityKey(Q.T), df), t_two_sided, "the two-sided p-value of t", rivals=one_sided(t_two_sided)
        )
