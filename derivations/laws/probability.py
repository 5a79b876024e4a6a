"""The probability of an inequality between random scalars, on one instance."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb

from derivations.evaluate import matrices
from derivations.evaluate.errors import Unevaluable
from derivations.evaluate.forms import IndeterminateKind, RationalForm
from derivations.evaluate.numbers import NOUGHT, ONE_HALF, UNITY, Scalar, compare_numbers
from derivations.evaluate.quadratics import Quadratic, as_quadratics, sure_sign
from derivations.evaluate.quantiles import chi2_cdf, f_cdf, noncentral_t_cdf, normal_cdf, t_cdf
from derivations.evaluate.scalars import power
from derivations.laws.exact import Scaled, law_of

_NO_PIVOT = "its probability does not follow from a normal, χ², t or F variable"
_CENTRAL: dict[str, Callable[..., Scalar]] = {"chi2": chi2_cdf, "t": t_cdf, "F": f_cdf}
_NONCENTRAL = {"chi2": "chndtr", "F": "ncfdtr"}
_SCIPY_ERROR = 1e-7


def between(lower: Scalar | None, target: Scalar, upper: Scalar | None) -> Scalar:
    """P(lower ≤ target ≤ upper), where at least one bound is given."""
    if lower is None or upper is None:
        return nonnegative(upper - target if lower is None else target - lower)
    width = sure_sign(upper - lower)
    if width is None:
        raise Unevaluable("its bounds may come in either order")
    return nonnegative(target - lower) + nonnegative(upper - target) - 1 if width > 0 else NOUGHT


def nonnegative(scalar: Scalar) -> Scalar:
    """P(scalar ≥ 0)."""
    if (sign := sure_sign(scalar)) is not None:
        return UNITY if sign >= 0 else NOUGHT
    if not (sign := sure_sign(scalar.polynomial(scalar.bottom))):
        raise Unevaluable(_NO_PIVOT)
    form: RationalForm = scalar.polynomial(scalar.top * sign)
    if roots := form.space.variables(form.top, IndeterminateKind.ROOT):
        return _with_root(form, roots[-1])
    if not (found := as_quadratics(form.space, [form])):
        raise Unevaluable(_NO_PIVOT)
    return _quadratic(found[0] * (1 / matrices.norm(found[0].matrix)))


def _with_root(form: RationalForm, root: int) -> Scalar:
    rest = form.polynomial(form.space.powers(form.top, root)[0])
    rooted = form - rest
    if not rest.top:
        return nonnegative(form.polynomial(form.space.powers(form.top, root)[1]))
    for margin, other in ((rooted, rest), (rest, rooted)):
        if sign := sure_sign(margin):
            if other_sign := sure_sign(other):
                return nonnegative(margin if other_sign == sign else (margin * margin - other * other) * sign)
            law = law_of(other * margin.reciprocal() * sign)
            if isinstance(law, Scaled) and law.family == "t":
                return 1 - cdf(law, -sign * UNITY)
    raise Unevaluable(_NO_PIVOT)


def _quadratic(form: Quadratic) -> Scalar:
    if form.is_linear():
        return normal_cdf(form.constant * power(sum(slope * slope for slope in form.gradient), -ONE_HALF))
    square = form @ form
    first, second, third, fourth = (part.trace() for part in (form, square, square @ form, square @ square))
    if not compare_numbers(second * second, first * third):
        # One eigenvalue: a multiple of a χ², once its square is completed.
        shift = square.constant * first / second - form.constant
        if law := form.shifted(shift).chi_square:
            below = cdf(
                Scaled("chi2", (UNITY * law.df,), law.noncentrality, abs(law.scale)), shift * compare_numbers(law.scale)
            )
            return 1 - below if law.scale > 0 else below
        raise Unevaluable(_NO_PIVOT)
    # Two eigenvalues, whose sum and product follow from the traces: a difference of multiples of χ² variables.
    determinant = second * second - first * third
    total, product = (second * third - first * fourth) / determinant, (third * third - second * fourth) / determinant
    if not product < 0:
        raise Unevaluable(_NO_PIVOT)
    gap = power(total * total - 4 * product, ONE_HALF)
    gain = (square - form * ((total - gap) / 2)) * (1 / gap)
    loss = gain - form
    above, below_law = gain.chi_square, loss.chi_square
    if above and below_law and gain.is_independent_of(loss):
        for top, bottom in ((above, below_law), (below_law, above)):
            if not compare_numbers(bottom.noncentrality):
                scale = top.scale * top.df / (bottom.scale * bottom.df)
                less = cdf(Scaled("F", (UNITY * top.df, UNITY * bottom.df), top.noncentrality, scale), UNITY)
                return 1 - less if top is above else less
    raise Unevaluable(_NO_PIVOT)


def cdf(law: Scaled, x: Scalar) -> Scalar:
    """Of a law whose scale is positive."""
    x = x / law.scale
    if law.central:
        return _CENTRAL[law.family](x, *law.degrees)
    if law.family == "t":
        return noncentral_t_cdf(x, law.degrees[0], law.noncentrality)
    if not x > 0:
        return NOUGHT
    from scipy import special

    parameters = (*law.degrees, law.noncentrality)
    arguments = (x, *parameters) if law.family == "chi2" else (*parameters, x)
    probability = float(getattr(special, _NONCENTRAL[law.family])(*map(float, arguments)))
    return arb(probability, _SCIPY_ERROR)
