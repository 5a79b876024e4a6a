"""Deciding that a normal form is zero, or not negative, with what one goal knows of signs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from derivations.names import plain
from derivations.prove import blocks, entries, forms, moments, outline, powers, signs, substitution, sums, words
from derivations.prove.atoms import Delta, Index, Matrix, Sign, Slice, Sum, Value, fresh
from derivations.prove.ratio import ONE, TWO, ZERO, Ratio, lone, split, total
from derivations.prove.terms import ArrayName, Atom
from derivations.prove.work import OutOfReach, spend
from derivations.shapes import is_scalar
from derivations.tree import Apply, Domain, Expr, Mul, Num, Op, Pow, Random, Reduce, bound_by

_CONTINUOUS = (Domain.REAL, Domain.NORMAL, Domain.NOISE, Domain.RANDOM, Domain.POSITIVE)
_SEARCH_DEPTH = 3


class Goal:
    """The sides of one claim. It is made only where they exist, so their radicands are not negative."""

    def __init__(self, *sides: Expr) -> None:
        self.sides = sides
        self.conditions: dict[str, None] = {}

    def is_zero(self, value: Value) -> bool:
        if not value:
            return True
        if isinstance(value, Matrix):
            return self._is_zero_matrix(value)
        ratio = self.settled(value).numerator
        return not ratio or self._is_zero_by_cases(ratio) or self._is_zero_under_one_sum(ratio)

    def are_equal(self, left: Value, right: Value) -> bool:
        return self.is_zero(words.minus(left, right))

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
        for fact in _nonnegative_parts(self.sides):
            ratio = _apply_all(powers.merge_powers(forms.scalar_form(fact)), relations)
            if signs.is_generic(ratio):
                sign = _apply_all(signs.signum(ratio), relations)
                if sign.atoms and all(isinstance(atom, Sign) for atom in sign.atoms):
                    relations.append((sign.atoms[-1], powers.merge_powers(sign * lone(sign.atoms[-1]))))
        return relations

    def _is_sum_of_squares(self, polynomial: Ratio, depth: int) -> bool:
        arrays = sorted((array for array in polynomial.arrays if array[1] in _CONTINUOUS), key=str)
        return any(self._is_squared_gradient(polynomial, array, depth) for array in arrays) or any(
            self._completes_square(polynomial, atom, depth) for atom in polynomial.atoms if polynomial.degree(atom) == 2
        )

    def _is_squared_gradient(self, polynomial: Ratio, array: ArrayName, depth: int) -> bool:
        """If |∇f|² = c·f with c > 0, then f ≥ 0. This covers y′Py for a projection P, and so Cauchy–Schwarz."""
        arrays = frozenset([array])
        try:
            if max(moments.degrees(polynomial, arrays)) != 2:
                return False
        except OutOfReach:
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

    def _is_zero_by_cases(self, ratio: Ratio) -> bool:
        """δ(i, j) is 0, or else it is 1 and i is j."""
        for atom in ratio.atoms:
            if isinstance(atom, Delta):
                if self._are_distinct(atom.left.atom, atom.right.atom):
                    return self.is_zero(ratio.replace({atom: ZERO}))
                equal = ratio.replace({atom: ONE})
                for one, other in ((atom.left, atom.right), (atom.right, atom.left)):
                    if isinstance(one.atom, Index) and one.atom not in other.free:
                        equal = substitution.substitute(equal, {one.atom: other})
                        break
                return self.is_zero(ratio.replace({atom: ZERO})) and self.is_zero(equal)
        return False

    def _are_distinct(self, first: Atom | None, second: Atom | None) -> bool:
        """Two free indices over one range are two observations, unless the claim itself has a δ."""
        match first, second:
            case Index(str(a), upper=limit), Index(str(b), upper=other) if limit == other:
                if all(Op.DELTA not in outline.features(side) for side in self.sides):
                    self.conditions[" ≠ ".join(sorted((plain(a), plain(b))))] = None
                    return True
        return False

    def _is_zero_under_one_sum(self, ratio: Ratio) -> bool:
        """Sums of fractions have no normal form, but c + Σf + Σg is zero where c/n + f + g is."""
        fractions = [
            atom
            for atom in ratio.atoms
            if isinstance(atom, Sum) and len(atom.indices) == 1 and not atom.body.bottom.is_one()
        ]
        if not fractions:
            return False
        first = fractions[0].indices[0]
        index = fresh(first.lower, first.upper, ratio.free)
        if not signs.at_most(index.lower, index.upper):
            return False
        alike = {
            atom: substitution.substitute(atom.body, {atom.indices[0]: lone(index)})
            for atom in ratio.atoms
            if isinstance(atom, Sum) and [(i.lower, i.upper) for i in atom.indices] == [(index.lower, index.upper)]
        }
        summands = []
        for scale, monomial in split(ratio, alike.__contains__):
            if monomial != ONE and monomial.atom not in alike:
                return False
            summands.append(scale * (alike[monomial.atom] if monomial.atom else sums.summed(index, ONE) ** -1))
        return not powers.merge_powers(total(summands))

    def _is_zero_matrix(self, matrix: Matrix) -> bool:
        if all(self.is_zero(scale) for _, scale in matrix.terms):
            return True
        for side in (matrix, words.transpose(matrix)):
            if isinstance(side, Matrix) and (places := _partition(side)):
                return all(self.is_zero(words.times(side, place)) for place in places)
        row = fresh(ONE, matrix.shape[0], matrix.free)
        column = fresh(ONE, matrix.shape[1], matrix.free | {row})
        return self.is_zero(entries.entry(matrix, lone(row), lone(column)))


def _partition(matrix: Matrix) -> list[Value]:
    """Slices that cover the columns, as the matrix's own words suggest."""
    size = matrix.shape[1]
    for word, _ in matrix.terms:
        if word and isinstance(last := words.flipped(word)[0], Slice):
            widths = [last.offset, last.width, size - last.offset - last.width]
            return blocks.embeddings([width for width in widths if width])
    return []


def _signs_in(ratio: Ratio) -> list[Sign]:
    return sorted((atom for atom in ratio.free if isinstance(atom, Sign)), key=lambda a: (len(a.free), a.digest))


def _apply_all(ratio: Ratio, relations: Sequence[tuple[Atom, Ratio]]) -> Ratio:
    ratio = powers.merge_powers(ratio)
    for sign, value in relations:
        ratio = powers.merge_powers(substitution.substitute(ratio, {sign: value}))
    return ratio


def _nonnegative_parts(sides: Sequence[Expr]) -> Iterator[Expr]:
    """The radicands, arguments of logarithms and sums of squares that stand under no binder of theirs, inner first."""
    seen: set[tuple[Expr, frozenset[Expr]]] = set()

    def visit(node: Expr, bound: frozenset[Expr]) -> Iterator[Expr]:
        bound &= node.symbols
        if (node, bound) in seen or isinstance(node, Random):
            return
        spend(0)
        seen.add((node, bound))
        # Nothing need exist under a sum that is empty.
        for child in node.children if not isinstance(node, Reduce) or _has_terms(node, bound) else ():
            yield from visit(child, bound.union(bound_by(node)))
        if not bound and (fact := _nonnegative_part(node)) is not None:
            yield fact

    for side in sides:
        yield from visit(side, frozenset())


def _has_terms(node: Reduce, bound: frozenset[Expr]) -> bool:
    return not bound and signs.at_most(forms.scalar_form(node.lower), forms.scalar_form(node.upper))


def _nonnegative_part(node: Expr) -> Expr | None:
    match node:
        case Pow(base, Num(value)) if value.denominator % 2 == 0 and is_scalar(base):
            return base
        case Apply(Op.LOG, (argument,)):
            return argument
        case Apply(Op.COV, (left, right)) if left is right and is_scalar(left):
            return node
        case Mul((Apply(Op.TRANSPOSE, (left,)), *middle, right)) if left is right and is_scalar(node):
            weight = words.times(*map(forms.normal_form, middle))
            return node if weight == ONE or (isinstance(weight, Matrix) and signs.is_semidefinite(weight)) else None
        case Reduce(product=False) if is_scalar(node) and has_nonnegative_terms(node, ()):
            return node
    return None


def has_nonnegative_terms(node: Expr, bindings: forms.Bindings) -> bool:
    if not isinstance(node, Reduce):
        return signs.is_nonnegative(powers.merge_powers(forms.scalar_form(node, bindings)))
    lower, upper = forms.scalar_form(node.lower, bindings), forms.scalar_form(node.upper, bindings)
    index = fresh(lower, upper, {atom for _, value in bindings for atom in value.free})
    positions = sums.written_out(lower, upper) or [lone(index)]
    return all(has_nonnegative_terms(node.body, forms.bind(bindings, node.index, at)) for at in positions)
