"""A step of plain algebra in the same letters, which nothing ties together, and whose sides differ.

    \\frac{(N - n) y}{n} + y = \\frac{(N - n)(1 + y)}{n}

Nothing has been put in, so only a relation between its letters could make it true. The text may give one in words, and
so a slip is likely, and no more.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from crosscheck.algebra import terms as t
from crosscheck.algebra.abstraction import Abstraction
from crosscheck.algebra.compare import agree
from crosscheck.algebra.terms import Term, TermOp
from crosscheck.bind.mentions import Key
from crosscheck.decide.case import Case
from crosscheck.decide.nearness import rearranges
from crosscheck.latex.chains import Link
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.syntax import Node

_FEWEST_ON_A_SIDE, _FEWEST_IN_ALL = 3, 9  # symbols and numbers in what the step rearranges
_MOST_LETTERS = 9
_BEFORE, _AFTER = 6000, 1000  # characters within which an equation may tie them
_PLAIN = (TermOp.NUMBER, TermOp.SYMBOL, TermOp.ADD, TermOp.MULTIPLY, TermOp.POWER, TermOp.FUNCTION)


def is_in_unrelated_letters(case: Case, link: Link, reading: Abstraction) -> bool:
    sides = (link.left, link.right)
    if not rearranges(sides, _FEWEST_ON_A_SIDE, _FEWEST_IN_ALL) or link.note or link.loose:
        return False
    if reading.rules or reading.notation.has_matrices or case.is_solving or case.statement.has_unread_condition:
        return False
    left, right = reading.terms(sides)
    letters = t.free_symbols(left)
    is_plain = all(part.op in _PLAIN for part in (*left.parts, *right.parts)) and all(
        map(t.is_followed_in_full, (left, right))
    )
    if not is_plain or {*letters} != {*t.free_symbols(right)} or len(letters) > _MOST_LETTERS:
        return False
    return not are_tied(case, sides) and not any(
        agree(reading.notation, left.replaced(swap), right.replaced(swap)) for swap in _usual_relations(letters)
    )


def _keys(case: Case, sides: Sequence[Node]) -> set[Key]:
    return {each.key for side in sides for each in case.env.survey.mentions(side)}


def are_tied(case: Case, sides: Sequence[Node]) -> bool:
    """By a definition of one of them in terms of another, or by an equation nearby that has little else."""
    env, place, keys = case.env, case.chain.span, _keys(case, sides)
    bodies = (each.body for key in keys for each in env.definitions.get(key, ()))
    if any(not keys.isdisjoint(_keys(case, [body])) for body in bodies):
        return True
    near = set(env.outline.chains_between(place.start - _BEFORE, place.end + _AFTER)) - {case.chain}
    pairs = ((chain.sides[0], link.right) for chain in near for link in chain.links if link.relation in EQUALS)
    return any(len(own := _keys(case, pair)) > 1 and own <= keys for pair in pairs)


def _usual_relations(letters: Sequence[Term]) -> Iterator[dict[Term, Term]]:
    """Those that go without saying: `q = 1 - p`, `N = N_1 + N_2`, a square, or a reciprocal."""
    for one, other in permutations(letters, 2):
        values = (other, t.minus(t.ONE, other), t.divided(t.ONE, other), t.power(other, t.TWO))
        yield from ({one: value} for value in values)
    for whole in letters:
        parts = [each for each in letters if each is not whole]
        yield from ({whole: join(pair)} for pair in combinations(parts, 2) for join in (t.add, t.multiply))
