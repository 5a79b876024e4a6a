"""The meaning of the blocks in a partitioned regression, `y = X_1 \\beta_1 + X_2 \\beta_2 + \\varepsilon`."""

from __future__ import annotations

import re
from functools import partial

from crosscheck.bind.mentions import Key, Mention
from crosscheck.elaborate.forms import inverse, projection, residual_maker, side_by_side, stacked
from crosscheck.elaborate.linear.setting import LinearSetting, setting_of
from crosscheck.elaborate.reading import ESTIMATE, Frame, Mode, Options
from derivations.shapes import shape_of
from derivations.tree import ONE, Expr, Symbol, mul

_SHORT = "the estimate from its own block alone"


def block_of_model(key: Key, setting: LinearSetting) -> Expr | None:
    """A block of the design or of the coefficients, or all of the coefficients."""
    for k, term in enumerate(setting.model.terms):
        if key in (term.design, term.coefficient.key):
            setting.used()
            return (setting.design_blocks if key == term.design else setting.coefficient_blocks)[k]
    return setting.coefficients if _names_all_coefficients(key, setting) else None


def _names_all_coefficients(key: Key, setting: LinearSetting) -> bool:
    return all(each.label and key == Key(each.base) for each in setting.model.coefficient_keys)


def of_blocks(mention: Mention, at: Frame) -> Options:
    """The estimates of a block's coefficients, and the projections on its columns."""
    key, setting = mention.key, setting_of(at.reading)
    is_estimate = key.accents in (("hat",), ("tilde",)) or (key.base == "b" and not key.accents)
    target = Key("\\beta" if key.base == "b" else key.base, label=key.label)
    if is_estimate and target in setting.model.coefficient_keys:
        k = setting.model.coefficient_keys.index(target)
        options: Options = {ESTIMATE: partial(_estimate, k, at), _SHORT: partial(_regressed, k, ONE, setting)}
        return dict(reversed(options.items())) if key.accents == ("tilde",) else options
    if is_estimate and _names_all_coefficients(target, setting):
        return {ESTIMATE: partial(fitted_blocks, at)}
    named = [re.sub("[_{}]", "", term.design.latex) for term in setting.model.terms if term.design]
    label = re.sub("[_{}]", "", key.label)
    number = next((k for k, name in enumerate(named) if label and label in (name, name[1:])), None)
    if number is None or key.accents or key.base not in ("H", "P", "M"):
        return {}
    block = setting.design_blocks[number]
    if key.base == "M":
        return {"the residual maker of that block": lambda: residual_maker(block)}
    return {"the projection on that block": lambda: projection(block)}


def fitted_blocks(at: Frame) -> Expr:
    return stacked([_estimate(k, at) for k in range(len(setting_of(at.reading).design_blocks))])


def _estimate(k: int, at: Frame) -> Expr:
    """By the theorem of Frisch, Waugh and Lovell."""
    setting = setting_of(at.reading)
    blocks = setting.design_blocks
    if Mode.FREE_ESTIMATES in at.reading.mode:
        return Symbol(f"\\hat{{\\beta}}_{k + 1}", shape=(shape_of(blocks[k])[1], ONE))
    return _regressed(k, residual_maker(side_by_side(blocks[:k] + blocks[k + 1 :])), setting)


def _regressed(k: int, metric: Expr, setting: LinearSetting) -> Expr:
    block = setting.design_blocks[k]
    return mul(inverse(mul(block.T, metric, block)), block.T, metric, setting.response)
