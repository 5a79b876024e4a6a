"""A probability lies between zero and one, whatever its event is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Check, Differs, Support
from crosscheck.latex.syntax import Node
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Space, shown
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm
from derivations.names import plain

_DRAWS, _FEWEST = 120, 20
_WHOLES = (2, 3, 4, 5, 7, 9)
# Its letters may be anything that the words around it say.
_POOLS = (_WHOLES, (0.02, 0.1, 0.3, 0.5, 0.8, 0.97), (*_WHOLES, 0.1, 0.5, 0.9, -0.4, -3), (*_WHOLES, 0.05, 0.3, 20, 40))


def range_check(right: Node, setting: Setting) -> Check | None:
    """Of a formula in letters for a probability. It is wrong if no values of them put it in that range."""
    reader = LawNotation(setting)
    (value,) = reader.sides(right)
    if (
        not value.symbols - {"\\pi"}
        or value.operators
        or value.find(LawOp.APPLY)
        or reader.sizes
        or reader.is_ambiguous
    ):
        return None
    outside = []
    for constants, found in _values(value, sorted(value.symbols - {"\\pi"})):
        if 1e-9 < found < 1 - 1e-9:
            return None
        outside += [(constants, found)] * (found < -0.01 or found > 1.01)
    if len(outside) < _FEWEST or not setting.ends_plainly(setting.chain) or setting.is_changed(setting.sentence.start):
        return None
    data = tuple((plain(name), shown(each)) for name, each in outside[0][0].items())
    found_there = shown(outside[0][1])
    message = f"a probability lies between 0 and 1, and for {', '.join(map(' = '.join, data))}, this is {found_there}"
    evidence = Evidence(data, (("right side", found_there),))
    return Check(right.span, Rule.PROBABILITY, Differs(message, {Support.CLOSED}), evidence)


def _values(value: LawTerm, letters: Sequence[str]) -> Iterator[tuple[dict[str, float], float]]:
    ends = {name for each in value.find(LawOp.SUM, LawOp.PRODUCT) for end in each.args[1:] for name in end.symbols}
    raised = {name for each in value.find(LawOp.POWER) for name in each.args[1].symbols}
    ends |= raised & {"k"}  # as a mere factor, it is as often the constant of a density
    counts = {*ends, *"mn"} | {name for each in value.find(LawOp.CALL) if each.name == "binom" for name in each.symbols}
    for seed in range(_DRAWS):
        rng = Random(seed)
        pool = _POOLS[seed % len(_POOLS)]
        constants: dict[str, float] = {name: rng.choice(_WHOLES if name in counts else pool) for name in letters}
        with suppress(UndefinedTerm, OverflowError):
            yield constants, float(Space(None, {"\\pi": math.pi, **constants}).value(value))
