"""What follows from the known quantities of a fit."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from crosscheck.printed.consistency import Relation
from crosscheck.printed.intervals import Interval
from crosscheck.printed.laws import limit, same, whole_fit
from crosscheck.printed.printout import DEFAULT_LEVEL
from crosscheck.printed.quantities import INTERCEPT, REGRESSION, RESIDUALS, TOTAL, Key, Q

_DF, _RSS = Key(Q.DF_RESID), Key(Q.RSS)


def completed(facts: Mapping[Key, Interval], level: float = DEFAULT_LEVEL) -> dict[Key, Interval]:
    """The limits among `facts` are at the default level; those of the result are at `level`."""
    known = {k: v for k, v in facts.items() if level == DEFAULT_LEVEL or k.quantity not in (Q.LOWER, Q.UPPER)}
    rules = list(_rules(known, level))
    for rule in rules * 2:
        if rule.target not in known and all(key in known for key in rule.inputs):
            value = rule.expected(known)
            if value.finite:
                known[rule.target] = value
    return known


def _rules(known: Mapping[Key, Interval], level: float) -> Iterator[Relation]:
    rule = partial(Relation, law="")
    for one, other in (
        (_DF, Key(Q.DF, RESIDUALS)),
        (_RSS, Key(Q.SS, RESIDUALS)),
        (Key(Q.DF_MODEL), Key(Q.DF, REGRESSION)),
    ):
        yield rule(one, (other,), same)
        yield rule(other, (one,), same)
    terms = [key.term for key in known if key.quantity == Q.ESTIMATE]
    if terms:
        yield rule(Key(Q.N), (_DF,), lambda df: df + len(terms))
    for term in terms:
        for sign, end in ((-1, Q.LOWER), (1, Q.UPPER)):
            yield rule(Key(end, term), (Key(Q.ESTIMATE, term), Key(Q.SE, term), _DF), partial(limit, sign, level))
    if len(terms) == 2 and terms[0] == INTERCEPT:
        yield rule(Key(Q.R), (Key(Q.R2), Key(Q.ESTIMATE, terms[1])), lambda r2, b: r2.sqrt() * (1 if b.low > 0 else -1))
    yield from whole_fit()
    yield rule(Key(Q.SS, REGRESSION), (Key(Q.F), Key(Q.DF_MODEL), Key(Q.SIGMA)), lambda f, k, s: f * k * s**2)
    for quantity in (Q.SS, Q.DF):
        yield rule(Key(quantity, TOTAL), (Key(quantity, REGRESSION), Key(quantity, RESIDUALS)), Interval.__add__)
    for term in (REGRESSION, RESIDUALS, TOTAL):
        yield rule(Key(Q.MS, term), (Key(Q.SS, term), Key(Q.DF, term)), Interval.__truediv__)
    for quantity in (Q.F, Q.F_P):
        yield rule(Key(quantity, REGRESSION), (Key(quantity),), same)
    yield rule(Key(Q.R2), (Key(Q.SS, REGRESSION), _RSS), lambda explained, rss: 1 - 1 / (1 + explained / rss))
    yield rule(Key(Q.SIGMA), (Key(Q.MS, RESIDUALS),), Interval.sqrt)
