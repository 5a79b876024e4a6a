"""Whether a claim was tested where its sentence says that it holds.

For $|r| > 1$, $\\sum_k r^k = 1 / (1 - r)$.        it agrees only for |r| < 1
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from crosscheck.decide.goals import Relation
from crosscheck.decide.search import Attempt, Tester
from crosscheck.elaborate.reading import SIGNS, SMALLNESS, Unknown
from crosscheck.latex.chains import Link
from crosscheck.latex.integrals import has_limit
from crosscheck.latex.syntax import Node, Number, Terms, names, nodes, spelling, swapped
from crosscheck.outline import Cue
from derivations.evaluate import SampledComparison, Status, Unevaluable
from derivations.evaluate.facts import SIZES
from derivations.evaluate.instance import Instance
from derivations.evaluate.sampler import MAX_INSTANCES, holds
from derivations.shapes import ShapeError, is_scalar
from derivations.tree import Domain, lift, substitute

_INSTANCES = 12
_CONTINUOUS = (Domain.REAL, Domain.POSITIVE, Domain.UNIT)
_STEPS = (Fraction(3, 4), Fraction(7, 2))  # on both sides of 1, where convergence most often ends
_SMALL_BOUNDS = tuple("01234")


def is_shown_in_part(attempt: Attempt) -> bool:
    """Whether a series, a limit or an integral was compared for only some values of its letters."""
    if not isinstance(attempt.outcome, SampledComparison) or not any(map(has_limit, attempt.goal.sides)):
        return False
    ranges = (choice for topic, choice in attempt.reading.choices.items() if topic in (SIGNS, SMALLNESS))
    return attempt.outcome.diverges or any(choice.taken != choice.options[0] for choice in ranges)


def untested_range(tester: Tester, attempt: Attempt) -> str | None:
    """Why an agreement on instances does not show what the sentence says."""
    if not isinstance(attempt.outcome, SampledComparison):
        return None
    if is_shown_in_part(attempt) and tester.env.outline.statement(attempt.reading.chain).says(Cue.UNIVERSAL):
        return "it agrees where it converges, but it is said of every value"
    is_partial = attempt.outcome.diverges or not tester.has_value(*attempt.values)
    if is_partial and _is_defined_only_trivially(tester, attempt):
        return "its sides both have a value only where a letter is 0 or 1"
    if failure := _failure_at_the_start(tester, attempt) or _divergence_in_range(tester, attempt):
        return f"it was not shown for {failure}, which its sentence allows"
    if _fails_at_equal_indices(tester, attempt):
        return "it holds for two different indices, but it is said of all"
    for link in _conditions(tester, attempt):
        with suppress(Unknown, ShapeError, Unevaluable):
            if _is_never_met(tester, attempt, link):
                return f"it agrees only where `{link.left.span.to(link.right.span).of(tester.env.document.text)}` fails"
    return None


def _is_defined_only_trivially(tester: Tester, attempt: Attempt) -> bool:
    """As a limit is that has `x^3` for `x^2`."""
    free = {each for value in attempt.values for each in value.symbols if is_scalar(each) and not each.indices}
    for number in range(MAX_INSTANCES):
        with suppress(Unevaluable):
            (instance := tester.sampler.instance(number)).values(*attempt.values)
            if not any(holds(instance.value(each * each), "=", instance.value(each)) for each in free):
                return False
    return True


def _failure_at_the_start(tester: Tester, attempt: Attempt) -> str | None:
    """Of the range of a count or a lag, as in "for $n \\ge 1$". Instances have larger ones, or keep lags apart."""
    chain = attempt.reading.chain
    others = (each for each in tester.env.outline.in_sentence_of(chain) if each is not chain)
    for link in (link for each in others for link in each.links) if type(attempt.goal) is Relation else ():
        letter, bound = spelling(link.left), spelling(link.right)
        if link.relation in (">", ">=") and bound in _SMALL_BOUNDS:
            first = int(bound) + (link.relation == ">")
            with suppress(ShapeError):
                for value in (each for each in range(first, first + 3) if _fails_at(tester, attempt, letter, each)):
                    return f"{letter} = {value}"
    return None


def _fails_at(tester: Tester, attempt: Attempt, letter: str, value: int) -> bool:
    goal, symbols = attempt.goal, {each for side in attempt.values for each in side.symbols}
    if sizes := {each: lift(value) for each in symbols if each.name == letter and each.domain in SIZES}:
        sides = tuple(substitute(side, sizes) for side in attempt.values)
        return goal.test(sides, tester.sampler).status is Status.DIFFER
    shifted = (each.sub for side in goal.sides for each in names(side) if isinstance(each.sub, Terms))
    lags = [each for index in shifted for each in names(index)][1:]
    swaps: dict[Node, Node] = {
        each: Number(each.span, str(value), Fraction(value)) for each in lags if spelling(each) == letter
    }
    is_elsewhere = sum(spelling(each) == letter for side in goal.sides for each in nodes(side)) > len(swaps)
    if not swaps or is_elsewhere or not attempt.reading.moments:
        return False
    fixed = goal.with_sides(tuple(swapped(side, swaps) for side in goal.sides))
    return tester.again(replace(attempt, goal=fixed)).status is not Status.AGREE


def _fails_at_equal_indices(tester: Tester, attempt: Attempt) -> bool:
    """Two index letters are kept apart, as most texts mean them to be, but not one that says "for all $i, j$"."""
    outline, chain, goal = tester.env.outline, attempt.reading.chain, attempt.goal
    others = [each for each in outline.in_sentence_of(chain) if each is not chain]
    if type(goal) is not Relation or len(others) != 1 or not outline.statement(chain).says(Cue.UNIVERSAL):
        return False
    named = [name for side in others[0].sides for name in names(side)]
    if others[0].links or not attempt.reading.moments or len(named) != 2:
        return False
    written = [name for side in goal.sides for each in names(side) if each.sub for name in names(each.sub)]
    swaps: dict[Node, Node] = {each: named[0] for each in written if each.base == named[-1].base}
    if not swaps or len({each.base for each in written}) < 2:
        return False
    fixed = goal.with_sides(tuple(swapped(side, swaps) for side in goal.sides))
    return tester.again(replace(attempt, goal=fixed)).status is Status.DIFFER


def _divergence_in_range(tester: Tester, attempt: Attempt) -> str | None:
    """Instances on which a series or an integral has no value are left out, which a stated range does not allow."""
    if type(attempt.goal) is not Relation or not any(map(has_limit, attempt.goal.sides)):
        return None
    letters = {each for side in attempt.values for each in side.symbols if each.domain in _CONTINUOUS}
    for letter in sorted(letters, key=lambda each: each.name):
        for value in _allowed_values(tester, attempt, letter.name, is_alone=len(letters) == 1):
            sides = tuple(substitute(side, {letter: lift(value)}) for side in attempt.values)
            found = attempt.goal.test(sides, tester.sampler)
            if found.status is not Status.AGREE or (isinstance(found, SampledComparison) and found.diverges):
                return f"{letter.name} = {value}"
    return None


def _allowed_values(tester: Tester, attempt: Attempt, letter: str, *, is_alone: bool) -> list[Fraction]:
    """Where the sentence says one thing of the letter: that it is above a number, or that it may be anything."""
    outline, chain = tester.env.outline, attempt.reading.chain
    others = [each for each in outline.in_sentence_of(chain) if each is not chain]
    naming = [each for each in others if any(spelling(name) == letter for side in each.sides for name in names(side))]
    if len(naming) != 1 or spelling(naming[0].sides[0]) != letter:
        return []
    match naming[0].links:
        case [Link(relation=">" | ">=", right=Number(value=bound))] if is_alone:
            return [bound + each for each in _STEPS]
        case [] if len(others) == 1 and outline.statement(chain).says(Cue.UNIVERSAL):
            return list(_STEPS)
    return []


def _conditions(tester: Tester, attempt: Attempt) -> Iterator[Link]:
    """The inequalities of its sentence. Any sign is tried unless convergence or convention narrows it."""
    outline, chain = tester.env.outline, attempt.reading.chain
    is_limit = any(map(has_limit, attempt.goal.sides))
    for other in outline.in_sentence_of(chain):
        for link in (each for each in other.links if each.relation[0] in "<>" and other is not chain):
            if is_limit or (len(other.links) == 1 and link.relation == "<" and spelling(link.right) == "0"):
                yield link


def _is_never_met(tester: Tester, attempt: Attempt, condition: Link) -> bool:
    with attempt.reading.aside():
        left, right = map(attempt.reading.top.read, (condition.left, condition.right))
    own = left.symbols | right.symbols
    is_ours = bool(own) and own <= {each for value in attempt.values for each in value.symbols}
    if not is_ours or any(each.domain not in _CONTINUOUS for each in own):
        return False

    def is_met(instance: Instance) -> bool:
        first, second = instance.values(left, right)
        return holds(first, condition.relation, second) and bool(instance.values(*attempt.values))

    for number in range(_INSTANCES):
        with suppress(Unevaluable):
            if is_met(tester.sampler.instance(number)):
                return False
    return True
