"""A unified diff of a file's bytes, as `patch -p1` and `git apply` take it."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import groupby
from pathlib import Path

from crosscheck.read.document import Document


def patch(before: Document, after: Document) -> bytes:
    old, new = (io.BytesIO(document.file.data).readlines() for document in (before, after))
    path = _path(before)
    lines = [b"--- %b\n" % _label(b"a/" + path), b"+++ %b\n" % _label(b"b/" + path), *_hunks(old, new)]
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


class _LineByLine(SequenceMatcher[bytes]):
    """For texts of as many lines, as fixes nearly always leave them. A search takes the square of their length."""

    a: list[bytes]
    b: list[bytes]

    def get_matching_blocks(self) -> list[Match]:
        size = len(self.a)
        runs = [list(run) for same, run in groupby(range(size), lambda line: self.a[line] == self.b[line]) if same]
        return [*(Match(run[0], run[0], len(run)) for run in runs), Match(size, size, 0)]


def _hunks(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    matcher = _LineByLine(None, old, new) if len(old) == len(new) else SequenceMatcher(None, old, new)
    for changes in matcher.get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = changes[0], changes[-1]
        yield b"@@ -%b +%b @@\n" % (_range(old_start, old_end), _range(new_start, new_end))
        for kind, old_start, old_end, new_start, new_end in changes:
            yield from ((b" " if kind == "equal" else b"-") + line for line in old[old_start:old_end])
            if kind != "equal":
                yield from (b"+" + line for line in new[new_start:new_end])


def _range(start: int, end: int) -> bytes:
    return b"%d" % end if end == start + 1 else b"%d,%d" % (min(start + 1, end), end - start)


def _path(document: Document) -> bytes:
    """Both tools refuse links and `..`, so a file outside the working folder is named from the root."""
    if document.path is None:
        return document.name.encode()
    path, here = document.path.resolve(), Path.cwd().resolve()
    return os.fsencode(path.relative_to(here if path.is_relative_to(here) else path.anchor).as_posix())


def _label(path: bytes) -> bytes:
    """Quoted as Git quotes it; a tab ends a name that has spaces in it."""
    escaped = re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%03o" % found[0][0], path)
    return b'"' + escaped + b'"' if escaped != path else path + b"\t" * (b" " in path)
