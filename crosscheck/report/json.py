"""The JSON report, one claim to a line."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from crosscheck.core.claims import Evidence, Fix, Verdict
from crosscheck.core.source import Span
from crosscheck.findings.directives import as_comment
from crosscheck.findings.results import FailedFile, FileResult, Finding, Location, Tally
from crosscheck.read.document import Document
from crosscheck.report.options import Options

SCHEMA = 1


def render(files: Iterable[FileResult], options: Options) -> Iterator[str]:
    tally = Tally()
    yield f'{{"schema": {SCHEMA}, "files": [\n'
    for index, file in enumerate(tally.counting(files)):
        yield f"{',' if index else ' '}{_file(file)}\n"
    counts = {str(verdict): tally.verdicts[verdict] for verdict in Verdict}
    counts |= {"accepted": tally.accepted, "failed_files": tally.failed}
    yield f'], "summary": {json.dumps(counts)}}}\n'


def _file(file: FileResult) -> str:
    if isinstance(file, FailedFile):
        return json.dumps({"path": file.path, "claims": [], "error": file.error})
    claims = ",".join("\n  " + json.dumps(claim_record(claim, file.document)) for claim in file.claims)
    warnings = [{**_place(file.document, notice.span), "message": notice.message} for notice in file.notices]
    return f'{{"path": {json.dumps(file.path)}, "claims": [{claims}], "warnings": {json.dumps(warnings)}}}'


def claim_record(claim: Finding, document: Document) -> dict[str, Any]:
    optional = {
        "fault": claim.fault and _place(document, claim.fault),
        "against": claim.against and _place(document, claim.against),
        "possible_fixes": not claim.fix and [_fix(fix, claim, document) for fix in claim.fixes],
        "inherited_by": [_place(document, span) for span in claim.inherited_by],
        "settle": claim.settle and as_comment(claim.settle, document),
        "accepted": claim.accepted,
    }
    return {
        **_place(document, claim.span),
        "verdict": claim.verdict,
        "rule": claim.rule,
        "message": claim.message,
        "evidence": _evidence(claim.evidence),
        "fix": claim.fix and _fix(claim.fix, claim, document),
        "text": claim.text,
        "section": claim.section,
        **_given(optional),
    }


def _place(document: Document, span: Span) -> dict[str, int]:
    return {key: value for key, value in vars(Location.of(document, span)).items() if isinstance(value, int)}


def _evidence(evidence: Evidence) -> dict[str, Any]:
    return _given({**asdict(evidence), "data": dict(evidence.data), "values": dict(evidence.values)})


def _fix(fix: Fix, claim: Finding, document: Document) -> dict[str, Any]:
    edits = [{**_place(document, edit.span), "replacement": edit.replacement} for edit in fix.edits]
    return {"description": fix.description, "safe": fix is claim.fix_to_apply(), "edits": edits}


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}
