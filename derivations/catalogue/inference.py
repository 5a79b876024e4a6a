"""The moments and laws of a line's estimators, and the tests and intervals that rest on them."""

from dataclasses import replace

from sympy import Eq, Sum, Symbol, sqrt, symbols

from derivations.authoring import Derivation, derivation
from derivations.catalogue.common import (
    DEFINITION,
    INDEPENDENCE,
    INTERCEPT_VALUE,
    LINEARITY,
    MODEL,
    SIMPLIFY,
    SSE,
    SSR,
    SST,
    SUBSTITUTE,
    i,
    n,
    notes,
    sigma,
    x,
    y,
)
from derivations.catalogue.line import FIT, NORMAL_FIT, Sxx, b0, b1, beta0, beta1, s, xbar, ybar
from derivations.statements import Follows, Text
from derivations.symbolic.claims import chi_squared, fisher_f, interval, normal, student_t
from derivations.symbolic.functions import Cov, E, Var, t_quantile

x0, y0, yhat0, mu0, epsilon0 = symbols(r"x_0 y_0 \hat{y}_0 \mu_0 \varepsilon_0")
F, t = Symbol("F"), Symbol("t")
intercept_error, slope_error, mean_error, prediction_error = symbols(
    r"s_{\hat{\beta}_0} s_{\hat{\beta}_1} s_{\hat{y}_0} s_{\mathrm{pred}}", positive=True
)

alpha = Symbol(r"\alpha", positive=True)
critical = t_quantile(1 - alpha / 2, n - 2)

LINEAR_FORM = Text("linear in normal errors", "lineal en errores normales")
STUDENTISE = Text("normal over an independent chi", "normal entre una chi independiente")
INVERT = Text("invert the pivot", "se invierte el pivote")
VARIANCE_OF_SUM = Text("variance of a sum", "varianza de una suma")
DEVIATIONS = Text("deviations sum to zero", "las desviaciones suman cero")
WRONG_DF = "a line with an intercept leaves n − 2 degrees of freedom, not n − 1"
NO_SIGMA = "the sum of squares must be divided by σ², not by its degrees of freedom"


@derivation(Text("Mean and variance of the slope", "Media y varianza de la pendiente"), FIT, as_written=True)
def slope_moments(d: Derivation) -> None:
    d.aim(
        Text(
            "Show that the slope is unbiased, and find its variance. The more spread out the regressor is, the "
            "better the slope is known.",
            "Mostrar que la pendiente es insesgada, y hallar su varianza. Cuanto más disperso es el regresor, "
            "mejor se conoce la pendiente.",
        )
    )
    d.state(Eq(b1, 1 / Sxx * Sum((x[i] - xbar) * y[i], i)), DEVIATIONS)

    d.start(E(b1))
    d.equals(1 / Sxx * Sum((x[i] - xbar) * E(y[i]), i), LINEARITY)
    d.equals(1 / Sxx * Sum((x[i] - xbar) * (beta0 + beta1 * x[i]), i), MODEL, y[i])
    d.equals(beta1, SIMPLIFY)
    d.result()

    d.start(Var(b1))
    d.equals(1 / Sxx**2 * Sum((x[i] - xbar) ** 2 * Var(y[i]), i), INDEPENDENCE)
    d.equals(sigma**2 / Sxx, SIMPLIFY)
    d.result()
    d.computes(slope_variance=s**2 / Sxx)


@derivation(Text("Mean and variance of the intercept", "Media y varianza del intercepto"), FIT, as_written=True)
def intercept_moments(d: Derivation) -> None:
    d.aim(
        Text(
            "Show that the intercept is unbiased, and find its variance and its covariance with the slope. "
            "Standard errors need all three.",
            "Mostrar que el intercepto es insesgado, y hallar su varianza y su covarianza con la pendiente. Los "
            "errores estándar se basan en ellas.",
        )
    )
    d.start(E(b0))
    d.equals(E(ybar) - xbar * E(b1), LINEARITY)
    d.equals(beta0 + beta1 * xbar - xbar * beta1, MODEL, y[i], E(b1))
    d.equals(beta0, SIMPLIFY)
    d.result()

    d.start(Cov(ybar, b1))
    d.equals(sigma**2 / (n * Sxx) * Sum(x[i] - xbar, i), INDEPENDENCE)
    d.equals(0, DEVIATIONS)

    d.start(Var(b0))
    d.equals(Var(ybar) - 2 * xbar * Cov(ybar, b1) + xbar**2 * Var(b1), VARIANCE_OF_SUM)
    d.equals(sigma**2 * (1 / n + xbar**2 / Sxx), SUBSTITUTE, Cov(ybar, b1), Var(b1))
    d.result()

    d.start(Cov(b0, b1))
    d.equals(Cov(ybar, b1) - xbar * Var(b1), Text("bilinearity", "bilinealidad"))
    d.equals(-xbar * sigma**2 / Sxx, SUBSTITUTE, Cov(ybar, b1), Var(b1))
    d.result()
    d.computes(intercept_variance=s**2 * (1 / n + xbar**2 / Sxx), covariance=-xbar * s**2 / Sxx)


@derivation(Text("The chi-squared laws", "Las distribuciones chi cuadrado"), NORMAL_FIT, as_written=True)
def chi_squared_laws(d: Derivation) -> None:
    d.aim(
        Text(
            "Find the laws of the three sums of squares. Every test and interval for the line is built from them.",
            "Hallar las distribuciones de las tres sumas de cuadrados. Con ellas se construyen todas las pruebas "
            "y los intervalos de la recta.",
        )
    )
    projection = Text("projection of normal errors", "proyección de errores normales")
    d.say(
        Text(
            "Each sum of squares is the squared length of a projection, whose rank gives the degrees of freedom.",
            "Cada suma de cuadrados es la norma al cuadrado de una proyección, cuyo rango da los grados de libertad.",
        )
    )
    d.state(chi_squared(SSE / sigma**2, n - 2), projection)
    d.result()
    d.misprint(chi_squared(SSE / (n - 2), n - 2), notes("2.3.1"), NO_SIGMA)

    d.under_null(beta1, 0)
    d.state(chi_squared(SSR / sigma**2, 1), projection)
    d.result()
    d.state(chi_squared(SST / sigma**2, n - 1), projection)
    d.result()
    d.computes(sse=SSE, ssr=SSR, sst=SST)
    d.misprint(chi_squared(SST / (n - 1), n - 1), notes("2.3.1"), NO_SIGMA)
    d.misprint(chi_squared(SSR, 1), notes("2.3.1"), NO_SIGMA)


@derivation(
    Text("The t laws of the coefficients", "Las distribuciones t de los coeficientes"),
    NORMAL_FIT,
    as_written=True,
)
def t_laws(d: Derivation) -> None:
    d.aim(
        Text(
            "Find, for each coefficient, a statistic whose law has no unknown parameter. Tests and intervals need one.",
            "Hallar, para cada coeficiente, un estadístico cuya distribución no tenga parámetros desconocidos. "
            "Las pruebas y los intervalos lo necesitan.",
        )
    )
    d.state(normal(b0, beta0, sigma**2 * (1 / n + xbar**2 / Sxx)), LINEAR_FORM)
    d.state(normal(b1, beta1, sigma**2 / Sxx), LINEAR_FORM)
    d.say(
        Text(
            r"The residuals are independent of both estimates, so $s$ may stand in for $\sigma$:",
            r"Los residuos son independientes de ambos estimadores, así que $s$ puede reemplazar a $\sigma$:",
        )
    )
    d.state(student_t((b0 - beta0) / (s * sqrt(1 / n + xbar**2 / Sxx)), n - 2), STUDENTISE, SSE / sigma**2)
    d.result()
    d.state(student_t((b1 - beta1) / (s / sqrt(Sxx)), n - 2), STUDENTISE, SSE / sigma**2)
    d.result()
    d.computes(slope_t=b1 / (s / sqrt(Sxx)), residual_df=n - 2)
    d.misprint(student_t((b1 - beta1) / (s / sqrt(Sxx)), n - 1), notes("2.7.1.6"), WRONG_DF)


@derivation(
    Text("The F test is the t test squared", "La prueba F es la prueba t al cuadrado"),
    NORMAL_FIT,
    as_written=True,
)
def f_test(d: Derivation) -> None:
    d.aim(
        Text(
            "Show that the two usual tests of a zero slope are one test, so that their p-values always agree.",
            "Mostrar que las dos pruebas usuales de pendiente nula son una sola, de modo que sus valores p "
            "siempre coinciden.",
        )
    )
    d.define(F, SSR / (SSE / (n - 2)))
    d.define(t, b1 / (s / sqrt(Sxx)))
    d.start(F)
    d.equals(b1**2 * Sxx / s**2, SUBSTITUTE)
    d.equals(t**2, DEFINITION)
    d.result()
    d.computes(f=F, slope_t_squared=t**2)

    d.under_null(beta1, 0)
    d.state(student_t(t, n - 2), STUDENTISE)
    law = fisher_f(F, 1, n - 2)
    d.state(law, Text("ratio of independent mean squares", "razón de cuadrados medios independientes"))
    d.result()
    d.misprint(student_t(t, n - 1), notes("2.7.1.9.2"), WRONG_DF)
    d.misprint(Follows(F, replace(law.law, power=2)), notes("2.3.1"), "the law is printed as the square of F(1, n − 2)")


@derivation(Text("Intervals for the coefficients", "Intervalos para los coeficientes"), NORMAL_FIT, as_written=True)
def coefficient_intervals(d: Derivation) -> None:
    d.aim(
        Text(
            "Turn the t statistics into intervals that hold the true coefficients with a chosen probability.",
            "Convertir los estadísticos t en intervalos que contienen los coeficientes verdaderos con una "
            "probabilidad elegida.",
        )
    )
    d.define(intercept_error, s * sqrt(1 / n + xbar**2 / Sxx))
    d.define(slope_error, s / sqrt(Sxx))
    d.state(student_t((b0 - beta0) / intercept_error, n - 2), STUDENTISE)
    d.state(interval(beta0, b0, intercept_error, n - 2), INVERT)
    d.result()
    d.state(student_t((b1 - beta1) / slope_error, n - 2), STUDENTISE)
    d.state(interval(beta1, b1, slope_error, n - 2), INVERT)
    d.result()
    d.computes(intercept_upper=b0 + critical * intercept_error, slope_lower=b1 - critical * slope_error)
    d.misprint(interval(beta1, b1, slope_error, n - 1), notes("2.7.1.7"), WRONG_DF)
    d.misprint(interval(beta0, b0, intercept_error, n - 1), notes("2.7.1.8"), WRONG_DF)


@derivation(
    Text("An interval for the mean response", "Un intervalo para la respuesta media"),
    NORMAL_FIT,
    as_written=True,
)
def mean_response_interval(d: Derivation) -> None:
    d.aim(
        Text(
            "Find an interval for the height of the true line at one point. It widens with the distance from the "
            "mean of the regressor.",
            "Hallar un intervalo para la altura de la recta verdadera en un punto. Se ensancha con la distancia a"
            " la media del regresor.",
        )
    )
    spread = 1 / n + (x0 - xbar) ** 2 / Sxx
    d.say(Text("Take a fixed value $x_0$ of the regressor.", "Se toma un valor fijo $x_0$ del regresor."))
    d.define(mu0, beta0 + beta1 * x0)
    d.define(yhat0, b0 + b1 * x0)
    d.start(Var(yhat0))
    d.equals(Var(ybar + b1 * (x0 - xbar)), INTERCEPT_VALUE, b0)
    d.equals(Var(ybar) + (x0 - xbar) ** 2 * Var(b1), Text("uncorrelated terms", "términos incorrelacionados"))
    d.equals(sigma**2 * spread, SUBSTITUTE)
    d.define(mean_error, s * sqrt(spread))
    d.state(student_t((yhat0 - mu0) / mean_error, n - 2), STUDENTISE)
    d.state(interval(mu0, yhat0, mean_error, n - 2), INVERT)
    d.computes(prediction=yhat0, mean_variance=mean_error**2, mean_upper=yhat0 + critical * mean_error)


@derivation(Text("An interval for a prediction", "Un intervalo de predicción"), NORMAL_FIT, as_written=True)
def prediction_interval(d: Derivation) -> None:
    d.aim(
        Text(
            "Find an interval for one new response. It must allow for the new error as well, so it does not "
            "shrink to a point as the sample grows.",
            "Hallar un intervalo para una nueva respuesta. Debe contar también con el nuevo error, así que no se "
            "reduce a un punto al crecer la muestra.",
        )
    )
    spread = 1 + 1 / n + (x0 - xbar) ** 2 / Sxx
    words = Text(
        "A new response $y_0$ follows the same model at a fixed value $x_0$, independently of the sample.",
        "Una nueva respuesta $y_0$ sigue el mismo modelo en un valor fijo $x_0$, y es independiente de la muestra.",
    )
    d.model(y0, beta0 + beta1 * x0, epsilon0, sigma**2, normal=True, text=words)
    d.define(yhat0, b0 + b1 * x0)
    d.start(Var(y0 - yhat0))
    d.equals(Var(y0) + Var(yhat0), INDEPENDENCE)
    d.equals(sigma**2 * spread, SUBSTITUTE, Var(yhat0))
    d.define(prediction_error, s * sqrt(spread))
    d.state(student_t((yhat0 - y0) / prediction_error, n - 2), STUDENTISE)
    d.state(interval(y0, yhat0, prediction_error, n - 2), INVERT)
    d.computes(prediction_variance=prediction_error**2, prediction_upper=yhat0 + critical * prediction_error)
