"""The Gauss–Markov theorem and the analysis of variance, for a design of full rank and of any rank."""

from sympy import Identity, MatrixSymbol, Trace, symbols

from derivations.authoring import Derivation, derivation
from derivations.catalogue.common import (
    COLLECT,
    DEFINITION,
    EXPAND,
    LINEAR_MAP,
    LINEARITY,
    MODEL,
    NORMAL_EQUATIONS,
    SSE,
    SSR,
    SST,
    SUBSTITUTE,
    n,
    notes,
    p,
    sigma,
)
from derivations.catalogue.linear_model import ANY_RANK, LEAST_SQUARES, SQUARED_LENGTH, G, H, X, b, beta, r, residual, y
from derivations.statements import Text
from derivations.symbolic.functions import Cov, E, Var, group, scalar

lam, weights = MatrixSymbol(r"\lambda", p, 1), MatrixSymbol("d", n, 1)
MSR, MSE = symbols("MSR MSE")
ESTIMABILITY = Text("estimability", "estimabilidad")
NO_TRANSPOSE = "the transpose of X is missing"
HATS = "an expectation is not random: it holds β, not its estimate"


@derivation(Text("The Gauss–Markov theorem", "El teorema de Gauss–Markov"), LEAST_SQUARES)
def gauss_markov(d: Derivation) -> None:
    d.aim(
        Text(
            "Show that no linear unbiased estimator is more precise than least squares. The errors need not be normal.",
            "Mostrar que ningún estimador lineal insesgado es más preciso que mínimos cuadrados. No hace falta "
            "que los errores sean normales.",
        )
    )
    a, C, D = MatrixSymbol("a", p, 1), MatrixSymbol("C", p, n), MatrixSymbol("D", p, n)
    free, inverse = MatrixSymbol("K", p, n), (X.T * X) ** -1
    d.declare(C, "any rank")
    d.declare(free, "any rank")
    d.suppose(
        (C * X, Identity(p)),
        by={C: free + group(Identity(p) - free * X) * inverse * X.T},
        text=Text(
            r"A linear rival $Cy$ has the mean $CX\beta$. Suppose that it is unbiased for every $\beta$:",
            r"Un rival lineal $Cy$ tiene media $CX\beta$. Supongamos que es insesgado para todo $\beta$:",
        ),
    )
    d.define(D, C - inverse * X.T)
    d.state((D * X, 0), Text("the rival is unbiased", "el rival es insesgado"), C)
    d.start(Var(C * y))
    d.equals(sigma**2 * C * C.T, LINEAR_MAP)
    d.equals(sigma**2 * group(inverse * X.T + D) * group(inverse * X.T + D).T, DEFINITION)
    d.equals(
        sigma**2 * inverse + sigma**2 * D * D.T,
        Text("the cross terms vanish", "los términos cruzados se anulan"),
        D * X,
    )
    d.say(
        Text(
            "So least squares has the least variance for every combination of the coefficients:",
            "Así, mínimos cuadrados tiene la menor varianza para toda combinación de los coeficientes:",
        )
    )
    d.start(Var(a.T * C * y))
    d.equals(Var(a.T * b) + sigma**2 * scalar(a.T * D * D.T * a), SUBSTITUTE, Var(C * y))
    d.at_least(Var(a.T * b), SQUARED_LENGTH)


def _take_estimable(d: Derivation) -> None:
    d.say(
        Text(
            "A linear function of the parameters is estimable if its coefficients combine the rows of $X$.",
            "Una función lineal de los parámetros es estimable si sus coeficientes combinan las filas de $X$.",
        )
    )
    d.define(lam, X.T * weights)
    d.state((lam.T * H, lam.T), Text("the condition of estimability", "la condición de estimabilidad"))


@derivation(Text("Gauss–Markov: no bias", "Gauss–Markov: insesgamiento"), ANY_RANK)
def gauss_markov_unbiased(d: Derivation) -> None:
    d.aim(
        Text(
            "Show that an estimable function is estimated without bias, whichever generalised inverse is used.",
            "Mostrar que una función estimable se estima sin sesgo, sea cual sea la inversa generalizada.",
        )
    )
    _take_estimable(d)
    d.start(E(lam.T * b))
    d.equals(lam.T * G * X.T * E(y), LINEARITY)
    d.equals(lam.T * G * X.T * X * beta, MODEL, y)
    d.equals(lam.T * H * beta, DEFINITION)
    d.equals(lam.T * beta, ESTIMABILITY, lam.T * H)
    d.computes(estimate=lam.T * b)
    d.misprint((E(lam.T * b), lam.T * G * X.T * X * b), notes("3.2.2.1"), HATS)


@derivation(Text("Gauss–Markov: the variance", "Gauss–Markov: la varianza"), ANY_RANK)
def gauss_markov_variance(d: Derivation) -> None:
    d.aim(
        Text(
            "Find the variance of that estimate, for its standard error.",
            "Hallar la varianza de ese estimador, para su error estándar.",
        )
    )
    _take_estimable(d)
    d.start(Var(lam.T * b))
    d.equals(lam.T * G * X.T * Var(y) * X * G.T * lam, LINEAR_MAP)
    d.equals(sigma**2 * lam.T * G * X.T * X * G.T * lam, MODEL, y)
    d.equals(sigma**2 * lam.T * G * H.T * lam, DEFINITION)
    d.equals(sigma**2 * lam.T * G * lam, ESTIMABILITY, lam.T * H)
    d.computes(estimate_variance=SSE / (n - r) * lam.T * G * lam)


@derivation(Text("Gauss–Markov: the least variance", "Gauss–Markov: la mínima varianza"), ANY_RANK)
def gauss_markov_minimal(d: Derivation) -> None:
    d.aim(
        Text(
            "Show that no linear unbiased rival has a smaller variance, whatever the rank of the design.",
            "Mostrar que ningún rival lineal insesgado tiene menor varianza, sea cual sea el rango del diseño.",
        )
    )
    ours, rival = lam.T * b, weights.T * y
    d.say(
        Text(
            r"A rival $d^{\top} y$ is unbiased for $\lambda^{\top} \beta$ for just one $\lambda$.",
            r"Un rival $d^{\top} y$ es insesgado para $\lambda^{\top} \beta$ con un único $\lambda$.",
        )
    )
    d.define(lam, X.T * weights)
    d.state((E(rival), lam.T * beta), MODEL, y)
    d.start(Cov(ours, rival))
    d.equals(sigma**2 * lam.T * G * X.T * weights, MODEL, y)
    d.equals(sigma**2 * lam.T * G * lam, Text("the rival is unbiased", "el rival es insesgado"))
    d.equals(Var(ours), Text("variance of the estimate", "varianza del estimador"), Var(ours))

    d.start(Var(rival))
    d.equals(
        Var(rival - ours) + 2 * Cov(ours, rival) - Var(ours),
        Text("variance of a difference", "varianza de una diferencia"),
    )
    d.equals(Var(rival - ours) + Var(ours), SUBSTITUTE, Cov(ours, rival))
    d.at_least(Var(ours), Text("a variance is not negative", "una varianza no es negativa"))
    d.computes(estimate=ours)
    d.misprint(
        (Cov(ours, rival), Cov(ours, weights.T * b)),
        notes("3.2.2.1"),
        "the rival estimator is d′y, and d′β̂ does not conform",
    )


@derivation(Text("The error sum of squares", "La suma de cuadrados del error"), ANY_RANK)
def error_sum_of_squares(d: Derivation) -> None:
    d.aim(
        Text(
            "Get the error sum of squares by subtraction, as a table of the analysis of variance does.",
            "Obtener la suma de cuadrados del error por diferencia, como en la tabla de análisis de varianza.",
        )
    )
    d.start(SSE)
    d.equals(residual.T * y - residual.T * X * b, EXPAND)
    d.equals(y.T * y - 2 * b.T * X.T * y + b.T * X.T * X * b, EXPAND)
    d.equals(y.T * y - b.T * X.T * y, NORMAL_EQUATIONS, X.T * X * b)
    d.equals(SST - SSR, DEFINITION)
    d.computes(model_sse=y.T * y - b.T * X.T * y)
    d.misprint((SSR, b.T * X * y), notes("3.3"), NO_TRANSPOSE)
    d.misprint((SSE, y.T * y - b.T * X * y), notes("3.3"), NO_TRANSPOSE)


@derivation(Text("Expected mean squares", "Cuadrados medios esperados"), ANY_RANK)
def expected_mean_squares(d: Derivation) -> None:
    d.aim(
        Text(
            "Find the means of the two mean squares. One estimates the variance and the other exceeds it by the "
            "signal, which is why their ratio is a test.",
            "Hallar las medias de los dos cuadrados medios. Uno estima la varianza y el otro la supera en la "
            "señal, y por eso su razón sirve de prueba.",
        )
    )
    quadratic = Text("mean of a quadratic form", "media de una forma cuadrática")
    signal = scalar(beta.T * X.T * X * beta)
    d.define(MSR, SSR / r)
    d.define(MSE, SSE / (n - r))
    d.state((E(SST), n * sigma**2 + signal), quadratic)

    d.start(E(SSR))
    d.equals(E(y.T * X * G * X.T * y), DEFINITION)
    d.equals(sigma**2 * Trace(X * G * X.T) + signal, quadratic)
    d.equals(
        r * sigma**2 + signal,
        Text("the trace of a projection is its rank", "la traza de una proyección es su rango"),
    )

    d.start(E(SSE))
    d.equals(E(SST) - E(SSR), LINEARITY)
    d.equals((n - r) * sigma**2, COLLECT, E(SST), E(SSR))

    d.state((E(MSE), sigma**2), DEFINITION, E(SSE))
    d.result()
    d.start(E(MSR))
    d.equals(sigma**2 + signal / r, DEFINITION, E(SSR))
    d.result()
    d.at_least(E(MSE), SQUARED_LENGTH)
    d.computes(model_variance=MSE)

    d.misprint((E(SSR), E(y.T * y) - E(b.T * X.T * y)), notes("3.3"), "SSR is subtracted where SSE should be")
    d.misprint((E(SSR), r * sigma**2 + scalar(b.T * X.T * X * b)), notes("3.3"), HATS)
    d.misprint((E(MSR), sigma**2 + signal), notes("3.3"), "the quadratic form is not divided by r")
