"""How much of the variation a line explains."""

from sympy import Abs, Eq, Sum, Symbol, sqrt

from derivations.authoring import Derivation, derivation
from derivations.catalogue.common import (
    ADD_THE_FIT,
    DEFINITION,
    EXPAND,
    INTERCEPT_VALUE,
    NORMAL_EQUATIONS,
    SIMPLIFY,
    SLOPE_VALUE,
    SSE,
    SSR,
    SST,
    SUBSTITUTE,
    i,
    n,
    notes,
    reading,
    x,
    y,
)
from derivations.catalogue.line import FIT, Sxx, Sxy, b0, b1, e, xbar, ybar, yhat
from derivations.statements import Text
from derivations.symbolic.functions import group

R2, R2_adjusted, r = Symbol("R^2"), Symbol("R_a^2"), Symbol("r")
DECOMPOSITION = Text("the sums of squares add up", "las sumas de cuadrados se suman")


@derivation(Text("The sums of squares", "Las sumas de cuadrados"), FIT, as_written=True)
def sums_of_squares(d: Derivation) -> None:
    d.aim(
        Text(
            "Split the variation of the response into what the line explains and what it leaves. The analysis of "
            "variance rests on this.",
            "Separar la variación de la respuesta en lo que la recta explica y lo que deja. En esto se basa el "
            "análisis de varianza.",
        )
    )
    d.start(SST)
    d.equals(Sum((group(yhat[i] - ybar) + group(y[i] - yhat[i])) ** 2, i), ADD_THE_FIT)
    d.equals(SSR + 2 * Sum((yhat[i] - ybar) * e[i], i) + SSE, EXPAND)
    d.equals(SSR + 2 * (b0 - ybar) * Sum(e[i], i) + 2 * b1 * Sum(x[i] * e[i], i) + SSE, SUBSTITUTE)
    d.equals(SSR + SSE, NORMAL_EQUATIONS, Sum(e[i], i), Sum(x[i] * e[i], i))
    d.result()

    d.start(SSR)
    d.equals(Sum((b1 * (x[i] - xbar)) ** 2, i), INTERCEPT_VALUE, b0)
    d.equals(b1**2 * Sxx, DEFINITION)
    d.result()
    d.computes(sst=SSR + SSE, ssr=b1**2 * Sxx, sse=SSE)

    d.misprint(
        Eq(yhat[i], b0 - b1 * x[i]),
        notes("2.3.1"),
        "the fitted value has a minus sign; it multiplies a sum that vanishes, which hides it",
    )
    d.misprint(
        Eq(SSR, SST / (n - 1) - SSE / (n - 2)),
        notes("2.3.1"),
        "sums of squares subtract, but mean squares do not",
    )
    d.misprint(
        Eq(SSR, Sum((b0 - b1 * x[i] - ybar) ** 2, i)),
        notes("2.3.1"),
        "the numerator of F has a minus sign before the slope",
    )


@derivation(Text("The coefficient of determination", "El coeficiente de determinación"), FIT, as_written=True)
def r_squared(d: Derivation) -> None:
    d.aim(
        Text(
            "Relate the share of variation that is explained to the correlation. For a line, the two carry the "
            "same information but for the sign.",
            "Relacionar la proporción de variación explicada con la correlación. En una recta, ambas dicen lo "
            "mismo salvo el signo.",
        )
    )
    d.define(R2, SSR / SST)
    d.define(r, Sxy / sqrt(Sxx * SST))
    d.state(Eq(R2, 1 - SSE / SST), DECOMPOSITION, (SST, SSR + SSE))

    d.say(Text("It is the square of the correlation $r$:", "Es el cuadrado de la correlación $r$:"))
    d.start(R2)
    d.equals(b1**2 * Sxx / SST, SUBSTITUTE, (SSR, b1**2 * Sxx))
    d.equals(Sxy**2 / (Sxx * SST), SLOPE_VALUE, b1)
    d.equals(r**2, DEFINITION)
    d.result()
    d.state(Eq(sqrt(R2), Abs(r)), Text("a root is never negative", "una raíz nunca es negativa"))
    d.computes(r2=Sxy**2 / (Sxx * SST))

    d.misprint(
        Eq(sqrt(R2), r),
        reading("La tabla de análisis de varianza"),
        "the root of R² is the absolute value of the correlation",
    )


@derivation(
    Text("The adjusted coefficient of determination", "El coeficiente de determinación ajustado"),
    FIT,
    as_written=True,
)
def adjusted_r_squared(d: Derivation) -> None:
    d.aim(
        Text(
            "Find what the adjustment for degrees of freedom takes off. It matters in small samples and poor fits.",
            "Hallar cuánto resta el ajuste por grados de libertad. Importa en muestras pequeñas y en ajustes pobres.",
        )
    )
    d.define(R2, SSR / SST)
    d.define(R2_adjusted, 1 - (SSE / (n - 2)) / (SST / (n - 1)))
    d.start(R2_adjusted)
    d.equals(1 - (n - 1) / (n - 2) * (SSE / SST), SIMPLIFY)
    d.equals(1 - (n - 1) / (n - 2) * (1 - R2), DECOMPOSITION, (SST, SSR + SSE))
    d.equals(R2 - (1 - R2) / (n - 2), EXPAND)
    d.computes(adjusted_r2=R2 - (1 - R2) / (n - 2))

    d.misprint(
        Eq(R2_adjusted, (SSR / (n - 2)) / (SST / (n - 1))),
        notes("2.4.2"),
        "adjusted R² is one minus the ratio of the error and total mean squares",
    )
