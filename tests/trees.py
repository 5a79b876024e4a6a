"""Hypothesis strategies for well-shaped expression trees, and edits that keep or change their value."""

from functools import cache

from hypothesis import strategies as st
from regression_trees import a, alpha, b, cov, eye, i, j, k, mean, n, sigma, total
from true_claims import absolute, at, delta, det, entry, exp, g, h, log, matrix, rank, trace, two, unused

from derivations.shapes import ShapeError, is_scalar, shape_of
from derivations.tree import (
    HALF,
    MINUS_ONE,
    ONE,
    Add,
    Apply,
    Blocks,
    Build,
    Derivative,
    Domain,
    Mul,
    Num,
    Op,
    Pow,
    Reduce,
    Symbol,
    apply,
    index,
    lift,
    substitute,
    walk,
)

INDICES = {n: (i, j), k: (g, h), two: (index("s", two), index("t", two)), ONE: (unused, index("e"))}
SIDES = (n, k, two, ONE)
SIDE_NAMES = {n: "n", k: "k", two: "2", ONE: "1"}
SCALAR_LEAVES = [
    *map(lift, (0, 1, 2, -1, 3)),
    *(HALF, a, b, sigma, alpha, n, k, i, delta(i, j), at("x", 1), at("An1", i), at("An1", j), at("Ank", i, g)),
    *(at("x", i), at("x", j), at("Ak1", g), at("w", i, domain=Domain.POSITIVE), at("Ann", i, j)),
    *(at("z", i, domain=Domain.NORMAL), at("z", j, domain=Domain.NORMAL), at("u", i, domain=Domain.NOISE)),
    Symbol("U", Domain.RANDOM),
]
EXPONENTS = [*map(lift, (2, 3, -1, -2)), HALF, -HALF, n, a]


def _matrix_leaves(rows, columns):
    name = SIDE_NAMES[rows] + SIDE_NAMES[columns]
    leaves = [matrix(letter + name, rows, columns) for letter in "AB"]
    if rows is columns:
        leaves += [eye(rows), *(matrix(d.name + name, rows, rows, d) for d in (Domain.SYMMETRIC, Domain.DEFINITE))]
    if (rows, columns) == (n, k):
        leaves.append(matrix("D", n, k, Domain.DEFICIENT))
    if (rows, columns) == (n, ONE):
        leaves += [matrix("z", n, domain=Domain.NORMAL), Build(ONE, i, unused, (n, ONE))]
    return leaves


def _scalar_branches(depth):
    scalar, vector = trees(depth=depth), trees(n, ONE, depth)
    squares = st.sampled_from(SIDES[:3]).flatmap(lambda side: trees(side, side, depth))
    ranges = st.sampled_from([(i, ONE, n), (j, ONE, n), (g, ONE, k), (i, two, n), (j, ONE, i), (i, ONE, two)])
    return [
        st.builds(Pow, scalar, st.sampled_from(EXPONENTS)),
        st.builds(lambda f, x: f(x), st.sampled_from([log, exp, absolute, mean]), scalar),
        st.builds(lambda body, over: Reduce(body, *over), scalar, ranges),
        st.builds(lambda body, over: Reduce(body, *over, product=True), scalar, ranges),
        st.builds(total, scalar),
        st.builds(cov, scalar, scalar),
        st.builds(lambda body, x: Derivative(body, x, x), scalar, st.sampled_from([a, sigma, at("x", j)])),
        st.builds(lambda f, x: f(x), st.sampled_from([trace, det, rank]), squares),
        st.builds(entry, vector, st.sampled_from([ONE, i, j]), st.just(ONE)),
    ]


def _matrix_branches(rows, columns, depth):
    same = trees(rows, columns, depth)
    row, column = INDICES[rows][0], INDICES[columns][1]
    branches = [
        trees(columns, rows, depth).map(lambda m: m.T),
        st.builds(lambda scale, m: Mul((scale, m)), trees(depth=depth), same),
        trees(depth=depth).map(lambda body: Build(body, row, column, (rows, columns))),
        same.map(mean),
    ]
    if rows is columns:
        branches.append(same.map(lambda m: m**-1))
        branches.append(trees(n, rows, depth).map(lambda m: apply(Op.GINVERSE, m.T * m)))
        branches.append(trees(depth=depth).map(lambda x: Build(delta(row, column) * x, row, column, (rows, rows))))
    if columns is two:
        branches.append(st.tuples(*[trees(rows, ONE, depth)] * 2).map(lambda pair: Blocks((pair,))))
    return branches


@cache
def trees(rows=ONE, columns=ONE, depth=3):
    """Trees of this shape, whose sides are among SIDES. They may be undefined, as 1/0 is."""
    scalar = rows is columns is ONE
    leaves = st.sampled_from(SCALAR_LEAVES if scalar else _matrix_leaves(rows, columns))
    if not depth:
        return leaves
    same = trees(rows, columns, depth - 1)
    products = st.sampled_from([*SIDES, ONE]).flatmap(
        lambda inner: st.tuples(trees(rows, inner, depth - 1), trees(inner, columns, depth - 1))
    )
    branches = _scalar_branches(depth - 1) if scalar else _matrix_branches(rows, columns, depth - 1)
    kinds = [leaves, st.tuples(same, same).map(Add), products.map(Mul), st.one_of(branches)]
    return st.sampled_from([*kinds, *kinds[1:], kinds[3]]).flatmap(lambda kind: kind)


def any_trees(depth=3):
    shapes = st.sampled_from([(ONE, ONE), (ONE, ONE), (ONE, ONE), (n, ONE), (k, k), (n, n), (two, two), (n, k)])
    return shapes.flatmap(lambda shape: trees(*shape, depth))


def valid_rewrites(node):
    """Trees with the same value as `node`, by the laws of algebra."""
    match node:
        case Add(terms):
            yield Add(terms[::-1])
        case Mul((left, Add(terms))):
            yield Add(tuple(Mul((left, term)) for term in terms))
        case Mul((left, right)) if is_scalar(left):
            yield Mul((right, left))
        case Mul((left, right)):
            yield Mul((right.T, left.T)).T
        case Pow(base, Num(value)) if value == 2:
            yield Mul((base, base))
        case Reduce(Add(terms), product=False):
            yield Add(tuple(Reduce(term, node.index, node.lower, node.upper) for term in terms))
        case Reduce(body, bound):
            other = index(bound.name + "'", bound.limit)
            yield Reduce(substitute(body, {bound: other}), other, node.lower, node.upper, node.product)
        case Apply(Op.MEAN | Op.TRACE | Op.TRANSPOSE as op, (Add(terms),)):
            yield Add(tuple(apply(op, term) for term in terms))
        case Apply(Op.TRACE | Op.DET | Op.RANK as op, (argument,)):
            yield apply(op, argument.T)
        case Apply(Op.COV, (left, right)):
            yield mean(left * right.T) - mean(left) * mean(right).T
    rows, columns = shape_of(node)
    if not is_scalar(node) and rows in SIDES and columns in SIDES:
        row, column = index("r'", rows), index("c'", columns)
        yield Build(entry(node, row, column), row, column, (rows, columns))


def slips(node):
    """Trees one plausible mistake away from `node`. Some happen to keep its value."""
    yield from (-node, 2 * node, node.T, *node.children[:2])
    match node:
        case Num(value):
            yield from (lift(value + 1), lift(value - 1))
        case Symbol(name, domain, indices, shape):
            yield Symbol(name + "'", domain, indices, shape, node.limit)
            if domain is not Domain.INDEX:
                others = (Domain.REAL, Domain.DEFICIENT if shape == (n, k) else Domain.REAL)
                yield from (Symbol(name, other, indices, shape) for other in others)
                yield Symbol(name, Domain.NOISE if domain is Domain.NORMAL else domain, indices[::-1], shape)
            yield from {i: [j], j: [i], n: [n - 1], k: [k + 1], g: [h]}.get(node, [])
        case Add(terms):
            yield Mul(terms)
        case Mul(factors):
            yield from (Mul(factors[::-1]), Add(factors))
        case Pow(base, exponent):
            yield from (Pow(base, -exponent), Pow(base, exponent + 1))
            yield from _through(base, lambda part: Pow(part, exponent))
            if isinstance(base, Pow):
                yield Pow(base.base, base.exponent * exponent)
            if exponent is MINUS_ONE:
                yield apply(Op.GINVERSE, base)
        case Reduce(body, bound, lower, upper):
            yield from (Reduce(body, bound, lower + 1, upper), Reduce(body, bound, lower, upper - 1), upper * body)
            yield Reduce(body, bound, lower, upper, not node.product)
            yield from _through(body, lambda part: node.rebuild((part, lower, upper)))
        case Apply(op, (argument,)):
            yield from _through(argument, lambda part: apply(op, part))


def _through(node, function):
    """As if the function commuted with the node's own operation."""
    if isinstance(node, Add | Mul):
        yield node.rebuild(tuple(map(function, node.children)))
    elif isinstance(node, Pow | Reduce):
        yield node.rebuild((function(node.children[0]), *node.children[1:]))


def is_well_shaped(expr):
    try:
        shape_of(expr)
    except ShapeError:
        return False
    return True


def all_edits(expr, edits):
    return [(node, new) for node in walk([expr]) if is_well_shaped(node) for new in edits(node)]


def replaced(expr, old, new):
    """Shapes and the limits of indices are left alone."""

    @cache
    def visit(node):
        if node is old:
            return new
        kept = len(node.children) - (3 if isinstance(node, Symbol) else 2 if isinstance(node, Build) else 0)
        return node.rebuild((*map(visit, node.children[:kept]), *node.children[kept:]))

    return visit(expr)


@st.composite
def edited(draw, expr, edits):
    """The tree with one of `edits(node)` for one of its nodes, wherever that node stands."""
    if not is_well_shaped(expr):
        return expr
    return replaced(expr, *draw(st.sampled_from(options))) if (options := all_edits(expr, edits)) else expr
