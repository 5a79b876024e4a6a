"""Rows that sum up other rows: totals, subtotals, means. The values decide, since a firm may be named Total."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crosscheck.data.body import Body
from crosscheck.data.numerals import bare_numerals, is_missing, marks_of, numeral

Floats = NDArray[np.float64]


class RowKind(Enum):
    SUM = auto()
    CENTRE = auto()
    SPREAD = auto()
    EXTREME = auto()
    COUNT = auto()


_STATISTICS: dict[RowKind, Sequence[Callable[[Floats], Any]]] = {
    RowKind.SUM: (np.sum, np.mean),  # a row of totals has the mean of a column of rates
    RowKind.CENTRE: (np.mean, np.median),
    RowKind.SPREAD: (
        np.std,
        np.var,
        lambda values: np.std(values, ddof=1),
        lambda values: np.var(values, ddof=1),
        lambda values: np.std(values, ddof=1) / len(values) ** 0.5,
    ),
    RowKind.EXTREME: (np.min, np.max),
    RowKind.COUNT: (len,),
}
# Words that name nothing but a summary, and words that may also name a firm, a grade, a state or a person.
_PLAIN_WORDS = {
    RowKind.SUM: r"(grand|sub)[- ]?totals?|total general|gesamtsumme|zwischensumme",
    RowKind.CENTRE: r"(grand |overall )?mean|median|promedio|moyenne|mittelwert",
    RowKind.SPREAD: r"st(d|andard)?\.? ?(dev(iation)?|err(or)?)|variance",
}
_DOUBTFUL_WORDS = {
    RowKind.SUM: r"(.* )?(total[ei]?s?|totaal)( .*)?|sum|sum[am]e?|somm[ea]|soma|(ins)?gesamt"
    r"|all( .*)?|overall|todos|σ|∑",
    RowKind.CENTRE: r"(.* )?(mean|average)( .*)?|avg|m[eé]dia(na)?|durchschnitt",
    RowKind.SPREAD: r"s\.?[de]|sem|std|var|desv.*",
    RowKind.EXTREME: r"m[ií]n(imum|imo)?|m[aá]x(imum|imo)?",
    RowKind.COUNT: r"n|count",
}
_PLAIN, _DOUBTFUL = (
    {kind: re.compile(rf"({words})\W*", re.IGNORECASE) for kind, words in table.items()}
    for table in (_PLAIN_WORDS, _DOUBTFUL_WORDS)
)
_ANY_WORD = re.compile("|".join(word.pattern for word in (*_PLAIN.values(), *_DOUBTFUL.values())), re.IGNORECASE)
_LONGEST_LABEL = 60
_NEIGHBOURS = 10
_MOST_NAMESAKES = 3
_MOST_MISSES = 200  # after so many rows that sum up nothing, the labels are levels of a factor
_CHANCES = 200
_FEWEST_SUMMED = 3  # without a label to say so, since 3 is 1 + 2


@dataclass(frozen=True)
class SummaryLabel:
    text: str
    kind: RowKind
    is_plain: bool  # it cannot be data


@dataclass
class Summaries:
    rows: list[int] = field(default_factory=list)
    namesakes: list[tuple[int, str]] = field(default_factory=list)
    """The rows that are labelled like summaries and are data, one for each label."""


def find_summaries(body: Body, mark: str, *, unlabelled: bool) -> Summaries:
    search = _SummarySearch(body, mark)
    labels = dict(sorted(search.labels()))
    foot = next((row + 1 for row in reversed(range(body.height)) if row not in labels), body.height)
    hits = set(_rows_that_sum_up(search, labels, foot))
    uses, good = (Counter(labels[row].text for row in rows) for rows in (labels, hits))
    found, noted = Summaries(), set()
    for row, label in labels.items():
        # A label that recurs is one of summaries or one of data, whatever a few of its rows do by chance.
        is_mostly_right = 4 * good[label.text] >= 3 * uses[label.text]
        is_evident = label.is_plain and (label.kind is RowKind.SUM or (row >= foot and uses[label.text] == 1))
        if is_evident or is_mostly_right:
            found.rows.append(row)
        elif label.text not in noted and (label.kind is RowKind.SUM or (row >= foot and uses[label.text] == 1)):
            noted.add(label.text)
            found.namesakes.append((row, label.text))
    if unlabelled:
        found.rows = sorted({*found.rows, *search.unlabelled(found.rows)})
    found.namesakes = [(row, text) for row, text in found.namesakes if row not in found.rows[-1:]][:_MOST_NAMESAKES]
    return found


def _rows_that_sum_up(search: _SummarySearch, labels: dict[int, SummaryLabel], foot: int) -> Iterator[int]:
    """The rows since the last summary, all above, or those below where a total heads its parts."""
    start = misses = 0
    for (row, label), following in zip(labels.items(), [*list(labels)[1:], None], strict=False):
        spans = [slice(start, row), slice(0, row), slice(row + 1, following), *[slice(1, None)] * (row == 0)]
        if misses < _MOST_MISSES and any(search.sums_up(row, span, label, row >= foot) for span in spans):
            search.leave_out(row)
            start = start if following == row + 1 else row + 1
            yield row
        else:
            misses += 1


def may_end_in_a_total(numbers: Floats) -> bool:
    """Of a table that has nothing but numbers."""
    return bool(np.allclose(numbers[:-1].sum(axis=0), numbers[-1], rtol=1e-2))


@dataclass
class _SummarySearch:
    body: Body
    mark: str

    def labels(self) -> Iterator[tuple[int, SummaryLabel]]:
        seen = set()
        for position in range(len(self.body.layout.names)):
            for row, cell in self.body.find(position, _is_summary_word):
                if row not in seen:
                    seen.add(row)
                    yield row, _label(cell, among_numbers=position in self._numeric)

    def sums_up(self, row: int, span: slice, label: SummaryLabel, is_at_foot: bool) -> bool:
        """Whether its numbers are that statistic of those rows. A weaker label needs more of them to be."""
        columns = list(self._columns(row, span))
        hits = sum(_is_statistic(label.kind, *column) for column in columns)
        if label.kind is RowKind.SUM and any(_is_near_sum(value, above) for value, _, above in columns):
            return True
        if label.is_plain:
            return 2 * hits >= len(columns) > 0
        if not is_at_foot and label.kind in (RowKind.EXTREME, RowKind.COUNT):
            return False
        # Whole numbers agree by chance: an Average of 2 after a Poor of 1 and a Good of 3.
        is_precise = any(rounding < np.ptp(above) / _CHANCES for _, rounding, above in columns)
        return hits == len(columns) and (is_precise or is_at_foot) and hits > (0 if is_precise and is_at_foot else 1)

    def unlabelled(self, taken: Sequence[int]) -> Iterator[int]:
        """The last row, if it is the total in two columns, or in one and has lost its label."""
        row = self.body.height - 1
        while row in taken:
            row -= 1
        if row < _FEWEST_SUMMED or not self._stands_out(row):
            return
        columns = list(self._columns(row, slice(0, row)))
        if not all(abs(value - above.sum()) <= rounding for value, rounding, above in columns):
            return
        telling = [above for _, _, above in columns if np.count_nonzero(above) >= _FEWEST_SUMMED]
        shapes = {tuple((above / np.abs(above).sum()).round(9)) for above in telling}  # y = 2x says no more than x
        if len(shapes) + any(map(is_missing, self.body.row(row))) > 1:
            yield row

    def leave_out(self, row: int) -> None:
        for values in self._values.values():
            values[row] = np.nan

    def _stands_out(self, row: int) -> bool:
        """A cheap look at the rows just above, which spares nearly every table the sums."""
        *above, last = (self.body.row(each) for each in range(max(0, row - _NEIGHBOURS), row + 1))
        return any(map(is_missing, last)) or any(
            abs(self._number(last[at])) > max(np.nan_to_num([abs(self._number(cells[at])) for cells in above]))
            for at in self._numeric
        )

    def _columns(self, row: int, span: slice) -> Iterator[tuple[float, float, Floats]]:
        """For each number of the row: itself, its rounding, and the numbers of its column in the span."""
        cells = self.body.row(row)
        for position, values in self._values.items():
            above = values[span][np.isfinite(values[span])]
            if np.isfinite(value := self._number(cells[position])) and len(above):
                last_digit = int(Decimal(str(numeral(cells[position], self.mark))).as_tuple().exponent)
                yield value, 10.0 ** min(last_digit, 300) / 2 + abs(value) * 1e-9, above

    @cached_property
    def _numeric(self) -> list[int]:
        """The columns whose first cells are mostly numbers."""
        heads = (next(self.body.column(position))[:50] for position in range(len(self.body.layout.names)))
        counts = [(sum(map(bool, map(marks_of, head))), sum(not is_missing(cell) for cell in head)) for head in heads]
        return [position for position, (numbers, filled) in enumerate(counts) if 2 * numbers > filled]

    @cached_property
    def _values(self) -> dict[int, Floats]:
        return {
            position: np.concatenate([self._floats(cells) for cells in self.body.column(position)])
            for position in self._numeric
        }

    def _floats(self, cells: list[str]) -> Floats:
        with suppress(ValueError):
            if (numerals := bare_numerals(cells, self.mark)) is not None:
                return np.array([each or "nan" for each in numerals], dtype=float)
        return np.array(list(map(self._number, cells)))

    def _number(self, cell: str) -> float:
        return float(numeral(cell, self.mark) or "nan")


def _is_summary_word(cell: str) -> bool:
    return len(cell) <= _LONGEST_LABEL and bool(_ANY_WORD.fullmatch(cell))


def _label(cell: str, among_numbers: bool) -> SummaryLabel:
    kind = next(kind for kind, word in chain(_PLAIN.items(), _DOUBTFUL.items()) if word.fullmatch(cell))
    return SummaryLabel(cell, kind, among_numbers or any(word.fullmatch(cell) for word in _PLAIN.values()))


def _is_statistic(kind: RowKind, value: float, rounding: float, others: Floats) -> bool:
    return len(others) > 1 and any(abs(statistic(others) - value) <= rounding for statistic in _STATISTICS[kind])


def _is_near_sum(value: float, others: Floats) -> bool:
    """A total may be of unrounded values, or a little out of date. It is still far from any one row."""
    return bool(len(others) > 1 and abs(value - others.sum()) < (abs(others.sum()) - np.abs(others).max()) / 10)
