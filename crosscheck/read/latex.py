"""LaTeX documents: articles, books and slides, and Sweave's and knitr's .Rnw."""

from __future__ import annotations

import re
import unicodedata

from crosscheck.read.definitions import add_definitions, add_parent_macros
from crosscheck.read.document import ENVIRONMENT_LEVEL, SLIDE_LEVEL
from crosscheck.read.draft import BLOCK, SILENT, Draft, span_of
from crosscheck.read.environments import add_environments
from crosscheck.read.formulas import Dialect, add_formulas
from crosscheck.read.listings import add_listing, language_named
from crosscheck.read.patterns import GROUP, OPTION, OVERLAY, REFERENCE
from crosscheck.source import Span

_VERBATIM = (
    r"[BL]?[Vv]erbatim\*?|semiverbatim|lstlisting|minted|alltt|S(?:input|output|code)|Code(?:In|Out)put"
    r"|Highlighting|comment|filecontents\*?"
)
_NOT_TEXT = re.compile(
    r"%++(?P<comment>.*)"
    rf"|(?P<begin>\\begin\{{(?P<environment>{_VERBATIM})\}})"
    rf"(?P<options>(?:{OPTION})?(?:\{{\w++\}})?)(?P<listing>[\s\S]*?)(?P<end>\\end\{{(?P=environment)\}}|\Z)"
    r"|^[ \t]*+<<.*>>=.*+(?P<chunk>[\s\S]*?)(?:^[ \t]*+@.*|(?=^<<)|\Z)"
    rf"|(?P<inline>\\(?:url|href|Sexpr|lstinline(?:{OPTION})?|mintinline\{{\w++\}}){GROUP}"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\sA-Za-z]).{0,500}?(?P=mark))"
    r"|(?<![A-Za-z])(?P<false>\\iffalse)\b|\\[\\%]",
    re.MULTILINE,
)
_CONDITIONAL = re.compile(r"\\(?:if(?!f\b|thenelse)[A-Za-z]*+|(?P<end>fi\b)|(?P<else>else\b))|\\.|%.*")
_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_HEADING = re.compile(
    rf"\\(?P<command>{'|'.join(_LEVELS)}|frametitle|begin\{{frame\}})\*?(?:{OVERLAY}|{OPTION}|[ \t])*+"
    rf"(?P<title>{GROUP})"
    rf"|\\begin\{{(?:alert|example)?block\}}(?P<block>{GROUP})"
    r"|\\begin\{(?:th(?:eo|m)|te?o|lem|prop|cor|def|e[xj]e?[amr]|rem|satz|beisp)\w*+\*?\}"
    rf"(?P<option>{OPTION})"
)
_MATH_COLUMN = re.compile(r"[<>]\{[^{}$]*+\$[^{}$]*+\}")
_MARKUP = re.compile(rf"{REFERENCE}|\\[A-Za-z]++(?:{OVERLAY})?|\\[\\,;!'`^\"~ ]|\\(?=.)|[{{}}~]")
_ACCENTS = dict(zip("'`^\"~c", "\u0301\u0300\u0302\u0308\u0303\u0327", strict=True))


def read(draft: Draft) -> None:
    _read_verbatim(draft)
    add_parent_macros(draft)
    add_definitions(draft)
    _hide_outside_body(draft)
    for columns in _MATH_COLUMN.finditer(draft.view()):
        draft.hide(span_of(columns))
    with_formulas = draft.view()
    add_formulas(draft, Dialect(every_dollar=True))
    _add_headings(draft, with_formulas)
    add_environments(draft)
    for markup in _MARKUP.finditer(draft.view()):
        draft.hide(span_of(markup))


def _read_verbatim(draft: Draft) -> None:
    """Comments and code, in one pass, since either may hold what would start the other."""
    position = 0
    while found := _NOT_TEXT.search(draft.text, position):
        position = found.end()
        if found["comment"] is not None:
            draft.add_comment(span_of(found), span_of(found, "comment"))
        elif found["inline"]:
            draft.hide(span_of(found))
        elif found["false"]:
            position = _end_of_conditional(draft, span_of(found))
            draft.hide(Span(found.start(), position))
        elif found["chunk"] is not None:
            add_listing(draft, span_of(found, "chunk"), "r")
            draft.hide(span_of(found), BLOCK)
        elif found["environment"]:
            _add_verbatim(draft, found)


def _add_verbatim(draft: Draft, found: re.Match[str]) -> None:
    draft.hide(span_of(found), BLOCK)
    if not found["end"]:
        draft.never_closed(span_of(found, "begin"), "environment")
    if not found["environment"].startswith(("comment", "filecontents", "Highlighting")):
        named = re.search(r"(?:language\s*=\s*\{?|\{)(\w+)", found["options"])
        default = "r" if found["environment"] in ("Sinput", "Scode", "CodeInput") else ""
        add_listing(draft, span_of(found, "listing"), language_named(named[1]) if named else default)


def _end_of_conditional(draft: Draft, opener: Span) -> int:
    if re.search(r"\\let\s*\\[A-Za-z@]+[\s=]*$", draft.text[max(opener.start - 80, 0) : opener.start]):
        return opener.end
    depth = 1
    for word in _CONDITIONAL.finditer(draft.text, opener.end):
        depth += word.group().startswith(r"\if") - bool(word["end"])
        if not depth or (depth == 1 and word["else"]):
            return word.end()
    draft.never_closed(opener, r"`\iffalse`")
    return len(draft.text)


def _hide_outside_body(draft: Draft) -> None:
    view = draft.view()
    if (begin := view.find(r"\begin{document}")) >= 0:
        draft.hide(Span(0, begin), BLOCK)
    if (end := view.find(r"\end{document}")) >= 0:
        draft.hide(Span(end, len(view)), BLOCK)


def _add_headings(draft: Draft, view: str) -> None:
    for found in _HEADING.finditer(view):
        if found["command"]:
            level = _LEVELS.index(found["command"]) + 1 if found["command"] in _LEVELS else SLIDE_LEVEL
        else:
            level = ENVIRONMENT_LEVEL
        draft.add_heading(span_of(found), _plain((found["title"] or found["block"] or found["option"])[1:-1]), level)


def _plain(title: str) -> str:
    """A title's words, with its formulas left as they are."""
    pieces = re.split(r"(\$[^$]*+\$|\\\(.{0,200}?\\\))", title.replace(SILENT, ""))
    for index in range(0, len(pieces), 2):
        words = re.sub(r"\\(['`^\"~]|c\b)\s*+\{?\\?(\w)\}?", lambda found: found[2] + _ACCENTS[found[1]], pieces[index])
        pieces[index] = _MARKUP.sub(lambda found: " " * (found[0] in ("~", r"\\", "\\ ")), words)
    return unicodedata.normalize("NFC", "".join(pieces))
