"""Runs whose entries break their own pattern: `x_1, \\dots, X_n`, or `Z_1^2 + Z_2^2 + Z_3^3`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from crosscheck.core.outcomes import Support
from crosscheck.form.faults import Fault
from crosscheck.form.formulas import Notes
from crosscheck.latex.commands import GREEK
from crosscheck.latex.syntax import (
    Listing,
    Matrix,
    Name,
    Node,
    Number,
    Related,
    Scripted,
    Terms,
    is_mark,
    names,
    nodes,
    spelling,
    unsigned,
)


def runs(notes: Notes) -> Iterator[list[Node]]:
    """Each list, sum, row and chain of relations with at least three entries, without their signs."""
    found: list[Sequence[Node]] = [chain.sides for chain in notes.chains]
    for node in (node for chain in notes.chains for side in chain.sides for node in nodes(side)):
        if isinstance(node, Matrix):
            found += [*node.rows, [row[0] for row in node.rows if row]]
        elif isinstance(node, Listing):  # a `|` or `;` ends a list
            cuts = [0, *(at + 1 for at, joint in enumerate(node.joints) if joint != ","), len(node.items)]
            found += [node.items[start:end] for start, end in pairwise(cuts)]
        elif isinstance(node, (Terms, Related)):
            found.append(node.items)
    return ([unsigned(item) for item in run] for run in found if len(run) > 2)


def gaps(run: Sequence[Node]) -> list[int]:
    """Where its dots stand. Not those around one entry, which may be singled out: `x_1, \\dots, X_i, \\dots, x_n`."""
    dots = {at for at in range(1, len(run) - 1) if is_mark(run[at], "...")}
    return [at for at in sorted(dots) if at - 2 not in dots and at + 2 not in dots]


def broken_runs(notes: Notes) -> Iterator[Fault]:
    for run in runs(notes):
        yield from islice((fault for at in gaps(run) for fault in _across_dots(notes, run[:at], run[at + 1])), 1)
        yield from _odd_power(notes, run)


def _across_dots(notes: Notes, shown: Sequence[Node], last: Node) -> Iterator[Fault]:
    """`shown` stand before the dots, and `last` after them."""
    before, after = list(names(shown[-1])), list(names(last))
    if _letters(before) != _letters(after):
        return
    for first, end in zip(before, after, strict=True):
        if first.sub and end.sub:
            yield from _changed_name(notes, first, end)
    powers = [own and own[1] for own in map(_power, (*shown[-2:-1], last))]
    if powers[:-1] != powers[-1:]:  # else the entries come in pairs
        yield from _changed_power(shown[-1], last)
    earlier = list(names(shown[-2])) if shown[1:] else []
    if _letters(earlier) == _letters(before):
        columns = list(zip(earlier, before, after, strict=True))
        if not any(is_mark(entry, "...") for entry in shown):  # else a table is being listed, row after row
            yield from _changed_index(columns)
        yield from _repeated_index(columns, shown)


def _letters(entry: Sequence[Name]) -> list[str]:
    return [name.base.lower() for name in entry]


def _changed_name(notes: Notes, first: Name, end: Name) -> Iterator[Fault]:
    if first.bold != end.bold:  # a block among entries
        return
    if first.base != end.base and _is_observed(notes, first) == _is_observed(notes, end):
        edit = notes.replacing(end.span, end.base, first.base)
        message = f"the run starts with `{first.base}` and ends with `{end.base}`"
        yield Fault(end.span, message, Support.MALFORMED, first.span, edit, (first.base, end.base))
    elif first.base == end.base and first.base in GREEK and {first.accents, end.accents} == {(), ("hat",)}:
        bare, hatted = (first, end) if end.accents else (end, first)
        message = "the dots join an estimate to a parameter: a hat is lost or misplaced"
        yield Fault(bare.span, message, Support.MALFORMED, hatted.span)


def _is_observed(notes: Notes, member: Name) -> bool:
    """Whether the text has `X_t = x_t` for this member. Then it alone may stand as its value among the others."""
    return (member.base.lower(), spelling(member.sub)) in notes.observed


def _power(entry: Node) -> tuple[Name, str] | None:
    """Of `x_1^2`, or of `x_1`, whose power is ""."""
    if isinstance(entry, Scripted) and not entry.lower and isinstance(entry.script, Number):
        return (entry.base, entry.script.text) if isinstance(entry.base, Name) and entry.base.sub else None
    return (entry, "") if isinstance(entry, Name) and entry.sub else None


def _changed_power(first: Node, last: Node) -> Iterator[Fault]:
    """A power cannot count up to a number while the index counts up to a letter."""
    start, end = _power(first), _power(last)
    if start and end and start[1] != end[1] and isinstance(start[0].sub, Number) and isinstance(end[0].sub, Name):
        yield Fault(last.span, "the two ends of the run have different powers", against=first.span)


def _odd_power(notes: Notes, run: Sequence[Node]) -> Iterator[Fault]:
    """The last power follows its index, where all the others stay."""
    powers = [found for entry in run if (found := _power(entry))]
    if len(powers) < len(run) or len({(name.base, name.accents) for name, _ in powers}) > 1:
        return
    counts_up = [spelling(name.sub) for name, _ in powers] == [str(count + 1) for count in range(len(run))]
    usual, last = {power for _, power in powers[:-1]}, run[-1]
    if counts_up and usual == {"2"} and powers[-1][1] == str(len(run)) and isinstance(last, Scripted):
        edit = notes.replacing(last.script.span, powers[-1][1], "2")
        yield Fault(last.script.span, "a run of squares ends in another power", against=run[0].span, edit=edit)


def _changed_index(columns: Sequence[tuple[Name, Name, Name]]) -> Iterator[Fault]:
    """As in `x_{21}, x_{12}, \\dots, x_{2k}`, and likewise down a column."""
    for column in columns:
        first, second, end = (spelling(name.sub).replace(",", "") for name in column)
        if len(first) == len(second) == len(end) == 2 and any(
            first[runs] + second[runs] == "12" and end[runs].isalpha() and first[stays] == end[stays] != second[stays]
            for runs, stays in ((0, 1), (1, 0))
        ):
            yield Fault(
                column[1].span, "an index changes where the dots need it to stay", Support.MALFORMED, column[0].span
            )


def _repeated_index(columns: Sequence[tuple[Name, Name, Name]], shown: Sequence[Node]) -> Iterator[Fault]:
    running = [column for column in columns if _runs_to(*column)]
    stuck = [(first, second) for first, second, _ in running if spelling(first.sub) == spelling(second.sub)]
    if not stuck or len({spelling(end.sub)[-1] for *_, end in running}) > 1:
        return
    # Replicates repeat an entry from the first on, and a product of two sums holds one index while the other runs.
    earlier = [spelling(entry) for entry in shown[:-2]]
    is_repeat = (
        spelling(shown[-1]) == spelling(shown[-2])
        and not spelling(stuck[0][0].sub).endswith("1")
        and len(set(earlier)) == len(earlier)
    )
    is_lagging = len(stuck) < len(running) and sum(first.base in GREEK for first, *_ in running) == 1
    if is_repeat or is_lagging:
        message = "an index is repeated where the dots need it to count up"
        yield Fault(stuck[0][1].span, message, Support.MALFORMED, stuck[0][0].span)


def _runs_to(first: Name, second: Name, end: Name) -> bool:
    """Whether their last index goes from numbers to a letter, and any other index stays."""
    a, b, c = (spelling(name.sub) for name in (first, second, end))
    return a[-1:].isdigit() and b[-1:].isdigit() and c[-1:].isalpha() and a[:-1] == b[:-1] == c[:-1]
