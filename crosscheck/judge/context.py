"""What the judging of one document carries from claim to claim."""

from __future__ import annotations

from dataclasses import replace

from crosscheck.claims import Claim
from crosscheck.judge.search import Attempt, Bench
from crosscheck.judge.verdicts import Verdicts
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import ARROW
from crosscheck.notation.reading import ANY_VALUE, Standing
from crosscheck.notation.scope import Definition, Premise, Scope
from crosscheck.notation.setting import CENTRING
from crosscheck.source import Span
from derivations.memo import record


@record
class Equation:
    chain: Chain
    premise: Premise
    held: bool
    is_solving: bool  # it comes of setting a derivative to zero


class Context:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.bench = scope, Bench(scope)
        self.verdicts = Verdicts(self.bench)
        self.last_equation: Equation | None = None
        self.next_chain: Chain | None = None
        self.revisions: dict[Span, Claim] = {}
        self._general_result: Span | None = None

    def move_to(self, chain: Chain, following: Chain | None) -> None:
        """Shapes that were only inferred end with their section."""
        if self.scope.section(chain.span.start) != self.scope.section(self.scope.place):
            self.scope.sizes = {}
        if self._general_result and chain.span.start >= self._general_result.end:
            self.scope.forget(self._general_result)
            self._general_result = None
        if following and following.lead == ARROW and chain.links and chain.links[-1].relation == "~":
            self._general_result = chain.formula.span
        self.scope.place, self.scope.work, self.next_chain = chain.span.start, 0, following

    def revise(self, definition: Definition, claim: Claim) -> None:
        """A later claim has shown a definition to be wrong."""
        self.revisions[claim.span] = claim
        known = self.scope.definitions[definition.head.mention.key]
        known[known.index(definition)] = replace(definition, faulty=True)

    def keep(self, attempt: Attempt) -> None:
        """A claim held: later ones are first read the same way, and a convention that it needed is settled."""
        if attempt.standing in (Standing.HEDGE, Standing.INHERITED):
            return
        attempt.reading.keep_sizes()
        for topic, choice in attempt.reading.choices.items():
            if "#" not in topic and choice.taken != ANY_VALUE:
                self.scope.preferred[topic] = choice.taken
                is_needed = choice.taken != choice.options[0] or choice.options[1:] == (ANY_VALUE,)
                is_convention = choice.about is not None and topic != CENTRING
                if choice.standing(choice.taken) is Standing.SLIP or (is_needed and is_convention):
                    self.scope.settled[topic] = choice.taken
