"""Logarithms, exponentials and powers. A power is |x|ᵉ = exp(e·log|x|), with the sign of x kept beside it."""

from __future__ import annotations

from math import floor

from flint import fmpz

from derivations.prove import signs
from derivations.prove.atoms import Delta, Exp, Log, Power, Sign, SignPower
from derivations.prove.ratio import ONE, Ratio, factors_of, lone, number, part, product, split, total
from derivations.prove.terms import Atom
from derivations.prove.work import OutOfReach, remembered

MAX_BITS_TO_FACTOR = 64
_MERGING_ROUNDS = 4


@remembered
def logarithm(ratio: Ratio) -> Ratio:
    """log|ratio|."""
    ratio = merge_powers(ratio)
    if not signs.is_generic(ratio):
        raise OutOfReach("the logarithm of what may be zero")
    constant = _log_of_integer(abs(ratio.lead.numerator)) - _log_of_integer(ratio.lead.denominator)
    return total([constant, *(number(power) * _log_of_factor(factor) for factor, power in factors_of(ratio))])


def _log_of_integer(value: int) -> Ratio:
    primes = fmpz(value).factor() if value.bit_length() <= MAX_BITS_TO_FACTOR else [(value, 1)]
    return total(number(int(power)) * lone(Log(number(int(prime)))) for prime, power in primes)


def _log_of_factor(factor: Ratio) -> Ratio:
    if isinstance(factor.atom, Exp):
        return factor.atom.argument
    return number(0) if isinstance(factor.atom, signs.SIGNS) else lone(Log(factor))


@remembered
def exponential(argument: Ratio) -> Ratio:
    """Whole powers, times a root of each base, times the exponential of what is left or its reciprocal."""
    rest, factors = merge_powers(argument), []
    for atom in rest.atoms:
        if isinstance(atom, Log) and (exponent := rest.slope(atom).offset):
            rest -= number(exponent) * lone(atom)
            factors.append(signs.absolute(atom.argument) ** floor(exponent))
            if exponent % 1:
                factors.append(lone(Exp(number(exponent % 1) * lone(atom))))
    if rest:
        factors.append(lone(Exp(rest)) if rest.lead > 0 else lone(Exp(-rest)) ** -1)
    return product(factors)


def power(base: Ratio, exponent: Ratio) -> Ratio:
    if exponent.integer is not None:
        return base**exponent.integer
    base = merge_powers(base)
    if not base and exponent.value is not None and exponent.value > 0:
        return base
    if not signs.is_generic(base):
        return lone(Power(base, exponent))
    return exponential(exponent * logarithm(base)) * sign_power(signs.signum(base), exponent)


def is_even_root(exponent: Ratio) -> bool:
    """Whether a power with this exponent exists only where its base is not negative."""
    return exponent.value is not None and exponent.value.denominator % 2 == 0


def sign_power(sign: Ratio, exponent: Ratio) -> Ratio:
    sign = merge_powers(sign)
    if sign == ONE or is_even_root(exponent):
        return ONE
    whole = floor(exponent.offset)
    rest = exponent - number(whole)
    bases = [sign]
    if signs.is_whole(rest):
        rest = total(monomial for weight, monomial in split(rest, lambda _: True) if weight.lead % 2)
        bases = [number(sign.lead), *(factor for factor, _ in factors_of(sign))]
    return sign ** (whole % 2) * product(lone(SignPower(base, rest)) for base in bases if rest and base != ONE)


def _merges(atom: Atom | None) -> bool:
    return isinstance(atom, (Exp, Sign, SignPower, Delta))


def merge_powers(ratio: Ratio) -> Ratio:
    """Apply exp a · exp b = exp(a + b), sign² = 1 and δ² = δ, which rational arithmetic does not know."""
    for _ in range(_MERGING_ROUNDS):
        if not any(map(_merges, ratio.atoms)) or (merged := _merge_once(ratio)) == ratio:
            break
        ratio = merged
    return ratio


@remembered
def _merge_once(ratio: Ratio) -> Ratio:
    below = part(ratio.denominator, lambda factor: factor.atom is None and any(map(_merges, factor.atoms)))
    top, bottom = (
        total(scale * _merge_monomial(monomial) for scale, monomial in split(side, _merges))
        for side in (ratio * below, below)
    )
    return top / bottom


@remembered
def _merge_monomial(monomial: Ratio) -> Ratio:
    exponents, kept = [], []
    sign_exponents: dict[Ratio, list[Ratio]] = {}
    for factor, times in factors_of(monomial):
        match factor.atom:
            case Exp(argument):
                exponents.append(number(times) * argument)
            case SignPower(sign, exponent):
                sign_exponents.setdefault(sign, []).append(number(times) * exponent)
            case Sign():
                kept.append(factor ** (times % 2))
            case _:
                kept.append(factor ** min(times, 1))
    kept += [sign_power(sign, total(parts)) for sign, parts in sign_exponents.items()]
    return product([exponential(total(exponents)), *kept])
