"""A sum that is copied from one row to the next with a sign turned, in a step that could not be followed.

    \\int (x - \\mu)^2 f(x) dx = \\int (x + \\mu)^2 g(x) h(x) dx = c \\int (x - \\mu)^2 h(x) dx

It needs no meaning for the rest of the row. The odd one is the sum that the whole text has only once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from crosscheck.core.claims import Fix, Rule, Verdict
from crosscheck.core.outcomes import Check, Differs, Inherits, Support
from crosscheck.core.source import Edit
from crosscheck.decide.gate import decide
from crosscheck.decide.phrases import readable
from crosscheck.latex.chains import Chain, Link
from crosscheck.latex.syntax import Node, Signed, Terms, names, nodes, spelling, terms, unsigned
from crosscheck.read.document import Document
from derivations.memo import cached_property

_OTHER_SIGN = {"+": "-", "-": "+"}


def with_copies(checks: Sequence[Check], chains: Sequence[Chain], document: Document) -> list[Check]:
    copies = _Copies(checks, chains, document)
    found = {check.span: check for chain in chains for check in copies.turned_in(chain)}
    return [found.get(check.span, check) for check in checks]


class _Copies:
    def __init__(self, checks: Sequence[Check], chains: Sequence[Chain], document: Document) -> None:
        self._checks, self._chains, self._document = {check.span: check for check in checks}, chains, document

    @cached_property
    def _counts(self) -> Counter[str]:
        inside = (node for chain in self._chains for side in chain.sides for node in nodes(side))
        return Counter(spelling(node) for node in inside if isinstance(node, Terms))

    def turned_in(self, chain: Chain) -> Iterator[Check]:
        for k, link in enumerate(chain.links):
            if link.relation != "=" or link.loose or not self._is_undecided(link.right):
                continue
            for old, new in _twins(link):
                counts = self._counts[spelling(old.sum)], self._counts[spelling(new.sum)]
                if _has_both(link, old.sum, new.sum):
                    continue
                if counts[0] > counts[1] == 1:
                    yield self._blamed(link.right, new, old, "before")
                elif counts[1] > counts[0] == 1 and k and self._is_undecided(link.left):
                    yield self._blamed(link.left, old, new, "after")

    def _is_undecided(self, side: Node) -> bool:
        check = self._checks.get(side.span)
        if check is None or isinstance(check.outcome, Inherits):
            return False
        return decide(check, self._document).verdict is Verdict.UNDECIDED

    def _blamed(self, side: Node, odd: _Turn, usual: _Turn, where: str) -> Check:
        own, other = (readable(spelling(each.sum)) for each in (odd, usual))
        message = f"a sign may be miscopied: only this row has {own}, where the row {where} has {other}"
        sign, at = usual.term.sign, odd.term.sign_span
        is_plain = at.of(self._document.text) == odd.term.sign
        fixes = [Fix(f"write `{sign}` for `{odd.term.sign}`", (Edit(at, sign),))] * is_plain
        outcome = Differs(message, {Support.IRREGULAR})
        return Check(side.span, Rule.PATTERN, outcome, fixes=tuple(fixes), fault=at, against=usual.sum.span)


class _Turn(NamedTuple):
    sum: Terms
    term: Signed


def _twins(link: Link) -> Iterator[tuple[_Turn, _Turn]]:
    """Where the sign is all that a step changes, it is the point of the step. So is that of a number, as in `n ± 1`."""
    before = _inner_sums(link.left)
    for key, sums in _inner_sums(link.right).items() if before else ():
        for old, new in product(before.get(key, ()), sums):
            match [pair for pair in zip(old.items, new.items, strict=True) if spelling(pair[0]) != spelling(pair[1])]:
                case [(Signed() as one, Signed() as other)] if _OTHER_SIGN.get(one.sign) == other.sign:
                    is_all = spelling(link.left).replace(spelling(old), spelling(new)) == spelling(link.right)
                    yield from [(_Turn(old, one), _Turn(new, other))] * (any(names(one)) and not is_all)


def _has_both(link: Link, *sums: Node) -> bool:
    """In one term, as `(1 + r) / (1 - r)` has."""
    spelt = set(map(spelling, sums))
    return any(spelt.issubset(map(spelling, nodes(term))) for term in (*terms(link.left), *terms(link.right)))


def _inner_sums(side: Node) -> dict[tuple[object, ...], list[Terms]]:
    """By what holds them, and by their terms without signs."""
    found: dict[tuple[object, ...], dict[str, Terms]] = {}
    for parent in nodes(side):
        for each in parent.children:
            if isinstance(each, Terms):
                key = (type(parent), *(spelling(unsigned(term)) for term in each.items))
                found.setdefault(key, {}).setdefault(spelling(each), each)
    return {key: list(sums.values()) for key, sums in found.items()}
