"""From what a trial found to a check: its outcome, its witness, and the facts that it used, in words."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from crosscheck.algebra.compare import Compared
from crosscheck.core.claims import Curve, Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Fact, Inherits, Source, Untested
from crosscheck.core.source import Span
from crosscheck.decide.doubts import strangers_in
from crosscheck.decide.evidence import Weighing
from crosscheck.decide.goals import HasLaw, Probability, Relation
from crosscheck.decide.phrases import in_words, readable
from crosscheck.decide.ranges import is_shown_in_part, untested_range
from crosscheck.decide.repairs import fixes_of
from crosscheck.decide.search import Attempt, Tester, Trial
from crosscheck.decide.slips import SlipKind
from crosscheck.elaborate.calls import NORMAL_DENSITIES
from crosscheck.elaborate.forms import free_indices, is_op
from crosscheck.elaborate.reading import Standing, Unknown
from crosscheck.latex.derivatives import has_derivative
from derivations.evaluate import Status, counterexample, is_random
from derivations.laws import CoverageComparison, LawComparison
from derivations.names import plain
from derivations.prove import Prover
from derivations.shapes import ShapeError, describe_shape, is_scalar
from derivations.tree import Expr, Op, walk

_RELATIONS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_WHAT_DIFFERS = {
    Rule.DERIVATIVE: "this is not the derivative",
    Rule.MOMENT: "the moment is not what this says",
    Rule.IMPLICATION: "this equation does not follow from the one before",
    Rule.FREE_INDEX: "one side depends on an index that the other does not have",
    Rule.DENSITY: "this is not the normal density that the text's law gives",
    Rule.NAMED_QUANTITY: "this is not that quantity, by any accepted convention",
    Rule.LAW: "this is not the law",
    Rule.COVERAGE: "this is not the probability",
}
_SLIPS = {
    SlipKind.SIGN: "a sign is wrong",
    SlipKind.DEGREES: "a count is off",
    SlipKind.TRANSPOSE: "a transpose or an inverse is misplaced",
    SlipKind.POWER: "a power is wrong",
    SlipKind.ACCENT: "a hat or a bar is misplaced",
    SlipKind.ORDER: "two parts are in the wrong order",
    SlipKind.FACTOR: "a factor is wrong",
    SlipKind.BRACKETS: "a pair of brackets is lost",
    SlipKind.SIBLING: "one symbol stands for another",
    SlipKind.INDEX: "a subscript is wrong",
    SlipKind.NUMBER: "a number is wrong",
    SlipKind.PLUS: "a plus sign is lost",
    SlipKind.SYMBOL: "one symbol stands for another",
    SlipKind.LOST_FACTOR: "a factor is lost",
}


def rule_of(attempt: Attempt) -> Rule:
    goal, reading = attempt.goal, attempt.reading
    if isinstance(goal, (HasLaw, Probability)):
        return Rule.LAW if isinstance(goal, HasLaw) else Rule.COVERAGE
    if goal.relation in _RELATIONS:
        return Rule.INEQUALITY
    if any(map(has_derivative, goal.sides)):
        return Rule.DERIVATIVE
    if reading.moments:
        return Rule.MOMENT
    if any(choice.taken in NORMAL_DENSITIES for choice in reading.choices.values()):
        return Rule.DENSITY
    return Rule.MATRIX if reading.survey.has_matrices(reading.chain) else Rule.ALGEBRA


def facts_of(attempt: Attempt) -> tuple[Fact, ...]:
    """The model, the assumptions and the meanings that were used."""
    facts = [*attempt.reading.uses, *(each.fact for each in attempt.assumed)]
    for topic, choice in attempt.reading.choices.items():
        is_a_guess = choice.standing(choice.taken) is Standing.GUESS
        is_said = any(fact.content.endswith(choice.taken) for fact in facts) or choice.taken.startswith("as ")
        if is_a_guess or ((choice.about or choice.taken != choice.options[0]) and not is_said):
            facts.append(Fact(in_words(topic, choice.taken), Source.GUESS if is_a_guess else Source.CONVENTION))
    return tuple(replace(fact, content=readable(fact.content)) for fact in facts)


class Wording:
    def __init__(self, tester: Tester) -> None:
        self.tester, self.prover = tester, Prover()

    def holding(self, attempt: Attempt, span: Span, against: Span | None = None) -> Check:
        """Of a claim that agrees on instances."""
        check = Check(span, rule_of(attempt), Agrees("it agrees"), against=against, uses=facts_of(attempt))
        if attempt.standing is Standing.GUESS:
            settle = next((each.settle for each in attempt.assumed if each.standing is Standing.GUESS), "")
            return replace(check, outcome=Agrees("it agrees", settle=settle))
        if attempt.faults:
            return replace(check, rule=Rule.INHERITED_ERROR, outcome=Inherits(attempt.faults[0]))
        if reason := untested_range(self.tester, attempt):
            return replace(check, outcome=Untested(readable(reason)))
        if isinstance(attempt.outcome, Compared):
            return replace(check, outcome=Agrees("it agrees on instances, whatever its symbols and functions mean"))
        if method := self._proof(attempt):
            return replace(check, outcome=Agrees(f"proved {method}", is_proof=True))
        # Instances are generic, so they cannot show an inequality or a rank to fail in a special case.
        is_special = attempt.goal.relation in _RELATIONS or any(is_op(node, Op.RANK) for node in walk(attempt.values))
        if is_special and (attempt.reading.doubts or attempt.reading.arbitrary):
            return replace(check, outcome=Untested("it agrees on generic instances, but special ones may differ"))
        where = "for which it converges" if is_shown_in_part(attempt) else "of several sizes"
        return replace(check, outcome=Agrees(f"it agrees on instances {where}, but was not proved"))

    def untested(self, trial: Trial, span: Span) -> Check:
        attempt = trial.best
        settle = attempt.error.settle if isinstance(attempt.error, Unknown) else ""
        reason = attempt.reason or "no reading of it shows it to be right or wrong"
        return Check(span, rule_of(attempt), Untested(readable(reason), settle))

    def failing(self, weighing: Weighing, span: Span, against: Span | None = None, rule: Rule | None = None) -> Check:
        attempt, repairs = weighing.attempt, weighing.repairs
        rule = rule or rule_of(attempt)
        message = _WHAT_DIFFERS.get(rule, "the two sides are not equal")
        if attempt.error:
            message = f"the shapes do not conform: {attempt.error}"
        elif attempt.is_undefined:
            message = f"{attempt.reason}, whatever the data"
        elif attempt.goal.relation in _RELATIONS:
            message = f"the left side is not always {_RELATIONS[attempt.goal.relation]} the right"
        doubts = tuple(map(readable, weighing.doubts))
        check = Check(span, rule, Differs(message), against=against, uses=facts_of(attempt), doubts=doubts)
        if not weighing.support:
            needed = [*attempt.reading.doubts.values()] or [f"let {name} = ..." for name in strangers_in(attempt)]
            settle = needed[0] if len(needed) == 1 else ""
            witness = partial(self._witness, attempt, rule, message, has_repair=True)
            return replace(check, outcome=Differs(message, settle=settle), find_witness=lambda: witness()[2])
        rule, message, evidence = self._witness(attempt, rule, message, has_repair=bool(repairs))
        if (
            repairs
            and repairs[0].slip.kind in _SLIPS
            and rule not in (Rule.SHAPE, Rule.DEGREES_OF_FREEDOM, Rule.COVERAGE)
        ):
            is_of_the_law = rule is Rule.LAW and repairs[0].side == 1
            message += "" if is_of_the_law else f": {_SLIPS[repairs[0].slip.kind]}"
        fault = repairs[0].slip.span if len(repairs) == 1 else None
        fixes = fixes_of(self.tester, repairs)
        return replace(
            check, rule=rule, outcome=Differs(message, weighing.support), evidence=evidence, fixes=fixes, fault=fault
        )

    def _proof(self, attempt: Attempt) -> str:
        goal, values = attempt.goal, attempt.values
        if isinstance(goal, HasLaw):
            proofs = [self.prover.prove_law(values[0], goal.law(values))]
        elif isinstance(goal, Relation) and goal.relation != "!=":
            pairs = zip(values[::2], values[1::2], strict=True)
            proofs = [self.prover.prove(left, goal.relation, right) for left, right in pairs]
        else:
            return "by an instance on which the sides differ" if goal.relation == "!=" else ""
        if not (proof := proofs[0]) or not all(proofs):
            return ""
        return f"for all sizes: {proof.method}" + "".join(f", where {each}" for each in proof.conditions[:1])

    def _witness(self, attempt: Attempt, rule: Rule, message: str, *, has_repair: bool) -> tuple[Rule, str, Evidence]:
        found = attempt.outcome
        if isinstance(attempt.error, ShapeError):
            return Rule.SHAPE, message, shapes_shown(tuple(map(describe_shape, attempt.error.shapes)))
        if attempt.is_undefined:
            return rule, message, Evidence()
        if isinstance(found, Compared):
            return rule, message, found.evidence
        if isinstance(found, LawComparison):
            claimed, true = (Curve(*law) if law else None for law in (found.claimed_law, found.true_law))
            evidence = Evidence(found.data, (("true law", found.truth),), claimed_law=claimed, true_law=true)
            if found.only_degrees_differ:
                return Rule.DEGREES_OF_FREEDOM, f"the degrees of freedom are wrong: this is {found.truth}", evidence
            return rule, f"the law is wrong: this is {found.truth}", evidence
        if isinstance(found, CoverageComparison):
            coverage = tuple(("coverage", f"{each:.1%}") for each in (found.probabilities or ())[:1])
            return rule, f"this interval {found.text}", Evidence(found.data, coverage)
        values, relation, sampler = attempt.values, attempt.goal.relation, self.tester.sampler
        while values[2:] and sampler.compare(values[0], relation, values[1]).status is Status.AGREE:
            values = values[2:]
        named = {plain(name): value for name, value in attempt.reading.named.items() if _is_worth_showing(value)}
        for construction in attempt.assumed.values():
            named = {name: construction(value) for name, value in named.items()}
        example = counterexample(values[0], relation, values[1], show=dict(list(named.items())[:4]), sampler=sampler)
        if free_indices(values[0]) != free_indices(values[1]) and not has_repair:
            rule, message = Rule.FREE_INDEX, _WHAT_DIFFERS[Rule.FREE_INDEX]
        elif rule is Rule.MOMENT and is_random(values[1]) != is_random(values[0]):
            message = "a moment is a fixed number, but here it is set equal to something random"
        return rule, message, Evidence(example.data, example.values)


def shapes_shown(shapes: tuple[str, ...]) -> Evidence:
    return Evidence(values=tuple(zip(("first shape", "second shape"), shapes, strict=False)))


def _is_worth_showing(value: Expr) -> bool:
    has_moments = any(is_op(node, Op.MEAN) or is_op(node, Op.COV) for node in walk([value]))
    return not free_indices(value) and not has_moments and is_scalar(value)
