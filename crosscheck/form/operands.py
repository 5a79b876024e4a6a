"""Operators with nothing to act on, as in `a + = b`, and operands with no operator between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from crosscheck.core.outcomes import Support
from crosscheck.core.source import Edit, Span
from crosscheck.form.faults import Fault
from crosscheck.form.formulas import (
    CLOSERS,
    SCRIPTS,
    SUMS,
    Notes,
    Pieces,
    Scanned,
    flat,
    is_letter,
    is_unknown,
    kind_at,
    scripts,
)
from crosscheck.latex.commands import COMPARISONS
from crosscheck.latex.pieces import NUMBER, WORD, Piece

_CANNOT_FOLLOW = {
    "+": COMPARISONS | {"+", "\\pm", "\\mp", "\\times"},
    "-": COMPARISONS | {"\\times"},
    "\\times": COMPARISONS | {"\\times"},
    "\\pm": COMPARISONS,
}
_ENDS_AN_OPERAND = CLOSERS | {WORD, NUMBER, "\\frac", "\\sqrt", *SCRIPTS}
_AFTER_AN_OPERAND = COMPARISONS | CLOSERS | {"", ",", "."}
_END_OF_CLAUSE = re.compile(r" {1,2}[,.;]")  # the spaces are the closing delimiter


def signs_without_operands(notes: Notes) -> Iterator[Fault]:
    for scanned in notes.having(frozenset(_CANNOT_FOLLOW)):
        for line in _full_size(scanned):
            for at, (sign, following) in enumerate(pairwise(line[:-1])):
                is_amiss = following.kind in _CANNOT_FOLLOW.get(sign.kind, ()) and at > 0 and _is_infix(line, at)
                if is_amiss and notes.nothing_between(sign, following) and not _opens_an_angle(line, at + 1):
                    message = f"nothing stands between `{notes.source(sign.span)}` and `{notes.source(following.span)}`"
                    yield Fault(sign.span.to(following.span), message, Support.MALFORMED, habit=following.kind)


def _is_infix(line: Pieces, at: int) -> bool:
    """Not the end of a name or a limit, as in `LR+ = 3` and `0+`, nor half of a program's `+=` or `++`."""
    before, sign, following = line[at - 1 : at + 2]
    if before.kind in COMPARISONS:
        return following.kind not in COMPARISONS and line[at + 2].kind in COMPARISONS
    stands_apart = before.span.end < sign.span.start and sign.span.end < following.span.start
    may_end_name = before.kind == WORD and following.kind in COMPARISONS
    return before.kind in _ENDS_AN_OPERAND and stands_apart and not may_end_name


def _full_size(scanned: Scanned) -> list[Pieces]:
    """Not scripts or tables, in which a sign may be a symbol: `x_{++}`."""
    found = [scanned.pieces]
    for line in found:
        found += [argument for piece in line if piece.kind in ("\\frac", "\\sqrt") for argument in piece.args]
    return found


def operators_without_operands(notes: Notes) -> Iterator[Fault]:
    """A sum, union or maximum that has its limits, and no term."""
    for scanned in notes.formulas:
        line = scanned.pieces
        if "_" not in scanned.kinds or COMPARISONS.isdisjoint(piece.kind for piece in line):
            continue
        bare = [at for at, piece in enumerate(line) if _is_big(piece) and _has_no_term(line, at)]
        if len(bare) != 1:  # as in "∑ means ∑_{i=1}^n", the formula is about the signs themselves
            continue
        operator, (lower, upper, end) = line[bare[0]], scripts(line, bare[0])
        if [piece.text for piece in upper] == ["0"]:  # an empty sum is zero whatever its terms
            continue
        has_index = any(piece.kind in COMPARISONS for piece in lower) or (
            operator.kind == WORD and len(lower) == 1 and lower[0].text in ("i", "j", "k")
        )
        if end < len(line):  # a bracket of operators acts on what follows it
            is_applied = (
                line[end].kind in CLOSERS
                and kind_at(line, bare[0] - 1) in ("+", "-")
                and kind_at(line, end + 1) not in _AFTER_AN_OPERAND
            )
            is_cut_short = not is_applied and notes.nothing_between(line[end - 1], line[end])
        else:  # words, or another formula, may stand for the term
            is_cut_short = bool(_END_OF_CLAUSE.match(notes.document.prose, scanned.formula.span.end))
        if has_index and is_cut_short:
            span = operator.span.to(line[end - 1].span)
            yield Fault(span, f"`{notes.source(span)}` has nothing to act on", Support.MALFORMED)


def _is_big(piece: Piece) -> bool:
    return piece.kind in SUMS or (piece.upright and piece.text in ("max", "min", "sup", "inf"))


def _has_no_term(line: Pieces, at: int) -> bool:
    end = scripts(line, at).end
    return kind_at(line, end) in _AFTER_AN_OPERAND and not _opens_an_angle(line, end)


def _opens_an_angle(line: Pieces, at: int) -> bool:
    """As in `<u, v>`, typed for an inner product or a mean."""
    if kind_at(line, at) != "<":
        return False
    return next((piece.kind for piece in line[at + 1 :] if piece.kind in COMPARISONS), "") == ">"


def powers_of_exp(notes: Notes) -> Iterator[Fault]:
    """`\\exp^{-x}`, which is half `e^{-x}` and half `\\exp(-x)`."""
    for scanned in notes.having(frozenset("^")):
        for line in scanned.lines:
            for at, piece in enumerate(line):
                if piece.text == "exp" and piece.upright and kind_at(line, at + 1) == "^":
                    _, power, end = scripts(line, at)
                    if any(each.kind == WORD for each in flat(power)) and kind_at(line, end) not in ("(", "[", "\\{"):
                        message = "`exp` is raised to a power, and has no argument"
                        yield Fault(piece.span, message, edit=notes.replacing(piece.span, "\\exp", " e"))


def half_derivatives(notes: Notes) -> Iterator[Fault]:
    """A `\\partial` on one side of a fraction only, or before nothing."""
    for scanned in notes.formulas:
        if not any(map(_is_partial, scanned.letters)):
            continue
        for line in scanned.lines:
            for at, piece in enumerate(line):
                if piece.kind == "\\frac" and all(piece.args):
                    yield from _half_fraction(piece)
                elif _is_partial(piece) and kind_at(line, at + 1) in ("+", "-") and "/" in scanned.kinds:
                    yield Fault(piece.span, "this `\\partial` has nothing to act on")


def _half_fraction(fraction: Piece) -> Iterator[Fault]:
    top, bottom = fraction.args
    for half, other, name in (top, bottom, "denominator"), (bottom, top, "numerator"):
        is_relative = [piece.text for piece in flat(half[1:])] == [piece.text for piece in flat(other)]  # ∂y / y
        is_whole = is_relative or any(piece.kind == "/" for piece in half)
        stand_ins = [piece for piece in flat(other) if is_unknown(piece) or piece.text in ("d", "\\delta", "\\partial")]
        if _is_partial(half[0]) and kind_at(half, 1) != "_" and not is_whole and not stand_ins:
            message = f"the {name} of this derivative lacks its `\\partial`"
            yield Fault(other[0].span.to(other[-1].span), message, Support.MALFORMED, half[0].span, habit=name)


def _is_partial(piece: Piece) -> bool:
    return piece.kind == WORD and piece.text == "\\partial"


def empty_subscripts(notes: Notes) -> Iterator[Fault]:
    for scanned in notes.having(frozenset("_")):
        for piece in flat(scanned.pieces) if "(" in scanned.kinds else ():
            if piece.kind == "_" and [inner.kind for inner in piece.args[0]] == ["(", ")"]:
                opener, closer = piece.args[0]
                if not notes.source(Span(opener.span.end, closer.span.start)).strip("{}"):
                    yield Fault(piece.span, "the brackets of this subscript are empty")


def missing_memberships(notes: Notes) -> Iterator[Fault]:
    """`x \\mathbb{R}^n`, with nothing more: a space is no factor, unless of the imaginary unit."""
    for scanned in notes.having(frozenset("^")):
        line = scanned.pieces
        at = scripts(line, 0).end
        is_space = at + 2 == len(line) and (line[at].text, line[at].font, line[at + 1].kind) == ("R", "bb", "^")
        if is_space and is_letter(line[0]) and line[0].text not in ("i", "j"):
            space = line[at].span
            edit = Edit(Span(space.start, space.start), "\\in ")
            yield Fault(line[0].span.to(space), "no sign stands between this symbol and its space", edit=edit)
