"""What the text says of a model's errors, where it is not that they are independent and normal with one variance."""

from __future__ import annotations

from crosscheck.bind.bindings import Spread
from crosscheck.bind.environment import Environment
from crosscheck.bind.models import StatedModel
from crosscheck.core.outcomes import Fact
from crosscheck.elaborate.reading import Reading
from crosscheck.latex.syntax import spelling
from crosscheck.outline import Cue

_SAME_PARAGRAPH = 160  # characters
_JUST_BEFORE = 30


def spread_of(model: StatedModel, reading: Reading) -> Spread | None:
    """The latest statement of the errors' variance; outside its section an earlier one may be meant."""
    env, slots = reading.env, model.response.spelt_slots
    is_of_one_group = any(map(str.isdigit, slots))
    stated = (spread for spread in env.spreads_of(model.response.key, model.error) if spread.variance)
    latest = next((each for each in stated if not is_of_one_group or each.variable.spelt_slots == slots), None)
    if latest is None or _is_plain(latest, env) or latest.place >= env.passage.start:
        return latest
    options = {spelling(latest.variance): latest, "σ², and they are independent": None}
    return reading.pick(f"the errors' variance, since {latest.place}", options)


def check_errors(model: StatedModel, reading: Reading) -> None:
    """Where the text denies what we take of errors by default, the default is only a guess."""
    env, spread = reading.env, spread_of(model, reading)
    if _has_variance_in_words(spread, model, env):
        reading.doubt("the errors' variance is given in words")
    start = env.outline.prose.sentence(model.place).start if model.stated else env.place - _SAME_PARAGRAPH
    is_denied = _is_plain(spread, env) and env.said_since(Cue.OTHER_ERRORS, start)
    is_irregular = env.irregular is not None and env.irregular < env.place and env.encloses(env.irregular)
    if (is_denied or is_irregular) and (reading.model or env.spreads):
        reading.use(Fact("the errors are independent and normal, with mean zero"))


def _has_variance_in_words(spread: Spread | None, model: StatedModel, env: Environment) -> bool:
    """As in "with errors whose standard deviation is $\\sigma x_i$", just after the model."""
    start = model.place
    if not model.stated or (spread is not None and spread.place >= start):
        return False
    near = env.outline.chains_between(start, min(start + 2 * _SAME_PARAGRAPH, env.place))
    lone = (each for each in near if not each.links and spelling(each.sides[0]) not in ("\\sigma", "\\sigma^{2}"))
    return any(env.outline.says(Cue.SPREAD, each.span.start - _JUST_BEFORE, each.span.start) for each in lone)


def _is_plain(spread: Spread | None, env: Environment) -> bool:
    """Whether it gives all errors one variance and no correlation."""
    mentions = env.survey.mentions(spread.variance) if spread and spread.variance else ()
    return all(not each.slots and (each.key.base == "I" or not each.key.is_capital) for each in mentions)
