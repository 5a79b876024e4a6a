"""A formula together with its data: what linear and generalised linear models share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from numeric.arithmetic import Arithmetic, Array
from numeric.errors import DataError
from numeric.formula.design import Design, columns_in, design_of
from numeric.formula.frame import ModelFrame, frame_of
from numeric.formula.syntax import FormulaName, Node, parse
from numeric.formula.terms import ModelFormula, Term, read_formula
from numeric.formula.variables import Variables

_WEIGHTS = "(weights)"


@dataclass(frozen=True)
class Specification:
    formula: ModelFormula
    data: Any
    given_weights: Any
    frame: ModelFrame
    weighting: Node | None
    arithmetic: Arithmetic
    from_decimals: bool = True
    """Whether raised precision goes back to the decimals that the data's floats stand for."""

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.frame, self.arithmetic)

    @cached_property
    def design(self) -> Design:
        return design_of(self.formula, self.frame, self.arithmetic)

    @property
    def weights(self) -> Array | None:
        if self.weighting is None:
            return None
        weights = self.variables.numbers(self.weighting)
        if weights.min() < 0:
            row = self.frame.rows[weights.argmin()] + 1
            raise DataError(f"weights cannot be negative, but that of row {row} is {float(weights.min()):g}")
        return weights

    def columns_of(self, terms: Iterable[Term]) -> list[int]:
        """The columns of the design that these terms have, after the intercept."""
        return [0] * self.formula.intercept + [column for term in terms for column in self.design.columns[term]]

    def with_formula(self, text: str) -> Specification:
        return specify(text, self.data, self.given_weights, self.arithmetic)

    def with_terms(self, terms: Iterable[Term]) -> Specification:
        """Another model of the same rows."""
        return replace(self, formula=replace(self.formula, terms=tuple(sorted(terms, key=len))))


def specify(text: str, data: Any, weights: Any, arithmetic: Arithmetic) -> Specification:
    """`weights` is a column, or an expression in the columns of the data such as "1/x"."""
    formula = read_formula(text, map(str, data))
    nodes = [formula.response, *formula.variables, *formula.offsets]
    weighting, extra = None, {}
    if isinstance(weights, str):
        weighting = FormulaName(weights) if weights in data else parse(weights)
        nodes.append(weighting)
    elif weights is not None:
        weighting, extra = FormulaName(_WEIGHTS), {_WEIGHTS: weights}
    frame = frame_of(data, columns_in(nodes, data), extra)
    if not len(frame.rows):
        raise DataError(f"too few rows: {'each has a missing value' if frame.dropped else 'there are none'}")
    return Specification(formula, data, weights, frame, weighting, arithmetic)
