"""Polynomials of degree at most two in the noise, as matrices, and the sign of a random scalar."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from flint import arb, fmpq_mat

from derivations.evaluate import matrices
from derivations.evaluate.forms import FUNCTIONS, NOISES, IndeterminateKind, Polynomial, PolynomialRing, RationalForm
from derivations.evaluate.numbers import NOUGHT, ONE_HALF, UNITY, Matrix, Scalar, compare_numbers
from derivations.evaluate.scalars import settle
from derivations.memo import cached_property, record


class ChiSquare(NamedTuple):
    scale: Scalar
    df: int
    noncentrality: Scalar  # the sum of the squared means


@record
class Quadratic:
    """u′Mu with M symmetric, where u is the noise followed by a 1."""

    matrix: Matrix

    @property
    def constant(self) -> Scalar:
        last = self.matrix.nrows() - 1
        return self.matrix[last, last]

    @property
    def gradient(self) -> list[Scalar]:
        """Where the noise is zero."""
        last = self.matrix.nrows() - 1
        return [2 * self.matrix[last, k] for k in range(last)]

    @property
    def curvature(self) -> Matrix:
        """The block of M that multiplies the noise on both sides."""
        return matrices.from_rows([row[:-1] for row in matrices.rows_of(self.matrix)[:-1]])

    def trace(self) -> Scalar:
        return sum([self.matrix[k, k] for k in range(self.matrix.nrows() - 1)], NOUGHT)

    def is_linear(self) -> bool:
        noise_only = _noise_only(self.matrix.nrows())
        return matrices.equal(noise_only * self.matrix * noise_only, NOUGHT)

    def is_central(self) -> bool:
        return not any(map(compare_numbers, [self.constant, *self.gradient]))

    def __matmul__(self, other: Quadratic) -> Quadratic:
        """The product through the noise alone. It is zero just where two forms in normal noise are independent."""
        return Quadratic(self.matrix * _noise_only(self.matrix.nrows()) * other.matrix)

    def __mul__(self, factor: Scalar) -> Quadratic:
        return Quadratic(matrices.multiply(factor, self.matrix))

    def __sub__(self, other: Quadratic) -> Quadratic:
        return Quadratic(matrices.subtract(self.matrix, other.matrix))

    def shifted(self, amount: Scalar) -> Quadratic:
        *cells, constant = matrices.entries(self.matrix)
        return Quadratic(matrices.matrix(*matrices.size_of(self.matrix), [*cells, constant + amount]))

    def is_independent_of(self, other: Quadratic) -> bool:
        return matrices.equal((self @ other).matrix, NOUGHT)

    @cached_property
    def chi_square(self) -> ChiSquare | None:
        """Its law under normal noise, if that is a multiple of a χ²: M must be idempotent but for the multiple."""
        if not compare_numbers(trace := self.trace()):
            return None
        square = self @ self
        scale = square.trace() / trace
        if not matrices.equal(square.matrix, (self * scale).matrix):
            return None
        return ChiSquare(scale, round(float(arb(trace / scale))), self.constant / scale)

    def sign(self) -> int | None:
        """1 or −1 if it is semidefinite, so that it almost surely has that sign."""
        sign = compare_numbers(matrices.trace(self.matrix))
        return sign if sign and (self.chi_square or (self * sign).rank() is not None) else None

    def rank(self) -> int | None:
        """That of M, if M is positive semidefinite."""
        signs = matrices.eigenvalue_signs(self.matrix * (1 / matrices.norm(self.matrix)))
        return None if -1 in signs else signs.count(1) - 1


@cache
def _noise_only(size: int) -> Matrix:
    return matrices.diagonal([UNITY] * (size - 1) + [NOUGHT])


def quadratics(space: PolynomialRing, polynomials: Sequence[Polynomial]) -> list[Quadratic] | None:
    """The polynomials over the same noise variables, if each is of degree at most two in them."""
    kinds = {at: space.atoms[at].kind for at in sorted(set().union(*map(space.variables, polynomials)))}
    if any(kind in FUNCTIONS for kind in kinds.values()):
        return None
    noise = [at for at, kind in kinds.items() if kind in NOISES]
    found = []
    for polynomial in polynomials:
        total = None
        for part, constants in space.gathered(polynomial, IndeterminateKind.CONSTANT):
            if part.total_degree() > 2:
                return None
            matrix = _symmetric(space, part, noise)
            matrix = matrix if constants.is_one() else matrices.multiply(space.number(constants), matrix)
            total = matrix if total is None else total + matrix
        found.append(Quadratic(total))
    return found


def _symmetric(space: PolynomialRing, polynomial: Polynomial, noise: list[int]) -> Matrix:
    """The matrix of a polynomial in the noise alone. Each row is half a derivative."""
    last = max(len(noise), 1)
    places: dict[int | None, int] = {None: last, **{at: place for place, at in enumerate(noise)}}
    matrix = fmpq_mat(last + 1, last + 1)
    if polynomial.total_degree() < 2:
        for at, coefficient in space.coefficients(polynomial).items():
            matrix[places[at], last] = coefficient
        return (matrix + matrix.transpose()) * ONE_HALF
    for row, position in enumerate(noise):
        for at, coefficient in space.coefficients(polynomial.derivative(position)).items():
            matrix[row, places[at]] = matrix[places[at], row] = coefficient
    matrix[last, last] = 2 * polynomial[(0,) * space.capacity]
    return matrix * ONE_HALF


def as_quadratics(space: PolynomialRing, scalars: Sequence[Scalar]) -> list[Quadratic] | None:
    forms = [space.lift(scalar) for scalar in scalars]
    tops = quadratics(space, [form.top for form in forms]) if all(space.is_fixed(f.bottom) for f in forms) else None
    return tops and [top * (1 / space.number(form.bottom)) for top, form in zip(tops, forms, strict=True)]


def sure_sign(scalar: Scalar) -> int | None:
    """The sign that a scalar almost surely has, or None if it is not seen to have one."""
    scalar = settle(scalar)
    if type(scalar) is not RationalForm:
        return compare_numbers(scalar)
    top = _sign_of_polynomial(scalar.space, scalar.top)
    bottom = top and _sign_of_polynomial(scalar.space, scalar.bottom)
    return top and bottom and top * bottom


def _sign_of_polynomial(space: PolynomialRing, polynomial: Polynomial) -> int | None:
    if space.is_fixed(polynomial):
        return compare_numbers(space.number(polynomial))
    return space.remember(_sign_by_factors, polynomial / abs(polynomial.leading_coefficient()))


def _sign_by_factors(space: PolynomialRing, polynomial: Polynomial) -> int | None:
    lead, factors = polynomial.factor_squarefree()
    sign = compare_numbers(lead)
    for factor, multiplicity in factors:
        if multiplicity % 2:
            if (factor_sign := space.remember(_sign_of_factor, factor)) is None:
                return None
            sign *= factor_sign
    return sign


def _sign_of_factor(space: PolynomialRing, factor: Polynomial) -> int | None:
    if space.is_fixed(factor):
        return compare_numbers(space.number(factor))
    if len(factor) == 1 and space.variables(factor) == space.variables(
        factor, IndeterminateKind.ROOT, IndeterminateKind.EXP
    ):
        return compare_numbers(factor.leading_coefficient())
    found = quadratics(space, [factor]) if factor.total_degree() > 1 else None
    return found[0].sign() if found else None
