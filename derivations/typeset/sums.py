"""Sums over a long sample, worked out a column at a time. The evaluator would remember each term of each row."""

from __future__ import annotations

import operator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq

from derivations.evaluate import Instance, matrices
from derivations.shapes import is_scalar
from derivations.tree import ONE, Add, Build, Domain, Expr, Mul, Num, Pow, Reduce, Symbol, index, rewrite, walk


@dataclass(frozen=True)
class Sums:
    instance: Instance
    _totals: dict[Reduce, Any] = field(default_factory=dict)
    _columns: dict[tuple[Expr, Symbol, Expr], Any] = field(default_factory=dict)

    def worked_out(self, expr: Expr) -> Expr:
        """With a number for each sum of a polynomial in the data. Any other sum is left as it is."""
        return rewrite(expr, self._total)

    def _total(self, node: Expr) -> Expr:
        if not (isinstance(node, Reduce) and _sums_a_polynomial(node)):
            return node
        if node not in self._totals:
            self._totals[node] = self._column(node.body, node.index, node.upper).sum()
        total = self._totals[node]
        return Num(Fraction(int(total.p), int(total.q))) if isinstance(total, fmpq) else node

    def _column(self, term: Expr, row: Symbol, rows: Expr) -> Any:
        """The term's value in each row, or one value for them all."""
        if (term, row, rows) not in self._columns:
            self._columns[term, row, rows] = self._compute(term, row, rows)
        return self._columns[term, row, rows]

    def _compute(self, term: Expr, row: Symbol, rows: Expr) -> Any:
        match term:
            case _ if row not in term.symbols:
                return np.array([self.instance.value(term)], dtype=object)
            case Add(parts) | Mul(parts):
                combine = operator.add if isinstance(term, Add) else operator.mul
                return reduce(combine, (self._column(part, row, rows) for part in parts))
            case Pow(base, Num(power)):
                return self._column(base, row, rows) ** int(power)
        column = self.instance.value(Build(term, row, index("column#"), (rows, ONE)))
        return np.array(matrices.entries(column), dtype=object)


def _sums_a_polynomial(node: Reduce) -> bool:
    is_closed = all(symbol.domain is not Domain.INDEX for symbol in node.symbols)
    over_the_sample = node.lower is ONE and isinstance(node.upper, Symbol) and node.index in node.body.symbols
    varying = (part for part in walk([node.body]) if node.index in part.symbols)
    return not node.product and is_closed and over_the_sample and all(map(_is_polynomial_part, varying))


def _is_polynomial_part(part: Expr) -> bool:
    is_small_power = isinstance(part, Pow) and isinstance(part.exponent, Num) and part.exponent.value in (2, 3, 4)
    return (is_small_power or isinstance(part, (Add, Mul, Symbol))) and all(map(is_scalar, (part, *part.children)))
