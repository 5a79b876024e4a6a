"""Data frames and columns of labels, as code builds them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from crosscheck.printed.code.tree import INDEX, MEMBER, CodeCall, CodeVariable, Constant
from crosscheck.printed.code.values import LONGEST_VECTOR, CodeData, Column, Labels, RowCount, Value, Vector

CONSTANT = "const"  # the column that statsmodels' `add_constant` adds


def frame(call: CodeCall, values: Sequence[Value], named: Mapping[str, Value]) -> CodeData:
    if len(values) == 1 and not named and isinstance(values[0], CodeData):
        return values[0]
    arguments = zip(call.arguments, values, strict=True)
    given = {node.name: value for node, value in arguments if isinstance(node, CodeVariable)} | dict(named)
    columns = {name: v.items for name, v in given.items() if isinstance(v, Vector) and v.items is not None}
    complete = len(columns) == len(values) + len(named.keys() - {"stringsAsFactors"})
    return CodeData(columns if complete and len(set(map(len, columns.values()))) == 1 else None)


def with_column(data: CodeData, name: str, value: Value) -> CodeData:
    """A column whose values are unknown is left out."""
    if not data.columns:
        return CodeData()
    if isinstance(value, Vector) and value.items is not None and len(value.items) == data.rows:
        return CodeData({**data.columns, name: value.items})
    return CodeData({other: column for other, column in data.columns.items() if other != name})


def after_assignment(owner: Value, target: CodeCall, value: Value) -> CodeData:
    """After `d$x <- value`. After any other change to a part, nothing is known."""
    match owner, target:
        case CodeData(), CodeCall(function=function, arguments=(CodeVariable(), Constant(value=str() as name))):
            return with_column(owner, name, value) if function in (MEMBER, INDEX) else CodeData()
    return CodeData()


def of_frame(function: str, data: CodeData) -> Value:
    if function in ("nrow", "len"):
        return Vector(None if data.rows is None else [float(data.rows)], RowCount(data, 0))
    if function == "dim" and data.columns and data.rows:
        return Vector([float(data.rows), float(len(data.columns))])
    if function == "add_constant" and data.columns and data.rows:
        return CodeData({CONSTANT: [1.0] * data.rows, **data.columns})
    return CodeData()


def of_column(call: CodeCall, items: Column, others: Sequence[Vector]) -> Value | None:
    """The functions that take labels as well as numbers."""
    match call.function, others:
        case "length" | "len", []:
            return Vector([float(len(items))])
        case "factor" | "as.factor", _ if len(call.named) == len(others):
            return Vector(_factor(items, dict(zip(call.named, others, strict=True))))
        case "add_constant", []:
            return CodeData({CONSTANT: [1.0] * len(items), "x1": items})
        case "rep", [Vector(single=float() as count)] if 0 <= count * len(items) <= LONGEST_VECTOR:
            if "each" in call.named:
                return Vector([item for item in items for _ in range(int(count))])
            return Vector(list(items) * int(count)) if call.named.keys() <= {"times"} else None
    return None


def _factor(items: Column, options: Mapping[str, Vector]) -> Labels | None:
    if not options.keys() <= {"levels", "labels"} or len(set(map(type, items))) > 1:
        return None
    levels = options["levels"].items if "levels" in options else sorted(set(items))
    labels = options["labels"].items if "labels" in options else levels
    if levels is None or labels is None or len(levels) != len(labels):
        return None
    names = {
        level: f"{name:g}" if isinstance(name, float) else name for level, name in zip(levels, labels, strict=True)
    }
    return Labels(map(names.get, items), list(names.values()))
