"""The rows of data under a table's header, turned into columns of cells."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crosscheck.core.plain import counted
from crosscheck.core.source import InputError
from crosscheck.data.grid import CellGrid, CellRow, RowBatch
from crosscheck.data.layout import Layout, is_comment, is_footer

_MOST_FOOTER_ROWS = 10
_ROWS_ABOVE_A_FOOTER = 200  # at least these many show what a row of data looks like
# How an empty row or a comment may start.
_DOUBTFUL_INITIALS = frozenset(["", "#", "`"])


@dataclass
class Body:
    """A column's cells are kept joined by NUL, a batch to a string, so that memory stays near the file's size."""

    path: Path
    layout: Layout
    footer: list[int] = field(default_factory=list)
    """The lines of the notes that were left out under the table."""
    short: list[int] = field(default_factory=list)
    """The lines with fewer cells than the header."""
    height: int = 0
    _starts: list[int] = field(default_factory=list)
    _lines: list[Sequence[int]] = field(default_factory=list)
    _packed: list[list[str]] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path, grid: CellGrid, layout: Layout) -> Body:
        body = cls(path, layout)
        last = RowBatch([], [])
        for batch in map(body._data_in, grid.batches()):
            if len(batch.cells) < _ROWS_ABOVE_A_FOOTER:
                last = RowBatch([*last.lines, *batch.lines], last.cells + batch.cells)
            else:
                body._pack(last)
                last = batch
        body._pack(body._without_footer(last))
        return body

    def column(self, position: int) -> Iterator[list[str]]:
        """Its cells, a batch at a time."""
        return (list(map(str.strip, batch[position].split("\0"))) for batch in self._packed)

    def line(self, row: int) -> int:
        batch = bisect(self._starts, row) - 1
        return self._lines[batch][row - self._starts[batch]]

    def row(self, row: int) -> list[str]:
        batch = bisect(self._starts, row) - 1
        return [column.split("\0")[row - self._starts[batch]].strip() for column in self._packed[batch]]

    def find(self, position: int, is_wanted: Callable[[str], bool]) -> Iterator[tuple[int, str]]:
        """The words of a column that are wanted, each with its row."""
        for start, batch in zip(self._starts, self._packed, strict=True):
            if batch[position].lower() != batch[position].upper():
                cells = list(map(str.strip, batch[position].split("\0")))
                if wanted := set(filter(is_wanted, set(cells))):
                    yield from ((row, cell) for row, cell in enumerate(cells, start) if cell in wanted)

    def without(self, rows: Collection[int]) -> Body:
        rest, lines = Body(self.path, self.layout, self.footer), set(map(self.line, rows))
        for own, packed in zip(self._lines, self._packed, strict=True):
            if lines.isdisjoint(own):
                rest._append(own, packed)
            else:
                cells = map(list, zip(*(column.split("\0") for column in packed), strict=True))
                rest._pack(RowBatch.of(row for row in map(CellRow, own, cells) if row.line not in lines))
        rest.short = [line for line in self.short if line not in lines]
        return rest

    def _data_in(self, batch: RowBatch) -> RowBatch:
        return batch if self._is_all_data(batch) else RowBatch.of(filter(self._is_data, batch.rows()))

    def _is_all_data(self, batch: RowBatch) -> bool:
        """Seen at a glance, as it nearly always can be."""
        if batch.lines[0] < self.layout.first_line or not all(batch.cells) or self.layout.header in batch.cells:
            return False
        return _DOUBTFUL_INITIALS.isdisjoint(map(str.strip, {cells[0][:1] for cells in batch.cells}))

    def _is_data(self, row: CellRow) -> bool:
        is_remark = row.cells[0].startswith(("#", "`")) and is_comment(row)
        return row.line >= self.layout.first_line and row.cells != self.layout.header and not is_remark

    def _without_footer(self, batch: RowBatch) -> RowBatch:
        rows = list(batch.rows())
        while len(rows) > 1 and len(self.footer) < _MOST_FOOTER_ROWS and is_footer(rows[-1], rows[:-1]):
            self.footer.insert(0, rows.pop().line)
        return RowBatch.of(rows)

    def _pack(self, batch: RowBatch) -> None:
        if batch.cells:
            is_even = set(map(len, batch.cells)) == {len(self.layout.names)}
            columns = zip(*(batch.cells if is_even else map(self._padded, batch.rows())), strict=True)
            self._append(batch.lines, list(map("\0".join, columns)))

    def _append(self, lines: Sequence[int], packed: list[str]) -> None:
        self._starts.append(self.height)
        self._lines.append(lines)
        self._packed.append(packed)
        self.height += len(lines)

    def _padded(self, row: CellRow) -> list[str]:
        width = len(self.layout.names)
        if len(row.cells) == width:
            return row.cells
        if "".join(row.cells[width:]).strip():
            cells = counted(len(row.cells), "cell")
            raise InputError(f"{self.path}, line {row.line}: this row has {cells}, but the header has {width}")
        if any("\n" in cell for cell in row.cells):
            raise InputError(f"{self.path}, line {row.line}: a quotation mark is left open")
        if any(self.layout.names[len(row.cells) :]):
            self.short.append(row.line)
        return (row.cells + [""] * width)[:width]
