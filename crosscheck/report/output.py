"""Keeps `-o FILE` from destroying anything that a person wrote."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from crosscheck.read.formats import format_of_name
from crosscheck.source import InputError

SIGNATURE = "Written by crosscheck."  # at the top of each report that has a document's format


def is_report(path: str | Path) -> bool:
    try:
        with open(path, "rb") as stream:
            return SIGNATURE.encode() in stream.read(100)
    except OSError:
        return False


def refuse_overwriting(output: Path, inputs: Iterable[str | Path | None]) -> None:
    if not output.is_file():
        return
    if any(path and os.path.exists(path) and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is an input of this check, so the report would destroy it; name another file")
    if format_of_name(output.name) and output.stat().st_size and not is_report(output):
        raise InputError(f"{output} exists and may be a document; name another file, or remove it first")
