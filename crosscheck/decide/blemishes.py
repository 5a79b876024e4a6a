"""A step that holds only because the term with a wrong sign is zero."""

from __future__ import annotations

from dataclasses import replace

from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Blemish, Check
from crosscheck.decide.goals import Relation
from crosscheck.decide.repairs import find_repairs, fixes_of
from crosscheck.decide.search import Attempt, Tester, Trial
from crosscheck.decide.slips import SlipKind
from crosscheck.elaborate.reading import ESTIMATE, Mode
from crosscheck.latex.syntax import Group, Node, Signed, names, nodes, spelling, terms
from derivations.evaluate import Status

_BECAUSE = {
    Mode.FREE_ESTIMATES: "the term is zero at the least squares solution",
    Mode.FREE_MEANS: "deviations from a mean sum to zero",
}


def vanishing_slip(tester: Tester, held: Attempt, check: Check) -> Check | None:
    """With the other sign, the step would be an identity."""
    goal, reading = held.goal, held.reading
    if type(goal) is not Relation or goal.relation != "=" or reading.moments or "0" in map(spelling, goal.sides):
        return None
    uses_estimates = any(choice.taken == ESTIMATE for choice in reading.choices.values())
    modes = [Mode.FREE_ESTIMATES] * (uses_estimates and not reading.survey.mention(goal.sides[0]))
    for mode in modes + [Mode.FREE_MEANS] * any(map(_adds_a_mean, nodes(goal.sides[1]))):
        free = tester.again(held, mode)
        repairs = find_repairs(tester, Trial([free]), [1], [SlipKind.SIGN]) if free.status is Status.DIFFER else []
        if repairs and repairs[0].says_something and repairs[0].slip.swaps[0][0] is not goal.sides[1]:
            outcome = Blemish(f"a sign is wrong, and the step holds only because {_BECAUSE[mode]}")
            fixes = fixes_of(tester, repairs)
            return replace(check, rule=Rule.VANISHING_TERM, outcome=outcome, fixes=fixes, fault=repairs[0].slip.span)
    return None


def _adds_a_mean(node: Node) -> bool:
    """Whether it is a bracket such as `(y_i + \\bar y)`, where a deviation is the rule."""
    both = terms(node.body) if isinstance(node, Group) else ()
    is_sum = len(both) == 2 and isinstance(both[1], Signed) and both[1].sign == "+"
    return is_sum and any(name.accents == ("bar",) for name in names(both[1]))
