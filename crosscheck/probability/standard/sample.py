"""One small data set, on which a formula in the usual symbols has a value."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache, reduce

import numpy as np

from crosscheck.probability.space import Space, Values
from crosscheck.probability.standard.reading import NORM, SIZE, TRANSPOSE
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm

_COLUMNS = {
    "x": ((1, 2, 4, 6, 12), (3, 1, 7, 2, 9)),
    "y": ((2, 1, 5, 9, 13), (4, 2, 11, 7, 8)),
    "observed": ((3, 7, 4, 9, 2), (6, 2, 5, 3, 9)),
    "expected": ((5, 4, 6, 7, 3), (4, 3, 8, 5, 5)),
    "p": ((0.1, 0.2, 0.3, 0.15, 0.25), (0.4, 0.1, 0.2, 0.25, 0.05)),
    "q": ((0.3, 0.1, 0.2, 0.35, 0.05), (0.1, 0.3, 0.15, 0.2, 0.25)),
}
TRIALS = range(2)


@cache
def usual_values(trial: int, *, is_exchanged: bool = False) -> Mapping[str, Values]:
    """The fitted values are those of least squares, so that the usual identities between sums of squares hold."""
    columns = {name: np.array(each[trial], dtype=float) for name, each in _COLUMNS.items()}
    x, y = (columns[name] for name in ("yx" if is_exchanged else "xy"))
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    columns |= {"x": x, "y": y, "fitted": fitted, "residual": y - fitted}
    values: dict[str, Values] = {f"{name}_{k}": each[k] for name, each in columns.items() for k in range(SIZE)}
    design = np.column_stack([np.ones(SIZE), x])
    spread = np.diag(columns["expected"]) + 1
    likelihood = 0.125 / (trial + 1)
    return values | {
        "n": SIZE,
        "parameters": 2.5 - trial if trial else 3,  # no coincidence then makes n - p and n - 2 the same
        "L": likelihood,
        "ell": math.log(likelihood),
        "lambda": 3 + 4 * trial,
        "sigma": 2 + trial,
        "beta": np.array([[2.0], [3.0 + 2 * trial]]),
        "I": 1,
        "X": design,
        "y": y[:, None],
        "Z": np.column_stack([columns["observed"], columns["expected"]]),
        "W": np.diag(columns["observed"]),
        "Omega": spread,
    }


class Sample(Space):
    """A number that is added to a square matrix is that multiple of the identity."""

    def __init__(self, values: Mapping[str, Values]) -> None:
        super().__init__(None, values)

    def _of(self, term: LawTerm) -> Values:
        if term.op not in (LawOp.ADD, LawOp.MULTIPLY, LawOp.POWER, LawOp.DIVIDE, LawOp.CALL):
            return super()._of(term)
        parts = [self._of(each) for each in term.args]
        try:
            found = _of_matrices(term, parts) if any(map(np.ndim, parts)) or term.name in (TRANSPOSE, NORM) else None
        except (ValueError, np.linalg.LinAlgError):
            raise UndefinedTerm from None
        if found is None:
            numbers = tuple(LawTerm(LawOp.NUMBER, value=float(each)) for each in parts)
            return super()._of(LawTerm(term.op, numbers, term.name))
        return found.item() if np.size(found) == 1 else found


def _of_matrices(term: LawTerm, parts: list[Values]) -> Values:
    match term.op:
        case LawOp.MULTIPLY:
            return reduce(lambda a, b: a @ b if np.ndim(a) and np.ndim(b) else a * b, parts)
        case LawOp.ADD:
            (shape,) = {np.shape(each) for each in parts} - {()}
            if shape[0] != shape[1] and not all(map(np.ndim, parts)):
                raise UndefinedTerm
            return sum(each if np.ndim(each) else each * np.eye(shape[0]) for each in parts)
        case LawOp.DIVIDE if not np.ndim(parts[1]):
            return parts[0] / parts[1]
        case LawOp.POWER if not np.ndim(parts[1]) and parts[1] in (-1, 2):
            if parts[1] == -1 and not np.linalg.cond(parts[0]) < 1e10:
                raise UndefinedTerm
            return np.linalg.matrix_power(parts[0], int(parts[1]))
        case LawOp.CALL if term.name == TRANSPOSE:
            return np.transpose(parts[0])
        case LawOp.CALL if term.name == NORM and np.shape(parts[0])[1:] == (1,):
            return np.linalg.norm(parts[0])
    raise UndefinedTerm
