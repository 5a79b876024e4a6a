"""What one piece does to others: two that print as one, a font over its letters, rows that are a list."""

from __future__ import annotations

from crosscheck.latex import commands
from crosscheck.tex.tokens import NUMBER, WORD, Piece

_IN_TWO_FONTS = ("Var", "Cov", "Cor", "Corr", "Pr", "Bias")  # as `\mathbb{V}\mathrm{ar}` is
_DOUBLED = {"⊥⊥": "⊥", "¬⊥⊥": "¬⊥", "<<": "≪", ">>": "≫", "=>": commands.ARROW}


def append_merged(pieces: list[Piece], found: list[Piece]) -> None:
    """Adds what was found, and makes one piece of `\\arg\\min`, `\\perp\\!\\perp`, `\\sim^{iid}` and `>>`."""
    last, first = pieces[-1] if pieces else found[0]._replace(kind=""), found[0]
    if last.kind == first.kind == WORD and last.text + first.text in commands.BINDING_WORDS and first.upright:
        pieces[-1] = last._replace(span=last.span.to(first.span), text=last.text + first.text, upright=True)
    elif last.kind == first.kind == WORD and last.font and first.upright and last.text + first.text in _IN_TWO_FONTS:
        pieces[-1] = first._replace(span=last.span.to(first.span), text=last.text + first.text)
    elif last.kind + first.kind in _DOUBLED:
        pieces[-1] = last._replace(span=last.span.to(first.span), kind=_DOUBLED[last.kind + first.kind])
    elif last.kind in commands.LINKS and first.kind in ("_", "^") and not first.side and not _is_transpose(first):
        note = "".join(piece.text or piece.kind for piece in first.args[0])
        pieces[-1] = last._replace(span=last.span.to(first.span), text=f"{last.text} {note}".strip())
    else:
        pieces.append(first)
    pieces += found[1:]


def is_blank(pieces: list[Piece]) -> bool:
    return all(piece.kind == "\\quad" for piece in pieces)


def _is_transpose(script: Piece) -> bool:
    return script.kind == "^" and [piece.text for piece in script.args[0]] in (["t"], ["T"], ["\\top"])


def takes_limits(piece: Piece) -> bool:
    if piece.kind == WORD:
        return piece.text in commands.BINDING_WORDS or piece.text in commands.OPTIMA
    return piece.kind in commands.BIG_OPERATORS or piece.kind in commands.BINDERS


def as_list(rows: list[Piece]) -> list[Piece]:
    """The rows of a `\\substack`, with one comma between them."""
    listed: list[Piece] = []
    for piece in rows:
        if piece.kind != "\\\\":
            listed.append(piece)
        elif listed and listed[-1].kind != "," and piece is not rows[-1]:
            listed.append(Piece(",", piece.span))
    return listed


def in_font(piece: Piece, command: str) -> Piece:
    if piece.kind in commands.ACCENTS:
        return piece._replace(args=([in_font(inner, command) for inner in piece.args[0]],))
    font = commands.ALPHABETS.get(command, "")
    if piece.kind in (WORD, NUMBER) and (command in commands.BOLD or (font == "bb" and piece.kind == NUMBER)):
        return piece._replace(bold=True, upright=False)
    return piece._replace(font=font, upright=True) if font and piece.kind == WORD else piece
