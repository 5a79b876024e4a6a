"""Two ways to write one event: `X/\\sigma \\le z` is `X \\le \\sigma z`, and `e^X < t` is `X < \\log t`.

One of the two is linear in some unknown. They are the same event if the other has the same root in that unknown, and
is true on the same side of it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from crosscheck.algebra import terms as t
from crosscheck.algebra.compare import compare
from crosscheck.algebra.equations import solved_for
from crosscheck.algebra.notation import Notation
from crosscheck.algebra.terms import Op, Term, Unfollowed
from derivations.evaluate import Status

_MOST_PAIRS, _MOST_UNKNOWNS = 9, 4
_OPEN = (Op.ADD, Op.MULTIPLY, Op.POWER, Op.FUNCTION)
_UNKNOWN, _OFFSET = t.symbol("#unknown"), t.symbol("#offset")
_REACHES = (t.ONE, t.number(100))  # a second root may be far from the first


def with_the_same_events(sides: Sequence[Term], notation: Notation) -> list[Term]:
    """Each event of the last side that the first has in another form is written in that form."""
    old, new = ([part for part in side.parts if part.op is Op.EVENT] for side in sides)
    pairs = product((each for each in old if each not in new), (each for each in new if each not in old))
    alike = (pair for pair in pairs if pair[0].name == pair[1].name)
    swaps = {after: before for before, after in islice(alike, _MOST_PAIRS) if _is_same(before, after, notation)}
    return [sides[0], sides[1].replaced(swaps) if swaps else sides[1]]


def _is_same(first: Term, second: Term, notation: Notation) -> bool:
    if (first, second) not in notation.same_events:
        gaps = first.args[0], second.args[0]
        shared = [each for each in dict.fromkeys(_unknowns(gaps[0])) if each in set(_unknowns(gaps[1]))]
        notation.same_events[first, second] = (first.name == "=" and _are_opposite(gaps, notation)) or any(
            _have_one_root([_with_unknown(gap, unknown) for gap in gaps], notation, is_signed=first.name != "=")
            for unknown in shared[: 0 if notation.has_matrices else _MOST_UNKNOWNS]
        )
    return notation.same_events[first, second]


def _are_opposite(gaps: Sequence[Term], notation: Notation) -> bool:
    with suppress(Unfollowed):
        return compare(notation, gaps[0], t.negated(gaps[1])).status is Status.AGREE
    return False


def _unknowns(gap: Term) -> Iterator[Term]:
    """The largest parts that are no known function of others. `E(X)` does not move with `X`."""
    if gap.op in _OPEN:
        for arg in gap.args:
            yield from _unknowns(arg)
    elif gap.op is not Op.NUMBER:
        yield gap


def _with_unknown(gap: Term, unknown: Term) -> Term:
    if gap is unknown:
        return _UNKNOWN
    return gap.mapped(lambda arg: _with_unknown(arg, unknown)) if gap.op in _OPEN else gap


def _have_one_root(gaps: Sequence[Term], notation: Notation, *, is_signed: bool) -> bool:
    def agree(left: Term, right: Term) -> bool:
        return compare(notation, left, right).status is Status.AGREE

    def is_never_negative(value: Term, root: Term) -> bool:
        moved = (t.add((root, t.multiply((reach, _OFFSET)))) for reach in _REACHES)
        return all(agree(t.function("bars", each := value.replaced({_UNKNOWN: at})), each) for at in moved)

    for linear, other in (gaps, gaps[::-1]):
        with suppress(Unfollowed):
            root = solved_for(_UNKNOWN, linear, t.ZERO, notation)
            if root and agree(t.add((other.replaced({_UNKNOWN: root}), t.ONE)), t.ONE):
                both = t.multiply(gaps)
                return is_never_negative(both, root) or (not is_signed and is_never_negative(t.negated(both), root))
    return False
