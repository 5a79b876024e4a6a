"""The check of one link, by the kind of thing that it asserts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from crosscheck.bind.bindings import Definition, Head, head_of, varied_in
from crosscheck.bind.laws import quantiles_written
from crosscheck.bind.statements import is_number, subject_of
from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Inherits, Support, Untested
from crosscheck.core.source import Span
from crosscheck.decide.blemishes import vanishing_slip
from crosscheck.decide.case import Case
from crosscheck.decide.coincidences import coincidence
from crosscheck.decide.evidence import Weighing, weigh
from crosscheck.decide.gate import is_fault
from crosscheck.decide.goals import CoveringInterval, HasLaw, Proportion, Relation, goal_between, quantiles_in
from crosscheck.decide.inequalities import turned_round
from crosscheck.decide.phrases import readable
from crosscheck.decide.repairs import conforming_fixes
from crosscheck.decide.search import Attempt, Trial
from crosscheck.decide.slips import SlipKind
from crosscheck.decide.wording import Wording, shapes_shown
from crosscheck.elaborate.calls import has_usual_meaning
from crosscheck.elaborate.conventions import is_loose, roles_for
from crosscheck.elaborate.reading import Mode, Standing
from crosscheck.elaborate.symbols import is_primitive, topic_of
from crosscheck.latex.commands import ARROW
from crosscheck.latex.syntax import Group, Listing, Name, Node, Signed, listed, nodes, spelling, terms, unbracketed
from crosscheck.outline import Cue, Kind
from crosscheck.shapes import PassageShapes
from derivations.evaluate import Status
from derivations.laws import LawComparison
from derivations.names import plain
from derivations.tree import Op, Symbol

_REVERSED = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<="}
# Slips that leave it the same quantity. With another hat or another symbol it may simply be another one.
_OF_A_FORMULA = (
    SlipKind.SIGN,
    SlipKind.DEGREES,
    SlipKind.TRANSPOSE,
    SlipKind.POWER,
    SlipKind.ORDER,
    SlipKind.FACTOR,
    SlipKind.BRACKETS,
    SlipKind.SIBLING,
)
_OF_A_DEFINITION = (SlipKind.SIGN, SlipKind.TRANSPOSE, SlipKind.POWER)
_SPREADS = ("\\sigma", "s", "S")
_OF_A_LAW = (
    SlipKind.DEGREES,
    SlipKind.SIGN,
    SlipKind.POWER,
    SlipKind.TRANSPOSE,
    SlipKind.ACCENT,
    SlipKind.FACTOR,
    SlipKind.SCALE,
)
_OF_AN_INTERVAL = (SlipKind.DEGREES, SlipKind.SIGN, SlipKind.POWER, SlipKind.ACCENT, SlipKind.OMISSION)


class LinkChecks:
    def __init__(self, case: Case, wording: Wording, shapes: PassageShapes) -> None:
        self.case, self.wording, self.shapes = case, wording, shapes
        self.true_by_chance: set[Span] = set()  # they are not shown, and neither may they be refuted
        self.mended_by_no_accident: set[Span] = set()

    def held(self, attempt: Attempt, span: Span, against: Span | None = None) -> Check:
        check = self.wording.holding(attempt, span, against)
        if attempt.standing in (Standing.GUESS, Standing.INHERITED):
            return check
        is_plain = isinstance(check.outcome, Agrees) and not self.case.is_solving
        blemish = vanishing_slip(self.case.tester, attempt, check) if is_plain else None
        is_proved = isinstance(check.outcome, Agrees) and check.outcome.is_proof
        if is_plain and not blemish and (reason := coincidence(self.case.tester, attempt, is_proved=is_proved)):
            self.true_by_chance.add(span)
            return replace(check, outcome=Untested(readable(reason)))
        self.case.passage.note_held(attempt, span)
        return blemish or check

    def failed(self, weighing: Weighing, span: Span, against: Span | None = None, rule: Rule | None = None) -> Check:
        if weighing.repairs and type(weighing.attempt.goal) is Relation:
            old, new = weighing.repairs[0].slip.swaps[0]
            self.case.passage.note_slip(spelling(old), spelling(new), span)
        if weighing.is_no_accident:
            self.mended_by_no_accident.add(span)
        return self.wording.failing(weighing, span, against, rule)

    def clash(self, k: int, *, is_compared: bool) -> Check | None:
        """Each side must conform in itself, and then with the other."""
        case, link = self.case, self.case.chain.links[k]
        groups = [[link.right], *([[link.left]] if k == 0 else []), *([[link.left, link.right]] if is_compared else [])]
        if k and is_compared and not self.shapes.conform([link.left]):
            del groups[-1]
        sides, clash = next(((sides, found) for sides in groups if (found := self.shapes.clash(sides))), ([], None))
        if clash is None:
            self.shapes.learn(groups[-1])
            return None
        mismatch = clash.mismatch
        message = f"the shapes do not conform: cannot {mismatch.action} {' and '.join(mismatch.shapes)}"
        fixes, holds = conforming_fixes(case.tester, case.near, link, sides, self.shapes.conform)
        support = {Support.NEAR_MISS} if holds else set()
        # A letter is soon used again for something else, so its declared shape needs more than scope to stand.
        if not clash.declarations or (clash.declarations == 1 == len(clash.facts) and clash.is_corroborated and fixes):
            support |= {Support.CLOSED, *[Support.CORROBORATED] * clash.is_corroborated}
        facts = tuple(replace(fact, content=readable(fact.content)) for fact in clash.facts)
        outcome = Differs(message, support if facts else {Support.MALFORMED})
        check = Check(
            link.right.span, Rule.SHAPE, outcome, shapes_shown(mismatch.shapes), fixes, mismatch.span, uses=facts
        )
        is_unsure = (link.loose and len(sides) > 1) or link.relation == "!="
        is_unsure |= any(case.env.survey.is_a_rare_prime(node) for side in sides for node in nodes(side))
        if is_unsure or not is_fault(check, case.env.document):
            return None
        origin = case.passage.first_with((case.chain.formula.span, message, clash.facts), check.span)
        return check if origin == check.span else Check(check.span, Rule.INHERITED_ERROR, Inherits(origin))

    def equation(self, k: int, *, is_given: bool) -> Check:
        """One that opens a chain: an identity, a formula for a symbol, or a consequence of the equation before it."""
        case, link = self.case, self.case.chain.links[k]
        span, head = link.right.span, head_of(link.left, case.env.survey) if k == 0 else None
        if head and head.arguments is None and is_primitive(head.mention, case.frame):
            head = None
        is_solved = head is not None and case.is_solved_for(head)
        if head and not is_solved and not case.is_known(head):
            return Check(
                span, Rule.ALGEBRA, Untested(f"no earlier formula says what {plain(head.mention.key.latex)} is")
            )
        trial = self._opening(k, head)
        if trial.held:
            if head and trial.holds:
                self._spelt_out(head, trial.held, link.right)
            return self.held(trial.held, span, link.left.span)
        if not trial.fails or (is_given and not (head and self._is_standard(head) and trial.best.reading.model)):
            return self.wording.untested(trial, span)
        is_derived = case.chain.lead == ARROW and case.follows is not None
        rule = Rule.IMPLICATION if is_derived else None
        if head and not is_solved:
            is_own = head.mention.key in case.env.definitions or head.arguments is not None
            rule = rule or (None if is_own else Rule.NAMED_QUANTITY)
            return self.failed(self._weigh_formula(head, trial, is_given), span, link.left.span, rule)
        is_simple = all(is_number(side) or head_of(side, case.env.survey) for side in (link.left, link.right))
        if is_simple or (k == 0 and not is_derived and head_of(link.left, case.env.survey) and not is_solved):
            return self.failed(Weighing(trial.best), span, link.left.span)
        may_be_closed = is_derived or not (is_number(link.right) or case.is_solving)
        return self.failed(
            weigh(case, trial, [1, 0], link=link, may_be_closed=may_be_closed), span, link.left.span, rule
        )

    def _weigh_formula(self, head: Head, trial: Trial, is_given: bool) -> Weighing:
        """A second formula for a symbol is as often a second definition, unless the words say which quantity it is."""
        case, link, key = self.case, self.case.chain.links[0], head.mention.key
        env, is_standard = case.env, self._is_standard(head)
        is_in_a_model = trial.best.reading.model is not None and not trial.best.reading.arbitrary
        is_concluded = case.statement.kind is Kind.ASSERTS or case.chain.lead == ARROW
        is_named = topic_of(head.mention) in env.locked or roles_for(head.mention, case.frame) == ["adjusted_r2"]
        is_named = is_named or any(map(case.statement.says, (Cue.UNBIASED, Cue.LIKELIEST)))
        kinds: Sequence[SlipKind] = _OF_A_FORMULA if is_standard or is_in_a_model else ()
        if is_given or (key.base in _SPREADS and not is_named and not is_concluded):  # a variance has many divisors
            kinds = [kind for kind in kinds if kind in _OF_A_DEFINITION[key.base in _SPREADS :]]
        if key in env.definitions and not (is_named or is_concluded):
            kinds = [kind for kind in kinds if kind is SlipKind.SIGN]
        may_be_closed = (
            not is_given and not is_number(link.right) and (is_named or (is_concluded and bool(case.follows)))
        )
        return weigh(case, trial, [1], link=link, kinds=kinds, may_be_closed=may_be_closed)

    def comparison(self, k: int) -> Check:
        """An inequality, an approximation or a proportion. Only the first can be refuted."""
        case, link = self.case, self.case.chain.links[k]
        span, sides = link.right.span, (link.left, link.right)
        if link.relation == "∈":
            return Check(span, Rule.ALGEBRA, Untested("a statement of this form is not checked"))
        if link.relation in ("≈", "∝"):
            head = head_of(first := case.chain.sides[0], case.env.survey)
            is_a_likelihood = case.statement.says(Cue.LIKELIHOOD) or spelling(first).startswith("L")
            varying = tuple(varied_in(first, is_a_likelihood=is_a_likelihood) if head and head.arguments else ())
            trial = case.trial(Relation(sides) if link.relation == "≈" else Proportion(sides, "∝", varying))
            if trial.held and trial.holds:
                return self.wording.holding(trial.held, span, link.left.span)
            what = "how good an approximation is" if link.relation == "≈" else "which factors are constant"
            return Check(span, Rule.ALGEBRA, Untested(f"the text does not show {what}"))
        trial = self._opening(k, None)
        is_open = trial.held and (
            trial.held.reading.doubts or trial.held.reading.arbitrary or "0" in map(spelling, sides)
        )
        if link.relation == "!=" and (is_open or not trial.holds):
            return Check(span, Rule.INEQUALITY, Untested("that two things differ is shown only where each is known"))
        if trial.held and _gives_a_range(trial.held):
            return Check(
                span, Rule.INEQUALITY, Untested("no formula says what the letter is, so this may be its range")
            )
        if trial.held:
            return self.held(trial.held, span, link.left.span)
        if not trial.fails or trial.best.error:
            return self.wording.untested(trial, span)
        is_reversed = not _bounds_a_letter(trial.best) and case.trial(Relation(sides, _REVERSED[link.relation])).holds
        # In running text, an inequality is as often a threshold or a condition.
        weighing = weigh(case, trial, [], link=link, may_be_closed=is_reversed and case.chain.formula.display)
        if (
            is_reversed
            and not (weighing.support or weighing.doubts)
            and not Cue.CONDITION.is_in(case.statement.words)
            and not case.statement.has_unread_condition
            and case.chain.formula.display
            and not trial.best.reading.arbitrary
        ):
            weighing = Weighing(trial.best, frozenset({Support.NEAR_MISS}))
        check = self.failed(weighing, span, link.left.span)
        fixes = turned_round(link, case.env.document.text)
        return replace(check, fixes=fixes, fault=link.sign) if weighing.support else check

    def law(self, k: int, subject: Node, *, is_given: bool) -> Check:
        """`subject` is the last sound side before the law."""
        case, link = self.case, self.case.chain.links[k]
        span, first = link.right.span, case.chain.sides[0]
        statistic = subject.items[0] if isinstance(subject, Listing) and subject.joints[0] == "|" else subject
        trial = case.trial(HasLaw((statistic, link.right), "~"))
        if (
            k
            and trial.best.status is Status.UNKNOWN
            and (own := subject_of(first, case.env))
            and roles_for(own, case.frame)
        ):
            trial = case.trial(HasLaw((first, link.right), "~"))  # its usual form has a law that is easier to work out
        if trial.held:
            return self.held(trial.held, span, link.left.span)
        if link.note or case.statement.says(Cue.APPROXIMATE) or _is_large_sample(trial.best):
            return Check(span, Rule.LAW, Untested("it is not the exact law, but may be meant as an approximate one"))
        # A plain letter with a law that has no σ is as often a standard variable of its own.
        is_standard = isinstance(statistic, Name) and not statistic.accents and "\\sigma" not in spelling(link.right)
        is_standard = is_standard and spelling(link.right).startswith(("N(0,", "\\mathcal{N}(0,"))
        if not trial.fails or trial.best.error or is_given or is_standard:
            return self.wording.untested(trial, span)
        compared = (
            each for each in trial.attempts if each.is_plain and isinstance(each.outcome, LawComparison) and each.fails
        )
        central = next(
            (each for each in compared if isinstance(each.outcome, LawComparison) and each.outcome.central), trial.best
        )
        trial, found = replace(trial, attempts=[central]), central.outcome
        # The message says what the true law is, so only the law is mended.
        is_of_degrees = isinstance(found, LawComparison) and found.only_degrees_differ
        weighing = weigh(
            case, trial, [1], link=link, kinds=(SlipKind.DEGREES, SlipKind.SYMBOL) if is_of_degrees else _OF_A_LAW
        )
        check = self.failed(weighing, span, link.left.span)
        return replace(
            check, fixes=tuple(replace(fix, safe=is_of_degrees and not central.reading.doubts) for fix in check.fixes)
        )

    def interval(self, side: Node) -> Check | None:
        """Of a side that is an interval with a quantile in it."""
        case, is_pair = self.case, isinstance(side, Group) and len(listed(side.body)) == 2
        side = side if is_pair else unbracketed(side)
        last = terms(side)[-1]
        is_margin = last is not side and isinstance(last, Signed) and last.sign == "\\pm"
        if not (is_pair or is_margin) or not any(quantiles_written(side, is_margin)):
            return None
        words = case.statement.before
        predicts, estimates = (
            Cue.NEW_RESPONSE.is_in(words) or Cue.PREDICTION.is_in(words),
            Cue.MEAN_RESPONSE.is_in(words),
        )
        trial = case.trial(
            CoveringInterval((side,), predicts=None if predicts == estimates else predicts), Mode.IN_INTERVAL
        )
        if trial.held:
            return self.held(trial.held, side.span)
        # A normal quantile with an estimated variance is the usual large-sample interval.
        is_exact = all(quantile.op is not Op.QUANTILE_NORMAL for quantile in quantiles_in(trial.best.values))
        if not trial.fails or trial.best.error:
            return self.wording.untested(trial, side.span)
        if not is_exact:
            return Check(
                side.span, Rule.COVERAGE, Untested("its level is not exact, but may be meant for large samples")
            )
        return self.failed(weigh(case, trial, [0], kinds=_OF_AN_INTERVAL), side.span)

    def _opening(self, k: int, head: Head | None) -> Trial:
        """The trial of a link that may also hold because the equation before it does."""
        case, link = self.case, self.case.chain.links[k]
        before, goal = case.follows if k == 0 else None, goal_between(link.left, link.relation, link.right)
        mode = Mode.SOLVING if case.is_solving else Mode.PLAIN if head or k else Mode.MAY_SOLVE
        is_repeat = before is not None and {*map(spelling, before.premise.sides)} == {*map(spelling, goal.sides)}
        is_the_model = before is not None and before.is_a_model and not case.chain.lead
        previous = before.premise if before and not (before.held or is_repeat or is_the_model) else None
        unlocked = head.mention.key if head else None
        with case.tester.assumptions.opening(previous):
            trial = case.trial(goal, mode, unlocked)
            if not trial.held and previous and previous.fault:
                inherited = case.trial(goal, mode | Mode.FREE_ESTIMATES)
                return inherited if inherited.held and inherited.held.faults else trial
        return trial

    def _is_standard(self, head: Head) -> bool:
        """Whether convention alone says what it is, and its letter is not as often used for something else."""
        if head.arguments is not None:
            return has_usual_meaning(head, self.case.frame)
        key = head.mention.key
        return key not in self.case.env.definitions and not is_loose(key, self.case.frame) and self.case.is_known(head)

    def _spelt_out(self, head: Head, attempt: Attempt, body: Node) -> None:
        """A formula that agrees with one convention for its symbol settles which is meant."""
        env, key = self.case.env, head.mention.key
        if head.arguments is not None and key not in env.definitions:
            self.case.define(0, Definition(head, body, body.span.start))
        env.locked.update({topic: each.taken for topic, each in attempt.reading.choices.items() if each.about == key})


def _is_large_sample(attempt: Attempt) -> bool:
    """A normal or χ² law for a statistic that is exactly t or F is the usual limit, whether or not the text says so."""
    found = attempt.outcome
    if not isinstance(found, LawComparison) or found.law.family not in ("normal", "chi2") or not attempt.fails:
        return False
    is_limit = found.true_law.family in ("t", "F") if found.true_law else found.law.family == "normal"
    return "family" in found.differences and is_limit


def _bounds_a_letter(attempt: Attempt) -> bool:
    """Whether one side is a letter that the other lacks, which makes an inequality a condition on it."""
    sides = zip(attempt.goal.sides, attempt.values, strict=False)
    return any(
        isinstance(one, Symbol) and (other.symbols or isinstance(written, Name)) and one not in other.symbols
        for (written, one), (_, other) in permutations(sides, 2)
    )


def _gives_a_range(attempt: Attempt) -> bool:
    """As `t > 0` and `P(A) > 0` do. Each would hold only because we take that symbol to be positive."""
    is_strict = attempt.goal.relation in ("<", ">")
    sides = zip(attempt.goal.sides, attempt.values, strict=False)
    return any(
        (is_strict or isinstance(written, Name)) and isinstance(one, Symbol) and not other.symbols
        for (written, one), (_, other) in permutations(sides, 2)
    )
