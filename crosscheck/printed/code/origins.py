"""How arithmetic carries along what a value is: a count of rows, a t quantile, a standard error."""

from __future__ import annotations

from collections.abc import Sequence

from crosscheck.printed.code.tree import CodeCall
from crosscheck.printed.code.values import Covariance, Origin, RowCount, StandardError, TQuantile, Vector


def origin_of(call: CodeCall, given: Sequence[Vector]) -> Origin:
    """`given` holds the values of the arguments, the named ones last."""
    match call.function, [vector.origin for vector in given]:
        case "qt" | "t.ppf", _ if df := call.argument(1, "df"):
            return TQuantile(df, given[[*call.arguments, *call.named.values()].index(df)])
        case "-", [RowCount(data, less), None] if isinstance(given[1].single, float):
            return RowCount(data, less + given[1].single)
        case "*", [TQuantile() | StandardError() as kept, None] | [None, TQuantile() | StandardError() as kept]:
            is_sign = any(set(map(abs, vector.numbers or ())) == {1} for vector in given)
            return kept if is_sign else None
        case "-" | "+" | "abs", [TQuantile() as quantile]:
            return quantile
        case "diag", [Covariance() as covariance]:
            return covariance
        case "sqrt", [Covariance(model)]:
            return StandardError(model)
    return None


def margin_of_error(call: CodeCall, given: Sequence[Vector]) -> tuple[TQuantile, StandardError] | None:
    """The two factors, where the call multiplies a t quantile by the standard error of a coefficient."""
    match call.function, [vector.origin for vector in given]:
        case "*", [TQuantile() as t, StandardError() as se] | [StandardError() as se, TQuantile() as t]:
            return t, se
    return None
