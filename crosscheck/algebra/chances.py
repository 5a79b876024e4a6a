"""Probabilities and indicators, and the functions that are named after a variable, such as `F_X` and `M_X`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from crosscheck.algebra import terms as t
from crosscheck.algebra.notation import Variant
from crosscheck.algebra.operators import GIVEN, at_the_bar, values_in, with_values
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.latex.syntax import Listing, Name, Node, Operation, Related, listed, spelling, unbracketed

if TYPE_CHECKING:
    from crosscheck.algebra.translate import Translator

PROBABILITY = t.symbol("P")


def probability(reader: Translator, name: Term, argument: Node) -> Term:
    """As the letter `p` names another density for each variable, each is told by name."""
    own, given = (_events(reader, parts) for parts in at_the_bar(argument))
    if len(set(own)) < len(own) and isinstance(argument, Listing):
        raise Unfollowed  # `P(H, H, T)` is a run of trials
    return _chance(reader, name, own, given)


def _events(reader: Translator, parts: Sequence[Node]) -> tuple[Term, ...]:
    found: list[Term] = []
    for part in parts:
        if isinstance(part := unbracketed(part), Operation) and set(part.joints) <= {"\\cap", "\\land"}:
            found += _events(reader, part.items)
        elif isinstance(part, Related) and len(pair := _parted(part)) > 1:
            found += _events(reader, pair)
        else:
            value = reader.read(part)
            found.append(Term(TermOp.CALL, f"of {value.name}", (value,)) if value.op is TermOp.SYMBOL else value)
    return tuple(found)


def _parted(event: Related) -> Sequence[Node]:
    """`X = x \\cap Y = y` is two events."""
    if len(event.items) == 3 and isinstance(middle := event.items[1], Operation) and middle.joints == ("\\cap",):
        ends = zip((event.items[0], middle.items[1]), (middle.items[0], event.items[2]), event.joints, strict=True)
        return [Related(first.span.to(last.span), (first, last), (joint,)) for first, last, joint in ends]
    return [event]


def _chance(reader: Translator, name: Term, own: Sequence[Term], given: Sequence[Term]) -> Term:
    """`p(a | b)` is `p(a, b) / p(b)`."""
    law = Term(TermOp.CALL, f"the law {name.name}", name.args)

    def of(*events: Term) -> Term:
        if reader.notation.has_indicators and not events[1:] and reader.takes(Variant.NAMED):
            return Term(TermOp.MEAN, "", (_indicated(events[0]), Term(TermOp.CALL, GIVEN, tuple(given))))
        joint = Term(TermOp.JOINT, name.name, (law, *_together((*given, *events))))
        return t.divided(joint, Term(TermOp.JOINT, name.name, (law, *_together(given)))) if given else joint

    return of(*own) if own[1:] else _by_complement(reader, own[0], of)


def _together(events: Sequence[Term]) -> list[Term]:
    """Where `Y = y` is one of them, `X < Y` is `X < y`."""
    values = values_in(events)
    return [each if values_in([each]) else with_values(each, values) for each in events]


def indicator(reader: Translator, event: Node) -> Term:
    return _by_complement(reader, reader.read(event), _indicated)


def _indicated(event: Term) -> Term:
    return Term(TermOp.CALL, "indicator", (event,))


def _by_complement(reader: Translator, event: Term, of: Callable[[Term], Term]) -> Term:
    if event.op is TermOp.EVENT and event.name == ">=" and reader.takes(Variant.NAMED):
        return t.minus(t.ONE, of(Term(TermOp.EVENT, ">", (t.negated(event.args[0]),))))
    return of(event)


def named_function(reader: Translator, name: Name, argument: Node) -> Term | None:
    """What convention makes of `F_X(a)`, `p_X(a)`, `M_X(t)`, `G_X(z)`, `\\Phi(z)` or `B(a, b)`."""
    if name.accents or name.bold or name.font:
        return None
    if spelling(name) == "\\Phi" and not listed(argument)[1:] and not reader.notation.has_matrices:
        scaled = t.divided(reader.read(argument), t.power(t.TWO, t.HALF))
        return t.divided(t.add((t.ONE, t.function("erf", scaled))), t.TWO) if reader.takes(Variant.NAMED) else None
    if name.base == "B" and not name.sub and len(listed(argument)) == 2:
        if not reader.notation.has_gammas or not reader.takes(Variant.NAMED):
            return None
        a, b = map(reader.read, listed(argument))
        gammas = t.multiply((t.function("gamma", a), t.function("gamma", b)))
        return t.divided(gammas, t.function("gamma", t.add((a, b))))
    is_of_a_variable = isinstance(name.sub, Name) and name.sub.base.isupper() and not listed(argument)[1:]
    is_a_mass = name.base == "p" or (name.base == "f" and not reader.notation.may_be_continuous)
    if not name.sub or not is_of_a_variable or not (is_a_mass or name.base in ("F", "M", "m", "G")):
        return None
    if not reader.takes(Variant.NAMED):
        return None
    variable, value = reader.read(name.sub), reader.read(argument)
    if name.base in ("M", "m", "G"):
        body = t.power(value, variable) if name.base == "G" else t.function("exp", t.multiply((value, variable)))
        return Term(TermOp.MEAN, "", (body, Term(TermOp.CALL, GIVEN, ())))
    event = ("=", t.minus(variable, value)) if is_a_mass else (">=", t.minus(value, variable))
    return _chance(reader, PROBABILITY, [Term(TermOp.EVENT, event[0], event[1:])], ())
