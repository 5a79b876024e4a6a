"""The quantities of simple and multiple regression as expression trees, for the tests of values and laws."""

from fractions import Fraction

from derivations.tree import HALF, ONE, Domain, Op, Random, Reduce, Symbol, apply, index, lift

n, k = Symbol("n", Domain.SAMPLE_SIZE), Symbol("k", Domain.COUNT)
i, j = index("i", n), index("j", n)
a, b, c = Symbol("a"), Symbol("b"), Symbol("c")
sigma, alpha = Symbol(r"\sigma", Domain.POSITIVE), Symbol(r"\alpha", Domain.UNIT)
beta0, beta1 = Symbol(r"\beta_0"), Symbol(r"\beta_1")


def number(text):
    return lift(Fraction(text))


def total(body, over=i, upper=n):
    return Reduce(body, over, ONE, upper)


def sqrt(expr):
    return expr**HALF


def mean(expr):
    return apply(Op.MEAN, expr)


def cov(u, v):
    return apply(Op.COV, u, v)


def var(expr):
    return cov(expr, expr)


def eye(size):
    return apply(Op.IDENTITY, size)


class Line:
    """y = β₀ + slope·x + σz, fitted by least squares."""

    def __init__(self, slope=beta1, noise=Domain.NORMAL):
        self.x = x = Symbol("x", indices=(i,))
        self.z = Symbol("z", noise, (i,))
        self.y = y = Random(Symbol("y", indices=(i,)), beta0 + slope * x + sigma * self.z)
        self.xbar, self.ybar = total(x) / n, total(y) / n
        self.sxx, self.syy = total((x - self.xbar) ** 2), total((y - self.ybar) ** 2)
        self.sxy = total((x - self.xbar) * (y - self.ybar))
        self.b1 = self.sxy / self.sxx
        self.b0 = self.ybar - self.b1 * self.xbar
        self.residual = y - self.b0 - self.b1 * x
        self.sse = total(self.residual**2)
        self.ssr = total((self.b0 + self.b1 * x - self.ybar) ** 2)
        self.s2 = self.sse / (n - 2)
        self.r = self.sxy / sqrt(self.sxx * self.syy)
        self.se = sqrt(self.s2 / self.sxx)


class Plane:
    """y = Xβ + σ·root·z with k columns, fitted by ordinary least squares."""

    def __init__(self, design=Domain.REAL, root=ONE):
        self.X = X = Symbol("X", design, shape=(n, k))
        self.beta = Symbol(r"\beta", shape=(k, ONE))
        self.z = Symbol("z", Domain.NORMAL, shape=(n, ONE))
        self.y = y = Random(Symbol("y", shape=(n, ONE)), X * self.beta + sigma * root * self.z)
        self.G = apply(Op.GINVERSE, X.T * X)
        self.b = self.G * X.T * y
        self.P = X * self.G * X.T
        self.sse = (y - X * self.b).T * (y - X * self.b)
