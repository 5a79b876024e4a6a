"""Checks the links of one chain, and blames the row that makes a mistake, once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from crosscheck.bind.bindings import Declaration, Head, Trait, head_of
from crosscheck.bind.environment import TooMuchWork
from crosscheck.bind.statements import is_number
from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Agrees, Blemish, Check, Differs, Given, Inherits, Source, Support, Untested
from crosscheck.core.source import Span
from crosscheck.decide.case import Case
from crosscheck.decide.evidence import Weighing, weigh
from crosscheck.decide.gate import is_fault
from crosscheck.decide.goals import goal_between, is_law
from crosscheck.decide.inequalities import rewritten_inequality
from crosscheck.decide.kinds import Stipulation, remember, stipulation
from crosscheck.decide.links import LinkChecks
from crosscheck.decide.miscopies import abstract_failure, miscopy, turned_sign
from crosscheck.decide.nearness import is_a_name
from crosscheck.decide.parts import by_its_parts
from crosscheck.decide.repairs import Repair
from crosscheck.decide.search import Trial
from crosscheck.decide.slips import SlipKind
from crosscheck.decide.substitutions import with_what_it_needs
from crosscheck.elaborate.reading import Mode, Standing
from crosscheck.latex.chains import Link
from crosscheck.latex.commands import COMPARISONS, EQUALS
from crosscheck.latex.syntax import Node, Omitted, Unreadable, spelling
from crosscheck.outline import Kind

TOO_MUCH_WORK = "it needs more work than one claim is given"


def _is_open(check: Check) -> bool:
    return isinstance(check.outcome, Untested) or (isinstance(check.outcome, Differs) and not check.outcome.support)


def _holds_by_a_guess(check: Check) -> bool:
    """That what the text says in another place holds here too."""
    return isinstance(check.outcome, Agrees) and any(each.source is Source.GUESS and each.span for each in check.uses)


def bind_untested(case: Case) -> None:
    """What may only restate a known thing is left out, as it mostly holds."""
    for k, link in enumerate(case.chain.links):
        is_read = not any(isinstance(side, (Omitted, Unreadable)) for side in (link.left, link.right))
        if not is_read or link.relation not in COMPARISONS:
            continue
        given, head = stipulation(case, k), head_of(link.left, case.env.survey)
        is_new = head is not None and not case.is_known(head)
        if given and (not given.restates or head is None or case.statement.kind is Kind.DEFINES):
            given.bind()
        elif not given and is_new:
            remember(case, k, None)


_ONCE_MENDED = "it follows from the row before once that is corrected, but the slip could be in either"


def _adding(words: str, check: Check) -> Check:
    assert isinstance(check.outcome, Differs)
    return replace(check, outcome=replace(check.outcome, message=check.outcome.message + words))


def _on_the_likelier_side(
    weighing: Weighing, weighed: Callable[[Sequence[int]], Weighing | None], editable: Sequence[int]
) -> Weighing:
    """Where either side could be mended, the one that has lost something."""
    first = weighing.repairs[0] if weighing.repairs and weighing.support else None
    if first is None or first.restores or first.slip.kind is SlipKind.SIGN or not editable[1:]:
        return weighing
    other = weighed([1 - first.side])
    return (
        other
        if other and other.support >= weighing.support and other.repairs[:1] and other.repairs[0].restores
        else weighing
    )


class Steps:
    """`anchor` is the last side known to be right, and `fault` the refuted side that those since have followed."""

    def __init__(self, case: Case, single: LinkChecks) -> None:
        self.case, self.links, self.single = case, case.chain.links, single
        self.checks: list[Check] = []
        self.anchor: Node | None = None
        self.fault: Span | None = None
        self._in_dispute: list[Node] = []  # the rows that were blamed, where the slip could be in the next
        self._tried: dict[tuple[Node, Node], Trial] = {}  # since anything was last bound

    def walk(self, decided: Mapping[int, Check]) -> list[Check]:
        """`decided` has the checks of the links between numbers."""
        env = self.case.env
        for k, link in enumerate(self.links):
            env.work, self.case.near, self._tried = 0, self.case.chain.around(k), {}
            try:
                check = self._link(k, link, decided.get(k))
            except TooMuchWork:
                check = Check(link.right.span, Rule.ALGEBRA, Untested(TOO_MUCH_WORK))
            self.checks.append(check)
            if is_fault(check, env.document):
                self.anchor, self.fault = self.anchor or link.left, check.span
            elif isinstance(check.outcome, Inherits):
                self.fault = check.outcome.origin
            elif isinstance(check.outcome, (Agrees, Given, Blemish)):
                self.anchor, self.fault = link.right, None
            elif isinstance(link.right, Unreadable) and not isinstance(link.left, Unreadable):
                self.anchor = self.anchor or link.left
            if link.relation not in EQUALS and not self._rewrites_a_law(k):
                self.anchor, self.fault = None, None
        return self.checks

    def _link(self, k: int, link: Link, decided: Check | None) -> Check:
        case, span = self.case, link.right.span
        is_quoted = case.statement.kind in (Kind.ASKS, Kind.DENIES)
        if decided and not isinstance(decided.outcome, (Given, Untested)) and not is_quoted:
            return decided
        for side in (link.right, *([] if self.anchor else [link.left])):
            if isinstance(side, Unreadable):
                self._note_unread(k)
                return Check(span, Rule.UNREADABLE, Untested(f"it cannot be read: {side.reason}"), fault=side.span)
        if link.relation not in COMPARISONS or isinstance(link.left, Omitted) or isinstance(link.right, Omitted):
            is_given = case.statement.kind not in (Kind.STATES, Kind.ASSERTS)
            outcome = Given("a condition") if is_given else Untested("a statement of this form is not checked")
            return Check(span, Rule.PREMISE if is_given else Rule.ALGEBRA, outcome)
        given = stipulation(case, k)
        if interval := None if is_quoted else self.single.interval(link.right):
            return interval
        is_compared = self.fault is None and link.relation in EQUALS and (not given or k > 0)
        check = None if is_quoted else self.single.clash(k, is_compared=is_compared)
        if given and not check:
            if decided and isinstance(decided.outcome, Untested) and is_number(link.left) and is_number(link.right):
                return decided  # numbers alone give no symbol a value
            return self._given(k, link, given)
        check = check or self._asserted(k, link)
        if link.relation == "=" and not self.fault and _is_open(check):
            check = by_its_parts(case, self.single, link) or self._miscopied(k) or with_what_it_needs(case, link, check)
        elif link.relation == "=" and k and not self.fault and _holds_by_a_guess(check):
            check = self._with_a_wrong_sign(k) or check
        is_of_numbers = isinstance(check.outcome, Differs) and Support.NUMBERS in check.outcome.support
        if (
            decided
            and isinstance(decided.outcome, Untested)
            and not (is_of_numbers or isinstance(check.outcome, Agrees))
        ):
            check = decided  # numbers that stand for symbols may be an example's, so they refute nothing
        if not isinstance(check.outcome, (Agrees, Blemish)):
            is_wrong = is_fault(check, case.env.document)
            inherited = check.outcome.origin if isinstance(check.outcome, Inherits) else None
            remember(case, k, check.span if is_wrong else inherited)
        return check

    def _note_unread(self, k: int) -> None:
        env = self.case.env
        if k == 0 and (head := head_of(self.links[0].left, env.survey)) and not self.case.is_known(head):
            env.declare(head.mention.key, Declaration(traits={Trait.UNREAD}, place=env.place))

    def _given(self, k: int, link: Link, given: Stipulation) -> Check:
        check = self._asserted(k, link, is_given=True) if given.restates else None
        if check and (is_fault(check, self.case.env.document) or isinstance(check.outcome, Inherits)):
            remember(self.case, k, check.span)
            return check
        if check and isinstance(check.outcome, Agrees) and all(each.source is not Source.GUESS for each in check.uses):
            return check
        given.bind()
        return Check(link.right.span, Rule.PREMISE, Given(given.what))

    def _asserted(self, k: int, link: Link, *, is_given: bool = False) -> Check:
        if self._rewrites_a_law(k):
            return self._step(k, link, is_given)
        if link.relation == "~":
            is_continued = k > 0 and self.links[k - 1].relation == "~"
            subject = self.case.chain.sides[0] if is_continued else (self.fault and self.anchor) or link.left
            return self.single.law(k, subject, is_given=is_given)
        if link.relation not in EQUALS:
            return rewritten_inequality(self.case, link) or self.single.comparison(k)
        if k == 0 or self.links[k - 1].relation == "~":
            return self._with_next_row(k, self.single.equation(k, is_given=is_given))
        return self._step(k, link, is_given)

    def _rewrites_a_law(self, k: int) -> bool:
        """Whether the link goes from a law to the same law in another form."""
        link = self.links[k]
        follows_a_law = any(earlier.relation == "~" for earlier in self.links[max(k - 8, 0) : k])
        return follows_a_law and link.relation in ("~", "=") and is_law(link.left) and is_law(link.right)

    def _try(self, left: Node, right: Node) -> Trial:
        if (left, right) not in self._tried:
            mode = Mode.SOLVING if self.case.is_stationary and spelling(right) == "0" else Mode.PLAIN
            self._tried[left, right] = self.case.trial(goal_between(left, "=", right), mode)
        return self._tried[left, right]

    def _step(self, k: int, link: Link, is_given: bool) -> Check:
        single, span = self.single, link.right.span
        trial = self._try(link.left, link.right)
        # A row that we could not follow may itself have mended the error.
        is_carrying = isinstance(self.checks[-1].outcome, Inherits) or self.checks[-1].span == self.fault
        if self.fault and is_carrying and trial.held and trial.held.standing is not Standing.GUESS:
            self.case.passage.note_held(trial.held, span)
            return Check(span, Rule.INHERITED_ERROR, Inherits(self.fault), against=link.left.span)
        is_said_again = self.anchor and not self.fault and spelling(self.anchor) == spelling(link.right)
        if self.anchor and self.anchor is not link.left and not (trial.holds or is_said_again):
            from_anchor = self._try(self.anchor, link.right)
            if from_anchor.held and from_anchor.holds:
                return single.held(from_anchor.held, span, self.anchor.span)
        if trial.held:
            return single.held(trial.held, span, link.left.span)
        if not trial.fails or is_given:
            return single.wording.untested(trial, span)
        if self.fault:
            return self._after_a_fault(link, trial)
        if any(self._try(side, link.right).holds for side in self._in_dispute[-1:]):
            return Check(span, Rule.INHERITED_ERROR, Untested("it goes back to the value before an earlier slip"))
        return self._blame(k, link, trial)

    def _after_a_fault(self, link: Link, trial: Trial) -> Check:
        """The side before is wrong, so this one is at fault only if it has a slip of its own."""
        weighing = weigh(self.case, trial, [1], link=link, kinds=(SlipKind.SIGN, SlipKind.ACCENT), may_be_closed=False)
        if weighing.support:
            return self.single.failed(weighing, link.right.span, link.left.span)
        reason = "it equals neither the faulty row before it nor the last sound one"
        return Check(link.right.span, Rule.INHERITED_ERROR, Untested(reason))

    def _blame(self, k: int, link: Link, trial: Trial) -> Check:
        case, is_sandwiched = self.case, self._is_sandwiched(k)
        is_naming = k - 1 in case.defined and case.defined[k - 1].head.mention.node is link.left
        may_be_closed = not is_naming and not is_number(link.right)
        weighed = partial(weigh, case, trial, link=link, may_be_closed=may_be_closed, is_sandwiched=is_sandwiched)
        editable = self._editable(k, is_sandwiched=is_sandwiched)
        return self._blamed(k, _on_the_likelier_side(weighed(editable), weighed, editable), editable)

    def _miscopied(self, k: int) -> Check | None:
        """A second look at a step that its symbols' meanings have left open."""
        if self.links[k].right.span in self.single.true_by_chance or self._follows_an_alarm(k):
            return None
        if (failed := abstract_failure(self.case, k)) is not None:
            is_sandwiched = self._is_sandwiched(k)
            editable = self._editable(k, is_sandwiched=is_sandwiched)
            weighed = partial(miscopy, self.case, k, failed, is_sandwiched=is_sandwiched)
            if weighing := weighed(editable):
                return self._blamed(k, _on_the_likelier_side(weighing, weighed, editable), editable)
        weighing = turned_sign(self.case, k, [1]) if k else None
        return self._blamed(k, weighing, [1]) if weighing else None

    def _follows_an_alarm(self, k: int) -> bool:
        return k > 0 and isinstance(before := self.checks[-1].outcome, Differs) and bool(before.support)

    def _with_a_wrong_sign(self, k: int) -> Check | None:
        """A guess may make a term vanish. One who knew that would not write the term with the other sign."""
        failed = None if self._follows_an_alarm(k) else abstract_failure(self.case, k)
        weighing = failed and miscopy(self.case, k, failed, [1], is_sandwiched=self._is_sandwiched(k))
        if not (weighing and weighing.repairs and weighing.repairs[0].slip.kind is SlipKind.SIGN):
            return None
        # Should the guess be right, the row is true after all.
        return self._blamed(k, replace(weighing, support=frozenset({Support.IRREGULAR})), [1])

    def _editable(self, k: int, *, is_sandwiched: bool) -> list[int]:
        """The slip is in this row, unless nothing bears out the row before and the next row bears out this one."""
        link, after = self.links[k], self._after(k)
        is_left_open = not is_sandwiched and (k == 0 or not isinstance(self.checks[-1].outcome, (Agrees, Blemish)))
        if (
            k
            and is_left_open
            and self.links[k - 1].relation == "="
            and k - 1 not in self.case.defined
            and self._try(self.links[k - 1].left, link.right).holds
        ):
            return [0]
        is_carried_on = k > 0 and after is not None and is_left_open and self._try(link.right, after).holds
        return [0, 1] if is_carried_on else [1, 0] if is_left_open else [1]

    def _blamed(self, k: int, weighing: Weighing, editable: Sequence[int]) -> Check:
        link, span = self.links[k], self.links[k].right.span
        weighing = self._unless_put_in(k, weighing)
        repair = weighing.repairs[0] if k and weighing.repairs and Support.NEAR_MISS in weighing.support else None
        is_in_doubt = repair is not None and bool(editable[1:])
        if repair and repair.side == 0 and (not is_in_doubt or not repair.only_offsets):
            blamed = self.single.failed(weighing, link.left.span, span)
            if is_fault(blamed, self.case.env.document):
                self.checks[-1] = _adding(", in this row or in the next" * is_in_doubt, blamed)
                self._in_dispute += [link.left] * is_in_doubt
                return self._after_mending(k, repair, is_in_doubt=is_in_doubt)
        check = self.single.failed(weighing, span, link.left.span)
        if is_in_doubt:
            return _adding(", in this row or in the one before", check)
        # The rows on both sides agree with the corrected one.
        is_the_correction = weighing.support >= {Support.SANDWICH, Support.NEAR_MISS} and weighing.is_no_accident
        return replace(check, fixes=tuple(replace(fix, safe=is_the_correction) for fix in check.fixes))

    def _unless_put_in(self, k: int, weighing: Weighing) -> Weighing:
        """Where the rows around it agree only by some fact, one symbol for another is what such a fact does."""
        is_renaming = bool(weighing.repairs) and weighing.repairs[0].slip.kind is SlipKind.SYMBOL
        after = self._after(k) if is_renaming and Support.SANDWICH in weighing.support else None
        over = after and self._try(self.links[k].left, after).held
        if over and (over.assumed or any(fact.span for fact in over.reading.uses)):
            return Weighing(weighing.attempt, doubts=("the rows around it rest on a fact, and so may this one",))
        return weighing

    def _after_mending(self, k: int, repair: Repair, *, is_in_doubt: bool) -> Check:
        """The step from a row that has just been blamed."""
        case, link, span = self.case, self.links[k], self.links[k].right.span
        if k - 1 in case.defined:
            case.define(k - 1, replace(case.defined[k - 1], body=link.right, place=span.start))
            self._tried = {}
        if is_in_doubt or (after := self._after(k)) is None or not self._try(link.right, after).holds:
            return Check(span, self.checks[-1].rule, Untested(_ONCE_MENDED), against=link.left.span)
        return self.single.wording.holding(repair.attempt, span, link.left.span)

    def _after(self, k: int) -> Node | None:
        following = self.links[k + 1 : k + 2]
        return following[0].right if following and following[0].relation == self.links[k].relation else None

    def _is_sandwiched(self, k: int) -> bool:
        link, after = self.links[k], self._after(k)
        if after is None or spelling(after) == spelling(link.left):  # as in `A = 0 = B = 0`, which bears out nothing
            return False
        if not (over := self._try(link.left, after)).holds or self._is_new(link.right):
            return False
        # A name agrees with its own definition, whatever the row between says.
        is_defined = over.held is not None and any(each.scope and each.is_meaning for each in over.held.reading.uses)
        return not (is_defined and is_a_name(after, self.case.env.survey))

    def _with_next_row(self, k: int, check: Check) -> Check:
        """The near miss of an opening step is the one correction, if the rows on both sides agree with it."""
        if not isinstance(check.outcome, Differs) or Support.NEAR_MISS not in check.outcome.support:
            return check
        is_here = all(check.span.contains(edit.span) for fix in check.fixes for edit in fix.edits)
        if not is_here or not self._is_sandwiched(k):
            return check
        outcome = replace(check.outcome, support={*check.outcome.support, Support.SANDWICH})
        is_safe = check.span in self.single.mended_by_no_accident
        return replace(check, outcome=outcome, fixes=tuple(replace(fix, safe=is_safe) for fix in check.fixes))

    def _is_new(self, side: Node) -> bool:
        """Whether the side has a symbol of its own, which may stand for just what makes it right."""
        case, survey = self.case, self.case.env.survey
        others = {each.key.base for other in case.near.sides if other is not side for each in survey.mentions(other)}
        own = (each for each in survey.mentions(side) if each.key.base not in others and not each.name.upright)
        return any(not case.is_known(Head(each)) and each.key.base not in survey.sizes for each in own)
