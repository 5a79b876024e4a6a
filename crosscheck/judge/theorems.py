"""A theorem states a formula before its proof arrives at it. Where the two differ by a slip, the theorem has it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from crosscheck.claims import Claim, Verdict
from crosscheck.judge.case import Case
from crosscheck.judge.goals import Relation
from crosscheck.judge.slips import Kind
from crosscheck.latex.syntax import spelling
from crosscheck.notation.scope import Definition, Head

_OF_A_THEOREM = (Kind.SIGN, Kind.DEGREES, Kind.TRANSPOSE, Kind.POWER, Kind.ORDER, Kind.FACTOR, Kind.BRACKETS)


def against_later_definition(case: Case, k: int, head: Head) -> Claim | None:
    """A theorem may state what the text defines only in its proof."""
    scope, stated = case.scope, case.chain.links[k].right
    end = scope.section_bounds(scope.place)[1]
    later = (each for each in scope.upcoming[head.mention.key].after(case.chain.span.end, 3) if each.announced)
    proper = next((each for each in later if each.place < end and each.head.squared == head.squared), None)
    if proper is None or spelling(proper.head.mention.node) != spelling(head.mention.node):
        return None
    trial = case.trial(Relation((proper.body, stated)))
    repairs = case.repairs(trial, [1], [Kind.SIGN]) if trial.fails else []
    if not repairs or not repairs[0].is_evidence:
        return None
    scope.define(proper)
    return case.verdicts.refuted(trial, stated.span, repairs, proper.body.span)


def blame_the_statement(case: Case, claims: Sequence[Claim]) -> None:
    """After a chain that derives a symbol's formula, with a last step that holds, look back at its first statement."""
    stated, derived = _statement(case), case.chain.sides[-1]
    if stated is None or len(claims) < 2 or not claims[-1].verdict.holds:
        return
    if claims[0].verdict.holds or any(claim.verdict in (Verdict.REFUTED, Verdict.SUSPECT) for claim in claims):
        return
    trial = case.trial(Relation((derived, stated.body)))
    repairs = case.repairs(trial, [1], _OF_A_THEOREM) if trial.fails else []
    if repairs and repairs[0].is_evidence:
        claim = case.verdicts.refuted(trial, stated.body.span, repairs, derived.span)
        case.context.revise(stated, replace(claim, message=f"this is not what its proof arrives at: {claim.message}"))


def _statement(case: Case) -> Definition | None:
    scope, side = case.scope, case.chain.sides[0]
    subject = scope.survey.mention(side)
    first = scope.definitions[subject.key][0] if subject and subject.key in scope.definitions else None
    if first is None or first.announced or first.faulty or spelling(first.head.mention.node) != spelling(side):
        return None
    is_proof = scope.said("proof", first.place, scope.place) and scope.encloses(first.place)
    return first if is_proof and all(link.relation == "=" for link in case.chain.links) else None
