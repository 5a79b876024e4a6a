"""A model's formulas as trees, in the order and the form in which a lecturer writes them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import sympy

from crosscheck.derive.model.algebra import NthRoot, Observations, Total, upright
from crosscheck.derive.model.law import SymbolicLaw, is_observed, symbol
from derivations.latex import CALL, DENSITY, factorial, to_latex
from derivations.shapes import shape_of
from derivations.statements import Density, RandomVariable
from derivations.symbolic import SympyTranslator
from derivations.symbolic.order import order_product
from derivations.tree import (
    MINUS_ONE,
    ONE,
    Add,
    Apply,
    Blocks,
    Domain,
    Expr,
    Mul,
    Num,
    Op,
    Pow,
    Reduce,
    Symbol,
    add,
    apply,
    index,
    lift,
    mul,
    rewrite,
)
from derivations.typeset.rows import FORMULA_ROOM
from derivations.typeset.width import formula_width
from derivations.writing.derivation import Premises

_ROOM = FORMULA_ROOM - 6


@dataclass
class Writer:
    law: SymbolicLaw
    domains: dict[Any, Domain]  # of every letter in use, the prior's included
    sample: Observations = field(init=False)
    point: Any = field(init=False)  # a value of the variable

    def __post_init__(self) -> None:
        law = self.law
        # A regression needs more rows than coefficients, on the instances where its steps are tried too.
        is_regression = any(map(is_observed, law.letters)) and Domain.COUNT not in self.domains.values()
        sizes = Domain.SAMPLE_SIZE if is_regression else Domain.COUNT
        size = self.fresh("nmNM", sizes) if is_observed(law.variable) else sympy.S.One
        self.sample = Observations((law.variable, *filter(is_observed, law.letters)), size, law.upper)
        own = law.variable.name.removesuffix("_i")
        typed = [own.lower()] * (law.named is None)
        self.point = self.fresh([*typed, *("kjl" if law.is_discrete else "uvw")], self.domains[law.variable])

    def fresh(self, names: Sequence[str], domain: Domain = Domain.REAL) -> Any:
        """A letter that is not in use: the first of these, or else the last with primes."""
        taken = {letter.name for letter in self.domains} | {
            each.name[:-2] for each in self.domains if is_observed(each)
        }
        name = next((name for name in names if name not in taken), names[-1])
        while name in taken:
            name += "'"
        self.domains[letter := symbol(name, domain)] = domain
        return letter

    def function(self, names: Sequence[str], arguments: Iterable[Any], kind: str = CALL) -> Symbol:
        return Symbol(self.fresh(names).name + kind, indices=tuple(map(self.tree, arguments)))

    @property
    def member(self) -> Symbol:
        return index("i", self.tree(self.sample.size))

    def over_sample(self, body: Expr, *, product: bool = False) -> Expr:
        return body if self.sample.size == 1 else Reduce(body, self.member, ONE, self.member.limit, product)

    def letter(self, letter: Any) -> Symbol:
        if is_observed(letter):
            return Symbol(letter.name.removesuffix("_i"), self.domains[letter], (self.member,))
        return Symbol(letter.name, self.domains[letter])

    def tree(self, expr: Any) -> Expr:
        expr = sympy.S(expr)
        if expr.is_Symbol:
            return self.letter(expr)
        expr = upright(expr, lambda letter: self.domains.get(letter) is Domain.UNIT, self.law.upper - self.law.variable)
        return rewrite(rewrite(_Letters(self).translate(expr), self._as_factorial), _with_sum_in_line)

    def sum(self, terms: Sequence[Any]) -> Expr:
        """In the order given, but for a term with a plus sign going first."""
        trees = list(map(self.tree, terms))
        first = next((tree for tree in trees if not to_latex(tree).startswith("-")), None)
        return add(*sorted(trees, key=lambda tree: tree is not first))

    def define_matrix(
        self, d: Premises, names: Sequence[str], rows: Sequence[Sequence[Any]], arguments: Sequence[Any] = ()
    ) -> Symbol:
        """Where it would be wider than the page, each of its entries that is more than a letter gets a name first."""

        def named(letters: Sequence[str]) -> Symbol:
            return self.function(letters, arguments) if arguments else self.letter(self.fresh(letters))

        name, trees = named(names), [list(map(self.tree, row)) for row in rows]
        if rows[1:] and not fits(as_matrix(trees)):
            stem, parts = self.fresh("JmhK").name, dict[Expr, Expr]()
            for (j, row), k in product(enumerate(trees), range(len(trees[0]))):
                if row[k].children and row[k] not in parts:
                    parts[row[k]] = part = self.letter(self.fresh([f"{stem}_{{{j + 1}{k + 1}}}"]))
                    d.define(part, row[k])
            trees = [[parts.get(entry, entry) for entry in row] for row in trees]
        name = replace(name, shape=shape_of(as_matrix(trees)))
        d.define(name, as_matrix(trees))
        return name

    def _as_factorial(self, node: Expr) -> Expr:
        match node:
            case Apply(Op.GAMMA, (Add(terms),)) if self.law.is_discrete and node.symbols:
                offset = sum(term.value for term in terms if isinstance(term, Num))
                counts = {self.letter(each) for each in (self.point, self.law.variable)}
                is_whole = all(each in counts or each.domain in (Domain.COUNT, Domain.INDEX) for each in node.symbols)
                if is_whole and offset >= 1 and offset % 1 == 0:
                    return factorial(add(*(lift(term.value - 1) if isinstance(term, Num) else term for term in terms)))
        return node

    def density(self, law: SymbolicLaw) -> Expr:
        """As it was typed; or else as a product of powers, with those of one exponent together."""
        if law.density is not None:
            return self.tree(law.density)
        bases: dict[Any, list[Expr]] = {}
        exponents = []
        for term in law.terms:
            if logs := [factor for factor in sympy.Mul.make_args(term) if isinstance(factor, sympy.log)][:1]:
                bases.setdefault(sympy.expand(term / logs[0]), []).extend(
                    map(self.tree, sympy.Mul.make_args(logs[0].args[0]))
                )
            else:
                exponents.append(term)
        above: list[Expr] = []
        below: list[Expr] = []
        for power, factors in bases.items():
            is_below = all(part.could_extract_minus_sign() for part in sympy.Add.make_args(power))
            base, exponent = order_product(factors), self.tree(-power if is_below else power)
            raised = base if exponent is ONE else Pow(base, exponent)
            (below if is_below else above).append(raised)
        top = mul(*sorted(above, key=_is_power))
        front = Mul((top, mul(*sorted(below, key=_is_power)) ** -1)) if below else top
        return front * apply(Op.EXP, self.sum(exponents)) if exponents else front

    def distribution(
        self, law: SymbolicLaw, point: Any, names: Sequence[str], parameters: Sequence[Any]
    ) -> RandomVariable:
        at = law.replaced({law.variable: point})
        density = Density(
            self.letter(point), self.density(at), self.tree(law.lower), self.tree(law.upper), law.is_discrete
        )
        function = self.function(names, [point, *parameters], DENSITY)
        return RandomVariable(self.letter(law.variable), density, family_name(law), self.arguments(law), function)

    def arguments(self, law: SymbolicLaw) -> tuple[Expr, ...]:
        return tuple(map(self.tree, law.arguments))


def as_matrix(rows: Sequence[Sequence[Expr]]) -> Expr:
    return rows[0][0] if len(rows) == 1 else Blocks(tuple(map(tuple, rows)))


def fits(right_side: Expr) -> bool:
    return formula_width(to_latex(right_side)) < _ROOM


def family_name(law: SymbolicLaw) -> str:
    """`N` is kept for the normal law by its variance."""
    if law.named is None:
        return ""
    family, form = law.named
    if family.name == "normal" and form is family.forms[0]:
        return "N"
    return (
        family.name
        if len(family.name) == 1
        else "".join(word[0].upper() + word[1:] for word in family.name.replace("-", " ").split())
    )


class _Letters(SympyTranslator):
    """Gives each letter and each sum its tree, before terms and factors are put in order."""

    def __init__(self, writer: Writer) -> None:
        super().__init__()
        self._writer = writer

    def _tree(self, expr: Any) -> Expr:
        if isinstance(expr, sympy.gamma) and expr.args[0].is_Integer:
            return factorial(self._tree(expr.args[0] - 1))
        if isinstance(expr, NthRoot):
            return Pow(self._tree(expr.args[0]), self._tree(1 / expr.args[1]))
        if isinstance(expr, Total):
            return self._writer.over_sample(self._tree(expr.args[0]))
        return self._writer.letter(expr) if expr.is_Symbol else super()._tree(expr)


def _with_sum_in_line(node: Expr) -> Expr:
    """(1/σ²) Σ…, and not a fraction with the sum on top."""
    match node:
        case Mul((top, Pow(bottom) as divisor)) if divisor.exponent is MINUS_ONE and r"\sum" not in to_latex(bottom):
            *front, last = top.factors if isinstance(top, Mul) else (top,)
            if isinstance(last, Reduce):
                return Mul((mul(*front), divisor)) * last
    return node


def _is_power(factor: Expr) -> bool:
    return isinstance(factor, Pow)
