"""What the prover must prove, and near misses that it must not."""

import pytest
from regression_trees import Line, a, b, beta1, cov, eye, i, j, k, mean, n, sigma, sqrt, total, var
from true_claims import (
    CLAIMS,
    LAWS,
    A,
    B,
    D,
    H,
    T,
    U,
    V,
    X,
    Y,
    absolute,
    at,
    deficient,
    delta,
    det,
    exp,
    flat,
    line,
    log,
    product,
    rank,
    trace,
    two,
    weak,
    x,
)

from derivations.evaluate import Sampler, Status
from derivations.laws import Law
from derivations.prove import Prover
from derivations.tree import HALF, ONE, ZERO, Domain, Op, Reduce, apply, lift

z, u = line.z, weak.z
half_line = absolute(a) + a

FALSE_CLAIMS = {
    "the root of a square": (sqrt(a**2), "=", a),
    "a power of a square": ((a**2) ** b, "=", a ** (2 * b) * absolute(a) / a),
    "a sign to the n": ((-a) ** n, "=", a**n),
    "the slope's sign": (sqrt(line.ssr / line.syy), "=", line.r),
    "a radicand that is often zero": (0 * sqrt(half_line * b) + absolute(b), "=", b),
    "a radicand under an empty sum": (Reduce(sqrt(a), i, two, k) * 0 + absolute(a), "=", a),
    "a range that may be reversed": (Reduce(ONE, i, n, k), "=", k - n + 1),
    "a delta out of range": (total(delta(i, j) * x, i, k), "=", at("x", j)),
    "a delta at a fraction": (total(delta(i, (j + 1) / 2)), "=", ONE),
    "a free index is not a bound one": (total(x * at("x", j)), "=", total(x**2)),
    "a delta is not zero": (delta(i, j), "=", ZERO),
    "matrices do not commute": (A * B, "=", B * A),
    "a trace is only cyclic": (trace(A * B * A.T), "=", trace(A * A.T * B)),
    "the hat matrix": (H, "=", eye(n)),
    "the inverse of a singular product": (X.T * (X * X.T) ** -1 * X, "=", eye(k)),
    "a generalised inverse is not an inverse": (deficient.G * D.T * D, "=", eye(k)),
    "nor symmetric": (deficient.G.T, "=", deficient.G),
    "nor reflexive": (deficient.G * D.T * D * deficient.G, "=", deficient.G),
    "nor that of a size": (apply(Op.GINVERSE, k - 1) * (k - 1), "=", ONE),
    "a deficient rank": (rank(D), "=", k),
    "a multiple that may vanish": (rank((k - 1) * X), "=", k),
    "an outer product may be 1×1": (det(X.T * Y * Y.T * X), "=", ZERO),
    "a fourth moment of any noise": (mean(u**4), "=", lift(3)),
    "a third": (mean(u**3), "=", ZERO),
    "the mean of a ratio": (mean(line.b1 / line.s2), "=", beta1 / sigma**2),
    "the mean of a function": (mean(exp(z)), "=", ONE),
    "dependence": (cov(U, T), "=", ZERO),
    "Cauchy–Schwarz reversed": (line.sxy**2, ">=", line.sxx * line.syy),
    "an indefinite form": (Y.T * (eye(n) - 2 * H) * Y, ">=", ZERO),
    "a square of a matrix": (A * A, ">=", ZERO),
    "a product of definite matrices": (V * H, ">=", ZERO),
    "a Gram matrix of any rank": (D.T * D, ">", ZERO),
    "a projection": (H, ">", ZERO),
    "a logarithm": (log(sigma), ">=", ZERO),
    "a size": (k - 1, ">", ZERO),
    "a product with a zero": (product(i - 1), ">", ZERO),
    "a square may be zero": (delta(i, j) ** 2, ">", ZERO),
    "an unknown relation": (a, "!=", a),
    "shapes": (X, "=", X.T),
}

FALSE_LAWS = {
    "degrees of freedom": (line.sse / sigma**2, Law("chi2", (n - 1,))),
    "scale": (line.s2, Law("chi2", (n - 2,))),
    "noncentrality": (line.ssr / sigma**2, Law("chi2", (ONE,))),
    "right mean, no projection": (total(x**2 * z**2), Law("chi2", (total(x**2),))),
    "any noise": (weak.b1, Law("normal", (beta1, sigma**2 / line.sxx))),
    "right moments, not linear": (z**2, Law("normal", (ONE, two))),
    "random parameters": (line.b1, Law("normal", (beta1, line.s2 / line.sxx))),
    "a shifted t": (line.b1 / line.se, Law("t", (n - 2,))),
    "the sign of its shift": (-line.b1 / line.se, Law("t", (n - 2, beta1 * sqrt(line.sxx) / sigma))),
    "the size of a t": (absolute(flat.b1) / flat.se, Law("t", (n - 2,))),
    "the root of an F": (sqrt(flat.ssr / flat.s2), Law("t", (n - 2,))),
    "dependent forms": (flat.ssr / (flat.syy / (n - 1)), Law("F", (ONE, n - 1))),
    "swapped degrees": (flat.ssr / flat.s2, Law("F", (n - 2, ONE))),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_true_claim_is_proved(name):
    assert Sampler().compare(*CLAIMS[name]).status is not Status.DIFFER
    assert Prover().prove(*CLAIMS[name])


@pytest.mark.parametrize("name", FALSE_CLAIMS)
def test_a_near_miss_is_not_proved(name):
    assert Prover().prove(*FALSE_CLAIMS[name]) is None


@pytest.mark.parametrize("name", LAWS)
def test_a_true_law_is_proved(name):
    assert Prover().prove_law(*LAWS[name])


@pytest.mark.parametrize("name", FALSE_LAWS)
def test_a_wrong_law_is_not_proved(name):
    assert Prover().prove_law(*FALSE_LAWS[name]) is None


def test_what_one_claim_knows_of_signs_does_not_reach_the_next():
    prover = Prover()
    assert prover.prove(sqrt(a) ** 2, "=", a)
    assert prover.prove(absolute(a), "=", a) is None


def test_a_proof_tells_its_method_and_its_conditions():
    proof = Prover().prove(var(Line(noise=Domain.NOISE).b1), "=", sigma**2 / line.sxx)
    assert proof.method == "after taking expectations term by term and expanding the sums, the two sides are the same"
    assert proof.conditions == ("no denominator is zero",)
    assert Prover().prove(*CLAIMS["moments: two observations"]).conditions == ("i ≠ j",)
    assert Prover().prove(H * H, "=", H).conditions == ("the inverses exist",)


def iterated(step, start, times):
    for _ in range(times):
        start = step(start)
    return start


five, nine = a + b + sigma + n + k, lift(9)
HUGE = {
    "a power of a sum": five**500,
    "a tower": nine ** (nine ** (nine**nine)),
    "repeated squares": iterated(lambda e: e * e + 1, nine, 100),
    "repeated squares of a symbol": iterated(lambda e: e * e + 1, a, 100),
    "a deep tree": iterated(lambda e: exp(e + 1), a, 5000),
    "a power of a matrix": (A + B) ** 50,
    "a high moment": mean(total(x * z) ** 40),
    "a long sum": Reduce(1 / i, i, ONE, lift(10**12)),
    "nested sums": iterated(lambda e: Reduce(Reduce((e + x) * at("x", j), i, ONE, lift(9)), j, ONE, lift(9)), a, 40),
    "a large root": lift(10**1000 + 1) ** HALF,
    "a large factorial": apply(Op.GAMMA, lift(10**9)),
}


@pytest.mark.parametrize("name", HUGE)
def test_a_huge_goal_is_given_up_and_the_next_is_proved(name):
    prover = Prover()
    assert prover.prove(HUGE[name], "=", ZERO) is None
    assert prover.prove((a + b) ** 2, "=", a**2 + 2 * a * b + b**2)
