"""Ordinary, weighted and generalised least squares on arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from numeric.arithmetic import FLOAT, Arithmetic, Array, Precision, arithmetic_for, every
from numeric.errors import DataError
from numeric.fit import Fit
from numeric.solve.normal_equations import orthogonalize
from numeric.solve.problem import LeastSquaresProblem, require_finite


def ols(
    X: Any,
    y: Any,
    *,
    weights: Any = None,
    covariance: Any = None,
    precision: Precision = None,
    names: Sequence[str] | None = None,
) -> Fit:
    """Fit y = Xβ + ε, with X as given: a constant column in it is the intercept.

    Var(ε) is σ²I, σ²·diag(1/weights) or σ²·covariance. X of shape (..., n, p) or y of shape (..., n) is a stack of
    problems. `precision` is "float", "exact" or a number of digits; by default it is that of the data.
    """
    arithmetic = arithmetic_for(precision, X, y, weights, covariance)
    problem = pose(arithmetic.array(X), arithmetic.array(y), arithmetic, weights, covariance)
    if names is None and hasattr(X, "columns"):
        names = [str(name) for name in X.columns]
    if names is not None and len(names) != problem.X.shape[-1]:
        raise DataError(f"there are {len(names)} names for {problem.X.shape[-1]} columns")
    return Fit(problem, names)


def pose(
    X: Array, y: Array, arithmetic: Arithmetic, weights: Any = None, covariance: Any = None
) -> LeastSquaresProblem:
    """The problem, once its shapes, weights and covariance are found sound."""
    X, y = _conforming(X, y)
    if y.ndim > 1 and arithmetic is not FLOAT:
        raise DataError("a stack of problems is fitted in floats only")
    mixing = None
    if covariance is not None:
        if weights is not None:
            raise DataError("give weights or a covariance, not both")
        mixing, weights = _decorrelation(arithmetic.array(covariance), y.shape[-1], arithmetic)
    if weights is not None:
        weights = checked_weights(arithmetic.array(weights), y.shape)
    return LeastSquaresProblem(X, y, arithmetic, _constant_column(X), weights, mixing)


def checked_weights(weights: Array, shape: tuple[int, ...]) -> Array:
    if weights.shape not in (shape, shape[-1:]):
        raise DataError(f"the weights have shape {weights.shape}, but the response has shape {shape}")
    require_finite(weights, "weights")
    if (weights < 0).any():
        raise DataError(f"weights cannot be negative, but one is {weights.min()}")
    if not weights.any(axis=-1).all():
        raise DataError("all the weights are zero")
    return np.broadcast_to(weights, shape)


def _conforming(X: Array, y: Array) -> tuple[Array, Array]:
    if X.ndim == 1:
        X = X[:, None]
    if X.shape[:-1] == y.shape and y.ndim and y.size:
        return X, y
    if X.ndim >= 2 and y.shape == (*X.shape[:-1], 1):
        y = y[..., 0]
    mismatch = f"X has shape {X.shape} and y has shape {y.shape}: they must be (n, p) and (n,), or stacks of such"
    if X.ndim < 2 or y.ndim < 1 or X.shape[-2] != y.shape[-1]:
        raise DataError(mismatch)
    if not y.size:
        raise DataError("too few rows: there are none")
    try:
        shape = np.broadcast_shapes(X.shape[:-1], y.shape)
    except ValueError:
        raise DataError(mismatch) from None
    return np.broadcast_to(X, (*shape, X.shape[-1])), np.broadcast_to(y, shape)


def _constant_column(X: Array) -> int | None:
    width = X.shape[-1]
    for j in range(width):
        if (top := X.item(j)) == X.item(j - width) != 0 and every(X[..., j] == top):
            return j
    return None


def _decorrelation(covariance: Array, n: int, arithmetic: Arithmetic) -> tuple[Array, Array]:
    """M and w for which the inverse of the covariance is M′·diag(w)·M."""
    if covariance.shape != (n, n):
        raise DataError(f"the covariance has shape {covariance.shape}, but there are {n} rows")
    require_finite(covariance, "covariance")
    if (abs(covariance - covariance.T) > 100 * arithmetic.resolution * abs(covariance).max()).any():
        raise DataError("the covariance is not symmetric")
    indefinite = DataError("the covariance is not positive definite")
    if arithmetic is not FLOAT:
        basis, variances = orthogonalize(covariance, [arithmetic.resolution] * n)
        if not all(variances > 0):
            raise indefinite
        return basis.T, 1 / variances
    try:
        factor = np.linalg.cholesky(covariance)
    except np.linalg.LinAlgError:
        raise indefinite from None
    variances = factor.diagonal() ** 2
    if (variances < arithmetic.resolution * covariance.diagonal()).any():
        raise indefinite
    return np.linalg.inv(factor / factor.diagonal()), 1 / variances
