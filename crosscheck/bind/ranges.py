"""The ranges of indices and variables, as sums and the text write them."""

from __future__ import annotations

from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import (
    BigOperator,
    Group,
    Name,
    Node,
    Number,
    Related,
    is_mark,
    listed,
    spelling,
    unbracketed,
)
from derivations.memo import record


@record
class Range:
    letter: str
    lower: Node
    upper: Node
    is_stated: bool = False  # as against the limits of one sum


def operator_range(operator: BigOperator) -> Range | None:
    lower = operator.lower
    if isinstance(lower, Related) and lower.joints == ("=",) and isinstance(lower.items[0], Name) and operator.upper:
        return Range(lower.items[0].base, lower.items[1], operator.upper)
    return None


def stated_range(chain: Chain) -> Range | None:
    """`i = 1, \\dots, n`, or `i \\in \\{1, \\dots, n\\}`."""
    if len(chain.links) == 1 and isinstance(letter := chain.sides[0], Name) and not letter.sub:
        values = listed(unbracketed(chain.sides[1]))
        if len(values) > 2 and isinstance(values[0], Number) and is_mark(values[-2], "..."):
            return Range(letter.base, values[0], values[-1], is_stated=True)
    return None


def gives_two_values(chain: Chain) -> bool:
    """As `x_i \\in \\{0, 1\\}` does: values whose powers are all alike."""
    sets = (link.right for link in chain.links if link.relation == "∈" and isinstance(link.right, Group))
    return any(
        {spelling(each).lstrip("+-") for each in listed(unbracketed(whole))} <= {"0", "1"}
        for whole in sets
        if whole.bracket == "\\{"
    )
