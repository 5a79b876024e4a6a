"""A model with a number for each constant and for each moment that the text leaves open."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from zlib import crc32

import numpy as np

from crosscheck.probability.processes.constants import Constants
from crosscheck.probability.processes.facts import Pair
from crosscheck.probability.processes.letters import ProcessMention, is_noise
from crosscheck.probability.processes.model import ModelEquation
from crosscheck.probability.processes.polynomials import ONE, Form, Polynomial, Variable, combined, variable_of
from crosscheck.probability.processes.reading import IndexedReader
from crosscheck.probability.processes.stated import StatedProcess
from crosscheck.probability.space import Space, Values
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, make
from derivations.memo import record

_NEGLIGIBLE, _MOST_STEPS, _MOST_PAIRS, _MOST_RULES, _LONGEST_SEQUENCE = 1e-14, 1500, 4000, 70, 60
_MOST_MONOMIALS = 256


@record
class Convention:
    """What is taken for granted beyond the text. By default, nothing is."""

    origin: int | None = None  # when a recurrence starts; never, if it is stationary
    unrelated: frozenset[Pair] = frozenset()
    is_from_zero: bool = False
    is_centred: bool = False  # means are zero
    has_centred_noise: bool = False
    is_white: bool = False
    is_normal: bool = False
    is_fixed: bool = False  # only noise is random
    has_deviations: bool = False
    ignores_starts: bool = False
    rival: ModelEquation | None = None  # in place of the latest equation for its letter
    seed: int = 0


class ProcessWorld(Space):
    def __init__(
        self, stated: StatedProcess, constants: Constants, indices: Mapping[str, int], variant: Convention
    ) -> None:
        super().__init__(None, {})
        self.stated, self.model, self.constants, self.indices = stated, stated.model, constants, indices
        self.variant = variant
        self.equations = self.model.equations | ({variant.rival.head.letter: variant.rival} if variant.rival else {})
        self.chosen: dict[tuple[Variable, ...], float] = {}  # the moments that the text leaves open
        self.pinned: dict[Variable, float] = {}  # the values on which a mean is conditional
        self._is_shallow = False  # a variable stands for itself, and is not unrolled
        self._forms: dict[Variable, Form] = {}
        self._rules: dict[Variable, Form] = {}
        self._open: set[str] = set()

    def _of(self, term: LawTerm) -> Values:
        match term.op:
            case LawOp.SYMBOL:
                return self._constant(term.name)
            case LawOp.APPLY:
                found = variable_of(term)
                if found in self.pinned:
                    return np.float64(self.pinned[found])
                form = {found: 1.0} if self._is_shallow else self._unrolled(found)
                return Polynomial(form) if form.keys() - {ONE} else np.float64(form.get(ONE, 0))
            case LawOp.MEAN | LawOp.COVARIANCE if not self._is_shallow:
                *arguments, given = term.args
                if given.args and not any(each.has_lag for each in self.equations.values()):
                    return self._given_regressors(term)
                values = [Polynomial.of(self._of(each)) for each in arguments]
                return self._conditional(term.op, values, given.args) if given.args else self._moment(term.op, values)
            case LawOp.CALL if term.name == "cos":
                return np.cos(self.number(term.args[0]))
            case LawOp.ADD | LawOp.NEGATE | LawOp.MULTIPLY | LawOp.DIVIDE | LawOp.POWER | LawOp.NUMBER:
                return super()._of(term)
            case LawOp.CALL | LawOp.COMPARE | LawOp.NOT if not any(
                isinstance(self._of(each), Polynomial) for each in term.args
            ):
                return super()._of(term)
        raise UndefinedTerm

    def _constant(self, name: str) -> Values:
        if name in self._open:
            raise UndefinedTerm
        value = self.constants.value(name)
        self._open.add(name)
        try:
            return self._of(value) if isinstance(value, LawTerm) else np.float64(value)
        finally:
            self._open.discard(name)

    def number(self, term: LawTerm) -> float:
        value = self.unchecked(term)
        if isinstance(value, Polynomial) or not math.isfinite(value):
            raise UndefinedTerm
        return float(value)

    # Equations

    def _unrolled(self, start: Variable) -> Form:
        """The latest variable is put in terms of earlier ones, until none is left that has an equation."""
        if start in self._forms:
            return self._forms[start]
        pending, done = {start: 1.0}, dict[Variable, float]()
        for _ in range(_MOST_STEPS):
            if not pending:
                return self._forms.setdefault(start, done)
            weight = pending.pop(latest := max(pending, key=lambda each: each[1][-1:]))
            if not abs(weight) < 1e12:
                break
            if abs(weight) > _NEGLIGIBLE:
                rule = self._rule(latest) if latest[0] in self.equations else {latest: 1.0}
                for each, coefficient in rule.items():
                    place = pending if each[0] in self.equations else done
                    place[each] = place.get(each, 0.0) + weight * coefficient
        raise UndefinedTerm

    def _rule(self, variable: Variable) -> Form:
        """In terms of earlier variables, and of those that have no equation."""
        letter, index = variable
        equation = self.equations[letter]
        if len(index) != len(equation.head.slots):
            raise UndefinedTerm
        if len(equation.letters) == 1:
            return {ONE: self._term_of_sequence(equation, index[0])}
        starts = {} if self.variant.ignores_starts else self._starts(letter)
        if starts and index[0] <= max(starts):
            if index[0] not in starts:
                raise UndefinedTerm
            return starts[index[0]]
        origin = self.variant.origin
        if equation.is_recursive and not starts and origin is not None and index[-1] <= origin:
            return {ONE: 0.0 if self.variant.is_from_zero else self._choice((variable,), 1, 2, 3)}
        if len(index) == 1 and all(
            self.equations[each].is_the_same_at_all_times for each in equation.letters & self.equations.keys()
        ):
            rule = self._solved((letter, (0,)))
            return {(name, tuple(k + index[0] for k in at)): value for (name, at), value in rule.items()}
        return self._solved(variable)

    def _solved(self, variable: Variable) -> Form:
        """Equations that hold at the same time are solved together."""
        if len(self._rules) > _MOST_RULES:
            raise UndefinedTerm
        if variable not in self._rules:
            block, rows = [variable], []
            for each in block:
                rows.append(row := self._residual(self.equations[each[0]], each[1]))
                block += [new for new in row if new[0] in self.equations and new[1] == each[1] and new not in block]
            matrix = np.array([[row.pop(each, 0.0) for each in block] for row in rows])
            if not abs(np.linalg.det(matrix)) > 1e-9:
                raise UndefinedTerm
            self._rules[variable] = combined(zip(map(float, -np.linalg.inv(matrix)[0]), rows, strict=True))
        return self._rules[variable]

    def _residual(self, equation: ModelEquation, index: Sequence[int]) -> Form:
        """Its left side less its right, where its head has that index."""
        if equation.has_idle_sum or len(index) != len(equation.head.slots):
            raise UndefinedTerm
        names = equation.head.indices
        offsets = self._index(equation.head, dict.fromkeys(names, 0))
        at = {name: k - offset for name, k, offset in zip(names, index, offsets, strict=True)}
        reader = IndexedReader(self.model.notation, {**self.indices, **at})
        left, right = map(reader.quantity, equation.sides)
        return self._shallow(make(LawOp.ADD, left, make(LawOp.NEGATE, right)))

    def _index(self, mention: ProcessMention, indices: Mapping[str, int]) -> list[int]:
        reader = IndexedReader(self.model.notation, {**self.indices, **indices})
        return [int(self.number(reader.quantity(each))) for each in mention.slots]

    def _shallow(self, term: LawTerm) -> Form:
        was, self._is_shallow = self._is_shallow, True
        try:
            return dict(Polynomial.of(self._of(term)).affine)
        finally:
            self._is_shallow = was

    def _starts(self, letter: str) -> dict[int, Form]:
        if not self.equations[letter].is_recursive:
            return {}
        reader = IndexedReader(self.model.notation, self.indices)
        stated = self.model.starts.get(letter, ())
        return {self._index(each.head, {})[0]: self._shallow(reader.quantity(each.sides[1])) for each in stated}

    def _term_of_sequence(self, equation: ModelEquation, index: int) -> float:
        """A recurrence with nothing random in it, and its values at one end or both, are a linear system."""
        letter, starts = equation.head.letter, self._starts(equation.head.letter)
        places = range(min(starts, default=index + 1), max([index, *starts]) + 1)
        if index not in places or len(places) > _LONGEST_SEQUENCE:
            raise UndefinedTerm
        unknowns = [(letter, (k,)) for k in places]
        rows = [combined([(1, {(letter, (k,)): 1.0}), (-1, value)]) for k, value in starts.items()]
        rows += [row for k in places if (row := self._residual(equation, (k,))).keys() <= {ONE, *unknowns}]
        matrix = np.array([[row.get(each, 0.0) for each in unknowns] for row in rows])
        if len(rows) != len(unknowns) or not np.linalg.cond(matrix) < 1e9:
            raise UndefinedTerm
        return float(np.linalg.solve(matrix, [-row.get(ONE, 0.0) for row in rows])[places.index(index)])

    # Moments

    def _choice(self, key: tuple[Variable, ...], *options: float) -> float:
        return self.chosen.setdefault(key, options[crc32(repr((key, self.variant.seed)).encode()) % len(options)])

    def _alike(self, variable: Variable) -> Variable:
        """One that stands for all that have its mean and variance."""
        is_timed = any(each.has_lag for each in self.equations.values())
        is_steady = self.stated.is_stationary or self.variant.is_white or variable[0] in self.stated.white
        return (variable[0], ()) if is_steady or not is_timed else variable

    def _mean_of(self, variable: Variable) -> float:
        if variable == ONE:
            return 1.0
        if variable[0] in self.stated.increments:
            return self._elapsed(variable) * self.number(self.stated.increments[variable[0]][0])
        if variable[0] in self.stated.means:
            return self.number(self.stated.means[variable[0]])
        is_centred = self.variant.is_centred or (self.variant.has_centred_noise and variable[0] in self.stated.noises)
        return 0.0 if is_centred else self._choice((self._alike(variable),), 2, 3, 4, -2, -3)

    def _elapsed(self, variable: Variable) -> int:
        if len(variable[1]) != 1 or variable[1][0] < 0:
            raise UndefinedTerm
        return variable[1][0]

    def _variance_of(self, variable: Variable) -> float:
        letter = variable[0]
        if (stated := self.stated.covariances.get(Pair({letter}))) is not None:
            value = self.number(stated)
            if value < 0:
                raise UndefinedTerm
            return value**2 if self.variant.has_deviations and letter in self.stated.may_be_deviations else value
        if self.variant.is_fixed and not is_noise(letter):
            return 0.0
        return self._choice((self._alike(variable),) * 2, *range(7, 20))

    def _covariance_of(self, one: Variable, other: Variable) -> float:
        (one, other), pair = sorted((one, other)), Pair({one[0], other[0]})
        if len(pair) == 1 and one[0] in self.stated.increments:
            return self._elapsed(one) * self.number(self.stated.increments[one[0]][1])
        if one == other:
            return self._variance_of(one)
        if len(pair) == 1 and one[0] in self.stated.serial:
            return self.number(self.stated.serial[one[0]])
        is_at_once = len(pair) == 2 and all(a == b for a, b in zip(one[1], other[1], strict=False))
        if is_at_once and pair in self.stated.covariances:
            return self.number(self.stated.covariances[pair])
        if self.variant.is_white and not is_at_once:
            return 0.0
        if self.variant.is_fixed and not all(map(is_noise, pair)):
            return 0.0
        if is_at_once:
            one, other = self._alike(one), self._alike(other)
        elif self.stated.is_stationary and len(one[1]) == len(other[1]) == 1:
            one, other = (one[0], (0,)), (other[0], (other[1][0] - one[1][0],))
        return self._choice((one, other), *(k / 8 for k in range(-9, 10) if k))

    def _pairs(self, one: Form, other: Form) -> Iterator[tuple[Variable, Variable]]:
        """Those that may be correlated."""
        for a, b in product({each[0] for each in one} - {""}, {each[0] for each in other} - {""}):
            pair, stated = Pair({a, b}), self.stated.covariances.get(Pair({a, b}))
            if a != b and (
                pair in self.variant.unrelated or (stated and stated.op is LawOp.NUMBER and not stated.value)
            ):
                continue
            own = [each for each in one if each[0] == a]
            if pair <= self.stated.white and len({len(each[1]) for each in (*own, *other) if each[0] in pair}) == 1:
                yield from ((each, (b, each[1])) for each in own if (b, each[1]) in other)
            elif len(own) * len(other) > _MOST_PAIRS:
                raise UndefinedTerm
            else:
                yield from product(own, [each for each in other if each[0] == b])

    def mean(self, form: Form) -> float:
        return sum(weight * self._mean_of(each) for each, weight in form.items())

    def covariance(self, one: Form, other: Form) -> float:
        return sum(one[a] * other[b] * self._covariance_of(a, b) for a, b in self._pairs(one, other))

    def _mean_product(self, factors: Sequence[Form]) -> float:
        """By Isserlis' theorem, which needs normality only beyond two factors."""
        if not factors:
            return 1.0
        first, *rest = factors
        if len(factors) > 2 and not (self.variant.is_normal or self._is_normal(factors)):
            return self._higher_moment(factors)
        paired = (
            self.covariance(first, each) * self._mean_product(rest[:k] + rest[k + 1 :]) for k, each in enumerate(rest)
        )
        return self.mean(first) * self._mean_product(rest) + sum(paired)

    def _higher_moment(self, factors: Sequence[Form]) -> float:
        """Multiplied out, with an arbitrary mean for each product of more than two variables."""
        if math.prod(map(len, factors)) > _MOST_MONOMIALS:
            raise UndefinedTerm
        total = 0.0
        for picked in product(*(each.items() for each in factors)):
            variables = tuple(sorted(each for each, _ in picked if each != ONE))
            if variables[2:] and len({index for _, index in variables}) == 1:
                variables = tuple(map(self._alike, variables))
            own = (
                self._choice(variables, *range(400, 460))
                if variables[2:]
                else self._mean_product([{each: 1.0} for each in variables])
            )
            total += own * math.prod(weight for _, weight in picked)
        return total

    def _is_normal(self, forms: Sequence[Form]) -> bool:
        return {each[0] for form in forms for each in form} <= {"", *self.stated.normal}

    def _moment(self, op: LawOp, values: Sequence[Polynomial]) -> Values:
        if op is LawOp.MEAN:
            return np.float64(sum(map(self._mean_product, values[0].parts)))
        one, other = values[0], values[-1]
        if not one.products and not other.products:
            return np.float64(self.covariance(one.form, other.form))
        return self._moment(LawOp.MEAN, [one * other]) - self._moment(LawOp.MEAN, [one]) * self._moment(
            LawOp.MEAN, [other]
        )

    def regression(self, form: Form, regressors: Sequence[Form]) -> tuple[list[float], Form]:
        """The coefficients of the best linear predictor, its constant last, and what it leaves."""
        gram = np.array([[self.covariance(a, b) for b in regressors] for a in regressors])
        slopes = np.linalg.pinv(gram) @ [self.covariance(form, each) for each in regressors] if regressors else ()
        rest = combined([(1, form), *((-float(b), each) for b, each in zip(slopes, regressors, strict=True))])
        return [*map(float, slopes), self.mean(rest)], combined([(1, rest), (-self.mean(rest), {ONE: 1.0})])

    def _conditional(self, op: LawOp, values: Sequence[Polynomial], given: Sequence[LawTerm]) -> Values:
        """Each factor is what is known of it and a surprise, which is taken to be independent of what is known."""
        if op is LawOp.COVARIANCE:
            return self._moment(op, [Polynomial(self._split(each.affine, given)[1]) for each in values])
        total: Values = np.float64(0)
        for factors in values[0].parts:
            known, surprises = zip(*(self._split(each, given) for each in factors), strict=True)
            if len(factors) > 2:
                raise UndefinedTerm
            total = total + math.prod(map(_simplest, known))
            total = total + (self.covariance(*surprises) if factors[1:] else 0.0)
        return total

    def _given_regressors(self, term: LawTerm) -> Values:
        """An error has its own mean if the text says so, and any other variable has an arbitrary one."""
        inner, kept = ProcessWorld(self.stated, self.constants, self.indices, self.variant), set[Variable]()
        for condition in term.args[-1].args:
            subject, *value = (
                condition.args if condition.op is LawOp.COMPARE and condition.name == "=" else (condition,)
            )
            if term.op is not LawOp.MEAN or subject.op is not LawOp.APPLY or subject.name in self.equations:
                raise UndefinedTerm
            kept.add(known := variable_of(subject))
            if value:
                inner.pinned[known] = self.number(value[0])
        form, total = Polynomial.of(inner._of(term.args[0])).affine, dict[Variable, float]()
        for each, weight in form.items():
            if each in kept or each == ONE:
                part = {each: 1.0}
            elif {letter for letter, _ in kept} <= self.stated.exogenous[each[0]]:
                part = {ONE: self._mean_of(each)}
            elif kept == inner.pinned.keys() and not is_noise(each[0]):
                conditions = ((f"{letter} = {value:g}", at) for (letter, at), value in sorted(inner.pinned.items()))
                part = {ONE: self._choice((each, ONE, *conditions), *(k / 31 for k in range(1, 31)))}
            else:
                raise UndefinedTerm
            total = combined([(1, total), (weight, part)])
        return _simplest(total)

    def _split(self, form: Form, given: Sequence[LawTerm]) -> tuple[Form, Form]:
        if [each.op for each in given] == [LawOp.EVENT]:
            later = {each: weight for each, weight in form.items() if each[1] and each[1][-1] > given[0].value}
            if not {each[0] for each in form} <= {"", *self.stated.white}:
                raise UndefinedTerm
            surprise = combined([(1, later), (-self.mean(later), {ONE: 1.0})])
            return combined([(1, form), (-1, surprise)]), surprise
        pairs = [each.args if each.op is LawOp.COMPARE and each.name == "=" else (each, each) for each in given]
        regressors, seen = ([Polynomial.of(self._of(pair[k])).affine for pair in pairs] for k in (0, 1))
        coefficients, surprise = self.regression(form, regressors)
        is_new = all(abs(surprise.get(each, 0)) < 1e-9 for one in regressors for each in one if each != ONE)
        is_white = {each[0] for one in (form, *regressors) for each in one} <= {"", *self.stated.white}
        if not is_white or not (is_new or self._is_normal([form, *regressors])):
            raise UndefinedTerm
        return combined(zip(coefficients, [*seen, {ONE: 1.0}], strict=True)), surprise


def _simplest(form: Form) -> Values:
    is_constant = all(abs(weight) < 1e-11 for each, weight in form.items() if each != ONE)
    return np.float64(form.get(ONE, 0)) if is_constant else Polynomial(form)
