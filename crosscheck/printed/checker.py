"""The numbers of one document."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from crosscheck.claims import Claim
from crosscheck.read.document import Document


class PrintedNumbers:
    def __init__(self, document: Document, data: Mapping[str, Path]) -> None:
        self._document = document

    def judge(self, chain: object, meaning: object) -> dict[int, Claim]:
        return {}

    def claims(self) -> list[Claim]:
        return []
