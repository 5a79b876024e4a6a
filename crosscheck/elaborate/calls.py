"""Calls of the text's own functions: objectives, likelihoods, densities."""

from __future__ import annotations

from dataclasses import replace

from crosscheck.bind.bindings import Definition, Head, Spread, head_of
from crosscheck.bind.glossary import FUNCTIONS, LETTERS, roles_of
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import ModelForm
from crosscheck.core.outcomes import Fact
from crosscheck.elaborate.binding import refuse_argument, refuse_bound_label
from crosscheck.elaborate.defined import announced_later, defined_option, read_body, usable
from crosscheck.elaborate.densities import is_density, read_density
from crosscheck.elaborate.fixedness import is_random_on_trial, may_vary
from crosscheck.elaborate.forms import TWO, entry, is_vector, normal_density, power
from crosscheck.elaborate.generic import generic_call, generic_function, is_calculus
from crosscheck.elaborate.linear.errors import spread_of
from crosscheck.elaborate.linear.setting import SIGMA, setting_of
from crosscheck.elaborate.reading import Argument, Frame, Mode, Standing, Unknown
from crosscheck.elaborate.special import differentiated, special_function
from crosscheck.elaborate.sums import unbound_letters
from crosscheck.latex.derivatives import without_primes
from crosscheck.latex.syntax import (
    Group,
    Listing,
    Name,
    Node,
    Number,
    Scripted,
    listed,
    names,
    spelling,
    unbracketed,
)
from crosscheck.outline import Cue
from derivations.shapes import is_scalar
from derivations.tree import HALF, ONE, Domain, Expr, Op, Pow, Reduce, Symbol, apply, index, lift

UNKNOWN_FUNCTION = "any function"
NORMAL_DENSITIES = ("the normal density", "the normal likelihood", "the normal log-likelihood")
_NO_PRIME = "a derivative written with a prime is not followed"
_OBJECTIVES = ("S", "Q", "J")


def is_call(node: Node, bracket: Group, at: Frame) -> bool:
    """Whether `name(...)` applies a function, rather than multiplies."""
    survey = at.reading.survey
    mention = survey.mention(without_primes(node)[0])
    if mention is None or bracket.bracket == "\\{":
        return False
    key = mention.key
    if (is_declared := at.reading.env.user.calls_it_a_function(key)) is not None and not usable(
        mention, at, calls=True
    ):
        return is_declared
    if without_primes(node)[1] > 1:
        return True
    if isinstance(bracket.body, Listing) and (
        key.base in "NLFD" or not (key in survey.multiplied or mention.name.bold)
    ):
        return True
    if usable(mention, at, calls=True) or (
        mention.name.upright and len(key.base) > 1 and not roles_of(key.base, key.label)
    ):
        return True
    if (key, ()) in at.values or key.base in at.indices or setting_of(at.reading).owns(key.bare):
        return False
    is_lone = survey.mention(bracket.body) is not None or isinstance(bracket.body, Number)
    if roles_of(key.base, key.label):
        return is_lone
    is_word = len(key.base) > 1 and not key.is_greek
    never_alone = survey.standing[key.base] <= 0 and key.base not in (*LETTERS["samples"], *survey.sizes)
    return (is_lone and not mention.name.bold and key.base not in "nI") or (
        never_alone and (is_word or key.base in LETTERS["functions"])
    )


def is_matrix_at_a_parameter(node: Node, bracket: Group, at: Frame) -> bool:
    """A bold `V(\\theta)` that the text does not define as a function is just the matrix."""
    matrix, parameter = at.reading.survey.mention(node), at.reading.survey.mention(bracket.body)
    if not (matrix and parameter and matrix.name.bold and matrix.key.is_capital and parameter.key.is_greek):
        return False
    if bracket.bracket != "(" or parameter.key.accents or usable(matrix, at, calls=True) or matrix.key.base == "X":
        return False
    at.reading.doubt(f"the text does not say how {matrix.key.latex} depends on {parameter.key.latex}")
    at.reading.opaque.add(matrix.key.latex)
    return True


def read_call(node: Node, bracket: Group, at: Frame) -> Expr:
    reading = at.reading
    mention = reading.survey.mention(node)
    if mention is None:
        return _primed(*without_primes(node), bracket, at)
    arguments = listed(bracket.body)
    if is_density(node, arguments):
        return read_density(node, arguments, at)
    if mention.key.base in LETTERS["orders"]:
        raise Unknown("an order of magnitude has no value that can be checked")
    definitions = [
        each
        for each in usable(mention, at, calls=True) or announced_later(mention, at, calls=True)
        if _takes(each, bracket, at)
    ]
    options: dict[str, Definition | str] = {defined_option(each, reading.env): each for each in definitions}
    standings = {defined_option(each, reading.env): Standing.INHERITED for each in definitions if each.faulty}
    is_own = Mode.LITERAL in reading.mode and mention.key in reading.env.definitions
    if not is_own and not any(each.announced for each in definitions):
        options |= {meaning: meaning for meaning in _usual_meanings(mention, arguments, at)}
    topic = call_topic(mention, arguments, at)
    meaning = (
        options[reading.choose(topic, list(options), standings, about=mention.key)] if options else UNKNOWN_FUNCTION
    )
    if isinstance(meaning, Definition):
        for parameter, argument in zip(meaning.head.arguments or (), arguments, strict=False):
            refuse_argument(meaning, parameter, argument, at)
        return read_body(meaning, _bound(meaning.head.arguments or (), arguments, at, meaning))
    if meaning == UNKNOWN_FUNCTION:
        return generic_call(mention, bracket, at) or _opaque(mention, bracket, at)
    if topic not in reading.env.locked:
        reading.doubt(f"the text does not define {mention.key.latex}")
    return _usual(meaning, arguments, at)


def _primed(function: Node, order: int, bracket: Group, at: Frame) -> Expr:
    """`f'(x)` and `\\ell''(\\theta; x)`: a derivative in the first argument, which is a number."""
    mention, arguments = at.reading.survey.mention(function), listed(bracket.body)
    is_of_one = not isinstance(bracket.body, Listing) or bracket.body.joints[0] != ","
    if mention is None or not is_of_one or not is_scalar(point := at.read(arguments[0])):
        raise Unknown(_NO_PRIME)
    definitions = usable(mention, at, calls=True) or announced_later(mention, at, calls=True)
    own = definitions[0].head.arguments or () if definitions else ()
    parameter = at.reading.survey.mention(own[0]) if own else None

    is_as_defined = parameter and list(map(spelling, own[1:])) == list(map(spelling, arguments[1:]))

    def value(variable: Expr) -> Expr:
        if parameter and is_as_defined and not _is_through_others(definitions[0], at):
            values = {**at.values, (parameter.key, parameter.spelt_slots): variable}
            body = read_body(definitions[0], replace(at.inside(definitions[0]), values=values))
            if variable in body.symbols:
                return body
        given = [variable, *map(at.read, arguments[1:])]
        generic = generic_function(mention, bracket, given, at) if is_calculus(at.reading) else None
        if generic is None:
            raise Unknown(_NO_PRIME)
        return generic

    at.reading.doubt("a prime may mark another function, and no derivative")
    return differentiated(value, order, point, f"{spelling(function)}#varied")


def read_primed_formula(node: Node, at: Frame) -> Expr:
    """`(x^2)'`: a derivative in its one letter, or else in the one that an integral or a limit binds, or in `x`."""
    bracket, order = without_primes(node)
    letters = {each.key: each for each in at.reading.survey.mentions(bracket) if _may_vary(each.key)}
    bound = [key for key in letters if (key, ()) in at.values]
    choices = (list(letters), bound, [key for key in letters if key.base == "x"])
    key = next((each[0] for each in choices if len(each) == 1), None)
    if key is None or not letters.keys().isdisjoint(at.reading.env.definitions.keys() - {key}):
        raise Unknown(_NO_PRIME)
    if len(letters) > 1 and not bound:
        at.reading.doubt("the prime does not say which letter varies")

    def value(variable: Expr) -> Expr:
        return replace(at, values={**at.values, (key, ()): variable}).read(bracket)

    return differentiated(value, order, at.read(letters[key].node), f"{key.latex}#varied")


def _may_vary(key: Key) -> bool:
    return key.base not in (*FUNCTIONS, "e", "d", "\\pi", "f", "g", "h", "F", "\\Phi")


def _is_through_others(definition: Definition, at: Frame) -> bool:
    """Whether the body has defined symbols, which may depend on the argument in ways that we do not see."""
    return any(each.key in at.reading.env.definitions for each in at.reading.survey.mentions(definition.body))


def call_topic(mention: Mention, arguments: tuple[Node, ...], at: Frame) -> str:
    return mention.key.latex + (f"({spelling(arguments[0])}, …)" if mention.key.base in "pf" else "(…)")


def _takes(definition: Definition, bracket: Group, at: Frame) -> bool:
    """The letter `p` names a different density for each variable and each condition."""
    own, given = definition.head.arguments or (), listed(bracket.body)
    if definition.head.mention.key.base in ("p", "P", "\\pi") or (
        definition.head.mention.key.base == "f" and len(own) > 1
    ):
        plain = [
            [spelling(each).replace("\\hat", "").replace("{", "").replace("}", "") for each in side]
            for side in (own, given)
        ]
        return plain[0] == plain[1]
    if len(own) != len(given):
        is_general = not any(isinstance(each, Number) for each in own)
        return is_general and all(head_of(each, at.reading.survey) for each in given)
    # A formula for `g(0, t)`, `g(t - 1, t)` or `g(t, t)` is for such arguments alone.
    fixed = [each for each in own if not head_of(each, at.reading.survey)]
    taken = {spelling(part): spelling(part) for each in fixed for part in (each, *names(each))}
    pairs = zip(map(spelling, own), map(spelling, given), strict=True)
    return all(taken.setdefault(parameter, argument) == argument for parameter, argument in pairs)


def _bound(parameters: tuple[Node, ...], arguments: tuple[Node, ...], at: Frame, owner: object) -> Frame:
    """The frame of a function's body. Arguments that differ in number are matched by name."""
    survey, values = at.reading.survey, dict(at.values)
    indices: dict[str, Expr] = {}
    aliases = at.aliases
    if len(parameters) != len(arguments):
        parameters = arguments = tuple(each for each in arguments if head_of(each, survey))
        parameters = tuple(map(_unhatted, arguments))
    for parameter, argument in zip(parameters, arguments, strict=True):
        head = head_of(parameter, survey)
        if head is None:
            continue
        name: Argument = (head.mention.key, head.mention.spelt_slots)
        if spelling(parameter) == spelling(argument) and not unbound_letters([argument], replace(at, indices={})):
            continue
        given = survey.mention(argument)
        if given and given.key == head.mention.key and len(given.slots) == len(head.mention.slots) > 0:
            pairs = zip(head.mention.slots, given.slots, strict=True)
            numbered = {
                spelling(own): at.read(slot) for own, slot in pairs if survey.is_index(own) and isinstance(slot, Number)
            }
            indices |= numbered
        if given and not given.slots and not head.mention.slots and given.key != head.mention.key:
            aliases += ((head.mention.key, given.key),)
        value = at.read(argument)
        if at.varied and at.varied[0] == name and spelling(parameter) != spelling(argument):
            at.varied[1].append(value)
            continue
        if head.mention.key in setting_of(at.reading).model.coefficient_keys and is_vector(value):
            values |= _entries(head.mention.key, value, at)
        values[name] = Pow(value, HALF) if head.squared else value
    return replace(at.inside(owner), values=values, indices=indices, aliases=aliases)


def _entries(key: Key, vector: Expr, at: Frame) -> dict[Argument, Expr]:
    terms = setting_of(at.reading).model.terms if setting_of(at.reading).model.form is ModelForm.WRITTEN else ()
    return {(key, term.coefficient.spelt_slots): entry(vector, lift(k)) for k, term in enumerate(terms, 1)}


def _unhatted(node: Node) -> Node:
    if isinstance(node, Scripted):
        return replace(node, base=_unhatted(node.base))
    return replace(node, accents=()) if isinstance(node, Name) else node


def has_usual_meaning(head: Head, at: Frame) -> bool:
    arguments = head.arguments or ()
    bracket = Group(
        head.mention.node.span, Listing(head.mention.node.span, arguments, (",",) * (len(arguments) - 1)), "("
    )
    if special_function(head.mention.node, bracket, at):
        return True
    return is_density(head.mention.node, arguments) or bool(_usual_meanings(head.mention, arguments, at))


def _usual_meanings(mention: Mention, arguments: tuple[Node, ...], at: Frame) -> list[str]:
    key, setting = mention.key, setting_of(at.reading)
    heads = [head for argument in arguments if (head := head_of(argument, at.reading.survey))]
    named = [head.mention.key._replace(accents=()) for head in heads]
    has_coefficients = any(each in setting.model.coefficient_keys for each in named)
    if key.accents or not heads:
        return []
    if key.base in LETTERS["densities"]:
        is_of_data = setting.is_response(named[0]) or bool(_normal_laws(named[0], at))
        if key.base in "pf":
            return [NORMAL_DENSITIES[0]] if is_of_data and not _is_of_another(mention, named[0]) else []
        meanings = list(NORMAL_DENSITIES[1:])[:: 1 if key.base == "L" else -1]
        return meanings if is_of_data or has_coefficients else []
    is_objective = key.base in _OBJECTIVES or "residual_ss" in roles_of(key.base, key.label)
    return (
        ["the sum of squared errors"]
        if is_objective and has_coefficients and setting.model.form is not ModelForm.OTHER
        else []
    )


def _is_of_another(density: Mention, argument: Key) -> bool:
    """The label of `f_Y(x)` says whose density it is, whatever its argument is called."""
    label = next(iter(names(density.name.sub)), None) if density.name.sub else None
    return label is not None and label.base.isupper() and label.base != argument.base.upper()


def _normal_laws(key: Key, at: Frame) -> list[Spread]:
    """The argument of a density is often the small letter of its variable."""
    return [law for law in at.reading.env.spreads_of(key, key._replace(base=key.base.upper())) if law.normal]


def _usual(meaning: str, arguments: tuple[Node, ...], at: Frame) -> Expr:
    setting, survey = setting_of(at.reading), at.reading.survey
    known = tuple(each for each in arguments if (head := head_of(each, survey)) and head.mention.key.accents)
    inside = _bound(tuple(map(_unhatted, known)), known, at, meaning)
    first = survey.mention(arguments[0])
    laws = _normal_laws(first.key, at) if first else []
    if laws and laws[0].mean and laws[0].variance and first and laws[0].place >= at.reading.env.model_place:
        law = laws[0]
        if first.slots or not law.variable.slots:
            each = replace(inside, indices=dict(zip(law.variable.spelt_slots, map(at.read, first.slots), strict=False)))
            density = normal_density(at.read(first.node), each.read(laws[0].mean), each.read(laws[0].variance))
            return apply(Op.LOG, density) if "log" in meaning else density
    if setting.used().form is ModelForm.OTHER:
        raise Unknown("the likelihood of this model is not worked out")
    y, mean = setting.response, setting.mean(inside)
    if meaning == "the sum of squared errors":
        return (y - mean).T * (y - mean)
    spread = spread_of(setting.model, at.reading)
    if not (spread and spread.normal) and not at.reading.env.said_nearby(Cue.NORMAL):
        at.reading.use(Fact("the errors are normal"))
    sigma = inside.values.get((Key(SIGMA.name), ()), SIGMA)
    variance = inside.read(spread.variance) if spread and spread.variance else power(sigma, TWO)
    if not is_scalar(setting.variance) and is_scalar(variance):
        raise Unknown("the likelihood with unequal variances is not worked out")
    is_single = bool(first and first.slots and setting.is_response(first.key) and survey.is_index(first.slots[0]))
    if (
        first
        and setting.is_response(first.key)
        and not first.slots
        and not setting.model.is_general
        and meaning == NORMAL_DENSITIES[0]
    ):
        is_single = at.reading.choose("the density", ["of the sample", "of one observation"]) != "of the sample"
    if is_single and first:
        i = at.read(first.slots[0]) if first.slots else setting.free_index("i", setting.n)
        density = normal_density(entry(y, i), entry(mean, i), variance)
    elif is_scalar(variance) and not setting.model.is_general:
        i = index("i")
        density = Reduce(normal_density(entry(y, i), entry(mean, i), variance), i, ONE, setting.n, product=True)
    else:
        density = normal_density(y, mean, variance)
    return apply(Op.LOG, density) if "log" in meaning else density


def _opaque(mention: Mention, bracket: Group, at: Frame) -> Expr:
    """An unknown function's value: the same wherever the call is written the same, and otherwise anything."""
    at.reading.doubt(f"the text does not define {mention.key.latex}", f"let {mention.key.latex}(...) = ...")
    if at.varied or at.expanding:
        raise Unknown(f"the text does not define {mention.key.latex}", f"let {mention.key.latex}(...) = ...")
    refuse_bound_label(mention.key.latex, mention.labels, at)
    letters = unbound_letters([mention.node, bracket], replace(at, indices={}))
    indices = tuple(at.indices.get(letter) or setting_of(at.reading).free_index(letter, None) for letter in letters)
    name = f"{spelling(mention.node)}({spelling(unbracketed(bracket))})"
    at.reading.opaque.add(name)
    is_density = mention.key.base in (*LETTERS["densities"], "P", "\\pi")
    varies = mention.key.accents or any(
        at.reading.survey.averaged[each.key] or each.key.base in "XYZ" for each in at.reading.survey.mentions(bracket)
    )
    if (
        varies
        and mention.key.base.islower()
        and any(FUNCTIONS.get(each.key.base) == "mean" for each in setting_of(at.reading).mentions)
    ) or (may_vary(name, bracket, at) and is_random_on_trial(name, at)):
        return Symbol(name, Domain.RANDOM, indices)
    return Symbol(name, Domain.POSITIVE if is_density else Domain.REAL, indices)
