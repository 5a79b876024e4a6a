"""What came of testing one statement, and what that rests on. Only `crosscheck.decide.gate` turns it into a verdict.

Check(span, Rule.ARITHMETIC, Differs("2 + 2 is 4", {Support.NUMBERS}))    # refuted
Check(span, Rule.ALGEBRA, Differs("the two sides are not equal"))         # undecided: we may have misread it
"""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from crosscheck.core.claims import Evidence, Fix, Rule
from crosscheck.core.source import Span


class Source(IntEnum):
    """Where a fact comes from, the surest first."""

    USER = auto()  # a comment or the settings
    STATED = auto()  # the text, in a scope that holds the claim
    DERIVED = auto()  # other claims of the passage, which hold by it and would fail without it
    CONVENTION = auto()  # what statisticians mean by it unless they say otherwise
    GUESS = auto()


@dataclass(frozen=True)
class Fact:
    content: str  # in the author's terms: "x̄ is the mean"
    source: Source = Source.GUESS
    span: Span | None = None  # where the text states or shows it
    scope: Span | None = None  # where it holds; None for everywhere
    is_meaning: bool = False  # it says what a symbol stands for, and so could be a misreading


class Support(Enum):
    """Why a failure is unlikely to come of our misreading."""

    NUMBERS = auto()  # it has only numbers, with no unit or scale after them
    OUTPUT = auto()  # the document's own output or data give another value
    MALFORMED = auto()  # it is no formula, whatever its symbols mean
    CLOSED = auto()  # every fact that it uses is stated in scope
    GENERAL = auto()  # the text says that its symbols may be anything, and says no more of them
    NEAR_MISS = auto()  # one small edit gives an identity that says something
    SANDWICH = auto()  # the rows before and after agree with each other, and not with this one
    CORROBORATED = auto()  # other claims of the passage hold under this reading, and would fail without it
    IRREGULAR = auto()  # it departs from what the passage does elsewhere, which makes a slip likely and no more
    NEARLY_FOLLOWS = auto()  # one small edit gives an equation that follows, but this one may be a new supposition
    UNRELATED = auto()  # both sides are plain algebra in the same letters, which no formula ties together
    AS_READ = auto()  # it would be refuted, but it rests on meanings in a text of which much could not be followed
    DISPUTED = auto()  # it would be refuted, but other rows fail by the same definition
    CORRECTED = auto()  # another edition has it with a small change, and that holds under the same reading


@dataclass(frozen=True)
class Agrees:
    message: str
    is_proof: bool = False
    settle: str = ""  # the comment that would state what it guesses


@dataclass(frozen=True)
class Differs:
    """The sides differ, the shapes clash, or a part is malformed. The witness is in the check's `evidence`."""

    message: str
    support: Set[Support] = frozenset()
    settle: str = ""  # the comment that would say what is not known


@dataclass(frozen=True)
class Blemish:
    """Nothing is false, but a slip is likely: loose rounding, or a wrong sign on a term that vanishes."""

    message: str


@dataclass(frozen=True)
class Inherits:
    """It follows from a row that is wrong."""

    origin: Span  # of that row's check


@dataclass(frozen=True)
class Untested:
    reason: str
    settle: str = ""  # the comment that would let it be tested


@dataclass(frozen=True)
class Given:
    """The text defines, supposes, asks or denies it. That is settled from its form and words, before any test."""

    what: str


Outcome = Agrees | Differs | Blemish | Inherits | Untested | Given


@dataclass(frozen=True)
class Check:
    span: Span  # the part of the row that the step arrives at; for printed output, the number
    rule: Rule
    outcome: Outcome
    evidence: Evidence = field(default_factory=Evidence)
    fixes: tuple[Fix, ...] = ()
    fault: Span | None = None
    against: Span | None = None
    uses: tuple[Fact, ...] = ()
    doubts: tuple[str, ...] = ()  # what counts against a failure, each a clause that can follow "but"
    # Of a failure with no support, whose counterexample is too costly to find unless some turns up.
    find_witness: Callable[[], Evidence] | None = field(default=None, compare=False, repr=False)
