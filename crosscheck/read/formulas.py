"""Finds the formulas between their delimiters, and tells `$` as mathematics from prices and from R."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from crosscheck.core.source import Edit, Span
from crosscheck.read.draft import BLOCK, MATH, SILENT, Draft, span_of
from crosscheck.read.patterns import BLANK_LINE, GROUP, MATH_ENVIRONMENT, WORDS_IN_MATH

_OPENER = rf"\\begin\s*+\{{(?P<environment>{MATH_ENVIRONMENT})\}}|\$\$?|\\[(\[]"
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}
_BEGINNING = re.compile(r"\\begin\{[^{}]++\}|\\\[")
_MAX_NESTED_ENVIRONMENTS = 8
_LOOK_AROUND = 2000

_GRID, _ACROSS_CELLS = re.compile(r"^\+[-=:+]{4}", re.MULTILINE), re.compile(r"\|[ \t\r]*+\n[|+]")  # Pandoc's tables
_LATEST = 8  # formulas
_SIGN_OF_MATH = re.compile(r"\\[A-Za-z]|[_^=<>≤≥]")
_NOT_PLAIN = re.compile(rf"{WORDS_IN_MATH}|(?<![\\\d])%.*|\\[A-Za-z]+")
_WORD = r"(?![b-df-hj-np-tv-z]++\b)[^\W\d_A-Z]{2,}+"  # with a vowel, unlike `dx`
_A_WORD = re.compile(rf"\s{_WORD}[,.:;]?\s")
_SENTENCE = re.compile(rf"(?<!\S)[A-Z]?(?:{_WORD}[,.:;]?\s++(?:[a-z]\s++)?){{2}}{_WORD}")
_PARAGRAPH = re.compile(rf"{BLANK_LINE} *+(?:#|[*_]*+[A-Z]?[^\W\d_A-Z]{{3,}}+[*_]*+[,.:]?[*_]*+ *+(?:\n|[^\W\d_]|\$))")
_BRACKETED = re.compile(r"[\w .,-]*+\]")  # as in the `\\[2ex]` of a table
_REST = re.compile(r"(?:[^$\n\\\x00\x02]|\\[^(\[\n\x00\x02]){0,200}")
_PERCENT = re.compile(r"(?<=\d)%|(?<=\d )%(?!\s*+[^\W\d_])")
_COMMENT = re.compile(r"(?<![^\s>])%+(?P<content>\s*+crosscheck\s*+:.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    every_dollar: bool = False  # as in TeX, where a price is written `\$`
    escaped_brackets: bool = False  # as in Markdown, where `\[1\]` is a bracket and `\\(` may open a formula


def add_formulas(draft: Draft, dialect: Dialect) -> None:
    finder = _Finder(draft, draft.view(), dialect)
    doubled = r"\\\\[(\[]|" if dialect.escaped_brackets else ""
    shortcuts, wrappers = _shortcuts(draft)
    openers = re.compile(rf"{doubled}{_OPENER}|\\begin\{{\w++\*?\}}|\\[A-Za-z]++|\\.")
    position = 0
    while opener := openers.search(finder.view, position):
        word, position = opener.group(), opener.end()
        if word == "$":
            position = finder.dollar(span_of(opener))
        elif word in _CLOSERS:
            position = finder.delimited(span_of(opener), _CLOSERS[word])
        elif opener["environment"]:
            position = finder.environment(span_of(opener), opener["environment"])
        elif word in shortcuts:
            position = finder.delimited(span_of(opener), shortcuts[word], inclusive=True)
        elif word in wrappers and (argument := re.compile(rf"\s*+{GROUP}").match(finder.view, position)):
            whole = Span(opener.start(), argument.end())
            position = finder.add(whole, whole, display=word != r"\ensuremath")


def add_percent_directives(draft: Draft) -> None:
    """Outside TeX a `%` is no comment, unless `crosscheck:` follows."""
    for comment in _COMMENT.finditer(draft.view()):
        draft.add_comment(span_of(comment), span_of(comment, "content"))


def keep_percent_signs(draft: Draft) -> None:
    """Outside TeX, `95%` in a formula is a percentage and not the start of a comment."""
    for index, formula in enumerate(draft.formulas):
        if signs := [Edit(span_of(sign), r"\%") for sign in _PERCENT.finditer(draft.text, *formula.span)]:
            draft.formulas[index] = replace(formula, markup=(*formula.markup, *signs))


def _shortcuts(draft: Draft) -> tuple[dict[str, str], set[str]]:
    """Macros that open a formula, such as `\\be`, each with the one that closes it; and those that wrap one."""
    macros = draft.history.at(len(draft.text))
    used = dict.fromkeys(re.findall(r"\\begin\{\w++\*?\}|\\[A-Za-z]++", draft.text))
    bodies = {name: macros[name].body.replace(" ", "") for name in used if name in macros}
    names = {body: name for name, body in bodies.items()}
    shortcuts, wrappers = {}, {r"\ensuremath"}
    for name, body in bodies.items():
        if name.startswith(r"\begin{"):
            shortcuts[name] = name.replace("begin", "end", 1)
        elif begin := re.match(rf"\\begin\{{{MATH_ENVIRONMENT}\}}|\\\[", body):
            end = _end_of(begin.group())
            if end not in body:
                closing = "".join(map(_end_of, reversed(_BEGINNING.findall(body))))
                shortcuts[name] = names.get(closing, end)
            elif body.endswith(end) and "#1" in body and "#2" not in body:
                wrappers.add(name)
    return shortcuts, wrappers


def _end_of(beginning: str) -> str:
    return beginning.replace("begin", "end", 1).replace("[", "]")


@lru_cache(maxsize=128)
def _stops(opener: str, closer: str, inline: bool) -> re.Pattern[str]:
    def literal(delimiter: str) -> str:
        return re.escape(delimiter).replace(r"\{", r"\s*+\{") + "(?![A-Za-z])" * delimiter[-1].isalpha()

    barrier = f"[{BLOCK}{MATH}]" + f"|{BLANK_LINE}" * inline
    return re.compile(
        rf"(?P<closer>{literal(closer)})|(?P<opener>{literal(opener)})|(?P<barrier>{barrier})|{WORDS_IN_MATH}|\\[!-~]"
    )


@dataclass(frozen=True)
class _Finder:
    """Each method reads from one opening delimiter, and gives the offset to go on from."""

    draft: Draft
    view: str
    dialect: Dialect

    def add(self, whole: Span, content: Span, *, display: bool) -> int:
        latex, before = content.of(self.view), max(whole.start - _LOOK_AROUND, 0)
        if _ACROSS_CELLS.search(latex) and _GRID.search(self.view, before, whole.start):
            self.draft.add_formula(whole, whole, display=False, problem="it runs over several lines of a grid table")
        elif latex.replace(SILENT, "").strip():
            self.draft.add_formula(whole, content, display=display)
        else:
            self.draft.hide(whole)
        return whole.end

    def _has_single_dollars(self) -> bool:
        """Whether the latest formulas show that the text has its own way to write an inline one."""
        starts = (each.span.start for each in self.draft.formulas[-_LATEST:] if not each.display)
        return any(re.fullmatch(r"[^$]?\$", self.draft.text[max(start - 2, 0) : start]) for start in starts)

    def environment(self, opener: Span, name: str) -> int:
        depth = 1
        for stop in self._stops(opener.end, rf"\begin{{{name}}}", rf"\end{{{name}}}", inline=False):
            depth += 1 if stop.lastgroup == "opener" else -1
            if not depth:
                whole = opener.to(span_of(stop))
                return self.add(whole, whole, display=name != "math")
            if depth > _MAX_NESTED_ENVIRONMENTS:
                break
        return self._unclosed(opener)

    def delimited(self, opener: Span, closing: str, *, inclusive: bool = False) -> int:
        display = not closing.endswith(")")
        closer = self._closer(opener, closing, inline=not display)
        content = Span(opener.end, closer.start if closer else self._rest(opener).end)
        latex = content.of(self.view)
        may_be_bracket = self.dialect.escaped_brackets and closing.endswith("]")
        if may_be_bracket and (_BRACKETED.match(self.view, opener.end) or (closer and not _SIGN_OF_MATH.search(latex))):
            return opener.end
        if closer is None or (closing == "$$" and _runs_into_prose(latex)):
            return self._unclosed(opener)
        if closing == "$$" and not self.dialect.every_dollar and "\n" not in latex:  # kramdown's inline formulas
            before = self.view[max(opener.start - 80, 0) : opener.start].rpartition("\n")[2]
            display = not any(map(str.isalpha, before)) or self._has_single_dollars()
        whole = opener.to(closer)
        return self.add(whole, whole if inclusive else content, display=display)

    def dollar(self, opener: Span) -> int:
        closer = self._closer(opener, "$", inline=True)
        if closer and self._is_pair(opener, closer):
            return self.add(opener.to(closer), Span(opener.end, closer.start), display=False)
        start = _SENTENCE.split(self._rest(opener).of(self.view), maxsplit=1)[0].partition("</")[0]
        price = re.match(r" ?[\d.,]+\s*+(?![\\=^_+*/-])", start) and not re.search(r"\\[A-Za-z]", start)
        if self.dialect.every_dollar or (_SIGN_OF_MATH.search(start) and not price and not self._is_glued(opener)):
            return self._unclosed(opener)
        return opener.end

    def _is_pair(self, opener: Span, closer: Span) -> bool:
        latex, after = self.view[opener.end : closer.start], self.view[closer.end : closer.end + 1]
        plain = _NOT_PLAIN.sub("#", latex)
        opens_another = (latex[-1:].isspace() or latex[-1:] == "(") and (after.isalnum() or after in ("\\", "$"))
        if self.dialect.every_dollar:
            return not (opens_another or _SENTENCE.search(plain)) or not self._is_needed_later(closer)
        if latex == latex.strip() and not after.isdigit() and not opens_another:
            if self._is_glued(opener):
                is_math = "\\" in latex or (_SIGN_OF_MATH.search(latex) and not after.isalpha())
                return len(latex) < 3 or bool(is_math and not _A_WORD.search(plain))
            has_words = _SENTENCE.search(plain) or (_A_WORD.search(plain) and not _SIGN_OF_MATH.search(latex))
            return not (latex[:1].isdigit() and has_words)
        if self._is_glued(opener) or _SENTENCE.search(plain):
            return False
        if latex.lstrip()[:1].isdigit() and not _SIGN_OF_MATH.search(latex):
            return not (after.isalnum() or opens_another or _A_WORD.search(plain)) and latex[0] == latex[-1] == " "
        return not (opens_another and (_A_WORD.search(plain) or self._is_needed_later(closer)))

    def _is_glued(self, dollar: Span) -> bool:
        """As in `data$x`, `f(x)$y`, `US$5` and `5$`."""
        before, after = self.view[max(dollar.start - 1, 0) : dollar.start], self.view[dollar.end : dollar.end + 1]
        return (before.isalnum() and before.isascii()) or (before in (")", "]") and after.isalpha())

    def _is_needed_later(self, dollar: Span) -> bool:
        """Whether the rest of the paragraph would have a `$` left over without this one."""
        rest = re.split(BLANK_LINE, self.view[dollar.end : dollar.end + _LOOK_AROUND], maxsplit=1)[0]
        return (rest.count("$") - rest.count(r"\$")) % 2 == 1

    def _stops(self, start: int, opening: str, closing: str, *, inline: bool) -> Iterator[re.Match[str]]:
        for stop in _stops(opening, closing, inline).finditer(self.view, start):
            if stop.lastgroup == "barrier":
                return
            if stop.lastgroup:
                yield stop

    def _closer(self, opener: Span, closing: str, *, inline: bool) -> Span | None:
        stop = next(self._stops(opener.end, opener.of(self.view), closing, inline=inline), None)
        return span_of(stop) if stop and stop.lastgroup == "closer" else None

    def _rest(self, opener: Span) -> Span:
        """What follows on the line, up to the next formula."""
        rest = _REST.match(self.view, opener.end)
        return Span(opener.end, rest.end() if rest else opener.end)

    def _unclosed(self, opener: Span) -> int:
        whole = opener.to(self._rest(opener))
        self.draft.add_formula(whole, whole, display=False, problem=f"this `{opener.of(self.view)}` is never closed")
        return whole.end


def _runs_into_prose(latex: str) -> bool:
    """Then the `$$` that ends it really opens the next formula."""
    plain = _NOT_PLAIN.sub("\\\\", latex)
    return bool(_PARAGRAPH.search(plain)) or any(_SENTENCE.match(line) for line in plain.split("\n")[1:])
