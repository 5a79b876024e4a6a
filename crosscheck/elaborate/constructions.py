"""Meeting an assumption by construction: one free symbol is replaced, so that the assumption always holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, reduce
from itertools import chain, islice

from crosscheck.bind.bindings import Trait
from crosscheck.elaborate.forms import TWO, entry, inverse, is_op, is_vector, ones, part_of, root, transpose
from derivations.evaluate import Sampler, Status
from derivations.shapes import ShapeError, block_sizes, is_scalar, same_shape, same_size, shape_of, total_size
from derivations.tree import (
    ONE,
    SCALAR,
    ZERO,
    Blocks,
    Build,
    Derivative,
    Domain,
    Expr,
    Mul,
    Num,
    Op,
    Pow,
    Random,
    Shape,
    Symbol,
    apply,
    index,
    mul,
    rewrite,
    substitute,
    walk,
)

Construction = Callable[[Expr], Expr]
_FREE = (Domain.REAL, Domain.POSITIVE, Domain.UNIT, Domain.DEFINITE, Domain.SYMMETRIC, Domain.RANDOM)
_STEP = Symbol("t#step")
_MOST_TRIED = 8


def construct(left: Expr, right: Expr, earlier: Sequence[Construction], sampler: Sampler) -> Construction | None:
    """A replacement under which `left` equals `right`, to be made after the `earlier` ones."""
    met = _in_turn(earlier)

    def meets(candidate: Construction) -> bool:
        with suppress(ShapeError):
            return sampler.compare(candidate(sides[0]), "=", candidate(sides[1])).status is Status.AGREE
        return False

    with suppress(ShapeError):
        sides = met(left), met(right)
        has_moments = any(is_op(node, Op.MEAN) or is_op(node, Op.COV) for node in walk(sides))
        linear = islice(_linear(*sides), 2 if has_moments else _MOST_TRIED)
        candidates = chain(
            _factor_of(*sides),
            _factor_of(*sides[::-1]),
            _named(left, right),
            _named(right, left),
            _named(*sides),
            _blocks(*sides),
            _products(*sides),
            linear,
        )
        return next(filter(meets, candidates), None)
    return None


def with_property(matrix: Expr, trait: Trait) -> Construction | None:
    """A replacement that makes a free matrix symmetric, diagonal, a projection or orthogonal."""
    if not isinstance(matrix, Symbol) or ONE in matrix.shape:
        return None
    rows, columns = matrix.shape
    if not same_size(rows, columns) and trait is not Trait.ORTHOGONAL:
        return None
    i, j, identity = index("i#row"), index("j#column"), apply(Op.IDENTITY, rows)
    square = Symbol(f"{matrix.name}#square", shape=(rows, rows))
    if trait is Trait.IDEMPOTENT:
        basis = Symbol(f"{matrix.name}#basis", shape=(rows, ONE))
        value = identity - mul(basis, inverse(basis.T * basis), basis.T)
    elif trait is Trait.ORTHOGONAL:
        rotation = (identity - square + square.T) * inverse(identity + square - square.T)
        value = rotation * Build(apply(Op.DELTA, i, j), i, j, matrix.shape)
    elif trait is Trait.DIAGONAL:
        value = Build(apply(Op.DELTA, i, j) * Symbol(matrix.name, Domain.POSITIVE, (i,)), i, j, matrix.shape)
    else:
        value = Symbol(matrix.name, Domain.SYMMETRIC, matrix.indices, matrix.shape)
    return _replacing(matrix, value)


def as_oblique_projection(matrix: Symbol) -> Construction:
    """Idempotent, and not symmetric."""
    rows = matrix.shape[0]
    along, across = (Symbol(f"{matrix.name}#{role}", shape=(rows, ONE)) for role in ("basis", "normal"))
    return _replacing(matrix, apply(Op.IDENTITY, rows) - mul(along, inverse(across.T * along), across.T))


def _replacing(symbol: Symbol, value: Expr) -> Construction:
    """Of a symbol and of each view of it: the entries of a vector, or all the terms of a sequence."""
    running = [each for each in symbol.indices if isinstance(each, Symbol) and each.domain is Domain.INDEX]

    def rule(node: Expr) -> Expr:
        if not isinstance(node, Symbol) or (node.name, node.domain) != (symbol.name, symbol.domain):
            return node
        if node is symbol:
            return value
        if symbol.shape != SCALAR and node.shape == SCALAR and node.indices and not symbol.indices:
            return value if value is ZERO else entry(value, *node.indices)
        if running == list(symbol.indices) and len(node.indices) == len(running) > 0:
            return substitute(value, dict(zip(running, node.indices, strict=True)))
        if running == list(symbol.indices) and len(running) == 1 and is_vector(node):
            row = index("i#premise")
            return Build(substitute(value, {running[0]: row}), row, index("j#column"), node.shape)
        return node

    @cache
    def construction(expr: Expr) -> Expr:
        return rewrite(expr, rule) if any(each.name == symbol.name for each in expr.symbols) else expr

    return construction


def _symbols(expr: Expr) -> list[Symbol]:
    return [node for node in walk([expr]) if isinstance(node, Symbol) and node.domain in _FREE]


def _named(left: Expr, right: Expr) -> Iterator[Construction]:
    """One side is a symbol: `\\beta_1 = 0`, `V = I`, `\\lambda' = d'X`, `\\sigma_1^2 = \\sigma_2^2`."""
    if is_op(left, Op.TRANSPOSE):
        left, right = left.children[0], transpose(right)
    if isinstance(left, Pow) and left.exponent is TWO and is_scalar(left):
        left, right = left.base, root(right)
    if isinstance(left, Symbol) and left.domain is not Domain.INDEX:
        if right is ZERO and left.shape != SCALAR:
            right = ZERO * ones(*left.shape)
        if same_shape(left.shape, shape_of(right)):
            yield _replacing(left, right)
        if left in right.symbols:
            yield from filter(None, (with_property(left, trait) for trait in (Trait.SYMMETRIC, Trait.IDEMPOTENT)))


def _factor_of(product: Expr, whole: Expr) -> Iterator[Construction]:
    """`L L' = V`, for a definite `V`: its root, turned by any rotation."""
    base = whole.base if isinstance(whole, Pow) else whole
    if not (
        isinstance(product, Mul)
        and len(product.factors) == 2
        and isinstance(base, Symbol)
        and base.domain is Domain.DEFINITE
    ):
        return
    first, second = product.factors
    own = second if is_op(first, Op.TRANSPOSE) else first
    if isinstance(own, Symbol) and transpose(first) is second and (rotation := with_property(own, Trait.ORTHOGONAL)):
        yield _replacing(own, root(whole) * rotation(own) if own is first else rotation(own) * root(whole))


def _blocks(left: Expr, right: Expr) -> Iterator[Construction]:
    """A matrix of free blocks is given, alone or as the last factor: `[C_ij][D_ij] = I`, `A^{-1} = [B_ij]`."""
    for own, other in ((left, right), (right, left)):
        *known, layout = own.factors if isinstance(own, Mul) else (own,)
        if not isinstance(layout, Blocks) or not all(isinstance(each, Symbol) for each in layout.children):
            continue
        whole = inverse(mul(*known)) * other if known else other
        heights, widths = block_sizes(layout)
        yield _in_turn(
            [
                _replacing(block, _part(whole, r, c, (total_size(heights[:r]), total_size(widths[:c])), block.shape))
                for r, row in enumerate(layout.rows)
                for c, block in enumerate(row)
                if isinstance(block, Symbol)
            ]
        )


def _part(whole: Expr, row: int, column: int, before: Shape, shape: Shape) -> Expr:
    with suppress(IndexError):
        if isinstance(whole, Blocks) and same_shape(shape_of(whole.rows[row][column]), shape):
            return whole.rows[row][column]
    return part_of(whole, before, shape)


def _in_turn(constructions: Sequence[Construction]) -> Construction:
    return lambda expr: reduce(lambda done, construction: construction(done), constructions, expr)


def _products(left: Expr, right: Expr) -> Iterator[Construction]:
    """A free matrix times a known one: `DX = 0`, `X'd = \\lambda`, `Q'Q = I`."""
    if not isinstance(left, Mul) or is_scalar(left):
        return
    first, *middle, last = left.factors
    for symbol, known, gap in (
        (first, mul(*middle, last), left - right),
        (transpose(last), mul(first, *middle).T, (left - right).T),
    ):
        own = symbol.children[0] if is_op(symbol, Op.TRANSPOSE) else symbol
        if not isinstance(own, Symbol) or own.domain is not Domain.REAL or is_scalar(own):
            continue
        if own in known.symbols:
            yield from filter(None, (with_property(own, trait) for trait in (Trait.ORTHOGONAL, Trait.IDEMPOTENT)))
        else:
            value = symbol - mul(gap, inverse(known.T * known), known.T)
            yield _replacing(own, value if own is symbol else value.T)


def _linear(left: Expr, right: Expr) -> Iterator[Construction]:
    """Move one symbol along a line until the sides meet; this works where their gap is linear in it."""
    gap = left - right
    under_moments = {symbol for node in walk([gap]) if isinstance(node, Random) for symbol in _symbols(node.expansion)}
    found = {symbol.name: symbol for symbol in reversed(_symbols(gap))}
    symbols = list(found.values())[::-1]
    symbols.sort(key=lambda each: ("hat" not in each.name, each in under_moments, each.name in "xXyY"))
    for symbol in symbols:
        if not is_scalar(gap):
            if is_vector(symbol) and same_shape(symbol.shape, shape_of(gap)) and symbol.shape[1] is ONE:
                yield _replacing(symbol, symbol - inverse(Derivative(gap, symbol, symbol)) * gap)
            continue
        if any(not isinstance(each, Num) for each in symbol.indices):
            symbol = Symbol(symbol.name, symbol.domain, tuple(index(f"i#{k}") for k in range(len(symbol.indices))))
        generic = Symbol(f"{symbol.name}#direction", indices=symbol.indices, shape=symbol.shape)
        level = ONE if is_scalar(symbol) else ones(*symbol.shape)
        lines = [symbol + _STEP * level, symbol + _STEP * generic]
        is_a_number = not symbol.indices and is_scalar(symbol) and symbol.domain is not Domain.RANDOM  # which must vary
        if symbol.domain is Domain.POSITIVE or is_a_number:
            lines = [_STEP * symbol if symbol.indices else _STEP]
        for line in lines:
            moved = _replacing(symbol, line)(gap)
            start, end = substitute(moved, {_STEP: ZERO}), substitute(moved, {_STEP: ONE})
            yield _replacing(symbol, substitute(line, {_STEP: start / (start - end)}))


def all_equal(first: Expr, last: Expr) -> Construction | None:
    """`\\mu_1 = \\dots = \\mu_k`, or `\\beta_1 = \\dots = \\beta_p = 0`. An intercept, numbered 0, stays as it is."""
    if not isinstance(first, Symbol) or not first.indices:
        return None
    common = first if isinstance(last, Symbol) and last.name == first.name else last
    each = Symbol(first.name, first.domain, tuple(index(f"i#{k}") for k in range(len(first.indices))))
    is_intercept = apply(Op.DELTA, index("i#0"), ZERO)
    return _replacing(each, is_intercept * each + (1 - is_intercept) * common)


def zeroing(names: frozenset[str]) -> Construction:
    def rule(node: Expr) -> Expr:
        return Mul((ZERO, node)) if isinstance(node, Symbol) and node.name in names else node

    return lambda expr: rewrite(expr, rule)
