"""Premises and derivations, as their authors write them. Expressions are SymPy's, or trees."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy

from derivations.evaluate import Sampler, Status, is_random
from derivations.latex import printed_name, to_latex
from derivations.shapes import common_shape
from derivations.statements import Claim, Density, Drawn, RandomVariable, Text, Words, WrittenRelation, as_text
from derivations.symbolic import SympyTranslator
from derivations.symbolic.claims import as_claim
from derivations.symbolic.distributions import distribution_of, variables_in
from derivations.symbolic.translator import latex_name
from derivations.tree import ONE, Domain, Expr, Symbol, substitute
from derivations.writing.expectations import Expectations, NotSeparable
from derivations.writing.meanings import DerivationError, Key, Meanings, key_of, keys_in
from derivations.writing.randomness import Randomness
from derivations.writing.records import (
    Citation,
    Construction,
    DefinedName,
    Distinct,
    Item,
    Misprint,
    NullHypothesis,
    Paragraph,
    Place,
    PosedFormula,
    Step,
    StepLink,
    Supposition,
    WrittenModel,
    expressions,
)
from derivations.writing.solving import linear_system, solve
from derivations.writing.suppositions import with_private_parameters

SUPPOSE = Text("Suppose that", "Supongamos que")
PREMISE = Text("premise", "premisa")
CONSTANT = "constant"


class Premises:
    """A model, definitions and suppositions, for derivations to share. `given` are the premises to start from.

    With a `chapter`, the derivations that rest on them stand together under that title, and they are stated once.
    """

    def __init__(self, given: Premises | None = None, *, chapter: Words = "") -> None:
        self.chapter: Text | None = as_text(chapter) if chapter else given.chapter if given else None
        self._translator: SympyTranslator = given._translator.copy() if given else SympyTranslator()
        self._meanings: Meanings = given._meanings.copy() if given else Meanings()
        self._items: list[Item] = (
            [i for i in given._items if not isinstance(i, (Step, Paragraph, PosedFormula))] if given else []
        )
        self._variables: dict[str, Any] = dict(given._variables) if given else {}  # of sympy.stats, by name
        self._constants: set[str] = set(given._constants) if given else set()

    def declare(self, symbol: Any, domain: str) -> None:
        """Say what SymPy's assumptions cannot, such as "any rank" or "constant", before the symbol's first use."""
        if domain == CONSTANT:
            self._constants.add(latex_name(symbol.name))
        else:
            self._translator.declare(symbol.name, Domain(domain))

    def model(
        self, response: Any, mean: Any, error: Any, variance: Any, *, normal: bool = False, text: Words = ""
    ) -> None:
        """response = mean + error, where the error has mean 0 and is independent of any other model's."""
        parts = self._name(response), self._tree(mean), self._name(error), self._tree(variance)
        model = WrittenModel(*parts, normal, as_text(text) if text else None)
        self._meanings.bind_model(model)
        self._items.append(model)

    def sample(self, variable: Any, law: Any, between: Sequence[Any] = (), *, discrete: bool = False) -> None:
        """A variable `y`, or each of the independent `y[i]`, has this law.

        The law is a variable of `sympy.stats`, or else a density: a formula in `variable`, on the range `between`.
        """
        name = self._name(variable)
        if variables_in(law):
            self.distribute(distribution_of(name, law, self._translator))
        elif len(between) == 2:
            self._translator.declare_sizes(sympy.Tuple(*between if discrete else ()))
            point = Symbol(printed_name(name).lower() + "#value", name.domain)
            formula = substitute(self._tree(law), {name: point})
            lower, upper = map(self._tree, between)
            self.distribute(RandomVariable(name, Density(point, formula, lower, upper, discrete)))
        else:
            raise DerivationError("a density needs its range, as in `d.sample(y[i], 2 * y[i], (0, 1))`")

    def distribute(self, distribution: RandomVariable) -> None:
        parts = distribution.law.parts
        if any(is_random(self.close(part)) for part in parts):
            raise DerivationError(f"the law of {to_latex(distribution.variable)} has a parameter that is random")
        law = distribution.law.map(self.close)
        if isinstance(law, Density) and Sampler().compare(law.mean_of(ONE), "=", ONE).status is Status.DIFFER:
            raise DerivationError(f"the density of {to_latex(distribution.variable)} does not add up to one")
        self._meanings.bind_variable(distribution)
        if distribution.function and isinstance(distribution.law, Density):
            self._meanings.bind(distribution.function, distribution.law.formula)
        self._items.append(distribution)

    def define(self, name: Any, body: Any) -> None:
        """Give a meaning to a symbol, an indexed symbol, a matrix symbol or a function of symbols."""
        meaning = self._tree(body)
        definition = DefinedName(self._name(name), meaning)
        self._meanings.bind(definition.name, definition.body)
        self._items.append(definition)

    def suppose(
        self,
        *equations: Any,
        solve_for: Sequence[Any] = (),
        by: Mapping[Any, Any] | None = None,
        text: Words = SUPPOSE,
    ) -> None:
        """Take equations as premises, or `Ne(i, k)` of two indices.

        With their denominators cleared, the equations are linear in the symbols of `solve_for`. Or else `by` builds
        all their solutions, and the prover checks that it does.
        """
        for pair in (equation for equation in equations if isinstance(equation, sympy.Ne)):
            self._items.append(Distinct(as_text(text), *map(self._index, pair.args)))
        claims = [as_claim(each).map(self._tree) for each in equations if not isinstance(each, sympy.Ne)]
        if claims:
            construction = self._construct(claims, list(map(self._name, solve_for)), by or {})
            steps = tuple(self._step(claim, PREMISE) for claim in claims)
            self._items.append(Supposition(as_text(text), steps, construction))

    def _construct(self, claims: Sequence[Claim], sought: Sequence[Symbol], by: Mapping[Any, Any]) -> Construction:
        values = {self._name(name): self._tree(value) for name, value in by.items()}
        if not (values or sought):
            raise DerivationError("a supposition needs `solve_for` or `by`, to say which symbols it constrains")
        equations = tuple(claim.map(self.close) for claim in claims)
        zeros = [equation.parts[0] - equation.parts[1] for equation in equations]
        if sought:
            if (system := linear_system(zeros, sought)) is None:
                raise DerivationError("solving takes one equation for each unknown, of the unknown's own shape")
            values |= solve(system, sought)
        values, parameters = with_private_parameters(values, zeros, self._meanings)
        for name, value in values.items():
            self._meanings.bind(name, value)
        unknowns = tuple(sought) + tuple(name for name in values if name not in sought)
        at_values = tuple(claim.map(self.close) for claim in claims)
        built = tuple(values[unknown] for unknown in unknowns)
        return Construction(equations, at_values, unknowns, built, parameters, linear_system(zeros, unknowns))

    def _index(self, symbol: Any) -> Symbol:
        if not isinstance(symbol, (sympy.Symbol, sympy.Idx)):
            raise DerivationError(f"only two indices can be supposed to differ, and {symbol} is not one")
        self._translator.declare(symbol.name, Domain.INDEX)
        return self._name(symbol)

    def under_null(self, parameter: Any, value: Any) -> None:
        """What follows holds under the hypothesis that the parameter has this value."""
        hypothesis = NullHypothesis(self._name(parameter), self._tree(value))
        self._meanings.bind(hypothesis.parameter, hypothesis.value)
        self._items.append(hypothesis)

    def close(self, expr: Expr) -> Expr:
        """The expression with every name spelled out, down to the data."""
        return self._meanings.close(expr)

    def _tree(self, expr: Any) -> Expr:
        for source in variables_in(expr):
            if source.name not in self._variables:
                self._variables[source.name] = source
                self.sample(source, source)
            elif self._variables[source.name] != source:
                raise DerivationError(f"two random variables have the name {source.name}")
        tree = self._translator.translate(expr)
        self._meanings.take_as_sizes(self._translator.sizes)
        return tree

    def _name(self, symbol: Any) -> Symbol:
        if not isinstance(name := self._tree(symbol), Symbol):
            raise DerivationError(f"{to_latex(name)} is not a symbol, so it cannot be given a meaning")
        return name

    def _step(self, claim: Claim, reason: Words, link: StepLink = StepLink.OPENS) -> Step:
        if isinstance(claim, WrittenRelation):
            common_shape("compare", claim.parts)
        used = self._meanings.reach(claim.parts)
        built = (item.construction for item in self._items if isinstance(item, Supposition))
        rests_on = tuple(each for each in built if not used.isdisjoint(map(key_of, each.unknowns)))
        distinct = frozenset(frozenset(expressions(item)) for item in self._items if isinstance(item, Distinct))
        closed, originals = claim.map(self.close), self._translator.originals
        return Step(claim, closed, as_text(reason), link, rests_on, distinct, self._integrated(closed), (), originals)

    def _integrated(self, closed: Claim) -> Claim | None:
        stated = (item for item in self._items if isinstance(item, RandomVariable))
        laws = {key_of(each.variable): replace(each, law=each.law.map(self.close)) for each in stated}
        if isinstance(closed, WrittenRelation) and not keys_in(closed.parts).isdisjoint(laws):
            with suppress(NotSeparable):
                return closed.map(Expectations(laws).integrated)
        return None


class DerivationDraft(Premises):
    """Steps from premises. Writing a step proves nothing: `derivations.prove_steps` does, and so does any display."""

    def __init__(self, name: str, title: Words, given: Premises | None = None) -> None:
        super().__init__(given)
        self.name, self.title = name, as_text(title)
        self.purpose: Text | None = None
        self.misprints: list[Misprint] = []
        self.quantities: dict[str, Expr] = {}
        self._inherited = len(self._items)
        self._results: list[Item] = []
        self._last: Expr | None = None
        self._link = StepLink.OPENS

    def aim(self, text: Words) -> None:
        """What is to be shown, and why. It opens the derivation."""
        self.purpose = as_text(text)

    def result(self) -> None:
        """Mark the chain or the definition that was just written. With no mark, the result is the last chain."""
        if not self._items[self._inherited :] or not isinstance(self._items[-1], (Step, DefinedName, PosedFormula)):
            raise DerivationError("`result` marks the step or the definition just before it, and there is none")
        self._results.append(self._items[-1])

    def pose(self, formula: WrittenRelation | Drawn) -> None:
        self._items.append(PosedFormula(formula))

    def say(self, text: Words) -> None:
        self._items.append(Paragraph(as_text(text)))

    def start(self, expr: Any) -> None:
        """Open a chain, for `equals`, `at_least` and `at_most` to go on with."""
        self._last, self._link = self._tree(expr), StepLink.OPENS

    def equals(self, expr: Any, reason: Words, *cites: Any) -> None:
        """Each of `cites` is the left side of an earlier formula, or both ends of a chain: it gets a number."""
        self._continue("=", expr, reason, cites)

    def at_least(self, expr: Any, reason: Words, *cites: Any) -> None:
        self._continue(">=", expr, reason, cites)

    def at_most(self, expr: Any, reason: Words, *cites: Any) -> None:
        self._continue("<=", expr, reason, cites)

    def state(self, statement: Any, reason: Words, *cites: Any) -> None:
        """A relation, a pair of equal sides, a law or an interval, on a row of its own."""
        self._add(as_claim(statement).map(self._tree), reason, StepLink.OPENS, cites)

    def hence(self, statement: Any, reason: Words, *cites: Any) -> None:
        """The same, where it rewrites the row before."""
        self._add(as_claim(statement).map(self._tree), reason, StepLink.FOLLOWS, cites)

    def misprint(self, statement: Any, place: Place, note: str) -> None:
        """What a text prints in place of a step of this derivation."""
        claim = as_claim(statement).map(self._tree)
        self.misprints.append(Misprint(claim, claim.map(self.close), place, note))

    def computes(self, **quantities: Any) -> None:
        """Name the results that `crosscheck verify` holds against the numeric routes."""
        self.quantities |= {name: self.close(self._tree(expr)) for name, expr in quantities.items()}

    @property
    def items(self) -> list[Item]:
        """All that is shown, in order: an inherited definition only where it is used."""
        inherited, own = self._items[: self._inherited], self._items[self._inherited :]
        always = [*(item for item in inherited if not isinstance(item, DefinedName)), *own]
        used = self._meanings.reach([expr for item in always for expr in expressions(item)])
        return [item for item in inherited if not isinstance(item, DefinedName) or key_of(item.name) in used] + own

    @property
    def given(self) -> list[Item]:
        """The premises that it started from, used or not."""
        return self._items[: self._inherited]

    @property
    def results(self) -> list[Item]:
        return self._results or [*[item for item in self._items if isinstance(item, Step)][-1:]]

    @property
    def randomness(self) -> Randomness:
        """What the mean or the variance of a model is made of is constant, as is what was declared to be."""
        claims = [step.closed for step in self.steps]
        claims += [e for item in self._items if isinstance(item, Supposition) for e in item.construction.equations]
        moments = [
            part for item in self._items if isinstance(item, WrittenModel) for part in (item.mean, item.variance)
        ]
        moments += [part for item in self._items if isinstance(item, RandomVariable) for part in item.law.parts]
        shown = keys_in([expr for item in self._items for expr in expressions(item)])
        declared: set[Key] = {key for key in shown if key[0] in self._constants}
        return Randomness.of(claims, self._meanings.reach(moments) | declared)

    @property
    def steps(self) -> list[Step]:
        """All that there is to prove."""
        groups = (item.steps if isinstance(item, Supposition) else (item,) for item in self._items)
        return [step for steps in groups for step in steps if isinstance(step, Step)]

    def __repr__(self) -> str:
        return f"<Derivation {self.name}: {self.title.en}>"

    def _continue(self, sign: str, expr: Any, reason: Words, cites: Sequence[Any]) -> None:
        if self._last is None:
            raise DerivationError("there is no chain to go on with: call `start` first")
        claim = WrittenRelation(self._last, sign, self._tree(expr))
        self._add(claim, reason, self._link, cites)

    def _add(self, claim: Claim, reason: Words, link: StepLink, cites: Sequence[Any]) -> None:
        if link is not StepLink.OPENS and not (self._items and isinstance(self._items[-1], Step)):
            link = StepLink.OPENS
        ends = [list(map(self._tree, each if isinstance(each, tuple) else (each,))) for each in cites]
        citations = tuple(Citation(left, self.close(left), *right) for left, *right in ends)
        self._items.append(replace(self._step(claim, reason, link), cites=citations))
        self._last, self._link = claim.right if isinstance(claim, WrittenRelation) else None, StepLink.CONTINUES
