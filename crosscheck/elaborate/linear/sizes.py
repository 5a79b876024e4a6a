"""The letters that count: observations, coefficients, regressors and the parts of a partition."""

from __future__ import annotations

from crosscheck.bind.glossary import LETTERS
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import ModelForm
from crosscheck.elaborate.linear.setting import IN_MODEL, LinearSetting, setting_of
from crosscheck.elaborate.means import group_total
from crosscheck.elaborate.reading import Frame, Resolver, Standing
from crosscheck.latex.syntax import Name, names, nodes, spelling
from crosscheck.outline import Cue
from derivations.names import plain
from derivations.shapes import total_size
from derivations.tree import Domain, Expr, Num, Op, Symbol, apply


def read_size(mention: Mention, place: tuple[Expr, ...], at: Frame, resolve: Resolver) -> Expr | None:
    key, survey, setting = mention.key, at.reading.survey, setting_of(at.reading)
    letter, is_counted = key.base, key.base in survey.sizes
    if mention.name.bold or key.label not in ("", "^'") or (key in survey.transposed and not is_counted):
        return None
    is_the_models = isinstance(setting.size_node, Name) and setting.size_node.base == letter
    if not key.label and (is_the_models or letter in LETTERS["samples"][:2] or (letter == "T" and is_counted)):
        return _group_size(mention, place, setting) if place else _sample_size(mention, is_the_models, at, resolve)
    if spelling(mention.node) in survey.part_sizes:
        if setting.model.form is ModelForm.MATRIX and letter in setting.count_letters:
            at.reading.doubt(f"the model does not say what part of the design {spelling(mention.node)} counts")
        return Symbol(plain(spelling(mention.node)), Domain.COUNT)
    if place:
        return None
    parts = [name for name in survey.part_sizes.values() if name.base == letter]
    if parts[1:] and survey.has_blocks(at.reading.chain):
        return total_size(list(map(at.read, parts)))
    return _count(key, at) if is_counted or (letter in LETTERS["counts"] and _is_degrees(key, setting)) else None


def _group_size(mention: Mention, place: tuple[Expr, ...], setting: LinearSetting) -> Expr:
    if all(isinstance(each, Num) for each in place) and len(setting.model.response.slots) < 2:
        setting.reading.doubt(f"the text does not say what {spelling(mention.node)} counts")
    return Symbol(mention.key.base, Domain.SAMPLE_SIZE, place)


def _sample_size(mention: Mention, is_the_models: bool, at: Frame, resolve: Resolver) -> Expr:
    letter, setting = mention.key.base, setting_of(at.reading)
    own = Symbol(letter, Domain.SAMPLE_SIZE)
    options: dict[str, Expr] = {"a sample size": own}
    if total := group_total(mention, at, resolve):
        options = {"the sum of the group sizes": total} | options
    elif not is_the_models and IN_MODEL not in at.expanding and setting.n is not own and letter != "T":
        written = {node.base for side in at.reading.chain.sides for node in nodes(side) if isinstance(node, Name)}
        options |= {} if written >= {*LETTERS["samples"][:2]} else {"the sample size": setting.n}
    return at.reading.pick(letter, options)


def _count(key: Key, at: Frame) -> Expr:
    reading, setting, is_in_model = at.reading, setting_of(at.reading), IN_MODEL in at.expanding
    if key.base in setting.count_letters and not key.label:
        if setting.any_rank and not is_in_model and not setting.declared_shape:
            reading.doubt(f"{key.base} may be the design's rank")
        return setting.count(key.base)
    own = Symbol(key.latex, Domain.COUNT)
    in_sample_size = [name.base for name in names(setting.size_node)] if setting.size_node else []
    if key.base not in (*setting.count_letters, *in_sample_size):
        reading.arbitrary.update(
            {} if setting.model.form is not ModelForm.OTHER and key.base in LETTERS["counts"] else {key.latex: None}
        )
    is_unrelated = setting.model.form is ModelForm.OTHER or key.base not in LETTERS["counts"] or is_in_model
    return own if is_unrelated or own in setting.columns.symbols else _count_by_convention(key, own, setting)


def _count_by_convention(key: Key, own: Expr, setting: LinearSetting) -> Expr:
    """A letter that the model is not stated in may still count its columns."""
    reading, is_counted, is_usual = setting.reading, key.base in setting.survey.sizes, key.base in LETTERS["counts"][:3]
    counts = {"the number of coefficients": setting.columns, "the number of regressors": setting.columns - 1}
    if setting.any_rank and key.base == "r":
        counts = {"the rank of the design": apply(Op.RANK, setting.design)}
    elif not is_usual or setting.declared_shape:
        settle = f"{key.latex} is the number of coefficients"
        reading.doubt(f"the text does not say what {key.latex} counts", settle)
    options = {"any count": own} | counts if is_counted else counts
    has_own_use = is_counted and not is_usual and (setting.declared_shape or key.base == "q")
    guesses = dict.fromkeys(counts if has_own_use and not setting.any_rank else (), Standing.GUESS)
    if reading.env.said_nearby(Cue.BESIDE_INTERCEPT):
        guesses["the number of coefficients"] = Standing.GUESS
    return options[reading.choose(key.latex, list(options), guesses, about=key)]


def _is_degrees(key: Key, setting: LinearSetting) -> bool:
    """Whether a letter such as `k` counts coefficients: it is taken from the sample size, or tied to one that is."""
    is_beside_one = key.base in "pk" and any(each.key.base in setting.count_letters for each in setting.mentions)
    return is_beside_one or key.base in (*setting.survey.subtracted, *setting.count_letters)
