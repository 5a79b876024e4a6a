"""The shapes that a step's own use of its symbols implies. Sizes that nothing ties together stay different."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, pairwise

from crosscheck.algebra import terms as t
from crosscheck.algebra.letters import Letters
from crosscheck.algebra.terms import ARRAY, Term, TermOp, Unfollowed

Shape = tuple[int, int]  # of sizes, each known by a number; 0 is the size one
SCALAR = (0, 0)
_RANDOM_VECTORS = ("X", "Y", "Z", "U", "T", "W")  # any other capital is never made a vector to conform
_MEASURES = ("bars", "norm", "frobenius", "trace", "det")


class _IsArray(Unfollowed):
    """What was taken for a number is used as an array."""


class Shapes:
    def __init__(self, letters: Letters, sides: Sequence[Term], *, is_eager: bool = False) -> None:
        """Where it `is_eager`, the name after a row is a column, as the `T` of `\\eta' T(x)` is."""
        self.letters, self._is_eager = letters, is_eager
        self._promoted: set[str] = set()
        while True:
            self._fresh, self._same = count(1), dict[int, int]()
            self._own: dict[object, Shape] = {}
            self._matrices: list[Shape] = []
            self._found: dict[Term, Shape] = {}
            try:
                self._alike(sides)
                break
            except _IsArray as found:
                self._promoted.add(found.args[0])
        if any(self._resolved(shape) == SCALAR for shape in self._own.values()):
            raise Unfollowed
        if any(0 in self._resolved(shape) for shape in self._matrices):
            raise Unfollowed
        if any(len(set(self.of(each))) == 1 for each in letters.symbols if len(letters.declared_sizes(each)) > 1):
            raise Unfollowed
        self.sizes = list(dict.fromkeys(size for shape in self._own.values() for size in self._resolved(shape) if size))

    def of(self, term: Term) -> Shape:
        if term not in self._found:
            self._found[term] = self._infer(term)
        return self._resolved(self._found[term])

    def _resolved(self, shape: Shape) -> Shape:
        rows, columns = shape
        while rows in self._same:
            rows = self._same[rows]
        while columns in self._same:
            columns = self._same[columns]
        return rows, columns

    def _tie(self, first: int, second: int) -> None:
        low, high = sorted(self._resolved((first, second)))
        if low != high:
            self._same[high] = low

    def _has_no_array(self, term: Term) -> bool:
        return all(self.of(each) == SCALAR for each in term.parts)

    def _promote(self, term: Term) -> None:
        """The last factor of what has to be an array is one."""
        while term.op in (TermOp.ADD, TermOp.MULTIPLY, TermOp.SUM, TermOp.MEAN):
            term = term.args[{TermOp.SUM: 1, TermOp.MEAN: 0}.get(term.op, -1)]
        is_named = term.op in (TermOp.SYMBOL, TermOp.CALL) and term.name in self.letters.notation.spelt
        if not is_named or term.name in (*self._promoted, *self.letters.sizes, *self.letters.indices):
            raise Unfollowed
        raise _IsArray(term.name)

    def _alike(self, parts: Sequence[Term]) -> Shape:
        shapes = {part: self.of(part) for part in parts if part is not t.ZERO}
        array = next((shape for shape in shapes.values() if shape != SCALAR), SCALAR)
        for part, shape in shapes.items():
            if shape == SCALAR != array and any(self.of(each) != SCALAR for each in t.factors_of(part)):
                array = self._tied(array, SCALAR)
            elif shape == SCALAR != array:
                self._promote(part)
            self._tied(array, shape)
        return array

    def _tied(self, first: Shape, second: Shape) -> Shape:
        for pair in zip(first, second, strict=True):
            self._tie(*pair)
        return self._resolved(first)

    def _infer(self, term: Term) -> Shape:
        shapes = [self.of(arg) for arg in term.args]
        match term.op:
            case TermOp.SYMBOL | TermOp.CALL | TermOp.IDENTITY:
                return self._named(term)
            case TermOp.ADD:
                return self._alike(term.args)
            case TermOp.MULTIPLY:
                return self._product(term)
            case TermOp.TRANSPOSE:
                if not term.name and self._has_no_array(term.args[0]):
                    self._promote(term.args[0])
                return shapes[0][::-1]
            case TermOp.POWER | TermOp.FUNCTION:
                return self._applied(term, shapes[0])
            case TermOp.MEAN:
                return shapes[0]
            case TermOp.SUM | TermOp.LIMIT:
                return shapes[1]
            case TermOp.PRODUCT | TermOp.OPTIMUM | TermOp.DERIVATIVE:
                if shapes[1] != SCALAR and (term.op is not TermOp.DERIVATIVE or shapes[0] != SCALAR):
                    raise Unfollowed
                return shapes[0] if term.op is TermOp.DERIVATIVE and shapes[0] != SCALAR else shapes[1]
        return SCALAR

    def _named(self, term: Term) -> Shape:
        is_construct = term.op is TermOp.IDENTITY or term.name.startswith(ARRAY)
        if not (is_construct or term.name in self._promoted or self.letters.is_array(term)):
            return SCALAR
        # Numbered blocks, such as `X_1` and `X_2`, need not have one shape.
        owner = term if is_construct else (term.name, *(arg for arg in term.args if arg.op is TermOp.NUMBER))
        if owner not in self._own:
            key, rows = self.letters.key(term.name), next(self._fresh)
            is_square = term.op is TermOp.IDENTITY or (not is_construct and self.letters.is_symmetric(term.name))
            is_a_column = self._is_eager and term.op is TermOp.CALL and term.name in self._promoted
            is_matrix = is_construct or (key.is_capital and not is_a_column) or key.base == "diag"
            self._own[owner] = rows, rows if is_square else next(self._fresh) if is_matrix else 0
            is_wide = is_matrix and key.is_capital and not is_construct and key.base not in _RANDOM_VECTORS
            self._matrices += [self._own[owner]] * is_wide
        return self._own[owner]

    def _product(self, term: Term) -> Shape:
        """A run that comes to one number, as `x'Ax` does, may stand anywhere."""
        stack: list[Shape] = []
        for before_it, factor in pairwise((t.ONE, *term.args)):
            shape = self.of(factor)
            if self._is_eager and shape == SCALAR and before_it.op is TermOp.TRANSPOSE and stack:
                self._promote(factor)
            while shape != SCALAR and stack and (shape[0] == 0) == (self._resolved(stack[-1])[1] == 0):
                before = stack.pop()
                self._tie(before[1], shape[0])
                shape = self._resolved((before[0], shape[1]))
            stack += [shape] * (shape != SCALAR)
        if stack[1:]:
            raise Unfollowed
        return stack[0] if stack else SCALAR

    def _applied(self, term: Term, shape: Shape) -> Shape:
        if term.op is TermOp.POWER and self.of(term.args[1]) != SCALAR:
            raise Unfollowed
        if shape == SCALAR:
            if term.name in _MEASURES[1:] and self._has_no_array(term.args[0]):
                self._promote(term.args[0])
            return SCALAR
        if term.name in ("norm", "frobenius") or (term.name == "bars" and 0 in shape):
            return SCALAR
        if term.name not in _MEASURES and (term.op is not TermOp.POWER or 0 in shape):
            raise Unfollowed
        self._tie(*shape)
        return SCALAR if term.name in _MEASURES else shape
