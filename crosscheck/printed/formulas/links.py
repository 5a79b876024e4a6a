"""Which links of a chain are about numbers, and the check of each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Agrees, Blemish, Check, Differs, Given, Untested
from crosscheck.core.source import Span
from crosscheck.latex import syntax
from crosscheck.latex.chains import Chain, Link
from crosscheck.latex.syntax import Name, Node, spelling
from crosscheck.printed.checks import agrees, is_alarm, is_wrong
from crosscheck.printed.figures import Figure, parse_figure
from crosscheck.printed.formulas import matrices
from crosscheck.printed.formulas.arithmetic import RELATIONS, NumericLink
from crosscheck.printed.formulas.closed import ClosedArithmetic
from crosscheck.printed.formulas.context import LinkContext, LogBases
from crosscheck.printed.formulas.evaluate import IntervalEvaluator, Lookup
from crosscheck.printed.formulas.matrices import NotNumeric
from crosscheck.printed.formulas.numerals import as_figure, figures_in, is_literal, is_numeric, numbers
from crosscheck.printed.formulas.quantiles import read_quantile
from crosscheck.printed.formulas.readings import readings
from crosscheck.printed.formulas.rounding import Width, exact, rounded, rounded_unless_chosen
from crosscheck.printed.formulas.substitution import Put, merged_factors, substitutions
from crosscheck.printed.formulas.symbols import Meaning, Memory, results_named
from crosscheck.printed.intervals import Interval
from crosscheck.printed.nearby import Nearby, is_measured, is_slope, only
from crosscheck.printed.quantities import INTERCEPT, Q, QuantityKey

_LONGEST_LINK = 4000  # characters
_LEADS_ON = re.compile(r"(?:[\s,$]|\\[()\[\]]|\\q?quad|\b(?:and|then|so|we (?:have|get)|y|entonces|e|então)\b){0,20}")
_MOST_FACTORS = 20
_TRIAL_VALUES = (0.0, 1.0, 7.0, 1e6)


class ChainNumbers:
    """Checks the chains of a document in reading order, each with the values given before it."""

    def __init__(self, text: str, nearby: Nearby) -> None:
        self._text, self._nearby = text, nearby
        self._memory, self._closed, self._bases = Memory(), ClosedArithmetic(), LogBases(text)

    def checks(self, chain: Chain, meaning: Meaning) -> dict[int, Check]:
        contexts = [LinkContext(chain, position, self._text, self._bases) for position in range(len(chain.links))]
        found = {context.position: check for context in contexts if (check := self._check(context, meaning))}
        self._remember(chain, failed=any(map(is_wrong, found.values())))
        return self._closed.blamed_once(found, contexts)

    def _check(self, context: LinkContext, meaning: Meaning) -> Check | None:
        link = context.link
        if link.right.span.end - link.left.span.start >= _LONGEST_LINK or link.relation not in (*RELATIONS, "∈"):
            return None
        if is_numeric(link.left) and is_numeric(link.right):
            return self._closed.of_membership(context) if link.relation == "∈" else self._closed.of_sides(context)
        if link.relation not in ("=", "≈"):
            return None
        return self._closed.of_parts(context) or _Values(context, meaning, self._memory, self._nearby).check()

    def _remember(self, chain: Chain, failed: bool) -> None:
        """Each symbolic side takes the last number that it is said to equal."""
        sides = [*chain.sides[:1]]
        for link in chain.links:
            if link.relation not in ("=", "≈", ":="):
                break
            sides.append(link.right)
        numeric = [side for side in sides if is_numeric(side)]
        value = _value(numeric[-1], self._text, rounded_unless_chosen, self._memory.recall) if numeric else None
        for side in sides if numeric else ():
            if value and not failed and side not in numeric:
                self._memory.remember(side, value, chain.span if len(sides) == 2 else None)
            else:
                self._memory.forget(side)


class _Values:
    """A link between symbols and numbers."""

    def __init__(self, context: LinkContext, meaning: Meaning, memory: Memory, nearby: Nearby) -> None:
        self.context, self.text, self.meaning, self.memory, self.nearby = context, context.text, meaning, memory, nearby

    def check(self) -> Check | None:
        link = self.context.link
        left, right = is_numeric(link.left), is_numeric(link.right)
        has_data = left or right or any(map(is_measured, figures_in(link.right)))
        if not has_data or _is_opaque(link.left) or _is_opaque(link.right):
            return None
        if left:
            link = replace(link, left=link.right, right=link.left)
        claim = self._value_given(link) if left or right else self._partly_numeric(link)
        if not claim:
            return None
        if isinstance(claim.outcome, Given) and not self._gives_a_value(link):
            claim = Check(claim.span, Rule.ARITHMETIC, Untested("nothing nearby gives the values of its symbols"))
        fault = claim.fault or (claim.span if is_alarm(claim) else None)
        return replace(claim, span=self.context.written.right.span, fault=fault)

    def _gives_a_value(self, link: Link) -> bool:
        """Only `symbol = number` does, at the start of a chain."""
        symbol = link.left.base if isinstance(link.left, syntax.Scripted) else link.left
        is_symbol = isinstance(symbol, Name | syntax.Accent | syntax.PlainWords)
        return is_symbol and is_literal(link.right, self.text) and not self.context.position

    def _value_given(self, link: Link) -> Check | None:
        """Symbols on the left, and numbers on the right."""
        figure, figures = as_figure(link.right, self.text), figures_in(link.right)
        quantile = read_quantile(syntax.factors(link.left), self._given_value)
        if quantile and figure and (claim := quantile.claim(figure, approximate=link.relation == "≈")):
            return claim
        if all(figure.value in (0, 1) for figure in figures) or _is_range(link.right):
            return None
        if figure and (claim := self._put(Put(link.left, figure))) and not isinstance(claim.outcome, Given | Untested):
            return claim
        is_data = _is_data(link, figures, self.meaning)
        if not is_data and len(figures) < 2 and figures[0].value < 10:
            return None
        puts = None if figure else substitutions(link.left, link.right, self.text)
        # A symbol on its own is being given a value, whatever it had before.
        is_symbol = isinstance(link.left, Name) or self.memory.recall([link.left])
        worked = None if is_symbol else NumericLink(link, self.context, self._lookup).check()
        if worked and (agrees(worked) or (is_data and self._contradicts(link, worked, puts))):
            return worked
        if not is_data:
            return None
        if puts:
            return self._substitution(link, puts)
        other = self._put(Put(link.left, figure)) if figure else self._named_result(link)
        return self._limits(link) or other or _assumed(link.right)

    def _named_result(self, link: Link) -> Check | None:
        wanted, value = results_named(link.left, self.meaning), _value(link.right, self.text, rounded, self._lookup)
        for key, known in self.nearby.values(link.right.span.start, wanted) if wanted else ():
            if value and known.meets(value) and max(value.width, known.width) < abs(value.middle) / 20:
                message = f"it comes to the {key} in the results nearby"
                return Check(link.right.span, Rule.PRINTED_OUTPUT, Agrees(message))
        return None

    def _contradicts(self, link: Link, worked: Check, puts: list[Put] | None) -> bool:
        """Values may be those of an earlier example, unless the link itself shows that they are the ones meant."""
        known = [self.memory.recall([name]) for name in syntax.names(link.left)]
        if is_wrong(worked) and self._follows_its_values(link):
            return True
        if not is_wrong(worked) or len(known) < 2 or not all(known):
            return False
        figure, value = as_figure(link.right, self.text), _value(link.left, self.text, rounded, self._lookup)
        if figure and value:
            return figure.is_slip_for(Interval.of(value.middle))
        shown = [figure.interval for figure in figures_in(link.right)]
        return puts is not None and all(value and any(map(abs(value).meets, shown)) for value in known)

    def _follows_its_values(self, link: Link) -> bool:
        """As in "for $p = 0.95$, $(1 - p)/2 = 0.025$": nothing but the values stands between them and their use."""
        names, figure = list(syntax.names(link.left)), as_figure(link.right, self.text)
        givings = sorted({span for name in names if (span := self.memory.given_at(name))})
        if not figure or figure.whole or self.context.position or not givings:
            return False
        if len(givings) != len(set(map(spelling, names))) or _has_call(link.left):
            return False
        start = self.context.chain.span.start
        opening = re.split(r"[.:]\s|\n\s*\n", self.text[max(givings[0].start - 200, 0) : givings[0].start])[-1]
        gaps = (self.text[a.end : b.start] for a, b in pairwise([*givings, Span(start, start)]))
        return "=" not in opening and all(map(_LEADS_ON.fullmatch, gaps))

    def _put(self, put: Put) -> Check:
        symbol, figure = put
        wanted = results_named(symbol, self.meaning)
        if wanted and figure.whole:
            claim = self.nearby.confirmation(figure if abs(figure.value) >= 100 else figure.as_count(), wanted)
        else:
            claim = self.nearby.quotation(figure, wanted) if wanted and figure.digits > 1 else None
        if claim and is_wrong(claim) and figure.digits < 4 and re.fullmatch("[A-Za-z]", spelling(symbol)):
            return replace(claim, doubts=("the letter may stand for something else here",))
        if not claim and figure.digits > 3 and not figure.whole:
            claim = self.nearby.confirmation(figure, bool)
        if not claim and wanted and is_measured(figure) and self.nearby.values(figure.span.start, wanted):
            reason = f"{figure} is not the value in the results nearby, but it may belong to another example"
            return Check(figure.span, Rule.PRINTED_OUTPUT, Untested(reason))
        return claim or _assumed(symbol)

    def _substitution(self, link: Link, puts: list[Put]) -> Check:
        claims = []
        for put in puts:
            known = self._lookup([put.symbol])
            if known and known.meets(rounded(put.figure)):
                message = "the numbers are the values of the symbols"
                claims.append(Check(put.figure.span, Rule.ARITHMETIC, Agrees(message)))
            else:
                claims.append(self._put(put))
                self.memory.remember(put.symbol, rounded(put.figure))
        return _weakest(claims) if claims else _assumed(link.right)

    def _partly_numeric(self, link: Link) -> Check | None:
        if puts := substitutions(link.left, link.right, self.text):
            return self._substitution(link, puts)
        if isinstance(link.left, Name | syntax.Accent) or not any(syntax.names(link.right)):
            estimated = "hat" in spelling(link.left)
            return self._limits(link) or self._fitted_equation(link) or (_assumed(link.right) if estimated else None)
        before = [figure.value for figure in figures_in(link.left)]
        if "hat" not in spelling(link.left) and not any(map(is_measured, figures_in(link.left))):
            return None
        products = [Interval.of(a * b) for a in before[:_MOST_FACTORS] for b in (1, *before[:_MOST_FACTORS])]
        is_exact = all(any(map(exact(f).meets, products)) for f in figures_in(link.right) if is_measured(f))
        return None if is_exact else self._same_function(link)

    def _limits(self, link: Link) -> Check | None:
        """A pair that is the confidence interval of a coefficient. Its one symbol, if any, is the standard error."""
        if len({spelling(name) for name in syntax.names(link.right)}) > 1:
            return None
        for facts in self.nearby.at(link.right.span.start):
            for key, se in facts.items():
                limits = [facts.get(QuantityKey(end, key.term)) for end in (Q.LOWER, Q.UPPER)]
                if key.quantity != Q.SE or not all(limits):
                    continue
                pair = _values(link.right, self.text, rounded, partial(_for_any_symbol, se))
                if len(pair) == 2 and all(
                    b and a.meets(b) and a.width < se.low for a, b in zip(pair, limits, strict=True)
                ):
                    message = f"it is the confidence interval of {key.term} in the results nearby"
                    return Check(link.right.span, Rule.PRINTED_OUTPUT, Agrees(message))
        return None

    def _fitted_equation(self, link: Link) -> Check | None:
        claims = []
        for term in syntax.terms(link.right):
            factors = merged_factors(syntax.unsigned(term))
            source = self.text[term.span.start : factors[0][1].span.end]
            figure = parse_figure(source, term.span.start, "," if "{,}" in source else "")
            if any(is_numeric(factor) for _, factor in factors[1:]) or (not figure and any(numbers(term))):
                return None
            if figure:
                wanted = is_slope if factors[1:] else only(QuantityKey(Q.ESTIMATE, INTERCEPT))
                claims.append(self.nearby.quotation(figure, wanted) or _assumed(term))
        # One coefficient that matches shows which fit is meant.
        return _weakest(claims) if any(agrees(claim) for claim in claims) else None

    def _same_function(self, link: Link) -> Check | None:
        """Rounded coefficients that have been multiplied out or collected."""
        sides = [{spelling(name) for name in syntax.names(side)} for side in (link.left, link.right)]
        symbols, claims = sorted(sides[0] & sides[1]), []
        for trial in _TRIAL_VALUES:

            def lookup(run: Sequence[Node], trial: float = trial) -> Interval | None:
                name = spelling(run[0]) if _is_symbol(run) else ""
                return Interval.of(trial * (1 + symbols.index(name) / 3)) if name in symbols else self._lookup(run)

            claims.append(NumericLink(link, self.context, lookup).check())
        wrong = any(claim and isinstance(claim.outcome, Differs) for claim in claims)
        if sum(map(agrees, claims)) >= len(claims) - 1 and not wrong:
            return next(claim for claim in claims if claim and agrees(claim))
        if sides[0] == sides[1] and (wrong or not any(claims)):
            return None  # no rounding explains it, so it is a matter of algebra, or an equation to solve
        return Check(link.right.span, Rule.ARITHMETIC, Untested("not every symbol in it has a known value"))

    def _lookup(self, run: Sequence[Node]) -> Interval | None:
        if known := self.memory.recall(run):
            return known
        if quantile := read_quantile(run, self._given_value):
            return quantile.values()[0]
        wanted = results_named(run[0], self.meaning) if len(run) == 1 and isinstance(run[0], Name) else None
        values = [value for _, value in self.nearby.values(run[0].span.start, wanted)] if wanted else []
        return values[0] if values and all(map(values[0].meets, values)) else None

    def _given_value(self, node: Node) -> Interval | None:
        return _value(node, self.text, exact, self.memory.recall)


def _values(node: Node, text: str, width: Width, lookup: Lookup) -> list[Interval]:
    for reading in readings(node.span.of(text)):
        with suppress(NotNumeric):
            return matrices.entries(IntervalEvaluator(reading, width, lookup).side(node))
    return []


def _value(node: Node, text: str, width: Width, lookup: Lookup) -> Interval | None:
    values = _values(node, text, width, lookup)
    return values[0] if len(values) == 1 and values[0].finite else None


def _is_symbol(run: Sequence[Node]) -> bool:
    return len(run) == 1 and isinstance(run[0], Name)


def _for_any_symbol(value: Interval, run: Sequence[Node]) -> Interval | None:
    return value if _is_symbol(run) else None


def _has_call(side: Node) -> bool:
    """In p(1), p may be a function."""
    products = (node.items for node in syntax.nodes(side) if isinstance(node, syntax.Product))
    return any(
        isinstance(a, Name) and isinstance(b, syntax.Group) and not isinstance(b.body, syntax.Terms)
        for items in products
        for a, b in pairwise(items)
    )


def _is_range(side: Node) -> bool:
    """As in `i = 1, …, 10`."""
    return any(syntax.is_mark(item, "...") for item in syntax.listed(side))


def _is_opaque(side: Node) -> bool:
    """It cannot be read, or it holds an event, as a probability does."""
    events = (node.body for node in syntax.nodes(side) if isinstance(node, syntax.Group))
    return isinstance(side, syntax.Unreadable) or any(isinstance(event, syntax.Related) for event in events)


def _is_data(link: Link, figures: list[Figure], meaning: Meaning) -> bool:
    """Whether the numbers come from an example. Small whole numbers are as likely to be algebra."""
    if any(isinstance(node, syntax.Matrix) for node in syntax.nodes(link.right)):
        return not all(figure.whole for figure in figures)
    if not all(figure.whole for figure in figures):
        return True
    if isinstance(link.left, Name) and results_named(link.left, meaning):
        return True
    indices = {spelling(node.items[0]) for node in syntax.nodes(link.left) if isinstance(node, syntax.Related)}
    has_symbols = any(spelling(name) not in indices for name in syntax.names(link.left))
    is_constant = isinstance(link.right, syntax.Number) and isinstance(link.left, syntax.Terms)
    counted = figures[:1] if len(figures) == 2 and isinstance(link.right, syntax.Quotient) else figures
    return has_symbols and not is_constant and any(figure.value >= 10 for figure in counted)


def _assumed(node: Node) -> Check:
    return Check(node.span, Rule.PREMISE, Given("a value given in the text, with nothing to check it against"))


def _weakest(claims: list[Check]) -> Check:
    order = (Differs, Blemish, Untested, Given, Agrees)
    return min(claims, key=lambda claim: order.index(type(claim.outcome)))
