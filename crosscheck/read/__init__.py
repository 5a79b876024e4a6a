"""From bytes to a document: its prose, formulas, code, printed output and tables.

`macros` are those of the user's settings, such as `{"\\\\T": "^\\\\top"}`, and win over the document's own. Only a
document with a `path` reads other files, for their macros. What cannot be read at all raises `InputError`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from crosscheck.core.source import InputError, Span
from crosscheck.read.document import Code, Document, DocumentTable, Formula, Heading, Output, Position
from crosscheck.read.draft import Draft, Regions
from crosscheck.read.exercises import find_exercises
from crosscheck.read.formats import choose_format, format_of_name, refuse_unreadable
from crosscheck.read.history import MacroHistory
from crosscheck.read.origin import File, Origin
from crosscheck.read.project import MAX_FILE_SIZE, Batch, Project, check_size, load
from crosscheck.read.walk import find_documents
from crosscheck.tex.macros import macro_from_body

__all__ = ["MAX_FILE_SIZE", "Batch", "Document", "Position", "find_documents", "read_bytes", "read_file", "read_text"]

_Found = TypeVar("_Found", Heading, Formula, Code, Output, DocumentTable)


def read_file(
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    macros: Mapping[str, str] | None = None,
    batch: Batch | None = None,
) -> Document:
    name = name or os.fspath(path)
    if os.path.exists(path):
        refuse_unreadable(name)
    data = load(Path(path), name, _max_size(name))
    return read_bytes(data, name, path=Path(path), macros=macros, batch=batch)


def read_bytes(
    data: bytes,
    name: str = "<stdin>",
    format: str | None = None,
    *,
    path: Path | None = None,
    macros: Mapping[str, str] | None = None,
    batch: Batch | None = None,
) -> Document:
    check_size(len(data), name, _max_size(name))
    refuse_unreadable(name, data)
    return _read(File.decode(data, name), name, format, path, macros, batch)


def read_text(
    text: str,
    name: str = "<text>",
    format: str | None = None,
    *,
    path: Path | None = None,
    macros: Mapping[str, str] | None = None,
) -> Document:
    check_size(len(text), name, _max_size(name))
    return _read(File.of_text(text), name, format, path, macros, None)


def _with_plain_spaces(text: str, outputs: Regions) -> str:
    """Output that was copied from a web page has no-break spaces where the program printed plain ones."""
    return re.sub(
        "[\xa0\u2000-\u200a\u202f]", lambda space: " " if outputs.contain(Span(*space.span())) else space[0], text
    )


def _max_size(name: str) -> int:
    format = format_of_name(name)
    return format.max_size if format else MAX_FILE_SIZE


def _read(
    file: File, name: str, wanted: str | None, path: Path | None, macros: Mapping[str, str] | None, batch: Batch | None
) -> Document:
    format = choose_format(name, file.text, wanted)
    check_size(len(file.text), name, format.max_size)
    history = MacroHistory({macro: macro_from_body(body) for macro, body in (macros or {}).items()})
    try:
        draft = Draft(Origin(file), Project.around(path, batch), history, Path(name).suffix.lower())
        import_module(f"{__name__}.{format.name}").read(draft)
    except InputError as error:
        raise InputError(f"{name} cannot be read: {error}") from None
    comments, left_out = Regions(draft.comments + draft.left_out), Regions(draft.left_out)

    def in_order(found: Iterable[_Found]) -> tuple[_Found, ...]:
        return tuple(sorted((each for each in found if not comments.contain(each.span)), key=lambda each: each.span))

    headings, outputs = in_order(draft.headings), in_order(draft.outputs)
    draft.parts = sorted(part for part in draft.parts if not comments.contain(part[0]))
    directives = [directive for directive in draft.directives if not left_out.contain(directive.span)]
    return Document(
        name,
        path,
        format.name,
        _with_plain_spaces(draft.origin.text, Regions(output.span for output in outputs)),
        draft.prose(),
        headings=headings,
        formulas=in_order(draft.formulas),
        code=in_order(draft.code),
        outputs=outputs,
        tables=in_order(draft.tables),
        directives=tuple(sorted(directives, key=lambda directive: directive.span)),
        parts=tuple(draft.parts),
        exercises=find_exercises(draft, headings),
        macros=history.at(len(draft.text)),
        problems=tuple(sorted(set(draft.problems))),
        root=draft.project.root,
        included=tuple(draft.project.dependencies),
        cells=tuple(draft.cells),
        history=history,
        origin=draft.origin,
    )
