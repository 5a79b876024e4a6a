"""What counts for and against a failure of a claim that works out an integral, a series, a limit or a function."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import isclose

from flint import arb

from crosscheck.decide.goals import Relation, half_unit
from crosscheck.decide.search import Attempt
from crosscheck.elaborate.forms import is_op
from crosscheck.elaborate.special import has_special_function
from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.integrals import has_integral, has_limit
from crosscheck.latex.syntax import Name, Node, Number, nodes, spelling
from derivations.evaluate import Sampler, Status, Unevaluable
from derivations.evaluate.facts import SIZES
from derivations.shapes import is_scalar
from derivations.tree import Domain, Expr, Op, lift, substitute, walk

_CLEAR_GAP = 0.1  # of the larger side
_VALUES = tuple(map(Fraction, ("0.01", "0.1", "0.3", "0.55", "0.8", "1.3", "2.1", "4.5", "12.1", "40.3")))
_WHOLE_VALUES = (1, 2, 3, 5, 12, 40)
_FEWEST_VALUES, _INSTANCES = 4, 10
_ROUND_FROM = 100  # a whole number may be a rounded one


def is_worked_out(sides: Sequence[Node]) -> bool:
    return any(has_derivative(side) or has_limit(side) or has_integral(side) for side in sides)


def _is_read_in_full(attempt: Attempt) -> bool:
    goal, reading = attempt.goal, attempt.reading
    if not isinstance(goal, Relation) or goal.relation != "=" or attempt.status is not Status.DIFFER:
        return False
    if not any(has_limit(side) or has_derivative(side) or has_special_function(side) for side in goal.sides):
        return False
    spelt = "".join(map(spelling, goal.sides))
    if "\\Gamma" in spelt and not any(sign in spelt for sign in ("!", "\\pi", "\\int")):
        return False  # it may be an autocovariance
    has_any_base = any(isinstance(node, Name) and node.base == "log" for side in goal.sides for node in nodes(side))
    is_defined = any(fact.scope for fact in reading.uses) or bool(attempt.assumed)
    return not (reading.doubts or reading.opaque or has_any_base or is_defined)


def has_only_numbers(attempt: Attempt) -> bool:
    return _is_read_in_full(attempt) and not any(value.symbols for value in attempt.values)


def fails_for_every_value(attempt: Attempt, sampler: Sampler) -> bool:
    """Whether the sides have one and the same letter, and are far apart whatever its value.

    Then the claim rests on no relation between letters, and is neither an equation to solve nor an approximation.
    """
    if not _is_read_in_full(attempt):
        return False
    left, right = attempt.values[:2]
    if left.symbols != right.symbols or len(left.symbols) != 1:
        return False
    (letter,) = left.symbols
    if letter.indices or not all(map(is_scalar, (letter, left, right))):
        return False
    ratios = []
    for value in _WHOLE_VALUES if letter.domain in (*SIZES, Domain.INDEX) else _VALUES:
        with suppress(Unevaluable):
            ratios.append(float(arb(sampler.instance(0).value(substitute(left / right, {letter: lift(value)})))))
    is_apart = all(ratio < 1 - _CLEAR_GAP for ratio in ratios) or all(ratio > 1 + _CLEAR_GAP for ratio in ratios)
    return is_apart and len(ratios) >= _FEWEST_VALUES


def is_worked_out_wrongly(attempt: Attempt, sampler: Sampler) -> bool:
    """Whether a derivative, an integral, a series or a limit is given a wrong closed form in its own letters.

    No value has then been put in for a letter. A constant ratio may be a factor that is dropped, or a logarithm's base.
    """
    goal, reading = attempt.goal, attempt.reading
    if not isinstance(goal, Relation) or goal.relation != "=" or attempt.status is not Status.DIFFER:
        return False
    first, second = goal.sides[:2]
    if not (has_limit(first) or has_derivative(first)) or is_worked_out([second]):
        return False
    left, right = attempt.values[:2]
    letters = {each.name for each in left.symbols}
    is_plain = not (reading.doubts or reading.opaque or attempt.assumed or reading.moments or letters >= {"p", "q"})
    if not is_plain or not letters or left.symbols != right.symbols or not (is_scalar(left) and is_scalar(right)):
        return False
    ratios = []
    for number in range(_INSTANCES):
        with suppress(Unevaluable):
            ratios.append(float(arb(sampler.instance(number).value(left / right))))
    apart = sum(abs(ratio - 1) > _CLEAR_GAP for ratio in ratios)
    return apart >= max(_FEWEST_VALUES, len(ratios) / 2) and not isclose(min(ratios), max(ratios), rel_tol=1e-6)


def may_be_rounded(attempt: Attempt, sampler: Sampler) -> bool:
    """Whether the sides are numbers that differ by no more than the rounding of what is printed may explain."""
    sides = attempt.goal.sides
    if not isinstance(attempt.goal, Relation) or not attempt.values or not all(map(is_scalar, attempt.values)):
        return False
    if not (any(map(has_limit, sides)) or any(map(has_special_function, sides))):
        return False
    numbers = [node for side in sides for node in nodes(side) if isinstance(node, Number)]
    if all(number.text.isdigit() and number.value < _ROUND_FROM for number in numbers):
        return False
    with suppress(Unevaluable):
        left, right = (float(arb(value)) for value in sampler.instance(0).values(*attempt.values[:2]))
        last_place = 2 * float(max(map(half_unit, sides)))
        return abs(left - right) <= max(last_place, _CLEAR_GAP * max(abs(left), abs(right)))
    return False


def calls_in(values: Sequence[Expr]) -> set[Expr]:
    """The values of functions that the text does not define."""
    return {node for node in walk(values) if is_op(node, Op.GENERIC)}
