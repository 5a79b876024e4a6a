"""A law that the text gives value by value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, listed, spelling
from crosscheck.outline.cues import FORMULA
from crosscheck.outline.sentences import Sentence
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, UndefinedTerm, Unread, number, symbol

Point = tuple[Chain, LawTerm, LawTerm]  # a value and its probability, with the formula that gives them

_ITEM = rf"{FORMULA}|-?\d+(?:\.\d+)?"
_LIST = rf"(?:{_ITEM})(?:(?:,|,? and|,? or) (?:{_ITEM}))*"
_TAKES = re.compile(
    rf" (?:takes?|taking)(?: on)?(?: the)? values ({_LIST}),? (?:each )?with (?:respective )?probabilit\w+ ({_LIST})"
)


def listed_points(name: str, setting: Setting) -> list[Point]:
    points = _in_formulas(name, setting)
    points = points if points[1:] else _in_words(name, setting)
    return points if points[1:] and setting.still_holds(points[-1][0], {name}) else []


def _in_formulas(name: str, setting: Setting) -> list[Point]:
    """`P(X = 0) = 0.2`, `P(X = 1) = 0.5` and so on, in one sentence."""
    pieces: list[Point] = []
    for chain in setting.chains:
        if pieces and setting.sentence_of(chain).start != setting.sentence_of(pieces[0][0]).start:
            if pieces[1:]:
                break
            pieces = []
        if chain.span.start > setting.place or {link.relation for link in chain.links} != {"="}:
            continue
        with suppress(Unread, UndefinedTerm):
            if spelling(chain.sides[0]).startswith("P") and name in spelling(chain.sides[0]):
                *chances, value = LawNotation(setting).sides(*chain.sides)
                events = [each.args[0] for each in chances if each.op is LawOp.PROBABILITY and each.args[1] == ALWAYS]
                points = [each.args[1] for each in events if each.name == "=" and each.args[0] == symbol(name)]
                if len(points) == len(chances) and not value.operators and not any(each.symbols for each in points):
                    pieces += [(chain, point, value) for point in points]
    return pieces


def _in_words(name: str, setting: Setting) -> list[Point]:
    """As in "$X$ takes the values 0 and 1 with probabilities 0.3 and 0.7"."""
    for chain in (each for each in setting.chains if not each.links and spelling(each.sides[0]) == name):
        sentence = setting.sentence_at(chain)
        subject = next((each for each in sentence.subjects() if each.chain is chain), None)
        if subject and (found := _TAKES.match(sentence.words, subject.end)):
            values, chances = (list(_terms(sentence, *found.span(k), setting)) for k in (1, 2))
            chances *= len(values) if len(chances) == 1 else 1
            if len(values) != len(chances) or any(each.symbols for each in values):
                raise Unread
            return [(chain, *pair) for pair in zip(values, chances, strict=True)]
    return []


def _terms(sentence: Sentence, start: int, end: int, setting: Setting) -> Iterator[LawTerm]:
    for found in re.compile(_ITEM).finditer(sentence.words, start, end):
        if found[0] != FORMULA:
            yield number(float(found[0]))
            continue
        nodes: list[Node] = [each for chain in sentence.chains_at(found.start()) for each in listed(chain.sides[-1])]
        yield from LawNotation(setting).sides(*nodes)
