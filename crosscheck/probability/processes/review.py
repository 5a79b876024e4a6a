"""A second look at the open links of passages that have a model. NumPy is imported only once one is found."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from crosscheck.core.claims import Rule
from crosscheck.core.faults import own_fault
from crosscheck.core.outcomes import Check, Given, Untested
from crosscheck.core.source import Span
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.outline import Kind, Outline
from crosscheck.probability.processes.letters import has_lag_operator, has_moment
from crosscheck.probability.processes.model import ProcessModel
from crosscheck.probability.processes.steps import matrix_from_steps
from crosscheck.probability.processes.words import Say
from crosscheck.probability.review import doubts_of, fails, is_open
from crosscheck.probability.setting import Setting

_MOST_LINKS, _REACH = 24, 2500
_MISREAD = ("other claims fail by the same model, so we may have misread it",)
_OF_MOMENTS = ("\\gamma", "\\rho", "\\mu", "\\sigma")


def with_processes(checks: Sequence[Check], chains: Sequence[Chain], outline: Outline) -> list[Check]:
    by_span = {check.span: check for check in checks}
    found: dict[int, Check] = {}
    failures: dict[Chain, dict[Chain, int]] = defaultdict(dict)  # by the model, and then by the claim
    for chain, source in _candidates(chains, outline):
        olds = [by_span.get(link.right.span) for link in chain.links[:_MOST_LINKS]]
        setting = Setting(outline, chain)
        wanted = [k for k, old in enumerate(olds) if old and (is_open(old) or (old.doubts and fails(old)))]
        if not wanted or setting.statement.kind in (Kind.ASKS, Kind.DENIES):
            continue
        for k, new, model in _checks(setting, source, wanted):
            old = olds[k]
            is_carried_on = fails(new) and any(each and fails(found.get(id(each), each)) for each in olds[:k])
            is_carried_on |= fails(new) and any(model in each for each in failures.values()) and model is not chain
            if old and not is_carried_on and not (isinstance(new.outcome, Untested) and isinstance(old.outcome, Given)):
                found[id(old)] = replace(new, doubts=new.doubts + _doubts(setting, k))
                if fails(new):
                    failures[model][chain] = id(old)
    for key in (key for each in failures.values() if len(each) > 1 for key in each.values()):
        found[key] = replace(found[key], doubts=found[key].doubts + _MISREAD)
    return [found.get(id(check), check) for check in checks]


def _doubts(setting: Setting, k: int) -> tuple[str, ...]:
    """Words such as "asymptotically" and "omitting" are part of what a limit says."""
    link = setting.chain.links[k]
    is_a_limit = link.relation == "→" or isinstance(link.left, s.Binder)
    return () if is_a_limit and not link.loose else doubts_of(setting, k)


def _candidates(chains: Sequence[Chain], outline: Outline) -> Iterator[tuple[Chain, Chain | None]]:
    """Those that may be about a model, each with the transition matrix in its reach. This is all that most pay for."""
    matrix, equation, recurrence = None, -_REACH, -_REACH
    for chain in (*(each for _, each in outline.declared.chains), *chains):
        place = chain.span.start
        if any(isinstance(each, s.Matrix) for each in map(s.unbracketed, s.factors(chain.sides[-1]))):
            is_named = not chain.links or (isinstance(chain.sides[0], s.Name) and chain.sides[0].base != "\\pi")
            if is_named:
                matrix = chain if Say.TRANSITIONS.is_in(outline.statement(chain).before) else None
                continue
        if not chain.links:
            continue
        if built := matrix_from_steps(chain, outline):
            matrix = built
            continue
        if any(map(has_lag_operator, chain.sides[:2])):
            recurrence = place
        elif chain.links[0].relation == "=":
            is_a_sum = isinstance(chain.sides[1], s.Terms)
            equation = place if is_a_sum else equation
            may_recur = is_a_sum or (isinstance(chain.sides[0], s.Name) and chain.sides[0].sub is not None)
            if may_recur and any(isinstance(each.sub, s.Terms) for side in chain.sides[:2] for each in s.names(side)):
                recurrence = place
        if matrix and place - matrix.span.start < _REACH and outline.scope_at(matrix.span.start).holds(place):
            yield chain, matrix
        elif place - recurrence < _REACH:
            yield chain, None
        elif _may_be_a_moment(chain) or (
            place - equation < _REACH and Say.REWRITES.is_in(outline.statement(chain).before)
        ):
            words = outline.prose.between(max(place - _REACH, outline.passage(place).start), chain.span.end)
            if Say.SERIES.is_in(words) or (place - equation < _REACH and Say.MODEL.is_in(words)):
                yield chain, None


def _may_be_a_moment(chain: Chain) -> bool:
    first = chain.sides[0]
    is_a_limit = chain.links[0].relation == "→" or isinstance(first, s.Binder)
    return is_a_limit or any(each.base in _OF_MOMENTS for each in s.names(first)) or any(map(has_moment, chain.sides))


def _checks(setting: Setting, matrix: Chain | None, wanted: Sequence[int]) -> list[tuple[int, Check, Chain]]:
    try:
        if matrix:
            from crosscheck.probability.processes.markov import markov_checks

            is_supposed = setting.statement.kind in (Kind.ASSUMES, Kind.DEFINES)
            return list(markov_checks(matrix, setting, [k for k in wanted if k or not is_supposed]))
        model = ProcessModel(setting)
        if not model.equations and not model.letters.indexed:
            return []
        from crosscheck.probability.processes.links import model_checks

        return list(model_checks(model, wanted))
    except RecursionError:
        return []
    except Exception as error:
        span: Span = setting.chain.links[wanted[0]].right.span
        return [(wanted[0], Check(span, Rule.UNREADABLE, Untested(f"it {own_fault(error)}")), setting.chain)]
