"""Exact probabilities, held against simulation."""

import numpy as np
import pytest
from regression_trees import number, sqrt

from derivations.evaluate import Instance
from derivations.laws.probability import between
from derivations.tree import Domain, Op, Symbol, apply

DRAWS = 200_000
EVENTS = {
    "normal": lambda u, v, w, root, size: (-1, 2 * u - v + 1, 2),
    "non-central χ²": lambda u, v, w, root, size: (1, (u + 1) ** 2 + v**2, 4),
    "negative χ²": lambda u, v, w, root, size: (-2, 1 - 3 * u**2 - 3 * (v - 1) ** 2, None),
    "non-central t": lambda u, v, w, root, size: (-1, (1 - u) / root(v**2 + w**2), 2),
    "t rearranged": lambda u, v, w, root, size: (u - root(v**2 + w**2), 1, u + 3 * root(v**2 + w**2)),
    "folded t": lambda u, v, w, root, size: (1, size(u + 1) / root(v**2 + w**2), None),
    "non-central F": lambda u, v, w, root, size: (None, ((u + 2) ** 2 + v**2) / w**2, 5),
    "F upside down": lambda u, v, w, root, size: (None, w**2 / ((u + 2) ** 2 + v**2), 1),
    "beta": lambda u, v, w, root, size: (1, 5 * u**2 / (u**2 + v**2 + w**2), 3),
    "product": lambda u, v, w, root, size: (0, u * v + u**2, None),
    "root of a χ²": lambda u, v, w, root, size: (1, 3 / root(u**2 + v**2), 2),
}


@pytest.mark.parametrize("name", EVENTS)
def test_probability_is_the_simulated_one(name):
    lower, target, upper = EVENTS[name](*np.random.default_rng(0).normal(size=(3, DRAWS)), np.sqrt, np.abs)
    simulated = np.mean(
        (target >= (-np.inf if lower is None else lower)) & (target <= (np.inf if upper is None else upper))
    )
    event = EVENTS[name](*(Symbol(letter, Domain.NORMAL) for letter in "uvw"), sqrt, lambda e: apply(Op.ABS, e))
    exprs = [number(part or 0) if part is None or isinstance(part, int) else part for part in event]
    exact = Instance().analyse(
        exprs,
        lambda values: between(*(None if part is None else value for part, value in zip(event, values, strict=True))),
    )
    assert float(exact) == pytest.approx(simulated, abs=5 * 0.5 / DRAWS**0.5)
