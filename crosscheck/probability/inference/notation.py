"""The notation of a sample: sums over it, derivatives, integrals, indicators and vectors."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto
from math import inf, pi

from crosscheck.latex import syntax as s
from crosscheck.latex.derivatives import derivative_in
from crosscheck.latex.integrals import closing_differentials
from crosscheck.latex.reach import repeated_factors
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.inference import constructs as c
from crosscheck.probability.inference.constructs import ONE, SIZE, WIDTH, ConstructKind, build, call
from crosscheck.probability.inference.draws import Ranges
from crosscheck.probability.inference.heads import (
    INDICES,
    WrittenCall,
    WrittenLetter,
    call_of,
    letter_at,
    transposed_in,
)
from crosscheck.probability.reading import Reader, compared
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, number, symbol

_RUNS = {
    "\\sum": ConstructKind.TOTAL,
    "\\prod": ConstructKind.PRODUCT,
    "max": ConstructKind.LARGEST,
    "min": ConstructKind.SMALLEST,
}
_UNARY = ("log", "ln", "exp")
_INDICATORS = ("1", "I", "\\mathbb{I}", "\\mathbb{1}", "\\chi")
_DEEPEST = 2  # derivatives in each other


class ChoiceStanding(Enum):
    """Of a reading."""

    USUAL = auto()
    EXCUSE = auto()  # a claim that holds by it is not wrong, and is not shown to be right
    BARRED = auto()


class InferenceChoice(Enum):
    SHORT_PRODUCT = auto()  # a `\\prod` ends with the last factor that has its index
    LONG_SUM = auto()  # a `\\sum` reaches over later terms that lack its index
    SINGLE = auto()  # it is about one observation
    NEGATIVE = auto()
    AVERAGE = auto()
    OTHER_SCALE = auto()  # the logarithm is meant, or is not
    OBSERVED = auto()
    BY_MODEL = auto()  # and not by the text's own formula
    NUMBERS = auto()  # an example's values are put in
    SECOND_MOMENT = auto()
    ONE_HOT = auto()


class InferenceNotation(Reader):
    """`choices` picks a reading, and `offered` collects the choices that would have made a difference."""

    def __init__(self, choices: Mapping[Hashable, int]) -> None:
        super().__init__()
        self.choices, self.offered = choices, dict[Hashable, int]()
        self.ranges, self.is_an_excuse = Ranges(), False
        self.bound: set[str] = set()
        self.order = 0  # of the derivatives around what is being read

    def letter(self, letter: WrittenLetter) -> LawTerm:
        raise NotImplementedError

    def called(self, found: WrittenCall) -> LawTerm | None:
        """None where the head is no function."""
        raise NotImplementedError

    def variable_of(self, found: WrittenCall) -> LawTerm:
        """That by which a prime or a bare nabla differentiates."""
        raise NotImplementedError

    def choose(self, key: Hashable, standings: Sequence[ChoiceStanding]) -> int:
        self.offered[key], k = len(standings), self.choices.get(key, 0)
        if k >= len(standings) or standings[k] is ChoiceStanding.BARRED:
            raise Unread
        self.is_an_excuse |= standings[k] is ChoiceStanding.EXCUSE
        return k

    def takes(
        self,
        choice: InferenceChoice,
        standing: ChoiceStanding = ChoiceStanding.USUAL,
        otherwise: ChoiceStanding = ChoiceStanding.USUAL,
    ) -> bool:
        return standing is not ChoiceStanding.BARRED and bool(self.choose(choice, (otherwise, standing)))

    @contextmanager
    def binding(self, *names: str) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | set(names)
        try:
            yield
        finally:
            self.bound = outer

    def _quantity(self, node: Node) -> LawTerm:
        if (letter := letter_at(node, INDICES | self.bound)) and not isinstance(node, s.Group):
            return self.letter(letter)
        if (inner := transposed_in(node)) and spelling(inner) != "e":
            found = self.quantity(inner)
            if c.has(found, ConstructKind.STACK):
                return build(ConstructKind.TRANSPOSE, found)
            if not spelling(node).endswith("^{t}"):
                raise Unread
        if (written := derivative_in(node)) and written.operand:
            return self._derivative(written.variables, [written.operand], [""])[0]
        match node:
            case s.Terms(items=items):
                return self._terms(items)
            case s.PlainWords(words=words) if words.strip().startswith("const"):
                return symbol("C")
            case s.Matrix(rows=rows) if all(len(row) == len(rows) for row in rows):
                self.ranges.has_matrices = True
                return build(ConstructKind.TABLE, *(self.quantity(entry) for row in rows for entry in row))
            case s.Mark(text="∞"):
                return number(inf)
            case s.Binder(kind="max" | "min", body=body) if body:
                return self._big(node, s.factors(s.unbracketed(body)), getattr(s.unbracketed(body), "joints", ()))[0]
            case s.Accent(kind="bar", body=body):
                with self.binding("i"):
                    members: dict[Node, Node] = {
                        each: replace(each, sub=s.Name(each.span, "i")) for each in s.names(body) if each.base in "xyXY"
                    }
                    return self.average(symbol("i"), self.quantity(s.swapped(body, members)))
            case s.Scripted(base=base, script=script, lower=True) if spelling(base) in _INDICATORS:
                return self.indicator(script)
            case s.Group(bracket="\\|", body=body):
                inside = self.quantity(body)
                return make(
                    LawOp.POWER, make(LawOp.MULTIPLY, build(ConstructKind.TRANSPOSE, inside), inside), number(0.5)
                )
            case s.Scripted(base=s.Name(base="e", sub=None, accents=()), script=script, lower=False):
                return call("exp", self.quantity(script))
            case s.Scripted(base=base, script=script, lower=False) if not isinstance(script, s.Mark):
                return make(LawOp.POWER, self.quantity(base), self.quantity(script))
            case s.Quotient(top=top, bottom=bottom) if not derivative_in(node):
                return make(LawOp.DIVIDE, self.quantity(top), self.quantity(bottom))
            case s.Product(items=items, joints=joints):
                return self.run_of(items, ("", *joints))
        return super()._quantity(node)

    def average(self, index: LawTerm, body: LawTerm) -> LawTerm:
        return make(LawOp.DIVIDE, build(ConstructKind.TOTAL, index, ONE, SIZE, body), SIZE)

    def indicator(self, node: Node) -> LawTerm:
        node = s.unbracketed(node)
        if not isinstance(node, s.Related):
            raise Unread
        sides = [self.quantity(each) for each in node.items]
        return make(LawOp.MULTIPLY, number(1), *map(compared, sides, node.joints, sides[1:]))

    def _terms(self, items: Sequence[Node]) -> LawTerm:
        """A sum with no brackets reaches over the later terms that have its index."""
        if any(s.is_mark(s.unsigned(each), "...") for each in items):
            return self.written_out(ConstructKind.TOTAL, [s.unsigned(each) for each in items])
        terms = [self.quantity(each) for each in items]
        written = derivative_in(s.factors(s.unsigned(items[0]))[0])
        self.is_ambiguous |= bool(
            written and not written.operand and not isinstance(s.factors(s.unsigned(items[0]))[-1], s.Group)
        )
        for k, term in enumerate(terms[:-1]):
            runs = [each for each in s.factors(s.unsigned(items[k])) if getattr(each, "kind", "") == "\\sum"]
            total = next(
                (
                    each
                    for each in term.walk()
                    if runs
                    and each.span
                    and each.span.start == runs[0].span.start
                    and c.kind_of(each) is ConstructKind.TOTAL
                ),
                None,
            )
            if total:
                holding = [m for m in range(k + 1, len(terms)) if total.args[0].name in c.free_letters(terms[m])]
                if holding or self.takes(InferenceChoice.LONG_SUM, ChoiceStanding.EXCUSE):
                    end = holding[-1] + 1 if holding else len(terms)
                    self.is_an_excuse |= term is not total and bool(holding) and term.op is LawOp.NEGATE
                    wide = replace(total, args=(*total.args[:3], make(LawOp.ADD, total.args[3], *terms[k + 1 : end])))
                    return make(LawOp.ADD, *terms[:k], c.swapped(term, total, wide), *terms[end:])
        return make(LawOp.ADD, *terms)

    def written_out(self, kind: ConstructKind, items: Sequence[Node]) -> LawTerm:
        """As `X_1 + \\dots + X_n`."""
        first, last = items[0], items[-1]
        ends = {spelling(each.sub) for each in s.nodes(last) if isinstance(each, s.Name) and each.sub}
        end = ends.pop() if len(ends) == 1 else ""
        if end not in ("n", "N", "m", "T", *self.ranges.sizes) or spelling(last).replace(
            f"_{{{end}}}", "_{1}"
        ) != spelling(first):
            raise Unread
        self.ranges.sizes.add(end)
        with self.binding(end):
            return build(kind, symbol(end), ONE, SIZE, self.quantity(last))

    def run_of(self, items: Sequence[Node], joints: Sequence[str]) -> LawTerm:
        """Each joint stands before its item."""
        if "/" in joints and (written := derivative_in(s.Product(items[0].span, tuple(items), tuple(joints[1:])))):
            return self._derivative(written.variables, [written.operand or items[0]], [""])[0]
        return self._product(items, joints)

    def _factor(self, items: Sequence[Node], joints: Sequence[str], k: int) -> tuple[LawTerm, int]:
        head, rest, later = items[k], items[k + 1 :], joints[k + 1 :]
        written = derivative_in(head)
        if rest and isinstance(head, s.BigOperator):
            term, count = (
                self._integral(head, rest, later) if head.kind == "\\int" else self._big(head, rest, later[1:])
            )
        elif rest and written and not written.operand:
            term, count = self._derivative(written.variables, rest, later)
        elif rest and spelling(head) in ("\\nabla", "\\nabla^{2}"):
            term, count = self._gradient(1 + ("2" in spelling(head)), rest, later)
        elif rest and spelling(head) in _UNARY:
            term, count = self._unary(spelling(head), rest, later)
        elif rest and later[0] in ("", " ") and (applied := self._call(head, rest[0])):
            term, count = applied, 1
        else:
            term, count = self.quantity(head), 0
        return term, k + 1 + count

    def _call(self, head: Node, after: Node) -> LawTerm | None:
        bracket = after.base if isinstance(after, s.Scripted) and not after.lower else after
        if not isinstance(bracket, s.Group) or bracket.bracket not in ("(", "[", "\\{"):
            return None
        if spelling(head) in _INDICATORS and isinstance(bracket.body, s.Related):
            return self.indicator(bracket)
        if getattr(head, "base", "") == "E" and bracket is not after:
            self.is_ambiguous |= bracket.bracket != "("
            if bracket.bracket == "(":
                return self.called(call_of(head, after) or WrittenCall(s.Name(head.span, "E")))
        found = call_of(head, bracket.body)
        if not found and isinstance(head, s.Scripted) and isinstance(head.base, s.Name) and letter_at(bracket):
            raise Unread  # `f^{-1}(y)`
        if not found:
            return None
        self.order += found.primes
        term = self._standard(found) or self.called(found)
        self.order -= found.primes
        if term is None:
            if found.primes or not (
                isinstance(bracket.body, s.Terms)
                or found.head.base in "nN"
                or s.factors(bracket.body)[1:]
                or isinstance(bracket.body, s.Quotient)
            ):
                raise Unread
            return None
        for _ in range(found.primes):
            term = self.differentiated(self.variable_of(found), term)
        term = self.placed(found, term)
        if isinstance(after, s.Scripted):
            is_transposed = transposed_in(after) is not None
            return (
                build(ConstructKind.TRANSPOSE, term)
                if is_transposed
                else make(LawOp.POWER, term, self.quantity(after.script))
            )
        return term

    def placed(self, found: WrittenCall, term: LawTerm) -> LawTerm:
        """With the arguments put in, once its primes have been applied."""
        raise NotImplementedError

    def _standard(self, found: WrittenCall) -> LawTerm | None:
        name, nodes = found.head.base, found.arguments
        if found.primes or found.given:
            return None
        if name in ("max", "min", "diag"):
            kind = _RUNS.get(name, ConstructKind.STACK)
            if (
                name != "diag"
                and nodes[1:]
                and not (getattr(nodes[0], "sub", None) and "..." in map(spelling, nodes[:3]))
            ):
                rest = self._standard(replace(found, arguments=nodes[1:])) if nodes[2:] else self.quantity(nodes[1])
                return rest and call(name, self.quantity(nodes[0]), rest)
            if nodes[1:] and not s.is_mark(nodes[-2], "..."):
                raise Unread
            with self.binding("i"):
                body = self.written_out(kind, nodes) if nodes[1:] else self.quantity(nodes[0])
            body = build(kind, symbol("i"), ONE, SIZE, body) if "i" in c.free_letters(body) else body
            return build(ConstructKind.DIAGONAL, body) if name == "diag" else body
        if (name, len(nodes)) in (("\\Gamma", 1), ("\\Phi", 1), ("binom", 2), ("B", 2)) and not found.head.sub:
            return call(name, *map(self.quantity, nodes))
        if name == "logit":
            chance = self.quantity(nodes[0])
            return call("log", make(LawOp.DIVIDE, chance, c.minus(ONE, chance)))
        return None

    def _unary(self, name: str, rest: Sequence[Node], joints: Sequence[str]) -> tuple[LawTerm, int]:
        first = rest[0]
        if isinstance(first, s.Scripted) and isinstance(first.base, s.Group) and name != "exp":
            self.is_ambiguous = True
        if spelling(first) == "2" and rest[1:] and spelling(rest[1]) == "\\pi":
            return call(name, self.run_of(rest, ("", *joints[1:]))), len(rest)
        operand, end = self._factor(rest, ("", *joints[1:]), 0)
        following = rest[end] if rest[end:] else None
        is_bare = end == 1 and not isinstance(first, (s.Group, s.Quotient))
        is_parted = (
            not following or joints[end] or isinstance(following, s.BigOperator) or spelling(following) in _UNARY
        )
        if is_bare and not is_parted:
            raise Unread  # how far it reaches is not known
        return call(name, replace(operand, span=first.span.to(rest[end - 1].span))), end

    def _big(self, head: s.BigOperator | s.Binder, rest: Sequence[Node], joints: Sequence[str]) -> tuple[LawTerm, int]:
        lower, upper, first = head.lower, head.upper, ONE
        limits = lower.items if isinstance(lower, s.Related) else ()
        if isinstance(lower, s.Related) and lower.joints == ("=",):
            lower, first = limits[0], self.quantity(limits[1])
        elif isinstance(lower, s.Related) and lower.joints == ("<=", "<=") and spelling(limits[0]) == "1":
            _, lower, upper = limits
        index = spelling(lower) or "i"
        if (
            head.kind not in _RUNS
            or not (len(index) == 1 and index.isalpha())
            or (upper and not isinstance(upper, s.Name))
        ):
            raise Unread
        end = len(rest)
        if head.kind == "\\prod":
            end = next((k for k, each in enumerate(rest) if k and spelling(each) == spelling(head)), end)
            end = repeated_factors(head, rest[:end])
            holding = [k for k, each in enumerate(rest[:end]) if index in map(spelling, s.nodes(each))]
            if holding and holding[-1] + 1 < end and self.takes(InferenceChoice.SHORT_PRODUCT):
                end = holding[-1] + 1
        with self.binding(index):
            body = replace(self.run_of(rest[:end], ("", *joints[: end - 1])), span=rest[0].span.to(rest[end - 1].span))
        if not lower and index not in c.free_letters(body):
            raise Unread  # the index is left off the data too
        last = symbol(spelling(upper)) if upper else SIZE if index == "i" else WIDTH
        is_of_sample = last.name in (*"nNT", SIZE.name, *self.ranges.sizes) or (index in "it" and last.name == "m")
        (self.ranges.sizes if is_of_sample else self.ranges.widths).add(last.name)
        return replace(
            build(_RUNS[head.kind], symbol(index), first, last, body), span=head.span.to(rest[end - 1].span)
        ), end

    def _integral(self, head: s.BigOperator, rest: Sequence[Node], joints: Sequence[str]) -> tuple[LawTerm, int]:
        closing = closing_differentials(rest, 0, 1)
        if (
            not closing
            or closing[0].end - closing[0].start != 2
            or not closing[0].start
            or bool(head.lower) != bool(head.upper)
        ):
            raise Unread
        limits = [self.quantity(each) for each in (head.lower, head.upper) if each] or [number(-inf), number(inf)]
        self.is_ambiguous |= not head.lower and not any(spelling(each) in "pq" for each in rest)
        body = self.run_of(rest[: closing[0].start], ("", *joints[1 : closing[0].start]))
        return build(ConstructKind.INTEGRAL, self.quantity(closing[0].variable), *limits, body), closing[0].end

    def _derivative(
        self, variables: Sequence[Node], rest: Sequence[Node], joints: Sequence[str]
    ) -> tuple[LawTerm, int]:
        self.order += len(variables)
        term = self.run_of(rest, ("", *joints[1:]))
        self.order -= len(variables)
        for variable in map(self.quantity, variables):
            term = self.differentiated(variable, term)
        return term, len(rest)

    def _gradient(self, order: int, rest: Sequence[Node], joints: Sequence[str]) -> tuple[LawTerm, int]:
        bracket = rest[1].body if len(rest) == 2 and isinstance(rest[1], s.Group) else None
        found = call_of(rest[0], bracket) if bracket or not rest[1:] else None
        self.order += order
        if not found or not (term := self.called(found)):
            raise Unread
        self.order -= order
        for _ in range(order):
            term = self.differentiated(self.variable_of(found), term)
        return self.placed(found, term), len(rest)

    def differentiated(self, variable: LawTerm, body: LawTerm) -> LawTerm:
        letter = c.letter_in(variable)
        if not letter or self.order >= _DEEPEST:
            raise Unread
        if letter in c.letters(body) or letter.partition("_")[0] in c.letters(body):
            return build(ConstructKind.DERIVATIVE, variable, body)
        if c.letter_in(body) in c.letters(variable):  # as in `d\\eta / d\\mu`, where the mean is given by the predictor
            return make(LawOp.DIVIDE, ONE, build(ConstructKind.DERIVATIVE, body, variable))
        raise Unread


def normal_density(point: LawTerm) -> LawTerm:
    return make(
        LawOp.DIVIDE, call("exp", make(LawOp.MULTIPLY, number(-0.5), c.squared(point))), number((2 * pi) ** 0.5)
    )


def sigmoid(point: LawTerm) -> LawTerm:
    return make(LawOp.DIVIDE, ONE, make(LawOp.ADD, ONE, call("exp", make(LawOp.NEGATE, point))))
