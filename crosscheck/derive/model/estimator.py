"""The derivation of the maximum likelihood estimator, or of the equations that are left for it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any

import sympy

from crosscheck.core.source import InputError
from crosscheck.derive.model import words
from crosscheck.derive.model.algebra import NthRoot, Total
from crosscheck.derive.model.likelihood import Likelihood
from crosscheck.derive.model.solving import solve
from crosscheck.derive.model.system import ScoreSystem, linear_part
from crosscheck.derive.model.words import filled
from derivations.authoring import Derivation
from derivations.latex import to_latex
from derivations.prove import Prover
from derivations.statements import WrittenRelation
from derivations.tree import ONE, ZERO, Domain, Op, apply, lift

_NOT_REGULAR = "the range depends on {}, and the likelihood was not shown to rise or fall with it all the way"


@dataclass
class Estimator:
    likelihood: Likelihood
    information: Mapping[tuple[Any, Any], Any]  # the entries that have a closed form

    def __post_init__(self) -> None:
        self.writer, self.unknowns = self.likelihood.writer, self.likelihood.unknowns

    @cached_property
    def hats(self) -> dict[Any, Any]:
        names = {each: re.sub(r"^[^_^]+", r"\\hat{\g<0>}", each.name) for each in self.unknowns}
        return {each: self.writer.fresh([name], self.writer.domains[each]) for each, name in names.items()}

    def derive(self) -> Derivation:
        edges = [each for each in self.unknowns if each in self.likelihood.law.ends]
        medians = [each for each in self.unknowns if each not in edges and self._is_at_median(each)]
        smooth = [each for each in self.unknowns if each not in edges + medians]
        d = self.likelihood.section("estimator", words.ESTIMATOR, words.EDGE_AIM if edges else words.ESTIMATOR_AIM)
        for unknown in edges:
            self._at_edge(d, unknown)
        for unknown in medians:
            median = self.writer.fresh("Mm")
            d.say(filled(words.MEDIAN, unknown.name, median.name))
            self._define(d, unknown, median)
        if smooth:
            self._at_root(d, smooth)
        if edges:
            d.say(words.NO_BOUND)
        return d

    def _define(self, d: Derivation, unknown: Any, value: Any) -> None:
        d.define(self.writer.letter(self.hats[unknown]), self.writer.tree(value))
        d.result()

    def _is_at_median(self, unknown: Any) -> bool:
        gap = self.likelihood.law.variable - unknown
        weight = sympy.cancel(sympy.Add(*self.likelihood.terms(unknown)) * sympy.Abs(gap) / gap)
        return bool(weight.is_positive) and not weight.has(unknown, *self.writer.sample.observed)

    def _at_edge(self, d: Derivation, unknown: Any) -> None:
        """The likelihood is monotone, so the estimate moves until an end of the range meets an observation."""
        law = self.likelihood.law
        score = sympy.Add(*self.likelihood.terms(unknown))
        if unknown in (law.lower, law.upper) and not unknown.is_positive and (law.upper - law.lower).is_finite:
            width = sympy.Dummy(positive=True)
            score = score.xreplace({unknown: law.lower + width if unknown == law.upper else law.upper - width})
        score = sympy.factor(score)
        ends = {is_upper: end for is_upper, end in ((False, law.lower), (True, law.upper)) if end.has(unknown)}
        speeds = {is_upper: end.diff(unknown) * (1 if is_upper else -1) for is_upper, end in ends.items()}  # outwards
        closing = [is_upper for is_upper, speed in speeds.items() if (speed * score).is_negative]
        is_plain = unknown in ends.values() and len(ends) == 1
        is_alone = law.ends.intersection(self.unknowns) == {unknown}
        is_linear = is_alone and all(speed.is_number for speed in speeds.values())
        if not closing or not (is_plain or (is_linear and not law.is_discrete)):
            raise InputError(_NOT_REGULAR.format(unknown))
        extremes = {is_upper: self.likelihood.extreme(is_largest=is_upper) for is_upper in closing}
        limits = [(at - ends[side].subs(unknown, 0)) / ends[side].diff(unknown) for side, at in extremes.items()]
        d.say(filled(words.FALLS if score.is_negative else words.RISES, unknown.name))
        d.say(filled(words.EXTREMES[tuple(extremes)], *(at.name for at in extremes.values())))
        self._define(
            d,
            unknown,
            (sympy.Max if score.is_negative else sympy.Min)(*limits, evaluate=False) if limits[1:] else limits[0],
        )

    def _at_root(self, d: Derivation, smooth: Sequence[Any]) -> None:
        writer, likelihood = self.writer, self.likelihood
        scores = {each: [term.xreplace(self.hats) for term in likelihood.total(each)] for each in smooth}
        zeros = {self.hats[each]: sympy.Add(*terms) for each, terms in scores.items()}
        together = system.unknowns if (system := linear_part(zeros, writer.sample)) else ()
        # An unknown on which the system depends cannot be given in terms of its solution.
        apart = {hat: zero for hat, zero in zeros.items() if not (system and hat in {*together, *system.letters})}
        found = solve(apart, writer.sample.opened)
        isolated = [each for each in smooth if self.hats[each] in found]
        solved = [each for each in smooth if each in isolated or self.hats[each] in together]
        if solved:
            d.say(words.TO_SOLVE)
            for each in smooth:
                d.pose(WrittenRelation(writer.sum(scores[each]), "=", ZERO))
            if system:
                self._define_together(d, system)
            if isolated:
                d.say(words.SOLUTION)
            means = self._means(d, list(found.values()))
            for each in sorted(isolated, key=lambda each: len(found[self.hats[each]].free_symbols & {*found})):
                self._define(d, each, _with(found[self.hats[each]], means))
            d.say(words.CHECK)
            for each in solved:
                d.state((writer.sum(scores[each]), ZERO), words.SUBSTITUTE, writer.letter(self.hats[each]))
        if left := [each for each in smooth if each not in solved]:
            self._without_closed_form(d, {each: scores[each] for each in left})
        elif len(smooth) == len(self.unknowns):
            self._curvature(d)

    def _define_together(self, d: Derivation, system: ScoreSystem) -> None:
        writer = self.writer
        d.say(filled(words.LINEAR, self.likelihood.names(system.unknowns)))
        matrix = writer.define_matrix(d, "AMB", system.matrix)
        right = writer.define_matrix(d, "rgR", [[entry] for entry in system.right])
        d.say(words.ENTRIES_OF_THE_SOLUTION)
        for place, hat in enumerate(system.unknowns, 1):
            d.define(writer.letter(hat), apply(Op.ENTRY, matrix**-1 * right, lift(place), ONE))
            d.result()

    def _means(self, d: Derivation, values: Sequence[Any]) -> dict[Any, Any]:
        """Each sum of one letter, as the size times a mean that is defined here."""
        sample, means = self.writer.sample, {}
        for letter in sample.observed:
            if any(value.has(Total(letter)) for value in values):
                mean = self.writer.fresh(
                    [rf"\bar{{{letter.name.removesuffix('_i')}}}"], _wider(self.writer.domains[letter])
                )
                d.define(self.writer.letter(mean), 1 / self.writer.tree(sample.size) * self.writer.tree(Total(letter)))
                means[Total(letter)] = sample.size * mean
        return means

    def _without_closed_form(self, d: Derivation, scores: Mapping[Any, Sequence[Any]]) -> None:
        d.say(filled(words.NO_CLOSED_FORM, self.likelihood.names([self.hats[each] for each in scores])))
        for terms in scores.values():
            d.pose(WrittenRelation(self.writer.sum(terms), "=", ZERO))
            d.result()

    def _curvature(self, d: Derivation) -> None:
        """In an exponential family the second derivatives at the estimate are minus the information there."""
        rows = []
        for pair in combinations_with_replacement(self.unknowns, 2):
            if pair not in self.information:
                break
            second = self.writer.sum([term.xreplace(self.hats) for term in self.likelihood.total(*pair)])
            rows.append((pair, second, self.writer.tree(-self.information[pair].xreplace(self.hats))))
        else:
            if all(Prover().prove(d.close(second), "=", d.close(value)) for _, second, value in rows):
                changed = [row for row in rows if to_latex(row[1]) != to_latex(row[2])]
                if changed:
                    d.say(words.CURVATURE)
                for _, second, value in changed:
                    d.state((second, value), words.SUBSTITUTE, *map(self.writer.letter, self.hats.values()))
                d.say(words.IS_MAXIMUM)
                return
        d.say(words.NOT_SHOWN_MAXIMUM)


def _with(value: Any, means: Mapping[Any, Any]) -> Any:
    if not value.has(*means):
        return value
    value = value.xreplace(means)
    if not value.has(NthRoot):
        return _cancelled(value)
    value = value.replace(NthRoot, lambda inside, order: NthRoot(_termwise(inside), order))
    return _termwise(value)


def _termwise(value: Any) -> Any:
    return sympy.Add(*(term if term.has(NthRoot) else _cancelled(term) for term in sympy.Add.make_args(value)))


def _cancelled(value: Any) -> Any:
    return min((value, sympy.factor_terms(sympy.cancel(value)), sympy.factor(value)), key=sympy.count_ops)


def _wider(domain: Domain) -> Domain:
    return Domain.POSITIVE if domain is Domain.COUNT else domain
