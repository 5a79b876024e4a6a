"""The slips that authors make, each undone by a small edit of the syntax tree and of the text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum, auto

from crosscheck.core.source import Edit, Span
from crosscheck.decide.slips import amounts, brackets, copies, marks, swaps
from crosscheck.decide.slips.side import Side
from crosscheck.latex.syntax import Group, Node, is_mark, nodes, spelling
from derivations.memo import entity

_INDEX = re.compile(r"(?<=[xy])_\{\w\}")  # of data, so that a slip repeated along a row of entries is one slip


class SlipKind(IntEnum):
    """In the order in which they are tried."""

    SIGN = auto()
    DEGREES = auto()
    TRANSPOSE = auto()
    POWER = auto()
    ACCENT = auto()
    ORDER = auto()
    FACTOR = auto()
    BRACKETS = auto()
    SIBLING = auto()  # a symbol for one of its own family: SSE for SSR, x_1 for x_2
    INDEX = auto()
    NUMBER = auto()
    PLUS = auto()
    SYMBOL = auto()
    LOST_FACTOR = auto()
    OMISSION = auto()  # too loose to show that a claim is wrong, but it may mend one that is
    SCALE = auto()  # of a χ² law


_UNDOING = {
    SlipKind.SIGN: marks.signs,
    SlipKind.TRANSPOSE: marks.transposes,
    SlipKind.POWER: marks.powers,
    SlipKind.ACCENT: marks.accents,
    SlipKind.DEGREES: amounts.degrees,
    SlipKind.FACTOR: amounts.constant_factors,
    SlipKind.SCALE: amounts.scales,
    SlipKind.OMISSION: amounts.omissions,
    SlipKind.BRACKETS: brackets.lost_brackets,
    SlipKind.ORDER: swaps.orders,
    SlipKind.SIBLING: swaps.siblings,
    SlipKind.SYMBOL: swaps.symbols,
    SlipKind.INDEX: copies.indices,
    SlipKind.NUMBER: copies.numbers,
    SlipKind.PLUS: copies.lost_pluses,
    SlipKind.LOST_FACTOR: copies.lost_factors,
}


@entity
class Slip:
    kind: SlipKind
    swaps: tuple[tuple[Node, Node], ...]
    edits: tuple[Edit, ...]

    @property
    def span(self) -> Span:
        return (
            self.swaps[0][0].span
            if len(self.edits) > 1 or not self.edits[0].span.end > self.edits[0].span.start
            else self.edits[0].span
        )


def slips_in(side: Side, kind: SlipKind) -> Iterator[Slip]:
    """Each slip alone, and then each that is made in several places at once."""
    alike: dict[tuple[str, str], list[Slip]] = {}
    for old, new, edits in _UNDOING[kind](side):
        if is_mark(old, "..."):
            continue  # dots stand for whatever their neighbours call for
        slip = Slip(kind, ((old, new),), tuple(edits))
        alike.setdefault((_INDEX.sub("", spelling(old)), _INDEX.sub("", spelling(new))), []).append(slip)
        yield slip
    brackets = [node.span for node in nodes(side.tree) if isinstance(node, Group)]
    for same in alike.values():
        groups = (tuple(slip for slip in same if span.contains(slip.swaps[0][0].span)) for span in brackets)
        for group in dict.fromkeys([tuple(same), *groups] if same[1:] else ()):
            if len(group) > 1 and (kind is SlipKind.SIBLING or len(group) == len(same)):
                yield Slip(
                    kind,
                    tuple(slip.swaps[0] for slip in group),
                    tuple(edit for slip in group for edit in slip.edits),
                )
