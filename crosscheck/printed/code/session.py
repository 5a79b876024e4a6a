"""Follows a text's code, statement by statement. Whatever it does not understand becomes unknown."""

from __future__ import annotations

import math
import re
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from crosscheck.core.source import Span
from crosscheck.printed.code import frames, vectors
from crosscheck.printed.code.files import DataFiles
from crosscheck.printed.code.members import member, model_of_design, of_model, picked, table_entry
from crosscheck.printed.code.origins import margin_of_error, origin_of
from crosscheck.printed.code.python import parse_python
from crosscheck.printed.code.r import parse_r
from crosscheck.printed.code.tree import (
    ASSIGN,
    BLOCK,
    INDEX,
    MEMBER,
    CodeCall,
    CodeVariable,
    Constant,
    Expression,
    assigned_name,
    walk,
)
from crosscheck.printed.code.values import (
    LONGEST_VECTOR,
    CodeData,
    Coefficients,
    Column,
    Covariance,
    FittedModel,
    Limits,
    RowCount,
    StandardError,
    TQuantile,
    Value,
    Vector,
)
from crosscheck.read.document import Code

_UNCHANGED = frozenset(
    {"(", "summary", "print", "display", "invisible", "unname", "copy"}
    | {"as.numeric", "as.vector", "as.data.frame", "as_tibble", "array", "asarray", "Series", "to_numpy", "tolist"}
)
_FRAMES = frozenset({"data.frame", "tibble", "data_frame", "DataFrame", "dict"})
_READERS = frozenset(
    {"read.csv", "read.csv2", "read_csv", "read_csv2", "read.delim", "read_tsv", "read.table", "fread"}
)
_READER_OPTIONS = frozenset({"file", "header", "sep", "dec", "decimal", "stringsAsFactors", "show_col_types"})
_FIT_OPTIONS = frozenset({"formula", "data", "weights", "x", "y"})
_PYTHON_SIGNS = re.compile(r"\b(?:import \w|(?:np|pd|smf?|stats\.t)\.\w+\()|\.fit\(\)")
_MOST_ITEMS = 5_000_000  # computed, in one document


class QuantileUse(NamedTuple):
    """A t quantile that multiplies the standard error of a coefficient."""

    quantile: TQuantile
    model: FittedModel
    is_r: bool


@dataclass
class Printed:
    """What the statements of one block, after its last assignment, may have printed."""

    values: list[Value] = field(default_factory=list)
    models: list[FittedModel] = field(default_factory=list)

    @property
    def model(self) -> FittedModel | None:
        return self.models[0] if len(self.models) == 1 else None


class CodeSession:
    def __init__(self, text: str, files: DataFiles) -> None:
        self.models: list[FittedModel] = []
        self.quantile_uses: list[QuantileUse] = []
        self.missing_columns: dict[Span, list[str]] = {}  # of each call that fits a model to data that the user gave
        self._text, self._given, self._read_file = text, files.given, files.beside_document
        self._variables: dict[str, Value] = dict(files.given)
        self._attached: dict[str, Value] = {}
        self._scope = ChainMap(self._variables, self._attached)
        self._mentioned: list[FittedModel] = []
        self._is_r = True
        self._budget = _MOST_ITEMS

    def follow(self, code: Code) -> Printed:
        printed = Printed()
        for statement in self._statements(code):
            self._mentioned = []
            value = self._guarded(statement)
            if isinstance(statement, CodeCall) and statement.function == ASSIGN:
                printed.values.clear()
            else:
                printed.values.append(value)
                printed.models += [value] if isinstance(value, FittedModel) else self._mentioned
        printed.models = list(dict.fromkeys(printed.models))
        return printed

    def value_of(self, source: str) -> Value:
        """The value now of R code that output echoes."""
        text, self._text, self._is_r = self._text, source, True
        missing, self.missing_columns = self.missing_columns, {}  # places in the echo are not the text's
        statements = parse_r(source, Span(0, len(source)))
        value = self._guarded(statements[0]) if len(statements) == 1 else CodeData()
        self._text, self.missing_columns = text, missing
        return value

    def _statements(self, code: Code) -> list[Expression]:
        source = code.span.of(self._text)
        is_python = code.language == "python" or (not code.language and _PYTHON_SIGNS.search(source))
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
            case Constant():
                return Vector([node.value])
            case CodeVariable(name="NA"):
                return Vector([math.nan])
            case CodeVariable(name=name):
                if name not in self._scope:
                    self._variables[name] = CodeData(undefined=True)
                value = self._scope[name]
                self._mentioned += [value] if isinstance(value, FittedModel) else []
                return value
            case CodeCall():
                return self._call(node)
        return CodeData()

    def _vector(self, node: Expression | None) -> Vector:
        value = self._value(node)
        return value if isinstance(value, Vector) else Vector()

    def _call(self, call: CodeCall) -> Value:
        if special := _SPECIAL.get(call.function):
            return special(self, call)
        values = [self._value(argument) for argument in call.arguments]
        named = {name: self._value(argument) for name, argument in call.named.items()}
        first = values[0] if values else CodeData()
        if call.function in _UNCHANGED and len(values) == 1 and not named:
            return first
        if isinstance(first, FittedModel):
            result = of_model(call, first, values[1:], named)
            return self._fitted(result) if isinstance(result, FittedModel) and result is not first else result
        if call.function in _FRAMES:
            return frames.frame(call, values, named)
        if call.function in _READERS and named.keys() <= _READER_OPTIONS and len(values) + ("file" in named) == 1:
            path = named.get("file", first)
            return (
                self._read_file(path.single)
                if isinstance(path, Vector) and isinstance(path.single, str)
                else CodeData()
            )
        if isinstance(first, CodeData) and len(values) == 1 and not named:
            self._attached.update(_as_variables(first) if call.function == "attach" else {})
            return frames.of_frame(call.function, first)
        given = [value if isinstance(value, Vector) else Vector() for value in (*values, *named.values())]
        return self._of_vectors(call, given)

    def _of_vectors(self, call: CodeCall, given: list[Vector]) -> Value:
        function, first = call.function, given[0] if given else Vector()
        if function == "c":
            known = [vector.items for vector in given if vector.items is not None]
            fits = len(known) == len(given) and self._spend(sum(map(len, known)))
            return Vector([item for items in known for item in items] if fits else None)
        if first.items is not None and (result := frames.of_column(call, first.items, given[1:])):
            return result if not isinstance(result, Vector) or self._spend(len(result.items or ())) else CodeData()
        numbers = [vector.numbers for vector in given]
        known_numbers = [items for items in numbers if items is not None]
        items = None
        # Python repeats and joins lists with the signs of arithmetic.
        on_list = not self._is_r and any(isinstance(a, CodeCall) and a.function == "c" for a in call.arguments)
        if len(known_numbers) == len(given) and not (on_list and function in "+*"):
            named = dict(zip(call.named, known_numbers[len(call.arguments) :], strict=True))
            items = vectors.apply(
                function.replace("t.ppf", "qt"), known_numbers[: len(call.arguments)], named, self._is_r
            )
        fits = self._spend(len(items or ()) + sum(map(len, known_numbers)))
        if margin := margin_of_error(call, given):
            self._use(margin[0], margin[1].model)
        origin = origin_of(call, given)
        return Vector(items if fits else None, origin) if origin or items else CodeData()

    def _spend(self, items: int) -> bool:
        self._budget -= items
        return items <= 3 * LONGEST_VECTOR and self._budget > 0

    def _use(self, quantile: TQuantile, model: FittedModel | None) -> None:
        """A summary that the text never creates is that of the last model, if the rows counted are that model's."""
        counted = quantile.df.origin
        if not model and self.models and isinstance(counted, RowCount) and counted.data is self.models[-1].data:
            model = self.models[-1]
        if model:
            self.quantile_uses.append(QuantileUse(quantile, model, self._is_r))

    def _assign(self, call: CodeCall) -> Value:
        target, value = call.arguments[0], self._value(call.argument(1))
        if isinstance(target, CodeCall):
            value = frames.after_assignment(self._value(target.argument(0)), target, value)
        if name := assigned_name(target):
            self._variables[name] = self._given.get(name, value)
            if isinstance(value, FittedModel):
                value.name = value.name or name
        return value

    def _forget(self, node: Expression) -> Value:
        for inner in walk(node):
            if isinstance(inner, CodeCall) and inner.function == ASSIGN and (name := assigned_name(inner.arguments[0])):
                self._variables[name] = self._given.get(name, CodeData())
        return CodeData()

    def _member(self, call: CodeCall) -> Value:
        owner, name = self._value(call.arguments[0]), str(self._vector(call.arguments[1]).single)
        if isinstance(owner, FittedModel):
            return member(owner, name) or CodeData()
        if isinstance(owner, Vector):
            return owner if name == "values" else CodeData()
        if owner.columns and name in owner.columns:
            return Vector(owner.columns[name])
        if name == "shape":
            return Vector(origin=RowCount(owner, 0))
        return Vector(origin=Coefficients(None)) if owner.undefined and name == "coefficients" else CodeData()

    def _index(self, call: CodeCall) -> Value:
        owner, indices = self._value(call.arguments[0]), [self._vector(index) for index in call.arguments[1:]]
        places = [index.single if index.items and len(index.items) == 1 else math.nan for index in indices]
        match owner, places:
            case Vector(origin=Coefficients() | Limits() as table), [row, column]:
                return table_entry(table, row, column)
            case Vector(items=None, origin=RowCount(data)), [1.0]:
                return frames.of_frame("nrow", data)
            case Vector(items=items, origin=origin), [place]:
                return Vector(picked(items, place), origin if isinstance(origin, StandardError | Covariance) else None)
            case CodeData(columns=dict() as columns), [_] if (
                indices[0].items and set(indices[0].items) <= columns.keys()
            ):
                if isinstance(call.arguments[1], Constant):
                    return Vector(columns[places[0]])
                return CodeData({name: columns[name] for name in indices[0].items})
        return CodeData()

    def _lm(self, call: CodeCall) -> Value:
        formula = call.argument(0, "formula")
        data_node = call.argument(int("formula" not in call.named), "data")
        if isinstance(data_node, CodeCall) and data_node.function == "~":
            formula, data_node = data_node, formula
        data = self._value(data_node) if data_node else None
        text = formula.value if isinstance(formula, Constant) else formula and formula.span.of(self._text)
        if not isinstance(text, str) or "~" not in text or isinstance(data, Vector | FittedModel):
            return CodeData()
        is_plain = call.named.keys() <= _FIT_OPTIONS and len(call.arguments) <= 2
        model = FittedModel(call.span.start, " ".join(text.split()), data if is_plain else None)
        if is_plain and (data is None or data.columns):
            weights = call.named.get("weights")
            model.weights = self._within(data or CodeData(), weights).numbers if weights else None
            if model.weights or not weights:
                model.columns = self._columns_named(model.formula) | dict((data or CodeData()).columns or {})
        if data and data.given and model.columns and not model.fit:
            names = [node.name for node in _nodes_of(model.formula) if isinstance(node, CodeVariable)]
            self.missing_columns[call.span] = sorted({*names} - {".", *model.columns})
        return self._fitted(model)

    def _within(self, data: CodeData, node: Expression) -> Vector:
        self._scope.maps.insert(0, _as_variables(data))
        try:
            return self._vector(node)
        finally:
            del self._scope.maps[0]

    def _mutate(self, call: CodeCall) -> Value:
        data = self._value(call.argument(0))
        if not isinstance(data, CodeData) or len(call.arguments) != 1:
            return CodeData()
        for name, node in call.named.items():
            data = frames.with_column(data, name, self._within(data, node))
        return data

    def _columns_named(self, formula: str) -> dict[str, Column]:
        """The vectors, and columns such as `d$x`, that a formula names."""
        nodes = _nodes_of(formula)
        named = [
            node
            for node in nodes
            if isinstance(node, CodeVariable) or (isinstance(node, CodeCall) and node.function == MEMBER)
        ]
        found = {node.span.of(formula): self._vector(node).items for node in named}
        return {name: items for name, items in found.items() if items is not None and len(items) > 1}

    def _ols(self, call: CodeCall) -> Value:
        response, design = self._vector(call.argument(0, "endog")), self._value(call.argument(1, "exog"))
        is_plain = len(call.arguments) + len(call.named) == 2
        return self._fitted(model_of_design(call.span.start, response if is_plain else Vector(), design))

    def _fitted(self, model: FittedModel) -> FittedModel:
        self.models.append(model)
        return model


_SPECIAL: dict[str, Callable[[CodeSession, CodeCall], Value]] = {
    ASSIGN: CodeSession._assign,
    BLOCK: CodeSession._forget,
    MEMBER: CodeSession._member,
    INDEX: CodeSession._index,
    "~": lambda session, call: CodeData(),
    "mutate": CodeSession._mutate,
    "transform": CodeSession._mutate,
    "lm": CodeSession._lm,
    "aov": CodeSession._lm,
    "ols": CodeSession._lm,
    "OLS": CodeSession._ols,
}


def _nodes_of(formula: str) -> list[Expression]:
    return [node for root in parse_r(formula, Span(0, len(formula))) for node in walk(root)]


def _as_variables(data: CodeData) -> dict[str, Value]:
    return {name: Vector(column) for name, column in (data.columns or {}).items()}
