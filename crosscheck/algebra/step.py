"""Finds the abstraction under which a step holds, or else the one under which it comes nearest to holding."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain as joined
from itertools import islice

from crosscheck.algebra import terms as t
from crosscheck.algebra.abstraction import Abstraction, is_a_constant
from crosscheck.algebra.equations import Equations, RewriteRule, rewritten, sample_means, solutions
from crosscheck.algebra.notation import Notation, Variant
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.bind.bindings import Premise
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node
from derivations.evaluate import Status

_MOST_RULES = 3  # used at once
_MOST_TRIED = 4  # sets of rules
_MOST_STRANGERS = 1  # symbols and functions on one side only, for one edit to account for
_MOST_CANCELLED = 2
_FEWEST_PARTS = 4
# The variants that change which symbols a side has.
_RENAMING = (Variant.DENSITIES, Variant.NAMED, Variant.PAIRS, Variant.INVERSES, Variant.ONE_LAW)
_BY_CONVENTION = (Variant.NAMED, Variant.DENSITIES, Variant.ONE_LAW, Variant.CONSTANT_TERMS)


def abstraction_for(
    equations: Equations, chain: Chain, sides: Sequence[Node], relation: str, previous: Premise | None
) -> Abstraction | None:
    """`previous` is the equation that this one may be derived from."""
    notation, key = equations.notation(chain), (*sides, relation, previous and previous.place)
    if key not in equations.found:
        equations.found[key] = _nearest(equations, notation, sides, relation, previous)
    return equations.found[key]


def _nearest(
    equations: Equations, notation: Notation, sides: Sequence[Node], relation: str, previous: Premise | None
) -> Abstraction | None:
    chain, plain = notation.chain, Abstraction(notation)
    try:
        terms = plain.terms(sides)
        if not any(term.names for term in terms):
            return None
        is_loose = relation != "=" or any(is_a_constant(part) for term in terms for part in term.parts)
        is_alike = _distance(terms) <= _MOST_STRANGERS or is_loose
        offered = [each for each in plain.reader.offered if is_alike or each in _RENAMING]
        variants = (Abstraction(notation, variant) for variant in offered)
        rules = _rule_sets(equations, terms, previous, notation, is_opening=sides[0] is chain.sides[0])
        nearest: tuple[int, Abstraction] | None = None
        ruled = (
            Abstraction(notation, variant, some)
            for k, some in enumerate(rules)
            for variant in (None, *([] if k else list(plain.reader.offered)[:2]))
        )
        for each in joined([plain], variants, ruled):
            with suppress(Unfollowed):
                own = each.terms(sides)
                strangers = _distance(own)
                found = each.compared(sides, relation) if strangers <= _MOST_CANCELLED or is_loose else None
                if found and found.status is Status.AGREE and not _is_vacuous(each, terms, found.sides):
                    return each
                if found and found.status is Status.DIFFER and not each.reader.variant and not each.faults:
                    is_near = _is_near(own)
                    nearest = (strangers, each) if is_near and (not nearest or strangers < nearest[0]) else nearest
    except (Unfollowed, RecursionError):
        return None
    # `min -f = max f` is said of the problems.
    has_any_sign = {term.name for term in terms if term.op is TermOp.OPTIMUM} == {"min", "max"}
    return nearest[1] if nearest and not is_loose and not has_any_sign else None


def failing_variants(notation: Notation, sides: Sequence[Node]) -> Iterator[Abstraction]:
    """The readings by convention under which the sides have the same symbols, and yet differ."""
    with suppress(Unfollowed, RecursionError):
        (plain := Abstraction(notation)).terms(sides)
        for reading in (Abstraction(notation, each) for each in _BY_CONVENTION if each in plain.reader.offered):
            found = None if _distance(reading.terms(sides)) else reading.compared(sides, "=")
            if found and found.status is Status.DIFFER:
                yield reading


def holds_if_equal(notation: Notation, sides: Sequence[Node], parts: Sequence[Node]) -> bool:
    """Whether the step would hold if the text gave an equation between these two parts of it."""
    with suppress(Unfollowed, RecursionError):
        old, new = Abstraction(notation).terms(parts)
        rule = RewriteRule(old, new, frozenset(), "", 0, notation, None)
        found = Abstraction(notation, None, [rule]).compared(sides, "=") if old.names and old not in new.parts else None
        return found is not None and found.status is Status.AGREE
    return False


def _is_vacuous(reading: Abstraction, terms: Sequence[Term], values: Sequence[float]) -> bool:
    return bool(reading.rules) and not any(values) and t.ZERO not in terms


def _rule_sets(
    equations: Equations, terms: Sequence[Term], previous: Premise | None, notation: Notation, *, is_opening: bool
) -> Iterator[tuple[RewriteRule, ...]]:
    """The likeliest first: those that leave the fewest symbols on one side only."""
    if previous:
        yield from ((each,) for each in solutions(previous, terms, notation))
    # An equation that only restates an earlier one is not shown by it.
    stated = (*equations.in_a_where_clause(notation.chain), *equations.on_offer())
    offered = [rule for rule in stated if not (is_opening and any(map(rule.is_for, terms)))]
    offered = [rule for rule in (*equations.at_braces(notation.chain), *offered) if rule.needs]
    offered += list(sample_means(terms, notation))
    found: dict[tuple[Term, ...], tuple[RewriteRule, ...]] = {tuple(terms): ()}
    latest = dict(found)
    for _ in range(_MOST_RULES):
        further: dict[tuple[Term, ...], tuple[RewriteRule, ...]] = {}
        for sides, used in latest.items():
            present = sides[0].names | sides[1].names
            for rule in (each for each in offered if each.needs <= present):
                if rule not in used and (changed := rewritten(sides, [rule])) not in found:
                    further.setdefault(changed, (*used, rule))
        latest = dict(sorted(further.items(), key=lambda item: _distance(item[0]))[:2])
        found |= dict(islice(further.items(), 2 * _MOST_TRIED)) | latest
    del found[tuple(terms)]
    near = sorted(
        (item for item in found.items() if _distance(item[0]) <= _MOST_STRANGERS), key=lambda item: _distance(item[0])
    )
    yield from (rules for _, rules in near[:_MOST_TRIED])


def _is_near(sides: Sequence[Term]) -> bool:
    """Whether one edit could account for the symbols that stand on one side only, and enough is left to tell."""
    left, right = map(_free_names, sides)
    is_enough = sum(len(side.parts) for side in sides) >= 2 * _FEWEST_PARTS
    return is_enough and max(len(left - right), len(right - left)) <= _MOST_STRANGERS


def _free_names(side: Term) -> frozenset[str]:
    return side.names - {each.name for each in side.variables}


def _distance(sides: Sequence[Term]) -> int:
    """How many free symbols and functions stand on one side only."""
    left, right = map(_free_names, sides)
    return len(left ^ right)
