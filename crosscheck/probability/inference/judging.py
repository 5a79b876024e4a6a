"""What comes of each link of a chain.

A link holds if it does under a usual reading. It is wrong only if it fails under every reading, the text close by
accounts for every symbol, and no word suggests another model.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Fact, Support
from crosscheck.latex import syntax as s
from crosscheck.probability.inference import constructs as c
from crosscheck.probability.inference.claims import InferenceReading, Slack, readings
from crosscheck.probability.inference.constructs import ConstructKind
from crosscheck.probability.inference.context import InferenceContext
from crosscheck.probability.inference.draws import ROUGH
from crosscheck.probability.inference.notation import InferenceChoice
from crosscheck.probability.inference.slips import repairs
from crosscheck.probability.inference.trials import FEWEST, MOVES, InferenceTrial, Match, SidePair, agree, group_of
from crosscheck.probability.inference.words import ModelWord, says
from crosscheck.probability.rounding import Tolerance, tolerance_of
from crosscheck.probability.terms import LawOp, Unread
from derivations.names import plain

_NEAR = 900  # characters of prose between a fact and a claim that it refutes
_AT_HAND, _FEW_LINKS = 300, 6  # and between a model and a claim that it refutes with no near miss
_CONSTANTS = frozenset("CcKk")
_MOST_REPAIRS, _MOST_FAILURES = 700, 4


class Judge:
    def __init__(self, context: InferenceContext, shown: dict[Hashable, int]) -> None:
        """`shown` has the form of each family that an earlier likelihood of this model has shown."""
        self.context, self.setting, self.chain, self.shown = context, context.setting, context.chain, shown
        self._readings, self._trials = readings(context, shown), list[InferenceTrial]()

    def _trials_of(self, k: int, tolerance: Tolerance) -> Iterator[InferenceTrial]:
        def all_of_them() -> Iterator[InferenceTrial]:
            yield from self._trials
            for reading in self._readings:
                self._trials.append(InferenceTrial(reading, tolerance))
                yield self._trials[-1]

        for trial in all_of_them():
            trial.tolerance = tolerance
            if trial.reading.start < k < len(trial.reading.sides) and trial.reading.sides[k]:
                yield trial

    @np.errstate(all="ignore")
    def check(self, k: int) -> Check | None:
        """Of the link that arrives at side `k`."""
        link = self.chain.links[k - 1]
        is_a_number = isinstance(s.unsigned(link.right), s.Number)
        if s.spelling(link.right) == "0" and not says(ModelWord.BIAS, self.context.sentence):
            return None  # an equation to solve
        try:
            tolerance = tolerance_of(link.right, link.right, link.relation == "≈" and is_a_number)
        except Unread:
            return None
        failed, is_excused = list[InferenceTrial](), False
        for trial in self._trials_of(k, tolerance):
            reading, is_usual = trial.reading, not trial.reading.reader.is_an_excuse
            is_excused |= link.relation == "≈" and not is_a_number and not reading.reader.ranges.is_large
            for j in dict.fromkeys((reading.start, reading.before(k))):
                matches = trial.matches(j, k)
                if agree(matches) and is_usual and j in (k - 1, reading.start) and (found := self._held(trial, j, k)):
                    return found
                is_excused |= agree(matches) or (is_usual and Match.UNCLEAR in matches and Match.APART not in matches)
                failed += [trial] * (is_usual and j == reading.start and Match.APART in matches)
        checks = [] if is_excused else [*filter(None, (self._failure(each, k) for each in failed[:_MOST_FAILURES]))]
        return max(checks, key=_weight, default=None)

    def _held(self, trial: InferenceTrial, j: int, k: int) -> Check | None:
        reading = trial.reading
        if Match.LOOSE in trial.matches(j, k) and self.chain.links[k - 1].relation == "=":
            if wrong := self._wrong_constant(trial, k):
                return wrong
            if not self._drops_constants(reading, k):
                return None
        if not trial.is_centred():
            return None
        reader = reading.reader
        if reading.slack is not Slack.NONE and j == reading.start and reader.model.uses:
            self.shown |= {
                key: reader.choices.get(key, 0) for key in reader.offered if not isinstance(key, InferenceChoice)
            }
        source = "model" if reader.model.uses else "formulas that are given"
        outcome = Agrees(f"it agrees with the value that is computed from the {source}")
        sides = self.chain.sides
        return Check(sides[k].span, _rule(reading), outcome, against=sides[j].span, uses=self._uses(reading))

    def _drops_constants(self, reading: InferenceReading, k: int) -> bool:
        """Constants may be left out, or be left without a value. One that is written must be right."""
        side, sentence = reading.sides[k], self.context.sentence
        is_proportional = any(link.relation == "∝" for link in self.chain.links[:k])
        if not side or is_proportional or says(ModelWord.EXACT, sentence):
            return False
        free = {c.letter_in(each) for each in reading.variables}
        parts = side.args if side.op is (LawOp.ADD if reading.slack is Slack.TERM else LawOp.MULTIPLY) else (side,)
        constants = [each for each in parts if not free & c.letters(each)]
        is_said = any(c.letters(each) & _CONSTANTS for each in constants) or says(ModelWord.CONSTANT, sentence)
        return is_said or not (constants or c.has(reading.first, ConstructKind.EVIDENCE))

    def _wrong_constant(self, trial: InferenceTrial, k: int) -> Check | None:
        """Leaving a constant out of a likelihood is no slip, and so only a change to what is written counts."""
        sentence, reading = self.context.sentence, trial.reading
        is_exact = says(ModelWord.EXACT, sentence)
        is_loose = says(ModelWord.CONSTANT, sentence) and not is_exact
        if is_loose or any(link.relation != "=" for link in self.chain.links[:k]):
            return None
        exact = replace(
            reading, slack=Slack.NONE, needs_a_slip=not is_exact, may_add=c.has(reading.first, ConstructKind.EVIDENCE)
        )
        found = self._failure(InferenceTrial(exact, trial.tolerance), k)
        return found if found and not found.doubts else None

    def _uses(self, reading: InferenceReading) -> tuple[Fact, ...]:
        quoted, reader = self.setting.quoted, reading.reader
        facts = [(quoted(chain.span)[:80], chain.span) for chain in reader.uses]
        for law in reader.model.uses:
            name = f"`{quoted(law.density.span)[:80]}`" if law.density and law.point else law.name or "flat"
            role = "posterior" if law.is_posterior else "prior" if law.is_prior else "model"
            facts.insert(0, (f"the {role} is {name}", law.span))
        return tuple(dict.fromkeys(self.setting.fact(content, span.start) for content, span in facts))

    def _failure(self, trial: InferenceTrial, k: int) -> Check | None:
        reading, sides = trial.reading, self.chain.sides
        if not reading.may_fail or not reading.is_explicit(k):
            return None
        pairs = [each for each in trial.pairs(reading.start, k) if each.error < ROUGH]
        apart = [each for each in pairs if trial.match(each) is Match.APART]
        before = reading.before(k)
        if (
            not apart
            or len(pairs) < FEWEST
            or not (before == reading.start or agree(trial.matches(reading.start, before)))
        ):
            return None
        doubt = self._unaccounted(trial, pairs[0], k) or self._qualified(reading, len(pairs) - len(apart))
        repair = None if doubt else self._repair(trial, pairs, k)
        is_plain = reading.may_add and not reading.what and not self.setting.may_give_values(self._since(reading))
        if not (doubt or repair) and (
            (reading.needs_a_slip and not is_plain) or before < k - 1 or not self._is_at_hand(reading)
        ):
            doubt = "no small change mends it, so we may have misread it"
        message, evidence = self._counterexample(reading, apart[0])
        support = {Support.CLOSED, *[Support.NEAR_MISS] * bool(repair)}
        outcome = Differs(message + f"; it is right with {repair}" * bool(repair), support)
        check = Check(sides[k].span, _rule(reading), outcome, evidence, against=sides[reading.start].span)
        return replace(check, uses=self._uses(reading), doubts=(doubt,) if doubt else ())

    def _counterexample(self, reading: InferenceReading, witness: SidePair) -> tuple[str, Evidence]:
        what = reading.what or f"`{self.setting.quoted(self.chain.sides[reading.start].span)}`"
        left, right = (each.shown(reading.slack) for each in (witness.left, witness.right))
        data = witness.data
        where = f"for {', '.join(map(' = '.join, data))}, " if data else ""
        message = f"{where}{what} is {left}, and not {right}"
        if reading.slack is not Slack.NONE:
            first = reading.variables[0]
            name = "the new value" if first == c.FUTURE else plain(c.letter_in(first)) + "²" * (first.op is LawOp.POWER)
            moved = "the parameters" if reading.variables[1:] else name
            step = "" if reading.variables[1:] or first == c.FUTURE else f" by {MOVES[0] - 1:.0%}"
            by = "by a factor of" if reading.slack is Slack.FACTOR else "by"
            message = f"{where}raising {moved}{step} changes {what} {by} {left}, and this {by} {right}"
        return message, Evidence(data, (("left side", left), ("right side", right)))

    def _is_at_hand(self, reading: InferenceReading) -> bool:
        """Whether it rests on a model that has just been stated, and on little else."""
        model, outline, place = reading.reader.model, self.setting.outline, self.setting.place
        first = min((each.span.start for each in model.uses or reading.reader.uses), default=None)
        if first is None or first > place or not model.is_settled or len(set(reading.reader.uses)) > 1:
            return False
        if any(index.isdigit() for law in model.uses if law.subject for index in map(s.spelling, law.subject.indices)):
            return False  # it is the law of one of several samples
        links = sum(len(each.links) for each in outline.chains_between(first, place))
        return len(outline.prose.between(first, place)) < _AT_HAND and links < _FEW_LINKS

    def _repair(self, trial: InferenceTrial, pairs: Sequence[SidePair], k: int) -> str | None:
        side = trial.reading.sides[k] or c.ONE
        edits = repairs(side, self.chain.sides[k].span, self.setting.quoted, may_add=trial.reading.may_add)
        return next((words for words, edited in islice(edits, _MOST_REPAIRS) if trial.fits(edited, pairs)), None)

    def _unaccounted(self, trial: InferenceTrial, pair: SidePair, k: int) -> str | None:
        """Why the two sides may not be in the same letters."""
        reading, context, ranges = trial.reading, self.context, trial.reading.reader.ranges
        subscripts = {
            each.base for node in context.nodes if isinstance(node, s.Name) and node.sub for each in s.names(node.sub)
        }
        counts = {"n", "\\pi", *ranges.sizes, *ranges.widths, *(ranges.indices & subscripts)}
        left, right = ({group_of(key) for key in each.touched if key[0] != "#"} for each in (pair.left, pair.right))
        is_a_number = not pair.right.touched
        has_size = bool(right & {"n", *ranges.sizes})
        figures = (each.value for each in s.nodes(self.chain.sides[k]) if isinstance(each, s.Number))
        has_a_count = c.SIZE.name in pair.left.touched and not has_size and any(each > 2 for each in figures)
        if not ranges.is_large and (has_a_count or (is_a_number and any(trial.depends(pair, each) for each in left))):
            return "it may take its values from the words around it"
        if (
            c.has(reading.first, ConstructKind.DERIVATIVE)
            and np.allclose(pair.left.values, 0)
            and reading.slack is Slack.NONE
        ):
            return "it is not known how what is differentiated depends on the variable"
        if c.has(reading.first, ConstructKind.VARIANCE) and np.allclose(pair.left.values, 0):
            return "it is not known how what it is the variance of depends on the data"
        letter, touched = reading.reader.model.letter, pair.left.touched | pair.right.touched
        members = [{key for key in each.touched if group_of(key) == letter} for each in (pair.left, pair.right)]
        if (letter in touched and f"{letter}_{{1}}" in touched) or members[1] == {f"{letter}_{{1}}"} < members[0]:
            return f"it is not known whether {letter} is one observation or all of them"
        known = left | counts | context.parameter_keys | (_CONSTANTS if reading.slack is not Slack.NONE else set())
        unread = (right - context.parameter_keys) & reading.reader.unread
        if strangers := sorted((right - known) | unread):
            return f"it is not known how {plain(strangers[0])} is tied to the model"
        if not self.setting.may_give_values(self._since(reading)):
            return None
        missing = next((each for each in sorted(left - right - counts) if trial.depends(pair, each)), None)
        return f"it may take a value for {plain(missing)} from the words around it" if missing else None

    def _since(self, reading: InferenceReading) -> int:
        return min((fact.span.start for fact in self._uses(reading) if fact.span), default=self.setting.place)

    def _qualified(self, reading: InferenceReading, agreements: int) -> str | None:
        setting, reader = self.setting, reading.reader
        first = self._since(reading)
        if len(setting.outline.prose.between(first, setting.place)) > _NEAR:
            return "what it rests on is stated far from it"
        if says(ModelWord.ALTERED, setting.words_since(setting.outline.prose.sentence(first).start)):
            return "the words around it may change the model"
        # Words such as "off the diagonal" may say which indices are meant.
        has_delta = any(s.spelling(each).startswith("\\delta_") for each in self.context.nodes)
        is_partly_right = agreements > 0 and bool(reader.ranges.indices) and not has_delta
        is_loose = any(link.loose for link in self.chain.links)
        return "it can be read in another way" if reader.is_ambiguous or is_partly_right or is_loose else None


def _weight(check: Check) -> tuple[bool, bool]:
    return not check.doubts, isinstance(check.outcome, Differs) and Support.NEAR_MISS in check.outcome.support


def _rule(reading: InferenceReading) -> Rule:
    if reading.reader.model.uses or reading.what or reading.reader.quantities.heads:
        return Rule.INFERENCE
    return Rule.DERIVATIVE if c.has(reading.first, ConstructKind.DERIVATIVE) else Rule.ALGEBRA
