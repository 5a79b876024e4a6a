"""The law of a statistic on one instance, from its linear and quadratic forms in normal noise."""

from __future__ import annotations

from typing import Literal, TypeAlias

from flint import fmpq

from derivations.evaluate import matrices
from derivations.evaluate.errors import Undefined, Unevaluable
from derivations.evaluate.forms import IndeterminateKind, Polynomial, PolynomialRing, RationalForm
from derivations.evaluate.numbers import NOUGHT, ONE_HALF, UNITY, Scalar, Value, compare_numbers
from derivations.evaluate.quadratics import Quadratic, as_quadratics, quadratics, sure_sign
from derivations.evaluate.scalars import power, settle
from derivations.memo import record

Family: TypeAlias = Literal["normal", "chi2", "t", "F"]
OUT_OF_REACH = "its law does not follow from linear and quadratic forms in the errors"
NOT_RANDOM = "nothing in it is known to be random"


@record
class Normal:
    mean: Value
    covariance: Value

    @property
    def central(self) -> bool:
        return matrices.equal(self.mean, NOUGHT)


@record
class Scaled:
    """`scale` times a χ², t or F variable; that of a t is positive. Laws with other fields are other laws."""

    family: Family
    degrees: tuple[Scalar, ...]
    noncentrality: Scalar
    scale: Scalar

    @property
    def central(self) -> bool:
        return not compare_numbers(self.noncentrality)


@record
class Unnamed:
    """A law that is certainly none of the others."""

    description: str
    central: bool


ExactLaw: TypeAlias = Normal | Scaled | Unnamed


def noise_space(value: Value) -> PolynomialRing:
    """The space of a random value whose noise is all normal."""
    forms = [cell for cell in map(settle, matrices.entries(value)) if type(cell) is RationalForm]
    if not forms:
        raise Undefined(NOT_RANDOM)
    space = forms[0].space
    if any(atom.kind is IndeterminateKind.NOISE for form in forms for atom in space.atoms_within(form)):
        raise Unevaluable("the errors are not stated to be normal")
    return space


def law_of(value: Value) -> ExactLaw:
    space = noise_space(value)
    forms = as_quadratics(space, matrices.entries(value))
    if forms and matrices.size_of(value)[1] == 1 and all(form.is_linear() for form in forms):
        loadings = matrices.from_rows([form.gradient for form in forms])
        means = matrices.from_rows([[form.constant] for form in forms])
        return Normal(means, matrices.multiply(loadings, matrices.transpose(loadings)))
    if matrices.is_matrix(value):
        raise Unevaluable(OUT_OF_REACH)
    if forms:
        if law := forms[0].chi_square:
            return Scaled("chi2", (fmpq(law.df),), law.noncentrality, law.scale)
        return Unnamed("a quadratic form that is not a multiple of a χ²", forms[0].is_central())
    if parts := quadratics(space, [value.top, value.bottom]):
        return _quotient(*parts)
    return _studentised(value)


def _quotient(top: Quadratic, bottom: Quadratic) -> ExactLaw:
    top_sign, bottom_sign = top.sign(), bottom.sign()
    if not top_sign or not bottom_sign:
        raise Unevaluable(OUT_OF_REACH)
    central = top.is_central() and bottom.is_central()
    if not top.is_independent_of(bottom):
        # Where one form vanishes only with the other, the quotient keeps away from 0 or from infinity.
        top, bottom = top * top_sign, bottom * bottom_sign
        if (top - bottom * -UNITY).rank() not in (top.rank(), bottom.rank()):
            raise Unevaluable("its numerator and its denominator are not independent")
        return Unnamed("a ratio whose numerator and denominator are not independent", central)
    above, below = top.chi_square, bottom.chi_square
    if top.is_linear() and below:
        return Unnamed("a multiple of the reciprocal of a χ²", bottom.is_central())
    if not above or not below:
        return Unnamed(f"a ratio whose {'denominator' if above else 'numerator'} is not a multiple of a χ²", central)
    if compare_numbers(below.noncentrality):
        return Unnamed("a ratio whose denominator is a non-central χ²", False)
    scale = above.scale * above.df / (below.scale * below.df)
    return Scaled("F", (fmpq(above.df), fmpq(below.df)), above.noncentrality, scale)


def _studentised(statistic: RationalForm) -> ExactLaw:
    """A linear form over the root of a quadratic one, however that is written."""
    space, square = statistic.space, statistic * statistic
    root, form, squared = space.remember(_as_square, square.top, square.bottom)  # the same at both ends of an interval
    if not (sign := sure_sign(statistic * statistic.polynomial(root).reciprocal())):
        raise Unevaluable(OUT_OF_REACH)
    if not isinstance(squared, Scaled):
        return squared
    shift = form.constant * power(sum(slope * slope for slope in form.gradient), -ONE_HALF)
    return Scaled("t", squared.degrees[1:], sign * shift, power(squared.scale, ONE_HALF))


def _as_square(space: PolynomialRing, top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Quadratic, ExactLaw]:
    """Where `top` is a squared linear form: a multiple of that form, in two guises, and the law of the quotient."""
    parts = quadratics(space, [top, bottom])
    noise = space.variables(top, IndeterminateKind.NORMAL)
    if not parts or not noise or parts[0].rank() not in (1, None):
        raise Unevaluable(OUT_OF_REACH)
    root = top.derivative(noise[0])
    if not (forms := quadratics(space, [root])):
        raise Unevaluable(OUT_OF_REACH)
    return root, forms[0], _quotient(*parts)
