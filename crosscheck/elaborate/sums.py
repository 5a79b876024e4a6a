"""Sums and products over an index: which index, over what range, and how far they reach."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from crosscheck.bind.ranges import Range, operator_range
from crosscheck.elaborate.binding import refuse_random_limit
from crosscheck.elaborate.limits import read_end
from crosscheck.elaborate.linear.setting import setting_of
from crosscheck.elaborate.reading import Frame, FreeLetterDoubt, Unworkable
from crosscheck.latex.syntax import (
    BigOperator,
    Mark,
    Name,
    Node,
    Number,
    PlainWords,
    Product,
    Related,
    factors,
    listed,
    nodes,
    spelling,
)
from derivations.tree import ONE, ZERO, Expr, Op, Reduce, apply


def unbound_letters(parts: Sequence[Node], at: Frame) -> list[str]:
    """The index letters in `parts` that nothing binds, in order of appearance."""
    survey = at.reading.survey
    found = _open_letters(Product(parts[0].span, tuple(parts), ()), frozenset(at.indices), at) if parts else ()
    return [letter for letter in dict.fromkeys(found) if letter in survey.ranges or letter not in survey.sizes]


def _open_letters(node: Node, bound: frozenset[str], at: Frame) -> Iterator[str]:
    survey = at.reading.survey
    if isinstance(node, Product):
        for k, item in enumerate(node.items):
            if isinstance(item, BigOperator):
                inner = replace(at, indices=dict.fromkeys(bound, ONE))
                bound |= {*_written_letters(item)} or {summed_letter(item, node.items[k + 1 :], inner)}
            else:
                yield from _open_letters(item, bound, at)
    elif mention := survey.mention(node):
        if mention.slots or mention.key.base in survey.ranges:
            inside = [each for slot in mention.slots for each in nodes(slot)] or [node]
            yield from (x.base for x in inside if isinstance(x, Name) and survey.is_index(x) and x.base not in bound)
    else:
        for child in node.children:
            yield from _open_letters(child, bound, at)


def _written_letters(operator: BigOperator) -> list[str]:
    lower = operator.lower
    if lower is None:
        return []
    items = [item.items[0] if isinstance(item, Related) else item for item in listed(lower)]
    return [part.base for item in items for part in factors(item) if isinstance(part, Name)]


def summed_letter(operator: BigOperator, body: Sequence[Node], at: Frame) -> str:
    """Its index; with none written, the first that its body leaves open, or "" if the data have none either."""
    if written := _written_letters(operator):
        return written[0]
    own = body[
        : next(
            (
                k
                for k, part in enumerate(body)
                if k and isinstance(part, BigOperator) and not isinstance(body[k - 1], BigOperator)
            ),
            len(body),
        )
    ]
    rest = [part for part in own if not isinstance(part, BigOperator)]
    return (unbound_letters(rest, at) or unbound_letters(rest, replace(at, indices={})) or [""])[0]


def _has_conditions(lower: Node) -> bool:
    return any(isinstance(node, (Related, PlainWords)) for node in nodes(lower))


def _endless_range(operator: BigOperator) -> Range | None:
    """`\\sum_{k \\ge 0}`. An `i` or a `j` is as likely to end with the sample."""
    lower = operator.lower
    if not isinstance(lower, Related) or lower.joints != (">=",) or operator.upper:
        return None
    letter, first = lower.items
    is_endless = isinstance(letter, Name) and isinstance(first, Number) and letter.base not in ("i", "j")
    return Range(spelling(letter), first, Mark(lower.span, "∞")) if is_endless else None


def read_reduction(operator: BigOperator, body: Sequence[Node], at: Frame, read_body: Callable[[Frame], Expr]) -> Expr:
    is_product, lower = operator.kind == "\\prod", operator.lower
    letters = _written_letters(operator) or [summed_letter(operator, body, at)]
    written, left_out = operator_range(operator) or _endless_range(operator), None
    if isinstance(lower, Related) and not written:
        if lower.joints == ("!=",) and not is_product and spelling(lower.items[1]) in at.indices:
            left_out = at.indices[spelling(lower.items[1])]
        elif lower.joints != ("=",) or spelling(lower.items[1]) != "1":
            raise Unworkable(f"the range {at.quoted(lower)} is not worked out")
    elif lower and not written and (_has_conditions(lower) or not at.reading.survey.indices.issuperset(letters)):
        raise Unworkable(f"the range {at.quoted(lower)} is not worked out")

    inner, binders = at, []
    for letter in letters:
        outer = inner
        found = written or at.reading.survey.range_of(letter, operator.span.start)
        first = lower if isinstance(lower, Number) else found and found.lower
        start = outer.read(first) if first else ONE
        upper = operator.upper or (found.upper if found else None)
        refuse_random_limit(upper, at)
        end = read_end(upper, outer) if upper else setting_of(at.reading).n
        if not upper and letter not in ("", "i", *setting_of(at.reading).model.response.spelt_slots):
            at.reading.doubt(FreeLetterDoubt(f"the text does not give the range of {letter}"))
        if not operator.upper and isinstance(upper, Number):
            at.reading.doubt(f"it is only elsewhere that {letter} runs to {spelling(upper)}")
        if start is ZERO and at.in_matrices:
            at.reading.doubt("the entries of a vector may be numbered from 0")
        symbol, inner = outer.with_index(letter or "i")
        inner = inner if letter else replace(outer, observation=symbol)
        binders.append((symbol, start, end))
    term = read_body(inner)
    for symbol, start, end in reversed(binders):
        if left_out:
            term = (1 - apply(Op.DELTA, symbol, left_out)) * term
        term = Reduce(term, symbol, start, end, is_product)
    return term
