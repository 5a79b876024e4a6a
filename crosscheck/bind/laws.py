"""How laws and their quantiles are written: `t_{n-2}`, `\\chi^2(k)`, `F_{1,n-2;\\,1-\\alpha}`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from crosscheck.latex.syntax import (
    Group,
    Listing,
    Name,
    Node,
    Number,
    PlainWords,
    Product,
    Related,
    Scripted,
    factors,
    is_mark,
    listed,
    nodes,
    spelling,
    unbracketed,
)
from derivations.laws.exact import Family
from derivations.memo import recent, record

FAMILIES: dict[str, Family] = {"t": "t", "T": "t", "\\chi": "chi2", "F": "F"}
FAMILIES |= dict.fromkeys(("N", "Normal", "MVN", "NID", "z", "Z"), "normal")
DEGREES: dict[Family, int] = {"normal": 0, "t": 1, "chi2": 1, "F": 2}  # how many degrees of freedom each takes


@record
class WrittenLaw:
    family: Family
    name: Name
    parameters: tuple[Node, ...]
    squared: bool = False
    scale: tuple[Node, ...] = ()
    dimension: Node | None = None  # as in `N_p`


def _named(node: Node) -> WrittenLaw | None:
    """A law's letter with what its scripts hold."""
    scripts = []
    while isinstance(node, Scripted) and not node.lower:
        scripts.append(node.script)
        node = node.base
    if isinstance(node, PlainWords):
        node = Name(node.span, node.words)
    if not isinstance(node, Name) or node.accents or node.base not in FAMILIES:
        return None
    family = FAMILIES[node.base]
    squared = any(spelling(script) == "2" for script in scripts)
    held = [node.sub] if node.sub else []
    held += [script for script in scripts if spelling(script) != "2" and not is_mark(script, "*")]
    parameters = tuple(item for each in held for part in _halves(each) for item in listed(unbracketed(part)))
    if family == "F" and len(held) == len(parameters) == 2 and node.sub:
        parameters = parameters[::-1]  # in `F^p_{n-p}` the numerator's are above
    return WrittenLaw(family, node, parameters, squared and family != "chi2")


def _halves(node: Node) -> tuple[Node, ...]:
    """`(n-2), 1-\\alpha` and `[n-1]` hold their parameters in brackets of their own."""
    return node.items if isinstance(node, Listing) else (node,)


@recent
def written_law(node: Node) -> WrittenLaw | None:
    """The law that stands after a `\\sim`."""
    parts = [
        part for part in factors(node) if not (isinstance(part, PlainWords) and part.words.replace(".", "") == "iid")
    ]
    bracket = parts.pop() if parts[1:] and isinstance(parts[-1], Group) else None
    law = _named(parts[-1]) if parts else None
    if law is None or law.name.base in ("z", "Z"):
        return None
    given = listed(bracket.body) if isinstance(bracket, Group) else ()
    given = tuple(
        each.items[0]
        if isinstance(each, Related) and law.family == "normal"
        else each.items[-1]
        if isinstance(each, Related)
        else each
        for each in given
    )
    if law.family == "normal":
        return replace(law, parameters=given, dimension=law.name.sub) if len(given) == 2 and not parts[1:] else None
    return replace(law, parameters=law.parameters + given, scale=tuple(parts[:-1]))


def is_probability(node: Node) -> bool:
    inside = list(nodes(node))
    is_share = any(isinstance(each, Number) and 0 < each.value < 1 for each in inside)
    return is_share or any(isinstance(each, Name) and each.base == "\\alpha" for each in inside)


@recent
def written_quantile(node: Node, following: Node | None, is_critical: bool) -> tuple[WrittenLaw, bool] | None:
    """A quantile, and whether it takes in the bracket that follows."""
    law = _named(node)
    if law is None or law.name.base in ("N", "Normal") or law.name.bold:
        return None
    has_level = any(map(is_probability, law.parameters))
    is_whole = has_level and len(law.parameters) > DEGREES[law.family]
    inside = listed(following.body) if isinstance(following, Group) and following.bracket == "(" else ()
    is_short = all(
        len(spelling(each)) < 24 and not any(isinstance(x, Name) and x.accents for x in nodes(each)) for each in inside
    )
    if inside and not is_whole and is_short and (has_level or any(map(is_probability, inside))):
        return replace(law, parameters=law.parameters + inside), True
    is_marked = bool(law.parameters) or isinstance(node, Scripted)
    return (law, False) if has_level or (is_critical and is_marked and law.family in ("t", "normal")) else None


def quantiles_written(side: Node, is_critical: bool) -> Iterator[WrittenLaw]:
    """`is_critical`: a law's name with no probability, such as `t^*`, counts too."""
    runs = [node.items for node in nodes(side) if isinstance(node, Product)]
    following = {item: after for items in runs for item, after in pairwise(items)}
    found = (written_quantile(node, following.get(node), is_critical) for node in nodes(side))
    return (each[0] for each in found if each)
