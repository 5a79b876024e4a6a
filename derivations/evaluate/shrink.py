"""Counterexamples that are small enough to check by hand."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

from flint import fmpq

from derivations.evaluate import matrices
from derivations.evaluate.data import OUTCOMES, Cell, small_values
from derivations.evaluate.display import Row, show_data, show_value
from derivations.evaluate.errors import Unevaluable
from derivations.evaluate.facts import SIZES
from derivations.evaluate.instance import Instance
from derivations.evaluate.numbers import Scalar, compare_numbers, precise
from derivations.evaluate.sampler import Sampler, Status, holds
from derivations.tree import Domain, Expr

_MAX_TRIALS = 120
_RESTARTS = 6
_DIGITS = (6, 12, 17)


@dataclass(frozen=True)
class Counterexample:
    data: tuple[Row, ...]
    values: tuple[Row, ...]
    number: int
    given: Mapping[Cell, Scalar] = field(compare=False, repr=False)

    def replay(self) -> Instance:
        return Instance(self.number, self.given)


class Shrinker:
    """Greedily simplifies an instance on which `fails` is true. `best` has read just what `fails` reads."""

    def __init__(self, start: Instance, fails: Callable[[Instance], bool], given: Mapping[Cell, Scalar]) -> None:
        self._fails, self._trials = fails, 0
        self.best = Instance(start.number, given, facts=start.facts)
        fails(self.best)

    def attempt(self, changes: Mapping[Cell, Scalar]) -> bool:
        self._trials += 1
        if self._trials > _MAX_TRIALS:
            return False
        trial = Instance(self.best.number, {**self.best.data.cells, **changes}, facts=self.best.facts)
        with suppress(Unevaluable):
            if self._fails(trial):
                self.best = trial
                return True
        return False

    def shrink_sizes(self, least_sample: int = 3) -> None:
        sizes = [cell for cell in self.best.data.cells if cell.domain in SIZES]
        for cell in sorted(sizes, key=lambda cell: cell.domain is not Domain.COUNT):
            cells = self.best.data.cells
            if cell == OUTCOMES or (cell.domain is Domain.SAMPLE_SIZE and cell.position):
                least = 2
            elif cell.domain is Domain.COUNT:
                least = 1
            else:
                counts = [int(cells[other]) for other in cells if other.domain is Domain.COUNT and other != OUTCOMES]
                least = max([least_sample, *(count + 2 for count in counts)])
            any(self.attempt({cell: fmpq(size)}) for size in range(least, int(cells.get(cell, 0))))

    def shrink_numbers(self) -> None:
        """All at once if that works, since it mostly does; then array by array, and what is left one by one."""
        any(self.attempt(self._small(self._numbers(), turn)) for turn in range(_RESTARTS))
        for _, group in groupby(self._untidy(), key=lambda cell: cell.name):
            array = list(group)
            any(self.attempt(self._small(array, turn)) for turn in range(_RESTARTS // 2))
        for cell in self._untidy():
            any(self.attempt({cell: value}) for value in small_values(cell))

    def _numbers(self) -> list[Cell]:
        cells = (cell for cell in self.best.data.cells if cell.domain not in SIZES)
        return sorted(cells, key=lambda cell: (cell.name, cell.position))

    def _untidy(self) -> list[Cell]:
        return [cell for cell in self._numbers() if self.best.data.cells[cell] not in small_values(cell)]

    def _small(self, cells: list[Cell], turn: int) -> dict[Cell, Scalar]:
        """Simple numbers, the simpler the earlier the turn. On the first, the first list of data is 0, 1, 2, ..."""
        changes = {}
        counting = next((cell.name for cell in cells if cell.domain is Domain.REAL and len(cell.position) == 1), None)
        for cell in cells:
            options = small_values(cell)
            if not cell.position:
                options = tuple(option for option in options if option)
            changes[cell] = options[self.best.data.choice(min(3 + turn, len(options)), cell.name, cell.position, turn)]
            if turn == 0 and cell.name == counting and len(cell.position) == 1 and 1 <= cell.position[0] <= 3:
                changes[cell] = fmpq(cell.position[0] - 1)
        return changes


def counterexample(
    left: Expr,
    relation: str,
    right: Expr,
    *,
    show: Mapping[str, Expr] | None = None,
    hide: Collection[str] = (),
    sampler: Sampler | None = None,
) -> Counterexample:
    """A small instance on which the relation fails. Raises ValueError unless `Sampler.compare` says that it does.

    `show` adds derived quantities to the data under the names given, and `hide` names symbols to leave out.
    """
    sampler = sampler or Sampler()
    comparison = sampler.compare(left, relation, right)
    if comparison.status is not Status.DIFFER:
        raise ValueError(f"the relation {relation} is not known to fail")

    def sides(instance: Instance) -> list[bool] | None:
        """Whether each side is other than zero, if the relation fails."""
        with suppress(Unevaluable), precise():
            a, b = instance.values(left, right)
            if not holds(a, relation, b):
                return [any(map(compare_numbers, matrices.entries(side))) for side in (a, b)]
        return None

    start = sampler.instance(comparison.instance or 0)
    generic = sides(start)
    shrinker = Shrinker(start, lambda instance: sides(instance) == generic, {})
    shrinker.shrink_sizes()
    shrinker.shrink_numbers()
    best = shrinker.best
    derived = []
    for name, expr in (show or {}).items():
        with suppress(Unevaluable):
            if set(best.facts[expr].indices) <= best.indices.keys():
                derived.append((name, show_value(best.values(left, right, expr)[-1])))
    a, b = best.values(left, right)
    digits = next((digits for digits in _DIGITS if show_value(a, digits) != show_value(b, digits)), _DIGITS[0])
    values = (("left side", show_value(a, digits)), ("right side", show_value(b, digits)))
    return Counterexample((*show_data(best, hide), *derived), values, best.number, dict(best.data.cells))
