"""The first link of a chain: a definition, an assumption, an equation to solve, or a claim."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from crosscheck.claims import Claim, Rule, Verdict
from crosscheck.judge.context import Context
from crosscheck.judge.goals import Conforms, Relation, goal_between
from crosscheck.judge.repairs import Repair, find_repairs, reversing
from crosscheck.judge.search import Trial
from crosscheck.judge.slips import Kind
from crosscheck.judge.suspects import settle_by_position
from crosscheck.judge.verdicts import assumed
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import ARROW
from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.syntax import BigOperator, Group, Listing, Node, is_mark, names, nodes, spelling
from crosscheck.notation.calls import has_usual_meaning
from crosscheck.notation.conventions import ESTIMATE, roles_for
from crosscheck.notation.distributions import written_quantile
from crosscheck.notation.glossary import FUNCTIONS
from crosscheck.notation.mentions import Key, Mention
from crosscheck.notation.prose import Mood, mood_of
from crosscheck.notation.reading import FREE_ESTIMATES, SOLVING, Standing, Unknown
from crosscheck.notation.scope import Definition, Facts, Head, head_of
from crosscheck.notation.statements import (
    is_error,
    is_hypothesis,
    is_number,
    model_in,
    moment_stated,
    premise_of,
    state_moment,
)
from crosscheck.notation.sums import unbound_letters
from crosscheck.notation.survey import operator_range, stated_range
from crosscheck.notation.symbols import has_meaning, is_primitive, topic_of
from derivations.evaluate import Status
from derivations.names import plain
from derivations.shapes import ShapeError

_OF_A_FORMULA = (Kind.SIGN, Kind.DEGREES, Kind.TRANSPOSE, Kind.POWER, Kind.ORDER, Kind.FACTOR, Kind.SIBLING)
_SAME_DERIVATION = 400  # characters of prose between two equations, the second of which may follow from the first


class Opening:
    def __init__(self, context: Context, chain: Chain) -> None:
        self.context, self.chain, self.scope, self.bench = context, chain, context.scope, context.bench
        self.defined: dict[int, Definition] = {}
        last = context.last_equation
        gap = self.scope.document.prose[last[0].span.end : chain.span.start] if last else ""
        self.follows = last if last and (chain.lead or (chain.formula.display and len(gap.strip()) < _SAME_DERIVATION)) else None
        self.is_stationary = has_derivative(chain) and any(spelling(side) == "0" for side in chain.sides)
        context.solving = self.is_stationary or bool(chain.links and self.follows and context.solving) or (context.solving and not chain.links)

    @cached_property
    def mood(self) -> Mood:
        return mood_of(self.chain, self.scope)

    def requests(self, right: Node) -> dict[str, str]:
        return {SOLVING: Standing.ALLOWED.value} if self.is_stationary and spelling(right) == "0" else {}

    def scene(self, k: int) -> Claim | None:
        """Hypotheses, ranges, models and the moments of errors."""
        chain, scope, link = self.chain, self.scope, self.chain.links[k]
        span = link.right.span
        if is_hypothesis(chain):
            return assumed(span, "a hypothesis")
        if link.relation == "∈" or stated_range(chain) or any(is_mark(side, "...") for side in chain.sides) and len(spelling(link.right)) < 16:  # noqa: RUF021
            if k == 0 and any(is_mark(side, "...") for side in chain.sides[1:-1]):
                scope.premises.append(premise_of(chain.sides, scope))
            return assumed(span, "a range of values")
        if isinstance(link.right, Group) and link.right.bracket == "\\{" and isinstance(link.right.body, Listing):
            return assumed(span, "a set")
        if link.relation != "~" and (model := model_in(chain, k, scope)):
            trial = self.bench.trial(Relation((link.left, link.right)), chain) if scope.models or k else None
            is_fit = trial and trial.holds and k == 0 and model.terms and not any(key.is_greek for key in model.coefficient_keys)
            if not is_fit and (model.error or not (trial and trial.holds)):
                scope.adopt(model)
            if trial and trial.held and trial.holds and (k or is_fit or not model.error):
                return self.context.verdicts.holding(trial.held, span)
            return assumed(span, "the model")
        moment = moment_stated(link, scope) if k == 0 else None
        if moment and (is_error(moment[1], scope) or self._is_new_variable(moment[1], link.right)):
            value = next((side for side in chain.sides[1:] if not any(name.base in ("E", "Var") for name in names(side))), None)
            if value is link.right or (value and is_error(moment[1], scope) and not scope.spreads_of(moment[1].key)):
                state_moment(*moment, value, scope)
                if value is link.right:
                    return self._well_formed(k, "an assumption about the errors")
        return None

    def _is_new_variable(self, variable: Mention, value: Node) -> bool:
        at = self.bench.reading(self.chain, {}).top
        is_stated = not self._has_meaning(Head(variable)) or variable.key in self.scope.spreads and not is_primitive(variable, at)  # noqa: RUF021
        is_plain = len(spelling(value)) < 16 and all(name.base != variable.key.base for name in names(value))
        if is_primitive(variable, at) and self.scope.models and any(name.base in "V\\Sigma\\Omega" or name.sub for name in names(value) if name.base != "I" and not name.accents):
            return moment_stated(self.chain.links[0], self.scope) == ("variance", variable) and is_plain
        return bool(variable.slots) and is_stated and is_plain and not variable.key.accents

    def _has_meaning(self, head: Head) -> bool:
        at = self.bench.reading(self.chain, {}).top
        try:
            return has_meaning(head, at) or (head.arguments is not None and has_usual_meaning(head, at))
        except (Unknown, ShapeError, RecursionError):
            return False

    def definition(self, k: int) -> Claim | None:
        """A symbol that has no meaning yet takes one from the other side."""
        link, survey = self.chain.links[k], self.scope.survey
        for own, body in ((link.left, link.right), (link.right, link.left)):
            head = head_of(own, survey)
            if head is None or self._has_meaning(head) or is_number(body) or isinstance(body, Listing):
                continue
            key = head.mention.key
            if any(each.key == key and (not head.mention.slots or each.spelt_slots == head.mention.spelt_slots) for each in survey.mentions(body)):
                continue
            is_used = key in self.scope.seen or any(m.key == key for side in self.chain.sides[:k] for m in survey.mentions(side))
            if (own is link.right or k) and is_used and link.relation == "=" and not moment_stated(link, self.scope):
                continue
            if own is link.left and not self.mood.defines and (claim := self._against_later(k, head)):
                return claim
            return self._define(k, head, body)
        return None

    def _against_later(self, k: int, head: Head) -> Claim | None:
        """A theorem may state what the text defines only in its proof."""
        link, key = self.chain.links[k], head.mention.key
        end = self.scope.section_bounds(self.scope.place)[1]
        later = [each for each in self.scope.upcoming[key].after(self.chain.span.end, 3) if each.announced and each.place < end]
        if not later or spelling(later[0].head.mention.node) != spelling(head.mention.node) or later[0].head.squared != head.squared:
            return None
        trial = self.bench.trial(Relation((later[0].body, link.right)), self.chain)
        repairs = find_repairs(self.bench, trial, [1], [Kind.SIGN]) if trial.fails else []
        if repairs and repairs[0].is_evidence:
            self.scope.define(later[0])
            return self.context.verdicts.refuted(trial, link.right.span, repairs, later[0].body.span)
        return None

    def _define(self, k: int, head: Head, body: Node) -> Claim:
        announced = self.mood.defines or self.chain.links[k].relation != "="
        claim = self._well_formed(k, f"the definition of {plain(head.mention.key.latex)}", body)
        vague = any(len(name.base) > 1 and name.base[0] != "\\" and (inner := head_of(name, self.scope.survey)) and name.base not in FUNCTIONS and not self._has_meaning(inner) for name in names(body))
        self._record(k, Definition(head, body, body.span.start, announced, claim.verdict is Verdict.REFUTED, vague))
        return claim

    def _record(self, k: int, definition: Definition) -> None:
        self.defined[k] = definition
        self.scope.define(definition, topic_of(definition.head.mention))

    def mend(self, k: int, body: Node) -> None:
        """The formula that defined a symbol was at fault, and the next side is the better definition."""
        if k in self.defined:
            self._record(k, replace(self.defined[k], body=body, place=body.span.start))

    def give_up(self, k: int) -> None:
        if k == 0 and (head := head_of(self.chain.sides[0], self.scope.survey)) and not self._has_meaning(head):
            self.scope.facts[head.mention.key].add(self.scope.place, Facts(traits={"undefined"}))

    def _well_formed(self, k: int, what: str, body: Node | None = None) -> Claim:
        """What is assumed cannot be wrong, unless its shapes do not conform."""
        link = self.chain.links[k]
        body = body or link.right
        trial = self.bench.trial(Conforms((body,)), self.chain)
        if trial.held:
            trial.held.reading.keep_sizes()
        if isinstance(trial.best.error, ShapeError) and trial.is_certain:
            return self.context.verdicts.refuted(trial, link.right.span, find_repairs(self.bench, trial, [0], [Kind.TRANSPOSE]))
        return assumed(link.right.span, what)

    def equation(self, k: int) -> Claim:
        context, link, scope = self.context, self.chain.links[k], self.scope
        head = head_of(link.left, scope.survey) if k == 0 and link.relation in ("=", ":=", "=:") else None
        at = self.bench.reading(self.chain, {}).top
        head = head if head and (head.arguments is not None or not is_primitive(head.mention, at)) else None
        requests = {SOLVING: Standing.ALLOWED.value} if context.solving else {} if head or k else {SOLVING: Standing.HEDGE.value}
        self.bench.assumptions.given = self.follows[1] if self.follows and not self.follows[2] and k == 0 else None
        goal = goal_between(link.left, link.relation, link.right)
        trial = self.bench.trial(goal, self.chain, requests, head.mention.key if head else None)
        if not trial.held and self.follows and self.follows[1].faulty and k == 0:
            inherited = self.bench.trial(goal, self.chain, {**requests, FREE_ESTIMATES: ""})
            trial = inherited if inherited.held and inherited.held.departure[1] is Standing.INHERITED else trial
        try:
            if link.relation not in ("=", ":=", "=:"):
                return self._inequality(k, trial)
            return self._named(head, trial) if head else self._unnamed(k, trial)
        finally:
            self.bench.assumptions.given = None

    def _held(self, trial: Trial, k: int) -> Claim:
        assert trial.held
        link = self.chain.links[k]
        claim = self.context.verdict_on_held(trial, link.right.span, link.left.span)
        if self.follows and self.chain.lead:
            for before, side in zip(self.follows[1].sides, self.chain.sides, strict=False):
                settle_by_position(self.context, trial.held, before, side)
        return claim

    def _named(self, head: Head, trial: Trial) -> Claim:
        """A formula for a symbol that has a meaning: it holds, has a slip, or defines the symbol anew."""
        link, scope, key = self.chain.links[0], self.scope, head.mention.key
        if trial.held and (trial.holds or not self.mood.defines) and trial.held.departure[1] is not Standing.HEDGE:
            claim = self._held(trial, 0)
            own = [topic for topic, choice in trial.held.reading.choices.items() if choice.about == key]
            scope.locked.update({topic: trial.held.reading.choices[topic].taken for topic in own if trial.holds})
            return claim
        if is_number(link.right) and not self._is_derived():
            return self._condition(0, trial)
        earlier = [each for each in scope.definitions.get(key, []) if not each.faulty]
        is_anew = bool(earlier) and (self.mood.defines or earlier[-1].vague or not scope.encloses(earlier[-1].place))
        if trial.fails and not is_anew and link.relation == "=" and key.accents != ("tilde",):
            is_strict = roles_for(head.mention, trial.best.reading.top) == ["adjusted_r2"] or self._is_derived()
            is_certain = (trial.is_certain and is_strict) or bool(trial.best.error and self._is_misshapen(link.right))
            kinds = list(Kind) if is_certain else [*_OF_A_FORMULA, *([Kind.ACCENT] if self.chain.lead else [])]
            repairs = find_repairs(self.bench, trial, [1], kinds, self._beside())
            if is_certain or (repairs and repairs[0].is_evidence and not self._is_variant(repairs, bool(earlier))):
                self._record(0, Definition(head, link.right, link.right.span.start, faulty=True))
                rule = Rule.IMPLICATION if self.chain.lead == ARROW else None if earlier or head.arguments else Rule.NAMED_QUANTITY
                return self.context.verdicts.refuted(trial, link.right.span, repairs, link.left.span, rule)
        claim = self._define(0, head, link.right)
        if earlier and not is_anew and link.relation == "=" and claim.verdict is Verdict.ASSUMED:
            return self.context.verdicts.undecided(trial, link.right.span) if not trial.held else self._held(trial, 0)
        return claim

    def _is_misshapen(self, side: Node) -> bool:
        return self.bench.trial(Conforms((side,)), self.chain).is_certain

    def _is_variant(self, repairs: Sequence[Repair], was_defined: bool) -> bool:
        """A second formula for the author's own symbol, with another index, is likelier a second definition."""
        return was_defined and repairs[0].slip.kind in (Kind.SIBLING, Kind.DEGREES, Kind.FACTOR) and not self.chain.lead

    def _is_derived(self) -> bool:
        return self.chain.lead == ARROW and self.follows is not None and self.follows[2]

    def _beside(self) -> tuple[Node, ...]:
        return (*self.chain.sides[:4], *(self.follows[1].sides if self.follows else ()))

    def _unnamed(self, k: int, trial: Trial) -> Claim:
        context, link = self.context, self.chain.links[k]
        span = link.right.span
        if trial.held and trial.held.departure[1] is not Standing.HEDGE:
            return self._held(trial, k)
        if self.is_condition(k, trial):
            return self._condition(k, trial)
        if trial.held:
            return self._held(trial, k)
        if not trial.fails:
            return self._condition(k, trial) if self.mood.assumes and not self.chain.formula.display else context.verdicts.undecided(trial, span)
        is_shape = isinstance(trial.best.error, ShapeError)
        is_asserted = not (self.mood.assumes or self.mood.conditional or link.loose or link.note or self._is_antecedent())
        is_certain = trial.is_certain and (is_shape or self._is_derived() or (is_asserted and not self._is_simple(k)))
        repairs = find_repairs(self.bench, trial, [1, 0], context.kinds_for(trial, is_certain), self._beside())
        is_telling = bool(repairs) and (repairs[0].is_evidence or (trial.is_certain and is_shape)) and (is_shape or not self._is_simple(k))
        if is_certain or is_telling or self._has_stray_index(trial):
            rule = Rule.IMPLICATION if self.chain.lead == ARROW else None
            return context.verdicts.refuted(trial, span, repairs, link.left.span, rule)
        if self.mood.assumes or self._is_antecedent() or self._is_simple(k):
            return self._condition(k, trial)
        return context.verdicts.undecided(trial, span)

    def _has_stray_index(self, trial: Trial) -> bool:
        """An index that a sum binds on one side, and that stands outside any sum on the other."""
        if trial.best.status is not Status.DIFFER or trial.best.reading.opaque:
            return False
        at = trial.best.reading.top
        free = [set(unbound_letters([side], at)) for side in trial.best.goal.sides]
        summed = [{found.letter for node in nodes(side) if isinstance(node, BigOperator) and (found := operator_range(node))} for side in trial.best.goal.sides]
        return bool((free[0] ^ free[1]) & summed[0] & summed[1])

    def _is_antecedent(self) -> bool:
        following = self.context.next_chain
        return following is not None and following.lead == ARROW and self.chain.lead != ARROW

    def _is_simple(self, k: int) -> bool:
        """Such as `x = x_0` or `\\beta_1 = 0`: too short to be a derivation."""
        link, survey = self.chain.links[k], self.scope.survey
        return all(is_number(side) or head_of(side, survey) or isinstance(side, Listing) for side in (link.left, link.right)) or any(
            (mention := survey.mention(side)) and is_primitive(mention, self.bench.reading(self.chain, {}).top) and mention.key not in self._observed()
            for side in (link.left,)
        )

    def _observed(self) -> set[Key | None]:
        return {key for model in self.scope.recent_models() for key in (model.response.key, model.error)}

    def is_condition(self, k: int, trial: Trial) -> bool:
        """Whether it reads as a constraint on free quantities, such as Σw = 1 or DX = 0, and can be met."""
        link, attempt = self.chain.links[k], trial.best
        if attempt.status is not Status.DIFFER or not isinstance(attempt.goal, Relation) or self._is_derived():
            return False
        if self.is_stationary and "0" in (spelling(link.left), spelling(link.right)):
            return True
        sides = (link.left, link.right)
        is_short = any(is_number(side) or len(list(names(side))) == 1 for side in sides) and not k
        has_estimates = any(mention.key.accents == ("hat",) for side in sides for mention in self.scope.survey.mentions(side))
        uses_fit = has_estimates or any(choice.taken == ESTIMATE for choice in attempt.reading.choices.values())
        if not is_short or (uses_fit and not (self.mood.assumes and not self.chain.formula.display)):
            return False
        return self.bench.assumptions.meeting(attempt.values[0], attempt.values[1]) is not None and (
            self.mood.assumes or bool(attempt.reading.doubts) or not attempt.reading.moments
        )

    def _condition(self, k: int, trial: Trial) -> Claim:
        link = self.chain.links[k]
        if trial.best.values:
            trial.best.reading.keep_sizes()
            self.scope.premises.append(premise_of((link.left, link.right), self.scope))
        return assumed(link.right.span, "an equation to solve" if self.context.solving else "an assumption")

    def _inequality(self, k: int, trial: Trial) -> Claim:
        link, verdicts = self.chain.links[k], self.context.verdicts
        span, sides = link.right.span, (link.left, link.right)
        is_rule = any(written_quantile(node, None, False) for side in sides for node in nodes(side))
        is_bound = sum(len(list(names(side))) for side in sides) < 3 and not trial.best.reading.moments
        if trial.held and trial.holds and not is_rule and not (is_bound and trial.held.reading.doubts):
            claim = self._held(trial, k)
            if link.relation == "!=" and (trial.held.reading.doubts or "0" in map(spelling, sides)):
                return assumed(span, "a condition")
            return claim if claim.verdict is Verdict.PROVED or not (is_bound or self.mood.assumes) else assumed(span, "a condition")
        if is_rule or is_bound or link.relation == "!=" or self.mood.assumes or self.mood.conditional:
            return assumed(span, "a condition")
        reverse = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<="}[link.relation]
        if trial.is_certain and not trial.best.error and self.bench.trial(Relation(sides, reverse), self.chain).holds and not self.bench.trial(Relation(sides), self.chain).holds:
            return replace(verdicts.refuted(trial, span, [], link.left.span), fixes=reversing(self.scope.document, link))
        return verdicts.undecided(trial, span)

    def close(self, claims: Sequence[Claim]) -> None:
        """Remember the chain, for an equation that is derived from it."""
        chain = self.chain
        self.scope.seen.update(mention.key for mention in self.scope.mentions_in(chain))
        if all(link.relation == "=" for link in chain.links) and not is_hypothesis(chain) and not stated_range(chain):
            verdicts = {claim.verdict for claim in claims}
            faulty = Verdict.REFUTED in verdicts or any(claim.rule is Rule.INHERITED_ERROR for claim in claims)
            premise = premise_of((chain.sides[0], chain.sides[-1]), self.scope, faulty=faulty)
            self.context.last_equation = chain, premise, all(verdict.holds for verdict in verdicts)
