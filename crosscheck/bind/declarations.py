"""The shapes, properties and roles that a text gives its symbols, in formulas or in words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from crosscheck.bind.bindings import Declaration, Trait
from crosscheck.bind.environment import Environment
from crosscheck.bind.glossary import role_described
from crosscheck.bind.mentions import Mention, written_shape
from crosscheck.latex.chains import Chain, Link
from crosscheck.latex.syntax import Node, Number, Scripted, listed, spelling, unbracketed
from crosscheck.outline import Cue, Kind
from crosscheck.outline.descriptions import describe

_CUES = {Trait[cue.name]: cue for cue in Cue if cue.name in Trait.__members__}
_NOUNS = (Cue.MATRIX, Cue.VECTOR, Cue.VARIABLE)


def traits_in(words: str) -> set[Trait]:
    traits = {trait for trait, cue in _CUES.items() if any(cue.affirmed(words))}
    return traits - {Trait.VECTOR, Trait.MATRIX} if {Trait.VECTOR, Trait.MATRIX} <= traits else traits


def declarations(chains: Sequence[Chain], env: Environment) -> Iterator[tuple[Mention, Declaration]]:
    survey = env.survey
    for k, chain in enumerate(chains):
        place = chain.span.start
        for mention in env.mentions_in(chain):
            if mention.shape and mention.key.base not in ("I", "J"):
                yield mention, Declaration(mention.shape, place=place)
        for label in chain.labels:
            if (labelled := survey.mention(label.body)) and (shape := written_shape(label.note)):
                yield labelled, Declaration(shape, place=place)
        subjects = list(filter(None, map(survey.mention, listed(chain.sides[0]))))
        if chain.links:
            yield from ((subject, found) for subject in subjects if (found := _in_a_formula(chain.links[0], place)))
        if chain.formula.display:
            continue
        if not any(subject.slots for subject in subjects):
            yield from ((subject, found) for subject in subjects if (found := _in_words(subject, k, chains, env)))
        elif not chain.links and describe(k, chains, env.outline.prose).calls_it(Cue.RANDOM):
            yield from ((subject, Declaration(traits={Trait.RANDOM}, place=place)) for subject in subjects)


def domain_in(chain: Chain, place: int) -> tuple[Node, Declaration] | None:
    """The symbols of `0 < p < 1`, `a, b > 0` or `n \\in \\mathbb{N}`, and what that says of them."""
    link, spelt = chain.links[0], list(map(spelling, chain.sides))
    if all(each.relation in ("<", "<=") for each in chain.links) and spelt[0] == "0" and spelt[2:] in ([], ["1"]):
        return link.right, Declaration(traits={Trait.UNIT if spelt[2:] else Trait.POSITIVE}, place=place)
    if chain.links[1:]:
        return None
    if link.relation == "∈" and spelt[1] == "\\mathbb{N}":
        return link.left, Declaration(traits={Trait.WHOLE}, place=place)
    if link.relation in (">", ">=") and isinstance(link.right, Number):
        return link.left, Declaration(traits={Trait.POSITIVE}, place=place)
    found = _in_a_formula(link, place)
    return (link.left, found) if found else None


def _in_a_formula(link: Link, place: int) -> Declaration | None:
    """`X \\in R^{n \\times p}`, `w_i > 0`."""
    right = link.right
    if link.relation == "∈" and isinstance(right, Scripted) and spelling(right.base) in ("R", "\\mathbb{R}"):
        shape = written_shape(right.script) or (right.script, Number(right.span, "1", Fraction(1)))
        return Declaration(shape, place=place)
    if link.relation == "∈" and [spelling(each) for each in listed(unbracketed(right))] == ["0", "1"]:
        return Declaration(traits={Trait.UNIT}, place=place)
    is_positive = link.relation in (">", ">=") and spelling(right) == "0"
    return Declaration(traits={Trait.POSITIVE}, place=place) if is_positive else None


def _in_words(subject: Mention, k: int, chains: Sequence[Chain], env: Environment) -> Declaration | None:
    found = describe(k, chains, env.outline.prose)
    last_word = "".join(found.before.strip("*_ ").split()[-1:])
    noun = found.before if any(cue.is_in(last_word) for cue in _NOUNS) or role_described(found.before) else ""
    written = (found.sizes_before if noun else None, found.sizes_after)
    shape = next(filter(None, (written_shape(each) for each in written if each)), None)
    words = f"{noun} {found.after}"
    traits = traits_in(words)
    statement = env.outline.statement(chains[k])
    called = found.after or " ".join(statement.after.split()[:3] * (statement.kind is Kind.DEFINES))
    if subject.key.accents == ("bar",) and Cue.OTHER_CENTRE.is_in(f"{' '.join(found.before.split()[-3:])} {called}"):
        traits.add(Trait.UNUSUAL)
    role = role_described(words)
    return Declaration(shape, traits, role, place=chains[k].span.start) if shape or traits or role else None
