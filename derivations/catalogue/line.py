"""The straight line: its symbols, and the premises that its derivations share."""

from sympy import Eq, IndexedBase, Sum, Symbol, evaluate, sqrt, symbols

from derivations.catalogue.common import DERIVATIVES_VANISH, SSE, SSR, SST, i, n, sigma, x, y
from derivations.writing.derivation import Premises

beta0, beta1, b0, b1 = symbols(r"\beta_0 \beta_1 \hat{\beta}_0 \hat{\beta}_1")
xbar, ybar, Sxx, Sxy = symbols(r"\bar{x} \bar{y} S_{xx} S_{xy}")
s = Symbol("s", positive=True)
epsilon, yhat, e = IndexedBase(r"\varepsilon"), IndexedBase(r"\hat{y}"), IndexedBase("e")


def sample(*, normal: bool) -> Premises:
    d = Premises()
    with evaluate(False):
        d.model(y[i], beta0 + beta1 * x[i], epsilon[i], sigma**2, normal=normal)
        d.define(xbar, 1 / n * Sum(x[i], i))
        d.define(ybar, 1 / n * Sum(y[i], i))
        d.define(Sxx, Sum((x[i] - xbar) ** 2, i))
        d.define(Sxy, Sum((x[i] - xbar) * (y[i] - ybar), i))
    return d


def fitted(given: Premises) -> Premises:
    d = Premises(given)
    with evaluate(False):
        d.define(b1, Sxy / Sxx)
        d.define(b0, ybar - b1 * xbar)
        d.define(yhat[i], b0 + b1 * x[i])
        d.define(e[i], y[i] - yhat[i])
        d.define(SST, Sum((y[i] - ybar) ** 2, i))
        d.define(SSR, Sum((yhat[i] - ybar) ** 2, i))
        d.define(SSE, Sum((y[i] - yhat[i]) ** 2, i))
        d.define(s, sqrt(SSE / (n - 2)))
    return d


def suppose_stationary(d: Premises) -> None:
    residual = y[i] - b0 - b1 * x[i]
    d.suppose(Eq(Sum(residual, i), 0), Eq(Sum(x[i] * residual, i), 0), solve_for=[b0, b1], text=DERIVATIVES_VANISH)


SAMPLE, NORMAL_SAMPLE = sample(normal=False), sample(normal=True)
FIT, NORMAL_FIT = fitted(SAMPLE), fitted(NORMAL_SAMPLE)
