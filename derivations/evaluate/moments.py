"""Exact means of random scalars: polynomials in the noise, and under normal noise such polynomials times the
exponential of a linear form, or times a power of a central χ² variable.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import comb

from flint import fmpq

from derivations.evaluate import matrices
from derivations.evaluate.errors import Undefined, Unevaluable
from derivations.evaluate.forms import Form, Kind, Polynomial, Space
from derivations.evaluate.numbers import NOUGHT, UNITY, Scalar
from derivations.evaluate.quadratics import FUNCTIONS, Quadratic, as_quadratics, quadratics, sure_sign
from derivations.evaluate.scalars import Dual, exp, gamma, power, reciprocal, settle

_NOT_POLYNOMIAL = "it takes the mean of something that is not a polynomial in the errors"


def mean(scalar: Scalar) -> Scalar:
    if type(scalar) is Dual:
        return Dual(mean(scalar.value), mean(scalar.slope), scalar.level)
    if type(scalar) is not Form:
        return scalar
    space, total = scalar.space, NOUGHT
    divisor = scalar.polynomial(scalar.bottom).reciprocal()
    for polynomial, atoms in _by_functions(space, scalar.top):
        weight = settle(scalar.polynomial(atoms) * divisor)
        if type(weight) is not Form:
            total += weight * _integrate(space, polynomial, {})
        elif any(atom.kind is Kind.NOISE for atom in space.atoms_within(scalar)):
            raise Unevaluable(_NOT_POLYNOMIAL)
        elif space.variables(weight.top * weight.bottom, Kind.EXP):
            total += _with_exponential(polynomial, weight)
        else:
            total += _with_chi_square(polynomial, weight)
    return total


def _by_functions(space: Space, polynomial: Polynomial) -> Iterator[tuple[Polynomial, Polynomial]]:
    """The polynomial as a sum of terms, each a polynomial in the noise times a product of function atoms."""
    functions = space.variables(polynomial, *FUNCTIONS)
    if not functions:
        yield polynomial, space.one
        return
    for degree, coefficient in enumerate(space.powers(polynomial, functions[0])):
        if coefficient:
            for rest, atoms in _by_functions(space, coefficient):
                yield rest, atoms * space.ring.gen(functions[0]) ** degree


def _integrate(space: Space, polynomial: Polynomial, means: Mapping[int, Polynomial]) -> Scalar:
    """Average over the noise, one independent variable at a time, each with its mean moved to that given."""
    for position in space.variables(polynomial, Kind.NORMAL, Kind.NOISE):
        coefficients = space.powers(polynomial, position)
        if len(coefficients) > 3 and space.atoms[position].kind is Kind.NOISE:
            raise Unevaluable("it depends on moments of the errors beyond their variance, and their law is not given")
        polynomial, previous, moment = space.one * 0, 0, 1
        for degree, coefficient in enumerate(coefficients):
            if moment:
                polynomial += coefficient * moment
            previous, moment = moment, means.get(position, 0) * moment + degree * previous
    return space.number(polynomial)


def _with_exponential(polynomial: Polynomial, weight: Form) -> Scalar:
    """E[p(z)·exp(b′z + c)] = exp(c + b′b/2)·E[p(z + b)]."""
    space, (factor, exponent) = weight.space, weight.exponential_parts()
    found = as_quadratics(space, [exponent])
    if type(factor) is Form or not found or not found[0].is_linear():
        raise Unevaluable(_NOT_POLYNOMIAL)
    slopes = dict(zip(space.variables(exponent.top, Kind.NORMAL), found[0].gradient, strict=False))
    size = exp(found[0].constant + sum((slope * slope / 2 for slope in slopes.values()), NOUGHT))
    return factor * size * _integrate(space, polynomial, {at: space.lift(slope).top for at, slope in slopes.items()})


def _with_chi_square(polynomial: Polynomial, weight: Form) -> Scalar:
    """Where the weight is c·Qᵃ with Q = s·z′Pz and P a projection, the length of Pz is independent of all else.

    So the part of the polynomial that has degree d in Pz has its mean multiplied by that of (s·χ²(rank + d))ᵃ.
    """
    space, square, sign = weight.space, weight * weight, sure_sign(weight)
    factors = [
        (factor, side * int(multiplicity))
        for part, side in ((square.top, 1), (square.bottom, -1))
        for factor, multiplicity in part.factor_squarefree()[1]
        if not space.is_fixed(factor)
    ]
    if not sign or len(factors) != 1:
        raise Unevaluable(_NOT_POLYNOMIAL)
    [(base, times)] = factors
    if base.total_degree() == 1:
        base, times = base * base, times // 2
    found = None if space.variables(base, Kind.CONSTANT) else quadratics(space, [base])
    law = found[0].chi_square() if found and found[0].is_central() else None
    constant = settle(square * power(weight.polynomial(base), fmpq(-times)))
    if not found or law is None or law.scale < 0 or type(constant) is Form:
        raise Unevaluable(_NOT_POLYNOMIAL)
    exponent, total = fmpq(times, 2), NOUGHT
    for degree, part in enumerate(_by_degree_in(space, polynomial, base, found[0] * (UNITY / law.scale))):
        if part:
            shape = fmpq(law.df + degree, 2)
            if shape + exponent <= 0:
                raise Undefined("it takes a mean that does not exist")
            total += _integrate(space, part, {}) * gamma(shape + exponent) * reciprocal(gamma(shape))
    return total * sign * power(constant, fmpq(1, 2)) * power(2 * law.scale, exponent)


def _by_degree_in(space: Space, polynomial: Polynomial, base: Polynomial, projection: Quadratic) -> list[Polynomial]:
    """The parts of the polynomial by their degree in the projection of the noise of `base`."""
    marker = space.atom(Kind.CONSTANT, "degree").top
    variables, noise = space.ring.gens(), space.variables(base)
    images = list(variables)
    for position, row in zip(noise, matrices.rows_of(projection.curvature), strict=True):
        images[position] += (marker - 1) * sum(cell * variables[at] for at, cell in zip(noise, row, strict=True))
    degree = int(polynomial.total_degree())
    space.budget.multiply_out(len(polynomial) * comb(2 * len(noise) + degree, max(degree, 0)), degree)
    return space.powers(polynomial.compose(*images), space.variables(marker)[0])
