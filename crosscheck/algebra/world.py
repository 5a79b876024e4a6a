"""One made-up world: a value for every symbol, and a smooth function for every name that takes arguments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from operator import mul

from flint import arb, arb_mat

from crosscheck.algebra.letters import Letters
from crosscheck.algebra.shapes import Shape, Shapes
from derivations.memo import recent

Value = arb | arb_mat
_OVERTONE, _ITS_SHARE, _AMPLITUDE, _MIDDLE = map(arb, (1.625, 0.375, 0.25, 0.59375))

# A letter is negative where its mask and the seed share an odd number of bits. In 16 worlds, any three take all signs.
_SIGN_MASKS = (1, 2, 4, 7, 8, 11, 13, 14)
SIGNED_WORLDS = 16


@lru_cache(maxsize=2**14)
def _uniform(*key: object) -> arb:
    """Between 0 and 1, and the same on every run."""
    return arb((int.from_bytes(blake2b(repr(key).encode(), digest_size=5).digest()) + 0.5) / 2**40)


@recent
def _constant(seed: int, name: object) -> arb:
    return _uniform(seed, name) * 0.6875 + 0.25


@recent
def _phase(seed: int, name: object) -> arb:
    return 7 * _uniform(seed, name)


@recent
def _rates(seed: int, name: object, count: int) -> list[arb]:
    return [_uniform(seed, name, k) + 0.5 for k in range(count)]


@lru_cache(maxsize=2**10)
def _matrix(rows: int, columns: int, *key: object) -> arb_mat:
    return arb_mat(rows, columns, [_uniform(*key, k) * 0.75 - 0.25 for k in range(rows * columns)])


def entries(values: Sequence[Value]) -> Iterator[arb]:
    for value in values:
        yield from value.entries() if isinstance(value, arb_mat) else (value,)


class World:
    """Numbers lie between 0 and 1, where logarithms and roots have values. In a `signed` world they need not."""

    def __init__(self, letters: Letters, shapes: Shapes, seed: int, *, is_signed: bool) -> None:
        self.letters, self.seed, self.is_signed = letters, seed, is_signed
        self._signed: dict[object, int] = {}  # in the order in which they are first read
        # No two letters are ever the same whole number, and each takes another in the next world.
        indices, sizes = sorted(letters.indices), sorted(letters.sizes)
        turned = -1 if seed % 4 > 1 else 1
        self.whole = {name: 1 + (turned * k + seed) % max(len(indices), 3) for k, name in enumerate(indices)}
        self.whole |= {name: 3 + (turned * k + seed) % max(len(sizes), 3) for k, name in enumerate(sizes)}
        order = shapes.sizes[:: 1 if seed % 2 else -1]
        if seed > 1:
            order = sorted(order, key=lambda size: float(_uniform(seed, size)))
        self._sizes = {size: 2 + k + (seed % 3 == 1) for k, size in enumerate(order)} | {0: 1}

    def size(self, shape: Shape) -> tuple[int, int]:
        return self._sizes[shape[0]], self._sizes[shape[1]]

    def smooth(self, name: object, arguments: Sequence[Value] = ()) -> arb:
        """An arbitrary function, with values between 1/4 and 15/16."""
        if not arguments:
            return _constant(self.seed, name)
        values = list(entries(arguments))
        angle = sum(map(mul, _rates(self.seed, name, len(values)), values), _phase(self.seed, name))
        return (angle.sin() + (angle * _OVERTONE).cos() * _ITS_SHARE) * _AMPLITUDE + _MIDDLE

    def scalar(self, name: str, arguments: Sequence[Value], place: object = None) -> arb:
        value = self.smooth((name, place), arguments)
        if name in self.letters.counts:
            return value * 4 + 2
        if not self.is_signed:
            return value
        if self.letters.is_positive(name):
            return value * value * 4
        if arguments:
            return (value - _MIDDLE) * 8
        mask = _SIGN_MASKS[self._signed.setdefault((name, place), len(self._signed)) % len(_SIGN_MASKS)]
        return value * value * (-4 if (mask & self.seed).bit_count() % 2 else 4)

    def value(self, name: str, arguments: Sequence[Value], shape: Shape, place: object = None) -> Value:
        rows, columns = self.size(shape)
        if rows == columns == 1:
            return self.scalar(name, arguments, place)
        # Two numbers stand for all the arguments, so that an entry costs little.
        found = _matrix(rows, columns, self.seed, name, place)
        for k in range(2) if arguments else ():
            found = found + _matrix(rows, columns, self.seed, name, k, 0) * (self.smooth((name, k), arguments) * 3 - 2)
        if shape[0] != shape[1]:
            return found
        if name in self.letters.notation.spelt and self.letters.is_symmetric(name):
            found = (found + found.transpose()) * 0.5
        return found + identity(rows)


@lru_cache(maxsize=16)
def identity(size: int) -> arb_mat:
    return arb_mat(size, size, [int(row == column) for row in range(size) for column in range(size)])
