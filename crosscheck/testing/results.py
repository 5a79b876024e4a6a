"""The results that can be checked: how each is read off a true fit, and what its error is measured against."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, get_args

import numpy as np

import numeric
from crosscheck.testing.strategies import Problem
from crosscheck.testing.tolerance import SCALES, least_complement, result_of
from numeric.anova import AnovaRow, f_test
from numeric.arithmetic import FLOAT, Array
from numeric.inference import Estimates, Robust

ROBUST: tuple[Robust, ...] = get_args(Robust)
# Below this share of its scale, rounding may make a square negative, so that its root is NaN in correct code.
_NEARLY_ZERO = 1e-6
_DIGITS = 60


@dataclass(frozen=True)
class Solved:
    problem: Problem
    fit: Any
    """A fit of `numeric`."""
    linear: Problem
    """The least squares problem that is as hard as this one."""
    flatness: float = 1
    """How many times the usual tolerance a solver that iterates needs here."""

    @cached_property
    def at_new(self) -> Any:
        is_linear = isinstance(self.fit, numeric.Fit)
        return (self.fit.predict if is_linear else self.fit.predict_rows)(self.problem.new)

    @cached_property
    def robust(self) -> dict[Robust, Estimates]:
        """Not in fractions: each row brings its own denominator, so their sum would have thousands of digits."""
        fit, problem = self.fit, self.problem
        if fit.arithmetic is not FLOAT:
            fit = numeric.ols(problem.X, problem.y, weights=problem.weights, precision=_DIGITS)
        return {kind: fit.robust(kind) for kind in ROBUST}

    @cached_property
    def anova(self) -> list[AnovaRow]:
        """Each column but the intercept, after those before it."""
        widths = range(self.fit.has_intercept, len(self.fit.kept) + 1)
        fits = [numeric.Fit(self.fit.problem.with_columns(list(range(width)))) for width in widths]
        return [f_test("", small, large, self.fit) for small, large in pairwise(fits)]


@dataclass(frozen=True)
class ComparedResult:
    read: Callable[[Solved], Any]
    scale: Callable[[Solved], Any]
    """Added to the result's own size. An entry whose scale is not finite is not compared."""
    of_one_solution: bool = False
    """Whether, where X is rank-deficient, it depends on which solution a program picks."""
    at_new_rows: bool = False
    also: Callable[[Solved], Any] | None = None
    """Its value under another convention that is as right."""


def _of_fit(name: str, scale: Callable[[Any], Any], also: Callable[[Solved], Any] | None = None) -> ComparedResult:
    of_one_solution = name in ("coef", "cov", "se", "t", "p", "conf_int")
    return ComparedResult(lambda s: result_of(s.fit, name), lambda s: scale(s.fit), of_one_solution, also=also)


def _root_scale(square: Any, scale_of_square: Any) -> Array:
    square, scale_of_square = FLOAT.array(square), FLOAT.array(scale_of_square)
    return np.where(square > _NEARLY_ZERO * scale_of_square, scale_of_square / np.sqrt(square), np.inf)


def _robust(kind: Robust) -> dict[str, ComparedResult]:
    def variances(s: Solved) -> Array:
        return FLOAT.array(s.robust[kind].cov).diagonal()

    def size(s: Solved) -> Array:
        return np.asarray((variances(s) + s.fit.se**2) / (least_complement(s.fit) if kind in ("HC2", "HC3") else 1))

    return {
        f"cov_{kind.lower()}": ComparedResult(
            lambda s: s.robust[kind].cov, lambda s: np.outer(*[size(s) ** 0.5] * 2), True
        ),
        f"se_{kind.lower()}": ComparedResult(
            lambda s: s.robust[kind].se, lambda s: _root_scale(variances(s), size(s)), True
        ),
    }


def _at_new(part: str, scale: Callable[[Solved], Any]) -> ComparedResult:
    return ComparedResult(lambda s: getattr(s.at_new, part), scale, at_new_rows=True)


def _size_at_new(s: Solved) -> Array:
    return np.asarray(abs(FLOAT.array(s.at_new.fit)) + s.at_new.se + s.fit.sigma)


def _in_anova(field: str, scale: Callable[[Solved], Any]) -> ComparedResult:
    return ComparedResult(lambda s: [getattr(row, field) for row in s.anova], scale, of_one_solution=True)


def _anova_p_scale(s: Solved) -> Array:
    f, p = FLOAT.array([[row.statistic, row.p] for row in s.anova]).T
    size = float(s.fit.ss_total / s.fit.sigma2)
    return np.asarray((p + 1e-3) * (size + _root_scale(f, size)))


def only(results: dict[str, ComparedResult], names: Iterable[str]) -> dict[str, ComparedResult]:
    return {name: results[name] for name in names}


_SANDWICHES = {name: result for kind in ROBUST for name, result in _robust(kind).items()}

LEAST_SQUARES = {name: _of_fit(name, scale) for name, scale in SCALES.items()} | {
    # R counts σ as a parameter in AIC and BIC, and statsmodels does not.
    "aic": _of_fit("aic", SCALES["aic"], also=lambda s: s.fit.aic - 2),
    "bic": _of_fit("bic", SCALES["bic"], also=lambda s: s.fit.bic - np.log(s.fit.n)),
    **_SANDWICHES,
    "predicted": _at_new("fit", _size_at_new),
    "se_predicted": _at_new("se", lambda s: s.fit.sigma),
    "mean_interval": _at_new("confidence", lambda s: s.at_new.critical * _size_at_new(s)[:, None]),
    "prediction_interval": _at_new("prediction", lambda s: s.at_new.critical * _size_at_new(s)[:, None]),
    "anova_ss": _in_anova("sum_sq", lambda s: s.fit.ss_total),
    "anova_f": _in_anova("statistic", lambda s: s.fit.ss_total / s.fit.sigma2),
    "anova_p": _in_anova("p", _anova_p_scale),
}


def _of_data_rows(name: str) -> ComparedResult:
    """A ridge is fitted with a further row for each coefficient that is penalised."""
    return ComparedResult(lambda s: getattr(s.fit, name)[: len(s.problem.y)], LEAST_SQUARES[name].scale)


def _ridge_rss(s: Solved) -> Any:
    return (FLOAT.array(s.fit.weighted_residuals)[: len(s.problem.y)] ** 2).sum()


RIDGE = only(LEAST_SQUARES, ["coef", "predicted"]) | {
    **{name: _of_data_rows(name) for name in ("fitted", "residuals", "leverage")},
    "rss": ComparedResult(_ridge_rss, lambda s: s.fit.rss),
    "df_effective": ComparedResult(lambda s: s.fit.leverage[: len(s.problem.y)].sum(), lambda s: 1),
}

GENERALIZED = only(LEAST_SQUARES, ["coef", "cov", "se", "t", "conf_int", "n", "rank", "df_resid", "leverage"]) | {
    "z": LEAST_SQUARES["t"],
    "p": _of_fit("p", lambda fit: fit.p * (1 + fit.t2) + 1e-3),
    **{
        name: _of_fit(name, lambda fit: 1)
        for name in (
            *("fitted", "linear_predictor", "deviance", "null_deviance"),
            *("pearson_chi2", "pearson_residuals", "log_lik", "aic", "bic"),
        )
    },
    "deviance_residuals": _of_fit(
        "deviance_residuals", lambda fit: np.where(fit.deviance_residuals**2 > _NEARLY_ZERO, 1, np.inf)
    ),
    **_SANDWICHES,
    "predicted": _at_new("response", lambda s: 1),
    "anova_deviance": ComparedResult(
        lambda s: [row.deviance for row in s.fit.anova()], lambda s: 1, of_one_solution=True
    ),
}
