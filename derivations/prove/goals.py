"""Deciding that a normal form is zero, where that is not plain to see."""

from __future__ import annotations

from derivations.names import plain
from derivations.prove import blocks, entries, outline, powers, signs, substitution, sums, words
from derivations.prove.atoms import Delta, Index, MatrixSum, Sum, Value, fresh
from derivations.prove.facts import SignFacts
from derivations.prove.ratio import ONE, ZERO, Ratio, lone, split, total
from derivations.prove.terms import Atom
from derivations.tree import Expr, Op


class ProofGoal(SignFacts):
    """The sides of one claim, and the conditions that its proof has used."""

    def __init__(self, *sides: Expr) -> None:
        super().__init__(*sides)
        self.conditions: dict[str, None] = {}

    def is_zero(self, value: Value) -> bool:
        if not value:
            return True
        if isinstance(value, MatrixSum):
            return self._is_zero_matrix(value)
        ratio = self.settled(value).numerator
        return not ratio or self._is_zero_by_cases(ratio) or self._is_zero_under_one_sum(ratio)

    def are_equal(self, left: Value, right: Value) -> bool:
        return self.is_zero(words.minus(left, right))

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
        alike: dict[Atom, Ratio] = {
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

    def _is_zero_matrix(self, matrix: MatrixSum) -> bool:
        if all(self.is_zero(scale) for _, scale in matrix.terms):
            return True
        for side in (matrix, words.transpose(matrix)):
            if isinstance(side, MatrixSum) and (places := blocks.partition(side)):
                return all(self.is_zero(words.times(side, place)) for place in places)
        row = fresh(ONE, matrix.shape[0], matrix.free)
        column = fresh(ONE, matrix.shape[1], matrix.free | {row})
        return self.is_zero(entries.entry(matrix, lone(row), lone(column)))
