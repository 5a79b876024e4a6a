"""The files that may hold mathematics, and that a check left out."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from crosscheck.read.formats import OFFICE, PDF, format_of_name
from crosscheck.read.walk import find_documents, is_document, walk
from crosscheck.report.output import is_report


class SkipReason(Enum):
    PDF = auto()
    OFFICE = auto()
    EXCLUDED = auto()
    RENDERED = auto()
    LINK = auto()
    NO_MATHEMATICS = auto()


@dataclass(frozen=True)
class SkippedFile:
    path: str
    why: SkipReason


def find_skipped(paths: Iterable[str], checked: Iterable[str], output: Path | None = None) -> tuple[SkippedFile, ...]:
    """What is hidden, generated or ignored by Git is not the author's text, and neither is a report."""
    paths = [path for path in paths if os.path.exists(path)]
    seen = {os.path.realpath(path) for path in (*checked, output) if path}
    documents = set(find_documents(paths))
    skipped = []
    for given in paths:
        for path in walk(given, _may_hold_text) if os.path.isdir(given) else [given]:
            if (real := os.path.realpath(path)) not in seen and (why := _why(path, documents)):
                seen.add(real)
                skipped.append(SkippedFile(path, why))
    return tuple(skipped)


def _may_hold_text(path: Path) -> bool:
    has_text = format_of_name(path.name) or path.suffix.lower() in PDF + OFFICE
    return bool(has_text) and not path.name.startswith(".") and os.path.isfile(path)


def _why(name: str, documents: set[str]) -> SkipReason | None:
    path = Path(name)
    if path.suffix.lower() in PDF:
        return SkipReason.PDF
    if path.suffix.lower() in OFFICE:
        return SkipReason.OFFICE
    if path.is_symlink():
        return SkipReason.LINK
    if is_report(path):
        return None
    if name in documents:
        return SkipReason.EXCLUDED
    return SkipReason.RENDERED if is_document(path) else SkipReason.NO_MATHEMATICS
