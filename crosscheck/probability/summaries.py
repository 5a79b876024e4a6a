"""The numbers that sum up a law, where words name one and a bare letter stands for it."""

from __future__ import annotations

import re
from enum import Enum

from crosscheck.latex import syntax as s
from crosscheck.outline.cues import FORMULA
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, make, minus, number, over
from crosscheck.probability.words import Word


class Summary(Enum):
    MEAN = "mean|expectation|expected value|media|esperanza|espérance|erwartungswert"
    VARIANCE = "variance|varianza|varianz"
    DEVIATION = "standard deviation|desviación típica|écart-type"
    MEDIAN = "median|mediana|médiane"
    MODE = "mode|moda"
    SKEWNESS = "skewness"

    def of(self, variable: LawTerm) -> LawTerm:
        mean, variance = make(LawOp.MEAN, variable, ALWAYS), make(LawOp.COVARIANCE, variable, ALWAYS)
        third = make(LawOp.MEAN, make(LawOp.POWER, minus(variable, mean), number(3)), ALWAYS)
        return {
            Summary.MEAN: mean,
            Summary.VARIANCE: variance,
            Summary.DEVIATION: make(LawOp.POWER, variance, number(0.5)),
            Summary.MEDIAN: make(LawOp.QUANTILE, variable, number(0.5), ALWAYS),
            Summary.MODE: make(LawOp.MODE, variable, ALWAYS),
            Summary.SKEWNESS: over(third, make(LawOp.POWER, variance, number(1.5))),
        }[self]


_ASKED = re.compile(
    r"\b(?P<verb>(?:gives|yields|get|obtain|find) )?(?:its|the|su|la|sa) "
    rf"(?P<noun>{'|'.join(each.value for each in Summary)})(?: of {FORMULA})?"
    r"(?(verb)(?: as)?| (?:is|equals|es|est|vaut)(?: then| therefore| thus| given by| at)*):?$",
    re.IGNORECASE,
)


def summary_asked(setting: Setting) -> Summary | None:
    """As by "its variance is $\\sigma^2 = \\dots$"."""
    left = setting.chain.sides[0]
    is_a_letter = isinstance(left.base if isinstance(left, s.Scripted) else left, s.Name)
    found = _ASKED.search(setting.statement.before[-70:]) if is_a_letter else None
    if not found or any(each.accents or each.base in "sS" for each in s.names(left)):
        return None
    return next(each for each in Summary if re.fullmatch(each.value, found["noun"], re.IGNORECASE))


def follows_its_law(setting: Setting) -> bool:
    """Whether no words since the last formula bring in something else that may have a mean or a median."""
    words = setting.outline.prose.between(max(setting.place - 300, 0), setting.chain.formula.span.start)
    found = _ASKED.search(words)
    return found is not None and Word.CONNECTIVE.is_all_of(re.split(rf"{FORMULA}|\d", words[: found.start()])[-1])
