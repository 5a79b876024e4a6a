"""Exact means of random scalars: polynomials in the noise, and under normal noise such polynomials times the
exponential of a linear form, or times a power of a central χ² variable.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import compress
from math import comb
from operator import is_

from flint import fmpq, fmpq_mat

from derivations.evaluate import matrices
from derivations.evaluate.errors import Undefined, Unevaluable
from derivations.evaluate.forms import FUNCTIONS, NOISES, IndeterminateKind, Polynomial, PolynomialRing, RationalForm
from derivations.evaluate.numbers import NOUGHT, UNITY, Scalar, Value
from derivations.evaluate.quadratics import Quadratic, as_quadratics, quadratics, sure_sign
from derivations.evaluate.scalars import Dual, exp, power, reciprocal, settle
from derivations.evaluate.special import gamma

_NOT_POLYNOMIAL = "it takes the mean of something that is not a polynomial in the errors"


def mean(draws: Sequence[Value], probabilities: Sequence[Scalar]) -> Value:
    """Of a value that is given at each outcome, over the outcomes and the noise."""
    means = [matrices.entrywise(_mean, draw) for draw in draws]
    return reduce(matrices.add, map(matrices.multiply, probabilities, means)) if len(means) > 1 else means[0]


def covariance(left: Sequence[Value], right: Sequence[Value], probabilities: Sequence[Scalar]) -> Value:
    if len(probabilities) == 1 and (found := _linear_covariance(left[0], right[0])) is not None:
        return found
    left_mean = mean(left, probabilities)
    right_mean = left_mean if all(map(is_, left, right)) else mean(right, probabilities)
    return matrices.subtract(mean(list(map(_outer, left, right)), probabilities), _outer(left_mean, right_mean))


def _outer(left: Value, right: Value) -> Value:
    return matrices.multiply(left, matrices.transpose(right))


def _linear_covariance(left: Value, right: Value) -> Value | None:
    """That of Az + a and Bz + b is AB′."""
    above = _loadings(left)
    below = above if right is left or above is None else _loadings(right)
    if above is None or below is None:
        return None
    noise = list(set().union(*above) - {None})
    a, b = (fmpq_mat([[row.get(at, 0) for at in noise] for row in rows]) for rows in (above, below))
    return matrices.multiply(a, b.transpose())


def _loadings(value: Value) -> list[dict[int | None, fmpq]] | None:
    """The rational coefficients of each entry of a column, if it is linear in the noise."""
    rows = []
    for cell in matrices.entries(value):
        if type(cell) is RationalForm and cell.bottom.is_one() and cell.top.total_degree() < 2:
            rows.append(cell.space.coefficients(cell.top))
            if not all(at is None or cell.space.atoms[at].kind in NOISES for at in rows[-1]):
                return None
        elif type(cell) is fmpq:
            rows.append({})
        else:
            return None
    return rows if matrices.size_of(value)[1] == 1 else None


def _mean(scalar: Scalar) -> Scalar:
    if type(scalar) is Dual:
        return Dual(_mean(scalar.value), _mean(scalar.slope), scalar.level)
    if type(scalar) is not RationalForm:
        return scalar
    if scalar.bottom.is_one() and not scalar.space.variables(scalar.top, *FUNCTIONS):
        return _integrate(scalar.space, scalar.top, {})
    space, total = scalar.space, NOUGHT
    divisor = scalar.polynomial(scalar.bottom).reciprocal()
    for polynomial, atoms in space.gathered(scalar.top, *FUNCTIONS):
        weight = settle(scalar.polynomial(atoms) * divisor)
        if type(weight) is not RationalForm:
            total += weight * _integrate(space, polynomial, {})
        elif any(atom.kind is IndeterminateKind.NOISE for atom in space.atoms_within(scalar)):
            raise Unevaluable(_NOT_POLYNOMIAL)
        elif space.variables(weight.top * weight.bottom, IndeterminateKind.EXP):
            total += _with_exponential(polynomial, weight)
        else:
            total += _with_chi_square(polynomial, weight)
    return total


def _integrate(space: PolynomialRing, polynomial: Polynomial, means: Mapping[int, Polynomial]) -> Scalar:
    """Average over the noise, each variable with its mean moved to that given: E[p(z)] = exp(∂²/2)·p at the mean."""
    if not means and polynomial.total_degree() < 2 and not space.variables(polynomial, IndeterminateKind.CONSTANT):
        return polynomial[(0,) * space.capacity]
    degrees = polynomial.degrees()
    noise = [at for at, atom in compress(enumerate(space.atoms), degrees) if atom.kind in NOISES]
    known = [at for at in noise if degrees[at] < 3 or space.atoms[at].kind is IndeterminateKind.NORMAL]
    if noise and not known:
        raise Unevaluable("it depends on moments of the errors beyond their variance, and their law is not given")
    for position in known:
        term = polynomial
        for order in range(2, int(degrees[position]) + 1, 2):
            term = term.derivative(position).derivative(position) / order
            polynomial += term
        if degrees[position] > 2 and position not in means:  # at once, before its terms multiply with the next one's
            polynomial = polynomial.subs({position: NOUGHT})
    polynomial = polynomial.subs({at: NOUGHT for at in known if at not in means})
    if means:
        polynomial = polynomial.compose(*(means.get(at, variable) for at, variable in enumerate(space.ring.gens())))
    return space.number(polynomial) if len(known) == len(noise) else _integrate(space, polynomial, {})


def _with_exponential(polynomial: Polynomial, weight: RationalForm) -> Scalar:
    """E[p(z)·exp(b′z + c)] = exp(c + b′b/2)·E[p(z + b)]."""
    space, (factor, exponent) = weight.space, weight.exponential_parts()
    found = as_quadratics(space, [exponent])
    if type(factor) is RationalForm or not found or not found[0].is_linear():
        raise Unevaluable(_NOT_POLYNOMIAL)
    slopes = dict(zip(space.variables(exponent.top, IndeterminateKind.NORMAL), found[0].gradient, strict=False))
    size = exp(found[0].constant + sum((slope * slope / 2 for slope in slopes.values()), NOUGHT))
    return factor * size * _integrate(space, polynomial, {at: space.lift(slope).top for at, slope in slopes.items()})


def _with_chi_square(polynomial: Polynomial, weight: RationalForm) -> Scalar:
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
    found = None if space.variables(base, IndeterminateKind.CONSTANT) else quadratics(space, [base])
    law = found[0].chi_square if found and found[0].is_central() else None
    constant = settle(square * power(weight.polynomial(base), fmpq(-times)))
    if not found or law is None or law.scale < 0 or type(constant) is RationalForm:
        raise Unevaluable(_NOT_POLYNOMIAL)
    exponent, total = fmpq(times, 2), NOUGHT
    for degree, part in enumerate(_by_degree_in(space, polynomial, base, found[0] * (UNITY / law.scale))):
        if part:
            shape = fmpq(law.df + degree, 2)
            if shape + exponent <= 0:
                raise Undefined("it takes a mean that does not exist")
            total += _integrate(space, part, {}) * gamma(shape + exponent) * reciprocal(gamma(shape))
    return total * sign * power(constant, fmpq(1, 2)) * power(2 * law.scale, exponent)


def _by_degree_in(
    space: PolynomialRing, polynomial: Polynomial, base: Polynomial, projection: Quadratic
) -> list[Polynomial]:
    """The parts of the polynomial by their degree in the projection of the noise of `base`."""
    marker = space.atom(IndeterminateKind.CONSTANT, "degree").top
    variables, noise = space.ring.gens(), space.variables(base)
    images = list(variables)
    for position, row in zip(noise, matrices.rows_of(projection.curvature), strict=True):
        images[position] += (marker - 1) * sum(cell * variables[at] for at, cell in zip(noise, row, strict=True))
    degree = int(polynomial.total_degree())
    space.budget.multiply_out(len(polynomial) * comb(2 * len(noise) + degree, max(degree, 0)), degree)
    return space.powers(polynomial.compose(*images), space.variables(marker)[0])
