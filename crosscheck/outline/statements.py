"""How a sentence puts a formula forward. This is settled from words and layout alone, before anything is tested."""

from __future__ import annotations

import re
from enum import Enum, auto

from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import ARROW
from crosscheck.outline.cues import FORMULA, Cue
from derivations.memo import cached_property, entity


class Kind(Enum):
    STATES = auto()  # the words do not say: a formula for a new symbol defines it, and any other asserts
    DEFINES = auto()
    ASSUMES = auto()
    ASSERTS = auto()
    SOLVES = auto()  # an equation to solve
    ASKS = auto()
    DENIES = auto()


_GOVERNING = {Cue.SUPPOSES: Kind.ASSUMES, Cue.DEFINES: Kind.DEFINES, Cue.SOLVES: Kind.SOLVES}
_SUBORDINATE = {Cue.SUPPOSING: Kind.ASSUMES, Cue.DEFINING: Kind.DEFINES}
_CASE_LABEL = re.compile(rf"\b(?:{Cue.CASE.pattern.pattern}) \(?\w{{1,3}}\)?[*_ ]*:[*_ ]*$", re.IGNORECASE)
_MAIN_CLAUSE = re.compile(rf" {FORMULA} (?:the|its|we) \w+ (?:is|are|has|have|exists?)\b")  # that no comma sets off
_NEXT_CLAUSE = re.compile(r"[;:]|, (?:and|so|which|but) ")


@entity
class Statement:
    """A chain in its sentence. In `before` and `after`, each other formula is one sign."""

    kind: Kind
    before: str
    after: str

    @cached_property
    def words(self) -> str:
        """Those that bear on the formula."""
        return f"{self.before} {FORMULA} {_NEXT_CLAUSE.split(self.after[:120])[0]}"

    def says(self, cue: Cue) -> bool:
        return cue.is_in(self.words)

    def follows(self, noun: Cue) -> bool:
        """Whether that is the last thing said before the formula."""
        last = self.before[-60:].rstrip("*_:, ")
        return any(found.end() == len(last) for found in noun.pattern.finditer(last))

    def calls_it(self, noun: Cue) -> bool:
        """As in "the row vector $x$", or "$x$ is a row vector"."""
        found = noun.pattern.search(self.after[:40])
        return self.follows(noun) or (found is not None and Cue.COPULA.is_in(self.after[: found.start()]))

    @property
    def is_a_closing_condition(self) -> bool:
        """As in "$Y = 0$ if $X = 1$.", where it bears only on what its sentence has said."""
        return self.follows(Cue.SUPPOSING) and bool(self.before.split()[1:]) and not self.after.strip(" .")

    @cached_property
    def has_unread_condition(self) -> bool:
        """Whether it is said of a case that only words describe. A condition that is a formula is a premise."""
        conditions = (self.words[found.end() :] for found in Cue.CONDITION.pattern.finditer(self.before))
        in_words = any(not re.match(rf"(?: \w+){{0,3}} {FORMULA}", rest) for rest in conditions)
        return in_words or Cue.CONDITION.is_in(self.words[len(self.before) :]) or self.says(Cue.SPECIAL)


def statement_of(chain: Chain, before: str, after: str, *, opens_formula: bool) -> Statement:
    before, after = f"{before} {chain.before}".strip(), f"{chain.after} {after}".strip()
    return Statement(_kind(chain, before, after, opens_formula), before, after)


def _kind(chain: Chain, before: str, after: str, opens_formula: bool) -> Kind:
    if after.startswith("?") or (after.endswith("?") and Cue.ASKS.is_in(before)):
        return Kind.ASKS
    if Cue.DENIES.is_in(f"{before[-160:]} {FORMULA} {_NEXT_CLAUSE.split(after[:60])[0]}"):
        return Kind.DENIES
    if chain.lead == ARROW:
        return Kind.ASSERTS
    is_introduced = any(Cue.INTRODUCES.pattern.fullmatch(" ".join(before.split()[-count:])) for count in (1, 2))
    if is_introduced and (chain.before or not chain.formula.display):
        return Kind.ASSUMES
    if opens_formula and _CASE_LABEL.search(before[-24:]):
        return Kind.ASSUMES
    kind = _governing(before, after)
    is_a_later_row = chain.lead == "row" and not opens_formula and not chain.before
    return Kind.STATES if kind is Kind.SOLVES and is_a_later_row else kind


def _governing(before: str, after: str) -> Kind:
    """That of the last cue whose clause is still open."""
    kinds = {Cue.CONCLUDES: Kind.ASSERTS} | _GOVERNING | _SUBORDINATE
    cues = [(found.end(), cue) for cue in kinds for found in cue.pattern.finditer(f"{before} {FORMULA}")]
    for end, cue in sorted(cues, reverse=True):
        if cue not in _SUBORDINATE or not _has_closed(before[end:], after):
            return kinds[cue]
    return Kind.STATES


def _has_closed(since: str, after: str) -> bool:
    """In "if A, B" and "if A: B" the stop does the work of "then", unless that is still to come or "and" lists more."""
    if ";" in since or (since.replace(" ", "").endswith(f"{FORMULA}:") and not Cue.CONCLUDES.is_in(after)):
        return True
    if _MAIN_CLAUSE.match(since):
        return True
    _, comma, rest = since.rpartition(",")
    is_listed = Cue.CONJUNCTION.pattern.match(rest.strip()) is not None
    return bool(comma) and not is_listed and (bool(rest.strip()) or not Cue.CONCLUDES.is_in(after))
