"""Steps go to the prover that checks documents, and misprints to its evaluator. No verdict is kept between runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

from derivations.evaluate import Instance, Sampler, Status, Unevaluable, counterexample, holds, is_random
from derivations.evaluate.data import EXTREMES
from derivations.latex import to_latex
from derivations.laws import check_law, coverage
from derivations.names import plain
from derivations.prove import Prover
from derivations.shapes import ShapeError
from derivations.statements import ALPHA, Claim, Covers, Follows, WrittenRelation
from derivations.tree import (
    ONE,
    ZERO,
    Add,
    Apply,
    Derivative,
    Domain,
    Expr,
    Integral,
    Limit,
    Mul,
    Num,
    Op,
    Pow,
    Reduce,
    add,
    apply,
    mul,
    walk,
)
from derivations.writing.derivation import DerivationDraft
from derivations.writing.meanings import ANY_LAW, DerivationError, keys_in
from derivations.writing.randomness import Randomness
from derivations.writing.records import Step, StepStatus
from derivations.writing.suppositions import Generality, generality

_FOR_CONFIRMING = 12  # instances, so that a parameter is met with each sign and at several scales
_FAR_OUT = [number for number, extreme in EXTREMES.items() if not (extreme.offset or extreme.sample_size)]
_SPECIAL = (Op.LOG, Op.EXP, Op.GAMMA, Op.POLYGAMMA, Op.SIN, Op.COS, Op.ARCSIN, Op.ARCTAN, Op.NORMAL_CDF)
_NO_MODEL = '; {} may have any law, unless you give a `model` or `declare` a "constant"'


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
    derivation: DerivationDraft, prover: Prover | None = None, sampler: Sampler | None = None
) -> dict[Step, bool]:
    """Whether each step is proved from the premises that are shown, for all values at which its sides exist."""
    return {step: standing is StepStatus.PROVED for step, standing in check_steps(derivation, prover, sampler).items()}


def check_steps(
    derivation: DerivationDraft, prover: Prover | None = None, sampler: Sampler | None = None
) -> dict[Step, StepStatus]:
    """As `prove_steps`; and an equation with an integral, a series, a limit or a special function may be confirmed."""
    judge = _Judge(derivation.randomness, prover or Prover(), sampler or Sampler())
    verdicts: dict[Step, StepStatus] = {}
    derivatives: dict[Expr, Expr] = {}
    for step in derivation.steps:
        exact = judge.exact(step)
        forms = dict.fromkeys((step.closed, exact or step.closed))
        if judge.gap_under(step) is not None:
            verdicts[step] = StepStatus.OPEN
        elif any(judge.holds(claim, step) for claim in forms) or judge.holds_by(step, derivatives, derivation.close):
            verdicts[step] = StepStatus.PROVED
        else:
            verdicts[step] = StepStatus.CONFIRMED if exact and judge.confirms(exact, step) else StepStatus.OPEN
        match step.shown:
            case WrittenRelation(Derivative() as derivative, "=", value) if verdicts[step] is StepStatus.PROVED:
                derivatives[derivative] = value
    return verdicts


def why_unproved(derivation: DerivationDraft, step: Step) -> str:
    """What follows "step 3"."""
    judge = _Judge(derivation.randomness, Prover(), Sampler())
    if (gap := judge.gap_under(step)) is not None:
        return gap
    names = sorted({plain(name) for name, _, _ in keys_in(step.closed.parts) & judge.randomness.variables})
    hint = _NO_MODEL.format(", ".join(names)) if names else ""
    if (exact := judge.exact(step)) is None:
        return "was neither proved nor refuted: it needs the joint law of several variables, or one that is not given"
    is_in_range = judge.randomness.keeps_ranges(exact) and not (step.integrated and any(map(is_random, exact.parts)))
    is_refutable = is_in_range and (not step.distinct or _is_equation(exact))
    if is_refutable and (found := refute(judge.reading(exact, step), judge.sampler)):
        return f"is false: {found}{hint}"
    if isinstance(claim := judge.reading(exact, step), WrittenRelation):
        with suppress(ShapeError):
            if is_refutable and claim.sign == "=" and _fails_far_out(claim, judge.sampler):
                return f"is false where its symbols are very small or very large{hint}"
            if reason := judge.sampler.compare(claim.left, claim.sign, claim.right).reason:
                return f"was neither proved nor refuted: {reason}{hint}"
    return f"was neither proved nor refuted{hint or '; try smaller steps'}"


@dataclass(frozen=True)
class _Judge:
    randomness: Randomness
    prover: Prover
    sampler: Sampler

    def reading(self, closed: Claim, step: Step) -> Claim:
        return _for_all_indices(closed.map(self.randomness.read), step.distinct)

    def holds(self, closed: Claim, step: Step) -> bool:
        return _is_proved(self.reading(closed, step), self.prover, self.sampler)

    def exact(self, step: Step) -> Claim | None:
        """The step with all that is known of its variables' laws put in; None if that cannot be done."""
        if step.integrated is not None:
            return step.integrated if self.randomness.variables.isdisjoint(keys_in(step.closed.parts)) else None
        return None if any(name.endswith(ANY_LAW) for name, _, _ in keys_in(step.closed.parts)) else step.closed

    def confirms(self, closed: Claim, step: Step) -> bool:
        claim = self.reading(closed, step)
        if not (isinstance(claim, WrittenRelation) and claim.sign == "=" and any(map(_is_analytic, walk(claim.parts)))):
            return False
        try:
            found = self.sampler.results(claim.parts, partial(_agrees, claim), _FOR_CONFIRMING)
            return all(agrees for _, agrees in found) and not _fails_far_out(claim, self.sampler)
        except Unevaluable:
            return False

    def holds_by(self, step: Step, derivatives: Mapping[Expr, Expr], close: Callable[[Expr], Expr]) -> bool:
        """The evaluator cannot take the mean of a derivative of log y!, so it gets the derivative that was found."""
        claim, simpler = self.reading(step.closed, step), step.shown.map(partial(_replaced, derivatives))
        if not isinstance(claim, WrittenRelation) or simpler == step.shown:
            return False
        if self.sampler.compare(claim.left, claim.sign, claim.right).status is Status.UNKNOWN:
            with suppress(DerivationError):  # a later premise may have given a value to a variable
                return self.holds(simpler.map(close), step) and bool(
                    self.prover.prove(claim.left, claim.sign, claim.right)
                )
        return False

    def gap_under(self, step: Step) -> str | None:
        """Why a proof for the values that were built for its suppositions is no proof of the step."""
        for construction in step.rests_on:
            names = ", ".join(plain(to_latex(unknown)) for unknown in construction.unknowns)
            if not all(self.holds(claim, step) for claim in construction.at_values):
                return f"is not proved: the values for {names} were not shown to meet their equations"
            if generality(construction, self.randomness) is Generality.NOT_SHOWN:
                return f"is not proved: the values for {names} were not shown to be all that meet their equations"
        return None


def _agrees(claim: WrittenRelation, instance: Instance) -> bool:
    left, right = instance.values(*claim.parts)
    return holds(left, "=", right)


def _fails_far_out(claim: WrittenRelation, sampler: Sampler) -> bool:
    """Dropping a tail, as of ∫ exp(−tz) dz beyond 1000, shows only where a parameter is very small or very large."""
    for instance in map(sampler.instance, _FAR_OUT):
        with suppress(Unevaluable):
            if not _agrees(claim, instance):
                return True
    return False


def _is_analytic(node: Expr) -> bool:
    """Whether it is beyond the prover's algebra. So is a sum whose terms depend on their number, as a binomial's do."""
    if isinstance(node, Reduce):
        return node.lower is not ONE or any(
            node.index in part.children for part in walk([node.body]) if _computes(part)
        )
    if isinstance(node, Pow):
        return not isinstance(node.exponent, Num)
    return isinstance(node, (Integral, Limit)) or (isinstance(node, Apply) and node.op in _SPECIAL)


def _computes(node: Expr) -> bool:
    return isinstance(node, (Add, Mul, Pow))


def _replaced(values: Mapping[Expr, Expr], expr: Expr) -> Expr:
    """From the outside in, since a second derivative holds a first."""
    if expr in values or not any(node in values for node in walk([expr])):
        return values.get(expr, expr)
    return expr.rebuild(tuple(_replaced(values, child) for child in expr.children))


def _for_all_indices(claim: Claim, distinct: Set[frozenset[Expr]]) -> Claim:
    """The prover and the evaluator take two free indices to differ unless the claim has their δ, so it is given one."""
    symbols = {symbol for part in claim.parts for symbol in part.symbols if symbol.domain is Domain.INDEX}
    pairs = list(combinations(sorted(symbols, key=lambda symbol: symbol.name), 2))
    apart = [pair for pair in pairs if frozenset(pair) in distinct]
    if apart and _is_equation(claim):
        return claim.map(lambda side: mul(*(1 - apply(Op.DELTA, *pair) for pair in apart), side))
    if len(apart) == len(pairs):
        return claim
    one = add(ONE, *(Mul((ZERO, apply(Op.DELTA, *pair))) for pair in pairs))
    match claim:
        case WrittenRelation():
            return replace(claim, right=one * claim.right)
        case Follows():
            return replace(claim, quantity=one * claim.quantity)
        case Covers():
            return replace(claim, error=one * claim.error)


def _is_equation(claim: Claim) -> bool:
    return isinstance(claim, WrittenRelation) and claim.sign == "="


def _is_proved(claim: Claim, prover: Prover, sampler: Sampler) -> bool:
    """The sampler must agree as well: a proof says nothing of sides that never exist."""
    match claim:
        case WrittenRelation(left, sign, right):
            return bool(prover.prove(left, sign, right)) and sampler.compare(left, sign, right).status is Status.AGREE
        case Follows(quantity, law):
            return bool(prover.prove_law(quantity, law)) and check_law(sampler, quantity, law).status is Status.AGREE
        case Covers():
            # The t law is symmetric, so a pivot and an error that is not negative give the interval.
            return all(
                _is_proved(part, prover, sampler) for part in (claim.pivot, WrittenRelation(claim.error, ">=", ZERO))
            )


def refute(claim: Claim, sampler: Sampler | None = None) -> Refutation | None:
    """Why the closed claim is false, if the evaluator can show that it is."""
    sampler = sampler or Sampler()
    try:
        match claim:
            case WrittenRelation(left, sign, right) if sampler.compare(left, sign, right).status is Status.DIFFER:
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
