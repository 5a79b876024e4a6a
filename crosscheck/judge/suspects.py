"""Steps that hold and are still worth a look: a slip that a vanishing term hides, a symbol on a new scale."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from crosscheck.claims import Claim, Rule, Verdict
from crosscheck.judge.context import Context
from crosscheck.judge.goals import Relation
from crosscheck.judge.repairs import Repair, find_repairs, fixes_of
from crosscheck.judge.search import Attempt, Bench, Trial
from crosscheck.judge.slips import Kind
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Group, Node, Quotient, Signed, names, nodes, spelling, terms
from crosscheck.notation.reading import ESTIMATE, FREE_ESTIMATES, FREE_MEANS
from derivations.evaluate import Status
from derivations.tree import Derivative, Num

_LOST_FACTORS = tuple(Fraction(top, bottom) for top, bottom in ((-1, 2), (1, 2), (-2, 1), (2, 1)))
_SAME_PASSAGE = 3000  # characters
_BECAUSE = "the step holds only because the term is zero at the least squares solution"


def hidden_slip(context: Context, held: Attempt, claim: Claim) -> Claim | None:
    """The step is true only because some term vanishes, and one edit would make it an identity."""
    return (
        _at_the_estimates(context, held, claim)
        or _at_the_means(context, held, claim)
        or _with_either_sign(context, held, claim)
    )


def _with_either_sign(context: Context, held: Attempt, claim: Claim) -> Claim | None:
    """A bracket such as `(I + H)`, where the text has only had `(I - H)` and the step holds with either."""
    scope, goal = context.scope, held.goal
    if not isinstance(goal, Relation) or goal.relation != "=":
        return None
    for bracket in (node for node in nodes(goal.sides[1]) if isinstance(node, Group)):
        first, *rest = terms(bracket.body)
        if len(rest) != 1 or not isinstance(rest[0], Signed) or rest[0].sign != "+":
            continue
        usual, start = f"{spelling(first)}-{spelling(rest[0].body)}", bracket.span.start
        earlier = (side for chain in scope.chains_between(start - _SAME_PASSAGE, start) for side in chain.sides)
        groups = (node for side in earlier for node in nodes(side) if isinstance(node, Group))
        written = {spelling(group.body) for group in groups if group.span.end <= start}
        if spelling(bracket.body) in written or usual not in written:
            continue
        repairs = find_repairs(context.bench, Trial([held]), [1], [Kind.SIGN])
        if repairs := [repair for repair in repairs if repair.slip.swaps[0][0] is rest[0]]:
            message = "this holds with either sign, but the text has had only the other one in this bracket"
            suspect = replace(claim, verdict=Verdict.SUSPECT, rule=Rule.VANISHING_TERM, message=message)
            return replace(suspect, fixes=fixes_of(context.bench, repairs), fault=repairs[0].slip.span)
    return None


def _at_the_means(context: Context, held: Attempt, claim: Claim) -> Claim | None:
    bench, reading = context.bench, held.reading
    if not isinstance(held.goal, Relation) or held.goal.relation != "=" or reading.moments:
        return None
    if not any(map(_adds_a_mean, nodes(held.goal.sides[1]))):
        return None
    asked = {topic: choice.taken for topic, choice in reading.choices.items()} | {**reading.asked, FREE_MEANS: ""}
    free = bench.attempt(held.goal, bench.reading(reading.chain, asked), held.assumed)
    repairs = find_repairs(bench, Trial([free]), [1], [Kind.SIGN]) if free.status is Status.DIFFER else []
    if not repairs or not repairs[0].is_evidence:
        return None
    message = "a sign is wrong, and the step holds only because deviations from a mean sum to zero"
    suspect = replace(claim, verdict=Verdict.SUSPECT, rule=Rule.VANISHING_TERM, message=message)
    return replace(suspect, fixes=fixes_of(bench, repairs), fault=repairs[0].slip.span)


def _adds_a_mean(node: Node) -> bool:
    """Whether it is a bracket such as `(y_i + \\bar y)`, where a deviation is the rule."""
    both = terms(node.body) if isinstance(node, Group) else ()
    is_sum = len(both) == 2 and isinstance(both[1], Signed) and both[1].sign == "+"
    return is_sum and any(name.accents == ("bar",) for name in names(both[1]))


def _at_the_estimates(context: Context, held: Attempt, claim: Claim) -> Claim | None:
    bench, reading, sides = context.bench, held.reading, held.goal.sides
    uses_estimates = any(choice.taken == ESTIMATE for choice in reading.choices.values())
    if not uses_estimates or not isinstance(held.goal, Relation) or held.goal.relation != "=" or reading.moments:
        return None
    if "0" in map(spelling, sides) or reading.survey.mention(sides[0]):
        return None
    asked = {topic: choice.taken for topic, choice in reading.choices.items()} | {**reading.asked, FREE_ESTIMATES: ""}
    free = bench.attempt(held.goal, bench.reading(reading.chain, asked), held.assumed)
    if free.status is not Status.DIFFER:
        return None
    suspect = replace(claim, verdict=Verdict.SUSPECT, rule=Rule.VANISHING_TERM)
    repairs = find_repairs(bench, Trial([free]), [1], [Kind.SIGN])
    if repairs := repairs or _lost_hats(bench, free):
        message = f"a {'sign is wrong' if repairs[0].slip.kind is Kind.SIGN else 'hat is lost'}, and {_BECAUSE}"
        return replace(suspect, message=message, fixes=fixes_of(bench, repairs), fault=repairs[0].slip.span)
    left, right = free.values[:2]
    for term in terms(sides[1]):
        value = free.reading.top.read(term)
        for factor in _LOST_FACTORS:
            if bench.sampler.compare(left, "=", right + Num(factor - 1) * value).status is Status.AGREE:
                return replace(suspect, message=f"a factor {factor} is lost, and {_BECAUSE}", fault=term.span)
    if isinstance(left, Derivative) and bench.sampler.is_zero(held.values[0]):
        return replace(
            suspect, message="this is not the derivative, though both are zero at the least squares solution"
        )
    return None


def _lost_hats(bench: Bench, free: Attempt) -> list[Repair]:
    """Where a side has a parameter once beside its estimate, and the other side has only the estimate."""
    left, right = ({spelling(name) for name in names(side)} for side in free.goal.sides[:2])
    if not any(f"\\hat{{{name}}}" in left & right for name in right - left):
        return []
    return [each for each in find_repairs(bench, Trial([free]), [1], [Kind.ACCENT]) if each.is_evidence]


def settle_by_position(context: Context, chain: Chain, before: Node, side: Node) -> None:
    """A symbol that replaces the numerator of a fraction means that numerator, whatever scale cancels."""
    if not isinstance(before, Quotient) or not isinstance(side, Quotient):
        return
    own = context.scope.survey.mention(side.top)
    if (
        own
        and own.key.base in ("S", "s")
        and (held := context.bench.trial(Relation((before.top, side.top)), chain).held)
    ):
        for topic, choice in held.reading.choices.items():
            if choice.about == own.key and held.is_plain:
                context.scope.preferred[topic] = context.scope.settled[topic] = choice.taken
