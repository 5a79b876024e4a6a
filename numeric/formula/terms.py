"""The algebra of terms: what `y ~ a*b - 1` puts in a model, in R's order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from numeric.errors import DataError
from numeric.formula.syntax import FormulaCall, FormulaName, Node, Numeral, OperatorChain, names_in, parse, show

MOST_TERMS = 1000

Term: TypeAlias = frozenset[Node]
"""The variables that interact in it."""


@dataclass(frozen=True)
class ModelFormula:
    response: Node
    intercept: bool
    terms: tuple[Term, ...]
    variables: tuple[Node, ...]
    """In order of first mention, which is their order in an interaction's name."""
    offsets: tuple[Node, ...]

    def ordered(self, term: Term) -> list[Node]:
        return sorted(term, key=self.variables.index)

    def label(self, term: Term) -> str:
        return ":".join(map(show, self.ordered(term)))

    def __str__(self) -> str:
        parts = [*([] if self.intercept else ["0"]), *map(self.label, self.terms), *map(show, self.offsets)]
        return f"{show(self.response)} ~ {' + '.join(parts) or '1'}"


def read_formula(text: str, columns: Iterable[str]) -> ModelFormula:
    """`columns` are those of the data, for which a dot stands."""
    match parse(text):
        case OperatorChain(response, (("~", right),)):
            in_response = set(names_in(response))
            expansion = _Expansion([FormulaName(column) for column in columns if column not in in_response])
            terms = sorted((term for term in expansion.terms(right) if term != {response}), key=len)
            variables, offsets = tuple(expansion.variables), tuple(expansion.offsets)
            return ModelFormula(response, expansion.intercept, tuple(terms), variables, offsets)
    raise DataError(f"a formula has one '~' between the response and the predictors, as in 'y ~ x', not {text!r}")


class _Expansion:
    def __init__(self, dot: list[FormulaName]) -> None:
        self.dot = dot
        self.intercept = True
        self.variables: dict[Node, None] = {}
        self.offsets: dict[Node, None] = {}

    def terms(self, node: Node, adding: bool = True) -> list[Term]:
        match node:
            case Numeral("0" | "1" as digit):
                self.intercept = adding == (digit == "1")
                return []
            case FormulaName("."):
                return [self.variable(name) for name in self.dot]
            case FormulaCall("(" | "+", (inner,)):
                return self.terms(inner, adding)
            case FormulaCall("-", (inner,)):
                self.terms(inner, not adding)
                return []
            case FormulaCall("offset", (_,)):
                self.offsets[node] = None
                return []
            case OperatorChain(base, (("^", Numeral(power)),)) if power.isdigit() and len(power) < 9 and int(power):
                terms = crossed = self.terms(base, adding)
                for _ in range(min(int(power), len(terms)) - 1):
                    crossed = _interactions(terms, crossed)
                return crossed
            case OperatorChain(first, rest) if rest[0][0] in ("+", "-", "*", "/", ":", "%in%"):
                terms = self.terms(first, adding)
                for operator, right in rest:
                    terms = _combine(operator, terms, self.terms(right, adding != (operator == "-")))
                return terms
            case FormulaName() | FormulaCall():
                return [self.variable(node)]
        raise DataError(f"'{show(node)}' is not a term of a model; arithmetic goes inside I(), as in I(2*x)")

    def variable(self, node: Node) -> Term:
        self.variables[node] = None
        return frozenset([node])


def _combine(operator: str, left: list[Term], right: list[Term]) -> list[Term]:
    match operator:
        case "+":
            return _distinct([*left, *right])
        case "-":
            return [term for term in left if term not in right]
        case ":":
            return _interactions(left, right)
        case "*":
            return _distinct([*left, *right, *_interactions(left, right)])
        case "/":
            return _distinct([*left, *_interactions([frozenset().union(*left)], right)])
    return _interactions(left, [frozenset().union(*right)])


def _interactions(left: list[Term], right: list[Term]) -> list[Term]:
    return _distinct(a | b for a in left for b in right)


def _distinct(terms: Iterable[Term]) -> list[Term]:
    found: dict[Term, None] = {}
    for term in terms:
        found[term] = None
        if len(found) > MOST_TERMS:
            raise DataError(f"the formula has too many terms: the limit is {MOST_TERMS:,}")
    return list(found)
