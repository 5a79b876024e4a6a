"""What a claim is made of, to tell a reader how it was proved and where it holds."""

from __future__ import annotations

from collections.abc import Set

from derivations.prove.work import remembered
from derivations.shapes import is_scalar
from derivations.tree import Apply, Derivative, Expr, Num, Op, Pow, Random, Reduce

Feature = Op | str

_STEPS: tuple[tuple[Set[Feature], str], ...] = (
    ({"derivative"}, "differentiating"),
    ({Op.MEAN, Op.COV}, "taking expectations term by term"),
    ({"matrix"}, "multiplying out the matrices"),
    ({"sum"}, "expanding the sums"),
    ({"root", Op.LOG, Op.EXP}, "collecting powers and logarithms"),
)
_CONDITIONS: tuple[tuple[Set[Feature], str], ...] = (
    ({"denominator"}, "no denominator is zero"),
    ({"inverse"}, "the inverses exist"),
    ({"root", Op.LOG}, "roots and logarithms are of positive numbers"),
)


@remembered
def features(expr: Expr) -> frozenset[Feature]:
    if isinstance(expr, Random):
        return features(expr.symbol)
    own: list[Feature] = [] if is_scalar(expr) else ["matrix"]
    match expr:
        case Apply(op):
            own.append(op)
        case Reduce():
            own.append("sum")
        case Derivative():
            own.append("derivative")
        case Pow(base, exponent):
            if not isinstance(exponent, Num) or exponent.value.denominator != 1:
                own.append("root")
            elif exponent.value < 0 and not isinstance(base, Num):
                own.append("denominator" if is_scalar(base) else "inverse")
    return frozenset(own).union(*map(features, expr.children))


def _matching(table: tuple[tuple[Set[Feature], str], ...], sides: tuple[Expr, ...]) -> list[str]:
    found = frozenset[Feature]().union(*map(features, sides))
    return [text for wanted, text in table if not found.isdisjoint(wanted)]


def steps(*sides: Expr) -> str:
    *first, last = _matching(_STEPS, sides) or ["expanding"]
    return f"{', '.join(first)} and {last}" if first else last


def conditions(*sides: Expr) -> list[str]:
    return _matching(_CONDITIONS, sides)
