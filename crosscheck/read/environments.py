"""LaTeX's environments outside formulas, tables among them, whether in a .tex file or within Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from crosscheck.core.source import Span
from crosscheck.read.draft import MATH, SILENT, Draft, trim
from crosscheck.read.parts import kind_of, kind_of_title, part_name
from crosscheck.read.patterns import GROUP, OPTION, REFERENCE, TITLES
from crosscheck.read.tables import spanning, split

_ENVIRONMENT = re.compile(r"\\(?P<side>begin|end)\s*+\{(?P<name>[^{}\s]++)\}")
_TITLES = re.compile(TITLES)
_BOLD = re.compile(rf"\\text(?:bf|it|sc)\s*+({GROUP})")
_MAX_TITLE_LENGTH = 500
_TABULAR = re.compile(r"(?:long|x|super)?tab(?:ular[xy*]?|u)|longtable|tblr")
_COLUMNS = re.compile(rf"(?:\s*+{OPTION})?(?:\s*+\{{[^{{}}]*(?:width|\dcm|\din)\}})?(?:\s*+{OPTION})?\s*+{GROUP}")
_ROW_END = re.compile(rf"\\\\\*?(?:{OPTION})?|\\tabularnewline|(?P<whole>\\.|{GROUP})")
_CELL_END = re.compile(rf"&|(?P<whole>\\.|{GROUP})")
_ONLY_IN_MATH = re.compile(r"(?<!\\)[_^]|\\(?:d?frac|sum|hat|bar|sqrt|sigma|beta)\b")
_RULES = re.compile(
    rf"(?:[\s{SILENT}]++|\\(?:hline|(?:top|mid|bottom)rule|addlinespace|end(?:first)?head|end(?:last)?foot|pause)\b"
    rf"(?:{OPTION})?|\\(?:cline|cmidrule|rowcolor|noalign|caption|label)(?:\(\w*+\))?(?:{OPTION})?{GROUP})*+"
)
_WRAPPED_CELL = re.compile(
    rf"\\(?:multicolumn\{{(?P<columns>\d\d?)\}}{GROUP}|multirow{GROUP}{GROUP}|text(?:bf|it|tt|sf)|emph)(?P<content>{GROUP})"
)


def add_environments(draft: Draft) -> None:
    view = draft.view()
    opened: dict[str, list[int]] = {}
    last_table = 0
    for found in _ENVIRONMENT.finditer(view):
        starts = opened.setdefault(found["name"], [])
        if found["side"] == "begin":
            starts.append(found.end())
        elif starts:
            content = Span(starts.pop(), found.start())
            draft.parts.append((content, environment_name(draft, found["name"], content.start)))
            if _TABULAR.fullmatch(found["name"]) and content.start >= last_table:  # one that holds another is layout
                _add_table(draft, view, list(_rows(view, content)))
                last_table = content.end


def environment_name(draft: Draft, name: str, end: int) -> str:
    """Its name as a part, by what it prints. `end` is that of its `\\begin{name}`."""
    found = _TITLES.match(draft.text, end, end + _MAX_TITLE_LENGTH)
    option, group = found.group("option", "title") if found else (None, None)
    kind = _declared_kind(draft, name) or ("frame" if "frame" in name and group else "")
    if kind:
        return " ".join(dict.fromkeys([kind, *part_name(name).split()]))
    is_box = "box" in name or kind_of(part_name(name))
    return part_name(name, _words(group or (option or "").rpartition("title=")[2]) if is_box else "")


def _declared_kind(draft: Draft, name: str) -> str:
    if name in draft.history.titles:
        title = _words(draft.history.titles[name])
        return kind_of_title(title) or part_name(title).partition(" ")[0]
    opening = draft.history.openings.get(name, "")
    if not opening or kind_of(part_name(name)):
        return ""
    inner = [found["name"] for found in _ENVIRONMENT.finditer(opening)]
    titles = [_words(opening), *map(_words, _BOLD.findall(opening))]
    titles += [_words(draft.history.titles.get(each, each)) for each in inner]
    return next(filter(None, map(kind_of_title, titles)), "")


def _words(latex: str) -> str:
    return re.sub(rf"{REFERENCE}|\\[A-Za-z]++|\\.|[{{}}\[\]]", "", latex).strip()


def _add_table(draft: Draft, view: str, rows: list[list[Span]]) -> None:
    """A cell of a math column has no delimiters; it shows by what would be an error in text."""
    draft.add_table(rows)
    for cell in chain.from_iterable(rows):
        written = re.sub(REFERENCE, "", cell.of(view))
        if MATH not in written and _ONLY_IN_MATH.search(written):
            draft.add_formula(cell, cell, display=False)


def _rows(view: str, content: Span) -> Iterator[list[Span]]:
    columns = _COLUMNS.match(view, *content)
    for row in split(view, Span(columns.end() if columns else content.start, content.end), _ROW_END):
        rules = _RULES.match(view, *row)
        row = Span(rules.end() if rules else row.start, row.end)
        if row.end > row.start:
            yield [part for cell in split(view, row, _CELL_END) for part in _unwrapped(view, cell)]


def _unwrapped(view: str, cell: Span) -> list[Span]:
    cell, columns = trim(view, cell, f" \t\n{SILENT}"), 1
    while wrapped := _WRAPPED_CELL.fullmatch(view, *cell):
        cell, columns = Span(wrapped.start("content") + 1, cell.end - 1), int(wrapped["columns"] or columns)
    return spanning(cell, columns)
