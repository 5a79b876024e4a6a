"""What a derivation is made of. Each claim is kept twice: as it is shown, and closed, with its names spelled out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

from derivations.statements import (
    Claim,
    Drawn,
    Originals,
    RandomVariable,
    Text,
    WrittenRelation,
)
from derivations.symbolic.claims import claim_to_sympy
from derivations.tree import Expr, Symbol


class Citation(NamedTuple):
    """The formula that gives `left`; or, with `right`, the chain that goes from one to the other."""

    left: Expr
    meaning: Expr  # `left`, closed
    right: Expr | None = None


class StepStatus(Enum):
    PROVED = "proved"
    CONFIRMED = "confirmed"  # it is beyond the prover, and its sides agree wherever they were worked out
    OPEN = "open"


class StepLink(Enum):
    OPENS = "opens"
    CONTINUES = "continues"  # its left side is the right side of the step before
    FOLLOWS = "follows"  # an equation that rewrites the one before


@dataclass(frozen=True)
class LinearSystem:
    """Each of `zeros` is meant to be its row of `matrix` times the unknowns, less its entry of `right`."""

    zeros: tuple[Expr, ...]
    matrix: tuple[tuple[Expr, ...], ...]
    right: tuple[Expr, ...]


@dataclass(frozen=True)
class Construction:
    """Values that were built to meet some equations. All is closed."""

    equations: tuple[Claim, ...]  # with the unknowns still free
    at_values: tuple[Claim, ...]
    unknowns: tuple[Symbol, ...]
    values: tuple[Expr, ...]
    parameters: tuple[Symbol, ...]  # of the values, where there are many solutions
    system: LinearSystem | None


@dataclass(frozen=True)
class Step:
    shown: Claim
    closed: Claim
    reason: Text
    link: StepLink = StepLink.OPENS
    rests_on: tuple[Construction, ...] = ()
    distinct: frozenset[frozenset[Expr]] = frozenset()  # the pairs of indices that were supposed to differ
    integrated: Claim | None = None  # closed, with its moments as integrals, where its variables have distributions
    cites: tuple[Citation, ...] = ()
    originals: Originals = field(default_factory=dict, compare=False, repr=False)

    @property
    def sympy(self) -> Any:
        """The step as it is shown, in the symbols that its author wrote it in."""
        return claim_to_sympy(self.shown, self.originals)


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class DefinedName:
    name: Symbol
    body: Expr


@dataclass(frozen=True)
class WrittenModel:
    response: Symbol
    mean: Expr
    error: Symbol
    variance: Expr
    normal: bool
    text: Text | None = None  # the words that introduce its formulas


@dataclass(frozen=True, eq=False)
class PosedFormula:
    """A formula that the words around it explain, such as an equation to solve. No step may rest on it."""

    formula: WrittenRelation | Drawn


@dataclass(frozen=True)
class Supposition:
    """Equations that are premises. They are steps too: the values built for their unknowns must satisfy them."""

    text: Text
    steps: tuple[Step, ...]
    construction: Construction


@dataclass(frozen=True)
class Distinct:
    """Two indices that stand for different observations."""

    text: Text
    first: Symbol
    second: Symbol


@dataclass(frozen=True)
class NullHypothesis:
    parameter: Symbol
    value: Expr


Item = (
    Paragraph
    | DefinedName
    | WrittenModel
    | RandomVariable
    | Supposition
    | Distinct
    | NullHypothesis
    | PosedFormula
    | Step
)


class Place(NamedTuple):
    title: str
    section: str


@dataclass(frozen=True)
class Misprint:
    """A statement as a text prints it. Whether it is false is for the evaluator to find, on each run."""

    shown: Claim
    closed: Claim
    place: Place
    note: str


def conclusions(items: Sequence[Item]) -> dict[Step, Step]:
    """For the last step of each chain, the chain as one step: a = b ≥ c gives a ≥ c."""
    ends: dict[Step, Step] = {}
    last: Step | None = None
    for step in (item for item in items if isinstance(item, Step)):
        before = ends.pop(last, None) if last and step.link is not StepLink.OPENS else None
        whole = step
        if before and step.link is StepLink.CONTINUES:
            whole = replace(step, shown=_joined(before.shown, step.shown), closed=_joined(before.closed, step.closed))
        ends[last := step] = whole
    return ends


def _joined(first: Claim, second: Claim) -> Claim:
    """Only the second, where one rises and the other falls."""
    if isinstance(first, WrittenRelation) and isinstance(second, WrittenRelation):
        signs = {first.sign, second.sign} - {"="}
        if len({sign[0] for sign in signs}) < 2:
            return WrittenRelation(first.left, min(signs, key=len, default="="), second.right)
    return second


def expressions(item: Item) -> tuple[Expr, ...]:
    """All that the item shows."""
    match item:
        case DefinedName(name, body):
            return name, body
        case WrittenModel(response, mean, error, variance):
            return response, mean, error, variance
        case RandomVariable(variable, law, _, arguments):
            return variable, *arguments, *law.parts
        case Supposition(steps=steps):
            return tuple(part for step in steps for part in step.shown.parts)
        case Distinct(_, first, second):
            return first, second
        case NullHypothesis(parameter, value):
            return parameter, value
        case Step(shown) | PosedFormula(shown):
            return shown.parts
    return ()
