"""The assumptions under which a claim may have been meant: the text's own, and the usual unspoken ones."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from crosscheck.bind.bindings import Premise, Trait
from crosscheck.bind.mentions import Key
from crosscheck.bind.models import ModelForm
from crosscheck.core.outcomes import Fact, Source
from crosscheck.core.source import Span
from crosscheck.decide.goals import Goal, HasLaw, Values
from crosscheck.elaborate.constructions import Construction, all_equal, construct, with_property, zeroing
from crosscheck.elaborate.linear.setting import setting_of
from crosscheck.elaborate.reading import Reading, Standing, Unknown
from crosscheck.latex.commands import ARROW
from crosscheck.latex.integrals import has_integral
from crosscheck.latex.syntax import Name, Node, Number, is_mark, names, spelling
from crosscheck.outline import Cue
from derivations.evaluate import Sampler
from derivations.memo import entity
from derivations.shapes import ShapeError
from derivations.tree import ONE, ZERO, Domain, Expr, Reduce, Symbol, index, walk

_PROPERTIES = (Trait.SYMMETRIC, Trait.IDEMPOTENT, Trait.ORTHOGONAL, Trait.DIAGONAL)
_LETTER = re.compile(r"\\[a-z]+|[a-z]")
_MOST_PREMISES = 8
_NULL_REACH = 700  # characters within which a mention of the null hypothesis puts a claim under it
_REMEMBERED = 6000  # characters within which what another passage assumes may still be meant

Make = Callable[[tuple[Construction, ...]], Construction | None]  # given those that are made before it


@entity
class Assumption:
    fact: Fact
    make: Make
    fault: Span | None = None  # the refuted row that states it
    settle: str = ""  # the comment that would state it
    is_supposed: bool = True  # as against a conclusion that could not be checked
    solved: tuple[Node, ...] = ()  # its sides, where it is the equation that the claim is derived from
    is_a_value: bool = False  # of one symbol: a case so special that many an edit makes a claim hold in it

    @property
    def standing(self) -> Standing:
        return (
            Standing.INHERITED
            if self.fault
            else Standing.GUESS
            if self.fact.source is Source.GUESS
            else Standing.ALLOWED
        )


class Assumptions:
    def __init__(self, sampler: Sampler) -> None:
        self.sampler = sampler
        self._made: dict[tuple[object, ...], Construction | None] = {}
        self.previous: Premise | None = None
        self._is_a_step = True

    @contextmanager
    def opening(self, previous: Premise | None) -> Iterator[None]:
        """Meanwhile the claim is an equation of its own, which may be derived from the one before it."""
        self.previous, self._is_a_step = previous, False
        try:
            yield
        finally:
            self.previous, self._is_a_step = None, True

    def meeting(self, left: Expr, right: Expr, earlier: tuple[Construction, ...] = ()) -> Construction | None:
        key = (left, right, *earlier)
        if key not in self._made:
            is_costly = any(self.sampler.facts[side].estimated for side in (left, right))  # to solve by trial
            self._made[key] = None if is_costly else construct(left, right, earlier, self.sampler)
        return self._made[key]

    def on_offer(self, goal: Goal, values: Values, reading: Reading) -> Iterator[Assumption]:
        present = [node for node in walk(values) if isinstance(node, Symbol) and node.domain is not Domain.INDEX]
        named = {symbol.name for symbol in present}
        for premise, is_in_force in self._premises(goal, reading):
            if (
                _may_bear(premise, named, reading)
                and not _erases(premise, goal)
                and (make := self._stated(premise, named, reading))
            ):
                fact = reading.env.fact(premise.text, premise.place, premise.source if is_in_force else Source.GUESS)
                is_solved = premise is self.previous and reading.chain.lead == ARROW
                solved = premise.sides if is_solved else ()
                is_a_value = isinstance(premise.sides[0], Name) and isinstance(premise.sides[-1], Number)
                settle = f"assume {premise.text}"
                yield Assumption(fact, make, premise.fault, settle, premise.is_supposed, solved, is_a_value)
        yield from _properties(present, reading)
        yield from self._centring(goal, named, reading)
        if goal.needs_null:
            yield from self._tested_values(present, reading)
            yield from filter(None, [_null(goal, values, reading)])

    def _premises(self, goal: Goal, reading: Reading) -> Iterator[tuple[Premise, bool]]:
        """In the order in which they were stated, each with whether it is in force.

        A step may use a conclusion that we could not check. An equation that only restates one is not shown by it.
        """
        env, previous = reading.env, self.previous
        stated = [each for each in env.premises[:-_MOST_PREMISES] if each.source is Source.USER]
        for premise in (*stated, *env.premises[-_MOST_PREMISES:]):
            is_open = env.still_holds(premise.place)
            if premise.source is Source.USER or is_open or env.place - premise.place < _REMEMBERED:
                is_usable = premise.is_supposed or self._is_a_step or goal.relation != "="
                if not previous or previous.place != premise.place:
                    yield premise, premise.source is Source.USER or (is_open and is_usable)
        is_under_null = _speaks_of_null(reading, _NULL_REACH) or any(link.note for link in reading.chain.links)
        for premise in env.hypotheses.around(env.place, 2):
            if abs(env.place - premise.place) < _REMEMBERED and (goal.needs_null or premise.place < env.place):
                yield premise, is_under_null or goal.needs_null
        if previous:
            yield previous, True

    def _stated(self, premise: Premise, named: set[str], reading: Reading) -> Make | None:
        sides = [side for side in premise.sides if not is_mark(side, "...")]
        # Integrals may be read by their integrands, which a premise about the whole does not tie together.
        if not sides or any(map(has_integral, sides)):
            return None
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

    def _tested_values(self, present: list[Symbol], reading: Reading) -> Iterator[Assumption]:
        """`\\mu_0` is the value that the null hypothesis gives `\\mu`."""
        for value in present:
            if value.indices == (ZERO,) and (parameter := Symbol(value.name)) in present:
                fact = _said(f"{value.name} = {value.name}_0", _speaks_of_null(reading, 4 * _NULL_REACH))
                yield Assumption(fact, partial(self.meeting, parameter, value))

    def _centring(self, goal: Goal, named: set[str], reading: Reading) -> Iterator[Assumption]:
        env, setting = reading.env, setting_of(reading)
        if not env.outline.says(Cue.CENTRED, env.place - _REMEMBERED, env.place + _NULL_REACH // 4):
            return
        start = env.passage.start
        is_said = env.said_since(Cue.CENTRED, start) and not env.outline.says(Cue.GENERAL, start, env.place)
        keys = sorted(setting.model.data) if setting.model.form is ModelForm.WRITTEN else []
        means = {name.base.lower() for name in names(goal.sides[-1]) if name.accents == ("bar",)}
        for key in (*keys, setting.model.response.key) if setting.model.stated else (Key("x"), Key("y")):
            if key.latex in named and key.base.lower() not in means:
                i = index("i")
                total = Reduce(Symbol(key.latex, indices=(i,)), i, ONE, setting.n)
                yield Assumption(_said(f"{key.latex} is centred", is_said), partial(self.meeting, total, ZERO))


def _said(content: str, is_said: bool) -> Fact:
    return Fact(content, Source.STATED if is_said else Source.GUESS)


def _may_bear(premise: Premise, named: set[str], reading: Reading) -> bool:
    """Whether it is worth reading. Outside a model, it must share a letter with the claim or with its values."""
    if reading.model is not None or premise.source is Source.USER:
        return True
    own = {each.key.base.lower() for side in premise.sides for each in reading.survey.mentions(side)}
    written = {each.key.base.lower() for each in reading.env.mentions_in(reading.chain)}
    return not own.isdisjoint(written | {letter for name in named for letter in _LETTER.findall(name.lower())})


def _erases(premise: Premise, goal: Goal) -> bool:
    """A row that still writes a symbol out is not meant only for the case where that symbol is zero."""
    if spelling(premise.sides[-1]) != "0" or goal.needs_null:
        return False
    return spelling(premise.sides[0]) in map(spelling, names(goal.sides[-1]))


def _speaks_of_null(reading: Reading, reach: int) -> bool:
    span = reading.chain.formula.span
    return reading.env.outline.speaks_of_null(span.start - reach, span.end + reach // 4)


def _properties(present: list[Symbol], reading: Reading) -> Iterator[Assumption]:
    """What is said of the matrix itself is stated. What is said nearby, and symmetry, are guesses."""
    env = reading.env
    for symbol in present:
        if ONE in symbol.shape or symbol.domain not in (Domain.REAL, Domain.SYMMETRIC, Domain.DEFINITE):
            continue
        key = Key(symbol.name)
        for trait in _PROPERTIES:
            is_said = trait in env.declared(key).traits
            is_usual = trait is Trait.SYMMETRIC and symbol.domain is Domain.REAL and reading.survey.transposed[key] < 2
            is_likely = is_said or is_usual or env.said_nearby(Cue[trait.name])
            if is_likely and (construction := with_property(symbol, trait)):
                content = f"{symbol.name} is {trait.value}"
                yield Assumption(_said(content, is_said), _always(construction), settle=content)


def _always(made: Construction) -> Make:
    return lambda _: made


def _null(goal: Goal, values: Values, reading: Reading) -> Assumption | None:
    """No effect at all, of any coefficient that the claim does not itself write."""
    if isinstance(goal, HasLaw) and goal.law(values).family == "normal" and values[2:] != (ZERO, ONE):
        return None
    written = {spelling(name) for side in goal.sides for name in names(side)}
    models = reading.env.recent_models()
    keys = {m.key for model in models for m in reading.survey.mentions(model.mean) if m.key not in model.data}
    keys = {key for key in keys if key.is_greek or any(key in model.coefficient_keys for model in models)}
    unwritten = frozenset(key.latex for key in keys if not any(each.startswith(key.latex) for each in written))
    fact = _said("the null hypothesis holds", _speaks_of_null(reading, 4 * _NULL_REACH))
    return Assumption(fact, lambda _: zeroing(unwritten)) if unwritten else None
