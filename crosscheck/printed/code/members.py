"""What code takes out of a fitted model: `coef(m)`, `m$residuals`, `summary(m)$coefficients[2, 2]`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from crosscheck.printed.code.frames import CONSTANT
from crosscheck.printed.code.tree import CodeCall
from crosscheck.printed.code.values import (
    CodeData,
    Coefficients,
    Column,
    Covariance,
    FittedModel,
    Limits,
    Origin,
    ResidualDf,
    StandardError,
    Value,
    Vector,
)
from crosscheck.printed.printout import DEFAULT_LEVEL

_OF_THE_FIT = {
    spelling: name
    for name, spellings in {
        "coef": "coef coefficients params",
        "se": "bse std.error",
        "residuals": "residuals resid",
        "fitted": "fitted fitted.values fittedvalues",
        "standardized_residuals": "rstandard",
        "studentized_residuals": "rstudent",
        "leverage": "hatvalues",
        "cooks_distance": "cooks.distance",
        "r2": "r.squared rsquared",
        "adj_r2": "adj.r.squared rsquared_adj",
        "sigma": "sigma",
        "rss": "deviance ssr",
        "log_lik": "logLik llf",
        "aic": "AIC",
        "bic": "BIC",
        "n": "nobs",
        "df_resid": "df.residual df_resid",
    }.items()
    for spelling in spellings.split()
}
_TABLE_COLUMNS: dict[object, str] = {
    column: name
    for place, (header, name) in enumerate(
        (("Estimate", "coef"), ("Std. Error", "se"), ("t value", "t"), ("Pr(>|t|)", "p")), 1
    )
    for column in (place, header)
}


def member(model: FittedModel, spelling: str) -> Vector | None:
    if spelling == "vcov":
        return Vector(origin=Covariance(model))
    if not (name := _OF_THE_FIT.get(spelling)):
        return None
    origins: dict[str, Origin] = {
        "coef": Coefficients(model),
        "se": StandardError(model),
        "df_resid": ResidualDf(model),
    }
    return Vector(_of_the_fit(model, name), origins.get(name))


def of_model(call: CodeCall, model: FittedModel, others: Sequence[Value], named: Mapping[str, Value]) -> Value:
    """The result of a function whose first argument is the model."""
    options = [*others, *named.values()]
    match call.function, options:
        case "update" | "step" | "stepAIC", _ if not named.keys() & {"data", "subset", "weights"}:
            return FittedModel(call.span.start, "", model.data, model.columns, model.weights)
        case "fit", []:
            return model
        case "confint", []:
            return Vector(origin=Limits(model, DEFAULT_LEVEL))
        case "confint", [Vector(single=float() as level)] if "level" in named and 0 < level < 1:
            return Vector(origin=Limits(model, level))
        case "predict", [CodeData() as new]:
            return Vector(_predictions(model, new))
        case "vif" | "VIF", [] if model.fit and model.fit.kept.all():
            return Vector([row.gvif for row in model.fit.vif()])
        case function, []:
            return member(model, function) or CodeData()
    return CodeData()


def model_of_design(place: int, response: Vector, design: Value) -> FittedModel:
    """statsmodels' `OLS(y, X)`."""
    alone = {"x1": design.items} if isinstance(design, Vector) and design.items is not None else None
    columns = dict((design.columns if isinstance(design, CodeData) else alone) or {})
    if response.items is None or not columns:
        return FittedModel(place)
    formula = "y ~ ." if columns.pop(CONSTANT, None) else "y ~ 0 + ."
    numbered = {f"x{k}": column for k, column in enumerate(columns.values(), 1)}
    return FittedModel(place, formula, columns={"y": response.items} | numbered)


def _predictions(model: FittedModel, new: CodeData) -> list[float] | None:
    if not (model.fit and new.columns):
        return None
    from numeric import DataError

    try:
        return [float(value) for value in model.fit.predict(new.columns).fit]
    except DataError:
        return None


def _of_the_fit(model: FittedModel, name: str) -> list[float] | None:
    if not model.fit:
        return None
    value = getattr(model.fit, name)
    return [float(item) for item in value] if getattr(value, "ndim", 0) else [float(value)]


def picked(items: Column | None, place: object) -> Column | None:
    """One item by its place from 1, or all for an empty index."""
    if items is None or place is None:
        return items
    return [items[int(place) - 1]] if isinstance(place, float) and 1 <= place <= len(items) else None


def table_entry(table: Coefficients | Limits, row: object, column: object) -> Vector:
    model = table.model
    fit = model.fit if model else None
    if fit and row in fit.names:
        row = fit.names.index(row) + 1.0
    if isinstance(table, Limits):
        rows = picked(fit.conf_int(table.level).tolist(), row) if fit else None
        ends = [picked(pair, column) for pair in rows or ()]
        return Vector([end for pair in ends for end in pair or ()] or None)
    name = _TABLE_COLUMNS.get(column)
    items = picked(_of_the_fit(model, name), row) if model and name else None
    return Vector(items, StandardError(model) if name == "se" else None)
