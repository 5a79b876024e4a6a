"""Small matrices of intervals. A number is a 1 × 1 matrix, and a tuple is a row."""

from __future__ import annotations

from crosscheck.printed.intervals import Interval

Grid = list[list[Interval]]
LARGEST_INVERSE = 12


class NotNumeric(Exception):
    """An expression that has no value here."""


def scalar(grid: Grid) -> Interval:
    if shape(grid) != (1, 1):
        raise NotNumeric
    return grid[0][0]


def shape(grid: Grid) -> tuple[int, int]:
    return len(grid), len(grid[0])


def entries(grid: Grid) -> list[Interval]:
    return [entry for row in grid for entry in row]


def scaled(grid: Grid, factor: Interval | float) -> Grid:
    return [[entry * factor for entry in row] for row in grid]


def transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid, strict=True)]


def added(left: Grid, right: Grid) -> Grid:
    if shape(left) != shape(right):
        raise NotNumeric
    return [[a + b for a, b in zip(*rows, strict=True)] for rows in zip(left, right, strict=True)]


def multiplied(left: Grid, right: Grid) -> Grid:
    if shape(left) == (1, 1):
        return scaled(right, scalar(left))
    if shape(right) == (1, 1):
        return scaled(left, scalar(right))
    if len(left[0]) != len(right):
        raise NotNumeric
    columns = transposed(right)
    return [[sum(map(Interval.__mul__, row, column), Interval.of(0)) for column in columns] for row in left]


def eliminated(grid: Grid) -> tuple[Interval, Grid]:
    """The determinant and the inverse, by Gauss–Jordan elimination."""
    size = len(grid)
    if size != len(grid[0]) or size > LARGEST_INVERSE:
        raise NotNumeric
    rows = [row + [Interval.of(float(i == j)) for j in range(size)] for i, row in enumerate(grid)]
    determinant = Interval.of(1)
    for k in range(size):
        best = max((abs(rows[i][k]).low, i) for i in range(k, size))[1]
        rows[k], rows[best] = rows[best], rows[k]
        pivot = rows[k][k]
        determinant *= pivot if best == k else -pivot
        unit = [entry / pivot for entry in rows[k]]
        rows = [
            unit if i == k else [a - row[k] * b for a, b in zip(row, unit, strict=True)] for i, row in enumerate(rows)
        ]
    return determinant, [row[size:] for row in rows]
