"""The standard role of a symbol, for matching it with a printed number."""

from __future__ import annotations

from crosscheck.latex.syntax import Node
from crosscheck.notation.conventions import one_source, roles_for
from crosscheck.notation.mentions import Key
from crosscheck.notation.reading import Frame
from crosscheck.notation.scope import head_of
from crosscheck.notation.setting import setting_of
from crosscheck.notation.symbols import topic_of


def standard_role(node: Node, at: Frame) -> str | None:
    head = head_of(node, at.reading.survey)
    if head is None or head.arguments is not None:
        return None
    mention, scope, setting = head.mention, at.reading.scope, setting_of(at.reading)
    key, model = mention.key, setting.model
    if key.accents == ("hat",) and key.bare in model.coefficient_keys:
        terms = [
            term
            for term in model.terms
            if (term.coefficient.key, term.coefficient.spelt_slots) == (key.bare, mention.spelt_slots)
        ]
        if terms and terms[0].regressor is None and model.data:
            return "intercept_estimate"
        return "slope_estimate" if terms and len(model.terms) == 2 and not model.is_general else "coefficient_estimate"
    if key.accents == ("bar",) and not mention.slots:
        return (
            "response_mean"
            if setting.is_response(key.bare)
            else "predictor_mean"
            if setting.regressor_named(key.bare)
            else None
        )
    if key.base == "S" and key.label.lower() in ("xx", "xy", "yy"):
        return f"s{key.label.lower()}"
    if key in (Key("n"), Key("N")) and not mention.slots:
        return "sample_size"
    roles = roles_for(mention, at) if key not in scope.definitions else []
    pinned = scope.locked.get(topic_of(mention)) or scope.preferred.get(topic_of(mention)) or ""
    if topic_of(mention) in scope.preferred:
        roles = one_source(key, roles, at)
    if len(roles) != 1 or head.squared != (roles[0] in ("r2", "adjusted_r2")):
        return "residual_ms" if roles == ["sigma_estimate"] and "divisor n" not in pinned else None
    return roles[0]
