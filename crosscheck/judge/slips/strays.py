"""Slips that leave a symbol which the text has nowhere else: a stray letter, or one with too few or too many indices."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from crosscheck.judge.slips.side import Change, Side
from crosscheck.latex.syntax import Name, spelling, swapped
from crosscheck.source import Edit, Span


def stray_symbols(side: Side) -> Iterator[Change]:
    strays = [mention for name in side.on_the_line if (mention := side.survey.stray(name))]
    for mention in strays:
        name, others = mention.name, side.survey.other_forms(mention)
        for other in others:
            yield side.rewritten(name, replace(other.name, span=name.span), side.source(other.name))
        for neighbour in () if others else side.neighbours.values():
            if _is_data_like(neighbour, name) and spelling(neighbour) != spelling(name):
                yield side.rewritten(name, replace(neighbour, span=name.span), side.source(neighbour))
    for first, second in combinations((mention.name for mention in strays), 2):
        if first.base == second.base and first.sub and second.sub:
            changed = {first: replace(first, sub=second.sub), second: replace(second, sub=first.sub)}
            yield side.tree, swapped(side.tree, changed), _exchanged_subscripts(side, first, second)


def _is_data_like(neighbour: Name, stray: Name) -> bool:
    """A new letter in the place of a parameter may be the unknown of an equation, and no slip."""
    is_alike = neighbour.bold == stray.bold and spelling(neighbour.sub) == spelling(stray.sub)
    return is_alike and neighbour.base in ("X", "x", "Y", "y") and not neighbour.accents and not stray.accents


def _exchanged_subscripts(side: Side, first: Name, second: Name) -> list[Edit]:
    spans = [Span(side.text.rfind("_", name.span.start, name.span.end), name.span.end) for name in (first, second)]
    return [Edit(span, other.of(side.text)) for span, other in zip(spans, spans[::-1], strict=True)]
