"""Reads what runs over the members of a sample: `X_1 + \\dots + X_n`, `\\bar X`, `\\max_i X_i`, `X_{(k)}`.

Each is written out for the whole numbers that the reader has given its letters.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product
from typing import Self

from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.reading import CONNECTIVES, RUNS, Reader, compared
from crosscheck.probability.setting import Setting, indices_of
from crosscheck.probability.terms import LawOp, LawTerm, Unread, indicator, make, number, over, symbol, times

_EXTREMES = ("min", "max")
_INDICES = frozenset("ijkl")
_HOLDS: dict[str, Callable[[int, int], bool]] = {"<": int.__lt__, "<=": int.__le__, ">": int.__gt__, "!=": int.__ne__}
_LONGEST_SAMPLE, LARGEST_COUNT = 12, 3


class SampleReader(Reader):
    """`ranks` are the letters that pick an order statistic, and `counts` the random numbers of terms of a sum."""

    def __init__(self, setting: Setting, indices: Mapping[str, int] | None = None) -> None:
        super().__init__(indices=indices)
        self.setting = setting
        self.ranks: set[str] = set()
        self.counts: set[str] = set()
        self._running: set[str] = set()

    @property
    def wholes(self) -> dict[str, int]:
        """The values of the letters that it has written things out for. Elsewhere those stay letters."""
        return self.sizes | self.indices

    def of_member(self, name: str, subject: Node) -> Self:
        """From now on it reads what is said of `X_i` as said of `X_3`, if that is the name."""
        indices = indices_of(name, subject)
        self.indices, self._running = self.indices | indices, {*self._running, *indices}
        return self

    @contextmanager
    def at(self, indices: Mapping[str, int]) -> Iterator[None]:
        outer = self.indices, self._running
        self.indices, self._running = {**self.indices, **indices}, {*self._running, *indices}
        try:
            yield
        finally:
            self.indices, self._running = outer

    def name(self, node: s.Name) -> str:
        is_counted = node.sub and {each.base for each in s.names(node.sub)} & self.wholes.keys()
        if node.sub and is_counted and isinstance(node.sub, s.Terms):
            return f"{super().name(replace(node, sub=None))}_{{{self._whole(node.sub)}}}"
        return super().name(node)

    def _whole(self, node: Node) -> int:
        def value(term: LawTerm) -> float:
            if term.op is LawOp.SYMBOL and term.name in self.wholes:
                return self.wholes[term.name]
            if term.op not in (LawOp.NUMBER, LawOp.ADD, LawOp.NEGATE):
                raise Unread
            return term.value + sum(map(value, term.args)) * (-1 if term.op is LawOp.NEGATE else 1)

        if (found := value(self.quantity(node))) % 1:
            raise Unread
        return int(found)

    def _size(self, end: Node | None) -> int:
        """Of a run that ends there, or with the latest sample."""
        end = end or self.setting.sample_end("")
        for letter in map(spelling, s.names(end)) if end else "n":
            if letter not in self.indices:
                self.sizes.setdefault(letter, self.size)
        size = self._whole(end) if end else self.wholes["n"]
        if not 0 < size <= _LONGEST_SAMPLE:
            raise Unread
        return size

    def _members(self, node: s.Name, end: Node | None) -> list[LawTerm]:
        letter = self.name(replace(node, sub=None, accents=()))
        return [symbol(f"{letter}_{{{k + 1}}}") for k in range(self._size(end or self.setting.sample_end(letter)))]

    def _quantity(self, node: Node) -> LawTerm:
        match node:
            case s.Name() if spelling(node) in self.wholes.keys() - self._running:
                return symbol(spelling(node))
            case s.Name(accents=("bar",)) if node.base.isupper() and self._has_only_a_large_mean(node):
                return symbol(spelling(replace(node, sub=None)))
            case s.Name(accents=("bar",), sub=sub) if self.setting.has_sample(node.base):
                if sub and spelling(sub) != (spelling(self.setting.sample_end(node.base)) or "n"):
                    raise Unread
                members = self._members(node, sub)
                return over(make(LawOp.ADD, *members), number(len(members)))
            case s.Name(accents=(), sub=s.Group(body=rank, bracket="(")):
                members = self._members(node, None)
                for letter in set(map(spelling, s.names(rank))) - self.wholes.keys():
                    self.ranks.add(letter)
                    self.sizes[letter] = 1
                if not 1 <= (k := self._whole(rank)) <= len(members):
                    raise Unread
                return make(LawOp.CALL, number(k), *members, name="order")
            case s.Binder(kind=kind, body=body) if body and kind in _EXTREMES:
                return make(LawOp.CALL, *(self.quantity(body) for _ in self._run(node)), name=kind)
            case s.Terms(items=items) if _has_dots(items):
                if any(isinstance(each, s.Signed) and each.sign != "+" for each in items):
                    raise Unread
                return make(LawOp.ADD, *self._written_out(list(map(s.unsigned, items)), self.quantity))
        return super()._quantity(node)

    def _has_only_a_large_mean(self, mean: s.Name) -> bool:
        """Then a probability is worked out from the law of the mean itself."""
        sides = self.setting.chain.sides
        is_a_chance = spelling(s.factors(sides[0])[0]) in ("P", "Pr", "\\mathbb{P}") and isinstance(sides[-1], s.Number)
        size = self.setting.large_size(mean.base) if is_a_chance else None
        return size is not None and spelling(mean.sub) in ("", "n", str(size))

    def _event(self, node: Node) -> LawTerm:
        if isinstance(node, s.Operation) and _has_dots(node.items):
            if len(set(node.joints)) > 1 or node.joints[0] not in CONNECTIVES:
                raise Unread
            return make(CONNECTIVES[node.joints[0]], *self._written_out(node.items, self.event))
        return super()._event(node)

    def _operator(self, name: str, body: Node) -> LawTerm:
        if isinstance(body, s.Listing) and _has_dots(body.items) and set(body.joints) == {","} and name[0] == "P":
            return make(
                LawOp.PROBABILITY, make(LawOp.AND, *self._written_out(body.items, self.event)), make(LawOp.GIVEN)
            )
        return super()._operator(name, body)

    def _applied(self, head: s.Name, body: Node) -> LawTerm:
        items = s.listed(body)
        if head.base in _EXTREMES and not head.sub and items[1:]:
            parts = self._written_out(items, self.quantity) if _has_dots(items) else map(self.quantity, items)
            return make(LawOp.CALL, *parts, name=head.base)
        return super()._applied(head, body)

    def _product(self, items: Sequence[Node], joints: Sequence[str]) -> LawTerm:
        self.is_ambiguous |= any(pair == ("/", "\\cdot") for pair in pairwise(joints))
        if not _has_dots(items):
            return super()._product(items, joints)
        k = next(k for k, each in enumerate(items) if s.is_mark(each, "..."))
        width = len(items) - k - 1
        if "/" in joints or not width or k % width:
            raise Unread
        starts = [*range(0, k, width), k + 1]
        parts = [
            s.Product(items[j].span, tuple(items[j : j + width]), tuple(joints[j + 1 : j + width])) for j in starts
        ]
        return times(*self._written_out([*parts[:-1], items[k], parts[-1]], self.quantity))

    def _written_out(self, items: Sequence[Node], read: Callable[[Node], LawTerm]) -> list[LawTerm]:
        """The last item is the pattern, which those before the dots must follow."""
        *firsts, dots, last = items if items[2:] else (None, None)
        subs = [each.sub for each in s.nodes(last) if isinstance(each, s.Name)] if last else []
        end = next((sub for sub in subs if isinstance(sub, s.Name) and sub.base.islower()), None)
        if not s.is_mark(dots, "...") or last is None or end is None:
            raise Unread
        size, parts = self._size(end), []
        for k in range(max(size, len(firsts))):
            with self.at({spelling(end): k + 1}):
                parts.append(read(last))
        if parts[: len(firsts)] != [read(each) for each in firsts if each]:
            raise Unread
        return parts[:size]

    def _factor(self, items: Sequence[Node], joints: Sequence[str], k: int) -> tuple[LawTerm, int]:
        head = items[k]
        if not isinstance(head, s.BigOperator) or head.kind not in RUNS or not items[k + 1 :]:
            return super()._factor(items, joints, k)
        rest = items[k + 1 :], ("", *joints[k + 2 :])
        if head.lower is None:
            subs = {
                spelling(each.sub): each.sub for item in rest[0] for each in s.nodes(item) if isinstance(each, s.Name)
            }
            if len(running := subs.keys() & _INDICES - self.indices.keys()) != 1:
                raise Unread
            head = replace(head, lower=subs[running.pop()])
        count = head.upper
        if isinstance(count, s.Name) and head.kind == "\\sum" and self.setting.is_random(spelling(count)):
            self.counts.add(name := spelling(count))
            run = self._run(replace(head, upper=s.Number(count.span, "", Fraction(LARGEST_COUNT))))
            parts = [times(self._product(*rest), indicator(compared(number(j), "<=", symbol(name)))) for j in run]
            return make(LawOp.ADD, *parts), len(items)
        parts = [self._product(*rest) for _ in self._run(head)]
        self.is_ambiguous |= head.kind == "\\prod" and any(each.op is LawOp.MULTIPLY for each in parts)
        return make(RUNS[head.kind], *parts), len(items)

    def _run(self, node: s.BigOperator | s.Binder) -> Iterator[int]:
        lower = node.lower
        if lower is None or node.kind not in (*RUNS, *_EXTREMES):
            raise Unread
        if isinstance(lower, s.Related) and lower.joints == ("=",):
            index, start = lower.items
            if isinstance(start, s.Listing) or not node.upper:
                raise Unread
            is_inner = any(spelling(each) in self._running for each in s.names(node.upper))
            last = self._whole(node.upper) if is_inner else self._size(node.upper)
            choices = [{spelling(index): k} for k in range(self._whole(start), last + 1)]
        else:
            choices = list(self._choices(lower, node.upper))
        for choice in choices:
            with self.at(choice):
                yield max(choice.values())

    def _choices(self, lower: Node, upper: Node | None) -> Iterator[dict[str, int]]:
        """Under `i`, `i, j`, `i < j` or `1 \\le i < j \\le n`."""
        items = lower.items if isinstance(lower, (s.Related, s.Listing)) else (lower,)
        joints = lower.joints if isinstance(lower, s.Related) else ()
        has_end = isinstance(lower, s.Related) and spelling(items[0]) == "1"
        letters = [name for name in map(spelling, items[: -has_end or None]) if name in _INDICES - self.indices.keys()]
        size = self._size(items[-1] if has_end else upper)
        if not letters or not set(joints) <= _HOLDS.keys():
            raise Unread
        for values in product(range(1, size + 1), repeat=len(letters)):
            with self.at(choice := dict(zip(letters, values, strict=True))):
                pairs = pairwise(list(map(self._whole, items)))
            if all(_HOLDS[joint](*pair) for joint, pair in zip(joints, pairs, strict=False)):
                yield choice


def _has_dots(items: Sequence[Node]) -> bool:
    return any(s.is_mark(s.unsigned(each), "...") for each in items)
