"""The results that a derivation may compute, and how each is read off a numeric fit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from operator import attrgetter
from typing import Any, cast

import numeric
from crosscheck.testing.tolerance import SCALES
from numeric.inference import Prediction

LEVEL = 0.875  # of intervals: a float that is exact, so that every route means the same by it


class DesignKind(Enum):
    LINE = "straight lines"
    WEIGHTED = "weighted lines"
    MULTIPLE = "several regressors"
    DEFICIENT = "rank-deficient designs"
    CORRELATED = "correlated errors"


@dataclass(frozen=True)
class Fitted:
    """One numeric route's fit of one problem, and that problem's first row and new row as the route takes them."""

    fit: numeric.Fit | numeric.Line
    first_row: Any
    new_row: Any

    def __getattr__(self, name: str) -> Any:
        return getattr(self.fit, name)

    @cached_property
    def at_first(self) -> Prediction:
        return self.fit.predict(self.first_row, LEVEL)

    @cached_property
    def at_new(self) -> Prediction:
        return self.fit.predict(self.new_row, LEVEL)


@dataclass(frozen=True)
class VerifiedQuantity:
    kinds: tuple[DesignKind, ...]
    read: Callable[[Fitted], Any]
    scale: Callable[[Fitted], Any] = lambda _: 0  # what an error in floats is measured against, besides the value


def _underived(name: str) -> VerifiedQuantity:
    return VerifiedQuantity(
        (DesignKind.LINE, DesignKind.WEIGHTED), attrgetter(name), lambda m: SCALES[name](cast(numeric.Fit, m.fit))
    )


_LINE, _WEIGHTED = (DesignKind.LINE,), (DesignKind.WEIGHTED,)
_FULL_RANK = (DesignKind.LINE, DesignKind.MULTIPLE)
_ANY_RANK = (*_FULL_RANK, DesignKind.DEFICIENT)

QUANTITIES = {
    "intercept": VerifiedQuantity(_LINE, lambda m: m.coef[0], lambda m: m.se[0]),
    "slope": VerifiedQuantity(_LINE, lambda m: m.coef[1], lambda m: m.se[1]),
    "sxx": VerifiedQuantity(_LINE, lambda m: m.sigma2 / m.cov[1, 1]),
    "sse": VerifiedQuantity(_LINE, lambda m: m.rss),
    "ssr": VerifiedQuantity(_LINE, lambda m: m.ss_regression, lambda m: m.ss_total),
    "sst": VerifiedQuantity(_LINE, lambda m: m.ss_total),
    "residual_df": VerifiedQuantity(_LINE, lambda m: m.df_resid),
    "variance": VerifiedQuantity(_LINE, lambda m: m.sigma2),
    "ml_variance": VerifiedQuantity(_LINE, lambda m: m.sigma2_ml),
    "log_likelihood": VerifiedQuantity(_LINE, lambda m: m.log_lik, lambda m: m.n),
    "r2": VerifiedQuantity(_LINE, lambda m: m.r2, lambda _: 1),
    "adjusted_r2": VerifiedQuantity(_LINE, lambda m: m.adj_r2, lambda m: m.n),
    "f": VerifiedQuantity(_LINE, lambda m: m.f, lambda m: m.n),
    "slope_t": VerifiedQuantity(_LINE, lambda m: m.t[1], lambda _: 1),
    "slope_t_squared": VerifiedQuantity(_LINE, lambda m: m.t2[1], lambda m: m.n),
    "intercept_variance": VerifiedQuantity(_LINE, lambda m: m.cov[0, 0]),
    "slope_variance": VerifiedQuantity(_LINE, lambda m: m.cov[1, 1]),
    "covariance": VerifiedQuantity(_LINE, lambda m: m.cov[0, 1], lambda m: m.se[0] * m.se[1]),
    "intercept_upper": VerifiedQuantity(_LINE, lambda m: m.conf_int(LEVEL)[0, 1], lambda m: abs(m.coef[0]) + m.se[0]),
    "slope_lower": VerifiedQuantity(_LINE, lambda m: m.conf_int(LEVEL)[1, 0], lambda m: abs(m.coef[1]) + m.se[1]),
    "prediction": VerifiedQuantity(_LINE, lambda m: m.at_new.fit, lambda m: m.at_new.se),
    "mean_variance": VerifiedQuantity(_LINE, lambda m: m.at_new.variance),
    "prediction_variance": VerifiedQuantity(_LINE, lambda m: m.at_new.prediction_variance),
    "mean_upper": VerifiedQuantity(_LINE, lambda m: m.at_new.confidence[0, 1], lambda m: abs(m.at_new.fit)),
    "prediction_upper": VerifiedQuantity(_LINE, lambda m: m.at_new.prediction[0, 1], lambda m: abs(m.at_new.fit)),
    "weighted_intercept": VerifiedQuantity(_WEIGHTED, lambda m: m.coef[0], lambda m: m.se[0]),
    "weighted_slope": VerifiedQuantity(_WEIGHTED, lambda m: m.coef[1], lambda m: m.se[1]),
    "coefficients": VerifiedQuantity(_FULL_RANK, lambda m: m.coef, lambda m: m.se),
    "full_rank_sse": VerifiedQuantity(_FULL_RANK, lambda m: m.rss),
    "coefficient_covariance": VerifiedQuantity(_FULL_RANK, lambda m: m.cov, lambda m: m.se[:, None] * m.se),
    "generalised_coefficients": VerifiedQuantity(
        (DesignKind.WEIGHTED, DesignKind.CORRELATED), lambda m: m.coef, lambda m: m.se
    ),
    "fitted": VerifiedQuantity(_ANY_RANK, lambda m: m.fitted, lambda m: m.sigma),
    "estimate": VerifiedQuantity(_ANY_RANK, lambda m: m.at_first.fit, lambda m: m.sigma),
    "estimate_variance": VerifiedQuantity(_ANY_RANK, lambda m: m.at_first.variance, lambda m: m.sigma2),
    "model_sse": VerifiedQuantity(_ANY_RANK, lambda m: m.rss),
    "model_variance": VerifiedQuantity(_ANY_RANK, lambda m: m.sigma2),
}

# No derivation gives these, so the closed form is held against the matrix form alone.
UNDERIVED = {name: _underived(name) for name in ("se", "p", "f_p", "adj_r2", "residuals", "leverage", "aic", "bic")}
