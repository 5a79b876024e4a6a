"""Integrals, evaluation bars and limits: what each binds, how far it reaches, and when it has a value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from crosscheck.bind.bindings import Head, head_of
from crosscheck.bind.glossary import LETTERS
from crosscheck.elaborate.forms import is_op
from crosscheck.elaborate.reading import BOUND, Frame, Unknown
from crosscheck.latex.integrals import (
    Differential,
    approach_of,
    bar_of,
    closing_differentials,
    folds,
    has_ends,
    has_integral,
    is_free,
    is_infinite,
    named_end,
    open_integrals,
    variables_of_integration,
)
from crosscheck.latex.syntax import (
    BigOperator,
    Binder,
    Evaluated,
    Group,
    Name,
    Node,
    Product,
    Signed,
    Terms,
    factors,
    listed,
    nodes,
    spelling,
    swapped,
    unsigned,
)
from derivations.evaluate import is_random
from derivations.latex import CALL
from derivations.shapes import is_scalar, shape_of
from derivations.tree import (
    HALF,
    INFINITY,
    ONE,
    SCALAR,
    ZERO,
    Derivative,
    Domain,
    Expr,
    Integral,
    Limit,
    Op,
    Pow,
    Reduce,
    Shape,
    Symbol,
    mul,
    substitute,
    walk,
)

ReadRun = Callable[[int, int, Frame], Expr]  # the product of the items from one place up to another
_ENDS = (INFINITY, -INFINITY)
_WORKED_OUT, _BY_INTEGRANDS = "is worked out", "is compared by its integrand"
_KEPT = (Domain.POSITIVE, Domain.UNIT, Domain.SYMMETRIC, Domain.DEFINITE)


def read_end(node: Node, at: Frame) -> Expr:
    """A limit of a sum or an integral, which may be infinite."""
    if not is_infinite(node):
        return at.read(node)
    if isinstance(node, Signed) and node.sign not in "+-":
        raise Unknown("a limit at both infinities is not followed")
    return _ENDS[isinstance(node, Signed) and node.sign == "-"]


def _head(variable: Node, at: Frame) -> Head:
    head = head_of(variable, at.reading.survey)
    if head is None or head.arguments is not None:
        raise Unknown(f"{spelling(variable)} is not followed as a variable")
    return head


def _bind(variable: Node, at: Frame, domain: Domain = Domain.REAL, shape: Shape = SCALAR) -> tuple[Symbol, Frame]:
    """A symbol of its own for the variable, and the frame in which the variable means that."""
    head, name = _head(variable, at), spelling(variable) + BOUND
    while any(symbol.name == name for value in at.bound for symbol in value.symbols):
        name += "#"
    symbol, own = Symbol(name, domain, shape=shape), head.mention
    values = {**at.values, (own.key, own.spelt_slots): Pow(symbol, HALF) if head.squared else symbol}
    indices = {letter: value for letter, value in at.indices.items() if letter != spelling(variable)}
    return symbol, replace(at, values=values, indices=indices)


def _bind_as_declared(variable: Node, at: Frame) -> tuple[Symbol, Frame]:
    """With the shape and the range that the letter has outside."""
    with at.reading.aside():
        try:
            outside = at.unbound.read(variable)
        except Unknown:
            outside = ONE
    domain = outside.domain if isinstance(outside, Symbol) and outside.domain in _KEPT else Domain.REAL
    return _bind(variable, at, domain, shape_of(outside))


def _hides_dependence(body: Expr, variable: Node, written: Sequence[Node], at: Frame) -> bool:
    """Whether the body may vary with the variable in a way that its expression does not show."""
    letter = spelling(variable)
    scripts = (node.sub for part in written for node in nodes(part) if isinstance(node, Name) and node.sub)
    return any(spelling(node) == letter for script in scripts for node in nodes(script)) or any(
        (each.name == letter and not each.indices) or (each.name in at.reading.opaque and not each.name.endswith(CALL))
        for each in body.symbols
    )


def _not_shown(variable: Node) -> Unknown:
    return Unknown(f"the text does not show how this depends on {spelling(variable)}")


def read_integral(items: Sequence[Node], k: int, at: Frame, read: ReadRun) -> tuple[Expr, int]:
    """The integral whose sign is item `k`, and the item after it. Signs that stand together are read together."""
    start = next((m for m in range(k, len(items)) if not folds(items[m])), len(items))
    signs = [item for item in items[k:start] if isinstance(item, BigOperator) for _ in range(folds(item))]
    closing = closing_differentials(items, start, len(signs))
    is_together = all(one.end == other.start for one, other in pairwise(closing))
    if len(closing) < len(signs) or not is_together:
        start, signs = k + 1, signs[:1]
        closing = closing_differentials(items, start, 1)
    if not closing or folds(signs[0]) > len(signs):
        raise Unknown("this integral is not followed")
    is_leading = closing[0].start == start and closing[0].parts[0] is items[start] and closing[-1].end < len(items)
    end = len(items) if is_leading and not any(map(folds, items[start:])) else closing[-1].end

    def integrand(inside: Frame) -> Expr:
        if end == closing[-1].end and closing[0].parts[0] is items[closing[0].start]:
            return read(start, closing[0].start, inside) if start < closing[0].start else ONE
        holes = dict.fromkeys((part for each in closing for part in each.parts), ONE)
        return read(start, end, replace(inside, holes={**inside.holes, **holes}))

    if end < len(items) and _is_a_measure(closing[-1].variable, items[end], at):
        return _by_integrand(signs, [each.variable for each in closing], integrand(at), at), end + 1
    if at.antiderivative and len(signs) == 1 and not signs[0].lower and not signs[0].upper:
        return _antiderivative(closing[0].variable, items[k:end], at, integrand), end
    variables = _variables_in_order(signs, closing, at)
    if all(_is_between_numbers(sign, variable, at) for sign, variable in zip(signs, variables, strict=True)):
        return _definite(signs, variables, items[start:end], at, integrand), end
    inside = at
    for variable in variables:
        inside = _bind_as_declared(variable, inside)[1]
    return _by_integrand(signs, variables, integrand(inside), at), end


def _is_a_measure(variable: Node, following: Node, at: Frame) -> bool:
    """As in `dF(x)` and `d\\mu(x, y)`."""
    arguments = listed(following.body) if isinstance(following, Group) else ()
    return bool(arguments) and not spelling(variable)[0].islower() and all(map(at.reading.survey.mention, arguments))


def _variables_in_order(signs: Sequence[BigOperator], closing: Sequence[Differential], at: Frame) -> list[Node]:
    """The outermost first. Some authors write the differentials in the order of the signs."""
    variables = [each.variable for each in reversed(closing)]
    named = [spelling(named_end(sign.lower)[0]) if sign.lower else "" for sign in signs]
    if any(named):
        is_as_named = all(name in ("", spelling(each)) for name, each in zip(named, variables, strict=True))
        return variables if is_as_named else variables[::-1]
    if len(set(map(spelling, signs))) > 1:
        orders = ["is that of the inner integral", "is that of the outer integral"]
        return variables if at.reading.prefer("the first differential#0", orders) == orders[0] else variables[::-1]
    return variables


def _is_between_numbers(sign: BigOperator, variable: Node, at: Frame) -> bool:
    head = head_of(variable, at.reading.survey)
    if head is None or head.mention.name.bold or at.reading.env.declared(head.mention.key).shape:
        return False
    return has_ends(sign)


def _definite(
    signs: Sequence[BigOperator],
    variables: Sequence[Node],
    written: Sequence[Node],
    at: Frame,
    integrand: Callable[[Frame], Expr],
) -> Expr:
    inside, ranges = at, []
    for sign, variable in zip(signs, variables, strict=True):
        named = {spelling(named_end(end)[0]) for end in sign.children} - {"", spelling(variable)}
        if named or (_head(variable, at).squared and spelling(variable)[0] != "\\"):
            raise Unknown(f"the limits of the integral may not be those of {spelling(variable)}")
        ends = [read_end(named_end(end)[1], inside) for end in sign.children] if sign.upper else _ENDS[::-1]
        symbol, inside = _bind_as_declared(variable, inside)
        ranges.append((symbol, ends[0], ends[1]))
    before = len(at.reading.uses)
    body = integrand(inside)
    ends = [end for _, *both in ranges for end in both]
    is_unknown = any(_hides_dependence(body, variable, written, at) for variable in variables)
    is_endless = any(end in _ENDS for end in ends) and any(is_op(node, Op.GENERIC) for node in walk([body]))
    if is_unknown or is_endless or not all(map(is_scalar, (body, *(part for each in ranges for part in each)))):
        return _by_integrand(signs, variables, body, at)
    is_on_two_sides = sum(map(has_integral, at.reading.chain.sides)) > 1
    if is_on_two_sides and at.reading.choose("each integral#0", [_WORKED_OUT, _BY_INTEGRANDS]) == _BY_INTEGRANDS:
        return _by_integrand(signs, variables, body, at)
    if len(at.reading.uses) > before:
        at.reading.doubt("a function that the text defines may be zero outside a range")
    for symbol, lower, upper in reversed(ranges):
        body = Integral(body, symbol, lower, upper)
    return body


def _by_integrand(signs: Sequence[BigOperator], variables: Sequence[Node], body: Expr, at: Frame) -> Expr:
    """The integrand times a symbol of its own: enough to follow steps that rewrite the integrand."""
    if at.varied or at.antiderivative:
        raise Unknown("this integral is not followed")
    at.reading.doubt("integrals are compared by their integrands only")
    names = [f"{spelling(sign)}d{spelling(variable)}" for sign, variable in zip(signs, variables, strict=True)]
    at.reading.opaque.update(names)
    return mul(body, *map(Symbol, names))


def variable_of_antiderivative(sides: Sequence[Node]) -> Node | None:
    """In statistics `\\int f \\, dx` is over the whole range, unless `x` is still there outside the integrals."""
    signs = [node for side in filter(has_integral, sides) for node in nodes(side) if folds(node)]
    if not signs or any(sign.children for sign in signs):
        return None
    variables = {spelling(each): each for side in sides for each in variables_of_integration(side)}
    variable, *others = (*variables.values(), None)
    if variable is None or others[1:] or not isinstance(variable, Name) or variable.bold:
        return None
    return variable if any(is_free(variable, side) for side in sides) else None


def read_slopes(sides: Sequence[Node], variable: Node, at: Frame) -> tuple[Expr, ...]:
    """The derivative of each side: two antiderivatives are the same but for a constant."""
    point = at.read(variable)
    if not is_scalar(point):
        raise Unknown("this integral is not followed")
    symbol, inside = _bind(variable, at)
    values = [replace(inside, antiderivative=(symbol, point)).read(side) for side in sides]
    bodies = (substitute(value, dict.fromkeys(point.symbols, ZERO)) for value in values)
    if any(_hides_dependence(body, variable, sides, at) for body in bodies):
        raise _not_shown(variable)
    return tuple(Derivative(value, symbol, point) for value in values)


def _antiderivative(variable: Node, written: Sequence[Node], at: Frame, integrand: Callable[[Frame], Expr]) -> Expr:
    """Its tangent, of any height: only its slope is ever compared."""
    assert at.antiderivative
    symbol, point = at.antiderivative
    height = Symbol("#" + "".join(map(spelling, written)))
    return height + integrand(replace(at, antiderivative=None)) * (symbol - point)


def read_limit(node: Binder, at: Frame) -> Expr:
    approach = approach_of(node)
    if approach is None or node.body is None:
        raise Unknown("a limit of this kind is not worked out")
    point = read_end(approach.point, at)
    symbol, inside = _bind(approach.variable, at)
    body = inside.read(node.body)
    is_unseen = symbol not in body.symbols and bool(body.symbols)
    if is_unseen or _hides_dependence(body, approach.variable, [node.body], at):
        raise _not_shown(approach.variable)
    if spelling(approach.variable) in LETTERS["samples"] and any(map(_may_be_a_statistic, body.symbols)):
        raise _not_shown(approach.variable)
    if not is_scalar(body) or not is_scalar(point) or is_random(body):
        raise Unknown("a limit of matrices or of random variables is not worked out")
    is_partial = isinstance(body, (Reduce, Integral)) and body.upper is symbol and point is INFINITY
    if is_partial and all(symbol not in part.symbols for part in body.children[:2]):
        return body.rebuild((*body.children[:2], INFINITY))
    return Limit(body, symbol, point, approach.side)


def _may_be_a_statistic(symbol: Symbol) -> bool:
    """Such as `SSE` or a design, which grow with the sample."""
    return not is_scalar(symbol) or (symbol.name[0].isupper() and not symbol.name.endswith(BOUND))


def read_bar(bar: Evaluated, at: Frame) -> Expr:
    variable = _variable_of_bar(bar, at)
    ends = [read_end(named_end(end)[1], at) for end in (bar.lower, bar.upper) if end]
    symbol, inside = _bind(variable, at, shape=shape_of(ends[0]))
    body = inside.read(bar.body)
    if symbol not in body.symbols or _hides_dependence(body, variable, [bar.body], at):
        raise _not_shown(variable)

    def value(end: Expr) -> Expr:
        """`x \\log x` has no value at 0, but tends to one."""
        is_smooth = not any(map(_may_be_singular, walk([body])))
        if end in _ENDS or (bar.upper and not is_smooth and is_scalar(body) and is_scalar(end) and not end.symbols):
            return Limit(body, symbol, end)
        found = substitute(body, {symbol: end})
        if any(each.name == symbol.name for each in found.symbols):
            raise Unknown(f"a value for the entries of {spelling(variable)} is not followed")
        return found

    return value(ends[1]) - value(ends[0]) if bar.upper else value(ends[0])


def _may_be_singular(node: Expr) -> bool:
    return is_op(node, Op.LOG) or (isinstance(node, Pow) and bool(node.base.symbols) and bool(node.exponent.symbols))


def _variable_of_bar(bar: Evaluated, at: Frame) -> Node:
    """The one that its limits name, or that an integral of the chain is over, or its only letter."""
    if named := next(filter(None, (named_end(end)[0] for end in (bar.lower, bar.upper) if end)), None):
        return named
    survey = at.reading.survey
    letters = {spelling(each.node): each.node for each in survey.mentions(bar.body) if not each.name.upright}
    letters = {name: node for name, node in letters.items() if name not in ("e", "\\pi")}
    integrated = (spelling(each) for side in at.reading.chain.sides for each in variables_of_integration(side))
    found = [name for name in dict.fromkeys(integrated) if name in letters] or [*letters][: len(letters) == 1]
    is_bound = {symbol.name.partition("#")[0] for value in at.values.values() for symbol in value.symbols}
    found = [name for name in found if name not in is_bound]
    if not found or not bar.upper:
        raise Unknown("the text does not show which variable takes these values")
    return letters[at.reading.choose(f"the variable of the bar#{bar.span.start}", found)]


def with_reach(items: list[Node], at: Frame) -> list[Node]:
    """The terms of a sum, where an integral reaches to its differential, and a limit or a bar over its variable."""
    for k, item in enumerate(items):
        last = factors(unsigned(item))[-1]
        if open_integrals(item) > 0:
            end = next((m for m in range(k + 1, len(items)) if open_integrals(items[m]) < 0), None)
            if end is not None and (wide := _integral_over(item, items[k + 1 : end + 1])):
                return [*items[:k], wide, *with_reach(items[end + 1 :], at)]
        elif isinstance(last, Binder) and last.body and (approach := approach_of(last)):
            if holding := [m for m in range(k + 1, len(items)) if is_free(approach.variable, items[m])]:
                body = _summed([last.body, *items[k + 1 : holding[-1] + 1]])
                wide = swapped(item, {last: replace(last, body=body)})
                return [*items[:k], wide, *with_reach(items[holding[-1] + 1 :], at)]
        elif k and isinstance(bar := unsigned(item), Evaluated) and bar_of(bar):
            own = swapped(item, {bar: bar.body})
            variable = _variable_of_bar(replace(bar, body=_summed([*items[:k], own])), at)
            if holding := [m for m in range(k) if is_free(variable, items[m])]:
                wide = replace(bar, body=_summed([*items[holding[0] : k], own]))
                return [*items[: holding[0]], wide, *with_reach(items[k + 1 :], at)]
    return items


def _summed(items: Sequence[Node]) -> Group:
    span = items[0].span.to(items[-1].span)
    return Group(span, Terms(span, tuple(items)), "(")


def _integral_over(first: Node, rest: Sequence[Node]) -> Node | None:
    """`\\int a + b \\, dx` as `\\int (a + b) \\, dx`."""
    opening, closing = unsigned(first), unsigned(rest[-1])
    if not isinstance(opening, Product) or not isinstance(closing, Product):
        return None
    start = 1 + max(k for k, item in enumerate(opening.items) if folds(item))
    found = closing_differentials(closing.items, 0, 1)
    if not found or not found[0].start or start == len(opening.items) or found[0].end - found[0].start == 1:
        return None
    head, tail = _part(opening, start, len(opening.items)), _part(closing, 0, found[0].start)
    body = _summed([head, *rest[:-1], swapped(rest[-1], {closing: tail})])
    parts = (*opening.items[:start], body, *closing.items[found[0].start :])
    joints = (*opening.joints[:start], *closing.joints[found[0].start - 1 :])
    return swapped(first, {opening: Product(opening.span.to(closing.span), parts, joints)})


def _part(product: Product, start: int, end: int) -> Node:
    items = product.items[start:end]
    return Product(items[0].span.to(items[-1].span), items, product.joints[start : end - 1]) if items[1:] else items[0]
