"""True claims from every part of the prover's fragment, by name: (left, relation, right), or (statistic, law)."""

from regression_trees import (
    Line,
    Plane,
    a,
    alpha,
    b,
    beta0,
    beta1,
    c,
    cov,
    eye,
    i,
    j,
    k,
    mean,
    n,
    sigma,
    sqrt,
    total,
    var,
)

from derivations.laws import Law
from derivations.tree import (
    HALF,
    ONE,
    ZERO,
    Blocks,
    Build,
    Derivative,
    Domain,
    Op,
    Random,
    Reduce,
    Symbol,
    apply,
    index,
    lift,
    substitute,
)


def function(op):
    return lambda *arguments: apply(op, *map(lift, arguments))


log, exp, absolute, delta, gamma = map(function, (Op.LOG, Op.EXP, Op.ABS, Op.DELTA, Op.GAMMA))
trace, det, rank, entry = map(function, (Op.TRACE, Op.DET, Op.RANK, Op.ENTRY))
pi, two, three = apply(Op.PI), lift(2), lift(3)
g, h, unused = index("g", k), index("h", k), index("c")


def at(name, *indices, domain=Domain.REAL):
    return Symbol(name, domain, tuple(map(lift, indices)))


def matrix(name, rows, columns=ONE, domain=Domain.REAL):
    return Symbol(name, domain, shape=(rows, columns))


def column(body):
    return Build(body, i, unused, (n, ONE))


def product(body):
    return Reduce(body, i, ONE, n, product=True)


def slope(body, variable):
    return Derivative(body, variable, variable)


line, weak, flat = Line(), Line(noise=Domain.NOISE), Line(slope=ZERO)
x, y, w, x0 = line.x, line.y, at("w", i, domain=Domain.POSITIVE), Symbol("x_0")
xw, yw = total(w * x) / total(w), total(w * y) / total(w)
weighted_slope = total(w * (x - xw) * (y - yw)) / total(w * (x - xw) ** 2)
size, within = at("m", g, domain=Domain.SAMPLE_SIZE), index("l")
cell = Random(at("u", g, within), a + sigma * at("e", g, within, domain=Domain.NORMAL))


def over_cells(body):
    return total(total(body, within, size), g, k)


count = total(size, g, k)
group_mean, grand_mean = total(cell, within, size) / size, over_cells(cell) / count
between, inside = over_cells((group_mean - grand_mean) ** 2), over_cells((cell - group_mean) ** 2)
table = at("t", i, g)
row_mean, column_mean, table_mean = total(table, g, k) / k, total(table) / n, total(total(table), g, k) / (n * k)
weights = at("m", i, g, domain=Domain.POSITIVE)
weighted_total = total(total(weights * table, g, k))

SUMS = {
    "cross products": (line.sxy, "=", total(x * y) - n * line.xbar * line.ybar),
    "analysis of variance": (line.syy, "=", line.sse + line.ssr),
    "normal equation": (total(line.residual * x), "=", ZERO),
    "renamed index": (total(x), "=", total(at("x", j), j)),
    "square of a sum": (total(x) ** 2, "=", total(total(x * at("x", j), j))),
    "swapped sums": (total(total(table**3 * w, g, k)), "=", total(total(table**3 * w), g, k)),
    "weighted residuals": (total(w * x * (y - yw - weighted_slope * (x - xw))), "=", ZERO),
    "index in a denominator": (total(a / (c * x) * x**2), "=", a / c * total(x)),
    "fractions": (total(x / (1 + x) + 1 / (1 + w)) + total(1 / (1 + x)), "=", n + total(1 / (1 + w))),
    "ragged groups": (over_cells((cell - grand_mean) ** 2), "=", between + inside),
    "two ways": (
        total(total((table - row_mean - column_mean + table_mean) * (row_mean - table_mean), g, k)),
        "=",
        ZERO,
    ),
    "Faulhaber": (total(i**2), "=", n * (n + 1) * (2 * n + 1) / 6),
    "delta": (total(delta(i, j) * x), "=", at("x", j)),
    "last term": (total(x, i, n + 1), "=", total(x) + Symbol("x", indices=(n + 1,))),
    "first term": (Reduce(x, i, two, n), "=", total(x) - at("x", 1)),
    "geometric": (Reduce(a**i, i, ZERO, n), "=", (1 - a ** (n + 1)) / (1 - a)),
    "sizes that cancel": (total(total(weights * (total(weights * table) / total(weights)), g, k)), "=", weighted_total),
    "written out": (total(x, i, two), "=", at("x", 1) + at("x", 2)),
}

error = y - beta0 - beta1 * x
variance = Symbol("v", Domain.POSITIVE)
likelihood = product(exp(-(error**2) / (2 * variance)) / sqrt(2 * pi * variance))
chance = exp(a) / (1 + exp(a))

POWERS = {
    "likelihood": (likelihood, "=", (2 * pi * variance) ** (-n / 2) * exp(-total(error**2) / (2 * variance))),
    "log-likelihood": (log(likelihood), "=", -n / 2 * log(2 * pi * variance) - total(error**2) / (2 * variance)),
    "root of a square": (sqrt(a**2), "=", absolute(a)),
    "square of a root": (sqrt(a) ** 2, "=", a),
    "correlation": (line.r, "=", line.b1 * sqrt(line.sxx / line.syy)),
    "its square": (line.r**2, "=", line.ssr / line.syy),
    "t from r": (line.b1 / line.se, "=", line.r * sqrt(n - 2) / sqrt(1 - line.r**2)),
    "Bernoulli": (alpha**a * (1 - alpha) ** (1 - a), "=", (1 - alpha) * exp(a * log(alpha / (1 - alpha)))),
    "logit": (log(chance / (1 - chance)), "=", a),
    "logistic": (chance, "=", 1 / (1 + exp(-a))),
    "likelihood ratio": (exp(n / 2 * (log(line.syy) - log(line.sse))) ** (-2 / n), "=", line.sse / line.syy),
    "log of a product": (log(product(w)), "=", total(log(w))),
    "constant factor": (product(a * x), "=", a**n * product(x)),
    "roots under a sum": (total(sqrt(x) * sqrt(x) * y), "=", total(x * y)),
    "signs to the n": ((-a) ** n * (-b) ** -n, "=", a**n * b**-n),
    "a root of a delta": (total(sqrt(delta(i, j) * w + delta(i, j))), "=", total(sqrt(delta(i, j) * (w + 1)))),
    "surds": (sqrt(lift(8)) * sqrt(three), "=", 2 * sqrt(lift(6))),
    "gamma": (gamma(n + 1), "=", n * gamma(n)),
}

plane, deficient = Plane(), Plane(Domain.DEFICIENT)
X, Y, beta, V = plane.X, plane.y, plane.beta, matrix("V", n, n, Domain.DEFINITE)
A, B, S = matrix("A", k, k), matrix("B", k, k), matrix("S", k, k, Domain.SYMMETRIC)
C = (X.T * X) ** -1
H, D, d = X * C * X.T, deficient.X, matrix("d", n)
loss, ridge = (Y - X * beta).T * (Y - X * beta), (X.T * X + sigma * eye(k)) ** -1
ones, W = column(ONE), Build(delta(i, j) * w, i, j, (n, n))
simple, design = Blocks(((ones, column(x)),)), Blocks(((ones, X),))
hat = design * (design.T * design) ** -1 * design.T
centred = X - ones * ones.T * X / n
coefficients = Blocks(((beta0,), (beta,)))
response = Random(matrix("y", n), design * coefficients + sigma * plane.z)
null = Random(matrix("y", n), ones * beta0 + sigma * plane.z)
general = Plane(root=V**HALF).y
precision = X.T * V**-1 * X
gls = precision**-1 * X.T * V**-1 * general
competitor = matrix("D", k, n) * (eye(n) - H)
fitted = total(at("X", i, g) * at(r"\beta", g), g, k)
row, residual = Build(at("X", i, g), g, unused, (k, ONE)), entry(Y - H * Y, i, 1)
joint, lower = Blocks(((V, X), (X.T, S))), Blocks(((0 * X.T, eye(k)),))

DERIVATIVES = {
    "of a sum": (slope(total(error**2), beta1), "=", -2 * total(x * error)),
    "in a variance": (
        Derivative(log(likelihood), variance, sigma**2),
        "=",
        -n / (2 * sigma**2) + total(error**2) / (2 * sigma**4),
    ),
    "gradient": (slope(loss, beta), "=", -2 * X.T * Y + 2 * X.T * X * beta),
    "gradient at the optimum": (Derivative(loss, beta, plane.b), "=", ZERO),
    "Hessian": (slope(slope(loss, beta), beta), "=", 2 * X.T * X),
    "quadratic form": (slope(beta.T * A * beta, beta), "=", (A + A.T) * beta),
    "one coefficient": (
        slope(total((y - fitted) ** 2), at(r"\beta", g)),
        "=",
        -2 * total(at("X", i, g) * (y - fitted)),
    ),
    "log determinant": (slope(log(det(A.T * A)), A), "=", 2 * (A**-1).T),
    "logistic": (slope(chance, a), "=", chance * (1 - chance)),
    "information": (mean(slope(log(likelihood), beta0) ** 2), "=", n * sigma**2 / variance**2),
}

MATRICES = {
    "inner product": (Y.T * Y, "=", total(y**2)),
    "loss by entries": (loss, "=", total((y - fitted) ** 2)),
    "2×2 of sums": (simple.T * simple, "=", Blocks(((n, total(x)), (total(x), total(x**2))))),
    "2×2 solution": ((simple.T * simple) ** -1 * simple.T * Y, "=", Blocks(((line.b0,), (line.b1,)))),
    "2×2 determinant": (det(simple.T * simple), "=", n * line.sxx),
    "weighted solution": (entry((simple.T * W * simple) ** -1 * simple.T * W * Y, 2, 1), "=", weighted_slope),
    "leverage": (
        entry(simple * (simple.T * simple) ** -1 * simple.T, i, i),
        "=",
        1 / n + (x - line.xbar) ** 2 / line.sxx,
    ),
    "inverse weights": (W**-1, "=", Build(delta(i, j) / w, i, j, (n, n))),
    "root of weights": ((W**HALF * X).T * (W**HALF * X), "=", X.T * W * X),
    "1×1": (Y.T * X * beta, "=", beta.T * X.T * Y),
    "idempotent": ((eye(n) - H) ** 2, "=", eye(n) - H),
    "trace": (trace(eye(n) - H), "=", n - k),
    "leverages": (total(entry(H, i, i)), "=", k),
    "row of the hat matrix": (total(entry(H, i, j) ** 2, j), "=", entry(H, i, i)),
    "rows": (total(row * y), "=", X.T * Y),
    "cyclic": (trace(A * B * S), "=", trace(A.T * S * B.T)),
    "inverse of a product": ((A * B.T) ** -1, "=", (B**-1).T * A**-1),
    "ridge": (ridge * X.T * X, "=", eye(k) - sigma * ridge),
    "ridge commutes": (ridge * X.T * X * ridge, "=", ridge**2 * X.T * X),
    "push-through": (ridge * X.T, "=", X.T * (X * X.T + sigma * eye(n)) ** -1),
    "Sherman–Morrison": ((X.T * X - beta * beta.T) ** -1, "=", C + C * beta * beta.T * C / (1 - beta.T * C * beta)),
    "whitening": ((V**-HALF * X).T * (V**-HALF * X), "=", precision),
    "determinant": (det(sigma**2 * V), "=", sigma ** (2 * n) * det(V)),
    "determinant of a product": (det(A * B**-1), "=", det(A.T) / det(B)),
    "determinant lemma": (det(V + d * d.T), "=", det(V) * (1 + d.T * V**-1 * d)),
    "determinant by blocks": (det(joint), "=", det(V) * det(S - X.T * V**-1 * X)),
    "inverse by blocks": (lower * joint**-1 * lower.T, "=", (S - X.T * V**-1 * X) ** -1),
    "sandwich": (total(residual**2 * row * row.T), "=", X.T * Build(delta(i, j) * residual**2, i, j, (n, n)) * X),
    "leaving one out": (
        (X.T * X - row * row.T) ** -1 * (X.T * Y - row * y),
        "=",
        plane.b - C * row * residual / (1 - entry(H, i, i)),
    ),
    "one cross product": (entry(X.T * X, 1, 1), "=", total(at("X", i, 1) ** 2)),
    "generalised inverse": (deficient.P * D, "=", D),
    "its transpose": (D * deficient.G.T * D.T, "=", deficient.P),
    "its trace": (trace(deficient.G * D.T * D), "=", rank(D)),
    "residual sum": (deficient.sse, "=", Y.T * Y - deficient.b.T * D.T * Y),
    "rank of a Gram matrix": (rank(D.T * D), "=", rank(D)),
    "solvable": (rank(Blocks(((D.T * D, D.T * Y),))), "=", rank(D.T * D)),
    "rank through blocks": (rank(Blocks(((D.T * D, D.T * Y),))), "=", rank(D.T * Blocks(((D, Y),)))),
    "rank of a projection": (rank(eye(n) - deficient.P), "=", n - rank(D)),
    "intercept": (hat * ones, "=", ones),
    "its rank": (rank(design), "=", k + 1),
    "residuals add to zero": (total(entry(Y - hat * Y, i, 1)), "=", ZERO),
    "centred sums": (line.syy, "=", Y.T * (eye(n) - hat) * Y + total((entry(hat * Y, i, 1) - line.ybar) ** 2)),
    "Frisch–Waugh": (hat, "=", ones * ones.T / n + centred * (centred.T * centred) ** -1 * centred.T),
    "by blocks": (design.T * design, "=", Blocks(((n, ones.T * X), (X.T * ones, X.T * X)))),
    "outer product by blocks": (design * design.T, "=", ones * ones.T + X * X.T),
    "coefficients by blocks": (design * coefficients, "=", ones * beta0 + X * beta),
}

U, T, R = Symbol("U", Domain.RANDOM), Symbol("T", Domain.RANDOM), matrix("R", k, domain=Domain.RANDOM)
new = beta0 + beta1 * x0 + sigma * Symbol("z_0", Domain.NORMAL)
miss, spread = new - line.b0 - line.b1 * x0, 1 + 1 / n + (x0 - line.xbar) ** 2 / line.sxx

MOMENTS = {
    "unbiased slope": (mean(weak.b1), "=", beta1),
    "its variance": (var(weak.b1), "=", sigma**2 / line.sxx),
    "covariance": (cov(weak.b0, weak.b1), "=", -(sigma**2) * line.xbar / line.sxx),
    "unbiased variance": (mean(weak.s2), "=", sigma**2),
    "variance of the variance": (var(line.s2), "=", 2 * sigma**4 / (n - 2)),
    "residual": (var(line.residual), "=", sigma**2 * (1 - 1 / n - (x - line.xbar) ** 2 / line.sxx)),
    "two observations": (cov(y, substitute(y, {i: j})), "=", ZERO),
    "prediction": (var(miss), "=", sigma**2 * spread),
    "within groups": (mean(inside), "=", (count - k) * sigma**2),
    "between groups": (mean(between), "=", (k - 1) * sigma**2),
    "vector": (var(plane.b), "=", sigma**2 * C),
    "one coefficient": (var(entry(plane.b, g, 1)), "=", sigma**2 * entry(C, g, g)),
    "quadratic form": (mean(deficient.sse), "=", (n - rank(D)) * sigma**2),
    "with an intercept": (mean(response.T * (eye(n) - hat) * response), "=", (n - k - 1) * sigma**2),
    "estimable": (var(d.T * D * deficient.b), "=", sigma**2 * d.T * deficient.P * d),
    "generalised": (var(gls), "=", sigma**2 * precision**-1),
    "Gauss–Markov": (var((C * X.T + competitor) * Y), "=", sigma**2 * (C + competitor * competitor.T)),
    "square of a root": (mean(sqrt(weak.s2) ** 2), "=", sigma**2),
    "generating function": (mean(exp(d.T * general)), "=", exp(d.T * X * beta + sigma**2 * d.T * V * d / 2)),
    "a constant in an exponent": (mean(exp(a * U + b)), "=", exp(b) * mean(exp(a * U))),
    "any law": (var(a * U + T), "=", a**2 * var(U) + var(T) + 2 * a * cov(U, T)),
    "bias and variance": (mean((U - a) ** 2), "=", var(U) + (mean(U) - a) ** 2),
    "any vector": (var(A * R + beta), "=", A * var(R) * A.T),
    "any quadratic form": (mean(R.T * A * R), "=", trace(A * var(R)) + mean(R).T * A * mean(R)),
}

INEQUALITIES = {
    "sum of squares": (line.sse, ">=", ZERO),
    "Cauchy–Schwarz": (line.sxy**2, "<=", line.sxx * line.syy),
    "with weights": (total(w * x * y) ** 2, "<=", total(w * x**2) * total(w * y**2)),
    "r is at least −1": (line.r, ">=", -ONE),
    "R² is at most 1": (line.ssr / line.syy, "<=", ONE),
    "least squares": (total(error**2), ">=", line.sse),
    "in matrices": (loss, ">=", plane.sse),
    "best estimator": (var(d.T * deficient.y), ">=", var(d.T * D * deficient.b)),
    "Loewner": (var((C * X.T + competitor) * Y), ">=", var(plane.b)),
    "variance": (var(U), ">=", ZERO),
    "means": ((a**2 + b**2) / 2, ">=", a * b),
    "prediction": (spread, ">=", ONE),
    "rank of a product": (rank(D * S), "<=", rank(D)),
    "rank of a block": (rank(Blocks(((D, Y),))), ">=", rank(D)),
    "definite": (X.T * V * X, ">", ZERO),
    "strict": (sigma**2 * (n - k) / n, ">", ZERO),
    "leverage": (entry(H, i, i), "<=", ONE),
    "weighted": (trace(precision**-1) + trace(competitor * V * competitor.T), ">=", trace(precision**-1)),
}

CLAIMS = {
    f"{group}: {name}": claim
    for group, claims in {
        "sums": SUMS,
        "powers": POWERS,
        "derivatives": DERIVATIVES,
        "matrices": MATRICES,
        "moments": MOMENTS,
        "inequalities": INEQUALITIES,
    }.items()
    for name, claim in claims.items()
}

s2, gap = plane.sse / (n - k), plane.b - beta
explained, unexplained = null.T * (hat - ones * ones.T / n) * null, null.T * (eye(n) - hat) * null

LAWS = {
    "slope": (line.b1, Law("normal", (beta1, sigma**2 / line.sxx))),
    "standardised": ((line.b1 - beta1) * sqrt(line.sxx) / sigma, Law("normal", (ZERO, ONE))),
    "coefficients": (plane.b, Law("normal", (beta, sigma**2 * C))),
    "residual sum": (line.sse / sigma**2, Law("chi2", (n - 2,))),
    "scaled": (line.s2, Law("chi2", (n - 2,), sigma**2 / (n - 2))),
    "noncentral": (line.ssr / sigma**2, Law("chi2", (ONE, beta1**2 * line.sxx / sigma**2))),
    "any rank": (deficient.sse / sigma**2, Law("chi2", (n - rank(D),))),
    "t of the slope": ((line.b1 - beta1) / line.se, Law("t", (n - 2,))),
    "t of the correlation": (flat.r * sqrt(n - 2) / sqrt(1 - flat.r**2), Law("t", (n - 2,))),
    "t of a prediction": (miss / sqrt(line.s2 * spread), Law("t", (n - 2,))),
    "noncentral t": (line.b1 / line.se, Law("t", (n - 2, beta1 * sqrt(line.sxx) / sigma))),
    "t of a coefficient": (entry(gap, g, 1) / sqrt(s2 * entry(C, g, g)), Law("t", (n - k,))),
    "F of the line": (flat.ssr / flat.s2, Law("F", (ONE, n - 2))),
    "t squared": (flat.ssr / flat.s2, Law("t", (n - 2,), power=2)),
    "confidence region": (gap.T * X.T * X * gap / (k * s2), Law("F", (k, n - k))),
    "overall F": (explained / k / (unexplained / (n - k - 1)), Law("F", (k, n - k - 1))),
    "one way": (between / (k - 1) / (inside / (count - k)), Law("F", (k - 1, count - k))),
}
