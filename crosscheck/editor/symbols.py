"""What each symbol means where it stands, noted while a document is checked."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress

from crosscheck.bind.bindings import Declaration, Definition, Spread, Trait
from crosscheck.bind.environment import Environment, TooMuchWork
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import ModelForm
from crosscheck.bind.timeline import Timeline
from crosscheck.decide.phrases import in_words, readable
from crosscheck.editor.analysis import ExplainedSymbol, SymbolMeaning
from crosscheck.elaborate.conventions import conventional, is_loose
from crosscheck.elaborate.defined import announced_later, usable
from crosscheck.elaborate.linear.fit import MatrixFit
from crosscheck.elaborate.reading import Frame, Unknown
from crosscheck.elaborate.symbols import resolve, topic_of
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline import Cue
from crosscheck.outline.descriptions import describe
from derivations.shapes import ShapeError
from derivations.tree import lift

_ARTICLES = (Cue.ARTICLE, Cue.DEFINITE_ARTICLE)
_NOUNS = {Trait.MATRIX: "a matrix", Trait.VECTOR: "a vector"}
_OUR_OWN = (Trait.UNREAD, Trait.UNUSUAL)  # they say what we make of a symbol, and not what the text says


class Symbols:
    def __init__(self, env: Environment, chains: Sequence[Chain]) -> None:
        self.env = env
        self.found: list[ExplainedSymbol] = []
        self._described: dict[tuple[Key, str], Timeline[SymbolMeaning]] = defaultdict(Timeline)
        for index, chain in enumerate(chains):
            if not (chain.links or chain.formula.display) and (mention := env.survey.mention(chain.sides[0])):
                verb, _, noun = describe(index, chains, env.outline.prose).after.partition(" ")
                # "is the rate" gives a meaning, and "is large" does not.
                if Cue.COPULA.is_in(verb) and any(cue.pattern.match(noun) for cue in _ARTICLES):
                    meaning = SymbolMeaning(f"{_name(mention.node)}: {noun}", chain.span.start)
                    self._described[_namesakes(mention)].add(chain.span.start, meaning)

    def note(self, at: Frame) -> None:
        """The symbols of the chain that has just been checked."""
        known: dict[str, tuple[SymbolMeaning, ...]] = {}
        for mention in self.env.mentions_in(at.reading.chain):
            spelt = mention.node.strict_spelling
            if spelt not in known:
                known[spelt] = ()
                with suppress(Unknown, ShapeError, TooMuchWork, RecursionError):
                    known[spelt] = self._meanings(mention, at)
            if known[spelt]:
                self.found.append(ExplainedSymbol(mention.node.span, known[spelt]))

    @property
    def _sentence_end(self) -> int:
        return self.env.outline.prose.sentence(self.env.place).end

    def _meanings(self, mention: Mention, at: Frame) -> tuple[SymbolMeaning, ...]:
        stated = [*self._defined(mention, at), *self._in_a_model(mention), *self._in_words(mention)]
        stated += (self._spread(each) for each in self.env.spreads_of(mention.key)[:1])
        so_far = (each for each in self.env.declarations(mention.key) if each.place < self._sentence_end)
        declared = (_declared(mention.key, each) for each in so_far)
        # Where words are quoted, what was read from them adds nothing.
        places = {each.place for each in stated}
        others = {each.words: each for each in reversed(list(declared)) if each and each.place not in places}
        return (*(stated or self._by_convention(mention, at)), *reversed(others.values()))

    def _defined(self, mention: Mention, at: Frame) -> Iterator[SymbolMeaning]:
        earlier = usable(mention, at, calls=False) or usable(mention, at, calls=True)
        if found := earlier or announced_later(mention, at, calls=False):
            yield self._definition(found[0])

    def _definition(self, definition: Definition) -> SymbolMeaning:
        head, body = definition.head, definition.body
        arguments = f"({', '.join(map(_name, head.arguments))})" if head.arguments else ""
        # What a comment or the settings define was not read from the document's text.
        written = spelling(body) if definition.fixed else body.span.of(self.env.document.text)
        refuted = ", which is refuted" * definition.faulty
        words = f"{_name(head.mention.node)}{'²' * head.squared}{arguments} is defined as {written}{refuted}"
        return SymbolMeaning(words, definition.place or None)

    def _in_a_model(self, mention: Mention) -> Iterator[SymbolMeaning]:
        for model in self.env.recent_models()[:1]:
            roles: dict[str, Container[Key | None]] = {
                "the response": [model.response.key],
                "the error": [model.error],
                "a coefficient": model.coefficient_keys,
                "the design" if model.form is ModelForm.MATRIX else "a regressor": model.data,
            }
            role = next((role for role, keys in roles.items() if mention.key in keys), None)
            if role:
                words = f"{_name(mention.node)} is {role} of the model {readable(model.spelling)}"
                yield SymbolMeaning(words, model.place or None)

    def _in_words(self, mention: Mention) -> Iterator[SymbolMeaning]:
        env = self.env
        near = self._described[_namesakes(mention)].around(env.place, 6, self._sentence_end)
        visible = [each for each in near if each.place is not None and env.is_visible(each.place)]
        # "..., where $k$ is the rate" comes after its formula, and outranks what an earlier passage said.
        yield from sorted(visible, key=lambda each: (each.place or 0) < env.place)[:1]

    def _spread(self, spread: Spread) -> SymbolMeaning:
        moments = {"mean": spread.mean, "variance": spread.variance}
        given = " and ".join(f"{moment} {_name(value)}" for moment, value in moments.items() if value)
        kind = "normal" if spread.normal else "random"
        return SymbolMeaning(f"{_name(spread.variable.node)} is {kind}{f', with {given}' * bool(given)}", spread.place)

    def _by_convention(self, mention: Mention, at: Frame) -> Iterator[SymbolMeaning]:
        env, topic = self.env, topic_of(mention)
        entry = tuple(lift(int(slot) if slot.isdecimal() else 1) for slot in mention.spelt_slots)  # any will do
        options = list(conventional(mention, entry, at, resolve))
        pinned = env.locked.get(topic) or env.preferred.get(topic)
        if pinned in options:
            shown = env.shown.get(topic)
            yield SymbolMeaning(
                f"by convention, {in_words(topic, pinned)}", shown.start if shown else None, is_stated=False
            )
        elif options and not is_loose(mention.key, at):
            yield SymbolMeaning(f"by convention, {in_words(topic, ', or '.join(options))}", None, is_stated=False)
        for model in env.recent_models()[:1] if options and mention.key.accents == ("hat",) else ():
            yield SymbolMeaning(f"the model is {readable(model.spelling)}", model.place or None)


def _declared(key: Key, declaration: Declaration) -> SymbolMeaning | None:
    said = ["×".join(map(_name, declaration.shape))] if declaration.shape else []
    traits = (each for each in Trait if each in declaration.traits and each not in _OUR_OWN)
    said += (_NOUNS.get(trait, trait.value) for trait in traits)
    said += MatrixFit.conventions(declaration.role)[:1] if declaration.role else []
    return SymbolMeaning(f"{readable(key.latex)} is {', '.join(said)}", declaration.place or None) if said else None


def _namesakes(mention: Mention) -> tuple[Key, str]:
    """What is said of `x_i` is said of `x_j`, but what is said of `b_0` is not said of `b_1`."""
    return mention.key, ",".join(filter(str.isdigit, mention.spelt_slots))


def _name(node: Node) -> str:
    return re.sub(r"^\{(\w)\}", r"\1", readable(spelling(node)))  # the braces are what is left of a font
