"""Judges the links of one chain, and blames the row that makes a mistake, once."""

from __future__ import annotations

from crosscheck.claims import Claim, Evidence, Rule, Verdict
from crosscheck.judge.context import Context
from crosscheck.judge.goals import Proportion, Relation, goal_between
from crosscheck.judge.intervals import interval_claim
from crosscheck.judge.laws import law_claim
from crosscheck.judge.openings import Opening
from crosscheck.judge.repairs import find_repairs
from crosscheck.judge.search import Trial
from crosscheck.judge.slips import Kind
from crosscheck.judge.suspects import hidden_slip, settle_by_position
from crosscheck.judge.verdicts import assumed
from crosscheck.latex.chains import Chain, Link
from crosscheck.latex.syntax import Node, Unreadable
from crosscheck.notation.scope import head_of


class Steps:
    """`anchor` is the last side known to be right, and `broken` says that the side before has strayed from it."""

    def __init__(self, context: Context, chain: Chain, numbers: dict[int, Claim]) -> None:
        self.context, self.chain, self.numbers = context, chain, numbers
        self.opening = Opening(context, chain)
        self.claims: list[Claim] = []
        self.anchor: Node | None = None
        self.broken = False

    def judge(self) -> list[Claim]:
        for k, link in enumerate(self.chain.links):
            claim = self.numbers.get(k) or self._link(k, link)
            self.claims.append(claim)
            if link.relation not in ("=", ":=", "=:"):
                self.anchor, self.broken = None, False
            elif claim.verdict is Verdict.REFUTED:
                self.anchor, self.broken = self.anchor or link.left, True
            elif claim.verdict is not Verdict.UNDECIDED and claim.rule is not Rule.INHERITED_ERROR:
                self.anchor, self.broken = link.right, False
        self.opening.close(self.claims)
        return self.claims

    def _link(self, k: int, link: Link) -> Claim:
        span = link.right.span
        if isinstance(link.right, Unreadable) or (isinstance(link.left, Unreadable) and not self.anchor):
            side = link.right if isinstance(link.right, Unreadable) else link.left
            assert isinstance(side, Unreadable)
            self.opening.give_up(k)
            return Claim(span, Verdict.UNDECIDED, Rule.UNREADABLE, f"it cannot be read: {side.reason}", fault=side.span)
        if claim := self.opening.scene(k) or interval_claim(self.context, self.chain, link.right):
            return claim
        if link.relation == "~":
            return law_claim(self.context, self.chain, k)
        if link.relation in ("≈", "∝"):
            return self._loose(link)
        if link.relation in ("=", ":=", "=:") and (claim := self.opening.definition(k)):
            return claim
        if k == 0 or link.relation not in ("=", ":=", "=:") or self.chain.links[k - 1].relation == "~":
            return self.opening.equation(k)
        return self._step(k, link)

    def _loose(self, link: Link) -> Claim:
        context, sides = self.context, (link.left, link.right)
        head = head_of(self.chain.sides[0], context.scope.survey)
        goal = Relation(sides) if link.relation == "≈" else Proportion(sides, varying=(head.arguments or ())[:1] if head else ())
        trial = context.bench.trial(goal, self.chain)
        if trial.held and trial.holds:
            return context.verdicts.holding(trial.held, link.right.span, link.left.span)
        return assumed(link.right.span, "an approximation" if link.relation == "≈" else "a proportion")

    def _try(self, left: Node, right: Node) -> Trial:
        return self.context.bench.trial(goal_between(left, "=", right), self.chain, self.opening.requests(right))

    def _step(self, k: int, link: Link) -> Claim:
        context, span, before = self.context, link.right.span, link.left.span
        trial = self._try(link.left, link.right)
        from_anchor = self._try(self.anchor, link.right) if self.anchor and self.anchor is not link.left and (self.broken or not trial.holds) else None
        if from_anchor and from_anchor.held and from_anchor.holds and self.anchor:
            context.keep(from_anchor.held)
            return context.verdicts.holding(from_anchor.held, span, self.anchor.span)
        if trial.held and not (self.broken and trial.is_hedged):
            if self.broken:
                return context.verdicts.inherited(span, before, Evidence())
            claim = context.verdict_on_held(trial, span, before)
            settle_by_position(context, trial.held, link.left, link.right)
            return (claim.verdict.holds and hidden_slip(context, trial.held, claim)) or claim
        if self.broken or not trial.fails:
            return self._after_doubt(trial, from_anchor, link)
        return self._blame(k, link, trial)

    def _after_doubt(self, trial: Trial, from_anchor: Trial | None, link: Link) -> Claim:
        """The side before is wrong or unreadable, so this one is at fault only if it has a slip of its own."""
        context = self.context
        for failed in filter(None, (from_anchor, trial)):
            if failed.fails and not (self.broken and failed.best.error):
                repairs = find_repairs(context.bench, failed, [1], list(Kind)[: Kind.ORDER])
                if repairs and repairs[0].is_evidence and (failed is trial or not self.broken):
                    return context.verdicts.refuted(failed, link.right.span, repairs, failed.best.goal.sides[0].span)
        if self.broken:
            message = "it equals neither the faulty row before it nor the last sound one"
            return Claim(link.right.span, Verdict.UNDECIDED, Rule.INHERITED_ERROR, message)
        return context.verdicts.undecided(trial, link.right.span)

    def _blame(self, k: int, link: Link, trial: Trial) -> Claim:
        context, span, previous = self.context, link.right.span, self.claims[-1]
        is_unchecked = previous.verdict in (Verdict.ASSUMED, Verdict.UNDECIDED)
        following = self.chain.links[k + 1] if k + 1 < len(self.chain.links) else None
        goes_on = following is not None and following.relation == "="
        is_detour = bool(following and goes_on and self._try(link.left, following.right).holds)
        is_carried = bool(following and goes_on and not is_detour and is_unchecked and self._try(link.right, following.right).holds)
        editable = [1] if is_detour or not is_unchecked else [0, 1] if is_carried else [1, 0]
        is_certain = trial.is_certain and not link.loose and not self.opening.mood.conditional and not link.note
        is_certain = is_certain or (is_detour and not trial.best.reading.opaque and not link.loose)
        repairs = find_repairs(context.bench, trial, editable, context.kinds_for(trial, is_certain), self.chain.sides[max(k - 2, 0) : k + 3])
        if not is_certain and not (repairs and (repairs[0].is_evidence or trial.is_certain)):
            if self.opening.is_condition(k, trial):
                return assumed(span, "an equation to solve")
            return context.verdicts.undecided(trial, span)
        if repairs and repairs[0].side == 0:
            self.claims[-1] = context.verdicts.refuted(trial, link.left.span, repairs, span)
            self.opening.mend(k - 1, link.right)
            return context.verdicts.holding(repairs[0].attempt, span, link.left.span)
        return context.verdicts.refuted(trial, span, repairs, link.left.span)
