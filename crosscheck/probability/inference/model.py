"""The model as terms: its laws, and the likelihood, information, estimators and posterior that follow from them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.families import (
    DEVIATION,
    MEAN,
    PRECISION,
    RATE,
    SCALE,
    VARIANCE,
    Family,
    Form,
    ParameterDomain,
)
from crosscheck.probability.inference import constructs as c
from crosscheck.probability.inference.constructs import MEMBER, ONE, SIZE, Construct, ConstructKind, build, call
from crosscheck.probability.inference.heads import letter_at
from crosscheck.probability.inference.notation import ChoiceStanding, InferenceChoice
from crosscheck.probability.inference.stated import Argument, StatedDistribution, families_named
from crosscheck.probability.inference.words import ModelWord
from crosscheck.probability.terms import LawOp, LawTerm, Unread, letter_of, make, number, symbol
from derivations.memo import cached_property

if TYPE_CHECKING:
    from crosscheck.probability.inference.meanings import InferenceMeanings

LAW = "#law"  # is left alone while the law is being read
_PARAMETERS = ("p", "\\theta", "\\lambda", "\\mu", "\\pi")
_PRECISIONS = ("\\tau", "\\lambda", "\\phi", "\\kappa", "\\gamma", "h")
_RESPONSES = (
    (ModelWord.COUNTS, "Poisson", ("\\mu", "\\lambda")),
    (ModelWord.BINARY, "Bernoulli", ("p", "\\pi", "\\mu")),
)
_TOLD_BY_WORDS = {RATE: "rate|tasa|tax[ae]|taux", SCALE: "scale|escala|échelle", PRECISION: "precision"}


class SamplingModel:
    def __init__(self, reader: InferenceMeanings) -> None:
        self.reader, self.context = reader, reader.context
        self.letter = self.context.data_letter
        self.uses: list[StatedDistribution] = []
        self.is_settled = True  # its families' arguments have no other meanings than those that were tried
        self.nominal: StatedDistribution | None = None  # stands in for a law that the text does not give
        self.as_trials = False  # a binomial count is taken apart, so that it can grow

    @cached_property
    def is_sample(self) -> bool:
        stated, nodes = self.context.data, self.context.nodes
        if self.as_trials or not stated or stated.is_sample:
            return True
        if "X" in self.context.vectors:
            return False
        if stated.name.lower().startswith("ber") and any(each.counted for each in self.context.sentences):
            return True
        defined = (self.context.definitions.get(letter.key) for each in nodes if (letter := letter_at(each)))
        behind = [node for each in defined if each for body in each.bodies for node in s.nodes(body)]
        if any(
            isinstance(each, s.Name) and each.base.lower() == self.letter and (each.sub or each.accents)
            for each in (*nodes, *behind)
        ):
            return not any(getattr(each, "accents", ()) == ("tilde",) for each in nodes)
        in_the_law = (spelling(each) for _, node in stated.arguments for each in s.nodes(node))
        has_own_size = "n" in in_the_law or "binom" in spelling(stated.density)
        has_own_size |= stated.is_implied
        return (
            not has_own_size
            and self.letter not in self.context.vectors
            and self.letter
            not in (spelling(each).lower() for each in nodes if each.span.start > self.context.chain.sides[0].span.end)
            and (self.context.says(ModelWord.SAMPLE) or "n" in map(spelling, nodes))
        )

    @cached_property
    def law(self) -> LawTerm:
        """That of observation `MEMBER`."""
        stated = self.context.data or self.nominal
        with self.reader.leaving(LAW), self.reader.quantities.aside():
            found = self.law_of(stated) if stated else self._of_regression()
        if not found or self.letter in c.free_letters(found) or self._is_of_a_statistic(found):
            raise Unread
        if self.as_trials and isinstance(found, Construct) and found.reading and found.reading[0].name == "binomial":
            found = self._named("Bernoulli", found.args[1:])
        index = stated.subject.indices[0] if stated and stated.subject and stated.subject.indices else None
        found = c.swapped(found, symbol(spelling(index) or "i"), MEMBER)
        self.reader.ranges.laws[self.letter] = found
        self.reader.ranges.sizes |= {stated.size} if stated and stated.size else set()
        return found

    def draws_data(self) -> bool:
        """Whether the law can be read, and so gives the values of the data."""
        with suppress(Unread):
            return self.law is not None
        return False

    def _is_of_a_statistic(self, law: LawTerm) -> bool:
        """The law of one member does not depend on the size of the sample, and its subject has no formula."""
        context = self.context
        size = (context.data.size if context.data else "") or "n"
        own = context.definitions.get(self.letter) or context.definitions.get(self.letter.upper())
        is_of_a_sample = self.is_sample and not self.as_trials and size in c.free_letters(law)
        return is_of_a_sample or (
            own is not None and bool([*s.names(own.bodies[-1])]) and not own.call and "X" not in context.vectors
        )

    def _of_regression(self) -> LawTerm | None:
        """A response is its mean plus an error, or has the law that the name of the regression gives it."""
        context, reader = self.context, self.reader
        if (errors := context.errors) and errors.subject and (response := context.definitions.get(f"{self.letter}_")):
            law, error = self.law_of(errors), reader.letter(errors.subject)
            mean = reader.quantity(response.bodies[-1])
            if mean.op is LawOp.ADD and error in mean.args and law.args[:1] == (number(0),):
                return replace(law, args=(c.swapped(mean, error, number(0)), *law.args[1:]))
        for word, name, means in _RESPONSES:
            defined = [context.definitions[f"{mean}_"] for mean in means if f"{mean}_" in context.definitions]
            if context.says(word) and len(defined) == 1 and context.pools.get("y", (0,))[0] >= 0:
                return self._named(name, [reader.letter(defined[0].letter)])
        return None

    def _named(self, name: str, arguments: Sequence[LawTerm]) -> LawTerm:
        family = families_named(name)[0]
        return Construct(LawOp.APPLY, tuple(arguments), kind=ConstructKind.FAMILY, reading=(family, family.forms[0]))

    def law_of(self, stated: StatedDistribution, variable: LawTerm | None = None) -> LawTerm:
        self.uses.append(stated)
        if not stated.density:
            arguments = stated.arguments
            if not arguments or (stated.name == "binomial" and not arguments[1:]):
                arguments += (("", self._in_question()),)
            return self.family(stated.name, arguments, stated.words)
        point = letter_at(stated.point) if stated.point else None
        with self.reader.leaving(point.key if point and not stated.is_prior else ""):
            variable = self.reader.letter(point) if point and not stated.is_prior else variable
            if not variable:
                raise Unread
            density, ends = self.reader.quantity(stated.density), next(self._ranges(stated), (ConstructKind.FORMULA,))
        if not stated.is_prior:
            own = symbol("#point")
            density, variable = c.swapped(density, variable, own), own
        return build(ends[0], variable, density, *ends[1:])

    def _in_question(self) -> Node:
        """The parameter that a law does not name is that of the prior, or that which the claim is about."""
        first = self.context.chain.sides[0]
        names = [each.subject.name for each in self.context.priors if each.subject] or [
            replace(each, accents=(), sub=None) for each in s.names(first) if each.base in _PARAMETERS
        ]
        if len(set(map(spelling, names))) != 1:
            raise Unread
        return names[0]

    def _ranges(self, stated: StatedDistribution) -> Iterator[tuple[ConstructKind, LawTerm, LawTerm]]:
        read = self.reader.quantity
        for condition in stated.conditions:
            assert isinstance(condition, s.Related)
            items, joints = condition.items, set(condition.joints)
            spelt = [spelling(each) for each in items]
            if spelling(stated.point) not in spelt:
                continue
            k, values = spelt.index(spelling(stated.point)), s.listed(getattr(items[-1], "body", items[-1]))
            if joints <= {"<", "<="} or joints <= {">", ">="}:
                below, above = (items[:k][-1:], items[k + 1 :][:1])[:: 1 if joints <= {"<", "<="} else -1]
                yield (
                    ConstructKind.FORMULA,
                    read(below[0]) if below else number(-inf),
                    read(above[0]) if above else number(inf),
                )
            elif values[1:]:
                is_interval = getattr(items[-1], "bracket", "") in ("(", "[")
                last = number(inf) if s.is_mark(values[-1], "...") else read(values[-1])
                yield ConstructKind.FORMULA if is_interval else ConstructKind.MASS, read(values[0]), last

    def family(self, name: str, arguments: Sequence[Argument], words: str) -> LawTerm:
        """A text gives one family one form, unless it names the roles."""
        readings = [
            (each, form) for each in families_named(name) for form in each.forms if len(form.roles) == len(arguments)
        ]
        named = {role for role, _ in arguments if role}
        readings = [each for each in readings if named <= {role.name for role in each[1].roles}]
        if not readings or (named and readings[0][0].name == "lognormal"):
            raise Unread
        if len(named) == len(arguments):
            readings = readings[:1]
            arguments = [next(each for each in arguments if each[0] == role.name) for role in readings[0][1].roles]
        terms = tuple(self.reader.quantity(node) for _, node in arguments)
        key = (readings[0][0].name, *sorted(named))
        standings = [self._standing(*each, [node for _, node in arguments], words) for each in readings]
        if (shown := self.reader.shown.get(key)) is not None:
            standings = [ChoiceStanding.USUAL if k == shown else ChoiceStanding.BARRED for k in range(len(readings))]
        family, form = readings[self.reader.choose(key, standings) if readings[1:] else 0]
        self.is_settled &= family.is_settled
        for term, role in zip(terms, form.roles, strict=True):
            if (letter := c.letter_in(term)) and role.domain is not ParameterDomain.REAL and letter != "n":
                self.reader.ranges.domains.setdefault(letter, role.domain)
        return Construct(LawOp.APPLY, terms, kind=ConstructKind.FAMILY, reading=(family, form))

    def _standing(self, family: Family, form: Form, nodes: Sequence[Node], words: str) -> ChoiceStanding:
        last, roles = letter_at(nodes[-1]), {role for each in family.forms for role in each.roles}
        told: set[object] = set()
        for text in (words, self.context.words):
            told = told or {
                role for role in roles & _TOLD_BY_WORDS.keys() if re.search(rf"\b({_TOLD_BY_WORDS[role]})", text)
            }
        if VARIANCE in roles:
            is_squared = isinstance(nodes[-1], s.Scripted) and spelling(nodes[-1].script) == "2"
            is_deviation = (last and last.base == "\\sigma" and not is_squared) or isinstance(nodes[-1], s.Root)
            if VARIANCE in form.roles:
                return ChoiceStanding.EXCUSE if is_deviation else ChoiceStanding.USUAL
            is_meant = is_deviation if DEVIATION in form.roles else PRECISION in told
            is_other = PRECISION in form.roles and not is_meant and last and last.base not in _PRECISIONS
            return (
                ChoiceStanding.BARRED
                if is_squared or is_other
                else ChoiceStanding.USUAL
                if is_meant
                else ChoiceStanding.EXCUSE
            )
        if len(told) == 1 and (form.is_rare or not told & set(form.roles)):
            return ChoiceStanding.BARRED
        counted = [each.counts for each in family.forms if each.counts and f"number of {each.counts}" in words]
        if len(set(counted)) == 1 and form.counts not in counted:
            return ChoiceStanding.BARRED
        is_a_rate = family.name == "exponential" and spelling(nodes[-1]) == "\\lambda" and not told
        return (
            ChoiceStanding.EXCUSE
            if form.is_rare or (is_a_rate and form.roles[0] in (SCALE, MEAN))
            else ChoiceStanding.USUAL
        )

    @cached_property
    def parameters(self) -> list[LawTerm]:
        """Those that can be estimated, each as the law writes it. Covariates and counts are not among them."""
        return parameters_in(self.law, self.reader.ranges.domains)

    def member(self, index: LawTerm | None) -> LawTerm:
        return c.item(self.letter, index) if index else self.reader.datum()

    def log_density(self, index: LawTerm | None) -> LawTerm:
        return c.at(MEMBER, index or ONE, build(ConstructKind.LOG_DENSITY, self.law, self.member(index and MEMBER)))

    def log_likelihood(self) -> LawTerm:
        return (
            c.over_sample(ConstructKind.TOTAL, self.log_density(MEMBER)) if self.is_sample else self.log_density(None)
        )

    def sampling(self, kind: ConstructKind = ConstructKind.SAMPLING) -> LawTerm:
        return build(kind, self.law, *self.parameters[:1], name=self.letter)

    def information(self, variable: LawTerm, *, of_one: bool = False) -> LawTerm:
        index = MEMBER if self.is_sample and not of_one else None
        if c.kind_of(variable) is ConstructKind.STACK:
            raise Unread
        score = build(ConstructKind.DERIVATIVE, variable, self.log_density(index))
        each = build(ConstructKind.VARIANCE, self.sampling(), score)
        if MEMBER.name not in c.free_letters(self.law) and index:
            return make(LawOp.MULTIPLY, SIZE, c.at(MEMBER, ONE, each))
        return c.over_sample(ConstructKind.TOTAL, each) if index else each

    def information_matrix(self, variables: Sequence[LawTerm], *, of_one: bool) -> LawTerm:
        if MEMBER.name in c.free_letters(self.law):
            raise Unread
        self.reader.ranges.has_matrices = True
        scores = [build(ConstructKind.DERIVATIVE, each, self.log_density(None)) for each in variables]
        means = [
            build(ConstructKind.MEAN, self.sampling(), make(LawOp.MULTIPLY, one, other))
            for one in scores
            for other in scores
        ]
        return make(LawOp.MULTIPLY, ONE if of_one else SIZE, build(ConstructKind.TABLE, *means))

    def by_moments(self, variable: LawTerm) -> LawTerm:
        """It matches as many moments as there are parameters to find."""
        free = [
            each for each in self.parameters if each != variable and c.letter_in(each) not in self.reader.ranges.held
        ]
        orders = (
            [2]
            if not free and self.reader.takes(InferenceChoice.SECOND_MOMENT, ChoiceStanding.EXCUSE)
            else range(1, len(free) + 2)
        )
        gaps = []
        for order in map(number, orders):
            expected = build(ConstructKind.MEAN, self.sampling(), make(LawOp.POWER, self.member(ONE), order))
            gaps.append(c.squared(c.minus(make(LawOp.DIVIDE, expected, self.raw_moment(order)), ONE)))
        return build(ConstructKind.OPTIMUM, variable, make(LawOp.NEGATE, make(LawOp.ADD, *gaps)), *free)

    def raw_moment(self, order: LawTerm) -> LawTerm:
        return self.reader.average(
            MEMBER, self.member(MEMBER) if order == ONE else make(LawOp.POWER, self.member(MEMBER), order)
        )

    def deviance(self) -> LawTerm:
        """The saturated model gives each observation the parameter that suits it best."""
        own = self.log_density(MEMBER)
        (variable, *others) = dict.fromkeys(
            each for each in own.args[0].args if MEMBER.name in c.letters(each) and c.letter_in(each) not in "nm"
        ) or [ONE]
        if others or variable == ONE:
            raise Unread
        best = c.at(variable, build(ConstructKind.OPTIMUM, variable, own), own)
        return make(LawOp.MULTIPLY, c.TWO, c.over_sample(ConstructKind.TOTAL, c.minus(best, own)))

    def log_prior(self, variables: Sequence[LawTerm], *, is_joint: bool = True) -> LawTerm:
        """Every factor of the joint prior, as one parameter's may depend on another."""
        wanted, parts = {c.letter_in(each): each for each in variables}, []
        for prior in self.context.priors:
            variable = self.reader.variable(prior.subject) if prior.subject else variables[0]
            if prior.subject or (len(self.context.priors) == 1 and not variables[1:]):
                law = self.law_of(prior, variable)
                if wanted.get(c.letter_in(variable), variable) != variable:
                    raise Unread  # one is the square of the other
                if c.letter_in(variable) in wanted or (is_joint and wanted.keys() & c.letters(law)):
                    parts.append((variable, build(ConstructKind.LOG_DENSITY, law, variable)))
        missing = wanted.keys() - {c.letter_in(variable) for variable, _ in parts}
        if missing and not parts and not variables[1:] and self.context.says(ModelWord.JEFFREYS):
            return self.log_jeffreys(variables[0])
        if missing - {each.key for prior in self.context.priors for each in prior.others}:
            raise Unread
        return make(LawOp.ADD, number(0), *(part for _, part in parts))

    def log_jeffreys(self, variable: LawTerm) -> LawTerm:
        return make(LawOp.DIVIDE, call("log", self.information(variable, of_one=True)), c.TWO)

    def log_joint(self, variables: Sequence[LawTerm]) -> LawTerm:
        likelihood = self.log_likelihood()
        if not {c.letter_in(each) for each in variables} <= c.letters(likelihood):
            raise Unread
        return make(LawOp.ADD, likelihood, self.log_prior(variables))

    def posterior(self, variable: LawTerm | None = None) -> LawTerm:
        variable = variable or self.uncertain()
        if given := self.stated_posterior(variable):
            return build(ConstructKind.POSTERIOR, variable, given, ONE)
        return build(ConstructKind.POSTERIOR, variable, self.log_joint([variable]), self.law)

    def stated_posterior(self, variable: LawTerm) -> LawTerm | None:
        """Its log-density, where the text has given it and the claim goes on from there."""
        letter, context = c.letter_in(variable), self.context
        own = next((each for each in context.posteriors if not each.subject or each.subject.key == letter), None)
        if not own or (own.subject and own.subject.is_squared != (variable.op is LawOp.POWER)):
            return None
        if context.data and self.reader.takes(InferenceChoice.BY_MODEL):
            return None
        return build(ConstructKind.LOG_DENSITY, self.law_of(own), variable)

    @property
    def unknowns(self) -> list[LawTerm]:
        return [each for each in self.parameters if c.letter_in(each) not in self.context.known]

    def uncertain(self) -> LawTerm:
        """The one parameter that has a prior."""
        priors = self.context.priors or self.context.posteriors[:1]
        found = [self.reader.variable(each.subject) for each in priors if each.subject] or self.unknowns
        if (
            len(found) != 1
            or any(each.others for each in priors)
            or not (priors or self.context.says(ModelWord.JEFFREYS))
        ):
            raise Unread
        return found[0]

    def evidence(self) -> LawTerm:
        if any(each.is_kernel for each in self.context.priors):
            raise Unread
        return build(
            ConstructKind.EVIDENCE, build(ConstructKind.POSTERIOR, self.uncertain(), self.log_joint([self.uncertain()]))
        )

    def predictive(self, point: LawTerm) -> LawTerm:
        fixed = symbol("#new")
        if MEMBER.name in c.free_letters(self.law):
            raise Unread
        self.reader.ranges.laws[c.FUTURE.name] = self.law
        return c.at(
            fixed,
            point,
            build(ConstructKind.MEAN, self.posterior(), call("exp", build(ConstructKind.LOG_DENSITY, self.law, fixed))),
        )


def parameters_in(term: LawTerm, domains: dict[str, ParameterDomain]) -> list[LawTerm]:
    def visit(part: LawTerm) -> Iterator[LawTerm]:
        letter = c.letter_in(part)
        is_vector = (
            c.kind_of(part) is ConstructKind.STACK
            and c.kind_of(part.args[-1]) is ConstructKind.ITEM
            and len(part.args[-1].args) == 1
        )
        is_square = part.op is LawOp.POWER and part.args[1] == c.TWO and letter_of(letter) in ("\\sigma", "\\tau")
        if part.op is LawOp.SYMBOL or (is_square and part.args[0].op is LawOp.SYMBOL) or is_vector:
            is_count = domains.get(letter) is ParameterDomain.COUNT or letter[0] in "#nNijCxy"
            if not is_count and (letter != "\\pi" or letter in domains):
                yield part
        elif c.kind_of(part) is not ConstructKind.ITEM:
            for each in part.args[c.kind_of(part) is ConstructKind.DEFINED :]:
                yield from visit(each)

    return list({c.letter_in(each): each for each in visit(term)}.values())
