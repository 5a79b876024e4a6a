"""Comparing expressions on a handful of instances."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from math import inf
from typing import TypeVar

from flint import fmpq_mat

from derivations.evaluate import matrices
from derivations.evaluate.data import EXTREMES
from derivations.evaluate.errors import Undefined, Unevaluable, limited_depth
from derivations.evaluate.facts import MOMENTS, FactTable, joined
from derivations.evaluate.instance import Instance
from derivations.evaluate.numbers import Scalar, Value, compare_numbers, precise
from derivations.memo import record
from derivations.shapes import common_shape, is_scalar
from derivations.tree import ZERO, Apply, Domain, Expr, Reduce, walk

T = TypeVar("T")
MAX_INSTANCES = 33
_HOPELESS = 11  # by this instance every style of numbers and of sizes has had its turn
_FEWEST = 2
FOR_IDENTITIES = 3
_FOR_ESTIMATES = 4
_FOR_BOUNDARIES = 2  # more, as an index in a short range is often at its end, where `n - i` is zero
_FOR_SIGNS = 10
_FOR_INEQUALITIES = 24
_LONGEST_SUM = 100
_SIZES = (Domain.COUNT, Domain.SAMPLE_SIZE)


class Status(Enum):
    AGREE = "agree"
    DIFFER = "differ"
    UNKNOWN = "unknown"


@record
class SampledComparison:
    status: Status
    reason: str = ""  # why it is unknown
    diverges: bool = False  # on some instances, which were left out


def holds(left: Value, relation: str, right: Value) -> bool:
    """Whether the relation holds between two values; matrices are ordered as by Loewner."""
    with precise():
        if relation in ("=", "!="):
            return matrices.equal(left, right) == (relation == "=")
        low, high = {"<": (left, right), ">": (right, left)}[relation[0]]
        if matrices.is_matrix(low) or matrices.is_matrix(high):
            sign = matrices.least_eigenvalue_sign(matrices.subtract(high, low))
        else:
            sign = compare_numbers(high, low)
        if sign or relation.endswith("="):
            return sign >= 0
        if matrices.is_exact(low) and matrices.is_exact(high):
            return False
        raise Undefined("its sides are too close to tell apart")


def _are_of_sizes(*exprs: Expr) -> bool:
    """Small sizes take so few values that two formulas in nothing else may well agree on them all."""
    return all(symbol.domain in _SIZES for expr in exprs for symbol in expr.symbols)


def _tell_apart(seen: list[list[Scalar]], sizes: int) -> bool:
    """Whether no two sizes are equal on all the instances seen, so that one for the other would have shown."""
    columns = list(zip(*seen, strict=True))[1 : 1 + sizes]
    return len(set(columns)) == len(columns)


class Sampler:
    """The instances of one document, with all that has been worked out on them."""

    def __init__(self) -> None:
        self.facts = FactTable()
        self._instances: dict[tuple[int, frozenset[str]], Instance] = {}
        self._comparisons: dict[tuple[Expr, str, Expr], SampledComparison] = {}

    def instance(self, number: int, redrawn: frozenset[str] = frozenset()) -> Instance:
        if (instance := self._instances.get((number, redrawn))) is None:
            instance = self._instances[number, redrawn] = Instance(number, facts=self.facts, redrawn=redrawn)
        return instance

    @property
    def estimating(self) -> int:
        """The steps spent so far on integrals, series and limits, each of which costs as much as many formulas."""
        return sum(instance.estimating for instance in self._instances.values())

    def compare(self, left: Expr, relation: str, right: Expr) -> SampledComparison:
        """`!=` means "not identically equal". Raises ShapeError where the shapes do not conform."""
        if relation == "!=":
            same = self.compare(left, "=", right)
            if same.status is Status.UNKNOWN:
                return same
            return SampledComparison(Status.DIFFER if same.status is Status.AGREE else Status.AGREE)
        if (comparison := self._comparisons.get((left, relation, right))) is None:

            def test(instance: Instance) -> bool:
                a, b = instance.values(left, right)
                return holds(a, relation, b)

            wanted = FOR_IDENTITIES if relation == "=" else _FOR_INEQUALITIES
            comparison = self._decide(left, right, test, wanted)
            if comparison.status is Status.AGREE and (relation != "=" or _are_of_sizes(left, right)):
                for instance in self.extremes(left, right):
                    with suppress(Unevaluable):
                        if not test(instance):
                            comparison = SampledComparison(Status.DIFFER)
                            break
            self._comparisons[left, relation, right] = comparison
        return comparison

    def extremes(self, *exprs: Expr) -> list[Instance]:
        """Those that are cheap for these expressions: the sample is large only where little work grows with it."""
        nodes = list(walk(exprs))
        if any(not is_scalar(node) or (isinstance(node, Apply) and node.op in MOMENTS) for node in nodes):
            largest = 0.0
        else:
            largest = _LONGEST_SUM if any(isinstance(node, Reduce) for node in nodes) else inf
        return [self.instance(number) for number, extreme in EXTREMES.items() if extreme.sample_size <= largest]

    def is_zero(self, expr: Expr) -> bool:
        return self.compare(expr, "=", ZERO).status is Status.AGREE

    def proportional(self, left: Expr, right: Expr, ignoring: Collection[str] | None = None) -> SampledComparison:
        """Whether left = c·right, for a non-zero scalar c that is free of the symbols named, or else of all."""
        ratios: list[Scalar] = []

        def test(instance: Instance) -> bool:
            group = [instance]
            if ignoring is not None:
                ratios.clear()
                group.append(self.instance(instance.number, frozenset(ignoring)))
            with precise():
                for member in group:
                    for a, b in matrices.paired_entries(*member.values(left, right)):
                        if bool(compare_numbers(a)) != bool(compare_numbers(b)):
                            return False
                        if compare_numbers(b):
                            ratios.append(a / b)
                return not any(compare_numbers(ratio, ratios[0]) for ratio in ratios)

        return self._decide(left, right, test, FOR_IDENTITIES)

    def results(
        self, exprs: Sequence[Expr], test: Callable[[Instance], T], wanted: int = FOR_IDENTITIES
    ) -> Iterator[tuple[Instance, T]]:
        """What `test` gives on each instance where it is defined, until enough have been seen.

        They are enough once no linear relation between the sizes and the free indices holds on them all.
        Raises Unevaluable if it is defined on too few.
        """
        sizes = joined(*map(self.facts.__getitem__, exprs)).sizes
        seen: list[list[Scalar]] = []
        reason = ""
        for number in range(MAX_INSTANCES):
            instance = self.instance(number)
            try:
                result = test(instance)
            except Undefined as undefined:
                reason = reason or undefined.reason
                if not seen and number >= _HOPELESS:
                    break
                continue
            except Unevaluable:
                if len(seen) >= _FEWEST and _tell_apart(seen, len(sizes)):
                    return
                if len(seen) < _FEWEST or number >= _HOPELESS:
                    raise
                continue
            yield instance, result
            seen.append([1, *map(instance.data.read, sizes), *instance.indices.values()])
            enough = wanted + _FOR_BOUNDARIES * bool(sizes and instance.indices)
            if len(seen) >= enough and fmpq_mat(seen).rank() == len(seen[0]):
                return
        if len(seen) < _FEWEST or (reason and not _tell_apart(seen, len(sizes))):
            raise Unevaluable(reason)

    def _decide(self, left: Expr, right: Expr, test: Callable[[Instance], bool], wanted: int) -> SampledComparison:
        try:
            with limited_depth():
                common_shape("compare", (left, right))
                if self.facts[left].branching or self.facts[right].branching:
                    wanted = max(wanted, _FOR_SIGNS)
                if not (left.symbols or right.symbols):
                    wanted = _FEWEST
                elif self.facts[left].estimated or self.facts[right].estimated:
                    wanted = min(wanted, _FOR_ESTIMATES)
            diverges = False
            for count, (instance, passed) in enumerate(self.results((left, right), test, wanted)):
                if not passed:
                    return SampledComparison(Status.DIFFER)
                diverges = instance.number > count and (self.facts[left].estimated or self.facts[right].estimated)
        except Unevaluable as unevaluable:
            return SampledComparison(Status.UNKNOWN, unevaluable.reason)
        return SampledComparison(Status.AGREE, diverges=bool(diverges))
