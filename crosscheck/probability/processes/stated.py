"""Gathers the facts that the text states, such as `w_t \\sim WN(0, 1)` and `E[u | x, z] = 0`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from crosscheck.core.source import Span
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node
from crosscheck.outline import Cue
from crosscheck.probability.processes.facts import SOME_TIME, Pair, ProcessFacts
from crosscheck.probability.processes.letters import has_moment, is_noise
from crosscheck.probability.processes.model import ProcessModel, constant_in
from crosscheck.probability.processes.phrases import ProcessSentence
from crosscheck.probability.processes.words import Say
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, number

_SAID_OF_IT = 50  # characters after a law


class StatedProcess(ProcessFacts):
    def __init__(self, model: ProcessModel) -> None:
        super().__init__(model)
        self._masses: dict[str, dict[LawTerm, LawTerm]] = defaultdict(dict)
        sentences: dict[Span, list[Chain]] = defaultdict(list)
        for chain in sorted([*model.chains, self.setting.chain], key=lambda each: each.span):
            sentences[self.setting.sentence_of(chain)].append(chain)
        for sentence, chains in sentences.items():
            if self.setting.still_holds(chains[0], set()) or any(
                each.chain in chains for each in model.equations.values()
            ):
                for chain in chains:
                    if chain is not self.setting.chain and chain.links:
                        self._of_formula(chain)
                ProcessSentence(self, chains).read(sentence)
        for letter, chain in model.continuous.items():
            with suppress(Unread):
                self._of_increments(letter, chain)
        if Say.NAMED_SERIES.is_in(self.setting.words_in_reach) and not Say.DEPENDENT_NOISE.is_in(
            self.setting.words_in_reach
        ):
            for letter in self.noises - self.irregular:
                self.white.add(letter)
                if is_noise(letter) and not re.search("random walk|drift", self.setting.words_in_reach, re.IGNORECASE):
                    self.means.setdefault(letter, number(0))

    def _of_increments(self, letter: str, chain: Chain) -> None:
        sentence = self.setting.sentence_of(chain)
        words = self.setting.outline.prose.between(*sentence).lower()
        later = [each for each in self.setting.chains_in(sentence) if each.span.start > chain.span.start]
        rates = [each for each in later if self.setting.outline.statement(each).before.endswith(("rate", "intensity"))]
        if "poisson" in words and rates:
            self.increments[letter] = (self.constant(rates[0].sides[0]),) * 2
        elif "standard" in words and "poisson" not in words and "drift" not in words:
            self.increments[letter] = number(0), number(1)
            self.normal.add(letter)
        else:
            self.irregular.add(letter)
        self.places[letter].add(chain)

    def _of_mass(self, letter: str, value: LawTerm, mass: LawTerm) -> None:
        """A step of a simple random walk, or a coin, has one of two values."""
        masses = self._masses[letter]
        masses[value] = mass
        low = next((each for each in (make(LawOp.NEGATE, number(1)), number(0)) if each in masses), None)
        if low is None or number(1) not in masses:
            return
        up, down = masses[number(1)], masses[low]
        rest = make(LawOp.ADD, number(1), make(LawOp.NEGATE, up))
        if down.op is LawOp.SYMBOL and down != up and len(masses) == 2:
            self.meanings[down.name] = rest
        elif len(masses) > 2 or not (down == rest or down == up == make(LawOp.DIVIDE, number(1), number(2))):
            raise Unread
        gap = make(LawOp.ADD, number(1), make(LawOp.NEGATE, low))
        self.means[letter] = make(LawOp.ADD, low, make(LawOp.MULTIPLY, gap, up))
        self.covariances[Pair({letter})] = make(LawOp.MULTIPLY, gap, gap, up, rest)
        self.probabilities |= up.symbols

    def states(self, chain: Chain) -> bool:
        """Whether it only gives a moment of variables that have no equation."""
        with suppress(Unread):
            term = self.read(chain.sides[0])
            is_free = not {each.name for each in term.find(LawOp.APPLY)} & {*self.model.equations, *self.increments}
            return is_free and has_moment(chain.sides[0]) and _plain_moment(term) is not None
        return False

    def _of_formula(self, chain: Chain) -> None:
        link = chain.links[0]
        letters = {each.letter for each in self.model.letters.mentions(link.left)}
        starts = (each for each in self.model.letters.mentions(link.left) if each.slots and not each.indices)
        if link.relation == "~" or (has_moment(link.left) and constant_in(link.right)):
            # A series whose first value is random is not followed.
            self.irregular |= {
                each.letter for each in starts if each.slots[0].spelling == "0"
            } & self.model.equations.keys()
        try:
            if link.relation == "~":
                self.white |= letters if "iid" in link.note.replace(".", "") else set()
                is_tied = Cue.OTHER_ERRORS.is_in(self.setting.outline.statement(chain).after[:_SAID_OF_IT])
                self.note_law(link.right, self.listed(link.left), is_white=not is_tied)
            elif mass := _mass_in(link.left):
                for letter in self.listed(mass[0]):
                    self._of_mass(letter, self.read(mass[1]), self.constant(chain.sides[-1]))
            elif link.relation == "⊥":
                self.part(product(self.listed(link.left), self.listed(link.right)))
            elif has_moment(link.left) and all(each.relation == "=" for each in chain.links):
                last = next((k for k, side in enumerate(chain.sides) if not has_moment(side)), 0)
                for side in chain.sides[:last]:
                    self._of_moment(self.read(side), chain.sides[last])
            else:
                return
        except Unread:
            self.irregular |= letters - self.model.equations.keys()
        for letter in letters - self.model.equations.keys():
            self.places[letter].add(chain)

    def _of_moment(self, term: LawTerm, written: Node) -> None:
        if not (found := _plain_moment(term)):
            return
        factors, given, scale = found
        letters = [each.name for each in factors]
        if set(letters) & self.model.equations.keys():
            if constant_in(written) and not given:
                self.name(self.constant(written), term)
            return
        value = self.constant(written)
        if len(factors) == 1:
            self.means[letters[0]] = value
            self.part((letters[0], each.name) for each in given if each.op is LawOp.APPLY)
            self.exogenous[letters[0]] |= {each.name for each in given if each.op is LawOp.APPLY}
            self.white.update(letters * any(each.op is LawOp.EVENT or each.name in letters for each in given))
            return
        if term.op is LawOp.MEAN:  # a product moment, which is a covariance only if a factor is centred
            centred = [each for each in letters if self.means.get(each, number(not is_noise(each))) == number(0)]
            if not centred:
                raise Unread
            self.means[centred[-1]] = number(0)
        if letters[0] == letters[1] and factors[0] != factors[1]:
            if value == number(0):
                self.white.add(letters[0])
            elif {each.args[-1].value for each in factors} == {SOME_TIME["i"], SOME_TIME["j"]}:
                self.serial[letters[0]] = make(LawOp.MULTIPLY, value, scale) if scale else value
            else:
                raise Unread
        else:
            self.covariances[Pair(letters)] = (
                make(LawOp.MULTIPLY, value, scale) if scale and value != number(0) else value
            )
            self.homoskedastic.update(letters * bool(given))


def _plain_moment(term: LawTerm) -> tuple[Sequence[LawTerm], Sequence[LawTerm], LawTerm | None] | None:
    """The one or two variables of a first or second moment, what it is given, and a correlation's divisor."""
    moment, scale = term.args if term.op is LawOp.DIVIDE and term.args[1].operators else (term, None)
    if moment.op not in (LawOp.MEAN, LawOp.COVARIANCE):
        return None
    *factors, given = moment.args
    if moment.op is LawOp.COVARIANCE:
        factors = [factors[0], factors[-1]]
    elif factors[0].op is LawOp.MULTIPLY:
        factors = list(factors[0].args)
    elif factors[0].op is LawOp.POWER and factors[0].args[1] == number(2):
        factors = [factors[0].args[0]] * 2
    is_plain = len(factors) <= 2 and all(each.op is LawOp.APPLY for each in factors)
    return (factors, given.args, scale) if is_plain and (scale is None or scale.op is LawOp.POWER) else None


def _mass_in(side: Node) -> tuple[Node, ...]:
    """The variable and the value of `P(X_i = 1)`."""
    match s.factors(side):
        case s.Name(base="P" | "Pr"), s.Group(body=s.Related(items=items, joints=("=",))):
            return items
    return ()
