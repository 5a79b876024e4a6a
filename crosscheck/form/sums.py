"""The index of a sum, product or union: `\\sum_i x_j` binds one letter and uses another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from crosscheck.core.outcomes import Support
from crosscheck.form.faults import Fault
from crosscheck.form.formulas import (
    LAYOUT,
    OPENERS,
    SUMS,
    Notes,
    Pieces,
    Scanned,
    flat,
    is_letter,
    is_same_letter,
    is_unknown,
    kind_at,
    letters,
    may_mention,
    reach,
    scripts,
)
from crosscheck.latex.commands import RELATIONS
from crosscheck.latex.pieces import NUMBER, TEXT, Piece

_USUAL_INDICES = frozenset("ijkt")
_NAMES = {"\\sum": "sum", "\\prod": "product", "\\bigcup": "union", "\\bigcap": "intersection"}


@dataclass(frozen=True)
class _Sum:
    operator: Piece
    lower: Pieces
    upper: Pieces
    body: Pieces

    @property
    def index(self) -> Piece | None:
        """Only where there is plainly one: `i`, `i = 1`, `i \\in S` or `i \\ne j`."""
        if not self.lower or not is_letter(self.lower[0]):
            return None
        is_single = sum(piece.kind in RELATIONS for piece in self.lower) == 1 and self.lower[1].kind in RELATIONS
        return self.lower[0] if is_single or len(self.lower) == 1 else None

    def binds(self, letter: str) -> bool:
        """Whether it may: each letter of `i < j` counts, and a sum with no limits binds any."""
        return not self.lower or any(piece.text == letter for piece in letters(self.lower))

    def holds(self, piece: Piece) -> bool:
        return id(piece) in self._inside

    @cached_property
    def _inside(self) -> set[int]:
        """By identity, as the pieces from one macro share a span."""
        return {id(piece) for part in (self.lower, self.upper, self.body) for piece in flat(part)}


def _sums(scanned: Scanned) -> list[_Sum]:
    return [_Sum(sign, lower, upper, _own_terms(body)) for sign, lower, upper, body in scanned.binders(SUMS)]


def _own_terms(body: Pieces) -> Pieces:
    """Further terms may be meant to be summed too, but not one that starts another sum."""
    at, last_sign = 0, 0
    while at < len(body):
        kind = body[at].kind
        if kind in SUMS and last_sign:
            return body[:last_sign]
        last_sign = at if kind in ("+", "-") else last_sign
        at = reach(body, at + 1) + 1 if kind in OPENERS else at + 1
    return body


def unused_indices(notes: Notes) -> Iterator[Fault]:
    """A constant may well be summed, so the term must have some other index, which nothing binds."""
    for scanned in notes.having(SUMS):
        own = _sums(scanned)
        for each in own:
            index = each.index
            if not index or may_mention(each.body, index.text) or any(map(is_unknown, flat(each.body))):
                continue
            if _may_be_a_set(notes, each, own):
                continue
            yield from (
                _other_index(notes, scanned, each, own) or _fixed_index(notes, each) or _no_range(scanned, each, own)
            )


def _may_be_a_set(notes: Notes, total: _Sum, own: Sequence[_Sum]) -> bool:
    """As the sample `s` of `\\sum_s y_k` is; or the whole may be a covariance matrix, Σ_X."""
    letter = total.lower[0].text
    is_running = any(each.index and each.index.text == letter and may_mention(each.body, letter) for each in own)
    is_a_set = letter.isupper() or (notes.may_be_a_set(letter) and not is_running)
    return len(total.lower) == 1 and not total.upper and is_a_set


def _usual_subscripts(total: _Sum) -> set[str]:
    lowered = {each.text for piece in flat(total.body) if piece.kind == "_" for each in letters(piece.args[0])}
    return lowered & _USUAL_INDICES


def _other_index(notes: Notes, scanned: Scanned, total: _Sum, own: list[_Sum]) -> list[Fault]:
    index, name = total.lower[0], _NAMES[total.operator.kind]
    summed = {each.index.text for each in own if each.index}
    limits = {piece.text for piece in letters([*total.lower, *total.upper])}
    candidates = (_usual_subscripts(total) | summed) - limits

    def is_free(piece: Piece) -> bool:
        return not any(each.binds(piece.text) and each.holds(piece) for each in own)

    twins = {piece.text: piece for piece in letters(total.body) if piece.text in candidates and is_free(piece)}
    ranged = [piece for cue, piece in pairwise(total.body) if cue.kind in ("\\quad", TEXT)]  # "for j = 1, 2"
    elsewhere = [*(piece for piece in scanned.letters if not total.holds(piece)), *ranged]
    outside = {piece.text for piece in elsewhere if piece.text in twins and is_free(piece)}
    twins = {letter: piece for letter, piece in twins.items() if letter not in outside}
    if len(twins) != 1:
        return []
    [(letter, twin)] = twins.items()
    message = f"the {name} runs over `{index.text}`, but its term has `{letter}` and no `{index.text}`"
    edit = notes.replacing(index.span, index.text, letter)
    shown = [piece.kind for piece in scanned.pieces if piece.kind not in LAYOUT]
    has_other_side = "=" in shown and shown[0] not in RELATIONS
    is_counting = [piece.kind for piece in total.upper] == [NUMBER]  # so many equal terms, it may be
    support = Support.MALFORMED if has_other_side and not is_counting else Support.IRREGULAR
    return [Fault(index.span, message, support, twin.span, edit, (index.text, letter))]


def _no_range(scanned: Scanned, total: _Sum, own: list[_Sum]) -> list[Fault]:
    """`\\sum_i x_j`, with a j that is free elsewhere too. A constant is summed only to count its terms."""
    index, body = total.lower[0].text, total.body
    lower = scripts(body, 0).lower
    if total.upper or len(total.lower) > 1 or len(lower) != 1 or not {index, lower[0].text} <= _USUAL_INDICES:
        return []
    is_restated = sum(piece.text == body[0].text for piece in scanned.letters) > 1
    if is_restated or not is_letter(body[0]) or any(each.binds(lower[0].text) for each in own):
        return []
    message = f"the {_NAMES[total.operator.kind]} runs over `{index}`, which its term does not have"
    return [Fault(total.lower[0].span, message, against=lower[0].span)]


def _fixed_index(notes: Notes, total: _Sum) -> list[Fault]:
    """`\\sum_i X_2`, in a text that has `X_i`. Inside brackets, `E(X_1)` may stand for each of its like."""
    index, body = total.lower[0].text, total.body
    if not body or not is_letter(body[0]) or len(body[0].text) > 1:
        return []
    lower, _, end = scripts(body, 0)
    if [piece.kind for piece in lower] != [NUMBER] or lower[0].text == "0" or kind_at(body, end) in OPENERS:
        return []
    if not any((body[0].text, index) in scanned.subscripted for scanned in notes.formulas_near(total.operator.span)):
        return []
    message = f"the {_NAMES[total.operator.kind]} runs over `{index}`, but its term has the fixed index {lower[0].text}"
    edit = notes.replacing(lower[0].span, lower[0].text, index)
    return [Fault(lower[0].span, message, against=total.lower[0].span, edit=edit)]


def indices_as_limits(notes: Notes) -> Iterator[Fault]:
    """`\\sum_{i=i}^n` and `\\sum_{n=1}^n`."""
    for scanned in notes.having(SUMS):
        for each in _sums(scanned):
            if (index := each.index) and kind_at(each.lower, 1) == "=" and may_mention(each.body, index.text):
                for limit in each.lower[2:], each.upper:
                    if len(limit) == 1 and is_same_letter(limit[0], index):
                        message = f"`{index.text}` is both the index of the {_NAMES[each.operator.kind]} and its limit"
                        yield Fault(limit[0].span, message, against=index.span)


def indices_bound_twice(notes: Notes) -> Iterator[Fault]:
    """`\\sum_i \\sum_i a_{ij}`."""
    for scanned in notes.having(SUMS):
        for outer, inner in pairwise(own := _sums(scanned)):
            if not (outer.index and inner.index and outer.body and outer.body[0] is inner.operator):
                continue
            is_condition = kind_at(inner.lower, 1) not in ("", "=")  # the second of `\sum_i \sum_{i \ne j}` is over j
            if is_same_letter(outer.index, inner.index) and not (is_condition or _may_be_a_set(notes, inner, own)):
                outside = {piece.text for piece in scanned.letters if not inner.holds(piece)}
                unbound = _usual_subscripts(inner) - outside - {each.index.text for each in own if each.index}
                edit = notes.replacing(inner.index.span, inner.index.text, min(unbound)) if len(unbound) == 1 else None
                message = f"two nested sums both run over `{inner.index.text}`"
                yield Fault(inner.index.span, message, against=outer.index.span, edit=edit)
