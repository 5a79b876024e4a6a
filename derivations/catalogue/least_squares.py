"""The straight line by least squares."""

from sympy import Derivative, Eq, Function, Sum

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
from derivations.writing.derivation import Derivation, derivation
from derivations.writing.records import Text

S = Function("S")
MEANS = Text("a sum is n times its mean", "una suma es n veces su media")


@derivation(Text("Centred sums", "Sumas centradas"), SAMPLE, as_written=True)
def centred_sums(d: Derivation) -> None:
    d.start(Sum(x[i] - xbar, i))
    d.equals(Sum(x[i], i) - n * xbar, SPLIT_SUM)
    d.equals(0, MEANS)

    d.start(Sxy)
    d.equals(Sum(x[i] * y[i] - xbar * y[i] - ybar * x[i] + xbar * ybar, i), EXPAND)
    d.equals(Sum(x[i] * y[i], i) - xbar * Sum(y[i], i) - ybar * Sum(x[i], i) + n * xbar * ybar, SPLIT_SUM)
    d.equals(Sum(x[i] * y[i], i) - n * xbar * ybar, MEANS)

    d.start(Sxx)
    d.equals(Sum(x[i] ** 2, i) - 2 * xbar * Sum(x[i], i) + n * xbar**2, EXPAND)
    d.equals(Sum(x[i] ** 2, i) - n * xbar**2, MEANS)
    d.computes(sxx=Sum(x[i] ** 2, i) - n * xbar**2)


@derivation(Text("The normal equations", "Las ecuaciones normales"), SAMPLE, as_written=True)
def normal_equations(d: Derivation) -> None:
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
    d.state(Eq(n * b0 + b1 * Sum(x[i], i), Sum(y[i], i)), SPLIT_SUM)
    d.state(Eq(b0 * Sum(x[i], i) + b1 * Sum(x[i] ** 2, i), Sum(x[i] * y[i], i)), SPLIT_SUM)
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
    suppose_stationary(d)
    d.state(Eq(Sum(y[i], i) - n * b0 - b1 * Sum(x[i], i), 0), FIRST_EQUATION)
    d.hence(Eq(n * b0, Sum(y[i], i) - b1 * Sum(x[i], i)), COLLECT)
    d.hence(Eq(b0, ybar - b1 * xbar), DIVIDE_BY_N)
    d.computes(intercept=ybar - b1 * xbar)


@derivation(Text("The slope", "La pendiente"), SAMPLE, as_written=True)
def slope(d: Derivation) -> None:
    suppose_stationary(d)
    products, squares = Sum(x[i] * y[i], i), Sum(x[i] ** 2, i)
    d.state(Eq(b0, ybar - b1 * xbar), FIRST_EQUATION)
    d.state(Eq(b1 * squares, products - b0 * Sum(x[i], i)), Text("second equation", "segunda ecuación"))
    d.hence(Eq(b1 * squares, products - n * xbar * (ybar - b1 * xbar)), SUBSTITUTE)
    d.hence(Eq(b1 * (squares - n * xbar**2), products - n * xbar * ybar), COLLECT)
    d.hence(Eq(b1, (products - n * xbar * ybar) / (squares - n * xbar**2)), Text("solve", "se despeja"))
    d.hence(Eq(b1, Sxy / Sxx), Text("centred sums", "sumas centradas"))
    d.computes(slope=Sxy / Sxx)


@derivation(Text("The residuals", "Los residuos"), FIT, as_written=True)
def residuals(d: Derivation) -> None:
    d.say(
        Text(
            "The residuals sum to zero, and are orthogonal to the regressor:",
            "Los residuos suman cero y son ortogonales al regresor:",
        )
    )
    d.start(Sum(e[i], i))
    d.equals(n * ybar - n * b0 - n * b1 * xbar, SPLIT_SUM)
    d.equals(0, INTERCEPT_VALUE)

    d.start(Sum(x[i] * e[i], i))
    d.equals(Sum((x[i] - xbar) * e[i], i), Text("the residuals sum to zero", "los residuos suman cero"))
    d.equals(Sxy - b1 * Sxx, EXPAND)
    d.equals(0, SLOPE_VALUE)
    d.computes(sse=Sum(e[i] ** 2, i))


@derivation(Text("The estimates give the minimum", "Los estimadores dan el mínimo"), FIT, as_written=True)
def minimum(d: Derivation) -> None:
    gap = b0 - beta0 + (b1 - beta1) * x[i]
    d.define(S(beta0, beta1), Sum((y[i] - beta0 - beta1 * x[i]) ** 2, i))
    d.start(S(beta0, beta1))
    d.equals(Sum((e[i] + b0 - beta0 + (b1 - beta1) * x[i]) ** 2, i), ADD_THE_FIT)
    d.equals(Sum(e[i] ** 2, i) + Sum(gap**2, i), NORMAL_EQUATIONS)
    d.at_least(Sum(e[i] ** 2, i), Text("squares are not negative", "los cuadrados no son negativos"))
    d.equals(SSE, DEFINITION)
    d.equals(S(b0, b1), SIMPLIFY)
    d.computes(sse=S(b0, b1))
