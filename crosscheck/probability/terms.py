"""Formulas about events and random variables, once each sign has a meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import field, replace
from enum import Enum, auto

from crosscheck.core.source import Span
from derivations.memo import record


class LawOp(Enum):
    NUMBER = auto()
    SYMBOL = auto()
    EVENT = auto()  # a named one
    ADD = auto()
    NEGATE = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    POWER = auto()
    CALL = auto()  # a standard function, by its name
    APPLY = auto()  # a function of which only the name is known
    NOT = auto()
    AND = auto()  # of nothing, the sure event
    OR = auto()  # of nothing, the impossible event
    COMPARE = auto()  # its name is "<", "<=" or "="
    GIVEN = auto()  # the events and variables after a bar; the last argument of each operator
    PROBABILITY = auto()
    MEAN = auto()
    COVARIANCE = auto()  # a variance has one argument before its `GIVEN`
    DENSITY = auto()  # of a variable, at a point; a joint one has several such pairs
    QUANTILE = auto()  # of a variable, at a level
    MODE = auto()
    MASS = auto()  # the density of some variables at their own values, as in `p(x, y | z)`
    TOTAL = auto()  # the sum of a quantity over the values of a variable
    CASES = auto()  # an event and a value, in turn; the first that happens counts
    BOUND = auto()  # the letter that one of the next three binds
    SUM = auto()  # of a body, from one end to another
    PRODUCT = auto()
    INTEGRAL = auto()


OPERATORS = frozenset(
    {LawOp.PROBABILITY, LawOp.MEAN, LawOp.COVARIANCE, LawOp.DENSITY, LawOp.QUANTILE, LawOp.MODE, LawOp.MASS}
)
BINDERS = frozenset({LawOp.SUM, LawOp.PRODUCT, LawOp.INTEGRAL})
EVENTS = frozenset({LawOp.EVENT, LawOp.NOT, LawOp.AND, LawOp.OR, LawOp.COMPARE})


class Unread(Exception):
    """The formula has a part to which this package gives no meaning."""


class UndefinedTerm(Exception):
    """It has no value on this space, or none that can be trusted."""


@record
class LawTerm:
    op: LawOp
    args: tuple[LawTerm, ...] = ()
    name: str = ""
    value: float = 0.0
    span: Span | None = field(default=None, compare=False)

    def walk(self) -> Iterator[LawTerm]:
        yield self
        for each in self.args:
            yield from each.walk()

    def find(self, *ops: LawOp) -> list[LawTerm]:
        return list(dict.fromkeys(each for each in self.walk() if each.op in ops))

    @property
    def symbols(self) -> set[str]:
        return {each.name for each in self.walk() if each.op is LawOp.SYMBOL}

    @property
    def operators(self) -> list[LawTerm]:
        return self.find(*OPERATORS)

    @property
    def outer_symbols(self) -> set[str]:
        """Those that stand outside every probability and moment."""
        if self.op is LawOp.SYMBOL:
            return {self.name}
        return set() if self.op in OPERATORS else {name for each in self.args for name in each.outer_symbols}

    def rewritten(self, rewrite: Callable[[LawTerm], LawTerm | None]) -> LawTerm:
        """From the outside in. What `rewrite` returns is not entered."""
        return rewrite(self) or replace(self, args=tuple(each.rewritten(rewrite) for each in self.args))

    def substituted(self, terms: Mapping[LawTerm, LawTerm]) -> LawTerm:
        return self.rewritten(terms.get) if terms else self


def make(op: LawOp, *args: LawTerm, name: str = "") -> LawTerm:
    return LawTerm(op, args, name)


def number(value: float) -> LawTerm:
    return LawTerm(LawOp.NUMBER, value=value)


def symbol(name: str) -> LawTerm:
    return LawTerm(LawOp.SYMBOL, name=name)


def equation(left: LawTerm, right: LawTerm) -> LawTerm:
    """Both sides as one term, to search or edit them together."""
    return make(LawOp.GIVEN, left, right)


def minus(left: LawTerm, right: LawTerm) -> LawTerm:
    return make(LawOp.ADD, left, make(LawOp.NEGATE, right))


def times(*factors: LawTerm) -> LawTerm:
    return make(LawOp.MULTIPLY, *factors)


def over(top: LawTerm, bottom: LawTerm) -> LawTerm:
    return make(LawOp.DIVIDE, top, bottom)


def squared(term: LawTerm) -> LawTerm:
    return make(LawOp.POWER, term, number(2))


def indicator(event: LawTerm) -> LawTerm:
    return make(LawOp.CASES, event, number(1), SURE, number(0))


def letter_of(name: str) -> str:
    return name.partition("_")[0]


ALWAYS, SURE = make(LawOp.GIVEN), make(LawOp.AND)
