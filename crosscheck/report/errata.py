"""What an errata sheet says, in each language, whatever it is written in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crosscheck.claims import Verdict
from crosscheck.read.document import Document
from crosscheck.report.passages import Passage, as_corrected, as_printed
from crosscheck.report.wording import facts
from crosscheck.results import FLAGGED, CheckedFile, Finding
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
    labels: dict[str, str] | None = None  # for evidence, which the judge labels in English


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
        labels={
            "left side": "primer miembro",
            "right side": "segundo miembro",
            "printed": "valor impreso",
            "computed": "valor calculado",
            "claimed": "se afirma",
            "true": "en realidad",
            "true coverage": "cobertura real",
        },
    ),
}
_WORD = re.compile(r"\b[a-z]{2,}\b")


@dataclass(frozen=True)
class Erratum:
    section: str
    line: str
    forms: list[tuple[str, Passage]]  # as it reads and as it should read, each with its label
    notes: list[tuple[str, str]]


def parts(file: CheckedFile, lang: str, text: Callable[[str], str]) -> Iterator[tuple[str, list[Erratum]]]:
    """The refuted claims, with no heading, and then the suspect ones."""
    flagged = file.new(FLAGGED)
    for heading, verdict in (("", Verdict.REFUTED), (PHRASES[lang].suspect, Verdict.SUSPECT)):
        if errata := [_erratum(claim, file.document, lang, text) for claim in flagged if claim.verdict is verdict]:
            yield heading, errata


def scope(file: CheckedFile, lang: str) -> str:
    """Says how much the sheet leaves open, so that a short one is not taken for a clean bill."""
    phrases = PHRASES[lang]
    undecided = sum(claim.verdict is Verdict.UNDECIDED for claim in file.claims)
    counts = phrases.undecided.format(claims=len(file.claims), undecided=undecided)
    return counts if file.new(FLAGGED) else f"{phrases.none} {counts}"


def _erratum(claim: Finding, document: Document, lang: str, text: Callable[[str], str]) -> Erratum:
    phrases = PHRASES[lang]
    forms = [(phrases.reads, as_printed(document, claim, text))]
    for index, fix in enumerate(claim.fixes):
        forms.append((phrases.or_else if index else phrases.should_read, as_corrected(document, claim, fix, text)))
    why = RULES[claim.rule].why[lang] if phrases.labels else _sentence(claim.message)
    notes = [(phrases.why, why), (phrases.example, _example(claim, phrases))]
    cell = "" if claim.place.cell is None else f"{phrases.cell} {claim.place.cell}, "
    return Erratum(
        claim.section, f"{cell}{phrases.line} {claim.place.line}", forms, [each for each in notes if each[1]]
    )


def _example(claim: Finding, phrases: Phrases) -> str:
    """In another language than English, only if all of it can be said in that language."""
    given = dict(facts(claim.evidence)).get("data", "")
    values = list(claim.evidence.values)
    if labels := phrases.labels:
        if any(label not in labels or _WORD.search(value) for label, value in values) or _WORD.search(given):
            return ""
        values = [(labels[label], value) for label, value in values]
    said = [given, *(f"{label}: {value}" for label, value in values)]
    return "; ".join(filter(None, said)) + "." if values else ""


def _sentence(message: str) -> str:
    """A symbol at the start keeps its case."""
    opening = message[:1].upper() if re.match(r"[a-z]{2,}\b|a [a-z]{2}", message) else message[:1]
    return f"{opening}{message[1:].rstrip('.')}."
