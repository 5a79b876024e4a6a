"""Markdown in its dialects: CommonMark, GitHub's, kramdown, MyST, R Markdown and Quarto."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import dropwhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

from crosscheck.read.definitions import FRONT_MATTER, add_book_macros, add_definitions, add_script_macros
from crosscheck.read.draft import BLOCK, Draft, Regions, lines, span_of
from crosscheck.read.elements import TAG, Tag, add_elements, add_html_comment
from crosscheck.read.environments import add_environments
from crosscheck.read.formulas import Dialect, add_formulas, add_percent_directives, keep_percent_signs
from crosscheck.read.html import entities
from crosscheck.read.listings import add_listing, language_named
from crosscheck.read.patterns import BLANK_LINE, HTML_COMMENT
from crosscheck.read.tables import add_line_tables
from crosscheck.source import Edit, Span

_MAX_NESTED_DIRECTIVES = 8
_INFO = re.compile(r"\s*+(?P<brace>\{)?[\s.=]*+(?P<name>[\w+-]*+)\}?\s*+(?P<argument>[\w+-]*+)")
_DIRECTIVE_OPTION = re.compile(r"\s*+:[\w-]++:")
_CODE_DIRECTIVES = ("code", "code-cell", "code-block", "sourcecode")
_PROSE_DIRECTIVES = re.compile(
    r"note|tip|hint|important|warning|caution|attention|danger|seealso|admonition|dropdown|toggle|margin|sidebar|card"
    r"|prf|exercise|solution|proof|theorem|lemma|corollary|proposition|definition|example|remark|table|tab-\w+|block2?"
    r"|asis|conjecture|hypothesis"
)
_HOLDS_MORE_THAN_CODE = re.compile(r"\$\$|\\[(\[]|\\[A-Za-z]{2}|```|(?<!\S)\$[^\s$][^$\n]*+(?<!\s)\$")
_INLINE = re.compile(
    rf"{HTML_COMMENT}|^%(?P<remark>.*)|\\[`<]"
    r"|<(?P<raw>script|style|pre|code)\b[^<>]*+>(?P<inside>[\s\S]*?)(?:</(?P=raw)>|(?=<(?P=raw)\b)|\Z)"
    r"|(?P<role>\{math\}|\$)?(?<!`)(?P<ticks>`++)"
    rf"(?P<code>(?:(?!{BLANK_LINE})[^\x00]){{1,2000}}?)(?<!`)(?P=ticks)(?!`)(?P<dollar>\$)?",
    re.MULTILINE,
)
_COMPUTED = r"`(?:r|\{r\}|\{python\}) [^`]++`"
_ESCAPE = re.compile(
    rf"(?P<computed>{_COMPUTED})|\\(?P<escaped>.)|(?P<quote>^(?:[ \t]*+>)++)|(?P<comment><!--[^<>]*+>)"
    r"|\(\\#(?P<label>eq:[\w/-]++)\)",
    re.MULTILINE,
)
_DIV = re.compile(r"^[ \t>]*+:{3,}+(?P<name>.*)", re.MULTILINE)
_DECORATION = re.compile(
    r"\]\([^()\s]*+\)|\{[#.][^{}\n]*+\}|\{\{<[^<>]*+>\}\}"
    r"|(?<!\*)\*++(?=\w)|(?<=[\w.:])\*++|^#{1,6} |^(?:[ \t]*+>)++|&\w++;",
    re.M,
)


def read(draft: Draft) -> None:
    front = FRONT_MATTER.match(draft.text)
    add_book_macros(draft, front["yaml"] if front else "")
    draft.hide(Span(0, front.end() if front else 0), BLOCK)
    read_parts(draft, [Span(front.end() if front else 0, len(draft.text))])


def read_parts(draft: Draft, parts: Iterable[Span]) -> None:
    """No block runs from one part, such as a notebook's cell, into the next."""
    ready: list[tuple[Span, Span, bool]] = []
    for part in parts:
        ready += _read_blocks(draft, part, depth=0)
    in_blocks = Regions(whole for whole, _, _ in ready)
    ready += [inline for inline in _read_inline(draft) if not in_blocks.contain(inline[0])]
    add_percent_directives(draft)
    add_definitions(draft)
    for whole, content, display in ready:
        draft.add_formula(whole, content, display=display)
    add_formulas(draft, Dialect(escaped_brackets=True))
    in_math = Regions(formula.span for formula in draft.formulas)
    draft.headings = [heading for heading in draft.headings if not in_math.contain(heading.span)]
    _read_markup(draft)
    add_environments(draft)
    _unescape_formulas(draft, Regions(add_line_tables(draft)))
    keep_percent_signs(draft)
    for decoration in _DECORATION.finditer(draft.view()):
        draft.hide(span_of(decoration))


@cache
def _parser(*, indented_code: bool) -> MarkdownIt:
    # Formulas and code stand inside HTML blocks too, and a lone `=` in a formula underlines no heading.
    unused = ["inline", "text_join", "html_block", "reference", "lheading"]
    return MarkdownIt("commonmark").disable(unused if indented_code else [*unused, "code"])


def _read_blocks(draft: Draft, part: Span, depth: int) -> Iterator[tuple[Span, Span, bool]]:
    """Records code and headings. Gives the formulas that are blocks, as whole, content and `display`."""
    rows = list(lines(draft.text, part))
    for token in _parser(indented_code=not depth).parse(part.of(draft.text)):
        if not token.map or not (block := rows[slice(*token.map)]):
            continue
        whole = block[0].to(block[-1])
        if token.type == "heading_open":
            draft.add_heading(whole, _title(whole.of(draft.text).partition("#")[2]), int(token.tag[1]))
        elif token.type == "paragraph_open":
            _add_underlined_heading(draft, block)
        elif token.type == "fence":
            yield from _read_fence(draft, token, block, depth)
        elif token.type == "code_block" and _HOLDS_MORE_THAN_CODE.search(token.content):
            yield from _read_blocks(draft, whole, depth + 1)
        elif token.type == "code_block":
            add_listing(draft, whole, "")
            draft.hide(whole, BLOCK)


def _title(written: str) -> str:
    return re.sub(r"\{[#.-][^{}]*+\}\s*+$|\*\*|`|<[^<>]*+>", "", written.strip().strip("#"))


def _add_underlined_heading(draft: Draft, block: list[Span]) -> None:
    below = re.compile(r"\n(?:(===++)|---++)[ \t]*+$", re.MULTILINE).match(draft.text, block[0].end)
    if below and "$$" not in (title := block[0].of(draft.text)):
        draft.add_heading(block[0], _title(title), 1 if below[1] else 2)


def _read_fence(draft: Draft, token: Token, block: list[Span], depth: int) -> Iterator[tuple[Span, Span, bool]]:
    whole = block[0].to(block[-1])
    closed = len(block) > 1 and block[-1].of(draft.text).strip(" \t>").startswith(token.markup)
    if not closed:
        draft.never_closed(block[0], "fenced block")
    info = _INFO.match(token.info)
    brace, name, argument = info.groups() if info else ("", "", "")
    body = block[1 : len(block) - closed]
    if brace:
        body = list(dropwhile(lambda row: _DIRECTIVE_OPTION.match(draft.text, *row), body))
    content = body[0].to(body[-1]) if body else Span(block[0].end, block[0].end)
    is_raw_latex = "=" in token.info and name in ("latex", "tex", "html")
    draft.hide(Span(whole.start, content.start), BLOCK)
    draft.hide(Span(content.end, whole.end), BLOCK)
    if name == "math":
        yield whole, content, True
    elif brace and (is_raw_latex or _PROSE_DIRECTIVES.fullmatch(name)) and depth < _MAX_NESTED_DIRECTIVES:
        draft.parts.append((whole, token.info))
        yield from _read_blocks(draft, content, depth + 1)
    else:
        add_listing(draft, content, language_named(argument if name in _CODE_DIRECTIVES else name))
        draft.hide(content, BLOCK)


def _read_inline(draft: Draft) -> Iterator[tuple[Span, Span, bool]]:
    """Records comments and hides code. Gives the formulas that are written as code, as MyST and GitHub have them."""
    for found in _INLINE.finditer(draft.view()):
        if found["comment"] is not None:
            add_html_comment(draft, found)
        elif found["remark"] is not None:
            draft.add_comment(span_of(found), span_of(found, "remark"))
        elif found["raw"]:
            _read_raw_element(draft, found)
        elif found["ticks"]:
            code = Span(found.start("ticks"), found.end("code") + len(found["ticks"]))
            if found["role"] == "{math}":
                yield Span(found.start(), code.end), span_of(found, "code"), False
            elif found["role"] and found["dollar"] and not re.match(_COMPUTED, code.of(draft.text)):
                yield span_of(found), span_of(found, "code"), False
            else:
                draft.hide(code)


def _read_raw_element(draft: Draft, element: re.Match[str]) -> None:
    draft.hide(span_of(element))
    if element["raw"] == "script":
        add_script_macros(draft, element["inside"])
    elif element["raw"] == "pre":
        inside = re.compile(r"(?:<code[^<>]*+>)?([\s\S]*?)(?:</code>)?\Z").match(draft.text, *element.span("inside"))
        add_listing(draft, span_of(inside, 1) if inside else span_of(element, "inside"), "")


def _read_markup(draft: Draft) -> None:
    """HTML's tags and Pandoc's divs."""
    view = draft.view()
    tags = [Tag.of(tag, span_of(tag)) for tag in re.finditer(TAG, view)]
    add_elements(draft, tags)
    for tag in tags:
        draft.hide(tag.span)
    opened: list[re.Match[str]] = []
    for fence in _DIV.finditer(view):
        draft.hide(span_of(fence))
        if fence["name"].strip():
            opened.append(fence)
        elif opened:
            start = opened.pop()
            draft.parts.append((Span(start.start(), fence.end()), start["name"]))


def _unescape_formulas(draft: Draft, pipe_tables: Regions) -> None:
    for index, formula in enumerate(draft.formulas):
        if markup := tuple(_markup(draft.text, formula.span, in_table=pipe_tables.contain(formula.span))):
            draft.formulas[index] = replace(formula, markup=markup)


def _markup(text: str, formula: Span, *, in_table: bool) -> Iterator[Edit]:
    opening_line = text[max(formula.start - 2000, 0) : formula.start].rstrip().rpartition("\n")[2]
    escaped = "_*" + "|" * in_table + "\\{}[]" * opening_line.endswith((r"\\(", r"\\["))
    yield from entities(text, formula)
    for found in _ESCAPE.finditer(text, *formula):
        if found["computed"]:
            yield Edit(span_of(found), r"\inlinecode ")
        elif found["label"]:  # bookdown's
            yield Edit(span_of(found), rf"\label{{{found['label']}}}")
        elif found["escaped"] and found["escaped"] in escaped:
            yield Edit(span_of(found), found["escaped"])
        elif found["comment"] or (found["quote"] and opening_line.lstrip().startswith(">")):
            yield Edit(span_of(found), " ")
