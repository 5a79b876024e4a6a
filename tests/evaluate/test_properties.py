"""Random trees, held against slower and plainer ways of working out the same thing."""

from itertools import product

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from regression_trees import a, b, cov, eye, i, k, mean, n, number, sigma, total

from derivations.evaluate import Instance, Sampler, Status, counterexample, holds, show_value
from derivations.tree import HALF, ONE, Derivative, Domain, Op, Symbol, add, apply, lift, substitute

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)
x = Symbol("x", indices=(i,))
u, v = Symbol("u", Domain.NORMAL), Symbol("v", Domain.NORMAL)
A, S, V = (
    Symbol(name, domain, shape=(k, k))
    for name, domain in zip("ASV", (Domain.REAL, Domain.SYMMETRIC, Domain.DEFINITE), strict=True)
)
# These points have the moments of the standard normal law up to the fifth.
CUBATURE = [(0, "1/2"), (1, "1/6"), (-1, "1/6"), (2, "1/12"), (-2, "1/12")]


def trees(leaves, *unary):
    def extend(parts):
        return st.one_of(
            st.builds(lambda p, q: p + q, parts, parts),
            st.builds(lambda p, q: p - q, parts, parts),
            st.builds(lambda p, q: p * q, parts, parts),
            st.builds(lambda function, p: function(p), st.sampled_from(unary), parts),
        )

    return st.recursive(st.sampled_from(leaves), extend, max_leaves=8)


smooth = trees(
    [a, b, x, n, sigma, lift(2)],
    total,
    lambda p: 1 / (p * p + 1),
    lambda p: (p * p + 2) ** HALF,
    lambda p: apply(Op.LOG, p * p + 1),
    lambda p: apply(Op.EXP, 1 / (p * p + 1)),
)
linear = st.builds(lambda p, q, r: p * u + q * v + r, smooth, smooth, smooth)
square = trees([A, S, V, eye(k)], lambda p: p.T, lambda p: a * p, lambda p: (p * p.T + V) ** -1)


def agree(left, right):
    return Sampler().compare(left, "=", right).status is Status.AGREE


@seeded
@given(smooth, smooth, smooth)
def test_multiplication_distributes(p, q, r):
    assert agree(p * (q + r), r * p + p * q)


@seeded
@given(square, square)
def test_laws_of_matrices(p, q):
    assert agree((p * q).T, q.T * p.T)
    assert agree(apply(Op.TRACE, p * q), apply(Op.TRACE, q * p))
    assert agree(apply(Op.DET, p * q), apply(Op.DET, q) * apply(Op.DET, p))
    assert agree(p * apply(Op.GINVERSE, p) * p, p)


@settings(seeded, max_examples=25)
@given(linear, linear, linear)
def test_moments_are_those_of_a_cubature(p, q, r):
    def integral(body):
        points = product(CUBATURE, CUBATURE)
        return add(*(number(s) * number(t) * substitute(body, {u: lift(y), v: lift(z)}) for (y, s), (z, t) in points))

    assert agree(cov(p * q, r * r), integral(p * q * r * r) - integral(p * q) * integral(r * r))
    assert agree(mean(p * q * r), integral(p * q * r))


@seeded
@given(st.one_of(smooth, square.map(lambda p: apply(Op.TRACE, p))))
def test_derivatives_are_limits_of_differences(body):
    step = ONE / 10**25
    quotient = (substitute(body, {a: a + step}) - substitute(body, {a: a - step})) / (2 * step)
    exact, approximate = map(float, Instance().values(Derivative(body, a, a), quotient))
    assert abs(exact - approximate) <= 1e-12 * (1 + abs(exact))


@seeded
@given(st.lists(smooth, min_size=2, max_size=5))
def test_a_value_does_not_depend_on_what_came_before(exprs):
    used = Instance()
    for expr in exprs:
        assert holds(used.value(expr), "=", Instance().value(expr))


@seeded
@given(st.one_of(st.tuples(smooth, smooth), st.tuples(square, square)), st.sampled_from(["=", "<", ">="]))
def test_counterexamples_replay(sides, relation):
    left, right = sides
    assume(Sampler().compare(left, relation, right).status is Status.DIFFER)
    found = counterexample(left, relation, right)
    replayed = found.replay().values(left, right)
    assert not holds(replayed[0], relation, replayed[1])
    assert all(
        show_value(value) == text or "≈" in text for value, (_, text) in zip(replayed, found.values, strict=True)
    )


hazards = trees(
    [a, x, n, u, Symbol("e", Domain.NOISE), Symbol("U", Domain.RANDOM), lift(0), lift(-1), HALF],
    total,
    mean,
    lambda p: cov(p, p),
    lambda p: 1 / p,
    lambda p: p**HALF,
    lambda p: p**p,
    lambda p: Derivative(p, a, a),
    lambda p: Derivative(p, a, u),
    lambda p: apply(Op.MAX, p, a),
    lambda p: apply(Op.QUANTILE_T, p, n),
    lambda p: apply(Op.TRACE, (p * eye(k) + A) ** -1),
    *(lambda p, op=op: apply(op, p) for op in (Op.LOG, Op.EXP, Op.ABS, Op.GAMMA, Op.RANK, Op.GINVERSE)),
)


@settings(seeded, max_examples=400)
@given(hazards)
def test_any_tree_has_a_value_equal_to_itself_or_a_reason(expr):
    for whole in (expr, mean(expr)):
        comparison = Sampler().compare(whole, "=", whole + 1 - 1)
        assert comparison.status is Status.AGREE or comparison.reason
