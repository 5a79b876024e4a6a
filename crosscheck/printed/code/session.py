"""Follows a text's code, statement by statement. Whatever it does not understand becomes unknown."""

from __future__ import annotations

import math
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from crosscheck.printed.code import vectors
from crosscheck.printed.code.files import DataFiles
from crosscheck.printed.code.members import member, picked, table_entry
from crosscheck.printed.code.python import parse_python
from crosscheck.printed.code.r import parse_r
from crosscheck.printed.code.tree import (
    ASSIGN,
    BLOCK,
    INDEX,
    MEMBER,
    Call,
    Constant,
    Expression,
    Variable,
    assigned_name,
    walk,
)
from crosscheck.printed.code.values import (
    LONGEST_VECTOR,
    Coefficients,
    Column,
    Covariance,
    Data,
    Limits,
    Model,
    Origin,
    RowCount,
    StandardError,
    TQuantile,
    Value,
    Vector,
)
from crosscheck.read.document import Code
from crosscheck.source import Span

_UNCHANGED = frozenset(
    "( summary print display invisible as.numeric as.vector unname array asarray Series to_numpy tolist copy"  # noqa: SIM905
    " as.data.frame as_tibble".split()
)
_FRAMES = frozenset({"data.frame", "tibble", "data_frame", "DataFrame", "dict"})
_READERS = frozenset(
    {"read.csv", "read.csv2", "read_csv", "read_csv2", "read.delim", "read_tsv", "read.table", "fread"}
)
_READER_OPTIONS = frozenset({"file", "header", "sep", "dec", "decimal", "stringsAsFactors", "show_col_types"})
_REFITTERS = frozenset({"update", "step", "stepAIC"})
_MOST_ITEMS = 5_000_000  # computed, in one document


class QuantileUse(NamedTuple):
    """A t quantile that multiplies the standard error of a coefficient."""

    quantile: TQuantile
    model: Model
    is_r: bool


@dataclass
class Printed:
    """What the statements of one block, after its last assignment, may have printed."""

    values: list[Value] = field(default_factory=list)
    models: list[Model] = field(default_factory=list)


class Session:
    def __init__(self, text: str, files: DataFiles) -> None:
        self.models: list[Model] = []
        self.quantile_uses: list[QuantileUse] = []
        self._text, self._given, self._read_file = text, files.given, files.beside_document
        self._variables: dict[str, Value] = dict(files.given)
        self._attached: dict[str, Value] = {}
        self._scope = ChainMap(self._variables, self._attached)
        self._mentioned: list[Model] = []
        self._is_r = True
        self._budget = _MOST_ITEMS

    def follow(self, code: Code) -> Printed:
        printed = Printed()
        for statement in self._statements(code):
            self._mentioned = []
            value = self._guarded(statement)
            if isinstance(statement, Call) and statement.function == ASSIGN:
                printed.values.clear()
            else:
                printed.values.append(value)
                printed.models += [value] if isinstance(value, Model) else self._mentioned
        printed.models = list(dict.fromkeys(printed.models))
        return printed

    def value_of(self, source: str) -> Value:
        """The value now of R code that output echoes."""
        text, self._text, self._is_r = self._text, source, True
        statements = parse_r(source, Span(0, len(source)))
        value = self._guarded(statements[0]) if len(statements) == 1 else Data()
        self._text = text
        return value

    def _statements(self, code: Code) -> list[Expression]:
        source = code.span.of(self._text)
        is_python = code.language == "python" or (not code.language and any(s in source for s in _PYTHON_SIGNS))
        self._is_r = not is_python
        if is_python:
            return parse_python(self._text, code.span) or []
        return parse_r(self._text, code.span) if code.language in ("r", "") else []

    def _guarded(self, statement: Expression) -> Value:
        try:
            return self._value(statement)
        except RecursionError:  # a sum of a thousand terms
            return self._forget(statement)

    def _value(self, node: Expression | None) -> Value:
        match node:
            case Constant(value=value):
                return Vector([value])
            case Variable(name="NA"):
                return Vector([math.nan])
            case Variable(name=name):
                if name not in self._scope:
                    self._variables[name] = Data(undefined=True)
                value = self._scope[name]
                self._mentioned += [value] if isinstance(value, Model) else []
                return value
            case Call():
                return self._call(node)
        return Data()

    def _vector(self, node: Expression | None) -> Vector:
        value = self._value(node)
        return value if isinstance(value, Vector) else Vector()

    def _call(self, call: Call) -> Value:
        if special := _SPECIAL.get(call.function):
            return special(self, call)
        values = [self._value(argument) for argument in call.arguments]
        named = {name: self._value(argument) for name, argument in call.named.items()}
        first = values[0] if values else Data()
        if call.function in _UNCHANGED and len(values) == 1 and not named:
            return first
        if isinstance(first, Model):
            return self._of_model(call, first, values[1:], named)
        if call.function in _FRAMES:
            return _frame(call, values, named)
        if call.function in _READERS and named.keys() <= _READER_OPTIONS and len(values) + ("file" in named) == 1:
            path = named.get("file", first)
            return self._read_file(path.single) if isinstance(path, Vector) and isinstance(path.single, str) else Data()
        if isinstance(first, Data) and len(values) == 1 and not named:
            return self._of_data(call.function, first)
        given = [value if isinstance(value, Vector) else Vector() for value in (*values, *named.values())]
        return self._of_vectors(call, given)

    def _of_model(self, call: Call, model: Model, others: list[Value], named: dict[str, Value]) -> Value:
        if call.function in _REFITTERS:
            same_rows = not named.keys() & {"data", "subset", "weights"}
            return (
                self._fitted(Model(call.span.start, "", model.data, model.columns, model.weights))
                if same_rows
                else Data()
            )
        if call.function == "fit":
            return Data() if others or named else model
        option = next(iter((*others, *named.values())), None)
        if call.function == "confint" and not others and named.keys() <= {"level"}:
            level = option.single if isinstance(option, Vector) else 0.95
            return Vector(origin=Limits(model, level)) if isinstance(level, float) and 0 < level < 1 else Data()
        if call.function == "predict" and len(others) + len(named) == 1 and isinstance(option, Data):
            return Vector(_predictions(model, option))
        return (None if others or named else member(model, call.function)) or Data()

    def _of_data(self, function: str, data: Data) -> Value:
        if function in ("nrow", "len"):
            return Vector(None if data.rows is None else [float(data.rows)], RowCount(data, 0))
        if function == "dim" and data.columns:
            return Vector([float(data.rows or 0), float(len(data.columns))])
        if function == "attach":
            self._attached.update({name: Vector(column) for name, column in (data.columns or {}).items()})
        if function == "add_constant" and data.columns:
            return Data({_CONSTANT: [1.0] * (data.rows or 0), **data.columns})
        return Data()

    def _of_vectors(self, call: Call, given: list[Vector]) -> Value:
        function, first = call.function, given[0] if given else Vector()
        if function == "c":
            known = [vector.items for vector in given if vector.items is not None]
            fits = len(known) == len(given) and self._spend(sum(map(len, known)))
            return Vector([item for items in known for item in items] if fits else None)
        if first.items is not None and (result := _of_items(call, first.items, given[1:])):
            return result if not isinstance(result, Vector) or self._spend(len(result.items or ())) else Data()
        numbers = [vector.numbers for vector in given]
        known_numbers = [items for items in numbers if items is not None]
        items = None
        # Python repeats and joins lists with the signs of arithmetic.
        on_list = not self._is_r and any(isinstance(a, Call) and a.function == "c" for a in call.arguments)
        if len(known_numbers) == len(given) and not (on_list and function in "+*"):
            named = dict(zip(call.named, known_numbers[len(call.arguments) :], strict=True))
            items = vectors.apply(
                function.replace("t.ppf", "qt"), known_numbers[: len(call.arguments)], named, self._is_r
            )
        fits = self._spend(len(items or ()) + sum(map(len, known_numbers)))
        origin = self._origin(call, given)
        return Vector(items if fits else None, origin) if origin or items else Data()

    def _spend(self, items: int) -> bool:
        self._budget -= items
        return items <= 3 * LONGEST_VECTOR and self._budget > 0

    def _origin(self, call: Call, given: list[Vector]) -> Origin:
        origins = [vector.origin for vector in given]
        match call.function, origins:
            case "qt" | "t.ppf", _ if df := call.argument(1, "df"):
                return TQuantile(df, given[[*call.arguments, *call.named.values()].index(df)])
            case "-", [RowCount(data, less), None] if isinstance(given[1].single, float):
                return RowCount(data, less + given[1].single)
            case "*", (
                [TQuantile() as quantile, StandardError(model)] | [StandardError(model), TQuantile() as quantile]
            ):
                self._use(quantile, model)
            case "*", ([TQuantile() | StandardError() as kept, None] | [None, TQuantile() | StandardError() as kept]):
                return kept if any(set(map(abs, vector.numbers or [0])) == {1} for vector in given) else None
            case "-" | "+" | "abs", [TQuantile() as quantile]:
                return quantile
            case "diag", [Covariance() as covariance]:
                return covariance
            case "sqrt", [Covariance(model)]:
                return StandardError(model)
        return None

    def _use(self, quantile: TQuantile, model: Model | None) -> None:
        """A summary that the text never creates is that of the last model, if the rows counted are that model's."""
        counted = quantile.df.origin
        if not model and self.models and isinstance(counted, RowCount) and counted.data is self.models[-1].data:
            model = self.models[-1]
        if model:
            self.quantile_uses.append(QuantileUse(quantile, model, self._is_r))

    def _assign(self, call: Call) -> Value:
        target, value = call.arguments[0], self._value(call.argument(1))
        if isinstance(target, Call):
            value = _with_column(self._value(target.argument(0)), target, value)
        if name := assigned_name(target):
            self._variables[name] = self._given.get(name, value)
        return value

    def _forget(self, node: Expression) -> Value:
        for inner in walk(node):
            if isinstance(inner, Call) and inner.function == ASSIGN and (name := assigned_name(inner.arguments[0])):
                self._variables[name] = self._given.get(name, Data())
        return Data()

    def _member(self, call: Call) -> Value:
        owner, name = self._value(call.arguments[0]), str(self._vector(call.arguments[1]).single)
        if isinstance(owner, Model):
            return member(owner, name) or Data()
        if isinstance(owner, Vector):
            return owner if name == "values" else Data()
        if owner.columns and name in owner.columns:
            return Vector(owner.columns[name])
        if name == "shape":
            return Vector(origin=RowCount(owner, 0))
        return Vector(origin=Coefficients(None)) if owner.undefined and name == "coefficients" else Data()

    def _index(self, call: Call) -> Value:
        owner, indices = self._value(call.arguments[0]), [self._vector(index) for index in call.arguments[1:]]
        places = [index.single if index.items and len(index.items) == 1 else math.nan for index in indices]
        match owner, places:
            case Vector(origin=Coefficients() | Limits() as table), [row, column]:
                return table_entry(table, row, column)
            case Vector(items=None, origin=RowCount(data)), [1.0]:
                return self._of_data("nrow", data)
            case Vector(items=items, origin=origin), [place]:
                return Vector(picked(items, place), origin if isinstance(origin, StandardError | Covariance) else None)
            case Data(columns=dict() as columns), [_] if indices[0].items and set(indices[0].items) <= columns.keys():
                if isinstance(call.arguments[1], Constant):
                    return Vector(columns[places[0]])
                return Data({name: columns[name] for name in indices[0].items})
        return Data()

    def _lm(self, call: Call) -> Value:
        formula = call.argument(0, "formula")
        data_node = call.argument(int("formula" not in call.named), "data")
        if isinstance(data_node, Call) and data_node.function == "~":
            formula, data_node = data_node, formula
        data = self._value(data_node) if data_node else None
        text = formula.value if isinstance(formula, Constant) else formula and formula.span.of(self._text)
        if not isinstance(text, str) or "~" not in text or isinstance(data, Vector | Model):
            return Data()
        model = Model(call.span.start, " ".join(text.split()), data)
        options = call.named.keys() - {"formula", "data", "weights", "x", "y"}
        if options or len(call.arguments) > 2 or (data and not data.columns):
            model.data = None if options else data
            return self._fitted(model)
        in_data = {name: Vector(column) for name, column in (data and data.columns or {}).items()}  # noqa: RUF021
        model.columns = self._columns_named(model.formula) | dict(data and data.columns or {})  # noqa: RUF021
        if weights := call.named.get("weights"):
            self._scope.maps.insert(0, dict(in_data))
            model.weights = self._vector(weights).numbers
            del self._scope.maps[0]
            model.columns = model.columns if model.weights else None
        return self._fitted(model)

    def _columns_named(self, formula: str) -> dict[str, Column]:
        """The vectors, and columns such as `d$x`, that a formula names."""
        nodes = (node for root in parse_r(formula, Span(0, len(formula))) for node in walk(root))
        named = [
            node for node in nodes if isinstance(node, Variable) or (isinstance(node, Call) and node.function == MEMBER)
        ]
        found = {node.span.of(formula): self._vector(node).items for node in named}
        return {name: items for name, items in found.items() if items is not None and len(items) > 1}

    def _ols(self, call: Call) -> Value:
        """statsmodels' `OLS(y, X)`."""
        response, design = self._vector(call.argument(0, "endog")), self._value(call.argument(1, "exog"))
        model = Model(call.span.start)
        given = {"x1": design.items} if isinstance(design, Vector) and design.items is not None else None
        columns = dict((design.columns if isinstance(design, Data) else given) or {})
        if response.items is not None and columns and len(call.arguments) + len(call.named) == 2:
            constant = columns.pop(_CONSTANT, None)
            model.columns = {"y": response.items} | {f"x{k}": column for k, column in enumerate(columns.values(), 1)}
            model.formula = f"y ~ {'1' if constant else '0'} + ."
        return self._fitted(model)

    def _fitted(self, model: Model) -> Model:
        self.models.append(model)
        return model


_CONSTANT = "const"
_PYTHON_SIGNS = ("import ", "np.", "pd.", "sm.", "smf.", ".fit()", "stats.t.")
_SPECIAL: dict[str, Callable[[Session, Call], Value]] = {
    ASSIGN: Session._assign,
    BLOCK: Session._forget,
    MEMBER: Session._member,
    INDEX: Session._index,
    "~": lambda session, call: Data(),
    "lm": Session._lm,
    "aov": Session._lm,
    "ols": Session._lm,
    "OLS": Session._ols,
}


def _frame(call: Call, values: list[Value], named: dict[str, Value]) -> Data:
    if len(values) == 1 and not named and isinstance(values[0], Data):
        return values[0]
    labelled = {
        node.name: value for node, value in zip(call.arguments, values, strict=True) if isinstance(node, Variable)
    }
    found = {name: value.items for name, value in (labelled | named).items() if isinstance(value, Vector)}
    columns = {name: items for name, items in found.items() if items is not None}
    complete = len(columns) == len(values) + len(named.keys() - {"stringsAsFactors"})
    return Data(columns if complete and len(set(map(len, columns.values()))) == 1 else None)


def _with_column(owner: Value, target: Call, value: Value) -> Data:
    """After `d$x <- value`; after any other change to a part, nothing is known."""
    label = target.arguments[-1] if target.function in (MEMBER, INDEX) and len(target.arguments) == 2 else None
    if not (isinstance(owner, Data) and owner.columns and isinstance(target.arguments[0], Variable)):
        return Data()
    if not (isinstance(label, Constant) and isinstance(label.value, str)):
        return Data()
    columns = {name: column for name, column in owner.columns.items() if name != label.value}
    if isinstance(value, Vector) and value.items is not None and len(value.items) == owner.rows:
        columns = dict(owner.columns) | {label.value: value.items}
    return Data(columns)


def _of_items(call: Call, items: Column, others: list[Vector]) -> Value | None:
    """The functions that take labels as well as numbers."""
    match call.function, others:
        case "length" | "len", []:
            return Vector([float(len(items))])
        case "factor" | "as.factor", []:
            return Vector([item if isinstance(item, str) else f"{item:g}" for item in items])
        case "add_constant", []:
            return Data({_CONSTANT: [1.0] * len(items), "x1": items})
        case "rep", [Vector(single=float() as count)] if 0 <= count * len(items) <= LONGEST_VECTOR:
            if "each" in call.named:
                return Vector([item for item in items for _ in range(int(count))])
            return Vector(list(items) * int(count)) if call.named.keys() <= {"times"} else None
    return None


def _predictions(model: Model, new: Data) -> list[float] | None:
    if not (model.fit and new.columns):
        return None
    from numeric import DataError

    try:
        return [float(value) for value in model.fit.predict(new.columns).fit]
    except DataError:
        return None
