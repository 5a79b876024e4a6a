"""One version of a buffer, as checked, in the protocol's terms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from copy import copy

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from crosscheck.core.claims import Verdict
from crosscheck.core.edits import difference, mover
from crosscheck.core.plain import counted, inert, one_line
from crosscheck.core.source import InputError, Span
from crosscheck.editor.analysis import Analysis, SymbolMeaning, span_in_buffer
from crosscheck.editor.positions import Positions
from crosscheck.findings.commenting import comment_for
from crosscheck.findings.results import Finding
from crosscheck.report.excerpt import excerpt
from crosscheck.report.options import Options
from crosscheck.report.wording import in_full, lines_of

SOURCE = "crosscheck"
_SEVERITIES = {
    Verdict.REFUTED: lsp.DiagnosticSeverity.Error,
    Verdict.SUSPECT: lsp.DiagnosticSeverity.Warning,
    Verdict.UNDECIDED: lsp.DiagnosticSeverity.Information,
}
_QUOTED_WIDTH, _QUOTED_AFTER = 100, 60  # of the line that gives a meaning


class EditorView:
    def __init__(self, analysis: Analysis, item: lsp.TextDocumentItem, codec: PositionCodec) -> None:
        self.analysis, self.item, self.document = analysis, item, analysis.file.document
        self._text = self.document.file.bom + self.document.file.text
        self._positions, self._move = Positions(self._text, codec), mover([])
        self._findings = Options(strict=analysis.settings.strict).findings(analysis.file)

    def diagnostics(self) -> list[lsp.Diagnostic]:
        warning = lsp.DiagnosticSeverity.Warning
        notices = [
            lsp.Diagnostic(self._range(notice.span), one_line(notice.message), warning, source=SOURCE)
            for notice in self.analysis.file.notices
        ]
        return [*map(self._diagnostic, self._findings), *notices]

    def with_edited_part(self, later: EditorView) -> list[lsp.Diagnostic]:
        """Those of the part that `later` has checked, and elsewhere its own, at their places in the later text."""
        part, moved = later.analysis.part, copy(self)
        assert part
        moved._positions, moved._move = later._positions, mover([difference(self._text, later._text)])
        kept = (each for each in self._findings if not moved._in_text(each.span).touches(later._in_text(part)))
        new = (each for each in later._findings if each.span.touches(part))
        return [*map(moved._diagnostic, kept), *map(later._diagnostic, new)]

    def actions(self, selected: lsp.Range, *, is_versioned: bool) -> list[lsp.CodeAction]:
        """For the findings that the selection touches, or else those on its lines."""
        start, end = selected.start, selected.end
        exact = Span(self._positions.offset(start), self._positions.offset(end))
        touched = [claim for claim in self._findings if any(map(exact.touches, self._places(claim)))]
        on_lines = [
            claim
            for claim in self._findings
            if (marked := self._range(claim.fault or claim.span)).start.line <= end.line
            and start.line <= marked.end.line
        ]
        return [
            lsp.CodeAction(
                one_line(title),
                lsp.CodeActionKind.QuickFix,
                [self._diagnostic(claim)],
                is_preferred=is_safe,
                edit=self._edit(data, is_versioned),
            )
            for claim in touched or on_lines
            for title, data, is_safe in self._choices(claim)
        ]

    def hover(self, position: lsp.Position) -> lsp.Hover | None:
        at = self._positions.offset(position)
        around = [each for each in self.analysis.symbols if self._in_text(each.span).contains(Span(at, at + 1))]
        if not around:
            return None
        symbol = min(around, key=lambda each: each.span.end - each.span.start)
        words = "\n\n".join(map(self._explained, symbol.meanings))
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, words), self._range(symbol.span))

    def _diagnostic(self, claim: Finding) -> lsp.Diagnostic:
        related = [(claim.against, "compared with this")] if claim.against else []
        related += [(span, "inherits the mistake") for span in claim.inherited_by]
        return lsp.Diagnostic(
            self._range(claim.fault or claim.span),
            inert(in_full(claim, self.document), keep_lines=True),
            _SEVERITIES[claim.verdict],
            code=str(claim.rule),
            source=SOURCE,
            related_information=[
                lsp.DiagnosticRelatedInformation(lsp.Location(self.item.uri, self._range(span)), words)
                for span, words in related
            ],
        )

    def _choices(self, claim: Finding) -> Iterator[tuple[str, bytes, bool]]:
        """Each with its title, the file that it gives, and whether it is the one correction."""
        for fix in claim.fixes:
            is_safe = fix is claim.fix_to_apply()
            title = f"{'Correction' if is_safe else 'Suggestion'}: {fix.description}"
            yield title, self.document.edited_bytes(fix.edits), is_safe
        with suppress(InputError):
            comment = comment_for(claim, self.analysis.file, self.analysis.settings.macros)
            others = f", and {counted(len(comment.others), 'other')} with it" * bool(comment.others)
            yield f"Ignore this {claim.rule} finding{others}", comment.data, False

    def _edit(self, data: bytes, is_versioned: bool) -> lsp.WorkspaceEdit:
        """From the file's bytes, which have a notebook's escapes and a page's entities."""
        change = difference(self._text, data.decode())
        edit = lsp.TextEdit(self._positions.range(change.span), change.replacement)
        if not is_versioned:
            return lsp.WorkspaceEdit(changes={self.item.uri: [edit]})
        version = lsp.OptionalVersionedTextDocumentIdentifier(uri=self.item.uri, version=self.item.version)
        return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(version, [edit])])

    def _explained(self, meaning: SymbolMeaning) -> str:
        words = one_line(meaning.words)
        if meaning.place is None:
            return f"{words} (in the settings)" if meaning.is_stated else words
        place = Span(meaning.place, min(meaning.place + _QUOTED_AFTER, len(self.document.text)))
        (line,), row = lines_of([place], self.document), excerpt(self.document.text, place, _QUOTED_WIDTH)[0]
        return f"{words}\n{'as on ' * (not meaning.is_stated)}{line}: {row.before}{row.marked}{row.after}"

    def _places(self, claim: Finding) -> Iterator[Span]:
        return map(self._in_text, filter(None, (claim.span, claim.fault)))

    def _range(self, span: Span) -> lsp.Range:
        return self._positions.range(self._in_text(span))

    def _in_text(self, span: Span) -> Span:
        return self._move(span_in_buffer(span, self.document))
