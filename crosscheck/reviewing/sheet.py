"""The errata sheet of a review. A later review adds to it, since what an earlier one mended cannot be found again."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import count, groupby
from pathlib import Path

from crosscheck.core.claims import Fix, Verdict
from crosscheck.core.source import InputError
from crosscheck.core.writing import FileChanged, write_atomically
from crosscheck.findings.fixing import after_fix, is_mended
from crosscheck.findings.results import FLAGGED, CheckedFile, Finding
from crosscheck.report import latex, markdown
from crosscheck.report.citing import Citations
from crosscheck.report.errata import PHRASES, Erratum, Part, Phrases, coverage, erratum
from derivations.typeset.escape import formula_text, latex_text


class FixEffect(Enum):
    """What a check of the whole document said of a row, once its fix was applied."""

    PROVED = auto()
    CONFIRMED = auto()
    WELL_FORMED = auto()
    UNDECIDED = auto()
    STILL_FLAGGED = auto()
    UNCHECKED = auto()

    @classmethod
    def of(cls, claim: Finding, fix: Fix, mended: CheckedFile) -> FixEffect:
        claims = after_fix(claim, fix, mended)
        verdicts = {each.verdict for each in claims}
        if verdicts and all(verdict.holds for verdict in verdicts):
            return cls.PROVED if verdicts == {Verdict.PROVED} else cls.CONFIRMED
        if is_mended(claim.rule, claims):
            return cls.WELL_FORMED
        return cls.STILL_FLAGGED if verdicts & FLAGGED else cls.UNDECIDED

    def in_words(self, lang: str) -> str:
        return PHRASES[lang].results[_CERTIFIED[self]] if self in _CERTIFIED else _WORDS[lang].effects[self]


_CERTIFIED = {FixEffect.PROVED: Verdict.PROVED, FixEffect.CONFIRMED: Verdict.CONFIRMED, FixEffect.WELL_FORMED: None}


@dataclass(frozen=True)
class _ReviewWords:
    preface: str
    note: str
    effects: dict[FixEffect, str]


_WORDS = {
    "en": _ReviewWords(
        "These errata were found with crosscheck, and chosen in a review; the text may have others. “Should read” "
        "gives a correction that was checked; “Perhaps” gives a suggestion. Notes were not checked. Lines and "
        "formulas are those of the source file when each erratum was chosen.",
        "Note",
        {
            FixEffect.UNDECIDED: "With the change, it could be neither shown nor refuted.",
            FixEffect.STILL_FLAGGED: "With the change, it still does not pass.",
            FixEffect.UNCHECKED: "The document was not checked again after the change.",
        },
    ),
    "es": _ReviewWords(
        "Estas erratas se han hallado con crosscheck y se han elegido en una revisión; el texto puede tener otras. "
        "“Debe decir” da una corrección comprobada; “Quizá” da una sugerencia. Las notas no se han comprobado. Las "
        "líneas y las fórmulas son las del archivo fuente cuando se eligió cada errata.",
        "Nota",
        {
            FixEffect.UNDECIDED: "Con el cambio, no se ha podido demostrar ni refutar.",
            FixEffect.STILL_FLAGGED: "Con el cambio, sigue sin superar la comprobación.",
            FixEffect.UNCHECKED: "El documento no se ha vuelto a comprobar tras el cambio.",
        },
    ),
}


@dataclass(frozen=True)
class _Format:
    render: Callable[[Iterable[Part], Phrases], Iterator[str]]
    text: Callable[[str], str]
    number: str  # a pattern for the number of an erratum
    end: str = ""


_FORMATS = {
    ".md": _Format(markdown.sheet, formula_text, r"(?m)^### (\d+)\. "),
    ".tex": _Format(latex.sheet, latex_text, r"\\begin\{erratum\}\{(\d+)\}", "\n\\end{document}\n"),
}


@dataclass(frozen=True)
class SheetEntry:
    path: str
    scope: str
    erratum: Erratum
    is_doubtful: bool


class ReviewSheet:
    def __init__(self, path: Path, lang: str) -> None:
        if path.suffix.lower() not in _FORMATS:
            raise InputError(f"the errata sheet {path} must be named {' or '.join(f'*{each}' for each in _FORMATS)}")
        self.path, self.lang, self._format = path, lang, _FORMATS[path.suffix.lower()]
        self._phrases = replace(PHRASES[lang], preface=_WORDS[lang].preface)
        self._head = self._rendered([])
        self._on_disk = self._earlier = self._read()
        if self._earlier and self._phrases.preface.encode() not in self._earlier:
            raise InputError(f"{path} exists and is not the sheet of a review in this language; name another file")
        self.write([])  # a sheet that cannot be written must be found out before any answer is given

    def entry(
        self,
        claim: Finding,
        file: CheckedFile,
        note: str,
        fix: Fix | None = None,
        effect: FixEffect = FixEffect.UNCHECKED,
    ) -> SheetEntry:
        """With no fix, the finding is listed as a check would list it."""
        shown = replace(claim, fixes=(fix,)) if fix else claim
        made = erratum(0, shown, Citations(file.document), self.lang, self._format.text)
        forms, notes, phrases = made.forms, made.notes, self._phrases
        if fix:
            forms = [forms[0], (phrases.should_read if effect in _CERTIFIED else phrases.perhaps, forms[1][1])]
            notes = [*notes, (phrases.result, effect.in_words(self.lang))]
        notes = [*notes, (_WORDS[self.lang].note, note)] if note else notes
        is_doubtful = claim.verdict is Verdict.SUSPECT and not fix
        return SheetEntry(file.path, coverage(file, self.lang), replace(made, forms=forms, notes=notes), is_doubtful)

    def write(self, entries: Sequence[SheetEntry]) -> None:
        """After what earlier reviews wrote. A sheet that was edited meanwhile is left alone."""
        earlier = self._earlier.decode(errors="surrogateescape") or self._head
        numbers = count(max(map(int, re.findall(self._format.number, earlier)), default=0) + 1)
        added = self._rendered(_parts(entries, numbers)).removeprefix(self._head.removesuffix(self._format.end))
        cut = earlier.rfind(self._format.end.strip()) if self._format.end else -1
        before, after = (earlier[:cut], earlier[cut:]) if cut >= 0 else (earlier, "")
        data = (before + added.removesuffix(self._format.end) + after).encode(errors="surrogateescape")
        try:
            write_atomically(self.path, [data], expected=self._on_disk if self.path.exists() else None)
        except FileChanged:
            raise InputError(f"{self.path} was changed during the review; run the review again to add to it") from None
        self._on_disk = data

    def _rendered(self, parts: Iterable[Part]) -> str:
        return "".join(self._format.render(parts, self._phrases))

    def _read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise InputError(f"{self.path} cannot be read: {(error.strerror or str(error)).lower()}") from None


def _parts(entries: Sequence[SheetEntry], numbers: Iterator[int]) -> Iterator[Part]:
    for path, group in groupby(entries, lambda entry: entry.path):
        own = list(group)
        sure, doubtful = (
            [replace(each.erratum, number=next(numbers)) for each in own if each.is_doubtful == is_doubtful]
            for is_doubtful in (False, True)
        )
        yield Part(path, own[0].scope, sure, doubtful)
