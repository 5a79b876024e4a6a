r"""A model as it is typed: `X_i \sim Gamma(\alpha, scale=\theta)`, or `f(x) = \theta x^{\theta-1}, 0 < x < 1`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sympy

from crosscheck.bind.words import words_of
from crosscheck.core.plain import unknown
from crosscheck.core.source import InputError
from crosscheck.derive.model.families import formulas
from crosscheck.derive.model.formula import read_formula
from crosscheck.derive.model.law import DOMAINS, SymbolicLaw
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain, read_chains
from crosscheck.probability import families
from crosscheck.probability.families import FAMILIES, Family, Form, Role
from crosscheck.read import read_text
from derivations.tree import Domain

_USAGE = r"write it as 'X_i \sim \text{Poisson}(\lambda)', or as 'f(x) = \theta x^{\theta-1}, 0 < x < 1'"
_USUAL = {"p": Domain.UNIT, "q": Domain.UNIT, r"\mu": Domain.REAL}  # in a formula; any other letter is positive
_NARROWEST_FIRST = (Domain.COUNT, Domain.UNIT, Domain.POSITIVE, Domain.REAL)
_PI = sympy.Symbol(r"\pi")  # as a probability
_SHAPE_LETTERS = (r"\alpha", "a", "k")
_LONGEST = 600  # characters
Argument = tuple[str, Any]  # with the word for its role, if any


def read_law(latex: str, squared: Collection[str], *, is_prior: bool = False) -> SymbolicLaw:
    r"""A letter in `squared`, such as `sigma`, gives way to its square as a letter of its own."""
    if len(latex) > _LONGEST:
        raise InputError(f"a model has at most {_LONGEST} characters")
    document = read_text(f"\\[{latex.strip('$ ')}\\]", "model", "text")
    chains = read_chains(document, words_of(document, ()))
    if not chains or not chains[0].links:
        raise InputError(f"cannot read `{latex}`: {_USAGE}")
    for side in (side for chain in chains for side in chain.sides):
        if isinstance(side, s.Unreadable):
            raise InputError(f"cannot read `{latex}`: {side.reason}")
    reader = _LawReader(document.text, squared, is_prior)
    law = reader.named(chains[0]) if chains[0].links[0].relation == "~" else reader.formula(chains[0], chains[1:])
    if law.variable in set().union(law.ends, *(argument.free_symbols for argument in law.arguments)):
        raise InputError(f"{law.variable} is the variable, so it cannot be a parameter too")
    law = replace(law, log_density=_without_idle_terms(law))
    return replace(law, domains={law.variable: _domain_between(law.lower, law.upper, law), **law.domains})


@dataclass(frozen=True)
class _LawReader:
    text: str
    squared: Collection[str]
    is_prior: bool

    def value(self, node: s.Node) -> Any:
        if s.is_mark(s.unsigned(node), "∞"):
            return -sympy.oo if node.spelling.startswith("-") else sympy.oo
        return read_formula(node.span.of(self.text), self.squared)

    def letter(self, node: s.Node) -> Any:
        if not (value := _PI if node.spelling == _PI.name else self.value(node)).is_Symbol:
            raise InputError(f"`{node.span.of(self.text)}` must be one letter other than e: {_USAGE}")
        return value

    def named(self, chain: Chain) -> SymbolicLaw:
        subject, *others = s.listed(chain.sides[0]) if not _is_conditional(chain.sides[0]) else chain.sides[0].children
        if any(s.is_mark(each, "...") for each in others) and isinstance(subject, s.Name):
            variable = sympy.Symbol(subject.base + "_i")
        else:
            variable = self.letter(subject)
        name, given = _call(chain.sides[1])
        counted = [node.spelling for node in given if any(node.spelling == form.counts for form in _all_forms())]
        arguments = [self._argument(node) for node in given if node.spelling not in counted]
        family, form = _form(name, arguments, counted)
        values = tuple(_PI if value is sympy.pi and family.is_discrete else value for _, value in arguments)
        law = SymbolicLaw(
            variable, *formulas(family, form, variable, values), family.is_discrete, {}, (family, form), values
        )
        for value, role in zip(values, form.roles, strict=True):
            if value.is_number and not (value.is_real and value.is_finite and role.domain.has(float(value))):
                raise InputError(f"the {role.name} of the {family.name} law cannot be {value}")
        if (law.upper - law.lower).is_nonpositive:
            raise InputError(f"the {family.name} law has no values from {law.lower} to {law.upper}")
        return replace(law, domains=_domains(law, form))

    def _argument(self, node: s.Node) -> Argument:
        if isinstance(node, s.Related) and node.joints == ("=",):
            return node.items[0].spelling.lower(), self.value(node.items[1])
        return "", self.value(node)

    def formula(self, chain: Chain, conditions: Sequence[Chain]) -> SymbolicLaw:
        if chain.links[0].relation not in ("=", "∝")[: 1 + self.is_prior] or len(chain.links) > 1:
            raise InputError(f"a density is one equation, and then its range: {_USAGE}")
        if isinstance(chain.sides[1], s.Cases):
            raise InputError(f"give only the formula on the range where the density is not zero: {_USAGE}")
        point, density = self.letter(_point(chain.sides[0])), self.value(chain.sides[1])
        ranges = dict(map(self._range, conditions))
        if point not in ranges:
            raise InputError(f"say which values {point} takes, after a comma: `0 < x < 1`, `x > 0` or `x = 0, 1, ...`")
        lower, upper, is_discrete = ranges[point]
        law = SymbolicLaw(point, sympy.log(density), lower, upper, is_discrete, density=density)
        letters = sorted((density.free_symbols | law.ends) - {point}, key=str)
        domains = {each: _USUAL.get(each.name, Domain.POSITIVE) for each in letters}
        domains |= dict.fromkeys(law.ends if law.is_discrete else (), Domain.COUNT)
        domains |= {each: _domain_between(*ranges[each][:2]) for each in letters if each in ranges}
        law = replace(law, domains=domains)
        return law if self.is_prior else law.replaced({point: sympy.Symbol(_observed(point, letters))})

    def _range(self, chain: Chain) -> tuple[Any, tuple[Any, Any, bool]]:
        """The letter that a condition is about, its ends, and whether it takes only whole numbers."""
        relations, sides = {link.relation for link in chain.links}, list(chain.sides)
        if relations and relations <= {"=", "∈"} and len(sides) == 2:
            if sides[1].spelling in (r"\mathbb{R}", "R"):
                return self.letter(sides[0]), (-sympy.oo, sympy.oo, False)
            if sides[1].spelling == "0,1":  # which the parser takes for a decimal
                return self.letter(sides[0]), (sympy.S.Zero, sympy.S.One, True)
            is_interval = isinstance(sides[1], s.Group) and sides[1].bracket in "(["
            listed = s.listed(sides[1].body if isinstance(sides[1], s.Group) else sides[1])
            if is_interval and len(listed) == 2:
                return self.letter(sides[0]), (self.value(listed[0]), self.value(listed[1]), False)
            if listed[1:] and not s.is_mark(listed[0], "..."):
                return self.letter(sides[0]), self._whole_numbers(listed)
        elif relations and len(sides) < 4 and (relations <= {"<", "<="} or relations <= {">", ">="}):
            values, rises = list(map(self.value, sides)), relations <= {"<", "<="}
            place = 1 if len(sides) == 3 or not values[0].is_Symbol else 0
            ends = [-sympy.oo, *(values if rises else values[::-1]), sympy.oo]
            at = 1 + (place if rises else len(values) - 1 - place)
            return self.letter(sides[place]), (ends[at - 1], ends[at + 1], False)
        raise InputError(
            f"cannot read `{chain.span.of(self.text)}` as a range: `0 < x < 1`, `x > 0` or `x = 0, 1, ...`"
        )

    def _whole_numbers(self, listed: Sequence[s.Node]) -> tuple[Any, Any, bool]:
        dots = [place for place, node in enumerate(listed) if s.is_mark(node, "...")]
        first = list(map(self.value, listed[: dots[0] if dots else None]))
        if any(value - first[0] != place for place, value in enumerate(first)) or first[0].is_integer is False:
            raise InputError("the values of a discrete variable must be whole numbers, one after another")
        return first[0], sympy.oo if len(listed) - 1 in dots else self.value(listed[-1]), True


def _without_idle_terms(law: SymbolicLaw) -> Any:
    """The Bernoulli law is written as a binomial, whose coefficient is then 1 at both values."""
    if not (law.is_discrete and (law.lower, law.upper) == (0, 1)):
        return law.log_density
    constant, rest = law.log_density.as_independent(*law.letters, as_Add=True)
    return rest if all(constant.subs(law.variable, value) == 0 for value in (0, 1)) else law.log_density


def _is_conditional(node: s.Node) -> bool:
    return isinstance(node, s.Listing) and "|" in node.joints


def _point(head: s.Node) -> s.Node:
    """The x of f(x), f(x; θ) and P(X = x)."""
    if isinstance(bracket := s.factors(head)[-1], s.Group):
        first = bracket.body.items[0] if isinstance(bracket.body, s.Listing) else bracket.body
        return first.items[-1] if isinstance(first, s.Related) else first
    raise InputError(f"the left side must show the variable: {_USAGE}")


def _observed(point: Any, letters: Collection[Any]) -> str:
    capital = point.name.removesuffix("_i").upper()
    is_free = len(capital) == 1 and all(letter.name.partition("_")[0] != capital for letter in letters)
    return f"{capital if is_free else 'Z'}_i"


def _call(node: s.Node) -> tuple[str, list[s.Node]]:
    """The name of a family, and its arguments, which may stand in a subscript."""
    parts = list(s.factors(node))
    bracket = parts.pop() if parts[1:] and isinstance(parts[-1], s.Group) else None
    name, given = "", list(s.listed(bracket.body)) if isinstance(bracket, s.Group) else []
    for part in (each.base if isinstance(each, s.Scripted) else s.unsigned(each) for each in parts):
        name += (
            part.words if isinstance(part, s.PlainWords) else part.base if isinstance(part, s.Name) else part.spelling
        )
        if isinstance(part, s.Name) and part.sub:
            given = [*s.listed(s.unbracketed(part.sub)), *given]
    return name, given


def _all_forms() -> Iterator[Form]:
    return (form for family in FAMILIES for form in family.forms)


def _form(name: str, arguments: Sequence[Argument], counted: Collection[str]) -> tuple[Family, Form]:
    """The first meaning that the arguments can have, as the usual ones come first."""
    letters = "".join(filter(str.isalpha, name.lower()))
    named = [family for family in FAMILIES if re.fullmatch(family.spellings, letters)]
    named = named or [family for family in FAMILIES if "".join(filter(str.isalpha, family.name.lower())) == letters]
    if not named:
        raise InputError(unknown("family", name.strip(), [family.name for family in FAMILIES]))
    forms = [(family, form) for family in named for form in family.forms]
    forms.sort(key=lambda each: (each[1].is_rare, _misplaces_shape(arguments, each[1])))
    for family, form in forms:
        fits = len(form.roles) == len(arguments) and all(map(_may_play, arguments, form.roles))
        if fits and set(counted) <= {form.counts}:
            return family, form
    choices = dict.fromkeys(f"({', '.join(role.name for role in form.roles)})" for _, form in forms)
    raise InputError(f"the {forms[0][0].name} law takes {' or '.join(choices)}")


def _misplaces_shape(arguments: Sequence[Argument], form: Form) -> bool:
    """Texts write both Pareto(α, m) and Pareto(m, α), and in both α is the shape."""
    usual = [str(value) in _SHAPE_LETTERS for _, value in arguments]
    is_shape = [role == families.SHAPE for role in form.roles]
    return usual.count(True) == 1 and usual != is_shape


def _may_play(argument: Argument, role: Role) -> bool:
    word, value = argument
    if word:
        return role.is_called(word)
    return not (role == families.VARIANCE and str(value) in (r"\sigma", r"sqrt(\sigma^2)"))


def _domains(law: SymbolicLaw, form: Form) -> dict[Any, Domain]:
    """A letter gets the range of the argument that it is, or is a factor of. Other letters are real."""
    found: dict[Any, list[Domain]] = {}
    for value, role in zip(law.arguments, form.roles, strict=True):
        factors = {factor.as_base_exp()[0] for factor in sympy.Mul.make_args(value)}
        for letter in sorted(value.free_symbols, key=str):
            domain = DOMAINS[role.domain] if letter in factors else Domain.REAL
            if law.is_discrete and letter in law.ends and role != families.END:
                domain = Domain.COUNT
            elif domain is Domain.COUNT or _is_positive_for_a_range(letter, law):
                domain = Domain.POSITIVE
            found.setdefault(letter, []).append(domain)
    return {letter: min(domains, key=_NARROWEST_FIRST.index) for letter, domains in found.items()}


def _is_positive_for_a_range(letter: Any, law: SymbolicLaw) -> bool:
    """As θ is for U(0, θ) and for U(−θ, θ)."""
    return letter in law.ends and bool(law.lower == 0 or ((law.upper - law.lower) / letter).is_positive)


def _domain_between(lower: Any, upper: Any, law: SymbolicLaw | None = None) -> Domain:
    """The narrowest that holds all between them. A count may be 0, so it is not positive."""
    signs = {
        each: sympy.Dummy(positive=True)
        for each, domain in (law.domains if law else {}).items()
        if domain is not Domain.REAL
    }
    lower = lower.xreplace(signs)
    if law and law.is_discrete:
        return Domain.POSITIVE if lower.is_positive else Domain.REAL
    return Domain.REAL if not lower.is_nonnegative else Domain.UNIT if (upper - 1).is_nonpositive else Domain.POSITIVE
