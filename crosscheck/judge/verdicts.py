"""From what a trial found to what the reader is told."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from crosscheck.claims import Claim, Curve, Evidence, Rule, Verdict
from crosscheck.judge.goals import HasLaw, Probability, Relation
from crosscheck.judge.repairs import Repair, fixes_of
from crosscheck.judge.search import Attempt, Bench, Trial
from crosscheck.judge.slips import Kind
from crosscheck.latex.commands import GREEK
from crosscheck.notation.forms import is_op
from crosscheck.notation.reading import Standing, Unknown
from crosscheck.source import Span
from derivations.evaluate import Status, counterexample, is_random
from derivations.laws import CoverageComparison, LawComparison
from derivations.names import plain
from derivations.prove import Prover
from derivations.shapes import ShapeError, describe_shape, is_scalar
from derivations.tree import Apply, Derivative, Domain, Expr, Op, Symbol, walk

_GREEK = re.compile("|".join(sorted(map(re.escape, GREEK), key=len, reverse=True)))
_RELATIONS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_WHAT_DIFFERS = {
    Rule.DERIVATIVE: "this is not the derivative",
    Rule.MOMENT: "the moment is not what this says",
    Rule.MATRIX: "the two sides are not equal",
    Rule.ALGEBRA: "the two sides are not equal",
    Rule.IMPLICATION: "this equation does not follow from the one before",
    Rule.FREE_INDEX: "one side depends on an index that the other does not have",
    Rule.DENSITY: "this is not the normal density that the text's law gives",
}
_SLIPS = {
    Kind.SIGN: "a sign is wrong",
    Kind.DEGREES: "a count is off",
    Kind.TRANSPOSE: "a transpose or an inverse is misplaced",
    Kind.POWER: "a power is wrong",
    Kind.ACCENT: "a hat or a bar is misplaced",
    Kind.ORDER: "two parts are in the wrong order",
    Kind.FACTOR: "a factor is wrong",
    Kind.BRACKETS: "a pair of brackets is lost",
    Kind.SIBLING: "one symbol stands for another",
    Kind.SYMBOL: "one symbol stands for another",
}


def assumed(span: Span, what: str) -> Claim:
    return Claim(span, Verdict.ASSUMED, Rule.PREMISE, what)


def rule_of(attempt: Attempt) -> Rule:
    goal, inside = attempt.goal, list(walk(attempt.values))
    if isinstance(attempt.error, ShapeError):
        return Rule.SHAPE
    if isinstance(goal, (HasLaw, Probability)):
        return Rule.LAW if isinstance(goal, HasLaw) else Rule.COVERAGE
    if goal.relation in _RELATIONS:
        return Rule.INEQUALITY
    if any(isinstance(node, Derivative) for node in inside):
        return Rule.DERIVATIVE
    if attempt.reading.moments:
        return Rule.MOMENT
    if any(choice.taken.startswith("the normal") for choice in attempt.reading.choices.values()):
        return Rule.DENSITY
    return Rule.MATRIX if attempt.reading.survey.has_matrices(attempt.reading.chain) else Rule.ALGEBRA


def reading_of(attempt: Attempt) -> tuple[str, ...]:
    """The model, the assumptions and the meanings that were used, in words."""
    reading = attempt.reading
    lines = [f"the model is {readable(reading.model.spelling)}"] if reading.model else []
    lines += [f"assuming {readable(assumption.text)}" for assumption in attempt.assumed]
    for topic, choice in reading.choices.items():
        is_syntax = topic.startswith(("the sum#", "the slash#", "the power#", "the function#"))
        if choice.about or is_syntax or choice.taken != choice.options[0]:
            option = _in_words(choice.taken)
            verb = " is" * option.startswith(("the ", "a ", "an ", "as ", "any ", "about ", "for "))
            lines.append(f"{_in_words(topic)}{verb} {option}")
    return tuple(dict.fromkeys(lines))


def _in_words(topic: str) -> str:
    return readable(re.sub(r"#\d+|, (since|in section) \d+", "", topic))


def _departure(attempt: Attempt) -> tuple[str, str]:
    """How the attempt strays from the text, and the directive that would allow it."""
    for assumption in attempt.assumed:
        if assumption.standing is attempt.standing:
            return f"if {readable(assumption.text)}", f"assume {assumption.text}" * ("=" in assumption.text)
    choices = attempt.reading.choices.items()
    topic, taken = next((topic, each.taken) for topic, each in choices if each.standing(each.taken) is attempt.standing)
    return f"with {_in_words(topic)} read as {_in_words(taken).removeprefix('as ')}", ""


def readable(text: str) -> str:
    """Words with their LaTeX names in plain characters. A formula with more structure stays as it is typed."""
    if re.search(r"\\(?:[dt]?frac|sqrt|left|begin|sum|prod)(?![a-z])", text):
        return text
    text = _GREEK.sub(lambda found: plain(found[0]), text)
    name = r"(?:\\(?:hat|bar|tilde|check)\{\\?\w+\}|\\[a-zA-Z]+|\b\w+(?=[_^]\{))(?:[_^]\{[^{}]*\})*"
    return re.sub(name, lambda found: plain(found[0]), text)


class Verdicts:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.prover = bench, Prover()

    def holding(self, attempt: Attempt, span: Span, against: Span | None = None) -> Claim:
        """The verdict on a claim that agrees on instances: proved if it can be, unless its reading strays."""
        standing, evidence, rule = attempt.standing, Evidence(reading=reading_of(attempt)), rule_of(attempt)
        if standing is Standing.HEDGE:
            condition, settle = _departure(attempt)
            message = f"it holds {condition}, which the text does not say here"
            return Claim(span, Verdict.UNDECIDED, rule, message, evidence, settle=settle)
        if standing is Standing.SLIP:
            message = f"a symbol has changed its meaning unannounced: this holds only {_departure(attempt)[0]}"
            return Claim(span, Verdict.SUSPECT, Rule.CHANGED_MEANING, message, evidence, against=against)
        if standing is Standing.INHERITED:
            return self.inherited(span, against, evidence)
        if method := self._proof(attempt):
            return Claim(span, Verdict.PROVED, rule, f"proved {method}", evidence, against=against)
        # Instances are generic, so they cannot show an inequality or a rank to fail in a special case.
        is_special = attempt.goal.relation in _RELATIONS or any(is_op(node, Op.RANK) for node in walk(attempt.values))
        if is_special and attempt.reading.doubts:
            return Claim(
                span, Verdict.UNDECIDED, rule, "it agrees on generic instances, but special ones may differ", evidence
            )
        return Claim(
            span,
            Verdict.CONFIRMED,
            rule,
            "it agrees on instances of several sizes, but was not proved",
            evidence,
            against=against,
        )

    def inherited(self, span: Span, against: Span | None, evidence: Evidence) -> Claim:
        message = "this follows from an earlier row, and inherits its error"
        return Claim(span, Verdict.SUSPECT, Rule.INHERITED_ERROR, message, evidence, against=against)

    def _proof(self, attempt: Attempt) -> str:
        goal, values = attempt.goal, attempt.values
        if isinstance(goal, HasLaw):
            proofs = [self.prover.prove_law(values[0], goal.law(values))]
        elif isinstance(goal, Relation) and goal.relation != "!=":
            proofs = [
                self.prover.prove(left, goal.relation, right)
                for left, right in zip(values[::2], values[1::2], strict=True)
            ]
        else:
            return "by an instance on which the sides differ" if goal.relation == "!=" else ""
        proof = proofs[0] if all(proofs) else None
        return (
            f"for all sizes: {proof.method}" + "".join(f", where {each}" for each in proof.conditions[:1])
            if proof
            else ""
        )

    def undecided(self, trial: Trial, span: Span) -> Claim:
        attempt = trial.best
        doubts = attempt.reading.doubts
        if isinstance(attempt.error, Unknown):
            return Claim(
                span, Verdict.UNDECIDED, Rule.UNREADABLE, readable(str(attempt.error)), settle=attempt.error.settle
            )
        reason = attempt.reason
        if attempt.fails:
            why = next(iter(doubts), "it may rest on a condition that the text gives in words")
            failure = "its shapes do not conform" if attempt.error else "it does not hold in general"
            reason = f"{failure}, but {readable(why)}"
        settle = next(filter(None, doubts.values()), "")
        return Claim(
            span, Verdict.UNDECIDED, rule_of(attempt), reason, Evidence(reading=reading_of(attempt)), settle=settle
        )

    def refuted(
        self, trial: Trial, span: Span, repairs: Sequence[Repair], against: Span | None = None, rule: Rule | None = None
    ) -> Claim:
        attempt = trial.best
        claim = Claim(
            span, Verdict.REFUTED, rule_of(attempt), "", Evidence(reading=reading_of(attempt)), against=against
        )
        claim = replace(
            claim, fixes=fixes_of(self.bench, repairs), fault=repairs[0].slip.span if len(repairs) == 1 else None
        )
        if isinstance(attempt.error, ShapeError):
            shapes = tuple(
                zip(("first shape", "second shape"), map(describe_shape, attempt.error.shapes), strict=False)
            )
            evidence = replace(claim.evidence, values=shapes)
            return replace(claim, message=f"the shapes do not conform: {attempt.error}", evidence=evidence)
        if isinstance(attempt.outcome, LawComparison):
            return _of_law(claim, attempt.outcome)
        if isinstance(attempt.outcome, CoverageComparison):
            evidence = replace(
                claim.evidence,
                data=attempt.outcome.data,
                values=(("coverage", f"{attempt.outcome.probabilities[0]:.1%}"),)
                if attempt.outcome.probabilities
                else (),
            )
            return replace(claim, message=f"this interval {attempt.outcome.text}", evidence=evidence)
        return self._of_relation(claim, attempt, repairs, rule)

    def misprinted(self, span: Span, repairs: Sequence[Repair], message: str, rule: Rule) -> Claim:
        """The verdict on a claim that has no value as it stands, and holds after one edit."""
        evidence, fixes = Evidence(reading=reading_of(repairs[0].attempt)), fixes_of(self.bench, repairs)
        return Claim(span, Verdict.REFUTED, rule, message, evidence, fixes, fault=repairs[0].slip.span)

    def _of_relation(self, claim: Claim, attempt: Attempt, repairs: Sequence[Repair], rule: Rule | None) -> Claim:
        values, relation = attempt.values, attempt.goal.relation
        while values[2:] and self.bench.sampler.compare(values[0], relation, values[1]).status is Status.AGREE:
            values = values[2:]
        named = {plain(name): value for name, value in attempt.reading.named.items() if _is_worth_showing(value)}
        for construction in attempt.assumed.values():
            named = {name: construction(value) for name, value in named.items()}
        found = counterexample(
            values[0], relation, values[1], show=dict(list(named.items())[:4]), sampler=self.bench.sampler
        )
        if _free_indices(values[0]) != _free_indices(values[1]) and not repairs:
            rule = Rule.FREE_INDEX
        rule = rule or claim.rule
        message = _WHAT_DIFFERS.get(rule, "")
        if relation in _RELATIONS:
            rule, message = Rule.INEQUALITY, f"the left side is not always {_RELATIONS[relation]} the right"
        elif rule is Rule.NAMED_QUANTITY:
            message = f"this is not {_meaning(attempt)}, by any accepted convention"
        elif rule is Rule.MOMENT and is_random(values[1]) != is_random(values[0]):
            message = "a moment is a fixed number, but here it is set equal to something random"
        if len({repair.slip.kind for repair in repairs}) == 1 and (slip := _SLIPS.get(repairs[0].slip.kind)):
            message += f": {slip}"
        return replace(
            claim, rule=rule, message=message, evidence=replace(claim.evidence, data=found.data, values=found.values)
        )


def _meaning(attempt: Attempt) -> str:
    taken = [
        choice.taken
        for choice in attempt.reading.choices.values()
        if choice.about
        and choice.taken.startswith(("the ", "a ", "an ", "as ", "Cook"))
        and "number of" not in choice.taken
    ]
    return re.sub(r"#\d+", "", taken[0]).replace("as defined", "the quantity defined") if taken else "that quantity"


def _is_worth_showing(value: Expr) -> bool:
    return (
        not _free_indices(value)
        and not any(isinstance(node, Apply) and node.op in (Op.MEAN, Op.COV) for node in walk([value]))
        and is_scalar(value)
    )


def _free_indices(value: Expr) -> set[Symbol]:
    return {symbol for symbol in value.symbols if symbol.domain is Domain.INDEX}


def _of_law(claim: Claim, found: LawComparison) -> Claim:
    curves = [Curve(*law) if law else None for law in (found.claimed_law, found.true_law)]
    evidence = replace(
        claim.evidence, data=found.data, values=(("true law", found.truth),), claimed_law=curves[0], true_law=curves[1]
    )
    if found.only_degrees_differ:
        return replace(
            claim,
            rule=Rule.DEGREES_OF_FREEDOM,
            message=f"the degrees of freedom are wrong: this is {found.truth}",
            evidence=evidence,
        )
    return replace(claim, message=f"the law is wrong: this is {found.truth}", evidence=evidence)
