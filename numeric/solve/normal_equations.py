"""X′WXβ = X′Wy with no square roots, so that it runs on any kind of number."""

from __future__ import annotations

import numpy as np

from numeric.arithmetic import Array, Number
from numeric.solve.problem import LeastSquaresProblem, Solution

_MOST_COLUMNS = 100


def orthogonalize(gram: Array, resolutions: list[Number]) -> tuple[Array, Array]:
    """Gram–Schmidt in the inner product `gram`: a unit upper triangular U and the diagonal of U′·gram·U.

    The diagonal is zero for a column that the earlier ones reproduce, but for relative errors of its resolution.
    """
    size = len(gram)
    zero = gram[0, 0] * 0
    basis, squares = np.full((size, size), zero, dtype=object), np.full(size, zero, dtype=object)
    kept: list[int] = []
    for j, resolution in enumerate(resolutions):
        basis[j, j] = zero + 1
        for k in kept:
            earlier = basis[: k + 1, k]
            if overlap := earlier @ gram[: k + 1, j]:
                basis[: k + 1, j] -= earlier * (overlap / squares[k])
        column = basis[: j + 1, j]
        square = column @ gram[: j + 1, j]
        if square > resolution**2 * ((column * column) @ gram.diagonal()[: j + 1]):
            squares[j] = square
            kept.append(j)
    return basis, squares


def solve_gram(gram: Array, problem: LeastSquaresProblem, x_resolution: Number, y_resolution: Number) -> Solution:
    """The solution from the cross products of [X y]: the residual is y made orthogonal to X."""
    basis, squares = orthogonalize(gram, [x_resolution] * (len(gram) - 1) + [y_resolution])
    coef, kept = -basis[:-1, -1], squares[:-1] != 0
    basis = basis[:-1, :-1] * kept
    constant, total = problem.constant, gram[-1, -1]
    if constant is not None:
        total -= gram[constant, -1] ** 2 / gram[constant, constant]
    return Solution(
        kept=kept,
        coef=coef,
        basis=basis,
        scales=np.array([1 / square if square else square for square in squares[:-1]], dtype=object),
        rss=squares[-1],
        ss_regression=total - squares[-1],
        residuals=lambda: problem.y - problem.X @ coef,
        pivots=lambda: squares[:-1],
        predict=lambda rows: rows @ coef,
        coordinates=lambda rows: rows @ basis,
    )


def solve_directly(problem: LeastSquaresProblem) -> Solution:
    problem.require_at_most(_MOST_COLUMNS, "a fit in fractions or many digits")
    gram = problem.arithmetic.gram(problem.decorrelate(problem.augmented()), problem.weights)
    return solve_gram(gram, problem, problem.arithmetic.resolution, problem.arithmetic.resolution)
