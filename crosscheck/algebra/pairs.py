"""Sums over `i < j` or `i \\ne j`, as sums over a whole range from which some terms are left out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from crosscheck.algebra import terms as t
from crosscheck.algebra.operators import PAIRS, UNSAID
from crosscheck.algebra.terms import Term, TermOp, Unfollowed

_COUNT = t.symbol("n")


def has_pairs(term: Term) -> bool:
    return any(map(_is_over_pairs, term.parts))


def counted(sides: Sequence[Term]) -> list[Term]:
    """Each sum that gives no range has the one that the others give. Of `i < j`, a letter that is fixed stays so."""
    parts = [part for side in sides for part in side.parts]
    ranges = {part for part in parts if part.op is TermOp.RANGE and part.args[0] is t.ONE}
    whole = ranges.pop() if len(ranges) == 1 else _up_to(_COUNT)

    def written_out(term: Term, fixed: frozenset[Term]) -> Term:
        if term.op not in (TermOp.SUM, TermOp.PRODUCT) or term.name == "integral":
            return term.mapped(lambda arg: written_out(arg, fixed))
        first, body, space = term.args
        if not _is_over_pairs(term):
            body = written_out(body, fixed | {first})
            return Term(term.op, term.name, (first, body, whole if space.name == UNSAID else space))
        second, body, _ = body.args
        running = [each for each in (first, second) if each not in fixed]
        if not running:
            raise Unfollowed
        is_met = t.function(space.name.split()[-1], t.minus(first, second))
        body = written_out(body, fixed | {first, second})
        body = t.multiply((is_met, body)) if term.op is TermOp.SUM else t.power(body, is_met)
        for variable in running:
            body = Term(term.op, "", (variable, body, _up_to(*space.args) if space.args else whole))
        return body

    free = {each for side in sides for each in _free(side)}
    pairs = [({part.args[0], part.args[1].args[0]}, part.args[1].args[1]) for part in parts if _is_over_pairs(part)]
    used = {letter for letters, body in pairs for letter in letters if letter in body.parts}
    free.update(letter for letters, _ in pairs if letters & used for letter in letters - used)
    return [written_out(side, frozenset(free)) for side in sides]


def _is_over_pairs(term: Term) -> bool:
    """Of the outer of the two sums that stand for one."""
    return term.op in (TermOp.SUM, TermOp.PRODUCT) and term.args[2].name.startswith(f"{PAIRS} 1")


def _up_to(last: Term) -> Term:
    return Term(TermOp.RANGE, "", (t.ONE, last))


def _free(term: Term) -> Iterator[Term]:
    """The symbols that stand somewhere outside the sums that bind them."""
    bound = term.args[0] if term.op in (TermOp.SUM, TermOp.PRODUCT) else None
    yield from [term] * (term.op is TermOp.SYMBOL)
    for arg in term.args[: 2 if bound else None]:
        yield from (each for each in _free(arg) if each is not bound)
