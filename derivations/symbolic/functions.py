"""What a statistician writes and SymPy lacks: moments, generalised inverses, ranks and brackets that stay."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.core.symbol import Str

from derivations.tree import Op

GROUP, INDEXED, SUM, PRODUCT = "group", "indexed", "sum", "product"  # SymPy has the last three for scalars only


class Scalar(sympy.Function):  # type: ignore[misc]
    """`Scalar(name, *operands)`: a function that SymPy leaves alone. Its name is one of those, or an `Op`'s."""

    is_commutative = True

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}({printer.stringify(self.args[1:], ', ')})"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        operands = ", ".join(map(printer.doprint, self.args[1:]))
        name = "" if self.args[0].name == GROUP else rf"\operatorname{{{self.args[0]}}}"
        return rf"{name}\left({operands}\right)" + ("" if exp is None else f"^{{{exp}}}")


class MatrixValued(sympy.MatrixExpr):  # type: ignore[misc]
    """The same, where the value is a matrix."""

    _sympystr, _latex = Scalar._sympystr, Scalar._latex

    @property
    def shape(self) -> tuple[Any, Any]:
        name, first, *rest = self.args
        if name.name == Op.COV.value:
            return _shape(first)[0], _shape(rest[0])[0]
        return _shape(first)[::-1] if name.name == Op.GINVERSE.value else _shape(first)

    def doit(self, **hints: Any) -> MatrixValued:
        return self


def _shape(expr: Any) -> tuple[Any, Any]:
    return expr.shape if isinstance(expr, sympy.MatrixExpr) else (1, 1)


def opaque(name: str, *operands: Any) -> Any:
    value = MatrixValued(Str(name), *map(sympy.S, operands))
    if name == Op.RANK.value or not operands or value.shape == (1, 1):
        return Scalar(*value.args)
    return value


def E(expr: Any) -> Any:
    """The expectation of a scalar, a vector or a matrix."""
    return opaque(Op.MEAN.value, expr)


def Cov(left: Any, right: Any) -> Any:
    return opaque(Op.COV.value, left, right)


def Var(expr: Any) -> Any:
    return Cov(expr, expr)


def rank(matrix: Any) -> Any:
    return opaque(Op.RANK.value, matrix)


def ginverse(matrix: Any) -> Any:
    """Any G with AGA = A."""
    return opaque(Op.GINVERSE.value, matrix)


def t_quantile(probability: Any, df: Any) -> Any:
    return opaque(Op.QUANTILE_T.value, probability, df)


def group(expr: Any) -> Any:
    """Brackets that SymPy does not open: `group(y - X*b).T` keeps its transpose outside."""
    return opaque(GROUP, expr)


def scalar(matrix: Any) -> Any:
    """A 1×1 product as a number, so that SymPy lets it be added to one."""
    return sympy.Trace(matrix)


def rows(*entries: Any, over: Any) -> Any:
    """The matrix with a row of `entries` for each value of the index: `rows(1, x[i], over=i)` is a line's design."""
    height = getattr(over, "upper", None) or sympy.Symbol("n")
    row, column = sympy.Dummy("row"), sympy.Dummy("column")
    columns = [
        sympy.FunctionMatrix(height, 1, sympy.Lambda((row, column), sympy.S(entry).xreplace({over: row + 1})))
        for entry in entries
    ]
    return columns[0] if len(columns) == 1 else sympy.BlockMatrix([columns])
