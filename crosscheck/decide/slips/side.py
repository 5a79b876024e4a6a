"""One side of a claim, and the edits that change its syntax tree and its text alike."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from crosscheck.bind.glossary import FUNCTIONS, LETTERS, MOMENTS
from crosscheck.bind.laws import written_law
from crosscheck.core.source import Edit, Span
from crosscheck.elaborate.reading import Reading
from crosscheck.latex.integrals import differentials
from crosscheck.latex.syntax import (
    BigOperator,
    Group,
    Listing,
    Name,
    Node,
    Number,
    Product,
    Quotient,
    Scripted,
    Terms,
    factors,
    names,
    nodes,
    spelling,
)

Change = tuple[Node, Node, list[Edit]]  # the old node, the new one, and the same change of the text


class Side:
    """`others` are the neighbouring sides, from which symbols may have been miscopied."""

    def __init__(self, tree: Node, others: Sequence[Node], reading: Reading, is_misshapen: bool) -> None:
        self.tree, self.text, self.survey = tree, reading.env.document.text, reading.survey
        self.is_misshapen, self.in_matrices = is_misshapen, is_misshapen or reading.survey.has_matrices(reading.chain)
        self.parents = {child: node for node in nodes(tree) for child in node.children}
        fixed = {part for found in differentials(tree) for part in found.parts}
        symbols = (name for name in names(tree) if name not in fixed)
        self.on_the_line = [name for name in symbols if name.base not in FUNCTIONS or len(name.base) == 1]
        self.neighbours = {spelling(name): name for each in (tree, *others) for name in names(each)}
        self.every = [node for each in (tree, *others) for node in nodes(each)]

    def source(self, node: Node) -> str:
        return node.span.of(self.text)

    def unbraced(self, node: Node) -> str:
        """Its source, without the braces that made it an argument where it stood."""
        return re.sub(r"^\{([^{}]*)\}$", r"\1", self.source(node))

    def rewritten(self, old: Node, new: Node, latex: str) -> Change:
        source, before = self.source(old), self.text[max(old.span.start - 1, 0) : old.span.start]
        is_argument = (before in ("^", "_") and len(latex) > 1) or (
            source[0] + source[-1] == "{}" and "_" not in source
        )
        if is_argument and not re.fullmatch(r"\{[^{}]*\}", latex):
            latex = f"{{{re.sub(r'^[{](.)[}](?=[-+])', lambda found: found[1], latex)}}}"
        runs_on = re.search(r"\\[a-zA-Z]+$", latex) and self.text[old.span.end : old.span.end + 1].isalpha()
        return old, new, [Edit(old.span, " " * (before.isalpha() and latex[0].isalpha()) + latex + " " * bool(runs_on))]

    def is_term(self, node: Node) -> bool:
        parent = self.parents.get(node)
        return (
            parent is None
            or isinstance(parent, Terms)
            or (isinstance(parent, Group) and isinstance(node, (Product, Quotient)))
            or (isinstance(parent, Listing) and written_law(self.tree) is not None)
        )

    def script_bearers(self) -> list[Node]:
        """What could carry a power or a transpose."""
        found = []
        for node in nodes(self.tree):
            parent = self.parents.get(node)
            is_symbol = node in self.on_the_line and not self.is_function(node)
            is_bracket = isinstance(node, Group) and not self._is_argument(node) and self.is_on_the_line(node)
            is_parameter = isinstance(parent, Listing) and not {";", "|"}.isdisjoint(parent.joints)
            if (
                (is_symbol or is_bracket)
                and not is_parameter
                and not (isinstance(parent, Scripted) and not parent.lower)
            ):
                found.append(node)
        return found

    def is_function(self, node: Node) -> bool:
        return isinstance(node, Name) and (
            node.base in ("\\partial", "\\chi")
            or (node.upright and node.base in FUNCTIONS)
            or (node.base in (*FUNCTIONS, *LETTERS["functions"]) and self.survey.standing[node.base] <= 0)
        )

    def is_an_operator(self, name: Name) -> bool:
        """A mean, a variance or a probability, whose subscript authors write or leave out at will."""
        return FUNCTIONS.get(name.base) in (*MOMENTS, "probability") and self.survey.standing[name.base] <= 0

    def _is_argument(self, node: Node) -> bool:
        siblings = factors(self.parents.get(node, node))
        at = siblings.index(node) if node in siblings else 0
        return at > 0 and self.is_function(siblings[at - 1]) and spelling(siblings[at - 1]) in ("exp", "log", "ln")

    def raised(self, node: Node, script: Node, latex: str) -> Change:
        return node, Scripted(node.span, node, script), [inserted(node.span.end, latex)]

    def unscripted(self, node: Scripted) -> Change:
        return node, node.base, [Edit(Span(self.script_start(node), node.span.end), "")]

    def script_start(self, node: Scripted) -> int:
        caret = self.text.rfind("^", node.base.span.start, node.script.span.start + 1)
        return (
            caret
            if caret >= node.base.span.end or (caret >= 0 and node.base.span.end == node.span.end)
            else node.script.span.start
        )

    def exchanged(self, first: Span, second: Span) -> list[Edit]:
        return [
            Edit(first, second.of(self.text) + " " * second.of(self.text)[-1:].isalpha()),
            Edit(second, first.of(self.text)),
        ]

    def is_on_the_line(self, node: Node) -> bool:
        while parent := self.parents.get(node):
            if isinstance(parent, (Name, BigOperator)):
                return False
            node = parent
        return True

    def without(self, node: Product, is_wanted: Callable[[Node], object]) -> Iterator[Change]:
        for k, item in enumerate(node.items):
            if is_wanted(item) and "/" not in node.joints[max(k - 1, 0) : k + 1]:
                items, joints = (
                    node.items[:k] + node.items[k + 1 :],
                    node.joints[: max(k - 1, 0)] + node.joints[max(k, 1) :],
                )
                gone = (
                    Span(node.items[k - 1].span.end, item.span.end)
                    if k and node.joints[k - 1].strip()
                    else Span(item.span.start, node.items[1].span.start)
                    if not k and node.joints[0].strip()
                    else item.span
                )
                yield node, replace(node, items=items, joints=joints) if joints else items[0], [Edit(gone, "")]


def number_at(value: int, at: Node) -> Number:
    return Number(at.span, str(value), Fraction(value))


def inserted(place: int, latex: str) -> Edit:
    return Edit(Span(place, place), latex)
