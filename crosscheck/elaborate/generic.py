"""In a claim of calculus, a function that the text does not define is any smooth function of its arguments."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from crosscheck.bind.bindings import Trait
from crosscheck.bind.glossary import LETTERS
from crosscheck.bind.mentions import Key, Mention
from crosscheck.elaborate.reading import Frame, Reading, Unknown
from crosscheck.latex.derivatives import derivative_in, has_derivative
from crosscheck.latex.integrals import has_limit
from crosscheck.latex.syntax import BigOperator, Group, Listing, Node, listed, nodes, spelling
from derivations.evaluate import is_random
from derivations.latex import CALL
from derivations.shapes import ShapeError, is_scalar
from derivations.tree import Domain, Expr, Op, Symbol, add, apply

_NAMED_BY_ARGUMENTS = ("p", "P", "q", "\\pi")  # `p(x)` and `p(y)` are two functions
_POSITIVE = (*LETTERS["densities"][:3], *_NAMED_BY_ARGUMENTS)
_DEPENDENT = ("u", "v", "f", "g", "h")
_TERMS_OF_A_CURVE = 5


def is_calculus(reading: Reading) -> bool:
    def find() -> bool:
        return any(has_derivative(side) or has_limit(side) for side in reading.chain.sides)

    return reading.env.while_unchanged((is_calculus, reading.chain), find)


def generic_function(mention: Mention, bracket: Group, values: Sequence[Expr], at: Frame) -> Expr | None:
    """Its value at `values`, which stand for the arguments in the bracket. None unless all is scalar and fixed."""
    key, reading = mention.key, at.reading
    is_array = mention.name.bold or "hat" in key.accents or reading.env.declared(key).shape
    if is_array or key.base == "\\Sigma" or not all(is_scalar(value) and not is_random(value) for value in values):
        return None
    is_by_arguments = key.base in _NAMED_BY_ARGUMENTS or (
        isinstance(bracket.body, Listing) and "|" in bracket.body.joints
    )
    name = f"{key.latex}#{spelling(bracket) if is_by_arguments else len(values)}{CALL}"
    value = _any_function(name, tuple(map(at.read, mention.slots)), values, at)
    reading.doubt(f"the text does not define {key.latex}", f"let {key.latex}(...) = ...")
    return apply(Op.EXP, value) if key.base in _POSITIVE else value


def generic_call(mention: Mention, bracket: Group, at: Frame) -> Expr | None:
    if not is_calculus(at.reading):
        return None
    try:
        return generic_function(mention, bracket, list(map(at.read, listed(bracket.body))), at)
    except (Unknown, ShapeError):
        return None


def _any_function(name: str, indices: tuple[Expr, ...], arguments: Sequence[Expr], at: Frame) -> Expr:
    at.reading.opaque.add(name)
    return apply(Op.GENERIC, Symbol(name, indices=indices), *arguments)


def dependent(mention: Mention, symbol: Symbol, at: Frame) -> Expr:
    """A free symbol that the claim differentiates, as `dy/dx` does `y`, is any function of those variables."""
    if not is_calculus(at.reading) or symbol.domain is Domain.RANDOM:
        return symbol
    variables = at.reading.env.while_unchanged((dependent, at.reading.chain), lambda: _dependence(at.reading))
    if spelling(mention.node) not in variables:
        return symbol
    arguments = [at.read(each) for each in variables[spelling(mention.node)]]
    if not all(map(is_scalar, arguments)) or (arguments[1:] and not is_scalar(symbol)):
        return symbol
    at.reading.doubt(
        f"the text does not show how {mention.key.latex} depends on {spelling(variables[spelling(mention.node)][0])}"
    )
    if is_scalar(symbol):
        value = _any_function(f"{symbol.name}#{CALL}", symbol.indices, arguments, at)
        return value if symbol.domain is Domain.REAL else apply(Op.EXP, value)
    parts = (
        Symbol(f"{symbol.name}#{k}", symbol.domain, symbol.indices, symbol.shape) for k in range(_TERMS_OF_A_CURVE)
    )
    return add(*(arguments[0] ** k * part for k, part in enumerate(parts)))


def _dependence(reading: Reading) -> dict[str, list[Node]]:
    """By its spelling, the variables on which each symbol depends directly. Empty where that is not plain."""
    sides, survey = reading.chain.sides, reading.survey
    inside = [node for side in sides for node in nodes(side)]
    if sum(map(has_derivative, sides)) < 2 or any(isinstance(node, BigOperator) for node in inside):
        return {}
    found: dict[str, dict[str, Node]] = defaultdict(dict)
    for written in filter(None, map(derivative_in, inside)):
        if written.operand and survey.mention(written.operand):
            found[spelling(written.operand)] |= {spelling(each): each for each in written.variables}
    variables = {name: node for each in found.values() for name, node in each.items()}
    for letter in _DEPENDENT if len(variables) == 1 else ():
        if letter not in variables and Trait.CONSTANT not in reading.env.declared(Key(letter)).traits:
            found[letter] = variables

    def reached(name: str, seen: frozenset[str] = frozenset()) -> set[str]:
        own = set(found.get(name, ()))
        return own.union(*(reached(each, seen | {name}) for each in own - seen - {name}))

    if len(found) > 2 * len(_DEPENDENT) or any(name in reached(name) for name in found):
        return {}
    return {
        name: [node for each, node in own.items() if not any(each in reached(other) for other in own)]
        for name, own in found.items()
    }
