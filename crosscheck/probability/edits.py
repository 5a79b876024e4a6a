"""The formulas that are one small edit away from a written one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, combinations_with_replacement

from crosscheck.probability.terms import (
    BINDERS,
    EVENTS,
    OPERATORS,
    LawOp,
    LawTerm,
    make,
    minus,
    number,
    over,
    squared,
    times,
)

_ONE, _TWO = number(1), number(2)
_PARTNERS = {"sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh"}
_LARGEST = 70  # parts of a formula


def near_misses(
    term: LawTerm, letters: Sequence[LawTerm], parts: Sequence[LawTerm] = (), *, is_shorter: bool = False
) -> Iterator[LawTerm]:
    """The likelier slips first; only those, if it `is_shorter`.

    `letters` may take the place of each other, or be missing factors. One or two of the `parts` may be a missing term.
    """
    if sum(1 for _ in term.walk()) <= _LARGEST:
        found = sorted(_edited(term, letters, is_a_factor=False), key=lambda each: each[0])
        yield from dict.fromkeys(edit for cost, edit in found if cost < 2 or not is_shorter)
        for extra in (*parts, *(times(*pair) for pair in combinations_with_replacement(parts, 2))):
            yield make(LawOp.ADD, *(term.args if term.op is LawOp.ADD else (term,)), extra)


def _edited(term: LawTerm, letters: Sequence[LawTerm], *, is_a_factor: bool) -> Iterator[tuple[int, LawTerm]]:
    if term.op is not LawOp.GIVEN and term.op not in EVENTS:
        yield from _changed(term, letters)
        yield from () if is_a_factor else _extended(term, letters)
    if term.op in OPERATORS or term.op in EVENTS:
        return
    for k, part in enumerate(term.args):
        for cost, edit in _edited(part, letters, is_a_factor=term.op in (LawOp.MULTIPLY, LawOp.NEGATE)):
            yield cost, replace(term, args=(*term.args[:k], edit, *term.args[k + 1 :]))


def _changed(term: LawTerm, letters: Sequence[LawTerm]) -> Iterator[tuple[int, LawTerm]]:
    parts = term.args
    match term.op:
        case LawOp.NUMBER if term.value % 1 == 0:
            values = (term.value + 1, term.value - 1, term.value * 2, term.value / 2, term.value + 2, term.value * 3)
            yield from ((1, number(each)) for each in values if each % 1 == 0)
            yield from [(1, make(LawOp.NEGATE, term))] * bool(term.value)
        case LawOp.SYMBOL | LawOp.BOUND:
            yield from ((2, each) for each in letters if each != term)
        case LawOp.NEGATE:
            yield 0, parts[0]
        case LawOp.ADD | LawOp.MULTIPLY:
            for k, part in enumerate(parts):
                rest = (*parts[:k], *parts[k + 1 :])
                yield 1, replace(term, args=rest) if rest[1:] or not rest else rest[0]
                if term.op is LawOp.MULTIPLY and rest:
                    yield 2, over(times(*rest), part)
            if term.op is LawOp.ADD:  # a power is not taken term by term
                for (j, a), (k, b) in combinations(enumerate(parts), 2):
                    if (base := _base(a)) and (other := _base(b)):
                        rest = tuple(each for at, each in enumerate(parts) if at not in (j, k))
                        yield 2, make(LawOp.ADD, *rest, squared(make(LawOp.ADD, base, other)))
            yield 3, replace(term, op=LawOp.ADD if term.op is LawOp.MULTIPLY else LawOp.MULTIPLY)
        case LawOp.DIVIDE:
            yield from ((1, parts[0]), (1, over(parts[1], parts[0])), (2, times(*parts)))
            yield from [(1, parts[1])] * (parts[0] == _ONE)
        case LawOp.POWER:
            yield 1, parts[0]
            yield 3, times(*parts)
        case LawOp.CALL if term.name in _PARTNERS:
            yield 2, replace(term, name=_PARTNERS[term.name])
        case LawOp.CALL if len(parts) == 2:
            yield 1, replace(term, args=parts[::-1])
        case LawOp.CALL if term.name == "abs" or (term.name == "\\Gamma" and parts[0].op is not LawOp.ADD):
            yield 3, parts[0]
    if term.op not in (LawOp.NUMBER, LawOp.NEGATE):
        yield 0, make(LawOp.NEGATE, term)
    if term.op not in (LawOp.NUMBER, LawOp.NEGATE, *BINDERS):
        yield 1, squared(term)
        yield 3, make(LawOp.POWER, term, number(0.5))
    if term.op is LawOp.SYMBOL:
        yield from ((2, make(LawOp.ADD, term, _ONE)), (2, minus(term, _ONE)), (2, minus(_ONE, term)))


def _base(term: LawTerm) -> LawTerm | None:
    """Of a square, with its sign."""
    if term.op is LawOp.NEGATE:
        return (base := _base(term.args[0])) and make(LawOp.NEGATE, base)
    return term.args[0] if term.op is LawOp.POWER and term.args[1] == _TWO else None


def _extended(term: LawTerm, letters: Sequence[LawTerm]) -> Iterator[tuple[int, LawTerm]]:
    """With a term or a factor that was left out."""
    more = term.args if term.op is LawOp.ADD else (term,)
    if term.op not in (LawOp.NUMBER, LawOp.SYMBOL):
        yield from ((2, make(LawOp.ADD, *more, each)) for each in (_ONE, make(LawOp.NEGATE, _ONE)))
        yield from ((2, minus(_ONE, term)), (3, over(_ONE, term)))
    if term.op is not LawOp.NUMBER:
        yield from ((2, times(_TWO, term)), (2, over(term, _TWO)), (4, times(number(3), term)))
    for letter in letters:
        yield 3, letter if term == _ONE else times(letter, term)
        yield from ((4, over(term, letter)), (4, make(LawOp.ADD, *more, letter)), (4, minus(term, letter)))
        yield from ((4, times(term, minus(_ONE, letter))), (4, make(LawOp.ADD, *more, squared(letter))))
