"""A picture of a fit with both of its bands, and the four usual diagnostics."""

from __future__ import annotations

import io
import textwrap
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from crosscheck.plain import one_line
from crosscheck.source import InputError
from crosscheck.writing import write_atomically
from numeric import DataError, Factor, Fit, Model
from numeric.arithmetic import FLOAT, Array, special
from numeric.formula.syntax import names_in, show
from numeric.inference import Prediction

# Without a date or random identifiers, the same fit gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.hashsalt": "crosscheck",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
}
_POINTS, _LINE, _GUIDE = "#333333", "#0b62a4", "#999999"
_MOST_POINTS = 5000
_LABELLED = 3


def save_plot(model: Model, path: Path) -> None:
    form = path.suffix.lower().lstrip(".")
    if form not in _METADATA:
        raise InputError(f"cannot draw {path}: the name must end in .png, .svg or .pdf")
    picture = io.BytesIO()
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(model).savefig(picture, format=form, dpi=130, metadata=_METADATA[form])
    write_atomically(path, [picture.getvalue()])


def draw(model: Model) -> Figure:
    figure = Figure(figsize=(8, 10), layout="constrained")
    layout = [["fit", "fit"], ["residuals", "normal"], ["spread", "leverage"]]
    panels = figure.subplot_mosaic(layout, height_ratios=[1.4, 1, 1])  # type: ignore[arg-type]
    points = _Points(model)
    sample = f"\n{len(points.shown):,} of {len(points.fitted):,} rows are drawn, the most extreme among them"
    title = textwrap.fill(one_line(model.formula), 90, max_lines=2, placeholder=" …")
    figure.suptitle(title + sample * (len(points.shown) < len(points.fitted)))
    _draw_fit(panels["fit"], model, points)
    _draw_diagnostics(panels, model, points)
    return figure


class _Points:
    """The rows as floats, and which of them are drawn."""

    def __init__(self, model: Model) -> None:
        self.fitted, self.standardized = FLOAT.array(model.fitted), FLOAT.array(model.standardized_residuals)
        self.leverage, self.cooks = FLOAT.array(model.leverage), FLOAT.array(model.cooks_distance)
        self.numbers = model.specification.frame.rows + 1
        n = len(self.fitted)
        self.weights = np.ones(n) if model.problem.weights is None else FLOAT.array(model.problem.weights)
        extremes = [_largest(size, _MOST_POINTS // 50) for size in (abs(self.standardized), self.leverage, self.cooks)]
        self.shown = np.unique(np.concatenate([np.random.default_rng(0).permutation(n)[:_MOST_POINTS], *extremes]))

    def scatter(self, axes: Axes, x: Array, y: Array, labelled_by: Array | None = None) -> None:
        size, alpha = (16, 0.8) if len(self.shown) < 300 else (5, 0.4)
        axes.scatter(x[self.shown], y[self.shown], s=size, color=_POINTS, alpha=alpha, linewidths=0, zorder=3)
        for row in () if labelled_by is None else _largest(labelled_by, _LABELLED):
            axes.annotate(str(self.numbers[row]), (x[row], y[row]), (4, 2), textcoords="offset points", fontsize=7)


def _largest(values: Array, count: int) -> Array:
    return np.argsort(-np.nan_to_num(values), kind="stable")[:count]


def _draw_fit(axes: Axes, model: Model, points: _Points) -> None:
    """Against the predictor if there is just one; otherwise against the fitted values, with each row's intervals."""
    response = one_line(show(model.specification.formula.response))
    observed = points.fitted + FLOAT.array(model.residuals)
    columns = model.specification.frame.columns
    if curve := _curve(model, points.weights):
        name, grid, prediction = curve
        x, label = FLOAT.array(columns[name]), one_line(name)
    else:
        x, label = points.fitted, "Fitted value"
        rows = points.shown[np.argsort(x[points.shown], kind="stable")]
        rows = rows[points.weights[rows] > 0]
        grid = x[rows]
        prediction = replace(Fit.predict(model, model.problem.X[rows], weights=points.weights[rows]), fit=grid)
    bands = (("prediction", prediction.prediction, 0.14), ("confidence", prediction.confidence, 0.35))
    for kind, ends, alpha in bands:
        low, high = FLOAT.array(ends).T
        if curve:
            axes.fill_between(grid, low, high, color=_LINE, alpha=alpha, linewidth=0, label=f"95% {kind} band")
        else:
            width = 5 if len(set(grid)) < 50 else 1.5
            axes.vlines(grid, low, high, color=_tint(alpha), linewidth=width, label=f"95% {kind} interval")
    axes.plot(grid, FLOAT.array(prediction.fit), color=_LINE, label="fit")
    points.scatter(axes, x, observed)
    axes.set(xlabel=label, ylabel=response)
    axes.legend(frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=3)


def _tint(alpha: float) -> tuple[float, ...]:
    """Opaque, so that intervals which overlap do not darken."""
    return tuple(1 - alpha * (1 - channel) for channel in to_rgb(_LINE))


def _curve(model: Model, weights: Array) -> tuple[str, Array, Prediction] | None:
    """The one numeric predictor, a grid over its range, and the predictions there."""
    specification = model.specification
    formula = specification.formula
    names = {name for node in frozenset(formula.offsets).union(*formula.terms) for name in names_in(node)}
    if len(names) != 1 or specification.design.levels:
        return None
    (name,) = names
    x = specification.frame.columns.get(name)
    if x is None or isinstance(x, Factor):
        return None
    x = FLOAT.array(x)
    grid = np.linspace(x.min(), x.max(), 200)
    order = np.flatnonzero(weights)[np.argsort(x[weights > 0], kind="stable")]
    try:
        return name, grid, model.predict({name: grid}, weights=np.interp(grid, x[order], weights[order]))
    except DataError:
        return None


def _draw_diagnostics(panels: dict[str, Axes], model: Model, points: _Points) -> None:
    size, standardized = abs(points.standardized), points.standardized
    axes = panels["residuals"]
    axes.axhline(0, color=_GUIDE, linewidth=0.8)
    points.scatter(axes, points.fitted, FLOAT.array(model.residuals), size)
    axes.set(title="Residuals against fitted values", xlabel="Fitted value", ylabel="Residual")

    axes = panels["normal"]
    ranks, count = standardized.argsort(kind="stable").argsort(), np.isfinite(standardized).sum()
    margin = 0.375 if count <= 10 else 0.5
    axes.axline((0, 0), slope=1, color=_GUIDE, linewidth=0.8)
    points.scatter(axes, special().ndtri((ranks + 1 - margin) / max(count + 1 - 2 * margin, 1)), standardized, size)
    axes.set(title="Normal Q–Q", xlabel="Normal quantile", ylabel="Standardised residual")

    axes = panels["spread"]
    points.scatter(axes, points.fitted, np.sqrt(size), size)
    axes.set(title="Scale and location", xlabel="Fitted value", ylabel="√|standardised residual|", ylim=(0, None))

    axes = panels["leverage"]
    axes.axhline(0, color=_GUIDE, linewidth=0.8)
    points.scatter(axes, points.leverage, standardized, points.cooks)
    axes.set(title="Residuals against leverage", xlabel="Leverage", ylabel="Standardised residual", xlim=(0, None))
    axes.locator_params(axis="x", nbins=5)
    _draw_cooks_contours(axes, model.rank)


def _draw_cooks_contours(axes: Axes, rank: int) -> None:
    axes.set_ylim(axes.get_ylim())
    leverage = np.linspace(0, min(axes.get_xlim()[1], 1), 200)[1:]
    reach = max(map(abs, axes.get_ylim()))
    for distance, dashes in ((0.5, ":"), (1, "--")):
        contour = np.sqrt(distance * rank * (1 - leverage) / leverage)
        if contour.min() < reach:
            axes.plot(leverage, contour, dashes, color=_LINE, linewidth=0.8, label=f"Cook's distance {distance}")
            axes.plot(leverage, -contour, dashes, color=_LINE, linewidth=0.8)
            axes.legend(frameon=False, fontsize=7)
