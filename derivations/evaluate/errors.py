"""The two ways in which an expression has no value. Neither ever refutes anything."""

from __future__ import annotations


class Unevaluable(Exception):
    """The expression is beyond the evaluator, for a `reason` that is fit to show."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Undefined(Unevaluable):
    """The expression has no value on this instance, though it may have one on another."""


class limited_depth:
    """A context in which too deep a recursion is `Unevaluable`."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if kind is RecursionError:
            raise Unevaluable("it is nested too deeply") from None
