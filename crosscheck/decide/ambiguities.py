"""Notation that we read in one way, and that is also used in another. Each is a clause that can follow "but"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from crosscheck.bind.survey import Survey
from crosscheck.latex.syntax import Group, Name, Node, Scripted, factors, nodes, spelling


def other_meanings(sides: Sequence[Node], survey: Survey) -> Iterator[str]:
    inside = [node for side in sides for node in nodes(side)]
    plain = {spelling(each.node) for side in sides for each in survey.mentions(side)}
    raised = (node for node in inside if isinstance(node, Scripted) and spelling(node.script) in ("0", "1"))
    if any(survey.mention(node) and spelling(node.base) in plain for node in raised):
        yield "a raised 0 or 1 may be a power"
    if any(isinstance(node, Group) and node.bracket == "\\{" and _is_a_small_letter(node.body) for node in inside):
        yield "braces round one letter may take its fractional part"
    if all(_ends_in_a_differential(side) for side in sides):
        yield "its sides may be differentials"


def _is_a_small_letter(node: Node) -> bool:
    return isinstance(node, Name) and len(spelling(node)) == 1 and node.base.islower() and not node.bold


def _ends_in_a_differential(side: Node) -> bool:
    items = factors(side)
    return len(items) > 1 and spelling(items[-2]) == "d" and "int" not in spelling(side)
