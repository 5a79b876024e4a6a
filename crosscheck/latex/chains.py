"""From the rows and columns of formulas to chains of relations.

A chain may run over rows and over displays. Every relation outside brackets is a link of exactly one chain.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace

from crosscheck.latex.commands import ARROW, RELATIONS
from crosscheck.latex.parser import CLOSERS, JOINTS, OPENERS, SIGNS, extent, parse
from crosscheck.latex.pieces import BREAK, NUMBER, TEXT, WORD, Labelled, Piece, scan
from crosscheck.latex.syntax import Node, Unreadable
from crosscheck.latex.tokens import LatexError, Token
from crosscheck.read.document import Document, Formula
from crosscheck.source import Span
from derivations.memo import cached_property, entity

_OPERATORS = SIGNS | JOINTS.keys()
_STOPS = (",", ";", ".")
_NEARBY = 300  # characters of prose across which a display that opens with `=` continues the one before


@entity
class Link:
    """`relation` is one of = := =: != < <= > >= ~ ≈ ∝ ∈. The step arrives at `right`."""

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
    lead: str = ""  # ARROW after an arrow, "row" at the start of a later row, otherwise ""
    label: Node | None = None  # what stands before a colon, as in `H_0: ...`
    before: str = ""  # the formula's own words just before it and after it
    after: str = ""
    labels: tuple[Label, ...] = ()

    @cached_property
    def span(self) -> Span:
        return Span(min(side.span.start for side in self.sides), max(side.span.end for side in self.sides))


@dataclass
class _Draft:
    formula: Formula
    pieces: list[Piece]
    lead: str = ""
    label: list[Piece] = field(default_factory=list)
    before: str = ""
    after: str = ""
    column: int = 0
    loose: set[Span] = field(default_factory=set)
    labels: list[Labelled] = field(default_factory=list)
    stopped: bool = False
    is_multline: bool = False  # its rows are parts of one line
    turned: bool = False  # it runs down the left column, so that its last `=` has nothing to the right

    @property
    def relations(self) -> list[int]:
        return [k for k, depth in enumerate(_depths(self.pieces)) if not depth and self.pieces[k].kind in RELATIONS]

    @property
    def dangles(self) -> bool:
        return self.pieces[-1].kind in RELATIONS or self.pieces[-1].kind in _OPERATORS


def read_chains(document: Document, words: Container[str]) -> list[Chain]:
    """The chains of a document, in reading order. `words` are runs of letters that name one thing."""
    drafts: list[_Draft] = []
    failed: list[Chain] = []
    for formula in document.formulas:
        try:
            if formula.problem:
                raise LatexError(formula.problem, formula.span)
            found = list(_drafts(formula, document.tokens(formula), words))
        except LatexError as error:
            side = Unreadable(formula.span, str(error))
            failed.append(Chain(formula, (side, side), (Link(side, "=", side, side.span),)))
            continue
        if found and drafts and _continue_display(drafts, found[0], document.prose):
            del found[0]
        drafts += found
    chains = [_chain(draft) for draft in drafts] + failed
    return sorted(chains, key=lambda chain: chain.formula.span.start)


def formula_chains(formula: Formula, tokens: Sequence[Token], words: Container[str]) -> list[Chain]:
    return [_chain(draft) for draft in _drafts(formula, tokens, words)]


def _continue_display(drafts: list[_Draft], first: _Draft, prose: str) -> bool:
    last = drafts[-1]
    adjacent = not prose[last.formula.span.end : first.formula.span.start].strip()
    opening = first.pieces[0]
    if opening.kind in RELATIONS:
        shown = [draft for draft in drafts[-6:] if draft.formula.display and draft.relations]
        last = last if adjacent or not shown or not first.formula.display else shown[-1]
        between = prose[last.pieces[-1].span.end : first.formula.span.start]
        if len(between.strip()) > _NEARBY or not (adjacent or first.formula.display):
            return False
        if between.strip():
            last.loose.add(opening.span)
    elif not (adjacent and (last.dangles or (opening.kind in _OPERATORS - {"-"} and last.relations))):
        return False
    _extend(last, first)
    last.formula = Formula(last.formula.span.to(first.formula.span), last.formula.display)
    return True


def _depths(pieces: Sequence[Piece]) -> list[int]:
    """How many brackets enclose each piece. One that is never closed encloses nothing, and so costs one side only."""
    change, opened = [0] * (len(pieces) + 1), []
    for k, piece in enumerate(pieces):
        if piece.kind in OPENERS:
            opened.append(k)
        elif piece.kind in CLOSERS and opened:
            change[opened.pop() + 1] += 1
            change[k] -= 1
        elif piece.kind in RELATIONS and k and pieces[k - 1].kind in ("&", "\\\\"):
            opened.clear()
    depths = [0]
    for step in change[:-1]:
        depths.append(depths[-1] + step)
    return depths[1:]


def _with_decimal_commas(pieces: list[Piece]) -> list[Piece]:
    """Outside brackets and lists, a comma with digits hard against both sides is a decimal comma."""
    joined: list[Piece] = []
    kinds = [piece.kind for piece in pieces]
    for k, (piece, depth) in enumerate(zip(pieces, _depths(pieces), strict=True)):
        whole = joined[-2] if len(joined) > 1 else piece
        is_decimal = (
            not depth
            and kinds[max(k - 2, 0) : k + 1] == [NUMBER, ",", NUMBER]
            and piece.span.start - whole.span.end == 1
            and (whole.text + piece.text).rstrip("%").isdigit()
            and (whole.text == "0" or len(piece.text) > 1)
            and "," not in kinds[max(k - 3, 0) : k - 2] + kinds[k + 1 : min(k + 2, len(kinds) - 1)]
        )
        if is_decimal:
            joined[-2:] = [Piece(NUMBER, whole.span.to(piece.span), f"{whole.text},{piece.text}")]
        elif piece.kind in ("\\frac", "\\sqrt"):
            joined.append(piece._replace(args=tuple(map(_with_decimal_commas, piece.args))))
        else:
            joined.append(piece)
    return joined


def _fragments(pieces: list[Piece]) -> Iterator[tuple[list[Piece], list[Piece]]]:
    """Each run of mathematics, with the separators that came before it; last comes an empty run."""
    separators: list[Piece] = []
    run: list[Piece] = []
    for k, (piece, depth) in enumerate(zip(pieces, _depths(pieces), strict=True)):
        following = pieces[k + 1].kind if k + 1 < len(pieces) else ""
        is_operand = piece.kind == TEXT and (
            (following in ("(", "[") and " " not in piece.text and not run)
            or (following in RELATIONS and not run and all(seen.kind != TEXT for seen in separators))
            or (bool(run) and (run[-1].kind in RELATIONS or run[-1].kind in _OPERATORS))
        )  # fmt: skip
        if depth or is_operand or piece.kind not in (*_STOPS, "&", "\\\\", "\\quad", ":", TEXT, BREAK, ARROW):
            run.append(piece)
            continue
        if run:
            yield separators, run
            separators, run = [], []
        separators.append(piece)
    if run:
        yield separators, run
        separators = []
    yield separators, []


def _drafts(formula: Formula, tokens: Sequence[Token], words: Container[str]) -> Iterator[_Draft]:
    pieces, asides, labels = scan(tokens, words)
    drafts: list[_Draft] = []
    fragments = list(_fragments(_with_decimal_commas(pieces)))
    row_start = column = 0
    is_multline = "multline" in "".join(token.text for token in tokens[:12])
    for k, (separators, run) in enumerate(fragments):
        kinds = [piece.kind for piece in separators]
        row_at = len(kinds) - kinds[::-1].index("\\\\") if "\\\\" in kinds else 0
        column = kinds[row_at:].count("&") + (0 if row_at else column)
        said = [(at, piece.text) for at, piece in enumerate(separators) if piece.kind in (TEXT, BREAK)]
        if drafts:
            drafts[-1].after += " ".join(text for at, text in said if not row_at or at < row_at)
            drafts[-1].stopped = any(kind in _STOPS for kind in kinds)
        if not run:
            break
        lead = ARROW if ARROW in kinds else "row" if row_at else ""
        before = " ".join(text for at, text in said if at >= row_at)
        draft = _Draft(formula, run, lead, before=before, column=column, is_multline=is_multline)
        last = drafts[-1] if drafts else None
        if last and ":" in kinds and not last.relations:
            draft.label, draft.lead = drafts.pop().pieces, last.lead
        elif last and row_at and run[0].kind in RELATIONS:
            above = [earlier for earlier in drafts[row_start:] if earlier.relations] or [last]
            _extend(min(above, key=lambda earlier: earlier.column // 2 != column // 2), draft)
            continue
        elif last and _continues(last, draft, separators, fragments[k + 1 :]):
            _extend(last, draft)
            continue
        if row_at:
            row_start = len(drafts)
        drafts.append(draft)
    for draft in drafts:
        draft.labels = [each for each in labels if all(each) and extent(draft.pieces).contains(extent(each[0]))]
        yield replace(draft, pieces=draft.pieces[:-1]) if draft.turned else draft
    yield from (_Draft(formula, aside) for aside in asides)


def _continues(
    last: _Draft, draft: _Draft, separators: list[Piece], ahead: Sequence[tuple[list[Piece], list[Piece]]]
) -> bool:
    """Whether `draft` is more of `last`. Where it is a further row of a chain down the left column, it is made so."""
    kinds = {piece.kind for piece in separators}
    opening, new_row = draft.pieces[0].kind, "\\\\" in kinds
    if ARROW in kinds or ":" in kinds:
        return False
    if last.dangles or opening in RELATIONS:
        return True
    if kinds & {TEXT, BREAK}:
        return False
    if new_row and last.relations and _is_left_column(draft, ahead):
        _turn_round(last)
        return True
    if "," in kinds and not new_row and not (last.before and "\\quad" in kinds):
        is_list = _is_short(draft.pieces) and _is_short(last.pieces[-1:]) and not draft.relations
        if (is_list and _ends_in_list(last)) or (not last.relations and _is_short(last.pieces[-3:])):
            last.pieces.append(Piece(",", separators[0].span))
            return True
    if last.stopped:
        return False
    if not new_row:
        is_annotation = bool(last.relations) and "&" in kinds and opening == "(" and draft.column > 1
        is_spaced = "\\quad" in kinds and bool(last.relations) and opening not in _OPERATORS
        return not (is_annotation or is_spaced or (last.relations and _has_relation(draft, ahead)))
    if opening in _OPERATORS:
        is_one_line = opening == "+" or draft.is_multline
        return is_one_line or not last.relations or draft.column > 0 or not _has_relation(draft, ahead)
    is_aligned = bool(draft.column) or "&" in _next_kinds(ahead)
    if last.relations and is_aligned and not _has_relation(draft, ahead) and ":" not in _next_kinds(ahead):
        last.loose.add(last.pieces[last.relations[-1]].span)
        return True
    return False


def _next_kinds(ahead: Sequence[tuple[list[Piece], list[Piece]]]) -> set[str]:
    return {piece.kind for piece in ahead[0][0]}


def _has_relation(draft: _Draft, ahead: Sequence[tuple[list[Piece], list[Piece]]]) -> bool:
    """Whether the fragment holds a relation, or is the left side of one that follows."""
    following = ahead[0][1]
    return bool(draft.relations or (following and following[0].kind in RELATIONS and "\\\\" not in _next_kinds(ahead)))


def _is_left_column(draft: _Draft, ahead: Sequence[tuple[list[Piece], list[Piece]]]) -> bool:
    """Whether every row from here on reads `expression &=`, with nothing on the right."""
    runs = [run for _, run in ahead if run]
    return not draft.relations and len(runs) % 2 == 1 and all([p.kind for p in run] == ["="] for run in runs[::2])


def _turn_round(last: _Draft) -> None:
    """`A = S`, then `B =`, is the chain `S = A = B`."""
    at = last.relations[0]
    last.turned = True
    last.pieces = [*last.pieces[at + 1 :], last.pieces[at], *last.pieces[:at], last.pieces[at]]


def _is_short(pieces: Sequence[Piece]) -> bool:
    return len(pieces) < 5 and all(piece.kind in (WORD, NUMBER, "...", "_", ",", "-") or piece.args for piece in pieces)


def _ends_in_list(draft: _Draft) -> bool:
    side = draft.pieces[draft.relations[-1] + 1 :] if draft.relations else draft.pieces
    return len(side) <= 2 or (any(piece.kind == "," for piece in side) and side[0].kind not in OPENERS)


def _extend(draft: _Draft, more: _Draft) -> None:
    repeated = draft.pieces[-1].kind == more.pieces[0].kind and draft.dangles
    draft.pieces += more.pieces[repeated:]
    draft.after, draft.stopped = more.after, more.stopped
    draft.loose |= more.loose
    draft.labels += more.labels


def _chain(draft: _Draft) -> Chain:
    pieces = draft.pieces
    if len(pieces) > 1 and pieces[-1].kind == "=" and len(draft.relations) > 1:
        pieces = draft.pieces = pieces[:-1]
    cuts = draft.relations
    sides = tuple(
        parse(pieces[start + 1 : end], pieces[max(start, 0)].span)
        for start, end in zip([-1, *cuts], [*cuts, len(pieces)], strict=True)
    )
    links = tuple(
        Link(left, sign.kind, right, sign.span, re.sub(r"[\\{}_]", "", sign.text), sign.span in draft.loose)
        for left, sign, right in zip(sides, (pieces[cut] for cut in cuts), sides[1:], strict=False)
    )
    label = parse(draft.label, extent(draft.label)) if draft.label else None
    labels = tuple(Label(parse(body, extent(body)), parse(note, extent(note))) for body, note in draft.labels)
    return Chain(draft.formula, sides, links, draft.lead, label, draft.before, draft.after, labels)
