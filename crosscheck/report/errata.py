"""What an errata sheet says, in each language, whatever it is written in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from crosscheck.claims import Evidence, Verdict
from crosscheck.read.document import Document
from crosscheck.report.passages import Passage, as_corrected, as_printed
from crosscheck.report.wording import assignments
from crosscheck.results import FLAGGED, CheckedFile, FailedFile, FileResult, Finding
from crosscheck.rules import RULES


@dataclass(frozen=True)
class Phrases:
    title: str
    preface: str
    suspect: str
    none: str
    unchecked: str
    undecided: str
    line: str
    cell: str
    reads: str
    should_read: str
    or_else: str
    why: str
    example: str
    given: str
    sides: str
    labels: dict[str, str] = field(default_factory=dict)  # for evidence, which the judge labels in English


PHRASES = {
    "en": Phrases(
        title="Errata",
        preface="Each erratum was found by checking the text's mathematics with crosscheck, and each correction "
        "was checked in its turn. Lines are those of the source file.",
        suspect="Worth a second look",
        none="No errata were found.",
        unchecked="This file could not be checked.",
        undecided="Claims checked: {claims}. Left undecided: {undecided}.",
        line="line",
        cell="cell",
        reads="Reads",
        should_read="Should read",
        or_else="Or",
        why="Why",
        example="For example",
        given="with {data}, {sides}",
        sides="one side is {left} and the other {right}",
    ),
    "es": Phrases(
        title="Fe de erratas",
        preface="Cada errata se ha hallado al comprobar las matemáticas del texto con crosscheck, y cada corrección "
        "se ha comprobado a su vez. Las líneas son las del archivo fuente.",
        suspect="Conviene revisar",
        none="No se han encontrado erratas.",
        unchecked="No se ha podido comprobar este archivo.",
        undecided="Afirmaciones examinadas: {claims}. Sin decidir: {undecided}.",
        line="línea",
        cell="celda",
        reads="Dice",
        should_read="Debe decir",
        or_else="O bien",
        why="Motivo",
        example="Por ejemplo",
        given="con {data}, {sides}",
        sides="un miembro vale {left} y el otro {right}",
        labels={
            "true law": "Distribución verdadera",
            "coverage": "Cobertura real",
            "first shape": "Primer término",
            "second shape": "Segundo término",
            "computed": "Valor calculado",
        },
    ),
}
MAX_EXAMPLE = 150  # characters
_WORD = re.compile(r"\b[a-z]{2,}\b")


@dataclass(frozen=True)
class Erratum:
    number: int
    section: str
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
        refuted, suspect = (
            [_erratum(next(numbers), claim, file.document, lang, text) for claim in _distinct(file, verdict)]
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
    undecided = sum(claim.verdict is Verdict.UNDECIDED for claim in file.claims)
    counts = phrases.undecided.format(claims=len(file.claims), undecided=undecided)
    return counts if file.new(FLAGGED) else f"{phrases.none} {counts}"


def _erratum(number: int, claim: Finding, document: Document, lang: str, text: Callable[[str], str]) -> Erratum:
    phrases = PHRASES[lang]
    forms = [(phrases.reads, as_printed(document, claim, text))]
    for index, fix in enumerate(claim.fixes):
        forms.append((phrases.or_else if index else phrases.should_read, as_corrected(document, claim, fix, text)))
    notes = [(phrases.why, _why(claim, lang)), (phrases.example, _example(claim.evidence, phrases))]
    section = f"§{claim.section}" if claim.section[:1].isdigit() else claim.section
    cell = "" if claim.place.cell is None else f"{phrases.cell} {claim.place.cell}, "
    return Erratum(
        number, section, f"{cell}{phrases.line} {claim.place.line}", forms, [each for each in notes if each[1]]
    )


def _why(claim: Finding, lang: str) -> str:
    """The judge's own message is English; other languages get the rule's, and the evidence that has no words."""
    if lang == "en":
        return _sentence(claim.message)
    labels = PHRASES[lang].labels
    values = [(label, value) for label, value in claim.evidence.values if label in labels and not _WORD.search(value)]
    return " ".join([RULES[claim.rule].why[lang], *(f"{labels[label]}: {value}." for label, value in values)])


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
    opening = message[:1].upper() if re.match(r"[a-z]{2,}\b|a [a-z]{2}", message) else message[:1]
    return f"{opening}{message[1:].rstrip('.')}."
