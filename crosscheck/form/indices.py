"""Indices outside sums: one that nothing introduces, one with two ranges, one that fails to tell entries apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from crosscheck.form.faults import Fault
from crosscheck.form.formulas import SUMS, Notes, Pieces, is_letter, kind_at, scripts
from crosscheck.latex.pieces import NUMBER, WORD, Piece
from crosscheck.latex.syntax import Group, Matrix, Name, Node, Scripted, Signed, Terms, nodes, spelling

_INDICES = frozenset("ijt")


def _indexed(side: Node) -> list[Name]:
    return [node for node in nodes(side) if isinstance(node, Name) and spelling(node.sub) in _INDICES]


def lone_indices(notes: Notes) -> Iterator[Fault]:
    """`y_t = a + u_i`, where the formula also has `u_t` and nothing near it has an i."""
    for chain in notes.chains:
        for link in chain.links:
            if link.relation != "=" or not (left := _indexed(link.left)) or not (right := _indexed(link.right)):
                continue
            usual = {spelling(name.sub) for name in left}
            lone = [name for name in right if spelling(name.sub) not in usual]
            if len(usual) != 1 or len(lone) != 1 or not (sub := lone[0].sub):
                continue
            name, index, [other] = lone[0], spelling(sub), usual
            is_symmetric = spelling(link.left).replace(f"_{{{other}}}", f"_{{{index}}}") == spelling(link.right)
            if is_symmetric or [each.base for each in right].count(name.base) > 1:
                continue
            near = notes.formulas_near(chain.span)
            mentions = [piece for scanned in near for piece in scanned.letters if piece.text == index]
            own = [scanned for scanned in near if scanned.formula.span.overlaps(chain.span)]
            has_twin = any((name.base, other) in each.subscripted for each in own)
            if len(mentions) == 1 and has_twin and not any(SUMS & each.kinds for each in own):
                message = f"nothing introduces the index `{index}`, and the rest of the equation is in `{other}`"
                yield Fault(sub.span, message, against=left[0].span, edit=notes.replacing(sub.span, index, other))


def conflicting_ranges(notes: Notes) -> Iterator[Fault]:
    """One formula has `b_1, \\dots, b_q`, and `b_j` for `j = 1, \\dots, p`."""
    for scanned in notes.having(frozenset({"..."})):
        ranges = {index.text: end for index, end in _ranges(scanned.pieces)}
        counts = Counter(piece.text for piece in scanned.letters)
        for base, last in _ends_of_runs(scanned.pieces) if ranges else ():
            ends = [(index, end) for index, end in ranges.items() if (base.text, index) in scanned.subscripted]
            # With one more mention, such as `p < q`, the formula may be about the difference.
            if len(ends) == 1 and counts[last.text] == counts[ends[0][1].text] == 1:
                [(index, end)] = ends
                message = f"`{base.text}` is numbered up to `{last.text}`, but `{index}` runs to `{end.text}`"
                at, against = (last, end) if last.text.lower() == end.text else (end, last)
                yield Fault(at.span, message, against=against.span)


def _ranges(line: Pieces) -> Iterator[tuple[Piece, Piece]]:
    """The j and p of `j = 1, \\dots, p` and of `j \\in \\{1, \\dots, p\\}`."""
    for at, piece in enumerate(line):
        if piece.kind == "..." and [each.kind for each in line[at - 1 : at + 3]] == [",", "...", ",", WORD]:
            start = at - 1
            while kind_at(line, start) in (",", NUMBER, "\\{"):
                start -= 1
            is_plain = kind_at(line, at + 3) not in ("_", "^", "+", "-", "'") and is_letter(line[at + 2])
            if start > 0 and line[start].kind in ("=", "∈") and is_letter(line[start - 1]) and is_plain:
                yield line[start - 1], line[at + 2]


def _ends_of_runs(line: Pieces) -> Iterator[tuple[Piece, Piece]]:
    """The b and q of `\\dots, b_q`."""
    for at, piece in enumerate(line):
        if is_letter(piece) and kind_at(line, at - 2) == "...":
            lower = scripts(line, at).lower
            if len(lower) == 1 and is_letter(lower[0]):
                yield piece, lower[0]


def entries_less_themselves(notes: Notes) -> Iterator[Fault]:
    """`(x_i - x_i)^2`, or a last side such as `\\log p_1 - \\log p_1`, in a formula that is not about its being 0."""
    for chain in notes.chains:
        parts = [node for side in chain.sides for node in nodes(side)]
        raised = (each.base.body for each in parts if isinstance(each, Scripted) and isinstance(each.base, Group))
        for node in (*raised, *chain.sides[1:][-1:]):
            match node:
                case Terms(items=(first, Signed(body=second, sign="-"))) if spelling(first) == spelling(second):
                    is_same = notes.source(first.span) == notes.source(second.span)
                    is_indexed = any(isinstance(each, Name) and each.sub for each in nodes(first))
                    is_a_diagonal = any(isinstance(each, Matrix) for each in parts)
                    if is_same and is_indexed and not is_a_diagonal and "0" not in notes.source(chain.formula.span):
                        message = f"`{notes.source(first.span)}` is taken from itself"
                        yield Fault(second.span, message, against=first.span)
