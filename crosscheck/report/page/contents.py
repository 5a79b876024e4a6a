"""A run's claims, sorted into the page's views. Each is in one view, so a view's count is the number of its entries."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from crosscheck.findings.results import FailedFile, FileResult, Location
from crosscheck.report.page.entries import PageEntry, entries
from crosscheck.report.skipped import SkippedFile


class View(StrEnum):
    REFUTED = "refuted"
    SUSPECT = "suspect"
    UNDECIDED = "undecided"
    CONFIRMED = "confirmed"
    PROVED = "proved"
    ASSUMED = "assumed"
    BASELINE = "baseline"

    @classmethod
    def of(cls, entry: PageEntry) -> View:
        return cls.BASELINE if entry.accepted else cls(entry.verdict)

    @property
    def label(self) -> str:
        return "in the baseline" if self is View.BASELINE else self.value


MISTAKES = (View.REFUTED, View.SUSPECT)


@dataclass
class Contents:
    """Keeps each claim's HTML, and no document."""

    views: dict[View, list[PageEntry]] = field(default_factory=lambda: {view: [] for view in View})
    files: dict[str, Counter[View]] = field(default_factory=dict)
    failed: list[FailedFile] = field(default_factory=list)
    warnings: list[tuple[Location, str]] = field(default_factory=list)
    skipped: tuple[SkippedFile, ...] = ()

    @classmethod
    def of(cls, files: Iterable[FileResult], skipped: tuple[SkippedFile, ...]) -> Contents:
        contents = cls(skipped=skipped)
        for file in files:
            if isinstance(file, FailedFile):
                contents.failed.append(file)
                continue
            counts = contents.files.setdefault(file.path, Counter())
            contents.warnings += [(Location.of(file.document, each.span), each.message) for each in file.notices]
            for entry in entries(file):
                contents.views[View.of(entry)].append(entry)
                counts[View.of(entry)] += 1
        return contents

    @property
    def mistakes(self) -> list[PageEntry]:
        """In the order in which the page leads through them."""
        return [entry for view in MISTAKES for entry in self.views[view]]

    @property
    def claims(self) -> int:
        return sum(map(len, self.views.values()))

    def count(self, *views: View) -> int:
        return sum(len(self.views[view]) for view in views)
