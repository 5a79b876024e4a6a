import math
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from scipy.stats import shapiro

import numeric
from crosscheck import testing
from numeric import DataError

X = np.array([[1, 0], [1, 1], [1, 2], [1, 3], [1, 7]])
Y = np.array([1, 2, 2, 5, 4])
RATIONAL = "coef cov t2 rss ss_regression ss_total sigma2 sigma2_ml r2 adj_r2 f fitted residuals leverage"
IRRATIONAL = "se t p sigma f_p log_lik aic bic"


def floats(values):
    return np.array(values, dtype=float)


def assert_close(fit, exact, tolerance=2e-12):
    coef = floats(exact.coef)
    assert (abs(fit.coef - coef) <= tolerance * np.maximum(abs(coef), exact.se))[exact.kept].all()
    for name in ("se", "sigma", "leverage"):
        np.testing.assert_allclose(getattr(fit, name), floats(getattr(exact, name)), tolerance, err_msg=name)
    for name in ("r2", "log_lik_reml"):
        assert getattr(fit, name) == pytest.approx(float(getattr(exact, name)), rel=1e-10, abs=1e-10)
    np.testing.assert_allclose(fit.residuals, floats(exact.residuals), atol=tolerance * exact.sigma)


@settings(max_examples=60)
@given(
    testing.weighted_problems(max_rows=12)
    | testing.ill_conditioned_problems(max_rows=12)
    | testing.large_offset_problems(max_rows=12)
    | testing.rank_deficient_problems(max_rows=12)
)
def test_floats_keep_twelve_digits_whatever_the_conditioning(problem):
    assert_close(numeric.ols(problem.X, problem.y, weights=problem.weights), problem.exact)


@settings(max_examples=25)
@given(testing.weighted_problems(max_predictors=1, max_rows=8))
@pytest.mark.parametrize("intercept", [True, False])
def test_the_closed_form_is_the_matrix_form_exactly(intercept, problem):
    options = {"weights": problem.weights, "precision": "exact"}
    line = numeric.simple(problem.X[:, 1], problem.y, intercept=intercept, **options)
    matrix = numeric.ols(problem.X[:, 1 - intercept :], problem.y, **options)
    for name in RATIONAL.split():
        assert np.all(getattr(line, name) == getattr(matrix, name)), name
    for name in IRRATIONAL.split():
        np.testing.assert_allclose(getattr(line, name), getattr(matrix, name), 1e-12, 1e-12, err_msg=name)
    ours, theirs = line.predict(5, weights=2), matrix.predict([1, 5][1 - intercept :], weights=2)
    assert (ours.fit, ours.variance, ours.prediction_variance) == (
        theirs.fit,
        theirs.variance,
        theirs.prediction_variance,
    )


@pytest.mark.parametrize(("offset", "noise"), [(0, 1), (1e12, 1), (0, 1e-11)])
def test_the_closed_form_in_floats_keeps_its_digits(offset, noise):
    x, y = X[:, 1] / 7 + offset, 3 * X[:, 1] / 7 + noise * Y
    line, exact = numeric.simple(x, y), numeric.simple(x, y, precision="exact")
    for name in ("coef", "se", "sigma", "r2", "f", "leverage"):
        assert np.asarray(getattr(line, name)).dtype == float
        np.testing.assert_allclose(getattr(line, name), floats(getattr(exact, name)), 1e-11, err_msg=name)


def test_precision_is_raised_only_where_it_is_needed():
    assert not numeric.ols(X, Y).raised_precision
    assert not numeric.ols(X + np.array([0, 1e9]), Y).raised_precision
    assert numeric.ols(np.column_stack([X, X[:, 1] + 1e-7 * X[:, 1] ** 2]), Y).raised_precision


def test_raised_precision_on_many_rows():
    x = np.linspace(-9, -3, 5000)
    powers, y = np.vander(x, 8, increasing=True), np.sin(7 * x)
    fit, exact = numeric.ols(powers, y), numeric.ols(powers, y, precision="exact")
    np.testing.assert_allclose([fit.coef, fit.se], floats([exact.coef, exact.se]), 1e-15)


def test_the_intercept_may_be_any_constant_column():
    moved = np.column_stack([X[:, 1] + 1e8, np.full(5, 3)])
    assert_close(numeric.ols(moved, Y), numeric.ols(moved, Y, precision="exact"))
    assert numeric.ols(moved, Y).r2 == pytest.approx(numeric.ols(X, Y).r2)


@pytest.mark.parametrize("number", [Fraction, flint.fmpq])
def test_rationals_choose_exact_arithmetic(number):
    assert numeric.ols(X, [number(int(value), 3) for value in Y]).coef.tolist() == [
        Fraction(245, 438),
        Fraction(21, 146),
    ]


def test_many_digits_reach_roots_and_probabilities():
    with mpmath.workdps(50):
        fit = numeric.ols(X[:3], [mpmath.mpf(1), 2, 2])
    assert mpmath.mp.dps == 15
    with mpmath.workdps(60):
        assert abs(fit.se[1] - 1 / mpmath.sqrt(12)) < 1e-50
        assert abs(3 * fit.p[1] - 1) < 1e-50
        assert abs(fit.conf_int(0.5)[1, 1] - 0.5 - fit.se[1]) < 1e-50
        assert abs(fit.log_lik + 1.5 * (mpmath.log(mpmath.pi / 9) + 1)) < 1e-50


@pytest.mark.parametrize("precision", ["float", "exact", 20])
def test_estimable_functions_do_not_depend_on_the_column_left_out(precision):
    groups = np.array([[1, 1, 0], [1, 1, 0], [1, 0, 1], [1, 0, 1], [1, 0, 1]])
    fit = numeric.ols(groups, Y, precision=precision)
    assert (fit.kept.tolist(), fit.df_resid) == ([True, True, False], 3)
    assert [fit.is_estimable(row) for row in ([0, 1, -1], [1, 0, 1], [0, 1, 0], [1, 0, 0])] == [
        True,
        True,
        False,
        False,
    ]
    contrast = fit.estimate([0, -1, 1])
    assert floats([contrast.coef[0], contrast.cov[0, 0]]) == pytest.approx([13 / 6, 31 / 18 * 5 / 6])
    assert np.isnan(floats(fit.predict([[1, 1, 1], [1, 1, 0]]).fit)).tolist() == [True, False]
    with pytest.raises(DataError, match="not estimable"):
        fit.estimate([0, 1, 0])


def test_a_column_that_is_a_combination_but_for_rounding_is_left_out():
    start, duration = 1e9 + X[:, 1] * 1000.1, np.array([0.1, 0.7, 0.2, 0.9, 0.3])
    assert numeric.ols(np.column_stack([X[:, 0], start, start + duration, duration]), Y).kept.tolist() == [1, 1, 1, 0]


def test_a_stack_is_its_members():
    random = np.random.default_rng(0)
    stack, ys, weights = random.normal(size=(2, 3, 8, 3)), random.normal(size=(2, 3, 8)), random.uniform(1, 2, 8)
    stack[..., 0] = 1
    stack[0, 1, :, 2] = stack[0, 1, :, 1]
    stack[1, 2, :, 2] = stack[1, 2, :, 1] + 1e-9 * stack[1, 2, :, 2]
    fits = numeric.ols(stack, ys, weights=weights)
    for index in np.ndindex(2, 3):
        one = numeric.ols(stack[index], ys[index], weights=weights)
        for name in f"{RATIONAL} {IRRATIONAL} df_resid cooks_distance studentized_residuals log_lik_reml".split():
            np.testing.assert_allclose(getattr(fits, name)[index], getattr(one, name), 1e-10, err_msg=name)
        np.testing.assert_allclose(fits.robust("HC1").conf_int()[index], one.robust("HC1").conf_int(), 1e-10)
        np.testing.assert_allclose(fits.predict([1, 2, 2]).prediction[index], one.predict([1, 2, 2]).prediction, 1e-10)


def test_one_design_fits_many_responses():
    np.testing.assert_allclose(numeric.ols(X, [Y, 2 * Y]).coef, np.outer([1, 2], numeric.ols(X, Y).coef))


def test_a_row_of_zero_weight_does_not_count():
    fit, without = numeric.ols(X, Y, weights=[1, 1, 1, 1, 0]), numeric.ols(X[:4], Y[:4])
    assert (fit.n, fit.sigma, fit.aic, fit.r2) == pytest.approx((4, without.sigma, without.aic, without.r2))


@pytest.mark.parametrize("precision", ["float", "exact", 20])
def test_degenerate_fits_give_infinity_or_nan(precision):
    perfect = numeric.ols(X, 2 * X[:, 1] + 1, precision=precision)
    assert (perfect.rss, perfect.r2, perfect.f, perfect.p[1]) == (0, 1, math.inf, 0)
    assert "perfect" in repr(perfect)
    assert np.isnan(floats(perfect.studentized_residuals)).all()
    mean = numeric.ols(X[:, :1], Y, precision=precision)
    assert mean.r2 == 0
    assert math.isnan(mean.f)
    through_a_row = numeric.ols(np.column_stack([X, X[:, 1] == 7]), Y, precision=precision)
    assert np.isnan(floats(through_a_row.cooks_distance)).tolist() == [0, 0, 0, 0, 1]
    assert np.isnan(floats(through_a_row.standardized_residuals)).tolist() == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": X[:2], "y": Y[:2]}, "too few rows"),
        ({"X": X[:0], "y": Y[:0]}, "too few rows"),
        ({"y": Y[:4]}, r"y has shape \(4,\)"),
        ({"y": [1, 2, math.nan, 4, 5]}, r"y\[2\] is nan"),
        ({"X": np.where(X == 7, math.inf, X)}, r"X\[4, 1\] is inf"),
        ({"y": list("abcde")}, "array of numbers"),
        ({"y": Y * 1j}, "real"),
        ({"X": X * [1, 1e200]}, "change its unit"),
        ({"X": X * [1, 1e-200]}, "change its unit"),
        ({"weights": [1, 1, -1, 1, 1]}, "cannot be negative"),
        ({"weights": [1, 1]}, "weights have shape"),
        ({"covariance": np.ones((5, 5))}, "not positive definite"),
        ({"covariance": np.ones((5, 5)), "precision": "exact"}, "not positive definite"),
        ({"covariance": np.tri(5)}, "not symmetric"),
        ({"X": np.ones((5, 101)), "precision": "exact"}, "limited to 100 columns"),
        ({"X": np.ones((5, 1001))}, "limited to 1,000 columns"),
        ({"precision": "double"}, "precision must be"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(DataError, match=message):
        numeric.ols(**{"X": X, "y": Y} | changes)


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 200])
def test_shapiro_wilk_agrees_with_scipy(n):
    sample = np.random.default_rng(n).gamma(3, size=n)
    assert numeric.shapiro(sample) == pytest.approx(tuple(shapiro(sample)), rel=1e-5)


@pytest.mark.parametrize("precision", ["float", "exact"])
@pytest.mark.parametrize("weights", [0, -1, [1, 2, 3]])
def test_the_closed_form_checks_the_weights_of_a_prediction(weights, precision):
    with pytest.raises(DataError, match="weights of a prediction"):
        numeric.simple([1, 2, 4], [1, 3, 2], precision=precision).predict([1, 2], weights=weights)


def test_a_float_fit_is_not_compared_with_an_exact_one():
    data = {"x": [1, 2, 4], "y": [1, 3, 2]}
    with pytest.raises(DataError, match="less precision"):
        numeric.compare(numeric.lm("y ~ 1", data), numeric.lm("y ~ x", data, precision="exact"))
