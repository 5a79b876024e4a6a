"""Which formulas of a chapter its steps cite, and their numbers. A formula that nothing cites has no number."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from derivations.statements import RandomVariable
from derivations.tree import Expr
from derivations.writing.records import Citation, DefinedName, Item, Step, Supposition, WrittenModel, conclusions

Place = tuple[int, Item]  # the part of the chapter, where 0 is its opening; and a premise, or the last step of a chain


@dataclass
class EquationNumbers:
    numbers: dict[Place, int] = field(default_factory=dict)
    cited: dict[Place, list[Place]] = field(default_factory=dict)  # by each step

    @classmethod
    def of(cls, parts: Sequence[Sequence[Item]], first: int) -> EquationNumbers:
        """A citation of what is not printed, such as a step of a derivation that was not chosen, is dropped."""
        cited: dict[Place, list[Place]] = {}
        order: list[Place] = []
        names: dict[Expr, Place] = {}
        chains: list[tuple[Step, Place]] = []
        for part, items in enumerate(parts):
            names = {name: place for name, place in names.items() if place[0] == 0}
            unknowns: dict[Expr, Place] = {}
            ends = conclusions(items)
            for item in items:
                if isinstance(item, Step):
                    found = (_find(each, names, chains, unknowns) for each in item.cites)
                    cited[part, item] = list(dict.fromkeys(place for place in found if place))
                    chains += [(ends[item], (part, item))] if item in ends else []
                for name, stated in _subjects(item):
                    (unknowns if isinstance(item, Supposition) else names)[name] = part, stated
                order += [(part, each) for each in (item.steps if isinstance(item, Supposition) else (item,))]
        wanted = {place for places in cited.values() for place in places}
        numbered = dict.fromkeys(place for place in order if place in wanted)
        return cls({place: number for number, place in enumerate(numbered, first)}, cited)

    def by(self, part: int, step: Step) -> list[int]:
        return sorted(self.numbers[place] for place in self.cited.get((part, step), ()))


def _subjects(item: Item) -> Iterator[tuple[Expr, Item]]:
    match item:
        case DefinedName(name) | WrittenModel(name) | RandomVariable(name):
            yield name, item
        case Supposition(_, steps, construction):
            yield from zip(construction.unknowns, steps, strict=False)


def _find(
    citation: Citation,
    names: dict[Expr, Place],
    chains: Sequence[tuple[Step, Place]],
    unknowns: dict[Expr, Place],
) -> Place | None:
    if citation.right is None and (premise := names.get(citation.left) or unknowns.get(citation.left)):
        return premise
    for chain, place in reversed(chains):
        left, *_, right = chain.shown.parts
        if left is citation.left and chain.closed.parts[0] is citation.meaning and citation.right in (None, right):
            return place
    return None
