"""The running text as a reader hears it: words, one sign for each formula, and sentences."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from crosscheck.core.source import Span
from crosscheck.outline.cues import FORMULA, Cue
from crosscheck.read.document import Document

_LONGEST_SENTENCE = 1500  # characters of words
_ENDS_IN_A_STOP = re.compile(r"(?<![.t])[.。](?:\s|\\[\\,;!]|\\(?:end|label|tag)\*?\{[^{}]*\}|\\nonumber|\})*$")
_STOP = re.compile(
    r"(?<!\w\.[^\W\d])(?<!\bvs)(?<!\bcf)(?<!\b[Ee]q)[.!?](?=[*_)]*\s+[^a-z\s])|[。？]"
    r"|\n(?=(?:[-*•+]|\d+[.)]) )"
    rf"|(?<=[^:,\n{FORMULA}])\n\n(?=[*_]*[A-ZÀ-Þ])|(?<={FORMULA})\n+(?=[*_]*[A-ZÀ-Þ])"
)
_ITEM = re.compile(r"\\item\b")


class Prose:
    """`words` has single spaces, and keeps line and paragraph breaks. Places are those of the document's text."""

    def __init__(self, document: Document) -> None:
        self._places: list[int] = []  # where each run of `words` starts in the document
        self._offsets: list[int] = []
        pieces: list[str] = []
        length = 0
        for place, piece in _pieces(document):
            self._places.append(place)
            self._offsets.append(length)
            pieces.append(piece)
            length += len(piece)
        self._offsets.append(length)
        self.words = "".join(pieces)
        self._flat = self.words.replace("\n", " ")
        breaks = [edge for heading in document.headings for edge in heading.span]
        breaks += [block.span.start for block in document.code]
        breaks += [cell.start for table in document.tables for row in table.rows for cell in row]
        breaks += [found.start() for found in _ITEM.finditer(document.text)]
        stops = {*map(self._offset, breaks), *(found.end() for found in _STOP.finditer(self.words))}
        self._stops = sorted({0, length, *stops})
        self._said: dict[Cue, list[int]] = {}
        self._sentences: dict[int, Span] = {}

    def between(self, start: int, end: int) -> str:
        return " ".join(self._flat[self._offset(start) : self._offset(end)].split())

    def around(self, formula: Span) -> tuple[str, str]:
        """The words of its sentence before and after a formula."""
        start, end = self._offset(formula.start), self._offset(formula.end)
        first = max(self._stops[bisect_right(self._stops, start) - 1], start - _LONGEST_SENTENCE)
        last = min(self._stops[bisect_left(self._stops, end)], end + _LONGEST_SENTENCE)
        return " ".join(self._flat[first:start].split()), " ".join(self._flat[end:last].split())

    def sentence(self, place: int) -> Span:
        if place not in self._sentences:
            k = min(bisect_right(self._stops, self._offset(place)), len(self._stops) - 1)
            self._sentences[place] = Span(self.place(self._stops[k - 1]), self.place(self._stops[k]))
        return self._sentences[place]

    def says(self, cue: Cue, start: int, end: int) -> bool:
        """Whether the cue stands between two places, and is not denied there."""
        said = self._offsets_of(cue)
        return bool(said) and bisect_left(said, self._offset(start)) < bisect_left(said, self._offset(end))

    def last_said(self, cue: Cue, end: int) -> int:
        """Its last place before that one, or else 0."""
        said = self._offsets_of(cue)
        k = bisect_left(said, self._offset(end))
        return self.place(said[k - 1]) if k else 0

    def _offsets_of(self, cue: Cue) -> list[int]:
        if cue not in self._said:
            self._said[cue] = [found.start() for found in cue.affirmed(self._flat)]
        return self._said[cue]

    def place(self, offset: int) -> int:
        k = min(bisect_right(self._offsets, offset), len(self._places)) - 1
        return self._places[k] + offset - self._offsets[k] if k >= 0 else 0

    def _offset(self, place: int) -> int:
        k = bisect_right(self._places, place) - 1
        return min(self._offsets[k] + place - self._places[k], self._offsets[k + 1]) if k >= 0 else 0


def _pieces(document: Document) -> Iterator[tuple[int, str]]:
    """Runs of words, single blanks and formulas, each with its place."""
    position = 0
    for formula in document.formulas:
        if formula.span.start >= position:
            yield from _runs(document.prose, position, formula.span.start)
            yield formula.span.start, FORMULA
            position = formula.span.end
            if formula.display and _ENDS_IN_A_STOP.search(
                document.text, max(position - 80, formula.span.start), position
            ):
                yield position, "."
    yield from _runs(document.prose, position, len(document.prose))


_RUN = re.compile(r"(?P<words>\S+(?: \S+)*)|\s+")


def _runs(prose: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    for run in _RUN.finditer(prose, start, end):
        yield run.start(), run["words"] or "\n" * min(run[0].count("\n"), 2) or " "
