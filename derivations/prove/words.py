"""The non-commutative normal form: sums, products and transposes of matrices as combinations of words."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from derivations.prove import blocks, entries, inverses, powers
from derivations.prove.atoms import (
    SYMMETRIC_DOMAINS,
    Array,
    Diagonal,
    Form,
    GeneralInverse,
    Grid,
    Inverse,
    Letter,
    Matrix,
    Shape,
    Transposed,
    Value,
    Word,
    word_order,
)
from derivations.prove.ratio import ONE, Ratio, lone, product, total
from derivations.prove.work import OutOfReach, remembered, spend

MAX_WORD_LENGTH = 60

Terms = tuple[tuple[Word, Ratio], ...]


def shape_of(value: Value) -> Shape:
    return (ONE, ONE) if isinstance(value, Ratio) else value.shape


def terms_of(value: Value) -> Terms:
    return value.terms if isinstance(value, Matrix) else (((), value),) if value else ()


def scalar(value: Value) -> Ratio:
    if isinstance(value, Matrix):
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
    return Matrix(shape, tuple(term for term in collected if term[1]))


def zero(rows: Ratio, columns: Ratio) -> Value:
    return combination((rows, columns), ())


def spelled(*word: Letter) -> Value:
    """The product of one or more letters."""
    return combination((word[0].shape[0], word[-1].shape[1]), reduced(word))


def plus(*values: Value) -> Value:
    """A zero takes the shape of what it is added to."""
    kept = [value for value in values if value] or [max(values, key=lambda value: isinstance(value, Matrix))]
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
    matrix: Matrix | None = None
    for value in values:
        if matrix is not None and isinstance(value, Matrix):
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
def _multiply(left: Matrix, right: Matrix) -> Value:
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
def _flip(letter: Letter) -> Letter:
    match letter:
        case Transposed(inner):
            return inner
        case Diagonal():
            return letter
        case Array(domain=domain) if domain in SYMMETRIC_DOMAINS:
            return letter
        case Inverse(matrix) if transpose(matrix) is matrix:
            return letter
        case Grid() if entries.swapped(letter) is letter:
            return letter
    return Transposed(letter)


def upright(letter: Letter) -> Letter:
    return letter.letter if isinstance(letter, Transposed) else letter


@remembered
def reduced(word: Word) -> Terms:
    """The word as a combination of irreducible words, by the first rewrite that applies."""
    if len(word) > MAX_WORD_LENGTH:
        raise OutOfReach("the product is too long")
    for find in (_rewrite_pair, _rewrite_around_inverse, _pull_out_form):
        if (found := find(word)) is not None:
            start, end, replacement = found
            return tuple(
                (result, scale * weight)
                for middle, weight in terms_of(replacement)
                for result, scale in reduced(word[:start] + middle + word[end:])
            )
    return ((word, ONE),)


Rewrite = tuple[int, int, Value] | None


def _rewrite_pair(word: Word) -> Rewrite:
    for start in range(len(word) - 1):
        if (replacement := _pair(word[start], word[start + 1])) is not None:
            return start, start + 2, replacement
    return None


@remembered
def _pair(left: Letter, right: Letter) -> Value | None:
    if left.shape[1] == ONE:
        return None
    for rule in (_add_exponents, entries.multiply_explicit, blocks.select, inverses.resolvent):
        if (result := rule(left, right)) is not None:
            return result
    return None


def _add_exponents(left: Letter, right: Letter) -> Value | None:
    """VᵃVᵇ = Vᵃ⁺ᵇ for a positive definite V."""
    if inverses.is_definite(left) and inverses.is_definite(right) and raised(left, 1) is raised(right, 1):
        exponent = left.power + right.power
        return spelled(raised(left, exponent)) if exponent else entries.identity(left.shape[0])
    return None


def raised(array: Array, exponent: Fraction | int) -> Array:
    return Array(array.name, array.domain, array.indices, array.shape, Fraction(exponent))


def _rewrite_around_inverse(word: Word) -> Rewrite:
    for place, letter in enumerate(word):
        if len(word) > 1 and isinstance(upright(letter), Inverse | GeneralInverse):
            for before, after, replacement in inverses.rules_of(letter):
                start, end = place - len(before), place + 1 + len(after)
                if start >= 0 and word[start:place] == before and word[place + 1 : end] == after:
                    return start, end, replacement
    return None


def _pull_out_form(word: Word) -> Rewrite:
    """A 1×1 product is a scalar, and equals its transpose."""
    start = None
    for place, letter in enumerate(word):
        if letter.shape[0] == ONE:
            start = place
        elif letter.shape[1] == ONE and start is not None:
            return start, place + 1, _form(word[start : place + 1])
    return None


def _form(word: Word) -> Ratio:
    for rule in (entries.plain_entry, entries.cancelled):
        if (result := rule(word)) is not None:
            return result
    mirror = flipped(word)
    if word_order(mirror) < word_order(word) and not (_rewrite_pair(mirror) or _rewrite_around_inverse(mirror)):
        return lone(Form(mirror))
    return lone(Form(word))


def single_word(value: Value) -> tuple[Word, Ratio] | None:
    return value.terms[0] if isinstance(value, Matrix) and len(value.terms) == 1 else None


def spelled_or_identity(word: Word, size: Ratio) -> Value:
    return spelled(*word) if word else entries.identity(size)
