"""The meaning of a symbol: an argument, then a definition, then its role in the model, then convention."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.syntax import Name, Node, Scripted, is_mark, names, nodes, spelling
from crosscheck.notation.analogies import by_analogy
from crosscheck.notation.conventions import conventional, is_loose
from crosscheck.notation.forms import column_of, entry, is_vector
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
    Unknown,
)
from crosscheck.notation.roles import coefficient_position, in_model
from crosscheck.notation.scope import Definition, Head, Scope
from crosscheck.notation.setting import SIGMA, setting_of
from crosscheck.notation.variables import jointly_normal
from derivations.shapes import ShapeError, is_scalar
from derivations.tree import HALF, Expr, Pow, Symbol

IN_A_DEFINITION = "in a definition"  # the note on a mismatch that is not in the claim itself
DEFINED = "each defined symbol#0"
_ANYTHING = "a free symbol"
AFRESH = {DEFINED: _ANYTHING}  # the request to set definitions aside
_NEXT_LINE = 150
_LOOKAHEAD = 1500  # characters within which "where ..." may define a symbol after its use


def read_symbol(mention: Mention, at: Frame) -> Expr:
    if at.holes or mention.key.base in ("I", "J", "\\iota"):
        return _read_symbol(mention, at)
    return at.reading.remember((mention.identity, at.memo), lambda: _read_symbol(mention, at))


def _read_symbol(mention: Mention, at: Frame) -> Expr:
    key = mention.key
    if not mention.slots and not key.accents and not key.label and key.base in at.indices:
        return at.indices[key.base]
    if (key, mention.spelt_slots) in at.values:
        return at.values[key, mention.spelt_slots]
    if at.reading.scope.joint_laws and (variable := jointly_normal(mention, at)):
        return variable
    place = _place(mention, at)
    if None in place:
        return _choose(mention, place, at) or dotted(mention, place, at, resolve)
    return resolve(mention, tuple(filter(None, place)), at)


def resolve(mention: Mention, place: tuple[Expr, ...], at: Frame) -> Expr:
    """The value of a symbol at given indices."""
    key = mention.key
    if (whole := at.values.get((key, ()))) and not (place and is_scalar(whole)):
        return _part(whole, key, place, at) if place else whole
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
    if key._replace(accents=()) in setting.model.coefficient_keys and len(mention.slots) == 1:
        is_run = setting.model.form is Form.DOTS
        limit = setting.columns - int(setting.intercept) if is_run else setting.columns
        shift = 0 if is_run else setting.first_coefficient - 1
    elif len(mention.slots) == 1 and setting.model.form is not Form.OTHER:
        is_data = setting.is_response(key.bare) or key.bare == setting.model.error or key.base in LETTERS["errors"][:3]
        limit = setting.n if is_data or (setting.regressor_named(key) and not setting.model.is_general) else None
        declared = at.reading.scope.facts_of(key).shape
        if not limit and declared and not mention.name.bold and spelling(declared[1]) == "1":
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


def is_free_index(node: Node, at: Frame) -> bool:
    """A letter such as `k` is an index only where the text does not count with it."""
    survey = at.reading.survey
    return (
        isinstance(node, Name)
        and survey.is_index(node)
        and (node.base in survey.ranges or node.base not in survey.sizes)
    )


def _part(whole: Expr, key: Key, place: tuple[Expr, ...], at: Frame) -> Expr:
    setting = setting_of(at.reading)
    if key._replace(accents=()) in setting.model.coefficient_keys and len(place) == 1:
        return entry(whole, coefficient_position(setting, place[0]))
    if len(place) != (1 if is_vector(whole) else 2):
        raise Unknown(f"it is not clear which part of {key.latex} its index picks")
    return entry(whole, *place)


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


def defined_option(definition: Definition, scope: Scope) -> str:
    if definition.fixed:
        return "as the settings define it"
    return f"as defined on line {scope.line(definition.place)}#{definition.place}"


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

    def reader(definition: Definition) -> Callable[[], Expr]:
        return lambda: expand(definition, mention, place, at)

    defined: Options = {defined_option(definition, scope): reader(definition) for definition in definitions}
    standings = {defined_option(each, scope): Standing.INHERITED for each in definitions if each.faulty}
    sound = next((definition for definition in definitions if not definition.faulty), None)
    is_current = sound is not None and (sound.fixed or sound.place >= scope.model_place)
    options = defined | usual if is_current else usual | defined
    if sound and is_current and sound.announced and (sound.fixed or key != reading.unlocked):
        latest = defined_option(sound, scope)
        options = {latest: defined[latest]} if sound.fixed else options
        standings = {name: Standing.HEDGE for name in options if name != latest} | standings
    topic = topic_of(mention)
    is_far = sound and not sound.fixed and not scope.encloses(sound.place)
    if is_far and len(definitions) + bool(usual) > 1 and topic not in scope.locked:
        reading.doubt(f"{key.latex} is defined in another section, and in more than one way", keeps_shapes=True)
    assumed = (each.key for premise in scope.premises[-4:] for each in reading.survey.mentions(premise.sides[0]))
    if (
        (is_far or not definitions or key in assumed)
        and is_loose(key, at)
        and not (usual and any(map(str.isdigit, mention.spelt_slots)) and key.base in "rs")
    ):
        options = options | {
            ANY_VALUE: lambda: in_model(mention, known, at, resolve) or free_symbol(mention, known, at, resolve)
        }
        if key.base in "abc" and not definitions:
            is_varied = has_derivative(reading.chain) and reading.asked.get(SOLVING) != Standing.ALLOWED.value
            options = {ANY_VALUE: options[ANY_VALUE]} | ({} if is_varied else options)
            is_fitted = any(each.key.accents or each.key.base == "e" for each in setting_of(reading).mentions)
            if not (is_fitted or key == reading.unlocked or topic in scope.preferred or scope.models):
                standings[ESTIMATE] = Standing.HEDGE
        # A claim about this symbol alone, such as `P'P = I`, may be saying what kind of thing it is.
        is_alone = all(each.key.base in (key.base, "I") for each in setting_of(reading).mentions)
        is_settled = topic in scope.locked or (topic in scope.settled and not is_alone)
        if not is_settled and (is_far or not definitions):
            reading.doubt(f"the text does not define {key.latex}", f"let {key.latex} = ...", keeps_shapes=True)
    value = options[reading.choose(topic, list(options), standings, about=key)]()
    if not place and not at.values:
        reading.named.setdefault(key.latex, value)
    return value


def usable(mention: Mention, at: Frame, calls: bool) -> list[Definition]:
    """The definitions that fit a mention, the latest first. One that is being read cannot use itself."""
    definitions = at.reading.scope.definitions.get(mention.key, [])[-12:]
    fitting = [each for each in reversed(definitions) if each not in at.expanding and _fits(each, mention, at, calls)]
    fitting = [each for each in fitting if not each.is_instance or at.reading.scope.encloses(each.place)]
    fitting.sort(key=lambda definition: not definition.fixed)
    exact = [each for each in fitting if each.head.mention.spelt_slots == mention.spelt_slots]
    return (exact if exact and any(map(str.isdigit, mention.spelt_slots)) else fitting)[:3]


def announced_later(mention: Mention, at: Frame, calls: bool) -> list[Definition]:
    scope = at.reading.scope
    if mention.key not in scope.upcoming or mention.key == at.reading.unlocked:
        return []
    if setting_of(at.reading).owns(mention.key) or mention.key in scope.spreads:
        return []
    if any((mention.key, count) in scope.parameters for count in range(4)):
        return []
    is_declared = mention.key in scope.seen and scope.facts_of(mention.key).shape is not None
    end = min(scope.section_bounds(scope.place)[1], at.reading.chain.span.end + _LOOKAHEAD)
    later = scope.upcoming[mention.key].after(at.reading.chain.span.end - 1, 3)
    is_particular = mention.name.sub is not None or (len(mention.key.base) > 2 and not mention.key.is_greek)
    found = [
        each
        for each in later
        if (each.announced or is_particular or each.place < at.reading.chain.span.end + _NEXT_LINE)
        and each.place < end
        and each not in at.expanding
        and not (is_declared and len(list(names(each.body))) < 2)  # a special case that is yet to come
    ]
    return [each for each in found if _fits(each, mention, at, calls)][:1]


def _fits(definition: Definition, mention: Mention, at: Frame, calls: bool) -> bool:
    own, asked = definition.head.mention, mention.spelt_slots
    if definition.head.arguments is None if calls else definition.head.arguments and own.key.base in "pPfN":
        return False
    if definition.head.squared and own.key.is_capital and _is_transposed_here(own.key, at):
        return False
    if not own.slots:
        is_entry = own.name.bold and (len(asked) == 1 or own.key.is_capital)
        return not asked or is_entry or _has_entries(definition, len(asked), at)
    if not asked:
        return len(own.slots) == 1 and is_free_index(own.slots[0], at) and _is_whole_of(own, mention, at)
    if len(own.slots) != len(asked):
        return False
    taken: dict[str, str] = {}
    for slot, given in zip(own.slots, asked, strict=True):
        runs = is_free_index(slot, at) and given != "."
        if (taken.setdefault(spelling(slot), given) if runs else spelling(slot)) != given:
            return False
    return True


def _is_transposed_here(key: Key, at: Frame) -> bool:
    """The `R` of `R\\beta = r` is not that of `R^2`."""
    survey = at.reading.survey
    if key not in survey.transposed and key not in survey.multiplied:
        return False
    inside = (node for side in at.reading.chain.sides for node in nodes(side))
    squares = {node.base for node in inside if isinstance(node, Scripted) and spelling(node.script) == "2"}
    return at.in_matrices and not any(
        each.node in squares for each in setting_of(at.reading).mentions if each.key == key
    )


def _has_entries(definition: Definition, indices: int, at: Frame) -> bool:
    """Whether a symbol that is defined with no index may be a vector, or a sequence, of which `e_i` is an entry."""
    if definition.head.squared:
        return False
    try:
        value = replace(at.unbound.inside(definition), observation=None).read(definition.body)
    except (Unknown, ShapeError):
        return False
    if indices > 1:
        return indices == 2 and not is_scalar(value) and not is_vector(value)
    return not is_scalar(value) or any(symbol.name.endswith("#free") for symbol in value.symbols)


def _is_whole_of(own: Mention, mention: Mention, at: Frame) -> bool:
    survey = at.reading.survey
    return (
        (mention.name.bold or own.key in survey.transposed)
        and not own.name.bold
        and own.key not in survey.transposed_parts
    )


def expand(definition: Definition, mention: Mention, place: Place, at: Frame) -> Expr:
    reading, own = at.reading, definition.head.mention

    def body(indices: Place) -> Expr:
        bound = {
            spelling(slot): value
            for slot, value in zip(own.slots, indices, strict=False)
            if value and is_free_index(slot, at)
        }
        try:
            value = replace(at.inside(definition), indices=bound).read(definition.body)
        except ShapeError as error:
            error.add_note(IN_A_DEFINITION)
            raise
        if not own.slots and indices and is_scalar(value):
            value = replace(at.inside(definition), observation=indices[0]).read(definition.body)
        return Pow(value, HALF) if definition.head.squared else value

    def make() -> Expr:
        if own.slots and not place:
            return column_of(lambda i: body((i,)), setting_of(reading).n, *at.bound)
        value = body(place)
        return (
            value
            if own.slots or not place or is_scalar(value)
            else _part(value, own.key, tuple(filter(None, place)), at)
        )

    return make() if at.values else reading.remember((definition, place), make)
