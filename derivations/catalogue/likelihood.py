"""The straight line by maximum likelihood."""

from sympy import Derivative, Eq, Function, Product, Sum, Symbol, evaluate, exp, log, pi, sqrt

from derivations.authoring import Derivation, derivation
from derivations.catalogue.common import (
    CHAIN_RULE,
    COLLECT,
    CRAMER,
    DEFINITION,
    DIVIDE_BY_N,
    EXPAND,
    FIRST_EQUATION,
    LINEARITY,
    LOGARITHM,
    SIMPLIFY,
    SSE,
    SST,
    SUBSTITUTE,
    i,
    n,
    notes,
    reading,
    sigma,
    x,
    y,
)
from derivations.catalogue.line import (
    FIT,
    NORMAL_FIT,
    NORMAL_SAMPLE,
    Sxx,
    Sxy,
    b0,
    b1,
    beta0,
    beta1,
    s,
    suppose_stationary,
    xbar,
    ybar,
)
from derivations.statements import Text
from derivations.symbolic.functions import E

# The likelihood is differentiated in the variance, so here that is a symbol of its own.
variance, variance_hat = Symbol(r"\sigma^2", positive=True), Symbol(r"\hat{\sigma}^2", positive=True)
L, ell = Function("L")(beta0, beta1, variance), Function(r"\ell")(beta0, beta1, variance)

with evaluate(False):
    error = y[i] - beta0 - beta1 * x[i]
    log_likelihood = -n / 2 * log(2 * pi * variance) - 1 / (2 * variance) * Sum(error**2, i)


@derivation(Text("The likelihood", "La verosimilitud"), NORMAL_FIT, as_written=True)
def likelihood(d: Derivation) -> None:
    d.aim(
        Text(
            "Write down the likelihood and its logarithm. The coefficients enter only through the sum of squared "
            "errors.",
            "Escribir la verosimilitud y su logaritmo. Los coeficientes entran solo a través de la suma de los "
            "errores al cuadrado.",
        )
    )
    d.define(L, Product(1 / sqrt(2 * pi * variance) * exp(-(error**2) / (2 * variance)), i))
    d.say(
        Text(
            "The densities multiply, by independence. Then",
            "Las densidades se multiplican, por la independencia. Entonces",
        )
    )
    d.start(L)
    d.equals(
        (2 * pi * variance) ** (-n / 2) * exp(-1 / (2 * variance) * Sum(error**2, i)),
        Text("add the exponents", "se suman los exponentes"),
    )
    d.start(log(L))
    d.equals(log_likelihood, LOGARITHM)
    d.result()
    d.computes(log_likelihood=log(L.func(b0, b1, SSE / n)))


@derivation(
    Text("Maximum likelihood: the coefficients", "Máxima verosimilitud: los coeficientes"),
    NORMAL_SAMPLE,
    as_written=True,
)
def ml_coefficients(d: Derivation) -> None:
    d.aim(
        Text(
            "Maximise the likelihood in the coefficients. With normal errors this gives a second reason to use "
            "least squares.",
            "Maximizar la verosimilitud en los coeficientes. Con errores normales, esto da una segunda razón para"
            " usar mínimos cuadrados.",
        )
    )
    d.define(ell, log_likelihood)
    d.say(Text("This is the log-likelihood. Its derivatives are", "Es la log-verosimilitud. Sus derivadas son"))
    d.state(Eq(Derivative(ell, beta0), 1 / variance * Sum(error, i)), CHAIN_RULE)
    d.state(Eq(Derivative(ell, beta1), 1 / variance * Sum(x[i] * error, i)), CHAIN_RULE)

    suppose_stationary(d)
    d.say(
        Text(
            "These are the normal equations, so the estimates are those of least squares:",
            "Son las ecuaciones normales, así que los estimadores son los de mínimos cuadrados:",
        )
    )
    d.state(Eq(b1, Sxy / Sxx), CRAMER, b0, b1)
    d.result()
    d.state(Eq(b0, ybar - b1 * xbar), FIRST_EQUATION, b0)
    d.result()
    d.computes(intercept=b0, slope=b1)

    d.misprint(
        Eq(Derivative(ell, beta0), 1 / (2 * variance) * Sum(error, i)),
        notes("2.2.2"),
        "a factor 1/2 is left over in both derivatives; they are set to zero, which hides it",
    )


@derivation(Text("Maximum likelihood: the variance", "Máxima verosimilitud: la varianza"), NORMAL_FIT, as_written=True)
def ml_variance(d: Derivation) -> None:
    d.aim(
        Text(
            "Maximise the likelihood in the variance, which least squares does not estimate.",
            "Maximizar la verosimilitud en la varianza, que mínimos cuadrados no estima.",
        )
    )
    d.define(ell, log_likelihood)
    d.state(Eq(Derivative(ell, variance), -n / (2 * variance) + 1 / (2 * variance**2) * Sum(error**2, i)), CHAIN_RULE)
    d.suppose(
        Eq(-n / (2 * variance_hat) + SSE / (2 * variance_hat**2), 0),
        solve_for=[variance_hat],
        text=Text(
            "Suppose that this derivative vanishes at the estimates:",
            "Supongamos que esta derivada se anula en los estimadores:",
        ),
    )
    d.state(
        Eq(n * variance_hat, SSE),
        Text("clear the denominators", "se eliminan los denominadores"),
        variance_hat,
    )
    d.hence(Eq(variance_hat, SSE / n), DIVIDE_BY_N)
    d.computes(ml_variance=variance_hat)


@derivation(Text("The bias of the estimated variance", "El sesgo de la varianza estimada"), FIT, as_written=True)
def variance_bias(d: Derivation) -> None:
    d.aim(
        Text(
            "Find the mean of the error sum of squares. It explains why the variance is estimated with two "
            "degrees of freedom taken off.",
            "Hallar la media de la suma de cuadrados del error. Explica por qué la varianza se estima con dos "
            "grados de libertad menos.",
        )
    )
    d.define(variance_hat, SSE / n)
    d.start(E(SSE))
    d.equals(E(SST - b1**2 * Sxx), EXPAND)
    d.equals(E(SST) - Sxx * E(b1**2), LINEARITY)
    d.equals(
        (n - 1) * sigma**2 + beta1**2 * Sxx - Sxx * (sigma**2 / Sxx + beta1**2),
        Text("variance plus squared mean", "varianza más media al cuadrado"),
    )
    d.equals((n - 2) * sigma**2, COLLECT)
    d.result()

    d.say(
        Text(
            "So the estimate by maximum likelihood is too small on average, and $s^2$ is unbiased:",
            "Así, el estimador de máxima verosimilitud es demasiado pequeño en promedio, y $s^2$ es insesgado:",
        )
    )
    d.start(E(variance_hat) - sigma**2)
    d.equals((n - 2) / n * sigma**2 - sigma**2, SUBSTITUTE, E(SSE))
    d.equals(-2 * sigma**2 / n, SIMPLIFY)
    d.start(E(s**2))
    d.equals(E(SSE) / (n - 2), DEFINITION)
    d.equals(sigma**2, SUBSTITUTE, E(SSE))
    d.result()
    d.computes(ml_variance=variance_hat, variance=s**2)

    d.misprint(
        Eq(SSE / (n - 2), SSE / n - 2),
        reading("La tabla de análisis de varianza"),
        "the brackets around n − 2 are missing",
    )
