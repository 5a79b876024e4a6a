"""The straight line in closed form, from sums alone. No fitting formula is shared with the matrix form."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from numeric.arithmetic import EXACT, FLOAT, Arithmetic, Array, Number, Precision, arithmetic_for
from numeric.display import summary
from numeric.errors import DataError
from numeric.inference import Estimates, Prediction, prediction_weights
from numeric.linear import checked_weights
from numeric.solve.problem import require_finite

# Where the residuals are this many times smaller than y's spread, floats would leave them under 12 digits.
_MOST_CANCELLATION = 2000


def simple(x: Any, y: Any, *, weights: Any = None, intercept: bool = True, precision: Precision = None) -> Line:
    """Fit y = β₀ + β₁x, or y = β₁x, by (weighted) least squares. The results have the names that `ols` gives them."""
    arithmetic = arithmetic_for(precision, x, y, weights)
    x, y = arithmetic.array(x), arithmetic.array(y)
    if x.ndim != 1 or x.shape != y.shape:
        raise DataError(f"x and y must be sequences of one length, but have shapes {x.shape} and {y.shape}")
    require_finite(x, "x")
    require_finite(y, "y")
    if len(x) < 2 + intercept:
        raise DataError(f"too few rows: a line and its error variance need {2 + intercept}, not {len(x)}")
    weights = checked_weights(arithmetic.array(np.ones(len(x), int) if weights is None else weights), y.shape)
    if len(set(x[weights > 0].tolist()) | (set() if intercept else {0})) < 2:
        raise DataError("x does not vary, so the slope cannot be estimated")
    if np.count_nonzero(weights) < 2 + intercept:
        raise DataError("too few rows have a positive weight")
    line = Line(x, y, weights, intercept, arithmetic)
    if arithmetic is FLOAT and not line.syy <= _MOST_CANCELLATION**2 * line.rss:
        return _rounded(Line(EXACT.array(x), EXACT.array(y), EXACT.array(weights), intercept, EXACT))
    return line


def _rounded(line: Line) -> Line:
    for name, value in vars(line).items():
        if isinstance(value, Fraction) or (isinstance(value, np.ndarray) and value.dtype == object):
            setattr(line, name, FLOAT.array(value)[()])
    line.arithmetic = FLOAT
    return line


class Line(Estimates):
    """Means and sums are weighted. Without an intercept, sums are about zero, and the means are zero."""

    def __init__(self, x: Array, y: Array, weights: Array, intercept: bool, arithmetic: Arithmetic) -> None:
        self.has_intercept = intercept
        self.n = int(np.count_nonzero(weights))
        self.df_model, self.df_resid = 1, self.n - 1 - intercept
        self._weights = weights[weights > 0]
        # The variance of ȳ, in units of σ².
        self._mean_variance = intercept / weights.sum()
        self.x_mean = weights @ x * self._mean_variance
        self.y_mean = weights @ y * self._mean_variance
        dx, dy = x - self.x_mean, y - self.y_mean
        # What the rounded means leave over, which is nothing in exact arithmetic.
        dx, dy = dx - weights @ dx * self._mean_variance, dy - weights @ dy * self._mean_variance
        self.sxx, self.sxy, self.syy = weights @ (dx * dx), weights @ (dx * dy), weights @ (dy * dy)
        self.slope = self.sxy / self.sxx
        self.intercept = self.y_mean - self.slope * self.x_mean
        self.fitted = self.y_mean + self.slope * dx
        self.residuals = dy - self.slope * dx
        self.leverage = weights * (self._mean_variance + dx * dx / self.sxx)

        self.ss_total = self.syy
        self.ss_regression = self.slope * self.sxy
        self.rss = weights @ self.residuals**2
        self.sigma2 = self.rss / self.df_resid
        self.sigma2_ml = self.rss / self.n
        self.r2 = arithmetic.divide(self.sxy**2, self.sxx * self.syy)
        self.adj_r2 = 1 - (1 - self.r2) * (self.n - intercept) / self.df_resid
        self.f = arithmetic.divide(self.ss_regression, self.sigma2)

        cross = -self.x_mean / self.sxx
        unscaled = np.array([[self._mean_variance + self.x_mean**2 / self.sxx, cross], [cross, 1 / self.sxx]])
        first = 0 if intercept else 1
        self.names = ["(Intercept)", "x"][first:]
        self.kept = np.ones(len(self.names), dtype=bool)
        self.cov_unscaled = unscaled[first:, first:]
        coef = np.array([self.intercept, self.slope])[first:]
        super().__init__(coef, self.cov_unscaled * self.sigma2, self.df_resid, arithmetic)

    def __repr__(self) -> str:
        return summary(self)

    @property
    def sigma(self) -> Number:
        return self.arithmetic.sqrt(self.sigma2)

    @property
    def f_p(self) -> Number:
        return self.p[-1]

    @property
    def log_lik(self) -> Number:
        log = self.arithmetic.log
        return -(log(2 * self.arithmetic.pi) + log(self.sigma2_ml / self._weights) + 1).sum() / 2

    @property
    def aic(self) -> Number:
        return 2 * (len(self.coef) + 1 - self.log_lik)

    @property
    def bic(self) -> Number:
        return (len(self.coef) + 1) * self.arithmetic.log(self.n) - 2 * self.log_lik

    def predict(self, x: Any, level: float = 0.95, weights: Any = 1) -> Prediction:
        dx = np.atleast_1d(self.arithmetic.array(x)) - self.x_mean
        variance = self.sigma2 * (self._mean_variance + dx * dx / self.sxx)
        noise = self.sigma2 / prediction_weights(self.arithmetic.array(weights), dx.shape[-1])
        critical = self.arithmetic.t_critical(level, self.df_resid)
        return Prediction(self.y_mean + self.slope * dx, variance, variance + noise, critical, self.arithmetic)
