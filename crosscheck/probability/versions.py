"""A claim about unnamed laws, as tables can test it: written out for one size, with more or less of what is stated."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress

from crosscheck.core.outcomes import Fact
from crosscheck.latex.syntax import Node
from crosscheck.probability.masses import pointwise
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.premises import Condition, LawPremises, Subjects, premises_of
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import are_close
from crosscheck.probability.tables import Spaces, Tables, holds, random_symbols
from crosscheck.probability.terms import LawOp, LawTerm, Unread, equation, make, symbol
from derivations.memo import cached_property, entity

_EXCUSES: tuple[set[Condition], ...] = (
    *({each} for each in Condition),
    {Condition.INDEPENDENT, Condition.EXCHANGEABLE},
    {Condition.INDEPENDENT, Condition.CENTRED},
    {Condition.INDEPENDENT, Condition.STANDARD},
    {Condition.INDEPENDENT, Condition.EXCHANGEABLE, Condition.BINARY},
)
_FREE_INDICES = ("_{i}", "_{j}", "_{k}", "_{m}")
_MEMBER = re.compile(r"(.+)_\{[a-z]\}")


@entity
class ClaimVersion:
    written: LawTerm
    tables: Tables
    meanings: Mapping[LawTerm, LawTerm]  # of its letters
    uses: Sequence[Fact]
    is_ambiguous: bool

    @property
    def claim(self) -> LawTerm:
        return self.tables.claim

    @cached_property
    def spaces(self) -> Spaces:
        return self.tables.spaces()

    @cached_property
    def holds(self) -> bool:
        return holds(self.claim, self.spaces)

    @property
    def excuses(self) -> Iterator[Set[Condition]]:
        """The usual conditions, which the text may have stated in words that were not understood."""
        is_of_events = self.tables.subjects == set(self.tables.events)
        # Events that are equally likely are still called by their own names.
        return (each for each in _EXCUSES if not (is_of_events and Condition.EXCHANGEABLE in each))


def versions(
    left: Node, right: Node, setting: Setting, sizes: Sequence[int], *, is_literal: bool = False
) -> Iterator[list[ClaimVersion]]:
    """As it stands; under what is stated; and then with what its letters stand for. Each for every size."""
    first = LawNotation(setting)
    claim = _claim(left, right, first)
    if claim.args[0] == claim.args[1] or claim.find(LawOp.DENSITY, LawOp.QUANTILE, LawOp.INTEGRAL):
        return
    if any(each.operators for each in claim.find(LawOp.SUM, LawOp.PRODUCT)):
        return  # it runs over values, which a small table does not have
    seen = set()
    for is_stated, is_expanded in ((False, False), (True, False), (True, True)):
        if is_expanded and claim.find(LawOp.TOTAL):
            return
        if is_expanded and not setting.expanded(claim, frozenset(), first)[1]:
            return
        with suppress(Unread):
            found = [
                _version(left, right, LawNotation(setting, indices), is_stated, is_expanded, is_literal)
                for indices in _assignments(first, setting, sizes)
            ]
            key = found[0].claim, tuple(found[0].uses)
            if key not in seen and found[0].claim.args[0] != found[0].claim.args[1]:
                seen.add(key)
                yield found


def _claim(left: Node, right: Node, reader: LawNotation) -> LawTerm:
    claim = equation(*reader.sides(left, right))
    return pointwise(claim) if claim.find(LawOp.TOTAL) else claim


def _assignments(reader: LawNotation, setting: Setting, sizes: Sequence[int]) -> Iterator[dict[str, int]]:
    """The free index of Bayes' rule names another part for each size, so that no number can stand for it."""
    values = {letter: setting.expanded(symbol(letter))[0] for letter in reader.sizes}
    free = {name[-2] for name in reader.events if name[-4:] in _FREE_INDICES} if reader.sizes else set()
    if reader.ranks or len(free) > 1:
        raise Unread
    for size in sizes if any(each.op is not LawOp.NUMBER for each in values.values()) else sizes[:1]:
        own = {
            name: int(each.value) if each.op is LawOp.NUMBER else size + k
            for k, (name, each) in enumerate(values.items())
        }
        yield own | dict.fromkeys(free, min(size - 1, *own.values()) if free else 1)


def _version(
    left: Node, right: Node, reader: LawNotation, is_stated: bool, is_expanded: bool, is_literal: bool
) -> ClaimVersion:
    setting = reader.setting
    claim = written = _claim(left, right, reader)
    meanings: dict[LawTerm, LawTerm] = {}
    uses: list[Fact] = []

    def stated(term: LawTerm) -> LawPremises:
        events = {each.name for each in term.find(LawOp.EVENT)}
        inside = {name for each in term.operators for name in each.symbols}
        return premises_of(Subjects(events, random_symbols(term) & inside - reader.wholes.keys()), reader)

    if is_expanded:
        whole = setting.expanded(written, reader.wholes.keys(), reader)[0]
        kept = {*reader.wholes, *stated(make(LawOp.GIVEN, whole, written)).symbols}
        for name in sorted(written.symbols):
            meanings[symbol(name)], facts = setting.expanded(symbol(name), kept, reader)
            uses += facts
        claim = written.substituted({name: each for name, each in meanings.items() if each != name})
    if reader.sizes or any(each.name in ("min", "max") for each in claim.find(LawOp.CALL) if not is_literal):
        raise Unread
    if _has_a_member_twice(claim):
        raise Unread
    if any(each.name == "abs" and each.find(LawOp.NUMBER) and not is_literal for each in claim.find(LawOp.CALL)):
        raise Unread  # a small table cannot tell `|X - 100|` from `100 - X`
    premises = stated(claim) if is_stated else LawPremises()
    if not is_literal:
        premises.ranges.clear()
    tables = Tables(claim, premises, reader.wholes, reader.counts, is_literal=is_literal)
    if any(setting.may_vary(name, set(tables.variables)) for name in tables.constants):
        raise Unread
    return ClaimVersion(written, tables, meanings, list(dict.fromkeys([*uses, *premises.uses])), reader.is_ambiguous)


def _has_a_member_twice(claim: LawTerm) -> bool:
    """Beside a sample that is written out, `X_i` is one of its members, where a table would make it a further one."""
    samples = (found[1] for name in claim.symbols if (found := _MEMBER.fullmatch(name)))
    return any({f"{sample}_{{1}}", f"{sample}_{{2}}"} <= claim.symbols for sample in samples)


def has_trivial_part(claim: LawTerm, spaces: Spaces) -> bool:
    def is_always(operator: LawTerm, value: int) -> bool:
        return all(are_close(space.unchecked(operator), value) for space in spaces)

    return any(is_always(each, 0) or (each.op is LawOp.PROBABILITY and is_always(each, 1)) for each in claim.operators)
