"""A parser for the expressions of R."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from crosscheck.core.source import Span
from crosscheck.printed.code.tree import ASSIGN, BLOCK, INDEX, MEMBER, CodeCall, CodeVariable, Constant, Expression

_TOKEN = re.compile(
    r"""(?P<skip>(?<![^\n])[>+][ ]|[^\S\n]+|\#[^\n]*|\w+:::?)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)
    |(?P<name>(?:[^\W\d]|\.)[\w.]*|`[^`\n]+`)
    |(?P<string>"(?:[^"\\]|\\.){0,2000}"|'(?:[^'\\]|\\.){0,2000}')
    |(?P<sign><<-|<-|->|%[^%\s]*%|\|>|\*\*|[<>=!]=|&&|\|\||[\s\S])""",
    re.VERBOSE,
)
_LEVELS = ("=", "<- <<-", "->", "~", "| ||", "& &&", "< > <= >= == !=", "+ -", "* /", "% |>", ":", "unary", "^ **")
_POWER = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
_RIGHT_TO_LEFT = ("=", "<-", "<<-", "^", "**")
_ALIASES = {"=": ASSIGN, "<<-": ASSIGN, "**": "^"}
_CONTROL = ("function", "\\", "if", "for", "while")
_DEEPEST = 60


class _Token(NamedTuple):
    kind: str
    text: str
    span: Span


class _SyntaxError(Exception):
    pass


def parse_r(text: str, span: Span) -> list[Expression]:
    tokens = [
        _Token(match.lastgroup or "", match[0], Span(*match.span()))
        for match in _TOKEN.finditer(text, *span)
        if match.lastgroup != "skip"
    ]
    return _RParser([*tokens, _Token("end", "", Span(span.end, span.end))]).statements()


class _RParser:
    def __init__(self, tokens: list[_Token]) -> None:
        self.tokens = tokens
        self.at = 0
        self.depth = 0

    def statements(self) -> list[Expression]:
        found = []
        while self._skip("\n", ";").kind != "end":
            start, self.depth = self.at, 0
            try:
                found.append(self._expression(0, enclosed=False))
                if self.tokens[self.at].text not in ("\n", ";", ""):
                    found.pop()
                    raise _SyntaxError
            except _SyntaxError:
                found.append(self._give_up(start))
        return found

    def _give_up(self, start: int) -> Expression:
        self.at = max(self.at, start + 1)
        while self.tokens[self.at].text not in ("\n", ""):
            self.at += 1
        first = self.tokens[start]
        return CodeCall(first.span, BLOCK, (CodeCall(first.span, ASSIGN, (CodeVariable(first.span, first.text),)),))

    def _skip(self, *texts: str) -> _Token:
        while self.tokens[self.at].text in texts:
            self.at += 1
        return self.tokens[self.at]

    def _take(self, expected: str | None = None) -> _Token:
        token = self._skip("\n")
        if token.kind == "end" or expected not in (None, token.text):
            raise _SyntaxError
        self.at += 1
        return token

    def _expression(self, floor: int, enclosed: bool) -> Expression:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise _SyntaxError
        left = self._suffixed(self._operand(enclosed))
        while True:
            sign = (self._skip("\n") if enclosed else self.tokens[self.at]).text
            power = _POWER.get("%" if sign.startswith("%") else sign, 0)
            if power <= floor or sign == "unary":
                self.depth -= 1
                return left
            self.at += 1
            left = _binary(sign, left, self._expression(power - (sign in _RIGHT_TO_LEFT), enclosed))

    def _operand(self, enclosed: bool) -> Expression:
        kind, text, span = self._take()
        if text in _CONTROL:
            return self._control(span, enclosed)
        if kind == "number":
            return Constant(span, float(text.rstrip("L")))
        if kind == "string":
            return Constant(span, text[1:-1])
        if kind == "name":
            return CodeVariable(span, text.strip("`"))
        if text in ("-", "+", "!", "~"):
            body = self._expression(_POWER["~" if text == "~" else "unary"], enclosed)
            return CodeCall(span.to(body.span), text, (body,))
        if text == "(":
            body = self._expression(0, enclosed=True)
            return CodeCall(span.to(self._take(")").span), "(", (body,))
        if text != "{":
            raise _SyntaxError
        lines = []
        while self._skip("\n", ";").text != "}":
            lines.append(self._expression(0, enclosed=False))
        return CodeCall(span.to(self._take().span), BLOCK, tuple(lines))

    def _control(self, start: Span, enclosed: bool) -> Expression:
        self._take("(")
        unclosed = 1
        while unclosed:
            unclosed += {"(": 1, ")": -1}.get(self._take().text, 0)
        bodies = [self._expression(0, enclosed)]
        if self.tokens[self.at].text == "else":
            self.at += 1
            bodies.append(self._expression(0, enclosed))
        return CodeCall(start.to(bodies[-1].span), BLOCK, tuple(bodies))

    def _suffixed(self, base: Expression) -> Expression:
        while (sign := self.tokens[self.at].text) in ("(", "[", "$", "@"):
            self.at += 1
            if sign == "(":
                base = self._arguments(
                    CodeCall(base.span, base.name if isinstance(base, CodeVariable) else "", ()), ")"
                )
            elif sign == "[":
                doubled = self.tokens[self.at].text == "["
                self.at += doubled
                base = self._arguments(CodeCall(base.span, INDEX, (base,)), "]")
                base = replace(base, span=base.span.to(self._take("]").span)) if doubled else base
            else:
                member = self._take()
                base = CodeCall(
                    base.span.to(member.span), MEMBER, (base, Constant(member.span, member.text.strip("`\"'")))
                )
        return base

    def _arguments(self, call: CodeCall, closer: str) -> CodeCall:
        arguments, named = list(call.arguments), {}
        while True:
            token = self._skip("\n")
            if token.text in (",", closer):
                arguments += [Constant(token.span, None)] * (closer == "]")
            elif token.kind in ("name", "string") and self.tokens[self.at + 1].text == "=":
                self.at += 2
                named[token.text.strip("`\"'")] = self._expression(_POWER["="], enclosed=True)
            else:
                arguments.append(self._expression(_POWER["="], enclosed=True))
            if self._skip("\n").text != ",":
                return CodeCall(call.span.to(self._take(closer).span), call.function, tuple(arguments), named)
            self.at += 1


def _binary(sign: str, left: Expression, right: Expression) -> CodeCall:
    span = left.span.to(right.span)
    if sign == "->":
        return CodeCall(span, ASSIGN, (right, left))
    if sign == "%<>%":
        return CodeCall(span, ASSIGN, (left, _binary("%>%", left, right)))
    if sign not in ("%>%", "|>"):
        return CodeCall(span, _ALIASES.get(sign, sign), (left, right))
    if not isinstance(right, CodeCall):
        return CodeCall(span, right.name if isinstance(right, CodeVariable) else "", (left,))
    named = {key: left if _is_placeholder(value) else value for key, value in right.named.items()}
    arguments = tuple(left if _is_placeholder(value) else value for value in right.arguments)
    placed = any(map(_is_placeholder, (*right.arguments, *right.named.values())))
    return CodeCall(span, right.function, arguments if placed else (left, *arguments), named)


def _is_placeholder(node: Expression) -> bool:
    return isinstance(node, CodeVariable) and node.name in (".", "_")
