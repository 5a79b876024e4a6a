"""What a side says when no symbol has a meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum, auto
from fractions import Fraction

from derivations.memo import cached_property, interned, recent


class Unfollowed(Exception):
    """The step has a form that is not followed here."""


class TermOp(Enum):
    NUMBER = auto()
    SYMBOL = auto()  # its arguments are its indices
    CALL = auto()  # an unknown function, or any construct of which only the parts are known
    JOINT = auto()  # the probability or density of all its arguments together
    EVENT = auto()  # its argument is positive, or not negative, or zero, as its name says
    ADD = auto()
    MULTIPLY = auto()
    POWER = auto()
    FUNCTION = auto()  # a known one, by its name in `evaluate`
    TRANSPOSE = auto()
    IDENTITY = auto()
    RANGE = auto()  # the whole numbers between its two arguments
    SPACE = auto()  # any other set, or a region of integration
    MEAN = auto()  # of its first argument, under the law that its name and its other arguments give
    # These have a variable, a body, and but for the derivative a range or a space.
    SUM = auto()
    PRODUCT = auto()
    LIMIT = auto()
    OPTIMUM = auto()
    DERIVATIVE = auto()

    __hash__ = object.__hash__  # that of Enum is slow


ARRAY = "array "  # starts the name of a construct whose value is a vector or a matrix
ORDERS = {"<": (-1,), "<=": (-1, 0), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}  # the signs of a gap that meet each
BINDERS = (TermOp.SUM, TermOp.PRODUCT, TermOp.LIMIT, TermOp.OPTIMUM, TermOp.DERIVATIVE)
_DIFFERENTIALS = ("d", "\\mathrm{d}", "\\d", "\\text{d}")
_UNKNOWN = (TermOp.CALL, TermOp.JOINT, TermOp.EVENT, TermOp.SPACE, TermOp.RANGE, TermOp.MEAN)


@interned
class Term:
    op: TermOp
    name: str
    args: tuple[Term, ...]

    @cached_property
    def parts(self) -> tuple[Term, ...]:
        """Itself and all that is in it, each once, from left to right."""
        return tuple(dict.fromkeys((self, *(part for arg in self.args for part in arg.parts))))

    @cached_property
    def names(self) -> frozenset[str]:
        """Of its symbols and unknown functions."""
        return frozenset(part.name for part in self.parts if part.op in (TermOp.SYMBOL, TermOp.CALL))

    @cached_property
    def variables(self) -> frozenset[Term]:
        """The symbols that an operator in it binds."""
        return frozenset(part.args[0] for part in self.parts if part.op in BINDERS and part.op is not TermOp.DERIVATIVE)

    def mapped(self, change: Callable[[Term], Term]) -> Term:
        args = tuple(map(change, self.args))
        if args == self.args:
            return self
        return multiply(args) if self.op is TermOp.MULTIPLY else Term(self.op, self.name, args)

    def replaced(self, swaps: dict[Term, Term]) -> Term:
        return swaps.get(self) or self.mapped(lambda arg: arg.replaced(swaps))


def number(value: Fraction | int) -> Term:
    return Term(TermOp.NUMBER, str(value), ())


def symbol(name: str, *indices: Term) -> Term:
    return Term(TermOp.SYMBOL, name, indices)


ZERO, ONE, TWO, MINUS_ONE = map(number, (0, 1, 2, -1))
HALF = number(Fraction(1, 2))
INFINITY, DOTS, PI = symbol("∞"), Term(TermOp.CALL, "...", ()), symbol("\\pi")


def add(parts: Iterable[Term]) -> Term:
    found = tuple(parts)
    return found[0] if len(found) == 1 else Term(TermOp.ADD, "", found)


def multiply(parts: Iterable[Term]) -> Term:
    found = tuple(each for part in parts for each in factors_of(part))
    return found[0] if len(found) == 1 else Term(TermOp.MULTIPLY, "", found)


def factors_of(term: Term) -> tuple[Term, ...]:
    return term.args if term.op is TermOp.MULTIPLY else (term,)


def negated(term: Term) -> Term:
    return number(-Fraction(term.name)) if term.op is TermOp.NUMBER else multiply((MINUS_ONE, term))


def minus(left: Term, right: Term) -> Term:
    return add((left, negated(right)))


def power(base: Term, exponent: Term) -> Term:
    return Term(TermOp.POWER, "", (base, exponent))


def divided(top: Term, bottom: Term) -> Term:
    return multiply((top, Term(TermOp.FUNCTION, "reciprocal", (bottom,))))


def function(name: str, argument: Term) -> Term:
    return Term(TermOp.FUNCTION, name, (argument,))


def factorial(term: Term) -> Term:
    return function("gamma", add((term, ONE)))


def transposed(term: Term) -> Term:
    return Term(TermOp.TRANSPOSE, "", (term,))


def free_symbols(term: Term) -> list[Term]:
    return [part for part in term.parts if part.op is TermOp.SYMBOL and part not in term.variables]


def unknown_parts(term: Term) -> set[Term]:
    """Those of whose values only some laws are known."""
    return {part for part in term.parts if part.op in _UNKNOWN}


def is_followed_in_full(term: Term) -> bool:
    """Whether a term differs from another only if their worlds show it: nothing is rounded, or loosely followed."""
    decimals = (part for part in term.parts if part.op is TermOp.NUMBER and "/" in part.name and part is not HALF)
    return not any(decimals) and not loosely_followed(term)


def loosely_followed(term: Term) -> set[Term]:
    """Its parts that have laws which no world shows: limits, optima, and what a chain rule may rewrite."""
    return {
        part
        for part in term.parts
        if part.op in (TermOp.LIMIT, TermOp.OPTIMUM)
        or (part.op is TermOp.DERIVATIVE and part.args[1].op in (TermOp.SYMBOL, TermOp.CALL))
        or (
            part.op in (TermOp.ADD, TermOp.MULTIPLY)
            and any(each is INFINITY or each.name in _DIFFERENTIALS for each in part.args)
        )
    }


@recent
def spelt(term: Term) -> str:
    """The same for the same term only."""
    return f"{term.op.name} {term.name}[{', '.join(map(spelt, term.args))}]"
