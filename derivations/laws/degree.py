"""The degree of an expression in the noise, as it is written."""

from __future__ import annotations

from derivations.evaluate.facts import FactTable
from derivations.tree import Add, Apply, Blocks, Build, Expr, Mul, Num, Op, Pow, Random, Reduce, Symbol


def degree(expr: Expr) -> int | None:
    """An upper bound on the degree in noise and RANDOM symbols, or None if it is not written as a polynomial."""
    try:
        return _Degrees()[expr]
    except RecursionError:
        return None


class _Degrees(dict[Expr, int | None]):
    def __init__(self) -> None:
        self._facts = FactTable()

    def __missing__(self, node: Expr) -> int | None:
        self[node] = self._of(node)
        return self[node]

    def _of(self, node: Expr) -> int | None:
        if not self._facts[node].random:
            return 0
        parts = [part for part in map(self.__getitem__, node.children) if part is not None]
        if len(parts) < len(node.children):
            return None
        match node:
            case Symbol():
                return 1
            case Random():
                return parts[1]
            case Add() | Blocks() | Build() | Reduce(product=False) | Apply(Op.TRANSPOSE | Op.TRACE | Op.ENTRY):
                return max(parts)
            case Mul():
                return sum(parts)
            case Pow(exponent=Num(value)) if value.denominator == 1 and value >= 0:
                return parts[0] * value.numerator
        return None
