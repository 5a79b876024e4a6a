"""Sums, products and functions of values. A 1×1 result is always a scalar."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import starmap
from operator import add as plus

from flint import arb, arb_mat, fmpq, fmpq_mat

from derivations.evaluate import scalars
from derivations.evaluate.errors import Undefined, Unevaluable
from derivations.evaluate.forms import combination
from derivations.evaluate.numbers import (
    MAX_BITS,
    NOUGHT,
    ONE_HALF,
    TOO_LARGE,
    UNITY,
    Matrix,
    Scalar,
    Value,
    compare_numbers,
    is_nought,
    is_number,
    whole_power,
)

_SINGULAR = "it inverts a singular matrix"
_MISMATCH = "the sizes of its matrices do not conform"
_ROOT_STEPS = 60


class EntryGrid:
    """A matrix with random or differentiated entries, which has the methods of flint's that are used here."""

    def __init__(self, rows: int, columns: int, cells: Sequence[Scalar]) -> None:
        self._rows, self._columns, self._cells = rows, columns, list(cells)

    def nrows(self) -> int:
        return self._rows

    def ncols(self) -> int:
        return self._columns

    def entries(self) -> list[Scalar]:
        return self._cells

    def transpose(self) -> EntryGrid:
        return EntryGrid(self._columns, self._rows, [cell for column in _columns(self) for cell in column])

    def __mul__(self, other: Matrix) -> Value:
        return multiply(self, other)


MATRICES = frozenset([fmpq_mat, arb_mat, EntryGrid])


def is_matrix(value: Value) -> bool:
    return type(value) in MATRICES


def size_of(value: Value) -> tuple[int, int]:
    return (value.nrows(), value.ncols()) if type(value) in MATRICES else (1, 1)


def entries(value: Value) -> list[Scalar]:
    cells: list[Scalar] = value.entries() if type(value) in MATRICES else [value]
    return cells


def rows_of(value: Value) -> list[list[Scalar]]:
    cells, width = entries(value), size_of(value)[1]
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _columns(value: Value) -> list[list[Scalar]]:
    cells, width = entries(value), size_of(value)[1]
    return [cells[start::width] for start in range(width)]


def matrix(rows: int, columns: int, cells: Sequence[Scalar]) -> Value:
    if rows == columns == 1:
        return cells[0]
    kinds = set(map(type, cells))
    build: Callable[..., Matrix] = fmpq_mat if kinds == {fmpq} else arb_mat if kinds <= {fmpq, arb} else EntryGrid
    return build(rows, columns, cells)


def from_rows(rows: Sequence[Sequence[Scalar]]) -> Value:
    return matrix(len(rows), len(rows[0]), [cell for row in rows for cell in row])


def entrywise(function: Callable[[Scalar], Scalar], value: Value) -> Value:
    return matrix(*size_of(value), [function(cell) for cell in entries(value)])


def diagonal(cells: Sequence[Scalar]) -> Value:
    return from_rows([[cell if i == j else NOUGHT for j in range(len(cells))] for i, cell in enumerate(cells)])


def identity(size: int) -> Value:
    return diagonal([UNITY] * size)


def height(value: Value) -> int:
    """The bits of the longest exact entry."""
    if type(value) is fmpq_mat:
        return max(map(fmpq.height_bits, value.entries()))
    return value.height_bits() if type(value) is fmpq else 0


def is_zero(value: Value) -> bool:
    return not value if is_exact(value) else all(map(is_nought, entries(value)))


def is_exact(value: Value) -> bool:
    return type(value) in (fmpq, fmpq_mat)


def paired_entries(left: Value, right: Value) -> list[tuple[Scalar, Scalar]]:
    """Corresponding entries; a zero fits any size."""
    if size_of(left) == size_of(right):
        return list(zip(entries(left), entries(right), strict=True))
    if is_zero(left):
        return [(NOUGHT, cell) for cell in entries(right)]
    if is_zero(right):
        return [(cell, NOUGHT) for cell in entries(left)]
    raise Undefined(_MISMATCH)


def equal(left: Value, right: Value) -> bool:
    if is_exact(left) and is_exact(right):
        if size_of(left) == size_of(right):
            return bool(left == right)
        if is_zero(right):
            return is_zero(left)
    if type(left) is type(right) is arb_mat and size_of(left) == size_of(right) and not left.overlaps(right):
        return False
    return not any(starmap(compare_numbers, paired_entries(left, right)))


def add(left: Value, right: Value) -> Value:
    if type(left) not in MATRICES and type(right) not in MATRICES:
        return left + right
    if size_of(left) != size_of(right):
        if not (is_zero(left) or is_zero(right)):
            raise Undefined(_MISMATCH)
        return max(left, right, key=lambda value: (not is_zero(value), is_matrix(value)))
    if type(left) is EntryGrid or type(right) is EntryGrid:
        return EntryGrid(*size_of(left), [a + b for a, b in paired_entries(left, right)])
    return left + right


def subtract(left: Value, right: Value) -> Value:
    return add(left, multiply(-UNITY, right))


def multiply(left: Value, right: Value) -> Value:
    if type(left) not in MATRICES:
        return _scaled(left, right) if type(right) in MATRICES else left * right
    if type(right) not in MATRICES:
        return _scaled(right, left)
    if left.ncols() != right.nrows():
        raise Undefined(_MISMATCH)
    if type(left) is EntryGrid or type(right) is EntryGrid:
        if level := max(_level(left), _level(right)):
            return _product_rule(left, right, level)
        columns = _columns(right)
        return from_rows([[_dot(row, column) for column in columns] for row in rows_of(left)])
    result = left * right
    return result[0, 0] if left.nrows() == right.ncols() == 1 else result


def _level(value: Matrix) -> int:
    """Of the innermost derivative that its entries carry."""
    levels = [cell.level for cell in value.entries() if type(cell) is scalars.Dual] if type(value) is EntryGrid else []
    return max(levels, default=0)


def _split(value: Matrix, level: int) -> tuple[Matrix, Matrix | None]:
    """The values and the slopes at `level`, if it has any."""
    if _level(value) < level:
        return value, None
    values, slopes = zip(*[scalars.split(cell, level) for cell in value.entries()], strict=True)
    return matrix(*size_of(value), list(values)), matrix(*size_of(value), list(slopes))


def _product_rule(left: Matrix, right: Matrix, level: int) -> Value:
    """Values and slopes are multiplied as whole matrices, which flint does much faster than we do entries."""
    (a, da), (b, db) = _split(left, level), _split(right, level)
    slope = reduce(add, [multiply(x, y) for x, y in ((da, b), (a, db)) if x is not None and y is not None])
    value = multiply(a, b)
    cells = [x if is_nought(dx) else scalars.Dual(x, dx, level) for x, dx in paired_entries(value, slope)]
    return matrix(*size_of(value), cells)


def slow_products(left: Value, right: Value) -> int:
    """How many products of entries `multiply` works out one by one, beyond one for each entry of the result."""
    slow = is_matrix(left) and is_matrix(right) and EntryGrid in (type(left), type(right))
    return left.nrows() * (left.ncols() - 1) * right.ncols() if slow else 0


def product(*factors: Value) -> Value:
    return reduce(multiply, factors)


def _scaled(scalar: Scalar, value: Matrix) -> Matrix:
    if type(value) is EntryGrid or not is_number(scalar):
        return entrywise(lambda cell: NOUGHT if is_nought(cell) else cell * scalar, value)
    return value * scalar if type(scalar) is fmpq else arb_mat(value) * scalar


def _dot(row: list[Scalar], column: list[Scalar]) -> Scalar:
    if (combined := combination(row, column) or combination(column, row)) is not None:
        return combined
    terms = [a * b for a, b in zip(row, column, strict=True) if not (is_nought(a) or is_nought(b))]
    return reduce(plus, terms) if terms else NOUGHT


def transpose(value: Value) -> Value:
    return value.transpose() if type(value) in MATRICES else value


def trace(value: Value) -> Scalar:
    return reduce(plus, entries(value)[:: size_of(value)[1] + 1])


def entry(value: Value, row: int, column: int) -> Scalar:
    rows, columns = size_of(value)
    if not (1 <= row <= rows and 1 <= column <= columns):
        raise Undefined("an entry lies outside its matrix")
    if type(value) in (fmpq_mat, arb_mat):
        return value[row - 1, column - 1]
    return entries(value)[(row - 1) * columns + column - 1]


def _eliminate(grid: EntryGrid) -> tuple[Scalar, Matrix]:
    """The determinant and the inverse, by Gauss and Jordan."""
    size, determinant = grid.nrows(), UNITY
    rows = [row + unit for row, unit in zip(rows_of(grid), rows_of(identity(size)), strict=True)]
    for step in range(size):
        pivot = next((at for at in range(step, size) if not is_nought(scalars.primal(rows[at][step]))), None)
        if pivot is None:
            raise Undefined(_SINGULAR)
        rows[step], rows[pivot] = rows[pivot], rows[step]
        determinant = determinant * rows[step][step] * (UNITY if pivot == step else -UNITY)
        factor = scalars.reciprocal(rows[step][step])
        lead = [cell * factor for cell in rows[step]]
        rows = [[a - row[step] * b for a, b in zip(row, lead, strict=True)] for row in rows]
        rows[step] = lead
    return determinant, from_rows([row[size:] for row in rows])


def determinant(value: Value) -> Scalar:
    if type(value) is EntryGrid:
        return _eliminate(value)[0]
    return value.det() if is_matrix(value) else value


def inverse(value: Value) -> Value:
    if type(value) is EntryGrid:
        return _eliminate(value)[1]
    try:
        return value.inv() if is_matrix(value) else scalars.reciprocal(value)
    except ZeroDivisionError:
        raise Undefined(_SINGULAR) from None


def rank(value: Value) -> Scalar:
    if type(value) is fmpq_mat:
        return fmpq(value.rank())
    if is_nought(value):
        return NOUGHT
    rows, columns = size_of(value)
    gram = multiply(transpose(value), value) if rows >= columns else multiply(value, transpose(value))
    if not scalars.fixed(determinant(gram), "a matrix whose rank is taken") > 0:
        raise Undefined("it takes the rank of a matrix that is not known exactly")
    return fmpq(min(rows, columns))


def generalised_inverse(value: Value) -> Value:
    """Of a singular matrix, one that is neither symmetric nor reflexive, so that only AGA = A can be relied on."""
    rows, columns = size_of(value)
    if type(value) is not fmpq_mat:
        if rows != columns:
            raise Unevaluable("it takes a generalised inverse of a matrix that is not known exactly")
        return UNITY if is_nought(value) else inverse(value)
    echelon, count = value.rref()
    if count == rows == columns:
        return value.inv()
    free = fmpq_mat(columns, rows, [(3 * i * i + 5 * j + i * j) % 7 + 1 for i in range(columns) for j in range(rows)])
    if not count:
        return free
    basis = fmpq_mat(echelon.tolist()[:count]).transpose()
    image = value * basis
    penrose = basis * (image.transpose() * image).inv() * image.transpose()
    return penrose + free - penrose * value * free * value * penrose


def least_eigenvalue_sign(value: Value) -> int:
    """Of a symmetric matrix: 1 if it is positive definite, 0 if only semidefinite, and otherwise −1."""
    if not is_matrix(value):
        return compare_numbers(value)
    if value.nrows() != value.ncols() or not equal(value, value.transpose()):
        raise Unevaluable("only symmetric matrices can be ordered")
    signs = eigenvalue_signs(value)
    return -1 if -1 in signs else signs[0]


def eigenvalue_signs(value: Matrix) -> list[int]:
    """The signs of the elementary symmetric functions of the eigenvalues, from their product down to 1."""
    return [compare_numbers(coefficient) for coefficient in (-value).charpoly().coeffs()]


def power(base: Value, exponent: Scalar) -> Value:
    if not is_matrix(base):
        return scalars.power(base, exponent)
    if type(exponent) is not fmpq or exponent.q > 2:
        raise Unevaluable("a matrix is raised to a power that is not a whole number or a half")
    if base.nrows() != base.ncols():
        raise Unevaluable("a matrix that is not square is raised to a power")
    if exponent.q == 2:
        base = _symmetric_root(base)
    count = abs(int(exponent.p))
    if exponent < 0:
        base = inverse(base)
    if count > 1 and (height(base) + 1) * count * base.nrows() > MAX_BITS:
        raise Unevaluable(TOO_LARGE)
    return whole_power(base, count) if count else identity(base.nrows())


def _symmetric_root(value: Matrix) -> Matrix:
    size = value.nrows()
    cells = entries(value)
    if all(is_nought(cell) for position, cell in enumerate(cells) if position % (size + 1)):
        return diagonal([scalars.power(cell, ONE_HALF) for cell in cells[:: size + 1]])
    if type(value) is EntryGrid:
        raise Unevaluable("it takes the root of a matrix that is random or is being differentiated")
    if least_eigenvalue_sign(value) < 1:
        raise Undefined("it takes the root of a matrix that is not positive definite")
    # The iteration of Denman and Beavers gives R; then ‖√A − R‖ ≤ ‖A − R²‖·‖R⁻¹‖ makes it a ball.
    root, root_inverse = arb_mat(value).mid(), arb_mat(identity(size))
    for _ in range(_ROOT_STEPS):
        previous = root
        root, root_inverse = ((root + inverse(root_inverse)) / 2).mid(), ((root_inverse + inverse(root)) / 2).mid()
        if norm(root - previous) * 2**120 < norm(root):
            break
    root = (root + root.transpose()) / 2
    error = arb(0, (norm(value - root * root) * norm(inverse(root))).upper())
    return entrywise(lambda cell: cell + error, root)


def norm(value: Matrix) -> Scalar:
    """The sum of the absolute entries, which bounds the spectral norm."""
    return reduce(plus, map(abs, entries(value)))
