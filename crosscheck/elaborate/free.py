"""Symbols that the text leaves free: their shape, their range, and whether they are random."""

from __future__ import annotations

from dataclasses import replace

from crosscheck.bind.bindings import Declaration, Trait
from crosscheck.bind.glossary import LETTERS
from crosscheck.bind.mentions import Key, Mention
from crosscheck.core.outcomes import Source
from crosscheck.elaborate.binding import refuse_bound_label
from crosscheck.elaborate.fixedness import is_random_on_trial, may_be_random
from crosscheck.elaborate.forms import PI, entry, ones, transpose
from crosscheck.elaborate.generic import dependent, is_calculus
from crosscheck.elaborate.independence import may_be_alike
from crosscheck.elaborate.linear.setting import SIGMA, setting_of
from crosscheck.elaborate.reading import (
    DEPENDENCE,
    SIGNS,
    SMALLNESS,
    Frame,
    Mode,
    Resolver,
    Standing,
    Unknown,
    is_unknown_size,
)
from crosscheck.elaborate.special import has_special_function
from crosscheck.elaborate.variables import with_law
from crosscheck.latex.commands import FUNCTIONS as LATEX_FUNCTIONS
from crosscheck.latex.integrals import has_limit
from crosscheck.latex.syntax import spelling
from crosscheck.outline import Cue
from derivations.names import plain
from derivations.shapes import ShapeError, same_size
from derivations.tree import ONE, SCALAR, ZERO, Domain, Expr, Op, Random, Shape, Symbol, apply

UNNAMED_PART = "#part"  # ends the name of the size of a block, where the text gives it none
IDENTITY_OF_SHAPE = "have an identity matrix of shape"
_NUMBER, _VECTOR, _MATRIX, _ROW = "a number", "a vector", "a matrix", "a row vector"
_WHOLE = (*LETTERS["samples"], "i", "j", "k", "l", "m", "r", "x", "y", "K", "M")
_VARIABLES = ("U", "V", "W", "X", "Y", "Z")
_NAMING_REACH = 200  # characters within which words may say what `I` or `J` is
ANY_DEPENDENCE = "dependent in any way"
_DEPENDENCE = (ANY_DEPENDENCE, "independent", "independent and identically distributed")


def free_symbol(mention: Mention, place: tuple[Expr, ...], at: Frame, resolve: Resolver) -> Expr:
    reading, key = at.reading, mention.key
    if special := _constant(mention, place, at):
        return special
    refuse_bound_label(key.latex, mention.labels, at)
    if (
        not place
        and key == Key(key.base)
        and key.base in reading.survey.ranges
        and key.base not in reading.survey.sizes
    ):
        return setting_of(reading).free_index(key.base, None)
    if key.base in ("\\partial", "\\nabla") or (mention.name.upright and f"\\{key.base}" in LATEX_FUNCTIONS):
        raise Unknown(f"`{key.base}` is not followed here")
    is_operator = key == Key("d") and not place and key not in reading.survey.last_factors
    is_repeated = is_operator and sum(each.key == key for each in setting_of(reading).mentions) > 1
    if is_repeated and not reading.survey.has_matrices(reading.chain):
        raise Unknown("differentials are not followed")
    if _mirrors_a_block(mention, at):
        return transpose(resolve(replace(mention, key=key._replace(label=key.label[::-1])), (), at))
    declared = reading.env.declared(key)
    if Trait.UNREAD in declared.traits:
        reading.doubt(f"the definition of {key.latex} could not be read")
    spreads = [spread for spread in reading.env.spreads_of(key) if spread not in at.expanding]
    if spreads:
        return with_law(mention, place, at, spreads)
    shape = _shape(mention, place, declared, at)
    reading.has_arrays |= shape != SCALAR
    domain = _domain(mention, shape, declared, at)
    if not _is_accounted_for(mention, declared, domain, at):
        reading.arbitrary[key.latex] = None
    if domain is Domain.RANDOM:
        return _random(key, place, shape, at)
    if place and shape == SCALAR and Trait.MATRIX in declared.traits and len(place) == 2:
        return entry(free_symbol(mention, (), at, resolve), *place)
    return dependent(mention, Symbol(key.latex, domain, place, shape), at)


def _is_accounted_for(mention: Mention, declared: Declaration, domain: Domain, at: Frame) -> bool:
    """Whether the text shows that a symbol with no value may have any: it is a parameter of the model, or a level."""
    reading, key = at.reading, mention.key
    model = setting_of(reading).model
    spreads = reading.env.spreads_of(model.response.key, model.error)[:1]
    written = (model.mean, *(spread.variance for spread in spreads if spread.variance))
    is_parameter = (key == Key(SIGMA.name) and not mention.slots) or any(
        each.key == key for part in written for each in reading.survey.mentions(part)
    )
    if declared.shape:
        shape = "×".join(map(spelling, declared.shape))
        reading.use(
            reading.env.fact(
                f"{key.latex} is {shape}", declared.place, Source.USER if declared.fixed else Source.STATED
            )
        )
    return domain is not Domain.RANDOM and ((model.stated and is_parameter) or domain is Domain.UNIT)


def _is_covariance(key: Key, at: Frame) -> bool:
    is_usual = key.base in LETTERS["covariances"] or (key.base == "V" and key not in at.reading.survey.transposed)
    return is_usual or Trait.DEFINITE in at.reading.env.declared(key).traits


def _mirrors_a_block(mention: Mention, at: Frame) -> bool:
    """Whether it is a block below the diagonal of a matrix that is, or may be, symmetric."""
    key, whole = mention.key, Key(mention.key.base)
    if not mention.is_block or len(key.label) != 2 or key.label[0] <= key.label[1]:
        return False
    if _is_covariance(whole, at) or Trait.SYMMETRIC in at.reading.env.declared(whole).traits:
        return True
    options = ["any matrix", "a symmetric matrix"]
    return at.reading.choose(f"the partitioned {key.base}", options, {options[1]: Standing.GUESS}) == options[1]


def _block_shape(key: Key, at: Frame) -> Shape:
    """The rows and the columns of a matrix are partitioned alike."""
    reading = at.reading
    written = [reading.survey.part_size(number) for number in key.label[:2]]
    rows, columns = (
        at.unbound.read(name) if name else Symbol(plain(f"d_{number}") + UNNAMED_PART, Domain.COUNT)
        for name, number in zip(written, key.label, strict=False)
    )
    return rows, columns


def _constant(mention: Mention, place: tuple[Expr, ...], at: Frame) -> Expr | None:
    key, reading = mention.key, at.reading
    if key == Key("\\pi") and not place:
        return None if Trait.VECTOR in reading.env.declared(key).traits else PI
    if key.base == "O" and (mention.name.bold or mention.shape) and reading.survey.has_matrices(reading.chain):
        return ZERO
    if key == Key("\\delta") and len(place) == 2:
        return apply(Op.DELTA, *place)
    if key.base not in ("I", "J", "\\iota") or key.accents or key.base in reading.survey.sizes:
        return None
    if key.base == "I" and not reading.survey.may_be_identity(mention.name):
        return None
    cue = Cue.JACOBIAN if key.base == "J" else Cue.INFORMATION
    if reading.env.said_since(cue, reading.env.place - _NAMING_REACH):
        return None
    if reading.survey.averaged[key] and not mention.name.bold and not reading.survey.has_matrices(reading.chain):
        return None  # an indicator
    letter = spelling(mention.name.sub)
    if key.base == "J" and letter in ("i", "j") and letter not in reading.survey.sizes:
        return None
    if mention.shape:
        rows, columns = map(at.read, mention.shape)
    else:
        rows = columns = at.read(mention.name.sub) if mention.name.sub else reading.size(f"@{mention.node.span.start}")
    if key.base == "I":
        identity = apply(Op.IDENTITY, rows)
        if not same_size(rows, columns):
            raise ShapeError(IDENTITY_OF_SHAPE, (rows, columns))
        return identity
    if key.base == "J" and not reading.survey.has_matrices(reading.chain):
        return None
    return ones(rows, columns if key.base == "J" else ONE)


def _has_lapsed(key: Key, declared: Declaration, at: Frame) -> bool:
    """A shape that was given in another scope is only the first guess."""
    if declared.shape is None or declared.fixed or at.reading.env.encloses(declared.place):
        return False
    options = ["as declared", "another than is declared"]
    return at.reading.prefer(f"the shape of {key.latex}#0", options) == options[1]


def _shape(mention: Mention, place: tuple[Expr, ...], declared: Declaration, at: Frame) -> Shape:
    reading, survey, key = at.reading, at.reading.survey, mention.key
    if Mode.NUMBERS in reading.mode and not key.is_capital and not declared.fixed:
        return SCALAR
    reading.has_arrays |= declared.shape is not None  # before its sizes are read, which may fail
    if given := mention.shape or (None if place or _has_lapsed(key, declared, at) else declared.shape):
        return at.unbound.read(given[0]), at.unbound.read(given[1])
    if mention.is_block and key.label[:2].isdigit() and len(key.label) > 1:
        return _block_shape(key, at)
    whole = (
        _MATRIX
        if Trait.MATRIX in declared.traits or (key.is_capital and Trait.VECTOR not in declared.traits)
        else _VECTOR
    )
    in_matrices = at.in_matrices
    is_covariance = key.base in LETTERS["covariances"] and key.base in survey.among_matrices
    if place:
        if not (survey.is_array_with_index(mention) or (is_covariance and len(place) == 1)):
            return SCALAR
        is_array = True
    else:
        is_array = (
            mention.name.bold
            or mention.is_block
            or is_covariance
            or not declared.traits.isdisjoint((Trait.MATRIX, Trait.VECTOR))
        )
        is_marked = key in survey.transposed or key in survey.multiplied or key in survey.bold
        is_array = is_array or (
            key.base in "ABCD" and not survey.averaged[key] and (in_matrices or reading.env.said_nearby(Cue.MATRIX))
        )
        is_array = is_array or (is_marked and (in_matrices or (key.is_capital and not survey.averaged[key])))
    if key.is_capital and survey.averaged[key] and Trait.MATRIX not in declared.traits:
        whole = _VECTOR
    kinds = [whole, _VECTOR if whole == _MATRIX else _ROW] if is_array else [_NUMBER]
    if not is_array and in_matrices and key.base not in (SIGMA.name, "\\tau"):
        kinds.append(whole)
    elif is_array and not (
        mention.name.bold
        or is_covariance
        or declared.traits
        or key in survey.transposed
        or (key in survey.multiplied and key.base.islower())
    ):
        kinds.append(_NUMBER)
    topic = f"{key.latex}{' with an index' * bool(place)}{'' if is_array else ', so far'}"
    kind = reading.prefer(topic, kinds) if len(kinds) > 1 else kinds[0]
    if kind == _NUMBER:
        return SCALAR
    rows, columns = (reading.size(f"{side} of {key.latex}", kind == _MATRIX) for side in ("rows", "columns"))
    if kind == _MATRIX and not declared.traits.isdisjoint(
        (Trait.SYMMETRIC, Trait.DEFINITE, Trait.DIAGONAL, Trait.IDEMPOTENT)
    ):
        columns = rows
    return {_VECTOR: (rows, ONE), _ROW: (ONE, rows), _MATRIX: (rows, columns)}[kind]


def _domain(mention: Mention, shape: Shape, declared: Declaration, at: Frame) -> Domain:
    reading, key, traits = at.reading, mention.key, declared.traits
    if ONE not in shape:
        label = key.label.replace(",", "")
        is_off_diagonal = (mention.is_block or (len(label) == 2 and label.isalpha())) and len(set(label[:2])) > 1
        is_covariance = _is_covariance(key, at) and not is_off_diagonal
        if is_covariance and same_size(*shape):
            return Domain.DEFINITE
        if is_covariance and any(map(is_unknown_size, shape)):
            raise ShapeError("take as a covariance", shape)
        if Trait.RANDOM in traits or (
            key.accents[-1:] == ("tilde",) and reading.env.has_moments and key.base not in "XY"
        ):
            return Domain.RANDOM
        return Domain.SYMMETRIC if Trait.SYMMETRIC in traits and same_size(*shape) else Domain.REAL
    is_random = reading.survey.averaged[key] or key.base in _VARIABLES or key.accents[-1:] in (("hat",), ("tilde",))
    if Trait.RANDOM in traits or (is_random and Trait.CONSTANT not in traits and reading.env.has_moments):
        return Domain.RANDOM
    if may_be_random(mention, at) and is_random_on_trial(key.latex, at):
        return Domain.RANDOM
    if shape != SCALAR:
        return Domain.REAL
    if Trait.WHOLE in traits:
        return Domain.COUNT
    if Trait.UNIT in traits or (key == Key("\\alpha") and reading.env.has_levels and not mention.slots):
        return Domain.UNIT
    is_covariance = key.base in (SIGMA.name, "s") and len(set(mention.spelt_slots or key.label)) == 2
    if Trait.POSITIVE in traits or (key.base in LETTERS["positive"] and not is_covariance):
        may_be_small = key.base != SIGMA.name and is_calculus(reading) and any(map(has_limit, reading.chain.sides))
        is_small = may_be_small and reading.prefer(SMALLNESS, ["of any size", "below 1"]) == "below 1"
        return Domain.UNIT if is_small else Domain.POSITIVE
    ranges = {"any sign": Domain.REAL, "positive": Domain.POSITIVE, "between 0 and 1": Domain.UNIT}
    if is_calculus(reading) or any(map(has_special_function, reading.chain.sides)):
        counts = key.base in _WHOLE
        ranges["whole where they may count, and otherwise below 1"] = Domain.COUNT if counts else Domain.UNIT
        ranges["whole"] = Domain.COUNT
    return ranges[reading.choose(SIGNS, list(ranges), dict.fromkeys(list(ranges)[1:], Standing.FALLBACK))]


def _random(key: Key, place: tuple[Expr, ...], shape: Shape, at: Frame) -> Expr:
    """A variable of any law. Independence is allowed where the text speaks of it."""
    reading = at.reading
    is_said = reading.env.said_nearby(Cue.INDEPENDENT) and not reading.env.said_nearby(Cue.OTHER_ERRORS)
    standing = Standing.ALLOWED if is_said else Standing.GUESS
    options = _DEPENDENCE if place else _DEPENDENCE[: 1 + (shape[1] is ONE)]
    alike = standing if may_be_alike(reading.env) else Standing.GUESS
    dependence = reading.choose(DEPENDENCE, options, dict(zip(options[1:], (standing, alike), strict=False)))
    if dependence == _DEPENDENCE[0]:
        return Symbol(key.latex, Domain.RANDOM, place, shape)
    own = place if dependence == _DEPENDENCE[1] else ()
    spread = Symbol(
        f"sd({key.latex})", Domain.POSITIVE if shape == SCALAR else Domain.DEFINITE, own, (shape[0], shape[0])
    )
    mean, noise = (
        Symbol(f"E({key.latex})", indices=own, shape=shape),
        Symbol(f"z#{key.latex}", Domain.NOISE, place, shape),
    )
    return Random(Symbol(key.latex, indices=place, shape=shape), mean + spread * noise)
