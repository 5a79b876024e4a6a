"""The formulas of named distributions are right, and a correction to one is certified."""

import math
import re
from itertools import pairwise

import pytest
from editions import effects
from scipy import integrate, special

from crosscheck.algebra.terms import TermOp
from crosscheck.comparing.by_name import _FAMILIES, _pattern

BINOMIAL = r"The binomial distribution has the mass function $$p(i) = {}$$"
RIGHT = r"\binom{n}{i} \theta^i (1 - \theta)^{n - i}"
VALUES = {"m": 7, "s": 1.3, "v": 1.7, "r": 3, "a": 2.5, "b": 3.5, "k": 4, "n": 3, "p": 0.3, "q": 0.7, "\\pi": math.pi}
FUNCTIONS = {"exp": math.exp, "log": math.log, "gamma": special.gamma, "bars": abs, "reciprocal": lambda x: 1 / x}
DISCRETE = ("Bernoulli", "binomial", "Poisson", "geometric", "hypergeometric")
SCALAR = [
    (name, latex)
    for name, each in _FAMILIES.items()
    for latex in each.get("density", ())
    if not re.search("S|B", latex)
]


def value(term, x):
    parts = [value(each, x) for each in term.args]
    match term.op:
        case TermOp.NUMBER:
            top, _, bottom = term.name.partition("/")
            return int(top) / int(bottom or 1)
        case TermOp.SYMBOL:
            return x if term.name == "x" else VALUES[term.name]
        case TermOp.FUNCTION:
            return FUNCTIONS[term.name](*parts)
    return {TermOp.ADD: sum, TermOp.MULTIPLY: math.prod, TermOp.POWER: lambda pair: pair[0] ** pair[1]}[term.op](parts)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("name", "latex"), SCALAR)
def test_each_density_adds_up_to_one(name, latex):
    term = _pattern(latex)
    if name in DISCRETE:
        points = range(int("x - 1}" in latex), 2 if name == "Bernoulli" else 100)
        total = sum(weight for x in points if math.isfinite(weight := value(term, x)))
    else:
        is_signed = name in ("normal", "t", "Cauchy", "Laplace")
        ends = [0, 1] if name == "beta" else [-math.inf] * is_signed + [0, 7, 1e3, 1e5, math.inf]
        ends = ends[:3] + ends[-1:] if name != "lognormal" and ends[2:] else ends
        total = sum(integrate.quad(lambda x: value(term, x), *each)[0] for each in pairwise(ends))
    assert total == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (BINOMIAL, RIGHT.replace("{n}{i}", "{i}{n}"), RIGHT),
        (r"It is exponential, with $$F(t) = {}$$", r"1 - e^{\mu t}", r"1 - e^{-\mu t}"),
        (r"The Poisson law has $$M(t) = {}$$", r"\exp(\mu e^t - 1)", r"\exp(\mu (e^t - 1))"),
        (
            r"A multivariate normal has the density $$f(\mathbf{{y}}) = (2\pi)^{{-d/2}} |\Sigma|^{{-1/2}}"
            r"\exp(-\frac12 (\mathbf{{y}} - \mu)^T {} (\mathbf{{y}} - \mu))$$",
            r"\Sigma",
            r"\Sigma^{-1}",
        ),
    ],
)
def test_a_named_formula_is_mended(text, wrong, right):
    assert effects(text.format(wrong), text.format(right)) == ["mends"]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (BINOMIAL, RIGHT.replace("{n}{i}", "{i}{n}"), RIGHT.replace("n - i", "n")),
        ("Here $$p(i) = {}$$", RIGHT.replace("{n}{i}", "{i}{n}"), RIGHT),
        ("The geometric law has $$p(k) = {}$$", "p (1 - p)^{k - 1}", "p (1 - p)^k"),
        (r"The half normal has $$f(x) = \frac{{{}}}{{\sqrt{{2\pi}}}} e^{{-x^2/2}}$$", "2", "1"),
        (r"The exponential density is $$f(x) = {}$$", r"x e^{\lambda x}", r"x e^{-\lambda x}"),
    ],
)
def test_what_is_not_the_named_formula_or_only_another_convention_is_not_certified(text, old, new):
    assert effects(text.format(old), text.format(new)) in (["undecided"], ["still-wrong"])
