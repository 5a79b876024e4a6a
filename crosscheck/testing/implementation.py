"""The search for a data set on which a user's regression code is wrong."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st

from crosscheck.plain import unknown
from crosscheck.testing.causes import mistakes
from crosscheck.testing.search import smallest_failure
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
    default = [plain_problems(), ill_conditioned_problems() | large_offset_problems()]
    for strategy in default if problems is None else [problems]:
        if smallest := smallest_failure(strategy, trial.fails, examples, seed):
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

    def matches(self, name: str, expected: Any, error: float) -> bool:
        return agrees(name, self.wrong[name], expected, self.problem.exact, error)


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
        # In a tiny data set many formulas coincide, so a cause must also explain larger ones.
        larger = [self.run(_generic_like(problem, extra_columns)) for extra_columns in (0, 2)]
        lines = [f"fit is wrong {smallest}:", *data]
        for name, found in outcome.wrong.items():
            lines += ["", f"  {name} is {_shown(found)}", f"  and should be {_shown(result_of(problem.exact, name))}"]
            if cause := _cause(name, [outcome, *(other for other in larger if name in other.wrong)]):
                lines.append(f"  cause: {name} {cause}")
        return "\n".join(lines)


def _accepted(problem: Problem, name: str) -> list[Array]:
    """R counts σ as a parameter in AIC and BIC, and statsmodels does not. Both are right."""
    value = result_of(problem.exact, name)
    one_parameter = {"aic": 2, "bic": np.log(len(problem.y))}
    return [value, value - one_parameter[name]] if name in one_parameter else [value]


def _generic_like(problem: Problem, extra_columns: int) -> Problem:
    columns = problem.X.shape[1] + extra_columns
    rows = max(len(problem.y), 2 * columns + 7)
    random = np.random.default_rng(0)
    X = np.column_stack([np.ones(rows), random.normal(1, 3, (rows, columns - 1))])
    y = X @ (-0.7) ** np.arange(columns) + random.normal(2, 3, rows)
    return Problem(X, y, None if problem.weights is None else random.uniform(0.5, 3, rows))


def _cause(name: str, outcomes: list[_Outcome]) -> str | None:
    """`outcomes` grow in size. Code that is meant for one size may fail in another way on the last."""
    first = outcomes[0]
    found, true = first.wrong[name].shape, result_of(first.problem.exact, name).shape
    if found != true:
        return f"has the wrong shape: {found}, not {true}"
    candidates = [_explanations(name, outcome) for outcome in outcomes]
    for count in range(len(outcomes), min(2, len(outcomes)) - 1, -1):
        for cause, fits in candidates[count - 1].items():
            if fits and all(cause in earlier for earlier in candidates[:count]):
                return cause
    return None


def _explanations(name: str, outcome: _Outcome) -> dict[str, bool]:
    """The causes that this outcome does not rule out, each with whether it bears them out."""
    found, true = outcome.wrong[name], result_of(outcome.problem.exact, name)
    causes: dict[str, bool] = {}
    with np.errstate(all="ignore"):
        for mistake, results in mistakes(outcome.problem):
            if name in results and not np.isfinite(results[name]).all():
                causes.setdefault(f"matches {mistake}", False)
            elif name in results and outcome.matches(name, results[name], outcome.error):
                causes[f"matches {mistake}"] = True
    for decimals in range(13):
        if np.array_equal(found, true.round(decimals)):
            causes[f"matches the true value rounded to {decimals} decimals"] = True
    unstable = relative_error(outcome.problem, stable=False)
    if outcome.matches(name, true, unstable):
        causes["has lost digits, as the normal equations do: forming X′X squares the condition number"] = True
    if outcome.matches(name, true, min(unstable * _FLOAT32_ERRORS, _LOOSEST / 100)):
        causes["is right to only about 7 digits, as in float32"] = True
    return causes


def _shown(values: Array) -> str:
    formatter: Any = {"float_kind": lambda value: f"{value:.12g}"}
    return " ".join(np.array2string(values, separator=", ", formatter=formatter).split())
