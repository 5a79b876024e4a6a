from functools import reduce

import pytest
from regression_trees import (
    Line,
    Plane,
    a,
    alpha,
    b,
    beta0,
    beta1,
    c,
    cov,
    eye,
    i,
    j,
    k,
    mean,
    n,
    number,
    sigma,
    sqrt,
    total,
    var,
)

from derivations.evaluate import Instance, Sampler, Status, Unevaluable
from derivations.shapes import ShapeError
from derivations.tree import (
    HALF,
    ONE,
    ZERO,
    Blocks,
    Build,
    Derivative,
    Domain,
    Op,
    Reduce,
    Symbol,
    apply,
    index,
    lift,
    substitute,
)

line, loose, plane, deficient = Line(), Line(noise=Domain.NOISE), Plane(), Plane(Domain.DEFICIENT)
x, y, X, G, beta = line.x, line.y, plane.X, deficient.G, plane.beta
A = deficient.X.T * deficient.X
V = Symbol("V", Domain.DEFINITE, shape=(n, n))
gls = Plane(root=sqrt(V))
U, W = Symbol("U", Domain.RANDOM), Symbol("W", Domain.RANDOM)
R = Symbol("R", Domain.RANDOM, shape=(n, ONE))
M = Symbol("M", shape=(k, k))
g, column = index("g", k), index("c")
size = Symbol("n", Domain.SAMPLE_SIZE, (g,))
unit = index("u", size)
cell = Symbol("y", indices=(g, unit))
group_mean = total(cell, unit, size) / size
z_i, z_j = line.z, substitute(line.z, {i: j})
squares = total((y - beta0 - beta1 * x) ** 2)
loss = (plane.y - X * beta).T * (plane.y - X * beta)


def cells(body):
    return total(total(body, unit, size), g, k)


def d(body, variable):
    return Derivative(body, variable, variable)


def log(expr):
    return apply(Op.LOG, expr)


def exp(expr):
    return apply(Op.EXP, expr)


grand_mean = cells(cell) / total(size, g, k)
likelihood = -n * log(sigma) - squares / (2 * sigma**2)

TRUE = {
    "cross products": (line.sxy, total(x * y) - n * line.xbar * line.ybar),
    "partition": (line.syy, line.sse + line.ssr),
    "r squared": (line.r**2, line.ssr / line.syy),
    "slope from r": (line.b1, line.r * sqrt(line.syy / line.sxx)),
    "ragged partition": (
        cells((cell - grand_mean) ** 2),
        cells((cell - group_mean) ** 2) + total(size * (group_mean - grand_mean) ** 2, g, k),
    ),
    "unbiased slope": (mean(loose.b1), beta1),
    "variance of slope": (var(loose.b1), sigma**2 / line.sxx),
    "expected squares": (mean(loose.sse), (n - 2) * sigma**2),
    "variance of squares": (var(line.sse), 2 * (n - 2) * sigma**4),
    "irrational factor": (var(line.b1 * sqrt(line.sxx)), sigma**2),
    "nested moments": (mean((line.b1 - mean(line.b1)) ** 2), var(line.b1)),
    "sixth moment": (mean(z_i**6), lift(15)),
    "reciprocal variance": (mean(1 / line.s2), (n - 2) / (n - 4) / sigma**2),
    "independent divisor": (mean(line.b1 / line.s2), beta1 * (n - 2) / (n - 4) / sigma**2),
    "variance of t": (var((line.b1 - beta1) / line.se), (n - 2) / (n - 4)),
    "mean of s": (
        mean(sqrt(line.sse)),
        sigma * sqrt(lift(2)) * apply(Op.GAMMA, (n - 1) / 2) / apply(Op.GAMMA, n / 2 - 1),
    ),
    "null r squared": (mean(Line(slope=ZERO).r ** 2), 1 / (n - 1)),
    "absolute noise": (mean(apply(Op.ABS, z_i)), sqrt(2 / apply(Op.PI))),
    "generating function": (mean(exp(a * line.b1)), exp(a * beta1 + a**2 * sigma**2 / line.sxx / 2)),
    "tilted": (mean(z_i**2 / exp(a * z_i)), (1 + a**2) * exp(a**2 / 2)),
    "entropy": (mean(log(exp(-(z_i**2) / 2) / sigma)), -HALF - log(sigma)),
    "zero of any shape": (ZERO * X + a, a),
    "lognormal": (var(exp(z_i)), exp(lift(2)) - exp(ONE)),
    "distinct indices": (cov(z_i, z_j), ZERO),
    "delta": (cov(z_i, z_j), apply(Op.DELTA, i, j)),
    "covariance matrix": (var(plane.b), sigma**2 * (X.T * X) ** -1),
    "sandwich": (var(gls.b), sigma**2 * plane.G * X.T * V * X * plane.G),
    "deficient squares": (mean(deficient.sse), sigma**2 * (n - apply(Op.RANK, deficient.X))),
    "g-inverse": (A * G * A, A),
    "projection": (deficient.P.T, deficient.P),
    "definite root": (V**-HALF * V * V**-HALF, eye(n)),
    "other root": (sqrt(X.T * X) * sqrt(X.T * X), X.T * X),
    "definite entries": (apply(Op.TRACE, V), total(Symbol("V", Domain.DEFINITE, (i, i)))),
    "views": (plane.y.T * plane.y, total(y**2)),
    "build": (Build(Symbol("X", indices=(i, g)), i, g, (n, k)), X),
    "blocks": (apply(Op.DET, Blocks(((M, X.T), (ZERO, V)))), apply(Op.DET, M) * apply(Op.DET, V)),
    "any variables": (var(U + W), var(U) + var(W) + 2 * cov(U, W)),
    "any function": (var(exp(U)), mean(exp(2 * U)) - mean(exp(U)) ** 2),
    "any vector": (mean(R.T * V * R), apply(Op.TRACE, V * var(R)) + mean(R).T * V * mean(R)),
    "noise apart": (cov(U, z_i), ZERO),
    "partial": (d(squares, beta1), -2 * total(x * (y - beta0 - beta1 * x))),
    "gradient": (d(loss, beta), 2 * X.T * (X * beta - plane.y)),
    "hessian": (d(d(loss, beta), beta), 2 * X.T * X),
    "jacobian": (d(X * beta, beta), X),
    "in one entry": (d(beta.T * beta, Symbol(r"\beta", indices=(g,))), 2 * Symbol(r"\beta", indices=(g,))),
    "stationary": (Derivative(loss, beta, plane.b), ZERO),
    "log determinant": (d(log(apply(Op.DET, M) ** 2), M), 2 * (M**-1).T),
    "score": (mean(d(likelihood, beta1)), ZERO),
    "information": (-mean(d(d(likelihood, sigma), sigma)), 2 * n / sigma**2),
    "slope of a mean": (d(mean(y), beta1), x),
    "logs": (log(Reduce(x, i, ONE, n, product=True)), total(log(x))),
    "gamma": (apply(Op.GAMMA, HALF) ** 2, apply(Op.PI)),
    "empty sum": (Reduce(X, column, lift(2), ONE), ZERO),
    "quantiles": (apply(Op.QUANTILE_T, 1 - alpha / 2, n) ** 2, apply(Op.QUANTILE_F, 1 - alpha, ONE, n)),
    "normal quantile": (apply(Op.QUANTILE_NORMAL, alpha / 2) ** 2, apply(Op.QUANTILE_CHI2, 1 - alpha, ONE)),
    "extremes": (apply(Op.MAX, a, b) - apply(Op.MIN, a, b), apply(Op.ABS, a - b)),
}
FALSE = {
    "factor out": (total(x * y), x * total(y)),
    "sign of r": (line.r, sqrt(line.ssr / line.syy)),
    "biased": (mean(line.sse / n), sigma**2),
    "mean is fixed": (mean(line.b1), line.b1),
    "unweighted": (grand_mean, total(group_mean, g, k) / k),
    "symmetric g-inverse": (G.T, G),
    "reflexive g-inverse": (G * A * G, G),
    "not estimable": (mean(deficient.b), beta),
    "dependent": (mean(U * W), mean(U) * mean(W)),
    "two counts": (k, Symbol("p", Domain.COUNT)),
    "sizes": (n - k - 1, k),
    "delta": (cov(z_i, z_j), 2 * apply(Op.DELTA, i, j)),
    "commute": (M * M.T, M.T * M),
    "spherical": (var(gls.b), sigma**2 * plane.G),
    "tiny": (exp(-squares - 900), exp(-squares - 901)),
    "degrees": (apply(Op.QUANTILE_T, alpha, n - 1), apply(Op.QUANTILE_T, alpha, n - 2)),
}
huge, wide = lift(10**6), Symbol("M", shape=(lift(60), lift(60)))
UNKNOWN = {
    "fourth moment": (var(loose.sse), "law is not given"),
    "ratio": (mean(line.r), "not a polynomial"),
    "no mean": (mean(1 / z_i**2), "does not exist"),
    "changing sign": (mean(1 / z_i), "not a polynomial"),
    "unknown generating function": (mean(exp(loose.z)), "not a polynomial"),
    "nowhere defined": (1 / (a - a), "divides by zero"),
    "tower": (lift(9) ** lift(9) ** lift(9) ** 9, "too large"),
    "long sum": (Reduce(a, column, ONE, huge * huge), "too many terms"),
    "nested sums": (
        total(total(total(x * cell * Symbol("v", indices=(j,)), i, lift(999)), j, lift(999)), unit, lift(999)),
        "too many terms",
    ),
    "wide derivative": (apply(Op.TRACE, d(apply(Op.DET, wide), wide)), "too many terms"),
    "wide identity": (apply(Op.TRACE, eye(huge)), "rows or columns"),
    "random power": (mean(total(z_i) ** 500), "too many terms"),
    "squarings": (reduce(lambda e, _: e * e + 1, range(60), a), "too large"),
    "deep": (reduce(lambda e, _: e + 1, range(3000), a), "too deeply"),
}


def status(left, relation, right):
    return Sampler().compare(left, relation, right).status


@pytest.mark.parametrize("name", TRUE)
def test_identity_agrees_and_a_perturbed_one_differs(name):
    left, right = TRUE[name]
    assert Sampler().compare(left, "=", right).reason == ""
    assert status(left, "=", right) is Status.AGREE
    if right is not ZERO:
        assert status(left, "=", right * number("1.000001")) is Status.DIFFER


@pytest.mark.parametrize("name", FALSE)
def test_false_identity_differs(name):
    left, right = FALSE[name]
    assert status(left, "=", right) is Status.DIFFER
    assert status(left, "!=", right) is Status.AGREE


@pytest.mark.parametrize("name", UNKNOWN)
def test_what_is_out_of_reach_is_unknown_with_a_reason(name):
    expr, reason = UNKNOWN[name]
    comparison = Sampler().compare(expr, "=", ONE)
    assert comparison.status is Status.UNKNOWN
    assert reason in comparison.reason


def test_a_high_power_has_a_value():
    assert status((a + b + c) ** 500, "=", (c + b + a) ** 500) is Status.AGREE


@pytest.mark.parametrize(
    ("left", "relation", "right", "expected"),
    [
        (line.r**2, "<=", ONE, Status.AGREE),
        (line.r, ">=", ZERO, Status.DIFFER),
        (a, "<", a, Status.DIFFER),
        (1 / (1 + exp(-900 * a)), "<", ONE, Status.AGREE),
        (apply(Op.MAX, ONE, 1 + exp(lift(-900))) - 1, ">=", exp(lift(-900)), Status.UNKNOWN),
        (sigma**2, ">", sigma / 10, Status.DIFFER),
        (eye(n), ">=", plane.P, Status.AGREE),
        (eye(n), ">", plane.P, Status.DIFFER),
        (var(gls.b), ">=", sigma**2 * (X.T * V**-1 * X) ** -1, Status.AGREE),
        (var(gls.b), "<=", sigma**2 * (X.T * V**-1 * X) ** -1, Status.DIFFER),
        (M, ">=", ZERO, Status.UNKNOWN),
    ],
)
def test_inequalities(left, relation, right, expected):
    assert status(left, relation, right) is expected


@pytest.mark.parametrize("name", "abcdefghlmopqrstuvw")
def test_no_name_of_an_index_or_a_size_makes_a_coincidence(name):
    for place in (ONE, lift(2), k):
        assert status(Symbol("x", indices=(index(name, k),)), "=", Symbol("x", indices=(place,))) is Status.DIFFER
    assert status(n - Symbol(name, Domain.COUNT), "=", lift(3)) is Status.DIFFER


def test_a_trusted_instance_has_no_budget():
    rows = lift(60_000)
    ones = Build(ONE, i, column, (rows, ONE))
    assert Instance(trusted=True).value(ones.T * ones + total(i, i, rows)) == 60_000 + 60_000 * 60_001 // 2
    with pytest.raises(Unevaluable):
        Instance().value(ones)


def test_shapes_must_conform():
    with pytest.raises(ShapeError):
        status(X, "=", X.T)


def test_proportional():
    sampler = Sampler()
    assert sampler.proportional(-2 * X, X).status is Status.AGREE
    assert sampler.proportional(n * X, X).status is Status.DIFFER
    assert sampler.proportional(ZERO, X).status is Status.DIFFER
    assert sampler.proportional(exp(-((a - b) ** 2)), exp(2 * a * b - a**2), {"a"}).status is Status.AGREE
    assert sampler.proportional(exp(-((a - b) ** 2)), exp(a * b - a**2), {"a"}).status is Status.DIFFER


def test_is_zero():
    assert Sampler().is_zero(total(line.residual))
    assert not Sampler().is_zero(line.residual)


def test_a_free_index_may_have_a_limit_that_a_sum_binds():
    within = index("j", Symbol("n", Domain.SAMPLE_SIZE, (i,)))
    summed = total(Symbol("y", indices=(i, within)))
    assert status(summed + summed, "=", 2 * summed) is Status.AGREE


def test_agreement_only_where_two_sizes_are_equal_decides_nothing():
    rows, columns = (Symbol(name, Domain.COUNT) for name in "ab")
    # A sum to this limit has a value only where they are equal.
    count = total(ONE, i, ONE + (rows - columns) ** 2 / 7)
    assert Sampler().compare(rows * count, "=", columns * count).status is Status.UNKNOWN


def test_formulas_in_sizes_alone_are_also_compared_on_a_large_sample():
    n = Symbol("n", Domain.SAMPLE_SIZE)
    zero_on_small_samples = (n - 4) * (n - 5) * (n - 6) * (n - 7) * (n - 8)
    assert Sampler().compare(n + zero_on_small_samples, "=", n).status is Status.DIFFER


def test_an_index_at_the_end_of_its_range_hides_nothing():
    t = Symbol("t", Domain.COUNT)
    index = Symbol("j#free", Domain.INDEX, limit=t)
    zero_on_the_first_instances = (t - 2) * (t - index) * a
    assert Sampler().compare(a + zero_on_the_first_instances, "=", a).status is Status.DIFFER
