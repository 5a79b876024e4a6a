"""`crosscheck derive --model`: textbook results, held against SciPy's densities and a numeric maximum."""

import json
import re

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from requests_to_derive import MODELS, PRIORS, modelled
from scipy import optimize, special, stats

from crosscheck.derive.model import from_model
from crosscheck.derive.model.families import formulas
from crosscheck.derive.output import prove_each
from crosscheck.derive.values import instance_of
from crosscheck.probability.families import FAMILIES, ParameterDomain
from derivations import StepStatus
from derivations.writing.meanings import on_data

COUNTS, REALS = st.integers(0, 9), st.integers(-500, 500).map(lambda k: k / 100)
POSITIVES = st.integers(10, 900).map(lambda k: k / 100)
CHANCE, POSITIVE, REAL = special.expit, np.exp, float  # from the whole line to a parameter's range
# The model, an observation, the ranges of the parameters, and SciPy's law.
ESTIMATED = {
    r"Bernoulli(p)": (st.integers(0, 1), [CHANCE], stats.bernoulli),
    r"Binomial(9, p)": (COUNTS, [CHANCE], lambda p: stats.binom(9, p)),
    r"Poisson(\lambda)": (COUNTS, [POSITIVE], stats.poisson),
    r"Geometric(p)": (st.integers(1, 9), [CHANCE], stats.geom),
    r"NegativeBinomial(3, p, failures)": (COUNTS, [CHANCE], lambda p: stats.nbinom(3, p)),
    r"Exponential(\lambda)": (POSITIVES, [POSITIVE], lambda rate: stats.expon(scale=1 / rate)),
    r"Gamma(3, \beta)": (POSITIVES, [POSITIVE], lambda rate: stats.gamma(3, scale=1 / rate)),
    r"Normal(\mu, \sigma^2)": (REALS, [REAL, POSITIVE], lambda m, v: stats.norm(m, np.sqrt(v))),
    r"Lognormal(\mu, \sigma)": (POSITIVES, [REAL, POSITIVE], lambda m, s: stats.lognorm(s, scale=np.exp(m))),
    r"InverseGaussian(\mu, \lambda)": (POSITIVES, [POSITIVE] * 2, lambda m, s: stats.invgauss(m / s, scale=s)),
    r"Rayleigh(\sigma)": (POSITIVES, [POSITIVE], lambda s: stats.rayleigh(scale=s)),
    r"Weibull(3, \lambda)": (POSITIVES, [POSITIVE], lambda s: stats.weibull_min(3, scale=s)),
    r"Pareto(\alpha, 1/20)": (POSITIVES, [POSITIVE], lambda a: stats.pareto(a, scale=1 / 20)),
    r"Laplace(0, b)": (REALS, [POSITIVE], lambda b: stats.laplace(0, b)),
}


def derived(run, *options):
    result = run("derive", *options, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["derivations"]


@pytest.mark.parametrize("law", ESTIMATED)
def test_the_estimator_is_where_the_likelihood_is_greatest(law):
    observation, ranges, scipy_law = ESTIMATED[law]
    estimator = from_model(r"X_i \sim " + law)[1]
    hats = [on_data(estimator.close(result.name)) for result in estimator.results]

    @settings(max_examples=8)
    @given(st.lists(observation, min_size=3, max_size=12))
    def holds(sample):
        assume(np.std(sample) > 0.1)

        def misfit(free):
            fitted = scipy_law(*(into(value) for into, value in zip(ranges, free, strict=True)))
            return -np.sum(fitted.logpmf(sample) if hasattr(fitted.dist, "pmf") else fitted.logpdf(sample))

        best = optimize.minimize(misfit, np.zeros(len(ranges)), method="BFGS", jac="3-point").x
        instance = instance_of(set().union(*(hat.symbols for hat in hats)), {"X": sample, "n": len(sample)})
        expected = [into(value) for into, value in zip(ranges, best, strict=True)]
        assert [float(instance.value(hat)) for hat in hats] == pytest.approx(expected, rel=1e-4, abs=1e-4)

    holds()


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_the_formula_of_each_form_is_the_familys_own_log_density(family):
    values = {
        ParameterDomain.COUNT: (9, 5, 3),
        ParameterDomain.CHANCE: (0.25, 0.375),
        ParameterDomain.POSITIVE: (1.5, 2.5, 3.5),
        ParameterDomain.REAL: (1, 4),
    }
    x = sympy.Symbol("x")
    for form in family.forms:
        arguments = [values[role.domain][place] for place, role in enumerate(form.roles)]
        member = form.member(*arguments)
        low, high = family.support(*member.shapes)
        z = low + 1 if family.is_discrete else max(low, -1) + 0.625
        found = formulas(family, form, x, list(map(sympy.Rational, arguments)))
        assert float(found.lower) == member.location + member.scale * low
        if z <= high:
            expected = family.log_density(np.float64(z), *member.shapes) - np.log(member.scale)
            assert float(found.log_density.subs(x, member.location + member.scale * z)) == pytest.approx(expected)


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_every_family_is_derived_or_has_only_whole_parameters(run, family):
    letters = ", ".join("abc"[: len(family.forms[0].roles)])
    result = run("derive", "--model", rf"X_i \sim \text{{{family.name}}}({letters})")
    is_counted = family.is_discrete and "no parameter to estimate" in result.stderr
    assert result.exit_code == 0 or is_counted, result.stderr
    assert not re.search(r"\d{4}", result.stdout), "a constant became a float"


@pytest.mark.parametrize(("model", "over", "expected"), MODELS)
def test_a_model_gives_the_textbook_result(run, model, over, expected):
    results = [result for record in derived(run, *modelled(model, over)) for result in record["results"]]
    assert any(expected in result for result in results), results


@pytest.mark.parametrize(("model", "prior", "expected"), PRIORS)
def test_a_prior_gives_the_textbook_posterior(run, model, prior, expected):
    assert expected in derived(run, "--model", model, "--prior", prior)[-1]["results"][0]


def test_the_output_tells_proved_from_confirmed(run):
    steps = [step for record in derived(run, "--model", MODELS[0][0]) for step in record["steps"]]
    assert all(step["proved"] != step["confirmed"] for step in steps)
    assert [r"\infty" in step["latex"] for step in steps] == [step["confirmed"] for step in steps]
    assert run("derive", "--model", MODELS[0][0]).stdout.count("; confirmed)") == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--model", r"X_i \sim \text{Beta}(a, b)"], "stops at the score equation"),
        (["--model", r"X_i \sim \text{Pareto}(\alpha, m)"], "no Cramér–Rao bound"),
        (["--model", r"X_i \sim t_\nu"], "No closed form was found for some mean"),
        (["--model", PRIORS[-1][0], "--prior", PRIORS[-1][1]], "no conjugate form"),
        (["--model", r"X_i \sim \text{Exp}(\theta)"], r"its rate is $\theta$"),
    ],
)
def test_the_output_says_where_it_stops_and_what_it_read(run, options, words):
    assert words in run("derive", *options).stdout


def test_a_wrong_closed_form_does_not_get_past_the_kernel(monkeypatch):
    monkeypatch.setattr("crosscheck.derive.model.bound.mean_by_the_score", lambda law, part: sympy.S(7))
    monkeypatch.setattr("crosscheck.derive.model.solving.isolate", lambda zero, unknown: sympy.S(7))
    assert [each.count(StepStatus.OPEN) for each in prove_each(from_model(MODELS[0][0]))] == [0, 1, 1]


def test_a_count_takes_its_value_from_let_and_not_from_the_table(run, tmp_path):
    (tmp_path / "d.csv").write_text("hits\n1\n2\n6\n")
    options = ["--model", r"X_i \sim \text{Bin}(m, p)", "--data", tmp_path / "d.csv"]
    assert r"\frac{3}{10} = 0.3" in run("derive", *options, "--let", "m=10").stdout
    assert r"\frac{3}{3}" not in run("derive", *options).stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([r"X_i \sim \text{Poison}(\lambda)"], "did you mean `Poisson`"),
        ([r"X_i \sim \text{Poisson}(a, b)"], "takes (mean) or (rate)"),
        ([r"X_i \sim \text{Poisson}(lambda)"], "needs its backslash"),
        ([r"X_i \sim \text{Poisson}(\lambda"], "cannot read"),
        (["X_i ~ Poisson(a)"], "write it as"),
        ([r"X_i \sim \text{Poisson}(3)"], "no parameter"),
        ([r"X_i \sim \text{Poisson}(X_i)"], "cannot be a parameter"),
        ([r"X_i \sim \text{Poisson}(\lambda)", "--over", "mu"], "unknown parameter `mu`"),
        ([r"X_i \sim \text{Bin}(m, p)", "--over", "m"], "a whole number"),
        ([r"X \sim N(\mu, \sigma^2)"], "one observation cannot give 2"),
        ([r"X_{ij} \sim N(\mu, 1)"], "at most that index"),
        ([r"X_i \sim N((a + b + c + d)^9, 1)"], "too large"),
        ([r"X_i \sim N(\mu, 9^{9^{9}})"], "too large"),
        ([r"X_i \sim N(\mu, -1)"], "cannot be -1"),
        ([r"X_i \sim N(a + b, 1)"], "cannot tell the parameters apart"),
        ([r"X_i \sim U(\theta, \theta + 1)"], "not shown to rise or fall"),
        ([r"f(x) = \theta x^\theta, 0 < x < 1"], "does not add up to one"),
        ([r"f(x) = \theta x^{\theta - 1}"], "say which values x takes"),
        ([r"X_i \sim \text{Poisson}(\lambda)", "--prior", r"\lambda \sim N(0, 1)"], "from 0 to"),
        ([r"X_i \sim \text{Poisson}(\lambda)", "--prior", r"\mu \sim \text{Exp}(1)"], "unknown parameter `mu`"),
        ([r"X_i \sim \text{Poisson}(\input{x})"], ""),
    ],
)
def test_a_model_that_cannot_be_used_gets_a_message(run, options, message):
    result = run("derive", "--model", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
