"""The multinomial, Dirichlet and multivariate normal laws, each as a chain of conditional laws of one variable."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline.sentences import is_among, listing
from crosscheck.probability.described import LawDescription, letters_of
from crosscheck.probability.families import (
    CHANCE,
    DEVIATION,
    PARAMETER,
    SHAPE,
    VARIANCE,
    Form,
    Member,
    Role,
)
from crosscheck.probability.laws import Reading, StatedLaw, families
from crosscheck.probability.laws_in_words import described_at
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.terms import (
    LawOp,
    LawTerm,
    Unread,
    letter_of,
    make,
    minus,
    number,
    over,
    squared,
    symbol,
    times,
)

_ONE = number(1)
_BINOMIAL, _NORMAL, _BETA = (families(name)[0] for name in ("binomial", "normal", "beta"))
_SHARE = Form((SHAPE, SHAPE, PARAMETER), lambda a, b, rest: Member((a, b), 0, rest))
_OF_THE_REST = Form((PARAMETER, CHANCE))
_CORRELATION = Role("correlation", PARAMETER.domain, "correlation coefficient|correlaci[oó]n|corrélation|korrelation")
_COVARIANCE = Role("covariance", PARAMETER.domain, "covarianza|kovarianz")


def joint_laws(names: Sequence[str], reader: LawNotation) -> dict[str, StatedLaw]:
    """Of those names that are members of the latest vector that has any."""
    setting = reader.setting
    for chain in setting.chains:
        vector = chain.sides[0]
        is_written = bool(chain.links) and chain.links[0].relation == "~" and _members(vector)[1:]
        said = next((each for each in described_at(chain, setting) if each.is_joint and each.subject), None)
        items = _members(vector) if is_written else _said_members(said)
        members = [name for name in names if is_among(name, listing(items))] if items else []
        if not members or (
            is_written and not isinstance(vector, (s.Group, s.Matrix, s.Scripted)) and not _is_joint(chain)
        ):
            continue
        if not setting.still_holds(chain, set(members)):
            return {}
        found = _written(chain.links[0].right, items, members, reader) if is_written else _said(said, items, reader)
        return {
            name: StatedLaw(chain, arguments, (reading,), (reading,), True, is_joint=True)
            for name, reading, arguments in found
        }
    return {}


def _is_joint(chain: Chain) -> bool:
    return re.search("Mult|Dir", spelling(chain.links[0].right)) is not None


def _members(node: Node) -> list[Node]:
    if isinstance(node, s.Scripted) and spelling(node.script) in ("T", "\\top", "'"):
        node = node.base
    node = s.unbracketed(node)
    if isinstance(node, s.Listing) and "|" in node.joints:
        return []
    return list(node.children if isinstance(node, s.Matrix) else s.listed(node))


def _said_members(said: LawDescription | None) -> list[Node]:
    return [each for name in said.subject.names for each in _members(name)] if said and said.subject else []


Link = tuple[str, Reading, tuple[LawTerm, ...]]


def _written(law: Node, items: Sequence[Node], members: Sequence[str], reader: LawNotation) -> Iterator[Link]:
    *head, bracket = s.factors(law)
    if not isinstance(bracket, s.Group):
        raise Unread
    name = letters_of("".join(each.base if isinstance(each, s.Name) else spelling(each) for each in head))
    given = list(s.listed(bracket.body))
    if re.fullmatch("mult(i(n(om(ial)?)?)?)?|mn?", name):
        chances = _own([each for part in given[1:] for each in _members(part)], items, members, reader)
        return _multinomial(reader.sides(given[0])[0], dict(zip(members, chances, strict=True)))
    if re.fullmatch("dir(ichlet)?", name):
        given = [each for part in given for each in _members(part)]
        total = reader.sides(s.Terms(bracket.span, tuple(given)))[0]
        return _dirichlet(total, dict(zip(members, _own(given, items, members, reader), strict=True)))
    matrix = s.unbracketed(given[-1])
    if not re.fullmatch("n|mvn|normal", name) or len(given) != 2 or not isinstance(matrix, s.Matrix):
        raise Unread
    means = _members(given[0]) if spelling(given[0]) != "0" else [s.Number(law.span, "0", Fraction(0))] * len(items)
    if {len(means), len(matrix.rows), *map(len, matrix.rows)} != {len(items)}:
        raise Unread
    return _normal(list(map(spelling, items)), reader.sides(*means), [reader.sides(*row) for row in matrix.rows])


def _own(given: Sequence[Node], items: Sequence[Node], members: Sequence[str], reader: LawNotation) -> list[LawTerm]:
    """Each member's parameter: by its place in a full list, or by its subscript in one with dots."""
    if not any(s.is_mark(each, "...") for each in given):
        spelt = list(map(spelling, items))
        if len(given) != len(items) or not set(members) <= set(spelt):
            raise Unread
        return [reader.sides(given[spelt.index(name)])[0] for name in members]
    if not isinstance(given[0], s.Name) or spelling(given[0].sub) != "1":
        raise Unread
    letter = spelling(replace(given[0], sub=None))
    return [symbol(letter + name.removeprefix(letter_of(name))) for name in members]


def _multinomial(size: LawTerm, chances: dict[str, LawTerm]) -> Iterator[Link]:
    rest = _ONE
    for name, chance in chances.items():
        is_first = rest == _ONE
        yield (
            name,
            (_BINOMIAL, _BINOMIAL.forms[0] if is_first else _OF_THE_REST),
            (size, chance if is_first else over(chance, rest)),
        )
        size, rest = minus(size, symbol(name)), minus(rest, chance)


def _dirichlet(total: LawTerm, shapes: dict[str, LawTerm]) -> Iterator[Link]:
    if not set().union(*(each.symbols for each in shapes.values())) <= total.symbols:
        raise Unread
    rest = _ONE
    for name, shape in shapes.items():
        total = minus(total, shape)
        yield name, (_BETA, _SHARE), (shape, total, rest)
        rest = minus(rest, symbol(name))


def _normal(names: Sequence[str], means: Sequence[LawTerm], covariances: Sequence[Sequence[LawTerm]]) -> Iterator[Link]:
    """Gaussian elimination leaves the moments of the others, given the first."""
    if not names:
        return
    (variance, *row), gap = covariances[0], minus(symbol(names[0]), means[0])
    yield names[0], (_NORMAL, _NORMAL.forms[0]), (means[0], variance)
    slopes = [over(each, variance) for each in row]
    moved = [make(LawOp.ADD, mean, times(slope, gap)) for mean, slope in zip(means[1:], slopes, strict=True)]
    left = [
        [minus(entry, times(slope, each)) for entry, each in zip(entries[1:], row, strict=True)]
        for entries, slope in zip(covariances[1:], slopes, strict=True)
    ]
    yield from _normal(names[1:], moved, left)


def _said(said: LawDescription | None, items: Sequence[Node], reader: LawNotation) -> Iterator[Link]:
    """Bivariate normal "with means ..., variances ... and correlation ..."."""
    if not said or not isinstance(said.family, str) or families(said.family) != [_NORMAL] or len(items) != 2:
        raise Unread

    def values(role: Role, usual: list[LawTerm] | None = None) -> list[LawTerm]:
        found = next((group for words, group in said.groups if role.is_called(words)), ())
        terms = [reader.sides(each)[0] if isinstance(each, Node) else number(each) for _, each in found]
        return (terms * 2)[:2] or (usual if usual and said.is_standard else [])

    means, deviations = values(_NORMAL.forms[0].roles[0], [number(0)] * 2), values(DEVIATION)
    variances = values(VARIANCE, [_ONE] * 2) or list(map(squared, deviations))
    scale = make(LawOp.POWER, times(*variances), number(0.5))
    covariance = values(_COVARIANCE) or [times(each, scale) for each in values(_CORRELATION)]
    if not (means and variances and covariance):
        raise Unread
    return _normal(list(map(spelling, items)), means, [[variances[0], covariance[0]], [covariance[0], variances[1]]])
