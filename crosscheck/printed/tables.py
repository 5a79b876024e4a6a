"""Typeset tables of coefficients and analyses of variance."""

from __future__ import annotations

import re

from crosscheck.core.source import Span
from crosscheck.printed.figures import NUMBER, Figure, parse_figure
from crosscheck.printed.printout import ColumnRoles, Printout, read_columns
from crosscheck.printed.quantities import Q
from crosscheck.read.document import DocumentTable

_OPENING = r"(?:[\s$*{]|\\[(,;]|\\(?:text[a-z]*|math[a-z]*|num|bf)\b|<[a-z]+>)*+"
_CLOSING = r"(?:[\s$*{}^]|\\[),;*]|\\ast\b|</?[a-z]+>)*+\.?"
_CELL = re.compile(rf"{_OPENING}(?P<figure>(?:(?:[<>≤]|&lt;)[ $]{{0,3}})?(?:[-−]\$)?{NUMBER}){_CLOSING}")
_WITH_LIMITS = re.compile(rf"\s*({NUMBER}) [(\[]({NUMBER})[,;] ({NUMBER})[)\]]\s*")
_HEADER_ROWS = 3  # a title may stand above the header


def read_table(text: str, table: DocumentTable) -> list[Printout]:
    """One reading for each decimal mark under which its numbers can be read."""
    for count, header in enumerate(table.rows[:_HEADER_ROWS], 1):
        if columns := read_columns([cell.of(text) for cell in header]):
            rows = table.rows[count:]
            readings = [_read_rows(text, rows, columns, len(header), mark) for mark in ".,"]
            most = max(len(reading.figures) for reading in readings)
            best = [reading for reading in readings if len(reading.figures) == most > 0]
            return best[:1] if len(best) == 2 and best[0] == best[1] else best
    return []


def _read_rows(text: str, rows: tuple[tuple[Span, ...], ...], columns: ColumnRoles, width: int, mark: str) -> Printout:
    printout = Printout(by_hand=True, least_squares=columns.whole_model)
    # The header may have no cell above the labels.
    shift = int(columns.quantities[0] is not None and any(len(row) == width + 1 for row in rows))
    for row in rows:
        cells = [_read_cell(text, cell, mark) for cell in row[shift:]]
        limits: list[Figure] = []
        for k, (cell, quantity) in enumerate(zip(row[shift:], columns.quantities, strict=False)):
            if quantity == Q.ESTIMATE and (match := _WITH_LIMITS.fullmatch(text, *cell)):
                cells[k], *ends = (parse_figure(match[group], match.start(group), mark) for group in (1, 2, 3))
                limits = list(filter(None, ends))
        labelled = row and (shift or columns.quantities[0] is None)
        columns.add_row(printout, row[0].of(text) if labelled else "", cells, limits)
    return printout


def _read_cell(text: str, cell: Span, mark: str) -> Figure | None:
    match = _CELL.fullmatch(text, cell.start, cell.end)
    return parse_figure(match["figure"], match.start("figure"), mark) if match else None
