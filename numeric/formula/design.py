"""The design matrix of a formula, with R's treatment contrasts and column names."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from numeric.arithmetic import Arithmetic, Array
from numeric.errors import DataError
from numeric.formula.frame import Factor, ModelFrame, frame_of
from numeric.formula.syntax import Node, names_in, show
from numeric.formula.terms import ModelFormula, Term
from numeric.formula.variables import Value, Variables

MOST_COLUMNS = 1000
MOST_CELLS = 250_000_000


def columns_in(nodes: list[Node], data: Any) -> list[str]:
    names = dict.fromkeys(name for node in nodes for name in names_in(node))
    return [name for name in names if name != "pi" or name in data]


@dataclass(frozen=True)
class Design:
    formula: ModelFormula
    X: Array
    names: list[str]
    columns: dict[Term, list[int]]
    """The columns of X that each term has."""
    offset: Array | int
    levels: dict[Node, list[str]]
    means: list[Any]
    irrational: bool

    def at(self, data: Any, arithmetic: Arithmetic) -> Design:
        """The same columns, on new data."""
        frame = frame_of(data, columns_in([*_used(self.formula), *self.formula.offsets], data))
        if frame.dropped:
            raise DataError(f"the new data have missing values in {frame.dropped} of their rows")
        return design_of(self.formula, frame, arithmetic, self)


def design_of(formula: ModelFormula, frame: ModelFrame, arithmetic: Arithmetic, fitted: Design | None = None) -> Design:
    variables = Variables(frame, arithmetic, None if fitted is None else iter(fitted.means))
    values = {node: _categorised(node, variables.value(node), fitted) for node in _used(formula)}
    levels = {node: value.levels for node, value in values.items() if isinstance(value, Factor)}
    codings = _codings(formula, set(levels))
    n, width = len(frame.rows), int(formula.intercept)
    width += sum(math.prod(_width(values[node], full) for node, full in coding) for coding in codings.values())
    _require_moderate(n, width, levels)

    X = np.empty((n, width), dtype=arithmetic.array(1).dtype, order="F")
    X[:] = arithmetic.array(1)
    names, columns = ["(Intercept)"] * formula.intercept, {}
    for term, coding in codings.items():
        start = len(names)
        # The first variable of an interaction varies fastest.
        for parts in product(*(_columns(node, values[node], full) for node, full in reversed(coding))):
            for _, column in parts:
                X[:, len(names)] *= column
            names.append(":".join(name for name, _ in reversed(parts)))
        columns[term] = list(range(start, len(names)))
    offset = sum(variables.numbers(node) for node in formula.offsets)
    return Design(formula, X, names, columns, offset, levels, variables.means, variables.irrational)


def _used(formula: ModelFormula) -> list[Node]:
    in_terms = frozenset().union(*formula.terms)
    return [node for node in formula.variables if node in in_terms]


def _categorised(node: Node, value: Value, fitted: Design | None) -> Value:
    """Numbers as they are, and a factor with the levels that it has in the fit."""
    if not isinstance(value, Factor) and value.dtype == bool:
        value = Factor(value, [False, True])
        if fitted is None:
            return value
    if fitted is not None and node in fitted.levels:
        factor = value if isinstance(value, Factor) else Factor(value)
        if unseen := [level for level in factor.used_levels() if level not in fitted.levels[node]]:
            raise DataError(f"{show(node)} has the level '{unseen[0]}', which the fitted data do not have")
        return factor.with_levels(fitted.levels[node])
    if not isinstance(value, Factor):
        return value
    levels = value.used_levels()
    if fitted is not None:
        raise DataError(f"{show(node)} was numeric in the fit, but now holds labels")
    if len(levels) < 2:
        raise DataError(f"{show(node)} has only one level, '{levels[0]}', so it has no effect to estimate")
    return value.with_levels(levels)


def _codings(formula: ModelFormula, factors: set[Node]) -> dict[Term, list[tuple[Node, bool]]]:
    """For each variable of each term, whether a factor has a column for every level, its baseline included.

    It has where no earlier term holds the rest of the term; and without an intercept, the first factor has.
    """
    codings = {}
    needs_baseline = not formula.intercept
    for position, term in enumerate(formula.terms):
        coding = []
        for node in formula.ordered(term):
            rest = term - {node}
            full = bool(rest) and not any(rest <= earlier for earlier in formula.terms[:position])
            if needs_baseline and node in factors:
                full, needs_baseline = True, False
            coding.append((node, full))
        codings[term] = coding
    return codings


def _width(value: Value, full: bool) -> int:
    return len(value.levels) - (not full) if isinstance(value, Factor) else math.prod(value.shape[1:])


def _columns(node: Node, value: Value, full: bool) -> list[tuple[str, Array]]:
    label = show(node)
    if isinstance(value, Factor):
        return [(label + level, value.codes == code) for code, level in enumerate(value.levels) if full or code]
    if _width(value, full) == 1:
        return [(label, value.ravel())]
    return [(f"{label}{number}", column) for number, column in enumerate(value.T, 1)]


def _require_moderate(n: int, width: int, levels: dict[Node, list[str]]) -> None:
    if width > MOST_COLUMNS or n * width > MOST_CELLS:
        widest = max(levels, key=lambda node: len(levels[node]), default=None)
        cause = "" if widest is None else f"; {show(widest)} holds {len(levels[widest]):,} different labels"
        limits = f"the limits are {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells"
        raise DataError(f"the model has {n:,} rows and {width:,} columns, and {limits}{cause}")
