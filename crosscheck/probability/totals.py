"""A density adds up to one. That shows a slip in its formula, and settles a constant that it leaves open."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from random import Random

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Support
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline.cues import FORMULA
from crosscheck.probability.densities import DensityFormula, formula_of, head_of
from crosscheck.probability.edits import near_misses
from crosscheck.probability.families import PARAMETER
from crosscheck.probability.functions import Function
from crosscheck.probability.grids import Variable, grid
from crosscheck.probability.instances import pool_of
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.printing import latex
from crosscheck.probability.ranges import conditions_in
from crosscheck.probability.rounding import tolerance_of
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Space, Values, are_close, rule, shown
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, Unread, make, number, symbol
from crosscheck.probability.words import Word
from derivations.names import plain

_DRAWS, _FEWEST = 9, 3
_TELLING = 10  # parts of a formula, for an edit that makes its total one to be no accident
_LONGEST = 160  # run of whole numbers
_STEPS = (1 / 16, 1 / 23)
_DIVERGENT = 1e3
_NEAR = 600  # characters of prose between a density and its constant

Constants = Mapping[str, float]
Range = tuple[LawTerm, LawTerm, bool]  # its ends, and whether it has only whole numbers
_USUAL = (
    (-math.inf, math.inf, False),
    (0, math.inf, False),
    (0, 1, False),
    (0, math.inf, True),
    (1, math.inf, True),
    (0, 1, True),
)


@np.errstate(all="ignore")
def total_check(setting: Setting) -> Check | None:
    """Of a formula that the text calls a density. It says nothing unless one small edit makes the total one."""
    chain = setting.chain
    head = head_of(chain, setting)
    if (
        not head
        or head.function is not Function.DENSITY
        or head.points[1:]
        or setting.is_changed(setting.sentence.start)
    ):
        return None
    reader, point = LawNotation(setting), head.points[0]
    body, formula = reader.sides(chain.sides[head.body])[0], formula_of(head, chain, setting)
    if body.op is LawOp.CASES and len(formula.regions) == 1:
        body = next(each for each in body.args[1::2] if each != number(0))
    letters = sorted(formula.value.symbols - {point, "\\pi"})
    is_plain = not reader.is_ambiguous and not body.find(LawOp.CASES) and Word.DENSITY.search(setting.statement.before)
    if not is_plain or len(list(body.walk())) < _TELLING or not letters or setting.expanded(body)[1]:
        return None
    if _counts_in_fractions(body, point):
        return None
    draws, ranges = list(_draws(letters, setting)), _ranges(formula, letters)
    if any(_is_one(_total(body, point, each, constants)) for each in ranges for constants in draws):
        return None
    for edit in near_misses(body, list(map(symbol, [point, *letters]))):
        for each in ranges[: len(_USUAL) + 1] if edit.symbols == body.symbols else ():
            if _is_one(_total(edit, point, each, draws[0])) and all(
                _is_one(_total(edit, point, each, c)) for c in draws
            ):
                total, again = (_total(body, point, each, draws[0], step) for step in _STEPS)
                # Two rules disagree on a peak that is narrow and far out, which either may have missed.
                if min(total, again) > _DIVERGENT or (total > 0 and math.isclose(total, again, rel_tol=1e-3)):
                    return _refutation(chain.sides[head.body], edit, total, draws[0], each[2])
    return None


def _counts_in_fractions(body: LawTerm, point: str) -> bool:
    """Whether it is a multiple of the point that is a whole number, as in `\\binom{n}{ny}`."""
    counts = (each for each in body.find(LawOp.CALL) if each.name in ("binom", "\\Gamma"))
    return any(point in multiple.symbols for each in counts for multiple in each.find(LawOp.MULTIPLY))


def _refutation(written: Node, edit: LawTerm, total: float, constants: Constants, is_discrete: bool) -> Check:
    data = tuple((plain(name), shown(value)) for name, value in constants.items() if name != "\\pi")
    verb = "add up" if is_discrete else "integrate"
    found = shown(total) if math.isfinite(total) else "not finite"
    message = (
        f"it does not {verb} to one: for {', '.join(map(' = '.join, data))}, the total is {found}; `{latex(edit)}` does"
    )
    return Check(written.span, Rule.DENSITY, Differs(message, {Support.NEAR_MISS}), Evidence(data, (("total", found),)))


def _draws(letters: Sequence[str], setting: Setting) -> Iterator[dict[str, float]]:
    """Raises `UndefinedTerm` at the end if too few meet the limits in the sentence."""
    limits = []
    for node in conditions_in(setting.chains_in(setting.sentence)):
        with suppress(Unread):
            limits.append(LawNotation(setting).event(node))
    count = 0
    for seed in range(_DRAWS):
        rng = Random(seed)
        constants = {name: rng.choice(pool_of(name, symbol(name), PARAMETER, 0)) for name in letters} | {
            "\\pi": math.pi
        }
        if all(Space(None, constants).unchecked(each) for each in limits if each.symbols <= constants.keys()):
            count += 1
            yield constants
    if count < _FEWEST:
        raise UndefinedTerm


def _ranges(formula: DensityFormula, letters: Sequence[str]) -> list[Range]:
    """The one that is stated, with whole numbers or not; or else the usual ones."""
    low, high = formula.ends(formula.points[0])[0]
    if formula.regions[0].find(LawOp.COMPARE):
        return [(low, high, each) for each in ([True] if formula.is_discrete else [False, True])]
    counts = [(number(0), symbol(name), True) for name in letters if name in "nmN"]
    bounded = [(symbol(name), number(math.inf), whole) for name in letters for whole in (False, True)]
    bounded += [(number(0), symbol(name), False) for name in letters]
    return [*counts, *((number(a), number(b), whole) for a, b, whole in _USUAL), *bounded]


def _total(body: LawTerm, point: str, where: Range, constants: Constants, step: float = _STEPS[0]) -> float:
    """Infinite where it is not known, or the formula is negative; NaN where it changes sign."""
    low, high = (float(Space(None, constants).unchecked(end)) for end in where[:2])
    if not low < high or (where[2] and low % 1 != 0):
        return math.inf
    widths: Values
    if where[2]:
        places, widths = np.arange(low, min(high, low + _LONGEST) + 1), 1.0
    else:
        middle = [constants.get("\\mu", 0.0)] if math.isinf(low) and math.isinf(high) else []
        middle = sorted({*middle, *(each for each in _corners(body, point, constants) if low < each < high)})
        ends = [low, *middle, high]
        places, widths = map(np.concatenate, zip(*map(rule, ends, ends[1:], repeat(step)), strict=True))
    parts: Values = Space(None, {**constants, point: places}).unchecked(body) * widths + 0 * places
    parts = parts[~np.isnan(parts)]
    if parts.size and parts.min() < 0 < parts.max():
        return math.nan  # the constants may be outside a range that the text gives elsewhere
    return float(parts.sum()) if parts.size and parts.min() >= 0 else math.inf


def _corners(body: LawTerm, point: str, constants: Constants) -> Iterator[float]:
    """Where each absolute value in it is zero, if what it holds is linear. A rule is not exact across one."""
    for each in (call.args[0] for call in body.find(LawOp.CALL) if call.name == "abs"):
        start, end = (float(Space(None, {**constants, point: at}).unchecked(each)) for at in (0.0, 1.0))
        yield from [start / (start - end)] if start != end else []


def _is_one(total: float) -> bool:
    return abs(total - 1) < 2e-4


@np.errstate(all="ignore")
def constant_check(left: Node, right: Node, setting: Setting, relation: str) -> Check | None:
    """Of `c = 6`, after a density that has `c` for a factor."""
    name, value = spelling(left), LawNotation(setting).sides(right)[0]
    for chain in setting.chains:
        head = head_of(chain, setting) if chain.span.start < setting.place else None
        if not head or head.function is not Function.DENSITY or spelling(chain.sides[-1]) == "0":
            continue
        formula = formula_of(head, chain, setting)
        letters = formula.value.symbols - {*head.points, "\\pi"}
        if letters != {name} or value.symbols - {"\\pi"} or value.operators:
            return None
        once, twice = (_whole(formula, {name: each, "\\pi": math.pi}) for each in (1, 2))
        if not once > 0 or not are_close(twice, 2 * once):
            return None
        written, tolerance = (
            float(Space(None, {"\\pi": math.pi}).value(value)),
            tolerance_of(left, right, relation == "≈"),
        )
        uses = (setting.fact(setting.quoted(chain.span), chain.span.start),)
        if tolerance.agrees(1 / once, written, 1e-6 / once):
            return Check(right.span, Rule.DENSITY, Agrees("it makes the total of the density one"), uses=uses)
        is_near = len(setting.outline.prose.between(chain.span.start, setting.place)) < _NEAR
        lead = setting.statement.before.rpartition(FORMULA)[2]
        is_near &= Word.CONNECTIVE.is_all_of(lead) or Word.NORMALISING.search(setting.statement.before) is not None
        has_pieces = (
            sum(
                bool(head_of(each, setting))
                for each in setting.chains_in(setting.sentence_of(chain))
                if spelling(each.sides[-1]) != "0"
            )
            > 1
        )
        if (
            not tolerance.differs(1 / once, written)
            or not is_near
            or has_pieces
            or setting.is_changed(chain.span.start)
        ):
            return None
        message = f"the total of the density is one only for {plain(name)} = {shown(1 / once, 1e-8 / once)}"
        evidence = Evidence(values=(("total", shown(once * written, 1e-8)),))
        return Check(right.span, Rule.DENSITY, Differs(message, {Support.CLOSED}), evidence, uses=uses)
    return None


def _whole(formula: DensityFormula, constants: Constants) -> float:
    """Raises `UndefinedTerm` unless two rules agree on it."""
    if not all(each.find(LawOp.COMPARE) for each in formula.regions) and formula.points[1:]:
        raise UndefinedTerm
    edges = (make(LawOp.GIVEN, *map(symbol, formula.points), *formula.regions),)
    variables = [
        Variable(point, family, family.forms[0], arguments, edges)
        for point in formula.points
        for family, arguments in [formula.family(point)]
    ]
    fine, coarse = (
        grid(variables, constants, [], is_fine=each, is_whole=False).weights.sum() for each in (True, False)
    )
    if not are_close(fine, coarse, 1e-6):
        raise UndefinedTerm
    return float(fine)
