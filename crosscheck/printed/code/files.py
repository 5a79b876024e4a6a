"""The data sets that are in files: those that the user gives, and those that a text reads from its project."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from crosscheck.printed.code.values import Data
from crosscheck.read.document import Document
from crosscheck.read.project import MEGABYTE, Project
from crosscheck.source import InputError

LARGEST_FILE = 20 * MEGABYTE  # of those that are read unasked


class DataFiles:
    def __init__(self, document: Document, given: Mapping[str, Path]) -> None:
        self.given = {name: _read(path) for name, path in given.items()}
        self._project = Project.around(document.path)
        self._found: dict[Path, Data] = {}

    def beside_document(self, name: str) -> Data:
        """Unknown data, unless the file is inside the project and can be read."""
        project = self._project
        if not (project.path and project.root):
            return Data()
        try:
            path = project.find([name], [project.path.parent, project.root])
            if path and path not in self._found and path.stat().st_size <= LARGEST_FILE:
                self._found[path] = _read(path)
        except (InputError, OSError):
            return Data()
        return self._found.get(path, Data()) if path else Data()


def _read(path: Path) -> Data:
    from crosscheck.data import read_table

    return Data({name: column.tolist() for name, column in read_table(path).items()})
