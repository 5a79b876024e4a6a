"""One small data set on which any expression has a value."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from derivations.evaluate.budget import Budget
from derivations.evaluate.data import Cell, Data
from derivations.evaluate.errors import Undefined, limited_depth
from derivations.evaluate.facts import FactTable, NodeFacts, is_definite_entry, joined
from derivations.evaluate.forms import PolynomialRing, SpaceFull
from derivations.evaluate.frames import Indices, InstanceContext, ValueFrame
from derivations.evaluate.numbers import Scalar, Value, precise
from derivations.tree import ONE, Apply, Domain, Expr, Op, Symbol, apply, rewrite, walk

T = TypeVar("T")
_CAPACITIES = (32, 160)  # a narrow ring is faster, and nearly always enough
_UNSTATED_LIMIT = 3


class Instance:
    """Gives every symbol a value that depends only on `number`, its name and its indices, unless it is `given`.

    Values are fmpq or arb, or matrices of them. A free index takes its value anew for each call, so that the indices
    that meet in one call are distinct: expressions that are to be compared go to `values` together.
    Only a `trusted` instance, for a caller that bounds the sizes itself, works without a budget.
    """

    def __init__(
        self,
        number: int = 0,
        given: Mapping[Cell, Scalar] | None = None,
        *,
        facts: FactTable | None = None,
        redrawn: frozenset[str] = frozenset(),
        trusted: bool = False,
    ) -> None:
        self.number = number
        self.data = Data(number, given or {}, redrawn)
        self.facts = FactTable() if facts is None else facts
        self.estimating = 0  # steps spent on what has an integral, a series or a limit
        self.indices: Indices = {}  # the free ones of the latest call
        self._context = InstanceContext(self.data, self.facts, Budget(trusted), _CAPACITIES[0])
        self._frame = ValueFrame(self._context)
        self._findings: dict[Hashable, Any] = {}
        self._chosen: dict[tuple[tuple[Symbol, ...], bool], Indices] = {}

    def value(self, expr: Expr) -> Value:
        return self.values(expr)[0]

    def values(self, *exprs: Expr) -> list[Value]:
        try:
            return self._run(exprs, lambda: self._frame, list)
        finally:
            if any(expr in self.facts and self.facts[expr].estimated for expr in exprs):
                self.estimating += self._context.budget.steps

    def analyse(self, exprs: Sequence[Expr], analysis: Callable[[list[Value]], T]) -> T:
        """Apply `analysis` to the values with their noise left as variables, as under a moment."""
        return self._run(exprs, lambda: self._frame.at_outcome(0), analysis)

    def remember(self, key: Hashable, find: Callable[[], T]) -> T:
        """Within an analysis: what `find` gave for this key and these free indices."""
        key = (key, *self.indices.items())
        if key not in self._findings:
            self._findings[key] = find()
        found: T = self._findings[key]
        return found

    def _run(self, exprs: Sequence[Expr], frame: Callable[[], ValueFrame], finish: Callable[[list[Value]], T]) -> T:
        capacities = list(_CAPACITIES)
        while True:
            self._context.budget.steps = 0
            try:
                with precise(), limited_depth():
                    facts = joined(*map(self.facts.__getitem__, exprs))
                    if facts.definite_entry:
                        exprs = _with_definite_entries(exprs)
                        facts = joined(*map(self.facts.__getitem__, exprs))
                    self.indices = self._free_indices(exprs, facts) if facts.indices else {}
                    return finish([frame().value(expr, self.indices) for expr in exprs])
            except SpaceFull:
                if not capacities:
                    raise
                self._context.space = PolynomialRing(capacities.pop(0), self._context.budget)
                self._frame.forget_noise()

    def _free_indices(self, exprs: Sequence[Expr], facts: NodeFacts) -> Indices:
        # A limit may need an index that a sum has bound.
        free = joined(*map(self.facts.__getitem__, facts.indices)).indices
        key = free, facts.delta and len(free) > 1 and self.number % 2 == 1 and _has_delta(exprs, free)
        if key not in self._chosen:
            self._chosen[key] = self._choose(*key)
        return self._chosen[key]

    def _choose(self, free: Sequence[Symbol], may_coincide: bool) -> Indices:
        chosen: Indices = {}
        limits: dict[Expr, set[int]] = {}
        for index in sorted(free, key=lambda index: (len(self.facts[index].indices), index.name)):
            limit = _UNSTATED_LIMIT if index.limit is ONE else self._frame.whole(index.limit, chosen)
            start = 0 if may_coincide else self.data.choice(2**16, index.name)
            options = [(start + step) % limit + 1 for step in range(min(limit, len(free)))]
            taken = limits.setdefault(index.limit, set())
            if not may_coincide:
                options = sorted((k for k in options if k not in taken), key=lambda k: k in chosen.values())
            if not options:
                raise Undefined("its indices cannot all be different")
            chosen[index] = options[0]
            taken.add(options[0])
        return chosen


def _has_delta(exprs: Sequence[Expr], free: Sequence[Symbol]) -> bool:
    """A Kronecker delta of free indices shows that the claim covers their being equal."""
    deltas = (node for node in walk(exprs) if isinstance(node, Apply) and node.op is Op.DELTA)
    return any(all(argument in free for argument in delta.args) for delta in deltas)


def _with_definite_entries(exprs: Sequence[Expr]) -> list[Expr]:
    """The entries of a DEFINITE matrix depend on its size, so read them from the matrix where it is there too."""
    wholes = {
        node.name: node
        for node in walk(exprs)
        if isinstance(node, Symbol) and node.domain is Domain.DEFINITE and node.shape[0] is not ONE
    }

    def as_entry(node: Expr) -> Expr:
        if isinstance(node, Symbol) and is_definite_entry(node) and node.name in wholes:
            whole = Symbol(node.name, node.domain, node.indices[:-2], wholes[node.name].shape)
            return apply(Op.ENTRY, whole, *node.indices[-2:])
        return node

    return [rewrite(expr, as_entry) for expr in exprs]
