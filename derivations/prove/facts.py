"""The signs that one claim, or the body of one sum or expectation, can be shown to have wherever it exists."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from derivations.memo import cached_property
from derivations.prove import forms, moments, powers, signs, substitution, sums, words
from derivations.prove.atoms import MatrixSum, Sign, Sum, Value, fresh, is_random
from derivations.prove.ratio import ONE, TWO, Ratio, lone, total
from derivations.prove.recursion import Bindings
from derivations.prove.terms import ArrayName, Atom, free_in
from derivations.prove.work import spend
from derivations.shapes import is_scalar, same_size, shape_of
from derivations.tree import Add, Apply, Domain, Expr, Mul, Num, Op, Pow, Random, Reduce, bound_by

_CONTINUOUS = (Domain.REAL, Domain.NORMAL, Domain.NOISE, Domain.RANDOM, Domain.POSITIVE)
_SEARCH_DEPTH = 3


class SignFacts:
    """Where the `sides` exist, their radicands are not negative; nor are sums of squares anywhere."""

    def __init__(self, *sides: Expr, bindings: Bindings = ()) -> None:
        self.sides, self.bindings = sides, bindings

    def settled_value(self, value: Value) -> Value:
        if isinstance(value, Ratio):
            return self.settled(value)
        if not any(isinstance(atom, Sign) for atom in value.free):
            return value
        terms = ((word, self.settled(scale)) for word, scale in value.terms)
        return words.combination(value.shape, terms)

    def is_nonnegative(self, ratio: Ratio, depth: int = _SEARCH_DEPTH) -> bool:
        return self.sign(ratio, depth) == ONE

    def sign(self, ratio: Ratio, depth: int = _SEARCH_DEPTH) -> Ratio:
        return self._signed(signs.signum(self.settled(ratio, depth)), depth)

    def settled(self, ratio: Ratio, depth: int = _SEARCH_DEPTH) -> Ratio:
        """With powers merged, and with the signs that can be known put in."""
        return self._signed(powers.merge_powers(ratio), depth)

    def _signed(self, ratio: Ratio, depth: int) -> Ratio:
        if not _signs_in(ratio):
            return ratio
        ratio = _apply_all(ratio, self._sign_relations)
        for sign in _signs_in(ratio) if depth else ():
            for value in (ONE, -ONE):
                if sign in ratio.free and self._is_sum_of_squares(value * sign.argument, depth - 1):
                    ratio = _apply_all(ratio, [(sign, value)])
        return ratio

    @cached_property
    def _sign_relations(self) -> list[tuple[Atom, Ratio]]:
        """Each fact says that a product of signs is 1, and so gives one sign in terms of the others."""
        relations: list[tuple[Atom, Ratio]] = []
        for fact in _nonnegative_parts(self.sides, self.bindings):
            ratio = _apply_all(powers.merge_powers(forms.scalar_form(fact, self.bindings)), relations)
            if signs.is_generic(ratio):
                sign = _apply_all(signs.signum(ratio), relations)
                if sign.atoms and all(isinstance(atom, Sign) for atom in sign.atoms):
                    solved = max(sign.atoms, key=is_random)
                    relations.append((solved, powers.merge_powers(sign * lone(solved))))
        return relations

    def _is_sum_of_squares(self, polynomial: Ratio, depth: int) -> bool:
        arrays = sorted((array for array in polynomial.arrays if array[1] in _CONTINUOUS), key=str)
        squared = (atom for atom in polynomial.atoms if polynomial.degree(atom) == 2)
        return (
            _is_lagrange_sum(polynomial)
            or any(self._is_squared_gradient(polynomial, array, depth) for array in arrays)
            or any(self._completes_square(polynomial, atom, depth) for atom in squared)
        )

    def _is_squared_gradient(self, polynomial: Ratio, array: ArrayName, depth: int) -> bool:
        """If |∇f|² = c·f with c > 0, then f ≥ 0. This covers y′Py for a projection P, and so Cauchy–Schwarz."""
        arrays = frozenset([array])
        if max(moments.degrees(polynomial, arrays) or {0}) != 2:
            return False
        scale = moments.gradient_product(polynomial, polynomial, arrays) / polynomial
        return signs.is_generic(scale) and array not in scale.arrays and self.is_nonnegative(scale, depth)

    def _completes_square(self, polynomial: Ratio, atom: Atom, depth: int) -> bool:
        """ax² + bx + c ≥ 0 where a > 0 and c − b²/4a ≥ 0."""
        slope = polynomial.slope(atom)
        curvature = slope.slope(atom)
        return (
            signs.is_generic(curvature)
            and self.is_nonnegative(curvature, depth)
            and self.is_nonnegative(polynomial - slope**2 / (TWO * curvature), depth)
        )


def settled_form(body: Expr, bindings: Bindings) -> Value:
    """What is known of the signs in a body is used before a sum or an expectation hides them."""
    return SignFacts(body, bindings=bindings).settled_value(forms.normal_form(body, bindings))


def _is_lagrange_sum(polynomial: Ratio) -> bool:
    """Σf·Σg − Σh·Σk is half the sum, over all i and j, of fᵢgⱼ + fⱼgᵢ − hᵢkⱼ − hⱼkᵢ: weighted Cauchy–Schwarz."""
    atoms = [atom for atom in polynomial.atoms if isinstance(atom, Sum) and len(atom.indices) == 1]
    ranges = {(atom.indices[0].lower, atom.indices[0].upper) for atom in atoms}
    if len(ranges) != 1 or len(atoms) != len(polynomial.atoms) or {*map(sum, polynomial.top.monoms())} != {2}:
        return False
    ((lower, upper),) = ranges
    i = fresh(lower, upper, polynomial.free)
    j = fresh(lower, upper, polynomial.free | {i})

    def terms_at(index: Atom) -> dict[Atom, Ratio]:
        return {atom: substitution.substitute(atom.body, {atom.indices[0]: lone(index)}) for atom in atoms}

    first, second = terms_at(i), terms_at(j)
    return signs.is_nonnegative(total(polynomial.slope(atom).replace(first) * second[atom] for atom in atoms))


def _signs_in(ratio: Ratio) -> list[Sign]:
    return sorted((atom for atom in ratio.free if isinstance(atom, Sign)), key=lambda a: (len(a.free), a.digest))


def _apply_all(ratio: Ratio, relations: Sequence[tuple[Atom, Ratio]]) -> Ratio:
    ratio = powers.merge_powers(ratio)
    for sign, value in relations:
        ratio = powers.merge_powers(substitution.substitute(ratio, {sign: value}))
    return ratio


def _nonnegative_parts(sides: Sequence[Expr], bindings: Bindings) -> Iterator[Expr]:
    """The radicands, arguments of logarithms and sums of squares that stand under no binder of theirs, inner first."""
    seen: set[tuple[Expr, frozenset[Expr]]] = set()

    def visit(node: Expr, bound: frozenset[Expr]) -> Iterator[Expr]:
        bound &= node.symbols
        if (node, bound) in seen or isinstance(node, Random):
            return
        spend(0)
        seen.add((node, bound))
        # Nothing need exist under a sum that is empty.
        for child in (
            node.children if not isinstance(node, Reduce) or (not bound and _has_terms(node, bindings)) else ()
        ):
            yield from visit(child, bound.union(bound_by(node)))
        if not bound and (fact := _nonnegative_part(node, bindings)) is not None:
            yield fact

    for side in sides:
        yield from visit(side, frozenset())


def _has_terms(node: Reduce, bindings: Bindings) -> bool:
    return signs.at_most(forms.scalar_form(node.lower, bindings), forms.scalar_form(node.upper, bindings))


def _nonnegative_part(node: Expr, bindings: Bindings) -> Expr | None:
    match node:
        case Pow(base, Num(value)) if value.denominator % 2 == 0 and is_scalar(base):
            return base
        case Apply(Op.LOG, (argument,)):
            return argument
        case Apply(Op.COV | Op.TRACE) | Reduce() if is_scalar(node):
            return node if is_made_of_squares(node, bindings) else None
        case Mul(factors) if is_scalar(node) and not all(map(is_scalar, factors)):
            return node if is_made_of_squares(node, bindings) else None
    return None


def is_made_of_squares(node: Expr, bindings: Bindings = ()) -> bool:
    """Whether the tree, as it is written, is a number that is not negative or a positive semidefinite matrix."""
    spend(0)
    match node:
        case Apply(Op.COV, (left, right)) if left is right:
            return True
        case Apply(Op.TRACE | Op.MEAN, parts) | Add(parts) if all(is_made_of_squares(x, bindings) for x in parts):
            return True
        case Mul() if _is_sandwich([x for factor in node.factors for x in _factors(factor)], bindings):
            return True
        case Reduce(body, bound):
            lower, upper = forms.scalar_form(node.lower, bindings), forms.scalar_form(node.upper, bindings)
            index = fresh(lower, upper, free_in(*(value for _, value in bindings)))
            positions = sums.written_out(lower, upper) or [lone(index)]
            return all(is_made_of_squares(body, forms.bind(bindings, bound, at)) for at in positions)
    form = forms.normal_form(node, bindings)
    return (
        signs.is_semidefinite(form) if isinstance(form, MatrixSum) else signs.is_nonnegative(powers.merge_powers(form))
    )


def _factors(node: Expr) -> list[Expr]:
    """Those of a matrix product, however it is bracketed and transposed."""
    spend(0)
    match node:
        case Mul(factors) if not is_scalar(node):
            return [x for factor in factors for x in _factors(factor)]
        case Apply(Op.TRANSPOSE, (inner,)):
            return [x if is_scalar(x) else x.T for x in reversed(_factors(inner))]
    return [node]


def _is_sandwich(factors: Sequence[Expr], bindings: Bindings) -> bool:
    """c·A·P·A′, with c and P made of squares."""
    matrices = [factor for factor in factors if not is_scalar(factor)]
    half = len(matrices) // 2
    # Where a partial product is 1×1, the factors need not chain as they are written.
    chained = all(same_size(shape_of(a)[1], shape_of(b)[0]) for a, b in pairwise(matrices))
    mirrored = all(
        forms.normal_form(a, bindings) == words.transpose(forms.normal_form(b, bindings))
        for a, b in zip(matrices[:half], reversed(matrices), strict=False)
    )
    others = [*filter(is_scalar, factors), *matrices[half : len(matrices) - half]]
    return chained and mirrored and all(is_made_of_squares(other, bindings) for other in others)
