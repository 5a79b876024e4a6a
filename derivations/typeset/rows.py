"""Claims as aligned rows that fit the page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from derivations.latex import Printer, bracket
from derivations.statements import ALPHA, Claim, Covers, Drawn, Follows, WrittenRelation
from derivations.tree import Expr
from derivations.typeset.width import formula_width, text_width

# In ems. Formulas fit LaTeX's default page, for a fragment's sake; a reason drops to the next line where it must.
FORMULA_ROOM, PAGE_ROOM = 33.0, 42.0
_WIDEST_HEAD, _INDENT, _NUMBER = 14.0, 2.0, 3.0
_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_FAMILIES = {"normal": "N", "t": "t", "chi2": r"\chi^2", "F": "F"}


@dataclass(frozen=True)
class AlignedRow:
    left: str
    right: str  # from the relation sign on
    reason: str = ""
    number: int | None = None


@dataclass(frozen=True)
class Unbroken:
    """A row before it is broken: it may break between any two of its terms."""

    left: Sequence[str]
    sign: str
    right: Sequence[str]
    reason: str = ""
    number: int | None = None

    def __str__(self) -> str:
        return " ".join([*self.left, self.sign, *self.right])


@dataclass(frozen=True)
class Aligned:
    chains: tuple[tuple[AlignedRow, ...], ...]

    @property
    def rows(self) -> list[AlignedRow]:
        return [row for chain in self.chains for row in chain]

    def joined(self, other: Aligned) -> Aligned | None:
        both = Aligned(self.chains + other.chains)
        return both if both.fits else None

    @property
    def fits(self) -> bool:
        """Whether the alignment pushes no formula or reason off its line."""
        head = max(formula_width(row.left) for row in self.rows)
        widths = [
            (head + formula_width(row.right), text_width(row.reason) + _NUMBER * bool(row.number)) for row in self.rows
        ]
        return all(w <= FORMULA_ROOM and w + reason <= PAGE_ROOM for w, reason in widths)


def unbroken(claim: Claim | Drawn, names: Mapping[str, str]) -> Unbroken:
    printer = Printer(names)
    match claim:
        case WrittenRelation(left, sign, right):
            return Unbroken(printer.terms(left), _SIGNS.get(sign, sign), printer.terms(right))
        case Follows(quantity, law):
            name = _FAMILIES[law.family] + ("^2" if law.power == 2 else "")
            if law.family == "normal":
                name += bracket(", ".join(map(printer.text, law.parameters)))
            else:
                name += "_" + printer.scripts(*law.parameters)
            return Unbroken(printer.terms(quantity), r"\sim", [name])
        case Drawn(variable, family, arguments, given):
            condition = r" \mid " + ", ".join(map(printer.text, given)) if given else ""
            name = family if len(family) == 1 else rf"\text{{{family}}}"
            name += bracket(", ".join(map(printer.text, arguments)))
            return Unbroken([printer.text(variable) + condition], r"\sim", [name])
        case Covers(target, estimate):
            ends: list[Expr] = [estimate - claim.margin, target, estimate + claim.margin]
            event = r" \le ".join(map(printer.text, ends))
            return Unbroken(printer.terms(1 - ALPHA), "=", [rf"P\left( {event} \right)"])


def align(chain: Sequence[Unbroken]) -> Aligned:
    """One chain. A wide head takes a row of its own, and a long sum goes on over several."""
    head = max(formula_width(" ".join(row.left)) for row in chain)
    longest = max(formula_width(" ".join([row.sign, *row.right])) for row in chain)
    alone = head > _WIDEST_HEAD and head + longest > FORMULA_ROOM
    room = FORMULA_ROOM - _INDENT - (0 if alone else head)
    rows: list[AlignedRow] = []
    for row in chain:
        lines = _continued([f"{row.sign} {row.right[0]}", *row.right[1:]], room)
        if alone and row.left:
            lines = _continued(row.left, room) + lines
        lefts = ["" if alone else " ".join(row.left)] + [""] * (len(lines) - 1)
        rows += [*map(AlignedRow, lefts[:-1], lines), AlignedRow(lefts[-1], lines[-1], row.reason, row.number)]
    return Aligned((tuple(rows),))


def run_together(chain: Sequence[Unbroken]) -> list[Unbroken]:
    """A chain with no reasons, on as few rows as it takes."""
    rows = [chain[0]]
    for row in chain[1:]:
        longer = replace(rows[-1], right=[*rows[-1].right, row.sign, *row.right])
        if formula_width(str(replace(longer, left=chain[0].left))) <= FORMULA_ROOM - _INDENT:
            rows[-1] = longer
        else:
            rows.append(row)
    return rows


def _continued(terms: Sequence[str], room: float) -> list[str]:
    first, *rest = fill(terms, " ", room)
    return [first, *(r"\qquad " + line for line in rest)]


def fill(pieces: Sequence[str], separator: str, room: float) -> list[str]:
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if formula_width(longer := lines[-1] + separator + piece) <= room:
            lines[-1] = longer
        else:
            lines.append(piece)
    return lines
