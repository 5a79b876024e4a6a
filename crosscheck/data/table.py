"""A file's columns by name, each read as numbers or labels when it is first asked for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from crosscheck.core.source import InputError
from crosscheck.data.body import Body
from crosscheck.data.dates import NotADate, are_dates, days_of
from crosscheck.data.grid import CellGrid, CellRow, read_grid
from crosscheck.data.labels import look_like_numbers, slip_among_numbers, usual_spellings
from crosscheck.data.layout import Layout, find_layout
from crosscheck.data.numerals import MARKS, bare_numerals, is_missing, marks_of, numeral
from crosscheck.data.summaries import find_summaries, may_end_in_a_total

Column: TypeAlias = NDArray[Any]

_HEAD_ROWS = 200
_MOST_LINES_NAMED = 10


def read_table(
    path: Path | str,
    *,
    exact: bool = False,
    decimal: str | None = None,
    sheet: str | None = None,
    literal: bool = False,
) -> Table:
    """Numbers and dates come as floats with NaN for a missing one or, if `exact`, as Decimals; labels as strings.

    A missing label is None. `decimal` is "." or ",", for a file that does not show which it uses.
    With `literal`, a date stays a label and a total with no label stays a row, as they do in R and pandas.
    """
    path = Path(path)
    grid = read_grid(path, sheet)
    head = list(islice((row for batch in grid.batches() for row in batch.rows()), _HEAD_ROWS))
    if not head:
        raise InputError(f"{path} is empty")
    layout = find_layout(head)
    body = [row for row in head if row.line >= layout.first_line]
    if not body:
        raise InputError(f"{path} has no rows of data under its header")
    if layout.has_row_names and all(map(grid.may_split_numbers, body)):
        raise InputError(
            f"{path}, line {body[0].line}: the rows have one cell more than the header; put a number such as 2,5 in"
            " quotation marks or, if the first cell names the row, give that column a header"
        )
    table = Table(path, grid, layout, body, exact, decimal, literal)
    if len(head) == _HEAD_ROWS and not exact:
        table.read_plain_numbers()
    return table


@dataclass(eq=False, repr=False)
class Table(Mapping[str, Column]):
    """A column that cannot be read is an InputError only for those who ask for it."""

    path: Path
    grid: CellGrid
    layout: Layout
    head: list[CellRow]
    exact: bool
    decimal: str | None
    literal: bool
    notes: list[str] = field(default_factory=list)
    """What has been left out or read otherwise than it is written."""
    factors: set[str] = field(default_factory=set)
    """The columns that are wanted as labels, unless they hold nothing but numbers."""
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

    def holds_dates(self, name: str) -> bool:
        """As its first rows show, whether or not they can all be read."""
        position = self.layout.names.index(name)
        cells = (cell.strip() for row in self.head for cell in row.cells[position : position + 1])
        return are_dates([cell for cell in cells if not is_missing(cell)])

    def adopt_case(self, wanted: Iterable[str]) -> None:
        """Rename each column to the wanted name that differs from its own in letter case alone."""
        names, wanted = self.layout.names, set(wanted)
        for name in sorted(wanted - set(names)):
            alike = [position for position, own in enumerate(names) if own.casefold() == name.casefold()]
            if len(alike) == 1 and names[alike[0]] not in wanted:
                names[alike[0]] = name

    def read_plain_numbers(self) -> None:
        numbers = self.grid.plain_numbers(self.layout.first_line, self._usual_mark or self.grid.mark)
        if numbers is not None and numbers.shape[1] == len(self.layout.names) and not may_end_in_a_total(numbers):
            self._columns = dict(enumerate(numbers.T))

    @cached_property
    def _body(self) -> Body:
        body = Body.read(self.path, self.grid, self.layout)
        found = find_summaries(body, self._usual_mark or self.grid.mark, unlabelled=not self.literal)
        if found.rows:
            self.notes.append(f"{_lines(list(map(body.line, found.rows)))} left out, as a summary of other rows")
        for row, label in found.namesakes:
            self.notes.append(f"line {body.line(row)} is read as data: '{label}' does not sum up the other rows")
        body = body.without(found.rows)
        if body.footer:
            self.notes.append(f"{_lines(body.footer)} left out, as a note under the table")
        if body.short:
            self.notes.append(f"{_lines(body.short)} shorter than the header; the last cells are taken to be missing")
        return body

    @cached_property
    def _evident_marks(self) -> set[str]:
        """The decimal marks of the first rows' cells that can be read one way only."""
        return {marks for row in self.head for cell in row.cells if len(marks := marks_of(cell)) == 1}

    @property
    def _usual_mark(self) -> str | None:
        return self.decimal or (min(self._evident_marks) if len(self._evident_marks) == 1 else None)

    def _read(self, position: int) -> Column:
        if (numbers := self._bare_numbers(position)) is not None:
            return numbers
        cells = list(chain.from_iterable(self._body.column(position)))
        marks = {cell: marks_of(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
        if not all(marks.values()):
            return self._with_words(position, cells, marks)
        mark = self._mark(position, cells, marks)
        numerals = {cell: numeral(cell, mark) for cell in marks}
        return self._numbers([numerals.get(cell) or "" for cell in cells])

    def _with_words(self, position: int, cells: list[str], marks: dict[str, str]) -> Column:
        name, counts = self.layout.names[position], Counter(cells)
        if name in self.factors:
            return self._labels(position, cells)
        if not self.literal and are_dates(marks):
            return self._dates(position, cells, marks)
        words, numbers = ({cell: counts[cell] for cell in marks if bool(marks[cell]) is kind} for kind in (False, True))
        if slip := slip_among_numbers(words, numbers):
            advice = f"correct it, leave the cell empty or, if the column holds labels, write factor({name})"
            raise self._fault(position, cells, slip, f"is not a number; {advice}")
        if look_like_numbers(marks):
            word = next(iter(words))
            line = self._body.line(cells.index(word))
            self.notes.append(f"column '{name}' is read as labels, since '{word[:40]}' in line {line} is not a number")
        return self._labels(position, cells)

    def _dates(self, position: int, cells: list[str], distinct: Collection[str]) -> Column:
        try:
            days = days_of(distinct)
        except NotADate as error:
            raise self._fault(position, cells, error.cell, error.problem) from None
        name = self.layout.names[position]
        self.notes.append(f"the dates in column '{name}' are read as days since 1970-01-01")
        return self._numbers([str(days.get(cell, "")) for cell in cells])

    def _bare_numbers(self, position: int) -> Column | None:
        mark, parts = self._usual_mark or self.grid.mark, [self._numbers([])]
        for cells in self._body.column(position):
            if (numerals := bare_numerals(cells, mark)) is None:
                return None
            try:
                parts.append(self._numbers(numerals))
            except (ValueError, InvalidOperation):  # such as a date, 2024-01-31
                return None
        return np.concatenate(parts)

    def _numbers(self, numerals: list[str]) -> Column:
        """An empty one is missing."""
        if self.exact:
            return np.fromiter((Decimal(each) if each else None for each in numerals), object, len(numerals))
        return np.array([each or "nan" for each in numerals], dtype=float)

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
        line, name = self._body.line(cells.index(cell)), self.layout.names[position]
        return InputError(f"{self.path}, line {line}: '{cell[:40]}' in column '{name}' {what}")


def _lines(numbers: list[int]) -> str:
    """The subject of a note, with its verb."""
    more = f" and {len(numbers) - _MOST_LINES_NAMED:,} more" if len(numbers) > _MOST_LINES_NAMED else ""
    listed = ", ".join(map(str, numbers[:_MOST_LINES_NAMED])) + more
    return f"lines {listed} are" if numbers[1:] else f"line {listed} is"
