"""Sentences that are read as if they stood after the end of a document."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from crosscheck.core.source import Span
from crosscheck.read.document import Document, Formula


@dataclass(frozen=True)
class DeclaringSentence:
    """A declaration as an author would have written it."""

    place: int  # from which it holds
    words: str
    latex: str
    more_words: str = ""


def with_appendix(document: Document, sentences: Iterable[DeclaringSentence]) -> tuple[Document, dict[Formula, int]]:
    """And the place from which each new formula holds."""
    text, prose, places = document.text + "\n\n", document.prose + ".\n", {}
    for each in sentences:
        start = len(text) + len(each.words)
        places[Formula(Span(start, start + len(each.latex)), display=False)] = each.place
        text += f"{each.words}{each.latex}{each.more_words}.\n\n"
        prose += f"{each.words}{' ' * len(each.latex)}{each.more_words}.\n\n"
    return replace(document, text=text, prose=prose, formulas=(*document.formulas, *places)), places
