"""The numbers that a text prints, each taken as an interval as wide as its rounding."""

from crosscheck.printed.checker import PrintedNumbers

__all__ = ["PrintedNumbers"]
