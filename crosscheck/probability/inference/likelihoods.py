"""The likelihood, and what is computed from it: the score, the information and the estimators."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.inference import constructs as c
from crosscheck.probability.inference.constructs import MEMBER, ONE, SIZE, ConstructKind, build, call
from crosscheck.probability.inference.heads import WrittenCall, WrittenLetter, letter_at, whole_call
from crosscheck.probability.inference.model import parameters_in
from crosscheck.probability.inference.notation import ChoiceStanding, InferenceChoice
from crosscheck.probability.inference.words import SUMMARIES, ModelWord, Noun, matches, says
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, number

if TYPE_CHECKING:
    from crosscheck.probability.inference.meanings import InferenceMeanings


class Likelihoods:
    def __init__(self, reader: InferenceMeanings) -> None:
        self.reader, self.model, self.context = reader, reader.model, reader.context

    def log_likelihood(self, head: s.Name | None = None) -> LawTerm:
        """By the text's own formula where it has one, as that is what the next step starts from."""
        reader, context = self.reader, self.context
        claimed = whole_call(context.chain.sides[0])
        for base in (*([head.base] if head else ()), "\\ell", "l", "L"):
            name = head if head and base == head.base else s.Name(context.chain.span, base)
            own, noun = reader.own_formula(name), context.noun_of(name)
            is_restated = claimed and claimed.head.base == base and not claimed.primes and not reader.order
            if (
                own
                and not is_restated
                and noun in (Noun.LIKELIHOOD, Noun.LOG_LIKELIHOOD)
                and own.letter.key not in reader.left
            ):
                formula = reader.formula_of(own)
                if formula and not (context.data and reader.takes(InferenceChoice.BY_MODEL)):
                    return formula if noun is Noun.LOG_LIKELIHOOD else call("log", formula)
                break
        model = self.model
        if head and spelling(head.sub) in ("i", "1") and model.is_sample:
            return model.log_density(reader.index(head.sub) if head.sub else None)
        if (
            model.is_sample
            and (index := self.lone_member())
            and reader.takes(InferenceChoice.SINGLE, self._as_single(index))
        ):
            return model.log_density(None if index is MEMBER else index)
        return model.log_likelihood()

    def lone_member(self) -> LawTerm | None:
        """Where the claim has no sum and no size, the index of the observation that it writes; `MEMBER` for none."""
        nodes = [each for each in self.context.nodes if each.span.start >= self.context.chain.sides[0].span.end]
        if any(
            isinstance(each, s.BigOperator) or spelling(each) in ("n", "N") or "bar" in getattr(each, "accents", ())
            for each in nodes
        ):
            return None
        subs = [
            each.sub
            for each in nodes
            if isinstance(each, s.Name) and each.base.lower() == self.model.letter and each.sub
        ]
        return self.reader.index(subs[0]) if subs and spelling(subs[0]) in ("i", "1") else MEMBER

    def _as_single(self, index: LawTerm) -> ChoiceStanding:
        is_written = any(spelling(each).lower() == self.model.letter for each in self.context.nodes)
        if index is not MEMBER or is_written or says(ModelWord.ONE, self.context.sentence):
            return ChoiceStanding.USUAL
        return ChoiceStanding.BARRED if says(ModelWord.WHOLE, self.context.sentence) else ChoiceStanding.EXCUSE

    def of_parameters(self, noun: Noun, found: WrittenCall) -> LawTerm | None:
        reader, context = self.reader, self.context
        if noun is Noun.INFORMATION:
            return self._information(found)
        is_derived = noun in (Noun.SCORE, Noun.HESSIAN)
        term = self.log_likelihood(None if is_derived else found.head)
        variables = self.variables(found, term)
        is_by_model = c.has(term, ConstructKind.LOG_DENSITY)
        if is_by_model and noun is not Noun.LIKELIHOOD:
            # Some authors give the name to its negative throughout.
            is_whole = noun is Noun.LOG_LIKELIHOOD and not reader.order
            if (is_whole or context.says(ModelWord.NEGATIVE)) and self._is_negated():
                term = make(LawOp.NEGATE, term)
            standing = ChoiceStanding.USUAL if context.says(ModelWord.AVERAGE) else ChoiceStanding.EXCUSE
            if self.model.is_sample and reader.takes(InferenceChoice.AVERAGE, standing):
                term = make(LawOp.DIVIDE, term, SIZE)
        if is_derived:
            if len(variables) != 1:
                raise Unread
            score = build(ConstructKind.DERIVATIVE, variables[0], term)
            return score if noun is Noun.SCORE else build(ConstructKind.DERIVATIVE, variables[0], score)
        is_logged = (noun is Noun.LOG_LIKELIHOOD) != reader.takes(InferenceChoice.OTHER_SCALE, ChoiceStanding.EXCUSE)
        if not reader.order:
            placed = [variable for variable, node in reader.quantities.formals[found] if not _is_itself(variable, node)]
            reader.quantities.loose = Noun.LOG_LIKELIHOOD if is_logged else Noun.LIKELIHOOD
            reader.quantities.variables = [each for each in variables if each not in placed]
        return term if is_logged else call("exp", term)

    def _is_negated(self) -> bool:
        """That is usual where the text last spoke of the negative log-likelihood, and the claim has no minus for it."""
        words = self.context.words
        negative, any_sign = (matches(each, words) for each in (ModelWord.NEGATIVE_LOG, Noun.LIKELIHOOD))
        is_last = bool(negative) and (not any_sign or negative[-1].end() >= any_sign[-1].start())
        is_meant = is_last and not isinstance(self.context.chain.sides[0], s.Signed)
        standings = (ChoiceStanding.USUAL, ChoiceStanding.EXCUSE)
        return self.reader.takes(InferenceChoice.NEGATIVE, *(standings if is_meant else standings[::-1]))

    def variables(self, found: WrittenCall, term: LawTerm) -> list[LawTerm]:
        """`\\ell(\\theta_0)` is at a value of `\\theta`. A lone `\\theta` may stand for all."""
        parameters, known = parameters_in(term, self.reader.ranges.domains), c.letters(term)
        nodes = [
            each for each in found.arguments if not self.context.mentions_data([each]) and not s.is_mark(each, "...")
        ]
        if len(found.arguments) == len(parameters) == 1 and not nodes and "bar" in spelling(found.arguments[0]):
            nodes = list(found.arguments)
        items = [each for each in term.walk() if c.kind_of(each) is ConstructKind.ITEM and each.name.startswith("\\")]
        if items and not parameters and found.given and len(found.arguments) == 1:
            self.reader.quantities.formals[found] = [(items[0], found.arguments[0])]
            return []
        pairs = []
        for node in nodes:
            letter = letter_at(node)
            key = next((each for each in (letter.key, letter.base) if each in known), "") if letter else ""
            if letter and key and key != self.model.letter:
                name = letter.name if key == letter.key else s.Name(node.span, key)
                pairs.append((self.reader.variable(replace(letter, key=key, name=name)), node))
            elif len(parameters) == len(nodes) == 1 and (not letter or letter.accents == ("bar",)):
                pairs.append((parameters[0], node))
            elif not (len(nodes) == 1 and parameters[1:] and spelling(node) in ("\\theta", "\\beta")):
                raise Unread
        self.reader.quantities.formals[found] = pairs
        return [variable for variable, _ in pairs] or parameters

    def _information(self, found: WrittenCall) -> LawTerm:
        reader, model, sentence = self.reader, self.model, self.context.sentence
        if not (variables := self.variables(found, model.law)):
            raise Unread
        own, sub = reader.own_formula(found.head), spelling(found.head.sub)
        is_used = self.context.chain.sides[0].span.end <= found.head.span.start
        if own and is_used and own.letter.key not in reader.left and (formula := reader.formula_of(own)):
            return formula
        has_data = any(
            self.context.mentions_data([each]) for each in self.context.chain.sides[-1:]
        ) or "hat" in spelling(self.context.chain.sides[-1])
        is_observed = says(ModelWord.OBSERVED, sentence)
        if (is_observed or has_data or c.kind_of(variables[0]) is ConstructKind.STACK) and reader.takes(
            InferenceChoice.OBSERVED,
            ChoiceStanding.USUAL
            if is_observed or found.head.base != "I" or reader.ranges.has_matrices
            else ChoiceStanding.EXCUSE,
            ChoiceStanding.BARRED if is_observed else ChoiceStanding.USUAL,
        ):
            curve = build(
                ConstructKind.DERIVATIVE,
                variables[0],
                build(ConstructKind.DERIVATIVE, variables[0], self.log_likelihood()),
            )
            return make(LawOp.NEGATE, curve)
        is_whole = sub in ("n", "N") or (
            not sub and says(ModelWord.WHOLE, sentence) and not says(ModelWord.ONE, sentence)
        )
        is_one = sub in ("1", "i") or (
            not sub and says(ModelWord.ONE, sentence) and not says(ModelWord.WHOLE, sentence)
        )
        if variables[1:]:
            return model.information_matrix(
                variables, of_one=is_one or (not is_whole and reader.takes(InferenceChoice.SINGLE))
            )
        if is_whole and not model.is_sample and "n" not in c.letters(model.law):
            return make(LawOp.MULTIPLY, SIZE, model.information(variables[0]))
        if (
            not is_whole
            and not is_one
            and not model.is_sample
            and "n" not in c.letters(model.law)
            and reader.takes(InferenceChoice.SINGLE)
        ):
            return make(LawOp.MULTIPLY, SIZE, model.information(variables[0]))
        return model.information(
            variables[0], of_one=is_one or (not is_whole and model.is_sample and reader.takes(InferenceChoice.SINGLE))
        )

    def estimate(self, noun: Noun, letter: WrittenLetter | None) -> LawTerm:
        """Of the parameter that has this letter under its accent."""
        reader, model = self.reader, self.model
        if letter and noun in SUMMARIES and self.context.posteriors and not (letter.is_squared and letter.accents):
            subject = self.context.posteriors[0].subject or replace(
                letter, key=letter.base, name=s.Name(letter.name.span, letter.base)
            )
            if subject.base == letter.base or (self.context.posteriors[0].subject and not letter.accents):
                return self._summary(noun, reader.variable(subject))
        with reader.quantities.aside():
            objective = self.log_likelihood() if noun is Noun.MAXIMUM else model.law
        parameters = parameters_in(objective, reader.ranges.domains)
        sub = spelling(getattr(letter.name, "sub", None)) if letter else ""
        keys = (f"{letter.base}_{{{sub}}}", letter.base) if letter else ()
        own = [each for key in keys for each in parameters if c.letter_in(each) == key]
        if not own and noun not in (Noun.MAXIMUM, Noun.MOMENTS) and (not letter or not letter.accents):
            own = [model.uncertain()]
        if not own and letter and noun is Noun.MAXIMUM and len(parameters) == 1:
            # That of a function of the parameter is the function of its estimate.
            function = reader.quantity(s.Name(letter.name.span, letter.base))
            if c.kind_of(function) is ConstructKind.DEFINED and c.letter_in(parameters[0]) in c.letters(function):
                return c.at(parameters[0], build(ConstructKind.OPTIMUM, parameters[0], objective), function)
        if not own:
            raise Unread
        variable, others = own[0], [each for each in parameters if each != own[0]]
        reader.quantities.named += 1
        if noun in SUMMARIES:
            if letter and letter.accents and letter.is_squared != (variable.op is LawOp.POWER):
                raise Unread
            return self._summary(noun, variable)
        term = (
            build(ConstructKind.OPTIMUM, variable, objective, *others)
            if noun is Noun.MAXIMUM
            else model.by_moments(variable)
        )
        if letter and letter.is_squared != (variable.op is LawOp.POWER):
            return make(LawOp.POWER, term, number(2 if letter.is_squared else 0.5))
        return term

    def _summary(self, noun: Noun, variable: LawTerm) -> LawTerm:
        posterior = self.model.posterior(variable)
        if noun is Noun.MODE:
            return build(ConstructKind.OPTIMUM, variable, posterior.args[1])
        if self.context.says(ModelWord.OTHER_LOSS):
            raise Unread
        term = build(ConstructKind.MEAN if noun is Noun.POSTERIOR_MEAN else ConstructKind.VARIANCE, posterior, variable)
        return make(LawOp.DIVIDE, ONE, term) if noun is Noun.POSTERIOR_PRECISION else term


def _is_itself(variable: LawTerm, node: Node) -> bool:
    letter = letter_at(node)
    return letter is not None and letter.key == c.letter_in(variable)
