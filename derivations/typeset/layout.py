"""A derivation as sentences and displays, in one language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

from derivations.latex import Printer, to_latex
from derivations.laws import Law
from derivations.shapes import is_scalar
from derivations.tree import ONE, ZERO, Domain, Op, Symbol, apply, walk
from derivations.typeset import phrases
from derivations.typeset.rows import FORMULA_ROOM, Aligned, Unbroken, align, fill, unbroken
from derivations.typeset.width import formula_width
from derivations.writing.meanings import key_of
from derivations.writing.records import (
    Claim,
    Covers,
    Definition,
    Follows,
    Item,
    Link,
    Model,
    NullHypothesis,
    Paragraph,
    Relation,
    Step,
    Supposition,
    Text,
    expressions,
)

if TYPE_CHECKING:
    from derivations.writing.derivation import Derivation


@dataclass(frozen=True)
class Prose:
    text: str
    has_math: bool = True  # between dollar signs


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Gathered:
    lines: tuple[str, ...]


Block = Prose | Heading | Gathered | Aligned


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]
    proved: bool


def lay_out(derivation: Derivation, proved: Mapping[Step, bool], language: str = "en") -> Section:
    blocks = merge(_Layout(proved, language).blocks(derivation.items))
    return Section(derivation.title.in_language(language), blocks, all(proved.values()))


def premise_claims(item: Item) -> list[Claim]:
    """The formulas that state a premise; none for a step or a paragraph."""
    match item:
        case Definition(name, value) | NullHypothesis(name, value):
            return [Relation(name, "=", value)]
        case Supposition(steps=steps):
            return [step.shown for step in steps]
        case Model(response, mean, error, variance, normal):
            moments = [Relation(apply(Op.MEAN, error), "=", ZERO), Relation(apply(Op.COV, error, error), "=", variance)]
            law = [Follows(error, Law("normal", (ZERO, variance)))]
            return [Relation(response, "=", mean + error), *(law if normal else moments)]
    return []


def merge(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """Neighbouring chains share an alignment where they can, since displays in a row leave wide gaps."""
    merged: list[Block] = []
    for block in blocks:
        last = merged[-1] if merged else None
        if isinstance(last, Aligned) and isinstance(block, Aligned) and (both := last.joined(block)):
            merged[-1] = both
        else:
            merged.append(block)
    return tuple(merged)


@dataclass(frozen=True)
class _Layout:
    proved: Mapping[Step, bool]
    language: str

    @property
    def names(self) -> Mapping[str, str]:
        return phrases.NOTATION[self.language]

    def say(self, text: Text) -> str:
        return text.in_language(self.language)

    def blocks(self, items: Sequence[Item]) -> Iterator[Block]:
        if clauses := list(self._ranges(items)):
            listed = self.say(phrases.AND).join(filter(None, (", ".join(clauses[:-1]), clauses[-1])))
            yield Prose(self.say(phrases.HERE).format(listed))
        before: type | None = None
        for kind, run in groupby(items, type):
            group = list(run)
            if kind is Definition:
                yield Prose(self.say(phrases.DEFINE))
                yield from self._statements([claim for item in group for claim in premise_claims(item)])
            elif steps := [step for step in group if isinstance(step, Step)]:
                if before in (Definition, Model, Supposition):
                    yield Prose(self.say(phrases.THEN))
                yield from self._chains(steps)
            else:
                yield from (block for item in group for block in self._premise(item))
            before = kind
        if any(isinstance(item, Step) and isinstance(item.shown, Covers) for item in items):
            yield Prose(self.say(phrases.LEVEL))

    def _ranges(self, items: Sequence[Item]) -> Iterator[str]:
        """The shape or the range of each symbol that no formula defines."""
        seen = {key_of(item.name) for item in items if isinstance(item, Definition)}
        printer = Printer(self.names)
        for node in walk(expr for item in items for expr in expressions(item)):
            if not isinstance(node, Symbol) or key_of(node) in seen:
                continue
            seen.add(key_of(node))
            if not is_scalar(node):
                size = r" \times ".join(printer.scripts(side).strip("{}") for side in node.shape)
                noun = phrases.VECTOR if node.shape[1] is ONE else phrases.MATRIX
                clause = self.say(noun).format(printer.text(node), size, article="an" if size[0] in "nmNrs" else "a")
                kind = None if node.shape[1] is ONE else phrases.MATRIX_KINDS.get(node.domain)
                yield clause + (self.say(kind) if kind else "")
            elif node.domain in phrases.SCALAR_KINDS and "sigma" not in node.name:
                yield self.say(phrases.SCALAR_KINDS[node.domain]).format(printer.text(node))

    def _premise(self, item: Item) -> Iterator[Block]:
        claims = premise_claims(item)
        match item:
            case Paragraph(text) | Model(text=Text() as text):
                yield Prose(self.say(text))
            case NullHypothesis():
                yield Prose(self.say(phrases.UNDER_NULL).format(self._whole(claims[0])))
            case Supposition(text, steps):
                yield Prose(self.say(text))
                yield from self._statements(claims) if all(map(self.proved.get, steps)) else self._chains(steps)
            case Model(Symbol(indices=(Symbol(name, Domain.INDEX, limit=limit),))):
                yield Prose(self.say(phrases.INDEPENDENT_MODEL).format(name, to_latex(limit)))
                yield from self._statements(claims)
            case Model():
                yield Prose(self.say(phrases.MODEL))
                yield from self._statements(claims)

    def _whole(self, claim: Claim) -> str:
        return str(unbroken(claim, self.names))

    def _statements(self, claims: Sequence[Claim]) -> Iterator[Block]:
        """Side by side, as many to a line as fit."""
        for fits, run in groupby(claims, lambda claim: formula_width(self._whole(claim)) < FORMULA_ROOM):
            if fits:
                lines = fill([self._whole(claim) for claim in run], r", \qquad ", FORMULA_ROOM)
                yield Gathered((*(line + "," for line in lines[:-1]), lines[-1] + "."))
            else:
                yield from (align([unbroken(claim, self.names)]) for claim in run)

    def _chains(self, steps: Sequence[Step]) -> Iterator[Aligned]:
        chains: list[list[Unbroken]] = []
        for step in steps:
            reason = self.say(step.reason) + ("" if self.proved[step] else ": " + self.say(phrases.NOT_PROVED))
            row = replace(unbroken(step.shown, self.names), reason=reason)
            if step.link is Link.OPENS:
                chains.append([row])
            else:
                follows = step.link is Link.FOLLOWS
                chains[-1].append(replace(row, left=[r"\implies " + row.left[0], *row.left[1:]] if follows else []))
        return map(align, chains)
