"""Recovers a formula from its values on several instances: a sum of sizes, or a product of powers."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from math import isclose, prod

from flint import arb, fmpq_mat

from derivations.evaluate import Instance, Unevaluable
from derivations.evaluate.facts import SIZES
from derivations.evaluate.numbers import Scalar
from derivations.memo import record
from derivations.names import plain, script
from derivations.tree import ONE, SCALAR, Apply, Domain, Expr, Num, Op, Reduce, Symbol, add, apply, lift, walk

_LARGEST_COEFFICIENT = 4
_LARGEST_CONSTANT = 64
_SPARE_INSTANCES = 2
_MOST_FACTORS = 3
_MOST_CANDIDATES = 14
_SYMBOL_POWERS = (1, 2, -1, -2, 4, -4)


@record
class FittedQuantity:
    expr: Expr
    text: str
    values: tuple[Scalar, ...]  # one for each instance

    @property
    def bracketed(self) -> str:
        return f"({self.text})" if "+" in self.text or "−" in self.text else self.text


@record
class FactorText:
    """The factors above and below the line, as text."""

    above: tuple[str, ...]
    below: tuple[str, ...]

    def times(self, text: str = "") -> str:
        above = "·".join(filter(None, (*self.above, text))).replace("−1·", "−") or "1"
        below = "·".join(self.below)
        return above + ("" if not below else f"/{below}" if len(self.below) == 1 else f"/({below})")


class Fitter:
    """Fits formulas in the sizes, ranks and scalar symbols that occur in `exprs`."""

    def __init__(self, exprs: Sequence[Expr], instances: Sequence[Instance]) -> None:
        self._instances = instances
        nodes = [node for node in walk(exprs) if not instances[0].facts[node].indices]
        symbols = [node for node in nodes if isinstance(node, Symbol)]
        sizes = [(symbol, _name(symbol)) for symbol in symbols if symbol.domain in SIZES and "#" not in symbol.name]
        sizes.sort(key=lambda size: (size[0].domain is Domain.COUNT, size[1]))
        totals = [(node, _name(node)) for node in nodes if isinstance(node, Reduce) and _is_total(node)]
        ranked = [symbol for symbol in symbols if symbol.domain is Domain.DEFICIENT and symbol.shape != SCALAR]
        ranked += [
            node.args[0]
            for node in nodes
            if isinstance(node, Apply) and node.op is Op.RANK and isinstance(node.args[0], Symbol)
        ]
        ranks = [(apply(Op.RANK, matrix), f"rank({_name(matrix)})") for matrix in ranked]
        counts = [size for size in sizes if size[0].domain is Domain.COUNT]
        cells = [(a * b, a_text + b_text) for (a, a_text), (b, b_text) in combinations(counts, 2)]
        self._sizes = self._measure([*totals, *sizes, *ranks, *cells])
        scalars = [s for s in symbols if s.domain in (Domain.REAL, Domain.POSITIVE) and s.shape == SCALAR]
        self._scalars = self._measure([(s, _name(s)) for s in sorted(scalars, key=lambda s: s.domain is Domain.REAL)])

    def _measure(self, named: Sequence[tuple[Expr, str]]) -> list[FittedQuantity]:
        found = []
        for expr, text in dict(named).items():
            with suppress(Unevaluable):
                found.append(FittedQuantity(expr, text, tuple(instance.value(expr) for instance in self._instances)))
        return found

    def sum_of_sizes(self, values: Sequence[Scalar]) -> FittedQuantity | None:
        if any(isinstance(value, arb) for value in values):
            return None
        columns = [[1] * len(values), *(size.values for size in self._sizes), values]
        echelon, rank = fmpq_mat(columns).transpose().rref()
        weights = {next(at for at, cell in enumerate(row) if cell): row[-1] for row in echelon.tolist()[:rank]}
        if len(columns) - 1 in weights or rank + _SPARE_INSTANCES > len(values):
            return None
        if any(weight.q != 1 or (at and abs(weight) > _LARGEST_COEFFICIENT) for at, weight in weights.items()):
            return None
        terms = [(int(weight), self._sizes[at - 1]) for at, weight in weights.items() if at and weight]
        terms.sort(key=lambda term: term[0] < 0)
        constant = int(weights[0])
        text = "".join(f"{weight:+}"[: 1 if abs(weight) == 1 else None] + size.text for weight, size in terms)
        text += f"{constant:+}" if constant or not terms else ""
        expr = add(*(weight * size.expr for weight, size in terms), lift(constant))
        return FittedQuantity(expr, text.removeprefix("+").replace("-", "−"), tuple(values))

    def product_of_powers(self, values: Sequence[Scalar], sums: Sequence[FittedQuantity] = ()) -> FactorText | None:
        """The values as a small rational times powers of scalar symbols, of the `sums` and of sizes."""
        targets = [float(value) for value in values]
        if all(abs(target) < 1e-40 for target in targets):
            return FactorText(("0",), ())
        nearby = (
            self.sum_of_sizes([value + step for value in size.values]) for size in self._sizes for step in (-1, 1)
        )
        linear = {
            size.text: (size, (1, -1))
            for size in (*sums, *self._sizes, *filter(None, nearby))
            if len(set(map(str, size.values))) > 1
        }
        candidates = [*((scalar, _SYMBOL_POWERS) for scalar in self._scalars[:4]), *linear.values()][:_MOST_CANDIDATES]
        usable = [(q, [float(value) for value in q.values], powers) for q, powers in candidates if all(q.values)]
        for count in range(_MOST_FACTORS + 1):
            for chosen in combinations(usable, count):
                for powers in product(*(factor[2] for factor in chosen)):
                    ratios = (
                        target / prod(factor[1][at] ** power for factor, power in zip(chosen, powers, strict=True))
                        for at, target in enumerate(targets)
                    )
                    first = next(ratios)
                    if all(isclose(ratio, first) for ratio in ratios):
                        return _product(first, [(f[0], power) for f, power in zip(chosen, powers, strict=True)])
        return None


def _product(constant: float, factors: Sequence[tuple[FittedQuantity, int]]) -> FactorText | None:
    fraction = Fraction(constant).limit_denominator(_LARGEST_CONSTANT)
    if not isclose(fraction, constant):
        return None
    above = [] if fraction.numerator == 1 else [str(fraction.numerator).replace("-", "−")]
    below = [] if fraction.denominator == 1 else [str(fraction.denominator)]
    for quantity, power in factors:
        (above if power > 0 else below).append(quantity.bracketed + (script("^", str(abs(power))) * (abs(power) > 1)))
    return FactorText(tuple(above), tuple(below))


def _is_total(node: Expr) -> bool:
    if isinstance(node, Reduce):
        return not node.product and node.lower is ONE and _is_total(node.body)
    return isinstance(node, Symbol) and node.domain in SIZES


def _name(node: Expr) -> str:
    if isinstance(node, Symbol):
        return plain(node.name) + script("_", "".join(map(_name, node.indices)))
    if isinstance(node, Reduce):
        return f"Σ{_name(node.body)}"
    return str(node.value) if isinstance(node, Num) else "·"
