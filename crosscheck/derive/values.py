"""Numbers and arrays as the values of a derivation's symbols."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from flint import fmpq

from derivations.evaluate import Cell, Instance
from derivations.latex import printed_name
from derivations.tree import Num, Symbol


def bare_name(latex: str) -> str:
    r"""A name as one types it in a shell: `\lambda` is lambda, and `x_{1}` is x1."""
    return re.sub(r"\\math[a-z]+|\\boldsymbol|[\\{}_ ]", "", latex)


def name_of(symbol: Symbol) -> str:
    """The column x₁ᵢ is x1."""
    return bare_name(printed_name(symbol)) + "".join(str(at.value) for at in symbol.indices if isinstance(at, Num))


def instance_of(symbols: Iterable[Symbol], values: Mapping[str, Any]) -> Instance:
    """Each value is exact as it stands: an integer, a float, a Decimal or a Fraction, or an array of them."""
    cells: dict[Cell, fmpq] = {}
    arrays = {(symbol.name, symbol.domain, name_of(symbol)): symbol for symbol in symbols}
    for (name, domain, short), symbol in arrays.items():
        fixed = [(at, int(index.value)) for at, index in enumerate(symbol.indices) if isinstance(index, Num)]
        for place, number in np.ndenumerate(np.array(values[short], dtype=object)):
            position = [coordinate + 1 for coordinate in place]
            for at, value in fixed:
                position.insert(at, value)
            cells[Cell(name, domain, tuple(position))] = fmpq(*number.as_integer_ratio())
    return Instance(given=cells, trusted=True)
