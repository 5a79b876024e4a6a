"""What all normal forms share: a content-based order, and the things that they depend on."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import Any
from zlib import crc32

from derivations.prove.work import remembered
from derivations.tree import Domain

ArrayName = tuple[str, Domain]


class NormalTerm:
    digest: int  # depends on content alone: not on the hash seed, nor on what was proved before
    free: frozenset[Atom]  # the indices and signs within, for which something can be substituted
    arrays: frozenset[ArrayName]  # the symbols within, without their indices


def digest_of(part: object) -> int:
    if isinstance(part, NormalTerm):
        return part.digest
    if isinstance(part, tuple):
        return hash(tuple(map(digest_of, part)))
    return crc32(str(part.value if isinstance(part, Enum) else part).encode())


def terms_in(parts: Iterable[object]) -> list[NormalTerm]:
    found = []
    for part in parts:
        if isinstance(part, NormalTerm):
            found.append(part)
        elif isinstance(part, tuple):
            found += terms_in(part)
    return found


def free_in(*terms: NormalTerm) -> frozenset[Atom]:
    return frozenset[Atom]().union(*[term.free for term in terms])


def arrays_in(*terms: NormalTerm) -> frozenset[ArrayName]:
    return frozenset[ArrayName]().union(*[term.arrays for term in terms])


@remembered
def _intern(kind: type[NormalNode], fields: tuple[object, ...]) -> NormalNode:
    node: NormalNode = type.__call__(kind, *fields)
    parts = terms_in(fields)
    node.digest, node.free, node.arrays = digest_of((kind.__name__, *fields)), free_in(*parts), arrays_in(*parts)
    node.settle()
    return node


class _Interned(type):
    def __call__(cls, *fields: Any) -> Any:
        return _intern(cls, fields)  # type: ignore[arg-type]


class NormalNode(NormalTerm, metaclass=_Interned):
    """Within a document, equal nodes are the same object."""

    def settle(self) -> None:
        """Correct `free` and `arrays`, which start as those of the fields."""

    def bind(self, *indices: Atom) -> None:
        self.free = frozenset(atom for atom in self.free if atom.free.isdisjoint(indices))


class Atom(NormalNode):
    """A scalar that rational arithmetic treats as an indeterminate."""
