"""One chain in its surroundings: the words around it, and the equation that it may be derived from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from crosscheck.claims import Claim, Rule, Verdict
from crosscheck.judge.context import Context, Equation
from crosscheck.judge.goals import Conforms, Goal, Relation
from crosscheck.judge.repairs import Repair, find_repairs
from crosscheck.judge.search import UNMODELLED, Trial
from crosscheck.judge.slips import Kind
from crosscheck.judge.suspects import hidden_slip
from crosscheck.judge.verdicts import assumed, rule_of
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import ARROW
from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.syntax import Node, spelling
from crosscheck.notation.forms import is_op
from crosscheck.notation.mentions import Key
from crosscheck.notation.models import Form
from crosscheck.notation.prose import Mood, mood_of
from crosscheck.notation.ranges import stated_range
from crosscheck.notation.reading import Frame
from crosscheck.notation.scope import Definition
from crosscheck.notation.statements import is_hypothesis, premise_of
from crosscheck.source import Span
from derivations.memo import cached_property
from derivations.tree import Op, walk

_SAME_DERIVATION = 400  # characters of prose between two equations, the second of which may follow from the first
_SAME_SENTENCE = 200
_NEVER_DEFINED = ("it divides by zero", "it inverts a singular matrix")
# Slips that no condition on the symbols explains away.
_TELLING = (Kind.SIGN, Kind.DEGREES, Kind.TRANSPOSE, Kind.POWER, Kind.ACCENT)


class Case:
    def __init__(self, context: Context, chain: Chain) -> None:
        self.context, self.chain = context, chain
        self.scope, self.bench, self.verdicts = context.scope, context.bench, context.verdicts
        self.defined: dict[int, Definition] = {}  # by the link that defines
        last = context.last_equation
        gap = self.scope.document.prose[last.chain.span.end : chain.span.start] if last and not chain.lead else ""
        is_near = (
            last is not None and len(gap.strip()) < _SAME_DERIVATION and self.scope.encloses(last.chain.span.start)
        )
        is_next = bool(chain.lead) or (chain.formula.display and is_near)
        self.follows = last if is_next else None
        self.is_stationary = has_derivative(chain) and any(spelling(side) == "0" for side in chain.sides)
        goes_on = self.follows is not None and self.follows.is_solving and len(chain.links) < 3
        is_announced = bool(chain.links) and self.scope.said(
            "solving",
            max(chain.formula.span.start - _SAME_SENTENCE, self.scope.previous_display_end(chain.formula.span.start)),
            chain.span.start,
        )
        self.is_solving = self.is_stationary or goes_on or is_announced

    @cached_property
    def mood(self) -> Mood:
        return mood_of(self.chain, self.scope)

    @property
    def is_derived(self) -> bool:
        """Whether an arrow says that it follows from an equation that held."""
        return self.chain.lead == ARROW and self.follows is not None and self.follows.held

    @property
    def is_antecedent(self) -> bool:
        following = self.context.next_chain
        return following is not None and following.lead == ARROW and self.chain.lead != ARROW

    def may_be_a_special_case(self, trial: Trial) -> bool:
        """Whether the paragraph supposes something in words, while the model is that of another section.

        Or whether the model's parameters have constraints, which we may not have met all at once.
        """
        scope, model = self.scope, trial.best.reading.model
        is_constrained = any(
            each.text.startswith("\\sum") and each.text.endswith("= 0") for each in scope.premises[-8:]
        )
        is_constrained = is_constrained or scope.said("sum_to_zero", scope.model_place, scope.place)
        has_parameters = any((each.key, len(each.slots)) in scope.parameters for each in scope.mentions_in(self.chain))
        if model is not None and model.form is Form.OTHER and is_constrained and has_parameters:
            return True
        is_distant = model is not None and not scope.encloses(scope.model_place)
        start = max(scope.section_bounds(scope.place)[0], scope.place - _SAME_DERIVATION)
        return is_distant and scope.said("supposes", start, scope.place)

    @cached_property
    def frame(self) -> Frame:
        """For asking what a symbol is, and not for judging."""
        return self.bench.reading(self.chain).top

    def trial(self, goal: Goal, asked: Mapping[str, str] | None = None, unlocked: Key | None = None) -> Trial:
        return self.bench.trial(goal, self.chain, asked, unlocked)

    def repairs(self, trial: Trial, editable: Sequence[int], kinds: Sequence[Kind]) -> list[Repair]:
        beside = (*self.chain.sides[:6], *(self.follows.premise.sides if self.follows else ()))
        return find_repairs(self.bench, trial, editable, kinds, beside)

    def slips_that_tell(self, trial: Trial) -> list[Kind]:
        """The less is known of the symbols and the conditions, the less a loose repair would show."""
        has_rank = any(is_op(node, Op.RANK) for node in walk(trial.best.values))
        reading = trial.best.reading
        has_an_open_count = reading.is_count_open and any(each.endswith(UNMODELLED) for each in reading.doubts)
        if self.mood.is_loose or (has_rank and reading.doubts) or has_an_open_count:
            return []
        if trial.best.error:
            return [
                Kind.TRANSPOSE,
                Kind.ORDER,
                Kind.BRACKETS,
                *[Kind.SIBLING] * self.scope.survey.has_blocks(self.chain),
            ]
        if self.mood.conditional:
            return list(_TELLING)
        if trial.best.reading.opaque:
            return [*_TELLING, Kind.FACTOR, Kind.BRACKETS]
        return [*_TELLING, Kind.ORDER, Kind.FACTOR, Kind.BRACKETS, Kind.SIBLING]

    def held(self, trial: Trial, span: Span, against: Span | None) -> Claim:
        """The verdict where some reading holds. A special case is no excuse for a sign or a factor that is wrong."""
        assert trial.held
        if trial.is_hedged and trial.best.is_plain and trial.best.fails:
            kinds = [Kind.TRANSPOSE] if trial.best.error else [Kind.SIGN, Kind.FACTOR]
            repairs = self.repairs(trial, [len(trial.best.goal.sides) - 1], kinds)
            if repairs and repairs[0].is_evidence:
                return self.verdicts.refuted(trial, span, repairs, against)
        self.context.keep(trial.held)
        claim = self.verdicts.holding(trial.held, span, against)
        return (claim.verdict.holds and not self.is_solving and hidden_slip(self.context, trial.held, claim)) or claim

    def undecided(self, trial: Trial, span: Span) -> Claim:
        """Unless it has no value on any data, as on dividing by a sum of deviations, and one edit mends it."""
        best = trial.best
        is_undefined = best.outcome is not None and best.reason in _NEVER_DEFINED and isinstance(best.goal, Relation)
        if is_undefined and not trial.held and best.is_plain and self.bench.has_value(best.values[0]):
            kinds = [kind for kind in self.slips_that_tell(trial) if kind in (Kind.TRANSPOSE, Kind.POWER, Kind.SIBLING)]
            repairs = self.repairs(trial, [1], kinds)
            if repairs and repairs[0].is_evidence:
                return self.verdicts.misprinted(span, repairs, f"{best.reason}, whatever the data", rule_of(best))
        return self.verdicts.undecided(trial, span)

    def well_formed(self, side: Node, span: Span, what: str, asked: Mapping[str, str] | None = None) -> Claim:
        """What is assumed cannot be wrong, unless its shapes do not conform."""
        trial = self.trial(Conforms((side,)), asked)
        if trial.held:
            trial.held.reading.keep_sizes()
        elif trial.is_certain:
            return self.verdicts.refuted(trial, span, self.repairs(trial, [0], [Kind.TRANSPOSE]))
        return assumed(span, what)

    def close(self, claims: Sequence[Claim]) -> None:
        """Remember the chain, for an equation that is derived from it."""
        chain = self.chain
        self.scope.seen.update(mention.key for mention in self.scope.mentions_in(chain))
        if all(link.relation == "=" for link in chain.links) and not is_hypothesis(chain) and not stated_range(chain):
            faulty = any(claim.verdict is Verdict.REFUTED or claim.rule is Rule.INHERITED_ERROR for claim in claims)
            premise = premise_of((chain.sides[0], chain.sides[-1]), self.scope, faulty=faulty)
            held = all(claim.verdict.holds for claim in claims)
            self.context.last_equation = Equation(chain, premise, held, self.is_solving)
