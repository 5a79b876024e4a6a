"""Holds a statistic against the law that a text claims for it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from derivations.evaluate import Instance, Sampler, Status, Unevaluable, matrices, show_value
from derivations.evaluate.display import Row, show_data
from derivations.evaluate.errors import limited_depth
from derivations.evaluate.numbers import Value, precise
from derivations.evaluate.sampler import FOR_IDENTITIES
from derivations.evaluate.shrink import Shrinker
from derivations.laws.claimed import Law, differences
from derivations.laws.exact import ExactLaw, Family, Normal, Scaled, Unnamed, law_of
from derivations.laws.fitting import FittedQuantity, Fitter
from derivations.memo import cached_property, record
from derivations.shapes import common_shape
from derivations.tree import ONE, Expr, Op, apply

_INSTANCES_FOR_FITTING = 9
_LETTERS = {"chi2": "χ²", "t": "t", "F": "F"}


class NumericLaw(NamedTuple):
    """`scale` times a variable of the family: normal (mean, variance), chi2 (df, λ), t (df, δ) or F (df1, df2, λ)."""

    family: Family
    parameters: tuple[float, ...]
    scale: float


class _Trial(NamedTuple):
    true: ExactLaw
    claimed: ExactLaw
    faults: tuple[frozenset[str], ...]  # under each convention for noncentrality
    central: bool


@record
class LawComparison:
    """The verdict. Where it is DIFFER, the properties say how; they are worked out only when they are asked for."""

    sampler: Sampler
    statistic: Expr
    law: Law
    status: Status = Status.UNKNOWN
    reason: str = ""

    @property
    def exprs(self) -> tuple[Expr, ...]:
        return (self.statistic, self.law.scale, *self.law.parameters)

    def trial(self, instance: Instance) -> _Trial:
        def analysis(values: list[Value]) -> _Trial:
            true = instance.remember(self.statistic, lambda: law_of(values[0]))
            readings = self.law.readings(values[1:])
            return _Trial(true, readings[0], tuple(differences(true, reading) for reading in readings), true.central)

        return instance.analyse(self.exprs, analysis)

    def _each_trial(self, wanted: int) -> Iterator[tuple[Instance, _Trial]]:
        if self.status is not Status.UNKNOWN:
            with suppress(Unevaluable):
                yield from self.sampler.results(self.exprs, self.trial, wanted)

    @cached_property
    def _trials(self) -> list[tuple[Instance, _Trial]]:
        return list(self._each_trial(_INSTANCES_FOR_FITTING))

    @property
    def differences(self) -> frozenset[str]:
        """Which of family, mean, covariance, degrees, noncentrality and scale differ."""
        by_convention = zip(*(trial.faults for _, trial in self._trials), strict=True)
        return min((frozenset[str]().union(*faults) for faults in by_convention), key=len, default=frozenset())

    @property
    def only_degrees_differ(self) -> bool:
        return self.differences == {"degrees"}

    @property
    def central(self) -> bool:
        """Whether the true law is central; a normal one is if its mean is zero."""
        return all(trial.central for _, trial in self._each_trial(FOR_IDENTITIES))

    @cached_property
    def _smallest(self) -> Instance | None:
        failures = [(instance, trial) for instance, trial in self._trials if any(trial.faults)]
        if self.status is not Status.DIFFER:
            return None
        start, first = next((failure for failure in failures if all(failure[1].faults)), failures[0])

        def fails_alike(instance: Instance) -> bool:
            trial = self.trial(instance)
            degrees = trial.claimed.degrees if isinstance(trial.claimed, Scaled) else ()
            alike = (trial.faults, trial.central, type(trial.true)) == (first.faults, first.central, type(first.true))
            return alike and all(df > 0 for df in degrees)

        shrinker = Shrinker(start, fails_alike)
        shrinker.shrink_sizes()
        shrinker.shrink_numbers()
        return shrinker.best

    @property
    def data(self) -> tuple[Row, ...]:
        """Those of a small instance on which the laws differ."""
        return tuple(show_data(self._smallest)) if self._smallest else ()

    @property
    def true_law(self) -> NumericLaw | None:
        """On `data`; None for a vector, or a law with no name."""
        return _numeric(self.trial(self._smallest).true) if self._smallest else None

    @property
    def claimed_law(self) -> NumericLaw | None:
        return _numeric(self.trial(self._smallest).claimed) if self._smallest else None

    @cached_property
    def _fitter(self) -> Fitter:
        return Fitter(self.exprs, [instance for instance, _ in self._trials])

    @cached_property
    def _scaled(self) -> list[Scaled]:
        """The true laws, if all are of one family other than the normal."""
        laws = [trial.true for _, trial in self._trials if isinstance(trial.true, Scaled)]
        return laws if len(laws) == len(self._trials) and len({law.family for law in laws}) == 1 else []

    @cached_property
    def _degrees(self) -> list[FittedQuantity]:
        fits = [
            self._fitter.sum_of_sizes(values) for values in zip(*(law.degrees for law in self._scaled), strict=True)
        ]
        return [fit for fit in fits if fit] if all(fits) else []

    @property
    def true_degrees(self) -> tuple[Expr, ...]:
        """The true degrees of freedom as expressions; empty if there are none, or they fit no formula."""
        return tuple(df.expr for df in self._degrees)

    @cached_property
    def truth(self) -> str:
        """What the law really is: in symbols where they can be recovered, and otherwise in numbers, on `data`."""
        if not self._trials:
            return ""
        laws = [trial.true for _, trial in self._trials]
        if unnamed := [law for law in laws if isinstance(law, Unnamed)]:
            return unnamed[0].description
        with precise():
            normals = [law for law in laws if isinstance(law, Normal)]
            symbolic = self._normal_in_symbols(normals) if len(normals) == len(laws) else self._scaled_in_symbols()
            return symbolic or _in_numbers(self.trial(self._smallest).true if self._smallest else laws[0])

    def _normal_in_symbols(self, laws: Sequence[Normal]) -> str | None:
        if any(matrices.is_matrix(law.mean) for law in laws):
            aspects = [aspect for aspect in ("mean", "covariance") if aspect in self.differences]
            return f"normal, with another {' and '.join(aspects)}" if aspects else "normal"
        mean = self._fitter.product_of_powers([law.mean for law in laws])
        variance = self._fitter.product_of_powers([law.covariance for law in laws])
        return f"N({mean.times()}, {variance.times()})" if mean and variance else None

    def _scaled_in_symbols(self) -> str | None:
        if not self._degrees:
            return None
        family = self._scaled[0].family
        name = f"{_LETTERS[family]}({', '.join(df.text for df in self._degrees)})"
        claimed = [trial.claimed.degrees for _, trial in self._trials if isinstance(trial.claimed, Scaled)]
        sums = [*self._degrees, *filter(None, map(self._fitter.sum_of_sizes, zip(*claimed, strict=True)))]
        scale = self._fitter.product_of_powers([law.scale for law in self._scaled], sums)
        if scale:
            text = scale.times(name)
        elif family == "t" and (square := self._fitter.product_of_powers([law.scale**2 for law in self._scaled], sums)):
            text = f"√({square.times()})·{name}"
        else:
            return f"a multiple of {'a non-central ' * (not self.central)}{name}"
        if self.central:
            return text
        return f"a non-central {text}" if text == name else f"{text}, non-central"


def admit(sampler: Sampler, *exprs: Expr) -> None:
    """Check that the expressions have one shape, and no RANDOM symbol outside a moment."""
    with limited_depth():
        common_shape("compare", exprs)
        if any(sampler.facts[expr].discrete for expr in exprs):
            raise Unevaluable("it involves a random variable whose law is not given")


def check_law(sampler: Sampler, statistic: Expr, law: Law) -> LawComparison:
    """Whether the statistic has the law. Raises ShapeError where a parameter has the wrong shape."""
    pending = LawComparison(sampler, statistic, law)
    conventions = {0, 1}
    try:
        if law.family == "normal":
            mean, covariance = law.parameters
            admit(sampler, statistic, law.scale * mean)
            admit(sampler, apply(Op.COV, statistic, statistic), law.scale * covariance * law.scale.T)
        else:
            admit(sampler, ONE, *pending.exprs)
        for _, trial in sampler.results(pending.exprs, pending.trial):
            conventions = {convention for convention in conventions if not trial.faults[convention]}
            if not conventions:
                return LawComparison(sampler, statistic, law, Status.DIFFER)
    except Unevaluable as unevaluable:
        return LawComparison(sampler, statistic, law, Status.UNKNOWN, unevaluable.reason)
    return LawComparison(sampler, statistic, law, Status.AGREE)


def _numeric(law: ExactLaw) -> NumericLaw | None:
    if isinstance(law, Scaled):
        return NumericLaw(law.family, tuple(map(float, (*law.degrees, law.noncentrality))), float(law.scale))
    if isinstance(law, Normal) and not matrices.is_matrix(law.mean) and not matrices.is_matrix(law.covariance):
        return NumericLaw("normal", (float(law.mean), float(law.covariance)), 1.0)
    return None


def _in_numbers(law: ExactLaw) -> str:
    if isinstance(law, Unnamed):
        return law.description
    if isinstance(law, Normal):
        return f"N({show_value(law.mean)}, {show_value(law.covariance)}) on these data"
    scale = "" if matrices.equal(law.scale, 1) else f"{show_value(law.scale)} times "
    name = f"{_LETTERS[law.family]}({', '.join(map(show_value, law.degrees))})"
    return f"{scale}{'a non-central ' * (not law.central)}{name} on these data"
