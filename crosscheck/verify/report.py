"""A verification as a table, or as JSON."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import click

from crosscheck.derive.output import Derived
from crosscheck.plain import counted, one_line
from crosscheck.report.options import Options
from crosscheck.verify.routes import Check
from crosscheck.verify.run import Agreement, Verification, checks_of
from derivations.typeset.rows import unbroken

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
        "steps": len(derived.proved),
        "proved": all(derived.proved.values()),
        "failures": list(derived.failures()),
        "quantities": _quantities(verification, checks_of(derived.derivation)),
    }


def _quantities(verification: Verification, checks: Sequence[Check]) -> list[dict[str, Any]]:
    return [
        {
            "name": check.name,
            "routes": ["symbolic"] * (check.formula is not None) + _forms([agreement]),
            "examples": agreement.examples,
            "agrees": agreement.disagreement is None,
            "disagreement": agreement.disagreement and str(agreement.disagreement),
        }
        for check in checks
        for agreement in [verification.agreements[check]]
    ]


def _forms(agreements: Sequence[Agreement]) -> list[str]:
    return sorted({route.form for agreement in agreements for route in agreement.routes})


def as_text(verification: Verification, options: Options) -> Iterator[str]:
    def styled(text: str, **style: Any) -> str:
        return click.style(text, **style) if options.colour else text

    def paragraph(text: str, indent: str = "    ") -> str:
        return textwrap.fill(one_line(text), options.width, initial_indent=indent, subsequent_indent="    ")

    entries = [(each.derivation.name, each.proved, checks_of(each.derivation)) for each in verification.derived]
    if verification.underived:
        entries.append((_UNDERIVED, {}, list(verification.underived)))
    rows = [
        _row(name, [*proved.values()], [verification.agreements[c] for c in checks]) for name, proved, checks in entries
    ]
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

    failures = [failure for derived in verification.derived for failure in derived.failures()]
    for name, _, checks in entries:
        differing = ((check, verification.agreements[check].disagreement) for check in checks)
        failures += [f"{check.name} of {name}: {disagreement}" for check, disagreement in differing if disagreement]
    for failure in failures:
        yield "\n" + styled(paragraph(f"error: {failure}", ""), fg="red")
    yield "\n" + styled(_summary(verification), bold=True)


def _row(name: str, steps: Sequence[bool], agreements: Sequence[Agreement]) -> tuple[str, ...]:
    proved = f"{sum(steps)} of {len(steps)}" + " FAILED" * (not all(steps)) if steps else "-"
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
    steps = [proved for derived in verification.derived for proved in derived.proved.values()]
    agreeing = [agreement.disagreement is None for agreement in verification.agreements.values()]
    refuted = [refutation is not None for *_, refutation in verification.misprints]
    tallies = ((steps, "steps proved"), (agreeing, "results agree"), (refuted, "misprints refuted"))
    counts = ", ".join(f"{sum(flags)} of {len(flags)} {words}" for flags, words in tallies if flags)
    outcome = "passed" if verification.passed else "FAILED"
    return f"{outcome}: {counted(len(verification.derived), 'derivation')}, {counts}"
