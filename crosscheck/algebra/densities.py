"""Sums and integrals against a density: `\\sum_x g(x) p(x)` is `E[g(X)]`, and `\\sum_y p(x, y)` is `p(x)`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from crosscheck.algebra import terms as t
from crosscheck.algebra.operators import GIVEN, UNSAID
from crosscheck.algebra.terms import Term, TermOp

_LAW = Term(TermOp.CALL, "the law of all", ())
_LABELLED = re.compile(r"[fp]_\{[A-Z]+\}\(,*\)")  # `f_X(x)`, `p_{X,Y}(x, y)`
_WHOLES = ("\\mathbb{R}", "R", "\\Omega", "S", "\\mathcal{S}")  # the line, and the usual spaces of states


def has_a_density(term: Term) -> bool:
    sums = (part for part in term.parts if part.op is TermOp.SUM)
    return any(part.op is TermOp.JOINT or _LABELLED.fullmatch(part.name) for each in sums for part in each.parts)


def with_means(term: Term) -> Term:
    """Each way to write a density becomes one, and each sum against it over all values a mean or a margin."""
    if term.op is TermOp.SUM:
        variables, body = _over_all_values(term)
        if variables:
            return _summed(variables, with_means(body)) or term.mapped(with_means)
    term = term.mapped(with_means)
    if term.op is TermOp.CALL and _LABELLED.fullmatch(term.name):
        letters = term.name[3 : term.name.index("}")]
        is_own = [each.name for each in term.args] == list(letters.lower())
        return _joint([_value_of(each) for each in term.args]) if is_own else term
    if term.op is TermOp.JOINT and term.name in ("p", "P") and not term.args[0].args:
        return _joint([_as_a_value(each) for each in term.args[1:]])
    return term


def _joint(items: Sequence[Term]) -> Term:
    return Term(TermOp.JOINT, "p", (_LAW, *items)) if items else t.ONE


def _value_of(symbol: Term) -> Term:
    return Term(TermOp.CALL, f"of {symbol.name}", (symbol,))


def _as_a_value(item: Term) -> Term:
    """The event `X = x` is the `x` of `p(x)`."""
    symbols = [each for each in t.free_symbols(item) if not each.args]
    is_own = item.op is TermOp.EVENT and item.name == "=" and len(symbols) == 2
    return _value_of(symbols[1]) if is_own and item.args[0] is t.minus(_variable(symbols[1]), symbols[1]) else item


def _variable(value: Term) -> Term:
    return t.symbol(value.name.upper(), *value.args) if len(value.name) == 1 else value


def over_listed_values(sides: Sequence[Term]) -> list[Term]:
    """`\\sum_i x_i P(X = x_i)` is a sum over the values `x`, if the step has just one range for them."""
    ranges: dict[str, set[Term]] = defaultdict(set)
    for total in (
        part for side in sides for part in side.parts if part.op is TermOp.SUM and part.args[2].name != UNSAID
    ):
        if listed := _listed_by(total):
            ranges[listed.name].add(total.args[2])

    def converted(term: Term) -> Term:
        term = term.mapped(converted)
        listed = _listed_by(term) if term.op is TermOp.SUM and _counts_all(term.args[2]) else None
        if listed is None or len(ranges[listed.name]) > 1:
            return term
        body = term.args[1].replaced({listed: (value := t.symbol(f"each {listed.name}"))})
        return (
            term if term.args[0] in body.parts else Term(TermOp.SUM, "", (value, body, Term(TermOp.SPACE, UNSAID, ())))
        )

    return list(map(converted, sides))


def _listed_by(total: Term) -> Term | None:
    index, body, _ = total.args
    events = (part for each in body.parts if each.op is TermOp.JOINT for part in each.args if part.op is TermOp.EVENT)
    values = {found[0] for each in events if (found := _taken_by(each)) and found[0].args == (index,)}
    return values.pop() if len(values) == 1 and not total.name else None


def _counts_all(space: Term) -> bool:
    is_counted = space.op is TermOp.RANGE and space.args[0] is t.ONE and space.args[1].op is TermOp.SYMBOL
    return is_counted or space.name == UNSAID or space.args == (t.ZERO, t.INFINITY)


def _over_all_values(total: Term) -> tuple[list[Term], Term]:
    """The variables of sums that follow each other, as far as each runs over all its values, and their body."""
    variables = []
    while total.op is TermOp.SUM and _is_whole(total.args[2], total.args[0]):
        variables.append(total.args[0])
        total = total.args[1]
    return variables, total


def _is_whole(space: Term, variable: Term) -> bool:
    capital = _variable(variable).name
    if space.op is TermOp.RANGE:
        return space.args in ((t.ZERO, t.INFINITY), (t.ONE, t.symbol(capital)))
    if space.name == "from":
        return t.INFINITY in space.args[0].parts and space.args[1] is t.INFINITY
    wholes = (f"\\mathcal{{{capital}}}", capital, *_WHOLES)
    if space.name not in ("∈", "over") or len(space.args) != 1:
        return space.name == UNSAID
    whole = space.args[0]
    is_its_own = whole.name.endswith(f"_{{{capital}}}") or [each.name for each in whole.args] == [capital]
    return (whole.name in wholes and not whole.args) or (
        is_its_own and whole.name[0] not in "ABCD"
    )  # as `R_X` and `W(X)` are


def _summed(variables: Sequence[Term], body: Term) -> Term | None:
    factors = _cancelled(t.factors_of(body))
    for density in (each for each in factors if each.op is TermOp.JOINT and factors.count(each) == 1):
        taken = {item: found for item in density.args[1:] if (found := _taken_by(item)) and found[0] in variables}
        given = [each for each in density.args[1:] if each not in taken]
        if sorted(t.spelt(value) for value, _ in taken.values()) != sorted(map(t.spelt, variables)):
            continue
        if not _is_labelled_for(density, [taker for _, taker in taken.values()]):
            continue
        takers = (taker for value, taker in taken.values() if taker is not value)
        if any(variable in each.parts for each in (*given, *takers) for variable in variables):
            continue
        rest = t.multiply([each for each in factors if each is not density] or [t.ONE])
        if all(variable not in rest.parts for variable in variables):
            return t.multiply((rest, _joint(given)))
        if not given:
            swaps = {_value_of(value): _value_of(taker) for value, taker in taken.values()} | dict(taken.values())
            swaps |= {event: taker for event, (_, taker) in taken.items() if _is_only_a_condition(event, rest)}
            return Term(TermOp.MEAN, "", (rest.replaced(swaps), Term(TermOp.CALL, GIVEN, ())))
    return None


def _is_labelled_for(density: Term, variables: Sequence[Term]) -> bool:
    """`p_Y(x)` is no density of `X`."""
    letters = set(re.findall(r"(?<![\\a-zA-Z])[A-Z]+", density.name[1:]))
    return not letters or all(any(each.name in run for run in letters) for each in variables)


def _is_only_a_condition(event: Term, term: Term) -> bool:
    """As `N = k` is in `E(S | N = k)`, whose mean over `k` is that of `E(S | N)`."""
    return event.op is TermOp.EVENT and {part.name for part in term.parts if event in part.args} == {GIVEN}


def _taken_by(item: Term) -> tuple[Term, Term] | None:
    """The value in `p(x)` or `P(Y = k)`, and the variable that takes it."""
    if item.op is TermOp.CALL and item.args and item is _value_of(item.args[0]):
        return item.args[0], _variable(item.args[0])
    if item.op is TermOp.EVENT and item.name == "=":
        variable, negated = item.args[0].args
        return (value, variable) if negated is t.negated(value := t.factors_of(negated)[-1]) else None
    return None


def _cancelled(factors: Sequence[Term]) -> list[Term]:
    """Without each density that also divides, as `p(y)` does in `p(x | y) p(y)`."""
    kept = list(factors)
    for divisor in (each for each in factors if each.name == "reciprocal" and each.args[0].op is TermOp.JOINT):
        if same := next(
            (each for each in kept if each.op is TermOp.JOINT and {*each.args} == {*divisor.args[0].args}), None
        ):
            kept.remove(same)
            kept.remove(divisor)
    return kept
