"""The three kinds of number that every formula runs on: floats, exact rationals and mpmath's.

A formula uses `+ - * / @` on NumPy arrays, and asks its `Arithmetic` for everything else.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache
from numbers import Integral
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from numeric.errors import DataError

Array: TypeAlias = NDArray[Any]
Number: TypeAlias = Any
"""A float, a Fraction or an mpf; for a stack of problems, an array with one for each."""
Precision: TypeAlias = Literal["float", "exact"] | int | None

_ROOTS = Context(prec=40)
_quiet_divide = np.errstate(divide="ignore", invalid="ignore")(np.divide)


class Arithmetic:
    """Floats. The other kinds override what they do differently."""

    resolution: Number = 1e-14
    """A column that the earlier ones reproduce to this relative error is a combination of them."""
    pi: Number = math.pi

    def array(self, values: Any) -> Array:
        try:
            array = np.asarray(values)
            return array.astype(float, casting="same_kind" if array.dtype.kind == "c" else "unsafe", copy=False)
        except (TypeError, ValueError, OverflowError) as error:
            raise DataError(f"expected a rectangular array of numbers, all real: {error}") from None

    def divide(self, top: Number, bottom: Number) -> Number:
        """Division that gives infinity or NaN at zero, as a perfect fit needs."""
        return top / bottom if isinstance(bottom, float) and bottom else _quiet_divide(top, bottom)

    def sqrt(self, values: Number) -> Number:
        return np.sqrt(values)

    def log(self, values: Number) -> Number:
        with np.errstate(divide="ignore"):
            return np.log(values)

    def gram(self, columns: Array, weights: Array | None) -> Array:
        return (columns.T if weights is None else columns.T * weights) @ columns

    def t_tails(self, t: Number, df: Number) -> Number:
        """P(|T| > |t|). Where `df` is None, here and below, the variance is known and T is normal."""
        below = -np.abs(np.asarray(t, dtype=float))
        return 2.0 * (special().ndtr(below) if df is None else special().stdtr(df, below))

    def f_tail(self, f: Number, df_top: Number, df_bottom: Number) -> Number:
        return special().fdtrc(df_top, df_bottom, np.asarray(f, dtype=float))

    def t_critical(self, level: float, df: Number) -> Number:
        """The t for which P(|T| < t) is `level`."""
        if not 0 < level < 1:
            raise DataError(f"the level must lie between 0 and 1, such as 0.95, not {level}")
        tail = float(1 - level) / 2
        return -(special().ndtri(tail) if df is None else special().stdtrit(df, tail))


class _Objects(Arithmetic):
    """Python numbers in arrays of objects."""

    def number(self, value: Any) -> Number:
        raise NotImplementedError

    def array(self, values: Any) -> Array:
        return np.asarray(each(self.number, np.asarray(values, dtype=object)), dtype=object)

    def divide(self, top: Number, bottom: Number) -> Number:
        return each(lambda a, b: a / b if b else math.inf * ((a > 0) - (a < 0)), top, bottom)


class Exact(_Objects):
    """Fractions. A root, a logarithm or a probability is not rational, and comes as a float."""

    def __init__(self, resolution: Fraction = Fraction(0)) -> None:
        self.resolution = resolution

    def number(self, value: Any) -> Number:
        return rational(value)

    def sqrt(self, values: Number) -> Number:
        return _irrational(_ROOTS.sqrt, values)

    def log(self, values: Number) -> Number:
        return _irrational(_ROOTS.ln, values)

    def gram(self, columns: Array, weights: Array | None) -> Array:
        left, left_units = _whole(columns if weights is None else columns * weights[:, None])
        right, right_units = (left, left_units) if weights is None else _whole(columns)
        return np.asarray((left.T @ right) * np.outer(left_units, right_units))


class Digits(_Objects):
    """mpmath numbers of a private context, so that no global precision is read or set."""

    def __init__(self, digits: int) -> None:
        import mpmath

        self.context = mpmath.mp.clone()
        # Normal equations square the condition number, so twice the digits are carried.
        self.context.dps = 2 * digits + 20
        self.resolution = self.context.mpf(10) ** (2 - digits)
        self.pi = +self.context.pi

    def number(self, value: Any) -> Number:
        ratio = rational(value)
        return self.context.mpf(ratio.numerator) / ratio.denominator

    def sqrt(self, values: Number) -> Number:
        return each(self.context.sqrt, values)

    def log(self, values: Number) -> Number:
        return each(self.context.log, values)

    def t_tails(self, t: Number, df: Number) -> Number:
        return self.f_tail(t * t, 1, df)

    def f_tail(self, f: Number, df_top: Number, df_bottom: Number) -> Number:
        def tail(value: Number, top: int, bottom: int) -> Number:
            if math.isnan(value):
                return math.nan
            a, b = self.number(bottom) / 2, self.number(top) / 2
            return self.context.betainc(a, b, 0, a / (a + b * value), regularized=True)

        return each(tail, f, df_top, df_bottom)

    def t_critical(self, level: float, df: Number) -> Number:
        start, tails = self.number(super().t_critical(level, df)), 1 - self.number(str(level))
        return self.context.findroot(lambda t: self.t_tails(t, df) - tails, (start, start * (1 + 1e-9)))


FLOAT = Arithmetic()
EXACT = Exact()
with_digits = cache(Digits)


def arithmetic_for(precision: Precision, *data: Any) -> Arithmetic:
    """The arithmetic asked for; by default, that of the numbers in `data`."""
    match precision or _precision_of(data):
        case "float":
            return FLOAT
        case "exact":
            return EXACT
        case int(digits) if 15 <= digits <= 10_000:
            return with_digits(digits)
    raise DataError(f"precision must be 'float', 'exact' or from 15 to 10000 digits, not {precision!r}")


def _precision_of(data: tuple[Any, ...]) -> Precision:
    for values in data:
        if values is None or (isinstance(values, np.ndarray) and not values.dtype.hasobject):
            continue
        for value in _samples(values):
            if hasattr(value, "_mpf_"):
                return max(15, int(value.context.dps))
            if hasattr(value, "denominator") and not isinstance(value, Integral):
                return "exact"
    return "float"


def _samples(values: Any) -> list[Any]:
    """An entry of each type that is not a machine number."""
    try:
        array = np.asarray(values)
    except ValueError:
        return []
    return list({type(value): value for value in array.flat}.values()) if array.dtype.hasobject else []


def rational(value: Any) -> Fraction:
    """The exact value of any real number: Python's, NumPy's, FLINT's, SymPy's or mpmath's."""
    if isinstance(value, Fraction):
        return value
    try:
        if hasattr(value, "denominator"):
            return Fraction(int(value.numerator), int(value.denominator))
        if hasattr(value, "_mpf_") and value - value == 0:
            negative, mantissa, exponent, _ = value._mpf_
            return int(-mantissa if negative else mantissa) * Fraction(2) ** int(exponent)
        return Fraction(value if isinstance(value, str | Decimal) else float(value))
    except (TypeError, ValueError, OverflowError):
        raise DataError(f"expected a finite number, not {value!r}") from None


def each(function: Callable[..., Any], *arrays: Any) -> Any:
    with np.errstate(all="ignore"):
        return np.frompyfunc(function, len(arrays), 1)(*arrays)


def per_problem(value: Number, axes: int = 1) -> Number:
    """One value for each problem of a stack, shaped to go with that problem's vectors or matrices."""
    return value.reshape(value.shape + (1,) * axes) if isinstance(value, np.ndarray) else value


def every(flags: Any) -> bool:
    """`np.all`, which on a few flags takes as long as a small matrix product, and several times this."""
    return bool(0 not in flags.tobytes() if isinstance(flags, np.ndarray) else flags)


@cache
def special() -> Any:
    """`scipy.special`, whose import is paid for by the first probability."""
    import scipy.special

    return scipy.special


def _irrational(function: Callable[[Decimal], Decimal], values: Number) -> Number:
    def rounded(value: Fraction | float) -> float:
        exact = Decimal(value) if isinstance(value, float) else _ROOTS.divide(value.numerator, value.denominator)
        return float(function(exact))

    return np.asarray(each(rounded, values), dtype=float)[()]


def _whole(columns: Array) -> tuple[Array, Array]:
    """Integers, and a unit for each column: their products skip a Fraction's gcd at every step."""
    common = np.array([math.lcm(*{value.denominator for value in column}) for column in columns.T], dtype=object)
    return each(lambda value, lcm: value.numerator * (lcm // value.denominator), columns, common), Fraction(1) / common
