"""Cue words, which are data: see cues.toml."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cache
from pathlib import Path

FORMULA = "␂"  # what a formula is among words
_PATTERNS: dict[str, str] = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
_LETTER = "[0-9A-Za-zÀ-ɏ]"  # `\\b` would not part two Chinese words
_NEGATION_REACH = 4  # words


class Cue(StrEnum):
    THEOREM = auto()
    PROOF = auto()
    EXAMPLE = auto()
    EXERCISE = auto()
    CASE = auto()
    GENERAL = auto()
    OTHER_LABEL = auto()
    SUPPOSES = auto()
    DEFINES = auto()
    SOLVES = auto()
    SUPPOSING = auto()
    DEFINING = auto()
    INTRODUCES = auto()
    CONCLUDES = auto()
    UNIVERSAL = auto()
    CONJUNCTION = auto()
    DENIES = auto()
    ASKS = auto()
    QUIZ = auto()
    CONDITION = auto()
    AT_A_POINT = auto()
    RESTRICTS = auto()
    SPECIAL = auto()
    BINARY = auto()
    JACOBIAN = auto()
    LOOSELY = auto()
    APPROXIMATE = auto()
    NEGATES = auto()
    OTHER_NUMBERS = auto()
    MODEL = auto()
    WITHDRAWS = auto()
    FRAME = auto()
    UNREAL = auto()
    OTHER_ESTIMATOR = auto()
    OTHER_DESIGN = auto()
    OTHER_ERRORS = auto()
    PRECISION = auto()
    UNBIASED = auto()
    LIKELIEST = auto()
    OTHER_CENTRE = auto()
    NORMAL = auto()
    NORMAL_CDF = auto()
    NORMAL_DENSITY = auto()
    DIGAMMA = auto()
    SIGMOID = auto()
    BETA_FUNCTION = auto()
    SAMPLE_VARIANCE = auto()
    COOK = auto()
    STUDENTISED = auto()
    NULL = auto()
    MEAN_RESPONSE = auto()
    NEW_RESPONSE = auto()
    PREDICTION = auto()
    CENTRED = auto()
    FULL_RANK_HENCEFORTH = auto()
    DEFICIENT = auto()
    INDEPENDENT = auto()
    ALIKE = auto()
    SPREAD = auto()
    COPULA = auto()
    DEFINITE_ARTICLE = auto()
    ARTICLE = auto()
    CLAUSE = auto()
    RELATIVE = auto()
    HAVING = auto()
    ITS_MEAN = auto()
    ERRORS = auto()
    ITS_VARIANCE = auto()
    ROWS = auto()
    ROW = auto()
    COLUMN = auto()
    VARIABLE = auto()
    MATRIX = auto()
    VECTOR = auto()
    SYMMETRIC = auto()
    DEFINITE = auto()
    IDEMPOTENT = auto()
    PROJECTION = auto()
    ORTHOGONAL = auto()
    DIAGONAL = auto()
    RANDOM = auto()
    CONSTANT = auto()
    WHOLE_PART = auto()
    OTHER_NORM = auto()
    COMPLEX = auto()
    LAPLACE = auto()
    UPPER_TAIL = auto()
    LOWER_TAIL = auto()
    OTHER_BASE = auto()
    STEPS = auto()
    VECTOR_SERIES = auto()
    IDENTITY = auto()
    ENTRYWISE = auto()
    CHANGING = auto()
    SAME_LAW = auto()
    ROUNDED = auto()
    INFORMATION = auto()
    OF_MATRICES = auto()
    LIKELIHOOD = auto()
    DEPENDENT = auto()
    ORDINARY = auto()
    WEIGHTED = auto()
    WEIGHTED_FIT = auto()
    NO_INDEPENDENCE = auto()
    BESIDE_INTERCEPT = auto()
    PLAIN = auto()
    ANY_DATA = auto()

    @property
    def pattern(self) -> re.Pattern[str]:
        return _compiled(self)

    def is_in(self, words: str) -> bool:
        return self.pattern.search(words) is not None

    def affirmed(self, words: str) -> Iterator[re.Match[str]]:
        """Where it is said and not denied, as it is in "need not be symmetric"."""
        for found in self.pattern.finditer(words):
            clause = re.split("[.,;:]", words[max(found.start() - 40, 0) : found.start()])[-1]
            if not Cue.NEGATES.is_in(" ".join(clause.split()[-_NEGATION_REACH:])):
                yield found


@cache
def _compiled(cue: Cue) -> re.Pattern[str]:
    return re.compile(f"(?<!{_LETTER})(?:{_PATTERNS[cue]})(?!{_LETTER})", re.IGNORECASE)
