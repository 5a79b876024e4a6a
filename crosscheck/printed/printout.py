"""The figures of one summary or table, whoever printed it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from crosscheck.printed.figures import Figure
from crosscheck.printed.quantities import COUNTS, Q, QuantityKey
from crosscheck.printed.vocabulary import bare, column_quantity, row_term
from derivations.memo import record

DEFAULT_LEVEL = 0.95
MOST_FIGURES = 1500  # of one table; later rows are not read
_FEWEST_TO_SHOW_PADDING = 4
_GLANCE: dict[str, Q | None] = {
    "r.squared": Q.R2,
    "adj.r.squared": Q.ADJ_R2,
    "sigma": Q.SIGMA,
    "statistic": Q.F,
    "p.value": Q.F_P,
    "df": Q.DF_MODEL,
    "logLik": Q.LOGLIK,
    "AIC": Q.AIC,
    "BIC": Q.BIC,
    "deviance": Q.RSS,
    "df.residual": Q.DF_RESID,
    "nobs": Q.N,
}
_AUGMENT = {
    ".fitted": Q.FITTED,
    ".resid": Q.RESIDUAL,
    ".std.resid": Q.STANDARDIZED,
    ".hat": Q.LEVERAGE,
    ".cooksd": Q.COOKS,
    ".sigma": Q.SIGMA_LOO,
}
_INFLATION = {"GVIF": Q.GVIF, "Df": Q.DF, "GVIF^(1/(2*Df))": Q.ADJUSTED_GVIF}


@dataclass
class Printout:
    figures: dict[QuantityKey, Figure] = field(default_factory=dict)
    by_hand: bool = False  # typeset, so it may have been worked out from rounded numbers
    call: str = ""  # the call that R echoes
    subject: str = ""  # the expression that a test names as its data
    least_squares: bool = False  # it says that it is an ordinary fit, with the usual standard errors
    usual_p: bool = False  # its header says that the p-values are the usual ones
    tests_zero: bool = True  # its statistics test whether each estimate is zero, and not some other value
    level: float | None = None  # of its confidence limits, where it says
    rows: int = 0
    likely_level: float = DEFAULT_LEVEL

    def add(self, key: QuantityKey, figure: Figure) -> None:
        if key.quantity in COUNTS:
            figure = figure.as_count()
        self.figures[key] = figure if self.by_hand else figure.without_padding()

    def allow_for_padding(self) -> None:
        """After `signif` or `round`, R fills each column with zeros. If no figure has a digit past some place, or
        more than so many digits, then the zeros after that do not count."""
        measured = {key: f for key, f in self.figures.items() if f.unit and f.value and not f.bound}
        if len(measured) < _FEWEST_TO_SHOW_PADDING:
            return
        shown = {key: Decimal(repr(figure.value)).normalize() for key, figure in measured.items()}
        digits = max(len(value.as_tuple().digits) for value in shown.values())
        last_place = min(int(value.as_tuple().exponent) for value in shown.values())
        for key, figure in measured.items():
            place = max(shown[key].adjusted() + 1 - digits, last_place)
            self.figures[key] = replace(figure, unit=max(figure.unit, 10.0**place))

    def terms(self, *quantities: Q) -> list[str]:
        return list(dict.fromkeys(key.term for key in self.figures if key.quantity in quantities and key.term))

    @property
    def start(self) -> int:
        return min(figure.span.start for figure in self.figures.values())


@record
class ColumnRoles:
    """What each column of a table of coefficients, of an analysis of variance or of diagnostics holds."""

    quantities: tuple[Q | None, ...]
    level: float | None
    usual_p: bool
    whole_model: bool = False  # broom's `glance`: one row, for the fit as a whole

    @property
    def is_anova(self) -> bool:
        return Q.SS in self.quantities or Q.MS in self.quantities

    @property
    def by_observation(self) -> bool:
        return Q.FITTED in self.quantities

    def add_row(
        self, printout: Printout, label: str, cells: Sequence[Figure | None], limits: Sequence[Figure] = ()
    ) -> None:
        if len(printout.figures) >= MOST_FIGURES:
            return
        pairs = (*zip(self.quantities, cells, strict=False), *zip((Q.LOWER, Q.UPPER), limits, strict=False))
        found = [(quantity, cell) for quantity, cell in pairs if quantity and cell]
        printout.rows += 1
        printout.tests_zero &= not re.search(r"[=<>]= *-?[\d.]*[1-9]", label)  # multcomp's `x == 1`
        term = "" if self.whole_model or self.by_observation else row_term(label)
        if not (term or self.whole_model) or any(
            QuantityKey(quantity, term) in printout.figures for quantity, _ in found
        ):
            term = unnamed(printout.rows)
        for quantity, cell in found:
            printout.add(QuantityKey(quantity, term), cell)
        printout.level = self.level or printout.level
        printout.usual_p |= self.usual_p


def unnamed(row: int) -> str:
    return f"row {row}"


def is_unnamed(term: str) -> bool:
    return term.startswith("row ")


def read_columns(headers: Sequence[str]) -> ColumnRoles | None:
    names = [header.strip() for header in headers]
    if {"r.squared", "sigma"} <= set(names):
        # Before it had `nobs`, glance counted the intercept in `df`.
        counted = _GLANCE if "nobs" in names else _GLANCE | {"df": None}
        return ColumnRoles(tuple(counted.get(name) for name in names), None, usual_p=True, whole_model=True)
    if {".fitted", ".resid"} <= set(names):
        return None if any("(weights)" in name for name in names) else _observations(names)
    if {"GVIF", "Df"} <= set(names):
        return ColumnRoles(
            tuple(_INFLATION.get(name.strip("`").replace("\\", "")) for name in names), None, usual_p=False
        )
    found = [column_quantity(name) for name in names]
    if Q.DF in found and (Q.SS in found or Q.MS in found):
        renamed = {Q.P: Q.F_P} | ({} if Q.F in found else {Q.T: Q.F})
        found = [quantity and renamed.get(quantity, quantity) for quantity in found]
    elif not any(pair <= set(found) for pair in ({Q.ESTIMATE, Q.SE}, {Q.ESTIMATE, Q.P}, {Q.LOWER, Q.UPPER})):
        return None
    known = [quantity for quantity in found if quantity]
    if len(set(known)) < len(known):  # several models side by side
        return None
    level = _level(bare(headers[found.index(Q.UPPER)])) if Q.UPPER in found else None
    return ColumnRoles(tuple(found), level, usual_p=any(">" in bare(header) for header in headers))


def _observations(names: Sequence[str]) -> ColumnRoles:
    """broom's `augment`, which puts the response first unless it is given data."""
    found = [_AUGMENT.get(name) for name in names]
    first = int(names[0] in ("", ".rownames"))
    found[first] = found[first] or Q.OBSERVED
    return ColumnRoles(tuple(found), None, usual_p=False)


def _level(upper_header: str) -> float | None:
    if not (match := re.fullmatch(r"([a-z]*)([\d.]+)(%?)", upper_header)):
        return None
    share = float(match[2]) / (100 if match[3] else 1)
    return round(share if match[1] else 2 * share - 1, 6)
