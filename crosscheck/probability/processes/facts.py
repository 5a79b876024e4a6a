"""What is known of the variables that no equation defines: their moments, and which are unrelated."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.processes.letters import RUNNING, is_noise
from crosscheck.probability.processes.model import ProcessModel
from crosscheck.probability.processes.reading import IndexedReader
from crosscheck.probability.processes.words import Say
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, number
from derivations.memo import cached_property

Pair = frozenset[str]
SOME_TIME = {"t": 5, "s": 3, "n": 7, "i": 2, "j": 4, "k": 1, "h": 1, "T": 8}
_LAW = re.compile(r"(iid|ind|indep|i)?(?P<normal>n|normal|nid|gwn|iin)?(wn|rb|bb|whitenoise|iid|ind)?")


class ProcessFacts:
    def __init__(self, model: ProcessModel) -> None:
        self.model, self.setting = model, model.setting
        self.means: dict[str, LawTerm] = {}
        self.covariances: dict[Pair, LawTerm] = {}  # of one letter, its variance
        self.meanings: dict[str, LawTerm] = {}  # constants that name a moment of a variable that has an equation
        self.white: set[str] = set()  # uncorrelated from one index to the next
        self.normal: set[str] = set()
        self.serial: dict[str, LawTerm] = {}  # the one covariance of any two members of a family
        self.increments: dict[
            str, tuple[LawTerm, LawTerm]
        ] = {}  # independent ones: their mean and variance in unit time
        self.exogenous: dict[str, set[str]] = defaultdict(set)  # the variables on which its mean does not depend
        self.probabilities: set[str] = set()  # the constants that are
        self.homoskedastic: set[str] = set()
        self.may_be_deviations: set[str] = set()  # as in `N(0, 4)`
        self.irregular: set[str] = set()  # what is said of them is not understood
        self.places: dict[str, set[Chain]] = defaultdict(set)
        self.is_stationary = Say.STATIONARY.is_in(self.setting.words_in_reach)

    @cached_property
    def noises(self) -> set[str]:
        """What "the errors" are: of each equation, its one variable without an equation, or its last that looks so."""
        found = set()
        for equation in self.model.equations.values():
            free = [each.letter for each in equation.mentions if each.letter not in self.model.equations]
            *others, last = (self.model.letters.mention(s.unsigned(each)) for each in s.terms(equation.sides[1]))
            bare = [last.letter] if last and last.letter in free and others[1:] and not any(others) else []
            looking_so = [*filter(is_noise, free)][-1:] or bare
            found |= set(free if len(set(free)) == 1 and equation.head.slots else looking_so)
        lone = self.model.letters.indexed if len(self.model.letters.indexed) == 1 else set()
        return found if self.model.equations else set(filter(is_noise, lone))

    def read(self, node: Node) -> LawTerm:
        indices = {name: value for name, value in SOME_TIME.items() if name not in self.model.letters.random}
        return IndexedReader(self.model.notation, indices).quantity(node)

    def constant(self, node: Node) -> LawTerm:
        is_running = any(isinstance(each, s.Name) and each.base in RUNNING for each in s.nodes(node))
        term = self.read(node)
        if is_running or term.find(LawOp.APPLY):
            raise Unread
        return term

    def listed(self, node: Node) -> list[str]:
        """The letters of `u, v`, of `\\{w_t\\}` or of `e_1, e_2, \\dots`."""
        node = node.base if isinstance(node, s.Scripted) and isinstance(node.base, s.Group) else node
        items = [each for each in s.listed(s.unbracketed(node)) if not s.is_mark(each, "...")]
        mentions = [self.model.letters.mention(each) for each in items]
        return list(dict.fromkeys(each.letter for each in mentions if each)) if all(mentions) else []

    def note(self, moment: str, letter: str, value: LawTerm) -> None:
        value = make(LawOp.POWER, value, number(2)) if moment.startswith("standard") else value
        is_spread = moment.startswith(("var", "standard"))
        if letter in self.model.equations:
            own = make(
                LawOp.APPLY, *[number(SOME_TIME["t"])] * len(self.model.equations[letter].head.slots), name=letter
            )
            self.name(value, make(LawOp.COVARIANCE if is_spread else LawOp.MEAN, own, make(LawOp.GIVEN)))
        elif is_spread:
            self.covariances[Pair({letter})] = value
        else:
            self.means[letter] = value

    def name(self, value: LawTerm, moment: LawTerm) -> None:
        if value.op is LawOp.POWER and value.args[1] == number(2):
            value, moment = value.args[0], make(LawOp.POWER, moment, number(0.5))
        taken = {name for each in (*self.means.values(), *self.covariances.values()) for name in each.symbols}
        if value.op is LawOp.SYMBOL and value.name not in self.model.constants | taken:
            self.meanings[value.name] = moment

    def part(self, pairs: Iterable[Sequence[str]]) -> None:
        self.covariances |= {Pair(pair): number(0) for pair in pairs if pair[0] != pair[1]}

    def note_law(self, node: Node, letters: Sequence[str], *, is_white: bool = True) -> None:
        if not letters or not (law := law_in(node)):
            raise Unread
        is_normal, arguments = law
        self.white.update(letters if is_white else ())
        self.normal.update(letters if is_normal else ())
        for letter in letters:
            if not is_normal:
                self.means.setdefault(letter, number(0))
            for moment, argument in zip(("mean", "variance")[-len(arguments) :], arguments, strict=False):
                self.note(moment, letter, self.constant(argument))
            if arguments and not isinstance(arguments[-1], s.Scripted):
                self.may_be_deviations.add(letter)


def law_in(node: Node) -> tuple[bool, Sequence[Node]] | None:
    """Whether a law that is given by its mean and variance is normal, and its arguments."""
    parts = list(s.factors(node))
    bracket = parts.pop() if isinstance(parts[-1], s.Group) else None
    arguments = s.listed(bracket.body) if isinstance(bracket, s.Group) else ()
    name = "".join(_letters_of(parts)).lower()
    found = _LAW.fullmatch(name)
    is_complete = len(arguments) == 2 or (name in ("wn", "whitenoise") and len(arguments) < 2)
    return (bool(found["normal"]), arguments) if found and name and is_complete else None


def _letters_of(parts: Sequence[Node]) -> Iterator[str]:
    for part in parts:
        yield from filter(str.isalpha, part.base if isinstance(part, s.Name) and not part.sub else spelling(part))
