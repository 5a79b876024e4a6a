"""Your own derivations, in plain SymPy. Try `crosscheck derive through_origin.py --data springs.csv`."""

from sympy import Derivative, Eq, Function, Identity, IndexedBase, MatrixSymbol, Sum, Symbol, symbols

from derivations import E, Var, derivation, group

n, p, i = symbols("n p i")
x, y, epsilon = IndexedBase("x"), IndexedBase("y"), IndexedBase("epsilon")
beta, betahat = symbols("beta betahat")
sigma, penalty = Symbol("sigma", positive=True), Symbol("lambda", positive=True)


def total(term):
    return Sum(term, (i, 1, n))


@derivation("A line through the origin", as_written=True)
def through_origin(d):
    S = Function("S")(beta)
    d.model(y[i], beta * x[i], epsilon[i], sigma**2)
    d.define(S, total((y[i] - beta * x[i]) ** 2))
    d.state(Eq(Derivative(S, beta), -2 * total(x[i] * (y[i] - beta * x[i]))), "chain rule")

    d.suppose(Eq(total(x[i] * (y[i] - betahat * x[i])), 0), solve_for=[betahat])
    d.state(Eq(betahat * total(x[i] ** 2), total(x[i] * y[i])), "split the sum")
    d.hence(Eq(betahat, total(x[i] * y[i]) / total(x[i] ** 2)), "divide")

    d.start(Var(betahat))
    d.equals(total(x[i] ** 2 * Var(y[i])) / total(x[i] ** 2) ** 2, "independent errors")
    d.equals(sigma**2 / total(x[i] ** 2), "simplify")


@derivation("The bias of ridge regression")
def ridge_bias(d):
    X, Y, errors = MatrixSymbol("X", n, p), MatrixSymbol("y", n, 1), MatrixSymbol("epsilon", n, 1)
    truth, ridge = MatrixSymbol("beta", p, 1), MatrixSymbol("betahat", p, 1)
    inverse = group(X.T * X + penalty * Identity(p)) ** -1
    d.model(Y, X * truth, errors, sigma**2 * Identity(n))
    d.define(ridge, inverse * X.T * Y)

    d.start(E(ridge))
    d.equals(inverse * X.T * X * truth, "linearity of expectation")
    d.equals(truth - penalty * inverse * truth, "add and subtract the penalty")
