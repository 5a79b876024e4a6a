"""From the pieces of one side of a relation to its syntax tree."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import replace

from crosscheck.latex import commands
from crosscheck.latex.pieces import ERROR, MATRIX, NUMBER, TEXT, WORD, Piece, numeral_value
from crosscheck.latex.syntax import (
    Accent,
    BigOperator,
    Group,
    Joined,
    Listing,
    Mark,
    Matrix,
    Name,
    Node,
    Number,
    Product,
    Quotient,
    Related,
    Root,
    Scripted,
    Signed,
    Terms,
    Text,
    Unreadable,
    listed,
    spelling,
)
from crosscheck.latex.tokens import LatexError
from crosscheck.source import Span

SIGNS = frozenset({"+", "-", "\\pm", "\\mp"})
JOINTS = {"\\cdot": "\\cdot", "*": "\\cdot", "\\times": "\\times", "/": "/"}
OPENERS = frozenset({"(", "[", "\\{", "\\langle"})
CLOSERS = frozenset(commands.CLOSERS[opener] for opener in OPENERS)
MAX_NESTING = 40
_BARS = ("|", "\\|")
_LAYOUT = ("&", "\\\\", "\\quad")
_ENDS_A_PRODUCT = SIGNS | CLOSERS | commands.RELATIONS | {"", ",", ";"}


def parse(pieces: Sequence[Piece], where: Span) -> Node:
    """The tree of `pieces`, or an `Unreadable` that says why there is none."""
    try:
        return _Parser(pieces, where, 0).whole()
    except LatexError as error:
        return Unreadable(extent(pieces) if pieces else where, str(error))


def extent(pieces: Sequence[Piece]) -> Span:
    return Span(min(piece.span.start for piece in pieces), max(piece.span.end for piece in pieces))


def split(pieces: Sequence[Piece], kind: str) -> list[list[Piece]]:
    parts: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.kind == kind:
            parts.append([])
        else:
            parts[-1].append(piece)
    return parts


class _Parser:
    def __init__(self, pieces: Sequence[Piece], where: Span, depth: int) -> None:
        self.pieces = [piece for piece in pieces if piece.kind not in _LAYOUT]
        self.where, self.depth, self.at = where, depth, 0
        self.open_bar = ""

    def peek(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self.pieces[at].kind if at < len(self.pieces) else ""

    def take(self) -> Piece:
        if not self.peek():
            raise LatexError("something is missing at the end", self.where)
        self.at += 1
        return self.pieces[self.at - 1]

    def whole(self) -> Node:
        node = self.listing()
        if self.peek():
            piece = self.take()
            stray = piece.kind in CLOSERS
            raise LatexError(f"`{piece.kind}` " + ("closes nothing" if stray else "is out of place"), piece.span)
        return node

    def inner(self, pieces: Sequence[Piece], where: Span) -> Node:
        return _Parser(pieces, where, self.depth + 1).whole()

    def joined(self, kind: type[Joined], joints: Container[str], item: Callable[[], Node]) -> Node:
        items, between = [item()], []
        while self.peek() in joints and not self.closes_bar():
            between.append(self.take().kind)
            items.append(item())
        return kind(_spanning(items), tuple(items), tuple(between)) if between else items[0]

    def listing(self) -> Node:
        return self.joined(Listing, (",", ";", "|"), lambda: self.joined(Related, commands.RELATIONS, self.sum))

    def sum(self) -> Node:
        items = [self.term()]
        while self.peek() in SIGNS:
            items.append(self.term())
        return Terms(_spanning(items), tuple(items)) if len(items) > 1 else items[0]

    def term(self) -> Node:
        signs = []
        while self.peek() in SIGNS:
            signs.append(self.take())
        # A sign that ends one row is often repeated at the start of the next.
        if len(signs) == 2 and signs[0].kind == signs[1].kind == "+":
            del signs[0]
        if len(signs) > 2:
            raise LatexError("several signs stand together", signs[0].span)
        node = self.product()
        for sign in reversed(signs):
            node = Signed(sign.span.to(node.span), node, sign.kind, sign.span)
        return node

    def closes_bar(self) -> bool:
        return bool(self.open_bar) and self.peek() == self.open_bar and self.pieces[self.at].side <= 0

    def opens_bar(self) -> bool:
        """A bar between two factors opens an absolute value only if another can close it; otherwise it is "given"."""
        if side := self.pieces[self.at].side:
            return side > 0
        depth = count = 0
        for piece in self.pieces[self.at :]:
            depth += (piece.kind in OPENERS) - (piece.kind in CLOSERS)
            if depth < 0 or (depth == 0 and piece.kind in (",", ";")):
                break
            count += depth == 0 and piece.kind == self.peek()
        return count % 2 == 0

    def product(self) -> Node:
        items, joints = [self.factor()], []
        while (kind := self.peek()) not in _ENDS_A_PRODUCT or (kind in SIGNS and _awaits_operand(items[-1])):
            if kind in SIGNS:
                joints.append("")
                items.append(self.term())
                continue
            if kind in _BARS and (self.closes_bar() or not self.opens_bar()):
                break
            if kind in JOINTS:
                joints.append(JOINTS[self.take().kind])
                self.at += self.peek() == kind != "/"
                items.append(self.term() if self.peek() in SIGNS else self.factor())
            else:
                joints.append(" " if self.pieces[self.at].gap else "")
                items.append(self.factor())
        return _slashed_derivative(items, joints) or _product(items, joints)

    def factor(self) -> Node:
        if self.peek() == "^" and self.peek(1) not in ("^", ""):
            return self.left_transpose()
        node = self.atom()
        scripts = []
        while self.peek() in ("_", "^", "'", "!") and not self.pieces[self.at].side:
            scripts.append(self.take())
        if len(scripts) > MAX_NESTING:
            raise LatexError("it has too many scripts in a row", node.span)
        # `x^2_i` prints as `x_i^2`.
        for piece in sorted(scripts, key=lambda script: script.kind != "_"):
            if piece.args and not piece.args[0]:
                continue
            span, lower = node.span.to(piece.span), piece.kind == "_"
            if isinstance(node, BigOperator) and piece.args:
                limit = self.script(piece)
                node = replace(node, span=span, lower=limit) if lower else replace(node, span=span, upper=limit)
            elif lower and isinstance(node, Name) and not node.sub:
                node = replace(node, span=span, sub=self.script(piece))
            elif piece.args and not lower and len(marks := piece.args[0]) == 2 and marks[0].kind == "*":
                starred = Scripted(span, node, Mark(marks[0].span, "*"))
                node = Scripted(span, starred, self.script(piece._replace(args=(marks[1:],))))
            else:
                node = Scripted(span, node, self.script(piece) if piece.args else Mark(piece.span, piece.kind), lower)
        return node

    def left_transpose(self) -> Node:
        piece = self.take()
        mark = self.script(piece)
        if spelling(mark) not in ("t", "T", "\\top"):
            raise LatexError("`^` is out of place", piece.span)
        operand = self.factor()
        return Scripted(piece.span.to(operand.span), operand, Mark(piece.span, "'"))

    def script(self, piece: Piece) -> Node:
        pieces = piece.args[0]
        if len(pieces) == 1 and pieces[0].kind in ("'", "*", "-", "+", "\\dagger", "\\perp"):
            return Mark(pieces[0].span, pieces[0].kind)
        if piece.kind == "_" and all(inner.kind in (WORD, NUMBER, "\\cdot", ".", "...", "+") for inner in pieces):
            is_sum = "+" in (inner.kind for inner in pieces[1:-1])
            dot = Piece(".", piece.span)
            pieces = [
                spelt
                for inner in pieces
                for spelt in (
                    [dot] * (inner.span.end - inner.span.start)
                    if inner.kind == "..." and inner.span.end - inner.span.start < 4
                    else [dot]
                    if inner.kind == "\\cdot" or (inner.kind == "+" and not is_sum)
                    else [inner]
                )
            ]
        return self.inner(pieces, piece.span)

    def atom(self) -> Node:
        if self.depth > MAX_NESTING:
            raise LatexError(f"it is nested more than {MAX_NESTING} deep", self.where)
        piece = self.take()
        kind, span = piece.kind, piece.span
        if kind == WORD and piece.text == "\\Delta" and self.peek() == WORD and not piece.bold:
            changed = self.take()
            return Name(span.to(changed.span), f"\\Delta {changed.text}", bold=changed.bold)
        if kind == WORD:
            return Name(span, piece.text, bold=piece.bold, upright=piece.upright)
        if kind == NUMBER:
            return Number(span, piece.text, numeral_value(piece.text), piece.bold)
        if kind in OPENERS or kind in _BARS:
            return self.group(piece)
        if kind == "\\frac":
            return Quotient(span, self.inner(piece.args[0], span), self.inner(piece.args[1], span))
        if kind == "\\sqrt" and (not piece.text or piece.text in "23456789"):
            return Root(span, self.inner(piece.args[0], span), int(piece.text or 2))
        if kind == "\\binom":
            pair = Listing(span, tuple(self.inner(arg, span) for arg in piece.args), (",",))
            return Product(span, (Name(span, "binom", upright=True), Group(span, pair, "(")), ("",))
        if kind in commands.ACCENTS:
            return _accented(self.inner(piece.args[0], span), commands.ACCENTS[kind], span)
        if kind in commands.BIG_OPERATORS:
            return BigOperator(span, kind)
        if kind in ("...", ".", "∞"):
            return Mark(span, kind)
        if kind == TEXT:
            return Text(span, piece.text)
        if kind == MATRIX:
            return self.matrix(piece)
        if kind == ERROR:
            raise LatexError(piece.text, span)
        known = not kind[1:].isalpha() or kind in SIGNS | CLOSERS | JOINTS.keys() | {commands.ARROW}
        raise LatexError(f"`{kind}` is out of place" if known else f"unknown command `{kind}`", span)

    def group(self, opener: Piece) -> Node:
        outer, self.open_bar = self.open_bar, opener.kind if opener.kind in _BARS else ""
        self.depth += 1
        body = self.listing()
        self.open_bar, self.depth = outer, self.depth - 1
        is_interval = isinstance(body, Listing) and self.peek() in (")", "]")
        if self.peek() != commands.CLOSERS[opener.kind] and not is_interval:
            raise LatexError(f"a `{opener.kind}` is never closed", opener.span)
        span = opener.span.to(self.take().span)
        if (
            opener.kind == "|"
            and isinstance(body, Group)
            and body.bracket == "|"
            and body.span.start == opener.span.end
        ):
            return Group(span, body.body, "\\|")
        return Group(span, body, opener.kind)

    def matrix(self, piece: Piece) -> Node:
        if piece.text in commands.CASES:
            raise LatexError("a definition by cases is not checked", piece.span)
        rows = []
        for row in filter(None, split(piece.args[0], "\\\\")):
            cells = [cell[:-1] if cell and cell[-1].kind == "," else cell for cell in split(row, "&")]
            parsed = [self.inner(cell, piece.span) if cell else Mark(piece.span, "") for cell in cells]
            rows.append(tuple(entry for cell in parsed for entry in listed(cell)))
        if not rows:
            raise LatexError("the matrix is empty", piece.span)
        matrix = Matrix(piece.span, tuple(rows))
        return Group(piece.span, matrix, "|") if piece.text == "vmatrix" else matrix


def _product(items: Sequence[Node], joints: Sequence[str]) -> Node:
    return Product(_spanning(items), tuple(items), tuple(joints)) if joints else items[0]


def _slashed_derivative(items: Sequence[Node], joints: Sequence[str]) -> Node | None:
    """`\\partial f / \\partial x`, as the fraction that it stands for."""
    cut = joints.index("/") + 1 if joints.count("/") == 1 else 0
    if not cut or not all(spelling(items[k]).startswith("\\partial") for k in (0, cut)):
        return None
    return Quotient(_spanning(items), _product(items[:cut], joints[: cut - 1]), _product(items[cut:], joints[cut:]))


def _awaits_operand(node: Node) -> bool:
    """A sign after a sum or after d/dx belongs to what they act on."""
    return isinstance(node, BigOperator) or (
        isinstance(node, Quotient)
        and spelling(node.top) in ("d", "\\partial")
        and spelling(node.bottom).startswith(spelling(node.top))
    )


def _spanning(items: Sequence[Node]) -> Span:
    return items[0].span.to(items[-1].span)


def _accented(body: Node, kind: str, span: Span) -> Node:
    """A hat over `\\beta_0` or `\\sigma^2` is a hat over the letter; a bar over `x^2` is a mean of squares."""
    if isinstance(body, Name):
        return replace(body, span=span, accents=(*body.accents, kind))
    if isinstance(body, Scripted) and kind != "bar" and not body.lower:
        return Scripted(span, _accented(body.base, kind, span), body.script)
    return Accent(span, body, kind)
