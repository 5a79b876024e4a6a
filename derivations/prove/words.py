"""The non-commutative normal form: sums, products and transposes of matrices as combinations of words."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from derivations.prove import powers, sums
from derivations.prove.atoms import (
    SYMMETRIC_DOMAINS,
    Array,
    BuiltMatrix,
    Diagonal,
    Index,
    Inverse,
    MatrixLetter,
    MatrixSum,
    Shape,
    Transposed,
    Value,
    Word,
    word_order,
)
from derivations.prove.ratio import ONE, Ratio, product, total
from derivations.prove.recursion import higher
from derivations.prove.work import OutOfReach, remembered, spend

MAX_WORD_LENGTH = 60

Terms = tuple[tuple[Word, Ratio], ...]


def shape_of(value: Value) -> Shape:
    return (ONE, ONE) if isinstance(value, Ratio) else value.shape


def terms_of(value: Value) -> Terms:
    return value.terms if isinstance(value, MatrixSum) else (((), value),) if value else ()


def scalar(value: Value) -> Ratio:
    if isinstance(value, MatrixSum):
        raise OutOfReach("a matrix where a scalar is needed")
    return value


def combination(shape: Shape, terms: Iterable[tuple[Word, Ratio]]) -> Value:
    """The sum of multiples of irreducible words."""
    scales: dict[Word, list[Ratio]] = {}
    for word, scale in terms:
        scales.setdefault(word, []).append(scale)
    if shape == (ONE, ONE):
        return total(scales.get((), ()))
    collected = ((word, powers.merge_powers(total(scales[word]))) for word in sorted(scales, key=word_order))
    return MatrixSum(shape, tuple(term for term in collected if term[1]))


def zero(rows: Ratio, columns: Ratio) -> Value:
    return combination((rows, columns), ())


def spelled(*word: MatrixLetter) -> Value:
    """The product of one or more letters."""
    return combination((word[0].shape[0], word[-1].shape[1]), reduced(word))


def plus(*values: Value) -> Value:
    """A zero takes the shape of what it is added to."""
    kept = [value for value in values if value] or [max(values, key=lambda value: isinstance(value, MatrixSum))]
    if len(kept) == 1:
        return kept[0]
    if any(shape_of(value) != shape_of(kept[0]) for value in kept):
        raise OutOfReach("the shapes differ")
    return combination(shape_of(kept[0]), (term for value in kept for term in terms_of(value)))


def minus(left: Value, right: Value) -> Value:
    return zero(*shape_of(left)) if left == right else plus(left, times(-ONE, right))


def times(*values: Value) -> Value:
    """The product from the left, in which a partial product that is 1×1 is a scalar."""
    scales: list[Ratio] = []
    matrix: MatrixSum | None = None
    for value in values:
        if matrix is not None and isinstance(value, MatrixSum):
            value, matrix = _multiply(matrix, value), None
        if isinstance(value, Ratio):
            scales.append(value)
        else:
            matrix = value
    scale = product(scales)
    if matrix is None or scale == ONE:
        return scale if matrix is None else matrix
    return combination(matrix.shape, ((word, scale * weight) for word, weight in matrix.terms))


@remembered
def _multiply(left: MatrixSum, right: MatrixSum) -> Value:
    if left.shape[1] != right.shape[0]:
        raise OutOfReach("the shapes do not conform")
    spend(len(left.terms) * len(right.terms))
    return combination(
        (left.shape[0], right.shape[1]),
        (
            (word, product((a, b, scale)))
            for first, a in left.terms
            for second, b in right.terms
            for word, scale in reduced(first + second)
        ),
    )


@remembered
def transpose(value: Value) -> Value:
    if isinstance(value, Ratio):
        return value
    terms = ((new, scale * weight) for word, weight in value.terms for new, scale in reduced(flipped(word)))
    return combination(value.shape[::-1], terms)


def flipped(word: Word) -> Word:
    """(AB)′ = B′A′."""
    return tuple(map(_flip, reversed(word)))


@remembered
def _flip(letter: MatrixLetter) -> MatrixLetter:
    match letter:
        case Transposed(inner):
            return inner
        case Diagonal():
            return letter
        case Array(domain=domain) if domain in SYMMETRIC_DOMAINS:
            return letter
        case Inverse(matrix) if transpose(matrix) is matrix:
            return letter
        case BuiltMatrix() if swapped(letter) is letter:
            return letter
    return Transposed(letter)


def upright(letter: MatrixLetter) -> MatrixLetter:
    return letter.letter if isinstance(letter, Transposed) else letter


@remembered
def reduced(word: Word) -> Terms:
    """The word as a combination of irreducible words, by the first rewrite that applies."""
    if len(word) > MAX_WORD_LENGTH:
        raise OutOfReach("the product is too long")
    if (found := higher().rewrite(word)) is None:
        return ((word, ONE),)
    start, end, replacement = found
    return tuple(
        (result, scale * weight)
        for middle, weight in terms_of(replacement)
        for result, scale in reduced(word[:start] + middle + word[end:])
    )


def raised(array: Array, exponent: Fraction | int) -> Array:
    return Array(array.name, array.domain, array.indices, array.shape, Fraction(exponent))


def single_word(value: Value) -> tuple[Word, Ratio] | None:
    return value.terms[0] if isinstance(value, MatrixSum) and len(value.terms) == 1 else None


def named_grid(row: Index, column: Index, body: Ratio) -> BuiltMatrix:
    (row, column), body = sums.renamed((row, column), body, sums.outside((row, column), body))
    return BuiltMatrix(row, column, body)


def swapped(grid: BuiltMatrix) -> BuiltMatrix:
    return named_grid(grid.column, grid.row, grid.body)


def is_idempotent(value: Value) -> bool:
    rows, columns = shape_of(value)
    return rows == columns and times(value, value) == value


def unprojected(word: Word) -> Ratio | None:
    """a′a, if the word is a′Pa with P idempotent."""
    row, *middle, column = word
    return scalar(spelled(row, column)) if is_idempotent(spelled(*middle)) else None


def or_transpose(matrix: Value) -> MatrixSum:
    chosen = min(matrix, transpose(matrix), key=lambda side: side.digest)
    assert isinstance(chosen, MatrixSum)
    return chosen
