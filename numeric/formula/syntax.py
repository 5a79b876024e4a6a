"""A formula's text as a tree, and back as R prints it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from numeric.errors import DataError

MOST_TOKENS = 20_000
MOST_DEPTH = 50


@dataclass(frozen=True)
class FormulaName:
    text: str


@dataclass(frozen=True)
class Numeral:
    text: str


@dataclass(frozen=True)
class Quoted:
    text: str


@dataclass(frozen=True)
class FormulaCall:
    """A function, a sign or, as `(`, parentheses."""

    function: str
    arguments: tuple[Node, ...]
    options: tuple[tuple[str, Node], ...] = ()


@dataclass(frozen=True)
class OperatorChain:
    """Operators of one precedence, applied from the left. It is flat, so a long formula is not deep."""

    first: Node
    rest: tuple[tuple[str, Node], ...]


Node: TypeAlias = FormulaName | Numeral | Quoted | FormulaCall | OperatorChain

TRUTHS = dict.fromkeys(("TRUE", "T", "True"), True) | dict.fromkeys(("FALSE", "F", "False"), False)
FACTORS = ("factor", "as.factor", "C")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_PRECEDENCE = (("~",), COMPARISONS, ("+", "-"), ("*", "/"), ("%in%",), (":",))
_UNSPACED = ("/", ":", "^")
_NAME = r"(?:[^\W\d]|\.(?!\d))[\w.]*"
_TOKEN = re.compile(
    rf"""\s*((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?L?|{_NAME}(?:\${_NAME})?"""
    r"""|`[^`]+`|"[^"]*"|'[^']*'|\*\*|[<>=!]=|%in%|\S)"""
)


def parse(text: str) -> Node:
    parser = _FormulaParser(text)
    tree = parser.expression()
    parser.expect("")
    return tree


def show(node: Node) -> str:
    match node:
        case FormulaName(text):
            return text if re.fullmatch(rf"{_NAME}(\${_NAME})?", text) else f"`{text}`"
        case Numeral(text):
            return text
        case Quoted(text):
            return f'"{text}"'
        case FormulaCall("+" | "-" as sign, (operand,)):
            return sign + show(operand)
        case FormulaCall(function, arguments, options):
            parts = [*map(show, arguments), *(f"{name} = {show(value)}" for name, value in options)]
            return f"{function.rstrip('(')}({', '.join(parts)})"
        case OperatorChain(first, rest):
            return show(first) + "".join((op if op in _UNSPACED else f" {op} ") + show(right) for op, right in rest)


def names_in(node: Node) -> Iterator[str]:
    match node:
        case FormulaName(text):
            yield text
        case FormulaCall("scale" | "poly", (first, *rest), options):
            settings = (*rest, *(value for name, value in options if name != "raw"))
            for operand in (first, *(setting for setting in settings if show(setting) not in TRUTHS)):
                yield from names_in(operand)
        case _:
            for operand in _operands(node):
                yield from names_in(operand)


def factors_in(node: Node) -> Iterator[str]:
    """The columns that the formula itself calls factors."""
    match node:
        case FormulaCall(function, (FormulaName(text), *_)) if function in (*FACTORS, "relevel"):
            yield text
        case _:
            for operand in _operands(node):
                yield from factors_in(operand)


def _operands(node: Node) -> tuple[Node, ...]:
    match node:
        case FormulaCall(_, arguments, options):
            return (*arguments, *(value for _, value in options))
        case OperatorChain(first, rest):
            return (first, *(right for _, right in rest))
    return ()


class _FormulaParser:
    def __init__(self, text: str) -> None:
        self.tokens = [*_TOKEN.findall(unicodedata.normalize("NFC", text).replace("−", "-").strip()), ""]
        if len(self.tokens) > MOST_TOKENS:
            raise DataError(f"the formula is too long: the limit is {MOST_TOKENS:,} names and operators")
        self.position = self.depth = 0

    @property
    def next(self) -> str:
        return str(self.tokens[self.position])

    def take(self) -> str:
        self.position += 1
        return str(self.tokens[self.position - 1])

    def expect(self, token: str) -> None:
        if self.next != token:
            raise self.unexpected(f"'{token}'" if token else "an operator")
        self.take()

    def unexpected(self, wanted: str) -> DataError:
        place = f"after '{self.tokens[self.position - 1]}'" if self.position else "at its start"
        found = f"'{self.next}'" if self.next else "nothing"
        spaced = self.position and self.next[:1].isalnum() and self.tokens[self.position - 1][-1].isalnum()
        hint = " (write a name with spaces in backticks: `body mass`)" if spaced else ""
        return DataError(f"the formula needs {wanted} {place}, but has {found}{hint}")

    def expression(self, level: int = 0) -> Node:
        if level == len(_PRECEDENCE):
            return self.signed()
        first, rest = self.expression(level + 1), []
        while self.next in _PRECEDENCE[level]:
            rest.append((self.take(), self.expression(level + 1)))
        return OperatorChain(first, tuple(rest)) if rest else first

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise DataError(f"the formula is nested too deeply: the limit is {MOST_DEPTH} levels")
        node = FormulaCall(self.take(), (self.signed(),)) if self.next in ("+", "-") else self.atom()
        if self.next in ("^", "**"):
            self.take()
            node = OperatorChain(node, (("^", self.signed()),))
        self.depth -= 1
        return node

    def atom(self) -> Node:
        token = self.next
        if token == "(":
            self.take()
            inner = self.expression()
            self.expect(")")
            return FormulaCall("(", (inner,))
        if re.match(r"\.?\d", token):
            return Numeral(self.take().rstrip("L"))
        if len(token) > 1 and token[0] in "`\"'":
            return (FormulaName if token[0] == "`" else Quoted)(self.take()[1:-1])
        if not re.match(_NAME, token):
            raise self.unexpected("a name or a number")
        self.take()
        return self.call(token) if self.next == "(" else FormulaName(token)

    def call(self, function: str) -> Node:
        arguments, options = [], []
        separator = "("
        while self.next == separator:
            self.take()
            if self.next and self.tokens[self.position + 1] == "=":
                name, _ = self.take(), self.take()
                options.append((name, self.expression()))
            else:
                arguments.append(self.expression())
            separator = ","
        self.expect(")")
        if function == "Q" and len(arguments) == 1 and isinstance(arguments[0], Quoted):
            return FormulaName(arguments[0].text)
        return FormulaCall(function, tuple(arguments), tuple(options))
