"""A fitted model as text and as JSON."""

from __future__ import annotations

import json
import math
from fractions import Fraction
from typing import Any

from numeric import Model
from numeric.arithmetic import Exact
from numeric.display import summary, titled

_EXACT_DIGITS = 15
_LONGEST_FRACTION_IN_BITS = 10_000
_STATISTICS = ("n", "dropped", "rank", "df_model", "df_resid", "rss", "sigma", "r2", "adj_r2", "f", "f_p")
_CRITERIA = ("log_lik", "aic", "bic")


def as_text(model: Model, anova: bool) -> str:
    body = summary(model, _EXACT_DIGITS) if isinstance(model.arithmetic, Exact) else summary(model)
    return titled(model.formula, body, model.dropped) + (f"\n\n{model.anova()}" if anova else "")


def as_json(model: Model, anova: bool) -> str:
    columns = zip(model.names, model.coef, model.se, model.t, model.p, model.conf_int(), strict=True)
    coefficients = [
        _plain({"term": name, "estimate": coef, "se": se, "t": t, "p": p, "low": low, "high": high})
        | _fraction(model, coef)
        for name, coef, se, t, p, (low, high) in columns
    ]
    result = {"schema": 1, "formula": model.formula, "coefficients": coefficients}
    result |= _plain({name: getattr(model, name) for name in (*_STATISTICS, *_CRITERIA)})
    if anova:
        result["anova"] = [_plain(row._asdict()) for row in model.anova()]
    return json.dumps(result, indent=2, allow_nan=False)


def _plain(fields: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN or infinity: they are null."""
    return {
        name: value if isinstance(value, str | int) else float(value) if math.isfinite(value) else None
        for name, value in fields.items()
    }


def _fraction(model: Model, value: object) -> dict[str, str]:
    """The estimate as a fraction, where no logarithm or root has been rounded on the way to it."""
    if not isinstance(value, Fraction) or model.arithmetic.resolution:
        return {}
    bits = value.numerator.bit_length() + value.denominator.bit_length()
    return {"fraction": str(value)} if bits <= _LONGEST_FRACTION_IN_BITS else {}
