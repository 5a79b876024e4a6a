"""Shapes that do not conform: which are the author's mistake, which are notation, and which come of how we read."""

from __future__ import annotations

from itertools import pairwise

from crosscheck.latex.syntax import Group, Matrix, Name, Node, Number, Product, Scripted, names, nodes, spelling
from crosscheck.notation.distributions import LAW_OF_DIMENSION
from crosscheck.notation.free import IDENTITY_OF_SHAPE, UNNAMED_PART
from crosscheck.notation.glossary import FUNCTIONS
from crosscheck.notation.models import Form
from crosscheck.notation.reading import Reading, clashing_sizes, is_unknown_size
from crosscheck.notation.setting import setting_of
from derivations.shapes import BLOCK_ACTIONS, ShapeError, same_size, total_size
from derivations.tree import ONE, SCALAR, Expr, Mul, Num, walk

_NOT_THE_AUTHORS = ("use as an entry", "take as a covariance", "raise to the power of", "take log of")
# Other mismatches are often notation: X² as a statistic's name, a vector's law given to one of its entries.
_SURELY_WRONG = ("multiply", "add", "compare", *BLOCK_ACTIONS, "take exp of", IDENTITY_OF_SHAPE, LAW_OF_DIMENSION)


def comes_of_our_reading(error: ShapeError) -> bool:
    """Vectors are often listed loosely, but blocks of known sizes must fit."""
    sizes = [size for shape in error.shapes for size in shape]
    is_loose_list = error.action in BLOCK_ACTIONS and (ONE in sizes or any(map(is_unknown_size, walk(sizes))))
    return is_loose_list or error.action in _NOT_THE_AUTHORS


def may_be_notation(error: ShapeError, reading: Reading) -> bool:
    if error.action not in _SURELY_WRONG or reading.opaque:
        return True
    if SCALAR in error.shapes:
        return not _confuses_inner_and_outer(error, reading)
    inside = _nodes_of(reading)
    # Outside a density, exp may act entry by entry, or be the exponential of a matrix.
    if error.action == "take exp of" and not any(spelling(node) == "\\pi" for node in inside):
        return True
    # A lone parameter in brackets may be the argument of a matrix, as in `V(\\theta)`.
    later_factors = (item for node in inside if isinstance(node, Product) for item in pairwise(node.items))
    if any(_is_argument(before, item) for before, item in later_factors):
        return True
    clashes = clashing_sizes(error) if error.shapes[1:] else []
    return (
        bool(clashes) and all(_may_be_one_size(*pair) or _may_count_columns(pair, reading) for pair in clashes)
    ) or any(
        not is_unknown_size(size) and any(map(is_unknown_size, size.symbols))
        for shape in error.shapes
        for size in shape
    )


def is_plain_to_see(error: ShapeError, reading: Reading) -> bool:
    """Whether the shapes clash whatever the symbols mean."""
    cells = [cell for node in _nodes_of(reading) if isinstance(node, Matrix) for cell in node.children]
    are_entries = all(isinstance(cell, Number) or _is_an_entry(cell) for cell in cells)
    is_written_out = (
        bool(cells) and are_entries and all(isinstance(size, Num) for shape in error.shapes for size in shape)
    )
    return (is_written_out and SCALAR not in error.shapes) or _confuses_inner_and_outer(error, reading)


def _is_an_entry(cell: Node) -> bool:
    return isinstance(cell, Name) and cell.base.islower() and not cell.bold and len(spelling(cell.sub)) > 1


def _confuses_inner_and_outer(error: ShapeError, reading: Reading) -> bool:
    """Whether a whole term such as `x'x` is a number where a square matrix is wanted."""
    others = [shape for shape in error.shapes if shape != SCALAR]
    if error.action not in ("add", "compare") or len(others) != 1 or not same_size(*others[0]):
        return False
    survey = reading.survey
    return any(
        survey.is_transposition(marked) and spelling(marked.children[0]) == spelling(plain)
        for node in _nodes_of(reading)
        if isinstance(node, Product) and len(node.items) == 2
        for marked, plain in (node.items, node.items[::-1])
        if (mention := survey.mention(plain)) and not mention.key.is_capital
    )


def _may_be_one_size(first: Expr, second: Expr) -> bool:
    """An example gives a size a number, and sizes add up or multiply to one with a letter of its own."""
    if any(isinstance(node, Mul) and len(node.symbols) > 1 for node in walk([first, second])):
        return True
    if isinstance(first, Num) != isinstance(second, Num):
        return ONE not in (first, second)
    is_unnamed = {symbol.name.endswith(UNNAMED_PART) for symbol in first.symbols | second.symbols}
    return len(is_unnamed) > 1 or any(symbol.indices for symbol in first.symbols | second.symbols)


def _may_count_columns(pair: tuple[Expr, Expr], reading: Reading) -> bool:
    """Where the text does not give the design's width, another letter than ours may be its name for it."""
    setting = setting_of(reading)
    if (
        reading.is_count_open
        and isinstance(total_size([pair[0], -pair[1]]), Num)
        and all(size.symbols for size in pair)
    ):
        return True
    if setting.model.form is not Form.MATRIX or setting.declared_shape or setting.n in pair or ONE in pair:
        return False
    ours = [not size.symbols.isdisjoint(setting.columns.symbols) for size in pair]
    return ours[0] != ours[1]


def _nodes_of(reading: Reading) -> list[Node]:
    return [node for side in reading.chain.sides for node in nodes(side)]


def _is_argument(before: Node, item: Node) -> bool:
    is_lone = isinstance(item, Group) and item.bracket == "(" and isinstance(item.body, Name)
    return is_lone and isinstance(before, (Name, Scripted)) and not _is_operator(before)


def _is_operator(node: Node) -> bool:
    return any(name.base in FUNCTIONS and not name.bold for name in names(node))
