"""Terms as plain tuples, written as Python expressions, and their exact values. Nothing here uses the product."""

import ast
import operator
from functools import cache, partial
from itertools import product

from flint import fmpq, fmpq_mat

OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "neg": operator.neg}
# Central differences, which are exact on polynomials up to degree 10.
STENCIL = {1: fmpq(5, 6), 2: fmpq(-5, 21), 3: fmpq(5, 84), 4: fmpq(-5, 504), 5: fmpq(1, 1260)}
SHAPES = {"A": "nn", "B": "nn", "C": "nn", "D": "np", "G": "np", "u": "n1", "v": "n1", "g": "p1"}


@cache
def term(source):
    """A whole number, a name, or (operator, *arguments)."""

    def convert(node):
        match node:
            case ast.Constant(leaf) | ast.Name(leaf):
                return leaf
            case ast.UnaryOp(ast.USub(), operand):
                return ("neg", convert(operand))
            case ast.BinOp(left, op, right):
                return (OPERATORS[type(op)], convert(left), convert(right))
            case ast.Call(ast.Name(name), arguments):
                return (name, *map(convert, arguments))
        raise ValueError(source)

    return convert(ast.parse(source, mode="eval").body)


def places(node):
    """Each part of a term, with a function that puts another in its place."""
    yield node, lambda new: new
    if isinstance(node, tuple):
        fixed = {"^": 2, "d": 1}.get(node[0])
        for k in range(1, len(node)):
            if k != fixed:
                for part, put in places(node[k]):
                    yield part, partial(_with_argument, node, k, put)


def _with_argument(node, k, put, new):
    return (*node[:k], put(new), *node[k + 1 :])


def substituted(node, meaning):
    if isinstance(node, tuple):
        return (node[0], *(substituted(argument, meaning) for argument in node[1:]))
    return meaning(node)


class IllShaped(Exception):
    pass


def value(node, world):
    """Raises IllShaped, or ZeroDivisionError."""
    match node:
        case int():
            return fmpq(node)
        case str():
            return world[node][world["i"]] if isinstance(world[node], list) else world[node]
        case ("sum", body):
            return sum(value(body, world | {"i": i}) for i in range(int(world["n"])))
        case ("d", name, body):
            shifted = (
                (sign * weight, world | {name: world[name] + sign * step})
                for (step, weight), sign in product(STENCIL.items(), (1, -1))
            )
            return sum(weight * value(body, there) for weight, there in shifted)
        case ("E", body):
            return sum(chance * value(body, world | outcome) for chance, outcome in world["outcomes"])
        case ("Var", body):
            return value(("Cov", body, body), world)
        case ("Cov", left, right):
            a, b = ([value(side, world | outcome) for _, outcome in world["outcomes"]] for side in (left, right))
            chances = [chance for chance, _ in world["outcomes"]]
            return _dot(chances, map(operator.mul, a, b)) - _dot(chances, a) * _dot(chances, b)
        case ("^", base, exponent):
            return _applied("power", value(base, world), exponent)
    return _applied(node[0], *(value(argument, world) for argument in node[1:]))


def _applied(name, first, *rest):
    is_matrix = isinstance(first, fmpq_mat)
    if name in "+-" and is_matrix != isinstance(rest[0], fmpq_mat):
        raise IllShaped
    try:
        match name:
            case "T":
                return first.transpose() if is_matrix else first
            case "inv" | "tr" | "power" if is_matrix and first.nrows() != first.ncols():
                raise IllShaped
            case "inv":
                return first.inv() if is_matrix else 1 / first
            case "tr":
                return sum(first[k, k] for k in range(first.nrows())) if is_matrix else first
            case "power":
                return first ** rest[0]
        result = ARITHMETIC[name](first, *rest)
    except (TypeError, ValueError):
        raise IllShaped from None
    return result[0, 0] if isinstance(result, fmpq_mat) and result.nrows() == result.ncols() == 1 else result


def _dot(left, right):
    return sum(map(operator.mul, left, right))


def _with_fit(x, y):
    n = len(x)
    xbar, ybar = sum(x) / n, sum(y) / n
    slope = (_dot(x, y) - n * xbar * ybar) / (_dot(x, x) - n * xbar**2)
    intercept = ybar - slope * xbar
    fitted = [intercept + slope * each for each in x]
    residuals = list(map(operator.sub, y, fitted))
    return {"x": x, "y": y, "xbar": xbar, "ybar": ybar, "b0": intercept, "b1": slope, "fit": fitted, "e": residuals}


def draw_world(rng, n, p, *, model):
    """A value for every name. Moments are over the errors of the `model`, or else over the values of X, Y and Z."""

    def number():
        return fmpq(rng.choice((-1, 1)) * rng.randint(2, 9999), 97)

    def numbers(count):
        return [number() for _ in range(count)]

    sizes = {"n": n, "p": p, "1": 1}
    world = {name: number() for name in ("a", "b", "c", "beta0", "beta1", "sigma", "X", "Y", "Z")}
    world |= {"i": 0, "n": fmpq(n), "w": numbers(n), **_with_fit(numbers(n), numbers(n))}
    world["I"] = fmpq_mat([[int(i == j) for j in range(n)] for i in range(n)])
    for name, (rows, columns) in SHAPES.items():
        world[name] = fmpq_mat([numbers(sizes[columns]) for _ in range(sizes[rows])])
    if model:  # errors of ±σ have the first two moments of any others
        means = [world["beta0"] + world["beta1"] * x for x in world["x"]]
        errors = product((world["sigma"], -world["sigma"]), repeat=n)
        outcomes = [(fmpq(1, 2**n), _with_fit(world["x"], list(map(operator.add, means, each)))) for each in errors]
    else:
        outcomes = [(fmpq(k, 15), dict(zip("XYZ", numbers(3), strict=True))) for k in range(1, 6)]
    return world | {"outcomes": outcomes}
