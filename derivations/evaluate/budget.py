"""The work that one evaluation may do. It counts steps, not seconds, so that a verdict is the same everywhere."""

from __future__ import annotations

from derivations.evaluate.errors import Undefined, Unevaluable

MAX_STEPS = 100_000
MAX_SIDE = 64
_MAX_DEGREE = 64
_TERM_PRODUCTS_PER_STEP = 20


class OverBudget(Unevaluable):
    def __init__(self) -> None:
        super().__init__("it has too many terms to work out")


class Budget:
    """One that is `trusted` sets no limit on the number of steps or the size of a matrix."""

    def __init__(self, trusted: bool) -> None:
        self._trusted, self.steps = trusted, 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS and not self._trusted:
            raise OverBudget

    def side(self, size: int) -> int:
        """The number of rows or columns of a matrix, once it is seen to be allowed."""
        if size > MAX_SIDE and not self._trusted:
            raise Unevaluable(f"it has a matrix with more than {MAX_SIDE} rows or columns")
        if size < 1:
            raise Undefined("it has a matrix with no rows or no columns")
        return size

    def multiply_out(self, term_products: int, degree: int) -> None:
        if degree > _MAX_DEGREE:
            raise OverBudget
        self.spend(1 + term_products // _TERM_PRODUCTS_PER_STEP)
