"""From syntax in its context to expressions: what each symbol means."""

from crosscheck.notation.standalone import read_expression

__all__ = ["read_expression"]
