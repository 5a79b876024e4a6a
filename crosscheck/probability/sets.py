"""An identity between sets holds if each point is in both or in neither, whichever of the named sets it is in.

A \\cap (B \\cup C) = (A \\cap B) \\cup (A \\cap C)
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Support
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Link
from crosscheck.probability.reading import Reader
from crosscheck.probability.terms import LawOp, LawTerm
from derivations.names import plain

_MOST_SETS, _FEWEST_WRITTEN = 10, 4
_DUALS = {LawOp.AND: LawOp.OR, LawOp.OR: LawOp.AND}
_LOGIC = (LawOp.AND, LawOp.OR, LawOp.NOT)


def is_of_sets(side: s.Node) -> bool:
    side = s.unbracketed(
        side.base if isinstance(side, s.Scripted) else side.body if isinstance(side, s.Accent) else side
    )
    is_joined = isinstance(side, s.Operation) and side.joints[0] in ("\\cap", "\\cup", "\\setminus")
    return is_joined or (isinstance(side, s.Binder) and side.kind in ("bigcap", "bigcup"))


def set_check(link: Link) -> Check | None:
    """One that fails may rest on how the sets lie, which hardly ever makes a ∪ of a ∩. Raises `Unread`."""
    reader = Reader()
    left, right = reader.event(link.left), reader.event(link.right)
    written = [*_named(left), *_named(right)]
    named = list(dict.fromkeys(written))
    if len(named) > _MOST_SETS:
        return None
    points = [dict(zip(named, point, strict=True)) for point in product((False, True), repeat=len(named))]

    def witness(other: LawTerm) -> Mapping[LawTerm, bool] | None:
        return next((point for point in points if _has(left, point) != _has(other, point)), None)

    check = Check(link.right.span, Rule.PROBABILITY, Agrees("both sides have the same points"), against=link.left.span)
    if (point := witness(right)) is None:
        return check
    is_telling = len(written) >= _FEWEST_WRITTEN and all(each.op is LawOp.EVENT for each in named)
    if not is_telling or not any(each != left and witness(each) is None for each in _turned(right)):
        return None
    data = tuple((plain(each.name), "has it" if point[each] else "lacks it") for each in named)
    message = f"some points are only in the {'left' if _has(left, point) else 'right'} side: ∪ and ∩ are mixed up"
    return replace(check, outcome=Differs(message, {Support.NEAR_MISS}), evidence=Evidence(data))


def _turned(event: LawTerm) -> Iterator[LawTerm]:
    """With one union for an intersection, or the other way round."""
    if event.op in _DUALS and event.args:
        yield replace(event, op=_DUALS[event.op])
    for k, part in enumerate(event.args if event.op in _LOGIC else ()):
        yield from (replace(event, args=(*event.args[:k], each, *event.args[k + 1 :])) for each in _turned(part))


def _named(event: LawTerm) -> list[LawTerm]:
    return [each for part in event.args for each in _named(part)] if event.op in _LOGIC else [event]


def _has(event: LawTerm, point: Mapping[LawTerm, bool]) -> bool:
    if event.op not in _LOGIC:
        return point[event]
    parts = [_has(part, point) for part in event.args]
    return all(parts) if event.op is LawOp.AND else any(parts) if event.op is LawOp.OR else not parts[0]
