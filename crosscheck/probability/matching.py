"""Whether one meaning of a family's arguments fits the density or the mean that the text gives beside its name."""

from __future__ import annotations

import math
import re
from contextlib import suppress

from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import names, spelling
from crosscheck.probability.grids import Variable
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Space, are_close
from crosscheck.probability.terms import LawOp, UndefinedTerm, Unread, make
from crosscheck.probability.words import Word

_ITS_MEAN = re.compile(r"\b(?:with|has|and) (?:mean|expectation|expected value)$")
_ITS_DENSITY = re.compile(rf"\b(?:with|has) (?:{Word.DENSITY.value})(?: function)?$")


def is_as_stated(variable: Variable, stated: Variable | None, chain: Chain, setting: Setting) -> bool:
    """`stated` has the formula for its density, and `chain` the name. False where there is nothing to compare."""
    letters = sorted(make(LawOp.GIVEN, *variable.arguments).symbols)
    constants = {name: 0.3 if name in "pq" else k + 3.0 for k, name in enumerate(letters)} | {"\\pi": math.pi}
    with suppress(Unread, UndefinedTerm):
        law = variable.distribution(constants)
        if stated:
            pairs = [(law.density(x), stated.distribution(constants).density(x)) for x in (1.0, 2.0, 3.0, 7.0)]
            return all(are_close(*pair) for pair in pairs) and any(own for own, _ in pairs)
        for each in setting.chains_in(setting.sentence_of(chain)):
            before, side = setting.outline.statement(each).before, each.sides[-1]
            if each.span.start > chain.span.start and _ITS_MEAN.search(before):
                values, weights = law.points()
                return are_close(
                    values @ weights, Space(None, constants).value(*LawNotation(setting).sides(side)), 1e-6
                )
            if each.span.start > chain.span.start and _ITS_DENSITY.search(before):
                at_two = dict.fromkeys(map(spelling, names(side)), 2.0) | {"e": math.e} | constants
                return are_close(law.density(2.0), Space(None, at_two).value(*LawNotation(setting).sides(side)))
    return False
