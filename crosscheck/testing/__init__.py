"""Hold your own regression code against exact arithmetic."""

from crosscheck.testing.implementation import check_implementation
from crosscheck.testing.strategies import (
    Problem,
    ill_conditioned_problems,
    large_offset_problems,
    plain_problems,
    rank_deficient_problems,
    weighted_problems,
)

__all__ = [
    "Problem",
    "check_implementation",
    "ill_conditioned_problems",
    "large_offset_problems",
    "plain_problems",
    "rank_deficient_problems",
    "weighted_problems",
]
