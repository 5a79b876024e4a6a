"""Files are replaced whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from crosscheck.source import InputError


def write_atomically(path: Path, chunks: Iterable[bytes], *, expected: bytes | None = None) -> None:
    """A link stays a link, and a file keeps its permissions. It is left alone unless it still holds `expected`."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            with path.open("wb") as stream:
                stream.writelines(chunks)
        else:
            _replace(Path(os.path.realpath(path)), chunks, expected)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {(error.strerror or str(error)).lower()}") from None


def _replace(target: Path, chunks: Iterable[bytes], expected: bytes | None) -> None:
    if target.exists() and not os.access(target, os.W_OK):  # replacing it would need only the folder's permission
        raise OSError("it is read-only")
    draft = target.with_name(f".crosscheck-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                _copy_access(target, draft)
            stream.writelines(chunks)
            stream.flush()
            os.fsync(stream.fileno())
        if expected is not None and target.read_bytes() != expected:
            raise OSError("it changed while it was being checked")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(source: Path, copy: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # only root may give a file away
            os.chown(copy, source.stat().st_uid, source.stat().st_gid)
    shutil.copymode(source, copy)
