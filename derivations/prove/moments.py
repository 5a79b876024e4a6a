"""Expectations and gradients of polynomials in an array, taken entry by entry under their sums and products."""

from __future__ import annotations

from collections.abc import Callable, Set
from itertools import groupby

from derivations.prove import entries, powers, sums, words
from derivations.prove.atoms import (
    RANDOM_DOMAINS,
    BilinearForm,
    EntryAtom,
    Exp,
    Index,
    OpenMoment,
    Sum,
    Trace,
    Value,
    Word,
    fresh,
    is_random,
)
from derivations.prove.ratio import ONE, TWO, ZERO, Ratio, factors_of, lone, number, product, split, total
from derivations.prove.terms import ArrayName, Atom, NormalTerm, arrays_in, free_in
from derivations.prove.work import OutOfReach, remembered
from derivations.tree import Domain

MAX_MOMENT = 8

Varies = Callable[[NormalTerm], bool]


def spread(atom: Atom | None, varies: Varies, taken: Set[Atom]) -> tuple[tuple[Index, ...], Ratio] | None:
    """The atom as a sum, over new indices, in whose body what varies is nearer to the surface."""
    match atom:
        case Sum(indices) if not any(map(varies, indices)):
            return sums.unbind(atom, taken)
        case BilinearForm(word) | Trace(word):
            return _spread_word(word, varies, taken | atom.free)
    return None


def _spread_word(word: Word, varies: Varies, taken: Set[Atom]) -> tuple[tuple[Index, ...], Ratio] | None:
    """tr(LR) = Σ Lᵢⱼ Rⱼᵢ, where L is the first letter that varies and R is the rest of the cycle."""
    place = next(place for place, letter in enumerate(word) if varies(letter))
    letter, rest = word[place], word[place + 1 :] + word[:place]
    row = fresh(ONE, letter.shape[0], taken)
    column = fresh(ONE, letter.shape[1], taken | {row})
    i, j = (ONE if index.upper == ONE else lone(index) for index in (row, column))
    if (entry := entries.letter_entry(letter, i, j)) is None or any(map(varies, letter.shape)):
        return None
    others = entries.entry(entries.spelled_or_identity(rest, letter.shape[0]), j, i)
    return tuple(index for index in (row, column) if index.upper != ONE), entry * others


def mean_of(value: Value) -> Value:
    if not is_random(value):
        return value
    return entries.build(words.shape_of(value), value.free, lambda i, j: mean(entries.entry(value, i, j)))


def covariance(left: Value, right: Value) -> Value:
    first, second = (words.minus(value, mean_of(value)) for value in (left, right))
    shape = words.shape_of(first)[0], words.shape_of(second)[0]
    if words.shape_of(first)[1] == words.shape_of(second)[1] == ONE:
        return entries.build(
            shape,
            free_in(first, second),
            lambda i, j: mean(entries.entry(first, i, ONE) * entries.entry(second, j, ONE)),
        )
    return mean_of(words.times(first, words.transpose(second)))


@remembered
def mean(ratio: Ratio) -> Ratio:
    return total(
        scale * _mean_of_monomial(monomial) for scale, monomial in split(powers.merge_powers(ratio), is_random)
    )


@remembered
def _mean_of_monomial(monomial: Ratio) -> Ratio:
    if monomial == ONE:
        return ONE
    if monomial.top.total_degree() > MAX_MOMENT:
        raise OutOfReach("the moment is too high")
    draws = []
    for factor, times in factors_of(monomial):
        if times > 0 and (opened := spread(factor.atom, is_random, monomial.free)):
            return sums.summed_over_all(opened[0], mean(monomial / factor * opened[1]))
        if isinstance(factor.atom, Exp):
            exponent = number(times) * factor.atom.argument
            if (result := _mean_with_exponential(exponent, monomial / factor**times)) is not None:
                return result
        if times > 0 and isinstance(factor.atom, EntryAtom) and _is_draw(factor.atom):
            draws += [factor.atom] * times
    if product(map(lone, draws)) != monomial:
        return number(monomial.lead) * lone(OpenMoment(monomial / number(monomial.lead)))
    draws.sort(key=_source)
    return product(_joint_moment(tuple(group)) for _, group in groupby(draws, key=_source))


def fixed_part(ratio: Ratio) -> Ratio:
    """The terms in which nothing is random."""
    return total(scale for scale, monomial in split(ratio, is_random) if monomial == ONE)


def normal_noise(*terms: NormalTerm) -> frozenset[ArrayName] | None:
    """The random arrays within, if all are standard normal."""
    arrays = frozenset(array for array in arrays_in(*terms) if array[1] in RANDOM_DOMAINS)
    return arrays if all(domain is Domain.NORMAL for _, domain in arrays) else None


def _mean_with_exponential(exponent: Ratio, rest: Ratio) -> Ratio | None:
    """A constant leaves the exponent, and E exp(a′z) = exp(a′a/2)."""
    if fixed := fixed_part(exponent):
        return powers.exponential(fixed) * mean(powers.exponential(exponent - fixed) * rest)
    if rest == ONE and (noise := normal_noise(exponent)) and degrees(exponent, noise) == frozenset([1]):
        return powers.exponential(gradient_product(exponent, exponent, noise) / TWO)
    return None


def _is_draw(entry: EntryAtom) -> bool:
    return entry.domain in (Domain.NOISE, Domain.NORMAL) and not any(map(is_random, entry.indices))


def _source(draw: EntryAtom) -> tuple[str, str]:
    return draw.name, draw.domain.value


@remembered
def _joint_moment(draws: tuple[EntryAtom, ...]) -> Ratio:
    """Of entries of one array. Wick's theorem: the sum, over all pairings, of the products of covariances."""
    if len(draws) > 2 and draws[0].domain is Domain.NOISE:
        return lone(OpenMoment(product(map(lone, draws))))
    if len(draws) % 2 or not draws:
        return ZERO if draws else ONE
    first, rest = draws[0], draws[1:]
    return total(
        _coincide(first, other) * _joint_moment(rest[:place] + rest[place + 1 :]) for place, other in enumerate(rest)
    )


def _coincide(first: EntryAtom, second: EntryAtom) -> Ratio:
    if (first.name, first.domain) != (second.name, second.domain):
        return ZERO
    if len(first.indices) != len(second.indices):
        raise OutOfReach("one array with two numbers of indices")
    return product(map(sums.delta, first.indices, second.indices))


@remembered
def gradient_product(left: Ratio, right: Ratio, arrays: frozenset[ArrayName]) -> Ratio:
    """∇left · ∇right, in all the entries of the arrays. For a′z and b′z it is a′b; for z′Az and z′Bz, 4z′ABz."""
    return total(
        left.slope(a) * right.slope(b) * _atom_gradient_product(a, b, arrays)
        for a in left.atoms
        if a.arrays & arrays
        for b in right.atoms
        if b.arrays & arrays
    )


@remembered
def _atom_gradient_product(first: Atom, second: Atom, arrays: frozenset[ArrayName]) -> Ratio:
    def varies(term: NormalTerm) -> bool:
        return not arrays.isdisjoint(term.arrays)

    for atom, other in ((first, second), (second, first)):
        if opened := spread(atom, varies, first.free | second.free):
            return sums.summed_over_all(opened[0], gradient_product(opened[1], lone(other), arrays))
    if (
        isinstance(first, EntryAtom)
        and isinstance(second, EntryAtom)
        and not any(map(varies, first.indices + second.indices))
    ):
        return _coincide(first, second)
    raise OutOfReach("not a polynomial in the array")


@remembered
def degrees(ratio: Ratio, arrays: frozenset[ArrayName]) -> frozenset[int] | None:
    """Those of the terms, if it is a polynomial in the entries of the arrays."""

    def varies(term: NormalTerm) -> bool:
        return not arrays.isdisjoint(term.arrays)

    found: set[int] = set()
    for _, monomial in split(ratio, varies):
        reached = {0}
        for factor, times in factors_of(monomial):
            opened = spread(factor.atom, varies, frozenset())
            own = degrees(opened[1], arrays) if opened else {1} if isinstance(factor.atom, EntryAtom) else None
            if times < 0 or own is None:
                return None
            for _ in range(times):
                reached = {a + b for a in reached for b in own}
        found |= reached
    return frozenset(found)
