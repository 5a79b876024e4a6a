"""A function that is given by cases and is zero but on one interval, over which alone its integrals run."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from crosscheck.algebra import terms as t
from crosscheck.algebra.terms import Term, TermOp
from crosscheck.latex.syntax import Cases, Group, Listing, Node, Related, spelling
from derivations.memo import record

if TYPE_CHECKING:
    from crosscheck.algebra.translate import Translator

_BELOW, _ABOVE = ("<", "<="), (">", ">=")
_LEAST = t.negated(t.INFINITY)


@record
class SupportInterval:
    lower: Term
    upper: Term

    def narrowed(self, integral: Term) -> Term | None:
        """None where a limit is a number that may lie outside. One in letters is taken to lie inside."""
        variable, body, space = integral.args
        if space.name != "from" and not (space.name == "over" and space.args[0].name in ("\\mathbb{R}", "R")):
            return None
        lower, upper = space.args if space.name == "from" else (_LEAST, t.INFINITY)
        ends = self.lower if lower is _LEAST else lower, self.upper if upper is t.INFINITY else upper
        return (
            Term(integral.op, integral.name, (variable, body, Term(TermOp.SPACE, "from", ends)))
            if all(map(self._has, ends))
            else None
        )

    def _has(self, point: Term) -> bool:
        if point in (self.lower, self.upper):
            return True
        if point.names:
            return t.INFINITY not in point.parts
        is_above = self.lower is _LEAST or _are_in_order(self.lower, point)
        return is_above and (self.upper is t.INFINITY or _are_in_order(point, self.upper))


def _are_in_order(low: Term, high: Term) -> bool:
    return low.op is high.op is TermOp.NUMBER and Fraction(low.name) <= Fraction(high.name)


def on_its_support(reader: Translator, call: Term, formula: Node) -> tuple[Term, SupportInterval] | None:
    """The value of a function of one letter where it is not zero, and where that is."""
    if (
        not isinstance(formula, Cases)
        or call.op is not TermOp.CALL
        or not call.args
        or call.args[-1].op is not TermOp.SYMBOL
    ):
        return None
    rows = [row for row in formula.rows if spelling(row[0]) != "0"]
    if len(rows) != 1 or not formula.rows[1:] or not isinstance(condition := rows[0][1], Related):
        return None
    support = _interval(reader, call.args[-1], condition)
    return (reader.side(rows[0][0]), support) if support else None


def _interval(reader: Translator, variable: Term, condition: Related) -> SupportInterval | None:
    match condition.items, condition.joints:
        case (low, own, high), (first, second) if first in _BELOW and second in _BELOW:
            ends = reader.side(low), reader.side(high)
        case (own, Group(bracket="(" | "[", body=Listing(items=(low, high)))), ("∈",):
            ends = reader.side(low), reader.side(high)
        case (own, end), (joint,) if joint in (*_BELOW, *_ABOVE):
            ends = (reader.side(end), t.INFINITY) if joint in _ABOVE else (_LEAST, reader.side(end))
        case _:
            return None
    return SupportInterval(*ends) if reader.side(own) is variable else None
