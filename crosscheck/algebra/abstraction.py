"""The reading in which no symbol has a meaning, but for the equations that it is given."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from crosscheck.algebra import terms as t
from crosscheck.algebra.compare import Compared, also_differ, always_differ, compare
from crosscheck.algebra.densities import has_a_density, over_listed_values, with_means
from crosscheck.algebra.equations import RewriteRule, rewritten
from crosscheck.algebra.events import with_the_same_events
from crosscheck.algebra.notation import Notation, Variant
from crosscheck.algebra.pairs import counted, has_pairs
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.algebra.translate import Translator
from crosscheck.bind.bindings import head_of, varied_in
from crosscheck.core.outcomes import Fact, Source
from crosscheck.elaborate.expression import interpret
from crosscheck.elaborate.reading import Reading
from crosscheck.latex.syntax import Node, factors, unbracketed
from derivations.evaluate import Status
from derivations.tree import ZERO, Expr, Num, Symbol, mul

_CONSTANTS = ("const", "constant", "cte", "constante", "cst", "konst")
_UNFOLLOWED = "this step is not followed"
_DENSITIES = Fact("each sum against a density runs over all its values", Source.CONVENTION)
_NAMED = Fact("each function that is named after a variable is the usual one", Source.CONVENTION)
_MOST_WORK = 2500  # parts worked out, over all the edits that are tried on one step
_UNKNOWNS = (TermOp.CALL, TermOp.JOINT, TermOp.EVENT, TermOp.SPACE, TermOp.RANGE)


class Abstraction(Reading):
    def __init__(self, notation: Notation, variant: Variant | None = None, rules: Sequence[RewriteRule] = ()) -> None:
        super().__init__(notation.env, notation.chain, {}, interpret)
        self.notation, self.reader, self.rules = notation, Translator(notation, variant), rules
        self._compared: dict[tuple[object, ...], Compared | None] = {}
        self._work = 0
        for rule in rules:
            notation.adopt(rule.notation)
            self.use(self.env.fact(rule.text, rule.place) if rule.place else Fact(rule.text, Source.CONVENTION))
            self.faults += [rule.fault] if rule.fault else []

    def terms(self, sides: Sequence[Node]) -> tuple[Term, ...]:
        return tuple(with_the_same_events(self.as_written(sides), self.notation))

    def unknown_parts(self, sides: Sequence[Node]) -> list[set[Term]]:
        return list(map(t.unknown_parts, self.as_written(sides)))

    def as_written(self, sides: Sequence[Node]) -> tuple[Term, ...]:
        found = [self.reader.side(side) for side in sides]
        if any(map(has_a_density, found)) and self.reader.takes(Variant.DENSITIES):
            self.use(_DENSITIES)
            found = list(map(with_means, over_listed_values(found)))
        if any(map(has_pairs, found)) and self.reader.takes(Variant.PAIRS):
            found = counted(found)
        if self.reader.variant is Variant.NAMED:
            self.use(_NAMED)
        return rewritten(found, self.rules)

    def compared(self, sides: Sequence[Node], relation: str) -> Compared | None:
        """None where that shows nothing."""
        key = (*sides, relation)
        if key not in self._compared:
            try:
                found = [compare(self.notation, *pair) for pair in self._pairs(sides, relation)]
                self._compared[key] = next((each for each in found if each.status is Status.DIFFER), found[0])
            except (Unfollowed, RecursionError):
                self._compared[key] = None
        return self._compared[key]

    def mended(self, sides: Sequence[Node]) -> Compared | None:
        """Of an edit of the first equation that was compared. None where it is plainly no better."""
        failed = next(iter(self._compared.values()))
        try:
            return None if failed and also_differ(failed, *self.terms(sides)) else self.compared(sides, "=")
        except (Unfollowed, RecursionError):
            return None

    def always_differs(self, sides: Sequence[Node]) -> bool:
        with suppress(Unfollowed):
            return always_differ(self.notation, *self.terms(sides))
        return False

    def tested(self, sides: Sequence[Node], relation: str) -> tuple[tuple[Expr, ...], Compared]:
        """With an expression for each side, which has the side's symbols and is zero where the side is.

        Each value of an unknown function, and each range, is a symbol of both: an edit that changes one shows nothing.
        """
        try:
            if self._work > _MOST_WORK:
                raise Unfollowed
            terms = self.terms(sides)
        except (Unfollowed, RecursionError):
            return (), Compared(Status.UNKNOWN, _UNFOLLOWED)
        unknown = {t.spelt(part) for term in terms for part in term.parts if part.op in _UNKNOWNS}
        self._work += sum(len(term.parts) for term in terms)
        is_idle = bool(self.opaque) and unknown != self.opaque
        found = None if is_idle else self.compared(sides, relation)
        if found is None:
            return (), Compared(Status.UNKNOWN, _UNFOLLOWED)
        self._work += found.work
        own = [{part.name for part in t.free_symbols(term)} for term in terms]
        self.opaque |= unknown
        self.arbitrary |= dict.fromkeys(sorted(own[0] | own[1]))
        values = (
            mul(Num(Fraction(value)), *map(Symbol, sorted(unknown | symbols))) if value else ZERO
            for value, symbols in zip(found.sides, own, strict=True)
        )
        return tuple(values), found

    def _pairs(self, sides: Sequence[Node], relation: str) -> Iterator[tuple[Term, Term]]:
        """What must be equal. Up to a constant, or a constant factor, that is the slopes in each variable."""
        left, right = self.terms(sides)
        if relation == "=" and not any(map(is_a_constant, (*left.parts, *right.parts))):
            yield left, right
            return
        left, right = (_without_constant(side) for side in (left, right))
        for variable in self._variables():
            slopes = [Term(TermOp.DERIVATIVE, "", (variable, side)) for side in (left, right)]
            if relation == "=":
                yield slopes[0], slopes[1]
            else:
                yield t.multiply((slopes[0], right)), t.multiply((slopes[1], left))

    def _variables(self) -> list[Term]:
        """The arguments of the chain's first side."""
        first = self.chain.sides[0]
        body = unbracketed(factors(first)[-1])
        is_a_call = head_of(first, self.survey) is not None or len(factors(first)) == 3
        if body is factors(first)[-1] or not is_a_call:
            raise Unfollowed
        found = list(dict.fromkeys(map(self.reader.named, varied_in(first, is_a_likelihood=True))))
        if not found or any(each.op is not TermOp.SYMBOL for each in found):
            raise Unfollowed
        return found


def is_a_constant(term: Term) -> bool:
    return term.op is TermOp.SYMBOL and term.name.removeprefix("\\text{").strip("}. ").lower() in _CONSTANTS


def _without_constant(side: Term) -> Term:
    kept = t.add(part for part in side.args if not is_a_constant(part)) if side.op is TermOp.ADD else side
    if any(map(is_a_constant, kept.parts)):
        raise Unfollowed
    return kept
