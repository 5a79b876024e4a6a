"""Notation to which the words nearby give another meaning than the one that was tested.

    Let $[x]$ be the integer part of $x$. Then $[x + y] = [x] + [y]$.        the brackets were read as grouping

A step with such notation is undecided, whether it held or failed.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Untested
from crosscheck.latex.chains import Chain, Link
from crosscheck.outline import Cue, Outline
from crosscheck.printed.formulas.quantiles import LOWER_TAIL, UPPER_TAIL

_NEARBY = 900  # characters before the step


class _Gloss(NamedTuple):
    cue: Cue
    signs: str  # a pattern in the strict spelling of the step
    reason: str
    outcomes: tuple[type, ...] = (Agrees, Differs)
    rule: Rule | None = None  # the only one that misreads it


_TAILS = {UPPER_TAIL: Cue.UPPER_TAIL, LOWER_TAIL: Cue.LOWER_TAIL}
_LONE = r"(?<![A-Za-z}])"
_GLOSSES = (
    _Gloss(Cue.WHOLE_PART, _LONE + r"(\[|\\\{)", "its brackets may take a whole or a fractional part"),
    _Gloss(Cue.OTHER_NORM, r"\\\|", "its norm may be one that is not worked out"),
    _Gloss(Cue.COMPLEX, r"\\langle", "a complex inner product is not followed"),
    _Gloss(Cue.LAPLACE, r"\\Phi", "Φ may be Laplace's function, which starts from 0"),
    _Gloss(Cue.OTHER_BASE, r"(?=.*log(?!_)).*(\be\^|exp|\\frac\{(d|\\partial)|\\int)", "its logarithm is not natural"),
    _Gloss(Cue.STEPS, r"[pP]_\{[^{}]{2,3}\}\^\{[^(]", "a superscript may count the steps of a chain"),
    _Gloss(Cue.VECTOR_SERIES, r"(?i)^(?!.*(\^\{(T|\\top)|')).*(var|cov)\(", "its series may be vectors", (Agrees,)),
    _Gloss(Cue.RANDOM, _LONE + r"[DV](\^\{2\})?\(?([XYZ]|\\xi)", "`D` or `V` may be a variance", rule=Rule.ALGEBRA),
    _Gloss(Cue.RANDOM, r"[(\[][A-Z]+/[A-Z][)\]]", "a slash may be the bar of a condition", (Differs,)),
    _Gloss(Cue.IDENTITY, _LONE + r"E(?![a-z(\[])", "`E` may be the identity matrix", (Differs,)),
    _Gloss(Cue.ENTRYWISE, r"\\end\{bmatrix\}\S+\\begin", "its product may be taken entry by entry", (Differs,)),
    _Gloss(Cue.CHANGING, r"(?<![\\A-Za-z])(C(?!ov|or)|[cKZ])", "a constant may change from row to row", (Differs,)),
    _Gloss(Cue.SAME_LAW, r"\(-[A-Z]", "a variable may have the same law as its negative", (Differs,)),
    _Gloss(Cue.ROUNDED, r"\d0$", "its result may be rounded as the words say", (Differs,), Rule.ARITHMETIC),
)


def with_glosses(checks: Sequence[Check], chains: Sequence[Chain], outline: Outline) -> list[Check]:
    links = {link.right.span: link for chain in chains for link in chain.links}
    return [_glossed(check, links[check.span], outline) if check.span in links else check for check in checks]


def _glossed(check: Check, link: Link, outline: Outline) -> Check:
    if not isinstance(check.outcome, (Agrees, Differs)):
        return check
    start = max(outline.passage(check.span.start).start, link.left.span.start - _NEARBY)
    end = outline.prose.sentence(check.span.start).end
    tails = [tail for tail, cue in _TAILS.items() if outline.says(cue, start, end)]
    if tails and any(fact in _TAILS and fact not in tails for fact in check.uses):
        return replace(check, outcome=Untested("it is the quantile of the other tail than the words name"), uses=())
    spelt = f"{link.left.strict_spelling} = {link.right.strict_spelling}"
    for gloss in _GLOSSES:
        is_meant = isinstance(check.outcome, gloss.outcomes) and gloss.rule in (None, check.rule)
        if is_meant and outline.says(gloss.cue, start, end) and re.search(gloss.signs, spelt):
            return replace(check, outcome=Untested(gloss.reason), fixes=(), uses=())
    return check
