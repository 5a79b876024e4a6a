"""Brackets that do not come in plain pairs: the brace of cases, `\\left. ... \\right|`, and `]0, 1[`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from crosscheck.latex import commands
from crosscheck.tex.tokens import BREAK, CASES, EVALUATED, MATRIX, TEXT, Piece

BLANK, ROWS = "#blank", "#rows"  # `\left.` or `\right.`, and an environment that only lays out; neither outlives this
_BLOCKS = (CASES, MATRIX, ROWS)
_BEFORE_A_SYSTEM = commands.IMPLICATIONS | {"", "\\\\", "\\quad", ":", ",", ".", ";", "→", TEXT, BREAK}
_BEFORE_AN_INTERVAL = commands.RELATIONS | commands.SET_OPERATORS | {"", "\\times", "(", ","}
_AFTER_AN_INTERVAL = _BEFORE_AN_INTERVAL - {"("} | {")", ".", ";", "\\}", "\\quad", "\\\\", "&", "^", TEXT}
_LONGEST_INTERVAL = 30


def with_fences(pieces: list[Piece]) -> list[Piece]:
    kinds = {piece.kind for piece in pieces}
    if not kinds.isdisjoint(_BLOCKS):
        pieces = _with_blocks(pieces)
    if "\\|" in kinds and all(piece.side > 0 for piece in pieces if piece.kind == "\\|"):
        pieces = [piece._replace(side=0) if piece.kind == "\\|" else piece for piece in pieces]  # `\lVert x \lVert`
    if BLANK in kinds:
        pieces = _with_evaluations(pieces)
    return _with_intervals(pieces) if not kinds.isdisjoint("[]") and not kinds.isdisjoint(",;") else pieces


def _kind(pieces: Sequence[Piece], at: int) -> str:
    return pieces[at].kind if 0 <= at < len(pieces) else ""


def _with_blocks(pieces: list[Piece]) -> list[Piece]:
    """A block with a brace on one side is a value by cases, or a system of equations, whose rows are set free."""
    result: list[Piece] = []
    skip = -1
    for at, piece in enumerate(pieces):
        if at == skip:
            continue
        if piece.kind not in _BLOCKS:
            result.append(piece)
            continue
        sides = _kind(result, len(result) - 1), _kind(pieces, at + 1)
        is_fenced = sides in (("\\{", BLANK), (BLANK, "\\}"))
        if is_fenced:
            skip = at + 1
            piece = piece._replace(kind=CASES, span=result.pop().span.to(pieces[skip].span))
        body = piece.args[0]
        before = next((each.kind for each in reversed(result) if each.kind != "&"), "")
        is_system = (
            before in _BEFORE_A_SYSTEM
            and _kind(pieces, at + 1 + is_fenced) not in commands.COMPARISONS
            and _opens_with_a_statement(body)
        )
        if piece.kind == CASES and is_system:
            result += [Piece("\\\\", piece.span), *body, Piece("\\quad", piece.span)]
        else:
            result += body if piece.kind == ROWS else [piece]
    return result


def _opens_with_a_statement(body: Sequence[Piece]) -> bool:
    """As `a = b` and `a &= b` do, and `1 & x > 0` does not."""
    for at, piece in enumerate(body):
        if piece.kind in commands.RELATIONS:
            return True
        if at and piece.kind in ("&", "\\\\") and _kind(body, at + 1) not in commands.RELATIONS:
            return False
    return False


def _with_evaluations(pieces: list[Piece]) -> list[Piece]:
    result: list[Piece] = []
    opened: list[tuple[int, Piece]] = []
    for piece in pieces:
        start, opener = opened.pop() if piece.side < 0 and opened else (0, piece)
        if piece.kind == "|" and opener.kind == BLANK:
            result[start:] = [Piece(EVALUATED, opener.span.to(piece.span), args=(result[start:],))]
            continue
        if piece.kind == BLANK and opener.kind == "|" and len(result) == start + 1:
            result[start] = opener._replace(side=0)  # `\left| \right.` is one tall bar
        elif piece.kind == "\\\\":
            opened.clear()
        elif piece.side > 0 and not piece.args:
            opened.append((len(result), piece))
        if piece.kind != BLANK:
            result.append(piece)
    return result


def _with_intervals(pieces: list[Piece]) -> list[Piece]:
    """A bracket that is turned outwards is a round one."""
    places = [at for at, piece in enumerate(pieces) if piece.kind in ("[", "]")]
    done = -1
    for start, end in pairwise(places):
        if start == done or end - start > _LONGEST_INTERVAL or _kind(pieces, start - 1) not in _BEFORE_AN_INTERVAL:
            continue
        is_pair = sum(piece.kind in (",", ";") for piece in pieces[start:end]) == 1
        if is_pair and _kind(pieces, end + 1) in _AFTER_AN_INTERVAL and _kind(pieces, end - 1) not in ",;":
            done = end
            if pieces[start].kind == "]":
                pieces[start] = pieces[start]._replace(kind="(")
            if pieces[end].kind == "[":
                pieces[end] = pieces[end]._replace(kind=")")
    return pieces
