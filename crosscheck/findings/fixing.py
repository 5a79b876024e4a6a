"""Applies the safe fixes of a document, or its suggestions too, in memory, until no more can be applied.

A fix is kept only if its row then holds, or is no longer malformed, and no row that held is refuted. A row that
followed from a wrong one breaks when that one is mended; it must then be mended too, or both stay as they were.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from crosscheck.core.claims import Fix, Rule, Verdict
from crosscheck.core.edits import mover
from crosscheck.core.overlaps import Overlaps
from crosscheck.core.source import Edit, Span
from crosscheck.findings.results import FLAGGED, CheckedFile, Finding

MAX_ROUNDS = 50
_OF_FORM = frozenset({Rule.SHAPE, Rule.BRACKET, Rule.OPERAND, Rule.DIFFERENTIAL, Rule.FREE_INDEX, Rule.PATTERN})


@dataclass(frozen=True)
class Mended:
    result: CheckedFile  # of the mended text
    fixes: int = 0


def mend(original: CheckedFile, recheck: Callable[[bytes], CheckedFile], *, unsafe: bool = False) -> Mended:
    search = _FixSearch(recheck, unsafe, {original.document.file.data})
    state = Mended(original)
    for _ in range(MAX_ROUNDS):
        better = search.improve(state)
        if better is None:
            break
        state = better
    return state


@dataclass
class _FixSearch:
    recheck: Callable[[bytes], CheckedFile]
    unsafe: bool
    seen: set[bytes]  # texts already passed through, so that two fixes cannot undo each other for ever

    def improve(self, state: Mended) -> Mended | None:
        """All the fixes at once if they can be kept; or else those not to blame; or else any one alone."""
        groups = [self._fixable(state.result.claims)]
        while groups:
            if not (group := groups.pop()):
                continue
            match self._attempt(state, _compatible(group)):
                case Mended() as better:
                    self.seen.add(better.result.document.file.data)
                    return better
                case list(blamed) if len(group) > 1:
                    groups += [*([claim] for claim in blamed), [claim for claim in group if claim not in blamed]]
        return None

    def _fixable(self, claims: Iterable[Finding]) -> list[Finding]:
        return [claim for claim in claims if claim.fix_to_apply(unsafe=self.unsafe) and not claim.accepted]

    def _attempt(self, state: Mended, group: list[Finding]) -> Mended | list[Finding]:
        """The state after these fixes and any that they make necessary, or else the claims whose fixes are to blame."""
        refuted = {claim.span for claim in state.result.claims if _is_refuted(claim)}
        inherited = {span for claim in state.result.claims for span in claim.inherited_by}
        held = ({claim.span for claim in state.result.claims if claim.verdict.holds} | inherited) - refuted
        claims, places = group, [claim.span for claim in group]
        mended: list[tuple[Span, Rule]] = []
        for _ in range(MAX_ROUNDS):
            edits = list({edit for claim in claims for edit in claim.fixes[0].edits})
            data = state.result.document.edited_bytes(edits)
            if data in self.seen:
                break
            state = Mended(self.recheck(data), state.fixes + len(claims))
            move, successors = mover(edits), _successors_in(state.result)
            places = list(map(move, places))
            held = set(map(move, held.difference(claim.span for claim in claims)))
            mended = [(move(span), rule) for span, rule in [*mended, *((each.span, each.rule) for each in claims)]]
            once_held = {claim for span in held for claim in successors(span) if _is_refuted(claim)}
            broken = [claim for claim in state.result.claims if claim in once_held]
            failed = [span for span, rule in mended if not is_mended(rule, successors(span))]
            if not (failed or broken):
                return state
            claims = _compatible(self._fixable(broken))
            # Each round is a whole check, so a fix whose harm no further fix can reach is given up at once.
            going_on = _nearest_before((claim.span for claim in claims), group, places)
            harmful = _nearest_before(failed or [claim.span for claim in broken], group, places)
            if stuck := [claim for claim in harmful if failed or claim not in going_on]:
                return stuck
        return group


def after_fix(claim: Finding, fix: Fix, mended: CheckedFile) -> list[Finding]:
    """The claims that stand in its place once the fix is applied."""
    return _successors_in(mended)(mover(fix.edits)(claim.span))


def _nearest_before(failures: Iterable[Span], claims: Sequence[Finding], places: Sequence[Span]) -> list[Finding]:
    """For each failure, the last of the claims, now at `places`, that comes no later."""
    starts = [place.start for place in places]
    return [claims[index] for index in sorted({max(0, bisect_right(starts, span.start) - 1) for span in failures})]


def _is_refuted(claim: Finding) -> bool:
    return claim.verdict is Verdict.REFUTED


def is_mended(broken: Rule, claims: Sequence[Finding]) -> bool:
    """A false step must now hold. A malformed row may be a definition, or beyond us, so its alarm need only go."""
    if broken in _OF_FORM:
        return not any(claim.verdict in FLAGGED for claim in claims)
    return bool(claims) and all(claim.verdict.holds for claim in claims)


def _successors_in(file: CheckedFile) -> Callable[[Span], list[Finding]]:
    """Gives the claims that stand most nearly at a span."""
    claims = Overlaps(file.claims, lambda claim: claim.span)

    def successors(span: Span) -> list[Finding]:
        near = claims.at(span)
        distances = [abs(claim.span.start - span.start) + abs(claim.span.end - span.end) for claim in near]
        return [claim for claim, distance in zip(near, distances, strict=True) if distance == min(distances)]

    return successors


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
