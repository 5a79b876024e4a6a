import subprocess
import sys
from unittest import mock

import pytest
import sympy
from hypothesis import assume, given, settings
from sympy import IndexedBase, MatrixSymbol, Sum, symbols
from trees import any_trees

from derivations import CATALOGUE, Derivation, Var, from_sympy, group, to_latex, to_sympy
from derivations.catalogue import line
from derivations.evaluate import Sampler, Status
from derivations.statements import WrittenRelation
from derivations.symbolic import SympyTranslator, UnsupportedError
from derivations.tree import Symbol, walk

n, p, i, a, b = symbols("n p i a b")
x, y = IndexedBase("x"), IndexedBase("y")
X, Y, beta = MatrixSymbol("X", n, p), MatrixSymbol("y", n, 1), MatrixSymbol("beta", p, 1)


@pytest.mark.parametrize(
    ("expr", "latex"),
    [
        (Sum((y[i] - a - b * x[i]) ** 2, (i, 1, n)), r"\sum_{i=1}^n (y_i - a - b x_i)^2"),
        (sympy.expand((a - b) ** 2), "a^2 - 2 a b + b^2"),
        (1 - a / 2, r"1 - \frac{a}{2}"),
        (symbols("betahat_1") * symbols("xbar") / symbols("SSE"), r"\frac{\hat{\beta}_1 \bar{x}}{\mathrm{SSE}}"),
        (symbols("σ") ** 2, r"{\sigma}^2"),
        (group(Y - X * beta).T * Y, r"(y - X \beta)^{\top} y"),
        (
            Y.T * Y - 2 * beta.T * X.T * Y + beta.T * X.T * X * beta,
            r"y^{\top} y - 2 \beta^{\top} X^{\top} y + \beta^{\top} X^{\top} X \beta",
        ),
        (Var(X.T * Y), r"\operatorname{Var}(X^{\top} y)"),
    ],
)
def test_terms_come_in_teaching_order(expr, latex):
    assert to_latex(from_sympy(expr)) == latex


def test_unevaluated_terms_stay_as_written():
    with sympy.evaluate(False):
        assert to_latex(from_sympy(2 * (b + a) - a / a)) == r"2 (b + a) - \frac{a}{a}"


def test_matrices_are_refused_where_sympy_would_lose_a_sign():
    with sympy.evaluate(False), pytest.raises(UnsupportedError, match="loses signs"):
        from_sympy(Y - 2 * X * beta)


@pytest.mark.parametrize("expr", [sympy.floor(a), "a + b", sympy.Symbol(r"\input{x}"), sympy.Symbol("a}"), sympy.zoo])
def test_what_a_tree_cannot_hold_is_refused(expr):
    with pytest.raises(UnsupportedError):
        from_sympy(expr)


def test_a_name_keeps_one_range():
    translator = SympyTranslator()
    translator.translate(a + 1)
    with pytest.raises(UnsupportedError, match="first used as 'real'"):
        translator.translate(Sum(x[a], (a, 1, n)))


@pytest.mark.parametrize("derivation", CATALOGUE.values(), ids=CATALOGUE)
def test_each_step_is_a_sympy_expression_that_is_still_true(derivation):
    sampler = Sampler()
    translator = derivation._translator.copy()
    for step in derivation.steps:
        assert isinstance(step.sympy, sympy.Basic)
        if isinstance(step.shown, WrittenRelation):
            for shown, side in zip(step.shown.parts, step.sympy.args, strict=True):
                back = derivation.close(translator.translate(side))
                assert sampler.compare(back, "=", derivation.close(shown)).status is Status.AGREE, to_latex(shown)


def test_a_step_is_in_the_symbols_that_it_was_written_in():
    equations = [step.sympy for step in CATALOGUE["normal-equations"].steps[-2:]]
    slope = sympy.solve(equations, [line.b0, line.b1])[line.b1].subs(line.n, 3).doit()
    points = {line.x[k]: k for k in (1, 2, 3)} | {line.y[k]: 5 * k + 1 for k in (1, 2, 3)}
    assert slope.subs(points) == 5

    hat, f = symbols("betahat_1"), sympy.Function("S")
    d = Derivation("mine", "Mine")
    d.define(f(a), a * hat)
    d.state((f(a) * Y, a * hat * Y), "definition")
    assert d.steps[0].sympy.free_symbols == {a, hat, Y}
    assert d.steps[0].sympy.has(f(a))


def test_importing_the_package_and_its_printer_loads_no_sympy():
    code = "import sys, derivations, derivations.latex; derivations.to_latex; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@settings(max_examples=60)
@given(any_trees(2))
def test_a_tree_keeps_its_value_through_sympy(tree):
    sampler = Sampler()
    assume(sampler.compare(tree, "=", tree).status is Status.AGREE)
    domains = {node.name: node.domain for node in walk([tree]) if isinstance(node, Symbol)}
    limits = {node.name: to_sympy(node.limit) for node in walk([tree]) if isinstance(node, Symbol)}
    with mock.patch("derivations.symbolic.translator.latex_name", str):  # these names would be respelt
        back = SympyTranslator(domains, limits).translate(to_sympy(tree))
    assert sampler.compare(back, "=", tree).status is not Status.DIFFER
