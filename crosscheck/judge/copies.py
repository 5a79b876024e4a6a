"""Rows that were copied from a sibling and half edited: the name was changed and not the formula, or the reverse."""

from __future__ import annotations

import re
from dataclasses import replace

from crosscheck.claims import Claim, Fix, Rule, Verdict
from crosscheck.judge.case import Case
from crosscheck.latex.syntax import spelling
from crosscheck.notation.scope import Definition
from crosscheck.source import Edit
from derivations.names import plain

_SHORTEST_COPY = 40  # characters; two symbols may well have the same short formula
_SAME_PASSAGE = 2500


def repeated_name_claim(case: Case) -> Claim | None:
    """Rows define `B_1`, `B_2` and `B_2` again, and the text goes on to use a `B_3` that it never defines."""
    scope, chain = case.scope, case.chain
    rows = [each for each in scope.chains_between(chain.formula.span.start, chain.span.start) if each.links]
    own = spelling(chain.sides[0])
    number = re.search(r"[2-8](?=\W*$)", own)
    if not number or len(rows) < 2 or not scope.survey.mention(chain.sides[0]) or chain.links[0].relation != "=":
        return None
    earlier, meant = (f"{own[: number.start()]}{int(number[0]) + step}{own[number.end() :]}" for step in (-1, 1))
    later = scope.chains_between(chain.span.end, chain.span.end + _SAME_PASSAGE)
    is_used = any(meant in spelling(side) for each in later for side in each.sides)
    is_defined = any(each.links and spelling(each.sides[0]) == meant for each in (*rows, *later))
    if [spelling(each.sides[0]) for each in rows[-2:]] != [earlier, own] or is_defined or not is_used:
        return None
    written = chain.sides[0].span.of(scope.document.text)
    mended = re.sub(rf"{number[0]}(?=\D*$)", str(int(number[0]) + 1), written)
    fixes = (Fix(f"write `{mended}` for `{written}`", (Edit(chain.sides[0].span, mended),)),) * (mended != written)
    message = f"{plain(own)} is given a second definition, and {plain(meant)}, which is used below, has none"
    claim = Claim(chain.sides[1].span, Verdict.REFUTED, Rule.PATTERN, message, fixes=fixes)
    return replace(claim, fault=chain.sides[0].span, against=rows[-1].sides[0].span)


def blame_copies(case: Case, claims: list[Claim]) -> list[Claim]:
    """Where a claim fails of a symbol whose formula is its sibling's, word for word, the formula is at fault."""
    failed = next((claim for claim in claims if claim.verdict is Verdict.REFUTED), None)
    subject = case.scope.survey.mention(case.chain.sides[0])
    own = case.scope.definitions.get(subject.key, [])[-1:] if failed and subject else []
    twin = _twin(case, own[0]) if own and own[0].place < case.chain.span.start else None
    if failed is None or twin is None:
        return claims
    line, name = case.scope.line(failed.span.start), plain(spelling(twin.head.mention.node))
    message = f"this repeats the formula of {name}, and with it line {line} fails: {failed.message}"
    blamed = Claim(own[0].body.span, Verdict.REFUTED, Rule.PATTERN, message, failed.evidence, against=twin.body.span)
    case.context.revise(own[0], blamed)
    inherited = case.verdicts.inherited(failed.span, blamed.span, failed.evidence)
    return [inherited if claim is failed else claim for claim in claims]


def _twin(case: Case, definition: Definition) -> Definition | None:
    own, formula = definition.head.mention, spelling(definition.body)
    siblings = (each for key, known in case.scope.definitions.items() if key.base == own.key.base for each in known)
    twins = (
        each
        for each in siblings
        if 0 < definition.place - each.place < _SAME_PASSAGE
        and spelling(each.body) == formula
        and spelling(each.head.mention.node) != spelling(own.node)
    )
    return next(twins, None) if len(formula) >= _SHORTEST_COPY and not definition.faulty else None
