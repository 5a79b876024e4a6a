"""Numbers as people write them in tables: 1234.5, 1.234,5, 1 234,5, −3, (3), $3, 12%."""

from __future__ import annotations

import re

MARKS = ".,"
MISSING = frozenset(
    [
        "",
        "na",
        "n/a",
        "#n/a",
        "n.a.",
        "<na>",
        "nan",
        "null",
        "none",
        "nil",
        "missing",
        "\\n",
        ".",
        "?",
        "-",
        "--",
        "–",
        "—",
    ]
)
_CURRENCY = "$€£¥₹"


def _pattern(mark: str) -> re.Pattern[str]:
    group = rf"[{MARKS.replace(mark, '')} '’\u00a0\u202f\u2009]"
    whole = rf"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}|[0-9]*"
    return re.compile(
        rf"'?(?P<sign>[-+−–]?)[{_CURRENCY}]?\s?(?P<late_sign>-?)(?=[{mark}]?[0-9])(?P<whole>{whole})"
        rf"(?:[{mark}](?P<fraction>[0-9]*))?(?:[eE](?P<exponent>[-+−]?[0-9]{{1,3}}))?\s?(?P<unit>[%{_CURRENCY}]?)"
    )


_PATTERNS = {mark: _pattern(mark) for mark in MARKS}
_INFINITY = re.compile(r"([-+−]?)(?:inf|infinity|∞)", re.IGNORECASE)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def numeral(cell: str, mark: str) -> str | None:
    """The number as Python writes it, if the cell is one with this decimal mark."""
    cell = cell.strip()
    if cell.startswith("(") and cell.endswith(")"):
        cell = "-" + cell[1:-1]
    if found := _PATTERNS[mark].fullmatch(cell):
        sign = "-" * bool(found["sign"].strip("+") or found["late_sign"])
        exponent = int((found["exponent"] or "0").replace("−", "-")) - 2 * (found["unit"] == "%")
        return f"{sign}{re.sub('[^0-9]', '', found['whole'])}.{found['fraction'] or ''}e{exponent}"
    found = _INFINITY.fullmatch(cell)
    return found and found[1].replace("−", "-") + "inf"


def marks_of(cell: str) -> str:
    """The decimal marks with which the cell is a number: none, one, or both."""
    return "".join(mark for mark in MARKS if numeral(cell, mark))
