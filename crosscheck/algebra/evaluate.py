"""The value of a term in a world."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from flint import arb, arb_mat

from crosscheck.algebra import terms as t
from crosscheck.algebra.shapes import SCALAR, Shapes
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.algebra.world import Value, World, entries, identity
from derivations.memo import recent

PRECISION = 400  # bits: a third derivative, as a difference quotient, still has 150
_STEP = 2.0**-80
_NEGLIGIBLE = 2.0**-120
_POINTS = 3
_MOST_WORK = 6000
_LONGEST_RANGE = 40
_OUTER, _INNER = "outcome", "outcome, given the condition"


class NoValue(Exception):
    """The term has none in this world."""


class Assignment:
    """The values of the bound variables, and the outcome under each law."""

    def __init__(self, bound: Mapping[object, Value]) -> None:
        self.bound = bound
        self.known: dict[Term, Value] = {}

    def with_(self, more: Mapping[object, Value]) -> Assignment:
        return Assignment({**self.bound, **more})


def is_close(left: Value, right: Value) -> bool:
    """Raises `NoValue` where the numbers are too coarse to tell."""
    first, second = list(entries([left])), list(entries([right]))
    if isinstance(left, arb_mat) != isinstance(right, arb_mat):
        return all(abs(each) < _NEGLIGIBLE for each in (*first, *second))
    if not all(each.is_finite() for each in (*first, *second)):
        raise NoValue
    scale = max(abs(each).mid() for each in (*first, *second))
    bound = _NEGLIGIBLE * (scale if scale > _NEGLIGIBLE else arb(1))
    gaps = [abs(a - b) for a, b in zip(first, second, strict=True)]
    if any(gap > bound for gap in gaps):
        return False
    if not all(gap <= bound for gap in gaps):
        raise NoValue
    return True


class TermEvaluator:
    def __init__(self, world: World, shapes: Shapes) -> None:
        self.world, self.letters, self.shapes = world, world.letters, shapes
        self.top, self.work = Assignment({}), 0
        self._laws = sorted({mean.name for mean in self.letters.means})
        conditions = {mean.args[1] for mean in self.letters.means if mean.args[1].args}
        only = conditions.pop() if len(conditions) == 1 else None
        # Where all moments have one condition, an outcome is in two parts, and the condition knows the first.
        self._condition = only if only and all(map(self._is_the_only_of_its_name, only.args)) else None

    def _is_the_only_of_its_name(self, term: Term) -> bool:
        return [each for each in self.letters.symbols if each.name == term.name] == [term]

    def value(self, term: Term, at: Assignment) -> Value:
        found = at.known.get(term)
        if found is None:
            self.work += 1
            if self.work > _MOST_WORK:
                raise Unfollowed
            found = _RULES[term.op](self, term, at)
            if isinstance(found, arb_mat) and found.nrows() == found.ncols() == 1:
                found = found[0, 0]
            at.known[term] = found
        return found

    def _number(self, term: Term, at: Assignment) -> arb:
        found = self.value(term, at)
        if isinstance(found, arb_mat):
            raise Unfollowed
        if not found.is_finite():
            raise NoValue
        return found

    def _values(self, terms: Sequence[Term], at: Assignment) -> list[Value]:
        return [self.value(term, at) for term in terms]

    def place(self, variable: Term, at: Assignment) -> object:
        return (
            (variable.name, *map(float, entries(self._values(variable.args, at)))) if variable.args else variable.name
        )

    def _constant(self, term: Term, at: Assignment) -> Value:
        value = _fraction(term.name)
        return arb(value.numerator) / value.denominator

    def _named(self, term: Term, at: Assignment) -> Value:
        name, world = term.name, self.world
        if at.bound and term.op is TermOp.SYMBOL and (bound := at.bound.get(self.place(term, at))) is not None:
            return bound
        arguments = self._values(term.args, at)
        if name in world.whole and term.op is TermOp.SYMBOL:
            return arb(2 + _digit(world.smooth(name, arguments)) if arguments else world.whole[name])
        arguments += self._values(self.letters.varies_with.get(name, ()), at)
        if name in self.letters.random:
            is_known = self._condition is not None and name in self._condition.names
            parts = (_OUTER,) if is_known else (_OUTER, _INNER)
            arguments += [at.bound.get((part, law), arb(0)) for law in self._laws for part in parts]
        return world.value(name, arguments, self.shapes.of(term))

    def _joint(self, term: Term, at: Assignment) -> Value:
        parts = (self.world.smooth("part", [self.value(arg, at)]) for arg in dict.fromkeys(term.args))
        return self.world.smooth("joint", [sum(parts, arb(0)) * 9])

    def _event(self, term: Term, at: Assignment) -> Value:
        """An event that is linear in its variable is known by where it starts and which way it goes."""
        (gap,) = term.args
        free = [each for each in t.free_symbols(gap) if self.letters.key(each.name).is_capital and each.name != "N"]
        pivot = min(free, key=lambda each: (each.name in self.world.whole, each.name), default=None)
        is_bent = any(each.name == "bars" and pivot in each.parts for each in gap.parts)
        if pivot is None or is_bent or any(self.shapes.of(each) != SCALAR for each in gap.parts):
            return self.world.smooth(term.name, [self.value(gap, at)])
        place = self.place(pivot, at)
        a, b, c = (self._number(gap, at.with_({place: arb(x)})) for x in (0.25, 0.5, 0.75))
        if not is_close(a + c, 2 * b) or is_close(a, b):
            return self.world.smooth(term.name, [self.value(gap, at)])
        way = term.name == "=" or b > a
        return self.world.smooth((term.name, way, pivot.name), [a / (b - a), self.value(pivot, at)])

    def _add(self, term: Term, at: Assignment) -> Value:
        return _total(self._values([arg for arg in term.args if arg is not t.ZERO], at))

    def _multiply(self, term: Term, at: Assignment) -> Value:
        scale, stack = arb(1), list[arb_mat]()
        for value in self._values(term.args, at):
            while isinstance(value, arb_mat) and stack and stack[-1].ncols() == value.nrows():
                value = stack.pop() * value
                value = value[0, 0] if value.nrows() == value.ncols() == 1 else value
            if isinstance(value, arb_mat):
                stack.append(value)
            else:
                scale *= value
        if stack[1:]:
            raise Unfollowed
        return stack[0] * scale if stack else scale

    def _power(self, term: Term, at: Assignment) -> Value:
        base, exponent = self.value(term.args[0], at), self._number(term.args[1], at)
        if abs(exponent) > 1000:
            raise NoValue
        whole = exponent.unique_fmpz() if exponent.is_exact() else None
        if isinstance(base, arb):
            return base ** (exponent if whole is None else whole)
        if whole is None:
            return self.world.value("power", [base, exponent], self.shapes.of(term))
        try:
            return (base.inv() if whole < 0 else base) ** abs(int(whole))
        except ZeroDivisionError:
            raise NoValue from None

    def _function(self, term: Term, at: Assignment) -> Value:
        name, value = term.name, self.value(term.args[0], at)
        if isinstance(value, arb_mat):
            is_vector = 1 in (value.nrows(), value.ncols())
            if name == "frobenius" or (is_vector and name in ("norm", "bars")):
                return sum((each * each for each in value.entries()), arb(0)).sqrt()
            if name == "norm":
                return self.world.smooth(name, [value])
            return value.trace() if name == "trace" else value.det()
        if name in ("bars", "norm", "frobenius"):
            return abs(value)
        if name in t.ORDERS:
            return arb(int((value > 0) - (value < 0) in t.ORDERS[name]))
        if name == "reciprocal":
            return 1 / value
        return value if name in ("trace", "det") else getattr(value, name)()

    def _transpose(self, term: Term, at: Assignment) -> Value:
        value = self.value(term.args[0], at)
        return value.transpose() if isinstance(value, arb_mat) else value

    def _identity(self, term: Term, at: Assignment) -> Value:
        return identity(self.world.size(self.shapes.of(term))[0])

    def _points(self, variable: Term, space: Term, at: Assignment, kind: str) -> Iterator[tuple[arb, Value]]:
        """The weights and the points that stand for a range or a space."""
        space, world = self.letters.space_of(space, variable), self.world
        if space.op is TermOp.RANGE:
            first, last = (self._number(limit, at).unique_fmpz() for limit in space.args)
            if first is None or last is None or abs(last - first) > _LONGEST_RANGE:
                raise NoValue
            yield from ((arb(1), arb(k)) for k in range(int(first), int(last) + 1))
            # A range that runs backwards counts against, so that adjacent ranges always add up.
            yield from ((arb(-1), arb(k)) for k in range(int(last) + 1, int(first)))
            return
        limits, name = self._values(space.args, at), f"{kind} {space.name}"
        # An integral between limits is the difference of two that have one limit each.
        parts = [(-1, limits[:1]), (1, limits[1:])] if space.name == "from" else [(1, limits)]
        for sign, own in parts:
            for k in range(_POINTS + 1 - len(parts)):
                yield sign * world.smooth((name, k), own), world.value(name, own, self.shapes.of(variable), k)

    def _terms(self, term: Term, at: Assignment) -> Iterator[tuple[arb, Value]]:
        variable, body, space = term.args
        place = self.place(variable, at)
        for weight, point in self._points(variable, space, at, term.name):
            yield weight, self.value(body, at.with_({place: point}))

    def _sum(self, term: Term, at: Assignment) -> Value:
        found = [value * weight for weight, value in self._terms(term, at)]
        if not found and (self.shapes.of(term) != SCALAR or at is self.top):  # an empty sum would hide its terms
            raise NoValue
        return _total(found)

    def _product(self, term: Term, at: Assignment) -> Value:
        found = arb(1)
        for weight, value in self._terms(term, at):
            if isinstance(value, arb_mat):
                raise Unfollowed
            found *= value if weight == 1 else value**weight
        return found

    def _limit(self, term: Term, at: Assignment) -> Value:
        """Its body at a point of its own: that keeps sums, products and continuous functions."""
        variable, body, space = term.args
        point = next(self._points(variable, space, at, term.name))[1]
        if space.args == (t.INFINITY,) and {variable.name, t.INFINITY.name} <= {*self.letters.sizes}:
            point = self.value(t.INFINITY, at)  # a series is the limit of its partial sums
        elif variable.name in self.world.whole:
            point = arb(max(self.world.whole.values()) + 1 + _digit(point))
        return self.value(body, at.with_({self.place(variable, at): point}))

    def _optimum(self, term: Term, at: Assignment) -> Value:
        """It moves with an added constant and with a positive factor; the place of it moves with neither."""
        variables, spaces = (term.args[0], *term.args[3::2]), term.args[2::2]
        scopes: list[dict[object, Value]] = [{} for _ in range(_POINTS)]
        for k, (variable, space) in enumerate(zip(variables, spaces, strict=True)):
            for scope, (_, point) in zip(scopes, self._points(variable, space, at, f"optimum {k}"), strict=False):
                scope[self.place(variable, at)] = point
        values = [self._number(term.args[1], at.with_(scope)) for scope in scopes]
        centre, sign = sum(values, arb(0)) / len(values), 1 if "max" in term.name else -1
        spread = sum(((value - centre) ** 2 for value in values), arb(0)).sqrt()
        if term.name.startswith("arg"):
            return self.world.smooth("arg", [sign * (value - centre) / spread for value in values])
        return centre + sign * spread

    def _derivative(self, term: Term, at: Assignment) -> Value:
        variable, body = term.args
        place, point = self.place(variable, at), self.value(variable, at)

        def slope(way: Value) -> Value:
            above, below = (self.value(body, at.with_({place: point + way * step})) for step in (_STEP, -_STEP))
            return (above - below) * (0.5 / _STEP)

        if isinstance(point, arb):
            return slope(arb(1))
        rows, columns = point.nrows(), point.ncols()
        ways = ([int(k == m) for m in range(rows * columns)] for k in range(rows * columns))
        return arb_mat(rows, columns, list(entries([slope(arb_mat(rows, columns, way)) for way in ways])))

    def _mean(self, term: Term, at: Assignment) -> Value:
        body, condition, *letters = term.args
        law, world = term.name, self.world
        outer, inner = (_OUTER, law), (_INNER, law)
        outside = Assignment({key: value for key, value in at.bound.items() if key not in (outer, inner)})
        context = self._values(letters, outside)
        context += [at.bound.get((_OUTER, other), arb(0)) for other in self._laws if other != law]

        def outcomes(part: str, given: Sequence[Value]) -> list[tuple[arb, arb]]:
            weights = [world.smooth((part, law, k), given) for k in range(_POINTS)]
            return [(weight / sum(weights), arb(k + 1)) for k, weight in enumerate(weights)]

        if self._condition is None:
            given = self._values(condition.args, at if condition.args else outside)
            found = outcomes(f"{len(given)} conditions", [*context, *given])
            return _total([self.value(body, at.with_({outer: point})) * weight for weight, point in found])
        firsts = [(arb(1), at.bound.get(outer, arb(0)))] if condition.args else outcomes(_OUTER, context)
        return _total(
            [
                self.value(body, at.with_({outer: first, inner: second})) * (weight * other)
                for weight, first in firsts
                for other, second in outcomes(_INNER, [*context, first])
            ]
        )


_fraction = recent(Fraction)


def _digit(value: Value) -> int:
    """0, 1 or 2, at random."""
    if isinstance(value, arb_mat) or not value.is_finite():
        raise NoValue
    return int(float(value) * 1000) % 3


def _total(values: Sequence[Value]) -> Value:
    if len({isinstance(value, arb) or (value.nrows(), value.ncols()) for value in values}) > 1:
        raise Unfollowed
    return sum(values[1:], values[0]) if values else arb(0)


_RULES: dict[TermOp, Callable[[TermEvaluator, Term, Assignment], Value]] = {
    TermOp.NUMBER: TermEvaluator._constant,
    TermOp.SYMBOL: TermEvaluator._named,
    TermOp.CALL: TermEvaluator._named,
    TermOp.JOINT: TermEvaluator._joint,
    TermOp.EVENT: TermEvaluator._event,
    TermOp.ADD: TermEvaluator._add,
    TermOp.MULTIPLY: TermEvaluator._multiply,
    TermOp.POWER: TermEvaluator._power,
    TermOp.FUNCTION: TermEvaluator._function,
    TermOp.TRANSPOSE: TermEvaluator._transpose,
    TermOp.IDENTITY: TermEvaluator._identity,
    TermOp.MEAN: TermEvaluator._mean,
    TermOp.SUM: TermEvaluator._sum,
    TermOp.PRODUCT: TermEvaluator._product,
    TermOp.LIMIT: TermEvaluator._limit,
    TermOp.OPTIMUM: TermEvaluator._optimum,
    TermOp.DERIVATIVE: TermEvaluator._derivative,
}
