"""How far the review of one file has come. It never changes, so going back is keeping an earlier one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from crosscheck.core.claims import Rule
from crosscheck.core.edits import mover
from crosscheck.core.source import Edit, InputError, Span
from crosscheck.findings.baseline import BaselineEntry
from crosscheck.findings.results import FLAGGED, CheckedFile, FailedFile, Finding
from crosscheck.running.jobs import Job


@dataclass(frozen=True)
class Progress:
    job: Job
    file: CheckedFile
    passed: frozenset[tuple[Span, Rule]] = frozenset()  # the findings that were seen, and left in the file

    @property
    def data(self) -> bytes:
        return self.file.document.file.data

    @property
    def pending(self) -> list[Finding]:
        return [claim for claim in self.file.new(FLAGGED) if _key(claim) not in self.passed]

    def is_stale(self) -> bool:
        try:
            return Path(self.file.path).read_bytes() != self.data
        except OSError:
            return True

    def passing(self, claim: Finding) -> Progress:
        return replace(self, passed=self.passed | {_key(claim)})

    def after(self, edits: Iterable[Edit]) -> Progress:
        """Checks the file again, once these edits have been written."""
        move = mover(edits)
        return Progress(self.job, self._checked(), frozenset((move(span), rule) for span, rule in self.passed))

    def reloaded(self) -> Progress:
        """Checks the file again after someone else's changes. What was passed is then known by its words."""
        file = self._checked()
        left = Counter(BaselineEntry.of(claim) for claim in self.file.new(FLAGGED) if _key(claim) in self.passed)
        passed = set()
        for claim in file.new(FLAGGED):
            if left[entry := BaselineEntry.of(claim)]:
                left[entry] -= 1
                passed.add(_key(claim))
        return Progress(self.job, file, frozenset(passed))

    def _checked(self) -> CheckedFile:
        result = self.job.run().result
        if isinstance(result, FailedFile):
            raise InputError(result.error)
        return result


def _key(claim: Finding) -> tuple[Span, Rule]:
    return claim.fault or claim.span, claim.rule
