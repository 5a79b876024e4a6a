"""A printed symbol, taken apart: which quantity it names, and which entry of it."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from crosscheck.core.source import Span
from crosscheck.latex.syntax import (
    Group,
    Listing,
    Name,
    Node,
    Number,
    PlainWords,
    Product,
    Scripted,
    Terms,
    factors,
    is_mark,
    listed,
    nodes,
    spelling,
    swapped,
    terms,
    unbracketed,
    unsigned,
)
from derivations.memo import cached_property, entity, recent, record


class Key(NamedTuple):
    """A quantity. Bold type is no part of it, as `y_i` is an entry of bold `y`."""

    base: str
    accents: tuple[str, ...] = ()
    label: str = ""  # a subscript that is no index, then `^` and a superscript that is no power

    @property
    @recent
    def latex(self) -> str:
        text = self.base
        for accent in self.accents:
            text = f"\\{accent}{{{text}}}"
        below, _, above = self.label.partition("^")
        return text + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")

    @property
    @recent
    def bare(self) -> Key:
        """Without its outermost accent."""
        return Key(self.base, self.accents[:-1], self.label)

    @property
    @recent
    def is_capital(self) -> bool:
        return self.base.lstrip("\\")[0].isupper() and (len(self.base) == 1 or self.base[0] == "\\")

    @property
    def capital(self) -> Key:
        """The matrix whose rows or entries it may be."""
        return self if self.is_greek else self._replace(base=self.base.upper())

    @property
    def other_case(self) -> Key:
        return self._replace(base=self.base.swapcase())

    @property
    def is_greek(self) -> bool:
        return self.base[0] == "\\"


@entity
class Mention:
    node: Node
    name: Name
    key: Key
    slots: tuple[Node, ...] = ()
    shape: tuple[Node, Node] | None = None  # as in `X_{n \times p}`
    is_block: bool = False  # a part of a partitioned matrix or vector; its number is the key's label

    @cached_property
    def spelt_slots(self) -> tuple[str, ...]:
        return tuple(map(spelling, self.slots))

    @property
    def is_a_new_observation(self) -> bool:
        """As `Y_0` is. It follows the model that there is, and states none."""
        return self.spelt_slots == ("0",)

    @cached_property
    def labels(self) -> tuple[Node, ...]:
        """The scripts that its key spells out."""
        below, is_tagged, _ = self.key.label.partition("^")
        tag = self.node.script if is_tagged and isinstance(self.node, Scripted) else None
        return tuple(filter(None, (self.name.sub if below else None, tag)))

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """The same for mentions that must mean the same."""
        return self.key, spelling(self.name.sub), len(self.slots), self.name.bold


def written_shape(node: Node) -> tuple[Node, Node] | None:
    """The rows and columns of `n \\times p`."""
    parts = terms(unbracketed(node))
    for k, part in enumerate(parts):
        if isinstance(cross := unsigned(part), Product) and cross.joints == ("\\times",):
            # In `n \times k + 1` the cross binds last.
            rows = _summed((*parts[:k], swapped(part, {cross: cross.items[0]})))
            columns = _summed((cross.items[1], *parts[k + 1 :]))
            is_interaction = {spelling(rows), spelling(columns)} <= {*"ABC"}
            return (rows, columns) if _is_size(rows) and _is_size(columns) and not is_interaction else None
    return None


def _summed(parts: tuple[Node, ...]) -> Node:
    return Terms(parts[0].span.to(parts[-1].span), parts) if parts[1:] else unbracketed(parts[0])


def _is_size(node: Node) -> bool:
    spelt = re.sub("[_{}^]", "", spelling(node))
    return len(spelt) < 8 and not re.fullmatch("[A-Z]{2,}", spelt)


@recent
def bracket_of(node: Node | None) -> Group | None:
    """The brackets of what may be a function's argument, under any scripts."""
    while isinstance(node, Scripted):
        node = node.base
    return node if isinstance(node, Group) and node.bracket in ("(", "[", "\\{") else None


def is_ones(node: Node) -> bool:
    return spelling(node).partition("_")[0] in ("1", "\\iota")


def is_transpose_mark(script: Node) -> bool:
    return is_mark(script, "'") or (isinstance(script, Name) and not script.sub and script.base in ("T", "t", "\\top"))


def is_tag(script: Node) -> bool:
    """Whether a superscript tells namesakes apart, as in `\\beta^*` and `B^{(1)}`."""
    if isinstance(script, Group):
        return isinstance(script.body, (Number, Name))
    is_word = isinstance(script, Name) and len(script.base) > 1 and script.base[0] != "\\"
    is_code = isinstance(script, Product) and bool(re.fullmatch(r"[A-Z]{2,}\d?", spelling(script)))
    return is_word or is_code or isinstance(script, PlainWords) or is_mark(script, "*", "\\dagger", "\\perp")


@record
class Habits:
    """What a document's other formulas show of how to take a symbol apart."""

    indices: Container[str]  # the letters that may stand as indices
    blocks: Container[Span]
    tags: Container[str]  # letters that stand only in superscripts, and so are no powers
    paired: Container[str] = ()  # names that take two indices, so that their `12` is 1, 2


def mention_of(node: Node, habits: Habits) -> Mention | None:
    tag = ""
    name = node
    if raised := _raised_index(node):
        assert isinstance(node, Scripted)
        below = mention_of(node.base, habits)
        return below and replace(below, node=node, slots=(raised, *below.slots))
    if isinstance(node, Scripted) and not node.lower and _is_tagged(node, habits):
        name, tag = node.base, "^" + spelling(node.script)
    if not isinstance(name, Name):
        return None
    if name.span in habits.blocks and (number := spelling(name.sub).replace(",", "")).isdigit():
        return Mention(node, name, Key(name.base, name.accents, number + tag), is_block=True)
    if name.sub is None or (shape := written_shape(name.sub) if name.base[:2] not in ("SS", "MS") else None):
        return Mention(node, name, Key(name.base, name.accents, tag), shape=shape if name.sub else None)
    slots = _slots(name.sub, name.base in habits.paired)
    if slots and all(_is_index(slot, habits.indices) for slot in slots):
        return Mention(node, name, Key(name.base, name.accents, tag), slots)
    label = re.sub(r"[, ]", "", spelling(unbracketed(name.sub)))
    return Mention(node, name, Key(name.base, name.accents, label + tag))


def _is_tagged(node: Scripted, habits: Habits) -> bool:
    """Nobody raises `Y_i` to the power 0 or 1."""
    is_numbered = spelling(node.script) in ("0", "1") and isinstance(node.base, Name) and node.base.base not in "epqxz"
    return is_tag(node.script) or spelling(node.script) in habits.tags or is_numbered


def _raised_index(node: Node) -> Node | None:
    """The observation of `x^{(i)}`, as machine learning writes it."""
    if not isinstance(node, Scripted) or node.lower or not isinstance(node.base, Name):
        return None
    is_data = node.base.base in ("x", "y", "t", "e", "\\varepsilon")
    return unbracketed(node.script) if is_data and spelling(node.script) == "(i)" else None


def _slots(sub: Node, paired: bool) -> tuple[Node, ...]:
    if isinstance(sub, Listing):
        return () if "|" in sub.joints else listed(sub)
    if isinstance(sub, Number) and paired and len(sub.text) == 2 and sub.text.isdigit():
        return tuple(Number(sub.span, digit, Fraction(digit)) for digit in sub.text)
    return factors(sub)


def _is_index(slot: Node, letters: Container[str]) -> bool:
    if isinstance(slot, Terms):
        return all(_is_index(unsigned(term), letters) for term in slot.items)
    if isinstance(slot, Name):
        return slot.base in letters and not slot.accents and not slot.upright
    return is_mark(slot, ".") or (isinstance(slot, Number) and slot.text.isdigit())


def applications(side: Node) -> Iterator[tuple[Name, Group]]:
    """Each name that stands right before a bracket."""
    runs = (each.items for each in nodes(side) if isinstance(each, Product))
    pairs = ((name, bracket_of(item)) for items in runs for name, item in pairwise(items) if isinstance(name, Name))
    return ((name, bracket) for name, bracket in pairs if bracket)
