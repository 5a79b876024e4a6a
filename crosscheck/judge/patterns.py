"""Runs that are written with dots, and whose entries break the pattern that the dots stand for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from crosscheck.claims import Claim, Rule, Verdict
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import GREEK
from crosscheck.latex.syntax import Listing, Matrix, Name, Node, Terms, is_mark, names, nodes, spelling, unsigned


def broken_patterns(chain: Chain) -> Iterator[Claim]:
    inside = [node for side in chain.sides for node in nodes(side)]
    if not any(is_mark(node, "...") for node in inside):
        return
    for node in inside:
        for run in _runs(node):
            items = [unsigned(item) for item in run]
            gaps = (k for k in range(1, len(items) - 1) if is_mark(items[k], "..."))
            found = (_fault(items[:k], items[k + 1], isinstance(node, Terms)) for k in gaps)
            yield from [*filter(None, found)][:1]


def _runs(node: Node) -> list[Sequence[Node]]:
    if isinstance(node, Matrix):
        return [*node.rows, [row[0] for row in node.rows]]
    return [node.items] if isinstance(node, (Terms, Listing)) else []


def _fault(shown: Sequence[Node], last: Node, is_sum: bool) -> Claim | None:
    """`shown` stand before the dots, and `last` after them."""
    before, after = list(names(shown[-1])), list(names(last))
    if [name.base for name in before] != [name.base for name in after]:
        return None
    for first, second in zip(before, after, strict=True):
        if first.base in GREEK and first.sub and second.sub and {first.accents, second.accents} == {(), ("hat",)}:
            bare, hatted = (first, second) if second.accents else (second, first)
            return _broken(bare, hatted, "the dots join an estimate to a parameter: a hat is lost or misplaced")
    earlier = list(names(shown[-2])) if shown[1:] else []
    if [name.base for name in earlier] != [name.base for name in before]:
        return None
    for first, second, end in zip(earlier, before, after, strict=True):
        if _leaves_its_line(*(spelling(name.sub).replace(",", "") for name in (first, second, end))):
            return _broken(second, first, "an index changes where the dots need it to stay")
    running = [(a, b) for a, b, end in zip(earlier, before, after, strict=True) if _runs_to(a, b, end)]
    stuck = [(a, b) for a, b in running if spelling(a.sub) == spelling(b.sub)]
    ends = {spelling(end.sub)[-1] for a, b, end in zip(earlier, before, after, strict=True) if _runs_to(a, b, end)}
    if not stuck or len(ends) > 1:
        return None
    # Replicates repeat an entry from the first on, and a product of two sums holds one index while the other runs.
    is_repeat = (
        spelling(shown[-1]) == spelling(shown[-2])
        and not spelling(stuck[0][0].sub).endswith("1")
        and not _has_pairs(shown[:-2])
    )
    is_lagging = is_sum and len(stuck) < len(running) and sum(a.base in GREEK for a, _ in running) == 1
    if is_repeat or is_lagging:
        return _broken(stuck[0][1], stuck[0][0], "an index is repeated where the dots need it to count up")
    return None


def _runs_to(first: Name, second: Name, end: Name) -> bool:
    """Whether their last index goes from numbers to a letter, and any other index stays."""
    a, b, c = (spelling(name.sub) for name in (first, second, end))
    return a[-1:].isdigit() and b[-1:].isdigit() and c[-1:].isalpha() and a[:-1] == b[:-1] == c[:-1]


def _leaves_its_line(first: str, second: str, end: str) -> bool:
    """As in `x_{21}, x_{12}, \\dots, x_{2k}`, and likewise down a column."""
    if not len(first) == len(second) == len(end) == 2:
        return False
    return any(
        first[runs] + second[runs] == "12" and end[runs].isalpha() and first[stays] == end[stays] != second[stays]
        for runs, stays in ((0, 1), (1, 0))
    )


def _has_pairs(items: Sequence[Node]) -> bool:
    return len({spelling(item) for item in items}) < len(items)


def _broken(entry: Node, against: Node, message: str) -> Claim:
    return Claim(entry.span, Verdict.REFUTED, Rule.PATTERN, message, against=against.span)
