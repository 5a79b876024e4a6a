"""Sums and products written with dots: `x_1 + x_2 + \\dots + x_n` is a sum over a range."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from crosscheck.algebra.terms import (
    DOTS,
    INFINITY,
    Term,
    TermOp,
    Unfollowed,
    divided,
    factorial,
    function,
    number,
    symbol,
)

_RUNNING = symbol("#running")
_BETWEEN = " of those between"
_WIDEST = 3  # factors in one member of a product


def without_dots(op: TermOp, items: Sequence[Term]) -> list[Term]:
    """The items, with the run around the dots as one `op`. A written member that breaks the pattern stays outside."""
    if DOTS not in items:
        return list(items)
    at = items.index(DOTS)
    for width in range(1, 2 if op is TermOp.SUM else _WIDEST + 1):
        before = [_member(items[k - width : k]) for k in range(at, width - 1, -width)]
        after = items[at + 1 : at + 1 + width]
        if found := before and len(after) in (0, width) and _run(before, _member(after) if after else None):
            pattern, first, last, count = found
            whole = Term(op, "", (_RUNNING, pattern, Term(TermOp.RANGE, "", (number(first), last))))
            return [*items[: at - count * width], whole, *without_dots(op, items[at + 1 + width :])]
    if op is TermOp.PRODUCT and (progression := _progression(items[:at], items[at + 1 : at + 2])):
        whole, count = progression
        return [*items[: at - count], whole, *without_dots(op, items[at + 2 :])]
    if not at:
        raise Unfollowed
    # With no pattern, what the dots stand for is the same between the same neighbours.
    left_out = Term(TermOp.CALL, f"the {op.name}{_BETWEEN}", (*items[max(at - 2, 0) : at], *items[at + 1 : at + 2]))
    return [*items[:at], left_out, *without_dots(op, items[at + 1 :])]


def is_left_out(term: Term) -> bool:
    """Whether it stands for dots that show no pattern."""
    return term.op is TermOp.CALL and term.name.endswith(_BETWEEN)


def _progression(before: Sequence[Term], after: Sequence[Term]) -> tuple[Term, int] | None:
    """`n (n - 1) \\cdots (n - k + 1)` as a ratio of factorials, and how many of its factors stand before the dots."""
    if not before[1:] or not after:
        return None
    (letters, offset), (_, earlier) = _offset(before[-1]), _offset(before[-2])
    step, count = offset - earlier, 1
    while count < len(before) and _offset(before[-1 - count]) == (letters, offset - count * step):
        count += 1
    if abs(step) != 1 or count < 2 or not letters:
        return None
    least, greatest = (before[-count], after[0])[:: int(step)]
    return divided(factorial(greatest), function("gamma", least)), count


def _offset(term: Term) -> tuple[tuple[Term, ...], Fraction]:
    """Its terms that are no numbers, and the sum of those that are."""
    parts = term.args if term.op is TermOp.ADD else (term,)
    numbers = (Fraction(each.name) for each in parts if each.op is TermOp.NUMBER)
    return tuple(each for each in parts if each.op is not TermOp.NUMBER), sum(numbers, Fraction())


def _member(parts: Sequence[Term]) -> Term:
    return Term(TermOp.MULTIPLY, "", tuple(parts)) if parts[1:] else parts[0]


def _run(before: Sequence[Term], after: Term | None) -> tuple[Term, int, Term, int] | None:
    """The pattern, its first and last index, and how many members stand before the dots, which come nearest first."""
    other = after or (before[1] if before[1:] else None)
    pairs: set[tuple[Term, Term]] = set()
    pattern = other and _pattern(before[0], other, pairs)
    if not pattern or len(pairs) != 1:
        return None
    ((own, last),) = pairs
    if own.op is not TermOp.NUMBER or not own.name.isdigit():
        return None
    latest, count = int(own.name), 1
    while count < len(before) and before[count] is pattern.replaced({_RUNNING: number(latest - count)}):
        count += 1
    # One member shows a step of 1 only where it is the first, as the 1 of `x_1 + \dots + x_n` is.
    is_shown = count > 1 or (after is not None and latest in (0, 1))
    if not is_shown or (last.op is TermOp.NUMBER and after and not (last.name.isdigit() and int(last.name) > latest)):
        return None
    return pattern, latest - count + 1, last if after else INFINITY, count


def _pattern(first: Term, second: Term, pairs: set[tuple[Term, Term]]) -> Term:
    if first is second:
        return first
    if not first.args or (first.op, first.name, len(first.args)) != (second.op, second.name, len(second.args)):
        pairs.add((first, second))
        return _RUNNING
    return Term(
        first.op, first.name, tuple(_pattern(*pair, pairs) for pair in zip(first.args, second.args, strict=True))
    )
