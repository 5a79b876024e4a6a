"""The terms of what binds a variable or takes a law: sums, integrals, limits, optima and moments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from crosscheck.algebra import terms as t
from crosscheck.algebra.notation import Variant
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.bind.glossary import FUNCTIONS, LETTERS, MOMENTS
from crosscheck.bind.mentions import Key
from crosscheck.latex.commands import ARG_OPTIMA, OPTIMA
from crosscheck.latex.integrals import approach_of, named_end, variables_of_integration
from crosscheck.latex.syntax import (
    BigOperator,
    Binder,
    Evaluated,
    Group,
    Listing,
    Name,
    Node,
    Number,
    Operation,
    PlainWords,
    Related,
    Scripted,
    factors,
    listed,
    nodes,
    spelling,
    unbracketed,
    unsigned,
)

if TYPE_CHECKING:
    from crosscheck.algebra.translate import Translator

UNSAID = "unsaid"  # the name of a space that the operator does not give
PAIRS = "pairs"  # starts the name of a space that two variables share, as in `i < j`
CONSTANT = "constant"  # the name of a sum whose terms are all the same
GIVEN = "given"  # the name of the call that holds the condition of a moment


def bound_by(term: Term) -> set[Term]:
    """The variables of an operator, and of those that follow it at once."""
    return {term.args[0], *bound_by(term.args[1])} if term.op in t.BINDERS else set()


def variable_of(reader: Translator, node: Node) -> Term:
    """Words before it, as in `\\text{all } x`, are passed over."""
    *words, own = factors(node)
    found = reader.read(own if all(isinstance(each, PlainWords) for each in words) else node)
    if found.op is not TermOp.SYMBOL:
        raise Unfollowed
    return found


def by_a_letter(reader: Translator, node: Node, body: Term) -> tuple[Term, Term]:
    """The variable of an integral, and its body. Over `d\\sigma^2`, the `\\sigma` is the root of the variable."""
    if isinstance(node, Scripted) and not node.lower and spelling(node.script) == "2":
        root = variable_of(reader, node.base)
        return root, body.replaced({root: t.power(root, t.HALF)})
    return variable_of(reader, node), body


def reduction(reader: Translator, operator: BigOperator, body: Term) -> Term:
    op, lower = TermOp.SUM if operator.kind == "\\sum" else TermOp.PRODUCT, operator.lower
    upper = reader.read(operator.upper) if operator.upper else None
    if lower is None or isinstance(lower, Number):
        free = t.free_symbols(body)
        indices = [each for part in free for each in part.args if each in free and each.name in reader.survey.indices]
        if not indices or bool(lower) != bool(upper) or (lower and len(set(indices)) > 1):
            raise Unfollowed
        for index in sorted(set(indices) - {indices[0]}, key=t.spelt):
            body = Term(op, "", (index, body, _unsaid(index)))
        space = _range(reader, reader.read(lower), upper) if lower and upper else _unsaid(indices[0])
        return Term(op, "", (indices[0], body, space))
    if isinstance(lower, Related) and lower.joints == ("=",) and upper:
        space = _range(reader, reader.read(lower.items[1]), upper)
        variable = variable_of(reader, lower.items[0])
        is_constant = variable not in body.parts and reader.takes(Variant.CONSTANT_TERMS)
        return Term(op, CONSTANT * is_constant, (variable, body, space))
    if isinstance(lower, Related) and lower.joints == (">=",) and isinstance(lower.items[1], Number) and not upper:
        space = _range(reader, reader.read(lower.items[1]), t.INFINITY)
        return Term(op, "", (variable_of(reader, lower.items[0]), body, space))
    if not upper and (members := _members(lower)):
        variable = variable_of(reader, lower.children[0])
        each = [body.replaced({variable: reader.read(member)}) for member in members]
        if variable in body.parts and not any(part.op is TermOp.JOINT for part in body.parts):
            return t.add(each) if op is TermOp.SUM else t.multiply(each)
    for variable, space in reversed(_spaces(reader, lower, upper)):
        if variable.args[:1] and variable.args[0] in body.parts and _picks(space):
            variable, space = variable.args[0], Term(TermOp.SPACE, f"where {variable.name} {space.name}", space.args)
        body = Term(op, "", (variable, body, space))
    return body


def _members(lower: Node) -> Sequence[Node]:
    """Of a set that is written out in numbers, as in `x \\in \\{0, 1\\}`."""
    whole = lower.items[1] if isinstance(lower, Related) and lower.joints == ("∈",) else None
    members = listed(whole.body) if isinstance(whole, Group) and whole.bracket == "\\{" else ()
    return members if all(isinstance(unsigned(each), Number) for each in members) else ()


def _picks(space: Term) -> bool:
    """In a sum over `g_i = k` or `x_i \\in R` it is the index that runs."""
    return (
        space.name in ("=", "∈")
        and len(space.args) == 1
        and space.args[0].op is TermOp.SYMBOL
        and not (space.name == "∈" and space.args[0].name.startswith("\\math"))
    )


def _range(reader: Translator, first: Term, last: Term) -> Term:
    if t.INFINITY in first.parts:
        return Term(TermOp.SPACE, "whole numbers", (first, last))
    is_counted = last is t.INFINITY and reader.takes(Variant.COUNTED_SERIES)
    return Term(TermOp.RANGE, "", (first, t.add((first, last)) if is_counted else last))


def _unsaid(variable: Term) -> Term:
    return Term(TermOp.SPACE, UNSAID, (Term(TermOp.CALL, f"the range of {variable.name}", variable.args),))


def _spaces(reader: Translator, lower: Node, upper: Term | None = None) -> list[tuple[Term, Term]]:
    """The variables of `x \\in A, y`, each with its space. Under any other condition, every letter in it may be one."""
    found: list[tuple[Term, Term]] = []
    lower = unbracketed(lower)
    items, limits = listed(lower), (upper,) if upper else ()
    if variables := _constrained(reader, lower):
        condition = reader.read(lower).replaced({each: t.symbol(f"#{k}") for k, each in enumerate(variables)})
        return [(each, Term(TermOp.SPACE, f"such that {k}", (condition, *limits))) for k, each in enumerate(variables)]
    if isinstance(lower, Related) and lower.joints[::2] == ("<=", "<=") and spelling(lower.items[0]) == "1":
        items, limits = (Related(lower.span, lower.items[1:3], lower.joints[1:2]),), (reader.read(lower.items[3]),)
    for item in items:
        if not isinstance(item, Related):
            variable = variable_of(reader, item)
            is_whole = not upper and not any(isinstance(each, Related) for each in items)
            own = Term(TermOp.CALL, f"{variable.name} in {spelling(lower)}", ())
            found.append((variable, _unsaid(variable) if is_whole else Term(TermOp.SPACE, "among", (own, *limits))))
        elif len(item.joints) == 1 and (item.joints[0] in ("∈", "=", "→") or len(items) == 1):
            variable, where = variable_of(reader, item.items[0]), reader.read(item.items[1])
            if item.joints[0] in t.ORDERS and where.op is TermOp.SYMBOL and where.name in reader.survey.indices:
                pairs = (Term(TermOp.SPACE, f"{PAIRS} {place} {item.joints[0]}", limits) for place in (1, 2))
                found += zip((variable, where), pairs, strict=True)  # in `i < j` both may run
                continue
            found.append((variable, Term(TermOp.SPACE, item.joints[0], (where, *limits))))
        else:
            raise Unfollowed
    return found


def _constrained(reader: Translator, lower: Node) -> list[Term]:
    """The variables of `x : g(x) = t`, of `(x, y) \\in D`, or of `x \\in A, x \\le t`. Of any other range, none."""
    is_built = isinstance(lower, Operation) and lower.joints == (":",)
    first, *others = lower.children if is_built else listed(lower)
    own = listed(unbracketed(first.items[0] if isinstance(first, Related) else first))
    conditions = [each for each in others if isinstance(each, Related) and len(each.joints) == 1]
    is_narrowed = others and len(conditions) == len(others) and all(each.joints[0] in t.ORDERS for each in conditions)
    is_narrowed = is_narrowed and {spelling(each.items[0]) for each in conditions} == {*map(spelling, own)}
    is_tuple = isinstance(first, Related) and first.joints == ("∈",) and len(own) > 1
    return [variable_of(reader, each) for each in own] if is_built or is_narrowed or is_tuple else []


def integral(reader: Translator, operator: BigOperator, variable: Term, body: Term) -> Term:
    limits = tuple(map(reader.read, operator.children))
    name = "from" if operator.lower and operator.upper else "up to" if operator.upper else "over"
    space = Term(TermOp.SPACE, name, limits) if limits else _unsaid(variable)
    return Term(TermOp.SUM, "integral", (variable, body, space))


def evaluated(reader: Translator, node: Evaluated) -> Term:
    """`F(x)|_a^b` is `F(b) - F(a)`. Where its variable is not clear, it is the same wherever `F` and its limits are."""
    body, variable = reader.read(node.body), _variable_of_bar(reader, node)
    if variable and node.lower and node.upper and reader.takes(Variant.NAMED):
        lower, upper = (_at(body, variable, reader.read(named_end(end)[1])) for end in (node.lower, node.upper))
        return t.minus(upper, lower)
    limits = tuple(map(reader.read, node.children[1:]))
    return Term(TermOp.CALL, f"evaluated {node.lower is None} {node.upper is None}", (body, *limits))


def _variable_of_bar(reader: Translator, bar: Evaluated) -> Term | None:
    """The one that its limits name, or else the only one of the chain's integrals and limits that it has."""
    sides = reader.notation.chain.sides
    named = [each for end in bar.children[1:] if (each := named_end(end)[0])]
    approaches = (approach_of(each) for side in sides for each in nodes(side) if isinstance(each, Binder))
    bound = [*(each for side in sides for each in variables_of_integration(side))]
    bound += [each.variable for each in approaches if each]
    body = reader.read(bar.body)
    found = set(map(reader.read, named or bound)) & set(t.free_symbols(body))
    is_plain = not any(part.op in (TermOp.DERIVATIVE, TermOp.JOINT, TermOp.MEAN) for part in body.parts)
    return found.pop() if len(found) == 1 and is_plain else None


def _at(body: Term, variable: Term, end: Term) -> Term:
    if t.INFINITY not in end.parts:
        return body.replaced({variable: end})
    return Term(TermOp.LIMIT, "lim", (variable, body, Term(TermOp.SPACE, "→", (end,))))


def optimum_or_limit(reader: Translator, node: Binder) -> Term:
    if node.body is None:
        raise Unfollowed
    body = reader.read(node.body)
    if node.lower is None or node.kind not in (*ARG_OPTIMA, *OPTIMA, "lim", "plim"):
        return Term(
            TermOp.CALL,
            f"{node.kind}_{spelling(node.lower)}^{spelling(node.upper)}",
            (*map(reader.read, node.children),),
        )
    (variable, space), *others = _spaces(reader, node.lower, reader.read(node.upper) if node.upper else None)
    if node.kind in ("lim", "plim"):
        if others:
            raise Unfollowed
        return Term(TermOp.LIMIT, node.kind, (variable, body, space))
    has_log = any(part.op is TermOp.FUNCTION and part.name == "log" for part in body.parts)
    if node.kind in ARG_OPTIMA and not has_log and reader.takes(Variant.LOG_SCALE):
        body = t.function("log", body)
    kind = "arg" * (node.kind in ARG_OPTIMA) + ("max" if "max" in node.kind or "sup" in node.kind else "min")
    return Term(TermOp.OPTIMUM, kind, (variable, body, space, *(part for pair in others for part in pair)))


def at_the_bar(argument: Node) -> tuple[Sequence[Node], Sequence[Node]]:
    """What stands before a bar or a semicolon, and what stands after it."""
    joints = argument.joints if isinstance(argument, Listing) else ()
    at = next((k + 1 for k, joint in enumerate(joints) if joint != ","), len(joints) + 1)
    return listed(argument)[:at], listed(argument)[at:]


def values_in(events: Sequence[Term]) -> dict[Term, Term]:
    """The value that each event such as `Y = y` gives its variable."""
    gaps = (event.args[0].args for event in events if event.op is TermOp.EVENT and event.name == "=")
    return {
        variable: t.negated(rest)
        for variable, rest in gaps
        if variable.op is TermOp.SYMBOL
        and variable.name[0].isupper()
        and not any(name[0].isupper() for name in rest.names)
    }


def with_values(term: Term, values: Mapping[Term, Term]) -> Term:
    """Within another probability or moment, or a sum over its index, a variable is not the one that is given."""
    if not values or term.op in (TermOp.MEAN, *t.BINDERS) or (term.op is TermOp.JOINT and term.name != "and"):
        return term
    return values.get(term) or term.mapped(lambda arg: with_values(arg, values))


def _says_nothing(reader: Translator, law: Node, argument: Node) -> bool:
    """As in `E_\\theta X`, in a chain with no other parameter there, and in `E_N[E(S | N)]`."""
    if not isinstance(law, Name):
        return False
    conditions = (at_the_bar(each)[1] for each in nodes(argument) if isinstance(each, Listing))
    if any([*map(spelling, each)] == [spelling(law)] for each in conditions):
        return len(factors(unbracketed(argument))) == 2
    means = (each for side in reader.notation.chain.sides for each in nodes(side) if isinstance(each, Name))
    laws = {spelling(each.sub) for each in means if each.sub and FUNCTIONS.get(each.base) in MOMENTS}
    key = Key(law.base)
    return key.is_greek and law.base not in LETTERS["errors"] and len(laws) == 1 and not reader.survey.averaged[key]


def expectation(reader: Translator, role: str, law: Node | None, argument: Node, exponent: Term | None = None) -> Term:
    """A mean, or a moment of the second order."""
    own, given = at_the_bar(argument)
    law = None if law and _says_nothing(reader, law, argument) and reader.takes(Variant.ONE_LAW) else law
    values = [t.power(value, exponent) if exponent else value for value in map(reader.read, own)]
    letters = [reader.named(each) for each in (nodes(law) if law else ()) if isinstance(each, Name)]
    condition = Term(TermOp.CALL, GIVEN, tuple(map(reader.read, given)))
    values = [with_values(value, values_in(condition.args)) for value in values]

    def mean(value: Term) -> Term:
        return Term(TermOp.MEAN, spelling(law), (value, condition, *letters))

    if len(values) > 1 + (role in ("covariance", "correlation")):
        raise Unfollowed
    if role == "mean":
        return mean(values[0])
    first, second = (t.minus(value, mean(value)) for value in (values[0], values[-1]))

    def moment(a: Term, b: Term) -> Term:
        return mean(t.multiply((a, Term(TermOp.TRANSPOSE, "if an array", (b,)))))

    if role == "correlation":
        return t.divided(
            moment(first, second), t.power(t.multiply((moment(first, first), moment(second, second))), t.HALF)
        )
    return t.power(moment(first, second), t.HALF) if role == "deviation" else moment(first, second)
