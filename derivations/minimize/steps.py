"""Derivatives, normal equations, solution and second-order condition, written as a derivation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement, count

from derivations.authoring import Derivation
from derivations.evaluate import Sampler, Status
from derivations.latex import CALL, printed_name, to_latex
from derivations.minimize import words
from derivations.minimize.quadratic import NotQuadraticError, degree, gradient, leading_part
from derivations.minimize.tidy import folded, multiplied_out
from derivations.prove import Prover
from derivations.shapes import describe_shape, is_scalar, shape_of
from derivations.statements import Text, WrittenRelation
from derivations.tree import (
    ONE,
    ZERO,
    Blocks,
    Derivative,
    Domain,
    Expr,
    Mul,
    Op,
    Pow,
    Symbol,
    add,
    apply,
    lift,
    mul,
    rewrite,
    substitute,
    walk,
)
from derivations.typeset.rows import FORMULA_ROOM
from derivations.typeset.width import formula_width
from derivations.writing.meanings import observed
from derivations.writing.monomials import Expander, Monomial, collect, total, transpose
from derivations.writing.solving import coefficient, cramer, eliminate

Equation = tuple[Expr, Expr]
_NO_MINIMUM = "the objective has no minimum: for some values of its other symbols, it falls without end"
_NOT_CONVEX = "the objective must be convex even without its constraints, and this one falls without end"
_MANY_MINIMISERS = "the objective has many minimisers: its normal equations do not fix every unknown"
_DEPENDENT = "there is no single minimiser: the constraints repeat or contradict each other, or leave an unknown free"
MOST_UNKNOWNS = 5  # the samples on which steps are tried have too few rows to fix more
_VECTORS = (r"\theta", r"\phi")


def minimize(objective: Expr, unknowns: Sequence[Symbol], constraints: Sequence[Equation] = ()) -> Derivation:
    """Raises NotQuadraticError unless the objective is a convex quadratic with one minimiser under the constraints."""
    objective = observed(objective)
    constraints = [(observed(left), observed(right)) for left, right in constraints]
    _require_quadratic(objective, unknowns)
    _require_linear(constraints, unknowns)
    symbols = objective.symbols.union(*(side.symbols for constraint in constraints for side in constraint))
    # β₀ is an entry of an array to the reader of formulas, and a name of its own here.
    arrays = {unknown.name for unknown in unknowns}
    namesakes = sorted((symbol for symbol in symbols if symbol.name in arrays), key=to_latex)
    for symbol in namesakes:
        _require_separate(symbol, unknowns)
    renamed = {symbol: Symbol(to_latex(symbol), shape=symbol.shape) for symbol in namesakes}
    plain = [renamed[unknown] for unknown in unknowns]
    objective = _with_positive_weights(substitute(objective, renamed), plain)
    ranges = {symbol.name: symbol.domain for symbol in objective.symbols}

    def as_in_objective(side: Expr) -> Expr:
        side = substitute(side, renamed)
        return rewrite(side, lambda s: replace(s, domain=ranges.get(s.name, s.domain)) if isinstance(s, Symbol) else s)

    problem = _Problem(objective, plain, [(as_in_objective(a), as_in_objective(b)) for a, b in constraints])
    problem.require_minimum()
    return problem.derive()


def _require_quadratic(objective: Expr, unknowns: Sequence[Symbol]) -> None:
    if not is_scalar(objective):
        raise NotQuadraticError(f"the objective is a {describe_shape(shape_of(objective))} matrix, not a number")
    if len(unknowns) > MOST_UNKNOWNS:
        raise NotQuadraticError(f"there are more than {MOST_UNKNOWNS} unknowns; write them as one vector")
    if loose := sorted(symbol.name for symbol in objective.symbols if symbol.domain is Domain.INDEX):
        raise NotQuadraticError(f"the objective is not one number: no sum runs over the index {loose[0]}")
    for unknown in unknowns:
        if unknown not in objective.symbols:
            raise NotQuadraticError(f"the objective does not depend on {to_latex(unknown)}")
        if unknown.shape[1] is not ONE or any(index.symbols for index in unknown.indices):
            raise NotQuadraticError(f"the unknown {to_latex(unknown)} must be one number or one column vector")
    if (found := degree(objective, unknowns)) != 2:
        raise NotQuadraticError(f"the objective is not quadratic: it has degree {found} in the unknowns")


def _require_linear(constraints: Sequence[Equation], unknowns: Sequence[Symbol]) -> None:
    for left, right in constraints:
        gap, shown = left - right, f"the constraint {to_latex(left)} = {to_latex(right)}"
        with suppress(NotQuadraticError):
            is_closed = all(symbol.domain is not Domain.INDEX for symbol in gap.symbols)
            if degree(gap, unknowns) == 1 and shape_of(gap)[1] is ONE and is_closed:
                continue
        raise NotQuadraticError(f"{shown} must be linear in the unknowns, with a number or a column on each side")
    if len(unknowns) + len(constraints) > MOST_UNKNOWNS:
        raise NotQuadraticError(f"there are more than {MOST_UNKNOWNS} unknowns and constraints; write them as vectors")


def _require_separate(symbol: Symbol, unknowns: Sequence[Symbol]) -> None:
    """The μ₀ beside an unknown number μ is a constant, but the β₁ beside an unknown vector β may be its entry."""
    has_vector = any(unknown.name == symbol.name and not is_scalar(unknown) for unknown in unknowns)
    may_be_entry = has_vector and is_scalar(symbol) and ZERO not in symbol.indices
    if may_be_entry or any(index.symbols for index in symbol.indices):
        raise NotQuadraticError(f"{to_latex(symbol)} has the letter of an unknown; give it another")


def _with_positive_weights(objective: Expr, unknowns: Sequence[Symbol]) -> Expr:
    """Weights and penalties are taken to be positive where convexity needs it. The derivation then says so."""
    form = leading_part(objective, unknowns)
    if Prover().prove(form, ">=", ZERO):
        return objective
    products = (node for node in walk([form]) if isinstance(node, Mul) and degree(node, unknowns) == 2)
    weights = {weight.name for product in products for weight in _weights(product, unknowns)}

    def promote(node: Expr) -> Expr:
        if isinstance(node, Symbol) and node.name in weights and node.domain is Domain.REAL:
            return replace(node, domain=Domain.POSITIVE if is_scalar(node) else Domain.DEFINITE)
        return node

    return rewrite(objective, promote)


def _weights(factor: Expr, unknowns: Sequence[Symbol]) -> Iterator[Symbol]:
    match factor:
        case Mul(factors):
            yield from (weight for inner in factors for weight in _weights(inner, unknowns))
        case Pow(base, exponent) if exponent is lift(-1):
            yield from _weights(base, unknowns)
        case Symbol(shape=(rows, columns)) if rows is columns and factor not in unknowns:
            yield factor


class _Problem:
    """Half the second derivatives are `matrix`, and the normal equations are `left`·unknowns = `right`.

    Each constraint adds its multiplier to the unknowns, and the derivatives are then those of the Lagrangian.
    """

    def __init__(self, objective: Expr, sought: list[Symbol], constraints: Sequence[Equation]) -> None:
        nodes = walk([objective, *(side for constraint in constraints for side in constraint)])
        self._taken = {printed_name(node).partition("_")[0] for node in nodes if isinstance(node, Symbol)}
        letter = self._fresh([r"\nu", r"\eta", r"\xi"])
        names = [f"{letter}_{k + 1}" for k in range(len(constraints))] if constraints[1:] else [letter]
        gaps = [left if right is ZERO else left - right for left, right in constraints]
        multipliers = [Symbol(name, shape=shape_of(gap)) for name, gap in zip(names, gaps, strict=False)]
        self.penalty = [mul(lift(2), transpose(nu), gap) for nu, gap in zip(multipliers, gaps, strict=True)]
        self.objective, self.sought, self.constraints = objective, sought, constraints
        self.unknowns = unknowns = sought + multipliers
        objective = add(objective, *self.penalty)
        self.estimates = [replace(u, name=re.sub(r"^[^_^]+", r"\\hat{\g<0>}", u.name)) for u in unknowns]
        tidy, expand = (Expander(frozenset(unknowns), distributes) for distributes in (False, True))
        self.gradients = [total(m for t in gradient(objective, u) for m in tidy.monomials(t)) for u in unknowns]
        self.expanded = [collect(map(expand.unknown_last, expand.monomials(g))) for g in self.gradients]
        halves = [[monomial.scaled(Fraction(1, 2)) for monomial in row] for row in self.expanded]
        self.coefficients = [[coefficient(row, unknown) for unknown in unknowns] for row in halves]
        self.matrix = [[total(entry) for entry in row] for row in self.coefficients]
        rows = [_without_common_divisors(row) for row in halves]
        self.left = [[total(coefficient(row, unknown)) for unknown in unknowns] for row in rows]
        self.right = [total(m.scaled(-1) for m in row if m.expr.symbols.isdisjoint(unknowns)) for row in rows]

    def require_minimum(self) -> None:
        sampler = Sampler()
        if sampler.compare(leading_part(self.objective, self.unknowns), ">=", ZERO).status is Status.DIFFER:
            raise NotQuadraticError(_NOT_CONVEX if self.constraints else _NO_MINIMUM)
        if sampler.is_zero(apply(Op.DET, _blocks(self.matrix))):
            raise NotQuadraticError(_DEPENDENT if self.constraints else _MANY_MINIMISERS)

    def derive(self) -> Derivation:
        d = Derivation("minimize", words.TITLE)
        d.aim(words.CONSTRAINED_AIM if self.constraints else words.AIM)
        function = objective = Symbol(self._fresh("QSJF") + CALL, indices=tuple(self.sought))
        d.define(objective, self.objective)
        if self.constraints:
            d.say(words.CONSTRAINTS)
            for left, right in self.constraints:
                d.pose(WrittenRelation(left - right, "=", ZERO))
            d.say(words.LAGRANGIAN)
            function = Symbol(self._fresh("LMG") + CALL, indices=tuple(self.unknowns))
            d.define(function, add(objective, *self.penalty))
        d.say(words.DERIVATIVES)
        for unknown, derivative, monomials in zip(self.unknowns, self.gradients, self.expanded, strict=True):
            d.start(Derivative(function, unknown, unknown))
            d.equals(derivative, words.CHAIN_RULE)
            if to_latex(expanded := total(monomials)) != to_latex(derivative):
                d.equals(expanded, words.EXPAND)
        self._solve(d)
        self._second_order(d, objective)
        if self.constraints:
            d.say(words.CONSTRAINED_MINIMUM)
        return d

    def _solve(self, d: Derivation) -> None:
        """The solution is defined, and then shown to meet the equations. That is all that the minimum needs."""
        sides = zip(self.left, self.right, strict=True)
        equations = [(add(*map(_times, row, self.estimates)), right) for row, right in sides]
        d.say(words.NORMAL_EQUATIONS)
        for left, right in equations:
            d.pose(WrittenRelation(left, "=", right))
        if values := self._explicit_solution():
            d.say(words.SOLUTION)
        else:
            matrix, column = self._name_system(d)
            solution = Symbol(rf"\hat{{{self._fresh(_VECTORS)}}}", shape=column.shape)
            values, equations = {solution: matrix**-1 * column}, [(matrix * solution, column)]
            names = ", ".join(f"${to_latex(estimate)}$" for estimate in self.estimates)
            d.say(Text(*(text.format(names) for text in words.STACKED)))
        for name, value in values.items():
            d.define(name, value)
            d.result()
        d.say(words.MEETS)
        for equation in equations:
            d.state(equation, words.SUBSTITUTE, *values)

    def _name_system(self, d: Derivation) -> tuple[Symbol, Symbol]:
        matrix, right = _blocks(self.left), _blocks([[entry] for entry in self.right])
        A, c = Symbol(self._fresh("AMB"), shape=shape_of(matrix)), Symbol(self._fresh("cgr"), shape=shape_of(right))
        d.say(words.SYSTEM)
        if not _fits(matrix):
            letter = self._fresh("amh")
            names = tuple(Symbol(f"{letter}_{k + 1}", shape=c.shape) for k in range(len(self.left)))
            for name, column in zip(names, zip(*self.left, strict=True), strict=True):
                d.define(name, _blocks([[entry] for entry in column]))
            matrix = Blocks((names,))
        d.define(A, matrix)
        d.define(c, right)
        return A, c

    def _explicit_solution(self) -> dict[Symbol, Expr]:
        """A formula for each unknown; none where Cramer's rule would be too long to read."""
        if not all(map(is_scalar, self.unknowns)):
            return eliminate(self.left, self.right, self.estimates)
        values = list(map(folded, cramer(self.left, self.right))) if len(self.sought) <= 2 or self.constraints else []
        values = list(map(multiplied_out, values)) if self.constraints else values
        is_readable = len(values) == 1 or all(map(_fits, values))
        return dict(zip(self.estimates, values, strict=False)) if is_readable else {}

    def _second_order(self, d: Derivation, function: Symbol) -> None:
        letter = self._fresh("uvhd")
        names = [letter] if len(self.sought) == 1 else [f"{letter}_{k + 1}" for k in range(len(self.sought))]
        moves = [Symbol(name, shape=unknown.shape) for name, unknown in zip(names, self.sought, strict=True)]
        form = []
        d.say(words.SECOND_DERIVATIVES)
        for j, k in combinations_with_replacement(range(len(moves)), 2):
            first, second = self.unknowns[j], self.unknowns[k]
            entry = self.coefficients[j][k]
            if is_scalar(first) and not is_scalar(second):
                first, second, entry = second, first, self.coefficients[k][j]
            once: Expr = Derivative(function, first, first)
            if j != k and not (is_scalar(first) or is_scalar(second)):  # texts differ on the layout of ∂²/∂b∂c′
                once = total(self.expanded[j])
            twice = Derivative(once, second, second)
            d.state((twice, total(monomial.scaled(2) for monomial in entry)), words.AGAIN)
            if (block := self.matrix[j][k]) is not ZERO:
                pair = moves[j] ** 2 if j == k else mul(lift(2), moves[j], moves[k])
                scalars = is_scalar(moves[j]) and is_scalar(moves[k])
                form.append(
                    _times(block, pair) if scalars else mul(lift(1 + (j != k)), transpose(moves[j]), block, moves[k])
                )
        d.say(words.CURVATURE)
        d.start(add(*form))
        squares = substitute(leading_part(self.objective, self.unknowns), dict(zip(self.sought, moves, strict=True)))
        if to_latex(squares) != to_latex(add(*form)):
            d.equals(squares, words.FACTOR)
        d.at_least(ZERO, words.SQUARES)

    def _fresh(self, letters: Sequence[str]) -> str:
        candidates = (letter + "'" * primes for primes in count() for letter in letters)
        name = next(name for name in candidates if name not in self._taken)
        self._taken.add(name)
        return name


def _without_common_divisors(row: Sequence[Monomial]) -> list[Monomial]:
    """An equation in which every term is over 2σ² is multiplied by it."""
    shared = [factor for monomial in row[:1] for factor in monomial.divisors if all(factor in m.scalars for m in row)]
    sizes = {abs(monomial.coefficient) for monomial in row}
    scale = 1 / sizes.pop() if len(sizes) == 1 else 1
    return [replace(m.scaled(scale), scalars=tuple(s for s in m.scalars if s not in shared)) for m in row]


def _fits(expr: Expr) -> bool:
    return formula_width(to_latex(expr)) < FORMULA_ROOM - 2


def _times(factor: Expr, unknown: Expr) -> Expr:
    """n·â and A·β̂, but b̂·Σx, which needs no brackets."""
    if factor is ZERO:
        return ZERO
    if not is_scalar(unknown) or r"\sum" not in to_latex(factor):
        return factor * unknown
    if isinstance(factor, Mul):
        return mul(*factor.factors[:-1], unknown, factor.factors[-1])
    return unknown * factor


def _blocks(rows: Sequence[Sequence[Expr]]) -> Expr:
    return rows[0][0] if len(rows) == 1 else Blocks(tuple(map(tuple, rows)))
