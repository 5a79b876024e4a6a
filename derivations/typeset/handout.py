"""Derivations as one handout. Neighbours from one chapter stand under its title, which states what they share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from derivations.typeset import phrases
from derivations.typeset.assumptions import AssumptionWriter
from derivations.typeset.blocks import Block, Handout, Section, Sentences, merge
from derivations.typeset.citations import EquationNumbers
from derivations.typeset.layout import SectionLayout
from derivations.writing.derivation import DerivationDraft
from derivations.writing.meanings import keys_in
from derivations.writing.records import Item, Step, StepStatus, expressions


@dataclass(frozen=True)
class Checked:
    derivation: DerivationDraft
    standings: Mapping[Step, StepStatus]
    example: tuple[Block, ...] = ()


def lay_out(checked: Sequence[Checked], language: str = "en", title: str | None = None) -> Handout:
    sections, numbered = [], 0
    for _, run in groupby(checked, lambda each: each.derivation.chapter or each.derivation):
        members = list(run)
        shared = _shared([each.derivation for each in members])
        parts = [shared, *([item for item in each.derivation.items if item not in shared] for each in members)]
        citations = EquationNumbers.of(parts, numbered + 1)
        numbered += len(citations.numbers)
        sections.append(_chapter(members, parts, citations, language))
    standings = {standing for each in checked for standing in each.standings.values()}
    note = phrases.SOME_CONFIRMED if StepStatus.CONFIRMED in standings else phrases.ALL_PROVED
    note = phrases.SOME_UNPROVED if StepStatus.OPEN in standings else note
    if title is None and len(checked) > 1:
        title = sections[0].title if len(sections) == 1 else phrases.TITLE.in_language(language)
    return Handout(title, note.in_language(language), tuple(sections), language)


def _shared(derivations: Sequence[DerivationDraft]) -> list[Item]:
    """The premises that all start from. A definition that only one uses stays with that one."""
    shown = [derivation.items for derivation in derivations]
    common = (item for item in derivations[0].given if all(item in other.given for other in derivations))
    return [item for item in common if sum(item in items for items in shown) > 1]


def _chapter(
    members: Sequence[Checked], parts: Sequence[Sequence[Item]], citations: EquationNumbers, language: str
) -> Section:
    assumptions = [AssumptionWriter(each.derivation, language) for each in members]
    symbols = keys_in([expr for item in parts[0] for expr in expressions(item)])
    openings = [each.opening() for each in assumptions]
    said = [each for opening in openings for each in opening if each.about is not None and each.about <= symbols]
    layouts = [
        SectionLayout(each.standings, own, citations, part)
        for part, (each, own) in enumerate(zip(members, assumptions, strict=True), 1)
    ]

    def section(part: int) -> Section:
        checked = members[part - 1]
        own = [each for each in openings[part - 1] if each not in said]
        layout, purpose = layouts[part - 1], checked.derivation.purpose
        aim = [Sentences(layout.say(purpose), label=layout.say(phrases.AIM))] if purpose else []
        names = layout.polygammas(parts[part]) if len(members) == 1 else ()
        blocks = merge([*aim, *names, *layout.blocks(own, parts[part], checked.derivation.results)])
        return Section(checked.derivation.title.in_language(language), blocks + checked.example)

    sections = tuple(map(section, range(1, len(members) + 1)))
    if len(members) == 1 or (chapter := members[0].derivation.chapter) is None:
        return sections[0]
    opening = SectionLayout(members[0].standings, assumptions[0], citations, 0)
    names = opening.polygammas([item for part in parts for item in part])
    return Section(chapter.in_language(language), merge([*opening.blocks(said, parts[0], ()), *names]), sections)
