"""The values at which the times, lags and sizes of a claim are tried."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node
from crosscheck.outline import Kind
from crosscheck.probability.processes.letters import MOMENTS
from crosscheck.probability.processes.model import ProcessModel
from crosscheck.probability.processes.reading import (
    AUTOCORRELATION,
    AUTOCOVARIANCE,
    COMPARISONS,
    IndexedReader,
    indicated,
)
from crosscheck.probability.terms import Unread
from derivations.memo import cached_property

Indices = dict[str, int]
_LAGS = frozenset({*"hklmjr", "\\ell", "\\tau"})
_POOLS = {"t": (5, 4), "s": (3, 6), "i": (2, 4), "p": (2, 3), "q": (3, 2), "u": (6, 2)}
_SIZES = {"n": (7, 8), "T": (8, 7), "N": (7, 9), "M": (9, 6), "K": (4, 3)}
_MOST_LETTERS = 4


class IndexGrid:
    def __init__(self, model: ProcessModel, sides: Sequence[Node]) -> None:
        self.model, self.setting, self.sides = model, model.setting, sides
        used = model.needed(
            {each.letter for side in sides for each in model.letters.mentions(side)} | {*model.subjects[:1]}
        )
        letters = {name for side in sides for name in self._whole_in(side)}
        for equation in used:
            letters |= {name for side in equation.sides for name in self._whole_in(side)} - {*equation.head.indices}
            letters |= {name for start in model.starts.get(equation.head.letter, ()) for name in start.head.indices}
        if any(
            each.accents == ("bar",) and s.spelling(each.sub) in ("", "i") for side in sides for each in s.names(side)
        ):
            letters |= {each.base for side in sides for each in s.names(side)} & {*_SIZES, "m"}
        self.letters = sorted(letters)
        slots = (slot for equation in used for each in equation.mentions for slot in each.slots)
        self.offsets = {int(each.value) for slot in slots for each in s.nodes(slot) if isinstance(each, s.Number)}
        if len(letters) > _MOST_LETTERS or not letters <= {*_LAGS, *_POOLS, *_SIZES}:
            raise Unread

    def _whole_in(self, side: Node) -> set[str]:
        """The free letters that stand for whole numbers."""
        places = [slot for each in self.model.letters.mentions(side) for slot in each.slots]
        bound = set()
        for node in s.nodes(side):
            if isinstance(node, s.BigOperator) and isinstance(node.lower, s.Related) and node.upper:
                bound.add(node.lower.items[0].spelling)
                places += [node.lower.items[-1], node.upper]
            elif isinstance(node, s.Name) and node.sub and self._takes_a_time(node):
                places.append(node.sub)
            elif isinstance(node, s.Product):
                for head, after in zip(node.items, node.items[1:], strict=False):
                    bracket = after.base if isinstance(after, s.Scripted) else after
                    is_called = isinstance(head, s.Name) and head.base not in MOMENTS and self._takes_a_time(head)
                    if is_called and isinstance(bracket, s.Group):
                        places.append(bracket)
        found = {each.base for place in places for each in s.names(place)}
        return found - bound - self.model.letters.indexed - self.model.constants.difference(_LAGS, _POOLS, _SIZES)

    def _takes_a_time(self, name: s.Name) -> bool:
        notation = self.model.notation
        if name.base in notation.continuous or (name.base == "\\psi" and notation.noise):
            return True
        if notation.partials and s.spelling(name) in ("\\alpha", "\\phi_{hh}", "\\phi_{kk}"):
            return True
        is_of_a_lag = name.base in (AUTOCOVARIANCE, AUTOCORRELATION) and name.base not in self.model.constants
        is_labelled = name.sub is not None and not {each.base for each in s.names(name.sub)} <= {
            *_LAGS,
            *_POOLS,
            *_SIZES,
        }
        if is_of_a_lag:
            return not is_labelled or s.spelling(name.sub).lower() in map(str.lower, self.model.letters.indexed)
        return not is_labelled and (
            name.base in MOMENTS or bool(name.font) or (name.accents == ("hat",) and name.base in self.model.equations)
        )

    @cached_property
    def conditions(self) -> list[Node]:
        """Those of the claim's sentence, and those that an earlier one has laid down."""
        found = []
        for chain in self.setting.chains:
            is_near = self.setting.sentence.contains(chain.span)
            is_laid_down = self.setting.outline.statement(chain).kind is Kind.ASSUMES and self.setting.still_holds(
                chain, set()
            )
            names = {each.base for side in chain.sides for each in s.names(side)}
            is_about_them = bool(chain.links) and bool(names) and names <= {*self.letters}
            if is_about_them and (is_near or (is_laid_down and len(names) > 1 and chain.links[0].relation != "=")):
                found.append(_condition(chain))
        label = self.setting.chain.label
        return [*found, label] if isinstance(label, s.Related) else found

    @property
    def is_ranged(self) -> bool:
        """Whether the text says for which lags the claim is meant."""
        named = {each.base for condition in self.conditions for each in s.names(condition)}
        has_cases = any(isinstance(node, s.Cases) or indicated(node) for side in self.sides for node in s.nodes(side))
        return (
            has_cases or self.is_for_all_integers or (bool(named & _LAGS) and _LAGS.intersection(self.letters) <= named)
        )

    @property
    def lags(self) -> set[str]:
        return set(self.letters) & _LAGS

    @cached_property
    def is_for_all_integers(self) -> bool:
        links = (link for chain in self.setting.chains_in(self.setting.sentence) for link in chain.links)
        return any(
            link.relation == "∈" and link.left.spelling in self.lags and link.right.spelling == "\\mathbb{Z}"
            for link in links
        )

    @property
    def has_several_lags(self) -> bool:
        return len(_LAGS.intersection(self.letters)) > ("i" not in self.letters)

    @cached_property
    def points(self) -> list[Indices]:
        """A few, which between them give every lag each of its values."""
        allowed = list(self._allowed())
        usual = [each for each in allowed if is_usual(each)] or allowed
        lags = [name for name in self.letters if name in _LAGS]
        by_lag = {(name, each[name]): each for each in reversed([*usual, *allowed]) for name in lags}
        others = [each for (_, lag), each in by_lag.items() if lag or self.is_ranged]
        found = [*usual[:1], *usual[-1:], *usual[len(usual) // 2 :][:1], *others]
        return [dict(each) for each in dict.fromkeys(tuple(each.items()) for each in found)]

    def _is_a_lag(self, letter: str) -> bool:
        slots = (slot for side in self.sides for each in self.model.letters.mentions(side) for slot in each.slots)
        return any(s.spelling(s.unsigned(each)) == letter for slot in slots for each in s.terms(slot)[1:])

    def _allowed(self) -> Iterator[Indices]:
        lags = dict.fromkeys((2, 3, 1, 0, *(k + step for k in sorted(self.offsets) if k > 2 for step in (-1, 0, 1))))
        lags |= {-2: None} if self.is_for_all_integers else {}
        pools: list[Iterable[int]] = [lags if name in _LAGS else (_POOLS | _SIZES)[name] for name in self.letters]
        if "s" in self.letters and self._is_a_lag("s"):
            pools[self.letters.index("s")] = (2, 3, 1)
        for values in product(*pools):
            point = dict(zip(self.letters, values, strict=True))
            reader = IndexedReader(self.model.notation, point)
            with suppress(Unread):
                if all(map(reader.is_met, self.conditions)):
                    yield point


def is_usual(point: Indices) -> bool:
    """Where a formula that is right only at an edge of its range is wrong."""
    return len(set(point.values())) == len(point) and min(point.values(), default=2) > 1


def _condition(chain: Chain) -> Node:
    relations = tuple(link.relation for link in chain.links)
    if not set(relations) <= COMPARISONS.keys():
        raise Unread
    first, *more = s.listed(chain.sides[-1])
    related = s.Related(chain.span, (*chain.sides[:-1], first), relations)
    return s.Listing(chain.span, (related, *more), (",",) * len(more))
