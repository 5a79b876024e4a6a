"""Annotations for GitHub Actions. It shows ten of each level for a step, so the rest are plain lines of the log."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from crosscheck.core.plain import commandless, counted, inert, one_line
from crosscheck.findings.results import BY_URGENCY, FailedFile, FileResult, Location, Tally
from crosscheck.report.options import Options
from crosscheck.report.wording import in_full

MOST_OF_A_LEVEL = 10
_FAILED_FILE, _NOTICE = -1, len(BY_URGENCY)  # ranks, around those of the verdicts


@dataclass(frozen=True, eq=False)
class _Annotation:
    level: str
    rank: int  # the lowest are shown
    title: str
    message: str
    file: str
    where: dict[str, int] = field(default_factory=dict)

    def as_command(self) -> str:
        return _command(self.level, self.message, file=self.file, **self.where, title=self.title)

    def as_line(self) -> str:
        place = ":".join([self.file, *(str(self.where[key]) for key in ("line", "col") if key in self.where)])
        return commandless(one_line(f"{place}: {self.title}: {'; '.join(self.message.splitlines())}")) + "\n"


def render(files: Iterable[FileResult], options: Options) -> Iterator[str]:
    tally = Tally()
    yield from commands_for(tally.counting(files), options)
    yield f"{tally}\n"


def commands_for(files: Iterable[FileResult], options: Options) -> Iterator[str]:
    annotations = [each for file in files for each in _annotations(file, options)]
    of_level, left_out = Counter[str](), set()
    for each in sorted(annotations, key=lambda each: each.rank):
        of_level[each.level] += 1
        if of_level[each.level] > MOST_OF_A_LEVEL:
            left_out.add(each)
    yield from (each.as_command() for each in annotations if each not in left_out)
    if left_out:
        excess = ((level, count - MOST_OF_A_LEVEL) for level, count in sorted(of_level.items()))
        more = " and ".join(counted(count, f"more {level}") for level, count in excess if count > 0)
        message = f"GitHub shows {MOST_OF_A_LEVEL} annotations of a kind; the log of this step lists {more}"
        yield _command("notice", message, title="crosscheck")
        yield from (each.as_line() for each in annotations if each in left_out)


def _annotations(file: FileResult, options: Options) -> Iterator[_Annotation]:
    path = _in_repository(file.path)
    if isinstance(file, FailedFile):
        yield _Annotation("error", _FAILED_FILE, "crosscheck", file.error, path)
        return
    for notice in file.notices:
        where = _where(Location.of(file.document, notice.span, in_file=True))
        yield _Annotation("warning", _NOTICE, "crosscheck warning", notice.message, path, where)
    for claim in options.findings(file):
        where = _where(Location.of(file.document, claim.fault or claim.span, in_file=True))
        title, rank = f"crosscheck {claim.verdict}[{claim.rule}]", BY_URGENCY.index(claim.verdict)
        yield _Annotation(options.severity(claim), rank, title, in_full(claim, file.document), path, where)


def _in_repository(name: str) -> str:
    """GitHub does not know a step's working folder. Where a checkout has no `.git`, the root is the workspace."""
    if not os.path.exists(name):
        return name.removeprefix("./")
    path, workspace = Path(os.path.realpath(name)), os.environ.get("GITHUB_WORKSPACE")
    roots = [folder for folder in path.parents if os.path.exists(folder / ".git")]
    roots += [Path(os.path.realpath(workspace))] if workspace else []
    inside = (path.relative_to(root).as_posix() for root in roots if path.is_relative_to(root))
    return next(inside, name.removeprefix("./"))


def _where(place: Location) -> dict[str, int]:
    """GitHub takes columns only within one line, and includes the last."""
    columns = {"col": place.column, "endColumn": max(place.column, place.end_column - 1)}
    return {"line": place.line, "endLine": place.end_line, **(columns if place.line == place.end_line else {})}


def _command(level: str, message: str, **properties: str | int) -> str:
    escaped = {key: _data(str(value)).replace(":", "%3A").replace(",", "%2C") for key, value in properties.items()}
    return f"::{level} {','.join(f'{key}={value}' for key, value in escaped.items())}::{_data(message)}\n"


def _data(text: str) -> str:
    """On one line. A runner decodes no `%3A` here, so what looks like a command is parted by a space."""
    text = inert(text, keep_lines=True).replace("%", "%25").replace("\n", "%0A")
    return commandless(re.sub(":(?=:)", ": ", text))
