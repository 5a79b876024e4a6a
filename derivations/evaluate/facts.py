"""What an expression depends on, whatever the instance."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import itemgetter
from typing import Any

from derivations.evaluate.data import Cell
from derivations.memo import cached_property, interned, recent
from derivations.tree import (
    ONE,
    Add,
    Apply,
    Build,
    Derivative,
    Domain,
    Expr,
    Integral,
    Limit,
    Mul,
    Num,
    Op,
    Pow,
    Random,
    Reduce,
    Symbol,
    bound_by,
)

NOISES = (Domain.NOISE, Domain.NORMAL)
SIZES = (Domain.SAMPLE_SIZE, Domain.COUNT)
MOMENTS = (Op.MEAN, Op.COV)
KINKED = (Op.ABS, Op.MIN, Op.MAX)


@interned
class NodeFacts:
    """Few nodes have facts of their own, so equal facts are one object, and are joined once."""

    indices: tuple[Symbol, ...] = ()  # the free ones, each after those that its limit depends on
    names: frozenset[str] = frozenset()
    sizes: tuple[Cell, ...] = ()  # those whose indices, if any, are numbers
    random: bool = False  # it has noise, data or a RANDOM symbol outside every moment
    discrete: bool = False  # ... and a RANDOM symbol is among them
    branching: bool = False  # it has a root, an absolute value or an extreme, so that signs matter
    definite_entry: bool = False  # it reads a DEFINITE matrix entry by entry
    delta: bool = False  # it has a Kronecker delta
    estimated: bool = False  # it has an integral, an infinite series or a limit, whose value is costly and not exact

    @cached_property
    def place(self) -> Callable[[Any], object] | None:
        """Picks the values of `indices` out of a mapping."""
        return itemgetter(*self.indices) if self.indices else None


_NONE, _RANDOM, _BRANCHING = NodeFacts(), NodeFacts(random=True), NodeFacts(branching=True)
_ESTIMATED = NodeFacts(estimated=True)
_OF_OP = dict.fromkeys(KINKED, _BRANCHING) | {Op.DELTA: NodeFacts(delta=True), Op.INFINITY: _ESTIMATED}


class FactTable(dict[Expr, NodeFacts]):
    """The facts of each node, worked out when they are first asked for."""

    def __missing__(self, node: Expr) -> NodeFacts:
        parts = [self[child] for child in node.children]
        match node:
            case Add() | Mul():
                pass
            case Apply(op):
                parts = [_averaged(joined(*parts))] if op in MOMENTS else [*parts, _OF_OP.get(op, _NONE)]
            case Pow(_, exponent):
                parts.append(_NONE if isinstance(exponent, Num) and exponent.value.denominator == 1 else _BRANCHING)
            case Symbol():
                parts.append(_own(node))
            case Random():
                parts.append(_RANDOM)
            case Reduce() | Build() | Derivative() | Integral() | Limit():
                parts[0] = _under(parts[0], bound_by(node))
                if isinstance(node, (Integral, Limit)):
                    parts.append(_ESTIMATED)
                if isinstance(node, Derivative):
                    parts += [self[child] for child in node.variable.children]
        facts = self[node] = joined(*parts)
        return facts


@recent
def joined(*parts: NodeFacts) -> NodeFacts:
    """The facts of several expressions together."""
    return reduce(_both, parts, _NONE)


@recent
def _both(a: NodeFacts, b: NodeFacts) -> NodeFacts:
    if a is _NONE or b is _NONE or a is b:
        return b if a is _NONE else a
    return NodeFacts(
        tuple(dict.fromkeys(a.indices + b.indices)),
        a.names | b.names,
        tuple(dict.fromkeys(a.sizes + b.sizes)),
        a.random or b.random,
        a.discrete or b.discrete,
        a.branching or b.branching,
        a.definite_entry or b.definite_entry,
        a.delta or b.delta,
        a.estimated or b.estimated,
    )


@recent
def _averaged(facts: NodeFacts) -> NodeFacts:
    return replace(facts, random=False, discrete=False)


@recent
def _under(facts: NodeFacts, bound: tuple[Symbol, ...]) -> NodeFacts:
    return replace(facts, indices=tuple(index for index in facts.indices if index not in bound))


def _own(symbol: Symbol) -> NodeFacts:
    position = tuple(int(index.value) for index in symbol.indices if isinstance(index, Num))
    is_size = symbol.domain in SIZES and len(position) == len(symbol.indices)
    return NodeFacts(
        indices=(symbol,) if symbol.domain is Domain.INDEX else (),
        names=frozenset([symbol.name]),
        sizes=(Cell(symbol.name, symbol.domain, position),) if is_size else (),
        random=symbol.domain in (*NOISES, Domain.RANDOM),
        discrete=symbol.domain is Domain.RANDOM,
        definite_entry=is_definite_entry(symbol),
    )


def is_definite_entry(symbol: Symbol) -> bool:
    return symbol.domain is Domain.DEFINITE and len(symbol.indices) >= 2 and symbol.shape[0] is ONE


@recent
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
