"""The fast solution: centre, Cholesky, one step of refinement. It knows when it has lost digits."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from numeric.arithmetic import Array, Number, every, per_problem
from numeric.solve.problem import LeastSquaresProblem, Solution, require_finite
from numeric.solve.raised import solve_raised

# The factor by which rounding errors may grow: about 12 digits stay, or 13 where the data's decimals are known.
_MOST_GROWTH = 2000.0
_MOST_GROWTH_OF_DECIMALS = 100.0
_BLOCK_ROWS = 4096


def solve_floats(problem: LeastSquaresProblem) -> Solution:
    solution, accurate = _attempt(problem)
    if every(accurate):
        return solution
    require_finite(problem.X, "X")
    require_finite(problem.y, "y")
    if problem.y.ndim == 1:
        del solution
        return solve_raised(problem)
    doubtful = map(tuple, np.argwhere(~accurate))
    return _with_members(solution, {index: solve_raised(problem.member(index)) for index in doubtful})


@np.errstate(all="ignore")
def _attempt(problem: LeastSquaresProblem) -> tuple[Solution, Array]:
    """A solution, and whether it is accurate.

    y is made orthogonal to X as one more column, so the basis ends in a multiple of (−β, 1).
    A small fit's time is the count of NumPy calls here, whatever their size.
    """
    centre, centred = _centred(problem)
    columns = centred if problem.mixing is None else centred @ problem.mixing.T
    if problem.weights is not None:
        columns = columns * np.sqrt(problem.weights)[..., None, :]
    times = _product_for(columns)
    gram = times(columns, columns.mT)
    basis = _orthonormal_basis(gram)
    of_x, of_y = basis[..., :-1], basis[..., -1:]
    unit = basis[..., -1, -1][()]
    x_loss, y_loss = _losses(problem, centre, gram.diagonal(0, -2, -1), basis)
    limit = _MOST_GROWTH if problem.rounding is None else _MOST_GROWTH_OF_DECIMALS
    rss = unit**-2
    if not every((y_loss < limit / 4) & (x_loss * y_loss * columns.shape[-1] < limit**2)):
        # The residuals, computed from the data, are not quite orthogonal to X; what is left corrects β.
        overlaps = times(basis.mT, times(columns, times(of_y.mT, columns).mT))
        of_y -= times(of_x, overlaps[..., :-1, :])
        rss = rss * overlaps[..., -1, 0][()]
    accurate = (x_loss < limit / 2) & (y_loss < limit**2)

    effects = times(gram[..., -1:, :], of_x)
    ss_regression = times(effects, effects.mT)[..., 0, 0][()]
    of_y /= per_problem(-unit, axes=2)
    constant, plain = problem.constant, basis.copy()
    if constant is not None:
        ss_regression -= gram[..., constant, -1][()] ** 2 / gram[..., constant, constant][()]
        one = problem.X.item(constant)
        plain[..., constant : constant + 1, :] -= times(centre.mT, basis) / one

    def shifted(rows: Array) -> Array:
        return rows if constant is None else rows - rows[..., constant, None] / one * centre.mT[..., :-1]

    def predict(rows: Array) -> Array:
        about_centre: Array = (shifted(rows) @ of_y[..., :-1, :])[..., 0]
        return about_centre if constant is None else about_centre + rows[..., constant] / one * centre[..., -1, :]

    coef = plain[..., :-1, -1]
    solution = Solution(
        kept=np.isfinite(coef),
        coef=coef,
        basis=plain[..., :-1, :-1],
        scales=None,
        rss=rss,
        ss_regression=ss_regression,
        residuals=lambda: -(of_y.mT @ centred)[..., 0, :],
        pivots=lambda: of_x.diagonal(0, -2, -1) ** -2,
        predict=predict,
        coordinates=lambda rows: shifted(rows) @ of_x[..., :-1, :],
    )
    return solution, accurate


def _losses(problem: LeastSquaresProblem, centre: Array, squares: Array, basis: Array) -> tuple[Number, Number]:
    """The growth of rounding errors in X's part of the basis and in y's; NaN where squares may be out of range.

    Digits are lost where a basis vector is a small difference of large columns. For X that is measured by the
    variance inflation factors, and for y by 1/(1 − R²), of which only the root remains after refinement.
    """
    parts = basis * basis
    losses = _product_for(parts)(squares[..., None, :], parts)
    y_loss = losses[..., 0, -1][()]
    x_loss = np.maximum.reduce(losses[..., 0, :-1], axis=-1, initial=1.0)
    if problem.rounding is not None:
        total_weight = len(problem.y) if problem.weights is None else problem.weights.sum()
        y_loss = y_loss + total_weight * centre[:, 0] ** 2 @ parts[:, -1]
    extent = squares + parts.diagonal(0, -2, -1)
    # Zero times infinity is NaN: this overflows where a square or its reciprocal passes 1e154.
    return x_loss + 0 * np.vecdot(extent, extent), y_loss


def _product_for(matrices: Array) -> Callable[[Array, Array], Array]:
    """`@`, or for a single matrix `dot`, which starts in a third of the time."""
    return np.ndarray.dot if matrices.ndim == 2 else np.matmul


def _centred(problem: LeastSquaresProblem) -> tuple[Array, Array]:
    """The mean of [X y], if the model has an intercept to absorb it, and [X y]′ about that point."""
    X = problem.X
    n, p = X.shape[-2:]
    columns = np.empty((*X.shape[:-2], p + 1, n))
    for start in range(0, n, _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        columns[..., :-1, rows] = X[..., rows, :].mT
    columns[..., -1, :] = problem.y
    if problem.constant is None:
        return np.zeros((p + 1, 1)), columns
    if problem.weights is None:
        centre = np.add.reduce(columns, axis=-1, keepdims=True) / float(n)
    else:
        centre = columns @ (problem.weights / problem.weights.sum(axis=-1, keepdims=True))[..., None]
    centre[..., problem.constant, 0] = 0
    columns -= centre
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
        residuals=patched("residuals"),
        pivots=patched("pivots"),
        predict=patched("predict"),
        coordinates=patched("coordinates"),
        raised=True,
    )
