"""A document as the checker sees it, whatever its format."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from crosscheck.latex.tokens import Macro
from crosscheck.source import Span


@dataclass(frozen=True)
class Heading:
    """The start of a section, or of a titled environment or slide. Level 1 is the highest."""

    span: Span
    title: str
    level: int


@dataclass(frozen=True)
class Formula:
    """`span` is the LaTeX between the delimiters, `\\begin{align}` and its like included."""

    span: Span
    display: bool
    problem: str = ""  # why it cannot be read, such as a `$` that is never closed


@dataclass(frozen=True)
class Code:
    span: Span
    language: str  # "r", "python", or "" where the document does not say


@dataclass(frozen=True)
class Output:
    """What a program printed. The span keeps any `##` or `#>` prefixes."""

    span: Span


@dataclass(frozen=True)
class Table:
    """The span of each cell, row by row, the header first. Formulas in cells are also in `Document.formulas`."""

    span: Span
    rows: tuple[tuple[Span, ...], ...]


@dataclass(frozen=True)
class Directive:
    """A comment that starts with `crosscheck:`; `span` is what follows the colon."""

    span: Span


@dataclass(frozen=True)
class Document:
    """Every sequence is in reading order.

    `prose` is as long as `text`, with a space for each character that is not running text (formulas with their
    delimiters, code, output, comments, markup) and the line breaks kept, so one span serves both.
    """

    name: str  # the path as given
    path: Path | None
    format: str  # "latex", "markdown", "notebook", "html" or "text"
    text: str
    prose: str
    headings: tuple[Heading, ...] = ()
    formulas: tuple[Formula, ...] = ()
    code: tuple[Code, ...] = ()
    outputs: tuple[Output, ...] = ()
    tables: tuple[Table, ...] = ()
    directives: tuple[Directive, ...] = ()
    exercises: tuple[Span, ...] = ()  # exercises and quiz options: what they hold is not asserted
    macros: Mapping[str, Macro] = field(default_factory=dict)
    problems: tuple[tuple[Span, str], ...] = ()  # what could not be read, such as an include outside the project
