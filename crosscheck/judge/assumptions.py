"""The assumptions under which a claim may have been meant: the text's own, and the usual unspoken ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from crosscheck.judge.goals import Goal, HasLaw, Values
from crosscheck.latex.syntax import Node, is_mark, names, spelling
from crosscheck.notation.mentions import Key
from crosscheck.notation.models import Form
from crosscheck.notation.premises import Construction, all_equal, construct, with_property, zeroing
from crosscheck.notation.reading import Reading, Standing, Unknown
from crosscheck.notation.scope import Premise
from crosscheck.notation.setting import setting_of
from derivations.evaluate import Sampler
from derivations.memo import entity
from derivations.shapes import ShapeError
from derivations.tree import ONE, ZERO, Domain, Expr, Reduce, Symbol, index, walk

_PROPERTIES = ("symmetric", "idempotent", "orthogonal", "diagonal")
_MOST_PREMISES = 8
_SECTIONS_REMEMBERED = 2
_NULL_REACH = 700  # characters within which a mention of the null hypothesis puts a claim under it
_CENTRING_REACH = 6000


@entity
class Assumption:
    text: str
    standing: Standing
    make: Callable[[tuple[Construction, ...]], Construction | None]  # given those that are made before it


class Assumptions:
    def __init__(self, sampler: Sampler) -> None:
        self.sampler = sampler
        self._made: dict[tuple[object, ...], Construction | None] = {}
        self._given: Premise | None = None

    @contextmanager
    def given(self, premise: Premise | None) -> Iterator[None]:
        """Meanwhile, offer the equation that the claim may be derived from."""
        self._given = premise
        try:
            yield
        finally:
            self._given = None

    def meeting(self, left: Expr, right: Expr, earlier: tuple[Construction, ...] = ()) -> Construction | None:
        key = (left, right, *earlier)
        if key not in self._made:
            self._made[key] = construct(left, right, earlier, self.sampler)
        return self._made[key]

    def on_offer(self, goal: Goal, values: Values, reading: Reading) -> Iterator[Assumption]:
        present = [node for node in walk(values) if isinstance(node, Symbol) and node.domain is not Domain.INDEX]
        named = {symbol.name for symbol in present}
        for premise, standing in self._premises(goal, reading):
            if not _makes_vanish(premise.sides, goal) and (found := self._stated(premise, named, reading)):
                yield Assumption(premise.text, standing, found)
        yield from _properties(present, reading)
        yield from self._centring(goal, named, reading)
        if goal.needs_null:
            yield from self._tested_values(present, reading)
            yield from filter(None, [_null(goal, values, reading)])

    def _tested_values(self, present: list[Symbol], reading: Reading) -> Iterator[Assumption]:
        """`\\mu_0` is the value that the null hypothesis gives `\\mu`."""
        standing = Standing.ALLOWED if _speaks_of_null(reading, 4 * _NULL_REACH) else Standing.HEDGE
        for value in present:
            if value.indices == (ZERO,) and (parameter := Symbol(value.name)) in present:
                yield Assumption(f"{value.name} = {value.name}_0", standing, partial(self.meeting, parameter, value))

    def _premises(self, goal: Goal, reading: Reading) -> Iterator[tuple[Premise, Standing]]:
        """In the order in which they were stated. One from a section that has closed is only a hedge."""
        scope = reading.scope
        here = scope.section(scope.place)
        stated = [
            *(each for each in scope.premises[:-_MOST_PREMISES] if each.lasting),
            *scope.premises[-_MOST_PREMISES:],
        ]
        for premise in stated:
            if premise.lasting or scope.encloses(premise.place):
                yield premise, Standing.ALLOWED
            elif here - scope.section(premise.place) <= _SECTIONS_REMEMBERED:
                yield premise, Standing.HEDGE
        is_under_null = _speaks_of_null(reading, _NULL_REACH) or any(link.note for link in reading.chain.links)
        for premise in scope.hypotheses.around(scope.place, 2):
            is_near = abs(here - scope.section(premise.place)) <= _SECTIONS_REMEMBERED
            if is_near and (goal.needs_null or premise.place < scope.place):
                yield premise, Standing.ALLOWED if is_under_null or goal.needs_null else Standing.HEDGE
        if self._given and all(self._given.sides != premise.sides for premise in stated):
            yield self._given, Standing.INHERITED if self._given.faulty else Standing.ALLOWED

    def _stated(
        self, premise: Premise, named: set[str], reading: Reading
    ) -> Callable[[tuple[Construction, ...]], Construction | None] | None:
        sides = [side for side in premise.sides if not is_mark(side, "...")]
        with reading.aside():
            try:
                first, last = reading.conforming(lambda at: (at.read(sides[0]), at.read(sides[-1])))
            except (Unknown, ShapeError):
                return None
        if named.isdisjoint(node.name for node in walk([first, last]) if isinstance(node, Symbol)):
            return None
        if len(premise.sides) > 2:
            return lambda _: all_equal(first, last)
        return partial(self.meeting, first, last)

    def _centring(self, goal: Goal, named: set[str], reading: Reading) -> Iterator[Assumption]:
        scope, setting = reading.scope, setting_of(reading)
        if not scope.said("centred", scope.place - _CENTRING_REACH, scope.place + _NULL_REACH // 4):
            return
        is_near = scope.said("centred", scope.section_bounds(scope.place)[0], scope.place + _NULL_REACH // 4)
        keys = [*sorted(setting.model.data)] if setting.model.form is Form.WRITTEN else []
        for key in (*keys, setting.model.response.key):
            is_written = any(
                name.base.lower() == key.base.lower() and name.accents == ("bar",) for name in names(goal.sides[-1])
            )
            if key.latex in named and not is_written:
                i = index("i")
                mean = Reduce(Symbol(key.latex, indices=(i,)), i, ONE, setting.n)
                standing = Standing.ALLOWED if is_near else Standing.HEDGE
                yield Assumption(f"{key.latex} is centred", standing, partial(self.meeting, mean, ZERO))


def _makes_vanish(premise: tuple[Node, ...], goal: Goal) -> bool:
    """A claim that writes a symbol out is not meant for the case where that symbol is zero."""
    if spelling(premise[-1]) != "0" or goal.needs_null:
        return False
    left, right = ({spelling(name) for name in names(side)} for side in (goal.sides[0], goal.sides[-1]))
    return spelling(premise[0]) in right - left


def _speaks_of_null(reading: Reading, reach: int) -> bool:
    scope, span = reading.scope, reading.chain.formula.span
    start, end = span.start - reach, span.end + reach // 4
    return scope.said("null", start, end) or scope.names_null(start, end)


def _properties(present: list[Symbol], reading: Reading) -> Iterator[Assumption]:
    for symbol in present:
        if ONE not in symbol.shape and symbol.domain in (Domain.REAL, Domain.SYMMETRIC, Domain.DEFINITE):
            declared = reading.scope.facts_of(Key(symbol.name)).traits
            for name in _PROPERTIES:
                is_said = name in declared or reading.scope.said_nearby(name)
                is_habit = reading.survey.transposed[Key(symbol.name)] > 1 and not reading.scope.said(
                    name, 0, len(reading.scope.document.text)
                )
                is_usual = name == "symmetric" and symbol.domain is Domain.REAL and not is_habit
                if (is_said or is_usual) and (construction := with_property(symbol, name)):
                    standing = Standing.ALLOWED if is_said else Standing.HEDGE
                    yield Assumption(f"{symbol.name} is {name}", standing, _always(construction))


def _always(made: Construction) -> Callable[[tuple[Construction, ...]], Construction]:
    return lambda _: made


def _null(goal: Goal, values: Values, reading: Reading) -> Assumption | None:
    """No effect at all, of any coefficient that the claim does not itself write."""
    if isinstance(goal, HasLaw) and goal.law(values).family == "normal" and values[2:] != (ZERO, ONE):
        return None
    written = {spelling(name) for side in goal.sides for name in names(side)}
    models = reading.scope.recent_models() or [setting_of(reading).model]
    keys = {m.key for model in models for m in reading.survey.mentions(model.mean) if m.key not in model.data}
    keys = {key for key in keys if key.is_greek or any(key in model.coefficient_keys for model in models)}
    names_ = frozenset(key.latex for key in keys if not any(each.startswith(key.latex) for each in written))
    standing = Standing.ALLOWED if _speaks_of_null(reading, 4 * _NULL_REACH) else Standing.HEDGE
    return Assumption("the null hypothesis holds", standing, lambda _: zeroing(names_)) if names_ else None
