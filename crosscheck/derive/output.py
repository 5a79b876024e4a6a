"""Derivations, with the verdict on each step, in each of the formats."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from derivations.evaluate import Sampler
from derivations.prove import Prover
from derivations.statements import Claim, Drawn
from derivations.typeset import phrases
from derivations.typeset.assumptions import AssumptionWriter
from derivations.typeset.blocks import Sentences
from derivations.typeset.handout import Checked, lay_out
from derivations.typeset.layout import premise_claims, result_claim
from derivations.typeset.rows import Aligned, unbroken
from derivations.typeset.writers import latex_document, latex_fragment, markdown
from derivations.writing.derivation import DerivationDraft
from derivations.writing.records import Step, StepStatus
from derivations.writing.verdicts import check_steps, why_unproved


@dataclass(frozen=True)
class Derived(Checked):
    def count(self, standing: StepStatus) -> int:
        return list(self.standings.values()).count(standing)

    def failures(self) -> Iterator[str]:
        for number, (step, standing) in enumerate(self.standings.items(), 1):
            if standing is StepStatus.OPEN:
                verdict = why_unproved(self.derivation, step)
                yield f"step {number} of {self.derivation.name} ({step.reason.en}) {verdict}"


def prove_each(derivations: Sequence[DerivationDraft]) -> Iterator[Derived]:
    prover, sampler = Prover(), Sampler()
    return (Derived(derivation, check_steps(derivation, prover, sampler)) for derivation in derivations)


def render(derived: Sequence[Derived], form: str, language: str, *, fragment: bool, title: str | None = None) -> str:
    if form == "json":
        record = {"schema": 1, "lang": language, "derivations": [_record(each, language) for each in derived]}
        return json.dumps(record, indent=2, ensure_ascii=False) + "\n"
    write = markdown if form == "markdown" else latex_fragment if fragment else latex_document
    return write(lay_out(derived, language, title))


def _record(derived: Derived, language: str) -> dict[str, Any]:
    derivation = derived.derivation

    def latex(claim: Claim | Drawn) -> str:
        return str(unbroken(claim, phrases.NOTATION[language]))

    steps = [item for item in derivation.items if isinstance(item, Step)]
    record: dict[str, Any] = {
        "name": derivation.name,
        "title": derivation.title.in_language(language),
        "aim": derivation.purpose and derivation.purpose.in_language(language),
        "proved": derived.count(StepStatus.PROVED) == len(derived.standings),
        "premises": [latex(claim) for item in derivation.items for claim in premise_claims(item)],
        "assumptions": AssumptionWriter(derivation, language).all(),
        "steps": [
            {
                "latex": latex(step.shown),
                "sympy": str(step.sympy),
                "reason": step.reason.in_language(language),
                "proved": derived.standings[step] is StepStatus.PROVED,
                "confirmed": derived.standings[step] is StepStatus.CONFIRMED,
            }
            for step in steps
        ],
        "results": [latex(result_claim(item, derivation.items)) for item in derivation.results],
    }
    if derived.example:
        chains = [chain for block in derived.example if isinstance(block, Aligned) for chain in block.chains]
        record["example"] = {
            "data": next(block.text for block in derived.example if isinstance(block, Sentences)),
            "results": [" ".join(f"{row.left} {row.right}".strip() for row in chain) for chain in chains],
        }
    return record
