"""A step that changes a few parts of a row holds if each part keeps its value. The rest needs no meaning.

g(\\theta) \\int_0^\\infty x e^{-x} dx + h = g(\\theta) \\Gamma(2) + h
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from crosscheck.core.outcomes import Agrees, Check
from crosscheck.decide.case import Case
from crosscheck.decide.goals import goal_between
from crosscheck.decide.links import LinkChecks
from crosscheck.decide.nearness import leaves, without_shared
from crosscheck.latex.chains import Link
from crosscheck.latex.derivatives import derivative_in, has_derivative
from crosscheck.latex.syntax import (
    BigOperator,
    Binder,
    Evaluated,
    Group,
    Listing,
    Name,
    Node,
    Number,
    Product,
    Quotient,
    Related,
    Root,
    Scripted,
    Signed,
    Terms,
    factors,
    is_mark,
    nodes,
    spelling,
    terms,
    unsigned,
)

_MOST_PARTS = 3
_Pair = tuple[Node, Node]


def by_its_parts(case: Case, single: LinkChecks, link: Link) -> Check | None:
    pairs = list(_replaced(link.left, link.right))
    if not 0 < len(pairs) <= _MOST_PARTS or pairs[0][0] is link.left or any(map(_is_no_quantity, sum(pairs, ()))):
        return None
    checks = []
    for old, new in sorted(pairs, key=lambda pair: sum(map(leaves, pair))):
        trial = case.trial(goal_between(old, "=", new))
        if not (trial.held and trial.holds):
            return None
        checks.append(check := single.held(trial.held, link.right.span, link.left.span))
        # What the text says of a letter is not said of the variable of a sum or an integral.
        is_bound = _may_be_bound(old, link.left) and (trial.held.assumed or any(fact.scope for fact in check.uses))
        if is_bound or not isinstance(check.outcome, Agrees):
            return None
    outcome = Agrees("each part that it changes agrees on instances, and the rest is the same")
    return replace(checks[-1], outcome=outcome, uses=tuple(fact for each in checks for fact in each.uses))


def _replaced(left: Node, right: Node) -> Iterator[_Pair]:
    """The smallest parts of which that is sure. Where nothing smaller is, the two themselves."""
    if left.strict_spelling == right.strict_spelling:
        return
    if (inner := _of_terms(left, right) or _of_factors(left, right) or _of_children(left, right)) is None:
        yield left, right
    for pair in inner or ():
        yield from _replaced(*pair)


def _of_terms(left: Node, right: Node) -> list[_Pair] | None:
    old, new = without_shared(terms(left), terms(right)), without_shared(terms(right), terms(left))
    has_dots = any(is_mark(unsigned(each), "...") for each in (*terms(left), *terms(right)))
    if len(old) == len(terms(left)) or has_dots:
        return None
    return [(_sum(old, left), _sum(new, right))]


def _sum(items: Sequence[Node], whole: Node) -> Node:
    if len(items) == 1:
        return items[0].body if isinstance(items[0], Signed) and items[0].sign == "+" else items[0]
    return Terms(items[0].span.to(items[-1].span), tuple(items)) if items else Number(whole.span, "0", Fraction(0))


def _of_factors(left: Node, right: Node) -> list[_Pair] | None:
    """One factor for another; or what follows the same first factors, from an operator on."""
    old, new = factors(left), factors(right)
    if not isinstance(left, Product) or not isinstance(right, Product) or derivative_in(left):
        return None
    changed = [pair for pair in zip(old, new, strict=False) if pair[0].strict_spelling != pair[1].strict_spelling]
    if left.joints == right.joints and all(_of_children(*pair) for pair in changed):
        return changed or None
    k = old.index(changed[0][0]) if changed else 0
    is_free = all(isinstance(each, (Number, Quotient)) and not derivative_in(each) for each in old[:k])
    if k and is_free and "/" not in (*left.joints[:k], *right.joints[:k]):
        return [(_tail(left, k), _tail(right, k))]
    return None


def _tail(product: Product, k: int) -> Node:
    items = product.items[k:]
    return Product(items[0].span.to(product.span), items, product.joints[k:]) if items[1:] else items[0]


def _of_children(left: Node, right: Node) -> list[_Pair] | None:
    """Of two nodes that do the same to their parts."""
    match left, right:
        case (Group(), Group()):
            is_alike = (left.bracket, left.closer) == (right.bracket, right.closer)
        case (Signed(), Signed()):
            is_alike = left.sign == right.sign
        case (Root(), Root()):
            is_alike = left.degree == right.degree
        case (Quotient(), Quotient()):
            is_shared = any(spelling(a) == spelling(b) for a, b in zip(left.children, right.children, strict=True))
            is_alike = is_shared and not derivative_in(left)
        case (Listing() | Related(), Listing() | Related()):
            is_alike = left.joints == right.joints
        case (Scripted(), Scripted()):
            is_exponential = spelling(left.base) == spelling(right.base) == "e"
            is_same_script = isinstance(left.base, Group) and spelling(left.script) == spelling(right.script)
            is_alike = left.lower == right.lower and (is_exponential or is_same_script)
        case _:
            is_alike = False
    return list(zip(left.children, right.children, strict=True)) if is_alike else None


def _is_no_quantity(part: Node) -> bool:
    """A lone name for another is a fact of the text, which the whole step has been tried with."""
    return isinstance(part, (Listing, Related, Name))


def _may_be_bound(part: Node, side: Node) -> bool:
    around = (node for node in nodes(side) if not part.span.contains(node.span))
    return has_derivative(side) or any(isinstance(node, (BigOperator, Binder, Evaluated)) for node in around)
