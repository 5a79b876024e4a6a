"""Python's syntax tree, turned into the one that the session follows."""

from __future__ import annotations

import ast
import re
import warnings
from itertools import accumulate

from crosscheck.core.source import Span
from crosscheck.printed.code.tree import ASSIGN, BLOCK, INDEX, MEMBER, CodeCall, CodeVariable, Constant, Expression

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_MODULES = frozenset({"np", "numpy", "pd", "pandas", "sm", "smf", "math", "stats", "st", "scipy"})
_MUTATORS = frozenset({"append", "extend", "insert", "pop", "remove", "reverse", "sort", "shuffle"})


def parse_python(text: str, span: Span) -> list[Expression] | None:
    """None if it is not Python."""
    source = re.sub(r"(?m)^[%!]", "#", span.of(text))  # a notebook's magics
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
        converter = _Converter(source, span.start)
        return [converter.statement(statement) for statement in module.body]
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        return None


class _Converter:
    def __init__(self, source: str, start: int) -> None:
        self.lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", source)
        self.starts = list(accumulate(map(len, self.lines), initial=start))

    def _offset(self, line: int, byte: int) -> int:
        text = self.lines[line - 1]
        return self.starts[line - 1] + (byte if text.isascii() else len(text.encode()[:byte].decode()))

    def _span(self, node: ast.expr | ast.stmt) -> Span:
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Span(self._offset(node.lineno, node.col_offset), end)

    def statement(self, node: ast.stmt) -> Expression:
        span = self._span(node)
        match node:
            case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
                return CodeCall(span, ASSIGN, (self.expression(target), self.expression(value)))
            case ast.Expr(value=value) if not _mutates(value):
                return self.expression(value)
        changed = [
            part
            for inner in ast.walk(node)
            if isinstance(getattr(inner, "ctx", None), ast.Store | ast.Del) or _mutates(inner)
            for part in ast.walk(inner)
            if isinstance(part, ast.Name)
        ]
        return CodeCall(span, BLOCK, tuple(CodeCall(span, ASSIGN, (self.expression(name),)) for name in changed))

    def expression(self, node: ast.expr) -> Expression:
        span = self._span(node)
        match node:
            case ast.Constant(value=int() | float() as number):
                return Constant(span, float(number))
            case ast.Constant(value=str() as string):
                return Constant(span, string)
            case ast.Name(id=name):
                return CodeVariable(span, name)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return CodeCall(span, "c", tuple(map(self.expression, items)))
            case ast.Dict(keys=keys, values=values) if all(isinstance(key, ast.Constant) for key in keys):
                labels = (str(key.value) for key in keys if isinstance(key, ast.Constant))
                return CodeCall(span, "data.frame", (), dict(zip(labels, map(self.expression, values), strict=True)))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return CodeCall(span, "-", (self.expression(operand),))
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
                return CodeCall(span, _OPERATORS[type(operator)], (self.expression(left), self.expression(right)))
            case ast.Attribute(value=value, attr=name):
                return CodeCall(span, MEMBER, (self.expression(value), Constant(span, name)))
            case ast.Subscript(value=value, slice=ast.Constant(value=int() as place)):
                return CodeCall(span, INDEX, (self.expression(value), Constant(span, place + 1.0)))
            case ast.Subscript(value=value, slice=ast.Constant() | ast.List() as labels):
                return CodeCall(span, INDEX, (self.expression(value), self.expression(labels)))
            case ast.Call():
                return self._call(node, span)
        return CodeCall(span, "", ())

    def _call(self, node: ast.Call, span: Span) -> CodeCall:
        arguments = tuple(map(self.expression, node.args))
        named = {keyword.arg or "": self.expression(keyword.value) for keyword in node.keywords}
        match node.func:
            case ast.Attribute(value=ast.Name(id="t") | ast.Attribute(attr="t"), attr=method):
                return CodeCall(span, f"t.{method}", arguments, named)
            case ast.Attribute(value=ast.Name(id=module), attr=function) if module in _MODULES:
                return CodeCall(span, function, arguments, named)
            case ast.Attribute(value=receiver, attr=method):
                return CodeCall(span, method, (self.expression(receiver), *arguments), named)
            case ast.Name(id=function):
                return CodeCall(span, function, arguments, named)
        return CodeCall(span, "", arguments, named)


def _mutates(node: ast.AST) -> bool:
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
        return False
    return node.func.attr in _MUTATORS or any(keyword.arg == "inplace" for keyword in node.keywords)
