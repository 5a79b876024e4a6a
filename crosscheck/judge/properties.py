"""A definition cannot be false, but its name promises something: an estimator recovers β, a projection is idempotent.

A formula that breaks the promise, and keeps it after one small edit, has a slip.
"""

from __future__ import annotations

from dataclasses import replace
from typing import ClassVar

from crosscheck.claims import Claim, Rule
from crosscheck.judge.case import Case
from crosscheck.judge.goals import Relation, Values
from crosscheck.judge.slips import Kind
from crosscheck.latex.syntax import Node, names
from crosscheck.notation.forms import TWO
from crosscheck.notation.reading import Frame, Unknown
from crosscheck.notation.scope import Head
from crosscheck.notation.setting import SIGMA, setting_of
from derivations.memo import record
from derivations.shapes import common_shape, is_scalar
from derivations.tree import ZERO, Domain, Expr, Op, Random, Symbol, apply, rewrite, substitute

_MEASURABLE = (Domain.REAL, Domain.UNIT, Domain.POSITIVE, Domain.RANDOM, Domain.DEFINITE, Domain.SYMMETRIC)
_FEWEST_SYMBOLS = 3  # a shorter formula has too many neighbours that keep some promise


@record
class Promise(Relation):
    """Its one side is the formula, and its values are what the promise says are equal."""

    broken: ClassVar[str]
    slips: ClassVar[tuple[Kind, ...]] = (Kind.TRANSPOSE,)


@record
class RecoversCoefficients(Promise):
    broken = "this estimator does not give back the coefficients, even with no penalty"
    slips = (Kind.TRANSPOSE, Kind.MATRIX)

    def read(self, at: Frame) -> Values:
        estimate, setting = at.read(self.sides[0]), setting_of(at.reading)
        penalties = [each for each in estimate.symbols if each.name == "\\lambda" and is_scalar(each)]
        values = apply(Op.MEAN, substitute(estimate, dict.fromkeys(penalties, ZERO))), setting.coefficients
        common_shape("compare", values)
        return values


@record
class IsIdempotent(Promise):
    broken = "this is no projection, as it does not equal its square"

    def read(self, at: Frame) -> Values:
        matrix = at.read(self.sides[0])
        if is_scalar(matrix):
            raise Unknown("it is no matrix")
        common_shape("compare", (matrix * matrix, matrix))
        return matrix * matrix, matrix


@record
class IgnoresTheHypothesisScale(Promise):
    broken = "this statistic changes when both sides of its hypothesis are doubled"

    def read(self, at: Frame) -> Values:
        statistic, setting = at.read(self.sides[0]), setting_of(at.reading)
        own = {key.latex.upper() for key in (*setting.model.data, setting.model.response.key)}
        free = [each for each in statistic.symbols if each.domain is Domain.REAL and each.name.upper() not in own]
        restrictions = [each for each in free if not each.name.startswith("\\")]
        if all(map(is_scalar, restrictions)):
            raise Unknown("it has no matrix of restrictions")
        return substitute(statistic, {each: TWO * each for each in restrictions}), statistic


@record
class IgnoresUnits(Promise):
    broken = "this statistic changes with the units of the response"
    slips = (Kind.POWER,)

    def read(self, at: Frame) -> Values:
        statistic, model = at.read(self.sides[0]), setting_of(at.reading).model
        measured = {SIGMA.name, model.response.key.latex, *(key.latex for key in model.coefficient_keys)}

        def doubled(node: Expr) -> Expr:
            return TWO * node if isinstance(node, Symbol) and node.name in measured else node

        observed = rewrite(statistic, lambda node: node.symbol if isinstance(node, Random) else node)
        known = {*measured, *(name for key in model.data for name in (key.latex, key.latex.upper()))}
        others = (
            each for each in observed.symbols if each.name not in known or (each.name == SIGMA.name and each.indices)
        )
        if any(each.domain in _MEASURABLE for each in others) or not is_scalar(statistic):
            raise Unknown("the units of its symbols are not known")
        return rewrite(observed, doubled), observed


def broken_promise(case: Case, head: Head, body: Node) -> Claim | None:
    if len(list(names(body))) < _FEWEST_SYMBOLS or head.arguments is not None or case.mood.is_loose:
        return None
    for promise in _promises(case, head):
        trial = case.trial(promise((body,)))
        repairs = case.repairs(trial, [0], promise.slips) if trial.fails else []
        if repairs and repairs[0].is_evidence:
            claim = case.verdicts.refuted(trial, body.span, repairs)
            return claim if trial.best.error else replace(claim, rule=Rule.NAMED_QUANTITY, message=promise.broken)
    return None


def _promises(case: Case, head: Head) -> list[type[Promise]]:
    key, model = head.mention.key, setting_of(case.frame.reading).model
    in_matrices = case.scope.survey.has_matrices(case.chain)
    has_a_hat = key.accents in (("hat",), ("tilde",)) and key.base in (each.base for each in model.coefficient_keys)
    is_estimate = has_a_hat or (key.base == "b" and not key.accents)
    if is_estimate and model.is_general and in_matrices and not (head.mention.slots or head.mention.is_block):
        return [RecoversCoefficients]
    if key.base in ("P", "H", "M") and in_matrices and not key.accents:
        return [IsIdempotent]
    if key.base in ("F", "W", "t", "T") and not key.accents and case.scope.said_nearby("statistic"):
        return [IgnoresTheHypothesisScale, IgnoresUnits] if in_matrices else [IgnoresUnits]
    return []
