"""The meaning of a symbol: an argument, then a definition, then its role in the model, then convention."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.syntax import Name, Node, is_mark, spelling
from crosscheck.notation.analogies import by_analogy
from crosscheck.notation.conventions import conventional, is_loose
from crosscheck.notation.defined import announced_later, defined_option, expand, indexed, is_free_index, usable
from crosscheck.notation.free import free_symbol
from crosscheck.notation.glossary import LETTERS
from crosscheck.notation.means import Place, dotted
from crosscheck.notation.mentions import Key, Mention
from crosscheck.notation.models import Form
from crosscheck.notation.reading import (
    ANY_VALUE,
    ESTIMATE,
    FREE_ESTIMATES,
    FREE_MEANS,
    SOLVING,
    Frame,
    Options,
    Standing,
)
from crosscheck.notation.roles import in_model
from crosscheck.notation.scope import Head
from crosscheck.notation.setting import SIGMA, setting_of
from crosscheck.notation.variables import jointly_normal
from derivations.shapes import is_scalar
from derivations.tree import Expr, Symbol

DEFINED = "each defined symbol#0"
_ANYTHING = "a free symbol"
AFRESH = {DEFINED: _ANYTHING}  # the request to set definitions aside


def read_symbol(mention: Mention, at: Frame) -> Expr:
    key = mention.key
    if not mention.slots and not key.accents and not key.label and key.base in at.indices:
        return at.indices[key.base]
    if (key, mention.spelt_slots) in at.values:
        return at.values[key, mention.spelt_slots]
    if at.reading.scope.joint_laws and (variable := jointly_normal(mention, at)):
        return variable
    place = _place(mention, at) if mention.slots else ()
    if key.base in ("I", "J", "\\iota"):  # each has a size of its own
        return _at_place(mention, place, at)
    memo, known = at.reading.memo, (mention.identity, place, at.memo if key.label else at.symbol_memo)
    value: Expr = memo.get(known) or memo.setdefault(known, _at_place(mention, place, at))
    return value


def _at_place(mention: Mention, place: Place, at: Frame) -> Expr:
    if None in place:
        return _choose(mention, place, at) or dotted(mention, place, at, resolve)
    return resolve(mention, tuple(filter(None, place)), at)


def resolve(mention: Mention, place: tuple[Expr, ...], at: Frame) -> Expr:
    """The value of a symbol at given indices."""
    key = mention.key
    if (whole := at.values.get((key, ()))) and not (place and is_scalar(whole)):
        return indexed(whole, key, place, at) if place else whole
    if whole and (alias := dict(at.aliases).get(key)):
        return resolve(replace(mention, key=alias), place, at.unbound)
    if at.observation and not place and _is_observed(key, at):
        place = (at.observation,)
    return (
        _choose(mention, place, at)
        or in_model(mention, place, at, resolve)
        or by_analogy(mention, place, at, resolve)
        or free_symbol(mention, place, at, resolve)
    )


def _is_observed(key: Key, at: Frame) -> bool:
    """Whether it is a sequence, of which `\\sum x` and `\\overline{xy}` take one term at a time."""
    setting = setting_of(at.reading)
    datum = key.bare if key.accents == ("hat",) else key
    if setting.regressor_named(datum):
        return setting.model.form is Form.WRITTEN
    is_data = setting.is_response(datum) or datum == setting.model.error or datum in (Key("x"), Key("y"), Key("e"))
    return (is_data and key not in at.reading.scope.definitions) or (
        at.reading.survey.is_sequence(key) and not key.is_greek and key.base != "n"
    )


def _place(mention: Mention, at: Frame) -> Place:
    """The value of each index; None for a dot."""
    setting, key = setting_of(at.reading), mention.key
    limit, shift = None, 0
    if len(mention.slots) == 1 and Key(key.base, (), key.label) in setting.model.coefficient_keys:
        is_run = setting.model.form is Form.DOTS
        limit = setting.columns - int(setting.intercept) if is_run else setting.columns
        shift = 0 if is_run else setting.first_coefficient - 1
    elif len(mention.slots) == 1 and setting.model.form is not Form.OTHER:
        is_data = setting.is_response(key.bare) or key.bare == setting.model.error or key.base in LETTERS["errors"][:3]
        limit = setting.n if is_data or (setting.regressor_named(key) and not setting.model.is_general) else None
        declared = None if limit else at.reading.scope.facts_of(key).shape
        if declared and not mention.name.bold and spelling(declared[1]) == "1":
            limit = at.unbound.read(declared[0])

    def value(slot: Node) -> Expr | None:
        if slot in at.holes:
            return at.holes[slot]
        if isinstance(slot, Name) and slot.base not in at.indices and is_free_index(slot, at):
            is_column = setting.model.is_general and slot.base in ("j", "k") and not limit
            is_column = is_column and bool(setting.regressor_named(key) or not at.reading.survey.is_sequence(key))
            return setting.free_index(
                slot.base,
                setting.columns - int(setting.model.has_intercept) if is_column and key.base != "h" else limit,
                shift,
            )
        return None if is_mark(slot, ".") else at.read(slot)

    return tuple(map(value, mention.slots))


def has_meaning(head: Head, at: Frame) -> bool:
    """Whether the text, the model or convention has given the symbol a meaning already."""
    mention, scope = head.mention, at.reading.scope
    if head.arguments is not None:
        return bool(usable(mention, at, calls=True))
    if usable(mention, at, calls=False) or mention.key in scope.spreads:
        return True
    place = tuple(filter(None, _place(mention, at)))
    if (
        len(place) == 2
        and Key(mention.key.base.upper()) in scope.definitions
        and by_analogy(mention, place, at, resolve)
    ):
        return True
    return bool(conventional(mention, place, at, resolve)) or is_primitive(mention, at)


def is_primitive(mention: Mention, at: Frame) -> bool:
    """Whether the model is stated in terms of the symbol, so that an equation for it is an assumption."""
    scope, key = at.reading.scope, mention.key
    if mention.is_block and key.is_capital:
        return False
    in_any_model = any(
        key in (model.response.key, model.error, *model.coefficient_keys) for model in scope.recent_models()
    )
    is_given = "definite" in scope.facts_of(key).traits and key not in scope.definitions and scope.is_covariance(key)
    is_usual = (
        scope.is_about_regression and key in (Key("y"), Key("Y"), Key("\\beta")) and not scope.facts_of(key).shape
    )
    return (
        (in_any_model and bool(scope.models))
        or (is_usual and not scope.models)
        or setting_of(at.reading).owns(key)
        or is_given
        or key in (Key("I"), Key("O"))
        or _counts_columns(mention, at)
        or (key == Key(SIGMA.name) and (not mention.slots or (key, len(mention.slots)) in scope.parameters))
    )


def _counts_columns(mention: Mention, at: Frame) -> bool:
    """`p = k + 1` says what `k` counts, and leaves `p` the width of the design."""
    setting = setting_of(at.reading)
    has_another = any(each.key.base in "pk" and each.key != mention.key for each in setting.mentions)
    return has_another and not mention.name.sub and mention.key.base in "pk" and len(setting.mentions) == 2


def topic_of(mention: Mention) -> str:
    """The name under which the choice of a symbol's meaning is remembered."""
    digits = [slot for slot in mention.spelt_slots if slot.isdigit()]
    return mention.key.latex + (f"_{{{','.join(digits)}}}" if digits else "")


def _choose(mention: Mention, place: Place, at: Frame) -> Expr | None:
    """By the text's definitions and by convention, where either gives the symbol a meaning."""
    reading, scope, key = at.reading, at.reading.scope, mention.key
    known = tuple(filter(None, place))
    usual: Options = conventional(mention, known, at, resolve) if len(known) == len(place) else {}
    if FREE_MEANS in reading.asked and key.accents == ("bar",) and not place:
        return Symbol(key.latex)
    if FREE_ESTIMATES in reading.asked and ESTIMATE in usual:
        return usual[ESTIMATE]()
    definitions = usable(mention, at, calls=False) or ([] if usual else announced_later(mention, at, calls=False))
    if not definitions and not usual:
        return None
    # A step that holds whatever a defined symbol stands for needs nothing of its definition.
    may_be_free = not (usual or at.expanding or key == reading.unlocked or None in place)
    if may_be_free and reading.choose(DEFINED, ["as defined", _ANYTHING]) == _ANYTHING:
        return None

    sound = next((definition for definition in definitions if not definition.faulty), None)
    defined: Options = {defined_option(each, scope): partial(expand, each, mention, place, at) for each in definitions}
    standings = {defined_option(each, scope): Standing.INHERITED for each in definitions if each.faulty}
    is_current = sound is not None and (sound.fixed or sound.place >= scope.model_place)
    options = defined | usual if is_current else usual | defined
    if sound and is_current and sound.announced and (sound.fixed or key != reading.unlocked):
        latest = defined_option(sound, scope)
        options = {latest: defined[latest]} if sound.fixed else options
        standings = {name: Standing.HEDGE for name in options if name != latest} | standings
    topic = topic_of(mention)
    is_far = sound is not None and not sound.fixed and not scope.encloses(sound.place)
    if is_far and len(definitions) + (bool(usual) and key.accents != ("bar",)) > 1 and topic not in scope.locked:
        reading.doubt(f"{key.latex} is defined in another section, and in more than one way", keeps_shapes=True)
    if is_far and ESTIMATE in usual and place and not is_current:  # it was one coefficient of another model
        options = dict(usual)
    if _may_be_anything(mention, bool(usual), is_far or not definitions, at):
        anything: Options = {
            ANY_VALUE: lambda: in_model(mention, known, at, resolve) or free_symbol(mention, known, at, resolve)
        }
        options |= anything
        if key.base in "abc" and not definitions:
            is_varied = has_derivative(reading.chain) and reading.asked.get(SOLVING) != Standing.ALLOWED.value
            options = anything | ({} if is_varied else options)
            standings |= {} if _may_be_fitted(mention, at) else {ESTIMATE: Standing.HEDGE}
        if (is_far or not definitions) and not _is_settled(mention, at):
            reading.doubt(f"the text does not define {key.latex}", f"let {key.latex} = ...", keeps_shapes=True)
    value = options[reading.choose(topic, list(options), standings, about=key)]()
    if not place and not at.values:
        reading.named.setdefault(key.latex, value)
    return value


def _may_be_anything(mention: Mention, has_convention: bool, is_undefined_here: bool, at: Frame) -> bool:
    """Whether a letter of many uses is not defined in this section, or has since been given a condition."""
    key, reading = mention.key, at.reading
    is_of_a_group = has_convention and key.base in "rs" and any(map(str.isdigit, mention.spelt_slots))
    assumed = (
        each.key for premise in reading.scope.premises[-4:] for each in reading.survey.mentions(premise.sides[0])
    )
    return (is_undefined_here or key in assumed) and is_loose(key, at) and not is_of_a_group


def _may_be_fitted(mention: Mention, at: Frame) -> bool:
    """Whether anything shows `a` or `b` to be an estimate."""
    reading = at.reading
    is_beside_a_fit = any(each.key.accents or each.key.base == "e" for each in setting_of(reading).mentions)
    was_fitted = topic_of(mention) in reading.scope.preferred or bool(reading.scope.models)
    return is_beside_a_fit or was_fitted or mention.key == reading.unlocked


def _is_settled(mention: Mention, at: Frame) -> bool:
    """A claim about this symbol alone, such as `P'P = I`, may be saying what kind of thing it is."""
    scope, topic = at.reading.scope, topic_of(mention)
    is_alone = all(each.key.base in (mention.key.base, "I") for each in setting_of(at.reading).mentions)
    return topic in scope.locked or (topic in scope.settled and not is_alone)
