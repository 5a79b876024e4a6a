"""The protocol's messages. Each open buffer is checked only as it is now: a change ends the checks under way."""

from __future__ import annotations

import asyncio
import os
import sys
import time
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from crosscheck.core.edits import difference
from crosscheck.core.plain import one_line
from crosscheck.core.source import Span
from crosscheck.editor.analysis import Analysis, Buffer, Failure
from crosscheck.editor.view import SOURCE, EditorView
from crosscheck.editor.workers import Workers
from crosscheck.read.datasets import files_named
from crosscheck.read.formats import format_of_name

TYPING_PAUSE = 0.3  # seconds without a change before a check starts
PATIENCE = 1.5  # seconds that a hover or a code action waits for a check
_SLOW = 0.5  # seconds. After a check that took longer, an edited formula is first checked by itself.
_LANGUAGES = {"latex": "latex", "tex": "latex", "markdown": "markdown", "rmd": "markdown", "quarto": "markdown"}
_SETTINGS = ("crosscheck.toml", "pyproject.toml")


@dataclass(frozen=True)
class _Open:
    item: lsp.TextDocumentItem
    check: asyncio.Task[EditorView | None]


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls applies a partial change by other line ends than the protocol's.
        super().__init__(SOURCE, version("crosscheck-math"), lsp.TextDocumentSyncKind.Full)
        self._open: dict[str, _Open] = {}
        self._slow: dict[str, EditorView] = {}  # the latest whole check of each buffer for which that is slow
        self._workers = Workers()

    def check(self, item: lsp.TextDocumentItem, pause: float = 0) -> None:
        self.forget(item.uri)
        self._open[item.uri] = _Open(item, asyncio.create_task(self._checked(item, pause)))

    def change(self, document: lsp.VersionedTextDocumentIdentifier) -> None:
        if earlier := self._open.get(document.uri):
            text = self.workspace.get_text_document(document.uri).source
            self.check(
                lsp.TextDocumentItem(document.uri, earlier.item.language_id, document.version, text), TYPING_PAUSE
            )

    def save(self, uri: str) -> None:
        """A buffer is checked again if it was saved, or the macros, data or settings that it reads were."""
        saved = _path(uri)
        for each in list(self._open.values()):
            view = each.check.result() if each.check.done() else None
            may_read_it = view is None or (saved is not None and _reads(view.analysis, saved))
            if each.check.done() if each.item.uri == uri else may_read_it:
                self.check(each.item)

    def forget(self, uri: str) -> None:
        if earlier := self._open.pop(uri, None):
            earlier.check.cancel()

    def forget_all(self) -> None:
        for uri in list(self._open):
            self.forget(uri)

    def publish(self, uri: str, diagnostics: list[lsp.Diagnostic], version: int | None = None) -> None:
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics, version))

    async def view(self, uri: str) -> EditorView | None:
        """Of the text as it is now. None if its check is slow, or the text changes meanwhile."""
        if not (asked := self._open.get(uri)):
            return None
        await asyncio.wait([asked.check], timeout=PATIENCE)
        return asked.check.result() if asked.check.done() and self._open.get(uri) is asked else None

    async def _checked(self, item: lsp.TextDocumentItem, pause: float) -> EditorView | None:
        await asyncio.sleep(pause)
        buffer = _buffer(item)
        view, diagnostics, start = None, [], time.monotonic()
        async with asyncio.TaskGroup() as group:
            first = group.create_task(self._publish_what_was_edited(item, buffer))
            result = buffer and await self._workers.analyse(buffer)
            first.cancel()
        match result:
            case Analysis() as analysis:
                view = EditorView(analysis, item, self.workspace.position_codec)
                diagnostics = view.diagnostics()
            case Failure(message):
                top = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))
                diagnostics = [lsp.Diagnostic(top, one_line(message), lsp.DiagnosticSeverity.Error, source=SOURCE)]
        self.publish(item.uri, diagnostics, item.version)
        self._slow.pop(item.uri, None)
        if view and time.monotonic() - start > _SLOW:
            self._slow[item.uri] = view
        return view

    async def _publish_what_was_edited(self, item: lsp.TextDocumentItem, buffer: Buffer | None) -> None:
        earlier = self._slow.get(item.uri)
        if not earlier or not buffer or earlier.item.text == item.text:
            return
        edit = difference(earlier.item.text, item.text)
        edited = Span(edit.span.start, edit.span.start + len(edit.replacement))
        if isinstance(analysis := await self._workers.analyse(replace(buffer, edited=edited)), Analysis):
            later = EditorView(analysis, item, self.workspace.position_codec)
            self.publish(item.uri, earlier.with_edited_part(later), item.version)

    def close(self, uri: str) -> None:
        self.forget(uri)
        self._slow.pop(uri, None)
        self.publish(uri, [])


def _path(uri: str) -> Path | None:
    name = to_fs_path(uri)
    return Path(name) if name else None


def _buffer(item: lsp.TextDocumentItem) -> Buffer | None:
    """None for what is no document, such as the settings."""
    path = _path(item.uri)
    name = str(path or item.uri)
    format = known.name if (known := format_of_name(name)) else _LANGUAGES.get(item.language_id)
    # Half of a surrogate pair is valid JSON, but cannot be encoded.
    return Buffer(item.text.encode(errors="replace").decode(), name, path, format) if format else None


def _reads(analysis: Analysis, path: Path) -> bool:
    document, settings = analysis.file.document, analysis.settings
    read = (*document.dependencies, *files_named(document), *settings.data.values(), settings.baseline)
    return path.name in _SETTINGS or os.path.realpath(path) in {os.path.realpath(each) for each in read if each}


def _with_features(server: Server) -> Server:
    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        server.check(params.text_document)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: lsp.DidChangeTextDocumentParams) -> None:
        server.change(params.text_document)

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: lsp.DidSaveTextDocumentParams) -> None:
        server.save(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        server.close(params.text_document.uri)

    @server.feature(lsp.SHUTDOWN)
    def shut_down(params: None) -> None:
        server.forget_all()

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    async def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        view = await server.view(params.text_document.uri)
        return view.hover(params.position) if view else None

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
    async def actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        uri, kinds, workspace = params.text_document.uri, params.context.only, server.client_capabilities.workspace
        view = await server.view(uri) if not kinds or lsp.CodeActionKind.QuickFix in kinds else None
        if view is None:
            return []
        is_versioned = bool(workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes)
        # Placing a comment reads the document again, which takes a while in a long one.
        found = await asyncio.to_thread(view.actions, params.range, is_versioned=is_versioned)
        return found if await server.view(uri) is view else []

    return server


def serve() -> None:
    """Only the protocol may write to standard output, so whatever else would goes to standard error."""
    protocol = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    _with_features(Server()).start_io(stdout=protocol)
