"""Tries a claim under each reading that the document allows, the likeliest first, until one holds."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from crosscheck.judge.assumptions import Assumption, Assumptions
from crosscheck.judge.goals import Goal, Outcome, Values
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Group, Name, Node, Number, Product, Scripted, names, nodes, spelling
from crosscheck.notation.distributions import LAW_OF_DIMENSION
from crosscheck.notation.expression import interpret
from crosscheck.notation.forms import is_op
from crosscheck.notation.free import IDENTITY_OF_SHAPE
from crosscheck.notation.glossary import FUNCTIONS
from crosscheck.notation.mentions import Key
from crosscheck.notation.premises import Construction
from crosscheck.notation.reading import (
    FREE_ESTIMATES,
    SOLVING,
    Reading,
    Standing,
    Unknown,
    is_anonymous,
    is_unknown_size,
)
from crosscheck.notation.scope import Scope
from crosscheck.notation.symbols import IN_A_DEFINITION
from derivations.evaluate import Sampler, Status
from derivations.shapes import ShapeError
from derivations.tree import ONE, SCALAR, ZERO, Expr, Op, walk

_MOST_READINGS = 20
_MOST_ASSUMED = 3
_STRAYING = {Standing.ALLOWED: 0, Standing.GUESS: 0, Standing.SLIP: 1, Standing.INHERITED: 2, Standing.HEDGE: 3}
# Mismatches that come of how we read, and not of what the author wrote.
_NOT_THE_AUTHORS = ("use as an entry", "join", "take as a covariance", "raise to the power of", "take log of")
# Other mismatches are often notation: X² as a statistic's name, a vector's law given to one of its entries.
_SURELY_WRONG = ("multiply", "add", "compare", "join", "take exp of", IDENTITY_OF_SHAPE, LAW_OF_DIMENSION)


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
        return next((attempt for attempt in plain if attempt.status is Status.DIFFER), plain[0])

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
            return not _may_be_notation(error, reading) and reading.doubts.keys() <= reading.shaped
        unassuming = (
            attempt
            for attempt in self.attempts
            if attempt.is_plain and not attempt.assumed and not attempt.goal.needs_null
        )
        return not reading.doubts and not any(each.outcome and each.status is Status.UNKNOWN for each in unassuming)


def _is_unsized_identity(node: Expr) -> bool:
    """As in `tr(I)`, where nothing makes it conform."""
    return is_op(node, Op.IDENTITY) and is_anonymous(node.children[0])


def _joins_matrices(error: ShapeError) -> bool:
    """Vectors are often listed loosely, but blocks of known sizes must fit."""
    sizes = [size for shape in error.shapes for size in shape]
    return error.action == "join" and ONE not in sizes and not any(map(is_unknown_size, walk(sizes)))


def _may_be_notation(error: ShapeError, reading: Reading) -> bool:
    if error.action not in _SURELY_WRONG or SCALAR in error.shapes or reading.opaque:
        return True
    inside = [node for side in reading.chain.sides for node in nodes(side)]
    # Outside a density, exp may act entry by entry, or be the exponential of a matrix.
    if error.action == "take exp of" and not any(spelling(node) == "\\pi" for node in inside):
        return True
    # Some write a bold 1 for the identity.
    has_square = error.action == "add" and any(rows is columns for rows, columns in error.shapes)
    if has_square and any(isinstance(node, Number) and node.bold and node.value == 1 for node in inside):
        return True
    # A lone parameter in brackets may be the argument of a matrix, as in `V(\\theta)`.
    later_factors = (item for node in inside if isinstance(node, Product) for item in pairwise(node.items))
    if any(_is_argument(before, item) for before, item in later_factors):
        return True
    sizes = [size for shape in error.shapes for size in shape]
    # The sizes of groups may add up to a size that has a letter of its own.
    if any(symbol.indices for size in sizes for symbol in size.symbols):
        return True
    return any(not is_unknown_size(size) and any(map(is_unknown_size, size.symbols)) for size in sizes)


def _is_argument(before: Node, item: Node) -> bool:
    is_lone = isinstance(item, Group) and item.bracket == "(" and isinstance(item.body, Name)
    return is_lone and isinstance(before, Name | Scripted) and not _is_operator(before)


def _is_operator(node: Node) -> bool:
    return any(name.base in FUNCTIONS and not name.bold for name in names(node))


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
            if outcome.status is Status.DIFFER and any(map(_is_unsized_identity, walk(attempt.values))):
                raise Unknown("the text does not give the size of an identity matrix")
            attempt.outcome = outcome
        except ShapeError as error:
            is_ours = (
                (error.action in _NOT_THE_AUTHORS and not _joins_matrices(error))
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
                return
            # Assumptions that contradict each other, or that together leave nothing to compute, are tried alone.
            left_out = [each for each in group if each not in attempt.assumed or attempt.status is Status.UNKNOWN]
            for each in left_out if group is allowed else ():
                alone = self._under(plain, [each])
                if not alone.assumed:
                    plain.reading.doubt(f"the assumption {each.text} could not be modelled")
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
