"""What a check of an editor's text is given, and what it gives back."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from crosscheck.core.source import Span
from crosscheck.findings.results import CheckedFile
from crosscheck.read import Document
from crosscheck.settings import Settings


@dataclass(frozen=True)
class Buffer:
    text: str  # saved or not
    name: str
    path: Path | None  # None for a text that has no file yet
    format: str | None
    edited: Span | None = None  # in `text`. Where it is given, only the formulas there are checked.


@dataclass(frozen=True)
class SymbolMeaning:
    words: str
    place: int | None  # where the text gives it; None for the settings, or a convention
    is_stated: bool = True


@dataclass(frozen=True)
class ExplainedSymbol:
    span: Span
    meanings: tuple[SymbolMeaning, ...]


@dataclass(frozen=True)
class Analysis:
    file: CheckedFile
    settings: Settings
    symbols: tuple[ExplainedSymbol, ...]
    part: Span | None = None  # of the document, where the rest was not checked


@dataclass(frozen=True)
class Failure:
    """The text could not be checked."""

    message: str


# None for a file that the settings exclude or that is a report, and for an edit of prose.
Result = Analysis | Failure | None


def span_in_buffer(span: Span, document: Document) -> Span:
    start, end = document.span_in_file(span)
    shift = len(document.file.bom)
    return Span(start + shift, end + shift)
