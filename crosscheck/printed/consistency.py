"""Relations between figures, and the one figure to blame when they fail.

A figure is refuted only if some other value in its place satisfies every relation that it is in.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum, auto
from functools import partial
from itertools import chain
from typing import NamedTuple

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Untested
from crosscheck.printed.checks import BY_OUTPUT
from crosscheck.printed.figures import Figure
from crosscheck.printed.intervals import Interval
from crosscheck.printed.quantities import P_VALUES, QuantityKey
from derivations.memo import record

_MOST_CONFLICTS = 12
_MOST_BISECTIONS = 400
_MOST_SOLVED = 3


class Trust(IntEnum):
    """From the most to the least."""

    SURE = auto()
    LIKELY = auto()  # refutes only where its like holds elsewhere in the same table
    POSSIBLE = auto()  # confirms, and never refutes


@record
class OutputRelation:
    target: QuantityKey
    inputs: tuple[QuantityKey, ...]
    compute: Callable[..., Interval]
    law: str  # in words, such as "t = estimate / standard error"
    trust: Trust = Trust.SURE
    rivals: tuple[Callable[..., Interval], ...] = ()  # other conventions; one that fits bars a refutation
    confirms: bool = True  # False where it gives only wide bounds

    @property
    def keys(self) -> tuple[QuantityKey, ...]:
        return (self.target, *self.inputs)

    def expected(self, values: Mapping[QuantityKey, Interval]) -> Interval:
        return self.compute(*map(values.__getitem__, self.inputs))

    def holds(self, values: Mapping[QuantityKey, Interval]) -> bool:
        return self.expected(values).meets(values[self.target])

    def excused(self, values: Mapping[QuantityKey, Interval]) -> bool:
        return any(rival(*(values[key] for key in self.inputs)).meets(values[self.target]) for rival in self.rivals)


class _Repair(NamedTuple):
    key: QuantityKey
    figure: Figure
    is_slip: bool
    is_fixed: bool  # no other digits would fit


def check_consistency(
    figures: Mapping[QuantityKey, Figure], relations: Iterable[OutputRelation], *, by_hand: bool
) -> dict[QuantityKey, Check]:
    """A claim for each figure that the relations say something about. Figures set by hand may be cut short."""
    return _Network(figures, [r for r in relations if all(key in figures for key in r.keys)], by_hand).claims()


class _Network:
    def __init__(
        self, figures: Mapping[QuantityKey, Figure], relations: Sequence[OutputRelation], by_hand: bool
    ) -> None:
        self.figures = figures
        self.by_hand = by_hand
        self.values = {key: figure.interval for key, figure in figures.items()}
        self.held: list[OutputRelation] = []
        self.failed: list[OutputRelation] = []
        for relation in relations:
            (self.held if relation.holds(self.values) else self.failed).append(relation)
        self.failures = Counter(relation.law for relation in self.failed)
        # `0.000` and `< 0.001` bear out any law.
        self.support = Counter(relation.law for relation in self.held if figures[relation.target].digits)

    def claims(self) -> dict[QuantityKey, Check]:
        found: dict[QuantityKey, Check] = {}
        loose = {key: figure.within(1.5) for key, figure in self.figures.items()} if self.by_hand else self.values
        conflicts = [r for r in self.failed if self._binds(r) and not r.excused(loose) and not r.holds(loose)]
        for relation in conflicts[:] if len(conflicts) <= _MOST_CONFLICTS else ():
            if relation in conflicts:
                found |= self._blame(relation, conflicts)
        for relation in self.failed:
            if not any(key in found for key in relation.keys) and relation.trust != Trust.POSSIBLE:
                found[relation.target] = self._doubt(relation)
        for relation in self.held:
            for key in relation.keys:
                if key not in found and self._pins(relation, key):
                    message = f"the {key} is consistent with the numbers beside it: {relation.law}"
                    found[key] = Check(self.figures[key].span, Rule.PRINTED_OUTPUT, Agrees(message))
        return found

    def _binds(self, relation: OutputRelation) -> bool:
        """A law that fails in most rows of a table is not the law that made the table."""
        if relation.trust == Trust.POSSIBLE:
            return False
        failures, support = self.failures[relation.law], self.support[relation.law]
        if relation.trust == Trust.SURE:
            return failures <= max(support, 1)
        # Where a law is only likely, the rows that bear it out may be too coarse to show a small difference.
        figure, expected = self.figures[relation.target], relation.expected(self.values)
        margin = 3 * expected.width + 3 * figure.unit if relation.confirms else 0
        is_plain = not Interval(expected.low - margin, expected.high + margin).meets(figure.interval)
        return 3 * failures <= support + 2 and (is_plain or figure.is_slip_for(expected))

    def _pins(self, relation: OutputRelation, key: QuantityKey) -> bool:
        """Whether the relation would have noticed a quite different value."""
        if not relation.confirms:
            return False
        figure = self.figures[key]
        if key == relation.target:
            is_tail = key.quantity in P_VALUES
            return is_tail or relation.expected(self.values).width <= abs(figure.value) / 2 + 2 * figure.unit
        others = (figure.value * 2 + figure.unit, figure.value / 2 - figure.unit)
        inputs = {other: self.values[other] for other in relation.keys}
        return not any(relation.holds(inputs | {key: Interval.of(other)}) for other in others)

    def _blame(self, conflict: OutputRelation, conflicts: list[OutputRelation]) -> dict[QuantityKey, Check]:
        """Removes from `conflicts` those that the blamed figure explains."""
        mentions: defaultdict[QuantityKey, list[OutputRelation]] = defaultdict(list)
        for relation in (*conflicts, *self.held):
            for key in relation.keys:
                mentions[key].append(relation)
        repairs = [repair for key in conflict.keys if (repair := self._repair(key, mentions[key]))]
        if not repairs:
            return {}
        explained = {repair.key: sum(repair.key in other.keys for other in conflicts) for repair in repairs}
        repairs = [repair for repair in repairs if explained[repair.key] == max(explained.values())]
        repairs.sort(key=lambda repair: (not repair.is_slip, repair.key != conflict.target))
        key, right = repairs[0][:2]
        conflicts[:] = [other for other in conflicts if key not in other.keys]
        figure = self.figures[key]
        if not conflict.confirms and key == conflict.target:
            message = f"the {key} is printed as {figure}, but it can only be from {conflict.expected(self.values)}"
            return {key: Check(figure.span, Rule.PRINTED_OUTPUT, Differs(message, BY_OUTPUT), self._evidence(conflict))}
        if len(repairs) == 1:
            message = f"the {key} is printed as {figure}, but the numbers beside it give {right}"
        else:
            rest = " or the ".join(str(repair.key) for repair in repairs[1:])
            message = f"the {key}, {figure}, does not fit the numbers beside it: it is wrong, or else the {rest} is"
        fixes = tuple(
            self.figures[repair.key].fix(repair.figure, safe=repair.is_fixed and not repairs[1:]) for repair in repairs
        )
        claim = Check(figure.span, Rule.PRINTED_OUTPUT, Differs(message, BY_OUTPUT), self._evidence(conflict), fixes)
        return {key: claim}

    def _repair(self, key: QuantityKey, relations: Sequence[OutputRelation]) -> _Repair | None:
        values = {other: self.values[other] for relation in relations for other in relation.keys}

        def fits(among: Sequence[OutputRelation], value: Interval) -> bool:
            values[key] = value
            return all(relation.holds(values) for relation in among)

        figure = self.figures[key]
        direct = sorted((r.expected(self.values) for r in relations if r.target == key), key=lambda found: found.width)
        # A tail is not monotone in its degrees of freedom, so solving every relation at once may miss a solution.
        solved = (_solutions(partial(fits, among)) for among in (relations, *([r] for r in relations[:_MOST_SOLVED])))
        for allowed in chain(direct[:1], solved):
            if allowed is None or not allowed.finite:
                continue
            near = (slip for slip in figure.slips() if slip.value and slip.interval.meets(allowed))
            slips = [slip for slip in near if fits(relations, slip.interval)]
            if len(slips) == 1 and figure.digits > 1:
                return _Repair(key, slips[0], is_slip=True, is_fixed=figure.digits > 2 or figure.is_fixed_by(allowed))
            if (right := figure.rewritten(allowed.middle)) and fits(relations, right.interval):
                return _Repair(key, right, is_slip=False, is_fixed=figure.is_fixed_by(allowed))
        return None

    def _doubt(self, relation: OutputRelation) -> Check:
        figure, expected = self.figures[relation.target], relation.expected(self.values)
        evidence = self._evidence(relation)
        message = f"{relation.law} gives {expected}, not {figure}, but it may have been computed another way"
        return Check(figure.span, Rule.PRINTED_OUTPUT, Untested(message), evidence)

    def _evidence(self, relation: OutputRelation) -> Evidence:
        return Evidence(
            data=tuple((str(key), str(self.figures[key])) for key in relation.inputs),
            values=(
                (f"printed {relation.target}", str(self.figures[relation.target])),
                ("computed", str(relation.expected(self.values))),
            ),
            reading=(relation.law,),
        )


def _solutions(fits: Callable[[Interval], bool]) -> Interval | None:
    """The range of values that fit, the positive ones if there are any, by bisection of their logarithms."""
    for sign in (1, -1):
        ends = [_first_fit(lambda a, b, s=sign: fits(s * Interval.hull((a, b)).exp()), end) for end in (-700, 700)]
        if ends[0] is not None and ends[1] is not None:
            return sign * Interval(math.exp(ends[0]), math.exp(ends[1]) if ends[1] < 699 else math.inf)
    return None


def _first_fit(fits: Callable[..., bool], start: float) -> float | None:
    pending = [(start, -start)]
    for _ in range(_MOST_BISECTIONS):
        if not pending:
            break
        near, far = pending.pop()
        if fits(near, far):
            if abs(near - far) < 1e-9:
                return near
            pending += [((near + far) / 2, far), (near, (near + far) / 2)]
    return None
