"""Whether an equation is a law of probability: true on every space, or on every one that the text allows."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Support, Untested
from crosscheck.core.source import Span
from crosscheck.latex.syntax import Node
from crosscheck.probability.edits import near_misses
from crosscheck.probability.generality import is_said_in_general
from crosscheck.probability.premises import Condition, Moment
from crosscheck.probability.printing import latex
from crosscheck.probability.rounding import tolerance_of
from crosscheck.probability.setting import Setting
from crosscheck.probability.slips import LawRepair, LawSlip, repairs
from crosscheck.probability.space import Space, are_close, shown
from crosscheck.probability.tables import Spaces, difference, holds
from crosscheck.probability.terms import LawOp, UndefinedTerm, Unread, equation, number, symbol
from crosscheck.probability.versions import ClaimVersion, has_trivial_part, versions
from derivations.names import plain

_SIZES = (3, 2)
_MOST_REPAIRS, _LARGEST_TABLE = 120, 32
_NEAR = 900  # characters of prose between a fact and a claim that it refutes


@np.errstate(all="ignore")
def general_check(left: Node, relation: str, right: Node, setting: Setting) -> Check | None:
    """Raises `Unread` or `UndefinedTerm` where there is nothing to say."""
    tried: list[list[ClaimVersion]] = []
    for found in versions(left, right, setting, _SIZES):
        first = found[0]
        is_restated = first.claim.args[0].op in (LawOp.MEAN, LawOp.COVARIANCE) and _is_stated(first)
        if is_restated or first.claim.args[0] in first.tables.premises.conditionals:
            return None
        if relation == "=" and all(each.holds for each in found):
            if first.uses and _writes_what_vanishes(first):
                return None
            message = "it holds on every small probability space that was tried"
            return Check(right.span, Rule.PROBABILITY, Agrees(message), uses=tuple(first.uses))
        tried.append(found)
    if tried and (worked := _worked_number(tried[-1][0], left, relation, right, setting)):
        return worked
    if not tried or relation != "=":
        return None
    for found in reversed(tried) if not any(each[0].is_ambiguous for each in tried) else ():
        if refuted := _near_miss(found, tried[-1], right, setting):
            return refuted
    return _in_general(tried[-1][0], right, setting) or _condition_needed(tried[0][0], right)


def _writes_what_vanishes(version: ClaimVersion) -> bool:
    """An author who writes out a covariance is not using that it is zero, which would hide any slip beside it."""
    left, right = version.claim.args
    new = (each for each in right.operators if each not in left.operators and each != right)
    return any(all(are_close(space.unchecked(each), 0) for space in version.spaces) for each in new)


def _is_stated(version: ClaimVersion) -> bool:
    """Whether the left side is a moment that the text has given. To say it again shows nothing."""
    left = version.claim.args[0]
    stated = {(moment.name, names) for moment, names in version.tables.premises.moments}
    kind = "MEAN" if left.op is LawOp.MEAN else "COVARIANCE" if left.args[2:] else "VARIANCE"
    return not left.args[-1].args and (kind, tuple(sorted(each.name for each in left.args[:-1]))) in stated


def is_near(version: ClaimVersion, setting: Setting) -> bool:
    since = min((fact.span.start for fact in version.uses if fact.span), default=setting.place)
    is_plain = setting.ends_plainly(setting.chain) and not setting.is_changed(since)
    return is_plain and len(setting.outline.prose.between(since, setting.place)) < _NEAR


def _worked_number(version: ClaimVersion, left: Node, relation: str, right: Node, setting: Setting) -> Check | None:
    """A moment that the numbers given for other moments settle."""
    claim, uses = version.claim, tuple(version.uses)
    if not version.tables.premises.moments or claim.args[1].operators or claim.args[1].symbols:
        return None
    if claim.find(LawOp.APPLY) or any(np.ndim(space.value(claim.args[0])) for space in islice(version.spaces, 1)):
        return None
    values = np.array([[space.value(side) for side in claim.args] for space in version.spaces])
    if len(values) < 3 or not are_close(values, values[0]):
        return None
    (value, written), tolerance = values[0], tolerance_of(left, right, relation == "≈")
    if tolerance.agrees(value, written):
        return Check(right.span, Rule.MOMENT, Agrees("it follows from the moments that are given"), uses=uses)
    since = min(fact.span.start for fact in uses if fact.span)
    if (
        version.is_ambiguous
        or version.written.outer_symbols
        or not tolerance.differs(value, written)
        or not is_near(version, setting)
        or setting.is_qualified(since)
    ):
        return None
    message = f"by the moments that are given, `{setting.quoted(left.span)}` is {shown(value)}"
    evidence = Evidence(values=(("left side", shown(value)), ("right side", shown(written))))
    return Check(right.span, Rule.MOMENT, Differs(message, {Support.CLOSED}), evidence, uses=uses)


def _near_miss(
    found: Sequence[ClaimVersion], fullest: Sequence[ClaimVersion], right: Node, setting: Setting
) -> Check | None:
    first = found[0]
    claim = first.claim
    has_values = any(part in (number(0), number(1)) for each in claim.find(LawOp.MULTIPLY) for part in each.args)
    if has_values or not first.tables.is_faithful or claim.find(LawOp.APPLY) or not claim.args[0].operators:
        return None
    witness = difference(claim, first.spaces)
    mend = witness and (_repaired(found, setting) or _edited(found, setting))
    if witness is None or not mend or any(map(_is_excused, {first, fullest[0]})):
        return None
    with suppress(UndefinedTerm):
        witness = difference(claim, first.tables.spaces(levels=2)) or witness
    return refutation(first, witness, right, f"the two sides are not equal; {mend[0]}", mend[1])


def _in_general(version: ClaimVersion, right: Node, setting: Setting) -> Check | None:
    claim, tables = version.claim, version.tables
    is_a_law = all(side.operators or side.symbols for side in claim.args) and not claim.find(LawOp.APPLY)
    inside = {name for each in claim.operators for name in each.symbols}
    is_about_them = claim.outer_symbols <= inside | tables.premises.symbols
    if version.is_ambiguous or not (is_a_law and is_about_them and tables.is_faithful):
        return None
    if not is_said_in_general(version, setting) or not (witness := difference(claim, version.spaces)):
        return None
    return refutation(version, witness, right, "the two sides are not equal", support=Support.GENERAL)


def refutation(
    version: ClaimVersion,
    witness: Space,
    right: Node,
    message: str,
    fault: Span | None = None,
    support: Support = Support.NEAR_MISS,
) -> Check:
    values = [shown(witness.value(side)) for side in version.claim.args]
    table = tuple(version.tables.table(witness)) if len(witness.weights) <= _LARGEST_TABLE else ()
    evidence = Evidence(table, tuple(zip(("left side", "right side"), values, strict=True)))
    outcome = Differs(message, {support})
    return Check(right.span, Rule.PROBABILITY, outcome, evidence, fault=fault, uses=tuple(version.uses))


def _repaired(found: Sequence[ClaimVersion], setting: Setting) -> tuple[str, Span] | None:
    """By undoing a slip of probability, wherever the claim itself has it."""
    first, premises = found[0], found[0].tables.premises
    if not first.claim.args[1].operators and not (premises.moments or premises.chances):
        return None
    own = (each for each in repairs(first.claim) if setting.chain.span.contains(each.span))
    stated = {moment for moment, _ in premises.moments}
    if Moment.SQUARE in stated and Moment.MEAN not in stated:  # it may give the mean too, as that of an indicator
        own = (each for each in own if each.slip not in (LawSlip.NO_SQUARE, LawSlip.INNER_SQUARE))
    for repair in (each for each in islice(own, _MOST_REPAIRS) if _is_a_law(each, first.spaces)):
        if all(
            any(
                holds(each.claim, other.spaces)
                for each in repairs(other.claim)
                if (each.slip, each.span) == (repair.slip, repair.span)
            )
            for other in found[1:]
        ):
            return "they are with " + repair.slip.value.format(
                f"`{setting.quoted(repair.span).lstrip('+- ')}`"
            ), repair.span
    return None


def _edited(found: Sequence[ClaimVersion], setting: Setting) -> tuple[str, None] | None:
    """By a small edit of a right side in letters that stand for moments or probabilities."""
    first = found[0]
    right, stated = first.written.args[1], first.tables.premises.symbols
    named = {
        name for name in right.symbols if name in stated or first.meanings.get(symbol(name), symbol(name)).operators
    }
    is_worth_it = bool(named & right.outer_symbols) and right.outer_symbols <= {
        *named,
        *first.written.args[0].symbols,
        *first.tables.fixed,
    }
    if not is_worth_it or any(each.written.args[1] != right for each in found) or not is_near(first, setting):
        return None
    if has_trivial_part(first.claim, first.spaces):
        return None
    letters = [symbol(name) for name in sorted({*right.outer_symbols, *first.tables.constants})]
    moments = [each for each in first.tables.premises.moments.values() if each.symbols]
    for edit in near_misses(right, letters, list(dict.fromkeys(moments))):
        if all(holds(equation(each.claim.args[0], edit.substituted(each.meanings)), each.spaces) for each in found):
            with suppress(Unread):
                return f"the left one is `{latex(edit)}`", None
    return None


def _is_a_law(repair: LawRepair, spaces: Spaces) -> bool:
    """It holds, and not because its sides are alike or a part of it has become trivial."""
    left, right = (set(side.operators) for side in repair.claim.args)
    if left == right or (
        len(left | right) < 3 and repair.slip not in (LawSlip.SIGN, LawSlip.NO_SQUARE, LawSlip.CHANCE)
    ):
        return False
    return holds(repair.claim, spaces) and not has_trivial_part(repair.claim, spaces)


def _is_excused(version: ClaimVersion) -> bool:
    """By a usual condition under which it holds. Nobody writes a term that the condition makes zero, and means it."""
    for conditions in version.excuses:
        spaces = version.tables.spaces(conditions)
        if holds(version.claim, spaces) and not has_trivial_part(version.claim, spaces):
            return True
    return False


def _condition_needed(version: ClaimVersion, right: Node) -> Check | None:
    tables = version.tables
    if len(tables.subjects) < 2 or not tables.is_faithful:
        return None
    for condition in (Condition.INDEPENDENT, Condition.DISJOINT):
        spaces = tables.spaces({condition})
        if holds(tables.claim, spaces) and not has_trivial_part(tables.claim, spaces):
            names = ", ".join(map(plain, sorted(tables.subjects)))
            reason = f"it holds if {names} {condition.value}, and no statement of that was found here"
            return Check(right.span, Rule.PROBABILITY, Untested(reason))
    return None
