"""What a derivation can state: relations, laws and intervals; and its words, in two languages."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from derivations.laws import Law
from derivations.tree import Domain, Expr, Integral, Op, Reduce, Symbol, apply, index, substitute

ALPHA = Symbol(r"\alpha", Domain.UNIT)


Originals = Mapping[tuple[str, type], Any]
"""The author's SymPy objects, by their names in LaTeX and their kinds."""


class Text(NamedTuple):
    """Words in English and Spanish. Mathematics stands between dollar signs."""

    en: str
    es: str

    def in_language(self, language: str) -> str:
        return self.es if language == "es" else self.en


Words = Text | str


def as_text(words: Words) -> Text:
    return Text(words, words) if isinstance(words, str) else Text(*words)


@dataclass(frozen=True)
class WrittenRelation:
    left: Expr
    sign: str  # =, <=, >=, < or >
    right: Expr

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.left, self.right

    def map(self, change: Callable[[Any], Expr]) -> WrittenRelation:
        return WrittenRelation(change(self.left), self.sign, change(self.right))


@dataclass(frozen=True)
class Follows:
    quantity: Expr
    law: Law

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.quantity, *self.law.parameters

    def map(self, change: Callable[[Any], Expr]) -> Follows:
        return Follows(change(self.quantity), replace(self.law, parameters=tuple(map(change, self.law.parameters))))


@dataclass(frozen=True)
class Covers:
    """The interval estimate ± t(df, 1 − α/2) · error holds the target with probability 1 − α."""

    target: Expr
    estimate: Expr
    error: Expr
    df: Expr

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.target, self.estimate, self.error, self.df

    def map(self, change: Callable[[Any], Expr]) -> Covers:
        return Covers(*map(change, self.parts))

    @property
    def pivot(self) -> Follows:
        return Follows((self.estimate - self.target) / self.error, Law("t", (self.df,)))

    @property
    def margin(self) -> Expr:
        return apply(Op.QUANTILE_T, 1 - ALPHA / 2, self.df) * self.error


Claim = WrittenRelation | Follows | Covers


@dataclass(frozen=True)
class Drawn:
    """That a variable has a named law, as a premise or a conclusion states it. It is no claim for the prover."""

    variable: Expr
    family: str
    arguments: tuple[Expr, ...]
    given: tuple[Expr, ...] = ()

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.variable, *self.arguments, *self.given


@dataclass(frozen=True)
class Density:
    """`formula`, for a `point` from `lower` to `upper`. A discrete one gives the probabilities of whole numbers."""

    point: Symbol
    formula: Expr
    lower: Expr
    upper: Expr
    is_discrete: bool

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.formula, self.lower, self.upper

    def mean_of(self, function: Expr) -> Expr:
        """Of a function of the point, as an integral or a sum."""
        at = index(self.point.name) if self.is_discrete else self.point
        weighted = substitute(function * self.formula, {self.point: at})
        return (Reduce if self.is_discrete else Integral)(weighted, at, self.lower, self.upper)

    def map(self, change: Callable[[Expr], Expr]) -> Density:
        return Density(self.point, change(self.formula), change(self.lower), change(self.upper), self.is_discrete)


@dataclass(frozen=True)
class FiniteLaw:
    values: tuple[Expr, ...]
    chances: tuple[Expr, ...]

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.values + self.chances

    def map(self, change: Callable[[Expr], Expr]) -> FiniteLaw:
        return FiniteLaw(tuple(map(change, self.values)), tuple(map(change, self.chances)))


@dataclass(frozen=True)
class RandomVariable:
    """A variable, or each of a sample, with this law and independent of all others."""

    variable: Symbol
    law: Density | FiniteLaw
    family: str = ""  # its name, if it has one; "N" takes the mean and the variance
    arguments: tuple[Expr, ...] = ()
    function: Symbol | None = None  # the name of its density, with the point as first argument
    text: Text | None = None  # words that follow its formulas
