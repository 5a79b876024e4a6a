"""The rules that shorten a product of matrices, and the one that turns a sum into such a product."""

from __future__ import annotations

from derivations.prove import blocks, entries, inverses, ranks, words
from derivations.prove.atoms import (
    BilinearForm,
    GeneralInverse,
    Index,
    Inverse,
    MatrixLetter,
    Value,
    Word,
    word_order,
)
from derivations.prove.ratio import ONE, Ratio, lone
from derivations.prove.recursion import Rewrite
from derivations.prove.work import remembered


def first_rewrite(word: Word) -> Rewrite:
    return _rewrite_pair(word) or _rewrite_around_inverse(word) or _pull_out_form(word)


def _rewrite_pair(word: Word) -> Rewrite:
    for start in range(len(word) - 1):
        if (replacement := _pair(word[start], word[start + 1])) is not None:
            return start, start + 2, replacement
    return None


@remembered
def _pair(left: MatrixLetter, right: MatrixLetter) -> Value | None:
    if left.shape[1] == ONE:
        return None
    for rule in (_add_exponents, entries.multiply_explicit, blocks.select, inverses.resolvent):
        if (result := rule(left, right)) is not None:
            return result
    return None


def _add_exponents(left: MatrixLetter, right: MatrixLetter) -> Value | None:
    """VᵃVᵇ = Vᵃ⁺ᵇ for a positive definite V."""
    if inverses.is_definite(left) and inverses.is_definite(right) and words.raised(left, 1) is words.raised(right, 1):
        exponent = left.power + right.power
        return words.spelled(words.raised(left, exponent)) if exponent else entries.identity(left.shape[0])
    return None


def _rewrite_around_inverse(word: Word) -> Rewrite:
    for place, letter in enumerate(word):
        if len(word) > 1 and isinstance(words.upright(letter), Inverse | GeneralInverse):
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
    mirror = words.flipped(word)
    if word_order(mirror) < word_order(word) and not (_rewrite_pair(mirror) or _rewrite_around_inverse(mirror)):
        return lone(BilinearForm(mirror))
    return lone(BilinearForm(word))


def contract(index: Index, monomial: Ratio) -> Ratio | None:
    """Σᵢ aᵢfᵢ = a′f, Σᵢ aᵢfᵢbᵢ = a′·diag(f)·b and Σᵢ Aᵢᵢfᵢ = tr(A·diag(f)), where a, b and A are products."""
    match entries.ends(index, monomial):
        case [word], rest if entries.is_loop(word, index):
            return ranks.trace(words.times(words.spelled(*word[1:-1]), entries.diagonal(index, rest)))
        case [word], rest:
            return words.scalar(words.times(words.spelled(*word[:-1]), entries.column_of(index, rest)))
        case [first, second], rest if not (entries.is_loop(first, index) or entries.is_loop(second, index)):
            left, right = words.spelled(*first[:-1]), words.spelled(*words.flipped(second[:-1]))
            return words.scalar(words.times(left, entries.diagonal(index, rest), right))
    return None
