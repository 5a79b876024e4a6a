"""Tries a claim under each reading that the document allows, the likeliest first, until one holds."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from crosscheck.judge.assumptions import Assumption, Assumptions
from crosscheck.judge.goals import Goal, Outcome, Relation, Values
from crosscheck.judge.mismatches import comes_of_our_reading, is_plain_to_see, may_be_notation
from crosscheck.latex.chains import Chain
from crosscheck.notation.candidates import THE_MODEL
from crosscheck.notation.defined import IN_A_DEFINITION
from crosscheck.notation.expression import interpret
from crosscheck.notation.forms import is_op
from crosscheck.notation.mentions import Key
from crosscheck.notation.premises import Construction
from crosscheck.notation.reading import (
    FREE_ESTIMATES,
    SOLVING,
    Reading,
    Standing,
    Unknown,
    is_anonymous,
)
from crosscheck.notation.scope import Scope
from crosscheck.notation.symbols import DEFINED
from derivations.evaluate import Sampler, Status, Unevaluable
from derivations.evaluate.numbers import NOT_WHOLE
from derivations.memo import cached_property
from derivations.shapes import ShapeError
from derivations.tree import ONE, SCALAR, ZERO, Expr, Num, Op, walk

_MOST_READINGS = 20
_MOST_ASSUMED = 3
UNMODELLED = "could not be modelled"
_STRAYING = {Standing.ALLOWED: 0, Standing.GUESS: 0, Standing.SLIP: 1, Standing.INHERITED: 2, Standing.HEDGE: 3}


@dataclass
class Attempt:
    """A claim under one reading and some assumptions."""

    goal: Goal
    reading: Reading
    values: Values = ()
    outcome: Outcome | None = None
    error: Unknown | ShapeError | None = None
    assumed: Mapping[Assumption, Construction] = field(default_factory=dict)

    @property
    def status(self) -> Status:
        return self.outcome.status if self.outcome else Status.UNKNOWN

    @property
    def fails(self) -> bool:
        return self.status is Status.DIFFER or isinstance(self.error, ShapeError)

    @property
    def reason(self) -> str:
        return self.outcome.reason if self.outcome else str(self.error)

    @cached_property
    def standing(self) -> Standing:
        """That of whatever strays furthest from what the text says."""
        taken = [choice.standing(choice.taken) for choice in self.reading.choices.values()]
        worst = max((*taken, *(each.standing for each in self.assumed)), key=_STRAYING.__getitem__, default=None)
        return worst if worst and _STRAYING[worst] else Standing.ALLOWED

    @property
    def is_plain(self) -> bool:
        return self.standing is Standing.ALLOWED


@dataclass
class Trial:
    attempts: list[Attempt] = field(default_factory=list)
    held: Attempt | None = None
    complete: bool = True  # False where likely readings were left untried

    @property
    def holds(self) -> bool:
        return self.held is not None and self.held.is_plain

    @property
    def is_hedged(self) -> bool:
        """Whether it holds only under something that the text does not say."""
        return self.held is not None and self.held.standing is Standing.HEDGE

    @property
    def best(self) -> Attempt:
        """The reading to report: the first that has values, or else the first."""
        plain = [attempt for attempt in self.attempts if attempt.is_plain] or self.attempts
        # Definitions are set aside only where they cannot be read.
        as_defined = [each for each in plain if DEFINED not in each.reading.asked and each.fails]
        differing = (
            each for each in (as_defined if plain[0].outcome or as_defined else plain) if each.status is Status.DIFFER
        )
        return next(differing, plain[0])

    @property
    def fails(self) -> bool:
        return self.held is None and self.best.fails and self.best.is_plain

    @property
    def is_certain(self) -> bool:
        """Whether it fails under every reading, and every symbol's meaning is pinned down."""
        if not self.fails or not self.complete:
            return False
        error, reading = self.best.error, self.best.reading
        if isinstance(error, ShapeError):
            is_pinned = reading.doubts.keys() <= reading.shaped and not any(map(_may_conform, self.attempts))
            return (is_pinned or is_plain_to_see(error, reading)) and not may_be_notation(error, reading)
        unassuming = (
            attempt
            for attempt in self.attempts
            if attempt.is_plain and not attempt.assumed and not attempt.goal.needs_null
        )
        if reading.doubts or _has_a_loose_end(self.best):
            return False
        return not any(each.outcome and each.status is Status.UNKNOWN for each in unassuming)


def _may_conform(attempt: Attempt) -> bool:
    """Whether a reading that the text allows, and that guesses at no shape, does better than the likeliest."""
    choices = attempt.reading.choices
    is_a_guess = any(each.standing(each.taken) is not Standing.ALLOWED for each in choices.values())
    if is_a_guess or DEFINED in attempt.reading.asked:
        return False
    is_another_model = any(topic.startswith(THE_MODEL) for topic in attempt.reading.asked)
    if isinstance(attempt.error, ShapeError):
        # A count that we made a number would pass for the author's example.
        has_numbers = any(isinstance(size, Num) and size != ONE for shape in attempt.error.shapes for size in shape)
        is_no_better = is_another_model or has_numbers or SCALAR in attempt.error.shapes
        return not is_no_better and may_be_notation(attempt.error, attempt.reading)
    return attempt.outcome is not None


def _has_a_loose_end(attempt: Attempt) -> bool:
    """Whether a free symbol is on one side only. Words may tie it to the others, as a row is tied to its matrix."""
    if not isinstance(attempt.goal, Relation) or not attempt.reading.unrelated:
        return False
    left, right = ({symbol.name for symbol in value.symbols} for value in attempt.values[:2])
    return not attempt.reading.unrelated.isdisjoint({*left ^ right, *(name.lower() for name in left ^ right)})


def _has_an_unsized_identity(value: Expr) -> bool:
    """As in `tr(I)`, where nothing makes it conform."""
    inside = walk([value]) if any(map(is_anonymous, value.symbols)) else ()
    return any(is_op(node, Op.IDENTITY) and is_anonymous(node.children[0]) for node in inside)


class Bench:
    """Where the claims of one document are tried."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.sampler = scope, Sampler()
        self.assumptions = Assumptions(self.sampler)

    def reading(self, chain: Chain, asked: Mapping[str, str] | None = None, unlocked: Key | None = None) -> Reading:
        return Reading(self.scope, chain, asked or {}, interpret, unlocked)

    def attempt(
        self, goal: Goal, reading: Reading, assumed: Mapping[Assumption, Construction] | None = None
    ) -> Attempt:
        attempt = Attempt(goal, reading, assumed=assumed or {})
        try:
            attempt.values = reading.conforming(goal.read)
            for construction in attempt.assumed.values():
                attempt.values = tuple(map(construction, attempt.values))
            outcome = goal.test(attempt.values, self.sampler)
            if outcome.status is Status.DIFFER and any(map(_has_an_unsized_identity, attempt.values)):
                raise Unknown("the text does not give the size of an identity matrix")
            attempt.outcome = outcome
        except ShapeError as error:
            is_ours = (
                comes_of_our_reading(error)
                or bool(attempt.values)
                or IN_A_DEFINITION in getattr(error, "__notes__", ())
            )
            attempt.error = Unknown(f"its shapes are unclear: {error}") if is_ours else error.with_traceback(None)
        except Unknown as error:
            attempt.error = error.with_traceback(None)
        except RecursionError:
            attempt.error = Unknown("it is nested too deeply")
        return attempt

    def trial(
        self, goal: Goal, chain: Chain, asked: Mapping[str, str] | None = None, unlocked: Key | None = None
    ) -> Trial:
        trial, start = Trial(), dict(asked or {})
        queue: list[tuple[float, int, dict[str, str]]] = [(0, 0, start)]
        queued = {frozenset(start.items())}
        seen: set[object] = set()
        for _ in range(_MOST_READINGS):
            if not queue:
                break
            cost, _, request = heapq.heappop(queue)
            plain = self.attempt(goal, self.reading(chain, request, unlocked))
            if (result := plain.values or plain.reason) in seen and plain.status is not Status.AGREE:
                continue
            seen.add(result)
            for attempt in (plain, *self._assuming(plain)):
                trial.attempts.append(attempt)
                if attempt.status is Status.AGREE and not self._is_vacuous(attempt):
                    if attempt.is_plain:
                        return replace(trial, held=attempt)
                    trial.held = min(trial.held or attempt, attempt, key=lambda each: _STRAYING[each.standing])
            for topic, option, standing in _alternatives(plain):
                further = {**request, topic: option}
                if frozenset(further.items()) not in queued:
                    queued.add(frozenset(further.items()))
                    heapq.heappush(queue, (cost + 1 + _STRAYING[standing] / 4, len(queued), further))
        trial.complete = not queue or queue[0][0] > 2
        return trial

    def has_value(self, *values: Expr) -> bool:
        """On the first instance, which is the most generic."""
        with suppress(Unevaluable):
            self.sampler.instance(0).values(*values)
            return True
        return False

    def _is_vacuous(self, attempt: Attempt) -> bool:
        """A reading that strays from the text explains nothing if it is far-fetched, or makes both sides zero."""
        if (
            attempt.standing is Standing.INHERITED
            and len(attempt.reading.asked.keys() - {SOLVING, FREE_ESTIMATES}) + len(attempt.assumed) > 2
        ):
            return True
        is_solved_moment = any(attempt.reading.moments) and not attempt.assumed and SOLVING in attempt.reading.asked
        is_far = attempt.standing is Standing.SLIP or (attempt.standing is Standing.HEDGE and is_solved_moment)
        strays = is_far and len(attempt.values) == 2 and ZERO not in attempt.values
        return strays and self.sampler.is_zero(attempt.values[0])

    def _assuming(self, plain: Attempt) -> Iterator[Attempt]:
        """What holds under some assumptions holds under them all, so they are tried together: first the text's own."""
        if plain.outcome is None or plain.status is Status.AGREE:
            return
        try:
            offered = list(self.assumptions.on_offer(plain.goal, plain.values, plain.reading))
        except (Unknown, ShapeError):
            return
        allowed = [each for each in offered if each.standing is Standing.ALLOWED]
        groups = [allowed] * bool(allowed) + [
            [*allowed, each] for each in offered if each not in allowed
        ] * plain.is_plain
        for group in groups:
            attempt = self._under(plain, group)
            if attempt.status is Status.AGREE:
                attempt = self._with_fewest(plain, attempt)
            if (attempt.assumed and len(attempt.assumed) <= _MOST_ASSUMED) or attempt.status is not Status.AGREE:
                yield attempt
            if attempt.status is Status.AGREE:
                if len(attempt.assumed) > _MOST_ASSUMED:
                    plain.reading.doubt("it rests on more assumptions than are followed at once")
                return
            # Assumptions that contradict each other, or that together leave nothing to compute, are tried alone.
            left_out = [each for each in group if each not in attempt.assumed or attempt.status is Status.UNKNOWN]
            for each in left_out if group is allowed else ():
                alone = self._under(plain, [each])
                if not alone.assumed or alone.reason == NOT_WHOLE:  # it ties sizes in a way that ours seldom meet
                    plain.reading.doubt(f"the assumption {each.text} {UNMODELLED}")
                yield alone

    def _under(self, plain: Attempt, group: Sequence[Assumption]) -> Attempt:
        made: dict[Assumption, Construction] = {}
        for assumption in group:
            if construction := assumption.make(tuple(made.values())):
                made[assumption] = construction
        return self.attempt(plain.goal, plain.reading, made)

    def _with_fewest(self, plain: Attempt, held: Attempt) -> Attempt:
        for assumption in list(held.assumed):
            if len(held.assumed) > 1:
                fewer = self._under(plain, [each for each in held.assumed if each is not assumption])
                held = fewer if fewer.status is Status.AGREE else held
        return held


def _alternatives(attempt: Attempt) -> Iterator[tuple[str, str, Standing]]:
    """The options that the attempt's reading passed over."""
    for topic, choice in attempt.reading.choices.items():
        for option in (
            choice.options[1:] if topic not in attempt.reading.asked and attempt.status is not Status.AGREE else ()
        ):
            if choice.standing(option) is not Standing.GUESS or attempt.status is not Status.DIFFER:
                yield topic, option, choice.standing(option)
