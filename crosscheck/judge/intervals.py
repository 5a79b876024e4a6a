"""Confidence and prediction intervals, held against the level that their quantiles claim."""

from __future__ import annotations

from crosscheck.claims import Claim, Rule, Verdict
from crosscheck.judge.case import Case
from crosscheck.judge.goals import Interval, quantiles_in
from crosscheck.judge.slips import Kind
from crosscheck.latex.chains import Link
from crosscheck.latex.syntax import Group, Node, Product, Signed, listed, nodes, terms, unbracketed
from crosscheck.notation.distributions import quantiles_written
from crosscheck.notation.expression import has_both_signs
from crosscheck.notation.glossary import says
from crosscheck.notation.reading import IN_INTERVAL
from derivations.evaluate import Status
from derivations.tree import Op

_SLIPS = (Kind.DEGREES, Kind.SIGN, Kind.POWER, Kind.ACCENT)


def interval_claim(case: Case, side: Node) -> Claim | None:
    """The verdict on a side that is an interval with a quantile in it."""
    is_pair = isinstance(side, Group) and len(listed(side.body)) == 2
    side = side if is_pair else unbracketed(side)
    last = terms(side)[-1]
    is_margin = last is not side and isinstance(last, Signed) and last.sign == "\\pm"
    if not (is_pair or is_margin) or not any(quantiles_written(side, is_margin)):
        return None
    is_new, estimates = says("new_response", case.mood.words), says("mean", case.mood.words)
    predicts = is_new or says("prediction", case.mood.words)
    trial = case.trial(Interval((side,), predicts=None if predicts == estimates else predicts), {IN_INTERVAL: ""})
    if trial.is_hedged and trial.best.fails and is_new and not estimates:
        return case.verdicts.refuted(trial, side.span, case.repairs(trial, [0], [Kind.OMISSION]))
    if trial.held:
        return case.verdicts.holding(trial.held, side.span)
    # A normal quantile with an estimated variance is the usual large-sample interval.
    is_exact = all(quantile.op is not Op.QUANTILE_NORMAL for quantile in quantiles_in(trial.best.values))
    if trial.fails and is_exact and not trial.best.error:
        repairs = case.repairs(trial, [0], [*_SLIPS, *[Kind.OMISSION] * trial.is_certain])
        if trial.is_certain or repairs:
            return case.verdicts.refuted(trial, side.span, repairs)
    is_open = trial.best.outcome is not None and trial.best.status is Status.UNKNOWN
    if is_open and is_exact and (repairs := case.repairs(trial, [0], [Kind.POWER])):
        return case.verdicts.misprinted(
            side.span, repairs, "a power is wrong: no pivot gives this interval", Rule.COVERAGE
        )
    return case.verdicts.undecided(trial, side.span)


def centreless_claim(link: Link) -> Claim | None:
    """`\\mu \\in z_{1-\\alpha/2} \\sqrt{v}`: a margin alone is a number, and no set."""
    inside = list(nodes(link.right))
    is_margin = isinstance(link.right, Product) and any(quantiles_written(link.right, is_critical=False))
    is_set = has_both_signs(link.right) or any(isinstance(node, Group) and listed(node.body)[1:] for node in inside)
    if link.relation != "∈" or not is_margin or is_set:
        return None
    message = "the interval has lost its centre and its ±: a margin alone is one number"
    return Claim(link.right.span, Verdict.REFUTED, Rule.COVERAGE, message)
