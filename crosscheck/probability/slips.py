"""The small edits that undo a usual slip in a law of probability."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum
from itertools import permutations

from crosscheck.core.source import Span
from crosscheck.probability.terms import ALWAYS, OPERATORS, LawOp, LawTerm, make, minus, number, squared, times
from derivations.memo import record


class LawSlip(Enum):
    """Each with the words that say how the part at fault is mended."""

    SIGN = "the sign of {} changed"
    NO_SQUARE = "{} squared"
    SQUARE = "no square in {}"
    FACTOR = "no factor {}"
    NO_DOUBLE = "{} doubled"
    CONNECTIVE = "union and intersection exchanged in {}"
    BAR = "the two sides of the bar exchanged in {}"
    BARS = "the two sides of each bar exchanged in {}"
    JOINT = "the probability of both events in place of {}"
    CONDITIONAL = "a conditional probability in place of {}"
    OUTER_SQUARE = "the square taken after the mean in {}"
    INNER_SQUARE = "the square taken inside the mean in {}"
    NO_MEAN = "the mean of {} in its place"
    NO_SUM = "a plus sign between the factors of {}"
    FLIP = "{} turned upside down"
    COMPLEMENT = "the complement of {} in its place"
    CHANCE = "one minus {} in its place"
    VARIABLE = "another of its variables in place of {}"
    EVENT = "another of its events in place of {}"


@record
class LawRepair:
    claim: LawTerm
    slip: LawSlip
    span: Span


def repairs(claim: LawTerm) -> Iterator[LawRepair]:
    """Signs first. An edit in the body of a sum is made in every term."""
    events = claim.find(LawOp.EVENT, *[LawOp.SYMBOL] * bool(claim.find(LawOp.MASS)))
    places = {(each.span, each.op): (each, parent) for parent in claim.walk() for each in parent.args if each.span}
    found = [
        (slip, part, k) for part, parent in places.values() for k, (slip, _) in enumerate(_edits(part, parent, events))
    ]
    for slip, part, k in sorted(found, key=lambda each: list(LawSlip).index(each[0])):
        assert part.span
        yield LawRepair(_edited(claim, part, k, events), slip, part.span)


def _edited(parent: LawTerm, part: LawTerm, k: int, events: Sequence[LawTerm]) -> LawTerm:
    def edit(each: LawTerm) -> LawTerm:
        if (each.span, each.op) != (part.span, part.op):
            return _edited(each, part, k, events)
        edits = list(_edits(each, parent, events))
        return edits[k][1] if k < len(edits) else each

    return replace(parent, args=tuple(map(edit, parent.args)))


def _exchanged(chance: LawTerm) -> LawTerm:
    return make(chance.op, chance.args[1].args[0], make(LawOp.GIVEN, chance.args[0]))


def _edits(part: LawTerm, parent: LawTerm, events: Sequence[LawTerm]) -> Iterator[tuple[LawSlip, LawTerm]]:
    if parent.op is LawOp.COMPARE:
        return
    if parent.op is LawOp.ADD:
        yield LawSlip.SIGN, part.args[0] if part.op is LawOp.NEGATE else make(LawOp.NEGATE, part)
    if part.op is LawOp.POWER and part.args[1] == number(2):
        yield LawSlip.SQUARE, part.args[0]
    elif part.op in (LawOp.SYMBOL, LawOp.MEAN) and parent.op not in (LawOp.POWER, LawOp.GIVEN):
        yield LawSlip.NO_SQUARE, make(LawOp.POWER, part, number(2))
    if part.op is LawOp.SYMBOL and any(each.op is LawOp.EVENT for each in events):
        yield LawSlip.CHANCE, minus(number(1), part)
    if part.op is LawOp.NUMBER and parent.op is LawOp.MULTIPLY and part.value == 2:
        yield LawSlip.FACTOR, number(1)
    is_a_cross_term = (
        part.op in (LawOp.PROBABILITY, LawOp.MEAN)
        and part.args[0].op in (LawOp.AND, LawOp.MULTIPLY)
        and parent.op in (LawOp.ADD, LawOp.NEGATE)
    )
    if is_a_cross_term or (part.op is LawOp.COVARIANCE and len(part.args) == 3):
        yield LawSlip.NO_DOUBLE, make(LawOp.MULTIPLY, number(2), part)
    if part.op in (LawOp.AND, LawOp.OR) and part.args:
        yield LawSlip.CONNECTIVE, replace(part, op=LawOp.OR if part.op is LawOp.AND else LawOp.AND)
    if part.op is LawOp.PROBABILITY and len(part.args[1].args) == 1:
        yield LawSlip.BAR, _exchanged(part)
        yield LawSlip.JOINT, make(part.op, make(LawOp.AND, part.args[0], *part.args[1].args), ALWAYS)
    if (
        part.op is LawOp.PROBABILITY
        and part.args[0].op is LawOp.AND
        and len(part.args[0].args) == 2
        and not part.args[1].args
    ):
        yield from (
            (LawSlip.CONDITIONAL, make(part.op, a, make(LawOp.GIVEN, b))) for a, b in permutations(part.args[0].args)
        )
    if part.op is LawOp.MASS and len(part.args) == 2 and len(part.args[1].args) == 1:
        yield LawSlip.BAR, _exchanged(part)
    if part.op is LawOp.SYMBOL and parent.op is LawOp.MASS:
        # One that stands there already would make the term trivial, as `H(X | X)` is.
        others = (each for each in events if each.op is LawOp.SYMBOL and each.name not in parent.symbols)
        yield from ((LawSlip.VARIABLE, other) for other in others)
        return
    if part.op is LawOp.DIVIDE and all(each.operators for each in part.args):
        yield LawSlip.FLIP, make(part.op, *part.args[::-1])
        if all(each.op is LawOp.PROBABILITY and len(each.args[1].args) == 1 for each in part.args):
            yield LawSlip.BARS, make(part.op, *map(_exchanged, part.args))
    if part.op is LawOp.MEAN and part.args[0].op is LawOp.POWER and part.args[0].args[1] == number(2):
        yield LawSlip.OUTER_SQUARE, squared(make(part.op, part.args[0].args[0], part.args[1]))
    if part.op is LawOp.POWER and part.args[0].op is LawOp.MEAN and part.args[1] == number(2):
        yield LawSlip.INNER_SQUARE, make(LawOp.MEAN, squared(part.args[0].args[0]), part.args[0].args[1])
    if part.op is LawOp.COVARIANCE and part.args[-1].args and parent.op not in OPERATORS:
        yield LawSlip.NO_MEAN, make(LawOp.MEAN, part, ALWAYS)
    if part.op is LawOp.MULTIPLY and parent.op is LawOp.ADD:
        cuts = (k for k in range(1, len(part.args)) if part.args[k - 1].operators and part.args[-1].operators)
        yield from ((LawSlip.NO_SUM, make(LawOp.ADD, times(*part.args[:k]), times(*part.args[k:]))) for k in cuts)
    if part.op is LawOp.NOT:
        yield LawSlip.COMPLEMENT, part.args[0]
    if part.op is LawOp.EVENT:
        if parent.op is not LawOp.NOT:
            yield LawSlip.COMPLEMENT, make(LawOp.NOT, part)
        yield from ((LawSlip.EVENT, other) for other in events if other.op is LawOp.EVENT and other != part)
