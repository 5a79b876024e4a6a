"""Comments that steer the check: `ignore` is applied here, and the declarations are left to the judge."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from crosscheck.claims import Claim, Rule, Verdict
from crosscheck.plain import unknown
from crosscheck.read.document import Document
from crosscheck.results import Notice
from crosscheck.settings import rule_named
from crosscheck.source import InputError, Span

_FORMS = {
    "ignore": "ignore [RULE, ...]",
    "let": "let SYMBOL = FORMULA",
    "assume": "assume RELATION",
}
_DECLARATION = re.compile(r"let\s.+=.+|assume\s.+|.+\sis\s.+", re.IGNORECASE | re.DOTALL)
_IGNORE = re.compile(r"ignore\b[\s:\[(]*(?P<rules>.*?)[\s\])]*(?:\s--\s.*)?", re.IGNORECASE | re.DOTALL)


def as_comment(directive: str, document: Document) -> str:
    """The line to add to this document."""
    return f"% crosscheck: {directive}" if document.format in ("latex", "text") else f"<!-- crosscheck: {directive} -->"


def apply_ignores(
    document: Document, claims: Sequence[Claim], ignored_rules: frozenset[Rule]
) -> tuple[list[Claim], list[Notice]]:
    """The claims, with the ignored ones marked as assumed, and a notice for each directive that makes no sense."""
    kept = [_ignored(claim, "in the settings") if claim.rule in ignored_rules else claim for claim in claims]
    notices = []
    for directive in document.directives:
        words = directive.span.of(document.text).strip()
        try:
            rules = _rules_to_ignore(words)
            if not rules:
                continue
            target = _target(document, directive.span, claims)
        except InputError as error:
            notices.append(Notice(directive.span, str(error)))
            continue
        for index, claim in enumerate(kept):
            if claim.rule in rules and claim.span.overlaps(target):
                kept[index] = _ignored(claim, "by a comment")
    return kept, notices


def _ignored(claim: Claim, how: str) -> Claim:
    if claim.verdict.holds or claim.verdict is Verdict.ASSUMED:
        return claim
    return replace(claim, verdict=Verdict.ASSUMED, message=f"ignored {how}: {claim.message}", fixes=(), settle="")


def _rules_to_ignore(words: str) -> frozenset[Rule]:
    """None at all for a declaration."""
    if ignore := _IGNORE.fullmatch(words):
        return frozenset(map(rule_named, ignore["rules"].replace(",", " ").split())) or frozenset(Rule)
    if _DECLARATION.fullmatch(words):
        return frozenset()
    first = "".join(words.split()[:1])
    if first in _FORMS:
        raise InputError(f"this directive is incomplete; write `crosscheck: {_FORMS[first]}`")
    raise InputError(unknown("directive", first, [*_FORMS, "SYMBOL is MEANING"]))


def _target(document: Document, directive: Span, claims: Sequence[Claim]) -> Span:
    """The block that the comment stands in, or after on the same line, or else the next one."""
    code = [each.span for each in document.code]
    blocks = [*code, *(each.span for each in document.formulas), *(each.span for each in document.outputs)]
    blocks += [table.span for table in document.tables]
    if around := [block for block in blocks if block.contains(directive)]:
        return min(around, key=lambda block: block.end - block.start)
    line_start = document.prose.rfind("\n", 0, directive.start) + 1
    # Claims count as blocks too, for the numbers that stand in prose.
    blocks = sorted([*blocks, *(claim.span for claim in claims)], key=lambda block: (block.start, -block.end))
    following = bisect_left(blocks, directive.start, key=lambda block: block.start)
    if before := [block for block in blocks[:following] if line_start < block.end <= directive.start]:
        return max(before, key=lambda block: (block.end, -block.start))
    if closed := _closed_on_line(document, Span(line_start, directive.start)):
        return closed
    for block in blocks[following:]:
        # The code that prints an output stands between the comment and that output.
        if block not in code or any(block.contains(claim.span) for claim in claims):
            return block
    raise InputError("there is no formula or output after this comment to ignore")


def _closed_on_line(document: Document, line: Span) -> Span | None:
    """The display whose closing delimiter starts this line, where a formula's span does not reach."""
    if not line.of(document.text).lstrip().startswith(("$$", "\\]")):
        return None
    return max((formula.span for formula in document.formulas if formula.span.end <= line.end), default=None)
