"""The value of a term with constructs, on one instance.

A value is a number, a matrix (two axes), or a number for each point of a quadrature (one axis).
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np

from crosscheck.probability.inference import measures
from crosscheck.probability.inference.constructs import (
    MEMBER,
    RUNS,
    SIZE,
    TWO,
    WIDTH,
    Construct,
    ConstructKind,
    kind_of,
    letter_in,
)
from crosscheck.probability.inference.draws import Draws
from crosscheck.probability.space import Space, Values
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, letter_of

_STEP = 1e-4  # of a difference quotient, which leaves a second derivative six digits
_LONGEST_RUN, _MOST_WORK = 60, 150_000
_FOLDS = {ConstructKind.PRODUCT: np.multiply, ConstructKind.LARGEST: np.maximum, ConstructKind.SMALLEST: np.minimum}


class InferenceWorld(Space):
    """With `masses`, the sample is very large, and member `k` stands for that share of it."""

    def __init__(self, draws: Draws, bound: Mapping[str, Values] | None = None, masses: Values = None) -> None:
        super().__init__(None, bound or {})
        self.draws, self.masses = draws, masses

    def binding(self, more: Mapping[str, Values]) -> InferenceWorld:
        return InferenceWorld(self.draws, {**self.values, **more}, self.masses)

    def setting(self, variable: LawTerm, value: Values) -> InferenceWorld:
        return self.binding(self._assigned(variable, value))

    def _assigned(self, variable: LawTerm, value: Values) -> dict[str, Values]:
        if variable.op is LawOp.POWER and variable.args[1] == TWO:
            return self._assigned(variable.args[0], np.sqrt(value))
        if kind_of(variable) is ConstructKind.TRANSPOSE:
            return self._assigned(variable.args[0], value)
        if kind_of(variable) is ConstructKind.STACK:
            parts = zip(self._members(variable), np.ravel(value), strict=True)
            return {world.key(variable.args[-1]): each for world, each in parts}
        return {self.key(variable): value}

    def key(self, variable: LawTerm) -> str:
        if kind_of(variable) is ConstructKind.DEFINED:
            return self.key(variable.args[0])
        if kind_of(variable) is ConstructKind.ITEM:
            return f"{variable.name}_{{{','.join(str(self.whole(each)) for each in variable.args)}}}"
        if variable.op is not LawOp.SYMBOL:
            raise UndefinedTerm
        return variable.name

    def whole(self, term: LawTerm) -> int:
        found = self._of(term)
        if np.ndim(found) or found % 1 != 0:
            raise UndefinedTerm
        return int(found)

    def named(self, key: str) -> Values:
        if key in self.values:
            return self.values[key]
        draws = self.draws
        if key not in draws.values:
            law, touched = draws.ranges.laws.get(letter_of(key)), set(draws.touched)
            value = measures.drawn(InferenceWorld(draws).of_member(key), law, key) if law else draws.constant(key)
            draws.values[key], draws.touched = np.float64(value), touched
        draws.touched.add(key)
        return draws.values[key]

    def of_member(self, key: str) -> InferenceWorld:
        """Where the law of the data is that of `x_{2}`, say."""
        index = key.partition("_")[2].strip("{}") or "1"
        if not index.isdigit():
            raise UndefinedTerm
        return self.binding({MEMBER.name: np.float64(index)})

    def _of(self, term: LawTerm) -> Values:
        self.draws.ranges.work += 1
        if self.draws.ranges.work > _MOST_WORK:
            raise UndefinedTerm
        if isinstance(term, Construct):
            return self._construct(term)
        if term.op is LawOp.SYMBOL:
            return self.named(term.name)
        if self.draws.ranges.has_matrices and term.op in (LawOp.ADD, LawOp.MULTIPLY, LawOp.DIVIDE, LawOp.POWER):
            return _of_matrices(term.op, [self._of(each) for each in term.args])
        return super()._of(term)

    def _construct(self, term: Construct) -> Values:
        args = term.args
        match term.kind:
            case ConstructKind.ITEM:
                return self.named(self.key(term))
            case ConstructKind.DEFINED:
                key = self.key(term)
                return self.values[key] if key in self.values else self._of(args[1])
            case ConstructKind.AT:
                return self.setting(args[0], self._of(args[1]))._of(args[2])
            case kind if kind in RUNS:
                return self._run(term)
            case ConstructKind.TABLE:
                entries = [self._of(each) for each in args]
                if any(map(np.ndim, entries)):
                    raise UndefinedTerm
                return np.reshape(entries, (math.isqrt(len(args)), -1))
            case ConstructKind.TRANSPOSE:
                return np.transpose(self._of(args[0]))
            case ConstructKind.DIAGONAL:
                return np.diagflat(self._of(args[0]))
            case ConstructKind.IDENTITY:
                return np.eye(self.whole(args[0] if args else WIDTH))
            case ConstructKind.DERIVATIVE:
                return self._derivative(*args)
            case ConstructKind.OPTIMUM:
                return self._optimum(*args)
        return measures.value(self, term)

    def _members(self, run: LawTerm) -> list[InferenceWorld]:
        index, first, last = run.args[0].name, *map(self.whole, run.args[1:3])
        if not 0 <= last - first < _LONGEST_RUN:
            raise UndefinedTerm
        return [self.binding({index: np.float64(k)}) for k in range(first, last + 1)]

    def _run(self, term: Construct) -> Values:
        index, _, last, body = term.args
        if self.masses is not None:
            size = self.named(SIZE.name)
            if term.kind is not ConstructKind.TOTAL or self._of(last) != size:
                raise UndefinedTerm
            parts = (mass * self.binding({index.name: k + 1.0})._of(body) for k, mass in enumerate(self.masses))
            return size * sum(parts)
        values = [world._of(body) for world in self._members(term)]
        if term.kind is ConstructKind.STACK:
            return np.array([np.ravel(each) for each in values])
        return sum(values) if term.kind is ConstructKind.TOTAL else reduce(_FOLDS[term.kind], values)

    def _derivative(self, variable: LawTerm, body: LawTerm) -> Values:
        """A gradient is a column. By a transposed vector, it is a row."""
        point = self._of(variable)

        def slope(step: Values) -> Values:
            return self.setting(variable, point + step)._of(body) - self.setting(variable, point - step)._of(body)

        if np.ndim(point) < 2:
            step = _STEP * np.maximum(np.abs(point), 0.5)
            return slope(step) / (2 * step)
        rows = np.array([np.ravel(slope(_STEP * way.reshape(point.shape))) for way in np.eye(point.size)]) / (2 * _STEP)
        return rows.T if kind_of(variable) is ConstructKind.TRANSPOSE else rows

    def _optimum(self, wanted: LawTerm, objective: LawTerm, *others: LawTerm) -> Values:
        moving = [wanted, *(each for each in others if letter_in(each) not in self.draws.ranges.held)]
        touched = set(self.draws.touched)
        starts = [self._of(each) for each in moving]
        self.draws.touched = touched  # the answer does not depend on where the search starts
        if any(np.ndim(each) == 1 for each in starts):
            raise UndefinedTerm
        cuts = np.cumsum([np.size(each) for each in starts])

        def height(point: Values) -> Values:
            world = self
            for variable, start, part in zip(moving, starts, np.split(point, cuts), strict=False):
                world = world.setting(variable, part.reshape(np.shape(start))[()])
            return world._of(objective)

        start = np.concatenate([np.ravel(each) for each in starts])
        if self.masses is not None:
            return measures.one_step(height, start)[0]
        return measures.summit(height, start)[: cuts[0]].reshape(np.shape(starts[0]))[()]


def _of_matrices(op: LawOp, parts: Sequence[Values]) -> Values:
    shapes = {np.shape(each) for each in parts if np.ndim(each) == 2}
    if op is LawOp.ADD:
        if len(shapes) > 1:
            raise UndefinedTerm
        return sum(parts)
    if op is LawOp.MULTIPLY:
        scale, stack = np.float64(1), list[Values]()
        for each in parts:
            while np.ndim(each) == 2 and stack and stack[-1].shape[1] == len(each):
                each = stack.pop() @ each
                each = each[0, 0] if each.size == 1 else each
            if np.ndim(each) == 2:
                stack.append(each)
            else:
                scale = scale * each
        if stack[1:]:
            raise UndefinedTerm
        return math.prod(stack, start=scale)
    first, second = parts
    if np.ndim(second) == 2:
        raise UndefinedTerm
    if op is LawOp.DIVIDE:
        return first / second
    if np.ndim(first) < 2:
        return first**second
    if first.shape[0] != first.shape[1] or second % 1 or not abs(np.linalg.det(first)) > 1e-9:
        raise UndefinedTerm
    return np.linalg.matrix_power(first, int(second))
