"""The little that is known of Γ, min, max and the quantiles."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from math import ceil

from derivations.prove import powers, signs
from derivations.prove.atoms import OpaqueCall
from derivations.prove.ratio import ONE, TWO, ZERO, Ratio, lone, number, product
from derivations.prove.work import OutOfReach
from derivations.tree import Op

MAX_GAMMA_SHIFT = 100
_HALF = number(Fraction(1, 2))


def call(op: Op, arguments: tuple[Ratio, ...]) -> Ratio:
    arguments = tuple(map(powers.merge_powers, arguments))
    match op:
        case Op.GAMMA:
            return _gamma(*arguments)
        case Op.INFINITY:
            raise OutOfReach("an infinite sum")
        case Op.MIN:
            return reduce(lambda a, b: (a + b - signs.absolute(a - b)) / TWO, arguments)
        case Op.MAX:
            return reduce(lambda a, b: (a + b + signs.absolute(a - b)) / TWO, arguments)
        case Op.QUANTILE_NORMAL | Op.QUANTILE_T:
            return _symmetric_quantile(op, *arguments)
    return lone(OpaqueCall(op, arguments))


def _gamma(argument: Ratio) -> Ratio:
    """Γ(x + 1) = x·Γ(x), Γ(1) = 1 and Γ(½) = √π."""
    shift = ceil(argument.offset) - 1
    if abs(shift) > MAX_GAMMA_SHIFT:
        raise OutOfReach("the argument of Γ is too large")
    base = argument - number(shift)
    if base == _HALF:
        value = powers.power(call(Op.PI, ()), _HALF)
    else:
        value = ONE if base == ONE else lone(OpaqueCall(Op.GAMMA, (base,)))
    rising = product(base + number(step) for step in range(shift))
    return value * rising / product(base + number(step) for step in range(shift, 0))


def _symmetric_quantile(op: Op, probability: Ratio, *rest: Ratio) -> Ratio:
    excess = probability - _HALF
    if not excess:
        return ZERO
    return (
        lone(OpaqueCall(op, (probability, *rest)))
        if excess.lead > 0
        else -lone(OpaqueCall(op, (ONE - probability, *rest)))
    )
