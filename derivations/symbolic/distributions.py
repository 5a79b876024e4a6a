"""A random variable of `sympy.stats` as a distribution."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy

from derivations.statements import Density, FiniteLaw, RandomVariable
from derivations.symbolic.translator import SympyTranslator, UnsupportedError
from derivations.tree import Expr, Symbol

_MOST_VALUES = 12


def variables_in(expr: Any) -> list[Any]:
    """`sympy.stats` is slow to load, so its variables are known by what they have."""
    if not isinstance(expr, sympy.Basic):
        return []
    nodes = (node for node in sympy.preorder_traversal(expr) if hasattr(node, "pspace") and hasattr(node, "symbol"))
    return list(dict.fromkeys(nodes))


def distribution_of(variable: Symbol, source: Any, translator: SympyTranslator) -> RandomVariable:
    """`variable` has the distribution of the `source` from `sympy.stats`."""
    space: Any = getattr(source, "pspace", None)
    family = getattr(space, "distribution", None)
    if family is None or variables_in(family) or type(space).__name__[:6] != "Single":
        raise UnsupportedError(f"{source} is not one variable of sympy.stats whose parameters are not random")
    name = type(family).__name__.removesuffix("Distribution")
    tree = translator.translate
    with sympy.evaluate(True):
        if space.is_Finite and family.is_symbolic:
            translator.declare_sizes(family.high)
        if name == "Normal":
            return RandomVariable(
                variable, _density(family, space, tree), "N", (tree(family.mean), tree(family.std**2))
            )
        if not space.is_Finite or family.is_symbolic or name == "Binomial":
            is_named = name.isalpha() and not name.endswith("Handmade")
            arguments = [each for each in family.args[: 2 if name == "Binomial" else None] if is_named]
            return RandomVariable(variable, _density(family, space, tree), name * is_named, tuple(map(tree, arguments)))
        if len(family.dict) > _MOST_VALUES:
            raise UnsupportedError(f"{source} has more than {_MOST_VALUES} values; give its formula to `sample`")
        return RandomVariable(
            variable, FiniteLaw(tuple(map(tree, family.dict)), tuple(map(tree, family.dict.values())))
        )


def _density(family: Any, space: Any, tree: Callable[[Any], Expr]) -> Density:
    is_discrete = not space.is_Continuous
    if space.is_Finite:
        lower, upper = family.low, family.high
        if (getattr(family, "succ", 1), getattr(family, "fail", 0)) != (1, 0):
            raise UnsupportedError("a binomial variable must count its successes")
    elif isinstance(support := family.set, sympy.Interval) or support in (sympy.S.Naturals, sympy.S.Naturals0):
        lower, upper = support.inf, support.sup
    else:
        raise UnsupportedError(f"the values {support} are not one interval, or whole numbers from a least one")
    taken = {symbol.name for symbol in family.free_symbols}
    letter = next(letter for letter in ("kjlm" if is_discrete else "xtuv") + "z" if letter not in taken)
    point = sympy.Symbol(f"{letter}#value", real=True, positive=bool(lower.is_nonnegative and not is_discrete) or None)
    formula = family.pmf(point) if space.is_Finite else family.pdf(point)
    formula = formula.replace(sympy.Piecewise, _only_piece)
    at = tree(point)
    assert isinstance(at, Symbol)
    return Density(at, tree(formula), tree(lower), tree(upper), is_discrete)


def _only_piece(*pieces: Any) -> Any:
    formulas = [formula for formula, _ in pieces if formula != 0]
    if len(formulas) != 1:
        raise UnsupportedError("a density must be one formula on all of its range")
    return formulas[0]
