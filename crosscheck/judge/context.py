"""What the judging of one document carries from claim to claim."""

from __future__ import annotations

from crosscheck.claims import Claim
from crosscheck.judge.repairs import find_repairs
from crosscheck.judge.search import ASSUMING, Attempt, Bench, Trial
from crosscheck.judge.slips import Kind
from crosscheck.judge.verdicts import Verdicts
from crosscheck.latex.chains import Chain
from crosscheck.notation.reading import Standing
from crosscheck.notation.scope import Premise, Scope
from crosscheck.notation.setting import CENTRING
from crosscheck.source import Span


class Context:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.bench = scope, Bench(scope)
        self.verdicts = Verdicts(self.bench)
        self.last_equation: tuple[Chain, Premise, bool] | None = None  # and whether it held
        self.solving = False  # whether the last equation came from setting a derivative to zero
        self.next_chain: Chain | None = None

    def keep(self, attempt: Attempt) -> None:
        """A claim held: later ones are first read the same way."""
        scope, reading = self.scope, attempt.reading
        if attempt.departure[1] in (Standing.HEDGE, Standing.INHERITED):
            return
        reading.keep_sizes()
        for topic, choice in reading.choices.items():
            is_local = "#" in topic or topic.startswith(ASSUMING) or topic in ("the parameters", "the design")
            if not is_local and choice.taken != "any value":
                scope.preferred[topic] = choice.taken
                is_needed = choice.taken != choice.options[0] or len(choice.options) == 2 and choice.options[1] == "any value"  # noqa: RUF021
                if choice.standing(choice.taken) is Standing.SLIP or (is_needed and choice.about and topic != CENTRING):
                    scope.settled[topic] = choice.taken

    def verdict_on_held(self, trial: Trial, span: Span, against: Span | None) -> Claim:
        """A special case is no excuse for a claim that one flipped sign makes true in general."""
        assert trial.held
        repairs = find_repairs(self.bench, trial, [1], [Kind.SIGN]) if trial.is_hedged and trial.best.fails else []
        if repairs and repairs[0].is_evidence:
            return self.verdicts.refuted(trial, span, repairs, against)
        self.keep(trial.held)
        return self.verdicts.holding(trial.held, span, against)

    def move_to(self, chain: Chain, following: Chain | None) -> None:
        """Shapes that were only inferred end with their section."""
        if self.scope.section(chain.span.start) != self.scope.section(self.scope.place):
            self.scope.sizes.clear()
        self.scope.place, self.next_chain = chain.span.start, following

    def kinds_for(self, trial: Trial, is_certain: bool) -> list[Kind]:
        """The slips worth looking for. The less is known of the symbols, the less a loose repair would show."""
        reading = trial.best.reading
        if is_certain or trial.is_certain:
            return list(Kind)
        if trial.best.error:
            return [Kind.TRANSPOSE, Kind.ORDER]
        if reading.opaque:
            return [Kind.SIGN, Kind.TRANSPOSE, Kind.POWER, Kind.FACTOR]
        return list(Kind)[: Kind.SIBLING]
