"""One chain in its surroundings: its sentence, its passage, and the equation that it may be derived from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from crosscheck.bind.bindings import Definition, Head, Premise, head_of
from crosscheck.bind.mentions import Key
from crosscheck.bind.ranges import stated_range
from crosscheck.bind.statements import is_hypothesis, is_number, premise_of
from crosscheck.core.outcomes import Agrees, Check, Source
from crosscheck.core.source import Span
from crosscheck.decide.goals import Goal
from crosscheck.decide.passage import Passage
from crosscheck.decide.search import Tester, Trial
from crosscheck.elaborate.calls import has_usual_meaning
from crosscheck.elaborate.reading import Frame, Mode, Unknown
from crosscheck.elaborate.symbols import has_meaning, topic_of
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import ARROW
from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.syntax import spelling
from crosscheck.outline import Kind
from derivations.memo import cached_property, record
from derivations.shapes import ShapeError

_SAME_DERIVATION = 400  # characters of prose between two equations, the second of which may follow from the first
_SMALL_VALUES = ("0", "1", "2", "3")


@record
class Equation:
    chain: Chain
    premise: Premise
    held: bool
    is_solving: bool  # it comes of setting a derivative to zero
    is_a_model: bool


class Case:
    def __init__(self, tester: Tester, passage: Passage, chain: Chain, last: Equation | None) -> None:
        self.tester, self.env, self.passage, self.chain = tester, tester.env, passage, chain
        self.near = chain  # the part of it around the link in hand
        self.statement = self.env.outline.statement(chain)
        self.defined: dict[int, Definition] = {}  # by the link that defines
        self.follows = last if last and (chain.lead or self._is_next_display(last.chain)) else None
        self.is_stationary = any(map(has_derivative, chain.sides)) and "0" in map(spelling, chain.sides)
        goes_on = self.follows is not None and self.follows.is_solving and len(chain.links) < 3
        self.is_solving = self.is_stationary or goes_on or self.statement.kind is Kind.SOLVES

    @cached_property
    def frame(self) -> Frame:
        """For asking what a symbol is, and not for testing."""
        return self.tester.reading(self.chain).top

    def trial(self, goal: Goal, mode: Mode = Mode.PLAIN, unlocked: Key | None = None) -> Trial:
        return self.tester.trial(goal, self.near, mode, unlocked)

    def is_known(self, head: Head) -> bool:
        """Whether the text, the model or convention has given the symbol a meaning already."""
        try:
            return has_meaning(head, self.frame) or (head.arguments is not None and has_usual_meaning(head, self.frame))
        except (Unknown, ShapeError, RecursionError):
            return False

    def is_solved_for(self, head: Head) -> bool:
        """Whether the row solves the equation before it for this symbol, or one that the user has declared."""
        declared = (side for each in self.env.premises if each.source is Source.USER for side in each.sides)
        is_declared = any(each.key == head.mention.key for side in declared for each in self.env.survey.mentions(side))
        if is_declared and self.statement.kind is Kind.ASSERTS and head.mention.node is self.chain.sides[0]:
            return True
        is_concluded = self.chain.lead == ARROW or self.statement.kind is Kind.ASSERTS or self.is_solving
        if self.follows is None or not is_concluded or not self.chain.sides[0].span.contains(head.mention.node.span):
            return False
        survey, (left, right) = self.env.survey, self.follows.premise.sides
        within = (right,) if head_of(left, survey) else (left, right)
        return any(each.identity == head.mention.identity for side in within for each in survey.mentions(side))

    def define(self, k: int, definition: Definition) -> None:
        self.defined[k] = definition
        self.env.define(definition, topic_of(definition.head.mention))

    def suppose(self, premise: Premise) -> None:
        """A small whole value, as in "for $n = 2$", is a special case. Any other is an example's, and is not put in."""
        is_a_value = is_number(premise.sides[-1]) and head_of(premise.sides[0], self.env.survey)
        if self.statement.is_a_closing_condition:
            return
        if not is_a_value or spelling(premise.sides[-1]) in _SMALL_VALUES:
            self.env.premises.append(premise)

    def as_equation(self, checks: Sequence[Check], fault: Span | None) -> Equation | None:
        chain = self.chain
        if any(link.relation != "=" for link in chain.links) or is_hypothesis(chain) or stated_range(chain):
            return None
        if self.statement.is_a_closing_condition:
            return None
        first = chain.sides[-2 if self.is_stationary and spelling(chain.sides[-1]) == "0" else 0]  # as it is worked out
        premise = replace(premise_of((first, chain.sides[-1]), self.env), fault=fault)
        return Equation(
            chain,
            premise,
            all(isinstance(each.outcome, Agrees) or k in self.defined for k, each in enumerate(checks)) and not fault,
            self.is_solving,
            any(
                model.error and chain.span.start <= model.place <= chain.span.end for model in self.env.recent_models()
            ),
        )

    def _is_next_display(self, before: Chain) -> bool:
        is_near = (
            self.env.encloses(before.span.start) and self.chain.span.start - before.span.end < 4 * _SAME_DERIVATION
        )
        between = self.env.outline.prose.between(before.span.end, self.chain.span.start) if is_near else ""
        return self.chain.formula.display and is_near and len(between) < _SAME_DERIVATION
