from functools import reduce

import pytest
from regression_trees import Line, Plane, a, beta0, beta1, eye, i, k, mean, n, sigma, sqrt, total

from derivations.evaluate import Sampler, Status
from derivations.laws import Law, check_law, degree, is_random
from derivations.shapes import ShapeError
from derivations.tree import ONE, ZERO, Domain, Op, Symbol, apply, index, lift

line, flat, plane, deficient = Line(), Line(slope=ZERO), Plane(), Plane(Domain.DEFICIENT)
X, z, rank = plane.X, line.z, apply(Op.RANK, deficient.X)
V = Symbol("V", Domain.DEFINITE, shape=(n, n))
gls = Plane(root=sqrt(V))
gls_residual = gls.y - X * (X.T * V**-1 * X) ** -1 * X.T * V**-1 * gls.y
w = Symbol("w", indices=(i,)) ** 2 + 1
student = (line.b1 - beta1) / line.se
error = plane.b - plane.beta
STANDARD = Law("normal", (ZERO, ONE))
shift = beta1**2 * line.sxx / sigma**2

g = index("g", k)
size = Symbol("n", Domain.SAMPLE_SIZE, (g,))
unit = index("u", size)
cell = a + sigma * Symbol("z", Domain.NORMAL, (g, unit))
N, group_mean = total(size, g, k), total(cell, unit, size) / size
within = total(total((cell - group_mean) ** 2, unit, size), g, k)
among = total(size * (group_mean - total(size * group_mean, g, k) / N) ** 2, g, k)

TRUE = {
    "slope": (line.b1, Law("normal", (beta1, sigma**2 / line.sxx))),
    "standardised": ((line.b1 - beta1) / (sigma / sqrt(line.sxx)), STANDARD),
    "vector": (plane.b, Law("normal", (plane.beta, sigma**2 * (X.T * X) ** -1))),
    "singular vector": (plane.y - X * plane.b, Law("normal", (ZERO, sigma**2 * (eye(n) - plane.P)))),
    "squares": (line.sse / sigma**2, Law("chi2", (n - 2,))),
    "scaled": (line.s2, Law("chi2", (n - 2,), sigma**2 / (n - 2))),
    "irrational weights": (total((sqrt(w) * z) ** 2 / w), Law("chi2", (n,))),
    "generalised": (gls_residual.T * V**-1 * gls_residual, Law("chi2", (n - k,), sigma**2)),
    "any rank": (deficient.sse / sigma**2, Law("chi2", (n - rank,))),
    "non-central": (line.ssr / sigma**2, Law("chi2", (ONE, shift))),
    "halved": (line.ssr / sigma**2, Law("chi2", (ONE, shift / 2))),
    "squared normal": (line.b1**2, Law("normal", (beta1, sigma**2 / line.sxx), power=2)),
    "t": (student, Law("t", (n - 2,))),
    "t negated": (-student, Law("t", (n - 2,))),
    "t by definition": (
        (line.b1 - beta1) / (sigma / sqrt(line.sxx)) / sqrt(line.sse / sigma**2 / (n - 2)),
        Law("t", (n - 2,)),
    ),
    "t from r": (flat.r * sqrt(n - 2) / sqrt(1 - flat.r**2), Law("t", (n - 2,))),
    "non-central t": (line.b1 / line.se, Law("t", (n - 2, beta1 * sqrt(line.sxx) / sigma))),
    "t squared is F": (student**2, Law("F", (ONE, n - 2))),
    "F is t squared": (flat.ssr / flat.s2, Law("t", (n - 2,), power=2)),
    "F from R²": (flat.r**2 / ((1 - flat.r**2) / (n - 2)), Law("F", (ONE, n - 2))),
    "F upside down": (flat.s2 / flat.ssr, Law("F", (n - 2, ONE))),
    "ellipsoid": (error.T * X.T * X * error / k / (plane.sse / (n - k)), Law("F", (k, n - k))),
    "one way": (among / (k - 1) / (within / (N - k)), Law("F", (k - 1, N - k))),
}
FALSE = {
    "t(n−2)": (student, Law("t", (n - 1,))),
    "σ²·χ²(n−2)/(n−2)": (line.s2, Law("chi2", (n - 2,))),
    "χ²(n−k)": (plane.sse / sigma**2, Law("chi2", (n - k - 1,))),
    "χ²(n−rank(X))": (deficient.sse / sigma**2, Law("chi2", (n - k,))),
    "χ²(Σn_g−k)": (within / sigma**2, Law("chi2", (N - 1,))),
    "a non-central χ²(1)": (line.ssr / sigma**2, Law("chi2", (ONE,))),
    "a non-central t(n−2)": (line.b1 / line.se, Law("t", (n - 2, -beta1 * sqrt(line.sxx) / sigma))),
    "√(n/(n−2))·t(n−2)": ((line.b1 - beta1) / sqrt(line.sse / n / line.sxx), Law("t", (n - 2,))),
    "a multiple of t(n−2)": ((line.b1 - beta1) / sqrt(line.s2), Law("t", (n - 2,))),
    "k·χ²(k)/(k+1)": (k * error.T * X.T * X * error / (k + 1) / sigma**2, Law("chi2", (k,))),
    "F(1, n−2)": (flat.ssr / flat.s2, Law("F", (n - 2, ONE))),
    "N(0, 1)": (z, Law("t", (n,))),
    "N(β₀, σ²/n)": (flat.ybar, Law("normal", (beta0, sigma**2))),
    "normal, with another covariance": (plane.b, Law("normal", (plane.beta, sigma**2 * X.T * X))),
    "a quadratic form that is not a multiple of a χ²": (gls.sse / sigma**2, Law("chi2", (n - k,))),
    "a ratio whose numerator and denominator are not independent": (
        flat.ssr / (flat.syy / (n - 1)),
        Law("F", (ONE, n - 1)),
    ),
    "a ratio whose denominator is a non-central χ²": (line.s2 / line.ssr, Law("F", (n - 2, ONE))),
}
UNKNOWN = {
    "not stated to be normal": (Line(noise=Domain.NOISE).b1, STANDARD),
    "law is not given": (Symbol("U", Domain.RANDOM), STANDARD),
    "known to be random": (beta1, STANDARD),
    "depend on the data": (line.b1, Law("normal", (beta1, line.se**2))),
    "does not follow": (apply(Op.ABS, student), Law("t", (n - 2,))),
    "linear and quadratic": (z**3, STANDARD),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_law_agrees_and_a_multiple_does_not(name):
    statistic, law = TRUE[name]
    comparison = check_law(Sampler(), statistic, law)
    assert (comparison.status, comparison.reason) == (Status.AGREE, "")
    assert check_law(Sampler(), 2 * statistic, law).status is Status.DIFFER


@pytest.mark.parametrize("truth", FALSE)
def test_false_law_is_told_what_it_really_is(truth):
    comparison = check_law(Sampler(), *FALSE[truth])
    assert (comparison.status, comparison.truth) == (Status.DIFFER, truth)


@pytest.mark.parametrize("reason", UNKNOWN)
def test_law_out_of_reach_is_unknown(reason):
    comparison = check_law(Sampler(), *UNKNOWN[reason])
    assert comparison.status is Status.UNKNOWN
    assert reason in comparison.reason


def test_wrong_degrees_of_freedom_come_with_the_right_ones_and_the_smallest_sample():
    sampler = Sampler()
    comparison = check_law(sampler, student, Law("t", (n - 1,)))
    assert comparison.only_degrees_differ and comparison.central
    assert sampler.is_zero(comparison.true_degrees[0] - (n - 2))
    assert comparison.data[0] == ("n", "3")
    assert comparison.true_law == ("t", (1, 0), pytest.approx(1))
    assert comparison.claimed_law == ("t", (2, 0), 1)


def test_an_f_statistic_is_not_the_square_of_one():
    comparison = check_law(Sampler(), flat.ssr / flat.s2, Law("F", (ONE, n - 2), power=2))
    assert (comparison.status, comparison.truth, comparison.claimed_law) == (Status.DIFFER, "F(1, n−2)", None)


def test_a_law_that_needs_the_null_hypothesis_is_not_central():
    comparison = check_law(Sampler(), line.ssr / line.s2, Law("F", (ONE, n - 2)))
    assert comparison.differences == {"noncentrality"}
    assert not comparison.central


def test_a_law_without_a_formula_is_given_in_numbers():
    comparison = check_law(Sampler(), line.b1, Law("normal", (beta1, sigma**2 * line.sxx)))
    slope, variance = comparison.true_law.parameters
    assert dict(comparison.data)["x"] == "(0, 1, 2)"
    assert variance == int(dict(comparison.data)[r"σ"]) ** 2 / 2
    assert comparison.truth.startswith(f"N({slope:g}, ")


def test_parameters_must_have_the_right_shape():
    with pytest.raises(ShapeError):
        check_law(Sampler(), plane.b, Law("normal", (plane.beta, eye(n))))
    with pytest.raises(ValueError, match="parameters"):
        Law("F", (lift(1),))


def test_degree_and_randomness():
    assert [degree(expr) for expr in (line.sxx, line.b1, plane.sse, mean(line.sse), student)] == [0, 1, 2, 0, None]
    assert is_random(line.b1) and not is_random(mean(line.b1))


def test_a_deep_tree_has_no_known_law_or_degree():
    deep = reduce(lambda expr, _: expr + 1, range(3000), z)
    assert is_random(deep)
    assert degree(deep) is None
    assert "too deeply" in check_law(Sampler(), deep, STANDARD).reason


def test_irrational_degrees_of_freedom_are_told_as_they_are():
    outcome = check_law(Sampler(), student, Law("t", (sqrt(n),)))
    assert (outcome.status, outcome.truth) == (Status.DIFFER, "t(n−2)")
    assert check_law(Sampler(), line.sse / n, Law("t", (sqrt(n),))).truth
