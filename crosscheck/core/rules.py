"""What each rule checks, why a claim breaks it, and a document that does. The text is in rules.toml."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

from crosscheck.core.claims import Rule, Verdict


@dataclass(frozen=True)
class RuleDescription:
    summary: str
    checks: str
    why: Mapping[str, str]  # for an errata sheet, in each language
    example: str  # Markdown, in which some claim gets this rule and `verdict`
    verdict: Verdict


def _load() -> dict[Rule, RuleDescription]:
    table = tomllib.loads((files("crosscheck.core") / "rules.toml").read_text(encoding="utf-8"))
    return {
        Rule(name): RuleDescription(
            row["summary"], " ".join(row["checks"].split()), row["why"], row["example"], Verdict(row["verdict"])
        )
        for name, row in table.items()
    }


RULES = _load()
