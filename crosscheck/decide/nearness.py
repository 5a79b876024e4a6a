"""Whether a repair is a near miss: one small edit, where the row differs from the one before, that gives an identity
which says something.

A row that we misread has usually had something put into it that we do not know: `E(X)` became `p`, or `f(x)` its
formula. An edit that only undoes such a substitution explains nothing, and each test here rules out one form of that.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from crosscheck.bind.glossary import FUNCTIONS, MOMENTS
from crosscheck.bind.mentions import Key, applications
from crosscheck.bind.survey import Survey
from crosscheck.decide.calculus import calls_in, is_worked_out
from crosscheck.decide.goals import Relation
from crosscheck.decide.repairs import Repair
from crosscheck.decide.search import Attempt
from crosscheck.decide.slips import Slip, SlipKind
from crosscheck.elaborate.forms import is_op
from crosscheck.latex.syntax import (
    BigOperator,
    Group,
    Name,
    Node,
    Number,
    Product,
    Root,
    Signed,
    Terms,
    factors,
    names,
    nodes,
    spelling,
    terms,
)
from crosscheck.outline import Cue
from derivations.evaluate import SampledComparison
from derivations.tree import Derivative, Domain, Expr, Integral, Limit, Op, Symbol

_FEWEST_ON_A_SIDE, _FEWEST_IN_ALL = 2, 6  # symbols and numbers in what a step rearranges
_MOST_STRANGERS = 2
_REARRANGING = (SlipKind.SIGN, SlipKind.TRANSPOSE, SlipKind.ORDER, SlipKind.BRACKETS)
_QUANTITIES = (Domain.REAL, Domain.POSITIVE, Domain.UNIT, Domain.RANDOM)
_FORGETTING = (Op.MEAN, Op.COV, Op.RANK, Op.ENTRY)  # their values need not depend on all that is in them
_WEIGHTS = ("p", "q", "f", "w", "P", "\\pi")
_RENAMING = (SlipKind.ACCENT, SlipKind.SIBLING)


def could_be_near(attempt: Attempt) -> bool:
    """One edit cannot account for many arbitrary symbols that stand on one side only."""
    if not isinstance(attempt.goal, Relation) or not attempt.values:
        return True
    left, right = ({symbol.name for symbol in value.symbols} for value in attempt.values[:2])
    unknown = {*attempt.reading.arbitrary, *attempt.reading.opaque}
    return min(len((left - right) & unknown), len((right - left) & unknown)) < _MOST_STRANGERS


def could_tell(kind: SlipKind, failed: Attempt) -> bool:
    """Whether an edit of this kind could be a near miss under this reading. The others are not worth the search."""
    reading = failed.reading
    if not isinstance(failed.goal, Relation):
        return bool(reading.model) or not reading.arbitrary
    if kind in _REARRANGING and isinstance(failed.outcome, SampledComparison) and _has_a_lone_symbol(failed.values[:2]):
        return False
    is_in_a_model = reading.model is not None and not (reading.opaque or reading.doubts)
    return kind is SlipKind.SIGN or failed.error is not None or is_in_a_model or _is_literal(failed)


def _has_a_lone_symbol(sides: Sequence[Expr]) -> bool:
    """Whether some quantity stands at one place only, so that no rearrangement can cancel it."""
    counts: Counter[str] = Counter()
    seen: Counter[Expr] = Counter()
    stack = list(sides)
    while stack:
        seen[node := stack.pop()] += 1
        if isinstance(node, Symbol):
            counts[node.name] += 1 if node.domain in _QUANTITIES else 2
        elif isinstance(node, (Derivative, Integral, Limit)) or any(is_op(node, op) for op in _FORGETTING):
            counts.update(2 * [each.name for each in node.symbols])
        elif seen[node] <= 2:
            stack += node.children
    return 1 in counts.values()


def _is_literal(attempt: Attempt) -> bool:
    reading = attempt.reading
    return not any(fact.scope for fact in reading.uses) and not reading.doubts and not reading.opaque


def is_near_miss(repair: Repair, *, is_a_step: bool) -> bool:
    failed, mended = repair.failed, repair.attempt
    if not repair.says_something or _restates(repair) or any(not each.is_supposed for each in mended.assumed):
        return False
    if not isinstance(mended.goal, Relation):
        return could_tell(repair.slip.kind, failed)
    if any(each.is_a_value for each in mended.assumed) or _only_unfits(repair):
        return False
    changed = changed_parts(*mended.goal.sides[:2])
    if _is_all_in_a_model(failed, [part for parts in changed for part in parts]):
        return True
    if _may_be_notation(repair, is_a_step) or _changes_a_call(repair) or swaps_two_indices(repair.slip):
        return False
    solved = [side for each in mended.assumed for side in each.solved]
    sizes = [sum(map(leaves, parts)) for parts in changed]
    sizes[0] += sum(map(leaves, solved))
    may_be_short = bool(failed.reading.moments) or is_worked_out(mended.goal.sides)
    return sum(sizes) >= _FEWEST_IN_ALL and (min(sizes) >= _FEWEST_ON_A_SIDE or may_be_short or _has_a_mean(failed))


def _only_unfits(repair: Repair) -> bool:
    """Whether it takes a hat off to match a definition, which may well have been meant at the estimate."""
    old, new = repair.slip.swaps[0]
    is_bared = isinstance(old, Name) and isinstance(new, Name) and old.accents == ("hat",) and not new.accents
    other = repair.attempt.goal.sides[1 - repair.side] if is_bared else new
    is_bared = is_bared and not repair.failed.reading.moments  # a mean is never an estimate
    return is_bared and spelling(new) not in map(spelling, nodes(other))


def is_a_copying_slip(repair: Repair) -> bool:
    """Of a row between two that agree. A lone name, or a row with symbols of its own, may state a further fact."""
    reading, mended = repair.failed.reading, repair.attempt
    if repair.slip.kind >= SlipKind.OMISSION or reading.opaque or is_a_name(repair.before, reading.survey):
        return False
    if _replaces_a_variable(repair):
        return False
    if not mended.assumed or not repair.failed.values:
        return True
    own, other = ({each.name for each in repair.failed.values[k].symbols} for k in (repair.side, 1 - repair.side))
    touched = {each.key.latex for each in reading.survey.mentions(repair.slip.swaps[0][0])}
    return (own - other - touched).isdisjoint(reading.arbitrary)


def _replaces_a_variable(repair: Repair) -> bool:
    """As `E(b)` for `E(X)` does, which only puts in the value of a moment that the text may have given."""
    old, other = repair.slip.swaps[0][0], repair.attempt.goal.sides[1 - repair.side]
    arguments = (bracket.body for name, bracket in applications(repair.before) if FUNCTIONS.get(name.base) in MOMENTS)
    return (
        isinstance(old, Name)
        and old in arguments
        and not any(FUNCTIONS.get(each.base) in MOMENTS for each in names(other))
    )


def is_a_name(side: Node, survey: Survey) -> bool:
    """A lone symbol, or the value of a function, as `\\gamma(-h)` is."""
    head, *rest = factors(side)
    is_a_call = len(rest) == 1 and isinstance(rest[0], Group) and len(terms(rest[0].body)) == 1
    return (own := survey.mention(head)) is not None and (not rest or (is_a_call and own.key.base not in FUNCTIONS))


def _has_a_mean(attempt: Attempt) -> bool:
    """Whether it rests on convention alone, as a formula for `\\bar x` or `S_{xx}` does."""
    return bool(attempt.reading.uses) and not any(fact.scope for fact in attempt.reading.uses)


def _is_all_in_a_model(failed: Attempt, changed: Sequence[Node]) -> bool:
    """Whether a stated model accounts for all that the step changes, so that nothing unknown was put in."""
    reading = failed.reading
    written = {each.key.latex for part in changed for each in reading.survey.mentions(part)}
    is_known = written.isdisjoint(reading.arbitrary) and not (reading.opaque or reading.doubts or failed.error)
    return is_known and reading.model is not None and bool(reading.model.terms) and len(written) > 1


def _may_be_notation(repair: Repair, is_a_step: bool) -> bool:
    """Whether some common fact or habit, of which the text need not speak, does what the edit does.

    Hardly any turns a sign. Many do away with a power or a factor: a mean of zero, a variance of one, an indicator, an
    orthogonal matrix, or a symbol that has been defined anew.
    """
    kind, failed, (old, new) = repair.slip.kind, repair.failed, repair.slip.swaps[0]
    reading = failed.reading
    if failed.error:
        return not copies_a_transpose(repair)
    around = list(applications(repair.before))
    if any(name is old and FUNCTIONS.get(name.base) == "probability" for name, _ in around):
        return True
    if any(
        _may_be_a_call(name, bracket, reading.survey) and bracket.span.overlaps(old.span) for name, bracket in around
    ):
        return True
    if kind is SlipKind.SIGN:
        is_of_a_name = any(map(reading.survey.mention, failed.goal.sides))
        return failed.is_undefined or (is_of_a_name and bool(reading.doubts))
    if not _is_literal(failed) or repair.slip.swaps[1:] or any(not each.solved for each in repair.attempt.assumed):
        return True
    if reading.moments and any(
        FUNCTIONS.get(name.base) in MOMENTS and bracket.body.span.contains(old.span) for name, bracket in around
    ):
        return True
    if reading.moments and (kind is SlipKind.ACCENT or _has_other_members(failed)):
        return True  # an estimate may be unbiased, and the members of a sample may be tied together
    if kind is SlipKind.POWER and reading.env.said_nearby(Cue.BINARY):
        return True
    if kind is SlipKind.BRACKETS:  # a sum is often meant to reach over the terms that follow it
        return bool(reading.moments) or widens_a_sum(repair.slip)
    if reading.survey.has_matrices(reading.chain) and kind not in (SlipKind.FACTOR, SlipKind.ACCENT):
        return not copies_a_transpose(repair)
    is_a_new_symbol = "\\sigma" in spelling(new) and "\\sigma" not in spelling(old)
    is_from_the_other_side = spelling(new) in spelling(repair.attempt.goal.sides[1 - repair.side])
    return is_a_new_symbol or (kind in _RENAMING and not (is_a_step and is_from_the_other_side))


def _has_other_members(attempt: Attempt) -> bool:
    """Whether each side has a numbered symbol, such as `X_3`, that the other lacks."""
    left, right = (
        {spelling(each.name) for each in attempt.reading.survey.mentions(side) if "".join(each.spelt_slots).isdigit()}
        for side in attempt.goal.sides[:2]
    )
    return bool(left - right) and bool(right - left)


def _may_be_a_call(name: Name, bracket: Group, survey: Survey) -> bool:
    """As an even `\\gamma(s - t)` may, where the letter never stands alone."""
    key = Key(name.base)
    is_plain = not (name.bold or name.accents or name.base in FUNCTIONS or key in survey.transposed)
    is_usual = (key.is_greek or key.is_capital) and isinstance(bracket.body, Terms)
    return is_plain and is_usual and survey.standing[name.base] <= 0


def swaps_two_indices(slip: Slip) -> bool:
    """The entries `s_{12}` and `s_{21}` of a symmetric matrix are one number."""
    old, new = (spelling(each.sub if isinstance(each, Name) and each.sub else each) for each in slip.swaps[0])
    return old != new and len(old.replace(",", "")) == 2 and old == new[::-1]


def widens_a_sum(slip: Slip) -> bool:
    old, new = slip.swaps[0]
    return _bracketed_sums(new) > _bracketed_sums(old)


def _bracketed_sums(root: Node) -> int:
    runs = (node.items for node in nodes(root) if isinstance(node, Product))
    summed = (items for items in runs if any(isinstance(each, BigOperator) for each in items))
    bracketed = (items[:-1] for items in summed if isinstance(items[-1], Group) and terms(items[-1].body)[1:])
    return sum(map(_may_add_up_to_one, bracketed))


def _may_add_up_to_one(items: Sequence[Node]) -> bool:
    """Whether only weights follow the operator, as in `\\sum_z q(z)`, so that a constant comes out as it went in."""
    last = items[-2] if isinstance(items[-1], Group) and items[1:] else items[-1]
    return isinstance(items[-1], BigOperator) or (isinstance(last, Name) and last.base in _WEIGHTS)


def _restates(repair: Repair) -> bool:
    """Whether the mended claim is an earlier formula over again, of which the printed one is then a variant."""
    mended, env = repair.attempt, repair.attempt.reading.env
    side = spelling(mended.goal.sides[repair.side])
    keys = (mention.key for mention in env.survey.mentions(mended.goal.sides[0]))
    earlier = [each.body for key in keys for each in env.definitions.get(key, [])[-4:]]
    earlier += [own for premise in env.premises[-8:] for own in premise.sides]
    return side in map(spelling, earlier)


def _changes_a_call(repair: Repair) -> bool:
    """Of an unknown function we know neither its symmetries, nor that it is a function at all.

    So each of its values must stand on both sides, with the edit and without it.
    """
    values = (*repair.failed.values[:2], *repair.attempt.values[:2])
    calls = {frozenset(each.name for each in value.symbols) & repair.failed.reading.opaque for value in values}
    return len(calls) > 1 or calls_in(repair.failed.values) != calls_in(repair.attempt.values)


def copies_a_transpose(repair: Repair) -> bool:
    """Whether the other side has the symbol just as the edit writes it."""
    other = repair.attempt.goal.sides[1 - repair.side]
    new = spelling(repair.slip.swaps[0][1])
    return repair.slip.kind is SlipKind.TRANSPOSE and "^" in new and new in map(spelling, nodes(other))


def changed_parts(left: Node, right: Node) -> tuple[list[Node], list[Node]]:
    """What is left of two sides without the terms, the factors and the wrapping that they share."""
    if spelling(left) == spelling(right):
        return [], []
    for parts_of in (terms, factors):
        first, second = (
            without_shared(parts_of(left), parts_of(right)),
            without_shared(parts_of(right), parts_of(left)),
        )
        if len(first) < len(parts_of(left)):
            return changed_parts(first[0], second[0]) if len(first) == len(second) == 1 else (first, second)
    if type(left) is type(right) and isinstance(left, (Group, Signed, Root)):
        return changed_parts(left.children[0], right.children[0])
    return [left], [right]


def rearranges(sides: Sequence[Node], on_a_side: int, in_all: int) -> bool:
    """Whether what a step changes has at least so many symbols and numbers."""
    sizes = [sum(map(leaves, parts)) for parts in changed_parts(*sides)]
    return min(sizes) >= on_a_side and sum(sizes) >= in_all


def without_shared(parts: Sequence[Node], others: Sequence[Node]) -> list[Node]:
    shared, kept = Counter(spelling(other).removeprefix("+") for other in others), []
    for part in parts:
        spelt = spelling(part).removeprefix("+")
        shared[spelt] -= 1
        kept += [part] * (shared[spelt] < 0)
    return kept


def leaves(node: Node) -> int:
    return 1 if isinstance(node, (Name, Number, BigOperator)) else sum(map(leaves, node.children))
