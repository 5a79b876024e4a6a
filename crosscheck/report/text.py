"""Diagnostics for a terminal: the headline, the place, the evidence, and then the advice."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator

import click

from crosscheck.claims import Fix, Verdict
from crosscheck.directives import as_comment
from crosscheck.edits import edited, moved
from crosscheck.plain import commandless, inert, one_line
from crosscheck.read.document import Document
from crosscheck.report.excerpt import columns, excerpt
from crosscheck.report.options import Options
from crosscheck.report.wording import facts
from crosscheck.results import OPEN, CheckedFile, FailedFile, FileResult, Finding, Notice, Place, Tally
from crosscheck.source import Span

COLOURS = {
    Verdict.PROVED: "green",
    Verdict.CONFIRMED: "green",
    Verdict.REFUTED: "red",
    Verdict.SUSPECT: "yellow",
    Verdict.ASSUMED: "blue",
    Verdict.UNDECIDED: "magenta",
}
_NO_BREAK = "\xa0"


def render(files: Iterable[FileResult], options: Options) -> Iterator[str]:
    tally = Tally()
    for file in tally.counting(files):
        if not isinstance(file, FailedFile):
            yield diagnostics(file, options)
    yield f"{tally}\n"


def diagnostics(file: CheckedFile, options: Options) -> str:
    page = _Page(file.document, options)
    for notice in file.notices:
        page.notice(notice)
    for claim in file.claims if options.verbose else options.findings(file):
        if claim.verdict in OPEN and not claim.accepted:
            page.diagnostic(claim)
        else:
            page.brief(claim)
    text = "".join(f"{line}\n" for line in page.lines)
    return commandless(text if options.colour else click.unstyle(text))


class _Page:
    """The lines of one file's diagnostics. Whatever comes from the document is made inert before it is coloured."""

    def __init__(self, document: Document, options: Options) -> None:
        self.document = document
        self.width = options.width
        self.margin = " " * len(str(document.locate_in_file(len(document.text)).line))
        self.bar = _paint(f"{self.margin} |", "blue")
        self.lines: list[str] = []

    def brief(self, claim: Finding) -> None:
        verdict = f"{claim.verdict}{' (in the baseline)' * claim.accepted}"
        said = one_line(claim.text)
        said = said if len(said) <= self.width else said[: self.width - 3] + "..."
        self.lines.append(f"{inert(str(claim.place))}: {_paint(verdict, COLOURS[claim.verdict])}: {said}")
        self._wrapped("    ", "; ".join([claim.message, *claim.evidence.reading]))

    def notice(self, notice: Notice) -> None:
        self._headline("warning", "yellow", notice.message, notice.span)
        self._quote(notice.span, "^", "yellow")
        self.lines.append("")

    def diagnostic(self, claim: Finding) -> None:
        colour, fault = COLOURS[claim.verdict], claim.fault or claim.span
        self._headline(f"{claim.verdict}[{claim.rule}]", colour, claim.message, fault)
        quotes = [(fault, "^", colour, "")]
        if claim.against and not claim.against.contains(fault):
            quotes.append((claim.against, "-", "blue", "compared with this"))
        for quote in sorted(quotes):
            self._quote(*quote)
        self._evidence(claim)
        self._advice(claim)
        self.lines.append("")

    def _headline(self, label: str, colour: str, message: str, span: Span) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append("")
        self.lines += [
            _paint(label, colour) + click.style(f": {one_line(message)}", bold=True),
            f"{self.margin}{_paint('-->', 'blue')} {inert(str(Place.of(self.document, span)))}",
            self.bar,
        ]

    def _quote(self, span: Span, mark: str, colour: str, label: str = "", fix: Fix | None = None) -> None:
        """The text at `span`, underlined; with a fix, as it would read afterwards."""
        text = edited(self.document.text, fix.edits) if fix else self.document.text
        shown = moved(span, fix.edits) if fix else span
        previous = None
        for row in excerpt(text, shown, self.width - len(self.margin) - 3):
            if row is None:
                self.lines.append(_paint("...", "blue"))
                continue
            line = self.document.locate(min(span.start + row.offset - shown.start, span.end)).line
            gutter = self.bar if line == previous else _paint(f"{line:>{len(self.margin)}} |", "blue")
            underline = _paint(mark * max(1, columns(row.marked)), colour)
            self.lines.append(f"{gutter} {row.before}{row.marked}{row.after}")
            self.lines.append(f"{self.bar} {' ' * columns(row.before)}{underline}")
            previous = line
        if label and len(click.unstyle(self.lines[-1])) + len(label) < self.width:
            self.lines[-1] += " " + _paint(label, colour)
        elif label:
            self.lines.append(f"{self.bar} {_paint(label, colour)}")

    def _evidence(self, claim: Finding) -> None:
        notes = facts(claim.evidence, equals=f"{_NO_BREAK}={_NO_BREAK}")
        if notes:
            self.lines.append(self.bar)
        for name, value in notes:
            self._wrapped(f"{self.margin} {_paint('=', 'blue')} {click.style(one_line(name), bold=True)}: ", value)

    def _advice(self, claim: Finding) -> None:
        help_ = _paint("help", "cyan") + ": "
        if len(claim.fixes) > 1:
            self._wrapped(help_, f"{len(claim.fixes)} repairs fit, so `--fix` applies none")
        for number, fix in enumerate(claim.fixes, 1):
            self._wrapped(help_ if claim.fix else f"{self.margin} {number}. ", fix.description)
            together = fix.span.end - fix.span.start <= self.width // 2
            for span in [fix.span] if together else sorted(edit.span for edit in fix.edits):
                self._quote(span, "~", "green", fix=fix)
        if claim.settle:
            self._wrapped(help_, "a line like this, above the formula, would settle it")
            self.lines.append(f"{self.bar} {inert(as_comment(claim.settle, self.document))}")

    def _wrapped(self, lead: str, words: str) -> None:
        indent = min(columns(click.unstyle(lead)), self.width // 3)
        rows = textwrap.wrap(inert(words), self.width - indent, break_on_hyphens=False, break_long_words=False)
        for index, row in enumerate(rows):
            self.lines.append((" " * indent if index else lead) + row.replace(_NO_BREAK, " "))


def _paint(text: str, colour: str) -> str:
    return click.style(text, fg=colour, bold=True)
