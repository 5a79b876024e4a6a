"""What a variable may be known to hold."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from crosscheck.core.source import InputError
from crosscheck.printed.code.tree import Expression
from crosscheck.printed.intervals import Interval
from crosscheck.printed.quantities import QuantityKey
from derivations.memo import cached_property, record

if TYPE_CHECKING:
    import numeric

LONGEST_VECTOR = 200_000
Column = Sequence[Any]


class Labels(list[Any]):
    """The values of a factor, with its levels in order."""

    def __init__(self, values: Iterable[Any], levels: Column) -> None:
        super().__init__(values)
        self.levels = levels


class UnreadableColumn(list[float]):
    """A column of the user's own file that cannot be read. It is an error only in a model that uses it."""

    def __init__(self, rows: int, error: InputError) -> None:
        super().__init__([math.nan] * rows)
        self.error = error


@dataclass(eq=False)
class CodeData:
    """A data frame, or anything unknown. Two are the same only if they are one object."""

    columns: Mapping[str, Column] | None = None
    undefined: bool = False  # the code shown never creates it
    given: bool = False  # by the user, as the rows that the text used

    @property
    def rows(self) -> int | None:
        return len(next(iter(self.columns.values()))) if self.columns else None


@dataclass(eq=False)
class FittedModel:
    place: int
    formula: str = ""  # empty where code that is not followed chose the terms
    data: CodeData | None = None
    columns: Mapping[str, Column] | None = None  # those that the formula may use, where they are known
    weights: Column | None = None
    name: str = ""  # of the variable that holds it
    coefficients: int | None = None  # how many, as its printed summary shows
    facts: dict[QuantityKey, Interval] = field(default_factory=dict)

    def adopt(self, formula: str) -> None:
        self.formula = formula
        vars(self).pop("fit", None)

    @cached_property
    def fit(self) -> numeric.Model | None:
        if not (self.formula and self.columns):
            return None
        import numeric

        factors = {name: numeric.Factor(c, c.levels) for name, c in self.columns.items() if isinstance(c, Labels)}
        try:
            fit = numeric.lm(self.formula, {**self.columns, **factors}, weights=self.weights)
        except numeric.DataError:
            used = re.findall(r"(?<=`)[^`]+(?=`)|[\w.]+", self.formula)
            for name, column in self.columns.items():
                if isinstance(column, UnreadableColumn) and (name in used or "." in used):
                    raise column.error from None
                respelt = [each for each in used if each not in self.columns and each.casefold() == name.casefold()]
                if respelt and self.data and self.data.given and name in (self.data.columns or ()):
                    advice = f"the data given have the column `{name}`; rename it to `{respelt[0]}`"
                    raise InputError(f"the model `{self.formula}` cannot be fitted: {advice}") from None
            return None
        # What a perfect fit prints is rounding noise, and differs from one program to the next.
        return fit if fit.rank and fit.rss > 1e-20 * fit.ss_total else None


class Coefficients(NamedTuple):
    """The estimates or, when indexed by row and column, a table. With no model, that of one never shown."""

    model: FittedModel | None


class Limits(NamedTuple):
    model: FittedModel
    level: float


class StandardError(NamedTuple):
    model: FittedModel | None


class Covariance(NamedTuple):
    model: FittedModel


class RowCount(NamedTuple):
    data: CodeData
    less: float


class ResidualDf(NamedTuple):
    model: FittedModel


class TQuantile(NamedTuple):
    df_node: Expression
    df: Vector


Origin = Coefficients | Limits | StandardError | Covariance | RowCount | ResidualDf | TQuantile | None


@record
class Vector:
    """`origin` says what it is, which may be known when its items are not."""

    items: Column | None = None
    origin: Origin = None

    @property
    def numbers(self) -> list[float] | None:
        if self.items is None or not all(isinstance(item, float | int) for item in self.items):
            return None
        return [float(item) for item in self.items]

    @property
    def single(self) -> Any:
        return self.items[0] if self.items is not None and len(self.items) == 1 else None


Value = Vector | CodeData | FittedModel
