"""Stepwise selection by AIC, as R's `step`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Generic, Literal, NamedTuple, TypeVar

from numeric.arithmetic import Number
from numeric.display import RecordTable
from numeric.errors import DataError
from numeric.formula.terms import Term
from numeric.generalized import GeneralizedModel
from numeric.model import Model
from numeric.specification import Specification

AnyModel = TypeVar("AnyModel", Model, GeneralizedModel)


class SelectionStep(NamedTuple):
    change: str
    """Such as "- age"; empty for the starting model."""
    df_resid: int
    deviance: Number
    aic: Number


@dataclass(frozen=True)
class Selection(Generic[AnyModel]):
    model: AnyModel
    steps: RecordTable[SelectionStep]

    def __repr__(self) -> str:
        return f"{self.steps}\n\n{self.model}"


def step(
    model: AnyModel,
    scope: str | None = None,
    *,
    direction: Literal["backward", "forward", "both"] | None = None,
    penalty: float = 2,
) -> Selection[AnyModel]:
    """Drop or add one term at a time while `extract_aic(penalty)` falls; a penalty of log n selects by BIC.

    `scope` holds the terms that may be added, as in "a + b * c" or "."; without it, the direction is backward.
    No interaction is in the model without its parts.
    """
    direction = direction or ("both" if scope else "backward")
    if direction not in ("backward", "forward", "both"):
        raise DataError(f"the direction is backward, forward or both, not {direction!r}")
    if direction == "forward" and not scope:
        raise DataError("forward selection needs a scope: the terms that may be added")
    whole = _with_scope(model.specification, scope) if scope else model.specification
    # The last digits decide nothing here, and would cost more than all the rest.
    whole = replace(whole, from_decimals=False)
    steps = [_step("", model, penalty)]
    while True:
        chosen = None
        for sign, term, terms in _moves(model.specification.formula.terms, whole.formula.terms, direction):
            candidate = model.refit(whole.with_terms(terms))
            move = _step(f"{sign} {whole.formula.label(term)}", candidate, penalty)
            if sign == "-" and candidate.rank == model.rank:
                chosen = move, candidate
                break
            if candidate.rank != model.rank and move.aic < (chosen[0] if chosen else steps[-1]).aic:
                chosen = move, candidate
        if chosen is None:
            return Selection(model.refit(replace(model.specification, from_decimals=True)), RecordTable(steps))
        steps.append(chosen[0])
        model = chosen[1]


def _step(change: str, model: Model | GeneralizedModel, penalty: float) -> SelectionStep:
    deviance = model.rss if isinstance(model, Model) else model.deviance
    return SelectionStep(change, model.df_resid, deviance, model.extract_aic(penalty))


def _moves(terms: tuple[Term, ...], scope: tuple[Term, ...], direction: str) -> Iterator[tuple[str, Term, list[Term]]]:
    """Later terms are dropped first, so that of two aliased terms the earlier one stays."""
    if direction != "forward":
        for term in reversed(terms):
            if not any(term < other for other in terms):
                yield "-", term, [other for other in terms if other != term]
    if direction != "backward":
        for term in scope:
            if term not in terms and all(other in terms for other in scope if other < term):
                yield "+", term, [*terms, term]


def _with_scope(specification: Specification, scope: str) -> Specification:
    formula = specification.formula
    wider = specification.with_formula(f"{formula} + ({scope.rpartition('~')[2]})")
    if wider.frame.dropped != specification.frame.dropped:
        raise DataError("the scope has missing values in rows that the model uses; drop those rows first")
    return replace(wider, formula=replace(wider.formula, intercept=formula.intercept))
