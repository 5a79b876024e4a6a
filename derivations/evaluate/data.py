"""The numbers behind the symbols of one instance: drawn when first read, by a stable hash, or given outright."""

from __future__ import annotations

from collections.abc import Mapping
from hashlib import blake2b
from typing import NamedTuple

from flint import fmpq

from derivations.evaluate import matrices
from derivations.evaluate.numbers import NOUGHT, UNITY, Scalar, Value
from derivations.memo import recent
from derivations.tree import Domain

Position = tuple[int, ...]


class Cell(NamedTuple):
    """One free number. A RANDOM symbol's position ends with the outcome; a DEFINITE one's is in its root."""

    name: str
    domain: Domain
    position: Position = ()


# RANDOM symbols live on one finite probability space, with more outcomes than a vector has entries.
OUTCOMES = Cell("#outcomes", Domain.COUNT)
_OUTCOME_COUNT = 10
_WEIGHT = "#weight"

# Instances take turns. The first is the most generic, since most comparisons end there.
_COUNTS = ((2, 3), (1, 2), (2, 3, 4), (1, 2, 3))
_SAMPLE_SIZES = ((5, 6), (4, 5), (6, 7, 8), (5, 6, 7))
_GROUP_SIZES = (2, 3, 4, 5)
_DEPENDENT_COLUMN = (2, None, 3, None)
_SIGNED, _POSITIVE, _FRACTIONAL, _SCALED = range(4)
_STYLES = (_SIGNED, _SIGNED, _SIGNED, _POSITIVE, _SCALED, _FRACTIONAL, _SIGNED, _SCALED, _FRACTIONAL, _SCALED, _SIGNED)
_DENOMINATORS = (101, 103, 107, 109, 113)
_SCALES = (fmpq(1, 400), fmpq(1, 16), UNITY, fmpq(100))
_UNSIZED_DEFINITE = 12
_STRUCTURED = (Domain.SYMMETRIC, Domain.DEFINITE, Domain.DEFICIENT)


class Extreme(NamedTuple):
    """Each number is `offset` plus `scale` times an ordinary one."""

    offset: int = 0
    scale: fmpq = UNITY
    sample_size: int = 0  # 0 for an ordinary one


# The instances with negative numbers, where a false inequality that is nearly always true gives way.
EXTREMES = {
    -1: Extreme(scale=fmpq(1, 10**4)),
    -2: Extreme(scale=fmpq(10**4)),
    -3: Extreme(offset=1, scale=fmpq(1, 10**3)),
    -4: Extreme(offset=-100, scale=fmpq(1, 10**3)),
    -5: Extreme(sample_size=40),
    -6: Extreme(offset=1, scale=fmpq(1, 10**3), sample_size=40),
    -7: Extreme(sample_size=10**3),
    -8: Extreme(sample_size=10**6),
}

# Numbers that a reader can check by hand, simplest first.
_SMALL_REALS = tuple(map(fmpq, (0, 1, 2, -1, 3, -2, 4)))
_SMALL_POSITIVES = tuple(map(fmpq, (1, 2, 3, 4)))
_SMALL_FRACTIONS = (fmpq(1, 2), fmpq(1, 4), fmpq(3, 4), fmpq(1, 10))


def small_values(cell: Cell) -> tuple[fmpq, ...]:
    return _SMALL_FRACTIONS if cell.domain is Domain.UNIT else _SMALL_POSITIVES if _is_positive(cell) else _SMALL_REALS


def _is_positive(cell: Cell) -> bool:
    return cell.domain is Domain.POSITIVE or (cell.domain is Domain.DEFINITE and len(set(cell.position[-2:])) < 2)


@recent
def _stable_hash(*key: object) -> int:
    return int.from_bytes(blake2b(repr(key).encode(), digest_size=8).digest())


class Data:
    """`cells` holds exactly the numbers that have been read. Those of the names in `redrawn` are drawn afresh."""

    def __init__(self, number: int, given: Mapping[Cell, Scalar], redrawn: frozenset[str]) -> None:
        self.number, self._given, self._redrawn = number, given, redrawn
        self.cells: dict[Cell, Scalar] = {}
        self._roots: dict[tuple[str, Position, int], Value] = {}
        self._derived: dict[Cell, Scalar] = {}

    def choice(self, count: int, name: str, *key: object) -> int:
        return _stable_hash(self.number, name, name in self._redrawn, key) % count

    def read(self, cell: Cell) -> Scalar:
        if (value := self.cells.get(cell)) is None:
            value = self.cells[cell] = self._given[cell] if cell in self._given else self._draw(cell)
        return value

    def entry(self, name: str, domain: Domain, position: Position) -> Scalar:
        cell = Cell(name, domain, position)
        if len(position) < 2 or domain not in _STRUCTURED:
            return self.read(cell)
        own, (row, column) = position[:-2], position[-2:]
        if domain is Domain.SYMMETRIC and row > column:
            value = self.read(Cell(name, domain, (*own, column, row)))
        elif domain is Domain.DEFINITE:
            root = self.definite_root(name, own, _UNSIZED_DEFINITE)
            value = matrices.entry(root * root, row, column)
        elif domain is Domain.DEFICIENT and column == _DEPENDENT_COLUMN[self.number % len(_DEPENDENT_COLUMN)]:
            value = sum(2 * j * self.entry(name, domain, (*own, row, j)) for j in range(1, column))
        else:
            return self.read(cell)
        self._derived[cell] = value
        return value

    def shown(self) -> dict[Cell, Scalar]:
        """The entries of the symbols that have been read, as against the free numbers that they are made from."""
        cells = {
            cell: value
            for cell, value in self.cells.items()
            if cell.domain is not Domain.DEFINITE or len(cell.position) < 2
        }
        for (name, own, size), root in self._roots.items():
            if size != _UNSIZED_DEFINITE:
                for place, value in enumerate(matrices.entries(root * root)):
                    cells[Cell(name, Domain.DEFINITE, (*own, place // size + 1, place % size + 1))] = value
        return cells | self._derived

    def definite_root(self, name: str, own: Position, size: int) -> Value:
        """Symmetric, with a dominant diagonal."""
        if (name, own, size) not in self._roots:
            span = range(1, size + 1)
            rows = [[self.read(Cell(name, Domain.DEFINITE, (*own, *sorted((i, j))))) for j in span] for i in span]
            for i, row in enumerate(rows):
                row[i] = sum(map(abs, row))
            self._roots[name, own, size] = matrices.from_rows(rows)
        return self._roots[name, own, size]

    def probabilities(self) -> list[Scalar]:
        weights = [self.read(Cell(_WEIGHT, Domain.POSITIVE, (k,))) for k in range(int(self.read(OUTCOMES)))]
        total = sum(weights, NOUGHT)
        return [weight / total for weight in weights]

    def _draw(self, cell: Cell) -> Scalar:
        if cell.domain in (Domain.COUNT, Domain.SAMPLE_SIZE):
            return fmpq(self._draw_size(cell))
        if not (extreme := EXTREMES.get(self.number)):
            return self._draw_number(cell, _STYLES[self.number % len(_STYLES)])
        number = self._draw_number(cell, _SIGNED)
        if cell.domain is Domain.UNIT:
            odds = number * extreme.scale
            return odds / (1 + odds)
        return (abs(extreme.offset) if _is_positive(cell) else extreme.offset) + extreme.scale * number

    def _draw_number(self, cell: Cell, style: int) -> fmpq:
        name, _, position = cell
        denominator = _DENOMINATORS[self.choice(len(_DENOMINATORS), name)]
        whole, part = divmod(self.choice(8 * (denominator - 1), name, position), denominator - 1)
        fraction = fmpq(part + 1, denominator)
        scale = _SCALES[self.choice(len(_SCALES), name, "scale")] if style == _SCALED else UNITY
        if cell.domain is Domain.UNIT or (style == _FRACTIONAL and cell.domain is not Domain.POSITIVE):
            return fraction
        if _is_positive(cell):
            return scale * (fmpq(1, 3) + whole % 2 + fraction) ** 2  # a square, so that its root is exact
        return scale * (fraction + (whole if style == _POSITIVE else whole - 4))

    def _draw_size(self, cell: Cell) -> int:
        name, domain, position = cell
        if cell == OUTCOMES:
            return _OUTCOME_COUNT
        if (
            domain is Domain.SAMPLE_SIZE
            and not position
            and (large := EXTREMES.get(self.number, Extreme()).sample_size)
        ):
            return large + self.choice(large // 4, name)
        if domain is Domain.COUNT or not position:
            turns = _COUNTS if domain is Domain.COUNT else _SAMPLE_SIZES
            options = turns[self.number % len(turns)]
            return options[self.choice(len(options), name, position)]
        if len(position) > 1:
            return _GROUP_SIZES[self.choice(len(_GROUP_SIZES) - 1, name, position)]
        shuffled = sorted(_GROUP_SIZES, key=lambda size: self.choice(2**32, name, size))
        return shuffled[position[0] % len(shuffled)]
