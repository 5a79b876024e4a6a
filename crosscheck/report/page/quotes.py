"""The text that a claim is about, as HTML: its step of a formula, its line of output, or the words around it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, dropwhile, groupby

from crosscheck.core.claims import Claim, Fix
from crosscheck.core.source import Edit, Span
from crosscheck.findings.results import CheckedFile
from crosscheck.latex.blanks import printed_tokens
from crosscheck.read.document import Formula
from crosscheck.read.draft import Regions
from crosscheck.report.page.mathml import inline_html, passage_html, text
from crosscheck.report.passages import formulas_at, verbatim, wrong_parts
from crosscheck.report.typeset import Glyph, TypesetRow, typeset
from crosscheck.report.vocabulary import CLOSERS, OPENERS
from crosscheck.tex.tokens import LatexError
from derivations.typeset.escape import formula_text

_CONTEXT = 110  # characters of prose on each side
_SHORT_SIDE = 40  # characters of LaTeX
_SEPARATORS = frozenset({",", ";", ".", r"\quad", r"\qquad", r"\;", r"\,"})
_TEXT_MARKUP = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[A-Za-z]+\*?|\\(?=[%&_#$])|\\.|[{}]|\*\*")


class _Typeset:
    """A formula's atoms, so that each step of a long chain is found without a walk through the others."""

    def __init__(self, rows: Sequence[TypesetRow]) -> None:
        self.atoms = [(number, atom) for number, row in enumerate(rows) for atom in row.atoms]
        self.ends = list(accumulate((atom.span.end for _, atom in self.atoms), max))

    def rows(self, window: Span, *, to_row_end: bool = False) -> list[TypesetRow]:
        kept = dropwhile(lambda each: each[1].base in _SEPARATORS and not each[1].marked, self._in(window, to_row_end))
        return [TypesetRow(tuple(atom for _, atom in row)) for _, row in groupby(kept, lambda each: each[0])]

    def _in(self, window: Span, to_row_end: bool) -> Iterator[tuple[int, Glyph]]:
        """A fault of form may be one symbol, so the rest of its side comes too."""
        last_row, depth = None, 0
        for index in range(bisect_left(self.ends, window.start), len(self.atoms)):
            row, atom = self.atoms[index]
            ends_side = depth <= 0 and (atom.is_relation or atom.base in _SEPARATORS or r"\text" in atom.base[:10])
            follows = row == last_row and (to_row_end or not ends_side)
            if follows or window.overlaps(atom.span) or window.contains(atom.span):
                last_row, depth = row, depth + (atom.base in OPENERS) - (atom.base in CLOSERS)
                yield row, atom
            elif atom.span.start >= window.end:
                return


class Quotes:
    def __init__(self, file: CheckedFile) -> None:
        self._document = file.document
        self._listings = Regions(
            [each.span for each in file.document.outputs] + [each.span for each in file.document.code]
        )
        self._by_end = sorted((claim.span for claim in file.claims), key=lambda span: span.end)
        self._starts = sorted(claim.span.start for claim in file.claims)
        self._last: tuple[Formula, _Typeset] | None = None

    def stated(self, claim: Claim) -> str:
        """The claim with its left side. Outside a formula, it is marked among what surrounds it."""
        formula = self._formula(claim.span)
        if not formula:
            return self._outside(claim.span, [claim.span])
        with suppress(LatexError):
            step = self._step(claim.span, formula)
            if rows := self._plain(formula).rows(step, to_row_end=self._is_last(claim.span, formula)):
                return passage_html([TypesetRow(tuple(atom for row in rows for atom in row.atoms))])
        return passage_html(verbatim(self._document, claim.span))

    def printed(self, claim: Claim) -> str:
        """Where a fix only inserts, the fault is marked; where that too is no symbol, the whole side."""
        candidates = (wrong_parts(claim), [claim.fault or claim.span], [claim.span])
        quotes = (self._marked(claim, marks) for marks in candidates)
        marked = next((each for each in quotes if "<mark>" in each or 'class="changed"' in each), None)
        return marked or passage_html(verbatim(self._document, claim.span))

    def corrected(self, claim: Claim, fix: Fix) -> str:
        return self._marked(claim, [edit.span for edit in fix.edits], fix.edits)

    def compared(self, claim: Claim) -> str:
        """What the claim was compared with, unless `printed` shows it."""
        against = claim.against
        if not against:
            return ""
        with suppress(LatexError):
            shown, own = self._shown(claim), self._formula(self._extent(claim))
            places = [row.span for row in self._plain(own).rows(shown)] if own else [shown]
            if any(map(against.overlaps, places)):
                return ""
            if (formula := self._formula(against)) and (rows := self._plain(formula).rows(against)):
                return passage_html(rows)
        return self._outside(against, [against])

    def _shown(self, claim: Claim) -> Span:
        """A long left side is shown once, as what was compared, and not again with each fix."""
        extent, against = self._extent(claim), claim.against
        formula = self._formula(extent)
        if not formula:
            return extent
        step = self._step(extent, formula)
        is_near = not against or (step.contains(against) and against.end - against.start <= _SHORT_SIDE)
        return step if is_near else self._window(extent, formula)

    def _extent(self, claim: Claim) -> Span:
        parts = [claim.span, *wrong_parts(claim)]
        return Span(min(part.start for part in parts), max(part.end for part in parts))

    def _marked(self, claim: Claim, marks: Sequence[Span], edits: Sequence[Edit] = ()) -> str:
        extent = self._extent(claim)
        formula = self._formula(extent)
        if not formula:
            return self._outside(extent, marks, edits)
        with suppress(LatexError):
            whole = self._typeset(formula, marks, edits)
            if rows := whole.rows(self._shown(claim), to_row_end=self._is_last(extent, formula)):
                opening = (Glyph(r"\cdots", extent),) if rows[0].continues else ()
                return passage_html([TypesetRow(opening + tuple(atom for row in rows for atom in row.atoms))])
        return passage_html(verbatim(self._document, extent, edits, marks))

    def _formula(self, span: Span) -> Formula | None:
        return next((each for each in formulas_at(self._document, span) if each.span.contains(span)), None)

    def _typeset(self, formula: Formula, marks: Sequence[Span] = (), edits: Sequence[Edit] = ()) -> _Typeset:
        return _Typeset(typeset(printed_tokens(self._document, formula, edits), formula_text, marks))

    def _plain(self, formula: Formula) -> _Typeset:
        if not self._last or self._last[0] is not formula:
            self._last = formula, self._typeset(formula)
        return self._last[1]

    def _step(self, span: Span, formula: Formula) -> Span:
        """In a chain, the left side is the claim before."""
        window, before = self._window(span, formula), self._before(span, formula)
        rows = self._plain(formula).rows(window)
        return window.to(before) if before and rows and rows[0].continues else window

    def _before(self, span: Span, formula: Formula) -> Span | None:
        """The formula's claim before this one."""
        count = bisect_right(self._by_end, span.start, key=lambda each: each.end)
        return self._by_end[count - 1] if count and formula.span.contains(self._by_end[count - 1]) else None

    def _window(self, span: Span, formula: Formula) -> Span:
        before = self._before(span, formula)
        return Span(before.end if before else formula.span.start, span.end)

    def _is_last(self, span: Span, formula: Formula) -> bool:
        return bisect_left(self._starts, span.end) == bisect_left(self._starts, formula.span.end)

    def _outside(self, span: Span, marks: Sequence[Span], edits: Sequence[Edit] = ()) -> str:
        if self._listings.contain(span):
            return passage_html(verbatim(self._document, span, edits, marks))
        window = self._surroundings(span)
        html: list[str] = []
        position = window.start
        for formula in formulas_at(self._document, window):
            html += self._prose(Span(position, formula.span.start), marks, edits), self._inline(formula, marks, edits)
            position = formula.span.end
        html.append(self._prose(Span(position, window.end), marks, edits))
        prose = self._document.prose
        opening = "… " * bool(prose[max(0, window.start - 1) : window.start].strip("\n"))
        closing = " …" * bool(prose[window.end : window.end + 1].strip("\n"))
        return f'<p class="prose">{opening}{"".join(html)}{closing}</p>'

    def _surroundings(self, span: Span) -> Span:
        """Its line, or as many whole words and formulas of it as are near."""
        prose = self._document.prose
        low, high = max(0, span.start - _CONTEXT), span.end + _CONTEXT
        start = prose.rfind("\n", low, span.start) + 1 or (low and (prose.find(" ", low, span.start) + 1 or span.start))
        end = prose.find("\n", span.end, high)
        if end < 0:
            end = len(prose) if high >= len(prose) else max(span.end, prose.rfind(" ", span.end, high))
        window = Span(start, end)
        for formula in formulas_at(self._document, window):
            if formula.span.overlaps(span) or window.contains(formula.span):
                window = window.to(formula.span)
            elif formula.span.start < span.start:
                window = Span(formula.span.end, window.end)
            else:
                window = Span(window.start, formula.span.start)
        return window

    def _inline(self, formula: Formula, marks: Sequence[Span], edits: Sequence[Edit]) -> str:
        try:
            return inline_html(typeset(printed_tokens(self._document, formula, edits), formula_text, marks))
        except LatexError:
            return f"<code>{text(formula.span.of(self._document.text))}</code>"

    def _prose(self, span: Span, marks: Sequence[Span], edits: Sequence[Edit]) -> str:
        replacements = {edit.span: edit.replacement for edit in edits}
        html, position = [], span.start
        for mark in sorted(set(marks)):
            if (span.overlaps(mark) or span.contains(mark)) and (mark.start >= position or position == span.start):
                part = Span(max(mark.start, span.start), min(mark.end, span.end))
                inside = _words(replacements.get(mark, part.of(self._document.prose)))
                html.append(_words(self._document.prose[position : part.start]))
                html.append(f"<mark>{inside}</mark>" if inside.strip() else inside)
                position = part.end
        return "".join(html) + _words(self._document.prose[position : span.end])


def _words(prose: str) -> str:
    return text(re.sub(r"\s+", " ", _TEXT_MARKUP.sub("", prose).replace("~", " ")))
