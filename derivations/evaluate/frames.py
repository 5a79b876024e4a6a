"""The value of each kind of node.

A frame is a way of reading symbols: as the data are, as random (under a moment), or perturbed (under a derivative).
A node is worked out, and remembered, in the outermost frame that makes a difference to it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import combinations, product
from math import inf
from typing import Any

from flint import arb, fmpq

from derivations.evaluate import limits, matrices, scalars, special
from derivations.evaluate.budget import MAX_STEPS, Budget, OverBudget
from derivations.evaluate.data import Data, Position
from derivations.evaluate.errors import Undefined, Unevaluable
from derivations.evaluate.facts import KINKED, MOMENTS, NOISES, FactTable, NodeFacts
from derivations.evaluate.forms import IndeterminateKind, PolynomialRing, RationalForm
from derivations.evaluate.moments import covariance, mean
from derivations.evaluate.numbers import (
    MAX_BITS,
    NOUGHT,
    TOO_LARGE,
    UNITY,
    Scalar,
    Value,
    compare_numbers,
    rational_power,
    whole,
)
from derivations.evaluate.quantiles import QUANTILES, quantile
from derivations.shapes import block_sizes, shape_of
from derivations.tree import (
    INFINITY,
    ONE,
    SCALAR,
    ZERO,
    Add,
    Apply,
    Blocks,
    Build,
    Derivative,
    Domain,
    Expr,
    Integral,
    Limit,
    Mul,
    Num,
    Op,
    Pow,
    Random,
    Reduce,
    Shape,
    Symbol,
    walk,
)

Indices = dict[Expr, int]
_STEPS_PER_QUANTILE = 1000
_STEPS_PER_FUNCTION = 8
_GRAIN = 1009  # of the numbers of a generic function, which lie between −1 and 1
_BITS_PER_STEP = 256
_OVERHEAD_BITS = 16
_ELIMINATIONS = (Op.GINVERSE, Op.DET, Op.RANK)
_IRREGULAR = (*KINKED, Op.DELTA, Op.ENTRY, Op.GENERIC)
_KINKS = "it is not known where the integrand has its corners"

_FUNCTIONS: dict[Op, Callable[..., Value]] = {
    Op.LOG: scalars.log,
    Op.EXP: scalars.exp,
    Op.ABS: scalars.absolute,
    Op.PI: arb.pi,
    Op.GAMMA: special.gamma,
    Op.POLYGAMMA: special.polygamma,
    Op.SIN: special.sin,
    Op.COS: special.cos,
    Op.ARCSIN: special.arcsin,
    Op.ARCTAN: special.arctan,
    Op.NORMAL_CDF: special.normal_probability,
    Op.MIN: partial(scalars.extreme, -1),
    Op.MAX: partial(scalars.extreme, 1),
    Op.DELTA: lambda i, j: UNITY if whole(i) == whole(j) else NOUGHT,
    Op.TRANSPOSE: matrices.transpose,
    Op.GINVERSE: matrices.generalised_inverse,
    Op.TRACE: matrices.trace,
    Op.DET: matrices.determinant,
    Op.RANK: matrices.rank,
    Op.ENTRY: lambda value, row, column: matrices.entry(value, whole(row), whole(column)),
}


class InstanceContext:
    """What the frames of one instance share."""

    def __init__(self, data: Data, facts: FactTable, budget: Budget, capacity: int) -> None:
        self.data, self.facts, self.budget = data, facts, budget
        self.space = PolynomialRing(capacity, self.budget)


class ValueFrame:
    """Reads symbols as the data are."""

    def __init__(self, context: InstanceContext, parent: ValueFrame | None = None) -> None:
        self.context, self.parent = context, parent
        self.level: int = parent.level if parent else 0  # of the innermost derivative
        self._facts, self._budget = context.facts, context.budget
        self._known: dict[object, Value] = {}
        self._outcomes: dict[int, ValueFrame] = {}
        self._too_long: set[Reduce] = set()  # sums that spent most of a budget, and are not begun again

    def affects(self, facts: NodeFacts) -> bool:
        return True

    def cell(self, symbol: Symbol, position: Position) -> Scalar:
        if symbol.domain is Domain.RANDOM:
            position = (*position, 0)
        return self.context.data.entry(symbol.name, symbol.domain, position)

    def observed(self, node: Random, indices: Indices) -> Value:
        return self.value(node.symbol, indices)

    def at_outcome(self, outcome: int) -> ValueFrame:
        if outcome not in self._outcomes:
            self._outcomes[outcome] = _RandomFrame(self, outcome)
        return self._outcomes[outcome]

    def forget_noise(self) -> None:
        self._outcomes.clear()

    def value(self, node: Expr, indices: Indices) -> Value:
        if (value := self._known.get(node)) is not None:
            return value
        facts, frame = self._facts[node], self
        while frame.parent is not None and not frame.affects(facts):
            frame = frame.parent
        key = node if facts.place is None else (node, facts.place(indices))
        if (value := frame._known.get(key)) is None:
            self._budget.spend(1)
            value = frame._known[key] = _RULES[type(node)](frame, node, indices)
        return value

    def whole(self, node: Expr, indices: Indices) -> int:
        return 1 if node is ONE else indices[node] if node in indices else whole(self.value(node, indices))

    def _size(self, shape: Shape, indices: Indices) -> tuple[int, int]:
        rows, columns = (
            self._budget.side(self.whole(shape[0], indices)),
            self._budget.side(self.whole(shape[1], indices)),
        )
        self._budget.spend(rows * columns)
        return rows, columns

    def _positions(self, symbol: Symbol, indices: Indices) -> tuple[int, int, list[Position]]:
        own = tuple([self.whole(index, indices) for index in symbol.indices])
        size = self._size(symbol.shape, indices)
        axes = [range(1, length + 1) for length, side in zip(size, symbol.shape, strict=True) if side is not ONE]
        return *size, [own + place for place in product(*axes)]

    def _bounded(self, value: Value, cubic: bool = False) -> Value:
        """Pay for arithmetic on long numbers and large matrices; elimination is `cubic`, and lengthens them."""
        if type(value) not in matrices.MATRICES and (type(value) is not fmpq or value.height_bits() < _BITS_PER_STEP):
            return value
        bits = _BITS_PER_STEP if type(value) is matrices.EntryGrid else matrices.height(value) + _OVERHEAD_BITS
        if bits > MAX_BITS:
            raise Unevaluable(TOO_LARGE)
        rows, columns = matrices.size_of(value)
        self._budget.spend(bits * rows * columns * (columns if cubic else 1) // _BITS_PER_STEP)
        return value

    def _number(self, node: Num, indices: Indices) -> Value:
        return fmpq(node.value.numerator, node.value.denominator)

    def _symbol(self, node: Symbol, indices: Indices) -> Value:
        if node.domain is Domain.INDEX:
            return fmpq(indices[node])
        if node.shape == SCALAR:
            return self.cell(node, tuple([self.whole(index, indices) for index in node.indices]))
        if (root := self._definite_root(node, indices)) is not None:
            return root * root
        rows, columns, positions = self._positions(node, indices)
        return matrices.matrix(rows, columns, [self.cell(node, position) for position in positions])

    def _definite_root(self, node: Expr, indices: Indices) -> Value | None:
        if not isinstance(node, Symbol) or node.domain is not Domain.DEFINITE or node.shape[0] is ONE:
            return None
        own = tuple(self.whole(index, indices) for index in node.indices)
        return self.context.data.definite_root(node.name, own, self._size(node.shape, indices)[0])

    def _sum(self, node: Add, indices: Indices) -> Value:
        total = self.value(node.terms[0], indices)
        for term in node.terms[1:]:
            value = self.value(term, indices)
            total = total + value if type(total) is type(value) is fmpq else matrices.add(total, value)
        return total if type(total) is fmpq else self._bounded(total)

    def _product(self, node: Mul, indices: Indices) -> Value:
        total = self.value(node.factors[0], indices)
        for factor in node.factors[1:]:
            value = self.value(factor, indices)
            if type(total) is type(value) is fmpq:
                total = total * value
                if total.height_bits() >= _BITS_PER_STEP:
                    self._bounded(total)
            elif type(total) not in matrices.MATRICES and type(value) not in matrices.MATRICES:
                total = total * value
            else:
                self._budget.spend(matrices.slow_products(total, value))
                total = self._bounded(matrices.multiply(total, value))
        return total

    def _power(self, node: Pow, indices: Indices) -> Value:
        exponent = self.value(node.exponent, indices)
        base = self.value(node.base, indices)
        if type(base) is type(exponent) is fmpq:
            return self._bounded(rational_power(base, exponent))
        if type(exponent) is fmpq and (root := self._definite_root(node.base, indices)) is not None:
            base, exponent = root, 2 * exponent
        return self._bounded(matrices.power(self._bounded(base, cubic=True), exponent))

    def _apply(self, node: Apply, indices: Indices) -> Value:
        if node.op in MOMENTS:
            return self._moment(node, indices)
        if node.op is Op.IDENTITY:
            return matrices.identity(self._size(shape_of(node), indices)[0])
        if node is INFINITY:
            raise Unevaluable("that something is infinite is not checked")
        if node.op is Op.GENERIC:
            return self._generic(node, indices)
        arguments = [self.value(argument, indices) for argument in node.args]
        if node.op in _ELIMINATIONS:
            self._bounded(arguments[0], cubic=True)
        if node.op not in QUANTILES:
            return _FUNCTIONS[node.op](*arguments)
        numbers = [scalars.fixed(argument, "an argument of a quantile") for argument in arguments]
        self._budget.spend(_STEPS_PER_QUANTILE)
        return quantile(node.op, *numbers)

    def _generic(self, node: Apply, indices: Indices) -> Value:
        function, *arguments = node.args
        if not isinstance(function, Symbol):
            raise Unevaluable("a function has been given a value")
        own = [self.whole(index, indices) for index in function.indices]
        self._budget.spend(_STEPS_PER_FUNCTION)
        return special.generic(
            lambda *place: fmpq(self.context.data.choice(2 * _GRAIN, function.name, *own, *place) - _GRAIN, _GRAIN),
            [self.value(argument, indices) for argument in arguments],
        )

    def _moment(self, node: Apply, indices: Indices) -> Value:
        discrete = any(self._facts[argument].discrete for argument in node.args)
        probabilities = self.context.data.probabilities() if discrete else [UNITY]
        draws = [[self.at_outcome(k).value(arg, indices) for k in range(len(probabilities))] for arg in node.args]
        return mean(draws[0], probabilities) if node.op is Op.MEAN else covariance(draws[0], draws[1], probabilities)

    def _reduce(self, node: Reduce, indices: Indices) -> Value:
        if node in self._too_long:
            raise OverBudget
        before = self._budget.steps
        try:
            return self._accumulate(node, indices)
        except OverBudget:
            if before < MAX_STEPS // 10:
                self._too_long.add(node)
            raise

    def _accumulate(self, node: Reduce, indices: Indices) -> Value:
        if node.upper is INFINITY:
            return self._series(node, indices)
        lower, upper = self.whole(node.lower, indices), self.whole(node.upper, indices)
        if upper < lower - 1 and not (self._facts[node.lower].indices or self._facts[node.upper].indices):
            raise Undefined("a sum or product ends before it begins")
        if upper < lower:
            rows, columns = self._size(shape_of(node.body), {**indices, node.index: lower})
            return (
                matrices.identity(rows) if node.product else matrices.matrix(rows, columns, [NOUGHT] * rows * columns)
            )
        self._budget.spend(upper - lower)
        combine = matrices.multiply if node.product else matrices.add
        inner = {**indices, node.index: lower}
        total = self.value(node.body, inner)
        for inner[node.index] in range(lower + 1, upper + 1):
            total = self._bounded(combine(total, self.value(node.body, inner)))
        return total

    def _series(self, node: Reduce, indices: Indices) -> Value:
        if node.product or shape_of(node) != SCALAR:
            raise Unevaluable("an infinite product, or a series of matrices, is not worked out")
        for part in self._varying(node.body, node.index):
            if (isinstance(part, Symbol) and part.indices) or (isinstance(part, Apply) and part.op in _IRREGULAR):
                raise Unevaluable("the terms of an infinite series are not given by one formula")
        return limits.series(
            lambda k: self.value(node.body, {**indices, node.index: k}), self.whole(node.lower, indices)
        )

    def _varying(self, body: Expr, variable: Symbol) -> list[Expr]:
        return [part for part in walk([body]) if variable in part.symbols]

    def _function(self, body: Expr, variable: Symbol, indices: Indices) -> limits.Function:
        return lambda point: _FrameAtPoint(self, variable, point).value(body, indices)

    def _end(self, node: Expr, indices: Indices) -> limits.End:
        return inf if node is INFINITY else -inf if node is -INFINITY else self.value(node, indices)

    def _integral(self, node: Integral, indices: Indices) -> Value:
        kinked = (part for part in self._varying(node.body, node.variable) if isinstance(part, Apply))
        gaps = [
            first - second
            for part in kinked
            if part.op in KINKED
            for first, second in combinations((*part.args, ZERO) if part.op is Op.ABS else part.args, 2)
        ]
        if any(not gap.symbols <= {*node.symbols, node.variable} for gap in gaps):
            raise Unevaluable(_KINKS)
        kinks = [zero for gap in gaps for zero in _zeros(self._function(gap, node.variable, indices))]
        lower, upper = self._end(node.lower, indices), self._end(node.upper, indices)
        return limits.integral(self._function(node.body, node.variable, indices), lower, upper, kinks)

    def _limit(self, node: Limit, indices: Indices) -> Value:
        return limits.limit(self._function(node.body, node.variable, indices), self._end(node.at, indices), node.side)

    def _build(self, node: Build, indices: Indices) -> Value:
        rows, columns = self._size(node.shape, indices)
        places = product(range(1, rows + 1), range(1, columns + 1))
        cells = [self.value(node.body, {**indices, node.column: j, node.row: i}) for i, j in places]
        return matrices.matrix(rows, columns, cells)

    def _blocks(self, node: Blocks, indices: Indices) -> Value:
        heights, widths = ([self.whole(size, indices) for size in sizes] for sizes in block_sizes(node))
        self._budget.spend(self._budget.side(sum(heights)) * self._budget.side(sum(widths)))
        rows: list[list[Scalar]] = []
        for blocks, height in zip(node.rows, heights, strict=True):
            band: list[list[Scalar]] = [[] for _ in range(height)]
            for block, width in zip(blocks, widths, strict=True):
                if height > 0 and width > 0:
                    part = (
                        [[NOUGHT] * width] * height if block is ZERO else matrices.rows_of(self.value(block, indices))
                    )
                    for row, cells in zip(band, part, strict=True):
                        row += cells
            rows += band
        return matrices.from_rows(rows)

    def _derivative(self, node: Derivative, indices: Indices) -> Value:
        variable = node.variable
        if variable.domain in (Domain.SYMMETRIC, Domain.DEFINITE) and (
            variable.shape[0] is not ONE or variable.indices
        ):
            raise Unevaluable("conventions differ on the derivative in a symmetric matrix")
        if variable.domain is Domain.INDEX:
            raise Unevaluable("it differentiates in an index")
        rows, columns, positions = self._positions(variable, indices)
        pairs = matrices.paired_entries(
            matrices.matrix(rows, columns, [UNITY] * len(positions)), self.value(node.at, indices)
        )
        point = {position: value for position, (_, value) in zip(positions, pairs, strict=True)}
        slopes = [_PerturbedFrame(self, variable, point, position).slope(node.body, indices) for position in positions]
        if len(slopes) == 1:
            return slopes[0]
        if not matrices.is_matrix(slopes[0]):
            same_way = shape_of(node.body) == SCALAR
            return matrices.matrix(rows, columns, slopes) if same_way else matrices.matrix(1, len(slopes), slopes)
        if columns > 1 or slopes[0].ncols() > 1:
            raise Unevaluable("conventions differ on the layout of this derivative")
        return matrices.transpose(matrices.from_rows([matrices.entries(slope) for slope in slopes]))


def _zeros(line: limits.Function) -> list[Scalar]:
    """Of a function that must be linear."""
    start, next_to_it, further = (line(fmpq(point)) for point in (0, 1, -7))
    slope = next_to_it - start
    if compare_numbers(scalars.fixed(scalars.primal(further + 7 * slope - start), "a corner of an integrand")):
        raise Unevaluable(_KINKS)
    return [-start * scalars.reciprocal(slope)] if compare_numbers(scalars.primal(slope)) else []


class _FrameAtPoint(ValueFrame):
    """Reads the variable of an integral or a limit at one point."""

    def __init__(self, parent: ValueFrame, variable: Symbol, point: Scalar) -> None:
        super().__init__(parent.context, parent)
        self._outer, self._name, self._point = parent, variable.name, point

    def affects(self, facts: NodeFacts) -> bool:
        return self._name in facts.names

    def cell(self, symbol: Symbol, position: Position) -> Scalar:
        return self._point if symbol.name == self._name else self._outer.cell(symbol, position)

    def observed(self, node: Random, indices: Indices) -> Value:
        return self._outer.value(node, indices)


class _RandomFrame(ValueFrame):
    """Reads noise as variables, data as their expansions, and RANDOM symbols at one outcome."""

    def __init__(self, parent: ValueFrame, outcome: int) -> None:
        super().__init__(parent.context, parent)
        self._outer, self._outcome = parent, outcome

    def affects(self, facts: NodeFacts) -> bool:
        return facts.random

    def cell(self, symbol: Symbol, position: Position) -> Scalar:
        if symbol.domain in NOISES:
            kind = IndeterminateKind.NORMAL if symbol.domain is Domain.NORMAL else IndeterminateKind.NOISE
            return self.context.space.atom(kind, (symbol.name, position))
        if symbol.domain is Domain.RANDOM:
            return self.context.data.entry(symbol.name, symbol.domain, (*position, self._outcome))
        return self._outer.cell(symbol, position)

    def observed(self, node: Random, indices: Indices) -> Value:
        return self.value(node.expansion, indices)


class _PerturbedFrame(ValueFrame):
    """Reads the cells of `variable` at `point`, with a unit slope in the one that is `moving`."""

    def __init__(self, parent: ValueFrame, variable: Symbol, point: dict[Position, Scalar], moving: Position) -> None:
        super().__init__(parent.context, parent)
        self.level += 1
        self._outer, self._variable = parent, variable
        self._point = {**point, moving: scalars.Dual(point[moving], UNITY, self.level)}

    def slope(self, body: Expr, indices: Indices) -> Value:
        return matrices.entrywise(lambda cell: scalars.split(cell, self.level)[1], self.value(body, indices))

    def affects(self, facts: NodeFacts) -> bool:
        return self._variable.name in facts.names

    def cell(self, symbol: Symbol, position: Position) -> Scalar:
        if (symbol.name, symbol.domain) == (self._variable.name, self._variable.domain) and position in self._point:
            return self._point[position]
        return self._outer.cell(symbol, position)

    def observed(self, node: Random, indices: Indices) -> Value:
        """Data stay as they are while a parameter moves, even under a moment."""
        if self.affects(self._facts[node.symbol]):
            if self._is_under_moment():
                raise Unevaluable("it differentiates in the data under a mean")
            return self.value(node.symbol, indices)
        return self._outer.value(node, indices)

    def at_outcome(self, outcome: int) -> ValueFrame:
        varies = self._variable.domain in (*NOISES, Domain.RANDOM)
        if varies or any(type(scalars.primal(value)) is RationalForm for value in self._point.values()):
            raise Unevaluable("it differentiates a mean at a point that is itself random")
        return super().at_outcome(outcome)

    def _is_under_moment(self) -> bool:
        frame = self.parent
        while isinstance(frame, _PerturbedFrame):
            frame = frame.parent
        return isinstance(frame, _RandomFrame)


_RULES: dict[type[Expr], Callable[[ValueFrame, Any, Indices], Value]] = {
    Num: ValueFrame._number,
    Symbol: ValueFrame._symbol,
    Random: lambda frame, node, indices: frame.observed(node, indices),
    Add: ValueFrame._sum,
    Mul: ValueFrame._product,
    Pow: ValueFrame._power,
    Apply: ValueFrame._apply,
    Reduce: ValueFrame._reduce,
    Build: ValueFrame._build,
    Blocks: ValueFrame._blocks,
    Derivative: ValueFrame._derivative,
    Integral: ValueFrame._integral,
    Limit: ValueFrame._limit,
}
