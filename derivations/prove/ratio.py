"""Rational functions of atoms, in lowest terms: the field in which equality is decided."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from operator import attrgetter
from zlib import crc32

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from derivations.memo import cached_property
from derivations.prove.terms import Atom, NormalTerm, arrays_in, free_in
from derivations.prove.work import OutOfReach, remembered, spend

MAX_ATOMS = 400
MAX_DEGREE = 200
MAX_BITS = 4096
MAX_TERMS_TO_FACTOR = 3000

Atoms = tuple[Atom, ...]
_by_digest = attrgetter("digest")


@cache
def _ring(size: int) -> fmpq_mpoly_ctx:
    if size > MAX_ATOMS:
        raise OutOfReach("too many atoms")
    return fmpq_mpoly_ctx.get(("v", size), "lex")


class Ratio(NormalTerm):
    """`top` and `bottom` are coprime, `bottom` is monic, and each of the ordered `atoms` occurs in one of them."""

    def __init__(self, atoms: Atoms, top: fmpq_mpoly, bottom: fmpq_mpoly) -> None:
        self.atoms, self.top, self.bottom = atoms, top, bottom

    def __getattr__(self, name: str) -> object:
        # Most ratios are intermediate results, which never need these.
        if name == "digest":
            self.digest = hash((crc32(f"{self.top}/{self.bottom}".encode()), *map(_by_digest, self.atoms)))
        elif name == "free":
            self.free = free_in(*self.atoms)
        elif name == "arrays":
            self.arrays = arrays_in(*self.atoms)
        return object.__getattribute__(self, name)

    def __hash__(self) -> int:
        return self.digest

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Ratio)
            and self.atoms == other.atoms
            and self.top == other.top
            and self.bottom == other.bottom
        )

    def __repr__(self) -> str:
        return f"({self.top})/({self.bottom}) of {self.atoms}" if self.atoms else str(self.top)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __add__(self, other: Ratio) -> Ratio:
        return total((self, other))

    def __neg__(self) -> Ratio:
        return Ratio(self.atoms, -self.top, self.bottom)

    def __sub__(self, other: Ratio) -> Ratio:
        return ZERO if self == other else total((self, -other))

    def __mul__(self, other: Ratio) -> Ratio:
        return product((self, other))

    def __truediv__(self, other: Ratio) -> Ratio:
        return product((self, other**-1))

    def __pow__(self, exponent: int) -> Ratio:
        if exponent == 0:
            return ONE
        if exponent < 0:
            if not self:
                raise OutOfReach("division by zero")
            lead = self.top.leading_coefficient()
            return Ratio(self.atoms, self.bottom / lead, self.top / lead) ** -exponent
        if exponent > MAX_BITS:
            raise OutOfReach("the exponent is too large")
        if exponent == 1:
            return self
        half = self ** (exponent // 2)
        square = Ratio(self.atoms, _times(half.top, half.top), _times(half.bottom, half.bottom))
        if exponent % 2:
            return Ratio(self.atoms, _times(square.top, self.top), _times(square.bottom, self.bottom))
        return square

    @property
    def lead(self) -> Fraction:
        return _fraction(self.top.leading_coefficient())

    @cached_property
    def value(self) -> Fraction | None:
        return None if self.atoms else self.lead if self else Fraction(0)

    @property
    def integer(self) -> int | None:
        return int(self.value) if self.value is not None and self.value.denominator == 1 else None

    @cached_property
    def atom(self) -> Atom | None:
        """The atom that this is, if it is just one."""
        return self.atoms[0] if len(self.atoms) == 1 and self == lone(self.atoms[0]) else None

    @property
    def numerator(self) -> Ratio:
        return _polynomial(self.atoms, self.top)

    @property
    def denominator(self) -> Ratio:
        return _polynomial(self.atoms, self.bottom)

    @property
    def offset(self) -> Fraction:
        """The constant term of the polynomial part."""
        return _fraction((self.top // self.bottom)[(0,) * len(self.atoms)]) if self.value is None else self.value

    def degree(self, atom: Atom) -> int:
        """That of the numerator."""
        return int(self.top.degrees()[self.atoms.index(atom)]) if atom in self.atoms else 0

    def slope(self, atom: Atom) -> Ratio:
        """The partial derivative, with every other atom held fixed."""
        if atom not in self.atoms:
            return ZERO
        place, top, bottom = self.atoms.index(atom), self.top, self.bottom
        rise = _times(top.derivative(place), bottom) - _times(top, bottom.derivative(place))
        return _lowest_terms(self.atoms, rise, _times(bottom, bottom))

    def replace(self, values: Mapping[Atom, Ratio]) -> Ratio:
        """Replace atoms of this ratio, but not atoms within them."""
        images = [values[atom] if atom in values else lone(atom) for atom in self.atoms]
        if not all(image.bottom.is_one() and len(image.top) < 2 for image in images):
            return _evaluate(self.top, images) / _evaluate(self.bottom, images)
        atoms, pairs = _align(images)
        ring, tops = _ring(len(atoms)), [top for top, _ in pairs]
        spend(len(self.top) + len(self.bottom))
        if not tops:
            return self
        return _lowest_terms(atoms, self.top.compose(*tops, ctx=ring), self.bottom.compose(*tops, ctx=ring))


def number(value: int | Fraction) -> Ratio:
    ring = _ring(0)
    return Ratio((), ring.constant(fmpq(value.numerator, value.denominator)), ring.constant(1))


ZERO, ONE, TWO = number(0), number(1), number(2)
_GENERATOR, _UNIT = _ring(1).gen(0), _ring(1).constant(1)


@remembered
def lone(atom: Atom) -> Ratio:
    return Ratio((atom,), _GENERATOR, _UNIT)


def total(terms: Iterable[Ratio]) -> Ratio:
    kept = [term for term in terms if term]
    if len(kept) < 2:
        return kept[0] if kept else ZERO
    atoms, ((top, bottom), *rest) = _align(kept)
    for next_top, next_bottom in rest:
        spend(len(next_top))
        if bottom == next_bottom:
            top = top + next_top
        else:
            common = bottom.gcd(next_bottom)
            missing = next_bottom / common
            top, bottom = _times(top, missing) + _times(next_top, bottom / common), _times(bottom, missing)
    return _lowest_terms(atoms, top, bottom)


def product(factors: Iterable[Ratio]) -> Ratio:
    scale, kept = ONE.top, []
    for factor in factors:
        if factor.atoms:
            kept.append(factor)
        elif factor is not ONE:
            scale = _times(scale, factor.top)
    if not kept or scale.is_zero():
        return ONE if scale.is_one() else Ratio((), scale, ONE.bottom)
    result = kept[0]
    if len(kept) > 1:
        atoms, ((top, bottom), *rest) = _align(kept)
        for next_top, next_bottom in rest:
            top, bottom = _times(top, next_top), _times(bottom, next_bottom)
        result = Ratio(atoms, top, bottom) if bottom.is_one() else _lowest_terms(atoms, top, bottom)
    return result if scale.is_one() else Ratio(result.atoms, result.top * scale.leading_coefficient(), result.bottom)


@remembered
def factors_of(ratio: Ratio) -> tuple[tuple[Ratio, int], ...]:
    """The monic irreducible factors and their exponents; their product, times `ratio.lead`, is the ratio."""
    found = []
    for polynomial, side in ((ratio.top, 1), (ratio.bottom, -1)):
        if len(polynomial) == 1:
            powers = zip(ratio.atoms, polynomial.degrees(), strict=True)
            found += [(lone(atom), side * int(power)) for atom, power in powers if power]
        elif len(polynomial) > MAX_TERMS_TO_FACTOR:
            raise OutOfReach("too large to factor")
        else:
            spend(len(polynomial) * int(polynomial.total_degree()))
            for factor, power in polynomial.factor()[1]:
                found.append((_polynomial(ratio.atoms, factor / factor.leading_coefficient()), side * int(power)))
    return tuple(sorted(found, key=lambda pair: pair[0].digest))


def part(ratio: Ratio, chosen: Callable[[Ratio], bool]) -> Ratio:
    """The product of the chosen factors."""
    return product(factor**power for factor, power in factors_of(ratio) if chosen(factor))


def split(ratio: Ratio, varies: Callable[[Atom], bool]) -> list[tuple[Ratio, Ratio]]:
    """The ratio as a sum of products: a coefficient in which no atom varies, times a monomial in those that do.

    Each monomial stands over those factors of the denominator that vary.
    """
    atoms = ratio.atoms
    places = [place for place, atom in enumerate(atoms) if varies(atom)]
    if not places:
        return [(ratio, ONE)] if ratio else []
    degrees = ratio.bottom.degrees()
    if not any(degrees[place] for place in places):
        return _collect(ratio, places)
    below = part(ratio.denominator, lambda factor: any(map(varies, factor.atoms)))
    _, ((top, bottom), (divisor, _)) = _align([ratio, below])
    fixed = bottom / divisor
    whole, rest = divmod(top, divisor)
    pieces = _collect(Ratio(atoms, whole, fixed), places)
    return pieces + [(scale, monomial / below) for scale, monomial in _collect(Ratio(atoms, rest, fixed), places)]


def _collect(ratio: Ratio, places: list[int]) -> list[tuple[Ratio, Ratio]]:
    ring, size = _ring(len(ratio.atoms)), len(ratio.atoms)
    spend(4 * len(ratio.top))
    groups: dict[tuple[int, ...], list[fmpq_mpoly]] = {}
    for exponents, coefficient in ratio.top.terms():
        groups.setdefault(tuple([exponents[place] for place in places]), []).append(ring.term(coefficient, exponents))
    pieces = []
    for powers, terms in groups.items():
        spread = [0] * size
        for place, power in zip(places, powers, strict=True):
            spread[place] = power
        monomial = ring.term(1, tuple(spread))
        scale = _lowest_terms(ratio.atoms, sum(terms[1:], terms[0]) / monomial, ratio.bottom)
        pieces.append((scale, _polynomial(ratio.atoms, monomial)))
    return pieces


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _times(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    if right.is_one():
        return left
    spend(len(left) * len(right))
    result = left * right
    if result.total_degree() > MAX_DEGREE or result.leading_coefficient().height_bits() > MAX_BITS:
        raise OutOfReach("the product is too large")
    return result


def _evaluate(polynomial: fmpq_mpoly, images: Sequence[Ratio]) -> Ratio:
    return total(
        product([number(_fraction(scale)), *(image ** int(k) for image, k in zip(images, powers, strict=True) if k)])
        for powers, scale in polynomial.terms()
    )


def _align(ratios: Sequence[Ratio]) -> tuple[Atoms, list[tuple[fmpq_mpoly, fmpq_mpoly]]]:
    """The numerators and denominators, in one ring."""
    atoms = tuple(sorted({atom: None for ratio in ratios for atom in ratio.atoms}, key=_by_digest))
    ring, places = _ring(len(atoms)), {atom: place for place, atom in enumerate(atoms)}
    pairs = []
    for ratio in ratios:
        if ratio.atoms == atoms:
            pairs.append((ratio.top, ratio.bottom))
        else:
            moves = {old: places[atom] for old, atom in enumerate(ratio.atoms)}
            pairs.append((_move(ratio.top, ring, moves), _move(ratio.bottom, ring, moves)))
    return atoms, pairs


def _move(polynomial: fmpq_mpoly, ring: fmpq_mpoly_ctx, moves: dict[int, int]) -> fmpq_mpoly:
    if polynomial.is_constant():
        return ring.constant(polynomial.leading_coefficient())
    if polynomial is _GENERATOR:
        return ring.gen(moves[0])
    return polynomial.project_to_context(ring, moves)  # type: ignore[arg-type]


def _polynomial(atoms: Atoms, polynomial: fmpq_mpoly) -> Ratio:
    return _lowest_terms(atoms, polynomial, _ring(len(atoms)).constant(1))


def _lowest_terms(atoms: Atoms, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Ratio:
    if bottom.is_zero():
        raise OutOfReach("division by zero")
    if top.is_zero():
        return ZERO
    if bottom.is_one():
        used = [place for place, degree in enumerate(top.degrees()) if degree]
    else:
        spend(len(top) + len(bottom))
        common = top.gcd(bottom) * bottom.leading_coefficient()
        top, bottom = top / common, bottom / common
        used = [place for place, pair in enumerate(zip(top.degrees(), bottom.degrees(), strict=True)) if any(pair)]
    if len(used) == len(atoms):
        return Ratio(atoms, top, bottom)
    ring, moves = _ring(len(used)), {old: new for new, old in enumerate(used)}
    return Ratio(tuple([atoms[place] for place in used]), _move(top, ring, moves), _move(bottom, ring, moves))
