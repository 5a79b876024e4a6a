"""Steps that hold and are still worth a look: a slip that a vanishing term hides, a symbol on a new scale."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from crosscheck.claims import Claim, Rule, Verdict
from crosscheck.judge.context import Context
from crosscheck.judge.goals import Relation
from crosscheck.judge.repairs import find_repairs, fixes_of
from crosscheck.judge.search import Attempt, Trial
from crosscheck.judge.slips import Kind
from crosscheck.latex.syntax import Node, Quotient, terms
from crosscheck.notation.conventions import ESTIMATE
from crosscheck.notation.reading import FREE_ESTIMATES
from derivations.evaluate import Status
from derivations.tree import Num

_LOST_FACTORS = tuple(Fraction(top, bottom) for top, bottom in ((-1, 2), (1, 2), (-2, 1), (2, 1)))


def hidden_slip(context: Context, held: Attempt, claim: Claim) -> Claim | None:
    """The step is true only at the estimates, and one edit would make it an identity."""
    bench, reading = context.bench, held.reading
    if not isinstance(held.goal, Relation) or all(choice.taken != ESTIMATE for choice in reading.choices.values()):
        return None
    asked = {topic: choice.taken for topic, choice in reading.choices.items()} | {**reading.asked, FREE_ESTIMATES: ""}
    free = bench.attempt(held.goal, bench.reading(reading.chain, asked))
    if free.status is not Status.DIFFER or len(terms(held.goal.sides[1])) < 2:
        return None
    suspect = replace(claim, verdict=Verdict.SUSPECT, rule=Rule.VANISHING_TERM)
    if repairs := find_repairs(bench, Trial([free]), [1], [Kind.SIGN]):
        message = "a sign is wrong, and the step holds only because the term is zero at the least squares solution"
        return replace(suspect, message=message, fixes=fixes_of(bench, repairs), fault=repairs[0].slip.span)
    left, right = free.values[:2]
    for term in terms(held.goal.sides[1]):
        value = free.reading.top.read(term)
        for factor in _LOST_FACTORS:
            if bench.sampler.compare(left, "=", right + Num(factor - 1) * value).status is Status.AGREE:
                message = f"a factor {factor} is lost, and the step holds only because the term is zero at the least squares solution"
                return replace(suspect, message=message, fault=term.span)
    return None


def settle_by_position(context: Context, held: Attempt, before: Node, side: Node) -> None:
    """A symbol that replaces the numerator of a fraction means that numerator, whatever scale cancels."""
    if not (isinstance(before, Quotient) and isinstance(side, Quotient) and context.scope.survey.mention(side.top)):
        return
    trial = context.bench.trial(Relation((before.top, side.top)), held.reading.chain)
    if trial.held and trial.holds:
        own = context.scope.survey.mention(side.top)
        for topic, choice in trial.held.reading.choices.items():
            if own and choice.about == own.key:
                context.scope.preferred[topic] = context.scope.settled[topic] = choice.taken
