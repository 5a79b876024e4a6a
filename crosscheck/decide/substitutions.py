"""Why a step is undecided, in its author's terms: what it puts in, and for what."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from crosscheck.algebra.step import holds_if_equal
from crosscheck.bind.mentions import applications
from crosscheck.core.outcomes import Check, Differs, Untested
from crosscheck.decide.case import Case
from crosscheck.decide.nearness import changed_parts
from crosscheck.decide.phrases import readable
from crosscheck.latex.chains import Link
from crosscheck.latex.syntax import Group, Listing, Node, Product, Related, Signed

_LONGEST = 70  # characters of a part that is quoted


def with_what_it_needs(case: Case, link: Link, check: Check) -> Check:
    """Where the step replaces one part of the row, and holds if that part equals what replaces it."""
    before, after = map(_as_one, changed_parts(link.left, link.right))
    if before is None or after is None or (before is link.left and after is link.right):
        return check
    arguments = {bracket for side in (link.left, link.right) for _, bracket in applications(side)}
    if isinstance(before, (Related, Listing)) or (before in arguments) != (after in arguments):
        return check
    parts = _without_a_shared_sign(before, after)
    old, new = (" ".join(part.span.of(case.env.document.text).split()) for part in parts)
    is_quotable = all(
        len(each) <= _LONGEST and each.count("{") == each.count("}") and "&" not in each for each in (old, new)
    )
    if not is_quotable or not holds_if_equal(case.tester.equations.notation(case.near), (link.left, link.right), parts):
        return check
    reason, settle = f"it needs {readable(old)} = {readable(new)}, which could not be shown", f"assume {old} = {new}"
    if isinstance(check.outcome, Differs):
        return replace(check, outcome=replace(check.outcome, settle=settle), doubts=(reason,))
    return replace(check, outcome=Untested(reason, settle))


def _as_one(parts: Sequence[Node]) -> Node | None:
    """A function and its bracket are two factors."""
    if len(parts) == 2 and isinstance(parts[1], Group) and not isinstance(parts[0], Signed):
        return Product(parts[0].span.to(parts[1].span), tuple(parts), ("",))
    return parts[0] if len(parts) == 1 else None


def _without_a_shared_sign(old: Node, new: Node) -> tuple[Node, Node]:
    is_shared = isinstance(old, Signed) and isinstance(new, Signed) and old.sign == new.sign
    return (old.children[0], new.children[0]) if is_shared else (old, new)
