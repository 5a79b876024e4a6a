"""Claims about variables whose laws the text gives.

One holds if it does under a meaning of the families' arguments that the text has left open. It is refuted only if it
fails under every meaning, and either one small edit mends it, or all its symbols are accounted for close by.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from operator import contains

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Support
from crosscheck.core.source import Span
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, factors
from crosscheck.outline import Cue, Kind
from crosscheck.probability.edits import near_misses
from crosscheck.probability.instances import CLAIMED, LawInstance, LawProblem
from crosscheck.probability.laws import Reading, StatedLaw
from crosscheck.probability.models import WorkLimit
from crosscheck.probability.posing import Posed, posed
from crosscheck.probability.printing import latex
from crosscheck.probability.rounding import Tolerance, other_questions, tolerance_of
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import are_close, shown
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, Unread, make, number, symbol
from crosscheck.probability.words import Word
from derivations.memo import cached_property
from derivations.names import plain

_MOST_READINGS, _WANTED, _FEWEST = 12, 5, 3
_NEAR, _IN_REACH = 500, 1500  # characters of prose between a fact and a claim that it refutes, alone and with a mend
_TELLING = 6  # parts of a formula
_DIGITS = 10  # units of the last digit, which rounding on the way does not cost and also give another value
_TINY, _TINY_SHARE = 1e-8, 1e-4
_SURELY_NOT = 30  # times the error of the rule

Readings = tuple[Reading, ...]


class Ledger:
    """What a document's claims have shown of each stated law."""

    def __init__(self) -> None:
        self.readings: dict[Chain, set[Reading]] = {}  # under which all that held did so
        self.failures: dict[Chain, dict[Chain, Span]] = defaultdict(dict)

    @property
    def doubtful(self) -> set[Span]:
        """Where several claims fail by one law, we have misread the law."""
        return {span for spans in self.failures.values() if len(spans) > 1 for span in spans.values()}


@np.errstate(all="ignore")
def named_check(left: Node, right: Node, setting: Setting, ledger: Ledger, relation: str) -> Check | None:
    tolerance = Tolerance() if relation == "~" else tolerance_of(left, right, relation == "≈")
    trial = _NamedTrial(posed(left, right, setting, is_a_law=relation == "~"), tolerance, setting)
    laws = {law.chain: law for law in trial.posed.laws.values()}
    choices = _readings(laws)
    left_open = [ledger.readings.get(chain, set()) & set(law.readings) or law.preferred for chain, law in laws.items()]
    usual = [each for each in choices if all(map(contains, left_open, each))]
    if kept := [each for each in usual if trial.holds(each)]:
        ledger.readings |= {chain: {each[k] for each in kept} for k, chain in enumerate(laws)}
        message = "it agrees with what is computed from the distribution"
        return Check(
            right.span, trial.rule, Agrees(message), Evidence(reading=trial.meanings(kept[0])), uses=trial.posed.uses
        )
    if not usual or any(map(trial.holds, choices)) or not trial.has_enough(usual[0]):
        return None
    for chain in laws:
        ledger.failures[chain].setdefault(setting.chain, right.span)
    if trial.posed.is_ambiguous or not all(map(trial.fails, choices)) or not trial.is_plain:
        return None
    return trial.refutation(usual, left, right)


def _readings(laws: Mapping[Chain, StatedLaw]) -> list[Readings]:
    """A text gives one family one form."""
    return list(islice(_completed((), list(laws.values())), _MOST_READINGS))


def _completed(start: Readings, laws: Sequence[StatedLaw]) -> Iterator[Readings]:
    """Nearly all combinations are inconsistent, so each is dropped at the first law that shows it."""
    if len(start) == len(laws):
        yield start
        return
    for longer in ((*start, reading) for reading in laws[len(start)].readings):
        if _is_consistent(longer, laws[: len(longer)]):
            yield from _completed(longer, laws)


def _is_consistent(readings: Readings, laws: Sequence[StatedLaw]) -> bool:
    pairs = [(a, b, law) for a, law in zip(readings, laws, strict=True) for b in readings if a[0] is b[0] and a != b]
    return not any(
        b in law.readings and law.chain.links and a in laws[readings.index(b)].readings for a, b, law in pairs
    )


class _NamedTrial:
    def __init__(self, posed: Posed, tolerance: Tolerance, setting: Setting) -> None:
        self.posed, self._tolerance, self._setting = posed, tolerance, setting
        self._first, self._budget = posed.problems[0], WorkLimit()
        self._found: dict[Readings, list[tuple[LawProblem, LawInstance]]] = {}
        self._wanted = 1 if self._first.is_numeric else max(2, _WANTED // len(posed.problems))

    @property
    def rule(self) -> Rule:
        left = self._first.claim.args[0]
        if CLAIMED in self._first.laws:
            return Rule.LAW
        return (
            Rule.DENSITY
            if left.op is LawOp.DENSITY
            else Rule.MOMENT
            if left.find(LawOp.MEAN, LawOp.COVARIANCE)
            else Rule.PROBABILITY
        )

    def _instances(self, readings: Readings) -> list[tuple[LawProblem, LawInstance]]:
        if readings not in self._found:
            self._found[readings] = [
                (problem, each)
                for problem in self.posed.problems
                for each in islice(self._drawn(problem, readings), self._wanted)
            ]
        return self._found[readings]

    def _drawn(self, problem: LawProblem, readings: Readings) -> Iterator[LawInstance]:
        chosen = dict(zip(dict.fromkeys(law.chain for law in self.posed.laws.values()), readings, strict=True))
        return problem.instances(_of_each(problem, chosen), self._budget)

    def _agrees(self, each: LawInstance) -> bool:
        is_tiny = 0 < min(abs(each.left), abs(each.right)) < _TINY and not (each.error or self._tolerance.unit)
        if is_tiny:  # as a likelihood is, where no absolute tolerance could tell two apart
            return are_close(each.left, each.right, _TINY_SHARE, 0)
        return self._tolerance.agrees(each.left, each.right, 3 * each.error)

    def _differs(self, each: LawInstance) -> bool:
        gap = abs(each.left - each.right)
        is_another = self._first.is_numeric and gap > _DIGITS * self._tolerance.unit > 0 and self._other_question(each)
        return (self._tolerance.differs(each.left, each.right) or bool(is_another)) and gap > _SURELY_NOT * each.error

    def is_complete(self, readings: Readings) -> bool:
        return len(self._instances(readings)) == self._wanted * len(self.posed.problems)

    def has_enough(self, readings: Readings) -> bool:
        """To show a failure. A wrong formula may have no value on some instances, as a chance above 1 has not."""
        return self.is_complete(readings) or len(self._instances(readings)) >= _FEWEST

    def holds(self, readings: Readings) -> bool:
        found = [each for _, each in self._instances(readings)]
        has_underflow = self._first.claim.args[1].symbols and not any(each.left or each.right for each in found)
        is_shown = self.is_complete(readings) and not has_underflow and all(map(self._agrees, found))
        return is_shown and all(map(self._agrees, self._at_other_points(readings, found)))

    def _at_other_points(self, readings: Readings, found: Sequence[LawInstance]) -> list[LawInstance]:
        """On a small support every draw may give the same point, and a wrong formula can be right there."""
        if all(len({each.model.values.get(name) for each in found}) > 1 for name in self._first.free):
            return []
        return list(islice(self._drawn(self._first, readings), self._wanted, self._wanted + _WANTED))

    def fails(self, readings: Readings) -> bool:
        found = [each for _, each in self._instances(readings)]
        if self._first.claim.args[1].op is LawOp.CASES or self.posed.problems[1:]:
            return not found or any(map(self._differs, found))
        return sum(map(self._differs, found)) >= min(2, len(found))

    def meanings(self, readings: Readings) -> tuple[str, ...]:
        laws = {law.chain: (name, law) for name, law in self.posed.laws.items()}
        return tuple(
            f"{'it' if name == CLAIMED else plain(name)} counts {form.counts}"
            if form.counts
            else f"the {family.name} law is given by its {' and '.join(role.name for role in form.roles)}"
            for (name, law), (family, form) in zip(laws.values(), readings, strict=True)
            if law.readings[1:] and form.roles
        )

    def refutation(self, usual: Sequence[Readings], left: Node, right: Node) -> Check | None:
        mends = ((each, mend) for each in usual if self.has_enough(each) and (mend := self._mend(each, right)))
        readings, mend = next(mends, (usual[0], ""))
        witness = next((each for _, each in self._instances(readings) if self._differs(each)), None)
        if witness is None or not (self._distance < _IN_REACH if mend else self._is_closed(readings)):
            return None
        data = tuple((plain(name), shown(value)) for name, value in witness.constants)
        values = (
            ("left side", shown(witness.left, witness.error)),
            ("right side", shown(witness.right, witness.error)),
        )
        where = f"for {', '.join(map(' = '.join, data))}, " if data else ""
        subject = f"`{self._setting.quoted(left.span)}`"
        if CLAIMED in self._first.laws:
            point = self._first.claim.args[1].args[0].args[1].name
            subject = f"the probability that {subject} is at most {point}"
        message = f"{where}{subject} is {values[0][1]}, and not {values[1][1]}{mend}"
        support = Support.NEAR_MISS if mend else Support.CLOSED
        evidence = Evidence(data, values, self.meanings(readings))
        return Check(right.span, self.rule, Differs(message, {support}), evidence, uses=self.posed.uses)

    def _mend(self, readings: Readings, right: Node) -> str:
        """The words for what one small edit gives, if that holds."""
        found, first = self._instances(readings), self._first
        if first.is_numeric and not first.indices:
            return self._other_question(found[0][1]) if CLAIMED not in first.laws else ""
        if self._is_an_example(readings):
            return ""
        letters = [symbol(name) for name in sorted({*first.parameters, *first.free, *first.indices} - {"\\pi"})]
        if CLAIMED in first.laws:
            written = make(LawOp.GIVEN, *first.laws[CLAIMED].arguments)
            head = self._setting.quoted(Span(right.span.start, factors(right)[-1].span.start))
            edit = self._edit(
                written, letters, found, lambda each, edit: each.with_claimed(edit.args, first.claim.args[1])
            )
            return (
                f"; its law is `{head}({', '.join(map(latex, edit.args))})`"
                if edit and head
                else "; its law has other arguments" * bool(edit)
            )
        written = first.claim.args[1]
        if any(each.claim.args[1] != written for each in self.posed.problems):
            return ""
        edit = self._edit(written, letters, found, lambda each, edit: each.with_right(edit))
        if (
            edit
            and self._is_telling(written, edit, found)
            and set(edit.operators) != set(first.claim.args[0].operators)
        ):
            with suppress(Unread):
                return f"; in general it is `{latex(edit)}`"
        return ""

    def _is_telling(self, written: LawTerm, edit: LawTerm, found: Sequence[tuple[LawProblem, LawInstance]]) -> bool:
        """Not if what is written is a special case of it; nor a short one, if texts differ on the law."""
        is_settled = all(law.is_settled for law in self._first.laws.values()) or len(list(written.walk())) >= _TELLING
        with suppress(UndefinedTerm):
            for name, value in product(edit.symbols & self._first.parameters - self._first.claim.symbols, (0, 0.5, 1)):
                special = edit.substituted({symbol(name): number(value)})
                if all(are_close(each.with_right(special).right, each.right) for _, each in found):
                    return False
        return is_settled

    def _edit(
        self,
        written: LawTerm,
        letters: Sequence[LawTerm],
        found: Sequence[tuple[LawProblem, LawInstance]],
        tried: Callable[[LawInstance, LawTerm], LawInstance],
    ) -> LawTerm | None:
        for edit in near_misses(written, letters):
            with suppress(UndefinedTerm, OverflowError):
                if all(self._agrees(tried(each, edit)) for _, each in found):
                    return edit
        return None

    def _other_question(self, instance: LawInstance) -> str:
        for question in other_questions(self._first.claim.args[0]) if self._tolerance.is_telling else ():
            with suppress(UndefinedTerm, Unread):
                if self._tolerance.agrees(float(instance.model.value(question)), instance.right, instance.error):
                    return f", which is `{latex(question)}`"
        return ""

    def _is_an_example(self, readings: Readings) -> bool:
        """With numbers on one side and parameters on the other, an example's values have been put in."""
        lefts = [each.left for _, each in self._instances(readings)]
        right = self._first.laws[CLAIMED].arguments if CLAIMED in self._first.laws else self._first.claim.args[1:]
        is_constant = np.ptp(lefts) <= 1e-3 * abs(lefts[0]) + 1e-6 or (
            CLAIMED in self._first.laws and not self._first.parameters
        )
        return not any(each.symbols or each.operators for each in right) and not is_constant

    @cached_property
    def _since(self) -> int:
        return min(fact.span.start for fact in self.posed.uses if fact.span)

    @cached_property
    def _distance(self) -> int:
        return len(self._setting.outline.prose.between(self._since, self._setting.place))

    @property
    def is_plain(self) -> bool:
        """Whether nothing that the text says may change the question."""
        setting, laws = self._setting, self.posed.laws
        stated = [law for name, law in laws.items() if name != CLAIMED]
        is_discrete = any(law.readings[0][0].is_discrete for law in stated)
        is_normal = CLAIMED in laws and not laws[CLAIMED].readings[0][0].is_discrete
        signs = {"\\Phi", "Z"} - laws.keys()
        if is_discrete and (is_normal or any(each in setting.quoted(setting.chain.span) for each in signs)):
            return False  # it is a normal approximation
        since = min(law.chain.span.start if law.formula else setting.sentence_of(law.chain).start for law in stated)
        tails = [setting.outline.statement(law.chain).after for law in stated if not setting.ends_plainly(law.chain)]
        is_restricted = any(Word.UNIT.search(each) or Cue.CONDITION.pattern.match(each) for each in tails)
        is_changed = is_restricted or setting.is_changed(since) or _has_rival(laws, setting)
        return setting.ends_plainly(setting.chain) and not is_changed

    def _is_closed(self, readings: Readings) -> bool:
        """Whether the text, close by, accounts for every symbol."""
        first, setting = self._first, self._setting
        is_an_equation = not first.is_numeric and all(side.operators for side in first.claim.args)
        compared = {name for each in first.claim.find(LawOp.COMPARE) for name in each.symbols}
        if CLAIMED in first.laws:
            is_an_equation = setting.statement.kind is not Kind.ASSERTS or self._has_its_moments(readings)
        elif first.points and first.claim.args[0].op in (LawOp.DENSITY, LawOp.PROBABILITY):
            # It may be another law for the same letter, or hold only on a piece that the words name.
            is_an_equation |= self._distance > _NEAR / 2
        # A formula that is right on part of its range is no slip that we can be sure of.
        is_partial = (
            bool(first.free)
            and first.claim.args[1].op is not LawOp.CASES
            and sum(self._agrees(each) for _, each in self._instances(readings)) > 1
        )
        is_special = CLAIMED not in first.laws and not first.parameters <= {*first.claim.symbols, "\\pi"}
        is_special = is_special and setting.may_give_values(self._since)
        if (
            is_an_equation
            or is_special
            or is_partial
            or self._is_an_example(readings)
            or (first.free & compared) - first.points.keys()
        ):
            return False
        written = [law.chain for law in first.laws.values() if law.chain.links and law.chain.links[0].relation == "~"]
        is_settled = all(law.is_settled for law in first.laws.values()) and all(map(setting.ends_plainly, written))
        return is_settled and self._distance < _NEAR and not setting.is_qualified(self._since)

    def _has_its_moments(self, readings: Readings) -> bool:
        """Then the law may be meant for an approximation."""
        quantities = [(side.args[0].args[0], side.args[1]) for side in self._first.claim.args]
        with suppress(UndefinedTerm):
            for (_, each), op in product(self._instances(readings), (LawOp.MEAN, LawOp.COVARIANCE)):
                own, claimed = (float(each.model.value(make(op, *pair))) for pair in quantities)
                if abs(own - claimed) > 0.05 * max(abs(own), abs(claimed)) + 1e-3:
                    return False
        return True


def _of_each(problem: LawProblem, chosen: Mapping[Chain, Reading]) -> list[Reading]:
    return [
        chosen[law.chain] if chosen.get(law.chain) in law.readings else law.readings[0] for law in problem.laws.values()
    ]


def _has_rival(laws: Mapping[str, StatedLaw], setting: Setting) -> bool:
    """Whether the text gives one of the variables two laws, or two values to a letter."""
    said: dict[str, set[str]] = defaultdict(set)
    for chain in setting.chains:
        if (
            chain.links
            and chain.links[0].relation in ("~", "=")
            and len(chain.sides[0].children) < 2
            and not setting.is_a_condition(chain)
        ):
            said[chain.sides[0].spelling].add(chain.sides[-1].spelling)
    letters = {*laws, *(name for law in laws.values() for term in law.arguments for name in term.symbols)}
    return any(len(said[name]) > 1 for name in letters) or any(
        law.formula and _is_named_before(name, law, setting) for name, law in laws.items()
    )


def _is_named_before(name: str, law: StatedLaw, setting: Setting) -> bool:
    """Then the formula may be quoted from elsewhere, with the same letter for another variable."""
    outline = setting.outline
    return any(
        chain.links[0].relation == "~" and chain.sides[0].spelling == name
        for chain in outline.chains_between(outline.passage(setting.place).start, setting.sentence_of(law.chain).start)
        if chain.links and outline.scope_at(chain.span.start).holds(setting.place)
    )
