"""How wide a formula will be, in ems: near enough to decide where a row breaks, and erring on the wide side."""

from __future__ import annotations

import re

_TOKEN = re.compile(r"\\(?:begin|end)\{bmatrix\}|\\[A-Za-z]+|\\.|\S")
_SCRIPT = 0.72
_WIDTHS = {
    **dict.fromkeys(("=", r"\le", r"\ge", "<", ">", r"\sim", r"\approx"), 1.35),
    **dict.fromkeys(("+", "-", r"\pm", r"\times"), 1.22),
    **dict.fromkeys(("(", ")", "[", "]", "|", ",", ".", "i", "j", r"\left", r"\right", r"\,"), 0.38),
    **dict.fromkeys((r"\log", r"\exp", r"\det", r"\min", r"\max", r"\cdots", r"\dots"), 1.6),
    **dict.fromkeys((r"\hat", r"\bar", r"\tilde", r"\mathrm", r"\mathbf", r"\boldsymbol", r"\operatorname"), 0.0),
    r"\sqrt": 1.0,
    r"\implies": 2.8,
    r"\qquad": 2.0,
}


def formula_width(latex: str) -> float:
    return _run(_TOKEN.findall(latex)[::-1], "")


def text_width(text: str) -> float:
    return 0.45 * len(text) + 1.5


def _run(tokens: list[str], *ends: str) -> float:
    width = 0.0
    while tokens and tokens[-1] not in ends:
        width += _take(tokens)
    return width


def _take(tokens: list[str]) -> float:
    token = tokens.pop() if tokens else ""
    match token:
        case "{":
            width = _run(tokens, "}")
            del tokens[-1:]
            return width
        case "^" | "_":
            return _SCRIPT * _take(tokens)
        case r"\frac":
            return max(_take(tokens), _take(tokens)) + 0.4
        case r"\sum" | r"\prod":
            # In a fraction the limits stand beside the sign; allow for that everywhere.
            while tokens and tokens[-1] in "_^":
                _take(tokens)
            return 2.2
        case r"\begin{bmatrix}":
            return _matrix(tokens)
    return _WIDTHS.get(token, 0.76 if token.isupper() else 0.55)


def _matrix(tokens: list[str]) -> float:
    columns: dict[int, float] = {}
    column, separator = 0, ""
    while tokens and separator != r"\end{bmatrix}":
        columns[column] = max(columns.get(column, 0.0), _run(tokens, "&", r"\\", r"\end{bmatrix}"))
        separator = tokens.pop() if tokens else ""
        column = column + 1 if separator == "&" else 0
    return sum(columns.values()) + len(columns) + 0.6
