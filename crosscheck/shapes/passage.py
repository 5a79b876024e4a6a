"""The shapes that a passage's symbols are known to have, and the facts that a clash needs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from crosscheck.bind.environment import Environment
from crosscheck.bind.glossary import FUNCTIONS, LETTERS, MOMENTS
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import ModelForm
from crosscheck.core.outcomes import Fact, Source
from crosscheck.core.source import Span
from crosscheck.latex.syntax import Name, Node, Scripted, factors, nodes, spelling, unbracketed
from crosscheck.shapes.constraints import Constraints, Mismatch, TooManyWays, is_density
from crosscheck.shapes.sizes import NUMBER, UNIT, Dimensions, Equalities, Size
from derivations.memo import record

_CORROBORATING = 2  # formulas that must bear out a shape that is not stated in scope
_NUMBERS = ("\\sigma", "\\lambda", "\\pi", "n", "N")


@record
class Clash:
    mismatch: Mismatch
    facts: tuple[Fact, ...]  # without any one of them, the shapes would fit
    is_corroborated: bool = False  # other formulas of the passage fit by those facts
    declarations: int = 0  # how many of them are shapes that the text gives to letters, which it often uses again


@record
class _Known:
    shape: Dimensions
    fact: Fact


class PassageShapes:
    def __init__(self, env: Environment) -> None:
        self.env = env
        self._lengths: dict[Key, list[tuple[Size, Span]]] = defaultdict(list)  # what each formula made of a vector
        self._fitting: Counter[tuple[Span, Fact]] = Counter()
        self._unknowns = count()

    def clash(self, sides: Sequence[Node]) -> Clash | None:
        """Of one side alone, or of two that are said to be equal."""
        if found := next(filter(None, map(self._oblong_identity, self._mentions(sides))), None):
            return found
        known = self._held_to(sides)
        if not known or not (mismatch := self._mismatch(sides, known)):
            return None
        for key in list(known):
            fewer = {other: each for other, each in known.items() if other != key}
            known = fewer if self._mismatch(sides, fewer) else known
        facts = tuple(dict.fromkeys(each.fact for each in known.values()))
        declared = {own.fact for key in known if (own := self._declared(key)) and own.fact in facts}
        declared = {fact for fact in declared if fact.source is not Source.USER}
        doubtful = [
            fact for fact in facts if fact in declared or (fact.scope and not fact.scope.contains(mismatch.span))
        ]
        fitting = min((self._fitting[self.env.passage, fact] for fact in doubtful), default=0)
        is_corroborated = fitting >= _CORROBORATING or any(fact.source is Source.DERIVED for fact in facts)
        return Clash(mismatch, facts, is_corroborated, len(declared))

    def conform(self, sides: Sequence[Node]) -> bool:
        """Whether there is no `clash`, without the search for the facts that one needs."""
        if any(map(self._oblong_identity, self._mentions(sides))):
            return False
        return not ((known := self._held_to(sides)) and self._mismatch(sides, known))

    def _held_to(self, sides: Sequence[Node]) -> dict[Key, _Known]:
        """The shapes that the sides are held to."""
        known = self._known(sides)
        if is_density(sides[0]) and not sides[1:] and (vectors := self._bold_vectors(sides)):
            rows = {key: replace(each, shape=each.shape.transposed) for key, each in vectors.items()}
            return vectors | known if self._mismatch(sides, rows | known) else known
        return known

    def learn(self, sides: Sequence[Node]) -> None:
        """Of a formula that fits: note the facts that it bears out, and the length of each bold vector."""
        known = self._known(sides)
        self._fitting.update({(self.env.passage, each.fact) for each in known.values() if len(known) > 1})
        vectors = {each.key for each in self._mentions(sides) if each.name.bold and not each.key.is_capital}
        if not known or not vectors - known.keys():
            return
        unknown: dict[Key, Dimensions] = {}
        with suppress(TooManyWays, RecursionError):
            solution = next(self._constraints(known, unknown).solutions(sides, _apart(known)), None)
            for key in vectors & unknown.keys() if solution else ():
                if solution and isinstance(length := solution.find(unknown[key].rows), str) and length != UNIT:
                    self._lengths[key].append((length, sides[-1].span))

    def _mentions(self, sides: Sequence[Node]) -> list[Mention]:
        return [mention for side in sides for mention in self.env.survey.mentions(side)]

    def _mismatch(self, sides: Sequence[Node], known: Mapping[Key, _Known]) -> Mismatch | None:
        constraints = self._constraints(known, {})
        with suppress(TooManyWays, RecursionError):
            return None if next(constraints.solutions(sides, _apart(known)), None) else constraints.mismatch
        return None

    def _constraints(self, known: Mapping[Key, _Known], unknown: dict[Key, Dimensions]) -> Constraints:
        def shape_of(mention: Mention) -> Dimensions | None:
            key, is_bold = mention.key, mention.name.bold
            if mention.slots and key.base != "I":
                return None
            if key in known and key.base != "I":
                return known[key].shape
            if key == Key("I") and not mention.shape:
                size = spelling(mention.name.sub) or next(self._unknowns)
                return Dimensions(size, size)
            if not is_bold:
                return NUMBER if key.base in _NUMBERS and key not in self.env.survey.transposed else None
            if key.base in FUNCTIONS or key.accents == ("bar",):
                return None
            rows = next(self._unknowns)
            return unknown.setdefault(
                key, Dimensions(rows, rows if key.base in LETTERS["covariances"] else next(self._unknowns))
            )

        return Constraints(self.env.survey, shape_of)

    def _known(self, sides: Sequence[Node]) -> dict[Key, _Known]:
        keys = dict.fromkeys(each.key for each in self._mentions(sides) if not each.slots)
        of_the_model = dict(self._of_the_model()) if self._are_in_matrices(sides) else {}
        grams = dict(self._grams(sides))
        found = {
            key: self._of_the_user(key)
            or of_the_model.get(key)
            or self._declared(key)
            or self._defined(key, of_the_model)
            or self._learnt(key)
            for key in keys
        }
        known = {key: each for key, each in found.items() if each}
        return known | {
            key: each for key, each in grams.items() if key not in of_the_model and not self._of_the_user(key)
        }

    def _are_in_matrices(self, sides: Sequence[Node]) -> bool:
        """With no bold type and no transpose, or in a moment, a model's letters are as often those of one case."""
        inside = [node for side in sides for node in nodes(side)]
        if self.env.while_unchanged(PassageShapes, self._is_of_moments):
            return False
        return any(self.env.survey.is_transposition(node) or (isinstance(node, Name) and node.bold) for node in inside)

    def _is_of_moments(self) -> bool:
        chains = self.env.outline.chains_between(self.env.place, self.env.place + 1)
        keys = [each.key for chain in chains for each in self.env.mentions_in(chain)]
        return any(FUNCTIONS.get(key.base) in MOMENTS for key in keys) and all("hat" not in key.accents for key in keys)

    def _of_the_user(self, key: Key) -> _Known | None:
        return self._declared(key) if self.env.declared(key).fixed else None

    def _declared(self, key: Key) -> _Known | None:
        """A symbol that is given two shapes in one scope is used for two things."""
        env = self.env
        end = env.outline.prose.sentence(env.place).end
        near = [
            each
            for each in env.declarations(key)
            if each.shape and (each.fixed or (env.still_holds(each.place) and each.place < end))
        ]
        shapes = {tuple(map(spelling, each.shape or ())) for each in near}
        is_redefined = any(each.place > near[0].place + 200 for each in env.definitions.get(key, ())) if near else False
        if len(shapes) != 1 or is_redefined:
            return None
        rows, columns = shapes.pop()
        shape = Dimensions(rows, columns, (rows, columns) != (UNIT, UNIT))
        source = Source.USER if near[0].fixed else Source.STATED
        return _Known(shape, env.fact(f"{key.latex} is {Equalities().describe(shape)}", near[0].place, source))

    def _of_the_model(self) -> Iterator[tuple[Key, _Known]]:
        model = next((each for each in self.env.recent_models() if each.form is ModelForm.MATRIX), None)
        if model is None or model.response.slots or not model.terms[0].has_a_row:
            return
        (design,), (coefficients,) = model.data, model.coefficient_keys
        if not design.is_capital:
            return
        declared = self._declared(design)
        n, p = declared.shape[:2] if declared else ("n#model", "p#model")
        fact = self.env.fact(f"the model is {model.spelling}", model.place)
        shapes = {design: Dimensions(n, p, True)}
        residuals = Key("e") if "e" in self.env.locked else None
        for key, length in ((coefficients, p), (model.response.key, n), (model.error, n), (residuals, n)):
            for each in (key, key._replace(accents=("hat",))) if key else ():
                shapes[each] = Dimensions(length, UNIT, True)
        yield from ((key, _Known(shape, fact)) for key, shape in shapes.items())

    def _defined(self, key: Key, of_the_model: Mapping[Key, _Known]) -> _Known | None:
        """A symbol that the passage defines in the model's terms has the shape of its formula."""
        env = self.env
        latest = env.definitions.get(key, [])[-1:] if of_the_model else []
        if not latest or latest[0].head.mention.slots or latest[0].head.squared or latest[0].head.arguments is not None:
            return None
        if latest[0].faulty or not env.encloses(latest[0].place):
            return None
        with suppress(TooManyWays, RecursionError):
            shape, state = next(
                self._constraints(of_the_model, {}).fits(latest[0].body, _apart(of_the_model)), (None, None)
            )
            sizes = [state.find(size) for size in shape[:2]] if shape and state else []
            if sizes and all(isinstance(size, str) for size in sizes) and sizes != [UNIT, UNIT]:
                found = Dimensions(sizes[0], sizes[1], True)
                return _Known(found, env.fact(f"{key.latex} is {Equalities().describe(found)}", latest[0].place))
        return None

    def _grams(self, sides: Sequence[Node]) -> Iterator[tuple[Key, _Known]]:
        """Whoever inverts `X'X`, and not `X`, has a matrix that is not square."""
        survey = self.env.survey
        scripted = (node for side in sides for node in nodes(side) if isinstance(node, Scripted))
        inverted = [node.base for node in scripted if spelling(node.script) == "-1"]
        for first, *rest in (factors(unbracketed(each)) for each in inverted):
            own = survey.mention(rest[-1]) if rest and survey.is_transposition(first) else None
            is_gram = own and spelling(first.children[0]) == spelling(own.node) and not own.slots
            if own and is_gram and spelling(own.node) not in map(spelling, inverted):
                name = own.key.latex
                fact = Fact(f"{name} is n×p, as the formula inverts {name}′{name}", Source.CONVENTION)
                yield own.key, _Known(Dimensions(f"n#{name}", f"p#{name}", True), fact)

    def _bold_vectors(self, sides: Sequence[Node]) -> dict[Key, _Known]:
        keys = (
            each.key for each in self._mentions(sides) if each.name.bold and not each.slots and not each.key.is_capital
        )
        return {
            key: _Known(Dimensions("d#bold", UNIT, True), Fact(f"{key.latex} is a vector", Source.CONVENTION))
            for key in keys
        }

    def _learnt(self, key: Key) -> _Known | None:
        uses = [use for use in self._lengths.get(key, ()) if self.env.passage.contains(use[1])]
        if len(uses) < _CORROBORATING or len({length for length, _ in uses}) > 1:
            return None
        length, first = uses[0]
        fact = Fact(f"{key.latex} has {str(length).partition('#')[0]} rows", Source.DERIVED, first)
        return _Known(Dimensions(length, next(self._unknowns), True), fact)

    def _oblong_identity(self, mention: Mention) -> Clash | None:
        """`I_{n \\times 1}`. With two letters it may be a part of an identity matrix."""
        sizes = tuple(map(spelling, mention.shape or ()))
        if mention.key != Key("I") or sizes.count(UNIT) != 1:
            return None
        return Clash(Mismatch("have an identity matrix of shape", ("×".join(sizes),), mention.node.span), ())


def _apart(known: Mapping[Key, _Known]) -> Equalities:
    """The two sizes of a known shape differ, if they are written differently."""
    pairs = (each.shape[:2] for each in known.values())
    return Equalities(tuple((a, b) for a, b in pairs if a != b and isinstance(a, str) and isinstance(b, str)))
