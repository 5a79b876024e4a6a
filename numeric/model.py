"""Linear models given by a formula."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any, Literal

import numpy as np

from numeric.anova import AnovaRow, Inflation, anova, variance_inflation
from numeric.arithmetic import EXACT, FLOAT, Array, Exact, Precision, arithmetic_for, each
from numeric.display import RecordTable, summary, titled
from numeric.errors import DataError
from numeric.fit import Fit
from numeric.formula.frame import Factor
from numeric.formula.terms import Term
from numeric.formula.variables import IRRATIONAL_DIGITS
from numeric.inference import Prediction
from numeric.linear import pose
from numeric.solve.problem import LeastSquaresProblem
from numeric.specification import Specification, specify

MOST_DECIMAL_CELLS = 100_000
"""Up to this size of design, raised precision goes back to the data's decimals; past it, to their floats."""


def lm(formula: str, data: Any, *, weights: Any = None, covariance: Any = None, precision: Precision = None) -> Model:
    """Fit one of R's formulas, such as "log(y) ~ x * g + I(x^2)", to a mapping of columns or a data frame.

    Rows with a missing value are dropped. `weights` is a column or an expression such as "1/x".
    The other options are those of `ols`.
    """
    specification = specify(formula, data, weights, FLOAT)
    columns = [column for column in specification.frame.columns.values() if not isinstance(column, Factor)]
    return Model(replace(specification, arithmetic=arithmetic_for(precision, *columns, covariance)), covariance)


class Model(Fit):
    """A fit that knows its terms, and so has an analysis of variance and predicts from named columns."""

    def __init__(self, specification: Specification, covariance: Any = None) -> None:
        self.specification = specification
        self.formula = str(specification.formula)
        self.dropped = specification.frame.dropped
        self._covariance = covariance
        super().__init__(_problem(specification, covariance), specification.design.names)

    def __repr__(self) -> str:
        return titled(self.formula, summary(self), self.dropped)

    @property
    def fitted(self) -> Array:
        return super().fitted + self.specification.design.offset

    def predict(self, new: Any, level: float = 0.95, weights: Any = 1) -> Prediction:
        """The response at new data, given as columns."""
        design = self.specification.design.at(new, self.arithmetic)
        prediction = super().predict(design.X, level, weights)
        return replace(prediction, fit=prediction.fit + design.offset)

    def anova(self, type: Literal[1, 2] = 1) -> RecordTable[AnovaRow]:
        """Each term after those before it (type 1), or after all that do not contain it (type 2)."""
        return anova(self, type)

    def vif(self) -> RecordTable[Inflation]:
        return variance_inflation(self)

    def restricted(self, terms: Iterable[Term]) -> Fit:
        """The fit on the columns of these terms alone."""
        return Fit(self.problem.with_columns(self.specification.columns_of(terms)))

    def refit(self, specification: Specification) -> Model:
        return Model(specification, self._covariance)


def _problem(specification: Specification, covariance: Any) -> LeastSquaresProblem:
    design, arithmetic, frame = specification.design, specification.arithmetic, specification.frame
    y = _response(specification)
    if covariance is not None and frame.dropped:
        covariance = np.asarray(covariance)
        if covariance.shape != (len(y) + frame.dropped,) * 2:
            raise DataError(f"the covariance has shape {covariance.shape}, but there are {len(y) + frame.dropped} rows")
        covariance = covariance[np.ix_(frame.rows, frame.rows)]
    if arithmetic is EXACT and (design.irrational or specification.variables.irrational):
        arithmetic = Exact(resolution=Fraction(1, 10**IRRATIONAL_DIGITS))
    problem = pose(design.X, y, arithmetic, specification.weights, covariance)
    problem = problem._replace(constant=0 if specification.formula.intercept else None)
    if arithmetic is not FLOAT or design.X.size > MOST_DECIMAL_CELLS or not specification.from_decimals:
        return problem

    @cache
    def rounding() -> Array:
        exact = replace(specification, arithmetic=EXACT)
        rounded = each(Fraction, problem.augmented())
        return FLOAT.array(np.column_stack([exact.design.X, _response(exact)]) - rounded)

    return problem._replace(rounding=rounding)


def _response(specification: Specification) -> Array:
    return specification.variables.numbers(specification.formula.response) - specification.design.offset
