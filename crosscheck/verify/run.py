"""The whole verification: every step proved, every result by each route, and every misprint refuted."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from hypothesis import strategies as st

from crosscheck import testing
from crosscheck.core.plain import unknown
from crosscheck.core.source import InputError
from crosscheck.derive.output import Derived, prove_each
from crosscheck.derive.values import name_of
from crosscheck.testing.search import smallest_failure
from crosscheck.verify.quantities import QUANTITIES, UNDERIVED, DesignKind
from crosscheck.verify.routes import GIVEN, Disagreement, Route, RouteCheck, RouteTrial
from derivations.evaluate import Sampler
from derivations.writing.derivation import DerivationDraft
from derivations.writing.meanings import on_data
from derivations.writing.records import Misprint, StepStatus
from derivations.writing.verdicts import Refutation, refute

_MOST_ROWS = 12
_WITH_WEIGHTS = {DesignKind.WEIGHTED, DesignKind.CORRELATED}
UNDERIVED_CHECKS = [RouteCheck(name, None) for name in UNDERIVED]


def _problems(kind: DesignKind) -> st.SearchStrategy[testing.Problem]:
    line, several = {"max_predictors": 1, "max_rows": _MOST_ROWS}, {"min_predictors": 2, "max_rows": _MOST_ROWS}
    match kind:
        case DesignKind.LINE:
            return testing.plain_problems(**line) | testing.large_offset_problems(**line)
        case DesignKind.WEIGHTED:
            return testing.weighted_problems(**line)
        case DesignKind.MULTIPLE:
            return testing.plain_problems(**several) | testing.ill_conditioned_problems(**several)
        case DesignKind.DEFICIENT:
            return testing.rank_deficient_problems(max_rows=_MOST_ROWS)
        case DesignKind.CORRELATED:
            return testing.weighted_problems(max_rows=_MOST_ROWS)


@dataclass
class Agreement:
    """What the search has seen of one check."""

    examples: int = 0
    routes: set[Route] = field(default_factory=set)
    disagreement: Disagreement | None = None


@dataclass
class Verification:
    derivations: Sequence[DerivationDraft]
    examples: int
    seed: int
    underived: Sequence[RouteCheck] = ()
    derived: list[Derived] = field(default_factory=list)
    agreements: dict[RouteCheck, Agreement] = field(default_factory=dict)
    misprints: list[tuple[DerivationDraft, Misprint, Refutation | None]] = field(default_factory=list)

    def __post_init__(self) -> None:
        checks = [check for derivation in self.derivations for check in checks_of(derivation)]
        self.agreements = {check: Agreement() for check in (*checks, *self.underived)}

    @property
    def passed(self) -> bool:
        return (
            not any(each.count(StepStatus.OPEN) for each in self.derived)
            and all(agreement.examples and not agreement.disagreement for agreement in self.agreements.values())
            and all(refutation for *_, refutation in self.misprints)
        )

    def tasks(self) -> list[Callable[[], None]]:
        """In parts, for progress to be shown between them."""
        proofs = prove_each(self.derivations)
        return [
            *[lambda: self.derived.append(next(proofs))] * len(self.derivations),
            *(partial(self._search, kind) for kind in DesignKind),
            self._refute_misprints,
        ]

    def _search(self, kind: DesignKind) -> None:
        """A disagreement is shrunk and recorded, and the search goes on with the checks that still stand."""
        while checks := [
            check
            for check, agreement in self.agreements.items()
            if kind in check.quantity.kinds and agreement.disagreement is None
        ]:
            problem = smallest_failure(_problems(kind), partial(self._fails, kind, checks), self.examples, self.seed)
            if problem is None:
                return
            trial = RouteTrial(kind, problem, checks)
            for check in checks:
                self.agreements[check].disagreement = trial.disagreement(check)

    def _fails(self, kind: DesignKind, checks: list[RouteCheck], problem: testing.Problem) -> bool:
        trial = RouteTrial(kind, problem, checks)
        for check in checks:
            self.agreements[check].examples += 1
            self.agreements[check].routes.update(trial.routes)
        return any(map(trial.disagreement, checks))

    def _refute_misprints(self) -> None:
        sampler = Sampler()
        self.misprints = [(d, wrong, refute(wrong.closed, sampler)) for d in self.derivations for wrong in d.misprints]


def checks_of(derivation: DerivationDraft) -> list[RouteCheck]:
    formulas = {name: on_data(formula) for name, formula in derivation.quantities.items()}
    for name, formula in formulas.items():
        if name not in QUANTITIES:
            raise InputError(f"{derivation.name}: {unknown('quantity', name, QUANTITIES)}")
        given = GIVEN if set(QUANTITIES[name].kinds) <= _WITH_WEIGHTS else GIVEN - {"w", "V"}
        if strangers := sorted(set(map(name_of, formula.symbols)) - given):
            raise InputError(f"{derivation.name}: {name} depends on {strangers[0]}, which is not among the data")
    return [RouteCheck(name, formula) for name, formula in formulas.items()]
