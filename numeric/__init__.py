"""Regression on numbers: closed forms and matrix forms, in floats, exact rationals or many digits."""

from numeric.anova import compare
from numeric.errors import DataError
from numeric.fit import Fit
from numeric.formula.frame import Factor
from numeric.linear import ols
from numeric.model import Model, lm

__all__ = ["DataError", "Factor", "Fit", "Model", "compare", "lm", "ols"]
