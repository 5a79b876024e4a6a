"""From syntax to terms. Whatever could be read in two ways is refused, or noted as ambiguous."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, Unread, make, number, symbol

_PROBABILITIES = ("P", "Pr", "Prob")
_MEANS = ("E", "Esp")
_VARIANCES = ("Var", "var", "VAR", "V")
_DEVIATIONS = ("SD", "sd", "Sd", "Std", "std")
_COVARIANCES = ("Cov", "cov", "COV")
_CORRELATIONS = ("Corr", "corr", "Cor", "cor")
OPERATOR_NAMES = frozenset({*_PROBABILITIES, *_MEANS, *_VARIANCES, *_DEVIATIONS, *_COVARIANCES, *_CORRELATIONS})
_OF_A_LAW = frozenset("fpFSMG")  # as in `F_X(x)`
_FUNCTIONS = {"exp": 1, "log": 1, "ln": 1, "\\Gamma": 1, "\\Phi": 1, "binom": 2, "B": 2, "min": 2, "max": 2}
_UNKNOWN_FUNCTIONS = ("f", "g", "h")
_NEVER_FACTORS = frozenset({*"fghFGHILM", "\\phi", "\\varphi", "\\psi", "\\ell"})  # before a bracket
_COMPLEMENTS = ("c", "C", "'", "\\complement")
CONNECTIVES = {
    "\\cap": LawOp.AND,
    "\\land": LawOp.AND,
    "\\wedge": LawOp.AND,
    "\\cup": LawOp.OR,
    "\\lor": LawOp.OR,
    "\\vee": LawOp.OR,
}
RUNS = {"\\sum": LawOp.ADD, "\\prod": LawOp.MULTIPLY, "bigcup": LawOp.OR, "bigcap": LawOp.AND}
_GROUPED = re.compile(r",\D?\d{3}\b")  # `1,250` may be either of two numbers
_LONGEST_RUN, _MOST_NODES = 30, 1500


def has_operator(side: Node) -> bool:
    """A quick look, which spares all other work on a formula that is not about probability."""
    return any(
        isinstance(node, s.Name)
        and (node.base in OPERATOR_NAMES or (node.base in _OF_A_LAW and _has_capital(node.sub)))
        for node in s.nodes(side)
    )


def _has_capital(node: Node | None) -> bool:
    return (node is not None and any(map(_is_capital, s.names(node)))) or (
        isinstance(node, s.Name) and node.base.isupper()
    )


def _is_capital(node: Node | None) -> bool:
    return isinstance(node, s.Name) and len(node.base) == 1 and node.base.isupper()


class Reader:
    """Reads the sides of one claim. The first letter that ends a sum has the value `size`, and the next one more."""

    def __init__(self, size: int = 3, indices: Mapping[str, int] | None = None) -> None:
        self.size, self.indices = size, dict(indices or {})
        self.sizes: dict[str, int] = {}
        self.events: set[str] = set()
        self.is_ambiguous = False
        self._read = 0

    def sides(self, *sides: Node) -> list[LawTerm]:
        """The first pass finds which letters are sizes and events."""
        for side in sides:
            self.quantity(side)
        terms = [self.quantity(side) for side in sides]
        if any(term.symbols & self.events for term in terms):
            raise Unread
        return terms

    def quantity(self, node: Node) -> LawTerm:
        self._read += 1
        if self._read > _MOST_NODES:
            raise Unread
        return replace(self._quantity(node), span=node.span)

    def _quantity(self, node: Node) -> LawTerm:
        match node:
            case s.Number(value=value, bold=False) if abs(value) < 10**15 and not _GROUPED.search(node.text):
                return number(float(value))
            case s.Name() if node.base not in _FUNCTIONS or node.base == "B":
                name = self.name(node)
                known = self.indices.get(name, self.sizes.get(name))
                return symbol(name) if known is None else number(known)
            case s.Signed(body=body, sign="+" | "-" as sign):
                return make(LawOp.NEGATE, self.quantity(body)) if sign == "-" else self.quantity(body)
            case s.Terms(items=items):
                return make(LawOp.ADD, *map(self.quantity, items))
            case s.Quotient(top=top, bottom=bottom) if not spelling(top).startswith(("d", "\\partial")):
                return make(LawOp.DIVIDE, self.quantity(top), self.quantity(bottom))
            case s.Root(body=body, degree=degree):
                return make(LawOp.POWER, self.quantity(body), number(1 / degree))
            case s.Group(body=body, bracket="|"):
                return make(LawOp.CALL, self.quantity(body), name="abs")
            case s.Group() if s.unbracketed(node) is not node:
                return self.quantity(node.body)
            case s.Scripted(base=base, script=s.Mark(text="!")):
                return make(LawOp.CALL, make(LawOp.ADD, self.quantity(base), number(1)), name="\\Gamma")
            case s.Scripted(base=s.Name(base="e", sub=None, accents=()), script=script) if spelling(script) != "2":
                return make(LawOp.CALL, self._exponent(node), name="exp")
            case s.Scripted(base=s.Name(base=letter), script=script) if letter.isupper() and spelling(script) in (
                "0",
                "1",
            ):
                raise Unread  # a label, as of a potential outcome
            case s.Scripted(base=base):
                return make(LawOp.POWER, self.quantity(base), self._exponent(node))
            case s.Product(items=items, joints=joints):
                return self._product(items, ("", *joints))
        raise Unread

    def _exponent(self, node: s.Scripted) -> LawTerm:
        is_a_label = isinstance(node.script, s.Group) and not isinstance(node.script.body, s.Terms)
        if node.lower or is_a_label or spelling(node.script) in ("T", "\\top"):
            raise Unread
        return self.quantity(node.script)

    def name(self, node: s.Name) -> str:
        is_a_word = len(node.base) > 1 and not node.base.startswith("\\")
        if node.bold or node.font or is_a_word or node.base in ("\\partial", "\\nabla", "\\top", "\\infty"):
            raise Unread
        if node.sub and (self.indices or self.sizes):
            known = self.sizes | self.indices
            if spelling(node.sub) in known:
                value = known[spelling(node.sub)]
                return f"{spelling(replace(node, sub=None))}_{{{value}}}"
            if any(isinstance(each, s.Name) and each.base in known for each in s.nodes(node.sub)):
                raise Unread
        return spelling(node)

    def _product(self, items: Sequence[Node], joints: Sequence[str]) -> LawTerm:
        """Each joint stands before its item."""
        factors: list[LawTerm] = []
        k, is_divisor = 0, False
        while k < len(items):
            if is_divisor and joints[k] not in ("/", "\\cdot", "\\times"):
                raise Unread  # `a/bc`
            is_divisor = joints[k] == "/"
            factor, end = self._factor(items, joints, k)
            factor = replace(factor, span=items[k].span.to(items[end - 1].span))
            factors = (
                [make(LawOp.DIVIDE, _multiplied(factors), factor)] if is_divisor and factors else [*factors, factor]
            )
            k = end
        return _multiplied(factors)

    def _factor(self, items: Sequence[Node], joints: Sequence[str], k: int) -> tuple[LawTerm, int]:
        """It, and where the next begins."""
        head = items[k]
        if isinstance(head, s.BigOperator) and items[k + 1 :]:
            self.is_ambiguous |= head.kind == "\\prod" and k + 2 < len(items)
            parts = [self._product(items[k + 1 :], ("", *joints[k + 2 :])) for _ in self._run(head)]
            return make(RUNS[head.kind], *parts), len(items)
        after = items[k + 1] if items[k + 1 :] and joints[k + 1] in ("", " ") else None
        if not isinstance(head, s.Name) or after is None:
            if isinstance(head, s.Scripted) and isinstance(after, s.Group) and _is_raised_call(head, after):
                raise Unread
            return self.quantity(head), k + 1
        power = after if isinstance(after, s.Scripted) and isinstance(after.base, s.Group) else None
        bracket = power.base if power else after
        if isinstance(bracket, s.Group) and s.unbracketed(bracket) is not bracket:
            is_a_factor = isinstance(bracket.body, s.Terms) or (power is not None and _is_no_argument(bracket))
            if not _is_a_head(head) and (is_a_factor or head.base in self.indices):
                return self.quantity(head), k + 1
            if power and head.base in _MEANS and not isinstance(s.listed(bracket.body)[0], (s.Name, s.Scripted)):
                self.is_ambiguous = True
                if bracket.bracket == "(":
                    return self._applied(head, power), k + 2
            self.is_ambiguous |= bool(power) and (
                head.base not in OPERATOR_NAMES or isinstance(bracket.body, s.Scripted)
            )
            applied = self._applied(head, bracket.body)
            return (make(LawOp.POWER, applied, self._exponent(power)) if power else applied), k + 2
        if _is_a_head(head) and (head.upright or len(head.base) > 1 or head.base == "E"):
            following = items[k + 2 : k + 3]
            if not head.upright or (following and not (isinstance(following[0], s.Name) and following[0].upright)):
                raise Unread  # how far it reaches is not known
            return self._applied(head, after), k + 2
        return self.quantity(head), k + 1

    def _run(self, node: s.BigOperator | s.Binder) -> Iterator[int]:
        """Gives the index each of its values in turn."""
        lower, upper = node.lower, node.upper
        if node.kind not in RUNS:
            raise Unread
        if isinstance(lower, s.Related) and lower.joints == ("=",) and upper:
            if isinstance(upper, s.Name) and spelling(upper) not in self.indices:
                self.sizes.setdefault(spelling(upper), self.size + len(self.sizes.keys() - {""}))
            index, first, last = spelling(lower.items[0]), self._whole(lower.items[1]), self._whole(upper)
        elif isinstance(lower, s.Name) and lower.base in "ij" and not upper:
            self.sizes[""] = self.size
            index, first, last = spelling(lower), 1, self.size
        else:
            raise Unread
        if not 0 <= last - first < _LONGEST_RUN:
            raise Unread
        outer = dict(self.indices)
        for self.indices[index] in range(first, last + 1):
            yield self.indices[index]
        self.indices = outer

    def _whole(self, node: Node) -> int:
        term = self.quantity(node)
        if term.op is not LawOp.NUMBER or term.value % 1:
            raise Unread
        return int(term.value)

    def _applied(self, head: s.Name, body: Node) -> LawTerm:
        if head.accents:
            raise Unread
        if head.sub:
            return self._of_a_law(head, body)
        if head.base in OPERATOR_NAMES:
            return self._operator(head.base, body)
        if isinstance(body, s.Listing) and set(body.joints) != {","}:
            raise Unread
        arguments = [self.quantity(each) for each in s.listed(body)]
        if _FUNCTIONS.get(head.base) == len(arguments):
            return make(LawOp.CALL, *arguments, name=head.base)
        if head.base in _UNKNOWN_FUNCTIONS:
            return make(LawOp.APPLY, *arguments, name=head.base)
        raise Unread

    def _of_a_law(self, head: s.Name, body: Node) -> LawTerm:
        if head.sub is None or head.base not in _OF_A_LAW or not _is_capital(head.sub):
            raise Unread
        variable, point = self.quantity(head.sub), self.quantity(body)
        if point.symbols & variable.symbols:
            raise Unread
        below = make(LawOp.COMPARE, variable, point, name="<=")
        match head.base:
            case "F":
                return make(LawOp.PROBABILITY, below, ALWAYS)
            case "S":
                return make(LawOp.PROBABILITY, make(LawOp.NOT, below), ALWAYS)
            case "M":
                return make(LawOp.MEAN, make(LawOp.CALL, make(LawOp.MULTIPLY, point, variable), name="exp"), ALWAYS)
            case "G":
                self.is_ambiguous = True
                return make(LawOp.MEAN, make(LawOp.POWER, point, variable), ALWAYS)
        return make(LawOp.DENSITY, variable, point, ALWAYS)

    def _operator(self, name: str, body: Node) -> LawTerm:
        items, joints = s.listed(body), body.joints if isinstance(body, s.Listing) else ()
        if ";" in joints or joints.count("|") > 1:
            raise Unread
        bar = joints.index("|") + 1 if "|" in joints else len(items)
        if name in _PROBABILITIES:
            event = _joined(LawOp.AND, [self.event(each) for each in items[:bar]])
            return make(LawOp.PROBABILITY, event, make(LawOp.GIVEN, *map(self.event, items[bar:])))
        given = make(LawOp.GIVEN, *map(self._condition, items[bar:]))
        arguments = [self.quantity(each) for each in items[:bar]]
        if len(arguments) != 1 + (name in _COVARIANCES + _CORRELATIONS):
            raise Unread
        moment = make(LawOp.MEAN if name in _MEANS else LawOp.COVARIANCE, *arguments, given)
        if name in _CORRELATIONS:
            spread = make(LawOp.MULTIPLY, *(make(LawOp.COVARIANCE, each, given) for each in arguments))
            return make(LawOp.DIVIDE, moment, make(LawOp.POWER, spread, number(0.5)))
        return make(LawOp.POWER, moment, number(0.5)) if name in _DEVIATIONS else moment

    def _condition(self, node: Node) -> LawTerm:
        is_variable = isinstance(node, s.Name) and self.name(node) not in self.events
        return self.quantity(node) if is_variable else self.event(node)

    def event(self, node: Node) -> LawTerm:
        return replace(self._event(node), span=node.span)

    def _event(self, node: Node) -> LawTerm:
        match node:
            case s.Name(base="\\Omega", sub=None, accents=()):
                return make(LawOp.AND)
            case s.Opaque(command="\\emptyset" | "\\varnothing"):
                return make(LawOp.OR)
            case s.Name(accents=("bar",)):
                return make(LawOp.NOT, self.event(replace(node, accents=())))
            case s.Name(accents=()):
                self.events.add(name := self.name(node))
                return LawTerm(LawOp.EVENT, name=name)
            case s.Accent(body=body, kind="bar"):
                return make(LawOp.NOT, self.event(body))
            case s.Scripted(base=base, script=script, lower=False) if spelling(script) in _COMPLEMENTS:
                self.is_ambiguous |= spelling(script) == "'"
                return make(LawOp.NOT, self.event(base))
            case s.Group() if s.unbracketed(node) is not node:
                return self.event(node.body)
            case s.Product(items=(s.PlainWords(words="not") | s.Opaque(command="\\neg" | "\\lnot"), body)):
                return make(LawOp.NOT, self.event(body))
            case s.Product(items=items, joints=joints) if "/" not in joints:
                # `HHT` is a run of tosses, and `rain` a word.
                if len(set(map(spelling, items))) < len(items) or not all(map(_is_capital, s.names(node))):
                    raise Unread
                return make(LawOp.AND, *map(self.event, items))
            case s.Operation(items=(one, other), joints=("\\triangle",)):
                both = self.event(one), self.event(other)
                return make(LawOp.AND, make(LawOp.OR, *both), make(LawOp.NOT, make(LawOp.AND, *both)))
            case s.PlainWords(words=words) | s.Opaque(command="+" | "-" as words, arguments=()):
                self.events.add(words)
                return LawTerm(LawOp.EVENT, name=words)
            case s.Operation(items=(whole, part), joints=("\\setminus",)):
                return make(LawOp.AND, self.event(whole), make(LawOp.NOT, self.event(part)))
            case s.Operation(items=items, joints=joints) if len(set(joints)) == 1 and joints[0] in CONNECTIVES:
                return make(CONNECTIVES[joints[0]], *map(self.event, items))
            case s.Binder(body=body) if body:
                parts = [self.event(body) for _ in self._run(node)]
                return make(RUNS[node.kind], *parts)
            case s.Related(items=items, joints=joints):
                pairs = zip(joints, pairwise(map(self.quantity, items)), strict=True)
                return _joined(LawOp.AND, [compared(left, joint, right) for joint, (left, right) in pairs])
        raise Unread


def compared(left: LawTerm, relation: str, right: LawTerm) -> LawTerm:
    if relation in (">", ">="):
        return make(LawOp.COMPARE, right, left, name=relation.replace(">", "<"))
    if relation == "!=":
        return make(LawOp.NOT, compared(left, "=", right))
    if relation not in ("<", "<=", "="):
        raise Unread
    return make(LawOp.COMPARE, left, right, name=relation)


def _is_a_head(node: Node) -> bool:
    """Whether a bracket after it holds its arguments."""
    if not isinstance(node, s.Name):
        return False
    is_of_a_law = node.base in _OF_A_LAW and _is_capital(node.sub)
    return node.base in OPERATOR_NAMES or node.base in _FUNCTIONS or node.base in _NEVER_FACTORS or is_of_a_law


def _is_no_argument(raised: s.Group) -> bool:
    """As in `a[-\\log u]^b` and `a(\\ln 2)^b`."""
    return raised.bracket == "[" or spelling(s.factors(raised.body)[0]) in ("log", "ln")


def _is_raised_call(head: s.Scripted, bracket: s.Group) -> bool:
    """As `W^2(t)` is: a factor that is one letter needs no brackets."""
    return _is_a_head(head.base) or (isinstance(head.base, s.Name) and isinstance(bracket.body, s.Name))


def _joined(op: LawOp, parts: Sequence[LawTerm]) -> LawTerm:
    return parts[0] if len(parts) == 1 else make(op, *parts)


def _multiplied(factors: Sequence[LawTerm]) -> LawTerm:
    return _joined(LawOp.MULTIPLY, factors)
