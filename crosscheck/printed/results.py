"""Judges output and tables: each by itself, and then against a refit or the other output of its model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Check, Untested
from crosscheck.printed.checks import agrees, is_wrong
from crosscheck.printed.code.values import CodeData, FittedModel
from crosscheck.printed.comparison import OutputComparison, Reference
from crosscheck.printed.consistency import check_consistency
from crosscheck.printed.facts import completed
from crosscheck.printed.laws import relations
from crosscheck.printed.nearby import Facts
from crosscheck.printed.pairing import PairedResult
from crosscheck.printed.printout import DEFAULT_LEVEL, Printout, is_unnamed
from crosscheck.printed.quantities import RESIDUALS, Q, QuantityKey
from crosscheck.printed.refit import refit_facts, table_facts
from derivations.memo import cached_property

_REFIT = "a refit to the data"


@dataclass
class _Assessment:
    result: PairedResult
    printout: Printout
    consistency: dict[QuantityKey, Check]
    comparison: OutputComparison | None

    @cached_property
    def claims(self) -> dict[QuantityKey, Check]:
        return self.comparison.claims(self.consistency) if self.comparison else self.consistency

    @property
    def confirmed(self) -> int:
        return sum(agrees(claim) for claim in self.claims.values())

    @property
    def data(self) -> CodeData | None:
        return self.result.model.data if self.result.model else None

    @property
    def disputes_data(self) -> bool:
        """It disagrees with the data in a way that its own figures do not explain."""
        comparison = self.comparison
        if not (comparison and comparison.reference.from_data and self.result.own):
            return False
        return len(comparison.wrong) > sum(is_wrong(claim) for claim in self.consistency.values())


class Results:
    """`places` says where the facts of each model and printout stand, for the text to quote."""

    def __init__(self, text: str, results: Sequence[PairedResult], models: Sequence[FittedModel]) -> None:
        self.places: list[tuple[int, Facts]] = []
        self._text = text
        self._refits = {model: refit_facts(model) for model in models}
        self._reproduced: set[FittedModel] = set()
        self._residual_df = {
            result.model: figure.interval
            for result in reversed(results)
            for key in (QuantityKey(Q.DF_RESID), QuantityKey(Q.DF, RESIDUALS))
            if result.own and result.model and (figure := result.readings[0].figures.get(key))
        }
        assessments = [self._judge(result) for result in results]
        # One slip is a misprint. Several outputs that disagree mean that the data are not what the text shows.
        self._disputes = Counter(assessment.data for assessment in assessments if assessment.disputes_data)
        self.claims = [claim for assessment in assessments for claim in self._claims(assessment)]
        for model in models:
            refit = {} if self._is_disputed(model.data) else self._refits[model]
            model.facts.update(completed(model.facts | refit))
            self.places.append((model.place, model.facts))

    def _is_disputed(self, data: CodeData | None) -> bool:
        return (self._disputes[data] + self._disputes[None] if data else self._disputes.total()) > 1

    def _judge(self, result: PairedResult) -> _Assessment:
        best = self._assess(result, result.readings[0])
        for printout in result.readings[1:] if best.confirmed < len(best.printout.figures) else ():
            best = max(best, self._assess(result, printout), key=lambda each: each.confirmed)
        model, comparison = result.model, best.comparison
        if model and comparison and comparison.reference.source == _REFIT and result.own:
            if comparison.agrees:
                self._reproduced.add(model)
            elif best.printout.least_squares and model not in self._reproduced:
                self._refits[model] = {}
        self._record(best)
        return best

    def _assess(self, result: PairedResult, printout: Printout) -> _Assessment:
        df = self._residual_df.get(result.model) if result.model and result.own else None
        consistency = check_consistency(printout.figures, relations(printout, df), by_hand=printout.by_hand)
        comparisons = (OutputComparison(printout, reference) for reference in self._references(result, printout))
        best = max(comparisons, key=lambda each: len(each.right) - len(each.wrong), default=None)
        return _Assessment(result, printout, consistency, best if best and (result.own or best.agrees) else None)

    def _references(self, result: PairedResult, printout: Printout) -> Iterator[Reference]:
        model, level = result.model, printout.level or printout.likely_level
        proven = result.own and model in self._reproduced
        given = bool(result.own and model and model.data and model.data.given)
        if result.reference:
            yield Reference(result.reference.values, result.reference.source, proven=proven, given=given)
        elif model and model.fit and (refit := self._refits[model]):
            facts = completed(refit, level)
            for table in table_facts(model.fit, printout):
                # The table's rows come first, and its values win.
                yield Reference(table | facts | table, _REFIT, proven=proven, given=given)
        elif model and model.facts:
            later = {QuantityKey(Q.DF_RESID): df} if (df := self._residual_df.get(model)) else {}
            yield Reference(completed(later | model.facts, level), "the other output of this model", from_data=False)

    def _record(self, assessment: _Assessment) -> None:
        """Keeps the figures that stand, for later output and for the text to quote."""
        printout, claims, model = assessment.printout, assessment.claims, assessment.result.model
        if printout.terms(Q.FITTED):  # among so many numbers, any that the text quotes would find a match
            return
        standing = {
            key: figure.interval
            for key, figure in printout.figures.items()
            if not figure.bound and (key not in claims or not is_wrong(claims[key]))
        }
        self.places.append((printout.start, completed(standing)))
        if model and assessment.result.own:
            usual_level = (printout.level or printout.likely_level) == DEFAULT_LEVEL
            model.coefficients = model.coefficients or len(printout.terms(Q.T)) * printout.least_squares
            for key, value in standing.items():
                is_limit = key.quantity in (Q.LOWER, Q.UPPER)
                if key.quantity != Q.VALUE and (usual_level or not is_limit) and not is_unnamed(key.term):
                    model.facts.setdefault(key, value)
            self.places.append((printout.start, model.facts))

    def _claims(self, assessment: _Assessment) -> list[Check]:
        claims = assessment.claims
        if assessment.comparison and assessment.disputes_data and self._is_disputed(assessment.data):
            claims = assessment.comparison.claims(assessment.consistency, may_refute=False)
        return [*claims.values(), *self._unchecked(assessment.printout, claims)]

    def _unchecked(self, printout: Printout, claims: dict[QuantityKey, Check]) -> Iterator[Check]:
        """One claim for each line of output of which nothing could be said."""
        lines: dict[int, list[QuantityKey]] = {}
        for key, figure in () if printout.by_hand else printout.figures.items():
            lines.setdefault(self._text.rfind("\n", 0, figure.span.start), []).append(key)
        for keys in lines.values():
            if not any(key in claims for key in keys):
                span = printout.figures[keys[0]].span.to(printout.figures[keys[-1]].span)
                message = "only the data could check these numbers: give them with --data NAME=FILE"
                yield Check(span, Rule.PRINTED_OUTPUT, Untested(message))
