from fractions import Fraction

import pytest

from crosscheck.derive.values import instance_of
from derivations.tree import HALF, ONE, Domain, Op, Reduce, Symbol, apply, index, lift
from derivations.typeset.sums import Sums

n = Symbol("n", Domain.SAMPLE_SIZE)
i, j = index("i", n), index("j", n)
x, y, x_j = Symbol("x", indices=(i,)), Symbol("y", indices=(i,)), Symbol("x", indices=(j,))


def total(body, over=i, lower=ONE, product=False):
    return Reduce(body, over, lower, n, product)


def worked_out(expr):
    return Sums(instance_of([n, x, y], {"n": 3, "x": [1, 2, 6], "y": [0.5, -1, 4]})).worked_out(expr)


@pytest.mark.parametrize(
    ("expr", "value"),
    [
        (total(x * y), Fraction(45, 2)),
        (total((x - total(x_j, j) / n) ** 2), 14),
        (total(i * x + 1), 26),
    ],
)
def test_a_sum_of_a_polynomial_becomes_its_value(expr, value):
    assert worked_out(expr) is lift(value)


@pytest.mark.parametrize(
    "expr",
    [
        total(x, product=True),
        total(x, lower=lift(2)),
        total(1 / x),
        total(x**HALF),
        total(apply(Op.PI) * x),
        total(total(x * x_j, j)),
        total(ONE),
    ],
)
def test_any_other_is_left_to_the_evaluator(expr):
    assert worked_out(expr) is expr
