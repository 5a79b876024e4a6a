"""From an outcome and what it rests on to a verdict."""

import pytest

from crosscheck.core.claims import Fix, Rule
from crosscheck.core.outcomes import Agrees, Blemish, Check, Differs, Fact, Given, Inherits, Source, Support, Untested
from crosscheck.core.source import Edit, Span
from crosscheck.decide.gate import GROUNDS, decide
from crosscheck.read import read_text

DOCUMENT = read_text("one\ntwo\nthree\n", format="markdown")
SECOND_LINE, ROW = Span(4, 7), Span(8, 13)
STATED = Fact("c is small", Source.STATED, SECOND_LINE, scope=Span(0, 14))
ELSEWHERE = Fact("c is small", Source.STATED, SECOND_LINE, scope=SECOND_LINE)
GUESSED = Fact("c is small")
LIKELY = (Support.IRREGULAR, Support.NEARLY_FOLLOWS, Support.UNRELATED, Support.AS_READ, Support.DISPUTED)
DOUBT = ("it may be meant roughly",)
SAFE = Fix("write it so", (Edit(ROW, "3"),), safe=True)


def claim(outcome, **rest):
    return decide(Check(ROW, Rule.ALGEBRA, outcome, **rest), DOCUMENT)


def differs(*support):
    return Differs("the sides differ", frozenset(support))


@pytest.mark.parametrize(
    ("outcome", "uses", "doubts", "verdict"),
    [
        (Given("a definition"), (), (), "assumed"),
        (Untested("it is too long"), (), (), "undecided"),
        (Inherits(SECOND_LINE), (), (), "undecided"),
        (Agrees("so", is_proof=True), (STATED,), (), "proved"),
        (Agrees("so", is_proof=True), (ELSEWHERE,), (), "proved"),
        (Agrees("so", is_proof=True), (STATED, GUESSED), (), "undecided"),
        (Agrees("so"), (STATED,), (), "confirmed"),
        (Agrees("so"), (GUESSED,), (), "undecided"),
        (Blemish("it is cut short"), (), (), "suspect"),
        (Blemish("it is cut short"), (GUESSED,), (), "undecided"),
        (Blemish("it is cut short"), (), DOUBT, "undecided"),
        (differs(), (STATED,), (), "undecided"),
        (differs(Support.IRREGULAR, Support.NEAR_MISS), (), (), "refuted"),
        (differs(Support.CLOSED), (ELSEWHERE,), (), "undecided"),
        (differs(Support.CLOSED, Support.CORROBORATED), (ELSEWHERE,), (), "refuted"),
        (differs(Support.NEAR_MISS), (ELSEWHERE,), (), "refuted"),
        *((differs(each), (STATED,), (), "refuted") for each in Support if each not in LIKELY),
        *((differs(each), (STATED,), (), "suspect") for each in LIKELY),
        (differs(*Support), (STATED, GUESSED), (), "undecided"),
        (differs(*Support), (STATED,), DOUBT, "undecided"),
    ],
)
def test_the_verdict(outcome, uses, doubts, verdict):
    found = claim(outcome, uses=uses, doubts=doubts, fixes=(SAFE,))
    assert found.verdict == verdict
    assert [fix.safe for fix in found.fixes] == {"refuted": [True], "suspect": [False]}.get(verdict, [])


@pytest.mark.parametrize("support", Support)
def test_an_alarm_gives_its_grounds_and_the_lines_of_its_facts(support):
    evidence = claim(differs(support), uses=(STATED,)).evidence
    assert (evidence.grounds, evidence.reading) == ((GROUNDS[support],), ("c is small (line 2)",))


@pytest.mark.parametrize(
    ("outcome", "rest", "reason"),
    [
        (Agrees("so"), {"uses": (GUESSED,)}, "it holds if c is small"),
        (differs(Support.NEAR_MISS), {"uses": (GUESSED,)}, "only a guess that c is small"),
        (differs(Support.CLOSED), {"uses": (ELSEWHERE,)}, "only in another passage that c is small"),
        (differs(Support.NEAR_MISS), {"doubts": DOUBT}, "but it may be meant roughly"),
        (Inherits(SECOND_LINE), {}, "follows from line 2"),
    ],
)
def test_an_undecided_claim_says_what_stands_in_the_way(outcome, rest, reason):
    assert reason in claim(outcome, **rest).message


def test_of_two_fixes_neither_is_safe():
    assert [fix.safe for fix in claim(differs(Support.SANDWICH), fixes=(SAFE, SAFE)).fixes] == [False, False]
