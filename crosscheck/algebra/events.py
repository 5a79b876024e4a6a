"""Two ways to write one event: `X/\\sigma \\le z` is `X \\le \\sigma z`, and `e^X < t` is `X < \\log t`.

One of the two is linear in some unknown. They are the same event if the other has the same root in that unknown, and
is true on the same side of it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product

from crosscheck.algebra import terms as t
from crosscheck.algebra.compare import agree
from crosscheck.algebra.equations import root_if_linear
from crosscheck.algebra.notation import Notation
from crosscheck.algebra.terms import Term, TermOp

_MOST_PAIRS, _MOST_UNKNOWNS = 9, 4
_OPEN = (TermOp.ADD, TermOp.MULTIPLY, TermOp.POWER, TermOp.FUNCTION)
_UNKNOWN, _OFFSET = t.symbol("#unknown"), t.symbol("#offset")
_REACHES = (t.ONE, t.number(100))  # a second root may be far from the first


def with_the_same_events(sides: Sequence[Term], notation: Notation) -> list[Term]:
    """Each event of the last side that the first has in another form is written in that form."""
    old, new = ([part for part in side.parts if part.op is TermOp.EVENT] for side in sides)
    pairs = product((each for each in old if each not in new), (each for each in new if each not in old))
    alike = (pair for pair in pairs if pair[0].name == pair[1].name)
    swaps = {after: before for before, after in islice(alike, _MOST_PAIRS) if _is_same(before, after, notation)}
    return [sides[0], sides[1].replaced(swaps) if swaps else sides[1]]


def _is_same(first: Term, second: Term, notation: Notation) -> bool:
    if (first, second) not in notation.same_events:
        gaps = first.args[0], second.args[0]
        shared = [each for each in dict.fromkeys(_unknowns(gaps[0])) if each in set(_unknowns(gaps[1]))]
        is_turned = first.name == "=" and agree(notation, gaps[0], t.negated(gaps[1]))
        notation.same_events[first, second] = is_turned or any(
            _have_one_root([_with_unknown(gap, unknown) for gap in gaps], notation, is_signed=first.name != "=")
            for unknown in shared[: 0 if notation.has_matrices else _MOST_UNKNOWNS]
        )
    return notation.same_events[first, second]


def _unknowns(gap: Term) -> Iterator[Term]:
    """The largest parts that are no known function of others. `E(X)` does not move with `X`."""
    if gap.op in _OPEN:
        for arg in gap.args:
            yield from _unknowns(arg)
    elif gap.op is not TermOp.NUMBER:
        yield gap


def _with_unknown(gap: Term, unknown: Term) -> Term:
    if gap is unknown:
        return _UNKNOWN
    return gap.mapped(lambda arg: _with_unknown(arg, unknown)) if gap.op in _OPEN else gap


def _have_one_root(gaps: Sequence[Term], notation: Notation, *, is_signed: bool) -> bool:
    def is_never_negative(value: Term, root: Term) -> bool:
        moved = (t.add((root, t.multiply((reach, _OFFSET)))) for reach in _REACHES)
        return all(agree(notation, t.function("bars", each := value.replaced({_UNKNOWN: at})), each) for at in moved)

    for linear, other in (gaps, gaps[::-1]):
        root = root_if_linear(_UNKNOWN, linear)
        if all(agree(notation, t.add((gap.replaced({_UNKNOWN: root}), t.ONE)), t.ONE) for gap in (other, linear)):
            both = t.multiply(gaps)
            if agree(notation, t.add((both, t.ONE)), t.ONE):
                return False  # one of them always holds
            return is_never_negative(both, root) or (not is_signed and is_never_negative(t.negated(both), root))
    return False
