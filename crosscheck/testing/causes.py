"""The usual mistakes in regression code, each with the results that it would give."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

import numeric
from crosscheck.testing.results import LEAST_SQUARES, ROBUST, ComparedResult, Solved
from crosscheck.testing.strategies import Problem
from numeric.arithmetic import FLOAT
from numeric.inference import Estimates

Mistake: TypeAlias = tuple[str, Mapping[str, Any]]
"""What follows "se matches", and the results that the mistake changes.

The words are the same for every problem, so that a cause can be confirmed on another. The likeliest come first.
"""


@dataclass(frozen=True, eq=False)
class ResultsOn(Mapping[str, Any]):
    """The results of another problem, each worked out when it is asked for. They are NaN if it has no estimate."""

    solve: Callable[[Problem], Solved]
    results: Mapping[str, ComparedResult]
    problem: Problem

    @cached_property
    def _solved(self) -> Solved | None:
        try:
            return self.solve(self.problem)
        except numeric.DataError:
            return None

    def __getitem__(self, name: str) -> Any:
        read = self.results[name].read
        try:
            return np.nan if self._solved is None else FLOAT.array(read(self._solved))
        except numeric.DataError:
            return np.nan

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)


def least_squares(solved: Solved) -> Iterator[Mistake]:
    problem = solved.problem
    solved = _in_floats(problem)
    fit = solved.fit
    yield from of_inference(fit)
    for kind in ("HC0", "HC1"):
        yield f"the robust covariance {kind}", inference(fit.robust(kind))
    yield from of_sandwiches(fit)
    yield from _predictions(solved)
    yield from _analysis_of_variance(solved)
    yield from _sums_of_squares(fit, problem) if fit.has_intercept else _about_zero(fit, problem)
    yield from _other_data(problem, fit.has_intercept)
    yield "the coefficients in reverse order", {name: getattr(fit, name)[::-1] for name in ("coef", "se", "t", "p")}
    yield "the opposite sign", {name: -getattr(fit, name) for name in ("coef", "t", "residuals", "log_lik")}


def _in_floats(problem: Problem) -> Solved:
    return Solved(problem, numeric.ols(problem.X, problem.y, weights=problem.weights), problem)


def of_inference(fit: numeric.Fit) -> Iterator[Mistake]:
    yield from _degrees_of_freedom(fit)
    yield from of_tails(fit)
    yield from _tests(fit)
    yield from _variances(fit)


def inference(estimates: Estimates) -> dict[str, Any]:
    return {name: getattr(estimates, name) for name in ("cov", "se", "t", "p")} | {"conf_int": estimates.conf_int()}


def _degrees_of_freedom(fit: numeric.Fit) -> Iterator[Mistake]:
    n, right = fit.n, fit.df_resid
    counts = {"n−1": n - 1, "n": n, "n−p−1": right - 1, "n−p+1": right + 1, "n−2": n - 2}
    causes = {"degrees of freedom that count the columns of X, where they should count its rank": n - len(fit.kept)}
    for words, df in counts.items():
        note = " (the maximum-likelihood σ̂² = RSS/n)" * (words == "n")
        causes[f"{words} degrees of freedom{note}, where it should be n−p, with p the number of coefficients"] = df
    for cause, df in causes.items():
        sigma2 = FLOAT.divide(fit.rss, df)
        f = fit.f * df / right
        scalars = {"df_resid": df, "sigma2": sigma2, "sigma": np.sqrt(sigma2), "f": f}
        yield (
            cause,
            scalars
            | {"adj_r2": 1 - sigma2 / fit.ss_total * (n - fit.has_intercept), "f_p": FLOAT.f_tail(f, fit.df_model, df)},
        )
        for in_sigma2, in_law in ((sigma2, df), (sigma2, right), (fit.sigma2, df)):
            yield cause, inference(Estimates(fit.coef, fit.cov_unscaled * in_sigma2, in_law, FLOAT))


def of_tails(fit: Estimates) -> Iterator[Mistake]:
    upper = np.where(fit.t > 0, fit.p / 2, 1 - fit.p / 2)
    for one_side in (fit.p / 2, upper, 1 - upper):
        yield "a one-sided p-value, where it should be two-sided", {"p": one_side}
    for signed in (upper, 1 - upper):
        yield "a doubled tail of t, where it should be that of |t|", {"p": 2 * signed}


def _tests(fit: numeric.Fit) -> Iterator[Mistake]:
    yield "the complement of the p-value", {"p": 1 - fit.p, "f_p": 1 - fit.f_p}
    yield "the normal law, where it should be Student's t", inference(Estimates(fit.coef, fit.cov, None, FLOAT))
    yield "a one-sided quantile, which gives a 90% interval", {"conf_int": fit.conf_int(0.9)}
    yield "|t|, which has lost its sign", {"t": abs(fit.t)}
    yield "F's degrees of freedom in the wrong order", {"f_p": FLOAT.f_tail(fit.f, fit.df_resid, fit.df_model)}


def _variances(fit: numeric.Fit) -> Iterator[Mistake]:
    covariances = {
        "the variance: a square root is missing": fit.cov**2,
        "(X′X)⁻¹ without the factor σ̂²": fit.cov_unscaled,
        "σ̂·(X′X)⁻¹, where it should be σ̂²·(X′X)⁻¹": fit.cov_unscaled * fit.sigma,
        "σ̂² in the place of σ̂": fit.cov * fit.sigma2,
        "a standard error divided by √n once too often": fit.cov / fit.n,
    }
    for cause, cov in covariances.items():
        yield cause, inference(Estimates(fit.coef, cov, fit.df_resid, FLOAT))
    yield "the variance: a square root is missing", {"sigma": fit.sigma2, "rmse": fit.sigma2_ml}
    yield "σ̂, where it should be σ̂²", {"sigma2": fit.sigma}
    unbiased = fit.log_lik + (fit.rank - fit.n * np.log(fit.n / fit.df_resid)) / 2
    yield "RSS/(n−p), where it should be RSS/n", {"sigma2_ml": fit.sigma2, "rmse": fit.sigma, "log_lik": unbiased}
    yield "residuals over σ̂, without the factor √(1−h)", {"standardized_residuals": fit.weighted_residuals / fit.sigma}
    yield "the σ̂ of all the rows, not of the others", {"studentized_residuals": fit.standardized_residuals}


def _sums_of_squares(fit: numeric.Fit, problem: Problem) -> Iterator[Mistake]:
    n, df = fit.n, fit.df_resid
    total = (problem.y**2 * (1 if problem.weights is None else problem.weights)).sum()
    for lost in (0, 1):
        uncentred = {
            "ss_total": total,
            "ss_regression": total - fit.rss,
            "r2": 1 - fit.rss / total,
            "adj_r2": 1 - fit.sigma2 / total * (n - lost),
            "f": (total - fit.rss) / (fit.rank - lost) / fit.sigma2,
        }
        yield "the uncentred sum of squares Σy², where it should be Σ(y−ȳ)²", uncentred
    yield "the adjusted R²", {"r2": fit.adj_r2}
    yield "R² with no adjustment", {"adj_r2": fit.r2}
    yield "R, not R²", {"r2": np.sqrt(fit.r2)}
    yield "1 − R²", {"r2": 1 - fit.r2}
    yield "n in the place of n−1", {"adj_r2": 1 - (1 - fit.r2) * n / df}
    yield "the inverted ratio (n−p)/(n−1)", {"adj_r2": 1 - (1 - fit.r2) * df / (n - 1)}
    with_intercept = {"f": fit.f * fit.df_model / fit.rank, "df_model": fit.rank}
    yield "p degrees of freedom for the model, where it should be p−1: the intercept is counted", with_intercept
    yield "a ratio of sums of squares, where it should be of mean squares", {"f": fit.ss_regression / fit.rss}
    yield "a regression sum of squares not divided by its degrees of freedom", {"f": fit.ss_regression / fit.sigma2}


def _about_zero(fit: numeric.Fit, problem: Problem) -> Iterator[Mistake]:
    weights = np.ones(fit.n) if problem.weights is None else problem.weights
    total = weights @ (problem.y - np.average(problem.y, weights=weights)) ** 2
    centred = {"ss_total": total, "r2": 1 - fit.rss / total, "adj_r2": 1 - fit.sigma2 / total * (fit.n - 1)}
    yield "the centred sum of squares Σ(y−ȳ)², where without an intercept it should be Σy²", centred
    yield "n−1 in the place of n: no mean is estimated", {"adj_r2": 1 - (1 - fit.r2) * (fit.n - 1) / fit.df_resid}


def of_sandwiches(fit: numeric.Fit | numeric.GeneralizedModel) -> Iterator[Mistake]:
    named = {f"the robust covariance {kind}": fit.robust(kind) for kind in ROBUST}
    for cause, wrong in (named | {"the usual covariance, which is not robust": fit}).items():
        yield cause, {f"{part}_{kind.lower()}": getattr(wrong, part) for part in ("cov", "se") for kind in ROBUST}


def _predictions(solved: Solved) -> Iterator[Mistake]:
    at = solved.at_new
    yield "the interval for the mean, without the variance of a new error", {"prediction_interval": at.confidence}
    with_error = {"mean_interval": at.prediction, "se_predicted": at.prediction_variance**0.5}
    yield "a new observation, where it should be the mean: σ̂² is added", with_error
    normal = replace(at, critical=FLOAT.t_critical(0.95, None))
    intervals = {"mean_interval": normal.confidence, "prediction_interval": normal.prediction}
    yield "the normal law, where it should be Student's t", intervals
    error_alone = replace(at, prediction_variance=at.prediction_variance - at.variance)
    yield "σ̂ alone, without the variance of the fitted mean", {"prediction_interval": error_alone.prediction}


def _analysis_of_variance(solved: Solved) -> Iterator[Mistake]:
    fit = solved.fit
    first = int(fit.has_intercept)
    last = {"anova_ss": fit.t2[first:] * fit.sigma2, "anova_f": fit.t2[first:], "anova_p": fit.p[first:]}
    yield "each column after all the others (type II), where it should be after those before it", last


def other_weights(problem: Problem) -> Iterator[tuple[str, Problem]]:
    if problem.weights is not None:
        yield "a fit that ignores the weights", replace(problem, weights=None)
        for words, power in {"squares": 2, "square roots": 0.5, "reciprocals": -1}.items():
            yield f"a fit with the {words} of the weights", replace(problem, weights=problem.weights**power)


def _other_data(problem: Problem, has_intercept: bool) -> Iterator[Mistake]:
    X, y, weights = problem.X, problem.y, problem.weights
    others = {"data truncated to integers": Problem(np.trunc(X), np.trunc(y), weights)}
    if weights is None:
        others["a fit without the first row"] = Problem(X[1:], y[1:])
        others["a fit without the last row"] = Problem(X[:-1], y[:-1])
    for cause, other in (*others.items(), *other_weights(problem)):
        yield cause, ResultsOn(_in_floats, LEAST_SQUARES, other)
    if has_intercept:
        yield "a fit without the intercept", {"coef": np.append(0, numeric.ols(X[:, 1:], y, weights=weights).coef)}
    elif len(y) > X.shape[1] + 1:
        slopes = numeric.ols(np.column_stack([np.ones(len(y)), X]), y, weights=weights).coef[1:]
        yield "the slopes of a fit with an intercept", {"coef": slopes}
