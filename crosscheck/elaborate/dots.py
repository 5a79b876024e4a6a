"""Matrices and sums written out with dots: the entries that are shown give the pattern of the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from crosscheck.elaborate.forms import fresh_index, is_vector, ones
from crosscheck.elaborate.linear.setting import setting_of
from crosscheck.elaborate.reading import Frame, Unknown
from crosscheck.latex.syntax import Name, Node, Number, Signed, is_mark, spelling, unsigned
from derivations.memo import record
from derivations.shapes import is_scalar, total_size
from derivations.tree import ONE, ZERO, Blocks, Build, Expr, Num, Op, Reduce, add, apply, lift, mul

Rows = Sequence[Sequence[Node]]
_NO_PATTERN = "the entries around the dots show no pattern"


@record
class _DottedRun:
    """The items from `start` on, with dots among them, are `last` with its `holes` running from `first` to `end`."""

    start: int
    last: Node
    holes: tuple[Node, ...]
    first: Expr
    end: Expr

    @property
    def length(self) -> Expr:
        return total_size([self.end, ONE, -self.first])

    def frame(self, at: Frame, position: Expr) -> Frame:
        """Where the run is at its `position`, from 1."""
        value = position if self.first is ONE else total_size([position, self.first, -ONE])
        return replace(at, holes={**at.holes, **dict.fromkeys(self.holes, value)})


def _is_dots(node: Node) -> bool:
    return is_mark(unsigned(node), "...", "")


def _differences(a: Node, b: Node, at: Frame) -> list[tuple[Node, Node]] | None:
    """Where two items differ, if they differ only in indices."""
    if spelling(a) == spelling(b):
        return []
    first, second = at.reading.survey.mention(a), at.reading.survey.mention(b)
    if first and second:
        if first.key != second.key or len(first.slots) != len(second.slots):
            return None
        return [(x, y) for x, y in zip(first.slots, second.slots, strict=True) if spelling(x) != spelling(y)]
    if isinstance(a, Number) and isinstance(b, Name) and b.base in at.reading.survey.sizes:
        return [(a, b)]
    is_alike = type(a) is type(b) and len(a.children) == len(b.children) > 0
    if not is_alike or (isinstance(a, Signed) and isinstance(b, Signed) and a.sign != b.sign):
        return None
    found = [_differences(x, y, at) for x, y in zip(a.children, b.children, strict=True)]
    return None if None in found else [pair for pairs in found for pair in pairs or ()]


def _run(items: Sequence[Node], at: Frame) -> _DottedRun:
    gaps = [k for k, item in enumerate(items) if _is_dots(item)]
    if not gaps or gaps[0] == 0 or gaps[-1] == len(items) - 1 or gaps[-1] - gaps[0] >= len(gaps):
        raise Unknown(_NO_PATTERN)
    last = items[-1]
    for k in range(gaps[0] - 1, -1, -1):
        pairs = _differences(items[k], last, at)
        if pairs == []:
            start = min(m for m in range(k + 1) if all(spelling(each) == spelling(last) for each in items[m : k + 1]))
            return _DottedRun(start, last, (), ONE, at.reading.size(f"@{last.span.start}"))
        if (
            pairs
            and len({(spelling(x), spelling(y)) for x, y in pairs}) == 1
            and isinstance(number := pairs[0][0], Number)
        ):
            before = int(number.value) - 1
            starts_at_zero = before < k and spelling(items[k - before - 1]).replace("0", "1") == spelling(
                items[k - before]
            )
            before = max(min(before + starts_at_zero, k), 0)
            return _DottedRun(
                k - before, last, tuple(y for _, y in pairs), Num(number.value - before), at.read(pairs[0][1])
            )
    raise Unknown(_NO_PATTERN)


def _entry(items: Sequence[Node], run: _DottedRun, position: Expr, at: Frame) -> Expr:
    """The entry at a position of the run. One that is shown and breaks the pattern counts as it is shown."""
    general = run.frame(at, position).read(run.last)
    gaps = [k for k, item in enumerate(items) if _is_dots(item)]
    shown = [(lift(k - run.start + 1), items[k]) for k in range(run.start, gaps[0])]
    shown += [
        (total_size([run.length, lift(k + 1 - len(items))]), items[k]) for k in range(gaps[-1] + 1, len(items) - 1)
    ]
    for place, item in shown:
        pairs = _differences(item, run.last, at)
        expected = run.frame(at, place)
        if (
            pairs is None
            or any(
                y not in run.holes or total_size([at.read(x)]) is not total_size([expected.holes[y]]) for x, y in pairs
            )
            or len(pairs) < len(run.holes)
        ):
            general = general + apply(Op.DELTA, position, place) * (at.read(item) - expected.read(run.last))
    if not is_scalar(general):
        raise Unknown("blocks with dots between them are not followed")
    return general


def read_series(terms: Sequence[Node], at: Frame) -> Expr:
    """`a_1 + \\dots + a_n`, with any terms before and after."""
    gap = next(k for k, term in enumerate(terms) if _is_dots(term))
    if gap + 1 >= len(terms) or any(map(_is_dots, terms[gap + 1 :])):
        raise Unknown(_NO_PATTERN)
    items = [term.body if isinstance(term, Signed) and term.sign == "+" else term for term in terms[: gap + 2]]
    run = _run(items, at)
    if not run.holes:
        raise Unknown("the text does not say how many terms the dots stand for")
    i = fresh_index("i#dots", *at.bound)
    series = Reduce(_entry(items, run, i, at), i, ONE, run.length)
    return add(*map(at.read, terms[: run.start]), series, *map(at.read, terms[gap + 2 :]))


def read_matrix(rows: Rows, at: Frame) -> Expr:
    rows = [row for row in rows if not all(is_mark(cell, "") for cell in row)]
    full = [row for row in rows if not all(map(_is_dots, row))]
    if not full or len({len(row) for row in full}) > 1:
        raise Unknown("the rows of the matrix differ in length")
    if len(rows) == len(full) > 2 and all(isinstance(cell, Number) for row in full for cell in row):
        at.reading.doubt("a matrix of numbers may be an example of the symbol beside it")
    across, down = any(map(_is_dots, full[-1])), len(full) < len(rows)
    if across and down and _is_diagonal(full):
        return _diagonal(full, at)
    if not down:
        return _joined(_with_room_for_zeros([_line(row, at, across=True) for row in rows], rows, at))
    columns = [[row[k] if row in full else row[0] for row in rows] for k in range(len(full[0]))]
    if not across:
        parts = [_joined([(part,) for part in _line(column, at, across=False)]) for column in columns]
        return _joined([tuple(parts)])
    return _grid(full, columns, at)


def _with_room_for_zeros(lines: list[tuple[Expr, ...]], rows: Rows, at: Frame) -> list[tuple[Expr, ...]]:
    """A zero that is stacked under a vector is a vector of some length."""
    if any(len(line) > 1 for line in lines) or not any(is_vector(line[0]) for line in lines):
        return lines
    return [
        (mul(ZERO, ones(at.reading.size(f"@{row[0].span.start}"))),) if line[0] is ZERO else line
        for line, row in zip(lines, rows, strict=True)
    ]


def _joined(rows: Sequence[tuple[Expr, ...]]) -> Expr:
    if len(rows) > 1 and len({len(row) for row in rows}) > 1:
        rows = [(_joined([row]),) for row in rows]
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else Blocks(tuple(rows))


def _line(items: Sequence[Node], at: Frame, across: bool) -> tuple[Expr, ...]:
    if not any(map(_is_dots, items)):
        return tuple(map(at.read, items))
    row, column = fresh_index("i#row", *at.bound), fresh_index("j#column", *at.bound)
    position = column if across else row
    run = _run(items, at)
    if run.first is ZERO and not any(
        setting_of(at.reading).owns(each.key) for each in at.reading.survey.mentions(run.last)
    ):
        at.reading.doubt("the entries of a vector may be numbered from 0")
    rest = Build(_entry(items, run, position, at), row, column, (ONE, run.length) if across else (run.length, ONE))
    return (*map(at.read, items[: run.start]), rest)


def _is_diagonal(full: Rows) -> bool:
    shown = [[cell for cell in row if not _is_dots(cell)] for row in full]
    is_square = all(len(row) == len(shown) for row in shown)
    return is_square and all(
        spelling(cell) == "0" for i, row in enumerate(shown) for j, cell in enumerate(row) if i != j
    )


def _diagonal(full: Rows, at: Frame) -> Expr:
    shown = [[cell for cell in row if not _is_dots(cell)][k] for k, row in enumerate(full)]
    gap = next(k for k, cell in enumerate(full[0]) if _is_dots(cell))
    items = [*shown[:gap], full[0][gap], *shown[gap:]]
    run = _run(items, at)
    if run.start:
        raise Unknown(_NO_PATTERN)
    row, column = fresh_index("i#row", *at.bound), fresh_index("j#column", *at.bound)
    return Build(apply(Op.DELTA, row, column) * _entry(items, run, row, at), row, column, (run.length, run.length))


def _grid(full: Rows, columns: Rows, at: Frame) -> Expr:
    """Dots both ways: columns that are written out, then a block whose corners give its pattern."""
    across, down = _run(full[-1], at), _run(columns[-1], at)
    if down.start or set(across.holes) & set(down.holes):
        raise Unknown(_NO_PATTERN)
    row, column = fresh_index("i#row", *at.bound), fresh_index("j#column", *at.bound)
    for cells in columns[across.start : -1]:
        if not all(map(_is_dots, cells)) and any(
            not _is_dots(cell) and _differences(cell, down.last, at) is None for cell in cells
        ):
            raise Unknown(_NO_PATTERN)
    body = across.frame(down.frame(at, row), column).read(down.last)
    written = [_joined([(part,) for part in _line(cells, at, across=False)]) for cells in columns[: across.start]]
    return _joined([(*written, Build(body, row, column, (down.length, across.length)))])
