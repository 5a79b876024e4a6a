"""The small edits that undo a slip in a formula, each with the words that describe it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations

from crosscheck.core.source import Span
from crosscheck.probability.inference import constructs as c
from crosscheck.probability.inference.constructs import ONE, SIZE, TWO, ConstructKind
from crosscheck.probability.terms import LawOp, LawTerm, make, number

Edit = tuple[str, LawTerm]
_MOST_PARTS = 60


def repairs(side: LawTerm, span: Span, quoted: Callable[[Span], str], *, may_add: bool) -> Iterator[Edit]:
    """Only what the side itself writes is edited, and not what its letters stand for."""
    own = [
        (each, parent)
        for parent in (make(LawOp.GIVEN, side), *side.walk())
        for each in parent.args
        if each.span and span.contains(each.span)
    ]
    parts = {each.span: (each, parent) for each, parent in reversed(own) if each.span}
    parts = dict(sorted(parts.items(), key=lambda each: each[0].end - each[0].start)[:_MOST_PARTS])
    atoms = {quoted(at): part for at, (part, _) in parts.items() if _is_an_atom(part)}
    for edits in (_of_sign, _of_number, *[_of_size, _of_letters] * may_add):
        for at, (part, parent) in parts.items():
            for words, new in edits(part, parent, f"`{quoted(at)}`", atoms):
                yield words, _with(side, part, new)
    for (first, one), (second, other) in combinations(atoms.items(), 2):
        for at, (part, _) in reversed(parts.items()):
            if one in part.walk() and other in part.walk():
                where = f" in `{quoted(at)}`" * (part is not side)
                yield f"`{first}` and `{second}` exchanged{where}", _with(side, part, _exchanged(part, one, other))


def _with(side: LawTerm, part: LawTerm, new: LawTerm) -> LawTerm:
    return side.rewritten(lambda each: new if each is part else None)


def _exchanged(part: LawTerm, one: LawTerm, other: LawTerm) -> LawTerm:
    return part.rewritten(lambda each: other if each == one else one if each == other else None)


def _is_an_atom(part: LawTerm) -> bool:
    return bool(c.letter_in(part)) and (part.op is not LawOp.POWER or part.args[1] == TWO)


def _of_sign(part: LawTerm, parent: LawTerm, text: str, atoms: dict[str, LawTerm]) -> Iterator[Edit]:
    if parent.op not in (LawOp.MULTIPLY, LawOp.DIVIDE, LawOp.NEGATE) and c.kind_of(parent) is not ConstructKind.ITEM:
        yield f"the sign of {text} changed", make(LawOp.NEGATE, part)


def _of_number(part: LawTerm, parent: LawTerm, text: str, atoms: dict[str, LawTerm]) -> Iterator[Edit]:
    if part.op is LawOp.NUMBER and c.kind_of(parent) is not ConstructKind.ITEM:
        yield from [(f"`n` in place of {text}", SIZE)] * (part.value == 1)
        for value in sorted({part.value + 1, part.value - 1, part.value * 2, part.value / 2} - {0}):
            yield f"`{value:g}` in place of {text}", number(value)


def _of_size(part: LawTerm, parent: LawTerm, text: str, atoms: dict[str, LawTerm]) -> Iterator[Edit]:
    if c.kind_of(parent) is ConstructKind.ITEM:
        return
    is_a_count = c.letter_in(part) in ("n", "N") and parent.op is not LawOp.ADD
    if parent.op in (LawOp.ADD, LawOp.MULTIPLY):
        yield f"no {text}", number(parent.op is LawOp.MULTIPLY)
    if part.op is LawOp.POWER:
        yield f"no exponent in {text}", part.args[0]
    if part.op is LawOp.DIVIDE:
        yield f"{text} turned over", replace(part, args=part.args[::-1])
        yield f"a product in place of {text}", make(LawOp.MULTIPLY, *part.args)
    if part.op is not LawOp.NUMBER:
        yield from [(f"{text} squared", c.squared(part))] * (not is_a_count)
        yield f"the reciprocal of {text}", make(LawOp.DIVIDE, ONE, part)
        yield f"1 added to {text}", make(LawOp.ADD, part, ONE)
        yield f"1 taken from {text}", c.minus(part, ONE)
        yield f"{text} taken from 1", c.minus(ONE, part)
        for name, factor in (("2", TWO), ("`n`", SIZE))[: 2 - is_a_count]:
            yield f"{text} multiplied by {name}", make(LawOp.MULTIPLY, factor, part)
            yield f"{text} divided by {name}", make(LawOp.DIVIDE, part, factor)


def _of_letters(part: LawTerm, parent: LawTerm, text: str, atoms: dict[str, LawTerm]) -> Iterator[Edit]:
    for name, atom in atoms.items():
        if _is_an_atom(part) and atom != part and c.kind_of(parent) is not ConstructKind.ITEM:
            yield f"`{name}` in place of {text}", atom
        if parent.op in (LawOp.GIVEN, LawOp.ADD, LawOp.DIVIDE) or c.kind_of(parent) in c.RUNS:
            yield f"{text} multiplied by `{name}`", make(LawOp.MULTIPLY, atom, part)
            yield f"{text} multiplied by `1 - {name}`", make(LawOp.MULTIPLY, c.minus(ONE, atom), part)
    if parent.op is LawOp.GIVEN:
        for name, atom in atoms.items():
            yield f"`{name}` added", make(LawOp.ADD, part, atom)
