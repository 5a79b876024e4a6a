"""From a syntax tree to the expression that it stands for, under one reading."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

from crosscheck.bind.bindings import Trait
from crosscheck.bind.mentions import Key, is_ones, is_transpose_mark, written_shape
from crosscheck.elaborate.calls import read_primed_formula
from crosscheck.elaborate.defined import is_free_index
from crosscheck.elaborate.dots import read_matrix, read_series
from crosscheck.elaborate.forms import (
    entry,
    inverse,
    is_vector,
    ones,
    power,
    side_by_side,
    spread_over,
    total,
    transpose,
)
from crosscheck.elaborate.limits import read_bar, read_limit, with_reach
from crosscheck.elaborate.linear.setting import setting_of
from crosscheck.elaborate.moments import mean_value
from crosscheck.elaborate.products import divide, read_product
from crosscheck.elaborate.reading import Frame, Standing, Unknown, Unworkable
from crosscheck.elaborate.sums import summed_letter, unbound_letters
from crosscheck.elaborate.symbols import read_symbol
from crosscheck.latex import syntax
from crosscheck.latex.derivatives import is_primed_formula
from crosscheck.latex.integrals import bar_of
from crosscheck.latex.syntax import (
    Accent,
    BigOperator,
    Group,
    Listing,
    Matrix,
    Name,
    Node,
    Number,
    Quotient,
    Root,
    Scripted,
    Signed,
    Terms,
    Unreadable,
    is_mark,
    listed,
    spelling,
    unsigned,
)
from derivations.memo import recent
from derivations.shapes import is_scalar, same_size, shape_of
from derivations.tree import HALF, ONE, ZERO, Blocks, Expr, Mul, Num, Op, Pow, Symbol, add, apply, mul

PLUS_OR_MINUS = (Key("\\pm"), ())  # bound in a frame that reads the lower signs
_OTHER_PRODUCTS = "its angle brackets have different subscripts"
_A_LIST = "a list in brackets may be a vector, a pair of limits or a function's arguments"


@recent
def has_both_signs(node: Node) -> bool:
    return "\\pm" in spelling(node) or "\\mp" in spelling(node)


def interpret(node: Node, at: Frame) -> Expr:
    value = _value(node, at)
    shape_of(value)
    return value


def _value(node: Node, at: Frame) -> Expr:
    match node:
        case Name() | syntax.Product() | Scripted() | Quotient():
            return read_product(node, at, _factor, raised)
        case Unreadable(reason=reason):
            raise Unknown(reason)
        case Number(value=value, bold=bold):
            return _bold_one(node, at) if bold and value == 1 else Num(value)
        case Terms():
            return _sum(node, at)
        case Signed(body=body, sign=sign):
            is_upper = sign in "+-" or PLUS_OR_MINUS not in at.values
            return at.read(body) if (sign in ("+", "\\pm")) == is_upper else -at.read(body)
        case Root(body=body, degree=degree):
            return Pow(at.read(body), Num(Fraction(1, degree)))
        case Group():
            return _group(node, at)
        case Matrix(rows=rows):
            return read_matrix(rows, at)
        case Accent(body=body, kind="bar"):
            return _sample_mean(body, at)
    return read_product(node, at, _factor, raised)


def _bold_one(node: Node, at: Frame) -> Expr:
    size = at.reading.size(f"@{node.span.start}")
    inside = (each for side in at.reading.chain.sides for each in syntax.nodes(side))
    inverted = (each.base for each in inside if isinstance(each, Scripted) and spelling(each.script) == "-1")
    sums = (body for body in map(syntax.unbracketed, inverted) if isinstance(body, Terms))
    is_ridge = any(syntax.factors(unsigned(term))[-1] is node for body in sums for term in body.items)
    options = ["a vector of ones", "the identity"][:: -1 if is_ridge else 1]
    is_identity = at.reading.prefer("a bold 1", options) == "the identity"
    return apply(Op.IDENTITY, size) if is_identity else ones(size)


def _sample_mean(body: Node, at: Frame) -> Expr:
    n, letters = setting_of(at.reading).n, unbound_letters([body], at)[:1]

    def term(i: Expr) -> Expr:
        return replace(at, observation=i, indices={**at.indices, **dict.fromkeys(letters, i)}).read(body)

    if term(ONE) is term(ZERO):
        raise Unknown("a bar over something that is no sample may be a conjugate or a complement")
    return total(term, n, *at.bound) / n


def _factor(node: Node, at: Frame) -> Expr:
    """A factor that takes no argument."""
    if mention := at.reading.survey.mention(node):
        return read_symbol(mention, at)
    if bar := bar_of(node):
        return read_bar(bar, at)
    if isinstance(node, syntax.Binder) and node.kind == "lim":
        return read_limit(node, at)
    if isinstance(node, Scripted):
        return _subscripted(node, at) if node.lower else _raised(node, at)
    if isinstance(node, Quotient):
        return divide(at.read(node.top), at.read(node.bottom), at)
    is_a_mean = isinstance(node, Accent) and node.kind == "bar"
    if is_a_mean or isinstance(node, (Number, Signed, Root, Group, Matrix, syntax.Product)):
        return at.read(node)
    if isinstance(node, syntax.Opaque) and not node.known:
        raise Unworkable(f"the command `{node.command}` has no definition that we could find")
    raise Unworkable(f"{at.quoted(node)} has no value that can be checked")


def _sum(node: Terms, at: Frame) -> Expr:
    items = list(node.items)
    if any(is_mark(unsigned(item), "...") for item in items):
        return read_series(items, at)
    items = _with_sums_extended(with_reach(items, at), at)
    values = [at.read(item) for item in items]
    if all(map(is_scalar, values)):
        return add(*values)
    # Only a mean or an intercept is added to each entry of a vector; a bare letter there is likelier a vector itself.
    setting = setting_of(at.reading)
    bare = [mention for item in items if (mention := at.reading.survey.mention(unsigned(item)))]
    letters = [
        m.key for m in bare if not (m.slots or m.key.accents or setting.owns(m.key)) and is_scalar(at.read(m.node))
    ]
    is_a_vector = any(not (setting.model.stated and key.is_greek) for key in letters)
    return add(*(values if is_a_vector else spread_over(values)))


def _with_sums_extended(items: list[Node], at: Frame) -> list[Node]:
    """A sum reaches over the following terms, as far as they hold its index."""
    for k, item in enumerate(items[:-1]):
        if "\\sum" not in spelling(item) and "\\prod" not in spelling(item):
            continue
        product = unsigned(item)
        parts = syntax.factors(product)
        start = next((m for m, part in enumerate(parts) if isinstance(part, BigOperator)), None)
        if start is None or not isinstance(product, syntax.Product):
            continue
        after = next((m for m in range(start, len(parts)) if not isinstance(parts[m], BigOperator)), None)
        letters = {
            summed_letter(part, parts[m + 1 :], at)
            for m, part in enumerate(parts[:after])
            if isinstance(part, BigOperator)
        }
        holding = [m for m in range(k + 1, len(items)) if letters & set(unbound_letters([items[m]], at))]
        if after is None or not holding:
            continue
        options = ["reaches over the terms that hold its index", "ends with its own term"]
        if at.reading.choose(f"the sum#{product.span.start}", options) == options[0]:
            first = syntax.Product(parts[after].span.to(product.span), parts[after:], product.joints[after:])
            span = first.span.to(items[holding[-1]].span)
            body = Group(span, Terms(span, (first, *items[k + 1 : holding[-1] + 1])), "(")
            wide: Node = syntax.Product(span, (*parts[:after], body), product.joints[:after])
            wide = replace(item, body=wide) if isinstance(item, Signed) else wide
            return [*items[:k], wide, *_with_sums_extended(items[holding[-1] + 1 :], at)]
    return items


def _group(node: Group, at: Frame) -> Expr:
    body = node.body
    if node.closer:
        raise Unworkable("a half-open interval has no value that can be checked")
    if node.bracket == "\\langle":
        at.reading.ignore(node.bracket, "", _OTHER_PRODUCTS)
        return _in_angles(body, at)
    if isinstance(body, Listing):
        if set(body.joints) == {"|"}:
            return Blocks((tuple(map(at.read, body.items)),))
        at.reading.doubt(_A_LIST)
        row = read_matrix((body.items,), at)
        is_row = at.reading.prefer(f"the list#{node.span.start}", ["a row", "a column"]) == "a row"
        return row if is_row else transpose(row)
    if node.bracket == "[" and _is_a_row_of_blocks(body, at):
        parts = list(map(at.read, syntax.factors(body)))
        options = ["blocks side by side", "a product"][:: -1 if any(map(is_scalar, parts)) else 1]
        if at.reading.choose(f"the bracket#{node.span.start}", options) != "a product":
            return side_by_side(parts)
    value = at.read(body)
    if "|" not in node.bracket:
        return value
    if is_scalar(value):
        return apply(Op.ABS, value)
    if node.bracket == "|" and not is_vector(value):
        return apply(Op.DET, value)
    return Pow(_squared_length(value), HALF)


def _in_angles(body: Node, at: Frame) -> Expr:
    if len(listed(body)) != 2:
        return mean_value(body, at)
    u, v = map(at.read, listed(body))
    return transpose(u) * v


def _is_a_row_of_blocks(body: Node, at: Frame) -> bool:
    """As `[X_1 \\; X_2]` and `[1_n \\; x]` are, where only a space parts them."""
    parts = syntax.factors(body)
    found = [at.reading.survey.mention(part) for part in parts]
    if all(each and each.is_block and len(each.key.label) == 1 for each in found):
        return len({each.key.base for each in found if each}) == 1 < len(found)
    is_spaced = isinstance(body, syntax.Product) and set(body.joints) == {" "}
    is_of_designs = all(each and each.key.base in "XZWY" for each in found)
    return is_spaced and (is_of_designs or (all(found[1:]) and is_ones(parts[0])))


def _squared_length(value: Expr) -> Expr:
    if not is_vector(value):
        return apply(Op.TRACE, value.T * value)
    return value.T * value if shape_of(value)[1] is ONE else value * transpose(value)


def _subscripted(node: Scripted, at: Frame) -> Expr:
    base, script = node.base, node.script
    if isinstance(base, Number) and base.value in (0, 1):
        shape = written_shape(script) or (script,)
        if not base.value and not spelling(script).startswith(("n_", "N_")):
            return ZERO
        return mul(Num(base.value), ones(*map(at.read, shape)))
    if isinstance(base, Group) and base.bracket == "\\langle":
        at.reading.doubt("a mean is taken under a law that its subscript names")
        at.reading.ignore(base.bracket, spelling(script), _OTHER_PRODUCTS)
        return _in_angles(base.body, at)
    if isinstance(base, Group) and base.bracket == "\\|" and spelling(script) in ("2", "F"):
        at.reading.ignore(spelling(base), spelling(script), "the two norms of a matrix are not told apart")
        return at.read(base)
    if isinstance(base, Group) and base.bracket == "\\|":
        raise Unworkable(f"the norm with the subscript `{spelling(script)}` is not worked out")
    if written_shape(script):
        return at.read(base)
    slots = [slot for item in listed(script) for slot in syntax.factors(item)]
    if len(slots) == 1 and isinstance(digits := slots[0], Number) and len(digits.text) == 2:
        slots = [Number(digits.span, digit, Fraction(digit)) for digit in digits.text]
    value = at.read(base)
    if is_scalar(value) or len(slots) != (1 if is_vector(value) else 2):
        raise Unknown(f"it is not clear what the subscript {spelling(script)} picks")
    limits = [size for size in shape_of(value) if size is not ONE]

    def position(slot: Node, limit: Expr) -> Expr:
        if isinstance(slot, Name) and slot.base not in at.indices and is_free_index(slot, at):
            return setting_of(at.reading).free_index(slot.base, limit)
        return at.read(slot)

    at.reading.doubt("the text does not say from where the entries are numbered")
    return entry(value, *map(position, slots, limits))


def _raised(node: Scripted, at: Frame) -> Expr:
    base, script, reading = node.base, node.script, at.reading
    is_e = isinstance(base, Name) and spelling(base) == "e" and not base.bold and (Key("e"), ()) not in at.values
    if is_e and spelling(script) != "2" and not (is_transpose_mark(script) and Key("e") in reading.survey.transposed):
        return apply(Op.EXP, at.read(script))
    if is_primed_formula(node):
        return read_primed_formula(node, at)
    if is_mark(script, "'") and isinstance(base, Name) and not reading.survey.is_transposition(node):
        primed = reading.survey.mention(base)
        assert primed
        declared = reading.env.declared(primed.key)
        is_array = declared.shape or not declared.traits.isdisjoint((Trait.VECTOR, Trait.MATRIX))
        if not is_array or spelling(base) in reading.survey.twins or setting_of(reading).owns(primed.key):
            return read_symbol(replace(primed, key=primed.key._replace(label=primed.key.label + "^'")), at)
    return raised(at.read(base), node, at)


def raised(value: Expr, node: Scripted, at: Frame) -> Expr:
    """`value` under the superscript of `node`."""
    script = node.script
    if is_transpose_mark(script):
        is_counted = script in at.reading.survey.powers and not at.reading.survey.has_matrices(at.reading.chain)
        if not (is_scalar(value) and is_counted):
            if is_mark(script, "'") and is_scalar(value) and not _may_be_transposed(value, node, at):
                raise Unknown("a prime on a number may be a derivative or another symbol")
            return transpose(value)
    if spelling(script) == "H" and any(Key(each.base).is_capital for each in syntax.names(node.base)):
        raise Unknown("a raised H may be a conjugate transpose")
    if is_mark(script, "!"):
        return apply(Op.GAMMA, value + 1)
    if is_mark(script, "-"):
        return apply(Op.GINVERSE, value)
    if is_mark(script, "+"):
        return _pseudoinverse(value, at)
    parts = syntax.factors(unsigned(script))
    if isinstance(script, Signed) and not is_scalar(value) and is_transpose_mark(parts[-1]):
        return transpose(inverse(value))
    exponent = at.read(script)
    if is_vector(value) and spelling(script) == "2":
        at.reading.choose("the square of a vector", ["its squared length"])
        return _squared_length(value)
    if isinstance(exponent, Symbol) and exponent.name.endswith("#free") and at.reading.survey.mention(node.base):
        at.reading.doubt("a superscript may be an index")
    return power(value, _folded(exponent))


def _may_be_transposed(number: Expr, node: Scripted, at: Frame) -> bool:
    """Nobody transposes a bracket that has only numbers in it."""
    survey = at.reading.survey
    if isinstance(node.base, Group) and all(map(is_scalar, number.symbols)):
        return survey.shows_matrices(node.base)
    return survey.has_matrices(at.reading.chain)


def _pseudoinverse(value: Expr, at: Frame) -> Expr:
    """Moore and Penrose's has a formula at full rank; otherwise we know only what is true of any generalised one."""
    if is_scalar(value):
        raise Unknown("a raised + on a number may be its positive part")
    left, right = inverse(value.T * value) * value.T, value.T * inverse(value * value.T)
    options = {"of independent columns": left, "of independent rows": right}
    guesses = {}
    if same_size(*shape_of(value)) or setting_of(at.reading).any_rank:
        at.reading.doubt("a pseudoinverse is read as any generalised inverse")
        guesses = dict.fromkeys(options, Standing.GUESS)
        options["of any rank"] = apply(Op.GINVERSE, value)
    return options[at.reading.choose("the pseudoinverse#0", list(options), guesses)]


@recent
def _folded(exponent: Expr) -> Expr:
    """A fraction of whole numbers as one number, so that `V^{-1/2}` is seen to be a root."""
    parts = [_folded(child) for child in exponent.children]
    numbers = [part.value for part in parts if isinstance(part, Num)]
    if isinstance(exponent, Mul) and len(numbers) == len(parts):
        return Num(math.prod(numbers, start=Fraction(1)))
    if isinstance(exponent, Pow) and len(numbers) == 2 and numbers[1] == -1 and numbers[0]:
        return Num(1 / numbers[0])
    return exponent
