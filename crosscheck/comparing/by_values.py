"""A correction to a number, shown by putting the values that the text gives into the text's own formula.

After `m = 2s/\\sqrt{n}`, `s = 3` and `n = 100`, the `0.3` of `m = 0.3` may be a new value for `m`. If the other edition
has `0.6`, it was not.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from crosscheck.algebra import terms as t
from crosscheck.algebra.compare import compare
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.algebra.translate import Translator
from crosscheck.bind.statements import is_hypothesis
from crosscheck.comparing.edition import Excerpt
from crosscheck.comparing.meanings import notation_of
from crosscheck.comparing.mending import Ground, Mending, finding, shown_wrong
from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, Number, names, spelling, unsigned
from crosscheck.outline import Kind

_REACH = 2500  # characters before the row
_DEEPEST = 4  # formulas that rest on each other
_GIVING = ("=", ":=", "≈")
_DRIFT = 0.03  # the share by which rounding along the way may move a result
_EXACT = 1e-9


def by_values(wrong: Excerpt, right: Excerpt) -> Mending | None:
    chain, k = right.item.chain, right.changed.start
    if chain is None or not k or wrong.changed != right.changed or len(right.rows) != 1 or not _is_worked_out(right):
        return None
    (before,), (after,) = wrong.rows, right.rows
    if (
        not before.node
        or not after.node
        or before.agrees
        or any(link.relation not in _GIVING for link in chain.links[:k])
    ):
        return None
    old, new = _plain_value(wrong, before.node), _plain_value(right, after.node)
    if old is None or new is None:
        return None
    for value, used in filter(None, (_worked_out(right, side) for side in reversed(chain.sides[:k]))):
        is_right = abs(new - value) <= _rounding(after.node, value) < abs(value) / 10
        if is_right and abs(old - value) > 2 * _rounding(before.node, value) + _DRIFT * abs(value):
            evidence = Evidence(values=(("worked out", f"{value:.6g}"), ("written", f"{old:.6g}")), reading=used)
            differs = Differs(f"the text's own values give {value:.6g}")
            fault = shown_wrong(Check(before.span, Rule.ARITHMETIC, differs, evidence), wrong)
            agrees = Agrees("it is what the text's own values give")
            proof = finding(Check(after.span, Rule.ARITHMETIC, agrees, Evidence(reading=used)), right)
            return Mending(Ground.ITS_LINKS, fault, proof) if fault else None
    return None


def _is_worked_out(excerpt: Excerpt) -> bool:
    """What is supposed, as in "if $n = 20$", is meant to be a new value."""
    chain = excerpt.item.chain
    assert chain
    kind = excerpt.edition.env.outline.statement(chain).kind
    return kind in (Kind.STATES, Kind.ASSERTS) and not is_hypothesis(chain)


def _rounding(side: Node, value: float) -> float:
    printed = unsigned(side)
    if not isinstance(printed, Number) or not printed.value or "e" in printed.text:
        return _EXACT * abs(value)
    digits = int("".join(filter(str.isdigit, printed.text)))
    return float(printed.value) / digits / 2 * (1 + _EXACT)


def _plain_value(excerpt: Excerpt, side: Node) -> float | None:
    term = _term(excerpt, excerpt.item.chain, side)
    return _value(excerpt, term) if term else None


def _worked_out(excerpt: Excerpt, side: Node) -> tuple[float, tuple[str, ...]] | None:
    """The side's value, and the equations that give it. A value that is only repeated is not worked out."""
    term, used = _term(excerpt, excerpt.item.chain, side), dict[str, None]()
    if term is None or not term.names:
        return None
    given: dict[Term, tuple[Term, str]] = {}
    for head, body, text in _equations(excerpt):
        given.setdefault(head, (body, text))
    is_computed = term not in given or given[term][0].op is not TermOp.NUMBER
    for _ in range(_DEEPEST):
        present = {head: found for head, found in given.items() if head in term.parts}
        used |= dict.fromkeys(text for _, text in present.values())
        term = term.replaced({head: body for head, (body, _) in present.items()})
    value = _value(excerpt, term) if is_computed else None
    return None if value is None else (value, tuple(used))


def _equations(excerpt: Excerpt) -> Iterator[tuple[Term, Term, str]]:
    """The user's first; then the text's, from the end of the row's sentence backwards."""
    env, span = excerpt.edition.env, excerpt.item.span
    outline = env.outline
    start, end = max(outline.passage(span.start).start, span.start - _REACH), outline.prose.sentence(span.start).end
    near = (item.chain for item in reversed(excerpt.edition.items_between(start, end)) if item is not excerpt.item)
    own = [
        chain
        for chain in filter(None, near)
        if not is_hypothesis(chain) and outline.statement(chain).kind is not Kind.DENIES
    ]
    for chain in (*reversed(env.user.equations), *own):
        if chain.links and all(link.relation in _GIVING for link in chain.links):
            side = next((side for side in chain.sides[1:] if not any(names(side))), chain.sides[1])
            where = chain if chain in own else excerpt.item.chain
            head, body = (_term(excerpt, where, each) for each in (chain.sides[0], side))
            if head and body and head.names and head not in body.parts:
                yield head, body, f"{spelling(chain.sides[0])} = {spelling(side)}"


def _term(excerpt: Excerpt, chain: Chain | None, side: Node) -> Term | None:
    assert chain
    with suppress(Unfollowed, RecursionError):
        return Translator(notation_of(excerpt.edition.env, chain)).side(side)
    return None


def _value(excerpt: Excerpt, term: Term) -> float | None:
    """None unless it is made of numbers alone."""
    assert excerpt.item.chain
    if all(
        part.op in (TermOp.NUMBER, TermOp.ADD, TermOp.MULTIPLY, TermOp.POWER, TermOp.FUNCTION) for part in term.parts
    ):
        with suppress(Unfollowed):
            return compare(notation_of(excerpt.edition.env, excerpt.item.chain), term, t.ZERO).sides[0]
    return None
