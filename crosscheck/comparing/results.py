"""What a comparison found: the typed results that the Python API returns and that every report renders."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from crosscheck.core.plain import counted
from crosscheck.core.source import Span
from crosscheck.findings.results import FailedFile, Finding, Location
from crosscheck.read.document import Document
from crosscheck.report.options import Options


class Effect(StrEnum):
    BREAKS = "breaks"
    MENDS = "mends"
    STILL_WRONG = "still-wrong"
    UNDECIDED = "undecided"
    NEUTRAL = "neutral"  # both hold, or they mean the same


@dataclass(frozen=True)
class Version:
    """The rows that changed, as one edition has them."""

    document: Document = field(repr=False)
    span: Span
    claim: Finding | None = None  # the one that shows the effect: of these rows, or of a row that depends on them

    @property
    def place(self) -> Location:
        return Location.of(self.document, self.span)

    @property
    def text(self) -> str:
        return self.span.of(self.document.text)


@dataclass(frozen=True)
class Change:
    old: Version | None  # None for a formula that was added
    new: Version | None  # None for one that was removed
    effect: Effect
    message: str
    advice: str = ""  # what a caller of the server could declare, to settle it

    @property
    def latest(self) -> Version:
        version = self.new or self.old
        assert version
        return version

    @property
    def wrong(self) -> Version | None:
        """The version that is shown to be wrong."""
        return {Effect.MENDS: self.old, Effect.BREAKS: self.new, Effect.STILL_WRONG: self.new}.get(self.effect)


@dataclass(frozen=True, repr=False)
class Comparison:
    """Prints as the command's report."""

    changes: tuple[Change, ...]
    errors: tuple[FailedFile, ...] = ()

    def having(self, *effects: Effect) -> list[Change]:
        return [change for change in self.changes if change.effect in effects]

    @property
    def status(self) -> int:
        """That of the command."""
        return 2 if self.errors else int(bool(self.having(Effect.BREAKS)))

    @property
    def ok(self) -> bool:
        return self.status == 0

    @property
    def counts(self) -> dict[Effect, int]:
        found = Counter(change.effect for change in self.changes)
        return {effect: found[effect] for effect in Effect}

    @property
    def summary(self) -> str:
        always = (Effect.BREAKS, Effect.MENDS)
        parts = (f"{count} {effect}" for effect, count in self.counts.items() if count or effect in always)
        failed = f"; {counted(len(self.errors), 'file')} could not be compared" if self.errors else ""
        return f"{counted(len(self.changes), 'change')}: {', '.join(parts)}{failed}"

    def chunks(self, format: str, options: Options) -> Iterator[str]:
        from crosscheck.comparing.report import render

        return render(format, self, options)

    def report(self, format: str = "text", *, verbose: bool = False, lang: str = "en") -> str:
        """In any format of the command's `--format`."""
        return "".join(self.chunks(format, Options(verbose, lang=lang)))

    def __str__(self) -> str:
        return self.report().rstrip()

    def __repr__(self) -> str:
        return f"<Comparison: {self.summary}>"
