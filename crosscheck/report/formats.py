"""The report formats. A new one is a name here, and a module with `render(files, options)`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module

from crosscheck.plain import unknown
from crosscheck.report.options import Options
from crosscheck.results import FileResult
from crosscheck.source import InputError

FORMATS = ("text", "json", "html", "latex", "markdown", "sarif", "github")


def render(format: str, files: Iterable[FileResult], options: Options) -> Iterator[str]:
    if format not in FORMATS:
        raise InputError(unknown("format", format, FORMATS))
    chunks: Iterator[str] = import_module(f"crosscheck.report.{format}").render(files, options)
    return chunks
