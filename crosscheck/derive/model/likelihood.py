"""A model's premises, and the derivation of its log-likelihood and score."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from crosscheck.derive.model import words
from crosscheck.derive.model.algebra import slopes
from crosscheck.derive.model.law import SymbolicLaw
from crosscheck.derive.model.words import filled
from crosscheck.derive.model.writer import Writer
from derivations.authoring import Derivation
from derivations.latex import to_latex
from derivations.statements import Density, RandomVariable, Text
from derivations.tree import ONE, Derivative, Expr, Op, Symbol, apply
from derivations.typeset.assumptions import listed
from derivations.typeset.rows import FORMULA_ROOM
from derivations.typeset.width import formula_width
from derivations.writing.derivation import Premises


@dataclass
class Likelihood:
    writer: Writer
    unknowns: Sequence[Any]

    @property
    def law(self) -> SymbolicLaw:
        return self.writer.law

    @cached_property
    def distribution(self) -> RandomVariable:
        parameters = [*self.unknowns, *self.writer.sample.observed[1:]]
        return self.writer.distribution(self.law, self.writer.point, "fg", parameters)

    @property
    def density(self) -> Density:
        """With its formula by name."""
        law, function = self.distribution.law, self.distribution.function
        assert isinstance(law, Density) and function is not None
        return replace(law, formula=function)

    @cached_property
    def function(self) -> Symbol:
        return self.writer.function(["L", r"\mathcal{L}"], self.unknowns)

    @cached_property
    def logarithm(self) -> Symbol:
        return self.writer.function([r"\ell", "l"], self.unknowns)

    @cached_property
    def premises(self) -> Premises:
        title = words.FORMULA
        if self.law.named:
            title = filled(words.MODEL, self.law.named[0].name)
        premises = Premises(chapter=title)
        premises.distribute(replace(self.distribution, text=roles_of(self.law, self.writer)))
        factor = self.writer.density(self.law)
        premises.define(self.function, self.writer.over_sample(factor, product=True))
        premises.define(self.logarithm, apply(Op.LOG, self.function))
        return premises

    def section(self, name: str, title: Text, aim: Text) -> Derivation:
        d = Derivation(name, title, self.premises)
        d.aim(aim)
        return d

    def terms(self, *unknowns: Any) -> list[Any]:
        """Of one observation's log-density, differentiated in each of these."""
        terms = self.law.terms
        for unknown in unknowns:
            terms = slopes(terms, unknown)
        return terms

    def total(self, *unknowns: Any) -> list[Any]:
        return self.writer.sample.total(self.terms(*unknowns))

    def derivative(self, *unknowns: Any, of: Expr | None = None) -> Expr:
        expr = of or self.logarithm
        for letter in map(self.writer.letter, unknowns):
            expr = Derivative(expr, letter, letter)
        return expr

    def extreme(self, *, is_largest: bool) -> Any:
        """A letter for the largest or the least observation."""
        variable, size = self.law.variable, self.writer.sample.size
        if size == 1:
            return variable
        name = f"{variable.name.removesuffix('_i')}_{{({size if is_largest else 1})}}"
        return self.writer.fresh([name], self.writer.domains[variable])

    def names(self, letters: Sequence[Any]) -> Text:
        names = [f"${to_latex(self.writer.tree(letter))}$" for letter in letters]
        return Text(listed(names, "en"), listed(names, "es"))

    def derive(self) -> Derivation:
        writer = self.writer
        d = self.section("likelihood", words.LIKELIHOOD, filled(words.LIKELIHOOD_AIM, self.names(self.unknowns)))
        if self.law.named is None:
            d.say(words.ADDS_UP)
            d.state((self.density.mean_of(ONE), ONE), words.EVALUATE)
        d.say(words.EXPAND_LOG)
        d.start(self.logarithm)
        whole = writer.over_sample(writer.sum(self.terms()))
        is_split_first = writer.sample.size != 1 and formula_width(to_latex(whole)) > FORMULA_ROOM
        d.equals(self.expansion[1] if is_split_first else whole, words.TAKE_LOGS, self.function)
        if writer.sample.size != 1 and not is_split_first:
            d.equals(writer.sum(self.total()), words.SPLIT_SUM)
        d.result()
        if edges := [unknown for unknown in self.unknowns if unknown in self.law.ends]:
            d.say(filled(words.WITHIN_RANGE, self.names(edges)))
        d.say(words.SCORES if self.unknowns[1:] else words.SCORE)
        for unknown in self.unknowns:
            d.state((self.derivative(unknown), writer.sum(self.total(unknown))), words.DIFFERENTIATE, self.expansion)
            d.result()
        return d

    @property
    def expansion(self) -> tuple[Expr, Expr]:
        """The ends of the chain that works out the log-likelihood, to cite."""
        terms = self.terms() if self.writer.sample.size == 1 else self.total()
        return self.logarithm, self.writer.sum(terms)


def roles_of(law: SymbolicLaw, writer: Writer) -> Text | None:
    """What the arguments mean, where the family has several forms."""
    if law.named is None or len({tuple(form.roles) for form in law.named[0].forms}) < 2:
        return None
    roles = [
        (role.name, to_latex(value)) for role, value in zip(law.named[1].roles, writer.arguments(law), strict=True)
    ]
    clauses = [
        filled(words.ROLE, Text(words.ENGLISH.get(name, name), words.SPANISH.get(name, name)), value)
        for name, value in roles
    ]
    return filled(
        words.ROLES,
        Text(listed([each.en for each in clauses], "en"), listed([each.es for each in clauses], "es")),
    )
