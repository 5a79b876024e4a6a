"""A slip that shows whatever the symbols mean: one small edit makes the step an identity.

    \\frac{(n-k)p - k(1-p)}{p(1-p)} = \\frac{n - k}{p(1-p)}        the `p` of `np` is lost

Some fact that we have missed could do what the edit does: `p = 1`, say. But a fact is used throughout a row, and a slip
is made at one place. So the edit counts only if both rows still have each symbol that it touches. And it must leave
alone all that is not followed in full, such as the argument of an unknown function.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import isclose

from crosscheck.algebra.abstraction import Abstraction
from crosscheck.algebra.compare import Compared
from crosscheck.algebra.dots import is_left_out
from crosscheck.algebra.step import abstraction_for, failing_variants
from crosscheck.algebra.terms import Term, Unfollowed, is_followed_in_full
from crosscheck.bind.bindings import Premise
from crosscheck.bind.mentions import applications
from crosscheck.core.outcomes import Support
from crosscheck.decide import long_steps
from crosscheck.decide.case import Case
from crosscheck.decide.doubts import doubts_in_words
from crosscheck.decide.evidence import Weighing
from crosscheck.decide.goals import Goal, Relation
from crosscheck.decide.nearness import (
    changed_parts,
    copies_a_transpose,
    is_a_name,
    leaves,
    swaps_two_indices,
    widens_a_sum,
)
from crosscheck.decide.repairs import Repair
from crosscheck.decide.search import Attempt
from crosscheck.decide.slips import Slip, SlipKind, slips_in
from crosscheck.decide.slips.side import Side
from crosscheck.decide.unrelated import is_in_unrelated_letters
from crosscheck.latex.chains import Link
from crosscheck.latex.commands import ARROW
from crosscheck.latex.syntax import (
    Name,
    Node,
    Number,
    Quotient,
    Related,
    Signed,
    names,
    nodes,
    spelling,
    swapped,
    terms,
)
from crosscheck.outline import Cue, Kind
from derivations.evaluate import Status
from derivations.memo import cached_property, entity

_MOST_TRIED, _MOST_IN_EVENTS = 200, 40  # each edit of an event has to be solved anew
_MOST_CHAINS = 40  # that follow, in which a symbol may be explained
_LATER = 6  # rows in which a lost symbol may come back
_FEWEST_ON_A_SIDE, _FEWEST_IN_ALL = 2, 7  # symbols and numbers in what a step rearranges
_FEWEST_IN_AN_IDENTITY = 4  # on each side of an equation that stands alone, which may be one to solve
_KINDS = tuple(kind for kind in SlipKind if kind < SlipKind.OMISSION)
_IN_AN_IDENTITY = (SlipKind.SIGN, SlipKind.POWER, SlipKind.INDEX)
_NOT_IN_AN_OPENING = (SlipKind.DEGREES, SlipKind.BRACKETS, SlipKind.LOST_FACTOR, SlipKind.SYMBOL)
_IN_MATRICES = (SlipKind.SIGN, SlipKind.FACTOR, SlipKind.TRANSPOSE, SlipKind.ACCENT, SlipKind.NUMBER, SlipKind.ORDER)
_OF_A_SYMBOL = (SlipKind.SYMBOL, SlipKind.SIBLING, SlipKind.ACCENT)

_Edit = tuple[int, Slip, Goal]  # the side, its slip, and the step without it


def _derived_from(case: Case, k: int) -> Premise | None:
    return case.follows.premise if k == 0 and case.follows else None


def abstract_failure(case: Case, k: int) -> Attempt | None:
    """Link `k` with no meaning for its symbols, if it then fails narrowly enough for one edit to mend it."""
    link, previous = case.chain.links[k], _derived_from(case, k)
    goal = Relation((link.left, link.right))
    reading = abstraction_for(case.tester.equations, case.near, goal.sides, "=", previous)
    if (
        reading is None
        or sum("\\pi" in _symbols(side) for side in goal.sides) == 1  # its value may have been put in
        or any(not rule.new.names for rule in reading.rules)
        or next(doubts_in_words(case, goal.sides), None)
    ):
        return None
    failed = Attempt(goal, reading, outcome=reading.compared(goal.sides, "="))
    return failed if failed.status is Status.DIFFER else None


def miscopy(case: Case, k: int, failed: Attempt, editable: Sequence[int], *, is_sandwiched: bool) -> Weighing | None:
    """The slip that accounts for the `abstract_failure` of link `k`."""
    link, goal, reading = case.chain.links[k], failed.goal, failed.reading
    assert isinstance(reading, Abstraction)
    # An equation from further back may itself be the wrong one, or be meant loosely.
    previous = case.follows.premise.place if k == 0 and case.follows else None
    is_far = not is_sandwiched and any(rule.place != previous for rule in reading.rules)
    # Where another side is zero, so are these, with any factor.
    is_zero = any(spelling(side) == "0" for side in case.near.sides if side not in goal.sides)
    is_renewed = k == 0 and case.statement.kind is not Kind.ASSERTS and case.chain.lead != ARROW
    if (
        is_renewed
        and is_a_name(link.left, reading.survey)
        and any(rule.is_for(reading.reader.side(link.left)) for rule in reading.rules)
    ):
        return None  # a second formula for a name is as often a second definition
    search = _Search(case, link, reading, failed, case.chain.sides[k + 2 : k + 2 + _LATER], k == 0, is_sandwiched)
    found = None if is_far or is_zero else next(search.repairs([1] if k == 0 and reading.rules else editable), None)
    repair = found or (next(search.turned_terms(editable), None) if k else None)
    if repair is None and k and not (reading.rules or is_zero):
        repair = next(search.in_a_long_step(editable), None)
        if repair is None and is_in_unrelated_letters(case, link, reading) and reading.always_differs(goal.sides):
            return Weighing(failed, frozenset({Support.UNRELATED}))
    if repair is None or repair.widens_a_derivative or not reading.always_differs(goal.sides):
        return None
    is_sure = is_sandwiched or (found is not None and not (reading.rules or k == 0))
    support = {Support.NEAR_MISS if is_sure else Support.NEARLY_FOLLOWS, *[Support.SANDWICH] * is_sandwiched}
    return Weighing(failed, frozenset(support), [repair])


def turned_sign(case: Case, k: int, editable: Sequence[int]) -> Weighing | None:
    """A sign that shows once the notation is what convention makes it, as in `P(X > a) = 1 + F_X(a)`."""
    link = case.chain.links[k]
    goal = Relation((link.left, link.right))
    for reading in failing_variants(case.tester.equations.notation(case.near), goal.sides):
        failed = Attempt(goal, reading, outcome=reading.compared(goal.sides, "="))
        repair = next(_Search(case, link, reading, failed, (), False, False).turned_terms(editable), None)
        if repair and not link.loose and not next(doubts_in_words(case, goal.sides), None):
            return Weighing(failed, frozenset({Support.NEARLY_FOLLOWS}), [repair])
    return None


@entity
class _Search:
    case: Case
    link: Link
    reading: Abstraction
    failed: Attempt
    later: Sequence[Node]  # the rows that follow
    is_opening: bool
    is_sandwiched: bool  # the rows before and after agree, so no fact was needed here

    def repairs(self, editable: Sequence[int]) -> Iterator[Repair]:
        if self.is_sandwiched or self._could_tell(changed_parts(*self.failed.goal.sides)):
            kinds = _IN_MATRICES if self.reading.notation.has_matrices else _KINDS
            edits = filter(self._keeps_what_is_unknown, self._edits(editable, self._kinds(kinds), self._is_a_slip))
            yield from filter(self._says_something, self._holding(edits))

    def turned_terms(self, editable: Sequence[int]) -> Iterator[Repair]:
        """Hardly any fact turns the sign of one term among several, even where the step is not followed in full."""
        assert isinstance(self.failed.outcome, Compared)
        left, right = self.failed.outcome.sides
        edits = () if isclose(left, -right) else self._edits(editable, [SlipKind.SIGN], _turns_a_term)
        for repair in self._holding(edits):
            before, after = self.reading.terms(repair.attempt.goal.sides)
            sides = repair.attempt.goal.sides
            is_renamed = self.reading.reader.variant is not None and spelling(sides[0]) != spelling(sides[1])
            # In an event, a symmetric law does turn a sign.
            is_rewritten = (is_renamed or _moves_a_term(*sides)) and not self.case.statement.says(Cue.SYMMETRIC)
            yield from [repair] * (before is not after or is_rewritten)

    def in_a_long_step(self, editable: Sequence[int]) -> Iterator[Repair]:
        sides, reading = self.failed.goal.sides, self.reading
        kinds = self._kinds(_KINDS) if long_steps.is_long(sides) else ()
        edits = self._edits(editable, kinds, lambda k, slip: long_steps.is_likely(slip, sides[k], reading))
        return (each for each in self._holding(edits) if long_steps.tells(each, reading))

    def _edits(
        self, editable: Sequence[int], kinds: Sequence[SlipKind], is_likely: Callable[[int, Slip], bool]
    ) -> Iterator[_Edit]:
        goal, reading = self.failed.goal, self.reading
        changed = changed_parts(*goal.sides)
        sides = {k: Side(goal.sides[k], (*goal.sides, *self.later[:1]), reading, is_misshapen=False) for k in editable}
        slips = (
            (k, slip)
            for kind in kinds
            for k in editable
            for slip in slips_in(sides[k], kind)
            if any(part.span.overlaps(slip.swaps[0][0].span) for part in changed[k]) and is_likely(k, slip)
        )
        for k, slip in islice(slips, _MOST_IN_EVENTS if reading.notation.same_events else _MOST_TRIED):
            side = swapped(goal.sides[k], dict(slip.swaps))
            yield k, slip, goal.with_sides((self.link.left, side) if k else (side, self.link.right))

    def _holding(self, edits: Iterable[_Edit]) -> Iterator[Repair]:
        for k, slip, mended in edits:
            found = self.reading.mended(mended.sides)
            if found and found.status is Status.AGREE and any(found.sides):
                attempt = Attempt(mended, self.reading, outcome=found)
                yield Repair(k, self.failed.goal.sides[k], slip, attempt, self.failed)

    def _keeps_what_is_unknown(self, edit: _Edit) -> bool:
        k, _, mended = edit
        with suppress(Unfollowed, RecursionError):
            changed = self.reading.unknown_parts(mended.sides)[k] ^ self._unknown[k]
            return not changed or (self.is_sandwiched and not any(map(is_left_out, changed)))
        return False

    @cached_property
    def _unknown(self) -> list[set[Term]]:
        return self.reading.unknown_parts(self.failed.goal.sides)

    def _could_tell(self, changed: Sequence[Sequence[Node]]) -> bool:
        fewest = _FEWEST_IN_AN_IDENTITY if self.link.loose or self._stands_alone else 0
        parts = [part for side in changed for part in side]
        with suppress(Unfollowed):
            is_followed = all(is_followed_in_full(self.reading.reader.side(part)) for part in parts)
            return is_followed and all(sum(map(leaves, side)) >= fewest for side in changed)
        return False

    @property
    def _stands_alone(self) -> bool:
        return self.is_opening and not self.reading.rules

    def _kinds(self, kinds: Sequence[SlipKind]) -> Sequence[SlipKind]:
        if self.is_sandwiched:
            return _KINDS
        unlikely = {SlipKind.POWER} if self.case.env.said_nearby(Cue.BINARY) else set()
        unlikely.update(_NOT_IN_AN_OPENING if self.is_opening else ())
        return [each for each in kinds if each not in unlikely and (each in _IN_AN_IDENTITY or not self._stands_alone)]

    def _is_a_slip(self, k: int, slip: Slip) -> bool:
        """Whether both rows go on using the symbols that it touches, so that no value has been put in for them."""
        old, new = slip.swaps[0]
        if slip.kind is SlipKind.ORDER and not isinstance(old, Quotient):
            return False
        if widens_a_sum(slip) or swaps_two_indices(slip) or is_a_name(self.failed.goal.sides[k], self.reading.survey):
            return False
        if self.is_sandwiched:
            return True
        if any(name is old for name, _ in applications(self.failed.goal.sides[k])):  # it may be a function
            return False
        own, other = (_symbols(side) for side in self.failed.goal.sides[:: -1 if k else 1])
        own |= {each for row in self.later for each in _symbols(row)} if k else set()
        put_in, taken_out = _symbols(new) - _symbols(old), _symbols(old) - _symbols(new)
        if slip.kind in (SlipKind.POWER, SlipKind.LOST_FACTOR) and not put_in:
            put_in = _symbols(new)
            if any(each.base.isupper() for each in names(new)):  # it may be a projection, or an indicator
                return False
        is_used_here = self.reading.rules or put_in <= other
        return (
            not slip.swaps[1:]
            and put_in <= own
            and bool(is_used_here)
            and (taken_out <= other or taken_out <= other | self._strangers(k))
        )

    def _strangers(self, k: int) -> set[str]:
        """The symbols of a side that the passage has nowhere else, and so has given no meaning."""
        env = self.case.env
        own = [each for each in env.survey.mentions(self.failed.goal.sides[k]) if each.key not in env.seen]
        chains = env.outline.chains_between(self.case.chain.span.start, env.passage.end) if own else []
        counts = Counter(each.key for chain in chains[:_MOST_CHAINS] for each in env.mentions_in(chain))
        return {spelling(each.name) for each in own if counts[each.key] == 1}

    def _says_something(self, repair: Repair) -> bool:
        mended = repair.attempt.goal.sides
        if self.is_sandwiched:
            # Where the other symbol is all that the row changes, it is the point of the row.
            return repair.slip.kind not in _OF_A_SYMBOL or _in_order(mended[0]) != _in_order(mended[1])
        left, right = self.reading.terms(mended)
        if repair.cancels or left is right:
            return False
        if repair.slip.kind is SlipKind.TRANSPOSE and self.reading.notation.has_matrices:
            return copies_a_transpose(repair)
        sizes = [sum(map(leaves, parts)) for parts in changed_parts(*mended)]
        if self.reading.rules:
            earlier = self.case.follows.premise.sides if self.case.follows else ()
            is_a_variant = self.is_opening and spelling(mended[repair.side]) in map(spelling, earlier)
            return sizes[repair.side] >= _FEWEST_IN_AN_IDENTITY and not is_a_variant
        return min(sizes) >= _FEWEST_ON_A_SIDE and sum(sizes) >= _FEWEST_IN_ALL


def _turns_a_term(_side: int, slip: Slip) -> bool:
    (old, new), *others = slip.swaps
    return not others and isinstance(old, Signed) and isinstance(new, Signed) and new.sign in ("+", "-")


def _moves_a_term(*sides: Node) -> bool:
    """Across the relation of an event, as from `P(X + Y < z)` to `P(X < z - Y)`."""
    one, other = ([len(terms(each.items[0])) for each in nodes(side) if isinstance(each, Related)] for side in sides)
    return len(one) == len(other) and one != other


def _in_order(side: Node) -> list[str]:
    return [spelling(each) for each in nodes(side) if isinstance(each, (Name, Number))]


def _symbols(node: Node) -> set[str]:
    return set(map(spelling, names(node)))
