"""What each name of a derivation stands for, and expressions with every name spelled out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from derivations.latex import CALL, to_latex
from derivations.shapes import common_shape, is_scalar
from derivations.statements import RandomVariable
from derivations.tree import (
    HALF,
    Apply,
    Derivative,
    Domain,
    Expr,
    Integral,
    Limit,
    Mul,
    Num,
    Op,
    Pow,
    Random,
    Symbol,
    lift,
    rewrite,
    substitute,
    walk,
)
from derivations.writing.records import WrittenModel

Key = tuple[str, int, bool]
ANY_LAW = "#law"  # ends the name of what stands for a variable whose distribution the prover does not know


class DerivationError(ValueError):
    """A derivation that is written wrongly, as against one with a false step."""


def key_of(symbol: Symbol) -> Key:
    """The same for ŷᵢ and ŷⱼ, and for S(β) and S(β̂)."""
    return symbol.name, len(symbol.indices), is_scalar(symbol)


def keys_in(exprs: Sequence[Expr]) -> set[Key]:
    return {key_of(node) for node in walk(exprs) if isinstance(node, Symbol)}


@dataclass
class Meanings:
    bound: dict[Key, tuple[Symbol, Expr]] = field(default_factory=dict)
    responses: set[Key] = field(default_factory=set)  # bound to their expansions in noise
    sizes: dict[str, Domain] = field(default_factory=dict)  # which may have been used as numbers before
    _closed: dict[Expr, Expr] = field(default_factory=dict)

    def copy(self) -> Meanings:
        return Meanings(dict(self.bound), set(self.responses), dict(self.sizes))

    def bind(self, name: Symbol, body: Expr) -> None:
        if key_of(name) in self.bound:
            raise DerivationError(f"{to_latex(name)} already has a meaning")
        if key_of(name) in self.reach([body]):
            raise DerivationError(f"{to_latex(name)} is defined in terms of itself")
        if not all(isinstance(parameter, Symbol) for parameter in name.indices):
            raise DerivationError(f"the indices or arguments of {to_latex(name)} must be symbols")
        for loose in sorted(body.symbols - name.symbols, key=to_latex):
            if loose.domain is Domain.INDEX:
                raise DerivationError(f"{to_latex(name)} depends on the index {loose.name}, and does not show it")
        common_shape("equate", (name, body))
        self.bound[key_of(name)] = name, body
        self._closed.clear()

    def bind_model(self, model: WrittenModel) -> None:
        error = model.error
        noise = Symbol(
            error.name + "#noise", Domain.NORMAL if model.normal else Domain.NOISE, error.indices, error.shape
        )
        self.bind(model.response, model.mean + _root(model.variance) * noise)
        self.responses.add(key_of(model.response))
        self.bind(error, model.response - model.mean)

    def bind_variable(self, distribution: RandomVariable) -> None:
        """The prover knows a normal variable, and takes any other to have any law."""
        variable = distribution.variable
        if distribution.family == "N":
            mean, variance = distribution.arguments
            self.bind(
                variable, mean + _root(variance) * Symbol(variable.name + "#noise", Domain.NORMAL, variable.indices)
            )
        else:
            self.bind(variable, Symbol(variable.name + ANY_LAW, Domain.RANDOM, variable.indices))
        self.responses.add(key_of(variable))

    def take_as_sizes(self, sizes: Mapping[str, Domain]) -> None:
        if sizes != self.sizes:
            self.sizes = dict(sizes)
            self._closed.clear()

    def close(self, expr: Expr) -> Expr:
        if expr not in self._closed:
            self._closed[expr] = self._spell_out(expr)
        return self._closed[expr]

    def _spell_out(self, node: Expr) -> Expr:
        match node:
            case Symbol() if key_of(node) in self.bound:
                name, body = self.bound[key_of(node)]
                pairs = zip(name.indices, node.indices, strict=True)
                values = {old: new for old, new in pairs if isinstance(old, Symbol) and old is not new}
                meaning = self.close(substitute(body, values))
                return Random(node, meaning) if key_of(node) in self.responses else meaning
            case Symbol(name) if name.endswith(CALL):
                raise DerivationError(f"the function {to_latex(node)} has not been defined")
            case Symbol(name, Domain.REAL | Domain.POSITIVE, ()) if name in self.sizes and is_scalar(node):
                return Symbol(name, self.sizes[name])
            case Derivative(variable=variable) if variable.name in self.sizes:
                raise DerivationError(f"cannot differentiate with respect to {to_latex(variable)}, a whole number")
            case Derivative(variable=variable) if key_of(variable) in self.bound:
                raise DerivationError(f"cannot differentiate with respect to {to_latex(variable)}, which has a value")
            case Integral(variable=variable) | Limit(variable=variable) if (
                key_of(variable) in self.bound or variable.name in self.sizes
            ):
                own = Symbol(variable.name + "#bound")
                return self.close(replace(node, body=substitute(node.body, {variable: own}), variable=own))
            case Random():
                return Random(node.symbol, self.close(node.expansion))
            case Mul((bracketed,)):
                return self.close(bracketed)
        return node.rebuild(tuple(map(self.close, node.children)))

    def reach(self, exprs: Sequence[Expr]) -> set[Key]:
        """The names in the expressions, those in their meanings, and so on."""
        found: set[Key] = set()
        pending = keys_in(exprs)
        while pending:
            found |= pending
            pending = keys_in([self.bound[key][1] for key in pending if key in self.bound]) - found
        return found


def observed(closed: Expr) -> Expr:
    """With each response as the number that was observed."""
    return rewrite(closed, lambda node: node.symbol if isinstance(node, Random) else node)


def on_data(closed: Expr) -> Expr:
    """The same, with each matrix read entry by entry: the evaluator builds special ones from other numbers."""

    def plain(node: Expr) -> Expr:
        match node:
            case Symbol(domain=Domain.SYMMETRIC | Domain.DEFINITE | Domain.DEFICIENT):
                return replace(node, domain=Domain.REAL)
            case Pow(Pow(base, root), power) if root is HALF and power is lift(2):
                return base  # so that s² stays rational
        return node

    return rewrite(observed(closed), plain)


def _root(variance: Expr) -> Expr:
    match variance:
        case Pow(Symbol(domain=Domain.POSITIVE) as deviation, Num(power)) if power == 2:
            return deviation
        case Mul((scale, Apply(Op.IDENTITY))):
            return _root(scale)
        case Mul((scale, matrix)) if is_scalar(scale) and not is_scalar(matrix):
            return _root(scale) * matrix**HALF
    return variance**HALF
