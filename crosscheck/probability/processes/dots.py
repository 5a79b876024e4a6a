"""Sums that are written with dots, as `\\theta_1 Z_{t-1} + \\dots + \\theta_q Z_{t-q}` is."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node
from crosscheck.probability.terms import LawTerm, Unread

_FIRST_VALUES = range(4)


def has_dots(items: Sequence[Node]) -> bool:
    return any(s.is_mark(s.unsigned(each), "...") for each in items)


def filled_in(
    items: Sequence[Node], indices: Mapping[str, int], read: Callable[[Node, Mapping[str, int]], LawTerm]
) -> list[LawTerm]:
    """The term after the dots is the general one: with a small value for one of its letters, it is the term before."""
    found: list[LawTerm] = []
    for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
        if s.is_mark(s.unsigned(item), "..."):
            if before is None or after is None:
                raise Unread
            written = {each.base for each in s.nodes(after) if isinstance(each, s.Name)}
            found[-1:] = _run(found[-1], after, sorted(written & indices.keys()), indices, read)
        else:
            found.append(read(item, indices))
    return found


def _run(
    first: LawTerm,
    last: Node,
    letters: Sequence[str],
    indices: Mapping[str, int],
    read: Callable[[Node, Mapping[str, int]], LawTerm],
) -> list[LawTerm]:
    """From the first term, up to the last and without it."""
    for letter in letters:
        for start in _FIRST_VALUES:
            with suppress(Unread):
                if start <= indices[letter] and read(last, {**indices, letter: start}) == first:
                    return [read(last, {**indices, letter: k}) for k in range(start, indices[letter])]
    raise Unread
