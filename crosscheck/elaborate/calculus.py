"""What a derivative varies, what it holds fixed, and where it is taken."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from crosscheck.bind.bindings import head_of
from crosscheck.core.outcomes import Fact
from crosscheck.elaborate.forms import transpose
from crosscheck.elaborate.linear.setting import setting_of
from crosscheck.elaborate.reading import Argument, Frame, FreeLetterDoubt, Unknown
from crosscheck.latex.derivatives import Written
from crosscheck.latex.syntax import spelling
from derivations.shapes import is_scalar, shape_of
from derivations.tree import HALF, Derivative, Domain, Expr, Pow, Random, Symbol


def read_derivative(written: Written, at: Frame, read_operand: Callable[[Frame], Expr], is_inner: bool = False) -> Expr:
    node, *rest = written.variables
    is_row = at.reading.survey.is_transposition(node)
    head = head_of(node.children[0] if is_row else node, at.reading.survey)
    if head is None or head.arguments is not None:
        raise Unknown(f"a derivative in {spelling(node)} is not followed")
    point = at.read(node.children[0] if is_row else node)
    name: Argument = (head.mention.key, head.mention.spelt_slots)
    inner = replace(at, varied=(name, []))
    observed = point.symbol if isinstance(point, Random) else point
    if isinstance(observed, Symbol) and name not in at.values:
        variable = observed
    else:
        label = spelling(head.mention.node) + "^{2}" * head.squared + "#varied"
        while any(each.name == label for value in at.bound for each in value.symbols):
            label += "#"
        variable = Symbol(label, Domain.POSITIVE if head.squared else Domain.REAL, shape=shape_of(point))
        inner = replace(inner, values={**at.values, name: Pow(variable, HALF) if head.squared else variable})
    body = read_derivative(Written(tuple(rest), None), inner, read_operand, True) if rest else read_operand(inner)
    assert inner.varied
    if isinstance(body, Random) and body is not point:
        body = body.expansion  # of a response itself, it can only be that of its model
    if any(each.name == variable.name and len(each.indices) < len(variable.indices) for each in body.symbols):
        raise Unknown(f"the text does not show how the whole of {variable.name} depends on {spelling(node)}")
    if all(symbol.name != variable.name for symbol in body.symbols):
        reason = f"the text does not show how this depends on {spelling(node)}"
        if isinstance(body, (Symbol, Random)):
            raise Unknown(reason)
        at.reading.doubt(FreeLetterDoubt(reason))
        is_nowhere_else = sum(each.key == head.mention.key for each in setting_of(at.reading).mentions) < 2
        if is_nowhere_else and body.symbols and not (at.reading.model or at.reading.opaque):
            at.reading.use(Fact(f"what is differentiated does not depend on {spelling(node)}"))
    value: Expr = Derivative(body, variable, (*inner.varied[1], point)[0])
    if is_scalar(point) or rest or is_inner:
        return value
    layouts = ["a column for each entry of what is differentiated", "a row for each entry of what is differentiated"]
    if is_scalar(body):
        is_row = (
            is_row or at.reading.prefer("a gradient", ["has the variable's shape", "is transposed"]) == "is transposed"
        )
        return transpose(value) if is_row else value
    return transpose(value) if at.reading.choose("a derivative", layouts) == layouts[0] else value
