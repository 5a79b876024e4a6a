"""Brackets that do not balance, as in `E[(X + 1)^2`.

A bracket may close in a later row, in a later formula or in the prose, and those of an interval need not match.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from crosscheck.core.outcomes import Support
from crosscheck.core.source import Edit, Span
from crosscheck.form.faults import Fault
from crosscheck.form.formulas import LAYOUT, SCRIPTS, Notes, Scanned, flat
from crosscheck.latex.commands import SIZES
from crosscheck.latex.pieces import BREAK, NUMBER, TEXT
from crosscheck.tex.tokens import Piece

_PARTNERS = {"(": ")", "[": "]", "\\{": "\\}"}
_BRACKETS = frozenset({*_PARTNERS, *_PARTNERS.values()})
_IN_WORDS = re.compile(r"[()\[\]（）]|\\[{}]")
_FULL_WIDTH = {"（": "(", "）": ")"}
_ITEM = re.compile(r"(?:(?:[ivx]*|\w[\^']*)\)[^\w()]?)+")  # iii), a'), 1) - 3)
_SEPARATORS = (",", ";", ":", "...")
_LONGEST_CASES = 60  # pieces
_NEARBY = 400  # characters within which the prose or another formula may supply the partner

# Notation whose brackets do not pair in the usual way, as a pattern over the kinds of a formula's pieces.
_INSIDE = r"[^\[\]]+[,;][^\[\]]+"
_OUTWARD = re.compile(rf"\]{_INSIDE}[\[\]]")  # ]0, 1[ and ]0, 1]
_UNPAIRED = re.compile(
    rf"(?:^|[∈=(&]|#text|\\cup|\\times|[⊂⊆])\]{_INSIDE}[\[\]]"  # ]0, 1] inside other brackets
    rf"|(?:^|[∈=_→]|\\times)\][^()\[\]]+[,;][^()\[\]]+\)"  # ]0, 1)
    rf"|\[{_INSIDE}\[(?:$|[,.=)&]|#text|\\cup|\\times|\\quad|\\\\)"  # [0, 1[
    rf"|(?:\\langle|[∈=]<)[^()]+[,;][^()]+\)|\([^()]+[,;][^()]+(?:\\rangle|>$)"  # ⟨0, 1)
    rf"|\[{NUMBER}-?{NUMBER}\)|\({NUMBER}-?{NUMBER}\]"  # [10-20)
    rf"|[(\[][<>]=?{NUMBER}[)\]]"  # (≤ 55], a class with one end
    r"|\)\.\.\.\)\)"  # f(f(...f(x)...)), whose dots stand for brackets too
)


class _Mark(NamedTuple):
    span: Span
    sign: str  # a bracket, or "," for any separator
    is_excused: bool = False  # it needs no partner, but can be one
    is_sized: bool = False


_LeftOver = tuple[Span, list[_Mark]]  # a formula, and the brackets that have no partner within it


def unbalanced_brackets(notes: Notes) -> Iterator[Fault]:
    left_over = [(scanned.formula.span, marks) for scanned in notes.formulas if (marks := _left_over(scanned))]
    for span, marks in left_over:
        own = [mark for mark in marks if not mark.is_excused]
        if len(own) == 2 and own[0].sign in _PARTNERS and own[1].sign not in _PARTNERS:
            yield _mismatched(notes, *own)
            continue
        still_left = set(_unmatched(_around(notes, span, left_over)))
        if alone := next((mark for mark in own if mark in still_left), None):
            message = f"this `{alone.sign}` " + ("is never closed" if alone.sign in _PARTNERS else "closes nothing")
            yield Fault(alone.span, message, Support.MALFORMED, habit=notes.source(alone.span))


def _mismatched(notes: Notes, opener: _Mark, closer: _Mark) -> Fault:
    is_plain = notes.source(closer.span) == closer.sign
    edit = Edit(closer.span, _PARTNERS[opener.sign]) if is_plain else None
    message = f"a `{opener.sign}` is closed by `{closer.sign}`"
    return Fault(closer.span, message, Support.MALFORMED, opener.span, edit, opener.sign + closer.sign)


def _left_over(scanned: Scanned) -> list[_Mark]:
    if _BRACKETS.isdisjoint(scanned.kinds) and TEXT not in scanned.kinds:
        return []
    marks = list(_marks(scanned))
    left = _unmatched(marks)
    if not left or not _unmatched(mark for mark in marks if not mark.is_excused):
        return [mark for mark in left if mark.is_excused]
    kinds = "".join(piece.kind for piece in flat(scanned.pieces))
    is_outward = left[0].sign == "]" and all(mark.sign in "[]" for mark in left) and _OUTWARD.search(kinds)
    if is_outward or _UNPAIRED.search(kinds):
        return []
    # Once something is amiss, `\left` was surely meant for `\right`, and the `(a, b]` of `E[f(a, b]` is no interval.
    brackets = [mark for mark in marks if mark.sign != ","]
    sized, plain = ([mark for mark in brackets if mark.is_sized == is_sized] for is_sized in (True, False))
    return min(sorted(_unmatched(sized) + _unmatched(plain)), _unmatched(brackets), left, key=len)


def _marks(scanned: Scanned) -> Iterator[_Mark]:
    pieces = list(flat(scanned.pieces))
    kinds = ["", "", *(piece.kind for piece in pieces), "", ""]
    pairs = list(pairwise(scanned.tokens))
    ends = [(size.text, sign.text) for size, sign in pairs if size.text in ("\\left", "\\right")]
    is_one_sided = any(sign == "." for _, sign in ends) or ends.count(("\\left", "|")) != ends.count(("\\right", "|"))
    tall = {first.span.end for first, second in pairs if second.text == "\\begin"}
    tall |= {second.span.end for first, second in pairs if first.text in SIZES - {"\\left", "\\right"}}
    is_an_item = bool(_ITEM.fullmatch("".join(piece.text or piece.kind for piece in pieces)))
    for at, piece in enumerate(pieces):
        earlier, _, kind, following = kinds[at : at + 4]
        if kind in (TEXT, BREAK):
            yield from (_Mark(piece.span, _FULL_WIDTH.get(sign, sign), True) for sign in _IN_WORDS.findall(piece.text))
        if kind in _SEPARATORS or "," in piece.text:
            yield _Mark(piece.span, ",")
        elif kind in _BRACKETS:
            is_label = kind == ")" and (earlier in ("", *LAYOUT) or is_an_item)
            opens_cases = kind == "\\{" and (following in SCRIPTS or _has_conditions(pieces[at:]))
            is_cases = opens_cases or (kind in ("\\{", "\\}") and piece.span.end in tall)
            has_limits = following in SCRIPTS and piece.span.end in tall
            is_evaluation = kind == "]" and (has_limits or (following == "_" and "\\int" in scanned.kinds))
            is_excused = is_label or is_cases or is_evaluation or len(pieces) == 1 or (is_one_sided and piece.side != 0)
            yield _Mark(piece.span, kind, is_excused, piece.side != 0)


def _has_conditions(pieces: Sequence[Piece]) -> bool:
    """As `1 \\text{ if } a, 0 \\text{ if } b` has: the same words twice, within the row."""
    row = takewhile(lambda piece: piece.kind != "\\\\", pieces[:_LONGEST_CASES])
    words = [piece.text.strip() for piece in row if piece.kind == TEXT and piece.text.strip().isalpha()]
    return len(set(words)) < len(words)


def _unmatched(marks: Iterable[_Mark]) -> list[_Mark]:
    left: list[_Mark] = []
    opened: list[_Mark] = []
    listing: set[int] = set()  # the depths at which a separator has been seen
    for mark in marks:
        if mark.sign == ",":
            listing.add(len(opened))
        elif mark.sign in _PARTNERS:
            opened.append(mark)
            listing.discard(len(opened))
        elif opened and (
            _PARTNERS[opened[-1].sign] == mark.sign
            or (len(opened) in listing and opened[-1].sign + mark.sign in ("[)", "(]"))
        ):
            opened.pop()
        elif len(opened) > 1 and _PARTNERS[opened[-2].sign] == mark.sign:
            left.append(opened.pop())
            opened.pop()
        else:
            left.append(mark)
    return sorted(left + opened)


def _around(notes: Notes, span: Span, left_over: Sequence[_LeftOver]) -> list[_Mark]:
    """The brackets of the prose near `span`, among those that formulas leave over there."""
    start, end = max(span.start - _NEARBY, 0), span.end + _NEARBY
    prose = _IN_WORDS.finditer(notes.document.prose, start, end)
    marks = [_Mark(Span(*found.span()), _FULL_WIDTH.get(found[0], found[0])) for found in prose]
    first = bisect_left(left_over, start, key=lambda each: each[0].end)
    last = bisect_left(left_over, end, key=lambda each: each[0].start)
    marks += [mark for _, own in left_over[first:last] for mark in own]
    # The ends of an interval may lie in two formulas, so that any round or square bracket closes any other.
    return [each for mark in sorted(marks) for each in (mark, _Mark(mark.span, ","))]
