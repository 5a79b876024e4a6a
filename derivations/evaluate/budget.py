"""The work that one evaluation may do. It counts steps, not seconds, so that a verdict is the same everywhere."""

from __future__ import annotations

from derivations.evaluate.errors import Unevaluable

MAX_STEPS = 100_000
_MAX_DEGREE = 64
_TERM_PRODUCTS_PER_STEP = 20


class OverBudget(Unevaluable):
    def __init__(self) -> None:
        super().__init__("it has too many terms to work out")


class Budget:
    def __init__(self) -> None:
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise OverBudget

    def multiply_out(self, term_products: int, degree: int) -> None:
        if degree > _MAX_DEGREE:
            raise OverBudget
        self.spend(1 + term_products // _TERM_PRODUCTS_PER_STEP)
