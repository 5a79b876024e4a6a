"""A distribution as formulas in SymPy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import sympy

from crosscheck.derive.model.algebra import terms_of
from crosscheck.derive.model.families import formulas
from crosscheck.probability import families
from crosscheck.probability.families import Family, Form
from derivations.tree import Domain

DOMAINS = {
    families.ParameterDomain.COUNT: Domain.COUNT,
    families.ParameterDomain.CHANCE: Domain.UNIT,
    families.ParameterDomain.POSITIVE: Domain.POSITIVE,
    families.ParameterDomain.REAL: Domain.REAL,
}


@dataclass(frozen=True)
class SymbolicLaw:
    """Each letter is a plain symbol that is named by its LaTeX. One that ends in `_i` differs between observations."""

    variable: Any
    log_density: Any  # in `variable`
    lower: Any
    upper: Any
    is_discrete: bool
    domains: Mapping[Any, Domain] = field(default_factory=dict)  # of its letters, in the order in which they were read
    named: tuple[Family, Form] | None = None
    arguments: tuple[Any, ...] = ()
    density: Any = None  # where it was given as a formula

    @property
    def letters(self) -> list[Any]:
        return [letter for letter in self.domains if letter != self.variable]

    @property
    def terms(self) -> list[Any]:
        return terms_of(self.log_density)

    @property
    def ends(self) -> set[Any]:
        """The letters on which its range depends."""
        return set(self.lower.free_symbols | self.upper.free_symbols)

    def replaced(self, values: Mapping[Any, Any]) -> SymbolicLaw:
        def put(expr: Any) -> Any:
            return None if expr is None else expr.subs(values, simultaneous=True)

        formulas = {name: put(getattr(self, name)) for name in ("variable", "log_density", "lower", "upper", "density")}
        domains = {put(letter): domain for letter, domain in self.domains.items()}
        return replace(self, **formulas, domains=domains, arguments=tuple(map(put, self.arguments)))

    def with_assumptions(self) -> SymbolicLaw:
        """SymPy is told the signs of the letters, so that it takes roots and logarithms apart."""
        return self.replaced({each: symbol(each.name, domain) for each, domain in self.domains.items()})


def symbol(name: str, domain: Domain = Domain.REAL) -> Any:
    return sympy.Symbol(name, real=True) if domain is Domain.REAL else sympy.Symbol(name, positive=True)


def generic(named: tuple[Family, Form], variable: Any) -> SymbolicLaw:
    """The family with a new letter for each argument."""
    family, form = named
    domains = {
        sympy.Dummy(real=True, positive=role.domain is not families.ParameterDomain.REAL or None): DOMAINS[role.domain]
        for role in form.roles
    }
    arguments = tuple(domains)
    return SymbolicLaw(
        variable, *formulas(family, form, variable, arguments), family.is_discrete, domains, named, arguments
    )


def is_observed(letter: Any) -> bool:
    return bool(letter.name.endswith("_i"))
