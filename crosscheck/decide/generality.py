"""Whether the text says that a claim's symbols may be anything, and says no more of them.

    Let $X$ and $Y$ be random variables, and $a$ a constant. Then $Var(aX + Y) = a Var(X) + Var(Y)$.

Such a claim can rest on no fact that we have missed, since we know every word from its symbols' introduction on.
"""

from __future__ import annotations

from crosscheck.decide.case import Case
from crosscheck.latex.chains import Chain
from crosscheck.latex.derivatives import derivative_in
from crosscheck.latex.syntax import Name, Node, PlainWords, factors, names, nodes, spelling, unbracketed
from crosscheck.outline import Cue

_LIMITING = (Cue.CONDITION, Cue.INDEPENDENT, Cue.SPECIAL)
_AFTERTHOUGHT = 240  # characters after the formula in which a condition may still be added


def is_said_in_general(case: Case) -> bool:
    env, chain = case.env, case.chain
    words, formula = env.outline.in_plain_words(chain.formula.span.start), chain.formula.span
    if words is None or any(env.outline.says(cue, formula.end, formula.end + _AFTERTHOUGHT) for cue in _LIMITING):
        return False
    if any(map(_differentiates_a_letter, chain.sides)):
        return False
    others = [each for each in env.outline.chains_between(words.start, chain.span.start) if each is not chain]
    if any(_relates(each, case) or _names_something(each) for each in others):
        return False
    introduced = {name.base for each in others if not each.links for name in names(each.sides[0])}
    has_any_data = env.outline.says(Cue.ANY_DATA, words.start, formula.start)
    rest = (each for each in env.mentions_in(chain) if each.key.base not in introduced)
    return bool(introduced) and all(
        env.survey.standing[each.key.base] <= 0
        or each.key.base in env.survey.sizes
        or (has_any_data and (each.slots or each.key.accents == ("bar",)))
        for each in rest
        if each.key.base not in ("I", "\\partial")
    )


def _differentiates_a_letter(side: Node) -> bool:
    """The `b` of `db/da` may be a constant or a function, and "any value" does not say which."""
    for node in nodes(side):
        items = factors(node)
        for item, after in zip(items, (*items[1:], None), strict=True):
            written = derivative_in(item)
            if written and (operand := written.operand or after):
                letter = unbracketed(operand)
                if isinstance(letter, Name) and spelling(letter) not in map(spelling, written.variables):
                    return True
    return False


def _names_something(chain: Chain) -> bool:
    """A word in a formula, as in "a $Bernoulli(p)$ variable", says as much as one outside it."""
    inside = nodes(chain.sides[0]) if not chain.links else ()
    return any(
        isinstance(each, PlainWords) or (isinstance(each, Name) and each.upright and not each.font) for each in inside
    )


def _relates(chain: Chain, case: Case) -> bool:
    """Whether it could tie symbols together: any relation but a membership, or an equation that was shown to hold."""
    is_shown = case.follows is not None and case.follows.chain is chain and case.follows.held
    return not is_shown and any(link.relation != "∈" for link in chain.links)
