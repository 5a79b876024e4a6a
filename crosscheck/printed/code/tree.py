"""One small tree for both languages, with R's names for the operators."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import field

from crosscheck.core.source import Span
from derivations.memo import record

ASSIGN = "<-"
MEMBER = "$"
INDEX = "["
BLOCK = "{"  # a loop, a branch, a function, or text that cannot be parsed: what it assigns becomes unknown


@record
class Constant:
    span: Span
    value: float | str | None  # None for an empty index, as in `m[1, ]`


@record
class CodeVariable:
    span: Span
    name: str


@record
class CodeCall:
    """A method's receiver is its first argument."""

    span: Span
    function: str
    arguments: tuple[Expression, ...]
    named: Mapping[str, Expression] = field(default_factory=dict)

    def argument(self, position: int, *names: str) -> Expression | None:
        given = next((self.named[name] for name in names if name in self.named), None)
        return given or (self.arguments[position] if 0 <= position < len(self.arguments) else None)


Expression = Constant | CodeVariable | CodeCall


def walk(root: Expression) -> Iterator[Expression]:
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, CodeCall):
            stack.extend(reversed((*node.arguments, *node.named.values())))


def assigned_name(target: Expression) -> str | None:
    """The variable that an assignment to `x`, `x$a[2]` or `names(x)` changes."""
    while isinstance(target, CodeCall) and target.arguments:
        target = target.arguments[0]
    return target.name if isinstance(target, CodeVariable) else None
