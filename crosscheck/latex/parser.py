"""From the pieces of one side of a relation to its syntax tree."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import replace

from crosscheck.core.source import Span
from crosscheck.latex import commands
from crosscheck.latex.cursor import (
    BARS,
    ENDS_A_PRODUCT,
    ENDS_A_SUM,
    JOINTS,
    MAX_NESTING,
    NESTED_TOO_DEEP,
    OPENERS,
    SIGNS,
    Cursor,
    NoTree,
)
from crosscheck.latex.differentials import with_plain_differential
from crosscheck.latex.pieces import numeral_value
from crosscheck.latex.syntax import (
    Accent,
    BigOperator,
    Binder,
    Cases,
    Cause,
    Evaluated,
    Group,
    Joined,
    Listing,
    Mark,
    Matrix,
    Name,
    Node,
    Number,
    Opaque,
    Operation,
    PlainWords,
    Product,
    Quotient,
    Related,
    Root,
    Scripted,
    Signed,
    Terms,
    Unreadable,
    is_mark,
    listed,
    nodes,
    spelling,
)
from crosscheck.latex.wording import value_and_condition
from crosscheck.tex.tokens import (
    CASES,
    ERROR,
    EVALUATED,
    HIDDEN_GROUP,
    MATRIX,
    NUMBER,
    OPAQUE,
    TEXT,
    TOO_DEEP,
    WORD,
    Piece,
)

_LIST_JOINTS = (",", ";", "|")
_LIMITED = BigOperator | Binder | Evaluated
_KNOWN_OPAQUE = (commands.CODE, "\\not", "\\underline", *commands.STACKED, *commands.INFIX_FRACTIONS)
# Each level of infix operators that is looser than a sum, from the loosest.
_LEVELS: tuple[tuple[type[Joined], Container[str]], ...] = (
    (Operation, commands.DIVIDERS),
    (Listing, _LIST_JOINTS),
    (Operation, commands.CONNECTIVES),
    (Related, commands.RELATIONS),
    (Operation, commands.SET_OPERATORS),
)
_INFIX = commands.DIVIDERS | {*_LIST_JOINTS} | commands.CONNECTIVES | commands.RELATIONS | commands.SET_OPERATORS


def parse(pieces: Sequence[Piece], where: Span) -> Node:
    """The tree of `pieces`, or an `Unreadable` that says why there is none."""
    try:
        return _Parser(pieces, where, 0).whole()
    except NoTree as error:
        is_excused = error.cause.is_malformed and any(map(_may_print_a_sign, pieces))
        cause = Cause.HIDDEN_SIGN if is_excused else error.cause
        return Unreadable(extent(pieces) if pieces else where, error.reason, cause, error.span)


def is_unknown(piece: Piece) -> bool:
    return piece.kind == OPAQUE and piece.text not in _KNOWN_OPAQUE


def _may_print_a_sign(piece: Piece) -> bool:
    waiting = [piece]
    while waiting:
        piece = waiting.pop()
        hides_bracket = piece.kind == TEXT and sum(map(piece.text.count, "([")) != sum(map(piece.text.count, ")]"))
        if hides_bracket or (is_unknown(piece) and not piece.args):
            return True
        waiting += [inner for arg in piece.args for inner in arg]
    return False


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


class _Parser(Cursor):
    def whole(self) -> Node:
        node = self.infix()
        if self.peek():
            raise self.misplaced(self.take())
        return node

    def inner(self, pieces: Sequence[Piece], where: Span, is_label: bool = False) -> Node:
        return _Parser(pieces, where, self.depth + 1, is_label).whole()

    def infix(self) -> Node:
        """Sums and all that joins them. They are gathered first, so that a level of precedence costs no recursion."""
        items, joints = [self.sum()], []
        while self.peek() in _INFIX and not self.closes_bar():
            joint = self.take()
            if joint.kind == self.peek() == "|" and self.bars_from[self.at] == 1:
                joint = self.take()._replace(kind="\\|")
            if joint.kind in (",", ";") and (not self.peek() or self.peek() in commands.CONNECTIVES):
                continue
            joints.append(joint)
            items.append(self.sum())
        return _nested(items, joints, 0)

    def sum(self) -> Node:
        items = [self.term()]
        while self.peek() in SIGNS:
            if len(items) == 1 and self.is_one_sided(items[0]):
                sign = self.take()
                return Opaque(items[0].span.to(sign.span), sign.kind, (items[0],))
            items.append(self.term())
        return Terms(_spanning(items), _with_plain_dots(items)) if len(items) > 1 else items[0]

    def is_one_sided(self, point: Node) -> bool:
        """As in `F(x-)` and `x \\to 0+`."""
        is_last = self.peek(1) in (")", ",") or (not self.peek(1) and self.is_label)
        return is_last and (self.is_label or isinstance(point, Name | Number))

    def term(self) -> Node:
        signs = []
        while self.peek() in SIGNS and not self.stands_alone():
            signs.append(self.take())
        # A sign that ends one row is often repeated at the start of the next.
        if len(signs) == 2 and signs[0].kind == signs[1].kind == "+":
            del signs[0]
        if len(signs) > 2:
            raise NoTree(Cause.MISSING_OPERAND, "several signs stand together", signs[0].span)
        items, joints = [self.product()], []
        while self.peek() in commands.PRODUCT_OPERATORS:
            joints.append(self.take().kind)
            items.append(self.nested(self.term) if self.peek() in SIGNS else self.product())
        node = Operation(_spanning(items), tuple(items), tuple(joints)) if joints else items[0]
        for sign in reversed(signs):
            node = Signed(sign.span.to(node.span), node, sign.kind, sign.span)
        return node

    def product(self) -> Node:
        items, joints = [self.factor()], []
        while (kind := self.peek()) not in ENDS_A_PRODUCT or (kind in SIGNS and _awaits_operand(items[-1])):
            if kind in SIGNS:
                joints.append("")
                items.append(self.nested(self.term))
            elif kind == "|" and self.peek(1) in ("_", "^") and not self.closes_bar():
                body, bar = _slashed_derivative(items, joints) or _product(items, joints), self.take()
                if sum(isinstance(node, Evaluated) for node in nodes(body)) > MAX_NESTING:
                    raise NoTree(Cause.TOO_LARGE, NESTED_TOO_DEEP, bar.span)
                items, joints = [self.scripted(Evaluated(body.span.to(bar.span), body))], []
            elif kind in BARS and (self.closes_bar() or not self.opens_bar()):
                break
            elif kind in JOINTS and not (self.is_label and self.peek(1) in ENDS_A_SUM):
                joints.append(JOINTS[self.take().kind])
                self.at += self.peek() == kind != "/"
                items.append(self.nested(self.term) if self.peek() in SIGNS else self.factor())
            else:
                joints.append(" " if self.pieces[self.at].gap else "")
                items.append(self.factor())
        return _slashed_derivative(items, joints) or _product(*with_plain_differential(items, joints))

    def factor(self) -> Node:
        if self.peek() in ("^", "_") and self.peek(1) not in ENDS_A_PRODUCT:
            return self.nested(self.left_script)
        node = self.scripted(self.atom())
        if isinstance(node, Name) and node.base in commands.OPTIMA and node.sub and not node.accents:
            node = Binder(node.span, node.base, node.sub)
        if not isinstance(node, Binder):
            return node
        if self.peek() in ENDS_A_PRODUCT - SIGNS or self.peek() in JOINTS or self.closes_bar():
            return node
        body = self.nested(self.sum if node.kind in commands.ARG_OPTIMA else self.term)
        return replace(node, span=node.span.to(body.span), body=body)

    def scripted(self, node: Node) -> Node:
        scripts = []
        while self.peek() in ("_", "^", "'", "!") and not self.pieces[self.at].side:
            scripts.append(self.take())
        if len(scripts) > MAX_NESTING:
            raise NoTree(Cause.TOO_LARGE, "it has too many scripts in a row", node.span)
        # `x^2_i` prints as `x_i^2`.
        for piece in sorted(scripts, key=lambda script: script.kind != "_"):
            if piece.args and not piece.args[0]:
                continue
            span, lower = node.span.to(piece.span), piece.kind == "_"
            if isinstance(node, Name) and node.base in commands.OPTIMA and node.sub and piece.args:
                node = Binder(node.span, node.base, node.sub)
            if isinstance(node, _LIMITED) and piece.args and not (node.lower if lower else node.upper):
                limit = self.script(piece)
                node = replace(node, span=span, lower=limit) if lower else replace(node, span=span, upper=limit)
            elif lower and isinstance(node, Name) and not node.sub:
                node = replace(node, span=span, sub=self.script(piece))
            elif piece.args and not lower and (count := _leading_marks(piece.args[0])):
                for mark in piece.args[0][:count]:
                    node = Scripted(span, node, Mark(mark.span, mark.kind))
                node = Scripted(span, node, self.script(piece._replace(args=(piece.args[0][count:],))))
            else:
                node = Scripted(span, node, self.script(piece) if piece.args else Mark(piece.span, piece.kind), lower)
        return node

    def left_script(self) -> Node:
        piece = self.take()
        mark = self.script(piece)
        if piece.kind == "_" or spelling(mark) not in ("t", "T", "\\top"):
            return Opaque(piece.span, "{}" + piece.kind, (mark,))
        operand = self.factor()
        return Scripted(piece.span.to(operand.span), operand, Mark(piece.span, "'"))

    def script(self, piece: Piece) -> Node:
        pieces = piece.args[0]
        if len(pieces) == 1 and pieces[0].kind in ("'", "*", "-", "+", "\\dagger", "⊥"):
            return Mark(pieces[0].span, pieces[0].kind.replace("⊥", "\\perp"))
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
        is_label = piece.kind == "_" or (bool(pieces) and pieces[0].kind not in (WORD, *SIGNS) and len(pieces) < 3)
        return self.inner(pieces, piece.span, is_label or (bool(pieces) and pieces[0].kind in ("*", "'")))

    def atom(self) -> Node:
        if self.depth > MAX_NESTING:
            raise NoTree(Cause.TOO_LARGE, NESTED_TOO_DEEP, self.where)
        if self.peek() in ENDS_A_PRODUCT or self.peek() in JOINTS or self.peek() == "'":
            return self.lone_sign()
        piece = self.take()
        kind, span = piece.kind, piece.span
        if kind in commands.BINDERS or (kind == WORD and piece.text in commands.BINDING_WORDS):
            return Binder(span, piece.text or kind[1:])
        if (
            kind == WORD
            and piece.text == "\\Delta"
            and self.peek() == WORD
            and not (piece.bold or self.pieces[self.at].font)
        ):
            changed = self.take()
            return Name(span.to(changed.span), f"\\Delta {changed.text}", bold=changed.bold)
        if kind == WORD:
            return Name(span, piece.text, bold=piece.bold, upright=piece.upright, font=piece.font)
        if kind == NUMBER:
            return Number(span, piece.text, numeral_value(piece.text), piece.bold)
        if kind in OPENERS or kind in BARS:
            return self.group(piece)
        if kind == "\\frac":
            return Quotient(span, self.inner(piece.args[0], span), self.inner(piece.args[1], span))
        if kind == "\\sqrt":
            body = self.inner(piece.args[0], span)
            if piece.text in ("", *"23456789"):
                return Root(span, body, int(piece.text or 2))
            return Opaque(span, f"\\sqrt[{piece.text}]", (body,))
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
            return PlainWords(span, piece.text)
        if kind == MATRIX:
            return self.matrix(piece)
        if kind == CASES:
            return Cases(span, tuple(self.case(row, span) for row in _rows(piece)))
        if kind == EVALUATED:
            return Evaluated(span, self.inner(piece.args[0], span))
        if kind == OPAQUE:
            return Opaque(
                span, piece.text, tuple(self.argument(arg, span) for arg in piece.args), not is_unknown(piece)
            )
        if kind in commands.SYMBOLS or not kind.isascii():
            return Opaque(span, kind, known=kind in commands.SYMBOLS)
        if kind == HIDDEN_GROUP:
            raise NoTree(Cause.HIDDEN_GROUP, "only braces, which print nothing, show what is inverted", span)
        if kind == TOO_DEEP:
            raise NoTree(Cause.TOO_LARGE, NESTED_TOO_DEEP, span)
        raise NoTree(Cause.LATEX, piece.text, span) if kind == ERROR else self.misplaced(piece)

    def argument(self, pieces: list[Piece], where: Span) -> Node:
        """Of a command that may not take mathematics at all."""
        try:
            return self.inner(pieces, where, is_label=True) if pieces else Mark(where, "")
        except NoTree as error:
            if error.cause is Cause.TOO_LARGE:
                raise
            return Opaque(extent(pieces), "?")

    def case(self, row: list[Piece], where: Span) -> tuple[Node, Node | None]:
        value, condition = value_and_condition(row)
        return self.inner(value, where), self.inner(condition, where) if condition else None

    def group(self, opener: Piece) -> Node:
        outer, self.open_bar = self.open_bar, opener if opener.kind in BARS else None
        body = self.nested(self.infix)
        self.open_bar, closer = outer, self.peek()
        is_pair = isinstance(body, Listing) and body.joints in ((",",), (";",))
        is_half_open = is_pair and opener.kind + closer in ("(]", "[)")
        if closer != commands.CLOSERS[opener.kind] and not is_half_open:
            raise self.unclosed(opener)
        span = opener.span.to(self.take().span)
        if (
            opener.kind == "|"
            and isinstance(body, Group)
            and body.bracket == "|"
            and body.span.start == opener.span.end
        ):
            return Group(span, body.body, "\\|")
        if opener.kind in commands.ROUNDINGS:
            return Opaque(span, opener.kind, (body,))
        return Group(span, body, opener.kind, closer if is_half_open else "")

    def entry(self, cell: list[Piece], where: Span) -> Node:
        """A lone bar or dash draws a column or a row."""
        is_rule = len(cell) == 1 and cell[0].kind in ("|", "-")
        return Opaque(cell[0].span, cell[0].kind) if is_rule else self.inner(cell, where)

    def matrix(self, piece: Piece) -> Node:
        rows = []
        for row in _rows(piece):
            cells = [cell[:-1] if cell and cell[-1].kind == "," else cell for cell in split(row, "&")]
            parsed = [self.entry(cell, piece.span) if cell else Mark(piece.span, "") for cell in cells]
            rows.append(tuple(entry for cell in parsed for entry in listed(cell)))
        matrix = Matrix(piece.span, tuple(rows))
        bars = {"vmatrix": "|", "Vmatrix": "\\|"}.get(piece.text)
        return Group(piece.span, matrix, bars) if bars else matrix


def _leading_marks(script: Sequence[Piece]) -> int:
    """How many stars or primes stand before the last piece, as in `x^{*2}` and `f^{\\prime\\prime}`."""
    is_marked = len(script) < 5 and all(piece.kind in ("*", "'") for piece in script[:-1])
    return len(script) - 1 if is_marked else 0


def _rows(block: Piece) -> list[list[Piece]]:
    rows = [row for row in split(block.args[0], "\\\\") if any(piece.kind != "&" for piece in row)]
    if not rows:
        raise NoTree(Cause.MISPLACED_SIGN, f"the environment `{block.text}` is empty", block.span)
    return rows


def _nested(items: list[Node], joints: list[Piece], level: int) -> Node:
    if not joints:
        return items[0]
    kind, signs = _LEVELS[level]
    cuts = [at for at, joint in enumerate(joints) if joint.kind in signs]
    bounds = zip([-1, *cuts], [*cuts, len(joints)], strict=True)
    parts = [_nested(items[start + 1 : end + 1], joints[start + 1 : end], level + 1) for start, end in bounds]
    shown = (
        f"\\overset{{{joints[at].text}}}{{{joints[at].kind}}}" if joints[at].text else joints[at].kind for at in cuts
    )
    return kind(_spanning(parts), tuple(parts), tuple(shown)) if cuts else parts[0]


def _with_plain_dots(items: Sequence[Node]) -> tuple[Node, ...]:
    """The dots of `a_1 + a_2 - \\dots + a_n` may stand for terms of either sign, so they are no plain ellipsis."""
    signs = [each.sign if isinstance(each, Signed) else "+" for each in items]
    return tuple(
        replace(item, body=Opaque(item.body.span, "\\dots"))
        if isinstance(item, Signed)
        and is_mark(item.body, "...")
        and k
        and signs[k + 1 : k + 2] == [signs[k - 1]] != [item.sign]
        else item
        for k, item in enumerate(items)
    )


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
