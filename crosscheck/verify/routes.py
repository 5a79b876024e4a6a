"""One problem by three routes: a derivation's own formula, the closed form and the matrix form."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import fmpq

import numeric
from crosscheck.derive.values import instance_of
from crosscheck.testing import Problem
from crosscheck.testing.tolerance import relative_error
from crosscheck.verify.quantities import LEVEL, QUANTITIES, UNDERIVED, DesignKind, Fitted, VerifiedQuantity
from derivations.evaluate import Instance, Unevaluable, matrices
from derivations.evaluate.numbers import Scalar
from derivations.tree import Expr
from numeric.arithmetic import FLOAT, Array

_IRRATIONAL_ERROR = 1e-13  # from rationals, a root, a logarithm or a quantile still comes as a float
GIVEN = frozenset(["n", "p", "x", "y", "w", "X", "V", "x0", "d", "alpha"])


class RouteCheck(NamedTuple):
    name: str
    formula: Expr | None  # without one, the matrix form on rationals stands in for it

    @property
    def quantity(self) -> VerifiedQuantity:
        return (UNDERIVED if self.formula is None else QUANTITIES)[self.name]


class Route(NamedTuple):
    form: str  # "symbolic", "closed" or "matrix"
    precision: Literal["exact", "float"]

    def __str__(self) -> str:
        return f"the {self.form} form " + ("on rationals" if self.precision == "exact" else "in floats")


@dataclass(frozen=True)
class Disagreement:
    route: Route
    found: str
    expected: str
    problem: Problem

    def __str__(self) -> str:
        return f"{self.route} gives {self.found} in place of {self.expected}, on {self.problem!r}"


@dataclass
class RouteTrial:
    kind: DesignKind
    problem: Problem
    checks: Collection[RouteCheck]
    _fits: dict[Route, Fitted] = field(default_factory=dict)

    @cached_property
    def routes(self) -> list[Route]:
        forms = ("matrix", "closed") if self.kind in (DesignKind.LINE, DesignKind.WEIGHTED) else ("matrix",)
        return [Route(form, "exact") for form in forms] + [Route(form, "float") for form in forms]

    def _fitted(self, route: Route) -> Fitted:
        if route not in self._fits:
            X, y, weights = self.problem.X, self.problem.y, self.problem.weights
            if route.form == "closed":
                line = numeric.simple(X[:, 1], y, weights=weights, precision=route.precision)
                self._fits[route] = Fitted(line, X[0, 1], self._new_x)
            else:
                spread: Any = (
                    {"covariance": self._covariance} if self.kind is DesignKind.CORRELATED else {"weights": weights}
                )
                fit = numeric.ols(X, y, precision=route.precision, **spread)
                self._fits[route] = Fitted(fit, X[0], [1, self._new_x])
        return self._fits[route]

    @cached_property
    def _new_x(self) -> float:
        return float(self.problem.X[:, 1].max()) + 1

    @cached_property
    def _covariance(self) -> Array:
        """Of a random walk plus noise; for a weighted line, the diagonal matrix that means the same as its weights."""
        assert self.problem.weights is not None
        if self.kind is DesignKind.WEIGHTED:
            return np.diag([1 / Fraction(weight) for weight in self.problem.weights])
        steps = np.arange(len(self.problem.y))
        return np.asarray(np.minimum.outer(steps, steps) / 4 + np.diag(np.ceil(self.problem.weights)))

    @cached_property
    def _instance(self) -> Instance:
        X, (n, p) = self.problem.X, self.problem.X.shape
        first = [1] + [0] * (n - 1)  # λ′ = d′X is then the first row
        values: dict[str, Any] = {"n": n, "p": p, "X": X, "x": X[:, 1], "y": self.problem.y, "d": first}
        values |= {"x0": self._new_x, "alpha": 1 - LEVEL}
        if self.problem.weights is not None:
            values |= {"w": self.problem.weights, "V": self._covariance}
        return instance_of({s for check in self.checks if check.formula for s in check.formula.symbols}, values)

    @cached_property
    def _float_error(self) -> float:
        error = relative_error(self.problem, stable=True)
        return error * float(np.linalg.cond(self._covariance)) if self.kind is DesignKind.CORRELATED else error

    def disagreement(self, check: RouteCheck) -> Disagreement | None:
        quantity, truth = check.quantity, []
        if check.formula is not None:
            try:
                truth = list(matrices.entries(self._instance.value(check.formula)))
            except Unevaluable as error:
                return Disagreement(Route("symbolic", "exact"), f"no value ({error.reason})", "a number", self.problem)
        scale = None
        for route in self.routes:
            try:
                found = np.ravel(quantity.read(self._fitted(route))).tolist()
                if scale is None:  # from the first route, which is exact
                    scale = np.ravel(FLOAT.array(quantity.scale(self._fitted(route))))
            except Exception as error:  # a route that crashes has a bug like any other
                return Disagreement(route, repr(error), _shown(truth), self.problem)
            truth = truth or [
                fmpq(*entry.as_integer_ratio()) if isinstance(entry, Fraction) else entry for entry in found
            ]
            precision = _IRRATIONAL_ERROR if route.precision == "exact" else self._float_error
            allowed = precision * (np.abs([float(entry) for entry in truth]) + scale)
            if len(found) != len(truth) or not all(map(_agree, found, truth, allowed)):
                return Disagreement(route, _shown(found), _shown(truth), self.problem)
        return None


def _agree(found: Any, truth: Scalar, allowed: float) -> bool:
    if isinstance(found, Fraction | int) and isinstance(truth, fmpq):
        return bool(truth == fmpq(*found.as_integer_ratio()))
    return bool(abs(float(found) - float(truth)) <= allowed)


def _shown(values: list[Any]) -> str:
    texts = [f"{float(value):.17g}" for value in values]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"
