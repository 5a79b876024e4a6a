"""Links with `\\sim`: a law that the text assumes, or one that it claims."""

from __future__ import annotations

from crosscheck.claims import Claim
from crosscheck.judge.context import Context
from crosscheck.judge.goals import HasLaw
from crosscheck.judge.repairs import find_repairs
from crosscheck.judge.search import Trial
from crosscheck.judge.slips import Kind
from crosscheck.judge.verdicts import assumed
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Listing
from crosscheck.notation.glossary import says
from crosscheck.notation.prose import mood_of
from crosscheck.notation.statements import is_error, model_in, state_law, subject_of
from crosscheck.notation.symbols import is_primitive
from derivations.laws import LawComparison
from derivations.shapes import ShapeError


def law_claim(context: Context, chain: Chain, k: int) -> Claim:
    scope, bench, verdicts, link = context.scope, context.bench, context.verdicts, chain.links[k]
    span, mood = link.right.span, mood_of(chain, scope)
    statistic = link.left.items[0] if isinstance(link.left, Listing) and link.left.joints[0] == "|" else link.left
    trial = bench.trial(HasLaw((statistic, link.right)), chain)
    variable = subject_of(chain.sides[0] if all(each.relation == "=" for each in chain.links[:k]) else link.left, scope)
    at = bench.reading(chain, {}).top
    is_given = variable is not None and not variable.key.accents and variable.key not in scope.definitions
    is_given = is_given and variable is not None and (not trial.best.reading.named.get(variable.key.latex) or is_error(variable, scope))
    if isinstance(trial.best.error, ShapeError) and trial.is_certain:
        return verdicts.refuted(trial, span, find_repairs(bench, trial, [1, 0], list(Kind)))
    if variable and is_given:
        is_derived = is_primitive(variable, at) and not is_error(variable, scope) and bool(scope.models)
        if is_derived and trial.held and trial.holds:
            return verdicts.holding(trial.held, span)
        repairs = find_repairs(bench, trial, [1], [Kind.SIGN]) if is_derived and trial.fails else []
        if repairs:
            return verdicts.refuted(trial, span, repairs)
        if model := model_in(chain, k, scope):
            scope.adopt(model)
        state_law(variable, link.right, scope)
        return assumed(span, "an assumed law")
    if trial.held:
        context.keep(trial.held)
        return verdicts.holding(trial.held, span, link.left.span)
    if says("approximate", f"{mood.words} {mood.following} {link.note}") or link.note in ("a", "cdot", ".", "approx"):
        return assumed(span, "an approximate law")
    if not trial.fails or _is_large_sample(trial):
        return verdicts.undecided(trial, span)
    is_certain = trial.is_certain and not (mood.assumes and not chain.formula.display)
    repairs = find_repairs(bench, trial, [1, 0], list(Kind) if is_certain else list(Kind)[: Kind.FACTOR])
    return verdicts.refuted(_central(trial), span, repairs, link.left.span) if is_certain or repairs else verdicts.undecided(trial, span)


def _is_large_sample(trial: Trial) -> bool:
    """A normal or χ² law for a statistic that is exactly t or F is the usual limit, said or not."""
    for attempt in trial.attempts:
        found = attempt.outcome
        if isinstance(found, LawComparison) and found.true_law and found.law.family in ("normal", "chi2"):
            return found.true_law.family in ("t", "F")
    return False


def _central(trial: Trial) -> Trial:
    """The same trial, reported under a reading in which the true law is central, if it has one."""
    central = [each for each in trial.attempts if isinstance(each.outcome, LawComparison) and each.fails and each.outcome.central]
    return Trial(central[:1]) if central else trial
