"""What an errata sheet says, in each language, whatever it is written in."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from crosscheck.core.claims import Evidence, Verdict
from crosscheck.core.outcomes import Support
from crosscheck.core.rules import RULES
from crosscheck.core.source import Span
from crosscheck.decide.gate import GROUNDS
from crosscheck.findings.results import FLAGGED, CheckedFile, FailedFile, FileResult, Finding
from crosscheck.read.document import Document
from crosscheck.report.citing import Citations
from crosscheck.report.passages import Passage, as_corrected, as_printed
from crosscheck.report.wording import assignments, lines_of


@dataclass(frozen=True)
class Phrases:
    title: str
    preface: str
    suspect: str
    none: str
    unchecked: str
    counts: str
    accepted: str
    equation: str
    line: str
    cell: str
    reads: str
    should_read: str
    perhaps: str
    or_else: str
    why: str
    grounds: str
    inherited_by: str
    example: str
    given: str
    sides: str
    result: str
    results: dict[Verdict | None, str]  # of a correction; None where it only ends a fault of form
    labels: dict[str, str] = field(default_factory=dict)  # for evidence, which the judge labels in English
    supports: dict[Support, str] = field(default_factory=dict)  # likewise for its grounds


PHRASES = {
    "en": Phrases(
        title="Errata",
        preface="Each erratum was found by checking the text's mathematics with crosscheck. “Should read” gives "
        "the one correction; “Perhaps” gives a suggestion, where something else may have been meant. "
        "Lines are those of the source file.",
        suspect="Worth a second look",
        none="No errata were found.",
        unchecked="This file could not be checked.",
        counts="Claims checked: {checked}. Left undecided: {undecided}. Taken as given: {assumed}.",
        accepted="Known findings that are not listed: {accepted}.",
        equation="equation",
        line="line",
        cell="cell",
        reads="Reads",
        should_read="Should read",
        perhaps="Perhaps",
        or_else="Or",
        why="Why",
        grounds="Grounds",
        inherited_by="Carried on in",
        example="For example",
        given="with {data}, {sides}",
        sides="one side is {left} and the other {right}",
        result="Checked",
        results={
            Verdict.PROVED: "With the correction, it is proved.",
            Verdict.CONFIRMED: "With the correction, it agrees wherever it was tested.",
            None: "The fault is gone. Nothing else about the formula was checked.",
        },
    ),
    "es": Phrases(
        title="Fe de erratas",
        preface="Cada errata se ha hallado al comprobar las matemáticas del texto con crosscheck. “Debe decir” "
        "da la única corrección; “Quizá” da una sugerencia, pues puede que se quisiera decir otra cosa. "
        "Las líneas son las del archivo fuente.",
        suspect="Conviene revisar",
        none="No se han encontrado erratas.",
        unchecked="No se ha podido comprobar este archivo.",
        counts="Afirmaciones comprobadas: {checked}. Sin decidir: {undecided}. Tomadas como dadas: {assumed}.",
        accepted="Avisos ya conocidos que no se incluyen: {accepted}.",
        equation="ecuación",
        line="línea",
        cell="celda",
        reads="Dice",
        should_read="Debe decir",
        perhaps="Quizá",
        or_else="O bien",
        why="Motivo",
        grounds="Indicios",
        inherited_by="Se arrastra a",
        example="Por ejemplo",
        given="con {data}, {sides}",
        sides="un miembro vale {left} y el otro {right}",
        result="Resultado",
        results={
            Verdict.PROVED: "Con la corrección, queda demostrada.",
            Verdict.CONFIRMED: "Con la corrección, se cumple en todos los casos probados.",
            None: "El defecto desaparece. No se ha comprobado nada más de la fórmula.",
        },
        labels={
            "true law": "Distribución verdadera",
            "coverage": "Cobertura real",
            "first shape": "Primer término",
            "second shape": "Segundo término",
            "computed": "Valor calculado",
        },
        supports={
            Support.NUMBERS: "solo tiene números, sin unidad ni escala",
            Support.OUTPUT: "la salida o los datos del propio documento dan otro valor",
            Support.MALFORMED: "está mal formada, signifiquen lo que signifiquen sus símbolos",
            Support.CLOSED: "todo lo que usa está enunciado o es notación habitual",
            Support.GENERAL: "el texto dice que sus símbolos son cualesquiera",
            Support.NEAR_MISS: "un pequeño cambio la convierte en una identidad",
            Support.SANDWICH: "la línea anterior y la siguiente concuerdan entre sí, y no con esta",
            Support.CORROBORATED: "otras afirmaciones del pasaje se cumplen con esta lectura, y fallarían sin ella",
            Support.IRREGULAR: "se aparta de lo que hace el resto del pasaje",
            Support.NEARLY_FOLLOWS: "con un pequeño cambio se deduce de lo anterior",
            Support.UNRELATED: "ambos lados tienen las mismas letras, y ninguna fórmula del texto las relaciona",
            Support.AS_READ: "falla tal como leemos sus símbolos, pero no se pudo seguir buena parte del texto",
            Support.DISPUTED: "varias filas fallan por una misma definición, en la que podría estar el error",
            Support.CORRECTED: "la otra edición difiere poco, y se cumple con la misma lectura",
        },
    ),
}
MAX_EXAMPLE = 150  # characters
_WORD = re.compile(r"\b[a-z]{2,}\b")


@dataclass(frozen=True)
class Erratum:
    number: int
    section: str  # and the equation
    line: str
    forms: list[tuple[str, Passage]]  # as it reads and as it should read, each with its label
    notes: list[tuple[str, str]]


@dataclass(frozen=True)
class Part:
    """What the sheet says of one file."""

    path: str
    scope: str
    refuted: list[Erratum] = field(default_factory=list)
    suspect: list[Erratum] = field(default_factory=list)


def parts(files: Iterable[FileResult], lang: str, text: Callable[[str], str]) -> Iterator[Part]:
    numbers = count(1)
    for file in files:
        if isinstance(file, FailedFile):
            yield Part(file.path, PHRASES[lang].unchecked)
            continue
        cited = Citations(file.document)
        refuted, suspect = (
            [erratum(next(numbers), claim, cited, lang, text) for claim in _distinct(file, verdict)]
            for verdict in (Verdict.REFUTED, Verdict.SUSPECT)
        )
        yield Part(file.path, _scope(file, lang), refuted, suspect)


def _distinct(file: CheckedFile, verdict: Verdict) -> Iterable[Finding]:
    """The same slip twice in a line is one erratum."""
    claims = file.new(frozenset({verdict}))
    return {(claim.place.cell, claim.place.line, claim.text, claim.message): claim for claim in claims}.values()


def _scope(file: CheckedFile, lang: str) -> str:
    """Says how much the sheet leaves open, so that a short one is not taken for a clean bill."""
    phrases = PHRASES[lang]
    counts = coverage(file, lang)
    if accepted := sum(claim.accepted and claim.verdict in FLAGGED for claim in file.claims):
        return f"{counts} {phrases.accepted.format(accepted=accepted)}"
    return counts if file.new(FLAGGED) else f"{phrases.none} {counts}"


def coverage(file: CheckedFile, lang: str) -> str:
    """What is assumed or undecided was not checked."""
    verdicts = Counter(claim.verdict for claim in file.claims)
    undecided, assumed = verdicts[Verdict.UNDECIDED], verdicts[Verdict.ASSUMED]
    checked = verdicts.total() - undecided - assumed
    return PHRASES[lang].counts.format(checked=checked, undecided=undecided, assumed=assumed)


def erratum(number: int, claim: Finding, cited: Citations, lang: str, text: Callable[[str], str]) -> Erratum:
    phrases, document = PHRASES[lang], cited.document
    forms = [(phrases.reads, as_printed(document, claim, text))]
    first = phrases.should_read if claim.fix_to_apply() else phrases.perhaps
    for index, fix in enumerate(claim.fixes):
        forms.append((phrases.or_else if index else first, as_corrected(document, claim, fix, text)))
    return Erratum(number, *heading_of(claim.span, cited, lang), forms, notes_on(claim, document, lang))


def heading_of(span: Span, cited: Citations, lang: str) -> tuple[str, str]:
    """The section with the equation, and the line."""
    phrases, section = PHRASES[lang], cited.section(span.start)
    if equation := cited.equation(span):
        section = f"{section}, {phrases.equation} {equation}" if section else f"{phrases.equation.title()} {equation}"
    (line,) = lines_of([span], cited.document, phrases.line, phrases.cell)
    return section, line


def notes_on(claim: Finding, document: Document, lang: str) -> list[tuple[str, str]]:
    phrases = PHRASES[lang]
    notes = [
        (phrases.why, _why(claim, lang)),
        (phrases.example, _example(claim.evidence, phrases)),
        (phrases.grounds, _grounds(claim.evidence, lang)),
        (phrases.inherited_by, "; ".join(lines_of(claim.inherited_by, document, phrases.line, phrases.cell))),
    ]
    return [each for each in notes if each[1]]


def _why(claim: Finding, lang: str) -> str:
    """The judge's own message is English; other languages get the rule's, and the evidence that has no words."""
    if lang == "en":
        return _sentence(claim.message)
    labels = PHRASES[lang].labels
    values = [(label, value) for label, value in claim.evidence.values if label in labels and not _WORD.search(value)]
    return " ".join([RULES[claim.rule].why[lang], *(f"{labels[label]}: {value}." for label, value in values)])


def _grounds(evidence: Evidence, lang: str) -> str:
    translated = (words for support, words in PHRASES[lang].supports.items() if GROUNDS[support] in evidence.grounds)
    words = "; ".join(evidence.grounds if lang == "en" else translated)
    return words and _sentence(words)


def _example(evidence: Evidence, phrases: Phrases) -> str:
    """A counterexample, if it is short enough to check by hand."""
    values = dict(evidence.values)
    if not values.keys() >= {"left side", "right side"}:
        return ""
    data = assignments(evidence)
    left, right = values["left side"], values["right side"]
    said = " ".join([*data, left, right])
    if len(said) > MAX_EXAMPLE or _WORD.search(said):
        return ""
    sides = phrases.sides.format(left=f"`{left}`", right=f"`{right}`")
    return _sentence(phrases.given.format(data=", ".join(f"`{each}`" for each in data), sides=sides) if data else sides)


def _sentence(message: str) -> str:
    """A symbol at the start keeps its case."""
    opening = message[:1].upper() if re.match(r"[a-záéíóúñ]{2,}\b|a [a-z]{2}", message) else message[:1]
    return f"{opening}{message[1:].rstrip('.')}."
