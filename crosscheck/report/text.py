"""Diagnostics for a terminal: the headline, the place, the evidence, and then the advice."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import click

from crosscheck.core.claims import Fix, Verdict
from crosscheck.core.edits import edited, moved
from crosscheck.core.plain import commandless, inert, one_line
from crosscheck.core.source import Span
from crosscheck.findings.directives import as_comment
from crosscheck.findings.results import OPEN, CheckedFile, FailedFile, FileResult, Finding, Location, Notice, Tally
from crosscheck.read.document import Document
from crosscheck.report.excerpt import ScreenRow, columns, excerpt
from crosscheck.report.options import Options
from crosscheck.report.wording import facts, kind_of_fix

COLOURS = {
    Verdict.PROVED: "green",
    Verdict.CONFIRMED: "green",
    Verdict.REFUTED: "red",
    Verdict.SUSPECT: "yellow",
    Verdict.ASSUMED: "blue",
    Verdict.UNDECIDED: "magenta",
}
_MOST_CAUSES = 10
_NO_BREAK = "\xa0"


def render(files: Iterable[FileResult], options: Options) -> Iterator[str]:
    tally, causes = Tally(), Counter[str]()
    for file in tally.counting(files):
        if not isinstance(file, FailedFile):
            yield diagnostics(file, options)
            causes.update(each.cause or each.message for each in file.new(OPEN) if each.verdict is Verdict.UNDECIDED)
    if options.verbose or options.strict:
        yield commandless("".join(f"{line}\n" for line in _by_cause(causes)))
    yield f"{tally}\n"


def _by_cause(causes: Counter[str]) -> Iterator[str]:
    """Only what several claims share, since that is what one comment could settle."""
    if shared := [(cause, count) for cause, count in causes.most_common(_MOST_CAUSES) if count > 1]:
        yield "the commonest causes of undecided claims:"
        yield from (f"{count:6}  {inert(one_line(cause))}" for cause, count in shared)
        yield ""


def diagnostics(file: CheckedFile, options: Options) -> str:
    page = _DiagnosticPage(file.document, options)
    for notice in file.notices:
        page.notice(notice)
    in_full = set(map(id, file.new(OPEN)))
    for claim in file.claims if options.verbose else options.findings(file):
        if id(claim) in in_full:
            page.diagnostic(claim)
        else:
            page.brief(claim)
    text = "".join(f"{line}\n" for line in page.lines)
    return commandless(text if options.colour else click.unstyle(text))


class _Underline(NamedTuple):
    span: Span
    sign: str
    colour: str
    label: str = ""

    def under(self, text: str) -> str:
        return _paint(self.sign * max(1, columns(text)), self.colour)


class _DiagnosticPage:
    """The lines of one file's diagnostics. Whatever comes from the document is made inert before it is coloured."""

    def __init__(self, document: Document, options: Options) -> None:
        self.document = document
        self.width = options.width
        self.margin = " " * len(str(document.locate_in_file(len(document.text)).line))
        self.room = self.width - len(f"{self.margin} | ")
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
        self._quote(_Underline(notice.span, "^", "yellow"))
        self.lines.append("")

    def diagnostic(self, claim: Finding) -> None:
        colour, fault = COLOURS[claim.verdict], claim.fault or claim.span
        self._headline(f"{claim.verdict}[{claim.rule}]", colour, claim.message, fault)
        marks = [_Underline(fault, "^", colour)]
        if claim.against and not claim.against.overlaps(fault):
            marks = sorted([*marks, _Underline(claim.against, "-", "blue", "compared with this")])
        if len(marks) > 1 and len(rows := excerpt(self.document.text, marks[0].span.to(marks[1].span), self.room)) == 1:
            self._quote_both(rows[0], *marks)
        else:
            for mark in marks:
                self._quote(mark)
        self._evidence(claim)
        self._advice(claim)
        self.lines.append("")

    def _headline(self, label: str, colour: str, message: str, span: Span) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append("")
        self.lines += [
            _paint(label, colour) + click.style(f": {one_line(message)}", bold=True),
            f"{self.margin}{_paint('-->', 'blue')} {inert(str(Location.of(self.document, span)))}",
            self.bar,
        ]

    def _quote(self, mark: _Underline, fix: Fix | None = None) -> None:
        """The marked text, underlined; with a fix, as it would read afterwards."""
        span = mark.span
        text = edited(self.document.text, fix.edits) if fix else self.document.text
        shown = moved(span, fix.edits) if fix else span
        previous = None
        for row in excerpt(text, shown, self.room):
            if row.after_a_gap:
                self.lines.append(_paint("...", "blue"))
            line = self.document.locate(min(span.start + row.offset - shown.start, span.end)).line
            self._row(row, None if line == previous else line, mark.under(row.marked))
            previous = line
        if mark.label and len(click.unstyle(self.lines[-1])) + len(mark.label) < self.width:
            self.lines[-1] += " " + _paint(mark.label, mark.colour)
        elif mark.label:
            self.lines.append(f"{self.bar} {_paint(mark.label, mark.colour)}")

    def _quote_both(self, row: ScreenRow, first: _Underline, second: _Underline) -> None:
        """Two marks that fit in one row."""
        ends = (row.offset, first.span.end, second.span.start, second.span.end)
        opening, between, closing = (inert(self.document.text[start:end]) for start, end in pairwise(ends))
        underline = first.under(opening) + " " * columns(between) + second.under(closing)
        self._row(row, self.document.locate(row.offset).line, underline)
        labelled, indent = (first, 0) if first.label else (second, columns(opening + between))
        self.lines.append(f"{self.bar} {' ' * (columns(row.before) + indent)}{_paint(labelled.label, labelled.colour)}")

    def _row(self, row: ScreenRow, line: int | None, underline: str) -> None:
        gutter = self.bar if line is None else _paint(f"{line:>{len(self.margin)}} |", "blue")
        self.lines.append(f"{gutter} {row.before}{row.marked}{row.after}")
        self.lines.append(f"{self.bar} {' ' * columns(row.before)}{underline}")

    def _evidence(self, claim: Finding) -> None:
        notes = facts(claim, self.document, space=_NO_BREAK)
        if notes:
            self.lines.append(self.bar)
        for name, value in notes:
            self._wrapped(f"{self.margin} {_paint('=', 'blue')} {click.style(one_line(name), bold=True)}: ", value)

    def _advice(self, claim: Finding) -> None:
        help_, kind = (_paint(label, "cyan") + ": " for label in ("help", kind_of_fix(claim)))
        if len(claim.fixes) > 1:
            self._wrapped(kind, f"{len(claim.fixes)} repairs fit, so `--fix` applies none")
        for number, fix in enumerate(claim.fixes, 1):
            self._wrapped(kind if claim.fix else f"{self.margin} {number}. ", fix.description)
            together = fix.span.end - fix.span.start <= self.width // 2
            for span in [fix.span] if together else sorted(edit.span for edit in fix.edits):
                self._quote(_Underline(span, "~", "green"), fix)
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
