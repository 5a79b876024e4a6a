"""One way to read a claim. Where notation has several candidates, a reading picks one, and remembers the others."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import field, replace
from enum import Enum, Flag, auto
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from crosscheck.bind.bindings import Definition
from crosscheck.bind.environment import Environment
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import StatedModel
from crosscheck.core.outcomes import Fact
from crosscheck.core.source import Span
from crosscheck.elaborate.forms import fresh_index
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node
from derivations.memo import cached_property, entity, recent
from derivations.shapes import BLOCK_ACTIONS, ShapeError, same_size, total_size
from derivations.tree import ONE, Add, Domain, Expr, Symbol, substitute

T = TypeVar("T")
_UNKNOWN_SIZE = "d#"
ESTIMATE = "the least squares estimate"
ANY_VALUE = "any value"
_SHAPES = "shapes#0"
_BEING_READ = Expr()
# Choices of the values that symbols range over. No option makes a formula readable that another does not.
BOUND = "#bound"  # ends the name of the variable of an integral or a limit
SIGNS, SMALLNESS, DEPENDENCE = OF_VALUES = "free numbers", "each positive number#0", "the random variables"
_DEEPEST_DEFINITION = 24
_MOST_INFERENCES = 30
_RECORDED = (
    *("choices", "uses", "faults", "arbitrary", "doubts", "named", "moments", "opaque", "sizes"),
    "fixed_in_doubt",
)
_LONGEST_QUOTE = 60


class Unknown(Exception):
    """Why a formula has no meaning here; `settle` is the directive that would give it one."""

    def __init__(self, reason: str, settle: str = "") -> None:
        super().__init__(reason)
        self.settle = settle


class Unworkable(Unknown):
    """A form that has no value, whatever its symbols mean. No other reading is tried for it."""


class Mode(Flag):
    """What is asked of a reading, beside its options."""

    PLAIN = 0
    LITERAL = auto()  # a symbol keeps its shape and its randomness, and no other part of its meaning
    NUMBERS = auto()  # a small letter is a number, whatever shape it has had elsewhere
    FREE_ESTIMATES = auto()  # estimates are any numbers at all, to see what owes nothing to the fit
    FREE_MEANS = auto()  # the same for means, to see what owes nothing to deviations summing to zero
    ALL_RANDOM = auto()  # what may or may not be random is, to see what owes nothing to its being fixed
    SOLVING = auto()  # the claim is an equation for the parameters
    MAY_SOLVE = auto()  # it may be one, though the text does not say so
    IN_INTERVAL = auto()  # a law's name with no probability is its critical value

    if not TYPE_CHECKING:  # those of Flag are slow, and each symbol asks
        __hash__ = object.__hash__
        __contains__, __and__, __or__ = map(recent, (Flag.__contains__, Flag.__and__, Flag.__or__))


class Standing(Enum):
    """What it means that a claim holds under an option."""

    ALLOWED = auto()
    FALLBACK = auto()  # it is tried only when the first option cannot be read at all
    UNUSUAL = auto()  # it counts only if other claims of the passage need it too
    INHERITED = auto()  # it follows from an earlier error
    GUESS = auto()  # the text may mean it, but does not say so

    __hash__ = object.__hash__  # that of Enum is slow


class Choice(NamedTuple):
    options: tuple[str, ...]  # the default first
    taken: str
    standings: Mapping[str, Standing]
    about: Key | None  # the symbol, where the choice is between conventions for one

    def standing(self, option: str) -> Standing:
        return self.standings.get(option, Standing.ALLOWED)


class FreeLetterDoubt(str):
    """One that a text settles by saying that its symbols may be anything."""

    __slots__ = ()


class Reading:
    def __init__(
        self,
        env: Environment,
        chain: Chain,
        asked: Mapping[str, str],
        interpret: Callable[[Node, Frame], Expr],
        mode: Mode = Mode.PLAIN,
        unlocked: Key | None = None,
    ) -> None:
        self.env, self.survey, self.chain, self.asked, self.interpret = env, env.survey, chain, asked, interpret
        self.mode = mode
        self.choices: dict[str, Choice] = {}
        self.uses: dict[Fact, None] = {}  # the facts that give its symbols their meaning, in order
        self.faults: list[Span] = []  # the refuted definitions among them
        self.arbitrary: dict[str, None] = {}  # the symbols that no fact accounts for
        self.fixed_in_doubt: dict[str, None] = {}  # those that are read as constants, and may be random
        self._marks: dict[Hashable, str] = {}
        self.doubts: dict[str, str] = {}  # why a meaning is not pinned down, and the directive that would pin it
        self.sizes: dict[str, Expr] = {}
        self.has_arrays = False  # among its free symbols
        self.moments: list[bool] = []  # for each moment taken, whether its argument was random
        self.model: StatedModel | None = None  # where the claim depends on one
        self.named: dict[str, Expr] = {}  # the defined symbols that it uses
        self.opaque: set[str] = set()  # the symbols that stand for values of functions that the text does not define
        self.unlocked = unlocked  # the symbol that the claim may be defining anew
        self.memo: dict[Hashable, Any] = {}

    @cached_property
    def top(self) -> Frame:
        return Frame(self)

    def release(self) -> None:
        """Drops what refers back to the reading, so that it is freed with no search for cycles. It stays usable."""
        self.memo = {}
        vars(self).pop("top", None)

    def choose(
        self,
        topic: str,
        options: Sequence[str],
        standings: Mapping[str, Standing] | None = None,
        about: Key | None = None,
    ) -> str:
        """One of `options`. A choice `about` a symbol is a convention, which the text may pin."""
        if topic in self.choices and self.choices[topic].taken in options:
            return self.choices[topic].taken
        standings, env = dict(standings or {}), self.env
        is_open = about is None or about == self.unlocked
        if not is_open and env.locked.get(topic) in options:
            options = [env.locked[topic]]
        first = env.locked.get(topic) or env.preferred.get(topic)
        ordered = tuple(sorted(options, key=lambda option: (option in standings, option != first)))
        taken = self.asked[topic] if self.asked.get(topic) in ordered else ordered[0]
        if earlier := self.choices.get(topic):  # what was read under it stays so, and may be a guess
            self.choices[f"{topic}#0"] = earlier._replace(options=(earlier.taken,))
        self.choices[topic] = Choice(ordered, taken, standings, about)
        return taken

    def pick(self, topic: str, options: Mapping[str, T], about: Key | None = None) -> T:
        return options[self.choose(topic, list(options), about=about)]

    def prefer(self, topic: str, options: Sequence[str]) -> str:
        """The likeliest of `options`; the others are tried only if it does not conform."""
        first = self.env.preferred.get(topic)
        ordered = sorted(options, key=lambda option: option != first)
        return self.choose(topic, ordered, dict.fromkeys(ordered[1:], Standing.FALLBACK))

    def use(self, fact: Fact) -> None:
        self.uses[fact] = None

    def doubt(self, reason: str, settle: str = "") -> None:
        self.doubts.setdefault(reason, settle)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """What is read meanwhile is no part of the claim: its options, facts and doubts are forgotten."""
        kept = {name: getattr(self, name).copy() for name in _RECORDED} | {"model": self.model, "memo": self.memo}
        try:
            yield
        finally:
            vars(self).update(kept)

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self.memo:
            self.memo[key] = make()
        value: T = self.memo[key]
        return value

    def ignore(self, topic: Hashable, mark: str, otherwise: str) -> None:
        """A mark, such as a font or a subscript, may be ignored only if it is the same throughout the claim."""
        if self._marks.setdefault(topic, mark) != mark:
            raise Unknown(otherwise)

    def size(self, owner: str, may_change: bool = False) -> Expr:
        """A dimension that the text does not give; it is inferred from where it has to conform."""
        size: Expr = Symbol(_UNKNOWN_SIZE + owner, Domain.COUNT)
        if may_change and _UNKNOWN_SIZE + owner in self.env.sizes:
            self.prefer(_SHAPES, ["as before", "new"])
        known = self.all_sizes()
        while found := {symbol: known[symbol.name] for symbol in size.symbols if symbol.name in known}:
            size = substitute(size, found)
        return size

    def all_sizes(self) -> dict[str, Expr]:
        """Each is bound to what was itself unbound at the time, so that they hold no cycle."""
        return self.sizes if self.asked.get(_SHAPES) == "new" else self.env.sizes | self.sizes

    def keep_sizes(self) -> None:
        """Later claims start from the shapes that this one needed."""
        self.env.sizes = {name: size for name, size in self.all_sizes().items() if "@" not in name}

    def conforming(self, read: Callable[[Frame], T]) -> T:
        """Read, and read again whenever a mismatch shows what an unknown dimension must be."""
        for _ in range(_MOST_INFERENCES):
            try:
                return read(self.top)
            except ShapeError as error:
                if not self._infer(error):
                    raise
        raise Unknown("its shapes could not be worked out")

    def _infer(self, error: ShapeError) -> bool:
        """Give an unknown dimension the value that would mend `error`. What has that size is read again."""
        for pair in map(_isolated, clashing_sizes(error)):
            for unknown, value in sorted((pair, pair[::-1]), key=lambda way: not is_anonymous(way[0])):
                fits = value is not ONE or is_anonymous(unknown)
                if is_unknown_size(unknown) and unknown not in value.symbols and fits:
                    assert isinstance(unknown, Symbol)
                    self.sizes = {**self.sizes, unknown.name: value}
                    self.memo = {} if value is ONE else _untouched(self.memo, unknown)
                    return True
        return False


def _untouched(memo: dict[Hashable, Any], size: Symbol) -> dict[Hashable, Any]:
    return {key: value for key, value in memo.items() if isinstance(value, Expr) and size not in value.symbols}


def _isolated(pair: tuple[Expr, Expr]) -> tuple[Expr, Expr]:
    """`n + d` against `n + ?` is `d` against `?`."""
    for own, other in (pair, pair[::-1]):
        open_parts = [part for part in own.children if is_anonymous(part)] if isinstance(own, Add) else []
        if len(open_parts) == 1 and isinstance(rest := total_size([other, -own, open_parts[0]]), Symbol):
            return open_parts[0], rest
    return pair


def clashing_sizes(error: ShapeError) -> list[tuple[Expr, Expr]]:
    """The pairs of dimensions that would have to be equal."""
    pairs = [error.shapes[0]]
    if error.shapes[1:]:
        left, right = error.shapes
        pairs = [(left[1], right[0])] if error.action == "multiply" else list(zip(left, right, strict=True))
        pairs = [pairs[BLOCK_ACTIONS.index(error.action)]] if error.action in BLOCK_ACTIONS else pairs
    return [pair for pair in pairs if not same_size(*pair)]


def is_unknown_size(size: Expr) -> bool:
    return isinstance(size, Symbol) and size.name.startswith(_UNKNOWN_SIZE)


def is_anonymous(size: Expr) -> bool:
    """Whether it is the size of one occurrence of `I` or of a run of dots, which takes whatever room it is given."""
    return isinstance(size, Symbol) and size.name.startswith(_UNKNOWN_SIZE + "@")


Resolver = Callable[[Mention, tuple[Expr, ...], "Frame"], Expr]  # the value of a symbol at given indices
Options = dict[str, Callable[[], Expr]]  # the meanings that a symbol may have, by their descriptions
Argument = tuple[Key, tuple[str, ...]]  # a symbol and its spelt indices


@entity
class Frame:
    """Where in an expression we are: what the enclosing sums, calls and derivatives have bound."""

    reading: Reading
    indices: Mapping[str, Expr] = field(default_factory=dict)
    values: Mapping[Argument, Expr] = field(default_factory=dict)
    holes: Mapping[Node, Expr] = field(default_factory=dict)  # the parts of a pattern that run, as in x_1, …, x_n
    observation: Expr | None = None  # the index of data that are written with none
    aliases: tuple[tuple[Key, Key], ...] = ()  # in `f(\hat\mu)`, each `\mu_i` of the body is `\hat\mu_i`
    expanding: tuple[object, ...] = ()  # the definitions being read, which may not use themselves
    varied: tuple[Argument, list[Expr]] | None = None  # a derivative's variable, and where a call says to take it
    antiderivative: tuple[Symbol, Expr] | None = None  # the variable in which both sides are differentiated, and where

    @cached_property
    def memo(self) -> Hashable:
        """What a value read in this frame depends on."""
        return *self.indices.items(), *self.holes.items(), self.antiderivative, self.symbol_memo

    @cached_property
    def symbol_memo(self) -> Hashable:
        """What a symbol depends on, beside the values of its own indices."""
        return self if self.varied else (*self.values.items(), self.observation, self.aliases, *self.within)

    @property
    def within(self) -> tuple[object, ...]:
        """What matters of `expanding`: the innermost, and the others in any order."""
        expanding = self.expanding
        return (frozenset(expanding), len(expanding), expanding[-1]) if expanding[2:] else expanding

    def read(self, node: Node) -> Expr:
        key, reading = (node, self.memo), self.reading
        value = self.holes.get(node) or reading.memo.get(key)
        if value is _BEING_READ:
            raise Unknown("its symbols are defined in a circle")
        if value is None:
            reading.env.spend()
            reading.memo[key] = _BEING_READ
            try:
                value = reading.memo[key] = reading.interpret(node, self)
            except BaseException:
                reading.memo.pop(key, None)
                raise
        return value

    @property
    def in_matrices(self) -> bool:
        """Whether the claim is written in matrices, or the definition that is being read."""
        survey, definition = self.reading.survey, self.expanding[-1] if self.expanding else None
        is_defined_so = isinstance(definition, Definition) and survey.shows_matrices(definition.body)
        return is_defined_so or survey.has_matrices(self.reading.chain)

    @property
    def bound(self) -> list[Expr]:
        observation = [self.observation] if self.observation else []
        return [*self.indices.values(), *self.values.values(), *self.holes.values(), *observation]

    def quoted(self, node: Node) -> str:
        """For a reason: as it is typed, and cut short between two words."""
        typed = " ".join(node.span.of(self.reading.env.document.text).split())
        return f"`{typed}`" if len(typed) <= _LONGEST_QUOTE else f"`{typed[:_LONGEST_QUOTE].rsplit(' ', 1)[0]} …`"

    def with_index(self, letter: str) -> tuple[Symbol, Frame]:
        symbol = fresh_index(letter, *self.bound)
        return symbol, replace(self, indices={**self.indices, letter: symbol})

    def inside(self, definition: object) -> Frame:
        """The frame of a definition's body: the indices around its use mean nothing there."""
        if len(self.expanding) > _DEEPEST_DEFINITION:
            raise Unknown(f"its definitions are nested more than {_DEEPEST_DEFINITION} deep")
        return Frame(self.reading, values=self.values, aliases=self.aliases, expanding=(*self.expanding, definition))

    @property
    def unbound(self) -> Frame:
        """The frame for data and estimates, which do not move with a function's arguments."""
        return Frame(self.reading, expanding=self.expanding)
