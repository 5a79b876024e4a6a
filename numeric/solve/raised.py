"""The solution of a float problem that floats cannot solve: exact cross products, then 100 digits."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Context, Decimal, localcontext

import numpy as np

from numeric.arithmetic import FLOAT, Array, each
from numeric.errors import DataError
from numeric.solve import doubled
from numeric.solve.doubled import DoubleDouble
from numeric.solve.normal_equations import solve_gram
from numeric.solve.problem import LeastSquaresProblem, Solution

# Beyond it or its reciprocal, a variance might not fit in a float.
_LARGEST_SQUARE = 1e154
_MOST_COLUMNS = 1000
_PAIR_RESOLUTION = Decimal("1e-30")


def solve_raised(problem: LeastSquaresProblem) -> Solution:
    problem.require_at_most(_MOST_COLUMNS, "this fit needs more precision than floats have, which")
    high = problem.augmented()
    data = DoubleDouble(high, np.broadcast_to(0.0, high.shape) if problem.rounding is None else problem.rounding())
    with localcontext(Context(prec=100)):
        gram = doubled.exact_gram(_whitened_blocks(data, problem))
        _require_moderate(gram.diagonal())
        solution = solve_gram(gram, problem, Decimal(FLOAT.resolution), _PAIR_RESOLUTION)
        coef = _rounded(solution.coef[:, None])
        basis = _rounded(solution.basis * each(Decimal.sqrt, solution.scales))

    def residuals() -> Array:
        if not solution.rss and problem.weights is None:
            return np.zeros_like(problem.y)
        combination = DoubleDouble(np.vstack([-coef.high, [1.0]]), np.vstack([-coef.low, [0.0]]))
        return np.ravel(doubled.matmul(data.high, combination).high + data.low @ combination.high)

    return Solution(
        kept=solution.kept,
        coef=coef.high[:, 0] + 0.0,
        basis=basis.high,
        scales=None,
        rss=np.float64(solution.rss),
        ss_regression=np.float64(solution.ss_regression),
        residuals=residuals,
        pivots=lambda: solution.pivots().astype(float),
        predict=lambda rows: doubled.matmul(rows, coef).high[:, 0],
        coordinates=lambda rows: doubled.matmul(rows, basis).high,
        raised=True,
    )


def _whitened_blocks(data: DoubleDouble, problem: LeastSquaresProblem) -> Iterator[DoubleDouble]:
    """A rounded root of a weight is a slightly different weight, which is harmless; a rounded product is not."""
    if problem.mixing is not None:
        data = doubled.matmul(problem.mixing, data)
    for start in range(0, len(data.high), doubled.BLOCK_ROWS):
        rows = slice(start, start + doubled.BLOCK_ROWS)
        if problem.weights is None:
            yield DoubleDouble(data.high[rows], data.low[rows])
        else:
            roots = np.sqrt(problem.weights[rows, None])
            high, low = doubled.product(data.high[rows], roots)
            yield DoubleDouble(high, low + data.low[rows] * roots)


def _rounded(values: Array) -> DoubleDouble:
    high = values.astype(float)
    return DoubleDouble(high, (values - each(Decimal, high)).astype(float))


def _require_moderate(squares: Array) -> None:
    for square in squares:
        if square and not 1 / _LARGEST_SQUARE < square < _LARGEST_SQUARE:
            raise DataError(f"a column of size {square.sqrt():.0e} is out of range for floats: change its unit")
