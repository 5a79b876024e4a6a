"""How near a written value must be to the computed one to hold, and how far from it to be wrong."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from crosscheck.latex.syntax import Node, Number, nodes, unsigned
from crosscheck.probability.space import are_close
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, Unread, make, minus, number, squared, times
from derivations.memo import record

_ROUGH = 0.03  # the share of a value that rounding on the way may cost
_TABLE, _APPROXIMATE = 0.003, 0.004  # the error of a tail that is read from a table, and of an approximation


@record
class Tolerance:
    unit: float = 0  # of the last digit, where the side is a decimal
    share: float = 1e-4
    gap: float = 1e-8
    is_telling: bool = True  # it has so many digits that it is no other value by chance

    def agrees(self, value: float, written: float, error: float = 0) -> bool:
        return are_close(value, written, 1e-7, self.unit / 2 + error + 1e-10)

    def differs(self, value: float, written: float) -> bool:
        is_exact = bool(self.unit) and are_close(value, round(value / self.unit) * self.unit)  # it needs no rounding
        return not are_close(value, written, self.share, self.gap + self.unit * (not is_exact))


def tolerance_of(left: Node, right: Node, is_approximate: bool) -> Tolerance:
    figure = unsigned(right)
    digits = figure.text.replace(",", ".").rstrip("\\% ").partition(".")[2] if isinstance(figure, Number) else ""
    is_a_share = isinstance(figure, Number) and figure.text.endswith("%")
    unit = 10.0 ** -(len(digits) + 2 * is_a_share) if digits.isdigit() or is_a_share else 0
    if is_approximate and not unit and isinstance(figure, Number) and figure.value > 99 and figure.value % 10:
        unit, digits = 1, figure.text  # it is not a round number, and so is given to the nearest whole one
    if is_approximate and not unit:
        raise Unread
    is_rounded = any(isinstance(each, Number) and each.value % 1 for side in (left, right) for each in nodes(side))
    if is_rounded or unit or (isinstance(figure, Number) and figure.value > 9):
        return Tolerance(unit, _ROUGH, _APPROXIMATE if is_approximate else _TABLE, len(digits.lstrip("0")) > 1)
    return Tolerance()


def other_questions(asked: LawTerm) -> Iterator[LawTerm]:
    """What is often worked out by mistake for it: the other tail, both tails, an end left in or out, no root."""
    if asked.op is LawOp.COVARIANCE and len(asked.args) == 2:
        yield make(LawOp.POWER, asked, number(0.5))
        yield make(LawOp.MEAN, squared(asked.args[0]), asked.args[1])
    if asked.op is LawOp.MEAN and asked.args[0].op in (LawOp.POWER, LawOp.DIVIDE):
        inner = asked.args[0]
        yield replace(
            inner, args=tuple(make(LawOp.MEAN, each, asked.args[1]) if each.symbols else each for each in inner.args)
        )
    if asked.op is not LawOp.PROBABILITY:
        return
    event, given = asked.args
    yield minus(number(1), asked)
    yield times(number(2), asked)
    if event.op is LawOp.COMPARE:
        yield from (make(asked.op, replace(event, name=name), given) for name in ("<", "<=", "=") if name != event.name)
        for k, step in product((0, 1), (-1, 1)):
            if event.args[k].op is LawOp.NUMBER:
                moved = event.substituted({event.args[k]: number(event.args[k].value + step)})
                yield make(asked.op, moved, given)
    if len(given.args) == 1:
        yield make(asked.op, given.args[0], make(LawOp.GIVEN, event))
        yield make(asked.op, make(LawOp.AND, event, *given.args), ALWAYS)
