"""The latest law that the text gives a variable: in signs, in words, or by a density."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from crosscheck.outline.sentences import is_among
from crosscheck.probability.densities import stated_density
from crosscheck.probability.grids import Variable
from crosscheck.probability.laws import StatedLaw
from crosscheck.probability.laws_in_signs import written_law
from crosscheck.probability.laws_in_words import UNNAMED, described_law
from crosscheck.probability.matching import is_as_stated
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import Unread


def law_of(name: str, setting: Setting) -> StatedLaw | None:
    try:
        law = _named_law(name, setting)
    except Unread:
        if law := _stated_law(name, setting):
            return law
        raise
    return _narrowed(law, name, setting) if law else None if setting.defines(name) else _stated_law(name, setting)


def _narrowed(law: StatedLaw, name: str, setting: Setting) -> StatedLaw:
    """A density or a mean that is given with the name shows what its arguments mean."""
    stated = None
    with suppress(Unread):
        stated = _stated_law(name, setting) if law.readings[1:] or not law.is_written else None
    if stated and (stated.edges or stated.chain.span.start < setting.sentence_of(law.chain).start):
        stated = None
    if stated and not law.is_written:
        return stated
    own = Variable(name, *stated.readings[0], stated.arguments) if stated else None
    kept = [
        each
        for each in (law.readings if law.readings[1:] else ())
        if is_as_stated(Variable(name, *each, law.arguments), own, law.chain, setting)
    ]
    preferred = [each for each in law.preferred if each in kept] or kept
    return replace(law, readings=tuple(kept), preferred=tuple(preferred)) if kept else law


def _stated_law(name: str, setting: Setting) -> StatedLaw | None:
    if not (found := stated_density(name, setting)):
        return None
    readings = ((found.family, found.family.forms[0]),)
    law = StatedLaw(found.chain, found.arguments, readings, readings, is_settled=True, formula=found.function)
    return replace(law, edges=found.edges, is_joint=bool(found.edges))


def _named_law(name: str, setting: Setting) -> StatedLaw | None:
    """Raises `Unread` if the latest that the text says of the variable is a law that is not known here."""
    for chain in [setting.chain] * (name == UNNAMED) + setting.chains:
        relation = chain.links[0].relation if chain.links else ""
        if chain is setting.chain:
            relation = ""
        if relation == "=" and is_among(name, chain.sides[0]) and not setting.is_a_condition(chain):
            return None
        law = written_law(name, chain, setting) if relation == "~" else described_law(name, chain, setting)
        if law:
            return law if setting.still_holds(chain, {name}) else None
    return None
