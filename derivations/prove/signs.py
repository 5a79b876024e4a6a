"""The signs that follow from the domains of symbols alone."""

from __future__ import annotations

from derivations.prove.atoms import (
    Array,
    BilinearForm,
    Delta,
    Det,
    Diagonal,
    EntryAtom,
    Exp,
    Index,
    Inverse,
    Log,
    MatrixSum,
    OpaqueCall,
    OpenMoment,
    Power,
    Rank,
    Sign,
    SignPower,
    SignProduct,
    Sum,
    Trace,
    Word,
)
from derivations.prove.ratio import ONE, TWO, ZERO, Ratio, factors_of, lone, product
from derivations.prove.recursion import higher
from derivations.prove.terms import Atom
from derivations.prove.work import remembered
from derivations.tree import Domain, Op

SIGNS = (Sign, SignPower, SignProduct)
_WHOLE_DOMAINS = (Domain.SAMPLE_SIZE, Domain.COUNT)
_POSITIVE_DOMAINS = (Domain.POSITIVE, Domain.UNIT, *_WHOLE_DOMAINS)


@remembered
def signum(ratio: Ratio) -> Ratio:
    """A product of signs whose product with the ratio is its absolute value."""
    if not ratio:
        return ONE
    signs = [_sign_of_factor(factor) for factor, power in factors_of(ratio) if power % 2]
    return product(signs) if ratio.lead > 0 else -product(signs)


def absolute(ratio: Ratio) -> Ratio:
    return signum(ratio) * ratio


def is_nonnegative(ratio: Ratio) -> bool:
    return signum(ratio) == ONE


def is_positive(ratio: Ratio) -> bool:
    """Wherever its denominator is not zero."""
    above = (factor for factor, power in factors_of(ratio) if power > 0)
    return bool(ratio) and is_nonnegative(ratio) and all(map(_is_never_zero, above))


def _is_never_zero(factor: Ratio) -> bool:
    match factor.atom:
        case EntryAtom(domain=domain):
            return domain in _POSITIVE_DOMAINS
        case Exp(argument):
            return _is_finite(argument)
        case None if is_nonnegative(factor) or is_nonnegative(-factor):
            size = absolute(factor)
            floors = [ONE, *(lone(atom) for atom in factor.atoms if _is_never_zero(lone(atom)))]
            unit = (
                len(factor.atoms) == 1 and isinstance(atom := factor.atoms[0], EntryAtom) and atom.domain is Domain.UNIT
            )
            return (unit and size == ONE - lone(factor.atoms[0])) or any(at_most(floor, size) for floor in floors)
    return False


def _is_finite(exponent: Ratio) -> bool:
    """A power of zero is written exp(e·log 0)."""
    return all(
        is_positive(atom.argument) if isinstance(atom, Log) else not isinstance(atom, Sum) or _is_finite(atom.body)
        for atom in exponent.atoms
    )


def is_invertible(ratio: Ratio) -> bool:
    """Whether it is not zero at any size, given that symbols are generic unless they are DEFICIENT."""
    above = (factor for factor, power in factors_of(ratio) if power > 0)
    return bool(ratio) and all(_is_never_zero(factor) or _is_plain(factor) for factor in above)


def _is_plain(factor: Ratio) -> bool:
    match factor.atom:
        case EntryAtom(domain=domain):
            return domain is not Domain.DEFICIENT
        case Sum((index,), body):
            return is_nonnegative(body) and at_most(index.lower, index.upper) and is_invertible(body)
    return False


def at_most(small: Ratio, large: Ratio) -> bool:
    return is_nonnegative(large - small)


def is_below(small: Ratio, large: Ratio) -> bool:
    return at_most(small + ONE, large)


def is_whole(ratio: Ratio) -> bool:
    return (
        ratio.bottom.is_one()
        and all(weight.q == 1 for weight in ratio.top.coeffs())
        and all(isinstance(x, Index) or (isinstance(x, EntryAtom) and x.domain in _WHOLE_DOMAINS) for x in ratio.atoms)
    )


def is_generic(ratio: Ratio) -> bool:
    """Whether it is zero only by accident, unlike δᵢⱼ or |a| + a: what holds elsewhere holds there by continuity."""
    return bool(ratio) and all(_is_generic_factor(factor) for factor, _ in factors_of(ratio))


@remembered
def _is_generic_factor(factor: Ratio) -> bool:
    for atom in factor.atoms:
        if isinstance(atom, Sign) and factor.atom is None:
            return all(is_generic(factor.replace({atom: value})) for value in (ONE, -ONE))
    return isinstance(factor.atom, SIGNS) or not any(map(_is_piecewise, factor.atoms))


def _is_piecewise(atom: Atom) -> bool:
    match atom:
        case Sum(body=inner) | Log(inner):
            return any(map(_is_piecewise, inner.atoms))
    return isinstance(atom, (Delta, Power, *SIGNS))


def is_semidefinite(matrix: MatrixSum) -> bool:
    return all(is_nonnegative(scale) and is_gram(word) for word, scale in matrix.terms)


def is_gram(word: Word) -> bool:
    """Whether the word is A′A, or A′PA with P positive semidefinite."""
    half = len(word) // 2
    if higher().flipped(word[:half]) != word[len(word) - half :]:
        return False
    match word[half : len(word) - half]:
        case (Array(domain=domain),):
            return domain is Domain.DEFINITE
        case (Diagonal(body=body),):
            return is_nonnegative(body)
        case (Inverse(matrix),):
            return is_semidefinite(matrix)
        case middle:
            return not middle


@remembered
def _sign_of_factor(factor: Ratio) -> Ratio:
    if isinstance(factor.atom, SIGNS):
        return factor
    if _is_evidently_nonnegative(factor):
        return ONE
    return -ONE if _is_evidently_nonnegative(-factor) else lone(Sign(factor))


def _is_evidently_nonnegative(polynomial: Ratio) -> bool:
    if all(coefficient > 0 for coefficient in polynomial.top.coeffs()):
        unsigned = [place for place, atom in enumerate(polynomial.atoms) if not _is_nonnegative_atom(atom)]
        if not any(powers[place] % 2 for powers in polynomial.top.monoms() for place in unsigned):
            return True
    return _is_nonnegative_at_bounds(polynomial)


def _is_nonnegative_at_bounds(polynomial: Ratio) -> bool:
    """What is linear in a bounded atom is least at one of the bounds."""
    bounded = [(atom, bounds) for atom in polynomial.atoms if (bounds := _bounds(atom, polynomial))]
    if len(bounded) < len(polynomial.atoms) - 2 or not bounded:
        return False
    # Bounds speak of other atoms, which must therefore be eliminated later.
    atom, (lower, upper) = max(bounded, key=lambda pair: (len(pair[0].free), sum(len(b.atoms) for b in pair[1] if b)))
    if polynomial.degree(atom) > 1:
        return False
    direction = signum(polynomial.slope(atom))
    ends = [lower] if direction == ONE else [upper] if direction == -ONE else [lower, upper]
    return all(end is not None and is_nonnegative(polynomial.replace({atom: end})) for end in ends)


def _bounds(atom: Atom, polynomial: Ratio) -> tuple[Ratio, Ratio | None] | None:
    match atom:
        case Index(_, lower, upper):
            return lower, upper
        case EntryAtom(domain=Domain.UNIT) | Delta():
            return ZERO, ONE
        case EntryAtom(domain=Domain.COUNT):
            return ONE, None
        case EntryAtom(_, Domain.SAMPLE_SIZE, (_, *_)):
            return ONE, None
        case EntryAtom(domain=Domain.SAMPLE_SIZE):
            counts = [
                other for other in polynomial.atoms if isinstance(other, EntryAtom) and other.domain is Domain.COUNT
            ]
            return TWO + (lone(counts[0]) if counts else ZERO), None
        case BilinearForm(word) if len(word) > 2 and is_gram(word):
            if (whole := higher().unprojected(word)) is not None:
                return ZERO, whole
        case Rank(matrix):
            rows, columns = matrix.shape
            return ZERO, rows if at_most(rows, columns) else columns
    return None


def _is_nonnegative_atom(atom: Atom) -> bool:
    match atom:
        case EntryAtom(_, Domain.DEFINITE, (*_, row, column)):
            return row == column
        case EntryAtom(domain=domain):
            return domain in _POSITIVE_DOMAINS
        case Index(lower=inner) | Sum(body=inner) | OpenMoment(inner):
            return is_nonnegative(inner)
        case Log(argument):
            return argument.value is not None
        case BilinearForm(word):
            return is_gram(word)
        case Trace(word):
            return any(is_gram(word[turn:] + word[:turn]) for turn in range(len(word)))
        case Det(matrix):
            return is_semidefinite(matrix)
        case OpaqueCall(Op.GAMMA, (argument,)):
            return is_nonnegative(argument)
        case OpaqueCall(op):
            return op is Op.PI
    return isinstance(atom, (Delta, Exp, Rank))
