"""What a run found: the typed results that the Python API returns and that every report renders."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from crosscheck.core.claims import Claim, Fix, Rule, Verdict
from crosscheck.core.plain import counted
from crosscheck.core.source import Span
from crosscheck.read.document import Document

FLAGGED = frozenset({Verdict.REFUTED, Verdict.SUSPECT})
OPEN = FLAGGED | {Verdict.UNDECIDED}
BY_URGENCY = (Verdict.REFUTED, Verdict.SUSPECT, Verdict.UNDECIDED, Verdict.CONFIRMED, Verdict.PROVED, Verdict.ASSUMED)


def inheriting(claims: Sequence[Claim], origins: Iterable[Claim]) -> dict[int, Claim]:
    """The index of each claim that only carries on the mistake of one of the origins, and that origin."""
    origin_at = {span: origin for origin in origins for span in origin.inherited_by}
    return {
        index: origin_at[claim.span]
        for index, claim in enumerate(claims)
        if claim.span in origin_at and claim.rule is Rule.INHERITED_ERROR
    }


@dataclass(frozen=True)
class Location:
    """Lines and columns count from 1, columns in code points; the end is exclusive."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None  # in a notebook, where lines count from the top of the cell

    @classmethod
    def of(cls, document: Document, span: Span, *, in_file: bool = False) -> Location:
        """`in_file` counts a notebook's lines in its JSON, for tools that know no cells."""
        start, end = document.locate_span(span, in_file=in_file)
        return cls(document.name, start.line, start.column, end.line, end.column, start.cell)

    def __str__(self) -> str:
        cell = "" if self.cell is None else f"cell {self.cell}:"
        return f"{self.path}:{cell}{self.line}:{self.column}"


@dataclass(frozen=True, kw_only=True)
class Finding(Claim):
    """A claim, with where it stands and what it says."""

    place: Location
    text: str
    section: str = ""
    accepted: bool = False  # by the baseline

    @classmethod
    def of(cls, claim: Claim, document: Document) -> Finding:
        return cls(
            **vars(claim),
            place=Location.of(document, claim.span),
            text=claim.span.of(document.text),
            section=document.section(claim.span.start),
        )

    @property
    def fix(self) -> Fix | None:
        """The repair, where exactly one fits."""
        return self.fixes[0] if len(self.fixes) == 1 else None

    def fix_to_apply(self, *, unsafe: bool = False) -> Fix | None:
        """What `--fix` would apply: the correction, or with `unsafe` the only suggestion."""
        fix = self.fix
        return fix if fix and self.verdict is Verdict.REFUTED and (fix.safe or unsafe) else None


@dataclass(frozen=True)
class Notice:
    """Trouble with the document that is no claim, such as a misspelt directive."""

    span: Span
    message: str


@dataclass(frozen=True)
class CheckedFile:
    document: Document = field(repr=False)
    claims: tuple[Finding, ...]
    notices: tuple[Notice, ...] = ()

    @property
    def path(self) -> str:
        return self.document.name

    def new(self, verdicts: frozenset[Verdict]) -> list[Finding]:
        """The claims with these verdicts, but for those that the baseline accepts or that are listed under another."""
        listed = inheriting(self.claims, (claim for claim in self.claims if claim.verdict in FLAGGED))
        return [
            claim
            for index, claim in enumerate(self.claims)
            if claim.verdict in verdicts and not claim.accepted and index not in listed
        ]


@dataclass(frozen=True)
class FailedFile:
    """A file that could not be checked."""

    path: str
    error: str


FileResult = CheckedFile | FailedFile


@dataclass
class Tally:
    """Counts of the files that have gone by, so that a report need not keep them."""

    verdicts: Counter[Verdict] = field(default_factory=Counter)
    files: int = 0
    failed: int = 0
    accepted: int = 0
    notices: int = 0
    corrections: int = 0  # fixes that are safe
    suggestions: int = 0  # the others that `--unsafe-fixes` applies

    def counting(self, files: Iterable[FileResult]) -> Iterator[FileResult]:
        for file in files:
            self.add(file)
            yield file

    def add(self, file: FileResult) -> None:
        if isinstance(file, FailedFile):
            self.failed += 1
            return
        self.files += 1
        self.notices += len(file.notices)
        self.accepted += sum(claim.accepted for claim in file.claims)
        self.verdicts.update(claim.verdict for claim in file.claims if not claim.accepted)
        safe = Counter(fix.safe for claim in file.new(FLAGGED) if (fix := claim.fix_to_apply(unsafe=True)))
        self.corrections += safe[True]
        self.suggestions += safe[False]

    @property
    def claims(self) -> int:
        return self.verdicts.total() + self.accepted

    def status(self, *, strict: bool) -> int:
        if self.failed:
            return 2
        if strict:
            return int(bool(self.notices) or any(self.verdicts[verdict] for verdict in OPEN))
        return int(self.verdicts[Verdict.REFUTED] > 0)

    def __str__(self) -> str:
        always = (Verdict.REFUTED, Verdict.UNDECIDED)
        parts = [f"{self.verdicts[each]} {each}" for each in BY_URGENCY if self.verdicts[each] or each in always]
        if self.accepted:
            parts.append(f"{self.accepted} in the baseline")
        failed = f"; {counted(self.failed, 'file')} could not be checked" if self.failed else ""
        return f"{counted(self.claims, 'claim')} in {counted(self.files, 'file')}: {', '.join(parts)}{failed}"
