"""Claims as aligned rows that fit the page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from derivations.latex import Printer, bracket
from derivations.tree import Expr
from derivations.typeset.width import formula_width, text_width
from derivations.writing.records import ALPHA, Claim, Covers, Follows, Relation

# In ems. Formulas fit LaTeX's default page, for a fragment's sake; a reason drops to the next line where it must.
FORMULA_ROOM, PAGE_ROOM = 33.0, 42.0
_WIDEST_HEAD = 14.0
_SIGNS = {"<=": r"\le", ">=": r"\ge"}
_FAMILIES = {"normal": "N", "t": "t", "chi2": r"\chi^2", "F": "F"}


@dataclass(frozen=True)
class Row:
    left: str
    right: str  # from the relation sign on
    reason: str = ""


@dataclass(frozen=True)
class Unbroken:
    """A row before it is broken: it may break between any two of its terms."""

    left: str
    sign: str
    terms: Sequence[str]
    reason: str = ""


@dataclass(frozen=True)
class Aligned:
    chains: tuple[tuple[Row, ...], ...]

    @property
    def rows(self) -> list[Row]:
        return [row for chain in self.chains for row in chain]

    def joined(self, other: Aligned) -> Aligned | None:
        """Both in one alignment, if that pushes no formula or reason off its line."""
        both = Aligned(self.chains + other.chains)
        head = max(formula_width(row.left) for row in both.rows)
        widths = [(head + formula_width(row.right), text_width(row.reason)) for row in both.rows]
        return both if all(w <= FORMULA_ROOM and w + reason <= PAGE_ROOM for w, reason in widths) else None


def unbroken(claim: Claim, names: Mapping[str, str]) -> Unbroken:
    printer = Printer(names)
    match claim:
        case Relation(left, sign, right):
            return Unbroken(printer.text(left), _SIGNS.get(sign, sign), printer.terms(right))
        case Follows(quantity, law):
            name = _FAMILIES[law.family] + ("^2" if law.power == 2 else "")
            if law.family == "normal":
                name += bracket(", ".join(map(printer.text, law.parameters)))
            else:
                name += "_" + printer.scripts(*law.parameters)
            return Unbroken(printer.text(quantity), r"\sim", [name])
        case Covers(target, estimate):
            ends: list[Expr] = [estimate - claim.margin, target, estimate + claim.margin]
            event = r" \le ".join(map(printer.text, ends))
            return Unbroken(printer.text(1 - ALPHA), "=", [rf"P\left( {event} \right)"])


def align(chain: Sequence[Unbroken]) -> Aligned:
    """One chain. A wide head takes a row of its own, and a long sum goes on over several."""
    head = max(formula_width(row.left) for row in chain)
    longest = max(formula_width(" ".join([row.sign, *row.terms])) for row in chain)
    alone = head > _WIDEST_HEAD and head + longest > FORMULA_ROOM
    rows = []
    for row in chain:
        if alone and row.left:
            rows.append(Row("", row.left))
        lines = fill([f"{row.sign} {row.terms[0]}", *row.terms[1:]], " ", FORMULA_ROOM - (0 if alone else head) - 2)
        for number, line in enumerate(lines):
            left = row.left if number == 0 and not alone else ""
            rows.append(Row(left, r"\qquad " * (number > 0) + line, row.reason if number == len(lines) - 1 else ""))
    return Aligned((tuple(rows),))


def fill(pieces: Sequence[str], separator: str, room: float) -> list[str]:
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if formula_width(longer := lines[-1] + separator + piece) <= room:
            lines[-1] = longer
        else:
            lines.append(piece)
    return lines
