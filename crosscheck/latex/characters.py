"""Characters to tokens, before any macro is expanded."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from crosscheck.latex.tokens import Token
from crosscheck.source import Span

_PIECE = re.compile(
    r"(?P<space>[\s\u200b-\u200d\u2060-\u2064\ufeff\xad]+)|(?P<comment>%[^\r\n]*)|\\[A-Za-z]+|\\.|.", re.DOTALL
)


def scan(text: str, span: Span) -> Iterator[Token]:
    """Commands and single characters, without comments. A backslash before any white space is `\\ `."""
    spaced = False
    for piece in _PIECE.finditer(text, *span):
        if piece.lastgroup:
            spaced = True
            continue
        word = piece.group()
        yield Token("\\ " if word.rstrip() == "\\" else word, Span(*piece.span()), spaced)
        spaced = False


def spell(tokens: Iterable[Token]) -> str:
    """Text that scans to these tokens."""
    return "".join(" " * token.spaced + token.text for token in tokens).lstrip()
