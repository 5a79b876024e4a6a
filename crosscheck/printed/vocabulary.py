"""What tables call their columns and rows, in English, Spanish, Portuguese, French and German."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from crosscheck.printed.quantities import INTERCEPT, REGRESSION, RESIDUALS, TOTAL, Q
from derivations.memo import recent

_OF = "(?:of|de|dos|des|der)?"
_STATISTIC = "(?:value|stat|statistic|ratio|test|valor|valeur|wert|statistik|obs|calc|calculado|cal|0|o)?"
_STATISTIC_OF = "(?:valor|valeur|estadistico|estadistica|estatistica|statistique|razon|razao)?(?:de)?"
_COLUMNS = {
    Q.ESTIMATE: r"estimates?|est|coef+s?|coef+icients?|coef+icientes?|estimacion|estimado|estimativas?|estimation"
    r"|schatz(?:ung|er|wert)|koeffizient(?:en)?|b|value|hatbeta",
    Q.SE: r"(?:robust)?(?:std?|standard)err(?:or)?s?|se|secoef|seb|ee|ep|erro?r?(?:estandar|tipico|padrao|tip)"
    r"|erreur(?:type|standard)|standardfehler|stdfehler",
    Q.T: rf"{_STATISTIC_OF}t{_STATISTIC}|statistic",
    Q.Z: rf"{_STATISTIC_OF}z{_STATISTIC}",
    Q.P: r"(?:pr?|prob)>\|?[tzf]\|?|p|pval(?:ue|or|eur)?|pwert|val(?:or|eur)(?:de)?p|sig|prob|probabilidade?",
    Q.LOWER: r"conflow|cilower|lower(?:\d\d%|ci|cl)?|inferior\d\d%|lwr|(?:0\.05|0\.5|2\.5|5)%|0\.0(?:05|25|5)",
    Q.UPPER: r"confhigh|ciupper|upper(?:\d\d%|ci|cl)?|superior\d\d%|upr|(?:99\.95|99\.5|97\.5|95)%|0\.9(?:95|75|5)",
    Q.DF: rf"df|gl|gdl|ddl|dl|fg|degrees{_OF}freedom|gra[du]o?s{_OF}liber[td]ade?|degres{_OF}liberte|freiheitsgrade",
    Q.SS: rf"(?:adj|seq)?ss|sc|sq|qs|sum{_OF}sq(?:uares)?|s[ou]m+[ae]s?{_OF}(?:[cq]uadrados|carres)|quadratsummen?",
    Q.MS: rf"(?:adj)?ms|cm|qm|mq|mc|mean{_OF}sq(?:uares?)?|[cq]uadrados?medios?|carres?moyens?|mediacuadratica"
    rf"|promediodeloscuadrados|moyenne{_OF}carres|mittleres?quadrate?(?:summe)?|mittelderquadrate",
    Q.F: rf"{_STATISTIC_OF}f{_STATISTIC}",
}
_ROWS = {
    INTERCEPT: r"intercepto?|interceptacao|intercepcion|const(?:ante?)?|cons|konstante|achsenabschnitt",
    RESIDUALS: r"resid(?:ual(?:e?s)?|uos?|uais|us?|uel(?:le)?s?|uen)?(?:error)?|erro(?:r(?:es|s)?|s)?|erreurs?|fehler"
    r"|rest|within(?:groups?)?|dentro(?:de(?:los)?grupos|dosgrupos)?|intragrupos|innerhalb(?:dergruppen)?",
    REGRESSION: r"regres+(?:ion|ao)|model[oel]?",
    TOTAL: r"(?:corrected|c)?totale?(?:corregido|corrigido|corrige)?|gesamt",
}
_MARKUP = re.compile(
    r"\\(?:text[a-z]*|math[a-z]*|emph|bf|it|rm|hline|[a-z]*rule)\b|\\multicolumn\{\d\}\{[^}]*\}|</?[a-z]+>"
)
_ABBREVIATION = re.compile(r"(?<=\w) ?\([\w. ]+\)\W*$")

LABEL_COLUMN = re.compile(r"term|parameter|source|variable|predictor")


def folded(text: str) -> str:
    """Without case or accents."""
    return unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()


def bare(name: str) -> str:
    """A name without its markup, spacing and punctuation."""
    name = _MARKUP.sub("", name).replace("&gt;", ">")
    return re.sub(r"[^a-z0-9>|%.]|(?<!\d)\.|\.(?!\d)", "", folded(name))


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pattern in patterns))


_COLUMN, _ROW = _any_of(_COLUMNS.values()), _any_of(_ROWS.values())


@recent
def _place(name: str, names: re.Pattern[str]) -> int | None:
    """Which of the names it is, with or without an abbreviation in brackets after it."""
    match = names.fullmatch(bare(name)) or names.fullmatch(bare(_ABBREVIATION.sub("", name)))
    return match.lastindex - 1 if match and match.lastindex else None


def column_quantity(header: str) -> Q | None:
    place = _place(header, _COLUMN)
    return None if place is None else list(_COLUMNS)[place]


@recent
def row_term(label: str) -> str:
    place = _place(label, _ROW)
    return (
        " ".join(re.sub(r"[\\${}`]|\*\*", "", _MARKUP.sub("", label)).split()) if place is None else list(_ROWS)[place]
    )
