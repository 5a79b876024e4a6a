"""Analysis-of-variance tables of formulas: each cell is held against the quantities of its row."""

from __future__ import annotations

from crosscheck.claims import Claim, Rule
from crosscheck.judge.case import Case
from crosscheck.judge.goals import Relation
from crosscheck.judge.slips import Kind
from crosscheck.latex.syntax import Name, Node, Text, names
from crosscheck.notation.glossary import source_named
from crosscheck.read.document import Document
from crosscheck.source import Span
from derivations.evaluate import Status

_SLIPS = (Kind.SIGN, Kind.DEGREES, Kind.TRANSPOSE, Kind.POWER, Kind.ACCENT, Kind.SIBLING)


def sources_of_rows(document: Document) -> dict[Span, str]:
    """The source of variation that each row of an analysis-of-variance table is about."""
    found: dict[Span, str] = {}
    for table in document.tables:
        labels = [row[0].of(document.prose) if row else "" for row in table.rows]
        sources = [next(filter(None, map(source_named, label.split())), None) for label in labels]
        if "residual" in sources and "regression" in sources:
            rows = zip(table.rows, sources, strict=True)
            found |= {row[1].to(row[-1]): source for row, source in rows if source and row[1:]}
    return found


def cell_claim(case: Case, source: str) -> Claim | None:
    """A cell that holds a bare formula is the row's degrees of freedom, sum of squares, mean square or F."""
    (cell,) = case.chain.sides
    if isinstance(cell, Name) and len(cell.base) > 1:
        return None
    is_count = all(
        len(name.base) == 1 and not name.sub and not name.accents and name.base in "nNpkKqr" for name in names(cell)
    )
    prefixes = ("df",) if is_count else ("SS", "MS")
    quantities: list[Node] = [Name(cell.span, prefix, sub=Text(cell.span, source)) for prefix in prefixes]
    quantities += [Name(cell.span, "F")] * (source == "regression" and not is_count)
    goals = [Relation((quantity, cell)) for quantity in quantities]
    attempts = (case.bench.attempt(goal, case.bench.reading(case.chain)) for goal in goals)
    if held := next((attempt for attempt in attempts if attempt.status is Status.AGREE), None):
        return case.verdicts.holding(held, cell.span)
    trials = [case.trial(goal) for goal in goals]
    if held := next((trial.held for trial in trials if trial.holds), None):
        return case.verdicts.holding(held, cell.span)
    for trial in trials if all(trial.is_certain for trial in trials) else ():
        if (repairs := case.repairs(trial, [1], _SLIPS)) and repairs[0].is_evidence:
            return case.verdicts.refuted(trial, cell.span, repairs, rule=Rule.NAMED_QUANTITY)
    return None
