"""The slips that authors make, each undone by a small edit of the syntax tree and of the text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction

from crosscheck.latex.syntax import (
    BigOperator,
    Group,
    Listing,
    Name,
    Node,
    Number,
    Product,
    Quotient,
    Scripted,
    Signed,
    Terms,
    factors,
    names,
    nodes,
    spelling,
    swapped,
    unsigned,
)
from crosscheck.notation.distributions import written_law
from crosscheck.notation.glossary import FUNCTIONS, LETTERS, roles_of
from crosscheck.notation.mentions import written_shape
from crosscheck.notation.reading import Reading
from crosscheck.source import Edit, Span

_INDEX = re.compile(r"(?<=[xy])_\{\w\}")  # of data, so that a slip repeated along a row of entries is one slip


class Kind(IntEnum):
    """In the order in which they are tried."""

    SIGN = 1
    DEGREES = 2
    TRANSPOSE = 3
    POWER = 4
    ACCENT = 5
    ORDER = 6
    FACTOR = 7
    SIBLING = 8  # a symbol for one of its own family: SSE for SSR, x_1 for x_2
    SYMBOL = 9
    SCALE = 11  # of a χ² law
    OMISSION = 10  # too loose to show that a claim is wrong, but it may mend one that is


@dataclass(frozen=True, eq=False)
class Slip:
    kind: Kind
    swaps: tuple[tuple[Node, Node], ...]
    edits: tuple[Edit, ...]

    @property
    def span(self) -> Span:
        return self.swaps[0][0].span if len(self.edits) > 1 or not self.edits[0].span.end > self.edits[0].span.start else self.edits[0].span


class Slips:
    """`others` are the neighbouring sides, from which symbols may have been miscopied."""

    def __init__(self, side: Node, others: Sequence[Node], reading: Reading, is_misshapen: bool) -> None:
        self.side, self.text, self.survey = side, reading.scope.document.text, reading.survey
        self.is_misshapen, self.in_matrices = is_misshapen, is_misshapen or reading.survey.has_matrices(reading.chain)
        self.parents = {child: node for node in nodes(side) for child in node.children}
        self.on_the_line = [name for name in names(side) if name.base not in FUNCTIONS or len(name.base) == 1]
        self.neighbours = {spelling(name): name for each in (side, *others) for name in names(each)}
        self.every = [node for each in (side, *others) for node in nodes(each)]

    def of_kind(self, kind: Kind) -> Iterator[Slip]:
        """Each slip alone, and then each that is made in several places at once."""
        alike: dict[tuple[str, str], list[Slip]] = {}
        for old, new, edits in getattr(self, f"_{kind.name.lower()}")():
            slip = Slip(kind, ((old, new),), tuple(edits))
            alike.setdefault((_INDEX.sub("", spelling(old)), _INDEX.sub("", spelling(new))), []).append(slip)
            yield slip
        brackets = [node.span for node in nodes(self.side) if isinstance(node, Group)]
        for same in alike.values():
            groups = (tuple(slip for slip in same if span.contains(slip.swaps[0][0].span)) for span in brackets)
            for group in dict.fromkeys([tuple(same), *groups] if same[1:] else ()):
                if len(group) > 1 and (kind is Kind.SIBLING or len(group) == len(same)):
                    yield Slip(kind, tuple(slip.swaps[0] for slip in group), tuple(edit for slip in group for edit in slip.edits))

    def source(self, node: Node) -> str:
        return node.span.of(self.text)

    def _rewritten(self, old: Node, new: Node, latex: str) -> _Change:
        source, before = self.source(old), self.text[max(old.span.start - 1, 0) : old.span.start]
        is_argument = (before in ("^", "_") and len(latex) > 1) or (source[0] + source[-1] == "{}" and "_" not in source)
        if is_argument and not re.fullmatch(r"\{[^{}]*\}", latex):
            latex = f"{{{re.sub(r'^[{](.)[}](?=[-+])', lambda found: found[1], latex)}}}"
        runs_on = re.search(r"\\[a-zA-Z]+$", latex) and self.text[old.span.end : old.span.end + 1].isalpha()
        return old, new, [Edit(old.span, " " * (before.isalpha() and latex[0].isalpha()) + latex + " " * bool(runs_on))]

    def _sign(self) -> Iterator[_Change]:
        for node in nodes(self.side):
            parent = self.parents.get(node)
            is_first = not isinstance(parent, Terms) or parent.items[0] is node
            if isinstance(node, Signed) and node.sign == "-" and is_first:
                yield node, node.body, [Edit(node.sign_span, "")]
            elif isinstance(node, Signed) and node.sign in "+-":
                other = "+" if node.sign == "-" else "-"
                yield node, replace(node, sign=other), [Edit(node.sign_span, other)]
                if node.sign == "+" and any(isinstance(each, Signed) and each.sign == "\\pm" for each in self.every):
                    yield node, replace(node, sign="\\pm"), [Edit(node.sign_span, "\\pm ")]
            elif not isinstance(node, Terms | Signed) and is_first and self._is_term(node):
                yield node, Signed(node.span, node, "-", node.span), [_insert(node.span.start, "-")]

    def _is_term(self, node: Node) -> bool:
        parent = self.parents.get(node)
        return parent is None or isinstance(parent, Terms) or (isinstance(parent, Group) and isinstance(node, Product | Quotient))

    def _degrees(self) -> Iterator[_Change]:
        for node in nodes(self.side):
            parent = self.parents.get(node)
            is_size = isinstance(node, Name) and not node.accents and (node.base in self.survey.sizes or node.base in "nNpk")
            if isinstance(parent, BigOperator) or (isinstance(parent, Name) and parent.base not in ("t", "T", "F", "\\chi", "N")):
                continue
            if isinstance(node, Terms) and len(spelling(node)) < 14 and any(name.base in "nNpkK" or name.base in self.survey.sizes for name in names(node)):
                yield from self._shifted(node)
            elif is_size and isinstance(node, Name) and not isinstance(self.parents.get(parent) if isinstance(parent, Signed) else parent, Terms):
                for less in ("-1", "-2", "+1"):
                    changed: Node = Terms(node.span, (node, Signed(node.span, _number(int(less[1]), node), less[0], node.span)))
                    needs_brackets = isinstance(parent, Product | Signed) or (isinstance(parent, Scripted) and parent.base is node)
                    latex = self.source(node) + less
                    yield self._rewritten(node, *((Group(node.span, changed, "("), f"({latex})") if needs_brackets else (changed, latex)))
            if isinstance(node, Terms) and isinstance(first := node.items[0], Product) and first.joints[-1:] == ("/",):
                span = first.items[-1].span.to(node.span)
                divisor = Group(span, Terms(span, (first.items[-1], *node.items[1:])), "(")
                yield node, replace(first, span=node.span, items=(*first.items[:-1], divisor)), [Edit(span, f"({span.of(self.text)})")]

    def _shifted(self, node: Terms) -> Iterator[_Change]:
        last = node.items[-1]
        if isinstance(last, Signed) and isinstance(number := last.body, Number) and number.text.isdigit():
            for value in (int(number.text) + 1, int(number.text) - 1):
                if value > 0:
                    yield self._rewritten(number, _number(value, number), str(value))
            rest = replace(node, items=node.items[:-1]) if node.items[2:] else node.items[0]
            yield node, rest, [Edit(Span(node.items[-2].span.end, last.span.end), "")]
        else:
            for sign in "-+":
                longer = replace(node, items=(*node.items, Signed(node.span, _number(1, node), sign, node.span)))
                yield node, longer, [_insert(node.span.end, f"{sign}1")]

    def _factors(self) -> list[Node]:
        """What could carry a power or a transpose."""
        found = []
        for node in nodes(self.side):
            parent = self.parents.get(node)
            is_symbol = node in self.on_the_line and not self._is_function(node)
            is_bracket = isinstance(node, Group) and not self._is_argument(node) and self._on_the_line(node)
            is_parameter = isinstance(parent, Listing) and not {";", "|"}.isdisjoint(parent.joints)
            if (is_symbol or is_bracket) and not is_parameter and not (isinstance(parent, Scripted) and not parent.lower):
                found.append(node)
        return found

    def _is_function(self, node: Node) -> bool:
        return isinstance(node, Name) and (node.base in ("\\partial", "\\chi") or (node.base in (*FUNCTIONS, *LETTERS["functions"]) and self.survey.standing[node.base] <= 0))

    def _is_argument(self, node: Node) -> bool:
        siblings = factors(self.parents.get(node, node))
        at = siblings.index(node) if node in siblings else 0
        return at > 0 and self._is_function(siblings[at - 1]) and spelling(siblings[at - 1]) in ("exp", "log", "ln")

    def _raised(self, node: Node, script: Node, latex: str) -> _Change:
        return node, Scripted(node.span, node, script), [_insert(node.span.end, latex)]

    def _unscripted(self, node: Scripted) -> _Change:
        return node, node.base, [Edit(Span(self._script_start(node), node.span.end), "")]

    def _script_start(self, node: Scripted) -> int:
        caret = self.text.rfind("^", node.base.span.start, node.script.span.start + 1)
        return caret if caret >= node.base.span.end or (caret >= 0 and node.base.span.end == node.span.end) else node.script.span.start

    def _transpose(self) -> Iterator[_Change]:
        if not self.in_matrices:
            return
        used = next((node for node in self.every if isinstance(node, Scripted) and self.survey.is_transposition(node)), None)
        used = used or self.survey.transposition
        mark = used.script if used else Name(self.side.span, "\\top")
        latex = self.text[self._script_start(used) : used.span.end] if used else "^\\top "
        latex = latex if latex.startswith(("^", "'")) and latex.count("{") == latex.count("}") else "^\\top "
        latex = re.sub(r"^\^(\\[a-zA-Z]+) ?$", r"^{\1}", latex)
        minus_one = Signed(self.side.span, _number(1, self.side), "-", self.side.span)
        for node in self._factors():
            if self.is_misshapen or not self._may_be_symmetric(node):
                yield self._raised(node, mark, latex)
            yield self._raised(node, minus_one, "^{-1}")
        for node in nodes(self.side):
            if isinstance(node, Scripted) and (self.survey.is_transposition(node) or spelling(node.script) in ("-1", "2")):
                yield self._unscripted(node)
                script, written = (minus_one, "^{-1}") if self.survey.is_transposition(node) else (mark, latex)
                yield node, replace(node, script=script), [Edit(Span(self._script_start(node), node.span.end), written)]
            if isinstance(node, Product):
                for first, second in zip(node.items, node.items[1:], strict=False):
                    for has, lacks in ((first, second), (second, first)):
                        if isinstance(has, Scripted) and self.survey.is_transposition(has) and isinstance(lacks, Name | Group):
                            off, on = self._unscripted(has), self._raised(lacks, mark, latex)
                            yield node, swapped(node, {has: off[1], lacks: on[1]}), off[2] + on[2]

    def _may_be_symmetric(self, node: Node) -> bool:
        """A matrix that the text never transposes may be one that its author knows to be symmetric."""
        mention = self.survey.mention(node)
        return mention is not None and mention.key.is_capital and mention.key not in self.survey.transposed

    def _power(self) -> Iterator[_Change]:
        for node in self._factors():
            yield self._raised(node, _number(2, node), "^2")
        for node in nodes(self.side):
            if isinstance(node, Scripted) and not node.lower and isinstance(power := unsigned(node.script), Number):
                if spelling(node.base) != "\\chi" and not spelling(node.base).startswith("\\chi_"):
                    yield self._unscripted(node)
                    for value in {2, 4, int(power.value) + 1, int(power.value) - 1} - {0, int(power.value)}:
                        yield self._rewritten(power, _number(value, power), str(value))

    def _accent(self) -> Iterator[_Change]:
        for name in self.on_the_line:
            if self._is_function(name) or name.base in self.survey.sizes:
                continue
            if name.accents:
                plain = re.sub(r"\\(?:wide)?(?:hat|bar|tilde|overline)(?![a-zA-Z]) ?", "", self.source(name), count=1)
                yield name, replace(name, accents=name.accents[:-1]), [Edit(name.span, _unbraced(plain))]
            elif len(name.base) == 1 or name.base[0] == "\\":
                stem = Span(name.span.start, self.text.rfind("_", name.span.start, name.sub.span.start + 1) if name.sub else name.span.end)
                for accent in ("hat", "bar") if stem.end > stem.start else ():
                    if (name.base, accent) in self.survey.accented:
                        yield name, replace(name, accents=(accent,)), [Edit(stem, f"\\{accent}{{{stem.of(self.text)}}}")]

    def _order(self) -> Iterator[_Change]:
        for node in nodes(self.side):
            if isinstance(node, Quotient):
                yield node, replace(node, top=node.bottom, bottom=node.top), self._exchange(node.top.span, node.bottom.span)
            if isinstance(node, Product) and self.in_matrices and "/" not in node.joints and len(node.items) < 12:
                items = node.items
                for start, middle, end in _adjacent_runs(len(items)):
                    moved = replace(node, items=(*items[:start], *items[middle:end], *items[start:middle], *items[end:]))
                    yield node, moved, self._exchange(items[start].span.to(items[middle - 1].span), items[middle].span.to(items[end - 1].span))

    def _exchange(self, first: Span, second: Span) -> list[Edit]:
        return [Edit(first, second.of(self.text) + " " * second.of(self.text)[-1:].isalpha()), Edit(second, first.of(self.text))]

    def _factor(self) -> Iterator[_Change]:
        size = self.survey.commonest(LETTERS["samples"])
        extras = [(_number(2, self.side), "2"), (Name(self.side.span, size), f"{size} ")]
        extras += [(Quotient(self.side.span, _number(1, self.side), node), f"\\frac{{1}}{{{latex.strip()}}}") for node, latex in extras]
        if any(name.base == "\\sigma" for name in self.neighbours.values()) or self.survey.standing["\\sigma"]:
            extras.append((Scripted(self.side.span, Name(self.side.span, "\\sigma"), _number(2, self.side)), "\\sigma^2 "))
        for node in nodes(self.side):
            parent = self.parents.get(node)
            if (isinstance(parent, Signed) or self._is_term(node)) and not isinstance(node, Terms | Signed) and self._on_the_line(node) and self._may_lack_a_factor(node):
                for extra, latex in extras if not isinstance(factors(node)[0], Number) else ():
                    joints = ("", *node.joints) if isinstance(node, Product) else ("",)
                    yield node, Product(node.span, (extra, *factors(node)), joints), [_insert(node.span.start, latex)]
            if isinstance(node, Number) and node.text in "1234" and isinstance(parent, Product | Quotient) and self._on_the_line(node):
                for value in {1, 2, 4} - {int(node.text)} - ({1} if isinstance(parent, Product) else set()):
                    yield self._rewritten(node, _number(value, node), str(value))
            if isinstance(node, Product):
                yield from self._without(node, lambda item: re.fullmatch(rf"\d|{size}|\\frac\{{1\}}\{{[\d{size}]\}}", spelling(item)))

    def _may_lack_a_factor(self, term: Node) -> bool:
        """Nobody loses the 2 of `2y_i` from a deviation, or a factor from before the fraction that should hold it."""
        holder = self.parents.get(term)
        holder = self.parents.get(holder) if isinstance(holder, Signed) else holder
        is_deviation = isinstance(holder, Terms) and holder is not self.side and isinstance(term, Name)
        return not is_deviation and not spelling(factors(term)[0]).startswith("\\frac{1}")

    def _on_the_line(self, node: Node) -> bool:
        while parent := self.parents.get(node):
            if isinstance(parent, Name | BigOperator):
                return False
            node = parent
        return True

    def _without(self, node: Product, is_wanted: Callable[[Node], object]) -> Iterator[_Change]:
        for k, item in enumerate(node.items):
            if is_wanted(item) and "/" not in node.joints[max(k - 1, 0) : k + 1]:
                items, joints = node.items[:k] + node.items[k + 1 :], node.joints[: max(k - 1, 0)] + node.joints[max(k, 1) :]
                gone = Span(node.items[k - 1].span.end, item.span.end) if k and node.joints[k - 1].strip() else Span(item.span.start, node.items[1].span.start) if not k and node.joints[0].strip() else item.span
                yield node, replace(node, items=items, joints=joints) if joints else items[0], [Edit(gone, "")]

    def _sibling(self) -> Iterator[_Change]:
        for name in self.on_the_line:
            if roles_of(name.base, spelling(name.sub)):
                for other in self.survey.abbreviations:
                    if other.base[:2] == name.base[:2] or other.base[1:] == name.base[1:]:
                        yield from self._as(name, other)
            for digit in (node for node in nodes(name) if isinstance(node, Number) and node.text in "012"):
                for value in {0, 1, 2} - {int(digit.text)}:
                    yield self._rewritten(digit, _number(value, digit), str(value))
            if name.sub and name.base == "I" and (shape := written_shape(name.sub)):
                yield self._rewritten(shape[1], replace(shape[0], span=shape[1].span), self.source(shape[0]))
            elif name.sub:
                for other in self.neighbours.values():
                    if (other.base, other.accents) == (name.base, name.accents) and not isinstance(name.sub, Number):
                        yield from self._as(name, other)

    def _symbol(self) -> Iterator[_Change]:
        for name in self.on_the_line:
            for other in self.neighbours.values():
                is_kin = other.base.lower() == name.base.lower() or other.bold == name.bold
                if is_kin and not self._is_function(name) and not self._is_function(other):
                    yield from self._as(name, other)

    def _as(self, name: Name, other: Name) -> Iterator[_Change]:
        if spelling(other) != spelling(name):
            yield self._rewritten(name, replace(other, span=name.span), self.source(other))

    def _scale(self) -> Iterator[_Change]:
        law = written_law(self.side)
        if law and law.family == "chi2" and law.parameters:
            span, degrees = self.side.span, law.parameters[0]
            variance = Scripted(span, Name(span, "\\sigma"), _number(2, self.side))
            scales = {"\\sigma^2 ": variance, f"\\frac{{\\sigma^2}}{{{self.source(degrees)}}} ": Quotient(span, variance, degrees)}
            for latex, scale in list(scales.items())[: 1 if spelling(degrees) == "1" else 2]:
                parts = (scale, *factors(self.side))
                yield self.side, Product(span, parts, ("",) * (len(parts) - 1)), [_insert(span.start, latex)]

    def _omission(self) -> Iterator[_Change]:
        for node in nodes(self.side):
            if isinstance(node, Product):
                yield from self._without(node, lambda item: not isinstance(item, BigOperator))
            if isinstance(node, Terms):
                for k, item in enumerate(node.items[1:], 1):
                    rest = node.items[:k] + node.items[k + 1 :]
                    yield node, replace(node, items=rest) if rest[1:] else rest[0], [Edit(Span(node.items[k - 1].span.end, item.span.end), "")]
                size = Name(node.span, self.survey.commonest(LETTERS["samples"]))
                longer = (*node.items, Signed(node.span, Quotient(node.span, _number(1, node), size), "+", node.span))
                yield node, replace(node, items=longer), [_insert(node.span.end, f"+\\frac{{1}}{{{size.base}}}")]
            if isinstance(node, Name) and node in self.on_the_line and node.accents == ("hat",):
                yield self._rewritten(node, Group(node.span, node, "|"), f"|{self.source(node)}|")
        if not isinstance(self.side, Terms | Signed):
            span = self.side.span
            for old, new, edits in ((self.side, self.side, []), *self._sibling()):
                rest_of_one = Terms(span, (_number(1, self.side), Signed(span, swapped(self.side, {old: new}), "-", span)))
                yield self.side, rest_of_one, [_insert(span.start, "1 - "), *edits]


_Change = tuple[Node, Node, list[Edit]]


def _number(value: int, at: Node) -> Number:
    return Number(at.span, str(value), Fraction(value))


def _insert(place: int, latex: str) -> Edit:
    return Edit(Span(place, place), latex)


def _unbraced(latex: str) -> str:
    """`{\\beta}_1`, left over from `\\hat{\\beta}_1`, as `\\beta_1`."""
    found = re.fullmatch(r"\{(\\?\w+)\}([_^].*)", latex)
    return found[1] + found[2] if found else latex


def _adjacent_runs(count: int) -> Iterator[tuple[int, int, int]]:
    """Two neighbouring runs of factors, one of which is a single factor."""
    for start in range(count - 1):
        for end in range(start + 2, min(start + 5, count + 1)):
            yield from ((start, middle, end) for middle in sorted({start + 1, end - 1}))
