"""The functions of R and NumPy that are followed, on known numbers. An unknown result is None."""

from __future__ import annotations

import math
import operator
import statistics
from collections.abc import Callable, Mapping
from itertools import cycle, islice

from crosscheck.printed import distributions
from crosscheck.printed.code.values import LONGEST_VECTOR
from crosscheck.printed.intervals import Interval

Numbers = list[float]


def _through(function: Callable[..., Interval]) -> Callable[..., float]:
    return lambda *values: function(*map(Interval.of, values)).middle


_ELEMENTWISE: dict[tuple[str, int], Callable[..., float]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): operator.truediv,
    ("^", 2): math.pow,
    ("+", 1): operator.pos,
    ("-", 1): operator.neg,
    ("abs", 1): abs,
    ("sqrt", 1): math.sqrt,
    ("exp", 1): math.exp,
    ("log", 1): math.log,
    ("log10", 1): math.log10,
    ("round", 1): round,
    ("round", 2): lambda value, digits: round(value, int(digits)),
    ("qnorm", 1): _through(lambda p: distributions.t_quantile(p, distributions.NORMAL)),
    ("qt", 2): _through(distributions.t_quantile),
    ("qchisq", 2): _through(distributions.chi2_quantile),
    ("qf", 3): _through(distributions.f_quantile),
}
_WHOLE: dict[tuple[str, int], Callable[..., float | Numbers]] = {
    ("sum", 1): math.fsum,
    ("mean", 1): statistics.fmean,
    ("median", 1): statistics.median,
    ("min", 1): min,
    ("max", 1): max,
    ("cor", 2): statistics.correlation,
}
# NumPy's functions of these names divide by n, or count from 0.
_WHOLE_IN_R: dict[tuple[str, int], Callable[..., float | Numbers]] = {
    ("sd", 1): statistics.stdev,
    ("var", 1): statistics.variance,
    ("cov", 2): statistics.covariance,
    (":", 2): lambda first, last: sequence(first[0], last[0], 1 if last[0] >= first[0] else -1),
}


def sequence(first: float, last: float, step: float) -> Numbers:
    count = math.floor((last - first) / step + 1e-10) + 1
    if count > LONGEST_VECTOR:
        raise ValueError("too long")
    return [first + k * step for k in range(count)]


def apply(function: str, arguments: list[Numbers], named: Mapping[str, Numbers], is_r: bool) -> Numbers | None:
    if function == "seq" and len(arguments) + len(named.keys() & {"from", "to", "by"}) == len(arguments) + len(named):
        given = dict(zip(("from", "to", "by"), arguments, strict=False)) | dict(named)
        arguments, named = [given.get(name, [1.0]) for name in ("from", "to", "by")], {}
    elif len(named) == 1 and named.keys() <= {"df", "digits"}:
        arguments, named = [*arguments, *named.values()], {}
    signature = (function, len(arguments))
    try:
        if named or not all(arguments):
            return None
        if signature == ("seq", 3):
            return sequence(*(argument[0] for argument in arguments))
        if signature in _ELEMENTWISE:
            rows = islice(zip(*map(cycle, arguments), strict=False), max(map(len, arguments)))
            return [float(_ELEMENTWISE[signature](*row)) for row in rows]
        whole = _WHOLE.get(signature) or (_WHOLE_IN_R.get(signature) if is_r else None)
        result = whole(*arguments) if whole and not any(math.isnan(sum(argument)) for argument in arguments) else None
    except (ArithmeticError, ValueError):
        return None
    return [result] if isinstance(result, float) else result
