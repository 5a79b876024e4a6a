"""A second look at the links about probability that the other checks have left open."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from crosscheck.core.claims import Rule
from crosscheck.core.faults import own_fault
from crosscheck.core.outcomes import Agrees, Check, Differs, Given, Inherits, Source, Untested
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Name, Node, Number, Signed, factors, names, spelling, terms, unsigned
from crosscheck.outline import Cue, Kind, Outline
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.reading import Reader, has_operator
from crosscheck.probability.sets import is_of_sets, set_check
from crosscheck.probability.setting import Setting
from crosscheck.probability.summaries import summary_asked
from crosscheck.probability.terms import LawOp, UndefinedTerm, Unread
from crosscheck.probability.words import Word

if TYPE_CHECKING:
    from crosscheck.probability.named import Ledger

_MOST_LINKS = 24  # of one chain
_LATEST = 8  # formulas among which a value's source is looked for
_EVENT_REACH = 300  # characters of prose in which a letter may be called an event
_FUNCTION = re.compile(r"(?:[fFpgGhHIKmMQRS]|\\(?:lambda|psi|phi|pi)|[Mm]ed\w*)(?:[_^]\{[^{}]*\})*\(")
_COMPARISONS = ("=", "≈", "<", "<=", ">", ">=")
_NOTHING_TO_SAY = (Unread, UndefinedTerm, RecursionError)
_MISREAD = ("other claims fail by the same law, so we may have misread it",)


def with_probability(checks: Sequence[Check], chains: Sequence[Chain], outline: Outline) -> list[Check]:
    by_span = {check.span: check for check in checks}
    review, found = _Review(), dict[int, Check]()
    for chain in chains:
        if chain.links and _may_be_ours(chain, outline):
            olds = [by_span.get(link.right.span) for link in chain.links[:_MOST_LINKS]]
            found |= {id(old): new for old, new in review.of_chain(Setting(outline, chain), olds)}
    doubtful = review.ledger.doubtful if review.ledger else set()
    found = {key: replace(new, doubts=new.doubts + _MISREAD * (new.span in doubtful)) for key, new in found.items()}
    return [found.get(id(check), check) for check in checks]


class _Review:
    """NumPy and SciPy are imported only once a claim has been read that needs them."""

    ledger: Ledger | None = None

    def of_chain(self, setting: Setting, olds: Sequence[Check | None]) -> Iterator[tuple[Check, Check]]:
        kind = setting.statement.kind
        if kind in (Kind.ASKS, Kind.DENIES) or (kind is Kind.SOLVES and not summary_asked(setting)):
            return
        has_fault = False
        for k, old in enumerate(olds):
            is_supposed = k == 0 and kind in (Kind.ASSUMES, Kind.DEFINES)
            if old is None or not is_open(old):
                has_fault |= old is not None and fails(old)
                continue
            try:
                new = None if is_supposed and isinstance(old.outcome, Given) else self._of_link(setting, k)
                new = new or _of_itself(setting, k)
            except Exception as error:
                new = Check(old.span, Rule.UNREADABLE, Untested(f"it {own_fault(error)}"))
            if (
                new
                and not _takes_pi_for_a_number(new, setting)
                and not (
                    isinstance(old.outcome, Given) if isinstance(new.outcome, Untested) else has_fault and fails(new)
                )
            ):
                yield old, replace(new, doubts=new.doubts + doubts_of(setting, k))
            has_fault |= fails(new or old)

    def _of_link(self, setting: Setting, k: int) -> Check | None:
        """A law of probability is held against the row before. A value is held against what the chain computes."""
        links = setting.chain.links
        link, general = links[k], None
        if link.relation == "=" and (is_of_sets(link.left) or is_of_sets(link.right)):
            with suppress(*_NOTHING_TO_SAY):
                return set_check(link)
        if link.relation == "=" and _has_a_remainder(link.right) and not _has_a_remainder(link.left):
            from crosscheck.probability.expansions import expansion_check

            with suppress(*_NOTHING_TO_SAY):
                return expansion_check(link.left, link.right, setting)
        if link.relation == "~":
            return self._computed(link.left, setting, k)
        if link.relation in _COMPARISONS and (_is_of_a_law(link.left) or _is_of_a_law(link.right)):
            with suppress(*_NOTHING_TO_SAY):
                general = _general(link.left, link.relation, link.right, setting)
        if general and isinstance(general.outcome, Agrees):
            return replace(general, against=link.left.span)
        for j in reversed(range(k + 1) if link.relation in ("=", "≈") else ()):
            if j < k and links[j].relation != "=":
                break
            is_asked = _is_of_a_law(links[j].left) or (j == 0 and summary_asked(setting))
            if is_asked and (computed := self._computed(links[j].left, setting, k)):
                if isinstance(computed.outcome, Agrees) or not (general and fails(general)):
                    return replace(computed, against=links[j].left.span)
                break
        if general is None and k and link.relation in ("=", "≈") and all(each.relation == "=" for each in links[:k]):
            with suppress(*_NOTHING_TO_SAY):
                whole = _general(links[0].left, link.relation, link.right, setting)
                if whole and not isinstance(whole.outcome, Untested) and not has_operator(link.right):
                    return replace(whole, against=links[0].left.span)
        return general and replace(general, against=link.left.span)

    def _computed(self, left: Node, setting: Setting, k: int) -> Check | None:
        link = setting.chain.links[k]
        with suppress(*_NOTHING_TO_SAY):
            reader = Reader()
            reader.sides(left, link.right)
            if reader.events and link.relation != "~":
                from crosscheck.probability.givens import given_check

                if found := given_check(left, link.right, setting, is_approximate=link.relation == "≈"):
                    return found
        with suppress(*_NOTHING_TO_SAY):
            if any(map(_may_state_a_law, setting.chains)) or Word.DISTRIBUTED.search(setting.words_in_reach):
                from crosscheck.probability.named import Ledger, named_check

                self.ledger = self.ledger or Ledger()
                return named_check(left, link.right, setting, self.ledger, link.relation)
        return None


def _takes_pi_for_a_number(check: Check, setting: Setting) -> bool:
    is_drawn = any(name == "π" for name, _ in check.evidence.data)
    is_written = any(spelling(name) == "\\pi" for side in setting.chain.sides for name in names(side))
    return fails(check) and is_written and not is_drawn and setting.pi_is_a_letter and not setting.defines("\\pi")


def _general(left: Node, relation: str, right: Node, setting: Setting) -> Check | None:
    if not any(each.operators for each in LawNotation(setting).sides(left, right)):
        return None
    from crosscheck.probability.general import general_check
    from crosscheck.probability.inequalities import inequality_check

    return (general_check if relation in ("=", "≈") else inequality_check)(left, relation, right, setting)


def _of_itself(setting: Setting, k: int) -> Check | None:
    """What needs no law of the left side."""
    with suppress(*_NOTHING_TO_SAY):
        if k == 0 and _is_of_a_law(setting.chain.sides[0]) and Word.DENSITY.search(setting.statement.before):
            from crosscheck.probability.totals import total_check

            found = total_check(setting)
            return found if found and found.span == setting.chain.links[0].right.span else None
        if all(each.relation == "=" for each in setting.chain.links[: k + 1]) and _is_of_an_event(setting):
            return _in_range(setting.chain.links[k].right, setting)
        return _of_numbers(setting, k)
    return None


def _is_of_an_event(setting: Setting) -> bool:
    """Whether the chain starts with one probability. `P(x)` may be a density, and `P(n, r)` a count."""
    first = setting.chain.sides[0]
    if not has_operator(first) or setting.statement.kind in (Kind.ASSUMES, Kind.DEFINES):
        return False
    (left,) = LawNotation(setting).sides(first)
    if left.op is not LawOp.PROBABILITY or any(each.name == "=" for each in left.args[0].find(LawOp.COMPARE)):
        return False
    if not all(each.name[0].isupper() for each in left.args[0].find(LawOp.EVENT)):
        return False
    return left.args[0].op is not LawOp.EVENT or Word.EVENT.search(setting.words_in_reach[-_EVENT_REACH:]) is not None


def _in_range(right: Node, setting: Setting) -> Check | None:
    if has_operator(right) or not any(names(right)):
        return None
    from crosscheck.probability.bounds import range_check

    return range_check(right, setting)


def _of_numbers(setting: Setting, k: int) -> Check | None:
    """An interval, a constant or a root that is worked out."""
    link = setting.chain.links[k]
    if link.relation not in ("=", "≈"):
        return None
    if _has_two_ends(link.left):
        from crosscheck.probability.worked import interval_check

        return interval_check(link.left, link.right, setting)
    if k or not _is_a_result(setting.chain, setting.outline):
        return None
    name = spelling(link.left)
    sources = [each for each in setting.chains if each.span.start < setting.place and each.links][:_LATEST]
    for source in (each for each in sources if any(name in map(spelling, names(side)) for side in each.sides)):
        if _FUNCTION.match(source.sides[0].spelling) and Word.DENSITY.search(setting.words_in_reach):
            from crosscheck.probability.totals import constant_check

            return constant_check(link.left, link.right, setting, link.relation)
        if (
            source is sources[0]
            and len(source.links) == 1
            and source.links[0].relation == "="
            and isinstance(link.right, Number)
        ):
            from crosscheck.probability.worked import root_check

            return root_check(link.left, link.right, setting, source, link.relation)
    return None


def _differ_only_in_type(side: Node) -> bool:
    """As the two letters of `p(t | \\mathbf{t})` do, which would be read as one variable."""
    whole = {(name.base, name.accents, name.bold) for name in names(side) if not name.sub}
    return any((base, accents, False) in whole for base, accents, bold in whole if bold)


def _may_be_ours(chain: Chain, outline: Outline) -> bool:
    if any(map(_differ_only_in_type, chain.sides)):
        return False
    if any(_is_of_a_law(side) or is_of_sets(side) for side in chain.sides) or any(
        link.relation == "~" or _has_two_ends(link.left) or _has_a_remainder(link.right) for link in chain.links
    ):
        return True
    is_a_letter = len(chain.sides[0].spelling) < 12 and not isinstance(chain.sides[0], Number)
    return is_a_letter and (_is_a_result(chain, outline) or summary_asked(Setting(outline, chain)) is not None)


def _has_two_ends(side: Node) -> bool:
    last = terms(side)[-1]
    return isinstance(last, Signed) and last.sign == "\\pm"


def _has_a_remainder(side: Node) -> bool:
    *kept, last = terms(side)
    head, *rest = factors(unsigned(last))
    return bool(kept) and isinstance(head, Name) and head.base in ("O", "o") and not head.sub and len(rest) == 1


def _is_a_result(chain: Chain, outline: Outline) -> bool:
    """Whether the text concludes that a letter is a number."""
    is_a_value = isinstance(chain.sides[0], Name) and {each.base for each in names(chain.sides[1])} <= {"\\pi"}
    statement = outline.statement(chain)
    is_rounded = chain.links[0].relation == "≈" and statement.kind is Kind.STATES
    return is_a_value and (statement.kind is Kind.ASSERTS or is_rounded or bool(Word.FORCING.search(statement.before)))


def _is_of_a_law(side: Node) -> bool:
    """Whether it has a probability or a moment, or may be a function such as a density."""
    return has_operator(side) or _FUNCTION.match(side.spelling) is not None


def _may_state_a_law(chain: Chain) -> bool:
    return any(link.relation == "~" or has_operator(link.left) for link in chain.links[:1])


def fails(check: Check) -> bool:
    return isinstance(check.outcome, Inherits) or (isinstance(check.outcome, Differs) and bool(check.outcome.support))


def is_open(check: Check) -> bool:
    match check.outcome:
        case Agrees():
            return any(fact.source is Source.GUESS for fact in check.uses)
        case Differs(support=support):
            return not support
    return isinstance(check.outcome, (Untested, Given))


def doubts_of(setting: Setting, k: int) -> tuple[str, ...]:
    link, statement = setting.chain.links[k], setting.statement
    if link.loose:
        return ("the two sides may not belong together",)
    if statement.says(Cue.LOOSELY) or (statement.says(Cue.RESTRICTS) and not _is_only_bounded(setting)):
        return ("the sentence qualifies it in words",)
    if any({"~", "≈"} <= {each.relation for each in chain.links} for chain in setting.chains):
        return ("the text goes on from an approximate law",)
    return ()


def _is_only_bounded(setting: Setting) -> bool:
    """As by "provided $a > 1$", which the instances obey."""
    others = [link.relation for each in setting.chains_in(setting.sentence) for link in each.links]
    is_in_signs = not Cue.RESTRICTS.is_in(Word.PROVIDED.without(setting.statement.words))
    return is_in_signs and bool(others) and set(others) <= {"<", "<=", ">", ">="}
