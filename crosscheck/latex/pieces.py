"""From tokens to what a reader sees: sizes, spacing, colours and braces that print nothing are gone."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from fractions import Fraction

from crosscheck.core.source import Span
from crosscheck.latex import commands
from crosscheck.latex.compounds import append_merged, as_list, in_font, is_blank, takes_limits
from crosscheck.latex.fences import BLANK, ROWS, with_fences
from crosscheck.tex.characters import spell
from crosscheck.tex.tokens import (
    BREAK,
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
    Token,
)
from derivations.memo import recent

__all__ = [
    "BREAK",
    "CASES",
    "ERROR",
    "EVALUATED",
    "HIDDEN_GROUP",
    "MATRIX",
    "NUMBER",
    "OPAQUE",
    "TEXT",
    "TOO_DEEP",
    "WORD",
    "Piece",
    "scan",
]

_DEEPEST = 100  # of arguments and environments, which may nest with no braces
_NUMERAL = re.compile(r"(\d+(?:\{,\}\d+)*(?:\.\d+)?|\.\d+)([eE][-+]\d{1,3}(?!\d))?(\\%)?")
_LONGEST_NUMERAL = 400
_PLAIN_WORD = re.compile(r"[^\W\d_]+")
_ABBREVIATION = re.compile(r"(?:[^\W\d_]+\.)+[^\W\d_]*")
_BLANKS = commands.THIN_SPACES | {"\\!"}
_WIDE = 3  # so many thin spaces part two formulas, as a `\quad` does
_POINTS = {"pt": 1, "px": 0.75, "mu": 0.55, "mm": 2.85, "ex": 4.3, "em": 10, "cm": 28.5, "in": 72}
_LENGTH = re.compile(rf"([-+]?(?:\d+\.?\d*|\.\d+))({'|'.join(_POINTS)})")
_BESIDE_A_BLANK = frozenset({"=", "+", "-", "(", "\\times", "\\cdot"})
_KNOWN = frozenset().union(
    commands.LINKS,
    commands.BIG_OPERATORS,
    commands.BINDERS,
    commands.SYMBOLS,
    commands.CONNECTIVES,
    commands.SET_OPERATORS,
    commands.PRODUCT_OPERATORS,
    commands.CLOSERS,
    commands.CLOSERS.values(),
    ("\\pm", "\\mp", "\\cdot", "\\times", "\\quad"),
)

Labelled = tuple[list[Piece], list[Piece]]  # what a brace holds, and what is written at it


@recent
def numeral_value(text: str) -> Fraction:
    digits = text.removesuffix("%")
    digits = digits.replace(",", "" if "." in digits or digits.count(",") > 1 else ".")
    return Fraction(digits) / (100 if text.endswith("%") else 1)


def looks_like_a_word(letters: str) -> bool:
    return len(letters) > 3 and letters[1:].islower() and bool(re.search("[aeiou]", letters))


def _joined_to_differentials(pieces: list[Piece]) -> list[Piece]:
    """However wide, the space before the `dx` of an integral parts nothing."""
    if not any("int" in piece.kind for piece in pieces):
        return pieces
    runs = zip(pieces, [*pieces[1:], None], [*pieces[2:], None, None], strict=False)
    return [
        piece
        for piece, d, letter in runs
        if not (piece.kind == "\\quad" and d and d.text == "d" and letter and letter.kind == WORD)
    ]


class _Scanner:
    def __init__(self, tokens: Sequence[Token], words: Container[str]) -> None:
        self.tokens, self.words, self.at, self.depth = tokens, words, 0, 0
        self.asides: list[list[Piece]] = []
        self.labels: list[Labelled] = []

    def peek(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self.tokens[at].text if at < len(self.tokens) else ""

    def before(self, at: int) -> str:
        return self.tokens[at - 1].text if at > 0 else ""

    def since(self, start: int) -> Span:
        return self.tokens[start].span.to(self.tokens[min(self.at, len(self.tokens)) - 1].span)

    def sequence(self, closer: str, is_spliced: bool = False) -> list[Piece]:
        """Where it `is_spliced` into another, a lone environment is left for the brackets around it to claim."""
        pieces: list[Piece] = []
        start, gap, infix = self.at, 0, ""
        above: list[Piece] = []
        font = ""
        while (text := self.peek()) and text != closer:
            if text in commands.THIN_SPACES:
                self.at, gap = self.at + 1, gap + 1
            elif text in commands.INFIX_FRACTIONS and not infix:
                self.at, infix, above, pieces = self.at + 1, commands.INFIX_FRACTIONS[text], pieces, []
            elif text in commands.FONT_SWITCHES:
                self.at, font = self.at + 1, commands.FONT_SWITCHES[text]
            elif found := self.roman() if font == "\\mathrm" and text.isalpha() else self.unit(whole=True):
                font = "" if text in ("&", "\\\\") else font
                if font:
                    found = [in_font(piece, font) for piece in found]
                if gap >= _WIDE and found[0].kind not in ("_", "^"):
                    pieces.append(Piece("\\quad", found[0].span))
                if gap:
                    found[0], gap = found[0]._replace(gap=gap), 0
                append_merged(pieces, found)
        if is_spliced and not infix and len(pieces) == 1:
            return pieces
        pieces = with_fences(_joined_to_differentials(pieces))
        if not infix:
            return pieces
        kind = infix if infix in commands.ARITIES else OPAQUE
        return [Piece(kind, self.since(start), infix if kind == OPAQUE else "", (with_fences(above), pieces))]

    def roman(self) -> list[Piece]:
        """A word after `\\rm`."""
        start = self.at
        word = "".join(piece.text for piece in self.letters(whole=True))
        is_prose = word.islower() and len(word) > 1 and word not in self.words and self.peek() not in ("_", "^", "(")
        return [Piece(TEXT if is_prose else WORD, self.since(start), word, upright=True)]

    def argument(self) -> list[Piece]:
        if self.peek() in ("", "}"):
            return []
        if self.depth > _DEEPEST:
            self.at += 1
            return [Piece(TOO_DEEP, self.since(self.at - 1))]
        self.depth += 1
        pieces = self.unit(whole=False)
        self.depth -= 1
        return with_fences(pieces) if len(pieces) == 1 and pieces[0].kind == ROWS else pieces

    def raw_argument(self) -> Sequence[Token]:
        start, depth = self.at, 0
        while text := self.peek():
            self.at += 1
            depth += (text == "{") - (text == "}")
            if depth <= 0:
                break
        return self.tokens[start + 1 : self.at - 1] if self.at - start > 1 else self.tokens[start : self.at]

    def skip_option(self, opener: str = "[", closer: str = "]") -> str:
        return self.skip_past(closer) if self.peek() == opener and not self.tokens[self.at].spaced else ""

    def skip_past(self, closer: str) -> str:
        """What stands between the next token and a `closer` that is near."""
        ahead = [token.text for token in self.tokens[self.at : self.at + 60]]
        if closer not in ahead:
            return ""
        self.at += ahead.index(closer) + 1
        return "".join(ahead[1 : ahead.index(closer)])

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
            inside = self.sequence("}", is_spliced=whole)
            if not self.peek():
                inside.append(Piece(ERROR, token.span, "this `{` is never closed"))
            self.at += 1
            if not whole:
                return self.stretched(inside, start)
            return self.left_script(inside, start) or self.grouped(inside, start)
        if text == "}":
            return [Piece(ERROR, token.span, "this `}` closes nothing")]
        if text in commands.ARITIES or text in commands.ACCENTS:
            option = self.skip_option() if text == "\\sqrt" else ""
            args = tuple(self.argument() for _ in range(commands.ARITIES.get(text, 1)))
            if text in commands.ACCENTS and len(args[0]) == 1 and args[0][0].kind in commands.RELATIONS:
                return [Piece(args[0][0].kind, self.since(start), commands.ACCENTS[text])]
            return [Piece(text, self.since(start), option, args)]
        if text == "(" and self.peek() in ("#", "\\#") and self.peek(1) + self.peek(2) + self.peek(3) == "eq:":
            self.at = start  # bookdown's label
            if self.skip_past(")"):
                return []
            self.at += 1
        if token.text.startswith("\\") and (pieces := self.command(text, start)) is not None:
            return pieces
        if text in commands.BIG_FORMS and self.peek() in ("_", "\\limits"):
            text = commands.BIG_FORMS[text]
        elif text == "\\cdot" and self.peek() == self.peek(1) == text:
            text, self.at = "...", self.at + 2
        elif text == "." and self.peek() == ".":
            while self.peek() == ".":
                self.at += 1
            text = "..."
        elif text + self.peek() in (":=", "=:", "<=", ">="):
            text, self.at = text + self.peek(), self.at + 1
        elif (text, self.peek()) == ("!", "=") and token.spaced and not self.tokens[self.at].spaced:
            text, self.at = "!=", self.at + 1
        elif text + self.peek() == "==":
            self.at += 1
        return [Piece(text, self.since(start))]

    def left_script(self, inside: list[Piece], start: int) -> list[Piece]:
        """`{}^t X`, `{^t} X` or `{}_n p_x`, whose script belongs to what follows it."""
        marks = self.unit(whole=False) if not inside and self.peek() in ("^", "_") else inside
        if len(marks) != 1 or marks[0].kind not in ("^", "_"):
            return []
        is_transpose = marks[0].kind == "^" and [inner.text for inner in marks[0].args[0]] == ["t"]
        is_left = is_transpose or self.peek().isalpha() or self.peek() in commands.UPRIGHT
        return [marks[0]._replace(span=self.since(start), side=int(is_left))]

    def grouped(self, pieces: list[Piece], start: int) -> list[Piece]:
        is_inverted = self.peek() == "^" and [self.peek(1), self.peek(2)] == ["{", "-"]
        if is_inverted and sum(piece.kind == WORD for piece in pieces) > 1 and pieces[-1].kind not in (")", "]"):
            return [Piece(HIDDEN_GROUP, self.since(start))]
        return self.stretched(pieces, start)

    def stretched(self, pieces: list[Piece], start: int) -> list[Piece]:
        """A lone piece takes in its wrapper, so that an edit of its span leaves the braces balanced."""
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
        if text in commands.BOXES and not _BESIDE_A_BLANK.isdisjoint((self.before(start), self.peek())):
            return [Piece("?", self.since(start))]
        if text in commands.INVISIBLE or self.tokens[start].text in commands.THIN_SPACES:
            return []
        if text in commands.SIZES or text in commands.SIDED_BARS:
            return self.delimiter(text, start)
        if text in commands.BOLD:
            return self.bold(text, start)
        if text in commands.UPRIGHT or text in commands.TEXT or text in commands.INTERTEXT:
            return self.lettering(text, start)
        if text in commands.DROPPED:
            self.at += self.peek() == "*"
            self.skip_option()
            length = spell(self.raw_argument())
            return self.space(length, start) if text in ("\\hspace", "\\mspace") else []
        if text in commands.KERNS and (found := _LENGTH.match("".join(map(self.peek, range(12))))):
            self.at += found.end()
            return self.space(found[0], start)
        if text in commands.TRANSPARENT:
            self.skip_option("<", ">")
            body = self.argument() if self.peek() == "{" else []
            if text in ("\\boxed", "\\fbox") and is_blank(body):
                return [Piece("?", self.since(start))]
            return as_list(body) if text == "\\substack" else body
        if text in commands.STACKED:
            return self.stacked(text, start)
        if text in commands.BRACED:
            return self.braced(start)
        if text in commands.LONG_ARROWS:
            notes = self.skip_option(), spell(self.raw_argument()).replace(" ", "")
            return [Piece(commands.LONG_ARROWS[text], self.since(start), " ".join(filter(None, reversed(notes))))]
        if text == "\\textcircled":
            number = spell(self.raw_argument())
            return [Piece(TEXT, self.since(start), f"({number})")]
        if text in commands.QUANTIFIERS:
            return [Piece(TEXT, self.since(start), commands.QUANTIFIERS[text])]
        if text in (commands.CODE, "\\Sexpr"):
            if self.peek() == "{":
                self.raw_argument()
            return [Piece(OPAQUE, self.since(start), commands.CODE)]
        if text == "\\not":
            denied = self.argument()
            if len(denied) == 1 and denied[0].kind in commands.DENIALS:
                return [Piece(commands.DENIALS[denied[0].kind], self.since(start))]
            return [Piece(OPAQUE, self.since(start), text, (denied,))]
        if text == "\\\\":
            self.at += self.peek() == "*"
            self.skip_option()
            return [Piece(text, self.since(start))]
        if text == "\\T":
            return [Piece("'", self.since(start))]
        if text[1:] in self.words or text in ("\\E", "\\P"):
            return self.undefined_operator(text, start)
        if text == "\\begin":
            return self.environment(start)
        return None if text in _KNOWN or not text.startswith("\\") else [self.unknown(text, start)]

    def space(self, length: str, start: int) -> list[Piece]:
        """Less than half a quad parts nothing."""
        found = _LENGTH.fullmatch(length.replace(" ", ""))
        is_thin = found and float(found[1]) * _POINTS[found[2]] < _POINTS["em"] / 2
        return [] if is_thin else [Piece("\\quad", self.since(start))]

    def bold(self, command: str, start: int) -> list[Piece]:
        """A line under nothing is a blank to fill in, and under an exponent it makes a falling power."""
        body = self.argument()
        if command == "\\underline" and is_blank(body):
            return [Piece("?", self.since(start))]
        if command == "\\underline" and self.before(start - 1) + self.before(start) == "^{":
            return [Piece(OPAQUE, self.since(start), command, (body,))]
        return self.grouped([in_font(piece, command) for piece in body], start)

    def undefined_operator(self, command: str, start: int) -> list[Piece]:
        """`\\E` is defined where we cannot see, so braces after it hold an argument that it prints in brackets."""
        word, after = Piece(WORD, self.since(start), command[1:], upright=True), self.at
        self.at += self.peek() == "*"
        if self.peek() == "[" and self.peek(1) in commands.SIZES and self.peek(2) == "]":
            self.at += 3
        if self.peek() != "{" or self.tokens[self.at].spaced:
            self.at = after
            return [word]
        opener = self.tokens[self.at].span
        call = self.unknown(command, start)
        body, *further = call.args
        if further or not body:
            return [call if further else word]
        if body[0].kind in ("(", "[") and body[-1].kind in (")", "]") and self.peek() == "^":
            return [call]  # the power may be inside the operator, or outside
        return [word, Piece("(", opener), *body, Piece(")", self.tokens[self.at - 1].span)]

    def unknown(self, command: str, start: int) -> Piece:
        args = []
        while self.peek() == "{" and not self.tokens[self.at].spaced:
            args.append(self.argument())
        return Piece(OPAQUE, self.since(start), command, tuple(args))

    def delimiter(self, text: str, start: int) -> list[Piece]:
        if text in commands.SIDED_BARS:
            bar, side = commands.SIDED_BARS[text]
            return [Piece(bar, self.since(start), side=side)]
        side = 1 if text == "\\left" or text.endswith("l") else -1 if text == "\\right" or text.endswith("r") else 0
        if self.peek() == ".":
            self.at += 1
            return [Piece(BLANK, self.since(start), side=side)]
        pieces = self.stretched(self.argument(), start)
        angles = {"<": "\\langle", ">": "\\rangle"}
        return [piece._replace(kind=angles.get(piece.kind, piece.kind), side=piece.side or side) for piece in pieces]

    def lettering(self, command: str, start: int) -> list[Piece]:
        self.at += self.peek() == "*"
        inside = self.at
        tokens = self.raw_argument()
        if command in commands.TEXT and [each.text for each in tokens if each.text in "{}"] == ["{", "}"]:
            tokens = tokens[1:-1] if tokens[0].text + tokens[-1].text == "{}" else tokens
        words = "".join(" " if each.text in _BLANKS else " " * each.spaced + each.text for each in tokens)
        if command in commands.INTERTEXT:
            return [Piece("\\\\", self.since(start)), Piece(BREAK, self.since(start), words)]  # it ends the row
        if (name := words.replace(" ", "")) in commands.BINDING_WORDS:
            return [Piece(WORD, self.since(start), name, upright=True)]
        padded = words != words.strip() or (len(tokens) > 0 and self.tokens[self.at - 1].spaced)
        is_text = command in commands.TEXT
        padded &= not (words.strip() in self.words and self.peek() in ("(", "\\left"))  # as in `\text{ tr }(A)`
        is_abbreviation = not is_text and _ABBREVIATION.fullmatch(words.strip())
        if is_abbreviation or (_PLAIN_WORD.fullmatch(words.strip()) and not (is_text and padded)):
            bold, font = command == "\\textbf", commands.ALPHABETS.get(command, "")
            is_word = len(words) > 1 or self.before(start) == self.peek() in ("\\quad", "\\qquad")  # Spanish "y"
            kind = TEXT if is_text and words.islower() and is_word else WORD
            kind = WORD if words.strip() in self.words or self.peek() in ("_", "^") else kind
            return [Piece(kind, self.since(start), words.strip(), bold=bold, upright=not bold, font=font)]
        if command == "\\textbf" and words in ("0", "1"):
            return [Piece(NUMBER, self.since(start), words, bold=True)]
        if is_text or all(token.text.isalpha() or token.text in commands.THIN_SPACES for token in tokens):
            return [Piece(TEXT, self.since(start), words.strip())] if name else []
        self.at = inside
        return self.grouped([in_font(piece, command) for piece in self.argument()], start)

    def stacked(self, command: str, start: int) -> list[Piece]:
        """What is set over or under a relation is its note, and at an operator its limit."""
        first, known = self.at, (len(self.asides), len(self.labels))
        note = self.argument()
        del self.asides[known[0] :], self.labels[known[1] :]
        written = "".join(token.text for token in self.tokens[first : self.at]).removeprefix("{").removesuffix("}")
        place = self.since(min(first, self.at - 1))
        body = self.argument()
        if len(body) == 1 and body[0].kind in commands.LINKS:
            return [body[0]._replace(text=f"{written} {body[0].text}".strip(), span=self.since(start))]
        if body and (takes_limits(body[0]) or (command == "\\underset" and len(body) == 1 and body[0].upright)):
            script = Piece("_" if command == "\\underset" else "^", place, args=(note,))
            return [body[0]._replace(span=self.since(start)), script, *body[1:]]
        if command != "\\underset" and written in commands.OVERSET_ACCENTS:
            return [Piece(commands.OVERSET_ACCENTS[written], self.since(start), args=(body,))]
        if "\\times" in written:
            self.labels.append((body, note))
        elif len(body) == 1 and body[0].kind == WORD and len(note) == 1 and note[0].kind != TEXT:
            return [Piece(OPAQUE, self.since(start), command, (note, body))]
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
        if name in ("aligned", "gathered"):
            self.skip_option()
        has_columns = name in commands.WITH_COLUMNS or name.endswith("NiceArray")
        name = commands.NICE_MATRICES.get(name, name)
        if has_columns:
            if self.peek() == "[":
                self.skip_past("]")
            self.raw_argument()
        if self.depth > _DEEPEST:
            return [Piece(TOO_DEEP, self.since(start))]
        self.depth += 1
        body = self.sequence("\\end")
        self.depth -= 1
        if not self.peek():
            body.append(Piece(ERROR, self.tokens[start].span, f"the environment `{name}` is never ended"))
        self.at += 1
        self.raw_argument()
        if name == "subarray":
            return as_list(body)
        is_related = any(piece.kind in commands.RELATIONS for piece in body)
        is_matrix = name in commands.MATRICES | {"Vmatrix"} and not (name == "array" and is_related)
        kind = CASES if name in commands.CASES else MATRIX if is_matrix else ROWS
        is_a_grid = any(piece.kind in ("&", "\\\\") for piece in body) and not is_related
        if kind == ROWS and is_a_grid and not any(part in name.lower() for part in commands.IN_LAYOUTS):
            return [Piece(OPAQUE, self.since(start), f"\\{name}", (as_list(body),))]  # it may be a matrix of some kind
        return [Piece(kind, self.since(start), name, (body,))]


def scan(tokens: Sequence[Token], words: Container[str]) -> tuple[list[Piece], list[list[Piece]], list[Labelled]]:
    """The pieces of a formula, of claims under its braces, and of its labels. `words` are not products of letters."""
    scanner = _Scanner(tokens, words)
    return scanner.sequence(""), scanner.asides, scanner.labels
