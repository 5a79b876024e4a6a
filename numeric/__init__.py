"""Regression on numbers: closed forms and matrix forms, in floats, exact rationals or many digits."""

from numeric.anova import compare
from numeric.closed import Line, simple
from numeric.errors import DataError
from numeric.fit import Fit
from numeric.formula.frame import Factor
from numeric.linear import ols
from numeric.model import Model, lm
from numeric.normality import shapiro

__all__ = ["DataError", "Factor", "Fit", "Line", "Model", "compare", "lm", "ols", "shapiro", "simple"]
