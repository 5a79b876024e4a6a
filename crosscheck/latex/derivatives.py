"""How derivatives are written: in Leibniz's notation, with a nabla, or with a prime."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from crosscheck.latex.commands import FUNCTIONS
from crosscheck.latex.syntax import (
    BigOperator,
    Group,
    Listing,
    Matrix,
    Name,
    Node,
    Number,
    Product,
    Quotient,
    Root,
    Scripted,
    Terms,
    factors,
    nodes,
    spelling,
    unbracketed,
    unsigned,
)
from derivations.memo import recent, record

_SIGNS = ("\\partial", "d", "\\delta")
_ORDERS = ("2", "3", "4")
_NO_PRIME = re.compile("[{}^]")
_SCALARS = ("F", "\\Phi", "\\Gamma")
_PRIMED = ("f", "g", "h", "l", "\\ell", "L", "J", "Q", "S")


@record
class Written:
    variables: tuple[Node, ...]
    operand: Node | None  # None where the operator acts on what follows it


@recent
def derivative_in(node: Node) -> Written | None:
    if isinstance(node, Name) and node.base in ("\\nabla", "\\partial") and node.sub:
        return Written((node.sub,), None)
    if isinstance(node, Scripted) and spelling(node.script) == "2" and isinstance(nabla := node.base, Name):
        return Written((nabla.sub,) * 2, None) if nabla.base == "\\nabla" and nabla.sub else None
    if isinstance(node, Product) and node.joints.count("/") == 1:  # `dy/dx`
        cut = node.joints.index("/") + 1
        return _leibniz(node.items[:cut], node.joints[: cut - 1], node.items[cut:]) if cut > 1 else None
    if not isinstance(node, Quotient):
        return None
    return _leibniz(factors(node.top), node.top.joints if isinstance(node.top, Product) else (), factors(node.bottom))


def _leibniz(top: Sequence[Node], joints: Sequence[str], below: Sequence[Node]) -> Written | None:
    (sign, order), above, joints = _with_power(top[0]), list(top[1:]), joints[1:]
    if (letter := spelling(sign)) in ("df", "dl"):
        letter, joints, above = "d", ("",) * bool(above) + tuple(joints), [Name(sign.span, letter[1]), *above]
    if letter not in _SIGNS or len(below) % 2 or any(spelling(each) != letter for each in below[::2]):
        return None
    variables = list(below[1::2])
    if len(variables) != order:  # the powers count the derivatives, and are no part of the variables
        variables = [base for base, power in map(_with_power, variables) for _ in range(power)]
    if len(variables) != order:
        return None
    operand = (
        Product(top[0].span.to(top[-1].span), tuple(above), tuple(joints)) if above[1:] else next(iter(above), None)
    )
    return Written(tuple(map(unbracketed, variables)), operand)


def _with_power(node: Node) -> tuple[Node, int]:
    if isinstance(node, Scripted) and not node.lower and spelling(node.script) in _ORDERS:
        return node.base, int(spelling(node.script))
    return node, 1


@recent
def without_primes(node: Node) -> tuple[Node, int]:
    """The `f` of `f''`, and how many primes it has."""
    order = 0
    while (
        isinstance(node, Scripted)
        and not node.lower
        and not (primes := _NO_PRIME.sub("", spelling(node.script))).strip("'")
    ):
        node, order = node.base, order + len(primes)
    return node, order


@recent
def has_derivative(side: Node) -> bool:
    return any(derivative_in(node) or any(primed_functions(node)) or is_primed_formula(node) for node in nodes(side))


def is_primed_formula(node: Node) -> bool:
    """A prime on a bracket that plainly holds a number, as in `(x^2)'` and `(1 - p)'`, is no transpose."""
    if not isinstance(node, Scripted):
        return False
    bracket, order = without_primes(node)
    inside = list(nodes(bracket.body)) if order and isinstance(bracket, Group) else []
    return any(map(_is_of_numbers, inside)) and not any(map(_may_be_an_array, inside))


def _is_of_numbers(node: Node) -> bool:
    match node:
        case Name(base=base):
            return f"\\{base}" in FUNCTIONS
        case Terms(items=items):
            return any(isinstance(unsigned(each), Number) for each in items)
        case Product(items=items):
            return any(spelling(each) == "(x)" for each in items[1:])
        case Scripted(script=script):
            return spelling(script) not in ("'", "T", "t", "\\top", "*", "-1") or spelling(node.base) == "e"
    return isinstance(node, (Quotient, Root, BigOperator))


def _may_be_an_array(node: Node) -> bool:
    match node:
        case Name(base=base):
            is_capital = base.lstrip("\\")[:1].isupper() and base not in _SCALARS
            return is_capital or node.bold or bool(node.accents or node.sub)
        case Scripted():
            return isinstance(node.script, Group) or spelling(node.script) in ("'", "T", "\\top")
        case BigOperator(kind=kind):
            return "int" not in kind
    return isinstance(node, (Matrix, Listing)) or derivative_in(node) is not None


def primed_functions(node: Node) -> Iterator[Node]:
    """The factors whose prime is likelier a derivative than a transpose, as in `f'(x + h)` and `M'(0)`."""
    for item, after in pairwise(factors(node)):
        following = after.base if isinstance(after, Scripted) else after
        if isinstance(item, Scripted) and isinstance(following, Group) and following.bracket == "(":
            name, order = without_primes(item)
            is_lone = isinstance(argument := following.body, (Name, Number)) and not argument.bold
            if order and isinstance(name, Name) and not name.bold and (name.base in _PRIMED or order > 1 or is_lone):
                yield item
