"""The one function that makes a verdict.

Published authors are right far more often than we read them rightly, so a failure is our misreading until its support
shows otherwise. The same gate guards what holds: nothing is proved or confirmed from a guess.
"""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace

from crosscheck.core.claims import Claim, Rule, Verdict
from crosscheck.core.outcomes import Agrees, Blemish, Check, Differs, Fact, Given, Inherits, Source, Support, Untested
from crosscheck.read.document import Document

GROUNDS = {
    Support.NUMBERS: "it has only numbers, with no unit or scale after them",
    Support.OUTPUT: "the document's own output or data give another value",
    Support.MALFORMED: "it is malformed whatever its symbols mean",
    Support.CLOSED: "every fact that it uses is stated, or is standard notation",
    Support.GENERAL: "the text says that its symbols may be anything",
    Support.NEAR_MISS: "one small edit makes it an identity",
    Support.SANDWICH: "the rows before and after agree with each other, and not with this one",
    Support.CORROBORATED: "other claims of the passage hold under this reading, and would fail without it",
    Support.IRREGULAR: "it departs from what the passage does elsewhere",
    Support.NEARLY_FOLLOWS: "one small edit makes it follow from what comes before",
    Support.UNRELATED: "both sides have the same letters, and no formula of the text ties them together",
    Support.AS_READ: "it fails as we read its symbols, but much of the text around it could not be followed",
    Support.DISPUTED: "several rows fail by one definition, so the slip may be in that",
    Support.CORRECTED: "the other edition differs a little, and holds under the same reading",
}
_ONLY_LIKELY = {Support.IRREGULAR, Support.NEARLY_FOLLOWS, Support.UNRELATED, Support.AS_READ, Support.DISPUTED}
_WHERE_CLAUSE = 600  # characters after a claim in which the text may still be explaining its symbols


def is_fault(check: Check, document: Document) -> bool:
    return isinstance(check.outcome, Differs) and decide(check, document).verdict is Verdict.REFUTED


def decide(check: Check, document: Document) -> Claim:
    guess = next((fact for fact in check.uses if fact.source is Source.GUESS), None)
    grounds: tuple[str, ...] = ()
    settle = cause = ""
    match check.outcome:
        case Given(what):
            verdict, message = Verdict.ASSUMED, what
        case Untested(message, settle):
            verdict = Verdict.UNDECIDED
        case Inherits(origin):
            verdict = Verdict.UNDECIDED
            message = f"it follows from line {document.locate(origin.start).line}, and inherits its error"
            cause = "it inherits an error"
        case Agrees(settle=settle) if guess:
            verdict, message = Verdict.UNDECIDED, f"it holds if {guess.content}, which the text does not say here"
        case Agrees(message, is_proof):
            verdict = Verdict.PROVED if is_proof else Verdict.CONFIRMED
        case Blemish(message):
            verdict = Verdict.UNDECIDED if guess or check.doubts else Verdict.SUSPECT
        case Differs(message, support, settle) if why := _against(check, support, guess):
            verdict, message = Verdict.UNDECIDED, f"as it is read, {message}; but {why}"
            cause = why
        case Differs(message, support):
            verdict = Verdict.REFUTED if support - _ONLY_LIKELY else Verdict.SUSPECT
            grounds = tuple(words for each, words in GROUNDS.items() if each in support)
    reading = (*check.evidence.reading, *(_cited(fact, document) for fact in check.uses))
    evidence = replace(check.evidence, reading=tuple(dict.fromkeys(reading)), grounds=grounds)
    fixes = check.fixes if verdict in (Verdict.REFUTED, Verdict.SUSPECT) else ()
    if verdict is not Verdict.REFUTED or fixes[1:]:
        fixes = tuple(replace(fix, safe=False) for fix in fixes)
    claim = Claim(check.span, verdict, check.rule, message, evidence, fixes, check.fault, check.against, settle)
    return replace(claim, cause=cause) if cause else claim


def _against(check: Check, support: Set[Support], guess: Fact | None) -> str:
    """Why a failure may be our misreading; empty where its support rules that out."""
    outside = next((fact for fact in check.uses if fact.scope and not fact.scope.contains(check.span)), None)
    if check.doubts:
        return check.doubts[0]
    if guess:
        return f"it is only a guess that {guess.content}"
    if later := next((fact for fact in check.uses if _comes_later(fact, check)), None):
        return f"it is only further on that {later.content}"
    if outside and support == {Support.CLOSED}:
        return f"it is only in another passage that {outside.content}"
    return "" if support else "it may rest on something that the text says in words"


def _comes_later(fact: Fact, check: Check) -> bool:
    """A hypothesis may come later, and can only help. A meaning or a shape that does may be another symbol's."""
    is_later = fact.span is not None and fact.span.start > check.span.end + _WHERE_CLAUSE
    return is_later and fact.source is Source.STATED and (fact.is_meaning or check.rule is Rule.SHAPE)


def _cited(fact: Fact, document: Document) -> str:
    return f"{fact.content} (line {document.locate(fact.span.start).line})" if fact.span else fact.content
