"""What the text near a claim gives it: a model, priors, and formulas for its letters and functions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise

from crosscheck.core.source import Span
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline import Kind
from crosscheck.outline.cues import FORMULA
from crosscheck.probability.inference.heads import (
    WrittenCall,
    WrittenLetter,
    letter_at,
    transposed_in,
    whole_call,
    without_log,
)
from crosscheck.probability.inference.stated import ModelSentence, StatedDistribution, sentences_in_reach
from crosscheck.probability.inference.words import ModelWord, Noun, last_noun, says
from crosscheck.probability.reading import has_operator
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import letter_of
from derivations.memo import cached_property, entity

_RECENT = 14  # formulas in which a transpose shows that a letter is a vector
_HEADS = {
    Noun.LOG_LIKELIHOOD: ("\\ell", "l", "LL", "L"),
    Noun.LIKELIHOOD: ("L", "lik", "like", "Lik", "\\ell", "l"),
    Noun.SCORE: ("U", "S", "s", "u"),
    Noun.HESSIAN: ("H",),
    Noun.INFORMATION: ("I", "J", "i", "j"),
}
_DATA = ("D", "data", "Data")
_ERRORS = ("\\epsilon", "\\varepsilon", "e", "u")


class LinkedLetter(Enum):
    """The function of a letter that a formula is for."""

    NONE = auto()
    LOG = auto()
    LOGIT = auto()


@entity
class NearbyDefinition:
    chain: Chain
    letter: WrittenLetter
    bodies: tuple[Node, ...]  # the last first
    call: WrittenCall | None = None  # if it is of a function
    link: LinkedLetter = LinkedLetter.NONE


class InferenceContext:
    def __init__(self, setting: Setting, known: dict[Span, ModelSentence]) -> None:
        self.setting, self.chain = setting, setting.chain
        self.sentences = sentences_in_reach(setting, known)
        self.laws = [law for each in self.sentences for law in reversed(each.laws) if law.span != self.chain.span]
        self.words = setting.words_since(
            max(self.sentences[-1].span.start, setting.outline.passage(setting.place).start)
        )
        self._sentences_in_words = self.words.split(". ")
        self.sentence = self.sentences[0].words
        self.nodes = [node for side in self.chain.sides for node in s.nodes(side)]

    def says(self, word: ModelWord | Noun) -> bool:
        return any(says(word, each) for each in self._sentences_in_words)

    @cached_property
    def data(self) -> StatedDistribution | None:
        """The latest law of an observation. In one sentence, a formula settles what a name leaves open."""
        found = [
            law
            for law in self.laws
            if not law.is_prior
            and not (law.subject and (law.subject.accents or law.subject.base in _ERRORS or len(law.subject.base) > 1))
            and not _is_of_the_future(law)
        ]
        found = found or [
            replace(law, subject=letter_at(s.Name(law.span, law.subject.base)))
            for law in self.laws
            if law.subject and self.posteriors and _is_of_the_future(law)
        ]
        found = [law for law in found if law.arguments or law.density] or found
        if found and found[0].is_implied:
            is_a_number = isinstance(found[0].arguments[0][1], s.Number)
            found = [law for law in found[1:2] if law.name.lower().startswith(("ber", "bin")[is_a_number:])] + found
        return next((law for law in found if law.density and law.words == found[0].words), found[0] if found else None)

    @cached_property
    def parameter_keys(self) -> set[str]:
        data = self.data
        nodes = [*(node for _, node in data.arguments), *filter(None, [data.density])] if data else []
        return {letter.key for node in nodes for each in s.nodes(node) if (letter := letter_at(each))}

    @cached_property
    def pi_is_a_letter(self) -> bool:
        is_an_argument = self.data and "\\pi" in (spelling(node) for _, node in self.data.arguments)
        return bool(is_an_argument) or self.setting.pi_is_a_letter

    @cached_property
    def has_exponential_family(self) -> bool:
        """Whether the text says so, or gives a density of that form."""
        density = spelling(self.data.density) if self.data else ""
        return self.says(ModelWord.EXPONENTIAL_FAMILY) or re.match(r"exp.*-\w\(\\(theta|eta)\)", density) is not None

    def earlier_value(self, call: WrittenCall) -> Chain | None:
        """The equation that gives this very probability or moment a formula."""
        spelt = [spelling(each) for each in (call.head, *call.arguments, *call.given)]
        for chain in (each for each in self.setting.chains if each.span.start < self.chain.span.start):
            own = whole_call(chain.sides[0]) if [link.relation for link in chain.links] == ["="] else None
            if own and spelt == [spelling(each) for each in (own.head, *own.arguments, *own.given)]:
                return None if has_operator(chain.sides[1]) else chain
        return None

    def mentions_data(self, nodes: Sequence[Node]) -> bool:
        names = [
            spelling(each) if isinstance(each, s.PlainWords) else getattr(each, "base", "")
            for node in nodes
            for each in s.nodes(node)
        ]
        counts = {letter_of(spelling(each.counted)) for each in self.sentences} - {""}
        return any(
            isinstance(each, str) and (each.lower() == self.data_letter or each in (*_DATA, *counts)) for each in names
        )

    def estimates(self, key: str) -> bool:
        """Whether the text speaks of estimating just that."""
        before = (
            self.setting.outline.statement(each).before
            for each in self.setting.chains
            if spelling(each.sides[0]) == key
        )
        return any(says(ModelWord.ESTIMATING, words[-24:]) for words in before)

    @cached_property
    def known(self) -> set[str]:
        """As in "with $\\mu$ known" and "known shape $k$"."""
        found = set()
        for chain in self.setting.chains:
            statement, letter = self.setting.outline.statement(chain), letter_at(chain.sides[0])
            around = (" ".join(statement.before.split()[-2:]), " ".join(statement.after.split()[:2]).partition(",")[0])
            if letter and any(says(ModelWord.KNOWN, each) and FORMULA not in each for each in around):
                found.add(letter.key)
        return found

    @cached_property
    def posteriors(self) -> list[StatedDistribution]:
        """Those that the text has given since its model."""
        since = max((law.span.start for law in self.laws if not _is_of_the_future(law)), default=0)
        return [
            law for each in self.sentences for law in each.posteriors if since <= law.span.start < self.chain.span.start
        ]

    @cached_property
    def errors(self) -> StatedDistribution | None:
        return next((law for law in self.laws if law.subject and law.subject.base in _ERRORS), None)

    @cached_property
    def priors(self) -> list[StatedDistribution]:
        """The latest for each parameter."""
        found: dict[str, StatedDistribution] = {}
        for law in self.laws:
            is_later = law.span.start > self.chain.span.start
            is_posterior = says(ModelWord.POSTERIOR, law.words) and not says(ModelWord.PRIOR, law.words)
            is_other = (is_later and law.subject is None) or (is_posterior and law.words != self.sentence)
            if law.is_prior and law is not self.errors and not is_other:
                found.setdefault(law.subject.key if law.subject else "", law)
        return list(found.values())

    @cached_property
    def sample(self) -> StatedDistribution | WrittenLetter | None:
        """What names the data: the subject of its law, or else the latest that is written out."""
        if self.data and self.data.subject:
            return self.data
        chains = [self.chain, *self.setting.chains]
        if not self.data and (self.errors or self.says(ModelWord.BINARY) or self.says(ModelWord.COUNTS)):
            return letter_at(s.Name(self.chain.span, "y"))
        runs = (s.listed(each.sides[0])[0] for each in chains if "..." in map(spelling, s.listed(each.sides[0])))
        used = (each for chain in chains for side in chain.sides for each in s.nodes(side))
        indexed = (
            each for each in used if isinstance(each, s.Name) and each.base in "xyXY" and (each.sub or each.accents)
        )
        return next(filter(None, map(letter_at, (*runs, *indexed))), None)

    @cached_property
    def data_letter(self) -> str:
        letter = self.sample.subject if isinstance(self.sample, StatedDistribution) else self.sample
        return (letter.base.lower() or letter.key) if letter else "x"

    @cached_property
    def definitions(self) -> dict[str, NearbyDefinition]:
        """The latest of each letter that leads to no circle. The key of a function ends in a bracket."""
        found: dict[str, NearbyDefinition] = {}
        needs: dict[str, set[str]] = {}
        for each in (one for chain in self.setting.chains for one in self._definitions_in(chain)):
            key = each.letter.key + "(" * bool(each.call) + "_" * bool(each.letter.indices)
            used = {letter.key for body in each.bodies for node in s.nodes(body) if (letter := letter_at(node))}
            for _ in needs:
                used |= {name for other in used & needs.keys() for name in needs[other]}
            if key not in found and (each.call or each.letter.key not in used):
                found[key] = each
                if not each.call:
                    needs[each.letter.key] = used
        return found

    def _definitions_in(self, chain: Chain) -> Iterator[NearbyDefinition]:
        count = next((k for k, link in enumerate(chain.links) if link.relation not in EQUALS), len(chain.links))
        sides = chain.sides[: count + 1]
        if not count or chain.label or isinstance(sides[-1], s.Listing):
            return
        for k, side in enumerate(sides):
            others = tuple(reversed(sides[k + 1 :] or sides[:k]))
            link, inner = _linked(side)
            letter, call = letter_at(inner), whole_call(inner)
            is_solved = self.setting.outline.statement(chain).kind is Kind.SOLVES
            if letter and (letter.accents or not is_solved) and (k == 0 or not letter_at(sides[0])):
                if k < count or not isinstance(sides[0], s.Terms):
                    yield NearbyDefinition(chain, letter, others, link=link)
            elif call and _may_be_defined(call, others) and k < count and (name := letter_at(call.head)):
                yield NearbyDefinition(chain, name, others, call, link)

    def noun_of(self, head: s.Name) -> Noun | None:
        """What the text calls the function, or else what its letter usually stands for."""
        fitting = [noun for noun, heads in _HEADS.items() if head.base in heads and not head.accents]
        for chain in (self.chain, *self.setting.chains) if fitting else ():
            call = whole_call(chain.sides[0])
            if call and not call.primes and call.head.base == head.base:
                said = last_noun(self.setting.outline.statement(chain).before.rpartition(FORMULA)[2][-60:])
                if said in fitting:
                    return said
        if Noun.LIKELIHOOD in fitting or Noun.LOG_LIKELIHOOD in fitting:
            topics = (Noun.LIKELIHOOD, Noun.MAXIMUM, Noun.SCORE, Noun.INFORMATION, Noun.BOUND, Noun.DEVIANCE)
            usual = Noun.LOG_LIKELIHOOD if head.base in _HEADS[Noun.LOG_LIKELIHOOD][:3] else Noun.LIKELIHOOD
            return usual if any(map(self.says, topics)) else None
        is_said = fitting and (
            self.says(fitting[0]) or (head.base == "I" and any(map(self.says, (Noun.BOUND, Noun.MAXIMUM))))
        )
        return fitting[0] if is_said else None

    @cached_property
    def vectors(self) -> dict[str, int]:
        """The letters of inner products, each with the number of indices that it has there."""
        found: dict[str, int] = {}
        for chain in [self.chain, *self.setting.chains[:_RECENT]]:
            for node in (each for side in chain.sides for each in s.nodes(side)):
                for (left, right), joint in zip(pairwise(s.factors(node)), getattr(node, "joints", ()), strict=False):
                    for letter in _inner_product(left, right) if joint != "/" else ():
                        found.setdefault(letter.key, len(letter.indices))
        return found

    @cached_property
    def pools(self) -> dict[str, tuple[float, ...]]:
        """As `y_i \\in \\{0, 1\\}` gives."""
        found: dict[str, tuple[float, ...]] = {"y": (0, 1)} if self.says(ModelWord.BINARY) else {}
        for chain in reversed(self.setting.chains):
            letter, values = letter_at(chain.sides[0]), chain.sides[-1]
            if letter and isinstance(values, s.Group) and values.bracket == "\\{":
                pair = spelling(values.body).replace("+", "").split(",")
                if set(pair) in ({"0", "1"}, {"-1", "1"}):
                    found[letter.key] = tuple(map(float, pair))
        return found


def _is_of_the_future(law: StatedDistribution) -> bool:
    subject = law.subject
    is_new = subject and subject.base in "xyXY" and subject.accents == ("tilde",)
    return bool(is_new or (subject and subject.key.endswith(("+1}", "{new}", "^{*}"))))


def _may_be_defined(call: WrittenCall, bodies: Sequence[Node]) -> bool:
    """`V(S) = a + b` gives one variance, and `V(\\mu) = \\mu` a function."""
    own, used = ({each.base for node in part for each in s.names(node)} for part in (call.arguments, bodies))
    return bool(call.arguments) and not call.primes and not (has_operator(call.head) and own.isdisjoint(used))


def _linked(side: Node) -> tuple[LinkedLetter, Node]:
    call, logged = whole_call(side), without_log(side)
    if call and call.head.base == "logit" and call.arguments:
        return LinkedLetter.LOGIT, call.arguments[0]
    if spelling(s.factors(side)[0]) == "logit" and isinstance(side, s.Product):
        return LinkedLetter.LOGIT, s.Product(side.span, side.items[1:], side.joints[1:]) if side.items[
            2:
        ] else side.items[1]
    is_a_ratio = isinstance(logged, s.Quotient) or getattr(logged, "joints", ()) == ("/",)
    odds = logged.children if logged and is_a_ratio else ()
    if odds and spelling(s.unbracketed(odds[1])) == f"1-{spelling(odds[0])}":
        return LinkedLetter.LOGIT, odds[0]
    return (LinkedLetter.LOG, logged) if logged else (LinkedLetter.NONE, side)


def _inner_product(left: Node, right: Node) -> list[WrittenLetter]:
    """The letters of `x^T \\beta`, `X \\beta`, or two bold ones."""
    first, second = letter_at(transposed_in(left) or left), letter_at(right)
    if not first or (spelling(left).endswith("{'}") and first.key != "X" and not isinstance(right, s.Name)):
        return []
    is_bold = all(getattr(each, "bold", False) for each in (left, right))
    is_design = first.key == "X" and second is not None and second.base in ("\\beta", "\\theta", "w")
    is_a_power = spelling(left).endswith("{t}") and not getattr(first.name, "bold", False)
    return [first, second or first] if (transposed_in(left) and not is_a_power) or is_bold or is_design else []
