"""The columns that a formula uses, as numbers or factors, without the rows where one is missing."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from numeric.arithmetic import Array
from numeric.errors import DataError


class Factor:
    """A categorical column. Its first level is the baseline; a value that is not a level is missing."""

    def __init__(self, values: Iterable[Any], levels: Iterable[Any] | None = None) -> None:
        items = values.tolist() if isinstance(values, np.ndarray) else list(values)
        if levels is None:
            levels = sorted((item for item in set(items) if not _is_missing(item)), key=_alphabetical)
        positions = {level: position for position, level in enumerate(dict.fromkeys(levels))}
        self.levels = [level_name(level) for level in positions]
        self.codes: Array = np.array([positions.get(item, -1) for item in items], dtype=np.intp)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> Factor:
        chosen = Factor([], self.levels)
        chosen.codes = self.codes[rows]
        return chosen

    def with_levels(self, levels: list[str]) -> Factor:
        """The same values, coded by other levels."""
        recoded = Factor([*self.levels, None], levels)
        return recoded[self.codes]

    def used_levels(self) -> list[str]:
        return [self.levels[code] for code in np.unique(self.codes) if code >= 0]


def level_name(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    return f"{float(value):.15g}" if hasattr(value, "__float__") and not isinstance(value, str | int) else str(value)


def _alphabetical(value: Any) -> tuple[Any, ...]:
    """Numbers in order, then text as R sorts it in English: by letter first, then by accent, then lower case."""
    if not isinstance(value, str):
        return (0, value)
    decomposed = unicodedata.normalize("NFD", value.casefold())
    return (1, "".join(c for c in decomposed if not unicodedata.combining(c)), decomposed, value.swapcase())


def _is_missing(value: Any) -> bool:
    # pandas' NA is neither equal nor unequal to itself.
    return value is None or ((value == value) is not True and (value == value) is not np.True_)


@dataclass(frozen=True)
class ModelFrame:
    columns: Mapping[str, Array | Factor]
    rows: Array
    """Where its rows stand in the data, from 0."""
    dropped: int


def frame_of(data: Any, names: Iterable[str], extra: Mapping[str, Any] | None = None) -> ModelFrame:
    """`data` is a mapping of columns or a data frame; `extra` holds columns that are given apart."""
    given = {name: _lookup(data, name) for name in names} | dict(extra or {})
    columns = {name: _column(name, values) for name, values in given.items()}
    lengths = {len(column): name for name, column in columns.items()}
    if len(lengths) > 1:
        raise DataError("the columns differ in length: " + ", ".join(f"'{c}' has {n}" for n, c in lengths.items()))
    if not (lengths or list(data)):
        raise DataError("the data have no columns")
    missing = np.zeros(next(iter(lengths)) if lengths else len(data[next(iter(data))]), dtype=bool)
    for column in columns.values():
        missing |= _missing(column)
    rows = np.flatnonzero(~missing)
    if missing.any():
        columns = {name: column[rows] for name, column in columns.items()}
    return ModelFrame(columns, rows, int(missing.sum()))


def _lookup(data: Any, name: str) -> Any:
    for key in (name, name.partition("$")[2] or name):
        if key in data:
            return data[key]
    known = [str(column) for column in data]
    folded = {column.casefold(): column for column in known}
    close = difflib.get_close_matches(name.casefold(), folded, n=1)
    listed = ", ".join(known[:20]) + (", ..." if len(known) > 20 else "")
    advice = f"did you mean '{folded[close[0]]}'?" if close else f"the columns are {listed}"
    raise DataError(f"there is no column '{name}'; {advice}")


def _column(name: str, values: Any) -> Array | Factor:
    if isinstance(values, Factor):
        return values
    if hasattr(getattr(values, "dtype", None), "categories"):
        return Factor(values, values.dtype.categories)
    array = np.asarray(values, dtype=None if hasattr(values, "dtype") else object)
    if array.dtype.kind == "M":
        array = _days(array)
    if array.ndim != 1 or array.dtype.kind not in "biufOUT":
        raise DataError(f"column '{name}' must be a sequence of numbers or of labels")
    if array.dtype.kind in "biuf":
        return array
    kinds = set(map(type, array.tolist()))
    if any(issubclass(kind, str) for kind in kinds):
        return Factor(array)
    if any(issubclass(kind, date) for kind in kinds):
        return _days(np.array([None if _is_missing(value) else value for value in array], dtype="datetime64[us]"))
    return array.astype(bool) if kinds and kinds <= {bool, np.bool_} else array


def _days(dates: Array) -> Array:
    """Since 1970, as R counts dates."""
    return np.asarray((dates - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"))


def _missing(column: Array | Factor) -> Array:
    if isinstance(column, Factor):
        return column.codes < 0
    return np.array([_is_missing(value) for value in column], bool) if column.dtype == object else np.isnan(column)
