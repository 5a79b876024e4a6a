"""A verification as a table, or as JSON."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import click

from crosscheck.core.plain import counted, one_line
from crosscheck.derive.output import Derived
from crosscheck.report.options import Options
from crosscheck.verify.routes import RouteCheck
from crosscheck.verify.run import Agreement, Verification, checks_of
from derivations.typeset.rows import unbroken
from derivations.writing.records import StepStatus

_HEADER = ("derivation", "steps proved", "routes", "rationals", "floats", "examples")
_UNDERIVED = "(p, AIC, leverage...)"


def as_json(verification: Verification) -> str:
    record = {
        "schema": 1,
        "passed": verification.passed,
        "seed": verification.seed,
        "examples": verification.examples,
        "results": [_result(verification, derived) for derived in verification.derived],
        "underived": _quantities(verification, verification.underived),
        "misprints": [
            {
                "derivation": derivation.name,
                "text": misprint.place.title,
                "section": misprint.place.section,
                "statement": str(unbroken(misprint.shown, {})),
                "note": misprint.note,
                "refuted": refutation is not None,
                "finding": refutation and refutation.finding,
                "counterexample": refutation and dict(refutation.data),
            }
            for derivation, misprint, refutation in verification.misprints
        ],
    }
    return json.dumps(record, indent=2) + "\n"


def _result(verification: Verification, derived: Derived) -> dict[str, Any]:
    return {
        "name": derived.derivation.name,
        "title": derived.derivation.title.en,
        "steps": len(derived.standings),
        "proved": derived.count(StepStatus.PROVED) == len(derived.standings),
        "confirmed": derived.count(StepStatus.CONFIRMED),
        "failures": list(derived.failures()),
        "quantities": _quantities(verification, checks_of(derived.derivation)),
    }


def _quantities(verification: Verification, checks: Sequence[RouteCheck]) -> list[dict[str, Any]]:
    return [
        {
            "name": check.name,
            "routes": ["symbolic"] * (check.formula is not None) + _forms([agreement]),
            "examples": agreement.examples,
            "agrees": agreement.disagreement is None,
            "disagreement": agreement.disagreement and str(agreement.disagreement),
        }
        for check, agreement in _agreements(verification, checks).items()
    ]


def _forms(agreements: Sequence[Agreement]) -> list[str]:
    return sorted({route.form for agreement in agreements for route in agreement.routes})


def as_text(verification: Verification, options: Options) -> Iterator[str]:
    entries = [
        _Entry(each.derivation.name, [*each.standings.values()], _agreements(verification, checks_of(each.derivation)))
        for each in verification.derived
    ]
    if verification.underived:
        entries.append(_Entry(_UNDERIVED, [], _agreements(verification, verification.underived)))
    failures = (_paragraph(f"error: {failure}", options.width, "") for failure in _failures(verification, entries))
    lines = [
        *_table(entries),
        *_misprints(verification, options.width),
        *("\n" + click.style(failure, fg="red") for failure in failures),
        "\n" + click.style(_summary(verification), bold=True),
    ]
    yield from lines if options.colour else map(click.unstyle, lines)


class _Entry(NamedTuple):
    name: str
    steps: list[StepStatus]
    agreements: dict[RouteCheck, Agreement]


def _agreements(verification: Verification, checks: Sequence[RouteCheck]) -> dict[RouteCheck, Agreement]:
    return {check: verification.agreements[check] for check in checks}


def _paragraph(text: str, width: int, indent: str = "    ") -> str:
    return textwrap.fill(one_line(text), width, initial_indent=indent, subsequent_indent="    ")


def _table(entries: Sequence[_Entry]) -> Iterator[str]:
    rows = [_row(name, steps, [*agreements.values()]) for name, steps, agreements in entries]
    widths = [max(map(len, column)) for column in zip(_HEADER, *rows, strict=True)]
    for row in (_HEADER, *rows):
        line = "  ".join(map(str.ljust, row, widths)).rstrip()
        yield click.style(line, bold=row is _HEADER, fg="red" if "FAILED" in line else None)


def _misprints(verification: Verification, width: int) -> Iterator[str]:
    if verification.misprints:
        yield "\n" + click.style("Misprints", bold=True)
    for derivation, misprint, refutation in verification.misprints:
        yield "\n  " + one_line(f"{misprint.place.title}, {misprint.place.section} (see {derivation.name})")
        yield _paragraph(misprint.note[:1].upper() + misprint.note[1:] + ".", width)
        yield _paragraph(f"Refuted: {refutation}.", width) if refutation else click.style("    NOT REFUTED", fg="red")


def _failures(verification: Verification, entries: Sequence[_Entry]) -> Iterator[str]:
    for derived in verification.derived:
        yield from derived.failures()
    for entry in entries:
        for check, agreement in entry.agreements.items():
            if agreement.disagreement:
                yield f"{check.name} of {entry.name}: {agreement.disagreement}"


def _row(name: str, steps: Sequence[StepStatus], agreements: Sequence[Agreement]) -> tuple[str, ...]:
    confirmed = f", {steps.count(StepStatus.CONFIRMED)} confirmed" * (StepStatus.CONFIRMED in steps)
    count = f"{steps.count(StepStatus.PROVED)} of {len(steps)}{confirmed}" + " FAILED" * (StepStatus.OPEN in steps)
    proved = count if steps else "-"
    if not agreements:
        return one_line(name), proved, "-", "-", "-", "-"
    failed = {agreement.disagreement.route.precision for agreement in agreements if agreement.disagreement}
    return (
        one_line(name),
        proved,
        " = ".join(["symbolic"] * (name != _UNDERIVED) + _forms(agreements)),
        "FAILED" if "exact" in failed else "equal",
        "FAILED" if "float" in failed else "-" if failed else "within bound",
        str(min(agreement.examples for agreement in agreements)),
    )


def _summary(verification: Verification) -> str:
    standings = [standing for derived in verification.derived for standing in derived.standings.values()]
    steps = [standing is not StepStatus.OPEN for standing in standings]
    settled = "steps proved" + " or confirmed" * (StepStatus.CONFIRMED in standings)
    agreeing = [agreement.disagreement is None for agreement in verification.agreements.values()]
    refuted = [refutation is not None for *_, refutation in verification.misprints]
    tallies = ((steps, settled), (agreeing, "results agree"), (refuted, "misprints refuted"))
    counts = ", ".join(f"{sum(flags)} of {len(flags)} {words}" for flags, words in tallies if flags)
    outcome = "passed" if verification.passed else "FAILED"
    return f"{outcome}: {counted(len(verification.derived), 'derivation')}, {counts}"
