"""The errata sheets under examples/errata. To write them again: `python tests/report/test_example_sheets.py FOLDER`,
where FOLDER holds the two texts."""

import contextlib
import sys
from pathlib import Path

import pytest

from crosscheck import Result, Settings, check

SHEETS = Path(__file__).resolve().parents[2] / "examples" / "errata"
TEXTS = ("regresion.txt", "regresion-simple.txt")
NAMES = {"en": "errata", "es": "erratas"}
SUFFIXES = {"latex": "tex", "markdown": "md"}


def sheets_of(folder):
    with contextlib.chdir(folder):
        files = tuple(file for text in TEXTS for file in check(text).files)
    return {
        f"{name}.{suffix}": Result(files, Settings(lang=lang)).report(format)
        for lang, name in NAMES.items()
        for format, suffix in SUFFIXES.items()
    }


def test_the_sheets_are_current(shared):
    for name, sheet in sheets_of(shared / "corpus" / "source").items():
        assert (SHEETS / name).read_text(encoding="utf-8") == sheet, f"{name} is stale. {__doc__}"


@pytest.mark.parametrize("name", NAMES.values())
def test_the_sheets_compile_and_fit_the_page(compile_latex, name):
    assert "Overfull" not in compile_latex((SHEETS / f"{name}.tex").read_text(encoding="utf-8"))


if __name__ == "__main__":
    for name, sheet in sheets_of(sys.argv[1]).items():
        (SHEETS / name).write_text(sheet, encoding="utf-8")
