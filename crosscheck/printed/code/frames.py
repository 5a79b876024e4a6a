"""Data frames and columns of labels, as code builds them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from crosscheck.printed.code.tree import INDEX, MEMBER, Call, Constant, Variable
from crosscheck.printed.code.values import LONGEST_VECTOR, Column, Data, Labels, RowCount, Value, Vector

CONSTANT = "const"  # the column that statsmodels' `add_constant` adds


def frame(call: Call, values: Sequence[Value], named: Mapping[str, Value]) -> Data:
    if len(values) == 1 and not named and isinstance(values[0], Data):
        return values[0]
    arguments = zip(call.arguments, values, strict=True)
    given = {node.name: value for node, value in arguments if isinstance(node, Variable)} | dict(named)
    columns = {name: v.items for name, v in given.items() if isinstance(v, Vector) and v.items is not None}
    complete = len(columns) == len(values) + len(named.keys() - {"stringsAsFactors"})
    return Data(columns if complete and len(set(map(len, columns.values()))) == 1 else None)


def with_column(data: Data, name: str, value: Value) -> Data:
    """A column whose values are unknown is left out."""
    if not data.columns:
        return Data()
    if isinstance(value, Vector) and value.items is not None and len(value.items) == data.rows:
        return Data({**data.columns, name: value.items})
    return Data({other: column for other, column in data.columns.items() if other != name})


def after_assignment(owner: Value, target: Call, value: Value) -> Data:
    """After `d$x <- value`. After any other change to a part, nothing is known."""
    match owner, target:
        case Data(), Call(function=function, arguments=(Variable(), Constant(value=str() as name))):
            return with_column(owner, name, value) if function in (MEMBER, INDEX) else Data()
    return Data()


def of_frame(function: str, data: Data) -> Value:
    if function in ("nrow", "len"):
        return Vector(None if data.rows is None else [float(data.rows)], RowCount(data, 0))
    if function == "dim" and data.columns and data.rows:
        return Vector([float(data.rows), float(len(data.columns))])
    if function == "add_constant" and data.columns and data.rows:
        return Data({CONSTANT: [1.0] * data.rows, **data.columns})
    return Data()


def of_column(call: Call, items: Column, others: Sequence[Vector]) -> Value | None:
    """The functions that take labels as well as numbers."""
    match call.function, others:
        case "length" | "len", []:
            return Vector([float(len(items))])
        case "factor" | "as.factor", _ if len(call.named) == len(others):
            return Vector(_factor(items, dict(zip(call.named, others, strict=True))))
        case "add_constant", []:
            return Data({CONSTANT: [1.0] * len(items), "x1": items})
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
