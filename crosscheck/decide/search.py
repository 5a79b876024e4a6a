"""Tests a claim under the passage's reading, then under the other readings that the text allows, then literally."""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from crosscheck.algebra.abstraction import Abstraction
from crosscheck.algebra.equations import Equations
from crosscheck.algebra.notation import Variant
from crosscheck.algebra.step import abstraction_for
from crosscheck.bind.environment import Environment
from crosscheck.bind.mentions import Key
from crosscheck.core.outcomes import Fact, Source
from crosscheck.core.source import Span
from crosscheck.decide.assumptions import Assumption, Assumptions
from crosscheck.decide.goals import Goal, GoalResult, Probability, Proportion, Relation, Values
from crosscheck.elaborate.constructions import Construction
from crosscheck.elaborate.expression import interpret
from crosscheck.elaborate.forms import is_op
from crosscheck.elaborate.reading import OF_VALUES, Mode, Reading, Standing, Unknown, Unworkable, is_anonymous
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.syntax import Matrix, nodes, spelling
from derivations.evaluate import Sampler, Status, Unevaluable
from derivations.evaluate.numbers import DIVIDES_BY_ZERO, NOT_WHOLE
from derivations.memo import cached_property
from derivations.shapes import ShapeError
from derivations.tree import Expr, Op, walk

_MOST_READINGS = 16
_MOST_ASSUMED = 3
_SAME_WORKING = 2500  # characters
_ZERO = re.compile(r"0(?:_.*)?")
_MOST_ESTIMATING = 90_000  # steps of quadrature and the like, after which no other reading is begun
_STRAYING = {Standing.ALLOWED: 0, Standing.FALLBACK: 0, Standing.UNUSUAL: 1, Standing.INHERITED: 2, Standing.GUESS: 3}


@dataclass
class Attempt:
    """A claim under one reading and some assumptions."""

    goal: Goal
    reading: Reading
    values: Values = ()
    outcome: GoalResult | None = None
    error: Unknown | ShapeError | None = None
    assumed: Mapping[Assumption, Construction] = field(default_factory=dict)

    @property
    def status(self) -> Status:
        return self.outcome.status if self.outcome else Status.UNKNOWN

    @property
    def fails(self) -> bool:
        return self.status is Status.DIFFER or isinstance(self.error, ShapeError) or self.is_undefined

    @property
    def is_undefined(self) -> bool:
        """Whether it has no value on any data, as on dividing by a sum of deviations."""
        return self.outcome is not None and self.outcome.reason == DIVIDES_BY_ZERO and type(self.goal) is Relation

    @property
    def reason(self) -> str:
        return self.outcome.reason if self.outcome else str(self.error)

    @cached_property
    def standing(self) -> Standing:
        """That of whatever strays furthest from what the text says."""
        taken = [choice.standing(choice.taken) for choice in self.reading.choices.values()]
        taken += [Standing.GUESS for fact in self.reading.uses if fact.source is Source.GUESS]
        worst = max((*taken, *(each.standing for each in self.assumed)), key=_STRAYING.__getitem__, default=None)
        return worst if worst and _STRAYING[worst] else Standing.ALLOWED

    @property
    def is_plain(self) -> bool:
        return self.standing is Standing.ALLOWED

    @property
    def faults(self) -> list[Span]:
        """The refuted rows that it uses."""
        return [*self.reading.faults, *(each.fault for each in self.assumed if each.fault)]


@dataclass
class Trial:
    attempts: list[Attempt] = field(default_factory=list)
    held: Attempt | None = None
    literal: Attempt | None = None  # with every symbol arbitrary, where the passage gives some a meaning
    is_vacuous: bool = False  # it agrees under assumptions that make both sides zero
    is_complete: bool = True  # False where likely readings were left untried

    @property
    def holds(self) -> bool:
        return self.held is not None and self.held.is_plain

    @property
    def best(self) -> Attempt:
        """The reading to report: the first that has values, or else the first."""
        plain = [attempt for attempt in self.attempts if attempt.is_plain] or self.attempts
        literal = [self.literal] if self.literal and not plain[0].fails else []
        return next((each for each in (*plain, *literal) if each.status is Status.DIFFER), plain[0])

    @property
    def fails(self) -> bool:
        return self.held is None and self.best.fails


class Tester:
    """Where the claims of one document are tested."""

    def __init__(self, env: Environment) -> None:
        self.env, self.sampler = env, Sampler()
        self.assumptions = Assumptions(self.sampler)
        self.equations = Equations(env)
        self.read_back: Counter[Span] = Counter()  # for each formula, the characters parsed again to check its fixes
        self._readings: list[Reading] = []

    def reading(
        self, chain: Chain, mode: Mode = Mode.PLAIN, asked: Mapping[str, str] | None = None, unlocked: Key | None = None
    ) -> Reading:
        self._readings.append(reading := Reading(self.env, chain, asked or {}, interpret, mode, unlocked))
        return reading

    def release(self) -> None:
        """The readings so far have done their work."""
        while self._readings:
            self._readings.pop().release()

    def attempt(
        self, goal: Goal, reading: Reading, assumed: Mapping[Assumption, Construction] | None = None
    ) -> Attempt:
        attempt = Attempt(goal, reading, assumed=assumed or {})
        try:
            if isinstance(reading, Abstraction):
                attempt.values, attempt.outcome = reading.tested(goal.sides, goal.relation)
                return attempt
            attempt.values = reading.conforming(goal.read)
            for construction in attempt.assumed.values():
                attempt.values = tuple(map(construction, attempt.values))
            outcome = goal.test(attempt.values, self.sampler)
            if outcome.status is Status.DIFFER and any(map(_has_an_unsized_identity, attempt.values)):
                raise Unknown("the text does not give the size of an identity matrix")
            attempt.outcome = outcome
        except ShapeError as error:
            attempt.error = Unknown(f"its shapes are unclear: {error}") if attempt.values else _detached(error)
        except Unknown as error:
            attempt.error = _detached(error)
        except RecursionError:
            attempt.error = Unknown("it is nested too deeply")
        return attempt

    def again(self, attempt: Attempt, mode: Mode = Mode.PLAIN, other: Mapping[str, str] | None = None) -> Attempt:
        """The same attempt, in another mode or with some other options."""
        before = attempt.reading
        if isinstance(before, Abstraction):  # it has no meanings to vary
            return attempt
        asked = {topic: choice.taken for topic, choice in before.choices.items()} | dict(other or {})
        reading = self.reading(before.chain, before.mode | mode, asked, before.unlocked)
        return self.attempt(attempt.goal, reading, {} if Mode.LITERAL in mode else attempt.assumed)

    def trial(self, goal: Goal, chain: Chain, mode: Mode = Mode.PLAIN, unlocked: Key | None = None) -> Trial:
        trial = self._search(goal, chain, mode, unlocked)
        if trial.held and trial.holds:
            return self._without_meanings(trial, goal, chain) if self.is_idly_zero(trial.held) else trial
        trial = self._with_literal(trial, goal, chain)
        trial = trial if trial.holds else self._with_algebra(trial, goal, chain)
        return trial if trial.holds else self._with_numbers(trial, goal, chain)

    def is_idly_zero(self, held: Attempt) -> bool:
        """Whether both sides are zero as they are read, though the text does not bring them to 0."""
        goal, reading = held.goal, held.reading
        if type(goal) is not Relation or goal.relation != "=" or isinstance(reading, Abstraction):
            return False
        return self.sampler.is_zero(held.values[0]) and not _comes_to_zero(reading.chain, self.env)

    def _without_meanings(self, trial: Trial, goal: Goal, chain: Chain) -> Trial:
        """A step that its meanings leave nothing of is better shown without them."""
        reading = abstraction_for(self.equations, chain, goal.sides, goal.relation, None)
        readings = [self.reading(chain, Mode.LITERAL)] * (not any(map(has_derivative, goal.sides))) + [reading]
        attempts = (self.attempt(goal, each) for each in readings if each)
        holding = (each for each in attempts if each.status is Status.AGREE and each.is_plain)
        return replace(trial, held=next((each for each in holding if not self.is_idly_zero(each)), trial.held))

    def _with_numbers(self, trial: Trial, goal: Goal, chain: Chain) -> Trial:
        """A step that shows no sign of arrays, and makes no sense for them, is about numbers."""
        last, survey = trial.literal or trial.best, self.env.survey
        if type(goal) is not Relation or not last.error or not last.reading.has_arrays:
            return trial
        parts = [node for side in goal.sides for node in nodes(side)]
        if any(isinstance(each, Matrix) or survey.is_transposition(each) for each in parts):
            return trial
        is_literal = not any(map(has_derivative, goal.sides))
        mode = Mode.NUMBERS | (Mode.LITERAL if is_literal else Mode.PLAIN)
        attempt = self._with_what_is_fixed(self.attempt(goal, self.reading(chain, mode)))
        holds = attempt.status is Status.AGREE and attempt.is_plain and not attempt.reading.has_arrays
        return replace(trial, held=attempt) if holds else trial

    def _with_algebra(self, trial: Trial, goal: Goal, chain: Chain) -> Trial:
        """A step that could not be read in full may hold whatever its symbols mean."""
        best = trial.best
        is_open = best.reading.opaque or best.reading.doubts or best.reading.arbitrary or best.error
        is_read_in_full = best.fails and not is_open
        if is_read_in_full or type(goal) not in (Relation, Probability, Proportion) or goal.relation not in ("=", "∝"):
            return trial
        reading = abstraction_for(self.equations, chain, goal.sides, goal.relation, self.assumptions.previous)
        if reading is None:
            return trial
        # Where every symbol had a value, only an equation of the text can add anything.
        is_followed = best.status is Status.DIFFER and not (best.reading.opaque or best.reading.doubts)
        if is_followed and not (
            reading.rules or best.reading.moments or reading.reader.variant is Variant.EULERS_NUMBER
        ):
            return trial
        attempt = self.attempt(Relation(goal.sides, goal.relation), reading)
        if attempt.status is Status.AGREE:
            return trial if attempt.faults and trial.held else replace(trial, held=attempt)
        # Why it has no meaning is still why it is undecided, unless one small edit mends it.
        reading.doubts = dict(best.reading.doubts) if best.fails else {}
        reading.doubt(best.reason or "it is read with no meaning for its symbols", getattr(best.error, "settle", ""))
        is_no_better = (best.fails and best.error) or (is_followed and not reading.rules)
        return trial if is_no_better else replace(trial, attempts=[*trial.attempts, attempt])

    def _with_literal(self, trial: Trial, goal: Goal, chain: Chain) -> Trial:
        has_meanings = any(attempt.reading.uses for attempt in trial.attempts)
        # What is taken literally varies with nothing, so its derivative would be zero.
        if trial.holds or not has_meanings or type(goal) is not Relation or any(map(has_derivative, goal.sides)):
            return trial
        literal = self._with_what_is_fixed(self.attempt(goal, self.reading(chain, Mode.LITERAL)))
        is_identity = literal.status is Status.AGREE and literal.is_plain
        return replace(trial, held=literal if is_identity else trial.held, literal=literal)

    def has_value(self, *values: Expr) -> bool:
        """On the first instance, which is the most generic."""
        with suppress(Unevaluable):
            self.sampler.instance(0).values(*values)
            return True
        return False

    def _search(self, goal: Goal, chain: Chain, mode: Mode, unlocked: Key | None) -> Trial:
        trial = Trial()
        queue: list[tuple[float, int, dict[str, str]]] = [(0, 0, {})]
        queued: set[frozenset[tuple[str, str]]] = {frozenset()}
        seen: set[object] = set()
        hopeless: set[int] = set()  # the requests that would only meet the same error again
        last_step = self.sampler.estimating + _MOST_ESTIMATING
        for _ in range(_MOST_READINGS):
            if not queue:
                break
            if self.sampler.estimating > last_step:
                return replace(trial, is_complete=False)
            cost, number, request = heapq.heappop(queue)
            if number in hopeless:
                continue
            plain = self.attempt(goal, self.reading(chain, mode, request, unlocked))
            if (result := plain.values or plain.reason) in seen and plain.status is not Status.AGREE:
                continue
            seen.add(result)
            if isinstance(plain.error, Unworkable) and not request:
                return Trial([plain])
            for attempt in (plain, *self._assuming(plain)):
                trial.attempts.append(attempt := self._with_what_is_fixed(attempt))
                if attempt.status is Status.AGREE and self._is_vacuous(attempt):
                    trial.is_vacuous |= attempt.is_plain
                elif attempt.status is Status.AGREE:
                    if attempt.is_plain:
                        return replace(trial, held=attempt)
                    trial.held = min(trial.held or attempt, attempt, key=lambda each: _STRAYING[each.standing])
            for topic, option, standing in _alternatives(plain):
                further = {**request, topic: option}
                if frozenset(further.items()) not in queued:
                    queued.add(frozenset(further.items()))
                    heapq.heappush(queue, (cost + 1 + _STRAYING[standing] / 4, len(queued), further))
                    if topic in OF_VALUES and plain.error and not plain.values:
                        hopeless.add(len(queued))
        trial.is_complete = not queue or queue[0][0] > 2
        return trial

    def _with_what_is_fixed(self, attempt: Attempt) -> Attempt:
        """An agreement rests on a guess if it needs something to be a constant that may as well be random."""
        reading = attempt.reading
        if attempt.status is not Status.AGREE or not (reading.fixed_in_doubt and reading.moments):
            return attempt
        if self.again(attempt, Mode.ALL_RANDOM).status is Status.AGREE:
            return attempt
        names = " and ".join(reading.fixed_in_doubt)
        is_one = len(reading.fixed_in_doubt) == 1
        settle = f"{names} is a constant" if is_one and "(" not in names else ""
        guess = Assumption(Fact(f"{names} {'is' if is_one else 'are'} not random"), lambda _: None, settle=settle)
        return replace(attempt, assumed={**attempt.assumed, guess: lambda value: value})

    def _is_vacuous(self, attempt: Attempt) -> bool:
        """A reading that strays from the text explains nothing if it is far-fetched, or makes both sides zero."""
        if attempt.standing is Standing.INHERITED and len(attempt.reading.asked) + len(attempt.assumed) > 2:
            return True
        is_strained = not attempt.is_plain or bool(attempt.assumed)
        is_open = len(attempt.values) == 2 and "0" not in map(spelling, attempt.reading.chain.sides)
        return is_strained and is_open and self.sampler.is_zero(attempt.values[0])

    def _assuming(self, plain: Attempt) -> Iterator[Attempt]:
        """What holds under some assumptions holds under them all, so they are tried together: first the text's own."""
        if plain.outcome is None or plain.status is Status.AGREE:
            return
        try:
            offered = list(self.assumptions.on_offer(plain.goal, plain.values, plain.reading))
        except (Unknown, ShapeError):
            return
        allowed = [each for each in offered if each.standing is Standing.ALLOWED]
        others = [[*allowed, each] for each in offered if each not in allowed and plain.is_plain]
        for group in filter(None, (allowed, *others)):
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
                is_unmet = not alone.assumed or alone.reason == NOT_WHOLE  # or it ties sizes as ours seldom are
                if is_unmet and (each.is_supposed or (each.fact.span and self.env.passage.contains(each.fact.span))):
                    plain.reading.doubt(f"it is not known what follows from {each.fact.content}")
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


def _comes_to_zero(chain: Chain, env: Environment) -> bool:
    """In this chain, or in one nearby that goes on from the same first side."""
    near = env.outline.chains_between(chain.span.start - _SAME_WORKING, chain.span.end + _SAME_WORKING)
    same = (each for each in near if spelling(each.sides[0]) == spelling(chain.sides[0]))
    links = (link for each in (chain, *same) for link in each.links if link.relation in EQUALS)
    return any(_ZERO.fullmatch(spelling(side)) for link in links for side in (link.left, link.right))


def _detached(error: Unknown | ShapeError) -> Unknown | ShapeError:
    """Its frames would refer back to the attempt, and keep all that they hold until the next search for cycles."""
    error.__context__ = None
    return error.with_traceback(None)


def _has_an_unsized_identity(value: Expr) -> bool:
    """As in `tr(I)`, where nothing makes it conform."""
    inside = walk([value]) if any(map(is_anonymous, value.symbols)) else ()
    return any(is_op(node, Op.IDENTITY) and is_anonymous(node.children[0]) for node in inside)


def _alternatives(attempt: Attempt) -> Iterator[tuple[str, str, Standing]]:
    """The options that the attempt's reading passed over."""
    for topic, choice in attempt.reading.choices.items() if attempt.status is not Status.AGREE else ():
        for option in choice.options[1:] if topic not in attempt.reading.asked else ():
            if choice.standing(option) is not Standing.FALLBACK or attempt.status is not Status.DIFFER:
                yield topic, option, choice.standing(option)
