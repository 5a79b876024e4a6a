"""A function whose body ignores its argument, and uses a twin of it instead: `f(x) = e^{-t}`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from crosscheck.form.faults import Fault
from crosscheck.form.formulas import (
    LAYOUT,
    Notes,
    Pieces,
    flat,
    is_letter,
    is_unknown,
    kind_at,
    letters,
    may_mention,
    scripts,
)
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.pieces import Piece

_VARIABLES = frozenset("stuxyz")


def _head(line: Pieces, at: int) -> tuple[Piece, int] | None:
    """The first argument of the function at `at`, if that is one variable; and the place after the arguments."""
    start = scripts(line, at).end
    if not is_letter(line[at]) or kind_at(line, start) != "(" or kind_at(line, start + 2) not in (")", ",", ";", "|"):
        return None
    end = next((place for place in range(start, len(line)) if line[place].kind == ")"), None)
    return (line[start + 1], end + 1) if end and line[start + 1].text in _VARIABLES else None


def _is_bounded(body: Pieces, letter: str) -> bool:
    pairs = pairwise(flat(body))
    return any(first.text == letter and second.kind in ("<", "<=", ">", ">=") for first, second in pairs)


def ignored_arguments(notes: Notes) -> Iterator[Fault]:
    """The twin is the same function's argument nearby, or the formula says for which of its values it holds."""
    for scanned in notes.having(frozenset("(")):
        line = [piece for piece in scanned.pieces if piece.kind not in LAYOUT]
        if not (head := _head(line, 0)) or kind_at(line, head[1]) not in EQUALS:
            continue
        (argument, end), function = head, line[0]
        body = line[end + 1 :]
        if may_mention(body, argument.text) or any(map(is_unknown, flat(body))) or len(list(flat(body))) < 4:
            continue
        if any(piece.kind == ":" for piece in body):
            continue  # as in `f(x) = y : A \to B`, which names the function's value
        twins = {piece.text: piece for piece in letters(body) if piece.text in _VARIABLES}
        if len(twins) != 1:
            continue
        [(letter, twin)] = twins.items()
        if may_mention(line[:end], letter) or may_mention(body, function.text) or may_mention(body, "d"):
            continue
        others = (each for near in notes.formulas_near(scanned.formula.span, 1500) for each in near.lines)
        heads = (_head(each, at) for each in others for at, piece in enumerate(each) if piece.text == function.text)
        if _is_bounded(body, letter) or any(found and found[0].text == letter for found in heads):
            message = f"the argument is `{argument.text}`, but the formula has `{letter}` and no `{argument.text}`"
            yield Fault(
                argument.span, message, against=twin.span, edit=notes.replacing(argument.span, argument.text, letter)
            )
