"""What the text states of events and variables that have no named law: how they are tied, their moments and ranges."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from itertools import combinations, compress, product
from math import inf

from crosscheck.core.outcomes import Fact
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline import Cue
from crosscheck.outline.cues import FORMULA
from crosscheck.outline.sentences import Sentence, Subject, is_among
from crosscheck.outline.ties import Bond, Strength, Tie, are_tied, ties_in
from crosscheck.probability.described import values_after
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.printing import latex
from crosscheck.probability.reading import has_operator
from crosscheck.probability.setting import indices_of
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, Unread, letter_of, make, number, squared, symbol
from crosscheck.probability.words import Word
from derivations.memo import record
from derivations.names import plain

_SHORT = 36  # characters of a side that may be a moment or a bound
_CENTRED = re.compile(r"\b(?:zero[- ]mean|mean-zero|cent(?:er|r)ed)\b")


class Condition(Enum):
    """What may be special about a space."""

    INDEPENDENT = "are independent"
    DISJOINT = "are disjoint"
    PARTITION = "partition the sample space"
    CENTRED = "have mean zero"
    STANDARD = "have mean zero and variance one"
    BINARY = "are indicators"
    NONNEGATIVE = "are not negative"
    EXCHANGEABLE = "have the same law"
    GROWING = "are each inside the next"
    SHRINKING = "each hold the next"


class Moment(Enum):
    """With the words for it. The last two are of a pair."""

    MEAN = r"(?:means?|expectations?|expected values?|m[eé]dias?|esperanzas?|espérances?|moyennes?|erwartungswerte?)"
    SQUARE = r"second moments?"
    VARIANCE = r"(?:variances?|varianzas?|varianz|variâncias?)"
    DEVIATION = r"(?:standard deviations?|desviaci[oó]n típica|écart-type|standardabweichung)"
    COVARIANCE = r"(?:covariances?|covarianza|kovarianz)"
    CORRELATION = r"(?:correlations?(?: coefficient)?|correlaci[oó]n|corrélation|korrelation)"


_ANY_MOMENT = re.compile(rf"(?<!sample )(?<!conditional )\b(?:{'|'.join(each.value for each in Moment)})\b", re.I)


@record
class Subjects:
    events: Set[str]
    variables: Set[str]


@dataclass
class LawPremises:
    conditions: set[Condition] = field(default_factory=set)
    alike: set[str] = field(default_factory=set)  # variables that have one law
    pivot: tuple[str, frozenset[bool]] | None = None  # what independence is conditional on, and when; a variable always
    impossible: list[LawTerm] = field(default_factory=list)
    moments: dict[tuple[Moment, tuple[str, ...]], LawTerm] = field(default_factory=dict)
    ranges: dict[str, tuple[LawTerm, LawTerm]] = field(default_factory=dict)
    chances: dict[str, LawTerm] = field(default_factory=dict)  # of independent events
    conditionals: dict[LawTerm, LawTerm] = field(default_factory=dict)  # `E[Y | X]` or `Var(Y | X)`, and what it is
    uses: list[Fact] = field(default_factory=list)

    @property
    def symbols(self) -> set[str]:
        """The constants that it mentions."""
        ends = (end for ends in self.ranges.values() for end in ends)
        given = make(LawOp.GIVEN, *self.conditionals.values()).symbols - make(LawOp.GIVEN, *self.conditionals).symbols
        return given | make(LawOp.GIVEN, *self.moments.values(), *self.chances.values(), *ends).symbols


def premises_of(subjects: Subjects, reader: LawNotation) -> LawPremises:
    """`reader` has read the claim."""
    gathering = _Gathering(subjects, reader)
    gathering.of_events()
    gathering.of_independence()
    if subjects.variables:
        gathering.of_variables()
    elif gathering.premises.conditions and not gathering.premises.pivot:
        gathering.of_chances()
    return gathering.premises


class _Gathering:
    def __init__(self, subjects: Subjects, reader: LawNotation) -> None:
        self.premises, self._setting, self._wholes = LawPremises(), reader.setting, reader.wholes
        self._events, self._variables = set(subjects.events), set(subjects.variables)

    def _note(self, names: Set[str], what: str, place: int) -> None:
        self.premises.uses.append(self._setting.fact(f"{', '.join(map(plain, sorted(names)))} {what}", place))

    def _cite(self, chain: Chain) -> None:
        self.premises.uses.append(self._setting.fact(self._setting.quoted(chain.span), chain.span.start))

    def _reader(self, name: str = "", subject: Node | None = None) -> LawNotation:
        reader = LawNotation(self._setting, self._wholes)
        return reader.of_member(name, subject) if subject else reader

    def of_events(self) -> None:
        for condition, bond in ((Condition.PARTITION, Bond.PARTITION), (Condition.DISJOINT, Bond.DISJOINT)):
            if stated := self._setting.said_of(bond, self._events):
                events = [LawTerm(LawOp.EVENT, name=name) for name in sorted(stated[0])]
                self.premises.impossible += [make(LawOp.AND, *pair) for pair in combinations(events, 2)]
                if condition is Condition.PARTITION and self._are_all_parts(*stated):
                    self.premises.impossible.append(make(LawOp.NOT, make(LawOp.OR, *events)))
                self._note(stated[0], condition.value, stated[1].place)
                break
        for chain in self._setting.chains if self._events else ():
            with suppress(Unread):
                event = self._ruled_out(chain)
                names = {each.name for each in event.find(LawOp.EVENT)}
                is_stated = self._setting.still_holds(chain, names) and not self._setting.is_one_case(chain)
                if len(names) > 1 and names <= self._events and is_stated:
                    self.premises.impossible.append(event)
                    self._cite(chain)

    def _are_all_parts(self, names: Set[str], tie: Tie) -> bool:
        """`A_1` and `A_2` do not exhaust the space that `A_1, \\dots, A_n` do."""
        end = self._setting.sample_end(letter_of(min(names)))
        size = self._wholes.get(spelling(end)) if isinstance(end, s.Name) else end and spelling(end)
        if end is None and any(spelling(each) not in names for each in tie.subjects):
            return len(tie.subjects) == 1 and len(names) in self._wholes.values()
        return end is None or str(size) == str(len(names))

    def _ruled_out(self, chain: Chain) -> LawTerm:
        """By `A \\subseteq B`, `A \\cap B = \\emptyset` or `C = A \\cup B`."""
        if len(chain.links) != 1 or chain.links[0].relation not in ("⊂", "⊆", "="):
            raise Unread
        left, right = map(self._reader().event, chain.sides)
        outside = make(LawOp.AND, left, make(LawOp.NOT, right))
        return (
            make(LawOp.OR, outside, make(LawOp.AND, right, make(LawOp.NOT, left)))
            if chain.links[0].relation == "="
            else outside
        )

    def of_independence(self) -> None:
        names, setting = self._events | self._variables, self._setting
        if len(names) < 2 or self.premises.impossible:
            return
        if (place := setting.independence(names)) is not None:
            self.premises.conditions.add(Condition.INDEPENDENT)
            self._note(names, Condition.INDEPENDENT.value, place)
        elif found := next(self._conditional(names), None):
            chain, name, states = found
            self.premises.conditions.add(Condition.INDEPENDENT)
            self.premises.pivot = name, states
            self._note(names - {name}, f"are independent given {plain(name)}", chain.span.start)
        if (
            stated := setting.said_of(Bond.ALIKE, self._variables)
        ) and Condition.INDEPENDENT in self.premises.conditions:
            self.premises.alike = stated[0]

    def _conditional(self, names: Set[str]) -> Iterator[tuple[Chain, str, frozenset[bool]]]:
        """`X \\perp Y \\mid Z`, or "$A$ and $B$ are independent given $C$ and given $C^c$"."""
        setting = self._setting
        for chain in setting.chains:
            sentence = setting.sentence_at(chain)
            ties = [
                each
                for each in ties_in(sentence)
                if (each.bond, each.strength, each.place) == (Bond.INDEPENDENT, Strength.CONDITIONAL, chain.span.start)
            ]
            if not ties or not setting.still_holds(chain, names):
                continue
            with suppress(Unread):
                events = [self._reader().event(each) for each in _givens(chain, sentence)]
                pivots = {each.name for event in events for each in event.find(LawOp.EVENT)}
                is_plain = all((each.args[0] if each.op is LawOp.NOT else each).op is LawOp.EVENT for each in events)
                if is_plain and len(pivots) == 1 and pivots < names and are_tied(names - pivots, ties):
                    yield chain, pivots.pop(), frozenset(each.op is LawOp.EVENT for each in events)

    def of_chances(self) -> None:
        """`P(A_i) = p`, for every `i`."""
        for chain, name in product(self._setting.chains, sorted(self._events)):
            if [link.relation for link in chain.links] != ["="] or not has_operator(chain.sides[0]):
                continue
            event = s.unbracketed(s.factors(chain.sides[0])[-1])
            if indices_of(name, event) and is_among(name, event) and self._setting.still_holds(chain, {name}):
                with suppress(Unread):
                    chance, value = self._reader(name, event).sides(*chain.sides)
                    if chance.op is LawOp.PROBABILITY and not value.operators and name not in self.premises.chances:
                        self.premises.chances[name] = value
                        self._cite(chain)

    def _of_conditional(self, chain: Chain) -> None:
        """`E[Y | X] = a + bX`, where nothing else is said of `Y`."""
        moment, value = self._reader().sides(*chain.sides)
        names = [each.name for each in (*moment.args[:1], *moment.args[-1].args)] if len(moment.args) == 2 else []
        is_plain = moment.op in (LawOp.MEAN, LawOp.COVARIANCE) and len(names) == 2 and set(names) == self._variables
        if not is_plain or value.operators or value.find(LawOp.APPLY) or self.premises.conditions:
            return
        is_constant = (
            not any(name[0].isupper() for name in value.symbols - {names[1]}) and names[0] not in value.symbols
        )
        if is_constant and all(each.args == moment.args for each in self.premises.conditionals):
            self.premises.conditionals.setdefault(moment, value)
            self._cite(chain)

    def of_variables(self) -> None:
        setting = self._setting
        if (stated := setting.said_of(Bond.UNCORRELATED, self._variables)) and not self.premises.conditions:
            self.premises.moments |= {
                (Moment.CORRELATION, pair): number(0) for pair in combinations(sorted(stated[0]), 2)
            }
            self._note(stated[0], "are uncorrelated", stated[1].place)
        for chain in setting.chains:
            is_later = chain.links and chain.span.start > setting.place
            if is_later and not Word.SINCE.search(setting.outline.prose.between(setting.place, chain.span.start)):
                continue
            if not setting.still_holds(chain, self._variables):
                continue
            with suppress(Unread):
                is_conditional = [link.relation for link in chain.links] == ["="] and "|" in spelling(chain.sides[0])
                (self._of_conditional if is_conditional else self._of_formula if chain.links else self._of_words)(chain)
        subjects = {each.args[0].name for each in self.premises.conditionals}
        if any(subjects & set(names) for _, names in self.premises.moments):
            self.premises.conditionals.clear()

    def _keep(self, moment: Moment, names: Sequence[str], value: LawTerm, place: int) -> None:
        if moment is Moment.DEVIATION:
            moment, value = Moment.VARIANCE, squared(value)
        key = moment, tuple(sorted(names))
        is_constant = (
            not value.operators
            and not any(name[0].isupper() for name in value.symbols)
            and not value.symbols & self._variables
        )
        if key not in self.premises.moments and is_constant and not value.find(LawOp.APPLY):
            noun = "second moment" if moment is Moment.SQUARE else moment.name.lower()
            self._note(set(names), f"{'have' if names[1:] else 'has'} {noun} {latex(value)}", place)
            self.premises.moments[key] = value

    def _of_formula(self, chain: Chain) -> None:
        """`E[X_i] = \\mu`, or `0 \\le X \\le 1`."""
        relations = {link.relation for link in chain.links}
        is_short = [len(spelling(side)) < _SHORT for side in chain.sides]
        if not any(is_short) or (relations == {"="}) != any(map(has_operator, compress(chain.sides, is_short))):
            return
        if not {letter_of(name) for name in self._variables} & {
            each.base for side in chain.sides for each in s.names(side)
        }:
            return
        subs = {spelling(each.sub) for side in chain.sides for each in s.names(side)}
        letters = sorted(subs & set("ijk") - self._wholes.keys())
        numbers = sorted({int(found[1]) for name in self._variables if (found := re.search(r"_\{(\d+)\}$", name))})
        for choice in dict.fromkeys([(), *combinations(numbers, len(letters))]):
            reader = self._reader()
            with reader.at(dict(zip(letters, choice, strict=False))):
                if relations == {"="}:
                    sides = [each for side in chain.sides if _is_worth_reading(side) for each in _read(side, reader)]
                    value = next((each for each in reversed(sides) if not each.operators), None)
                    for moment, names in filter(None, map(_moment_in, sides)) if value else ():
                        if set(names) <= self._variables and value:
                            self._keep(moment, names, value, chain.span.start)
                elif not self._setting.sentence.contains(chain.span) or chain.span.start < self._setting.place:
                    self._of_range(
                        reader.event(s.Related(chain.span, chain.sides, tuple(link.relation for link in chain.links))),
                        chain,
                    )

    def _of_range(self, event: LawTerm, chain: Chain) -> None:
        for each in event.args if event.op is LawOp.AND else (event,):
            for k, side in enumerate(each.args if each.op is LawOp.COMPARE else ()):
                bound = each.args[1 - k]
                if (
                    side.name in self._variables
                    and side.op is LawOp.SYMBOL
                    and not (bound.operators or bound.symbols & self._variables)
                ):
                    low, high = self.premises.ranges.get(side.name, (number(-inf), number(inf)))
                    self.premises.ranges[side.name] = (bound, high) if k else (low, bound)
                    self._cite(chain)

    def _of_words(self, chain: Chain) -> None:
        """As in "$X$ and $Y$ have means $a$ and $b$, and variance 1"."""
        sentence = self._setting.sentence_at(chain)
        subject = next((each for each in sentence.subjects() if each.chain is chain), None)
        places = {
            name: k
            for name in sorted(self._variables)
            for k, each in enumerate(subject.names if subject else ())
            if is_among(name, each)
        }
        if subject is None or not places or Cue.NEGATES.is_in(sentence.words) or Word.GIVEN.search(sentence.words):
            return
        if re.search(r"\b(of|de) $", sentence.words[: subject.start]):
            return
        own = (
            re.split(rf"{FORMULA}|\band\b", sentence.words[: subject.start])[-1]
            + " "
            + sentence.words[subject.end :].partition(FORMULA)[0]
        )
        for name in places if Word.NONNEGATIVE.search(own) else ():
            self.premises.ranges.setdefault(name, (number(0), number(inf)))
            self._note({name}, "is not negative", chain.span.start)
        for name in places if _CENTRED.search(own) else ():
            self._keep(Moment.MEAN, [name], number(0), chain.span.start)
        for moment, values in _moments_after(sentence, subject):
            if moment in (Moment.COVARIANCE, Moment.CORRELATION):
                is_of_pairs = len(subject.names) == 2 or re.search(r"pair|any two|common|same", sentence.words)
                for pair in combinations(sorted(places), 2) if is_of_pairs else ():
                    self._keep(moment, pair, _term(values[0], self._reader()), chain.span.start)
                continue
            for name, k in places.items() if len(values) in (1, len(subject.names)) else ():
                value = _term(values[min(k, len(values) - 1)], self._reader(name, subject.names[k]))
                self._keep(moment, [name], value, chain.span.start)


def _givens(chain: Chain, sentence: Sentence) -> list[Node]:
    """What stands after the bar of `X \\perp Y \\mid Z`, or after each "given"."""
    if chain.links and isinstance(rest := chain.sides[1], s.Listing):
        return list(rest.items[1:]) * (rest.joints == ("|",))
    said = Word.GIVEN.find_all(sentence.words)
    if any(Cue.NEGATES.is_in(re.split("[,.;]", sentence.words[each.end() :])[0]) for each in said):
        return []
    after = [sentence.chains_at(each.end() - 1) for each in said]
    return [each[0].sides[0] for each in after if each and not each[0].links]


def _moments_after(sentence: Sentence, subject: Subject) -> Iterator[tuple[Moment, list[Node | float]]]:
    """Up to the first formula that is not the value of one."""
    k = subject.end
    while (found := _ANY_MOMENT.search(sentence.words, k)) and FORMULA not in sentence.words[k : found.start()]:
        if re.search(r"\b(their|its|whose|sum|average|then)\b", sentence.words[k : found.start()]):
            return
        moment = next(each for each in Moment if re.fullmatch(each.value, found[0], re.I))
        groups, k = values_after(sentence, found.end(), most=1)
        if sentence.words[: found.start()].endswith("unit "):
            yield moment, [1.0]
        elif groups and not groups[0][0]:
            yield moment, [value for _, value in groups[0][1]]


def _term(value: Node | float, reader: LawNotation) -> LawTerm:
    return reader.sides(value)[0] if isinstance(value, Node) else number(value)


def _is_worth_reading(side: Node) -> bool:
    """It may be the moment of a variable, or its value."""
    return len(spelling(side)) < _SHORT or not has_operator(side)


def _read(side: Node, reader: LawNotation) -> list[LawTerm]:
    with suppress(Unread):
        return reader.sides(side)
    return []


def _moment_in(term: LawTerm) -> tuple[Moment, list[str]] | None:
    names = sorted(term.symbols)
    variables = list(map(symbol, names))
    if len(names) == 1:
        variance = make(LawOp.COVARIANCE, *variables, ALWAYS)
        known = {
            make(LawOp.MEAN, *variables, ALWAYS): Moment.MEAN,
            make(LawOp.MEAN, squared(variables[0]), ALWAYS): Moment.SQUARE,
            variance: Moment.VARIANCE,
            make(LawOp.POWER, variance, number(0.5)): Moment.DEVIATION,
        }
        return (known[term], names) if term in known else None
    top = term.args[0] if term.op is LawOp.DIVIDE else term
    if len(names) != 2 or top.op is not LawOp.COVARIANCE or set(top.args) != {*variables, ALWAYS}:
        return None
    is_scaled = term.op is LawOp.DIVIDE and term.args[1].op is LawOp.POWER and len(term.operators) == 3
    return (Moment.CORRELATION, names) if is_scaled else (Moment.COVARIANCE, names) if top is term else None
