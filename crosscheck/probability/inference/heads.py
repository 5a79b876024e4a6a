"""The shapes of names and calls, before they have a meaning."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace

from crosscheck.latex import syntax as s
from crosscheck.latex.derivatives import without_primes
from crosscheck.latex.syntax import Node, spelling
from derivations.memo import record

INDICES = frozenset("ijkl")
_TRANSPOSES = ("T", "\\top", "'", "t")


@record
class WrittenLetter:
    """`X_{ij}` is `x` at `i` and `j`, and `\\hat\\sigma_0^2` is the square of `\\hat{\\sigma}_{0}`."""

    name: Node
    key: str
    indices: tuple[Node, ...] = ()
    is_squared: bool = False

    @property
    def base(self) -> str:
        return self.name.base if isinstance(self.name, s.Name) else ""

    @property
    def accents(self) -> tuple[str, ...]:
        return self.name.accents if isinstance(self.name, s.Name) else ()

    @property
    def is_greek(self) -> bool:
        return self.base.startswith("\\")


def letter_at(node: Node, indices: Set[str] = INDICES) -> WrittenLetter | None:
    node = s.unbracketed(node)
    if isinstance(node, s.Scripted) and not node.lower and (inner := letter_at(node.base, indices)):
        if spelling(node.script) == "2" and (inner.is_greek or inner.key == "s") and not inner.is_squared:
            return replace(inner, is_squared=True)
        if isinstance(node.script, s.Group) and spelling(node.script.body) in indices:
            return replace(inner, indices=(node.script.body, *inner.indices))
        if s.is_mark(node.script, "*") or isinstance(node.script, s.PlainWords) or _is_a_word(node.script):
            return replace(inner, key=f"{inner.key}^{{{spelling(node.script)}}}")
    if not isinstance(node, s.Name):
        return None
    parts = tuple(each for part in (s.listed(node.sub) if node.sub else ()) for each in s.factors(part))
    letters = [each.base for part in parts for each in s.nodes(part) if isinstance(each, s.Name)]
    if not letters or not set(letters) <= indices or isinstance(node.sub, s.Group):
        return WrittenLetter(node, spelling(replace(node, font="")))
    base = node.base.lower() if node.base in "XYZT" else node.base
    return WrittenLetter(node, spelling(replace(node, base=base, sub=None, font="")), parts)


def _is_a_word(node: Node) -> bool:
    return isinstance(node, s.Name) and len(node.base) > 1 and node.base.isalpha()


@record
class WrittenCall:
    """`\\ell''(\\theta; x)` has two primes, the argument `\\theta`, and `x` after its bar."""

    head: s.Name
    primes: int = 0
    arguments: tuple[Node, ...] = ()
    given: tuple[Node, ...] = ()


def call_of(head: Node, body: Node | None = None) -> WrittenCall | None:
    name, primes = without_primes(head)
    if isinstance(name, s.PlainWords) and name.words.strip().isalpha():
        name = s.Name(name.span, name.words.strip(), upright=True)
    return WrittenCall(name, primes, *(parted(body) if body else ())) if isinstance(name, s.Name) else None


def parted(body: Node) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """What stands before a bar or a semicolon, and after it."""
    items, joints = s.listed(body), body.joints if isinstance(body, s.Listing) else ()
    bar = next((k + 1 for k, joint in enumerate(joints) if joint != ","), len(items))
    return items[:bar], items[bar:]


def whole_call(side: Node) -> WrittenCall | None:
    match s.factors(side):
        case (head, s.Group(bracket="(" | "[" | "\\{", body=body)):
            return call_of(head, body)
        case (head,):
            return call_of(head)
    return None


def without_log(side: Node) -> Node | None:
    """The `L(\\theta)` of `\\log L(\\theta)`."""
    first, *rest = s.factors(side)
    if not (isinstance(side, s.Product) and spelling(first) in ("log", "ln")):
        return None
    return s.unbracketed(rest[0]) if len(rest) == 1 else s.Product(side.span, tuple(rest), side.joints[1:])


def transposed_in(node: Node) -> Node | None:
    is_transposed = isinstance(node, s.Scripted) and not node.lower and spelling(node.script) in _TRANSPOSES
    return node.base if is_transposed and isinstance(node, s.Scripted) else None


def written_law(node: Node) -> tuple[str, tuple[Node, ...], tuple[Node, ...]] | None:
    """The name in `Ga(\\theta | a, b)`, what stands before its bar if it has one, and its arguments."""
    *parts, bracket = (each for term in s.terms(node) for each in s.factors(s.unsigned(term)))
    if not isinstance(bracket, s.Group) or bracket.bracket not in "([":
        return None
    names = [each.words if isinstance(each, s.PlainWords) else getattr(each, "base", None) for each in parts]
    if not names or not all(isinstance(each, str) for each in names):
        return None
    before, after = parted(bracket.body)
    name = "".join(filter(str.isalpha, "".join(map(str, names)))).removeprefix("iid")
    return (name, before, after) if after else (name, (), before)
