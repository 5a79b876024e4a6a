"""What the user declares, in the settings or in a comment. It outranks what the text says."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from crosscheck.bind.bindings import Declaration, Definition, Premise, Trait, head_of
from crosscheck.bind.declarations import domain_in, traits_in
from crosscheck.bind.environment import Environment
from crosscheck.bind.glossary import role_described
from crosscheck.bind.mentions import written_shape
from crosscheck.bind.models import read_latex
from crosscheck.bind.statements import is_number, model_in, moment_stated, state_law, state_moment, subject_of
from crosscheck.core.outcomes import Source
from crosscheck.core.source import InputError
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Listing, Node, is_mark, listed, names
from crosscheck.outline import Cue
from crosscheck.outline.appendix import DeclaringSentence
from crosscheck.read.document import Directive
from crosscheck.tex.tokens import LatexError

_DESCRIPTION = re.compile(r"(?:assume )?(?P<symbols>.+?) (?:is|are) (?P<words>.+)")
_SIZES = re.compile(r"(\S+)\s*(?: x |×|\\times)\s*(\S+)")
_DENIED = re.compile(r"\b(not|no|unless|if)\b")
_WEAKENED = re.compile(r"\b(given|conditionally|pairwise|uncorrelated|linearly)\b")
_INDEPENDENT = re.compile(r"\b(independent|i\.?i\.?d)\b")
_OF_PROBABILITY = re.compile(
    r"\b(disjoint|mutually exclusive|partition|identically distributed|white noise|stationary)\b"
)
# These are too common in prose to be read there.
_TRAITS = {
    Trait.FUNCTION: re.compile(r"\bfunctions?\b"),
    Trait.POSITIVE: re.compile(r"\b(positive(?! (semi-?)?definite)|non-?negative)\b"),
    Trait.UNIT: re.compile(r"\bbetween 0 and 1\b|\b(a probability|probabilities)$"),
    Trait.WHOLE: re.compile(r"\b(whole|natural) numbers?\b|\bpositive integers?\b"),
}


def apply_settings(notation: Mapping[str, str], env: Environment) -> None:
    for symbol, meaning in notation.items():
        if not (_describe(symbol, meaning, env, 0) or _define(f"{symbol} = {meaning}", env, 0)):
            raise InputError(
                f"the setting for `{symbol}` is neither a standard quantity, a shape nor a formula: {meaning}"
            )


def apply_directive(directive: Directive, env: Environment) -> None:
    """A directive that is none of these is reported where comments are checked."""
    _declare(directive.span.of(env.document.text), env, directive.span.start)


def apply_premises(premises: Iterable[str], env: Environment) -> None:
    """A caller's declarations, in the language of the comments."""
    for premise in premises:
        if not _declare(premise, env, 0):
            raise InputError(
                f"the declaration `{premise}` is not understood; write `let SYMBOL = FORMULA`; or `assume` an "
                "equation, a law, `c > 0` or `0 < p < 1`; or `SYMBOL is` a shape, a property, a function or a "
                "constant; or `X, Y are independent`"
            )


def _declare(declaration: str, env: Environment, place: int) -> bool:
    words = " ".join(declaration.replace("$", "").split())
    verb, _, rest = words.partition(" ")
    if verb == "let" and _define(rest, env, place):
        return True
    if verb == "let":  # of what is no symbol, as in `let E[X] = m`
        is_named = not any(is_number(chain.sides[0]) for chain in _chains(rest, env))
        return is_named and _declare(f"assume {rest}", env, place)
    if words == "assume independence":
        env.declared_cues.add(Cue.INDEPENDENT)
        env.user.all_independent_from.append(place)
        return True
    if words == "assume nothing else":
        env.user.complete_from.append(place)
        return True
    if found := _DESCRIPTION.fullmatch(words):
        return _describe(found["symbols"].replace(", and ", ", ").replace(" and ", ", "), found["words"], env, place)
    if verb != "assume" or {_assume(chain, rest, env, place) for chain in _chains(rest, env)} != {True}:
        return False
    env.user.sentences.append(DeclaringSentence(place, "Let ", rest))
    return True


def _chains(latex: str, env: Environment) -> list[Chain]:
    try:
        return read_latex(latex, env.words, env.document.macros)
    except LatexError:
        return []


def _define(latex: str, env: Environment, place: int) -> bool:
    chains = [chain for chain in _chains(latex, env) if len(chain.links) == 1]
    head = head_of(chains[0].sides[0], env.survey) if len(chains) == 1 else None
    if head:
        env.define(Definition(head, chains[0].sides[1], place, announced=True, fixed=True), head.mention.key.latex)
        env.user.equations.append(chains[0])
        env.user.sentences.append(DeclaringSentence(place, "Let ", latex))
    return head is not None


def _assume(chain: Chain, text: str, env: Environment, place: int) -> bool:
    if not chain.links:
        return False
    link, variable = chain.links[0], subject_of(chain.sides[0], env)
    if model := model_in(chain, 0, env):
        env.adopt(replace(model, place=place, is_the_users=True))
    if link.relation == "~" and variable:
        state_law(variable, link.right, env)
        if _INDEPENDENT.search(link.note):
            env.user.independent.append(listed(link.left))
    elif link.relation == "⊥" and not chain.links[1:] and not any(isinstance(side, Listing) for side in chain.sides):
        env.user.independent.append(chain.sides)
    elif link.relation == "=" and not model:
        if (moment := moment_stated(link, env)) and moment[1].slots:  # of every member of a sample
            state_moment(*moment, link.right, env)
        env.premises.append(Premise(chain.sides, text, place, Source.USER))
        env.user.equations.append(chain)
    elif domain := domain_in(chain, place):
        return _give(listed(domain[0]), domain[1], env)
    else:
        return model is not None
    return True


def _describe(symbols: str, words: str, env: Environment, place: int) -> bool:
    chains = _chains(symbols, env)
    if len(chains) != 1 or chains[0].links or _DENIED.search(words):
        return False
    subjects = listed(chains[0].sides[0])
    if _INDEPENDENT.search(words) or _OF_PROBABILITY.search(words):
        return _relate(symbols, subjects, words, env, place)
    sizes = _SIZES.search(words)
    shapes = _chains(f"({sizes[1]}) \\times ({sizes[2]})", env) if sizes else []
    traits = traits_in(words) | {trait for trait, pattern in _TRAITS.items() if pattern.search(words)}
    declaration = Declaration(written_shape(shapes[0].sides[0]) if shapes else None, traits, role_described(words))
    is_understood = bool(declaration.shape or declaration.traits or declaration.role)
    return is_understood and _give(subjects, replace(declaration, place=place), env)


def _relate(symbols: str, subjects: Sequence[Node], words: str, env: Environment, place: int) -> bool:
    """`X, Y are independent`, `A, B are disjoint`."""
    if _WEAKENED.search(words):
        return False
    if other := re.fullmatch(r"independent of (.+)", words):
        return not subjects[1:] and _describe(f"{symbols}, {other[1]}", "independent", env, place)
    if not all(env.survey.mention(each) or is_mark(each, "...") for each in subjects):
        return False
    if _INDEPENDENT.search(words):
        env.user.independent.append(subjects)
    env.user.sentences.append(DeclaringSentence(place, "Let ", symbols, f" be {words}"))
    return True


def _give(subjects: Sequence[Node], declaration: Declaration, env: Environment) -> bool:
    heads = [head_of(each, env.survey) for each in subjects if not is_mark(each, "...")]
    if not all(heads):
        return False
    env.survey.sizes.update(name.base for size in declaration.shape or () for name in names(size))
    for head in filter(None, heads):
        env.declare(head.mention.key, replace(declaration, fixed=True))
    return True
