"""The functions that describe a law, and the letters and words that name them."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

from crosscheck.latex.syntax import Name
from crosscheck.probability.reading import compared
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, over, times
from crosscheck.probability.words import Word


class Function(Enum):
    """Its noun; the letters that mean it with a variable for a subscript; and those that do if the noun is said."""

    DENSITY = Word.DENSITY, ("f", "p", "P"), ("g", "h", "\\pi")
    CDF = Word.CDF, ("F",), ("G",)
    SURVIVAL = Word.SURVIVAL, ("S",), ("R",)
    HAZARD = Word.HAZARD, (), ("h", "\\lambda")
    QUANTILE = Word.QUANTILE, (), ("Q", "q")
    MOMENTS = Word.MGF, ("M",), ("m", "\\psi", "\\phi", "g")
    CUMULANTS = Word.CGF, (), ("K", "\\kappa")
    GENERATING = Word.PGF, ("G",), ("g", "P", "\\Pi", "\\phi")

    def __init__(self, noun: Word, letters: tuple[str, ...], others: tuple[str, ...]) -> None:
        self.noun, self.letters, self.others = noun, letters, others


def called(head: Name, words: str) -> Function | None:
    """The last one that the words name, of those that the letter may be."""
    ends = {
        found[-1].end(): each
        for each in Function
        if head.base in each.letters + each.others and (found := each.noun.find_all(words))
    }
    return ends[max(ends)] if ends and not head.accents else None


def function_of(head: Name, setting: Setting) -> Function | None:
    """Of a letter that has a variable for its subscript."""
    if (head.base, head.accents) == ("F", ("bar",)):
        return Function.SURVIVAL
    if head.upright or head.accents:
        return None
    usual = next((each for each in Function if head.base in each.letters), None)
    if usual and head.base not in "GP":
        return usual
    return called(head, setting.statement.before) or (usual if head.base == "G" else None)


def written_for(function: Function, variables: Sequence[LawTerm], points: Sequence[LawTerm], given: LawTerm) -> LawTerm:
    pairs = list(zip(variables, points, strict=True))
    if function is Function.DENSITY:
        return make(LawOp.DENSITY, *(part for pair in pairs for part in pair), given)
    if function is Function.CDF:
        below = [compared(variable, "<=", point) for variable, point in pairs]
        return make(LawOp.PROBABILITY, make(LawOp.AND, *below) if below[1:] else below[0], given)
    if pairs[1:]:
        raise Unread
    ((variable, point),) = pairs
    match function:
        case Function.SURVIVAL:
            return make(LawOp.PROBABILITY, make(LawOp.NOT, compared(variable, "<=", point)), given)
        case Function.HAZARD:
            alive = make(LawOp.PROBABILITY, compared(point, "<=", variable), given)
            return over(make(LawOp.DENSITY, variable, point, given), alive)
        case Function.QUANTILE:
            return make(LawOp.QUANTILE, variable, point, given)
        case Function.GENERATING:
            return make(LawOp.MEAN, make(LawOp.POWER, point, variable), given)
    moments = make(LawOp.MEAN, make(LawOp.CALL, times(point, variable), name="exp"), given)
    return moments if function is Function.MOMENTS else make(LawOp.CALL, moments, name="log")
