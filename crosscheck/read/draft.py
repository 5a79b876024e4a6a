"""A document while it is being read. Each pass records what it finds, and hides it from the passes that follow."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from crosscheck.core.source import InputError, Span
from crosscheck.read.document import Code, Directive, DocumentTable, Formula, Heading, Output
from crosscheck.read.history import MacroHistory
from crosscheck.read.origin import Origin
from crosscheck.read.project import MAX_TEXT_SIZE, Project, check_size

MAX_LINES = 300_000

# What stands in a view for each hidden character. None of them is white space, so hiding makes no blank line.
BLOCK = "\0"  # code and the like, which no formula runs across
SILENT = "\1"  # comments, definitions and markup
MATH = "\2"

_DIRECTIVE = re.compile(r"\s*crosscheck\s*:", re.IGNORECASE)


def unify_line_ends(text: str) -> str:
    """Every line ends in `\\n`, and every offset stays as it was."""
    return text.replace("\r\n", " \n").replace("\r", "\n")


def fill(text: str, filler: str) -> str:
    return "\n".join(filler * len(line) for line in text.split("\n"))


def lines(text: str, span: Span) -> Iterator[Span]:
    start = span.start
    while start < span.end:
        end = text.find("\n", start, span.end)
        end = span.end if end < 0 else end
        yield Span(start, end)
        start = end + 1


def trim(text: str, span: Span, padding: str | None = None) -> Span:
    rest = span.of(text).lstrip(padding)
    start = span.end - len(rest) if rest else span.start
    return Span(start, start + len(rest.rstrip(padding)))


def span_of(match: re.Match[str], group: int | str = 0) -> Span:
    return Span(*match.span(group))


class Regions:
    """The union of some spans."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans: list[Span] = []
        for span in sorted(spans):
            if self.spans and span.start <= self.spans[-1].end:
                span = span.to(self.spans.pop())
            self.spans.append(span)

    def contain(self, span: Span) -> bool:
        count = bisect_right(self.spans, span.start, key=lambda region: region.start)
        return count > 0 and self.spans[count - 1].contains(span)


@dataclass
class Draft:
    origin: Origin
    project: Project
    history: MacroHistory
    suffix: str = ""
    text: str = ""  # with unified line ends
    headings: list[Heading] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    code: list[Code] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    tables: list[DocumentTable] = field(default_factory=list)
    directives: list[Directive] = field(default_factory=list)
    parts: list[tuple[Span, str]] = field(default_factory=list)  # environments and divs, with their names
    comments: list[Span] = field(default_factory=list)
    left_out: list[Span] = field(default_factory=list)  # never typeset, as a false conditional is not
    problems: list[tuple[Span, str]] = field(default_factory=list)
    cells: list[int] = field(default_factory=list)
    _view: str = ""
    _hidden: list[tuple[Span, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.text = self._view = unify_line_ends(self.origin.text)
        if self.text.count("\n") > MAX_LINES:
            raise InputError(f"it has more than the limit of {MAX_LINES:,} lines; give it in parts, such as chapters")

    def start_over(self, origin: Origin) -> None:
        """For a format whose text is taken out of the file."""
        check_size(len(origin.text), "its text", MAX_TEXT_SIZE)
        self.origin = origin
        self.__post_init__()

    @property
    def whole(self) -> Span:
        return Span(0, len(self.text))

    def hide(self, span: Span, filler: str = SILENT) -> None:
        self._hidden.append((span, filler))

    def leave_out(self, span: Span) -> None:
        self.hide(span)
        self.left_out.append(span)

    def view(self) -> str:
        """The text with fillers for all that is hidden. It costs a copy of the text, so call it once in a pass."""
        pieces: list[str] = []
        position = 0
        for (start, end), filler in sorted(self._hidden):
            if end > position:
                start = max(start, position)
                pieces += self._view[position:start], fill(self._view[start:end], filler)
                position = end
        self._view = "".join(pieces) + self._view[position:]
        self._hidden.clear()
        return self._view

    def prose(self) -> str:
        return self.view().replace(BLOCK, " ").replace(SILENT, " ").replace(MATH, " ")

    def add_comment(self, whole: Span, content: Span) -> None:
        self.hide(whole)
        self.comments.append(whole)
        if directive := _DIRECTIVE.match(self.text, *content):
            self.directives.append(Directive(trim(self.text, Span(directive.end(), content.end))))

    def add_formula(self, whole: Span, content: Span, *, display: bool, problem: str = "") -> None:
        self.hide(whole, MATH)
        content = trim(self.text, content)
        if content.end > content.start:
            self.formulas.append(Formula(content, display, problem))

    def add_heading(self, span: Span, title: str, level: int) -> None:
        if title := " ".join(title.split()):
            self.headings.append(Heading(trim(self.text, span), title, level))

    def add_table(self, rows: Iterable[Iterable[Span]]) -> None:
        table = tuple(cells for row in rows if (cells := tuple(trim(self.text, cell) for cell in row)))
        if len(table) > 1:
            self.tables.append(DocumentTable(table[0][0].to(table[-1][-1]), table))

    def report_once(self, span: Span, problem: str) -> None:
        if all(problem != reported for _, reported in self.problems):
            self.problems.append((span, problem))

    def never_closed(self, opener: Span, what: str) -> None:
        """For a comment or a block of code, which then runs to the end, as it does when the document is typeset."""
        self.problems.append((opener, f"this {what} is never closed, so it hides what follows"))
