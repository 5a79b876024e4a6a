"""Inequalities: most are conditions or rules for a test, and only some are claims."""

from __future__ import annotations

import re
from dataclasses import replace

from crosscheck.claims import Claim, Fix, Verdict
from crosscheck.judge.case import Case
from crosscheck.judge.equations import derived_trial
from crosscheck.judge.goals import Relation
from crosscheck.judge.laws import critical_value_claim
from crosscheck.judge.rejections import rule_claim
from crosscheck.judge.verdicts import assumed
from crosscheck.latex.chains import Link
from crosscheck.latex.syntax import Node, Number, names, nodes, spelling
from crosscheck.notation.distributions import quantiles_written
from crosscheck.notation.statements import is_error
from crosscheck.source import Edit

_REVERSED = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<="}
_TURNED = str.maketrans("lg<>≤≥", "gl><≥≤")


def inequality_claim(case: Case, k: int) -> Claim:
    link = case.chain.links[k]
    span, sides = link.right.span, (link.left, link.right)
    condition = assumed(span, "a condition")
    symbols = [name for side in sides for name in names(side)]
    is_bound = len(symbols) < 3 and not any(name.accents for name in symbols)
    if any(quantile for side in sides for quantile in quantiles_written(side, is_critical=False)):
        return critical_value_claim(case, link) or rule_claim(case, k) or condition
    if link.relation == "!=" and any(is_error(each, case.scope) for each in case.scope.survey.mentions(link.left)):
        case.scope.irregular = case.scope.place
    if is_bound:
        return condition
    trial = derived_trial(case, k)
    if link.relation == "!=":
        is_claim = trial.held and trial.holds and not trial.held.reading.doubts and "0" not in map(spelling, sides)
        return case.held(trial, span, link.left.span) if is_claim else condition
    if trial.holds:
        claim = case.held(trial, span, link.left.span)
        return condition if case.mood.assumes and claim.verdict is not Verdict.PROVED else claim
    if case.mood.assumes or case.mood.conditional:
        return condition
    is_a_criterion = any(_is_one_case(case, side) for side in sides) and not case.chain.links[1:]
    if is_a_criterion:
        return condition
    if trial.is_certain and not trial.best.error and case.trial(Relation(sides, _REVERSED[link.relation])).holds:
        return replace(
            case.verdicts.refuted(trial, span, [], link.left.span), fixes=_turned(case, link), fault=link.sign
        )
    return case.verdicts.undecided(trial, span)


def _is_one_case(case: Case, side: Node) -> bool:
    """Whether it is a lone `h_{ii}`, held against a multiple of its mean as a rule of thumb holds it."""
    mention = case.scope.survey.mention(side)
    others = (node for other in case.chain.sides if other is not side for node in nodes(other))
    return bool(mention and mention.slots) and any(isinstance(node, Number) and node.value > 1 for node in others)


def _turned(case: Case, link: Link) -> tuple[Fix, ...]:
    written = link.sign.of(case.scope.document.text)
    turned = re.sub(r"(?<=\\)[lg](?=[et])|[<>≤≥]", lambda found: found[0].translate(_TURNED), written)
    return (Fix(f"write `{turned}` for `{written}`", (Edit(link.sign, turned),)),) if turned != written else ()
