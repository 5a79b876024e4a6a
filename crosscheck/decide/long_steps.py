"""A slip in a step that rearranges much: the more of it that one edit puts right, the less a hidden fact explains.

    E[(aX + b)(cY + k)] = E[acXY + akX + bcX + bk]        the `X` of `bcX` is a `Y`

So the edit may touch what `miscopies` leaves alone, such as the argument of a mean or a symbol that one row lacks. That
makes a slip likely, and no more.
"""

from __future__ import annotations

from collections.abc import Sequence

from crosscheck.algebra import terms as t
from crosscheck.algebra.abstraction import Abstraction
from crosscheck.algebra.operators import GIVEN
from crosscheck.algebra.terms import Term, TermOp
from crosscheck.decide.nearness import rearranges, swaps_two_indices, widens_a_sum
from crosscheck.decide.repairs import Repair
from crosscheck.decide.slips import Slip, SlipKind
from crosscheck.latex.syntax import Name, Node, Quotient, nodes, spelling

_FEWEST_ON_A_SIDE, _FEWEST_IN_ALL = 4, 11  # symbols and numbers in what the step rearranges


def is_long(sides: Sequence[Node]) -> bool:
    return rearranges(sides, _FEWEST_ON_A_SIDE, _FEWEST_IN_ALL)


def is_likely(slip: Slip, side: Node, reading: Abstraction) -> bool:
    """Not what linearity, symmetry or orthogonality could do."""
    old, new = slip.swaps[0]
    if slip.swaps[1:] or widens_a_sum(slip) or swaps_two_indices(slip):
        return False
    if slip.kind is SlipKind.ORDER:
        return isinstance(old, Quotient)
    is_transposed = [reading.survey.is_transposition(each) for each in (old, new)]
    if slip.kind is not SlipKind.TRANSPOSE or not any(is_transposed):
        return True
    marked, bare = (old, new) if is_transposed[0] else (new, old)
    others = (each for each in nodes(side) if each is not marked)
    return spelling(marked.children[0]) == spelling(bare) and spelling(marked) in map(spelling, others)


def tells(repair: Repair, reading: Abstraction) -> bool:
    before, after = reading.as_written(repair.failed.goal.sides), reading.as_written(repair.attempt.goal.sides)
    return (
        is_long(repair.attempt.goal.sides)
        and not repair.cancels
        and after[0] is not after[1]
        and t.loosely_followed(after[0]) == t.loosely_followed(after[1])
        and _settings(before[repair.side]) == _settings(after[repair.side])
        and not _gives_a_value(repair.slip)
        and not _may_be_understood(repair.slip, before[repair.side], after[repair.side])
    )


def _settings(side: Term) -> set[object]:
    """Its ranges and laws, and the symbols of its events. Facts about these are seldom written as equations."""
    events = (part for part in side.parts if part.op in (TermOp.JOINT, TermOp.EVENT) or part.name == GIVEN)
    ranges = (part for part in side.parts if part.op in (TermOp.RANGE, TermOp.SPACE))
    laws = (part.name for part in side.parts if part.op is TermOp.MEAN)
    conditions = (
        part for part in side.parts if part.name == GIVEN and any(each.op is TermOp.EVENT for each in part.args)
    )
    return {*ranges, *laws, *conditions, *(frozenset(t.free_symbols(each)) for each in events)}


def _gives_a_value(slip: Slip) -> bool:
    """Whether it puts in or takes out an operator, which may have been worked out."""
    old, new = ({each.base for each in nodes(part) if isinstance(each, Name)} for part in slip.swaps[0])
    return "E" in old ^ new


def _may_be_understood(slip: Slip, written: Term, mended: Term) -> bool:
    """A factor that the row lacks may be 1, a variable that it lacks uncorrelated, and two functions the same."""
    averaged = {each for part in written.parts if part.op is TermOp.MEAN for each in t.free_symbols(part)}
    if slip.kind is SlipKind.SYMBOL and not averaged <= {*t.free_symbols(mended)}:
        return True
    if slip.kind is SlipKind.LOST_FACTOR:
        return {*t.free_symbols(mended)} != {*t.free_symbols(written)}
    before, after = ({part.name for part in side.parts if part.op is TermOp.CALL} for side in (written, mended))
    return before != after
