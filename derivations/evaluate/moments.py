"""Exact means of random scalars."""

from __future__ import annotations

from derivations.evaluate.errors import Unevaluable
from derivations.evaluate.forms import Form, Kind, Polynomial, Space
from derivations.evaluate.numbers import Scalar
from derivations.evaluate.scalars import Dual, reciprocal

_NOT_POLYNOMIAL = "it takes the mean of something that is not a polynomial in the errors"


def mean(scalar: Scalar) -> Scalar:
    if type(scalar) is Dual:
        return Dual(mean(scalar.value), mean(scalar.slope), scalar.level)
    if type(scalar) is not Form:
        return scalar
    space = scalar.space
    if not space.is_fixed(scalar.bottom) or space.variables(scalar.top, Kind.ROOT, Kind.EXP, Kind.LOG):
        raise Unevaluable(_NOT_POLYNOMIAL)
    return space.number(_integrate(space, scalar.top)) * reciprocal(space.number(scalar.bottom))


def _integrate(space: Space, polynomial: Polynomial) -> Polynomial:
    """Average over the noise, one independent variable at a time."""
    for position in space.variables(polynomial, Kind.NORMAL, Kind.NOISE):
        coefficients = space.powers(polynomial, position)
        if len(coefficients) > 3 and space.atoms[position].kind is Kind.NOISE:
            raise Unevaluable("it depends on moments of the errors beyond their variance, and their law is not given")
        polynomial, moment = space.one * 0, 1
        for half, coefficient in enumerate(coefficients[::2]):
            polynomial += coefficient * moment
            moment *= 2 * half + 1
    return polynomial
