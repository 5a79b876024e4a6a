"""The words and the notation of each language."""

from derivations.statements import Text
from derivations.tree import Domain
from derivations.writing.records import StepStatus

NOTATION: dict[str, dict[str, str]] = {
    "en": {},
    "es": {
        r"\mathrm{SSE}": r"\mathrm{SCE}",
        r"\mathrm{SSR}": r"\mathrm{SCR}",
        r"\mathrm{SST}": r"\mathrm{SCT}",
        r"\mathrm{MSE}": r"\mathrm{CME}",
        r"\mathrm{MSR}": r"\mathrm{CMR}",
        r"\operatorname{rank}": r"\operatorname{rango}",
    },
}

TITLE = Text("Derivations", "Deducciones")
ALL_PROVED = Text(
    "Every step below was proved by crosscheck, for all sizes and for all values at which both of its sides exist.",
    "Cada paso fue demostrado por crosscheck, para todo tamaño y para todos los valores en que existen sus dos lados.",
)
SOME_CONFIRMED = Text(
    "Every step below was checked by crosscheck, for values at which both of its sides exist. A step that is marked "
    "confirmed agrees to about 9 digits on the values that were tried, and says nothing of those at which an integral, "
    "a series or a limit diverges. The others were proved for all sizes.",
    "Cada paso fue comprobado por crosscheck, para valores en que existen sus dos lados. Un paso marcado como "
    "confirmado coincide en unas 9 cifras en los valores probados, y nada dice de aquellos en que diverge una "
    "integral, una serie o un límite. Los demás se demostraron para todo tamaño.",
)
SOME_UNPROVED = Text("The steps that are marked were not proved.", "Los pasos marcados no fueron demostrados.")
MARKS = {
    StepStatus.PROVED: Text("", ""),
    StepStatus.CONFIRMED: Text("; confirmed", "; confirmado"),
    StepStatus.OPEN: Text(": NOT PROVED", ": NO DEMOSTRADO"),
}
CONTENTS, AIM, RESULT = (
    Text("Contents", "Índice"),
    Text("Aim.", "Objetivo."),
    Text("Result.", "Resultado."),
)
TO_SOLVE = Text("We must solve", "Hay que resolver")
CITES = Text("; eq. {}", "; ec. {}")

HERE, AND = Text("Here {}.", "Aquí {}."), Text(" and ", " y ")
DEFINE = Text("Define", "Se define")
THEN = Text("Then", "Entonces")
MODEL = Text("Assume the model", "Supongamos el modelo")
INDEPENDENT_MODEL = Text(
    "Assume this model, with independent errors, for {}:",
    "Supongamos este modelo, con errores independientes, para {}:",
)
VARIABLE = Text("Let ${}$ be a random variable", "Sea ${}$ una variable aleatoria")
SAMPLE = Text(
    "Let the ${}$, for {}, be independent random variables",
    "Sean las ${}$, para {}, variables aleatorias independientes",
)
WITH_LAW = Text(" with the law", " con la distribución")
WITH_DENSITY = (
    Text(" with the density", " con la densidad"),
    Text(" with the probabilities", " con las probabilidades"),
)
OF_DENSITY = (
    Text("whose density is", "cuya densidad es"),
    Text("whose probabilities are", "cuyas probabilidades son"),
)
POLYGAMMA = Text(
    "For the digamma function and its derivatives, define",
    "Para la función digamma y sus derivadas, se define",
)
UNDER_NULL = Text("Under $H_0: {}$,", "Bajo $H_0: {}$,")
LEVEL = Text(
    r"The confidence level is $1 - \alpha$, and a subscript after the degrees of freedom marks a quantile.",
    r"El nivel de confianza es $1 - \alpha$, y un subíndice tras los grados de libertad indica un cuantil.",
)
EXAMPLE = Text("Worked example", "Ejemplo resuelto")

VECTOR = Text("${}$ is {article} ${}$ vector", "${}$ es un vector ${}$")
MATRIX = Text("${}$ is {article} ${}$ matrix", "${}$ es una matriz ${}$")
SQUARE_KINDS = {
    Domain.SYMMETRIC: Text("${}$ is a symmetric ${}$ matrix", "${}$ es una matriz simétrica ${}$"),
    Domain.DEFINITE: Text(
        "${}$ is a symmetric positive definite ${}$ matrix", "${}$ es una matriz simétrica definida positiva ${}$"
    ),
}
ENTRY_KINDS = {
    Domain.POSITIVE: Text(" with positive entries", " con entradas positivas"),
    Domain.UNIT: Text(" with entries strictly between 0 and 1", " con entradas estrictamente entre 0 y 1"),
    Domain.NOISE: Text(
        " with independent entries of mean 0 and variance 1", " con entradas independientes de media 0 y varianza 1"
    ),
    Domain.NORMAL: Text(" with independent standard normal entries", " con entradas normales estándar independientes"),
    Domain.RANDOM: Text(" with random entries", " con entradas aleatorias"),
}
MATRIX_KINDS = ENTRY_KINDS | {
    Domain.REAL: Text(" of full rank", " de rango completo"),
    Domain.DEFICIENT: Text(" of any rank", " de rango cualquiera"),
}
SCALAR_KINDS = {
    Domain.POSITIVE: Text("${} > 0$", "${} > 0$"),
    Domain.UNIT: Text("$0 < {} < 1$", "$0 < {} < 1$"),
    Domain.NOISE: Text(
        "${}$ is an independent error of mean 0 and variance 1",
        "${}$ es un error independiente de media 0 y varianza 1",
    ),
    Domain.NORMAL: Text("${}$ is an independent standard normal", "${}$ es una normal estándar independiente"),
    Domain.RANDOM: Text("${}$ is random", "${}$ es aleatorio"),
}
COUNT = Text("${}$ is a positive whole number", "${}$ es un entero positivo")
SAMPLE_SIZE = Text("${}$ is a whole number of at least {}", "${}$ es un entero no menor que {}")

# Of one symbol, and of several.
RANDOM = (
    Text("The variable {} is random, with any law.", "La variable {} es aleatoria, con distribución cualquiera."),
    Text(
        "The variables {} are random, with any joint law.",
        "Las variables {} son aleatorias, con distribución conjunta cualquiera.",
    ),
)
CONSTANT = (
    Text("The quantity {} is fixed.", "La cantidad {} es fija."),
    Text("The quantities {} are fixed.", "Las cantidades {} son fijas."),
)
SEPARATE_MODELS = Text(
    "The errors of different models are independent.", "Los errores de modelos distintos son independientes."
)
SEPARATE_VARIABLES = Text(
    "Variables whose laws are stated apart are independent.",
    "Las variables cuyas distribuciones se dan por separado son independientes.",
)
NORMAL_CDF = Text(
    r"The standard normal distribution function is $\Phi$.", r"La función de distribución normal estándar es $\Phi$."
)
GENERIC_RANK = Text(
    "A rank is taken at general values of the symbols, where no column depends on others by accident.",
    "Un rango se toma en valores generales de los símbolos, donde ninguna columna depende de otras por accidente.",
)
ONE_SOLUTION = Text(
    "Suppose also that there is only one solution for {}.", "Supongamos además que hay una sola solución para {}."
)
