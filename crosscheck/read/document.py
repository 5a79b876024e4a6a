"""A document as the checker sees it, whatever its format."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from crosscheck.core.source import Edit, Span
from crosscheck.read.history import MacroHistory
from crosscheck.read.origin import File, Origin
from crosscheck.tex.lexer import tokenize
from crosscheck.tex.tokens import LatexError, Macro, Token
from derivations.memo import cached_property

SLIDE_LEVEL = 8
ENVIRONMENT_LEVEL = 9


class Position(NamedTuple):
    """All count from 1, columns in code points. In a notebook, the line is within the cell."""

    line: int
    column: int
    cell: int | None = None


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
    markup: tuple[Edit, ...] = ()  # turns what the format adds, such as a block quote's `> `, into plain LaTeX


@dataclass(frozen=True)
class Code:
    span: Span
    language: str  # "r", "python", or "" where the document does not say


@dataclass(frozen=True)
class Output:
    """What a program printed. The span keeps any `##` or `#>` prefixes."""

    span: Span


@dataclass(frozen=True)
class DocumentTable:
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

    `text` is the file's own, line ends and all, except in a notebook (its cells and their outputs, joined) and a
    web page (what it shows, with no tags or entities). In printed output, every kind of space is a plain one.

    `prose` is as long as `text`, with a space for each character that is not running text (formulas with their
    delimiters, code, output, comments, markup) and a `\\n` at the end of each line, so one span serves both.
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
    tables: tuple[DocumentTable, ...] = ()
    directives: tuple[Directive, ...] = ()
    parts: tuple[tuple[Span, str], ...] = ()  # environments, divs and directives, named as in `read.parts`
    exercises: tuple[Span, ...] = ()  # exercises and quiz options: what they hold is not asserted
    macros: Mapping[str, Macro] = field(default_factory=dict)
    problems: tuple[tuple[Span, str], ...] = ()  # what could not be read, such as an include outside the project
    root: Path | None = None  # the project's folder: no file outside it is read on the document's behalf
    included: tuple[Path, ...] = ()  # the files that it, or the settings of its site, brought macros from
    cells: tuple[int, ...] = ()  # where each cell of a notebook starts
    history: MacroHistory | None = field(default=None, repr=False)  # `macros` are those at the end
    origin: Origin | None = field(default=None, repr=False)

    @property
    def dependencies(self) -> tuple[Path, ...]:
        """The other files that its macros come from."""
        return tuple(dict.fromkeys((*self.included, *(self.history.inherited_files() if self.history else ()))))

    def tokens(self, formula: Formula, edits: Iterable[Edit] = ()) -> list[Token]:
        """The formula's tokens, or those that it would have after the edits. Raises `LatexError`."""
        if formula.problem:
            raise LatexError(formula.problem, formula.span)
        changes = [edit for edit in edits if formula.span.contains(edit.span)]
        kept = [markup for markup in formula.markup if not any(edit.span.contains(markup.span) for edit in changes)]
        macros = self.history.at(formula.span.start) if self.history else self.macros
        return tokenize(self.text, formula.span, macros, sorted(changes + kept, key=lambda edit: edit.span))

    def section(self, offset: int) -> str:
        """The title of the section or slide that holds `offset`; empty before the first."""
        count = bisect_right(self._sections, offset, key=lambda heading: heading.span.start)
        return self._sections[count - 1].title if count else ""

    def locate(self, offset: int) -> Position:
        """Where the author sees `offset`: in the file, or in a notebook's cell."""
        if not self.cells:
            return self.locate_in_file(offset)
        cell = bisect_right(self.cells, offset)
        line, column, _ = _position(self._lines, offset)
        return Position(line - _position(self._lines, self.cells[cell - 1]).line + 1, column, cell)

    def locate_in_file(self, offset: int) -> Position:
        """Where `offset` stands in the file itself, which for a notebook is its JSON."""
        return _position(self._file_lines, self._origin.in_file(Span(offset, offset)).start)

    def locate_span(self, span: Span, *, in_file: bool = False) -> tuple[Position, Position]:
        """Both ends. Unlike `locate(span.end)`, the end stops short of any markup that follows."""
        if self.cells and not in_file:
            return self.locate(span.start), self.locate(span.end)
        start, end = self._origin.in_file(span)
        return _position(self._file_lines, start), _position(self._file_lines, end)

    def span_in_file(self, span: Span) -> Span:
        return self._origin.in_file(span)

    @property
    def file(self) -> File:
        return self._origin.file

    def edited_bytes(self, edits: Iterable[Edit]) -> bytes:
        """The file's bytes, with these edits (which must not overlap) and no other change."""
        return self._origin.edited(edits, self.name)

    @cached_property
    def _origin(self) -> Origin:
        return self.origin or Origin(File.of_text(self.text))

    @cached_property
    def _sections(self) -> list[Heading]:
        return [heading for heading in self.headings if heading.level < ENVIRONMENT_LEVEL]

    @cached_property
    def _lines(self) -> list[int]:
        return _line_starts(self.text)

    @cached_property
    def _file_lines(self) -> list[int]:
        return _line_starts(self.file.text)


def _line_starts(text: str) -> list[int]:
    return [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", text))]


def _position(line_starts: list[int], offset: int) -> Position:
    line = bisect_right(line_starts, offset)
    return Position(line, offset - line_starts[line - 1] + 1)
