"""The kinds of claim: each reads its sides into expressions, and tests them on instances."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction
from typing import ClassVar, Protocol, Self

from crosscheck.bind.glossary import FUNCTIONS, LETTERS
from crosscheck.bind.laws import written_law
from crosscheck.elaborate.distributions import read_law
from crosscheck.elaborate.expression import PLUS_OR_MINUS, has_both_signs
from crosscheck.elaborate.forms import root, split_scale
from crosscheck.elaborate.functions import NO_LAW
from crosscheck.elaborate.limits import read_slopes, variable_of_antiderivative
from crosscheck.elaborate.linear.setting import SIGMA, setting_of
from crosscheck.elaborate.reading import Frame, Standing, Unknown, Unworkable, is_anonymous, is_unknown_size
from crosscheck.elaborate.special import has_special_function
from crosscheck.elaborate.variables import note_independence
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.integrals import has_limit
from crosscheck.latex.syntax import Group, Node, Number, Related, factors, listed, names, spelling, terms, unsigned
from derivations.evaluate import Sampler, Status, is_random
from derivations.laws import Event, Law, check_law, coverage, same_probability
from derivations.memo import record
from derivations.shapes import common_shape, is_scalar
from derivations.tree import ONE, Apply, Domain, Expr, Num, Op, Symbol, add, apply, substitute, walk

Values = tuple[Expr, ...]
_QUANTILES = (Op.QUANTILE_NORMAL, Op.QUANTILE_T, Op.QUANTILE_CHI2, Op.QUANTILE_F)
UNBOUNDED = Symbol("no bound")


class GoalResult(Protocol):
    @property
    def status(self) -> Status: ...

    @property
    def reason(self) -> str: ...


@record
class Goal:
    sides: tuple[Node, ...]
    relation: str = "="
    needs_null: ClassVar[bool] = False  # whether authors state it "under the null hypothesis" without saying so

    def with_sides(self, sides: tuple[Node, ...]) -> Self:
        return replace(self, sides=sides)

    def read(self, at: Frame) -> Values:
        raise NotImplementedError

    def test(self, values: Values, sampler: Sampler) -> GoalResult:
        raise NotImplementedError


@record
class Relation(Goal):
    """Two expressions. With `\\pm` on either side, the values are those for the upper signs and then the lower."""

    def read(self, at: Frame) -> Values:
        variable = variable_of_antiderivative(self.sides) if self.relation == "=" else None
        values = read_slopes(self.sides, variable, at) if variable else tuple(map(at.read, self.sides))
        if any(map(has_both_signs, self.sides)):
            values += tuple(map(replace(at, values={PLUS_OR_MINUS: -ONE}).read, self.sides))
        common_shape("compare", values[:2])
        values = _with_open_sizes_named(values, at)
        moments = at.reading.moments
        if moments and not any(moments) and not any(isinstance(value, (Num, Symbol)) for value in values):
            raise Unknown("nothing under its moments is known to be random", "... is a random variable")
        if moments:
            note_independence(values, at)
        return values

    def test(self, values: Values, sampler: Sampler) -> GoalResult:
        outcome = sampler.compare(values[0], self.relation, values[1])
        return self.test(values[2:], sampler) if values[2:] and outcome.status is Status.AGREE else outcome


def _with_open_sizes_named(values: Values, at: Frame) -> Values:
    """A dimension that nothing fixes may be one that the claim counts, as in `\\operatorname{tr}(A^{-1} A) = n`."""
    symbols = frozenset[Symbol]().union(*(value.symbols for value in values))
    if not any(map(is_unknown_size, symbols)):
        return values
    present = sorted(symbols, key=lambda symbol: symbol.name)
    sizes = [symbol for symbol in present if symbol.domain in (Domain.COUNT, Domain.SAMPLE_SIZE) and not symbol.indices]
    unknown = [size for size in sizes if is_unknown_size(size)]
    named = {size.name: size for size in sizes if "#" not in size.name}
    if any(each.name in LETTERS["samples"] and each.name not in named for each in present):
        at.reading.doubt("the text does not give the size of its matrices")
    if not named:
        return values
    is_of_ones = all(map(is_anonymous, unknown)) and setting_of(at.reading).n in named.values()
    guesses = dict.fromkeys(() if is_of_ones or len(at.reading.survey.sizes) < 2 else named, Standing.GUESS)
    size = named.get(at.reading.choose("the dimension that is not given#0", ["any size", *named], guesses))
    return tuple(substitute(value, dict.fromkeys(unknown, size)) for value in values) if size else values


@record
class Rounded(Relation):
    """An integral, a series or a special function against its value in decimals."""

    def test(self, values: Values, sampler: Sampler) -> GoalResult:
        if any(value.symbols for value in values) or not all(map(is_scalar, values)):
            return super().test(values, sampler)
        return sampler.compare(apply(Op.ABS, values[0] - values[1]), "<=", Num(max(map(half_unit, self.sides))))


def half_unit(side: Node) -> Fraction:
    """Of the last place of a lone decimal; otherwise 0."""
    found = re.fullmatch(r"\d*[.,](\d+)", number.text) if isinstance(number := unsigned(side), Number) else None
    return Fraction(1, 2 * 10 ** len(found[1])) if found else Fraction(0)


@record
class SameLaw(Relation):
    """Two laws of one family, parameter by parameter."""

    def read(self, at: Frame) -> Values:
        first, second = map(written_law, self.sides)
        if (
            not first
            or not second
            or first.family != second.family
            or len(first.parameters) != len(second.parameters)
            or first.scale
            or second.scale
        ):
            raise Unknown("the two laws are not written alike")
        pairs = [(at.read(a), at.read(b)) for a, b in zip(first.parameters, second.parameters, strict=True)]
        for pair in pairs:
            common_shape("compare", pair)
        return tuple(value for pair in pairs for value in pair)


@record
class Proportion(Goal):
    varying: tuple[Node, ...] = ()

    def read(self, at: Frame) -> Values:
        """After the sides comes what varies: the variable, and each unknown function of it."""
        values = tuple(map(at.read, (*self.sides, *self.varying)))
        unknown = (each for side in values[:2] for each in side.symbols if each.name in at.reading.opaque)
        letters = [each.base for node in self.varying for each in names(node)]
        return *values, *(each for each in unknown if any(x in each.name.partition("(")[2] for x in letters))

    def test(self, values: Values, sampler: Sampler) -> GoalResult:
        varying = {symbol.name for value in values[2:] for symbol in value.symbols if symbol.domain in _VARYING}
        if varying and varying.isdisjoint(symbol.name for value in values[:2] for symbol in value.symbols):
            raise Unknown("the text does not show how its sides depend on the variable")
        return sampler.proportional(values[0], values[1], varying or None)


_VARYING = (Domain.REAL, Domain.POSITIVE, Domain.UNIT)


@record
class HasLaw(Goal):
    """The values are the statistic, the law's scale and its parameters."""

    needs_null: ClassVar[bool] = True

    def read(self, at: Frame) -> Values:
        written = written_law(self.sides[1])
        if written is None:
            raise Unknown("this law is not one of the normal, χ², t and F laws")
        statistic = at.read(self.sides[0])
        law = read_law(written, statistic, at)
        note_independence([statistic], at)
        return _with_open_sizes_named((statistic, law.scale, *law.parameters), at)

    def law(self, values: Values) -> Law:
        written = written_law(self.sides[1])
        assert written
        return Law(written.family, values[2:], values[1], 1 + written.squared)

    def test(self, values: Values, sampler: Sampler) -> GoalResult:
        return check_law(sampler, values[0], self.law(values))


def event_of(node: Node) -> Related | None:
    """The inequalities of `P(a \\le T \\le b)`."""
    parts = factors(node)
    is_probability = len(parts) == 2 and FUNCTIONS.get(spelling(parts[0]).replace("\\mathbb{P}", "P")) == "probability"
    event = parts[1].body if is_probability and isinstance(parts[1], Group) else None
    return event if isinstance(event, Related) and set(event.joints) & {"<", "<=", ">", ">="} else None


def _bounds(event: Related, at: Frame) -> Values:
    """Lower bound, target and upper bound; `a \\le t = T \\le b` names its target on the way."""
    items = [item for item, joint in zip(event.items, [*event.joints, ""], strict=True) if joint not in ("=", ":=")]
    directions = {joint[0] for joint in event.joints if joint not in ("=", ":=")}
    if len(directions) != 1 or len(items) > 3:
        raise Unworkable(NO_LAW)
    values = [at.read(item) for item in items][:: 1 if directions == {"<"} else -1]
    if len(values) == 3:
        return tuple(values)
    if values[0].children and values[0] is apply(Op.ABS, values[0].children[0]):
        return -values[1], values[0].children[0], values[1]
    return (UNBOUNDED, values[0], values[1]) if is_random(values[0]) else (values[0], values[1], UNBOUNDED)


def _event(values: Values) -> Event:
    return None if values[0] is UNBOUNDED else values[0], values[1], None if values[2] is UNBOUNDED else values[2]


@record
class Probability(Goal):
    """A probability against a level, or against another probability."""

    needs_null: ClassVar[bool] = True

    def read(self, at: Frame) -> Values:
        ordered = sorted(self.sides, key=lambda side: event_of(side) is None)
        if not event_of(ordered[0]):
            raise Unworkable(NO_LAW)
        parts = [_bounds(event, at) if (event := event_of(side)) else (at.read(side),) for side in ordered]
        return (*parts[0], *parts[1])

    def test(self, values: Values, sampler: Sampler) -> GoalResult:
        if len(values) == 6:
            return same_probability(sampler, _event(values), _event(values[3:]))
        return coverage(sampler, *_event(values), values[3])


@record
class CoveringInterval(Probability):
    """`centre \\pm margin`, or a pair of limits. It is for what its centre estimates, or for a new response there."""

    predicts: bool | None = None  # None where the words do not say
    needs_null: ClassVar[bool] = False

    def read(self, at: Frame) -> Values:
        (side,), reading = self.sides, at.reading
        if isinstance(side, Group) and len(limits := listed(side.body)) == 2:
            lower, upper = map(at.read, limits)
        else:
            lower, upper = replace(at, values={PLUS_OR_MINUS: -ONE}).read(side), at.read(side)
        levels = [quantile.args[0] for quantile in quantiles_in((lower, upper))]
        if not is_scalar(lower) or not is_random(lower) or not levels:
            raise Unknown("the interval is not one of estimates and quantiles")
        if quantiles_in((lower,))[0].op is Op.QUANTILE_CHI2:
            return lower, split_scale(setting_of(reading).variance)[0], upper, apply(Op.ABS, levels[0] - levels[-1])
        target = apply(Op.MEAN, _centre(listed(side.body)[0] if isinstance(side, Group) else side, at))
        options = ["what its centre estimates", "a new response"][:: -1 if self.predicts else 1]
        guess = {} if self.predicts is None else {options[1]: Standing.GUESS}
        if reading.choose("the interval is for", options, guess) == "a new response":
            variance = setting_of(reading).variance
            target += root(variance if is_scalar(variance) else SIGMA**2) * Symbol("z#new", Domain.NORMAL)
        return lower, target, upper, apply(Op.ABS, 2 * levels[0] - 1)


def _centre(side: Node, at: Frame) -> Expr:
    """The terms of a limit that hold no quantile."""
    values = map(at.read, terms(side))
    return add(*(value for value in values if not quantiles_in((value,))))


def quantiles_in(values: Values) -> list[Apply]:
    return [node for node in walk(values) if isinstance(node, Apply) and node.op in _QUANTILES]


def is_law(side: Node) -> bool:
    law = written_law(side)
    return law is not None and len(factors(side)) == 2 and isinstance(factors(side)[1], Group) and bool(law.parameters)


def goal_between(left: Node, relation: str, right: Node) -> Goal:
    is_equation = relation in EQUALS
    if is_equation and (event_of(left) or event_of(right)):
        return Probability((left, right))
    if (is_equation or relation == "~") and is_law(left) and is_law(right):
        return SameLaw((left, right))
    is_a_value = is_equation and (half_unit(left) or half_unit(right))
    if is_a_value and any(has_limit(side) or has_special_function(side) for side in (left, right)):
        return Rounded((left, right))
    return Relation((left, right), "=" if is_equation else relation)
