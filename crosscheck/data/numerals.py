"""Numbers as people write them in tables: 1234.5, 1.234,5, 1 234,5, −3, (3), $3, 12%."""

from __future__ import annotations

import re

MARKS = ".,"
_MISSING_WORDS = "na n/a #n/a n.a. <na> nan null none nil missing \\n . ? - -- – —"
MISSING = frozenset(["", *_MISSING_WORDS.split()])
_AS_EMPTY = {spelling: "" for word in MISSING for spelling in (word, word.upper(), word.title(), "NaN")}
_CURRENCY = "$€£¥₹"


def _pattern(mark: str) -> re.Pattern[str]:
    group = rf"[{MARKS.replace(mark, '')} '’\u00a0\u202f\u2009]"
    whole = rf"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}|[0-9]*"
    return re.compile(
        rf"'?(?P<sign>[-+−–]?)[{_CURRENCY}]?\s?(?P<late_sign>-?)(?=[{mark}]?[0-9])(?P<whole>{whole})"
        rf"(?:[{mark}](?P<fraction>[0-9]*))?(?:[eE](?P<exponent>[-+−]?[0-9]{{1,3}}))?\s?(?P<unit>[%{_CURRENCY}]?)"
    )


_PATTERNS = {mark: _pattern(mark) for mark in MARKS}
_BARE = {mark: re.compile(rf"[-+0-9eE\n{mark}]*") for mark in MARKS}
_LONG_EXPONENT = re.compile(r"e[-+]?[0-9]{4}")
_INFINITY = re.compile(r"([-+−]?)(?:inf|infinity|∞)", re.IGNORECASE)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def numeral(cell: str, mark: str) -> str | None:
    """The number as Python writes it, if the cell is one with this decimal mark."""
    cell = _signed(cell)
    if found := _PATTERNS[mark].fullmatch(cell):
        sign = "-" * bool(found["sign"].strip("+") or found["late_sign"])
        exponent = int((found["exponent"] or "0").replace("−", "-")) - 2 * (found["unit"] == "%")
        return f"{sign}{''.join(filter(str.isdigit, found['whole']))}.{found['fraction'] or ''}e{exponent}"
    found = _INFINITY.fullmatch(cell)
    return found and found[1].replace("−", "-") + "inf"


def marks_of(cell: str) -> str:
    """The decimal marks with which the cell is a number: none, one, or both."""
    cell = _signed(cell)
    marks = "".join([mark for mark in MARKS if _PATTERNS[mark].fullmatch(cell)])
    return marks or (MARKS if _INFINITY.fullmatch(cell) else "")


def bare_numerals(cells: list[str], mark: str) -> list[str] | None:
    """The common case at the speed of C: if the cells hold only what bare numbers do, each with a point as its mark.

    A missing one comes as empty. Whether the characters make a number is left to the conversion.
    """
    text = "\n".join(map(_AS_EMPTY.get, cells, cells))
    if not _BARE[mark].fullmatch(text) or _LONG_EXPONENT.search(text.lower()):
        return None
    numerals = text.replace(",", ".").split("\n")
    return numerals if len(numerals) == len(cells) else None


def _signed(cell: str) -> str:
    """Accounts write (3) for −3."""
    cell = cell.strip()
    return "-" + cell[1:-1] if cell.startswith("(") and cell.endswith(")") else cell
