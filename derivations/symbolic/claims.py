"""Claims in SymPy: a relation is a `Relational`, and laws and intervals are functions that SymPy leaves alone."""

from __future__ import annotations

from typing import Any

import sympy

from derivations.laws import Law
from derivations.statements import Claim, Covers, Follows, Originals, WrittenRelation
from derivations.symbolic.export import to_sympy
from derivations.symbolic.translator import UnsupportedError


def normal(quantity: Any, mean: Any, variance: Any) -> Follows:
    return Follows(quantity, Law("normal", (mean, variance)))


def student_t(quantity: Any, df: Any) -> Follows:
    return Follows(quantity, Law("t", (df,)))


def chi_squared(quantity: Any, df: Any) -> Follows:
    return Follows(quantity, Law("chi2", (df,)))


def fisher_f(quantity: Any, top_df: Any, bottom_df: Any) -> Follows:
    return Follows(quantity, Law("F", (top_df, bottom_df)))


def interval(target: Any, estimate: Any, error: Any, df: Any) -> Covers:
    """That estimate ± t(df, 1 − α/2) · error holds the target with probability 1 − α."""
    return Covers(target, estimate, error, df)


def as_claim(statement: Any) -> Claim:
    """A law, an interval, a SymPy relation, or a pair of equal sides; its parts are still SymPy's."""
    match statement:
        case WrittenRelation() | Follows() | Covers():
            return statement
        case (left, right):
            return WrittenRelation(left, "=", right)
        case sympy.Eq() | sympy.Le() | sympy.Ge() | sympy.Lt() | sympy.Gt():
            return WrittenRelation(statement.lhs, statement.rel_op.replace("==", "="), statement.rhs)
        case bool() | sympy.logic.boolalg.BooleanAtom():
            raise UnsupportedError(
                f"SymPy has already reduced this statement to {statement}; write it as (left, right)"
            )
    raise UnsupportedError(f"{statement} is not an equation, an inequality, a law or an interval")


def claim_to_sympy(claim: Claim, originals: Originals) -> Any:
    parts = [to_sympy(part, originals) for part in claim.parts]
    match claim:
        case WrittenRelation(sign="="):
            return sympy.Eq(*parts, evaluate=False)
        case WrittenRelation(sign=sign):
            return sympy.Rel(*parts, sign, evaluate=False)
        case Follows(law=law):
            return sympy.Function("Follows")(parts[0], sympy.Function(law.family)(*parts[1:]))
    return sympy.Function("Covers")(*parts)
