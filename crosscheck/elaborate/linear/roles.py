"""The symbols that a model gives a role: responses, errors, regressors and coefficients."""

from __future__ import annotations

from dataclasses import replace

from crosscheck.bind.bindings import COLUMN, ROW
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import ModelForm, StatedModel
from crosscheck.elaborate.forms import column_of, entry, fresh_index, root, spread_over, stacked, transpose
from crosscheck.elaborate.linear.candidates import use_model
from crosscheck.elaborate.linear.errors import spread_of
from crosscheck.elaborate.linear.partition import block_of_model
from crosscheck.elaborate.linear.setting import (
    IN_MODEL,
    ONE_OBSERVATION,
    RANDOM_VARIABLES,
    SIGMA,
    LinearSetting,
    setting_of,
)
from crosscheck.elaborate.linear.sizes import read_size
from crosscheck.elaborate.reading import Frame, Mode, Resolver, Standing, Unknown
from crosscheck.latex.syntax import Name, Number, spelling
from derivations.shapes import is_scalar, shape_of
from derivations.tree import ONE, Build, Domain, Expr, Num, Random, Symbol, add, index

_AT_ESTIMATES = "their estimates, which solve the equation"


def in_model(mention: Mention, place: tuple[Expr, ...], at: Frame, resolve: Resolver) -> Expr | None:
    setting, key = setting_of(at.reading), mention.key
    model = setting.model
    if key.accents:
        return None
    if (key in model.coefficient_keys or key.base == SIGMA.name) and _takes_estimates(setting, at):
        return resolve(replace(mention, key=key._replace(accents=("hat",))), place, at)
    if model.form is ModelForm.BLOCKS and (block := block_of_model(key, setting)):
        return entry(block, *place) if place else block
    if mention.is_block:
        return None
    if key in model.coefficient_keys:
        return _coefficient(mention, place, at, setting)
    if model.form is not ModelForm.OTHER:
        if setting.regressor_named(key):
            return _regressor(mention, place, at, setting)
        if key == Key("X") and not place and model.form is not ModelForm.MATRIX and _may_be_the_design(key, at):
            return _regressor(mention, place, at, setting)
        if len(place) < 2 and setting.is_response(key):
            return _response(place, at, setting)
        if len(place) < 2 and key == (model.error or Key("\\varepsilon")):
            return _error(mention, place, at, setting, resolve)
    being_read = {each.response.key for each in at.expanding if isinstance(each, StatedModel)}
    for other in at.reading.env.recent_models():
        is_in_it = key in (other.response.key, other.error) and other.response.key not in being_read
        if is_in_it and _matches(other, mention):
            return _of_any_model(other, key, place, at)
    return read_size(mention, place, at, resolve)


def _may_be_the_design(key: Key, at: Frame) -> bool:
    """A model that is written out has a design too, but a matrix with a shape of its own is not that one."""
    return at.reading.survey.has_matrices(at.reading.chain) and not at.reading.env.declared(key).shape


def _takes_estimates(setting: LinearSetting, at: Frame) -> bool:
    """In an equation for the parameters, and in a fit written with Latin letters, they stand for their estimates."""
    reading = at.reading
    is_latin = not any(key.is_greek for key in setting.model.coefficient_keys)
    standing = Standing.ALLOWED if Mode.SOLVING in reading.mode else Standing.GUESS
    if (
        not (is_latin or reading.mode & (Mode.SOLVING | Mode.MAY_SOLVE))
        or IN_MODEL in at.expanding
        or setting.model.form is ModelForm.OTHER
    ):
        return False
    return reading.choose("the parameters#0", ["any values", _AT_ESTIMATES], {_AT_ESTIMATES: standing}) == _AT_ESTIMATES


def coefficient_position(setting: LinearSetting, number: Expr) -> Expr:
    shift = 1 - setting.first_coefficient
    return Num(number.value + shift) if isinstance(number, Num) else number + shift


def _coefficient(mention: Mention, place: tuple[Expr, ...], at: Frame, setting: LinearSetting) -> Expr:
    model = setting.used()
    if mention.key in setting.env.spreads:
        at.reading.doubt(f"{mention.key.latex} has a law of its own")
    if model.form is ModelForm.MATRIX:
        if place and at.in_matrices and mention.spelt_slots[0][0] in "tk" and _is_an_iterate(mention, at):
            at.reading.doubt(f"the text does not say what {spelling(mention.node)} is")
            return Symbol(f"{mention.key.latex}#iterate", indices=place, shape=shape_of(setting.coefficients))
        if place and not setting.declared_shape and mention.spelt_slots[:1] and mention.spelt_slots[0] in at.indices:
            at.reading.doubt("the text does not say how the coefficients are numbered")
        return entry(setting.coefficients, coefficient_position(setting, place[0])) if place else setting.coefficients
    if place or (mention.key, ()) in [(term.coefficient.key, term.coefficient.slots) for term in model.terms]:
        spelt = [term.coefficient.spelt_slots for term in model.terms]
        if (
            model.form is ModelForm.WRITTEN
            and mention.spelt_slots not in spelt
            and all(map(str.isdigit, mention.spelt_slots))
        ):
            at.reading.doubt(f"the model has no coefficient {spelling(mention.node)}")
        return Symbol(mention.key.latex, indices=place)
    if model.form is ModelForm.WRITTEN:
        at.reading.doubt(f"the text does not say that {mention.key.latex} is the vector of the model's coefficients")
        return stacked([at.read(term.coefficient.node) for term in model.terms])
    return setting.coefficients


def _is_an_iterate(mention: Mention, at: Frame) -> bool:
    """Whether `\\theta_t` is the whole vector at a step of a search: the text also has `\\theta_{t+1}`."""
    letter = mention.spelt_slots[0][0]
    uses = at.reading.survey.uses[mention.key].around(at.reading.env.place, 12)
    return any(use.spelt_slots in ((f"{letter}+1",), (f"{letter}-1",)) for use, _ in uses)


def _regressor(mention: Mention, place: tuple[Expr, ...], at: Frame, setting: LinearSetting) -> Expr | None:
    model, reading = setting.model, at.reading
    key = setting.regressor_named(mention.key) or mention.key
    setting.used()
    is_matrix = (
        mention.key.is_capital and not place and (model.is_general or reading.survey.has_matrices(reading.chain))
    )
    if not mention.slots and mention.node in reading.survey.varying:
        reading.doubt(f"words may give the variance of {key.latex}")
    if IN_MODEL not in at.expanding and _is_random(place, setting):
        if not place and mention.key in reading.survey.transposed:
            return None
        return Symbol(key.latex, Domain.RANDOM, place)
    if is_matrix:
        return transpose(setting.design) if setting.has_cases_in_columns else setting.design
    if (
        not place
        and model.form is ModelForm.MATRIX
        and model.stated
        and key == mention.key
        and not model.response.slots
    ):
        reading.doubt(f"{key.latex} is the regressors of one case, and is read as those of all")
        return setting.design if model.terms[0].has_a_row else transpose(setting.design)
    if len(place) == 2 and _names_the_column_first(mention, setting):
        place = place[::-1]
    if model.form is ModelForm.WRITTEN:
        if (
            len(place) == 1
            and IN_MODEL not in at.expanding
            and at.observation is None
            and reading.survey.has_matrices(reading.chain)
            and reading.survey.is_array_with_index(mention)
        ):
            return _line_of_design(mention, place[0], at, setting)
        numbered = any(
            isinstance(slot, Number)
            for term in model.terms
            if term.regressor
            for x in reading.survey.mentions(term.regressor)
            for slot in x.slots
        )
        if len(place) > numbered:
            return Symbol(key.latex, indices=place)
        i = at.observation or (setting.free_index("i", setting.n) if setting.view == ONE_OBSERVATION else None)
        whole = Build(
            Symbol(key.latex, indices=(index("i#row"), *place)), index("i#row"), index("j#column"), (setting.n, ONE)
        )
        return entry(whole, i) if i else whole
    if len(place) == 2:
        if model.form is ModelForm.DOTS:
            return Symbol(key.latex, indices=place)
        column = coefficient_position(setting, place[1])
        if model.form is ModelForm.MATRIX and column is place[1] and setting.intercept:
            column = reading.pick(
                "the regressors are numbered#0", {"with the ones": column, "after the ones": column + 1}
            )
        return entry(setting.design, place[0], column)
    return _line_of_design(mention, place[0], at, setting) if len(place) == 1 else None


def _is_random(place: tuple[Expr, ...], setting: LinearSetting) -> bool:
    """Whether data are read as random variables: with no index, or with one in a model that is written out."""
    return (
        not place or (setting.model.form is ModelForm.WRITTEN and setting.has_random_regressors)
    ) and setting.view == RANDOM_VARIABLES


def _names_the_column_first(mention: Mention, setting: LinearSetting) -> bool:
    observation = (*setting.model.response.spelt_slots, "i")[0]
    first, second = (*mention.spelt_slots, "", "")[:2]
    if observation in (first, second):
        return second == observation != first
    uses = setting.survey.uses[mention.key].around(setting.env.place, 20)
    return next(
        (
            use.spelt_slots[1] == observation
            for use, _ in uses
            if observation in use.spelt_slots[:2] and len(use.slots) == 2
        ),
        False,
    )


def _line_of_design(mention: Mention, number: Expr, at: Frame, setting: LinearSetting) -> Expr:
    """`x_i` is a row of the design, written either way up; `x_j` and `x_1` are columns, and `x_0` is a new point."""
    reading, design = at.reading, setting.design
    slot = mention.slots[0] if mention.slots else None
    i, j = fresh_index("i#row", number), fresh_index("j#column", number)
    options = [COLUMN, ROW][:: -1 if mention.key.is_capital else 1]
    if (isinstance(slot, Name) and slot.base in ("j", "k", "p")) or (isinstance(slot, Number) and slot.value):
        reading.doubt(f"the text does not say what part of the design {mention.key.latex} with one index is")
        options = ["a column of the design", *options]
    elif isinstance(slot, Name) and slot.base not in ("i", "t", "n", *setting.model.response.spelt_slots):
        raise Unknown(f"the text does not say what part of the design {spelling(mention.node)} is")
    place = reading.env.place
    shown = [COLUMN] if setting.has_cases_in_columns else reading.env.orientations[mention.key].around(place, 1, place)
    guesses = {option: Standing.GUESS for option in options[-2:] if shown and option != shown[0] and not options[2:]}
    options.sort(key=lambda option: option in guesses)
    choice = reading.choose(f"{mention.key.latex}_{{{'j' if len(options) > 2 else 'i'}}}", options, guesses)
    if choice == "a column of the design":
        column = number + 1 if setting.model.form is ModelForm.DOTS and setting.intercept else number
        return Build(entry(design, i, column), i, j, (setting.n, ONE))
    row: Expr
    if isinstance(slot, Number) and not slot.value:
        reading.doubt("the text does not describe the new point")
        row = Symbol(f"{mention.key.latex}_{{0}}", shape=(setting.columns, ONE))
    else:
        row = Build(entry(design, number, i), i, j, (setting.columns, ONE))
    return row if choice == COLUMN else transpose(row)


def observation_of(place: tuple[Expr, ...], at: Frame, setting: LinearSetting) -> Expr | None:
    """Which observation is meant, or None for the whole vector."""
    if place:
        return place[0]
    return setting.free_index("i", setting.n) if setting.view == ONE_OBSERVATION else None


def _response(place: tuple[Expr, ...], at: Frame, setting: LinearSetting) -> Expr:
    if _is_random(place, setting):
        is_modelled = any(mention.key in setting.model.coefficient_keys for mention in setting.mentions)
        if is_modelled and len(setting.model.response.slots) == len(place) and setting.model.form is ModelForm.WRITTEN:
            return _random_mean(place, at, setting) + _random_error(place, at, setting)
        return Symbol(setting.model.response.key.latex, Domain.RANDOM, place)
    i = observation_of(place, at, setting)
    return entry(setting.response, i) if i else setting.response


def _random_mean(place: tuple[Expr, ...], at: Frame, setting: LinearSetting) -> Expr:
    model = setting.used()
    return replace(at.inside(model), indices=dict(zip(model.response.spelt_slots, place, strict=False))).read(
        model.mean
    )


def _random_error(place: tuple[Expr, ...], at: Frame, setting: LinearSetting) -> Expr:
    """A claim that writes its covariance with a regressor does not take that to be zero, or not at first."""
    model, reading = setting.used(), at.reading
    key = model.error or Key("\\varepsilon")
    options = ["correlated with the regressors", "independent of the regressors"]
    is_written = any(each.key == key and each.node in reading.survey.varying for each in setting.mentions)
    if is_written and reading.choose("the error#0", options) == options[0]:
        reading.doubt("the text may take the error to be uncorrelated with the regressors")
        return Symbol(key.latex, Domain.RANDOM, place)
    return _of_any_model(model, key, place, at)


def _error(mention: Mention, place: tuple[Expr, ...], at: Frame, setting: LinearSetting, resolve: Resolver) -> Expr:
    if _is_random(place, setting):
        return _random_error(place, at, setting)
    options = ["the error", "the residual"]
    standing = Standing.ALLOWED if mention.key.base == "e" else Standing.UNUSUAL
    if at.reading.choose(mention.key.latex, options, {options[1]: standing}, about=mention.key) == options[1]:
        return resolve(replace(mention, key=mention.key._replace(accents=("hat",))), place, at)
    whole = add(*spread_over([setting.response, -setting.mean(replace(at, indices={}, holes={}))]))
    i = observation_of(place, at, setting)
    return entry(whole, i) if i else whole


def _matches(model: StatedModel, mention: Mention) -> bool:
    own, given = model.response.spelt_slots, mention.spelt_slots
    if not own or not given:
        return len(own) + len(given) < 2
    return len(own) == len(given) and all(not a.isdigit() or a == b for a, b in zip(own, given, strict=True))


def _of_any_model(model: StatedModel, key: Key, place: tuple[Expr, ...], at: Frame) -> Expr:
    """The response or the error of a model whose mean is any expression, with any indices."""
    setting, letters = setting_of(at.reading), model.response.spelt_slots
    if letters and not place:
        return column_of(lambda i: _of_any_model(model, key, (i,), at), setting.n, *at.bound)
    use_model(model, at.reading)
    indices = dict(zip(letters, place, strict=False))
    inside = replace(at.inside(model), indices=indices, observation=None if letters or not place else place[0])
    true = replace(inside, values={})
    spread = spread_of(model, at.reading)
    variance: Expr = SIGMA**2
    if spread and spread.variance:
        variance = replace(true, indices=dict(zip(spread.variable.spelt_slots, place, strict=False))).read(
            spread.variance
        )
    mean = true.read(model.mean)
    shape = (shape_of(variance if is_scalar(mean) else mean)[0], ONE)
    if place and not letters and shape[0] is not ONE:
        return entry(_of_any_model(model, key, (), at), *place)
    name = model.response.key.latex
    noise = root(variance) * Symbol(f"z#{name}", Domain.NORMAL, place, shape)
    response = Random(Symbol(name, indices=place, shape=shape), add(*spread_over([mean, noise])))
    return response if key == model.response.key else add(*spread_over([response, -inside.read(model.mean)]))
