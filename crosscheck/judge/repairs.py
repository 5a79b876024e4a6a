"""Searches for the smallest edit under which a claim holds. One that exists is evidence of a slip, and its fix."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from crosscheck.claims import Fix
from crosscheck.edits import edited
from crosscheck.judge.goals import Goal, Relation
from crosscheck.judge.search import Attempt, Bench, Trial
from crosscheck.judge.slips import Kind, Slip, slips_in
from crosscheck.judge.slips.side import Side
from crosscheck.latex.chains import formula_chains
from crosscheck.latex.syntax import Name, Node, nodes, spelling, swapped
from crosscheck.latex.tokens import LatexError
from crosscheck.notation.forms import is_op
from crosscheck.notation.reading import FREE_ESTIMATES
from crosscheck.source import Edit, Span
from derivations.evaluate import Status
from derivations.memo import record
from derivations.tree import Op

_MOST_TRIED = 400  # slips and readings, for one claim
_MOST_READINGS = 3
_MEND_SHAPES = (Kind.TRANSPOSE, Kind.ORDER, Kind.BRACKETS, Kind.SIBLING, Kind.SYMBOL, Kind.STRAY)
_MOST_TELLING = 3  # where more edits than this mend a claim, it says too little to show a slip
_MOST_FIXES = 4
_LONGEST_QUOTED = 60


@record
class Repair:
    side: int
    before: Node  # that side as it is printed
    slip: Slip
    attempt: Attempt
    is_trivial: bool = False  # it empties the claim, or is one of many

    @property
    def is_evidence(self) -> bool:
        """Making the two sides the same text shows nothing: the step may rest on something that we do not know."""
        sides = self.attempt.goal.sides
        is_copy = len(sides) > 1 and spelling(sides[0]) == spelling(sides[1])
        return self.slip.kind < Kind.OMISSION and not is_copy and not self.is_trivial


def find_repairs(
    bench: Bench, trial: Trial, editable: Sequence[int], kinds: Iterable[Kind], beside: Sequence[Node] = ()
) -> list[Repair]:
    """The repairs of the first kind that has any; those that come to the same thing count once."""
    best, goal = trial.best, trial.best.goal
    readings = _distinct(trial)
    sides = {k: Side(goal.sides[k], (*goal.sides, *beside), best.reading, best.error is not None) for k in editable}
    budget = _MOST_TRIED
    for kind in (kind for kind in kinds if not best.error or kind in _MEND_SHAPES):
        for k in editable if kind < Kind.SYMBOL or kind is Kind.STRAY or best.error else editable[:1]:
            found: dict[object, Repair] = {}
            for slip in islice(slips_in(sides[k], kind), max(budget, 0)):
                side = swapped(goal.sides[k], dict(slip.swaps))
                changed = goal.with_sides((*goal.sides[:k], side, *goal.sides[k + 1 :]))
                budget -= len(readings)
                if attempt := _holding(bench, changed, readings):
                    is_trivial = _empties(bench, best, attempt, slip) or _dodges(bench, best, attempt)
                    found.setdefault(attempt.values, Repair(k, goal.sides[k], slip, attempt, is_trivial))
            if telling := [repair for repair in found.values() if not repair.is_trivial]:
                likeliest = _likeliest(bench, telling)
                is_one_of_many = (
                    len({each.slip.span.start for each in likeliest}) > _MOST_TELLING and kind is not Kind.SIGN
                )
                return [replace(repair, is_trivial=is_one_of_many) for repair in likeliest]
    return []


def _empties(bench: Bench, before: Attempt, mended: Attempt, slip: Slip) -> bool:
    """Whether the edit makes everything cancel, or does away with the very symbol that we know nothing of."""
    kind = slip.kind
    if not isinstance(mended.goal, Relation):
        return False
    if kind is Kind.TRANSPOSE and before.reading.doubts:
        # A matrix of which we know nothing may be orthogonal, and one that is a function of parameters, symmetric.
        old, new = slip.swaps[0]
        if before.reading.opaque and isinstance(old, Name) and old.bold and not before.error:
            return True
        survey = before.reading.survey
        is_exchanged = any(
            survey.is_transposition(one) and survey.mention(one.children[0]) and spelling(other).endswith("^{-1}")
            for one, other in ((old, new), (new, old))
        )
        return is_exchanged or any(is_op(value, Op.IDENTITY) for value in mended.values)
    if kind not in (Kind.SIBLING, Kind.SYMBOL, Kind.ACCENT, Kind.STRAY):
        return False
    if _is_circular(mended.goal) and not _is_circular(before.goal):
        return True
    if "0" not in map(spelling, mended.reading.chain.sides) and bench.sampler.is_zero(mended.values[0]):
        return True
    is_gone = all(spelling(slip.swaps[0][0]) != spelling(node) for side in mended.goal.sides for node in nodes(side))
    if is_gone and slip.swaps[1:] and before.reading.doubts:
        return True
    kept = {symbol.name for value in mended.values for symbol in value.symbols}
    lost = {symbol.name for value in before.values for symbol in value.symbols} - kept
    return kind is Kind.SIBLING and any(f"let {name} = ..." in before.reading.doubts.values() for name in lost)


def _is_circular(goal: Goal) -> bool:
    """Whether a lone symbol on the left stands on the right too."""
    return isinstance(goal.sides[0], Name) and spelling(goal.sides[0]) in map(spelling, nodes(goal.sides[-1]))


def _dodges(bench: Bench, before: Attempt, mended: Attempt) -> bool:
    """Whether the mended claim has no value where the claim failed, so that it agrees only in degenerate cases."""
    is_comparable = isinstance(mended.goal, Relation) and bool(before.values)
    return is_comparable and not bench.has_value(*mended.values[:2]) and bench.has_value(*before.values[:2])


def _likeliest(bench: Bench, repairs: list[Repair]) -> list[Repair]:
    """Of several, those that give an identity, and do not lean on the normal equations."""

    def is_identity(attempt: Attempt) -> bool:
        asked = {**attempt.reading.asked, FREE_ESTIMATES: ""}
        return (
            bench.attempt(attempt.goal, bench.reading(attempt.reading.chain, asked), attempt.assumed).status
            is Status.AGREE
        )

    return (repairs[1:] and [repair for repair in repairs if is_identity(repair.attempt)]) or repairs


def _distinct(trial: Trial) -> list[Attempt]:
    plain = [attempt for attempt in trial.attempts if attempt.is_plain and attempt.fails] or [trial.best]
    best = trial.best
    plain.sort(key=lambda attempt: (attempt is not best, -len(attempt.assumed)))
    plain = [attempt for attempt in plain if attempt is best or attempt.values or best.error]
    return list({attempt.values or attempt.reason: attempt for attempt in reversed(plain)}.values())[::-1][
        :_MOST_READINGS
    ]


def _holding(bench: Bench, goal: Goal, failed: Sequence[Attempt]) -> Attempt | None:
    """The mended claim under the first of these readings that makes it hold."""
    for before in failed:
        with before.reading.aside():
            attempt = bench.attempt(goal, before.reading, before.assumed)
        if attempt.status is Status.AGREE:
            return attempt
        if attempt.error and not before.error:  # the edit has broken what conformed
            break
    return None


def fixes_of(bench: Bench, repairs: Sequence[Repair]) -> tuple[Fix, ...]:
    """Those repairs whose edited text reads back as the tree that was checked."""
    fixes = [_fix(bench, repair) for repair in repairs[:_MOST_FIXES] if _reads_back(bench, repair)]
    return tuple(fixes) if len(fixes) == len(repairs) or len(fixes) > 1 else ()


def _reads_back(bench: Bench, repair: Repair) -> bool:
    document, edits = bench.scope.document, repair.slip.edits
    formula = bench.scope.formula_at(edits[0].span.start)
    try:
        chains = formula_chains(formula, document.tokens(formula, edits), bench.scope.words)
    except (LatexError, ValueError):
        return False
    wanted = spelling(repair.attempt.goal.sides[repair.side])
    return any(spelling(side) == wanted for chain in chains for side in chain.sides)


def _fix(bench: Bench, repair: Repair) -> Fix:
    text, slip = bench.scope.document.text, repair.slip
    old = slip.swaps[0][0].span
    around = [
        node.span for node in nodes(repair.before) if node.span.contains(old) and node.span.end - node.span.start > 2
    ]
    old = around[-1] if around and old.end - old.start < 3 else old
    for edit in slip.edits if len(slip.swaps) == 1 else ():
        old = old.to(edit.span)
    inside = [
        Edit(Span(e.span.start - old.start, e.span.end - old.start), e.replacement)
        for e in slip.edits
        if old.contains(e.span)
    ]
    before, after = (" ".join(each.split()) for each in (old.of(text), edited(old.of(text), inside)))
    if len(before) + len(after) > 2 * _LONGEST_QUOTED:
        before, after = (f"{each[:_LONGEST_QUOTED]}…" for each in (before, after))
    places = f", in {len(slip.swaps)} places" * (len(slip.swaps) > 1)
    return Fix(f"write `{after}` for `{before}`{places}", tuple(sorted(slip.edits, key=lambda edit: edit.span)))
