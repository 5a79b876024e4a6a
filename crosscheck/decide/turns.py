"""Words that may take a fact away between the place where it is stated and the claim that uses it.

    Let $g(x) = x^2$.   For the logarithm, $g'(x) = 1 / x$.

A sentence that has an equation or a law of its own has been read. One that has only words has not.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Source, Support, Untested
from crosscheck.core.source import Span
from crosscheck.outline import Cue, Outline
from crosscheck.probability.families import Family
from crosscheck.probability.laws import families

_SENTENCES = 3  # with the claim's own
_LONG_WORD = re.compile(r"\b([^\W\d]{6,}?)(?:verteil\w+)?\b")
_ANY_WORD = re.compile(r"[^\W\d]+")
_OF_A_LAW = (Rule.MOMENT, Rule.PROBABILITY, Rule.DENSITY, Rule.LAW)
_WITHDRAWN = "the words before it may withdraw a fact that it needs"
_CHANGED = "the words before it may speak of another case than the formulas did"


def with_turns(checks: Sequence[Check], outline: Outline) -> list[Check]:
    return [_turned(check, outline) for check in checks]


def _turned(check: Check, outline: Outline) -> Check:
    places = [fact.span.start for fact in check.uses if fact.span and fact.source is Source.STATED]
    if not places or not isinstance(check.outcome, (Agrees, Differs)):
        return check
    since = list(_words_since(min(places), check, outline))
    # The other stages drop their own premises where the text goes on to the general case.
    cues = (Cue.WITHDRAWS, *[Cue.GENERAL] * (check.rule is Rule.PROBABILITY))
    is_withdrawn = any(cue.is_in(words) for words in since for cue in cues)
    if isinstance(check.outcome, Agrees):
        return replace(check, outcome=Untested(_WITHDRAWN), uses=()) if is_withdrawn else check
    if not since or check.outcome.support >= {Support.SANDWICH, Support.NEAR_MISS}:
        return check
    stating = " ".join(outline.prose.sentence(place).of(outline.document.text) for place in places)
    is_changed = is_withdrawn or _is_another_case(check, since, _families_in(stating, _ANY_WORD))
    return replace(check, doubts=(*check.doubts, _CHANGED)) if is_changed else check


def _is_another_case(check: Check, since: Sequence[str], stated: Set[Family]) -> bool:
    """The words suppose what is not so, or bring a law, a number or a function of their own."""
    assert isinstance(check.outcome, Differs)
    is_framed, is_slight = Cue.FRAME.is_in(since[0]), Support.NEAR_MISS in check.outcome.support
    if (
        check.rule in _OF_A_LAW
        and any(_families_in(words) - stated for words in since)
        and (is_framed or not is_slight)
    ):
        return True
    has_its_own = any(map(str.isdigit, since[0])) or (check.rule is Rule.DERIVATIVE and not is_slight)
    return (is_framed and has_its_own) or any(map(Cue.UNREAL.is_in, since))


def _words_since(place: int, check: Check, outline: Outline) -> Iterator[str]:
    """Of the last few sentences that begin after that place, the claim's own first. Those that were read are empty."""
    chains = outline.chains_between(0, check.span.start + 1)[-1:]
    sentence = outline.prose.sentence(check.span.start)
    end = chains[0].formula.span.start if chains else check.span.start
    for _ in range(_SENTENCES):
        if sentence.start <= place:
            break
        yield "" if _is_read(Span(sentence.start, end), outline) else outline.prose.between(sentence.start, end)
        end = sentence.start
        sentence = outline.prose.sentence(end - 1)


def _is_read(span: Span, outline: Outline) -> bool:
    return any(link.relation in ("=", "~") for chain in outline.chains_between(*span) for link in chain.links)


def _families_in(words: str, word: re.Pattern[str] = _LONG_WORD) -> set[Family]:
    return {family for name in word.findall(words) for family in families(name)}
