"""Least squares in matrix form: the normal equations, at whatever precision they need."""

from numeric.arithmetic import FLOAT
from numeric.solve.floats import solve_floats
from numeric.solve.normal_equations import solve_directly
from numeric.solve.problem import LeastSquaresProblem, Solution


def solve(problem: LeastSquaresProblem) -> Solution:
    return solve_floats(problem) if problem.arithmetic is FLOAT else solve_directly(problem)
