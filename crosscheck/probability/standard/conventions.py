"""A formula against the conventions for the quantity that it is said to be."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Blemish, Check, Differs, Fact, Source, Support
from crosscheck.latex.syntax import BigOperator, Node, Number, nodes
from crosscheck.probability.space import Values, are_close, shown
from crosscheck.probability.standard.reading import SIZE, UsualReader
from crosscheck.probability.standard.sample import TRIALS, Sample, usual_values
from crosscheck.probability.standard.table import StandardQuantity, parsed
from crosscheck.probability.terms import LawTerm, UndefinedTerm, letter_of

_CHOICES, _LARGEST = range(2), 2


def convention_check(quantity: StandardQuantity, formula: Node) -> Check | None:
    """Raises `Unread` or `UndefinedTerm` where the formula has a symbol that is not a usual one."""
    readers = [UsualReader(choice) for choice in _CHOICES]
    readings = [reader.quantity(formula) for reader in readers]
    conventions = [UsualReader().quantity(parsed(each)) for each in quantity.formulas]
    written = {letter_of(name) for name in readings[0].symbols}
    if not readers[0].is_consistent or readers[0].is_ambiguous or not written - {"n", "parameters"}:
        return None
    if any(isinstance(each, Number) and each.value > _LARGEST for each in nodes(formula)):
        return None  # the size of an example has been put in
    if quantity.needs and not any(re.fullmatch(quantity.needs, name) for name in written):
        return None
    held = [_is_among(each, conventions, quantity) for each in readings]
    uses = (Fact("each symbol has its usual meaning", Source.CONVENTION),)
    if all(held):
        return Check(formula.span, Rule.NAMED_QUANTITY, Agrees(f"it is a usual formula for {quantity.name}"), uses=uses)
    if _is_among(readings[0], [UsualReader().quantity(parsed(each)) for each in quantity.loosely], quantity):
        message = f"this is only proportional to {quantity.name}, which is usually `{quantity.formulas[0]}`"
        return Check(formula.span, Rule.NAMED_QUANTITY, Blemish(message), uses=uses)
    usual = {letter_of(name) for each in conventions for name in each.symbols}
    if any(held) or not written <= usual | _EQUIVALENT.get(frozenset(usual) & _OF_A_LINE, set()) | {"L", "n"}:
        return None
    sample = Sample(usual_values(0))
    value, right = sample.value(readings[0]), sample.value(conventions[0])
    if np.shape(value) != np.shape(right) and any(isinstance(each, BigOperator) for each in nodes(formula)):
        return None  # its terms may be blocks, where ours are numbers
    values = (("this formula", shown_whole(value)), ("the usual one", shown_whole(right)))
    message = f"this is not {quantity.name} by any accepted convention; the usual formula is `{quantity.formulas[0]}`"
    evidence = Evidence(tuple(data_of(readings[0].symbols | conventions[0].symbols)), values)
    return Check(formula.span, Rule.NAMED_QUANTITY, Differs(message, {Support.CLOSED}), evidence, uses=uses)


_OF_A_LINE = frozenset({"x", "y", "fitted"})
# A formula may have these besides the symbols of its conventions, and still be an attempt at one of them.
_EQUIVALENT = {
    frozenset({"x"}): {"y"},
    frozenset({"y"}): {"x"},
    frozenset({"y", "fitted"}): {"x", "residual"},
}


def _is_among(formula: LawTerm, conventions: Sequence[LawTerm], quantity: StandardQuantity) -> bool:
    def agrees(convention: LawTerm, *, is_exchanged: bool) -> bool:
        with suppress(UndefinedTerm):
            own = [Sample(usual_values(trial)).value(formula) for trial in TRIALS]
            usual = [Sample(usual_values(trial, is_exchanged=is_exchanged)).value(convention) for trial in TRIALS]
            return all(np.shape(a) == np.shape(b) and are_close(a, b, 1e-7) for a, b in zip(own, usual, strict=True))
        return False

    return any(agrees(each, is_exchanged=flag) for each in conventions for flag in {False, quantity.either})


def data_of(symbols: set[str]) -> Iterator[tuple[str, str]]:
    values = usual_values(0)
    for name in sorted({letter_of(each) for each in symbols} - {"I"}):
        is_a_column = f"{name}_0" in symbols
        yield name, shown_whole(np.array([values[f"{name}_{k}"] for k in range(SIZE)]) if is_a_column else values[name])


def shown_whole(value: Values) -> str:
    value = np.squeeze(value)
    return "; ".join(map(shown, value)) if value.ndim == 2 else shown(value)
