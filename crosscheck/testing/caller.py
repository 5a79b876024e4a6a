"""How a user's function is called: which of a problem's parts it gets, and by what names."""

from __future__ import annotations

import inspect
import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter
from typing import Any, TypeAlias

import numpy as np

from crosscheck.testing.models import ReferenceModel
from crosscheck.testing.strategies import Problem

Implementation: TypeAlias = Callable[..., Mapping[str, Any]]

_WEIGHTS = re.compile(r"w|wts?|\w*weights?", re.IGNORECASE)
_NEW_ROWS = re.compile(r"new|new_?(x|data|rows)|x_?(new|test)", re.IGNORECASE)


@dataclass(frozen=True)
class Caller:
    function: Implementation
    model: ReferenceModel

    @cached_property
    def _parameters(self) -> list[Parameter] | None:
        """Those after X and y."""
        try:
            return list(inspect.signature(self.function).parameters.values())[2:]
        except ValueError:  # compiled code may have no signature
            return None

    def _named(self, names: re.Pattern[str]) -> Parameter | None:
        """Going by its name: a third parameter may as well be a level or a penalty."""
        free = (self._parameters or [])[self.model.argument is not None :]
        return next((parameter for parameter in free if names.fullmatch(parameter.name)), None)

    @cached_property
    def weights(self) -> Parameter | None:
        return self._named(_WEIGHTS) if self.model.has_weights else None

    @cached_property
    def new_rows(self) -> Parameter | None:
        return self._named(_NEW_ROWS)

    def arguments(self, problem: Problem) -> dict[str, Any]:
        """What the function gets, for a message to show."""
        return problem.arguments | ({"new": problem.new} if self.new_rows else {})

    def __call__(self, problem: Problem) -> object:
        given: list[tuple[Parameter | None, Any]] = [(None, problem.X), (None, problem.y)]
        if self.model.argument:
            given.append((next(iter(self._parameters or []), None), getattr(problem, self.model.argument)))
        if problem.weights is not None:
            given.append((self.weights, problem.weights))
        elif self.weights and self.weights.default is Parameter.empty:
            given.append((self.weights, np.ones(len(problem.y))))
        if self.new_rows:
            given.append((self.new_rows, problem.new))
        positional, named = [], {}
        for parameter, value in given:
            value = value.copy() if isinstance(value, np.ndarray) else value
            if parameter and parameter.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY):
                named[parameter.name] = value
            else:
                positional.append(value)
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return self.function(*positional, **named)
