"""A SymPy expression as a tree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.parameters import global_parameters
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.latex import CALL, factorial
from derivations.plain_math import greek_command, is_plain_math
from derivations.shapes import is_scalar
from derivations.symbolic import functions
from derivations.symbolic.order import order_product, order_terms, under_one_root
from derivations.tree import (
    INFINITY,
    MINUS_ONE,
    ONE,
    SCALAR,
    ZERO,
    Add,
    Blocks,
    Build,
    Derivative,
    Domain,
    Expr,
    Integral,
    Limit,
    Mul,
    Num,
    Op,
    Pow,
    Reduce,
    Shape,
    Symbol,
    apply,
    index,
    mul,
    substitute,
)

OPERATIONS = {
    sympy.log: Op.LOG,
    sympy.exp: Op.EXP,
    sympy.Abs: Op.ABS,
    sympy.gamma: Op.GAMMA,
    sympy.polygamma: Op.POLYGAMMA,
    sympy.sin: Op.SIN,
    sympy.cos: Op.COS,
    sympy.asin: Op.ARCSIN,
    sympy.atan: Op.ARCTAN,
    sympy.Min: Op.MIN,
    sympy.Max: Op.MAX,
    sympy.KroneckerDelta: Op.DELTA,
    sympy.Transpose: Op.TRANSPOSE,
    sympy.Trace: Op.TRACE,
    sympy.Determinant: Op.DET,
    sympy.Identity: Op.IDENTITY,
}
_CONSTANTS = {
    sympy.pi: apply(Op.PI),
    sympy.E: apply(Op.EXP, ONE),
    sympy.oo: INFINITY,
    -sympy.oo: -INFINITY,
    sympy.EulerGamma: -apply(Op.POLYGAMMA, ZERO, ONE),
}
_SIDES = {"+": 1, "-": -1, "+-": 0}
_MOMENTS = {"Expectation": Op.MEAN, "Variance": Op.COV, "Covariance": Op.COV}  # of sympy.stats, which is slow to load
_SAMPLE_SIZES = ("n", "N")
_SIZES = (Domain.SAMPLE_SIZE, Domain.COUNT)


class UnsupportedError(ValueError):
    """Something that a derivation cannot hold. The message says what, and what to write in its place."""


def from_sympy(expr: Any) -> Expr:
    """Terms and factors go in teaching order; inside `sympy.evaluate(False)` they stay as they were written."""
    return SympyTranslator().translate(expr)


@lru_cache(maxsize=1024)
def latex_name(name: str) -> str:
    """SymPy's spelling of a name as LaTeX: `betahat_1`, `xbar`, `SSE`. LaTeX stays as it is."""
    text, mark, namesake = name.partition("#")
    if not text.isascii():
        text = re.sub(r"[^\0-~]", lambda letter: greek_command(letter[0]) or letter[0], text)
    elif "\\" not in text and "{" not in text:
        text = re.sub(r"(?<=[_^])\{(\w)\}", r"\1", sympy.latex(sympy.Symbol(text)))
        text = re.sub(r"^[A-Za-z]{2,}", lambda word: rf"\mathrm{{{word[0]}}}", text)
    if not is_plain_math(text) or "&" in text:
        raise UnsupportedError(f"the name {name!r} is not plain mathematics in LaTeX")
    return text + mark + namesake


@dataclass
class SympyTranslator:
    """Remembers what each name ranges over, so that it is the same symbol in every expression."""

    domains: dict[str, Domain] = field(default_factory=dict)
    limits: dict[str, Any] = field(default_factory=dict)  # of indices
    originals: dict[tuple[str, type], Any] = field(default_factory=dict)

    def copy(self) -> SympyTranslator:
        return SympyTranslator(dict(self.domains), dict(self.limits), dict(self.originals))

    @property
    def sizes(self) -> dict[str, Domain]:
        """By their names in LaTeX."""
        return {latex_name(name): domain for name, domain in self.domains.items() if domain in _SIZES}

    def translate(self, expr: Any) -> Expr:
        if isinstance(expr, Expr):
            return expr
        try:
            expr = sympy.sympify(expr, strict=True)
        except sympy.SympifyError:
            raise UnsupportedError(f"{expr!r} is not a SymPy expression") from None
        expr = expr.replace(_is_inner_sum, _from_one) if expr.has(sympy.Dummy) else expr
        expr = expr.replace(_counts_entries_from_one, _from_zero) if expr.has(MatrixElement) else expr
        self._learn_roles(expr)
        return self._tree(expr)

    def declare(self, name: str, domain: Domain) -> None:
        known = self.domains.setdefault(name, domain)
        if known in (Domain.REAL, Domain.POSITIVE) and domain in _SIZES:
            self.domains[name] = domain  # as in 1/n before the first sum to n
        elif known is not domain:
            raise UnsupportedError(
                f"{name} was first used as '{known.value}' and now as '{domain.value}'; declare it before its first use"
            )

    def declare_sizes(self, expr: Any) -> None:
        """Its symbols are whole numbers."""
        for symbol in sympy.S(expr).free_symbols:
            if self.domains.get(symbol.name) not in (Domain.INDEX, *_SIZES):
                self.declare(symbol.name, _size_domain(symbol.name))

    def _learn_roles(self, expr: Any) -> None:
        """A plain symbol is an index where a sum runs over it, and a size where it counts terms or rows."""
        for node in sympy.preorder_traversal(expr):
            indices, sizes = self._roles_in(node)
            for symbol in indices:
                self.declare(symbol.name, Domain.INDEX)
            self.declare_sizes(sympy.Tuple(*sizes))

    def _roles_in(self, node: Any) -> tuple[list[Any], list[Any]]:
        """The indices and the sizes that this node shows. An index keeps the first limit that it is given."""
        match node:
            case sympy.Sum() | sympy.Product():
                for bound, _, upper in node.limits:
                    self.limits.setdefault(bound.name, sympy.S.One if upper is sympy.oo else upper)
                return [bound for bound, _, _ in node.limits], [upper for _, _, upper in node.limits]
            case functions.MatrixValued() if node.args[0].name in (functions.SUM, functions.PRODUCT):
                return [node.args[2]], []
            case sympy.Idx() if node.upper is None:
                return [node], []
            case sympy.Idx():
                self.limits.setdefault(node.name, node.upper)
                return [node], [node.upper]
            case sympy.Indexed():
                return [symbol for symbol in node.indices if symbol.is_Symbol and not self._is_size(symbol.name)], []
            case sympy.MatrixSymbol() | sympy.Identity() | sympy.OneMatrix() | sympy.FunctionMatrix():
                return [], list(node.shape)
        return [], []

    def _is_size(self, name: str) -> bool:
        return name in _SAMPLE_SIZES or self.domains.get(name) is Domain.COUNT

    def _symbol(self, symbol: Any, indices: tuple[Expr, ...] = (), shape: Shape = SCALAR) -> Symbol:
        kind = sympy.Symbol if isinstance(symbol, sympy.Idx) else type(symbol)
        self.originals.setdefault((latex_name(symbol.name), kind), symbol)
        positive = Domain.POSITIVE if symbol.is_positive else Domain.REAL
        whole = symbol.is_positive and symbol.is_integer
        domain = self.domains.setdefault(symbol.name, _size_domain(symbol.name) if whole else positive)
        if domain is Domain.INDEX:
            limit = self.limits.setdefault(symbol.name, sympy.Symbol("n", positive=True, integer=True))
            return index(latex_name(symbol.name), self._tree(limit))
        return Symbol(latex_name(symbol.name), domain, indices, shape)

    def _trees(self, exprs: Any) -> tuple[Expr, ...]:
        return tuple(map(self._tree, exprs))

    def _tree(self, expr: Any) -> Expr:
        match expr:
            case sympy.Rational() | sympy.Float():
                return Num(Fraction(str(expr)))
            case sympy.Indexed():
                return self._symbol(expr.base, self._trees(expr.indices))
            case sympy.Symbol() | sympy.Idx():
                return self._symbol(expr)
            case AppliedUndef():
                self.originals.setdefault((latex_name(expr.name), sympy.Function), expr.func)
                return Symbol(latex_name(expr.name) + CALL, indices=self._trees(expr.args))
            case functions.Scalar() | functions.MatrixValued():
                return _opaque(expr.args[0].name, self._trees(expr.args[1:]))
            case sympy.Trace() if expr.arg.shape == (1, 1):
                return self._tree(expr.arg)
            case _ if type(expr) in OPERATIONS:
                return apply(OPERATIONS[type(expr)], *self._trees(expr.args))
            case sympy.MatrixExpr():
                return self._matrix(expr)
            case MatrixElement():
                return apply(Op.ENTRY, *self._trees((expr.parent, expr.i + 1, expr.j + 1)))
            case sympy.Add():
                terms = self._trees(expr.args)
                return Add(tuple(order_terms(terms)) if global_parameters.evaluate else terms)
            case sympy.Mul():
                factors = under_one_root(expr.args) if global_parameters.evaluate else expr.args
                return self._product(self._trees(factors))
            case sympy.Pow():
                power = Pow(*self._trees(expr.args))
                return order_product([power]) if global_parameters.evaluate else power
            case sympy.factorial():
                return factorial(self._tree(expr.args[0]))
            case sympy.Sum() | sympy.Product():
                body = self._tree(expr.function)
                for bound, lower, upper in expr.limits:
                    limits = self._tree(lower), self._tree(upper)
                    body = Reduce(body, self._symbol(bound), *limits, product=isinstance(expr, sympy.Product))
                return body
            case sympy.Derivative():
                body = self._tree(expr.expr)
                for variable in expr.variables:
                    body = Derivative(body, self._variable(variable), self._variable(variable))
                return body
            case sympy.Subs() if isinstance(expr.expr, sympy.Derivative) and expr.expr.variables == expr.variables[:1]:
                if len(expr.point) == 1:
                    return Derivative(
                        self._tree(expr.expr.expr), self._variable(*expr.variables), self._tree(*expr.point)
                    )
            case sympy.Integral():
                body = self._tree(expr.function)
                for variable, *ends in expr.limits:
                    if len(ends) != 2:
                        raise UnsupportedError("an integral needs both limits; state an antiderivative as a derivative")
                    body = Integral(body, self._variable(variable), *self._trees(ends))
                return body
            case sympy.Limit():
                body, variable, at, side = expr.args
                approach = 0 if at.is_infinite else _SIDES[side.name]
                return Limit(self._tree(body), self._variable(variable), self._tree(at), approach)
        return self._special(expr)

    def _special(self, expr: Any) -> Expr:
        """Constants, random variables, and functions that others spell out."""
        if expr in _CONSTANTS:
            return _CONSTANTS[expr]
        if hasattr(expr, "pspace") and hasattr(expr, "symbol"):
            self.originals.setdefault((latex_name(expr.name), sympy.Symbol), expr)
            return self._symbol(expr.symbol)
        if op := _MOMENTS.get(kind := type(expr).__name__):
            if len(expr.args) > 1 + (kind == "Covariance"):
                raise UnsupportedError(f"{expr} has a condition, which a derivation cannot hold")
            return apply(op, *self._trees(expr.args * (1 + (kind == "Variance"))))
        if kind == "Probability":
            raise UnsupportedError(f"write {expr} as the Integral or the Sum of its density")
        operands = self._trees(expr.args) if isinstance(expr, sympy.Function) else ()
        match expr, operands:
            case sympy.loggamma(), (x,):
                return apply(Op.LOG, apply(Op.GAMMA, x))
            case sympy.digamma() | sympy.trigamma(), (x,):
                return apply(Op.POLYGAMMA, ZERO if isinstance(expr, sympy.digamma) else ONE, x)
            case sympy.beta(), (a, b):
                return apply(Op.GAMMA, a) * apply(Op.GAMMA, b) / apply(Op.GAMMA, self._tree(sum(expr.args)))
            case sympy.binomial(), (total, chosen):
                return factorial(total) / (factorial(chosen) * factorial(self._tree(expr.args[0] - expr.args[1])))
            case sympy.erf() | sympy.erfc(), (x,):
                below = 2 * apply(Op.NORMAL_CDF, self._tree(sympy.sqrt(2) * expr.args[0]))
                return below - 1 if isinstance(expr, sympy.erf) else 2 - below
        raise UnsupportedError(f"a derivation cannot hold {expr} (a {kind})")

    def _variable(self, variable: Any) -> Symbol:
        if not isinstance(symbol := self._tree(variable), Symbol):
            raise UnsupportedError(f"cannot differentiate or integrate in {variable}, which is not a symbol")
        return symbol

    def _product(self, factors: tuple[Expr, ...]) -> Expr:
        if not global_parameters.evaluate:
            return mul(*factors)
        # A power that went under a 1 on its own joins the one denominator of the product.
        return order_product([_negative_power(factor) for factor in factors])

    def _matrix(self, expr: Any) -> Expr:
        if isinstance(expr, (sympy.MatMul, sympy.MatAdd)) and not global_parameters.evaluate:
            raise UnsupportedError("SymPy loses signs in matrix algebra under evaluate(False); use group(...) instead")
        shape = self._tree(sympy.S(expr.rows)), self._tree(sympy.S(expr.cols))
        match expr:
            case sympy.MatrixSymbol():
                return self._symbol(expr, shape=shape)
            case sympy.ZeroMatrix():
                return ZERO
            case sympy.MatAdd():
                return Add(tuple(order_terms(self._trees(expr.args))))
            case sympy.MatMul():
                scalars = sympy.Mul(*(factor for factor in expr.args if not factor.is_Matrix))
                return mul(self._tree(scalars), *self._trees(factor for factor in expr.args if factor.is_Matrix))
            case sympy.MatPow():
                return Pow(*self._trees(expr.args))
            case sympy.BlockMatrix():
                return Blocks(tuple(map(self._trees, expr.blocks.tolist())))
            case sympy.ImmutableMatrix():
                return Blocks(tuple(map(self._trees, expr.tolist())))
            case sympy.OneMatrix():
                return Build(ONE, index("r#", shape[0]), index("c#", shape[1]), shape)
            case ElementwiseApplyFunction():
                row, column = index("r#", shape[0]), index("c#", shape[1])
                argument = sympy.Symbol("entry#")
                entry = apply(Op.ENTRY, self._tree(expr.expr), row, ONE if shape[1] is ONE else column)
                body = substitute(self._tree(expr.function(argument)), {self._symbol(argument): entry})
                return Build(body, row, column, shape)
            case sympy.FunctionMatrix():
                row, column = sympy.Idx("r#", (1, expr.rows)), sympy.Idx("c#", (1, expr.cols))
                inner = self.copy()
                with sympy.evaluate(True):
                    body = inner.translate(sympy.Tuple(expr.lamda(row - 1, column - 1))[0])
                self.domains.update({name: kind for name, kind in inner.domains.items() if "#" not in name})
                self.originals.update(inner.originals)
                return Build(body, index("r#", shape[0]), index("c#", shape[1]), shape)
        raise UnsupportedError(f"a derivation cannot hold {expr} (a {type(expr).__name__})")


def _opaque(name: str, operands: tuple[Expr, ...]) -> Expr:
    match name, operands:
        case functions.GROUP, _:
            return Mul(operands)
        case functions.INDEXED, (Symbol() as matrix, *indices):
            return replace(matrix, indices=tuple(indices))
        case ((functions.SUM | functions.PRODUCT), (body, Symbol() as bound, lower, upper)):
            return Reduce(body, bound, lower, upper, product=name == functions.PRODUCT)
    return apply(Op(name), *operands)


def _is_inner_sum(node: Any) -> bool:
    """SymPy writes an entry of a product of matrices as a sum from 0, over an index of its own."""
    return isinstance(node, sympy.Sum) and all(bound.is_Dummy and lower == 0 for bound, lower, _ in node.limits)


def _from_one(node: Any) -> Any:
    body = node.function.xreplace({bound: bound - 1 for bound in node.variables})
    return sympy.Sum(body, *((bound, 1, upper + 1) for bound, _, upper in node.limits))


def _counts_entries_from_one(node: Any) -> bool:
    """SymPy counts from 0, but `y[i, 0]` for i from 1 to the number of rows can mean only the i-th entry."""
    return isinstance(node, sympy.Sum) and any(_places_from_one(node))


def _places_from_one(node: Any) -> Iterator[Any]:
    entries = node.function.atoms(MatrixElement)
    places = [pair for entry in entries for pair in zip((entry.i, entry.j), entry.parent.shape, strict=True)]
    for bound, lower, upper in node.limits:
        if lower == 1 and {pair for pair in places if pair[0].has(bound)} == {(bound, upper)}:
            yield bound


def _from_zero(node: Any) -> Any:
    shifted = {bound: bound - 1 for bound in _places_from_one(node)}
    entries = {entry: entry.xreplace(shifted) for entry in node.function.atoms(MatrixElement)}
    return sympy.Sum(node.function.xreplace(entries), *node.limits)


def _size_domain(name: str) -> Domain:
    return Domain.SAMPLE_SIZE if name in _SAMPLE_SIZES else Domain.COUNT


def _negative_power(factor: Expr) -> Expr:
    match factor:
        case Mul((top, Pow(base, exponent) as power)) if top is ONE and exponent is MINUS_ONE and is_scalar(base):
            return power
    return factor
