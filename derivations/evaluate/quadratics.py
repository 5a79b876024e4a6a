"""Polynomials of degree at most two in the noise, as matrices, and the sign of a random scalar."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import arb, fmpq_mat

from derivations.evaluate import matrices
from derivations.evaluate.forms import Form, Kind, Polynomial, Space
from derivations.evaluate.numbers import NOUGHT, UNITY, Matrix, Scalar, compare_numbers, whole_power
from derivations.evaluate.scalars import settle

FUNCTIONS = (Kind.ROOT, Kind.EXP, Kind.LOG)


class ChiSquare(NamedTuple):
    scale: Scalar
    df: int
    noncentrality: Scalar  # the sum of the squared means


@dataclass(frozen=True)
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
        return sum(self.matrix[k, k] for k in range(self.matrix.nrows() - 1))

    def is_linear(self) -> bool:
        return matrices.equal(self.curvature, NOUGHT)

    def is_central(self) -> bool:
        return not any(map(compare_numbers, [self.constant, *self.gradient]))

    def __matmul__(self, other: Quadratic) -> Quadratic:
        """The product through the noise alone. It is zero just where two forms in normal noise are independent."""
        noise_only = fmpq_mat(*matrices.size_of(self.matrix))
        for k in range(self.matrix.nrows() - 1):
            noise_only[k, k] = UNITY
        return Quadratic(matrices.product(self.matrix, noise_only, other.matrix))

    def __mul__(self, factor: Scalar) -> Quadratic:
        return Quadratic(matrices.multiply(factor, self.matrix))

    def __sub__(self, other: Quadratic) -> Quadratic:
        return Quadratic(matrices.subtract(self.matrix, other.matrix))

    def shifted(self, amount: Scalar) -> Quadratic:
        *cells, constant = matrices.entries(self.matrix)
        return Quadratic(matrices.matrix(*matrices.size_of(self.matrix), [*cells, constant + amount]))

    def is_independent_of(self, other: Quadratic) -> bool:
        return matrices.equal((self @ other).matrix, NOUGHT)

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
        return sign if sign and (self.chi_square() or (self * sign).rank() is not None) else None

    def rank(self) -> int | None:
        """That of M, if M is positive semidefinite."""
        signs = matrices.eigenvalue_signs(self.matrix * (1 / matrices.norm(self.matrix)))
        return None if -1 in signs else signs.count(1) - 1


def quadratics(space: Space, polynomials: Sequence[Polynomial]) -> list[Quadratic] | None:
    """The polynomials over the same noise variables, if each is of degree at most two in them."""
    if any(space.variables(polynomial, *FUNCTIONS) for polynomial in polynomials):
        return None
    noise = sorted({at for polynomial in polynomials for at in space.variables(polynomial, Kind.NORMAL, Kind.NOISE)})
    places = {position: place for place, position in enumerate(noise)}
    last = max(len(noise), 1)
    found = []
    for polynomial in polynomials:
        rows = [[NOUGHT] * (last + 1) for _ in range(last + 1)]
        used = space.variables(polynomial)
        for exponents, term in polynomial.terms():
            factors = []
            for position in filter(exponents.__getitem__, used):
                if position in places:
                    factors += [places[position]] * int(exponents[position])
                else:
                    term *= whole_power(space.atoms[position].argument, int(exponents[position]))
            if len(factors) > 2:
                return None
            i, j = [*factors, last, last][:2]
            rows[i][j] = rows[j][i] = rows[i][j] + (term if i == j else term / 2)
        found.append(Quadratic(matrices.from_rows(rows)))
    return found


def as_quadratics(space: Space, scalars: Sequence[Scalar]) -> list[Quadratic] | None:
    forms = [space.lift(scalar) for scalar in scalars]
    tops = quadratics(space, [form.top for form in forms]) if all(space.is_fixed(f.bottom) for f in forms) else None
    return tops and [top * (1 / space.number(form.bottom)) for top, form in zip(tops, forms, strict=True)]


def sure_sign(scalar: Scalar) -> int | None:
    """The sign that a scalar almost surely has, or None if it is not seen to have one."""
    scalar = settle(scalar)
    if type(scalar) is not Form:
        return compare_numbers(scalar)
    space, sign = scalar.space, 1
    for part in (scalar.top, scalar.bottom):
        lead, factors = part.factor_squarefree()
        sign *= compare_numbers(lead)
        for factor, multiplicity in factors:
            if multiplicity % 2:
                if (factor_sign := _sign_of_factor(space, factor)) is None:
                    return None
                sign *= factor_sign
    return sign


def _sign_of_factor(space: Space, factor: Polynomial) -> int | None:
    if space.is_fixed(factor):
        return compare_numbers(space.number(factor))
    if len(factor) == 1 and space.variables(factor) == space.variables(factor, Kind.ROOT, Kind.EXP):
        return compare_numbers(factor.leading_coefficient())
    found = quadratics(space, [factor])
    return found[0].sign() if found else None
