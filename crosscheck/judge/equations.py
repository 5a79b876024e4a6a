"""An equation that opens a chain: an identity, a consequence of the one before, or a condition."""

from __future__ import annotations

from crosscheck.claims import Claim, Rule
from crosscheck.judge.case import Case
from crosscheck.judge.definitions import formula_claim
from crosscheck.judge.goals import Relation, goal_between
from crosscheck.judge.search import Trial
from crosscheck.judge.slips import Kind
from crosscheck.judge.suspects import settle_by_position
from crosscheck.judge.verdicts import assumed
from crosscheck.latex.chains import Link
from crosscheck.latex.commands import ARROW
from crosscheck.latex.syntax import BigOperator, Listing, names, nodes, spelling
from crosscheck.notation.mentions import is_ones
from crosscheck.notation.models import Form
from crosscheck.notation.ranges import operator_range
from crosscheck.notation.reading import ESTIMATE, FREE_ESTIMATES, SOLVING, Standing
from crosscheck.notation.scope import Head, head_of
from crosscheck.notation.statements import is_number, premise_of
from crosscheck.notation.sums import unbound_letters
from crosscheck.notation.symbols import is_primitive
from derivations.evaluate import Status, is_random


def equation_claim(case: Case, k: int) -> Claim:
    link = case.chain.links[k]
    head = head_of(link.left, case.scope.survey) if k == 0 else None
    if head and head.arguments is None and is_primitive(head.mention, case.frame):
        head = None
    trial = derived_trial(case, k, head)
    claim = _verdict(case, k, head, trial)
    if claim.verdict.holds and case.follows and case.chain.lead:
        for before, side in zip(case.follows.premise.sides, case.chain.sides, strict=False):
            settle_by_position(case.context, case.chain, before, side)
    return claim


def _verdict(case: Case, k: int, head: Head | None, trial: Trial) -> Claim:
    link = case.chain.links[k]
    if head and (trial.held or case.is_derived or not is_number(link.right)):
        return formula_claim(case, head, trial)
    if trial.held and not trial.is_hedged:
        return case.held(trial, link.right.span, link.left.span)
    if head or is_condition(case, k, trial) or _is_a_special_design(case, link):
        return _condition(case, link, trial)
    if trial.held:
        return case.held(trial, link.right.span, link.left.span)
    if trial.fails and (claim := _refutation(case, link, trial)):
        return claim
    is_supposed = case.mood.assumes and (trial.fails or not case.chain.formula.display)
    if is_supposed or (trial.fails and (case.is_solving or case.is_antecedent or _is_simple(case, link))):
        return _condition(case, link, trial)
    return case.undecided(trial, link.right.span)


def derived_trial(case: Case, k: int, head: Head | None = None) -> Trial:
    """The trial of a link that may also hold because the equation before it does."""
    link, before = case.chain.links[k], case.follows if k == 0 else None
    asked = (
        {SOLVING: Standing.ALLOWED.value} if case.is_solving else {} if head or k else {SOLVING: Standing.HEDGE.value}
    )
    goal = goal_between(link.left, link.relation, link.right)
    is_repeat = before is not None and list(map(spelling, before.premise.sides)) == list(map(spelling, goal.sides))
    is_close = before is not None and (bool(case.chain.lead) or not before.premise.faulty)
    with case.bench.assumptions.given(
        before.premise if before and is_close and not before.held and not is_repeat else None
    ):
        trial = case.trial(goal, asked, head.mention.key if head else None)
        if not trial.held and before and is_close and before.premise.faulty:
            inherited = case.trial(goal, {**asked, FREE_ESTIMATES: ""})
            if inherited.held and inherited.held.standing is Standing.INHERITED:
                return inherited
    return trial


def stray_symbol_claim(case: Case, k: int) -> Claim | None:
    """A link that holds once a symbol which the text has nowhere else is written as the text writes it."""
    link = case.chain.links[k]
    sides = (link.left, link.right)
    editable = [m for m in ([1] if k else [1, 0]) if any(map(case.scope.survey.stray, names(sides[m])))]
    if not editable or case.mood.is_loose or case.mood.defines:
        return None
    trial = derived_trial(case, k)
    repairs = [] if trial.held else case.repairs(trial, editable, [Kind.STRAY])
    if not repairs or not repairs[0].is_evidence:
        return None
    message = "a symbol here is written so nowhere else, and the step holds with the text's usual one"
    return case.verdicts.misprinted(link.right.span, repairs, message, Rule.PATTERN)


def _refutation(case: Case, link: Link, trial: Trial) -> Claim | None:
    mood, is_misshapen, is_simple = case.mood, trial.best.error is not None, _is_simple(case, link)
    is_qualified = (
        mood.assumes or mood.conditional or mood.is_loose or link.loose or bool(link.note) or case.is_antecedent
    )
    # Outside the linear model, constraints that the text leaves unsaid are the rule.
    model = trial.best.reading.model
    is_qualified = (
        is_qualified or (model is not None and model.form is Form.OTHER) or (case.is_solving and not case.follows)
    )
    is_qualified = is_qualified or case.may_be_a_special_case(trial)
    is_certain = trial.is_certain and (is_misshapen or case.is_derived or not (is_qualified or is_simple))
    is_certain = is_certain or (not is_qualified and (_has_stray_index(trial) or is_moment_left_random(trial)))
    is_supposed = mood.assumes and not case.chain.formula.display and "0" in map(spelling, (link.left, link.right))
    if not is_certain and (is_simple or is_supposed) and not is_misshapen:
        return None
    # With a hat on one side an equation in free symbols is simply another statement.
    telling = [kind for kind in case.slips_that_tell(trial) if kind is not Kind.ACCENT or not trial.best.reading.doubts]
    # With another factor or symbol, what the text supposes is simply another supposition.
    telling = [kind for kind in telling if not (mood.assumes and kind in (Kind.FACTOR, Kind.SIBLING))]
    repairs = case.repairs(trial, [1, 0], list(Kind) if is_certain else telling)
    if not is_certain and not (repairs and repairs[0].is_evidence):
        return None
    rule = Rule.IMPLICATION if case.chain.lead == ARROW else None
    return case.verdicts.refuted(trial, link.right.span, repairs, link.left.span, rule)


def is_moment_left_random(trial: Trial) -> bool:
    """Whether a moment under the model is set equal to something that still holds the model's errors."""
    attempt = trial.best
    if attempt.status is not Status.DIFFER or not isinstance(attempt.goal, Relation) or not attempt.reading.model:
        return False
    has_errors = any(name.base == "\\varepsilon" and not name.accents for name in names(attempt.goal.sides[1]))
    return (
        has_errors
        and any(attempt.reading.moments)
        and not is_random(attempt.values[0])
        and is_random(attempt.values[1])
    )


def _has_stray_index(trial: Trial) -> bool:
    """Whether an index that both sides sum over also stands outside any sum on one of them."""
    attempt = trial.best
    if attempt.status is not Status.DIFFER or attempt.reading.opaque:
        return False
    free = [set(unbound_letters([side], attempt.reading.top)) for side in attempt.goal.sides]
    operators = [[node for node in nodes(side) if isinstance(node, BigOperator)] for side in attempt.goal.sides]
    summed = [{found.letter for found in map(operator_range, each) if found} for each in operators]
    return bool((free[0] ^ free[1]) & summed[0] & summed[1])


def _is_a_special_design(case: Case, link: Link) -> bool:
    """`X = 1` makes the design a column of ones, whatever its width was."""
    return is_ones(link.right) and case.scope.survey.mention(link.left) is not None


def _is_simple(case: Case, link: Link) -> bool:
    """Such as `x = x_0`, or any equation for a parameter: it fixes something, and derives nothing."""
    survey = case.scope.survey
    if all(is_number(side) or head_of(side, survey) or isinstance(side, Listing) for side in (link.left, link.right)):
        return True
    observed = {key for model in case.scope.recent_models() for key in (model.response.key, model.error)}
    head = head_of(link.left, survey)
    return head is not None and head.mention.key not in observed and is_primitive(head.mention, case.frame)


def is_condition(case: Case, k: int, trial: Trial) -> bool:
    """Whether it reads as a constraint on free quantities, such as Σw = 1 or DX = 0, and can be met."""
    link, attempt = case.chain.links[k], trial.best
    sides = link.left, link.right
    if attempt.status is not Status.DIFFER or not isinstance(attempt.goal, Relation) or case.is_derived:
        return False
    if case.is_stationary and "0" in map(spelling, sides):
        return True
    if k or (not case.mood.assumes and all(len(list(names(side))) > 1 for side in sides)):
        return False
    has_hats = any(name.accents == ("hat",) for side in sides for name in names(side))
    uses_fit = has_hats or any(choice.taken == ESTIMATE for choice in attempt.reading.choices.values())
    if uses_fit and not (case.mood.assumes and not case.chain.formula.display):
        return False
    is_open = case.mood.assumes or bool(attempt.reading.doubts) or not attempt.reading.moments
    return is_open and case.bench.assumptions.meeting(attempt.values[0], attempt.values[1]) is not None


def _condition(case: Case, link: Link, trial: Trial) -> Claim:
    if trial.best.values:
        trial.best.reading.keep_sizes()
        case.scope.premises.append(premise_of((link.left, link.right), case.scope))
    return assumed(link.right.span, "an equation to solve" if case.is_solving else "an assumption")
