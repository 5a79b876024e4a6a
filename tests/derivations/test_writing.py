import pytest
from sympy import Derivative, Eq, Function, IndexedBase, Sum, Symbol, symbols

from derivations import CATALOGUE, Derivation, chi_squared, interval, prove_steps, refute
from derivations.catalogue.common import SSE, sigma
from derivations.catalogue.line import NORMAL_FIT, Sxx, b1, beta1, s
from derivations.shapes import ShapeError
from derivations.writing.meanings import DerivationError

n, i, a, b, m = symbols("n i a b m")
x = IndexedBase("x")


def verdicts(d):
    return list(prove_steps(d).values())


@pytest.mark.parametrize("derivation", CATALOGUE.values(), ids=CATALOGUE)
def test_every_step_is_proved_and_every_misprint_refuted(derivation):
    assert set(verdicts(derivation)) == {True}
    assert all(refute(misprint.closed) for misprint in derivation.misprints)


def test_a_false_step_fails_alone_and_has_a_counterexample():
    d = Derivation("square", "A square")
    d.start((a + b) ** 2)
    d.equals(a**2 + b**2, "expand")
    d.at_least(0, "squares")
    assert verdicts(d) == [False, True]
    assert dict(refute(d.steps[0].closed).data).keys() == {"a", "b"}
    assert refute(d.steps[1].closed) is None


def test_a_step_whose_sides_never_exist_is_not_proved():
    d = Derivation("vacuous", "Vacuous")
    d.define(m, Sum(x[i], (i, 1, n)) / n)
    nothing = Sum(x[i] - m, (i, 1, n))
    d.state((a / nothing, a / nothing), "the same")
    assert verdicts(d) == [False]


def test_a_construction_must_meet_its_premise():
    d = Derivation("premise", "A premise")
    d.suppose(Eq(a + b, 1), by={a: 2 - b})
    assert verdicts(d) == [False]
    assert "NOT PROVED" in d._repr_markdown_()


def test_an_equation_that_is_not_linear_is_not_taken_as_solved():
    d = Derivation("root", "A root")
    d.suppose(Eq(a**2, b), solve_for=[a])
    assert verdicts(d) == [False]


def test_a_hypothesis_does_not_reach_back():
    d = Derivation("null", "The null", NORMAL_FIT)
    d.state(chi_squared(b1**2 * Sxx / sigma**2, 1), "too early")
    d.under_null(beta1, 0)
    d.state(chi_squared(b1**2 * Sxx / sigma**2, 1), "now")
    assert verdicts(d) == [False, True]


def test_an_interval_needs_the_right_law_and_a_positive_error():
    d = Derivation("interval", "An interval", NORMAL_FIT)
    size = Symbol("n", integer=True, positive=True)
    for error, df in [(s / Sxx**0.5, size - 2), (s / Sxx**0.5, size - 1), (-s / Sxx**0.5, size - 2)]:
        d.state(interval(beta1, b1, error, df), "pivot")
    assert verdicts(d) == [True, False, False]


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda d: d.equals(a, "no start"), "call `start` first"),
        (lambda d: d.define(SSE, a), "already has a meaning"),
        (lambda d: (d.define(a, b + 1), d.define(b, 2 * a)), "in terms of itself"),
        (lambda d: d.define(a, x[i]), "depends on the index i"),
        (lambda d: d.define(a + b, 1), "not a symbol"),
        (lambda d: d.suppose(Eq(a, 1)), "`solve_for` or `by`"),
        (lambda d: d.state((Function("g")(a), a), "unknown"), "has not been defined"),
        (lambda d: d.state((Derivative(b1**2, b1), 0), "defined"), "which has a value"),
    ],
)
def test_a_derivation_that_is_written_wrongly_says_how(write, message):
    with pytest.raises((DerivationError, ShapeError), match=message):
        write(Derivation("wrong", "Wrong", NORMAL_FIT))


def test_only_the_definitions_that_are_used_are_shown():
    shown = CATALOGUE["slope-moments"]._repr_markdown_()
    assert r"S_{xx} = \sum_{i=1}^n (x_i - \bar{x})^2" in shown
    assert "SSE" not in shown
