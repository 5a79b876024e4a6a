"""Links with `\\sim`: a law that the text assumes, or one that it claims."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from crosscheck.claims import Claim, Rule, Verdict
from crosscheck.judge.case import Case
from crosscheck.judge.goals import HasCriticalValue, HasDegrees, HasLaw
from crosscheck.judge.search import Attempt, Trial
from crosscheck.judge.slips import Kind
from crosscheck.judge.verdicts import assumed
from crosscheck.latex.chains import Link
from crosscheck.latex.syntax import Listing, Node, Product, nodes
from crosscheck.notation.conventions import roles_for
from crosscheck.notation.densities import lacks_a_parameter
from crosscheck.notation.glossary import says
from crosscheck.notation.mentions import Mention
from crosscheck.notation.setting import setting_of
from crosscheck.notation.statements import is_error, model_in, state_joint_law, state_law, subject_of
from crosscheck.notation.symbols import is_primitive
from derivations.evaluate import Status
from derivations.laws import LawComparison

_SAME_SENTENCE = 200  # characters
_APPROXIMATE = ("a", "cdot", ".", "approx", "mathrma")  # what is written over the sign


def law_claim(case: Case, k: int, subject: Node) -> Claim:
    """`subject` is the last sound side before the law."""
    link, scope = case.chain.links[k], case.scope
    if state_joint_law(link, scope):
        return assumed(link.right.span, "an assumed law")
    statistic = subject.items[0] if isinstance(subject, Listing) and subject.joints[0] == "|" else subject
    trial = case.trial(HasLaw((statistic, link.right), "~"))
    if trial.best.error and trial.is_certain:
        return case.verdicts.refuted(trial, link.right.span, case.repairs(trial, [1, 0], list(Kind)))
    variable = subject_of(case.chain.sides[0], scope)
    is_plain = variable and not variable.key.accents and variable.key not in scope.definitions
    if variable and is_plain and k and roles_for(variable, case.frame):
        # The formula has been shown to be a standard statistic, whose usual form has a law that is easier to work out.
        is_plain = False
        trial = (
            case.trial(HasLaw((case.chain.sides[0], link.right), "~")) if trial.best.status is Status.UNKNOWN else trial
        )
    if variable and is_plain and (is_error(variable, scope) or variable.key.latex not in trial.best.reading.named):
        return _given(case, k, variable, trial)
    if trial.held:
        return case.held(trial, link.right.span, link.left.span)
    if says("approximate", f"{case.mood.words} {case.mood.following} {link.note}") or link.note in _APPROXIMATE:
        return assumed(link.right.span, "an approximate law")
    if trial.fails and not _is_large_sample(trial) and (claim := _refutation(case, k, trial)):
        return claim
    return case.verdicts.undecided(trial, link.right.span)


def critical_value_claim(case: Case, link: Link) -> Claim | None:
    """A rule for a test is an assumption, unless its quantile has the wrong degrees of freedom."""
    trial = case.trial(HasCriticalValue((link.left, link.right), "~"))
    attempt, found = _central(trial)
    if not trial.is_certain or found is None or not found.only_degrees_differ:
        return None
    trial = Trial([attempt])
    return case.verdicts.refuted(trial, link.right.span, case.repairs(trial, [1], [Kind.DEGREES, Kind.SYMBOL]))


def short_density_claim(link: Link) -> Claim | None:
    runs = (node.items for node in nodes(link.right) if isinstance(node, Product))
    short = next((pair for items in runs for pair in pairwise(items) if lacks_a_parameter(*pair)), None)
    if short is None:
        return None
    message = "this density lacks one of its parameters"
    return Claim(link.right.span, Verdict.REFUTED, Rule.DENSITY, message, fault=short[1].span)


def _central(trial: Trial) -> tuple[Attempt, LawComparison | None]:
    """The failed attempt to report: one in which the true law is central, if there is one."""
    compared = (
        (each, each.outcome) for each in trial.attempts if isinstance(each.outcome, LawComparison) and each.fails
    )
    return next((pair for pair in compared if pair[1].central), (trial.best, None))


def _given(case: Case, k: int, variable: Mention, trial: Trial) -> Claim:
    """The law of data or of errors. That of a model's response may also follow from the model."""
    link, scope = case.chain.links[k], case.scope
    if scope.models and is_primitive(variable, case.frame) and not is_error(variable, scope):
        if trial.held and trial.holds:
            return case.verdicts.holding(trial.held, link.right.span)
        if trial.fails and (repairs := case.repairs(trial, [1], [Kind.SIGN])):
            return case.verdicts.refuted(trial, link.right.span, repairs)
    if is_error(variable, scope) and (claim := _restated(case, k, variable, trial)):
        return claim
    if model := model_in(case.chain, k, scope):
        scope.adopt(model)
    state_law(variable, link.right, scope)
    return assumed(link.right.span, "an assumed law")


def _restated(case: Case, k: int, variable: Mention, trial: Trial) -> Claim | None:
    """The errors' law, where the text says that it only writes the model in another way."""
    scope, earlier = case.scope, case.scope.spreads_of(variable.key)
    start = case.chain.formula.span.start
    if (
        not trial.fails
        or not earlier
        or not scope.said("restates", max(earlier[0].place, start - _SAME_SENTENCE), start)
    ):
        return None
    repairs = case.repairs(trial, [1], [Kind.POWER, Kind.FACTOR])
    if not repairs or start - earlier[0].place > 3 * _SAME_SENTENCE:
        return None
    return case.verdicts.refuted(trial, case.chain.links[k].right.span, repairs, earlier[0].variable.node.span)


def _refutation(case: Case, k: int, trial: Trial) -> Claim | None:
    link = case.chain.links[k]
    is_certain = trial.is_certain and not (case.mood.assumes and not case.chain.formula.display)
    attempt, found = _central(trial)
    trial = Trial([attempt])
    of_law, of_statistic = (
        [Kind.DEGREES, Kind.POWER, Kind.SIGN],
        [Kind.SIGN, Kind.DEGREES, Kind.TRANSPOSE, Kind.POWER, Kind.ACCENT],
    )
    if found is None or found.law.family == "normal":
        of_law += [Kind.TRANSPOSE, Kind.ACCENT, Kind.FACTOR]
    elif found.only_degrees_differ:
        of_law, of_statistic = [Kind.DEGREES, Kind.SYMBOL], []
    elif is_certain and "scale" in found.differences:
        of_law = [Kind.SCALE, *of_law]
    # A statistic that an earlier link has confirmed is not the place of the slip.
    repairs = case.repairs(trial, [1], of_law) or case.repairs(
        trial, [0], of_statistic * (k == 0 or k - 1 in case.defined)
    )
    if is_certain or (repairs and repairs[0].is_evidence):
        return case.verdicts.refuted(trial, link.right.span, repairs, link.left.span)
    if found and found.law.family in ("t", "F") and found.differences == {"degrees", "scale"}:
        return _wrong_degrees_at_any_scale(case, attempt)
    return None


def _wrong_degrees_at_any_scale(case: Case, attempt: Attempt) -> Claim | None:
    """As in `(b_j - \\beta_j) / (s \\sqrt{c_{jj}})`, where only words say what `c` is."""
    if attempt.reading.is_count_open or not setting_of(attempt.reading).model.stated:
        return None
    trial = case.trial(HasDegrees(attempt.goal.sides, "~"))
    repairs = case.repairs(trial, [1], [Kind.DEGREES]) if trial.fails else []
    if not repairs or not repairs[0].is_evidence:
        return None
    claim = case.verdicts.refuted(trial, attempt.goal.sides[1].span, repairs, attempt.goal.sides[0].span)
    message = "the degrees of freedom are wrong, whatever the scale of the statistic"
    return replace(claim, rule=Rule.DEGREES_OF_FREEDOM, message=message)


def _is_large_sample(trial: Trial) -> bool:
    """A normal or χ² law for a statistic that is exactly t or F is the usual limit, whether or not the text says so."""
    found = trial.best.outcome
    if not isinstance(found, LawComparison) or found.law.family not in ("normal", "chi2"):
        return False
    if "family" not in found.differences:
        return False
    return (found.true_law is None and found.law.family == "normal") or (
        found.true_law is not None and found.true_law.family in ("t", "F")
    )
