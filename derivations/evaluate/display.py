"""Values and data sets as plain text."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import groupby

from flint import arb, fmpq

from derivations.evaluate import matrices
from derivations.evaluate.data import OUTCOMES, Position
from derivations.evaluate.facts import NOISES, SIZES
from derivations.evaluate.instance import Instance
from derivations.evaluate.numbers import Scalar, Value
from derivations.names import plain, script
from derivations.tree import Domain, Symbol

Row = tuple[str, str]
_LONGEST_EXACT = 40  # bits


def show_number(number: Scalar, digits: int = 6) -> str:
    if type(number) is fmpq and number.height_bits() <= _LONGEST_EXACT:
        text = str(number)
    else:
        text = "≈" + arb(number).str(digits, radius=False) if number > 0 or number < 0 else "0"
    return text.replace("-", "−")


def show_value(value: Value, digits: int = 6) -> str:
    if not matrices.is_matrix(value):
        return show_number(value, digits)
    rows = [", ".join(show_number(cell, digits) for cell in row) for row in matrices.rows_of(value)]
    return f"({', '.join(rows)})" if value.ncols() == 1 else f"[[{'], ['.join(rows)}]]"


def show_data(instance: Instance, hide: Collection[str] = ()) -> list[Row]:
    """All that has been read from the instance but noise: sizes and indices first, then the rest by name."""
    data = instance.data
    arrays: dict[tuple[str, Domain, int], dict[Position, Scalar]] = {}
    for (name, domain, position), value in data.shown().items():
        if name not in hide and domain not in NOISES and not name.startswith("#"):
            arrays.setdefault((name, domain, len(position)), {})[position] = value
    order = sorted(arrays, key=lambda key: (key[1] not in SIZES, plain(key[0]), key[2]))
    rows = [row for key in order for row in _show_array(key[0], key[1], arrays[key])]
    for index, place in instance.indices.items():
        if isinstance(index, Symbol) and index.name not in hide:
            rows.append((plain(index.name), str(place)))
    if OUTCOMES in data.cells:
        rows.append(("probabilities", f"({', '.join(map(show_number, data.probabilities()))})"))
    return rows


def _show_array(name: str, domain: Domain, cells: dict[Position, Scalar]) -> list[Row]:
    items = sorted(cells.items(), key=lambda item: item[0])
    if domain is Domain.RANDOM:
        by_place = groupby(items, key=lambda item: item[0][:-1])
        texts = [(place, " or ".join(show_number(value) for _, value in group)) for place, group in by_place]
    else:
        texts = [(place, show_number(value)) for place, value in items]
    if not texts[0][0]:
        return [(plain(name), texts[0][1])]
    if len(texts) > 1 and (nested := _nest(texts, "()" if len(texts[0][0]) == 1 else "[]")):
        return [(plain(name), nested)]
    return [(plain(name) + script("_", _join(place)), text) for place, text in texts]


def _join(place: Position) -> str:
    return ("" if all(0 <= index <= 9 for index in place) else ",").join(map(str, place))


def _nest(items: Sequence[tuple[Position, str]], brackets: str) -> str | None:
    """The entries as nested lists, if they run from 1 without a gap."""
    if not items[0][0]:
        return items[0][1]
    parts = []
    for expected, (first, group) in enumerate(groupby(items, key=lambda item: item[0][0]), start=1):
        part = _nest([(place[1:], text) for place, text in group], brackets)
        if first != expected or part is None:
            return None
        parts.append(part)
    return brackets[0] + ", ".join(parts) + brackets[1]
