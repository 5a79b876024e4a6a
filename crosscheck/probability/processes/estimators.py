"""What a slope's estimator tends to, and the variance of its limiting law, in terms of moments of the model.

Least squares of y on x tends to Cov(x, y) / Var(x), and with an instrument z to Cov(z, y) / Cov(z, x).
"""

from __future__ import annotations

from dataclasses import replace

from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.processes.facts import Pair
from crosscheck.probability.processes.features import covariance, variable
from crosscheck.probability.processes.letters import ProcessMention
from crosscheck.probability.processes.model import ModelEquation
from crosscheck.probability.processes.reading import IndexedReader
from crosscheck.probability.processes.stated import StatedProcess
from crosscheck.probability.processes.words import Say
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, Unread, make, number

_SOME_TIME = 5


class Slope:
    def __init__(self, node: Node, stated: StatedProcess) -> None:
        self.stated, self.model, self.setting = stated, stated.model, stated.setting
        node = s.unbracketed(node)
        name = node.base if isinstance(node, s.Scripted) else node
        if not isinstance(name, s.Name) or not (name.accents in (("hat",), ("tilde",)) or name.base == "b"):
            raise Unread
        labels = [*(s.listed(name.sub) if name.sub else ()), *([node.script] if isinstance(node, s.Scripted) else ())]
        numbers = [each for each in labels if isinstance(each, s.Number)]
        self.label = " ".join(spelling(each) for each in labels if each not in numbers and spelling(each) not in "nNT")
        base = "\\beta" if name.base == "b" and not name.accents else name.base
        self.coefficient = spelling(replace(name, base=base, accents=(), sub=numbers[0] if numbers else None))
        self.equation, self.regressor = self._place()
        self.words = self.setting.words_since(self.setting.sentence_of(self.equation.chain).start)
        others = [each for each in self.equation.mentions[1:] if each.letter not in stated.noises]
        self.is_alone = len(others) == 1
        if Say.OTHER_ESTIMATOR.is_in(self.words) or not (self.is_alone or Say.OMITTED.is_in(self.words)):
            raise Unread
        if len(others) > 2 or not self.model.letters.mention(self.equation.sides[0]):
            raise Unread

    def _place(self) -> tuple[ModelEquation, ProcessMention]:
        for equation in reversed(self.model.equations.values()):
            for term in s.terms(equation.sides[1]):
                first, *rest = s.factors(term.body if isinstance(term, s.Signed) and term.sign == "+" else term)
                if (
                    spelling(first) == self.coefficient
                    and len(rest) == 1
                    and (found := self.model.letters.mention(rest[0]))
                ):
                    return equation, found
        raise Unread

    def _term(self, mention: ProcessMention) -> LawTerm:
        reader = IndexedReader(self.model.notation, dict.fromkeys(mention.indices, _SOME_TIME))
        return variable(mention.letter, *map(reader.whole, mention.slots))

    def _observed(self, mention: ProcessMention) -> LawTerm:
        """The variable, or the one that is it with an error added."""
        proxies = [
            each.head
            for each in self.model.equations.values()
            if each is not self.equation
            and len(each.letters) == 3
            and mention.letter in each.letters - {each.head.letter}
            and not each.letters & (self.equation.letters - {mention.letter})
            and Say.MEASURED.is_in(self.words)
        ]
        if proxies[1:] or (not proxies and "*" in mention.letter):
            raise Unread
        return self._term(proxies[0] if proxies else mention)

    def _instrument(self) -> LawTerm:
        said = (self.label, self.setting.statement.before, self.words)
        kinds = ((Say.INSTRUMENT.is_in(each), Say.LEAST_SQUARES.is_in(each)) for each in said)
        is_instrumented, is_plain = next((each for each in kinds if any(each)), (False, not self.label))
        if is_instrumented == is_plain or (
            self.label and not (Say.INSTRUMENT.is_in(self.label) or Say.LEAST_SQUARES.is_in(self.label))
        ):
            raise Unread
        if is_plain:
            return self._observed(self.regressor)
        sides = (side for chain in (*self.model.chains, self.setting.chain) for side in chain.sides)
        mentions = (each for side in sides for each in self.model.letters.mentions(side))
        found = {
            each.letter: each
            for each in mentions
            if each.letter[0] in "zZ" and each.letter not in self.equation.letters
        }
        if len(found) != 1:
            raise Unread
        return self._term(*found.values())

    def _products(self, one: LawTerm, other: LawTerm) -> list[LawTerm]:
        """About the means; or about zero, which is as likely where the equation has no intercept."""
        has_intercept = any(not any(self.model.letters.mentions(each)) for each in s.terms(self.equation.sides[1]))
        return [
            covariance(one, other),
            *[make(LawOp.MEAN, make(LawOp.MULTIPLY, one, other), ALWAYS)] * (not has_intercept),
        ]

    def limits(self) -> list[LawTerm]:
        z, x, y = self._instrument(), self._observed(self.regressor), self._observed(self.equation.head)
        return [make(LawOp.DIVIDE, *each) for each in zip(self._products(z, y), self._products(z, x), strict=True)]

    def variances(self) -> list[LawTerm]:
        noises = [each for each in self.equation.mentions if each.letter in self.stated.noises]
        if not self.is_alone or len(noises) != 1:
            raise Unread
        z, x, u = self._instrument(), self._term(self.regressor), self._term(noises[0])
        is_an_innovation = self.equation.is_recursive and u.name in self.stated.white
        is_steady = u.name in self.stated.homoskedastic or Say.HOMOSKEDASTIC.is_in(self.words)
        if not is_an_innovation and self.stated.covariances.get(Pair({z.name, u.name})) != number(0):
            raise Unread
        # The filling of the sandwich, with z about its mean and about zero.
        deviations = make(LawOp.ADD, z, make(LawOp.NEGATE, make(LawOp.MEAN, z, ALWAYS))), z
        fillings = [make(LawOp.MEAN, make(LawOp.MULTIPLY, each, each, u, u), ALWAYS) for each in deviations]
        if is_an_innovation or is_steady:
            fillings = [make(LawOp.MULTIPLY, covariance(u, u), each) for each in self._products(z, z)]
        return [
            make(LawOp.DIVIDE, filling, make(LawOp.POWER, relevance, number(2)))
            for filling, relevance in zip(fillings, self._products(z, x), strict=False)
        ]
