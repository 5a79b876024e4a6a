"""A correction to the formula of a distribution that the text names. The right form is that family's own."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import cache
from itertools import permutations
from pathlib import Path

from crosscheck.algebra import terms as t
from crosscheck.algebra.compare import compare
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.algebra.translate import Translator
from crosscheck.comparing.edition import Excerpt
from crosscheck.comparing.meanings import difference, notation_of
from crosscheck.comparing.mending import Ground, Mending, finding, shown_wrong
from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Agrees, Check, Differs
from crosscheck.decide.document import parsed
from crosscheck.latex.syntax import Cases, Group, Name, Node, Related, factors, listed, spelling
from crosscheck.outline import Kind
from crosscheck.read import read_text
from crosscheck.settings import Settings
from derivations.evaluate import Status

_FAMILIES = tomllib.loads(Path(__file__).with_name("families.toml").read_text(encoding="utf-8"))
_REACH = 500  # characters before the formula, in which the family is named
_VARIABLE = t.symbol("x")
_ALTERED = re.compile(
    r"\b(truncat\w+|censor\w+|shift\w*|half|folded|inflated|mixture|kernel|proportional|unnormali[sz]ed|generali[sz]ed"
    r"|transform\w*|minimum|maximum|sum|bivariate|survival|derivative|characteristic)\b",
    re.IGNORECASE,
)


class _Function(StrEnum):
    DENSITY = "density"
    CDF = "cdf"
    MGF = "mgf"


def by_name(wrong: Excerpt, right: Excerpt) -> Mending | None:
    chain = right.item.chain
    if not (chain and wrong.item.chain and wrong.changed == right.changed and len(right.rows) == 1):
        return None
    is_given = right.changed.start == 1 and right.rows[0].relation in ("=", ":=") and not wrong.rows[0].agrees
    if not is_given or right.edition.env.outline.statement(chain).kind is Kind.DENIES:
        return None
    head, pair = _head(chain.sides[0]), _formulas(wrong, right)
    if head is None or pair is None or not (named := _named(right)):
        return None
    family = next((name for name in named if _is_of([name], *head, right, pair[1])), None)
    if family is None or _is_of(list(_FAMILIES), *head, wrong, pair[0]):
        return None
    evidence = difference((*wrong.placed(wrong.rows[0])[:2], pair[0]), (*right.placed(right.rows[0])[:2], pair[1]))
    if evidence is None:
        return None
    what = f"the {head[0]} of the {family} distribution"
    fault = shown_wrong(Check(wrong.rows[0].span, Rule.LAW, Differs(f"it is not {what}"), evidence), wrong)
    proof = finding(Check(right.rows[0].span, Rule.LAW, Agrees(f"it is {what}, which the text names")), right)
    return Mending(Ground.ITS_LINKS, fault, proof) if fault else None


def _head(side: Node) -> tuple[_Function, Node] | None:
    """Which function `f(x)`, `F_X(x)`, `M(t)` or `P(X = k)` is, and its variable."""
    match factors(side):
        case (Name(accents=()) as name, Group(body=body)):
            first = listed(body)[0]
            if isinstance(first, Related) and name.base in ("P", "Pr") and first.joints in (("=",), ("<=",)):
                return _Function.DENSITY if first.joints == ("=",) else _Function.CDF, first.items[1]
            kinds = {"F": _Function.CDF, "M": _Function.MGF, "m": _Function.MGF, "S": None, "L": None}
            kind = kinds.get(name.base, _Function.DENSITY)
            return (kind, first) if kind and isinstance(first, Name) else None
    return None


def _formulas(wrong: Excerpt, right: Excerpt) -> tuple[Node, Node] | None:
    """The two sides; or, of several cases, the one that differs."""
    old, new = wrong.rows[0].node, right.rows[0].node
    assert old and new
    if not isinstance(old, Cases) or not isinstance(new, Cases) or len(old.children) != len(new.children):
        return old, new
    changed = [pair for pair in zip(old.children, new.children, strict=True) if len({*map(spelling, pair)}) > 1]
    return changed[0] if len(changed) == 1 else None


def _named(excerpt: Excerpt) -> list[str]:
    """The families that the words or the laws just before it name. None, if a word makes it some other law."""
    outline, span = excerpt.edition.env.outline, excerpt.item.span
    start = max(outline.passage(span.start).start, span.start - _REACH)
    words = outline.prose.between(start, outline.prose.sentence(span.start).end)
    links = (link for chain in outline.chains_between(start, span.start) for link in chain.links)
    laws = (node for link in links if link.relation == "~" for node in factors(link.right)[:1])
    declared = (each.latex for each in excerpt.edition.env.user.sentences if "\\sim" in each.latex)
    said = " ".join(
        [words, *declared, *(f"{node.base if isinstance(node, Name) else spelling(node)}(" for node in laws)]
    )
    found = [name for name, each in _FAMILIES.items() if re.search(rf"(?i)(?<![a-z])(?:{each['names']})", said)]
    return [] if _ALTERED.search(words) else found


def _is_of(families: Sequence[str], function: _Function, variable: Node, where: Excerpt, side: Node) -> bool:
    notation = notation_of(*where.placed(where.rows[0])[:2])
    reader = Translator(notation)
    try:
        term, point = _as_products(reader.side(side)), reader.side(variable)
    except (Unfollowed, RecursionError):
        return False
    letters = _letters(term)
    for pattern in (_pattern(latex) for name in families for latex in _FAMILIES[name].get(function, ())):
        parameters = [each for each in _letters(pattern) if each is not _VARIABLE]
        others = [each for each in letters if each is not point]
        for order in permutations(others) if point in letters and len(others) == len(parameters) else ():
            renamed = pattern.replaced({_VARIABLE: point, **dict(zip(parameters, order, strict=True))})
            with suppress(Unfollowed):
                if compare(notation, term, renamed).status is Status.AGREE:
                    return True
    return False


def _as_products(term: Term) -> Term:
    """No family's formula has an unknown function of a sum, so `a(1 - x)^b` is a product."""
    call, *exponent = term.args if term.op is TermOp.POWER else (term,)
    if call.op is not TermOp.CALL or [each.op for each in call.args] != [TermOp.ADD]:
        return term.mapped(_as_products)
    factor = _as_products(t.power(call.args[0], exponent[0]) if exponent else call.args[0])
    return t.multiply((t.symbol(call.name), factor))


@cache
def _pattern(latex: str) -> Term:
    env, (chain,) = parsed(read_text(f"$${latex}$$"), Settings())
    return Translator(notation_of(env, chain)).side(chain.sides[0])


def _letters(term: Term) -> list[Term]:
    def inside(part: Term) -> Iterator[Term]:
        if part.op is TermOp.SYMBOL:
            yield part
        else:
            yield from (letter for each in part.args for letter in inside(each))

    return [each for each in dict.fromkeys(inside(term)) if each is not t.PI]
