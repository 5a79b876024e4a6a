"""An inequality that rewrites another: `3 - 2x \\le y` and `x \\ge (3 - y)/2` say the same.

They do where the gap between the sides of one is that of the other times a product of powers that is always positive.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto

from crosscheck.algebra import terms as t
from crosscheck.algebra.compare import compare
from crosscheck.algebra.letters import Letters
from crosscheck.algebra.notation import Notation
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.algebra.translate import Translator
from crosscheck.latex.chains import Link
from derivations.evaluate import Status

ORDERS = ("<", "<=", ">", ">=")
_ARITHMETIC = (TermOp.ADD, TermOp.MULTIPLY, TermOp.POWER, TermOp.NUMBER)


class Rewriting(Enum):
    SAME = auto()
    REVERSED = auto()


def rewriting(notation: Notation, before: Link, after: Link) -> Rewriting | None:
    """None where that is not shown. A weak inequality does not give a strict one."""
    if notation.has_matrices or not {before.relation, after.relation} <= {*ORDERS}:
        return None
    with suppress(Unfollowed, RecursionError):
        reader = Translator(notation)
        sign = _fixed_sign(notation, t.divided(_gap(reader, after), _gap(reader, before)))
        is_stricter = "=" in before.relation and "=" not in after.relation
        return Rewriting.REVERSED if sign < 0 else Rewriting.SAME if sign > 0 and not is_stricter else None
    return None


def _gap(reader: Translator, link: Link) -> Term:
    left, right = reader.side(link.left), reader.side(link.right)
    return t.minus(right, left) if "<" in link.relation else t.minus(left, right)


def _fixed_sign(notation: Notation, ratio: Term) -> float:
    """A value of the ratio, if it is a product of powers that keeps its sign; otherwise 0."""
    is_positive = Letters(notation, (ratio,)).is_positive
    own = {atom: t.symbol(f"#{k}") for k, atom in enumerate(dict.fromkeys(_atoms(ratio)))}
    twins = {atom: t.symbol(f"{each.name} twin") for atom, each in own.items()}

    def at(first: dict[Term, Term], second: dict[Term, Term]) -> Term:
        return ratio.replaced({atom: t.multiply((first[atom], second[atom])) for atom in own})

    plain = ratio.replaced(own)
    pairs = [(t.multiply((at(own, own), at(twins, twins))), t.power(at(own, twins), t.TWO))]
    signed = (atom for atom in own if atom.op is not TermOp.SYMBOL or not is_positive(atom.name))
    pairs += [(plain, ratio.replaced(own | {atom: t.negated(own[atom])})) for atom in signed]
    if not own or any(compare(notation, *pair).status is not Status.AGREE for pair in pairs):
        return 0
    return compare(notation, plain, plain).sides[0]


def _atoms(term: Term) -> Iterator[Term]:
    """The largest parts that are no arithmetic."""
    if term.op in _ARITHMETIC or term.name == "reciprocal":
        for arg in term.args:
            yield from _atoms(arg)
    else:
        yield term
