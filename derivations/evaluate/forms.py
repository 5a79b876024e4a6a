"""Random scalars, held exactly as quotients of polynomials in the noise.

Whatever is not rational in the noise (a root, an exponential, an irrational constant) is one more variable, an atom.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from enum import Enum, auto
from itertools import compress
from math import prod
from typing import Any, NamedTuple, TypeAlias, TypeVar

from flint import arb, fmpq, fmpq_mpoly_ctx

from derivations.evaluate.budget import Budget
from derivations.evaluate.errors import Undefined, Unevaluable
from derivations.evaluate.numbers import (
    DIVIDES_BY_ZERO,
    MAX_BITS,
    NOUGHT,
    TOO_LARGE,
    Scalar,
    compare_numbers,
    is_number,
    whole_power,
)

T = TypeVar("T")
Polynomial: TypeAlias = Any
_GCD_COST = 40  # in products of terms, for each term


class IndeterminateKind(Enum):
    NORMAL = auto()
    NOISE = auto()
    CONSTANT = auto()
    ROOT = auto()
    EXP = auto()
    LOG = auto()

    __hash__ = object.__hash__  # that of Enum is slow


NOISES = (IndeterminateKind.NORMAL, IndeterminateKind.NOISE)
FUNCTIONS = (IndeterminateKind.ROOT, IndeterminateKind.EXP, IndeterminateKind.LOG)


_NO_ROOTS: frozenset[int] = frozenset()


class Indeterminate(NamedTuple):
    kind: IndeterminateKind
    argument: Any  # the ball of a constant, or the form under a function


class SpaceFull(Unevaluable):
    """A space has no variable left for another atom."""


class PolynomialRing:
    """The polynomial ring of one instance, and what each of its variables stands for."""

    def __init__(self, capacity: int, budget: Budget) -> None:
        self.ring: Any = fmpq_mpoly_ctx.get(("z", capacity), "deglex")  # in which the total degree costs nothing
        self.capacity, self.budget = capacity, budget
        self.one = self.ring.constant(1)
        self.atoms: list[Indeterminate] = []
        self._forms: dict[Hashable, RationalForm] = {}
        self._kinds: set[IndeterminateKind] = set()
        self._findings: dict[Hashable, Any] = {}

    def atom(self, kind: IndeterminateKind, key: Hashable, argument: Any = None) -> RationalForm:
        if (form := self._forms.get((kind, key))) is None:
            position = len(self.atoms)
            if position == self.capacity:
                raise SpaceFull("it involves too many random terms")
            self.atoms.append(Indeterminate(kind, argument))
            self._kinds.add(kind)
            roots = frozenset([position] if kind is IndeterminateKind.ROOT else [])
            form = self._forms[kind, key] = RationalForm(self, self.ring.gen(position), self.one, roots)
        return form

    def lift(self, value: Scalar) -> RationalForm:
        if isinstance(value, RationalForm):
            return value
        if type(value) is arb:
            if value < 0:
                return -self.lift(-value)
            return self.atom(IndeterminateKind.CONSTANT, (value.mid().man_exp(), value.rad().man_exp()), value)
        return RationalForm(self, self.one * value, self.one)

    def variables(self, polynomial: Polynomial, *kinds: IndeterminateKind) -> list[int]:
        """The atoms that occur, of these kinds or else of any."""
        if polynomial.is_constant() or (kinds and self._kinds.isdisjoint(kinds)):
            return []
        occurring = compress(range(len(self.atoms)), polynomial.degrees())
        if not kinds or self._kinds.issubset(kinds):
            return list(occurring)
        return [position for position in occurring if self.atoms[position].kind in kinds]

    def remember(self, find: Callable[..., T], *polynomials: Polynomial) -> T:
        """What `find(self, *polynomials)` gives."""
        key = find, *map(str, polynomials)
        if key not in self._findings:
            self._findings[key] = find(self, *polynomials)
        found: T = self._findings[key]
        return found

    def coefficients(self, linear: Polynomial) -> dict[int | None, fmpq]:
        """Those of a polynomial of degree at most one, by atom, with the constant under None."""
        return dict(zip([*self.variables(linear), None], linear.coeffs(), strict=False))

    def atoms_within(self, form: RationalForm) -> Iterator[Indeterminate]:
        """Those of the form, and those under its functions."""
        for position in {*self.variables(form.top), *self.variables(form.bottom)}:
            yield (atom := self.atoms[position])
            if isinstance(atom.argument, RationalForm):
                yield from self.atoms_within(atom.argument)

    def is_fixed(self, polynomial: Polynomial) -> bool:
        if polynomial.is_constant():
            return True
        return IndeterminateKind.CONSTANT in self._kinds and not self.variables(polynomial, *NOISES, *FUNCTIONS)

    def number(self, polynomial: Polynomial) -> Scalar:
        """The value of a polynomial that is fixed."""
        if polynomial.is_constant():
            return polynomial.leading_coefficient() if polynomial else NOUGHT
        constants, total = self.variables(polynomial), NOUGHT
        for exponents, term in polynomial.terms():
            for position in constants:
                if exponents[position]:
                    term *= whole_power(self.atoms[position].argument, int(exponents[position]))
            total += term
        return total

    def times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if right.is_one():
            return left
        self.budget.multiply_out(len(left) * len(right), left.total_degree() + right.total_degree())
        if left and left.leading_coefficient().height_bits() > MAX_BITS:
            raise Unevaluable(TOO_LARGE)
        return left * right

    def cancel(self, top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
        if bottom.is_one():
            return top, bottom
        self.budget.multiply_out(_GCD_COST * (len(top) + len(bottom)), 0)
        common = top.gcd(bottom)
        return top / common, bottom / common

    def powers(self, polynomial: Polynomial, position: int) -> list[Polynomial]:
        """The coefficient of each power of one variable, from the power 0."""
        variable, coefficients = self.ring.gen(position), []
        while polynomial:
            polynomial, remainder = divmod(polynomial, variable)
            coefficients.append(remainder)
        return coefficients

    def gathered(self, polynomial: Polynomial, *kinds: IndeterminateKind) -> Iterator[tuple[Polynomial, Polynomial]]:
        """The polynomial as a sum of terms, each a polynomial in the other atoms times a product of these kinds."""
        if not (positions := self.variables(polynomial, *kinds)):
            yield polynomial, self.one
            return
        for degree, coefficient in enumerate(self.powers(polynomial, positions[0])):
            if coefficient:
                for rest, atoms in self.gathered(coefficient, *kinds) if positions[1:] else [(coefficient, self.one)]:
                    yield rest, atoms * self.ring.gen(positions[0]) ** degree if degree else atoms


class RationalForm:
    """`top / bottom` in lowest terms, with no root squared and a bottom whose leading coefficient is 1."""

    __slots__ = ("bottom", "roots", "space", "top")

    def __init__(
        self, space: PolynomialRing, top: Polynomial, bottom: Polynomial, roots: frozenset[int] = _NO_ROOTS
    ) -> None:
        self.space, self.top, self.bottom = space, top, bottom
        self.roots = roots  # every root atom that may occur

    def __add__(self, other: Scalar) -> RationalForm:
        if type(other) is fmpq or type(other) is int:
            return RationalForm(self.space, self.top + self.bottom * other, self.bottom, self.roots)
        if type(other) is not RationalForm and not is_number(other):
            return NotImplemented
        other = self.space.lift(other)
        if self.bottom.is_one() and other.bottom.is_one():
            return RationalForm(self.space, self.top + other.top, self.bottom, self.roots | other.roots)
        if self.bottom == other.bottom:
            return self._quotient(self.top + other.top, self.bottom, other)
        top = self.space.times(self.top, other.bottom) + self.space.times(other.top, self.bottom)
        return self._quotient(top, self.space.times(self.bottom, other.bottom), other)

    def __mul__(self, other: Scalar) -> RationalForm:
        if type(other) is fmpq or type(other) is int:
            return RationalForm(self.space, self.top * other, self.bottom if other else self.space.one, self.roots)
        if type(other) is not RationalForm and not is_number(other):
            return NotImplemented
        other = self.space.lift(other)
        top, bottom, other_top, other_bottom = self.top, self.bottom, other.top, other.bottom
        if other is not self and not (bottom.is_one() and other_bottom.is_one()):
            top, other_bottom = self.space.cancel(top, other_bottom)
            other_top, bottom = self.space.cancel(other_top, bottom)
        top, bottom = self.space.times(top, other_top), self.space.times(bottom, other_bottom)
        return RationalForm(self.space, top, bottom, self.roots | other.roots)._without_squared_roots()

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> RationalForm:
        return self * -1

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def reciprocal(self) -> RationalForm:
        if not self.top:
            raise Undefined(DIVIDES_BY_ZERO)
        lead = self.top.leading_coefficient()
        return RationalForm(self.space, self.bottom / lead, self.top / lead, self.roots)

    def under(self, kind: IndeterminateKind) -> RationalForm:
        """The root, exponential or logarithm of this form, as an atom."""
        return self.space.atom(kind, (str(self.top), str(self.bottom)), self)

    def normalised(self) -> tuple[Scalar, RationalForm]:
        """A positive number and a form whose product is this one. Its positive multiples all give the same form."""
        size = (
            self.polynomial(self._fixed_factor(self.top))
            * self.polynomial(self._fixed_factor(self.bottom)).reciprocal()
        )
        size *= (self * size.reciprocal()).top.leading_coefficient()
        if not (sign := compare_numbers(size.settled())):
            raise Undefined("it takes the root of zero")
        return size.settled() * sign, self * size.reciprocal() * sign

    def _fixed_factor(self, part: Polynomial) -> Polynomial:
        factors = part.factor_squarefree()[1] if self.space.variables(part, IndeterminateKind.CONSTANT) else []
        return prod((factor**times for factor, times in factors if self.space.is_fixed(factor)), start=self.space.one)

    def exponential_parts(self) -> tuple[Scalar, RationalForm]:
        """The factor and the exponent, when this is written as factor·exp(exponent) with all exponentials gathered."""
        factor, exponent = self, self.space.lift(NOUGHT)
        for part, side in ((self.top, 1), (self.bottom, -1)):
            for position in self.space.variables(part, IndeterminateKind.EXP):
                degree = int(part.degrees()[position])
                exponent += self.space.atoms[position].argument * (side * degree)
                atom = self.polynomial(self.space.ring.gen(position) ** degree)
                factor *= atom.reciprocal() if side > 0 else atom
        return factor.settled(), exponent

    def settled(self) -> Scalar:
        """The plain number that this form is, if the noise has cancelled; otherwise the form."""
        if self.space.is_fixed(self.bottom) and self.space.is_fixed(self.top):
            return self.space.number(self.top) / self.space.number(self.bottom)
        return self

    def _quotient(self, top: Polynomial, bottom: Polynomial, other: RationalForm) -> RationalForm:
        return RationalForm(
            self.space, *self.space.cancel(top, bottom), self.roots | other.roots
        )._without_squared_roots()

    def _without_squared_roots(self) -> RationalForm:
        for position in sorted(self.roots, reverse=True) if self.roots else ():
            square, radicand = self.space.ring.gen(position) ** 2, self.space.atoms[position].argument
            halves = [divmod(part, square) for part in (self.top, self.bottom)]
            if any(quotient for quotient, _ in halves):
                top, bottom = (self.polynomial(high) * radicand + self.polynomial(low) for high, low in halves)
                reduced: RationalForm = top * bottom.reciprocal()
                return reduced
        return self

    def polynomial(self, part: Polynomial) -> RationalForm:
        """A polynomial in the atoms of this form, as a form."""
        return RationalForm(self.space, part, self.space.one, self.roots)


def combination(weights: list[Scalar], scalars: list[Scalar]) -> RationalForm | None:
    """The weighted sum, without a form for each step; None unless it is of polynomials, with rational weights."""
    total, last, roots = NOUGHT, None, _NO_ROOTS
    for weight, scalar in zip(weights, scalars, strict=True):
        if type(weight) is not fmpq or type(scalar) is not RationalForm or not scalar.bottom.is_one():
            return None
        if weight:
            total, last, roots = scalar.top * weight + total, scalar, roots | scalar.roots
    return last and RationalForm(last.space, total, last.bottom, roots)
