"""A law that the text gives by a formula: `f(x) = 3x^2` for `0 < x < 1`, `P(X = k) = ...`, a cdf, or a joint density.

Its reading is tested whenever it is used, since a law whose weights do not add up to one has no points.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from math import inf

import numpy as np

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline.cues import FORMULA
from crosscheck.outline.sentences import is_among, listing
from crosscheck.probability.derivative import derivative
from crosscheck.probability.families import PARAMETER, Family, Form
from crosscheck.probability.functions import Function, called
from crosscheck.probability.listed import listed_points
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.ranges import conditions_in
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Space, Values
from crosscheck.probability.terms import SURE, LawOp, LawTerm, Unread, make, number, symbol
from crosscheck.probability.words import Word
from derivations.memo import entity, record

_KINDS = (Function.DENSITY, Function.CDF, Function.SURVIVAL)
_BY_RELATION = {"=": Function.DENSITY, "<=": Function.CDF, ">": Function.SURVIVAL}
_IS_A_DENSITY = re.compile(
    rf"(?:(?:,|on|for) ?{FORMULA}[ ,]*)?(?:is|be) an? (?:valid |probability )*(?:{Word.DENSITY.value})"
)
_POINTED_BACK = re.compile(r"^(has|have|follows?|with) (this|that|the above) ")


@record
class DensityHead:
    """The left side of a formula for a law."""

    function: Function
    points: tuple[str, ...]
    owners: tuple[Node, ...] = ()  # the variables, where it names them
    letter: str = ""
    is_a_chance: bool = False  # it is written as a probability
    body: int = 1  # the side that has the formula


@entity
class DensityFormula:
    """A density, which is zero outside its region."""

    points: tuple[str, ...]
    value: LawTerm
    regions: tuple[LawTerm, ...]  # of its pieces
    is_discrete: bool

    def ends(self, point: str) -> list[tuple[LawTerm, LawTerm]]:
        return [_ends(each, point, self.points) for each in self.regions]

    def family(self, point: str) -> tuple[Family, tuple[LawTerm, ...]]:
        """As a law of one of its letters, with the others for its arguments."""
        letters = sorted(self.value.symbols - {*self.points[self.points.index(point) :], "\\pi"})
        ends = self.ends(point)

        def space(z: Values, shapes: Sequence[Values]) -> Space:
            return Space(None, {"\\pi": np.pi, point: z, **dict(zip(letters, shapes, strict=True))})

        def corners(*shapes: Values) -> list[Values]:
            return [space(np.nan, shapes).unchecked(end) for pair in ends for end in pair]

        def log_density(z: Values, *shapes: Values) -> Values:
            return np.log(space(z, shapes).unchecked(self.value) + 0 * z) if point == self.points[-1] else 0 * z

        def support(*shapes: Values) -> tuple[Values, Values]:
            return reduce(np.minimum, corners(*shapes)), reduce(np.maximum, corners(*shapes))

        form = Form((PARAMETER,) * len(letters))
        family = Family(
            "of the formula that is given", "", log_density, support, (form,), self.is_discrete, True, corners
        )
        return family, tuple(map(symbol, letters))


@entity
class StatedDensity:
    chain: Chain
    family: Family
    arguments: tuple[LawTerm, ...]
    function: Function = Function.DENSITY
    edges: tuple[LawTerm, ...] = ()


def stated_density(name: str, setting: Setting) -> StatedDensity | None:
    """The latest formula for the variable's law. Raises `Unread` if there are some, and none can be read."""
    if points := list(listed_points(name, setting)):
        regions = tuple(make(LawOp.COMPARE, symbol("#"), point, name="=") for _, point, _ in points)
        cases = [part for region, (_, _, value) in zip(regions, points, strict=True) for part in (region, value)]
        formula = DensityFormula(("#",), make(LawOp.CASES, *cases, SURE, number(0)), regions, is_discrete=True)
        return StatedDensity(points[-1][0], *formula.family("#"))
    is_stated = False
    for chain in setting.chains:
        head = head_of(chain, setting) if chain.span.start < setting.place else None
        owners = owners_of(head, chain, setting) if head else ()
        position = next((k for k, each in enumerate(owners) if is_among(name, each)), None)
        if head is None or position is None:
            continue
        if not setting.still_holds(chain, {name}) and not _is_pointed_back(chain, setting):
            break
        is_stated = True
        with suppress(Unread):
            return _stated(formula_of(head, chain, setting), head.function, chain, owners, position)
    if is_stated:
        raise Unread
    return None


def _stated(
    formula: DensityFormula, function: Function, chain: Chain, owners: Sequence[Node], position: int
) -> StatedDensity:
    if not formula.points[1:]:
        return StatedDensity(chain, *formula.family(formula.points[0]), function)
    # The first letter is given a flat weight, and the second the whole density.
    names = {symbol(point): symbol(spelling(owner)) for point, owner in zip(formula.points, owners, strict=True)}
    family, letters = formula.family(formula.points[position])
    arguments = tuple(each.substituted(names) for each in letters)
    edges = make(LawOp.GIVEN, *names.values(), *(each.substituted(names) for each in formula.regions))
    return StatedDensity(chain, family, arguments, edges=(edges,))


def head_of(chain: Chain, setting: Setting) -> DensityHead | None:
    """Of `f(x) = ...`, and of `P(X = x) = f(x) = ...`."""
    statement = setting.outline.statement(chain)
    is_called_after = _IS_A_DENSITY.match(statement.after) or _is_called_one_later(chain, setting)
    before = statement.before + " density" * bool(is_called_after)
    if not chain.links:
        letters = [spelling(each) for each in s.names(chain.sides[0]) if spelling(each) in "xyztuvw"]
        is_called = re.search(rf"(?:{Word.DENSITY.value})(?: function)?(?: is| given by)?:?$", before)
        is_a_head = _head(chain.sides[0], before) is not None
        return (
            DensityHead(Function.DENSITY, (letters[0],), body=0)
            if is_called and len(set(letters)) == 1 and not is_a_head
            else None
        )
    if chain.links[0].relation not in ("=", ":=") or not (first := _head(chain.sides[0], before)):
        return None
    second = _head(chain.sides[1], "density") if chain.links[1:] and chain.links[1].relation == "=" else None
    if second and second.function is first.function:
        owners = first.owners or second.owners
        return DensityHead(
            first.function,
            first.points,
            owners,
            first.letter or second.letter,
            first.is_a_chance or second.is_a_chance,
            2,
        )
    return first


def _is_called_one_later(chain: Chain, setting: Setting) -> bool:
    """As by "for $f$ to be a density", in the claim's sentence."""
    letter, own = spelling(s.factors(chain.sides[0])[0]), setting.chains_in(setting.sentence)
    named = (each for each in own if not each.links and spelling(each.sides[0]) == letter)
    return any(_IS_A_DENSITY.match(setting.outline.statement(each).after.removeprefix("to ")) for each in named)


def _head(side: Node, before: str) -> DensityHead | None:
    match s.factors(side):
        case (s.Name(base="P" | "Pr", sub=None), s.Group(body=body)) if isinstance(s.listed(body)[0], s.Related):
            pairs = [each for each in s.listed(body) if isinstance(each, s.Related) and len(each.items) == 2]
            kinds = {_BY_RELATION.get(each.joints[0]) for each in pairs}
            is_plain = all(isinstance(part, s.Name) for each in pairs for part in each.items)
            has_bar = isinstance(body, s.Listing) and set(body.joints) != {","}
            if (
                is_plain
                and not has_bar
                and len(pairs) == len(s.listed(body))
                and len(kinds) == 1
                and (kind := kinds.pop())
            ):
                points = tuple(spelling(each.items[1]) for each in pairs)
                return DensityHead(kind, points, tuple(each.items[0] for each in pairs), is_a_chance=True)
        case (s.Name(accents=(), sub=sub) as letter, s.Group(body=body, bracket="(")):
            items, joints = s.listed(body), body.joints if isinstance(body, s.Listing) else ()
            count = next((k + 1 for k, joint in enumerate(joints) if joint != ","), len(items))
            owners = tuple(s.names(sub)) if sub and all(each.base[0].isupper() for each in s.names(sub)) else ()
            usual = next((each for each in _KINDS if letter.base in each.letters), None)
            is_labelled = isinstance(sub, (s.Terms, s.Quotient)) or (isinstance(sub, s.Listing) and "|" in sub.joints)
            kind = usual if owners else called(letter, before)
            is_plain = all(isinstance(each, s.Name) and not each.bold for each in items[:count])
            if kind and kind in _KINDS and is_plain and len(owners) in (0, count) and not is_labelled:
                return DensityHead(kind, tuple(map(spelling, items[:count])), owners, letter.base)
    return None


def owners_of(head: DensityHead, chain: Chain, setting: Setting) -> Sequence[Node]:
    """The variables that it names, or that its sentence gives it to, or else the capitals of its letters."""
    if head.owners:
        return head.owners
    sentence = setting.sentence_at(chain)
    subjects = [each for each in sentence.subjects() if each.chain.span.start < chain.span.start]
    capitals = [each for each in subjects if next(s.names(each.names[0])).base[0].isupper()]
    if len(capitals) == 1 and not Word.OF_ANOTHER.search(sentence.words[capitals[0].end :].partition(FORMULA)[0]):
        names = capitals[0].names
        names = s.listed(names[0].body) if isinstance(names[0], s.Group) else names
        if not head.points[1:]:
            return [listing([item for each in names for item in s.listed(each)])]
        if len(names) == len(head.points):
            return names
    if not head.points[1:] and (subject := _is_pointed_back(chain, setting)):
        return [subject]
    return [s.Name(chain.span, point.upper()) for point in head.points if len(point) == 1 and point.islower()]


def _is_pointed_back(chain: Chain, setting: Setting) -> Node | None:
    """The `Z` of "if $Z$ has this density", in the next sentence."""
    later = [each for each in reversed(setting.chains) if each.span.start >= setting.sentence_of(chain).end][:2]
    return next((each.sides[0] for each in later if _POINTED_BACK.match(setting.outline.statement(each).after)), None)


def formula_of(head: DensityHead, chain: Chain, setting: Setting, body: LawTerm | None = None) -> DensityFormula:
    """`body` stands in for what is written."""
    reader = LawNotation(setting)
    value = body or reader.sides(chain.sides[head.body])[0]
    if value.operators or value.find(LawOp.APPLY, LawOp.EVENT) or reader.sizes or len(head.points) > 2:
        raise Unread
    region = make(LawOp.AND, *ranges_of(head, chain, setting))
    pieces = list(_pieces(value, region))
    if not pieces or not any(set(head.points) & part.symbols for piece in pieces for part in piece):
        raise Unread
    regions = tuple(each for each, _ in pieces)
    is_discrete = any(each.name == "=" for region in regions for each in region.find(LawOp.COMPARE))
    if head.function is not Function.DENSITY:
        if is_discrete or head.points[1:]:
            raise Unread
        sign = number(1 if head.function is Function.CDF else -1)
        pieces = [
            (where, make(LawOp.MULTIPLY, sign, derivative(each, symbol(head.points[0])))) for where, each in pieces
        ]
    elif head.is_a_chance and not is_discrete:
        is_discrete, pieces = True, [(where, each) for where, each in pieces if where.find(LawOp.COMPARE)]
        regions = tuple(each.rewritten(_closed) for each in regions)
    whole = make(LawOp.CASES, *(part for piece in pieces for part in piece), SURE, number(0))
    return DensityFormula(head.points, whole, regions, is_discrete)


def _closed(term: LawTerm) -> LawTerm | None:
    """Of whole numbers, `0 < k` starts at 1."""
    if term.op is LawOp.COMPARE and term.name == "<" and not term.args[0].symbols:
        return make(LawOp.COMPARE, make(LawOp.ADD, term.args[0], number(1)), term.args[1], name="<=")
    return None


def ranges_of(head: DensityHead, chain: Chain, setting: Setting) -> list[LawTerm]:
    """What its sentence says of its letters: after it and up to the next formula for a law, or else before it."""
    chains = [each for each in setting.outline.chains_between(*setting.sentence_of(chain)) if each is not chain]
    after: list[Chain] = []
    for each in (each for each in chains if each.span.start > chain.span.start):
        if each.links and len(each.sides[0].children) > 1 and each.links[0].relation == "=":
            break
        after.append(each)
    for those in (after, [each for each in chains if each.span.start < chain.span.start]):
        if found := list(_ranges(those, set(head.points), setting)):
            return found
    return []


def _ranges(chains: Sequence[Chain], points: set[str], setting: Setting) -> Iterator[LawTerm]:
    intervals = [
        s.Related(each.span, (s.Name(each.span, min(points)), each.sides[0]), ("∈",))
        for each in chains
        if not each.links and re.search(r"\b(on|over|interval|support)$", setting.outline.statement(each).before)
    ]
    for node in [*conditions_in(chains), *intervals]:
        if points & set(map(spelling, s.names(node))):
            event = LawNotation(setting).event(node)
            if (event.op is LawOp.COMPARE and event.name == "=") or event.operators:
                continue
            yield event


def _pieces(value: LawTerm, region: LawTerm) -> Iterator[tuple[LawTerm, LawTerm]]:
    factors = value.args if value.op is LawOp.MULTIPLY else (value,)
    cases = next((each for each in factors if each.op is LawOp.CASES), None)
    if cases is None:
        yield region, value
        return
    others = [each for each in factors if each is not cases]
    for where, each in zip(cases.args[::2], cases.args[1::2], strict=True):
        if each != number(0):
            inner = make(LawOp.MULTIPLY, *others, each) if others else each
            yield from _pieces(inner, make(LawOp.AND, region, where) if others else where)


def _ends(region: LawTerm, point: str, points: Sequence[str]) -> tuple[LawTerm, LawTerm]:
    """Bounds of the letter that mention none of the law's other letters."""
    if region.op is LawOp.OR or any(each.op is LawOp.OR for each in region.walk()):
        values = [each.args[1] for each in region.find(LawOp.COMPARE) if each.args[0] == symbol(point)]
        if not values or any(each.name != "=" for each in region.find(LawOp.COMPARE)):
            raise Unread
        return make(LawOp.CALL, *values, name="min"), make(LawOp.CALL, *values, name="max")
    pairs = [each.args for each in region.find(LawOp.COMPARE)]
    pairs += [each.args[::-1] for each in region.find(LawOp.COMPARE) if each.name == "="]
    size = make(LawOp.CALL, symbol(point), name="abs")
    pairs += [
        pair for a, b in pairs if a == size for pair in ((symbol(point), b), (make(LawOp.NEGATE, b), symbol(point)))
    ]

    def bound(term: LawTerm, side: int, depth: int = 2) -> LawTerm | None:
        nexts = [pair[side] for pair in pairs if pair[1 - side] == term]
        plain = next((each for each in nexts if not each.symbols & set(points)), None)
        return plain or next(filter(None, (bound(each, side, depth - 1) for each in nexts if depth)), None)

    return bound(symbol(point), 0) or number(-inf), bound(symbol(point), 1) or number(inf)
