"""Inverses, generalised inverses and powers of matrices, and the rewrites that each inverse brings with it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from typing import TypeGuard

from derivations.prove import blocks, entries, powers, ranks, signs, sums, words
from derivations.prove.atoms import (
    Array,
    Diagonal,
    GeneralInverse,
    Inverse,
    JoinedBlocks,
    MatrixLetter,
    MatrixSum,
    Transposed,
    Value,
    Word,
    fresh,
    is_vector,
)
from derivations.prove.ratio import ONE, ZERO, Ratio, lone, number
from derivations.prove.work import OutOfReach, remembered
from derivations.tree import Domain

Rule = tuple[Word, Word, Value]  # what stands before the letter, what stands after it, and the product of all three


def is_definite(letter: MatrixLetter) -> TypeGuard[Array]:
    return isinstance(letter, Array) and letter.domain is Domain.DEFINITE


def matrix_power(value: Value, exponent: Fraction) -> Value:
    if isinstance(value, Ratio):
        return powers.power(value, number(exponent))
    match words.single_word(value):
        case (letter,), scale if is_definite(letter) and exponent:
            power = words.spelled(words.raised(letter, letter.power * exponent))
            return words.times(powers.power(scale, number(exponent)), power)
    if exponent.denominator != 1:
        root = _map_diagonal(value, exponent)
        if root is None:
            raise OutOfReach("a root of a matrix that is not known to be positive definite")
        return root
    if abs(exponent) > words.MAX_WORD_LENGTH:
        raise OutOfReach("the exponent is too large")
    base = value if exponent >= 0 else inverse(value)
    return words.times(*[base] * abs(int(exponent))) if exponent else entries.identity(value.shape[0])


def diagonal_entry(matrix: MatrixSum, position: Ratio) -> Ratio | None:
    """The entry at this place on the diagonal, if all the others are zero."""
    if all(len(word) < 2 and all(isinstance(letter, Diagonal) for letter in word) for word, _ in matrix.terms):
        return entries.entry(matrix, position, position)
    return None


def _map_diagonal(matrix: MatrixSum, exponent: Fraction) -> Value | None:
    index = fresh(ONE, matrix.shape[0], matrix.free)
    body = diagonal_entry(matrix, lone(index))
    return None if body is None else entries.diagonal(index, powers.power(body, number(exponent)))


@remembered
def inverse(value: Value) -> Value:
    if isinstance(value, Ratio) or not value:
        return (ZERO if isinstance(value, MatrixSum) else value) ** -1
    for rule in (_invert_entries, _invert_diagonal, _invert_product, _invert_by_blocks, _woodbury):
        if (result := rule(value)) is not None:
            return result
    scale = value.terms[-1][1]
    if not signs.is_generic(scale):
        raise OutOfReach("a coefficient that may vanish")
    monic = words.times(scale**-1, value)
    assert isinstance(monic, MatrixSum)
    mirror = words.transpose(monic)
    if isinstance(mirror, MatrixSum) and mirror.digest < monic.digest and mirror.terms[-1][1] == ONE:
        return words.times(scale**-1, words.spelled(Transposed(Inverse(mirror))))
    return words.times(scale**-1, words.spelled(Inverse(monic)))


def _invert_entries(matrix: MatrixSum) -> Value | None:
    if (rows := entries.rows_of(matrix)) is None:
        return None
    size = len(rows)
    solved, determinant = entries.eliminate(
        [row + [ONE if i == j else ZERO for j in range(size)] for i, row in enumerate(rows)]
    )
    if not determinant:
        raise OutOfReach("the matrix is singular")
    return blocks.assemble([row[size:] for row in solved], [ONE] * size, [ONE] * size)


def _invert_diagonal(matrix: MatrixSum) -> Value | None:
    return _map_diagonal(matrix, Fraction(-1))


def square_factors(word: Word) -> tuple[Word, Word] | None:
    """A square word as the product of two shorter ones."""
    cuts = (cut for cut in range(1, len(word)) if word[cut].shape[0] == word[0].shape[0])
    return next(((word[:cut], word[cut:]) for cut in cuts), None)


def bottleneck(word: Word) -> int | None:
    """A place where the word passes through fewer dimensions than it starts with."""
    cuts = (cut for cut in range(1, len(word)) if signs.is_below(word[cut].shape[0], word[0].shape[0]))
    return next(cuts, None)


def _invert_product(matrix: MatrixSum) -> Value | None:
    """(AB)⁻¹ = B⁻¹A⁻¹ for square A and B."""
    if (term := words.single_word(matrix)) is None:
        return None
    word, scale = term
    if bottleneck(word) is not None and not any(map(is_vector, word)):
        raise OutOfReach("the matrix is singular")
    if (halves := square_factors(word)) is not None:
        return words.times(scale**-1, *(inverse(words.spelled(*half)) for half in reversed(halves)))
    match word:
        case (Inverse(inner),):
            return words.times(scale**-1, inner)
        case (Transposed(Inverse(inner)),):
            return words.times(scale**-1, words.transpose(inner))
        case (letter,) if is_definite(letter):
            return matrix_power(matrix, Fraction(-1))
    return None


def narrow_update(matrix: MatrixSum) -> tuple[Value, Value, Value] | None:
    """The matrix as B + UV, where B has an inverse and UV passes through fewer dimensions."""
    size = matrix.shape[0]
    for (base, base_scale), (update, scale) in permutations(matrix.terms) if len(matrix.terms) == 2 else ():
        cut = _outer_cut(update) if any(map(is_vector, update)) else bottleneck(update)
        if cut is not None and signs.is_generic(base_scale) and ranks.word_rank(base, size) == size:
            plain = words.times(base_scale, entries.spelled_or_identity(base, size))
            return plain, words.times(scale, words.spelled(*update[:cut])), words.spelled(*update[cut:])
    return None


def capacitance(base: Value, left: Value, right: Value) -> Value:
    """I + VB⁻¹U."""
    return words.plus(entries.identity(words.shape_of(right)[0]), words.times(right, inverse(base), left))


def _woodbury(matrix: MatrixSum) -> Value | None:
    """(B + UV)⁻¹ = B⁻¹ − B⁻¹U(I + VB⁻¹U)⁻¹VB⁻¹. Push-through and Sherman–Morrison are cases of it."""
    if (update := narrow_update(matrix)) is None:
        return None
    plain, left, right = inverse(update[0]), update[1], update[2]
    return words.minus(plain, words.times(words.times(plain, left), inverse(capacitance(*update)), right, plain))


def schur(matrix: MatrixSum) -> tuple[Value, Value, list[Value]] | None:
    """Of a matrix [A B; C D] whose A has an inverse: A, D − CA⁻¹B, and the slices that pick the two parts."""
    if len(places := blocks.partition(matrix)) != 2:
        return None
    a, b, c, d = (words.times(words.transpose(row), matrix, column) for row in places for column in places)
    if ranks.rank(a) != words.shape_of(a)[0]:
        return None
    return a, words.minus(d, words.times(words.times(c, inverse(a)), b)), places


def _invert_by_blocks(matrix: MatrixSum) -> Value | None:
    """M⁻¹ = P + (I − PM)·Q·(I − MP), where P and Q are the inverses of A and of its complement, in their places."""
    if (parts := schur(matrix)) is None:
        return None
    p, q = (words.times(at, inverse(part), words.transpose(at)) for part, at in zip(parts[:2], parts[2], strict=True))
    identity = entries.identity(matrix.shape[0])
    left, right = words.minus(identity, words.times(p, matrix)), words.minus(identity, words.times(matrix, p))
    return words.plus(p, words.times(left, q, right))


def _outer_cut(word: Word) -> int:
    return next(cut for cut, letter in enumerate(word) if letter.shape[0] == ONE)


def resolvent(left: MatrixLetter, right: MatrixLetter) -> Value | None:
    """A⁻¹(A + λI)⁻¹ = (A⁻¹ − (A + λI)⁻¹)/λ."""
    if isinstance(left, Inverse) and isinstance(right, Inverse):
        match words.single_word(words.minus(right.matrix, left.matrix)):
            case (), shift if signs.is_generic(shift):
                return words.times(shift**-1, words.minus(words.spelled(left), words.spelled(right)))
    return None


@remembered
def general_inverse(value: Value) -> Value:
    """A generalised inverse of cA need not be that of A over c, so nothing is taken out of it."""
    if isinstance(value, Ratio):
        if not signs.is_invertible(value):
            raise OutOfReach("a generalised inverse of what may be zero")
        return value**-1
    if value.shape[0] == value.shape[1] == ranks.rank(value):
        return inverse(value)
    if any(sums.is_small(size) for size in value.shape):
        raise OutOfReach("a generalised inverse of a small singular matrix")
    return words.spelled(GeneralInverse(value))


@remembered
def rules_of(letter: MatrixLetter) -> tuple[Rule, ...]:
    (mirror,) = words.flipped((letter,))
    mirrored = (
        (words.flipped(after), words.flipped(before), _mirrored(result))
        for before, after, result in _cancellations_of(mirror)
    )
    return (*_cancellations_of(letter), *mirrored, *_invariance(letter))


def _mirrored(value: Value) -> Value:
    """The transpose with its words left as they are: reducing them would need the rules that are being made."""
    terms = ((words.flipped(word), scale) for word, scale in words.terms_of(value))
    return words.combination(words.shape_of(value)[::-1], terms)


def _cancellations_of(letter: MatrixLetter) -> Iterator[Rule]:
    match letter:
        case Inverse(matrix):
            yield from _cancellations(letter, matrix)
        case GeneralInverse(matrix):
            yield from _general_cancellations(letter, matrix)
        case Transposed(GeneralInverse(matrix)) if words.transpose(matrix) is matrix:
            yield from _general_cancellations(letter, matrix)


def _invariance(letter: MatrixLetter) -> Iterator[Rule]:
    """AGA′ is the same for every generalised inverse G of A′A, and G′ is one."""
    match letter:
        case Transposed(GeneralInverse(MatrixSum(_, ((word, scale),))) as upright) if signs.is_invertible(scale):
            if root := ranks.gram_root(word):
                plain = (*root, upright, *words.flipped(root))
                yield root, words.flipped(root), words.combination((root[0].shape[0],) * 2, [(plain, ONE)])


def _parts_of(word: Word) -> Iterator[tuple[Word, Value]]:
    """If the word ends in blocks side by side: the word with one block in their place, and the E that picks it."""
    if isinstance(word[-1], JoinedBlocks):
        for block, place in blocks.placed_parts(word[-1]):
            match words.single_word(words.times(*map(words.spelled, word[:-1]), block)):
                case shorter, scale if signs.is_generic(scale):
                    yield shorter, words.times(scale**-1, place)


def _cancellations(letter: Inverse, matrix: MatrixSum) -> Iterator[Rule]:
    """M⁻¹M = MM⁻¹ = I, used to remove the longest word of M."""
    longest, _ = matrix.terms[-1]
    if any(map(is_vector, longest)) or not longest:
        return
    identity, shape = entries.identity(matrix.shape[0]), matrix.shape
    rest = matrix.terms[:-1]
    yield (), longest, words.minus(identity, words.combination(shape, (((letter, *w), s) for w, s in rest)))
    yield longest, (), words.minus(identity, words.combination(shape, (((*w, letter), s) for w, s in rest)))
    if not rest:
        for shorter, place in _parts_of(longest):
            yield (), shorter, place


def _general_cancellations(letter: MatrixLetter, matrix: MatrixSum) -> Iterator[Rule]:
    """MGM = M; and where M is A′PA, also AGM = A and MGA′ = A′."""
    if (term := words.single_word(matrix)) is None or not signs.is_invertible(term[1]):
        return
    word, scale = term[0], term[1] ** -1
    if (root := ranks.gram_root(word)) is None:
        yield word, word, words.times(scale, entries.spelled_or_identity(word, matrix.shape[0]))
        return
    line = words.times(scale, words.spelled(*root))
    yield root, word, line
    yield word, words.flipped(root), words.transpose(line)
    for shorter, place in _parts_of(word):
        yield root, shorter, words.times(line, place)
