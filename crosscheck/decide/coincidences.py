"""A step that some fact makes true, and that one small edit would make true with no fact at all.

    Var(X + Y) = Var(X) + Var(Y) + 3 Cov(X, Y)        for independent X and Y

An author who writes out the covariance is not using that it is zero. The row is likelier a slip than a use of the fact.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from crosscheck.algebra.abstraction import Abstraction
from crosscheck.algebra.notation import Variant
from crosscheck.core.outcomes import Fact, Source
from crosscheck.decide.arrays import holds_only_for_numbers, needs_symmetry
from crosscheck.decide.goals import Relation
from crosscheck.decide.nearness import could_be_near
from crosscheck.decide.repairs import find_repairs
from crosscheck.decide.search import Attempt, Tester, Trial
from crosscheck.decide.slips import SlipKind
from crosscheck.elaborate.free import ANY_DEPENDENCE
from crosscheck.elaborate.reading import DEPENDENCE, Mode
from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.syntax import Name, Signed, names, nodes, spelling
from derivations.evaluate import SampledComparison, Status
from derivations.shapes import is_scalar
from derivations.tree import Domain, Symbol

_SQUARED_GAP = re.compile(r"E\}?\([^()]+-[^()]+\)\^\{2\}")
_Kinds = tuple[SlipKind, ...]
# What is supposed in so many words, such as symmetry, often does away with a transpose or a power.
_NEVER_SUPPOSED: _Kinds = (SlipKind.SIGN, SlipKind.NUMBER)
_ANY_SLIP: _Kinds = (*_NEVER_SUPPOSED, SlipKind.TRANSPOSE, SlipKind.POWER, SlipKind.ACCENT, SlipKind.INDEX)


def _squares_the_mean_of_a_gap(held: Attempt) -> bool:
    """`E(X - c)^2` is nearly always the mean of the square, and to take it for the other is a common slip."""
    if not isinstance(held.reading, Abstraction) or held.reading.reader.variant is not Variant.OTHER_POWER:
        return False
    return any(_SQUARED_GAP.search(spelling(side)) for side in held.goal.sides)


def coincidence(tester: Tester, held: Attempt, *, is_proved: bool) -> str | None:
    """Why the agreement shows nothing."""
    goal, reading = held.goal, held.reading
    if needs_symmetry(tester, held):
        return "it holds if the idempotent matrix is symmetric too, which the text does not say here"
    if holds_only_for_numbers(tester, held):
        return "it holds for numbers, but its letters may be vectors or matrices"
    if _squares_the_mean_of_a_gap(held):
        return "it holds if the square is of the mean, and not under it"
    is_a_step = type(goal) is Relation and goal.relation == "=" and "0" not in map(spelling, goal.sides)
    if not is_a_step or not isinstance(held.outcome, SampledComparison):
        return None
    if _is_zero_by_chance(tester, held, is_proved=is_proved):
        return "both sides are zero for the values that were tried"
    if Mode.LITERAL in reading.mode:
        return None
    if erased := _erased_from_afar(tester, held):
        return f"it holds where {spelling(erased)} is zero, as another section has it, though the row writes it out"
    if pinned := _pinned_letter(tester, held):
        return f"it holds for one value of {spelling(pinned)}, which is all that the text's equations leave, as read"
    return next(
        (
            f"it holds only because {fact}; after one small edit it would hold without that"
            for fact, bare, kinds in _without_each_fact(tester, held)
            if _is_near_miss(tester, bare, kinds)
        ),
        None,
    )


def _stated_meanings(attempt: Attempt) -> list[Fact]:
    return [each for each in attempt.reading.uses if each.span and each.scope and each.is_meaning]


def _far_meanings(tester: Tester, attempt: Attempt) -> list[Fact]:
    """Those of an earlier passage."""
    return [each for each in _stated_meanings(attempt) if each.span and each.span.start < tester.env.passage.start]


def _pinned_letter(tester: Tester, held: Attempt) -> Name | None:
    """One that the row writes out, and that is 0 or 1 only because facts that do not say so have no other solution."""
    if not held.assumed or any(each.is_a_value for each in held.assumed):
        return None
    for letter in {spelling(each): each for each in names(held.goal.sides[-1])}.values():
        with held.reading.aside():
            free, bound = (
                tester.attempt(Relation((letter, letter)), held.reading, each) for each in ({}, held.assumed)
            )
        is_bound = bool(bound.values) and isinstance(free.values[0], Symbol) and bound.values[0] is not free.values[0]
        if is_bound and is_scalar(value := bound.values[0]) and tester.sampler.is_zero(value * value - value):
            return letter
    return None


def _erased_from_afar(tester: Tester, held: Attempt) -> Name | None:
    """A letter that the new row adds or takes away, and that only the meaning it had in another section makes zero."""
    added = (each.body for each in nodes(held.goal.sides[-1]) if isinstance(each, Signed))
    letters = {spelling(each): each for each in added if isinstance(each, Name)}
    for letter in letters.values() if _far_meanings(tester, held) else ():
        alone = tester.again(replace(held, goal=Relation((letter, letter))))
        if alone.values and _far_meanings(tester, alone) and tester.sampler.is_zero(alone.values[0]):
            return letter
    return None


def _is_zero_by_chance(tester: Tester, held: Attempt, *, is_proved: bool) -> bool:
    """An example's value may empty a sum, and noise at two times that are drawn apart has no covariance."""
    members = (each for value in held.values for each in value.symbols if each.indices)
    times = {each for member in members for at in member.indices for each in at.symbols}
    are_apart = bool(held.reading.moments) and len(times) > 1 and any(each.domain is Domain.COUNT for each in times)
    is_special = any(each.is_a_value for each in held.assumed) or (are_apart and not is_proved)
    return (is_special and tester.sampler.is_zero(held.values[0])) or (
        tester.is_idly_zero(held) and (not is_proved or any(each.is_meaning for each in held.reading.uses))
    )


def _without_each_fact(tester: Tester, held: Attempt) -> Iterator[tuple[str, Attempt, _Kinds]]:
    """Each kind of fact, the step without it, and the slips that it could not account for."""
    goal, reading = held.goal, held.reading
    if assumed := [each for each in held.assumed if each.fact.source is not Source.USER and not each.solved]:
        kinds = _NEVER_SUPPOSED if all(each.is_supposed and not each.is_a_value for each in assumed) else _ANY_SLIP
        kinds += (SlipKind.POWER,) * (kinds is _NEVER_SUPPOSED and not reading.has_arrays)
        yield assumed[0].fact.content, tester.attempt(goal, reading), kinds
    if DEPENDENCE in reading.choices and reading.choices[DEPENDENCE].taken != ANY_DEPENDENCE:
        dependent = tester.again(held, other={DEPENDENCE: ANY_DEPENDENCE})
        yield "the random variables are independent", dependent, _NEVER_SUPPOSED
    stated = _stated_meanings(held)
    if stated and not any(map(has_derivative, goal.sides)):
        far = _far_meanings(tester, held)
        yield (far or stated)[0].content, tester.again(held, Mode.LITERAL), _ANY_SLIP if far else _NEVER_SUPPOSED


def _is_near_miss(tester: Tester, bare: Attempt, kinds: _Kinds) -> bool:
    if bare.status is not Status.DIFFER or not could_be_near(bare):
        return False
    return any(each.says_something for each in find_repairs(tester, Trial([bare]), [1], kinds))
