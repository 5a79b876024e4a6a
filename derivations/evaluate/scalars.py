"""Functions of a scalar, which is a plain number, a random `RationalForm`, or a `Dual` that carries a derivative."""

from __future__ import annotations

from flint import arb, fmpq

from derivations.evaluate.errors import Undefined, Unevaluable
from derivations.evaluate.forms import IndeterminateKind, RationalForm
from derivations.evaluate.numbers import (
    NOUGHT,
    ONE_HALF,
    UNITY,
    Scalar,
    compare_numbers,
    is_nought,
    is_number,
    positive,
    rational_power,
    whole_power,
)

_INVERSE = fmpq(-1)


class Dual:
    """`value + slope·h` with h² = 0. Each nested derivative has its own h, at a higher `level`."""

    __slots__ = ("level", "slope", "value")

    def __init__(self, value: Scalar, slope: Scalar, level: int) -> None:
        self.value, self.slope, self.level = value, slope, level

    def __add__(self, other: Scalar) -> Dual:
        if type(other) is not Dual:
            return Dual(self.value + other, self.slope, self.level)
        level = max(self.level, other.level)
        (a, da), (b, db) = split(self, level), split(other, level)
        return Dual(a + b, da + db, level)

    def __mul__(self, other: Scalar) -> Dual:
        if type(other) is not Dual:
            return Dual(self.value * other, self.slope * other, self.level)
        level = max(self.level, other.level)
        (a, da), (b, db) = split(self, level), split(other, level)
        return Dual(a * b, da * b if db is NOUGHT else da * b + a * db, level)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Dual:
        return Dual(-self.value, -self.slope, self.level)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def chain(self, value: Scalar, rate: Scalar) -> Dual:
        return Dual(value, rate * self.slope, self.level)


def split(scalar: Scalar, level: int) -> tuple[Scalar, Scalar]:
    """The value and the slope at `level`."""
    return (scalar.value, scalar.slope) if type(scalar) is Dual and scalar.level == level else (scalar, NOUGHT)


def primal(scalar: Scalar) -> Scalar:
    while type(scalar) is Dual:
        scalar = scalar.value
    return settle(scalar)


def settle(scalar: Scalar) -> Scalar:
    return scalar.settled() if type(scalar) is RationalForm else scalar


def fixed(scalar: Scalar, role: str) -> Scalar:
    number = settle(scalar)
    if not is_number(number):
        raise Unevaluable(f"{role} is random or is being differentiated")
    return number


def reciprocal(scalar: Scalar) -> Scalar:
    return power(scalar, _INVERSE)


def power(base: Scalar, exponent: Scalar) -> Scalar:
    base, exponent = settle(base), settle(exponent)
    if type(exponent) is not fmpq:
        return exp(exponent * log(base))
    if type(base) is Dual:
        return base.chain(power(base.value, exponent), exponent and exponent * power(base.value, exponent - 1))
    if type(base) is not RationalForm:
        return rational_power(base, exponent)
    if exponent.q == 2:
        size, radicand = base.normalised()
        base = radicand.under(IndeterminateKind.ROOT) * rational_power(size, ONE_HALF)
    elif exponent.q != 1:
        return exp(exponent * log(base))
    return whole_power(base if exponent > 0 else base.reciprocal(), abs(int(exponent.p))) if exponent else UNITY


def exp(scalar: Scalar) -> Scalar:
    scalar = settle(scalar)
    if type(scalar) is Dual:
        value = exp(scalar.value)
        return scalar.chain(value, value)
    if type(scalar) is RationalForm:
        return scalar.under(IndeterminateKind.EXP)
    if not scalar < 2**64:
        raise Undefined("an exponential is too large to work out")
    return UNITY if is_nought(scalar) else arb(scalar).exp()


def log(scalar: Scalar) -> Scalar:
    scalar = settle(scalar)
    if type(scalar) is Dual:
        return scalar.chain(log(scalar.value), reciprocal(scalar.value))
    if type(scalar) is RationalForm:
        factor, exponent = scalar.exponential_parts()
        return scalar.under(IndeterminateKind.LOG) if type(factor) is RationalForm else exponent + log(factor)
    return NOUGHT if scalar == 1 else positive(scalar, "the logarithm").log()


def absolute(scalar: Scalar) -> Scalar:
    if is_number(scalar):
        return abs(scalar)
    return power(scalar * scalar, ONE_HALF)


def extreme(direction: int, *scalars: Scalar) -> Scalar:
    """The largest for direction 1, and the smallest for −1."""
    best = scalars[0]
    for scalar in scalars[1:]:
        gap = fixed(primal(scalar - best), "a minimum or maximum")
        if (sign := compare_numbers(gap)) == direction:
            best = scalar
        elif not sign and type(gap) is arb:
            best += gap.union(0)
    return best
