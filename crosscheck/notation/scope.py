"""What the text has said so far. A later statement replaces an earlier one."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Group, Listing, Node, Product, Scripted, listed, spelling
from crosscheck.notation import glossary
from crosscheck.notation.mentions import Key, Mention
from crosscheck.notation.models import Model
from crosscheck.notation.survey import Survey
from crosscheck.notation.timeline import Timeline
from crosscheck.read.document import Document, Formula
from crosscheck.source import Span
from derivations.memo import entity
from derivations.tree import Expr

_T = TypeVar("_T")
_FITTED = (("y", ("hat",)), ("Y", ("hat",)))
_LEVEL = r"1\s*-\s*\{?\\alpha|\\alpha\s*/\s*2|\{\\alpha\}\{2\}"
COLUMN, ROW = "a column vector", "a row vector"
_ITEM = re.compile(r"^(?:\d++[.)]\s|[ \t]*+\\(?:item|question)\b)", re.MULTILINE)  # of a list of exercises
_NEW_ROW = re.compile(r"\\\\\s*&\s*$")
_NEARBY = 1200  # characters
_LONGEST_CUE = 80
_MOST_WORK = 40_000  # parts of formulas read for one claim, over all its readings and repairs


class TooMuchWork(Exception):
    """It ends the judging of a claim, and not one reading: a search that is cut short shows nothing."""


@entity
class Head:
    """What a formula may define: a symbol, its square, or a function of some arguments."""

    mention: Mention
    squared: bool = False
    arguments: tuple[Node, ...] | None = None


@entity
class Definition:
    head: Head
    body: Node
    place: int
    announced: bool = False  # the text says that it is defining; earlier meanings are gone
    faulty: bool = False  # refuted: what holds only by it inherits the error
    vague: bool = False  # in terms of symbols that had no meaning yet, as a theorem before its proof is
    fixed: bool = False  # from the user's settings
    is_instance: bool = False  # a value for a symbol that was already in use, which ends with its section


@entity
class Spread:
    """The mean and variance that the text gives a random symbol."""

    variable: Mention
    mean: Node | None
    variance: Node | None
    place: int
    normal: bool = False


@entity
class JointLaw:
    """A bivariate normal law, written out. The covariances go row by row."""

    variables: tuple[Node, ...]
    means: tuple[Node, ...]
    covariances: tuple[Node, ...]
    place: int


@entity
class Premise:
    """Sides that the text takes to be equal for a while."""

    sides: tuple[Node, ...]
    text: str
    place: int
    hypothesis: bool = False
    lasting: bool = False  # from the user
    faulty: bool = False  # refuted: what follows from it inherits the error


@dataclass
class Facts:
    """What the text declares about one symbol."""

    shape: tuple[Node, Node] | None = None
    traits: set[str] = field(default_factory=set)  # "matrix", "vector", "definite", "random", "positive", ...
    role: str | None = None
    fixed: bool = False  # declared by the user
    is_tested: bool = False  # whether its shape has been held against the symbol's uses


def head_of(node: Node, survey: Survey) -> Head | None:
    if mention := survey.mention(node):
        return Head(mention)
    if isinstance(node, Scripted) and spelling(node.script) == "2" and (mention := survey.mention(node.base)):
        return Head(mention, squared=True)
    if isinstance(node, Product) and node.joints in (("",), (" ",)) and isinstance(call := node.items[1], Group):
        function, arguments = survey.mention(node.items[0]), listed(call.body)
        heads = [head_of(argument, survey) for argument in arguments]
        is_call = isinstance(call.body, Listing) or all(head and head.arguments is None for head in heads)
        is_deviance = function and function.key.base in "DV" and len(arguments) > 1 and "|" not in spelling(call)
        if (
            function
            and (is_deviance or function.key.base not in glossary.FUNCTIONS)
            and is_call
            and call.bracket in ("(", "[")
        ):
            return Head(function, arguments=arguments)
    return None


class Scope:
    def __init__(self, document: Document, chains: Sequence[Chain], words: Container[str]) -> None:
        self.document, self.survey, self.words = document, Survey(chains), words
        self._chains = sorted(chains, key=lambda chain: chain.span.start)
        self._items: dict[Span, list[int]] = {}  # where the items of each exercise start
        self.place = 0
        self.work = 0  # on the claim in hand
        self.definitions: dict[Key, list[Definition]] = defaultdict(list)
        self.upcoming: dict[Key, Timeline[Definition]] = defaultdict(Timeline)
        self.facts: dict[Key, Timeline[Facts]] = defaultdict(Timeline)
        self.orientations: dict[Key, Timeline[str]] = defaultdict(Timeline)  # of one observation's regressors
        self.models: list[tuple[int, Model]] = []
        self.first_model: Model | None = None
        self.spreads: dict[Key, list[Spread]] = defaultdict(list)
        self.joint_laws: list[JointLaw] = []
        self.premises: list[Premise] = []
        self.hypotheses: Timeline[Premise] = Timeline()
        self.preferred: dict[str, str] = {}  # the option under which earlier claims held
        self.settled: dict[str, str] = {}  # the option that an earlier claim could not do without
        self.locked: dict[str, str] = {}  # the option that the text spelt out
        self.sizes: dict[str, Expr] = {}  # dimensions inferred from claims that held
        self.parameters: set[tuple[Key, int]] = set()  # of the models stated so far
        self.irregular: int | None = None  # where the errors were given a moment that the model does not have
        self.seen: set[Key] = set()  # in earlier claims
        self.noisy: frozenset[Key] = frozenset()  # the symbols that the text gives a law
        keys = {mention.key for chain in chains for side in chain.sides for mention in self.survey.mentions(side)}
        self.is_about_regression = any(key.base == "\\beta" or key[:2] in _FITTED for key in keys)
        self.has_moments = any(glossary.FUNCTIONS.get(key.base) in ("mean", "variance", "covariance") for key in keys)
        self.has_levels = any("\\alpha" in key.label for key in keys) or bool(re.search(_LEVEL, document.text))
        self._display_ends = [formula.span.end for formula in document.formulas if formula.display]
        self._openers = {chain.formula.span.start: chain for chain in reversed(chains)}
        self._nulls = [found.start() for found in re.finditer(r"H\W{0,4}_\W?[0o]|H₀|\bH0\b", document.text)]
        self._starts = [heading.span.start for heading in document.headings]
        self._state = 0, 0, 0
        self._found: dict[Hashable, Any] = {}
        self._cues: dict[str, list[int]] = {}
        self._mentions: dict[Chain, list[Mention]] = {}

    def section(self, place: int) -> int:
        return bisect_right(self._starts, place)

    def section_bounds(self, place: int) -> tuple[int, int]:
        k = self.section(place)
        return self._starts[k - 1] if k else 0, self._starts[k] if k < len(self._starts) else len(self.document.text)

    def previous_display_end(self, place: int) -> int:
        k = bisect_right(self._display_ends, place)
        return self._display_ends[k - 1] if k else 0

    def formula_at(self, place: int) -> Formula:
        formulas = self.document.formulas
        return formulas[bisect_right(formulas, place, key=lambda formula: formula.span.start) - 1]

    def chains_between(self, start: int, end: int) -> list[Chain]:
        """Those that begin there."""
        first, last = (bisect_left(self._chains, at, key=lambda chain: chain.span.start) for at in (start, end))
        return self._chains[first:last]

    def is_in_an_exercise(self, chain: Chain) -> bool:
        """One that is worked out in rows is its own solution, unless it asks for the mistake."""
        exercise = next((each for each in self.document.exercises if each.contains(chain.span)), None)
        if exercise is None:
            return False
        if exercise not in self._items:
            self._items[exercise] = [item.start() for item in _ITEM.finditer(self.document.text, *exercise)]
        edges = [exercise.start, *self._items[exercise], exercise.end]
        k = min(bisect_right(edges, chain.span.start), len(edges) - 1)
        own = exercise if k == 1 else (edges[k - 1], edges[k])  # what comes before the first item sets up them all
        rows = (link.sign.start for each in self.chains_between(*own) for link in each.links[1:])
        is_worked = any(_NEW_ROW.search(self.document.text, max(place - 24, 0), place) for place in rows)
        return not is_worked or self.said("quiz", exercise.start, exercise.end)

    def opens_formula(self, chain: Chain) -> bool:
        return self._openers.get(chain.formula.span.start) is chain

    def encloses(self, earlier: int) -> bool:
        """Whether the section around an earlier place, with its subsections, is still open."""
        first, last = self.section(earlier), self.section(self.place)
        if first == last or first == 0:
            return True
        level = self.document.headings[first - 1].level
        return last - first < 40 and all(heading.level > level for heading in self.document.headings[first:last])

    @property
    def model_place(self) -> int:
        return self.models[-1][0] if self.models else 0

    def facts_of(self, key: Key) -> Facts:
        """The latest declarations; those that follow count only within the section."""
        merged = Facts()
        for facts in (
            self.facts[key].around(self.place, 6, self.section_bounds(self.place)[1]) if key in self.facts else ()
        ):
            merged.shape = merged.shape or facts.shape
            merged.role = facts.role if facts.fixed and not merged.fixed else merged.role or facts.role
            merged.fixed |= facts.fixed
            merged.traits |= facts.traits
        return merged

    def while_unchanged(self, key: Hashable, find: Callable[[], _T]) -> _T:
        """What depends on the place, the models and which symbols are defined, found once for all readings."""
        state = self.place, len(self.models), len(self.definitions)
        if state != self._state:
            self._state, self._found = state, {}
        if key not in self._found:
            self._found[key] = find()
        found: _T = self._found[key]
        return found

    def spend(self) -> None:
        """Definitions that use each other can multiply the work of reading without end."""
        self.work += 1
        if self.work > _MOST_WORK:
            raise TooMuchWork

    def define(self, definition: Definition, topic: str = "") -> None:
        """`topic` is the choice of meaning that the definition replaces."""
        self.definitions[definition.head.mention.key].append(definition)
        for remembered in (self.preferred, self.settled, self.locked) if not definition.faulty else ():
            remembered.pop(topic, None)
            remembered.pop(f"{topic}(…)", None)

    def forget(self, span: Span) -> None:
        """The symbols of a general result, as in "X ~ N ⇒ Y = AX", mean nothing outside its formula."""
        self.models = [(place, model) for place, model in self.models if not span.start <= place < span.end]
        lists: list[list[Premise] | list[Definition] | list[Spread]]
        lists = [self.premises, *self.definitions.values(), *self.spreads.values()]
        for remembered in lists:
            while remembered and remembered[-1].place >= span.start:
                remembered.pop()
        _drop_empty(self.definitions)
        _drop_empty(self.spreads)

    def adopt(self, model: Model) -> None:
        if not self.models or self.models[-1][1].spelling != model.spelling:
            if self.models:
                self.irregular = None
                self.preferred.update(self.locked)
                self.locked.clear()
                self.settled.clear()
            self.models.append((self.place, model))
            if model.response.slots:
                self.parameters |= {
                    (mention.key, len(mention.slots))
                    for mention in self.survey.mentions(model.mean)
                    if mention.key.is_greek
                }

    def mentions_in(self, chain: Chain) -> list[Mention]:
        if chain not in self._mentions:
            self._mentions[chain] = [mention for side in chain.sides for mention in self.survey.mentions(side)]
        return self._mentions[chain]

    def recent_models(self) -> list[Model]:
        """The latest first. Before any is stated, the first that will be."""
        return [model for _, model in self.models[:-9:-1]] or ([self.first_model] if self.first_model else [])

    def stands_beside(self, model: Model) -> bool:
        """Whether an earlier model was stated in this very section, so that either may be meant."""
        start = self.section_bounds(self.place)[0]
        return any(stated is model and place >= start for place, stated in self.models[-9:])

    def spreads_of(self, *keys: Key | None) -> list[Spread]:
        """The latest first."""
        found = [spread for key in keys if key and key in self.spreads for spread in self.spreads[key][-6:]]
        return sorted(found, key=lambda spread: -spread.place)

    def is_covariance(self, key: Key) -> bool:
        variances = [spread.variance for spreads in self.spreads.values() for spread in spreads[-3:] if spread.variance]
        return any(mention.key == key for variance in variances for mention in self.survey.mentions(variance))

    def said(self, cue: str, start: int, end: int) -> bool:
        """Whether the prose between two places has the cue."""
        if cue not in self._cues and end - start < _NEARBY // 2:
            found = glossary.cue(cue).search(self.document.prose, max(start, 0), end + _LONGEST_CUE)
            return found is not None and found.start() < end
        if cue not in self._cues:
            self._cues[cue] = glossary.places_of(cue, self.document.prose)
        places = self._cues[cue]
        return bisect_left(places, start) < bisect_left(places, end)

    def names_null(self, start: int, end: int) -> bool:
        return bisect_left(self._nulls, start) < bisect_left(self._nulls, end)

    def said_nearby(self, cue: str) -> bool:
        return self.said(
            cue, max(self.section_bounds(self.place)[0], self.place - 4 * _NEARBY), self.place + _NEARBY // 4
        )

    def said_of_model(self, cue: str) -> bool:
        return self.said(cue, self.section_bounds(self.model_place)[0], self.section_bounds(self.place)[1])

    def weights_in_section(self) -> list[Mention]:
        start, end = self.section_bounds(self.place)
        keys = [Key(letter) for letter in glossary.LETTERS["weights"] if Key(letter) in self.survey.uses]
        nearest = [mention for key in keys for mention, _ in self.survey.uses[key].around(self.place, 1)[:1]]
        return [
            mention
            for mention in nearest
            if start <= mention.node.span.start < end and [*map(self.survey.is_index, mention.slots)] == [True]
        ]

    def line(self, place: int) -> int:
        return self.document.locate(place).line


def _drop_empty(table: dict[Key, list[_T]]) -> None:
    for key in [key for key in table if not table[key]]:
        del table[key]
