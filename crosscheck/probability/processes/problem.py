"""One claim about a model, worked out at a few indices and values of its constants."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node
from crosscheck.probability.processes.constants import COEFFICIENTS, Constants, Glossary
from crosscheck.probability.processes.indices import IndexGrid, Indices
from crosscheck.probability.processes.meanings import ProcessMeaning
from crosscheck.probability.processes.model import ModelEquation
from crosscheck.probability.processes.polynomials import ONE, Form, Polynomial
from crosscheck.probability.processes.reading import IndexedReader
from crosscheck.probability.processes.words import Say
from crosscheck.probability.processes.world import Convention, ProcessWorld
from crosscheck.probability.rounding import Tolerance
from crosscheck.probability.space import are_close
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, Unread, equation
from derivations.memo import cached_property, entity


@entity
class ProcessInstance:
    claim: LawTerm
    world: ProcessWorld
    left: Form
    right: Form
    tolerance: Tolerance

    @staticmethod
    def of(claim: LawTerm, world: ProcessWorld, tolerance: Tolerance) -> ProcessInstance:
        left, right = (Polynomial.of(world.unchecked(side)).affine for side in claim.args)
        if not all(abs(each) < 1e15 for each in (*left.values(), *right.values())):
            raise UndefinedTerm
        return ProcessInstance(claim, world, left, right, tolerance)

    def _compared(self, test: Callable[[float, float], bool]) -> list[bool]:
        return [test(self.left.get(each, 0), self.right.get(each, 0)) for each in self.left | self.right]

    @cached_property
    def agrees(self) -> bool:
        return all(self._compared(self.tolerance.agrees))

    @cached_property
    def differs(self) -> bool:
        return any(self._compared(self.tolerance.differs))

    @property
    def differences(self) -> int:
        """How many coefficients differ."""
        return sum(self._compared(self.tolerance.differs))

    @property
    def is_random(self) -> bool:
        return bool((self.left | self.right).keys() - {ONE})

    def under(
        self, variant: Convention, claim: LawTerm | None = None, constants: Constants | None = None
    ) -> ProcessInstance | None:
        world = ProcessWorld(self.world.stated, constants or self.world.constants, self.world.indices, variant)
        with suppress(Unread, UndefinedTerm):
            return ProcessInstance.of(claim or self.claim, world, self.tolerance)
        return None


def are_alike(one: Form, other: Form) -> bool:
    return all(are_close(one.get(each, 0), other.get(each, 0)) for each in one | other)


class ProcessProblem:
    """`meaning` is what the left side stands for, where that is not what is written."""

    def __init__(
        self,
        glossary: Glossary,
        left: Node,
        right: Node,
        tolerance: Tolerance,
        meaning: ProcessMeaning | None = None,
        convention: int = 0,
    ) -> None:
        self.glossary, self.stated, self.model = glossary, glossary.stated, glossary.model
        self.left, self.right, self.tolerance, self.meaning = left, right, tolerance, meaning
        self.grid = IndexGrid(self.model, [right] if meaning else [left, right])
        self.convention = convention
        self.is_ambiguous = self.is_truncated = False

    def read(self, point: Indices, subject: str = "") -> LawTerm:
        notation = self.model.notation
        reader = IndexedReader(replace(notation, subject=subject) if subject else notation, point)
        claim = equation(
            self.meaning.readings[self.convention] if self.meaning else reader.quantity(self.left),
            reader.quantity(self.right),
        )
        if reader.sizes or reader.events:
            raise Unread
        self.is_ambiguous |= reader.is_ambiguous
        self.is_truncated |= reader.is_truncated
        return claim

    @cached_property
    def claims(self) -> list[tuple[Indices, LawTerm]]:
        """Without the points that no case covers, or at which a sum is empty."""
        found = []
        for point in self.grid.points:
            with suppress(Unread):
                found.append((point, self.read(point)))
        if not found:
            raise Unread
        return found

    @cached_property
    def letters(self) -> set[str]:
        """The variables that it is about, also by way of a constant that names a moment."""
        claim = self.claims[0][1]
        terms = [claim, *filter(None, map(self.glossary.meaning, claim.symbols))]
        return {each.name for term in terms for each in term.find(LawOp.APPLY)}

    @cached_property
    def equations(self) -> list[ModelEquation]:
        fitted = {name for name, each in self.model.equations.items() if self.meaning and each.letters & self.letters}
        return self.model.needed(self.letters | fitted)

    @cached_property
    def has_moments(self) -> bool:
        claim = self.claims[0][1]
        return bool(self.meaning) or any(
            each.operators for each in (claim, *filter(None, map(self.glossary.meaning, claim.symbols)))
        )

    @cached_property
    def instances(self) -> Sequence[ProcessInstance]:
        """A recurrence whose start the text does not give is stationary if it can be, and else starts at time 0."""
        is_from_zero = Say.FROM_ZERO.is_in(self.model.setting.words_in_reach)
        mentions_start = Say.STARTS.is_in(self.model.setting.words_in_reach) or any(
            (mention := self.model.letters.mention(node)) and [*map(s.spelling, mention.slots)] == ["0"]
            for node in s.nodes(self.right)
        )
        mentions_start |= Say.UNSTEADY.is_in(self.model.setting.words_in_reach) and not self.stated.is_stationary
        variants = [Convention()] * (not is_from_zero and not mentions_start) + [
            Convention(origin=0, is_from_zero=is_from_zero)
        ]
        for variant in variants if any(each.is_recursive for each in self.equations) else [Convention()]:
            with suppress(UndefinedTerm):
                return self._instances(variant)
        raise UndefinedTerm

    def _instances(self, variant: Convention) -> list[ProcessInstance]:
        found: list[ProcessInstance] = []
        for k in range(max(len(self.claims), len(COEFFICIENTS))):
            point, claim = self.claims[k % len(self.claims)]
            world = ProcessWorld(self.stated, Constants(self.glossary, k), point, replace(variant, seed=k))
            try:
                found.append(ProcessInstance.of(claim, world, self.tolerance))
            except UndefinedTerm:
                if not found or k >= len(COEFFICIENTS):
                    raise
        if len(found) < 2:
            raise UndefinedTerm
        return found
