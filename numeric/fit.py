"""A least squares fit in matrix form, and all that follows from it. Each formula serves every kind of number."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from numeric.arithmetic import Array, Number, every, per_problem
from numeric.display import summary
from numeric.errors import DataError
from numeric.inference import Estimates, Prediction, Robust, prediction_weights
from numeric.solve import solve
from numeric.solve.problem import LeastSquaresProblem, require_finite

# A leverage this close to 1 belongs to a row that the fit passes through, whose residual says nothing.
_LEVERAGE_SLACK = 10
# In units of the arithmetic's resolution, how far an estimable function may lie from the rows of X.
_ESTIMABLE_SLACK = 10**5
_quietly = np.errstate(invalid="ignore")


class Fit(Estimates):
    """As in R, a column that depends on earlier ones is left out, and its coefficient is NaN.

    For a stack of problems, every result has the stack's axes first.
    """

    def __init__(
        self, problem: LeastSquaresProblem, names: Sequence[str] | None = None, known_sigma2: Number = None
    ) -> None:
        self.problem = problem
        self._names = names
        self._solution = solution = solve(problem)
        self.kept = solution.kept
        self.raised_precision = solution.raised
        self.has_intercept = problem.constant is not None
        self.n: Number = problem.y.shape[-1] if problem.weights is None else _count(problem.weights != 0)
        self.rank: Number = _count(self.kept)
        self.df_model: Number = self.rank - self.has_intercept
        self.df_resid: Number = self.n - self.rank
        if known_sigma2 is None and not every(self.df_resid > 0):
            rows, columns = np.min(self.n), problem.X.shape[-1]
            raise DataError(f"too few rows: {rows} cannot estimate {columns} coefficients and the error variance")
        self.rss: Number = solution.rss
        self.ss_regression: Number = abs(solution.ss_regression) * (self.df_model > 0)
        self.sigma2: Number = self.rss / self.df_resid if known_sigma2 is None else known_sigma2
        self.cov_unscaled: Array = solution.scaled(solution.basis) @ solution.basis.mT
        """(X′WX)⁻¹; where X is rank-deficient, the generalised inverse that is zero at the columns left out."""
        cov = self.cov_unscaled * per_problem(self.sigma2, axes=2)
        df_test = self.df_resid if known_sigma2 is None else None
        super().__init__(*self._blanked(solution.coef, cov), df_test, problem.arithmetic)

    def __repr__(self) -> str:
        return summary(self)

    @property
    def names(self) -> list[str]:
        if self._names is not None:
            return list(self._names)
        return ["(Intercept)" if j == self.problem.constant else f"x{j}" for j in range(self.problem.X.shape[-1])]

    @property
    def sigma(self) -> Number:
        return self.arithmetic.sqrt(self.sigma2)

    @property
    def sigma2_ml(self) -> Number:
        return self.rss / self.n

    @property
    def rmse(self) -> Number:
        return self.arithmetic.sqrt(self.sigma2_ml)

    @property
    def ss_total(self) -> Number:
        """About the mean with an intercept, and about zero without."""
        return self.ss_regression + self.rss

    @property
    def r2(self) -> Number:
        return self.arithmetic.divide(self.ss_regression, self.ss_total)

    @property
    def adj_r2(self) -> Number:
        return self.r2 - self.arithmetic.divide(self.sigma2 * self.df_model, self.ss_total)

    @property
    def f(self) -> Number:
        return self.arithmetic.divide(self.ss_regression, self.df_model * self.sigma2)

    @property
    def f_p(self) -> Number:
        return self.arithmetic.f_tail(self.f, self.df_model, self.df_resid)

    @property
    def log_lik(self) -> Number:
        return self._profile_log_lik(self.n)

    @property
    def log_lik_reml(self) -> Number:
        """The restricted log-likelihood, as R's `logLik(fit, REML = TRUE)`."""
        return self._profile_log_lik(self.df_resid) - self._sum_of_logs(self._solution.pivots()) / 2

    @property
    def aic(self) -> Number:
        """As R's `AIC`, which counts σ as a parameter."""
        return -2 * self.log_lik + 2 * (self.rank + 1)

    @property
    def bic(self) -> Number:
        return -2 * self.log_lik + self.arithmetic.log(self.n) * (self.rank + 1)

    def extract_aic(self, penalty: float = 2) -> Number:
        """As R's `extractAIC` and `step`: it differs from `aic` by a constant."""
        return self.n * self.arithmetic.log(self.sigma2_ml) + penalty * self.rank

    @cached_property
    def residuals(self) -> Array:
        return self._solution.residuals()

    @property
    def fitted(self) -> Array:
        return np.asarray(self.problem.y - self.residuals)

    @property
    def weighted_residuals(self) -> Array:
        """Scaled, and under a covariance decorrelated, so that their squares sum to `rss`."""
        return np.asarray(self._independent_residuals * self.arithmetic.sqrt(self._weights))

    @cached_property
    def leverage(self) -> Array:
        return np.asarray(self._weights * self._squared_lengths(self._coordinates))

    @property
    def standardized_residuals(self) -> Array:
        return self._scaled_residuals(per_problem(self.sigma2))

    @property
    def studentized_residuals(self) -> Array:
        """Each scaled by the σ̂ of the fit without its row."""
        return self._scaled_residuals(self._sigma2_loo)

    @property
    def sigma_loo(self) -> Array:
        """σ̂ with each row left out in turn."""
        return np.asarray(self.arithmetic.sqrt(self._sigma2_loo))

    @property
    @_quietly
    def cooks_distance(self) -> Array:
        scale = self._complement**2 * per_problem(self.rank * self.sigma2)
        return np.asarray(self.arithmetic.divide(self._squared_residuals * self.leverage, scale))

    @_quietly
    def robust(self, kind: Robust = "HC3") -> Estimates:
        """The coefficients with a heteroscedasticity-consistent covariance."""
        variances = self._squared_residuals * self._weights
        match kind:
            case "HC0":
                pass
            case "HC1":
                variances = variances * per_problem(self.n) / per_problem(self.df_resid)
            case "HC2":
                variances = variances / self._complement
            case "HC3":
                variances = variances / self._complement**2
            case _:
                raise DataError(f"the robust covariances are HC0, HC1, HC2 and HC3, not {kind!r}")
        influence = self._solution.scaled(self._coordinates) @ self._solution.basis.mT
        cov = (influence * variances[..., None]).mT @ influence
        return Estimates(*self._blanked(self.coef, cov), self.df_test, self.arithmetic)

    @_quietly
    def predict(self, new: Any, level: float = 0.95, weights: Any = 1) -> Prediction:
        """The response at new rows of X, whose errors have these weights. It is NaN where it is not estimable."""
        rows = self._rows(new)
        weights = prediction_weights(self.arithmetic.array(weights), rows.shape[-2])
        fit, sigma2 = self._solution.predict(rows), per_problem(self.sigma2)
        variance = sigma2 * self._squared_lengths(self._solution.coordinates(rows))
        estimable = self._estimable(rows)
        fit, variance = np.where(estimable, fit, np.nan), np.where(estimable, variance, np.nan)
        critical = self.arithmetic.t_critical(level, self.df_test)
        return Prediction(fit, variance, variance + sigma2 / weights, critical, self.arithmetic)

    def is_estimable(self, combination: Any) -> bool:
        """Whether λ′β is the same for every solution of the normal equations: λ′ is a combination of X's rows."""
        return bool(self._estimable(self._rows(combination)).all())

    def estimate(self, combinations: Any) -> Estimates:
        """λ′β̂ for a vector λ, or for each row of a matrix, with its covariance."""
        rows = self._rows(combinations)
        if not self._estimable(rows).all():
            raise DataError("this combination of the coefficients is not estimable: it is no combination of X's rows")
        coordinates = self._solution.coordinates(rows)
        cov = self._solution.scaled(coordinates) @ coordinates.mT * per_problem(self.sigma2, axes=2)
        return Estimates(self._solution.predict(rows), cov, self.df_test, self.arithmetic)

    def _rows(self, values: Any) -> Array:
        rows, width = np.atleast_2d(self.arithmetic.array(values)), self.problem.X.shape[-1]
        if rows.shape[-1] != width:
            raise DataError(f"each row needs {width} values, one for each column of X, not {rows.shape[-1]}")
        require_finite(rows, "rows")
        return rows

    def _estimable(self, rows: Array) -> Array:
        """λ′ = λ′H, with H = GX′WX."""
        if every(self.kept):
            return np.ones(rows.shape[:-1], dtype=bool)
        columns = self.problem.decorrelate(self.problem.X) * self._weights[..., None]
        left, right = self._solution.scaled(self._solution.coordinates(rows)), self._coordinates.mT
        error, size = abs(rows - left @ (right @ columns)), abs(left) @ (abs(right) @ abs(columns))
        return np.asarray((error <= _ESTIMABLE_SLACK * self.arithmetic.resolution * size).all(axis=-1))

    def _blanked(self, coef: Array, cov: Array) -> tuple[Array, Array]:
        if every(self.kept):
            return coef, cov
        both = self.kept[..., :, None] & self.kept[..., None, :]
        return np.where(self.kept, coef, np.nan), np.where(both, cov, np.nan)

    def _profile_log_lik(self, count: Number) -> Number:
        log = self.arithmetic.log
        weighting = 0 if self.problem.weights is None else self._sum_of_logs(self.problem.weights)
        return (weighting - count * (log(2 * self.arithmetic.pi) + log(self.rss / count) + 1)) / 2

    def _sum_of_logs(self, values: Array) -> Number:
        return self.arithmetic.log(np.where(values == 0, 1, values)).sum(axis=-1)

    def _squared_lengths(self, coordinates: Array) -> Array:
        return np.asarray(np.einsum("...j,...j->...", self._solution.scaled(coordinates), coordinates))

    @_quietly
    def _scaled_residuals(self, sigma2: Array) -> Array:
        scale = self.arithmetic.sqrt(sigma2 * self._complement)
        return np.asarray(self.arithmetic.divide(self.weighted_residuals, scale), dtype=scale.dtype)

    @property
    def _weights(self) -> Array:
        return self.arithmetic.array([1]) if self.problem.weights is None else self.problem.weights

    @cached_property
    def _coordinates(self) -> Array:
        return self.problem.decorrelate(self._solution.coordinates(self.problem.X))

    @property
    def _independent_residuals(self) -> Array:
        return self.problem.decorrelate(self.residuals[..., None])[..., 0]

    @property
    def _squared_residuals(self) -> Array:
        return np.asarray(self._weights * self._independent_residuals**2)

    @property
    def _complement(self) -> Array:
        complement = 1 - self.leverage
        return np.where(complement > _LEVERAGE_SLACK * self.arithmetic.resolution, complement, np.nan)

    @property
    @_quietly
    def _sigma2_loo(self) -> Array:
        df = per_problem(self.df_resid) - 1
        own_share = self._squared_residuals / self._complement
        rss = per_problem(self.rss) - np.where(own_share == own_share, own_share, 0)
        return np.asarray(self.arithmetic.divide(np.where((rss > 0) & (df > 0), rss, rss * 0), df))


def _count(flags: Array) -> Number:
    return flags.tobytes().count(1) if flags.ndim == 1 else flags.sum(axis=-1)
