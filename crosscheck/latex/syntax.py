"""The syntax tree: what is printed, before any symbol has a meaning.

Juxtaposition stays flat, so `f(x)`, `a/bc` and the reach of a `\\sum` are left for the notation to read.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain
from typing import Any

from crosscheck.source import Span
from derivations.memo import cached_property, entity


@entity
class Node:
    span: Span

    @property
    def children(self) -> tuple[Node, ...]:
        return ()

    @cached_property
    def spelling(self) -> str:
        return _spell(self)

    @cached_property
    def descendants(self) -> tuple[Node, ...]:
        found, stack = [], [*reversed(self.children)]
        while stack:
            found.append(node := stack.pop())
            stack.extend(reversed(node.children))
        return tuple(found)


@entity
class Number(Node):
    """`text` is as printed, with its decimal point or comma, and any `e-08` or `%`."""

    text: str
    value: Fraction
    bold: bool = False


@entity
class Name(Node):
    """A letter, a command such as `\\beta`, or a word such as `SSE` or `log`. Accents run from the inside out."""

    base: str
    accents: tuple[str, ...] = ()  # "hat", "bar", "tilde", ...
    sub: Node | None = None
    bold: bool = False  # or under an arrow, or underlined
    upright: bool = False  # set as an operator or in a special alphabet

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.sub,) if self.sub else ()


@entity
class Mark(Node):
    """A sign that stands alone: "..." for any ellipsis, "." for a dot in a subscript, "'", "*", "-", "!", "∞"."""

    text: str


@entity
class Text(Node):
    words: str


@entity
class Unreadable(Node):
    reason: str


@entity
class Wrapper(Node):
    body: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.body,)


@entity
class Group(Wrapper):
    bracket: str  # the opening one: "(", "[", "\\{", "|", "\\|" or "\\langle"


@entity
class Accent(Wrapper):
    """An accent over more than a name, as in `\\overline{xy}`."""

    kind: str


@entity
class Root(Wrapper):
    degree: int = 2


@entity
class Signed(Wrapper):
    """A term with its sign: "+", "-", "\\pm" or "\\mp". The span starts at the sign."""

    sign: str
    sign_span: Span


@entity
class Scripted(Node):
    """A superscript or prime; or, where `lower` is set, a subscript on something other than a name."""

    base: Node
    script: Node
    lower: bool = False

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.base, self.script)


@entity
class Quotient(Node):
    top: Node
    bottom: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.top, self.bottom)


@entity
class BigOperator(Node):
    """`\\sum`, `\\prod` or `\\int` with its limits. It is a factor: its body is what follows it in the product."""

    kind: str
    lower: Node | None = None
    upper: Node | None = None

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(limit for limit in (self.lower, self.upper) if limit)


@entity
class Several(Node):
    items: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.items


@entity
class Terms(Several):
    """A sum. Each item is `Signed`, but for a first one with no sign."""


@entity
class Joined(Several):
    joints: tuple[str, ...]  # what stands between each item and the next


@entity
class Product(Joined):
    """Joints are "", " " (a visible space), "\\cdot", "\\times" or "/"."""


@entity
class Listing(Joined):
    """Joints are ",", ";" or "|"."""


@entity
class Related(Joined):
    """Relations inside brackets or limits, as in `P(a \\le b)` and `\\sum_{i=1}`."""


@entity
class Matrix(Node):
    rows: tuple[tuple[Node, ...], ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(entry for row in self.rows for entry in row)


def nodes(root: Node) -> Iterator[Node]:
    """Every node, parents first, from left to right."""
    return chain((root,), root.descendants)


def names(root: Node) -> Iterator[Name]:
    """The names that stand on the line or in exponents, and not those in subscripts, limits or transposes."""
    stack = [root]
    while stack:
        node = stack.pop()
        if isinstance(node, Name):
            yield node
        elif isinstance(node, Scripted) and spelling(node.script) in ("T", "t", "\\top", "(i)"):
            stack.append(node.base)
        elif not isinstance(node, BigOperator):
            stack.extend(reversed(node.children))


def swapped(root: Node, swaps: Mapping[Node, Node]) -> Node:
    """`root` with some nodes replaced; all else stays the same object."""
    if root in swaps:
        return swaps[root]
    if not any(map(root.span.contains, [old.span for old in swaps])):
        return root

    def visit(value: Any) -> Any:
        if isinstance(value, Node):
            return swapped(value, swaps)
        return tuple(map(visit, value)) if type(value) is tuple else value

    own = [getattr(root, name) for name in root.__match_args__]
    changed = [own[0], *map(visit, own[1:])]
    return root if changed == own else type(root)(*changed)


def factors(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Product) else (node,)


def terms(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Terms) else (node,)


def listed(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Listing) else (node,)


def unsigned(node: Node) -> Node:
    return node.body if isinstance(node, Signed) else node


def unbracketed(node: Node) -> Node:
    while isinstance(node, Group) and node.bracket in ("(", "[", "\\{"):
        node = node.body
    return node


def is_mark(node: Node | None, *texts: str) -> bool:
    return isinstance(node, Mark) and node.text in texts


def spelling(node: Node | None) -> str:
    """Compact LaTeX that is the same for nodes that print the same, but for bold type and spacing."""
    return node.spelling if node else ""


def _spell(node: Node) -> str:
    match node:
        case Number(text=text) | Mark(text=text) | Text(words=text):
            return text
        case Name(base=text, accents=accents, sub=sub):
            for accent in accents:
                text = f"\\{accent}{{{text}}}"
            return f"{text}_{{{spelling(sub)}}}" if sub else text
        case Group(body=body, bracket=bracket):
            return f"|{spelling(body)}|" if "|" in bracket else f"({spelling(body)})"
        case Accent(body=body, kind=kind):
            return f"\\{kind}{{{spelling(body)}}}"
        case Root(body=body):
            return f"\\sqrt{{{spelling(body)}}}"
        case Signed(body=body, sign=sign):
            return sign + spelling(body)
        case Scripted(base=base, script=script, lower=lower):
            return f"{spelling(base)}{'_' if lower else '^'}{{{spelling(script)}}}"
        case Quotient(top=top, bottom=bottom):
            return f"\\frac{{{spelling(top)}}}{{{spelling(bottom)}}}"
        case BigOperator(kind=kind, lower=lower, upper=upper):
            return f"{kind}_{{{spelling(lower)}}}^{{{spelling(upper)}}}"
        case Terms(items=items):
            return "".join(map(spelling, items))
        case Joined(items=items, joints=joints):
            shown = ("" if joint in (" ", "\\cdot") else joint for joint in (*joints, ""))
            return "".join(spelling(item) + joint for item, joint in zip(items, shown, strict=True))
        case Matrix(rows=rows):
            return "[" + ";".join(",".join(map(spelling, row)) for row in rows) + "]"
    return ""
