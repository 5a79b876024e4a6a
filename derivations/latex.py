"""An expression as LaTeX, in the order in which it was built, with the brackets that its reading needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction
from itertools import pairwise

from derivations.shapes import ShapeError, is_scalar, shape_of
from derivations.tree import (
    HALF,
    MINUS_ONE,
    ONE,
    ZERO,
    Add,
    Apply,
    Blocks,
    Build,
    Derivative,
    Expr,
    Integral,
    Limit,
    Mul,
    Num,
    Op,
    Pow,
    Random,
    Reduce,
    Symbol,
    index,
    lift,
    substitute,
)

CALL = "()"  # a symbol whose name ends so is a function, and its indices are the arguments
DENSITY = ";" + CALL  # ... and a semicolon follows the first of them
_FUNCTIONS = {
    Op.LOG: r"\log",
    Op.EXP: r"\exp",
    Op.GAMMA: r"\Gamma",
    Op.SIN: r"\sin",
    Op.COS: r"\cos",
    Op.ARCSIN: r"\arcsin",
    Op.ARCTAN: r"\arctan",
    Op.NORMAL_CDF: r"\Phi",
    Op.MIN: r"\min",
    Op.MAX: r"\max",
    Op.TRACE: r"\operatorname{tr}",
    Op.DET: r"\det",
    Op.RANK: r"\operatorname{rank}",
    Op.COV: r"\operatorname{Cov}",
}
_QUANTILES = {Op.QUANTILE_NORMAL: "z", Op.QUANTILE_T: "t", Op.QUANTILE_CHI2: r"\chi^2", Op.QUANTILE_F: "F"}
_MARKS = {Op.TRANSPOSE: r"\top", Op.GINVERSE: "-"}
_ARROWS = {0: r"\to", 1: r"\downarrow", -1: r"\uparrow"}
_TALL = (r"\frac", r"\sum", r"\prod", r"\int", r"\begin", r"\left")


class Binding(IntEnum):
    """How tightly a printed piece holds together."""

    SUM = 0
    OPEN = 1  # ends in a Σ or a ∂, which would swallow a factor on its right
    PRODUCT = 2
    RAISED = 3  # carries a superscript, or is a function's value
    ATOM = 4


@dataclass(frozen=True)
class PrintedPiece:
    text: str
    binding: Binding = Binding.ATOM
    negative: bool = False  # the sign is kept apart from the text, for a sum to write

    def __str__(self) -> str:
        return "-" + self.text if self.negative else self.text

    def within(self, binding: Binding) -> str:
        return self.text if self.binding >= binding and not self.negative else bracket(str(self))


def to_latex(expr: Expr, names: Mapping[str, str] | None = None) -> str:
    """`names` respells symbols and functions, as another language does."""
    return " ".join(Printer(names or {}).terms(expr))


def factorial(count: Expr) -> Expr:
    """Γ(count + 1), with a bracket of its own around the count, by which it is printed as count!."""
    return Apply(Op.GAMMA, (Add((Mul((count,)), ONE)),))


def bracket(text: str, pair: str = "()") -> str:
    if any(command in text for command in _TALL):
        return rf"\left{pair[0]} {text} \right{pair[1]}"
    return pair[0] + text + pair[1]


def script(text: str) -> str:
    return text if len(text) == 1 else "{" + text + "}"


def printed_name(symbol: Symbol) -> str:
    return symbol.name.partition("#")[0]


@dataclass(frozen=True)
class Printer:
    names: Mapping[str, str]
    small: bool = False  # inside a script or a matrix, where fractions lie flat

    def terms(self, expr: Expr) -> list[str]:
        """The signed terms of a sum: a long row may break between any two."""
        if not isinstance(expr, Add):
            return [str(self.piece(expr))]
        first, *rest = expr.terms
        signed = self.terms(first)
        for term in map(self.piece, rest):
            signed.append(("- " if term.negative else "+ ") + replace(term, negative=False).within(Binding.OPEN))
        return signed

    def text(self, expr: Expr) -> str:
        return " ".join(self.terms(expr))

    def scripts(self, *entries: Expr) -> str:
        texts = [replace(self, small=True).text(entry).replace(" + ", "+").replace(" - ", "-") for entry in entries]
        return script(("" if all(len(text) == 1 and text.isalpha() for text in texts) else ",").join(texts))

    def piece(self, expr: Expr) -> PrintedPiece:
        match expr:
            case Num(value):
                return self._number(value)
            case Symbol():
                return self._symbol(expr)
            case Random(symbol):
                return self.piece(symbol)
            case Add():
                return PrintedPiece(self.text(expr), Binding.SUM)
            case Mul((group,)):
                return PrintedPiece(bracket(self.text(group)))
            case Mul(factors):
                return self._product(factors)
            case Pow():
                return self._power(expr)
            case Apply(op, args):
                return self._applied(op, args)
            case Reduce():
                return self._reduction(expr)
            case Build(body, shape=(rows, columns)) if body is ONE and columns is ONE:
                return PrintedPiece(r"\mathbf{1}_" + self.scripts(rows))
            case Build():
                return _matrix(self._entries(expr))
            case Blocks((row,)) if all(isinstance(block, Build) and block.shape[1] is ONE for block in row):
                strips = [self._entries(block) for block in row if isinstance(block, Build)]
                return _matrix([[entry for (entry,) in line] for line in zip(*strips, strict=False)])
            case Blocks(rows):
                return _matrix([[replace(self, small=True).text(entry) for entry in row] for row in rows])
            case Derivative():
                return self._derivative(expr)
            case Integral(body, variable, lower, upper):
                sign = rf"\int_{self.scripts(lower)}^{self.scripts(upper)}"
                return PrintedPiece(
                    rf"{sign} {self.piece(body).within(Binding.OPEN)} \, d{self.text(variable)}", Binding.OPEN
                )
            case Limit(body, variable, at, side):
                approach = " ".join((self.text(variable), _ARROWS[side], self.text(at)))
                return PrintedPiece(rf"\lim_{{{approach}}} {self.piece(body).within(Binding.OPEN)}", Binding.OPEN)
        raise TypeError(f"not a node of the tree: {expr!r}")

    def _number(self, value: Fraction) -> PrintedPiece:
        top = PrintedPiece(str(abs(value.numerator)), negative=value < 0)
        return top if value.denominator == 1 else self._fraction(top, PrintedPiece(str(value.denominator)))

    def _symbol(self, symbol: Symbol) -> PrintedPiece:
        name = self.names.get(printed_name(symbol), printed_name(symbol))
        if name.endswith(CALL):
            arguments = ", ".join(map(self.text, symbol.indices))
            if name.endswith(DENSITY):
                point, *parameters = map(self.text, symbol.indices)
                arguments = "; ".join(filter(None, (point, ", ".join(parameters))))
            return PrintedPiece(name.removesuffix(DENSITY).removesuffix(CALL) + bracket(arguments), Binding.RAISED)
        if symbol.indices:
            name = ("{" + name + "}" if "_" in name else name) + "_" + self.scripts(*symbol.indices)
        return PrintedPiece(name, Binding.RAISED if "^" in name else Binding.ATOM)

    def _fraction(self, top: PrintedPiece, bottom: PrintedPiece) -> PrintedPiece:
        unsigned = replace(top, negative=False)
        if self.small:
            return PrintedPiece(
                f"{unsigned.within(Binding.PRODUCT)}/{bottom.within(Binding.RAISED)}", Binding.OPEN, top.negative
            )
        return PrintedPiece(rf"\frac{{{unsigned}}}{{{bottom}}}", Binding.PRODUCT, top.negative)

    def _storey(self, expr: Expr) -> PrintedPiece:
        """The top or the bottom of a fraction: where that is a fraction itself, it lies flat."""
        match expr:
            case Mul((group,)):
                return self._storey(group)
            case Mul((top, Pow(bottom, exponent))) if exponent is MINUS_ONE and _is_number(top) and _is_number(bottom):
                return replace(self, small=True)._fraction(self.piece(top), self.piece(bottom))
        return self.piece(expr)

    def _product(self, factors: tuple[Expr, ...]) -> PrintedPiece:
        """A divisor goes under all that stands before it, or in front of it where that is a matrix."""
        *before, last = factors
        if isinstance(last, Pow) and last.exponent is MINUS_ONE and _is_number(last.base):
            top, bottom = before[0] if len(before) == 1 else Mul(tuple(before)), self._storey(last.base)
            if isinstance(top, Mul) and len(top.factors) == 2 and top.factors[0] is MINUS_ONE:
                return self._product((MINUS_ONE, Mul((top.factors[1], last))))
            if _is_number(top):
                return self._fraction(self._storey(top), bottom)
            return _juxtapose([self._fraction(PrintedPiece("1"), bottom), self.piece(top)])
        if factors[0] is MINUS_ONE:
            rest = self.piece(factors[1]) if len(factors) == 2 else self._product(factors[1:])
            return PrintedPiece(rest.within(Binding.OPEN), max(rest.binding, Binding.OPEN), negative=True)
        pieces = [self.piece(factor) for factor in factors]
        for position, factor in enumerate(factors[1:], 1):
            if _holds_inner_product(factor) and any(map(_holds_matrix, factors[:position])):
                pieces[position] = PrintedPiece(bracket(str(pieces[position])))
        return _juxtapose(pieces)

    def _power(self, power: Pow) -> PrintedPiece:
        base = self.piece(power.base)
        match power:
            case Pow(Symbol(), Num(times)) if base.text.endswith("^2") and times.denominator == 1 and times > 1:
                return PrintedPiece(
                    base.text.removesuffix("2") + script(str(2 * times)), Binding.RAISED
                )  # σ² is one symbol
        if power.exponent is HALF and _is_number(power.base):
            return PrintedPiece(rf"\sqrt{{{base}}}", Binding.RAISED)
        if power.exponent is MINUS_ONE and _is_number(power.base):
            return self._fraction(PrintedPiece("1"), base)
        return PrintedPiece(f"{base.within(Binding.ATOM)}^{self.scripts(power.exponent)}", Binding.RAISED)

    def _applied(self, op: Op, args: tuple[Expr, ...]) -> PrintedPiece:
        if op in _MARKS:
            return PrintedPiece(f"{self.piece(args[0]).within(Binding.ATOM)}^{{{_MARKS[op]}}}", Binding.RAISED)
        if op in _QUANTILES:
            subscript = ",\\,".join(
                self.scripts(arg).removeprefix("{").removesuffix("}") for arg in (*args[1:], args[0])
            )
            return PrintedPiece(f"{_QUANTILES[op]}_{{{subscript}}}", Binding.RAISED)
        match op, args:
            case Op.GAMMA, (Add((Mul((count,)), one)),) if one is ONE:
                return PrintedPiece(self.piece(count).within(Binding.ATOM) + "!", Binding.PRODUCT)
            case Op.ENTRY, (Symbol(name, indices=(), shape=shape) as matrix, *place) if not {"_", "^"} & {*name}:
                own = (at for at, size in zip(place, shape, strict=True) if size is not ONE)
                return self._symbol(replace(matrix, indices=tuple(own)))
            case Op.POLYGAMMA, (order, argument):
                name = r"\psi" if order is ZERO else r"\psi_" + self.scripts(order)
                return PrintedPiece(name + bracket(self.text(argument)), Binding.RAISED)
        match op:
            case Op.PI:
                return PrintedPiece(r"\pi")
            case Op.INFINITY:
                return PrintedPiece(r"\infty")
            case Op.GENERIC:
                return PrintedPiece(self.text(args[0]) + bracket(", ".join(map(self.text, args[1:]))), Binding.RAISED)
            case Op.IDENTITY:
                return PrintedPiece("I_" + self.scripts(*args))
            case Op.DELTA:
                return PrintedPiece(r"\delta_" + self.scripts(*args))
            case Op.ABS:
                return PrintedPiece(rf"\left| {self.text(args[0])} \right|")
            case Op.ENTRY:
                shown = args[1:2] if _is_column(args[0]) else args[1:]
                return PrintedPiece(f"{bracket(self.text(args[0]), '[]')}_{self.scripts(*shown)}")
            case Op.MEAN:
                return PrintedPiece(r"\operatorname{E}" + bracket(self.text(args[0]), "[]"), Binding.RAISED)
            case Op.COV if args[0] is args[1]:
                return PrintedPiece(r"\operatorname{Var}" + bracket(self.text(args[0])), Binding.RAISED)
        name = self.names.get(_FUNCTIONS[op], _FUNCTIONS[op])
        return PrintedPiece(name + bracket(", ".join(map(self.text, args))), Binding.RAISED)

    def _reduction(self, node: Reduce) -> PrintedPiece:
        bound, body = node.index, node.body
        taken = {printed_name(symbol) for symbol in node.symbols}
        if printed_name(bound) in taken:
            taken |= {printed_name(symbol) for symbol in body.symbols}
            bound = index(next(letter for letter in "ijklmrstuvabcd" if letter not in taken))
            body = substitute(body, {node.index: bound})
        limits = f"_{{{printed_name(bound)}={self.text(node.lower)}}}^{self.scripts(node.upper)}"
        sign = r"\prod" if node.product else r"\sum"
        return PrintedPiece(f"{sign}{limits} {self.piece(body).within(Binding.OPEN)}", Binding.OPEN)

    def _entries(self, node: Build) -> list[list[str]]:
        def entry(row: Expr | None, column: Expr | None) -> str:
            if row is None or column is None:
                return r"\cdots" if row is not None else r"\vdots" if column is not None else r"\ddots"
            return self.text(substitute(node.body, {node.row: row, node.column: column}))

        rows, columns = map(_positions, node.shape)
        return [[entry(row, column) for column in columns] for row in rows]

    def _derivative(self, node: Derivative) -> PrintedPiece:
        variable, body = self.text(node.variable), self.piece(node.body)
        top, bottom = r"\partial", rf"\partial {variable}"
        if isinstance(first := node.body, Derivative) and first.at is first.variable and _is_number(first.body):
            top, body = r"\partial^2", self.piece(first.body)
            if first.variable is node.variable and _is_number(node.variable) and "^" not in variable:
                bottom += "^2"
            else:
                across = node.variable if _is_number(node.variable) or _is_number(first.variable) else node.variable.T
                bottom = rf"\partial {self.text(first.variable)} \, \partial {self.text(across)}"
        text = rf"\frac{{{top}}}{{{bottom}}} {body.within(Binding.RAISED)}"
        if node.at is node.variable:
            return PrintedPiece(text, Binding.OPEN)
        return PrintedPiece(rf"\left. {text} \right|_{{{variable} = {self.text(node.at)}}}", Binding.RAISED)


def _positions(size: Expr) -> list[Expr | None]:
    """The rows or columns to write out, with None for the dots."""
    if isinstance(size, Num) and size.value <= 4:
        return [lift(position + 1) for position in range(int(size.value))]
    return [ONE, lift(2), None, size]


def _matrix(rows: list[list[str]]) -> PrintedPiece:
    return PrintedPiece(r"\begin{bmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{bmatrix}")


def _juxtapose(pieces: list[PrintedPiece]) -> PrintedPiece:
    negative, pieces = pieces[0].negative, [replace(pieces[0], negative=False), *pieces[1:]]
    ends_open = pieces[-1].binding is Binding.OPEN and all(piece.binding is not Binding.OPEN for piece in pieces[:-1])
    texts = [piece.within(Binding.PRODUCT) for piece in pieces[:-1]]
    texts.append(pieces[-1].within(Binding.OPEN if ends_open else Binding.PRODUCT))
    text = texts[0] + "".join(_between(before, after) + after for before, after in pairwise(texts))
    return PrintedPiece(text, Binding.OPEN if ends_open else Binding.PRODUCT, negative)


def _between(before: str, after: str) -> str:
    """Side by side, 2 and 3 would read as 23, and 2 and ½ as two and a half."""
    if after[0].isdigit() or (after.startswith(r"\frac") and (before[0].isdigit() or before.startswith(r"\frac"))):
        return r" \cdot "
    return r" \, " if after.startswith(r"\mathrm") or before.startswith(r"\mathrm") else " "


def _is_column(expr: Expr) -> bool:
    try:
        return shape_of(expr)[1] is ONE
    except ShapeError:
        return False


def _is_number(expr: Expr) -> bool:
    """Whether it is a scalar. A misprint whose shapes do not conform must still be printed."""
    try:
        return is_scalar(expr)
    except ShapeError:
        return False


def _holds_matrix(expr: Expr) -> bool:
    return any(map(_holds_matrix, expr.factors)) if isinstance(expr, Mul) else not _is_number(expr)


def _holds_inner_product(expr: Expr) -> bool:
    """Whether it is a product that starts with matrices which multiply to a scalar, and so needs brackets."""
    if not isinstance(expr, Mul) or len(expr.factors) == 1:
        return False
    starts = (Mul(expr.factors[:end]) for end in range(2, len(expr.factors) + 1))
    return any(map(_holds_inner_product, expr.factors)) or any(_holds_matrix(m) and _is_number(m) for m in starts)
