"""Random quantities as polynomials in the variables that no equation defines."""

from __future__ import annotations

import math
from collections.abc import Iterable

from crosscheck.probability.terms import LawTerm, UndefinedTerm

Variable = tuple[str, tuple[int, ...]]  # its letter and its indices
Form = dict[Variable, float]  # an affine one, whose constant is the coefficient of `ONE`
ONE: Variable = ("", ())
_HIGHEST_DEGREE, _MOST_PRODUCTS = 4, 400


def variable_of(term: LawTerm) -> Variable:
    return term.name, tuple(int(each.value) for each in term.args)


def combined(parts: Iterable[tuple[float, Form]]) -> Form:
    total: Form = {}
    for weight, form in parts:
        for variable, coefficient in form.items():
            total[variable] = total.get(variable, 0.0) + weight * coefficient
    return total


class Polynomial:
    """An affine form, and products of such forms. They are not multiplied out, as an unrolled series is long."""

    __array_ufunc__ = None  # NumPy's numbers then leave arithmetic to this class

    def __init__(self, form: Form, products: tuple[tuple[Form, ...], ...] = ()) -> None:
        self.form, self.products = form, products
        if len(products) > _MOST_PRODUCTS or any(len(each) > _HIGHEST_DEGREE for each in products):
            raise UndefinedTerm

    @staticmethod
    def of(value: Polynomial | float) -> Polynomial:
        return value if isinstance(value, Polynomial) else Polynomial({ONE: float(value)})

    @property
    def affine(self) -> Form:
        if self.products:
            raise UndefinedTerm
        return self.form

    @property
    def parts(self) -> tuple[tuple[Form, ...], ...]:
        return ((self.form,), *self.products) if self.form else self.products

    def __add__(self, other: Polynomial | float) -> Polynomial:
        other = Polynomial.of(other)
        return Polynomial(combined([(1, self.form), (1, other.form)]), self.products + other.products)

    def __mul__(self, other: Polynomial | float) -> Polynomial:
        if isinstance(other, Polynomial):
            return Polynomial({}, tuple(one + another for one in self.parts for another in other.parts))
        scaled = tuple((combined([(float(other), first)]), *rest) for first, *rest in self.products)
        return Polynomial(combined([(float(other), self.form)]), scaled)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Polynomial:
        return self * -1

    def __truediv__(self, other: Polynomial | float) -> Polynomial:
        if isinstance(other, Polynomial) or not other:
            raise UndefinedTerm
        return self * (1 / other)

    def __pow__(self, exponent: Polynomial | float) -> Polynomial:
        if isinstance(exponent, Polynomial) or exponent not in range(1, _HIGHEST_DEGREE + 1):
            raise UndefinedTerm
        return math.prod([self] * (int(exponent) - 1), start=self)

    def __rtruediv__(self, _: float) -> Polynomial:
        raise UndefinedTerm

    __rpow__ = __rtruediv__
