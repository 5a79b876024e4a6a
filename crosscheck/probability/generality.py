"""Whether the text has just introduced a claim's events and variables, and has said no more of them than we have read.

    Let $X$ and $Y$ have finite variances. By bilinearity, $Cov(X + Y, X - Y) = Var(X) + Var(Y)$.

The same goes for a law that the text names, such as the multiplication rule, in a passage that says nothing of them.
Such a claim can rest on no condition that we have missed, so a table on which it fails is a counterexample.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Name, PlainWords, listed, names, nodes, spelling
from crosscheck.outline import Cue
from crosscheck.outline.cues import FORMULA
from crosscheck.outline.sentences import is_among
from crosscheck.outline.ties import Strength, ties_between
from crosscheck.probability.premises import Condition, Moment
from crosscheck.probability.setting import Setting
from crosscheck.probability.versions import ClaimVersion
from crosscheck.probability.words import Word

_NEAR, _AFTERTHOUGHT = 350, 240  # characters of prose before the claim, and after it
_LIMITING = (Cue.CONDITION, Cue.INDEPENDENT, Cue.SPECIAL)
_LAST_CLAUSE = re.compile(rf"(?:,| we have| then)[^,{FORMULA}]*{FORMULA}?$")
_ORDERS = {"<", "<=", ">", ">=", "!="}


def is_said_in_general(version: ClaimVersion, setting: Setting) -> bool:
    outline, end = setting.outline, setting.chain.formula.span.end
    is_in_words = any(isinstance(each, PlainWords) for side in setting.chain.sides for each in nodes(side))
    if is_in_words or version.tables.fixed or any(outline.says(cue, end, end + _AFTERTHOUGHT) for cue in _LIMITING):
        return False
    start = outline.passage(setting.place).start
    is_named = Word.LAW.search(setting.last_words) and not any(map(_is_a_name, setting.chains))
    openings = [*_introductions(version, setting), *[(start, "")] * bool(is_named)]
    return any(_is_all_since(*each, version, setting) for each in openings)


def _is_a_name(chain: Chain) -> bool:
    return not chain.links and isinstance(listed(chain.sides[0])[0], Name)


def _is_all_since(since: int, opening: str, version: ClaimVersion, setting: Setting) -> bool:
    return (
        len(setting.outline.prose.between(since, setting.place)) <= _NEAR
        and _is_all_read(opening, version)
        and _adds_nothing(setting.words_since(since).replace(opening, "", 1), opening, setting)
        and all(_is_used(each, version) for each in setting.chains if each.span.start >= since)
        and _are_ties_used(since, version, setting)
    )


def _introductions(version: ClaimVersion, setting: Setting) -> Iterator[tuple[int, str]]:
    """The place and the words of each clause that introduces them all."""
    lone = [each for each in setting.chains if not each.links and each.span.start < setting.place]
    for sentence in dict.fromkeys(map(setting.sentence_of, lone)):
        own = [each for each in lone if sentence.contains(each.span)]
        if all(any(is_among(name, each.sides[0]) for each in own) for name in version.tables.subjects):
            words = setting.outline.prose.between(sentence.start, min(sentence.end, setting.place))
            clause = next(each for each in re.split("[;:]", words) if FORMULA in each).strip()
            clause = _LAST_CLAUSE.sub("", clause) if sentence == setting.sentence else clause
            if Word.INTRODUCING.search(clause):
                yield sentence.start, clause


def _is_all_read(opening: str, version: ClaimVersion) -> bool:
    """Each word puts no condition on them, or names a moment that the tables have."""
    stated = {moment for moment, _ in version.tables.premises.moments}
    stated |= {Moment.DEVIATION} if Moment.VARIANCE in stated else set()
    rest = Word.FINITE.without(opening)
    for moment in stated:
        rest = re.sub(rf"\b{moment.value}\b", "", rest)
    return not any(map(str.isalnum, Word.NEUTRAL.without(Cue.PLAIN.pattern.sub("", rest))))


def _adds_nothing(words: str, opening: str, setting: Setting) -> bool:
    lead = Word.METHOD.without(setting.statement.before.replace(opening, "", 1).rpartition(FORMULA)[2])
    is_special = Cue.SPECIAL.is_in(words) or Word.FAMILY.search(words) or Word.CHANGED.search(words)
    is_described = re.search(rf"{FORMULA} (is|are|has|have)\b(?! known)|[Mm]arkov|memoryless", words)
    has_a_circumstance = Word.CIRCUMSTANCE.search(Word.OF_ANY.without(lead))
    is_special = is_special or Word.GIVEN.search(words) or Word.VANISHING.search(words)
    return not (is_special or is_described or has_a_circumstance or setting.statement.has_unread_condition)


def _is_used(chain: Chain, version: ClaimVersion) -> bool:
    if chain.links:
        is_cited = any(fact.span and fact.span.start == chain.span.start for fact in version.uses)
        return is_cited or ({link.relation for link in chain.links} <= _ORDERS and "0" in map(spelling, chain.sides))
    known = {
        *version.tables.subjects,
        *version.tables.premises.symbols,
        *version.tables.constants,
        "c",
    }  # of a complement
    return all(spelling(each) in known for each in names(chain.sides[0]))


def _are_ties_used(since: int, version: ClaimVersion, setting: Setting) -> bool:
    ties = [
        each
        for each in ties_between(setting.outline, since, setting.sentence.end)
        if each.strength is not Strength.NONE
    ]
    return not ties or (Condition.INDEPENDENT in version.tables.premises.conditions and not ties[1:])
