"""One call of a user's regression code, held against the true fit or against their own reference."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from crosscheck.testing.caller import Caller
from crosscheck.testing.coverage import Skip
from crosscheck.testing.models import ReferenceModel
from crosscheck.testing.results import Solved
from crosscheck.testing.strategies import Problem
from crosscheck.testing.tolerance import agrees, relative_error, scaled_condition
from numeric import DataError
from numeric.arithmetic import FLOAT, Array

# Where rounding alone may cost more than this, values show nothing.
_LOOSEST = 1e-2
# Below this condition number X′X is still positive definite in floats, so that these results are at least finite.
_SOLVABLE, _ALWAYS_FINITE = 1e7, ("coef", "fitted", "residuals")


@dataclass
class TrialOutcome:
    solved: Solved
    rounding: float
    """The relative error that rounding alone may cause."""
    tolerance: float
    found: dict[str, Array] = field(default_factory=dict)
    true: dict[str, Array] = field(default_factory=dict)
    scales: dict[str, Array] = field(default_factory=dict)
    wrong: list[str] = field(default_factory=list)
    skipped: dict[str, Skip] = field(default_factory=dict)
    exception: Exception | None = None

    @property
    def problem(self) -> Problem:
        return self.solved.problem

    @property
    def fails(self) -> bool:
        return bool(self.wrong or self.exception)

    @property
    def is_too_hard(self) -> bool:
        return self.rounding > _LOOSEST

    @property
    def error(self) -> float:
        """The relative error allowed."""
        return self.rounding + self.tolerance

    def matches(self, name: str, expected: Any, error: float | None = None) -> bool:
        return agrees(self.found[name], expected, self.scales[name], error or self.error)


@dataclass(frozen=True)
class ImplementationTrial:
    fit: Caller
    model: ReferenceModel
    stable: bool
    tolerance: float
    reference: Caller | None = None

    def solve(self, drawn: Problem) -> Solved | None:
        """The model's problem that is made from this one of least squares, unless it has no estimate."""
        with suppress(DataError):
            return self.model.solve(self.model.pose(drawn))
        return None

    def run(self, solved: Solved) -> TrialOutcome:
        outcome = TrialOutcome(solved, relative_error(solved.linear, self.stable), self.tolerance * solved.flatness)
        is_direct = self.reference is None and not self.model.is_iterative
        if outcome.is_too_hard and not (is_direct and scaled_condition(solved.linear) <= _SOLVABLE):
            return outcome
        try:
            results = self.fit(solved.problem)
        except Exception as exception:
            # A variance that rounding has made negative may raise, through no fault of the formulas.
            outcome.exception = None if outcome.is_too_hard else exception
            return outcome
        with np.errstate(all="ignore"):
            if self.reference is None:
                self._hold_against_model(_mapping(results, "fit"), outcome)
            else:
                self._hold_against_reference(_mapping(results, "fit"), self.reference, outcome)
        return outcome

    def _hold_against_model(self, results: Mapping[str, Any], outcome: TrialOutcome) -> None:
        solved, known = outcome.solved, self.model.results
        outcome.skipped = {str(name): Skip.UNKNOWN_NAME for name in results if name not in known}
        for name in filter(results.__contains__, known):
            result = known[name]
            if result.at_new_rows and self.fit.new_rows is None:
                outcome.skipped[name] = Skip.NO_NEW_ROWS
            elif result.of_one_solution and name != "coef" and not solved.fit.kept.all():
                outcome.skipped[name] = Skip.ONE_SOLUTION
            elif _record(outcome, name, results[name], result.read(solved), result.scale(solved)):
                outcome.wrong += [] if self._is_right(name, outcome) else [name]

    def _is_right(self, name: str, outcome: TrialOutcome) -> bool:
        solved, found = outcome.solved, outcome.found[name]
        if name == "coef" and not solved.fit.kept.all():
            # Every solution gives the same fit. As in R, NaN marks a column that was left out.
            if found.shape != solved.fit.kept.shape:
                return False
            ours, true = (solved.problem.X @ np.where(np.isnan(coef), 0, coef) for coef in (found, outcome.true[name]))
            return outcome.is_too_hard or agrees(ours, true, self.model.results["fitted"].scale(solved), outcome.error)
        if outcome.is_too_hard:
            return name not in _ALWAYS_FINITE or bool(np.isfinite(found).all())
        also = self.model.results[name].also
        return outcome.matches(name, outcome.true[name]) or bool(also and outcome.matches(name, also(solved)))

    def _hold_against_reference(self, results: Mapping[str, Any], reference: Caller, outcome: TrialOutcome) -> None:
        solved = outcome.solved
        try:
            returned = reference(solved.problem)
        except Exception as error:
            raise ValueError(f"reference raised {error!r} on {solved.problem!r}") from error
        expected = _mapping(returned, "reference")
        outcome.skipped = {str(name): Skip.NOT_IN_BOTH for name in results.keys() ^ expected.keys()}
        for name in filter(results.__contains__, expected):
            true = FLOAT.array(expected[name])
            # What the result means is not known. It may be a difference of numbers as large as the response.
            scale = abs(true[np.isfinite(true)]).max(initial=0) + abs(solved.problem.y).max()
            if _record(outcome, name, results[name], true, scale) and not outcome.matches(name, true):
                outcome.wrong.append(name)


def _record(outcome: TrialOutcome, name: str, found: Any, true: Any, scale: Any) -> bool:
    """Whether there is anything to compare."""
    true, scale = (each.squeeze() for each in np.broadcast_arrays(FLOAT.array(true), FLOAT.array(scale)))
    if not np.isfinite(true).any():
        outcome.skipped[name] = Skip.NO_TRUE_VALUE
        return False
    outcome.found[name], outcome.true[name], outcome.scales[name] = FLOAT.array(found).squeeze(), true, scale
    return True


def _mapping(results: object, who: str) -> Mapping[str, Any]:
    if not isinstance(results, Mapping):
        raise TypeError(f"{who} must return a mapping such as {{'coef': ..., 'se': ...}}, not {type(results).__name__}")
    return results
