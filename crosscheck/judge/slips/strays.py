"""Slips that leave a symbol which the text has nowhere else: a stray letter, or one that has lost an index."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from crosscheck.judge.slips.side import Change, Side
from crosscheck.latex.syntax import Name, spelling


def stray_symbols(side: Side) -> Iterator[Change]:
    strays = [mention for name in side.on_the_line if (mention := side.survey.stray(name))]
    for mention in strays:
        name, others = mention.name, side.survey.other_forms(mention)
        for other in others:
            yield side.rewritten(name, replace(other.name, span=name.span), side.source(other.name))
        for neighbour in () if others else side.neighbours.values():
            if _is_data_like(neighbour, name) and spelling(neighbour) != spelling(name):
                yield side.rewritten(name, replace(neighbour, span=name.span), side.source(neighbour))


def _is_data_like(neighbour: Name, stray: Name) -> bool:
    """A new letter in the place of a parameter may be the unknown of an equation, and no slip."""
    is_alike = neighbour.bold == stray.bold and spelling(neighbour.sub) == spelling(stray.sub)
    return is_alike and neighbour.base in ("X", "x", "Y", "y") and not neighbour.accents and not stray.accents
