"""Findings that a project has accepted. They are known by what they say, so they survive moved lines."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from crosscheck.results import CheckedFile, Finding
from crosscheck.source import InputError
from crosscheck.writing import write_atomically

VERSION = 1
_VERSION_KEY = "crosscheck_baseline"


class Entry(NamedTuple):
    verdict: str
    rule: str
    text: str

    @classmethod
    def of(cls, claim: Finding) -> Entry:
        return cls(claim.verdict, claim.rule, " ".join(claim.text.split()))


@dataclass
class Baseline:
    file: Path
    entries: dict[str, list[Entry]] = field(default_factory=dict)  # by path from the baseline's folder

    @classmethod
    def load(cls, file: Path) -> Baseline:
        """Empty where there is no such file yet."""
        try:
            content = json.loads(file.read_bytes())
            if (version := content[_VERSION_KEY]) != VERSION:
                raise InputError(f"{file} is a baseline of version {version}, and only version {VERSION} can be read")
            files = content["files"].items()
            return cls(file, {path: [Entry(*map(str, Entry(**each))) for each in found] for path, found in files})
        except FileNotFoundError:
            return cls(file)
        except OSError as error:
            raise InputError(f"the baseline {file} cannot be read: {error.strerror}") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"{file} is not a crosscheck baseline; name another file, or remove it") from None

    def applied_to(self, file: CheckedFile) -> CheckedFile:
        """An entry accepts one claim, so a second copy of an accepted mistake is new."""
        unused = Counter(_without_spaces(entry) for entry in self.entries.get(self._key(file.path), ()))
        claims = []
        for claim in file.claims:
            entry = _without_spaces(Entry.of(claim))
            claims.append(replace(claim, accepted=True) if unused[entry] > 0 else claim)
            unused[entry] -= 1
        return replace(file, claims=tuple(claims))

    def record(self, path: str, claims: Iterable[Finding]) -> None:
        self.entries[self._key(path)] = sorted(map(Entry.of, claims))

    def save(self) -> int:
        """Write the file, and count its entries. Those of documents that were not checked stay."""
        files = {path: [each._asdict() for each in found] for path, found in sorted(self.entries.items()) if found}
        content = json.dumps({_VERSION_KEY: VERSION, "files": files}, indent=1)
        write_atomically(self.file, [f"{content}\n".encode()])
        return sum(map(len, files.values()))

    def _key(self, path: str) -> str:
        return Path(os.path.relpath(os.path.realpath(path), self.file.parent.resolve())).as_posix()


def _without_spaces(entry: Entry) -> Entry:
    return entry._replace(text=entry.text.replace(" ", ""))
