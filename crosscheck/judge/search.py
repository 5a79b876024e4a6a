"""Tries a claim under each reading that the document allows, the likeliest first, until one holds."""

from __future__ import annotations

import heapq
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from crosscheck.judge.assumptions import Assumptions
from crosscheck.judge.goals import Goal, Outcome, Values
from crosscheck.latex.chains import Chain
from crosscheck.notation.expression import interpret
from crosscheck.notation.mentions import Key
from crosscheck.notation.premises import Construction
from crosscheck.notation.reading import Reading, Standing, Unknown
from crosscheck.notation.scope import Scope
from derivations.evaluate import Sampler, Status
from derivations.shapes import ShapeError
from derivations.tree import SCALAR
from crosscheck.notation.free import IDENTITY_OF_SHAPE
from crosscheck.notation.distributions import LAW_OF_DIMENSION

ASSUMING = "assuming"
_MOST_READINGS = 32
_RANKS = {Standing.ALLOWED: 0, Standing.GUESS: 0, Standing.SLIP: 1, Standing.INHERITED: 2, Standing.HEDGE: 3}
_NOT_THE_AUTHORS = ("use as an entry", "join", "take as a covariance", "raise to the power of", "take log of", "take abs of")
# Other mismatches are often notation: X² as a statistic's name, a vector's law given to one of its entries.
_SURELY_WRONG = ("multiply", "add", "compare", "take exp of", IDENTITY_OF_SHAPE, LAW_OF_DIMENSION)
_TOO_DEEP = "it is nested too deeply"


@dataclass
class Attempt:
    """A claim under one reading."""

    goal: Goal
    reading: Reading
    values: Values = ()
    outcome: Outcome | None = None
    error: Unknown | ShapeError | None = None
    constructions: tuple[Construction, ...] = ()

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
    def departure(self) -> tuple[str, Standing]:
        """The choice that strays furthest from what the text says."""
        taken = [(topic, choice.standing(choice.taken)) for topic, choice in self.reading.choices.items()]
        return max(taken, key=lambda pair: _RANKS[pair[1]], default=("", Standing.ALLOWED))

    @property
    def is_plain(self) -> bool:
        return not _RANKS[self.departure[1]]


@dataclass
class Trial:
    attempts: list[Attempt] = field(default_factory=list)
    held: Attempt | None = None
    complete: bool = True  # False where there were more readings than the budget allows

    @property
    def holds(self) -> bool:
        return self.held is not None and self.held.is_plain

    @property
    def best(self) -> Attempt:
        """The reading to report: the first that has values, or else the first."""
        plain = [attempt for attempt in self.attempts if attempt.is_plain] or self.attempts
        return next((attempt for attempt in plain if attempt.status is Status.DIFFER), plain[0])

    @property
    def is_hedged(self) -> bool:
        """Whether it holds only under something that the text does not say."""
        return self.held is not None and self.held.departure[1] is Standing.HEDGE

    @property
    def fails(self) -> bool:
        return self.held is None and self.best.fails

    @property
    def is_certain(self) -> bool:
        """Whether it fails under every reading, and every symbol's meaning is pinned down."""
        is_open = any(attempt.outcome and attempt.status is Status.UNKNOWN for attempt in self.attempts if attempt.is_plain and not attempt.constructions)
        doubts = self.best.reading.doubts.keys() - (self.best.reading.shaped if self.best.error else ())
        error = self.best.error
        is_notation = isinstance(error, ShapeError) and (error.action not in _SURELY_WRONG or SCALAR in error.shapes or self.best.reading.opaque)
        return self.fails and self.complete and not (is_open or doubts or is_notation)


class Bench:
    """Where the claims of one document are tried."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.sampler = scope, Sampler()
        self.assumptions = Assumptions(self.sampler)

    def reading(self, chain: Chain, asked: Mapping[str, str], unlocked: Key | None = None) -> Reading:
        reading = Reading(self.scope, chain, asked, interpret)
        reading.unlocked = unlocked
        return reading

    def attempt(self, goal: Goal, reading: Reading) -> Attempt:
        attempt = Attempt(goal, reading)
        try:
            attempt.values = reading.conforming(goal.read)
            if any(topic.startswith(ASSUMING) for topic in reading.asked):
                self._assume(attempt)
            attempt.outcome = goal.test(attempt.values, self.sampler)
        except (Unknown, ShapeError) as error:
            is_ours = isinstance(error, ShapeError) and error.action in _NOT_THE_AUTHORS
            attempt.error = Unknown(f"its shapes are unclear: {error}") if is_ours else error.with_traceback(None)
        except RecursionError:
            attempt.error = Unknown(_TOO_DEEP)
        return attempt

    def _assume(self, attempt: Attempt) -> None:
        """Offer each assumption as a choice, and meet those that the reading takes."""
        for assumption in list(self.assumptions.on_offer(attempt.goal, attempt.values, attempt.reading)):
            topic = f"{ASSUMING} {assumption.text}"
            if attempt.reading.choose(topic, ["no", "yes"], {"yes": assumption.standing}) == "yes":
                construction = assumption.make(attempt.constructions)
                if construction is None:
                    attempt.reading.doubt(f"the assumption {assumption.text} could not be modelled")
                else:
                    attempt.constructions += (construction,)
                    attempt.values = tuple(map(construction, attempt.values))

    def trial(self, goal: Goal, chain: Chain, asked: Mapping[str, str] | None = None, unlocked: Key | None = None) -> Trial:
        trial, start = Trial(), dict(asked or {})
        queue: list[tuple[float, int, int, dict[str, str]]] = [(0, 0, 0, start)]
        queued = {frozenset(start.items())}
        tried: set[Values] = set()
        while queue and len(trial.attempts) < _MOST_READINGS:
            cost, depth, _, request = heapq.heappop(queue)
            attempt = self.attempt(goal, self.reading(chain, request, unlocked))
            trial.attempts.append(attempt)
            if attempt.status is Status.AGREE:
                trial.held = attempt if attempt.is_plain else trial.held or attempt
                if attempt.is_plain:
                    return trial
                continue
            if attempt.values in tried:
                continue
            if attempt.values:
                tried.add(attempt.values)
                if not attempt.constructions:
                    self._offer(attempt)
            for topic, choice in attempt.reading.choices.items():
                for option in choice.options[1:] if topic not in request else ():
                    standing, further = choice.standing(option), {**request, topic: option}
                    is_needed = standing is not Standing.GUESS or attempt.status is not Status.DIFFER
                    if is_needed and frozenset(further.items()) not in queued:
                        queued.add(frozenset(further.items()))
                        heapq.heappush(queue, (cost + 1 + _RANKS[standing] / 4, depth + 1, len(queued), further))
        trial.complete = not any(depth < 3 for _, depth, _, _ in queue)
        return trial

    def _offer(self, attempt: Attempt) -> None:
        if not any(topic.startswith(ASSUMING) for topic in attempt.reading.asked):
            try:
                self._assume(attempt)
            except (Unknown, ShapeError):
                return
