"""Laws that the text gives a population, and not the letter of a claim.

Heights are normal with mean 170 and standard deviation 8. So $P(X > 180) = 0.106$.
For a sample of 16, $P(\\bar X > 172) = 0.159$.
"""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from math import sqrt

from crosscheck.core.source import Span
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Name, names
from crosscheck.outline.sentences import sentence_in
from crosscheck.probability.described import unowned_descriptions
from crosscheck.probability.families import Form, Member
from crosscheck.probability.law_lookup import law_of
from crosscheck.probability.laws import Reading, StatedLaw
from crosscheck.probability.laws_in_words import SPELLINGS, law_described
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import letter_of
from crosscheck.probability.trials import counted_law
from crosscheck.probability.words import Word
from crosscheck.read.document import Formula

_SENTENCES = 3  # with the claim's own
_OF_A_STATISTIC = frozenset("ZTF")
_MEAN = re.compile(r"\\bar\{([A-Z])\}")
_MEMBER = re.compile(r"[A-Z]_\{\d\}")


def law_for(name: str, setting: Setting) -> StatedLaw | None:
    """Its own, or else that which it has as a count in trials, a draw from a population or the mean of a sample."""
    if law := counted_law(name, setting) or law_of(name, setting):
        return law
    if mean := _MEAN.fullmatch(name):
        return _of_a_mean(mean[1], setting)
    is_a_draw = re.fullmatch("[A-Z]", name) or _MEMBER.fullmatch(name)
    return _of_the_population(name, setting) if is_a_draw and name not in _OF_A_STATISTIC else None


def _of_the_population(name: str, setting: Setting) -> StatedLaw | None:
    """The one law in the last few sentences, if the letter is new and they give none to any other."""
    outline, span, found = setting.outline, setting.sentence, []
    for _ in range(_SENTENCES):
        end = Span(span.end - 1, span.end - 1)
        sentence, blank = sentence_in(outline, span), Chain(Formula(end, display=False), (Name(end, name),), ())
        anchor = next((each for each in sentence.chains if each is not setting.chain), blank)
        found += [(span, each) for each in unowned_descriptions(sentence, anchor, SPELLINGS)]
        if span.start <= outline.scope_at(setting.place).span.start:
            break
        span = outline.prose.sentence(span.start - 1)
    if len(found) != 1 or (not found[0][1].groups and isinstance(found[0][1].family, str)):
        return None
    (span, description), is_a_member = found[0], bool(_MEMBER.fullmatch(name))
    others = [each for each in setting.chains if not (is_a_member and span.contains(each.span))]
    mentions = (each for chain in others for side in chain.sides for each in names(side))
    is_used = any(each.base == letter_of(name) and each.accents != ("bar",) for each in mentions)
    has_a_rival = any(link.relation == "~" for chain in setting.chains for link in chain.links)
    if is_used or has_a_rival or (is_a_member and not Word.INDEPENDENT.search(outline.prose.between(*span))):
        return None
    law = law_described(name, description, None, setting)
    return law and replace(law, is_joint=is_a_member)


def _of_a_mean(letter: str, setting: Setting) -> StatedLaw | None:
    size = setting.large_size(letter)
    law = size and (law_of(f"{letter}_{{1}}", setting) or law_for(letter, setting))
    if not size or not law or law.readings[0][0].name != "normal" or not Word.SAMPLE.search(setting.words_in_reach):
        return None
    narrowed: dict[Reading, Reading] = {
        (family, form): (family, replace(form, member=partial(_narrowed, form, size))) for family, form in law.readings
    }
    return replace(law, readings=tuple(narrowed.values()), preferred=tuple(map(narrowed.__getitem__, law.preferred)))


def _narrowed(form: Form, size: int, *values: float) -> Member:
    member = form.member(*values)
    return replace(member, scale=member.scale / sqrt(size))
