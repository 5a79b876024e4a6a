"""The results of a derivation as a reference: its own formulas, worked out exactly on each problem."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from crosscheck.derive.output import prove_each
from crosscheck.derive.values import instance_of, name_of
from crosscheck.testing.caller import Implementation
from crosscheck.testing.models import ReferenceModel
from crosscheck.testing.strategies import Problem
from derivations.authoring import Derivation
from derivations.evaluate import Undefined, matrices
from derivations.tree import Expr, Symbol
from derivations.writing.meanings import on_data
from numeric.arithmetic import Array

_DATA = frozenset(["n", "p", "X", "x", "y", "Y"])
_WEIGHTS = frozenset(["w", "W"])
_THIRD = {"penalty": ("lambda", "k"), "covariance": ("V", "Sigma"), None: ()}
_MOST_ROWS = 130  # a formula may form an n × n matrix of fractions


@dataclass(frozen=True)
class DerivedReference:
    derivation: Derivation
    base: ReferenceModel

    def __post_init__(self) -> None:
        name = self.derivation.name
        if not self._formulas:
            raise ValueError(f"{name} names no result; add a line such as `d.computes(coef=betahat)` to it")
        for failure in next(prove_each([self.derivation])).failures():
            raise ValueError(f"a derivation is a reference only if its steps hold, and {failure}")
        given = _DATA.union(_THIRD[self.base.argument], _WEIGHTS if self.base.has_weights else ())
        if strangers := sorted(self._names - given):
            raise ValueError(f"{name} needs {strangers[0]}, and this model gives only {', '.join(sorted(given))}")

    @cached_property
    def _formulas(self) -> dict[str, Expr]:
        return {name: on_data(formula) for name, formula in self.derivation.quantities.items()}

    @cached_property
    def _symbols(self) -> set[Symbol]:
        return {symbol for formula in self._formulas.values() for symbol in formula.symbols}

    @property
    def _names(self) -> set[str]:
        return set(map(name_of, self._symbols))

    @property
    def model(self) -> ReferenceModel:
        """A derivation in xᵢ is about one predictor, so its problems keep only their last."""
        pose = partial(_with_one_predictor, self.base) if "x" in self._names else self.base.pose
        return replace(self.base, pose=pose, most_rows=min(self.base.most_rows, _MOST_ROWS))

    @property
    def function(self) -> Implementation:
        """With the parameters of the code that it is held against."""
        if self._names.isdisjoint(_WEIGHTS):
            return lambda X, y, third=None: self._results(X, y, third, np.ones(len(y)))
        if self.base.argument:
            return lambda X, y, third, weights: self._results(X, y, third, weights)
        return lambda X, y, weights: self._results(X, y, None, weights)

    def _results(self, X: Array, y: Array, third: Any, weights: Array) -> dict[str, Any]:
        values = {"n": len(y), "p": X.shape[1], "X": X, "x": X[:, -1], "y": y, "Y": y, "w": weights}
        values |= {"W": np.diag(weights), **dict.fromkeys(_THIRD[self.base.argument], third)}
        instance, results = instance_of(self._symbols, values), {}
        for name, formula in self._formulas.items():
            try:
                results[name] = np.array([list(map(float, row)) for row in matrices.rows_of(instance.value(formula))])
            except Undefined:
                results[name] = np.array(np.nan)
        return results


def _with_one_predictor(model: ReferenceModel, problem: Problem) -> Problem:
    return model.pose(replace(problem, X=problem.X[:, [0, -1]]))
