"""The fast solution: centre, Cholesky, one step of refinement. It knows when it has lost digits."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from numeric.arithmetic import Array
from numeric.solve.normal_equations import explained
from numeric.solve.problem import Problem, Solution, require_finite
from numeric.solve.raised import LARGEST_SQUARE, solve_raised

# The factor by which rounding errors may grow. Decimal data have been rounded once already, and are allowed less.
_MOST_GROWTH = 2000.0
_MOST_GROWTH_OF_DECIMALS = 50.0
_SAMPLE_ROWS = 256
_BLOCK_ROWS = 4096


def solve_floats(problem: Problem) -> Solution:
    with np.errstate(all="ignore"):
        solution, accurate = _attempt(problem)
    if accurate.all():
        return solution
    require_finite(problem.X, "X")
    require_finite(problem.y, "y")
    if problem.y.ndim == 1:
        del solution
        return solve_raised(problem)
    doubtful = map(tuple, np.argwhere(~accurate))
    return _with_members(solution, {index: solve_raised(problem.member(index)) for index in doubtful})


def _attempt(problem: Problem) -> tuple[Solution, Array]:
    """A solution, and whether it is accurate."""
    centre, centred = _centred(problem)
    columns = centred if problem.mixing is None else centred @ problem.mixing.T
    if problem.weights is not None:
        columns = columns * np.sqrt(problem.weights)[..., None, :]
    gram = columns @ columns.mT
    predictors, response = columns[..., :-1, :], columns[..., -1:, :]
    basis = _orthonormal_basis(gram[..., :-1, :-1])
    inverse = basis @ basis.mT
    slopes = gram[..., -1:, :-1] @ inverse
    errors = response - slopes @ predictors
    slopes = slopes + (errors @ predictors.mT) @ inverse
    # The refinement is orthogonal to the true residuals, so it changes their sum of squares in second order only.
    rss = np.vecdot(errors, errors)[..., 0][()]

    squares = gram.diagonal(axis1=-2, axis2=-1)
    inflation = inverse.diagonal(axis1=-2, axis2=-1) * squares[..., :-1]
    sizes, limit = squares, _MOST_GROWTH
    if problem.rounding is not None:
        total_weight = problem.y.shape[-1] if problem.weights is None else problem.weights.sum()
        sizes, limit = squares + total_weight * centre**2, _MOST_GROWTH_OF_DECIMALS
    cancelled = np.vecdot(slopes[..., 0, :] ** 2, sizes[..., :-1]) + sizes[..., -1]
    moderate = (squares < LARGEST_SQUARE) & (squares > 1 / LARGEST_SQUARE)
    accurate = (inflation < limit / 4).all(axis=-1) & (cancelled < limit**2 * rss) & moderate.all(axis=-1)

    constant = problem.constant
    coef, plain_basis = slopes[..., 0, :].copy(), basis.copy()
    if constant is not None:
        shift = centre / problem.X[..., 0, constant, None]
        coef[..., constant] += shift[..., -1] - np.vecdot(shift[..., :-1], coef)
        plain_basis[..., constant, :] -= (shift[..., None, :-1] @ basis)[..., 0, :]

    def shifted(rows: Array) -> Array:
        return rows if constant is None else rows - rows[..., constant, None] * shift[..., None, :-1]

    def predict(rows: Array) -> Array:
        about_centre: Array = (shifted(rows) @ slopes.mT)[..., 0]
        return about_centre if constant is None else about_centre + rows[..., constant] * shift[..., -1:]

    solution = Solution(
        kept=np.ones(coef.shape, dtype=bool),
        coef=coef,
        basis=plain_basis,
        scales=np.ones(coef.shape),
        rss=rss,
        ss_regression=explained(gram[..., :-1, :-1], slopes[..., 0, :], constant),
        residuals=lambda: centred[..., -1, :] - (slopes @ centred[..., :-1, :])[..., 0, :],
        predict=predict,
        coordinates=lambda rows: shifted(rows) @ basis,
    )
    return solution, accurate


def _centred(problem: Problem) -> tuple[Array, Array]:
    """A point amid the data, if the model has an intercept to absorb it, and [X y]′ about that point."""
    *stack, n, p = problem.X.shape
    columns = np.empty((*stack, p + 1, n))
    for start in range(0, n, _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        columns[..., :-1, rows] = problem.X[..., rows, :].mT
    columns[..., -1, :] = problem.y
    if problem.constant is None:
        return np.zeros(p + 1), columns
    sample = columns[..., :: n // _SAMPLE_ROWS + 1]
    centre = np.einsum("...i->...", sample) / sample.shape[-1]
    centre[..., problem.constant] = 0
    columns -= centre[..., None]
    return centre, columns


def _orthonormal_basis(gram: Array) -> Array:
    """U with U′·gram·U = I, or NaN where `gram` is singular."""
    if gram.ndim == 2:
        try:
            return np.linalg.inv(np.linalg.cholesky(gram, upper=True))
        except np.linalg.LinAlgError:
            return np.full_like(gram, np.nan)
    # LAPACK would take the stack one small matrix at a time, and refuse it all for one singular member.
    gram = np.moveaxis(gram, (-2, -1), (0, 1)).copy()
    basis = np.zeros_like(gram)
    for j in range(len(gram)):
        overlaps = np.einsum("ik...,i...->k...", basis[:j, :j], gram[:j, j])
        basis[:j, j] = -np.einsum("ik...,k...->i...", basis[:j, :j], overlaps)
        basis[j, j] = 1
        basis[: j + 1, j] /= np.sqrt(gram[j, j] - (overlaps**2).sum(axis=0))
    return np.moveaxis(basis, (0, 1), (-2, -1)).copy()


def _with_members(stack: Solution, members: dict[tuple[int, ...], Solution]) -> Solution:
    """The solution of a stack, with some members solved again."""
    for index, member in members.items():
        for field in ("kept", "coef", "basis", "rss", "ss_regression"):
            getattr(stack, field)[index] = getattr(member, field)

    def patched(method: str) -> Callable[..., Array]:
        def call(*rows: Array) -> Array:
            with np.errstate(all="ignore"):
                result: Array = getattr(stack, method)(*rows)
            for index, member in members.items():
                result[index] = getattr(member, method)(*(each if each.ndim == 2 else each[index] for each in rows))
            return result

        return call

    return stack._replace(
        residuals=patched("residuals"), predict=patched("predict"), coordinates=patched("coordinates"), raised=True
    )
