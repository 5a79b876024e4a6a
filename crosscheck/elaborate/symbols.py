"""The meaning of a symbol: an argument, then a definition, then its role in the model, then convention."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from crosscheck.bind.bindings import Head, Trait
from crosscheck.bind.glossary import FUNCTIONS, LETTERS, MOMENTS
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import ModelForm
from crosscheck.core.outcomes import Fact, Source
from crosscheck.elaborate.analogies import by_analogy
from crosscheck.elaborate.conventions import LOOSE_USAGE, conventional, is_loose
from crosscheck.elaborate.defined import announced_later, defined_option, expand, indexed, is_free_index, usable
from crosscheck.elaborate.fixedness import is_random_on_trial
from crosscheck.elaborate.free import free_symbol
from crosscheck.elaborate.generic import is_calculus
from crosscheck.elaborate.linear.roles import in_model
from crosscheck.elaborate.linear.setting import SIGMA, setting_of
from crosscheck.elaborate.means import Place, dotted
from crosscheck.elaborate.reading import ANY_VALUE, BOUND, ESTIMATE, Frame, Mode, Options, Standing, Unknown
from crosscheck.elaborate.variables import jointly_normal
from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.syntax import Name, Node, is_mark, spelling
from derivations.evaluate import is_random
from derivations.memo import recent
from derivations.shapes import ShapeError, is_scalar, shape_of
from derivations.tree import HALF, Domain, Expr, Pow, Symbol

_MOST_USES = 24
_SIZES = (Domain.COUNT, Domain.SAMPLE_SIZE)


def read_symbol(mention: Mention, at: Frame) -> Expr:
    key = mention.key
    at.reading.ignore(key, mention.name.font, "a letter is written in two alphabets, and may be two things")
    if not mention.slots and not key.accents and not key.label and key.base in at.indices:
        return at.indices[key.base]
    if (key, mention.spelt_slots) in at.values:
        return at.values[key, mention.spelt_slots]
    if at.reading.env.joint_laws and (variable := jointly_normal(mention, at)):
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
    is_literal = Mode.LITERAL in at.reading.mode and not at.expanding and key.accents[-1:] != ("bar",)
    return (_literal if is_literal else _meaning)(mention, place, at) or free_symbol(mention, place, at, resolve)


def _meaning(mention: Mention, place: tuple[Expr, ...], at: Frame) -> Expr | None:
    env, key = at.reading.env, mention.key
    use, strangers = (at.reading.chain, mention.identity, len(place)), env.while_unchanged(_meaning, set[object])
    if use not in strangers:
        if value := _choose(mention, place, at) or in_model(mention, place, at, resolve):
            return value
        # With no model and no definition to choose from, no other reading will find it a meaning either.
        if not (env.recent_models() or key in env.definitions or key in env.upcoming):
            strangers.add(use)
    return by_analogy(mention, place, at, resolve)


def _literal(mention: Mention, place: tuple[Expr, ...], at: Frame) -> Expr | None:
    """A symbol of its own, which has the shape of the meaning, and varies with all that the meaning varies with."""
    if mention.key == Key("\\pi") and not place and is_calculus(at.reading):
        return None  # whatever else the text has called so, here it may be the constant
    is_averaged = any(FUNCTIONS.get(each.key.base) in MOMENTS for each in setting_of(at.reading).mentions)
    is_followed = not _is_defined(mention.key, at) or bool(usable(mention, at, calls=False))
    try:
        with at.reading.aside():
            value = _meaning(mention, place, replace(at, expanding=(Mode.LITERAL,))) if is_followed else None
    except (Unknown, ShapeError):
        is_followed = False
    if not is_followed or (Mode.NUMBERS in at.reading.mode and value and not is_scalar(value)):
        return _of_unknown_meaning(mention, place, at) if is_averaged else None
    if value is None or (value.symbols and is_scalar(value) and all(each.domain in _SIZES for each in value.symbols)):
        return value
    if isinstance(value, Symbol) or any(each.name.endswith(BOUND) for each in value.symbols):
        return value
    hidden = sorted((each for each in value.symbols if each.domain is Domain.INDEX), key=lambda each: each.name)
    indices = (*place, *(each for each in hidden if not any(each in index.symbols for index in place)))
    is_root = isinstance(value, Pow) and value.exponent is HALF and is_scalar(value)
    domain = Domain.RANDOM if is_averaged and is_random(value) else Domain.POSITIVE if is_root else Domain.REAL
    at.reading.arbitrary[mention.key.latex] = None
    return Symbol(mention.key.latex, domain, indices, shape_of(value))


def _is_defined(key: Key, at: Frame) -> bool:
    return any(each.head.arguments is None for each in at.reading.env.definitions.get(key, ()))


def _of_unknown_meaning(mention: Mention, place: tuple[Expr, ...], at: Frame) -> Expr:
    """Under a moment, what has a meaning that is not followed may be random."""
    value = free_symbol(mention, place, at, resolve)
    if not isinstance(value, Symbol) or value.domain in (*_SIZES, Domain.INDEX, Domain.RANDOM):
        return value
    varies = is_random_on_trial(mention.key.latex, at)
    return Symbol(value.name, Domain.RANDOM, value.indices, value.shape) if varies else value


def _is_observed(key: Key, at: Frame) -> bool:
    """Whether it is a sequence, of which `\\sum x` and `\\overline{xy}` take one term at a time."""
    setting = setting_of(at.reading)
    datum = key.bare if key.accents == ("hat",) else key
    if setting.regressor_named(datum):
        return setting.model.form is ModelForm.WRITTEN
    is_data = setting.is_response(datum) or datum == setting.model.error or datum in (Key("x"), Key("y"), Key("e"))
    return (is_data and key not in at.reading.env.definitions) or (
        at.reading.survey.is_sequence(key) and not key.is_greek and key.base != "n"
    )


def _place(mention: Mention, at: Frame) -> Place:
    """The value of each index; None for a dot."""
    setting, key = setting_of(at.reading), mention.key
    limit, shift = None, 0
    if len(mention.slots) == 1 and Key(key.base, (), key.label) in setting.model.coefficient_keys:
        is_run = setting.model.form is ModelForm.DOTS
        limit = setting.columns - int(setting.intercept) if is_run else setting.columns
        shift = 0 if is_run else setting.first_coefficient - 1
    elif len(mention.slots) == 1 and setting.model.form is not ModelForm.OTHER:
        is_data = setting.is_response(key.bare) or key.bare == setting.model.error or key.base in LETTERS["errors"][:3]
        limit = setting.n if is_data or (setting.regressor_named(key) and not setting.model.is_general) else None
        declared = None if limit else at.reading.env.declared(key).shape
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
                setting.columns - int(setting.model.has_intercept)
                if is_column and key.base != "h"
                else limit or _summed_to(mention, at),
                shift,
            )
        return None if is_mark(slot, ".") else at.read(slot)

    return tuple(map(value, mention.slots))


def _summed_to(mention: Mention, at: Frame) -> Expr | None:
    """In a derivative, the variable is one of the entries that the chain's own sum runs over."""
    chain = at.reading.chain
    if len(mention.slots) != 1 or not any(map(has_derivative, chain.sides)):
        return None
    for use, summed in at.reading.survey.uses[mention.key].around(chain.formula.span.start, _MOST_USES):
        found = summed.get(use.spelt_slots[0]) if chain.span.contains(use.node.span) else None
        if found and isinstance(found.upper, Name) and found.upper.base not in summed:
            return at.unbound.read(found.upper)
    return None


def has_meaning(head: Head, at: Frame) -> bool:
    """Whether the text, the model or convention has given the symbol a meaning already."""
    mention, env = head.mention, at.reading.env
    if head.arguments is not None:
        return bool(usable(mention, at, calls=True))
    if usable(mention, at, calls=False) or mention.key in env.spreads:
        return True
    place = tuple(filter(None, _place(mention, at)))
    if len(place) == 2 and Key(mention.key.base.upper()) in env.definitions and by_analogy(mention, place, at, resolve):
        return True
    return bool(conventional(mention, place, at, resolve)) or is_primitive(mention, at)


def is_primitive(mention: Mention, at: Frame) -> bool:
    """Whether the model is stated in terms of the symbol, so that an equation for it is an assumption."""
    env, key = at.reading.env, mention.key
    if mention.is_block and key.is_capital:
        return False
    in_any_model = any(
        key in (model.response.key, model.error, *model.coefficient_keys) for model in env.recent_models()
    )
    is_given = Trait.DEFINITE in env.declared(key).traits and key not in env.definitions and env.is_covariance(key)
    return (
        in_any_model
        or setting_of(at.reading).owns(key)
        or is_given
        or key in (Key("I"), Key("O"))
        or _counts_columns(mention, at)
        or (key == Key(SIGMA.name) and (not mention.slots or (key, len(mention.slots)) in env.parameters))
    )


def _counts_columns(mention: Mention, at: Frame) -> bool:
    """`p = k + 1` says what `k` counts, and leaves `p` the width of the design."""
    setting = setting_of(at.reading)
    has_another = any(each.key.base in "pk" and each.key != mention.key for each in setting.mentions)
    return has_another and not mention.name.sub and mention.key.base in "pk" and len(setting.mentions) == 2


@recent
def topic_of(mention: Mention) -> str:
    """The name under which the choice of a symbol's meaning is remembered."""
    digits = [slot for slot in mention.spelt_slots if slot.isdigit()]
    return mention.key.latex + (f"_{{{','.join(digits)}}}" if digits else "")


def _choose(mention: Mention, place: Place, at: Frame) -> Expr | None:
    """By the text's definitions and by convention, where either gives the symbol a meaning."""
    reading, env, key = at.reading, at.reading.env, mention.key
    known = tuple(filter(None, place))
    usual: Options = conventional(mention, known, at, resolve) if len(known) == len(place) else {}
    if Mode.FREE_MEANS in reading.mode and key.accents == ("bar",) and not place:
        return Symbol(key.latex)
    if Mode.FREE_ESTIMATES in reading.mode and ESTIMATE in usual:
        return usual[ESTIMATE]()
    if place and not mention.slots and at.observation:  # data with no index take the definition of their terms
        mention = replace(mention, slots=(Name(mention.node.span, "i"),))
    definitions = usable(mention, at, calls=False) or ([] if usual else announced_later(mention, at, calls=False))
    if (setting := setting_of(reading)).owns(key):  # a model shadows what its letters meant before
        definitions = [each for each in definitions if each.fixed or each.place > setting.model.place]
    if not definitions and not usual:
        return None

    sound = next((definition for definition in definitions if not definition.faulty), None)
    defined: Options = {defined_option(each, env): partial(expand, each, mention, place, at) for each in definitions}
    standings = {defined_option(each, env): Standing.INHERITED for each in definitions if each.faulty}
    standings |= {name: Standing.GUESS for name in usual if name in LOOSE_USAGE}
    is_current = sound is not None and (sound.fixed or sound.place >= env.model_place)
    options = defined | usual if is_current else usual | defined
    if sound and is_current and sound.announced:
        latest = defined_option(sound, env)
        options = {latest: defined[latest]} if sound.fixed else options
        shadowed = defined if key == reading.unlocked else options  # a new formula for it may be the usual one
        standings = {name: Standing.GUESS for name in shadowed if name != latest} | standings
    topic = topic_of(mention)
    is_far = sound is not None and not sound.fixed and not env.encloses(sound.place)
    if is_far and len(definitions) + (bool(usual) and key.accents != ("bar",)) > 1 and topic not in env.locked:
        reading.doubt(f"{key.latex} is defined in another section, and in more than one way")
    if is_far and ESTIMATE in usual and place and not is_current:  # it was one coefficient of another model
        options = dict(usual)
    if _may_be_anything(mention, bool(usual), is_far or not definitions, at):
        anything: Options = {
            ANY_VALUE: lambda: in_model(mention, known, at, resolve) or free_symbol(mention, known, at, resolve)
        }
        options |= anything
        if key.base in "abc" and not definitions:
            is_varied = any(map(has_derivative, reading.chain.sides)) and Mode.SOLVING not in reading.mode
            options = anything | ({} if is_varied else options)
            standings |= {} if _may_be_fitted(mention, at) else {ESTIMATE: Standing.GUESS}
        if (is_far or not definitions) and not _is_settled(mention, at):
            reading.doubt(f"the text does not define {key.latex}", f"let {key.latex} = ...")
    taken = reading.choose(topic, list(options), standings, about=key)
    if taken in usual:
        shown = env.shown.get(topic) if env.preferred.get(topic) == taken else None
        is_open = not (key.accents or key == reading.unlocked or topic in env.locked)  # a bar or a hat is standard
        reading.use(
            Fact(f"{topic} is {taken}", Source.DERIVED if shown else Source.CONVENTION, shown, is_meaning=is_open)
        )
    value = options[taken]()
    if not place and not at.values:
        reading.named.setdefault(key.latex, value)
    return value


def _may_be_anything(mention: Mention, has_convention: bool, is_undefined_here: bool, at: Frame) -> bool:
    """Whether a letter of many uses is not defined in this section, or has since been given a condition."""
    key, reading = mention.key, at.reading
    is_of_a_group = has_convention and key.base in "rs" and any(map(str.isdigit, mention.spelt_slots))
    assumed = (each.key for premise in reading.env.premises[-4:] for each in reading.survey.mentions(premise.sides[0]))
    return (is_undefined_here or key in assumed) and is_loose(key, at) and not is_of_a_group


def _may_be_fitted(mention: Mention, at: Frame) -> bool:
    """Whether anything shows `a` or `b` to be an estimate."""
    reading = at.reading
    is_beside_a_fit = any(each.key.accents or each.key.base == "e" for each in setting_of(reading).mentions)
    was_fitted = topic_of(mention) in reading.env.preferred or bool(reading.env.recent_models())
    return is_beside_a_fit or was_fitted or mention.key == reading.unlocked


def _is_settled(mention: Mention, at: Frame) -> bool:
    """A claim about this symbol alone, such as `P'P = I`, may be saying what kind of thing it is."""
    env, topic = at.reading.env, topic_of(mention)
    is_alone = all(each.key.base in (mention.key.base, "I") for each in setting_of(at.reading).mentions)
    return topic in env.locked or (topic in env.shown and not is_alone)
