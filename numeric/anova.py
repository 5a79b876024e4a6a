"""Tables with a row for each term of a model: analysis of variance, and variance inflation."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from numeric.arithmetic import FLOAT, Number
from numeric.display import RecordTable
from numeric.errors import DataError
from numeric.fit import Fit
from numeric.formula.terms import ModelFormula, Term

if TYPE_CHECKING:
    from numeric.model import Model

AnyFit = TypeVar("AnyFit")
# In units of the arithmetic's resolution, how far nested fits may be from Pythagoras' theorem.
_NESTING_SLACK = 10**6


class AnovaRow(NamedTuple):
    term: str
    df: int
    sum_sq: Number
    mean_sq: Number
    statistic: Number = math.nan
    p: Number = math.nan


class Inflation(NamedTuple):
    term: str
    df: int
    gvif: float
    """The usual VIF, for a term of one column."""
    adjusted: float
    """GVIF^(1/(2·df)), which is comparable between terms."""


def nested_fits(
    formula: ModelFormula, type: int, restricted: Callable[[tuple[Term, ...]], AnyFit]
) -> Iterator[tuple[str, AnyFit, AnyFit]]:
    """For each term, its label and the fits without and with it."""
    if type not in (1, 2):
        raise DataError(f"the type of an analysis of variance is 1 or 2, not {type!r}")
    last: tuple[Any, ...] = (None, None)
    for position, term in enumerate(formula.terms):
        others = formula.terms[:position] if type == 1 else tuple(t for t in formula.terms if not term <= t)
        without = last[1] if last[0] == others else restricted(others)
        last = (*others, term), restricted((*others, term))
        yield formula.label(term), without, last[1]


def anova(model: Model, type: int) -> RecordTable[AnovaRow]:
    pairs = nested_fits(model.specification.formula, type, model.restricted)
    rows = [f_test(label, small, large, model) for label, small, large in pairs if large.rank > small.rank]
    return RecordTable([*rows, AnovaRow("Residuals", model.df_resid, model.rss, model.sigma2)])


def compare(small: Fit, large: Fit) -> AnovaRow:
    """The F test of a model against a larger one that contains it, as R's `anova(small, large)`."""
    if small.problem.y.ndim > 1 or small.n != large.n:
        raise DataError("the models must be single fits to the same rows")
    if small.rank >= large.rank:
        raise DataError("the first model must have fewer coefficients than the second")
    is_rougher = small.arithmetic.resolution > large.arithmetic.resolution
    if is_rougher and type(small.arithmetic) is not type(large.arithmetic):
        raise DataError("the first model is fitted in less precision than the second; give both the same")
    row = f_test("Difference", small, large, large)
    slack = _NESTING_SLACK * large.arithmetic.resolution * small.ss_total
    if abs(small.rss - large.rss - row.sum_sq) > slack:
        raise DataError("the models are not nested: the second must contain the first, with the same response")
    return row


def f_test(label: str, small: Fit, large: Fit, full: Fit) -> AnovaRow:
    # The difference of two residual sums of squares would lose the digits of a small effect.
    change = large.problem.decorrelate(small.residuals - large.residuals)
    df, sum_sq = large.rank - small.rank, full.arithmetic.gram(change[:, None], large.problem.weights)[0, 0]
    f = full.arithmetic.divide(sum_sq / df, full.sigma2)
    return AnovaRow(label, df, sum_sq, sum_sq / df, f, full.arithmetic.f_tail(f, df, full.df_resid))


def variance_inflation(model: Model) -> RecordTable[Inflation]:
    """Fox and Monette's generalised VIF: how much the other terms enlarge a term's confidence region."""
    specification = model.specification
    if not model.kept.all():
        raise DataError(f"variance inflation is infinite: {model.names[model.kept.argmin()]} depends on other columns")
    rows = []
    for term, columns in specification.design.columns.items():
        df = len(columns)
        together = model.cov_unscaled[np.ix_(columns, columns)]
        alone = model.restricted([term]).cov_unscaled[-df:, -df:]
        log_ratio = np.linalg.slogdet(FLOAT.array(together))[1] - np.linalg.slogdet(FLOAT.array(alone))[1]
        rows.append(Inflation(specification.formula.label(term), df, math.exp(log_ratio), math.exp(log_ratio / 2 / df)))
    return RecordTable(rows)
