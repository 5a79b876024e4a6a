"""Plain numbers: exact rationals where possible, otherwise balls that are sure to hold the true value."""

from __future__ import annotations

from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from derivations.evaluate.errors import Undefined, Unevaluable

# Arithmetic dispatches on the operands: fmpq, arb, `RationalForm` and `Dual`; and fmpq_mat, arb_mat and `EntryGrid`.
Scalar: TypeAlias = Any
Matrix: TypeAlias = Any
Value: TypeAlias = Any

NOUGHT, UNITY, ONE_HALF = fmpq(0), fmpq(1), fmpq(1, 2)
MAX_BITS = 100_000
DIVIDES_BY_ZERO = "it divides by zero"
NOT_WHOLE = "a size or an index is not a whole number"
TOO_LARGE = "its numbers are too large to work out"
_PRECISION = 256
_ZERO_BALL, _NEGLIGIBLE = arb(0), arb(fmpq(1, 2**30))  # a quadrature is only a little finer
_HIGHEST_EXACT_ROOT = 12


class precise:
    """A context with the one precision at which balls are computed."""

    def __enter__(self) -> None:
        self._before = ctx.prec
        ctx.prec = _PRECISION

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        ctx.prec = self._before


def is_number(value: Value) -> bool:
    return type(value) is fmpq or type(value) is arb


def is_nought(value: Value) -> bool:
    return type(value) is fmpq and not value


def whole(value: Value) -> int:
    if type(value) is not fmpq or value.q != 1:
        raise Undefined(NOT_WHOLE)
    return int(value.p)


def compare_numbers(left: Scalar, right: Scalar = NOUGHT) -> int:
    """The sign of left − right. Balls are equal where they overlap and are narrow."""
    gap = left - right
    if type(gap) is not arb:
        return 0 if not gap else 1 if gap > NOUGHT else -1
    if gap > _ZERO_BALL:
        return 1
    if gap < _ZERO_BALL:
        return -1
    if gap.is_zero():
        return 0
    size = max(arb(left).abs_lower(), arb(right).abs_lower())
    if not gap.is_finite() or not gap.rad() < (_NEGLIGIBLE * size if size > _ZERO_BALL else _NEGLIGIBLE):
        raise Undefined("it cannot be worked out precisely enough")
    return 0


def positive(number: Scalar, action: str) -> arb:
    if not number > 0:
        raise Undefined(f"it takes {action} of a number that is not positive")
    return arb(number)


def finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise Undefined(TOO_LARGE)
    return ball


def whole_power(base: Value, exponent: int) -> Value:
    """By squaring, for an exponent from 1. Unlike `**`, it is defined on a ball around zero."""
    if exponent.bit_length() > 32:
        raise Unevaluable(TOO_LARGE)
    result = base
    for bit in bin(exponent)[3:]:
        result = result * result * base if bit == "1" else result * result
    return result


def rational_power(base: Scalar, exponent: fmpq) -> Scalar:
    top, bottom = int(exponent.p), int(exponent.q)
    if top < 0 and (not base if type(base) is fmpq else base.contains(0)):
        raise Undefined(DIVIDES_BY_ZERO)
    if type(base) is fmpq:
        if bottom == 1:
            if (base.height_bits() - 1) * abs(top) > MAX_BITS:
                raise Unevaluable(TOO_LARGE)
            return base**top if top.bit_length() < 32 else base ** (2 + top % 2)
        if not base:
            return base
        if base > 0 and bottom <= _HIGHEST_EXACT_ROOT:
            root = fmpq(base.p.root(bottom), base.q.root(bottom))
            if root**bottom == base:
                return rational_power(root, fmpq(top))
    elif bottom == 1:
        return whole_power(base if top > 0 else 1 / base, abs(top)) if top else UNITY
    return finite(positive(base, "a root") ** arb(exponent))
