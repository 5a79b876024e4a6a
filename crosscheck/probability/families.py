"""Families of distributions, as data. Every moment and probability is computed from the log-density.

A log-density is that of the standard member, and a `Form` says which shapes, location and scale its arguments mean.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from math import inf, pi

import numpy as np
from numpy import exp, log, sqrt
from scipy.special import betaln, gammaln, xlog1py, xlogy

from crosscheck.probability.space import Values
from derivations.memo import entity, record


class ParameterDomain(Enum):
    COUNT = auto()
    CHANCE = auto()
    POSITIVE = auto()
    REAL = auto()

    def has(self, value: float) -> bool:
        if self is ParameterDomain.COUNT:
            return value >= 1 and value % 1 == 0
        return {ParameterDomain.CHANCE: 0 < value < 1, ParameterDomain.POSITIVE: value > 0, ParameterDomain.REAL: True}[
            self
        ]


@record
class Role:
    name: str
    domain: ParameterDomain
    words: str = ""  # others that name it

    def is_called(self, words: str) -> bool:
        return bool(words) and re.fullmatch(f"(?:{self.name}|{self.words})s?", words) is not None


_MEAN_WORDS = "expectation|expected value|average|m[eé]dia|esperanza|moyenne|espérance|erwartungswert|mittelwert"
CENTRE, MEAN = Role("mean", ParameterDomain.REAL, _MEAN_WORDS), Role("mean", ParameterDomain.POSITIVE, _MEAN_WORDS)
VARIANCE = Role("variance", ParameterDomain.POSITIVE, "varianza?|variância")
DEVIATION = Role(
    "standard deviation",
    ParameterDomain.POSITIVE,
    "sd|desviaci[oó]n (t[ií]pica|est[aá]ndar)|écart-type|standardabweichung",
)
PRECISION = Role("precision", ParameterDomain.POSITIVE)
RATE, SCALE = (
    Role("rate", ParameterDomain.POSITIVE, "tasa|taux|taxa|intensity"),
    Role("scale", ParameterDomain.POSITIVE, "escala|échelle|skalenparameter"),
)
SHAPE, LOCATION = Role("shape", ParameterDomain.POSITIVE, "form[ae]|index"), Role("location", ParameterDomain.REAL)
COUNT = Role("size", ParameterDomain.COUNT, "(number of )?trials?")
CHANCE = Role(
    "probability", ParameterDomain.CHANCE, "success probability|probability of success|probabilidad( de éxito)?"
)
DEGREES = Role(
    "df", ParameterDomain.COUNT, "degrees? of freedom|grados? de libertad|degrés? de liberté|freiheitsgrade?n?"
)
END = Role("end", ParameterDomain.REAL)
PARAMETER = Role("parameter", ParameterDomain.REAL)  # of a formula that the text gives


@record
class Member:
    shapes: tuple[float, ...] = ()
    location: float = 0
    scale: float = 1


@entity
class Form:
    """One accepted meaning of a family's arguments."""

    roles: tuple[Role, ...]
    member: Callable[..., Member] = lambda *shapes: Member(shapes)
    counts: str = ""  # what the variable counts, where texts differ
    is_rare: bool = False  # it may excuse a claim, but confirms one only if the text names it


@entity
class Family:
    name: str
    spellings: str  # of the name in lower case, with only its letters
    log_density: Callable[..., Values]
    support: Callable[..., tuple[float, float]]
    forms: tuple[Form, ...]
    is_discrete: bool = False
    is_settled: bool = True  # texts give its arguments no other meanings than these
    corners: Callable[..., Sequence[float]] = lambda *shapes: ()  # of the density


def _choose(n: Values, k: Values) -> Values:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def _line(*_: float) -> tuple[float, float]:
    return -inf, inf


def _positive(*_: float) -> tuple[float, float]:
    return 0, inf


def _unit(*_: float) -> tuple[float, float]:
    return 0, 1


def _gamma(z: Values, a: float) -> Values:
    return xlogy(a - 1, z) - z - gammaln(a)


def _inverse_gamma(z: Values, a: float) -> Values:
    return _gamma(1 / z, a) - 2 * log(z)


def _binomial(k: Values, n: float, p: float) -> Values:
    return _choose(n, k) + xlogy(k, p) + xlog1py(n - k, -p)


def _failures(k: Values, r: float, p: float) -> Values:
    return _choose(k + r - 1, k) + r * log(p) + xlog1py(k, -p)


def _normal(z: Values) -> Values:
    return -(z**2) / 2 - log(2 * pi) / 2


def _beta_prime(z: Values, a: float, b: float) -> Values:
    return xlogy(a - 1, z) - (a + b) * np.log1p(z) - betaln(a, b)


_PLACED = (Form((LOCATION, SCALE), lambda m, s: Member((), m, s)),)
_BY_SCALE = Form((SHAPE, SCALE), lambda a, s: Member((a,), 0, s))
_BY_RATE = Form((SHAPE, RATE), lambda a, r: Member((a,), 0, 1 / r))
_SCALE_FIRST = Form((SCALE, SHAPE), lambda s, a: Member((a,), 0, s))
_SCALED = (Form((SCALE,), lambda s: Member((), 0, s)),)
_SHAPES = (Form((SHAPE, SHAPE)),)

# fmt: off
FAMILIES = (
    Family("Bernoulli", "ber|bern|bernou?ll?i|be|b", lambda k, p: _binomial(k, 1, p), _unit, (Form((CHANCE,)),), True),
    Family("binomial", "bi?|bin|binom|binomiale?", _binomial, lambda n, p: (0, n),
           (Form((COUNT, CHANCE)), Form((CHANCE, COUNT), lambda p, n: Member((n, p)), is_rare=True)), True),
    Family("Poisson", "po?|poi|pois|poiss|poisson", lambda k, m: xlogy(k, m) - m - gammaln(k + 1), _positive,
           (Form((MEAN,)), Form((RATE,))), True),
    Family("geometric", "geo?|geom|geometri(ca?|que|sch)", lambda k, p: _failures(k, 1, p), _positive, (
        Form((CHANCE,), lambda p: Member((p,), 1), "trials"),
        Form((CHANCE,), counts="failures"),
        Form((CHANCE,), lambda q: Member((1 - q,)), "successes", is_rare=True),
        Form((MEAN,), lambda m: Member((1 / (1 + m),)), "failures", is_rare=True),
    ), True),
    Family("negative binomial", "nb|nbin(om)?|neg(ative)?bin(om(ial)?)?|binomiale?negativ[ae]", _failures, _positive, (
        Form((COUNT, CHANCE), lambda r, p: Member((r, p), r), "trials"),
        Form((COUNT, CHANCE), counts="failures"),
        Form((COUNT, CHANCE), lambda r, q: Member((r, 1 - q)), "successes", is_rare=True),
    ), True, is_settled=False),
    Family("hypergeometric", "hg|hyp|hgeom|h[yi]per(geo(m(etri(ca?|que|sch))?)?)?",
           lambda k, total, good, n: _choose(good, k) + _choose(total - good, n - k) - _choose(total, n),
           lambda total, good, n: (np.maximum(0, n + good - total), np.minimum(good, n)), (
        Form((COUNT, COUNT, COUNT)),
        Form((COUNT, COUNT, COUNT), lambda n, good, total: Member((total, good, n))),
        Form((COUNT, COUNT, COUNT), lambda good, bad, n: Member((good + bad, good, n))),
    ), True, is_settled=False),
    Family("discrete uniform", "d?u|d?unif|(discrete)?uniform", lambda k, n: 0 * k - log(n), lambda n: (0, n - 1),
           (Form((END, END), lambda a, b: Member((b - a + 1,), a), is_rare=True),), True),
    Family("beta-binomial", "betabin(om(ial)?)?",
           lambda k, n, a, b: _choose(n, k) + betaln(k + a, n - k + b) - betaln(a, b), lambda n, a, b: (0, n),
           (Form((COUNT, SHAPE, SHAPE)),), True, is_settled=False),
    Family("logarithmic", "logarithmic|logseries", lambda k, p: k * log(p) - log(k) - log(-log(1 - p)),
           lambda p: (1, inf), (Form((CHANCE,)),), True, is_settled=False),
    Family("uniform", "u|uni|unif|uniforme?|gleich", lambda z: 0 * z, _unit,
           (Form((END, END), lambda a, b: Member((), a, b - a)),)),
    Family("normal", "n|norm|normale?|gauss(iana?|ienne)", _normal, _line, (
        Form((CENTRE, VARIANCE), lambda m, v: Member((), m, sqrt(v))),
        Form((CENTRE, DEVIATION), lambda m, s: Member((), m, s)),
        Form((CENTRE, PRECISION), lambda m, t: Member((), m, 1 / sqrt(t)), is_rare=True),
    )),
    Family("lognormal", "ln|logn|lognorm(al)?", lambda z, s: _normal(log(z) / s) - log(z * s), _positive, (
        Form((LOCATION, VARIANCE), lambda m, v: Member((sqrt(v),), 0, exp(m))),
        Form((LOCATION, DEVIATION), lambda m, s: Member((s,), 0, exp(m))),
    )),
    Family("exponential", "exp|expo|expon|exponen[tc]i[ae]l(le)?", lambda z: -z, _positive, (
        Form((RATE,), lambda r: Member((), 0, 1 / r)), *_SCALED, Form((MEAN,), lambda s: Member((), 0, s)),
    )),
    Family("gamma", "ga|gam|gamma|erlang", _gamma, _positive, (
        _BY_RATE, _BY_SCALE,
        Form((RATE, SHAPE), lambda r, a: Member((a,), 0, 1 / r), is_rare=True),
        Form((SCALE, SHAPE), _SCALE_FIRST.member, is_rare=True),
        Form((MEAN, SHAPE), lambda m, a: Member((a,), 0, m / a), is_rare=True),
    )),
    Family("inverse gamma", "ig|inv(erse)?gamma", _inverse_gamma, _positive, (_BY_SCALE, _BY_RATE), is_settled=False),
    Family("chi-squared", "chi|chisq(uared?)?", _gamma, _positive,
           (Form((DEGREES,), lambda k: Member((k / 2,), 0, 2)),)),
    Family("inverse chi-squared", "inv(erse)?chi(sq(uared?)?)?", _inverse_gamma, _positive,
           (Form((DEGREES,), lambda k: Member((k / 2,), 0, 1 / 2)),), is_settled=False),
    Family("t", "t|student(s?t)?", lambda z, k: -(k + 1) / 2 * np.log1p(z**2 / k) - betaln(k / 2, 1 / 2) - log(k) / 2,
           _line, (Form((DEGREES,)),)),
    Family("F", "f", _beta_prime, _positive,
           (Form((DEGREES, DEGREES), lambda m, n: Member((m / 2, n / 2), 0, n / m)),)),
    Family("beta", "beta|be", lambda z, a, b: xlogy(a - 1, z) + xlog1py(b - 1, -z) - betaln(a, b), _unit, _SHAPES),
    Family("beta prime", "betaprime", _beta_prime, _positive, _SHAPES),
    Family("Kumaraswamy", "kumaraswamy", lambda z, a, b: log(a * b) + xlogy(a - 1, z) + xlog1py(b - 1, -(z**a)),
           _unit, _SHAPES),
    Family("Cauchy", "cauchy", lambda z: -np.log1p(z**2) - log(pi), _line, _PLACED),
    Family("Laplace", "lap|laplace|doubleexponential", lambda z: -np.abs(z) - log(2), _line,
           (*_PLACED, Form((LOCATION, RATE), lambda m, r: Member((), m, 1 / r))), is_settled=False,
           corners=lambda: (0,)),
    Family("logistic", "logistic", lambda z: -np.abs(z) - 2 * np.log1p(exp(-np.abs(z))), _line, _PLACED),
    Family("Gumbel", "gumbel", lambda z: -z - exp(-z), _line, _PLACED, is_settled=False),
    Family("Weibull", "wei|weib|weibull", lambda z, k: log(k) + xlogy(k - 1, z) - z**k, _positive,
           (_BY_SCALE, _SCALE_FIRST, _BY_RATE), is_settled=False),
    Family("Fréchet", "fr[eé]chet|inverseweibull", lambda z, a: log(a) - (a + 1) * log(z) - z**-a, _positive,
           (_BY_SCALE,), is_settled=False),
    Family("Pareto", "par?|pareto", lambda z, a: log(a) - (a + 1) * log(z), lambda a: (1, inf),
           (_BY_SCALE, _SCALE_FIRST), is_settled=False),
    Family("Lomax", "par?|pareto|lomax", lambda z, a: log(a) - (a + 1) * np.log1p(z), _positive,
           (_BY_SCALE,), is_settled=False),
    Family("log-logistic", "loglogistic|fisk", lambda z, c: log(c) + xlogy(c - 1, z) - 2 * np.log1p(z**c), _positive,
           (_BY_SCALE, _SCALE_FIRST), is_settled=False),
    Family("Rayleigh", "rayleigh", lambda z: log(z) - z**2 / 2, _positive, _SCALED, is_settled=False),
    Family("half-normal", "halfnormal", lambda z: _normal(z) + log(2), _positive, _SCALED, is_settled=False),
    Family("inverse Gaussian", "ig|wald|inv(erse)?gauss(ian)?",
           lambda z, m: _normal((z - m) / (m * sqrt(z))) - 1.5 * log(z), _positive,
           (Form((MEAN, SHAPE), lambda m, s: Member((m / s,), 0, s)),), is_settled=False),
)
# fmt: on
