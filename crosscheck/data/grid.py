"""A file as rows of cells, before anything is known about their meaning."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from crosscheck.core.plain import unknown
from crosscheck.core.source import InputError
from crosscheck.data.numerals import marks_of
from crosscheck.read.origin import File

MOST_BYTES = 500 * 2**20
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BATCH_ROWS = 500
_SNIFFED_LINES = 40
_SNIFFED_CHARACTERS = 2000


class CellRow(NamedTuple):
    line: int
    cells: list[str]


class RowBatch(NamedTuple):
    """Rows in bulk: the line on which each starts, and the cells of each."""

    lines: Sequence[int]
    cells: list[list[str]]

    @classmethod
    def of(cls, rows: Iterable[CellRow]) -> RowBatch:
        rows = list(rows)
        return cls([row.line for row in rows], [row.cells for row in rows])

    def rows(self) -> Iterator[CellRow]:
        """Those that are not empty."""
        return (
            CellRow(line, cells) for line, cells in zip(self.lines, self.cells, strict=True) if "".join(cells).strip()
        )


class CellGrid(Protocol):
    @property
    def mark(self) -> str:
        """The decimal mark that this kind of file has, unless its numbers show otherwise."""

    def batches(self) -> Iterator[RowBatch]:
        """All its rows, the empty ones too. No cell holds a NUL."""

    def may_split_numbers(self, row: CellRow) -> bool:
        """Whether two of its cells may be the halves of one number, as 2 and 5 are of an unquoted 2,5."""

    def plain_numbers(self, first_line: int, mark: str) -> NDArray[np.float64] | None:
        """The rows from that line on, if they are nothing but numbers and there is a fast way to read them."""


def read_grid(path: Path, sheet: str | None) -> CellGrid:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1) if path.stat().st_size <= MOST_BYTES else None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if data is None or len(data) > MOST_BYTES:
        raise InputError(f"{path} is too large: the limit for a table is {MOST_BYTES >> 20} MB")
    if data.startswith(_WORKBOOK_SIGNATURES):
        return _read_sheet(data, path, sheet)
    if sheet is not None:
        raise InputError(f"{path} is not a workbook, so it has no sheets")
    try:
        text = File.decode(data, str(path)).text
    except InputError as error:
        raise InputError(f"{str(error).partition(';')[0]}; save the table as CSV in UTF-8, or as xlsx") from None
    if "\0" in text:
        raise InputError(f"{path}, line {text.count(chr(10), 0, text.index(chr(0))) + 1}: there is a NUL character")
    return Delimited(path, text.encode(), _delimiter(text))


@dataclass(frozen=True)
class Delimited:
    path: Path
    utf8: bytes
    delimiter: str

    @property
    def mark(self) -> str:
        return "," if self.delimiter == ";" else "."

    def lines(self) -> Iterator[str]:
        lines = io.TextIOWrapper(io.BytesIO(self.utf8), encoding="utf-8")
        return (line.strip(" \n") + "\n" for line in lines) if self.delimiter == " " else lines

    def batches(self) -> Iterator[RowBatch]:
        reader = csv.reader(self.lines(), delimiter=self.delimiter, skipinitialspace=True)
        while True:
            first_line = reader.line_num + 1
            rows: list[list[str]] = []
            try:
                rows.extend(islice(reader, _BATCH_ROWS))  # which keeps the rows before an error
            except csv.Error as error:
                line = _starts(rows, first_line)[-1]
                raise InputError(f"{self.path}, line {line}: {error}; is a quotation mark left open?") from None
            if not rows:
                return
            lines = range(first_line, reader.line_num + 1)
            yield RowBatch(lines if len(lines) == len(rows) else _starts(rows, first_line)[:-1], rows)

    def may_split_numbers(self, row: CellRow) -> bool:
        # What quotes its first cell would have quoted such a number.
        is_quoted = next(islice(self.lines(), row.line - 1, None)).startswith('"')
        return not is_quoted and any(marks_of(self.delimiter.join(pair)) for pair in pairwise(row.cells))

    def plain_numbers(self, first_line: int, mark: str) -> NDArray[np.float64] | None:
        if mark == self.delimiter:
            return None
        with_points = self if mark == "." else replace(self, utf8=self.utf8.translate(bytes.maketrans(b",.", b".,")))
        try:
            lines = islice(with_points.lines(), first_line - 1, None)
            return np.loadtxt(lines, delimiter=self.delimiter, quotechar='"', comments=None, ndmin=2)
        except ValueError:
            return None


def _starts(rows: list[list[str]], first_line: int) -> list[int]:
    """The line of each row, and the line after them. A quoted cell may run over several."""
    return list(accumulate((1 + "".join(cells).count("\n") for cells in rows), initial=first_line))


def _delimiter(text: str) -> str:
    if declared := re.match(r'"?sep=(.)', text):
        return declared[1]
    lines = [line[:_SNIFFED_CHARACTERS] for line in text[:100_000].splitlines() if line.strip()][:_SNIFFED_LINES]
    # A delimiter is in most rows; a title or a single column has others.
    common = [mark for mark in ",;\t| " if 2 * sum(mark in line for line in lines) > len(lines)]
    if len(common) < 2:
        return common[0] if common else ","
    from clevercsv import Detector

    dialect = Detector().detect("\n".join(lines), delimiters=common)
    return str((dialect and dialect.delimiter) or common[0])


@dataclass(frozen=True)
class Worksheet:
    cells: list[list[object]]
    mark: str = "."

    def batches(self) -> Iterator[RowBatch]:
        for start in range(0, len(self.cells), _BATCH_ROWS):
            rows = [list(map(_text, values)) for values in self.cells[start : start + _BATCH_ROWS]]
            yield RowBatch(range(start + 1, start + 1 + len(rows)), rows)

    def may_split_numbers(self, row: CellRow) -> bool:
        return False

    def plain_numbers(self, first_line: int, mark: str) -> None:
        return None


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).upper() if isinstance(value, bool) else str(value).replace("\0", "\N{REPLACEMENT CHARACTER}")


def _read_sheet(data: bytes, path: Path, name: str | None) -> Worksheet:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if name is not None and name not in workbook.sheet_names:
            raise InputError(f"{path}: {unknown('sheet', name, workbook.sheet_names)}")
        sheets = [
            workbook.get_sheet_by_name(each, load_merged_cells=False)
            for each in workbook.sheet_names
            if name in (None, each)
        ]
    except CalamineError as error:
        raise InputError(f"{path} is not a workbook that can be read: {error}") from None
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1] or sheets[:1]
    if len(tables) > 1:
        names = ", ".join(sheet.name for sheet in tables)
        raise InputError(f"{path} has several sheets with data ({names}); choose one with --sheet")
    return Worksheet([list(row) for sheet in tables for row in sheet.to_python(skip_empty_area=False)])
