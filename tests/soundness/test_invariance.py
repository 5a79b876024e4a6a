"""Verdicts depend neither on the letters that a text chooses nor on the format that it is saved in."""

import html
import json
import re
from functools import cache
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crosscheck import check, check_text
from crosscheck.read import read_text

DEMO = files("crosscheck").joinpath("demo.md").read_text(encoding="utf-8")
NOTES = re.sub(r"## An example.*?(?=## In matrix form)", "", DEMO, flags=re.DOTALL)
WORD = "[A-Za-z]{4,}"
COMMAND = r"\\(?:begin|end|text\w*|operatorname|mathrm|label|mbox)\*?\{[^{}]*\}|\\[A-Za-z]+"
# One of each group, or none, is used.
RENAMINGS = (
    [{"n": "N"}, {"n": "m"}],
    [{r"\beta_0": "a", r"\beta_1": "b"}, {r"\beta_0": r"\alpha", r"\beta_1": r"\gamma"}, {r"\beta": r"\theta"}],
    [{"i": "j"}, {"i": "k"}],
    [{"x": "z"}, {"x": "w"}],
    [{r"\varepsilon": "u"}, {r"\varepsilon": r"\epsilon"}],
)
CORPUS = (
    "source/regresion-simple.txt",
    "source/regresion.txt",
    "traps/further-algebra.md",
    "traps/matrix-form.qmd",
    "traps/origin-and-omitted.md",
    "traps/regressao-simples.Rmd",
    "traps/review-sheet.md",
)


def verdicts(text, format):
    return [(claim.place.line, claim.verdict) for claim in check_text(text, format).claims]


def symbols_pattern(names):
    spellings = (re.escape(name) + "(?![A-Za-z])" * name.startswith("\\") for name in names)
    return re.compile(f"{WORD}|({'|'.join(spellings)})|{COMMAND}")


def renamed(text, format, names):
    """The text as it is, if a new name is in use; N(...) is no use of N."""
    spans = [formula.span for formula in read_text(text, format=format).formulas]
    formulas = re.sub(r"N\s*(\\left)?\(", "", " ".join(span.of(text) for span in spans))
    if any(symbols_pattern(names.values()).findall(formulas)):
        return text
    old = symbols_pattern(names)
    for span in reversed(spans):
        formula = old.sub(lambda found: f" {names[found[1]]}" if found[1] else found[0], span.of(text))
        text = text[: span.start] + formula.strip(" ") + text[span.end :]
    return text


@cache
def expected():
    found = verdicts(NOTES, "markdown")
    assert [verdict for _, verdict in found].count("refuted") == 4
    return found


@settings(max_examples=15)
@given(st.tuples(*(st.sampled_from([{}, *group]) for group in RENAMINGS)))
def test_renaming_symbols_keeps_the_verdicts(choices):
    text = NOTES
    for names in filter(None, choices):
        text, before = renamed(text, "markdown", names), text
        assert text != before
    assert verdicts(text, "markdown") == expected(), choices


@pytest.mark.parametrize("name", CORPUS)
def test_renaming_symbols_keeps_the_verdicts_of_other_authors(shared, name):
    original = text = (shared / "corpus" / name).read_text(encoding="utf-8")
    for group in RENAMINGS[:3]:
        text = renamed(text, None, group[0])
    assert text != original
    assert verdicts(text, None) == verdicts(original, None)


def with_backslashes(text):
    displays = re.sub(r"\$\$(.*?)\$\$", lambda found: rf"\[{found[1]}\]", text, flags=re.DOTALL)
    return re.sub(r"\$(.*?)\$", lambda found: rf"\({found[1]}\)", displays)


def headed(text, heading):
    return re.sub(r"(?m)^(#+) (.*)", lambda found: heading(len(found[1]), found[2]), text)


def as_latex(text):
    body = headed(with_backslashes(text), lambda level, title: rf"\{'sub' * (level - 1)}section{{{title}}}")
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\\end{{document}}\n"


def as_html(text):
    blocks = html.escape(with_backslashes(text)).split("\n\n")
    body = "\n".join(block if block.startswith("#") else f"<p>{block}</p>" for block in blocks)
    return "<!DOCTYPE html><body>\n" + headed(body, lambda level, title: f"<h{level}>{title}</h{level}>")


def as_notebook(text):
    cells = [{"cell_type": "markdown", "source": block.splitlines(keepends=True)} for block in text.split("\n\n")]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


FORMATS = {
    ".md": str,
    ".qmd": lambda text: f"---\ntitle: Notes\n---\n\n{text}",
    ".Rmd": with_backslashes,
    ".txt": lambda text: headed(with_backslashes(text), lambda level, title: "1" + ".1" * (level - 1) + " " + title),
    ".tex": as_latex,
    ".Rnw": as_latex,
    ".html": as_html,
    ".ipynb": as_notebook,
}


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("suffix", FORMATS)
def test_the_same_notes_get_the_same_verdicts_in_each_format(tmp_path, suffix, encoding, newline):
    path = tmp_path / f"notes{suffix}"
    path.write_text(FORMATS[suffix](NOTES), encoding=encoding, newline=newline)
    assert [claim.verdict for claim in check(path).claims] == [verdict for _, verdict in expected()]
