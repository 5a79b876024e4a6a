"""How far a product sign reaches, where the notation itself shows it."""

from __future__ import annotations

from collections.abc import Sequence

from crosscheck.latex.syntax import BigOperator, Node, names, nodes, spelling


def repeated_factors(operator: Node, following: Sequence[Node]) -> int:
    """How many it takes. The last of `\\prod_i y_i \\exp(-\\sum_i y_i)` has an `i` of its own, and is not repeated."""
    index = _index(operator)
    binds = [any(_index(node) == index for node in nodes(each)) for each in following] if index else []
    if not any(binds):
        return len(following)
    free = [k for k, each in enumerate(following) if not binds[k] and index in map(spelling, nodes(each))]
    return free[-1] + 1 if free and free[-1] < binds.index(True) else len(following)


def _index(node: Node) -> str:
    return next(map(spelling, names(node.lower)), "") if isinstance(node, BigOperator) and node.lower else ""
