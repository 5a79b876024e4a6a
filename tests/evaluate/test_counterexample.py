import pytest
from regression_trees import Line, Plane, a, i, mean, n, sigma, sqrt, total, var
from true_claims import log

from derivations.evaluate import Cell, Instance, counterexample, show_value
from derivations.names import plain
from derivations.tree import ONE, Domain, Symbol, lift

line, plane = Line(), Plane()


def test_a_fitted_line_is_refuted_on_three_points_of_small_whole_numbers():
    found = counterexample(line.syy, "=", line.ssr - line.sse)
    data = dict(found.data)
    assert list(data) == ["n", "x", "y"]
    assert (data["n"], data["x"]) == ("3", "(0, 1, 2)")
    assert "/" not in data["y"]


def test_the_points_do_not_lie_on_the_line():
    found = counterexample(line.syy, "=", 2 * line.ssr + line.sse)
    assert found.replay().value(line.sse) > 0


def test_noise_and_symbols_that_cancel_are_not_shown():
    found = counterexample(mean(line.sse), "=", n * sigma**2 * Symbol("c#2"))
    assert [name for name, _ in found.data] == ["n", "c", "σ"]


@pytest.mark.parametrize(
    ("left", "right", "sample_size"),
    [
        (2 * log(log(n)), 2, "16"),
        (line.xbar + 2 * log(log(n)), line.xbar + 2, "16"),
        (total(line.x) ** 2, 10 * total(line.x**2), "11"),
        (total(line.x**2) / 1000, line.sxx, "3"),
        (2001 * a, 1000 * (a**2 + 1), None),
        (a**2, 10**7, None),
    ],
)
def test_an_inequality_that_fails_only_at_an_extreme_is_refuted(left, right, sample_size):
    found = counterexample(left, "<=", lift(right))
    assert dict(found.data).get("n") == sample_size
    assert found.replay().value(left - right) > 0


def test_derived_quantities_are_shown_in_place_of_hidden_ones():
    v = Symbol("v", Domain.POSITIVE, (i,))
    w = v / total(v)
    found = counterexample(total(w * line.x), "=", line.xbar, show={"w": w, "unrelated": a}, hide={"v"})
    assert [name for name, _ in found.data] == ["n", "x", "w"]
    assert dict(found.data)["w"].count(",") == 2


def test_the_matrices_shown_are_those_of_the_claim():
    V = Symbol("V", Domain.DEFINITE, shape=(n, n))
    found = counterexample(var(Plane(root=sqrt(V)).b), "=", sigma**2 * plane.G)
    assert dict(found.data)["V"] == show_value(found.replay().value(V))


def test_values_that_are_close_are_shown_apart():
    [(_, left), (_, right)] = counterexample(sqrt(2 * ONE), "=", sqrt(2 * ONE) + ONE / 10**8).values
    assert left != right


def test_a_claim_of_difference_is_refuted_where_it_is_defined():
    [(_, left), (_, right)] = counterexample(sqrt(a) * sqrt(a), "!=", a).values
    assert float(left.lstrip("≈")) == float(right)


def test_a_true_claim_has_no_counterexample():
    with pytest.raises(ValueError, match="not known to fail"):
        counterexample(a, "=", a)


def test_an_instance_takes_given_values():
    drawn = Instance(1).value(a)
    assert Instance(0, {Cell("a", Domain.REAL): drawn}).value(a) == drawn != Instance(0).value(a)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (r"\hat{\beta}_0", "β̂₀"),
        (r"\bar x", "x̄"),
        (r"\tilde\sigma^2#1", "σ̃²"),
        (r"S_{xx}", "Sₓₓ"),
        (r"S_{xy}", "S_xy"),
        (r"\boldsymbol{\varepsilon}", "ε"),
        (r"\Lambda", "Λ"),
        (r"\mathrm{SSE}", "SSE"),
        (r"\hat{", "\u0302"),
    ],
)
def test_plain_names(name, text):
    assert plain(name) == text
