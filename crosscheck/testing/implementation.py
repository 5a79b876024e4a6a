"""The search for a data set on which a user's regression code is wrong."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from hypothesis import strategies as st

from crosscheck.core.plain import unknown
from crosscheck.testing import strategies
from crosscheck.testing.caller import Caller, Implementation
from crosscheck.testing.coverage import Coverage, Skip
from crosscheck.testing.diagnosis import Diagnosis
from crosscheck.testing.models import MODELS, ReferenceModel
from crosscheck.testing.search import smallest_failure, without_spare_rows
from crosscheck.testing.strategies import Problem
from crosscheck.testing.trial import ImplementationTrial, TrialOutcome
from numeric.arithmetic import Array

if TYPE_CHECKING:
    from derivations.authoring import Derivation

_MOST_ROWS_SHOWN = 60
_MOST_CELLS_SHOWN = 600
_LARGE_SIZES = (130, 600, 2500)
# Nothing is known of how a reference's own results magnify its rounding errors.
_BETWEEN_PROGRAMS = 1e-9


@dataclass(frozen=True)
class _Stage:
    kind: str
    drawn: st.SearchStrategy[Problem] | None
    examples: int
    fixed: Sequence[Problem] = ()
    """One of each order of magnitude, so that none is left to chance."""


def check_implementation(
    fit: Implementation,
    problems: st.SearchStrategy[Problem] | None = None,
    *,
    model: str = "ols",
    reference: Implementation | Derivation | None = None,
    stable: bool = False,
    tolerance: float | None = None,
    examples: int = 100,
    seed: int = 0,
) -> Coverage:
    """Raise AssertionError, with a minimal data set and the cause, if `fit` is ever wrong. Else say what was compared.

    `fit(X, y)` gets float arrays, X with its column of ones, and for a weighted problem also the weights.
    It returns a mapping with any of the names of `numeric`'s fit, such as coef, se, t, p, sigma and r2.
    Errors that the textbook formulas make in floats are allowed, unless `stable` asks for those of QR.

    `model` may also be "through-origin", "logistic" or "poisson"; or "ridge", "ridge-all" or "gls", where `fit` gets
    the penalty or the covariance third. `reference` is called as `fit` is, and its results then count as the true ones.
    It may also be a derivation, whose `computes` names the results.
    `tolerance` is a further relative error to allow, as for a solver that iterates.
    """
    __tracebackhide__ = True
    trial, coverage = _trial(fit, model, reference, stable, tolerance), Coverage()
    if problems is None and trial.model.has_weights and trial.fit.weights is None:
        coverage.skipped["weighted problems", Skip.NO_WEIGHTS] += 1
    for stage in _default_stages(trial, examples) if problems is None else [_Stage("given", problems, examples)]:
        fails = partial(_fails, trial, stage.kind, coverage)
        smallest = None if stage.drawn is None else smallest_failure(stage.drawn, fails, stage.examples, seed)
        if smallest is None and (first := next(filter(fails, stage.fixed), None)):
            smallest = without_spare_rows(first, fails)
        if smallest and (solved := trial.solve(smallest)):
            outcome = trial.run(solved)
            failure = AssertionError(_explain(trial, smallest, outcome))
            failure.problem = outcome.problem  # type: ignore[attr-defined]
            raise failure from outcome.exception
    known = trial.model.results
    advice = sorted(
        unknown("result", name, known) if why is Skip.UNKNOWN_NAME else f"`{name}`: {why.value}"
        for name, why in coverage.skipped
        if why in (Skip.UNKNOWN_NAME, Skip.NO_NEW_ROWS, Skip.NOT_IN_BOTH)
    )
    if not coverage.compared:
        raise ValueError("; ".join(["fit gave no result that could be checked on these problems", *advice]))
    for message in advice:
        warnings.warn(f"not checked: {message}", stacklevel=2)
    return coverage


def _trial(
    fit: Implementation, name: str, reference: Implementation | Derivation | None, stable: bool, tolerance: float | None
) -> ImplementationTrial:
    if name not in MODELS:
        raise ValueError(unknown("model", str(name), MODELS))
    model = MODELS[name]
    if reference is not None and not callable(reference):
        reference, model = _from_derivation(reference, model)
    if tolerance is None:
        tolerance = max(model.tolerance, _BETWEEN_PROGRAMS if reference else 0)
    if not 0 <= tolerance < 1:
        raise ValueError(f"tolerance is a relative error, from 0 to below 1, not {tolerance}")
    trial = ImplementationTrial(
        Caller(fit, model), model, stable, tolerance, Caller(reference, model) if reference else None
    )
    if trial.reference and trial.fit.weights and not trial.reference.weights:
        raise TypeError("fit takes weights, so reference must take them too")
    return trial


def _from_derivation(derivation: object, model: ReferenceModel) -> tuple[Implementation, ReferenceModel]:
    """Imported here, since it loads SymPy."""
    from crosscheck.testing.derived import DerivedReference
    from derivations.authoring import Derivation

    if not isinstance(derivation, Derivation):
        raise TypeError(f"reference must be a function or a derivation, not {type(derivation).__name__}")
    reference = DerivedReference(derivation, model)
    return reference.function, reference.model


def _default_stages(trial: ImplementationTrial, examples: int) -> Iterator[_Stage]:
    few = max(1, examples // 4)
    yield _Stage("plain", strategies.plain_problems(), examples)
    if trial.fit.weights is not None:
        yield _Stage("weighted", strategies.weighted_problems(), few)
    for hardship in strategies.HARDSHIPS:
        yield _Stage(hardship.kind, hardship.problems(), few, hardship.ladder())
    sizes = [rows for rows in _LARGE_SIZES if rows <= trial.model.most_rows]
    yield _Stage("large", None, 0, list(map(strategies.typical_problem, sizes)))


def _fails(trial: ImplementationTrial, kind: str, coverage: Coverage, problem: Problem) -> bool:
    if (solved := trial.solve(problem)) is None:
        coverage.skipped[f"{kind} problems", Skip.NO_ESTIMATE] += 1
        return False
    outcome = trial.run(solved)
    coverage.skipped.update(outcome.skipped.items())
    if outcome.is_too_hard:
        coverage.skipped[f"{kind} problems", Skip.ROUNDING] += 1
    elif outcome.found:
        coverage.problems[kind] += 1
        coverage.compared.update(list(outcome.found))
        coverage.most_rows = max(coverage.most_rows, len(problem.y))
    return outcome.fails


def _explain(trial: ImplementationTrial, drawn: Problem, outcome: TrialOutcome) -> str:
    problem = outcome.problem
    elsewhere = "(too long to show; it is in the `problem` attribute of this error)"
    data = [
        f"  {name} = {array.tolist() if array.size <= _MOST_CELLS_SHOWN else elsewhere}"
        for name, array in trial.fit.arguments(problem).items()
    ]
    if len(problem.y) > _MOST_ROWS_SHOWN:
        data = [f"  {elsewhere}"]
    smallest = f"on this data set (n = {len(problem.y)}, p = {problem.X.shape[1]})"
    if outcome.exception is not None:
        return "\n".join([f"fit raised {outcome.exception!r} {smallest}:", *data])
    if not outcome.wrong:
        return "\n".join([f"fit is not deterministic: it was wrong once, and then right, {smallest}:", *data])
    lines, diagnosis = [f"fit is wrong {smallest}:", *data], Diagnosis(trial, drawn, outcome)
    for name in outcome.wrong:
        others = ", or any other solution" * (
            name == "coef" and not trial.reference and not outcome.solved.fit.kept.all()
        )
        true = _shown(outcome.true[name])
        lines += ["", f"  {name} is {_shown(outcome.found[name])}", f"  and should be {true}{others}"]
        if cause := diagnosis.cause(name):
            lines.append(f"  cause: {name} {cause}")
    return "\n".join(lines)


def _shown(values: Array) -> str:
    formatter: Any = {"float_kind": lambda value: f"{value:.12g}"}
    return " ".join(np.array2string(values, separator=", ", formatter=formatter, threshold=_MOST_ROWS_SHOWN).split())
