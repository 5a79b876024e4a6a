"""Confidence and prediction intervals, held against the level that their quantiles claim."""

from __future__ import annotations

from crosscheck.claims import Claim
from crosscheck.judge.case import Case
from crosscheck.judge.goals import Interval, quantiles_in
from crosscheck.judge.slips import Kind
from crosscheck.latex.syntax import Group, Node, Product, Signed, listed, nodes, terms, unbracketed
from crosscheck.notation.distributions import written_quantile
from crosscheck.notation.glossary import says
from crosscheck.notation.reading import IN_INTERVAL
from derivations.tree import Op

_SLIPS = (Kind.DEGREES, Kind.SIGN, Kind.POWER, Kind.ACCENT)


def interval_claim(case: Case, side: Node) -> Claim | None:
    """The verdict on a side that is an interval with a quantile in it."""
    is_pair = isinstance(side, Group) and len(listed(side.body)) == 2
    side = side if is_pair else unbracketed(side)
    last = terms(side)[-1]
    is_margin = last is not side and isinstance(last, Signed) and last.sign == "\\pm"
    if not (is_pair or is_margin) or not has_quantile(side, is_margin):
        return None
    predicts, estimates = says("prediction", case.mood.words), says("mean", case.mood.words)
    trial = case.trial(Interval((side,), predicts=None if predicts == estimates else predicts), {IN_INTERVAL: ""})
    if trial.held:
        return case.verdicts.holding(trial.held, side.span)
    # A normal quantile with an estimated variance is the usual large-sample interval.
    is_exact = all(quantile.op is not Op.QUANTILE_NORMAL for quantile in quantiles_in(trial.best.values))
    if trial.fails and is_exact and not trial.best.error:
        repairs = case.repairs(trial, [0], [*_SLIPS, *[Kind.OMISSION] * trial.is_certain])
        if trial.is_certain or repairs:
            return case.verdicts.refuted(trial, side.span, repairs)
    return case.verdicts.undecided(trial, side.span)


def has_quantile(side: Node, is_critical: bool) -> bool:
    """`is_critical`: a law's name with no probability, such as `t^*`, counts too."""
    runs = [node.items if isinstance(node, Product) else (node,) for node in nodes(side)]
    pairs = (pair for items in runs for pair in zip(items, [*items[1:], None], strict=True))
    return any(written_quantile(node, following, is_critical) for node, following in pairs)
