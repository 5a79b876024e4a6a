"""Laws of statistics and probabilities of intervals, worked out exactly under normal noise."""

from derivations.evaluate import is_random
from derivations.laws.check import LawComparison, NumericLaw, check_law
from derivations.laws.claimed import Law
from derivations.laws.degree import degree
from derivations.laws.intervals import CoverageComparison, Event, coverage, same_probability

__all__ = [
    "CoverageComparison",
    "Event",
    "Law",
    "LawComparison",
    "NumericLaw",
    "check_law",
    "coverage",
    "degree",
    "is_random",
    "same_probability",
]
