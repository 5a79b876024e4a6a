"""What happens to a fit when columns or a row are left out, and when the regressors have instruments."""

from sympy import Identity, MatrixSymbol, Symbol

from derivations.authoring import Derivation, derivation
from derivations.catalogue.common import (
    COLLECT,
    DEFINITION,
    EXPAND,
    LINEAR_MAP,
    LINEARITY,
    MODEL,
    SUBSTITUTE,
    n,
    p,
    sigma,
)
from derivations.catalogue.linear_model import INVERT, X, b, beta, epsilon, q, y
from derivations.statements import Text
from derivations.symbolic.functions import E, Var, group, scalar

Z, gamma = MatrixSymbol("Z", n, q), MatrixSymbol(r"\gamma", q, 1)
PROJECTION = Text("a projection is symmetric and idempotent", "una proyección es simétrica e idempotente")


@derivation(Text("The Frisch–Waugh–Lovell theorem", "El teorema de Frisch–Waugh–Lovell"))
def frisch_waugh_lovell(d: Derivation) -> None:
    d.aim(
        Text(
            "Show that a coefficient of a multiple regression is that of a regression of residuals on residuals. "
            "This is what it means to control for other variables.",
            "Mostrar que un coeficiente de la regresión múltiple es el de una regresión de residuos sobre "
            "residuos. Eso significa controlar por otras variables.",
        )
    )
    M, g = MatrixSymbol("M", n, n), MatrixSymbol(r"\hat{\gamma}", q, 1)
    ours = MatrixSymbol(r"\hat{\beta}_X", p, 1)
    residual, inverse = group(y - X * ours - Z * g), (Z.T * Z) ** -1
    d.say(
        Text(
            "First $Z$ is taken out of $y$ and of $X$, and the residuals $My$ are fitted on the residuals $MX$.",
            "Primero se quita $Z$ de $y$ y de $X$, y se ajustan los residuos $My$ sobre los residuos $MX$.",
        )
    )
    d.define(M, Identity(n) - Z * inverse * Z.T)
    d.define(ours, group(group(M * X).T * M * X) ** -1 * group(M * X).T * M * y)
    d.define(g, inverse * Z.T * group(y - X * ours))
    d.state((ours, (X.T * M * X) ** -1 * X.T * M * y), PROJECTION)
    d.result()
    d.state((y - X * ours - Z * g, M * y - M * X * ours), DEFINITION, M, g)
    d.result()
    d.say(
        Text(
            "This is the fit on $X$ and $Z$ together, residuals included, since it meets all the normal equations:",
            "Este es el ajuste conjunto sobre $X$ y $Z$, con sus residuos, pues cumple todas las ecuaciones normales:",
        )
    )
    d.start(Z.T * residual)
    d.equals(Z.T * M * group(y - X * ours), SUBSTITUTE, y - X * ours - Z * g)
    d.equals(
        0,
        Text("residuals are orthogonal to their regressors", "los residuos son ortogonales a sus regresores"),
    )
    d.start(X.T * residual)
    d.equals(X.T * M * y - X.T * M * X * ours, SUBSTITUTE, y - X * ours - Z * g)
    d.equals(0, DEFINITION)


@derivation(Text("The bias from omitted variables", "El sesgo por variables omitidas"))
def omitted_variables(d: Derivation) -> None:
    d.aim(
        Text(
            "Find the bias of a fit that leaves regressors out. It vanishes only if they have no effect or are "
            "orthogonal to the others, or if their effects cancel.",
            "Hallar el sesgo de un ajuste que omite regresores. Se anula solo si no tienen efecto, si son "
            "ortogonales a los demás o si sus efectos se cancelan.",
        )
    )
    inverse = (X.T * X) ** -1
    d.model(y, X * beta + Z * gamma, epsilon, sigma**2 * Identity(n))
    d.say(Text("The fit leaves $Z$ out.", "El ajuste omite $Z$."))
    d.define(b, inverse * X.T * y)
    d.start(E(b))
    d.equals(inverse * X.T * E(y), LINEARITY)
    d.equals(inverse * X.T * group(X * beta + Z * gamma), MODEL, y)
    d.equals(beta + inverse * X.T * Z * gamma, EXPAND)
    d.result()
    d.say(
        Text(
            r"The bias is the coefficients of $Z$ on $X$, times $\gamma$. The variance has its usual form:",
            r"El sesgo son los coeficientes de $Z$ sobre $X$, por $\gamma$. La varianza tiene su forma usual:",
        )
    )
    d.start(Var(b))
    d.equals(inverse * X.T * Var(y) * X * inverse, LINEAR_MAP)
    d.equals(sigma**2 * inverse, MODEL, y)
    d.computes(coefficients=b)


@derivation(Text("Leave-one-out residuals", "Los residuos al excluir una observación"))
def leave_one_out(d: Derivation) -> None:
    d.aim(
        Text(
            "Predict each response from the other rows, with no new fit. Cross-validation and Cook's distance "
            "rest on this.",
            "Predecir cada respuesta con las demás filas, sin volver a ajustar. En esto se basan la validación "
            "cruzada y la distancia de Cook.",
        )
    )
    u, without = MatrixSymbol("u", p, 1), MatrixSymbol(r"\tilde{\beta}", p, 1)
    v, h, e = Symbol("v"), Symbol("h"), Symbol("e")
    inverse = (X.T * X) ** -1
    miss = group(v - scalar(u.T * without))
    d.say(
        Text(
            r"One row of $X$ is $u^{\top}$, and its response is $v$. Its leverage is $h$, and its residual is $e$.",
            r"Una fila de $X$ es $u^{\top}$, y su respuesta es $v$. Su apalancamiento es $h$, y su residuo es $e$.",
        )
    )
    d.define(b, inverse * X.T * y)
    d.define(h, scalar(u.T * inverse * u))
    d.define(e, v - scalar(u.T * b))
    d.suppose(
        (group(X.T * X - u * u.T) * without, X.T * y - v * u),
        solve_for=[without],
        text=Text(
            "Suppose that a second estimate meets the normal equations of the other rows:",
            "Supongamos que otro estimador cumple las ecuaciones normales de las demás filas:",
        ),
    )
    d.state((X.T * X * without, X.T * y - miss * u), COLLECT, without)
    d.hence((without, b - miss * inverse * u), INVERT)
    d.state((v - scalar(u.T * without), e + h * miss), SUBSTITUTE, (without, b - miss * inverse * u))
    d.hence((v - scalar(u.T * without), e / (1 - h)), COLLECT)
    d.result()
    d.say(Text("So one fit gives all the others:", "Así, un ajuste da todos los demás:"))
    d.state(
        (b - without, e / (1 - h) * inverse * u),
        SUBSTITUTE,
        (without, b - miss * inverse * u),
        v - scalar(u.T * without),
    )
    d.result()


@derivation(Text("Two-stage least squares", "Mínimos cuadrados en dos etapas"))
def two_stage_least_squares(d: Derivation) -> None:
    d.aim(
        Text(
            "Find the estimate of two stages in one formula, and see why it works where the regressors are "
            "correlated with the errors.",
            "Hallar en una fórmula el estimador en dos etapas, y ver por qué sirve con regresores correlacionados"
            " con los errores.",
        )
    )
    P, fitted, ours = MatrixSymbol("P", n, n), MatrixSymbol(r"\hat{X}", n, p), MatrixSymbol(r"\tilde{\beta}", p, 1)
    inverse = (X.T * P * X) ** -1
    d.say(
        Text(
            "The first stage fits $X$ on the instruments $Z$, and the second fits $y$ on the result.",
            "La primera etapa ajusta $X$ sobre los instrumentos $Z$, y la segunda ajusta $y$ sobre el resultado.",
        )
    )
    d.define(P, Z * (Z.T * Z) ** -1 * Z.T)
    d.define(fitted, P * X)
    d.suppose(
        (fitted.T * group(y - fitted * ours), 0),
        solve_for=[ours],
        text=Text(
            "Suppose that the estimate meets the normal equations of the second stage:",
            "Supongamos que el estimador cumple las ecuaciones normales de la segunda etapa:",
        ),
    )
    d.state((X.T * P * X * ours, X.T * P * y), PROJECTION, ours)
    d.hence((ours, inverse * X.T * P * y), INVERT)
    d.result()
    d.say(
        Text(
            r"For any $\beta$, the errors $y - X\beta$ reach the estimate only through the instruments:",
            r"Para cualquier $\beta$, los errores $y - X\beta$ llegan al estimador solo a través de los instrumentos:",
        )
    )
    d.start(ours - beta)
    d.equals(inverse * X.T * P * group(y - X * beta), COLLECT)
    d.equals(inverse * X.T * Z * (Z.T * Z) ** -1 * Z.T * group(y - X * beta), DEFINITION, P)
    d.result()
