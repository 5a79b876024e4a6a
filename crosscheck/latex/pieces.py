"""From tokens to what a reader sees: sizes, spacing, colours and braces that print nothing are gone."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from fractions import Fraction
from typing import NamedTuple

from crosscheck.latex import commands
from crosscheck.latex.tokens import Token
from crosscheck.source import Span
from derivations.memo import recent

NUMBER, WORD, TEXT, BREAK, MATRIX, ERROR = "#number", "#word", "#text", "#break", "#matrix", "#error"
_NUMERAL = re.compile(r"(\d+(?:\{,\}\d+)*(?:\.\d+)?|\.\d+)([eE][-+]\d{1,3}(?!\d))?(\\%)?")
_LONGEST_NUMERAL = 400
_PLAIN_WORD = re.compile(r"[^\W\d_]+")


class Piece(NamedTuple):
    kind: str  # a sign or command in its usual spelling, or NUMBER, WORD, TEXT, BREAK, MATRIX or ERROR
    span: Span
    text: str = ""  # the digits, letters, words, environment or reason; for a relation, what is written over it
    args: tuple[list[Piece], ...] = ()
    bold: bool = False
    upright: bool = False
    side: int = 0  # of a bar: 1 where it surely opens, -1 where it surely closes; 1 too of a script on the left
    gap: bool = False  # a visible space comes before it


Labelled = tuple[list[Piece], list[Piece]]  # what a brace holds, and what is written at it


@recent
def numeral_value(text: str) -> Fraction:
    digits = text.removesuffix("%")
    digits = digits.replace(",", "" if "." in digits or digits.count(",") > 1 else ".")
    return Fraction(digits) / (100 if text.endswith("%") else 1)


def looks_like_a_word(letters: str) -> bool:
    return len(letters) > 3 and letters[1:].islower() and bool(re.search("[aeiou]", letters))


class _Scanner:
    def __init__(self, tokens: Sequence[Token], words: Container[str]) -> None:
        self.tokens, self.words, self.at = tokens, words, 0
        self.asides: list[list[Piece]] = []
        self.labels: list[Labelled] = []

    def peek(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self.tokens[at].text if at < len(self.tokens) else ""

    def since(self, start: int) -> Span:
        return self.tokens[start].span.to(self.tokens[min(self.at, len(self.tokens)) - 1].span)

    def sequence(self, closer: str) -> list[Piece]:
        pieces: list[Piece] = []
        start, gap, over = self.at, False, None
        while (text := self.peek()) and text != closer:
            if text in commands.THIN_SPACES:
                self.at, gap = self.at + 1, True
            elif text == "\\over":
                self.at, over, pieces = self.at + 1, pieces, []
            elif found := self.unit(whole=True):
                if gap:
                    found[0], gap = found[0]._replace(gap=True), False
                pieces += found
        return pieces if over is None else [Piece("\\frac", self.since(start), args=(over, pieces))]

    def argument(self) -> list[Piece]:
        return self.unit(whole=False) if self.peek() not in ("", "}") else []

    def raw_argument(self) -> Sequence[Token]:
        start, depth = self.at, 0
        while text := self.peek():
            self.at += 1
            depth += (text == "{") - (text == "}")
            if depth <= 0:
                break
        return self.tokens[start + 1 : self.at - 1] if self.at - start > 1 else self.tokens[start : self.at]

    def skip_option(self, opener: str = "[", closer: str = "]") -> str:
        if self.peek() == opener and not self.tokens[self.at].spaced:
            ahead = [token.text for token in self.tokens[self.at : self.at + 30]]
            if closer in ahead:
                self.at += ahead.index(closer) + 1
                return "".join(ahead[1 : ahead.index(closer)])
        return ""

    def unit(self, whole: bool) -> list[Piece]:
        """One sign, group, or command with its arguments; also a `whole` numeral or word, outside a bare argument."""
        start = self.at
        token = self.tokens[start]
        text = commands.SYNONYMS.get(token.text, token.text)
        if text.isdigit() or (text == "." and self.peek(1).isdigit() and not self.tokens[start + 1].spaced):
            return [self.numeral(whole)]
        if text.isalpha():
            return self.letters(whole)
        self.at += 1
        if text == "{":
            inside = self.sequence("}")
            if not self.peek():
                inside.append(Piece(ERROR, token.span, "this `{` is never closed"))
            self.at += 1
            return self.left_transpose(inside, start) or self.stretched(inside, start)
        if text == "}":
            return [Piece(ERROR, token.span, "this `}` closes nothing")]
        if text in commands.ARITIES or text in commands.ACCENTS:
            option = self.skip_option() if text == "\\sqrt" else ""
            args = tuple(self.argument() for _ in range(commands.ARITIES.get(text, 1)))
            return [Piece(text, self.since(start), option, args)]
        if token.text.startswith("\\") and (pieces := self.command(text, start)) is not None:
            return pieces
        if text == "." and self.peek() == ".":
            while self.peek() == ".":
                self.at += 1
            text = "..."
        elif text + self.peek() in (":=", "=:", "<=", ">="):
            text, self.at = text + self.peek(), self.at + 1
        return [Piece(text, self.since(start))]

    def left_transpose(self, inside: list[Piece], start: int) -> list[Piece]:
        """`{}^t X` or `{^t} X`, whose mark belongs to what follows it."""
        ahead = "" if inside or self.peek() != "^" else "".join(map(self.peek, range(4)))
        marks = self.unit(whole=False) if ahead.startswith(("^t", "^{t}")) else inside
        is_mark = [(each.kind, [inner.text for arg in each.args for inner in arg]) for each in marks] == [("^", ["t"])]
        return [marks[0]._replace(span=self.since(start), side=1)] if is_mark else []

    def stretched(self, pieces: list[Piece], start: int) -> list[Piece]:
        """A lone piece takes in its wrapper, so that an edit of its span leaves the braces balanced."""
        is_inverted = self.peek() == "^" and [self.peek(1), self.peek(2)] == ["{", "-"]
        if is_inverted and sum(piece.kind == WORD for piece in pieces) > 1 and pieces[-1].kind not in (")", "]"):
            return [Piece(ERROR, self.since(start), "only braces, which print nothing, show what is inverted")]
        return [pieces[0]._replace(span=self.since(start))] if len(pieces) == 1 else pieces

    def numeral(self, whole: bool) -> Piece:
        start, ahead = self.at, [self.peek()]
        for token in self.tokens[start + 1 : start + _LONGEST_NUMERAL] if whole else ():
            if (token.spaced and token.text != "\\%") or token.text not in "0123456789.{,}eE-+\\%":
                break
            ahead.append(token.text)
        found = _NUMERAL.match("".join(ahead))
        digits = found[0] if found else ahead[0]
        self.at += len(digits.replace("\\", ""))
        return Piece(NUMBER if found else digits, self.since(start), re.sub(r"[{}\\]", "", digits))

    def letters(self, whole: bool) -> list[Piece]:
        start = self.at
        self.at += 1
        while whole and self.peek().isalpha() and not self.tokens[self.at].spaced:
            self.at += 1
        run = self.tokens[start : self.at]
        word = "".join(token.text for token in run)
        if looks_like_a_word(word):
            return [Piece(WORD, self.since(start), word)]
        # A known word may follow a one-letter factor, as in `nSSE` or `2aCov(x, y)`.
        cut = next((k for k in range(len(word) - 1) if word[k:] in self.words and (k == 0 or len(word) - k > 2)), None)
        singles = [Piece(WORD, token.span, token.text) for token in run[:cut]]
        return singles if cut is None else [*singles, Piece(WORD, self.since(start + cut), word[cut:])]

    def command(self, text: str, start: int) -> list[Piece] | None:
        if text in commands.GREEK:
            return [Piece(WORD, self.since(start), text)]
        if text in commands.FUNCTIONS:
            return [Piece(WORD, self.since(start), text[1:], upright=True)]
        if text in commands.INVISIBLE or self.tokens[start].text in commands.THIN_SPACES:
            return []
        if text in commands.SIZES or text in commands.SIDED_BARS:
            return self.delimiter(text, start)
        if text in commands.BOLD:
            return self.stretched([_emboldened(piece) for piece in self.argument()], start)
        if text in commands.UPRIGHT or text in commands.TEXT or text in commands.INTERTEXT:
            return self.lettering(text, start)
        if text in commands.DROPPED:
            self.at += self.peek() == "*"
            self.skip_option()
            self.raw_argument()
            return [Piece("\\quad", self.since(start))] if text == "\\hspace" else []
        if text in commands.TRANSPARENT:
            self.skip_option("<", ">")
            return self.argument() if self.peek() == "{" else []
        if text in commands.STACKED:
            return self.stacked(start)
        if text in commands.BRACED:
            return self.braced(start)
        if text == "\\not":
            denied = self.argument()
            return [Piece("!=" if [piece.kind for piece in denied] == ["="] else text, self.since(start))]
        if text == "\\\\":
            self.at += self.peek() == "*"
            self.skip_option()
            return [Piece(text, self.since(start))]
        if text == "\\T":
            return [Piece("'", self.since(start))]
        if text[1:] in self.words or text == "\\E":
            return [Piece(WORD, self.since(start), text[1:], upright=True)]
        return self.environment(start) if text == "\\begin" else None

    def delimiter(self, text: str, start: int) -> list[Piece]:
        if text in commands.SIDED_BARS:
            bar, side = commands.SIDED_BARS[text]
            return [Piece(bar, self.since(start), side=side)]
        side = 1 if text == "\\left" or text.endswith("l") else -1 if text == "\\right" or text.endswith("r") else 0
        if self.peek() == ".":
            self.at += 1
            return []
        pieces = self.stretched(self.argument(), start)
        angles = {"<": "\\langle", ">": "\\rangle"}
        return [piece._replace(kind=angles.get(piece.kind, piece.kind), side=piece.side or side) for piece in pieces]

    def lettering(self, command: str, start: int) -> list[Piece]:
        self.at += self.peek() == "*"
        inside = self.at
        tokens = self.raw_argument()
        words = "".join(" " * token.spaced + token.text for token in tokens)
        if command in commands.INTERTEXT:
            return [Piece(BREAK, self.since(start), words)]
        padded = words != words.strip() or (len(tokens) > 0 and self.tokens[self.at - 1].spaced)
        if _PLAIN_WORD.fullmatch(words.strip()) and not (command in commands.TEXT and padded):
            bold = command == "\\textbf"
            kind = TEXT if command in commands.TEXT and words.islower() and len(words) > 1 else WORD
            kind = WORD if words in self.words or self.peek() in ("_", "^") else kind
            return [Piece(kind, self.since(start), words.strip(), bold=bold, upright=not bold)]
        if command in commands.TEXT or all(
            token.text.isalpha() or token.text in commands.THIN_SPACES for token in tokens
        ):
            return [Piece(TEXT, self.since(start), words.strip())] if words.strip() else []
        self.at = inside
        bold = command.startswith(("\\mathbb", "\\mathds"))
        return self.stretched([piece._replace(bold=piece.bold or bold) for piece in self.argument()], start)

    def stacked(self, start: int) -> list[Piece]:
        note = self.raw_argument()
        body = self.argument()
        if len(body) == 1 and body[0].kind in commands.RELATIONS:
            return [body[0]._replace(text="".join(token.text for token in note), span=self.since(start))]
        if any(token.text == "\\times" for token in note):
            self.labels.append((body, _Scanner(note, self.words).sequence("")))
        return body

    def braced(self, start: int) -> list[Piece]:
        """The body of an `\\underbrace`. A note such as `=0` under it is a claim of its own."""
        body = self.argument()
        if self.peek() in ("_", "^"):
            self.at += 1
            note = self.argument()
            if note and note[0].kind == "=":
                self.asides.append(body + note)
            else:
                self.labels.append((body, note[1:] if note and note[0].kind in commands.EQUALS else note))
        return body

    def environment(self, start: int) -> list[Piece]:
        name = "".join(token.text for token in self.raw_argument()).rstrip("*")
        if name in commands.WITH_COLUMNS or name in ("aligned", "gathered"):
            self.skip_option()
        if name in commands.WITH_COLUMNS:
            self.raw_argument()
        body = self.sequence("\\end")
        if not self.peek():
            body.append(Piece(ERROR, self.tokens[start].span, f"the environment `{name}` is never ended"))
        self.at += 1
        self.raw_argument()
        is_layout = name == "array" and any(piece.kind in commands.RELATIONS for piece in body)
        if name in commands.CASES or (name in commands.MATRICES and not is_layout):
            return [Piece(MATRIX, self.since(start), name, (body,))]
        return body


def _emboldened(piece: Piece) -> Piece:
    if piece.kind in commands.ACCENTS:
        return piece._replace(args=([_emboldened(inner) for inner in piece.args[0]],))
    return piece._replace(bold=True, upright=False) if piece.kind in (WORD, NUMBER) else piece


def scan(tokens: Sequence[Token], words: Container[str]) -> tuple[list[Piece], list[list[Piece]], list[Labelled]]:
    """The pieces of a formula, of claims under its braces, and of its labels. `words` are not products of letters."""
    scanner = _Scanner(tokens, words)
    return scanner.sequence(""), scanner.asides, scanner.labels
