"""Which files a run checks, with which settings, and the work on each."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from crosscheck.cache import Cache
from crosscheck.core.faults import own_fault
from crosscheck.core.interpreter import collect_if_due
from crosscheck.core.source import InputError
from crosscheck.findings.baseline import Baseline
from crosscheck.findings.fixing import Mended, mend
from crosscheck.findings.results import FLAGGED, CheckedFile, FailedFile, FileResult
from crosscheck.read import MAX_FILE_SIZE, Batch, Document, find_documents, read_bytes, read_file
from crosscheck.report.output import is_report
from crosscheck.settings import Settings

STDIN = "<stdin>"


@dataclass(frozen=True)
class JobOutcome:
    result: FileResult
    mended: Mended | None = None  # where fixes were asked for, and some apply


@dataclass(frozen=True)
class Job:
    name: str
    settings: Settings
    stdin: bytes | None = None
    baseline: Baseline | None = None
    fix: bool = False
    unsafe_fixes: bool = False
    batch: Batch | None = field(default=None, compare=False)  # new in each round of a watch
    cache: Cache | None = field(default=None, compare=False)

    @property
    def size(self) -> int:
        return os.path.getsize(self.name) if os.path.isfile(self.name) else len(self.stdin or b"")

    def run(self) -> JobOutcome:
        """Never raises: what goes wrong with one file must not stop the others."""
        try:
            return self._run()
        except InputError as error:
            return JobOutcome(FailedFile(self.name, str(error)))
        except Exception as error:
            return JobOutcome(FailedFile(self.name, f"{self.name} {own_fault(error)}"))

    def recall(self) -> JobOutcome | None:
        """Its outcome, if the cache has it and nothing is to be mended."""
        if self.cache and os.path.isfile(self.name) and self.cache.has_entry(self.name):
            with suppress(Exception):  # `run` reports it
                if result := self.cache.recall(self._read(), self.settings):
                    return None if self.fix and result.new(FLAGGED) else JobOutcome(self._accepted(result))
        return None

    def _read(self) -> Document:
        collect_if_due()
        if self.stdin is None:
            return read_file(self.name, macros=self.settings.macros, batch=self.batch)
        return read_bytes(self.stdin, macros=self.settings.macros)

    def _run(self) -> JobOutcome:
        document, settings = self._read(), self.settings
        result = self._accepted(
            self.cache.checked(document, settings, _check) if self.cache else _check(document, settings)
        )

        def recheck(data: bytes) -> CheckedFile:
            collect_if_due()
            edited = read_bytes(
                data, self.name, document.format, path=document.path, macros=settings.macros, batch=self.batch
            )
            return self._accepted(_check(edited, settings))

        if self.fix and (mended := mend(result, recheck, unsafe=self.unsafe_fixes)).fixes:
            return JobOutcome(result, mended)
        return JobOutcome(result)

    def _accepted(self, result: CheckedFile) -> CheckedFile:
        return self.baseline.applied_to(result) if self.baseline else result


def _check(document: Document, settings: Settings) -> CheckedFile:
    from crosscheck.findings.checking import check_document  # slow to import, and a run from the cache needs none of it

    return check_document(document, settings)


def folder_of(path: str) -> Path:
    """Where the search for the settings of `path` starts."""
    return Path(path) if os.path.isdir(path) else Path(path).parent


def plan(paths: Sequence[str], settings_in: Callable[[Path], Settings]) -> list[Job]:
    """A job for each document, with its nearest settings. An excluded file, or a report, is checked only by name."""
    settings_in = cache(settings_in)
    jobs, batch = [], Batch.of(paths)
    for name in find_documents(paths):
        settings = settings_in(folder_of(name))
        settings.require_data_inside()
        if name == "-":
            jobs.append(Job(STDIN, settings, sys.stdin.buffer.read(MAX_FILE_SIZE + 1)))
        elif name in paths or not (settings.excludes(name) or is_report(name)):
            jobs.append(Job(name, settings, batch=batch))
    return jobs
