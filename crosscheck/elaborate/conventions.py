"""What a symbol usually means. Conventions give candidates, and the text decides between them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from crosscheck.bind.bindings import Trait
from crosscheck.bind.glossary import LETTERS, PREFIXES, roles_of
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import ModelForm
from crosscheck.core.outcomes import Fact
from crosscheck.elaborate.forms import entry, split_scale, stacked, total
from crosscheck.elaborate.linear.diagnostics import diagnostics
from crosscheck.elaborate.linear.fit import MatrixFit
from crosscheck.elaborate.linear.partition import fitted_blocks, of_blocks
from crosscheck.elaborate.linear.roles import coefficient_position, observation_of
from crosscheck.elaborate.linear.setting import SIGMA, LinearSetting, setting_of
from crosscheck.elaborate.means import mean_of
from crosscheck.elaborate.reading import ESTIMATE, Frame, Mode, Options, Resolver, Standing, Unknown
from crosscheck.latex.syntax import Name, Node, Number, factors, listed, spelling, unbracketed
from crosscheck.outline import Cue
from derivations.shapes import is_scalar, shape_of
from derivations.tree import HALF, ONE, Expr, Op, Pow, Symbol, apply, lift

LOOSE_USAGE = ("the mean of the squared residuals",)  # it excuses a formula, and shows none to be right
_LATIN = {"a": "\\alpha", "b": "\\beta"}
_SPREAD_LETTERS = ("S", "s", "SS", "SP", "SC", "SQ")
_SCALES = {"a plain sum": None, "a sum divided by n − 1": 1, "a sum divided by n": 0}


def conventional(mention: Mention, place: tuple[Expr, ...], at: Frame, resolve: Resolver) -> Options:
    key, setting = mention.key, setting_of(at.reading)
    if Trait.UNUSUAL in at.reading.env.declared(key).traits:
        return {}
    if key.accents[-1:] == ("bar",) and key.base != "R":
        return {"the mean": lambda: mean_of(mention, place, at, resolve)}
    if setting.owns(key):
        return {}
    options = of_blocks(mention, at) if setting.model.form is ModelForm.BLOCKS and not place else {}
    if options or mention.is_block:
        return options
    fit = partial(fit_of, at, resolve)
    options = _sample_moments(mention, place, at, resolve) or _population_moments(mention, at)
    if options or setting.model.form is ModelForm.OTHER:
        return options
    for role in () if place else one_source(key, roles_for(mention, at), at):
        options |= _named(role, key, fit, setting)
        if (
            role == "residual_ss"
            and not any(each.key.accents for each in setting.mentions)
            and any(setting.owns(each.key) for each in setting.mentions)
        ):
            options["the sum of squared errors"] = lambda: (
                fit().at(setting.coefficients).quantity("residual_ss", "", bool)
            )
    return options or _estimates(mention, place, at, setting) or _of_the_fit(mention, place, at, fit, setting)


def is_loose(key: Key, at: Frame) -> bool:
    """Whether the letter is as often used for something else."""
    is_declared = at.reading.env.declared(key).role is not None
    is_letter = not key.accents and not key.label and (len(key.base) == 1 or key.is_greek) and key.base != "R"
    return (is_letter or key.accents == ("tilde",)) and not is_declared


def roles_for(mention: Mention, at: Frame) -> list[str]:
    """The standard quantities that a name may stand for."""
    key = mention.key
    if role := at.reading.env.declared(key).role:
        size = setting_of(at.reading).size_node if role == "sample_size" else None
        return [] if size and spelling(size) == key.latex else [role]  # the fit takes its size from that letter
    label = key.label.lower()
    if key == Key("s") and "s" in at.reading.survey.sizes:
        return []
    if key.base == "R" and mention.key not in at.reading.survey.multiplied and not mention.name.bold:
        is_adjusted = key.accents == ("bar",) or label in LETTERS["adjusted"]
        return ["adjusted_r2"] if is_adjusted else [] if label or key.accents else ["r2"]
    is_sigma = (key.base, key.accents) in ((SIGMA.name, ("hat",)), ("s", ()), ("S", ()))
    if is_sigma and (label in ("", "y|x", "y.x", "res", "r", "ml", "mle") or key.label in LETTERS["errors"]):
        is_of_residuals = bool(key.label) and key.base == "s" and at.reading.env.said_nearby(Cue.SAMPLE_VARIANCE)
        return (
            [] if is_of_residuals or (key.base == "S" and key in at.reading.survey.multiplied) else ["sigma_estimate"]
        )
    if key.base == "F" and label in ("", "obs", "^*") and not key.accents and key not in at.reading.survey.multiplied:
        return ["f"]
    return [] if key.accents else roles_of(key.base, key.label)


def one_source(key: Key, roles: list[str], at: Frame) -> list[str]:
    """The R of SSR, MSR and df_R is either "regression" or "residual" in all three."""
    if len(roles) < 2:
        return roles
    letter = (key.base + key.label)[-1].upper() if key.base[:2] in PREFIXES else key.base
    options, topic = {f"for {role.partition('_')[0]}": role for role in roles}, f"the letter {letter}"
    is_spelt_out = key == at.reading.unlocked or topic in at.reading.env.locked
    unusual = dict.fromkeys([] if is_spelt_out else list(options)[1:], Standing.UNUSUAL)
    if topic not in at.reading.env.locked and topic not in at.reading.env.shown:
        at.reading.doubt(f"the text does not say what {letter} stands for in {key.latex}")
    return [options[at.reading.choose(topic, list(options), unusual, about=key)]]


def fit_of(at: Frame, resolve: Resolver) -> MatrixFit:
    """The fit at whatever the text now means by its estimates."""
    setting = setting_of(at.reading)

    def make() -> MatrixFit:
        fit, inner = setting.least_squares, replace(at, indices={}, observation=None, holes={})
        if setting.model.form is ModelForm.BLOCKS:
            return fit.at(fitted_blocks(at))
        hats = [
            replace(term.coefficient, key=term.coefficient.key._replace(accents=("hat",)))
            for term in setting.used().terms
        ]
        if setting.model.is_general:
            estimates = resolve(replace(hats[-1], slots=()), (), inner)
        else:
            estimates = stacked(
                [
                    at.values.get((hat.key, hat.spelt_slots)) or resolve(hat, tuple(map(at.read, hat.slots)), inner)
                    for hat in hats
                ]
            )
        return fit.at(estimates)

    return make() if at.values else at.reading.remember(MatrixFit, make)


def _named(role: str, key: Key, fit: Callable[[], MatrixFit], setting: LinearSetting) -> Options:
    def value(description: str) -> Expr:
        quantity = fit().quantity(role, description, partial(setting.is_centred, key))
        return Pow(quantity, HALF) if role in ("r2", "adjusted_r2") else quantity

    conventions = MatrixFit.conventions(role)
    if role == "sigma_estimate":  # words beat convention
        statement = setting.env.outline.statement(setting.reading.chain)
        is_likeliest = key.label.lower() in ("ml", "mle") or statement.says(Cue.LIKELIEST)
        if is_likeliest != any(Cue.UNBIASED.affirmed(statement.words)) and key == setting.mentions[0].key:
            conventions = conventions[is_likeliest:][:1]
        elif key.accents and _is_just_called(Cue.LIKELIEST, Cue.UNBIASED, key, setting):
            conventions = conventions[1:]
    options: Options = {description: partial(value, description) for description in conventions}
    if role == "residual_ms":
        options[LOOSE_USAGE[0]] = lambda: fit().quantity("residual_ss", "", bool) / setting.n
    return options


def _is_just_called(cue: Cue, rival: Cue, key: Key, setting: LinearSetting) -> bool:
    """Whether the last sentence that names the symbol alone, as "let ... be the MLE" does, has the one cue."""
    env = setting.env
    lone = (each for each in env.outline.chains_between(env.passage.start, env.place) if not each.links)
    naming = [each for each in lone if [own.key for own in env.mentions_in(each)] == [key]][-1:]
    words = " ".join(env.outline.statement(each).after for each in naming)
    return any(cue.affirmed(words)) and not rival.is_in(words) and not Cue.NEGATES.is_in(words)


def _estimates(mention: Mention, place: tuple[Expr, ...], at: Frame, setting: LinearSetting) -> Options:
    key, model = mention.key, setting.model
    is_hatted = key.accents in (("hat",), ("tilde",))
    target = Key(key.base) if is_hatted else Key(_LATIN.get(key.base, "")) if not key.accents else None
    if model.form is ModelForm.BLOCKS:
        return {}
    if key.label.lower() not in ("", "ols", "^ols", "mco", "ls", "^ls", "ml", "mle") or target is None:
        return {}
    numbers = [k for k, term in enumerate(model.terms, 1) if term.coefficient.key == target]
    if not is_hatted and not place and not model.is_general and len(model.terms) == 2 and not mention.name.bold:
        numbers = numbers if len(numbers) == 1 else [1 + (key.base == "b")] if key.base in _LATIN else []
    if not numbers or len(place) > 1 or (not is_hatted and key.base in at.reading.survey.sizes):
        return {}
    position: Expr | None = None
    if place and not model.terms[numbers[0] - 1].coefficient.slots and not model.is_general:
        return {}
    if place:
        position = coefficient_position(setting, place[0])
        if isinstance(slot := (*mention.slots, None)[0], Number) and not model.is_general:
            spelt = [term.coefficient.spelt_slots for term in model.terms]
            if (slot.text,) not in spelt:
                return {}
            position = lift(spelt.index((slot.text,)) + 1)
    elif len(numbers) == 1 and not model.is_general:
        position = lift(numbers[0])

    def value() -> Expr:
        estimates = setting.least_squares.estimates
        setting.used()
        if at.reading.env.said_nearby(Cue.OTHER_ESTIMATOR):
            at.reading.use(Fact(f"{key.latex} is {ESTIMATE}"))
        if Mode.FREE_ESTIMATES in at.reading.mode:
            name, count = "\\hat{\\beta}", len(model.terms)
            written = stacked([Symbol(name, indices=(lift(k),)) for k in range(count)])
            estimates = Symbol(name, shape=shape_of(estimates)) if model.is_general else written
        return entry(estimates, position) if position else estimates

    return {ESTIMATE: value}


def _of_the_fit(
    mention: Mention, place: tuple[Expr, ...], at: Frame, fit: Callable[[], MatrixFit], setting: LinearSetting
) -> Options:
    key, model, reading = mention.key, setting.model, at.reading
    is_hatted = key.accents == ("hat",)
    if key.base in (SIGMA.name, "s", "S", "se", "SE") and mention.name.sub and not place:
        of = unbracketed(mention.name.sub)
        if isinstance(of, Name) and (of.accents or of.base in _LATIN):
            estimated = is_hatted or key.base != SIGMA.name
            return {"a standard error": lambda: standard_error(at.read(of), fit() if estimated else None, setting)}
    if key.label or len(place) > 2:
        return {}
    if options := diagnostics(mention, place, at, fit):
        return options
    if is_hatted and setting.is_response(key.bare) and len(place) < 2:
        return {"the fitted value": lambda: fit().fitted(observation_of(place, at, setting))}
    is_residual = (is_hatted and (key.bare == model.error or key.base in LETTERS["errors"][:3])) or key == Key("e")
    is_array = place or mention.name.bold or key in reading.survey.transposed
    if (
        is_residual or (key == Key("r") and is_array and not re.fullmatch(r"\d\d", spelling(mention.name.sub)))
    ) and len(place) < 2:
        return {"the residual": lambda: fit().residual(observation_of(place, at, setting))}
    if key == Key("h") and place and (key, len(place)) not in reading.env.parameters:
        return {"an entry of the hat matrix": lambda: entry(setting.least_squares.hat_matrix, place[0], place[-1])}
    if (
        key.accents
        or place
        or key.base not in "HPMG"
        or key.base in reading.survey.sizes
        or not reading.survey.has_matrices(reading.chain)
    ):
        return {}
    if key.base == "G":
        return {"a generalised inverse of X′X": lambda: setting.least_squares.gram_inverse}
    if key.base == "M":
        return {"the residual maker": lambda: apply(Op.IDENTITY, setting.n) - setting.least_squares.hat_matrix}
    options = {"the hat matrix": lambda: setting.least_squares.hat_matrix}
    if setting.any_rank:
        options["GX′X"] = lambda: setting.least_squares.gram_inverse * (setting.design.T * setting.design)
    return options


def standard_error(statistic: Expr, fit: MatrixFit | None, setting: LinearSetting) -> Expr:
    """The standard deviation of a statistic; given a fit, with its mean square in place of σ²."""
    if not is_scalar(statistic):
        raise Unknown("the standard error of a vector is not defined")
    return Pow(estimated(apply(Op.COV, statistic, statistic), fit, setting), HALF)


def estimated(variance: Expr, fit: MatrixFit | None, setting: LinearSetting) -> Expr:
    if fit is None:
        return variance
    return variance * fit.mean_square / split_scale(setting.variance)[0]


def _sample_moments(mention: Mention, place: tuple[Expr, ...], at: Frame, resolve: Resolver) -> Options:
    """S_xx, s_xy, s_x and r: centred sums of squares and products, on each of their usual scales."""
    key, setting, survey = mention.key, setting_of(at.reading), at.reading.survey
    is_correlation = (key.base == "r" and not key.accents) or (key.base, key.accents) == ("\\rho", ("hat",))
    is_spread = (key.base in _SPREAD_LETTERS and not key.accents) or (
        key.base == SIGMA.name
        and (key.accents == ("hat",) or (key.label in ("x", "y", "xy") and not at.reading.env.has_moments))
    )
    if not (is_correlation or is_spread) or mention.name.bold or "^" in key.label:
        return {}
    sub = mention.name.sub
    parts = [part for item in listed(sub) for part in factors(item)] if sub else []
    is_line = len(setting.model.terms) == 2 and setting.model.form is ModelForm.WRITTEN
    letters = [
        part for part in parts if isinstance(part, Name) and not part.accents and _is_data(Key(part.base), setting)
    ]
    sequences: list[Callable[[Expr], Expr]] = []
    if parts and len(letters) == len(parts) <= 2 and "|" not in key.label and "." not in key.label:
        sequences = [partial(_term_of, letter, at) for letter in letters]
    elif is_correlation and not sub and is_line and key not in survey.transposed and "r" not in survey.subtracted:
        sequences = [partial(setting.regressor, setting.model.terms[1].regressor), lambda i: entry(setting.response, i)]
    elif sub and re.fullmatch("[1-9][1-9]", digits := spelling(sub).replace(",", "")) and not setting.model.is_general:
        if int(max(digits)) < len(setting.model.terms):
            sequences = [partial(setting.regressor, setting.model.terms[int(digit)].regressor) for digit in digits]
    elif is_spread and key.base in ("s", "S") and [type(slot) for slot in mention.slots] == [Number]:
        return _group_variance(mention, place, at, resolve)
    if not sequences or (is_correlation and (len(sequences) < 2 or len(set(map(spelling, parts))) == 1 < len(parts))):
        return {}

    def products(u: Callable[[Expr], Expr], v: Callable[[Expr], Expr]) -> Expr:
        n = setting.n
        return total(lambda i: (u(i) - total(u, n) / n) * (v(i) - total(v, n) / n), n)

    u, v = sequences[0], sequences[-1]
    if is_correlation:
        return {"the sample correlation": lambda: products(u, v) / Pow(products(u, u) * products(v, v), HALF)}

    def scaled() -> Expr:
        is_sum = key.base[0] == "S" and (len(sequences) == 2 or len(key.base) == 2)
        scales = list(_SCALES) if is_sum else [*list(_SCALES)[1:], next(iter(_SCALES))]
        family = Key(key.base, key.accents, "xy" if len(sequences) == 2 else "x")
        is_unbiased = not is_sum and _is_just_called(Cue.UNBIASED, Cue.LIKELIEST, key, setting)
        guesses = dict.fromkeys(scales[1:] if is_unbiased else (), Standing.GUESS)
        less = _SCALES[at.reading.choose(f"the scale of {family.latex}", scales, guesses, about=key)]
        value = products(u, v) if less is None else products(u, v) / (setting.n - less)
        return value if len(sequences) == 2 or len(key.base) == 2 else Pow(value, HALF)

    return {"a centred sum of products": scaled}


def _population_moments(mention: Mention, at: Frame) -> Options:
    """μ_X, σ_X, σ_XY and Σ_XY, of the random variables that the subscript names."""
    key, sub = mention.key, mention.name.sub
    parts = [part for item in listed(sub) for part in factors(item)] if sub and not key.accents else []
    is_random = all(isinstance(part, Name) and part.base in "XYZ" and at.reading.env.has_moments for part in parts)
    if (
        not parts
        or len(parts) > 2 - (key.base == "\\mu")
        or not is_random
        or key.base not in ("\\mu", SIGMA.name, "\\Sigma")
    ):
        return {}

    def value() -> Expr:
        u, v = at.read(parts[0]), at.read(parts[-1])
        if key.base == "\\mu":
            return apply(Op.MEAN, u)
        return Pow(apply(Op.COV, u, u), HALF) if len(parts) == 1 and key.base == SIGMA.name else apply(Op.COV, u, v)

    return {"a moment of the variables that it names": value}


def _is_data(key: Key, setting: LinearSetting) -> bool:
    return key.base in ("x", "y", "X", "Y", "z") or setting.is_response(key) or key in setting.model.data


def _term_of(letter: Name, at: Frame, i: Expr) -> Expr:
    value = replace(at, observation=i, indices={}, holes={}).read(letter)
    if ONE not in shape_of(value):
        raise Unknown(f"{letter.base} is a matrix here")
    return entry(value, i)


def _group_variance(mention: Mention, place: tuple[Expr, ...], at: Frame, resolve: Resolver) -> Options:
    """`s_1`, where the text has samples `y_{1i}` and `y_{2i}`."""
    for model in at.reading.env.recent_models():
        sample = model.response
        if len(sample.slots) == 2 and mention.spelt_slots[0] in sample.spelt_slots:
            first = sample.spelt_slots[0] == mention.spelt_slots[0]
            found = at.reading.survey.range_of(sample.spelt_slots[first], sample.node.span.start)
            if found:
                return {
                    "the sample's standard deviation": partial(
                        _deviation, sample, place[0], first, found.upper, at, resolve
                    )
                }
    return {}


def _deviation(sample: Mention, group: Expr, first: bool, size: Node, at: Frame, resolve: Resolver) -> Expr:
    n = at.read(size)

    def term(i: Expr) -> Expr:
        return resolve(sample, (group, i) if first else (i, group), at)

    return Pow(total(lambda i: (term(i) - total(term, n) / n) ** 2, n) / (n - 1), HALF)
