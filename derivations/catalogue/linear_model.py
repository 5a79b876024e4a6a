"""The linear model in matrices: its symbols, and the premises that its derivations share."""

from sympy import Identity, MatrixSymbol, Symbol

from derivations.catalogue.common import SSE, SSR, SST, n, p, sigma
from derivations.symbolic.functions import ginverse, group, rank
from derivations.writing.derivation import Premises

X, y, epsilon = MatrixSymbol("X", n, p), MatrixSymbol("y", n, 1), MatrixSymbol(r"\varepsilon", n, 1)
beta, b = MatrixSymbol(r"\beta", p, 1), MatrixSymbol(r"\hat{\beta}", p, 1)
G, H = MatrixSymbol("G", p, p), MatrixSymbol("H", p, p)
r = Symbol("r", integer=True, positive=True)
error, residual = group(y - X * beta), group(y - X * b)

FULL_RANK = Premises()
FULL_RANK.model(y, X * beta, epsilon, sigma**2 * Identity(n))

ANY_RANK = Premises()
ANY_RANK.declare(X, "any rank")
ANY_RANK.model(y, X * beta, epsilon, sigma**2 * Identity(n))
ANY_RANK.define(G, ginverse(X.T * X))
ANY_RANK.define(H, G * X.T * X)
ANY_RANK.define(b, G * X.T * y)
ANY_RANK.define(r, rank(X))
ANY_RANK.define(SST, y.T * y)
ANY_RANK.define(SSR, b.T * X.T * y)
ANY_RANK.define(SSE, residual.T * residual)
