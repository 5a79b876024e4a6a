"""A file's columns by name, each read as numbers or labels when it is first asked for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from crosscheck.data.grid import Grid, Row, read_grid
from crosscheck.data.labels import slip_among_numbers, usual_spellings
from crosscheck.data.layout import Layout, find_layout, is_comment, is_footer
from crosscheck.data.numerals import MARKS, is_missing, marks_of, numeral
from crosscheck.plain import counted
from crosscheck.source import InputError

Column: TypeAlias = NDArray[Any]

_HEAD_ROWS = 200
_BATCH_ROWS = 200
_MOST_FOOTER_ROWS = 10
_NOT_PLAIN = {mark: re.compile(rf"[^-+0-9eE \n{mark}]") for mark in MARKS}
_TEXT = np.dtypes.StringDType()


def read_table(path: Path | str, *, exact: bool = False, decimal: str | None = None, sheet: str | None = None) -> Table:
    """Numbers come as floats with NaN for a missing one or, if `exact`, as Decimals; labels as strings with None.

    `decimal` is "." or ",", for a file that does not show which it uses.
    """
    path = Path(path)
    grid = read_grid(path, sheet)
    head = list(islice(grid.rows(), _HEAD_ROWS))
    if not head:
        raise InputError(f"{path} is empty")
    layout = find_layout(head)
    body = [row for row in head if row.line >= layout.first_line]
    if not body:
        raise InputError(f"{path} has no rows of data under its header")
    table = Table(path, grid, layout, body, exact, decimal)
    if len(head) == _HEAD_ROWS and not exact:
        table.read_plain_numbers()
    return table


@dataclass(eq=False, repr=False)
class Table(Mapping[str, Column]):
    """A column that cannot be read is an InputError only for those who ask for it."""

    path: Path
    grid: Grid
    layout: Layout
    head: list[Row]
    exact: bool
    decimal: str | None
    notes: list[str] = field(default_factory=list)
    """What has been left out or read otherwise than it is written."""
    _columns: dict[int, Column] = field(default_factory=dict)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(filter(None, self.layout.names)))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return bool(name) and name in self.layout.names

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            raise KeyError(name)
        if self.layout.names.count(name) > 1:
            raise InputError(f"{self.path} has several columns named '{name}'; rename all but one")
        position = self.layout.names.index(name)
        if position not in self._columns:
            self._columns[position] = self._read(position)
        return self._columns[position]

    def adopt_case(self, wanted: Iterable[str]) -> None:
        """Rename each column to the wanted name that differs from its own in letter case alone."""
        names, wanted = self.layout.names, set(wanted)
        for name in sorted(wanted - set(names)):
            alike = [position for position, own in enumerate(names) if own.casefold() == name.casefold()]
            if len(alike) == 1 and names[alike[0]] not in wanted:
                names[alike[0]] = name

    def read_plain_numbers(self) -> None:
        numbers = self.grid.plain_numbers(self.layout.first_line, self._usual_mark or self.grid.mark)
        if numbers is not None and numbers.shape[1] == len(self.layout.names):
            self._columns = dict(enumerate(numbers.T))

    @cached_property
    def _body(self) -> tuple[list[int], Column]:
        """The line of each row, and the cells, packed a batch at a time to keep memory near the file's size."""
        rows = (row for row in self.grid.rows() if row.line >= self.layout.first_line and self._is_data(row))
        lines: list[int] = []
        batches, batch = [], list(islice(rows, _BATCH_ROWS))
        while batch:
            following = list(islice(rows, _BATCH_ROWS))
            if len(following) < _BATCH_ROWS:
                batch, following = self._without_footer(batch + following), []
            lines += [row.line for row in batch]
            batches.append(np.array([self._padded(row) for row in batch], dtype=_TEXT))
            batch = following
        return lines, np.concatenate(batches or [np.empty((0, len(self.layout.names)), dtype=_TEXT)])

    def _is_data(self, row: Row) -> bool:
        return row.cells != self.layout.header and not (row.cells[0].startswith(("#", "`")) and is_comment(row))

    def _without_footer(self, rows: list[Row]) -> list[Row]:
        for _ in range(min(_MOST_FOOTER_ROWS, len(rows) - 1)):
            if not is_footer(rows[-1], rows[:-1]):
                break
            self.notes.insert(0, f"line {rows.pop().line} is left out, as a total or a note under the table")
        return rows

    def _padded(self, row: Row) -> list[str]:
        width = len(self.layout.names)
        if len(row.cells) == width:
            return row.cells
        if "".join(row.cells[width:]).strip():
            cells = counted(len(row.cells), "cell")
            raise InputError(f"{self.path}, line {row.line}: this row has {cells}, but the header has {width}")
        if any("\n" in cell for cell in row.cells):
            raise InputError(f"{self.path}, line {row.line}: a quotation mark is left open")
        return (row.cells + [""] * width)[:width]

    @cached_property
    def _evident_marks(self) -> set[str]:
        """The decimal marks of the first rows' cells that can be read one way only."""
        return {marks for row in self.head for cell in row.cells if len(marks := marks_of(cell)) == 1}

    @property
    def _usual_mark(self) -> str | None:
        return self.decimal or (min(self._evident_marks) if len(self._evident_marks) == 1 else None)

    def _read(self, position: int) -> Column:
        cells: list[str] = np.strings.strip(self._body[1][:, position]).tolist()
        if not self.exact and (numbers := _plain(cells, self._usual_mark or self.grid.mark)) is not None:
            return numbers
        marks = {cell: marks_of(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
        words = [cell for cell in marks if not marks[cell]]
        if words:
            if slip := slip_among_numbers(words, [cell for cell in marks if marks[cell]]):
                raise self._fault(position, cells, slip, "is not a number; correct it, or leave the cell empty")
            return self._labels(position, cells)
        mark = self._mark(position, cells, marks)
        convert, missing = (Decimal, None) if self.exact else (float, np.nan)
        values = {cell: convert(str(numeral(cell, mark))) for cell in marks}
        return np.array([values.get(cell, missing) for cell in cells])

    def _labels(self, position: int, cells: list[str]) -> Column:
        usual: dict[str, str | None] = {"": None, "NA": None}
        for label, spelling in usual_spellings([cell for cell in cells if cell not in usual]).items():
            usual[label] = spelling
            self.notes.append(f"in column '{self.layout.names[position]}', '{label}' is read as '{spelling}'")
        return np.array([usual.get(cell, cell) for cell in cells], dtype=object)

    def _mark(self, position: int, cells: list[str], marks: dict[str, str]) -> str:
        """The column's decimal mark: as its own cells show, or else the rest of the file."""
        telling = [cell for cell in marks if len(marks[cell]) == 1]
        mark = self.decimal or (marks[telling[0]] if telling else self._usual_mark)
        for cell in telling:
            if marks[cell] != mark:
                raise self._fault(position, cells, cell, f"does not have '{mark}' as its decimal mark, as the rest do")
        doubtful = [cell for cell in marks if mark is None and set(cell) & set(MARKS) - {self.grid.mark}]
        if doubtful:
            readings = " or ".join(f"{float(str(numeral(doubtful[0], mark))):g}" for mark in MARKS)
            advice = "give the decimal mark with --decimal . or --decimal ,"
            raise self._fault(position, cells, doubtful[0], f"may be {readings}; {advice}")
        return mark or self.grid.mark

    def _fault(self, position: int, cells: list[str], cell: str, what: str) -> InputError:
        line, name = self._body[0][cells.index(cell)], self.layout.names[position]
        return InputError(f"{self.path}, line {line}: '{cell[:40]}' in column '{name}' {what}")


def _plain(cells: list[str], mark: str) -> Column | None:
    """The common case at the speed of C: bare numbers with the expected mark, or nothing."""
    text = "\n".join(["" if cell == "NA" else cell for cell in cells])
    if _NOT_PLAIN[mark].search(text):
        return None
    try:
        numbers = np.array([cell or "nan" for cell in text.replace(",", ".").split("\n")], dtype=float)
    except ValueError:
        return None
    return numbers if len(numbers) == len(cells) else None
