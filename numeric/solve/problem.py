"""What a solver is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from numeric.arithmetic import Arithmetic, Array, Number
from numeric.errors import DataError


class LeastSquaresProblem(NamedTuple):
    """Minimise (y − Xβ)′ M′ diag(weights) M (y − Xβ). Leading axes, if any, stack several problems."""

    X: Array
    y: Array
    arithmetic: Arithmetic
    constant: int | None
    """The column of the intercept."""
    weights: Array | None = None
    mixing: Array | None = None
    """M, of determinant 1: it turns correlated errors into independent ones."""
    rounding: Callable[[], Array] | None = None
    """What [X y] lost when it was rounded to floats, where that is known."""

    def decorrelate(self, columns: Array) -> Array:
        return columns if self.mixing is None else self.mixing @ columns

    def augmented(self) -> Array:
        return np.column_stack([self.X, self.y])

    def require_at_most(self, columns: int, route: str) -> None:
        if self.X.shape[-1] > columns:
            raise DataError(f"{route} is limited to {columns:,} columns, and X has {self.X.shape[-1]:,}")

    def member(self, index: tuple[int, ...]) -> LeastSquaresProblem:
        weights = None if self.weights is None else self.weights[index]
        return self._replace(X=self.X[index], y=self.y[index], weights=weights)

    def with_columns(self, columns: list[int]) -> LeastSquaresProblem:
        rounding = self.rounding
        return self._replace(
            X=self.X[..., columns],
            constant=columns.index(self.constant) if self.constant in columns else None,
            rounding=None if rounding is None else lambda: rounding()[:, [*columns, -1]],
        )


class Solution(NamedTuple):
    """A column that depends on earlier ones is not `kept`, and is zero in `coef` and `basis`."""

    kept: Array
    coef: Array
    basis: Array
    """U, for which the columns of XU are orthogonal; (X′WX)⁻¹ = U diag(scales) U′."""
    scales: Array | None
    """None where they are all 1."""
    rss: Number
    ss_regression: Number
    residuals: Callable[[], Array]
    pivots: Callable[[], Array]
    """Those that are not zero multiply to the determinant of X′WX, over the columns kept."""
    predict: Callable[[Array], Array]
    """rows ↦ rows·β. It and `coordinates` keep the digits that a product with the rounded factor would lose."""
    coordinates: Callable[[Array], Array]
    """rows ↦ rows·U."""
    raised: bool = False

    def scaled(self, columns: Array) -> Array:
        return columns if self.scales is None else columns * self.scales[..., None, :]


def require_finite(values: Array, name: str) -> None:
    if values.dtype == object or np.isfinite(values).all():
        return
    index = np.argwhere(~np.isfinite(values))[0]
    raise DataError(f"{name}[{', '.join(map(str, index))}] is {values[tuple(index)]}: every value must be finite")
