"""What the user has asked for, from `crosscheck.toml` or `[tool.crosscheck]` in `pyproject.toml`."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crosscheck.claims import Rule
from crosscheck.plain import unknown
from crosscheck.source import InputError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

LANGUAGES = ("en", "es")


@dataclass(frozen=True)
class Settings:
    file: Path | None = None  # where they were read from; `exclude` is relative to its folder
    paths: tuple[Path, ...] = ()  # checked when the command names none
    exclude: tuple[str, ...] = ()  # patterns as in .gitignore
    ignore: frozenset[Rule] = frozenset()
    data: Mapping[str, Path] = field(default_factory=dict)  # the name of a data frame in the text, and its file
    macros: Mapping[str, str] = field(default_factory=dict)  # `\\name` and its body, with #1, #2 for arguments
    notation: Mapping[str, str] = field(default_factory=dict)  # a symbol, and its meaning in words or in LaTeX
    strict: bool = False
    baseline: Path | None = None
    lang: str = "en"

    def __post_init__(self) -> None:
        """From Python they come unchecked, and a path may come as a string."""
        _language(self.lang)
        object.__setattr__(self, "baseline", self.baseline and Path(self.baseline))
        object.__setattr__(self, "data", {name: Path(path) for name, path in self.data.items()})

    def excludes(self, path: str) -> bool:
        if not self.exclude:
            return False
        root = self.file.parent if self.file else Path()
        return _matcher(tuple(self.exclude)).match_file(os.path.relpath(path, root))


def find_settings(start: Path) -> Settings:
    """The nearest settings at or above `start`; the defaults where there are none."""
    start = Path(os.path.abspath(start))
    for folder in (start, *start.parents):
        for file in (folder / "crosscheck.toml", folder / "pyproject.toml"):
            if os.path.isfile(file) and (table := _table(file)) is not None:
                return _settings(table, file)
    return Settings()


def load_settings(file: Path) -> Settings:
    return _settings(_table(file) or {}, file)


def rule_named(name: str) -> Rule:
    try:
        return Rule(name)
    except ValueError:
        raise InputError(unknown("rule", name, Rule)) from None


def _table(file: Path) -> dict[str, object] | None:
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{file}: cannot read the settings: {error}") from None
    match table:
        case {"tool": {"crosscheck": dict(ours)}}:
            return ours
    return None if file.name == "pyproject.toml" else table


def _settings(table: Mapping[str, object], file: Path) -> Settings:
    root = file.parent
    readers: dict[str, Callable[[object], Any]] = {
        "paths": lambda value: tuple(root / path for path in _strings(value)),
        "exclude": _patterns,
        "ignore": lambda value: frozenset(map(rule_named, _strings(value))),
        "data": lambda value: {name: root / path for name, path in _string_table(value).items()},
        "macros": lambda value: {"\\" + name.lstrip("\\"): body for name, body in _string_table(value).items()},
        "notation": _string_table,
        "strict": _flag,
        "baseline": lambda value: root / _string(value),
        "lang": _language,
    }
    values = {}
    for key, value in table.items():
        if key not in readers:
            raise InputError(f"{file}: {unknown('setting', key, readers)}")
        try:
            values[key] = readers[key](value)
        except InputError as error:
            raise InputError(f"{file}: in `{key}`: {error}") from None
    return Settings(file=file, **values)


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"expected text in quotes, found {value!r}")
    return value


def _strings(value: object) -> tuple[str, ...]:
    return tuple(map(_string, value if isinstance(value, list) else [value]))


@lru_cache
def _matcher(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns)


def _patterns(value: object) -> tuple[str, ...]:
    try:
        _matcher(_strings(value))
    except ValueError as error:
        raise InputError(str(error)) from None
    return _strings(value)


def _string_table(value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise InputError(f"expected a table of `name = 'text'`, found {value!r}")
    table = {name: _string(text) for name, text in value.items()}
    for text in table.values():
        # TOML reads "\beta" as a backspace and "eta", and "\frac" and "\theta" likewise.
        if any(control in text for control in "\b\f\t\r"):
            raise InputError(f"{text!r} has lost a backslash; write LaTeX in 'single quotes'")
    return table


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"expected true or false, found {value!r}")
    return value


def _language(value: object) -> str:
    language = _string(value)
    if language not in LANGUAGES:
        raise InputError(unknown("language", language, LANGUAGES))
    return language
