"""`check --watch`: a round of checking after each save, of only the documents that the save affects."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import click

from crosscheck.core.source import InputError
from crosscheck.findings.results import CheckedFile, FileResult
from crosscheck.read.datasets import files_named
from crosscheck.report.terminal import say
from crosscheck.running.jobs import Job, JobOutcome
from crosscheck.running.parallel import run_checks
from crosscheck.running.run import Request, Run

POLL_SECONDS = 0.2
IDLE_SHARE = 0.1  # of a core, at most: a large folder is looked at less often

Stamps = dict[Path, tuple[int, int] | None]


def watch_files(request: Request, workers: int | None) -> NoReturn:
    watcher = Watcher(request, workers)
    watcher.round()  # bad usage at the start ends the command; later, it is a file half saved
    complaint = ""
    while True:
        time.sleep(watcher.pause)
        try:
            watcher.round()
            complaint = ""
        except InputError as error:
            if str(error) != complaint:
                say(f"error: {error}")
            complaint = str(error)


class Watcher:
    def __init__(self, request: Request, workers: int | None) -> None:
        self.request = request
        self.workers = workers
        self.pause = POLL_SECONDS
        self._known: dict[str, tuple[Job, Stamps, JobOutcome]] = {}

    def round(self) -> None:
        """Report again if anything has changed."""
        start = time.process_time()
        run = Run(self.request)
        stale = [job for job in run.jobs if not self._is_current(job)]
        if not stale and len(run.jobs) == len(self._known):
            self.pause = max(POLL_SECONDS, (time.process_time() - start) / IDLE_SHARE)
            return
        if not self.request.output:
            click.clear()
        run.finish(self._outcomes(run.jobs, stale))
        say("watching for changes; Ctrl-C stops")

    def _is_current(self, job: Job) -> bool:
        if job.name not in self._known:
            return False
        earlier, stamps, _ = self._known[job.name]
        return earlier == job and all(_stamp(path) == stamp for path, stamp in stamps.items())

    def _outcomes(self, jobs: list[Job], stale: list[Job]) -> Iterator[JobOutcome]:
        # Taken before the check, so that a save during it starts another round.
        before = {job.name: _stamps([Path(job.name), *job.settings.data.values()]) for job in stale}
        fresh = run_checks(stale, self.workers)
        self._known = {job.name: self._known[job.name] for job in jobs if job.name not in before}
        for job in jobs:
            if job.name in before:
                outcome = next(fresh)
                self._known[job.name] = job, _stamps(_read_for(outcome.result)) | before[job.name], outcome
            yield self._known[job.name][2]


def _read_for(result: FileResult) -> list[Path]:
    """A document's macro files, and the tables that its code may read."""
    return [*result.document.dependencies, *files_named(result.document)] if isinstance(result, CheckedFile) else []


def _stamps(paths: list[Path]) -> Stamps:
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
