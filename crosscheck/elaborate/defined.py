"""The text's own definitions: which of them fit a mention, and what they come to there."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from crosscheck.bind.bindings import Definition
from crosscheck.bind.environment import Environment
from crosscheck.bind.mentions import Key, Mention
from crosscheck.core.outcomes import Source
from crosscheck.elaborate.forms import column_of, entry, is_vector
from crosscheck.elaborate.linear.roles import coefficient_position
from crosscheck.elaborate.linear.setting import setting_of
from crosscheck.elaborate.means import Place
from crosscheck.elaborate.reading import Frame, Mode, Unknown
from crosscheck.latex.syntax import Name, Node, Scripted, Terms, names, nodes, spelling
from derivations.shapes import ShapeError, is_scalar
from derivations.tree import HALF, Expr, Pow

_NEXT_LINE = 150
_LOOKAHEAD = 1500  # characters within which "where ..." may define a symbol after its use


def usable(mention: Mention, at: Frame, calls: bool) -> list[Definition]:
    """The definitions that fit a mention, the latest first. One that is being read cannot use itself."""
    definitions = at.reading.env.definitions.get(mention.key)
    if not definitions or _recurs(mention, at):
        return []
    fitting = [each for each in definitions[:-13:-1] if each not in at.expanding and _fits(each, mention, at, calls)]
    encloses, latest = at.reading.env.encloses, fitting[:1]
    if not calls and Mode.LITERAL in at.reading.mode:  # a letter is soon used again, in another shape
        fitting = [each for each in fitting if each.fixed or each.place >= at.reading.env.passage.start]
    fitting = [each for each in fitting if not each.is_instance or encloses(each.place)]
    if fitting and fitting[:1] != latest and not fitting[0].fixed and not encloses(fitting[0].place):
        at.reading.doubt(f"earlier passages give {mention.key.latex} more than one formula")
    fitting.sort(key=lambda definition: not definition.fixed)
    exact = [each for each in fitting if each.head.mention.spelt_slots == mention.spelt_slots]
    return (exact if exact and any(map(str.isdigit, mention.spelt_slots)) else fitting)[:3]


def _recurs(mention: Mention, at: Frame) -> bool:
    """Recurrences are followed for one step: the `b_{t-1}` in a definition stays as it is."""
    is_shifted = any(isinstance(slot, Terms) for slot in mention.slots)
    return is_shifted and any(isinstance(each, Definition) and each.head.mention.slots for each in at.expanding)


def announced_later(mention: Mention, at: Frame, calls: bool) -> list[Definition]:
    env = at.reading.env
    if mention.key not in env.upcoming or mention.key == at.reading.unlocked or _recurs(mention, at):
        return []
    if (calls and Mode.LITERAL in at.reading.mode) or setting_of(at.reading).owns(mention.key):
        return []
    if mention.key in env.spreads:
        return []
    if any((mention.key, count) in env.parameters for count in range(4)):
        return []
    is_declared = mention.key in env.seen and env.declared(mention.key).shape is not None
    end = min(env.passage.end, at.reading.chain.span.end + _LOOKAHEAD)
    later = env.upcoming[mention.key].after(at.reading.chain.span.end - 1, 3)
    has_a_label = mention.name.sub is not None and not (mention.slots and mention.key in env.seen)
    is_particular = has_a_label or (len(mention.key.base) > 2 and not mention.key.is_greek)
    found = [
        each
        for each in later
        if (each.announced or is_particular or each.place < at.reading.chain.span.end + _NEXT_LINE)
        and each.place < end
        and each not in at.expanding
        and not (is_declared and len(list(names(each.body))) < 2)  # a special case that is yet to come
    ]
    return [each for each in found if _fits(each, mention, at, calls)][:1]


def defined_option(definition: Definition, env: Environment) -> str:
    if definition.fixed:
        return "as the settings define it"
    return f"as defined on line {env.document.locate(definition.place).line}#{definition.place}"


def read_body(definition: Definition, inside: Frame) -> Expr:
    reading, source = inside.reading, Source.USER if definition.fixed else Source.STATED
    reading.use(
        reading.env.fact(
            f"{spelling(definition.head.mention.node)} is as defined", definition.place, source, is_meaning=True
        )
    )
    if definition.faulty:
        reading.faults.append(definition.body.span)
    try:
        return inside.read(definition.body)
    except Unknown as error:
        if sum(isinstance(each, Definition) for each in inside.expanding) > 1:
            raise
        # The row itself may have nothing of the kind.
        name = spelling(definition.head.mention.node)
        raise Unknown(f"the definition of {name} is not followed: {error}", error.settle) from None


def expand(definition: Definition, mention: Mention, place: Place, at: Frame) -> Expr:
    reading, own = at.reading, definition.head.mention

    def body(indices: Place) -> Expr:
        bound = {
            spelling(slot): value
            for slot, value in zip(own.slots, indices, strict=False)
            if value and is_free_index(slot, at)
        }
        value = read_body(definition, replace(at.inside(definition), indices=bound))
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
            else indexed(value, own.key, tuple(filter(None, place)), at)
        )

    return make() if at.values else reading.remember((definition, place), make)


def indexed(whole: Expr, key: Key, place: tuple[Expr, ...], at: Frame) -> Expr:
    setting = setting_of(at.reading)
    if key._replace(accents=()) in setting.model.coefficient_keys and len(place) == 1:
        return entry(whole, coefficient_position(setting, place[0]))
    if len(place) != (1 if is_vector(whole) else 2):
        raise Unknown(f"it is not clear which part of {key.latex} its index picks")
    return entry(whole, *place)


def is_free_index(node: Node, at: Frame) -> bool:
    """A letter such as `k` is an index only where the text does not count with it."""
    survey = at.reading.survey
    return (
        isinstance(node, Name)
        and survey.is_index(node)
        and (node.base in survey.ranges or node.base not in survey.sizes)
    )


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

    def read() -> Expr | None:
        with suppress(Unknown, ShapeError):
            return at.unbound.inside(definition).read(definition.body)
        return None

    if (value := at.reading.remember((_has_entries, definition, frozenset(at.expanding)), read)) is None:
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
