"""Regression on numbers: closed forms and matrix forms, in floats, exact rationals or many digits."""

from numeric.anova import compare
from numeric.closed import Line, simple
from numeric.errors import DataError
from numeric.fit import Fit
from numeric.formula.frame import Factor
from numeric.generalized import GeneralizedModel, glm
from numeric.inference import rmse
from numeric.linear import ols
from numeric.model import Model, lm
from numeric.normality import shapiro
from numeric.selection import step

__all__ = [
    "DataError",
    "Factor",
    "Fit",
    "GeneralizedModel",
    "Line",
    "Model",
    "compare",
    "glm",
    "lm",
    "ols",
    "rmse",
    "shapiro",
    "simple",
    "step",
]
