"""Confidence and prediction intervals, held against the level that their quantiles or the words claim."""

from __future__ import annotations

from crosscheck.claims import Claim
from crosscheck.judge.context import Context
from crosscheck.judge.goals import Interval
from crosscheck.judge.repairs import find_repairs
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Group, Node, Product, Signed, listed, nodes, terms, unbracketed
from crosscheck.notation.distributions import written_quantile
from crosscheck.notation.glossary import cue
from crosscheck.notation.prose import mood_of
from crosscheck.notation.reading import IN_INTERVAL
from derivations.tree import Apply, Op, walk


def interval_claim(context: Context, chain: Chain, side: Node) -> Claim | None:
    """The verdict on a side that is an interval with a quantile in it."""
    is_pair = isinstance(side, Group) and len(listed(side.body)) == 2
    side = side if is_pair else unbracketed(side)
    is_margin = len(terms(side)) > 1 and isinstance(last := terms(side)[-1], Signed) and last.sign == "\\pm"
    if not (is_pair or is_margin) or not _has_quantile(side, is_margin):
        return None
    words = mood_of(chain, context.scope).words
    predicts = [found.end() for found in cue("prediction").finditer(words)]
    means = [found.end() for found in cue("mean").finditer(words)]
    goal = Interval((side,), predicts=None if bool(predicts) == bool(means) else bool(predicts))
    trial = context.bench.trial(goal, chain, {IN_INTERVAL: ""})
    if trial.held:
        return context.verdicts.holding(trial.held, side.span)
    is_normal = any(isinstance(node, Apply) and node.op is Op.QUANTILE_NORMAL for node in walk(trial.best.values))
    if not trial.fails or is_normal:
        return context.verdicts.undecided(trial, side.span)
    repairs = find_repairs(context.bench, trial, [0], context.kinds_for(trial, False))
    is_wrong = trial.is_certain or (repairs and repairs[0].is_evidence)
    return context.verdicts.refuted(trial, side.span, repairs) if is_wrong else context.verdicts.undecided(trial, side.span)


def _has_quantile(side: Node, is_margin: bool) -> bool:
    products = [node.items for node in nodes(side) if isinstance(node, Product)]
    pairs = [pair for items in products for pair in zip(items, [*items[1:], None], strict=True)]
    lone = [(node, None) for node in nodes(side)]
    return any(written_quantile(node, following, is_margin) for node, following in (*pairs, *lone))
