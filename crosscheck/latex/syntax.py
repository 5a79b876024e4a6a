"""The syntax tree: what is printed, before any symbol has a meaning.

Juxtaposition stays flat, so `f(x)`, `a/bc` and the reach of a `\\sum` are left for the notation to read.
A reader that meets a node that it does not know must treat it as a quantity of which it knows nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, auto
from fractions import Fraction
from itertools import chain
from typing import Any

from crosscheck.core.source import Span
from crosscheck.latex.commands import CLOSERS, CODE, ROUNDINGS
from derivations.memo import cached_property, entity

_PLAIN = ("(", "[", "\\{")
_BLANKS = (CODE, "?")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


@entity
class Node:
    span: Span

    @property
    def children(self) -> tuple[Node, ...]:
        return ()

    @cached_property
    def spelling(self) -> str:
        return _spell(self, spelling, strict=False)

    @cached_property
    def strict_spelling(self) -> str:
        """`spelling` that also tells a bold or upright letter from a plain one, `[x]` from `(x)`, and
        `a \\cdot b` from `ab`.
        """
        return _spell(self, lambda child: child.strict_spelling if child else "", strict=True)

    @cached_property
    def descendants(self) -> tuple[Node, ...]:
        found, stack = [], [*reversed(self.children)]
        while stack:
            found.append(node := stack.pop())
            stack.extend(reversed(node.children))
        return tuple(found)

    @cached_property
    def names_below(self) -> tuple[Name, ...]:
        found: list[Name] = []
        stack: list[Node] = [self]
        while stack:
            node = stack.pop()
            if isinstance(node, Name):
                found.append(node)
            elif isinstance(node, Scripted) and node.script.spelling in ("T", "t", "\\top", "(i)"):
                stack.append(node.base)
            elif not isinstance(node, BigOperator):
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
    font: str = ""  # the special alphabet: "cal", "scr", "frak", or "bb" as in `\mathbb{R}`

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.sub,) if self.sub else ()


@entity
class Mark(Node):
    """A sign that stands alone: "..." for any ellipsis, "." for a dot in a subscript, "'", "*", "-", "!", "∞"."""

    text: str


@entity
class PlainWords(Node):
    """Words that are part of a side, as in `P(\\text{rain})` and `3 \\text{ million}`."""

    words: str


class Cause(Enum):
    """Why a side has no tree. The first four are faults of the side as it is written; the others may be ours."""

    UNCLOSED_BRACKET = auto()  # the fault is at the opening one
    UNOPENED_BRACKET = auto()  # at the closing one
    MISMATCHED_BRACKET = auto()  # at the closing one, as in `(a + b]`
    MISSING_OPERAND = auto()  # at the operator, as in `a + = b`
    MISPLACED_SIGN = auto()  # a sign stands where we know no use for it
    HIDDEN_SIGN = auto()  # it would be malformed, but an unknown command or a `\text` may print what is missing
    HIDDEN_GROUP = auto()  # `{X'X}^{-1}`
    TOO_LARGE = auto()
    LATEX = auto()  # braces, environments or delimiters that the typesetter would refuse

    @property
    def is_malformed(self) -> bool:
        return self.value <= Cause.MISSING_OPERAND.value


@entity
class Unreadable(Node):
    """A whole side, never part of one. `fault` is the narrowest place to blame."""

    reason: str
    cause: Cause
    fault: Span


@entity
class Omitted(Node):
    """The side that `$p =$ 0.3` or `$\\approx 2$` leaves to the words around it. Its span is the relation's."""


@entity
class Opaque(Node):
    """A construct that has no node of its own, with its arguments.

    `\\lfloor x \\rfloor` and `\\lceil x \\rceil` have the opening bracket as their command, and `F(x-)` has `-`.
    `\\emptyset`, `\\neg`, `\\#`, `\\$`, `\\%`, `?`, the dot of `f(\\cdot)` and the sign of `P(+)` have no arguments.
    Inline code is `\\inlinecode`, and a script on the left is `{}_` or `{}^`.

    A command that is not `known` takes the groups in braces that follow it. It stands as a factor, but it may
    print anything: a symbol, an operator, a relation or nothing.
    """

    command: str
    arguments: tuple[Node, ...] = ()
    known: bool = True

    @property
    def children(self) -> tuple[Node, ...]:
        return self.arguments


@entity
class Wrapper(Node):
    body: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.body,)


@entity
class Group(Wrapper):
    """A set is a `\\{` around a `Listing`, or around an `Operation` with a colon. `[F]_a^b` is a scripted `[`."""

    bracket: str  # the opening one: "(", "[", "\\{", "|", "\\|" or "\\langle"
    closer: str = ""  # only of a half-open interval, such as `[0, 1)`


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
class Binder(Node):
    """A limit, an optimum or a big union, with the rest of its product as its body.

    `kind` is "lim", "limsup", "liminf", "plim", "argmin", "argmax", "bigcup", "bigcap" or the like; or "min", "max",
    "sup" or "inf" with a subscript, as `\\max(a, b)` is a `Name` and its bracket. An argmin or argmax takes the rest
    of its sum. The others may be meant to reach over later terms too, as in `\\min_b f(b) + g(b)`.
    """

    kind: str
    lower: Node | None = None  # `n \\to \\infty` is a `Related` with the joint "→"
    upper: Node | None = None
    body: Node | None = None

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(part for part in (self.lower, self.upper, self.body) if part)


@entity
class Evaluated(Node):
    """`F(x) \\Big|_a^b`. The body is what `\\left.` marks off, or else the product before the bar."""

    body: Node
    lower: Node | None = None
    upper: Node | None = None

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(part for part in (self.body, self.lower, self.upper) if part)


@entity
class Cases(Node):
    """Each row's value and condition. An "if" or "for" before a condition is gone; "otherwise" is `PlainWords`."""

    rows: tuple[tuple[Node, Node | None], ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(part for row in self.rows for part in row if part)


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
class Operation(Joined):
    """Any other infix operators. From the loosest to the tightest, the joints are:

    - ":" of a set-builder, a ratio or a range, and "\\|" of a divergence, which are looser than a comma;
    - "\\land", "\\lor" and the arrows of logic, between relations; the words "and" and "or" are among these;
    - "\\cup", "\\cap", "\\setminus", "\\bmod" and their like, between sums;
    - "\\otimes", "\\odot", "\\circ", "\\wedge" and their like, between products.

    A `\\sum` in one item may be meant to reach over the next.
    """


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
    return iter((root,) if isinstance(root, Name) else root.names_below)


def swapped(root: Node, swaps: Mapping[Node, Node]) -> Node:
    """`root` with some nodes replaced; all else stays the same object."""
    if root in swaps:
        return swaps[root]
    if not any(map(root.span.contains, [old.span for old in swaps])):
        return root

    own = [getattr(root, name) for name in root.__match_args__]
    changed = [own[0], *[_swapped_in(value, swaps) for value in own[1:]]]
    return root if changed == own else type(root)(*changed)


def _swapped_in(value: Any, swaps: Mapping[Node, Node]) -> Any:
    if isinstance(value, Node):
        return swapped(value, swaps)
    return tuple([_swapped_in(each, swaps) for each in value]) if type(value) is tuple else value


def factors(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Product) else (node,)


def terms(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Terms) else (node,)


def listed(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, Listing) else (node,)


def unsigned(node: Node) -> Node:
    return node.body if isinstance(node, Signed) else node


def unbracketed(node: Node) -> Node:
    while isinstance(node, Group) and node.bracket in _PLAIN and not node.closer:
        node = node.body
    return node


def is_mark(node: Node | None, *texts: str) -> bool:
    return isinstance(node, Mark) and node.text in texts


def spelling(node: Node | None) -> str:
    """Compact LaTeX that is the same for nodes that print the same, but for spacing and what `strict_spelling` adds.

    A part whose content is not known, such as inline code or an unreadable side, is spelt like no other.
    """
    return node.spelling if node else ""


def _spell(node: Node, spell: Callable[[Node | None], str], strict: bool) -> str:
    def limits(lower: Node | None, upper: Node | None) -> str:
        return "".join(f"{sign}{{{spell(limit)}}}" for sign, limit in (("_", lower), ("^", upper)) if limit)

    def script(part: Node) -> str:
        """`x^{[2]}` is not `x^{(2)}`."""
        return _enclosed(part, spell(part.body)) if isinstance(part, Group) else spell(part)

    match node:
        case Number(text=text, bold=bold):
            return f"\\mathbf{{{text}}}" if bold and strict else text
        case Mark(text=text) | PlainWords(words=text):
            return f"\\text{{{text}}}" if strict and isinstance(node, PlainWords) else text
        case Name(base=text, accents=accents, sub=sub, font=font, bold=bold, upright=upright):
            font = font or "rm" * (strict and upright and len(text) == 1)
            for command in (*[f"math{font}"] * bool(font), *["mathbf"] * (bold and strict), *accents):
                text = f"\\{command}{{{text}}}"
            return f"{text}_{{{script(sub)}}}" if sub else text
        case Group(body=body, bracket=bracket):
            is_list = isinstance(body, Operation) or (isinstance(body, Listing) and "|" not in body.joints)
            return _enclosed(node, spell(body)) if strict or is_list or bracket not in _PLAIN else f"({spell(body)})"
        case Accent(body=body, kind=kind):
            return f"\\{kind}{{{spell(body)}}}"
        case Root(body=body, degree=degree):
            return f"\\sqrt{f'[{degree}]' * (degree != 2)}{{{spell(body)}}}"
        case Signed(body=body, sign=sign):
            return _run((sign, spell(body)))
        case Scripted(base=base, script=part, lower=lower):
            return f"{spell(base)}{'_' if lower else '^'}{{{script(part)}}}"
        case Quotient(top=top, bottom=bottom):
            return f"\\frac{{{spell(top)}}}{{{spell(bottom)}}}"
        case BigOperator(kind=kind, lower=lower, upper=upper):
            return f"{kind}_{{{spell(lower)}}}^{{{spell(upper)}}}"
        case Binder(kind=kind, lower=lower, upper=upper, body=body):
            return f"\\{kind}{limits(lower, upper)}{{{spell(body)}}}"
        case Evaluated(body=body, lower=lower, upper=upper):
            return f"\\left.{spell(body)}\\right|{limits(lower, upper)}"
        case Cases(rows=rows):
            return "\\begin{cases}" + "\\\\".join("&".join(map(spell, row)) for row in rows) + "\\end{cases}"
        case Terms(items=items):
            return "".join(map(spell, items))
        case Joined(items=items, joints=joints):
            shown = _product_joints(node, strict) if isinstance(node, Product) else joints
            return _run(part for item, joint in zip(items, (*shown, ""), strict=True) for part in (spell(item), joint))
        case Matrix(rows=rows):
            return "\\begin{bmatrix}" + "\\\\".join("&".join(map(spell, row)) for row in rows) + "\\end{bmatrix}"
        case Opaque(command=command, arguments=(body,)) if command in ROUNDINGS:
            return _run((command, spell(body), ROUNDINGS[command]))
        case Opaque(command="+" | "-" as command, arguments=(point,)):
            return f"{{{spell(point)}{command}}}"
        case Opaque(command=command, arguments=arguments) if command not in _BLANKS:
            return command + "".join(f"{{{spell(argument)}}}" for argument in arguments)
    return f"?_{{{node.span.start}}}"


def _enclosed(group: Group, body: str) -> str:
    return _run((group.bracket, body, group.closer or CLOSERS[group.bracket]))


def _product_joints(product: Product, strict: bool) -> Iterator[str]:
    """A dot is kept where it may matter: in `2 \\cdot 3`, `a \\cdot -b`, `a/b \\cdot c` and `\\log a \\cdot b`."""
    has_reach = "/" in product.joints or any(isinstance(item, Name) and item.upright for item in product.items)
    for before, joint, item in zip(product.items, product.joints, product.items[1:], strict=False):
        would_merge = before.spelling[-1:].isdigit() and (item.spelling[:1].isdigit() or isinstance(item, Quotient))
        if joint == "\\cdot":
            yield joint if strict or has_reach or would_merge or isinstance(item, Signed) else ""
        else:
            has_words = isinstance(before, PlainWords) or isinstance(item, PlainWords)
            yield joint.strip() or " " * (has_words or (would_merge and not isinstance(item, Quotient)))


def _run(parts: Iterable[str]) -> str:
    """The parts one after another, with a space where a letter would run into a command."""
    spelt: list[str] = []
    for part in filter(None, parts):
        is_parted = spelt and part[0].isalpha() and _ENDS_IN_COMMAND.search(spelt[-1][-30:])
        spelt.append(f" {part}" if is_parted else part)
    return "".join(spelt)
