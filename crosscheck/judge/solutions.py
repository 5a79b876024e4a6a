"""A row that solves the equation before it for one of its symbols."""

from __future__ import annotations

from dataclasses import replace

from crosscheck.claims import Claim, Rule
from crosscheck.judge.case import Case
from crosscheck.judge.goals import Relation, Values
from crosscheck.judge.slips import Kind
from crosscheck.latex.syntax import Node, spelling
from crosscheck.notation.reading import Frame
from crosscheck.notation.scope import Head
from crosscheck.notation.symbols import AFRESH
from derivations.memo import record
from derivations.tree import HALF, Pow

_OF_A_SOLUTION = (Kind.SIGN, Kind.TRANSPOSE, Kind.POWER, Kind.ORDER, Kind.FACTOR, Kind.BRACKETS)


@record
class Solves(Relation):
    """Its one side is the formula for `unknown`, which is put into `equation`."""

    unknown: Head | None = None
    equation: tuple[Node, ...] = ()

    def read(self, at: Frame) -> Values:
        assert self.unknown
        value, own = at.read(self.sides[0]), self.unknown.mention
        bound = {(own.key, own.spelt_slots): Pow(value, HALF) if self.unknown.squared else value}
        return Relation(self.equation).read(replace(at, values=bound))


def wrong_solution(case: Case, head: Head, body: Node) -> Claim | None:
    before = case.follows
    if before is None or before.held or before.premise.faulty or head.arguments is not None or case.mood.defines:
        return None
    equation, unknown = before.premise.sides, spelling(head.mention.node)
    inside = [spelling(each.node) for side in equation for each in case.scope.survey.mentions(side)]
    if unknown not in inside or unknown in map(spelling, equation):
        return None
    goal = Solves((body,), unknown=head, equation=equation)
    trial = case.trial(goal, AFRESH)
    repairs = case.repairs(trial, [0], _OF_A_SOLUTION) if trial.fails and not trial.best.error else []
    if not repairs or not repairs[0].is_evidence:
        return None
    if not _is_a_definition(case) and case.trial(goal).holds:
        return None
    claim = case.verdicts.refuted(trial, body.span, repairs, before.chain.span, Rule.IMPLICATION)
    return replace(claim, message=claim.message.replace("follow from", "solve"))


def _is_a_definition(case: Case) -> bool:
    """Whether the equation before was taken to define its left side, and so holds whatever is put into it."""
    assert case.follows
    subject = case.scope.survey.mention(case.follows.premise.sides[0])
    return subject is not None and subject.key in case.scope.definitions
