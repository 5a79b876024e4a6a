"""What a picture of a fit shows: the fitted mean of each group, along one predictor."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from numeric import DataError, Factor, Fit, GeneralizedModel, Model
from numeric.arithmetic import FLOAT, Array
from numeric.formula.syntax import names_in, show
from numeric.inference import Prediction

_MOST_GROUPS = 50
_GRID = 200


class Estimate(NamedTuple):
    mean: Array
    confidence: Array
    prediction: Array | None
    """Only least squares has an interval for a new observation."""


class CurveGroup(NamedTuple):
    label: str
    grid: Array
    estimate: Estimate


@dataclass(frozen=True)
class Curves:
    predictor: str | None
    """None where the model has only factors, so that a group has one mean."""
    factors: list[str]
    held: list[str]
    """The other predictors, which stay at their means."""
    groups: list[CurveGroup]
    group_of_row: Array
    x: Array
    adjusted: Array | None
    """Each row's residual plus its line, where predictors are held in a linear model."""


def curves_of(model: Model | GeneralizedModel) -> Curves | None:
    """None for several predictors with no factor, for too many groups, and where the formula fails between the data."""
    columns, n = model.specification.frame.columns, len(model.specification.frame.rows)
    factors, numbers = _predictors(model)
    if not factors and len(numbers) != 1:
        return None
    groupings = _groupings(model, factors)
    labels = list(groupings.values())
    codes = np.column_stack([np.zeros(n, dtype=int), *(factor.codes for factor in labels)])
    _, firsts, group_of_row = np.unique(codes, axis=0, return_index=True, return_inverse=True)
    group_of_row = group_of_row.ravel()  # NumPy 2.0.0 gives it two dimensions
    if len(firsts) > _MOST_GROUPS:
        return None
    predictor, held = (numbers[0] if numbers else None), numbers[1:]
    x = np.zeros(n) if predictor is None else FLOAT.array(columns[predictor])
    means = {name: FLOAT.array(columns[name]).mean() for name in held}
    weights = _weights(model)

    def at(rows: Array, along: Array, weights: Any = 1) -> Estimate:
        new = {name: columns[name][rows] for name in factors}
        new |= {name: np.full(len(rows), mean) for name, mean in means.items()}
        return _estimate(model, new | ({} if predictor is None else {predictor: along}), weights)

    def group(number: int, first: int) -> CurveGroup:
        rows = np.flatnonzero(group_of_row == number)
        grid = np.linspace(x[rows].min(), x[rows].max(), _GRID if predictor else 1)
        weighted = rows[weights[rows] > 0]
        weighted = weighted[np.argsort(x[weighted], kind="stable")]
        between = np.interp(grid, x[weighted], weights[weighted]) if len(weighted) else 1
        label = ", ".join(factor.levels[factor.codes[first]] for factor in labels)
        return CurveGroup(label, grid, at(np.full(len(grid), first), grid, between))

    try:
        groups = [group(number, first) for number, first in enumerate(firsts)]
        adjusted = None
        if held and isinstance(model, Model):
            adjusted = at(np.arange(n), x).mean + FLOAT.array(model.residuals)
    except DataError:
        return None
    # With a column that depends on others, the mean may not be estimable away from the data.
    if any(np.isnan(each.estimate.mean).all() for each in groups):
        return None
    return Curves(predictor, list(groupings), held, groups, group_of_row, x, adjusted)


def estimate_at_rows(model: Model | GeneralizedModel, rows: Array) -> Estimate:
    """At those of these rows that have a weight."""
    weights, design = _weights(model), model.specification.design
    rows = rows[weights[rows] > 0]
    offset = np.broadcast_to(FLOAT.array(design.offset), weights.shape)[rows]
    if isinstance(model, GeneralizedModel):
        predicted = model.predict_rows(design.X[rows], offset)
        return Estimate(predicted.response, predicted.confidence, None)
    mean, confidence, prediction = _in_floats(Fit.predict(model, design.X[rows], weights=weights[rows]))
    return Estimate(mean + offset, confidence + offset[:, None], prediction + offset[:, None])


def _predictors(model: Model | GeneralizedModel) -> tuple[list[str], list[str]]:
    """The columns that make groups, and those that are numbers, each in the order of the formula."""
    formula, columns = model.specification.formula, model.specification.frame.columns
    in_terms, levels = frozenset().union(*formula.terms), model.specification.design.levels
    nodes = [*(node for node in formula.variables if node in in_terms), *formula.offsets]
    names = dict.fromkeys(name for node in nodes for name in names_in(node) if name in columns)
    counted = {name for node in nodes if node not in levels for name in names_in(node)}
    numbers = [name for name in names if name in counted and not isinstance(columns[name], Factor)]
    return [name for name in names if name not in numbers], numbers


def _groupings(model: Model | GeneralizedModel, factors: list[str]) -> dict[str, Factor]:
    """The formula's own factors, so that I(x > 2) makes two groups; and labels that it uses in some other way."""
    specification = model.specification
    nodes = [node for node in specification.design.levels if set(names_in(node)) <= set(factors)]
    covered = {name for node in nodes for name in names_in(node)}
    values = {show(node): specification.variables.value(node) for node in nodes}
    values |= {name: specification.frame.columns[name] for name in factors if name not in covered}
    return {label: _as_factor(value) for label, value in values.items()}


def _as_factor(column: Array | Factor) -> Factor:
    return column if isinstance(column, Factor) else Factor(column)


def _weights(model: Model | GeneralizedModel) -> Array:
    weights = model.specification.weights
    return np.ones(len(model.specification.frame.rows)) if weights is None else FLOAT.array(weights)


def _estimate(model: Model | GeneralizedModel, new: dict[str, Any], weights: Any) -> Estimate:
    if isinstance(model, Model):
        return Estimate(*_in_floats(model.predict(new, weights=weights)))
    predicted = model.predict(new)
    return Estimate(predicted.response, predicted.confidence, None)


def _in_floats(predicted: Prediction) -> tuple[Array, Array, Array]:
    return FLOAT.array(predicted.fit), FLOAT.array(predicted.confidence), FLOAT.array(predicted.prediction)
