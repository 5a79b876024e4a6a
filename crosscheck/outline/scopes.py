"""The tree of scopes. What a text states holds to the end of the scope in which it states it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise

from crosscheck.core.source import Span
from crosscheck.latex.chains import Chain
from crosscheck.latex.commands import ARROW
from crosscheck.latex.syntax import spelling
from crosscheck.outline.cues import Cue
from crosscheck.outline.prose import Prose
from crosscheck.outline.statements import Kind, Statement
from crosscheck.read.document import ENVIRONMENT_LEVEL, Document
from crosscheck.read.parts import kind_of
from derivations.memo import entity


class ScopeKind(Enum):
    DOCUMENT = auto()
    SECTION = auto()
    THEOREM = auto()  # with its proof
    PROOF = auto()
    SOLUTION = auto()
    EXAMPLE = auto()
    EXERCISE = auto()  # with its solution
    CASE = auto()
    SENTENCE = auto()  # a general result that is quoted in letters of its own

    @property
    def is_private(self) -> bool:
        """Whether its notation means nothing after it. That of a section or a theorem is often used again."""
        return self not in (ScopeKind.DOCUMENT, ScopeKind.SECTION, ScopeKind.THEOREM, ScopeKind.PROOF)


_NAMED = {
    Cue.THEOREM: ScopeKind.THEOREM,
    Cue.PROOF: ScopeKind.PROOF,
    Cue.EXAMPLE: ScopeKind.EXAMPLE,
    Cue.EXERCISE: ScopeKind.EXERCISE,
    Cue.CASE: ScopeKind.CASE,
}
# "**Example 2.1 (Coins).**", "Proof:" or "Case 1:", at the start of a line.
_LABEL = re.compile(
    r"^[-*_> ]*(?P<word>[^\W\d_a-z][^\W\d_]*)(?: [\dIiv.]+)?(?: \([^()\n]*\))?[*_ ]*[.:：]", re.MULTILINE
)
_QUESTION = re.compile(r"^[ \t]*+\\(?:titled|bonus)?question\b", re.MULTILINE)


@entity
class Scope:
    kind: ScopeKind
    span: Span
    parent: Scope | None = None

    def holds(self, place: int) -> bool:
        return self.span.start <= place < self.span.end

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


class Scopes:
    def __init__(self, document: Document, prose: Prose, chains: Sequence[Chain]) -> None:
        self.root = Scope(ScopeKind.DOCUMENT, Span(0, len(document.text) + 1))
        found = [*_sections(document, self.root.span.end), *_questions(document)]
        found += [*_general_results(chains), *_alternatives(prose, chains)]
        found += _with_what_follows([*_environments(document), *_labelled(document, prose)], prose)
        self._scopes = [self.root]
        for span, kind in sorted(found, key=lambda each: (each[0].start, -each[0].end)):
            parent = next(each for each in self._scopes[-1].outwards() if each.holds(span.start))
            self._scopes.append(Scope(kind, Span(span.start, min(span.end, parent.span.end)), parent))
        self._starts = [scope.span.start for scope in self._scopes]
        self._at: dict[int, Scope] = {}

    def at(self, place: int) -> Scope:
        """The innermost."""
        if place not in self._at:
            latest = self._scopes[bisect_right(self._starts, place) - 1]
            self._at[place] = next((scope for scope in latest.outwards() if scope.holds(place)), self.root)
        return self._at[place]


def _kind_named(name: str) -> ScopeKind | None:
    return next((kind for cue, kind in _NAMED.items() if cue.pattern.match(name)), None)


def _sections(document: Document, end: int) -> Iterator[tuple[Span, ScopeKind]]:
    headings = [heading for heading in document.headings if heading.level < ENVIRONMENT_LEVEL]
    ends: dict[int, int] = {}  # where the next heading of each level starts
    for heading in reversed(headings):
        start, named = heading.span.start, _kind_named(heading.title.lstrip("0123456789. *"))
        stop = min((place for level, place in ends.items() if level <= heading.level), default=end)
        ends[heading.level] = start
        yield Span(start, stop), ScopeKind.EXAMPLE if named is ScopeKind.EXAMPLE else ScopeKind.SECTION


def _environments(document: Document) -> Iterator[tuple[Span, ScopeKind]]:
    for span, name in document.parts:
        if kind := ScopeKind.SOLUTION if kind_of(name) == "solution" else _kind_named(kind_of(name)):
            yield span, kind


def _questions(document: Document) -> Iterator[tuple[Span, ScopeKind]]:
    """The class `exam` keeps all its questions in one environment."""
    for span in (span for span, name in document.parts if "questions" in name.split()):
        edges = [*(found.start() for found in _QUESTION.finditer(document.text, *span)), span.end]
        yield from ((Span(*ends), ScopeKind.EXERCISE) for ends in pairwise(edges))


def _labelled(document: Document, prose: Prose) -> Iterator[tuple[Span, ScopeKind]]:
    """A paragraph with a label runs to the next label or heading. A case ends nothing but the case before it."""
    labels = [
        (prose.place(found.start("word")), _kind_named(found["word"]))
        for found in _LABEL.finditer(prose.words)
        if _kind_named(found["word"]) or Cue.OTHER_LABEL.pattern.fullmatch(found["word"])
    ]
    labels += [(heading.span.start, None) for heading in document.headings]
    end = case_end = len(document.text)
    for place, kind in sorted(labels, key=lambda label: -label[0]):
        if kind:
            yield Span(place, case_end if kind is ScopeKind.CASE else end), kind
        case_end, end = place, end if kind is ScopeKind.CASE else place


def _with_what_follows(parts: Sequence[tuple[Span, ScopeKind]], prose: Prose) -> list[tuple[Span, ScopeKind]]:
    """A theorem reaches over the proof that comes straight after it, and an exercise over its solution."""
    found = sorted(parts, key=lambda part: part[0])
    theorem = None
    for k, (span, kind) in enumerate(found):
        if kind in (ScopeKind.THEOREM, ScopeKind.EXERCISE, ScopeKind.EXAMPLE):
            theorem = k
        elif kind in (ScopeKind.PROOF, ScopeKind.SOLUTION) and theorem is not None:
            stated = found[theorem][0]
            if len(prose.between(stated.end, span.start)) < 200:
                found[theorem] = stated.to(span), found[theorem][1]
            theorem = None
    return found


def _general_results(chains: Sequence[Chain]) -> Iterator[tuple[Span, ScopeKind]]:
    """`x \\sim N(\\mu, \\Sigma) \\Rightarrow Ax \\sim \\dots` is about any `x`."""
    for chain, following in pairwise(chains):
        if following.lead == ARROW and chain.lead != ARROW and chain.links and chain.links[-1].relation == "~":
            yield chain.formula.span, ScopeKind.SENTENCE


def _alternatives(prose: Prose, chains: Sequence[Chain]) -> Iterator[tuple[Span, ScopeKind]]:
    """In "If $w = 1$, then A; if $w = 0$, then B." neither case outlasts its sentence."""
    equations = (chain for chain in chains if [link.relation for link in chain.links] == ["="])
    conditions = [chain for chain in equations if _opens_a_case(prose, chain)]
    cases: dict[int, int] = {}
    for one, other in pairwise(conditions):
        (subject, value), (same, another) = (map(spelling, each.sides) for each in (one, other))
        first, second = (prose.sentence(each.span.start) for each in (one, other))
        if subject == same and value != another and not prose.between(first.end, second.start).strip():
            cases |= {one.span.start: other.span.start, other.span.start: second.end}
    return ((Span(*ends), ScopeKind.CASE) for ends in cases.items())


def _opens_a_case(prose: Prose, chain: Chain) -> bool:
    if chain.formula.display:
        return False
    statement = Statement(Kind.STATES, *prose.around(chain.formula.span))
    return statement.follows(Cue.SUPPOSING) and not statement.is_a_closing_condition
