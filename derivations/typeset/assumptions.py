"""The premises of a derivation that are not formulas: shapes, ranges and sizes, and what is random."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from derivations.evaluate import is_random
from derivations.latex import CALL, Printer
from derivations.shapes import is_scalar
from derivations.statements import Density, RandomVariable, Text
from derivations.tree import ONE, Apply, Domain, Expr, Integral, Limit, Op, Symbol, lift, walk
from derivations.typeset import phrases
from derivations.writing.derivation import DerivationDraft
from derivations.writing.meanings import Key, key_of, keys_in
from derivations.writing.records import DefinedName, Supposition, WrittenModel, expressions
from derivations.writing.suppositions import Generality, generality


class AssumptionKind(Enum):
    RANGE = auto()  # a clause
    RANDOM = auto()  # a name
    CONSTANT = auto()  # a name
    REMARK = auto()  # a sentence


class StatedAssumption(NamedTuple):
    kind: AssumptionKind
    text: str
    about: frozenset[Key] | None = None  # its symbols; None if it is about the whole derivation


def sentences(assumptions: Sequence[StatedAssumption], language: str) -> list[str]:
    texts: dict[AssumptionKind, list[str]] = {kind: [] for kind in AssumptionKind}
    for kind, text, _ in dict.fromkeys(assumptions):
        texts[kind].append(text)
    said = (
        [phrases.HERE.in_language(language).format(listed(texts[AssumptionKind.RANGE], language))]
        if texts[AssumptionKind.RANGE]
        else []
    )
    for kind, (one, several) in ((AssumptionKind.RANDOM, phrases.RANDOM), (AssumptionKind.CONSTANT, phrases.CONSTANT)):
        if names := sorted(texts[kind]):
            is_plural = names[1:] or any(each.kind is kind and _is_an_array(each) for each in assumptions)
            said.append((several if is_plural else one).in_language(language).format(listed(names, language)))
    return said + texts[AssumptionKind.REMARK]


def _is_an_array(assumption: StatedAssumption) -> bool:
    return any(indices for _, indices, _ in assumption.about or ())


def listed(parts: Sequence[str], language: str) -> str:
    return phrases.AND.in_language(language).join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def _about(*symbols: Symbol) -> frozenset[Key]:
    return frozenset(map(key_of, symbols))


@dataclass(frozen=True)
class AssumptionWriter:
    derivation: DerivationDraft
    language: str

    def opening(self) -> list[StatedAssumption]:
        """Those that hold for the whole derivation."""
        laws = [item for item in self.derivation.items if isinstance(item, (WrittenModel, RandomVariable))]
        has_distributions = any(isinstance(law, RandomVariable) for law in laws)
        remarks = {
            phrases.SEPARATE_VARIABLES if has_distributions else phrases.SEPARATE_MODELS: len(laws) > 1,
            phrases.GENERIC_RANK: self._has_generic_rank(),
            phrases.NORMAL_CDF: any(isinstance(node, Apply) and node.op is Op.NORMAL_CDF for node in walk(self._shown)),
        }
        said = (
            StatedAssumption(AssumptionKind.REMARK, self._say(remark)) for remark, applies in remarks.items() if applies
        )
        return [*self._ranges(), *self._sizes(), *self._randomness(), *said]

    def after(self, supposition: Supposition) -> list[str]:
        construction = supposition.construction
        if generality(construction, self.derivation.randomness) is not Generality.IF_UNIQUE:
            return []
        return [self._say(phrases.ONE_SOLUTION).format(self._names(construction.unknowns))]

    def all(self) -> list[str]:
        suppositions = (item for item in self.derivation.items if isinstance(item, Supposition))
        later = [sentence for item in suppositions for sentence in self.after(item)]
        return sentences(self.opening(), self.language) + later

    @cached_property
    def _shown(self) -> list[Expr]:
        return [expr for item in self.derivation.items for expr in expressions(item)]

    @cached_property
    def _printer(self) -> Printer:
        return Printer(phrases.NOTATION[self.language])

    @cached_property
    def _undefined(self) -> list[Symbol]:
        """Each symbol that is shown and that no formula defines, once."""
        items = self.derivation.items
        defined = {key_of(item.name) for item in items if isinstance(item, DefinedName)}
        laws = [item.law for item in items if isinstance(item, RandomVariable)]
        bound = {node.variable for node in walk(self._shown) if isinstance(node, (Integral, Limit))}
        bound = bound.difference(*(expr.symbols for expr in self._shown))
        bound.update(law.point for law in laws if isinstance(law, Density))
        shown = (node for node in walk(self._shown) if isinstance(node, Symbol) and node not in bound)
        first: dict[object, Symbol] = {}
        for symbol in shown:
            if key_of(symbol) not in defined and not symbol.name.endswith(CALL):
                first.setdefault((key_of(symbol), symbol.domain), symbol)
        return list(first.values())

    def _ranges(self) -> Iterator[StatedAssumption]:
        for symbol in self._undefined:
            name = self._printer.text(symbol)
            if not is_scalar(symbol):
                size = r" \times ".join(self._printer.scripts(side).strip("{}") for side in symbol.shape)
                is_vector = symbol.shape[1] is ONE
                noun = self._say(
                    phrases.VECTOR if is_vector else phrases.SQUARE_KINDS.get(symbol.domain, phrases.MATRIX)
                )
                kind = (phrases.ENTRY_KINDS if is_vector else phrases.MATRIX_KINDS).get(symbol.domain)
                clause = noun.format(name, size, article="an" if size[0] in "nmNrs" else "a")
                yield StatedAssumption(AssumptionKind.RANGE, clause + (self._say(kind) if kind else ""), _about(symbol))
            elif symbol.domain in phrases.SCALAR_KINDS:
                yield StatedAssumption(
                    AssumptionKind.RANGE, self._say(phrases.SCALAR_KINDS[symbol.domain]).format(name), _about(symbol)
                )

    def _sizes(self) -> Iterator[StatedAssumption]:
        counts = [symbol for symbol in self._undefined if symbol.domain is Domain.COUNT]
        sides = {size for symbol in self._undefined for size in symbol.shape}
        for count in counts:
            if count not in sides:
                yield StatedAssumption(
                    AssumptionKind.RANGE, self._say(phrases.COUNT).format(self._printer.text(count)), _about(count)
                )
        for size in self._undefined:
            if size.domain is Domain.SAMPLE_SIZE:
                floors = [count + 2 for count in counts if not size.indices] or [lift(2)]
                least = listed([f"${self._printer.text(floor)}$" for floor in floors], self.language)
                clause = self._say(phrases.SAMPLE_SIZE).format(self._printer.text(size), least)
                yield StatedAssumption(AssumptionKind.RANGE, clause, _about(size, *counts))

    def _randomness(self) -> Iterator[StatedAssumption]:
        randomness = self.derivation.randomness
        for symbol in self._undefined:
            closed = self.derivation.close(symbol)
            if not is_random(closed) and symbol.domain is not Domain.INDEX:
                if not randomness.variables.isdisjoint(keys_in([closed])):
                    yield StatedAssumption(AssumptionKind.RANDOM, self._names([symbol]), _about(symbol))
                elif not randomness.constants.isdisjoint(keys_in([closed])):
                    yield StatedAssumption(AssumptionKind.CONSTANT, self._names([symbol]), _about(symbol))

    def _has_generic_rank(self) -> bool:
        """The prover gives [1 x] rank 2, though x might be constant."""
        nodes = walk(part for step in self.derivation.steps for part in step.closed.parts)
        ranked = (node for node in nodes if isinstance(node, Apply) and node.op is Op.RANK)
        return any(map(_is_taken_as_generic, ranked))

    def _names(self, symbols: Sequence[Symbol]) -> str:
        return listed(sorted(f"${self._printer.text(symbol)}$" for symbol in symbols), self.language)

    def _say(self, text: Text) -> str:
        return text.in_language(self.language)


def _is_taken_as_generic(rank: Apply) -> bool:
    free = [symbol for symbol in rank.symbols if symbol.domain in (Domain.REAL, Domain.POSITIVE)]
    if any(symbol.domain is Domain.DEFICIENT for symbol in rank.symbols):
        return any(map(is_scalar, free))
    return any(symbol.shape[1] is ONE for symbol in free)
