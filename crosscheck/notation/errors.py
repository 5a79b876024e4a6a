"""What the text says of a model's errors, where it is not that they are independent and normal with one variance."""

from __future__ import annotations

from crosscheck.latex.syntax import spelling
from crosscheck.notation.models import Model
from crosscheck.notation.reading import Reading, Standing
from crosscheck.notation.scope import Scope, Spread

_SAME_PARAGRAPH = 160  # characters
_JUST_BEFORE = 30


def spread_of(model: Model, reading: Reading) -> Spread | None:
    """The latest statement of the errors' variance; outside its section an earlier one may be meant."""
    scope, slots = reading.scope, model.response.spelt_slots
    is_of_one_group = any(map(str.isdigit, slots))
    stated = (spread for spread in scope.spreads_of(model.response.key, model.error) if spread.variance)
    latest = next((each for each in stated if not is_of_one_group or each.variable.spelt_slots == slots), None)
    if latest is None or _is_plain(latest, scope) or scope.section(latest.place) == scope.section(scope.place):
        return latest
    options = {spelling(latest.variance): latest, "σ², and they are independent": None}
    return reading.pick(f"the errors' variance, since {latest.place}", options)


def check_errors(model: Model, reading: Reading) -> None:
    """Where the text denies what we take of errors by default, nothing that rests on the default is asserted."""
    scope, span, spread = reading.scope, reading.chain.formula.span, spread_of(model, reading)
    if _has_variance_in_words(spread, scope):
        reading.doubt("the errors' variance is given in words", keeps_shapes=True)
    start = max(span.start - _SAME_PARAGRAPH, scope.section_bounds(span.start)[0])
    is_denied = scope.said("dependent", start, span.end) and _is_plain(spread, scope)
    is_irregular = scope.irregular is not None and scope.irregular < scope.place and scope.encloses(scope.irregular)
    if is_denied or is_irregular:
        usual = "independent and normal, with mean zero"
        reading.choose("the errors#0", [usual], {usual: Standing.HEDGE})


def _has_variance_in_words(spread: Spread | None, scope: Scope) -> bool:
    """As in "with errors whose standard deviation is $\\sigma x_i$", just after the model."""
    start = scope.model_place
    if not scope.models or (spread is not None and spread.place >= start):
        return False
    near = scope.chains_between(start, min(start + 2 * _SAME_PARAGRAPH, scope.place))
    lone = (each for each in near if not each.links and spelling(each.sides[0]) not in ("\\sigma", "\\sigma^{2}"))
    return any(scope.said("spread", each.span.start - _JUST_BEFORE, each.span.start) for each in lone)


def _is_plain(spread: Spread | None, scope: Scope) -> bool:
    """Whether it gives all errors one variance and no correlation."""
    mentions = scope.survey.mentions(spread.variance) if spread and spread.variance else ()
    return all(not each.slots and (each.key.base == "I" or not each.key.is_capital) for each in mentions)
