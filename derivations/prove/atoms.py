"""The atoms of scalars, and the letters of matrix words. Only the rewrites build them, so they are irreducible."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from derivations.prove.ratio import ONE, Ratio, total
from derivations.prove.terms import Atom, NormalNode, NormalTerm, digest_of
from derivations.tree import Domain, Op

RANDOM_DOMAINS = (Domain.NOISE, Domain.NORMAL, Domain.RANDOM)
SYMMETRIC_DOMAINS = (Domain.SYMMETRIC, Domain.DEFINITE)

Shape = tuple[Ratio, Ratio]


@dataclass(eq=False)
class Index(Atom):
    """A whole number from `lower` to `upper`. A free index has a name, and a bound one a number."""

    name: str | int
    lower: Ratio
    upper: Ratio

    def settle(self) -> None:
        self.free |= {self}


def fresh(lower: Ratio, upper: Ratio, taken: Set[Atom]) -> Index:
    """The first bound index over this range that is not taken, so that α-equivalent terms are equal."""
    return next(index for name in count() if (index := Index(name, lower, upper)) not in taken)


@dataclass(eq=False)
class EntryAtom(Atom):
    """A scalar symbol, or one entry of an array."""

    name: str
    domain: Domain
    indices: tuple[Ratio, ...]

    def settle(self) -> None:
        self.arrays |= {(self.name, self.domain)}


@dataclass(eq=False)
class Delta(Atom):
    left: Ratio
    right: Ratio


@dataclass(eq=False)
class Sum(Atom):
    """The range of an index may depend on those before it."""

    indices: tuple[Index, ...]
    body: Ratio

    def settle(self) -> None:
        self.bind(*self.indices)


@dataclass(eq=False)
class Sign(Atom):
    """1 or −1. It stands only beside a power of its argument, so that its value at zero does not matter."""

    argument: Ratio

    def settle(self) -> None:
        self.free |= {self}


@dataclass(eq=False)
class SignPower(Atom):
    sign: Ratio
    exponent: Ratio


@dataclass(eq=False)
class SignProduct(Atom):
    index: Index
    sign: Ratio

    def settle(self) -> None:
        self.bind(self.index)


@dataclass(eq=False)
class Log(Atom):
    """The logarithm of the absolute value of a prime or of an irreducible polynomial."""

    argument: Ratio


@dataclass(eq=False)
class Exp(Atom):
    """Roots and symbolic powers are exponentials too."""

    argument: Ratio


@dataclass(eq=False)
class Power(Atom):
    """A power of what may well be zero, as δᵢⱼ may, and so has no logarithm."""

    base: Ratio
    exponent: Ratio


@dataclass(eq=False)
class OpaqueCall(Atom):
    """A function of which only congruence is known."""

    op: Op
    arguments: tuple[Ratio, ...]


@dataclass(eq=False)
class OpenMoment(Atom):
    """An expectation that the laws of its symbols do not determine."""

    argument: Ratio

    def settle(self) -> None:
        self.free = frozenset(atom for atom in self.free if isinstance(atom, Index))
        self.arrays = frozenset(array for array in self.arrays if array[1] not in RANDOM_DOMAINS)


@dataclass(eq=False)
class BilinearForm(Atom):
    """A 1×1 product: a row, some matrices and a column."""

    word: Word


@dataclass(eq=False)
class Trace(Atom):
    word: Word


@dataclass(eq=False)
class Det(Atom):
    matrix: MatrixSum


@dataclass(eq=False)
class Rank(Atom):
    matrix: MatrixSum


def is_random(term: NormalTerm) -> bool:
    return any(domain in RANDOM_DOMAINS for _, domain in term.arrays)


class MatrixLetter(NormalNode):
    """A matrix that is not a sum or a product of others."""

    shape: Shape


Word = tuple[MatrixLetter, ...]


@dataclass(eq=False)
class Transposed(MatrixLetter):
    letter: MatrixLetter

    def settle(self) -> None:
        self.shape = self.letter.shape[::-1]


@dataclass(eq=False)
class Unit(MatrixLetter):
    """The column with a one at `position`, which is within `size`."""

    position: Ratio
    size: Ratio

    def settle(self) -> None:
        self.shape = self.size, ONE


@dataclass(eq=False)
class Slice(MatrixLetter):
    """The `width` columns of the identity of `size` that come after the first `offset`."""

    offset: Ratio
    width: Ratio
    size: Ratio

    def settle(self) -> None:
        self.shape = self.size, self.width


@dataclass(eq=False)
class Column(MatrixLetter):
    index: Index
    body: Ratio

    def settle(self) -> None:
        self.bind(self.index)
        self.shape = self.index.upper, ONE


@dataclass(eq=False)
class Diagonal(MatrixLetter):
    index: Index
    body: Ratio

    def settle(self) -> None:
        self.bind(self.index)
        self.shape = self.index.upper, self.index.upper


@dataclass(eq=False)
class BuiltMatrix(MatrixLetter):
    row: Index
    column: Index
    body: Ratio

    def settle(self) -> None:
        self.bind(self.row, self.column)
        self.shape = self.row.upper, self.column.upper


@dataclass(eq=False)
class Array(MatrixLetter):
    """A matrix symbol of symbolic height and width. Only a positive definite one has a power other than 1."""

    name: str
    domain: Domain
    indices: tuple[Ratio, ...]
    shape: Shape
    power: Fraction

    def settle(self) -> None:
        self.arrays |= {(self.name, self.domain)}


@dataclass(eq=False)
class JoinedBlocks(MatrixLetter):
    """Blocks side by side, of symbolic width in all."""

    parts: tuple[MatrixSum, ...]

    def settle(self) -> None:
        self.shape = self.parts[0].shape[0], total(part.shape[1] for part in self.parts)


@dataclass(eq=False)
class Inverse(MatrixLetter):
    matrix: MatrixSum

    def settle(self) -> None:
        self.shape = self.matrix.shape


@dataclass(eq=False)
class GeneralInverse(MatrixLetter):
    matrix: MatrixSum

    def settle(self) -> None:
        self.shape = self.matrix.shape[::-1]


@dataclass(eq=False)
class MatrixSum(NormalNode):
    """A linear combination of irreducible words, in `word_order`. The empty word is the identity."""

    shape: Shape
    terms: tuple[tuple[Word, Ratio], ...]

    def __bool__(self) -> bool:
        return bool(self.terms)


Value = Ratio | MatrixSum


def is_vector(letter: MatrixLetter) -> bool:
    return ONE in letter.shape


def word_order(word: Word) -> tuple[bool, int, int]:
    """Outer products come first, and then shorter words."""
    return not any(map(is_vector, word)), len(word), digest_of(word)
