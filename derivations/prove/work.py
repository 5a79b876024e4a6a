"""The budget of one goal, and the memory of one document."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

BUDGET = 250_000  # in products of two terms
STEP = 12  # what any operation costs, however small its operands

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class OutOfReach(Exception):
    """The goal is outside the fragment, undefined, or over budget. This says nothing of its truth."""


class Work:
    def __init__(self) -> None:
        self.memory: dict[Hashable, Any] = {}
        self.left = 0

    @contextmanager
    def on_goal(self) -> Iterator[None]:
        self.left = BUDGET
        token = _CURRENT.set(self)
        try:
            yield
        finally:
            _CURRENT.reset(token)


_CURRENT: ContextVar[Work] = ContextVar("work")


def spend(amount: int) -> None:
    work = _CURRENT.get()
    work.left -= amount + STEP
    if work.left < 0:
        raise OutOfReach("the budget is spent")


def remembered(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Compute a pure function once for each document."""

    @wraps(function)
    def recall(*arguments: *Arguments) -> Result:
        memory, key = _CURRENT.get().memory, (function, arguments)
        result: Result = memory.get(key, memory)
        if result is memory:
            spend(0)
            result = memory[key] = function(*arguments)
        return result

    return recall
