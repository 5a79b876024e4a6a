"""One run of `crosscheck check`: from what was asked to the report, the files that it changes and its status."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import click

from crosscheck.cache import Cache
from crosscheck.core.claims import Rule
from crosscheck.core.plain import counted, inert
from crosscheck.core.source import InputError
from crosscheck.core.writing import write_atomically
from crosscheck.findings.baseline import Baseline
from crosscheck.findings.fixing import Mended
from crosscheck.findings.results import CheckedFile, FailedFile, FileResult, Tally
from crosscheck.report.formats import render
from crosscheck.report.options import Options
from crosscheck.report.output import SIGNATURE, refuse_overwriting
from crosscheck.report.patch import patch
from crosscheck.report.skipped import find_skipped
from crosscheck.report.terminal import for_stdout, say, show, with_progress
from crosscheck.running.jobs import Job, JobOutcome, folder_of, plan
from crosscheck.settings import Settings, find_settings, load_settings


@dataclass(frozen=True)
class Request:
    """The command line. What is None is left to the settings."""

    paths: tuple[str, ...] = ()
    format: str = "text"
    output: Path | None = None
    verbose: bool = False
    fix: bool = False
    diff: bool = False
    unsafe_fixes: bool = False
    strict: bool | None = None
    lang: str | None = None
    baseline: Path | None = None
    update_baseline: bool = False
    config: Path | None = None
    force_exclude: bool = False
    no_cache: bool = False
    ignore: frozenset[Rule] = frozenset()
    data: Mapping[str, Path] = field(default_factory=dict)

    def settings_in(self, folder: Path) -> Settings:
        found = load_settings(self.config) if self.config else find_settings(folder)
        return replace(found, ignore=found.ignore | self.ignore, data={**found.data, **self.data})


class Run:
    def __init__(self, request: Request) -> None:
        self.request = request
        settings = request.settings_in(folder_of(request.paths[0]) if request.paths else Path())
        self.options = Options(
            verbose=request.verbose,
            strict=settings.strict if request.strict is None else request.strict,
            lang=request.lang or settings.lang,
        )
        if not request.baseline:
            settings.require_inside("baseline")
        baseline = request.baseline or settings.baseline
        self.baseline = Baseline.load(baseline) if baseline else None
        if request.update_baseline and not baseline:
            raise InputError("--update-baseline needs a file: give --baseline FILE, or set `baseline` in the settings")
        starts_baseline = request.baseline is not None and not request.baseline.exists()
        self.writes_baseline = request.update_baseline or starts_baseline
        if baseline and not (baseline.exists() or self.writes_baseline):
            raise InputError(f"the baseline {baseline} does not exist; write it with --update-baseline")
        paths = request.paths or default_paths(settings)
        self.jobs = self._plan(paths)
        if request.format == "html":
            skipped = find_skipped(paths, [job.name for job in self.jobs], request.output)
            self.options = replace(self.options, skipped=skipped)
        self.tally = Tally()
        self.fixes = 0

    def finish(self, outcomes: Iterable[JobOutcome]) -> int:
        """Report the outcomes of `jobs` as they come, and give the exit status."""
        outcomes = with_progress(outcomes, len(self.jobs))
        if self.request.diff:
            self._write_patch(filter(None, map(self._patch, outcomes)))
        else:
            self._write_report(map(self._settle, outcomes))
        self._conclude()
        return self.tally.status(strict=self.options.strict)

    def _plan(self, paths: Sequence[str]) -> list[Job]:
        request = self.request
        jobs = plan(paths, request.settings_in)
        if request.output:
            data = [path for job in jobs for path in job.settings.data.values()]
            settings = {job.settings.file for job in jobs}
            refuse_overwriting(
                request.output, [*paths, *data, *settings, self.baseline.file if self.baseline else None]
            )
            jobs = [job for job in jobs if os.path.realpath(job.name) != os.path.realpath(request.output)]
        if not jobs:
            raise InputError(f"there are no documents to check in {', '.join(paths)}")
        if request.force_exclude:
            jobs = self._of_the_project(jobs)
        baseline = None if self.writes_baseline else self.baseline
        fix = request.fix or request.diff
        cache = None if request.no_cache or "-" in paths else Cache.open()
        return [
            replace(job, baseline=baseline, fix=fix, unsafe_fixes=request.unsafe_fixes, cache=cache) for job in jobs
        ]

    def _of_the_project(self, jobs: list[Job]) -> list[Job]:
        """Those that a check with no paths would take. A file that is missing stays, to be reported."""
        settings_in = self.request.settings_in
        found = {os.path.realpath(job.name) for job in plan(default_paths(settings_in(Path())), settings_in)}
        return [job for job in jobs if os.path.realpath(job.name) in found or not os.path.exists(job.name)]

    def _settle(self, outcome: JobOutcome) -> FileResult:
        """What to report of one file, once it has been mended and recorded as asked."""
        result = outcome.result
        if isinstance(result, CheckedFile) and outcome.mended and self.request.fix:
            result = self._save(result, outcome.mended)
        if isinstance(result, FailedFile):
            say(f"error: {result.error}")
        elif self.baseline and self.writes_baseline:
            self.baseline.record(result.path, self.options.findings(result))
            # A baseline that is merely missing accepts nothing yet, or a misspelt name would make CI pass for ever.
            result = self.baseline.applied_to(result) if self.request.update_baseline else result
        self.tally.add(result)
        return result

    def _save(self, original: CheckedFile, mended: Mended) -> FileResult:
        try:
            data = mended.result.document.file.data
            write_atomically(Path(original.path), [data], expected=original.document.file.data)
        except InputError as error:
            return FailedFile(original.path, str(error))
        self.fixes += mended.fixes
        say(f"{original.path}: applied {counted(mended.fixes, 'fix', 'fixes')}")
        return mended.result

    def _patch(self, outcome: JobOutcome) -> bytes:
        result = self._settle(outcome)
        if isinstance(result, FailedFile) or not outcome.mended:
            return b""
        self.fixes += outcome.mended.fixes
        return patch(result.document, outcome.mended.result.document)

    def _write_patch(self, patches: Iterator[bytes]) -> None:
        if self.request.output:
            write_atomically(self.request.output, _signed(patches))
        elif sys.stdout.isatty():
            show(inert(each.decode(errors="replace"), keep_lines=True) for each in patches)
        else:
            for each in patches:
                click.echo(each, nl=False)

    def _write_report(self, results: Iterator[FileResult]) -> None:
        if self.request.output:
            chunks = render(self.request.format, results, self.options)
            write_atomically(self.request.output, (chunk.encode(errors="backslashreplace") for chunk in chunks))
            say(f"wrote {self.request.output}; {self.tally}")
        else:
            show(render(self.request.format, results, for_stdout(self.options)))

    def _conclude(self) -> None:
        request = self.request
        if request.diff:
            say(f"{counted(self.fixes, 'fix', 'fixes')} to apply; {self.tally}")
        for line in self._fixes_left():
            say(line)
        if self.baseline and self.writes_baseline:
            say(f"wrote {self.baseline.file}: later runs accept its {counted(self.baseline.save(), 'finding')}")

    def _fixes_left(self) -> Iterator[str]:
        request, fixable, suggested = self.request, self.tally.corrections, self.tally.suggestions
        if request.unsafe_fixes:
            fixable, suggested = fixable + suggested, 0
        if request.fix or request.diff:
            if fixable and request.fix:
                left = counted(fixable, "fix was", "fixes were")
                yield f"{left} not applied: checked again with the rest of the document, a row would not hold"
            if suggested:
                yield f"{counted(suggested, 'suggestion')} left, which `--unsafe-fixes` would apply"
        elif suggested and not fixable and request.format == "text":
            yield f"{suggested} can be mended with `--fix --unsafe-fixes`; `--diff --unsafe-fixes` shows how"
        elif fixable and request.format == "text":
            more = f", and {suggested} more with `--unsafe-fixes`" if suggested else ""
            option = "--fix --unsafe-fixes" if request.unsafe_fixes else "--fix"
            yield f"{fixable} can be mended with `{option}`{more}; `--diff` shows how"


def _signed(patches: Iterator[bytes]) -> Iterator[bytes]:
    """`patch` and `git apply` pass over a line at the top. It tells a later `-o` that no person wrote this file."""
    for index, each in enumerate(patches):
        yield each if index else f"# {SIGNATURE}\n".encode() + each


def default_paths(settings: Settings) -> list[str]:
    settings.require_inside("paths")
    return [os.path.relpath(path) for path in settings.paths] or ["."]
