"""Results as plain-text tables."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from numeric.arithmetic import Number

if TYPE_CHECKING:
    from numeric.closed import Line
    from numeric.fit import Fit
    from numeric.inference import Estimates

Row = TypeVar("Row", bound=tuple[Any, ...])


class RecordTable(list[Row]):
    """Named tuples that print in columns."""

    def __repr__(self) -> str:
        if not self:
            return "(no rows)"
        header: Sequence[str] = self[0]._fields  # type: ignore[attr-defined]
        return aligned([header, *([row[0], *(figure(cell, missing="") for cell in row[1:])] for row in self)])


def printable(text: str) -> str:
    """Text from the data with its control characters spelt out, so that a terminal shows them and obeys none."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def figure(value: Number, digits: int = 6, missing: str = "NA") -> str:
    return missing if math.isnan(value) else str(value) if isinstance(value, int) else f"{float(value):.{digits}g}"


def probability(p: Number) -> str:
    return "<1e-300" if p < 1e-300 else figure(p, 4)


def aligned(rows: Iterable[Sequence[str]]) -> str:
    """Labels to the left, and the other columns to the right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]).rstrip())
    return "\n".join(lines)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def coefficient_table(names: Sequence[str], estimates: Estimates, digits: int = 6) -> str:
    columns = zip(names, estimates.coef, estimates.se, estimates.t, estimates.p, estimates.conf_int(), strict=True)
    rows = [
        [name, figure(coef, digits), figure(se, digits), figure(t, 4), probability(p), *map(figure, ends)]
        for name, coef, se, t, p, ends in columns
    ]
    statistic = "z" if estimates.df_test is None else "t"
    table = aligned([["term", "estimate", "se", statistic, "p", "2.5%", "97.5%"], *rows])
    aliased = ", ".join(name for name, coef in zip(names, estimates.coef, strict=True) if math.isnan(coef))
    return table + (f"\nLeft out, as combinations of earlier columns: {printable(aliased)}" if aliased else "")


def summary(fit: Fit | Line, digits: int = 6, estimates: Estimates | None = None) -> str:
    """`estimates` stand in for the fit's own in the table of coefficients."""
    if fit.coef.ndim > 1:
        return f"A stack of fits: coef has shape {fit.coef.shape}"
    lines = [
        coefficient_table(fit.names, estimates or fit, digits),
        "",
        f"Residual standard error {figure(fit.sigma, digits)} on {fit.df_resid} degrees of freedom (n = {fit.n})",
    ]
    if fit.df_model:
        about = "" if fit.has_intercept else " (about zero: the model has no intercept)"
        lines.append(f"R² {figure(fit.r2, digits)}, adjusted {figure(fit.adj_r2, digits)}{about}")
        lines.append(f"F({fit.df_model}, {fit.df_resid}) = {figure(fit.f, digits)}, p {probability(fit.f_p)}")
    lines.append(f"Log-likelihood {figure(fit.log_lik)}, AIC {figure(fit.aic)}, BIC {figure(fit.bic)}")
    if not fit.rss:
        lines.append("The fit is perfect, so its tests and intervals mean nothing")
    return "\n".join(lines)


def titled(formula: str, body: str, dropped: int) -> str:
    note = f"\n{dropped} {'row' if dropped == 1 else 'rows'} dropped for missing values" if dropped else ""
    return f"{printable(formula)}\n\n{body}{note}"
