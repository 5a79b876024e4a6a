"""The results that stand near a place in the text, and the numbers that quote them."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Mapping

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs
from crosscheck.printed.checks import BY_OUTPUT, truncation
from crosscheck.printed.figures import Figure
from crosscheck.printed.intervals import Interval
from crosscheck.printed.quantities import INTERCEPT, Q, QuantityKey

Facts = Mapping[QuantityKey, Interval]
Selector = Callable[[QuantityKey], bool]

REACH = 4000  # characters
_MOST_EACH_WAY = 6
# Levels and table values, which are chosen and not measured.
_CONVENTIONAL = frozenset({0.25, 0.75, 1.5, 2.5, 0.95, 0.99, 0.975, 0.995, 0.025, 1.96, 1.645, 2.576})


def any_of(*quantities: Q) -> Selector:
    return lambda key: key.quantity in quantities


def only(*keys: QuantityKey) -> Selector:
    return keys.__contains__


def is_slope(key: QuantityKey) -> bool:
    return key.quantity == Q.ESTIMATE and key.term != INTERCEPT


def is_measured(figure: Figure) -> bool:
    return not figure.whole and figure.digits > 1 and abs(figure.value) not in _CONVENTIONAL


class Nearby:
    def __init__(self, results: Iterable[tuple[int, Facts]]) -> None:
        """Each result comes with its place. Those of one model are one object."""
        self._results = sorted((result for result in results if result[1]), key=lambda result: result[0])
        self._places = [place for place, _ in self._results]

    def at(self, place: int) -> list[Facts]:
        """The last before `place`, and the others within reach."""
        after = bisect(self._places, place)
        order = [*range(after - 1, max(after - _MOST_EACH_WAY, 0) - 1, -1), *range(after, after + _MOST_EACH_WAY)]
        near = (
            self._results[k][1]
            for k in order
            if k < len(self._places) and (k == after - 1 or abs(self._places[k] - place) < REACH)
        )
        return list({id(facts): facts for facts in near}.values())

    def values(self, place: int, wanted: Selector) -> list[tuple[QuantityKey, Interval]]:
        return [(key, value) for facts in self.at(place) for key, value in facts.items() if wanted(key)]

    def confirmation(self, figure: Figure, wanted: Selector) -> Check | None:
        values, printed = self.values(figure.span.start, wanted), figure.interval
        for key, value in values:
            # A value that is known only roughly confirms nothing; nor does one that is known better elsewhere.
            if value.meets(printed) and value.width <= max(2 * figure.unit, abs(figure.value) / 200):
                if any(name == key and other.meets(value) and not other.meets(printed) for name, other in values):
                    continue
                message = f"{figure} agrees with the {key} in the results nearby"
                return Check(figure.span, Rule.PRINTED_OUTPUT, Agrees(message))
        return None

    def quotation(self, figure: Figure, wanted: Selector) -> Check | None:
        """A figure that matches no result may be about something else, so only a clear slip is refuted."""
        if confirmed := self.confirmation(figure, wanted):
            return confirmed
        place = figure.span.start
        values = self.values(place, wanted)
        if any(value.meets(figure.interval) for _, value in self.values(place, bool)):
            return None
        after = bisect(self._places, place)
        close = any(abs(other - place) < REACH for other in self._places[max(after - 1, 0) : after + 1])
        for key, value in values if close else ():
            evidence = Evidence(values=(("printed", str(figure)), (str(key), str(value))))
            if figure.digits > 2 and figure.decimals and value.width < figure.unit and figure.truncates(value):
                return truncation(figure, value, evidence)
            right = figure.rewritten(value.middle)
            if right and figure.is_slip_for(value) and all(other.meets(value) for _, other in values):
                # With fewer digits, a value of another example may be one slip away by chance.
                fix = figure.fix(right, safe=figure.digits > 3 and figure.is_fixed_by(value))
                message = f"the {key} is given as {figure}, but it is {right} in the results nearby"
                return Check(figure.span, Rule.PRINTED_OUTPUT, Differs(message, BY_OUTPUT), evidence, (fix,))
        return None
