"""Passages as HTML."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from math_core import LatexError, LatexToMathML

from crosscheck.plain import inert
from crosscheck.report.passages import Passage, Verbatim
from crosscheck.report.typeset import Atom, Row, joined
from crosscheck.report.vocabulary import OPENERS

_CONVERTER = LatexToMathML(fancy_error=False)
_MARKED = 'style="color:#FF0000;"'
_COMBINING_ARROW = ">\u20d7<"  # it has no width, so browsers set it off centre
_PIECE_LENGTH = 30  # characters of LaTeX after which a row may also break between factors


def text(words: str) -> str:
    return escape(inert(words, keep_lines=True))


def passage_html(passage: Passage) -> str:
    if isinstance(passage, Verbatim):
        return f"<pre>{text(passage.before)}<mark>{text(passage.marked)}</mark>{text(passage.after)}</pre>"
    return "".join(map(row_html, passage))


def row_html(row: Row) -> str:
    """Browsers break no lines in MathML, so a row is a run of short pieces."""
    try:
        pieces = [
            _CONVERTER.convert_with_local_state(rf"\displaystyle {{}} {joined(piece)} {{}}", displaystyle=False)
            for piece in _pieces(row)
        ]
    except LatexError:
        return f"<pre>{text(str(row))}</pre>"
    content = "".join(pieces).replace(_MARKED, 'class="changed"').replace(_COMBINING_ARROW, ' class="arrow">→<')
    return f'<div class="math{" continues" * row.continues}">{content}</div>'


def _pieces(row: Row) -> Iterator[list[Atom]]:
    piece: list[Atom] = []
    length = 0
    for atom in row.atoms:
        if piece and _may_break(piece[-1], atom, length):
            yield piece
            piece, length = [], 0
        piece.append(atom)
        length += len(atom.base) + len(atom.sub) + len(atom.sup)
    yield piece


def _may_break(left: Atom, right: Atom, length: int) -> bool:
    if left.is_operator or left.base in OPENERS or left.base == ",":
        return left.base == "," and not right.is_operator
    return right.is_operator or (length > _PIECE_LENGTH and (right.base in OPENERS or right.base[0] == "\\"))
