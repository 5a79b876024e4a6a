"""Whether a row would hold as well after some other correction, which cannot also be right.

Where `X` and `Y` are independent, `Var(X + Y) = Var(X) + Var(Y) - 3 Cov(X, Y)` holds, and certifies nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from crosscheck.comparing.edition import Edition, Excerpt
from crosscheck.comparing.focus import BEFORE
from crosscheck.core.source import Edit, Span
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.syntax import BigOperator, Name, Node, Terms, spelling, terms, unsigned
from crosscheck.read import read_bytes

_MOST_TERMS = 3  # each costs a pass over the document


def brings_a_term_that_vanishes(wrong: Excerpt, right: Excerpt) -> bool:
    """The row holds with that term doubled too. That takes some fact about the term."""
    k = max(right.changed.start, 1)
    if not any(each.check.uses for each in right.judged if each.holds):
        return False
    is_an_equation = any(row.relation in EQUALS for row in right.item.rows[k : k + 1])
    return is_an_equation and any(_holds_after(term, "2", right, k) for term in _brought(wrong, right, _inner_terms))


def is_blind_to_a_sign(dependent: Excerpt, wrong: Excerpt, right: Excerpt) -> bool:
    """A row that uses only the square of a term does not show that the term has the right sign."""
    brought = _brought(wrong, right, terms)
    return any(_holds_after(term, "(-1)", dependent, dependent.changed.start) for term in brought)


def _inner_terms(side: Node) -> list[Node]:
    """Of each sum on the line, from the outermost in."""
    if isinstance(side, (Name, BigOperator)):
        return []
    own = list(side.items) if isinstance(side, Terms) else []
    return own + [term for child in side.children for term in _inner_terms(child)]


def _brought(wrong: Excerpt, right: Excerpt, terms_of: Callable[[Node], Sequence[Node]]) -> list[Span]:
    """The terms that one changed row has, and its other form has not."""
    old = {spelling(term) for row in wrong.rows if row.node for term in terms_of(row.node)}
    new = [term for row in right.rows if row.node for term in terms_of(row.node)] if len(right.rows) == 1 else []
    return [unsigned(term).span for term in new if spelling(term) not in old][:_MOST_TERMS]


def _holds_after(term: Span, factor: str, where: Excerpt, k: int) -> bool:
    """Whether row `k` of the excerpt's formula holds once the term is multiplied."""
    document, settings = where.document, where.edition.settings
    data = document.edited_bytes([Edit(term, f"{factor}({term.of(document.text)})")])
    changed = read_bytes(data, document.name, document.format, path=document.path, macros=settings.macros)
    rival = Edition(changed, settings)
    if [len(item.rows) for item in rival.items] != [len(item.rows) for item in where.edition.items]:
        return False
    item = rival.items[where.edition.items.index(where.item)]
    rival.test(rival.around(item, BEFORE, 0))
    return item.rows[k].holds
