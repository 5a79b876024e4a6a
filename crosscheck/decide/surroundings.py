"""A failure that rests on what the text has stated counts only if we have followed the text since then.

    Let $X = ...$.  (a formula that we cannot decide)  Then $E(X) = ...$

The formula between may have changed what `X` means, or be the one that is wrong. And where much of a text could not be
followed, about one such failure in three is our misreading, so it is only suspect. So is one that no edit mends, and
one in running text, where a formula leans on the words around it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from crosscheck.core.claims import Rule, Verdict
from crosscheck.core.outcomes import Agrees, Check, Differs, Fact, Inherits, Source, Support
from crosscheck.decide.gate import decide, is_fault
from crosscheck.outline import Outline

_JUST_BEFORE, _AROUND, _STRETCH = 4, 12, 100  # claims
_FEW, _HELD_FOR_EACH_UNDECIDED = 4, 4
_NEEDS_NO_MEANING = {Support.NUMBERS, Support.OUTPUT, Support.MALFORMED}
_BORNE_OUT = {Support.SANDWICH, Support.NEAR_MISS}
_UNFOLLOWED = "a formula since then could not be followed, and nothing nearby bears out this reading"


def with_surroundings(checks: Sequence[Check], outline: Outline) -> list[Check]:
    """`checks` are in the order of the text."""
    weighed = list(checks)
    for k in (k for k, each in enumerate(checks) if is_fault(each, outline.document)):
        weighed[k] = check = _weighed(k, checks, outline)
        around = checks[max(k - _STRETCH, 0) : k + _STRETCH]
        if is_fault(check, outline.document) and _may_be_misread(check, outline) and not _is_followed(around, outline):
            assert isinstance(check.outcome, Differs)
            weighed[k] = replace(check, outcome=replace(check.outcome, support={Support.AS_READ}))
    return weighed


def _may_be_misread(check: Check, outline: Outline) -> bool:
    """A bar is a mean everywhere, and the user's word is not read."""
    assert isinstance(check.outcome, Differs)
    support = check.outcome.support
    if support & _NEEDS_NO_MEANING or support >= _BORNE_OUT:
        return False
    is_read = (fact.is_meaning or fact.span for fact in check.uses if fact.source is not Source.USER)
    is_displayed = any(each.formula.display for each in outline.chains_between(0, check.span.start + 1)[-1:])
    is_plain = Support.NEAR_MISS in support and is_displayed and check.rule is not Rule.DENSITY
    is_plain |= check.rule in (Rule.NAMED_QUANTITY, Rule.SHAPE)  # the words, or the shapes, say what is meant
    return any(is_read) or not (is_plain or any(fact.source is Source.USER for fact in check.uses))


def _is_followed(checks: Sequence[Check], outline: Outline) -> bool:
    verdicts = [decide(each, outline.document).verdict for each in checks if not isinstance(each.outcome, Inherits)]
    undecided = verdicts.count(Verdict.UNDECIDED)
    return undecided <= max(_FEW, sum(each.holds for each in verdicts) / _HELD_FOR_EACH_UNDECIDED)


def _weighed(k: int, checks: Sequence[Check], outline: Outline) -> Check:
    check = checks[k]
    assert isinstance(check.outcome, Differs)
    stated = [fact for fact in check.uses if fact.span and fact.source is Source.STATED]
    if not stated or check.outcome.support & _NEEDS_NO_MEANING:
        return check
    if check.outcome.support >= _BORNE_OUT:
        return check  # the rows on both sides bear out the reading
    if _is_in_dispute(check, checks[max(k - _AROUND, 0) : k + _AROUND], outline):
        return replace(check, outcome=replace(check.outcome, support={Support.DISPUTED}))
    places = [fact.span.start for fact in stated if fact.span]
    own = outline.chains_between(0, check.span.start + 1)[-1:]
    used = [*own, *(chain for at in places for chain in outline.chains_between(0, at + 1)[-1:])]
    taken = {link.right.span for chain in used for link in chain.links}
    between = (each for each in checks[max(k - _JUST_BEFORE, 0) : k] if each.span.end > min(places))
    if not any(each.span not in taken and _is_unfollowed(each, outline) for each in between):
        return check
    if _are_borne_out(stated, checks[max(k - _AROUND, 0) : k + _AROUND]):
        return check
    if stated[1:] or Support.NEAR_MISS not in check.outcome.support:
        return replace(check, doubts=(_UNFOLLOWED,))
    return replace(check, outcome=replace(check.outcome, support={Support.NEARLY_FOLLOWS}))


def _is_unfollowed(check: Check, outline: Outline) -> bool:
    """That two things differ gives neither a meaning."""
    chains = outline.chains_between(0, check.span.start + 1)[-1:]
    if isinstance(check.outcome, Inherits) or [link.relation for each in chains for link in each.links] == ["!="]:
        return False
    return decide(check, outline.document).verdict is Verdict.UNDECIDED


def _is_in_dispute(check: Check, around: Sequence[Check], outline: Outline) -> bool:
    """Where several rows fail by one definition alone, the slip is as likely in that."""
    if check.rule is not Rule.ALGEBRA or check.uses[1:] or not check.uses[0].is_meaning:
        return False
    failing = [each for each in around if each.uses == check.uses and is_fault(each, outline.document)]
    return len(failing) > 1 + _are_borne_out(check.uses, around)


def _are_borne_out(facts: Sequence[Fact], around: Sequence[Check]) -> bool:
    used = {fact.content for each in around if isinstance(each.outcome, Agrees) for fact in each.uses}
    return all(fact.content in used for fact in facts)
