"""One document's scopes, sentences and statements."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from crosscheck.core.source import Span
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import ARROW
from crosscheck.outline.cues import Cue
from crosscheck.outline.prose import Prose
from crosscheck.outline.scopes import Scope, Scopes
from crosscheck.outline.statements import Kind, Statement, statement_of
from crosscheck.read.document import ENVIRONMENT_LEVEL, Document

_ITEM = re.compile(r"^(?:\d++[.)]\s|[ \t]*+\\(?:item|question)\b)", re.MULTILINE)  # of a list of exercises
_MOST_SENTENCES = 4
_WORKED_IN_LINE = 3  # steps of one chain
_NEW_ROW = re.compile(r"\\\\\s*&\s*$")
_NULL_HYPOTHESIS = re.compile(r"H\W{0,4}_\W?[0o]|H₀|\bH0\b")


def _cut_at(places: Iterable[int], span: Span) -> list[Span]:
    return [Span(*ends) for ends in pairwise((span.start, *places, span.end))]


class Declared(NamedTuple):
    """What the user declares, as formulas that stand after the end of the text."""

    chains: Sequence[tuple[int, Chain]] = ()  # each with the place from which it holds
    independent_from: int | None = None  # where all the variables are declared independent
    random: frozenset[str] = frozenset()


class Outline:
    declared = Declared()

    def __init__(self, document: Document, chains: Sequence[Chain]) -> None:
        self.document, self.prose = document, Prose(document)
        self._scopes = Scopes(document, self.prose, chains)
        self._chains = sorted(chains, key=lambda chain: chain.span.start)
        self._openers = {chain.formula.span.start: chain for chain in reversed(chains)}
        self._antecedents = {one for one, other in pairwise(chains) if other.lead == ARROW != one.lead}
        self._headings = [each.span.start for each in document.headings if each.level < ENVIRONMENT_LEVEL]
        self._nulls = [found.start() for found in _NULL_HYPOTHESIS.finditer(document.text)]
        self._statements: dict[Chain, Statement] = {}
        self._asked = [item for exercise in document.exercises for item in self._asked_items(exercise)]

    def scope_at(self, place: int) -> Scope:
        return self._scopes.at(place)

    def passage(self, place: int) -> Span:
        """From the heading before the place to the next one."""
        k = bisect_right(self._headings, place)
        ends = self._headings[k : k + 1] or [len(self.document.text)]
        return Span(self._headings[k - 1] if k else 0, ends[0])

    def chains_between(self, start: int, end: int) -> list[Chain]:
        """Those that begin there."""
        first, last = (bisect_left(self._chains, at, key=lambda chain: chain.span.start) for at in (start, end))
        return self._chains[first:last]

    def in_sentence_of(self, chain: Chain) -> list[Chain]:
        """With the chain itself."""
        return self.chains_between(*self.prose.sentence(chain.span.start))

    def asides(self, chain: Chain) -> list[Chain]:
        """The claims that stand at the braces of its rows."""
        inside = self.chains_between(*chain.span)
        return [each for each in inside if each is not chain and each.links and chain.span.contains(each.span)]

    def statement(self, chain: Chain) -> Statement:
        if chain not in self._statements:
            opens = self.opens_its_formula(chain)
            found = statement_of(chain, *self.prose.around(chain.formula.span), opens_formula=opens)
            if chain in self._antecedents and len(chain.links) == 1 and found.kind is Kind.STATES:
                found = replace(found, kind=Kind.ASSUMES)
            self._statements[chain] = replace(found, kind=Kind.ASKS) if self.is_asked(chain.span.start) else found
        return self._statements[chain]

    def opens_its_formula(self, chain: Chain) -> bool:
        return self._openers.get(chain.formula.span.start) is chain

    def is_asked(self, place: int) -> bool:
        k = bisect_right(self._asked, place, key=lambda span: span.start)
        return k > 0 and place < self._asked[k - 1].end

    def says(self, cue: Cue, start: int, end: int) -> bool:
        return self.prose.says(cue, start, end)

    def in_plain_words(self, place: int) -> Span | None:
        """The first of the sentences up to this one that only introduce symbols. None if this one says more."""
        found, sentence = None, self.prose.sentence(place)
        for _ in range(_MOST_SENTENCES):
            if any(map(str.isalpha, Cue.PLAIN.pattern.sub("", self.prose.between(*sentence)))):
                break
            found = sentence
            if sentence.start <= self.passage(place).start:
                break
            sentence = self.prose.sentence(sentence.start - 1)
        return found

    def speaks_of_null(self, start: int, end: int) -> bool:
        return self.says(Cue.NULL, start, end) or bisect_left(self._nulls, start) < bisect_left(self._nulls, end)

    def _asked_items(self, exercise: Span) -> Iterator[Span]:
        """An item that is worked out is its own solution, unless it asks for the mistake."""
        if not self._is_worked(exercise):
            yield exercise
            return
        headings = self._headings[slice(*(bisect_left(self._headings, at) for at in exercise))]
        for section in _cut_at(headings, exercise):
            opening, *items = _cut_at((each.start() for each in _ITEM.finditer(self.document.text, *section)), section)
            if self.says(Cue.QUIZ, *opening):  # what comes before the first item sets up them all
                yield section
            else:
                yield from (item for item in items if self.says(Cue.QUIZ, *item) or not self._is_worked(item))

    def _is_worked(self, span: Span) -> bool:
        chains = self.chains_between(*span)
        signs = (link.sign.start for chain in chains for link in chain.links[1:])
        return any(len(chain.links) >= _WORKED_IN_LINE for chain in chains) or any(
            _NEW_ROW.search(self.document.text, max(place - 24, 0), place) for place in signs
        )
