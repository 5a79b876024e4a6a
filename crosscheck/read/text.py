"""Plain text, as typed or as copied from a web page."""

from __future__ import annotations

import re

from crosscheck.read.definitions import add_definitions
from crosscheck.read.draft import BLOCK, MATH, Draft, lines
from crosscheck.read.elements import add_html_comment
from crosscheck.read.formulas import Dialect, add_formulas, add_percent_directives, keep_percent_signs
from crosscheck.read.listings import add_unfenced
from crosscheck.read.patterns import HTML_COMMENT
from crosscheck.read.tables import add_line_tables

_NUMBERED = re.compile(r"(?P<number>\d{1,2}(?:\.\d{1,2})++\.?|\d{1,2}\.?)\s++(?P<title>[^\W\d_].*)|#\s++(?P<named>.*)")
_MAX_TITLE_LENGTH = 100


def read(draft: Draft) -> None:
    for comment in re.finditer(HTML_COMMENT, draft.text):
        add_html_comment(draft, comment)
    add_percent_directives(draft)
    add_unfenced(draft)
    add_definitions(draft)
    add_formulas(draft, Dialect())
    keep_percent_signs(draft)
    add_line_tables(draft)
    _add_headings(draft)


def _add_headings(draft: Draft) -> None:
    """Short lines that stand alone: the numbered ones or, in a text that has none, those that read as titles."""
    view = draft.view()
    rows = list(lines(view, draft.whole))
    texts = ["", *(row.of(view).rstrip() for row in rows), ""]
    unnumbered = []
    for row, before, line, after in zip(rows, texts, texts[1:], texts[2:], strict=False):
        if before or after or not 0 < len(line) <= _MAX_TITLE_LENGTH or BLOCK in line or line[-1] in ":,;":
            continue
        found = _NUMBERED.fullmatch(line)
        if found and found["named"]:
            draft.add_heading(row, row.of(draft.text)[1:], 1)
        elif found and found["title"][0].isupper() and not (found["number"][-1] == "." == line[-1]):
            draft.add_heading(row, row.of(draft.text), found["number"].rstrip(".").count(".") + 1)
        elif line[0].isupper() and MATH not in line and len(line.split()) < 10:
            unnumbered.append(row)
    if not draft.headings:
        for row in unnumbered:
            if _introduces_words(view, row.end):
                draft.add_heading(row, row.of(draft.text).rstrip(". "), 1)


def _introduces_words(view: str, offset: int) -> bool:
    """A short line before a formula, such as "It follows that", leads into it and is no title."""
    return re.compile(rf"\s*+[^{MATH}{BLOCK}]").match(view, offset) is not None
