"""Formulas as flat lists of pieces, which a malformed formula has even where it has no syntax tree."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

from crosscheck.core.source import Edit, Span
from crosscheck.latex import commands
from crosscheck.latex.blanks import printed_tokens
from crosscheck.latex.chains import Chain
from crosscheck.latex.pieces import BREAK, HIDDEN_GROUP, OPAQUE, TEXT, TOO_DEEP, WORD, Piece, scan
from crosscheck.latex.syntax import Name, Node, Related, is_mark, spelling
from crosscheck.read.document import Document, Formula
from crosscheck.tex.tokens import LatexError, Token

Pieces = Sequence[Piece]

_PASSAGE = 600  # characters on either side
_MOST_BINDERS = 100

OPENERS = frozenset({"(", "[", "\\{", "\\langle"})
CLOSERS = frozenset({")", "]", "\\}", "\\rangle"})
SCRIPTS = ("_", "^")
LAYOUT = ("&", "\\\\", "\\quad")
LINKS = commands.RELATIONS | commands.IMPLICATIONS
SUMS = frozenset({"\\sum", "\\prod", "\\bigcup", "\\bigcap"})
INTEGRALS = frozenset({"\\int", "\\iint", "\\iiint", "\\oint"})


class BindingSign(NamedTuple):
    sign: Piece
    lower: Pieces
    upper: Pieces
    body: Pieces  # as far as it could reach


@dataclass(frozen=True)
class Scanned:
    formula: Formula
    tokens: Sequence[Token]
    pieces: Pieces

    @cached_property
    def lines(self) -> list[Pieces]:
        """Its own pieces, and those of each numerator, script and other argument."""
        found = [self.pieces]
        for line in found:
            found += [argument for piece in line for argument in piece.args]
        return found

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(piece.kind for line in self.lines for piece in line)

    @cached_property
    def letters(self) -> list[Piece]:
        return list(letters(self.pieces))

    @cached_property
    def subscripted(self) -> set[tuple[str, str]]:
        """("x", "i") where it has `x_i`."""
        places = ((line, at) for line in self.lines for at, piece in enumerate(line) if is_letter(piece))
        return {(line[at].text, lower[0].text) for line, at in places if len(lower := scripts(line, at).lower) == 1}

    def binders(self, kinds: frozenset[str]) -> list[BindingSign]:
        """Its sums, or its integrals. Each is compared with each, so a formula with very many is passed over."""
        places = [(line, at) for line in self.lines for at, piece in enumerate(line) if piece.kind in kinds]
        found = []
        for line, at in places if len(places) <= _MOST_BINDERS else ():
            lower, upper, start = scripts(line, at)
            found.append(BindingSign(line[at], lower, upper, line[start : reach(line, start)]))
        return found


@dataclass(frozen=True)
class Notes:
    """A document, as every check of form is given it."""

    document: Document
    chains: Sequence[Chain]

    @cached_property
    def formulas(self) -> list[Scanned]:
        found = []
        for formula in self.document.formulas:
            try:
                tokens = printed_tokens(self.document, formula)
                found.append(Scanned(formula, tokens, scan(tokens, ())[0]))
            except LatexError:
                continue  # `read_chains` reports it as unreadable
        return [scanned for scanned in found if scanned.kinds.isdisjoint((HIDDEN_GROUP, TOO_DEEP))]

    @cached_property
    def observed(self) -> set[tuple[str, str]]:
        """("x", "t") where it has `X_t = x_t`, and not as one of a run with dots."""
        sides = (side for chain in self.chains for side in chain.sides)
        events = (node for side in sides for node in _outside_runs(side) if isinstance(node, Related))
        pairs = [pair for event in events for pair in pairwise(event.items)]
        return {
            (value.base, spelling(value.sub))
            for name, value in pairs
            if isinstance(name, Name) and isinstance(value, Name) and name.base.isupper()
            if (name.base.lower(), spelling(name.sub)) == (value.base, spelling(value.sub))
        }

    @cached_property
    def _sets(self) -> set[str]:
        """The letters that have members somewhere."""
        lines = [line for scanned in self.formulas for line in scanned.lines]
        return {second.text for line in lines for first, second in pairwise(line) if first.kind == "∈"}

    @cached_property
    def _subscripts(self) -> set[str]:
        return {low for each in self.formulas for _, low in each.subscripted}

    def may_be_a_set(self, letter: str) -> bool:
        is_an_index = letter in "ijkt" or letter in self._subscripts
        return letter in self._sets or not is_an_index

    def having(self, kinds: frozenset[str]) -> Iterator[Scanned]:
        return (scanned for scanned in self.formulas if not kinds.isdisjoint(scanned.kinds))

    def formulas_near(self, span: Span, within: int = _PASSAGE) -> Sequence[Scanned]:
        return _near(self.formulas, span, within)

    def chains_near(self, span: Span) -> Sequence[Chain]:
        return _near(self.chains, span, _PASSAGE)

    def source(self, span: Span) -> str:
        return " ".join(span.of(self.document.text).split())

    def nothing_between(self, first: Piece, second: Piece) -> bool:
        """No blank to fill in, or other thing that makes no piece, stands between them; nor are both from one macro."""
        between = self.document.text[first.span.end : second.span.start]
        return first.span.end <= second.span.start and not between.strip()

    def replacing(self, span: Span, old: str, new: str) -> Edit | None:
        """An edit of the one `old` within `span`. There is none where a macro supplies it."""
        found = list(re.finditer(rf"(?<![A-Za-z\\]){re.escape(old)}(?![A-Za-z])", span.of(self.document.text)))
        return Edit(Span(span.start + found[0].start(), span.start + found[0].end()), new) if len(found) == 1 else None


def _outside_runs(node: Node) -> Iterator[Node]:
    yield node
    if not any(is_mark(child, "...") for child in node.children):
        for child in node.children:
            yield from _outside_runs(child)


_Placed = TypeVar("_Placed", Scanned, Chain)


def _near(items: Sequence[_Placed], span: Span, within: int) -> Sequence[_Placed]:
    first = bisect_left(items, span.start - within, key=lambda item: item.formula.span.end)
    return items[first : bisect_left(items, span.end + within, key=lambda item: item.formula.span.start)]


class Scripts(NamedTuple):
    lower: Pieces
    upper: Pieces
    end: int  # the place of the first piece after them


def scripts(line: Pieces, at: int) -> Scripts:
    """Those of the piece at `at`. A second one of a kind stands before the next piece, as in `{}_t p`."""
    found: dict[str, Pieces] = {}
    while kind_at(line, at := at + 1) in SCRIPTS and line[at].kind not in found:
        found[line[at].kind] = line[at].args[0]
    return Scripts(found.get("_", ()), found.get("^", ()), at)


def kind_at(line: Pieces, at: int) -> str:
    return line[at].kind if 0 <= at < len(line) else ""


def reach(line: Pieces, start: int) -> int:
    """The furthest that an operator before `start` can act: up to a relation, or the end of its brackets."""
    depth = 0
    for at in range(start, len(line)):
        kind = line[at].kind
        depth += (kind in OPENERS) - (kind in CLOSERS)
        if depth < 0 or (kind in LINKS and (not depth or kind_at(line, at - 1) in ("&", "\\\\"))):
            return at
    return len(line)


def sides(line: Pieces) -> Iterator[Pieces]:
    """What stands between relations."""
    start = 0
    while start <= len(line):
        end = reach(line, start)
        yield line[start:end]
        start = end + 1


def flat(line: Pieces) -> Iterator[Piece]:
    """Every piece, with those in arguments, in reading order."""
    for piece in line:
        yield piece
        for argument in piece.args:
            yield from flat(argument)


def is_letter(piece: Piece) -> bool:
    return piece.kind == WORD and (len(piece.text) == 1 or piece.text in commands.GREEK)


def is_same_letter(first: Piece, second: Piece) -> bool:
    """In the same type, too."""
    return (first.text, first.bold, first.font) == (second.text, second.bold, second.font)


def letters(line: Pieces) -> Iterator[Piece]:
    return filter(is_letter, flat(line))


def may_mention(line: Pieces, letter: str) -> bool:
    """Whether it has the letter, or anything that could hide it: words, or a run such as `ijk`."""
    for piece in flat(line):
        if piece.kind in (TEXT, BREAK) and re.search(rf"(?<![A-Za-z]){re.escape(letter)}(?:th)?\b", piece.text):
            return True
        is_name = piece.text in commands.GREEK or (piece.upright and (len(piece.text) > 2 or piece.text == "ln"))
        is_run = (piece.kind == WORD and not is_name) or (piece.kind == TEXT and len(piece.text) < 3)
        if (piece.kind == WORD and piece.text == letter) or (is_run and letter in piece.text):
            return True
    return False


def is_unknown(piece: Piece) -> bool:
    """A command that may be a macro whose definition was not found, and so may stand for anything."""
    return piece.kind == OPAQUE
