"""Other ways to end an integral: `d(x^2)` is `\\frac{d(x^2)}{dx} dx`, and `\\mu(dx)` is `d\\mu(x)`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from crosscheck.latex.integrals import differential_at, folds, is_d
from crosscheck.latex.syntax import Group, Listing, Name, Node, Product, Quotient, Root, Scripted, names, spelling

_VARIABLES = frozenset("rstuvwxyz")


def with_plain_differential(items: Sequence[Node], joints: Sequence[str]) -> tuple[Sequence[Node], Sequence[str]]:
    """The factors of a product, whose last differential is then that of a letter."""
    if not any(map(folds, items)):
        return items, joints
    match items[-2:]:
        case [Name() as measure, Group(bracket="(", body=Product(items=(sign, Name() as point))) as bracket] if is_d(
            sign
        ):
            return (*items[:-2], Name(measure.span, "d"), measure, replace(bracket, body=point)), (*joints, "")
    k = next((k for k in reversed(range(1, len(items) - 1)) if is_d(items[k])), 0)
    is_open = sum(folds(item) - bool(differential_at(items, m)) for m, item in enumerate(items[:k])) > 0
    operand = items[k + 1 :]
    letters = {spelling(name): name for each in operand for name in names(each) if spelling(name) in _VARIABLES}
    if not is_open or len(letters) != 1 or not _is_a_function(operand):
        return items, joints
    sign, span, (variable,) = items[k], items[k].span.to(items[-1].span), letters.values()
    top = Product(span, (Name(sign.span, "d"), *operand), tuple(joints[k:]))
    bottom = Product(span, (Name(sign.span, "d"), replace(variable)), ("",))
    return (*items[:k], Quotient(span, top, bottom), replace(sign), replace(variable, span=items[-1].span)), (
        *joints[:k],
        "",
        "",
    )


def is_implied_derivative(node: Node) -> bool:
    """Whether it stands for such a differential, and is not written."""
    return isinstance(node, Quotient) and node.top.span == node.bottom.span == node.span and node.top is not node.bottom


def _is_a_function(operand: Sequence[Node]) -> bool:
    """As `(1 - x)`, `e^{-x}`, `\\sqrt x` and `\\log x` are. `d(x, y)` is a distance."""
    match operand:
        case [Group(bracket="(" | "[", body=body)]:
            return not isinstance(body, Listing)
        case [Scripted(base=Name(base="e"))] | [Root()]:
            return True
        case [Name(base="log" | "ln" | "sin" | "cos" | "exp"), _]:
            return True
    return False
