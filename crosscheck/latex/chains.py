"""From the rows and columns of formulas to chains of relations.

A chain may run over rows and over displays. Every relation outside brackets is a link of exactly one chain.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from crosscheck.core.source import Span
from crosscheck.latex.blanks import printed_tokens
from crosscheck.latex.commands import ARROW, CONNECTIVES, IMPLICATIONS, RELATIONS
from crosscheck.latex.cursor import OPENERS, OPERATORS
from crosscheck.latex.layout import (
    STOPS,
    Fragment,
    exposed,
    fragments,
    may_be_two,
    may_hide_a_relation,
    relations,
    statements,
    with_decimal_commas,
)
from crosscheck.latex.parser import extent, parse
from crosscheck.latex.pieces import Labelled, scan
from crosscheck.latex.syntax import Cause, Node, Omitted, Unreadable
from crosscheck.latex.wording import is_remark, may_be_inside
from crosscheck.read.document import Document, Formula
from crosscheck.tex.tokens import BREAK, NUMBER, TEXT, WORD, LatexError, Piece, Token
from derivations.memo import cached_property, entity

_COLUMNS = 8  # a row continues one of so many formulas in the row above
_READ_WHOLE, _STRETCH = 30, 5  # links
_END_OF_CELL = re.compile(r"(?:\$|\\\))?\s*&")
_NEARBY = 300  # characters of prose across which a display that opens with `=` continues the one before


@entity
class Link:
    """The step arrives at `right`.

    `relation` is one of `commands.COMPARISONS`, = := =: != < <= > >= ~ ≈ ∝ ∈, or another of `commands.RELATIONS`,
    such as → ↦ ⊂ ⊆ ⊥ ≪ ∉ ¬~. `\\equiv` is `:=`. A `\\to` between two statements is the `lead` of the second.
    """

    left: Node
    relation: str
    right: Node
    sign: Span  # of the relation
    note: str = ""  # what is written over the relation
    loose: bool = False  # the layout leaves some doubt that the two sides belong together


@entity
class Label:
    """A part of a side, and the name or the shape that is written at its brace."""

    body: Node
    note: Node


@entity
class Chain:
    """Sides joined by relations. An expression that stands alone is a chain with no links."""

    formula: Formula
    sides: tuple[Node, ...]
    links: tuple[Link, ...]
    lead: str = ""  # ARROW after ⇒ or ⇔, "\\Leftarrow" after ⇐, "row" at the start of a later row, otherwise ""
    label: Node | None = None  # what stands before a colon, as in `H_0: ...`
    before: str = ""  # the formula's own words just before it and after it
    after: str = ""
    labels: tuple[Label, ...] = ()

    @cached_property
    def span(self) -> Span:
        return Span(min(side.span.start for side in self.sides), max(side.span.end for side in self.sides))

    def around(self, k: int) -> Chain:
        """What bears on how link `k` is read. Of a very long chain, that is its two ends and the links nearby."""
        return self if len(self.links) <= _READ_WHOLE else self._excerpts[k // _STRETCH]

    @cached_property
    def _excerpts(self) -> list[Chain]:
        starts = range(0, len(self.links), _STRETCH)
        nearby = (self.links[max(start - _STRETCH, 0) : start + 2 * _STRETCH] for start in starts)
        kept = (tuple(dict.fromkeys((self.links[0], *links, self.links[-1]))) for links in nearby)
        return [replace(self, sides=_sides_of(links), links=links) for links in kept]


def _sides_of(links: Sequence[Link]) -> tuple[Node, ...]:
    return tuple(dict.fromkeys(side for link in links for side in (link.left, link.right)))


@dataclass(eq=False)
class _Draft:
    formula: Formula
    pieces: list[Piece]
    lead: str = ""
    label: list[Piece] = field(default_factory=list)
    before: str = ""
    after: str = ""
    column: int = 0
    loose: set[Span] = field(default_factory=set)  # the signs of doubtful links
    doubted: set[Span] = field(default_factory=set)  # the signs before sides that may be longer or shorter than read
    starts_in_doubt: bool = False
    labels: list[Labelled] = field(default_factory=list)
    stopped: bool = False
    turned: bool = False  # it runs down the left column, so that its last `=` has nothing to the right
    in_list: bool = False  # its last side is a list so far
    relations: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self.relations = relations(self.pieces)

    @property
    def dangles(self) -> bool:
        return self.pieces[-1].kind in RELATIONS or self.pieces[-1].kind in OPERATORS

    def extend(self, more: _Draft) -> None:
        meeting = {self.pieces[-1].kind, more.pieces[0].kind}
        repeated = int(self.dangles and (len(meeting) == 1 or meeting == {"\\cdot", "\\times"}))
        self.relations += [len(self.pieces) + at - repeated for at in more.relations if at >= repeated]
        self.pieces += more.pieces[repeated:]
        self.after, self.stopped = more.after, more.stopped
        self.in_list = self.in_list and not more.relations
        self.loose |= more.loose
        self.doubted |= more.doubted
        self.labels += more.labels

    def doubt_last_side(self) -> None:
        if self.relations:
            self.doubted.add(self.pieces[self.relations[-1]].span)
        else:
            self.starts_in_doubt = True

    def turn_round(self) -> None:
        """`A = S`, then `B =`, is the chain `S = A = B`."""
        at, pieces = self.relations[0], self.pieces
        self.turned = True
        self.pieces = [*pieces[at + 1 :], pieces[at], *pieces[:at], pieces[at]]
        self.relations = relations(self.pieces)


def read_chains(document: Document, words: Container[str]) -> list[Chain]:
    """The chains of a document, in reading order. `words` are runs of letters that name one thing."""
    drafts: list[_Draft] = []
    failed: list[Chain] = []
    for formula in document.formulas:
        try:
            if formula.problem:
                raise LatexError(formula.problem, formula.span)
            found = _drafts(formula, printed_tokens(document, formula), words)
        except LatexError as error:
            side = Unreadable(formula.span, str(error), Cause.LATEX, error.span)
            failed.append(Chain(formula, (side, side), (Link(side, "=", side, side.span),)))
            continue
        if found and drafts and _continue_display(drafts, found[0], document):
            del found[0]
        drafts += found
    chains = [_chain(draft) for draft in drafts] + failed
    return sorted(chains, key=lambda chain: chain.formula.span.start)


def formula_chains(formula: Formula, tokens: Sequence[Token], words: Container[str]) -> list[Chain]:
    return [_chain(draft) for draft in _drafts(formula, tokens, words)]


def _continue_display(drafts: list[_Draft], first: _Draft, document: Document) -> bool:
    last, prose = drafts[-1], document.prose
    adjacent = not prose[last.formula.span.end : first.formula.span.start].strip()
    opening = first.pieces[0]
    is_more = opening.kind in OPERATORS and bool(last.relations)
    if opening.kind in RELATIONS:
        shown = [draft for draft in drafts[-6:] if draft.formula.display and draft.relations]
        last = last if adjacent or not shown or not first.formula.display else shown[-1]
        between = prose[last.pieces[-1].span.end : first.formula.span.start]
        if len(between.strip()) > _NEARBY or not (adjacent or first.formula.display):
            return False
        if last.pieces[0].kind in RELATIONS and not first.formula.display:
            return False  # `$> 2$  $> 100$` are two cells
        is_on_a_new_row = "\\\\" in document.text[last.formula.span.end : first.formula.span.start]
        if opening.kind != "=" and is_on_a_new_row and _END_OF_CELL.match(document.text, first.formula.span.end):
            return False  # `$\ge 5$ &` heads a row of a table
        if between.strip():
            last.loose.add(opening.span)
    elif not (adjacent and (last.dangles or (is_more and opening.kind != "-"))):
        are_shown = first.formula.display and last.formula.display
        is_cut = (are_shown or is_more) if adjacent else are_shown and is_more and opening.kind != "-"
        if is_cut and not (last.stopped or first.relations):
            last.doubt_last_side()
        return False
    last.extend(first)
    last.formula = Formula(last.formula.span.to(first.formula.span), last.formula.display)
    return True


def _drafts(formula: Formula, tokens: Sequence[Token], words: Container[str]) -> list[_Draft]:
    pieces, asides, labels = scan(tokens, words)
    pieces = with_decimal_commas(pieces)
    is_multline = "multline" in "".join(token.text for token in tokens[:12])
    drafts = _Rows(formula, fragments(pieces), is_multline).read()
    unsure = exposed(pieces)
    braces = sorted(((extent(each[0]), each) for each in labels if all(each)), key=lambda brace: brace[0].start)
    for draft in drafts:
        draft.loose.update(draft.pieces[at].span for at in draft.relations if draft.pieces[at].span in unsure)
        if braces:
            whole = extent(draft.pieces)
            first, last = (bisect_left(braces, edge, key=lambda brace: brace[0].start) for edge in whole)
            inside = sorted(braces[first:last], key=lambda brace: brace[0].end)
            draft.labels = [label for span, label in inside if whole.contains(span)]
        if draft.turned:
            del draft.pieces[-1], draft.relations[-1]
    return drafts + [_Draft(formula, aside) for aside in asides]


class _Rows:
    """Gathers the fragments of one formula into drafts."""

    def __init__(self, formula: Formula, fragments: list[Fragment], is_multline: bool) -> None:
        self.formula, self.fragments, self.is_multline = formula, fragments, is_multline
        self.drafts: list[_Draft] = []
        self.row: list[_Draft] = []  # those that a later row may continue
        self.last: _Draft | None = None  # the one that the last fragment went to
        self.at = 0
        self.statements = statements(fragments)
        # After this fragment, every other one is a lone `=`.
        self.left_column = len(fragments) - 2
        while self.left_column > 0 and [piece.kind for piece in fragments[self.left_column].run] == ["="]:
            self.left_column -= 2

    def read(self) -> list[_Draft]:
        column = 0
        for k, (separators, run) in enumerate(self.fragments):
            self.at = k
            kinds = [piece.kind for piece in separators]
            row_at = len(kinds) - kinds[::-1].index("\\\\") if "\\\\" in kinds else 0
            column = kinds[row_at:].count("&") + (0 if row_at else column)
            said = [(at, piece.text) for at, piece in enumerate(separators) if piece.kind in (TEXT, BREAK)]
            if last := self.last:
                after = " ".join(text for at, text in said if not row_at or at < row_at)
                last.after += after
                last.stopped = any(kind in STOPS for kind in kinds)
                if after and last.pieces[-1].kind == NUMBER and "&" not in kinds and not is_remark(after):
                    last.doubt_last_side()  # the words may be a unit or a scale
            if run:
                arrow = next((kind if kind == "\\Leftarrow" else ARROW for kind in kinds if kind in IMPLICATIONS), "")
                before = " ".join(text for at, text in said if at >= row_at)
                lead = arrow or ("row" if row_at else "")
                self.place(_Draft(self.formula, run, lead, before=before, column=column), kinds)
        return self.drafts

    def place(self, draft: _Draft, kinds: list[str]) -> None:
        last, new_row = self.last, "\\\\" in kinds
        if last and ":" in kinds and not last.relations and last is self.drafts[-1]:
            draft.label, draft.lead = self.drafts.pop().pieces, last.lead
            draft.starts_in_doubt = any(piece.kind == ":" for piece in draft.pieces)  # `a : b = c : d`
            self.row = [each for each in self.row if each is not last]
        elif last and self.continues_a_column(draft, kinds):
            self.last = self.above(draft) or last
            self.last.extend(draft)
            return
        elif last and self.continues(last, draft, kinds):
            last.extend(draft)
            return
        elif last:
            self.doubt_the_cut(last, draft, kinds)
        if new_row:
            self.row = []
        if len(self.row) < _COLUMNS:
            self.row.append(draft)
        self.drafts.append(draft)
        self.last = draft

    def continues_a_column(self, draft: _Draft, kinds: list[str]) -> bool:
        """Whether it is the `&= c` or `& + c` under a formula that has a remark or another formula beside it."""
        opening = draft.pieces[0].kind
        if "\\\\" not in kinds:
            is_under = any(each.relations and each.column // 2 == draft.column // 2 for each in self.row)
            return opening in RELATIONS and kinds.count("&") > 1 and is_under
        is_aside = TEXT in kinds or self.last not in self.row[:1]
        is_term = opening in OPERATORS and not draft.before and not self.statements[self.at]
        return opening in RELATIONS or (is_aside and is_term and IMPLICATIONS.isdisjoint(kinds))

    def above(self, draft: _Draft) -> _Draft | None:
        found = [each for each in self.row if each.relations]
        found = [each for each in found if each.column // 2 == draft.column // 2] or found
        rivals = [each for each in found[1:] if each.lead == ARROW or not each.before]
        if rivals and rivals[-1].lead == ARROW:
            found = rivals[-1:]
        if rivals:
            draft.loose.add(draft.pieces[0].span)
            self.row = [each for each in self.row if each is found[0] or each not in rivals]
        return found[0] if found else None

    def continues(self, last: _Draft, draft: _Draft, kinds: list[str]) -> bool:
        """Whether `draft` is more of `last`. Where it is a further row down the left column, it is made so."""
        opening, new_row = draft.pieces[0].kind, "\\\\" in kinds
        if ":" in kinds or not CONNECTIVES.isdisjoint(kinds):
            return False
        if last.dangles or opening in RELATIONS:
            if TEXT in kinds and not new_row:
                last.doubt_last_side()
            return True
        if TEXT in kinds or BREAK in kinds:
            return False
        if new_row and last.relations and not draft.relations and self.is_left_column():
            last.turn_round()
            return True
        if "," in kinds and not new_row and not (last.before and "\\quad" in kinds):
            is_list = _is_short(draft.pieces) and _is_short(last.pieces[-1:]) and not draft.relations
            if (is_list and _ends_in_list(last)) or (not last.relations and _is_short(last.pieces[-3:])):
                last.pieces.append(Piece(",", self.fragments[self.at].separators[0].span))
                last.in_list = True
                return True
        if last.stopped:
            return False
        return self.continues_below(last, draft) if new_row else self.continues_beside(last, draft, kinds)

    def continues_beside(self, last: _Draft, draft: _Draft, kinds: list[str]) -> bool:
        """Only columns and wide spaces part them."""
        is_statement = self.statements[self.at]
        if draft.pieces[0].kind not in OPERATORS:
            is_aligned_here = kinds == ["&"] and draft.column == 1 and not is_statement
            is_more = is_aligned_here or (not last.relations and not (is_statement and "\\quad" in kinds))
        else:
            is_more = not (last.relations and is_statement and (draft.pieces[0].kind == "-" or kinds != ["&"]))
        if is_more and (kinds != ["&"] or draft.pieces[0].kind not in OPERATORS):
            last.doubt_last_side()
        return is_more

    def continues_below(self, last: _Draft, draft: _Draft) -> bool:
        opening, is_statement = draft.pieces[0].kind, self.statements[self.at]
        if opening in OPERATORS:
            return opening != "-" or self.is_multline or not last.relations or draft.column > 0 or not is_statement
        following = self.next_separators()
        is_a_label = ":" in following or ("." in following and [piece.kind for piece in draft.pieces] == [NUMBER])
        is_more = bool(last.relations) and not is_statement and not is_a_label and not _is_dots(draft)
        if is_more:
            last.doubt_last_side()
        return is_more and (draft.column > 0 or "&" in following)

    def doubt_the_cut(self, last: _Draft, draft: _Draft, kinds: list[str]) -> None:
        """An expression that states nothing may be part of the statement next to it, as in `x = 1 \\text{ or } 2`."""
        separators = self.fragments[self.at].separators
        words = " ".join(piece.text for piece in (*separators, draft.pieces[0]) if piece.kind == TEXT)
        is_new = not IMPLICATIONS.isdisjoint(kinds) or ("\\\\" in kinds and _is_dots(last))
        if is_new or (words and not may_be_inside(words)):
            return
        is_statement, is_term = self.statements[self.at], draft.pieces[0].kind in OPERATORS
        if last.relations and not is_statement:
            is_aside = "\\\\" in kinds or kinds.count("&") > 1 or ("&" in kinds and bool(words))
            if is_term or not (is_aside or draft.pieces[0].kind == "(" or ":" in self.next_separators()):
                last.doubt_last_side()
        elif (
            is_statement
            and not last.relations
            and not (last.before or (last.pieces[0].kind == "(" and "," not in kinds))
        ) or (not is_statement and not last.relations and "\\\\" in kinds and not last.stopped):
            draft.starts_in_doubt = True

    def next_separators(self) -> set[str]:
        return {piece.kind for piece in self.fragments[self.at + 1].separators}

    def is_left_column(self) -> bool:
        """Whether every row from here on reads `expression &=`, with nothing on the right."""
        return self.at > self.left_column and (len(self.fragments) - self.at) % 2 == 1


def _is_dots(draft: _Draft) -> bool:
    return all(piece.kind == "..." for piece in draft.pieces)


def _is_short(pieces: Sequence[Piece]) -> bool:
    return len(pieces) < 5 and all(piece.kind in (WORD, NUMBER, "...", "_", ",", "-") or piece.args for piece in pieces)


def _ends_in_list(draft: _Draft) -> bool:
    start = draft.relations[-1] + 1 if draft.relations else 0
    return len(draft.pieces) - start <= 2 or (draft.in_list and draft.pieces[start].kind not in OPENERS)


def _chain(draft: _Draft) -> Chain:
    pieces, cuts = draft.pieces, relations(draft.pieces)
    if len(cuts) > 1 and pieces[-1].kind == "=":
        pieces, cuts = pieces[:-1], cuts[:-1]
    parts = [pieces[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(pieces)], strict=True)]
    signs = [pieces[cut] for cut in cuts]
    sides = tuple(
        parse(part, extent(part)) if part else Omitted(signs[max(k - 1, 0)].span) for k, part in enumerate(parts)
    )
    is_modular = any(piece.kind == "\\bmod" for piece in pieces)
    is_doubted = [draft.starts_in_doubt, *(sign.span in draft.doubted for sign in signs)]
    is_doubted = [each or may_be_two(parts, signs, k) for k, each in enumerate(is_doubted)]
    links = tuple(
        Link(
            sides[k],
            sign.kind,
            sides[k + 1],
            sign.span,
            re.sub(r"[\\{}_]", "", sign.text),
            is_modular
            or sign.span in draft.loose
            or any(is_doubted[k : k + 2])
            or may_hide_a_relation(*parts[k : k + 2]),
        )
        for k, sign in enumerate(signs)
    )
    label = parse(draft.label, extent(draft.label)) if draft.label else None
    labels = tuple(Label(parse(body, extent(body)), parse(note, extent(note))) for body, note in draft.labels)
    return Chain(draft.formula, sides, links, draft.lead, label, draft.before, draft.after, labels)
