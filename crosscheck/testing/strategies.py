"""Hypothesis strategies for regression problems. They shrink to a few rows of small whole numbers.

Every problem has a column of ones first, more rows than columns, and residuals that are not all zero.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from hypothesis import strategies as st

import numeric
from numeric.arithmetic import Array

_LARGEST = 100


@dataclass(frozen=True, eq=False)
class Problem:
    X: Array
    y: Array
    weights: Array | None = None

    @cached_property
    def exact(self) -> numeric.Fit:
        """The fit of these very floats, in fractions."""
        return numeric.ols(self.X, self.y, weights=self.weights, precision="exact")

    @property
    def arguments(self) -> dict[str, Array]:
        return {name: array for name in ("X", "y", "weights") if (array := getattr(self, name)) is not None}

    def __repr__(self) -> str:
        return f"Problem({', '.join(f'{name}={array.tolist()}' for name, array in self.arguments.items())})"


def plain_problems(
    *, min_predictors: int = 1, max_predictors: int = 3, max_rows: int = 50
) -> st.SearchStrategy[Problem]:
    """Well-conditioned problems, with whole numbers or short decimals."""
    if not 1 <= min_predictors <= max_predictors <= max_rows - 2:
        raise ValueError("the sizes must satisfy 1 <= min_predictors <= max_predictors <= max_rows - 2")
    return _tables(min_predictors, max_predictors, max_rows).filter(_is_regular)


@st.composite
def weighted_problems(draw: st.DrawFn, /, **sizes: int) -> Problem:
    """Plain problems with positive weights. Like those below, it takes the sizes that `plain_problems` takes."""
    problem = draw(plain_problems(**sizes))
    weights = [draw(st.integers(1, 20)) for _ in problem.y]
    return replace(problem, weights=np.array(weights) / draw(st.sampled_from([1, 10])))


@st.composite
def ill_conditioned_problems(draw: st.DrawFn, /, **sizes: int) -> Problem:
    """The last column is the one before it, but for a part in 10 to 10⁹."""
    problem = draw(plain_problems(**sizes))
    X = problem.X.copy()
    X[:, -1] = X[:, -2] + X[:, -1] / 10 ** draw(st.integers(1, 9))
    return replace(problem, X=X)


@st.composite
def large_offset_problems(draw: st.DrawFn, /, **sizes: int) -> Problem:
    """Like years or timestamps, a predictor, the response or both lie 10 to 10⁹ from zero."""
    problem = draw(plain_problems(**sizes))
    offset = 10 ** draw(st.integers(1, 9))
    in_x, in_y = draw(st.sampled_from([(1, 0), (0, 1), (1, 1)]))
    X = problem.X.copy()
    X[:, -1] += in_x * offset
    return Problem(X, problem.y + in_y * offset)


@st.composite
def rank_deficient_problems(draw: st.DrawFn, /, **sizes: int) -> Problem:
    """Whole numbers, with one more column that is exactly a combination of the others."""
    problem = draw(plain_problems(**sizes).filter(lambda plain: plain.exact.df_resid > 1))
    X = problem.X.copy()
    if (X.round() != X).any():
        X[:, 1:] = (X[:, 1:] * _LARGEST).round()
    combination = [draw(st.integers(-2, 2)) for _ in range(X.shape[1] - 1)]
    return Problem(np.column_stack([X, X @ [*combination, draw(st.integers(1, 2))]]), problem.y)


@st.composite
def _tables(draw: st.DrawFn, min_predictors: int, max_predictors: int, max_rows: int) -> Problem:
    predictors = draw(st.integers(min_predictors, max_predictors))
    row = st.tuples(*[st.integers(-_LARGEST, _LARGEST)] * (predictors + 1))
    # Left to itself a list is nearly always short, and some mistakes begin at thirty rows.
    fewest = max(predictors + 2, max_rows * 3 // 4 * (draw(st.integers(0, 7)) == 7))
    table = np.array(draw(st.lists(row, min_size=fewest, max_size=max_rows, unique=True)))
    table = table / draw(st.sampled_from([1, 10, _LARGEST]))
    return Problem(np.column_stack([np.ones(len(table)), table[:, :-1]]), table[:, -1])


def _is_regular(problem: Problem) -> bool:
    """Far from both a dependent column and a perfect fit."""
    columns = np.column_stack([problem.X, problem.y])
    lengths = np.linalg.norm(columns, axis=0)
    return bool(lengths.all() and np.linalg.cond(columns / lengths) < 300)
