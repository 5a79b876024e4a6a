"""`crosscheck verify`: the catalogue against the prover, the numbers and the misprints."""

from __future__ import annotations

import click

from crosscheck.report.options import Options
from crosscheck.report.terminal import for_stdout, show, with_progress


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME|FILE.py]...")
@click.option(
    "--examples", type=click.IntRange(min=1), default=20, show_default=True, help="Data sets of each kind of problem."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed draws other data sets.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def verify(names: tuple[str, ...], examples: int, seed: int, form: str) -> None:
    """Prove every step, hold each result against the closed and matrix forms, and refute each misprint.

    It takes the whole catalogue, or the derivations named. The status is 1 if anything fails.
    """
    from tempfile import TemporaryDirectory

    from hypothesis.configuration import set_hypothesis_home_dir

    from crosscheck.derive import selection
    from crosscheck.verify.report import as_json, as_text
    from crosscheck.verify.run import UNDERIVED_CHECKS, Verification

    if names:
        verification = Verification(selection.select(names), examples, seed)
    else:
        verification = Verification(selection.whole_catalogue(), examples, seed, UNDERIVED_CHECKS)
    tasks = verification.tasks()
    with TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)  # or it leaves a .hypothesis folder wherever the command is run
        try:
            for _ in with_progress((task() for task in tasks), len(tasks), "parts verified"):
                pass
        finally:
            set_hypothesis_home_dir(None)
    if form == "json":
        show([as_json(verification)])
    else:
        show(line + "\n" for line in as_text(verification, for_stdout(Options())))
    raise SystemExit(0 if verification.passed else 1)
