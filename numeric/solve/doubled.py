"""Products of float arrays without their rounding errors."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from numeric.arithmetic import Array

# A dot product of 2¹¹ whole numbers of 21 bits is exact in a float's 53, in any order of summation.
BLOCK_ROWS = 2**11
_SLICE_BITS = 21
_MOST_SLICES = 10


class DoubleDouble(NamedTuple):
    """Numbers of about 32 digits, each the sum of two floats."""

    high: Array
    low: Array


def product(a: Array, b: Array) -> DoubleDouble:
    """a·b exactly, by Dekker's method."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    high = a * b
    return DoubleDouble(high, ((a_high * b_high - high) + a_high * b_low + a_low * b_high) + a_low * b_low)


def _halves(values: Array) -> DoubleDouble:
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return DoubleDouble(high, values - high)


def _sum(a: Array, b: Array) -> DoubleDouble:
    """a + b exactly, by Knuth's method."""
    high = a + b
    from_b = high - a
    return DoubleDouble(high, (a - (high - from_b)) + (b - from_b))


def matmul(left: Array, right: DoubleDouble) -> DoubleDouble:
    """The matrix product, as accurate as in twice a float's precision."""
    high, low = np.zeros((right.high.shape[1], len(left))), right.low.T @ left.T
    for start in range(0, len(left), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        for column, factors in zip(np.ascontiguousarray(left[rows].T), right.high, strict=True):
            term = product(factors[:, None], column)
            high[:, rows], error = _sum(high[:, rows], term.high)
            low[:, rows] += error + term.low
    return _sum(high.T, low.T)


def exact_gram(blocks: Iterable[DoubleDouble]) -> Array:
    """Z′Z as Decimals, from blocks of Z's rows. Each is cut into whole numbers that BLAS multiplies exactly."""
    total = np.array(Decimal(0))
    for block in blocks:
        _, exponents = np.frexp(np.abs(block.high).max(axis=0))
        slices = _slices(DoubleDouble(np.ldexp(block.high, -exponents), np.ldexp(block.low, -exponents)))
        count, width = len(slices), len(exponents)
        side_by_side = np.hstack(slices)
        parts = (side_by_side.T @ side_by_side).astype(np.int64).reshape(count, width, count, width)
        whole = np.zeros((width, width), dtype=object)
        for depth in range(2 * count - 1):
            level = sum(parts[i, :, depth - i] for i in range(count) if 0 <= depth - i < count)
            whole = (whole << _SLICE_BITS) + level
        units = np.array([Decimal(2) ** (int(exponent) - count * _SLICE_BITS) for exponent in exponents])
        total = total + whole * np.outer(units, units)
    return total


def _slices(fractions: DoubleDouble) -> list[Array]:
    """The digits, in base 2²¹, of numbers below 1."""
    high, low = fractions
    has_low = low.any()
    slices: list[Array] = []
    while not slices or (len(slices) < _MOST_SLICES and high.any()):
        high = high * 2.0**_SLICE_BITS
        slices.append(np.rint(high))
        high -= slices[-1]
        if has_low:
            high, low = _sum(high, low * 2.0**_SLICE_BITS)
    return slices
