"""The two ways in which an expression has no value. Neither ever refutes anything."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


class Unevaluable(Exception):
    """The expression is beyond the evaluator, for a `reason` that is fit to show."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Undefined(Unevaluable):
    """The expression has no value on this instance, though it may have one on another."""


@contextmanager
def limited_depth() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Unevaluable("it is nested too deeply") from None
