"""A variable that has a density, or counts, and of which nothing more is said. Claims are tried on a lopsided one."""

from __future__ import annotations

import re
from dataclasses import replace

from crosscheck.latex.syntax import spelling
from crosscheck.outline.cues import FORMULA
from crosscheck.outline.sentences import is_among
from crosscheck.probability.families import Form, Member
from crosscheck.probability.laws import Reading, StatedLaw, families
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import LawOp, LawTerm
from crosscheck.probability.words import Word

_HAS_ONE = re.compile(rf"(?:{Word.DENSITY.value})(?: function)? {FORMULA}|continuous|continua")


def _example(family: str, *shapes: float, location: float = 0, scale: float = 1.3) -> Reading:
    return replace(families(family)[0], name="any with a density"), Form((), lambda: Member(shapes, location, scale))


# What holds only for the later ones needs a condition that the text may have stated.
_ON_THE_LINE, _POSITIVE, _SYMMETRIC = _example("gumbel", location=-0.3), _example("gamma", 3), _example("logistic")


_COUNT = replace(families("negativebinomial")[0], name="any count"), Form((), lambda: Member((2, 0.6)))
_IS_A_COUNT = re.compile(r"non-?negative,? integer|values in the non-?negative integers")
_WHOLE_NUMBERS = ("\\{0,1,2,...\\}", "\\{0,1,...\\}", "\\mathbb{N}_{0}")


def arbitrary_law(name: str, claim: LawTerm, setting: Setting) -> StatedLaw | None:
    if not claim.find(LawOp.DENSITY, LawOp.PROBABILITY) or not all(side.operators for side in claim.args):
        return None
    for chain in setting.chains:
        sentence = setting.sentence_at(chain)
        if chain.links or not is_among(name, chain.sides[0]):
            continue
        has_range = any(spelling(each.sides[0]) in _WHOLE_NUMBERS for each in sentence.chains)
        if (
            (has_range or _IS_A_COUNT.search(sentence.words))
            and claim.find(LawOp.SUM)
            and not Word.FAMILY.search(sentence.words)
        ):
            return (
                StatedLaw(chain, (), (_COUNT,), (_COUNT,), is_settled=False)
                if setting.still_holds(chain, {name})
                else None
            )
        if not _HAS_ONE.search(sentence.words):
            continue
        if (
            Word.FAMILY.search(sentence.words)
            or re.search("discret|mass|pmf", sentence.words)
            or not setting.still_holds(chain, {name})
        ):
            return None
        usual = _POSITIVE if Word.NONNEGATIVE.search(sentence.words) else _ON_THE_LINE
        return StatedLaw(chain, (), tuple(dict.fromkeys([usual, _POSITIVE, _SYMMETRIC])), (usual,), is_settled=False)
    return None
