"""A correction that follows from a few equations, the user's or the text's, by algebra alone.

From `o = p/(1 - p)` it follows that `p = o/(1 + o)`, and not that `p = o/(1 - o)`. Each equation is solved for one of
its unknowns, which is then taken out of the others and out of both forms of the row.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, islice

from crosscheck.algebra import terms as t
from crosscheck.algebra.compare import Compared, compare
from crosscheck.algebra.equations import solved_for
from crosscheck.algebra.notation import Notation
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.algebra.translate import Translator
from crosscheck.comparing.edition import Excerpt, Item
from crosscheck.comparing.meanings import notation_of
from crosscheck.comparing.mending import Ground, Mending, finding, shown_wrong
from crosscheck.comparing.nearness import says_as_much, undoes_a_slip
from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Fact, Source
from crosscheck.latex.chains import Link
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.syntax import Node, spelling
from derivations.evaluate import Status

_BEFORE, _AFTER = 1500, 500  # characters around the row
_MOST_OFFERED, _MOST_USED, _MOST_TRIED = 12, 4, 30
_UNKNOWNS = (TermOp.SYMBOL, TermOp.CALL, TermOp.JOINT, TermOp.MEAN)

_Sides = tuple[Term, Term]


@dataclass(frozen=True)
class _Premise:
    sides: _Sides
    fact: Fact
    is_later: bool = False


def by_equations(wrong: Excerpt, right: Excerpt) -> Mending | None:
    for before, after in zip(wrong.claims, right.claims, strict=False) if wrong.changed == right.changed else ():
        if not ({before.relation, after.relation} <= set(EQUALS) and says_as_much(before, after)):
            continue
        if wrong.assumes_nothing_else or undoes_a_slip(before, after, is_hedged=wrong.is_hedged, is_in_doubt=False):
            with suppress(Unfollowed, RecursionError):
                if found := _of_a_link(wrong, right, before, after):
                    return found
    return None


def _of_a_link(wrong: Excerpt, right: Excerpt, before: Link, after: Link) -> Mending | None:
    assert wrong.item.chain and right.item.chain
    theirs = notation_of(wrong.edition.env, wrong.item.chain)
    old = _read(theirs, before.left, before.right)
    notation = notation_of(right.edition.env, right.item.chain)
    new = _read(notation, after.left, after.right)
    notation.adopt(theirs)
    offered = list(islice(_premises(right, notation), _MOST_OFFERED))
    subsets = (some for count in range(1, _MOST_USED + 1) for some in combinations(offered, count))
    for premises in islice((some for some in subsets if _could_show(some, old, new)), _MOST_TRIED):
        found = _compared(notation, premises, old, new)
        if found is None or found[1].status is not Status.AGREE:
            continue
        if found[0].status is not Status.DIFFER:
            return None
        uses = tuple(each.fact for each in premises)
        differs = Differs("it does not follow from the equations that the other edition's form follows from")
        fault = shown_wrong(Check(before.right.span, Rule.ALGEBRA, differs, found[0].evidence), wrong)
        proof = Check(after.right.span, Rule.ALGEBRA, Agrees("it follows from other equations"), uses=uses)
        return Mending(Ground.ITS_LINKS, fault, finding(proof, right)) if fault else None
    return None


def _read(notation: Notation, left: Node, right: Node) -> _Sides:
    reader = Translator(notation)
    return reader.side(left), reader.side(right)


def _premises(right: Excerpt, notation: Notation) -> Iterator[_Premise]:
    """The user's, and then the text's from the nearest on."""
    env = right.edition.env
    for chain in env.user.equations:
        with suppress(Unfollowed):
            fact = Fact(" = ".join(map(spelling, chain.sides[:2])), Source.USER)
            yield _Premise(_read(notation, *chain.sides[:2]), fact)
    for item in _nearby(right):
        assert item.chain
        first, own = item.chain.sides[0], notation_of(env, item.chain)
        count = next((k for k, link in enumerate(item.chain.links) if link.relation not in EQUALS), len(item.rows) - 1)
        for side in (item.chain.sides[k] for k in dict.fromkeys((count, 1)) if count):
            with suppress(Unfollowed):
                sides = _read(own, first, side)
                notation.adopt(own)
                is_a_value = sides[0].op is TermOp.SYMBOL and not sides[1].names  # of an example, or a special case
                if not is_a_value:
                    fact = Fact(f"{spelling(first)} = {spelling(side)}", Source.STATED, side.span)
                    yield _Premise(sides, fact, is_later=item.span.start > right.span.start)


def _nearby(right: Excerpt) -> list[Item]:
    """Only a definition is borne out by what follows it. Another formula for the same thing may be of another case."""
    edition, span = right.edition, right.item.span
    passage, scope_at = edition.passage_of(right.item), edition.env.outline.scope_at
    end = min(passage.end, span.end + _AFTER) if right.is_of_a_definition else span.start
    items = edition.items_between(max(passage.start, span.start - _BEFORE), end)
    usable = (
        item
        for item in items
        if item.key[0] != right.item.key[0] and edition.bears_out(item) and scope_at(item.span.start).holds(span.start)
    )
    return sorted(usable, key=lambda item: abs(item.span.start - span.start))


def _could_show(premises: Sequence[_Premise], old: _Sides, new: _Sides) -> bool:
    """An unknown that only one of the equations has takes up all that the equation says."""
    if [each.is_later for each in premises] == [True]:
        return False  # of two equations that disagree, either may be the wrong one
    groups = [_unknowns(new), *(_unknowns(each.sides) for each in premises)]
    everything = set().union(*groups)
    return all(sum(each in group for group in groups) > 1 for each in everything) and _unknowns(old) <= everything


def _unknowns(sides: _Sides) -> set[str]:
    return {name for side in sides for name in side.names - {each.name for each in side.variables}}


def _compared(
    notation: Notation, premises: Sequence[_Premise], old: _Sides, new: _Sides
) -> tuple[Compared, Compared] | None:
    """Of both forms. None if an equation cannot be solved, or the equations only make both sides zero."""
    left = [*(each.sides for each in premises), old, new]
    with suppress(Unfollowed):
        for _ in premises:
            swap = _solution(notation, left.pop(0), left)
            left = [(first.replaced(swap), second.replaced(swap)) for first, second in left]
        found = compare(notation, *left[0]), compare(notation, *left[1])
        return found if any(found[1].sides) or t.ZERO in new else None
    return None


def _solution(notation: Notation, equation: _Sides, others: Sequence[_Sides]) -> dict[Term, Term]:
    """For an unknown that nothing else depends on: `x` is not solved for where `f(x)`, `E(x)` or `x_1` stands."""
    parts = list(dict.fromkeys(part for sides in (equation, *others) for side in sides for part in side.parts))
    closed = [part for part in parts if part.op in (*_UNKNOWNS, *t.BINDERS)]

    def is_free(unknown: Term) -> bool:
        return unknown.op in _UNKNOWNS and not any(unknown in each.parts[1:] for each in closed)

    for own, other in (equation, equation[::-1]):
        if is_free(own) and own not in other.parts:
            return {own: other}
    for unknown in filter(is_free, () if notation.has_matrices else t.minus(*equation).parts):
        if value := solved_for(unknown, *equation, notation):
            return {unknown: value}
    raise Unfollowed
