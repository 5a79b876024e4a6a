"""Ties each piece of output, and each table, to the model that it is about."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from crosscheck.core.source import Span
from crosscheck.printed.code.session import CodeSession, Printed
from crosscheck.printed.code.values import FittedModel, Value, Vector
from crosscheck.printed.comparison import Reference
from crosscheck.printed.figures import Figure
from crosscheck.printed.nearby import REACH
from crosscheck.printed.outputs import read_output, read_vector
from crosscheck.printed.printout import DEFAULT_LEVEL, Printout
from crosscheck.printed.quantities import Q, QuantityKey
from crosscheck.printed.refit import computed, shapiro_facts
from crosscheck.printed.tables import read_table
from crosscheck.read.document import Code, Document, DocumentTable, Output

_CAPTION = 80  # characters of prose that may stand between code and what it printed
_LEVELS = (DEFAULT_LEVEL, 0.9, 0.99, 0.8)


@dataclass
class PairedResult:
    readings: list[Printout]  # the likeliest first
    model: FittedModel | None
    own: bool = True  # the model's own output, and not a table that stands near it
    reference: Reference | None = None  # where it is not the model's fit


class Pairing:
    """`unexplained` holds the vectors printed by code that is not followed, which may yet quote a result."""

    def __init__(self, document: Document, session: CodeSession) -> None:
        self._document, self._session = document, session
        self.unexplained: list[Figure] = []
        self.results = list(self._read())

    def _read(self) -> Iterator[PairedResult]:
        document, printed, end = self._document, Printed(), 0
        blocks: list[Code | Output | DocumentTable] = [*document.code, *document.outputs, *document.tables]
        for block in sorted(blocks, key=lambda block: block.span):
            if len("".join(document.prose[end : block.span.start].split())) > _CAPTION:
                printed = Printed()
            end = block.span.end
            if isinstance(block, Code):
                printed = self._session.follow(block)
            elif isinstance(block, Output):
                yield from self._read_output(block.span, printed)
            elif readings := read_table(document.text, block):
                near = (model for model in self._session.models[-1:] if block.span.start - model.place < REACH)
                yield PairedResult(_at_each_level(readings), printed.model or next(near, None), own=bool(printed.model))

    def _read_output(self, span: Span, printed: Printed) -> Iterator[PairedResult]:
        printouts = read_output(self._document.text, span)
        for printout in printouts:
            result = PairedResult(
                _at_each_level([printout]), self._called(printout, printed) if printout.call else printed.model
            )
            if QuantityKey(Q.W) in printout.figures:
                tested = _numbers(self._session.value_of(printout.subject))
                result.reference = Reference(shapiro_facts(tested) if tested else {}, "the same test of the data")
            yield result
        figures = [] if printouts else read_vector(self._document.text, span)
        if numbers := _numbers_printed(printed, len(figures)):
            keys = [QuantityKey(Q.VALUE, f"item {k}" if len(figures) > 1 else "") for k in range(1, len(figures) + 1)]
            scale = 100 * max(map(abs, numbers))
            values = {key: computed(number, scale) for key, number in zip(keys, numbers, strict=True)}
            printout = Printout(dict(zip(keys, figures, strict=True)))
            yield PairedResult(
                [printout], printed.model, reference=Reference(values, "the same calculation on the data")
            )
        else:
            self.unexplained += figures

    def _called(self, printout: Printout, printed: Printed) -> FittedModel | None:
        """The model of output that echoes its call."""
        echoed = self._session.value_of(printout.call)
        if not isinstance(echoed, FittedModel):
            return None
        alike = (model for model in printed.models if model.formula.replace(" ", "") == echoed.formula.replace(" ", ""))
        model = next(alike, printed.model)
        if not model:
            echoed.place = printout.start
            return echoed
        self._session.models.remove(echoed)
        if not model.formula:
            model.adopt(echoed.formula)
        return model


def _at_each_level(readings: list[Printout]) -> list[Printout]:
    """Limits that do not state their level may have any of the usual ones."""
    if readings[0].level or not readings[0].terms(Q.LOWER):
        return readings
    return [replace(reading, likely_level=level) for level in _LEVELS for reading in readings]


def _numbers(value: Value) -> list[float] | None:
    return value.numbers if isinstance(value, Vector) else None


def _numbers_printed(printed: Printed, count: int) -> list[float] | None:
    """Those of the last statement, or of the last few."""
    numbers: list[float] = []
    for value in reversed(printed.values):
        if len(numbers) >= count or not (known := _numbers(value)):
            break
        numbers = known + numbers
    return numbers if len(numbers) == count and math.isfinite(sum(numbers)) else None
