"""What edits do to a text, and to the places in it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from crosscheck.source import Edit, Span


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        pieces += text[position : edit.span.start], edit.replacement
        position = edit.span.end
    return "".join([*pieces, text[position:]])


def moved(span: Span, edits: Sequence[Edit]) -> Span:
    """Where `span` is after the edits. It takes in what is inserted at its ends."""
    start, end = span
    for edit in edits:
        growth = len(edit.replacement) - (edit.span.end - edit.span.start)
        if edit.span.start < span.start and edit.span.end <= span.start:
            start += growth
        if edit.span.start < span.end or edit.span.end == span.end:
            end += growth
    return Span(start, max(start, end))
