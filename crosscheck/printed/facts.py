"""What follows from the known quantities of a fit."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from crosscheck.printed.consistency import OutputRelation
from crosscheck.printed.intervals import Interval
from crosscheck.printed.laws import limit, same, whole_fit
from crosscheck.printed.printout import DEFAULT_LEVEL
from crosscheck.printed.quantities import INTERCEPT, REGRESSION, RESIDUALS, TOTAL, Q, QuantityKey

_DF, _RSS = QuantityKey(Q.DF_RESID), QuantityKey(Q.RSS)


def completed(facts: Mapping[QuantityKey, Interval], level: float = DEFAULT_LEVEL) -> dict[QuantityKey, Interval]:
    """The limits among `facts` are at the default level; those of the result are at `level`."""
    known = {k: v for k, v in facts.items() if level == DEFAULT_LEVEL or k.quantity not in (Q.LOWER, Q.UPPER)}
    rules = list(_rules(known, level))
    for rule in rules * 2:
        if rule.target not in known and all(key in known for key in rule.inputs):
            value = rule.expected(known)
            if value.finite:
                known[rule.target] = value
    return known


def _rules(known: Mapping[QuantityKey, Interval], level: float) -> Iterator[OutputRelation]:
    rule = partial(OutputRelation, law="")
    for one, other in (
        (_DF, QuantityKey(Q.DF, RESIDUALS)),
        (_RSS, QuantityKey(Q.SS, RESIDUALS)),
        (QuantityKey(Q.DF_MODEL), QuantityKey(Q.DF, REGRESSION)),
    ):
        yield rule(one, (other,), same)
        yield rule(other, (one,), same)
    terms = [key.term for key in known if key.quantity == Q.ESTIMATE]
    if terms:
        yield rule(QuantityKey(Q.N), (_DF,), lambda df: df + len(terms))
    for term in terms:
        for sign, end in ((-1, Q.LOWER), (1, Q.UPPER)):
            yield rule(
                QuantityKey(end, term),
                (QuantityKey(Q.ESTIMATE, term), QuantityKey(Q.SE, term), _DF),
                partial(limit, sign, level),
            )
    if len(terms) == 2 and terms[0] == INTERCEPT:
        yield rule(
            QuantityKey(Q.R),
            (QuantityKey(Q.R2), QuantityKey(Q.ESTIMATE, terms[1])),
            lambda r2, b: r2.sqrt() * (1 if b.low > 0 else -1),
        )
    yield from whole_fit()
    yield rule(
        QuantityKey(Q.SS, REGRESSION),
        (QuantityKey(Q.F), QuantityKey(Q.DF_MODEL), QuantityKey(Q.SIGMA)),
        lambda f, k, s: f * k * s**2,
    )
    for quantity in (Q.SS, Q.DF):
        yield rule(
            QuantityKey(quantity, TOTAL),
            (QuantityKey(quantity, REGRESSION), QuantityKey(quantity, RESIDUALS)),
            Interval.__add__,
        )
    for term in (REGRESSION, RESIDUALS, TOTAL):
        yield rule(QuantityKey(Q.MS, term), (QuantityKey(Q.SS, term), QuantityKey(Q.DF, term)), Interval.__truediv__)
    for quantity in (Q.F, Q.F_P):
        yield rule(QuantityKey(quantity, REGRESSION), (QuantityKey(quantity),), same)
    yield rule(
        QuantityKey(Q.R2), (QuantityKey(Q.SS, REGRESSION), _RSS), lambda explained, rss: 1 - 1 / (1 + explained / rss)
    )
    yield rule(QuantityKey(Q.SIGMA), (QuantityKey(Q.MS, RESIDUALS),), Interval.sqrt)
