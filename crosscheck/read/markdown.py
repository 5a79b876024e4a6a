"""Markdown in its dialects: CommonMark, GitHub's, kramdown, MyST, R Markdown and Quarto."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import dropwhile

from markdown_it import MarkdownIt

from crosscheck.core.source import Edit, Span
from crosscheck.read.blocks import Block, Flavour, Holds, find_blocks
from crosscheck.read.collector import FRONT_MATTER, KNITR_SUFFIXES
from crosscheck.read.definitions import add_book_macros, add_definitions, add_script_macros
from crosscheck.read.divs import add_divs, add_part, close_gates
from crosscheck.read.draft import BLOCK, Draft, Regions, lines, span_of
from crosscheck.read.elements import TAG, Tag, add_elements, add_html_comment
from crosscheck.read.environments import add_environments
from crosscheck.read.formulas import Dialect, add_formulas, add_percent_directives, keep_percent_signs
from crosscheck.read.html import entities
from crosscheck.read.listings import add_listing, language_named
from crosscheck.read.patterns import BLANK_LINE, HTML_COMMENT
from crosscheck.read.tables import add_line_tables

_MAX_NESTED_DIRECTIVES = 8
_DIRECTIVE_OPTION = re.compile(r"\s*+:[\w-]++:(?:\s|$)")
_AS_IS = re.compile(r"""\b(?:results|output)\s*+[=:]\s*+["']?asis\b""")
_QUOTED_FORMULA = re.compile(r"\$\$|\\\\[(\[]|\\\\begin\{(?:align|equation)")
_BLOCK_MARK = "___"  # stands for a block in what the CommonMark parser is given, where it is a rule
_BETWEEN_EQUATIONS = re.compile(rf"(?P<opens>\\begin\b|\{{)|(?P<closes>\\end\b|\}})|\\.|(?P<blank>{BLANK_LINE})")
_HOLDS_MORE_THAN_CODE = re.compile(rf"\$\$|\\[(\[]|\\[A-Za-z]{{2}}|{_BLOCK_MARK}|(?<!\S)\$[^\s$][^$\n]*+(?<!\s)\$")
_INLINE = re.compile(
    rf"(?=[<\\`{{$])(?:{HTML_COMMENT}|\\[`<]"
    r"|<(?P<raw>script|style|pre|code)\b[^<>]*+>(?P<inside>[\s\S]*?)(?:</(?P=raw)>|(?=<(?P=raw)\b)|\Z)"
    r"|(?P<role>\{math\}|\$)?(?<!`)(?P<ticks>`++)"
    rf"(?P<code>(?:(?!{BLANK_LINE})[^\x00]){{1,2000}}?)(?<!`)(?P=ticks)(?!`)(?P<dollar>\$)?)",
    re.MULTILINE,
)
_COMPUTED = r"`(?:r|\{r\}|\{python\}) [^`]++`"
_ESCAPE = re.compile(
    rf"(?=[`\\<(]|^)(?:(?P<computed>{_COMPUTED})|\\(?P<escaped>[^A-Za-z\n])|(?P<quote>^(?:[ \t]*+>)++)"
    r"|(?P<comment><!--[^<>]*+>)|\(\\#(?P<label>eq:[\w/-]++)\))",
    re.MULTILINE,
)
_BRACE_OR_ROW = re.compile(r"\\{4}|\\{1,2}[{}]|\\{2}(?=\s)")
_DECORATION = re.compile(
    r"(?=[\]{*&]|^)(?:\]\([^()\s]*+\)|\{[#.][^{}\n]*+\}|\{\{<[^<>]*+>\}\}"
    r"|(?<!\*)\*++(?=\w)|(?<=[\w.:])\*++|^#{1,6} |^(?:[ \t]*+>)++|&\w++;)",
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
    flavour = Flavour(knitr=draft.suffix in KNITR_SUFFIXES, myst=_is_myst(draft))
    for part in parts:
        ready += _read_blocks(draft, part, flavour, depth=0)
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


def _is_myst(draft: Draft) -> bool:
    marks = (folder / name for folder in draft.project.folders for name in ("_toc.yml", "myst.yml", "conf.py"))
    return "\njupytext:" in draft.text or any(map(os.path.exists, marks))


@cache
def _parser(*, indented_code: bool) -> MarkdownIt:
    # Formulas and code stand inside HTML blocks too, and a lone `=` in a formula underlines no heading.
    unused = ["inline", "text_join", "html_block", "reference", "lheading", "fence"]
    return MarkdownIt("commonmark").disable(unused if indented_code else [*unused, "code"])


def _read_blocks(draft: Draft, part: Span, flavour: Flavour, depth: int) -> Iterator[tuple[Span, Span, bool]]:
    """Records code and headings. Gives the formulas that are blocks, as whole, content and `display`."""
    rows = list(lines(draft.text, part))
    texts = [row.of(draft.text) for row in rows]
    for block in list(find_blocks(texts, flavour)):
        if block.holds is Holds.COMMENT:
            row = rows[block.rows.start]
            draft.add_comment(row, Span(row.start + 1, row.end))
        else:
            yield from _read_block(draft, block, rows, flavour, depth)
            texts[block.rows.start : block.rows.stop] = [block.prefix + _BLOCK_MARK] + [""] * (len(block.rows) - 1)
    _read_commonmark(draft, rows, texts, indented_code=not depth)


def _read_commonmark(draft: Draft, rows: list[Span], texts: list[str], *, indented_code: bool) -> None:
    for token in _parser(indented_code=indented_code).parse("\n".join(texts)):
        if not token.map or not (block := rows[slice(*token.map)]):
            continue
        whole = block[0].to(block[-1])
        if token.type == "heading_open":
            draft.add_heading(whole, _title(whole.of(draft.text).partition("#")[2]), int(token.tag[1]))
        elif token.type == "paragraph_open":
            _add_underlined_heading(draft, block)
        elif token.type == "code_block" and _HOLDS_MORE_THAN_CODE.search(token.content):
            _read_commonmark(draft, block, texts[slice(*token.map)], indented_code=False)
        elif token.type == "code_block":
            add_listing(draft, whole, "")
            draft.hide(whole, BLOCK)


def _title(written: str) -> str:
    return re.sub(r"\{[#.-][^{}]*+\}\s*+$|\*\*|`|<[^<>]*+>", "", written.strip().strip("#"))


def _add_underlined_heading(draft: Draft, block: list[Span]) -> None:
    below = re.compile(r"\n(?:(===++)|---++)[ \t]*+$", re.MULTILINE).match(draft.text, block[0].end)
    if below and "$$" not in (title := block[0].of(draft.text)):
        draft.add_heading(block[0], _title(title), 1 if below[1] else 2)


def _read_block(
    draft: Draft, block: Block, rows: list[Span], flavour: Flavour, depth: int
) -> Iterator[tuple[Span, Span, bool]]:
    header = rows[block.rows.start]
    whole, body = header.to(rows[block.rows[-1]]), rows[block.body.start : block.body.stop]
    if block.is_unclosed and block.holds is not Holds.PROSE:
        draft.never_closed(header, "fenced block")
    body = _without_options(draft.text, body) if block.is_directive else body
    content = body[0].to(body[-1]) if body else Span(header.end, header.end)
    draft.hide(Span(whole.start, content.start), BLOCK)
    draft.hide(Span(content.end, whole.end), BLOCK)
    if block.holds is Holds.MATH:
        yield from (
            (each, each, True) for each in (_equations(draft.text, content) if block.is_directive else [content])
        )
    elif block.holds is Holds.CODE:
        add_listing(draft, content, language_named(block.language))
        draft.hide(content, BLOCK)
        if _AS_IS.search(whole.of(draft.text)) and _QUOTED_FORMULA.search(content.of(draft.text)):
            draft.report_once(header, "formulas that code prints, here or further on, are not checked")
    elif depth < _MAX_NESTED_DIRECTIVES:
        if block.holds is Holds.PROSE:
            add_part(draft, whole, header, block.info)
        yield from _read_blocks(draft, content, flavour, depth + 1)


def _without_options(text: str, body: list[Span]) -> list[Span]:
    """A directive's options are lines such as `:label: one`, or YAML between rules."""
    if body and body[0].of(text).strip() == "---":
        return list(dropwhile(lambda row: row.of(text).strip() != "---", body[1:]))[1:] or body
    return list(dropwhile(lambda row: _DIRECTIVE_OPTION.match(text, *row), body))


def _equations(text: str, content: Span) -> Iterator[Span]:
    """In Sphinx's `math` directive a blank line parts two equations."""
    start, depth = content.start, 0
    for mark in _BETWEEN_EQUATIONS.finditer(text, *content):
        depth += bool(mark["opens"]) - bool(mark["closes"])
        if mark["blank"] and not depth:
            yield Span(start, mark.start())
            start = mark.end()
    yield Span(start, content.end)


def _read_inline(draft: Draft) -> Iterator[tuple[Span, Span, bool]]:
    """Records comments and hides code. Gives the formulas that are written as code, as MyST and GitHub have them."""
    for found in _INLINE.finditer(draft.view()):
        if found["comment"] is not None:
            add_html_comment(draft, found)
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
        add_script_macros(draft, element["inside"], element[0].partition(">")[0])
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
    add_divs(draft, view)
    close_gates(draft)


def _unescape_formulas(draft: Draft, pipe_tables: Regions) -> None:
    is_doubled = _doubles_backslashes(draft)
    for index, formula in enumerate(draft.formulas):
        escaped = "_*" + "|" * pipe_tables.contain(formula.span)
        if markup := tuple(_markup(draft.text, formula.span, escaped, is_doubled=is_doubled)):
            draft.formulas[index] = replace(formula, markup=markup)


def _doubles_backslashes(draft: Draft) -> bool:
    """As one must for a renderer that reads Markdown's escapes in formulas too: `\\\\{x\\\\}` for `\\{x\\}`."""
    written = [found[0] for each in draft.formulas for found in _BRACE_OR_ROW.finditer(draft.text, *each.span)]
    return 2 * sum(each in (r"\\{", r"\\}", 4 * "\\") for each in written) > len(written)


def _markup(text: str, formula: Span, escaped: str, *, is_doubled: bool) -> Iterator[Edit]:
    opening_line = text[max(formula.start - 2000, 0) : formula.start].rstrip().rpartition("\n")[2]
    escaped += "\\{}[]" if opening_line.endswith((r"\\(", r"\\[")) else "\\" * is_doubled
    written = formula.of(text)
    for opener, closer in ("()", "[]"):  # one whose partner is plain is no delimiter, but an escaped bracket
        is_mixed = (f"\\{opener}" in written) != (f"\\{closer}" in written)
        escaped += (opener + closer) * (is_mixed and written.count(opener) == written.count(closer))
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
