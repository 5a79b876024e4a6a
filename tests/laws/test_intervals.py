import pytest
from flint import arb, fmpq
from regression_trees import Line, Plane, alpha, beta0, beta1, k, n, number, sigma, sqrt
from scipy import special

from derivations.evaluate import Instance, Sampler, Status
from derivations.evaluate.numbers import precise
from derivations.evaluate.quantiles import noncentral_t_cdf, quantile
from derivations.laws import coverage, same_probability
from derivations.tree import ONE, ZERO, Domain, Op, Symbol, apply, lift

line, flat, plane = Line(), Line(slope=ZERO), Plane()
b1, se, sd = line.b1, line.se, sigma / sqrt(line.sxx)
pivot, error = (b1 - beta1) / se, plane.b - plane.beta
t = apply(Op.QUANTILE_T, 1 - alpha / 2, n - 2)
t_wrong = apply(Op.QUANTILE_T, 1 - alpha / 2, n - 1)
z = apply(Op.QUANTILE_NORMAL, 1 - alpha / 2)
z_one_sided = apply(Op.QUANTILE_NORMAL, 1 - alpha)
low, high = (apply(Op.QUANTILE_CHI2, p, n - 2) for p in (alpha / 2, 1 - alpha / 2))
f = apply(Op.QUANTILE_F, 1 - alpha, k, n - k)
x0 = Symbol("x", indices=(ZERO,))
new = beta0 + beta1 * x0 + sigma * Symbol("z", Domain.NORMAL, (ZERO,))
leverage = 1 / n + (x0 - line.xbar) ** 2 / line.sxx


def around(centre, margin, target):
    return centre - margin, target, centre + margin


TRUE = {
    "t": (*around(b1, t * se, beta1), 1 - alpha),
    "pivot": (-t, pivot, t, 1 - alpha),
    "absolute": (None, apply(Op.ABS, b1 - beta1), t * se, 1 - alpha),
    "test": (t, apply(Op.ABS, pivot), None, alpha),
    "squared": (None, pivot**2, t**2, 1 - alpha),
    "one side": (b1 - t * se, beta1, None, 1 - alpha / 2),
    "from r": (-t, flat.r * sqrt(n - 2) / sqrt(1 - flat.r**2), t, 1 - alpha),
    "z": (*around(b1, z * sd, beta1), 1 - alpha),
    "two tails of α": (*around(b1, z_one_sided * sd, beta1), 1 - 2 * alpha),
    "1.96": (*around(b1, number("1.96") * sd, beta1), number("0.95")),
    "2.58": (*around(b1, number("2.58") * sd, beta1), number("0.99")),
    "variance": (line.sse / high, sigma**2, line.sse / low, 1 - alpha),
    "deviation": (sqrt(line.sse / high), sigma, sqrt(line.sse / low), 1 - alpha),
    "precision": (1 / high, sigma**2 / line.sse, 1 / low, 1 - alpha),
    "prediction": (*around(line.b0 + b1 * x0, t * sqrt(line.s2 * (1 + leverage)), new), 1 - alpha),
    "ellipsoid": (None, error.T * plane.X.T * plane.X * error, k * f * plane.sse / (n - k), 1 - alpha),
    "F": (apply(Op.QUANTILE_F, 1 - alpha, ONE, n - 2), flat.ssr / flat.s2, None, alpha),
}
FALSE = {
    "covers 91.4%, not 95%, at n = 4": (*around(b1, t_wrong * se, beta1), 1 - alpha),
    "covers 81.1%, not 95%, at n = 4": (*around(b1, z * se, beta1), 1 - alpha),
    "covers 90%, not 95%, at n = 4": (*around(b1, z_one_sided * sd, beta1), 1 - alpha),
    "covers 0%, not 95%, at n = 4": (line.sse / low, sigma**2, line.sse / high, 1 - alpha),
    "covers 95%, not 99%": (
        number("-1.96"),
        new / sigma - (beta0 + beta1 * x0) / sigma,
        number("1.96"),
        number("0.99"),
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_interval_has_its_level_and_no_other(name):
    *event, level = TRUE[name]
    comparison = coverage(Sampler(), *event, level)
    assert (comparison.status, comparison.reason) == (Status.AGREE, "")
    assert coverage(Sampler(), *event, level * number("0.99")).status is Status.DIFFER


@pytest.mark.parametrize("text", FALSE)
def test_wrong_interval_shows_its_true_coverage(text):
    comparison = coverage(Sampler(), *FALSE[text])
    assert (comparison.status, comparison.text) == (Status.DIFFER, text)


@pytest.mark.parametrize(
    "event",
    [
        around(b1, t * se, beta0),
        around(line.b0 + b1 * x0, t * sqrt(line.s2 * leverage), new),
        (None, line.ssr / line.s2, t**2),
        (None, line.ssr / sigma**2, z**2),
    ],
)
def test_wrong_target_or_missing_hypothesis_differs(event):
    assert coverage(Sampler(), *event, 1 - alpha).status is Status.DIFFER


def test_a_rule_of_thumb_is_neither_right_nor_wrong():
    comparison = coverage(Sampler(), *around(b1, 2 * sd, beta1), number("0.95"))
    assert (comparison.status, comparison.reason) == (Status.UNKNOWN, "its level is only approximate: 95.45%")


def test_coverage_needs_normal_errors():
    loose = Line(noise=Domain.NOISE)
    assert coverage(Sampler(), *around(loose.b1, t * loose.se, beta1), 1 - alpha).status is Status.UNKNOWN


def test_steps_of_a_chain_keep_their_probability():
    sampler = Sampler()
    assert same_probability(sampler, (-t, pivot, t), around(b1, t * se, beta1)).status is Status.AGREE
    assert same_probability(sampler, (-t, pivot, t), around(b1, t * se**2, beta1)).status is not Status.AGREE
    assert same_probability(sampler, (-t, pivot, t), around(b1, -t * se, beta1)).status is Status.DIFFER
    assert same_probability(sampler, (-t, pivot, t), around(b1, t / 2 * se, beta1)).status is Status.DIFFER


@pytest.mark.parametrize("p", ["0.0005", "0.05", "0.5", "0.6", "0.975", "0.999999"])
@pytest.mark.parametrize("df", [1, 2, 7, 30, 400])
def test_quantiles_agree_with_scipy(p, df):
    def ours(op, *degrees):
        return pytest.approx(float(Instance().value(apply(op, number(p), *map(lift, degrees)))), rel=1e-8, abs=1e-12)

    assert special.ndtri(float(p)) == ours(Op.QUANTILE_NORMAL)
    assert special.stdtrit(df, float(p)) == ours(Op.QUANTILE_T, df)
    assert special.chdtri(df, 1 - float(p)) == ours(Op.QUANTILE_CHI2, df)
    assert special.fdtri(3, df, float(p)) == ours(Op.QUANTILE_F, 3, df)


@pytest.mark.parametrize("df", [1, 2, 7, 45])
@pytest.mark.parametrize(("x", "shift"), [(0.0, 1.0), (-1.5, 0.3), (2.0, 3.0), (190.0, 160.0), (-0.3, -37.0)])
def test_the_non_central_t_is_that_of_scipy(x, df, shift):
    with precise():
        ball = noncentral_t_cdf(arb(x), fmpq(df), arb(shift))
    assert ball.contains(special.nctdtr(df, shift, x)) and ball.rad() < 1e-6


@pytest.mark.parametrize("df", [3, 101, 1272])
def test_a_chi_square_quantile_is_found_for_a_large_sample_too(df):
    with precise():
        ball = quantile(Op.QUANTILE_CHI2, fmpq(1, 40), fmpq(df))
    assert float(ball) == pytest.approx(special.chdtri(df, 0.975))
