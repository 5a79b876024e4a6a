"""Sums and products over an index. What is free of the index is pulled out, and what remains is an atom."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence, Set
from fractions import Fraction

from flint import fmpq_poly

from derivations.prove import powers, signs
from derivations.prove.atoms import Delta, EntryAtom, Exp, Index, SignPower, SignProduct, Sum, fresh
from derivations.prove.ratio import ONE, ZERO, Ratio, factors_of, lone, number, part, product, split, total
from derivations.prove.recursion import higher
from derivations.prove.terms import Atom, free_in
from derivations.prove.work import OutOfReach, remembered

WRITTEN_OUT = 12  # a range or a side of a matrix of up to this constant length is taken term by term
MAX_INDICES = 6

Body = Callable[[Ratio], Ratio]


def written_out(lower: Ratio, upper: Ratio) -> list[Ratio] | None:
    if lower.integer is None or upper.integer is None or upper.integer - lower.integer >= WRITTEN_OUT:
        return None
    return [number(value) for value in range(lower.integer, upper.integer + 1)]


def is_small(size: Ratio) -> bool:
    return size.integer is not None and size.integer <= WRITTEN_OUT


def sum_over(lower: Ratio, upper: Ratio, taken: Set[Atom], body: Body) -> Ratio:
    """`taken` holds every bound index that `body` may mention besides its argument."""
    if (values := written_out(lower, upper)) is not None:
        return total(map(body, values))
    index = fresh(lower, upper, taken)
    return summed(index, body(lone(index)))


def product_over(lower: Ratio, upper: Ratio, taken: Set[Atom], body: Body) -> Ratio:
    if (values := written_out(lower, upper)) is not None:
        return product(map(body, values))
    index = fresh(lower, upper, taken)
    factor = powers.merge_powers(body(lone(index)))
    return powers.exponential(summed(index, powers.logarithm(factor))) * multiplied_signs(index, signs.signum(factor))


def multiplied_signs(index: Index, sign: Ratio) -> Ratio:
    varying = part(sign, lambda factor: index in factor.free)
    factors = [powers.sign_power(sign / varying, summed(index, ONE))]
    for factor, times in factors_of(varying):
        (name,), body = canonical((index,), factor)
        factors.append(lone(SignProduct(name, body)) ** times)
    return product(factors)


def delta(left: Ratio, right: Ratio) -> Ratio:
    gap = left - right
    if gap.value is not None:
        return ZERO if gap else ONE
    if signs.is_below(left, right) or signs.is_below(right, left):
        return ZERO
    return lone(Delta(*sorted((left, right), key=lambda side: side.digest)))


def pieces(body: Ratio, *indices: Index) -> list[tuple[Ratio, Ratio]]:
    return split(powers.merge_powers(body), lambda atom: not atom.free.isdisjoint(indices))


@remembered
def summed(index: Index, body: Ratio) -> Ratio:
    return total(scale * _sum_monomial(index, monomial) for scale, monomial in pieces(body, index))


def summed_over_all(indices: Sequence[Index], body: Ratio) -> Ratio:
    for index in reversed(indices):
        body = summed(index, body)
    return body


@remembered
def _sum_monomial(index: Index, monomial: Ratio) -> Ratio:
    for rule in (sum_of_powers, geometric_sum, sift, higher().contract, shift_range):
        if (result := rule(index, monomial)) is not None:
            return result
    inner, body = flatten(index, monomial)
    if inner and index not in free_in(*inner):
        varying = part(body, lambda factor: index in factor.free)
        if (contracted := higher().contract(index, varying)) is not None:
            return summed_over_all(inner, body / varying * contracted)
    indices, body = canonical((index, *inner), body)
    scale = number(body.lead)
    return scale * lone(Sum(indices, body / scale))


def _is_proper(index: Index) -> bool:
    """Whether the range has upper − lower + 1 terms, as it has unless that is negative."""
    return signs.at_most(index.lower, index.upper + ONE)


def sum_of_powers(index: Index, monomial: Ratio) -> Ratio | None:
    """Σ iᵏ by Faulhaber's formula, with Σ 1 = n as its first case."""
    degree = monomial.degree(index)
    if monomial != lone(index) ** degree or not _is_proper(index):
        return None
    after, first = index.upper + ONE, index.lower
    return total(
        number(Fraction(int(weight.p), int(weight.q) * (degree + 1))) * (after**exponent - first**exponent)
        for exponent, weight in enumerate(fmpq_poly.bernoulli_poly(degree + 1).coeffs())
    )


def geometric_sum(index: Index, monomial: Ratio) -> Ratio | None:
    if not all(isinstance(atom, (Exp, SignPower)) for atom in monomial.atoms) or not _is_proper(index):
        return None
    if any(index in inner.free and inner is not index for atom in monomial.atoms for inner in _exponent(atom).atoms):
        return None
    first, following, after = (
        higher().substitute(monomial, {index: place}) for place in (index.lower, lone(index) + ONE, index.upper + ONE)
    )
    growth = powers.merge_powers(following / monomial) - ONE
    return (after - first) / growth if index not in growth.free and signs.is_generic(growth) else None


def _exponent(atom: Atom) -> Ratio:
    return atom.exponent if isinstance(atom, SignPower) else atom.argument if isinstance(atom, Exp) else ONE


def singled_out(index: Index, monomial: Ratio) -> Iterator[tuple[Ratio, Ratio]]:
    """Each k, within the range, such that the monomial is δ(index, k)·f; and that f."""
    for factor, times in factors_of(monomial):
        if isinstance(factor.atom, Delta) and times > 0:
            gap = factor.atom.left - factor.atom.right
            if (slope := gap.slope(index)).integer in (1, -1):
                position = lone(index) - gap * slope
                within = signs.at_most(index.lower, position) and signs.at_most(position, index.upper)
                if index not in position.free and within and signs.is_whole(position):
                    yield position, monomial / factor**times


def sift(index: Index, monomial: Ratio) -> Ratio | None:
    """Σᵢ δ(i, k)·f(i) = f(k)."""
    for position, rest in singled_out(index, monomial):
        return higher().substitute(rest, {index: position})
    return None


def shift_range(index: Index, monomial: Ratio) -> Ratio | None:
    """Σ from a to n + 1 is Σ from 1 to n, plus the last term, less Σ from 1 to a − 1."""
    extra = index.upper.offset if index.upper.atoms else Fraction(0)
    if (index.lower == ONE and not extra) or extra % 1 or abs(extra) > WRITTEN_OUT or not _is_proper(index):
        return None
    # The summand is taken beyond its range, where only entries of arrays are sure to mean something.
    if not all(isinstance(atom, EntryAtom) or (atom is index and monomial.bottom.is_one()) for atom in monomial.atoms):
        return None

    def term(position: Ratio) -> Ratio:
        return higher().substitute(monomial, {index: position})

    def up_to(end: Ratio) -> Ratio:
        return sum_over(ONE, end, monomial.free - {index}, term)

    if index.lower == ZERO and signs.is_nonnegative(index.upper):
        return term(ZERO) + up_to(index.upper)
    if index.lower != ONE:
        return up_to(index.upper) - up_to(index.lower - ONE) if signs.at_most(ONE, index.lower) else None
    if extra < 0:
        return up_to(index.upper + ONE) - term(index.upper + ONE)
    return up_to(index.upper - ONE) + term(index.upper) if signs.at_most(ONE, index.upper) else None


def unbind(atom: Sum, taken: Set[Atom]) -> tuple[tuple[Index, ...], Ratio]:
    """The indices and the body of a sum, renamed apart from those that are taken."""
    return renamed(atom.indices, atom.body, taken | atom.free)


def flatten(index: Index, monomial: Ratio) -> tuple[tuple[Index, ...], Ratio]:
    """(Σⱼ f)·g = Σⱼ f·g, so that the order in which sums were nested leaves no trace."""
    inner: tuple[Index, ...] = ()
    factors = []
    for factor, times in factors_of(monomial):
        if isinstance(factor.atom, Sum) and times > 0:
            for _ in range(times):
                indices, body = unbind(factor.atom, monomial.free | {index, *inner})
                inner += indices
                factors.append(body)
                if len(inner) >= MAX_INDICES:
                    raise OutOfReach("too many nested sums")
        else:
            factors.append(factor**times)
    return inner, product(factors)


def canonical(indices: tuple[Index, ...], body: Ratio) -> tuple[tuple[Index, ...], Ratio]:
    """The same indices and body, in an order and with names that do not depend on those given."""
    taken = outside(indices, body)
    return min((renamed(order, body, taken) for order in _orders(indices, {}, taken)), key=lambda pair: pair[1].digest)


def outside(indices: tuple[Index, ...], body: Ratio) -> frozenset[Atom]:
    """What stays free when the indices are bound."""
    return frozenset(atom for atom in free_in(body, *indices) if atom.free.isdisjoint(indices))


def _orders(left: tuple[Index, ...], names: dict[Atom, Ratio], taken: Set[Atom]) -> Iterator[tuple[Index, ...]]:
    """The orders in which each range is known when it is reached; only indices with equal ranges are permuted."""
    if len(left) < 2:
        yield left
        return
    ready = {index: _name(index, names, taken) for index in left if len(index.free.intersection(left)) == 1}
    first = min(ready.values(), key=lambda name: name.digest)
    for index, name in ready.items():
        if name is first:
            others = tuple(other for other in left if other is not index)
            for order in _orders(others, names | {index: lone(name)}, taken | {name}):
                yield index, *order


def _name(index: Index, names: dict[Atom, Ratio], taken: Set[Atom]) -> Index:
    return fresh(higher().substitute(index.lower, names), higher().substitute(index.upper, names), taken)


def renamed(indices: tuple[Index, ...], body: Ratio, taken: Set[Atom]) -> tuple[tuple[Index, ...], Ratio]:
    names: dict[Atom, Ratio] = {}
    chosen: list[Index] = []
    for index in indices:
        chosen.append(_name(index, names, taken | set(chosen)))
        names[index] = lone(chosen[-1])
    return tuple(chosen), higher().substitute(body, names)
