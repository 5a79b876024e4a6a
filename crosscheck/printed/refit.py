"""Every quantity that output reports, from a fit to the data."""

from __future__ import annotations

import math
from collections.abc import Iterator
from statistics import quantiles
from typing import TYPE_CHECKING, Literal

from crosscheck.printed.code.values import FittedModel
from crosscheck.printed.intervals import Interval
from crosscheck.printed.printout import Printout, unnamed
from crosscheck.printed.quantities import QUARTILES, REGRESSION, Q, QuantityKey
from crosscheck.printed.vocabulary import row_term

if TYPE_CHECKING:
    import numeric

# What another program's floating point may lose: relative to a value, and to the scale of values like it.
_RELATIVE, _ABSOLUTE = 1e-8, 1e-11
_FEWEST_FOR_OMNIBUS = 8

Entry = tuple[QuantityKey, float, float]  # with the scale below which a value is noise


def computed(value: float, scale: float = 0.0) -> Interval:
    return Interval.around(value, _RELATIVE * abs(value) + _ABSOLUTE * scale)


def _known(entries: Iterator[Entry]) -> dict[QuantityKey, Interval]:
    return {key: computed(float(value), scale) for key, value, scale in entries if math.isfinite(value)}


def refit_facts(model: FittedModel) -> dict[QuantityKey, Interval]:
    fit = model.fit
    if not fit:
        return {}
    counts = {Q.N: fit.n, Q.DF_RESID: fit.df_resid, Q.DF_MODEL: fit.df_model}
    facts = {QuantityKey(quantity): Interval.of(float(count)) for quantity, count in counts.items()}
    return facts | _known(_summary(fit)) | _known(_residuals(fit)) | _known(_moments(fit))


def table_facts(fit: numeric.Model, printout: Printout) -> list[dict[QuantityKey, Interval]]:
    """The rows that are not in a summary, for each table that the printout may be."""
    if printout.terms(Q.SS):
        return [_anova_facts(fit, 1), _anova_facts(fit, 2)]
    if printout.terms(Q.FITTED):
        return [_observation_facts(fit, printout.rows)]
    return [_inflation_facts(fit) if printout.terms(Q.GVIF) else {}]


def _anova_facts(fit: numeric.Model, kind: Literal[1, 2]) -> dict[QuantityKey, Interval]:
    def entries() -> Iterator[Entry]:
        for row in fit.anova(kind):
            scales = (0, fit.ss_total, fit.ss_total, 1, 0)
            for quantity, value, scale in zip((Q.DF, Q.SS, Q.MS, Q.F, Q.F_P), row[1:], scales, strict=True):
                yield QuantityKey(quantity, row_term(row.term)), value, scale

    return _known(entries())


def _observation_facts(fit: numeric.Model, rows: int) -> dict[QuantityKey, Interval]:
    """Those of the first rows."""
    y = fit.problem.y
    columns = {
        Q.OBSERVED: (y, 0),
        Q.FITTED: (fit.fitted, abs(y).max()),
        Q.RESIDUAL: (fit.residuals, abs(y).max()),
        Q.STANDARDIZED: (fit.standardized_residuals, 1),
        Q.LEVERAGE: (fit.leverage, 1),
        Q.COOKS: (fit.cooks_distance, 1),
        Q.SIGMA_LOO: (fit.sigma_loo, 0),
    }
    return _known(
        (QuantityKey(quantity, unnamed(row)), value, scale)
        for quantity, (values, scale) in columns.items()
        for row, value in enumerate(values[:rows], 1)
    )


def _inflation_facts(fit: numeric.Model) -> dict[QuantityKey, Interval]:
    return _known(
        (QuantityKey(quantity, row_term(row.term)), value, 0)
        for row in (fit.vif() if fit.kept.all() else ())
        for quantity, value in ((Q.GVIF, row.gvif), (Q.DF, row.df), (Q.ADJUSTED_GVIF, row.adjusted))
    )


def shapiro_facts(values: list[float]) -> dict[QuantityKey, Interval]:
    import numeric

    try:
        w, p = numeric.shapiro(values)
    except numeric.DataError:
        return {}
    return {QuantityKey(Q.W): computed(w, 1e3), QuantityKey(Q.W_P): computed(p, 1e6 * p)}


def _summary(fit: numeric.Model) -> Iterator[Entry]:
    for name, estimate, se, t, p in zip(fit.names, fit.coef, fit.se, fit.t, fit.p, strict=True):
        for quantity, value, scale in ((Q.ESTIMATE, estimate, se), (Q.SE, se, 0), (Q.T, t, 1), (Q.P, p, 1e5 * p)):
            yield QuantityKey(quantity, row_term(name)), value, scale
    yield QuantityKey(Q.SIGMA), fit.sigma, 0
    yield QuantityKey(Q.LOGLIK), fit.log_lik, 1
    yield QuantityKey(Q.R2), fit.r2, 1
    if fit.df_model:
        yield QuantityKey(Q.F), fit.f, 1
        yield QuantityKey(Q.SS, REGRESSION), fit.ss_regression, fit.ss_total


def _residuals(fit: numeric.Model) -> Iterator[Entry]:
    import numpy as np

    residuals = fit.weighted_residuals
    ordered = sorted(residuals.tolist())
    quartiles = ordered[0], *quantiles(ordered, method="inclusive"), ordered[-1]
    for quantity, value in zip(QUARTILES, quartiles, strict=True):
        yield QuantityKey(quantity), value, fit.sigma
    yield QuantityKey(Q.DURBIN_WATSON), np.sum(np.diff(residuals) ** 2) / fit.rss, 1
    centred = (residuals - residuals.mean()) / (residuals.std() or math.nan)
    skew, kurtosis = float(np.mean(centred**3)), float(np.mean(centred**4))
    yield QuantityKey(Q.SKEW), skew, 1
    yield QuantityKey(Q.KURTOSIS), kurtosis, 1
    if len(residuals) >= _FEWEST_FOR_OMNIBUS:
        yield QuantityKey(Q.OMNIBUS), _omnibus(len(residuals), skew, kurtosis), 1
    if fit.problem.weights is None and fit.kept.all():
        yield QuantityKey(Q.CONDITION), (condition := np.linalg.cond(fit.problem.X)), 1e-4 * condition**3


def _omnibus(n: int, skew: float, kurtosis: float) -> float:
    """D'Agostino and Pearson's K²: the squared normal scores of skewness and of kurtosis."""
    spread = 3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    w2 = math.sqrt(2 * (spread - 1)) - 1
    scaled = skew * math.sqrt((n + 1) * (n + 3) / (6 * (n - 2)) * (w2 - 1) / 2)
    skew_score = math.asinh(scaled) / math.sqrt(math.log(w2) / 2)

    variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    standard = (kurtosis - 3 * (n - 1) / (n + 1)) / math.sqrt(variance)
    lean = 6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9)) * math.sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
    a = 6 + 8 / lean * (2 / lean + math.sqrt(1 + 4 / lean**2))
    root = math.cbrt((1 - 2 / a) / (1 + standard * math.sqrt(2 / (a - 4))))
    return skew_score**2 + (1 - 2 / (9 * a) - root) ** 2 * 9 * a / 2


def _moments(fit: numeric.Model) -> Iterator[Entry]:
    if fit.problem.weights is not None:
        return
    y = fit.problem.y
    yield QuantityKey(Q.RESPONSE_MEAN), y.mean(), abs(y).max()
    if fit.has_intercept and len(fit.names) == 2:
        x = fit.problem.X[:, 1]
        yield QuantityKey(Q.PREDICTOR_MEAN), x.mean(), abs(x).max()
        yield QuantityKey(Q.SXX), ((x - x.mean()) ** 2).sum(), 0
        yield QuantityKey(Q.SXY), ((x - x.mean()) * (y - y.mean())).sum(), 1
