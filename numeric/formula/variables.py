"""The values of a formula's variables, such as `log(x)`, `I(x^2)` or `factor(g)`."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from numeric.arithmetic import FLOAT, Arithmetic, Array, Digits, each, with_digits
from numeric.errors import DataError
from numeric.formula.frame import Factor, ModelFrame, level_name
from numeric.formula.syntax import (
    FACTORS,
    TRUTHS,
    FormulaCall,
    FormulaName,
    Node,
    Numeral,
    OperatorChain,
    Quoted,
    names_in,
    show,
)

IRRATIONAL_DIGITS = 40
"""An exact fit takes logarithms, roots and the like to at least this many digits."""
MOST_DEGREE = 100
_LONGEST_POWER_IN_BITS = 20_000

Value: TypeAlias = Array | Factor
"""Numbers, truth values, a factor or, from `poly`, a matrix."""

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
# NumPy and mpmath both have these, by the same names.
_FUNCTIONS = ("log", "log10", "log1p", "exp", "expm1", "sqrt", "sin", "cos", "tan")
_TRUTHS = TRUTHS | {"1": True, "0": False}
_SCALE_OPTIONS = ("center", "scale")
_OTHERS = ("I", "abs", "log2", "mean", "sd", "scale", "poly", "relevel", "offset")


@dataclass
class Variables:
    """Evaluates variables on a frame. A float in the data stands for the decimal that it prints as."""

    frame: ModelFrame
    arithmetic: Arithmetic
    replayed: Iterator[Any] | None = None
    """On new data, the `means` of the fitted data: `scale` and `poly` must stay the functions that were fitted."""
    means: list[Any] = field(default_factory=list)
    irrational: bool = False

    def value(self, node: Node) -> Value:
        with np.errstate(all="ignore"):
            value = self._evaluate(node)
        if isinstance(value, Factor):
            return value
        value = np.broadcast_to(value, (len(self.frame.rows), *np.shape(value)[1:]))
        self._require_finite(node, value)
        return value

    def numbers(self, node: Node) -> Array:
        return self._as_numbers(node, self.value(node))

    def _require_finite(self, node: Node, values: Array) -> None:
        """Among objects, infinity and NaN are the only floats."""
        bad = each(lambda v: isinstance(v, float), values) if values.dtype == object else ~np.isfinite(values)
        if np.any(bad):
            index = tuple(np.argwhere(np.atleast_1d(bad))[0])
            what = "infinite" if math.isinf(np.atleast_1d(values)[index]) else "not defined"
            raise DataError(f"{show(node)} is {what} in row {self.frame.rows[index[0]] + 1}")

    def _as_numbers(self, node: Node, value: Value) -> Array:
        if isinstance(value, Factor):
            raise DataError(f"{show(node)} must be numeric, but it holds labels such as '{value.levels[0]}'")
        _require_one_column(node, value)
        return self.arithmetic.array(value) if np.asarray(value).dtype == bool else value

    def _operand(self, node: Node) -> Array:
        return self._as_numbers(node, self._evaluate(node))

    def _evaluate(self, node: Node) -> Value:
        match node:
            case FormulaName(name):
                column = self.frame.columns.get(name, np.array(math.pi))
                return column if isinstance(column, Factor) or column.dtype == bool else self._read(node, column)
            case Numeral(text):
                return self._read(node, np.array(float(text)))
            case OperatorChain(left, (("==" | "!=" as relation, Quoted(text)),)):
                factor = self._factor(left)
                return np.isin(factor.codes, Factor([text], factor.levels).codes, invert=relation == "!=")
            case OperatorChain(first, rest):
                value = self._operand(first)
                for sign, right in rest:
                    value = self._apply(sign, value, self._operand(right))
                return value
            case FormulaCall():
                return self._call(node)
        raise DataError(f"{show(node)} is text, where a column or a number belongs")

    def _read(self, node: Node, values: Array) -> Array:
        if self.arithmetic is FLOAT:
            return FLOAT.array(values)
        self._require_finite(node, FLOAT.array(values))
        return self.arithmetic.array(each(lambda v: str(v) if isinstance(v, float) else v, values))

    def _apply(self, sign: str, left: Array, right: Array) -> Array:
        if sign == "/":
            return np.asarray(self.arithmetic.divide(left, right))
        if sign == "^":
            return np.asarray(left**right if self.arithmetic is FLOAT else each(self._power, left, right))
        if sign not in _OPERATORS:
            raise DataError(f"'{sign}' has no meaning in arithmetic")
        return np.asarray(_OPERATORS[sign](left, right))

    def _power(self, base: Any, exponent: Any) -> Any:
        rough = np.float64(base) ** np.float64(exponent)
        if not math.isfinite(rough):
            return float(rough)
        if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
            bits = base.numerator.bit_length() + base.denominator.bit_length()
            if bits * abs(exponent) < _LONGEST_POWER_IN_BITS:
                return base**exponent
        return self._function("power", base, exponent)

    def _function(self, name: str, *arguments: Any) -> Any:
        rough = getattr(np, name)(*map(FLOAT.array, arguments))
        if self.arithmetic is FLOAT:
            return rough
        self.irrational = True
        digits = self.arithmetic if isinstance(self.arithmetic, Digits) else with_digits(IRRATIONAL_DIGITS)

        def precise(estimate: float, *numbers: Any) -> Any:
            if not math.isfinite(estimate):
                return estimate
            if (estimate == 0 and name in ("exp", "power")) or any(isinstance(number, float) for number in numbers):
                return self.arithmetic.array(estimate)[()]
            return self.arithmetic.array(getattr(digits.context, name)(*map(digits.number, numbers)))[()]

        return np.asarray(each(precise, rough, *arguments))

    def _call(self, node: FormulaCall) -> Value:
        function, options = node.function.removeprefix("np.").removeprefix("numpy."), dict(node.options)
        match function, node.arguments, sorted(options):
            case "(" | "I" | "+" | "offset", (x,), []:
                return self._evaluate(x)
            case "-", (x,), []:
                return np.asarray(-self._operand(x))
            case "abs", (x,), []:
                return np.asarray(abs(self._operand(x)))
            case _, (x,), [] if function in _FUNCTIONS:
                return np.asarray(self._function(function, self._operand(x)))
            case ("log2", (x,), []) | ("log", (x, _), []) | ("log", (x,), ["base"]):
                base = self._operand([*node.arguments, *options.values(), Numeral("2")][1])
                return self._apply("/", self._function("log", self._operand(x)), self._function("log", base))
            case "mean", (x,), []:
                return np.asarray(self._mean(self.numbers(x)))
            case "sd", (x,), []:
                return self._sd(self.numbers(x))
            case "scale", (x, *given), named if len(given) <= 2 and set(named) <= set(_SCALE_OPTIONS[len(given) :]):
                settings = dict(zip(_SCALE_OPTIONS, given, strict=False)) | options
                return self._scale(x, *(settings.get(name, FormulaName("TRUE")) for name in _SCALE_OPTIONS))
            case _, (x,), [] if function in FACTORS:
                return self._factor(x)
            case ("relevel", (x, _), []) | ("relevel", (x,), ["ref"]):
                return self._relevel(x, [*node.arguments, *options.values()][1])
            case "poly", (x, *degree), ([] | ["raw"] | ["degree"] | ["degree", "raw"]) if len(degree) < 2:
                raw = _truth(options.get("raw", FormulaName("FALSE")))
                return self._polynomial(x, degree[0] if degree else options.get("degree", Numeral("1")), raw)
        known = (*_FUNCTIONS, *FACTORS, *_OTHERS)
        if function in known:
            raise DataError(f"{show(node)}: {function}() does not take these arguments in a formula")
        raise DataError(f"{node.function}() is not one of a formula's functions: {', '.join(sorted(known))}")

    def _mean(self, values: Array) -> Any:
        """The next mean that the formula takes: as it was on the fitted data, if these are new."""
        if self.replayed is not None:
            return next(self.replayed)
        self.means.append(values.sum() / len(values))
        return self.means[-1]

    def _sd(self, values: Array) -> Array:
        return self._root_mean_square(values - self._mean(values))

    def _root_mean_square(self, values: Array) -> Array:
        """Over n − 1, as in R."""
        n = len(values)
        return np.asarray(self._function("sqrt", self._mean(values**2 * n / max(n - 1, 1))))

    def _scale(self, node: Node, centre: Node, scale: Node) -> Array:
        """Each setting is TRUE, FALSE or the number to use."""
        values = self.numbers(node)
        if TRUTHS.get(show(centre), True):
            values = values - (self._mean(values) if show(centre) in TRUTHS else self._operand(centre))
        if not TRUTHS.get(show(scale), True):
            return values
        return self._apply(
            "/", values, self._root_mean_square(values) if show(scale) in TRUTHS else self._operand(scale)
        )

    def _factor(self, node: Node) -> Factor:
        value = self.value(node)
        if isinstance(value, Factor):
            return value
        _require_one_column(node, value)
        return Factor(value)

    def _relevel(self, node: Node, reference: Node) -> Factor:
        if any(names_in(reference)):
            raise DataError(f"the baseline of relevel() is a number or a label in quotes, not {show(reference)}")
        factor = self._factor(node)
        if self.replayed is not None:
            return factor  # new data take the levels of the fit
        if isinstance(reference, Quoted):
            level = reference.text
        else:
            # As in R, a number is a place among the levels, even where the levels are numbers.
            places = {str(place): level for place, level in enumerate(factor.levels, 1)}
            if (place := level_name(self._operand(reference))) not in places:
                advice = f'a number is a place from 1 to {len(places)}, and a label goes in quotes: ref = "{place}"'
                raise DataError(f"{show(node)} has no level number {place}; {advice}")
            level = places[place]
        if level not in factor.levels:
            raise DataError(f"'{level}' is not a level of {show(node)}")
        return factor.with_levels([level, *factor.levels])

    def _polynomial(self, node: Node, degree: Node, raw: bool) -> Array:
        """Powers or, as in R by default, orthonormal polynomials, by their three-term recurrence."""
        if not (isinstance(degree, Numeral) and degree.text.isdigit() and 1 <= float(degree.text) <= MOST_DEGREE):
            raise DataError(f"the degree of poly() must be a whole number from 1 to {MOST_DEGREE}")
        x, count = self.numbers(node), int(degree.text)
        if raw:
            return np.column_stack([x**power for power in range(1, count + 1)])
        if self.replayed is None and len(set(x.tolist())) <= count:
            raise DataError(f"a polynomial of degree {count} needs more than {count} distinct values of {show(node)}")
        columns, previous, current, square, ratio = [], x * 0, x * 0 + 1, 1, 0
        for _ in range(count):
            centre = self._mean(x * current**2) / square
            previous, current = current, (x - centre) * current - ratio * previous
            last, square = square, self._mean(current**2)
            ratio = square / last
            columns.append(current / self._function("sqrt", self._mean(current**2 * len(x))))
        return np.column_stack(columns)


def _require_one_column(node: Node, values: Array) -> None:
    if np.ndim(values) > 1:
        raise DataError(f"{show(node)} has several columns, so it can only be a term by itself")


def _truth(node: Node) -> bool:
    if show(node) not in _TRUTHS:
        raise DataError(f"expected TRUE or FALSE, not {show(node)}")
    return _TRUTHS[show(node)]
