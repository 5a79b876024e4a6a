"""What code takes out of a fitted model: `coef(m)`, `m$residuals`, `summary(m)$coefficients[2, 2]`."""

from __future__ import annotations

from crosscheck.printed.code.values import (
    Coefficients,
    Column,
    Covariance,
    Limits,
    Model,
    ResidualDf,
    StandardError,
    Vector,
)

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
_TABLE_COLUMNS = {"Estimate": 1, "Std. Error": 2, "t value": 3, "Pr(>|t|)": 4}


def member(model: Model, spelling: str) -> Vector | None:
    if spelling == "vcov":
        return Vector(origin=Covariance(model))
    if not (name := _OF_THE_FIT.get(spelling)):
        return None
    origin = {"coef": Coefficients(model), "se": StandardError(model), "df_resid": ResidualDf(model)}.get(name)
    return Vector(_of_the_fit(model, name), origin)  # type: ignore[arg-type]


def _of_the_fit(model: Model, name: str) -> list[float] | None:
    if not model.fit:
        return None
    value = getattr(model.fit, name)
    return [float(item) for item in value] if getattr(value, "ndim", 0) else [float(value)]


def picked(items: Column | None, place: object) -> Column | None:
    """One item by its place from 1, or all for an empty index."""
    if items is None or place is None:
        return items
    is_place = isinstance(place, float) and place.is_integer() and 1 <= place <= len(items)
    return [items[int(place) - 1]] if is_place and isinstance(place, float) else None


def table_entry(table: Coefficients | Limits, row: object, column: object) -> Vector:
    model = table.model
    fit = model.fit if model else None
    if fit and row in fit.names:
        row = fit.names.index(row) + 1.0
    if isinstance(table, Limits):
        rows = picked(fit.conf_int(table.level).tolist(), row) if fit else None
        ends = [picked(pair, column) for pair in rows or ()]
        return Vector([end for pair in ends for end in pair or ()] or None)
    place = _TABLE_COLUMNS.get(column) if isinstance(column, str) else column
    name = {1: "coef", 2: "se", 3: "t", 4: "p"}.get(place)  # type: ignore[arg-type]
    items = picked(_of_the_fit(model, name), row) if model and name else None
    return Vector(items, StandardError(model) if name == "se" else None)
