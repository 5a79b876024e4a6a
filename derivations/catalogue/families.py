"""Laws in exponential-family form, a(θ) b(y) exp(y Q(θ)), and the link that each Q gives."""

from typing import Any

from sympy import Eq, Function, Symbol, exp, factorial, log, pi, sqrt

from derivations.authoring import Derivation, derivation
from derivations.catalogue.common import COLLECT, DEFINITION, EXPAND, sigma
from derivations.statements import Text

y = Symbol("y")
mu, rate = Symbol(r"\mu"), Symbol(r"\mu", positive=True)
POWER = Text("a power as an exponential", "una potencia como exponencial")


def _name_parts(d: Derivation, law: str, mean: Any, of_mean: Any, of_response: Any, natural: Any) -> Any:
    """Returns the natural parameter. Each name carries the law's initial."""
    f, a, b, Q = (Function(f"{letter}_{law}") for letter in "fabQ")
    eta = Symbol(rf"\eta_{law}")
    d.say(
        Text(
            "One factor holds the mean, one the response, and one both.",
            "Un factor lleva la media, otro la respuesta y otro ambas.",
        )
    )
    d.define(a(mean), of_mean)
    d.define(b(y), of_response)
    d.define(Q(mean), natural)
    d.define(eta, Q(mean))
    d.state(Eq(f(y), a(mean) * b(y) * exp(y * Q(mean))), DEFINITION)
    return eta


@derivation(Text("The normal law as an exponential family", "La normal como familia exponencial"), as_written=True)
def normal_family(d: Derivation) -> None:
    d.aim(
        Text(
            "Factor the normal density to find its natural parameter. That gives the link of ordinary regression.",
            "Factorizar la densidad normal para hallar su parámetro natural. Eso da el enlace de la regresión "
            "ordinaria.",
        )
    )
    f = Function("f_N")
    of_mean = exp(-(mu**2) / (2 * sigma**2))
    of_response = 1 / sqrt(2 * pi * sigma**2) * exp(-(y**2) / (2 * sigma**2))
    d.say(Text(r"The mean is $\mu$, and the variance is known.", r"La media es $\mu$ y la varianza es conocida."))
    d.define(f(y), 1 / sqrt(2 * pi * sigma**2) * exp(-((y - mu) ** 2) / (2 * sigma**2)))
    d.start(f(y))
    d.equals(1 / sqrt(2 * pi * sigma**2) * exp(-(y**2 - 2 * y * mu + mu**2) / (2 * sigma**2)), EXPAND)
    d.equals(of_mean * of_response * exp(y * mu / sigma**2), COLLECT)

    eta = _name_parts(d, "N", mu, of_mean, of_response, mu / sigma**2)
    d.state(Eq(mu, sigma**2 * eta), Text("identity link, up to scale", "enlace identidad, salvo la escala"))


@derivation(
    Text("The Bernoulli law as an exponential family", "La Bernoulli como familia exponencial"),
    as_written=True,
)
def bernoulli_family(d: Derivation) -> None:
    d.aim(
        Text(
            "Factor the Bernoulli probabilities to find their natural parameter. That gives the link of logistic "
            "regression.",
            "Factorizar las probabilidades de Bernoulli para hallar su parámetro natural. Eso da el enlace de la "
            "regresión logística.",
        )
    )
    f = Function("f_B")
    d.declare(mu, "unit")
    d.say(Text(r"The response is 0 or 1, with mean $\mu$.", r"La respuesta es 0 o 1, con media $\mu$."))
    d.define(f(y), mu**y * (1 - mu) ** (1 - y))
    d.start(f(y))
    d.equals((1 - mu) * (mu / (1 - mu)) ** y, COLLECT)
    d.equals((1 - mu) * exp(y * log(mu / (1 - mu))), POWER)

    eta = _name_parts(d, "B", mu, 1 - mu, 1, log(mu / (1 - mu)))
    d.state(Eq(mu, exp(eta) / (1 + exp(eta))), Text("invert the logit link", "se invierte el enlace logit"))


@derivation(Text("The Poisson law as an exponential family", "La Poisson como familia exponencial"), as_written=True)
def poisson_family(d: Derivation) -> None:
    d.aim(
        Text(
            "Factor the Poisson probabilities to find their natural parameter. That gives the link of regression "
            "for counts.",
            "Factorizar las probabilidades de Poisson para hallar su parámetro natural. Eso da el enlace de la "
            "regresión para conteos.",
        )
    )
    f = Function("f_P")
    d.say(Text(r"The response is a count, with mean $\mu$.", r"La respuesta es un conteo, con media $\mu$."))
    d.define(f(y), exp(-rate) * rate**y / factorial(y))
    d.start(f(y))
    d.equals(exp(-rate) * (1 / factorial(y)) * exp(y * log(rate)), POWER)

    eta = _name_parts(d, "P", rate, exp(-rate), 1 / factorial(y), log(rate))
    d.state(Eq(rate, exp(eta)), Text("invert the log link", "se invierte el enlace logarítmico"))
