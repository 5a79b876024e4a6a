"""Which letters are random variables, and which parts of their subscripts are indices.

In `y_{it} = \\alpha_i + \\beta_1 x_{1t} + u_{it}`, the variables are y, α, x₁ and u, and β₁ is a constant.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node, spelling
from derivations.memo import record

RUNNING = frozenset("tsnijkT")
DIFFERENCE = "\\Delta"
MOMENTS = frozenset({"E", "Var", "var", "V", "Cov", "cov", "Corr", "corr", "Cor", "cor", "SD", "sd"})
_NOISES = frozenset({*"uevwaUEWZz", "\\varepsilon", "\\epsilon", "\\eta", "\\nu", "\\xi", "\\zeta", "\\upsilon"})
_VARIABLES = frozenset({*"xyCDGIMPQRSVXY", *_NOISES}) - {"a", "E"}
_COEFFICIENTS = frozenset(f"\\{each}" for each in ("phi", "varphi", "theta", "psi", "beta", "gamma", "rho", "sigma"))
FUNCTIONS = frozenset({"exp", "log", "ln", "min", "max", "cos", "sin", "binom", "Pr", "Prob"})


@record
class ProcessMention:
    letter: str
    slots: tuple[Node, ...]
    is_differenced: bool = False

    @property
    def indices(self) -> list[str]:
        return [each.base for slot in self.slots for each in s.names(slot)]


class ProcessLetters:
    """`random` are letters that the text treats as variables, whatever they usually are."""

    def __init__(self, sides: Iterable[Node], random: Iterable[str] = ()) -> None:
        self.random = set(random)
        self.indexed: set[str] = set()
        for side in sides:
            has_sum = any(isinstance(node, s.BigOperator) for node in s.nodes(side))
            for name in s.names(side):
                running = {each.base for slot in slots_of(name) for each in s.names(slot)} & RUNNING
                base = _undifferenced(name).base
                if name.accents == ("bar",) and is_noise(base):
                    self.indexed.add(base)
                may_vary = base in _VARIABLES or not has_sum or "t" in running
                if running and may_vary and base not in _COEFFICIENTS and base != "E":
                    self.indexed.add(base)

    def mention(self, node: Node) -> ProcessMention | None:
        is_starred = isinstance(node, s.Scripted) and spelling(node.script) in ("*", "\\ast", "\\star")
        written = node.base if isinstance(node, s.Scripted) and is_starred else node
        if not isinstance(written, s.Name) or written.bold or written.font:
            return None
        name, star = _undifferenced(written), "^{*}" * is_starred
        if name.base in FUNCTIONS or (name.base in MOMENTS and (name.upright or len(name.base) > 1)):
            return None
        if name.base in self.indexed and name.sub:
            slots = slots_of(name)
            labels = [each for each in slots if isinstance(each, s.Number) and len(slots) > 1]
            letter = spelling(replace(name, sub=labels[0] if labels else None)) + star
            return ProcessMention(letter, tuple(each for each in slots if each not in labels), name is not written)
        if spelling(name.sub) == "0" and name.base.upper() in self.indexed - {name.base}:
            return None  # the value at which a series starts
        is_a_word = len(name.base) > 2 and name.base.isalpha()
        if name.base in _VARIABLES or is_a_word or spelling(name) in self.random:
            return ProcessMention(spelling(name) + star, (), name is not written)
        return None

    def mentions(self, node: Node) -> Iterator[ProcessMention]:
        if found := self.mention(node):
            yield found
        elif not isinstance(node, (s.Name, s.BigOperator)):
            is_transposed = isinstance(node, s.Scripted) and spelling(node.script) == "T"
            for child in node.children[: 1 if is_transposed else None]:
                yield from self.mentions(child)


def slots_of(name: s.Name) -> list[Node]:
    """`it`, `i,t-1` and `it-1` each have two."""
    if name.sub is None:
        return []
    if isinstance(name.sub, s.Listing):
        return list(name.sub.items)
    first, *rest = s.terms(name.sub)
    parts = list(s.factors(first))
    if isinstance(first, s.Name) and len(first.base) == 2 and set(first.base) <= RUNNING:
        parts = [replace(first, base=each) for each in first.base]
    return [*parts[:-1], s.Terms(name.sub.span, (parts[-1], *rest)) if rest else parts[-1]]


def is_noise(letter: str) -> bool:
    """By its look alone."""
    return letter.partition("_")[0] in _NOISES


def has_moment(side: Node) -> bool:
    return any(
        isinstance(head, s.Name) and head.base in MOMENTS and (head.upright or _is_bracket(after))
        for node in s.nodes(side)
        if isinstance(node, s.Product)
        for head, after in zip(node.items, node.items[1:], strict=False)
    )


def has_lag_operator(side: Node) -> bool:
    *operators, last = s.factors(side)
    is_timed = isinstance(last, s.Name) and s.spelling(last.sub) == "t"
    return is_timed and any(each.base in ("B", "L") for operator in operators for each in s.names(operator))


def _is_bracket(node: Node) -> bool:
    return isinstance(node.base if isinstance(node, s.Scripted) else node, s.Group)


def _undifferenced(name: s.Name) -> s.Name:
    rest = name.base.removeprefix(DIFFERENCE).strip()
    return replace(name, base=rest) if rest and rest != name.base else name
