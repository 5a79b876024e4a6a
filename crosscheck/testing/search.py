"""Hypothesis's search for a failing problem, with a bound on the work of shrinking it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from random import Random

import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from crosscheck.testing.strategies import Problem

# The cells of all the problems tried after the first failure.
_SHRINKING_CELLS = 4000


class _Spent(BaseException):
    """Not an Exception, which Hypothesis would take for one more failure to shrink."""


def smallest_failure(
    problems: st.SearchStrategy[Problem], fails: Callable[[Problem], bool], examples: int, seed: int
) -> Problem | None:
    smallest, budget = None, _SHRINKING_CELLS

    def record(problem: Problem) -> bool:
        nonlocal smallest, budget
        if smallest is not None:
            budget -= problem.X.size
            if budget < 0:
                raise _Spent
        failed = fails(problem)
        if failed and (smallest is None or problem.X.size <= smallest.X.size):
            smallest = problem
        return failed

    configuration = settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    with suppress(NoSuchExample, _Spent):
        find(problems, record, settings=configuration, random=Random(seed))
    return smallest and _without_spare_rows(smallest, fails)


def _without_spare_rows(problem: Problem, fails: Callable[[Problem], bool]) -> Problem:
    for row in reversed(range(len(problem.y))):
        if len(problem.y) > problem.X.shape[1] + 1:
            smaller = Problem(*(np.delete(array, row, axis=0) for array in problem.arguments.values()))
            if smaller.exact.rank == problem.exact.rank and fails(smaller):
                problem = smaller
    return problem
