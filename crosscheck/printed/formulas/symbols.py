"""The values that a text has given to its symbols, and the results that a symbol may stand for."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from crosscheck.core.source import Span
from crosscheck.latex.syntax import Node, spelling
from crosscheck.printed.intervals import Interval
from crosscheck.printed.nearby import Selector, any_of, is_slope, only
from crosscheck.printed.quantities import INTERCEPT, P_VALUES, REGRESSION, RESIDUALS, TOTAL, Q, QuantityKey

Meaning = Callable[[Node], str | None]

_SQUARED = "^{2}"  # a new value of σ puts an end to that of σ², and the other way round
_REACH = 3000  # characters for which a value is remembered
_ROLES: dict[str, Selector] = {
    "intercept_estimate": only(QuantityKey(Q.ESTIMATE, INTERCEPT)),
    "slope_estimate": is_slope,
    "coefficient_estimate": any_of(Q.ESTIMATE),
    "standard_error": any_of(Q.SE),
    "sample_size": any_of(Q.N),
    "predictor_mean": any_of(Q.PREDICTOR_MEAN),
    "response_mean": any_of(Q.RESPONSE_MEAN),
    "sxx": any_of(Q.SXX),
    "sxy": any_of(Q.SXY),
    "syy": only(QuantityKey(Q.SS, TOTAL)),
    "total_ss": only(QuantityKey(Q.SS, TOTAL)),
    "residual_ss": only(QuantityKey(Q.SS, RESIDUALS)),
    "regression_ss": only(QuantityKey(Q.SS, REGRESSION)),
    "residual_ms": only(QuantityKey(Q.MS, RESIDUALS)),
    "regression_ms": only(QuantityKey(Q.MS, REGRESSION)),
    "r2": any_of(Q.R2),
    "adjusted_r2": any_of(Q.ADJ_R2),
    "sigma_estimate": any_of(Q.SIGMA),
}
# Symbols that name results, and have no role in the algebra.
_SPELLINGS: dict[str, Selector] = {
    r"[pP]": any_of(*P_VALUES),
    r"[tT](?:_.*)?": any_of(Q.T),
    r"F(?:_.*)?": any_of(Q.F),
    r"r(?:_\{xy\})?": any_of(Q.R),
    r"[Rr]\^\{2\}": any_of(Q.R2),
    r"R_\{(?:a|adj|aj\w*)\}\^\{2\}|\\bar\{R\}\^\{2\}": any_of(Q.ADJ_R2),
    r"\\hat\{\\beta\}_\{\d+\}": any_of(Q.ESTIMATE),
    r"W": any_of(Q.W),
    r"(?:SE|se|ep|EP|ee|EE)\(.*\)": any_of(Q.SE),
    r"AIC": any_of(Q.AIC),
    r"BIC": any_of(Q.BIC),
}


def results_named(node: Node, meaning: Meaning) -> Selector | None:
    name = spelling(node)
    by_spelling = (wanted for pattern, wanted in _SPELLINGS.items() if re.fullmatch(pattern, name))
    return _ROLES.get(meaning(node) or "") or next(by_spelling, None)


class Memory:
    def __init__(self) -> None:
        self._values: dict[str, tuple[int, Interval, Span | None]] = {}

    def remember(self, symbol: Node, value: Interval, giving: Span | None = None) -> None:
        """`giving` is a formula that does nothing but give the symbol this value."""
        spelt = spelling(symbol)
        self._values.pop(spelt.removesuffix(_SQUARED) if spelt.endswith(_SQUARED) else spelt + _SQUARED, None)
        self._values[spelt] = (symbol.span.start, value, giving)

    def given_at(self, symbol: Node) -> Span | None:
        found = self._values.get(spelling(symbol))
        return found[2] if found else None

    def forget(self, symbol: Node) -> None:
        if self._values:
            self._values.pop(spelling(symbol), None)

    def recall(self, run: Sequence[Node]) -> Interval | None:
        found = self._values.get("".join(map(spelling, run))) if self._values else None
        return found[1] if found and run[0].span.start - found[0] < _REACH else None
