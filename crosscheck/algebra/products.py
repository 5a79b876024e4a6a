"""Factors side by side: which is a function, which its argument, and how far an operator reaches."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from crosscheck.algebra import terms as t
from crosscheck.algebra.chances import indicator, named_function, probability
from crosscheck.algebra.dots import without_dots
from crosscheck.algebra.notation import Variant, indicated, unscripted
from crosscheck.algebra.operators import by_a_letter, expectation, integral, reduction, variable_of
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.bind.glossary import LETTERS
from crosscheck.bind.mentions import bracket_of
from crosscheck.latex.derivatives import derivative_in
from crosscheck.latex.powers import is_also_raised_inside
from crosscheck.latex.reach import repeated_factors
from crosscheck.latex.syntax import (
    BigOperator,
    Binder,
    Group,
    Listing,
    Name,
    Node,
    Product,
    Quotient,
    Scripted,
    factors,
    is_mark,
    listed,
    spelling,
)

if TYPE_CHECKING:
    from crosscheck.algebra.translate import Translator

_MOMENTS = ("mean", "variance", "covariance", "correlation", "deviation")
_KNOWN = ("log", "exp", "trace", "det", "gamma")
_ELEMENTARY = ("sin", "cos", "tan", "tanh", "sinh", "cosh")


class FactorRun:
    """`joints[k]` is what stands before `items[k]`."""

    def __init__(self, reader: Translator, node: Node) -> None:
        self.reader, self.notation, self.items = reader, reader.notation, factors(node)
        self.joints = ("", *node.joints) if isinstance(node, Product) else ("",)

    def whole(self) -> Term:
        return self._product(0, len(self.items))

    def _product(self, start: int, end: int) -> Term:
        if start >= end:
            raise Unfollowed
        found: list[Term] = []
        k = start
        while k < end:
            is_divisor = self.joints[k] == "/" and k > start
            value, k = self._next(k, end)
            stop = next((m for m in range(k, end) if self.joints[m]), end)
            if is_divisor and stop > k and not self.reader.takes(Variant.SHORT_SLASH):
                stop = end if any(isinstance(item, BigOperator) for item in self.items[k:stop]) else stop
                value, k = t.multiply((value, self._product(k, stop))), stop
            found.append(t.function("reciprocal", value) if is_divisor else value)
        return t.multiply(without_dots(TermOp.PRODUCT, found) if found[1:] else found)

    def _next(self, k: int, end: int) -> tuple[Term, int]:
        """The value that starts at item `k`, and the item after it."""
        item, reader = self.items[k], self.reader
        if isinstance(item, BigOperator):
            if item.kind not in ("\\sum", "\\prod"):
                return self._integral(item, k, end)
            stop = self._reach(item, k, end)
            return reduction(reader, item, self._product(k + 1, stop)), stop
        if written := derivative_in(item):
            is_short = k + 2 < end and isinstance(self.items[k + 1], Group) and not written.operand
            stop = k + 1 if written.operand else k + 2 if is_short and reader.takes(Variant.SHORT_DERIVATIVE) else end
            body = reader.read(written.operand) if written.operand else self._product(k + 1, stop)
            for variable in reversed(written.variables):
                body = Term(TermOp.DERIVATIVE, "", (variable_of(reader, variable), body))
            return body, stop
        if isinstance(item, Quotient) and all(_is_differential(factors(part)) for part in item.children):
            raise Unfollowed
        if k + 1 < end and not self.joints[k + 1].strip() and (event := indicated(item, self.items[k + 1])):
            return indicator(reader, event), k + 2
        name = unscripted(item)
        if not isinstance(name, Name) or k + 1 == end or self.joints[k + 1].strip():
            return reader.factor(item), k + 1
        following, role = self.items[k + 1], self._role(name)
        if role in (*_MOMENTS, *_KNOWN, *_ELEMENTARY) and (role != "gamma" or bracket_of(following)):
            return self._known(role, name, k, end)
        if name.base == "\\nabla" and (found := self._gradient(item, k, end)):
            return found
        if name.base in LETTERS["orders"] and bracket_of(following):
            raise Unfollowed  # it is another quantity each time
        if (bracket := bracket_of(following)) and spelling(name) != "e" and self.notation.is_call(name, bracket):
            return self._scripts(self._call(item, name, bracket), following), k + 2
        if name.upright and not name.font and len(name.base) > 1 and self.notation.survey.standing[name.base] <= 0:
            return Term(TermOp.CALL, spelling(item), (self._product(k + 1, end),)), end
        return reader.factor(item), k + 1

    def _gradient(self, sign: Node, k: int, end: int) -> tuple[Term, int] | None:
        """That of a named function, in a variable that is not given, is another unknown function."""
        function = self.items[k + 1]
        if k + 2 >= end or not isinstance(function, Name) or not (bracket := bracket_of(self.items[k + 2])):
            return None
        label = f"{t.ARRAY * self.notation.has_matrices}{spelling(sign)}"
        return self._scripts(
            Term(TermOp.CALL, label, (self._call(function, function, bracket),)), self.items[k + 2]
        ), k + 3

    def _role(self, name: Name) -> str:
        return name.base if name.base in _ELEMENTARY else self.notation.role(name)

    def _call(self, item: Node, name: Name, bracket: Group) -> Term:
        if (argument := _undone(item, bracket)) and self.reader.takes(Variant.INVERSES):
            return self.reader.read(argument)
        head = self.reader.tagged(item) or self.reader.named(name, spelling(item))
        if (
            item is name
            and name.base == "binom"
            and len(listed(bracket.body)) == 2
            and not isinstance(listed(bracket.body)[1], Listing)
        ):
            n, k = map(self.reader.read, listed(bracket.body))
            return t.divided(t.factorial(n), t.multiply((t.factorial(k), t.factorial(t.minus(n, k)))))
        if item is name and (named := named_function(self.reader, name, bracket.body)):
            return named
        is_ordered = not name.sub and self.notation.may_be_a_transition(bracket)
        is_probability = self._role(name) == "probability" and not is_ordered
        if item is name and (is_probability or (name.base == "p" and not name.accents and not head.args)):
            law = self.reader.named(replace(name, base="P", font="", bold=False)) if is_probability else head
            return probability(self.reader, law, bracket.body)
        joints = "".join(bracket.body.joints) if isinstance(bracket.body, Listing) else ""
        label = f"{head.name or name.base}({joints})"
        self.notation.spelt.setdefault(label, name)
        return Term(TermOp.CALL, label, (*head.args, *map(self.reader.read, listed(bracket.body))))

    def _known(self, role: str, name: Name, k: int, end: int) -> tuple[Term, int]:
        item, following, reader = self.items[k], self.items[k + 1], self.reader
        bracket = bracket_of(following)
        if bracket and role in ("mean", "trace") and self._goes_on(k + 2, end) and reader.takes(Variant.LONG_ARGUMENT):
            return self._of_the_rest(role, name, k, end), end
        stop = k + 2 if bracket else self._bare_argument(k + 1, end)
        argument = bracket.body if bracket else self._between(k + 1, stop)
        is_inside = False
        if (
            bracket
            and isinstance(following, Scripted)
            and role in ("mean", "log")
            and not isinstance(argument, (Name, Listing))
            and not is_also_raised_inside(following, self.notation.chain.sides)
        ):
            is_usual = role == "mean" and bracket.bracket == "("
            is_inside = is_usual != reader.takes(Variant.OTHER_POWER)
            argument = following if is_inside else argument
        if role in _MOMENTS:
            value = expectation(reader, role, name.sub, argument)
        elif isinstance(argument, Listing) or (name.sub and role != "log"):
            raise Unfollowed
        else:
            value = t.function(role, reader.read(argument))
            value = t.divided(value, t.function(role, reader.read(name.sub))) if name.sub else value
        if isinstance(item, Scripted):
            if name.base == "D":  # `D^2` is as often the variance itself, or a second derivative
                raise Unfollowed
            if not spelling(item.script).isdigit() and (role not in _ELEMENTARY or spelling(item.script) == "-1"):
                raise Unfollowed
            value = reader.under(value, item)
        return self._scripts(value, following) if bracket and not is_inside else value, stop

    def _goes_on(self, k: int, end: int) -> bool:
        """Whether the bracket before may be only the first factor, as in `E (a - b)^T M (a - b)`."""
        is_a_form = any(map(self.notation.survey.is_transposition, self.items[k - 1 : end]))
        return k < end and is_a_form and not any(map(self._is_operator, range(k, end)))

    def _of_the_rest(self, role: str, name: Name, k: int, end: int) -> Term:
        if self.items[k] is not name:
            raise Unfollowed
        rest = self._between(k + 1, end)
        return (
            expectation(self.reader, role, name.sub, rest)
            if role == "mean"
            else t.function(role, self.reader.read(rest))
        )

    def _bare_argument(self, start: int, end: int) -> int:
        """Where the argument of `\\log x y` ends."""
        shortest = self._next(start, end)[1]
        longest = next((m for m in range(shortest, end) if self._is_operator(m)), end)
        usual = next((m for m in range(shortest, longest) if self.joints[m]), longest)
        if usual > shortest and self.reader.takes(Variant.SHORT_ARGUMENT):
            return shortest
        return longest if longest > usual and self.reader.takes(Variant.LONG_ARGUMENT) else usual

    def _is_operator(self, k: int) -> bool:
        name = unscripted(self.items[k])
        is_known = isinstance(name, Name) and self._role(name) in (*_MOMENTS, "log")
        return is_known or isinstance(name, (BigOperator, Binder))

    def _between(self, start: int, end: int) -> Node:
        items = self.items[start:end]
        return Product(items[0].span.to(items[-1].span), items, self.joints[start + 1 : end]) if items[1:] else items[0]

    def _scripts(self, value: Term, node: Node) -> Term:
        return self.reader.under(self._scripts(value, node.base), node) if isinstance(node, Scripted) else value

    def _reach(self, operator: BigOperator, k: int, end: int) -> int:
        """A sum's body runs to the end of its term, or to the next operator over the same index."""
        for m in range(k + 2, end):
            other = self.items[m]
            is_next = isinstance(other, BigOperator) and not self._is_operator(m - 1)
            if is_next and isinstance(other, BigOperator) and other.kind in ("\\sum", "\\prod"):
                is_same = spelling(other.lower)[:1] == spelling(operator.lower)[:1] != "\\"
                if is_same or self.reader.takes(Variant.SHORT_SUM):
                    end = m
                    break
        if operator.kind == "\\prod":  # a factor that is set apart and lacks the index is not repeated
            end = k + 1 + repeated_factors(operator, self.items[k + 1 : end])
            body = reduction(self.reader, operator, self._product(k + 1, end))
            for m in (m for m in range(k + 2, end) if self.joints[m].strip() or bracket_of(self.items[m - 1])):
                is_apart = self.joints[m] != "/" and body.args[0] not in t.free_symbols(self._product(m, end))
                if is_apart and self.reader.takes(Variant.SHORT_SUM):
                    return m
        return end

    def _is_outermost(self, k: int) -> bool:
        return not any(isinstance(item, BigOperator) and "int" in item.kind for item in self.items[:k])

    def _integral(self, operator: BigOperator, k: int, end: int) -> tuple[Term, int]:
        """It runs to its own `dx`; those of the integrals inside it come first."""
        count = 1 + (operator.kind == "\\iint")
        open_ones, marks = count, []
        for m in range(k + 1, end - 1):
            if isinstance(other := self.items[m], BigOperator) and other.kind in ("\\int", "\\iint"):
                open_ones += 1 + (other.kind == "\\iint")
            elif spelling(other) == "d":
                open_ones -= 1
                marks.append(m)
            if not open_ones:
                break
        while marks and marks[-1] + 3 < end and spelling(self.items[marks[-1] + 2]) == "d" and self._is_outermost(k):
            marks.append(marks[-1] + 2)  # one sign for several variables
            count += 1
        own = marks[-count:]
        stop = own[-1] + 2 if own else end
        if count == 1 and not open_ones and stop < end and isinstance(measured := self.items[stop], Group):
            variable = variable_of(self.reader, measured.body)  # in `dF(x)` the measure is one more factor
            density = Term(TermOp.CALL, f"d{spelling(self.items[stop - 1])}", (variable,))
            body = t.multiply((self._product(k + 1, own[0]), density))
            return integral(self.reader, operator, variable, body), stop + 1
        is_followed = stop < end and (spelling(self.items[stop]) == "d" or bracket_of(self.items[stop]))
        if (
            open_ones
            or is_followed
            or own[-1] - own[0] > 2 * count - 2
            or any(is_mark(each, "...") for each in self.items[k:stop])
        ):
            raise Unfollowed
        body = self._product(k + 1, own[0]) if own[0] > k + 1 else t.ONE
        if body is t.ONE and stop < end:
            raise Unfollowed  # the integrand may follow its `dx`
        for m in own:
            body = integral(self.reader, operator, *by_a_letter(self.reader, self.items[m + 1], body))
        return body, stop


def _undone(function: Node, bracket: Group) -> Node | None:
    """The `p` of `F(F^{-1}(p))` and of `F^{-1}(F(p))`."""
    inner, *rest = factors(bracket.body)
    names = sorted((spelling(function), spelling(inner)), key=len)
    is_a_pair = names[1] == names[0] + "^{-1}" and len(rest) == 1 and isinstance(rest[0], Group)
    return rest[0] if is_a_pair else None


def _is_differential(items: tuple[Node, ...]) -> bool:
    return (len(items) > 1 or isinstance(items[0], Scripted)) and spelling(unscripted(items[0])) == "d"
