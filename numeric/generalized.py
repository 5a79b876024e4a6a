"""Generalised linear models, by iteratively reweighted least squares in floats."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from numeric.anova import nested_fits
from numeric.arithmetic import FLOAT, Array, special
from numeric.display import RecordTable, coefficient_table, figure, printable, titled
from numeric.errors import DataError
from numeric.families import FAMILIES, LINKS
from numeric.fit import Fit
from numeric.formula.frame import Factor
from numeric.formula.syntax import show
from numeric.formula.terms import Term
from numeric.inference import Estimates, Robust
from numeric.linear import checked_weights
from numeric.solve.problem import LeastSquaresProblem
from numeric.specification import Specification, specify

_MOST_ITERATIONS = 100
_MOST_HALVINGS = 50
_SETTLED = 1e-13
# A linear predictor that moves by this fraction of itself, while the deviance stands, is on its way to infinity.
_DIVERGING = 1e-4


class DevianceRow(NamedTuple):
    term: str
    df: int
    deviance: float
    """What the term takes off the deviance: the likelihood-ratio statistic, but for the dispersion."""
    resid_df: int
    resid_deviance: float
    p: float


class MeanPrediction(NamedTuple):
    link: Array
    se_link: Array
    response: Array
    confidence: Array
    """For the mean response: the Wald interval on the link's scale, mapped back."""


def glm(
    formula: str, data: Any, *, family: str = "gaussian", link: str | None = None, weights: Any = None
) -> GeneralizedModel:
    """`family` is gaussian, binomial, poisson or gamma; `link` is the canonical one by default."""
    family = family.lower()
    if family not in FAMILIES:
        raise DataError(f"the families are {', '.join(FAMILIES)}, not {family!r}")
    links = FAMILIES[family].links
    if link not in (None, *links):
        raise DataError(f"the links of the {family} family are {', '.join(links)}, not {link!r}")
    model = GeneralizedModel(specify(formula, data, weights, FLOAT), family, link or links[0])
    if model.separated:
        warnings.warn(model.separation, RuntimeWarning, stacklevel=2)
    return model


class GeneralizedModel(Estimates):
    """`t` is Wald's z where the dispersion is known, and `conf_int` gives Wald's intervals."""

    def __init__(self, specification: Specification, family: str, link: str, columns: list[int] | None = None) -> None:
        self.specification, self.family, self.link = specification, family, link
        self.formula, self.dropped = str(specification.formula), specification.frame.dropped
        self._family, self._link = FAMILIES[family], LINKS[link]
        design, chosen = specification.design, slice(None) if columns is None else columns
        self.names: list[str] = np.array(design.names, dtype=object)[chosen].tolist()
        self.success: str | None = None
        """The label whose probability is modelled, where the response is a factor."""
        self.y = self._response()
        weights = specification.weights
        self.weights = np.ones_like(self.y) if weights is None else checked_weights(weights, self.y.shape)
        problem = LeastSquaresProblem(
            design.X[:, chosen], self.y, FLOAT, 0 if specification.formula.intercept else None
        )
        with np.errstate(all="ignore"):
            self.working, self.linear_predictor, drift = self._iterate(problem)
            self.fitted: Array = self._link.mean(self.linear_predictor)
            self.deviance = self._deviance(self.linear_predictor)
        self.diverging = [name for name, far in zip(self.names, drift > _DIVERGING, strict=True) if far]
        """The coefficients that have no finite estimate."""
        self.separated = bool(self.diverging)
        working = self.working
        self.n, self.rank, self.df_resid, self.kept = working.n, working.rank, working.df_resid, working.kept
        self.df_null = self.n - specification.formula.intercept
        self.dispersion = working.sigma2
        super().__init__(working.coef, working.cov, working.df_test, FLOAT)

    def __repr__(self) -> str:
        return titled(self.formula, self.summary(), self.dropped)

    def summary(self, estimates: Estimates | None = None) -> str:
        """`estimates` stand in for the model's own in the table of coefficients."""
        success = "" if self.success is None else f"; the mean is the probability of '{printable(self.success)}'"
        lines = [
            coefficient_table(self.names, estimates or self),
            "",
            f"Family {self.family}, link {self.link}, dispersion {figure(self.dispersion)}{success}",
            f"Deviance {figure(self.deviance)} on {self.df_resid} degrees of freedom (n = {self.n})",
            f"Null deviance {figure(self.null_deviance)} on {self.df_null}",
            f"Log-likelihood {figure(self.log_lik)}, AIC {figure(self.aic)}, BIC {figure(self.bic)}",
        ]
        return "\n".join(lines + [self.separation] * self.separated)

    @property
    def separation(self) -> str:
        """What to tell a user whose data separate."""
        return (
            "Separation: some responses are predicted perfectly, so these estimates are in truth infinite, "
            f"and their errors and tests mean nothing: {printable(', '.join(self.diverging))}"
        )

    @cached_property
    def null_deviance(self) -> float:
        if self.specification.formula.intercept:
            return self.restricted([]).deviance
        with np.errstate(all="ignore"):
            return self._deviance(np.zeros_like(self.y) + self.specification.design.offset)

    @property
    @np.errstate(divide="ignore", invalid="ignore")  # a perfect fit has no finite likelihood
    def log_lik(self) -> float:
        used = self.weights > 0
        return float(self._family.log_lik(self.y[used], self.fitted[used], self.weights[used], self.deviance).sum())

    @property
    def aic(self) -> float:
        return self.extract_aic()

    @property
    def bic(self) -> float:
        return self.extract_aic(math.log(self.n))

    def extract_aic(self, penalty: float = 2) -> float:
        return float(-2 * self.log_lik + penalty * (self.rank + (self._family.dispersion is None)))

    @property
    def pearson_residuals(self) -> Array:
        return np.asarray((self.y - self.fitted) * np.sqrt(self.weights / self._family.variance(self.fitted)))

    @property
    def deviance_residuals(self) -> Array:
        shares = np.maximum(self.weights * self._family.deviance(self.y, self.fitted), 0)
        return np.asarray(np.sign(self.y - self.fitted) * np.sqrt(shares))

    @property
    def pearson_chi2(self) -> float:
        return float(self.pearson_residuals @ self.pearson_residuals)

    @property
    def leverage(self) -> Array:
        return self.working.leverage

    @property
    def cooks_distance(self) -> Array:
        return self.working.cooks_distance

    @property
    def standardized_residuals(self) -> Array:
        """Of the deviance, as R's `rstandard`."""
        with np.errstate(all="ignore"):
            scaled = self.deviance_residuals / np.sqrt(self.dispersion * (1 - self.leverage))
        return np.where(np.isfinite(self.cooks_distance), scaled, np.nan)

    def robust(self, kind: Robust = "HC3") -> Estimates:
        """The coefficients with a sandwich covariance, which does not rest on the family's variance."""
        if not self.df_resid:
            raise DataError("a robust covariance needs more rows than coefficients")
        return self.working.robust(kind)

    def predict(self, new: Any, level: float = 0.95) -> MeanPrediction:
        design = self.specification.design.at(new, FLOAT)
        return self.predict_rows(design.X, design.offset, level)

    @np.errstate(over="ignore")  # an interval of separated data has no end
    def predict_rows(self, X: Array, offset: Array | int = 0, level: float = 0.95) -> MeanPrediction:
        """At rows of the design."""
        linear = self.working.predict(X, level)
        linear = replace(linear, fit=linear.fit + offset)
        mean = self._link.mean
        return MeanPrediction(linear.fit, linear.se, mean(linear.fit), np.sort(mean(linear.confidence)))

    def anova(self, type: Literal[1, 2] = 1) -> RecordTable[DevianceRow]:
        """The analysis of deviance, with χ² tests."""
        rows = []
        for label, small, large in nested_fits(self.specification.formula, type, self.restricted):
            if df := large.rank - small.rank:
                gain = max(small.deviance - large.deviance, 0.0)
                p = float(special().chdtrc(df, gain / self.dispersion))
                rows.append(DevianceRow(label, df, gain, large.df_resid, large.deviance, p))
        return RecordTable(rows)

    def restricted(self, terms: Iterable[Term]) -> GeneralizedModel:
        """The fit on the columns of these terms alone."""
        return GeneralizedModel(self.specification, self.family, self.link, self.specification.columns_of(terms))

    def refit(self, specification: Specification) -> GeneralizedModel:
        return GeneralizedModel(specification, self.family, self.link)

    def _response(self) -> Array:
        """A binomial response may be a factor, whose first level is failure."""
        node, variables = self.specification.formula.response, self.specification.variables
        value = variables.value(node)
        if self.family == "binomial" and isinstance(value, Factor):
            if len(levels := value.used_levels()) != 2:
                raise DataError(f"a binomial response has two labels, but {show(node)} has {len(levels)}")
            self.success = levels[1]
            return FLOAT.array(value.with_levels(levels).codes)
        y = variables.numbers(node)
        if not (admitted := self._family.admits(y)).all():
            found = f"{show(node)} is {y[admitted.argmin()]:g} in row {variables.frame.rows[admitted.argmin()] + 1}"
            raise DataError(f"a {self.family} response must be {self._family.responses}, but {found}")
        return y

    def _deviance(self, eta: Array) -> float:
        return float(self.weights @ self._family.deviance(self.y, self._link.mean(eta)))

    def _iterate(self, problem: LeastSquaresProblem) -> tuple[Fit, Array, Array]:
        """The last weighted fit, the linear predictor, and each column's share in its drift to infinity."""
        eta, deviance, last_move = self._link.of_mean(self._family.start(self.y, self.weights)), math.inf, math.inf
        coef = np.zeros(problem.X.shape[1])
        for _ in range(_MOST_ITERATIONS):
            working = self._working_fit(problem, eta)
            step, coef = working.coef - coef, working.coef
            proposed = working.fitted + self.specification.design.offset
            move = abs(proposed - eta).max() / max(abs(proposed).max(), abs(eta).max(), 1e-300)
            # Until one whole step is taken, the linear predictor is not of the model, and its deviance is no bar.
            previous, (eta, deviance) = deviance, self._admissible_step(eta, proposed, deviance)
            if previous == math.inf and eta is not proposed:
                deviance = math.inf
            is_flat = abs(previous - deviance) <= _SETTLED * (abs(deviance) + 0.1 * (self._family.dispersion or 0))
            gets_no_nearer = move >= last_move or move > _DIVERGING
            if move <= _SETTLED or (is_flat and gets_no_nearer):
                if move <= _DIVERGING or abs(eta).max() <= _DIVERGING:
                    return working, eta, np.zeros_like(coef)
                drift = np.nan_to_num(abs(step)) * abs(problem.X).max(axis=0)
                return working, eta, drift / drift.max()
            last_move = move
        raise self._failure(f"the fit does not converge with the {self.link} link in {_MOST_ITERATIONS} iterations")

    def _failure(self, what: str) -> DataError:
        # These two keep every mean within its range.
        safe = "logit" if self.family == "binomial" else "log"
        if self.link != safe and self.family != "gaussian":
            return DataError(f"{what}; try the {safe} link")
        return DataError(f"{what}; an estimate may be infinite, as when the data separate, so try fewer terms")

    def _working_fit(self, problem: LeastSquaresProblem, eta: Array) -> Fit:
        mu, slope = self._link.mean(eta), self._link.slope(eta)
        response = eta - self.specification.design.offset + (self.y - mu) / slope
        weights = self.weights * slope**2 / self._family.variance(mu)
        return Fit(problem._replace(y=response, weights=weights), known_sigma2=self._family.dispersion)

    def _admissible_step(self, eta: Array, proposed: Array, deviance: float) -> tuple[Array, float]:
        """Halve a step that leaves the range of the mean, or overshoots."""
        for _ in range(_MOST_HALVINGS):
            reached = self._deviance(proposed)
            if math.isfinite(reached) and reached <= deviance * (1 + 1e-8) + 1e-8:
                return proposed, reached
            proposed = (proposed + eta) / 2
        raise self._failure(f"the {self.link} link gives means outside the range of the {self.family} family")
