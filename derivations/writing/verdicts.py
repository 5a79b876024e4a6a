"""Steps go to the prover that checks documents, and misprints to its evaluator. No verdict is kept between runs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from derivations.evaluate import Sampler, Status, counterexample
from derivations.laws import check_law, coverage
from derivations.prove import Prover
from derivations.shapes import ShapeError
from derivations.tree import ZERO
from derivations.writing.records import ALPHA, Claim, Covers, Follows, Relation, Step

if TYPE_CHECKING:
    from derivations.writing.derivation import Derivation


@dataclass(frozen=True)
class Refutation:
    finding: str
    data: tuple[tuple[str, str], ...] = ()  # the shrunk counterexample, as names and values

    def __str__(self) -> str:
        return (
            self.finding
            + ("; with " if self.data else "")
            + ", ".join(f"{name} = {value}" for name, value in self.data)
        )


def prove_steps(
    derivation: Derivation, prover: Prover | None = None, sampler: Sampler | None = None
) -> dict[Step, bool]:
    """Whether each step is proved, for all sizes and all values at which its sides exist."""
    prover, sampler = prover or Prover(), sampler or Sampler()
    return {step: _is_proved(step.closed, prover, sampler) for step in derivation.steps}


def _is_proved(claim: Claim, prover: Prover, sampler: Sampler) -> bool:
    """The sampler must agree as well: a proof says nothing of sides that never exist."""
    match claim:
        case Relation(left, sign, right):
            return bool(prover.prove(left, sign, right)) and sampler.compare(left, sign, right).status is Status.AGREE
        case Follows(quantity, law):
            return bool(prover.prove_law(quantity, law)) and check_law(sampler, quantity, law).status is Status.AGREE
        case Covers():
            # The t law is symmetric, so a pivot and an error that is not negative give the interval.
            return all(_is_proved(part, prover, sampler) for part in (claim.pivot, Relation(claim.error, ">=", ZERO)))


def refute(claim: Claim, sampler: Sampler | None = None) -> Refutation | None:
    """Why the closed claim is false, if the evaluator can show that it is."""
    sampler = sampler or Sampler()
    try:
        match claim:
            case Relation(left, sign, right) if sampler.compare(left, sign, right).status is Status.DIFFER:
                found = counterexample(left, sign, right, sampler=sampler)
                return Refutation(" and ".join(f"the {side} is {value}" for side, value in found.values), found.data)
            case Follows(quantity, law) if (held := check_law(sampler, quantity, law)).status is Status.DIFFER:
                return Refutation(f"its law is {held.truth}", held.data)
            case Covers(target, estimate):
                covered = coverage(sampler, estimate - claim.margin, target, estimate + claim.margin, 1 - ALPHA)
                if covered.status is Status.DIFFER:
                    return Refutation(f"it {covered.text}", covered.data)
    except ShapeError as error:
        return Refutation(f"the shapes do not conform: {error}")
    return None
