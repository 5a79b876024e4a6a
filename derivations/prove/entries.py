"""Between matrices and their entries: y′y is Σyᵢ², and Σⱼ Xᵢⱼβⱼ is an entry of Xβ.

A side of constant length is spread over unit vectors, so that a 2×2 matrix is four scalars.
"""

from __future__ import annotations

from collections.abc import Callable, Set
from fractions import Fraction

from derivations.prove import sums, words
from derivations.prove.atoms import (
    SYMMETRIC_DOMAINS,
    Array,
    BilinearForm,
    BuiltMatrix,
    Column,
    Diagonal,
    EntryAtom,
    Index,
    MatrixLetter,
    MatrixSum,
    OpenMoment,
    Shape,
    Transposed,
    Unit,
    Value,
    Word,
    fresh,
)
from derivations.prove.ratio import ONE, ZERO, Ratio, factors_of, lone, number, part, product
from derivations.prove.recursion import higher
from derivations.prove.terms import Atom, free_in
from derivations.prove.work import OutOfReach, remembered
from derivations.tree import Domain


def symbol_entry(name: str, domain: Domain, indices: tuple[Ratio, ...]) -> Ratio:
    if domain in SYMMETRIC_DOMAINS:
        indices = (*indices[:-2], *sorted(indices[-2:], key=lambda index: index.digest))
    return lone(EntryAtom(name, domain, indices))


def array(name: str, domain: Domain, indices: tuple[Ratio, ...], shape: Shape) -> Value:
    def body(*position: Ratio) -> Ratio:
        own = (index for index, size in zip(position, shape, strict=True) if size != ONE)
        return symbol_entry(name, domain, (*indices, *own))

    if any(sums.is_small(size) for size in shape):
        return build(shape, free_in(*indices, *shape), body)
    return words.spelled(Array(name, domain, indices, shape, Fraction(1)))


def identity(size: Ratio) -> Value:
    if sums.is_small(size):
        return build((size, size), frozenset(), sums.delta)
    return MatrixSum((size, size), (((), ONE),))


def spelled_or_identity(word: Word, size: Ratio) -> Value:
    return words.spelled(*word) if word else identity(size)


def unit(position: Ratio, size: Ratio) -> Value:
    if position.integer is not None and not 1 <= position.integer <= (size.integer or position.integer):
        raise OutOfReach("no such entry")
    if size == ONE:
        return ONE
    if position.integer is None and sums.is_small(size):
        return build((size, ONE), position.free, lambda row, _: sums.delta(row, position))
    return MatrixSum((size, ONE), (((Unit(position, size),), ONE),))


@remembered
def entry(value: Value, row: Ratio, column: Ratio) -> Ratio:
    rows, columns = words.shape_of(value)
    return words.scalar(words.times(words.transpose(unit(row, rows)), value, unit(column, columns)))


def rows_of(matrix: MatrixSum) -> list[list[Ratio]] | None:
    """All the entries, if there is a small constant number of them."""
    rows, columns = (sums.written_out(ONE, size) for size in matrix.shape)
    if rows is None or columns is None:
        return None
    return [[entry(matrix, row, column) for column in columns] for row in rows]


def build(shape: Shape, taken: Set[Atom], body: Callable[[Ratio, Ratio], Ratio]) -> Value:
    """The matrix with these entries. `taken` holds every bound index that `body` may mention besides its arguments."""
    row = fresh(ONE, shape[0], taken)
    column = fresh(ONE, shape[1], taken | {row})
    rows, columns = (sums.written_out(ONE, size) for size in shape)
    if rows is None and columns is None:
        pieces = sums.pieces(body(lone(row), lone(column)), row, column)
        parts = [words.times(scale, _grid(row, column, monomial)) for scale, monomial in pieces]
    elif rows is None:
        parts = [_outer(column_of(row, body(lone(row), j)), unit(j, shape[1])) for j in columns or ()]
    elif columns is None:
        parts = [_outer(unit(i, shape[0]), column_of(column, body(i, lone(column)))) for i in rows]
    else:
        parts = [words.times(body(i, j), _outer(unit(i, shape[0]), unit(j, shape[1]))) for i in rows for j in columns]
    return words.plus(words.zero(*shape), *parts)


def _outer(left: Value, right: Value) -> Value:
    return words.times(left, words.transpose(right))


@remembered
def column_of(index: Index, body: Ratio) -> Value:
    parts = [words.times(scale, _monomial_column(index, monomial)) for scale, monomial in sums.pieces(body, index)]
    return words.plus(words.zero(index.upper, ONE), *parts)


@remembered
def _monomial_column(index: Index, monomial: Ratio) -> Value:
    for position, rest in sums.singled_out(index, monomial):
        return words.times(higher().substitute(rest, {index: position}), unit(position, index.upper))
    match ends(index, monomial):
        case [word], rest if not is_loop(word, index):
            return words.times(diagonal(index, rest), words.spelled(*words.flipped(word[:-1])))
    (name,), body = sums.canonical((index,), monomial)
    return words.times(number(body.lead), words.spelled(Column(name, body / number(body.lead))))


@remembered
def diagonal(index: Index, body: Ratio) -> Value:
    (name,), body = sums.canonical((index,), body)
    terms = (((Diagonal(name, piece),) if piece != ONE else (), scale) for scale, piece in sums.pieces(body, name))
    return words.combination((index.upper, index.upper), terms)


@remembered
def _grid(row: Index, column: Index, monomial: Ratio) -> Value:
    for position, rest in sums.singled_out(column, monomial):
        if position.atom is row and row.upper == column.upper:
            return diagonal(row, higher().substitute(rest, {column: position}))
    left = part(monomial, lambda factor: column not in factor.free)
    right = part(monomial, lambda factor: row not in factor.free)
    core = monomial / (left * right)
    if core == ONE:
        return _outer(column_of(row, left), column_of(column, right))
    match ends(column, core):
        case [word], rest if rest == ONE and word[0] is Transposed(_unit_at(row)) and row not in free_in(*word[1:]):
            return words.times(diagonal(row, left), words.spelled(*word[1:-1]), diagonal(column, right))
    return words.spelled(_grid_letter(row, column, monomial))


def _grid_letter(row: Index, column: Index, body: Ratio) -> MatrixLetter:
    """Of a matrix and its transpose, only one is a letter of its own."""
    grid = words.named_grid(row, column, body)
    other = words.swapped(grid)
    return grid if grid.digest <= other.digest else Transposed(other)


def _unit_at(index: Index) -> Unit:
    return Unit(lone(index), index.upper)


def is_loop(word: Word, index: Index) -> bool:
    return word[0] is Transposed(_unit_at(index))


def _has_bound_index(*terms: Ratio, besides: Set[Atom] = frozenset()) -> bool:
    return any(isinstance(atom, Index) and isinstance(atom.name, int) for atom in free_in(*terms) - besides)


def _are_sides(row: Atom | None, column: Atom | None) -> bool:
    """Whether two indices run over all the rows and all the columns of some matrix."""
    return (
        isinstance(row, Index)
        and isinstance(column, Index)
        and all(side.lower == ONE and not sums.is_small(side.upper) for side in (row, column))
        and free_in(row.upper, column.upper).isdisjoint((row, column))
    )


@remembered
def _as_form(atom: Atom | None) -> Word | None:
    """The atom as a row times matrices times a column, if it is an entry of some matrix."""
    match atom:
        case BilinearForm(word):
            return word
        case EntryAtom(name, domain, (*rest, Ratio(atom=Index() as row), Ratio(atom=Index() as column))):
            shape = row.upper, column.upper
            fits = shape[0] == shape[1] or domain not in SYMMETRIC_DOMAINS
            if fits and _are_sides(row, column) and not _has_bound_index(*rest):
                return Transposed(_unit_at(row)), Array(name, domain, tuple(rest), shape, Fraction(1)), _unit_at(column)
        case OpenMoment():
            match sorted(atom.free, key=lambda index: index.digest):
                case [Index() as row, Index() as column] if _are_sides(row, column):
                    return Transposed(_unit_at(row)), _grid_letter(row, column, lone(atom)), _unit_at(column)
    return None


def ends(index: Index, monomial: Ratio) -> tuple[list[Word], Ratio] | None:
    """The factors that are entry `index` of some row, as words that end in that unit vector; and the other factors."""
    if index.lower != ONE:
        return None
    end, rest = _unit_at(index), []
    links: list[tuple[Word, Ratio]] = []
    for factor, times in factors_of(monomial):
        word = _as_form(factor.atom) if times > 0 else None
        if word is not None and word[-1] is not end:
            word = words.flipped(word)
        if word and word[-1] is end and index not in free_in(*word[is_loop(word, index) : -1]):
            links += [(word, factor)] * times
        else:
            rest.append(factor**times)
    # A product has two ends. Of more, those that lead to no other index count as plain factors, as eᵢ in Σeᵢ²xᵢxᵢ′.
    if len(links) > 2:
        rest += [factor for _, factor in links if factor.free <= index.free]
        links = [(word, factor) for word, factor in links if not factor.free <= index.free]
    found = [word for word, _ in links]
    # Another index would be hidden inside a letter, out of the reach of its own sum.
    return None if _has_bound_index(*rest, besides=index.free) else (found, product(rest))


def is_explicit(letter: MatrixLetter) -> bool:
    """Whether its entries are formulas, in which products with it are worked out."""
    letter = words.upright(letter)
    if isinstance(letter, BuiltMatrix):
        return _as_form(letter.body.atom) is None
    return isinstance(letter, (Unit, Column, Diagonal))


def letter_entry(letter: MatrixLetter, row: Ratio, column: Ratio) -> Ratio | None:
    match letter:
        case Transposed(inner):
            return letter_entry(inner, column, row)
        case Unit(position):
            return sums.delta(position, row)
        case Column(index, body):
            return higher().substitute(body, {index: row})
        case Diagonal(index, body):
            return sums.delta(row, column) * higher().substitute(body, {index: row})
        case BuiltMatrix(i, j, body):
            return higher().substitute(body, {i: row, j: column})
        case Array(name, domain, indices, _, power) if power == 1:
            return symbol_entry(name, domain, (*indices, row, column))
    return None


def plain_entry(word: Word) -> Ratio | None:
    """A short 1×1 product as a scalar formula, where it reads a single entry or a fixed line of an array."""
    match word:
        case Transposed(Unit(row)), letter, Unit(column):
            return letter_entry(letter, row, column)
        case Transposed(Unit()), _, Column():
            return plain_entry(words.flipped(word))
        case Transposed(Column(index, body)), letter, Unit(column) if not isinstance(column.atom, Index):
            if (value := letter_entry(letter, lone(index), column)) is not None and index not in free_in(*word):
                return sums.summed(index, body * value)
        case Transposed(Unit(row)), left, right, Unit(column) if row.integer and column.integer:
            index = fresh(ONE, right.shape[0], free_in(*word))
            first, second = letter_entry(left, row, lone(index)), letter_entry(right, lone(index), column)
            if first is not None and second is not None:
                return sums.summed(index, first * second)
    return None


def cancelled(word: Word) -> Ratio | None:
    """a′f, where fᵢ has aᵢ for a denominator: as when group sizes weight the group means."""
    for *row, column in (word, words.flipped(word)):
        if isinstance(column, Column) and any(isinstance(atom, BilinearForm) for atom in column.body.denominator.atoms):
            index = fresh(ONE, column.shape[0], free_in(*word))
            weight = entry(words.spelled(*row), ONE, lone(index))
            body = higher().substitute(column.body, {column.index: lone(index)})
            if weight.atom in body.denominator.atoms and weight.atom not in (weight * body).numerator.atoms:
                return sums.summed(index, weight * body)
    return None


def multiply_explicit(left: MatrixLetter, right: MatrixLetter) -> Value | None:
    if not (is_explicit(left) and is_explicit(right)):
        return None
    taken = free_in(left, right)

    def at(letter: MatrixLetter, row: Ratio, column: Ratio) -> Ratio:
        value = letter_entry(letter, row, column)
        assert value is not None
        return value

    def body(row: Ratio, column: Ratio) -> Ratio:
        match left, right:
            case _, Unit(position):
                return at(left, row, position)
            case Transposed(Unit(position)), _:
                return at(right, position, column)
        in_use = taken | row.free | column.free
        return sums.sum_over(ONE, left.shape[1], in_use, lambda k: at(left, row, k) * at(right, k, column))

    return build((left.shape[0], right.shape[1]), taken, body)


def eliminate(rows: list[list[Ratio]]) -> tuple[list[list[Ratio]], Ratio]:
    """Gauss–Jordan on the leading square, and its determinant. As rational functions, neither depends on the pivots."""
    rows, factors = list(rows), []
    for k in range(len(rows)):
        found = next((i for i in range(k, len(rows)) if rows[i][k]), None)
        if found is None:
            return rows, ZERO
        rows[k], rows[found] = rows[found], rows[k]
        pivot = rows[k][k]
        factors.append(pivot if found == k else -pivot)
        line = [value / pivot for value in rows[k]]
        rows = [
            line if i == k else [a - row[k] * b for a, b in zip(row, line, strict=True)] for i, row in enumerate(rows)
        ]
    return rows, product(factors)
