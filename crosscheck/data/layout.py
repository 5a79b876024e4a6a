"""Where the header stands among a file's first rows, and which of its last rows are not data."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from crosscheck.data.grid import Row
from crosscheck.data.numerals import is_missing, marks_of

_UNIT = re.compile(r"[(\[].*[)\]]|-+|")
_SUMMARY = re.compile(
    r"(grand |sub)?(totale?s?|sum|sum[am]e?|somme|soma|gesamt|mean|average|promedio|moyenne|mittelwert)\W*",
    re.IGNORECASE,
)


class Layout(NamedTuple):
    names: list[str]
    """Empty for a column that has none."""
    first_line: int
    header: list[str] | None = None
    """As written. It recurs in files that were joined."""


def find_layout(head: list[Row]) -> Layout:
    """The header is the last row of names before the numbers start. Without one, columns are V1, V2, ... as in R."""
    head = [row for row in head if not is_comment(row)] or head
    widths = Counter(len(row.cells) for row in head)
    width = max(widths, key=lambda size: (widths[size], size))
    numeric = [any(map(marks_of, row.cells)) and len(row.cells) >= width for row in head]
    start = next((i for i in range(len(head)) if numeric[i] and sum(numeric[i : i + 4]) >= len(head[i : i + 3])), None)
    above = head[: start or 0] if start is not None else head
    fullest = max((_filled(row) for row in above), default=0)
    if start is None:
        header = next(row for row in head if _filled(row) >= min(fullest, width))
    elif fullest >= _filled(head[start]) / 2 and fullest >= min(2, _filled(head[start]) - 1):
        header = max(above, key=lambda row: (min(_names_in(row), width), row.line))
    elif _is_header_with_numbers(head[start:]):
        header = head[start]
    else:
        return Layout([f"V{number}" for number in range(1, width + 1)], head[start].line)
    below = [row for row in head if row.line > header.line and not all(map(_is_unit, row.cells))]
    names = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in header.cells]
    if below and _has_row_names(names, below):
        names.insert(0, "")
    return Layout(names, below[0].line if below else head[-1].line + 1, header.cells)


def is_comment(row: Row) -> bool:
    return bool(re.match(r"#(\s|#|$)|sep=|```", row.cells[0])) and _filled(row) == 1


def is_footer(row: Row, above: list[Row]) -> bool:
    """A total or a note under the table."""
    label = next(cell.strip() for cell in row.cells if cell.strip())
    if marks_of(label) or is_missing(label) or any(row.cells[0] == other.cells[0] != "" for other in above):
        return False
    return bool(_SUMMARY.fullmatch(label)) or (_filled(row) == 1 and " " in label and _filled(above[0]) > 1)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _names_in(row: Row) -> int:
    return sum(not (is_missing(cell) or _is_unit(cell)) for cell in row.cells)


def _is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell.strip())) and not marks_of(cell)


def _is_header_with_numbers(rows: list[Row]) -> bool:
    """Such as `country,2020,2021`: a row of data would have a number in every column, or be like the rest."""
    first, *rest = rows
    return bool(rest) and (
        not first.cells[0].strip() or any(not (is_missing(cell) or marks_of(cell)) for cell in first.cells)
    )


def _has_row_names(names: list[str], below: list[Row]) -> bool:
    """R's `write.table` leaves the column of row names out of the header."""
    one_more = all(len(row.cells) == len(names) + 1 and row.cells[-1].strip() for row in below)
    return one_more and len(names) > 1 and len({row.cells[0] for row in below}) == len(below)
