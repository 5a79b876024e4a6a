"""A step that holds for numbers, where its letters may be vectors or matrices.

    Diagonalising the matrix, $(P D P^{-1})^k = D^k$.        it holds only because numbers commute

It is tested again with its letters as arrays, and with no meaning for them.
Likewise an idempotent matrix need not be symmetric.
"""

from __future__ import annotations

import re
from dataclasses import replace
from string import ascii_uppercase

from crosscheck.algebra.abstraction import Abstraction
from crosscheck.bind.bindings import Trait
from crosscheck.decide.goals import Relation
from crosscheck.decide.nearness import changed_parts
from crosscheck.decide.search import Attempt, Tester
from crosscheck.elaborate.constructions import as_oblique_projection
from crosscheck.latex.syntax import spelling
from crosscheck.outline import Cue
from derivations.evaluate import Status
from derivations.shapes import is_scalar
from derivations.tree import Domain, walk

_CLOSE_BY = 200  # characters before the chain
_OF_ARRAYS = re.compile(r"\\\||\\langle[^,]*,|(?<![a-z])(tr|det|vec|ker|rank|span)(?![a-z]{3})")
_TRANSPOSED = r"\^\{(?:T|\\top|')\}"
_OUTER, _INNER = re.compile(rf"(\w\S{{0,20}})\1{_TRANSPOSED}"), re.compile(rf"(\w\S{{0,20}}){_TRANSPOSED}\1")


def needs_symmetry(tester: Tester, held: Attempt) -> bool:
    """Whether it holds for a matrix that is called idempotent only because ours is symmetric too."""
    said = {each.fact.content: each for each in held.assumed}
    if not said or tester.env.said_nearby(Cue.SYMMETRIC) or tester.env.said_nearby(Cue.PROJECTION):
        return False
    plain = tester.again(replace(held, assumed={}))
    for matrix in (each for value in plain.values for each in value.symbols if each.domain is Domain.REAL):
        if (assumption := said.get(f"{matrix.name} is {Trait.IDEMPOTENT.value}")) and not is_scalar(matrix):
            oblique = replace(held, assumed={**held.assumed, assumption: as_oblique_projection(matrix)})
            if tester.again(oblique).status is Status.DIFFER:
                return True
    return False


def holds_only_for_numbers(tester: Tester, held: Attempt) -> bool:
    goal, reading, env = held.goal, held.reading, tester.env
    symbols = [each for value in held.values for each in value.symbols]
    is_literal = not (reading.uses or reading.moments or held.assumed or reading.survey.has_blocks(reading.chain))
    if type(goal) is not Relation or not (symbols and is_literal):
        return False
    are_numbers = all(map(is_scalar, walk(held.values)))
    capitals = (each for each in symbols if each.name in ascii_uppercase and each.domain is Domain.REAL)
    if not (are_numbers or any(map(is_scalar, capitals))):
        return False
    spelt = " ".join(map(spelling, goal.sides))
    if "\\begin" in spelt or (isinstance(reading, Abstraction) and reading.notation.has_matrices):
        return False
    changed = " ".join(spelling(part) for side in changed_parts(*goal.sides) for part in side)
    needs_arrays = are_numbers and _OF_ARRAYS.search(changed) is not None and not isinstance(reading, Abstraction)
    start, end = max(reading.chain.span.start - _CLOSE_BY, env.passage.start), reading.chain.span.end
    around = " ".join(spelling(side) for side in reading.chain.sides if side.span.contains(goal.sides[0].span))
    may_have_arrays = (
        _OF_ARRAYS.search(around + spelt) or "\\Sigma" in spelt or env.outline.says(Cue.OF_MATRICES, start, end)
    )
    if are_numbers and _OUTER.search(spelt) and _INNER.search(spelt) and not _OF_ARRAYS.search(around):
        return True
    if goal.relation != "=" or not may_have_arrays:
        return needs_arrays
    found = Abstraction(tester.equations.in_matrices(reading.chain)).compared(goal.sides, "=")
    return needs_arrays if found is None else found.status is Status.DIFFER
