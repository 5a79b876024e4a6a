"""The passage that a claim is about, as it is printed and as a fix would have it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile

from crosscheck.core.claims import Claim, Fix
from crosscheck.core.edits import edited, moved
from crosscheck.core.source import Edit, Span
from crosscheck.latex.blanks import printed_tokens
from crosscheck.read.document import Document, Formula
from crosscheck.report.typeset import Glyph, TypesetRow, typeset
from crosscheck.tex.tokens import LatexError

MAX_VERBATIM = 400


@dataclass(frozen=True)
class Verbatim:
    """Text that is no formula, or one that cannot be typeset."""

    before: str
    marked: str
    after: str

    def __str__(self) -> str:
        return self.before + self.marked + self.after


Passage = list[TypesetRow] | Verbatim


def formulas_at(document: Document, span: Span) -> list[Formula]:
    first = bisect_left(document.formulas, span.start + 1, key=lambda formula: formula.span.end)
    return list(takewhile(lambda formula: formula.span.start < span.end, islice(document.formulas, first, None)))


def wrong_parts(claim: Claim) -> list[Span]:
    """What the fixes replace, and where they insert."""
    return [edit.span for fix in claim.fixes for edit in fix.edits] or [claim.fault or claim.span]


def as_printed(document: Document, claim: Claim, text: Callable[[str], str]) -> Passage:
    return _passage(document, claim.span, (), wrong_parts(claim), text)


def as_corrected(document: Document, claim: Claim, fix: Fix, text: Callable[[str], str]) -> Passage:
    return _passage(document, claim.span, fix.edits, [edit.span for edit in fix.edits], text)


def as_written(document: Document, span: Span, mark: Span, text: Callable[[str], str]) -> Passage:
    return _passage(document, span, (), [mark], text)


def _passage(
    document: Document, span: Span, edits: Sequence[Edit], marks: Sequence[Span], text: Callable[[str], str]
) -> Passage:
    places = [span, *marks]
    formulas = sorted({each for place in places for each in formulas_at(document, place)}, key=lambda each: each.span)
    if all(any(formula.span.contains(mark) for formula in formulas) for mark in marks):
        with suppress(LatexError):
            rows = [row for each in formulas for row in typeset(printed_tokens(document, each, edits), text, marks)]
            if rows := [row for row in rows if any(_is_in(place, row) for place in places)]:
                opening = (Glyph(r"\cdots", span),) if rows[0].continues else ()
                return [TypesetRow(opening + rows[0].atoms), *rows[1:]]
    return verbatim(document, span, edits, marks)


def _is_in(place: Span, row: TypesetRow) -> bool:
    return place.overlaps(row.span) or row.span.contains(place)


def verbatim(document: Document, span: Span, edits: Sequence[Edit] = (), marks: Sequence[Span] = ()) -> Verbatim:
    marked = Span(min(mark.start for mark in marks), max(mark.end for mark in marks)) if marks else span
    span = span.to(marked)
    for output in document.outputs:
        if output.span.contains(span):  # a number alone is hard to find, so its line comes with it
            start = max(output.span.start, document.prose.rfind("\n", 0, span.start) + 1)
            end = document.prose.find("\n", span.end, output.span.end)
            span = Span(start, output.span.end if end < 0 else end)
    text = edited(document.text, edits)
    span, marked = moved(span, edits), moved(marked, edits)
    before, inside, after = text[span.start : marked.start], marked.of(text), text[marked.end : span.end]
    cropped = inside if len(inside) <= MAX_VERBATIM else inside[:MAX_VERBATIM] + "..."
    return Verbatim(before.lstrip("#> ")[-MAX_VERBATIM:], cropped, after[:MAX_VERBATIM].rstrip())
