"""A law that a sentence gives, as "$X$ is Poisson with mean 3" does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import permutations, product

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline import Kind
from crosscheck.outline.cues import FORMULA
from crosscheck.outline.sentences import Sentence, is_among, listing
from crosscheck.probability.described import LawDescription, Written, descriptions
from crosscheck.probability.families import (
    CHANCE,
    FAMILIES,
    VARIANCE,
    Family,
    Form,
    Member,
)
from crosscheck.probability.laws import COUNTED, StatedLaw, families, law_from
from crosscheck.probability.laws_in_signs import conditions_of, with_set, written
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.reading import has_operator
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import Unread, number, symbol
from crosscheck.probability.words import Word

SPELLINGS = re.compile("|".join(f"(?:{family.spellings})" for family in FAMILIES))
UNNAMED = "#"  # the variable of a law that the text speaks of with no letter


def described_at(chain: Chain, setting: Setting) -> list[LawDescription]:
    return [each for each in _descriptions_in(setting.sentence_at(chain)) if each.chain is chain]


@lru_cache(maxsize=64)
def _descriptions_in(sentence: Sentence) -> list[LawDescription]:
    return list(descriptions(sentence, SPELLINGS))


def described_law(name: str, chain: Chain, setting: Setting) -> StatedLaw | None:
    for found in described_at(chain, setting):
        names = found.subject.names if found.subject else ()
        position = next((k for k, each in enumerate(names) if is_among(name, each)), None)
        is_counted = found.is_counted and re.search(r"_\{\d\}$", name) and not setting.has_law_in_signs(name)
        is_unnamed = not names and (is_counted or (name == UNNAMED and not found.is_counted))
        if (position is None and not is_unnamed) or (names and isinstance(names[0], s.Group)) or found.is_joint:
            continue
        if law := law_described(name, found, position, setting):
            return law
    return None


def law_described(name: str, found: LawDescription, position: int | None, setting: Setting) -> StatedLaw | None:
    """`position` is that of the name among the description's subjects."""
    chain, names = found.chain, found.subject.names if found.subject else ()
    reader = LawNotation(setting) if position is None else LawNotation(setting).of_member(name, names[position])
    if isinstance(found.family, str):
        family, arguments = with_set(found.family, _share(found, position or 0, len(names)), reader)
    else:
        try:
            family, arguments = written(found.family[min(position or 0, len(found.family) - 1)], reader)
        except Unread:
            return None
        if not families(family):
            return None
    if _has_units(found.rest, chain.span.start, setting) or Word.CHANGED.search(
        re.split("[.;]|, (then|so)", found.rest)[0][:40]
    ):
        raise Unread
    if not arguments and (len(names) > 1 or found.is_counted or _is_given_otherwise(name, chain, setting)):
        raise Unread
    law = law_from(chain, family, arguments, setting) if arguments else _with_open_arguments(chain, family, setting)
    if found.start is not None and (
        own := [each for each in law.readings if each[1].counts == COUNTED.get(found.start)]
    ):
        law = replace(law, readings=tuple(own[:1]), preferred=tuple(own[:1]))
    return replace(law, given=conditions_of((), chain, reader), is_joint=found.is_counted)


def _is_given_otherwise(name: str, chain: Chain, setting: Setting) -> bool:
    """As in "$X$ is Bernoulli with $P(X = 1) = 1/n$", where the letters of a claim are not the law's arguments."""
    others = (
        each for each in setting.chains_in(setting.sentence_of(chain)) if each.links and each is not setting.chain
    )
    given = (each for each in others if setting.outline.statement(each).kind in (Kind.ASSUMES, Kind.DEFINES))
    own = (each for each in given if has_operator(each.sides[0]) and name in map(spelling, s.names(each.sides[0])))
    is_an_argument = [isinstance(each.sides[-1], (s.Name, s.Number)) for each in own]
    return bool(is_an_argument) and not any(is_an_argument)


def _has_units(rest: str, since: int, setting: Setting) -> bool:
    """Whether the last argument has a unit, and the text goes on to use another."""
    unit = Word.UNIT.search(rest)
    words = re.findall(r"\w+", setting.words_since(since))
    others = {found[0].rstrip("s") for word in words if (found := Word.UNIT.search(word))}
    if unit and unit[0].strip() == "per":
        unit, others = Word.UNIT.search(rest[unit.end() :]), others - {"per"}
        return not unit or len(others) > 1
    return unit is not None and others != {unit[0].strip().rstrip("s")}


def _with_open_arguments(chain: Chain, name: str, setting: Setting) -> StatedLaw:
    """Of "$X$ is binomial": its arguments are the letters of the claim, in some order, or the sentence's one number."""
    reader, sides = LawNotation(setting), setting.chain.sides
    own = {spelling(each) for each in s.names(sides[0])} - {spelling(each) for each in s.listed(_after_bar(sides[0]))}
    letters = sorted(reader.sides(sides[-1])[0].symbols - own - {"\\pi"})
    numbers = re.findall(r"\b\d+(?:\.\d+)?\b", setting.sentence_at(chain).words)
    if not letters and [each.name for each in families(name)] == ["hypergeometric"]:
        return _of_an_urn(chain, families(name)[0], setting)
    arguments = tuple(map(symbol, letters)) or tuple(number(float(each)) for each in numbers[:2])
    readings, preferred = [], []
    for family, order in product(families(name), permutations(range(len(arguments))) if len(arguments) < 4 else ()):
        for form in (each for each in family.forms if len(each.roles) == len(order) and not each.is_rare):
            roles = tuple(form.roles[order.index(k)] for k in range(len(order)))
            readings.append((family, replace(form, roles=roles, member=partial(_reordered, form, order))))
            # Letters whose roles could be exchanged unseen come in their own order.
            is_told_apart = CHANCE in roles or len(order) == 3 or list(order) == sorted(order)
            preferred += readings[-1:] * (is_told_apart and not (VARIANCE in roles and "\\sigma" in letters))
    if not preferred or (not letters and numbers[1:]):
        raise Unread
    return StatedLaw(
        chain,
        arguments,
        tuple(dict.fromkeys([*preferred, *readings])),
        tuple(preferred),
        is_settled=False,
        is_written=False,
    )


def _of_an_urn(chain: Chain, family: Family, setting: Setting) -> StatedLaw:
    """Of the three numbers that the text gives, the largest is the whole. The law is symmetric in the other two."""
    prose, own = setting.outline.prose, setting.sentence_of(chain)
    words = prose.between(prose.sentence(max(own.start - 2, 0)).start, own.end)
    counts = sorted(map(int, re.findall(r"\b\d+\b", words)), reverse=True)
    if len(counts) != 3 or words.count(FORMULA) > 2:
        raise Unread
    usual = family.forms[0]
    others = (  # it may count the other kind, or the first number may be of that kind alone
        replace(usual, member=lambda whole, a, b: Member((whole, whole - a, b))),
        replace(usual, member=lambda whole, a, b: Member((whole, a, whole - b))),
        replace(usual, member=lambda whole, a, b: Member((whole + a, a, b))),
        replace(usual, member=lambda whole, a, b: Member((whole + b, a, b))),
    )
    readings = tuple((family, form) for form in (usual, *others))
    return StatedLaw(chain, tuple(map(number, counts)), readings, readings[:1], is_settled=True)


def _after_bar(side: Node) -> Node:
    """The parameters of `f(x; a, b)`, or else the side itself."""
    body = s.unbracketed(s.factors(side)[-1])
    joints = body.joints if isinstance(body, s.Listing) else ()
    cut = next((k + 1 for k, joint in enumerate(joints) if joint != ","), 0)
    return listing([each for part in s.listed(body)[cut:] for each in s.names(part)] or [side]) if cut else side


def _reordered(form: Form, order: Sequence[int], *values: float) -> Member:
    return form.member(*(values[k] for k in order))


def _share(found: LawDescription, position: int, count: int) -> list[Written]:
    """Of several variables "with means $a$ and $b$", each has its own."""
    assert isinstance(found.family, str)
    most = max(len(form.roles) for family in families(found.family) for form in family.forms)
    if found.is_standard:
        standard: list[Written] = [("", 0.0), ("variance" * (families(found.family)[0].name == "normal"), 1.0)]
        return standard[-most:]
    values: list[Written] = []
    for role, group in found.groups:
        is_each = count > 1 and len(group) >= count and (bool(role) or most == 1)
        is_a_run = any(isinstance(each, Node) and s.is_mark(each, "...") for _, each in group)
        own = group[position : position + 1] if is_each else group if is_a_run else group[: 1 if role else most]
        values += [(role or key, value) for key, value in own]
        if len(values) >= most:
            return values if is_a_run else values[:most]
    return values
