"""The transition matrix of a chain with two states, from its probabilities `P(X_{n+1} = 1 | X_n = 0) = a`."""

from __future__ import annotations

from fractions import Fraction

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain, Link
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline import Outline

_REACH = 400  # characters between the two probabilities


def matrix_from_steps(chain: Chain, outline: Outline) -> Chain | None:
    """As if the text had written it out, once both states have a step. Its label lists the states."""
    if not _step(chain):
        return None
    near = outline.chains_between(chain.span.start - _REACH, chain.span.start + 1)
    steps = {step: each.sides[1] for each in near if (step := _step(each))}
    states = sorted({state for step in steps for state in step})
    if len(states) != 2 or len(steps) != 2 or len({start for start, _ in steps}) != 2:
        return None
    span = chain.span
    rows = tuple(
        tuple(value if end == state else _rest(value) for state in states)
        for (_, end), value in sorted(steps.items(), key=lambda each: each[0])
    )
    name, matrix = s.Name(span, "P"), s.Matrix(span, rows)
    label = s.Listing(span, tuple(s.PlainWords(span, each) for each in states), (",",))
    return Chain(chain.formula, (name, matrix), (Link(name, "=", matrix, span),), label=label)


def _step(chain: Chain) -> tuple[str, str] | None:
    """The states from which and to which."""
    match s.factors(chain.sides[0]), [link.relation for link in chain.links]:
        case (
            s.Name(base="P" | "Pr"),
            s.Group(body=s.Listing(items=(s.Related() as end, s.Related() as start), joints=("|",))),
        ), ["="]:
            later, earlier = (spelling(each.items[0]) for each in (end, start))
            is_one_step = later == earlier.replace("}", "+1}") or earlier == later.replace("}", "-1}")
            if is_one_step and end.joints == start.joints == ("=",):
                return spelling(start.items[1]), spelling(end.items[1])
    return None


def _rest(value: Node) -> Node:
    span = value.span
    return s.Terms(span, (s.Number(span, "1", Fraction(1)), s.Signed(span, value, "-", span)))
