"""The value of one side of a relation, as intervals."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise, takewhile

from crosscheck.latex import syntax
from crosscheck.latex.syntax import Group, Listing, Matrix, Name, Node, Number, Product, Scripted, Signed, spelling
from crosscheck.printed.distributions import NORMAL, t_below
from crosscheck.printed.figures import Figure, parse_figure
from crosscheck.printed.formulas import matrices
from crosscheck.printed.formulas.matrices import Grid, NotNumeric, scalar
from crosscheck.printed.intervals import Interval
from derivations.memo import record

_FLOAT_ERROR = Interval(1 - 4e-16, 1 + 4e-16)
_TRANSPOSES = ("T", "t", "'", "\\top", "\\intercal", "\\prime")
_FUNCTIONS: dict[str, Callable[[Interval], Interval]] = {
    "ln": Interval.log,
    "log": Interval.log,
    "exp": Interval.exp,
    "Phi": lambda z: t_below(z, NORMAL),
}
_CONSTANTS = {"e": math.e, "\\pi": math.pi}
_LARGEST_FACTORIAL = 170


@record
class Reading:
    """One way to settle what the notation leaves open."""

    decimal_mark: str = ""
    long_slash: bool = False  # a/b·c is a/(b·c)
    log_base: float = math.e
    percent_as_unit: bool = False  # 0.665 × 100 = 66.5%


def readings(text: str) -> list[Reading]:
    """The usual one first."""
    found = [Reading(mark) for mark in (",." if "{,}" in text else ".,")]
    if "/" in text:
        found += [replace(reading, long_slash=True) for reading in found]
    if "log" in text:
        found += [replace(reading, log_base=base) for reading in found for base in (10, 2)]
    if "%" in text:
        found += [replace(reading, percent_as_unit=True) for reading in found]
    return found


def is_numeric(node: Node) -> bool:
    """Whether it holds numbers, and no symbol but those of functions and constants."""
    if isinstance(node, Name):
        return False
    for name in syntax.names(node):
        if not (_is_function(name) or spelling(name) in _CONSTANTS or _marks_transpose(name, node)):
            return False
    opaque = syntax.BigOperator | syntax.Unreadable | syntax.Related
    return any(numbers(node)) and not any(isinstance(inner, opaque) for inner in syntax.nodes(node))


def numbers(node: Node) -> Iterator[Number]:
    """Those that stand for values, and not for indices or exponents."""
    if isinstance(node, Number):
        yield node
    elif isinstance(node, Scripted):
        yield from numbers(node.base)
        if not node.lower and not isinstance(syntax.unsigned(node.script), Number):
            yield from numbers(node.script)
    elif not isinstance(node, Name | syntax.BigOperator):
        for child in node.children:
            yield from numbers(child)


def as_figure(node: Node, text: str, mark: str = "") -> Figure | None:
    """The node as one printed number, such as `-4.7\\times 10^{5}`, where it is one."""
    body = syntax.unsigned(node)
    if not isinstance(syntax.factors(body)[0], Number) or len(syntax.factors(body)) > 2:
        return None
    source, start = node.span.of(text), node.span.start
    if wrapped := re.fullmatch(r"(?:\\[a-z]+)?\{(.*)\}", source):
        source, start = wrapped[1], start + wrapped.start(1)
    return parse_figure(source, start, mark or ("," if "{,}" in source and "." not in source else ""))


def _is_function(name: Name) -> bool:
    return not name.accents and name.base.lstrip("\\") in (*_FUNCTIONS, "binom", "det")


def _marks_transpose(name: Name, within: Node) -> bool:
    scripted = (node for node in syntax.nodes(within) if isinstance(node, Scripted))
    return name.base in _TRANSPOSES and any(node.script is name and _is_transpose(node) for node in scripted)


def _is_transpose(node: Scripted) -> bool:
    return isinstance(node.base, Matrix | Group) and spelling(node.script) in _TRANSPOSES


@record
class Evaluator:
    reading: Reading
    width: Callable[[Figure], Interval]  # the values that a printed number may stand for
    lookup: Callable[[Sequence[Node]], Interval | None]  # the value of a symbol, or of a run of factors
    plus_minus: int = 0

    def side(self, node: Node) -> Grid:
        """With a ±, the two values in a row."""
        if any(isinstance(inner, Signed) and inner.sign in ("\\pm", "\\mp") for inner in syntax.nodes(node)):
            return [[scalar(replace(self, plus_minus=sign).value(node)) for sign in (-1, 1)]]
        return self.value(node)

    def number(self, node: Node) -> Interval:
        return scalar(self.value(node))

    def value(self, node: Node) -> Grid:
        if not isinstance(node, Number | Product) and (known := self.lookup([node])):
            return [[known]]
        match node:
            case Number(text=text):
                return [[self._printed(text)]]
            case Name() if spelling(node) in _CONSTANTS:
                return [[_CONSTANTS[spelling(node)] * _FLOAT_ERROR]]
            case Signed(body=body, sign=sign):
                factor = {"+": 1, "-": -1, "\\pm": self.plus_minus, "\\mp": -self.plus_minus}[sign]
                return matrices.scaled(self.value(body), factor)
            case syntax.Terms(items=items):
                return reduce(matrices.added, map(self.value, items))
            case Product():
                return self._product(node)
            case syntax.Quotient(top=top, bottom=bottom):
                return matrices.scaled(self.value(top), _reciprocal(self.number(bottom)))
            case syntax.Root(body=body, degree=degree):
                return [[self.number(body) ** (1 / degree) * _FLOAT_ERROR]]
            case Group(body=Matrix() as body, bracket="|"):
                return [[matrices.eliminated(self.value(body))[0]]]
            case Group(body=body, bracket="|"):
                return [[abs(self.number(body))]]
            case Group(body=Listing(items=items, joints=joints), bracket="(" | "[") if _separate(items, joints):
                return [[self.number(item) for item in items]]
            case Group(body=body, bracket="(" | "[" | "\\{"):
                return self.value(body)
            case Matrix(rows=rows) if len(set(map(len, rows))) == 1:
                return [[self.number(entry) for entry in row] for row in rows]
            case Scripted():
                return self._scripted(node)
        raise NotNumeric

    def _printed(self, text: str) -> Interval:
        figure = parse_figure(text.rstrip("%") if self.reading.percent_as_unit else text, 0, self.reading.decimal_mark)
        if not figure:
            raise NotNumeric
        return self.width(figure)

    def _scripted(self, node: Scripted) -> Grid:
        base = self.value(node.base)
        is_matrix = matrices.shape(base) != (1, 1)
        if is_matrix and (node.lower or _is_transpose(node)):
            return base if node.lower else matrices.transposed(base)
        if node.lower:
            raise NotNumeric
        if syntax.is_mark(node.script, "!"):
            return [[_factorial(scalar(base))]]
        exact = replace(
            self, width=lambda figure: self.width(figure) if figure.digits > 2 else Interval.of(figure.value)
        )
        exponent = exact.number(node.script)
        if not is_matrix:
            return [[(Interval.of(10) if spelling(node.base) == "10" else scalar(base)) ** exponent * _FLOAT_ERROR]]
        if exponent == Interval.of(-1):
            return matrices.eliminated(base)[1]
        if exponent == Interval.of(2):
            return matrices.multiplied(base, base)
        raise NotNumeric

    def _product(self, node: Product) -> Grid:
        result: Grid = [[Interval.of(1)]]
        dividing, at = False, 0
        while at < len(node.items):
            joint = node.joints[at - 1] if at else ""
            dividing = joint == "/" or (dividing and self.reading.long_slash)
            end = next((k + 1 for k in range(at, len(node.joints)) if node.joints[k].strip()), len(node.items))
            factor, used = self._factor(node.items[at:end], node.items[at - 1] if at and not joint.strip() else None)
            result = matrices.multiplied(result, [[_reciprocal(scalar(factor))]] if dividing else factor)
            at += used
        return result

    def _factor(self, run: Sequence[Node], before: Node | None) -> tuple[Grid, int]:
        """The first factor of a run of juxtaposed nodes, and how many nodes it takes."""
        first = run[0]
        if isinstance(before, Number) and (isinstance(first, Number) or _is_plain_fraction(first)):
            raise NotNumeric  # a product or a list of numbers; a product or a mixed number
        groups = [
            node.text for node in takewhile(lambda node: isinstance(node, Number), run) if isinstance(node, Number)
        ]
        if len(groups) > 1 and re.fullmatch(r"\d{1,3}(?: \d{3})+(?:[.,]\d+)?", " ".join(groups)):
            return [[self._printed("".join(groups))]], len(groups)
        if re.fullmatch(r"[\d.]+e\d+", spelt := "".join(map(spelling, run[:3]))) and len(run) > 2:
            return [[self._printed(spelt)]], 3
        for length in dict.fromkeys((len(run), 2)):
            if 1 < length <= len(run) and (known := self.lookup(run[:length])):
                return [[known]], length
        if isinstance(first, Name) and _is_function(first) and len(run) > 1:
            return [[self._applied(first, run[1])]], 2
        if isinstance(first, syntax.Text):
            return [[Interval.of(1)]], 1  # a unit
        return self.value(first), 1

    def _applied(self, function: Name, argument: Node) -> Interval:
        name = function.base.lstrip("\\")
        if name == "binom" and len(pair := syntax.listed(syntax.unbracketed(argument))) == 2:
            n, k = map(self.number, pair)
            return _factorial(n) / _factorial(k) / _factorial(n - k) * _FLOAT_ERROR
        value = self.value(argument)
        if name == "det":
            return matrices.eliminated(value)[0]
        if name == "log":
            base = Interval.of(self.number(function.sub).middle if function.sub else self.reading.log_base)
            return scalar(value).log() / base.log() * _FLOAT_ERROR
        if name not in _FUNCTIONS or function.sub:
            raise NotNumeric
        return _FUNCTIONS[name](scalar(value)) * _FLOAT_ERROR


def _separate(items: Sequence[Node], joints: Sequence[str]) -> bool:
    """Whether the commas of a list are surely not decimal commas."""
    return len(set(joints)) == 1 and joints[0] != "|" and all(
        joints[0] == ";" or after.span.start > item.span.end + 1 or "." in spelling(item) or isinstance(after, Signed)
        for item, after in pairwise(items)
    )  # fmt: skip


def _is_plain_fraction(node: Node) -> bool:
    return isinstance(node, syntax.Quotient) and (spelling(node.top) + spelling(node.bottom)).isdigit()


def _reciprocal(value: Interval) -> Interval:
    if value == Interval.of(0):
        raise NotNumeric
    return _FLOAT_ERROR / value


def _factorial(value: Interval) -> Interval:
    if not value.finite or not 0 <= value.middle <= _LARGEST_FACTORIAL or not float(value.middle).is_integer():
        raise NotNumeric
    return float(math.factorial(int(value.middle))) * _FLOAT_ERROR
