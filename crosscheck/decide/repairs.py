"""Searches for the smallest edit under which a claim holds. One that exists is evidence of a slip, and its fix."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from crosscheck.core.claims import Fix
from crosscheck.core.edits import edited
from crosscheck.core.source import Edit, Span
from crosscheck.decide.goals import Goal, Relation, goal_between
from crosscheck.decide.search import Attempt, Tester, Trial
from crosscheck.decide.slips import Slip, SlipKind, slips_in
from crosscheck.decide.slips.side import Side
from crosscheck.elaborate.forms import is_op
from crosscheck.elaborate.reading import Mode
from crosscheck.latex.blanks import printed_tokens
from crosscheck.latex.chains import Chain, Link, formula_chains
from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.syntax import Name, Node, Number, Quotient, Terms, nodes, spelling, swapped
from crosscheck.tex.tokens import LatexError
from derivations.evaluate import Status
from derivations.memo import record
from derivations.tree import Op

_MOST_TRIED = 400  # slips and readings, for one claim
_MOST_ESTIMATING = 25_000  # steps of quadrature and the like, for one claim
_MOST_READINGS = 3
_MEND_SHAPES = (SlipKind.TRANSPOSE, SlipKind.ORDER, SlipKind.BRACKETS, SlipKind.SIBLING, SlipKind.SYMBOL)
_MOST_TELLING = 3  # where more edits than this mend a claim, it says too little to show a slip
_MOST_FIXES = 4
_MOST_READ_BACK = 100_000  # characters, over all the fixes in one formula
_LONGEST_QUOTED = 60


@record
class Repair:
    side: int
    before: Node  # that side as it is printed
    slip: Slip
    attempt: Attempt
    failed: Attempt  # the claim as it is printed, under the same reading
    is_trivial: bool = False  # it empties the claim, or is one of many

    @property
    def widens_a_derivative(self) -> bool:
        """Many write `d/dx a + b` for the derivative of the sum."""
        return self.slip.kind is SlipKind.BRACKETS and has_derivative(self.slip.swaps[0][0])

    @property
    def says_something(self) -> bool:
        """Making the two sides the same text shows nothing: the step may rest on something that we do not know."""
        sides = self.attempt.goal.sides
        is_copy = len(sides) > 1 and spelling(sides[0]) == spelling(sides[1])
        return self.slip.kind < SlipKind.OMISSION and not (is_copy or self.is_trivial or self.cancels)

    @property
    def cancels(self) -> bool:
        """Whether it leaves a bracket such as `(p - p)`, which nobody meant to write."""
        return _self_cancelling(self.attempt.goal.sides[self.side]) > _self_cancelling(self.before)

    @property
    def restores(self) -> bool:
        """Whether it puts back what the other side has. In copying, things are lost more often than added."""
        old, new = self.slip.swaps[0]
        added = Counter(spelling(node) for node in nodes(new) if node is not new) - Counter(map(spelling, nodes(old)))
        other = self.attempt.goal.sides[1 - self.side]
        is_cancelled = isinstance(old, Quotient) and spelling(old.bottom) in added
        return bool(added) and not is_cancelled and added.keys() <= set(map(spelling, nodes(other)))

    @property
    def only_offsets(self) -> bool:
        """Whether it adds or takes away something, to make up for what the other side has lost."""
        old, new = (sum(isinstance(node, (Name, Number)) for node in nodes(each)) for each in self.slip.swaps[0])
        return old != new and not self.restores


def _self_cancelling(side: Node) -> int:
    pairs = (node.items for node in nodes(side) if isinstance(node, Terms) and len(node.items) == 2)
    return sum(spelling(second) == f"-{spelling(first)}" for first, second in pairs)


def find_repairs(
    tester: Tester,
    trial: Trial,
    editable: Sequence[int],
    kinds: Iterable[SlipKind],
    beside: Sequence[Node] = (),
    is_worth_trying: Callable[[SlipKind, Attempt], bool] = lambda *_: True,
) -> list[Repair]:
    """The repairs of the first kind that has any; those that come to the same thing count once."""
    best, goal = trial.best, trial.best.goal
    distinct = _distinct(trial)
    sides = {k: Side(goal.sides[k], (*goal.sides, *beside), best.reading, best.error is not None) for k in editable}
    budget, is_costly = _MOST_TRIED, any(tester.sampler.facts[value].estimated for value in best.values)
    last_step = tester.sampler.estimating + _MOST_ESTIMATING
    for kind in (kind for kind in kinds if not best.error or kind in _MEND_SHAPES):
        if not (readings := [each for each in distinct if is_worth_trying(kind, each)]):
            continue
        for k in editable if kind < SlipKind.SYMBOL or best.error else editable[:1]:
            found: dict[object, Repair] = {}
            for slip in islice(slips_in(sides[k], kind), max(budget, 0)):
                if is_costly and tester.sampler.estimating > last_step:
                    return []
                side = swapped(goal.sides[k], dict(slip.swaps))
                changed = goal.with_sides((*goal.sides[:k], side, *goal.sides[k + 1 :]))
                budget -= len(readings)
                for failed, attempt in islice(_holding(tester, changed, readings), 1):
                    is_trivial = _empties(tester, failed, attempt, slip) or _dodges(tester, failed, attempt)
                    found.setdefault(attempt.values, Repair(k, goal.sides[k], slip, attempt, failed, is_trivial))
            if telling := [repair for repair in found.values() if not repair.is_trivial]:
                likeliest = _likeliest(tester, telling)
                is_one_of_many = (
                    len({each.slip.span.start for each in likeliest}) > _MOST_TELLING and kind is not SlipKind.SIGN
                )
                return [replace(repair, is_trivial=is_one_of_many) for repair in likeliest]
    return []


def _empties(tester: Tester, before: Attempt, mended: Attempt, slip: Slip) -> bool:
    """Whether the edit makes everything cancel, or does away with the very symbol that we know nothing of."""
    kind = slip.kind
    if not isinstance(mended.goal, Relation):
        return False
    if kind is SlipKind.TRANSPOSE and before.reading.arbitrary:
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
    if "0" not in map(spelling, mended.reading.chain.sides) and tester.sampler.is_zero(mended.values[0]):
        return True
    if kind not in (SlipKind.SIBLING, SlipKind.SYMBOL, SlipKind.ACCENT):
        return False
    if _is_circular(mended.goal) and not _is_circular(before.goal):
        return True
    is_gone = all(spelling(slip.swaps[0][0]) != spelling(node) for side in mended.goal.sides for node in nodes(side))
    if is_gone and slip.swaps[1:] and before.reading.arbitrary:
        return True
    kept = {symbol.name for value in mended.values for symbol in value.symbols}
    lost = {symbol.name for value in before.values for symbol in value.symbols} - kept
    return kind is SlipKind.SIBLING and not lost.isdisjoint(before.reading.arbitrary)


def _is_circular(goal: Goal) -> bool:
    """Whether a lone symbol on the left stands on the right too."""
    return isinstance(goal.sides[0], Name) and spelling(goal.sides[0]) in map(spelling, nodes(goal.sides[-1]))


def _dodges(tester: Tester, before: Attempt, mended: Attempt) -> bool:
    """Whether the mended claim has no value where the claim failed, so that it agrees only in degenerate cases."""
    is_comparable = isinstance(mended.goal, Relation) and bool(before.values)
    return is_comparable and not tester.has_value(*mended.values[:2]) and tester.has_value(*before.values[:2])


def _likeliest(tester: Tester, repairs: list[Repair]) -> list[Repair]:
    """Of several, those that give an identity, and do not lean on the normal equations."""
    free = (each for each in repairs if tester.again(each.attempt, Mode.FREE_ESTIMATES).status is Status.AGREE)
    return (repairs[1:] and list(free)) or repairs


def _distinct(trial: Trial) -> list[Attempt]:
    """The readings to mend the claim under: the literal one first, since a repair there owes nothing to meanings."""
    best = trial.best
    plain = [each for each in trial.attempts if each.is_plain and each.fails and (each.values or best.error)]
    plain.sort(key=lambda attempt: -len(attempt.assumed))
    found: dict[object, Attempt] = {}
    for attempt in (best, *plain):
        found.setdefault(attempt.values or attempt.reason, attempt)
    literal = [trial.literal] if trial.literal and trial.literal.fails and trial.literal is not best else []
    return [*literal, *list(found.values())[:_MOST_READINGS]]


def _holding(tester: Tester, goal: Goal, failed: Sequence[Attempt]) -> Iterator[tuple[Attempt, Attempt]]:
    """Each of these failures under whose reading the mended claim holds, with the mended claim."""
    for before in failed:
        with before.reading.aside():
            attempt = tester.attempt(goal, before.reading, before.assumed)
            if attempt.status is Status.AGREE and before.assumed:
                bare = tester.attempt(goal, before.reading)
                attempt = bare if bare.status is Status.AGREE else attempt
        if attempt.status is Status.AGREE:
            yield before, attempt
        if attempt.error and not before.error:  # the edit has broken what conformed
            break


def conforming_fixes(
    tester: Tester, chain: Chain, link: Link, sides: Sequence[Node], conforms: Callable[[Sequence[Node]], bool]
) -> tuple[tuple[Fix, ...], bool]:
    """The edits after which the shapes fit; of those, the one after which the link holds, and whether any does."""
    goal, reading = goal_between(link.left, link.relation, link.right), tester.reading(chain)
    k = int(sides[-1] is link.right)
    side, repairs = Side(sides[-1], chain.sides[:6], reading, is_misshapen=True), []
    for slip in islice(filter(_moves_a_transpose, slips_in(side, SlipKind.TRANSPOSE)), _MOST_TRIED // 4):
        mended = swapped(sides[-1], dict(slip.swaps))
        if conforms([*sides[:-1], mended]):
            changed = goal.with_sides((link.left, mended) if k else (mended, link.right))
            reading = tester.reading(chain)
            attempt = (
                Attempt(changed, reading) if link.relation in ("≈", "∝", "∈") else tester.attempt(changed, reading)
            )
            repairs.append(Repair(k, sides[-1], slip, attempt, attempt))
    holding = [each for each in repairs if each.attempt.status is Status.AGREE and each.says_something]
    return fixes_of(tester, holding[:1] or repairs), bool(holding)


def _moves_a_transpose(slip: Slip) -> bool:
    old, new = map(spelling, slip.swaps[0])
    return old.count("^{-1}") == new.count("^{-1}")


def fixes_of(tester: Tester, repairs: Sequence[Repair]) -> tuple[Fix, ...]:
    """Those repairs whose edited text reads back as the tree that was checked."""
    fixes = [_fix(tester, repair) for repair in repairs[:_MOST_FIXES] if _reads_back(tester, repair)]
    return tuple(fixes) if len(fixes) == len(repairs) or len(fixes) > 1 else ()


def _reads_back(tester: Tester, repair: Repair) -> bool:
    document, edits = tester.env.document, repair.slip.edits
    formula = document.formulas[
        bisect_right(document.formulas, edits[0].span.start, key=lambda each: each.span.start) - 1
    ]
    tester.read_back[formula.span] += formula.span.end - formula.span.start
    if tester.read_back[formula.span] > _MOST_READ_BACK:
        return False
    try:
        chains = formula_chains(formula, printed_tokens(document, formula, edits), tester.env.words)
    except (LatexError, ValueError):
        return False
    wanted = spelling(repair.attempt.goal.sides[repair.side])
    return any(spelling(side) == wanted for chain in chains for side in chain.sides)


def _fix(tester: Tester, repair: Repair) -> Fix:
    text, slip = tester.env.document.text, repair.slip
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
