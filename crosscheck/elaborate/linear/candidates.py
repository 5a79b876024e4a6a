"""Which of the text's models a claim is about. Where several may be meant, the reading chooses."""

from __future__ import annotations

from crosscheck.bind.environment import Environment
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import NO_MODEL, ModelForm, StatedModel
from crosscheck.core.outcomes import Source
from crosscheck.elaborate.reading import Reading, Standing
from crosscheck.latex.chains import Chain
from crosscheck.outline import Cue

_OF_REGRESSION = ("X", "M", "P", "H", "\\beta", "b")


def choose_model(reading: Reading) -> StatedModel:
    env = reading.env
    allowed, rivals = env.while_unchanged(reading.chain, lambda: _candidates(env, reading.chain))
    by_name = {model.spelling: model for model in (*allowed, *rivals)}
    if len(by_name) == 1:
        return allowed[0]
    guesses = dict.fromkeys((model.spelling for model in rivals), Standing.GUESS)
    return by_name[reading.choose(f"the model#{reading.chain.span.start}", list(by_name), guesses)]


def use_model(model: StatedModel, reading: Reading) -> None:
    """Words that come after a model may change it, as "now drop the intercept" does, and then it is only a guess."""
    env = reading.env
    is_changed = env.said_since(Cue.OTHER_DESIGN, env.outline.prose.sentence(model.place).end)
    source = Source.USER if model.is_the_users else Source.GUESS if is_changed else Source.STATED
    reading.use(env.fact(f"the model is {model.spelling}", model.place, source, is_meaning=True))
    reading.model = model


def _candidates(env: Environment, chain: Chain) -> tuple[list[StatedModel], list[StatedModel]]:
    """The models that the claim may be about, the likeliest first; and earlier ones that the text may go back to."""
    stated, mentions = env.recent_models(), env.mentions_in(chain)
    if partitioned := _partitioned(stated, mentions, env):
        # After a longer model, a shorter one may be that which is fitted.
        is_shortened = stated[0].form is ModelForm.MATRIX and stated[0].response.key == partitioned.response.key
        return [partitioned, *stated[:is_shortened]], []
    stated = [model for model in stated if model.form is not ModelForm.BLOCKS]
    if not stated:
        return [NO_MODEL], []
    bases = {mention.key.base for mention in mentions}
    owners = [model for model in stated if bases & {key.base for key in model.coefficient_keys}]
    current, *earlier = owners or [model for model in stated if model.response.key.base in bases] or stated
    allowed = _in_the_claims_form(current, stated, chain, env)
    return allowed, [model for model in earlier if model not in allowed][:2]


def _in_the_claims_form(
    current: StatedModel, stated: list[StatedModel], chain: Chain, env: Environment
) -> list[StatedModel]:
    """A claim about `X` needs a general model, and one about `S_{xx}` a straight line, whichever was stated last."""
    mentions, in_matrices = env.mentions_in(chain), env.survey.has_matrices(chain)
    if current.is_general:
        line = next((model for model in stated if len(model.terms) == 2 and not model.is_general), None)
        if line is None or not any(map(_belongs_to_a_line, mentions)):
            return [current]
        return [line, current] if current.form is ModelForm.MATRIX and not in_matrices else [current, line]
    general = next((model for model in stated if model.is_general), None)
    has_design = in_matrices and any(mention.key == Key("X") and not mention.slots for mention in mentions)
    return [general, current] if general and has_design and Key("X") not in env.definitions else [current]


def _partitioned(stated: list[StatedModel], mentions: list[Mention], env: Environment) -> StatedModel | None:
    """A model in blocks is for the claims that name a block, or that follow it with no other model since."""
    keys = {Key(mention.key.base, label=mention.key.label) for mention in mentions}
    has_blocks = any(mention.is_block and mention.key.base in _OF_REGRESSION for mention in mentions)
    for model in (model for model in stated if model.form is ModelForm.BLOCKS):
        own = {*model.data, *model.coefficient_keys} - {Key("X"), Key("\\beta")}
        is_latest = model is stated[0] and env.encloses(model.place)
        is_numbered = all(key.label for key in model.data)
        if keys & own or (has_blocks and is_numbered) or (is_latest and not any(each.slots for each in mentions)):
            return model
    return None


def _belongs_to_a_line(mention: Mention) -> bool:
    key = mention.key
    is_mean = key.base in "xX" and key.accents == ("bar",) and not mention.slots
    is_regressor = key == Key("x") and len(mention.slots) == 1
    return key.label.lower() in ("xx", "xy") or ((is_mean or is_regressor) and not mention.name.bold)
