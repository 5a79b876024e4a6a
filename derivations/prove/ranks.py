"""Ranks and traces: the rank of a projection is its trace."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations

from derivations.prove import blocks, entries, powers, signs, sums, words
from derivations.prove.atoms import (
    Array,
    Column,
    Diagonal,
    EntryAtom,
    GeneralInverse,
    Inverse,
    JoinedBlocks,
    MatrixLetter,
    MatrixSum,
    Rank,
    Trace,
    Value,
    Word,
    word_order,
)
from derivations.prove.ratio import ONE, ZERO, Ratio, lone, total
from derivations.prove.work import remembered
from derivations.tree import Domain


def trace(value: Value) -> Ratio:
    if isinstance(value, Ratio):
        return value
    return total(scale * _word_trace(word, value.shape[0]) for word, scale in value.terms)


@remembered
def _word_trace(word: Word, size: Ratio) -> Ratio:
    """tr(AB) = tr(BA) = tr(A′B′), tr I = n and tr(GA) = rank A."""
    if not word:
        return size
    if len(word) == 1 and entries.is_explicit(word[0]):
        return sums.sum_over(ONE, size, word[0].free, lambda i: entries.entry(words.spelled(*word), i, i))
    turns = [side[turn:] + side[:turn] for side in (word, words.flipped(word)) for turn in range(len(word))]
    for turn in turns:
        terms = words.reduced(turn)
        # A rewrite that keeps the length could be undone by the next turn.
        if all(len(shorter) < len(word) for shorter, _ in terms) or turn[0].shape[0] == ONE:
            return trace(words.spelled(*turn))
        match turn:
            case GeneralInverse(MatrixSum(_, ((inner, scale),)) as matrix), *rest if tuple(rest) == inner:
                return rank(matrix) / scale if signs.is_invertible(scale) else lone(Trace(turn))
    return lone(Trace(min(turns, key=word_order)))


@remembered
def rank(value: Value) -> Ratio:
    """A REAL matrix is generic, and so is a non-zero formula in generic symbols."""
    if not value:
        return ZERO
    if isinstance(value, Ratio):
        return ONE if signs.is_invertible(value) else ONE - sums.delta(value, ZERO)
    if (term := words.single_word(value)) is not None and signs.is_invertible(term[1]):
        return word_rank(term[0], value.shape[0])
    if words.is_idempotent(value):
        return trace(value)
    narrow = value if sums.is_small(value.shape[1]) else words.transpose(value)
    if sums.is_small(width := words.shape_of(narrow)[1]) and _has_independent_columns(narrow):
        return width
    return lone(Rank(words.or_transpose(value)))


def _has_independent_columns(value: Value) -> bool:
    """Whether a tall matrix of constant width is made of distinct generic columns, or is a generic square."""
    rows, width = words.shape_of(value)
    if any(domain not in (Domain.REAL, Domain.POSITIVE, Domain.SAMPLE_SIZE) for _, domain in value.arrays):
        return False
    if isinstance(value, MatrixSum) and (written := entries.rows_of(value)) is not None:
        plain = all(isinstance(atom, EntryAtom) and not atom.free for row in written for x in row for atom in x.atoms)
        sized = any(domain is Domain.SAMPLE_SIZE for _, domain in value.arrays)
        return plain and not sized and bool(entries.eliminate(_cross_products(written))[1])
    columns = [words.times(value, entries.unit(j, width)) for j in sums.written_out(ONE, width) or ()]
    return signs.at_most(width, rows) and _are_independent(columns)


def _cross_products(rows: list[list[Ratio]]) -> list[list[Ratio]]:
    places = range(len(rows[0]))
    return [[powers.merge_powers(total(row[i] * row[j] for row in rows)) for j in places] for i in places]


def _are_independent(parts: list[Value]) -> bool:
    """Whether each part is the column of ones, or a generic array that no other part mentions."""
    names: list[tuple[str, tuple[Fraction | None, ...]]] = []
    for part in parts:
        match words.single_word(part):
            case (Array(name, Domain.REAL),), scale if scale == ONE:
                names.append((name, ()))
            case (Column(_, body),), scale if scale == ONE and body == ONE:
                names.append(("", ()))
            case (Column(index, Ratio(atom=EntryAtom(name, Domain.REAL, positions))),), scale if scale == ONE:
                if [position.atom for position in positions if position.atoms] != [index]:
                    return False
                names.append((name, tuple(position.value for position in positions)))
            case _:
                return False
    return all(a != b or (i and j and i != j) for (a, i), (b, j) in combinations(names, 2))


def _has_inverse(letter: MatrixLetter) -> bool:
    return letter.shape[0] == letter.shape[1] == _letter_rank(words.upright(letter))


def _letter_rank(letter: MatrixLetter) -> Ratio | None:
    rows, columns = letter.shape
    narrowest = columns if signs.at_most(columns, rows) else rows if signs.at_most(rows, columns) else None
    match letter:
        case Inverse() | Array(domain=Domain.REAL | Domain.DEFINITE):
            return narrowest
        case Diagonal(body=body) if signs.is_invertible(body):
            return rows
        case Column() if _are_independent([words.spelled(letter)]):
            return ONE
        case JoinedBlocks(parts) if _are_independent(list(parts)):
            return narrowest
        case JoinedBlocks((first, second)):
            return _rank_beside(first, second) or _rank_beside(second, first)
    return None


def _rank_beside(main: MatrixSum, extra: MatrixSum) -> Ratio | None:
    """rank [A B] = rank A where the columns of B are combinations of those of A, that is, where AGB = B."""
    if any(map(sums.is_small, main.shape)):
        return None
    own = rank(main)
    if own == main.shape[0] == main.shape[1]:
        return own
    return own if words.times(main, words.spelled(GeneralInverse(main)), extra) is extra else None


def word_rank(word: Word, size: Ratio) -> Ratio:
    """A factor of full column rank on the left changes no rank, and rank A′A = rank A."""
    if not word:
        return size
    if len(word) == 1 and (known := _letter_rank(words.upright(word[0]))) is not None:
        return known
    if root := gram_root(word):
        return word_rank(root, root[0].shape[0])
    for side in (word, words.flipped(word)):
        if len(side) > 1 and _letter_rank(words.upright(side[0])) == side[0].shape[1]:
            return word_rank(side[1:], side[0].shape[1])
        if len(side) > 1 and isinstance(side[-1], JoinedBlocks) and side[0].shape[0] != ONE:
            return rank(blocks.side_by_side([words.times(words.spelled(*side[:-1]), part) for part in side[-1].parts]))
    matrix = words.spelled(*word)
    if isinstance(matrix, Ratio):
        return rank(matrix)
    if words.is_idempotent(matrix):
        return trace(matrix)
    return lone(Rank(words.or_transpose(matrix)))


def gram_root(word: Word) -> Word | None:
    """The A of a word A′A, or A′PA with P positive definite."""
    half = len(word) // 2
    middle = word[half : len(word) - half]
    definite = all(map(_has_inverse, middle))
    return word[len(word) - half :] if half and definite and signs.is_gram(word) else None
