"""Applies the unambiguous fixes of a document, in memory, until no more can be applied.

A fix is kept only if its row is no longer refuted or undecided and no row that held is refuted. A row that
followed from a wrong one breaks when that one is mended; it must then be mended too, or both stay as they were.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from crosscheck.claims import Verdict
from crosscheck.edits import moved
from crosscheck.results import CheckedFile, Finding
from crosscheck.source import Edit, Span

MAX_ROUNDS = 50
_REFUTED = frozenset({Verdict.REFUTED})


@dataclass(frozen=True)
class Mended:
    result: CheckedFile  # of the mended text
    fixes: int = 0


def mend(original: CheckedFile, recheck: Callable[[bytes], CheckedFile]) -> Mended:
    search = _Search(recheck, {original.document.file.data})
    state = Mended(original)
    for _ in range(MAX_ROUNDS):
        better = search.improve(state)
        if better is None:
            break
        state = better
    return state


@dataclass
class _Search:
    recheck: Callable[[bytes], CheckedFile]
    seen: set[bytes]  # texts already passed through, so that two fixes cannot undo each other for ever

    def improve(self, state: Mended) -> Mended | None:
        """All the fixes at once if they can be kept; or else the first half, quarter and so on that can."""
        claims = [claim for claim in state.result.new(_REFUTED) if claim.fix]
        groups = [claims] if claims else []
        while groups:
            group = groups.pop()
            better = self._attempt(state, _compatible(group))
            if better and better.result.document.file.data not in self.seen:
                self.seen.add(better.result.document.file.data)
                return better
            if half := len(group) // 2:
                groups += group[half:], group[:half]
        return None

    def _attempt(self, state: Mended, claims: Sequence[Finding]) -> Mended | None:
        refuted = {claim.span for claim in state.result.claims if claim.verdict is Verdict.REFUTED}
        held = {claim.span for claim in state.result.claims if claim.verdict.holds} - refuted
        mended: set[Span] = set()
        for _ in range(MAX_ROUNDS):
            edits = list({edit for claim in claims for edit in claim.fixes[0].edits})
            held = {moved(span, edits) for span in held.difference(claim.span for claim in claims)}
            mended = {moved(span, edits) for span in mended.union(claim.span for claim in claims)}
            state = Mended(self.recheck(state.result.document.edited_bytes(edits)), state.fixes + len(claims))
            if not all(_is_mended(_successors(span, state.result)) for span in mended):
                return None
            broken = [each for span in sorted(held) for each in _successors(span, state.result) if _is_refuted(each)]
            if not broken:
                return state
            claims = _compatible(claim for claim in broken if claim.fix)
            if not claims:
                return None
        return None


def _is_refuted(claim: Finding) -> bool:
    return claim.verdict is Verdict.REFUTED


def _is_mended(claims: Sequence[Finding]) -> bool:
    return bool(claims) and not any(claim.verdict in (Verdict.REFUTED, Verdict.UNDECIDED) for claim in claims)


def _successors(span: Span, file: CheckedFile) -> list[Finding]:
    """The claims that stand most nearly at `span`."""
    near = [claim for claim in file.claims if claim.span.overlaps(span)]
    distances = [abs(claim.span.start - span.start) + abs(claim.span.end - span.end) for claim in near]
    return [claim for claim, distance in zip(near, distances, strict=True) if distance == min(distances)]


def _compatible(claims: Iterable[Finding]) -> list[Finding]:
    """Those whose fixes touch no earlier one's. Two claims may share an edit."""
    kept = []
    taken: set[Edit] = set()
    for claim in dict.fromkeys(claims):
        edits = set(claim.fixes[0].edits) - taken
        if not any(new.span.touches(old.span) for new in edits for old in taken):
            kept.append(claim)
            taken |= edits
    return kept
