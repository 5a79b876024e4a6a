"""Analysis-of-variance tables of formulas: each cell is held against what its row and its column name."""

from __future__ import annotations

from crosscheck.claims import Claim, Rule
from crosscheck.judge.context import Context
from crosscheck.judge.goals import Relation
from crosscheck.judge.repairs import find_repairs
from crosscheck.judge.slips import Kind
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Name, Node, Text
from crosscheck.notation.glossary import source_named
from crosscheck.read.document import Document
from crosscheck.source import Span

_SLIPS = (Kind.SIGN, Kind.DEGREES, Kind.TRANSPOSE, Kind.POWER, Kind.ACCENT, Kind.SIBLING)


def sources_of_rows(document: Document) -> dict[Span, str]:
    """The source of variation of each formula that stands in a row of an analysis-of-variance table."""
    found = {}
    for table in document.tables:
        labels = [document.prose[row[0].start : row[0].end].strip() if row else "" for row in table.rows]
        sources = [next(filter(None, map(source_named, label.split())), None) for label in labels]
        if "residual" in sources and "regression" in sources:
            found |= {row[1].to(row[-1]): source for row, source in zip(table.rows, sources, strict=True) if source and row[1:]}
    return found


def cell_claim(context: Context, chain: Chain, source: str) -> Claim | None:
    """A cell that holds a bare formula must be one of the quantities of its row."""
    (cell,) = chain.sides
    if isinstance(cell, Name) and len(cell.base) > 1:
        return None
    quantities: list[Node] = [Name(cell.span, prefix, sub=Text(cell.span, source)) for prefix in ("df", "SS", "MS")]
    quantities += [Name(cell.span, "F")] * (source == "regression")
    trials = [context.bench.trial(Relation((quantity, cell)), chain) for quantity in quantities]
    if held := next((trial.held for trial in trials if trial.holds), None):
        return context.verdicts.holding(held, cell.span)
    for trial in trials:
        repairs = find_repairs(context.bench, trial, [1], _SLIPS) if trial.is_certain else []
        if repairs and repairs[0].is_evidence:
            return context.verdicts.refuted(trial, cell.span, repairs, rule=Rule.NAMED_QUANTITY)
    return None
