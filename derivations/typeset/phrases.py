"""The words and the notation of each language."""

from derivations.tree import Domain
from derivations.writing.records import Text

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
SOME_UNPROVED = Text("The steps that are marked were not proved.", "Los pasos marcados no fueron demostrados.")
NOT_PROVED = Text("NOT PROVED", "NO DEMOSTRADO")

HERE, AND = Text("Here {}.", "Aquí {}."), Text(" and ", " y ")
DEFINE = Text("Define", "Se define")
THEN = Text("Then", "Entonces")
MODEL = Text("Assume the model", "Supongamos el modelo")
INDEPENDENT_MODEL = Text(
    r"Assume this model, with independent errors, for ${} = 1, \dots, {}$:",
    r"Supongamos este modelo, con errores independientes, para ${} = 1, \dots, {}$:",
)
UNDER_NULL = Text("Under $H_0: {}$,", "Bajo $H_0: {}$,")
LEVEL = Text(
    r"The confidence level is $1 - \alpha$, and a subscript after the degrees of freedom marks a quantile.",
    r"El nivel de confianza es $1 - \alpha$, y un subíndice tras los grados de libertad indica un cuantil.",
)
EXAMPLE = Text("Worked example", "Ejemplo resuelto")

VECTOR = Text("${}$ is {article} ${}$ vector", "${}$ es un vector ${}$")
MATRIX = Text("${}$ is {article} ${}$ matrix", "${}$ es una matriz ${}$")
MATRIX_KINDS = {
    Domain.REAL: Text(" of full rank", " de rango completo"),
    Domain.DEFICIENT: Text(" of any rank", " de rango cualquiera"),
    Domain.SYMMETRIC: Text(" that is symmetric", " simétrica"),
    Domain.DEFINITE: Text(" that is symmetric and positive definite", " simétrica y definida positiva"),
}
SCALAR_KINDS = {
    Domain.POSITIVE: Text("${}$ is positive", "${}$ es positivo"),
    Domain.UNIT: Text("${}$ lies strictly between 0 and 1", "${}$ está estrictamente entre 0 y 1"),
}
