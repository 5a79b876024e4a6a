"""The relations within tables of diagnostics: broom's `augment`, and car's generalised variance inflation factors."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from statistics import median_high, median_low

from crosscheck.printed.consistency import OutputRelation, Trust
from crosscheck.printed.intervals import ANY, Interval
from crosscheck.printed.printout import Printout
from crosscheck.printed.quantities import Q, QuantityKey

_FEWEST_ROWS = 3  # for most of them to outvote a misprint


def inflation(printout: Printout) -> Iterator[OutputRelation]:
    for term in printout.terms(Q.GVIF):
        inputs = QuantityKey(Q.GVIF, term), QuantityKey(Q.DF, term)
        yield OutputRelation(
            QuantityKey(Q.ADJUSTED_GVIF, term), inputs, lambda gvif, df: gvif ** (0.5 / df), "a root of the GVIF"
        )


def observations(printout: Printout, df: Interval | None) -> Iterator[OutputRelation]:
    """σ̂ and the number of coefficients are not in the table, and are what most of its rows imply."""
    rows = printout.terms(Q.FITTED)

    def implied(compute: Callable[..., Interval], *quantities: Q) -> Interval:
        figures = ([printout.figures.get(QuantityKey(quantity, row)) for quantity in quantities] for row in rows)
        found = [compute(*(figure.interval for figure in row if figure)) for row in figures if all(row)]
        if len(found) < _FEWEST_ROWS:
            return ANY
        return Interval(median_low(each.low for each in found), median_high(each.high for each in found))

    sigma = implied(lambda e, r, h: e / r / (1 - h).sqrt(), Q.RESIDUAL, Q.STANDARDIZED, Q.LEVERAGE)
    size = implied(lambda d, r, h: r**2 * h / (1 - h) / d, Q.COOKS, Q.STANDARDIZED, Q.LEVERAGE)
    # A generalised linear model has other residuals, and its fitted values are on another scale.
    gap = implied(lambda y, fitted, e: y - fitted - e, Q.OBSERVED, Q.FITTED, Q.RESIDUAL)
    trust = Trust.LIKELY if gap.finite and gap.meets(Interval.of(0)) else Trust.POSSIBLE
    left = df or len(rows) - size  # a guess, as the table may show only some rows
    laws: list[tuple[Q, tuple[Q, ...], Callable[..., Interval], str]] = [
        (Q.OBSERVED, (Q.FITTED, Q.RESIDUAL), Interval.__add__, "response = fitted value + residual"),
        (Q.STANDARDIZED, (Q.RESIDUAL, Q.LEVERAGE), lambda e, h: e / sigma / (1 - h).sqrt(), "r = e / (σ̂ √(1 − h))"),
        (Q.COOKS, (Q.STANDARDIZED, Q.LEVERAGE), lambda r, h: r**2 * h / (1 - h) / size, "D = r² h / (p (1 − h))"),
        (
            Q.SIGMA_LOO,
            (Q.STANDARDIZED,),
            lambda r: sigma * (1 + (1 - r**2) / (left - 1)).sqrt(),
            "without its row, σ̂² is σ̂² (df − r²) / (df − 1)",
        ),
    ]
    for target, inputs, compute, law in laws:
        guessed = target == Q.SIGMA_LOO and not df
        for row in rows:
            keys = tuple(QuantityKey(quantity, row) for quantity in inputs)
            yield OutputRelation(QuantityKey(target, row), keys, compute, law, Trust.POSSIBLE if guessed else trust)
