"""Why a claim that fails may still be right: by something usual that the text says elsewhere, or not at all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

from crosscheck.latex import syntax as s
from crosscheck.probability.processes.constants import Constants
from crosscheck.probability.processes.facts import Pair
from crosscheck.probability.processes.indices import is_usual
from crosscheck.probability.processes.letters import is_noise
from crosscheck.probability.processes.model import ModelEquation
from crosscheck.probability.processes.polynomials import ONE
from crosscheck.probability.processes.problem import ProcessInstance, ProcessProblem, are_alike
from crosscheck.probability.processes.words import Say
from crosscheck.probability.processes.world import Convention
from crosscheck.probability.terms import LawOp, UndefinedTerm, Unread
from derivations.names import plain

_MOST_PAIRS = 6
_NAME_REACH = 300  # characters before an equation in which its model may be named


def condition_needed(problem: ProcessProblem, failure: ProcessInstance) -> str | None:
    """In words that can follow "it holds if"."""
    for variant, words in _variants(problem, failure):
        other = failure.under(variant)
        if other and not other.differs and not _loses_a_term(failure, other):
            return words
    for subject in problem.model.subjects[1:]:
        with suppress(Unread):
            other = failure.under(failure.world.variant, problem.read(dict(failure.world.indices), subject))
            if other and not other.differs:
                return f"it is about {plain(subject)}"
    return None


def _variants(problem: ProcessProblem, failure: ProcessInstance) -> Iterator[tuple[Convention, str]]:
    own = failure.world.variant
    pairs = _open_pairs(failure)
    if len(pairs) > _MOST_PAIRS:
        raise UndefinedTerm
    plainest = replace(own, is_centred=True, is_white=True, unrelated=frozenset(pairs))
    yield replace(own, is_centred=True), "the variables have mean zero"
    yield replace(own, is_white=True), "the noise is white"
    for size in range(len(pairs) + 1):
        for some in combinations(pairs, size):
            words = ", and ".join(" and ".join(map(plain, sorted(pair))) + " are uncorrelated" for pair in some)
            yield from [(replace(own, unrelated=frozenset(some)), words)] * bool(some)
            yield replace(own, unrelated=frozenset(some), has_centred_noise=True), words or "the errors have mean zero"
            yield replace(plainest, unrelated=frozenset(some)), words or "the noise is white, with mean zero"
    for base in (own, plainest):
        yield replace(base, is_normal=True), "the variables are jointly normal"
        yield replace(base, is_fixed=True), "only the noise is random"
        yield replace(base, has_deviations=True), "a normal law is given by its standard deviation"
        if any(each.is_recursive and len(each.letters) > 1 for each in problem.equations):
            yield replace(base, ignores_starts=True, origin=None), "the series is stationary"
            for origin, is_from_zero in product((0, 1, -1), (True, False)):
                yield replace(base, origin=origin, is_from_zero=is_from_zero), f"the series starts at time {origin}"
        for rival in problem.model.rivals:
            for start in (base.origin, None, 0):
                yield replace(base, rival=rival, origin=start), "it is about another of the equations above"


def _loses_a_term(before: ProcessInstance, after: ProcessInstance) -> bool:
    """Nobody writes a moment that a condition makes zero, and means that condition."""
    for term in before.claim.args[1].find(LawOp.COVARIANCE, LawOp.MEAN, LawOp.SYMBOL):
        with suppress(UndefinedTerm):
            if abs(after.world.number(term)) < 1e-12 < abs(before.world.number(term)):
                return True
    return False


def with_plain_errors(problem: ProcessProblem, failure: ProcessInstance) -> ProcessInstance | None:
    """The failure where the errors of a regression are uncorrelated with all else, as its text may take for granted."""
    if not problem.equations or any(each.has_lag for each in problem.equations):
        return None
    pairs = frozenset(each for each in _open_pairs(failure) if each & problem.stated.noises)
    other = failure.under(replace(failure.world.variant, unrelated=pairs))
    return other if other and other.differs and not _loses_a_term(failure, other) else None


def _open_pairs(failure: ProcessInstance) -> list[Pair]:
    """The variables whose covariance the text leaves open."""
    pairs = {Pair(each[0] for each in key) for key in failure.world.chosen if len(key) == 2}
    return sorted((each for each in pairs if len(each) == 2), key=sorted)


def is_closed(problem: ProcessProblem, failure: ProcessInstance) -> bool:
    """Whether the text accounts for every symbol, and for all on which the left side depends."""
    glossary, constants = problem.glossary, failure.world.constants
    if not all(map(glossary.is_a_parameter, constants.drawn)) or glossary.unsure & {
        *constants.drawn,
        *constants.explained,
    }:
        return False
    letters = problem.letters.union(*(each.letters for each in problem.equations))
    written = {
        each.base for side in (problem.left, problem.right) for each in s.nodes(side) if isinstance(each, s.Name)
    }
    if {"p", "q"}.intersection(problem.grid.letters) - written:
        return False  # it may be about one order of the model
    if any(is_noise(each.head.letter) and not each.has_lag and _subtracts(each) for each in problem.equations):
        return False  # it defines a residual, whose coefficients are likely to be those of a projection
    if letters & problem.stated.irregular:
        return False
    if letters & problem.stated.increments.keys() and (
        problem.equations or Say.UNIT_TIME.is_in(problem.model.setting.words_in_reach)
    ):
        return False  # it may be meant for times between 0 and 1, and only whole ones are tried
    if failure.world.variant.origin is not None and any(
        abs(constants.drawn.get(each, 0)) > 1 for each in problem.model.constants
    ):
        return False  # an explosive series may be meant to run backwards
    if not problem.meaning and any(len(key) > 2 and ONE not in key for key in failure.world.chosen):
        return False  # independence may settle a higher moment
    others = [failure.under(replace(failure.world.variant, seed=seed)) for seed in (11, 12, 13)]
    is_left_open = not all(each and are_alike(each.left, failure.left) for each in others)
    is_right_open = not all(each and are_alike(each.right, failure.right) for each in others)
    is_a_parameter = s.spelling(problem.left) in problem.model.constants
    if is_left_open != is_right_open and not (is_a_parameter and is_right_open):
        return False
    # With a number on one side and parameters on the other, an example's values have been put in.
    other = failure.under(failure.world.variant, constants=Constants(glossary, constants.trial + 1))
    is_a_number = [not side.symbols and not side.find(LawOp.APPLY) for side in failure.claim.args]
    is_for_all_lags = problem.grid.is_ranged and len(problem.claims) > 1
    return (
        not any(is_a_number)
        or is_for_all_lags
        or (other is not None and are_alike(other.left, failure.left) and are_alike(other.right, failure.right))
    )


def _subtracts(equation: ModelEquation) -> bool:
    return any(isinstance(each, s.Signed) and each.sign == "-" for each in s.terms(equation.sides[1]))


def rests_on_the_unknown(problem: ProcessProblem) -> bool:
    """Whether it has a series that is neither noise nor given by an equation. That may have been given further up."""
    model = problem.model
    letters = problem.letters.union(*(each.letters for each in problem.equations)) - model.equations.keys()
    is_timed = not problem.equations or any(each.has_lag for each in problem.equations) or "t" in problem.grid.letters
    return is_timed and problem.has_moments and not letters <= _known(problem) and not problem.meaning


def _known(problem: ProcessProblem) -> set[str]:
    return {*problem.stated.white, *problem.stated.increments, *problem.stated.serial}


def may_have_lost_an_equation(problem: ProcessProblem) -> bool:
    return not problem.equations and (
        len(problem.letters) > 1 or not (problem.stated.is_stationary or problem.letters <= _known(problem))
    )


def may_have_moved_on(problem: ProcessProblem) -> bool:
    """Whether words since the last equation put a condition on the claim, or turn to another model."""
    setting = problem.model.setting
    chains = [each.chain for each in problem.equations if each.chain.span.end <= setting.place]
    if not chains:
        return Say.UNREAD_CONDITION.is_in(setting.statement.words) or Say.ANOTHER.is_in(setting.statement.words)
    last = max(chains, key=lambda each: each.span)
    since, sentence = setting.words_since(last.span.end), setting.sentence_of(last)
    before = setting.outline.prose.between(max(sentence.start - _NAME_REACH, 0), sentence.end)
    kinds, later = (
        {name[:2] for name in Say.NAMED_SERIES.all_in(each)} for each in (before, setting.words_since(sentence.end))
    )
    is_renamed = bool(later - kinds) and not Say.REWRITES.is_in(since)
    is_conditioned = Say.UNREAD_CONDITION.is_in(since) and not problem.meaning
    return is_renamed or is_conditioned or Say.ANOTHER.is_in(since)


def is_a_special_case(problem: ProcessProblem, failure: ProcessInstance) -> bool:
    """Whether it is right once a parameter that it does not mention is 0, 1 or 1/2."""
    old = failure.world.constants
    for name, value in product(old.drawn.keys() - failure.claim.symbols, (0, 1, 0.5)):
        constants = Constants(problem.glossary, old.trial)
        constants.drawn = old.drawn | {name: value}
        for origin in (failure.world.variant.origin, 0):
            other = failure.under(replace(failure.world.variant, origin=origin), constants=constants)
            if other and not other.differs:
                return True
    return False


def is_wrong_throughout(problem: ProcessProblem) -> bool:
    """A formula that is right for some lags is wrong only if the text gives its range, or if it varies with the lag."""
    instances = problem.instances
    if problem.grid.has_several_lags:
        return False  # words may tie them together
    if problem.grid.is_ranged and not instances[0].claim.args[1].operators:
        return all(each.agrees or each.differs for each in instances)
    usual = [each for each in instances if is_usual(dict(each.world.indices))] or instances
    if not problem.grid.letters:  # two moments that are drawn may happen to be equal
        return 2 * sum(each.differs for each in instances) > len(instances)
    written = {each.base for each in s.nodes(problem.right) if isinstance(each, s.Name)}
    if not problem.grid.lags <= written:
        return False
    is_general = not any(each.agrees for each in instances) or bool(written & {*problem.grid.letters})
    return is_general and all(each.differs for each in usual)
