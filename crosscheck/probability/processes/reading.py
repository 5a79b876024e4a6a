"""The reader of `crosscheck.probability`, for formulas whose letters have indices.

Every index has a value while a formula is read, so with t = 5, `X_{t-1}` is the variable X at 4: an `APPLY` of its
letter to numbers. An `EVENT` after a bar is all that has happened up to the time that is its value.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.processes.dots import filled_in, has_dots
from crosscheck.probability.processes.features import (
    LATE,
    correlation,
    covariance,
    partial_autocorrelation,
    variable,
    weight,
)
from crosscheck.probability.processes.letters import DIFFERENCE, FUNCTIONS, MOMENTS, ProcessLetters, ProcessMention
from crosscheck.probability.reading import Reader
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, Unread, letter_of, make, number, symbol
from derivations.memo import entity

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
AUTOCOVARIANCE, AUTOCORRELATION = "\\gamma", "\\rho"
_LAGS = ("B", "L")
_HISTORIES = ("F", "I", "H", "\\Omega", "\\Im")
_TERMS_OF_A_SERIES = 36
_OTHERWISE = ("otherwise", "else", "o.w.", "elsewhere", "sinon", "sonst", "en otro caso")


@entity
class ProcessNotation:
    letters: ProcessLetters
    defined: Set[str]  # the variables that have an equation
    modelled: Set[str]  # those that are in one
    constants: Set[str]  # those of the equations
    subject: str = ""  # the series that `\gamma(h)` is about
    forecasts: bool = False  # a hat marks a forecast
    partials: bool = False  # `\phi_{22}` and `\alpha(2)` are partial autocorrelations
    noise: str = ""  # that whose weights are `\psi_j`
    seasons: Set[str] = frozenset()  # the lags of two digits in the equations
    continuous: Set[str] = frozenset()  # processes whose time may stand in brackets


class IndexedReader(Reader):
    def __init__(self, notation: ProcessNotation, indices: Mapping[str, int]) -> None:
        super().__init__(indices=indices)
        self.notation, self.letters = notation, notation.letters
        self.is_truncated = False  # a series has been cut short

    def _quantity(self, node: Node) -> LawTerm:
        if spelling(node) in self.indices:
            return number(self.indices[spelling(node)])
        if condition := indicated(node):
            return number(self.is_met(condition))
        if mention := self.letters.mention(node):
            return self._variable(node, mention)
        match node:
            case s.Terms(items=items) if has_dots(items):
                return make(LawOp.ADD, *filled_in(items, self.indices, self._read_at))
            case s.Name(base="\\psi", sub=s.Node() as lag, accents=()) if self.notation.noise:
                return weight(self.notation.subject, self.notation.noise, self.whole(lag))
            case s.Name(accents=()) if self.notation.partials and (lag_twice := _repeated(node)):
                return partial_autocorrelation(self.notation.subject, self.whole(lag_twice))
            case s.Name(sub=s.Node() as lag) if self._has_a_lag(node):
                return self._second_moment(node.base, self.notation.subject, s.listed(lag))
            case s.Name(base=base, sub=s.Node() as sub) if set(_letters_in(sub)) & self.indices.keys():
                return symbol(f"{base}_{{{self.whole(sub)}}}") if not node.accents else super()._quantity(node)
            case s.Scripted(base=s.Name(sub=s.Node() as time) as base, script=s.Name() as origin) if (
                self.notation.forecasts and origin.base in _letters_in(time) and self.letters.mention(base)
            ):
                return self._forecast(base, self.whole(time), self.whole(origin))
            case s.Cases(rows=rows):
                for value, condition in rows:
                    if condition and self.is_met(condition):
                        return self.quantity(value)
                raise Unread
        return super()._quantity(node)

    def _read_at(self, node: Node, indices: Mapping[str, int]) -> LawTerm:
        """With exponents worked out, so that `\\phi^{h-1}` is `\\phi` where h is 2."""
        return IndexedReader(self.notation, indices).quantity(node).rewritten(_with_plain_exponent)

    def _variable(self, node: Node, mention: ProcessMention) -> LawTerm:
        if isinstance(node, s.Name) and node.accents and mention.letter not in self.notation.defined:
            return self._accented(node)
        found = variable(mention.letter, *map(self.whole, mention.slots))
        if mention.letter == "\\mu" and mention.letter not in self.notation.modelled:
            if not self.notation.subject or len(mention.slots) != 1:
                raise Unread
            return make(LawOp.MEAN, replace(found, name=self.notation.subject), ALWAYS)
        return _difference(found) if mention.is_differenced else found

    def _accented(self, name: s.Name) -> LawTerm:
        """A mean of consecutive values, or a forecast."""
        if name.accents == ("bar",) and name.base in self.letters.indexed:
            sizes = [each for each in ("n", "T", "N", "m") if each in self.indices]
            if spelling(name.sub) == "i" and "T" in sizes:
                times = (variable(name.base, self.indices["i"], k + 1) for k in range(self.indices["T"]))
                return make(LawOp.DIVIDE, make(LawOp.ADD, *times), number(self.indices["T"]))
            if len(sizes) == 1 and spelling(name.sub) in ("", *sizes):
                size = self.indices[sizes[0]]
                total = make(LawOp.ADD, *(variable(name.base, k + 1) for k in range(size)))
                return make(LawOp.DIVIDE, total, number(size))
        if name.accents == ("hat",) and isinstance(name.sub, s.Listing) and name.sub.joints == ("|",):
            return self._forecast(name, *map(self.whole, name.sub.items))
        if name.accents == ("hat",) and isinstance(name.sub, s.Terms) and self.notation.forecasts:
            self.is_ambiguous |= spelling(name.sub.items[0]) == "t"  # it may be made one step before
            return self._forecast(name, self.whole(name.sub), self.whole(name.sub.items[0]))
        raise Unread

    def _forecast(self, name: s.Name, time: int, origin: int) -> LawTerm:
        if name.base not in self.notation.defined or time <= origin:
            raise Unread
        return make(LawOp.MEAN, variable(name.base, time), make(LawOp.GIVEN, LawTerm(LawOp.EVENT, value=origin)))

    def _is_of_a_lag(self, name: s.Name) -> bool:
        is_taken = name.base in map(letter_of, self.notation.constants)
        return name.base in (AUTOCOVARIANCE, AUTOCORRELATION) and not name.accents and not is_taken

    def _has_a_lag(self, name: s.Name) -> bool:
        """As `\\gamma_0` and `\\rho_{k-1}` have."""
        is_a_pair = spelling(name.sub).isdigit() and len(spelling(name.sub)) > 1  # as of a partial autocorrelation
        is_a_pair &= spelling(name.sub) not in self.notation.seasons
        is_whole = name.sub is not None and set(_letters_in(name.sub)) <= self.indices.keys()
        return self._is_of_a_lag(name) and is_whole and not is_a_pair and not isinstance(name.sub, s.Product)

    def _series(self, label: Node | None) -> str:
        """The one that the subscript of `\\gamma_X(h)` names."""
        return next((each for each in sorted(self.letters.indexed) if each.lower() == spelling(label).lower()), "")

    def _second_moment(self, kind: str, series: str, arguments: Sequence[Node]) -> LawTerm:
        times = [self.whole(each) for each in arguments]
        if not series or len(times) > 2:
            raise Unread
        pair = [variable(series, each) for each in (times if times[1:] else (LATE + times[0], LATE))]
        return covariance(*pair) if kind == AUTOCOVARIANCE else correlation(*pair)

    def _exponent(self, node: s.Scripted) -> LawTerm:
        is_absolute = isinstance(node.script, s.Group) and node.script.bracket == "|"
        if not node.lower and (is_absolute or spelling(node.script) in self.indices):
            return self.quantity(node.script)
        return super()._exponent(node)

    def _product(self, items: Sequence[Node], joints: Sequence[str]) -> LawTerm:
        """Operators such as `(1 - \\phi B)` and `\\nabla` act on the variable that ends their product."""
        signs = {*_LAGS, "\\nabla", DIFFERENCE} - self.letters.indexed
        last = self.letters.mention(items[-1])
        if last and last.slots and "/" not in joints and any(signs & set(_letters_in(each)) for each in items[:-1]):
            if any(spelling(each) in ("(B)", "(L)") for each in items):
                raise Unread  # a polynomial that only has a name
            found = self.quantity(items[-1])
            for each in reversed(items[:-1]):
                found = _acted(self.quantity(each), found)
            return found
        return super()._product(items, joints)

    def name(self, node: s.Name) -> str:
        return DIFFERENCE if spelling(node) == "\\nabla" else super().name(node)

    def _factor(self, items: Sequence[Node], joints: Sequence[str], k: int) -> tuple[LawTerm, int]:
        head, after = items[k], items[k + 1] if items[k + 1 :] and joints[k + 1] in ("", " ") else None
        if spelling(head) == "cos" and after:
            end = k + 2 if isinstance(after, s.Group) else len(items)
            return make(LawOp.CALL, self._product(items[k + 1 : end], ("", *joints[k + 2 : end])), name="cos"), end
        power = after if isinstance(after, s.Scripted) else None
        bracket, letter = power.base if power else after, head.base if isinstance(head, s.Scripted) else head
        arguments = bracket.body if isinstance(bracket, s.Group) and bracket.bracket != "|" else None
        if isinstance(head, s.Name) and arguments and (called := self._called(head, arguments)):
            return (make(LawOp.POWER, called, self._exponent(power)) if power else called), k + 2
        is_a_factor = spelling(letter) in self.indices or (
            spelling(letter) in self.notation.constants and spelling(letter) not in FUNCTIONS
        )
        is_of_lag_operator = isinstance(bracket, s.Group) and isinstance(bracket.body, s.Name)
        if (is_a_factor and not is_of_lag_operator) or (isinstance(letter, s.Name) and self._has_a_lag(letter)):
            return self.quantity(head), k + 1
        return super()._factor(items, joints, k)

    def _called(self, head: s.Name, body: Node) -> LawTerm | None:
        if spelling(head) in self.notation.continuous:
            return variable(head.base, self.whole(body))
        if self.notation.partials and spelling(head) in {"\\alpha", "\\pi"} - self.notation.constants:
            return partial_autocorrelation(self.notation.subject, self.whole(body))
        if self._is_of_a_lag(head) and (head.sub is None or self._series(head.sub)):
            if isinstance(body, s.Listing) and body.joints != (",",):
                raise Unread
            return self._second_moment(head.base, self._series(head.sub) or self.notation.subject, s.listed(body))
        if head.accents == ("hat",) and head.sub and head.base in self.notation.defined:
            if not isinstance(body, (s.Name, s.Number)):
                raise Unread
            return self._forecast(head, self.whole(head.sub) + self.whole(body), self.whole(head.sub))
        if head.base in MOMENTS and head.sub and not head.accents and head.base not in self.letters.indexed:
            moment = self._applied(replace(head, sub=None), body)
            if moment.args[-1] != ALWAYS or not set(_letters_in(head.sub)) & {"t", "T", "n"}:
                raise Unread
            return replace(moment, args=(*moment.args[:-1], make(LawOp.GIVEN, self._history(head.sub))))
        return None

    def _applied(self, head: s.Name, body: Node) -> LawTerm:
        if head.base not in MOMENTS and head.base not in ("min", "max"):
            raise Unread
        if isinstance(body, s.Listing) and "|" in body.joints:
            body = self._with_history(body)
        return super()._applied(head, body)

    def _with_history(self, body: s.Listing) -> s.Listing:
        """After a bar, `y_t, y_{t-1}, \\dots` is the history up to its latest time."""
        bar = body.joints.index("|") + 1
        if not any(s.is_mark(each, "...") for each in body.items[bar:]):
            return body
        mentions = [self.letters.mention(each) for each in body.items[bar:] if not s.is_mark(each, "...")]
        if not mentions or not all(each and len(each.slots) == 1 for each in mentions):
            raise Unread
        latest = max((each.slots[0] for each in mentions if each), key=self.whole)
        history = s.Name(body.span, "F", sub=latest, font="cal")
        return replace(body, items=(*body.items[:bar], history), joints=body.joints[:bar])

    def _condition(self, node: Node) -> LawTerm:
        if isinstance(node, s.Name) and node.sub and node.base in _HISTORIES and node.base not in self.notation.defined:
            return self._history(node.sub)
        return super()._condition(node) if isinstance(node, s.Related) else self.quantity(node)

    def _history(self, time: Node) -> LawTerm:
        return LawTerm(LawOp.EVENT, value=self.whole(time))

    def _run(self, node: s.BigOperator | s.Binder) -> Iterator[int]:
        lower = node.lower
        if not (s.is_mark(node.upper, "∞") and node.kind == "\\sum" and isinstance(lower, s.Related)):
            yield from super()._run(node)
            return
        outer, first, self.is_truncated = dict(self.indices), self.whole(lower.items[-1]), True
        for self.indices[spelling(lower.items[0])] in range(first, first + _TERMS_OF_A_SERIES):
            yield self.indices[spelling(lower.items[0])]
        self.indices = outer

    def _whole(self, node: Node) -> int:
        return self.whole(node)

    def whole(self, node: Node) -> int:
        value = _folded(self.quantity(node))
        if value % 1 or abs(value) > 400:
            raise Unread
        return int(value)

    def is_met(self, condition: Node) -> bool:
        """Of one about indices: `|h| > 1`, `h = \\pm 1`, `h = 1, 2, \\dots` or "otherwise"."""
        first, *more = s.listed(condition)
        if isinstance(first, s.PlainWords) and first.words.strip(" .,").lower() in _OTHERWISE:
            return True
        if not isinstance(first, s.Related) or not set(first.joints) <= COMPARISONS.keys():
            raise Unread
        if first.joints == ("=",):
            return self._is_listed(self.whole(first.items[0]), [first.items[1], *more])
        if more:
            raise Unread
        pairs = pairwise(map(self.whole, first.items))
        return all(COMPARISONS[joint](*pair) for joint, pair in zip(first.joints, pairs, strict=True))

    def _is_listed(self, value: int, items: Sequence[Node]) -> bool:
        if any(isinstance(each, s.Signed) and each.sign == "\\pm" for each in items):
            value, items = abs(value), [s.unsigned(each) for each in items]
        written = [self.whole(each) for each in items if not s.is_mark(each, "...")]
        if len(written) == len(items):
            return value in written
        if not written or (s.is_mark(items[-1], "...") and written[1:] and written[1] != written[0] + 1):
            raise Unread
        return written[0] <= value <= (math.inf if s.is_mark(items[-1], "...") else written[-1])


def indicated(node: Node) -> Node | None:
    """The condition of an indicator, such as `1_{\\{h = 0\\}}`."""
    match node:
        case (
            s.Scripted(base=s.Number(text="1"), script=script, lower=True)
            | s.Name(base="I" | "1", sub=s.Node() as script)
        ):
            return condition if isinstance(condition := s.unbracketed(script), s.Related) else None
    return None


def _letters_in(node: Node) -> list[str]:
    return [each.base for each in s.names(node)]


def _folded(term: LawTerm) -> float:
    parts = [_folded(each) for each in term.args]
    match term.op:
        case LawOp.NUMBER:
            return term.value
        case LawOp.ADD:
            return sum(parts)
        case LawOp.NEGATE:
            return -parts[0]
        case LawOp.MULTIPLY:
            return math.prod(parts)
        case LawOp.CALL if term.name == "abs":
            return abs(parts[0])
        case LawOp.CALL if term.name in ("min", "max"):
            return min(parts) if term.name == "min" else max(parts)
    raise Unread


def _with_plain_exponent(term: LawTerm) -> LawTerm | None:
    if term.op is not LawOp.POWER or term.args[1].symbols:
        return None
    exponent = _folded(term.args[1])
    return term.args[0] if exponent == 1 else make(LawOp.POWER, term.args[0], number(exponent))


def _repeated(name: s.Name) -> Node | None:
    """The lag of `\\phi_{22}`, `\\phi_{hh}` or `\\phi_{2,2}`."""
    lag = spelling(name.sub).replace(",", "")
    if name.sub is None or name.base not in ("\\phi", "\\varphi") or len(lag) != 2 or lag[0] != lag[1]:
        return None
    return s.Number(name.sub.span, lag[0], Fraction(lag[0])) if lag.isdigit() else s.Name(name.sub.span, lag[0])


def _lagged(term: LawTerm, lag: int) -> LawTerm:
    def earlier(each: LawTerm) -> LawTerm | None:
        if each.op is not LawOp.APPLY or not each.args:
            return None
        return replace(each, args=(*each.args[:-1], number(each.args[-1].value - lag)))

    return term.rewritten(earlier)


def _difference(term: LawTerm) -> LawTerm:
    if not all(each.args for each in term.find(LawOp.APPLY)):
        raise Unread
    return make(LawOp.ADD, term, make(LawOp.NEGATE, _lagged(term, 1)))


def _acted(action: LawTerm, operand: LawTerm) -> LawTerm:
    """A polynomial in the lag and difference operators, applied."""
    if not action.symbols & {*_LAGS, DIFFERENCE}:
        return make(LawOp.MULTIPLY, action, operand)
    match action.op:
        case LawOp.SYMBOL:
            return _difference(operand) if action.name == DIFFERENCE else _lagged(operand, 1)
        case LawOp.ADD | LawOp.NEGATE:
            return replace(action, args=tuple(_acted(each, operand) for each in action.args), span=None)
        case LawOp.POWER if action.args[0].name in _LAGS:
            return _lagged(operand, int(_folded(action.args[1])))
        case LawOp.POWER if _folded(action.args[1]) == 2:
            return _acted(action.args[0], _acted(action.args[0], operand))
        case LawOp.MULTIPLY if len(action.args) < 5:
            for each in action.args:
                operand = _acted(each, operand)
            return operand
    raise Unread
