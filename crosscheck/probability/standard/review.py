"""A second look at the formulas that define a symbol. NumPy is imported only once one is about a named quantity."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from crosscheck.core.claims import Rule
from crosscheck.core.faults import own_fault
from crosscheck.core.outcomes import Check, Untested
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.syntax import Node
from crosscheck.outline import Cue, Kind, Outline
from crosscheck.probability.review import doubts_of, fails, is_open
from crosscheck.probability.setting import Setting
from crosscheck.probability.standard.table import key_of, quantities_with
from crosscheck.probability.terms import UndefinedTerm, Unread

_NAME_REACH, _OBJECTIVE_REACH = 160, 350  # characters of prose before the formula
_COEFFICIENTS = re.compile(r"(?:hat|tilde)(beta|b|w|theta)(?:_[a-zA-Z]{2,})?(?:\^\w+)?|(beta|b|w|theta)\^(?:\*|star)")
_MOMENT = re.compile(r"(?P<operator>E|[vV]ar|V|[cC]ov)\((?P<estimator>(?:hat|tilde)beta[^|()]*)(?:\|X)?\)")
_MINIMISES = re.compile(r"minimi[sz]\w+|objective|loss|cost|criterion", re.IGNORECASE)
_VARIANT = re.compile(r"unlike|instead|prefer|alternativ|rescal|modifi|variant|corrected|rather|whereas", re.IGNORECASE)
_CONSTRAINED = re.compile(r"subject to|constrain|restrict|orthonormal|orthogonal|instead|prior", re.IGNORECASE)


def with_standard(checks: Sequence[Check], chains: Sequence[Chain], outline: Outline) -> list[Check]:
    by_span = {check.span: check for check in checks}
    found: dict[int, Check] = {}
    for chain in chains:
        # The formula is the first side that is more than another name for it.
        k = next((k for k, link in enumerate(chain.links) if not isinstance(link.right, (s.Name, s.Binder))), None)
        if k is None or not all(link.relation in EQUALS for link in chain.links[: k + 1]):
            continue
        head, old = chain.sides[0], by_span.get(chain.links[k].right.span)
        if old and len(head.descendants) < 14 and _may_be_named(head) and is_open(old):
            setting = Setting(outline, chain)
            try:
                new = _check(setting, k) if setting.statement.kind not in (Kind.ASKS, Kind.DENIES) else None
            except (Unread, UndefinedTerm, RecursionError):
                new = None
            except Exception as error:
                new = Check(old.span, Rule.UNREADABLE, Untested(f"it {own_fault(error)}"))
            if new and not (fails(new) and setting.statement.says(Cue.SUPPOSING)):
                found[id(old)] = replace(new, doubts=doubts_of(setting, k))
    return [found.get(id(check), check) for check in checks]


def _may_be_named(head: Node) -> bool:
    return bool(quantities_with(head) or _COEFFICIENTS.fullmatch(key := key_of(head)) or _MOMENT.fullmatch(key))


def _check(setting: Setting, k: int) -> Check | None:
    head, formula = setting.chain.sides[0], setting.chain.links[k].right
    if moment := _MOMENT.fullmatch(key_of(head)):
        from crosscheck.probability.standard.estimators import moment_check

        return moment_check(moment["estimator"], formula, setting, is_variance=moment["operator"] != "E")
    if estimator := _COEFFICIENTS.fullmatch(key_of(head)):
        for objective in _objectives(setting):
            from crosscheck.probability.standard.minimiser import minimiser_check

            with suppress(Unread, UndefinedTerm):
                letters = {key_of(each) for each in s.names(objective)} & {"beta", "b", "w", "theta"}
                unknown = estimator[1] or estimator[2] if len(letters) != 1 else letters.pop()
                return minimiser_check(objective, unknown, formula, setting)
            break
    words = setting.words_in_reach
    near = words[-_NAME_REACH - len(setting.statement.after) :]
    for quantity in quantities_with(head):
        if quantity.is_meant(near) and not _VARIANT.search(setting.statement.words):
            from crosscheck.probability.standard.conventions import convention_check

            return convention_check(quantity, formula)
    return None


def _objectives(setting: Setting) -> Iterator[Node]:
    """The latest first."""
    for chain in (setting.chain, *setting.chains):
        words = setting.words_since(setting.sentence_of(chain).start)
        if chain.span.start > setting.place or len(words) > _OBJECTIVE_REACH or _CONSTRAINED.search(words):
            continue
        for side in chain.sides:
            first, *rest = s.terms(side)
            if isinstance(first, s.Binder) and first.kind in ("argmin", "min") and first.body:
                yield s.Terms(first.body.span.to(side.span), (first.body, *rest))
        is_said = chain is not setting.chain and _MINIMISES.search(setting.outline.statement(chain).before)
        body = chain.sides[min(len(chain.links), 1)]
        if is_said and len(body.descendants) > 6 and not _COEFFICIENTS.fullmatch(key_of(chain.sides[0])):
            yield body
