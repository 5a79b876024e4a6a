"""The models that code can be held against. Each is one entry of `MODELS`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

import numeric
from crosscheck.testing import causes, model_causes, results, solvers
from crosscheck.testing.causes import Mistake
from crosscheck.testing.results import ComparedResult, Solved
from crosscheck.testing.strategies import Problem
from numeric.arithmetic import FLOAT

# R's glm stops when the deviance changes by a part in 10⁸, which leaves errors of about the root of that.
_ITERATIVE = 1e-3
_LARGEST_COUNT = 12


@dataclass(frozen=True)
class ReferenceModel:
    pose: Callable[[Problem], Problem]
    """Makes a problem of this model from one of least squares, so that all share the strategies and the shrinking."""
    solve: Callable[[Problem], Solved]
    """It raises `numeric.DataError` where there is no estimate."""
    results: Mapping[str, ComparedResult]
    mistakes: Callable[[Solved], Iterator[Mistake]]
    argument: str | None = None
    """The field of the problem that the user's function gets third."""
    has_weights: bool = True
    is_iterative: bool = False
    tolerance: float = 0
    most_rows: int = 2500
    """Not so many that code which forms an n × n matrix runs out of memory."""


def _without_intercept(problem: Problem) -> Problem:
    without = replace(problem, X=problem.X[:, 1:])
    if not problem.exact.kept.all() and without.exact.rank == problem.exact.rank:
        raise numeric.DataError("a combination of the columns is an intercept")
    return without


def _with_penalty(problem: Problem) -> Problem:
    """Never 1, which is its own square and reciprocal."""
    return replace(problem, penalty=(2.0, 0.5, 30.0)[len(problem.y) % 3])


def _with_covariance(problem: Problem) -> Problem:
    """Of an autoregression, with unequal variances."""
    steps = np.arange(len(problem.y))
    correlation, spread = (0.5, -0.25, 0.75)[len(steps) % 3], 1 + steps % 3 / 2
    lags = abs(np.subtract.outer(steps, steps))
    return Problem(problem.X, problem.y, covariance=correlation**lags * np.outer(spread, spread))


def _with_successes(problem: Problem) -> Problem:
    """The signs of the residuals: as those are orthogonal to X, no plane separates them."""
    return replace(problem, y=(FLOAT.array(problem.exact.residuals) > 0).astype(float))


def _with_counts(problem: Problem) -> Problem:
    return replace(problem, y=np.round(_LARGEST_COUNT * (problem.y - problem.y.min()) / (np.ptp(problem.y) or 1)))


def _ridge(free: int) -> ReferenceModel:
    solve, mistakes = partial(solvers.ridge, free=free), partial(model_causes.ridge, free=free)
    return ReferenceModel(_with_penalty, solve, results.RIDGE, mistakes, argument="penalty")


def _generalized(pose: Callable[[Problem], Problem], family: str) -> ReferenceModel:
    solve = partial(solvers.generalized, family=family)
    return ReferenceModel(
        pose, solve, results.GENERALIZED, model_causes.generalized, is_iterative=True, tolerance=_ITERATIVE
    )


# The other results depend on how the rows are decorrelated, or have rival definitions.
_GLS_RESULTS = (
    *("coef", "cov", "se", "t", "p", "conf_int", "n", "rank", "df_resid", "fitted", "residuals"),
    *("rss", "sigma", "sigma2", "sigma2_ml", "log_lik", "aic", "bic", "predicted", "se_predicted", "mean_interval"),
)

MODELS = {
    "ols": ReferenceModel(lambda problem: problem, solvers.least_squares, results.LEAST_SQUARES, causes.least_squares),
    "through-origin": ReferenceModel(
        _without_intercept, solvers.least_squares, results.LEAST_SQUARES, causes.least_squares
    ),
    "gls": ReferenceModel(
        _with_covariance,
        solvers.correlated,
        results.only(results.LEAST_SQUARES, _GLS_RESULTS),
        model_causes.correlated,
        argument="covariance",
        has_weights=False,
        tolerance=1e-10,  # its true fit is in floats
        most_rows=600,
    ),
    "ridge": _ridge(free=1),
    "ridge-all": _ridge(free=0),
    "logistic": _generalized(_with_successes, "binomial"),
    "poisson": _generalized(_with_counts, "poisson"),
}
