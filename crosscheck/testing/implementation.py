"""The search for a data set on which a user's regression code is wrong."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeAlias

import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from crosscheck.plain import unknown
from crosscheck.testing.causes import mistakes
from crosscheck.testing.strategies import Problem, ill_conditioned_problems, large_offset_problems, plain_problems
from crosscheck.testing.tolerance import OF_ONE_SOLUTION, SCALES, agrees, relative_error, result_of
from numeric.arithmetic import FLOAT, Array

Implementation: TypeAlias = Callable[..., Mapping[str, Any]]

# Where rounding alone may cost more than this, a problem can show nothing.
_LOOSEST = 1e-2
_FLOAT32_ERRORS = 2.0**29


def check_implementation(
    fit: Implementation,
    problems: st.SearchStrategy[Problem] | None = None,
    *,
    stable: bool = False,
    examples: int = 100,
    seed: int = 0,
) -> None:
    """Raise AssertionError, with a minimal data set and the likely cause, if `fit` is ever wrong.

    `fit(X, y)` gets float arrays, X with its column of ones, and for a weighted problem also the weights.
    It returns a mapping with any of the names of `numeric`'s fit, such as coef, se, t, p, sigma and r2.
    Errors that the textbook formulas make in floats are allowed, unless `stable` asks for those of QR.
    """
    __tracebackhide__ = True
    trial = _Trial(fit, stable)
    configuration = settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    default = [plain_problems(), ill_conditioned_problems() | large_offset_problems()]
    for strategy in default if problems is None else [problems]:
        try:
            smallest = find(strategy, trial.fails, settings=configuration, random=Random(seed))
        except NoSuchExample:
            continue
        outcome = trial.run(smallest)
        raise AssertionError(trial.explain(outcome)) from outcome.exception
    advice = [unknown("result", name, SCALES) for name in sorted(trial.unknown_names)]
    if not trial.comparisons:
        raise ValueError("; ".join(["fit gave no result that could be checked on these problems", *advice]))
    for message in advice:
        warnings.warn(f"not checked: {message}", stacklevel=2)


@dataclass
class _Outcome:
    problem: Problem
    error: float
    """The relative error allowed."""
    wrong: dict[str, Array] = field(default_factory=dict)
    exception: Exception | None = None

    def matches(self, name: str, expected: Any, slack: float = 1) -> bool:
        finite = np.isfinite(FLOAT.array(expected)).all()
        return bool(finite) and agrees(name, self.wrong[name], expected, self.problem.exact, self.error * slack)


@dataclass
class _Trial:
    fit: Implementation
    stable: bool
    comparisons: int = 0
    unknown_names: set[str] = field(default_factory=set)

    def fails(self, problem: Problem) -> bool:
        outcome = self.run(problem)
        return bool(outcome.wrong or outcome.exception)

    def run(self, problem: Problem) -> _Outcome:
        outcome = _Outcome(problem, relative_error(problem, self.stable))
        if outcome.error > _LOOSEST:
            return outcome
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                results = self.fit(*(array.copy() for array in problem.arguments.values()))
        except Exception as exception:
            outcome.exception = exception
            return outcome
        if not isinstance(results, Mapping):
            raise TypeError(
                f"fit must return a mapping such as {{'coef': ..., 'se': ...}}, not {type(results).__name__}"
            )
        self.unknown_names.update(str(name) for name in results if name not in SCALES)
        exact = problem.exact
        for name in SCALES:
            if name in results and (exact.kept.all() or name not in OF_ONE_SOLUTION):
                self.comparisons += 1
                found = FLOAT.array(results[name]).squeeze()
                if not any(agrees(name, found, value, exact, outcome.error) for value in _accepted(problem, name)):
                    outcome.wrong[name] = found
        return outcome

    def explain(self, outcome: _Outcome) -> str:
        problem = outcome.problem
        data = [f"  {name} = {array.tolist()}" for name, array in problem.arguments.items()]
        smallest = f"on this data set (n = {len(problem.y)}, p = {problem.X.shape[1]})"
        if outcome.exception is not None:
            return "\n".join([f"fit raised {outcome.exception!r} {smallest}:", *data])
        if not outcome.wrong:
            return "\n".join([f"fit is not deterministic: it was wrong once, and then right, {smallest}:", *data])
        # In a tiny data set many formulas coincide, so a cause must also explain a larger one.
        larger = self.run(_generic_like(problem))
        lines = [f"fit is wrong {smallest}:", *data]
        for name, found in outcome.wrong.items():
            lines += ["", f"  {name} is {_shown(found)}", f"  and should be {_shown(result_of(problem.exact, name))}"]
            if cause := _cause(name, [outcome, larger] if name in larger.wrong else [outcome]):
                lines.append(f"  cause: {name} {cause}")
        return "\n".join(lines)


def _accepted(problem: Problem, name: str) -> list[Array]:
    """R counts σ as a parameter in AIC and BIC, and statsmodels does not. Both are right."""
    value = result_of(problem.exact, name)
    one_parameter = {"aic": 2, "bic": np.log(len(problem.y))}
    return [value, value - one_parameter[name]] if name in one_parameter else [value]


def _generic_like(problem: Problem) -> Problem:
    columns = problem.X.shape[1]
    rows = max(len(problem.y), 2 * columns + 7)
    random = np.random.default_rng(0)
    X = np.column_stack([np.ones(rows), random.normal(1, 3, (rows, columns - 1))])
    y = X @ (-0.7) ** np.arange(columns) + random.normal(2, 3, rows)
    return Problem(X, y, None if problem.weights is None else random.uniform(0.5, 3, rows))


def _cause(name: str, outcomes: list[_Outcome]) -> str | None:
    found, true = outcomes[-1].wrong[name], result_of(outcomes[-1].problem.exact, name)
    if found.shape != true.shape:
        return f"has the wrong shape; with p = {outcomes[-1].problem.X.shape[1]} it is {found.shape}, not {true.shape}"
    for cause in _matching_mistakes(name, outcomes[-1]):
        if all(cause in _matching_mistakes(name, outcome, vacuous=True) for outcome in outcomes[:-1]):
            return f"matches {cause}"
    return _rounding(name, outcomes)


def _matching_mistakes(name: str, outcome: _Outcome, vacuous: bool = False) -> list[str]:
    """With `vacuous`, also those that give no finite result on this problem, and so cannot be ruled out by it."""
    with np.errstate(all="ignore"):
        return [
            cause
            for cause, results in mistakes(outcome.problem)
            if name in results
            and (outcome.matches(name, results[name]) or (vacuous and not np.isfinite(results[name]).all()))
        ]


def _rounding(name: str, outcomes: list[_Outcome]) -> str | None:
    outcome = outcomes[-1]
    found, true = outcome.wrong[name], result_of(outcome.problem.exact, name)
    if len(outcomes) > 1:
        for decimals in range(13):
            if np.array_equal(found, true.round(decimals)):
                return f"matches the true value rounded to {decimals} decimals"
    if (scaled := relative_error(outcome.problem, stable=False)) > outcome.error and outcome.matches(
        name, true, scaled / outcome.error
    ):
        return "has lost digits as the normal equations do: forming X′X squares the condition number"
    if outcome.matches(name, true, min(_FLOAT32_ERRORS, 1e-5 / outcome.error)):
        return "is right to only about 7 digits, as in float32"
    return None


def _shown(values: Array) -> str:
    formatter: Any = {"float_kind": lambda value: f"{value:.12g}"}
    return " ".join(np.array2string(values, separator=", ", formatter=formatter).split())
