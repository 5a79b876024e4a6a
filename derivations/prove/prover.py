"""The prover of one document."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from derivations.memo import record
from derivations.prove import (
    calculus,
    distributions,
    facts,
    forms,
    goals,
    inequalities,
    outline,
    recursion,
    rewriting,
    substitution,
    words,
)
from derivations.prove.atoms import is_random
from derivations.prove.ratio import ONE
from derivations.prove.work import OutOfReach, Work
from derivations.shapes import ShapeError, common_shape, shape_of
from derivations.tree import Expr

if TYPE_CHECKING:
    from derivations.laws import Law

_RULES = recursion.HigherRules(
    substitution.substitute,
    rewriting.contract,
    rewriting.first_rewrite,
    words.flipped,
    words.unprojected,
    facts.settled_form,
)
_LAW_METHODS = {
    "normal": "it is linear in normal errors, with that mean and that variance",
    "chi2": "it is a quadratic form in normal errors, whose matrix is a projection of that rank",
    "t": "it is a standard normal over the root of an independent χ² divided by its degrees of freedom",
    "F": "it is a ratio of independent χ² forms, each divided by its degrees of freedom",
}


@record
class Proof:
    """The claim holds for all sizes, and for all values that meet the `conditions`. Both fields are English clauses."""

    method: str
    conditions: tuple[str, ...] = ()


class Prover:
    """Remembers every normal form that it finds, so use one for each document."""

    def __init__(self) -> None:
        self._work = Work()

    def prove(self, left: Expr, relation: str, right: Expr) -> Proof | None:
        """`relation` is one of =, <=, >=, < and >; matrices are ordered as by Loewner."""
        return self._attempt((left, right), lambda goal: _relation(goal, relation, left, right))

    def prove_law(self, statistic: Expr, law: Law) -> Proof | None:
        sides = statistic, law.scale, *law.parameters
        return self._attempt(sides, lambda goal: _LAW_METHODS[law.family] if _has_law(goal, law) else None, noise=True)

    def _attempt(
        self, sides: tuple[Expr, ...], method: Callable[[goals.ProofGoal], str | None], noise: bool = False
    ) -> Proof | None:
        with self._work.on_goal(), recursion.using(_RULES), suppress(OutOfReach, ShapeError, RecursionError):
            for side in sides:
                shape_of(side)
            for goal in _goals(sides, noise):
                if found := method(goal):
                    return Proof(found, (*outline.conditions(*sides), *goal.conditions))
        return None


def _goals(sides: tuple[Expr, ...], noise: bool) -> Iterator[goals.ProofGoal]:
    """The claim with each design such as [1 Z] whole, and then, if it has any, in its parts."""
    whole = tuple(map(calculus.prepared, sides))
    if noise:
        whole = tuple(map(calculus.in_noise, whole))
    yield goals.ProofGoal(*whole)
    if (apart := tuple(map(calculus.taken_apart, whole))) != whole:
        yield goals.ProofGoal(*apart)


def _relation(goal: goals.ProofGoal, relation: str, left: Expr, right: Expr) -> str | None:
    common_shape("compare", (left, right))
    if relation == "=":
        equal = goal.are_equal(*map(forms.normal_form, goal.sides))
        return f"after {outline.steps(left, right)}, the two sides are the same" if equal else None
    small, large = goal.sides if relation.startswith("<") else goal.sides[::-1]
    if relation in ("<=", ">="):
        return inequalities.at_most(goal, small, large)
    return inequalities.below(goal, small, large) if relation in ("<", ">") else None


def _has_law(goal: goals.ProofGoal, law: Law) -> bool:
    statistic, scale, *parameters = map(forms.normal_form, goal.sides)
    if any(map(is_random, (scale, *parameters))):
        return False
    if law.family == "normal" and law.power == 1:
        mean, covariance = words.times(scale, parameters[0]), words.times(scale, parameters[1], words.transpose(scale))
        return distributions.is_normal(goal, statistic, mean, covariance)
    scaled, values = words.scalar(statistic) / words.scalar(scale), list(map(words.scalar, parameters))
    match law.family, law.power, values:
        case "normal", 2, [centre, variance] if not centre:
            return distributions.is_chi_squared(goal, scaled / variance, ONE)
        case "chi2", 1, _:
            return distributions.is_chi_squared(goal, scaled, *values)
        case "t", 1, _:
            return distributions.is_student(goal, scaled, *values)
        case "t", 2, [degrees]:
            return distributions.is_fisher(goal, scaled, ONE, degrees)
        case "F", 1, _:
            return distributions.is_fisher(goal, scaled, *values)
    return False
