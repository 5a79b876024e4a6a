"""The normal, χ², t and F laws of linear and quadratic forms in standard normal noise z.

A quadratic Q is |Pz + μ|² for a projection P just where |∇Q|² = 4Q; its degrees of freedom are then E Q − Q(0), and its
noncentrality is Q(0). Two such forms are independent where ∇Q₁ · ∇Q₂ = 0. No matrix need be written out for this.
"""

from __future__ import annotations

from collections.abc import Sequence

from derivations.memo import record
from derivations.prove import entries, goals, moments, powers, signs, words
from derivations.prove.atoms import Exp, Value, fresh, is_random
from derivations.prove.ratio import ONE, TWO, ZERO, Ratio, lone, number, part, total
from derivations.prove.terms import ArrayName, NormalTerm
from derivations.prove.work import OutOfReach


@record
class ChiSquared:
    """`scale` times a χ² variable."""

    scale: Ratio
    degrees: Ratio
    noncentrality: Ratio


def _noise(*terms: NormalTerm) -> frozenset[ArrayName]:
    if (arrays := moments.normal_noise(*terms)) is None:
        raise OutOfReach("the noise is not normal")
    return arrays


def _gradient_product(left: Ratio, right: Ratio) -> Ratio:
    return moments.gradient_product(left, right, _noise(left, right))


def _degrees(ratio: Ratio) -> frozenset[int]:
    if (degrees := moments.degrees(ratio, _noise(ratio))) is None:
        raise OutOfReach("not a polynomial in the noise")
    return degrees


def _degree(ratio: Ratio) -> int:
    return max(_degrees(ratio), default=0)


def _chi_squared(goal: goals.ProofGoal, form: Ratio) -> ChiSquared:
    if _degree(form) != 2:
        raise OutOfReach("not a quadratic form")
    scale = goal.settled(_gradient_product(form, form) / (number(4) * form))
    if is_random(scale) or not signs.is_generic(scale):
        raise OutOfReach("the matrix of the form is no multiple of a projection")
    at_zero = moments.fixed_part(form)
    if 0 in _degrees(form - at_zero):
        raise OutOfReach("the constant term is hidden")
    return ChiSquared(scale, (moments.mean(form) - at_zero) / scale, at_zero / scale)


def _has_noncentrality(goal: goals.ProofGoal, form: ChiSquared, claimed: Sequence[Ratio]) -> bool:
    """Texts write λ for μ′μ or for μ′μ/2."""
    return any(goal.are_equal(form.noncentrality, factor * total(claimed)) for factor in (ONE, TWO))


def is_normal(goal: goals.ProofGoal, statistic: Value, mean: Value, covariance: Value) -> bool:
    rows, columns = words.shape_of(statistic)
    if columns != ONE:
        return False
    row = ONE if rows == ONE else lone(fresh(ONE, rows, statistic.free))
    return (
        _degree(powers.merge_powers(entries.entry(statistic, row, ONE))) <= 1
        and goal.are_equal(moments.mean_of(statistic), mean)
        and goal.are_equal(moments.covariance(statistic, statistic), covariance)
    )


def is_chi_squared(goal: goals.ProofGoal, statistic: Ratio, degrees: Ratio, *noncentrality: Ratio) -> bool:
    form = _chi_squared(goal, goal.settled(statistic))
    return (
        goal.are_equal(form.scale, ONE)
        and goal.are_equal(form.degrees, degrees)
        and _has_noncentrality(goal, form, noncentrality)
    )


def _fisher_numerator(goal: goals.ProofGoal, statistic: Ratio, above: Ratio, below: Ratio) -> ChiSquared | None:
    """The χ² above the line, if the statistic is F with these degrees of freedom."""
    statistic = goal.settled(statistic)
    top, bottom = part(statistic.numerator, is_random), part(statistic.denominator, is_random)
    first, second = _chi_squared(goal, top), _chi_squared(goal, bottom)
    checks = (
        (first.degrees, above),
        (second.degrees, below),
        (second.noncentrality, ZERO),
        (statistic * bottom / top * first.scale * above, second.scale * below),
    )
    if all(goal.are_equal(*pair) for pair in checks) and goal.is_zero(_gradient_product(top, bottom)):
        return first
    return None


def is_fisher(goal: goals.ProofGoal, statistic: Ratio, above: Ratio, below: Ratio, *noncentrality: Ratio) -> bool:
    numerator = _fisher_numerator(goal, statistic, above, below)
    return numerator is not None and _has_noncentrality(goal, numerator, noncentrality)


def is_student(goal: goals.ProofGoal, statistic: Ratio, degrees: Ratio, *shift: Ratio) -> bool:
    """T² is F(1, df), and T has the sign of a linear form, whose mean is δ standard deviations."""
    statistic = goal.settled(statistic)
    if _fisher_numerator(goal, statistic**2, ONE, degrees) is None:
        return False
    linear = part(statistic.numerator, lambda factor: is_random(factor) and not isinstance(factor.atom, Exp))
    linear /= part(linear, lambda factor: isinstance(factor.atom, signs.SIGNS))
    sign = goal.sign(statistic / linear)
    if _degree(linear) != 1 or is_random(sign) or is_random(goal.settled(statistic**2).numerator / linear**2):
        return False
    deviation = powers.power(_gradient_product(linear, linear), ONE / TWO)
    return goal.are_equal(sign * moments.mean(linear), total(shift) * deviation)
