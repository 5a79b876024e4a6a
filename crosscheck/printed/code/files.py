"""The data sets that are in files: those that the user gives, and those that a text reads from its project."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path

from crosscheck.core.source import InputError
from crosscheck.printed.code.values import CodeData, Column, UnreadableColumn
from crosscheck.read.datasets import LARGEST_FILE, data_folders, files_named
from crosscheck.read.document import Document
from crosscheck.read.project import Project
from derivations.memo import cached_property


class DataFiles:
    def __init__(self, document: Document, given: Mapping[str, Path]) -> None:
        self.given = {name: _read(path, given=True) for name, path in given.items()}
        self._document, self._project = document, Project.around(document.path)
        self._found: dict[Path, CodeData] = {}

    def beside_document(self, name: str) -> CodeData:
        """Unknown data, unless the file is inside the project and can be read."""
        try:
            path = self._project.find([name], data_folders(self._project))
            if path in self._named and path not in self._found and path.stat().st_size <= LARGEST_FILE:
                self._found[path] = _read(path, given=False)
        except (InputError, OSError):
            return CodeData()
        return self._found.get(path, CodeData()) if path else CodeData()

    @cached_property
    def _named(self) -> set[Path]:
        """The cache and `--watch` see changes to these alone."""
        return set(files_named(self._document))


def _read(path: Path, *, given: bool) -> CodeData:
    """The values of a column that cannot be read are missing."""
    from crosscheck.data import read_table

    table = read_table(path, literal=True)
    columns: dict[str, Column] = {}
    errors: dict[str, InputError] = {}
    for name in table:
        try:
            columns[name] = table[name].tolist()
        except InputError as error:
            errors[name] = error
    if errors and not columns:
        raise next(iter(errors.values()))
    rows = CodeData(columns).rows or 0
    columns |= {name: UnreadableColumn(rows, error) if given else [math.nan] * rows for name, error in errors.items()}
    return CodeData({name: columns[name] for name in table}, given=given)
