"""Whether the values that were built for a supposition are all of its solutions.

Steps are proved for those values. That proves them from the equations only if no solution is left out: a = 1 meets
a² = 1, and leaves out −1.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache
from itertools import islice, permutations

from derivations.evaluate import Sampler, Status
from derivations.prove import Prover
from derivations.shapes import ShapeError, same_shape, shape_of
from derivations.statements import WrittenRelation
from derivations.tree import (
    ZERO,
    Blocks,
    Domain,
    Expr,
    Op,
    Symbol,
    add,
    apply,
    bound_by,
    rewrite,
    walk,
)
from derivations.writing.meanings import Key, Meanings, key_of, keys_in
from derivations.writing.randomness import Randomness
from derivations.writing.records import Construction, LinearSystem

_MOST_PAIRINGS = 24
_WIDER = {Domain.UNIT: (Domain.POSITIVE,)}
_WHOLE = (Domain.SAMPLE_SIZE, Domain.COUNT, Domain.INDEX)


class Generality(Enum):
    ALL = auto()  # every solution is among the values
    IF_UNIQUE = auto()  # the equations are linear, so the values are all wherever there is just one solution
    NOT_SHOWN = auto()


def with_private_parameters(
    values: Mapping[Symbol, Expr], equations: Sequence[Expr], meanings: Meanings
) -> tuple[dict[Symbol, Expr], tuple[Symbol, ...]]:
    """The values spelled out, and their parameters: the v of w = v/Σv.

    A parameter gets a name of its own, so that nothing else in the derivation can speak of it or restrict it.
    """
    trial = meanings.copy()
    for name, value in values.items():
        trial.bind(name, value)
    closed, known = {name: trial.close(name) for name in values}, keys_in(equations)
    parameters: dict[Key, Symbol] = {}

    def hide(node: Expr) -> Expr:
        if not isinstance(node, Symbol) or key_of(node) in known or node.domain in _WHOLE:
            return node
        if key_of(node) in meanings.responses:
            return node
        shown, mark, rest = node.name.partition("#")
        hidden = replace(node, name=f"{shown}#free{len(meanings.bound)}{mark}{rest}")
        parameters.setdefault(key_of(hidden), hidden)
        return hidden

    return {name: rewrite(value, hide) for name, value in closed.items()}, tuple(parameters.values())


@lru_cache(maxsize=256)
def generality(construction: Construction, randomness: Randomness) -> Generality:
    """Given that the values meet the equations, which is proved as any step is."""
    prover = Prover()

    def are_equal(left: Expr, right: Expr) -> bool:
        return bool(prover.prove(randomness.read(left), "=", randomness.read(right)))

    if not all(isinstance(claim, WrittenRelation) and claim.sign == "=" for claim in construction.equations):
        return Generality.NOT_SHOWN
    system, unknowns = construction.system, construction.unknowns
    if system and _is_square_in(system, unknowns):
        rows = zip(system.zeros, system.matrix, system.right, strict=True)
        if all(are_equal(zero, _combination(row, unknowns) - right) for zero, row, right in rows):
            if len(unknowns) == 1 and any(prover.prove(system.matrix[0][0], sign, ZERO) for sign in "<>"):
                return Generality.ALL
            if Sampler().compare(apply(Op.DET, Blocks(system.matrix)), "=", ZERO).status is Status.DIFFER:
                return Generality.IF_UNIQUE

    # Every solution is reached if putting it in for the parameters gives it back: w/Σw is w, where Σw = 1.
    rules = list(_rewrites(construction))

    def by_the_equations(node: Expr) -> Expr:
        for old, new in rules:
            if node.symbols and _are_comparable(node, old) and are_equal(node, old):
                return new
        return node

    for pairing in _pairings(construction.parameters, unknowns):
        gaps = [_put(value, pairing) - name for name, value in zip(unknowns, construction.values, strict=True)]
        if all(are_equal(rewrite(gap, by_the_equations), ZERO) or by_the_equations(gap) is ZERO for gap in gaps):
            return Generality.ALL
    return Generality.NOT_SHOWN


def _is_square_in(system: LinearSystem, unknowns: Sequence[Symbol]) -> bool:
    """Not so Σwᵢ = 1, which is one equation in n unknowns, nor one that reads an unknown's array in another way."""
    names = {unknown.name for unknown in unknowns}
    indices = {symbol for unknown in unknowns for at in unknown.indices for symbol in at.symbols}
    for node in walk(system.zeros):
        if isinstance(node, Symbol) and node.name in names and node not in unknowns:
            return False
        if indices.intersection(bound_by(node)) and not node.symbols.isdisjoint(unknowns):
            return False
    numbers = [*(entry for row in system.matrix for entry in row), *system.right]
    is_one_range = len({unknown.indices for unknown in unknowns}) == 1
    return is_one_range and all(number.symbols.isdisjoint(unknowns) for number in numbers)


def _combination(row: Sequence[Expr], unknowns: Sequence[Symbol]) -> Expr:
    return add(*(entry * unknown for entry, unknown in zip(row, unknowns, strict=True) if entry is not ZERO))


def _rewrites(construction: Construction) -> Iterator[tuple[Expr, Expr]]:
    """What the equations let stand for what. A side with the unknowns gives way to one without."""
    names = {unknown.name for unknown in construction.unknowns}
    for equation in construction.equations:
        left, right = equation.parts
        for old, new in ((left, right), (right, left)):
            yield old - new, ZERO
            if not any(symbol.name in names for symbol in new.symbols):
                yield old, new


def _are_comparable(node: Expr, other: Expr) -> bool:
    """A free index of an equation runs to its limit, and the index of a sum may run further."""
    try:
        return same_shape(shape_of(node), shape_of(other)) and not any(map(_has_free_index, (node, other)))
    except ShapeError:
        return False


def _has_free_index(expr: Expr) -> bool:
    return any(symbol.domain is Domain.INDEX for symbol in expr.symbols)


def _pairings(parameters: Sequence[Symbol], unknowns: Sequence[Symbol]) -> Iterator[dict[Key, Symbol]]:
    """The ways to give each parameter an unknown, all of whose values it can take."""
    for chosen in islice(permutations(unknowns, len(parameters)), _MOST_PAIRINGS):
        pairs = list(zip(parameters, chosen, strict=True))
        if all(_can_take(parameter, unknown) for parameter, unknown in pairs):
            yield {key_of(parameter): unknown for parameter, unknown in pairs}


def _can_take(parameter: Symbol, unknown: Symbol) -> bool:
    wider = (unknown.domain, Domain.REAL, *_WIDER.get(unknown.domain, ()))
    alike = len(parameter.indices) == len(unknown.indices) and same_shape(parameter.shape, unknown.shape)
    is_of_lower_rank = unknown.domain is Domain.DEFICIENT and parameter.domain is Domain.REAL
    return alike and parameter.domain in wider and not is_of_lower_rank


def _put(value: Expr, pairing: Mapping[Key, Symbol]) -> Expr:
    def swap(node: Expr) -> Expr:
        if isinstance(node, Symbol) and key_of(node) in pairing:
            return replace(pairing[key_of(node)], indices=node.indices)
        return node

    return rewrite(value, swap)
