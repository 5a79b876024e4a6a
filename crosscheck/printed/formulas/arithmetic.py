"""Two sides that both have values."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from dataclasses import replace

from crosscheck.core.claims import Evidence, Fix, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Outcome, Support, Untested
from crosscheck.latex import syntax
from crosscheck.latex.chains import Link
from crosscheck.printed.figures import Figure
from crosscheck.printed.formulas import doubts, matrices
from crosscheck.printed.formulas.context import LinkContext
from crosscheck.printed.formulas.doubts import Pair
from crosscheck.printed.formulas.evaluate import IntervalEvaluator, Lookup, no_symbols
from crosscheck.printed.formulas.matrices import NotNumeric
from crosscheck.printed.formulas.numerals import as_figure, entries, figures_in
from crosscheck.printed.formulas.readings import NumberReading, readings
from crosscheck.printed.formulas.rounding import (
    Width,
    exact,
    final_zeros,
    generous_inputs,
    generous_result,
    rounded,
    rounded_if_long,
)
from crosscheck.printed.intervals import Interval
from derivations.memo import cached_property, record

_WIDEST_CONFIRMATION = 0.06  # relative; inputs that are rounded more coarsely than this would confirm anything
_TRIFLE = 0.002  # relative; an author would not correct less, unless it is a slip of the hand
_FLOAT_DIGITS = 13
_ORDERS: dict[str, Callable[[Interval, Interval], bool]] = {
    "<": lambda a, b: a.low < b.high and not (a.meets(b) and _are_points(a, b)),
    ">": lambda a, b: a.high > b.low and not (a.meets(b) and _are_points(a, b)),
    "<=": lambda a, b: a.low <= b.high or a.meets(b),
    ">=": lambda a, b: a.high >= b.low or a.meets(b),
    "!=": lambda a, b: not (a.meets(b) and _are_points(a, b)),
}
RELATIONS = ("=", "≈", *_ORDERS)
_HOLDS = "the arithmetic holds, within the rounding of its numbers"


def _are_points(a: Interval, b: Interval) -> bool:
    return max(a.width, b.width) <= 1e-12 * abs(a.middle)


@record
class NumericLink:
    """`link` is the context's own, or two parts or sides of its chain. A result, if there is one, is on the right."""

    link: Link
    context: LinkContext
    lookup: Lookup = no_symbols
    known_rounded: Container[float] = ()  # the values that earlier steps came to by rounding

    @cached_property
    def _source(self) -> str:
        return " ".join(side.span.of(self.context.text) for side in (self.link.left, self.link.right))

    @cached_property
    def _readings(self) -> list[NumberReading]:
        """Those in which the sides have values of one shape."""
        likely = (each for each in readings(self._source, self._base) if not each.stops_multiply or self._is_equation)
        return [reading for reading in likely if self._pairs(reading, exact, exact)]

    @property
    def _is_equation(self) -> bool:
        return self.link.relation == "="

    @cached_property
    def _base(self) -> float:
        return self.context.log_base if "log" in self._source else math.e

    @property
    def is_exact(self) -> bool:
        return any(self._all(self._pairs(reading, exact, exact)) for reading in self._readings)

    @property
    def left_value(self) -> Interval | None:
        return self._pairs(self._readings[0], exact, exact)[0][0] if self._readings else None

    def check(self) -> Check | None:
        """None where the sides have no values, or none of one shape."""
        if not self._readings:
            return None
        if holding := [reading for reading in self._readings if self._confirms(reading)]:
            reasons = [self._reservation(reading) for reading in holding]
            return self._check(Untested(reasons[0]) if all(reasons) else Agrees(_HOLDS))
        reading = self._readings[0]
        pairs = self._pairs(reading, exact, self._result)
        if not all(left.finite and right.finite for left, right in pairs):
            return self._check(Untested("a side has no finite value"))
        loose = self._generous_pairs(reading)
        wrong = [k for k, pair in enumerate(loose) if not self._relates(*pair)]
        wrong = wrong or [k for k, pair in enumerate(pairs) if not self._relates(*pair)] or [0]
        shown = self._results(reading, len(pairs))
        value, figure = pairs[wrong[0]][0], shown[wrong[0]]
        other = self._pairs(reading, exact, exact)[wrong[0]][1]
        names = ["left side", "right side"][:: 1 if self.link.left.span < self.link.right.span else -1]
        evidence = Evidence(values=((names[0], str(value)), (names[1], str(figure or other))))
        joint = f"and the {names[1]} to" if self.link.relation in _ORDERS else "not"
        message = f"the {names[0]} comes to {value}, {joint} {figure or other}"
        if not loose or any(self._all(self._generous_pairs(each)) for each in self._readings):
            return self._check(Untested(f"{message}, which loose rounding or notation may explain"), evidence)
        against = (
            *doubts.of_layout(self.context),
            *doubts.of_notation(self.link, self.context),
            *doubts.of_values(self.link, [(a, b) for (a, _), (_, b) in zip(pairs, loose, strict=True)], self.context),
            *self._doubts_of_size(value, other, figure),
            *["a column of two numbers may be a vector"] * (reading.stacks_choose and not self._has_decimals),
        )
        is_bare = self.lookup is no_symbols and not self.context.has_unit
        return replace(
            self._check(Differs(message, {Support.NUMBERS if is_bare else Support.CLOSED}), evidence),
            fixes=self._fixes([(shown[k], pairs[k][0]) for k in wrong]),
            fault=figure.span if figure else None,
            doubts=against,
        )

    def _check(self, outcome: Outcome, evidence: Evidence | None = None) -> Check:
        return Check(self.context.written.right.span, Rule.ARITHMETIC, outcome, evidence or Evidence())

    def _reservation(self, reading: NumberReading) -> str:
        """Why the step is not to be called right, though it holds in this reading."""
        if self.context.changes_unit:
            return "the numbers agree, but their units are not the same"
        if reading.log_base != self._base:
            base = "e" if reading.log_base == math.e else f"{reading.log_base:g}"
            return f"it holds for logarithms to base {base}, which the text does not say that it uses here"
        if reading.percent_as_unit and not re.search(r"(?<![\d.])100(?![\d.])", self._source):
            return "it holds only if its numbers are all percentages"
        if reading.stacks_choose and not self._readings[0].stacks_choose:
            return "it holds for binomial coefficients, and not for vectors"
        if reading.raised_points:
            return "it holds only if its raised dots are decimal points"
        if reading.stops_multiply:
            return "it holds only if its full stops multiply"
        if any(figure.digits - final_zeros(figure) > _FLOAT_DIGITS for figure in figures_in(self.link.right)):
            return f"the first {_FLOAT_DIGITS} digits agree, and the rest are not checked"
        return ""

    def _doubts_of_size(self, value: Interval, other: Interval, figure: Figure | None) -> Iterator[str]:
        gap = abs(other.middle - value.middle) / (max(abs(value.middle), abs(other.middle)) or 1)
        is_slip = bool(figure and figure.is_slip_for(value))
        if self.link.relation == "≈":
            # Of powers, logarithms and tails there are well-known approximations, which may be far out.
            is_expanded = re.search(r"\^|log|ln|exp|!|binom|choose|Phi|norm", self._source)
            allowed = 0.5 if "\\sum" in self._source else 0.25 if is_expanded else 0.05
            digits = figure.digits - final_zeros(figure) if figure else 0
            if not (is_slip and digits > 3) and (digits < 2 or gap <= (allowed if digits > 2 else max(allowed, 0.15))):
                yield "it is only said to be approximate"
        elif gap < _TRIFLE and not is_slip and not self._stays_whole:
            yield "the difference is too small to matter"

    @cached_property
    def _figures(self) -> list[Figure]:
        found = [as_figure(side, self.context.text) for side in (self.link.left, self.link.right)]
        return [*figures_in(self.link.left), *figures_in(self.link.right), *filter(None, found)]

    @property
    def _has_decimals(self) -> bool:
        return not all(figure.whole for figure in self._figures)

    @property
    def _stays_whole(self) -> bool:
        return not self._has_decimals and not re.search(r"/|div|frac|sqrt|log|ln|exp|e\^|pi|Phi|\^\{?-", self._source)

    def _pairs(
        self, reading: NumberReading, left_width: Width, right_width: Width, by_hand: bool = False
    ) -> list[Pair]:
        with suppress(NotNumeric):
            left = IntervalEvaluator(reading, left_width, self.lookup, by_hand).side(self.link.left)
            right = IntervalEvaluator(reading, right_width, self.lookup).side(self.link.right)
            if matrices.shape(left) != (1, 1) and syntax.spelling(self.link.right) == "0":
                right = [[Interval.of(0) for _ in row] for row in left]
            is_entrywise = self.link.relation not in _ORDERS or matrices.shape(left) == (1, 1)
            if matrices.shape(left) == matrices.shape(right) and is_entrywise:
                return list(zip(matrices.entries(left), matrices.entries(right), strict=True))
        return []

    def _generous_pairs(self, reading: NumberReading) -> list[Pair]:
        is_approximate = self.link.relation == "≈"
        given, worked = figures_in(self.link.left), figures_in(self.link.right)
        # An estimate over its standard error, or a quotient whose result is no finer than its inputs.
        is_finer = min((f.unit for f in worked), default=1) < min((f.unit for f in given), default=1)
        may_be_coarse = bool(re.search("/|frac", self._source)) and (len(given) < 3 or not is_finer)
        inputs = generous_inputs(given, self.known_rounded, may_be_coarse=may_be_coarse)
        result = generous_result(
            has_decimals=self._has_decimals, stays_whole=self._stays_whole, is_approximate=is_approximate
        )
        is_rounded = self._has_decimals or is_approximate or self._is_result
        if not is_rounded:  # fractions of whole numbers are exact
            return self._pairs(reading, exact, exact) if not self._stays_whole else self._pairs(reading, inputs, result)
        return self._pairs(reading, inputs, result, by_hand=not self._stays_whole)

    def _relates(self, left: Interval, right: Interval) -> bool:
        return _ORDERS.get(self.link.relation, Interval.meets)(left, right)

    def _all(self, pairs: list[Pair]) -> bool:
        return bool(pairs) and all(self._relates(*pair) for pair in pairs)

    @cached_property
    def _is_result(self) -> bool:
        return all(as_figure(entry, self.context.text) for entry in entries(self.link.right))

    def _confirms(self, reading: NumberReading) -> bool:
        """Exactly, or with the result rounded, or with finely rounded inputs too."""
        attempts: list[tuple[Width, Width]] = [(exact, exact)]
        if self.link.relation not in _ORDERS:
            attempts += [(exact, self._result), (rounded_if_long, self._result), (rounded, self._result)]
        for left_width, right_width in attempts:
            pairs = self._pairs(reading, left_width, right_width)
            computed = [side for pair in pairs for side in (pair[:1] if self._is_result else pair)]
            scale = max((abs(side).high for side in computed), default=0)
            sharp = all(side.finite and side.width <= _WIDEST_CONFIRMATION * scale + 1e-12 for side in computed)
            if sharp and self._all(pairs):
                return True
        return False

    def _result(self, figure: Figure) -> Interval:
        is_rounded = self.link.relation == "≈" or abs(figure.value) >= 10
        return figure.within(0.5) if is_rounded and self._is_result else rounded(figure)

    def _results(self, reading: NumberReading, count: int) -> list[Figure | None]:
        sides = entries(self.link.right)
        is_plus_minus = any(isinstance(side, syntax.Signed) and side.sign not in "+-" for side in sides)
        shown = [as_figure(entry, self.context.text, reading.decimal_mark) for entry in sides]
        return shown if len(shown) == count and not is_plus_minus else [None] * count

    def _fixes(self, wrong: list[tuple[Figure | None, Interval]]) -> tuple[Fix, ...]:
        """A suggestion, as the other side may be the wrong one."""
        fixes = []
        for figure, value in wrong:
            right = figure and figure.rewritten(value.middle)
            if not figure or not right or self.link.relation in _ORDERS or not self._result(right).meets(value):
                return ()
            fixes.append(figure.fix(right))
        return (Fix("; ".join(fix.description for fix in fixes), tuple(fix.edits[0] for fix in fixes)),)
