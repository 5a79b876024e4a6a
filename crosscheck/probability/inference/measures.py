"""Densities, and the means and maxima that are computed from them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, permutations
from typing import TYPE_CHECKING

import numpy as np

from crosscheck.probability.inference.constructs import (
    FUTURE,
    MEMBER,
    SIZE,
    Construct,
    ConstructKind,
    free_letters,
    has,
    kind_of,
    letters,
)
from crosscheck.probability.inference.draws import COARSE, ROUGH
from crosscheck.probability.space import Values, are_close
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, letter_of, symbol

if TYPE_CHECKING:
    from crosscheck.probability.inference.world import InferenceWorld

Support = tuple[float, float, bool]  # its ends, and whether it has only whole numbers
Points = tuple[Values, Values]  # with their weights

_USUAL: Sequence[Support] = (
    *((low, high, False) for low, high in ((0, math.inf), (-math.inf, math.inf), (0, 1), (1, math.inf))),
    *((low, high, True) for low, high in ((0, 1), (0, math.inf), (1, math.inf))),
)
_STEPS = (0.05, 0.07)  # of two rules that must agree
_COARSE, _MOST_POINTS, _MOST_VALUES, _LIGHTEST = 0.3, 400_000, 400, 1e-22
_EXACT_MEMBERS, _SIMULATED = 3, 40_000
_FAR, _NEGLIGIBLE = 1e-19, 1e-4  # the weight of a point far in a tail, and the share of a mean that those may have
_OVERFLOWING = 700  # a log-density that is this high has no summit: its search was stopped by the range of floats


def value(world: InferenceWorld, term: Construct) -> Values:
    if term.kind is ConstructKind.LOG_DENSITY:
        return log_density(world, term.args[0], world.unchecked(term.args[1]))
    if term.kind is ConstructKind.INTEGRAL:
        return _settled(lambda step: _integral(world, *term.args, step=step))
    measure = term.args[0]
    if term.kind is ConstructKind.EVIDENCE:
        return _settled(lambda step: _posterior(world, measure, step)[1].sum())
    if term.kind not in (ConstructKind.MEAN, ConstructKind.VARIANCE):
        raise UndefinedTerm
    if kind_of(measure) is ConstructKind.POSTERIOR:
        return _settled(lambda step: _posterior_moment(world, term, step))
    return _limit_moment(world, term) if kind_of(measure) is ConstructKind.LIMIT else _sampling_moment(world, term)


def _settled(compute: Callable[[float], Values]) -> Values:
    fine, coarse = map(compute, _STEPS)
    if not are_close(fine, coarse, 1e-6, 1e-9):
        raise UndefinedTerm
    return fine


def _moment(term: Construct, values: Values, weights: Values) -> Values:
    if np.ndim(values) == 2:
        raise UndefinedTerm
    weights = weights / weights.sum()
    parts = weights * (values if term.kind is ConstructKind.MEAN else (values - (weights * values).sum()) ** 2)
    if (
        not np.abs(parts[weights < max(_FAR, min(1e-10, 100 * weights.min()))]).sum()
        <= _NEGLIGIBLE * np.abs(parts).sum()
    ):
        raise UndefinedTerm  # it may diverge
    return parts.sum()


def log_density(world: InferenceWorld, law: LawTerm, point: Values) -> Values:
    assert isinstance(law, Construct)
    if not law.reading:
        found = np.log(world.setting(law.args[0], point).unchecked(law.args[1]))
        low, high = map(world.unchecked, law.args[2:]) if law.args[2:] else (-math.inf, math.inf)
        return np.where((low <= point) & (point <= high), found, -math.inf)[()]
    (family, form), arguments = law.reading, [world.unchecked(each) for each in law.args]
    if any(np.ndim(each) == 2 for each in (point, *arguments)):
        return _multivariate_normal(point, *arguments) if family.name == "normal" else math.nan
    allowed = math.prod(
        np.vectorize(role.domain.has)(each) if np.ndim(each) else role.domain.has(each)
        for role, each in zip(form.roles, arguments, strict=True)
    )
    member = form.member(*arguments)
    z = (point - member.location) / member.scale
    low, high = family.support(*member.shapes)
    found = np.where((low <= z) & (z <= high), family.log_density(z, *member.shapes) - np.log(member.scale), -math.inf)
    return np.where(allowed, found, math.nan)[()]


def _multivariate_normal(point: Values, centre: Values, spread: Values) -> Values:
    gap = point - centre
    if np.ndim(gap) != 2 or np.shape(spread) != (len(gap), len(gap)) or not np.linalg.det(spread) > 0:
        raise UndefinedTerm
    return -(np.linalg.slogdet(2 * np.pi * spread)[1] + (gap.T @ np.linalg.solve(spread, gap)).item()) / 2


def _supports(world: InferenceWorld, law: LawTerm) -> Sequence[Support]:
    """Where the text gives a formula no range, it is the one on which the formula is a density."""
    assert isinstance(law, Construct)
    arguments = [world.unchecked(each) for each in (law.args if law.reading else law.args[2:])]
    if any(map(np.ndim, arguments)):
        raise UndefinedTerm
    if not law.reading:
        return [(arguments[0], arguments[1], law.kind is ConstructKind.MASS)] if arguments else _USUAL
    family, form = law.reading
    member = form.member(*arguments)
    low, high = (member.location + member.scale * end for end in family.support(*member.shapes))
    return [(low, high, family.is_discrete)]


def _nodes(low: Values, high: float, step: float) -> Points:
    """A rule with few nodes, as a sample needs a product of them. With many low ends, each gets a row."""
    low = np.asarray(low)[..., None]
    if not math.isinf(high):
        t = np.arange(-3.3, 3.3, step * 0.8)
        share, rest = (1 / (1 + np.exp(sign * np.pi * np.sinh(t))) for sign in (-1, 1))
        return low + (high - low) * share, (high - low) * step * 0.8 * np.pi * np.cosh(t) * share * rest
    if np.isinf(low).any():
        t = np.arange(-16, 16, step * 0.7)
        return 2 * np.sinh(t), 1.4 * step * np.cosh(t)
    t = np.arange(-4.2, 24, step)
    gap = np.exp(t - np.exp(-t))
    return low + gap, step * gap * (1 + np.exp(-t)) + 0 * low


def points(
    world: InferenceWorld, law: LawTerm, step: float = _COARSE / 4, error: float = 1e-7
) -> tuple[Values, Values, Support]:
    """The coarsest rule on which the density has mass 1."""
    for support in _supports(world, law):
        for x, widths in _rules(world, law, support, step):
            weights = np.exp(log_density(world, law, x)) * widths
            if np.shape(weights) != x.shape:
                raise UndefinedTerm
            kept = np.isfinite(weights) & (weights > _LIGHTEST)
            if are_close(weights[kept].sum(), 1, error):
                return x[kept], weights[kept], support
            if not abs(weights[kept].sum() - 1) < 0.5:
                break
    raise UndefinedTerm


def _rules(world: InferenceWorld, law: LawTerm, support: Support, step: float) -> Iterator[Points]:
    low, high, is_discrete = support
    if low < high and is_discrete:
        yield np.arange(low, min(high, low + _MOST_VALUES) + 1), 1
    elif low < high:
        yield from (_nodes(low, high, step / finer) for finer in (1, 1.5, 2.5, 6))
        # The density may have a corner at its centre.
        centres = [world.unchecked(symbol(each)) for each in letters(law) & {"\\mu", "\\theta"}]
        yield _pieces(low, high, [0, *centres], step / 2)


def drawn(world: InferenceWorld, law: LawTerm, key: str) -> float:
    rng = world.draws.random(key)
    if _is_unspecified(law) or has(law, ConstructKind.IDENTITY):
        return rng.choice((0.5, 0.8, 1.2, 1.5, 2, 2.5, 3))
    x, weights, (_, _, is_discrete) = points(world, law, error=1e-3)
    found = float(rng.choices(x, weights)[0]) * (1 if is_discrete else rng.uniform(0.97, 1.03))
    found = found if is_discrete else float(f"{found:.2g}")
    if not np.isfinite(log_density(world, law, np.float64(found))):
        raise UndefinedTerm
    return found


def _is_unspecified(law: LawTerm) -> bool:
    return any(each.op is LawOp.APPLY and not kind_of(each) for each in law.walk())


def _integral(
    world: InferenceWorld, variable: LawTerm, low: LawTerm, high: LawTerm, body: LawTerm, *, step: float
) -> Values:
    x, widths = _pieces(world.unchecked(low), world.unchecked(high), [0], step)
    parts = world.setting(variable, x).unchecked(body) * widths
    # Far out, a density is 0 and its logarithm has no value.
    if np.ndim(parts) != 1 or np.isnan(parts[(np.abs(x) > 1e-2) & (np.abs(x) < 0.99)]).any():
        raise UndefinedTerm
    return parts[np.isfinite(parts)].sum()


def _pieces(low: float, high: float, cuts: Sequence[float], step: float) -> Points:
    if np.ndim(low) or np.ndim(high) or not low < high:
        raise UndefinedTerm
    ends = sorted({low, high, *(cut for cut in cuts if low < cut < high)})
    rules = [_nodes(a, b, step) if a > -math.inf else _mirrored(*_nodes(-b, -a, step)) for a, b in pairwise(ends)]
    x, widths = map(np.concatenate, zip(*rules, strict=True))
    return x, widths


def _mirrored(x: Values, widths: Values) -> Points:
    return -x[::-1], widths[::-1]


def _posterior(world: InferenceWorld, measure: LawTerm, step: float) -> Points:
    variable, joint = measure.args[:2]

    def weighed(cuts: Sequence[float]) -> Points:
        x, widths = _pieces(-math.inf, math.inf, [0, 1, *cuts], step)
        weights = np.exp(world.setting(variable, x).unchecked(joint)) * widths
        kept = np.isfinite(weights) & (weights > 0)
        if np.ndim(weights) != 1 or not kept.any() or np.abs(x[kept][weights[kept].argmax()]) > 1e6:
            raise UndefinedTerm
        kept &= weights > _LIGHTEST * weights[kept].max()
        return x[kept], weights[kept]

    x, weights = weighed([])
    # Where the posterior starts with a jump, it does so at a datum or at an argument of the prior.
    jumps = [each for each in world.draws.values.values() if 0 <= x[0] - each < 0.2 * abs(each)]
    return weighed([x @ weights / weights.sum(), *jumps])


def _posterior_moment(world: InferenceWorld, term: Construct, step: float) -> Values:
    measure, body = term.args
    variable, _, law = measure.args
    if kind_of(variable) is ConstructKind.STACK:
        return _normal_posterior(world, term)
    x, weights = _posterior(world, measure, step)
    if FUTURE.name in letters(body) and not kind_of(law):
        raise UndefinedTerm
    if FUTURE.name not in letters(body):
        return _moment(term, world.setting(variable, x).unchecked(body), weights)
    kept = np.flatnonzero(weights > 1e-14 * weights.max())
    rows = [points(world.setting(variable, x[k]).of_member(""), law, _COARSE)[:2] for k in kept]
    future, shares = map(np.concatenate, zip(*rows, strict=True))
    x, weights = (np.repeat(each[kept], [len(row) for row, _ in rows]) for each in (x, weights))
    return _moment(term, world.setting(variable, x).binding({FUTURE.name: future}).unchecked(body), weights * shares)


def _normal_posterior(world: InferenceWorld, term: Construct) -> Values:
    """That of a vector, whose logarithm must be quadratic."""
    (variable, joint, _), body = term.args[0].args, term.args[1]
    start = world.value(variable)
    (slope, curve), (_, other) = (
        _taylor(lambda point: world.setting(variable, point).value(joint), start.ravel() + shift, 0.25)
        for shift in (0, 1)
    )
    if body != variable or not are_close(curve, other, 1e-7, 1e-7):
        raise UndefinedTerm
    spread = np.linalg.inv(-curve)
    return spread if term.kind is ConstructKind.VARIANCE else start + (spread @ slope)[:, None]


def _sampling_moment(world: InferenceWorld, term: Construct) -> Values:
    measure, body = term.args
    law, draws = measure.args[0], world.draws
    if _is_unspecified(law):
        return _by_bartlett(world, term)
    touched, draws.touched = draws.touched, set()
    world.unchecked(body)
    keys = sorted(key for key in draws.touched if letter_of(key) == measure.name)
    draws.touched = touched
    if not keys or any(np.ndim(each) == 1 for each in world.values.values()):
        raise UndefinedTerm
    step = _COARSE if 1 < len(keys) <= _EXACT_MEMBERS else _COARSE / 4
    axes = [points(world.of_member(key), law, step) for key in keys]
    draws.error = max(draws.error, COARSE if keys[1:] else 0)
    if len(keys) > _EXACT_MEMBERS:
        draws.error, rng = ROUGH, np.random.default_rng(0)
        columns = [_simulated(rng, *axis) for axis in axes]
        weights: Values = np.ones(_SIMULATED)
    elif math.prod(len(x) for x, _, _ in axes) > _MOST_POINTS:
        raise UndefinedTerm
    elif has(body, ConstructKind.LARGEST, ConstructKind.SMALLEST) and not axes[0][2][2]:
        columns, weights = _in_order(world, law, len(keys), axes[0])
    else:
        columns, shares = ([each.ravel() for each in np.meshgrid(*[axis[k] for axis in axes])] for k in (0, 1))
        weights = math.prod(shares)
    kept = weights > _LIGHTEST
    sample = {key: column[kept] for key, column in zip(keys, columns, strict=True)}
    return _moment(term, world.binding(sample).unchecked(body), weights[kept])


def _simulated(rng: np.random.Generator, x: Values, weights: Values, support: Support) -> Values:
    if support[2]:
        return rng.choice(x, _SIMULATED, p=weights / weights.sum())
    return np.interp(rng.random(_SIMULATED), np.cumsum(weights) - weights / 2, x)


def _in_order(world: InferenceWorld, law: LawTerm, size: int, axis: tuple[Values, Values, Support]) -> Points:
    """A maximum is smooth in each region where the members keep their order."""
    if MEMBER.name in free_letters(law):
        raise UndefinedTerm
    columns, weights, (_, high, _) = [axis[0]], axis[1], axis[2]
    for _ in range(size - 1):
        x, widths = _nodes(columns[-1], high, _COARSE * 0.8)
        more = (weights[:, None] * widths).ravel() * np.exp(log_density(world, law, x.ravel()))
        kept = np.isfinite(more) & (more > _LIGHTEST)
        columns, weights = [*(np.repeat(each, x.shape[1])[kept] for each in columns), x.ravel()[kept]], more[kept]
    orders = list(permutations(columns))
    if not are_close(weights.sum() * len(orders), 1, 1e-6):
        raise UndefinedTerm
    return [np.concatenate(each) for each in zip(*orders, strict=True)], np.tile(weights, len(orders))


def _by_bartlett(world: InferenceWorld, term: Construct) -> Values:
    """The moments of an exponential family whose normaliser has only a name.

    The score has mean zero, and its variance is minus the mean of its slope.
    If the score is linear in the body, that is enough.
    """
    (law, parameter), body = term.args[0].args[:2], term.args[1]
    x = np.array([0.6, 1.1, 1.9])
    at_points = world.of_member("").binding({term.args[0].name: x})
    slope, curve = _taylor(
        lambda point: log_density(at_points.setting(parameter, point[0]), law, x), np.array([world.value(parameter)])
    )
    values = at_points.value(body) + 0 * x
    if are_close(values, values[::-1], 1e-9, 1e-12):
        raise UndefinedTerm  # no line goes through one point alone
    (gain, offset), (bend, level) = (np.polyfit(values, each, 1) for each in (slope[0], curve[0, 0]))
    if not are_close(gain * values + offset, slope[0], 1e-6, 1e-7):
        raise UndefinedTerm
    mean = -offset / gain
    return mean if term.kind is ConstructKind.MEAN else -(bend * mean + level) / gain**2


def _limit_moment(world: InferenceWorld, term: Construct) -> Values:
    """The sample is the law itself. The variance comes of how the body moves with a little mass at each point."""
    measure, body = term.args
    if MEMBER.name in free_letters(measure):
        raise UndefinedTerm
    world.draws.error = 2 * COARSE
    x, weights, _ = points(world, measure.args[0], _COARSE)
    kept = weights > 1e-13
    x, weights = x[kept], weights[kept] / weights[kept].sum()
    members = {f"{measure.name}_{{{k + 1}}}": each for k, each in enumerate([*x, x])}
    large = world.binding(members)

    def moved(mass: float) -> Values:
        large.masses = [*(weights * (1 - mass)), mass]
        return large.value(body) + 0 * x

    if term.kind is ConstructKind.MEAN:
        return moved(0)[0]
    return _moment(term, (moved(1e-5) - moved(-1e-5)) / 2e-5, weights) / world.named(SIZE.name)


def _taylor(height: Callable[[Values], Values], point: Values, step: float = 3e-4) -> tuple[Values, Values]:
    """The gradient and the Hessian."""
    ways = np.eye(len(point)) * step

    def slopes(at: Values) -> Iterator[Values]:
        return ((height(at + way) - height(at - way)) / (2 * step) for way in ways)

    curve = [(np.array([*slopes(point + way)]) - np.array([*slopes(point - way)])) / (2 * step) for way in ways]
    return np.array([*slopes(point)]), np.array(curve)


def one_step(height: Callable[[Values], Values], start: Values) -> Values:
    """One step of Newton's method from the truth, which in a large sample is as good as the maximum."""
    slope, curve = _taylor(height, start, 1e-3)
    if curve.ndim != 3 or not np.isfinite(curve).all() or not np.linalg.det(-curve.mean(axis=2)) > 0:
        raise UndefinedTerm
    return start[:, None] - np.linalg.solve(curve.mean(axis=2), slope)


def summit(height: Callable[[Values], Values], start: Values) -> Values:
    """It may be where the density jumps, as that of a uniform law does."""
    from scipy.optimize import minimize

    def depth(point: Values) -> float:
        found = height(point)
        if np.ndim(found) or np.abs(point).max() > 1e4:
            raise UndefinedTerm
        return -found if np.isfinite(found) else math.inf

    if depth(start) == math.inf:
        raise UndefinedTerm
    found = minimize(depth, start, method="Nelder-Mead", options={"xatol": 1e-7, "fatol": 1e-6, "maxfev": 600})
    ways = np.eye(len(start)) * np.maximum(np.abs(found.x), 0.1) * 0.01
    is_flat = any(depth(found.x + sign * way) <= found.fun + 1e-12 for way in ways for sign in (1, -1))
    if not found.success or is_flat or -found.fun > _OVERFLOWING:
        raise UndefinedTerm
    return found.x
