"""`crosscheck review`."""

from __future__ import annotations

import io
import os
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

from crosscheck.core.writing import is_stream
from crosscheck.report.terminal import for_stdout, with_progress
from crosscheck.running.parallel import run_checks
from crosscheck.running.run import Request, Run
from crosscheck.settings import LANGUAGES

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@click.command()
@click.argument("paths", nargs=-1)
@click.option("--errata", type=_FILE, help="Write what is chosen to this .md or .tex sheet, or add to it.")
@click.option("--lang", type=click.Choice(LANGUAGES), help="The language of the errata sheet.")
@click.option("--config", type=_FILE, help="Use these settings, not the nearest crosscheck.toml.")
@click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Use at most N cores.  [default: all]")
def review(
    paths: tuple[str, ...], errata: Path | None, lang: str | None, config: Path | None, jobs: int | None
) -> None:
    """Go through the findings, and choose what to do with each.

    PATHS are as for `check`. For each refuted or suspect claim you can apply a fix, skip it, or mark it as right, which
    writes a comment that ignores it. Each answer is saved at once, so you can stop at any time.

    Exit status: 0, or 2 for bad usage or a file that could not be checked.
    """
    from crosscheck.reviewing.session import Session
    from crosscheck.reviewing.sheet import ReviewSheet

    if "-" in paths or any(is_stream(Path(path)) and not os.path.isdir(path) for path in (*paths, errata or ".")):
        raise click.UsageError("a review changes files and reads your answers from standard input, so it needs files")
    run = Run(Request(paths, lang=lang, config=config))
    sheet = ReviewSheet(errata, run.options.lang) if errata else None
    options = for_stdout(replace(run.options, strict=False))
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    session = Session(options, sys.stdin or io.StringIO(), sheet)
    with closing(run_checks(run.jobs, jobs)) as outcomes:
        session.run(zip(run.jobs, with_progress(outcomes, len(run.jobs)), strict=True))
    sys.exit(2 if session.has_failed else 0)
