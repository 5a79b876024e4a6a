"""Reads the calculus of distributions: series, integrals, cases, indicators, and the functions that describe a law."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import inf, log

from crosscheck.latex import syntax as s
from crosscheck.latex.derivatives import without_primes
from crosscheck.latex.integrals import closing_differentials
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline import Cue
from crosscheck.outline.sentences import listing
from crosscheck.probability.derivative import derivative, normal_density
from crosscheck.probability.functions import Function, function_of, written_for
from crosscheck.probability.reading import OPERATOR_NAMES, compared
from crosscheck.probability.samples import SampleReader
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import (
    ALWAYS,
    SURE,
    LawOp,
    LawTerm,
    Unread,
    indicator,
    make,
    minus,
    number,
    over,
    symbol,
    times,
)
from crosscheck.probability.words import Word

_ELEMENTARY = frozenset({"sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh"})
_INDICATORS = frozenset({"1", "I", "\\mathbb{I}", "\\mathbb{1}", "\\chi"})
_ROUNDINGS = {"\\lfloor": "floor", "\\lceil": "ceil"}
_BINDERS = {"\\sum": LawOp.SUM, "\\prod": LawOp.PRODUCT}
_MASSES = ("p", "f", "P", "\\pi")
_MEDIANS = ("median", "Median", "med", "Med")
_LINE = "\\mathbb{R}"

Owner = Callable[[s.Name, Node], tuple[Function, LawTerm] | None]  # what `f` is in `f(x)`, and of which variable


class LawNotation(SampleReader):
    def __init__(self, setting: Setting, indices: Mapping[str, int] | None = None, owner: Owner | None = None) -> None:
        super().__init__(setting, indices)
        self._owner = owner
        self._bound: set[str] = set()
        self.has_any_base = False  # it has an entropy, in bits or in nats

    def _quantity(self, node: Node) -> LawTerm:
        match node:
            case s.Name() if spelling(node) in self._bound:
                return LawTerm(LawOp.BOUND, name=f"#{spelling(node)}")
            case s.Mark(text="∞"):
                return number(inf)
            case s.Opaque(command=command, arguments=(body,)) if command in _ROUNDINGS:
                return make(LawOp.CALL, self.quantity(body), name=_ROUNDINGS[command])
            case s.Name(sub=event) | s.Scripted(script=event, lower=True) if event and _is_an_indicator(node):
                return indicator(self.event(event))
            case s.Name(base="I", sub=s.Name() as event) if Word.INDICATOR.search(self.setting.words_in_reach):
                return indicator(self.event(event))
            case s.Scripted(base=s.Group() as part, script=s.Mark(text="+")):
                return make(LawOp.CALL, self.quantity(part), number(0), name="max")
            case s.Cases(rows=rows):
                cases = [(self._where(where), self.quantity(value)) for value, where in rows]
                return make(LawOp.CASES, *(part for case in sorted(cases, key=lambda c: c[0] == SURE) for part in case))
        return super()._quantity(node)

    def _exponent(self, node: s.Scripted) -> LawTerm:
        if isinstance(node.script, s.Group) and isinstance(node.script.body, (s.Product, s.Quotient, s.Signed)):
            return self.quantity(node.script)
        return super()._exponent(node)

    def condition(self, node: Node) -> LawTerm:
        return self._condition(node)

    def _where(self, node: Node | None) -> LawTerm:
        if node is None or isinstance(node, s.PlainWords):
            if node is None or not Word.OTHERWISE.search(node.words):
                raise Unread
            return SURE
        return self.event(node)

    def _event(self, node: Node) -> LawTerm:
        match node:
            case (
                s.Related(items=(member, whole), joints=("∈",))
                | s.Related(items=(member, s.Listing() as whole), joints=("=",))
            ):
                return self._within(self.quantity(member), whole)
            case s.Listing(items=(s.Related(items=(member, first), joints=("=",)), *others)) if not any(
                isinstance(each, s.Related) for each in others
            ):
                return self._within(self.quantity(member), listing([first, *others]))
            case s.Listing(items=items, joints=joints) if set(joints) == {","} and all(
                isinstance(each, s.Related) for each in items
            ):
                return make(LawOp.AND, *map(self.event, items))
            case s.Operation(items=items, joints=joints) if set(joints) in ({"and"}, {"or"}):
                return make(LawOp.AND if joints[0] == "and" else LawOp.OR, *map(self.event, items))
            case s.Product(
                items=(s.Name() as count, s.PlainWords(words="is even" | "even" | "is odd" | "odd" as words))
            ):
                half = over(self.quantity(count), number(2))
                is_even = compared(make(LawOp.CALL, half, name="floor"), "=", half)
                return is_even if words.endswith("even") else make(LawOp.NOT, is_even)
            case s.Related(items=(_, *others)) if any(isinstance(each, s.Mark) and each.text != "∞" for each in others):
                raise Unread
        return super()._event(node)

    def _within(self, member: LawTerm, whole: Node) -> LawTerm:
        """An interval, a list of values, or a run of whole numbers."""
        is_whole = compared(make(LawOp.CALL, member, name="floor"), "=", member)
        if spelling(whole) == _LINE:
            return SURE
        if spelling(whole) in ("\\mathbb{N}_{0}", "\\mathbb{N}"):
            return make(LawOp.AND, compared(number(not spelling(whole).endswith("{0}")), "<=", member), is_whole)
        values = s.listed(whole.body if isinstance(whole, s.Group) else whole)
        if isinstance(whole, s.Group) and whole.bracket in "([" and len(values) == 2:
            is_closed = whole.bracket == "[", (whole.closer or whole.bracket) in "[]"
            low, high = map(self.quantity, values)
            ends = compared(low, "<" + "=" * is_closed[0], member), compared(member, "<" + "=" * is_closed[1], high)
            return make(LawOp.AND, *ends)
        if not values[1:] or (isinstance(whole, s.Group) and whole.bracket != "\\{"):
            raise Unread
        dots = next((k for k, each in enumerate(values) if s.is_mark(each, "...")), None)
        if dots is None:
            return make(LawOp.OR, *(compared(member, "=", self.quantity(each)) for each in values))
        firsts = [self.quantity(each) for each in values[:dots]]
        if not firsts or (firsts[1:] and firsts[1].op is LawOp.NUMBER and firsts[1].value != firsts[0].value + 1):
            raise Unread
        last = number(inf) if s.is_mark(values[-1], "...") else self.quantity(values[-1])
        return make(LawOp.AND, compared(firsts[0], "<=", member), compared(member, "<=", last), is_whole)

    def _factor(self, items: Sequence[Node], joints: Sequence[str], k: int) -> tuple[LawTerm, int]:
        head = items[k]
        if isinstance(head, s.BigOperator):
            if not self._owner and (total := self._total(head, items, joints, k)):
                return total
            if head.kind == "\\int":
                return self._integral(head, items, joints, k)
            if found := self._series(head, items[k + 1 :], joints[k + 1 :]):
                return found, len(items)
        after = items[k + 1] if items[k + 1 :] and joints[k + 1] in ("", " ") else None
        if isinstance(after, s.Group) and (found := self._marked(head, after)):
            return found, k + 2
        is_of_a_size = spelling(head) == "E" and isinstance(after, s.Group) and after.bracket == "|"
        is_of_a_number = spelling(head) in ("log", "ln") and isinstance(after, s.Number)
        is_of_a_number |= spelling(head) in _ELEMENTARY and isinstance(after, s.Name) and not items[k + 2 :]
        if isinstance(head, s.Name) and after and (is_of_a_size or is_of_a_number):
            return self._applied(head, after), k + 2
        if spelling(head) in ("log", "ln") and isinstance(after, s.Name) and after.base in OPERATOR_NAMES:
            operand, end = self._factor(items, joints, k + 1)
            return make(LawOp.CALL, operand, name=spelling(head)), end
        return super()._factor(items, joints, k)

    def _marked(self, head: Node, bracket: s.Group) -> LawTerm | None:
        """An indicator, or a function of a law: perhaps its inverse, or with primes."""
        if spelling(head) in _INDICATORS and isinstance(bracket.body, s.Related):
            return indicator(self.event(bracket.body))
        if _is_an_indicator(head):
            whole = head.sub if isinstance(head, s.Name) else head.children[-1]
            return indicator(self._within(self.quantity(bracket.body), whole)) if whole else None
        name, order = without_primes(head)
        is_inverse = isinstance(name, s.Scripted) and spelling(name.script) == "-1"
        name = name.base if isinstance(name, s.Scripted) and is_inverse else name
        if not isinstance(name, s.Name) or s.unbracketed(bracket) is bracket:
            return None
        if name.base == "\\Phi" and is_inverse and not order:
            return make(LawOp.CALL, self.quantity(bracket.body), name="probit")
        if not (meaning := self._meaning(name, bracket.body)):
            return None
        function, variables, given = meaning
        points = _points(bracket.body, len(variables), len(given))
        at = [self.quantity(each) for each in points]
        if any(each.symbols & variable.symbols for each in at for variable in variables):
            raise Unread
        self.is_ambiguous |= function is Function.GENERATING and not Word.PGF.search(self.setting.words_in_reach)
        condition = make(
            LawOp.GIVEN, *(compared(each, "=", x) for each, x in zip(given, at[len(variables) :], strict=True))
        )
        if is_inverse:
            if function is not Function.CDF:
                raise Unread
            function = Function.QUANTILE
        if not order:
            return written_for(function, variables, at[: len(variables)], condition)
        point = LawTerm(LawOp.BOUND, name="#")
        term = written_for(function, variables, [point], condition)
        for _ in range(order):
            term = derivative(term, point)
        return term.substituted({point: at[0]})

    def _meaning(self, head: s.Name, body: Node) -> tuple[Function, list[LawTerm], list[LawTerm]] | None:
        """With the variables that it is of, and those that it is conditional on."""
        if head.sub is None or not any(each.base[0].isupper() for each in s.names(head.sub)):
            found = self._owner(head, body) if self._owner and not head.upright else None
            return found and (found[0], [found[1]], [])
        if not (function := function_of(head, self.setting)):
            return None
        items, joints = s.listed(head.sub), head.sub.joints if isinstance(head.sub, s.Listing) else ()
        if isinstance(head.sub, s.Product) and len(s.listed(body)) == len(head.sub.items):
            items = head.sub.items
        bar = joints.index("|") + 1 if "|" in joints else len(items)
        return function, [self.quantity(each) for each in items[:bar]], [self.quantity(each) for each in items[bar:]]

    def _total(
        self, sign: s.BigOperator, items: Sequence[Node], joints: Sequence[str], k: int
    ) -> tuple[LawTerm, int] | None:
        """A sum or an integral over all the values of a variable."""
        lower = sign.lower.items[0] if isinstance(sign.lower, s.Related) and sign.lower.joints == ("∈",) else sign.lower
        is_of_a_part = lower is not sign.lower and not any(each.font or each.sub for each in s.names(sign.children[0]))
        closing = closing_differentials(items, k + 1, 1) if sign.kind == "\\int" and not sign.lower else []
        letters = [closing[0].variable] if closing else s.listed(lower) if lower and sign.kind == "\\sum" else []
        start, end = (closing[0].start, closing[0].end) if closing else (len(items), len(items))
        if sign.upper or is_of_a_part or not letters or start <= k + 1 or not all(map(_is_a_value, letters)):
            return None
        total = self._product(items[k + 1 : start], ("", *joints[k + 2 : start]))
        for letter in letters:
            total = make(LawOp.TOTAL, total, symbol(spelling(letter)))
        return total, end

    def _mass(self, head: s.Name, body: Node) -> LawTerm | None:
        """`p(x | y)`, in a formula that has such a bar or a joint law."""
        items, joints = s.listed(body), body.joints if isinstance(body, s.Listing) else ()
        is_plain = all(map(_is_a_value, items)) and ";" not in joints and joints.count("|") < 2
        if self._owner or spelling(head) not in _MASSES or not is_plain:
            return None
        has_bar = any(re.search(r"(\b[pfP]|\\pi)\([^()]*\|", spelling(side)) for side in self.setting.chain.sides)
        if not has_bar and (head.base != "p" or not Word.ENTROPY.search(self.setting.words_in_reach)):
            return None
        bar = joints.index("|") + 1 if "|" in joints else len(items)
        names = [replace(symbol(spelling(each)), span=each.span) for each in items]
        return make(LawOp.MASS, *names[:bar], make(LawOp.GIVEN, *names[bar:]))

    def _series(self, sign: s.BigOperator, body: Sequence[Node], joints: Sequence[str]) -> LawTerm | None:
        """One whose index is in no subscript need not be written out."""
        lower = sign.lower
        if sign.kind not in _BINDERS or not body or not isinstance(lower, s.Related) or len(lower.items) != 2:
            return None
        index, first = lower.items
        subs = [each.sub for item in body for each in s.nodes(item) if isinstance(each, s.Name) and each.sub]
        is_bounded = lower.joints == ("=",) and sign.upper is not None
        if any(spelling(each) == spelling(index) for sub in subs for each in s.nodes(sub)):
            return None
        if not is_bounded and (lower.joints != (">=",) or sign.upper):
            return None
        self.is_ambiguous |= sign.kind == "\\prod" and len(body) > 1
        ends = self.quantity(first), self.quantity(sign.upper) if sign.upper else number(inf)
        return self._binding(_BINDERS[sign.kind], index, body, joints, ends)

    def _integral(
        self, sign: s.BigOperator, items: Sequence[Node], joints: Sequence[str], k: int
    ) -> tuple[LawTerm, int]:
        closing = closing_differentials(items, k + 1, 1)
        is_of_the_line = spelling(sign.lower) == _LINE
        if not closing or closing[0].end - closing[0].start != 2 or not (is_of_the_line or sign.upper):
            raise Unread
        limits = [self.quantity(each) for each in sign.children] if sign.upper else [number(-inf), number(inf)]
        start = closing[0].start
        body = self._binding(LawOp.INTEGRAL, closing[0].variable, items[k + 1 : start], joints[k + 1 : start], limits)
        return body, closing[0].end

    def _binding(
        self, op: LawOp, letter: Node, body: Sequence[Node], joints: Sequence[str], ends: Sequence[LawTerm]
    ) -> LawTerm:
        if not isinstance(letter, s.Name) or len(ends) != 2 or spelling(letter) in self._bound:
            raise Unread
        self._bound.add(name := spelling(letter))
        try:
            return make(op, self._product(body, ("", *joints[1:])) if body else number(1), *ends, name=f"#{name}")
        finally:
            self._bound.remove(name)

    def _applied(self, head: s.Name, body: Node) -> LawTerm:
        name = spelling(head)
        if found := self._mass(head, body) or self._marked(head, s.Group(body.span, body, "(")):
            return found
        if name in _ELEMENTARY:
            return make(LawOp.CALL, self.quantity(body), name=name)
        if name == "log_{2}":
            return over(make(LawOp.CALL, self.quantity(body), name="log"), number(log(2)))
        if name in _MEDIANS:
            return make(LawOp.QUANTILE, self.quantity(body), number(0.5), ALWAYS)
        is_with_its_cdf = any("\\Phi" in spelling(side) for side in self.setting.chain.sides)
        if name == "\\phi" and (is_with_its_cdf or Cue.NORMAL_DENSITY.is_in(self.setting.words_in_reach)):
            return normal_density(self.quantity(body))
        if name in ("H", "h", "I") and Word.ENTROPY.search(self.setting.words_in_reach):
            return self._information(name, body)
        if head.base in OPERATOR_NAMES and spelling(head.sub) in ("\\theta", "\\lambda", "\\mu", "p"):
            self.is_ambiguous = True  # it says which law is meant, or else what is averaged over
            return self._operator(head.base, body)
        return super()._applied(head, body)

    def _information(self, name: str, body: Node) -> LawTerm:
        """`H(X, Y | Z)` or `I(X; Y | Z)`."""
        items, joints = s.listed(body), body.joints if isinstance(body, s.Listing) else ()
        if joints.count("|") > 1 or not all(isinstance(each, s.Name) or each.children for each in items):
            raise Unread
        bar = joints.index("|") + 1 if "|" in joints else len(items)
        variables, given = (
            [self.quantity(each) for each in items[:bar]],
            [self._condition(each) for each in items[bar:]],
        )
        if not all(any(letter[0].isupper() for letter in each.symbols) for each in variables):
            raise Unread
        spelt = "".join(map(spelling, self.setting.chain.sides))
        is_in_bits = "log_{2}" in spelt or Word.BITS.search(self.setting.statement.words) is not None
        self.has_any_base = not is_in_bits and "ln" not in spelt and "log" not in spelt

        def entropy(of: Sequence[LawTerm], given: Sequence[LawTerm]) -> LawTerm:
            if any(each.op is LawOp.COMPARE for each in given):
                raise Unread
            surprise = make(LawOp.CALL, make(LawOp.MASS, *of, make(LawOp.GIVEN, *given)), name="log")
            return make(LawOp.MEAN, times(number(-1 / log(2) if is_in_bits else -1), surprise), ALWAYS)

        if name != "I":
            if ";" in joints:
                raise Unread
            return entropy(variables, given)
        cut = joints.index(";") + 1 if ";" in joints else 1
        if cut >= len(variables) or (";" not in joints and len(variables) > 2):
            raise Unread
        parts = (variables[:cut], variables[cut:], variables)
        one, other, both = (entropy(each, given).args[0] for each in parts)
        return make(LawOp.MEAN, minus(make(LawOp.ADD, one, other), both), ALWAYS)

    def _of_a_law(self, head: s.Name, body: Node) -> LawTerm:
        raise Unread  # `_marked` has read those that have a meaning


def _is_a_value(node: Node) -> bool:
    """A small letter that is no index."""
    return isinstance(node, s.Name) and node.base.lstrip("\\")[0].islower() and spelling(node) not in "ijkl"


def _is_an_indicator(node: Node) -> bool:
    if isinstance(node, s.Scripted):
        return node.lower and spelling(node.base) == "1"
    return isinstance(node, s.Name) and node.base == "I" and isinstance(node.sub, (s.Group, s.Related))


def _points(body: Node, count: int, conditions: int) -> Sequence[Node]:
    """Without the parameters of `f(x; \\theta)`."""
    items, joints = s.listed(body), body.joints if isinstance(body, s.Listing) else ()
    wanted = count + conditions
    are_parameters = all(isinstance(each, (s.Name, s.Scripted)) and not spelling(each)[0].isupper() for each in items)
    is_plain = len(items) == wanted or (len(items) > wanted and joints[wanted - 1] != "," and are_parameters)
    if not is_plain or set(joints[: count - 1]) - {","}:
        raise Unread
    return [each.items[1] if isinstance(each, s.Related) and each.joints == ("=",) else each for each in items[:wanted]]
