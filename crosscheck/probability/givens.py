"""A probability that follows from the numbers that the text gives for other probabilities of the same events.

`P(A | B) = c` is linear in the weights of the outcomes: it says that `P(A, B) - c P(B)` is zero. The claim is decided
only if it has one value on all the weights that meet what is given.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Fact, Support
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.premises import Condition, Subjects, premises_of
from crosscheck.probability.reading import Reader
from crosscheck.probability.rounding import tolerance_of
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Space, Values, are_close, shown
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, UndefinedTerm, Unread, equation, make

_MOST_EVENTS, _TRIALS = 5, 3
_NEAR = 1200  # characters of prose between what is given and a claim that it refutes

Given = tuple[Chain, LawTerm, float]


def given_check(left: Node, right: Node, setting: Setting, *, is_approximate: bool) -> Check | None:
    reader, tolerance = Reader(), tolerance_of(left, right, is_approximate)
    claim = equation(*reader.sides(left, right))
    if not _is_of_events(claim) or claim.args[1].operators:
        return None
    stated = [each for each in _givens(setting) if each[1] != claim.args[0]]
    events = set(reader.events)
    for _ in stated:
        events |= {name for _, term, _ in stated if _events(term) & events for name in _events(term)}
    givens = [each for each in stated if _events(each[1]) <= events]
    if not givens or len(events) > _MOST_EVENTS:
        return None
    ties, said = _ties(events, givens, setting)
    values = [[float(space.value(side)) for side in claim.args] for space in _spaces(sorted(events), [*givens, *ties])]
    if not are_close(np.array(values), np.array(values[0]), 1e-8):
        return None
    value, written = values[0]
    uses = tuple(setting.fact(setting.quoted(chain.span), chain.span.start) for chain, _, _ in reversed(givens)) + said
    if tolerance.agrees(value, written):
        return Check(
            right.span, Rule.PROBABILITY, Agrees("it follows from the probabilities that are given"), uses=uses
        )
    first = givens[-1][0].span.start
    is_near = len(setting.outline.prose.between(first, setting.place)) < _NEAR
    if not (tolerance.differs(value, written) and is_near and 0 <= value <= 1) or setting.is_qualified(first):
        return None
    message = f"by the probabilities that are given, `{setting.quoted(left.span)}` is {shown(value)}"
    evidence = Evidence(values=(("left side", shown(value)), ("right side", shown(written))))
    return Check(right.span, Rule.PROBABILITY, Differs(message, {Support.CLOSED}), evidence, uses=uses)


def _ties(events: set[str], givens: Sequence[Given], setting: Setting) -> tuple[list[Given], tuple[Fact, ...]]:
    """What it says of the probabilities that some of the events are disjoint, or are independent."""
    premises, chain = premises_of(Subjects(events, set()), LawNotation(setting)), givens[0][0]
    found = [(each, 0.0) for each in premises.impossible]
    if Condition.INDEPENDENT in premises.conditions and not premises.pivot:
        known = {
            term.args[0]: value for _, term, value in givens if term.args[0].op is LawOp.EVENT and not term.args[1].args
        }
        groups = (group for size in range(2, len(known) + 1) for group in combinations(known, size))
        found += [(make(LawOp.AND, *group), math.prod(map(known.__getitem__, group))) for group in groups]
    return [(chain, make(LawOp.PROBABILITY, event, ALWAYS), value) for event, value in found], tuple(premises.uses)


def _events(term: LawTerm) -> set[str]:
    return {each.name for each in term.find(LawOp.EVENT)}


def _is_of_events(term: LawTerm) -> bool:
    return bool(_events(term)) and not term.symbols and not term.find(LawOp.MEAN, LawOp.COVARIANCE)


def _givens(setting: Setting) -> Iterator[Given]:
    """Only a bare `P(...) = 0.3`: a longer chain is worked out, and may be rounded."""
    for chain in setting.chains:
        if chain.span.start < setting.place and [link.relation for link in chain.links] == ["="]:
            with suppress(Unread, UndefinedTerm):
                left, right = Reader().sides(*chain.sides)
                is_a_number = not right.operators and not right.symbols
                is_given = left.op is LawOp.PROBABILITY and _is_of_events(left) and is_a_number
                if is_given and setting.still_holds(chain, _events(left)):
                    yield chain, left, float(Space(None, {}).value(right))


def _spaces(events: Sequence[str], givens: Sequence[Given]) -> Iterator[Space]:
    """Some weights may be negative, which a ratio that is the same on all of them does not mind."""
    columns = dict(zip(events, np.array(list(product((1, 0), repeat=len(events)))).T, strict=True))
    outcomes, ones = Space(None, columns), np.ones(2 ** len(events))
    rows: list[Values] = [ones]
    for _, term, value in givens:
        event, condition = term.args
        rows.append(ones * outcomes.value(make(LawOp.AND, *condition.args)) * (outcomes.value(event) - value))
    matrix, target = np.array(rows), np.eye(len(rows))[0]
    inverse = np.linalg.pinv(matrix, rtol=1e-10)
    for start in np.random.default_rng(0).random((_TRIALS, len(ones))):
        weights = start + inverse @ (target - matrix @ start)
        space = Space(weights, columns)
        # Two values for one probability can be met only by a condition that never happens.
        is_possible = all(
            abs(weights @ (ones * space.value(make(LawOp.AND, *each.args[1].args)))) > 1e-9 for _, each, _ in givens
        )
        if not are_close(matrix @ weights, target) or not is_possible:
            raise UndefinedTerm
        yield space
