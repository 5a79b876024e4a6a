"""The check of one claim about a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Fact, Source, Support, Untested
from crosscheck.core.source import Span
from crosscheck.probability.processes.excuses import (
    condition_needed,
    is_a_special_case,
    is_closed,
    is_wrong_throughout,
    may_have_lost_an_equation,
    may_have_moved_on,
    rests_on_the_unknown,
    with_plain_errors,
)
from crosscheck.probability.processes.polynomials import ONE, Polynomial, Variable, combined, variable_of
from crosscheck.probability.processes.problem import ProcessInstance, ProcessProblem
from crosscheck.probability.processes.reading import AUTOCORRELATION
from crosscheck.probability.processes.words import Say
from crosscheck.probability.slips import LawRepair, repairs
from crosscheck.probability.space import shown
from crosscheck.probability.terms import LawOp, UndefinedTerm, Unread
from derivations.names import plain

# Characters of prose between a model and a claim that it refutes: without a small edit that mends it, and with one.
_AT_HAND, _IN_SIGHT = 350, 1500
_MOST_REPAIRS = 40


def judged(readings: Sequence[ProcessProblem], span: Span, *, may_refute: bool) -> Check | None:
    """It holds if it does under one of the readings, and is wrong only if it is under all."""
    if readings[0].has_moments and any(
        each.head.letter in readings[0].stated.irregular for each in readings[0].equations
    ):
        return None
    for problem in readings:
        if all(each.agrees for each in problem.instances):
            message = "it agrees with the value that is computed from the model"
            return Check(span, _rule(problem), Agrees(message), uses=_uses(problem))
    if not may_refute or may_have_moved_on(readings[0]):
        return None
    witnesses = []
    for problem in readings:
        failure = next((each for each in problem.instances if each.differs), None)
        if failure is None or problem.is_ambiguous or not is_wrong_throughout(problem):
            return None
        if (condition := condition_needed(problem, failure)) is not None:
            reason = f"it holds if {condition}, and no statement of that was found here"
            return Check(span, _rule(problem), Untested(reason)) if condition else None
        closed = (each for each in (failure, with_plain_errors(problem, failure)) if each and is_closed(problem, each))
        if may_have_lost_an_equation(problem) or not (witness := next(closed, None)):
            return None
        witnesses.append(witness)
    return _refutation(readings[0], witnesses[0], span)


def _rule(problem: ProcessProblem) -> Rule:
    return Rule.MOMENT if problem.has_moments else Rule.ALGEBRA


def _uses(problem: ProcessProblem) -> tuple[Fact, ...]:
    setting, world = problem.model.setting, problem.instances[0].world
    letters = problem.letters.union(*(each.letters for each in problem.equations))
    starts = [each for letter in sorted(letters) for each in problem.model.starts.get(letter, ())]
    spans = [each.sides[0].span.to(each.sides[1].span) for each in (*problem.equations, *starts)]
    spans += [problem.meaning.source.span] if problem.meaning and problem.meaning.source else []
    definitions = problem.glossary.definitions
    spans += [definitions[name][0].span for name in sorted(world.constants.explained & definitions.keys())]
    uses = [setting.fact(setting.quoted(span), span.start) for span in spans]
    for letter in sorted(letters - problem.model.equations.keys()) if problem.has_moments else ():
        if places := problem.stated.places.get(letter):
            uses.append(setting.fact(f"what is stated of {plain(letter)}", max(each.span.start for each in places)))
    for name in sorted(world.constants.explained - definitions.keys() - {*problem.stated.meanings, "\\pi"}):
        uses.append(Fact(f"{plain(name)} is the moment that its letters suggest", Source.CONVENTION))
    if not starts and any(each.is_recursive for each in problem.equations):
        begins = "is stationary" if world.variant.origin is None else "starts from a constant at time 0"
        uses.append(Fact(f"the series {begins}", Source.CONVENTION))
    return tuple(uses)


def _refutation(problem: ProcessProblem, failure: ProcessInstance, span: Span) -> Check | None:
    setting, uses = problem.model.setting, _uses(problem)
    first = min((fact.span.start for fact in uses if fact.span), default=setting.place)
    distance = len(setting.outline.prose.between(first, setting.place))
    repair = _repair(problem)
    is_near = distance < _IN_SIGHT if repair else distance < _AT_HAND and _is_plain(problem, failure)
    may_be_special = distance > _AT_HAND or Say.SPECIAL.is_in(setting.words_since(first))
    if not is_near or (may_be_special and is_a_special_case(problem, failure)):
        return None
    since = setting.sentence.start if problem.meaning or repair else setting.outline.prose.sentence(first).start
    if Say.ALTERED.is_in(setting.words_since(since)) and not problem.meaning:
        return None
    if problem.model.notation.partials and AUTOCORRELATION in problem.left.spelling:
        return None  # it may be the partial one
    data = tuple(_data(failure))
    values = tuple(zip(("left side", "right side"), _values(failure), strict=True))
    where = f"for {', '.join(map(' = '.join, data))}, " if 0 < len(data) < 7 else ""
    subject = f"`{setting.quoted(problem.left.span)}`"
    subject = problem.meaning.words.format(subject) if problem.meaning else subject
    message = f"{where}{subject} is {values[0][1]}, and the right side is {values[1][1]}"
    support = {Support.CLOSED}
    if repair:
        message += "; it is right with " + repair.slip.value.format(f"`{setting.quoted(repair.span).lstrip('+- ')}`")
        support.add(Support.NEAR_MISS)
    outcome = Differs(message, support)
    return Check(
        span, _rule(problem), outcome, Evidence(data, values), fault=repair.span if repair else None, uses=uses
    )


def _is_plain(problem: ProcessProblem, failure: ProcessInstance) -> bool:
    """Whether a failure that no small edit mends leaves little room for a misreading."""
    model = problem.model
    has_rival = any(each.head.letter == rival.head.letter for each in problem.equations for rival in model.rivals)
    is_a_rewriting = failure.is_random and not failure.claim.operators
    is_unlike = is_a_rewriting and any(each.differences > 1 for each in problem.instances)
    return not (has_rival or is_unlike or problem.is_truncated or rests_on_the_unknown(problem))


def _repair(problem: ProcessProblem) -> LawRepair | None:
    def holds(instance: ProcessInstance, repair: LawRepair) -> bool:
        same = (each for each in repairs(instance.claim) if (each.slip, each.span) == (repair.slip, repair.span))
        return any(_agrees(instance, each) for each in same)

    first, *others = problem.instances
    written = (each for each in repairs(first.claim) if problem.right.span.contains(each.span))
    found = (each for each in islice(written, _MOST_REPAIRS) if _agrees(first, each))
    return next((each for each in found if all(holds(other, each) for other in others)), None)


def _agrees(instance: ProcessInstance, repair: LawRepair) -> bool:
    with suppress(Unread, UndefinedTerm):
        return ProcessInstance.of(repair.claim, instance.world, instance.tolerance).agrees
    return False


def _named(variable: Variable) -> str:
    letter, index = variable
    return plain(f"{letter}_{{{','.join(map(str, index))}}}" if index else letter)


def _data(failure: ProcessInstance) -> Iterator[tuple[str, str]]:
    world = failure.world
    yield from ((plain(name), shown(value)) for name, value in (*world.constants.drawn.items(), *world.indices.items()))
    for key, value in world.chosen.items():
        if ONE in key:
            yield f"E({_named(key[0])} | {', '.join(letter for letter, _ in key[2:])})", shown(value)
            continue
        if key[2:]:
            yield f"E({' '.join(map(_named, key))})", shown(value)
            continue
        names = ", ".join(map(_named, dict.fromkeys(key)))
        operator = "Cov" if len(set(key)) == 2 else "Var" if key[1:] else "E"
        yield names if key[0][0] in world.equations else f"{operator}({names})", shown(value)


def _values(failure: ProcessInstance) -> list[str]:
    """Random sides are given in the variables that the right side has, if they can be."""
    if not failure.is_random:
        return [shown(side.get(ONE, 0)) for side in (failure.left, failure.right)]
    world, written = failure.world, failure.claim.args[1].find(LawOp.APPLY)
    forms = {_named(variable_of(each)): Polynomial.of(world.unchecked(each)).affine for each in written}
    found = []
    for side in (failure.left, failure.right):
        slopes = world.regression(side, list(forms.values()))[0][:-1]
        rest = combined([(1, side), *((-b, each) for b, each in zip(slopes, forms.values(), strict=True))])
        found.append(_sum([*zip(forms, slopes, strict=True), *((_named(each), b) for each, b in rest.items())]))
    return found


def _sum(parts: Sequence[tuple[str, float]]) -> str:
    terms = [f"{shown(weight)} {name}".strip() for name, weight in parts if abs(weight) > 1e-9]
    return " + ".join([*terms[:5], *["…"] * bool(terms[5:])]).replace("+ -", "- ") or "0"
