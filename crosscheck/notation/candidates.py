"""Which of the text's models a claim is about. Where several may be meant, the reading chooses."""

from __future__ import annotations

from crosscheck.latex.chains import Chain
from crosscheck.notation.mentions import Key, Mention
from crosscheck.notation.models import Form, Model, usual_model
from crosscheck.notation.reading import Reading, Standing
from crosscheck.notation.scope import Scope

THE_MODEL = "the model"
_OF_REGRESSION = ("X", "M", "P", "H", "\\beta", "b")


def choose_model(reading: Reading) -> Model:
    scope = reading.scope
    allowed, rivals = scope.while_unchanged(reading.chain, lambda: _candidates(scope, reading.chain))
    by_name = {model.spelling: model for model in (*allowed, *rivals)[::-1]}
    if len(by_name) == 1:
        return allowed[0]
    hedges = {model.spelling: Standing.HEDGE for model in rivals if by_name[model.spelling] is model}
    return by_name[reading.choose(f"{THE_MODEL}#{reading.chain.span.start}", list(by_name)[::-1], hedges)]


def is_elsewhere(model: Model, scope: Scope) -> bool:
    """Whether the model is stated in a section that has closed, or that is yet to come."""
    place = model.mean.span.start
    is_ahead = scope.section(place) > scope.section(scope.place)
    return model.stated and (is_ahead or not scope.encloses(place))


def _candidates(scope: Scope, chain: Chain) -> tuple[list[Model], list[Model]]:
    """The models that the claim may be about, the likeliest first; and earlier ones that the text may go back to."""
    stated, mentions = scope.recent_models(), scope.mentions_in(chain)
    if partitioned := _partitioned(stated, mentions, scope):
        return [partitioned], []
    stated = [model for model in stated if model.form is not Form.BLOCKS]
    bases = {mention.key.base for mention in mentions}
    owners = [model for model in stated if bases & {key.base for key in model.coefficient_keys}]
    owners = owners or [model for model in stated if model.response.key.base in bases] or stated
    in_matrices = scope.survey.has_matrices(chain)
    current = owners[0] if owners else usual_model(Form.MATRIX if in_matrices else Form.WRITTEN)
    allowed = _in_the_claims_form(current, stated, mentions, in_matrices, scope)
    is_one_of_several = current.form is Form.WRITTEN and is_elsewhere(current, scope)
    earlier = (model for model in owners[1:] if model not in allowed)
    return allowed, [
        each for each in earlier if scope.stands_beside(each) or (is_one_of_several and each.form is Form.WRITTEN)
    ]


def _in_the_claims_form(
    current: Model, stated: list[Model], mentions: list[Mention], in_matrices: bool, scope: Scope
) -> list[Model]:
    """A claim about `X` needs a general model, and one about `S_{xx}` a straight line, whichever was stated last."""
    if current.is_general:
        if not any(map(_belongs_to_a_line, mentions)):
            return [current]
        line = next((model for model in stated if len(model.terms) == 2), usual_model(Form.WRITTEN))
        return [line, current] if current.form is Form.MATRIX and not in_matrices else [current, line]
    has_design = any(mention.key == Key("X") and not mention.slots for mention in mentions)
    if has_design and in_matrices and Key("X") not in scope.definitions:
        general = next((model for model in stated if model.is_general), usual_model(Form.MATRIX))
        return [general, current] if current.form is Form.WRITTEN else [general]
    numbers = [each.spelt_slots for each in mentions if each.key.base == "\\beta"]
    if current.form is not Form.WRITTEN or not numbers:
        return [current]
    if ("j",) in numbers:
        return [current, usual_model(Form.MATRIX)]
    is_a_later_example = not scope.models and len(current.terms) > 2 and is_elsewhere(current, scope)
    return [usual_model(Form.WRITTEN), current] if is_a_later_example else [current]


def _partitioned(stated: list[Model], mentions: list[Mention], scope: Scope) -> Model | None:
    """A model in blocks is for the claims that name a block, or that follow it with no other model since."""
    keys = {Key(mention.key.base, label=mention.key.label) for mention in mentions}
    has_blocks = any(mention.is_block and mention.key.base in _OF_REGRESSION for mention in mentions)
    for model in (model for model in stated if model.form is Form.BLOCKS):
        own = {*model.data, *model.coefficient_keys} - {Key("X"), Key("\\beta")}
        is_latest = model is stated[0] and scope.encloses(scope.model_place)
        is_numbered = all(key.label for key in model.data)
        if keys & own or (has_blocks and is_numbered) or (is_latest and not any(each.slots for each in mentions)):
            return model
    has_two_designs = scope.is_about_regression and Key("X", label="1") in scope.survey.transposed
    is_of_designs = all(len(key.label) < 2 or "X" in key.label for key in keys)
    return usual_model(Form.BLOCKS) if has_blocks and has_two_designs and is_of_designs else None


def _belongs_to_a_line(mention: Mention) -> bool:
    key = mention.key
    is_mean = key.base in "xX" and key.accents == ("bar",) and not mention.slots
    is_regressor = key == Key("x") and len(mention.slots) == 1
    return key.label.lower() in ("xx", "xy") or ((is_mean or is_regressor) and not mention.name.bold)
