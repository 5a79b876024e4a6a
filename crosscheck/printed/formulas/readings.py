"""The ways to settle what the notation of arithmetic leaves open."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from derivations.memo import record


@record
class NumberReading:
    decimal_mark: str = ""
    long_slash: bool = False  # a/b·c is a/(b·c)
    log_base: float = math.e
    percent_as_unit: bool = False  # 0.665 × 100 = 66.5%
    mixed_numbers: bool = True  # 3\frac{1}{4} is 3.25, and not 0.75
    stacks_choose: bool = False  # a column of two numbers is a binomial coefficient
    raised_points: bool = False  # 1·5 is one and a half, as in older British print
    stops_multiply: bool = False  # 6.5 is thirty, as in Indian books


def readings(source: str, log_base: float = math.e) -> list[NumberReading]:
    """The usual one first."""
    marks = ",." if "{,}" in source else ".," if re.search(r"\d[.,]\d", source) else "."
    found = [NumberReading(mark, log_base=log_base) for mark in marks]
    if re.search(r"\d[\s{]*(?:\\[,;! ]\s*)?\\[dt]?frac", source):
        found += [replace(reading, mixed_numbers=False) for reading in found]
    if marks == "." and re.search(r"\d\{?(?:\\cdot ?|[·⋅])\}?\d", source):
        found += [replace(reading, raised_points=True) for reading in found]
    if re.search(r"\d\.[1-9]", source) and not re.search(r"\b0\.\d|\.\d{3}", source):
        found += [NumberReading(".", log_base=log_base, stops_multiply=True)]
    if "/" in source:
        found += [replace(reading, long_slash=True) for reading in found]
    if re.search(r"log(?!_)", source):
        found += [replace(each, log_base=base) for each in found for base in (math.e, 10, 2) if base != log_base]
    if "%" in source:
        found += [replace(reading, percent_as_unit=True) for reading in found]
    if "\\begin" in source:
        found += [replace(reading, stacks_choose=True) for reading in found]
    return found
