"""Symbols that the text leaves free: their shape, their range, and whether they are random."""

from __future__ import annotations

import re
from dataclasses import replace

from crosscheck.latex.syntax import spelling
from crosscheck.notation.forms import PI, entry, ones, transpose
from crosscheck.notation.glossary import FUNCTIONS, LETTERS
from crosscheck.notation.mentions import Key, Mention
from crosscheck.notation.reading import Frame, Resolver, Standing, Unknown, is_unknown_size
from crosscheck.notation.scope import Facts
from crosscheck.notation.setting import SIGMA, setting_of
from crosscheck.notation.variables import with_law
from derivations.names import plain
from derivations.shapes import ShapeError, same_size
from derivations.tree import ONE, SCALAR, ZERO, Domain, Expr, Op, Random, Shape, Symbol, apply

UNNAMED_PART = "#part"  # ends the name of the size of a block, where the text gives it none
SIGNS = "free numbers"
IDENTITY_OF_SHAPE = "have an identity matrix of shape"
_NUMBER, _VECTOR, _MATRIX, _ROW = "a number", "a vector", "a matrix", "a row vector"
_NEW_ITEM = re.compile(r"\n\s*(?:[-*]|\d+\.|\\item) ")
_LONGEST_ITEM = 2000  # characters
_DEPENDENCE = ("dependent in any way", "independent", "independent and identically distributed")


def free_symbol(mention: Mention, place: tuple[Expr, ...], at: Frame, resolve: Resolver) -> Expr:
    reading, key = at.reading, mention.key
    if special := _constant(mention, place, at):
        return special
    if (
        not place
        and key == Key(key.base)
        and key.base in reading.survey.ranges
        and key.base not in reading.survey.sizes
    ):
        return setting_of(reading).free_index(key.base, None)
    is_operator = key == Key("d") and not place and key not in reading.survey.last_factors
    is_repeated = is_operator and sum(each.key == key for each in setting_of(reading).mentions) > 1
    if is_repeated and not reading.survey.has_matrices(reading.chain):
        raise Unknown("differentials are not followed")
    if _mirrors_a_block(mention, at):
        return transpose(resolve(replace(mention, key=key._replace(label=key.label[::-1])), (), at))
    facts = reading.scope.facts_of(key)
    if "undefined" in facts.traits:
        reading.doubt(f"the definition of {key.latex} could not be read")
    spreads = [spread for spread in reading.scope.spreads_of(key) if spread not in at.expanding]
    if spreads:
        return with_law(mention, place, at, spreads)
    shape = _shape(mention, place, facts, at)
    domain = _domain(mention, shape, facts, at)
    _note_doubt(mention, place, facts, shape, domain, at)
    if domain is Domain.RANDOM:
        return _random(key, place, shape, at)
    if place and shape == SCALAR and "matrix" in facts.traits and len(place) == 2:
        return entry(free_symbol(mention, (), at, resolve), *place)
    return Symbol(key.latex, domain, place, shape)


def _note_doubt(
    mention: Mention, place: tuple[Expr, ...], facts: Facts, shape: Shape, domain: Domain, at: Frame
) -> None:
    reading, key = at.reading, mention.key
    is_data = bool(place) and key.base in ("x", "y") and shape == SCALAR
    is_parameter = (key == Key(SIGMA.name) and not place) or (key, len(place)) in reading.scope.parameters
    is_of_this_model = key.base == SIGMA.name or any(
        each.key == key for each in reading.survey.mentions(setting_of(reading).model.mean)
    )
    if domain is not Domain.RANDOM and (facts.shape or is_data or is_parameter or domain is Domain.UNIT):
        reading.unrelated.update([] if is_parameter and is_of_this_model else [key.latex])
        return
    is_entry = len(place) == 2 and shape == SCALAR
    is_array = shape != SCALAR and (not place or mention.name.bold)
    is_a_rate = not place and key.base in (*LETTERS["positive"], "\\alpha", "\\eta")
    is_whole = is_array or is_a_rate or key.base in (SIGMA.name, *LETTERS["covariances"])
    is_shaped = bool(facts.shape) or is_entry or (is_whole and "undefined" not in facts.traits)
    reading.doubt(f"the text does not say what {key.latex} is", f"let {key.latex} = ...", keeps_shapes=is_shaped)


def _is_covariance(key: Key, at: Frame) -> bool:
    is_usual = key.base in LETTERS["covariances"] or (key.base == "V" and key not in at.reading.survey.transposed)
    return is_usual or "definite" in at.reading.scope.facts_of(key).traits


def _mirrors_a_block(mention: Mention, at: Frame) -> bool:
    """Whether it is a block below the diagonal of a matrix that is, or may be, symmetric."""
    key, whole = mention.key, Key(mention.key.base)
    if not mention.is_block or len(key.label) != 2 or key.label[0] <= key.label[1]:
        return False
    if _is_covariance(whole, at) or "symmetric" in at.reading.scope.facts_of(whole).traits:
        return True
    options = ["any matrix", "a symmetric matrix"]
    return at.reading.choose(f"the partitioned {key.base}", options, {options[1]: Standing.HEDGE}) == options[1]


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
        return PI
    if key.base == "O" and (mention.name.bold or mention.shape) and reading.survey.has_matrices(reading.chain):
        return ZERO
    if key == Key("\\delta") and len(place) == 2:
        return apply(Op.DELTA, *place)
    if key.base not in ("I", "J", "\\iota") or key.accents or key.base in reading.survey.sizes:
        return None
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


def _has_lapsed(key: Key, facts: Facts, at: Frame) -> bool:
    """A shape that was given in another section, or to the `A` of an earlier rule, is only the first guess."""
    if facts.shape is None or facts.fixed:
        return False
    scope, place = at.reading.scope, facts.shape[0].span.start
    is_passed = key.base in "ABCD" and (
        scope.previous_display_end(scope.place) > place
        or bool(_NEW_ITEM.search(scope.document.text, place, min(scope.place, place + _LONGEST_ITEM)))
    )
    if scope.encloses(min(place, scope.place)) and not is_passed:
        return False
    is_a_rule = all(
        each.key.base in (*"ABCDIc", *FUNCTIONS) and not each.name.sub for each in setting_of(at.reading).mentions
    )
    standing = Standing.GUESS if is_a_rule or not scope.encloses(min(place, scope.place)) else Standing.HEDGE
    options = ["as declared", "another than is declared"]
    return at.reading.choose(f"the shape of {key.latex}#0", options, {options[1]: standing}) == options[1]


def _shape(mention: Mention, place: tuple[Expr, ...], facts: Facts, at: Frame) -> Shape:
    reading, survey, key = at.reading, at.reading.survey, mention.key
    if declared := mention.shape or (None if place or _has_lapsed(key, facts, at) else facts.shape):
        return at.unbound.read(declared[0]), at.unbound.read(declared[1])
    if mention.is_block and key.label[:2].isdigit() and len(key.label) > 1:
        return _block_shape(key, at)
    whole = _MATRIX if "matrix" in facts.traits or (key.is_capital and "vector" not in facts.traits) else _VECTOR
    in_matrices = at.in_matrices
    is_covariance = key.base in LETTERS["covariances"] and key.base in survey.among_matrices
    if place:
        if not (survey.is_array_with_index(mention) or (is_covariance and len(place) == 1)):
            return SCALAR
        is_array = True
    else:
        is_array = (
            mention.name.bold or mention.is_block or is_covariance or not facts.traits.isdisjoint(("matrix", "vector"))
        )
        is_marked = key in survey.transposed or key in survey.multiplied or key in survey.bold
        is_array = is_array or (
            key.base in "ABCD" and not survey.averaged[key] and (in_matrices or reading.scope.said_nearby("matrix"))
        )
        is_array = is_array or (is_marked and (in_matrices or (key.is_capital and not survey.averaged[key])))
    if key.is_capital and survey.averaged[key] and "matrix" not in facts.traits:
        whole = _VECTOR
    kinds = [whole, _VECTOR if whole == _MATRIX else _ROW] if is_array else [_NUMBER]
    if not is_array and in_matrices and key.base not in (SIGMA.name, "\\tau"):
        kinds.append(whole)
    elif is_array and not (
        mention.name.bold
        or is_covariance
        or facts.traits
        or key in survey.transposed
        or (key in survey.multiplied and key.base.islower())
    ):
        kinds.append(_NUMBER)
    topic = f"{key.latex}{' with an index' * bool(place)}{'' if is_array else ', so far'}"
    kind = reading.guess(topic, kinds) if len(kinds) > 1 else kinds[0]
    if kind == _NUMBER:
        return SCALAR
    rows, columns = (reading.size(f"{side} of {key.latex}", kind == _MATRIX) for side in ("rows", "columns"))
    if kind == _MATRIX and not facts.traits.isdisjoint(("symmetric", "definite", "diagonal", "idempotent")):
        columns = rows
    return {_VECTOR: (rows, ONE), _ROW: (ONE, rows), _MATRIX: (rows, columns)}[kind]


def _domain(mention: Mention, shape: Shape, facts: Facts, at: Frame) -> Domain:
    reading, key, traits = at.reading, mention.key, facts.traits
    if ONE not in shape:
        is_off_diagonal = mention.is_block and len(set(key.label[:2])) > 1
        is_covariance = _is_covariance(key, at) and not is_off_diagonal
        if is_covariance and same_size(*shape):
            return Domain.DEFINITE
        if is_covariance and any(map(is_unknown_size, shape)):
            raise ShapeError("take as a covariance", shape)
        if "random" in traits or (
            key.accents[-1:] == ("tilde",) and reading.scope.has_moments and key.base not in "XY"
        ):
            return Domain.RANDOM
        return Domain.SYMMETRIC if "symmetric" in traits and same_size(*shape) else Domain.REAL
    is_random = (
        reading.survey.averaged[key] or key.base in ("X", "Y", "Z") or key.accents[-1:] in (("hat",), ("tilde",))
    )
    if "random" in traits or (is_random and "constant" not in traits and reading.scope.has_moments):
        return Domain.RANDOM
    if shape != SCALAR:
        return Domain.REAL
    if "unit" in traits or (key == Key("\\alpha") and reading.scope.has_levels and not mention.slots):
        return Domain.UNIT
    is_covariance = key.base in (SIGMA.name, "s") and len(set(mention.spelt_slots or key.label)) == 2
    if "positive" in traits or (key.base in LETTERS["positive"] and not is_covariance):
        return Domain.POSITIVE
    ranges = {"any sign": Domain.REAL, "positive": Domain.POSITIVE, "between 0 and 1": Domain.UNIT}
    return ranges[reading.choose(SIGNS, list(ranges), dict.fromkeys(list(ranges)[1:], Standing.GUESS))]


def _random(key: Key, place: tuple[Expr, ...], shape: Shape, at: Frame) -> Expr:
    """A variable of any law. Independence is allowed where the text speaks of it."""
    reading = at.reading
    is_said = reading.scope.said_nearby("independent") and not reading.scope.said_nearby("dependent")
    standing = Standing.ALLOWED if is_said else Standing.HEDGE
    options = _DEPENDENCE if place else _DEPENDENCE[: 1 + (shape[1] is ONE)]
    dependence = reading.choose("the random variables", options, dict.fromkeys(options[1:], standing))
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
