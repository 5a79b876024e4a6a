"""Which documents are held against which, and the work on each pair."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from crosscheck.comparing.results import Change, Comparison
from crosscheck.core.faults import own_fault
from crosscheck.core.interpreter import seldom_collecting
from crosscheck.core.source import Edit, InputError, Span
from crosscheck.findings.results import FailedFile
from crosscheck.read import Document, read_bytes, read_file, read_text
from crosscheck.report.terminal import with_progress
from crosscheck.running.jobs import Job, JobOutcome, plan
from crosscheck.running.parallel import run_jobs
from crosscheck.settings import Settings

SettingsIn = Callable[[Path], Settings]


@dataclass(frozen=True)
class PairJob:
    old: Job | None  # None for a document that was added
    new: Job | None
    old_name: str | None = None  # to show, where the file is only a copy

    @property
    def name(self) -> str:
        return next(job.name for job in (self.new, self.old) if job)

    @property
    def size(self) -> int:
        return sum(job.size for job in (self.old, self.new) if job)

    def run(self) -> Comparison:
        """Never raises: what goes wrong with one file must not stop the others."""
        try:
            return Comparison(tuple(self._changes()))
        except InputError as error:
            return Comparison((), (FailedFile(self.name, str(error)),))
        except Exception as error:
            return Comparison((), (FailedFile(self.name, f"{self.name} {own_fault(error)}"),))

    def _changes(self) -> list[Change]:
        old, new = (
            (read_file(job.name, name=name, macros=job.settings.macros, batch=job.batch), job.settings)
            if job
            else (read_bytes(b"", self.name, "text"), Settings())
            for job, name in ((self.old, self.old_name), (self.new, None))
        )
        return [] if _sources(*old) == _sources(*new) else _compared(old, new)


def _sources(document: Document, settings: Settings) -> object:
    """All that the formulas of a document are read from."""
    return document.text, [path.read_bytes() for path in document.dependencies], settings.macros, settings.notation


def _compared(old: tuple[Document, Settings], new: tuple[Document, Settings]) -> list[Change]:
    from crosscheck.comparing.changes import changes_between, checked_pairs  # slow, and `--help` needs none of it
    from crosscheck.comparing.edition import Edition

    with seldom_collecting():
        editions = Edition(*old), Edition(*new)
        return changes_between(*editions, checked_pairs(*editions))


def plan_pairs(old: str, new: str, settings_in: SettingsIn) -> list[PairJob]:
    """Two files, or the documents that have the same place in two folders."""
    for path in (old, new):
        if not os.path.exists(path):
            raise InputError(f"{path} does not exist")
    if os.path.isdir(old) != os.path.isdir(new):
        raise InputError(f"of {old} and {new}, one is a folder and one is not; give two files or two folders")
    pairs = matched(plan([old], settings_in), old, plan([new], settings_in), new)
    if not pairs:
        raise InputError(f"there are no documents to compare in {old} and {new}")
    return pairs


def matched(old: Iterable[Job], old_root: str, new: Iterable[Job], new_root: str) -> list[PairJob]:
    before = {os.path.relpath(job.name, old_root): job for job in old}
    after = {os.path.relpath(job.name, new_root): job for job in new}
    return [PairJob(before.get(name), after.get(name)) for name in sorted({*before, *after})]


def run_pairs(pairs: Sequence[PairJob], workers: int | None = None, *, shows_progress: bool = False) -> Comparison:
    changes: list[Change] = []
    errors: list[FailedFile] = []
    with closing(run_jobs(pairs, workers)) as outcomes:
        for done in with_progress(outcomes, len(pairs), "files compared") if shows_progress else outcomes:
            if not isinstance(done, JobOutcome):
                changes += done.changes
                errors += done.errors
            elif isinstance(done.result, FailedFile):
                errors.append(done.result)
    return Comparison(tuple(_without_moves(changes)), tuple(errors))


def _without_moves(changes: Sequence[Change]) -> Iterator[Change]:
    """A formula that left one file for another, as when a file is renamed, has not changed."""

    def key(change: Change) -> tuple[str, bool]:
        claim = change.latest.claim
        return "".join(change.latest.text.split()), bool(claim and claim.verdict.holds)

    removed = defaultdict(list)
    for k, change in enumerate(changes):
        if change.new is None:
            removed[key(change)].append(k)
    moved: set[int] = set()
    for k, change in enumerate(changes):
        if change.old is None and (same := removed[key(change)]):
            moved |= {k, same.pop()}
    return (change for k, change in enumerate(changes) if k not in moved)


def try_erratum(document: Document, settings: Settings, reads: str, should_read: str, line: int | None) -> Comparison:
    """The document against itself with one correction. No file is changed."""
    data = document.edited_bytes([Edit(_only_place(document, reads, line), should_read)])
    corrected = read_bytes(data, document.name, document.format, path=document.path, macros=settings.macros)
    changes = _compared((document, settings), (replace(corrected, name=f"{document.name} (corrected)"), settings))
    return Comparison(tuple(changes))


def try_value(
    document: Document, settings: Settings, quantity: str, reads: str, should_read: str, line: int | None
) -> Comparison:
    """Of a number or a formula that stands in no equation. `quantity` is what the words say that it is."""
    _only_place(document, reads, line)
    sides = (re.sub(r"(?<!\\)%", r"\\%", each.replace("$", "")) for each in (reads, should_read))
    old, new = (
        (
            replace(read_text(f"Then $${quantity.replace('$', '')} = {side}$$"), macros=document.macros, history=None),
            settings,
        )
        for side in sides
    )
    return Comparison(tuple(_compared(old, new)))


def _only_place(document: Document, reads: str, line: int | None) -> Span:
    """Spaces and line ends need not be quoted exactly."""
    if not reads.split():
        raise InputError("the erratum must quote what the text reads")
    found = [Span(*each.span()) for each in re.finditer(r"\s+".join(map(re.escape, reads.split())), document.text)]
    places = {span: [at.line for at in document.locate_span(span)] for span in found}
    found = [span for span, (first, last) in places.items() if line is None or first <= line <= last]
    where = document.name if line is None else f"line {line} of {document.name}"
    if not found:
        raise InputError(f"{where} does not read `{reads}`; quote its source, with its LaTeX as it is written")
    if found[1:]:
        lines = list(dict.fromkeys(str(places[span][0]) for span in found))
        advice = f"quote more, or give one of the lines {', '.join(lines[:10])}" if lines[1:] else "quote more"
        raise InputError(f"{where} reads `{reads}` in {len(found)} places; {advice}")
    return found[0]
