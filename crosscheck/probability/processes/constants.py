"""The constants of a model: what the text lets each stand for, and numbers for those that it leaves free."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.probability.processes.facts import Pair
from crosscheck.probability.processes.features import correlation, covariance, variable
from crosscheck.probability.processes.letters import has_moment
from crosscheck.probability.processes.reading import COMPARISONS, IndexedReader
from crosscheck.probability.processes.stated import StatedProcess
from crosscheck.probability.processes.words import Say
from crosscheck.probability.reading import compared
from crosscheck.probability.space import Space
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, UndefinedTerm, Unread, letter_of, make, number
from derivations.memo import cached_property

# One row for each trial. They are small, so that a recurrence is stable, and simple, so that a reader can follow.
COEFFICIENTS = (
    (1 / 3, 1 / 4, 1 / 5, 1 / 7, 3 / 8, 2 / 9, 1 / 10, 3 / 11),
    (2 / 5, 1 / 6, 3 / 10, 2 / 11, 1 / 9, 2 / 7, 4 / 13, 1 / 8),
    (-3 / 7, 2 / 9, -1 / 4, 3 / 13, 1 / 11, -2 / 5, 1 / 6, 2 / 7),
)
_SPREADS = ((2, 3, 5, 4, 7, 6), (3, 5, 2, 7, 6, 4), (5, 2, 7, 3, 4, 6))
_LABELLED = re.compile(r"\\(sigma|rho|mu)(?:_\{(.+)\})?")
_SOME_TIME = 5


class Glossary:
    """What is known of the constants before any has a number."""

    def __init__(self, stated: StatedProcess) -> None:
        self.stated, self.model = stated, stated.model
        self.spreads = {name for pair, each in stated.covariances.items() if len(pair) == 1 for name in each.symbols}
        self.spreads -= stated.probabilities
        moments = (
            *stated.means.values(),
            *stated.covariances.values(),
            *stated.serial.values(),
            *(each for each, _ in stated.increments.values()),
        )
        starts = (each for own in self.model.starts.values() for each in own)
        self.parameters = self.model.constants.union(
            *(each.symbols for each in moments), *map(self.model.constants_of, starts)
        )
        self.definitions: dict[str, tuple[Chain, LawTerm]] = {}
        self.unsure: set[str] = set()  # they have two values, or one that could not be read
        for name, values in self.model.values.items():
            self._define(name, values)
        for chain in self.model.chains:
            with suppress(Unread):
                self._complement(chain)

    def _read(self, node: s.Node) -> LawTerm:
        return IndexedReader(self.model.notation, {}).quantity(node)

    def _define(self, name: str, values: Sequence[tuple[Chain, s.Node, s.Node]]) -> None:
        if name in self.stated.meanings:
            return
        chain, left, right = values[-1]
        try:
            term = self.stated.read(right) if has_moment(right) else self._read(right)
        except Unread:
            self.unsure |= set() if name in self.parameters and has_moment(right) else {name}
            return
        if len({each.spelling for _, _, each in values}) > 1:
            self.unsure.add(name)
        if name not in term.symbols and not (name in self.parameters and term.find(LawOp.APPLY)):
            self.definitions[name] = (
                chain,
                make(LawOp.POWER, term, number(0.5)) if isinstance(left, s.Scripted) else term,
            )

    def _complement(self, chain: Chain) -> None:
        """`p + q = 1` says what q is."""
        if [link.relation for link in chain.links] == ["="] and isinstance(chain.sides[0], s.Terms):
            left, right = map(self._read, chain.sides)
            *others, last = left.args
            if right.op is LawOp.NUMBER and last.op is LawOp.SYMBOL and not left.find(LawOp.APPLY):
                self.definitions.setdefault(
                    last.name, (chain, make(LawOp.ADD, right, make(LawOp.NEGATE, make(LawOp.ADD, *others))))
                )
            elif not left.find(LawOp.APPLY) and not right.find(LawOp.APPLY):
                self.unsure |= left.symbols

    @cached_property
    def limits(self) -> list[LawTerm]:
        """Such as `|\\phi| < 1`."""
        found = []
        for chain in self.model.chains:
            for link in chain.links if self.model.setting.still_holds(chain, set()) else ():
                with suppress(Unread):
                    if link.relation in COMPARISONS and link.relation != "=":
                        found.append(compared(self._read(link.left), link.relation, self._read(link.right)))
        return [each for each in found if len(each.symbols) == 1 and not each.find(LawOp.APPLY)]

    def is_a_parameter(self, name: str) -> bool:
        """`\\theta_3` is one if `\\theta_q` is."""
        is_general = "_" in name and any(f"{letter_of(name)}_{{{index}}}" in self.parameters for index in "ijpq")
        return name in self.parameters or is_general

    def meaning(self, name: str) -> LawTerm | None:
        if name in self.definitions:
            return self.definitions[name][1]
        return self.stated.meanings.get(name) or (None if name in self.parameters else self.convention(name))

    def convention(self, name: str) -> LawTerm | None:
        """`\\sigma_x`, `\\sigma_{xy}`, `\\rho_{xy}` and `\\mu_x` are moments; a bare `\\sigma` is that of the noise."""
        found = _LABELLED.fullmatch(name)
        if found is None:
            return number(math.pi) if name == "\\pi" and Say.SPECTRUM.is_in(self.model.setting.words_in_reach) else None
        if name == "\\mu" and self.model.subjects and Say.MEAN.is_in(self.model.setting.statement.before):
            owners = [variable(self.model.subjects[0], _SOME_TIME)]
        elif found[2] is None:
            bare = [each for each in self.stated.noises if Pair({each}) not in self.stated.covariances]
            owners = next(self._labelled(bare[0]), []) if found[1] == "sigma" and len(bare) == 1 else []
        else:
            owners = next(self._labelled(re.sub("[ ,]", "", found[2])), [])
        match found[1], owners:
            case "sigma", [one]:
                return make(LawOp.POWER, covariance(one, one), number(0.5))
            case "sigma", [one, other]:
                return covariance(one, other)
            case "rho", [one, other]:
                return correlation(one, other)
            case "mu", [one]:
                return make(LawOp.MEAN, one, ALWAYS)
        return None

    def _labelled(self, label: str) -> Iterator[list[LawTerm]]:
        for fold in (str, str.lower):
            known = {fold(letter): each for letter, each in self._variables.items()}
            yield from ([known[fold(label)]] for _ in range(fold(label) in known))
            cuts = ((fold(label[:k]), fold(label[k:])) for k in range(1, len(label)))
            yield from ([known[one], known[other]] for one, other in cuts if {one, other} <= known.keys())

    @cached_property
    def _variables(self) -> dict[str, LawTerm]:
        sides = (side for chain in self.model.chains for side in chain.sides)
        mentions = [each for side in sides for each in self.model.letters.mentions(side)]
        mentions += [each for equation in self.model.equations.values() for each in equation.mentions]
        mentions.sort(key=lambda each: len(each.slots))
        return {each.letter: variable(each.letter, *[_SOME_TIME] * len(each.slots)) for each in mentions}


class Constants:
    """Those of one trial. A free one gets its number when it is first asked for."""

    def __init__(self, glossary: Glossary, trial: int) -> None:
        self.glossary, self.trial = glossary, trial % len(COEFFICIENTS)
        self.drawn: dict[str, float] = {}
        self.explained: set[str] = set()

    def value(self, name: str) -> float | LawTerm:
        if name not in self.drawn and (meaning := self.glossary.meaning(name)):
            self.explained.add(name)
            return meaning
        if name not in self.drawn:
            self.drawn[name] = self._draw(name)
        return self.drawn[name]

    def _draw(self, name: str) -> float:
        spreads = self.glossary.spreads
        pool = (_SPREADS if name in spreads else COEFFICIENTS)[self.trial]
        k = sum((each in spreads) == (name in spreads) for each in self.drawn)
        if k >= len(pool):
            raise UndefinedTerm
        first = pool[k] if name in self.glossary.model.constants else abs(pool[k])
        limits = [each for each in self.glossary.limits if each.symbols == {name}]
        for value in (first, -first, 1 / first, -1 / first):
            if all(Space(None, {name: value}).value(each) for each in limits):
                return value
        raise UndefinedTerm
