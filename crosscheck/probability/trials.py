"""The law of a count in independent trials, from the words for what is counted.

In independent trials with success probability $p$, let $Y$ count the failures before the $r$th success.
"""

from __future__ import annotations

import re

from crosscheck.latex.syntax import spelling
from crosscheck.outline.cues import FORMULA
from crosscheck.outline.sentences import Sentence
from crosscheck.probability.laws import StatedLaw, families
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import LawTerm, number
from crosscheck.probability.words import Word

_COUNTS = re.compile(
    r"(?:counts?|(?:be|is|denotes?) the (?:total )?number of) (?:the )?(?:number of )?"
    r"(?P<what>failures|trials|successes)"
)
_UNTIL = re.compile(
    rf"(?:before|until|up to and including|to (?:get|obtain)) the (?:first|(?P<count>{FORMULA}) ?-?th) success"
)
_IN = re.compile(rf"successes in (?P<count>{FORMULA}) independent")
_CHANCE = re.compile(rf"(?:success probability|success with probability|probability of success) (?P<chance>{FORMULA})")


def counted_law(name: str, setting: Setting) -> StatedLaw | None:
    chain = next((each for each in reversed(setting.chains) if spelling(each.sides[0]) == name), None)
    said = _COUNTS.match(setting.outline.statement(chain).after) if chain and not chain.links else None
    if not chain or not said or not setting.still_holds(chain, {name}):
        return None
    sentence, what = setting.sentence_at(chain), said["what"]
    words = sentence.words
    chance, end = _CHANCE.search(words), (_IN if what == "successes" else _UNTIL).search(words)
    is_other = Word.CHANGED.search(words) or Word.GIVEN.search(words) or (what == "trials" and "before" in words)
    if not chance or not end or is_other or not Word.INDEPENDENT.search(words):
        return None
    count = _value(sentence, end.start("count"), setting) if end["count"] else number(1)
    (family,) = families("binomial" if what == "successes" else "negativebinomial")
    readings = ((family, next(form for form in family.forms if form.counts in ("", what))),)
    return StatedLaw(
        chain, (count, _value(sentence, chance.start("chance"), setting)), readings, readings, is_settled=True
    )


def _value(sentence: Sentence, offset: int, setting: Setting) -> LawTerm:
    return LawNotation(setting).sides(sentence.chains_at(offset)[0].sides[0])[0]
