"""The terms that a model adds to those of probability. None depends on the size of the sample."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from crosscheck.probability.terms import LawOp, LawTerm, make, number, symbol
from derivations.memo import record

if TYPE_CHECKING:
    from crosscheck.probability.families import Family, Form


class ConstructKind(Enum):
    """Each with its arguments."""

    ITEM = auto()  # its indices; its name is the letter
    DEFINED = auto()  # a symbol or an item, and what it is unless it is bound
    AT = auto()  # variable, value, body
    TOTAL = auto()  # index, first, last, body; and so the next four
    PRODUCT = auto()
    LARGEST = auto()
    SMALLEST = auto()
    STACK = auto()  # a column of numbers, or a matrix of rows
    TABLE = auto()  # the entries of a square matrix, row by row
    TRANSPOSE = auto()
    DIAGONAL = auto()
    IDENTITY = auto()
    DERIVATIVE = auto()  # variable, body
    INTEGRAL = auto()  # variable, low, high, body
    OPTIMUM = auto()  # the variable that is wanted, the objective to maximise, and the variables that may move with it
    # Laws.
    FAMILY = auto()  # its arguments
    FORMULA = auto()  # variable, density, and the ends of its range if they are stated
    MASS = auto()  # a `FORMULA` on the whole numbers
    LOG_DENSITY = auto()  # law, point
    # What a moment is taken over.
    SAMPLING = auto()  # the law of member `MEMBER`; its name is the letter of the data
    POSTERIOR = auto()  # variable, log of the joint density, and the law of a `FUTURE` observation
    LIMIT = auto()  # as `SAMPLING`, in a very large sample
    MEAN = auto()  # one of those three, and the body
    VARIANCE = auto()
    EVIDENCE = auto()  # the integral of a `POSTERIOR` before it is normalised


@record
class Construct(LawTerm):
    kind: ConstructKind = ConstructKind.ITEM
    reading: tuple[Family, Form] | None = None


RUNS = (ConstructKind.TOTAL, ConstructKind.PRODUCT, ConstructKind.LARGEST, ConstructKind.SMALLEST, ConstructKind.STACK)
# No text can write these names.
MEMBER, ENTRY, SIZE, WIDTH, FUTURE = map(symbol, ("#member", "#entry", "#size", "#width", "#future"))
HALF, ONE, TWO = number(0.5), number(1), number(2)


def build(kind: ConstructKind, *args: LawTerm, name: str = "") -> Construct:
    return Construct(LawOp.APPLY, args, name, kind=kind)


def kind_of(term: LawTerm) -> ConstructKind | None:
    return term.kind if isinstance(term, Construct) else None


def has(term: LawTerm, *kinds: ConstructKind) -> bool:
    return any(kind_of(each) in kinds for each in term.walk())


def item(letter: str, *indices: LawTerm) -> LawTerm:
    return build(ConstructKind.ITEM, *indices, name=letter)


def over_sample(kind: ConstructKind, body: LawTerm) -> LawTerm:
    return build(kind, MEMBER, ONE, SIZE, body)


def at(variable: LawTerm, value: LawTerm, body: LawTerm) -> LawTerm:
    return body if variable == value else build(ConstructKind.AT, variable, value, body)


def minus(left: LawTerm, right: LawTerm) -> LawTerm:
    return make(LawOp.ADD, left, make(LawOp.NEGATE, right))


def squared(term: LawTerm) -> LawTerm:
    return make(LawOp.POWER, term, TWO)


def call(name: str, *args: LawTerm) -> LawTerm:
    return make(LawOp.CALL, *args, name=name)


def letter_in(variable: LawTerm) -> str:
    """Of a symbol, an item, or the square, vector or definition of one."""
    if variable.op is LawOp.SYMBOL or kind_of(variable) is ConstructKind.ITEM:
        return variable.name
    if kind_of(variable) is ConstructKind.STACK:
        return letter_in(variable.args[-1])
    is_wrapped = variable.op is LawOp.POWER or kind_of(variable) in (ConstructKind.DEFINED, ConstructKind.TRANSPOSE)
    return letter_in(variable.args[0]) if is_wrapped else ""


def letters(term: LawTerm) -> set[str]:
    return {each.name for each in term.walk() if each.op is LawOp.SYMBOL or kind_of(each) is ConstructKind.ITEM}


def free_letters(term: LawTerm) -> set[str]:
    if term.op is LawOp.SYMBOL:
        return {term.name}
    inside = {name for each in term.args for name in free_letters(each)}
    if kind_of(term) is ConstructKind.ITEM:
        return inside | {term.name}
    if kind_of(term) is ConstructKind.AT:
        return (free_letters(term.args[2]) - {term.args[0].name}) | free_letters(term.args[1])
    return (
        inside - {term.args[0].name}
        if kind_of(term) in (*RUNS, ConstructKind.INTEGRAL, ConstructKind.FORMULA, ConstructKind.MASS)
        else inside
    )


def swapped(term: LawTerm, old: LawTerm, new: LawTerm) -> LawTerm:
    return term.rewritten(lambda each: new if each == old else None)
