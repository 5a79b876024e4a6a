"""The numbers of one document."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Check, Untested
from crosscheck.core.source import Span
from crosscheck.latex.chains import Chain
from crosscheck.printed.code.degrees import degrees_claim
from crosscheck.printed.code.files import DataFiles
from crosscheck.printed.code.session import CodeSession
from crosscheck.printed.formulas.links import ChainNumbers
from crosscheck.printed.formulas.symbols import Meaning
from crosscheck.printed.legend import legend_claims
from crosscheck.printed.nearby import Nearby
from crosscheck.printed.pairing import Pairing
from crosscheck.printed.prose import prose_claims
from crosscheck.printed.results import Results
from crosscheck.printed.reuse import LaterUses
from crosscheck.read.document import Document


class PrintedNumbers:
    """Call `judge` on each chain in reading order, and then `claims` for all the rest.

    `data` gives a file for each data set that the document's code names. One that cannot be read is an `InputError`.
    """

    def __init__(self, document: Document, data: Mapping[str, Path]) -> None:
        document = self._document = replace(document, text=re.sub(r"\r(?!\n)", "\n", document.text))
        self._session = CodeSession(document.text, DataFiles(document, data))
        self._pairing = Pairing(document, self._session)
        self._results = Results(document.text, self._pairing.results, self._session.models)
        self._nearby = Nearby(self._results.places)
        self._chains = ChainNumbers(document.text, self._nearby)
        self._later = LaterUses(document.text)
        self._in_prose = {claim.span.end: claim for claim in prose_claims(document, self._nearby)}

    def judge(self, chain: Chain, meaning: Meaning) -> dict[int, Check]:
        """The checks of the links that are about numbers, by their position in `chain.links`."""
        if chain.label:
            return {}
        found = self._chains.checks(chain, meaning)
        for position, link in enumerate(chain.links):
            if claim := self._in_prose.pop(link.right.span.end, None):
                found[position] = claim
        return {position: self._later.vetted(check) for position, check in found.items()}

    def claims(self) -> list[Check]:
        """Those of output, tables, prose and code."""
        degrees = (degrees_claim(use, self._document.text) for use in self._session.quantile_uses)
        in_code = {claim.span: claim for claim in degrees if claim}
        quoted = (self._nearby.confirmation(figure, bool) for figure in self._pairing.unexplained if figure.digits > 3)
        found = [
            *self._results.claims,
            *filter(None, quoted),
            *legend_claims(self._document),
            *in_code.values(),
            *(_not_refitted(*each) for each in self._session.missing_columns.items()),
            *self._in_prose.values(),
        ]
        return sorted(map(self._later.vetted, found), key=lambda claim: claim.span)


def _not_refitted(call: Span, missing: list[str]) -> Check:
    why = f"have no column {', '.join(missing)}" if missing else "could not be fitted with its formula"
    return Check(call, Rule.PRINTED_OUTPUT, Untested(f"the model is not refitted, as the data given {why}"))
