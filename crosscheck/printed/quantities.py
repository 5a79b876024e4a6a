"""The quantities that output and tables report."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class Q(StrEnum):
    """Each value is the name that messages use."""

    ESTIMATE = "estimate"
    SE = "standard error"
    T = "t value"
    Z = "z value"
    P = "p-value"
    LOWER = "lower confidence limit"
    UPPER = "upper confidence limit"

    DF = "number of degrees of freedom"
    SS = "sum of squares"
    MS = "mean square"
    F = "F statistic"
    F_P = "p-value of the F test"

    N = "number of observations"
    DF_MODEL = "number of model degrees of freedom"
    DF_RESID = "number of residual degrees of freedom"
    DF_DENOMINATOR = "number of denominator degrees of freedom"
    SIGMA = "residual standard error"
    RSS = "residual sum of squares"
    R2 = "R²"
    ADJ_R2 = "adjusted R²"
    LOGLIK = "log-likelihood"
    AIC = "AIC"
    BIC = "BIC"

    MIN = "least residual"
    Q1 = "first quartile of the residuals"
    MEDIAN = "median residual"
    Q3 = "third quartile of the residuals"
    MAX = "greatest residual"
    OMNIBUS = "omnibus statistic"
    OMNIBUS_P = "p-value of the omnibus test"
    DURBIN_WATSON = "Durbin–Watson statistic"
    JARQUE_BERA = "Jarque–Bera statistic"
    JARQUE_BERA_P = "p-value of the Jarque–Bera test"
    SKEW = "skewness"
    KURTOSIS = "kurtosis"
    CONDITION = "condition number"

    OBSERVED = "response"
    FITTED = "fitted value"
    RESIDUAL = "residual"
    STANDARDIZED = "standardised residual"
    LEVERAGE = "leverage"
    COOKS = "Cook's distance"
    SIGMA_LOO = "leave-one-out residual standard error"
    GVIF = "generalised variance inflation factor"
    ADJUSTED_GVIF = "GVIF^(1/(2·df))"

    CHI2 = "χ² statistic"
    R = "correlation"
    W = "Shapiro–Wilk statistic"
    W_P = "p-value of the Shapiro–Wilk test"
    VALUE = "value"

    PREDICTOR_MEAN = "mean of the predictor"
    RESPONSE_MEAN = "mean of the response"
    SXX = "sum of squares of the predictor"
    SXY = "sum of cross products"


COUNTS = frozenset({Q.DF, Q.N, Q.DF_MODEL, Q.DF_RESID, Q.DF_DENOMINATOR})
P_VALUES = frozenset({Q.P, Q.F_P, Q.W_P, Q.OMNIBUS_P, Q.JARQUE_BERA_P})
QUARTILES = (Q.MIN, Q.Q1, Q.MEDIAN, Q.Q3, Q.MAX)

INTERCEPT = "the intercept"
REGRESSION = "the regression"
RESIDUALS = "the residuals"
TOTAL = "the total"
STATSMODELS = "statsmodels"  # whose AIC and BIC, unlike R's, do not count σ as a parameter


class QuantityKey(NamedTuple):
    """A quantity of one row of a table or, with no term, of the whole model."""

    quantity: Q
    term: str = ""

    def __str__(self) -> str:
        return f"{self.quantity} of {self.term}" if self.term else str(self.quantity)
