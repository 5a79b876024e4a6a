"""Formulas for a symbol: they give it a meaning, agree with the one that it has, or have a slip."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from crosscheck.claims import Claim, Rule, Verdict
from crosscheck.judge.case import Case
from crosscheck.judge.goals import Conforms
from crosscheck.judge.properties import broken_promise
from crosscheck.judge.repairs import Repair
from crosscheck.judge.search import Trial
from crosscheck.judge.slips import Kind
from crosscheck.judge.solutions import wrong_solution
from crosscheck.judge.theorems import against_later_definition
from crosscheck.latex.commands import ARROW
from crosscheck.latex.syntax import BigOperator, Listing, Node, is_mark, names, nodes, spelling
from crosscheck.notation.calls import has_usual_meaning
from crosscheck.notation.conventions import roles_for
from crosscheck.notation.glossary import FUNCTIONS, LETTERS, says
from crosscheck.notation.mentions import Key
from crosscheck.notation.models import Form
from crosscheck.notation.ranges import stated_range
from crosscheck.notation.reading import Unknown
from crosscheck.notation.scope import Definition, Facts, Head, head_of
from crosscheck.notation.setting import setting_of
from crosscheck.notation.statements import is_number, moment_stated
from crosscheck.notation.sums import unbound_letters
from crosscheck.notation.symbols import has_meaning, topic_of
from derivations.names import plain
from derivations.shapes import ShapeError

# Slips that leave it the same quantity. With another hat or another symbol it may simply be another one.
_OF_A_FORMULA = (
    Kind.SIGN,
    Kind.DEGREES,
    Kind.TRANSPOSE,
    Kind.POWER,
    Kind.ORDER,
    Kind.FACTOR,
    Kind.BRACKETS,
    Kind.SIBLING,
)
_SHORTEST_COPY = 30  # characters; a shorter formula that differs from the last by one edit is a new example


def is_known(case: Case, head: Head) -> bool:
    try:
        return has_meaning(head, case.frame) or (head.arguments is not None and has_usual_meaning(head, case.frame))
    except (Unknown, ShapeError, RecursionError):
        return False


def first_definition(case: Case, k: int) -> Claim | None:
    """A symbol that has no meaning yet takes one from the other side."""
    link, scope = case.chain.links[k], case.scope
    for own, body in ((link.left, link.right), (link.right, link.left)):
        head = head_of(own, scope.survey)
        if head is None or is_number(body) or isinstance(body, Listing):
            continue
        key = head.mention.key
        if (is_known(case, head) and not _is_a_deviation(case, head, body)) or (
            own is link.right and _is_a_size(case, head)
        ):
            continue
        if _is_circular(case, head, body):
            continue
        earlier = (each.key for side in case.chain.sides[:k] for each in scope.survey.mentions(side))
        is_used = key in scope.seen or key in earlier
        if is_used and (k or own is link.right) and link.relation == "=" and not moment_stated(link, scope):
            continue
        is_theorem = own is link.left and not case.mood.defines
        return (is_theorem and against_later_definition(case, k, head)) or define(case, k, head, body)
    return None


def _is_circular(case: Case, head: Head, body: Node) -> bool:
    """`\\mu = \\sum w_i \\mu_i` is not: there the two are different symbols."""
    own = head.mention
    uses = [each.spelt_slots for each in case.scope.survey.mentions(body) if each.key == own.key]
    is_aggregate = all(uses) and not own.name.bold and any(isinstance(node, BigOperator) for node in nodes(body))
    return own.spelt_slots in uses or (bool(uses) and not own.slots and not is_aggregate)


def _is_a_deviation(case: Case, head: Head, body: Node) -> bool:
    """`x_i = X_i - \\bar X` parts two letters that we would otherwise take for one."""
    key = head.mention.key
    capital = key._replace(base=key.base.upper())
    is_new = key != capital and key not in case.scope.definitions and not key.accents and head.arguments is None
    return is_new and bool(head.mention.slots) and any(each.key == capital for each in case.scope.survey.mentions(body))


def _is_a_size(case: Case, head: Head) -> bool:
    key = head.mention.key
    return key == Key(key.base) and not head.mention.slots and key.base in (*case.scope.survey.sizes, *"npk")


def define(case: Case, k: int, head: Head, body: Node) -> Claim:
    link = case.chain.links[k]
    claim = case.well_formed(body, link.right.span, f"the definition of {plain(head.mention.key.latex)}")
    if claim.verdict is Verdict.ASSUMED and body is link.right:
        claim = (
            (None if k else wrong_solution(case, head, body) or _wrong_index(case, head))
            or broken_promise(case, head, body)
            or claim
        )
    words = [name for name in names(body) if len(name.base) > 1 and name.base.isalpha() and name.base not in FUNCTIONS]
    vague = any(not is_known(case, inner) for name in words if (inner := head_of(name, case.scope.survey)))
    announced = case.mood.defines or link.relation != "="
    key = head.mention.key
    is_a_value = key in case.scope.seen and len(list(names(body))) < 2
    is_instance = not case.chain.formula.display and (is_a_value or says("this_case", case.mood.words))
    faulty = claim.verdict is Verdict.REFUTED
    _record(case, k, Definition(head, body, body.span.start, announced, faulty, vague, is_instance=is_instance))
    return claim


def _wrong_index(case: Case, head: Head) -> Claim | None:
    """An estimate for each `j` whose formula has no `j`, but has an `i` that nothing binds."""
    link, ranges = case.chain.links[0], case.scope.survey.ranges
    own, used = (set(unbound_letters([side], case.frame)) for side in (link.left, link.right))
    is_exchanged = len(own - used) == len(used - own) == 1 and (own ^ used) <= {*"ijk"} & ranges.keys()
    if not is_exchanged or head.mention.key.accents != ("hat",) or link.note or "\\sum" in spelling(link.right):
        return None
    message = f"the left side is for each {min(own - used)}, and the right side for each {min(used - own)}"
    return Claim(link.right.span, Verdict.REFUTED, Rule.FREE_INDEX, message, against=link.left.span)


def define_labels(case: Case) -> None:
    """A new letter at a brace names what the brace holds."""
    for label in case.chain.labels:
        head = head_of(label.note, case.scope.survey)
        is_letter = head and head.arguments is None and (len(head.mention.key.base) == 1 or head.mention.key.is_greek)
        if head and is_letter and not head.mention.name.upright and not is_known(case, head):
            case.scope.define(Definition(head, label.body, label.body.span.start), topic_of(head.mention))


def _record(case: Case, k: int, definition: Definition) -> None:
    case.defined[k] = definition
    case.scope.define(definition, topic_of(definition.head.mention))


def mend_definition(case: Case, k: int, body: Node) -> None:
    """The formula that defined a symbol was at fault, and the next side is the better definition."""
    if k in case.defined:
        _record(case, k, replace(case.defined[k], body=body, place=body.span.start))


def note_unreadable(case: Case) -> None:
    head = head_of(case.chain.sides[0], case.scope.survey)
    if head and not is_known(case, head):
        case.scope.facts[head.mention.key].add(case.scope.place, Facts(traits={"undefined"}))


def formula_claim(case: Case, head: Head, trial: Trial) -> Claim:
    """A formula for a symbol that has a meaning: it holds, has a slip, or defines the symbol anew."""
    scope, link, key = case.scope, case.chain.links[0], head.mention.key
    if trial.held and (trial.holds or not (case.mood.defines or trial.is_hedged)):
        claim = case.held(trial, link.right.span, link.left.span)
        if trial.holds and head.arguments is not None and key not in scope.definitions:
            _record(case, 0, Definition(head, link.right, link.right.span.start))
        if trial.holds:
            choices = trial.held.reading.choices
            scope.locked.update({topic: choice.taken for topic, choice in choices.items() if choice.about == key})
        return claim
    earlier = next((each for each in reversed(scope.definitions.get(key, [])) if not each.faulty), None)
    is_stale = earlier is not None and (earlier.vague or not scope.encloses(earlier.place))
    is_piece = bool(head.mention.slots) and _has_own_range(case)
    is_anew = link.relation != "=" or is_stale or (earlier is not None and (case.mood.defines or is_piece))
    if (
        trial.best.fails
        and not trial.held
        and (not is_anew or trial.best.error)
        and key.accents != ("tilde",)
        and (claim_ := _slip(case, head, trial, earlier))
    ):
        return claim_
    used = ((each.key, len(each.slots)) for each in scope.survey.mentions(link.right) if each.key.is_greek)
    if key.accents == ("bar",) and not key.is_greek and not scope.parameters.isdisjoint(used):
        return _mean_in_parameters(case, head, trial)
    claim = define(case, 0, head, link.right)
    if earlier is None or is_anew or claim.verdict is Verdict.REFUTED:
        return claim
    return (
        case.held(trial, link.right.span, link.left.span)
        if trial.held
        else case.verdicts.undecided(trial, link.right.span)
    )


def _mean_in_parameters(case: Case, head: Head, trial: Trial) -> Claim:
    """It defines nothing, and may rest on constraints. But an index that the mean is taken over cannot remain."""
    link = case.chain.links[0]
    kept, free = (set(unbound_letters([side], case.frame)) for side in (link.left, link.right))
    if trial.fails and "." in head.mention.spelt_slots and free - kept:
        return case.verdicts.refuted(trial, link.right.span, [], link.left.span, Rule.FREE_INDEX)
    return case.verdicts.undecided(trial, link.right.span)


def _has_own_range(case: Case) -> bool:
    """Whether `j = r + 1, \\dots, k` follows, so that the formula is for some values of its index only."""
    following = case.context.next_chain
    if following is None or following.formula != case.chain.formula or following.lead:
        return False
    return bool(stated_range(following)) or any(is_mark(node, "...") for node in nodes(following.sides[-1]))


def _slip(case: Case, head: Head, trial: Trial, earlier: Definition | None) -> Claim | None:
    link = case.chain.links[0]
    has_one_meaning = (
        case.is_derived or _is_solved_for(case, head) or roles_for(head.mention, case.frame) == ["adjusted_r2"]
    )
    is_misshapen = trial.best.error is not None and case.trial(Conforms((link.right,))).is_certain
    is_certain = is_misshapen or (trial.is_certain and has_one_meaning)
    if not is_certain and not case.chain.lead and says("another", case.mood.words):
        return None
    plausible = (Kind.SIGN, Kind.TRANSPOSE) if case.mood.conditional else _OF_A_FORMULA
    kinds = [kind for kind in case.slips_that_tell(trial) if kind in plausible or case.chain.lead]
    repairs = case.repairs(trial, [1], list(Kind) if is_certain else kinds) or _renamings(case, head, trial)
    if not is_certain and not (repairs and repairs[0].is_evidence and not _is_variant(case, repairs, earlier)):
        return None
    _record(case, 0, Definition(head, link.right, link.right.span.start, faulty=True))
    is_standard = earlier is None and head.arguments is None
    rule = Rule.IMPLICATION if case.chain.lead == ARROW else Rule.NAMED_QUANTITY if is_standard else None
    return case.verdicts.refuted(trial, link.right.span, repairs, link.left.span, rule)


def _is_solved_for(case: Case, head: Head) -> bool:
    """Whether the row above holds, and has the symbol within one of its sides."""
    above = case.follows
    if above is None or not above.held or case.chain.lead != "row":
        return False
    survey = case.scope.survey
    compound = (side for side in above.premise.sides if not head_of(side, survey))
    return any(each.identity == head.mention.identity for side in compound for each in survey.mentions(side))


def _renamings(case: Case, head: Head, trial: Trial) -> list[Repair]:
    """The formula may be right, and be that of a sibling or of the square."""
    is_written_out = setting_of(trial.best.reading).model.form is not Form.MATRIX
    is_numbered = (is_written_out and any(map(str.isdigit, head.mention.spelt_slots))) or head.mention.is_block
    is_spread = head.mention.key.base in ("\\sigma", "s", "S")
    kinds = [Kind.POWER] * is_spread + [Kind.SIBLING] * is_numbered
    return (
        case.repairs(trial, [0], kinds)
        if head.arguments is None and not (case.mood.is_loose or trial.best.error)
        else []
    )


def _is_variant(case: Case, repairs: Sequence[Repair], earlier: Definition | None) -> bool:
    """Whether a second formula for the author's own symbol is likelier a second definition than a slip."""
    mended = spelling(repairs[0].attempt.goal.sides[1])
    is_of_a_count = spelling(case.chain.sides[0]).partition("_")[0] in (*LETTERS["counts"], *LETTERS["samples"])
    if is_of_a_count and repairs[0].slip.kind is Kind.DEGREES and len(mended) < _SHORTEST_COPY // 2:
        return True
    if earlier is None or case.chain.lead or repairs[0].side == 0:
        return False
    is_short_copy = len(mended) < _SHORTEST_COPY and (
        mended == spelling(earlier.body) or earlier.head.arguments is not None
    )
    return is_short_copy or repairs[0].slip.kind in (Kind.SIBLING, Kind.DEGREES, Kind.FACTOR)
