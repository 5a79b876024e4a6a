"""The value of one side of a relation, as intervals."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise, takewhile

from crosscheck.latex import syntax
from crosscheck.latex.syntax import Group, Listing, Matrix, Name, Node, Number, Product, Scripted, Signed, spelling
from crosscheck.printed.figures import Figure, parse_figure
from crosscheck.printed.formulas import functions, matrices
from crosscheck.printed.formulas.functions import FLOAT_ERROR
from crosscheck.printed.formulas.matrices import Grid, NotNumeric, scalar
from crosscheck.printed.formulas.numerals import (
    function_name,
    grouped_digits,
    index_range,
    is_transpose,
    is_unit,
    whole_fraction,
    with_raised_points,
)
from crosscheck.printed.formulas.readings import NumberReading
from crosscheck.printed.formulas.rounding import Width, as_by_hand, as_from_a_table
from crosscheck.printed.intervals import Interval
from derivations.memo import record

Lookup = Callable[[Sequence[Node]], Interval | None]  # the value of a symbol, or of a run of factors

_CONSTANTS = {"e": math.e, "\\pi": math.pi}
_MOST_TERMS = 400  # of a sum, or of nested sums together


def no_symbols(run: Sequence[Node]) -> None:
    return None


@record
class IntervalEvaluator:
    reading: NumberReading
    width: Width
    lookup: Lookup = no_symbols
    by_hand: bool = False  # values on the way may have been rounded, or read from a table
    plus_minus: int = 0
    terms_left: int = _MOST_TERMS

    def side(self, node: Node) -> Grid:
        """With a ±, the two values in a row."""
        if any(isinstance(inner, Signed) and inner.sign in ("\\pm", "\\mp") for inner in syntax.nodes(node)):
            return [[scalar(replace(self, plus_minus=sign)._value(node)) for sign in (-1, 1)]]
        return self._value(node)

    def number(self, node: Node) -> Interval:
        return scalar(self.value(node))

    def value(self, node: Node) -> Grid:
        found = self._value(node)
        is_worked_out = self.by_hand and isinstance(node, Product | Scripted | syntax.Quotient | syntax.Root)
        return [[as_by_hand(entry) for entry in row] for row in found] if is_worked_out else found

    @property
    def _exact(self) -> IntervalEvaluator:
        return replace(self, width=lambda figure: Interval.of(figure.value), by_hand=False)

    def _value(self, node: Node) -> Grid:
        if self.reading.raised_points and isinstance(node, Product):
            node = with_raised_points(node)
        if not isinstance(node, Number | Product) and (known := self.lookup([node])):
            return [[known]]
        match node:
            case Number(text=text):
                return [[self._printed(text)]]
            case Listing() if digits := grouped_digits(node):
                return [[self._printed(digits)]]
            case Name() if spelling(node) in _CONSTANTS:
                return [[_CONSTANTS[spelling(node)] * FLOAT_ERROR]]
            case Signed(body=body, sign=sign):
                factor = {"+": 1, "-": -1, "\\pm": self.plus_minus, "\\mp": -self.plus_minus}[sign]
                return matrices.scaled(self.value(body), factor)
            case syntax.Terms(items=items):
                return reduce(matrices.added, map(self.value, items))
            case Product(items=(Number(text=text), syntax.Mark(text="..."))) if not text.isdecimal():
                # More digits follow, as in 0.666…
                shown = replace(self, width=lambda f: Interval(f.value - f.unit / 2, f.value + f.unit))
                return [[shown._printed(text)]]
            case Product(items=items, joints=joints):
                return self._product(items, joints)
            case syntax.Quotient(top=top, bottom=bottom):
                return matrices.scaled(self.value(top), _reciprocal(self.number(bottom)))
            case syntax.Root(body=body, degree=degree):
                return [[self.number(body) ** (1 / degree) * FLOAT_ERROR]]
            case syntax.Opaque(command="\\lfloor" | "\\lceil", arguments=(body,)) if (
                inner := self.number(body)
            ).finite:
                # The error of floats must not carry a whole number over the step.
                step = math.floor if node.command == "\\lfloor" else math.ceil
                return [[inner.through(lambda end: float(step(round(end, 9))))]]
            case syntax.Opaque(command="\\%"):
                return [[(1 if self.reading.percent_as_unit else 0.01) * FLOAT_ERROR]]
            case Group():
                return self._bracketed(node)
            case Matrix(rows=((top,), (bottom,))) if self.reading.stacks_choose:
                return [[functions.applied("binom", [self._exact.number(top), self._exact.number(bottom)])]]
            case Matrix(rows=rows) if len(set(map(len, rows))) == 1:
                return [[self.number(entry) for entry in row] for row in rows]
            case Scripted(base=base):
                return self._scripted(node, self.value(base))
        raise NotNumeric

    def _bracketed(self, node: Group) -> Grid:
        match node:
            case Group(body=Matrix() as body, bracket="|"):
                return [[matrices.eliminated(self.value(body))[0]]]
            case Group(body=body, bracket="|"):
                return [[abs(self.number(body))]]
            case Group(closer=")" | "]"):
                raise NotNumeric
            case Group(body=Listing(items=items, joints=joints), bracket="(" | "[") if _separate(items, joints):
                if not grouped_digits(node.body):
                    return [[self.number(item) for item in items]]
                return self.value(node.body)
            case Group(body=body, bracket="(" | "[" | "\\{"):
                return self.value(body)
        raise NotNumeric

    def _printed(self, text: str) -> Interval:
        if self.reading.stops_multiply and (factors := re.fullmatch(r"(\d+)\.(\d+)", text)):
            return Interval.of(float(factors[1]) * float(factors[2]))
        figure = parse_figure(text.rstrip("%") if self.reading.percent_as_unit else text, 0, self.reading.decimal_mark)
        if not figure:
            raise NotNumeric
        return self.width(figure)

    def _scripted(self, node: Scripted, base: Grid) -> Grid:
        is_matrix = matrices.shape(base) != (1, 1)
        if is_matrix and (node.lower or is_transpose(node)):
            return base if node.lower else matrices.transposed(base)
        if syntax.is_mark(node.script, "+") and isinstance(node.base, Group):
            return [[scalar(base).clipped(0)]]
        if node.lower:
            raise NotNumeric
        if syntax.is_mark(node.script, "!"):
            if isinstance(node.base, Scripted):  # 5!! is no factorial of a factorial
                raise NotNumeric
            return [[functions.factorial(self._exact.number(node.base))]]

        def if_long(figure: Figure) -> Interval:
            return self.width(figure) if figure.digits > 2 and not figure.whole else Interval.of(figure.value)

        # The 0.5 of a root is exact, but what `e` is raised to has been measured like any other number.
        exponent = (self if spelling(node.base) == "e" else replace(self, width=if_long)).number(node.script)
        if not is_matrix:
            return [[_power(Interval.of(10) if spelling(node.base) == "10" else scalar(base), exponent)]]
        if exponent == Interval.of(-1):
            return matrices.eliminated(base)[1]
        if exponent in map(Interval.of, range(2, 9)):
            return reduce(matrices.multiplied, [base] * int(exponent.low))
        raise NotNumeric

    def _product(self, items: Sequence[Node], joints: Sequence[str]) -> Grid:
        result: Grid = [[Interval.of(1)]]
        dividing, at = False, 0
        while at < len(items):
            joint, item = joints[at - 1] if at else "", items[at]
            dividing = joint == "/" or (dividing and self.reading.long_slash)
            if isinstance(item, syntax.BigOperator) and not self.lookup(items[at:]):
                factor, used = self._series(item, items[at + 1 :], joints[at + 1 :]), len(items)
            else:
                end = next((k + 1 for k in range(at, len(joints)) if joints[k].strip()), len(items))
                factor, used = self._factor(items[at:end], items[at - 1] if at and not joint.strip() else None)
            result = matrices.multiplied(result, [[_reciprocal(scalar(factor))]] if dividing else factor)
            at += used
        return result

    def _series(self, operator: syntax.BigOperator, items: Sequence[Node], joints: Sequence[str]) -> Grid:
        if not items or not (found := index_range(operator)):
            raise NotNumeric
        first, last = (self._exact.number(limit) for limit in found[1:])
        size = functions.count(last - first, self.terms_left - 1) + 1
        start = functions.count(abs(first), 10**9) * (-1 if first.low < 0 else 1)
        terms = []
        for k in range(start, start + size):

            def lookup(run: Sequence[Node], k: int = k) -> Interval | None:
                return Interval.of(float(k)) if [*map(spelling, run)] == [spelling(found[0])] else self.lookup(run)

            terms.append(replace(self, lookup=lookup, terms_left=self.terms_left // size)._product(items, joints))
        return reduce(matrices.added if operator.kind == "\\sum" else matrices.multiplied, terms)

    def _factor(self, run: Sequence[Node], before: Node | None) -> tuple[Grid, int]:
        """The first factor of a run of juxtaposed nodes, and how many nodes it takes."""
        first = run[0]
        if isinstance(before, Number) and isinstance(first, Number):
            raise NotNumeric  # a product, or a list of numbers
        if numeral := self._numeral(run):
            return [[numeral[0]]], numeral[1]
        for length in dict.fromkeys((len(run), 2)):
            if 1 < length <= len(run) and (known := self.lookup(run[:length])):
                return [[known]], length
        if run[1:] and function_name(first.base if isinstance(first, Scripted) else first):
            return self._called(first, run[1]), 2
        if is_unit(first) and (before or isinstance(first, syntax.Opaque)):
            return [[Interval.of(1)]], 1
        return self.value(first), 1

    def _numeral(self, run: Sequence[Node]) -> tuple[Interval, int] | None:
        """One number that parses as several factors: `10 000`, `1.5e8` or a mixed number."""
        groups = tuple(takewhile(lambda node: isinstance(node, Number), run))
        if not groups or not run[1:]:
            return None
        if groups[1:] and (digits := grouped_digits(Product(run[0].span, groups, ("",) * len(groups[1:])))):
            return self._printed(digits), len(groups)
        if run[2:] and re.fullmatch(r"[\d.]+e\d+", spelt := "".join(map(spelling, run[:3]))):
            return self._printed(spelt), 3
        whole, fraction = spelling(run[0]), whole_fraction(run[1])
        if self.reading.mixed_numbers and whole.isdecimal() and fraction and fraction[0] < fraction[1]:
            return int(whole) + self.number(run[1]), 2
        return None

    def _called(self, head: Node, argument: Node) -> Grid:
        """A power after the bracket is of the result, as in Φ(1)². So is one on the name, but for the inverse."""
        if isinstance(head, Scripted):
            name = function_name(head.base)
            if isinstance(head.script, Group):  # a derivative
                raise NotNumeric
            if spelling(head.script) != "-1":
                return self._scripted(head, self._called(head.base, argument))
            if name not in functions.INVERSES:
                raise NotNumeric
            return [[self._applied(functions.INVERSES[name], argument)]]
        if isinstance(argument, Scripted) and isinstance(argument.base, Group) and not is_transpose(argument):
            return self._scripted(argument, self._called(head, argument.base))
        name = function_name(head)
        if name == "det":
            return [[matrices.eliminated(self.value(argument))[0]]]
        value = self._applied(name, argument)
        if name == "log":
            base = self._exact.number(head.sub) if isinstance(head, Name) and head.sub else self.reading.log_base
            value *= _reciprocal(Interval.of(base).log())
        return [[as_by_hand(value) if self.by_hand else value]]

    def _applied(self, name: str, argument: Node) -> Interval:
        body = syntax.unbracketed(argument)
        takes_one = functions.FUNCTIONS[name][0] == 1
        items = [body] if takes_one else [inner for item in syntax.listed(body) for inner in syntax.listed(item)]
        values = [(self._exact if name in functions.OF_COUNTS else self).number(item) for item in items]
        if self.by_hand and name in ("Phi", "pnorm"):
            values = [as_from_a_table(values[0])]
        return functions.applied(name, values)


def _separate(items: Sequence[Node], joints: Sequence[str]) -> bool:
    """Whether the commas of a list are surely not decimal commas."""
    return len(set(joints)) == 1 and joints[0] != "|" and all(
        joints[0] == ";" or after.span.start > item.span.end + 1 or "." in spelling(item) or isinstance(after, Signed)
        for item, after in pairwise(items)
    )  # fmt: skip


def _reciprocal(value: Interval) -> Interval:
    if value == Interval.of(0):
        raise NotNumeric
    return FLOAT_ERROR / value


def _power(base: Interval, exponent: Interval) -> Interval:
    if abs(exponent.middle - round(exponent.middle, 0)) + exponent.width < 1e-12:
        exponent = Interval.of(round(exponent.middle, 0))
    value = base**exponent * FLOAT_ERROR
    if abs(value).high < 1e-300 and base != Interval.of(0):
        raise NotNumeric  # too small for a float, and so it would equal any other such number
    return value
