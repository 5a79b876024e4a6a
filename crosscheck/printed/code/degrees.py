"""The degrees of freedom of a t quantile that multiplies a coefficient's standard error."""

from __future__ import annotations

import re

from crosscheck.core.claims import Evidence, Fix, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Support
from crosscheck.core.plain import counted
from crosscheck.core.source import Edit
from crosscheck.printed.code.session import QuantileUse
from crosscheck.printed.code.tree import CodeCall, Constant, Expression
from crosscheck.printed.code.values import ResidualDf, RowCount
from crosscheck.printed.quantities import Q, QuantityKey


def degrees_claim(use: QuantileUse, text: str) -> Check | None:
    (node, df), model = use.quantile, use.model
    rank = int(model.fit.rank) if model.fit else model.coefficients
    residual = model.facts.get(QuantityKey(Q.DF_RESID))
    less = df.origin.less if isinstance(df.origin, RowCount) and df.origin.data is model.data else None
    if less is not None and not rank:
        return _too_many(use, less, text)
    if isinstance(df.origin, ResidualDf) and df.origin.model is model:
        excess = 0.0
    elif rank and less is not None:
        excess = rank - less
        if excess < 0:  # it may allow for rows with missing values
            return None
    elif rank and residual and isinstance(df.single, float) and abs(df.single - residual.middle) <= rank:
        excess = df.single - residual.middle
    else:
        return None
    if not excess:
        message = "the t quantile has the residual degrees of freedom of the model"
        return Check(node.span, Rule.DEGREES_OF_FREEDOM, Agrees(message))
    assert rank is not None
    message = (
        f"the t quantile has {_less(rank - excess)} degrees of freedom, but it multiplies a standard error"
        f" from a fit of {counted(rank, 'coefficient')}, which leaves {_less(rank)}"
    )
    evidence = Evidence(
        values=(("degrees of freedom used", _less(rank - excess)), ("residual degrees of freedom", _less(rank))),
        reading=(f"the standard error is from the fit of {model.formula}",) if model.formula else (),
    )
    return Check(
        node.span, Rule.DEGREES_OF_FREEDOM, Differs(message, {Support.CLOSED}), evidence, (_fix(node, excess, text),)
    )


def _too_many(use: QuantileUse, less: float, text: str) -> Check | None:
    """With no data and no output, the formula shows the least number of coefficients: a factor may have more."""
    model, span = use.model, use.quantile.df_node.span
    terms = {term.strip() for term in model.formula.partition("~")[2].split("+")}
    if not all(re.fullmatch(r"[^\W\d][\w.]*|\.", term) for term in terms) or less > len(terms):
        return None
    message = (
        f"the t quantile has {_less(less)} degrees of freedom, but it multiplies a standard error"
        f" from a fit of at least {len(terms) + 1} coefficients, which leaves at most {_less(len(terms) + 1)}"
    )
    right = f"df.residual({model.name})" if use.is_r else f"{model.name}.df_resid"
    fixes = (Fix(f"write {right} for {span.of(text)}", (Edit(span, right),), safe=True),) if model.name else ()
    return Check(span, Rule.DEGREES_OF_FREEDOM, Differs(message, {Support.CLOSED}), fixes=fixes)


def _less(count: float) -> str:
    return f"n − {count:g}" if count else "n"


def _fix(node: Expression, excess: float, text: str) -> Fix:
    written = node.span.of(text)
    match node:
        case Constant(value=float() as df):
            right = f"{df - excess:g}"
        case CodeCall(function="-", arguments=(_, Constant(span=span, value=float() as less))):
            right = f"{text[node.span.start : span.start]}{less + excess:g}"
        case _:
            right = f"{written} {'-' if excess > 0 else '+'} {abs(excess):g}"
    return Fix(f"write {right} for {written}", (Edit(node.span, right),), safe=True)
