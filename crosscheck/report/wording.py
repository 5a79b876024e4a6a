"""A claim's evidence and advice, in the words that all the reports use."""

from __future__ import annotations

from crosscheck.claims import Evidence
from crosscheck.directives import as_comment
from crosscheck.read.document import Document
from crosscheck.results import Finding


def assignments(evidence: Evidence, space: str = " ") -> list[str]:
    """The counterexample. A value that is rounded brings its own sign."""
    return [space.join((name, value) if value[:1] == "≈" else (name, "=", value)) for name, value in evidence.data]


def facts(evidence: Evidence, space: str = " ") -> list[tuple[str, str]]:
    """The counterexample, what it gives, and the reading used, each with its label."""
    data = ", ".join(assignments(evidence, space))
    labelled = [("data", data), *evidence.values, ("reading", "; ".join(evidence.reading))]
    return [(label, words) for label, words in labelled if words]


def in_full(claim: Finding, document: Document) -> str:
    """For a tool that shows the place by itself."""
    lines = [claim.message, *(f"{label}: {words}" for label, words in facts(claim.evidence))]
    if claim.fixes:
        lines.append("help: " + ", or ".join(fix.description for fix in claim.fixes))
    if claim.settle:
        lines.append(f"help: a line like this would settle it: {as_comment(claim.settle, document)}")
    return "\n".join(lines)
