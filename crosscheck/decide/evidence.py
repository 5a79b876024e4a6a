"""What shows that a failure is the author's mistake."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from crosscheck.bind.models import ModelForm
from crosscheck.core.outcomes import Support
from crosscheck.decide.calculus import fails_for_every_value, has_only_numbers, is_worked_out_wrongly
from crosscheck.decide.case import Case
from crosscheck.decide.doubts import doubts_about, strangers_in, unknowns_in
from crosscheck.decide.generality import is_said_in_general
from crosscheck.decide.goals import Relation
from crosscheck.decide.nearness import could_be_near, could_tell, is_a_copying_slip, is_near_miss
from crosscheck.decide.repairs import Repair, find_repairs
from crosscheck.decide.search import Attempt, Trial
from crosscheck.decide.slips import SlipKind
from crosscheck.decide.unrelated import are_tied
from crosscheck.elaborate.reading import FreeLetterDoubt
from crosscheck.latex.chains import Link
from crosscheck.latex.syntax import Name, Number, nodes
from crosscheck.outline import Cue, Kind
from derivations.evaluate import Status
from derivations.memo import record
from derivations.shapes import is_scalar

# Slips that no condition on the symbols explains away.
_TELLING = (SlipKind.SIGN, SlipKind.TRANSPOSE, SlipKind.POWER)
_LARGEST_IN_A_FORMULA = 9  # a larger number is an example's
# Another number or symbol makes up for many a slip elsewhere in the row.
_MAKING_UP = (SlipKind.DEGREES, SlipKind.NUMBER, SlipKind.SYMBOL)
_IN_MATRICES = (ModelForm.MATRIX, ModelForm.BLOCKS)
_LIKELY = tuple(kind for kind in SlipKind if kind <= SlipKind.SIBLING)


@record
class Weighing:
    attempt: Attempt  # the failure to report
    support: frozenset[Support] = frozenset()
    repairs: Sequence[Repair] = ()
    doubts: tuple[str, ...] = ()

    @property
    def is_no_accident(self) -> bool:
        """Many edits can hit one number, or make a term vanish under an assumption, a definition or a law."""
        if not self.repairs or self.repairs[0].slip.kind in _MAKING_UP or self.repairs[0].slip.swaps[1:]:
            return False
        mended = self.repairs[0].attempt
        is_plain = not mended.assumed and not any(fact.scope for fact in mended.reading.uses)
        return is_plain and (not mended.values or any(value.symbols for value in mended.values))


def weigh(
    case: Case,
    trial: Trial,
    editable: Sequence[int],
    *,
    link: Link | None = None,
    kinds: Sequence[SlipKind] = _LIKELY,
    may_be_closed: bool = True,
    is_sandwiched: bool = False,
) -> Weighing:
    """`kinds` are the slips whose undoing would be a near miss."""
    best = trial.best
    support: set[Support] = set()
    if may_be_closed and _is_closed(case, trial, link):
        support |= {Support.CLOSED, Support.CORROBORATED}  # the passage takes these back if it does not bear them out
    support |= {Support.GENERAL} if may_be_closed and _is_general(case, trial, link) else set()
    support |= {Support.NUMBERS} if has_only_numbers(best) else set()
    unknowns = tuple(islice(unknowns_in(best), 1))
    if not (support or is_sandwiched or could_be_near(best)):
        return Weighing(best, doubts=unknowns)
    if doubt := next(doubts_about(case, trial, link, is_sandwiched=is_sandwiched), None):
        # No search for repairs could outweigh it.
        return Weighing(best, doubts=(doubt,) if support else unknowns or (doubt,))
    telling = [kind for kind in kinds if kind in _TELLING or not case.statement.has_unread_condition]
    beside = (*case.chain.sides[:6], *(case.follows.premise.sides if case.follows else ()))
    is_likely = bool(support) or is_sandwiched
    tried = list(SlipKind) if is_likely and kinds is _LIKELY else kinds
    repairs = find_repairs(case.tester, trial, editable, tried, beside, lambda *of: is_likely or could_tell(*of))
    if repairs and _raises_a_variable(repairs[0]) and case.env.said_nearby(Cue.BINARY):
        return Weighing(best, doubts=("a variable may have only the values 0 and 1",))
    if repairs and repairs[0].widens_a_derivative:
        return Weighing(best, doubts=("a derivative may reach over the terms after it",))
    is_a_step = link is not None and link is not case.chain.links[0]
    is_telling = bool(repairs) and repairs[0].slip.kind in telling and all(each.says_something for each in repairs)
    is_a_copy = is_sandwiched and bool(repairs) and is_a_copying_slip(repairs[0])
    if is_a_copy or (is_telling and is_near_miss(repairs[0], is_a_step=is_a_step)):
        support.add(Support.NEAR_MISS)
    # Alone, a sandwich is as often a row in a notation of its own, such as a lag operator.
    support |= {Support.SANDWICH} if support and is_sandwiched else set()
    if unknowns and not support:
        return Weighing(best, doubts=unknowns)
    return Weighing(repairs[0].failed if repairs else best, frozenset(support), repairs)


def _raises_a_variable(repair: Repair) -> bool:
    is_of_a_member = any(isinstance(each, Name) and each.sub and not each.accents for each in repair.slip.swaps[0])
    return repair.slip.kind is SlipKind.POWER and is_of_a_member


def _is_general(case: Case, trial: Trial, link: Link | None) -> bool:
    reading = trial.best.reading
    is_an_equation = link is not None and link.relation == "=" and not link.note
    is_in_doubt = not all(isinstance(each, FreeLetterDoubt) for each in reading.doubts)
    has_meanings = reading.opaque or is_in_doubt or any(each.scope and each.is_meaning for each in reading.uses)
    is_naming = any(isinstance(side, Name) for side in trial.best.goal.sides) and bool(strangers_in(trial.best))
    return is_an_equation and not is_naming and trial.best.fails and not has_meanings and is_said_in_general(case)


def _is_closed(case: Case, trial: Trial, link: Link | None) -> bool:
    """Whether a fact accounts for every symbol, and the claim fails under each reading that those facts allow."""
    best = trial.best
    if best.status is not Status.DIFFER or best is trial.literal or not trial.is_complete or best.reading.doubts:
        return False
    if case.statement.has_unread_condition or case.statement.kind is Kind.DEFINES or (link and link.note):
        return False
    is_open = any(
        each.is_plain and not each.assumed and each.outcome and each.status is Status.UNKNOWN for each in trial.attempts
    )
    if is_open and not best.goal.needs_null:
        return False
    is_a_step = link is not None and link is not case.chain.links[0]
    if isinstance(best.goal, Relation) and any(
        isinstance(node, Number) and _is_measured(node) for side in best.goal.sides for node in nodes(side)
    ):
        return False  # an example's numbers have been put in
    model = best.reading.model
    # With no index and no matrix, a model's letters may be data or random variables.
    is_a_regression = (
        model is not None and bool(model.data) and (bool(model.response.slots) or model.form in _IN_MATRICES)
    )
    return (
        (is_a_regression and not best.reading.arbitrary)
        or (is_a_step and _has_one_unknown(best))
        or fails_for_every_value(best, case.tester.sampler)
        or (is_worked_out_wrongly(best, case.tester.sampler) and _has_free_letters(case, best))
    )


def _is_measured(number: Number) -> bool:
    return number.value.denominator > 1 or number.value > _LARGEST_IN_A_FORMULA


def _has_free_letters(case: Case, attempt: Attempt) -> bool:
    return not case.statement.says(Cue.AT_A_POINT) and not are_tied(case, attempt.goal.sides[1:])


def _has_one_unknown(attempt: Attempt) -> bool:
    """A step between two formulas in one and the same letter can rest on no relation between letters."""
    if not isinstance(attempt.goal, Relation) or attempt.reading.uses:
        return False
    left, right = (value.symbols for value in attempt.values[:2])
    return left == right and len(left) == 1 and all(is_scalar(each) and not each.indices for each in left)
