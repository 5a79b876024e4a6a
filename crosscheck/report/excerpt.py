"""The part of a document around a span, cropped and wrapped to fit a terminal."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crosscheck.core.plain import inert
from crosscheck.core.source import Span

MAX_ROWS = 4
MIN_CONTEXT = 12  # columns beside a span; with fewer, the span is wrapped
ELLIPSIS = "..."
_LINE_END = re.compile("[\r\n]")
_TRIMMED_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class ScreenRow(NamedTuple):
    """One row on the screen. `offset` is on the document's line that it shows."""

    offset: int
    before: str
    marked: str
    after: str
    after_a_gap: bool = False  # rows of a long span are left out above it


def columns(text: str) -> int:
    """How wide a terminal draws `text`."""
    return len(text) if text.isascii() else sum(map(_columns, text))


def excerpt(text: str, span: Span, width: int) -> list[ScreenRow]:
    """Rows of about `width` columns at most."""
    rows = [row for piece in _lines(text, span) for row in _rows(text, piece, width)]
    return rows if len(rows) <= MAX_ROWS else [*rows[: MAX_ROWS - 1], rows[-1]._replace(after_a_gap=True)]


def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _glyphs(text: str) -> list[str]:
    if text.isascii() and text.isprintable():
        return list(text)
    return [" " if character == "\t" else inert(character) for character in text]


def _lines(text: str, span: Span) -> list[Span]:
    """The span line by line, without white space at the ends."""
    return [Span(*line.span()) for line in _TRIMMED_LINE.finditer(text, *span)] or [Span(span.start, span.start)]


def _rows(text: str, piece: Span, width: int) -> Iterator[ScreenRow]:
    before = _glyphs(_LINE_END.split(text[max(0, piece.start - 2 * width) : piece.start])[-1].lstrip())
    after = _glyphs(_LINE_END.split(text[piece.end : piece.end + 2 * width])[0].rstrip())
    marked = _glyphs(piece.of(text))
    room = width - columns("".join(marked))
    if room >= MIN_CONTEXT:
        left = _crop_left(before, max(room * 2 // 3, room - columns("".join(after))))
        yield ScreenRow(piece.start, left, "".join(marked), _crop_right(after, room - columns(left)))
        return
    parts = _wrap(marked, width - MIN_CONTEXT)
    for index, part in enumerate(parts):
        left = _crop_left(before, MIN_CONTEXT) if index == 0 else ""
        room = width - columns(left + part)
        yield ScreenRow(piece.start, left, part, _crop_right(after, room) if index == len(parts) - 1 else "")


def _wrap(glyphs: Sequence[str], width: int) -> list[str]:
    parts, used = [""], 0
    for glyph in glyphs:
        size = columns(glyph)
        if used + size > width or (glyph in " \\" and used > width - MIN_CONTEXT):
            parts.append("")
            used = 0
        parts[-1] += glyph
        used += size
    return parts


def _fitting(glyphs: Sequence[str], room: int) -> Sequence[str]:
    """All the glyphs if they fit, or else the first ones and an ellipsis."""
    if columns("".join(glyphs)) <= room:
        return glyphs
    used = len(ELLIPSIS)
    kept = []
    for glyph in glyphs:
        used += columns(glyph)
        if used > room:
            break
        kept.append(glyph)
    return [*kept, ELLIPSIS]


def _crop_right(glyphs: Sequence[str], room: int) -> str:
    return "".join(_fitting(glyphs, room))


def _crop_left(glyphs: Sequence[str], room: int) -> str:
    return "".join(reversed(_fitting(glyphs[::-1], room)))
