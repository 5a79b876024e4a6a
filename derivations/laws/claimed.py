"""A law as a text states it, and its value on an instance."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.evaluate import matrices
from derivations.evaluate.errors import Undefined, Unevaluable
from derivations.evaluate.numbers import NOUGHT, UNITY, Value, compare_numbers, is_number
from derivations.evaluate.scalars import reciprocal, settle
from derivations.laws.exact import OUT_OF_REACH, ExactLaw, Family, Normal, Scaled, Unnamed
from derivations.memo import record
from derivations.tree import ONE, Expr

_DEGREES: dict[Family, int] = {"chi2": 1, "t": 1, "F": 2}


@record
class Law:
    """`scale` times the `power` (1 or 2) of a variable of the family.

    The parameters are, for normal: mean, covariance; chi2: df[, λ]; t: df[, δ]; F: df1, df2[, λ].
    """

    family: Family
    parameters: tuple[Expr, ...]
    scale: Expr = ONE
    power: int = 1

    def __post_init__(self) -> None:
        counts = (2,) if self.family == "normal" else (_DEGREES[self.family], _DEGREES[self.family] + 1)
        if len(self.parameters) not in counts or self.power not in (1, 2):
            raise ValueError(f"no {self.family} law has {len(self.parameters)} parameters and the power {self.power}")

    def readings(self, values: Sequence[Value]) -> tuple[ExactLaw, ExactLaw]:
        """The law for these values of its scale and parameters, under each convention for λ: μ′μ and μ′μ/2."""
        scale, *parameters = (matrices.entrywise(settle, value) for value in values)
        if not all(is_number(cell) for value in (scale, *parameters) for cell in matrices.entries(value)):
            raise Unevaluable("the parameters of its law depend on the data")
        if self.family == "normal":
            law = self._normal(scale, *parameters)
            return law, law
        count = _DEGREES[self.family]
        degrees, noncentrality = tuple(parameters[:count]), [*parameters, NOUGHT][count]
        if self.family == "t":
            law = self._student(scale, degrees, noncentrality)
            return law, law
        if self.power == 2:
            squared = Unnamed("the square of a χ² or F variable", central=not compare_numbers(noncentrality))
            return squared, squared
        return Scaled(self.family, degrees, noncentrality, scale), Scaled(
            self.family, degrees, 2 * noncentrality, scale
        )

    def _normal(self, scale: Value, mean: Value, covariance: Value) -> ExactLaw:
        if self.power == 1:
            return Normal(
                matrices.multiply(scale, mean), matrices.product(scale, covariance, matrices.transpose(scale))
            )
        if matrices.is_matrix(covariance):
            raise Unevaluable("it squares a random vector")
        return Scaled("chi2", (UNITY,), mean * mean * reciprocal(covariance), scale * covariance)

    def _student(self, scale: Value, degrees: tuple[Value, ...], shift: Value) -> ExactLaw:
        if self.power == 2:
            return Scaled("F", (UNITY, *degrees), shift * shift, scale)
        if not (sign := compare_numbers(scale)):
            raise Undefined("its law is multiplied by zero")
        return Scaled("t", degrees, sign * shift, sign * scale)


def differences(true: ExactLaw, claimed: ExactLaw) -> frozenset[str]:
    """Which of family, mean, covariance, degrees, noncentrality and scale differ."""
    if isinstance(true, Normal) and isinstance(claimed, Normal):
        pairs = [("mean", true.mean, claimed.mean), ("covariance", true.covariance, claimed.covariance)]
    elif isinstance(true, Scaled) and isinstance(claimed, Scaled) and true.family == claimed.family:
        pairs = [("degrees", a, b) for a, b in zip(true.degrees, claimed.degrees, strict=True)]
        pairs += [("noncentrality", true.noncentrality, claimed.noncentrality), ("scale", true.scale, claimed.scale)]
    elif isinstance(true, Unnamed) and isinstance(claimed, Unnamed):
        raise Unevaluable(OUT_OF_REACH)
    else:
        return frozenset(["family"])
    return frozenset(aspect for aspect, a, b in pairs if not matrices.equal(a, b))
