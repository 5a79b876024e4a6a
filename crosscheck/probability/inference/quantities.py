"""The quantities of a model that have a notation, such as `p(\\theta | x)`, `E[...]` and `MSE(T)`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from crosscheck.core.source import Span
from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.inference import constructs as c
from crosscheck.probability.inference.constructs import FUTURE, MEMBER, ONE, ConstructKind, build, call
from crosscheck.probability.inference.heads import WrittenCall, letter_at, whole_call, written_law
from crosscheck.probability.inference.model import parameters_in
from crosscheck.probability.inference.notation import InferenceChoice
from crosscheck.probability.inference.stated import StatedDistribution, families_named
from crosscheck.probability.inference.words import ModelWord, Noun, says
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, symbol

if TYPE_CHECKING:
    from crosscheck.probability.inference.meanings import InferenceMeanings

_MOMENTS = {"E": ConstructKind.MEAN, **dict.fromkeys(("Var", "var", "V", "Cov"), ConstructKind.VARIANCE)}
_ERRORS = ("bias", "Bias", "b", "B", "sesgo", "Sesgo", "biais", "MSE", "mse", "ECM", "EQM")
_DENSITIES = ("p", "f", "\\pi", "P", "Pr", "\\xi", "g", "h", "m", "q")


class Quantities:
    """`loose` is what the last side has that authors write only up to a constant, and in which `variables`."""

    def __init__(self, reader: InferenceMeanings) -> None:
        self.reader, self.model, self.context = reader, reader.model, reader.context
        self.formals: dict[WrittenCall, list[tuple[LawTerm, Node]]] = {}
        self.loose: Noun | None = None
        self.variables: list[LawTerm] = []
        self.heads: set[Span] = set()
        self.named = 0  # how many such quantities have been read

    @contextmanager
    def aside(self) -> Iterator[None]:
        """What is read inside is not what the side is about."""
        kept = self.loose, self.variables, self.named
        try:
            yield
        finally:
            self.loose, self.variables, self.named = kept

    def called(self, found: WrittenCall) -> LawTerm | None:
        name, term = found.head.base, None
        if name in _MOMENTS and not found.primes and len(found.arguments) == 1:
            with self.aside():
                term = self._moment(_MOMENTS[name], found)
        elif (
            name in _ERRORS
            and len(found.arguments) == 1
            and (len(name) > 1 or says(ModelWord.BIAS, self.context.sentence))
        ):
            term = self._error(found.arguments[0], is_squared=len(name) == 3)
        elif (noun := self.context.noun_of(found.head)) and (
            term := self.reader.likelihoods.of_parameters(noun, found)
        ):
            pass
        elif "KL" in spelling(found.head) and isinstance(pair := found.arguments[0], s.Operation):
            term = self._divergence(*pair.items[:2])
        elif name in ("\\phi", "\\varphi") and self._opens_a_side(found.head):
            raise Unread  # it may be the normal density, or a factor
        elif name in _DENSITIES and found.arguments and not found.primes:
            term = self._density(found)
        elif (
            (len(name) > 1 or name == "N")
            and name != "exp"
            and families_named(name)
            and found.arguments
            and (found.given or self._opens_a_side(found.head))
        ):
            point = self.reader.quantity(found.arguments[0]) if found.given else next(iter(self.variables), None)
            law = self.model.family(
                name, [("", each) for each in found.given or found.arguments], self.context.sentence
            )
            self.heads.add(found.head.span)
            return call("exp", build(ConstructKind.LOG_DENSITY, law, point)) if point else None
        if term:
            self.named += 1
            self.heads.add(found.head.span)
            self.formals.setdefault(found, [])
        return term

    def _opens_a_side(self, head: Node) -> bool:
        return any(s.factors(side)[0] is head and len(s.factors(side)) == 2 for side in self.context.chain.sides)

    def observe(self, given: Sequence[Node]) -> None:
        """After a bar, `X_1 + \\dots + X_n = s` names a statistic, and `X = 3` gives the datum."""
        for node in given:
            if isinstance(node, s.Related) and node.joints == ("=",):
                left, right = node.items
                if (letter := letter_at(right)) and letter.base.lower() != self.model.letter:
                    self.reader.aliases[letter.key] = self.reader.quantity(left)
                elif not letter and spelling(left).lower() == self.model.letter:
                    self.reader.aliases |= dict.fromkeys(
                        (spelling(left), self.model.letter), self.reader.quantity(right)
                    )
                elif not letter:
                    raise Unread
            elif isinstance(node, s.Related):
                raise Unread

    def _moment(self, kind: ConstructKind, found: WrittenCall) -> LawTerm:
        relations = {link.relation for link in self.context.chain.links}
        if (
            "≈" in relations
            and kind is ConstructKind.VARIANCE
            and not found.given
            and self.context.says(ModelWord.ASYMPTOTIC)
        ):
            return build(kind, *self.in_the_limit(found.arguments[0])[::-1])
        self.observe(found.given)
        body, model = self.reader.quantity(found.arguments[0]), self.model
        if self.context.mentions_data(found.given) or (found.given and self.context.posteriors):
            own = parameters_in(body, {})
            priors = [self.reader.variable(each.subject) for each in self.context.priors if each.subject]
            variables = [each for each in priors if c.letter_in(each) in map(c.letter_in, own)] or own * (not priors)
            if model.letter in c.free_letters(body) or not (own or FUTURE.name in c.letters(body)):
                raise Unread
            return build(kind, model.posterior(variables[0] if len(variables) == 1 else None), body)
        is_of_parameters = all(
            spelling(each) in self.context.parameter_keys or spelling(each)[0] == "\\" for each in found.given
        )
        is_marginal = (
            self.context.priors
            and not found.given
            and not found.head.sub
            and not self.context.says(ModelWord.BIAS)
            and not self.context.says(ModelWord.JEFFREYS)
        )
        if model.letter not in c.letters(body) or not is_of_parameters or is_marginal:
            raise Unread
        return build(kind, model.sampling(), body)

    def in_the_limit(self, node: Node) -> tuple[LawTerm, LawTerm]:
        """A statistic, and the measure of a very large sample."""
        model, context = self.model, self.context
        model.as_trials = self.reader.ranges.is_large = True
        if not context.data:
            model.nominal = (
                self._supposed_limit()
                or self._of_a_proportion(node)
                or next(filter(None, (each.by_its_moments() for each in context.sentences)), None)
            )
        statistic = self.reader.quantity(node)
        if not context.data:
            sums = [each for each in statistic.walk() if c.kind_of(each) in c.RUNS]
            if not all(c.kind_of(each.args[-1]) is ConstructKind.ITEM for each in sums):
                raise Unread
        return statistic, model.sampling(ConstructKind.LIMIT)

    def _of_a_proportion(self, statistic: Node) -> StatedDistribution | None:
        """It is the mean of Bernoulli trials."""
        for chain in self.context.setting.chains:
            name, words = chain.sides[0], self.context.setting.outline.statement(chain).after
            if isinstance(name, s.Name) and name.accents == ("hat",) and spelling(name) in spelling(statistic):
                chance = ("", replace(name, accents=(), sub=None))
                is_one = re.match(r"(be|is|denotes?) the (sample )?proportion", words)
                return StatedDistribution(chain.span, "", None, False, "Bernoulli", (chance,)) if is_one else None
        return None

    def _supposed_limit(self) -> StatedDistribution | None:
        """Where `\\sqrt n (T - \\theta) \\to N(0, v)`, `T` is as the mean of a sample from `N(\\theta, v)`."""
        for chain in self.context.setting.chains:
            law = (
                written_law(chain.sides[-1])
                if chain.links and chain.span.start < self.context.chain.span.start
                else None
            )
            root, *rest = s.factors(chain.sides[0])
            gap = s.terms(s.unbracketed(rest[0])) if len(rest) == 1 and spelling(root) == "\\sqrt{n}" else ()
            if law and len(law[2]) == len(gap) == 2 and spelling(law[2][0]) == "0" and (letter := letter_at(gap[0])):
                if spelling(gap[0]) not in spelling(self.context.chain.sides[0]):
                    continue  # the claim is of another statistic
                self.reader.aliases[letter.key] = self.model.raw_moment(ONE)
                arguments = (("mean", s.unsigned(gap[1])), ("variance", law[2][1]))
                return StatedDistribution(chain.span, "", None, False, law[0], arguments)
        return None

    def _error(self, estimator: Node, *, is_squared: bool) -> LawTerm:
        letter, found = letter_at(estimator), self.reader.quantity(estimator)
        own = [each for each in self.model.parameters if letter and c.letter_in(each) == letter.base]
        targets = own or self.model.unknowns
        if len(targets) != 1 or self.model.letter not in c.letters(found):
            raise Unread
        self.reader.is_ambiguous |= not own and not self.context.estimates(targets[0].name)
        target = (
            self.reader.variable(replace(letter, key=letter.base, name=replace(letter.name, accents=())))
            if own and letter and isinstance(letter.name, s.Name)
            else targets[0]
        )
        gap = c.minus(found, target)
        return build(ConstructKind.MEAN, self.model.sampling(), c.squared(gap) if is_squared else gap)

    def _density(self, found: WrittenCall) -> LawTerm | None:
        reader, model, context = self.reader, self.model, self.context
        first = found.arguments[0]
        event = first.items if isinstance(first, s.Related) and first.joints == ("=",) else None
        letters = [letter_at(each) for each in found.arguments if not s.is_mark(each, "...")]
        if self.context.mentions_data(found.given) and (
            event or isinstance(first, s.Related) or self.context.mentions_data([first])
        ):
            self.observe(found.given)
            if event and reader.quantity(event[0]) == FUTURE:
                return model.predictive(reader.quantity(event[1]))
            if not isinstance(first, s.Related) and reader.quantity(first) == FUTURE:
                return model.predictive(FUTURE)
            raise Unread
        if not all(letters) and not event:
            return None
        if not found.given and (law := self._law_called(found.head)):
            return call("exp", build(ConstructKind.LOG_DENSITY, law, reader.quantity(first)))
        unknown = [each for each in letters if each and each.is_greek]
        if (
            unknown
            and not found.given
            and len(letters) == len(unknown) + 1
            and self.context.mentions_data(found.arguments)
        ):
            return call("exp", model.log_joint([reader.variable(each) for each in unknown]))
        if self.context.mentions_data(found.arguments[:1]) and context.data and not unknown:
            return self._of_data(found, event[1] if event else first)
        if event or not all(
            each and (each.is_greek or each.key in context.parameter_keys) and not each.accents for each in letters
        ):
            return None
        variables = [reader.variable(each) for each in letters if each]
        if self.context.mentions_data(found.given):
            return self.posterior_density(variables, found.given)
        if (
            says(ModelWord.JEFFREYS, context.setting.last_words)
            and (says(ModelWord.JEFFREYS, context.sentence) or not context.priors)
            and not variables[1:]
            and first.span.start < context.chain.sides[0].span.end
        ):
            self.loose, self.variables = Noun.LIKELIHOOD, variables
            return call("exp", model.log_jeffreys(variables[0]))
        is_the_claim = context.chain.sides[0].span.contains(first.span)
        return call("exp", model.log_prior(variables, is_joint=False)) if context.priors and not is_the_claim else None

    def posterior_density(self, variables: Sequence[LawTerm], given: Sequence[Node]) -> LawTerm:
        self.observe(given)
        self.loose, self.variables = Noun.POSTERIOR, list(variables)
        joint = call("exp", self.model.log_joint(variables))
        is_exact = self.context.chain.links[0].relation == "=" and not variables[1:]
        return (
            make(LawOp.DIVIDE, joint, build(ConstructKind.EVIDENCE, self.model.posterior(variables[0])))
            if is_exact
            else joint
        )

    def _of_data(self, found: WrittenCall, point: Node) -> LawTerm | None:
        reader, model, context = self.reader, self.model, self.context
        letter, is_the_claim = letter_at(point), context.chain.sides[0].span.contains(point.span)
        has_parameter = bool(found.given) or (
            spelling(found.head.sub)[:1] in ("\\", "p") and found.head.sub is not None
        )
        is_a_run = any(s.is_mark(each, "...") for each in found.arguments) or ":" in spelling(point)
        if not is_a_run and (not letter or letter.base.lower() != model.letter or letter.accents):
            return None
        if not has_parameter and (
            found.head.base in "ghq"
            or (is_the_claim and not reader.order and not context.priors and whole_call(context.chain.sides[0]))
        ):
            return None
        if not has_parameter and context.priors and not (letter and letter.indices):
            return model.evidence()
        given = WrittenCall(
            found.head, 0, found.given or (tuple(s.listed(found.head.sub)) if has_parameter and found.head.sub else ())
        )
        if letter and getattr(letter.name, "sub", None) and not letter.indices and not is_a_run:
            raise Unread
        if letter and letter.indices:
            term = model.log_density(reader.index(letter.indices[0]))
        elif is_a_run or getattr(point, "bold", False) or not model.is_sample:
            term = model.log_likelihood()
        else:
            is_alone = is_the_claim and reader.likelihoods.lone_member() is MEMBER
            is_single = is_alone or reader.takes(InferenceChoice.SINGLE)
            term = model.log_density(None) if is_single else model.log_likelihood()
        if (
            is_the_claim
            and not reader.order
            and not c.has(term, ConstructKind.TOTAL)
            and whole_call(context.chain.sides[0])
        ):
            return None  # it may state the model
        variables = reader.likelihoods.variables(given, term)
        self.formals[found] = self.formals[given]
        if not reader.order and is_the_claim:
            self.loose, self.variables = Noun.LIKELIHOOD, variables
        return call("exp", term)

    def _law_called(self, head: Node) -> LawTerm | None:
        """As in "let $q$ be the density of $N(0, 1)$"."""
        laws = [each for each in self.context.laws if each.subject and each.subject.key == spelling(head) and each.name]
        is_a_density = laws and (says(ModelWord.DENSITY, laws[0].words) or self.context.says(ModelWord.DIVERGENCE))
        return self.model.law_of(laws[0]) if is_a_density else None

    def _divergence(self, *nodes: Node) -> LawTerm:
        laws = []
        for node in nodes:
            named = self.context.definitions.get(spelling(node))
            written = written_law(named.bodies[0] if named else node)
            self.reader.uses += [named.chain] if named and written else []
            law = (
                self.model.family(written[0], [("", each) for each in written[2]], self.context.sentence)
                if written
                else self._law_called(node)
            )
            if not law:
                raise Unread
            laws.append(law)
        first, second = (build(ConstructKind.LOG_DENSITY, law, symbol("#x")) for law in laws)
        self.reader.ranges.laws["#x"] = laws[0]
        return build(ConstructKind.MEAN, build(ConstructKind.SAMPLING, laws[0], name="#x"), c.minus(first, second))
