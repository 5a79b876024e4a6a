"""A worked example from a table: which column stands for which symbol, and the rows that follow."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import numpy as np

from crosscheck.core.plain import unknown
from crosscheck.core.source import InputError
from crosscheck.data import Table, read_table
from crosscheck.derive.columns import DataColumns
from crosscheck.derive.values import bare_name, instance_of, name_of
from derivations.evaluate import Unevaluable
from derivations.statements import Text
from derivations.tree import ONE, Domain, Num, Symbol
from derivations.typeset import phrases
from derivations.typeset.blocks import Block, Sentences, Subheading, merge
from derivations.typeset.worked import DIGITS, Worker, results
from derivations.writing.derivation import DerivationDraft

MOST_CELLS = 200_000
_LARGEST_EXPONENT = 50
_USUAL_ALPHA = Decimal("0.05")

_CAPTION = Text(
    "From {rows} rows of {file}{dropped}: {legend}. Values are worked out in full, and shown to {digits} digits.",
    "Con {rows} filas de {file}{dropped}: {legend}. Se calcula sin redondear, y se muestran {digits} cifras.",
)
_DROPPED = Text(" (leaving out {} with a missing value)", " (se omiten {} con algún valor ausente)")
_NUMBER, _COLUMN = Text("{} is {}", "{} es {}"), Text("{} is the column {}", "{} es la columna {}")
_RESCALED = Text("{} is the column {}, rescaled", "{} es la columna {}, reescalada")
_DESIGN = Text("{} is a column of ones and {}", "{} es una columna de unos y {}")


@dataclass
class Example:
    """The user's table, and what `--let` says of the symbols."""

    columns: DataColumns
    missing: dict[str, list[str]] = field(default_factory=dict)  # what each derivation without an example lacks

    @classmethod
    def read(cls, path: Path, lets: Sequence[str], derivations: Sequence[DerivationDraft], **options: Any) -> Example:
        needs = [symbol for derivation in derivations for symbol in _needs(derivation)]
        sizes = _sizes(needs)
        names = sorted({name_of(symbol) for symbol in needs if symbol not in sizes})
        given = {}
        for name, _, value in (let.partition("=") for let in lets):
            if not value.strip():
                raise InputError(f"--let takes SYMBOL=COLUMN or SYMBOL=NUMBER, not `{name}`")
            if bare_name(name) not in names:
                raise InputError(unknown("symbol", name, names))
            given[bare_name(name)] = value.strip()
        return cls(DataColumns(read_table(path, exact=True, **options), given))

    @property
    def table(self) -> Table:
        return self.columns.table

    def blocks(self, derivation: DerivationDraft, language: str) -> tuple[Block, ...]:
        needs = _needs(derivation)
        sizes = _sizes(needs)
        sources = {name_of(s): found for s in needs if s not in sizes and (found := self._source(s))}
        known = [symbol for symbol in needs if symbol in sizes or name_of(symbol) in sources]
        used = list(dict.fromkeys(name for source in sources.values() if isinstance(source, list) for name in source))
        complete = self._complete_rows(used)
        values = self._values(known, sources, complete)
        try:
            worker = Worker(derivation, instance_of(known, values), phrases.NOTATION[language])
            chains = list(worker.chains(known))
        except Unevaluable as error:
            raise InputError(f"{self.table.path}: {error.reason}") from None
        if not chains:
            lacks = (sorted(set(map(name_of, result.needs.difference(known)))) for result in results(derivation))
            self.missing[derivation.name] = min(filter(None, lacks), key=len, default=[])
            return ()
        caption = self._caption(known, sources, complete, language)
        return Subheading(phrases.EXAMPLE.in_language(language)), Sentences(caption, has_math=False), *merge(chains)

    def _source(self, symbol: Symbol) -> list[str] | Decimal | None:
        """The columns or the number that stand for a symbol."""
        name, axes = name_of(symbol), _axes(symbol)
        if axes == 2:
            return self.columns.of_design(name) if symbol.shape[0] is not symbol.shape[1] else None
        if axes == 1:
            is_data = symbol.indices or not any(size.domain is Domain.COUNT for size in symbol.shape[0].symbols)
            return [column] if is_data and (column := self.columns.of_vector(name)) else None
        given = self.columns.lets.get(name)
        # `--let y=height` is not meant for a derivation in which y is one number.
        is_for_a_column = given in self.table and name not in ("x0", "alpha")
        if given and not is_for_a_column:
            return _number(name, given)
        if name == "x0" and (column := self.columns.of_vector("x")):
            return next(value for value in self.table[column] if isinstance(value, Decimal))
        return _USUAL_ALPHA if name == "alpha" else None

    def _complete_rows(self, used: Sequence[str]) -> Any:
        complete = np.ones(len(self.table[used[0]]) if used else 1, dtype=bool)
        if len(complete) * len(used) > MOST_CELLS:
            raise InputError(
                f"{self.table.path}: a worked example takes up to {MOST_CELLS:,} numbers; use `crosscheck fit`"
            )
        for name in used:
            complete &= np.array([value is not None for value in self.table[name]])
            for value in filter(None, self.table[name]):
                _require_ordinary(value, f"{self.table.path}: {value} in the column {name}")
        if not complete.any():
            raise InputError(f"{self.table.path}: every row has a missing value")
        return complete

    def _values(self, known: Sequence[Symbol], sources: Mapping[str, Any], complete: Any) -> dict[str, Any]:
        rows = int(complete.sum())
        values: dict[str, Any] = {name_of(symbol): rows for symbol in known if name_of(symbol) not in sources}
        for symbol in known:
            source = sources.get(name := name_of(symbol))
            if isinstance(source, list):
                columns = [self.table[column][complete] for column in source]
                values[name] = columns[0] if _axes(symbol) == 1 else np.column_stack([[Decimal(1)] * rows, *columns])
                width = symbol.shape[0 if symbol.indices else 1]  # an indexed vector is one row of the design
                if _axes(symbol) == 2 and isinstance(width, Symbol):
                    values[name_of(width)] = len(columns) + 1
            elif source is not None:
                values[name] = source
            _require_range(symbol, np.ravel(values[name]))
        return values

    def _caption(self, known: Sequence[Symbol], sources: Mapping[str, Any], complete: Any, language: str) -> str:
        legend = {}
        for symbol in known:
            if (source := sources.get(name := name_of(symbol))) is not None:
                kind = _RESCALED if symbol.name.endswith("#unscaled") else (_NUMBER, _COLUMN, _DESIGN)[_axes(symbol)]
                phrase = kind.in_language(language)
                legend[name] = phrase.format(name, ", ".join(source) if isinstance(source, list) else source)
        dropped = len(complete) - int(complete.sum())
        return _CAPTION.in_language(language).format(
            rows=int(complete.sum()),
            file=self.table.path.name,
            dropped=_DROPPED.in_language(language).format(dropped) if dropped else "",
            legend="; ".join(legend.values()),
            digits=DIGITS,
        )

    def notes(self) -> list[str]:
        return [
            f"{name} has no worked example: "
            + (f"there is no value for {', '.join(lacks)}" if lacks else "no result is a number")
            for name, lacks in self.missing.items()
        ]


def _needs(derivation: DerivationDraft) -> list[Symbol]:
    symbols = {symbol for result in results(derivation) for symbol in result.needs}
    return sorted(symbols, key=lambda symbol: (name_of(symbol), symbol.name))


def _sizes(needs: Sequence[Symbol]) -> set[Symbol]:
    """Those that the table gives, as against a count such as a binomial's trials."""
    sides = {side for symbol in needs for part in symbol.children for side in part.symbols}
    return {s for s in needs if s.domain is Domain.SAMPLE_SIZE or (s.domain is Domain.COUNT and s in sides)}


def _axes(symbol: Symbol) -> int:
    """0 for a number, 1 for a column and 2 for a table."""
    return sum(not isinstance(at, Num) for at in symbol.indices) + sum(side is not ONE for side in symbol.shape)


def _number(name: str, text: str) -> Decimal:
    try:
        value = Decimal(text)
    except InvalidOperation:
        raise InputError(f"{name} is one number, such as 0.5, and `{text}` is not") from None
    _require_ordinary(value, f"--let {name}={text}")
    return value


def _require_ordinary(value: Decimal, what: str) -> None:
    if not value.is_finite() or abs(value.adjusted()) > _LARGEST_EXPONENT:
        raise InputError(f"{what} is not between 1e-{_LARGEST_EXPONENT} and 1e{_LARGEST_EXPONENT} in size")


def _require_range(symbol: Symbol, values: Any) -> None:
    if symbol.domain in (Domain.POSITIVE, Domain.UNIT) and min(values) <= 0:
        raise InputError(f"{name_of(symbol)} must be positive, and {min(values)} is not")
    if symbol.domain is Domain.COUNT and any(value < 1 or value % 1 for value in values):
        raise InputError(f"{name_of(symbol)} must be a positive whole number")
    if symbol.domain is Domain.UNIT and max(values) >= 1:
        raise InputError(f"{name_of(symbol)} must be less than 1, and {max(values)} is not")
