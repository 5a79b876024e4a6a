"""What the user declares, in the settings or in a comment. It outranks what the text says."""

from __future__ import annotations

import re
from collections.abc import Mapping

from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import names
from crosscheck.latex.tokens import LatexError
from crosscheck.notation.glossary import role_described, says
from crosscheck.notation.mentions import written_shape
from crosscheck.notation.models import read_latex
from crosscheck.notation.prose import TRAITS
from crosscheck.notation.scope import Definition, Facts, Premise, Scope, head_of
from crosscheck.notation.statements import model_in, state_law, subject_of
from crosscheck.read.document import Directive
from crosscheck.source import InputError


def apply_settings(notation: Mapping[str, str], scope: Scope) -> None:
    for symbol, meaning in notation.items():
        if not (_describe(symbol, meaning, scope, 0) or _define(f"{symbol} = {meaning}", scope, 0)):
            raise InputError(
                f"the setting for `{symbol}` is neither a standard quantity, a shape nor a formula: {meaning}"
            )


def apply_directive(directive: Directive, scope: Scope) -> None:
    """A directive that is none of these is reported where comments are checked."""
    words, place = directive.span.of(scope.document.text).strip().replace("$", ""), directive.span.start
    verb, _, rest = words.partition(" ")
    if verb == "let":
        _define(rest, scope, place)
    elif verb == "assume":
        for chain in _chains(rest, scope):
            _assume(chain, rest, scope, place)
    elif " is " in words:
        symbol, _, description = words.partition(" is ")
        _describe(symbol, description, scope, place)


def _chains(latex: str, scope: Scope) -> list[Chain]:
    try:
        return read_latex(latex, scope.words, scope.document.macros)
    except LatexError:
        return []


def _define(latex: str, scope: Scope, place: int) -> bool:
    chains = [chain for chain in _chains(latex, scope) if len(chain.links) == 1]
    head = head_of(chains[0].sides[0], scope.survey) if len(chains) == 1 else None
    if head:
        scope.define(Definition(head, chains[0].sides[1], place, announced=True, fixed=True), head.mention.key.latex)
    return head is not None


def _assume(chain: Chain, text: str, scope: Scope, place: int) -> None:
    if not chain.links:
        return
    link, variable = chain.links[0], subject_of(chain.sides[0], scope)
    if model := model_in(chain, 0, scope):
        scope.adopt(model)
    if link.relation == "~" and variable:
        state_law(variable, link.right, scope)
    elif link.relation in (">", ">=") and variable:
        scope.facts[variable.key].add(place, Facts(traits={"positive"}))
    elif link.relation == "=" and not model:
        scope.premises.append(Premise(chain.sides, text, place, lasting=True))


def _describe(symbol: str, words: str, scope: Scope, place: int) -> bool:
    chains = _chains(symbol, scope)
    head = head_of(chains[0].sides[0], scope.survey) if chains else None
    sizes = re.search(r"(\S+)\s*(?: x |×|\\times)\s*(\S+)", words)
    shapes = _chains(f"({sizes[1]}) \\times ({sizes[2]})", scope) if sizes else []
    facts = Facts(
        written_shape(shapes[0].sides[0]) if shapes else None,
        {trait for trait in TRAITS if says(trait, words)},
        role_described(words),
        fixed=True,
    )
    if head is None or not (facts.shape or facts.traits or facts.role):
        return False
    scope.survey.sizes.update(name.base for size in facts.shape or () for name in names(size))
    scope.facts[head.mention.key].add(place, facts)
    return True
