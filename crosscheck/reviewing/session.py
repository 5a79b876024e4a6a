"""Shows each finding, asks, and carries the answer out."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

import click

from crosscheck.core.claims import Fix
from crosscheck.core.plain import commandless, counted, inert
from crosscheck.core.source import Edit, InputError
from crosscheck.core.writing import FileChanged, uninterrupted, write_atomically
from crosscheck.findings.commenting import comment_for
from crosscheck.findings.results import CheckedFile, FailedFile, Finding
from crosscheck.report.options import Options
from crosscheck.report.terminal import say, show
from crosscheck.report.text import diagnostics
from crosscheck.report.wording import lines_of
from crosscheck.reviewing.answers import Action, Answer, Menu
from crosscheck.reviewing.progress import Progress
from crosscheck.reviewing.sheet import FixEffect, ReviewSheet, SheetEntry
from crosscheck.running.jobs import Job, JobOutcome

_MOST_UNDONE = 20  # each step keeps a checked document
_DONE = {Action.APPLY: "fixed", Action.MARK: "marked as right", Action.LIST: "listed", Action.SKIP: "skipped"}


@dataclass(frozen=True)
class _Chosen:
    """All the answers so far."""

    actions: tuple[Action, ...] = ()
    entries: tuple[SheetEntry, ...] = ()


@dataclass(frozen=True)
class _Step:
    """What an answer found, and what it wrote into the file."""

    progress: Progress
    chosen: _Chosen
    written: bytes | None


class Session:
    def __init__(self, options: Options, answers: TextIO, sheet: ReviewSheet | None) -> None:
        self.options, self.answers, self.sheet = options, answers, sheet
        self.has_failed = False
        self._chosen = _Chosen()
        self._steps: deque[_Step] = deque(maxlen=_MOST_UNDONE)
        self._open: list[Progress] = []  # the file in hand is the last; an undo may reopen an earlier one
        self._is_finished = False

    def run(self, checked: Iterable[tuple[Job, JobOutcome]]) -> None:
        try:
            for progress in self._readable(checked):
                self._open.append(progress)
                while self._open:
                    if not self._go_on():
                        return
            self._is_finished = True
        finally:
            self._conclude()

    def _readable(self, checked: Iterable[tuple[Job, JobOutcome]]) -> Iterator[Progress]:
        for job, outcome in checked:
            if isinstance(outcome.result, FailedFile):
                self._fail(outcome.result.error)
            else:
                show([diagnostics(replace(outcome.result, claims=()), self.options)])  # its warnings
                yield Progress(job, outcome.result)

    def _go_on(self) -> bool:
        """Deals with the next finding of the file in hand. False to quit."""
        progress = self._open[-1]
        if progress.pending and progress.is_stale():
            self._tell(f"{progress.file.path} has changed, so it is checked again")
            try:
                self._open[-1] = progress.reloaded()
            except InputError as error:
                self._give_up(error)
            return True
        if not progress.pending:
            self._open.pop()
            return True
        claim = progress.pending[0]
        show([diagnostics(CheckedFile(progress.file.document, (claim,)), self.options)])
        while (answer := self._ask(claim, progress)).action is not Action.QUIT:
            try:
                if self._carry_out(answer, claim, progress):
                    return True
            except _Refused as refusal:
                self._tell(str(refusal))
            except FileChanged:
                self._tell("nothing was written: the file was saved by something else meanwhile")
                return True
        return False

    def _ask(self, claim: Finding, progress: Progress) -> Answer:
        menu = Menu(claim.fixes, self.sheet is not None, bool(self._steps))
        while (line := self._read(f"({len(progress.pending)} left) {menu}: ")) is not None:
            answer = menu.answer(line)
            if answer is None:
                show(f"{each}\n" for each in menu.help())
            elif answer.note and not self._keeps_a_note(answer.action):
                kept = "with `r`, a fix or `l`" if self.sheet else "with `r`, and with a fix if --errata names a sheet"
                self._tell(f"that note would be lost: one is kept only {kept}")
            else:
                return answer
        return Answer(Action.QUIT)

    def _keeps_a_note(self, action: Action) -> bool:
        return action is Action.MARK or (self.sheet is not None and action in (Action.APPLY, Action.LIST))

    def _carry_out(self, answer: Answer, claim: Finding, progress: Progress) -> bool:
        """False if the question stands."""
        match answer:
            case Answer(Action.APPLY, Fix() as fix, note):
                self._apply(fix, claim, progress, note)
            case Answer(Action.MARK, _, note):
                return self._mark(claim, progress, note)
            case Answer(Action.UNDO):
                self._undo()
            case Answer(Action.SKIP_FILE):
                self._record(progress, [Action.SKIP] * len(progress.pending))
                self._open.pop()
            case Answer(action, _, note):
                entry = self.sheet.entry(claim, progress.file, note) if self.sheet and action is Action.LIST else None
                self._record(progress, [action], entry)
                self._open[-1] = progress.passing(claim)
        show(["\n"])
        return True

    def _apply(self, fix: Fix, claim: Finding, progress: Progress, note: str) -> None:
        with _refusing():
            data = progress.file.document.edited_bytes(fix.edits)
        entry = self.sheet.entry(claim, progress.file, note, fix) if self.sheet else None
        self._record(progress, [Action.APPLY], entry, data)
        after = self._check_again(progress, fix.edits)
        # A verdict on a file that was saved again meanwhile says nothing of this fix.
        effect = FixEffect.of(claim, fix, after.file) if after and after.data == data else FixEffect.UNCHECKED
        self._tell(f"Applied. {effect.in_words('en')}")
        if self.sheet:
            entry = self.sheet.entry(claim, progress.file, note, fix, effect)
            self._choose(replace(self._chosen, entries=(*self._chosen.entries[:-1], entry)))

    def _mark(self, claim: Finding, progress: Progress, note: str) -> bool:
        with _refusing():
            comment = comment_for(claim, progress.file, progress.job.settings.macros, note)
        if comment.others:
            where = "; ".join(lines_of((each.span for each in comment.others), progress.file.document))
            hidden = counted(len(comment.others), "other finding")
            reply = self._read(f"The comment would silence {hidden} too ({where}). Write it? y, n: ")
            if (reply or "").strip().lower() not in ("y", "yes"):
                return False
        self._record(progress, [Action.MARK] * (1 + len(comment.others)), data=comment.data)
        self._check_again(progress.passing(claim), [comment.edit])
        self._tell("Marked as right.\n")
        return True

    def _check_again(self, progress: Progress, edits: Iterable[Edit]) -> Progress | None:
        try:
            self._open[-1] = progress.after(edits)
        except InputError as error:
            self._give_up(error)
            return None
        return self._open[-1]

    def _record(
        self, progress: Progress, actions: list[Action], entry: SheetEntry | None = None, data: bytes | None = None
    ) -> None:
        before = self._chosen
        chosen = _Chosen((*before.actions, *actions), (*before.entries, entry) if entry else before.entries)
        self._write(chosen, progress.file.path, data, expected=progress.data)
        self._steps.append(_Step(progress, before, data))

    def _undo(self) -> None:
        step = self._steps[-1]
        earlier = step.progress
        self._write(step.chosen, earlier.file.path, step.written and earlier.data, expected=step.written)
        self._steps.pop()
        if self._open[-1].job is earlier.job:
            self._open.pop()
        self._open.append(earlier)

    def _write(self, chosen: _Chosen, path: str, data: bytes | None, expected: bytes | None) -> None:
        """The sheet and the file together, or neither."""
        before = self._chosen
        with uninterrupted():
            self._choose(chosen)
            try:
                with _refusing():
                    if data is not None:
                        write_atomically(Path(path), [data], expected=expected)
            except (_Refused, FileChanged):
                self._choose(before)
                raise

    def _choose(self, chosen: _Chosen) -> None:
        if self.sheet and chosen.entries is not self._chosen.entries:
            self.sheet.write(chosen.entries)
        self._chosen = chosen

    def _read(self, question: str) -> str | None:
        """None at the end of the input."""
        show([click.style(question, fg="blue", bold=True) if self.options.colour else question])
        line = ""
        try:
            line = self.answers.readline()
        finally:
            if not (line.endswith("\n") and self.answers.isatty()):  # a terminal has echoed the end of the line
                show(["\n"])
        return line or None

    def _tell(self, message: str) -> None:
        show([commandless(inert(message, keep_lines=True)), "\n"])

    def _give_up(self, error: InputError) -> None:
        self._fail(str(error))
        self._open.pop()

    def _fail(self, error: str) -> None:
        say(f"error: {error}")
        self.has_failed = True

    def _conclude(self) -> None:
        counts = Counter(self._chosen.actions)
        done = ", ".join(f"{counts[action]} {word}" for action, word in _DONE.items() if counts[action])
        if self._is_finished:
            say(done or ("nothing was reviewed" if self.has_failed else "no findings to review"))
        else:
            say(f"stopped{f' with {done}' if done else ''}; run the review again to go on")
        if self.sheet and self._chosen.entries:
            say(f"wrote {counted(len(self._chosen.entries), 'erratum', 'errata')} to {self.sheet.path}")


class _Refused(Exception):
    """The answer cannot be carried out, but another may be."""


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except FileChanged:
        raise
    except InputError as error:
        raise _Refused(str(error)) from None
