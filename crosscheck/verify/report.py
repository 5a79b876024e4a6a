"""A verification as a table, or as JSON."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator
from typing import Any

import click

from crosscheck.derive.output import Derived
from crosscheck.plain import counted, one_line
from crosscheck.report.options import Options
from crosscheck.verify.run import Agreement, Verification, checks_of
from derivations.typeset.rows import unbroken

_HEADER = ("derivation", "steps proved", "symbolic =", "rationals", "floats", "examples")


def as_json(verification: Verification) -> str:
    record = {
        "schema": 1,
        "passed": verification.passed,
        "seed": verification.seed,
        "examples": verification.examples,
        "results": [_result(verification, derived) for derived in verification.derived],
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
        "steps": len(derived.proved),
        "proved": all(derived.proved.values()),
        "failures": list(derived.failures()),
        "quantities": [
            {
                "name": name,
                "routes": ["symbolic", *sorted({route.form for route in agreement.routes})],
                "examples": agreement.examples,
                "agrees": agreement.disagreement is None,
                "disagreement": agreement.disagreement and str(agreement.disagreement),
            }
            for name, agreement in _agreements(verification, derived).items()
        ],
    }


def _agreements(verification: Verification, derived: Derived) -> dict[str, Agreement]:
    return {check.quantity: verification.agreements[check] for check in checks_of(derived.derivation)}


def as_text(verification: Verification, options: Options) -> Iterator[str]:
    def styled(text: str, **style: Any) -> str:
        return click.style(text, **style) if options.colour else text

    def paragraph(text: str, indent: str = "    ") -> str:
        return textwrap.fill(one_line(text), options.width, initial_indent=indent, subsequent_indent="    ")

    rows = [_row(verification, derived) for derived in verification.derived]
    widths = [max(map(len, column)) for column in zip(_HEADER, *rows, strict=True)]
    for row in (_HEADER, *rows):
        line = "  ".join(map(str.ljust, row, widths)).rstrip()
        yield styled(line, bold=row is _HEADER, fg="red" if "FAILED" in line else None)

    if verification.misprints:
        yield "\n" + styled("Misprints", bold=True)
    for derivation, misprint, refutation in verification.misprints:
        yield "\n  " + one_line(f"{misprint.place.title}, {misprint.place.section} (see {derivation.name})")
        yield paragraph(misprint.note[:1].upper() + misprint.note[1:] + ".")
        yield paragraph(f"Refuted: {refutation}.") if refutation else styled("    NOT REFUTED", fg="red")

    for derived in verification.derived:
        differences = [
            f"{name} of {derived.derivation.name}: {agreement.disagreement}"
            for name, agreement in _agreements(verification, derived).items()
            if agreement.disagreement
        ]
        for failure in (*derived.failures(), *differences):
            yield "\n" + styled(paragraph(f"error: {failure}", ""), fg="red")
    yield "\n" + styled(_summary(verification), bold=True)


def _row(verification: Verification, derived: Derived) -> tuple[str, ...]:
    proved = f"{sum(derived.proved.values())} of {len(derived.proved)}" + " FAILED" * (not all(derived.proved.values()))
    name, agreements = one_line(derived.derivation.name), _agreements(verification, derived).values()
    if not agreements:
        return name, proved, "-", "-", "-", "-"
    forms = sorted({route.form for agreement in agreements for route in agreement.routes})
    failed = {agreement.disagreement.route.precision for agreement in agreements if agreement.disagreement}
    return (
        name,
        proved,
        " = ".join(forms),
        "FAILED" if "exact" in failed else "-" if failed else "equal",
        "FAILED" if "float" in failed else "-" if failed else "within bound",
        str(min(agreement.examples for agreement in agreements)),
    )


def _summary(verification: Verification) -> str:
    steps = [proved for derived in verification.derived for proved in derived.proved.values()]
    agreeing = [agreement.disagreement is None for agreement in verification.agreements.values()]
    refuted = [refutation is not None for *_, refutation in verification.misprints]
    tallies = ((steps, "steps proved"), (agreeing, "results agree"), (refuted, "misprints refuted"))
    counts = ", ".join(f"{sum(flags)} of {len(flags)} {words}" for flags, words in tallies if flags)
    outcome = "passed" if verification.passed else "FAILED"
    return f"{outcome}: {counted(len(verification.derived), 'derivation')}, {counts}"
