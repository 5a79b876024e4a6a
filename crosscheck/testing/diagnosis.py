"""The cause of a failure. In a tiny data set many formulas coincide, so a cause must also foretell other results."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from crosscheck.testing.models import MODELS
from crosscheck.testing.strategies import Problem
from crosscheck.testing.tolerance import relative_error
from crosscheck.testing.trial import ImplementationTrial, TrialOutcome
from numeric.arithmetic import Array

_FLOAT32_ERRORS = 1e-3  # at most, on an ordinary problem
_MOST_DRAWS = 10
_MORE_ROWS = 3


@dataclass
class Diagnosis:
    trial: ImplementationTrial
    drawn: Problem
    """The least squares problem that the failure's was made from."""
    failure: TrialOutcome

    def cause(self, name: str) -> str | None:
        """What follows the result's name."""
        found, true = self.failure.found[name].shape, self.failure.true[name].shape
        if found != true:
            return f"has the wrong shape: {found}, not {true}"
        if self.trial.reference or not all(name in outcome.found for outcome in (self._ordinary, self._twin)):
            return None
        with np.errstate(all="ignore"):
            is_ordinary = self.trial.model is MODELS["ols"]
            return self._formula(name) or self._float32(name) or (self._solver(name) if is_ordinary else None)

    @cached_property
    def _ordinary(self) -> TrialOutcome:
        """On well-conditioned data of the same width."""
        return self._first_of(lambda random: _generic_like(self.drawn, len(self.drawn.y), 0, random))

    @cached_property
    def _wider(self) -> TrialOutcome:
        return self._first_of(lambda random: _generic_like(self.drawn, len(self.drawn.y), 2, random))

    @cached_property
    def _longer(self) -> TrialOutcome:
        """A failure is cut to where it starts, and there a cap on the rows looks like the loss of the last one."""
        return self._first_of(lambda random: _generic_like(self.drawn, len(self.drawn.y) + _MORE_ROWS, 0, random))

    @cached_property
    def _twin(self) -> TrialOutcome:
        """On the same X, with another response."""
        y, sigma = self.drawn.y, float(self.drawn.exact.sigma)
        return self._first_of(lambda random: replace(self.drawn, y=y + random.normal(0, sigma, len(y))))

    def _first_of(self, draw: Callable[[np.random.Generator], Problem]) -> TrialOutcome:
        """On the first problem that has an estimate. If none has, the outcome holds no results."""
        random = np.random.default_rng(0)
        solved = next(filter(None, (self.trial.solve(draw(random)) for _ in range(_MOST_DRAWS))), None)
        return self.trial.run(solved) if solved else TrialOutcome(self.failure.solved, np.inf, 0)

    def _formula(self, name: str) -> str | None:
        """A wrong formula foretells every result, those that are right included."""
        witnesses = [self._ordinary, self.failure, self._twin]
        if name in self._longer.found:
            witnesses.append(self._longer)
        trials = [[*witnesses, self._wider]] if name in self._wider.found else []
        # Code that is meant for a line may fail in another way on more columns.
        if not trials or self.drawn.X.shape[1] == 2:
            trials.append(witnesses)
        for outcomes in trials if not self.failure.is_too_hard else ():
            first, *others = (self._explanations(name, outcome) for outcome in outcomes if not outcome.is_too_hard)
            for cause, is_borne_out in first.items():
                if is_borne_out and all(cause in other for other in others):
                    return cause
        return None

    def _explanations(self, name: str, outcome: TrialOutcome) -> dict[str, bool]:
        """The causes that this outcome does not rule out, each with whether it bears them out."""
        causes: dict[str, bool] = {}
        for mistake, results in self.trial.model.mistakes(outcome.solved):
            if (foretold := results.get(name)) is None:
                continue
            if not np.isfinite(foretold).all():
                causes.setdefault(f"matches {mistake}", False)
            elif outcome.matches(name, foretold):
                causes[f"matches {mistake}"] = True
        for decimals in range(13):
            if np.array_equal(outcome.found[name], outcome.true[name].round(decimals)):
                causes[f"matches the true value rounded to {decimals} decimals"] = True
        return causes

    def _float32(self, name: str) -> str | None:
        """Either the result has no more digits than a float32, or the digits of the data beyond those do not count."""
        ordinary, problem = self._ordinary, self._ordinary.problem
        if name not in ordinary.wrong or not ordinary.matches(name, ordinary.true[name], _FLOAT32_ERRORS):
            return None
        found = ordinary.found[name]
        rounded: dict[str, Any] = {part: _in_float32(array) for part, array in problem.arguments.items()}
        again = (
            self.trial.run(self.trial.model.solve(replace(problem, **{part: array}))).found.get(name, np.nan)
            for part, array in rounded.items()
            if not np.array_equal(array, problem.arguments[part])
        )
        if any(np.array_equal(found, other) for other in (_in_float32(found), *again)):
            return "is right to only about 7 digits, as in float32"
        return None

    def _solver(self, name: str) -> str | None:
        """The coefficients tell what the solver does; the other results may then be wrong for that reason or not."""
        both = (self.failure, self._twin)
        if any(outcome.is_too_hard for outcome in both) or not self.failure.problem.exact.kept.all():
            return None
        if "coef" in self.failure.wrong and "coef" in self._twin.found:
            penalties = {_penalty(outcome) for outcome in (*both, self._ordinary) if "coef" in outcome.wrong}
            if "coef" in self._twin.wrong and len(penalties) == 1 and (penalty := penalties.pop()):
                return f"matches a ridge: {penalty} is added to the diagonal of X′X" if name == "coef" else None
            if name not in self._ordinary.wrong and all(map(_is_truncated, both)):
                cause = "matches a fit that drops the smallest singular values of X, though X has full rank"
                return f"{cause}: rescale the columns, or lower the cut-off" if name == "coef" else None
        allowances = [(outcome, relative_error(outcome.problem, stable=False)) for outcome in (*both, self._ordinary)]
        if all(a < 1 and o.matches(name, o.true[name], a) for o, a in allowances):
            return "has lost digits, as the normal equations do: forming X′X squares the condition number"
        return None


def _generic_like(problem: Problem, least_rows: int, extra_columns: int, random: np.random.Generator) -> Problem:
    columns = problem.X.shape[1] + extra_columns
    rows = max(least_rows, 2 * columns + 7)
    X = np.column_stack([np.ones(rows), random.normal(1, 3, (rows, columns - 1))])
    y = X @ (-0.7) ** np.arange(columns) + random.normal(2, 3, rows)
    return Problem(X, y, None if problem.weights is None else random.uniform(0.5, 3, rows))


def _in_float32(values: Array) -> Array:
    return values.astype(np.float32).astype(float)


def _penalty(outcome: TrialOutcome) -> str | None:
    """The λ, to two digits, for which the coefficients are a ridge's, with the intercept penalised or not."""
    (X, y), found = outcome.problem.whitened, outcome.found["coef"]
    true = outcome.true["coef"]
    if found.shape != true.shape or not found[1:].any():
        return None
    gradient = X.T @ (X @ (true - found))
    penalty = float(gradient[1:] @ found[1:] / (found[1:] @ found[1:]))
    for first in (1, 0) if 0 < penalty < np.inf else ():
        ridge = np.diag(np.sqrt(penalty) * np.append(first, np.ones(len(true) - 1)))
        expected = np.linalg.lstsq(np.vstack([X, ridge]), np.append(y, np.zeros(len(true))), rcond=0)[0]
        if np.linalg.norm(expected - found) < np.linalg.norm(true - found) / 20:
            return f"{penalty:.2g}"
    return None


def _is_truncated(outcome: TrialOutcome) -> bool:
    return any(outcome.matches("coef", solution) for solution in _truncated_solutions(outcome.problem))


def _truncated_solutions(problem: Problem) -> Iterator[Array]:
    """Of X as it is, and of the centred predictors."""
    X, y = problem.whitened
    yield from _leading_solutions(X, y)
    means = np.average(problem.X[:, 1:], axis=0, weights=problem.weights)
    for slopes in _leading_solutions(X[:, 1:] - X[:, :1] * means, y):
        yield np.append(np.average(problem.y, weights=problem.weights) - means @ slopes, slopes)


def _leading_solutions(X: Array, y: Array) -> Iterator[Array]:
    left, values, right = np.linalg.svd(X, full_matrices=False)
    return (right[:kept].T @ (left[:, :kept].T @ y / values[:kept]) for kept in range(len(values)))
