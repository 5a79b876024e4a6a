"""The equations in reach of a claim: those that define variables, start a recurrence, or give a constant its value."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline import Kind
from crosscheck.probability.processes.letters import (
    MOMENTS,
    RUNNING,
    ProcessLetters,
    ProcessMention,
    has_moment,
    is_noise,
)
from crosscheck.probability.processes.reading import ProcessNotation
from crosscheck.probability.processes.words import Say
from crosscheck.probability.setting import Setting
from derivations.memo import cached_property, entity


@entity
class ModelEquation:
    """It is solved for `head`."""

    chain: Chain
    head: ProcessMention
    mentions: tuple[ProcessMention, ...]
    right: Node | None = None  # where it is not the chain's second side

    @property
    def sides(self) -> tuple[Node, ...]:
        return self.chain.sides[0], self.right or self.chain.sides[1]

    @cached_property
    def letters(self) -> set[str]:
        return {each.letter for each in self.mentions}

    @cached_property
    def is_recursive(self) -> bool:
        own = [each for each in self.mentions if each.letter == self.head.letter]
        is_operated = any(each.base in ("B", "L", "\\nabla") for each in s.names(self.sides[0]))
        return bool(self.head.slots) and (len(own) > 1 or self.head.is_differenced or is_operated)

    @cached_property
    def has_idle_sum(self) -> bool:
        """Whether a sum's index is in no term, which is a slip in the model and not in what follows from it."""
        nodes = [node for side in self.sides for node in s.nodes(side)]
        letters = [node.base for node in nodes if isinstance(node, s.Name)]
        limits = [node.lower for node in nodes if isinstance(node, s.BigOperator) and isinstance(node.lower, s.Related)]
        return any(letters.count(each.children[0].spelling) == 1 for each in limits)

    @cached_property
    def has_lag(self) -> bool:
        return self.is_recursive or any(isinstance(slot, s.Terms) for each in self.mentions for slot in each.slots)

    @cached_property
    def is_the_same_at_all_times(self) -> bool:
        nodes = [node for side in self.sides for node in s.nodes(side)]
        return all(
            len(each.slots) == 1 and self.head.indices == [s.terms(each.slots[0])[0].spelling] for each in self.mentions
        ) and sum(isinstance(node, s.Name) and node.base in self.head.indices for node in nodes) == len(self.mentions)


class ProcessModel:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.chains = [each for each in reversed(setting.chains) if not _is_a_later_claim(each, setting)]
        sides = [side for each in (*self.chains, setting.chain) for side in each.sides]
        random = [name for side in sides for name in _arguments_of_moments(side)]
        self.letters = ProcessLetters(sides, random + ["p", "q"] * Say.MARKET.is_in(setting.words_in_reach))
        self.continuous = dict(filter(None, map(self._continuous, self.chains)))
        self.letters.indexed |= self.continuous.keys()
        self.equations: dict[str, ModelEquation] = {}
        self.rivals: list[ModelEquation] = []  # earlier ones for the same letters
        self.starts: dict[str, list[ModelEquation]] = defaultdict(list)  # such as `S_0 = 0`
        self.values: dict[str, list[tuple[Chain, Node, Node]]] = defaultdict(list)
        for chain in self.chains:
            if chain.links and chain.links[0].relation in EQUALS and not has_moment(chain.sides[0]):
                self._add(chain)
        opening = self.letters.mention(setting.chain.sides[0])
        if opening and opening.letter not in self.equations and setting.chain.links[0].relation in EQUALS:
            self._add(setting.chain)

    def _continuous(self, chain: Chain) -> tuple[str, Chain] | None:
        """The letter that the text calls a Brownian motion or a Poisson process."""
        statement = self.setting.outline.statement(chain)
        name = next(s.names(chain.sides[0]), None)
        is_called = Say.IS_CONTINUOUS.is_in(statement.after[:70]) or Say.CALLS_CONTINUOUS.is_in(statement.before[-40:])
        return (name.base, chain) if name and is_called and not chain.links and name.base.isupper() else None

    def _add(self, chain: Chain) -> None:
        left, right = chain.sides[:2]
        if self._add_starts(chain):
            return
        heads, others = list(self.letters.mentions(left)), list(self.letters.mentions(right))
        if not heads:
            if (name := constant_in(left)) and self.setting.still_holds(chain, {spelling(left)}):
                self.values[name].append((chain, left, right))
            return
        if _is_of_an_ended_case(chain, self.setting):
            return
        new = ModelEquation(chain, heads[0], (*heads, *others))
        head, old = new.head, self.equations.get(new.head.letter)
        is_running = all(len(names := [*s.names(slot)]) == 1 and names[0].base in RUNNING for slot in head.slots)
        if has_moment(right) or head.letter.startswith("\\hat"):
            return
        if len(head.slots) == 1 and self.letters.mention(left) and (not is_running or not others):
            is_one_time = not isinstance(head.slots[0], s.Terms) and not set(head.indices) & {"t", "i"}
            if is_one_time and head.letter not in {each.letter for each in others}:
                self.starts[head.letter].append(new)
        elif is_running and self._says_more(new):
            is_paired = old and not head.slots[1:] and Say.MARKET.is_in(self.setting.words_in_reach)
            shared = [each for each in others if old and each.letter in old.letters and not is_noise(each.letter)]
            if is_paired and len(shared) == 1 and shared[0].letter not in self.equations and not new.has_lag:
                self.equations[shared[0].letter] = ModelEquation(chain, shared[0], new.mentions)
                return
            if old and any(name.startswith("\\psi") for name in self.constants_of(new) - self.constants_of(old)):
                return  # it only names the weights of the old one
            written = {spelling(name) for side in self.setting.chain.sides for name in s.names(side)}
            if old and written & self.constants_of(old) > written & self.constants_of(new):
                self.rivals.append(new)
                return
            self.rivals += [self.equations.pop(head.letter)] if old else []
            self.equations[head.letter] = new

    def _add_starts(self, chain: Chain) -> bool:
        """`D_0 = D_N = 0` gives two."""
        heads = [each for each in map(self.letters.mention, chain.sides[:-1]) if each and len(each.slots) == 1]
        if len(heads) < 2 or len(heads) < len(chain.links) or len({each.letter for each in heads}) > 1:
            return False
        if not any(self.letters.mentions(chain.sides[-1])):
            self.starts[heads[0].letter] += [ModelEquation(chain, each, (each,), chain.sides[-1]) for each in heads]
        return True

    def _says_more(self, new: ModelEquation) -> bool:
        """`\\nabla X_t = X_t - X_{t-1}` does not, nor does an equation that is only solved for another letter."""
        if len(new.letters) == 1:
            return new.is_recursive and not new.head.is_differenced and self.letters.mention(new.sides[0]) is not None
        return not any(
            old.letters == new.letters
            and old.head.letter != new.head.letter
            and (is_noise(new.head.letter) or not old.has_lag)
            for old in self.equations.values()
        )

    def needed(self, letters: set[str]) -> list[ModelEquation]:
        """The equations on which those variables rest, in the order of the text."""
        for _ in self.equations:
            letters = letters.union(*(each.letters for name, each in self.equations.items() if name in letters))
        return [each for name, each in self.equations.items() if name in letters]

    @cached_property
    def constants(self) -> set[str]:
        return {name for each in self.equations.values() for name in self.constants_of(each)}

    def constants_of(self, equation: ModelEquation) -> set[str]:
        names = (name for side in equation.sides for name in s.names(side))
        return {spelling(name) for name in names if not self.letters.mention(name)}

    @cached_property
    def subjects(self) -> list[str]:
        """The series that `\\gamma(h)` may be about, the likeliest first."""
        series = [name for name, each in self.equations.items() if len(each.head.slots) == 1 and len(each.letters) > 1]
        written = {each.base for side in self.setting.chain.sides for each in s.names(side)} & self.letters.indexed
        series.reverse()
        if owner := self._owner_of_autocovariances():
            return [owner, *(each for each in series if each != owner)]
        others = sorted(self.letters.indexed - {"\\mu"})
        return sorted(series, key=lambda name: name not in written) or (
            others if len(others) == 1 and not is_noise(others[0]) else []
        )

    def _owner_of_autocovariances(self) -> str | None:
        """As in "$X_t$ is stationary with autocovariance $\\gamma$"."""
        for chain in self.chains:
            if not chain.links and spelling(chain.sides[0]).startswith("\\gamma"):
                first = self.setting.chains_in(self.setting.sentence_of(chain))[0]
                mention = self.letters.mention(s.unbracketed(first.sides[0]))
                if mention and len(mention.slots) == 1 and not first.links and not is_noise(mention.letter):
                    return mention.letter
        return None

    @cached_property
    def notation(self) -> ProcessNotation:
        forecasts = Say.FORECAST.is_in(self.setting.statement.words)
        modelled = {letter for each in self.equations.values() for letter in each.letters}
        subject = "".join(self.subjects[:1])
        slots = [slot for own in self.equations.values() for each in own.mentions for slot in each.slots]
        noises = modelled - self.equations.keys()
        has_weights = len(noises) == 1 and not any(name.startswith("\\psi") for name in self.constants)
        return ProcessNotation(
            self.letters,
            self.equations.keys(),
            modelled,
            self.constants,
            subject,
            forecasts=forecasts,
            partials=bool(subject) and Say.PARTIAL.is_in(self.setting.words_in_reach),
            noise=min(noises) if subject and has_weights and Say.WEIGHTS.is_in(self.setting.words_in_reach) else "",
            seasons={spelling(each) for slot in slots for each in s.nodes(slot) if isinstance(each, s.Number)},
            continuous=self.continuous.keys(),
        )


def constant_in(side: Node) -> str:
    """The letter that a side is, or is the square of."""
    letter = side.base if isinstance(side, s.Scripted) and spelling(side.script) == "2" else side
    return spelling(letter) if isinstance(letter, s.Name) else ""


def _is_of_an_ended_case(chain: Chain, setting: Setting) -> bool:
    """As the second formula of an earlier "If $a = 1$, $V_n = n$" is."""
    first = next(iter(setting.chains_in(setting.sentence_of(chain))), chain)
    is_a_value = bool(first.links) and constant_in(first.sides[0]) and isinstance(first.sides[1], s.Number)
    return bool(is_a_value) and not setting.still_holds(chain, set())


def _is_a_later_claim(chain: Chain, setting: Setting) -> bool:
    """Of what follows a claim in its sentence, only a "where" or the like bears on it."""
    is_later = chain.span.start > setting.place and bool(chain.links) and chain.links[0].relation in EQUALS
    return is_later and setting.outline.statement(chain).kind not in (Kind.DEFINES, Kind.ASSUMES)


def _arguments_of_moments(side: Node) -> Iterator[str]:
    for node in s.nodes(side):
        items: Sequence[Node] = node.items if isinstance(node, s.Product) else ()
        for head, after in pairwise(items):
            if isinstance(head, s.Name) and head.base in MOMENTS and isinstance(after, s.Group):
                arguments = s.listed(after.body)
                yield from (spelling(each) for each in arguments if isinstance(each, s.Name) and len(each.base) == 1)
