"""Compares two terms in several worlds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import field

from flint import arb, ctx

from crosscheck.algebra import terms as t
from crosscheck.algebra.evaluate import PRECISION, NoValue, TermEvaluator, is_close
from crosscheck.algebra.letters import Letters
from crosscheck.algebra.notation import Notation
from crosscheck.algebra.shapes import Shapes
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.algebra.world import SIGNED_WORLDS, Value, World, entries
from crosscheck.core.claims import Evidence
from derivations.evaluate import Status
from derivations.memo import record
from derivations.names import plain

_WORLDS, _MOST_TRIED = 4, 9
_FEWEST = 2


@record
class Compared:
    status: Status
    reason: str = ""
    sides: tuple[float, ...] = ()  # in the first world where both have a value; of an array, a weighted sum
    data: tuple[tuple[str, float], ...] = ()  # the plain symbols there, where the sides differ
    work: int = 0
    world: TermEvaluator | None = field(default=None, compare=False)  # where they differ

    @property
    def evidence(self) -> Evidence:
        data = [(plain(name), f"{value:.6g}") for name, value in self.data]
        values = zip(("left side", "right side"), (f"{value:.6g}" for value in self.sides), strict=True)
        return Evidence((*data, ("all else", "arbitrary")), tuple(values))


def compare(notation: Notation, left: Term, right: Term) -> Compared:
    """Raises `Unfollowed` where that shows nothing."""
    letters, shapes = _letters_and_shapes(notation, left, right)
    agreed: list[tuple[float, ...]] = []
    with ctx.workprec(PRECISION):
        for evaluator, is_same, values in _in_each_world(letters, shapes, left, right):
            if not is_same:
                data, work = _data(evaluator, (left, right)), evaluator.work + 2 * len(letters.parts)
                return Compared(Status.DIFFER, sides=values, data=data, work=work, world=evaluator)
            agreed.append(values)
            if len(agreed) == _WORLDS:
                break
        if len(agreed) < _FEWEST or not _holds_with_signs(letters, shapes, left, right):
            raise Unfollowed
    return Compared(Status.AGREE, sides=agreed[0])


def agree(notation: Notation, left: Term, right: Term) -> bool:
    with suppress(Unfollowed):
        return compare(notation, left, right).status is Status.AGREE
    return False


def always_differ(notation: Notation, left: Term, right: Term) -> bool:
    """Terms that agree in some world differ only where a root or an absolute value changes its sign."""
    with ctx.workprec(PRECISION):
        worlds = _in_each_world(*_letters_and_shapes(notation, left, right), left, right)
        return not any(is_same for _, is_same, _ in worlds)


def _letters_and_shapes(notation: Notation, *sides: Term) -> tuple[Letters, Shapes]:
    letters = Letters(notation, sides)
    with suppress(Unfollowed):
        return letters, Shapes(letters, sides)
    return letters, Shapes(letters, sides, is_eager=not letters.drop_arrays())


def _in_each_world(
    letters: Letters, shapes: Shapes, *sides: Term
) -> Iterator[tuple[TermEvaluator, bool, tuple[float, ...]]]:
    """Of those in which both sides have a value."""
    for seed in range(_MOST_TRIED):
        evaluator = TermEvaluator(World(letters, shapes, seed, is_signed=False), shapes)
        if found := _in_world(evaluator, *sides):
            yield evaluator, *found


def also_differ(failed: Compared, left: Term, right: Term) -> bool:
    """Whether two terms much like those that failed differ in the same world, where their parts are known already."""
    if failed.world is None:
        return False
    failed.world.work = 0
    with ctx.workprec(PRECISION), suppress(Unfollowed, LookupError, ValueError):  # an edit may change shapes
        found = _in_world(failed.world, left, right)
        return found is not None and not found[0]
    return False


def _in_world(evaluator: TermEvaluator, *sides: Term) -> tuple[bool, tuple[float, ...]] | None:
    try:
        values = [evaluator.value(side, evaluator.top) for side in sides]
        return is_close(*values), tuple(map(_summary, values))
    except NoValue:
        return None


def _summary(value: Value) -> float:
    found = float(sum((each / (k + 1) for k, each in enumerate(entries([value]))), arb(0)))
    return 0.0 if abs(found) < 1e-30 else max(min(found, 1e300), -1e300)


def _holds_with_signs(letters: Letters, shapes: Shapes, left: Term, right: Term) -> bool:
    """Only a root, an absolute value, an inequality or an optimum can tell a negative number from a positive one."""
    changed = set(left.parts) ^ set(right.parts)
    is_needed = any(part.op in (TermOp.EVENT, TermOp.OPTIMUM) or part.name == "bars" for part in changed)
    if not is_needed and not any(part.op is TermOp.POWER and "/" in part.args[1].name for part in changed):
        return True
    count = 0
    for seed in range(2 * SIGNED_WORLDS):
        if seed == SIGNED_WORLDS and count >= _WORLDS:  # few have a value where there are roots
            break
        found = _in_world(TermEvaluator(World(letters, shapes, seed, is_signed=True), shapes), left, right)
        if found and not found[0]:
            return False
        count += found is not None
    has_bars = any(part.name == "bars" and shapes.of(part.args[0]) == (0, 0) for part in changed)
    return count >= _FEWEST or not (has_bars or any(part.op is TermOp.EVENT for part in changed))


def _data(evaluator: TermEvaluator, sides: Sequence[Term]) -> tuple[tuple[str, float], ...]:
    plain = (each for side in sides for each in t.free_symbols(side) if not each.args and each is not t.INFINITY)
    values = {each.name: evaluator.top.known.get(each) for each in plain if each.name not in evaluator.letters.random}
    return tuple((name, float(value)) for name, value in values.items() if isinstance(value, arb))
