"""A correction that is shown by another formula of the text, which the right form restates.

A theorem says `L = a + b`, and its proof ends in `L = a - b`. Neither can be tested, but they cannot both be right.
Elsewhere, two formulas for one thing that differ a little are mostly two cases or two variants, and both are meant. So
there the wrong form must be suspect in itself.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from crosscheck.comparing.edition import Excerpt, Item
from crosscheck.comparing.meanings import compared, difference
from crosscheck.comparing.mending import Ground, Mending, finding, shown_wrong
from crosscheck.comparing.nearness import is_a_slip_of_the_pen
from crosscheck.comparing.symbols import replaces_a_stranger
from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Agrees, Check, Differs
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.syntax import Node, Quotient, Signed, names, nodes, spelling, terms, unsigned
from crosscheck.outline.scopes import ScopeKind
from derivations.evaluate import Status

_REACH = 1500  # characters before the row
_FEWEST_SYMBOLS = 2  # shorter sides are the same by chance


def by_the_text(wrong: Excerpt, right: Excerpt) -> Mending | None:
    if not (_is_a_claim(wrong) and _is_a_claim(right)) or wrong.rows[0].relation != right.rows[0].relation:
        return None
    (before,), (after,), env = wrong.rows, right.rows, right.edition.env
    is_a_slip = is_a_slip_of_the_pen(wrong, right)
    is_suspect = replaces_a_stranger(wrong, right) or (is_a_slip and _cancels(before.node) and not _cancels(after.node))
    sources = [*(_proof(right) if is_a_slip or is_suspect else ()), *(_just_before(right) if is_suspect else ())]
    if before.agrees or not sources or any(_restatements(wrong, _proof(wrong) + _just_before(wrong))):
        return None
    for chain, side in _restatements(right, [item for item in sources if right.edition.bears_out(item)]):
        evidence = difference(wrong.placed(before), (env, chain, side))
        if evidence and len({*map(spelling, names(side))}) >= _FEWEST_SYMBOLS:
            fact = env.fact(f"{spelling(chain.sides[0])} {after.relation} {spelling(side)}", side.span.start)
            line = right.document.locate(side.span.start).line
            agrees = Agrees(f"it says the same as line {line}, which is taken as it stands")
            differs = Differs("it differs from what the text says elsewhere of the same thing")
            fault = shown_wrong(Check(before.span, Rule.ALGEBRA, differs, evidence), wrong)
            proof = finding(Check(after.span, Rule.ALGEBRA, agrees, uses=(fact,)), right)
            return Mending(Ground.THE_TEXT, fault, proof) if fault else None
    return None


def _is_a_claim(excerpt: Excerpt) -> bool:
    """One row, which says something of the chain's first side."""
    chain, k = excerpt.item.chain, excerpt.changed.start
    if chain is None or len(excerpt.rows) != 1 or k == 0 or not excerpt.edition.means(chain):
        return False
    return all(link.relation in EQUALS for link in chain.links[: k - 1])


def _cancels(side: Node | None) -> bool:
    """Whether it takes something from itself, or divides something by itself."""
    for node in nodes(side) if side else ():
        pairs = [(node.top, node.bottom)] if isinstance(node, Quotient) else []
        pairs += (
            (unsigned(first), unsigned(second))
            for first, second in combinations(terms(node), 2)
            if _is_negative(first) != _is_negative(second)
        )
        if any(spelling(first) == spelling(second) and any(names(first)) for first, second in pairs):
            return True
    return False


def _is_negative(term: Node) -> bool:
    return isinstance(term, Signed) and term.sign == "-"


def _proof(excerpt: Excerpt) -> list[Item]:
    """Of a row that is the theorem's only statement about its first side."""
    edition, own = excerpt.edition, excerpt.item
    scope_at = edition.env.outline.scope_at
    theorem = scope_at(own.span.start)
    items = edition.items_between(*theorem.span) if theorem.kind is ScopeKind.THEOREM else []
    stated = (item for item in items if item.rows[1:] and scope_at(item.span.start) is theorem)
    if any(item is not own and item.key[0] == own.key[0] for item in stated):
        return []
    return [item for item in items if scope_at(item.span.start).kind in (ScopeKind.PROOF, ScopeKind.SOLUTION)]


def _just_before(excerpt: Excerpt) -> list[Item]:
    outline, place = excerpt.edition.env.outline, excerpt.item.span.start
    earlier = excerpt.edition.items_between(max(outline.passage(place).start, place - _REACH), place)
    return [item for item in earlier if outline.scope_at(item.span.start).holds(place)]


def _restatements(excerpt: Excerpt, items: Sequence[Item]) -> Iterator[tuple[Chain, Node]]:
    """The sides that say of the same thing what the row says, the latest first."""
    env, (row,), own = excerpt.edition.env, excerpt.rows, excerpt.item.chain
    assert own
    subjects = {side.strict_spelling for side in own.sides[: excerpt.changed.start]}
    for chain in filter(None, (item.chain for item in reversed(items))):
        is_about_it = False
        for link in chain.links:
            is_about_it |= link.left.strict_spelling in subjects
            if is_about_it and (link.relation == row.relation or {link.relation, row.relation} <= set(EQUALS)):
                found = compared(excerpt.placed(row), (env, chain, link.right))
                if spelling(link.right) == spelling(row.node) or (found and found.status is Status.AGREE):
                    yield chain, link.right
            is_about_it &= link.relation in EQUALS
