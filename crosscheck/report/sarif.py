"""SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from crosscheck.core.claims import Fix, Rule
from crosscheck.core.rules import RULES
from crosscheck.core.source import Span
from crosscheck.findings.results import FailedFile, FileResult, Finding, Location
from crosscheck.read.document import Document
from crosscheck.report.options import Options
from crosscheck.report.wording import in_full, kind_of_fix

Json = dict[str, Any]


def render(files: Iterable[FileResult], options: Options) -> Iterator[str]:
    results, notifications = [], []
    for file in files:
        if isinstance(file, FailedFile):
            location = {"physicalLocation": {"artifactLocation": _artifact(file.path)}}
            notifications.append({"level": "error", "message": _message(file.error), "locations": [location]})
            continue
        results += [_result(claim, file.document, options) for claim in options.findings(file)]
        notifications += [
            {"level": "warning", "message": _message(each.message), "locations": [_location(file.document, each.span)]}
            for each in file.notices
        ]
    driver = {"name": "crosscheck", "version": version("crosscheck-math"), "rules": [_rule(rule) for rule in Rule]}
    successful = all(each["level"] != "error" for each in notifications)
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": successful, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
    yield json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _rule(rule: Rule) -> Json:
    described = RULES[rule]
    return {
        "id": rule,
        "shortDescription": {"text": described.summary},
        "fullDescription": {"text": described.checks},
        "help": {"text": f"{described.checks}\n\nFor an example, run `crosscheck explain {rule}`."},
    }


def _result(claim: Finding, document: Document, options: Options) -> Json:
    result = {
        "ruleId": claim.rule,
        "ruleIndex": list(Rule).index(claim.rule),
        "level": options.severity(claim),
        "message": _message(in_full(claim, document)),
        "locations": [_location(document, claim.fault or claim.span)],
        "properties": {"verdict": claim.verdict},
    }
    related = [(claim.against, "compared with this")] if claim.against else []
    related += [(span, "this inherits the mistake") for span in dict.fromkeys(claim.inherited_by)]
    if related:
        result["relatedLocations"] = [{**_location(document, span), "message": _message(why)} for span, why in related]
    if claim.fixes:
        result["fixes"] = [_fix(fix, claim, document) for fix in dict.fromkeys(claim.fixes)]
    return result


def _fix(fix: Fix, claim: Finding, document: Document) -> Json:
    escape = document.origin.escape if document.origin else str
    replacements = [
        {"deletedRegion": _region(document, edit.span), "insertedContent": {"text": escape(edit.replacement)}}
        for edit in fix.edits
    ]
    change = {"artifactLocation": _artifact(document.name), "replacements": replacements}
    return {
        "description": _message(f"{kind_of_fix(claim)}: {fix.description}"),
        "artifactChanges": [change],
        "properties": {"safe": fix is claim.fix_to_apply()},
    }


def _message(text: str) -> Json:
    """`[words](target)` would be a link. Single braces would be placeholders."""
    return {"text": text.replace("](", "] (").replace("{", "{{").replace("}", "}}")}


def _location(document: Document, span: Span) -> Json:
    return {"physicalLocation": {"artifactLocation": _artifact(document.name), "region": _region(document, span)}}


def _artifact(name: str) -> Json:
    path = Path(name)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}


def _region(document: Document, span: Span) -> Json:
    place = Location.of(document, span, in_file=True)
    return {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
