"""A unified diff of a file's bytes, as `patch -p1` and `git apply` take it."""

from __future__ import annotations

import difflib
import io
import os
import re
from pathlib import Path

from crosscheck.read.document import Document


def patch(before: Document, after: Document) -> bytes:
    old, new = (io.BytesIO(document.file.data).readlines() for document in (before, after))
    path = _path(before)
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, _label(b"a/" + path), _label(b"b/" + path))
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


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
