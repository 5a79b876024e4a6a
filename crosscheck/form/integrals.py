"""Differentials that are missing, left over or in the wrong variable, and a variable that is its own limit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from crosscheck.form.faults import Fault
from crosscheck.form.formulas import (
    CLOSERS,
    INTEGRALS,
    LAYOUT,
    LINKS,
    SCRIPTS,
    Notes,
    Pieces,
    Scanned,
    flat,
    is_letter,
    is_same_letter,
    is_unknown,
    kind_at,
    letters,
    may_mention,
    sides,
)
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.pieces import NUMBER, TEXT, WORD, Piece

_MEASURES = ("m", "\\mu", "\\nu", "\\lambda")
_SIGNS_OF_A_DIFFERENTIAL = ("\\d", "\\dd", "\\dif", "\\diff", "\\ud", "\\rd")  # where their definition is not at hand


@dataclass(frozen=True)
class _Integral:
    sign: Piece
    lower: Pieces
    upper: Pieces
    body: Pieces  # as far as it could reach, so with its differential
    is_alone: bool  # no other integral is in it or around it

    @property
    def variable(self) -> Piece | None:
        places = list(_differentials(self.body))
        is_plain = len(places) == 1 and kind_at(self.body, places[0] + 2) not in ("(", "[", "'", *SCRIPTS, WORD)
        return self.body[places[0] + 1] if self.is_alone and is_plain else None

    @property
    def integrand(self) -> Pieces:
        end = next(_differentials(self.body), len(self.body))
        return self.body[:end]

    @property
    def extent(self) -> Pieces:
        """Its body, without what follows its one differential."""
        return self.body[: len(self.integrand) + 2] if self.variable else self.body


def _integrals(scanned: Scanned) -> list[_Integral]:
    found = scanned.binders(INTEGRALS)
    inner = [[each for each in flat(body) if each.kind in INTEGRALS] for *_, body in found]
    nested = {id(sign) for signs in inner for sign in signs}
    return [_Integral(*each, not signs and id(each[0]) not in nested) for each, signs in zip(found, inner, strict=True)]


def _is_d(piece: Piece) -> bool:
    return (piece.kind == WORD and piece.text == "d") or piece.text in _SIGNS_OF_A_DIFFERENTIAL


def _differentials(line: Pieces) -> Iterator[int]:
    return (at for at in range(len(line) - 1) if _is_d(line[at]) and is_letter(line[at + 1]))


def _may_have_differential(line: Pieces) -> bool:
    return any(
        is_unknown(piece) or piece.kind in ("...", TEXT) or piece.text in ("\\partial", "\\delta", "\\Delta", "D")
        or (piece.kind == WORD and "d" in piece.text and not piece.text.startswith("\\"))
        for piece in flat(line)
    )  # fmt: skip


def _arguments(line: Pieces) -> Iterator[Piece]:
    """Letters that are whole arguments of a function, before any `|` or `;`: the x and y of `f(x, y | a)`."""
    for at, piece in enumerate(line):
        if piece.kind == "(" and kind_at(line, at - 1) in (WORD, "_"):
            while at + 2 < len(line) and is_letter(line[at + 1]) and line[at + 2].kind in (",", ")", "|", ";"):
                yield line[at + 1]
                at += 2
                if line[at].kind != ",":
                    break
        elif piece.kind not in SCRIPTS:
            yield from (each for argument in piece.args for each in _arguments(argument))


def _outside(scanned: Scanned, integrals: list[_Integral]) -> list[Piece]:
    """The pieces of the formula that are in no integral, nor in its limits."""
    inside = {id(piece) for each in integrals for part in (each.lower, each.upper, each.extent) for piece in flat(part)}
    return [piece._replace(args=()) for piece in flat(scanned.pieces) if id(piece) not in inside]


def missing_differentials(notes: Notes) -> Iterator[Fault]:
    """`\\int f` is ordinary notation, so the integrand must name a variable."""
    for scanned in notes.having(INTEGRALS):
        integrals = _integrals(scanned)
        elsewhere = {each.variable.text for each in integrals if each.variable}
        for each in integrals:
            if not each.is_alone or not each.body or _may_have_differential(_rest_of_side(scanned, each)):
                continue
            if any(_arguments(each.body)) or any(piece.text in elsewhere for piece in letters(each.body)):
                yield Fault(each.sign.span, "this integral has no differential")


def _rest_of_side(scanned: Scanned, integral: _Integral) -> Pieces:
    """Brackets that are amiss, or a condition without any, may end an integral's reach before its differential."""
    rest = []
    for piece in scanned.pieces:
        if piece.span.end > integral.body[-1].span.end and piece.kind in EQUALS:
            break
        if piece.span.end > integral.sign.span.start:
            rest.append(piece)
    return rest


def left_over_differentials(notes: Notes) -> Iterator[Fault]:
    """One side of an equation ends in `dx` with no integral sign, and nothing else in the formula is a differential."""
    integrals = (each for scanned in notes.having(INTEGRALS) for each in _integrals(scanned))
    variables = {each.body[at + 1].text for each in integrals for at in _differentials(each.body)}
    for scanned in notes.having(frozenset("=")):
        if not any(_is_d(piece) for piece in scanned.pieces) or scanned.pieces[0].kind in (*LINKS, *LAYOUT):
            continue
        first, *others = sides(scanned.pieces)
        plain = [side for side in (first, *others) if INTEGRALS.isdisjoint(piece.kind for piece in flat(side))]
        marked = [side for side in plain if _may_have_differential(side)]
        if len(marked) != 1 or marked[0] is first or sum(map(_is_d, flat(side := marked[0]))) != 1:
            continue
        for at in _differentials(side):
            is_last = kind_at(side, at + 2) in ("", ".", ",", "/", *LAYOUT)
            follows_factor = kind_at(side, at - 1) in (*CLOSERS, "^", "\\frac")
            arguments = {piece.text for piece in _arguments(side)} - {piece.text for piece in letters(first)}
            is_known = side[at].upright or side[at + 1].text in variables | arguments
            if is_last and follows_factor and is_known and not any(map(is_unknown, flat(side[:at]))):
                span = side[at].span.to(side[at + 1].span)
                if not any(_is_added(side[at + 1].text, each) for each in notes.formulas_near(span)):
                    yield Fault(span, f"`d{side[at + 1].text}` has no integral sign")


def _is_added(variable: str, scanned: Scanned) -> bool:
    """In `y + dy` it is a small length, and so it is in `f(y) dy`."""
    runs = (line[at : at + 3] for line in scanned.lines for at in range(len(line) - 2))
    return any(plus.kind == "+" and _is_d(d) and letter.text == variable for plus, d, letter in runs)


def wrong_variables(notes: Notes) -> Iterator[Fault]:
    """The integrand has an argument that is nowhere else, while the variable is not in it or is free outside it."""
    for scanned in notes.having(INTEGRALS):
        integrals = _integrals(scanned)
        outside = _outside(scanned, integrals)
        has_other_side = any(piece.kind in EQUALS for piece in scanned.pieces[1:]) and any(letters(outside))
        for each in integrals:
            variable = each.variable
            is_a_measure = variable and (variable.text.isupper() or variable.text in _MEASURES)
            if not variable or is_a_measure or any(map(is_unknown, flat(each.integrand))):
                continue
            known = [*outside, *each.lower, *each.upper, variable]
            loose = {piece.text: piece for piece in _arguments(each.integrand) if not may_mention(known, piece.text)}
            if len(loose) != 1:
                continue
            [(letter, twin)] = loose.items()
            if not may_mention(each.integrand, variable.text):
                message = f"the integral is over `{variable.text}`, but its integrand has `{letter}` instead"
            elif has_other_side and _is_given(outside, variable.text) and len(letter) == len(variable.text):
                message = f"the integral is over `{variable.text}`, which the other side depends on, and not `{letter}`"
            else:
                continue
            edit = notes.replacing(variable.span, variable.text, letter)
            yield Fault(variable.span, message, against=twin.span, edit=edit, habit=(variable.text, letter))


def _is_given(outside: Pieces, letter: str) -> bool:
    """It is the value in `X = x`, or the argument of the function that the formula starts with."""
    shown = [piece.text or piece.kind for piece in outside]
    is_value = any(shown[at : at + 3] == [letter.upper(), "=", letter] for at in range(len(shown)))
    start = shown.index("(") if "(" in shown else 0
    return is_value or (shown[0] in "fpFg" and shown[start : start + 4] == ["(", letter, ")", "="])


def variables_as_limits(notes: Notes) -> Iterator[Fault]:
    """`F(x) = \\int^x f(x) dx` is a common liberty. It is a slip where nothing else in the equation has an x."""
    for scanned in notes.having(INTEGRALS):
        integrals = _integrals(scanned)
        outside = _outside(scanned, integrals)
        if not any(piece.kind == "=" for piece in outside) or not any(
            piece.kind in (WORD, NUMBER) for piece in outside
        ):
            continue
        for each in integrals:
            variable = each.variable
            for limit in (each.lower, each.upper) if variable and each.upper else ():
                if (
                    variable
                    and len(limit) == 1
                    and is_same_letter(limit[0], variable)
                    and not may_mention(outside, variable.text)
                ):
                    message = f"`{variable.text}` is both the variable of the integral and its limit"
                    yield Fault(limit[0].span, message, against=variable.span)
