"""Ties each piece of output, and each table, to the model that it is about, and judges it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from crosscheck.claims import Claim, Rule, Verdict
from crosscheck.printed.code.session import Printed, Session
from crosscheck.printed.code.values import Model, Vector
from crosscheck.printed.comparison import Comparison, Reference
from crosscheck.printed.consistency import check_consistency
from crosscheck.printed.facts import completed
from crosscheck.printed.figures import Figure
from crosscheck.printed.intervals import Interval
from crosscheck.printed.laws import relations
from crosscheck.printed.nearby import REACH, Facts
from crosscheck.printed.outputs import read_output, read_vector
from crosscheck.printed.printout import DEFAULT_LEVEL, Printout, is_unnamed
from crosscheck.printed.quantities import RESIDUALS, Key, Q
from crosscheck.printed.refit import anova_facts, computed, refit_facts, shapiro_facts
from crosscheck.printed.tables import read_table
from crosscheck.read.document import Code, Document, Output
from crosscheck.source import Span

_REFIT = "a refit to the data"
_CAPTION = 80  # characters of prose that may stand between code and what it printed


@dataclass
class _Result:
    readings: list[Printout]
    model: Model | None
    own: bool  # the model's own output, and not a table that stands near it
    reference: Reference | None = None  # where it is not the model's fit


class Results:
    """`loose` holds the numbers of output that nothing explains, which may yet quote a result."""

    def __init__(self, document: Document, session: Session) -> None:
        self.claims: list[Claim] = []
        self.places: list[tuple[int, Facts]] = []
        self.loose: list[list[Figure]] = []
        self._document, self._session = document, session
        results = list(self._read())
        self._refits = {model: refit_facts(model) for model in session.models}
        self._residual_df = {
            result.model: figure.interval
            for result in reversed(results)
            for key in (Key(Q.DF_RESID), Key(Q.DF, RESIDUALS))
            if result.own and (figure := result.readings[0].figures.get(key))
        }
        for result in results:
            self._judge(result)
        for model in session.models:
            model.facts.update(completed(model.facts | self._refits[model]))
            self.places.append((model.place, model.facts))

    def _read(self) -> Iterator[_Result]:
        document, printed, end = self._document, Printed(), 0
        for block in sorted((*document.code, *document.outputs, *document.tables), key=lambda block: block.span):
            if len("".join(document.prose[end : block.span.start].split())) > _CAPTION:
                printed = Printed()
            end = block.span.end
            if isinstance(block, Code):
                printed = self._session.follow(block)
            elif isinstance(block, Output):
                yield from self._read_output(block.span, printed)
            elif readings := read_table(document.text, block):
                own = printed.models[0] if len(printed.models) == 1 else None
                last = [model for model in self._session.models[-1:] if block.span.start - model.place < REACH]
                yield _Result(readings, own or next(iter(last), None), own=bool(own))

    def _read_output(self, span: Span, printed: Printed) -> Iterator[_Result]:
        printouts = read_output(self._document.text, span)
        only = printed.models[0] if len(printed.models) == 1 else None
        for printout in printouts:
            result = _Result([printout], self._called(printout, printed.models) if printout.call else only, own=True)
            if Key(Q.W) in printout.figures:
                tested = self._session.value_of(printout.subject)
                numbers = tested.numbers if isinstance(tested, Vector) else None
                result.reference = Reference(shapiro_facts(numbers) if numbers else {}, "the test, made on the data")
            yield result
        if not printouts and (figures := read_vector(self._document.text, span)):
            keys = [Key(Q.VALUE, f"item {k}" if len(figures) > 1 else "") for k in range(1, len(figures) + 1)]
            if numbers := _numbers_printed(printed, len(figures)):
                values = {
                    key: computed(number, 100 * max(map(abs, numbers)))
                    for key, number in zip(keys, numbers, strict=True)
                }
                reference = Reference(values, "the code, followed on its data,")
                yield _Result([Printout(dict(zip(keys, figures, strict=True)))], only, True, reference)
            else:
                self.loose.append(figures)

    def _called(self, printout: Printout, mentioned: list[Model]) -> Model | None:
        """The model of output that echoes its call."""
        echoed = self._session.value_of(printout.call)
        if not isinstance(echoed, Model):
            return None
        self._session.models.remove(echoed)
        alike = [model for model in mentioned if "".join(model.formula.split()) == "".join(echoed.formula.split())]
        model = (alike or mentioned)[0] if alike or len(mentioned) == 1 else None
        if not model:
            model, echoed.place = echoed, printout.start
            self._session.models.append(model)
        elif not model.formula:
            model.adopt(echoed.formula)
        return model

    def _judge(self, result: _Result) -> None:
        model = result.model
        df = self._residual_df.get(model) if model and result.own else None
        checked = [(p, check_consistency(p.figures, relations(p, df), by_hand=p.by_hand)) for p in result.readings]
        printout, claims = max(checked, key=lambda pair: sum(claim.verdict.holds for claim in pair[1].values()))
        comparisons = [Comparison(printout, reference) for reference in self._references(result, printout)]
        best = max(comparisons, key=lambda c: len(c.right) - len(c.wrong), default=None)
        if best and model and best.reference.source == _REFIT and result.own:
            model.reproduced |= best.agrees
            if len(best.wrong) > len(best.right) and not model.reproduced:
                self._refits[model] = {}
        if best and (result.own or best.agrees):
            claims = best.claims(claims)
        self.claims += claims.values()
        if not printout.by_hand:
            self.claims += self._unchecked(printout, claims, model)
        self._record(printout, claims, model if result.own else None)

    def _references(self, result: _Result, printout: Printout) -> Iterator[Reference]:
        model, level = result.model, printout.level or DEFAULT_LEVEL
        proven = bool(model and model.reproduced and result.own)
        if result.reference:
            yield Reference(result.reference.values, result.reference.source, proven)
        elif model and model.fit and (refit := self._refits[model]):
            facts = completed(refit, level)
            for table in [anova_facts(model.fit, 1), anova_facts(model.fit, 2)] if printout.terms(Q.SS) else [{}]:
                yield Reference(table | facts | table, _REFIT, proven)
        elif model and model.facts:
            later = {Key(Q.DF_RESID): df} if (df := self._residual_df.get(model)) else {}
            yield Reference(completed(later | model.facts, level), "the other output of this model")

    def _unchecked(self, printout: Printout, claims: dict[Key, Claim], model: Model | None) -> Iterator[Claim]:
        """One claim for each line of which nothing could be said."""
        lines: dict[int, list[Key]] = {}
        for key, figure in printout.figures.items():
            lines.setdefault(self._document.text.rfind("\n", 0, figure.span.start), []).append(key)
        message = "nothing else that is printed fixes these numbers, and the data are not at hand"
        if model and model.fit:
            message = "nothing else that is printed fixes these numbers, and they may come from other data"
        for keys in lines.values():
            if not any(key in claims for key in keys):
                span = printout.figures[keys[0]].span.to(printout.figures[keys[-1]].span)
                yield Claim(span, Verdict.UNDECIDED, Rule.PRINTED_OUTPUT, message)

    def _record(self, printout: Printout, claims: dict[Key, Claim], model: Model | None) -> None:
        """Keeps the figures that stand, for later output and for the text to quote."""
        other_level = (Q.LOWER, Q.UPPER) if printout.level not in (None, DEFAULT_LEVEL) else ()
        stand: dict[Key, Interval] = {
            key: figure.interval
            for key, figure in printout.figures.items()
            if not figure.bound and (key not in claims or claims[key].verdict != Verdict.REFUTED)
        }
        self.places.append((printout.start, completed(stand)))
        if model:
            model.coefficients = model.coefficients or len(printout.terms(Q.T)) * printout.least_squares
            for key, value in stand.items():
                if key.quantity not in (*other_level, Q.VALUE) and not is_unnamed(key.term):
                    model.facts.setdefault(key, value)
            self.places.append((printout.start, model.facts))


def _numbers_printed(printed: Printed, count: int) -> list[float] | None:
    """Those of the last statement, or of the last few."""
    numbers: list[float] = []
    for value in reversed(printed.values):
        known = value.numbers if isinstance(value, Vector) else None
        if not known or len(numbers) >= count:
            break
        numbers = known + numbers
    return numbers if len(numbers) == count and math.isfinite(sum(numbers)) else None
