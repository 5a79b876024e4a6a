"""Which links of a chain are claims about its model, and what each is held against."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from crosscheck.core.outcomes import Agrees, Check, Differs, Support
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.outline import Cue, Kind
from crosscheck.outline.cues import FORMULA
from crosscheck.probability.processes.constants import Glossary
from crosscheck.probability.processes.judging import judged
from crosscheck.probability.processes.letters import has_lag_operator
from crosscheck.probability.processes.meanings import meaning_of
from crosscheck.probability.processes.model import ProcessModel
from crosscheck.probability.processes.problem import ProcessProblem
from crosscheck.probability.processes.stated import StatedProcess
from crosscheck.probability.processes.tolerance import strict_tolerance
from crosscheck.probability.processes.words import Say
from crosscheck.probability.terms import LawOp, UndefinedTerm, Unread


def model_checks(model: ProcessModel, wanted: Sequence[int]) -> Iterator[tuple[int, Check, Chain]]:
    """For the links of those numbers; each with the equation on which it rests."""
    links = _Links(model)
    for k in wanted:
        with suppress(Unread, UndefinedTerm):
            if found := links.check(k):
                yield k, *found


class _Links:
    def __init__(self, model: ProcessModel) -> None:
        self.model, self.setting, self.chain = model, model.setting, model.setting.chain
        self.stated = StatedProcess(model)
        self.glossary = Glossary(self.stated)

    def check(self, k: int) -> tuple[Check, Chain] | None:
        """A side is held against the first before it that the model gives a value, or else against the one before."""
        links = self.chain.links
        if links[k].relation not in ("=", "≈", "→") or (k == 0 and self.stated.states(self.chain)):
            return None
        first = max((j + 1 for j in range(k) if links[j].relation not in ("=", "→")), default=0)
        first = max((j for j in range(first, k + 1) if links[j].relation == "→"), default=first)
        for j in range(first, k + 1):
            with suppress(Unread):
                readings = self._readings(j, k)
                if k == 0 and self._is_supposed(readings[0]):
                    return None
                if self._is_about_the_model(readings[0]) and (j == k or self._is_computed(readings[0])):
                    check = judged(readings, links[k].right.span, may_refute=self._may_refute(readings[0], k))
                    if (
                        check
                        and j > first
                        and isinstance(check.outcome, Differs)
                        and Support.NEAR_MISS not in check.outcome.support
                    ):
                        return None  # the chain opens with something that we do not know
                    if check and j < k and isinstance(check.outcome, Agrees) and not self._is_sound_before(k):
                        return None
                    source = readings[0].equations[-1].chain if readings[0].equations else self.chain
                    return (replace(check, against=links[j].left.span), source) if check else None
        return None

    def _is_supposed(self, problem: ProcessProblem) -> bool:
        """In "consider A, whose variance is B", B is a claim: the model leaves nothing there to suppose."""
        statement = self.setting.statement
        if statement.kind not in (Kind.ASSUMES, Kind.DEFINES):
            return False
        _, formula, lead = statement.before.rpartition(FORMULA)
        is_governed = not formula or any(cue.is_in(lead) for cue in (Cue.SUPPOSES, Cue.SUPPOSING, Cue.DEFINES))
        left, right = problem.claims[0][1].args
        is_derived = problem.equations and left.operators and right.symbols & self.model.constants
        return is_governed or not is_derived or not any(map(str.isalpha, lead.replace("and", "")))

    def _is_sound_before(self, k: int) -> bool:
        """A row that only returns to the right value does not follow from the one before."""
        with suppress(Unread, UndefinedTerm):
            return not any(each.differs for each in self._readings(k, k)[0].instances)
        return True

    def _readings(self, j: int, k: int) -> list[ProcessProblem]:
        links = self.chain.links
        left, right = links[j].left, links[k].right
        tolerance = strict_tolerance(right, is_approximate=links[k].relation == "≈")
        if meaning := meaning_of(replace(links[j], right=right), self.stated):
            self.glossary.parameters |= meaning.parameters
            return [
                ProcessProblem(self.glossary, left, meaning.written, tolerance, meaning, k)
                for k in range(len(meaning.readings))
            ]
        return [ProcessProblem(self.glossary, left, right, tolerance)]

    def _is_about_the_model(self, problem: ProcessProblem) -> bool:
        left, right = problem.claims[0][1].args
        is_of_a_series = Say.SERIES.is_in(self.setting.words_in_reach) and bool(
            problem.letters & self.model.letters.indexed
        )
        is_modelled = bool(problem.equations or problem.meaning) or (problem.has_moments and is_of_a_series)
        is_its_equation = any(each.sides[1] is problem.right for each in self.model.equations.values())
        return is_modelled and not is_its_equation and left != right

    def _is_computed(self, problem: ProcessProblem) -> bool:
        """Whether the left side has a value by the model alone."""
        left = problem.claims[0][1].args[0]
        return bool(problem.meaning or left.find(LawOp.APPLY)) or any(
            self.glossary.meaning(name) for name in left.symbols - self.glossary.definitions.keys()
        )

    def _may_refute(self, problem: ProcessProblem, k: int) -> bool:
        """A new equation for a variable is a new model, unless the text says that it follows from the old one."""
        statement = self.setting.statement
        if (
            (own := self.model.letters.mention(problem.left))
            and own.letter not in self.model.equations
            and not own.letter.startswith("\\hat")
        ):
            return False  # it may define that variable
        claim = problem.claims[0][1]
        if problem.has_moments and (claim.operators or not claim.find(LawOp.APPLY)):
            return self.chain.links[k].relation != "≈" or isinstance(s.unsigned(problem.right), s.Number)
        if all(len(each.letters) == 1 for each in problem.equations):
            return not any(self.model.letters.mentions(problem.right)) and bool(problem.grid.letters)
        is_own = any(each.chain is self.chain for each in problem.equations)
        is_own |= self.chain.lead == "row" and any(_is_in_lags(each.chain, self.chain) for each in problem.equations)
        known = set[str]().union(*(each.letters for each in problem.equations))
        return (
            any(self.model.letters.mentions(problem.right))
            and problem.letters <= known
            and all(map(self.glossary.is_a_parameter, claim.symbols))
            and (is_own or Say.REWRITES.is_in(statement.before))
        )


def _is_in_lags(equation: Chain, claim: Chain) -> bool:
    """Whether the same display has just written the model with a lag operator, which the claim then spells out."""
    return (
        equation.formula is claim.formula
        and has_lag_operator(equation.sides[0])
        and not has_lag_operator(claim.sides[0])
    )
