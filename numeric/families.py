"""The exponential families and their links, as data."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from numeric.arithmetic import Array, special

# As in R, a mean keeps this far from the edge of its range, where its weight would vanish.
_EDGE = float(np.finfo(float).eps)


@dataclass(frozen=True)
class LinkFunction:
    of_mean: Callable[[Array], Any]
    mean: Callable[[Array], Any]
    slope: Callable[[Array], Any]
    """dμ/dη."""


def _probability_link(
    quantile: Callable[[Array], Any], cdf: Callable[[Array], Any], density: Callable[[Array], Any]
) -> LinkFunction:
    return LinkFunction(
        quantile, lambda eta: np.clip(cdf(eta), _EDGE, 1 - _EDGE), lambda eta: np.maximum(density(eta), _EDGE)
    )


def _positive_exp(eta: Array) -> Any:
    return np.maximum(np.exp(eta), np.finfo(float).tiny ** 0.25)


LINKS = {
    "identity": LinkFunction(lambda mu: mu, lambda eta: eta, np.ones_like),
    "log": LinkFunction(np.log, _positive_exp, _positive_exp),
    "inverse": LinkFunction(np.reciprocal, np.reciprocal, lambda eta: -(eta**-2)),
    "sqrt": LinkFunction(np.sqrt, np.square, lambda eta: 2 * eta),
    "logit": _probability_link(
        lambda mu: special().logit(mu), lambda eta: special().expit(eta), lambda eta: 1 / (2 + 2 * np.cosh(eta))
    ),
    "probit": _probability_link(
        lambda mu: special().ndtri(mu),
        lambda eta: special().ndtr(eta),
        lambda eta: np.exp(-(eta**2) / 2) / math.sqrt(2 * math.pi),
    ),
    "cloglog": _probability_link(
        lambda mu: np.log(-np.log1p(-mu)), lambda eta: -np.expm1(-np.exp(eta)), lambda eta: np.exp(eta - np.exp(eta))
    ),
}


@dataclass(frozen=True)
class GlmFamily:
    links: tuple[str, ...]
    """The canonical one first."""
    responses: str
    admits: Callable[[Array], Any]
    start: Callable[[Array, Array], Any]
    """A first mean, from y and the weights."""
    variance: Callable[[Array], Any]
    deviance: Callable[[Array, Array], Any]
    """Of each y from its μ."""
    log_lik: Callable[[Array, Array, Array, float], Any]
    """Of each y, from y, μ, the weights and the total deviance."""
    dispersion: float | None = None
    """None where it is estimated."""


def _gaussian_log_lik(y: Array, mu: Array, weights: Array, deviance: float) -> Any:
    return -(np.log(2 * math.pi * deviance / len(y) / weights) + 1) / 2


def _binomial_log_lik(y: Array, mu: Array, trials: Array, deviance: float) -> Any:
    successes, failures = trials * y, trials * (1 - y)
    log_ways = -np.log1p(trials) - special().betaln(successes + 1, failures + 1)
    return log_ways + successes * np.log(mu) + failures * np.log1p(-mu)


def _poisson_log_lik(y: Array, mu: Array, weights: Array, deviance: float) -> Any:
    return weights * (y * np.log(mu) - mu - special().gammaln(y + 1))


def _gamma_log_lik(y: Array, mu: Array, weights: Array, deviance: float) -> Any:
    """As in R, at the dispersion deviance/n."""
    shape = weights.sum() / deviance
    return weights * (shape * (np.log(shape * y / mu) - y / mu) - np.log(y) - special().gammaln(shape))


FAMILIES = {
    "gaussian": GlmFamily(
        links=("identity", "log", "inverse"),
        responses="finite",
        admits=np.isfinite,
        start=lambda y, weights: np.where(y > 0, y, abs(y).mean() or 1),
        variance=np.ones_like,
        deviance=lambda y, mu: (y - mu) ** 2,
        log_lik=_gaussian_log_lik,
    ),
    "binomial": GlmFamily(
        links=("logit", "probit", "cloglog"),
        responses="from 0 to 1 (give proportions, with the numbers of trials as weights)",
        admits=lambda y: (y >= 0) & (y <= 1),
        start=lambda y, trials: (trials * y + 0.5) / (trials + 1),
        variance=lambda mu: mu * (1 - mu),
        deviance=lambda y, mu: 2 * (special().rel_entr(y, mu) + special().rel_entr(1 - y, 1 - mu)),
        log_lik=_binomial_log_lik,
        dispersion=1.0,
    ),
    "poisson": GlmFamily(
        links=("log", "identity", "sqrt"),
        responses="zero or more",
        admits=lambda y: y >= 0,
        start=lambda y, weights: y + 0.1,
        variance=lambda mu: mu,
        deviance=lambda y, mu: 2 * special().kl_div(y, mu),
        log_lik=_poisson_log_lik,
        dispersion=1.0,
    ),
    "gamma": GlmFamily(
        links=("inverse", "log", "identity"),
        responses="positive",
        admits=lambda y: y > 0,
        start=lambda y, weights: y,
        variance=np.square,
        deviance=lambda y, mu: 2 * ((y - mu) / mu - np.log(y / mu)),
        log_lik=_gamma_log_lik,
    ),
}
