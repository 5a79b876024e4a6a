"""Proofs that one side is at most the other: as numbers, as ranks, or as symmetric matrices in Loewner's order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from derivations.prove import entries, forms, goals, signs, words
from derivations.prove.atoms import Matrix
from derivations.prove.ratio import ONE
from derivations.shapes import is_scalar
from derivations.tree import Add, Apply, Blocks, Domain, Expr, Mul, Op


def at_most(goal: goals.Goal, small: Expr, large: Expr) -> str | None:
    """Why, in words."""
    if _rank_at_most(goal, small, large):
        return "a product has no more rank than its factors, nor a block than its matrix"
    gap = words.minus(forms.normal_form(large), forms.normal_form(small))
    if goal.is_zero(gap):
        return "the two sides are equal"
    if isinstance(gap, Matrix):
        return "the difference is positive semidefinite" if _is_semidefinite(goal, gap) else None
    if goal.is_nonnegative(gap) or _exceeds_by_terms(goal, small, large):
        return "the difference is made of squares and of other factors that cannot be negative"
    return None


def below(goal: goals.Goal, small: Expr, large: Expr) -> str | None:
    gap = goal.settled(forms.scalar_form(large) - forms.scalar_form(small))
    return "the difference is made of positive terms" if signs.is_positive(gap) else None


def _is_semidefinite(goal: goals.Goal, matrix: Matrix) -> bool:
    if matrix.shape[0] != matrix.shape[1] or not goal.are_equal(matrix, words.transpose(matrix)):
        return False
    probe = entries.array("#probe", Domain.REAL, (), (matrix.shape[0], ONE))
    return goal.is_nonnegative(words.scalar(words.times(words.transpose(probe), matrix, probe)))


def _exceeds_by_terms(goal: goals.Goal, small: Expr, large: Expr) -> bool:
    """Whether one term of the larger side is enough, and the others are not negative."""
    if not isinstance(large, Add) or not is_scalar(large):
        return False
    terms = list(map(forms.scalar_form, large.terms))
    doubtful = [term for term in terms if not goal.is_nonnegative(term)]
    floor = forms.scalar_form(small)
    return len(doubtful) < 2 and any(goal.is_nonnegative(term - floor) for term in doubtful or terms)


def _rank_at_most(goal: goals.Goal, small: Expr, large: Expr) -> bool:
    match small, large:
        case Apply(Op.RANK), Apply(Op.MIN, bounds):
            return all(at_most(goal, small, bound) for bound in bounds)
        case Apply(Op.RANK, (product,)), Apply(Op.RANK, (whole,)):
            pieces = whole.children if isinstance(whole, Blocks) else ()
            wider = {forms.normal_form(piece) for piece in (whole, *pieces)}
            return any(side in wider for factor in _factors(product) for side in _with_transpose(factor))
    return False


def _with_transpose(expr: Expr) -> Iterator[object]:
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
