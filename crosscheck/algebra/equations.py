"""The text's equations, as rules for rewriting a step: from `f(x) = x^2`, `f(a + 1)` is `(a + 1)^2`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from crosscheck.algebra import terms as t
from crosscheck.algebra.commands import UndefinedCommands
from crosscheck.algebra.compare import agree
from crosscheck.algebra.letters import Letters
from crosscheck.algebra.notation import Notation
from crosscheck.algebra.supports import SupportInterval, on_its_support
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.algebra.translate import Translator
from crosscheck.bind.bindings import Premise, head_of
from crosscheck.bind.environment import Environment
from crosscheck.bind.statements import is_hypothesis
from crosscheck.core.source import Span
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.syntax import Listing, Node, spelling
from crosscheck.outline import Cue, Kind
from derivations.memo import cached_property, entity

if TYPE_CHECKING:
    from crosscheck.algebra.abstraction import Abstraction

_RUNNING = tuple(map(t.symbol, "ijklt"))
_LATEST = 30  # equations that a step may draw on
_FOR_ONE_TERM = 3
_WHERE_CLAUSE = 600  # characters after a chain
_UNKNOWNS = (TermOp.SYMBOL, TermOp.CALL, TermOp.JOINT, TermOp.MEAN, TermOp.SUM, TermOp.DERIVATIVE)
_MOST_UNKNOWNS = 4


@entity
class RewriteRule:
    old: Term
    new: Term
    free: frozenset[Term]  # the symbols of `old` that stand for anything
    text: str
    place: int
    notation: Notation
    fault: Span | None  # the refuted row whose error it has
    is_for_both: bool = True  # False where only the first side is rewritten, as by one turn of a recurrence
    support: SupportInterval | None = None  # outside which `old` is zero, so that the rule is only for integrands

    def is_for(self, term: Term) -> bool:
        return self._matches(self.old, term, {})

    @cached_property
    def needs(self) -> frozenset[str]:
        """The names that a term must have for the rule to apply."""
        return self.old.names - {each.name for each in self.free}

    def applied(self, term: Term) -> Term:
        if not self.needs <= term.names:
            return term
        if term.op in t.BINDERS and term.op is not TermOp.DERIVATIVE and term.args[0] is self.old:
            return term
        if self.support:
            return self._integrated(term, self.support)
        swaps: dict[Term, Term] = {}
        if self._matches(self.old, term, swaps) and not self._captures(swaps):
            return self.new.replaced({old: self.applied(new) for old, new in swaps.items()})
        if term.op is self.old.op is TermOp.MULTIPLY:
            width = len(self.old.args)
            for k in range(len(term.args) - width + 1):
                if width < len(term.args) and (part := t.multiply(term.args[k : k + width])) is self.old:
                    rest = [self.applied(t.multiply(term.args[k + width :]))] if term.args[k + width :] else []
                    return t.multiply((*map(self.applied, term.args[:k]), self.applied(part), *rest))
        if term.op is TermOp.DERIVATIVE and term.args[0] is self.old:
            return term
        return term.mapped(self.applied)

    def _integrated(self, term: Term, support: SupportInterval) -> Term:
        if term.op is TermOp.SUM and term.name == "integral":
            own = self.old.replaced({self.old.args[-1]: term.args[0]})
            is_a_factor = [each for each in t.factors_of(term.args[1]) if own in each.parts] == [own]
            if is_a_factor and (narrowed := support.narrowed(term)):
                return narrowed.replaced({own: self.new.replaced({self.old.args[-1]: term.args[0]})})
        return term.mapped(self.applied)

    def _matches(self, pattern: Term, term: Term, swaps: dict[Term, Term]) -> bool:
        if pattern in self.free:
            return swaps.setdefault(pattern, term) is term
        is_alike = pattern.op is term.op and pattern.name == term.name and len(pattern.args) == len(term.args)
        return is_alike and all(self._matches(*pair, swaps) for pair in zip(pattern.args, term.args, strict=True))

    def _captures(self, swaps: dict[Term, Term]) -> bool:
        bound = {part.args[0] for part in self.new.parts if part.op in t.BINDERS}
        return any(old is not new and not bound.isdisjoint((old, *new.parts)) for old, new in swaps.items())


class Equations:
    def __init__(self, env: Environment) -> None:
        self.env, self._commands = env, UndefinedCommands(env)
        self._stated: list[tuple[Chain, Span | None]] = []
        self._latest: Notation | None = None
        self.found: dict[Hashable, Abstraction | None] = {}  # for the steps of the latest chain
        self._rules: dict[Chain, list[RewriteRule]] = {}

    def notation(self, chain: Chain) -> Notation:
        if self._latest is None or self._latest.chain is not chain:
            self._latest, self.found = Notation(self.env, chain, self._commands), {}
        return self._latest

    def in_matrices(self, chain: Chain) -> Notation:
        """With each letter that may be an array read as one."""
        notation = Notation(self.env, chain, self._commands)
        notation.has_matrices = True
        return notation

    def note(self, chain: Chain, fault: Span | None) -> None:
        is_quoted = self.env.outline.statement(chain).kind in (Kind.ASKS, Kind.DENIES)
        if chain.links[0].relation in EQUALS and not is_quoted and not is_hypothesis(chain):
            self._stated.append((chain, fault))

    def on_offer(self) -> list[RewriteRule]:
        """The latest first, and only the latest few for one term."""
        env = self.env
        found = [replace(rule, place=0) for chain in reversed(env.user.equations) for rule in self._of(chain, None)]
        counts: dict[Term, int] = defaultdict(int)
        for chain, fault in reversed(self._stated[-_LATEST:]):
            is_near = chain.span.start >= env.passage.start or env.encloses(chain.span.start)
            if env.outline.says(Cue.GENERAL, max(chain.span.end, env.passage.start), env.place):
                break  # what came before was a special case
            if is_near and env.is_visible(chain.span.start):
                if chain not in self._rules:
                    self._rules[chain] = list(self._of(chain, fault))
                for rule in self._rules[chain]:
                    counts[rule.old] += 1
                    found += [rule] * (counts[rule.old] <= _FOR_ONE_TERM)
                if env.outline.statement(chain).kind in (Kind.DEFINES, Kind.ASSUMES):  # it hides the earlier ones
                    counts |= {rule.old: _FOR_ONE_TERM for rule in self._rules[chain]}
        return found

    def in_a_where_clause(self, chain: Chain) -> list[RewriteRule]:
        """The definitions that follow at once, of symbols that are new in the chain."""
        env = self.env
        end = min(chain.span.end + _WHERE_CLAUSE, env.passage.end)
        new = {each.key for each in env.mentions_in(chain)} - env.seen
        later = (each for each in env.outline.chains_between(chain.span.end, end) if new and each.links)
        return [
            rule
            for each in later
            if env.outline.statement(each).kind is Kind.DEFINES and each.links[0].relation in EQUALS
            if (head := head_of(each.sides[0], env.survey)) and head.mention.key in new
            for rule in self._of(each, None)
        ]

    def at_braces(self, chain: Chain) -> list[RewriteRule]:
        """What the rows say of their own parts, as in `\\underbrace{E(X)}_{= 0}`."""
        asides = self.env.outline.asides(chain)
        return [rule for each in asides if each.links[0].relation in EQUALS for rule in self._of(each, None)]

    def _of(self, chain: Chain, fault: Span | None) -> Iterator[RewriteRule]:
        """The first side is each of the last and the second; and a lone symbol at the end is the first."""
        reader = Translator(Notation(self.env, chain, self._commands))
        count = next((k for k, link in enumerate(chain.links) if link.relation not in EQUALS), len(chain.links))
        first = _read(reader, chain.sides[0])
        with suppress(Unfollowed, RecursionError):
            if first and count and (found := on_its_support(reader, first, chain.sides[1])):
                text = f"{spelling(chain.sides[0])} is as given by cases"
                free = frozenset(first.args[-1:])
                yield RewriteRule(
                    first, found[0], free, text, chain.span.start, reader.notation, fault, support=found[1]
                )
        for k in dict.fromkeys((count, 1)):
            other = _read(reader, chain.sides[k])
            if first is None or other is None or isinstance(chain.sides[k], Listing):  # a list is a range of values
                continue
            is_named = other.op is TermOp.SYMBOL and first.op not in (
                TermOp.SYMBOL,
                TermOp.CALL,
                TermOp.MEAN,
                TermOp.JOINT,
            )
            old, new = (other, first) if is_named else (first, other)
            is_a_value = old.op is TermOp.SYMBOL and not new.names  # an example's, or a special case
            if old.names and not is_a_value and old not in new.parts and t.DOTS is not new and t.INFINITY is not new:
                own = fault if fault and fault.start < chain.sides[k].span.end else None
                text = f"{spelling(chain.sides[0])} = {spelling(chain.sides[k])}"
                rule = RewriteRule(old, new, _free(old, new), text, chain.span.start, reader.notation, own)
                yield replace(rule, is_for_both=old.name not in new.names)


def _read(reader: Translator, side: Node) -> Term | None:
    try:
        return reader.side(side)
    except (Unfollowed, RecursionError):
        return None


def _free(old: Term, new: Term) -> frozenset[Term]:
    """The indices, and the arguments of a function that its formula uses."""
    symbols = t.free_symbols(old)
    found = {each for part in symbols for each in part.args if each in _RUNNING and each in symbols}
    if old.op is TermOp.CALL and "|" not in old.name:
        found |= {
            each for each in old.args if each.op is TermOp.SYMBOL and not each.args and each in t.free_symbols(new)
        }
    return frozenset(found)


def solutions(premise: Premise, sides: Sequence[Term], notation: Notation) -> Iterator[RewriteRule]:
    """The premise solved for something in which it is linear. One that has no solution gives none."""
    reader = Translator(notation)
    left, right = (_read(reader, side) for side in premise.sides[:2])
    if notation.has_matrices or left is None or right is None or {left, right} == set(sides):
        return
    env = notation.env
    if (left.op is TermOp.SYMBOL and not right.names) or env.outline.says(Cue.GENERAL, premise.place, env.place):
        return  # a special case
    gap = t.minus(left, right)
    unknowns = (part for part in gap.parts if part.op in _UNKNOWNS and gap.variables.isdisjoint(t.free_symbols(part)))
    random = Letters(notation, (gap,)).random  # `E(X) = c` does not give `X`
    present = [
        part for part in unknowns if any(part in side.parts for side in sides) and not _is_averaged(part, gap, random)
    ]
    for unknown in sorted(present, key=lambda part: part not in sides)[:_MOST_UNKNOWNS]:
        if value := solved_for(unknown, left, right, notation):
            yield RewriteRule(unknown, value, frozenset(), premise.text, premise.place, notation, premise.fault)
            return


def solved_for(unknown: Term, left: Term, right: Term, notation: Notation) -> Term | None:
    """None unless the equation is linear in it."""
    value = root_if_linear(unknown, t.minus(left, right))
    return value if agree(notation, *(side.replaced({unknown: value}) for side in (left, right))) else None


def root_if_linear(unknown: Term, gap: Term) -> Term:
    at_zero, at_one = (gap.replaced({unknown: value}) for value in (t.ZERO, t.ONE))
    return t.divided(at_zero, t.minus(at_zero, at_one))


def _is_averaged(unknown: Term, within: Term, random: Set[str]) -> bool:
    means = (part for part in within.parts if part.op is TermOp.MEAN and part is not unknown)
    is_fixed = unknown.op is TermOp.MEAN or unknown.names.isdisjoint(random)
    return not is_fixed and any(unknown in mean.parts for mean in means)


def sample_means(sides: Sequence[Term], notation: Notation) -> Iterator[RewriteRule]:
    """`\\bar x` or `\\bar x_n` is the mean of the `x_i` that the step itself sums from 1 to n."""
    parts = [part for side in sides for part in side.parts]
    runs = {
        part.args[::2] for part in parts if part.op in (TermOp.SUM, TermOp.PRODUCT) and part.args[2].op is TermOp.RANGE
    }
    if len({space for _, space in runs}) != 1:
        return
    index, space = min(runs, key=lambda run: run[0].name)
    for member in (part for part in parts if part.op is TermOp.SYMBOL and part.args == (index,)):
        name = f"\\bar{{{member.name.removesuffix('_{·}')}}}"
        written = (t.symbol(name), t.symbol(name + "_{·}", space.args[1]), t.symbol(f"{name}_{{{space.args[1].name}}}"))
        mean = next((each for each in written if each in parts and (each is written[0] or each is not sides[0])), None)
        if mean and space.args[0] is t.ONE and not notation.env.said_nearby(Cue.OTHER_CENTRE):
            value = t.divided(Term(TermOp.SUM, "", (index, member, space)), space.args[1])
            if notation.keys[mean.name] not in notation.env.definitions:
                yield RewriteRule(mean, value, frozenset(), f"{name} is the mean", 0, notation, None)


def rewritten(sides: Sequence[Term], rules: Sequence[RewriteRule]) -> tuple[Term, ...]:
    found = tuple(sides)
    for rule in rules:
        left, right = rule.applied(found[0]), rule.applied(found[1]) if rule.is_for_both else found[1]
        # A term that both sides have may be where they differ, so it is not erased.
        found = (
            found if rule.new in (t.ZERO, t.ONE) and left is not found[0] and right is not found[1] else (left, right)
        )
    return found
