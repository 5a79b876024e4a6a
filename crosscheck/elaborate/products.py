"""Factors side by side: which of them is a function, which its argument, and what a slash divides by."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from crosscheck.bind.glossary import FUNCTIONS, LETTERS
from crosscheck.bind.laws import FAMILIES
from crosscheck.bind.mentions import bracket_of
from crosscheck.elaborate.calculus import read_derivative
from crosscheck.elaborate.calls import is_call, is_matrix_at_a_parameter, read_call
from crosscheck.elaborate.distributions import quantile_at
from crosscheck.elaborate.forms import inverse, is_vector, transpose
from crosscheck.elaborate.functions import apply_function, function_role
from crosscheck.elaborate.limits import read_integral
from crosscheck.elaborate.reading import Frame, Unknown
from crosscheck.elaborate.special import special_function
from crosscheck.elaborate.sums import read_reduction, summed_letter
from crosscheck.latex.derivatives import derivative_in
from crosscheck.latex.powers import is_also_raised_inside
from crosscheck.latex.reach import repeated_factors
from crosscheck.latex.syntax import (
    Accent,
    BigOperator,
    Group,
    Name,
    Node,
    Number,
    Product,
    Scripted,
    is_mark,
    spelling,
)
from derivations.memo import recent
from derivations.shapes import is_scalar, shape_of
from derivations.tree import ONE, Expr, mul

Factor = Callable[[Node, Frame], Expr]
Raise = Callable[[Expr, Scripted, Frame], Expr]
_TAKES_BARE_ARGUMENT = ("log", "exp", "trace", "det", "rank", "mean", "variance")
_OPERATOR_NAMES = frozenset((*FUNCTIONS, *FAMILIES, "\\nabla", "\\partial"))


def read_product(node: Node, at: Frame, factor: Factor, raised: Raise) -> Expr:
    if _is_plain(node):
        return factor(node, at)
    is_several = isinstance(node, Product) and not derivative_in(node)
    items, joints = (node.items, ("", *node.joints)) if isinstance(node, Product) and is_several else ((node,), ("",))
    return _Run(items, joints, factor, raised).product(0, len(items), at)


def divide(top: Expr, bottom: Expr, at: Frame) -> Expr:
    if not is_scalar(bottom):
        if is_vector(bottom) or not is_scalar(top):
            raise Unknown("it divides by a vector or a matrix")
        at.reading.doubt("it divides by a matrix")
    return top * inverse(bottom)


class _Run:
    """`joints[k]` is what stands before `items[k]`."""

    def __init__(self, items: Sequence[Node], joints: Sequence[str], factor: Factor, raised: Raise) -> None:
        self.items, self.joints, self.factor, self.raised = items, joints, factor, raised

    def product(self, start: int, end: int, at: Frame) -> Expr:
        if start >= end:
            raise Unknown("an operator has nothing to act on")
        values: list[Expr] = []
        k = start
        while k < end:
            is_divisor = self.joints[k] == "/" and k > start
            value, following = self.next_value(k, end, at)
            if is_divisor:
                value, following = self.divisor(value, k, following, end, at)
                values = [divide(mul(*values), value, at)]
            elif (
                self.joints[k] == "\\cdot"
                and values
                and is_vector(value)
                and shape_of(values[-1])[1] is shape_of(value)[1] is ONE
                and is_vector(values[-1])
            ):
                values[-1] = transpose(values[-1]) * value
            else:
                values.append(value)
            k = following
        return mul(*values)

    def divisor(self, first: Expr, start: int, k: int, end: int, at: Frame) -> tuple[Expr, int]:
        """`a/bc` is either a/(bc) or (a/b)c."""
        stop = next((m for m in range(k, end) if self.joints[m]), end)
        if stop == k:
            return first, k
        options = ["divides by all the factors after it", "divides by the next factor only"]
        is_fraction = isinstance(self.items[start - 1], Number) and isinstance(self.items[k], (BigOperator, Group))
        if (
            at.reading.choose(f"the slash#{self.items[start].span.start}", options[:: -1 if is_fraction else 1])
            == options[1]
        ):
            return first, k
        stop = end if any(isinstance(item, BigOperator) for item in self.items[k:stop]) else stop
        return first * self.product(k, stop, at), stop

    def next_value(self, k: int, end: int, at: Frame) -> tuple[Expr, int]:
        """The value that starts at item `k`, and the item after it."""
        item = self.items[k]
        if item in at.holes:
            return at.holes[item], k + 1
        if _is_plain(item) and (k + 1 == end or not bracket_of(self.items[k + 1]) or isinstance(item, (Group, Number))):
            return self.factor(item, at), k + 1
        if isinstance(item, BigOperator) and item.kind not in ("\\sum", "\\prod"):
            return read_integral(self.items[:end], k, at, self.product)
        if isinstance(item, BigOperator):
            stop = self.reach(item, k, end, at)
            return read_reduction(
                item, self.items[k + 1 : stop], at, lambda inner: self.product(k + 1, stop, inner)
            ), stop
        if derivative := derivative_in(item):
            if derivative.operand:
                return read_derivative(derivative, at, lambda inner: inner.read(derivative.operand or item)), k + 1
            return read_derivative(derivative, at, lambda inner: self.product(k + 1, end, inner)), end
        if is_mark(item, "..."):
            raise Unknown("a product with dots is not followed")
        following = self.items[k + 1] if k + 1 < end and self.joints[k + 1] in ("", " ") else None
        bracket = bracket_of(following)
        if following and (special := special_function(item, bracket, at)):
            if bracket:
                return self.scripts(special(bracket.body, at), following, at), k + 2
            return special(self.between(k + 1, stop := self.bare_argument(k + 1, end, at)), at), stop
        if found := quantile_at(item, following, at):
            return found[0], k + 1 + found[1]
        if role := function_role(item, bracket, at):
            if bracket and following:
                return self.applied(role, item, following, bracket, at), k + 2
            if following and role in _TAKES_BARE_ARGUMENT:
                stop = self.bare_argument(k + 1, end, at)
                return self.powered(apply_function(role, item, self.between(k + 1, stop), at), item, at), stop
            raise Unknown(f"`{spelling(item)}` has no argument that can be read")
        if bracket and following and is_matrix_at_a_parameter(item, bracket, at):
            return self.scripts(self.factor(item, at), following, at), k + 2
        if bracket and following and is_call(item, bracket, at):
            return self.scripts(read_call(item, bracket, at), following, at), k + 2
        if (
            isinstance(item, Accent)
            and item.kind == "hat"
            and isinstance(item.body, Product)
            and len(item.body.items) == 2
        ):
            name, argument = item.body.items
            if (
                isinstance(name, Name)
                and (bracket := bracket_of(argument))
                and (role := function_role(name, bracket, at))
            ):
                return apply_function(role, Name(name.span, name.base, ("hat",)), bracket.body, at), k + 1
        if bracket and _is_an_inverse_function(item, bracket):
            raise Unknown(f"the inverse function `{spelling(item)}` is not worked out")
        if bracket and isinstance(item, Name) and item.base in LETTERS["functions"] and item.base not in "pqh":
            at.reading.doubt(f"{spelling(item)} may be a function, and is read as a factor")
        return self.factor(item, at), k + 1

    def reach(self, operator: BigOperator, k: int, end: int, at: Frame) -> int:
        """A sum's body runs to the end of its term, or to the next sum over the same index."""
        letter = summed_letter(operator, self.items[k + 1 : end], at)
        end = k + 1 + repeated_factors(operator, self.items[k + 1 : end]) if operator.kind == "\\prod" else end
        for m in range(k + 2, end):
            other = self.items[m]
            is_next = isinstance(other, BigOperator) and not isinstance(self.items[m - 1], BigOperator)
            if is_next and isinstance(other, BigOperator) and not function_role(self.items[m - 1], None, at):
                inner = at if other.lower else at.with_index(letter)[1]
                if summed_letter(other, self.items[m + 1 : end], inner) == letter:
                    return m
        return end

    def between(self, start: int, end: int) -> Node:
        items = tuple(self.items[start:end])
        return (
            Product(items[0].span.to(items[-1].span), items, tuple(self.joints[start + 1 : end]))
            if items[1:]
            else items[0]
        )

    def bare_argument(self, start: int, end: int, at: Frame) -> int:
        """Where the argument of `\\log x y` ends."""
        first = self.items[start]
        if isinstance(first, BigOperator):
            return end
        bracket = bracket_of(self.items[start + 1]) if start + 1 < end else None
        shortest = start + 1 + bool(bracket and (function_role(first, bracket, at) or is_call(first, bracket, at)))
        ends = (
            m
            for m in range(shortest, end)
            if self.joints[m] or function_role(self.items[m], None, at) or isinstance(self.items[m], BigOperator)
        )
        options = {"takes all the factors after it": next(ends, end), "takes the next factor only": shortest}
        if len(set(options.values())) == 1:
            return shortest
        return at.reading.pick(f"the function#{first.span.start}", options)

    def applied(self, role: str, function: Node, following: Node, bracket: Group, at: Frame) -> Expr:
        """`E(x - \\mu)^2` may be the mean of a square, or the square of a mean."""
        if (
            isinstance(following, Scripted)
            and role in ("mean", "log")
            and spelling(following.script).isdigit()
            and not at.reading.survey.mention(bracket.body)
            and not is_also_raised_inside(following, at.reading.chain.sides)
        ):
            options = ["is of the function's value", "is inside the function"]
            is_inside = role == "mean" and bracket.bracket == "("
            if at.reading.choose(f"the power#{following.span.start}", options[:: -1 if is_inside else 1]) == options[1]:
                return apply_function(role, function, following, at)
        return self.scripts(self.powered(apply_function(role, function, bracket.body, at), function, at), following, at)

    def powered(self, value: Expr, function: Node, at: Frame) -> Expr:
        is_variance = isinstance(function, Scripted) and spelling(function) in ("D^{2}", "\\sigma^{2}", "s^{2}")
        return self.raised(value, function, at) if isinstance(function, Scripted) and not is_variance else value

    def scripts(self, value: Expr, node: Node, at: Frame) -> Expr:
        if not isinstance(node, Scripted):
            return value
        if node.lower:
            raise Unknown("a subscript on a function's value is not followed")
        return self.raised(self.scripts(value, node.base, at), node, at)


@recent
def _is_plain(node: Node) -> bool:
    """Whether it can be no operator, function or quantile."""
    while isinstance(node, Scripted):
        node = node.base
    return node.base not in _OPERATOR_NAMES if isinstance(node, Name) else isinstance(node, (Group, Number))


def _is_an_inverse_function(node: Node, bracket: Group) -> bool:
    """As in `F^{-1}(p)`: a lone factor would need no brackets."""
    is_inverted = isinstance(node, Scripted) and isinstance(node.base, Name) and spelling(node.script) == "-1"
    return is_inverted and isinstance(bracket.body, Name) and not bracket.body.bold
