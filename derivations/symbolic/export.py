"""A tree as a SymPy expression. A 1×1 product of matrices becomes its trace, which SymPy takes for a number."""

from __future__ import annotations

from functools import reduce
from operator import add
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.latex import CALL
from derivations.shapes import block_sizes, is_scalar
from derivations.symbolic.functions import INDEXED, PRODUCT, SUM, opaque
from derivations.symbolic.translator import OPERATIONS
from derivations.tree import (
    ZERO,
    Add,
    Apply,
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
    Reduce,
    Symbol,
)

_CLASSES = {op: function for function, op in OPERATIONS.items()}
_WHOLE = {"integer": True, "positive": True}
_ASSUMPTIONS = {
    Domain.POSITIVE: {"positive": True},
    Domain.UNIT: {"positive": True},
    Domain.SAMPLE_SIZE: _WHOLE,
    Domain.COUNT: _WHOLE,
    Domain.INDEX: _WHOLE,
}


def to_sympy(expr: Expr) -> Any:
    match expr:
        case Num(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Symbol():
            return _symbol(expr)
        case Random(symbol):
            return to_sympy(symbol)
        case Add(terms):
            return reduce(add, [term for term in map(to_sympy, terms) if term != 0] or [sympy.S.Zero])
        case Mul(factors):
            return reduce(_multiply, map(to_sympy, factors))
        case Pow(base, exponent):
            return to_sympy(base) ** to_sympy(exponent)
        case Apply(op, args):
            return _applied(op, args)
        case Reduce(body, bound, lower, upper, product):
            limits = tuple(map(to_sympy, (bound, lower, upper)))
            if not is_scalar(body):
                return opaque(PRODUCT if product else SUM, to_sympy(body), *limits)
            return (sympy.Product if product else sympy.Sum)(to_sympy(body), limits)
        case Build(body, row, column, shape):
            places = sympy.Dummy("row"), sympy.Dummy("column")
            entry = to_sympy(body).subs({to_sympy(row): places[0] + 1, to_sympy(column): places[1] + 1})
            return _collapse(sympy.FunctionMatrix(*map(to_sympy, shape), sympy.Lambda(places, entry)))
        case Blocks():
            return _collapse(_blocks(expr))
        case Derivative(body, variable, at):
            derivative = sympy.Derivative(to_sympy(body), to_sympy(variable))
            return derivative if at is variable else sympy.Subs(derivative, to_sympy(variable), to_sympy(at))
    raise TypeError(f"not a node of the tree: {expr!r}")


def _symbol(symbol: Symbol) -> Any:
    indices, assumptions = tuple(map(to_sympy, symbol.indices)), _ASSUMPTIONS.get(symbol.domain, {"real": True})
    if not is_scalar(symbol):
        matrix = sympy.MatrixSymbol(symbol.name, *map(to_sympy, symbol.shape))
        return opaque(INDEXED, matrix, *indices) if indices else matrix
    if symbol.name.endswith(CALL):
        return sympy.Function(symbol.name.removesuffix(CALL), commutative=True)(*indices)
    return (
        sympy.IndexedBase(symbol.name, **assumptions)[indices] if indices else sympy.Symbol(symbol.name, **assumptions)
    )


def _collapse(value: Any) -> Any:
    return sympy.Trace(value) if value.is_Matrix and value.shape == (1, 1) else value


def _multiply(left: Any, right: Any) -> Any:
    return _collapse(left * right)


def _applied(op: Op, args: tuple[Expr, ...]) -> Any:
    operands = [to_sympy(arg) for arg in args]
    if op is Op.PI:
        return sympy.pi
    if op in (Op.TRANSPOSE, Op.TRACE, Op.DET, Op.ENTRY) and is_scalar(args[0]):
        return operands[0]
    if op is Op.ENTRY:
        return MatrixElement(operands[0], operands[1] - 1, operands[2] - 1)
    return _collapse(_CLASSES[op](*operands)) if op in _CLASSES else opaque(op.value, *operands)


def _blocks(blocks: Blocks) -> Any:
    if all(map(is_scalar, blocks.children)):
        return sympy.ImmutableMatrix([[to_sympy(entry) for entry in row] for row in blocks.rows])
    heights, widths = block_sizes(blocks)

    def block(entry: Expr, height: Expr, width: Expr) -> Any:
        if entry is ZERO:
            return sympy.ZeroMatrix(to_sympy(height), to_sympy(width))
        return sympy.ImmutableMatrix([[to_sympy(entry)]]) if is_scalar(entry) else to_sympy(entry)

    return sympy.BlockMatrix(
        [
            [block(entry, height, width) for entry, width in zip(row, widths, strict=True)]
            for row, height in zip(blocks.rows, heights, strict=True)
        ]
    )
