"""Analysis-of-variance tables of formulas: each cell is held against the quantities of its row."""

from __future__ import annotations

from crosscheck.bind.glossary import source_named
from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Check, Support
from crosscheck.core.source import Span
from crosscheck.decide.evidence import weigh
from crosscheck.decide.goals import Relation
from crosscheck.decide.links import LinkChecks
from crosscheck.decide.slips import SlipKind
from crosscheck.latex.syntax import Name, Node, PlainWords, names
from crosscheck.outline import Outline

_SLIPS = (SlipKind.SIGN, SlipKind.DEGREES, SlipKind.TRANSPOSE, SlipKind.POWER)


def sources_of_rows(outline: Outline) -> dict[Span, str]:
    """The source of variation that each row of an analysis-of-variance table is about."""
    found: dict[Span, str] = {}
    for table in outline.document.tables:
        labels = [outline.prose.between(*row[0]) if row else "" for row in table.rows]
        sources = [next(filter(None, map(source_named, label.split())), None) for label in labels]
        if "residual" in sources and "regression" in sources:
            rows = zip(table.rows, sources, strict=True)
            found |= {row[1].to(row[-1]): source for row, source in rows if source and row[1:]}
    return found


def cell_check(single: LinkChecks, source: str) -> Check | None:
    """A cell that holds a bare formula is the row's degrees of freedom, sum of squares, mean square or F."""
    case = single.case
    (cell,) = case.chain.sides
    if (isinstance(cell, Name) and len(cell.base) > 1) or not case.env.recent_models():
        return None
    is_count = all(not name.sub and not name.accents and name.base in tuple("nNpkKqr") for name in names(cell))
    prefixes = ("df",) if is_count else ("SS", "MS")
    quantities: list[Node] = [Name(cell.span, prefix, sub=PlainWords(cell.span, source)) for prefix in prefixes]
    quantities += [Name(cell.span, "F")] * (source == "regression" and not is_count)
    trials = []
    for quantity in quantities:
        trials.append(case.trial(Relation((quantity, cell))))
        if trials[-1].held and trials[-1].holds:
            return single.wording.holding(trials[-1].held, cell.span)
    for trial in trials if all(trial.fails and not trial.best.error for trial in trials) else ():
        weighing = weigh(case, trial, [1], kinds=_SLIPS)
        if {Support.CLOSED, Support.NEAR_MISS} <= weighing.support:
            return single.failed(weighing, cell.span, rule=Rule.NAMED_QUANTITY)
    return None
