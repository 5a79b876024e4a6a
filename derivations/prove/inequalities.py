"""Proofs that one side is at most the other: as numbers, as ranks, or as symmetric matrices in Loewner's order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from derivations.prove import entries, facts, forms, goals, ranks, signs, words
from derivations.prove.atoms import Exp, MatrixSum, Sign, Value
from derivations.prove.ratio import ONE, Ratio
from derivations.shapes import is_scalar
from derivations.tree import Add, Apply, Blocks, Domain, Expr, Mul, Op


def at_most(goal: goals.ProofGoal, small: Expr, large: Expr) -> str | None:
    """Why, in words."""
    if _rank_at_most(goal, small, large):
        return "a product has no more rank than its factors, nor a block than its matrix"
    gap = words.minus(forms.normal_form(large), forms.normal_form(small))
    if goal.is_zero(gap):
        return "the two sides are equal"
    if _exceeds_by_terms(goal, small, large) or _is_nonnegative(goal, gap):
        if isinstance(gap, MatrixSum):
            return "the difference is positive semidefinite"
        return "the difference is made of squares and of other factors that cannot be negative"
    if isinstance(gap, Ratio) and _compares_by_squares(goal, forms.scalar_form(small), forms.scalar_form(large)):
        return "the squares of the two sides compare in that way"
    return None


def below(goal: goals.ProofGoal, small: Expr, large: Expr) -> str | None:
    gap = words.minus(forms.normal_form(large), forms.normal_form(small))
    if isinstance(gap, MatrixSum):
        definite = ranks.rank(gap) == gap.shape[0] and _is_nonnegative(goal, gap)
        return "the difference is positive semidefinite and of full rank" if definite else None
    return "the difference is made of positive terms" if signs.is_positive(goal.settled(gap)) else None


def _is_nonnegative(goal: goals.ProofGoal, value: Value) -> bool:
    if isinstance(value, Ratio):
        return goal.is_nonnegative(value)
    if value.shape[0] != value.shape[1] or not goal.are_equal(value, words.transpose(value)):
        return False
    probe = entries.array("#probe", Domain.REAL, (), (value.shape[0], ONE))
    return _is_nonnegative(goal, words.times(words.transpose(probe), value, probe))


def _exceeds_by_terms(goal: goals.ProofGoal, small: Expr, large: Expr) -> bool:
    """Whether the larger side is still large enough without some or all of its terms that are made of squares."""
    terms = large.terms if isinstance(large, Add) else (large,)
    squares = [forms.normal_form(term) for term in terms if facts.is_made_of_squares(term)]
    gap = words.minus(forms.normal_form(large), forms.normal_form(small))
    dropped = [*squares, words.plus(*squares)] if len(squares) > 1 else squares
    rests = [words.minus(gap, square) for square in dropped]
    return not all(rests) or (len(terms) > 1 and any(_is_nonnegative(goal, rest) for rest in rests))


def _compares_by_squares(goal: goals.ProofGoal, small: Ratio, large: Ratio) -> bool:
    """a ≤ b where |a| ≤ b, or where |b| ≤ −a."""
    return any(isinstance(atom, (Exp, Sign)) for atom in (*small.atoms, *large.atoms)) and any(
        goal.is_nonnegative(outer) and goal.is_nonnegative(outer**2 - inner**2)
        for outer, inner in ((large, small), (-small, large))
    )


def _rank_at_most(goal: goals.ProofGoal, small: Expr, large: Expr) -> bool:
    match small, large:
        case Apply(Op.RANK), Apply(Op.MIN, bounds):
            return all(at_most(goal, small, bound) for bound in bounds)
        case Apply(Op.RANK, (product,)), Apply(Op.RANK, (whole,)):
            pieces = whole.children if isinstance(whole, Blocks) else ()
            wider = {forms.normal_form(piece) for piece in (whole, *pieces)}
            return any(side in wider for factor in _factors(product) for side in _with_transpose(factor))
    return False


def _with_transpose(expr: Expr) -> Iterator[Value]:
    yield forms.normal_form(expr)
    yield words.transpose(forms.normal_form(expr))


def _factors(expr: Expr) -> Iterator[Expr]:
    """The expression, and the matrices of which it is a multiple."""
    yield expr
    if isinstance(expr, Mul) and not is_scalar(expr):
        matrices = [factor for factor in expr.factors if not is_scalar(factor)]
        for factor in matrices:
            yield from _factors(factor)
        runs = (matrices[start:end] for start, end in combinations(range(len(matrices) + 1), 2) if end - start > 1)
        yield from (Mul(tuple(run)) for run in runs)
