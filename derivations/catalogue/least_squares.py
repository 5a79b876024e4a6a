"""The straight line by least squares."""

from sympy import Derivative, Eq, Function, Sum

from derivations.authoring import Derivation, derivation
from derivations.catalogue.common import (
    ADD_THE_FIT,
    CHAIN_RULE,
    COLLECT,
    DEFINITION,
    DIVIDE_BY_N,
    EXPAND,
    FIRST_EQUATION,
    INTERCEPT_VALUE,
    NORMAL_EQUATIONS,
    SIMPLIFY,
    SLOPE_VALUE,
    SPLIT_SUM,
    SSE,
    SUBSTITUTE,
    i,
    n,
    notes,
    x,
    y,
)
from derivations.catalogue.line import (
    FIT,
    SAMPLE,
    Sxx,
    Sxy,
    b0,
    b1,
    beta0,
    beta1,
    e,
    epsilon,
    suppose_stationary,
    xbar,
    ybar,
)
from derivations.statements import Text

S = Function("S")
MEANS = Text("a sum is n times its mean", "una suma es n veces su media")


@derivation(Text("Centred sums", "Sumas centradas"), SAMPLE, as_written=True)
def centred_sums(d: Derivation) -> None:
    d.aim(
        Text(
            "Write the centred sums in terms of raw sums. Every formula for the line is built from them, and this"
            " form needs only one pass over the data.",
            "Escribir las sumas centradas mediante sumas sin centrar. Todas las fórmulas de la recta se "
            "construyen con ellas, y esta forma recorre los datos una sola vez.",
        )
    )
    d.start(Sum(x[i] - xbar, i))
    d.equals(Sum(x[i], i) - n * xbar, SPLIT_SUM)
    d.equals(0, MEANS, xbar)

    d.start(Sxy)
    d.equals(Sum(x[i] * y[i] - xbar * y[i] - ybar * x[i] + xbar * ybar, i), EXPAND)
    d.equals(Sum(x[i] * y[i], i) - xbar * Sum(y[i], i) - ybar * Sum(x[i], i) + n * xbar * ybar, SPLIT_SUM)
    d.equals(Sum(x[i] * y[i], i) - n * xbar * ybar, MEANS, xbar, ybar)
    d.result()

    d.start(Sxx)
    d.equals(Sum(x[i] ** 2, i) - 2 * xbar * Sum(x[i], i) + n * xbar**2, EXPAND)
    d.equals(Sum(x[i] ** 2, i) - n * xbar**2, MEANS, xbar)
    d.result()
    d.computes(sxx=Sum(x[i] ** 2, i) - n * xbar**2)


@derivation(Text("The normal equations", "Las ecuaciones normales"), SAMPLE, as_written=True)
def normal_equations(d: Derivation) -> None:
    d.aim(
        Text(
            "Find the conditions that the best line must meet. The sum of squared errors is smooth, so both of "
            "its derivatives vanish at its minimum.",
            "Hallar las condiciones que debe cumplir la mejor recta. La suma de los errores al cuadrado es suave,"
            " así que sus dos derivadas se anulan en el mínimo.",
        )
    )
    error = y[i] - beta0 - beta1 * x[i]
    d.define(S(beta0, beta1), Sum(error**2, i))
    d.say(
        Text(
            "This is the sum of squared errors. Its derivatives are",
            "Es la suma de los errores al cuadrado. Sus derivadas son",
        )
    )
    d.start(Derivative(S(beta0, beta1), beta0))
    d.equals(-2 * Sum(error, i), CHAIN_RULE)
    d.start(Derivative(S(beta0, beta1), beta1))
    d.equals(-2 * Sum(x[i] * error, i), CHAIN_RULE)

    suppose_stationary(d)
    d.say(Text("These are two linear equations in the estimates:", "Son dos ecuaciones lineales en los estimadores:"))
    d.state(Eq(n * b0 + b1 * Sum(x[i], i), Sum(y[i], i)), SPLIT_SUM, b0)
    d.result()
    d.state(Eq(b0 * Sum(x[i], i) + b1 * Sum(x[i] ** 2, i), Sum(x[i] * y[i], i)), SPLIT_SUM, b1)
    d.result()
    d.computes(intercept=b0, slope=b1)

    d.misprint(
        Eq(Sum(epsilon[i] ** 2, i), Sum((y[i] - beta0 + beta1 * x[i]) * error, i)),
        notes("2.2"),
        "the row vector of errors has a plus sign before the slope",
    )
    d.misprint(
        Eq(Sum(x[i] * error, i), Derivative(S(beta0, beta1), beta1)),
        notes("2.3.1"),
        "the factor −2 is missing; both sides vanish at the estimates, which hides it",
    )


@derivation(Text("The intercept", "El intercepto"), SAMPLE, as_written=True)
def intercept(d: Derivation) -> None:
    d.aim(
        Text(
            "Solve the first normal equation for the intercept. It shows that the fitted line passes through the "
            "point of means.",
            "Despejar el intercepto de la primera ecuación normal. Muestra que la recta ajustada pasa por el "
            "punto de las medias.",
        )
    )
    suppose_stationary(d)
    d.state(Eq(Sum(y[i], i) - n * b0 - b1 * Sum(x[i], i), 0), FIRST_EQUATION, b0)
    d.hence(Eq(n * b0, Sum(y[i], i) - b1 * Sum(x[i], i)), COLLECT)
    d.hence(Eq(b0, ybar - b1 * xbar), DIVIDE_BY_N, xbar, ybar)
    d.result()
    d.computes(intercept=ybar - b1 * xbar)


@derivation(Text("The slope", "La pendiente"), SAMPLE, as_written=True)
def slope(d: Derivation) -> None:
    d.aim(
        Text(
            "Solve the normal equations for the slope. It turns out to be the covariance of regressor and "
            "response over the variance of the regressor.",
            "Despejar la pendiente de las ecuaciones normales. Resulta ser la covarianza entre regresor y "
            "respuesta dividida por la varianza del regresor.",
        )
    )
    suppose_stationary(d)
    products, squares = Sum(x[i] * y[i], i), Sum(x[i] ** 2, i)
    d.state(Eq(b0, ybar - b1 * xbar), FIRST_EQUATION, b0)
    d.state(Eq(b1 * squares, products - b0 * Sum(x[i], i)), Text("second equation", "segunda ecuación"), b1)
    d.hence(Eq(b1 * squares, products - n * xbar * (ybar - b1 * xbar)), SUBSTITUTE, (b0, ybar - b1 * xbar))
    d.hence(Eq(b1 * (squares - n * xbar**2), products - n * xbar * ybar), COLLECT)
    d.hence(Eq(b1, (products - n * xbar * ybar) / (squares - n * xbar**2)), Text("solve", "se despeja"))
    d.hence(
        Eq(b1, Sxy / Sxx),
        Text("centred sums", "sumas centradas"),
        (Sxy, products - n * xbar * ybar),
        (Sxx, squares - n * xbar**2),
    )
    d.result()
    d.computes(slope=Sxy / Sxx)


@derivation(Text("The residuals", "Los residuos"), FIT, as_written=True)
def residuals(d: Derivation) -> None:
    d.aim(
        Text(
            "Show that the residuals meet two linear constraints. They make cross terms vanish, and they cost two"
            " degrees of freedom.",
            "Mostrar que los residuos cumplen dos restricciones lineales. Ellas anulan los términos cruzados y "
            "cuestan dos grados de libertad.",
        )
    )
    d.say(
        Text(
            "The residuals sum to zero, and are orthogonal to the regressor:",
            "Los residuos suman cero y son ortogonales al regresor:",
        )
    )
    d.start(Sum(e[i], i))
    d.equals(n * ybar - n * b0 - n * b1 * xbar, SPLIT_SUM)
    d.equals(0, INTERCEPT_VALUE, b0)
    d.result()

    d.start(Sum(x[i] * e[i], i))
    d.equals(
        Sum((x[i] - xbar) * e[i], i),
        Text("the residuals sum to zero", "los residuos suman cero"),
        Sum(e[i], i),
    )
    d.equals(Sxy - b1 * Sxx, EXPAND)
    d.equals(0, SLOPE_VALUE, b1)
    d.result()
    d.computes(sse=Sum(e[i] ** 2, i))


@derivation(Text("The estimates give the minimum", "Los estimadores dan el mínimo"), FIT, as_written=True)
def minimum(d: Derivation) -> None:
    d.aim(
        Text(
            "Show that no other line has a smaller sum of squares. Derivatives that vanish do not by themselves "
            "rule out a saddle.",
            "Mostrar que ninguna otra recta tiene menor suma de cuadrados. Que las derivadas se anulen no "
            "descarta por sí solo un punto de silla.",
        )
    )
    gap = b0 - beta0 + (b1 - beta1) * x[i]
    d.define(S(beta0, beta1), Sum((y[i] - beta0 - beta1 * x[i]) ** 2, i))
    d.start(S(beta0, beta1))
    d.equals(Sum((e[i] + b0 - beta0 + (b1 - beta1) * x[i]) ** 2, i), ADD_THE_FIT)
    d.equals(Sum(e[i] ** 2, i) + Sum(gap**2, i), NORMAL_EQUATIONS, Sum(e[i], i), Sum(x[i] * e[i], i))
    d.at_least(Sum(e[i] ** 2, i), Text("squares are not negative", "los cuadrados no son negativos"))
    d.equals(SSE, DEFINITION)
    d.equals(S(b0, b1), SIMPLIFY)
    d.computes(sse=S(b0, b1))
