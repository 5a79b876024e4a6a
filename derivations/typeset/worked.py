"""A derivation's results on data: the formula, the numbers put in, and the value."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from flint import fmpq

from derivations.evaluate import Instance, Undefined, matrices
from derivations.evaluate.numbers import Scalar, Value, compare_numbers, precise
from derivations.latex import Printer
from derivations.shapes import is_scalar, shape_of
from derivations.statements import Covers, WrittenRelation
from derivations.tree import (
    MINUS_ONE,
    Apply,
    Blocks,
    Build,
    Derivative,
    Domain,
    Expr,
    Mul,
    Num,
    Op,
    Pow,
    Reduce,
    Symbol,
    mul,
    substitute,
    walk,
)
from derivations.typeset.rows import Aligned, Unbroken, align, run_together
from derivations.typeset.sums import Sums
from derivations.writing.derivation import DerivationDraft
from derivations.writing.meanings import on_data
from derivations.writing.records import DefinedName, Step, StepLink

DIGITS = 6
_LARGEST_SHOWN = (16, 4)  # rows and columns of a matrix
_DOTS = Symbol(r"\cdots")


@dataclass(frozen=True)
class WorkedResult:
    name: Expr | None
    formula: Expr
    needs: frozenset[Symbol]  # the data and parameters that its value depends on


def results(derivation: DerivationDraft) -> list[WorkedResult]:
    """Each definition, and the conclusion of each chain, that is a number or a matrix of numbers."""
    pending = []
    for name, formula in dict.fromkeys(_formulas(derivation)):
        closed = on_data(derivation.close(formula))
        is_ranging = any(symbol.domain is Domain.INDEX for symbol in closed.symbols)
        if closed.symbols and not is_ranging and not any(map(_is_abstract, walk([closed]))):
            pending.append(WorkedResult(name, formula, closed.symbols))
    # A value is worked out before it is put into another formula.
    ordered: list[WorkedResult] = []
    while pending:
        waiting = {result.name for result in pending} - {result.name for result in ordered}
        ordered.append(next((result for result in pending if waiting.isdisjoint(result.formula.symbols)), pending[0]))
        pending.remove(ordered[-1])
    return ordered


def _formulas(derivation: DerivationDraft) -> Iterator[tuple[Expr | None, Expr]]:
    items = derivation.items
    head: Expr | None = None
    for item, following in zip(items, [*items[1:], None], strict=True):
        match item:
            case DefinedName(name, body):
                yield name, body
            case Step(Covers(estimate=estimate) as interval):
                yield from ((None, end) for end in (estimate - interval.margin, estimate + interval.margin))
            case Step(WrittenRelation(left, sign, right), link=link):
                head = None if sign != "=" else head if link is StepLink.CONTINUES else left
                goes_on = isinstance(following, Step) and following.link is not StepLink.OPENS
                if head is not None and not goes_on:
                    is_name = isinstance(head, Symbol) or any(map(_is_abstract, walk([head])))
                    yield (head, right) if is_name else (None, head)


def _is_abstract(node: Expr) -> bool:
    return isinstance(node, Derivative) or (isinstance(node, Apply) and node.op in (Op.MEAN, Op.COV))


@dataclass(frozen=True)
class Worker:
    derivation: DerivationDraft
    instance: Instance
    names: Mapping[str, str]

    def chains(self, known: Collection[Symbol]) -> Iterator[Aligned]:
        """For each result that needs no symbol beyond those that the instance gives values to."""
        printer = Printer(self.names)
        for result in results(self.derivation):
            if not result.needs <= set(known) or not self._is_small(result.formula):
                continue
            try:
                forms = [result.formula, self._with_numbers(result.formula, whole=True), self._number(result.formula)]
            except Undefined as undefined:
                subject = printer.text(result.name or result.formula)
                raise Undefined(f"{subject} has no value on these data: {undefined.reason}") from None
            head, *rest = dict.fromkeys([result.name or result.formula, *forms])
            rounded = accumulate((any(map(_is_rounded, walk([form]))) for form in rest), max)
            signs = [r"\approx" if near else "=" for near in rounded]
            rows = [Unbroken([], sign, printer.terms(form)) for sign, form in zip(signs, rest, strict=True)]
            if rows:
                yield align(run_together([replace(rows[0], left=printer.terms(head)), *rows[1:]]))

    @cached_property
    def _sums(self) -> Sums:
        return Sums(self.instance)

    def _value(self, expr: Expr) -> Value:
        return self.instance.value(self._sums.worked_out(on_data(self.derivation.close(expr))))

    def _is_small(self, expr: Expr) -> bool:
        """Whether it can be written out. A side as long as the sample never is, whatever the sample."""
        sides = shape_of(expr)
        if any(symbol.domain is Domain.SAMPLE_SIZE for side in sides for symbol in side.symbols):
            return False
        return all(self._value(side) <= most for side, most in zip(sides, _LARGEST_SHOWN, strict=True))

    def _number(self, expr: Expr) -> Expr:
        value = self._value(expr)
        if matrices.is_matrix(value):
            return Blocks(tuple(tuple(map(_numeral, row)) for row in matrices.rows_of(value)))
        return _numeral(value)

    def _with_numbers(self, expr: Expr, whole: bool = False) -> Expr:
        """Names, sums and products over the sample become numbers; a sum that is the `whole` shows its end terms."""
        match expr:
            case Num():
                return expr
            case Reduce(body, index, lower, upper, product=False) if (
                whole and is_scalar(expr) and self._value(upper - lower) > 1
            ):
                first, last = (self._with_numbers(substitute(body, {index: end})) for end in (lower, upper))
                return first + _DOTS + last
            case Mul(factors) if not all(map(self._is_small, factors)):
                return self._product_with_numbers(expr)
            case Apply(Op.TRANSPOSE | Op.IDENTITY | Op.RANK | Op.QUANTILE_T) | Symbol() | Reduce() | Build():
                return self._number(expr) if self._is_small(expr) else expr
            case Pow(base) if not self._is_small(base):
                return expr
        return expr.rebuild(tuple(map(self._with_numbers, expr.children)))

    def _product_with_numbers(self, product: Mul) -> Expr:
        """Factors are taken together until the sample's length is multiplied away: X′X, and then X′y."""
        done: list[Expr] = []
        pending: list[Expr] = []
        for factor in product.factors:
            pending.append(factor)
            if self._is_small(run := mul(*pending)):
                done.append(self._number(run) if pending[1:] else self._with_numbers(run))
                pending.clear()
        return mul(*done, *pending)


def _numeral(number: Scalar) -> Expr:
    """A decimal, as a symbol that is named by its digits. A name that ends in `#` was rounded."""
    with precise():
        sign = compare_numbers(number)
    text = f"{abs(float(number)):.{DIGITS}g}" if sign else "0"
    exact = not sign or (type(number) is fmpq and abs(number) == fmpq(*Fraction(text).as_integer_ratio()))
    digits, _, exponent = text.partition("e")
    numeral = Symbol((rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits) + "#" * (not exact))
    return Mul((MINUS_ONE, numeral)) if sign < 0 else numeral


def _is_rounded(node: Expr) -> bool:
    return isinstance(node, Symbol) and node.name[0].isdigit() and node.name.endswith("#")
