"""The degrees of freedom of a t quantile that multiplies a coefficient's standard error."""

from __future__ import annotations

from crosscheck.claims import Claim, Evidence, Fix, Rule, Verdict
from crosscheck.plain import counted
from crosscheck.printed.code.session import QuantileUse
from crosscheck.printed.code.tree import Call, Constant, Expression
from crosscheck.printed.code.values import ResidualDf, RowCount
from crosscheck.printed.quantities import Key, Q
from crosscheck.source import Edit


def degrees_claim(use: QuantileUse, text: str) -> Claim | None:
    (node, df), model = use.quantile, use.model
    rank = int(model.fit.rank) if model.fit else model.coefficients
    residual = model.facts.get(Key(Q.DF_RESID))
    if isinstance(df.origin, ResidualDf) and df.origin.model is model:
        excess = 0.0
    elif rank and isinstance(df.origin, RowCount) and df.origin.data is model.data:
        excess = rank - df.origin.less
        if excess < 0:  # it may allow for rows with missing values
            return None
    elif rank and residual and isinstance(df.single, float) and abs(df.single - residual.middle) <= rank:
        excess = df.single - residual.middle
    else:
        return None
    if not excess:
        message = "the t quantile has the residual degrees of freedom of the model"
        return Claim(node.span, Verdict.CONFIRMED, Rule.DEGREES_OF_FREEDOM, message)
    assert rank is not None
    message = (
        f"the t quantile has {_less(rank - excess)} degrees of freedom, but it multiplies a standard error"
        f" from a fit of {counted(rank, 'coefficient')}, which leaves {_less(rank)}"
    )
    evidence = Evidence(
        values=(("degrees of freedom used", _less(rank - excess)), ("residual degrees of freedom", _less(rank))),
        reading=(f"the standard error is from the fit of {model.formula}",) if model.formula else (),
    )
    return Claim(node.span, Verdict.REFUTED, Rule.DEGREES_OF_FREEDOM, message, evidence, (_fix(node, excess, text),))


def _less(count: float) -> str:
    return f"n − {count:g}" if count else "n"


def _fix(node: Expression, excess: float, text: str) -> Fix:
    written = node.span.of(text)
    match node:
        case Constant(value=float() as df):
            right = f"{df - excess:g}"
        case Call(function="-", arguments=(_, Constant(span=span, value=float() as less))):
            right = f"{text[node.span.start : span.start]}{less + excess:g}"
        case _:
            right = f"{written} {'-' if excess > 0 else '+'} {abs(excess):g}"
    return Fix(f"write {right} for {written}", (Edit(node.span, right),))
