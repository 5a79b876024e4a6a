"""Labels that were typed in more than one way."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict


def usual_spellings(labels: list[str]) -> dict[str, str]:
    """For each stray spelling, such as `Clay` or `clay.` among `clay`, the commonest one."""
    alike = defaultdict(list)
    for label, _ in Counter(labels).most_common():
        alike[" ".join(unicodedata.normalize("NFKC", label).casefold().removesuffix(".").split())].append(label)
    return {
        stray: usual
        for word, (usual, *strays) in alike.items()
        if strays and not _case_matters(word, [usual, *strays])
        for stray in strays
    }


def _case_matters(word: str, spellings: list[str]) -> bool:
    """As in single letters, and in genotypes such as `Aa` and `aB`."""
    ordinary = all(label in (label.lower(), label.upper(), label.capitalize(), label.title()) for label in spellings)
    return not ordinary or bool(re.fullmatch(r".|((.)\2+)+", word[:20]))
