"""Where the header stands among a file's first rows, and which of its last rows are not data."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from crosscheck.data.dates import are_dates
from crosscheck.data.grid import CellRow
from crosscheck.data.labels import starts_as_a_number
from crosscheck.data.numerals import is_missing, marks_of

_UNIT = re.compile(r"[(\[].*[)\]]|-+|")


class Layout(NamedTuple):
    names: list[str]
    """Empty for a column that has none."""
    first_line: int
    header: list[str] | None = None
    """As written. It recurs in files that were joined."""
    has_row_names: bool = False
    """Whether each row has a cell before those that the header names."""


def find_layout(head: list[CellRow]) -> Layout:
    """Without a header, the columns are V1, V2, ... as in R."""
    rows = _without_preamble([row for row in head if not is_comment(row)] or head)
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda size: (widths[size], size))
    start = next((i for i, row in enumerate(rows) if len(row.cells) >= width and _is_data(rows, i)), len(rows))
    header = _header(rows[:start], rows[start:], width)
    if header is None:
        return Layout([f"V{number}" for number in range(1, width + 1)], rows[start].line)
    below = [row for row in rows if row.line > header.line and not all(map(_is_unit, row.cells))]
    names = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in header.cells]
    row_names = bool(below) and _has_row_names(names, below)
    return Layout([""] * row_names + names, below[0].line if below else head[-1].line + 1, header.cells, row_names)


def _without_preamble(rows: list[CellRow]) -> list[CellRow]:
    """Entries such as `Year, 2024` may stand above a header that is wider than they are, or after an empty row."""
    for i, (entry, row, following) in enumerate(zip(rows, rows[1:], rows[2:], strict=False), 1):
        if _filled(entry) > 2 or marks_of(entry.cells[0]):
            break
        set_apart = row.line > entry.line + 1 or _filled(row) > 2
        heads_numbers = _names_in(row) > 1 and not _has_numbers(row) and _has_numbers(following)
        if set_apart and heads_numbers:
            is_too_narrow, is_repeated = _filled(row) < _filled(following) - 1, row.cells == rows[0].cells
            return rows if is_too_narrow or is_repeated else rows[i:]
    return rows


def _header(words: list[CellRow], numbers: list[CellRow], width: int) -> CellRow | None:
    """The fullest row of names above the first numbers, and of those the last; in a table of labels, the first."""
    fullest = max(map(_filled, words), default=0)
    if not numbers:
        return next(row for row in words if _filled(row) >= min(fullest, width))
    if 2 * fullest >= _filled(numbers[0]) and fullest >= min(2, _filled(numbers[0]) - 1):
        return max(words, key=lambda row: (min(_names_in(row), width), row.line))
    return numbers[0] if _is_header_with_numbers(numbers) else None


def is_comment(row: CellRow) -> bool:
    return bool(re.match(r"#(\s|#|$)|sep=|```", row.cells[0])) and _filled(row) == 1


def is_footer(row: CellRow, above: list[CellRow]) -> bool:
    """A note under the table."""
    label = next(cell.strip() for cell in row.cells if cell.strip())
    if marks_of(label) or is_missing(label) or any(row.cells[0] == other.cells[0] != "" for other in above):
        return False
    return _filled(row) == 1 and " " in label and _filled(above[0]) > 1 and not are_dates([label])


def _filled(row: CellRow) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _has_numbers(row: CellRow) -> bool:
    return any(map(marks_of, row.cells))


def _is_data(rows: list[CellRow], place: int) -> bool:
    """It has numbers or, under a possible header, a date or a `<5` in a column that goes on in that way."""
    if _has_numbers(row := rows[place]):
        return True
    if not 0 < place < len(rows) - 1 or _names_in(rows[place - 1]) < _filled(row):
        return False
    return any(all(map(starts_as_a_number, pair)) for pair in zip(row.cells, rows[place + 1].cells, strict=False))


def _names_in(row: CellRow) -> int:
    return sum(not (is_missing(cell) or _is_unit(cell)) for cell in row.cells)


def _is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell.strip())) and not marks_of(cell)


def _is_header_with_numbers(rows: list[CellRow]) -> bool:
    """Such as `country,2020,2021`, or the same with the corner left empty."""
    first, *rest = rows
    return bool(rest) and (
        not first.cells[0].strip() or any(not (is_missing(cell) or marks_of(cell)) for cell in first.cells)
    )


def _has_row_names(names: list[str], below: list[CellRow]) -> bool:
    """R's `write.table` leaves the column of row names out of the header."""
    one_more = all(len(row.cells) == len(names) + 1 and row.cells[-1].strip() for row in below)
    return one_more and len(names) > 1 and len({row.cells[0] for row in below}) == len(below)
