"""How integrals, evaluation bars and limits are written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from crosscheck.latex.syntax import (
    BigOperator,
    Binder,
    Evaluated,
    Group,
    Name,
    Node,
    Opaque,
    Product,
    Quotient,
    Related,
    Scripted,
    factors,
    is_mark,
    nodes,
    spelling,
    unsigned,
)
from derivations.memo import recent, record

_FOLDS = {"\\int": 1, "\\iint": 2}
_MACROS_FOR_D = ("\\d", "\\dd", "\\dif", "\\diff", "\\ud", "\\rd")  # where their definition is not at hand
_LINES = ("\\mathbb{R}", "R")
_SIDES = {"→": 0, "↓": 1, "↘": 1, "↑": -1, "↗": -1}


@record
class Differential:
    variable: Node
    parts: tuple[Node, ...]  # its sign and its variable
    start: int  # the items of the product that hold it
    end: int


@record
class Approach:
    variable: Node
    point: Node
    side: int


def folds(node: Node) -> int:
    """How many differentials it takes."""
    return _FOLDS.get(node.kind, 0) if isinstance(node, BigOperator) else 0


def differential_at(items: Sequence[Node], k: int) -> Differential | None:
    """`dx`, or a fraction such as `\\frac{dx}{x}`."""
    item = items[k]
    if isinstance(item, Quotient) and not is_d(factors(item.bottom)[0]):
        top = factors(item.top)
        found = differential_at(top, len(top) - 2) if top[1:] else None
        return Differential(found.variable, found.parts, k, k + 1) if found and found.end == len(top) else None
    if is_d(item) and k + 1 < len(items) and isinstance(variable := items[k + 1], (Name, Scripted)):
        return Differential(variable, (item, variable), k, k + 2)
    return None


def is_d(node: Node) -> bool:
    return spelling(node) == "d" or (isinstance(node, Opaque) and spelling(node) in _MACROS_FOR_D)


def closing_differentials(items: Sequence[Node], k: int, count: int) -> list[Differential]:
    """Those from item `k` on that close `count` open integrals, the innermost first."""
    found: list[Differential] = []
    inner = 0
    while k < len(items) and len(found) < count:
        inner += folds(items[k])
        if differential := differential_at(items, k):
            found += [differential] * (not inner)
            inner -= bool(inner)
        k = differential.end if differential else k + 1
    return found


@recent
def open_integrals(term: Node) -> int:
    """How many more integral signs than differentials stand among its factors."""
    items = factors(unsigned(term))
    return sum(folds(item) - bool(differential_at(items, k)) for k, item in enumerate(items))


def differentials(root: Node) -> Iterator[Differential]:
    for items in (node.items for node in nodes(root) if isinstance(node, Product)) if has_integral(root) else ():
        yield from filter(None, (differential_at(items, k) for k in range(len(items))))


def variables_of_integration(root: Node) -> Iterator[Node]:
    return (found.variable for found in differentials(root))


def bar_of(node: Node) -> Evaluated | None:
    """`F \\Big|_a^b`, `[F]_a^b` or `f |_{x = a}`."""
    if isinstance(node, Evaluated):
        return node if node.lower else None
    if not isinstance(node, Scripted):
        return None
    if isinstance(inner := node.base, Scripted) and inner.lower != node.lower and isinstance(inner.base, Group):
        lower, upper = (node.script, inner.script) if node.lower else (inner.script, node.script)
        is_an_entry = isinstance(lower, Product) or is_mark(upper, "'") or spelling(upper) in ("\\top", "T")
        is_a_bar = inner.base.bracket == "[" and not is_an_entry and spelling(lower) not in ("i", "j", "k", "+")
        return Evaluated(node.span, inner.base.body, lower, upper) if is_a_bar else None
    is_at_a_point = node.lower and isinstance(node.script, Related) and node.script.joints == ("=",)
    if is_at_a_point and isinstance(node.base, Group) and node.base.bracket in "([":
        return Evaluated(node.span, node.base.body, node.script)
    return None


def named_end(end: Node) -> tuple[Node | None, Node]:
    """The variable and the value of `x = 0`; of `0`, only the value."""
    return (end.items[0], end.items[1]) if isinstance(end, Related) and end.joints == ("=",) else (None, end)


def approach_of(node: Node) -> Approach | None:
    """Of `\\lim_{x \\to 0^+}`."""
    if not isinstance(node, Binder) or node.kind != "lim" or not isinstance(lower := node.lower, Related):
        return None
    if len(lower.items) != 2 or lower.joints[0] not in _SIDES:
        return None
    variable, point = lower.items
    if isinstance(point, Scripted) and is_mark(point.script, "+", "-"):
        return Approach(variable, point.base, 1 if is_mark(point.script, "+") else -1)
    if isinstance(point, Opaque) and point.command in ("+", "-") and point.arguments:
        return Approach(variable, point.arguments[0], 1 if point.command == "+" else -1)
    return Approach(variable, point, _SIDES[lower.joints[0]])


def is_infinite(end: Node | None) -> bool:
    return end is not None and is_mark(unsigned(end), "∞")


@recent
def has_integral(side: Node) -> bool:
    return any(map(folds, nodes(side)))


@recent
def has_limit(side: Node) -> bool:
    """Whether it has an integral between limits, an evaluation bar, an infinite series or a limit."""
    return any(
        (isinstance(node, BigOperator) and (is_infinite(node.upper) or (folds(node) and has_ends(node))))
        or bar_of(node)
        or approach_of(node)
        for node in nodes(side)
    )


def has_ends(sign: BigOperator) -> bool:
    return sign.lower is not None and (sign.upper is not None or spelling(sign.lower) in _LINES)


def is_free(variable: Node, root: Node) -> bool:
    """Whether it stands in `root` outside every integral, bar and limit."""
    if approach_of(root) or bar_of(root):
        return False
    parts = root.children
    if isinstance(root, Product):
        parts = parts[: next((k for k, item in enumerate(parts) if folds(item)), len(parts))]
    return spelling(root) == spelling(variable) or any(is_free(variable, part) for part in parts)
