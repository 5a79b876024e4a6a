"""Findings that a project has accepted. They are known by what they say, so they survive moved lines.

Another version of crosscheck may give the same mistake another rule, verdict or span, and an entry still accepts it.
"""

from __future__ import annotations

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from crosscheck.core.claims import Rule, Verdict
from crosscheck.core.overlaps import Overlaps
from crosscheck.core.plain import unknown
from crosscheck.core.source import InputError, Span
from crosscheck.core.writing import write_atomically
from crosscheck.findings.results import FLAGGED, CheckedFile, Finding, inheriting
from crosscheck.findings.sides import Sides

VERSION = 1
_VERSION_KEY = "crosscheck_baseline"


class BaselineEntry(NamedTuple):
    verdict: str
    rule: str
    text: str

    @classmethod
    def of(cls, claim: Finding) -> BaselineEntry:
        return cls(claim.verdict, claim.rule, " ".join(claim.text.split()))

    @classmethod
    def read(cls, written: object) -> BaselineEntry:
        match written:
            case {"verdict": str(verdict), "rule": str(rule), "text": str(text)}:
                if verdict not in tuple(Verdict):
                    raise ValueError(unknown("verdict", verdict, Verdict))
                return cls(verdict, rule, text)
        raise ValueError(
            f"a finding needs a verdict, a rule and a text, each in quotes, but one is {json.dumps(written)}"
        )


@dataclass
class Baseline:
    file: Path
    entries: dict[str, list[BaselineEntry]] = field(default_factory=dict)  # by path from the baseline's folder

    @classmethod
    def load(cls, file: Path) -> Baseline:
        """Empty where there is no such file yet."""
        try:
            content = json.loads(file.read_bytes())
            if (version := content[_VERSION_KEY]) != VERSION:
                raise InputError(f"{file} is a baseline of version {version!r}, and only version {VERSION} can be read")
            files = content["files"].items()
            return cls(file, {path: list(map(BaselineEntry.read, found)) for path, found in files})
        except FileNotFoundError:
            return cls(file)
        except OSError as error:
            raise InputError(f"the baseline {file} cannot be read: {error.strerror}") from None
        except ValueError as error:
            raise InputError(f"{file} is not a crosscheck baseline ({error}); mend it, or name another file") from None
        except (LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{file} is not a crosscheck baseline; name another file, or remove it") from None

    def applied_to(self, file: CheckedFile) -> CheckedFile:
        """An entry accepts one claim, so a second copy of an accepted mistake is new."""
        entries = self.entries.get(self._key(file.path))
        if not entries:
            return file
        accepted = _Matching(file, entries).accepted()
        claims = (
            replace(claim, accepted=True) if index in accepted else claim for index, claim in enumerate(file.claims)
        )
        return replace(file, claims=tuple(claims))

    def record(self, path: str, claims: Iterable[Finding]) -> None:
        self.entries[self._key(path)] = sorted(map(BaselineEntry.of, claims))

    def save(self) -> int:
        """Write the file, and count its entries. Those of documents that were not checked stay."""
        files = {path: [each._asdict() for each in found] for path, found in sorted(self.entries.items()) if found}
        content = json.dumps({_VERSION_KEY: VERSION, "files": files}, indent=1)
        write_atomically(self.file, [f"{content}\n".encode()])
        return sum(map(len, files.values()))

    def _key(self, path: str) -> str:
        return Path(os.path.relpath(os.path.realpath(path), self.file.parent.resolve())).as_posix()


class _Matching:
    """Gives each entry to one claim at most: first to those that it describes exactly, then to the nearest."""

    def __init__(self, file: CheckedFile, entries: Iterable[BaselineEntry]) -> None:
        self.file = file
        self.listed = Counter(map(_without_spaces, entries))
        self.unused = self.listed.copy()
        self.taken: set[int] = set()  # indices of claims
        self.copies: Counter[tuple[str, ...]] = Counter()  # how often each mistake has been accepted
        self.with_text: dict[str, list[BaselineEntry]] = defaultdict(list)
        for entry in self.listed:
            self.with_text[entry.text].append(entry)

    def accepted(self) -> set[int]:
        claims, entries = self.file.claims, self.listed.total()
        for index, claim in enumerate(claims):
            if self.unused[entry := _without_spaces(BaselineEntry.of(claim))]:
                self._take(index, entry)
        # The entry of a row that only inherits must not be left over for some other mistake.
        flagged = [index for index, claim in enumerate(claims) if claim.verdict in FLAGGED]
        for index in inheriting(claims, (claims[index] for index in flagged)):
            self._offer(index, (each for each in self._same_text(claims[index]) if each.rule == Rule.INHERITED_ERROR))
        undecided = [index for index, claim in enumerate(claims) if claim.verdict is Verdict.UNDECIDED]
        for indices in (flagged, undecided):
            for entries_for in (self._same_text, self._overlapping, self._neighbouring):
                for index in indices:
                    if index not in self.taken and len(self.taken) < entries:
                        self._offer(index, entries_for(claims[index]))
        return self.taken | inheriting(claims, (claims[index] for index in self.taken)).keys()

    def _offer(self, index: int, entries: Iterable[BaselineEntry]) -> None:
        claim = self.file.claims[index]
        fitting = [
            entry
            for entry in entries
            if self.unused[entry]
            # What was only undecided is no accepted mistake.
            and (entry.verdict in FLAGGED or entry.verdict == claim.verdict)
            # One mistake may have several entries, of other rules or rows. They do not stand for several copies.
            and self.copies[self._mistake(claim)] < self.listed[entry]
        ]
        if fitting and index not in self.taken:
            self._take(
                index, max(fitting, key=lambda entry: (entry.rule == claim.rule, entry.verdict == claim.verdict))
            )

    def _take(self, index: int, entry: BaselineEntry) -> None:
        self.unused[entry] -= 1
        self.taken.add(index)
        self.copies[self._mistake(self.file.claims[index])] += 1

    def _mistake(self, claim: Finding) -> tuple[str, ...]:
        spans = (claim.span, claim.against) if claim.against else (claim.span,)
        return (claim.rule, *(_unspaced(span.of(self.file.document.text)) for span in spans))

    def _same_text(self, claim: Finding) -> list[BaselineEntry]:
        return self.with_text.get(_unspaced(claim.text), [])

    def _overlapping(self, claim: Finding) -> Iterator[BaselineEntry]:
        if claim.fault:
            yield from self.with_text.get(_unspaced(claim.fault.of(self.file.document.text)), [])
        yield from (entry for _, entry in self._places.at(claim.span))

    def _neighbouring(self, claim: Finding) -> Iterator[BaselineEntry]:
        """Of the other side of its relation, and of the rows that inherit from it, unless the step there holds."""
        formula = self._sides.formula_at(claim.span)
        places = (
            [place for place in self._places.at(formula) if self._sides.face(claim.span, place[0])] if formula else []
        )
        places += [place for row in claim.inherited_by for place in self._places.at(row)]
        return (entry for span, entry in places if not any(other.verdict.holds for other in self._claims.at(span)))

    @cached_property
    def _sides(self) -> Sides:
        return Sides(self.file.document)

    @cached_property
    def _claims(self) -> Overlaps[Finding]:
        return Overlaps(self.file.claims, lambda claim: claim.span)

    @cached_property
    def _places(self) -> Overlaps[tuple[Span, BaselineEntry]]:
        """Where the text of each unused entry stands. Only shapes clash in a mere part of a side."""
        sides = self._sides
        places = (
            (span, entry)
            for entry in +self.unused
            for span in sides.places_of(entry.text)
            if sides.is_side(span)
            or (entry.rule == Rule.SHAPE and not _is_one_symbol(entry.text) and sides.is_part(span))
        )
        return Overlaps(places, lambda place: place[0])


def _is_one_symbol(text: str) -> bool:
    return bool(re.fullmatch(r"\\[A-Za-z]+|.", text))


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _without_spaces(entry: BaselineEntry) -> BaselineEntry:
    return entry._replace(text=_unspaced(entry.text))
