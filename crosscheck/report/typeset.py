"""A document's formula as rows of LaTeX that is safe and well formed, whatever the document held.

Nothing is copied: each command is looked up in `vocabulary`, and any other is shown as text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from crosscheck.core.source import Span
from crosscheck.latex import commands
from crosscheck.report import vocabulary
from crosscheck.tex.characters import spell
from crosscheck.tex.macros import Stream
from crosscheck.tex.tokens import LatexError, Token

MAX_DEPTH = 30
MAX_COLUMNS = 30
MARK = r"\color{red}"
_ROW_END, _COLUMN_END = "\\\\", "&"
_ACCENT = re.compile("|".join(re.escape(f"{name}{{") for name in vocabulary.ACCENTS))
_TALL = (r"\frac", r"\sum", r"\prod", r"\int", r"\begin", r"\binom")


@dataclass(frozen=True)
class Glyph:
    base: str
    span: Span
    sub: str = ""
    sup: str = ""
    marked: bool = False
    size: str = ""  # of a bracket
    fraction: tuple[tuple[Glyph, ...], ...] = ()  # its numerator and denominator

    @property
    def is_relation(self) -> bool:
        return self.base in vocabulary.RELATIONS or self.base.startswith(r"\mathrel")

    @property
    def is_operator(self) -> bool:
        return self.is_relation or self.base in vocabulary.BINARY

    def __str__(self) -> str:
        scripts = "".join(f"{sign}{{{script}}}" for sign, script in (("_", self.sub), ("^", self.sup)) if script)
        # Chromium does not enlarge a bracket that itself carries a script.
        latex = (
            f"{{{self.size}{self.base} {{}}}}{scripts}" if self.size and scripts else f"{self.size}{self.base}{scripts}"
        )
        if not self.marked:
            return latex
        kind = r"\mathrel" if self.is_relation else r"\mathbin" if self.is_operator else ""
        return f"{kind}{{{MARK} {latex}}}"


@dataclass(frozen=True)
class TypesetRow:
    atoms: tuple[Glyph, ...]

    @property
    def span(self) -> Span:
        return Span(min(atom.span.start for atom in self.atoms), max(atom.span.end for atom in self.atoms))

    @property
    def continues(self) -> bool:
        return self.atoms[0].is_relation

    def __str__(self) -> str:
        return joined(self.atoms)


def typeset(tokens: Sequence[Token], text: Callable[[str], str], marks: Sequence[Span] = ()) -> list[TypesetRow]:
    """`text` makes words safe inside `\\text`; what stands in `marks` is coloured. Raises `LatexError`."""
    atoms = _Reader(Stream(tokens), text, marks).sequence()
    rows = (tuple(atom for atom in row if atom.base != _COLUMN_END) for row in _split(_spaced(atoms), _ROW_END))
    return [TypesetRow(_sized(row)) for row in rows if row]


def joined(atoms: Sequence[Glyph]) -> str:
    """The spaces also keep `<b>` and `[a](b)` from being markup where the LaTeX stands in Markdown."""
    latex = previous = ""
    for atom in atoms:
        piece = r"\;" if atom.base in (_ROW_END, _COLUMN_END) else str(atom)
        in_a_run = all(each.isalnum() or each == "." for each in (previous, piece[0]))
        latex += piece if in_a_run else f" {piece}"
        previous = piece
    return latex.strip()


def _split(atoms: Sequence[Glyph], separator: str) -> list[list[Glyph]]:
    parts: list[list[Glyph]] = [[]]
    for atom in atoms:
        if atom.base == separator:
            parts.append([])
        else:
            parts[-1].append(atom)
    return parts


def _spaced(atoms: Sequence[Glyph]) -> list[Glyph]:
    """A column mark only aligns, unless it parts two things that would otherwise run together."""
    spaced = list(atoms)
    for index in range(1, len(atoms) - 1):
        left, atom, right = atoms[index - 1 : index + 2]
        beside_a_sign = left.is_operator or right.is_operator or left.base in (_ROW_END, _COLUMN_END)
        if atom.base == _COLUMN_END and not beside_a_sign:
            spaced[index] = Glyph(r"\quad", atom.span)
    return spaced


def _sized(atoms: Sequence[Glyph]) -> tuple[Glyph, ...]:
    """Brackets get fixed sizes: unlike `\\left` and `\\right`, those need no partner, and a line can break inside."""
    sized = list(atoms)
    opened: list[int] = []
    last_tall = -1
    for index, atom in enumerate(atoms):
        if atom.base in vocabulary.OPENERS:
            opened.append(index)
        elif atom.base in vocabulary.CLOSERS and opened:
            if (start := opened.pop()) < last_tall:
                sized[start], sized[index] = replace(atoms[start], size=r"\biggl"), replace(atom, size=r"\biggr")
        elif any(tall in atom.base for tall in _TALL):
            last_tall = index
    return tuple(sized)


@dataclass
class _Reader:
    stream: Stream
    text: Callable[[str], str]
    marks: Sequence[Span]
    depth: int = 0
    bold: bool = False  # nested bold, like nested text, takes TeX exponential time

    def sequence(self, closer: str = "") -> list[Glyph]:
        """Braces that only group are dissolved, so that a line can break inside them."""
        atoms: list[Glyph] = []
        while self.stream.peek() and not self.stream.accept(closer):
            if self.stream.peek() in ("_", "^", "'"):
                self._script(atoms)
            elif self.stream.peek() in (r"\over", r"\choose"):
                command = commands.INFIX_FRACTIONS[self.stream.take().text]
                below = self._deeper().sequence(closer)
                whole = (atoms[0] if atoms else self.stream.last).span.to(self.stream.last.span)
                return [Glyph(f"{command}{{{joined(atoms)}}}{{{joined(below)}}}", whole)]
            else:
                atoms += self._unit()
        return atoms

    def _script(self, atoms: list[Glyph]) -> None:
        sign = self.stream.take()
        bare = not atoms or atoms[-1].base in (_ROW_END, _COLUMN_END)
        base = Glyph("{}", sign.span) if bare else atoms.pop()
        inner = self._inside(base.marked)
        script = str(inner._atom(r"\prime", sign)) if sign.text == "'" else inner._argument(small=True)
        if base.sub if sign.text == "_" else base.sup.replace(r"\prime", "").strip():
            atoms.append(base)
            base = Glyph("{}", sign.span)
        base = replace(base, span=base.span.to(self.stream.last.span))
        atoms.append(
            replace(base, sub=script) if sign.text == "_" else replace(base, sup=f"{base.sup} {script}".strip())
        )

    def _argument(self, *, small: bool = False) -> str:
        atoms = self._operand()
        return joined(atoms if small else _sized(atoms))

    def _operand(self) -> list[Glyph]:
        return [] if self.stream.peek() in ("", "}") else self._unit()

    def _unit(self) -> list[Glyph]:
        token = self.stream.take()
        return self._deeper()._atoms(token)

    def _deeper(self) -> _Reader:
        if self.depth >= MAX_DEPTH:
            raise LatexError("this formula is nested too deeply to typeset", self.stream.last.span)
        return _Reader(self.stream, self.text, self.marks, self.depth + 1, self.bold)

    def _atoms(self, token: Token) -> list[Glyph]:
        name = token.text
        if name not in vocabulary.SYMBOLS:
            name = vocabulary.RESPELT.get(name) or commands.SYNONYMS.get(name, name)
        if name == "{":
            atoms = self.sequence("}")
            return [replace(atoms[0], base="{,}")] if [atom.base for atom in atoms] == [","] else atoms
        if name in commands.SIZES:
            self.stream.accept(".")
            return []
        if name in commands.DROPPED or name == _ROW_END:
            return self._skipped(name, token)
        if name in commands.FONT_SWITCHES:
            return self._switched(commands.FONT_SWITCHES[name], token)
        if name in commands.INVISIBLE or name in commands.TRANSPARENT or name == "}":
            return []
        if name == r"\begin":
            return self._environment(token)
        inner = self._inside(self._is_marked(token))
        if name == r"\frac":
            above, below = _sized(inner._operand()), _sized(inner._operand())
            fraction = self._atom(rf"\frac{{{joined(above)}}}{{{joined(below)}}}", token)
            return [replace(fraction, fraction=(above, below))]
        return [self._atom(inner._latex(name), token)]

    def _switched(self, font: str, switch: Token) -> list[Glyph]:
        """As in `{\\bf X}`: the letters that follow are the font's argument."""
        letters = []
        while self.stream.peek().isalnum() or self.stream.peek() in commands.GREEK:
            letters.append(self.stream.take())
        if not letters:
            return []
        whole = letters[0].span.to(letters[-1].span)
        self.stream.put_back([Token("{", switch.span), *letters, Token("}", letters[-1].span)])
        return self._atoms(Token(font, whole))

    def _inside(self, marked: bool) -> _Reader:
        """What is coloured as a whole has no marks in it."""
        return replace(self, marks=()) if marked else self

    def _is_marked(self, token: Token) -> bool:
        return any(mark.contains(token.span) for mark in self.marks)

    def _atom(self, latex: str, first: Token) -> Glyph:
        return Glyph(latex, first.span.to(self.stream.last.span), marked=self._is_marked(first))

    def _latex(self, name: str) -> str:
        if name in vocabulary.SYMBOLS or name == _COLUMN_END:
            return name
        if name in vocabulary.CONSTRUCTS:
            return self._construct(name)
        if name in vocabulary.FONTS:
            return self._font(name)
        if name == r"\not" and self.stream.accept("="):
            return r"\neq"
        if name == r"\not" and self.stream.peek() in vocabulary.NEGATED:
            return rf"\mathrel{{\not {self.stream.take().text}}}"
        if name in vocabulary.LABELLED:
            self.stream.option()
            return rf"\mathrel{{\overset{{{self._argument(small=True)}}}{{{vocabulary.LABELLED[name]}}}}}"
        if name == r"\textcircled":
            return f"{{({self._argument()})}}"
        is_text = name in commands.TEXT or name in commands.INTERTEXT
        return self._words(self.stream.argument()) if is_text else rf"\text{{{self.text(name)}}}"

    def _construct(self, name: str) -> str:
        root = self.stream.option() if name == r"\sqrt" else None
        arguments = [self._argument() for _ in range(vocabulary.CONSTRUCTS[name])]
        if arguments[0] in vocabulary.SYMBOLS or arguments[0].startswith(r"\vec"):
            name = vocabulary.NARROW.get(name, name)
        if name in vocabulary.ACCENTS and len(_ACCENT.findall(arguments[0])) > 1:  # amsmath stops at that
            wide = vocabulary.WIDE.get(name)
            return f"{wide}{{{arguments[0]}}}" if wide else rf"\overset{{{name}{{}}}}{{{arguments[0]}}}"
        index = f"[{{{joined(replace(self, stream=Stream(root)).sequence())}}}]" if root else ""
        latex = name + index + "".join(f"{{{argument}}}" for argument in arguments)
        return rf"\mathrel{{{latex}}}" if "set" in name and arguments[1] in vocabulary.RELATIONS else latex

    def _font(self, name: str) -> str:
        self.stream.accept("*")
        was_bold, self.bold = self.bold, self.bold or name == r"\boldsymbol"
        inside = self._argument()
        self.bold = was_bold
        if inside.isalpha():
            return f"{name}{{{inside}}}"
        if name == r"\operatorname":
            name = r"\mathrm"
        elif name in (r"\mathbb", r"\mathbf") and not was_bold and r"\boldsymbol" not in inside:
            name = r"\boldsymbol"  # those fonts have no Greek, and \mathbb has no digits
        return f"{{{inside}}}" if was_bold and name == r"\boldsymbol" else f"{name}{{{inside}}}"

    def _words(self, tokens: list[Token]) -> str:
        """Words, with any `$...$` among them as mathematics again."""
        pieces = [r"\;"] if tokens and tokens[0].spaced else []
        trailing = [r"\;"] if self.stream.last.spaced else []
        for is_math, run in _text_runs(tokens):
            if is_math:
                pieces += r"\;", joined(replace(self, stream=Stream(run)).sequence()), r"\;"
            elif words := spell(_as_words(token) for token in run):
                pieces.append(rf"\text{{{self.text(words)}}}")
        return f"{{{' '.join(pieces + trailing)}}}"

    def _skipped(self, name: str, token: Token) -> list[Glyph]:
        self.stream.accept("*")
        if self.stream.peek() == "[":
            bracket = self.stream.take()
            self.stream.put_back([bracket])
            if not bracket.spaced:
                self.stream.option()
        if name == _ROW_END:
            return [Glyph(name, token.span)]
        self.stream.argument()
        return [Glyph(r"\quad", token.span)] if name == r"\hspace" else []

    def _environment(self, token: Token) -> list[Glyph]:
        name = spell(self.stream.argument()).rstrip("*")
        if name in commands.WITH_COLUMNS:
            self.stream.option()
            self.stream.argument()
        body = self.sequence(r"\end")
        if self.stream.peek():
            self.stream.argument()
        is_layout = name == "array" and any(atom.is_relation for atom in body)
        if is_layout or name not in commands.MATRICES | commands.CASES | {"Vmatrix"}:
            return body
        rows = [_split(row, _COLUMN_END) for row in _split(body, _ROW_END) if row]
        if any(len(row) > MAX_COLUMNS for row in rows):
            raise LatexError("this matrix has too many columns to typeset", token.span)
        cells = r" \\ ".join(" & ".join(f"{{{joined(_sized(cell))}}}" for cell in row) for row in rows)
        kind = f"{name[0]}matrix" if name[0] in "pbBvV" else "matrix"
        matrix = rf"\begin{{{kind}}} {cells} \end{{{kind}}}"
        return [self._atom(rf"\left\{{ {matrix} \right." if name in commands.CASES else matrix, token)]


def _text_runs(tokens: list[Token]) -> Iterator[tuple[bool, list[Token]]]:
    is_math = False
    for is_delimiter, run in groupby(tokens, lambda token: token.text in ("$", r"\(", r"\)")):
        if is_delimiter:
            is_math = not is_math
        else:
            yield is_math, list(run)


def _as_words(token: Token) -> Token:
    if token.text in commands.THIN_SPACES:
        return token._replace(text=" ")
    if token.text in commands.TEXT or token.text in commands.INVISIBLE or token.text in ("{", "}", r"\normalfont"):
        return token._replace(text="")
    return token._replace(text=token.text[1]) if token.text in (r"\%", r"\&", r"\_", r"\#", r"\$") else token
