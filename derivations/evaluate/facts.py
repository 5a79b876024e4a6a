"""What an expression depends on, whatever the instance."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

from derivations.evaluate.data import Cell
from derivations.tree import ONE, Apply, Derivative, Domain, Expr, Num, Op, Pow, Random, Symbol, bound_by

NOISES = (Domain.NOISE, Domain.NORMAL)
SIZES = (Domain.SAMPLE_SIZE, Domain.COUNT)
MOMENTS = (Op.MEAN, Op.COV)


class Facts(NamedTuple):
    indices: tuple[Symbol, ...]  # the free ones, each after those that its limit depends on
    names: frozenset[str]
    sizes: tuple[Cell, ...]  # those whose indices, if any, are numbers
    random: bool  # it has noise, data or a RANDOM symbol outside every moment
    discrete: bool  # ... and a RANDOM symbol is among them
    branching: bool  # it has a root, an absolute value or an extreme, so that signs matter
    definite_entry: bool  # it reads a DEFINITE matrix entry by entry
    place: Callable[[Any], object] | None  # picks the values of `indices` out of a mapping


class FactTable(dict[Expr, Facts]):
    """The facts of each node, worked out when they are first asked for."""

    def __missing__(self, node: Expr) -> Facts:
        children = node.children + node.variable.children if isinstance(node, Derivative) else node.children
        parts = [self[child] for child in children]
        indices: dict[Symbol, None] = {}
        sizes: dict[Cell, None] = {}
        names = frozenset[str]()
        random = discrete = branching = definite_entry = False
        bound = bound_by(node)
        for part in parts:
            for index in part.indices:
                if index not in bound:
                    indices[index] = None
            bound = ()  # only the body, which comes first, is under the binder
            for size in part.sizes:
                sizes[size] = None
            names = part.names if names <= part.names else names | part.names
            random |= part.random
            discrete |= part.discrete
            branching |= part.branching
            definite_entry |= part.definite_entry
        if isinstance(node, Symbol):
            names |= {node.name}
            if node.domain is Domain.INDEX:
                indices[node] = None
            elif node.domain in SIZES:
                position = tuple(int(index.value) for index in node.indices if isinstance(index, Num))
                if len(position) == len(node.indices):
                    sizes[Cell(node.name, node.domain, position)] = None
            discrete |= node.domain is Domain.RANDOM
            random |= discrete or node.domain in NOISES
            definite_entry |= is_definite_entry(node)
        elif isinstance(node, Pow):
            branching |= not (isinstance(node.exponent, Num) and node.exponent.value.denominator == 1)
        elif isinstance(node, Apply):
            branching |= node.op in (Op.ABS, Op.MIN, Op.MAX)
            if node.op in MOMENTS:
                random = discrete = False
        elif isinstance(node, Random):
            random = True
        place = itemgetter(*indices) if indices else None
        facts = Facts(tuple(indices), names, tuple(sizes), random, discrete, branching, definite_entry, place)
        self[node] = facts
        return facts


def is_definite_entry(symbol: Symbol) -> bool:
    return symbol.domain is Domain.DEFINITE and len(symbol.indices) >= 2 and symbol.shape[0] is ONE


def is_random(expr: Expr) -> bool:
    """Whether noise, observed data or a RANDOM symbol stands outside every moment."""
    seen, stack = {expr}, [expr]
    while stack:
        node = stack.pop()
        if isinstance(node, Random) or (isinstance(node, Symbol) and node.domain in (*NOISES, Domain.RANDOM)):
            return True
        if not (isinstance(node, Apply) and node.op in MOMENTS):
            stack.extend(child for child in node.children if child not in seen)
            seen.update(node.children)
    return False
