"""A shape that is declared wrongly makes every use of its symbol fail. The blame is the declaration's, once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from crosscheck.claims import Claim, Evidence, Rule, Verdict
from crosscheck.judge.case import Case
from crosscheck.judge.goals import Conforms
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Name, Node, spelling
from crosscheck.notation.mentions import Key
from crosscheck.notation.scope import Facts, Scope
from crosscheck.notation.setting import setting_of
from derivations.names import plain
from derivations.shapes import ShapeError

_USES_COMPARED = 4
_MOST_CLASHES = 3
_REACH = 4000  # characters after a declaration

Written = tuple[Node, Node]


def wrong_declarations(case: Case) -> Iterator[Claim]:
    """At the first use of a declared symbol: its next uses all fail as it is declared, and all conform otherwise."""
    scope = case.scope
    for key in dict.fromkeys(mention.key for mention in scope.mentions_in(case.chain) if not mention.slots):
        facts = next((each for each in _declarations(key, scope) if each.shape), None)
        if facts is None or facts.shape is None or facts.fixed or facts.is_tested or not case.chain.links:
            continue
        facts.is_tested, declared = True, facts.shape
        uses = list(_uses(key, case))[:_USES_COMPARED] if not setting_of(case.frame.reading).owns(key) else []
        failing = [use for use in uses if _fails(case, *use)]
        if len(failing) < 2 or len(failing) <= len(uses) / 2:
            continue
        for other in _other_shapes(declared, scope):
            with _declared_as(facts, other):
                mends = not any(_fails(case, *use) for use in uses)
            if mends:
                facts.shape = other
                yield _blame(key, declared, other, failing[0][1])
                break


def without_a_run_of_clashes(claims: list[Claim]) -> list[Claim]:
    """Where many formulas fail to conform under one model, and no edit mends them, it is our reading that is wrong."""
    unmended = [
        claim for claim in claims if claim.rule is Rule.SHAPE and claim.verdict is Verdict.REFUTED and not claim.fixes
    ]
    counts = Counter(claim.evidence.reading[:1] for claim in unmended if claim.evidence.reading)
    doubted = {claim.span for claim in unmended if counts[claim.evidence.reading[:1]] > _MOST_CLASHES}
    return [
        replace(
            claim,
            verdict=Verdict.UNDECIDED,
            message=f"{claim.message}, but so many formulas fail alike that a symbol may be misread",
        )
        if claim.span in doubted
        else claim
        for claim in claims
    ]


def _declarations(key: Key, scope: Scope) -> list[Facts]:
    return scope.facts[key].around(scope.place, 6, scope.section_bounds(scope.place)[1]) if key in scope.facts else []


def _uses(key: Key, case: Case) -> Iterator[tuple[Chain, Node]]:
    """The sides in which the symbol meets another matrix."""
    scope = case.scope
    for chain in scope.chains_between(scope.place, scope.place + _REACH):
        for side in chain.sides if chain.links else ():
            keys = [mention.key for mention in scope.survey.mentions(side)]
            if key in keys and any(other.is_capital and other != key for other in keys):
                yield chain, side


def _fails(case: Case, chain: Chain, side: Node) -> bool:
    return isinstance(case.bench.attempt(Conforms((side,)), case.bench.reading(chain)).error, ShapeError)


def _other_shapes(declared: Written, scope: Scope) -> Iterator[Written]:
    rows, columns = declared
    yield columns, rows
    for letter, _ in scope.survey.sizes.most_common(3):
        size = Name(rows.span, letter)
        yield from [(size, size)] if spelling(rows) == spelling(columns) else [(size, columns), (rows, size)]


@contextmanager
def _declared_as(facts: Facts, shape: Written) -> Iterator[None]:
    declared, facts.shape = facts.shape, shape
    try:
        yield
    finally:
        facts.shape = declared


def _blame(key: Key, declared: Written, needed: Written, use: Node) -> Claim:
    said, meant = ("×".join(plain(spelling(size)) for size in shape) for shape in (declared, needed))
    message = f"the stated shape is wrong: the formulas that use {plain(key.latex)} need it to be {meant}, not {said}"
    evidence = Evidence(values=(("its shape in use", meant), ("the stated shape", said)))
    return Claim(
        declared[0].span.to(declared[1].span), Verdict.REFUTED, Rule.SHAPE, message, evidence, against=use.span
    )
