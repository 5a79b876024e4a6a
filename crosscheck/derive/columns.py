"""Which column of a table stands for which symbol."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from crosscheck.core.plain import unknown
from crosscheck.core.source import InputError
from crosscheck.data import Table
from crosscheck.derive.values import bare_name

_WEIGHTS = ("w", "weights", "pesos")  # in the singular, the words more often name a measurement


@dataclass(frozen=True)
class DataColumns:
    table: Table
    lets: Mapping[str, str]

    def of_vector(self, name: str) -> str | None:
        """The column of that name. With only two to choose from, x is the first and y the last.

        A capital, as in a sample X₁, …, Xₙ, takes the only column.
        """
        if (found := self._chosen(name)) or name not in ("x", "y"):
            return found or (self._numeric[0] if name.isupper() and len(self._numeric) == 1 else None)
        other = self._chosen("y" if name == "x" else "x")
        free = [column for column in self._numeric if column not in (other, self._chosen("w"))]
        if len(free) == (1 if other else 2) or (name == "y" and len(free) == 1):
            return free[0 if name == "x" else -1]
        if len(self._numeric) < 2:
            raise InputError(f"{self.table.path} has no column of numbers for {name}")
        listed = ", ".join(self._numeric)
        raise InputError(
            f"{self.table.path} has no column {name}; say which of {listed} it is, with --let {name}=COLUMN"
        )

    def of_design(self, name: str) -> list[str] | None:
        """The regressors: every column of numbers but the response and the weights."""
        if name in self.lets:
            return [self._required(column.strip()) for column in self.lets[name].split(",")]
        if name.lower() != "x":
            return None
        return [column for column in self._numeric if column not in (self.of_vector("y"), self._chosen("w"))]

    @cached_property
    def _numeric(self) -> list[str]:
        """A column of dates is used only where it is named."""
        return [column for column in self.table if not self.table.holds_dates(column) and self._holds_numbers(column)]

    def _holds_numbers(self, column: str) -> bool:
        return any(isinstance(value, Decimal) for value in self.table[column])

    def _chosen(self, name: str) -> str | None:
        if name in self.lets:
            return self._required(self.lets[name])
        found = self._like(*_WEIGHTS) if name == "w" else self._like(name)
        return found and self._required(found)

    def _required(self, name: str) -> str:
        if (found := self._like(name)) is None:
            raise InputError(f"{self.table.path}: {unknown('column', name, self.table)}")
        if not self._holds_numbers(found):
            raise InputError(f"{self.table.path}: the column {found} holds no numbers")
        return found

    def _like(self, *names: str) -> str | None:
        exact = (name for name in names if name in self.table)
        loose = (column for name in names for column in self.table if bare_name(column).lower() == name.lower())
        return next(exact, None) or next(loose, None)
