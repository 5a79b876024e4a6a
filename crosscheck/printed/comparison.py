"""Figures held against values from elsewhere: a refit, or earlier output of the same model.

Code that is not followed may have changed the data, and a table may use other standard errors. So a figure is
refuted only where it stands alone in disagreeing.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Untested
from crosscheck.printed.checks import BY_OUTPUT, agrees, is_wrong, truncation
from crosscheck.printed.intervals import Interval
from crosscheck.printed.printout import Printout, is_unnamed
from crosscheck.printed.quantities import RESIDUALS, Q, QuantityKey
from derivations.memo import record

_MATCHES_FOR_EACH_MISMATCH = 3
_ROW_KINDS = (
    (Q.ESTIMATE, Q.SE, Q.T, Q.P, Q.LOWER, Q.UPPER),
    (Q.DF, Q.SS, Q.MS, Q.F, Q.F_P),
    (Q.GVIF, Q.DF, Q.ADJUSTED_GVIF),
)


@record
class Reference:
    values: Mapping[QuantityKey, Interval]
    source: str  # such as "a refit to the data"
    from_data: bool = True
    proven: bool = False  # it has reproduced other output of the same model
    given: bool = False  # the user vouches for its data


class OutputComparison:
    def __init__(self, printout: Printout, reference: Reference) -> None:
        self.printout, self.reference = printout, reference
        names = _row_names(printout, reference.values)
        found = ((key, reference.values.get(names.get(key, key))) for key in printout.figures)
        self.expected = {key: value for key, value in found if value}
        self.wrong = [key for key, value in self.expected.items() if not value.meets(printout.figures[key].interval)]
        self.right = [key for key in self.expected if key not in self.wrong]

    @property
    def agrees(self) -> bool:
        return bool(self.right) and len(self.right) >= _MATCHES_FOR_EACH_MISMATCH * len(self.wrong)

    def claims(self, consistency: Mapping[QuantityKey, Check], may_refute: bool = True) -> dict[QuantityKey, Check]:
        """The claims from consistency alone, with those that the comparison settles better."""
        claims = dict(consistency)
        isolated = may_refute and self._is_isolated(consistency)
        in_doubt = any(is_wrong(claim) for claim in consistency.values())
        blamed = {key: claim for key in self.wrong if isolated and (claim := self._blame(key, in_doubt))}
        for key in self.right:
            figure, value = self.printout.figures[key], self.expected[key]
            sharp = figure.bound or value.width <= max(2 * figure.unit, abs(figure.value) / 20)
            # With no culprit of its own, the comparison does not clear one that consistency has found.
            cleared = key not in claims or not is_wrong(claims[key]) or blamed
            if sharp and cleared and (self.agrees or blamed or (figure.digits > 2 and key not in claims)):
                message = f"the {key} agrees with {self.reference.source}"
                claims[key] = Check(figure.span, Rule.PRINTED_OUTPUT, Agrees(message))
        for key in self.wrong:
            if key not in claims or (isolated and agrees(claims[key])):
                message = f"{self.reference.source} gives {self.expected[key]}, but this may come from other data"
                claims[key] = Check(self.printout.figures[key].span, Rule.PRINTED_OUTPUT, Untested(message))
        return claims | blamed

    def _is_isolated(self, consistency: Mapping[QuantityKey, Check]) -> bool:
        printout, reference = self.printout, self.reference
        if len(self.wrong) == 1:
            key = self.wrong[0]
            is_slip = printout.figures[key].is_slip_for(self.expected[key])
            # A hidden `y + 1` changes one digit of a mean or an intercept, just as a slip does.
            is_corroborated = reference.proven or reference.given or (self.right and key.quantity != Q.VALUE)
            if is_slip and (is_corroborated or not reference.from_data):
                return True
            if key.quantity == Q.VALUE:
                return reference.proven and not self.right
            # Robust standard errors may change one figure alone, where the others have few digits.
            may_be_robust = key.quantity in _ROW_KINDS[0][1:] and not printout.least_squares
            is_refuted = any(is_wrong(claim) for claim in consistency.values())
            return (self.agrees or reference.proven) and (is_refuted or (reference.from_data and not may_be_robust))
        coherent = sum(key in consistency and agrees(consistency[key]) for key in self.wrong) > 1
        failures, matches = (Counter(key.quantity for key in keys) for keys in (self.wrong, self.right))
        scattered = all(count <= max(matches[quantity], 1) for quantity, count in failures.items())
        return self.agrees and scattered and not coherent and reference.from_data and printout.least_squares

    def _blame(self, key: QuantityKey, in_doubt: bool) -> Check | None:
        figure, value, source = self.printout.figures[key], self.expected[key], self.reference.source
        evidence = Evidence(values=((f"printed {key}", str(figure)), ("computed", str(value))), reading=(source,))
        if self.printout.by_hand and not (in_doubt or figure.is_slip_for(value)):
            is_cut = figure.digits > 2 and value.width < figure.unit and figure.truncates(value)
            return truncation(figure, value, evidence) if is_cut else None
        right = figure.rewritten(value.middle)
        if not right or not right.interval.meets(value) or value.meets(figure.within(self.printout.by_hand * 1.5)):
            return None
        # Two outputs that disagree do not show which of them is wrong.
        fix = figure.fix(right, safe=figure.is_fixed_by(value) and (self.reference.from_data or in_doubt))
        message = f"the {key} is printed as {figure}, but {source} gives {right}"
        return Check(figure.span, Rule.PRINTED_OUTPUT, Differs(message, BY_OUTPUT), evidence, (fix,))


def _row_names(printout: Printout, values: Mapping[QuantityKey, Interval]) -> dict[QuantityKey, QuantityKey]:
    """Rows are matched by name or, where the names differ and the counts do not, in order."""
    names: dict[QuantityKey, QuantityKey] = {}
    for quantities in _ROW_KINDS:
        printed = printout.terms(*quantities)
        known = [key.term for key in values if key.quantity == quantities[0] and key.term]
        if Q.SS in quantities:
            known = known[: known.index(RESIDUALS) + 1] if RESIDUALS in known else known
            printed = printed[: len(known)] if printed[len(known) - 1 : len(known)] == [RESIDUALS] else []
        shared = set(printed) & {key.term for key in values}
        printed, known = ([term for term in terms if term not in shared] for terms in (printed, known))
        pairs: Iterable[tuple[str, str]]
        if len(printed) == len(known):
            pairs = zip(printed, known, strict=True)
        else:
            pairs = ((row, _likest(printout, row, known, values)) for row in printed if known and is_unnamed(row))
        names |= {QuantityKey(q, old): QuantityKey(q, new) for old, new in pairs for q in quantities}
    return names


def _likest(printout: Printout, row: str, terms: list[str], values: Mapping[QuantityKey, Interval]) -> str:
    figures = {key.quantity: figure for key, figure in printout.figures.items() if key.term == row}

    def matches(term: str) -> int:
        return sum(
            values[QuantityKey(q, term)].meets(f.interval) for q, f in figures.items() if QuantityKey(q, term) in values
        )

    return max(terms, key=matches)
