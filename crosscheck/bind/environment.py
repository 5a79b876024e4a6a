"""What is in scope at one place of a text. A later statement shadows an earlier one.

What an example, an exercise or a case states is gone when that ends. What a section states is carried on, but as a
fact from outside the scope, which the gate holds against an alarm.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from typing import Any, TypeVar

from crosscheck.bind.bindings import Declaration, Definition, JointLaw, Premise, Spread, Trait
from crosscheck.bind.glossary import FUNCTIONS, LETTERS, roles_of
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import StatedModel
from crosscheck.bind.ranges import gives_two_values
from crosscheck.bind.survey import Survey
from crosscheck.bind.timeline import Timeline
from crosscheck.bind.user import User
from crosscheck.core.outcomes import Fact, Source
from crosscheck.core.source import Span
from crosscheck.latex.chains import Chain
from crosscheck.outline import Cue, Outline
from crosscheck.outline.ties import Tie, ties_between
from crosscheck.read.document import Document
from derivations.tree import Expr

_T = TypeVar("_T")
_LEVEL = r"1\s*-\s*\{?\\alpha|\\alpha\s*/\s*2|\{\\alpha\}\{2\}"
_NEARBY = 4800  # characters
_MOST_MODELS = 8
_MOST_WORK = 12_000  # parts of formulas read for one claim, over all its readings and repairs


class TooMuchWork(Exception):
    """It ends the testing of a claim, and not one reading: a search that is cut short shows nothing."""


class Environment:
    def __init__(self, document: Document, chains: Sequence[Chain], words: Container[str]) -> None:
        self.document, self.survey, self.words = document, Survey(chains), words
        self.outline = Outline(document, chains)
        self.place = 0
        self.passage = self.outline.passage(0)
        self.work = 0  # on the claim in hand
        self.definitions: dict[Key, list[Definition]] = {}
        self.upcoming: dict[Key, Timeline[Definition]] = defaultdict(Timeline)
        self.orientations: dict[Key, Timeline[str]] = defaultdict(Timeline)  # of one observation's regressors
        self.models: list[StatedModel] = []
        self.spreads: dict[Key, list[Spread]] = {}
        self.joint_laws: list[JointLaw] = []
        self.premises: list[Premise] = []
        self.hypotheses: Timeline[Premise] = Timeline()
        self.preferred: dict[str, str] = {}  # the option under which earlier claims held
        self.shown: dict[str, Span] = {}  # the claim that could not do without that option
        self.locked: dict[str, str] = {}  # the option that the text spelt out
        self.sizes: dict[str, Expr] = {}  # dimensions inferred from the claims of the passage
        self.parameters: set[tuple[Key, int]] = set()  # of the models stated so far
        self.irregular: int | None = None  # where the errors were given a moment that the model does not have
        self.seen: set[Key] = set()  # in earlier claims
        self.noisy: frozenset[Key] = frozenset()  # the symbols that the text gives a law
        self.declared_cues: set[Cue] = set()  # what the user says of all that follows
        self.user = User()
        self._declarations: dict[Key, Timeline[Declaration]] = defaultdict(Timeline)
        self._mentions: dict[Chain, list[Mention]] = {}
        self._passage_keys: dict[Span, set[Key]] = {}
        self._found: dict[Hashable, Any] = {}
        self._lasting: dict[Hashable, Any] = {}
        keys = {mention.key for chain in chains for mention in self.mentions_in(chain)}
        self.has_moments = any(FUNCTIONS.get(key.base) in ("mean", "variance", "covariance") for key in keys)
        self.has_levels = any("\\alpha" in key.label for key in keys) or bool(re.search(_LEVEL, document.text))

    def move_to(self, place: int) -> None:
        for scope in self.outline.scope_at(self.place).outwards():
            if scope.kind.is_private and not scope.holds(place):
                self._forget(scope.span.start)
        if (passage := self.outline.passage(place)) != self.passage:
            self.sizes = {}
        self.place, self.passage, self.work, self._found = place, passage, 0, {}

    def encloses(self, place: int) -> bool:
        """Whether the scope of another place holds this one."""
        return self.outline.scope_at(place).holds(self.place)

    def is_visible(self, place: int) -> bool:
        closed = (scope for scope in self.outline.scope_at(place).outwards() if not scope.holds(self.place))
        return not any(scope.kind.is_private for scope in closed)

    def fact(self, content: str, place: int, source: Source = Source.STATED, *, is_meaning: bool = False) -> Fact:
        """What the text states at a place. What the user declares holds everywhere."""
        scope = None if source is Source.USER else self.outline.scope_at(place).span
        return Fact(
            content, source, Span(place, place) if place else None, scope, is_meaning and source is not Source.USER
        )

    def declare(self, key: Key, declaration: Declaration) -> None:
        if declaration.fixed:
            self.user.declarations.setdefault(key, []).append(declaration)
        else:
            self._declarations[key].add(declaration.place, declaration)
        self._found = {}

    def still_holds(self, place: int) -> bool:
        """Whether what is stated there is in scope, and the text has not gone on to the general case since."""
        return self.encloses(place) and not self.outline.says(Cue.GENERAL, place, self.place)

    def declarations(self, key: Key) -> list[Declaration]:
        """The user's; then the text's, the latest first; then those that follow within the passage."""
        near = self._declarations[key].around(self.place, 6, self.passage.end) if key in self._declarations else []
        return [*reversed(self.user.declarations.get(key, ())), *(each for each in near if self.is_visible(each.place))]

    def declared(self, key: Key) -> Declaration:
        """All that is declared of a symbol, at the place of its shape."""
        known: Declaration | None = self._found.get(key)
        return known or self.while_unchanged(key, lambda: self._merged(key))

    def _merged(self, key: Key) -> Declaration:
        merged = Declaration()
        for each in self.declarations(key):
            if each.shape and not merged.shape:
                merged.shape, merged.place = each.shape, each.place
            merged.role = each.role if each.fixed and not merged.fixed else merged.role or each.role
            merged.fixed |= each.fixed
            merged.traits |= each.traits
        return merged

    def while_unchanged(self, key: Hashable, find: Callable[[], _T]) -> _T:
        """What depends only on the bindings at this place, found once for all readings."""
        if key not in self._found:
            self._found[key] = find()
        found: _T = self._found[key]
        return found

    def once(self, key: Hashable, find: Callable[[], _T]) -> _T:
        """What depends only on the document."""
        if key not in self._lasting:
            self._lasting[key] = find()
        found: _T = self._lasting[key]
        return found

    def spend(self) -> None:
        """Definitions that use each other can multiply the work of reading without end."""
        self.work += 1
        if self.work > _MOST_WORK:
            raise TooMuchWork

    def define(self, definition: Definition, topic: str = "") -> None:
        """`topic` is the choice of meaning that the definition replaces."""
        self.definitions.setdefault(definition.head.mention.key, []).append(definition)
        self._found = {}
        for remembered in (self.preferred, self.shown, self.locked) if not definition.faulty else ():
            remembered.pop(topic, None)
            remembered.pop(f"{topic}(…)", None)

    def give_spread(self, spread: Spread) -> None:
        self.spreads.setdefault(spread.variable.key, []).append(spread)

    def adopt(self, model: StatedModel) -> None:
        if self.models and self.models[-1].spelling != model.spelling:
            self.irregular = None
            self.preferred.update(self.locked)
            self.locked.clear()
            self.shown.clear()
        self.models.append(model)
        self._found = {}
        if model.response.slots:
            # After `Y_i = …`, a `y` is an observed value of it, and no longer the height of a line `y = a + b x`.
            self.definitions.pop(model.response.key.other_case, None)
            mentions = self.survey.mentions(model.mean)
            self.parameters |= {(each.key, len(each.slots)) for each in mentions if each.key.is_greek}

    def recent_models(self) -> list[StatedModel]:
        """Those that the text states for this passage, the latest first."""
        if not self.models:
            return []

        def find() -> list[StatedModel]:
            latest = {model.spelling: model for model in self.models[-4 * _MOST_MODELS :]}
            models = sorted(latest.values(), key=lambda model: -model.place)[:_MOST_MODELS]
            return [model for model in models if self._is_taken_up(model)]

        return self.while_unchanged(StatedModel, find)

    @property
    def model_place(self) -> int:
        return next((model.place for model in self.recent_models()), 0)

    def mentions_in(self, chain: Chain) -> list[Mention]:
        if chain not in self._mentions:
            self._mentions[chain] = [mention for side in chain.sides for mention in self.survey.mentions(side)]
        return self._mentions[chain]

    def spreads_of(self, *keys: Key | None) -> list[Spread]:
        """The latest first."""
        if self.spreads.keys().isdisjoint(keys):
            return []
        found = [spread for key in keys if key for spread in self.spreads.get(key, [])[-6:]]
        return sorted(found, key=lambda spread: -spread.place)

    def is_covariance(self, key: Key) -> bool:
        variances = [spread.variance for spreads in self.spreads.values() for spread in spreads[-3:] if spread.variance]
        return any(mention.key == key for variance in variances for mention in self.survey.mentions(variance))

    def said_since(self, cue: Cue, start: int) -> bool:
        """Within the passage, and up to the end of this sentence."""
        return self.outline.says(cue, max(start, self.passage.start), self.outline.prose.sentence(self.place).end)

    @property
    def _nearby(self) -> int:
        return max(self.place - _NEARBY, self.passage.start)

    def ties_nearby(self) -> list[Tie]:
        return ties_between(self.outline, self._nearby, self.outline.prose.sentence(self.place).end)

    def said_nearby(self, cue: Cue) -> bool:
        if cue is Cue.INDEPENDENT and self.user.independent and self.user.calls_independent(self._variables_here()):
            return True
        if cue is Cue.INDEPENDENT and cue not in self.declared_cues:
            return self.while_unchanged(cue, self._is_independence_in_force)
        if cue is Cue.BINARY and any(map(gives_two_values, self.outline.chains_between(self._nearby, self.place))):
            return True
        return cue in self.declared_cues or self.while_unchanged(
            cue, lambda: self.said_since(cue, self.place - _NEARBY)
        )

    def _is_independence_in_force(self) -> bool:
        """The text has not gone on to dependent variables, or to the general case, since it last spoke of it."""
        prose = self.outline.prose
        end = prose.sentence(self.place).end
        since = max(self._nearby, *(prose.last_said(cue, end) for cue in (Cue.DEPENDENT, Cue.GENERAL)))
        if given_up := prose.last_said(Cue.NO_INDEPENDENCE, end):
            since = max(since, prose.sentence(given_up).end)
        return self.outline.says(Cue.INDEPENDENT, since, end)

    def weights_in_passage(self) -> list[Mention]:
        keys = [Key(letter) for letter in LETTERS["weights"] if Key(letter) in self.survey.uses]
        nearest = [mention for key in keys for mention, _ in self.survey.uses[key].around(self.place, 1)[:1]]
        inside = (mention for mention in nearest if self.passage.contains(mention.node.span))
        return [mention for mention in inside if [*map(self.survey.is_index, mention.slots)] == [True]]

    def _variables_here(self) -> Iterator[Mention]:
        """The symbols of the formula in hand that may be random."""
        for chain in self.outline.chains_between(self.place, self.place + 1):
            for mention in self.mentions_in(chain):
                key, traits = mention.key, self.declared(mention.key).traits
                is_named = key.base in FUNCTIONS or key.base in self.survey.sizes or key in self.definitions
                is_usual = key.is_capital or key.base in LETTERS["errors"] or self.survey.averaged[key]
                is_random = Trait.RANDOM in traits or key in self.noisy or (is_usual and not is_named)
                if is_random and Trait.CONSTANT not in traits:
                    yield mention

    def _is_taken_up(self, model: StatedModel) -> bool:
        """A model from another passage is meant only where this one names its parameters, its errors or its fit."""
        if model.is_the_users or model.place >= self.passage.start:
            return True
        if self.passage not in self._passage_keys:
            chains = self.outline.chains_between(*self.passage)
            self._passage_keys[self.passage] = {each.key for chain in chains for each in self.mentions_in(chain)}
        own = {each.key.base for each in self.survey.mentions(model.mean) if each.key not in model.data}
        own |= {model.error.base} if model.error else set()
        fitted = Key(model.response.key.base, ("hat",))
        of_the_fit = (fitted, fitted.other_case, Key("e"), Key("R"), Key("H"))
        return any(
            key.base in own or (model.terms and (key in of_the_fit or roles_of(key.base, key.label)))
            for key in self._passage_keys[self.passage]
        )

    def _forget(self, start: int) -> None:
        """All that the text has stated since `start`."""
        self.models = [each for each in self.models if each.place < start or each.is_the_users]
        self.premises = [each for each in self.premises if each.place < start or each.source is Source.USER]
        self.joint_laws = [each for each in self.joint_laws if each.place < start]
        self.spreads = _pruned(self.spreads, lambda each: each.place < start)
        self.definitions = _pruned(self.definitions, lambda each: each.place < start or each.fixed)


def _pruned(table: dict[Key, list[_T]], keeps: Callable[[_T], bool]) -> dict[Key, list[_T]]:
    kept = {key: found if keeps(found[-1]) else list(filter(keeps, found)) for key, found in table.items()}
    return {key: found for key, found in kept.items() if found}
