"""Formulas as HTML that fits any width.

Browsers break no lines in MathML, so a row is a run of short pieces. A long fraction is stacked in HTML, so that its
two parts can break too. A row with a piece that is still too wide, such as a matrix, is set smaller.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import NamedTuple

from math_core import LatexError, LatexToMathML

from crosscheck.core.plain import inert
from crosscheck.report.page.widths import width
from crosscheck.report.passages import Passage, Verbatim
from crosscheck.report.typeset import Glyph, TypesetRow, joined
from crosscheck.report.vocabulary import OPENERS

_CONVERTER = LatexToMathML(fancy_error=False)
_PIECE_LENGTH = 30  # characters of LaTeX after which a row may also break between factors
_FITS = 13  # ems that the narrowest page has room for
_LONG_FRACTION = 22  # ems
_MENDS = {
    'style="color:#FF0000;"': 'class="changed"',
    ">\u20d7<": ' class="arrow">→<',  # the combining arrow has no width, so browsers set it off centre
}
# `formula_text` writes active characters as their wide twins, so an unknown command arrives as `\text{＼name}`.
_TWINS = {ord(letter) + 0xFEE0: escape(letter) for letter in "\\{}$%#&_^~<>`"}
_UNKNOWN = re.compile(r"\\text\{＼([A-Za-z]+|[^{}\\])\}")
_COMMAND_IN_WORDS = re.compile("＼([A-Za-z]*)")
_ONE_SYMBOL = re.compile(r"<math>(?:<mrow>|<mspace/>)*<m[io][^<>]*>[^<>]+</m[io]>(?:</mrow>)*</math>")
_ONLY_WORDS = re.compile(r"\{(?:\\; )?\\text\{([^{}]* [^{}]*)\}(?: \\;)?\}")


class _Set(NamedTuple):
    html: str
    widest: float  # of the pieces that cannot be broken, in ems


def text(words: str) -> str:
    return escape(inert(words, keep_lines=True))


def passage_html(passage: Passage) -> str:
    if isinstance(passage, Verbatim):
        marked = f"<mark>{text(passage.marked)}</mark>" if passage.marked else ""
        return f"<pre>{text(passage.before)}{marked}{text(passage.after)}</pre>"
    return "".join(map(row_html, passage))


def row_html(row: TypesetRow) -> str:
    try:
        html, widest = _run(row.atoms, r"\displaystyle")
    except LatexError:
        return f"<pre>{text(str(row))}</pre>"
    return f'<div class="math"{_size(widest)}>{html}</div>'


def inline_html(rows: Sequence[TypesetRow]) -> str:
    """For a formula among words."""
    try:
        html, widest = _run([atom for row in rows for atom in row.atoms], r"\textstyle")
    except LatexError:
        return f"<code>{text(' '.join(map(str, rows)))}</code>"
    return f'<span class="math"{_size(widest)}>{html}</span>'


def _size(widest: float) -> str:
    return f' style="--ems:{math.ceil(widest) + 1}"' if widest > _FITS else ""


def _run(atoms: Sequence[Glyph], style: str) -> _Set:
    html, widest = [], 0.0
    for is_marked, run in groupby(_word_by_word(_with_signs(atoms)), lambda atom: atom.marked):
        pieces = [_piece(each, style) for each in _pieces([replace(atom, marked=False) for atom in run])]
        inside = "".join(piece.html for piece in pieces)
        html.append(f"<mark>{inside}</mark>" if is_marked else inside)
        widest = max(widest, *(piece.widest for piece in pieces))
    return _Set("".join(html), widest)


def _piece(atoms: Sequence[Glyph], style: str) -> _Set:
    whole = _converted(f"{style} {{}} {joined(atoms)} {{}}")
    if len(atoms) == 1 and atoms[0].is_operator:  # between two empty rows, it would get no space
        return whole._replace(html=whole.html.replace("<mrow></mrow>", "<mi></mi>"))
    fractions = [index for index, atom in enumerate(atoms) if atom.fraction and not (atom.sub or atom.sup)]
    if whole.widest <= _LONG_FRACTION or not fractions:
        return whole
    if len(atoms) > 1:
        at = max(fractions, key=lambda index: len(atoms[index].base))
        parts = [_piece(part, style) for part in (atoms[:at], atoms[at : at + 1], atoms[at + 1 :]) if part]
        return _Set("".join(part.html for part in parts), max(part.widest for part in parts))
    above, below = (_run(part, r"\textstyle") for part in atoms[0].fraction)
    stacked = f'<span>{above.html}</span><span role="img" aria-label="over"></span><span>{below.html}</span>'
    return _Set(f'<span class="fraction">{stacked}</span>', max(above.widest, below.widest) + 0.5)


@lru_cache(maxsize=4096)
def _converted(latex: str) -> _Set:
    latex = _UNKNOWN.sub(lambda found: _stand_in(found[1]), latex)
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=False)
    mathml = _COMMAND_IN_WORDS.sub(r"\1", mathml).translate(_TWINS)
    for old, new in _MENDS.items():
        mathml = mathml.replace(old, new)
    return _Set(mathml, width(mathml))


@lru_cache(maxsize=1024)
def _stand_in(name: str) -> str:
    """The command itself if it is a symbol of LaTeX; else its name, as for a macro whose definition is not at hand."""
    if not (name.isascii() and name.isalpha()):
        return rf"\text{{{name}}}"
    try:
        is_symbol = _ONE_SYMBOL.fullmatch(_CONVERTER.convert_with_local_state(f"\\{name}", displaystyle=False))
    except LatexError:
        is_symbol = None
    return f"\\{name} " if is_symbol else rf"\operatorname{{{name}}}"


def _with_signs(atoms: Sequence[Glyph]) -> Iterator[Glyph]:
    """A piece does not see what precedes it, so a minus that is only a sign is braced."""
    for before, atom in zip([None, *atoms], atoms, strict=False):
        is_sign = atom.base in ("+", "-") and (not before or before.is_operator or before.base in (*OPENERS, ","))
        yield replace(atom, base=f"{{{atom.base}}}") if is_sign else atom


def _word_by_word(atoms: Iterable[Glyph]) -> Iterator[Glyph]:
    for atom in atoms:
        if not (atom.sub or atom.sup) and (words := _ONLY_WORDS.fullmatch(atom.base)):
            yield replace(atom, base=r"\;")
            yield from (replace(atom, base=rf"\text{{{word} }}") for word in words[1].split())
        else:
            yield atom


def _pieces(atoms: Sequence[Glyph]) -> Iterator[list[Glyph]]:
    piece: list[Glyph] = []
    length = 0
    for atom in atoms:
        if piece and _may_break(piece[-1], atom, length):
            yield piece
            piece, length = [], 0
        piece.append(atom)
        length += len(atom.base) + len(atom.sub) + len(atom.sup)
    yield piece


def _may_break(left: Glyph, right: Glyph, length: int) -> bool:
    if left.is_operator or left.base in OPENERS or left.base == ",":
        return left.base == "," and not right.is_operator
    if right.is_operator or length > 3 * _PIECE_LENGTH:
        return True
    return length > _PIECE_LENGTH and (right.base in OPENERS or right.base[0] in "\\{")
