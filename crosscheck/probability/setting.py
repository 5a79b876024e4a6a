"""What the text near a claim states of its symbols: independence, partitions, and what a letter stands for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

from crosscheck.core.outcomes import Fact, Source
from crosscheck.core.source import Span
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.syntax import (
    Group,
    Listing,
    Name,
    Node,
    Number,
    Product,
    Scripted,
    Terms,
    factors,
    is_mark,
    listed,
    names,
    nodes,
    spelling,
    unbracketed,
    unsigned,
)
from crosscheck.outline import Cue, Kind, Outline
from crosscheck.outline.cues import FORMULA
from crosscheck.outline.descriptions import describe
from crosscheck.outline.scopes import ScopeKind
from crosscheck.outline.sentences import RUNNING, Sentence, is_among, sentence_in
from crosscheck.outline.ties import Bond, Strength, Tie, are_tied, ties_in
from crosscheck.probability.reading import Reader, has_operator
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, Unread, letter_of, make, number, symbol
from crosscheck.probability.words import Word
from derivations.memo import cached_property

if TYPE_CHECKING:
    from crosscheck.probability.samples import SampleReader

_REACH, _MOST_CHAINS = 2500, 60  # characters, and formulas, before a claim
_SIZE_REACH, _WRITTEN_OUT = 400, 3
_AT_HAND = 300  # characters of prose
_DEEPEST = 3  # definitions that rest on each other
_VARIABLES = frozenset("XYZUVWxyz")  # `X = 2` is an event, and gives the letter no meaning
_SUMMARIES = {"sum": "sum", "total": "sum", "maximum": "max", "largest": "max", "minimum": "min", "smallest": "min"}
_THEIRS = re.compile(rf"(?:be|is|denotes?|for) (?:their|the(?= \w+ of them)) ({'|'.join(_SUMMARIES)})\b")


class Setting:
    def __init__(self, outline: Outline, chain: Chain) -> None:
        self.outline, self.chain, self.place = outline, chain, chain.span.start
        self.statement = outline.statement(chain)
        self.sentence = self.sentence_of(chain)

    def sentence_of(self, chain: Chain) -> Span:
        sentence = self.outline.prose.sentence(chain.formula.span.start)
        return Span(sentence.start, max(sentence.end, chain.formula.span.end))

    def sentence_at(self, chain: Chain) -> Sentence:
        return sentence_in(self.outline, self.sentence_of(chain))

    @cached_property
    def chains(self) -> list[Chain]:
        """The others in scope up to the end of its sentence, the latest first."""
        outline = self.outline
        start = max(outline.passage(self.place).start, self.place - _REACH)
        near = outline.chains_between(start, min(self.sentence.end, self.chain.span.end + _REACH))
        declared = [each for place, each in reversed(outline.declared.chains) if place <= self.place]
        return declared + [
            each
            for each in reversed(near[-_MOST_CHAINS:])
            if each is not self.chain
            and outline.scope_at(each.span.start).holds(self.place)
            and outline.statement(each).kind is not Kind.DENIES
        ]

    @cached_property
    def pi_is_a_letter(self) -> bool:
        """Whether the text treats π as a proportion: it stands alone, or is taken from 1."""
        sides = [spelling(side) for chain in (self.chain, *self.chains) for side in chain.sides]
        return any(each == "\\pi" or re.search(r"1-\\pi(?!_)", each) for each in sides)

    def chains_in(self, span: Span) -> list[Chain]:
        return [each for each in reversed(self.chains) if span.contains(each.span)]

    def chain_at(self, place: int) -> Chain:
        """The first that begins there or later."""
        return self.outline.chains_between(place, len(self.outline.document.text))[0]

    def fact(self, content: str, place: int) -> Fact:
        return Fact(content, Source.STATED, Span(place, place + 1), self.outline.scope_at(place).span)

    def quoted(self, span: Span) -> str:
        return " ".join(span.of(self.outline.document.text).split())

    def words_since(self, place: int) -> str:
        return self.outline.prose.between(place, self.sentence.end)

    @property
    def words_in_reach(self) -> str:
        return self.words_since(max(self.place - _REACH, 0))

    @property
    def last_words(self) -> str:
        """Of its sentence and the one before."""
        return self.words_since(self.outline.prose.sentence(max(self.sentence.start - 2, 0)).start)

    def still_holds(self, chain: Chain, names: Set[str]) -> bool:
        """Whether what its sentence says of the names reaches the claim. An "if" ends with its sentence."""
        sentence = self.sentence_of(chain)
        if sentence.end > self.place:
            return True
        is_a_theorem = self.outline.scope_at(chain.span.start).kind is ScopeKind.THEOREM
        goes_on = sentence.end >= self.sentence.start and Word.GOING_ON.search(self.statement.before)
        if Cue.SUPPOSING.is_in(self.outline.prose.between(*sentence)) and not (is_a_theorem or goes_on):
            return False
        if self.outline.says(Cue.DEPENDENT, sentence.end, self.sentence.end):
            return False
        later = self.chains_in(Span(sentence.end, self.sentence.end))
        return not any(names & self._introduced(each) for each in later)

    def is_one_case(self, chain: Chain) -> bool:
        """Whether "or" joins it to another formula."""
        statement = self.outline.statement(chain)
        return statement.before.endswith(f"{FORMULA} or") or statement.after.startswith(f"or {FORMULA}")

    def is_changed(self, since: int) -> bool:
        """Whether words from that place on say that another law is meant, or no exact value."""
        return Word.CHANGED.search(self._unwritten(self.words_since(since))) is not None

    def is_qualified(self, since: int) -> bool:
        """Whether words from that place on may make it a claim about something else, as "for a fair coin" does."""
        lead = self.statement.before if since < self.sentence.start else self.statement.before.rpartition(FORMULA)[2]
        words = self.words_since(self.outline.prose.sentence(since).start)
        lead = Word.METHOD.without(lead) * (not self._has_bar)  # whose condition the words then only repeat
        is_said = Word.ALTERED.search(self._unwritten(words)) or Word.CIRCUMSTANCE.search(lead)
        return bool(is_said) or self.statement.has_unread_condition or not self.ends_plainly(self.chain)

    def may_give_values(self, since: int) -> bool:
        """Whether the text from that place on may have given a parameter a value, which a claim then puts in."""
        start = self.outline.prose.sentence(since).start
        words, chains = self.words_since(start), self.chains_in(Span(start, self.sentence.end))
        has_a_number = any(
            link.relation not in ("~", "<", ">") for each in chains for link in each.links if not any(names(link.right))
        )
        is_said = Word.VALUE.search(words) or Cue.SPECIAL.is_in(words) or self.statement.has_unread_condition
        return len(words) > _AT_HAND or has_a_number or bool(is_said)

    def _unwritten(self, words: str) -> str:
        """Less those that only put the claim's own bar into words."""
        start = len(words) - len(self.words_since(self.sentence.start))
        return words[:start] + Word.CONDITIONING.without(words[start:]) if self._has_bar and start >= 0 else words

    @property
    def _has_bar(self) -> bool:
        return any(isinstance(each, Listing) and "|" in each.joints for each in nodes(self.chain.sides[0]))

    def ends_plainly(self, chain: Chain) -> bool:
        """Whether its clause says no more of it in words."""
        after = self.outline.statement(chain).after
        return not after[:1].isalpha() or Word.NEXT_CLAUSE.search(after) is not None

    def _introduced(self, chain: Chain) -> set[str]:
        statement = self.outline.statement(chain)
        leads_to_the_claim = self.sentence.contains(chain.span) and statement.after.rstrip(" .") == f"is {FORMULA}"
        is_said_to_be = Word.IS.search(statement.after) and not leads_to_the_claim
        is_described = statement.kind in (Kind.DEFINES, Kind.ASSUMES) or is_said_to_be
        if chain.links and self.is_a_condition(chain):
            return set()
        if not chain.links and (not is_described or statement.before.endswith((" of", " on"))):
            return set()
        if not chain.links and statement.kind is Kind.ASSERTS and self.sentence.contains(chain.span):
            return set()  # as in "so $Y$ has density", which concludes something of the same `Y`
        return {spelling(each) for each in listed(chain.sides[0])}

    def ties(self, bond: Bond, names: Set[str]) -> list[Tie]:
        """Those that are stated in full of some of the names, and still hold; the latest first."""
        found: list[Tie] = []
        for span in dict.fromkeys(map(self.sentence_of, [self.chain, *self.chains])):
            since = self.words_since(span.end) if span != self.sentence else ""
            if Word.ANY.search(since) or Word.DEPENDENT.search(since):
                break
            for tie in ties_in(sentence_in(self.outline, span)):
                if tie.bond is bond and (named := tie.among(names)):
                    if tie.strength is not Strength.FULL or not self.still_holds(self.chain_at(tie.place), named):
                        return found
                    found.append(tie)
        return found

    def said_of(self, bond: Bond, names: Set[str]) -> tuple[set[str], Tie] | None:
        """Those of the names, if there are several, of which one statement says it among themselves."""
        for tie in self.ties(bond, names):
            named = tie.among(names)
            runs = [{name for name in named if is_among(name, each)} for each in tie.subjects]
            # Two samples in one sentence each have a law of their own.
            if bond is not Bond.UNCORRELATED and any(len(run) > 1 for run in runs):
                named = max(runs, key=len)
            if len(named) > 1 and are_tied(named, [tie]):
                return named, tie
        return None

    def independence(self, names: Set[str]) -> int | None:
        """Where the text says that all of them are independent."""
        if (since := self.outline.declared.independent_from) is not None and since <= self.place:
            return len(self.outline.document.text) - 1
        ties = self.ties(Bond.INDEPENDENT, names)
        latest = (ties[: k + 1] for k in range(len(ties)))
        return next((each[-1].place for each in latest if len(names) > 1 and are_tied(names, each)), None)

    def has_a_law(self, name: str) -> bool:
        return name in self.outline.declared.random or any(
            each.links[0].relation == "~" and is_among(name, each.sides[0]) for each in self.chains if each.links
        )

    def may_vary(self, name: str, variables: Set[str]) -> bool:
        """Whether the text gives it a law, calls it random, or defines it by one of the variables."""
        letters = set(map(letter_of, variables))
        bodies = (body for _, head, body in self._definitions if is_among(name, head) and not isinstance(body, LawTerm))
        return (
            self.has_a_law(name)
            or any(self._is_called_random(each) for each in self.chains if is_among(name, each.sides[0]))
            or any(each.base in letters for body in bodies if not has_operator(body) for each in names(body))
        )

    def _is_called_random(self, chain: Chain) -> bool:
        chains = self.sentence_at(chain).chains
        return chain in chains and describe(chains.index(chain), chains, self.outline.prose).calls_it(Cue.RANDOM)

    def has_law_in_signs(self, name: str) -> bool:
        """Whether a law is written for any variable of its letter."""
        subjects = (each.sides[0] for each in self.chains if each.links and each.links[0].relation == "~")
        return any(letter_of(spelling(each)) == letter_of(name) for each in subjects)

    def is_random(self, name: str) -> bool:
        """Whether a capital has a law, or a moment or a probability is taken of it."""
        moment = re.compile(rf"(?:E\}}?|Var|P\}}?)\({re.escape(name)}[)=]")
        sides = (side for each in (self.chain, *self.chains) for side in each.sides)
        return name[0].isupper() and (self.has_a_law(name) or any(moment.search(spelling(side)) for side in sides))

    def has_sample(self, letter: str) -> bool:
        """Whether the text has members of that letter, and gives its bar no other meaning."""
        members = (each for chain in self.chains for each in nodes(chain.sides[0]) if isinstance(each, Name))
        is_other = Cue.OTHER_CENTRE.is_in(self.words_in_reach)
        return not is_other and any(each.base == letter and spelling(each.sub) in ("1", "i") for each in members)

    def sample_end(self, letter: str) -> Node | None:
        """The `n` of the latest `X_1, \\dots, X_n`; of any letter, if none is given."""
        for chain in self.chains:
            items = (
                chain.sides
                if any(is_mark(each, "...") for each in chain.sides)
                else listed(unbracketed(chain.sides[0]))
            )
            first, last = items[0], items[-1]
            if not (items[2:] and isinstance(first, Name) and isinstance(last, Name) and last.sub and first.sub):
                continue
            if letter in ("", first.base) and first.base == last.base and spelling(unbracketed(first.sub)) == "1":
                return unbracketed(last.sub)
        return None

    def large_size(self, letter: str) -> int | None:
        """Of a sample of which the text gives the size as a number, if that is too large to write it out."""
        end = self.sample_end(letter)
        given = self.expanded(symbol(spelling(end) if end else "n"))[0]
        said = Word.SIZE.find_all(self.words_in_reach[-_SIZE_REACH:])
        size = end.value if isinstance(end, Number) else given.value or (int(said[-1]["size"]) if said else 0)
        return int(size) if size > _WRITTEN_OUT else None

    def is_a_condition(self, chain: Chain) -> bool:
        """As "given $X = x$" is, which does not say what $X$ is."""
        left, right = map(spelling, chain.sides[:2])
        lead = self.outline.statement(chain).before.rpartition(FORMULA)[2]
        return left.lower() == right or (left[0].isupper() and Word.GIVEN.search(f"{lead} {FORMULA}") is not None)

    def defines(self, name: str) -> bool:
        return any(spelling(head) == name and not isinstance(body, LawTerm) for _, head, body in self._definitions)

    def expanded(
        self, claim: LawTerm, kept: Set[str] = frozenset(), reader: SampleReader | None = None
    ) -> tuple[LawTerm, list[Fact]]:
        """With what the text has let each letter stand for put in its place. Only a `reader` reads sums in those."""
        uses: list[Fact] = []

        def meaning(term: LawTerm) -> LawTerm | None:
            if term.op is not LawOp.SYMBOL or term.name in kept or not (found := self._meaning(term.name, reader)):
                return None
            uses.append(found[1])
            return found[0]

        for _ in range(_DEEPEST):
            claim = claim.rewritten(meaning)
        return claim, list(dict.fromkeys(uses))

    def _meaning(self, name: str, outer: SampleReader | None) -> tuple[LawTerm, Fact] | None:
        for chain, head, body in self._definitions:
            letter = head.base if isinstance(head, Scripted) else head
            if letter_of(spelling(letter)) != letter_of(name) or not isinstance(letter, Name):
                continue
            with suppress(Unread):
                indices = indices_of(name, letter)
                reader = outer or Reader(indices=indices)
                with outer.at(indices) if outer else nullcontext():
                    if name not in (reader.name(letter), spelling(letter)):
                        continue
                    term = body if isinstance(body, LawTerm) else reader.sides(body)[0]
                if name not in term.symbols and (outer or not (reader.sizes or reader.is_ambiguous)):
                    term = make(LawOp.POWER, term, number(0.5)) if isinstance(head, Scripted) else term
                    said = (
                        self.quoted(chain.span)
                        if chain.links
                        else f"{self.quoted(head.span)} is what its sentence calls it"
                    )
                    return term, self.fact(said, chain.span.start)
            return None
        return None

    @cached_property
    def _definitions(self) -> list[tuple[Chain, Node, Node | LawTerm]]:
        found: list[tuple[Chain, Node, Node | LawTerm]] = []
        for chain in self.chains:
            if not chain.links:
                found += [*self._moment_in_words(chain), *self._summary_in_words(chain)]
            elif chain.links[0].relation in EQUALS and not self.is_a_condition(chain):
                left, right = chain.sides[:2]
                head, body = (left, right) if _is_a_letter(left) else (right, left)
                is_solved = head is right and isinstance(body, Terms)
                is_solved |= isinstance(unsigned(body), Number) and letter_of(spelling(head)) in _VARIABLES
                is_solved |= isinstance(unsigned(body), Number) and self._is_the_argument(head, chain)
                if _is_a_letter(head) and not is_solved and self.still_holds(chain, {spelling(head)}):
                    found.append((chain, head, body))
        return found

    def _is_the_argument(self, letter: Node, giving: Chain) -> bool:
        """A formula for `M(t)` is not meant only for the `t = 0` of an earlier sentence."""
        *function, last = factors(self.chain.sides[0])
        is_called = len(function) == 1 and isinstance(last, Group) and spelling(last.body) == spelling(letter)
        return (
            is_called
            and not self.sentence.contains(giving.span)
            and spelling(letter) in map(spelling, names(self.chain.sides[-1]))
        )

    def _summary_in_words(self, chain: Chain) -> Iterator[tuple[Chain, Node, Node]]:
        """As in "let $M$ be their maximum"."""
        head, found = chain.sides[0], _THEIRS.match(self.outline.statement(chain).after)
        runs = (each.sides[0] for each in self.chains if each.span.start < chain.span.start)
        run = next((each for each in runs if isinstance(each, Listing) and set(each.joints) == {","}), None)
        if found and run and isinstance(head, Name) and self.still_holds(chain, {spelling(head)}):
            span, word = chain.span, _SUMMARIES[found[1]]
            extreme = Product(span, (Name(span, word, upright=True), Group(span, run, "(")), ("",))
            yield chain, head, Terms(span, run.items) if word == "sum" else extreme

    def _moment_in_words(self, chain: Chain) -> Iterator[tuple[Chain, Node, LawTerm]]:
        """As in "$X$ has mean $\\mu$ and variance $\\sigma^2$"."""
        statement, head = self.outline.statement(chain), chain.sides[0]
        op = LawOp.MEAN if statement.follows(Cue.ITS_MEAN) else LawOp.COVARIANCE
        if not _is_a_letter(head) or not (op is LawOp.MEAN or statement.follows(Cue.ITS_VARIANCE)):
            return
        first = self.chains_in(self.sentence_of(chain))[:1]
        is_alone = statement.before.count(FORMULA) <= 1 + (
            op is LawOp.COVARIANCE and Cue.ITS_MEAN.is_in(statement.before)
        )
        variable = first[0].sides[0] if first and first[0] is not chain and is_alone else None
        if isinstance(variable, Name) and self.still_holds(chain, {spelling(variable)}):
            yield chain, head, make(op, symbol(spelling(variable)), ALWAYS)


def _is_a_letter(node: Node) -> bool:
    """Or the square of one that is a standard deviation."""
    if isinstance(node, Scripted):
        return spelling(node.script) == "2" and isinstance(node.base, Name) and node.base.base[0] in "\\SsR"
    return isinstance(node, Name)


def indices_of(name: str, subject: Node) -> dict[str, int]:
    """That `i` is 3, where what is said of `X_i` is taken for `X_3`."""
    index, running = re.search(r"_\{(\d+)\}$", name), RUNNING.search(spelling(subject))
    return {running[0][2]: int(index[1])} if index and running and isinstance(subject, Name) else {}
